//! The tree's own nodes for single operations, whose operands are already in slots.
//!
//! An accelerator takes an expression apart, and has these do whatever it has no quicker way for. So each operation
//! is still defined in one place.

use super::condition::{is_related, relate};
use super::operator::{Laziness, Operand};
use super::target::updated;
use super::{Compiler, Locate, node};
use crate::ops::AttributeCache;
use crate::runtime::{Frame, Iter, Node, Result, Value};
use crate::syntax::Span;
use crate::syntax::ast::{Argument, Expr};
use crate::syntax::operator::{BinaryOp, Relation};

impl<'a> Compiler<'a> {
    /// A compiler whose nodes take the value of each of these expressions, known by its address, out of a slot.
    pub fn with_computed<'b>(&self, computed: &'b [(usize, usize)]) -> Compiler<'b>
    where
        'a: 'b,
    {
        Compiler { computed, ..*self }
    }

    pub fn evaluating(&self, expr: &Expr, laziness: Laziness) -> Result<Node<Value>> {
        match laziness {
            Laziness::MayPend if let Operand::Node(node) = self.lazy_operand(expr)? => Ok(node),
            _ => self.expression(expr),
        }
    }

    /// Assigns the value in a slot.
    pub fn assigning(&self, target: &Expr, value: usize) -> Result<Node<Value>> {
        let target = self.target(target)?;
        node(move |frame| {
            let value = frame.take(value);
            target.assign(frame, value).map(|()| Value::None)
        })
    }

    /// Gives what `op=` stores, for the current value in a slot.
    pub fn updating(&self, current: usize, op: BinaryOp, value: &Expr, span: Span) -> Result<Node<Value>> {
        let (value, site) = (self.lazy_operand(value)?, self.site(span));
        node(move |frame| updated(frame.vm, op, frame.take(current), value.eval(frame)?, &site))
    }

    /// One link of a chain of comparisons, or with `as_truth` its truth.
    pub fn relating(&self, relation: Relation, sides: [&Expr; 2], as_truth: bool, span: Span) -> Result<Node<Value>> {
        let (left, right, site) = (self.operand(sides[0])?, self.operand(sides[1])?, self.site(span));
        node(move |frame| {
            let (vm, a, b) = (frame.vm, left.eval(frame)?, right.eval(frame)?);
            let answer =
                if as_truth { is_related(vm, relation, &a, &b).map(Value::from) } else { relate(vm, relation, &a, &b) };
            a.release();
            b.release();
            answer.at(vm, &site)
        })
    }

    /// Gives what `owner.name(...)` calls. The slot `receiver` gets the owner if that must be passed, and else no value.
    pub fn finding_method(&self, owner: &Expr, name: &str, span: Span, receiver: usize) -> Result<Node<Value>> {
        let (owner, site) = (self.lazy_operand(owner)?, self.site(span));
        let cache = AttributeCache::new(self.vm.intern(name)?);
        node(move |frame| {
            let mut owner = owner.eval(frame)?;
            let (callee, takes_owner) = match cache.known_method(&owner).bound() {
                Some(method) => (method, true),
                None => cache.method(frame.vm, &owner).at(frame.vm, &site)?,
            };
            if !takes_owner {
                owner.set(Value::Unbound);
            }
            frame.slots[receiver].set(owner);
            Ok(callee)
        })
    }

    /// Calls the value in a slot, with the receiver in another if there is one.
    pub fn calling(
        &self,
        (callee, receiver): (usize, Option<usize>),
        arguments: &[Argument],
        laziness: Laziness,
        span: Span,
    ) -> Result<Node<Value>> {
        let arguments = self.arguments(arguments, laziness, span)?;
        node(move |frame| {
            let callee = frame.take(callee);
            let receiver = receiver.map_or(Value::Unbound, |slot| frame.take(slot));
            arguments.call(frame, callee, receiver)
        })
    }

    /// Starts an iteration, which `keep` puts in the frame.
    pub fn starting(
        &self,
        iterable: &Expr,
        keep: impl Fn(&mut Frame, Iter) -> Result<()> + 'static,
    ) -> Result<Node<Value>> {
        let iterable = self.iterable(iterable)?;
        node(move |frame| {
            let iter = iterable.start(frame)?;
            keep(frame, iter).map(|()| Value::None).at(frame.vm, &iterable.site)
        })
    }
}
