//! Worker threads. Where none can be started, every kernel runs on its caller's thread.

use std::sync::LazyLock;

use faer::Par;
use rayon::{ThreadPool, ThreadPoolBuilder};

/// How many threads can run at once.
#[inline]
pub fn cores() -> usize {
    static CORES: LazyLock<usize> = LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));
    *CORES
}

/// Lets another thread have this core for a moment.
pub fn give_way() {
    std::thread::yield_now();
}

pub struct Pool(ThreadPool);

impl Pool {
    /// `None` if the system refuses.
    pub fn start(threads: usize, stack_bytes: usize) -> Option<Self> {
        let builder = ThreadPoolBuilder::new().num_threads(threads).stack_size(stack_bytes);
        builder.thread_name(|number| format!("arr-{number}")).build().ok().map(Self)
    }

    #[inline]
    pub fn size(&self) -> usize {
        self.0.current_num_threads()
    }

    /// Has a worker run `work`, and does not wait for it.
    pub fn spawn(&self, work: impl FnOnce() + Send + 'static) {
        self.0.spawn(work);
    }

    /// Has a worker run `work`, and waits for it. Inside, [`join`] and faer use this pool.
    pub fn install<R: Send>(&self, work: impl FnOnce() -> R + Send) -> R {
        self.0.install(work)
    }
}

/// Runs both, at the same time if a worker is free. For use inside [`Pool::install`].
pub fn join(first: impl FnOnce() + Send, second: impl FnOnce() + Send) {
    rayon::join(first, second);
}

/// Tells faer to use this many threads. More than one is for use inside [`Pool::install`].
#[inline]
pub fn for_faer(threads: usize) -> Par {
    if threads > 1 { Par::rayon(threads) } else { Par::Seq }
}
