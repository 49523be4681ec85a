//! Sorting, partitioning and searching. `unique` and the set functions are in `stdlib/`.

use super::prelude::*;
use super::reductions::along;

static UNIQUE_RESULTS: [Type; 3] = [
    Type::named_tuple("numpy.UniqueCountsResult", &["values", "counts"]),
    Type::named_tuple("numpy.UniqueInverseResult", &["values", "inverse_indices"]),
    Type::named_tuple("numpy.UniqueAllResult", &["values", "indices", "inverse_indices", "counts"]),
];

fn refuse_fields(order: Option<&Value>) -> Result<()> {
    ensure!(order.is_none(), Value, "order= names fields, and this array has none");
    Ok(())
}

/// Whether a sort's options ask for a stable one. The kind makes no other difference.
fn wants_stable(kind: Option<&str>, order: Option<&Value>, stable: Option<bool>) -> Result<bool> {
    refuse_fields(order)?;
    let Some(kind) = kind else { return Ok(stable == Some(true)) };
    ensure!(stable.is_none(), Value, "give kind or stable, but not both");
    // NumPy looks only at the first letter.
    match kind.bytes().next().map(|letter| letter.to_ascii_lowercase()) {
        Some(b'q' | b'h') => Ok(false),
        Some(b'm' | b's') => Ok(true),
        _ => bail!(Value, "kind must be 'quicksort', 'heapsort', 'mergesort' or 'stable', not {kind:?}"),
    }
}

fn check_partition(kind: &str, order: Option<&Value>) -> Result<()> {
    ensure!(kind == "introselect", Value, "kind must be 'introselect', not {kind:?}");
    refuse_fields(order)
}

fn ordered(vm: &Vm, a: Array, axis: Option<Axis>, kth: Option<&Array>, stable: bool) -> Result<Array> {
    let (a, axis) = match axis {
        // `along` would give an array with no axes one, which `argsort` allows but `sort` does not.
        Some(axis) => {
            let axis = axis.of(&a)?;
            (a, axis)
        }
        None => along(vm, a, None)?,
    };
    np::sort(vm, &a, axis, kth, stable)
}

builtins!(
    /// A copy that rises along an axis, with NaN last. With `axis=None` it is flattened first.
    ///
    /// >>> sort([3, nan, 1])
    /// array([ 1.,  3., nan])
    #[signature("numpy.sort(a, axis=-1, kind=None, order=None, *, stable=None)")]
    fn sort(
        vm: &Vm,
        a: Array,
        axis: Option<Axis>,
        kind: Option<&str>,
        order: Option<&Value>,
        stable: Option<bool>,
    ) -> Result<Array> {
        ordered(vm, a, axis, None, wants_stable(kind, order, stable)?)
    }

    /// Sorts the array itself along an axis.
    ///
    /// >>> a = array([2, 1]); a.sort(); a
    /// array([1, 2])
    #[signature("numpy.ndarray.sort(self, axis=-1, kind=None, order=None, *, stable=None)")]
    fn sort_in_place(
        vm: &Vm,
        a: Array,
        axis: Axis,
        kind: Option<&str>,
        order: Option<&Value>,
        stable: Option<bool>,
    ) -> Result<()> {
        let sorted = sort(vm, a.clone(), Some(axis), kind, order, stable)?;
        np::copy_into(vm, &a, Operand::Array(sorted))
    }

    /// The indices that would sort an array along an axis. Ties always keep their order.
    ///
    /// >>> argsort([30, 10, 20])
    /// array([1, 2, 0])
    #[signature("numpy.argsort(a, axis=-1, kind=None, order=None, *, stable=None)")]
    #[also("numpy.ndarray.argsort")]
    fn argsort(
        vm: &Vm,
        a: Array,
        axis: Option<Axis>,
        kind: Option<&str>,
        order: Option<&Value>,
        stable: Option<bool>,
    ) -> Result<Array> {
        wants_stable(kind, order, stable)?;
        let (a, axis) = along(vm, a, axis)?;
        np::argsort(vm, &a, axis, None)
    }

    /// A copy in which each position in `kth` holds what a sort would put there, with nothing larger
    /// before it and nothing smaller after it.
    ///
    /// >>> partition([9, 1, 5, 3], 1)[1]
    /// np.int64(3)
    #[signature("numpy.partition(a, kth, axis=-1, kind='introselect', order=None)")]
    fn partition(
        vm: &Vm,
        a: Array,
        kth: Array,
        axis: Option<Axis>,
        kind: &str,
        order: Option<&Value>,
    ) -> Result<Array> {
        check_partition(kind, order)?;
        ordered(vm, a, axis, Some(&kth), false)
    }

    /// Partitions the array itself, as `np.partition` does a copy.
    ///
    /// >>> a = array([9, 1, 5]); a.partition(1); a
    /// array([1, 5, 9])
    #[signature("numpy.ndarray.partition(self, kth, axis=-1, kind='introselect', order=None)")]
    fn partition_in_place(vm: &Vm, a: Array, kth: Array, axis: Axis, kind: &str, order: Option<&Value>) -> Result<()> {
        let partitioned = partition(vm, a.clone(), kth, Some(axis), kind, order)?;
        np::copy_into(vm, &a, Operand::Array(partitioned))
    }

    /// The indices that would partition an array at the positions `kth`.
    ///
    /// >>> argpartition([9, 1, 5], 1)
    /// array([1, 2, 0])
    #[signature("numpy.argpartition(a, kth, axis=-1, kind='introselect', order=None)")]
    #[also("numpy.ndarray.argpartition")]
    fn argpartition(
        vm: &Vm,
        a: Array,
        kth: Array,
        axis: Option<Axis>,
        kind: &str,
        order: Option<&Value>,
    ) -> Result<Array> {
        check_partition(kind, order)?;
        let (a, axis) = along(vm, a, axis)?;
        np::argsort(vm, &a, axis, Some(&kth))
    }

    /// Where each of `v` would go in the sorted array `a`: before its equals, or with `side='right'`
    /// after them. If `a` is not sorted, `sorter` has the indices that sort it.
    ///
    /// >>> searchsorted([10, 20, 30], [20, 25])
    /// array([1, 2])
    #[signature("numpy.searchsorted(a, v, side='left', sorter=None)")]
    #[also("numpy.ndarray.searchsorted")]
    fn searchsorted(vm: &Vm, a: Array, v: Array, side: &str, sorter: Option<Array>) -> Result<OrScalar> {
        ensure!(matches!(side, "left" | "right"), Value, "side must be 'left' or 'right', not {side:?}");
        np::search(vm, &a, &v, side == "right", sorter).map(OrScalar)
    }

    /// The results of `unique` as the named tuple of this name. It is for `stdlib/`.
    #[signature("numpy._native.unique_result(items, name)")]
    fn unique_result(vm: &Vm, items: &Value, name: &str) -> Result<Value> {
        let items = vm.collect(items)?;
        let found = UNIQUE_RESULTS.iter().find(|result| result.name() == name && result.fields.len() == items.len());
        vm.named_tuple(found.ok_or_else(|| fault!(Value, "these items are no {name}"))?, items)
    }

    /// The indices that sort by the last key, then by the one before it where that ties, and so on.
    ///
    /// >>> np.lexsort(([2, 1, 0], [5, 5, 9]))
    /// array([1, 0, 2])
    #[signature("numpy.lexsort(keys, axis=-1)")]
    fn lexsort(vm: &Vm, keys: &Value, axis: Axis) -> Result<OrScalar> {
        let mut keys =
            vm.collect(keys)?.iter().rev().map(|key| np::to_array(vm, key, None)).collect::<Result<Vec<_>>>()?;
        ensure!(!keys.is_empty(), Type, "lexsort needs at least one key");
        ensure!(keys.iter().all(|key| key.shape() == keys[0].shape()), Value, "all keys must have the same shape");
        if keys[0].ndim() == 0 {
            along(vm, keys.swap_remove(0), Some(axis))?;
            return Ok(OrScalar(Array::zeros(&vm.context, DType::I64, &[])?));
        }
        np::argsort_by_keys(vm, &keys, axis.of(&keys[0])?).map(OrScalar)
    }

    /// For `numpy.strings`: the different texts of an array, and each element's place among them.
    #[signature("numpy._native.factors(a)")]
    fn factors(vm: &Vm, a: Array) -> Result<AsTuple<Array>> {
        np::factors(vm, &a).map(AsTuple)
    }
);
