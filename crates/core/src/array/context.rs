//! What array code needs from its engine: the budget, the thread count and the buffer pool.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use bytemuck::{Pod, Zeroable};

use super::handle::Spare;
use super::texts::TextStore;
use super::{Array, Following, Placement};
use crate::budget::{Budget, Charge, Result, out_of_memory};
use crate::platform::memory::{HUGE_PAGES_FROM, Pages};
use crate::platform::threads;

/// From this size a block is mapped, so that it comes zeroed and goes back to the system when freed.
const MAPPED_FROM: usize = 128 << 10;
const MOST_SPARES: usize = 32;
const MOST_POOLED_BLOCKS: usize = 24;
const MOST_POOLED_BYTES: usize = 512 << 20;
/// What the pool may keep when it could not serve a request. It bounds what the pool adds to the peak.
const KEPT_AFTER_A_MISS: usize = 16 << 20;
/// What the pool may keep from one call of the host's to the next.
const KEPT_WHEN_IDLE: usize = 32 << 20;

pub struct Context {
    pub budget: Rc<Budget>,
    /// The gradient tape, which belongs to `ops`. It is here so that any array leads to it.
    pub tape: std::cell::OnceCell<Box<dyn std::any::Any>>,
    pub following: Following,
    pub placement: Placement,
    /// A new array with more elements than this is shape-only.
    pub most_elements: Cell<usize>,
    /// See [`Pin`](super::Pin).
    pub pin_epoch: Cell<u64>,
    /// The floating-point errors that raise, as bits. They belong to `ops`, whose shortcuts ask at each call.
    pub float_traps: Cell<u8>,
    threads: Option<usize>,
    /// Freed blocks, oldest first. Touching fresh pages costs more than most arithmetic on them.
    pool: RefCell<Vec<Block>>,
    /// Whether a large block has joined the pool since [`Self::rest`].
    has_pooled_large: Cell<bool>,
    /// The views of what the host is lending. One that only this holds is dead.
    pub(super) lent_views: RefCell<Vec<Array>>,
    /// With these, making and dropping an array or a view calls no allocator.
    spares: RefCell<Vec<Spare>>,
    pub(super) text_store: TextStore,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct CacheLine([u8; 64]);

/// Initialised, 64-byte aligned memory.
pub struct Block {
    memory: Memory,
    charge: Charge,
}

enum Memory {
    Heap(Vec<CacheLine>),
    Mapped(Pages),
}

impl Block {
    fn new(budget: &Rc<Budget>, bytes: usize) -> Result<Self> {
        let charge = budget.charge(bytes)?;
        let memory = if bytes < MAPPED_FROM {
            Memory::Heap(vec![CacheLine::zeroed(); bytes.div_ceil(size_of::<CacheLine>())])
        } else {
            Memory::Mapped(Pages::new(bytes).map_err(|_| out_of_memory(bytes))?)
        };
        Ok(Self { memory, charge })
    }

    #[inline]
    pub fn bytes(&self) -> &[u8] {
        match &self.memory {
            Memory::Heap(lines) => bytemuck::cast_slice(lines),
            Memory::Mapped(pages) => pages.bytes(),
        }
    }

    #[inline]
    pub fn bytes_mut(&mut self) -> &mut [u8] {
        match &mut self.memory {
            Memory::Heap(lines) => bytemuck::cast_slice_mut(lines),
            Memory::Mapped(pages) => pages.bytes_mut(),
        }
    }

    /// The bytes that were asked for and are charged.
    fn capacity(&self) -> usize {
        self.charge.bytes()
    }
}

impl Context {
    /// With no thread count, kernels use every core.
    pub fn new(budget: Rc<Budget>, threads: Option<usize>) -> Rc<Self> {
        let context = Rc::new(Self {
            budget,
            tape: Default::default(),
            following: Following::default(),
            placement: Placement::default(),
            most_elements: Cell::new(usize::MAX),
            pin_epoch: Cell::new(super::Pin::FIRST_EPOCH),
            float_traps: Cell::new(0),
            threads,
            pool: RefCell::default(),
            has_pooled_large: Cell::new(false),
            lent_views: RefCell::default(),
            spares: RefCell::default(),
            text_store: TextStore::default(),
        });
        let weak = Rc::downgrade(&context);
        context.budget.on_pressure(move || weak.upgrade().iter().for_each(|context| context.free_caches()));
        context
    }

    fn free_caches(&self) {
        self.text_store.sweep();
        self.placement.trim_pool(0);
        drop((self.pool.take(), self.spares.take()));
    }

    #[inline]
    pub fn threads(&self) -> usize {
        self.threads.unwrap_or_else(threads::cores)
    }

    #[inline(always)]
    pub(super) fn take_spare(&self) -> Option<Spare> {
        self.spares.borrow_mut().pop()
    }

    #[inline(always)]
    pub(super) fn keep_spare(&self, spare: Spare) {
        let mut spares = self.spares.borrow_mut();
        if spares.len() < MOST_SPARES {
            spares.push(spare);
        }
    }

    /// What is charged to the budget, less the blocks that wait in the pool.
    pub fn bytes_in_use(&self) -> usize {
        self.budget.charged().saturating_sub(self.pool.borrow().iter().map(Block::capacity).sum())
    }

    /// Whether an array of this size would probably get a used block, which unlike a fresh one is not yet zeroed.
    pub fn has_block_for(&self, bytes: usize) -> bool {
        self.pool.borrow().iter().any(|block| (bytes..=bytes.saturating_add(bytes / 4)).contains(&block.capacity()))
    }

    /// A block of at least `bytes`. Unless `zeroed`, it may hold a freed array's elements.
    #[inline(always)]
    pub(super) fn allocate(&self, bytes: usize, zeroed: bool) -> Result<Block> {
        let newest = self.pool.borrow_mut().pop_if(|block| !zeroed && block.capacity() == bytes);
        newest.map_or_else(|| self.find_block(bytes, zeroed), Ok)
    }

    #[inline(never)]
    fn find_block(&self, bytes: usize, zeroed: bool) -> Result<Block> {
        let mut pool = self.pool.borrow_mut();
        let newest_within =
            |spare| pool.iter().rposition(|block| (bytes..=bytes.saturating_add(spare)).contains(&block.capacity()));
        // What a mask selects changes its size from one pass of a loop to the next, so a looser fit will do.
        let is_mid_sized = (MAPPED_FROM..=HUGE_PAGES_FROM).contains(&bytes);
        let loose_fit = || is_mid_sized.then(|| newest_within(2 * bytes)).flatten();
        if let Some(found) = newest_within(bytes / 4).or_else(loose_fit) {
            let mut block = pool.remove(found);
            if zeroed {
                block.bytes_mut()[..bytes].fill(0);
            }
            return Ok(block);
        }
        if bytes >= MAPPED_FROM {
            trim(&mut pool, KEPT_AFTER_A_MISS);
        }
        drop(pool);
        Block::new(&self.budget, bytes)
    }

    #[inline]
    pub(super) fn recycle(&self, block: Block) {
        let mut pool = self.pool.borrow_mut();
        let is_large = block.capacity() >= MAPPED_FROM;
        if pool.len() == MOST_POOLED_BLOCKS {
            evict(&mut pool);
        }
        pool.push(block);
        if is_large {
            self.has_pooled_large.set(true);
            trim(&mut pool, MOST_POOLED_BYTES);
        }
    }

    /// Gives most of the pool back to the system, since the next call may be long in coming.
    #[inline]
    pub fn rest(&self) {
        if self.has_pooled_large.take() {
            trim(&mut self.pool.borrow_mut(), KEPT_WHEN_IDLE);
        }
        self.placement.trim_pool(KEPT_WHEN_IDLE);
    }
}

/// A small block is cheap to make again, so it goes first.
#[inline(never)]
fn evict(pool: &mut Vec<Block>) {
    pool.remove(pool.iter().position(|block| block.capacity() < MAPPED_FROM).unwrap_or(0));
}

/// Frees the oldest blocks until at most `most` bytes are left.
fn trim(pool: &mut Vec<Block>, most: usize) {
    let mut held: usize = pool.iter().map(Block::capacity).sum();
    pool.retain(|block| {
        let is_kept = held <= most;
        if !is_kept {
            held -= block.capacity();
        }
        is_kept
    });
}
