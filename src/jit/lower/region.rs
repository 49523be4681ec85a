//! Finds a region in its tree, and lowers it.

use std::cell::OnceCell;
use std::rc::Rc;

use super::Lowering;
use crate::eval::{Ending, Origin, Region, Tree};
use crate::jit::Refusal;
use crate::jit::plan::{Arg, FIRST_TEMPORARY, Op, Plan, Register};
use crate::runtime::{Flow, Fold, Result, Value, Vm};
use crate::syntax::Span;
use crate::syntax::ast::{self, Binding, Comprehension, Expr, ExprKind, FunctionKind, Role, Stmt, StmtKind};
use crate::syntax::walk::{self, Visited};

/// The time and the memory that compiling takes must have a bound, since neither can be refused half-way.
const MOST_NODES: usize = 4000;
const MOST_SLOTS: usize = 1000;
/// An instruction, its node and what is learnt of it.
const BYTES_PER_NODE: usize = 800;

#[derive(Clone, Copy)]
enum Found<'t> {
    Body(&'t [Stmt]),
    While(&'t Expr, &'t [Stmt]),
    For(&'t Expr, &'t Expr, &'t [Stmt]),
    /// From this clause inward.
    Clause(&'t Comprehension, usize, Span),
}

impl<'t> Found<'t> {
    fn walk(self, visit: &mut dyn FnMut(Visited<'t>)) {
        match self {
            Self::Body(body) => walk::block(body, visit),
            Self::While(head, body) | Self::For(head, _, body) => {
                walk::expression(head, visit);
                walk::block(body, visit);
            }
            Self::Clause(comprehension, first, _) => {
                for (number, clause) in comprehension.clauses.iter().enumerate().skip(first) {
                    let iterable = (number > first).then_some(&clause.iterable);
                    let parts = [&clause.target].into_iter().chain(iterable).chain(&clause.conditions);
                    parts.for_each(|part| walk::expression(part, visit));
                }
                match &comprehension.collects {
                    ast::Collects::List(item) | ast::Collects::Set(item) => walk::expression(item, visit),
                    ast::Collects::Dict(key, item) => {
                        [key, item].into_iter().for_each(|part| walk::expression(part, visit))
                    }
                }
            }
        }
    }
}

/// The statements among which are the region, and all other uses of the slots that it uses.
fn surroundings(tree: &Tree, region: Region) -> &[Stmt] {
    match (tree, region) {
        // A file's slots are those of its comprehensions.
        (Tree::File(program), Region::Loop(_, span)) => {
            let after = program.body.partition_point(|statement| statement.span.start <= span.start);
            &program.body[after.saturating_sub(1)..(after + 1).min(program.body.len())]
        }
        (Tree::File(program), Region::Body) => &program.body,
        (Tree::Function(function), _) => &function.body,
    }
}

fn find(statements: &[Stmt], region: Region) -> Option<Found<'_>> {
    let Region::Loop(address, _) = region else { return Some(Found::Body(statements)) };
    let mut found = None;
    walk::block(statements, &mut |visited| match visited {
        Visited::Statement(Stmt { kind: StmtKind::While { test, body, .. }, .. }) if test.address() == address => {
            found = Some(Found::While(test, body));
        }
        Visited::Statement(Stmt { kind: StmtKind::For { target, iterable, body, .. }, .. })
            if iterable.address() == address =>
        {
            found = Some(Found::For(target, iterable, body));
        }
        Visited::Expression(Expr { kind: ExprKind::Comprehension(comprehension), span, .. })
            if let Some(at) = comprehension.clauses.iter().position(|clause| clause.iterable.address() == address) =>
        {
            found = Some(Found::Clause(comprehension, at, *span));
        }
        _ => {}
    });
    found
}

/// What a walk has met.
struct Census {
    nodes: usize,
    /// For each slot.
    mentions: Vec<usize>,
    lists_variables: bool,
    yields: bool,
}

impl Census {
    fn of<'t>(slots: usize, walk: impl FnOnce(&mut dyn FnMut(Visited<'t>))) -> Self {
        let mut census = Self { nodes: 0, mentions: vec![0; slots], lists_variables: false, yields: false };
        walk(&mut |visited| {
            census.nodes += 1;
            match visited {
                Visited::Name(ast::Name { binding: Binding::Slot(slot), .. }) => census.mentions[*slot as usize] += 1,
                Visited::Name(_) => {}
                Visited::Expression(expr) => census.lists_variables |= matches!(expr.kind, ExprKind::Listing(..)),
                Visited::Statement(statement) => census.yields |= matches!(statement.kind, StmtKind::Yield { .. }),
            }
        });
        census
    }
}

/// A region may yield only to a `fold`.
pub fn lower(vm: &Vm, origin: &Rc<Origin>, region: Region, fold: Option<Fold>) -> std::result::Result<Plan, Refusal> {
    let tree = origin.compiler(vm);
    let slots = &tree.scope.slots;
    let parameters = match &origin.tree {
        Tree::Function(function) if function.kind == FunctionKind::ClassBody => return Err(Refusal::InClassBody),
        Tree::Function(function) => function.parameters.all().count(),
        Tree::File(_) => 0,
    };
    let statements = surroundings(&origin.tree, region);
    let found = find(statements, region).ok_or(Refusal::Unsupported)?;
    let inside = Census::of(slots.len(), |visit| found.walk(visit));
    let all = Census::of(slots.len(), |visit| walk::block(statements, visit));
    if inside.yields && fold.is_none() {
        return Err(Refusal::Yields);
    }
    if inside.nodes > MOST_NODES || slots.len() > MOST_SLOTS {
        return Err(Refusal::TooLarge);
    }
    let charge = crate::jit::charge_if_ample(vm, (inside.nodes + slots.len()) * BYTES_PER_NODE)?;

    let is_function = matches!(found, Found::Body(_));
    let is_plain = |slot: Register| slots[slot].role == Role::Plain;
    let is_used_outside = |slot: Register| all.lists_variables || all.mentions[slot] > inside.mentions[slot];
    let first_free = slots.len() + FIRST_TEMPORARY;
    let fold = fold.filter(|_| inside.yields);
    let mut lowering = Lowering {
        tree,
        code: Vec::new(),
        loops: Vec::new(),
        catches: Vec::new(),
        fold,
        labels: Vec::new(),
        current_loop: None,
        exits: None,
        top: first_free,
        registers: first_free,
    };
    let total = inside.yields.then(|| lowering.gathered());
    let cursor = vm.budget.exempt(|| lowering.region(found)).map_err(|_| Refusal::NoMemory)?;
    let Lowering { mut code, loops, catches, labels, registers, .. } = lowering;
    for instruction in &mut code {
        if let Op::Jump(to) | Op::Branch { to, .. } | Op::Next { done: to, .. } = &mut instruction.op {
            *to = labels[*to];
        }
    }
    Ok(Plan {
        code,
        loops,
        is_function,
        fold,
        catches,
        slots: slots.len(),
        registers,
        cursor,
        escaping: (0..slots.len())
            .filter(|&slot| !is_plain(slot) || (!is_function && is_used_outside(slot)))
            .chain(total)
            .collect(),
        unbound: (parameters..slots.len()).filter(|&slot| is_plain(slot)).collect(),
        captured: (0..slots.len()).filter(|&slot| slots[slot].role == Role::Captured).collect(),
        makes_cells: slots.iter().any(|slot| slot.role == Role::Shared),
        liveness: OnceCell::new(),
        _charge: charge,
    })
}

impl Lowering<'_> {
    /// Gives the region's cursor.
    fn region(&mut self, found: Found) -> Result<std::ops::Range<Register>> {
        let ends = self.ends();
        let cursor = match found {
            Found::Body(body) => {
                let span = body.first().map(|statement| statement.span).unwrap_or_default();
                let lower =
                    |this: &mut Self, _| this.block(body).and_then(|()| this.give(Arg::Constant(Value::None), span));
                return self.headed(span, lower).map(|()| 0..0);
            }
            Found::While(test, body) => self.while_turns(test, body, ends).map(|()| 0..0)?,
            Found::For(target, iterable, body) => {
                let cursor = self.cursor(iterable);
                self.for_turns((target, iterable), cursor.clone(), body, ends).map(|()| cursor)?
            }
            Found::Clause(Comprehension { clauses, collects, .. }, first, span) => {
                let cursor = self.cursor(&clauses[first].iterable);
                let registers = (cursor.clone(), self.gathered());
                self.clause_turns(&clauses[first..], collects, span, registers, ends.exhausted).map(|()| cursor)?
            }
        };
        for (label, ending) in [(ends.exhausted, Ending::Exhausted), (ends.broken, Ending::Left(Flow::Break))] {
            self.place(label);
            self.control(Op::Leave(ending), Span::default())?;
        }
        Ok(cursor)
    }
}
