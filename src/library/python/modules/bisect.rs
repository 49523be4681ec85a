//! `bisect`: binary search in sorted sequences.

use crate::library::prelude::*;
use crate::syntax::operator::Comparison;

/// Where a value goes among the items that equal it.
#[derive(Clone, Copy)]
enum Side {
    Before,
    After,
}

struct Search<'a> {
    items: &'a Value,
    low: isize,
    high: Option<isize>,
    key: Option<&'a Value>,
    side: Side,
}

impl Search<'_> {
    fn rank(&self, vm: &Vm, item: Value) -> Result<Value> {
        self.key.map_or_else(|| Ok(item.copy()), |key| vm.call(key, std::slice::from_ref(&item)))
    }

    fn place_of(&self, vm: &Vm, wanted: &Value) -> Result<isize> {
        ensure!(self.low >= 0, Value, "lo must be non-negative");
        let mut low = self.low;
        // CPython takes -1 for a `hi` that was left out.
        let mut high = match self.high {
            None | Some(-1) => ops::len(vm, self.items)? as isize,
            Some(high) => high,
        };
        while low < high {
            let middle = low.midpoint(high);
            let item = match self.items {
                Value::List(list) if let Some(item) = list.get(middle as usize) => item,
                items => ops::get_item(vm, items, &Value::Int(middle as i64))?,
            };
            let rank = if self.key.is_some() { self.rank(vm, item)? } else { item };
            let is_further = match self.side {
                Side::Before => ops::holds(vm, Comparison::Less, &rank, wanted)?,
                Side::After => !ops::holds(vm, Comparison::Less, wanted, &rank)?,
            };
            rank.release();
            (low, high) = if is_further { (middle + 1, high) } else { (low, middle) };
        }
        Ok(low)
    }

    fn insert(&self, vm: &Vm, item: &Value) -> Result<()> {
        let place = self.place_of(vm, &self.rank(vm, item.copy())?)?;
        if let Value::List(list) = self.items {
            return list.edit(1, |items| items.insert(items.len().min(place as usize), item.copy()));
        }
        let insert = ops::get_attribute(vm, self.items, &vm.intern("insert")?)?;
        vm.call(&insert, &[Value::Int(place as i64), item.copy()]).map(drop)
    }
}

builtins!(
    /// The index at which `x` belongs in the sorted `a`, before any equal items.
    ///
    /// >>> import bisect; bisect.bisect_left([1, 2, 2, 3], 2)
    /// 1
    #[signature("bisect.bisect_left(a, x, lo=0, hi=None, *, key=None)")]
    #[effects(GivesInt)]
    fn bisect_left(vm: &Vm, a: &Value, x: &Value, lo: isize, hi: Option<isize>, key: Option<&Value>) -> Result<isize> {
        Search { items: a, low: lo, high: hi, key, side: Side::Before }.place_of(vm, x)
    }

    /// The index at which `x` belongs in the sorted `a`, after any equal items.
    #[signature("bisect.bisect_right(a, x, lo=0, hi=None, *, key=None)")]
    #[also("bisect.bisect")]
    #[effects(GivesInt)]
    fn bisect_right(vm: &Vm, a: &Value, x: &Value, lo: isize, hi: Option<isize>, key: Option<&Value>) -> Result<isize> {
        Search { items: a, low: lo, high: hi, key, side: Side::After }.place_of(vm, x)
    }

    /// Inserts `x` into the sorted `a`, before any equal items.
    #[signature("bisect.insort_left(a, x, lo=0, hi=None, *, key=None)")]
    #[effects(Changes)]
    fn insort_left(vm: &Vm, a: &Value, x: &Value, lo: isize, hi: Option<isize>, key: Option<&Value>) -> Result<()> {
        Search { items: a, low: lo, high: hi, key, side: Side::Before }.insert(vm, x)
    }

    /// Inserts `x` into the sorted `a`, after any equal items.
    #[signature("bisect.insort_right(a, x, lo=0, hi=None, *, key=None)")]
    #[also("bisect.insort")]
    #[effects(Changes)]
    fn insort_right(vm: &Vm, a: &Value, x: &Value, lo: isize, hi: Option<isize>, key: Option<&Value>) -> Result<()> {
        Search { items: a, low: lo, high: hi, key, side: Side::After }.insert(vm, x)
    }
);
