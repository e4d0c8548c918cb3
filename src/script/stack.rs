//! Moves values on and off Lua's stack through its C interface.
//!
//! A solver calls a script several times for each state. mlua's safe tables take a reference and
//! a protected call for every field, which would cost more than the script does.

use std::ffi::{CStr, c_int, c_void};
use std::marker::PhantomData;

use mlua::{Lua, RegistryKey, ffi};

use super::value::{self, Item, Reader, Value, put_count, put_integer, put_string};

/// How deep a state's tables may be nested.
const DEEPEST: usize = 64;
/// The most bytes that one state may take.
const LARGEST: usize = 16 << 20;
/// How many results a call keeps.
const RESULTS: c_int = 3;

/// What a value is instead of what it should be, as the end of a sentence.
pub(super) type Unfit = String;

/// Calls `function`, and lets `read` take what it returns.
#[inline]
pub(super) fn call<T>(
    lua: &Lua,
    function: &RegistryKey,
    arguments: &[&Value],
    scratch: &mut Vec<u8>,
    read: impl FnOnce(&mut Results) -> Result<T, Unfit>,
) -> mlua::Result<Result<T, Unfit>> {
    let mut result = None;
    let count = arguments.len() as c_int;
    // SAFETY: the closure runs in a protected call, with room on the stack for the arguments and
    // for the deepest nesting. A Lua error jumps out of it, which is sound because nothing that
    // needs dropping is alive before `lua_call` has returned, and nothing after it can raise one.
    unsafe {
        lua.exec_raw::<()>((), |state| {
            ffi::luaL_checkstack(
                state,
                count + 4 * DEEPEST as c_int + 16,
                c"too many arguments".as_ptr(),
            );
            ffi::lua_rawgeti(state, ffi::LUA_REGISTRYINDEX, function.id().into());
            arguments.iter().for_each(|argument| push(state, &mut argument.reader()));
            ffi::lua_call(state, count, RESULTS);
            result = Some(read(&mut Results { state, bytes: scratch, within: PhantomData }));
            ffi::lua_settop(state, 0);
        })?;
    }
    Ok(result.expect("the call has returned"))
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

/// The first three results of a call, at 1, 2 and 3 on the stack. Its methods use only functions
/// that raise no error, on slots that exist, within the room that [`call`] has made.
pub(super) struct Results<'c> {
    state: *mut ffi::lua_State,
    bytes: &'c mut Vec<u8>,
    within: PhantomData<&'c Lua>,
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

    pub fn is_nil(&self, slot: c_int) -> bool {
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
    pub fn integer(&self, slot: c_int, what: &str) -> Result<i64, Unfit> {
        self.whole(slot).ok_or_else(|| format!("as {what} {}", self.describe(slot)))
    }

    /// A bound, for which `math.huge` is an open end.
    pub fn bound(&self, slot: c_int, what: &str) -> Result<i64, Unfit> {
        // SAFETY: see the type.
        let float = unsafe { ffi::lua_tonumber(self.state, slot) };
        if float.is_infinite() { Ok(float as i64) } else { self.integer(slot, what) }
    }

    #[inline]
    pub fn flag(&self, slot: c_int, what: &str) -> Result<bool, Unfit> {
        match self.kind(slot) {
            ffi::LUA_TNIL | ffi::LUA_TBOOLEAN => {
                // SAFETY: see the type.
                Ok(unsafe { ffi::lua_toboolean(self.state, slot) } != 0)
            }
            _ => Err(format!("as {what} {}; expected true or false", self.describe(slot))),
        }
    }

    #[inline]
    pub fn value(&mut self, slot: c_int, what: &str) -> Result<Value, Unfit> {
        self.bytes.clear();
        self.encode(slot, None).map_err(|unfit| match self.kind(slot) {
            ffi::LUA_TTABLE => format!("as {what} a table that holds {unfit}"),
            _ => format!("as {what} {unfit}"),
        })?;
        Ok(Value::new(self.bytes))
    }

    /// The first result, as a list of values.
    pub fn list(&mut self, what: &str) -> Result<Vec<Value>, Unfit> {
        if self.kind(1) != ffi::LUA_TTABLE {
            return Err(format!("{}; expected a list, such as {{1, 2}} or {{}}", self.describe(1)));
        }
        let mut list = Vec::new();
        // SAFETY: see the type; slot 1 is a table.
        unsafe {
            let mut pairs = 0;
            ffi::lua_pushnil(self.state);
            while ffi::lua_next(self.state, 1) != 0 {
                ffi::lua_settop(self.state, RESULTS + 1);
                pairs += 1;
            }
            list.reserve_exact(pairs as usize);
            for place in 1..=pairs {
                if ffi::lua_rawgeti(self.state, 1, place) == ffi::LUA_TNIL {
                    return Err(format!(
                        "a table with no item {place}; expected a list with no gaps or names"
                    ));
                }
                list.push(self.value(RESULTS + 1, what)?);
                ffi::lua_settop(self.state, RESULTS);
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
