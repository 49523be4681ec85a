//! List, set and dict comprehensions.

use std::ops::Range;
use std::rc::Rc;

use super::iterable::Iterable;
use super::target::Target;
use super::{Compiler, Ending, Locate, Progress, Spot, make_cells, node};
use crate::runtime::{Dict, Eval, Frame, Node, Result, Set, Site, Value};
use crate::syntax::Span;
use crate::syntax::ast::{self, Collects};

struct Clause {
    target: Target,
    iterable: Iterable,
    conditions: Box<[Node<bool>]>,
    spot: Spot,
}

struct Loops {
    clauses: Box<[Clause]>,
    slots: Range<usize>,
    /// Those of `slots` that an inner function captures.
    shared: Box<[usize]>,
    site: Site,
}

impl Loops {
    /// Has `body` add to `collection` for each combination of items. The variables exist only meanwhile.
    fn run(&self, frame: &mut Frame, collection: Value, body: &mut impl FnMut(&mut Frame) -> Eval<()>) -> Eval<Value> {
        for &slot in &self.shared {
            frame.slots[slot] = Value::Unbound;
        }
        make_cells(frame, &self.shared).at(frame.vm, &self.site)?;
        let result = nest(&self.clauses, frame, &collection, body);
        frame.slots[self.slots.clone()].iter_mut().for_each(|slot| slot.set(Value::Unbound));
        result.map(|()| collection)
    }
}

/// Runs the first clause's loop, with the other clauses inside it.
fn nest(
    clauses: &[Clause],
    frame: &mut Frame,
    collection: &Value,
    body: &mut impl FnMut(&mut Frame) -> Eval<()>,
) -> Eval<()> {
    let [clause, inner @ ..] = clauses else { return Ok(()) };
    let mut iter = clause.iterable.start(frame)?;
    'items: loop {
        let is_done = clause.spot.is_due()
            && clause.spot.offer(frame, Progress { iter: Some(&mut iter), collection: Some(collection) })?
                != Ending::Declined;
        if is_done || !clause.target.assign_next(frame, &mut iter, &clause.iterable.site)? {
            return Ok(());
        }
        for condition in &clause.conditions {
            if !condition(frame)? {
                continue 'items;
            }
        }
        if inner.is_empty() { body(frame) } else { nest(inner, frame, collection, body) }?;
    }
}

impl Compiler<'_> {
    pub(super) fn comprehension(&self, comprehension: &ast::Comprehension, span: Span) -> Result<Node<Value>> {
        let clause = |clause: &ast::Clause| {
            let conditions =
                clause.conditions.iter().map(|condition| self.condition(condition)).collect::<Result<_>>()?;
            let target = self.target(&clause.target)?;
            let iterable = self.iterable(&clause.iterable)?;
            Ok(Clause { target, iterable, conditions, spot: self.loop_spot(&clause.iterable) })
        };
        let slots = comprehension.slots.start as usize..comprehension.slots.end as usize;
        let clauses = comprehension.clauses.iter().map(clause).collect::<Result<_>>()?;
        let loops = Loops { clauses, shared: self.shared(slots.clone()), slots, site: self.site(span) };
        match &comprehension.collects {
            Collects::List(item) => {
                let item = self.operand(item)?;
                node(move |frame| {
                    let list = frame.vm.new_list(Vec::new()).at(frame.vm, &loops.site)?;
                    loops.run(frame, Value::List(Rc::clone(&list)), &mut |frame| {
                        list.push(item.eval(frame)?).at(frame.vm, &loops.site)
                    })
                })
            }
            Collects::Set(item) => {
                let item = self.operand(item)?;
                node(move |frame| {
                    let set = Set::new(frame.vm, false).at(frame.vm, &loops.site)?.share();
                    loops.run(frame, Value::Set(Rc::clone(&set)), &mut |frame| {
                        set.add(frame.vm, item.eval(frame)?).at(frame.vm, &loops.site)
                    })
                })
            }
            Collects::Dict(key, value) => {
                let key = self.operand(key)?;
                let value = self.operand(value)?;
                node(move |frame| {
                    let dict = Dict::new(frame.vm).at(frame.vm, &loops.site)?.share();
                    loops.run(frame, Value::Dict(Rc::clone(&dict)), &mut |frame| {
                        dict.insert(frame.vm, key.eval(frame)?, value.eval(frame)?).at(frame.vm, &loops.site)
                    })
                })
            }
        }
    }
}
