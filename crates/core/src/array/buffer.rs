//! The untyped memory that an array and its views share.

use std::cell::{Cell, Ref, RefCell, RefMut};
use std::ops::Range;
use std::rc::Rc;

use bytemuck::Pod;

use super::context::Block;
use super::loan::Lent;
use super::resident::Resident;
use super::{Array, Context, Followers, Initial, Look, Remote};
use crate::budget::{Fault, Result, ensure, fault};

/// Elements up to this many bytes live in the array itself, which saves an allocation.
pub(super) const INLINE_BYTES: usize = 128;

/// A [`Look`] keeps up to this many bytes.
const MOST_LOOKED_BYTES: usize = 1 << 10;

/// What a buffer's elements are. Only concrete ones can be read or written directly.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Contents {
    Concrete,
    /// They are traced or mapped, so shortcuts leave them to the primitives.
    Followed(Followers),
    /// There are none: only the shape and the dtype are known.
    ShapeOnly,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Access {
    Read,
    Write,
}

pub(super) struct Buffer {
    bytes: RefCell<Bytes>,
    len: Cell<usize>,
    pub contents: Cell<Contents>,
    watchers: Cell<u32>,
    /// It can be read while `bytes` is borrowed.
    is_lent: Cell<bool>,
    /// Likewise.
    is_resident: Cell<bool>,
    context: Rc<Context>,
}

pub enum Bytes {
    Inline([u64; INLINE_BYTES / 8]),
    Block(Block),
    Lent(Lent),
    /// Their place is the GPU. Shortcuts may reach single elements of the host's copy, and no more.
    Resident(Box<Resident>),
    /// They were lent, and there was no room for a copy when the loan ended.
    Expired,
}

impl Bytes {
    #[inline(always)]
    pub(super) fn get(&self, range: Range<usize>) -> Option<&[u8]> {
        match self {
            Self::Inline(words) => bytemuck::cast_slice(words).get(range),
            Self::Block(block) => block.bytes().get(range),
            Self::Lent(lent) => lent.get(range),
            Self::Resident(resident) => resident.host()?.get(range),
            Self::Expired => None,
        }
    }

    #[inline(always)]
    pub(super) fn get_mut(&mut self, range: Range<usize>) -> Option<&mut [u8]> {
        match self {
            Self::Inline(words) => bytemuck::cast_slice_mut(words).get_mut(range),
            Self::Block(block) => block.bytes_mut().get_mut(range),
            Self::Lent(lent) => lent.get_mut(range),
            Self::Resident(resident) => resident.sole_host()?.get_mut(range),
            Self::Expired => None,
        }
    }

    /// Whether a shortcut may take all of them.
    #[inline(always)]
    fn are_in_reach(&self) -> bool {
        !matches!(self, Self::Resident(_) | Self::Expired)
    }
}

impl Buffer {
    #[inline]
    pub fn new(context: &Rc<Context>, len: usize, zeroed: bool) -> Result<Self> {
        if len <= INLINE_BYTES {
            return Ok(Self::inline(context, len));
        }
        Ok(Self::in_block(context, context.allocate(len, zeroed)?, len))
    }

    #[inline(always)]
    pub fn in_block(context: &Rc<Context>, block: Block, len: usize) -> Self {
        Self::holding(context, Bytes::Block(block), len)
    }

    /// Zeros, of which there are at most [`INLINE_BYTES`].
    #[inline(always)]
    pub fn inline(context: &Rc<Context>, len: usize) -> Self {
        Self::holding(context, Bytes::Inline([0; _]), len)
    }

    pub fn lent(context: &Rc<Context>, lent: Lent, len: usize) -> Self {
        let buffer = Self::holding(context, Bytes::Lent(lent), len);
        buffer.is_lent.set(true);
        buffer
    }

    pub fn resident(context: &Rc<Context>, len: usize, zeroed: bool) -> Result<Self> {
        let buffer = Self::holding(context, Bytes::Resident(Box::new(Resident::new(context, len, zeroed)?)), len);
        buffer.is_resident.set(true);
        Ok(buffer)
    }

    #[inline(always)]
    fn holding(context: &Rc<Context>, bytes: Bytes, len: usize) -> Self {
        let contents = Cell::new(Contents::Concrete);
        Self {
            bytes: RefCell::new(bytes),
            len: Cell::new(len),
            contents,
            watchers: Cell::new(0),
            is_lent: Cell::new(false),
            is_resident: Cell::new(false),
            context: Rc::clone(context),
        }
    }

    /// Whether the bytes are the host's.
    #[inline(always)]
    pub fn is_lent(&self) -> bool {
        self.is_lent.get()
    }

    /// The loan, if the bytes are the host's. Fails while they are being written.
    #[inline]
    pub fn loan(&self) -> Result<Option<Ref<'_, Lent>>> {
        if !self.is_lent() {
            return Ok(None);
        }
        let bytes = self.bytes.try_borrow().map_err(|_| self.refusal())?;
        Ok(Ref::filter_map(bytes, |bytes| if let Bytes::Lent(lent) = bytes { Some(lent) } else { None }).ok())
    }

    #[inline(always)]
    pub fn has_gaps(&self) -> bool {
        self.bytes.try_borrow().is_ok_and(|bytes| matches!(&*bytes, Bytes::Lent(lent) if lent.has_gaps()))
    }

    /// Takes the host's bytes away, if the buffer has any.
    pub fn expire(&self) -> Option<Lent> {
        self.context.unpin_all();
        match self.is_lent.take().then(|| self.bytes.replace(Bytes::Expired)) {
            Some(Bytes::Lent(lent)) => Some(lent),
            _ => None,
        }
    }

    /// Gives an expired buffer `len` bytes of its own, if there is room for them, and says so. If they are fewer than
    /// it had, each of its arrays needs a new layout.
    pub fn revive(&self, len: usize, fill: impl FnOnce(&mut [u8])) -> bool {
        let Ok(own) = Self::new(&self.context, len, true) else { return false };
        let is_filled = own.write(0..len).map(|mut bytes| fill(&mut bytes)).is_ok();
        if is_filled {
            self.bytes.swap(&own.bytes);
            self.len.set(len);
        }
        is_filled
    }

    /// A buffer that takes no memory for its `len` bytes.
    pub fn shape_only(context: &Rc<Context>, len: usize) -> Result<Self> {
        let buffer = Self::new(context, 0, false)?;
        buffer.len.set(len);
        buffer.contents.set(Contents::ShapeOnly);
        Ok(buffer)
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.len.get()
    }

    /// It does not shrink, so that its views stay inside it.
    pub fn grow(&self, len: usize) -> Result<()> {
        ensure!(!self.is_lent(), Value, "an array that the host lent cannot change its size");
        if len > self.len() {
            let make = if self.is_resident() { Self::resident } else { Self::new };
            let larger = make(&self.context, len, true)?;
            larger.write(0..self.len())?.copy_from_slice(&self.write(0..self.len())?);
            self.bytes.swap(&larger.bytes);
            self.context.unpin_all();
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

    /// The gradient tape and pending work know elements by their places.
    pub fn can_be_rearranged(&self) -> bool {
        self.is_concrete() && !self.is_watched()
    }

    #[inline(always)]
    pub fn is_concrete(&self) -> bool {
        matches!(self.contents.get(), Contents::Concrete)
    }

    /// Makes mapped elements concrete, for an access that would otherwise be refused, and tells `vmap`.
    #[cold]
    fn allow_look(&self) {
        let Contents::Followed(Followers { traced: None, maps }) = self.contents.get() else { return };
        self.contents.set(Contents::Concrete);
        let bytes = (self.len() <= MOST_LOOKED_BYTES).then(|| self.read(0..self.len()).ok()).flatten();
        let look = Look { buffer_address: std::ptr::from_ref(self).addr(), maps, bytes: bytes.map(|all| all.to_vec()) };
        self.context.following.looks.borrow_mut().push(look);
    }

    /// What `reach` gives, which may take a [`Look`] or a download.
    #[inline(always)]
    fn insist<T>(&self, access: Access, reach: impl FnOnce() -> Option<T>) -> Result<T> {
        if !self.is_concrete() || self.is_resident() {
            self.bring_in_reach(access)?;
        }
        reach().ok_or_else(|| self.refusal())
    }

    #[cold]
    fn bring_in_reach(&self, access: Access) -> Result<()> {
        self.allow_look();
        // A resident that is borrowed has a copy on the host already.
        let Some(mut resident) = self.try_resident_mut() else { return Ok(()) };
        resident.make_host(&self.context, self.len())?;
        if access == Access::Write {
            resident.drop_remote();
        }
        Ok(())
    }

    #[inline(always)]
    fn try_borrow(&self) -> Option<Ref<'_, Bytes>> {
        self.bytes.try_borrow().ok().filter(|_| self.is_concrete())
    }

    #[inline(always)]
    fn try_borrow_mut(&self) -> Option<RefMut<'_, Bytes>> {
        self.bytes.try_borrow_mut().ok().filter(|_| self.is_concrete())
    }

    #[inline]
    pub fn borrow(&self) -> Result<Ref<'_, Bytes>> {
        self.insist(Access::Read, || self.try_borrow().filter(|bytes| !matches!(**bytes, Bytes::Expired)))
    }

    #[inline]
    pub fn borrow_mut(&self) -> Result<RefMut<'_, Bytes>> {
        self.insist(Access::Write, || {
            self.try_borrow_mut().and_then(|mut bytes| bytes.get_mut(0..0).is_some().then_some(bytes))
        })
    }

    /// `range` must not cover a gap between lent elements.
    #[inline(always)]
    pub fn try_read(&self, range: Range<usize>) -> Option<Ref<'_, [u8]>> {
        part(self.try_borrow().filter(|bytes| bytes.are_in_reach())?, range)
    }

    #[inline(always)]
    pub fn try_write(&self, range: Range<usize>) -> Option<RefMut<'_, [u8]>> {
        part_mut(self.try_borrow_mut().filter(|bytes| bytes.are_in_reach())?, range)
    }

    #[inline]
    pub fn read(&self, range: Range<usize>) -> Result<Ref<'_, [u8]>> {
        self.insist(
            Access::Read,
            #[inline(always)]
            || part(self.try_borrow()?, range),
        )
    }

    #[inline]
    pub fn write(&self, range: Range<usize>) -> Result<RefMut<'_, [u8]>> {
        self.insist(
            Access::Write,
            #[inline(always)]
            || part_mut(self.try_borrow_mut()?, range),
        )
    }

    #[inline(always)]
    pub fn word<T: Pod>(&self, position: usize) -> Option<T> {
        let start = position * size_of::<T>();
        self.try_borrow()?.get(start..start + size_of::<T>()).map(bytemuck::pod_read_unaligned)
    }

    #[inline(always)]
    pub fn set_unwatched_word<T: Pod>(&self, position: usize, word: T) -> Option<()> {
        let start = position * size_of::<T>();
        let mut bytes = self.try_borrow_mut().filter(|_| !self.is_watched())?;
        bytes.get_mut(start..start + size_of::<T>()).map(|place| place.copy_from_slice(bytemuck::bytes_of(&word)))
    }

    #[inline(always)]
    pub fn is_in_reach(&self) -> bool {
        self.try_borrow().is_some_and(|bytes| bytes.are_in_reach())
    }

    #[cold]
    fn refusal(&self) -> Fault {
        match self.contents.get() {
            Contents::Concrete if self.bytes.try_borrow().is_ok_and(|bytes| matches!(*bytes, Bytes::Expired)) => {
                fault!(Value, "the host lent this array for an earlier call, and there was no room to keep a copy")
            }
            Contents::Concrete => fault!(Runtime, "this array is in use by another operation"),
            Contents::Followed(_) => fault!(
                NoDerivative,
                "this operation has no derivative, so it cannot take a traced value; use stop_gradient if none is wanted"
            ),
            Contents::ShapeOnly => fault!(Unknown, "the elements of this array are not known"),
        }
    }
}

#[inline(always)]
fn part(bytes: Ref<'_, Bytes>, range: Range<usize>) -> Option<Ref<'_, [u8]>> {
    Ref::filter_map(
        bytes,
        #[inline(always)]
        |bytes| bytes.get(range),
    )
    .ok()
}

#[inline(always)]
fn part_mut(bytes: RefMut<'_, Bytes>, range: Range<usize>) -> Option<RefMut<'_, [u8]>> {
    RefMut::filter_map(
        bytes,
        #[inline(always)]
        |bytes| bytes.get_mut(range),
    )
    .ok()
}

/// The ways to a [`Resident`].
impl Buffer {
    #[inline(always)]
    pub fn is_resident(&self) -> bool {
        self.is_resident.get()
    }

    pub fn try_resident(&self) -> Option<Ref<'_, Resident>> {
        Ref::filter_map(self.try_borrow()?, |bytes| if let Bytes::Resident(own) = bytes { Some(&**own) } else { None })
            .ok()
    }

    fn try_resident_mut(&self) -> Option<RefMut<'_, Resident>> {
        let bytes = self.try_borrow_mut()?;
        RefMut::filter_map(bytes, |bytes| if let Bytes::Resident(own) = bytes { Some(&mut **own) } else { None }).ok()
    }

    pub fn is_at_hand(&self) -> bool {
        self.try_resident().is_none_or(|resident| resident.host().is_some())
    }

    pub fn remote(&self, make: impl FnOnce(Initial) -> Result<Rc<dyn Remote>>) -> Result<Rc<dyn Remote>> {
        self.allow_look();
        let mut is_new = false;
        let remote = self.try_resident().ok_or_else(|| self.refusal())?.make_remote(self.len(), |initial| {
            is_new = true;
            make(initial)
        })?;
        if is_new && let Some(mut resident) = self.try_resident_mut() {
            resident.drop_large_host(&self.context, self.len());
        }
        Ok(remote)
    }

    pub fn remote_mut(&self, make: impl FnOnce(Initial) -> Result<Rc<dyn Remote>>) -> Result<Rc<dyn Remote>> {
        let remote = self.remote(make)?;
        self.try_resident_mut().ok_or_else(|| self.refusal())?.drop_host(&self.context);
        Ok(remote)
    }

    /// Copies out some bytes: straight from the GPU if `source` gives its memory, and else from the host's copy.
    pub fn copy_out(
        &self,
        start: usize,
        out: &mut [u8],
        source: impl FnOnce(&Resident) -> Option<Rc<dyn Remote>>,
    ) -> Result<()> {
        match self.try_resident().and_then(|resident| source(&resident)) {
            Some(remote) => remote.read(start, out),
            None => self.read(start..start + out.len()).map(|bytes| out.copy_from_slice(&bytes)),
        }
    }

    /// Makes the host its place.
    pub fn leave_gpu(&self) -> Result<()> {
        let own = Self::new(&self.context, self.len(), false)?;
        own.write(0..self.len())?.copy_from_slice(&self.write(0..self.len())?);
        self.bytes.swap(&own.bytes);
        self.is_resident.set(false);
        Ok(())
    }
}

impl Drop for Buffer {
    #[inline]
    fn drop(&mut self) {
        let bytes = self.bytes.get_mut();
        if matches!(bytes, Bytes::Block(_))
            && let Bytes::Block(block) = std::mem::replace(bytes, Bytes::Expired)
        {
            self.context.recycle(block);
        } else if let Bytes::Resident(resident) = bytes {
            resident.drop_host(&self.context);
        }
    }
}

/// An array that pending work or a gradient rule has yet to read. A write to its buffer must see to that first.
pub struct Watch(Array);

impl Watch {
    pub fn new(array: Array) -> Self {
        array.buffer().watchers.update(|count| count + 1);
        array.context().unpin_all();
        Self(array)
    }

    pub fn array(&self) -> &Array {
        &self.0
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        self.0.buffer().watchers.update(|count| count - 1);
        self.0.context().unpin_all();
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
        let traced = Contents::Followed(Followers { traced: Some(0), maps: 1 });
        for (contents, reachable) in [(Contents::Concrete, true), (traced, false), (Contents::ShapeOnly, false)] {
            array.buffer().contents.set(contents);
            assert_eq!(array.get(0).is_ok(), reachable);
            assert_eq!(array.bytes_mut().is_ok(), reachable);
        }
    }

    #[test]
    fn a_shortcut_declines_mapped_elements_and_any_other_access_is_a_look() {
        let context = context();
        let array = Array::from_slice(&context, &[2], &[7u8, 9]).unwrap();
        array.change_followers(|followers| followers.maps = 2);
        assert!(array.element(0).is_none() && context.following.looks.borrow().is_empty());
        assert!(array.get(0).is_ok() && array.is_known());
        let [look] = &context.following.looks.take()[..] else { panic!("one look was expected") };
        assert_eq!((look.buffer_address, look.maps, &look.bytes), (array.buffer_address(), 2, &Some(vec![7, 9])));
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
