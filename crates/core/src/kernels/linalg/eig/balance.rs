//! Similarity transformations that round nothing and make eigenvalues more accurate (Parlett and Reinsch, 1969, with
//! the test of James, Langou and Lowery, 2014).

use std::ops::Range;

use crate::kernels::linalg::batch::Outcome;
use crate::kernels::linalg::dense::Dense;
use crate::kernels::linalg::field::{Field, length};
use crate::kernels::linalg::gemm::Crew;
use crate::kernels::linalg::scratch::Scratch;

/// Weights in this range cannot make an entry overflow.
const WEIGHTS: Range<f64> = 1e-140..1e140;
/// A scaling is made only if it takes the lengths below this share of what they were, so that the passes end.
const WORTHWHILE: f64 = 0.95;

/// Reorders the rows and columns so that the matrix is upper triangular outside the range that it gives. The
/// eigenvalues there are exact. `order` starts as the numbers in order, and `is_linked` tells an entry that is not
/// zero.
pub fn isolate(
    order: &mut [usize],
    is_linked: impl Fn(usize, usize) -> bool,
    mut scratch: Scratch,
) -> Outcome<Range<usize>> {
    let links = scratch.vector(order.len())?;
    let mut core = 0..order.len();
    for is_by_rows in [true, false] {
        let link = |own: usize, other: usize| {
            let is_set = if is_by_rows { is_linked(own, other) } else { is_linked(other, own) };
            usize::from(is_set && own != other)
        };
        for &own in &order[core.clone()] {
            links[own] = order[core.clone()].iter().map(|&other| link(own, other)).sum::<usize>();
        }
        // An empty row goes to the bottom and an empty column to the top, which may empty others.
        let mut searched = 0..0;
        while searched != core {
            searched = core.clone();
            for turn in 0..searched.len() {
                let at = if is_by_rows { searched.end - 1 - turn } else { searched.start + turn };
                let own = order[at];
                if links[own] == 0
                    && let Some(edge) = if is_by_rows { core.next_back() } else { core.next() }
                {
                    order.swap(at, edge);
                    order[core.clone()].iter().for_each(|&other| links[other] -= link(other, own));
                }
            }
        }
    }
    Ok(core)
}

/// Replaces `a` by `inv(D) a D`, with powers of two on the diagonal of `D` that make each row of the core about as long
/// as its column. `weights` is that diagonal, and starts as ones.
pub fn equilibrate<T: Field>(
    a: &mut Dense<T>,
    core: Range<usize>,
    weights: &mut [f64],
    mut scratch: Scratch,
    crew: Crew,
) -> Outcome {
    let row = scratch.vector(core.len())?;
    let mut is_settled = false;
    while !is_settled {
        is_settled = true;
        for at in core.clone() {
            row.iter_mut().zip(core.clone()).for_each(|(entry, column)| *entry = a[(at, column)]);
            let column = &a.column(at)[core.clone()];
            let factor = helpful_factor(length(column), length(row), weights[at]);
            if factor != 1.0 {
                weights[at] *= factor;
                let diagonal = a[(at, at)];
                a.scale_column(at, T::of(factor));
                (0..a.columns).for_each(|column| a[(at, column)] = a[(at, column)].divided(factor));
                a[(at, at)] = diagonal;
                is_settled = false;
            }
        }
        crew.poll()?;
    }
    Ok(())
}

/// The power of two that brings the lengths of a column and a row closest, or 1 if it shortens them too little.
fn helpful_factor(column: f64, row: f64, weight: f64) -> f64 {
    if column == 0.0 || row == 0.0 {
        return 1.0;
    }
    let mut factor = 1.0;
    while column * factor < row / factor / 2.0 && weight * factor < WEIGHTS.end {
        factor *= 2.0;
    }
    while column * factor / 2.0 >= row / factor && weight * factor > WEIGHTS.start {
        factor /= 2.0;
    }
    if column * factor + row / factor < WORTHWHILE * (column + row) { factor } else { 1.0 }
}
