//! The untyped memory that an array and its views share.

use std::cell::{Cell, Ref, RefCell, RefMut};
use std::rc::Rc;

use super::context::Block;
use super::{Array, Context};
use crate::budget::{Fault, Result, fault};

/// Elements up to this many bytes live in the array itself, which saves an allocation.
const INLINE_BYTES: usize = 128;

/// What a buffer's elements are. Only concrete ones can be read or written directly.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(not(test), expect(dead_code, reason = "only differentiation and shape checking make the last two"))]
pub enum Contents {
    Concrete,
    /// They are on a gradient tape, so only a primitive may use them.
    Traced,
    /// There are none: only the shape and the dtype are known.
    ShapeOnly,
}

pub(super) struct Buffer {
    bytes: RefCell<Bytes>,
    len: Cell<usize>,
    contents: Cell<Contents>,
    watchers: Cell<u32>,
    context: Rc<Context>,
}

enum Bytes {
    Inline([u64; INLINE_BYTES / 8]),
    Block(Block),
}

impl Buffer {
    #[inline]
    pub fn new(context: &Rc<Context>, len: usize, zeroed: bool) -> Result<Self> {
        let bytes =
            if len <= INLINE_BYTES { Bytes::Inline([0; _]) } else { Bytes::Block(context.allocate(len, zeroed)?) };
        let contents = Cell::new(Contents::Concrete);
        Ok(Self {
            bytes: RefCell::new(bytes),
            len: Cell::new(len),
            contents,
            watchers: Cell::new(0),
            context: Rc::clone(context),
        })
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.len.get()
    }

    /// A buffer never shrinks, so that its views stay inside it.
    pub fn grow(&self, len: usize) -> Result<()> {
        if len > self.len() {
            let larger = Self::new(&self.context, len, true)?;
            larger.write()?[..self.len()].copy_from_slice(&self.write()?[..self.len()]);
            self.bytes.swap(&larger.bytes);
            self.len.set(len);
        }
        Ok(())
    }

    #[inline]
    pub fn context(&self) -> &Rc<Context> {
        &self.context
    }

    #[inline]
    pub fn is_watched(&self) -> bool {
        self.watchers.get() > 0
    }

    #[inline(always)]
    fn try_read(&self) -> Option<Ref<'_, [u8]>> {
        let bytes = self.bytes.try_borrow().ok().filter(|_| self.contents.get() == Contents::Concrete)?;
        Some(Ref::map(bytes, |bytes| match bytes {
            Bytes::Inline(words) => bytemuck::cast_slice(words),
            Bytes::Block(block) => block.bytes(),
        }))
    }

    #[inline(always)]
    fn try_write(&self) -> Option<RefMut<'_, [u8]>> {
        let bytes = self.bytes.try_borrow_mut().ok().filter(|_| self.contents.get() == Contents::Concrete)?;
        Some(RefMut::map(bytes, |bytes| match bytes {
            Bytes::Inline(words) => bytemuck::cast_slice_mut(words),
            Bytes::Block(block) => block.bytes_mut(),
        }))
    }

    #[inline]
    pub fn read(&self) -> Result<Ref<'_, [u8]>> {
        self.try_read().ok_or_else(|| self.refusal())
    }

    #[inline]
    pub fn write(&self) -> Result<RefMut<'_, [u8]>> {
        self.try_write().ok_or_else(|| self.refusal())
    }

    #[inline(always)]
    pub fn word(&self, position: usize) -> Option<u64> {
        self.try_read()?.as_chunks().0.get(position).map(|bytes| u64::from_ne_bytes(*bytes))
    }

    #[inline(always)]
    pub fn set_unwatched_word(&self, position: usize, bits: u64) -> Option<()> {
        self.try_write()
            .filter(|_| !self.is_watched())?
            .as_chunks_mut()
            .0
            .get_mut(position)
            .map(|bytes| *bytes = bits.to_ne_bytes())
    }

    #[cold]
    fn refusal(&self) -> Fault {
        match self.contents.get() {
            Contents::Concrete => fault!(Runtime, "this array is in use by another operation"),
            Contents::Traced => fault!(Type, "this operation has no derivative, so it cannot take a traced array"),
            Contents::ShapeOnly => fault!(Type, "the elements of this array are not known"),
        }
    }
}

impl Drop for Buffer {
    #[inline]
    fn drop(&mut self) {
        let bytes = self.bytes.get_mut();
        if matches!(bytes, Bytes::Block(_))
            && let Bytes::Block(block) = std::mem::replace(bytes, Bytes::Inline([0; _]))
        {
            self.context.recycle(block);
        }
    }
}

/// An array that pending work has yet to read. A write to its buffer must let that work run first.
pub struct Watch(Array);

impl Watch {
    pub fn new(array: Array) -> Self {
        array.buffer().watchers.update(|count| count + 1);
        Self(array)
    }

    pub fn array(&self) -> &Array {
        &self.0
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        self.0.buffer().watchers.update(|count| count - 1);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::array::DType;
    use crate::budget::{Budget, Limits};

    fn context() -> Rc<Context> {
        Context::new(Rc::new(Budget::new(Limits::default())), None)
    }

    #[test]
    fn only_concrete_elements_can_be_reached() {
        let array = Array::zeros(&context(), DType::F64, &[3]).unwrap();
        for (contents, reachable) in
            [(Contents::Concrete, true), (Contents::Traced, false), (Contents::ShapeOnly, false)]
        {
            array.buffer().contents.set(contents);
            assert_eq!(array.get(0).is_ok(), reachable);
            assert_eq!(array.bytes_mut().is_ok(), reachable);
        }
    }

    #[test]
    fn a_reused_block_is_aligned_and_zeroed_on_request() {
        let context = context();
        for size in [100, 100_000, 1_000_000] {
            let address = |array: &Array| array.bytes().unwrap().as_ptr().addr();
            let first = address(&Array::from_slice(&context, &[size], &vec![1.0; size]).unwrap());
            let second = Array::zeros(&context, DType::F64, &[size]).unwrap();
            assert_eq!((address(&second), first % 64), (first, 0));
            assert!(second.slice::<f64>().unwrap().iter().all(|&x| x == 0.0));
        }
    }
}
