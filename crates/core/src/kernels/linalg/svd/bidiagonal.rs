//! The singular values of an upper bidiagonal matrix: the QR iteration of Demmel and Kahan (LAPACK Working Note 3),
//! which finds even the smallest to nearly full precision, and divide and conquer for the vectors of a large one.

use crate::kernels::linalg::batch::{Failure, Outcome};
use crate::kernels::linalg::condense::Band;
use crate::kernels::linalg::dense::Dense;
use crate::kernels::linalg::divide::{Halves, LEAF, Problem};
use crate::kernels::linalg::field::{Field, ROUNDING, largest_part};
use crate::kernels::linalg::gemm::Crew;
use crate::kernels::linalg::rotation::Rotation;
use crate::kernels::linalg::scratch::Scratch;

/// The relative error that is allowed in a singular value: the rounding unit to the power 7/8.
const TOLERANCE: f64 = 98.7 * ROUNDING;
/// A value takes about two on average.
const SWEEPS_FOR_EACH: usize = 40;

pub struct Bases<'a> {
    pub left: Dense<'a, f64>,
    pub right: Dense<'a, f64>,
}

/// Leaves the descending values on the diagonal, and the vectors in the bases, which start as identities.
pub fn diagonalize(band: &mut Band, bases: &mut Bases, mut scratch: Scratch, crew: Crew) -> Outcome {
    if band.len() <= LEAF || !bases.left.is_wanted() {
        iterate(band, bases, crew)?;
    } else {
        // Blocks that are solved apart keep their digits, however their scales differ.
        let mut start = 0;
        while start < band.len() {
            let end = band.end_of_block(start, |beside, [above, below]| beside <= ROUNDING * above.min(below));
            let left = bases.left.block(start..end, start..end);
            let right = bases.right.block(start..end, start..end);
            divide(&mut band.part(start..end), &mut Bases { left, right }, scratch.lend(), crew)?;
            start = end;
        }
    }
    sort(band.diagonal, bases);
    Ok(())
}

/// [`diagonalize`] for a lower bidiagonal matrix, which rotations of its rows make an upper one.
pub fn diagonalize_lower(band: &mut Band, bases: &mut Bases, mut scratch: Scratch, crew: Crew) -> Outcome {
    let rotations = scratch.vector::<[f64; 2]>(band.len() - 1)?;
    for (at, kept) in rotations.iter_mut().enumerate() {
        let rotation;
        (rotation, band.diagonal[at]) = Rotation::clearing(band.diagonal[at], band.beside[at]);
        [band.beside[at], band.diagonal[at + 1]] = rotation.apply(0.0, band.diagonal[at + 1]);
        *kept = [rotation.cos, rotation.sin];
    }
    diagonalize(band, bases, scratch, crew)?;
    if bases.left.is_wanted() {
        for (at, &[cos, sin]) in rotations.iter().enumerate().rev() {
            bases.left.rotate_rows(at, 0..band.len(), Rotation::new(cos, -sin));
        }
    }
    Ok(())
}

/// By selection, which moves each vector at most once.
fn sort(values: &mut [f64], bases: &mut Bases) {
    if !bases.left.is_wanted() {
        return values.sort_unstable_by(|a, b| b.total_cmp(a));
    }
    for at in (0..values.len()).rev() {
        let least = (0..=at).fold(0, |least, other| if values[other] <= values[least] { other } else { least });
        values.swap(at, least);
        bases.left.swap_columns(at, least);
        bases.right.swap_columns(at, least);
    }
}

/// If the right basis is larger than the left, the matrix has one more column, which the last entry beside the diagonal
/// lies in. That basis then ends with a null vector.
fn divide(band: &mut Band, bases: &mut Bases, mut scratch: Scratch, crew: Crew) -> Outcome {
    let side = band.len();
    let width = bases.right.columns;
    if side <= LEAF {
        if width > side {
            clear_last_column(band, &mut bases.right);
        }
        return iterate(band, bases, crew);
    }
    let row = side / 2;
    let split = row + 1;
    let on_diagonal = std::mem::take(&mut band.diagonal[row]);
    let beside = band.beside[row];
    for (rows, columns) in [(0..row, 0..split), (split..side, split..width)] {
        let left = bases.left.block(rows.clone(), rows.clone());
        let right = bases.right.block(columns.clone(), columns);
        divide(&mut band.part(rows), &mut Bases { left, right }, scratch.lend(), crew)?;
    }
    let z = &mut *band.beside;
    (0..split).for_each(|column| z[column] = on_diagonal * bases.right[(row, column)]);
    (split..side).for_each(|column| z[column] = beside * bases.right[(split, column)]);
    if width > side {
        // Both halves have a null vector, and one mixture of them is the whole's.
        let rotation;
        (rotation, z[row]) = Rotation::clearing(z[row], beside * bases.right[(split, side)]);
        bases.right.rotate_columns(row, side, rotation);
    }
    let bases = &mut [bases.right.column_range(0..side), bases.left.column_range(0..side)];
    Halves { problem: Problem::SingularValues, values: band.diagonal, z, bases, split }.join(scratch, crew)
}

/// Chases the one entry of an extra column up and out of the matrix.
fn clear_last_column(band: &mut Band, right: &mut Dense<f64>) {
    let extra = band.len();
    let mut bulge = std::mem::take(&mut band.beside[extra - 1]);
    for at in (0..extra).rev() {
        let rotation;
        (rotation, band.diagonal[at]) = Rotation::clearing(band.diagonal[at], bulge);
        right.rotate_columns(at, extra, rotation);
        if at > 0 {
            [band.beside[at - 1], bulge] = rotation.apply(band.beside[at - 1], 0.0);
        }
    }
}

fn iterate(band: &mut Band, bases: &mut Bases, crew: Crew) -> Outcome {
    let side = band.len();
    let least = estimates(band).fold(f64::INFINITY, f64::min) / (side as f64).sqrt();
    // What underflow may lose over all the steps of the iteration.
    let underflow = (6 * side * side) as f64 * f64::MIN_POSITIVE;
    let negligible = (TOLERANCE * least).max(underflow);
    let mut sweeps_left = SWEEPS_FOR_EACH * side;
    let mut previous = 0..0;
    let mut is_upward = false;
    let mut end = side;
    while end > 1 {
        let start = (1..end).rev().find(|&at| band.beside[at - 1].abs() <= negligible).unwrap_or(0);
        if start > 0 {
            band.beside[start - 1] = 0.0;
        }
        if end - start == 2 {
            let pair = solve_pair(band.diagonal[start], band.beside[start], band.diagonal[start + 1]);
            band.diagonal[start..end].copy_from_slice(&pair.values);
            bases.left.rotate_columns(start, start + 1, pair.left);
            bases.right.rotate_columns(start, start + 1, pair.right);
        }
        if end - start <= 2 {
            end = start;
            continue;
        }
        // Sweeps run from a block's large end to its small one, and keep their way while it shrinks.
        let is_new_block = start >= previous.end || end <= previous.start;
        if is_new_block {
            is_upward = band.diagonal[start].abs() < band.diagonal[end - 1].abs();
        }
        let mut block = band.part(start..end);
        let [first, second] =
            if is_upward { [&mut bases.left, &mut bases.right] } else { [&mut bases.right, &mut bases.left] };
        let column = |at: usize| if is_upward { end - 1 - at } else { start + at };
        let turn = |at: usize, from_right: Rotation<f64>, from_left: Rotation<f64>| {
            if first.is_wanted() {
                first.rotate_columns(column(at), column(at + 1), from_right);
                second.rotate_columns(column(at), column(at + 1), from_left);
            }
        };
        // An upward sweep is a downward one on the reversed transpose.
        if is_upward {
            block.reverse();
        }
        if let Some(least) = least_unless_split(&mut block) {
            sweeps_left = sweeps_left.checked_sub(1).ok_or(Failure::NoConvergence)?;
            previous = start..end;
            match choose_shift(&block, least, side) {
                0.0 => sweep_without_shift(&mut block, turn),
                shift => sweep(&mut block, shift, turn),
            }
        }
        if is_upward {
            block.reverse();
        }
        crew.poll()?;
    }
    // The side that takes a value's sign is NumPy's.
    let signed = if band.len() == 1 { &mut bases.left } else { &mut bases.right };
    for (at, value) in band.diagonal.iter_mut().enumerate().filter(|(_, value)| value.is_sign_negative()) {
        *value = -*value;
        signed.scale_column(at, -1.0);
    }
    Ok(())
}

/// For each leading part of the matrix, a number whose least so far is near that part's smallest singular value.
fn estimates<'a>(band: &'a Band) -> impl Iterator<Item = f64> + 'a {
    let first = band.diagonal[0].abs();
    let later = band.diagonal[1..].iter().zip(&*band.beside).scan(first, |estimate, (diagonal, beside)| {
        *estimate = if *estimate == 0.0 { 0.0 } else { diagonal.abs() * (*estimate / (*estimate + beside.abs())) };
        Some(*estimate)
    });
    std::iter::once(first).chain(later)
}

/// Clears an entry beside the diagonal that changes no value by more than the tolerance. If there is none, it gives an
/// estimate of the smallest value.
fn least_unless_split(block: &mut Band) -> Option<f64> {
    let last = block.len() - 1;
    let mut least = f64::INFINITY;
    let found = match block.beside[last - 1].abs() <= TOLERANCE * block.diagonal[last].abs() {
        true => Some(last - 1),
        false => estimates(block).enumerate().position(|(at, estimate)| {
            least = least.min(estimate);
            at < last && block.beside[at].abs() <= TOLERANCE * estimate
        }),
    };
    let Some(at) = found else { return Some(least) };
    block.beside[at] = 0.0;
    None
}

/// The smaller value of the last two rows, or zero if rounding in a shifted sweep would spoil the smallest value.
fn choose_shift(block: &Band, least: f64, side: usize) -> f64 {
    let last = block.len() - 1;
    let largest = largest_part(block.diagonal).max(largest_part(block.beside));
    if side as f64 * TOLERANCE * (least / largest) <= ROUNDING {
        return 0.0;
    }
    let shift = solve_pair(block.diagonal[last - 1], block.beside[last - 1], block.diagonal[last]).least();
    let is_negligible = (shift / block.diagonal[0]).square() < ROUNDING;
    if is_negligible { 0.0 } else { shift }
}

/// `turn` gets each step's number, and its rotations of the columns and of the rows.
fn sweep(block: &mut Band, shift: f64, mut turn: impl FnMut(usize, Rotation<f64>, Rotation<f64>)) {
    let Band { diagonal, beside } = block;
    let last = diagonal.len() - 1;
    // `(d² - shift²) / d`, in factors that neither overflow nor cancel.
    let mut kept = (diagonal[0].abs() - shift) * (diagonal[0].phase() + shift / diagonal[0]);
    let mut bulge = beside[0];
    for at in 0..last {
        let (from_right, image) = Rotation::clearing(kept, bulge);
        if at > 0 {
            beside[at - 1] = image;
        }
        let [upper, link] = from_right.apply(diagonal[at], beside[at]);
        let below = from_right.sin * diagonal[at + 1];
        let from_left;
        (from_left, diagonal[at]) = Rotation::clearing(upper, below);
        [kept, diagonal[at + 1]] = from_left.apply(link, from_right.cos * diagonal[at + 1]);
        bulge = from_left.sin * beside[at + 1];
        beside[at + 1] *= from_left.cos;
        turn(at, from_right, from_left);
    }
    beside[last - 1] = kept;
}

/// This form of the sweep subtracts nothing, so every entry stays accurate.
fn sweep_without_shift(block: &mut Band, mut turn: impl FnMut(usize, Rotation<f64>, Rotation<f64>)) {
    let Band { diagonal, beside } = block;
    let last = diagonal.len() - 1;
    let mut from_right = Rotation::new(1.0, 0.0);
    let mut from_left = from_right;
    for at in 0..last {
        let image;
        (from_right, image) = Rotation::clearing(diagonal[at] * from_right.cos, beside[at]);
        if at > 0 {
            beside[at - 1] = from_left.sin * image;
        }
        (from_left, diagonal[at]) = Rotation::clearing(from_left.cos * image, diagonal[at + 1] * from_right.sin);
        turn(at, from_right, from_left);
    }
    [beside[last - 1], diagonal[last]] = from_left.apply(0.0, diagonal[last] * from_right.cos);
}

/// The rotations of rows and of columns that make a triangle of size two diagonal.
pub struct Pair {
    /// With signs, the larger first.
    pub values: [f64; 2],
    pub left: Rotation<f64>,
    pub right: Rotation<f64>,
}

impl Pair {
    fn least(&self) -> f64 {
        self.values[1].abs()
    }
}

/// Solves `[[f, g], [0, h]]` for a `g` that is not zero, with no cancellation (Bai and Demmel, LAPACK Working Note 46).
pub fn solve_pair(f: f64, g: f64, h: f64) -> Pair {
    if h.abs() > f.abs() {
        let mirrored = solve_pair(h, g, f);
        let reverse = |rotation: Rotation<f64>| Rotation::new(rotation.sin, rotation.cos);
        return Pair { values: mirrored.values, left: reverse(mirrored.right), right: reverse(mirrored.left) };
    }
    if f.abs() < ROUNDING * g.abs() {
        return Pair { values: [g, f / g * h], left: Rotation::new(1.0, h / g), right: Rotation::new(f / g, 1.0) };
    }
    // In units of `f`, the values' sum and difference are the lengths of `(1 ± |h|, g)`.
    let lean = g / f;
    let less = (f.abs() - h.abs()) / f.abs();
    let more = 2.0 - less;
    let sum = more.hypot(lean);
    let difference = less.hypot(lean);
    let growth = (sum + difference) / 2.0;
    let steep = if difference > 0.0 { lean / (difference + less) } else { lean.phase() };
    let tangent = (lean / (sum + more) + steep) * (1.0 + growth) / 2.0;
    let cos = (1.0 + tangent * tangent).sqrt().recip();
    let right = Rotation::new(cos, tangent * cos);
    let left = Rotation::new((right.cos + right.sin * lean) / growth, h / f * right.sin / growth);
    Pair { values: [f * growth, h / growth], left, right }
}
