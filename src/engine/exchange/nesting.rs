//! A script's containers, as a conversion reads them. It runs none of the script's code, and only a range's items are steps.

use crate::budget::{bail, ensure, fault};
use crate::ops;
use crate::runtime::{Result, Value, Vm};

/// The host drops, clones and prints nested data by recursion, on a stack of its own. As for brackets in source.
const DEEPEST: usize = 200;
const ITEMS_PER_POLL: usize = 1024;

/// The items of a list, a tuple, a deque, a set or a range, or the first axis of an array.
pub struct Items<'a> {
    vm: &'a Vm,
    source: Value,
    places: std::ops::Range<usize>,
}

impl<'a> Items<'a> {
    pub fn of(vm: &'a Vm, value: &Value) -> Result<Option<Self>> {
        let len = match value {
            Value::List(list) => list.len(),
            Value::Tuple(tuple) => tuple.len(),
            Value::Array(array) if let Some(&rows) = array.shape().first() => rows,
            Value::Instance(instance) if let Some(deque) = instance.deque() => deque.len(),
            Value::Set(set) => {
                let mut items = vm.budget.try_vec(set.len())?;
                items.extend(set.items());
                return Self::of(vm, &vm.list(items)?);
            }
            Value::Range(_) => return Self::of(vm, &vm.list(vm.collect(value)?)?),
            _ => return Ok(None),
        };
        Ok(Some(Self { vm, source: value.copy(), places: 0..len }))
    }

    pub fn len(&self) -> usize {
        self.places.len()
    }

    fn get(&self, place: usize) -> Result<Value> {
        if (place + 1).is_multiple_of(ITEMS_PER_POLL) {
            self.vm.budget.poll()?;
        }
        let item = match &self.source {
            Value::List(list) => list.get(place),
            Value::Tuple(tuple) => tuple.get(place).map(Value::copy),
            Value::Array(array) if array.shape().first().is_some_and(|&rows| place < rows) => {
                Some(ops::array::row(self.vm, array, place)?)
            }
            Value::Instance(instance) => instance.deque().and_then(|deque| deque.get(place)),
            _ => None,
        };
        Ok(item.ok_or_else(|| fault!(Runtime, "a container changed while it was converted"))?)
    }
}

impl Iterator for Items<'_> {
    type Item = Result<Value>;

    #[inline]
    fn next(&mut self) -> Option<Result<Value>> {
        self.places.next().map(|place| self.get(place))
    }
}

/// The containers around a value, for a conversion that follows data of any shape.
#[derive(Default)]
pub struct Nesting<'a> {
    address: Option<usize>,
    depth: usize,
    outer: Option<&'a Self>,
}

impl Nesting<'_> {
    /// That of the items of `container`.
    pub fn inside(&self, container: &Value) -> Result<Nesting<'_>> {
        let address = container.address();
        if std::iter::successors(Some(self), |nesting| nesting.outer).any(|nesting| nesting.address == address) {
            bail!(Value, "this '{}' holds itself, so it cannot be converted", container.type_name())
        }
        ensure!(self.depth < DEEPEST, Value, "data that is nested more than {DEEPEST} deep cannot be converted");
        Ok(Nesting { address, depth: self.depth + 1, outer: Some(self) })
    }
}
