//! Keeps small blocks that were freed, to be handed out again. A script makes and drops tuples, strings and instances
//! all the time, and the system's allocator takes several times as long for each.

use std::alloc::Layout;
use std::cell::Cell;
use std::ptr::null_mut;

/// Sizes are rounded up to 8 more than a multiple of this, which is what glibc would set aside anyway.
const STEP: usize = 16;
const CLASSES: usize = 32;

/// A list for each class of sizes. Each block in one starts with the address of the next.
struct Spares {
    lists: [Cell<*mut u8>; CLASSES],
    /// How many more bytes may be kept. It is 0 on every thread but the script's, so none ends with spare blocks.
    room: Cell<usize>,
}

thread_local! {
    static SPARES: Spares = const { Spares { lists: [const { Cell::new(null_mut()) }; _], room: Cell::new(0) } };
}

/// Lets this thread keep up to this many bytes.
pub fn allow(bytes: usize) {
    SPARES.with(|spares| spares.room.set(bytes));
}

/// The layouts that share one size of block.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Class(usize);

impl Class {
    #[inline(always)]
    pub fn of(size: usize, align: usize) -> Option<Self> {
        let number = ((size + 7) / STEP).max(1);
        (number < CLASSES && align <= STEP).then_some(Self(number))
    }

    /// That of its blocks.
    #[inline(always)]
    pub fn layout(self) -> Layout {
        // SAFETY: the alignment is a power of two, and the size is small.
        unsafe { Layout::from_size_align_unchecked(self.0 * STEP + 8, STEP) }
    }

    #[inline(always)]
    pub fn take(self) -> Option<*mut u8> {
        SPARES.with(|spares| {
            let list = &spares.lists[self.0];
            let block = Some(list.get()).filter(|block| !block.is_null())?;
            // SAFETY: `keep` wrote an address there, and nothing else has had the block since.
            list.set(unsafe { block.cast::<*mut u8>().read() });
            prefetch(list.get());
            spares.room.update(|room| room + self.layout().size());
            Some(block)
        })
    }

    /// Whether there was room to keep the block.
    ///
    /// # Safety
    /// The block must have this class's layout, and must not be used again if it is kept.
    #[inline(always)]
    pub unsafe fn keep(self, block: *mut u8) -> bool {
        SPARES.with(|spares| {
            let Some(room) = spares.room.get().checked_sub(self.layout().size()) else { return false };
            spares.room.set(room);
            // SAFETY: the block is ours now, and is large and aligned enough for an address.
            unsafe { block.cast::<*mut u8>().write(spares.lists[self.0].replace(block)) };
            true
        })
    }
}

/// After a large structure was freed its blocks are no longer in the cache, and each one leads to the next.
#[inline(always)]
fn prefetch(_block: *const u8) {
    // SAFETY: a prefetch reads nothing and cannot fault, and every x86-64 has it.
    #[cfg(target_arch = "x86_64")]
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(_block.cast());
    }
}
