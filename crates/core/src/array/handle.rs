//! [`Array`]: how one is made, and what it shares with others.

use std::cell::Cell;
use std::ops::Range;
use std::rc::{Rc, Weak};

use elsa::FrozenVec;

use super::buffer::{Buffer, INLINE_BYTES};
use super::layout::{FEW_AXES, check_shape};
use super::{Context, DType, Element, Layout, Pin, Scalar};
use crate::budget::{Charge, Result, ensure};

/// A shared handle: a clone is the same array, as a second name is in Python.
#[derive(Clone)]
pub struct Array(Rc<Data>);

/// What an array is to a script. A scalar that is not concrete needs a buffer, so it is boxed in an array.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Array,
    /// A NumPy scalar.
    Scalar,
    /// A Python `float` or `complex`, which is weak in promotion.
    Number,
}

/// A handle that does not keep the array's elements alive.
pub struct WeakArray(Weak<Data>);

impl WeakArray {
    /// The memory that it does keep.
    pub const HELD_BYTES: usize = size_of::<Data>();

    pub fn upgrade(&self) -> Option<Array> {
        self.0.upgrade().map(Array)
    }
}

struct Data {
    layout: Layout,
    /// Layouts that `a.shape = ...` has set. Older ones stay, since a caller may still borrow one.
    later_layouts: FrozenVec<Box<Layout>>,
    /// That of the current layout.
    packed_size: Cell<usize>,
    writable: Cell<bool>,
    role: Cell<Role>,
    storage: Storage,
    charge: Charge,
    pin: Pin,
}

enum Storage {
    Owner(Buffer),
    /// The base is always an owner.
    View(Array),
    /// Only a [`Spare`] has none.
    Vacant,
}

/// The allocation of a dropped array, still charged, which the next array takes over.
pub(super) struct Spare(Rc<Data>);

impl Drop for Array {
    #[inline]
    fn drop(&mut self) {
        if Rc::strong_count(&self.0) == 1 {
            self.retire();
        }
    }
}

impl Spare {
    #[inline(never)]
    fn new(context: &Context) -> Result<Self> {
        let charge = context.budget.charge(size_of::<Data>())?;
        Ok(Self(Rc::new_cyclic(|_| Data {
            layout: Layout::scalar(DType::Bool),
            later_layouts: FrozenVec::new(),
            packed_size: Cell::new(0),
            writable: Cell::new(false),
            role: Cell::new(Role::Array),
            storage: Storage::Vacant,
            charge,
            pin: Pin::default(),
        })))
    }
}

impl Array {
    /// The parts come from closures so that they are written straight to the heap, and not copied there.
    #[inline(always)]
    fn new(
        context: &Context,
        packed_size: usize,
        layout: impl FnOnce() -> Layout,
        writable: bool,
        storage: impl FnOnce() -> Storage,
    ) -> Result<Self> {
        let Spare(mut shared) = context.take_spare().map_or_else(|| Spare::new(context), Ok)?;
        let Some(data) = Rc::get_mut(&mut shared) else { unreachable!("nothing else holds a spare") };
        // A spare's layout and storage own nothing, so forgetting them spares the tests that a drop would make.
        std::mem::forget(std::mem::replace(&mut data.layout, layout()));
        std::mem::forget(std::mem::replace(&mut data.storage, storage()));
        data.packed_size.set(packed_size);
        data.writable.set(writable);
        data.pin.stamp.set(0);
        data.role.set(Role::Array);
        let array = Self(shared);
        array.charge_axes(&array.0.layout)?;
        Ok(array)
    }

    /// Lets go of the elements of an array that is being dropped, and leaves its allocation to its context.
    #[inline(never)]
    fn retire(&mut self) {
        let context = Rc::clone(self.context());
        if Rc::weak_count(&self.0) > 0
            && let Some(number) = self.followers().traced.filter(|_| self.base().is_none())
            && let Ok(mut owners) = context.following.traced.try_borrow_mut()
        {
            owners.get_mut(number as usize).map(Option::take);
        }
        let Some(data) = Rc::get_mut(&mut self.0) else { return };
        let has_grown = data.charge.bytes() != size_of::<Data>();
        if !(has_grown || data.layout.shape.spilled() || data.layout.strides.spilled()) {
            data.storage = Storage::Vacant;
            context.keep_spare(Spare(Rc::clone(&self.0)));
        }
    }

    /// A layout with many axes keeps them outside itself.
    #[inline(always)]
    fn charge_axes(&self, layout: &Layout) -> Result<()> {
        if layout.ndim() <= FEW_AXES {
            return Ok(());
        }
        let spilled_bytes = (layout.shape.capacity() + layout.strides.capacity()) * size_of::<usize>();
        self.0.charge.resize(self.0.charge.bytes() + spilled_bytes)
    }

    /// A new array with a layout from [`Layout::dense`]. Unless `zeroed`, its elements are arbitrary
    /// and the caller must write them all before a script sees it.
    pub fn allocate(context: &Rc<Context>, layout: Layout, zeroed: bool) -> Result<Self> {
        let packed_size = layout.packed_size();
        let count = if packed_size > 0 { layout.offset + packed_size } else { layout.extent().end as usize };
        if count > context.most_elements.get() {
            return Self::shape_only(context, layout);
        }
        if context.placement.reaches(count) && context.placement.takes(&layout) {
            return Self::on_gpu(context, layout, zeroed);
        }
        let bytes = count * layout.dtype.size();
        let is_text = layout.dtype.is_text();
        let array = Self::with_new_buffer(context, packed_size, || layout, bytes, zeroed)?;
        if is_text {
            context.text_store.adopt(&array);
        }
        Ok(array)
    }

    /// As [`Self::allocate`], whatever the placement. The dtype must be one that [can reside](super::can_reside) there.
    #[cold]
    pub fn on_gpu(context: &Rc<Context>, layout: Layout, zeroed: bool) -> Result<Self> {
        let buffer = Buffer::resident(context, layout.extent().end as usize * layout.dtype.size(), zeroed)?;
        Self::owning(context, layout, true, buffer)
    }

    #[inline]
    pub(super) fn owning(context: &Context, layout: Layout, writable: bool, buffer: Buffer) -> Result<Self> {
        Self::new(context, layout.packed_size(), || layout, writable, || Storage::Owner(buffer))
    }

    /// An array with a layout from [`Layout::dense`] and no elements behind it.
    pub fn shape_only(context: &Rc<Context>, layout: Layout) -> Result<Self> {
        let buffer = Buffer::shape_only(context, layout.extent().end as usize * layout.dtype.size())?;
        Self::owning(context, layout, true, buffer)
    }

    /// A new array in C order whose elements the caller must all write.
    #[inline(always)]
    pub fn dirty(context: &Rc<Context>, dtype: DType, shape: &[usize]) -> Result<Self> {
        Self::contiguous(context, dtype, shape, false)
    }

    #[inline]
    pub fn zeros(context: &Rc<Context>, dtype: DType, shape: &[usize]) -> Result<Self> {
        Self::contiguous(context, dtype, shape, true)
    }

    #[inline(never)]
    fn contiguous(context: &Rc<Context>, dtype: DType, shape: &[usize], zeroed: bool) -> Result<Self> {
        let size = shape.iter().fold(1, |size: usize, &next| size.saturating_mul(next));
        let bytes = size.saturating_mul(dtype.size());
        let is_usual = (1..=isize::MAX as usize).contains(&bytes) && size <= context.most_elements.get();
        if shape.len() > FEW_AXES || !is_usual || dtype.is_text() || context.placement.reaches(size) {
            return Self::allocate(context, Layout::contiguous(dtype, shape)?, zeroed);
        }
        Self::with_new_buffer(context, size, || Layout::contiguous_with_few_axes(dtype, shape), bytes, zeroed)
    }

    #[inline(always)]
    fn with_new_buffer(
        context: &Rc<Context>,
        packed_size: usize,
        layout: impl FnOnce() -> Layout,
        bytes: usize,
        zeroed: bool,
    ) -> Result<Self> {
        if bytes <= INLINE_BYTES {
            return Self::new(context, packed_size, layout, true, || Storage::Owner(Buffer::inline(context, bytes)));
        }
        let block = context.allocate(bytes, zeroed)?;
        Self::new(context, packed_size, layout, true, || Storage::Owner(Buffer::in_block(context, block, bytes)))
    }

    /// A new array in C order. `fill` must write every element.
    #[inline]
    pub fn build<T: Element>(
        context: &Rc<Context>,
        shape: &[usize],
        fill: impl FnOnce(&mut [T]) -> Result<()>,
    ) -> Result<Self> {
        Self::dirty(context, T::DTYPE, shape)?.filled(|array| fill(&mut array.slice_mut()?))
    }

    pub fn from_slice<T: Element>(context: &Rc<Context>, shape: &[usize], elements: &[T]) -> Result<Self> {
        Self::build(context, shape, |out| {
            out.copy_from_slice(elements);
            Ok(())
        })
    }

    /// An array with no axes.
    pub fn from_scalar(context: &Rc<Context>, scalar: Scalar) -> Result<Self> {
        let array = Self::dirty(context, scalar.dtype(), &[])?;
        array.set(0, scalar)?;
        Ok(array)
    }

    /// Another array on the same buffer. It may name no element outside that, and none that the host did not lend.
    pub fn view(&self, layout: Layout) -> Result<Self> {
        self.check_layout(&layout)?;
        self.view_of_own(layout.packed_size(), || layout)
    }

    /// A view whose layout names only elements that this array's does, so that it needs no check.
    #[inline(always)]
    pub(super) fn view_of_own(&self, packed_size: usize, layout: impl FnOnce() -> Layout) -> Result<Self> {
        let owner = self.base().unwrap_or(self);
        let view =
            Self::new(owner.context(), packed_size, layout, self.is_writable(), || Storage::View(owner.clone()))?;
        if owner.buffer().is_lent() {
            owner.context().list_lent_view(&view);
        }
        Ok(view)
    }

    /// This array with another layout: the same owner if nothing else holds it, and else a view.
    pub fn with_layout(mut self, layout: Layout) -> Result<Self> {
        self.check_layout(&layout)?;
        // The table of texts knows of each owner of some, but does not hold it.
        let is_own_text = self.dtype().is_text() && !self.is_shared();
        match Rc::get_mut(&mut self.0).filter(|data| data.later_layouts.is_empty()) {
            Some(data) => {
                data.packed_size.set(layout.packed_size());
                data.layout = layout;
                data.pin.stamp.set(0);
            }
            None if is_own_text => return self.replace_layout(layout).map(|()| self),
            None => return self.view(layout),
        }
        self.charge_axes(&self.0.layout)?;
        Ok(self)
    }

    /// The same bits as a dtype of the same size. Text must come from text, though it may have been seen as `uint32`.
    pub fn relabelled(self, dtype: DType) -> Result<Self> {
        let becomes_text = dtype.is_text() && !self.dtype().is_text();
        let layout = Layout { dtype, ..self.layout().clone() };
        let array = if dtype == self.dtype() { self } else { self.with_layout(layout)? };
        if becomes_text {
            if array.is_on_gpu() {
                array.buffer().leave_gpu()?;
            }
            array.context().text_store.adopt(&array);
        }
        Ok(array)
    }

    /// Changes the layout of this very array, as every name for it will see.
    pub fn replace_layout(&self, layout: Layout) -> Result<()> {
        self.check_layout(&layout)?;
        self.charge_layout(&layout)?;
        self.push_layout(layout);
        Ok(())
    }

    /// As [`Self::replace_layout`], where the old layout no longer fits the buffer and so must go, whatever the cost.
    pub(super) fn relocate(&self, layout: Layout) {
        // It is not refused, and would only go uncharged if it were.
        let _ = self.context().budget.on_trust(|| self.charge_layout(&layout));
        self.push_layout(layout);
    }

    fn charge_layout(&self, layout: &Layout) -> Result<()> {
        self.0.charge.resize(self.0.charge.bytes() + size_of::<Layout>())?;
        self.charge_axes(layout)
    }

    fn push_layout(&self, layout: Layout) {
        self.0.packed_size.set(layout.packed_size());
        self.0.later_layouts.push(Box::new(layout));
        self.0.pin.stamp.set(0);
    }

    /// Makes the buffer hold at least `size` elements, of which all but the first `kept` are zero.
    pub fn grow(&self, kept: usize, size: usize) -> Result<()> {
        let start = kept.min(size) * self.dtype().size();
        let end = size * self.dtype().size();
        // Nothing may grow unless the elements can be written.
        self.scattered_mut::<u8>()?;
        self.buffer().grow(end)?;
        self.bytes_mut()?[start..end].fill(0);
        Ok(())
    }

    #[inline]
    fn check_layout(&self, layout: &Layout) -> Result<()> {
        check_shape(layout.dtype, &layout.shape)?;
        let extent = layout.extent();
        let room = self.buffer().len();
        let fits = extent.start >= 0 && (extent.end as usize).saturating_mul(layout.dtype.size()) <= room;
        ensure!(fits, Value, "this view would reach outside its array");
        self.buffer().loan()?.map_or(Ok(()), |lent| lent.check_view(layout, &self.context().budget))
    }

    #[inline(always)]
    pub fn layout(&self) -> &Layout {
        self.0.later_layouts.last().unwrap_or(&self.0.layout)
    }

    #[inline(always)]
    pub fn dtype(&self) -> DType {
        self.layout().dtype
    }

    #[inline(always)]
    pub fn shape(&self) -> &[usize] {
        &self.layout().shape
    }

    #[inline(always)]
    pub fn ndim(&self) -> usize {
        self.layout().ndim()
    }

    #[inline(always)]
    pub fn size(&self) -> usize {
        match self.packed_size() {
            0 => self.layout().size(),
            size => size,
        }
    }

    /// The size if the elements lie side by side in C order, and else 0.
    #[inline(always)]
    pub fn packed_size(&self) -> usize {
        self.0.packed_size.get()
    }

    #[inline(always)]
    pub fn context(&self) -> &Rc<Context> {
        self.buffer().context()
    }

    /// The array that owns the buffer, if this is a view.
    #[inline(always)]
    pub fn base(&self) -> Option<&Self> {
        match &self.0.storage {
            Storage::View(base) => Some(base),
            _ => None,
        }
    }

    #[inline(always)]
    pub(super) fn buffer(&self) -> &Buffer {
        match &self.base().unwrap_or(self).0.storage {
            Storage::Owner(buffer) => buffer,
            _ => unreachable!("an array or its base owns a buffer"),
        }
    }

    /// How far the [`Pin`] is from the [`Self::address`].
    pub const PIN_OFFSET: usize = std::mem::offset_of!(Data, pin);

    /// It is as [`Self::pinned`] last left it.
    #[inline]
    pub fn pin(&self) -> &Pin {
        &self.0.pin
    }

    /// Tells arrays apart, as `id` does.
    #[inline]
    pub fn address(&self) -> usize {
        Rc::as_ptr(&self.0).addr()
    }

    /// How many handles lead to this very array.
    #[inline(always)]
    pub fn owners(&self) -> usize {
        Rc::strong_count(&self.0)
    }

    /// Tells buffers apart.
    pub fn buffer_address(&self) -> usize {
        std::ptr::from_ref(self.buffer()).addr()
    }

    /// The size of the whole buffer in bytes.
    pub fn buffer_len(&self) -> usize {
        self.buffer().len()
    }

    pub fn weak_owner(&self) -> WeakArray {
        WeakArray(Rc::downgrade(&self.base().unwrap_or(self).0))
    }

    /// Whether no other handle leads to this array's buffer.
    pub fn is_sole_handle(&self) -> bool {
        Rc::strong_count(&self.0) == 1 && self.base().is_none_or(Self::is_sole_handle)
    }

    /// Whether nothing but its elements tells it from a new array of this dtype and shape, in C order.
    #[inline]
    pub fn can_pass_for_new(&self, dtype: DType, shape: &[usize]) -> bool {
        let is_alone = Rc::strong_count(&self.0) == 1 && Rc::weak_count(&self.0) == 0 && self.base().is_none();
        is_alone
            && shape.len() <= FEW_AXES
            && *self.layout() == Layout::contiguous_with_few_axes(dtype, shape)
            && self.is_free_to_write()
            && !self.buffer().is_lent()
    }

    #[inline(always)]
    pub fn role(&self) -> Role {
        self.0.role.get()
    }

    /// Whether this is a boxed scalar.
    #[inline]
    pub fn is_scalar(&self) -> bool {
        self.role() != Role::Array
    }

    /// A scalar cannot be written to, so no other handle may lead to its buffer.
    pub fn set_role(&self, role: Role) {
        self.0.role.set(role);
        self.0.writable.set(role == Role::Array);
        self.0.pin.stamp.set(0);
    }

    #[inline(always)]
    pub fn shares_buffer(&self, other: &Self) -> bool {
        std::ptr::eq(self.buffer(), other.buffer())
    }

    /// Whether the bytes from one array's first element to its last meet the other's.
    #[inline]
    pub fn may_overlap(&self, other: &Self) -> bool {
        self.shares_buffer(other) && {
            let a = self.byte_extent();
            let b = other.byte_extent();
            a.start < b.end && b.start < a.end
        }
    }

    /// The bytes of the buffer from its lowest element to the end of its highest.
    #[inline]
    pub(super) fn byte_extent(&self) -> Range<usize> {
        let extent = self.layout().extent();
        let size = self.dtype().size();
        extent.start as usize * size..extent.end as usize * size
    }

    #[inline(always)]
    pub fn is_writable(&self) -> bool {
        self.0.writable.get()
    }

    pub fn set_writable(&self, writable: bool) -> Result<()> {
        ensure!(
            !writable || self.base().is_none_or(Self::is_writable),
            Value,
            "a view of a read-only array cannot be made writeable"
        );
        let is_forbidden = writable && self.buffer().loan()?.is_some_and(|lent| !lent.is_writable);
        ensure!(!is_forbidden, Value, "the host lent this array only to be read");
        self.0.writable.set(writable);
        self.0.pin.stamp.set(0);
        Ok(())
    }

    /// Whether pending work or a gradient rule has yet to read this array's buffer.
    #[inline(always)]
    pub fn is_watched(&self) -> bool {
        self.buffer().is_watched()
    }

    #[inline]
    pub(super) fn check_writable(&self) -> Result<()> {
        ensure!(self.is_writable(), Value, "this array is read-only");
        Ok(())
    }

    /// Whether anything else holds this array or a view of it.
    pub(super) fn is_shared(&self) -> bool {
        Rc::strong_count(&self.0) > 1
    }
}
