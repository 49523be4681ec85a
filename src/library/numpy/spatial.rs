//! What `stdlib/scipy/spatial/` is built on.

use std::rc::Rc;

use super::prelude::*;
use crate::ops::array::{Metric, Search};

from_arg! {
    Metric: |vm, value| Ok(match value.as_str() {
        Some("squared") => Metric::Squared,
        Some("unequal") => Metric::Unequal,
        Some("union") => Metric::Union,
        _ => Metric::Norm(ops::to_f64(vm, value)?),
    });
}

builtins!(
    /// The table of distances, or with no `others` the part of it above the diagonal. A number is the order of a norm.
    #[signature("scipy.spatial._native.distances(points, others, metric)")]
    #[effects(Costly)]
    fn distances(vm: &Vm, points: Array, others: Option<Array>, metric: Metric) -> Result<Array> {
        np::distances(vm, &points, others.as_ref(), metric)
    }

    /// The order of the points in their k-d tree, and its boxes.
    #[signature("scipy.spatial._native.build_tree(points)")]
    fn build_tree(vm: &Vm, points: Array) -> Result<AsTuple<Array>> {
        Ok(AsTuple(np::build_tree(vm, &points)?.into_vec()))
    }

    /// The distances and places of the `k` nearest points. `arrays` are the points, boxes, periods and queries.
    #[signature("scipy.spatial._native.nearest(arrays, p, k, bound)")]
    #[effects(Costly)]
    fn nearest(vm: &Vm, arrays: &Rc<Tuple>, p: f64, count: usize, bound: f64) -> Result<AsTuple<Array>> {
        search(vm, arrays, p, Search::Nearest { count, bound })
    }

    /// How many points each ball holds, and if `listed` their places. `arrays` are as for `nearest`, and the radii.
    #[signature("scipy.spatial._native.within(arrays, p, listed, pairs)")]
    #[effects(Costly)]
    fn within(vm: &Vm, arrays: &Rc<Tuple>, p: f64, are_listed: bool, are_pairs: bool) -> Result<AsTuple<Array>> {
        search(vm, arrays, p, Search::Within { are_listed, are_pairs })
    }

    /// The corners and neighbours of the triangles of a hull in space, or of Delaunay's in a plane.
    #[signature("scipy.spatial._native.triangles(points, start, tolerance)")]
    fn triangles(vm: &Vm, points: Array, start: &Rc<Tuple>, tolerance: f64) -> Result<Array> {
        let start = start.iter().map(|corner| usize::from_arg(vm, corner)).collect::<Result<Vec<_>>>()?;
        np::triangles(vm, &points, &start, tolerance)
    }
);

fn search(vm: &Vm, arrays: &Tuple, p: f64, search: Search) -> Result<AsTuple<Array>> {
    let arrays = arrays.iter().map(|array| np::to_array(vm, array, None)).collect::<Result<Vec<_>>>()?;
    Ok(AsTuple(np::search_tree(vm, &arrays, p, search)?.into_vec()))
}
