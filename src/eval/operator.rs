//! Operators: the evaluator's hottest nodes.
//!
//! Each operator gets a closure of its own, in which the common number cases are in line, and reads
//! locals and constants in place instead of calling a node for them.

use super::name::Unbound;
use super::{Compiler, Locate, node};
use crate::budget::fault;
use crate::ops::{self, arithmetic};
use crate::runtime::{Eval, Frame, Node, Raised, Result, Site, Value, Vm};
use crate::syntax::ast::{Expr, ExprKind};
use crate::syntax::operator::{BinaryOp, Relation, UnaryOp};

/// An expression that may be simple enough to evaluate without a call.
pub(super) enum Operand {
    /// A slot that no expression can change, and the error for when it is empty.
    Local(usize, Box<Unbound>),
    Constant(Value),
    Node(Node<Value>),
}

impl Operand {
    #[inline(always)]
    pub fn eval(&self, frame: &mut Frame) -> Eval<Value> {
        match self {
            Self::Local(slot, unbound) => match &frame.slots[*slot] {
                Value::Unbound => Err(unbound.raise(frame.vm)),
                value => Ok(value.copy()),
            },
            Self::Constant(value) => Ok(value.copy()),
            Self::Node(node) => node(frame),
        }
    }

    /// Whether [`Self::peek`] gives its value.
    pub fn is_in_place(&self) -> bool {
        !matches!(self, Self::Node(_))
    }

    /// The value of a local, which may be unbound, or of a constant.
    #[inline(always)]
    pub fn peek<'a>(&'a self, frame: &'a Frame) -> &'a Value {
        match self {
            Self::Local(slot, _) => &frame.slots[*slot],
            Self::Constant(value) => value,
            Self::Node(_) => &Value::Unbound,
        }
    }

    /// Gives `work` the value, with no copy of a local.
    #[inline(always)]
    pub fn lend<T>(&self, frame: &mut Frame, work: impl FnOnce(&Vm, &Value) -> Eval<T>) -> Eval<T> {
        let owned = self.run_unless_in_place(frame)?;
        let result = work(frame.vm, self.resolve(frame, &owned));
        owned.release();
        result
    }

    /// The value of a node. A local or a constant gives [`Value::Unbound`], and is not copied.
    #[inline(always)]
    pub fn run_unless_in_place(&self, frame: &mut Frame) -> Eval<Value> {
        match self {
            Self::Node(node) => node(frame),
            Self::Local(slot, unbound) if frame.slots[*slot].is_unbound() => Err(unbound.raise(frame.vm)),
            _ => Ok(Value::Unbound),
        }
    }

    /// The value itself, given what [`Self::run_unless_in_place`] returned.
    #[inline(always)]
    pub fn resolve<'a>(&'a self, frame: &'a Frame, owned: &'a Value) -> &'a Value {
        if let Self::Node(_) = self { owned } else { self.peek(frame) }
    }

    /// The error for a local that has no value.
    #[cold]
    pub fn unbound(&self, vm: &Vm) -> Raised {
        match self {
            Self::Local(_, unbound) => unbound.raise(vm),
            _ => vm.raise(fault!(Runtime, "an operand has no value").into()),
        }
    }

    /// [`Self::eval`], with only the case of a node in line.
    #[inline(always)]
    fn run(&self, frame: &mut Frame) -> Eval<Value> {
        if let Self::Node(node) = self { node(frame) } else { self.eval_apart(frame) }
    }

    #[inline(never)]
    fn eval_apart(&self, frame: &mut Frame) -> Eval<Value> {
        self.eval(frame)
    }
}

/// The node that gives `work` the operand's value, with no copy of a local.
pub(super) fn lending<T>(operand: Operand, work: impl Fn(&Vm, &Value) -> Eval<T> + 'static) -> Result<Node<T>> {
    match operand {
        Operand::Local(slot, unbound) => node(move |frame| match &frame.slots[slot] {
            Value::Unbound => Err(unbound.raise(frame.vm)),
            value => work(frame.vm, value),
        }),
        _ => node(move |frame| {
            let value = operand.run(frame)?;
            let result = work(frame.vm, &value);
            value.release();
            result
        }),
    }
}

/// Whether a node's parent can take a pending value. Where it cannot, the fused expression ends.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Laziness {
    MayPend,
    Settled,
}

impl Laziness {
    /// Hands on an operation's result, after running it if it is pending and the parent cannot take that.
    #[inline(always)]
    pub fn finish(self, vm: &Vm, result: Result<Value>, site: &Site) -> Eval<Value> {
        #[inline(never)]
        fn settle(vm: &Vm, pending: Value, site: &Site) -> Eval<Value> {
            pending.settle(vm).at(vm, site)
        }
        let value = result.at(vm, site)?;
        if matches!(value, Value::Pending(_)) && self == Self::Settled { settle(vm, value, site) } else { Ok(value) }
    }
}

/// Evaluates `$body` with `$op` as a constant, so that each variant gets code of its own.
macro_rules! specialized {
    ($op:ident: $type:ident { $($variant:ident)* } => $body:expr) => {
        match $op {
            $($type::$variant => {
                const OP: $type = $type::$variant;
                $body
            })*
        }
    };
}

macro_rules! for_each_operator {
    ($op:ident => $body:expr) => {
        specialized!($op: BinaryOp {
            Add Subtract Multiply Divide FloorDivide Modulo Power MatMul ShiftLeft ShiftRight And Or Xor
        } => $body)
    };
}

pub(super) use {for_each_operator, specialized};

/// The two operands of an operator.
pub(super) struct Pair {
    pub left: Operand,
    pub right: Operand,
}

impl Pair {
    /// As [`Self::apply`], for work that only looks at the operands.
    #[inline(always)]
    pub fn lend<const LEFT: bool, const RIGHT: bool, T>(
        &self,
        frame: &mut Frame,
        quick: impl Fn(&Value, &Value) -> Option<T>,
        slow: impl Fn(&Vm, &Value, &Value) -> Eval<T>,
    ) -> Eval<T> {
        let Self { left, right } = self;
        if LEFT && !RIGHT && left.peek(frame).is_unbound() {
            return Err(left.unbound(frame.vm));
        }
        let a = if LEFT { Value::Unbound } else { left.run(frame)? };
        let b = if RIGHT { Value::Unbound } else { right.run(frame)? };
        let seen_left = if LEFT { left.peek(frame) } else { &a };
        let seen_right = if RIGHT { right.peek(frame) } else { &b };
        let result = match quick(seen_left, seen_right) {
            Some(result) => Ok(result),
            None if LEFT && seen_left.is_unbound() => Err(left.unbound(frame.vm)),
            None if RIGHT && seen_right.is_unbound() => Err(right.unbound(frame.vm)),
            None => slow(frame.vm, seen_left, seen_right),
        };
        a.release();
        b.release();
        result
    }

    /// Applies `quick` and, if it has no answer, `slow`. `LEFT` and `RIGHT` say which are read in place.
    #[inline(always)]
    pub fn apply<const LEFT: bool, const RIGHT: bool, T>(
        &self,
        frame: &mut Frame,
        quick: impl Fn(&Value, &Value) -> Option<T>,
        slow: impl Fn(&Vm, Value, Value) -> Eval<T>,
    ) -> Eval<T> {
        let Self { left, right } = self;
        // An unbound local must raise its error before the right side can run.
        let must_run_left = !LEFT || (!RIGHT && left.peek(frame).is_unbound());
        let a = if must_run_left { left.run(frame)? } else { Value::Unbound };
        let b = if RIGHT { Value::Unbound } else { right.run(frame)? };
        let seen_left = if LEFT { left.peek(frame) } else { &a };
        let seen_right = if RIGHT { right.peek(frame) } else { &b };
        if let Some(result) = quick(seen_left, seen_right) {
            // Both are numbers, which own nothing.
            std::mem::forget((a, b));
            return Ok(result);
        }
        let a = if LEFT { left.eval_apart(frame)? } else { a };
        let b = if RIGHT { right.eval_apart(frame)? } else { b };
        slow(frame.vm, a, b)
    }
}

/// An operand beside a constant integer, as in `n - 1` and `n % 2 == 0`. The commonest pair needs the fewest tests.
#[inline(always)]
pub(super) fn apply_to_integer<T>(
    (left, right): (&Operand, i64),
    frame: &mut Frame,
    quick: impl Fn(&Value, &Value) -> Option<T>,
    slow: impl Fn(&Vm, Value, Value) -> Eval<T>,
) -> Eval<T> {
    let b = std::mem::ManuallyDrop::new(Value::Int(right));
    let a = match left {
        Operand::Local(slot, _) => match quick(&frame.slots[*slot], &b) {
            Some(result) => return Ok(result),
            None => left.eval_apart(frame)?,
        },
        _ => left.run(frame)?,
    };
    match quick(&a, &b) {
        Some(result) => {
            // A number owns nothing.
            std::mem::forget(a);
            Ok(result)
        }
        None => slow(frame.vm, a, Value::Int(right)),
    }
}

/// The node that runs `$quick` or `$slow` on a [`Pair`] by `$method`, in the form that suits its operands.
macro_rules! pair_node {
    ($pair:ident.$method:ident($quick:expr, $slow:expr)) => {
        match ($pair.left.is_in_place(), $pair.right.is_in_place()) {
            (true, true) => node(move |frame| $pair.$method::<true, true, _>(frame, $quick, $slow)),
            (true, false) => node(move |frame| $pair.$method::<true, false, _>(frame, $quick, $slow)),
            (false, true) => node(move |frame| $pair.$method::<false, true, _>(frame, $quick, $slow)),
            (false, false) => node(move |frame| $pair.$method::<false, false, _>(frame, $quick, $slow)),
        }
    };
}

pub(super) use pair_node;

/// Gives a closure a place where it can have an attribute, and the types of its parameters.
pub(super) fn in_line<T, F: Fn(&Value, &Value) -> Option<T> + Copy>(quick: F) -> F {
    quick
}

impl Compiler<'_> {
    pub(super) fn operand(&self, expr: &Expr) -> Result<Operand> {
        if let ExprKind::Name(name) = &expr.kind
            && self.instrument.is_none()
            && self.taking(expr).is_none()
            && let Some(slot) = self.plain_slot(name)
        {
            return Ok(Operand::Local(slot, Box::new(self.unbound(name))));
        }
        Ok(match self.constant(expr)? {
            _ if let Some(computed) = self.taking(expr) => Operand::Node(computed),
            Some(value) => Operand::Constant(value),
            None => Operand::Node(self.expression(expr)?),
        })
    }

    /// An operand that is `None` where it is left out.
    pub(super) fn optional(&self, expr: Option<&Expr>) -> Result<Operand> {
        expr.map_or(Ok(Operand::Constant(Value::None)), |expr| self.operand(expr))
    }

    /// An operand whose value may be pending, for a node that can take that.
    pub(super) fn lazy_operand(&self, expr: &Expr) -> Result<Operand> {
        if self.constant(expr)?.is_none()
            && self.instrument.is_none()
            && self.taking(expr).is_none()
            && let Some(node) = self.fusable(expr, Laziness::MayPend)?
        {
            return Ok(Operand::Node(node));
        }
        self.operand(expr)
    }

    /// The node of an expression that can be elementwise work on arrays.
    pub(super) fn fusable(&self, expr: &Expr, laziness: Laziness) -> Result<Option<Node<Value>>> {
        let site = self.site(expr.span);
        match &expr.kind {
            ExprKind::Binary(op, left, right) => {
                let pair = Pair { left: self.lazy_operand(left)?, right: self.lazy_operand(right)? };
                for_each_operator!(op => {
                    let quick = in_line(
                        #[inline(always)]
                        |a, b| arithmetic::quick_binary(OP, a, b),
                    );
                    let slow = move |vm: &Vm, a, b| slow_binary(vm, OP, a, b, laziness, &site);
                    match pair {
                        Pair { left, right: Operand::Constant(Value::Int(right)) } => {
                            node(move |frame| apply_to_integer((&left, right), frame, quick, &slow))
                        }
                        _ => pair_node!(pair.apply(quick, &slow)),
                    }
                })
            }
            &ExprKind::Unary(op, ref operand) => {
                let operand = self.lazy_operand(operand)?;
                node(move |frame| {
                    let vm = frame.vm;
                    let result = match (op, operand.eval(frame)?) {
                        (UnaryOp::Negate, Value::Float(x)) => return Ok(Value::float(-x.get())),
                        (UnaryOp::Negate, Value::Int(x)) if x != i64::MIN => return Ok(Value::Int(-x)),
                        (_, operand) => ops::lazy_unary(vm, op, &operand),
                    };
                    laziness.finish(vm, result, &site)
                })
            }
            ExprKind::Compare(left, rest) if let [(Relation::Compare(op), right)] = &rest[..] => {
                let op = *op;
                let left = self.lazy_operand(left)?;
                let right = self.lazy_operand(right)?;
                node(move |frame| {
                    let vm = frame.vm;
                    let a = left.eval(frame)?;
                    let b = right.eval(frame)?;
                    let result = ops::lazy_compare(vm, op, &a, &b);
                    a.release();
                    b.release();
                    laziness.finish(vm, result, &site)
                })
            }
            ExprKind::Call(callee, arguments) => self.call(callee, arguments, laziness, expr.span),
            _ => return Ok(None),
        }
        .map(Some)
    }
}

#[inline(never)]
fn slow_binary(vm: &Vm, op: BinaryOp, a: Value, b: Value, laziness: Laziness, site: &Site) -> Eval<Value> {
    let result = ops::array::quick_binary(vm, op, &a, &b, laziness == Laziness::Settled)
        .unwrap_or_else(|| ops::lazy_binary(vm, op, &a, &b));
    a.release();
    b.release();
    laziness.finish(vm, result, site)
}
