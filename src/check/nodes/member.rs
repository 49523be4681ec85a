//! Attributes and items: to read, to assign and to delete.

use std::rc::Rc;

use crate::array::{Array, DType, Scalar};
use crate::budget::bail;
use crate::check::forget::{forget, release};
use crate::check::unknown::{Unknown, any_within, blurred, is_unknown, is_unknown_python_number};
use crate::check::verdict::Point;
use crate::check::{Checker, MOST_ELEMENTS};
use crate::eval::{Compiler, node};
use crate::ops;
use crate::runtime::{Eval, Frame, Node, Result, Str, Value, Vm, types};
use crate::syntax::ast::{Expr, ExprKind};

pub struct Member {
    owner: Node<Value>,
    key: Key,
    pub point: Rc<Point>,
}

enum Key {
    Attribute(Str),
    Item(Node<Value>),
}

/// The owner and the key.
type OwnerAndKey = [Value; 2];

pub fn load(compiler: &Compiler, expr: &Expr, point: Rc<Point>) -> Result<Node<Value>> {
    let member = Member::new(compiler, expr, point)?;
    node(move |frame| member.read(frame.vm, &member.place(frame)?))
}

impl Member {
    pub fn new(compiler: &Compiler, expr: &Expr, point: Rc<Point>) -> Result<Self> {
        let (owner, key) = match &expr.kind {
            ExprKind::Attribute(owner, name, _) => (owner, Key::Attribute(compiler.vm.intern(name)?)),
            ExprKind::Subscript(owner, key) => (owner, Key::Item(compiler.expression(key)?)),
            _ => bail!(Runtime, "the parser let a wrong target through"),
        };
        Ok(Self { owner: compiler.expression(owner)?, key, point })
    }

    pub fn place(&self, frame: &mut Frame) -> Eval<OwnerAndKey> {
        let owner = (self.owner)(frame)?;
        match &self.key {
            Key::Attribute(name) => Ok([owner, Value::Str(name.clone())]),
            Key::Item(key) => Ok([owner, key(frame)?]),
        }
    }

    pub fn read(&self, vm: &Vm, place: &OwnerAndKey) -> Eval<Value> {
        let point = &self.point;
        let [owner, key] = place;
        let found = match (&self.key, owner) {
            (Key::Attribute(name), _) if Unknown::of(owner) == Some(Unknown::Any) => {
                point.lift(vm, Checker::of(vm).namespaces.allow_for_read(vm, name)).map(|()| None)?
            }
            // It is the one method of a file that changes its argument.
            (Key::Attribute(name), _) if is_unknown(owner) && &**name == "readinto" => return point.unknown(vm),
            _ if is_unknown(owner) || is_unknown_python_number(owner) => None,
            (Key::Attribute(name), _) => point.apply(vm, place, || ops::get_attribute(vm, owner, name))?,
            (Key::Item(_), Value::Array(array)) => return self.read_elements(vm, array, place),
            (Key::Item(_), _) => match point.apply(vm, place, || ops::get_item(vm, owner, key))? {
                None => point.lift(vm, release(vm, &place[..1])).map(|()| None)?,
                found => found,
            },
        };
        match found {
            Some(view @ Value::Array(_)) if matches!(owner, Value::Array(_)) => point.made(vm, Some(view)),
            Some(found) => Ok(found),
            None => point.lift(vm, Unknown::part_of(vm, owner)),
        }
    }

    fn read_elements(&self, vm: &Vm, array: &Array, place: &OwnerAndKey) -> Eval<Value> {
        let point = &self.point;
        let [owner, key] = place;
        let sample = point.lift(vm, SampleKey::new(vm, array, key))?;
        let result = point.apply(vm, place, || match (ops::get_item(vm, owner, key), &sample) {
            (Err(error), sample) if error.is(&types::NOT_KNOWN) => {
                ops::get_item(vm, &blurred(vm, owner)?, sample.as_ref().map_or(key, |sample| &sample.key))
            }
            (result, _) => result,
        })?;
        let is_element = matches!(&result, Some(Value::Array(found)) if found.is_scalar());
        let has_mask = sample.as_ref().is_some_and(|sample| sample.has_mask);
        // The result may be a view, through which the array could change.
        if !is_element && !has_mask && (result.is_none() || sample.is_some()) {
            point.lift(vm, forget(vm, &place[..1]))?;
        }
        point.made(vm, result.filter(|_| !has_mask))
    }

    /// Assigns `value`, or with none deletes.
    pub fn write(&self, vm: &Vm, place: &OwnerAndKey, value: Option<Value>) -> Eval<()> {
        let point = &self.point;
        let [owner, key] = place;
        let operands: Vec<Value> = place.iter().chain(&value).cloned().collect();
        let is_done = match (&self.key, owner, value) {
            (Key::Attribute(name), ..) if Unknown::of(owner) == Some(Unknown::Any) => {
                point.lift(vm, Checker::of(vm).namespaces.allow_for_write(vm, name)).map(|()| None)?
            }
            _ if is_unknown(owner) => None,
            (Key::Item(_), Value::Array(array), Some(value)) => {
                return self.write_elements(vm, array, &operands, value);
            }
            (Key::Item(_), _, Some(value)) => point.apply(vm, &operands, || ops::set_item(vm, owner, key, value))?,
            (Key::Item(_), _, None) => point.apply(vm, place, || ops::delete_item(vm, owner, key))?,
            (Key::Attribute(name), _, Some(value)) => {
                point.apply(vm, &operands, || ops::set_attribute(vm, owner, name, value))?
            }
            (Key::Attribute(name), _, None) => point.apply(vm, place, || ops::delete_attribute(vm, owner, name))?,
        };
        let checker = Checker::of(vm);
        // It may be the shape that was assigned.
        if matches!(owner, Value::Array(_)) && !(is_done.is_some() && checker.paths.is_certain()) {
            checker.lost.add(owner);
        }
        match owner {
            _ if is_done.is_none() => point.lift(vm, forget(vm, &operands)),
            // Such as `sys.stdout`, which the stand-ins do not use.
            Value::Module(module) if module.is_native => point.lift(vm, forget(vm, &operands[2..])),
            _ => Ok(()),
        }
    }

    fn write_elements(&self, vm: &Vm, array: &Array, operands: &[Value], value: Value) -> Eval<()> {
        let point = &self.point;
        let owner = &operands[0];
        let sample = point.lift(vm, SampleKey::new(vm, array, &operands[1]))?;
        let is_done = point.apply(vm, operands, || match &sample {
            None => ops::set_item(vm, owner, &operands[1], value),
            Some(SampleKey { key, has_mask: true }) => ops::get_item(vm, owner, key).map(drop),
            Some(SampleKey { key, .. }) => ops::set_item(vm, &blurred(vm, owner)?, key, value),
        })?;
        if is_done.is_none() || sample.is_some() { point.lift(vm, forget(vm, &operands[..1])) } else { Ok(()) }
    }
}

/// A subscript with known integers and masks in place of those that are not, so that the real rule can judge it.
struct SampleKey {
    key: Value,
    /// How many elements a mask picks is not known.
    has_mask: bool,
}

impl SampleKey {
    /// `None` if there is nothing to replace, or nothing to replace it by.
    fn new(vm: &Vm, array: &Array, key: &Value) -> Result<Option<Self>> {
        let mut keys = ops::subscript_keys(key).to_vec();
        let mut has_mask = false;
        let mut has_changed = false;
        for key in &mut keys {
            let Value::Array(index) = key else { continue };
            if index.is_known() {
                continue;
            } else if index.dtype().is_integer() && index.ndim() == 0 {
                *key = Value::Int(0);
            } else if index.dtype() == DType::Bool && index.size() <= MOST_ELEMENTS {
                let none = Array::from_scalar(&vm.context, Scalar::zero(DType::Bool))?;
                *key = Value::Array(none.broadcast_to(index.shape())?);
                has_mask = true;
            } else {
                continue;
            }
            has_changed = true;
        }
        // Other index arrays must match the count of a mask.
        let is_picking =
            |key: &&Value| matches!(key, Value::Array(_) | Value::List(_) | Value::Tuple(_) | Value::Range(_));
        let is_usable = has_changed
            && array.size() > 0
            && !(has_mask && keys.iter().filter(is_picking).count() > 1)
            && any_within(&keys, is_unknown) == Some(false);
        is_usable.then(|| Ok(Self { key: vm.tuple(keys)?, has_mask })).transpose()
    }
}
