//! Tells the time, and waits.

use std::io;
use std::sync::LazyLock;
use std::time::{Duration, Instant, SystemTime};

use cpu_time::{ProcessTime, ThreadTime};

/// A reading of a clock that never goes back.
#[derive(Clone, Copy)]
pub struct Moment(Instant);

impl Moment {
    #[inline]
    pub fn now() -> Self {
        Self(Instant::now())
    }

    /// `None` if that is further off than the clock can count.
    pub fn after(wait: Duration) -> Option<Self> {
        Instant::now().checked_add(wait).map(Self)
    }

    #[inline]
    pub fn has_come(self) -> bool {
        Instant::now() >= self.0
    }

    #[inline]
    pub fn elapsed(self) -> Duration {
        self.0.elapsed()
    }
}

/// The time since the start of 1970, in UTC. It is zero if the system's date is earlier.
pub fn since_epoch() -> Duration {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
}

/// The time since the first call, on a clock that never goes back.
pub fn steady() -> Duration {
    static START: LazyLock<Moment> = LazyLock::new(Moment::now);
    START.elapsed()
}

/// The processor time that the process has used, in all its threads.
pub fn process_time() -> io::Result<Duration> {
    ProcessTime::try_now().map(|now| now.as_duration())
}

/// The processor time that this thread has used.
pub fn thread_time() -> io::Result<Duration> {
    ThreadTime::try_now().map(|now| now.as_duration())
}

/// Nothing cuts it short, so a long wait should be made of several with polls between them.
pub fn sleep(length: Duration) {
    std::thread::sleep(length);
}
