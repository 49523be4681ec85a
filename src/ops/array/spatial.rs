//! The primitives on sets of points, which are the rows of a table: distances, the k-d tree, and triangulations.

use smallvec::{SmallVec, smallvec};

use super::contiguous;
use super::primitive::{Batching, Derivative, Primitive, Rule, bind};
use crate::array::{Array, DType, Layout};
use crate::budget::{bail, ensure};
pub use crate::kernels::spatial::distances::Metric;
use crate::kernels::spatial::distances::{self, Table};
use crate::kernels::spatial::hull::{Cloud, Hull, Lifted};
use crate::kernels::spatial::tree::{self, Balls, Norm, Tree};
use crate::runtime::{Result, Value, Vm};

pub type Two = SmallVec<[Array; 2]>;

/// How many points there are, and how many coordinates each has.
fn extent(points: &Array) -> Result<(usize, usize)> {
    let &[count, width] = points.shape() else { bail!(Value, "the points must be the rows of a table") };
    Ok((count, width))
}

fn floats(vm: &Vm, array: &Array) -> Result<Array> {
    contiguous(vm, array, DType::F64)
}

/// From each of `points` to each of `others`, or without those, to each later one of `points`.
pub fn distances(vm: &Vm, points: &Array, others: Option<&Array>, metric: Metric) -> Result<Array> {
    let (rows, width) = extent(points)?;
    let (columns, other_width) = extent(others.unwrap_or(points))?;
    ensure!(width == other_width, Value, "points with {width} and {other_width} coordinates cannot be compared");
    let table = Table { rows, columns, is_condensed: others.is_none() };
    bind(vm, &Distances { metric, table }, [points, others.unwrap_or(points)])
}

#[derive(Clone, Copy)]
struct Distances {
    metric: Metric,
    table: Table,
}

impl Primitive for Distances {
    type Inputs<'a> = [&'a Array; 2];
    type Output = Array;

    fn rule(&self, _vm: &Vm, _: Self::Inputs<'_>) -> Result<Layout> {
        let Table { rows, columns, is_condensed } = self.table;
        let pairs = rows.saturating_mul(rows.saturating_sub(1)) / 2;
        let shape: &[usize] = if is_condensed { &[pairs] } else { &[rows, columns] };
        Ok(Layout::contiguous(DType::F64, shape)?)
    }

    fn kernel(&self, vm: &Vm, inputs: Self::Inputs<'_>) -> Result<Array> {
        let (points, others) = (floats(vm, inputs[0])?, floats(vm, inputs[1])?);
        Ok(Array::build(&vm.context, &self.rule(vm, inputs)?.shape, |out| {
            distances::fill(&vm.context, self.metric, self.table, [&points.slice()?, &others.slice()?], out)
        })?)
    }

    fn derivative(&self, _vm: &Vm, _: Self::Inputs<'_>) -> Result<Derivative<Array>> {
        let order = match self.metric {
            Metric::Norm(order) => Value::float(order),
            Metric::Squared => Value::None,
            Metric::Unequal => return Ok(Derivative::Zero),
            Metric::Union => return Ok(Derivative::Rule(Rule::named("union"))),
        };
        Ok(Derivative::Rule(Rule::named("distances").with("order", order)))
    }

    fn batching(&self, _vm: &Vm, _: Self::Inputs<'_>) -> Result<Option<Batching>> {
        let own = *self;
        Ok(Batching::new(move |vm, batch| batch.one_by_one(vm, |inputs| bind(vm, &own, [&inputs[0], &inputs[1]]))))
    }
}

/// The order of the points in their k-d tree, and its boxes.
pub fn build_tree(vm: &Vm, points: &Array) -> Result<Two> {
    ensure!(extent(points)?.1 > 0, Value, "the points need at least one coordinate");
    bind(vm, &BuildTree, points)
}

struct BuildTree;

impl Primitive for BuildTree {
    type Inputs<'a> = &'a Array;
    type Output = Two;

    fn rule(&self, _vm: &Vm, points: &Array) -> Result<Vec<Layout>> {
        let (count, width) = extent(points)?;
        let boxes = Layout::contiguous(DType::F64, &[tree::node_count(count), 2, width])?;
        Ok(vec![Layout::contiguous(DType::I64, &[count])?, boxes])
    }

    fn kernel(&self, vm: &Vm, points: &Array) -> Result<Two> {
        let (points, built) = (floats(vm, points)?, allocated(vm, self.rule(vm, points)?)?);
        let width = points.shape()[1];
        tree::build(&vm.context, &points.slice()?, width, &mut built[0].slice_mut()?, &mut built[1].slice_mut()?)?;
        Ok(built)
    }

    fn derivative(&self, _vm: &Vm, _: &Array) -> Result<Derivative<Two>> {
        Ok(Derivative::Zero)
    }
}

fn allocated(vm: &Vm, layouts: Vec<Layout>) -> Result<Two> {
    layouts.iter().map(|layout| Ok(Array::dirty(&vm.context, layout.dtype, &layout.shape)?)).collect()
}

/// What to look for around each query.
#[derive(Clone, Copy)]
pub enum Search {
    /// The distances and the places of the nearest points.
    Nearest { count: usize, bound: f64 },
    /// How many points are in each ball, and then their places, if those are wanted.
    Within { are_listed: bool, are_pairs: bool },
}

/// `arrays` are a tree's points and boxes, the period of each axis, the queries, and for balls their radii.
pub fn search_tree(vm: &Vm, arrays: &[Array], order: f64, search: Search) -> Result<Two> {
    let [points, boxes, periods, queries, radii @ ..] = arrays else { bail!(Value, "the tree is incomplete") };
    let ((count, width), (asked, asked_width)) = (extent(points)?, extent(queries)?);
    let is_sound = width > 0 && boxes.shape() == [tree::node_count(count), 2, width] && periods.shape() == [width];
    ensure!(is_sound, Value, "the arrays are not those of a tree");
    ensure!(asked_width == width, Value, "each query must have {width} coordinates, not {asked_width}");
    match search {
        Search::Nearest { count, .. } => ensure!(count > 0, Value, "k must be at least 1"),
        Search::Within { .. } => {
            ensure!(radii.first().is_some_and(|radii| radii.shape() == [asked]), Value, "each query needs a radius");
        }
    }
    bind(vm, &SearchTree { order, search }, arrays)
}

struct SearchTree {
    order: f64,
    search: Search,
}

impl Primitive for SearchTree {
    type Inputs<'a> = &'a [Array];
    type Output = Two;

    fn rule(&self, _vm: &Vm, arrays: &[Array]) -> Result<Vec<Layout>> {
        let Search::Nearest { count, .. } = self.search else {
            bail!(Unknown, "what a ball holds depends on the elements")
        };
        let shape = [arrays[3].shape()[0], count];
        Ok(vec![Layout::contiguous(DType::F64, &shape)?, Layout::contiguous(DType::I64, &shape)?])
    }

    fn kernel(&self, vm: &Vm, arrays: &[Array]) -> Result<Two> {
        let packed = arrays.iter().map(|array| floats(vm, array)).collect::<Result<SmallVec<[_; 5]>>>()?;
        let slices = packed.iter().map(|array| Ok(array.slice::<f64>()?)).collect::<Result<SmallVec<[_; 5]>>>()?;
        let tree =
            Tree { points: &slices[0], boxes: &slices[1], norm: Norm { order: self.order, periods: &slices[2] } };
        let (context, queries) = (&vm.context, &slices[3]);
        match self.search {
            Search::Nearest { count, bound } => {
                let found = allocated(vm, self.rule(vm, arrays)?)?;
                tree.nearest(context, queries, (count, bound), &mut found[0].slice_mut()?, &mut found[1].slice_mut()?)?;
                Ok(found)
            }
            Search::Within { are_listed, are_pairs } => {
                let balls = Balls { centres: queries, radii: &slices[4], are_pairs };
                let counts = Array::dirty(context, DType::I64, &[balls.radii.len()])?;
                tree.count_within(context, balls, &mut counts.slice_mut()?)?;
                if !are_listed {
                    return Ok(smallvec![counts]);
                }
                let total = counts.slice::<u64>()?.iter().sum::<u64>();
                let places = Array::zeros(context, DType::I64, &[total as usize])?;
                tree.list_within(context, balls, &counts.slice()?, &mut places.slice_mut()?)?;
                Ok(smallvec![counts, places])
            }
        }
    }

    fn derivative(&self, _vm: &Vm, _: &[Array]) -> Result<Derivative<Two>> {
        Ok(match self.search {
            Search::Nearest { .. } => Derivative::Rule(Rule::named("nearest")),
            Search::Within { .. } => Derivative::Zero,
        })
    }
}

/// A row of three corners and three neighbours for each triangle: of the convex hull of points in space, or of the
/// Delaunay triangulation of points in a plane. `start` has the corners of a simplex that is not flat.
pub fn triangles(vm: &Vm, points: &Array, start: &[usize], tolerance: f64) -> Result<Array> {
    let (count, width) = extent(points)?;
    let is_simplex = start.len() == width + 1 && start.iter().all(|&corner| corner < count);
    ensure!(matches!(width, 2 | 3) && is_simplex, Value, "triangles need a simplex in two or three dimensions");
    let start = std::array::from_fn(|corner| start.get(corner).copied().unwrap_or(count) as u32);
    bind(vm, &Triangles { start, tolerance }, points)
}

struct Triangles {
    start: [u32; 4],
    tolerance: f64,
}

impl Primitive for Triangles {
    type Inputs<'a> = &'a Array;
    type Output = Array;

    fn rule(&self, _vm: &Vm, _: &Array) -> Result<Layout> {
        bail!(Unknown, "the number of triangles depends on the elements")
    }

    fn kernel(&self, vm: &Vm, points: &Array) -> Result<Array> {
        let (count, width) = extent(points)?;
        let packed = floats(vm, points)?;
        let (points, budget) = (packed.slice::<f64>()?, &vm.context.budget);
        let hull = match width {
            2 => Hull::around(budget, &Lifted(points.as_chunks().0), count, self.start),
            _ => Hull::around(
                budget,
                &Cloud { points: points.as_chunks().0, tolerance: self.tolerance },
                count,
                self.start,
            ),
        }?;
        Ok(Array::build(&vm.context, &[hull.face_count(count), 6], |out: &mut [i64]| {
            hull.write(count, out.as_chunks_mut().0);
            Ok(())
        })?)
    }

    fn derivative(&self, _vm: &Vm, _: &Array) -> Result<Derivative<Array>> {
        Ok(Derivative::Zero)
    }
}
