//! An interpreter's memory, and the limit on all that a script makes grundy hold.
//!
//! mlua's allocator aborts when the system has no more to give. This one lets Lua raise its error.
//! It also keeps small blocks for the next table: a search makes and drops several for each state.

use std::alloc::{self, Layout};
use std::cell::Cell;
use std::ffi::c_void;
use std::ptr;
use std::sync::{Arc, OnceLock};

use mlua::ffi;

use crate::base::limits::Limits;
use crate::base::system;

/// The sizes of the blocks that are kept, and the most bytes of them.
const KEPT: std::ops::Range<usize> = size_of::<usize>()..257;
const MOST_KEPT: usize = 1 << 20;
/// How much may be taken between two looks at the limit.
pub(super) const STEP: usize = 1 << 19;

/// The memory limit, for all of a script's interpreters.
pub(super) struct Allowance {
    asked: Option<usize>,
    limit: OnceLock<usize>,
    /// What the process held before, if all that it comes to hold counts.
    resident_before: Option<usize>,
}

impl Allowance {
    pub fn new(limits: &Limits) -> Arc<Self> {
        static AT_FIRST: OnceLock<Option<usize>> = OnceLock::new();
        let before = limits.whole_process.then(|| *AT_FIRST.get_or_init(system::resident_memory));
        let asked = limits.memory;
        let resident_before = before.flatten();
        Arc::new(Allowance { asked, limit: OnceLock::new(), resident_before })
    }

    /// Whether whoever `holds` so many bytes may take `more`.
    pub fn allows(&self, holds: usize, more: usize) -> bool {
        let limit = *self.limit.get_or_init(|| {
            (system::available_memory() / 4 * 3).min(self.asked.unwrap_or(usize::MAX))
        });
        let grown = self.resident_before.and_then(|it| system::resident_memory()?.checked_sub(it));
        // A table may fill the limit exactly; the rest of the process gets an eighth more.
        holds.max(grown.map_or(0, |grown| grown - grown / 9)).saturating_add(more) <= limit
    }
}

pub(super) struct Heap {
    pub allowance: Arc<Allowance>,
    /// Whether a few bytes are being taken where Lua could not raise an error.
    pub is_lenient: Cell<bool>,
    /// The bytes that it has from the system, and how many it may have without a look at the limit.
    held: Cell<usize>,
    allowed: Cell<usize>,
    /// For each size, a list of free blocks. Each begins with the address of the next.
    free: [Cell<*mut u8>; KEPT.end],
    kept: Cell<usize>,
}

impl Heap {
    pub fn new(allowance: Arc<Allowance>, held: usize) -> Self {
        Heap {
            allowance,
            is_lenient: Cell::new(false),
            held: Cell::new(held),
            allowed: Cell::new(STEP),
            free: [const { Cell::new(ptr::null_mut()) }; KEPT.end],
            kept: Cell::new(0),
        }
    }

    fn may_take(&self, more: usize) -> bool {
        let wanted = self.held.get().saturating_add(more);
        if wanted > self.allowed.get() && !self.is_lenient.get() {
            if !self.allowance.allows(self.held.get(), more) {
                return false;
            }
            self.allowed.set(wanted + STEP);
        }
        true
    }

    #[inline]
    fn reuse(&self, size: usize) -> Option<*mut u8> {
        let list = self.free.get(size).filter(|list| !list.get().is_null())?;
        self.kept.set(self.kept.get() - size);
        // SAFETY: `give_back` has written the address there.
        Some(list.replace(unsafe { list.get().cast::<*mut u8>().read() }))
    }

    /// # Safety
    /// `block` must be null with a size of 0, or have come from here with the size `old`.
    #[inline(never)]
    unsafe fn resize(&self, block: *mut u8, old: usize, new: usize) -> *mut u8 {
        let wanted = Layout::from_size_align(new, ffi::SYS_MIN_ALIGN).ok();
        let Some(wanted) = wanted.filter(|_| new <= old || self.may_take(new - old)) else {
            return ptr::null_mut();
        };
        // SAFETY: the caller's, and `new` is not 0.
        let moved = unsafe {
            if block.is_null() {
                alloc::alloc(wanted)
            } else {
                alloc::realloc(block, layout(old), new)
            }
        };
        if !moved.is_null() {
            self.held.set((self.held.get() + new).saturating_sub(old));
        }
        moved
    }

    /// # Safety
    /// `block` must have come from here with this `size`, and be used no more.
    #[inline]
    unsafe fn give_back(&self, block: *mut u8, size: usize) {
        // SAFETY: the caller's. A block that is kept has the room and the alignment for an address.
        unsafe {
            if KEPT.contains(&size) && self.kept.get() < MOST_KEPT {
                self.kept.set(self.kept.get() + size);
                block.cast::<*mut u8>().write(self.free[size].replace(block));
            } else {
                self.held.set(self.held.get().saturating_sub(size));
                self.allowed.set(self.allowed.get().min(self.held.get() + 4 * STEP));
                alloc::dealloc(block, layout(size));
            }
        }
    }
}

impl Drop for Heap {
    fn drop(&mut self) {
        for size in KEPT {
            while let Some(block) = self.reuse(size) {
                // SAFETY: it was allocated so, and nothing else points to it.
                unsafe { alloc::dealloc(block, layout(size)) }
            }
        }
    }
}

/// The same as mlua's, so that either allocator can free what the other has made.
#[inline]
fn layout(size: usize) -> Layout {
    Layout::from_size_align(size, ffi::SYS_MIN_ALIGN).expect("a block of that size exists")
}

/// Lua's allocator, on a [`Heap`].
pub(super) unsafe extern "C" fn allocate(
    heap: *mut c_void,
    block: *mut c_void,
    old: usize,
    new: usize,
) -> *mut c_void {
    // SAFETY: the heap was set with this function. Lua gives each block back with its size.
    unsafe {
        let heap = &*heap.cast::<Heap>();
        let block = block.cast::<u8>();
        match (block.is_null(), new) {
            (true, 0) => ptr::null_mut(),
            (false, 0) => (heap.give_back(block, old), ptr::null_mut()).1,
            (true, _) => heap.reuse(new).unwrap_or_else(|| heap.resize(block, 0, new)).cast(),
            (false, _) => heap.resize(block, old, new).cast(),
        }
    }
}
