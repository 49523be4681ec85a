//! Spreads tasks over threads. The caller takes tasks too, since a worker is slow to wake.

mod team;

use std::sync::{Mutex, PoisonError};

pub use team::Team;

use crate::array::Context;
use crate::budget::{Result, Stop};

/// About this many simple steps on elements make one task.
pub const TASK: usize = 1 << 15;

/// What a task returns: it can fail only by being stopped.
pub type Progress<T = ()> = std::result::Result<T, Stop>;

/// Runs `work` on every task, in any order, and polls the budget between tasks. Each thread that
/// takes part makes its own state with `start`.
///
/// The caller takes tasks from the front and workers from the back. So over a run of operations each thread keeps
/// to the part of the arrays that is in its own cache. Making a task must not depend on those made before it.
pub fn for_each<T, S>(
    context: &Context,
    tasks: impl ExactSizeIterator<Item = T> + DoubleEndedIterator + Send,
    start: impl Fn() -> S + Sync,
    work: impl Fn(&mut S, T) -> Progress + Sync,
) -> Result<()> {
    let count = tasks.len();
    let signal = context.budget.signal();
    let tasks = Mutex::new(tasks);
    let stopped = Mutex::new(None);
    let take_tasks = |is_caller: bool| {
        let mut state = None;
        let next = || {
            let mut tasks = tasks.lock().unwrap_or_else(PoisonError::into_inner);
            if is_caller { tasks.next() } else { tasks.next_back() }
        };
        let outcome = std::iter::from_fn(next).try_for_each(|task| {
            signal.poll()?;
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

fn on_threads(context: &Context, tasks: usize, work: &(dyn Fn(bool) + Sync)) {
    // A single task must not start the workers.
    let team = if tasks > 1 { Team::of(context.threads()) } else { None };
    match team {
        Some(team) => team.share(tasks - 1, work),
        None => work(true),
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
    let piece = piece.max(1);
    let fill = |(): &mut (), (number, out): (usize, &mut [T])| {
        work(number * piece, out);
        Ok(())
    };
    for_each(context, out.chunks_mut(piece).enumerate(), || (), fill)
}

/// The size of pieces that cut `total` evenly, into as many as those of size `piece` would. Neither is 0.
#[inline]
pub fn evened(piece: usize, total: usize) -> usize {
    if total <= piece { piece } else { total.div_ceil(total.div_ceil(piece)) }
}

/// `whole`, cut into consecutive parts of these sizes.
pub fn cut<T>(mut whole: &mut [T], sizes: impl IntoIterator<Item = usize>) -> Vec<&mut [T]> {
    sizes.into_iter().map(|size| whole.split_off_mut(..size).unwrap_or_default()).collect()
}
