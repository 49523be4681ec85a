//! How the `arr` command handles signals, apart from Ctrl-C itself. The library leaves all of them to its host.
#![allow(unsafe_code)]

pub use platform::*;

#[cfg(unix)]
mod platform {
    use nix::sys::pthread::{Pthread, pthread_kill, pthread_self};
    use nix::sys::signal::{SaFlags, SigAction, SigHandler, SigSet, Signal, sigaction};

    /// It does nothing by default, so handling it takes no meaning away.
    const WAKE: Signal = Signal::SIGURG;

    /// Has `signal` do nothing but make a blocked system call fail.
    fn disarm(signal: Signal) {
        extern "C" fn do_nothing(_: i32) {}

        let action = SigAction::new(SigHandler::Handler(do_nothing), SaFlags::empty(), SigSet::empty());
        // SAFETY: a handler that does nothing may run at any time, and the one that it replaces is never called.
        // The call fails only for a signal that cannot be handled.
        let _ = unsafe { sigaction(signal, &action) };
    }

    /// Has a write past `ulimit -f` fail, where it would end the process.
    pub fn survive_large_files() {
        disarm(Signal::SIGXFSZ);
    }

    /// Wakes the main thread from a system call. After SIGINT alone, the system would resume the call.
    pub struct Waker(Pthread);

    impl Waker {
        /// Only the main thread may make one, since it alone lasts as long as the process.
        pub fn new() -> Self {
            disarm(WAKE);
            Self(pthread_self())
        }

        pub fn wake(&self) {
            // It fails only if there is no such thread.
            let _ = pthread_kill(self.0, WAKE);
        }
    }
}

#[cfg(not(unix))]
mod platform {
    pub fn survive_large_files() {}

    pub struct Waker;

    impl Waker {
        pub fn new() -> Self {
            Self
        }

        pub fn wake(&self) {}
    }
}
