//! The iterators of `itertools` over products, permutations and combinations.

use std::rc::Rc;

use crate::library::prelude::*;
use crate::library::python::iterator::{iterator_types, lazy};

iterator_types! {
    PRODUCT = "itertools.product";
    PERMUTATIONS = "itertools.permutations";
    COMBINATIONS = "itertools.combinations";
    WITH_REPLACEMENT = "itertools.combinations_with_replacement";
}

fn pool(vm: &Vm, iterable: &Value) -> Result<Rc<List>> {
    vm.new_list(vm.collect(iterable)?)
}

fn indices(vm: &Vm, count: usize, index: fn(usize) -> usize) -> Result<Vec<usize>> {
    let mut indices = vm.budget.try_vec(count)?;
    indices.extend((0..count).map(index));
    Ok(indices)
}

/// An iterator over tuples of `width` items, each picked from the next of `pools` by its index.
/// `advance` moves the indices on, or gives `None` after the last. With no `first`, it is empty.
fn selections(
    vm: &Vm,
    native: &'static Type,
    pools: Vec<Rc<List>>,
    width: usize,
    first: Option<Vec<usize>>,
    advance: impl Fn(&mut [usize]) -> Option<()> + Send + 'static,
) -> Result<Value> {
    let charge = vm.budget.charge(size_of_val(first.as_deref().unwrap_or_default()))?;
    let mut state = first;
    lazy(vm, native, (pools, charge), move |vm, (pools, _)| {
        let Some(indices) = &mut state else { return Ok(None) };
        let mut pools = pools.iter().cycle();
        let tuple = vm.tuple_of(
            indices[..width].iter().map(|&at| pools.next().and_then(|pool| pool.get(at)).unwrap_or_default()),
        )?;
        if advance(indices).is_none() {
            state = None;
        }
        Ok(Some(tuple))
    })
}

builtins!(
    /// An iterator over every tuple of one item from each iterable. The last varies fastest.
    ///
    /// >>> import itertools; list(itertools.product('ab', [0, 1]))
    /// [('a', 0), ('a', 1), ('b', 0), ('b', 1)]
    #[signature("itertools.product.__new__(*iterables, repeat=1)")]
    fn product(vm: &Vm, repeat: usize, iterables: Rest) -> Result<Value> {
        let used = if repeat == 0 { &[] } else { iterables.0 };
        let pools = used.iter().map(|iterable| pool(vm, iterable)).collect::<Result<Vec<_>>>()?;
        let sizes: Vec<_> = pools.iter().map(|pool| pool.len()).collect();
        let width = pools.len().saturating_mul(repeat);
        let first = if sizes.contains(&0) { None } else { Some(indices(vm, width, |_| 0)?) };
        selections(vm, &PRODUCT, pools, width, first, move |indices| {
            let at = (0..width).rfind(|&at| indices[at] + 1 < sizes[at % sizes.len()])?;
            indices[at] += 1;
            indices[at + 1..].fill(0);
            Some(())
        })
    }

    /// An iterator over every ordering of `r` of the items, or of all of them.
    ///
    /// >>> import itertools; [''.join(p) for p in itertools.permutations('abc', 2)]
    /// ['ab', 'ac', 'ba', 'bc', 'ca', 'cb']
    #[signature("itertools.permutations.__new__(iterable, r=None)")]
    fn permutations(vm: &Vm, iterable: &Value, r: Option<usize>) -> Result<Value> {
        let pool = pool(vm, iterable)?;
        let size = pool.len();
        let r = r.unwrap_or(pool.len());
        let first = if r > size { None } else { Some(indices(vm, size, |at| at)?) };
        selections(vm, &PERMUTATIONS, vec![pool], r, first, move |indices| {
            // With the unused indices descending, the next full permutation changes the used ones.
            indices[r..].reverse();
            let pivot = indices.windows(2).rposition(|pair| pair[0] < pair[1])?;
            let successor = indices.iter().rposition(|&index| index > indices[pivot])?;
            indices.swap(pivot, successor);
            indices[pivot + 1..].reverse();
            Some(())
        })
    }

    /// An iterator over every choice of `r` of the items, each in the items' order.
    ///
    /// >>> import itertools; list(itertools.combinations(range(3), 2))
    /// [(0, 1), (0, 2), (1, 2)]
    #[signature("itertools.combinations.__new__(iterable, r)")]
    fn combinations(vm: &Vm, iterable: &Value, r: usize) -> Result<Value> {
        let pool = pool(vm, iterable)?;
        let size = pool.len();
        let first = if r > size { None } else { Some(indices(vm, r, |at| at)?) };
        selections(vm, &COMBINATIONS, vec![pool], r, first, move |indices| {
            // An index can rise while it leaves room for those after it.
            let at = (0..r).rfind(|&at| indices[at] < size - r + at)?;
            let start = indices[at] + 1;
            for (index, next) in indices[at..].iter_mut().zip(start..) {
                *index = next;
            }
            Some(())
        })
    }

    /// As `combinations`, where an item can be chosen more than once.
    #[signature("itertools.combinations_with_replacement.__new__(iterable, r)")]
    fn combinations_with_replacement(vm: &Vm, iterable: &Value, r: usize) -> Result<Value> {
        let pool = pool(vm, iterable)?;
        let size = pool.len();
        let first = if size == 0 && r > 0 { None } else { Some(indices(vm, r, |_| 0)?) };
        selections(vm, &WITH_REPLACEMENT, vec![pool], r, first, move |indices| {
            let at = indices.iter().rposition(|&index| index + 1 < size)?;
            let next = indices[at] + 1;
            indices[at..].fill(next);
            Some(())
        })
    }
);
