//! `io.BytesIO`: a file that is only in memory.

use std::io::SeekFrom;

use super::binary::{BYTES_IO, BinaryFile};
use super::channel::{Access, Channel, Device, Handle};
use crate::budget::Charge;
use crate::library::prelude::*;
use crate::library::python::bytes::BytesLike;

struct Memory {
    bytes: Vec<u8>,
    /// It may be past the end.
    position: usize,
    charge: Charge,
}

impl Device for Memory {
    fn fill(&mut self, _vm: &Vm) -> Result<&[u8]> {
        Ok(self.bytes.get(self.position..).unwrap_or_default())
    }

    fn consume(&mut self, count: usize) {
        self.position += count;
    }

    fn write(&mut self, bytes: &[u8]) -> Result<()> {
        if bytes.is_empty() {
            return Ok(());
        }
        let end = self.position.saturating_add(bytes.len());
        if let Some(more @ 1..) = end.checked_sub(self.bytes.len()) {
            self.charge.budget().reserve(&mut self.bytes, more)?;
            self.charge.resize(self.bytes.capacity())?;
            self.bytes.resize(end, 0);
        }
        self.bytes[self.position..end].copy_from_slice(bytes);
        self.position = end;
        Ok(())
    }

    fn seek(&mut self, _vm: &Vm, target: SeekFrom) -> Result<u64> {
        let position = match target {
            SeekFrom::Start(position) => position as usize,
            SeekFrom::Current(offset) => self.position.saturating_add_signed(offset as isize),
            SeekFrom::End(offset) => self.bytes.len().saturating_add_signed(offset as isize),
        };
        ensure!(isize::try_from(position).is_ok(), Overflow, "the new position is too large");
        self.position = position;
        Ok(position as u64)
    }

    fn truncate(&mut self, size: u64) -> Result<()> {
        self.bytes.truncate(size as usize);
        Ok(())
    }

    fn in_memory(&self) -> Option<&[u8]> {
        Some(&self.bytes)
    }
}

builtins!(
    /// A binary file in memory, which starts with these bytes.
    ///
    /// >>> import io; io.BytesIO(b'abc').read(2)
    /// b'ab'
    #[signature("_io.BytesIO.__new__(initial_bytes=None)")]
    #[effects(Outside, NeverSwallows)]
    fn new(vm: &Vm, initial_bytes: Option<BytesLike>) -> Result<Value> {
        let mut memory = Memory { bytes: Vec::new(), position: 0, charge: vm.budget.charge(0)? };
        memory.write(initial_bytes.as_deref().unwrap_or_default())?;
        memory.position = 0;
        let channel = Channel::new(Handle::Device(Box::new(memory)), None, Access { reads: true, writes: true });
        vm.object(&BYTES_IO, BinaryFile { channel, mode: None })
    }

    /// All the bytes, wherever the position is.
    #[signature("_io.BytesIO.getvalue(self, /)")]
    fn get_value(vm: &Vm, file: This<BinaryFile>) -> Result<Value> {
        vm.budget.poll()?;
        file.0.channel.with_device(|device| vm.bytes(device.in_memory().unwrap_or_default()))
    }
);
