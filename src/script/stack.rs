//! Moves values on and off Lua's stack through its C interface.
//!
//! A solver calls a script several times for each state. mlua's safe tables take a reference and
//! a protected call for every field, which would cost more than the script does.

use std::cell::RefCell;
use std::ffi::{CStr, c_int, c_void};

use mlua::{Lua, RegistryKey, ffi};

use super::value::{
    self, Contents, DEEPEST, Item, Reader, Value, put_count, put_integer, put_string,
};

/// The most bytes that one state may take.
const LARGEST: usize = 16 << 20;
/// How many results a call keeps.
const RESULTS: c_int = 3;
/// The slots that building or reading the deepest value takes.
const ROOM: c_int = 4 * DEEPEST as c_int + 16;

/// What a value is instead of what it should be, as the end of a sentence.
pub(super) type Unfit = String;

/// An interpreter's stack, between calls from Rust.
pub(super) struct Stack {
    state: *mut ffi::lua_State,
    scratch: RefCell<Vec<u8>>,
    /// Keeps `state` alive.
    _lua: Lua,
}

impl Stack {
    pub fn new(lua: &Lua) -> mlua::Result<Self> {
        let mut state = std::ptr::null_mut();
        // SAFETY: the closure leaves the stack alone. No coroutine exists, so this is the main one.
        unsafe { lua.exec_raw::<()>((), |main| state = main)? };
        Ok(Stack { state, scratch: RefCell::default(), _lua: lua.clone() })
    }

    /// Calls `function`, and lets `read` take what it returns.
    #[inline]
    pub fn call<T>(
        &self,
        function: &RegistryKey,
        arguments: &[&Value],
        read: impl FnOnce(&mut Results) -> Result<T, Unfit>,
    ) -> mlua::Result<Result<T, Unfit>> {
        let state = self.state;
        // SAFETY: there is room for the deepest nesting, and the stack is left as it was. Only
        // what cannot raise an error runs outside `lua_pcall`, which `arguments` outlives.
        unsafe {
            if ffi::lua_checkstack(state, ROOM) == 0 {
                return Err(mlua::Error::MemoryError(String::new()));
            }
            let handler = ffi::lua_gettop(state) + 1;
            ffi::lua_pushcfunction(state, add_traceback);
            let integer = |argument: &&Value| matches!(argument.contents(), Contents::Integer(_));
            let status = if arguments.len() <= 2 && arguments.iter().all(integer) {
                ffi::lua_rawgeti(state, ffi::LUA_REGISTRYINDEX, function.id().into());
                arguments.iter().for_each(|argument| push_value(state, argument));
                ffi::lua_pcall(state, arguments.len() as c_int, RESULTS, handler)
            } else {
                ffi::lua_pushcfunction(state, build_and_call);
                ffi::lua_pushlightuserdata(state, (&raw const arguments).cast_mut().cast());
                ffi::lua_rawgeti(state, ffi::LUA_REGISTRYINDEX, function.id().into());
                ffi::lua_pcall(state, 2, RESULTS, handler)
            };
            let result = match status {
                ffi::LUA_OK => Ok(read(&mut Results {
                    state,
                    base: handler,
                    bytes: &mut self.scratch.borrow_mut(),
                })),
                ffi::LUA_ERRMEM => Err(mlua::Error::MemoryError(String::new())),
                _ => Err(mlua::Error::RuntimeError(message(state))),
            };
            ffi::lua_settop(state, handler - 1);
            result
        }
    }
}

/// The error on top of the stack.
#[cold]
unsafe fn message(state: *mut ffi::lua_State) -> String {
    // SAFETY: a string is not converted, so nothing is allocated.
    unsafe {
        if ffi::lua_type(state, -1) != ffi::LUA_TSTRING {
            return "an error that cannot be shown".to_owned();
        }
        CStr::from_ptr(ffi::lua_tostring(state, -1)).to_string_lossy().into_owned()
    }
}

unsafe extern "C-unwind" fn add_traceback(state: *mut ffi::lua_State) -> c_int {
    // SAFETY: Lua gives a message handler the error, and twenty free slots. No metamethod runs.
    unsafe {
        let text = ffi::lua_tostring(state, 1);
        let text = if text.is_null() {
            c"an error that is no string, such as a table".as_ptr()
        } else {
            text
        };
        ffi::luaL_traceback(state, state, text, 1);
    }
    1
}

/// Given a pointer to the arguments and a function, builds the former and calls the latter.
unsafe extern "C-unwind" fn build_and_call(state: *mut ffi::lua_State) -> c_int {
    // SAFETY: [`Stack::call`] has pushed both. An error jumps out of this frame, in which nothing
    // needs dropping.
    unsafe {
        let arguments = *ffi::lua_touserdata(state, 1).cast::<&[&Value]>();
        ffi::luaL_checkstack(
            state,
            arguments.len() as c_int + ROOM,
            c"too many arguments".as_ptr(),
        );
        arguments.iter().for_each(|argument| push_value(state, argument));
        ffi::lua_call(state, arguments.len() as c_int, RESULTS);
    }
    RESULTS
}

/// # Safety
/// As for [`push`], except that an integer needs no protection.
#[inline]
unsafe fn push_value(state: *mut ffi::lua_State, value: &Value) {
    // SAFETY: the caller's.
    unsafe {
        match value.contents() {
            Contents::Integer(number) => ffi::lua_pushinteger(state, number),
            Contents::Encoded(mut reader) => push(state, &mut reader),
        }
    }
}

/// # Safety
/// The stack must have three free slots for each level of the value, in a protected call.
unsafe fn push(state: *mut ffi::lua_State, reader: &mut Reader) {
    // SAFETY: each call adds one slot, or takes what the calls before it added.
    unsafe {
        match reader.item() {
            Item::Integer(number) => ffi::lua_pushinteger(state, number),
            Item::Boolean(truth) => ffi::lua_pushboolean(state, truth.into()),
            Item::String(text) => _ = ffi::lua_pushlstring(state, text.as_ptr().cast(), text.len()),
            Item::Table { items, named } => {
                ffi::lua_createtable(state, items as c_int, if named { 4 } else { 0 });
                for place in 1..=items {
                    push(state, reader);
                    ffi::lua_rawseti(state, -2, place as i64);
                }
                for _ in 0..if named { reader.count() } else { 0 } {
                    push(state, reader);
                    push(state, reader);
                    ffi::lua_rawset(state, -3);
                }
            }
        }
    }
}

/// The first three results of a call, numbered from 1. Its methods use only functions
/// that raise no error, on slots that exist, within the room that [`Stack::call`] has made.
pub(super) struct Results<'c> {
    state: *mut ffi::lua_State,
    bytes: &'c mut Vec<u8>,
    /// The slot under the results.
    base: c_int,
}

/// The tables that enclose the one being read.
struct Nest<'n> {
    table: *const c_void,
    depth: usize,
    outer: Option<&'n Nest<'n>>,
}

impl Results<'_> {
    #[inline]
    fn kind(&self, slot: c_int) -> c_int {
        // SAFETY: see the type.
        unsafe { ffi::lua_type(self.state, slot) }
    }

    pub fn is_nil(&self, result: c_int) -> bool {
        let slot = self.base + result;
        self.kind(slot) == ffi::LUA_TNIL
    }

    #[cold]
    fn describe(&self, slot: c_int) -> Unfit {
        // SAFETY: see the type. The name of a type is a static string.
        unsafe {
            match self.kind(slot) {
                ffi::LUA_TNIL => "nothing (nil)".to_owned(),
                ffi::LUA_TNUMBER if self.whole(slot).is_none() => {
                    format!("{}, which is not a whole number", ffi::lua_tonumber(self.state, slot))
                }
                kind => format!(
                    "a {}",
                    CStr::from_ptr(ffi::lua_typename(self.state, kind)).to_string_lossy()
                ),
            }
        }
    }

    /// An integer, or a float that equals one.
    #[inline]
    fn whole(&self, slot: c_int) -> Option<i64> {
        let mut is_whole = 0;
        // SAFETY: see the type.
        let number = unsafe { ffi::lua_tointegerx(self.state, slot, &raw mut is_whole) };
        (is_whole != 0 && self.kind(slot) == ffi::LUA_TNUMBER).then_some(number)
    }

    #[inline]
    pub fn integer(&self, result: c_int, what: &str) -> Result<i64, Unfit> {
        let slot = self.base + result;
        self.whole(slot).ok_or_else(|| format!("as {what} {}", self.describe(slot)))
    }

    /// A bound, for which `math.huge` is an open end.
    pub fn bound(&self, result: c_int, what: &str) -> Result<i64, Unfit> {
        let slot = self.base + result;
        // SAFETY: see the type.
        let float = unsafe { ffi::lua_tonumber(self.state, slot) };
        if float.is_infinite() { Ok(float as i64) } else { self.integer(result, what) }
    }

    #[inline]
    pub fn flag(&self, result: c_int, what: &str) -> Result<bool, Unfit> {
        let slot = self.base + result;
        match self.kind(slot) {
            ffi::LUA_TNIL | ffi::LUA_TBOOLEAN => {
                // SAFETY: see the type.
                Ok(unsafe { ffi::lua_toboolean(self.state, slot) } != 0)
            }
            _ => Err(format!("as {what} {}; expected true or false", self.describe(slot))),
        }
    }

    #[inline]
    pub fn value(&mut self, result: c_int, what: &str) -> Result<Value, Unfit> {
        let slot = self.base + result;
        if let Some(number) = self.whole(slot) {
            return Ok(Value::integer(number));
        }
        self.bytes.clear();
        self.encode(slot, None).map_err(|unfit| match self.kind(slot) {
            ffi::LUA_TTABLE => format!("as {what} a table that holds {unfit}"),
            _ => format!("as {what} {unfit}"),
        })?;
        Ok(Value::new(self.bytes))
    }

    /// The first result, as a list of values.
    pub fn list(&mut self, what: &str) -> Result<Vec<Value>, Unfit> {
        let (table, top) = (self.base + 1, self.base + RESULTS);
        if self.kind(table) != ffi::LUA_TTABLE {
            return Err(format!(
                "{}; expected a list, such as {{1, 2}} or {{}}",
                self.describe(table)
            ));
        }
        let mut list = Vec::new();
        // SAFETY: see the type; the slot holds a table.
        unsafe {
            let mut pairs = 0;
            ffi::lua_pushnil(self.state);
            while ffi::lua_next(self.state, table) != 0 {
                ffi::lua_settop(self.state, top + 1);
                pairs += 1;
            }
            list.reserve_exact(pairs as usize);
            for place in 1..=pairs {
                if ffi::lua_rawgeti(self.state, table, place) == ffi::LUA_TNIL {
                    return Err(format!(
                        "a table with no item {place}; expected a list with no gaps or names"
                    ));
                }
                list.push(self.value(RESULTS + 1, what)?);
                ffi::lua_settop(self.state, top);
            }
        }
        Ok(list)
    }

    #[inline]
    fn encode(&mut self, slot: c_int, outer: Option<&Nest>) -> Result<(), Unfit> {
        if let Some(number) = self.whole(slot) {
            put_integer(self.bytes, number);
            return Ok(());
        }
        // SAFETY: see the type. A string's bytes live while it is on the stack.
        unsafe {
            match self.kind(slot) {
                ffi::LUA_TBOOLEAN if ffi::lua_toboolean(self.state, slot) != 0 => {
                    self.bytes.push(value::TRUE)
                }
                ffi::LUA_TBOOLEAN => self.bytes.push(value::FALSE),
                ffi::LUA_TSTRING => {
                    let mut length = 0;
                    let text = ffi::lua_tolstring(self.state, slot, &raw mut length);
                    self.has_room(length)?;
                    put_string(self.bytes, std::slice::from_raw_parts(text.cast(), length));
                }
                ffi::LUA_TTABLE => self.encode_table(ffi::lua_absindex(self.state, slot), outer)?,
                _ => return Err(self.describe(slot)),
            }
        }
        Ok(())
    }

    fn has_room(&self, more: usize) -> Result<(), Unfit> {
        let fits = self.bytes.len().saturating_add(more) <= LARGEST;
        if fits { Ok(()) } else { Err(format!("more than {} MiB", LARGEST >> 20)) }
    }

    /// # Safety
    /// `slot` must be the absolute index of a table.
    unsafe fn encode_table(&mut self, slot: c_int, outer: Option<&Nest>) -> Result<(), Unfit> {
        let state = self.state;
        // SAFETY: see the type. A level takes at most two slots, and the depth is checked.
        unsafe {
            let table = ffi::lua_topointer(state, slot);
            let nest = Nest { table, depth: outer.map_or(1, |outer| outer.depth + 1), outer };
            if std::iter::successors(outer, |nest| nest.outer).any(|outer| outer.table == table) {
                return Err("itself".to_owned());
            } else if nest.depth > DEEPEST {
                return Err(format!("tables nested more than {DEEPEST} deep"));
            } else if ffi::lua_getmetatable(state, slot) != 0 {
                return Err("a metatable, which a state cannot keep".to_owned());
            }
            let (top, head) = (ffi::lua_gettop(state), self.bytes.len());
            self.bytes.extend([value::LIST, 0]);
            let mut items = 0;
            while ffi::lua_rawgeti(state, slot, items + 1) != ffi::LUA_TNIL {
                self.encode(top + 1, Some(&nest))?;
                ffi::lua_settop(state, top);
                items += 1;
            }
            self.set_count(head + 1, items as u64);
            // The nil that ended the items begins the traversal.
            let (named, mut pairs) = (self.bytes.len(), Vec::new());
            while ffi::lua_next(state, slot) != 0 {
                if !self.whole(top + 1).is_some_and(|key| (1..=items).contains(&key)) {
                    if self.kind(top + 1) == ffi::LUA_TTABLE {
                        return Err("a table as a key".to_owned());
                    }
                    let start = self.bytes.len() - named;
                    self.encode(top + 1, Some(&nest))?;
                    self.encode(top + 2, Some(&nest))?;
                    pairs.push(start..self.bytes.len() - named);
                }
                ffi::lua_settop(state, top + 1);
            }
            if !pairs.is_empty() {
                let unordered = self.bytes.split_off(named);
                pairs.sort_unstable_by_key(|pair| Reader(&unordered[pair.clone()]).item());
                self.bytes[head] = value::RECORD;
                put_count(self.bytes, pairs.len() as u64);
                pairs.into_iter().for_each(|pair| self.bytes.extend_from_slice(&unordered[pair]));
            }
        }
        self.has_room(0)
    }

    /// Writes a count where one byte was left for it.
    fn set_count(&mut self, at: usize, count: u64) {
        if count < 128 {
            self.bytes[at] = count as u8;
        } else {
            let mut bytes = Vec::new();
            put_count(&mut bytes, count);
            self.bytes.splice(at..=at, bytes);
        }
    }
}

/// A Lua function `upvalue(f, n)` that gives `true` and the nth upvalue of `f`, if it has one.
/// It spares the interpreter the `debug` library.
pub(super) fn upvalue_reader(lua: &Lua) -> mlua::Result<mlua::Function> {
    unsafe extern "C-unwind" fn upvalue(state: *mut ffi::lua_State) -> c_int {
        // SAFETY: Lua gives a C function twenty free slots, and these calls accept any value.
        unsafe {
            ffi::lua_settop(state, 2);
            ffi::lua_pushboolean(state, 1);
            if ffi::lua_getupvalue(state, 1, ffi::lua_tointeger(state, 2) as c_int).is_null() {
                0
            } else {
                2
            }
        }
    }
    // SAFETY: `upvalue` keeps to the protocol of C functions.
    unsafe { lua.create_c_function(upvalue) }
}
