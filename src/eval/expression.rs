//! Expressions, apart from names, operators, calls and comprehensions.

use std::cell::Cell;

use num_complex::Complex64;

use super::operator::{Laziness, Operand, lending};
use super::{Compiler, Locate, node};
use crate::budget::bail;
use crate::ops::{self, AttributeCache};
use crate::runtime::{Dict, Eval, Frame, Node, Result, Set, Site, Str, Value, Vm, on_stack};
use crate::syntax::ast::{Expr, ExprKind, Literal};
use crate::syntax::operator::{Relation, UnaryOp};

/// The items of a display, where `*items` stands for many.
pub(super) struct Items {
    /// Each with whether it is starred.
    items: Box<[(Operand, bool)]>,
    site: Site,
}

impl Items {
    /// How many there are, unless one is starred.
    pub fn plain_count(&self) -> Option<usize> {
        self.items.iter().all(|(_, is_starred)| !is_starred).then_some(self.items.len())
    }

    /// Lends `work` the values, where `N` is the [`Self::plain_count`]. It may take them.
    #[inline(always)]
    pub fn with_exactly<const N: usize, T>(
        &self,
        frame: &mut Frame,
        work: impl FnOnce(&mut Frame, &mut [Value; N]) -> Eval<T>,
    ) -> Eval<T> {
        on_stack(
            #[inline(always)]
            |values| {
                for (value, (item, _)) in values.iter_mut().zip(&self.items[..N]) {
                    value.init(item.eval(frame)?);
                }
                work(frame, values)
            },
        )
    }

    #[inline(always)]
    fn list<const N: usize>(&self, frame: &mut Frame) -> Eval<Value> {
        self.with_exactly::<N, _>(
            frame,
            #[inline(always)]
            |frame, values| frame.vm.list_of(values.iter_mut().map(std::mem::take)).at(frame.vm, &self.site),
        )
    }

    #[inline(always)]
    fn tuple<const N: usize>(&self, frame: &mut Frame) -> Eval<Value> {
        self.with_exactly::<N, _>(
            frame,
            #[inline(always)]
            |frame, values| frame.vm.tuple_of(values.iter_mut().map(std::mem::take)).at(frame.vm, &self.site),
        )
    }

    pub fn eval(&self, frame: &mut Frame) -> Eval<Vec<Value>> {
        let vm = frame.vm;
        let mut values = Vec::with_capacity(self.items.len());
        for (item, is_starred) in &self.items {
            let value = item.eval(frame)?;
            if *is_starred {
                let mut many = vm.collect(&value).at(vm, &self.site)?;
                vm.budget.reserve(&mut values, many.len()).at(vm, &self.site)?;
                values.append(&mut many);
            } else {
                values.push(value);
            }
        }
        Ok(values)
    }
}

impl Compiler<'_> {
    /// The value of an expression that is always the same, and immutable.
    pub fn constant(&self, expr: &Expr) -> Result<Option<Value>> {
        Ok(Some(match &expr.kind {
            ExprKind::Literal(literal) => match literal {
                Literal::None => Value::None,
                Literal::Bool(flag) => (*flag).into(),
                Literal::Ellipsis => Value::Ellipsis,
                Literal::Int(x) => Value::Int(*x),
                Literal::BigInt(x) => self.vm.int((**x).clone())?,
                Literal::Float(x) => Value::float(*x),
                Literal::Imaginary(x) => Complex64::new(0.0, *x).into(),
                Literal::Str(text) => self.vm.str(&**text)?,
                Literal::Bytes(bytes) => self.vm.bytes(bytes)?,
            },
            ExprKind::Unary(UnaryOp::Negate, operand) => match operand.kind {
                ExprKind::Literal(Literal::Int(x)) => Value::Int(-x),
                ExprKind::Literal(Literal::Float(x)) => Value::float(-x),
                _ => return Ok(None),
            },
            ExprKind::Tuple(items) if items.iter().all(may_be_literal) => {
                let values = items.iter().map(|item| self.constant(item)).collect::<Result<Option<Vec<_>>>>()?;
                return values.map(|values| self.vm.tuple(values)).transpose();
            }
            ExprKind::Slice(parts) => {
                let mut values = <[Value; 3]>::default();
                for (value, part) in values.iter_mut().zip(&**parts) {
                    let Some(part) = part else { continue };
                    let Some(constant) = self.constant(part)? else { return Ok(None) };
                    *value = constant;
                }
                self.vm.slice(values)?
            }
            _ => return Ok(None),
        }))
    }

    pub fn expression(&self, expr: &Expr) -> Result<Node<Value>> {
        match self.instrument {
            _ if let Some(computed) = self.taking(expr) => Ok(computed),
            Some(instrument) => (instrument.expression)(self, expr),
            None => self.plain_expression(expr),
        }
    }

    /// The evaluator's own node for an expression. Its parts still go through the instrument.
    pub fn plain_expression(&self, expr: &Expr) -> Result<Node<Value>> {
        if let Some(value) = self.constant(expr)? {
            return node(move |_| Ok(value.copy()));
        }
        if let Some(node) = self.fusable(expr, Laziness::Settled)? {
            return Ok(node);
        }
        let span = expr.span;
        let site = self.site(expr.span);
        match &expr.kind {
            ExprKind::Name(name) => self.load(name),
            ExprKind::Compare(_, rest)
                if matches!(rest[..], [(Relation::Is | Relation::IsNot | Relation::In | Relation::NotIn, _)]) =>
            {
                let condition = self.condition(expr)?;
                node(move |frame| Ok(condition(frame)?.into()))
            }
            ExprKind::Compare(first, rest) => self.comparisons(first, rest, span),
            ExprKind::Comprehension(comprehension) => self.comprehension(comprehension, span),
            ExprKind::Generator(function, iterable) => self.generator_expression(function, iterable, span),
            ExprKind::Listing(listing, callee) => self.listing(*listing, callee, site),
            ExprKind::Lambda(lambda) => self.function(&lambda.function, &lambda.defaults, span),
            ExprKind::And(parts) => self.short_circuit(parts, false, site),
            ExprKind::Or(parts) => self.short_circuit(parts, true, site),
            ExprKind::Dict(entries) => self.dict(entries, site),
            ExprKind::Not(_) => {
                let condition = self.condition(expr)?;
                node(move |frame| Ok(condition(frame)?.into()))
            }
            ExprKind::Conditional { test, then, otherwise } => {
                let test = self.condition(test)?;
                let then = self.operand(then)?;
                let otherwise = self.operand(otherwise)?;
                node(move |frame| if test(frame)? { then.eval(frame) } else { otherwise.eval(frame) })
            }
            ExprKind::Walrus(name, value) => {
                let storage = self.storage(name)?;
                let value = self.expression(value)?;
                node(move |frame| {
                    let value = value(frame)?;
                    storage.store(frame, value.copy());
                    Ok(value)
                })
            }
            ExprKind::FString(pieces) => self.template(pieces, site),
            ExprKind::Tuple(items) => {
                let items = self.items(items, site)?;
                match items.plain_count() {
                    Some(1) => node(move |frame| items.tuple::<1>(frame)),
                    Some(2) => node(move |frame| items.tuple::<2>(frame)),
                    Some(3) => node(move |frame| items.tuple::<3>(frame)),
                    _ => node(move |frame| frame.vm.tuple(items.eval(frame)?).at(frame.vm, &items.site)),
                }
            }
            ExprKind::List(items) => {
                let items = self.items(items, site)?;
                match items.plain_count() {
                    Some(0) => node(move |frame| items.list::<0>(frame)),
                    Some(1) => node(move |frame| items.list::<1>(frame)),
                    Some(2) => node(move |frame| items.list::<2>(frame)),
                    Some(3) => node(move |frame| items.list::<3>(frame)),
                    _ => node(move |frame| frame.vm.list(items.eval(frame)?).at(frame.vm, &items.site)),
                }
            }
            ExprKind::Set(items) => {
                let items = self.items(items, site)?;
                node(move |frame| {
                    let vm = frame.vm;
                    let values = items.eval(frame)?;
                    let set = Set::new(vm, false).at(vm, &items.site)?;
                    for value in values {
                        set.add(vm, value).at(vm, &items.site)?;
                    }
                    Ok(set.into())
                })
            }
            ExprKind::Attribute(owner, name, name_span) => {
                let owner = self.operand(owner)?;
                let cache = AttributeCache::new(self.vm.intern(name)?);
                let site = self.site(*name_span);
                lending(
                    owner,
                    #[inline(always)]
                    move |vm, owner| get_attribute(vm, &cache, owner, &site),
                )
            }
            ExprKind::Subscript(owner, key) => self.item(owner, key, span)?.into_node(),
            ExprKind::Slice(parts) => {
                let [start, stop, step] = &**parts;
                let start = self.optional(start.as_ref())?;
                let stop = self.optional(stop.as_ref())?;
                let step = self.optional(step.as_ref())?;
                let last = Cell::new(None);
                node(move |frame| {
                    on_stack(
                        #[inline(always)]
                        |parts| {
                            for (part, bound) in parts.iter_mut().zip([&start, &stop, &step]) {
                                part.init(bound.eval(frame)?);
                            }
                            frame.vm.slice_reusing(&last, parts).at(frame.vm, &site)
                        },
                    )
                })
            }
            _ => {
                bail!(Runtime, "the resolver let a misplaced expression through")
            }
        }
    }

    pub(super) fn items(&self, items: &[Expr], site: Site) -> Result<Items> {
        let item = |item: &Expr| match &item.kind {
            ExprKind::Starred(inner) => Ok((self.operand(inner)?, true)),
            _ => Ok((self.operand(item)?, false)),
        };
        Ok(Items { items: items.iter().map(item).collect::<Result<_>>()?, site })
    }

    /// `and` and `or`: the first part whose truth is `decisive`, or the last.
    fn short_circuit(&self, parts: &[Expr], decisive: bool, site: Site) -> Result<Node<Value>> {
        let parts = parts.iter().map(|part| self.operand(part)).collect::<Result<Box<[_]>>>()?;
        node(move |frame| {
            let mut value = parts[0].eval(frame)?;
            for part in &parts[1..] {
                if ops::truth(frame.vm, &value).at(frame.vm, &site)? == decisive {
                    break;
                }
                value.set(part.eval(frame)?);
            }
            Ok(value)
        })
    }

    fn dict(&self, entries: &[(Option<Expr>, Expr)], site: Site) -> Result<Node<Value>> {
        let entry = |(key, value): &(Option<Expr>, Expr)| {
            Ok((key.as_ref().map(|key| self.operand(key)).transpose()?, self.operand(value)?))
        };
        let entries = entries.iter().map(entry).collect::<Result<Box<[_]>>>()?;
        node(move |frame| {
            let vm = frame.vm;
            let dict = Dict::new(vm).at(vm, &site)?;
            dict.reserve(entries.len()).at(vm, &site)?;
            for (key, value) in &entries {
                match key {
                    Some(key) => dict.insert(vm, key.eval(frame)?, value.eval(frame)?),
                    None => for_each_entry(vm, &value.eval(frame)?, |key, value| dict.insert(vm, key, value)),
                }
                .at(vm, &site)?;
            }
            Ok(dict.into())
        })
    }
}

#[inline(always)]
pub(super) fn get_attribute(vm: &Vm, attribute: &AttributeCache, owner: &Value, site: &Site) -> Eval<Value> {
    #[inline(never)]
    fn look_up(vm: &Vm, attribute: &AttributeCache, owner: &Value, site: &Site) -> Eval<Value> {
        attribute.get(vm, owner).at(vm, site)
    }
    match attribute.known(owner).bound() {
        Some(value) => Ok(value),
        None => look_up(vm, attribute, owner, site),
    }
}

fn may_be_literal(expr: &Expr) -> bool {
    matches!(expr.kind, ExprKind::Literal(_) | ExprKind::Unary(..))
}

/// Visits the entries of what follows `**`: a dict, or anything with `keys` and subscripts.
pub fn for_each_entry(vm: &Vm, mapping: &Value, mut visit: impl FnMut(Value, Value) -> Result<()>) -> Result<()> {
    if let Value::Dict(dict) = mapping {
        return dict.entries().try_for_each(|(key, value)| visit(key, value));
    }
    let Some(keys_method) = ops::try_attribute(vm, mapping, &Str::new(vm, "keys")?)? else {
        bail!(Type, "** needs a mapping, not '{}'", mapping.type_name())
    };
    let keys = vm.call(&keys_method, &[])?;
    vm.for_each(&keys, |key| visit(key.clone(), ops::get_item(vm, mapping, &key)?))
}
