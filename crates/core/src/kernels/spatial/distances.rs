//! The distances between all pairs of points. Each sums its coordinates in order.

use std::ops::Range;

use crate::array::Context;
use crate::budget::Result;
use crate::kernels::parallel::{TASK, for_each};
use crate::kernels::simd::{Fma, vectorized};

#[derive(Clone, Copy)]
pub enum Metric {
    /// The norm of this order of the difference.
    Norm(f64),
    Squared,
    /// How many coordinates differ.
    Unequal,
    /// The sum of the larger of each two coordinates, which for flags is the size of the union.
    Union,
}

/// Which distances are wanted, and where they go.
#[derive(Clone, Copy)]
pub struct Table {
    pub rows: usize,
    pub columns: usize,
    /// Whether it is square, and only the part above the diagonal is stored.
    pub is_condensed: bool,
}

impl Table {
    fn first_column(self, row: usize) -> usize {
        if self.is_condensed { row + 1 } else { 0 }
    }

    fn start_of(self, row: usize) -> usize {
        row * self.columns - if self.is_condensed { row * (row + 1) / 2 } else { 0 }
    }
}

/// The distances from each point of the first set to each of the second.
pub fn fill(context: &Context, metric: Metric, table: Table, sets: [&[f64]; 2], out: &mut [f64]) -> Result<()> {
    if sets[0].is_empty() || out.is_empty() {
        out.fill(0.0);
        return Ok(());
    }
    // The distances to so many points stay in registers while the coordinates go by.
    match table.columns {
        ..=4 => by_panels::<4>(context, metric, table, sets, out),
        _ => by_panels::<32>(context, metric, table, sets, out),
    }
}

fn by_panels<const LANES: usize>(
    context: &Context,
    metric: Metric,
    table: Table,
    [points, others]: [&[f64]; 2],
    mut out: &mut [f64],
) -> Result<()> {
    /// A task has enough rows to repay fetching the panels, which may not fit the cache.
    const FEWEST_ROWS: usize = 16;
    /// The rows go over a band of panels with about so many numbers, which stay in the cache meanwhile.
    const IN_BAND: usize = 1 << 14;
    let width = points.len() / table.rows;
    let panel_count = table.columns.div_ceil(LANES);
    // A panel has one coordinate of several points side by side, and then the next.
    let _charge = context.budget.charge(panel_count * width * size_of::<Lanes<LANES>>())?;
    let mut panels = context.budget.try_vec(panel_count * width)?;
    panels.resize(panel_count * width, Lanes([0.0; LANES]));
    for (panel, group) in panels.chunks_mut(width).zip(others.chunks(LANES * width)) {
        for (lane, point) in group.chunks(width).enumerate() {
            panel.iter_mut().zip(point).for_each(|(lanes, &x)| lanes.0[lane] = x);
        }
    }

    let rows_in_task = (8 * TASK / (table.columns * width)).max(FEWEST_ROWS);
    let mut tasks = context.budget.try_vec(table.rows.div_ceil(rows_in_task))?;
    for first in (0..table.rows).step_by(rows_in_task) {
        let end = table.rows.min(first + rows_in_task);
        let out = out.split_off_mut(..table.start_of(end) - table.start_of(first)).unwrap_or_default();
        tasks.push(Task { table, width, first, points: &points[first * width..end * width], panels: &panels, out });
    }
    let signal = context.budget.signal();
    let band = IN_BAND.div_ceil(width * LANES);
    let run = |(): &mut (), mut task: Task<LANES>| {
        (table.first_column(task.first) / LANES..panel_count).step_by(band).try_for_each(|first| {
            task.run(metric, first..panel_count.min(first + band));
            signal.poll()
        })
    };
    for_each(context, tasks.into_iter(), || (), run)
}

#[derive(Clone, Copy)]
#[repr(align(32))]
struct Lanes<const LANES: usize>([f64; LANES]);

struct Task<'a, const LANES: usize> {
    table: Table,
    width: usize,
    /// The row of the first of `points`.
    first: usize,
    points: &'a [f64],
    panels: &'a [Lanes<LANES>],
    out: &'a mut [f64],
}

impl<const LANES: usize> Task<'_, LANES> {
    fn run(&mut self, metric: Metric, band: Range<usize>) {
        /// With up to so many coordinates each square is rounded, so that distances on a grid tie as SciPy's do.
        const MOST_UNFUSED: usize = 8;
        let square = |_, sum: f64, a: f64, b: f64| sum + (a - b) * (a - b);
        let fused_square = |fma: Fma, sum: f64, a: f64, b: f64| fma.mul_add(a - b, a - b, sum);
        let larger = |a: f64, b: f64| if b > a { b } else { a };
        let same = |sum: f64| sum;
        match metric {
            Metric::Squared => self.sweep(band, square, same),
            Metric::Norm(2.0) if self.width > MOST_UNFUSED => self.sweep(band, fused_square, f64::sqrt),
            Metric::Norm(2.0) => self.sweep(band, square, f64::sqrt),
            Metric::Norm(1.0) => self.sweep(band, |_, sum, a, b| sum + (a - b).abs(), same),
            Metric::Norm(f64::INFINITY) => self.sweep(band, |_, sum, a, b| larger(sum, (a - b).abs()), same),
            Metric::Norm(3.0) => self.sweep(band, |_, sum, a, b| sum + (a - b).abs().powi(3), f64::cbrt),
            Metric::Norm(p) => self.sweep(band, |_, sum, a, b| sum + (a - b).abs().powf(p), |sum| sum.powf(1.0 / p)),
            Metric::Unequal => self.sweep(band, |_, sum, a, b| sum + if a != b { 1.0 } else { 0.0 }, same),
            Metric::Union => self.sweep(band, |_, sum, a, b| sum + larger(a, b), same),
        }
    }

    #[inline(always)]
    fn sweep(&mut self, band: Range<usize>, add: impl Fn(Fma, f64, f64, f64) -> f64, finish: impl Fn(f64) -> f64) {
        let Self { table, width, first, points, panels, .. } = *self;
        vectorized!(|fma| for (point, row) in points.chunks_exact(width).zip(first..) {
            let least = table.first_column(row);
            let out = &mut self.out[table.start_of(row) - table.start_of(first)..][..table.columns - least];
            for panel in band.start.max(least / LANES)..band.end {
                let mut sums = [0.0; LANES];
                for (others, &own) in panels[panel * width..].iter().zip(point) {
                    #[expect(clippy::needless_range_loop, reason = "with iterators the sums do not stay in registers")]
                    for lane in 0..LANES {
                        sums[lane] = add(fma, sums[lane], own, others.0[lane]);
                    }
                }
                let left = panel * LANES;
                let wanted = &sums[least.saturating_sub(left)..];
                for (out, &sum) in out[left.saturating_sub(least)..].iter_mut().zip(wanted) {
                    *out = finish(sum);
                }
            }
        });
    }
}
