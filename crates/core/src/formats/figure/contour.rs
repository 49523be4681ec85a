//! Level lines of a grid of heights, by marching squares.

use std::rc::Rc;

use foldhash::HashMap;

use super::Point;
use super::geometry::Outline;
use crate::budget::{Budget, Result};

/// A place that a line passes: the edge between two nodes of the grid, lower number first, or one node twice.
type Crossing = [usize; 2];

/// Positions and heights of the nodes, row by row. A cell is left out if a corner's height is not finite.
pub struct Grid<'a> {
    pub x: &'a [f64],
    pub y: &'a [f64],
    pub z: &'a [f64],
    pub columns: usize,
}

impl Grid<'_> {
    fn rows(&self) -> usize {
        self.z.len() / self.columns
    }

    /// The corners of a cell in order around it, if it has a height at all of them.
    fn cell(&self, row: usize, column: usize) -> Option<[usize; 4]> {
        if column >= self.columns - 1 || row >= self.rows() - 1 {
            return None;
        }
        let first = row * self.columns + column;
        let corners = [first, first + 1, first + 1 + self.columns, first + self.columns];
        corners.iter().all(|&corner| self.z[corner].is_finite()).then_some(corners)
    }

    fn position(&self, [a, b]: Crossing, level: f64) -> Point {
        let share = if a == b { 0.0 } else { (level - self.z[a]) / (self.z[b] - self.z[a]) };
        [self.x, self.y].map(|along| along[a] + share * (along[b] - along[a]))
    }

    /// Calls `link` for each step of the lines in a cell. All steps keep the higher ground on the same side.
    fn steps(&self, cell: [usize; 2], level: f64, closed: bool, mut link: impl FnMut(Crossing, Crossing)) {
        let [row, column] = cell;
        let Some(corners) = self.cell(row, column) else { return };
        let is_high = |corner: usize| self.z[corners[corner % 4]] > level;
        let edge = |side: usize| {
            let a = corners[side % 4];
            let b = corners[(side + 1) % 4];
            [a.min(b), a.max(b)]
        };
        for side in (0..4).filter(|&side| is_high(side) && !is_high(side + 1)) {
            // At a saddle, the height in the middle decides which corners are joined.
            let middle_is_high = corners.iter().map(|&corner| self.z[corner] / 4.0).sum::<f64>() > level;
            let others = if middle_is_high { [1, 2, 3] } else { [3, 2, 1] }.map(|turn| side + turn);
            if let Some(entry) = others.into_iter().find(|&other| !is_high(other) && is_high(other + 1)) {
                link(edge(side), edge(entry));
            }
        }
        if !closed {
            return;
        }
        // A side with no cell beyond it is a border, whose high part the line follows.
        let neighbours =
            [[row.wrapping_sub(1), column], [row, column + 1], [row + 1, column], [row, column.wrapping_sub(1)]];
        for (side, [row, column]) in neighbours.into_iter().enumerate() {
            if (is_high(side) || is_high(side + 1)) && self.cell(row, column).is_none() {
                let end = |corner: usize| if is_high(corner) { [corners[corner % 4]; 2] } else { edge(side) };
                link(end(side), end(side + 1));
            }
        }
    }

    /// The lines at one level, with a NaN point after each. With `closed`, they follow the edge of the grid
    /// and of its gaps, and so enclose all that is higher than the level. The grid must be at least 2 by 2.
    pub fn trace(&self, budget: &Rc<Budget>, level: f64, closed: bool) -> Result<Outline> {
        const BYTES_FOR_A_STEP: usize = 256;
        let mut steps = Vec::<[Crossing; 2]>::new();
        let held = budget.charge(0)?;
        for row in 0..self.rows() - 1 {
            for column in 0..self.columns - 1 {
                self.steps([row, column], level, closed, |from, to| steps.push([from, to]));
                held.resize(steps.len() * BYTES_FOR_A_STEP)?;
            }
            budget.poll()?;
        }
        // Two steps leave one node where two cells touch only at a corner.
        let mut onwards = HashMap::<Crossing, smallvec::SmallVec<[Crossing; 2]>>::default();
        steps.iter().for_each(|&[from, to]| onwards.entry(from).or_default().push(to));
        let ends: foldhash::HashSet<Crossing> = steps.iter().map(|step| step[1]).collect();
        let starts = || steps.iter().map(|step| step[0]);
        let mut lines = Outline::new(budget, [])?;
        // Open lines go first, each from its true start. What is left are rings, which may start anywhere.
        for start in starts().filter(|start| !ends.contains(start)).chain(starts()) {
            let mut at = start;
            while let Some(next) = onwards.get_mut(&at).and_then(|places| places.pop()) {
                budget.step()?;
                if lines.points().last().is_none_or(|last| last[0].is_nan()) {
                    lines.push(self.position(at, level))?;
                }
                lines.push(self.position(next, level))?;
                at = next;
            }
            lines.end_piece()?;
        }
        Ok(lines)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::budget::Limits;

    /// The area that the closed lines of a 3 by 3 grid enclose.
    fn area_above(z: [f64; 9], level: f64) -> f64 {
        let x = [0.0, 1.0, 2.0].repeat(3);
        let y = [[0.0; 3], [1.0; 3], [2.0; 3]].concat();
        let grid = Grid { x: &x, y: &y, z: &z, columns: 3 };
        let rings = grid.trace(&Rc::new(Budget::new(Limits::default())), level, true).unwrap();
        assert!(rings.pieces().all(|ring| ring.first() == ring.last()));
        rings.pieces().flat_map(<[_]>::array_windows).map(|[a, b]| (a[0] * b[1] - a[1] * b[0]) / 2.0).sum()
    }

    #[test]
    fn rings_enclose_the_higher_ground() {
        let peak = [0.0, 0.0, 0.0, 0.0, 2.0, 0.0, 0.0, 0.0, 0.0];
        assert_eq!(area_above(peak, 1.0), 0.5);
        assert_eq!(area_above(peak.map(|z| -z), -1.0), 3.5);
        assert_eq!(area_above([0.0, 1.0, 2.0, 0.0, 1.0, 2.0, 0.0, 1.0, 2.0], 0.5), 3.0);
        assert_eq!(area_above([f64::NAN, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, f64::NAN], 0.0), 2.0);
    }
}
