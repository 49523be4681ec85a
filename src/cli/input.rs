//! Standard input, as a script reads it.

use std::io::{self, IsTerminal, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

/// A read fails if Ctrl-C comes while it waits. The system would resume it, and the script would never hear of it.
#[derive(Clone)]
pub struct Input {
    interrupts: Arc<AtomicUsize>,
    /// Whether nothing else reads standard input, and so leaves some of it in a buffer that a wait would not see.
    is_only_reader: bool,
}

impl Input {
    pub fn new(is_only_reader: bool) -> Self {
        Self { interrupts: Arc::default(), is_only_reader }
    }

    pub fn interrupt(&self) {
        self.interrupts.fetch_add(1, Ordering::SeqCst);
    }
}

impl Read for Input {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        let before = self.interrupts.load(Ordering::SeqCst);
        let can_wait = self.is_only_reader || io::stdin().is_terminal();
        while can_wait && stays_silent() {
            if self.interrupts.load(Ordering::SeqCst) != before {
                return Err(io::Error::other("interrupted"));
            }
        }
        io::stdin().read(bytes)
    }
}

/// Waits a moment for input.
#[cfg(unix)]
fn stays_silent() -> bool {
    use nix::poll::{PollFd, PollFlags, poll};
    use std::os::fd::AsFd;

    const MILLISECONDS: u8 = 50;
    let input = io::stdin();
    let ready = poll(&mut [PollFd::new(input.as_fd(), PollFlags::POLLIN)], MILLISECONDS);
    matches!(ready, Ok(0) | Err(nix::Error::EINTR))
}

#[cfg(not(unix))]
fn stays_silent() -> bool {
    false
}
