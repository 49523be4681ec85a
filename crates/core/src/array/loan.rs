//! Memory that the host lends for one call, and access to a buffer that never spans the host's gaps.
//!
//! A strided view lends only its own elements: another thread may be writing to those in between. So
//! no reference may cover a gap, and no layout may name one. Every layout passes [`Lent::check_view`].
#![allow(unsafe_code)]

use std::cell::{Ref, RefMut};
use std::marker::PhantomData;
use std::ops::{Deref, Index, IndexMut, Range};
use std::rc::Rc;

use bytemuck::Pod;

use super::buffer::{Buffer, Bytes};
use super::footprint::Footprint;
use super::{Array, Context, DType, Layout, kept};
use crate::budget::{Budget, Result, ensure};

/// The host's bytes, from its lowest element to its highest.
pub struct Lent {
    start: *mut u8,
    len: usize,
    pub is_writable: bool,
    /// The bytes that were lent, if there are gaps between them.
    sparse: Option<Box<Footprint>>,
}

/// What a kernel's slices need of an element's address. A complex number is aligned as its parts are.
fn alignment(dtype: DType) -> usize {
    dtype.size().min(8)
}

impl Lent {
    #[inline]
    pub fn has_gaps(&self) -> bool {
        self.sparse.is_some()
    }

    /// Fails unless a layout that fits the buffer is aligned, and names only bytes that were lent.
    #[cold]
    pub fn check_view(&self, layout: &Layout, budget: &Budget) -> Result<()> {
        ensure!(self.start.addr().is_multiple_of(alignment(layout.dtype)), Value, "a misaligned view is not supported");
        if let Some(lent) = &self.sparse
            && let Some(viewed) = Footprint::of(layout)
        {
            let is_lent = lent.contains(&viewed, self.len, budget)?;
            ensure!(is_lent, Value, "this view would reach outside the elements that the host lent");
        }
        Ok(())
    }

    /// `range` must not cover a gap.
    #[inline]
    pub fn get(&self, range: Range<usize>) -> Option<&[u8]> {
        // SAFETY: the range is inside memory that stays lent until `Loan` drops, which drops this. It covers no gap:
        // callers take it from a checked layout's packed run, or test `has_gaps` first.
        self.covers(&range).then(|| unsafe { std::slice::from_raw_parts(self.start.add(range.start), range.len()) })
    }

    #[inline]
    pub fn get_mut(&mut self, range: Range<usize>) -> Option<&mut [u8]> {
        (self.is_writable && self.covers(&range))
            // SAFETY: as in `get`, and the host lent these elements to be written.
            .then(|| unsafe { std::slice::from_raw_parts_mut(self.start.add(range.start), range.len()) })
    }

    fn covers(&self, range: &Range<usize>) -> bool {
        range.start <= range.end && range.end <= self.len
    }
}

/// An array on the host's memory. Dropping this cuts it loose from that memory.
pub struct Loan {
    array: Array,
    /// As it was lent: a script can give the array another.
    layout: Layout,
}

impl Loan {
    /// `first` is the address of the element whose indices are all 0. The layout's offset is ignored.
    ///
    /// # Safety
    /// Until the loan is dropped, which it must be, each element that the layout names must be free to
    /// read, and if `is_writable` be this loan's alone. All of them must lie in one allocation.
    pub unsafe fn new(context: &Rc<Context>, first: *mut u8, mut layout: Layout, is_writable: bool) -> Result<Self> {
        layout.offset = 0;
        let extent = layout.extent();
        let size = layout.dtype.size();
        ensure!(
            extent.is_empty() || first.addr().is_multiple_of(alignment(layout.dtype)),
            Value,
            "a lent array of {} must be aligned to {} bytes",
            layout.dtype,
            alignment(layout.dtype)
        );
        // The buffer starts at the lowest element, which negative strides put before the first.
        layout.offset = extent.start.unsigned_abs();
        let buffer = if extent.is_empty() {
            Buffer::new(context, 0, true)?
        } else {
            let start = first.wrapping_sub(layout.offset * size);
            let len = extent.len() * size;
            let footprint = if layout.is_c_contiguous() { None } else { Footprint::of(&layout) };
            let sparse = footprint.map(Footprint::merged).filter(Footprint::has_gaps).map(Box::new);
            Buffer::lent(context, Lent { start, len, is_writable, sparse }, len)
        };
        Ok(Self { array: Array::owning(context, layout.clone(), is_writable, buffer)?, layout })
    }

    pub fn array(&self) -> &Array {
        &self.array
    }

    /// Whether anything else still holds the array or a view of it.
    #[inline]
    pub fn is_kept(&self) -> bool {
        self.array.is_shared() && {
            self.array.context().forget_dead_lent_views();
            self.array.is_shared()
        }
    }
}

impl Drop for Loan {
    fn drop(&mut self) {
        let is_kept = self.is_kept();
        let Some(mut lent) = self.array.buffer().expire() else { return };
        if self.layout.dtype == DType::Bool && lent.is_writable {
            // A script can store any byte through a view, and a Rust `bool` must be 0 or 1.
            for at in kept::element_bytes(&self.layout.without_repeats()) {
                lent.get_mut(at).into_iter().flatten().for_each(|byte| *byte = (*byte).min(1));
            }
        }
        if is_kept {
            kept::copy_out(&self.array, &self.layout, &lent);
        }
    }
}

/// A borrowed buffer whose elements are reached one run at a time. Positions must be a layout's.
pub struct Scattered<T, Borrow> {
    first: *mut T,
    len: usize,
    _borrow: Borrow,
    element: PhantomData<T>,
}

pub type Readable<'a, T> = Scattered<T, Ref<'a, Bytes>>;
pub type Writable<'a, T> = Scattered<T, RefMut<'a, Bytes>>;

// SAFETY: a shared reference can only read elements. It never touches the borrow flag.
unsafe impl<T: Sync, Borrow> Sync for Scattered<T, Borrow> {}

impl<T: Pod, Borrow: Deref<Target = Bytes>> Scattered<T, Borrow> {
    fn new(start: *mut u8, bytes: usize, borrow: Borrow) -> Self {
        assert!(start.cast::<T>().is_aligned());
        Self { first: start.cast(), len: bytes / size_of::<T>(), _borrow: borrow, element: PhantomData }
    }

    /// A copy for reading, which a loop can keep in registers.
    #[inline(always)]
    pub fn positions(&self) -> Scattered<T, &Bytes> {
        Scattered { first: self.first, len: self.len, _borrow: &*self._borrow, element: PhantomData }
    }

    /// The address of position 0.
    pub fn address(&self) -> *mut T {
        self.first
    }
}

impl Array {
    /// `T` has the size of an element, or is `u8`.
    #[inline]
    pub fn scattered<T: Pod>(&self) -> Result<Readable<'_, T>> {
        let bytes = self.buffer().borrow()?;
        let len = self.buffer().len();
        let start = match &*bytes {
            Bytes::Lent(lent) => lent.start,
            own => own.get(0..len).unwrap_or_default().as_ptr().cast_mut(),
        };
        Ok(Scattered::new(start, len, bytes))
    }

    #[inline]
    pub fn scattered_mut<T: Pod>(&self) -> Result<Writable<'_, T>> {
        self.check_writable()?;
        let mut bytes = self.buffer().borrow_mut()?;
        let len = self.buffer().len();
        let start = match &mut *bytes {
            Bytes::Lent(lent) => lent.start,
            own => own.get_mut(0..len).unwrap_or_default().as_mut_ptr(),
        };
        Ok(Scattered::new(start, len, bytes))
    }
}

impl<T: Pod, Borrow> Index<Range<usize>> for Scattered<T, Borrow> {
    type Output = [T];

    #[inline(always)]
    fn index(&self, run: Range<usize>) -> &[T] {
        assert!(run.start <= run.end && run.end <= self.len);
        // SAFETY: the assertion keeps the run inside the buffer, which `_borrow` holds, which is initialised, and which
        // `new` found aligned for `T`. Positions come from a layout, so `Lent::check_view` kept them out of any gap.
        unsafe { std::slice::from_raw_parts(self.first.add(run.start), run.end - run.start) }
    }
}

impl<T: Pod> IndexMut<Range<usize>> for Writable<'_, T> {
    #[inline(always)]
    fn index_mut(&mut self, run: Range<usize>) -> &mut [T] {
        assert!(run.start <= run.end && run.end <= self.len);
        // SAFETY: as for reading, and the borrow is exclusive. `Buffer` grants none on a read-only loan.
        unsafe { std::slice::from_raw_parts_mut(self.first.add(run.start), run.end - run.start) }
    }
}

impl<T: Pod, Borrow> Index<usize> for Scattered<T, Borrow> {
    type Output = T;

    #[inline(always)]
    fn index(&self, position: usize) -> &T {
        assert!(position < self.len);
        // SAFETY: as for a run.
        unsafe { &*self.first.add(position) }
    }
}

impl<T: Pod> IndexMut<usize> for Writable<'_, T> {
    #[inline(always)]
    fn index_mut(&mut self, position: usize) -> &mut T {
        assert!(position < self.len);
        // SAFETY: as for a run.
        unsafe { &mut *self.first.add(position) }
    }
}
