//! List, set and dict comprehensions. One is unknown unless it is known which items it has.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use super::branch::{Test, any_is, test};
use super::display::{Build, Spread, built};
use super::iteration::Header;
use super::loops::Loop;
use crate::check::Checker;
use crate::check::paths::{Arm, Ways};
use crate::check::verdict::Point;
use crate::eval::{Compiler, make_cells, node};
use crate::runtime::{Eval, Flow, Frame, Node, Result, Value};
use crate::syntax::ast::{self, Collects, Comprehension};

struct Clause {
    header: Header,
    conditions: Vec<Test>,
}

fn nest(frame: &mut Frame, point: &Rc<Point>, clauses: &[Clause], innermost: Arm) -> Eval<Flow> {
    let [clause, inner @ ..] = clauses else { return innermost(frame) };
    let deeper = |frame: &mut Frame| nest(frame, point, inner, innermost);
    let body = |frame: &mut Frame| match any_is(frame, point, &clause.conditions, false)? {
        Some(true) => deeper(frame),
        Some(false) => Ok(Flow::Next),
        None => Ways::new(frame.vm, &point.site).follow(frame, &[&deeper, &|_| Ok(Flow::Next)]),
    };
    let mut items = clause.header.start(frame)?;
    Loop { point, body: &body, otherwise: None }.run(frame, &mut items, false)
}

pub fn comprehension(compiler: &Compiler, comprehension: &Comprehension, point: Rc<Point>) -> Result<Node<Value>> {
    let clause = |clause: &ast::Clause| {
        let conditions = clause.conditions.iter().map(|condition| test(compiler, condition)).collect::<Result<_>>()?;
        Ok(Clause { header: Header::new(compiler, &clause.target, &clause.iterable)?, conditions })
    };
    let clauses = comprehension.clauses.iter().map(clause).collect::<Result<Vec<_>>>()?;
    let (build, parts): (Build, _) = match &comprehension.collects {
        Collects::List(item) => (Spread::list, vec![item]),
        Collects::Set(item) => (Spread::set, vec![item]),
        Collects::Dict(key, value) => (Spread::dict, vec![key, value]),
    };
    let parts = parts.into_iter().map(|part| compiler.expression(part)).collect::<Result<Vec<_>>>()?;
    let slots = comprehension.slots.start as usize..comprehension.slots.end as usize;
    let shared = compiler.shared(slots.clone());
    node(move |frame| {
        let vm = frame.vm;
        let paths = &Checker::of(frame.vm).paths;
        let depth = paths.depth();
        let items = RefCell::new(Vec::new());
        let is_counted = Cell::new(true);
        let collect = |frame: &mut Frame| {
            is_counted.update(|is_counted| is_counted && paths.depth() == depth);
            parts.iter().try_for_each(|part| part(frame).map(|item| items.borrow_mut().push(item))).map(|()| Flow::Next)
        };
        frame.slots[slots.clone()].fill(Value::Unbound);
        point.lift(vm, make_cells(frame, &shared))?;
        let outcome = {
            let _exits = paths.confine();
            nest(frame, &point, &clauses, &collect)
        };
        frame.slots[slots.clone()].fill(Value::Unbound);
        let items = outcome.map(|_| items.take())?;
        let spread = match parts.len() {
            1 => Spread { items, entries: Vec::new() },
            _ => Spread { items: Vec::new(), entries: items.as_chunks().0.to_vec() },
        };
        built(vm, &point, &spread, build, is_counted.get())
    })
}
