//! What the checker saw on its way: where each array was made, and what each assignment stored.

use std::cell::RefCell;
use std::fmt;
use std::rc::Rc;

use foldhash::HashMap;

use super::unknown::{form, is_unknown, items};
use crate::array::{Array, Dims, Role, show_shape};
use crate::runtime::{Site, Value};

const MOST_ORIGINS: usize = 4;
/// An assignment that stores more kinds of value than this is unknown.
const MOST_KINDS: usize = 8;

#[derive(Clone)]
pub struct Origin {
    pub shape: Dims,
    pub site: Site,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Inferred {
    /// An array or a NumPy scalar.
    Array { dtype: &'static str, shape: Vec<usize> },
    /// Any other value, by the name of its type.
    Other(String),
}

impl fmt::Display for Inferred {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Array { dtype, shape } => write!(formatter, "{dtype} {}", show_shape(shape)),
            Self::Other(name) => write!(formatter, "{}", name.escape_debug()),
        }
    }
}

#[derive(Clone)]
pub struct Assignment {
    pub target: Site,
    /// Each kind of value that it stores, or `None` if some is not known.
    pub kinds: Option<Vec<Inferred>>,
}

#[derive(Default)]
pub struct Trail {
    /// By the array's address. A new array takes over the entry of a freed one.
    origins: RefCell<HashMap<usize, Origin>>,
    assignments: RefCell<Vec<Rc<RefCell<Assignment>>>>,
}

/// The arrays among `values` and directly inside them.
fn arrays(values: &[Value]) -> impl Iterator<Item = Array> {
    let inside = values.iter().filter(|value| matches!(value, Value::Tuple(_) | Value::List(_))).flat_map(items);
    values.iter().cloned().chain(inside).filter_map(|value| match value {
        Value::Array(array) if !array.is_scalar() => Some(array),
        _ => None,
    })
}

impl Trail {
    /// Notes that an operation in the user's code made `value`.
    pub fn note(&self, value: &Value, site: &Site) {
        if !site.routine.is_library {
            let origin = |array: Array| (array.address(), Origin { shape: array.shape().into(), site: site.clone() });
            self.origins.borrow_mut().extend(arrays(std::slice::from_ref(value)).map(origin));
        }
    }

    pub fn origins(&self, operands: &[Value]) -> Vec<Origin> {
        let known = self.origins.borrow();
        let found =
            arrays(operands).filter_map(|array| known.get(&array.address()).filter(|it| *it.shape == *array.shape()));
        let mut origins: Vec<Origin> = found.cloned().collect();
        origins.dedup_by(|a, b| a.shape == b.shape && a.site.span == b.site.span);
        origins.truncate(MOST_ORIGINS);
        origins
    }

    /// A function that notes what is stored at `target`.
    pub fn recorder(&self, target: Site) -> impl Fn(&Value) + use<> {
        let assignment = Rc::new(RefCell::new(Assignment { target, kinds: Some(Vec::new()) }));
        self.assignments.borrow_mut().push(Rc::clone(&assignment));
        move |value| assignment.borrow_mut().add(infer(value))
    }

    /// Those that were reached, in the order of their files and places.
    pub fn assignments(&self) -> Vec<Assignment> {
        let mut all: Vec<Assignment> = self.assignments.borrow().iter().map(|it| it.borrow().clone()).collect();
        all.retain(|assignment| assignment.kinds.as_ref().is_none_or(|kinds| !kinds.is_empty()));
        all.sort_by_cached_key(|it| (it.target.routine.source.name().to_owned(), it.target.span.start));
        all
    }
}

impl Assignment {
    fn add(&mut self, kind: Option<Inferred>) {
        match (&mut self.kinds, kind) {
            (Some(kinds), Some(kind)) if kinds.contains(&kind) => {}
            (Some(kinds), Some(kind)) if kinds.len() < MOST_KINDS => kinds.push(kind),
            _ => self.kinds = None,
        }
    }
}

fn infer(value: &Value) -> Option<Inferred> {
    Some(match form(value) {
        Some((dtype, _, Role::Number)) => Inferred::Other(dtype.name().trim_end_matches(char::is_numeric).to_owned()),
        Some((dtype, shape, _)) => Inferred::Array { dtype: dtype.name(), shape: shape.to_vec() },
        None if is_unknown(value) => return None,
        None => Inferred::Other(value.type_name().to_owned()),
    })
}
