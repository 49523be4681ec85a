//! List, set and dict comprehensions.

use std::ops::Range;

use super::iterable::Iterable;
use super::target::Target;
use super::{Compiler, Locate, make_cells, node};
use crate::runtime::{Dict, Eval, Frame, Node, Result, Set, Site, Value};
use crate::syntax::Span;
use crate::syntax::ast::{self, Collects};

struct Clause {
    target: Target,
    iterable: Iterable,
    conditions: Box<[Node<bool>]>,
}

struct Loops {
    clauses: Box<[Clause]>,
    slots: Range<usize>,
    /// Those of `slots` that an inner function captures.
    shared: Box<[usize]>,
    site: Site,
}

impl Loops {
    /// Calls `body` for each combination of items. The variables exist only meanwhile.
    fn run(&self, frame: &mut Frame, body: &mut impl FnMut(&mut Frame) -> Eval<()>) -> Eval<()> {
        for &slot in &self.shared {
            frame.slots[slot] = Value::Unbound;
        }
        make_cells(frame, &self.shared).at(frame.vm, &self.site)?;
        let result = nest(&self.clauses, frame, body);
        frame.slots[self.slots.clone()].iter_mut().for_each(|slot| slot.set(Value::Unbound));
        result
    }
}

/// Runs the first clause's loop, with the other clauses inside it.
fn nest(clauses: &[Clause], frame: &mut Frame, body: &mut impl FnMut(&mut Frame) -> Eval<()>) -> Eval<()> {
    let [clause, inner @ ..] = clauses else { return Ok(()) };
    let mut iter = clause.iterable.start(frame)?;
    'items: while clause.target.assign_next(frame, &mut iter, &clause.iterable.site)? {
        for condition in &clause.conditions {
            if !condition(frame)? {
                continue 'items;
            }
        }
        if inner.is_empty() { body(frame) } else { nest(inner, frame, body) }?;
    }
    Ok(())
}

impl Compiler<'_> {
    pub(super) fn comprehension(&self, comprehension: &ast::Comprehension, span: Span) -> Result<Node<Value>> {
        let clause = |clause: &ast::Clause| {
            let conditions =
                clause.conditions.iter().map(|condition| self.condition(condition)).collect::<Result<_>>()?;
            let target = self.target(&clause.target)?;
            let iterable = self.iterable(&clause.iterable)?;
            Ok(Clause { target, iterable, conditions })
        };
        let slots = comprehension.slots.start as usize..comprehension.slots.end as usize;
        let clauses = comprehension.clauses.iter().map(clause).collect::<Result<_>>()?;
        let loops = Loops { clauses, shared: self.shared(slots.clone()), slots, site: self.site(span) };
        match &comprehension.collects {
            Collects::List(item) => {
                let item = self.operand(item)?;
                node(move |frame| {
                    let list = frame.vm.new_list(Vec::new()).at(frame.vm, &loops.site)?;
                    loops.run(frame, &mut |frame| list.push(item.eval(frame)?).at(frame.vm, &loops.site))?;
                    Ok(Value::List(list))
                })
            }
            Collects::Set(item) => {
                let item = self.operand(item)?;
                node(move |frame| {
                    let set = Set::new(frame.vm, false).at(frame.vm, &loops.site)?;
                    loops.run(frame, &mut |frame| set.add(frame.vm, item.eval(frame)?).at(frame.vm, &loops.site))?;
                    Ok(set.into())
                })
            }
            Collects::Dict(key, value) => {
                let key = self.operand(key)?;
                let value = self.operand(value)?;
                node(move |frame| {
                    let dict = Dict::new(frame.vm).at(frame.vm, &loops.site)?;
                    loops.run(frame, &mut |frame| {
                        dict.insert(frame.vm, key.eval(frame)?, value.eval(frame)?).at(frame.vm, &loops.site)
                    })?;
                    Ok(dict.into())
                })
            }
        }
    }
}
