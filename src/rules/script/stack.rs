//! Moves values on and off Lua's stack through its C interface.
//!
//! A solver calls a script several times for each state. mlua's safe tables take a reference and
//! a protected call for every field, which would cost more than the script does.

use std::cell::RefCell;
use std::ffi::{CStr, c_int, c_void};
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use mlua::{Lua, RegistryKey, ffi};

use super::heap::{Heap, allocate};
use super::program::Program;
use super::results::{RESULTS, Results, Unfit};
use super::timer::Watched;
use super::value::{Contents, DEEPEST, Item, Reader, Value};

/// The slots that building or reading the deepest value takes.
const ROOM: c_int = 4 * DEEPEST as c_int + 16;
/// The most bytes of an argument that is built outside a protected call.
const SMALL: usize = 256;

/// An interpreter's stack, between calls from Rust.
pub(super) struct Stack {
    state: *mut ffi::lua_State,
    scratch: RefCell<Vec<u8>>,
    heap: Rc<Heap>,
    pub watched: Arc<Watched>,
    pub makes_gaps: Arc<AtomicBool>,
    /// The metatable of tables with gaps: see order.lua.
    pub gap_marker: Option<RegistryKey>,
    /// mlua's allocator and its data, which it must have back before it closes the state.
    own_allocator: (ffi::lua_Alloc, *mut c_void),
    /// Keeps `state` alive.
    _lua: Lua,
}

impl Drop for Stack {
    fn drop(&mut self) {
        self.watched.release();
        // SAFETY: the state lives, and either allocator can free what the other has made.
        unsafe {
            ffi::lua_sethook(self.state, None, 0, 0);
            ffi::lua_setallocf(self.state, self.own_allocator.0, self.own_allocator.1);
        }
    }
}

impl Stack {
    pub fn new(lua: &Lua, program: &Program) -> mlua::Result<Self> {
        let mut state = std::ptr::null_mut();
        let mut data = std::ptr::null_mut();
        // Without a limit of its own, mlua takes it that no allocation fails, and protects none.
        lua.set_memory_limit(usize::MAX)?;
        // SAFETY: the closure leaves the stack alone. No coroutine exists, so this is the main one.
        // The heap and the state both live until `drop` has parted them, which is on this thread.
        unsafe {
            lua.exec_raw::<()>((), |main| state = main)?;
            let watched = Watched::new(state, &program.limits)?;
            let heap = Rc::new(Heap::new(program.allowance.clone(), lua.used_memory()));
            let own_allocator = (ffi::lua_getallocf(state, &raw mut data), data);
            ffi::lua_setallocf(state, allocate, Rc::as_ptr(&heap).cast_mut().cast());
            // Nearly all that a call makes is garbage by the next.
            ffi::lua_gc(state, ffi::LUA_GCGEN, 50, 0);
            Ok(Stack {
                state,
                scratch: RefCell::default(),
                heap,
                watched,
                makes_gaps: program.makes_gaps.clone(),
                gap_marker: None,
                own_allocator,
                _lua: lua.clone(),
            })
        }
    }

    /// Where the registry has the metatable of tables with gaps.
    #[inline]
    fn gap_marker_id(&self) -> i64 {
        self.gap_marker.as_ref().map_or(ffi::LUA_REFNIL, RegistryKey::id).into()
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
            let status = if arguments.len() <= 2 && arguments.iter().all(|it| it.size() <= SMALL) {
                ffi::lua_rawgeti(state, ffi::LUA_REGISTRYINDEX, function.id().into());
                self.heap.is_lenient.set(true);
                arguments.iter().for_each(|argument| self.push_value(argument));
                self.heap.is_lenient.set(false);
                self.watched
                    .during(|| ffi::lua_pcall(state, arguments.len() as c_int, RESULTS, handler))
            } else {
                let task = (self, arguments);
                ffi::lua_pushcfunction(state, build_and_call);
                ffi::lua_pushlightuserdata(state, (&raw const task).cast_mut().cast());
                ffi::lua_rawgeti(state, ffi::LUA_REGISTRYINDEX, function.id().into());
                self.watched.during(|| ffi::lua_pcall(state, 2, RESULTS, handler))
            };
            let result = match status {
                ffi::LUA_OK => Ok(read(&mut Results {
                    allowance: &self.heap.allowance,
                    makes_gaps: &self.makes_gaps,
                    gap_marker: self.gap_marker_id(),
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

/// Given a pointer to the stack and the arguments, and a function, builds those and calls that.
unsafe extern "C-unwind" fn build_and_call(state: *mut ffi::lua_State) -> c_int {
    // SAFETY: [`Stack::call`] has pushed both. An error jumps out of this frame, in which nothing
    // needs dropping.
    unsafe {
        let (stack, arguments) = *ffi::lua_touserdata(state, 1).cast::<(&Stack, &[&Value])>();
        ffi::luaL_checkstack(
            state,
            arguments.len() as c_int + ROOM,
            c"too many arguments".as_ptr(),
        );
        arguments.iter().for_each(|argument| stack.push_value(argument));
        ffi::lua_call(state, arguments.len() as c_int, RESULTS);
    }
    RESULTS
}

impl Stack {
    /// # Safety
    /// The stack must have three free slots for each level of the value. The call must be protected,
    /// or the heap lenient.
    #[inline]
    unsafe fn push_value(&self, value: &Value) {
        // SAFETY: the caller's.
        unsafe {
            match value.contents() {
                Contents::Integer(number) => ffi::lua_pushinteger(self.state, number),
                Contents::Encoded(mut reader) => self.push(&mut reader),
            }
        }
    }

    /// # Safety
    /// As for [`push_value`](Self::push_value).
    unsafe fn push(&self, reader: &mut Reader) {
        let state = self.state;
        // SAFETY: each call adds one slot, or takes what the calls before it added.
        unsafe {
            let (items, named) = match reader.item() {
                Item::Integer(number) => return ffi::lua_pushinteger(state, number),
                Item::Boolean(truth) => return ffi::lua_pushboolean(state, truth.into()),
                Item::String(text) => {
                    ffi::lua_pushlstring(state, text.as_ptr().cast(), text.len());
                    return;
                }
                Item::Table { items, named } => (items, named),
            };
            let mut pairs = if named && items == 0 { reader.count() } else { 0 };
            let room = if named && items > 0 { 4 } else { pairs };
            ffi::lua_createtable(state, items as c_int, room as c_int);
            for place in 1..=items {
                self.push(reader);
                ffi::lua_rawseti(state, -2, place as i64);
            }
            if named && items > 0 {
                pairs = reader.count();
            }
            // Numbers are the first keys.
            let has_gaps = named && matches!(Reader(reader.0).item(), Item::Integer(_));
            for _ in 0..pairs {
                self.push(reader);
                self.push(reader);
                ffi::lua_rawset(state, -3);
            }
            if has_gaps {
                ffi::lua_rawgeti(state, ffi::LUA_REGISTRYINDEX, self.gap_marker_id());
                ffi::lua_setmetatable(state, -2);
            }
        }
    }
}

/// A Lua function `upvalue(f, n)` that gives the name and the value of the nth upvalue of `f`, if it has one.
/// It spares the interpreter the `debug` library.
pub(super) fn upvalue_reader(lua: &Lua) -> mlua::Result<mlua::Function> {
    unsafe extern "C-unwind" fn upvalue(state: *mut ffi::lua_State) -> c_int {
        // SAFETY: Lua gives a C function twenty free slots, and these calls accept any value.
        unsafe {
            ffi::lua_settop(state, 2);
            let name = ffi::lua_getupvalue(state, 1, ffi::lua_tointeger(state, 2) as c_int);
            if name.is_null() {
                return 0;
            }
            ffi::lua_pushstring(state, name);
            ffi::lua_insert(state, -2);
            2
        }
    }
    // SAFETY: `upvalue` keeps to the protocol of C functions.
    unsafe { lua.create_c_function(upvalue) }
}
