//! Reads what a call has returned off Lua's stack.

use std::ffi::{CStr, c_int, c_void};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use mlua::ffi;
use smallvec::SmallVec;

use super::heap::{Allowance, STEP};
use super::value::{self, DEEPEST, Reader, Value, put_count, put_integer, put_string};

/// How many results a call keeps.
pub(super) const RESULTS: c_int = 3;

/// From here on, a float may have been rounded.
const INEXACT: u64 = 1 << 53;

/// The most bytes that one state may take.
const LARGEST: usize = 16 << 20;

/// What a value is instead of what it should be, as the end of a sentence.
pub(super) type Unfit = String;
/// What is not the script's fault, but the memory limit's.
pub(super) const TOO_MUCH: &str = "more than fits in memory";

/// The first three results of a call, numbered from 1. Its methods use only functions
/// that raise no error, on slots that exist, within the room that `Stack::call` has made.
pub(super) struct Results<'c> {
    pub allowance: &'c Allowance,
    pub makes_gaps: &'c AtomicBool,
    /// Where the registry has the metatable of tables with gaps.
    pub gap_marker: i64,
    pub state: *mut ffi::lua_State,
    pub bytes: &'c mut Vec<u8>,
    /// The slot under the results.
    pub base: c_int,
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
                    match ffi::lua_tonumber(self.state, slot) {
                        float if float.fract() == 0.0 => format!(
                            "the float {float:e}, which is too large to be exact; use integers, with `//` and `<<` for `/` and `^`"
                        ),
                        float => format!("{float}, which is not a whole number"),
                    }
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
        // SAFETY: see the type.
        let is_integer = || unsafe { ffi::lua_isinteger(self.state, slot) } != 0;
        let is_exact = || number.unsigned_abs() < INEXACT || is_integer();
        (is_whole != 0 && self.kind(slot) == ffi::LUA_TNUMBER && is_exact()).then_some(number)
    }

    #[inline]
    pub fn integer(&self, result: c_int, what: &str) -> Result<i64, Unfit> {
        let slot = self.base + result;
        self.whole(slot).ok_or_else(|| format!("as {what} {}", self.describe(slot)))
    }

    /// A bound. A float too large to be exact, such as `math.huge`, stands for the `open` end.
    pub fn bound(&self, result: c_int, what: &str, open: i64) -> Result<i64, Unfit> {
        // SAFETY: see the type.
        let float = unsafe { ffi::lua_tonumber(self.state, self.base + result) };
        let is_open = float * open.signum() as f64 >= INEXACT as f64;
        self.integer(result, what).or_else(|unfit| if is_open { Ok(open) } else { Err(unfit) })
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
        let table = self.base + 1;
        let top = self.base + RESULTS;
        if self.kind(table) != ffi::LUA_TTABLE {
            return Err(format!(
                "{}; expected a list, such as {{1, 2}} or {{}}",
                self.describe(table)
            ));
        }
        let mut list = Vec::new();
        let mut held = 0;
        let mut allowed = STEP;
        // SAFETY: see the type; the slot holds a table.
        unsafe {
            let length = ffi::lua_rawlen(self.state, table);
            list.try_reserve_exact(length.min(1 << 16)).map_err(|_| TOO_MUCH)?;
            ffi::lua_pushnil(self.state);
            while ffi::lua_next(self.state, table) != 0 {
                // As many places must be filled as there are keys, in whichever order those come.
                let place = list.len() as i64 + 1;
                if self.whole(top + 1) != Some(place) {
                    ffi::lua_settop(self.state, top + 1);
                    if ffi::lua_rawgeti(self.state, table, place) == ffi::LUA_TNIL {
                        return Err(format!(
                            "a table with no item {place}; expected a list with no gaps or names"
                        ));
                    }
                }
                self.bytes.clear();
                list.push(self.value(RESULTS + 2, what)?);
                ffi::lua_settop(self.state, top + 1);
                // Each item is a copy, though in Lua all may share one large table.
                held += self.bytes.len() + 2 * size_of::<Value>();
                if held > allowed {
                    allowed = held + STEP;
                    self.allowance.allows(held, STEP).then_some(()).ok_or(TOO_MUCH)?;
                }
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
        // SAFETY: see the type. A level takes at most three slots, and the depth is checked.
        unsafe {
            let table = ffi::lua_topointer(state, slot);
            let nest = Nest { table, depth: outer.map_or(1, |outer| outer.depth + 1), outer };
            if std::iter::successors(outer, |nest| nest.outer).any(|outer| outer.table == table) {
                return Err("itself".to_owned());
            } else if nest.depth > DEEPEST {
                return Err(format!("tables nested more than {DEEPEST} deep"));
            }
            let top = ffi::lua_gettop(state);
            let head = self.bytes.len();
            if ffi::lua_getmetatable(state, slot) != 0 {
                ffi::lua_rawgeti(state, ffi::LUA_REGISTRYINDEX, self.gap_marker);
                if ffi::lua_rawequal(state, -1, -2) == 0 {
                    return Err("a metatable, which a state cannot keep".to_owned());
                }
                ffi::lua_settop(state, top);
            }
            self.bytes.extend([value::LIST, 0]);
            // Most often the items come first, and in order.
            let mut items = 0;
            ffi::lua_pushnil(state);
            let mut has_key = ffi::lua_next(state, slot) != 0;
            while has_key && self.whole(top + 1) == Some(items + 1) {
                self.encode(top + 2, Some(&nest))?;
                ffi::lua_settop(state, top + 1);
                items += 1;
                has_key = ffi::lua_next(state, slot) != 0;
            }
            while has_key && ffi::lua_rawgeti(state, slot, items + 1) != ffi::LUA_TNIL {
                self.encode(top + 3, Some(&nest))?;
                ffi::lua_settop(state, top + 2);
                items += 1;
            }
            self.set_count(head + 1, items as u64);
            let named = self.bytes.len();
            let mut pairs = SmallVec::<[_; 8]>::new();
            while has_key {
                if !self.whole(top + 1).is_some_and(|key| (1..=items).contains(&key)) {
                    if self.kind(top + 1) == ffi::LUA_TTABLE {
                        return Err("a table as a key".to_owned());
                    }
                    ffi::lua_settop(state, top + 2);
                    let start = self.bytes.len() - named;
                    self.encode(top + 1, Some(&nest))?;
                    self.encode(top + 2, Some(&nest))?;
                    pairs.push(start..self.bytes.len() - named);
                }
                ffi::lua_settop(state, top + 1);
                has_key = ffi::lua_next(state, slot) != 0;
            }
            if !pairs.is_empty() {
                if ffi::lua_rawlen(state, slot) >= 2 * (items as usize + pairs.len()) {
                    self.makes_gaps.store(true, Relaxed);
                }
                let unordered = SmallVec::<[u8; 256]>::from_slice(&self.bytes[named..]);
                self.bytes.truncate(named);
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
