//! Large products on faer, cut into panels so that they can be stopped.

mod packing;

use faer::linalg::matmul::matmul_with_conj;
use faer::linalg::matmul::triangular::{self, BlockStructure};
use faer::traits::ComplexField;
use faer::{Accum, Conj, MatMut, MatRef, Par};

use crate::array::Context;
use crate::budget::Signal;
use crate::kernels::parallel::{Progress, Team};
use crate::platform::threads;

/// Multiplications in a panel: some tens of milliseconds.
const PANEL: usize = 1 << 31;
/// Up to this many multiplications, faer packs nothing, and so needs no buffers.
const TILE: usize = 16 * 16 * 16;
/// With fewer multiplications, waking the workers costs more than it saves.
pub const WORTH_THREADS: usize = 1 << 21;
/// The same for one step of a longer piece of work, when the workers are awake already.
const WORTH_WAKEFUL_THREADS: usize = WORTH_THREADS / 4;

/// How a call of faer may run.
#[derive(Clone, Copy)]
pub struct Crew<'a> {
    pub threads: usize,
    pub signal: Signal<'a>,
}

impl<'a> Crew<'a> {
    pub fn alone(context: &'a Context) -> Self {
        Self { threads: 1, signal: context.budget.signal() }
    }

    /// With the engine's threads. Such a crew must work inside [`Self::run`].
    pub fn shared(context: &'a Context) -> Self {
        let threads = Team::of(context.threads()).map_or(1, Team::size);
        Self { threads, ..Self::alone(context) }
    }

    /// Runs `work` in the crew's pool, since faer uses the pool that it is called from.
    #[inline]
    pub fn run<R: Send>(self, work: impl FnOnce() -> R + Send) -> R {
        match Team::of(self.threads) {
            Some(team) => team.install(work),
            None => work(),
        }
    }

    #[inline]
    pub fn poll(self) -> Progress {
        self.signal.poll()
    }

    /// Has faer use the whole crew.
    #[inline]
    pub fn par(self) -> Par {
        threads::for_faer(self.threads)
    }

    /// The parallelism for a step of this many multiplications.
    #[inline]
    pub fn par_for(self, work: usize) -> Par {
        threads::for_faer(if work >= WORTH_WAKEFUL_THREADS { self.threads } else { 1 })
    }
}

/// What is done with a product.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Update {
    Replace,
    Add,
    Subtract,
}

/// Updates `out` with `a @ b`, where `a` may be conjugated.
pub fn gemm<T: ComplexField>(
    out: MatMut<T>,
    update: Update,
    (a, conj): (MatRef<T>, Conj),
    b: MatRef<T>,
    crew: Crew,
) -> Progress {
    let work = a.nrows().saturating_mul(a.ncols()).saturating_mul(b.ncols());
    // A thread that cannot get the buffers goes tile by tile.
    let most = if work <= TILE || packing::has_buffers() { PANEL } else { TILE };
    in_pieces(out, update, (a, conj), b, crew, most)
}

/// Makes the upper triangle of `a @ a.T` in `out`, which is square and in C order, and perhaps the rest.
pub fn upper_gram<T: ComplexField>(out: &mut [T], a: MatRef<T>, crew: Crew) -> Progress {
    /// A panel of fewer terms would spend its time on reading and writing `out`.
    const FEWEST_TERMS: usize = 32;
    let side = a.nrows();
    let mut out = MatMut::from_column_major_slice_mut(out, side, side);
    let terms = 2 * (PANEL / side / side);
    if terms < FEWEST_TERMS || !packing::has_buffers() {
        return gemm(out, Update::Replace, (a, Conj::No), a.transpose(), crew);
    }
    (0..a.ncols()).step_by(terms).try_for_each(|first| {
        let panel = a.subcols(first, terms.min(a.ncols() - first));
        triangular::matmul(
            out.as_mut(),
            BlockStructure::TriangularLower,
            if first == 0 { Accum::Replace } else { Accum::Add },
            panel,
            BlockStructure::Rectangular,
            panel.transpose(),
            BlockStructure::Rectangular,
            T::one_impl(),
            crew.par_for(side * side * panel.ncols() / 2),
        );
        crew.poll()
    })
}

/// Halves the longest side until a piece has at `most` so many multiplications.
fn in_pieces<T: ComplexField>(
    out: MatMut<T>,
    update: Update,
    (a, conj): (MatRef<T>, Conj),
    b: MatRef<T>,
    crew: Crew,
    most: usize,
) -> Progress {
    let rows = a.nrows();
    let inner = a.ncols();
    let columns = b.ncols();
    let work = rows.saturating_mul(inner).saturating_mul(columns);
    let longest = rows.max(inner).max(columns);
    if work <= most {
        let accum = if update == Update::Replace { Accum::Replace } else { Accum::Add };
        let sign = T::from_f64_impl(if update == Update::Subtract { -1.0 } else { 1.0 });
        matmul_with_conj(out, accum, a, conj, b, Conj::No, sign, crew.par_for(work));
        return crew.poll();
    }
    let half = longest / 2;
    let piece = |out: MatMut<T>, update, a: MatRef<T>, b: MatRef<T>| in_pieces(out, update, (a, conj), b, crew, most);
    if longest == rows {
        let (top, bottom) = out.split_at_row_mut(half);
        let (a_top, a_bottom) = a.split_at_row(half);
        piece(top, update, a_top, b)?;
        piece(bottom, update, a_bottom, b)
    } else if longest == columns {
        let (left, right) = out.split_at_col_mut(half);
        let (b_left, b_right) = b.split_at_col(half);
        piece(left, update, a, b_left)?;
        piece(right, update, a, b_right)
    } else {
        let mut out = out;
        let (a_left, a_right) = a.split_at_col(half);
        let (b_top, b_bottom) = b.split_at_row(half);
        piece(out.as_mut(), update, a_left, b_top)?;
        // The second half of each sum must keep the first.
        let second_update = if update == Update::Replace { Update::Add } else { update };
        piece(out, second_update, a_right, b_bottom)
    }
}
