//! Finds a primitive's rules in `stdlib/_derivatives/`.
//!
//! Under the primitive's name is a function for each input, or `None` where the derivative is zero.
//! A function takes the result's gradient, and then names what else it needs. The tape saves only that.

use std::cell::RefCell;
use std::rc::Rc;

use crate::budget::fault;
use crate::runtime::{Result, Value, Vm};

const NAMESPACE: &str = "_derivatives";

type Rules = Rc<[Value]>;

#[derive(Default)]
struct Found(RefCell<foldhash::HashMap<Box<str>, Option<Rules>>>);

fn find(vm: &Vm, primitive: &str) -> Result<Option<Rc<[Value]>>> {
    let found = &vm.state::<Found>().0;
    if let Some(known) = found.borrow().get(primitive) {
        return Ok(known.clone());
    }
    let rules: Option<Rc<[Value]>> = (vm.hooks.member)(vm, NAMESPACE, primitive)?.map(|declared| match declared {
        Value::Tuple(several) => several.iter().cloned().collect(),
        only => Rc::from([only]),
    });
    found.borrow_mut().insert(primitive.into(), rules.clone());
    Ok(rules)
}

pub fn has_rule(vm: &Vm, primitive: &str) -> Result<bool> {
    Ok(find(vm, primitive)?.is_some())
}

/// The rule for one input of a primitive.
pub(super) fn rule(vm: &Vm, primitive: &str, input: usize) -> Result<Value> {
    let rule = find(vm, primitive)?.and_then(|rules| rules.get(input).cloned());
    Ok(rule.ok_or_else(|| fault!(NoDerivative, "{} has no derivative", primitive.to_lowercase()))?)
}
