//! What a tree compiles to in a check. A node is the evaluator's own, wrapped, unless its meaning depends on
//! whether a value is known.

mod attempt;
mod branch;
mod call;
mod comprehension;
mod display;
mod function;
mod iteration;
mod loops;
mod member;
mod native;
mod operator;
mod statement;
mod target;

use std::rc::Rc;

pub use function::Calls;
pub use loops::repeat_unknown_times;
pub use statement::Compiled;
pub use target::Names;

use self::display::{Parts, Spread, display};
use super::forget::forget;
use super::unknown::{Unknown, is_unknown};
use super::unseen::give_up_statement;
use super::verdict::Point;
use super::{Checker, MOST_ELEMENTS, effort};
use crate::eval::{Compiler, Instrument, node};
use crate::runtime::{Eval, Node, Result, Value, Vm};
use crate::syntax::ast::{Expr, ExprKind, Listing};

pub static INSTRUMENT: Instrument = Instrument { expression, statement: statement::statement, body: function::body };

fn expression(compiler: &Compiler, expr: &Expr) -> Result<Node<Value>> {
    let place = match &expr.kind {
        ExprKind::Literal(_) => return compiler.plain_expression(expr),
        ExprKind::Attribute(_, _, name) => *name,
        _ => expr.span,
    };
    let point = Point::new(compiler.site(place));
    let own = Rc::clone(&point);
    let inner = match &expr.kind {
        ExprKind::Unary(op, operand) => operator::unary(compiler, *op, operand, own),
        ExprKind::Binary(op, left, right) => operator::binary(compiler, *op, left, right, own),
        ExprKind::Compare(first, rest) => operator::comparisons(compiler, first, rest, own),
        ExprKind::Not(operand) => branch::negation(compiler, operand, own),
        ExprKind::And(parts) => branch::short_circuit(compiler, parts, false, own),
        ExprKind::Or(parts) => branch::short_circuit(compiler, parts, true, own),
        ExprKind::Conditional { test, then, otherwise } => branch::conditional(compiler, test, [then, otherwise], own),
        ExprKind::Attribute(..) | ExprKind::Subscript(..) => member::load(compiler, expr, own),
        ExprKind::Call(callee, arguments) => call::call(compiler, callee, arguments, own),
        ExprKind::Comprehension(comprehension) => comprehension::comprehension(compiler, comprehension, own),
        ExprKind::Tuple(items) => display(Parts::of_items(compiler, items)?, Spread::tuple, own),
        ExprKind::List(items) => display(Parts::of_items(compiler, items)?, Spread::list, own),
        ExprKind::Set(items) => display(Parts::of_items(compiler, items)?, Spread::set, own),
        ExprKind::Dict(entries) => display(Parts::of_entries(compiler, entries)?, Spread::dict, own),
        ExprKind::FString(pieces) => display::f_string(compiler, pieces, own),
        ExprKind::Listing(Listing::Globals, _) => node(move |frame| own.lift(frame.vm, expose_globals(frame.vm))),
        _ => compiler.plain_expression(expr),
    }?;
    node(move |frame| {
        let vm = frame.vm;
        point.count_run(vm)?;
        match inner(frame) {
            Ok(value) => point.lift(vm, admit(vm, value)),
            Err(raised) => point.judge(vm, vm.catch(raised), &[]).and_then(|()| point.unknown(vm)),
        }
    })
}

/// Through what `globals()` gives, any variable may be changed or made.
fn expose_globals(vm: &Vm) -> Result<Value> {
    Checker::of(vm).names.are_open.set(true);
    give_up_statement(vm)?;
    Unknown::Any.value(vm)
}

/// What code may see of a value that an operation gave.
fn admit(vm: &Vm, value: Value) -> Result<Value> {
    let checker = Checker::of(vm);
    if is_unknown(&value) || checker.lost.contains(&value) {
        checker.paths.doubt(vm);
        if Unknown::of(&value).is_some() {
            return Ok(value);
        }
        // What it still leads to, such as its class, can be reached through the unknown value from here on.
        return forget(vm, &[value]).and_then(|()| Unknown::Any.value(vm));
    }
    if let Value::Array(array) = &value {
        // A view can repeat a few elements any number of times.
        if array.size() > MOST_ELEMENTS {
            array.forget_elements();
        }
        if !array.is_known() {
            checker.paths.doubt(vm);
        }
    }
    Ok(value)
}

impl Point {
    fn unknown(&self, vm: &Vm) -> Eval<Value> {
        self.lift(vm, Unknown::Any.value(vm))
    }

    /// As [`Self::made`], for an operation that may write its `operands` as text.
    fn made_from(&self, vm: &Vm, operands: &[Value], result: Option<Value>) -> Eval<Value> {
        let is_hidden =
            |result: &Value| matches!(result, Value::Str(_)) && Checker::of(vm).settings.hide_text_of(operands);
        self.made(vm, result.filter(|result| !is_hidden(result)))
    }

    /// The result of an operation that makes a new value.
    fn made(&self, vm: &Vm, result: Option<Value>) -> Eval<Value> {
        let checker = Checker::of(vm);
        let Some(value) = result else { return self.unknown(vm) };
        checker.trail.note(&value, &self.site);
        let value = self.lift(vm, admit(vm, value))?;
        self.lift(vm, checker.effort.spend(effort::cost(&value))).map(|()| value)
    }
}
