//! The values that stand for what the checker does not know.

use std::cell::Cell;
use std::rc::Rc;

use super::Checker;
use crate::array::{Array, DType, Layout, Order, Role};
use crate::budget::fault;
use crate::runtime::{Dict, Error, Instance, Native, Result, Type, Value, Vm};

/// No script can give a type this name.
pub static UNKNOWN: Type = Type::new("<unknown>");
/// How many values a search for unknown ones looks at.
const MOST_SEARCHED: usize = 4096;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Unknown {
    Any,
    /// Something that changes no array or container that it is given, such as a file or a plot.
    Inert,
    /// The only item of a forgotten container: any number of items.
    Items,
}

/// Whether the running operation has named an unknown value's type, as it does to refuse that value. This shows
/// that an error is about an unknown value which was no operand, such as one that an iterator gave.
#[derive(Clone, Default)]
pub struct Mention(Rc<Cell<bool>>);

impl Mention {
    pub fn take(&self) -> bool {
        self.0.take()
    }

    pub fn is_made(&self) -> bool {
        self.0.get()
    }

    pub fn clear(&self) {
        self.0.set(false);
    }
}

struct UnknownObject {
    unknown: Unknown,
    mention: Mention,
}

impl Unknown {
    pub fn of(value: &Value) -> Option<Self> {
        value.downcast::<UnknownObject>().map(|object| object.unknown)
    }

    pub fn value(self, vm: &Vm) -> Result<Value> {
        let object = UnknownObject { unknown: self, mention: Checker::of(vm).mention.clone() };
        vm.budget.exempt(|| vm.object(&UNKNOWN, object))
    }

    /// An attribute, an item or a result of `source`, which may be known.
    pub fn part_of(vm: &Vm, source: &Value) -> Result<Value> {
        if Self::of(source) == Some(Self::Inert) { Self::Inert } else { Self::Any }.value(vm)
    }
}

impl Native for UnknownObject {
    fn note_mention(&self) {
        self.mention.0.set(true);
    }

    fn is_iterator(&self) -> bool {
        true
    }

    fn next(&self, _: &Vm) -> Result<Option<Value>> {
        Err(refusal())
    }
}

/// The error of an operation that needs more than is known.
pub fn refusal() -> Error {
    fault!(Unknown, "this value is not known").into()
}

/// Whether this is an unknown value, or a container that has been forgotten.
pub fn is_unknown(value: &Value) -> bool {
    let is_marked = |item: Option<Value>| item.is_some_and(|item| Unknown::of(&item) == Some(Unknown::Items));
    let has_mark = |dict: &Dict| is_marked(dict.next_entry(&mut 0).map(|(_, item)| item));
    match value {
        Value::Object(_) => Unknown::of(value).is_some(),
        Value::List(list) => is_marked(list.get(0)),
        Value::Dict(dict) => has_mark(dict),
        Value::Instance(instance) => {
            instance.moved_attributes().into_iter().chain(instance.entries()).any(|dict| has_mark(dict))
        }
        Value::Set(set) => set.len() == 1 && set.items().any(|item| item.as_str() == Some(UNKNOWN.path)),
        _ => false,
    }
}

pub fn is_known_iterator(value: &Value) -> bool {
    matches!(value, Value::Object(object) if object.data.is_iterator()) && !is_unknown(value)
}

/// A number of which only the type is known. It is boxed in an array, so it may not act in every way as it should.
pub fn is_unknown_number(value: &Value) -> bool {
    matches!(value, Value::Array(array) if array.is_scalar() && !array.is_known())
}

/// As [`is_unknown_number`], for one of Python's.
pub fn is_unknown_python_number(value: &Value) -> bool {
    matches!(value, Value::Array(array) if array.role() == Role::Number)
}

/// The items of a built-in container, and the values of a dict.
pub fn items(value: &Value) -> Vec<Value> {
    match value {
        Value::Tuple(tuple) => tuple.to_vec(),
        Value::List(list) => list.read(<[Value]>::to_vec),
        Value::Dict(dict) => dict.entries().flat_map(<[Value; 2]>::from).collect(),
        Value::Set(set) => set.items().collect(),
        Value::Slice(slice) => slice.parts.to_vec(),
        Value::Instance(instance) if let Some(entries) = instance.entries() => items(&Value::Dict(Rc::clone(entries))),
        Value::Instance(instance) if let Some(deque) = instance.deque() => {
            (0..).map_while(|at| deque.get(at)).collect()
        }
        _ => Vec::new(),
    }
}

/// The containers in which an instance keeps what can change. A deque is its own.
pub fn holders(vm: &Vm, instance: &Rc<Instance>) -> Result<Vec<Value>> {
    let dicts = [instance.attributes(vm)?].into_iter().chain(instance.entries()).cloned().map(Value::Dict);
    Ok(dicts.chain(instance.deque().map(|_| Value::Instance(Rc::clone(instance)))).collect())
}

/// Whether `test` holds for any of `values` or anything in them. `None` if there is too much to tell.
pub fn any_within(values: &[Value], mut test: impl FnMut(&Value) -> bool) -> Option<bool> {
    let mut waiting = values.to_vec();
    for _ in 0..MOST_SEARCHED {
        match waiting.pop() {
            None => return Some(false),
            Some(value) if test(&value) => return Some(true),
            Some(value) => waiting.extend(items(&value)),
        }
    }
    None
}

/// Those of `values` and of what is in them for which `test` holds, as far as a search goes.
pub fn all_within(values: &[Value], test: impl Fn(&Value) -> bool) -> Vec<Value> {
    let mut found = Vec::new();
    any_within(values, |value| {
        found.extend(test(value).then(|| value.clone()));
        false
    });
    found.reverse();
    found
}

pub fn number(vm: &Vm, dtype: DType, role: Role) -> Result<Value> {
    let boxed = Array::shape_only(&vm.context, Layout::scalar(dtype))?;
    boxed.set_role(role);
    Ok(Value::Array(boxed))
}

/// The dtype, the shape and the role of an array or a number.
pub fn form(value: &Value) -> Option<(DType, &[usize], Role)> {
    Some(match value {
        Value::Array(array) => (array.dtype(), array.shape(), array.role()),
        Value::Int(_) => (DType::I64, &[], Role::Number),
        Value::Float(_) => (DType::F64, &[], Role::Number),
        Value::Complex(_) => (DType::C128, &[], Role::Number),
        other => (other.as_scalar()?.dtype(), &[], Role::Scalar),
    })
}

/// A new value of the same [`form`] whose elements are not known. Where there is no form, it is unknown.
pub fn blurred(vm: &Vm, value: &Value) -> Result<Value> {
    match (value, form(value)) {
        (Value::Array(array), Some((dtype, _, Role::Array))) => {
            Ok(Value::Array(Array::shape_only(&vm.context, array.layout().dense_like(dtype, Order::Keep)?)?))
        }
        (_, Some((dtype, _, role))) => number(vm, dtype, role),
        (_, None) => Unknown::Any.value(vm),
    }
}
