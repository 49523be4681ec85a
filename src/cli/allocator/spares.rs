//! Keeps small blocks that were freed, to be handed out again. A script makes and drops tuples, strings and instances
//! all the time, and the system's allocator takes several times as long for each.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::{Cell, UnsafeCell};
use std::mem::ManuallyDrop;

/// Sizes are rounded up to 8 more than a multiple of this, which is what glibc would set aside anyway.
const STEP: usize = 16;
const CLASSES: usize = 32;
/// A stack's own memory is at least this large, and so belongs to no class.
const LEAST_STACK: usize = 2 * CLASSES * STEP / size_of::<usize>();
/// More blocks than this in a row come from a large structure, in no useful order.
const MOST_UNSORTED: usize = 1024;

/// A class that is in demand gets this many bytes of blocks at a time, so that they lie side by side.
const BATCH_BYTES: usize = 32 << 10;

/// The spare blocks of one class. The last goes first, since it is likeliest to be in the cache.
struct Stack {
    blocks: ManuallyDrop<Vec<*mut u8>>,
    /// The blocks below this have not moved since they were sorted.
    sorted: usize,
    /// How many blocks the system has given for it.
    made: usize,
}

struct Spares {
    stacks: [UnsafeCell<Stack>; CLASSES],
    /// How many more bytes may be kept. It is 0 on every thread but the script's, so none ends with spare blocks.
    room: Cell<usize>,
}

thread_local! {
    static SPARES: Spares = const {
        let stacks = [const { UnsafeCell::new(Stack { blocks: ManuallyDrop::new(Vec::new()), sorted: 0, made: 0 }) }; _];
        Spares { stacks, room: Cell::new(0) }
    };
}

/// Lets this thread keep up to this many bytes.
pub fn allow(bytes: usize) {
    SPARES.with(|spares| spares.room.set(bytes));
}

impl Stack {
    /// Lets the next large structure lie in memory in the order in which it is made, and most likely read.
    #[cold]
    fn sort(&mut self) {
        self.blocks[self.sorted..].sort_unstable_by(|a, b| b.cmp(a));
        self.sorted = self.blocks.len();
    }

    #[cold]
    fn grow(&mut self) {
        self.blocks.reserve(LEAST_STACK);
    }
}

/// The layouts that share one size of block.
#[derive(Clone, Copy)]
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
    fn with_stack<R>(self, work: impl FnOnce(&mut Stack, &Cell<usize>) -> R) -> R {
        // SAFETY: the stack is this thread's, and the only memory that `work` asks for belongs to no class. So the
        // allocator does not get here again meanwhile.
        SPARES.with(|spares| work(unsafe { &mut *spares.stacks[self.0].get() }, &spares.room))
    }

    #[inline(always)]
    pub fn take(self) -> Option<*mut u8> {
        self.with_stack(|stack, room| {
            if stack.blocks.len() > stack.sorted + MOST_UNSORTED {
                stack.sort();
            }
            let block = stack.blocks.pop()?;
            stack.sorted = stack.sorted.min(stack.blocks.len());
            room.update(|room| room + self.layout().size());
            Some(block)
        })
    }

    /// Fills an empty stack from the system, if this thread keeps any. The more it has asked for, the more it asks for.
    pub fn restock(self) {
        let layout = self.layout();
        self.with_stack(|stack, room| {
            let count = (stack.made / 4).min(BATCH_BYTES.min(room.get()) / layout.size());
            stack.made += count + 1;
            if count == 0 {
                return;
            }
            stack.blocks.reserve(count.max(LEAST_STACK));
            // SAFETY: the size is not 0.
            let blocks = (0..count).map(|_| unsafe { System.alloc(layout) }).take_while(|block| !block.is_null());
            stack.blocks.extend(blocks);
            room.update(|room| room - stack.blocks.len() * layout.size());
            stack.sort();
        });
    }

    /// Whether there was room to keep the block.
    ///
    /// # Safety
    /// The block must have this class's layout, and must not be used again if it is kept.
    #[inline(always)]
    pub unsafe fn keep(self, block: *mut u8) -> bool {
        self.with_stack(|stack, room| {
            let Some(left) = room.get().checked_sub(self.layout().size()) else { return false };
            room.set(left);
            if stack.blocks.len() == stack.blocks.capacity() {
                stack.grow();
            }
            stack.blocks.push(block);
            true
        })
    }
}
