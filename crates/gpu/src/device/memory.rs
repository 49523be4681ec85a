//! Memory on the GPU, and the pool that reuses it.
//!
//! Work runs in the order in which it was queued, so freed memory can be used again at once.

use std::rc::Rc;

use arrlang_core::budget::{Charge, Result, fault};

use super::Device;

const SMALLEST: usize = 256;
const MOST_POOLED: usize = 128;
/// What the pool may always keep when it could not serve a request.
const KEPT_AFTER_A_MISS: usize = 256 << 20;

struct Allocation {
    /// All but the last have the device's `page_bytes`.
    pages: Vec<wgpu::Buffer>,
    charge: Charge,
}

#[derive(Default)]
pub(super) struct Pool {
    /// Oldest first.
    free: Vec<Allocation>,
    bytes_in_use: usize,
}

/// Bytes on the GPU, which count against the engine's memory limit.
pub struct Memory {
    pub(super) device: Rc<Device>,
    /// It is taken only on the drop.
    allocation: Option<Allocation>,
}

impl Memory {
    pub fn pages(&self) -> &[wgpu::Buffer] {
        self.allocation.as_ref().map_or(&[], |allocation| &allocation.pages)
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        let Some(allocation) = self.allocation.take() else { return };
        let mut pool = self.device.pool.borrow_mut();
        pool.bytes_in_use -= allocation.charge.bytes();
        if pool.free.len() == MOST_POOLED {
            pool.free.remove(0);
        }
        pool.free.push(allocation);
    }
}

/// There are sixteen sizes to each doubling, so that arrays of nearly one size share memory.
fn size_class(bytes: usize) -> usize {
    let step = 1 << bytes.max(16 * SMALLEST).ilog2() >> 4;
    bytes.max(1).next_multiple_of(step)
}

impl Device {
    /// It may hold a freed array's elements.
    pub fn allocate(self: &Rc<Self>, bytes: usize) -> Result<Rc<Memory>> {
        self.check()?;
        let size = size_class(bytes);
        let allocation = self.take_pooled(size).map_or_else(|| self.allocate_afresh(size), Ok)?;
        self.pool.borrow_mut().bytes_in_use += size;
        Ok(Rc::new(Memory { device: Rc::clone(self), allocation: Some(allocation) }))
    }

    fn take_pooled(&self, size: usize) -> Option<Allocation> {
        let free = &mut self.pool.borrow_mut().free;
        free.iter().rposition(|allocation| allocation.charge.bytes() == size).map(|found| free.remove(found))
    }

    fn allocate_afresh(&self, size: usize) -> Result<Allocation> {
        let in_use = self.pool.borrow().bytes_in_use;
        self.trim_pool(KEPT_AFTER_A_MISS.max(in_use.saturating_add(size)));
        let charge = self.context.budget.charge(size)?;
        if let Some(pages) = self.create_pages(size) {
            return Ok(Allocation { pages, charge });
        }
        // Memory goes back to the driver only once the work that uses it has run.
        self.trim_pool(0);
        self.finish()?;
        let no_room = || fault!(Memory, "the GPU has no room for {:.1} MiB more", size as f64 / f64::from(1 << 20));
        Ok(Allocation { pages: self.create_pages(size).ok_or_else(no_room)?, charge })
    }

    fn create_pages(&self, size: usize) -> Option<Vec<wgpu::Buffer>> {
        let usage = wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC | wgpu::BufferUsages::COPY_DST;
        let page = |start: usize| self.create_buffer((size - start).min(self.page_bytes), usage);
        (0..size).step_by(self.page_bytes).map(page).collect()
    }

    /// `None` if there is no room.
    pub(super) fn create_buffer(&self, size: usize, usage: wgpu::BufferUsages) -> Option<wgpu::Buffer> {
        let descriptor = wgpu::BufferDescriptor { label: None, size: size as u64, usage, mapped_at_creation: false };
        self.guarded(wgpu::ErrorFilter::OutOfMemory, || self.raw.create_buffer(&descriptor)).ok()
    }

    /// Frees the oldest of the pool until at most `most` bytes are left.
    pub(super) fn trim_pool(&self, most: usize) {
        let free = &mut self.pool.borrow_mut().free;
        let mut held: usize = free.iter().map(|allocation| allocation.charge.bytes()).sum();
        while held > most {
            held -= free.remove(0).charge.bytes();
        }
    }
}
