//! Memory that the processor may run.

use std::io;

use memmap2::{Mmap, MmapMut};

/// Machine code in pages of its own. They are never writable and executable at once, and go back to the system when
/// this is dropped.
pub struct MachineCode(Mmap);

impl MachineCode {
    /// Other processors need their instruction caches cleared after code is written, which this does not do.
    pub const IS_SUPPORTED: bool = cfg!(target_arch = "x86_64");

    /// Fails where the system's policy forbids new executable memory.
    pub fn new(code: &[u8]) -> io::Result<Self> {
        let mut pages = MmapMut::map_anon(code.len())?;
        pages.copy_from_slice(code);
        pages.make_exec().map(Self)
    }

    #[inline]
    pub fn start(&self) -> *const u8 {
        self.0.as_ptr()
    }
}
