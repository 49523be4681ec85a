//! Conditions, and what is chosen by one.

use std::rc::Rc;

use crate::check::paths::Ways;
use crate::check::unknown::is_unknown;
use crate::check::verdict::Point;
use crate::eval::{Compiler, node, run_part};
use crate::ops;
use crate::runtime::{Eval, Flow, Frame, Node, Result, Resume, Value, Vm};
use crate::syntax::ast::{Block, Expr, ExprKind, Stmt};

/// A condition. `None` is one that is not known.
pub type Test = Node<Option<bool>>;
pub type Choice<'a> = &'a dyn Fn(&mut Frame) -> Eval<Value>;

pub fn truth(vm: &Vm, point: &Rc<Point>, value: &Value) -> Eval<Option<bool>> {
    match value {
        Value::True | Value::False => Ok(Some(matches!(value, Value::True))),
        _ if is_unknown(value) => Ok(None),
        _ => point.apply(vm, std::slice::from_ref(value), || ops::truth(vm, value)),
    }
}

pub fn test(compiler: &Compiler, expr: &Expr) -> Result<Test> {
    let point = Point::new(compiler.site(expr.span));
    match &expr.kind {
        ExprKind::Not(operand) => {
            let operand = test(compiler, operand)?;
            node(move |frame| Ok(operand(frame)?.map(|holds| !holds)))
        }
        ExprKind::And(parts) | ExprKind::Or(parts) => {
            let decisive = matches!(expr.kind, ExprKind::Or(_));
            let parts = parts.iter().map(|part| test(compiler, part)).collect::<Result<Vec<_>>>()?;
            node(move |frame| any_is(frame, &point, &parts, decisive))
        }
        _ => {
            let value = compiler.expression(expr)?;
            node(move |frame| {
                point.count_run(frame.vm)?;
                truth(frame.vm, &point, &value(frame)?)
            })
        }
    }
}

/// `decisive` if any of `parts` is, and else its opposite.
pub fn any_is(frame: &mut Frame, point: &Rc<Point>, parts: &[Test], decisive: bool) -> Eval<Option<bool>> {
    for (number, part) in parts.iter().enumerate() {
        match (part(frame)?, &parts[number + 1..]) {
            (Some(holds), _) if holds != decisive => {}
            (answer @ Some(_), _) | (answer, []) => return Ok(answer),
            (None, rest) => {
                let later = |frame: &mut Frame| {
                    any_is(frame, point, rest, decisive)?
                        .map_or_else(|| point.unknown(frame.vm), |holds| Ok(holds.into()))
                };
                let joined = either(frame, point, [&|_| Ok(decisive.into()), &later])?;
                return truth(frame.vm, point, &joined);
            }
        }
    }
    Ok(Some(!decisive))
}

/// A value that stands for both choices.
pub fn either(frame: &mut Frame, point: &Point, choices: [Choice; 2]) -> Eval<Value> {
    let [first, second] = choices.map(|choice| {
        move |frame: &mut Frame| {
            frame.result = choice(frame)?;
            Ok(Flow::Next)
        }
    });
    Ways::new(frame.vm, &point.site).follow(frame, &[&first, &second])?;
    Ok(std::mem::take(&mut frame.result))
}

pub fn negation(compiler: &Compiler, operand: &Expr, point: Rc<Point>) -> Result<Node<Value>> {
    let operand = test(compiler, operand)?;
    node(move |frame| operand(frame)?.map_or_else(|| point.unknown(frame.vm), |holds| Ok((!holds).into())))
}

pub fn conditional(
    compiler: &Compiler,
    condition: &Expr,
    choices: [&Expr; 2],
    point: Rc<Point>,
) -> Result<Node<Value>> {
    let condition = test(compiler, condition)?;
    let then = compiler.expression(choices[0])?;
    let otherwise = compiler.expression(choices[1])?;
    node(move |frame| match condition(frame)? {
        Some(true) => then(frame),
        Some(false) => otherwise(frame),
        None => either(frame, &point, [&then, &otherwise]),
    })
}

/// `and` and `or`: the first part whose truth is `decisive`, or the last.
pub fn short_circuit(compiler: &Compiler, parts: &[Expr], decisive: bool, point: Rc<Point>) -> Result<Node<Value>> {
    fn first_decisive(frame: &mut Frame, point: &Rc<Point>, parts: &[Node<Value>], decisive: bool) -> Eval<Value> {
        point.lift(frame.vm, frame.vm.budget.check_stack().map_err(Into::into))?;
        let value = parts[0](frame)?;
        let rest = &parts[1..];
        let later = |frame: &mut Frame| first_decisive(frame, point, rest, decisive);
        match if rest.is_empty() { Some(decisive) } else { truth(frame.vm, point, &value)? } {
            Some(holds) if holds == decisive => Ok(value),
            Some(_) => later(frame),
            None => either(frame, point, [&|_| Ok(value.clone()), &later]),
        }
    }
    let parts = parts.iter().map(|part| compiler.expression(part)).collect::<Result<Vec<_>>>()?;
    node(move |frame| first_decisive(frame, &point, &parts, decisive))
}

struct Branches {
    tests: Vec<Test>,
    /// One for each test, and then the `else`.
    bodies: Vec<Node<Flow>>,
    point: Rc<Point>,
}

impl Branches {
    fn run_from(&self, frame: &mut Frame, first: usize) -> Eval<Flow> {
        for (number, test) in self.tests.iter().enumerate().skip(first) {
            match test(frame)? {
                Some(true) => return run_part::<true>(frame, &self.bodies[number], number),
                Some(false) => {}
                None => {
                    let later = |frame: &mut Frame| self.run_from(frame, number + 1);
                    return Ways::new(frame.vm, &self.point.site).follow(frame, &[&self.bodies[number], &later]);
                }
            }
        }
        run_part::<true>(frame, &self.bodies[self.tests.len()], self.tests.len())
    }
}

pub fn branches(
    compiler: &Compiler,
    branches: &[(Expr, Block)],
    otherwise: &[Stmt],
    point: Rc<Point>,
) -> Result<Node<Flow>> {
    let tests = branches.iter().map(|(condition, _)| test(compiler, condition)).collect::<Result<_>>()?;
    let bodies = branches.iter().map(|(_, body)| &body[..]).chain([otherwise]).map(|body| compiler.block(body));
    let branches = Branches { tests, bodies: bodies.collect::<Result<_>>()?, point };
    node(move |frame| match frame.resumed() {
        Some(Resume::At(number)) => run_part::<true>(frame, &branches.bodies[number], number),
        _ => branches.run_from(frame, 0),
    })
}
