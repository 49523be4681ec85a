//! Ctrl-C and `--timeout`, watched from threads that can end the process under a script that cannot stop.

use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use super::output::{Output, complain};
use super::signals::Waker;
use super::{INTERRUPTED, LIMIT_REACHED};
use crate::engine::tooling::Interrupt;

/// How long a script gets to stop by itself, before the process exits under it.
const GRACE: Duration = Duration::from_millis(600);
/// How much of that an operation on arrays gets to finish, so that a handler does not save a half-updated array.
const TO_FINISH: Duration = Duration::from_millis(250);
const GLANCE: Duration = Duration::from_millis(10);

fn exit(output: &Output, status: u8, reason: &str) -> ! {
    output.flush_if_free();
    complain(reason);
    std::process::exit(status.into())
}

/// The first Ctrl-C is a `KeyboardInterrupt`, and the second stops the running code. With `exit_with`, the process
/// ends if that code cannot stop, unless the script has a handler waiting for the first.
pub fn handle_ctrl_c(interrupt: Arc<Interrupt>, exit_with: Option<Output>) {
    let waker = Waker::new();
    let on_press = move || {
        let is_first = interrupt.press();
        let pressed = Instant::now();
        while pressed.elapsed() < GRACE {
            // One signal would not do: it may come just before the script blocks.
            if interrupt.is_waiting() {
                waker.wake();
            }
            thread::sleep(GLANCE);
            if !interrupt.is_pending() {
                return;
            }
            if pressed.elapsed() >= TO_FINISH {
                interrupt.urge();
            }
        }
        let has_handler_waiting = is_first && interrupt.is_guarded();
        if !has_handler_waiting && let Some(output) = &exit_with {
            exit(output, INTERRUPTED, "interrupted");
        }
    };
    // This fails if the caller has chosen to ignore Ctrl-C, as a shell script does for a job in the background.
    let _ = ctrlc::try_set_handler(on_press);
}

pub fn enforce_timeout(time: Duration, output: Output) {
    let watch = move || {
        thread::sleep(time.saturating_add(GRACE));
        exit(&output, LIMIT_REACHED, "the script ran out of time")
    };
    // Without this thread, the engine's own timeout still stops all that can be stopped.
    let _ = thread::Builder::new().spawn(watch);
}
