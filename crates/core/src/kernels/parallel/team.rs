//! Lets workers join work that their caller has already begun.
//!
//! Waking a thread takes longer than a pass over a mid-sized array. So the caller never waits for a worker to
//! arrive, and a worker that has finished stays awake for a moment, since the next operation usually follows at once.
#![allow(unsafe_code)]

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, RwLock};
use std::time::Duration;

use crate::platform::clock::Moment;
use crate::platform::memory::system_has_room;
use crate::platform::threads::{self, Pool};

/// How long a thread spins for more work, or for a worker to finish, before it sleeps.
const PATIENCE: Duration = Duration::from_micros(200);
/// It gives way this often. That takes a system call, during which it would miss the start of a short job.
const TURN: Duration = Duration::from_micros(20);
/// Reading the clock takes much longer than one look.
const LOOKS_BETWEEN_READINGS: usize = 64;
const STACK_BYTES: usize = 2 << 20;
/// Under a cap on the process's memory, workers start only if their stacks take one part in this many of what is left.
const SHARE: usize = 8;

/// It is told whether it runs on the caller's thread.
type Work<'a> = &'a (dyn Fn(bool) + Sync);

struct Job {
    /// Workers hold the lock for reading while they work. `None` once the caller is done.
    work: RwLock<Option<Work<'static>>>,
    panic: Mutex<Option<Box<dyn Any + Send>>>,
}

#[derive(Default)]
struct Board {
    jobs: Vec<Arc<Job>>,
    /// Workers that are on their way, working or spinning.
    helpers: usize,
}

/// The process's workers for one thread count.
pub struct Team {
    pool: Pool,
    board: Mutex<Board>,
    /// Whether a spinning worker should look at the board.
    has_news: AtomicBool,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Whether `is_ready` came true in time.
fn spin_until(mut is_ready: impl FnMut() -> bool) -> bool {
    let start = Moment::now();
    let mut next_turn = TURN;
    loop {
        for _ in 0..LOOKS_BETWEEN_READINGS {
            std::hint::spin_loop();
            if is_ready() {
                return true;
            }
        }
        match start.elapsed() {
            spun if spun >= PATIENCE => return false,
            spun if spun >= next_turn => {
                threads::give_way();
                next_turn = spun + TURN;
            }
            _ => {}
        }
    }
}

/// Withdraws a job when its caller is done with it, also by a panic.
struct Posted<'a>(&'a Team, Arc<Job>);

impl Drop for Posted<'_> {
    fn drop(&mut self) {
        let Self(team, job) = self;
        team.withdraw(job);
        // Spinning only saves a sleep. It is the blocking write that waits for every worker.
        spin_until(|| job.work.try_write().is_ok());
        *job.work.write().unwrap_or_else(PoisonError::into_inner) = None;
    }
}

impl Team {
    /// It starts on first need. `None` means that the caller works alone.
    #[inline]
    pub fn of(threads: usize) -> Option<&'static Self> {
        if threads < 2 { None } else { Self::of_several(threads) }
    }

    fn of_several(threads: usize) -> Option<&'static Self> {
        static TEAMS: Mutex<Vec<&Team>> = Mutex::new(Vec::new());
        let mut teams = lock(&TEAMS);
        if let Some(team) = teams.iter().find(|team| team.size() == threads) {
            return Some(team);
        }
        if !system_has_room(threads.saturating_mul(STACK_BYTES * SHARE)) {
            return None;
        }
        let pool = Pool::start(threads, STACK_BYTES)?;
        let team = Self { pool, board: Mutex::default(), has_news: AtomicBool::new(false) };
        teams.push(Box::leak(Box::new(team)));
        teams.last().copied()
    }

    #[inline]
    pub fn size(&self) -> usize {
        self.pool.size()
    }

    /// Runs `work` inside the pool, for a library that spreads its work by itself.
    pub fn install<R: Send>(&self, work: impl FnOnce() -> R + Send) -> R {
        // A spinning worker that finds no job goes back to the pool.
        self.has_news.store(true, Ordering::Relaxed);
        self.pool.install(work)
    }

    /// Runs `work` here and on up to `most_helpers` workers. It must return only when nothing is left to start.
    pub fn share(&'static self, most_helpers: usize, work: Work) {
        // SAFETY: only the lifetime changes. The reference is kept in `job.work` alone, and `help` uses it only while
        // it holds that lock for reading. `posted` exists before any worker can see the job, and its drop takes the
        // lock for writing and clears it, before this function returns or unwinds.
        let shared = unsafe { std::mem::transmute::<Work<'_>, Work<'static>>(work) };
        let job = Arc::new(Job { work: RwLock::new(Some(shared)), panic: Mutex::new(None) });
        let posted = Posted(self, Arc::clone(&job));
        for _ in 0..self.post(&job, most_helpers) {
            self.pool.spawn(|| self.help());
        }
        work(true);
        drop(posted);
        if let Some(payload) = lock(&job.panic).take() {
            resume_unwind(payload);
        }
    }

    /// Puts a job on the board. Gives the number of workers to wake, which the board already counts.
    fn post(&self, job: &Arc<Job>, most_helpers: usize) -> usize {
        let mut board = lock(&self.board);
        board.jobs.push(Arc::clone(job));
        // The caller is one of the threads.
        let wanted = most_helpers.min(self.size() - 1);
        let missing = wanted.saturating_sub(board.helpers);
        board.helpers += missing;
        self.has_news.store(true, Ordering::Relaxed);
        missing
    }

    fn withdraw(&self, job: &Arc<Job>) {
        let mut board = lock(&self.board);
        board.jobs.retain(|other| !Arc::ptr_eq(other, job));
        self.has_news.store(!board.jobs.is_empty(), Ordering::Relaxed);
    }

    /// A worker's stay: it joins the oldest job, again and again, until none comes in time.
    fn help(&self) {
        let mut is_wanted = true;
        loop {
            let mut board = lock(&self.board);
            let job = board.jobs.first().cloned();
            if job.is_none() && !is_wanted {
                board.helpers -= 1;
                return;
            }
            drop(board);
            if let Some(job) = &job {
                if let Ok(Some(work)) = job.work.read().as_deref()
                    && let Err(payload) = catch_unwind(AssertUnwindSafe(|| work(false)))
                {
                    *lock(&job.panic) = Some(payload);
                }
                // Its work has returned, so nothing is left for another worker to start.
                self.withdraw(job);
            }
            let has_news = spin_until(|| self.has_news.load(Ordering::Relaxed));
            // News after an empty board may be `install` asking for this worker back.
            is_wanted = has_news && job.is_some();
        }
    }
}
