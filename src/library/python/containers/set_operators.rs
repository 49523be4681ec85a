//! The operators of sets, and of the views of a dict's keys and items.

use std::rc::Rc;

use super::set::Algebra::{self, Difference, Intersection, SymmetricDifference, Union};
use super::set::{Mutable, all_in, is_set_like};
use crate::library::prelude::*;
use crate::syntax::operator::Comparison::{self, Equal, Greater, GreaterEqual, Less, LessEqual};

/// A set combines only with a set, but a view with any iterable.
fn forward(vm: &Vm, algebra: Algebra, own: &Value, other: &Value) -> Result<Value> {
    if matches!(own, Value::Set(_)) && !matches!(other, Value::Set(_)) {
        return Ok(Value::NotImplemented);
    }
    algebra.combine(vm, own, std::slice::from_ref(other))
}

fn reflected(vm: &Vm, algebra: Algebra, own: &Value, other: &Value) -> Result<Value> {
    algebra.combine(vm, other, std::slice::from_ref(own))
}

fn in_place(vm: &Vm, algebra: Algebra, own: &Value, other: &Value) -> Result<Value> {
    let Mutable(set) = Mutable::from_arg(vm, own)?;
    let Value::Set(_) = other else { return Ok(Value::NotImplemented) };
    algebra.apply(vm, set, std::slice::from_ref(other))?;
    Ok(Value::Set(Rc::clone(set)))
}

fn compare(vm: &Vm, op: Comparison, own: &Value, other: &Value) -> Result<Value> {
    if !is_set_like(other) {
        return Ok(Value::NotImplemented);
    }
    let (inner, outer) = if matches!(op, Greater | GreaterEqual) { (other, own) } else { (own, other) };
    let sizes_allow_it = op.holds(ops::len(vm, own)?, ops::len(vm, other)?);
    Ok((sizes_allow_it && all_in(vm, inner, outer, true)?).into())
}

macro_rules! operators {
    ($(
        #[doc = $doc:literal]
        $(#[effects($effect:ident)])?
        $name:ident = $apply:ident($op:ident): $signature:literal $(also $($alias:literal),+)?;
    )+) => {
        builtins! {$(
            #[doc = $doc]
            #[signature($signature)]
            $(#[also($($alias),+)])?
            #[effects(ComparesItems $(, $effect)?)]
            fn $name(vm: &Vm, own: &Value, other: &Value) -> Result<Value> {
                $apply(vm, $op, own, other)
            }
        )+}
    };
}

operators! {
    /// `self | other`.
    or = forward(Union): "set.__or__(self, other, /)"
        also "frozenset.__or__", "dict_keys.__or__", "dict_items.__or__";
    /// `other | self`.
    ror = reflected(Union): "dict_keys.__ror__(self, other, /)" also "dict_items.__ror__";
    /// `self |= other`.
    #[effects(Changes)]
    ior = in_place(Union): "set.__ior__(self, other, /)";
    /// `self & other`.
    and = forward(Intersection): "set.__and__(self, other, /)"
        also "frozenset.__and__", "dict_keys.__and__", "dict_items.__and__";
    /// `other & self`.
    rand = reflected(Intersection): "dict_keys.__rand__(self, other, /)" also "dict_items.__rand__";
    /// `self &= other`.
    #[effects(Changes)]
    iand = in_place(Intersection): "set.__iand__(self, other, /)";
    /// `self - other`.
    sub = forward(Difference): "set.__sub__(self, other, /)"
        also "frozenset.__sub__", "dict_keys.__sub__", "dict_items.__sub__";
    /// `other - self`.
    rsub = reflected(Difference): "dict_keys.__rsub__(self, other, /)" also "dict_items.__rsub__";
    /// `self -= other`.
    #[effects(Changes)]
    isub = in_place(Difference): "set.__isub__(self, other, /)";
    /// `self ^ other`.
    xor = forward(SymmetricDifference): "set.__xor__(self, other, /)"
        also "frozenset.__xor__", "dict_keys.__xor__", "dict_items.__xor__";
    /// `other ^ self`.
    rxor = reflected(SymmetricDifference): "dict_keys.__rxor__(self, other, /)" also "dict_items.__rxor__";
    /// `self ^= other`.
    #[effects(Changes)]
    ixor = in_place(SymmetricDifference): "set.__ixor__(self, other, /)";
    /// `self == other`.
    eq = compare(Equal): "set.__eq__(self, other, /)"
        also "frozenset.__eq__", "dict_keys.__eq__", "dict_items.__eq__";
    /// `self < other`.
    lt = compare(Less): "set.__lt__(self, other, /)"
        also "frozenset.__lt__", "dict_keys.__lt__", "dict_items.__lt__";
    /// `self <= other`.
    le = compare(LessEqual): "set.__le__(self, other, /)"
        also "frozenset.__le__", "dict_keys.__le__", "dict_items.__le__";
    /// `self > other`.
    gt = compare(Greater): "set.__gt__(self, other, /)"
        also "frozenset.__gt__", "dict_keys.__gt__", "dict_items.__gt__";
    /// `self >= other`.
    ge = compare(GreaterEqual): "set.__ge__(self, other, /)"
        also "frozenset.__ge__", "dict_keys.__ge__", "dict_items.__ge__";
}
