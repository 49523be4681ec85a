//! Standard input, as a script reads it.

use std::io::{self, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

/// A read fails if Ctrl-C comes while it waits. The system would resume it, and the REPL would never get back.
#[derive(Clone, Default)]
pub struct Input {
    interrupts: Arc<AtomicUsize>,
}

impl Input {
    pub fn interrupt(&self) {
        self.interrupts.fetch_add(1, Ordering::SeqCst);
    }
}

impl Read for Input {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        let before = self.interrupts.load(Ordering::SeqCst);
        while stays_silent() {
            if self.interrupts.load(Ordering::SeqCst) != before {
                return Err(io::Error::other("interrupted"));
            }
        }
        io::stdin().read(bytes)
    }
}

/// Waits a moment for a line from a terminal. Other input may be in a buffer already, where a wait would not see it.
#[cfg(unix)]
fn stays_silent() -> bool {
    use nix::poll::{PollFd, PollFlags, poll};
    use std::io::IsTerminal;
    use std::os::fd::AsFd;

    const MILLISECONDS: u8 = 50;
    let input = io::stdin();
    let wait = || poll(&mut [PollFd::new(input.as_fd(), PollFlags::POLLIN)], MILLISECONDS);
    input.is_terminal() && matches!(wait(), Ok(0) | Err(nix::Error::EINTR))
}

#[cfg(not(unix))]
fn stays_silent() -> bool {
    false
}
