//! `bytes` and `bytearray`. Both keep their bytes in an array's buffer, so that an array can be a view of them.

use std::cell::{Cell, Ref, RefMut};
use std::ops::Range;

use super::{Error, Native, Result, Type, Value, Vm, types};
use crate::array::{Array, DType, Layout};

/// The methods that the two types share are declared under this path.
static BYTE_STRING: Type = Type::new("_bytes");
pub static BYTES: Type = Type { path: "bytes", parents: &[&BYTE_STRING], fields: &[] };
pub static BYTEARRAY: Type = Type { path: "bytearray", parents: &[&BYTE_STRING], fields: &[] };
pub static BUFFER_ERROR: Type = Type { path: "BufferError", parents: &[&types::EXCEPTION], fields: &[] };

/// A pass over this many bytes is no longer a quick step.
const SLOW_FROM: usize = 1 << 16;

pub struct Bytes {
    /// Only its buffer counts, which may have room for more than `len` bytes.
    storage: Array,
    len: Cell<usize>,
    is_mutable: bool,
}

impl Native for Bytes {}

impl Bytes {
    pub fn len(&self) -> usize {
        self.len.get()
    }

    /// Whether it is a `bytearray`.
    pub fn is_mutable(&self) -> bool {
        self.is_mutable
    }

    /// The bytes, for a pass over all of them.
    pub fn read(&self) -> Result<Ref<'_, [u8]>> {
        if self.len() >= SLOW_FROM {
            self.storage.context().budget.poll()?;
        }
        self.peek()
    }

    /// The bytes, for a look at a few of them.
    pub fn peek(&self) -> Result<Ref<'_, [u8]>> {
        Ok(Ref::map(self.storage.bytes()?, |room| &room[..self.len()]))
    }

    pub fn write(&self, vm: &Vm) -> Result<RefMut<'_, [u8]>> {
        vm.before_write(&self.storage)?;
        Ok(RefMut::map(self.storage.bytes_mut()?, |room| &mut room[..self.len()]))
    }

    /// An array of `uint8` on the same memory, which is read-only unless this is a `bytearray`.
    pub fn view(&self) -> Result<Array> {
        Ok(self.storage.view(Layout::contiguous(DType::U8, &[self.len()])?)?)
    }

    /// Puts `new` in place of the bytes at `places`, which may be more or fewer.
    pub fn splice(&self, vm: &Vm, places: Range<usize>, new: &[u8]) -> Result<()> {
        let old_len = self.len();
        let new_len = old_len - places.len() + new.len();
        if new_len != old_len {
            self.make_room(vm, new_len)?;
        }
        if old_len - places.start >= SLOW_FROM {
            vm.budget.poll()?;
        }
        vm.before_write(&self.storage)?;
        let mut room = self.storage.bytes_mut()?;
        let end_of_new = places.start + new.len();
        room.copy_within(places.end..old_len, end_of_new);
        room[places.start..end_of_new].copy_from_slice(new);
        self.len.set(new_len);
        Ok(())
    }

    fn make_room(&self, vm: &Vm, len: usize) -> Result<()> {
        if !self.storage.is_sole_handle() {
            return Err(Error::new(
                &BUFFER_ERROR,
                "a bytearray cannot change its size while an array shares its memory",
            ));
        }
        let room = self.storage.buffer_len();
        if len > room {
            // Room to grow never comes at the cost of a refusal.
            let ample = len.max(room + room / 2);
            self.storage.grow(self.len(), if vm.budget.has_room(ample) { ample } else { len })?;
        }
        Ok(())
    }
}

impl Vm {
    pub fn bytes(&self, content: &[u8]) -> Result<Value> {
        self.byte_string(content, false)
    }

    /// A `bytearray` if it `is_mutable`, and else a `bytes`.
    pub fn byte_string(&self, content: &[u8], is_mutable: bool) -> Result<Value> {
        self.holding_bytes(Array::from_slice(&self.context, &[content.len()], content)?, is_mutable)
    }

    /// As [`Self::byte_string`], for `len` bytes that start as zeros and that `fill` may change.
    pub fn build_bytes(&self, len: usize, is_mutable: bool, fill: impl FnOnce(&mut [u8])) -> Result<Value> {
        let storage = Array::zeros(&self.context, DType::U8, &[len])?;
        fill(&mut storage.packed_bytes_mut()?);
        self.holding_bytes(storage, is_mutable)
    }

    fn holding_bytes(&self, storage: Array, is_mutable: bool) -> Result<Value> {
        storage.set_writable(is_mutable)?;
        let len = Cell::new(storage.size());
        self.object(if is_mutable { &BYTEARRAY } else { &BYTES }, Bytes { storage, len, is_mutable })
    }
}
