//! Shortest paths, by Dijkstra's search (Numerische Mathematik 1, 1959) with a binary heap.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::{Index, Matrix, check_below};
use crate::array::Context;
use crate::budget::{Result, ensure};
use crate::kernels::parallel::{TASK, for_each};

/// A distance and its node. Floats that are not negative are in the order of their bits.
type Reached = Reverse<(u64, usize)>;

/// One search for each `sources_in_search` of `sources`, along the edges of all the `graphs`, and up to `limit`.
///
/// Each has a row of `distances`, which start as infinite, and of `previous` unless that is empty.
pub fn shortest_paths<I: Index>(
    context: &Context,
    graphs: &[Matrix<I, f64>],
    (sources, sources_in_search): (&[I], usize),
    limit: f64,
    distances: &mut [f64],
    previous: &mut [i32],
) -> Result<()> {
    let nodes = graphs.first().map_or(0, Matrix::rows);
    let are_square = graphs.iter().all(|graph| graph.rows() == nodes && graph.columns() == nodes);
    let is_negative = graphs.iter().any(|graph| graph.0.values.iter().any(|&weight| weight < 0.0));
    ensure!(are_square && !is_negative, Value, "a graph must be square, with no negative weight");
    check_below(sources, nodes)?;
    if distances.is_empty() || sources.is_empty() {
        return Ok(());
    }
    // An edge adds to the heap at most once, and a vector may have twice the room that it needs.
    let most = graphs.iter().map(Matrix::entries).sum::<usize>() + sources_in_search;
    let _heaps = context.budget.charge(2 * most * size_of::<Reached>() * context.threads())?;
    let mut previous = previous.chunks_mut(nodes);
    let mut searches = context.budget.try_vec(sources.len() / sources_in_search)?;
    searches.extend(sources.chunks(sources_in_search).zip(distances.chunks_mut(nodes)).map(|s| (s, previous.next())));
    let stop = context.budget.signal();
    for_each(context, searches.into_iter(), BinaryHeap::<Reached>::new, |heap, ((sources, distances), mut previous)| {
        for source in sources {
            distances[source.get()] = 0.0;
            heap.push(Reverse((0, source.get())));
        }
        let mut turns = 0;
        while let Some(Reverse((bits, node))) = heap.pop() {
            turns += 1;
            if turns % TASK == 0 {
                stop.poll()?;
            }
            let distance = f64::from_bits(bits);
            if distance > distances[node] {
                continue;
            }
            for graph in graphs {
                for (target, weight) in graph.indices(node).iter().zip(graph.values(node)) {
                    let further = distance + weight;
                    if further < distances[target.get()] && further <= limit {
                        distances[target.get()] = further;
                        previous.iter_mut().for_each(|previous| previous[target.get()] = node as i32);
                        heap.push(Reverse((further.to_bits(), target.get())));
                    }
                }
            }
        }
        Ok(())
    })
}
