//! Buffers whose place is the GPU.
//!
//! Such a buffer has a copy in the host's memory, one in the GPU's, both or neither. Each is made when it is first
//! needed, so code that knows nothing of the GPU still reads the right elements.
//!
//! Invariant: a copy that exists is current. A write to one drops the other.

use std::any::Any;
use std::cell::{Cell, OnceCell, Ref, RefCell};
use std::rc::Rc;

use super::context::Block;
use super::{Array, Context, DType, Layout, Scalar};
use crate::budget::{Charge, Result};

/// Moving this many bytes takes about as long as one wait for the GPU.
const BYTES_OF_A_WAIT: usize = 256 << 10;
/// So many small uses never move a buffer, as those of a stencil's edges should not.
const FREE_WAITS: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Host,
    Gpu,
}

/// Memory on the GPU.
pub trait Remote: Any {
    /// Waits for the work that writes it, and copies out the bytes from `start` on.
    fn read(&self, start: usize, out: &mut [u8]) -> Result<()>;
}

/// What new memory on the GPU must hold.
#[derive(Clone, Copy)]
pub enum Initial<'a> {
    Anything,
    Zeros,
    Bytes(&'a [u8]),
}

pub struct Resident {
    host: Option<Block>,
    remote: RefCell<Option<Rc<dyn Remote>>>,
    /// It stands for the memory until there is a copy.
    reservation: Cell<Option<Charge>>,
    starts_zeroed: bool,
    /// What small uses from the other side have cost, in bytes, since it last moved or the GPU wrote much of it.
    rent: Cell<usize>,
}

impl Resident {
    pub(super) fn new(context: &Context, len: usize, zeroed: bool) -> Result<Self> {
        Ok(Self {
            host: None,
            remote: RefCell::new(None),
            reservation: Cell::new(Some(context.budget.charge(len)?)),
            starts_zeroed: zeroed,
            rent: Cell::new(0),
        })
    }

    #[inline]
    pub(super) fn host(&self) -> Option<&[u8]> {
        self.host.as_ref().map(Block::bytes)
    }

    /// The host's copy, if it is the only one.
    #[inline]
    pub(super) fn sole_host(&mut self) -> Option<&mut [u8]> {
        self.host.as_mut().filter(|_| self.remote.get_mut().is_none()).map(Block::bytes_mut)
    }

    pub(super) fn make_host(&mut self, context: &Context, len: usize) -> Result<()> {
        if self.host.is_none() {
            self.reservation.take();
            let remote = self.remote.get_mut();
            let mut block = context.allocate(len, remote.is_none() && self.starts_zeroed)?;
            remote.iter().try_for_each(|remote| remote.read(0, &mut block.bytes_mut()[..len]))?;
            self.host = Some(block);
        }
        Ok(())
    }

    pub(super) fn make_remote(
        &self,
        len: usize,
        make: impl FnOnce(Initial) -> Result<Rc<dyn Remote>>,
    ) -> Result<Rc<dyn Remote>> {
        if let Some(remote) = &*self.remote.borrow() {
            return Ok(Rc::clone(remote));
        }
        self.reservation.take();
        let remote = make(match self.host() {
            Some(bytes) => Initial::Bytes(&bytes[..len]),
            None if self.starts_zeroed => Initial::Zeros,
            None => Initial::Anything,
        })?;
        self.remote.replace(Some(Rc::clone(&remote)));
        Ok(remote)
    }

    pub(super) fn drop_remote(&mut self) {
        *self.remote.get_mut() = None;
    }

    pub(super) fn drop_host(&mut self, context: &Context) {
        self.host.take().into_iter().for_each(|block| context.recycle(block));
    }

    /// Frees the host's copy of what was just uploaded, unless it is small enough to keep for the next read.
    pub(super) fn drop_large_host(&mut self, context: &Context, len: usize) {
        if len > BYTES_OF_A_WAIT {
            self.drop_host(context);
        }
    }

    /// The GPU's copy, if it is the only one.
    pub(super) fn sole_remote(&self) -> Option<Rc<dyn Remote>> {
        self.remote.borrow().clone().filter(|_| self.host.is_none())
    }

    /// Pays for using a few `bytes` from the side that has no copy. Once such uses have cost as much as moving the
    /// buffer would, it refuses, and the buffer should move. So no pattern of use costs much over twice the least.
    fn pay_rent(&self, len: usize, bytes: usize) -> bool {
        let rent = self.rent.get() + bytes + BYTES_OF_A_WAIT;
        let is_affordable = rent <= len + FREE_WAITS * BYTES_OF_A_WAIT;
        self.rent.set(if is_affordable { rent } else { 0 });
        is_affordable
    }

    /// Whether a read of `bytes` by `reader` should carry just those across, and leave the buffer where it is.
    pub(super) fn rent_to_read(&self, len: usize, bytes: usize, reader: Side) -> bool {
        let (has_host, has_remote) = (self.host.is_some(), self.remote.borrow().is_some());
        let is_elsewhere = if reader == Side::Gpu { has_host && !has_remote } else { has_remote && !has_host };
        is_elsewhere && is_small_part(len, bytes) && self.pay_rent(len, bytes)
    }

    /// Who should write `part` with elements that are on the `source` side. A loop over elements moves to the host.
    pub(super) fn assign_write(&self, len: usize, part: &Layout, source: Side) -> Side {
        let (bytes, is_one) = (part.size() * part.dtype.size(), part.size() == 1);
        if !is_one && !is_small_part(len, bytes) {
            self.rent.set(0);
            return Side::Gpu;
        }
        let stays_on_host = match (self.host.is_some(), self.remote.borrow().is_some(), source) {
            (true, _, Side::Host) => true,
            (true, false, Side::Gpu) => self.pay_rent(len, bytes),
            (false, false, Side::Host) if len <= BYTES_OF_A_WAIT => true,
            (false, _, Side::Host) => is_one && !self.pay_rent(len, bytes),
            _ => false,
        };
        if stays_on_host { Side::Host } else { Side::Gpu }
    }
}

fn is_small_part(len: usize, bytes: usize) -> bool {
    len > BYTES_OF_A_WAIT && bytes <= len / 16
}

/// Which new arrays go to the GPU.
pub struct Placement {
    /// Those with this many elements or more do.
    from: Cell<usize>,
    /// Shrinks the GPU's pool to at most so many bytes.
    trim_pool: OnceCell<Box<dyn Fn(usize)>>,
}

impl Default for Placement {
    fn default() -> Self {
        Self { from: Cell::new(usize::MAX), trim_pool: OnceCell::new() }
    }
}

/// Restores the placement when it is dropped.
#[must_use]
pub struct Placing<'a> {
    placement: &'a Placement,
    before: usize,
}

impl Drop for Placing<'_> {
    fn drop(&mut self) {
        self.placement.from.set(self.before);
    }
}

impl Placement {
    pub fn place_from(&self, elements: usize) {
        self.from.set(elements);
    }

    /// Puts every new array on the GPU, or none, for a while.
    pub fn place_all(&self, on_gpu: bool) -> Placing<'_> {
        Placing { placement: self, before: self.from.replace(if on_gpu { 0 } else { usize::MAX }) }
    }

    #[inline(always)]
    pub(super) fn reaches(&self, elements: usize) -> bool {
        elements >= self.from.get()
    }

    /// Whether a new array with this layout goes to the GPU. One with no axes is about to become a scalar, and the
    /// table of texts must be able to read every array of text at any time.
    #[inline]
    pub fn takes(&self, layout: &Layout) -> bool {
        self.reaches(layout.size()) && layout.ndim() > 0 && can_reside(layout.dtype)
    }

    pub fn on_trim(&self, trim_pool: impl Fn(usize) + 'static) {
        self.trim_pool.get_or_init(|| Box::new(trim_pool));
    }

    #[inline]
    pub(super) fn trim_pool(&self, most_bytes: usize) {
        if let Some(trim_pool) = self.trim_pool.get() {
            trim_pool(most_bytes);
        }
    }
}

/// Whether the GPU can be the place of such elements, even if it cannot compute on them.
pub fn can_reside(dtype: DType) -> bool {
    !dtype.is_text()
}

impl Array {
    #[inline]
    pub fn is_on_gpu(&self) -> bool {
        self.buffer().is_resident()
    }

    /// Whether the host can read the elements without a wait.
    pub fn is_at_hand(&self) -> bool {
        self.buffer().is_at_hand()
    }

    /// The whole buffer in the GPU's memory, which `make` supplies if it is not there yet. The array is on the GPU.
    pub fn remote(&self, make: impl FnOnce(Initial) -> Result<Rc<dyn Remote>>) -> Result<Rc<dyn Remote>> {
        self.buffer().remote(make)
    }

    /// As [`Self::remote`], for work that changes it.
    pub fn remote_mut(&self, make: impl FnOnce(Initial) -> Result<Rc<dyn Remote>>) -> Result<Rc<dyn Remote>> {
        self.check_writable()?;
        self.buffer().remote_mut(make)
    }

    /// Copies out the bytes from the first element on, and keeps no copy of them on the host.
    pub fn download(&self, out: &mut [u8]) -> Result<()> {
        self.buffer().copy_out(self.layout().offset * self.dtype().size(), out, Resident::sole_remote)
    }

    /// As [`Self::get`], for an array on the GPU.
    #[cold]
    pub(super) fn fetch(&self, position: usize) -> Result<Scalar> {
        let mut element = Scalar::zero(self.dtype());
        let (len, size) = (self.buffer_len(), self.dtype().size());
        let source = |own: &Resident| own.sole_remote().filter(|_| own.rent_to_read(len, size, Side::Host));
        self.buffer().copy_out(position * size, element.bytes_mut(), source).map(|()| element)
    }

    /// Whether `reader` should get just these elements, and not the whole buffer. Each call counts as a read.
    pub fn rent_to_read(&self, reader: Side) -> bool {
        let bytes = self.layout().without_repeats().size().saturating_mul(self.dtype().size());
        self.buffer().try_resident().is_some_and(|resident| resident.rent_to_read(self.buffer_len(), bytes, reader))
    }

    /// Who should write these elements, with values that are on the `source` side. Each call counts as a write.
    pub fn assign_write(&self, source: Side) -> Side {
        let assign = |resident: Ref<Resident>| resident.assign_write(self.buffer_len(), self.layout(), source);
        self.buffer().try_resident().map_or(Side::Host, assign)
    }
}
