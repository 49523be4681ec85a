//! The distances between all pairs of points. Each sums its coordinates in order, whatever the instruction set.

use crate::array::Context;
use crate::budget::Result;
use crate::kernels::parallel::{TASK, for_each};
use crate::kernels::simd::vectorized;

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

/// A tile of distances, from so many points to so many others, stays in registers while the coordinates go by.
const ROWS: usize = 4;
const LANES: usize = 8;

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
pub fn fill(context: &Context, metric: Metric, table: Table, sets: [&[f64]; 2], mut out: &mut [f64]) -> Result<()> {
    let [points, others] = sets;
    if points.is_empty() || out.is_empty() {
        out.fill(0.0);
        return Ok(());
    }
    let width = points.len() / table.rows;
    let panel_count = table.columns.div_ceil(LANES);
    // A panel has one coordinate of several points side by side, and then the next.
    let _charge = context.budget.charge(panel_count * width * size_of::<[f64; LANES]>())?;
    let mut panels = context.budget.try_vec(panel_count * width)?;
    for group in others.chunks(LANES * width) {
        let at = |place: usize| group.get(place).copied().unwrap_or_default();
        panels.extend((0..width).map(|axis| std::array::from_fn(|lane| at(lane * width + axis))));
    }

    // A task has enough rows to repay fetching the panels, which may not fit the cache.
    let rows_in_task = (8 * TASK / (table.columns * width)).max(4 * ROWS).next_multiple_of(ROWS);
    let mut tasks = context.budget.try_vec(table.rows.div_ceil(rows_in_task))?;
    for first in (0..table.rows).step_by(rows_in_task) {
        let end = table.rows.min(first + rows_in_task);
        let out = out.split_off_mut(..table.start_of(end) - table.start_of(first)).unwrap_or_default();
        tasks.push(Task { table, width, first, points: &points[first * width..end * width], panels: &panels, out });
    }
    let signal = context.budget.signal();
    let panels_between_polls = TASK.div_ceil(width);
    for_each(
        context,
        tasks.into_iter(),
        || (),
        |(), mut task| {
            (table.first_column(task.first) / LANES..panel_count).step_by(panels_between_polls).try_for_each(|first| {
                task.run(metric, first..panel_count.min(first + panels_between_polls));
                signal.poll()
            })
        },
    )
}

struct Task<'a> {
    table: Table,
    width: usize,
    /// The row of the first of `points`.
    first: usize,
    points: &'a [f64],
    panels: &'a [[f64; LANES]],
    out: &'a mut [f64],
}

impl Task<'_> {
    fn run(&mut self, metric: Metric, panels: std::ops::Range<usize>) {
        let square = |sum: f64, a: f64, b: f64| sum + (a - b) * (a - b);
        let larger = |a: f64, b: f64| if b > a { b } else { a };
        let same = |sum: f64| sum;
        match metric {
            Metric::Squared => vectorized!(self.sweep(panels, square, same)),
            Metric::Norm(2.0) => vectorized!(self.sweep(panels, square, f64::sqrt)),
            Metric::Norm(1.0) => vectorized!(self.sweep(panels, |sum, a, b| sum + (a - b).abs(), same)),
            Metric::Norm(f64::INFINITY) => {
                vectorized!(self.sweep(panels, |sum, a, b| larger(sum, (a - b).abs()), same))
            }
            Metric::Norm(p @ (3.0 | 4.0)) => {
                let power = |gap: f64| gap * gap * if p == 3.0 { gap.abs() } else { gap * gap };
                vectorized!(self.sweep(panels, |sum, a, b| sum + power(a - b), |sum| sum.powf(1.0 / p)));
            }
            Metric::Norm(p) => self.sweep(panels, |sum, a, b| sum + (a - b).abs().powf(p), |sum| sum.powf(1.0 / p)),
            Metric::Unequal => vectorized!(self.sweep(panels, |sum, a, b| sum + f64::from(a != b), same)),
            Metric::Union => vectorized!(self.sweep(panels, |sum, a, b| sum + larger(a, b), same)),
        }
    }

    #[inline(always)]
    fn sweep(&mut self, panels: std::ops::Range<usize>, add: impl Fn(f64, f64, f64) -> f64, end: impl Fn(f64) -> f64) {
        /// The rows go over panels with about so many coordinates each, which stay in the cache meanwhile.
        const IN_CACHE: usize = 256;
        let Self { table, width, first, points, .. } = *self;
        let count = points.len() / width;
        let band = IN_CACHE.div_ceil(width);
        for start in panels.clone().step_by(band) {
            for top in (0..count).step_by(ROWS) {
                let rows: [&[f64]; ROWS] =
                    std::array::from_fn(|i| &points[(top + i).min(count - 1) * width..][..width]);
                for panel in start..panels.end.min(start + band) {
                    let sums = tile(rows, &self.panels[panel * width..][..width], &add);
                    for (sums, row) in sums.iter().zip(first + top..first + count) {
                        let (left, least) = (panel * LANES, table.first_column(row));
                        let out = &mut self.out[table.start_of(row) - table.start_of(first)..];
                        if left >= least && left + LANES <= table.columns {
                            let out = &mut out[left - least..][..LANES];
                            (0..LANES).for_each(|lane| out[lane] = end(sums[lane]));
                        } else {
                            let columns = left.max(least)..table.columns.min(left + LANES);
                            columns.for_each(|column| out[column - least] = end(sums[column - left]));
                        }
                    }
                }
            }
        }
    }
}

#[inline(always)]
fn tile(rows: [&[f64]; ROWS], panel: &[[f64; LANES]], add: impl Fn(f64, f64, f64) -> f64) -> [[f64; LANES]; ROWS] {
    let mut sums = [[0.0; LANES]; ROWS];
    for (axis, others) in panel.iter().enumerate() {
        for row in 0..ROWS {
            let own = rows[row][axis];
            for lane in 0..LANES {
                sums[row][lane] = add(sums[row][lane], own, others[lane]);
            }
        }
    }
    sums
}
