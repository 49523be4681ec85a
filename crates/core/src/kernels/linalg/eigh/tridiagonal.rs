//! The symmetric tridiagonal eigenproblem: the implicit QL iteration, and divide and conquer for the vectors of a
//! large one (Golub and Van Loan, "Matrix Computations", sections 8.3 and 8.4).
//!
//! The signs of the vectors depend on every sweep that is made, so the tests for convergence and the choice of the end
//! to start from are those of Greenbaum and Dongarra, LAPACK Working Note 17.

use crate::kernels::linalg::batch::{Failure, Outcome};
use crate::kernels::linalg::condense::Band;
use crate::kernels::linalg::dense::Dense;
use crate::kernels::linalg::divide::{Halves, LEAF, Problem};
use crate::kernels::linalg::field::{ROUNDING, largest_part, power_above, scale};
use crate::kernels::linalg::gemm::Crew;
use crate::kernels::linalg::rotation::Rotation;
use crate::kernels::linalg::scratch::Scratch;

/// An eigenvalue takes fewer than two on average.
const SWEEPS_FOR_EACH: usize = 30;

/// Leaves the ascending eigenvalues on the diagonal, and the eigenvectors in `basis`, which starts as an identity.
pub fn diagonalize(band: &mut Band, basis: &mut Dense<f64>, mut scratch: Scratch, crew: Crew) -> Outcome {
    let mut start = 0;
    while start < band.len() {
        let end = band.end_of_block(start, |beside, [above, below]| beside <= above.sqrt() * below.sqrt() * ROUNDING);
        if end - start > 1 {
            // Each block has a scale of its own, so that a small one keeps its digits beside a large one.
            let mut block = band.part(start..end);
            let size = power_above(largest_part(block.diagonal).max(largest_part(block.beside)));
            scale(block.diagonal, size.recip());
            scale(block.beside, size.recip());
            divide(&mut block, &mut basis.block(start..end, start..end), scratch.lend(), crew)?;
            scale(block.diagonal, size);
        }
        start = end;
    }
    sort(band.diagonal, basis);
    Ok(())
}

/// By selection, which moves each vector at most once.
fn sort(values: &mut [f64], basis: &mut Dense<f64>) {
    if !basis.is_wanted() {
        return values.sort_unstable_by(f64::total_cmp);
    }
    for at in 0..values.len() {
        let lesser = |least: usize, other: usize| if values[other] < values[least] { other } else { least };
        let least = (at..values.len()).fold(at, lesser);
        values.swap(at, least);
        basis.swap_columns(at, least);
    }
}

fn divide(band: &mut Band, basis: &mut Dense<f64>, mut scratch: Scratch, crew: Crew) -> Outcome {
    let side = band.len();
    if side <= LEAF || !basis.is_wanted() {
        return iterate(band, basis, crew);
    }
    let split = side / 2;
    // The matrix is two halves, each with `|link|` taken from its inner corner, plus `z zᵀ`.
    let link = std::mem::take(&mut band.beside[split - 1]);
    band.diagonal[split - 1] -= link.abs();
    band.diagonal[split] -= link.abs();
    for half in [0..split, split..side] {
        divide(&mut band.part(half.clone()), &mut basis.block(half.clone(), half), scratch.lend(), crew)?;
    }
    let root = link.abs().sqrt();
    let z = &mut *band.beside;
    (0..split).for_each(|column| z[column] = root * basis[(split - 1, column)]);
    (split..side).for_each(|column| z[column] = root.copysign(link) * basis[(split, column)]);
    let bases = &mut [basis.column_range(0..side)];
    Halves { problem: Problem::Eigenvalues, values: band.diagonal, z, bases, split }.join(scratch, crew)
}

/// Values converge at the top, so the matrix is turned to have its smaller end there.
fn iterate(band: &mut Band, basis: &mut Dense<f64>, crew: Crew) -> Outcome {
    let side = band.len();
    let is_reversed = band.diagonal[side - 1].abs() < band.diagonal[0].abs();
    if is_reversed {
        band.reverse();
        basis.reverse_columns();
    }
    let mut sweeps_left = SWEEPS_FOR_EACH * side;
    let mut start = 0;
    while start < side {
        let end = band.end_of_block(start, |beside, [above, below]| {
            beside * beside <= ROUNDING * ROUNDING * above * below + f64::MIN_POSITIVE
        });
        match end - start {
            1 => start = end,
            2 => {
                let first = if is_reversed { start + 1 } else { start };
                let second = if is_reversed { start } else { start + 1 };
                let (values, rotation) = solve_pair(band.diagonal[first], band.beside[start], band.diagonal[second]);
                [band.diagonal[first], band.diagonal[second]] = values;
                basis.rotate_columns(first, second, rotation);
                start = end;
            }
            _ => {
                sweeps_left = sweeps_left.checked_sub(1).ok_or(Failure::NoConvergence)?;
                sweep(band.part(start..end), &mut basis.column_range(start..end));
                crew.poll()?;
            }
        }
    }
    if is_reversed {
        band.diagonal.reverse();
        basis.reverse_columns();
    }
    Ok(())
}

/// One implicit step with Wilkinson's shift, from the bottom up.
fn sweep(Band { diagonal, beside }: Band, basis: &mut Dense<f64>) {
    let last = diagonal.len() - 1;
    let skew = (diagonal[1] - diagonal[0]) / (2.0 * beside[0]);
    let shift_below_top = beside[0] / (skew + skew.hypot(1.0).copysign(skew));
    let mut kept = diagonal[last] - diagonal[0] + shift_below_top;
    let mut rotation = Rotation::new(1.0, 1.0);
    // What the rotation before has taken from the diagonal entry that the two share.
    let mut taken = 0.0;
    for at in (0..last).rev() {
        let bulge = rotation.sin * beside[at];
        let link = rotation.cos * beside[at];
        (rotation, beside[at + 1]) = Rotation::clearing(kept, bulge);
        let lower = diagonal[at + 1] - taken;
        let mixed = (diagonal[at] - lower) * rotation.sin + 2.0 * rotation.cos * link;
        taken = rotation.sin * mixed;
        diagonal[at + 1] = lower + taken;
        kept = rotation.cos * mixed - link;
        if basis.is_wanted() {
            basis.rotate_columns(at + 1, at, rotation);
        }
    }
    diagonal[0] -= taken;
    beside[0] = kept;
    beside[last] = 0.0;
}

/// The eigenvalues of `[[a, b], [b, c]]`, the one of larger magnitude first, and the rotation onto their vectors.
fn solve_pair(a: f64, b: f64, c: f64) -> ([f64; 2], Rotation<f64>) {
    let spread = (a - c).hypot(2.0 * b);
    let signed_spread = |sign: f64| if sign < 0.0 { -spread } else { spread };
    let larger = (a + c + signed_spread(a + c)) / 2.0;
    // The smaller one comes from the determinant, since the difference would cancel.
    let major = if a.abs() > c.abs() { a } else { c };
    let minor = if a.abs() > c.abs() { c } else { a };
    let smaller = if a + c == 0.0 { -larger } else { major / larger * minor - b / larger * b };
    let tangent = 2.0 * b / (a - c + signed_spread(a - c));
    let cos = (1.0 + tangent * tangent).sqrt().recip();
    // At 45 degrees, LAPACK makes the first entry positive and not the second.
    let cos = if tangent == 1.0 { -cos } else { cos };
    let is_nearer_a = (a + c < 0.0) == (a - c < 0.0);
    let rotation = if is_nearer_a { Rotation::new(-cos, -tangent * cos) } else { Rotation::new(-tangent * cos, cos) };
    ([larger, smaller], rotation)
}
