//! Outlines, and what makes any outline cheap to draw: cutting it to the view, and thinning it.

use std::rc::Rc;

use super::Point;
use crate::budget::{Budget, Charge, Result};

/// Stands between two pieces of an outline.
const BREAK: Point = [f64::NAN; 2];
/// Coordinates are pulled in this far, so that no difference of two overflows.
const FARTHEST: f64 = 1e150;

#[derive(Clone, Copy, PartialEq)]
pub struct Rect {
    pub low: Point,
    pub high: Point,
}

impl Rect {
    pub fn grown(self, margin: f64) -> Self {
        Self { low: self.low.map(|at| at - margin), high: self.high.map(|at| at + margin) }
    }

    pub fn contains(self, point: Point) -> bool {
        (0..2).all(|axis| (self.low[axis]..=self.high[axis]).contains(&point[axis]))
    }

    /// The whole pixels of this box that lie between two corners.
    pub fn pixels_between(self, [a, b]: [Point; 2]) -> Self {
        let inside = |at: f64, axis: usize| at.round().max(self.low[axis]).min(self.high[axis]);
        Self {
            low: [0, 1].map(|axis| inside(a[axis].min(b[axis]), axis)),
            high: [0, 1].map(|axis| inside(a[axis].max(b[axis]), axis)),
        }
    }

    /// Each side as an axis, a position on it, and the sign of the direction that leads inside.
    fn sides(self) -> [(usize, f64, f64); 4] {
        [(0, self.low[0], 1.0), (0, self.high[0], -1.0), (1, self.low[1], 1.0), (1, self.high[1], -1.0)]
    }
}

/// Where the line through two points has the position `at` on `axis`.
fn crossing(a: Point, b: Point, axis: usize, at: f64) -> Point {
    // Starting from the nearer point keeps the digits when the other is far away.
    let is_a_nearer = (a[axis] - at).abs() < (b[axis] - at).abs();
    let near = if is_a_nearer { a } else { b };
    let far = if is_a_nearer { b } else { a };
    let share = (at - near[axis]) / (far[axis] - near[axis]);
    let other = 1 - axis;
    let mut point = [at; 2];
    point[other] = near[other] + (far[other] - near[other]) * share;
    point
}

/// Runs of points with breaks between them.
pub struct Outline {
    points: Vec<Point>,
    charge: Charge,
}

impl Outline {
    pub fn new(budget: &Rc<Budget>, points: impl IntoIterator<Item = Point>) -> Result<Self> {
        let mut outline = Self { points: Vec::new(), charge: budget.charge(0)? };
        for point in points {
            let is_finite = point.iter().all(|at| at.is_finite());
            outline.push(if is_finite { point.map(|at| at.clamp(-FARTHEST, FARTHEST)) } else { BREAK })?;
        }
        Ok(outline)
    }

    fn empty(&self) -> Result<Self> {
        Self::new(self.charge.budget(), [])
    }

    #[inline]
    pub fn push(&mut self, point: Point) -> Result<()> {
        if self.points.len() == self.points.capacity() {
            self.charge.budget().reserve(&mut self.points, 8)?;
            self.charge.resize(self.points.capacity() * size_of::<Point>())?;
        }
        self.points.push(point);
        Ok(())
    }

    pub fn end_piece(&mut self) -> Result<()> {
        if self.points.last().is_some_and(|last| !last[0].is_nan()) { self.push(BREAK) } else { Ok(()) }
    }

    pub fn points(&self) -> &[Point] {
        &self.points
    }

    pub fn pieces(&self) -> impl Iterator<Item = &[Point]> {
        self.points.split(|point| point[0].is_nan()).filter(|piece| piece.len() > 1)
    }

    fn lies_within(&self, view: Rect) -> bool {
        self.points.iter().all(|&point| point[0].is_nan() || view.contains(point))
    }

    /// The parts of open lines that are in view.
    pub fn lines_within(self, view: Rect) -> Result<Self> {
        if self.lies_within(view) {
            return Ok(self);
        }
        let cut = |[from, to]: [Point; 2], (axis, at, inwards): (usize, f64, f64)| {
            let is_inside = |end: Point| (end[axis] - at) * inwards >= 0.0;
            match (is_inside(from), is_inside(to)) {
                (true, true) => Some([from, to]),
                (false, false) => None,
                (true, false) => Some([from, crossing(from, to, axis, at)]),
                (false, true) => Some([crossing(from, to, axis, at), to]),
            }
        };
        let mut kept = self.empty()?;
        for piece in self.pieces() {
            for [from, to] in piece.array_windows().filter_map(|ends| view.sides().into_iter().try_fold(*ends, cut)) {
                if kept.points.last() != Some(&from) {
                    kept.end_piece()?;
                    kept.push(from)?;
                }
                kept.push(to)?;
            }
            kept.end_piece()?;
        }
        Ok(kept)
    }

    /// The parts of closed shapes that are in view, by the method of Sutherland and Hodgman.
    pub fn area_within(self, view: Rect) -> Result<Self> {
        if self.lies_within(view) {
            return Ok(self);
        }
        view.sides().into_iter().try_fold(self, |outline, (axis, at, inwards)| {
            let mut kept = outline.empty()?;
            let is_inside = |point: Point| (point[axis] - at) * inwards >= 0.0;
            for piece in outline.pieces() {
                for (&from, &to) in piece.iter().zip(piece.iter().cycle().skip(1)) {
                    if is_inside(from) {
                        kept.push(from)?;
                    }
                    if is_inside(from) != is_inside(to) {
                        kept.push(crossing(from, to, axis, at))?;
                    }
                }
                kept.end_piece()?;
            }
            Ok(kept)
        })
    }

    /// Of each run of points within a sliver of a pixel's width, keeps the first, the last and the two
    /// extremes. They cover the same pixels, so a long series costs no more than the picture is wide.
    pub fn thinned(self) -> Result<Self> {
        const SLIVERS_IN_A_PIXEL: f64 = 4.0;
        const TOO_FEW_TO_MATTER: usize = 1000;
        if self.points.len() < TOO_FEW_TO_MATTER {
            return Ok(self);
        }
        let mut kept = self.empty()?;
        let sliver = |point: &Point| (point[0] * SLIVERS_IN_A_PIXEL) as i64;
        for piece in self.pieces() {
            for run in piece.chunk_by(|a, b| sliver(a) == sliver(b)) {
                let mut lowest = 0;
                let mut highest = 0;
                for (at, point) in run.iter().enumerate() {
                    lowest = if point[1] < run[lowest][1] { at } else { lowest };
                    highest = if point[1] > run[highest][1] { at } else { highest };
                }
                let chosen = [0, lowest.min(highest), lowest.max(highest), run.len() - 1];
                chosen.chunk_by(|a, b| a == b).try_for_each(|same| kept.push(run[same[0]]))?;
            }
            kept.end_piece()?;
        }
        Ok(kept)
    }

    /// Whether it is short and has only level and upright edges, as frames, ticks and bars do.
    pub fn is_upright_and_simple(&self, is_closed: bool) -> bool {
        const MOST_POINTS: usize = 1000;
        let is_upright = |a: Point, b: Point| (0..2).any(|axis| (a[axis] - b[axis]).abs() < 1e-6);
        let is_simple = |piece: &[Point]| {
            piece.array_windows().all(|&[a, b]| is_upright(a, b))
                && (!is_closed || is_upright(piece[0], piece[piece.len() - 1]))
        };
        self.points.len() <= MOST_POINTS && self.pieces().all(is_simple)
    }

    /// Moves the points so that a line of this width has sharp edges.
    pub fn snap(&mut self, width: f64) {
        // A line of an odd number of pixels is centred on one, and any other on the edge between two.
        let shift = if width.ceil() % 2.0 == 1.0 { 0.5 } else { 0.0 };
        self.points.as_flattened_mut().iter_mut().for_each(|at| *at = at.round() + shift);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::budget::Limits;

    const VIEW: Rect = Rect { low: [0.0; 2], high: [10.0; 2] };

    fn outline(points: impl IntoIterator<Item = Point>) -> Outline {
        Outline::new(&Rc::new(Budget::new(Limits::default())), points).unwrap()
    }

    #[test]
    fn a_line_is_cut_where_it_leaves_the_view_and_at_gaps() {
        let line = outline([[5.0, 5.0], [5.0, 1e300], [6.0, 5.0], BREAK, [1.0, 1.0], [-1.0, 3.0]]);
        let cut = line.lines_within(VIEW).unwrap();
        let wanted = [[[5.0, 5.0], [5.0, 10.0]], [[6.0, 10.0], [6.0, 5.0]], [[1.0, 1.0], [0.0, 2.0]]];
        assert_eq!(cut.pieces().collect::<Vec<_>>(), wanted);
    }

    #[test]
    fn thinning_keeps_a_lone_spike() {
        let series = (0..100_000).map(|at| [f64::from(at) / 1e4, if at == 54_321 { 9.0 } else { 1.0 }]);
        let thin = outline(series).thinned().unwrap();
        assert!(thin.points().len() < 200 && thin.points().contains(&[5.4321, 9.0]));
    }
}
