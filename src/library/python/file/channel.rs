//! The bytes of an open file, whatever is behind them.

use std::cell::{RefCell, RefMut};
use std::io::{self, BufRead, SeekFrom};
use std::rc::Rc;

use super::unsupported;
use crate::library::prelude::*;
use crate::library::python::bytes::append;

/// How many files may be read or written through one another, which bounds the depth of a call or a drop.
const MOST_LAYERS: usize = 16;

/// Where bytes come from and go to. Writing needs no `Vm`, so that a file can be finished as it is dropped.
pub trait Device {
    /// Some of the next bytes, or none at the end. They stay until they are consumed.
    fn fill(&mut self, _vm: &Vm) -> Result<&[u8]> {
        Err(unsupported("not readable"))
    }

    fn consume(&mut self, _count: usize) {}

    /// Moves on to the end of what has been read ahead.
    fn skip_read_ahead(&mut self) {}

    fn write(&mut self, _bytes: &[u8]) -> Result<()> {
        Err(unsupported("not writable"))
    }

    fn seek(&mut self, vm: &Vm, target: SeekFrom) -> Result<u64>;

    fn truncate(&mut self, _size: u64) -> Result<()> {
        Err(unsupported("this file cannot be truncated"))
    }

    /// All that it holds, if that is in memory.
    fn in_memory(&self) -> Option<&[u8]> {
        None
    }

    fn flush(&mut self) -> Result<()> {
        Ok(())
    }

    /// Writes whatever must come last.
    fn finish(&mut self) -> Result<()> {
        Ok(())
    }
}

pub enum Handle {
    Device(Box<dyn Device>),
    Input,
    Output(Stream),
    Closed,
}

#[derive(Clone, Copy)]
pub struct Access {
    pub reads: bool,
    pub writes: bool,
}

pub struct Channel {
    handle: RefCell<Handle>,
    /// Bytes in memory have none.
    pub name: Option<Str>,
    access: Access,
    layers: usize,
}

impl Channel {
    pub fn new(handle: Handle, name: Option<Str>, access: Access) -> Rc<Self> {
        Rc::new(Self { handle: RefCell::new(handle), name, access, layers: 1 })
    }

    /// A channel whose device reads or writes through this one.
    pub fn layered(&self, device: impl Device + 'static, access: Access) -> Result<Rc<Self>> {
        ensure!(self.layers < MOST_LAYERS, Value, "at most {MOST_LAYERS} files can be opened through one another");
        let handle = RefCell::new(Handle::Device(Box::new(device)));
        Ok(Rc::new(Self { handle, name: self.name.clone(), access, layers: self.layers + 1 }))
    }

    pub fn is_closed(&self) -> bool {
        self.handle.try_borrow().is_ok_and(|handle| matches!(*handle, Handle::Closed))
    }

    pub fn is_standard_stream(&self) -> bool {
        self.handle.try_borrow().is_ok_and(|handle| matches!(*handle, Handle::Input | Handle::Output(_)))
    }

    /// Fails if the file is closed.
    pub fn access(&self) -> Result<Access> {
        self.open_handle().map(|_| self.access)
    }

    fn open_handle(&self) -> Result<RefMut<'_, Handle>> {
        let handle = self.handle.try_borrow_mut().map_err(|_| fault!(Runtime, "this file is in use"))?;
        ensure!(!matches!(*handle, Handle::Closed), Value, "I/O operation on closed file");
        Ok(handle)
    }

    /// Fails for a standard stream, which has no device.
    pub fn with_device<T>(&self, act: impl FnOnce(&mut dyn Device) -> Result<T>) -> Result<T> {
        match &mut *self.open_handle()? {
            Handle::Device(device) => act(&mut **device),
            _ => Err(unsupported("a standard stream can only be read or written, in order")),
        }
    }

    /// Offers `take` some of the next bytes, or none at the end. It says how many it has used.
    pub fn offer(&self, vm: &Vm, take: impl FnOnce(&[u8]) -> Result<usize>) -> Result<()> {
        vm.budget.poll()?;
        match &mut *self.open_handle()? {
            Handle::Device(device) if self.access.reads => {
                let used = take(device.fill(vm)?)?;
                device.consume(used);
                Ok(())
            }
            Handle::Input => match vm.streams.input.borrow_mut().as_mut() {
                Some(input) => offer_input(vm, input, take),
                None => take(&[]).map(drop),
            },
            _ => Err(unsupported("not readable")),
        }
    }

    /// Reads up to `most` bytes, and with `one_line` no further than a `\n`.
    pub fn read(&self, vm: &Vm, most: usize, one_line: bool) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let mut is_done = most == 0 && self.access()?.reads;
        while !is_done {
            self.offer(vm, |available| {
                let wanted = &available[..available.len().min(most - bytes.len())];
                let line_end = if one_line { memchr::memchr(b'\n', wanted) } else { None };
                let used = line_end.map_or(wanted.len(), |at| at + 1);
                append(vm, &mut bytes, &wanted[..used])?;
                is_done = available.is_empty() || line_end.is_some() || bytes.len() == most;
                Ok(used)
            })?;
        }
        Ok(bytes)
    }

    pub fn write(&self, vm: &Vm, bytes: &[u8]) -> Result<()> {
        match &mut *self.open_handle()? {
            Handle::Output(stream) => vm.write_bytes(*stream, bytes),
            Handle::Device(device) if self.access.writes => device.write(bytes),
            _ => Err(unsupported("not writable")),
        }
    }

    pub fn skip_read_ahead(&self) -> Result<()> {
        if let Handle::Device(device) = &mut *self.open_handle()? {
            device.skip_read_ahead();
        }
        Ok(())
    }

    pub fn seek(&self, vm: &Vm, target: SeekFrom) -> Result<u64> {
        self.with_device(|device| device.seek(vm, target))
    }

    pub fn position(&self, vm: &Vm) -> Result<u64> {
        self.seek(vm, SeekFrom::Current(0))
    }

    pub fn flush(&self, vm: &Vm) -> Result<()> {
        match &mut *self.open_handle()? {
            Handle::Output(stream) => vm.flush(*stream),
            Handle::Device(device) => device.flush(),
            _ => Ok(()),
        }
    }

    /// Closing it again does nothing.
    pub fn close(&self, vm: &Vm) -> Result<()> {
        if self.is_closed() {
            return Ok(());
        }
        let handle = std::mem::replace(&mut *self.open_handle()?, Handle::Closed);
        match handle {
            Handle::Output(stream) => vm.flush(stream),
            Handle::Device(mut device) => device.finish(),
            _ => Ok(()),
        }
    }
}

fn offer_input(vm: &Vm, input: &mut dyn BufRead, take: impl FnOnce(&[u8]) -> Result<usize>) -> Result<()> {
    let failed = |error: io::Error| Error::io(&error, "<stdin>");
    let has_more = vm.budget.wait_for(|| input.fill_buf().map(|available| !available.is_empty())).map_err(failed)?;
    // Ctrl-C also ends a program that feeds the input, and that must not pass for the input's end.
    vm.budget.poll()?;
    // A terminal would wait again if it were asked after its end.
    let used = take(if has_more { input.fill_buf().map_err(failed)? } else { &[] })?;
    input.consume(used);
    Ok(())
}
