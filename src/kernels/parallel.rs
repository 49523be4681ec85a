//! Spreads tasks over threads. The caller takes tasks too, since a worker is slow to wake.

use std::sync::{Arc, Mutex, PoisonError};

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::array::Context;
use crate::budget::{Result, Stop};

/// About this many simple steps on elements make one task.
pub const TASK: usize = 1 << 15;

/// What a task returns: it can fail only by being stopped.
pub type Progress<T = ()> = std::result::Result<T, Stop>;

/// The process's pool of this size, started on first need. `None` means that the caller works alone.
pub fn pool(threads: usize) -> Option<Arc<ThreadPool>> {
    static POOLS: Mutex<Vec<Arc<ThreadPool>>> = Mutex::new(Vec::new());
    if threads < 2 {
        return None;
    }
    let mut pools = POOLS.lock().unwrap_or_else(PoisonError::into_inner);
    if !pools.iter().any(|pool| pool.current_num_threads() == threads) {
        let builder = ThreadPoolBuilder::new().num_threads(threads).thread_name(|number| format!("arr-{number}"));
        pools.push(Arc::new(builder.build().ok()?));
    }
    pools.iter().find(|pool| pool.current_num_threads() == threads).cloned()
}

/// Runs `work` on every task, in any order, and polls the budget between tasks. Each thread that
/// takes part makes its own state with `start`.
pub fn for_each<T, S>(
    context: &Context,
    tasks: impl ExactSizeIterator<Item = T> + Send,
    start: impl Fn() -> S + Sync,
    work: impl Fn(&mut S, T) -> Progress + Sync,
) -> Result<()> {
    let (count, signal) = (tasks.len(), context.budget.signal());
    let (tasks, stopped) = (Mutex::new(tasks), Mutex::new(None));
    let take_tasks = || {
        let mut state = None;
        let next = || tasks.lock().unwrap_or_else(PoisonError::into_inner).next();
        let outcome = std::iter::from_fn(next).try_for_each(|task| {
            signal.stop().map_or(Ok(()), Err)?;
            work(state.get_or_insert_with(&start), task)
        });
        if let Err(stop) = outcome {
            *stopped.lock().unwrap_or_else(PoisonError::into_inner) = Some(stop);
        }
    };
    on_threads(context, count, &take_tasks);
    let stopped = stopped.into_inner().unwrap_or_else(PoisonError::into_inner);
    stopped.map_or(Ok(()), |stop| Err(context.budget.stop(stop)))
}

fn on_threads(context: &Context, tasks: usize, work: &(dyn Fn() + Sync)) {
    // With fewer tasks than this, the work is over before a worker wakes.
    const FEWEST_SHARED: usize = 2;
    match (tasks >= FEWEST_SHARED).then(|| pool(context.threads())).flatten() {
        Some(pool) => pool.in_place_scope(|scope| {
            (1..pool.current_num_threads().min(tasks)).for_each(|_| scope.spawn(|_| work()));
            work();
        }),
        None => work(),
    }
}

/// Fills `out` in pieces of `piece` elements. `work` gets the position of each, and the piece.
pub fn for_each_piece<T: Send>(
    context: &Context,
    out: &mut [T],
    piece: usize,
    work: impl Fn(usize, &mut [T]) + Sync,
) -> Result<()> {
    if out.len() <= piece {
        work(0, out);
        return Ok(());
    }
    for_each(
        context,
        out.chunks_mut(piece.max(1)).enumerate(),
        || (),
        |(), (number, out)| {
            work(number * piece.max(1), out);
            Ok(())
        },
    )
}
