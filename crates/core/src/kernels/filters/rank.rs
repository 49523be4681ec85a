//! The element of a given rank in each place of a sliding footprint, such as the median.

use super::Windows;
use crate::array::{Bool, Context};
use crate::budget::Result;
use crate::kernels::parallel::TASK;
use crate::kernels::simd::vectorized;

/// So many neighbouring windows go through a network together.
const LANES: usize = 16;
/// The network for a larger footprint would not stay in the cache.
const LARGEST_NETWORK: usize = 1024;

/// `rank` counts from 0, and is below the number of elements that `footprint` marks.
pub fn select_rank(
    context: &Context,
    windows: &Windows,
    source: &[f64],
    footprint: &[Bool],
    rank: usize,
    out: &mut [f64],
) -> Result<()> {
    let _lists = context.budget.charge(footprint.len().saturating_mul(size_of::<f64>() * (3 + context.threads())))?;
    let marked = footprint.iter().enumerate().filter(|(_, mark)| mark.get());
    let offsets: Vec<usize> = marked.map(|(number, _)| windows.offset(number)).collect();
    // For each row of the footprint, what leaves and what enters as it moves on by one.
    let rows = offsets.chunk_by(|a, b| a + 1 == *b);
    let changes: Vec<[usize; 2]> = rows.map(|row| [row[0], row[row.len() - 1] + 1]).collect();

    // Rough counts of cycles for one output.
    let count = offsets.len();
    let cost_of_selecting = 12 * count;
    let cost_of_updating = changes.len().saturating_mul(80 + count / 8);
    let network = (count <= LARGEST_NETWORK).then(|| network(count, rank));
    if let Some(network) = network.filter(|network| network.len() / 2 < cost_of_updating) {
        let piece = LANES * TASK.div_ceil(network.len() + count);
        let run = |held: &mut Vec<_>, position: usize, out: &mut [f64]| {
            for (tile, out) in out.chunks_mut(LANES).enumerate() {
                through_network(&network, &source[position + tile * LANES..], &offsets, held);
                out.copy_from_slice(&held[rank][..out.len()]);
            }
        };
        return windows.fill(context, out, piece, || vec![[0.0; LANES]; count], run);
    }

    let gather = |held: &mut Vec<f64>, position: usize| {
        held.clear();
        held.extend(offsets.iter().map(|offset| source[position + offset]));
    };
    let select = |held: &mut Vec<f64>, position: usize, out: &mut [f64]| {
        for (out, position) in out.iter_mut().zip(position..) {
            gather(held, position);
            *out = *held.select_nth_unstable_by(rank, f64::total_cmp).1;
        }
    };
    let update = |sorted: &mut Vec<f64>, position: usize, out: &mut [f64]| {
        gather(sorted, position);
        sorted.sort_unstable_by(f64::total_cmp);
        out[0] = sorted[rank];
        for (out, before) in out[1..].iter_mut().zip(position..) {
            changes.iter().for_each(|[old, new]| replace(sorted, source[before + old], source[before + new]));
            *out = sorted[rank];
        }
    };
    match cost_of_updating < cost_of_selecting {
        true => windows.fill(context, out, (64 * TASK / cost_of_updating).max(256), Vec::new, update),
        false => windows.fill(context, out, (8 * TASK).div_ceil(cost_of_selecting), Vec::new, select),
    }
}

/// The exchanges of Batcher's merge exchange sort (Knuth, algorithm 5.2.2M) on which the element at `rank` depends.
fn network(count: usize, rank: usize) -> Vec<[u16; 2]> {
    let half = count.next_power_of_two() / 2;
    let halving = |from: usize| std::iter::successors(Some(from), |n| Some(n / 2)).take_while(|&n| n > 0);
    let mut exchanges = Vec::new();
    for p in halving(half) {
        let merges = halving(half).take_while(|&q| q > p).map(|q| (q - p, p));
        for (distance, residue) in std::iter::once((p, 0)).chain(merges) {
            let lows = (0..count - distance).filter(|low| low & p == residue);
            exchanges.extend(lows.map(|low| [low as u16, (low + distance) as u16]));
        }
    }
    let mut matters = vec![false; count];
    matters[rank] = true;
    exchanges.reverse();
    exchanges.retain(|pair| {
        let [low, high] = pair.map(usize::from);
        let is_kept = matters[low] || matters[high];
        matters[low] = is_kept;
        matters[high] = is_kept;
        is_kept
    });
    exchanges.reverse();
    exchanges
}

fn through_network(network: &[[u16; 2]], source: &[f64], offsets: &[usize], held: &mut [[f64; LANES]]) {
    vectorized!({
        for (held, &offset) in held.iter_mut().zip(offsets) {
            let rest = &source[offset..];
            match rest.first_chunk() {
                Some(whole) => *held = *whole,
                None => held[..rest.len()].copy_from_slice(rest),
            }
        }
        for &[low, high] in network {
            let a = held[usize::from(low)];
            let b = held[usize::from(high)];
            held[usize::from(low)] = std::array::from_fn(|lane| a[lane].min(b[lane]));
            held[usize::from(high)] = std::array::from_fn(|lane| a[lane].max(b[lane]));
        }
    });
}

/// Takes `old`, which is there, out of a sorted list, and puts `new` in.
fn replace(sorted: &mut [f64], old: f64, new: f64) {
    let [from, to] = [old, new].map(|x| sorted.partition_point(|y| y.total_cmp(&x).is_lt()));
    if to > from {
        sorted.copy_within(from + 1..to, from);
        sorted[to - 1] = new;
    } else {
        sorted.copy_within(to..from, to + 1);
        sorted[to] = new;
    }
}
