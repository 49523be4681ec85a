//! Convex hulls in three dimensions by Quickhull (Barber, Dobkin and Huhdanpaa, 1996), and Delaunay triangulations in
//! two, which are the hulls of the points lifted to a paraboloid. Shewchuk's exact predicates (1997) decide what a
//! point sees.

use std::rc::Rc;

use robust::{Coord, Coord3D, incircle, orient2d, orient3d};

use crate::budget::{Budget, Charge, Result, ensure};

/// Ends a list of points, and marks a face that is free.
const NONE: u32 = u32::MAX;

/// What a hull is wrapped around.
pub trait Solid {
    /// Positive if the point sees the face, whose corners run anticlockwise from outside. The sign is exact.
    fn height(&self, face: [u32; 3], point: u32) -> f64;

    /// A point that is no higher than this is too close to the face to be worth adding.
    fn margin(&self, _face: [u32; 3]) -> f64 {
        0.0
    }
}

pub struct Cloud<'a> {
    pub points: &'a [[f64; 3]],
    /// A distance that only rounding can explain.
    pub tolerance: f64,
}

impl Solid for Cloud<'_> {
    fn height(&self, [a, b, c]: [u32; 3], point: u32) -> f64 {
        let at = |number: u32| {
            let [x, y, z] = self.points[number as usize];
            Coord3D { x, y, z }
        };
        -orient3d(at(a), at(b), at(c), at(point))
    }

    fn margin(&self, face: [u32; 3]) -> f64 {
        let [a, b, c] = face.map(|number| self.points[number as usize]);
        let area = |i: usize, j: usize| (b[i] - a[i]) * (c[j] - a[j]) - (b[j] - a[j]) * (c[i] - a[i]);
        self.tolerance * (area(0, 1).abs() + area(1, 2).abs() + area(2, 0).abs())
    }
}

/// Points of a plane. The number after the last is a point at infinity, which closes the hull above.
pub struct Lifted<'a>(pub &'a [[f64; 2]]);

impl Solid for Lifted<'_> {
    fn height(&self, [a, b, c]: [u32; 3], point: u32) -> f64 {
        let at = |number: u32| self.0.get(number as usize).map(|&[x, y]| Coord { x, y });
        match (at(a), at(b), at(c), at(point)) {
            (Some(a), Some(b), Some(c), Some(point)) => incircle(a, b, c, point),
            (Some(a), Some(b), Some(c), None) => -orient2d(a, b, c),
            (Some(from), Some(to), None, Some(point))
            | (None, Some(from), Some(to), Some(point))
            | (Some(to), None, Some(from), Some(point)) => {
                // The circle through infinity holds one side of an edge, and the edge itself between its ends.
                let is_between = |a: f64, x: f64, b: f64| a.min(b) < x && x < a.max(b);
                let side = orient2d(from, to, point);
                let is_on_edge =
                    side == 0.0 && (is_between(from.x, point.x, to.x) || is_between(from.y, point.y, to.y));
                if is_on_edge { f64::MIN_POSITIVE } else { side }
            }
            _ => 0.0,
        }
    }
}

#[derive(Clone, Copy)]
struct Face {
    corners: [u32; 3],
    /// Each is across from the corner at the same place.
    neighbours: [u32; 3],
    /// The first of a list of points that see it, which is the highest.
    outside: u32,
    height: f64,
    margin: f64,
    /// The last point that saw it.
    seen_by: u32,
}

pub struct Hull {
    faces: Vec<Face>,
    _charge: Charge,
}

struct Builder<'a, S> {
    solid: &'a S,
    faces: Vec<Face>,
    /// For the faces, and the lists of their numbers.
    charge: Charge,
    free: Vec<u32>,
    /// For a point that waits, the next in its list.
    next: Vec<u32>,
    /// For a point on the horizon, the new face whose edge there starts at it.
    starts: Vec<u32>,
    /// The faces that may have points outside.
    pending: Vec<u32>,
}

impl Hull {
    /// The hull of the first `count` points. The four of `start` must not lie in a plane, and none is past `count`.
    pub fn around(budget: &Rc<Budget>, solid: &impl Solid, count: usize, start: [u32; 4]) -> Result<Self> {
        ensure!(count < (NONE / 8) as usize, Value, "there are too many points");
        let [a, b, c, d] = start;
        let volume = solid.height([a, b, c], d);
        ensure!(volume.abs() > 0.0, Value, "the first simplex is flat");
        let [a, b] = if volume > 0.0 { [b, a] } else { [a, b] };

        let charge = budget.charge(0)?;
        let _lists = budget.charge(2 * (count + 1) * size_of::<u32>())?;
        let list = || budget.try_vec(count + 1).map(|list| filled(list, count + 1));
        let (next, starts) = (list()?, list()?);
        let mut builder = Builder { solid, faces: vec![], charge, free: vec![], next, starts, pending: vec![] };
        builder.add([a, b, c], [1, 2, 3])?;
        builder.add([c, b, d], [3, 2, 0])?;
        builder.add([a, c, d], [1, 3, 0])?;
        builder.add([b, a, d], [2, 1, 0])?;
        for point in 0..count as u32 {
            budget.step()?;
            builder.hand_over(point, &[0, 1, 2, 3]);
        }
        let (mut visible, mut cone) = (vec![], vec![]);
        while let Some(face) = builder.pending.pop() {
            if builder.faces[face as usize].outside != NONE {
                builder.grow(budget, face, &mut visible, &mut cone)?;
            }
        }
        Ok(Self { faces: builder.faces, _charge: builder.charge })
    }

    /// The faces whose corners are all among the first `count` points.
    pub fn face_count(&self, count: usize) -> usize {
        self.faces.iter().filter(|face| face.is_among(count)).count()
    }

    /// Writes the corners and then the neighbours of each such face. Any other face is the neighbour -1.
    pub fn write(mut self, count: usize, out: &mut [[i64; 6]]) {
        // A face's own mark, which has served its turn, now holds its new number.
        self.faces.iter_mut().for_each(|face| face.seen_by = NONE);
        self.faces.iter_mut().filter(|face| face.is_among(count)).zip(0..).for_each(|(face, new)| face.seen_by = new);
        for (out, face) in out.iter_mut().zip(self.faces.iter().filter(|face| face.is_among(count))) {
            out[..3].copy_from_slice(&face.corners.map(i64::from));
            out[3..].copy_from_slice(&face.neighbours.map(|old| (self.faces[old as usize].seen_by as i32).into()));
        }
    }
}

fn filled(mut list: Vec<u32>, len: usize) -> Vec<u32> {
    list.resize(len, NONE);
    list
}

impl Face {
    fn is_among(&self, count: usize) -> bool {
        self.corners.iter().all(|&corner| (corner as usize) < count)
    }
}

impl<S: Solid> Builder<'_, S> {
    fn add(&mut self, corners: [u32; 3], neighbours: [u32; 3]) -> Result<u32> {
        let margin = self.solid.margin(corners);
        let face = Face { corners, neighbours, outside: NONE, height: 0.0, margin, seen_by: NONE };
        if let Some(number) = self.free.pop() {
            self.faces[number as usize] = face;
            return Ok(number);
        }
        if self.faces.len() == self.faces.capacity() {
            self.charge.budget().reserve(&mut self.faces, 1)?;
            self.charge.resize(self.faces.capacity() * (size_of::<Face>() + 4 * size_of::<u32>()))?;
        }
        self.faces.push(face);
        Ok(self.faces.len() as u32 - 1)
    }

    /// Lists the point under the first of `faces` that it sees. If there is none, it is inside.
    fn hand_over(&mut self, point: u32, faces: &[u32]) {
        for &number in faces {
            let face = &mut self.faces[number as usize];
            let height = self.solid.height(face.corners, point);
            if height > face.margin {
                if face.outside == NONE {
                    self.pending.push(number);
                }
                let link = if height > face.height { &mut face.outside } else { &mut self.next[face.outside as usize] };
                let rest = std::mem::replace(link, point);
                self.next[point as usize] = rest;
                face.height = face.height.max(height);
                return;
            }
        }
    }

    /// Adds the highest point outside `face`: the faces that it sees give way to a cone from it to their horizon.
    fn grow(&mut self, budget: &Budget, face: u32, visible: &mut Vec<u32>, cone: &mut Vec<u32>) -> Result<()> {
        let apex = self.faces[face as usize].outside;
        self.faces[face as usize].seen_by = apex;
        visible.clear();
        cone.clear();
        visible.push(face);
        let mut searched = 0;
        while let Some(&seen) = visible.get(searched) {
            searched += 1;
            let Face { corners, neighbours, .. } = self.faces[seen as usize];
            for (side, number) in neighbours.into_iter().enumerate() {
                let neighbour = &mut self.faces[number as usize];
                if neighbour.seen_by == apex {
                    continue;
                }
                if self.solid.height(neighbour.corners, apex) > 0.0 {
                    neighbour.seen_by = apex;
                    visible.push(number);
                    continue;
                }
                let (from, to) = (corners[(side + 1) % 3], corners[(side + 2) % 3]);
                let across = neighbour.corners.iter().position(|&corner| corner != from && corner != to);
                // Only a predicate that overflowed or underflowed can pinch the horizon.
                ensure!(self.starts[from as usize] == NONE, Value, "the points are degenerate");
                let new = self.add([from, to, apex], [NONE, NONE, number])?;
                self.faces[number as usize].neighbours[across.unwrap_or_default()] = new;
                self.starts[from as usize] = new;
                cone.push(new);
            }
        }
        for &new in &*cone {
            let to = self.faces[new as usize].corners[1];
            let following = std::mem::replace(&mut self.starts[to as usize], NONE);
            ensure!(following != NONE, Value, "the points are degenerate");
            self.faces[new as usize].neighbours[0] = following;
            self.faces[following as usize].neighbours[1] = new;
        }
        for &seen in &*visible {
            let mut point = std::mem::replace(&mut self.faces[seen as usize].outside, NONE);
            while point != NONE {
                budget.step()?;
                let rest = self.next[point as usize];
                if point != apex {
                    self.hand_over(point, cone);
                }
                point = rest;
            }
            self.faces[seen as usize].corners = [NONE; 3];
            self.free.push(seen);
        }
        Ok(())
    }
}
