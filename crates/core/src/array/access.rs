//! The checked ways to reach an [`Array`]'s elements.
//!
//! Elements that are traced or unknown are out of reach here. A way that returns a `Result` refuses them with an error.
//! One that returns an `Option` or a `bool` declines, so that a shortcut leaves them to a primitive. It declines mapped
//! elements too, which the first kind takes a [`Look`](super::Look) at, and those on the GPU, which that downloads.

use std::cell::{Ref, RefMut};
use std::ops::Range;

use bytemuck::Pod;

use super::{Array, Contents, Layout, Raw, Scalar};
use crate::budget::{Result, ensure};

impl Array {
    /// Only the function that runs primitives and the gradient tape may ask.
    #[inline]
    pub fn contents(&self) -> Contents {
        self.buffer().contents.get()
    }

    /// Changes what the whole buffer is. A shape-only one has no elements, so it stays as it is.
    #[inline]
    pub fn set_contents(&self, contents: Contents) {
        if !matches!(self.contents(), Contents::ShapeOnly) {
            self.buffer().contents.set(contents);
            self.context().unpin_all();
        }
    }

    /// Makes the whole buffer shape-only.
    pub fn forget_elements(&self) {
        self.set_contents(Contents::ShapeOnly);
    }

    /// Whether the elements are neither followed nor unknown.
    #[inline]
    pub fn is_known(&self) -> bool {
        self.buffer().is_concrete()
    }

    /// Whether the buffer is the host's, with elements between its own that it did not lend.
    #[inline(always)]
    pub fn has_gaps(&self) -> bool {
        self.buffer().has_gaps()
    }

    #[inline(always)]
    fn whole_buffer(&self) -> Result<Range<usize>> {
        ensure!(!self.has_gaps(), Value, "this operation needs a copy of a strided array that the host lent");
        Ok(0..self.buffer().len())
    }

    /// The whole buffer, which the layout's positions index once they are scaled to bytes. For an array
    /// that may be the host's, use [`Self::packed_bytes`] or [`Self::scattered`].
    #[inline(always)]
    pub fn bytes(&self) -> Result<Ref<'_, [u8]>> {
        self.buffer().read(self.whole_buffer()?)
    }

    #[inline(always)]
    pub fn bytes_mut(&self) -> Result<RefMut<'_, [u8]>> {
        self.check_writable()?;
        self.buffer().write(self.whole_buffer()?)
    }

    /// The whole buffer, which the layout's positions index. `T` has the size of an element.
    #[inline]
    pub fn elements<T: Pod>(&self) -> Result<Ref<'_, [T]>> {
        Ok(Ref::map(self.bytes()?, |bytes| {
            bytemuck::cast_slice(&bytes[..bytes.len() / size_of::<T>() * size_of::<T>()])
        }))
    }

    #[inline]
    pub fn elements_mut<T: Pod>(&self) -> Result<RefMut<'_, [T]>> {
        Ok(RefMut::map(self.bytes_mut()?, |bytes| {
            let whole = bytes.len() / size_of::<T>() * size_of::<T>();
            bytemuck::cast_slice_mut(&mut bytes[..whole])
        }))
    }

    /// Just this array's elements. It must be C-contiguous.
    #[inline]
    pub fn packed_bytes(&self) -> Result<Ref<'_, [u8]>> {
        self.buffer().read(self.packed_range()?)
    }

    #[inline]
    pub fn packed_bytes_mut(&self) -> Result<RefMut<'_, [u8]>> {
        self.check_writable()?;
        self.buffer().write(self.packed_range()?)
    }

    /// Just this array's elements, if it has some, and they lie side by side in C order.
    #[inline(always)]
    pub fn try_packed_bytes(&self) -> Option<Ref<'_, [u8]>> {
        self.buffer().try_read(self.try_packed_range()?)
    }

    /// As [`Self::packed_bytes`], where `T` has the size of an element.
    #[inline]
    pub fn slice<T: Pod>(&self) -> Result<Ref<'_, [T]>> {
        self.check_element_size(size_of::<T>())?;
        Ok(Ref::map(self.packed_bytes()?, bytemuck::cast_slice))
    }

    #[inline]
    pub fn slice_mut<T: Pod>(&self) -> Result<RefMut<'_, [T]>> {
        self.check_element_size(size_of::<T>())?;
        Ok(RefMut::map(self.packed_bytes_mut()?, bytemuck::cast_slice_mut))
    }

    #[inline]
    fn check_element_size(&self, size: usize) -> Result<()> {
        ensure!(self.dtype().size() == size, Runtime, "a kernel got an array of the wrong dtype");
        Ok(())
    }

    #[inline]
    fn packed_range(&self) -> Result<Range<usize>> {
        let layout = self.layout();
        let count = self.packed_size();
        ensure!(count > 0 || layout.size() == 0, Runtime, "a kernel got an array in the wrong layout");
        let first = if count > 0 { layout.offset } else { 0 };
        let size = layout.dtype.size();
        Ok(first * size..(first + count) * size)
    }

    /// As [`Self::try_packed_bytes`], if they may be written and nothing has yet to read them.
    #[inline(always)]
    pub fn unwatched_packed_bytes(&self) -> Option<RefMut<'_, [u8]>> {
        let buffer = Some(self.buffer()).filter(|buffer| self.is_writable() && !buffer.is_watched())?;
        buffer.try_write(self.try_packed_range()?)
    }

    #[inline(always)]
    fn try_packed_range(&self) -> Option<Range<usize>> {
        let Layout { dtype, offset, .. } = *self.layout();
        let count = self.packed_size();
        (count > 0).then(|| offset * dtype.size()..(offset + count) * dtype.size())
    }

    /// Whether a shortcut may read the elements.
    #[inline(always)]
    pub fn is_in_reach(&self) -> bool {
        self.buffer().is_in_reach()
    }

    /// Whether a shortcut may write the elements, which nothing has yet to read.
    #[inline(always)]
    pub fn is_free_to_write(&self) -> bool {
        self.is_writable() && self.is_in_reach() && !self.is_watched()
    }

    /// The element at a position of the buffer.
    #[inline]
    pub fn get(&self, position: usize) -> Result<Scalar> {
        let dtype = self.dtype();
        let size = self.dtype().size();
        if self.is_on_gpu() {
            return self.fetch(position);
        }
        Ok(Scalar::from_bytes(dtype, &self.buffer().read(position * size..(position + 1) * size)?))
    }

    /// As [`Self::get`], but `None` for an element that is traced or unknown.
    #[inline]
    pub fn try_get(&self, position: usize) -> Result<Option<Scalar>> {
        if self.is_known() { self.get(position).map(Some) } else { Ok(None) }
    }

    /// The first element of an array that has one, unless it is traced or unknown.
    #[inline]
    pub fn try_item(&self) -> Result<Option<Scalar>> {
        self.try_get(self.layout().offset)
    }

    /// Casts `value` and stores it at a position of the buffer.
    #[inline]
    pub fn set(&self, position: usize, value: Scalar) -> Result<()> {
        self.check_writable()?;
        let size = self.dtype().size();
        self.buffer().write(position * size..(position + 1) * size)?.copy_from_slice(value.cast(self.dtype()).bytes());
        Ok(())
    }

    /// As [`Self::set`], if the element may be written and nothing has yet to read it. It says whether it did.
    #[inline(always)]
    pub fn set_unwatched(&self, position: usize, value: Scalar) -> bool {
        let value = value.cast(self.dtype());
        match self.dtype().size() {
            1 => self.set_unwatched_word::<u8>(position, value.assume()),
            2 => self.set_unwatched_word::<u16>(position, value.assume()),
            4 => self.set_unwatched_word::<u32>(position, value.assume()),
            8 => self.set_unwatched_word::<u64>(position, value.assume()),
            _ => self.set_unwatched_word::<u128>(position, value.assume()),
        }
    }

    /// As [`Self::get`], where reading the element is allowed.
    #[inline(always)]
    pub fn element(&self, position: usize) -> Option<Scalar> {
        let dtype = self.dtype();
        let raw = match dtype.size() {
            1 => Raw::of(self.word::<u8>(position)?),
            2 => Raw::of(self.word::<u16>(position)?),
            4 => Raw::of(self.word::<u32>(position)?),
            8 => Raw::of(self.word::<u64>(position)?),
            _ => Raw::of(self.word::<u128>(position)?),
        };
        Some(Scalar::from_raw(dtype, raw))
    }

    /// Has `fill` write the elements of a new array, unless the array is shape-only and so has none.
    #[inline]
    pub fn filled<E>(self, fill: impl FnOnce(&Self) -> std::result::Result<(), E>) -> std::result::Result<Self, E> {
        if !matches!(self.contents(), Contents::ShapeOnly) {
            fill(&self)?;
        }
        Ok(self)
    }

    /// An element as a `T`, which has its size, where reading it is allowed.
    #[inline(always)]
    pub fn word<T: Pod>(&self, position: usize) -> Option<T> {
        self.buffer().word(position)
    }

    /// Stores a `T` of an element's size, and says so, if it may be written and no pending work reads it.
    #[inline(always)]
    pub fn set_unwatched_word<T: Pod>(&self, position: usize, word: T) -> bool {
        self.is_writable() && self.buffer().set_unwatched_word(position, word).is_some()
    }

    /// The element that is number `flat` in C order.
    #[inline]
    pub fn item(&self, flat: usize) -> Result<Scalar> {
        ensure!(flat < self.size(), Index, "index {flat} is out of bounds for size {}", self.size());
        self.get(self.layout().position(flat))
    }
}
