//! What can be assigned to.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use foldhash::HashSet;

use super::member::Member;
use super::operator::combine;
use crate::check::Checker;
use crate::check::forget::release;
use crate::check::unknown::{Unknown, is_unknown};
use crate::check::verdict::Point;
use crate::eval::{Compiler, Storage, node, unpack};
use crate::runtime::{Eval, Flow, Frame, Node, Result, Value};
use crate::syntax::ast::{Binding, Expr, ExprKind, Name, Text};
use crate::syntax::operator::BinaryOp;

/// The names that compiled code assigns to.
#[derive(Default)]
pub struct Names {
    /// Those of the statements that are being compiled.
    pub pending: RefCell<Vec<Name>>,
    globals: RefCell<HashSet<Text>>,
    /// Whether an `import *` has failed, so that any name may be defined.
    pub are_open: Cell<bool>,
    /// Whether a statement was given up, which may have called a function that defines a global name.
    pub may_be_missed: Cell<bool>,
}

impl Names {
    pub fn bind(&self, compiler: &Compiler, name: &Name) {
        self.pending.borrow_mut().push(name.clone());
        if name.binding == Binding::Global && !compiler.unit.is_library {
            self.globals.borrow_mut().insert(name.text.clone());
        }
    }

    pub fn is_ever_bound(&self, name: &str) -> bool {
        self.globals.borrow().contains(name)
    }
}

type Recorder = Option<Box<dyn Fn(&Value)>>;

pub enum Target {
    Name(Storage, Recorder),
    Member(Member, Recorder),
    Unpack { targets: Vec<Target>, starred: Option<usize>, point: Rc<Point> },
}

impl Target {
    pub fn new(compiler: &Compiler, target: &Expr) -> Result<Self> {
        let checker = Checker::of(compiler.vm);
        let site = compiler.site(target.span);
        let recorder = || (!compiler.unit.is_library).then(|| Box::new(checker.trail.recorder(site.clone())) as _);
        Ok(match &target.kind {
            ExprKind::Name(name) => {
                checker.names.bind(compiler, name);
                Self::Name(compiler.storage(name)?, recorder())
            }
            ExprKind::Starred(inner) => Self::new(compiler, inner)?,
            ExprKind::Tuple(items) | ExprKind::List(items) => Self::Unpack {
                targets: items.iter().map(|item| Self::new(compiler, item)).collect::<Result<_>>()?,
                starred: items.iter().position(|item| matches!(item.kind, ExprKind::Starred(_))),
                point: Point::new(site),
            },
            ExprKind::Attribute(_, _, name) => {
                Self::Member(Member::new(compiler, target, Point::new(compiler.site(*name)))?, recorder())
            }
            _ => Self::Member(Member::new(compiler, target, Point::new(site))?, None),
        })
    }

    fn record(&self, value: &Value) {
        if let Self::Name(_, Some(record)) | Self::Member(_, Some(record)) = self {
            record(value);
        }
    }

    pub fn assign(&self, frame: &mut Frame, value: Value) -> Eval<()> {
        let vm = frame.vm;
        self.record(&value);
        match self {
            Self::Name(storage, _) => storage.store(frame, value),
            Self::Member(member, _) => {
                member.point.count_run(vm)?;
                member.write(vm, &member.place(frame)?, Some(value))?;
            }
            Self::Unpack { targets, starred, point } => {
                point.count_run(vm)?;
                let whole = std::slice::from_ref(&value);
                let split = || point.apply(vm, whole, || unpack(vm, &value, targets.len(), *starred));
                let items = if is_unknown(&value) { None } else { split()? };
                if items.is_none() {
                    point.lift(vm, release(vm, whole))?;
                }
                for (number, target) in targets.iter().enumerate() {
                    let item = match &items {
                        Some(items) if matches!(value, Value::Array(_)) => {
                            point.made(vm, Some(items[number].clone()))?
                        }
                        Some(items) => items[number].clone(),
                        None => point.lift(vm, Unknown::part_of(vm, &value))?,
                    };
                    target.assign(frame, item)?;
                }
            }
        }
        Ok(())
    }
}

pub fn assignment(compiler: &Compiler, targets: &[Expr], value: &Expr) -> Result<Node<Flow>> {
    let targets = targets.iter().map(|target| Target::new(compiler, target)).collect::<Result<Vec<_>>>()?;
    let value = compiler.expression(value)?;
    node(move |frame| {
        let value = value(frame)?;
        targets.iter().try_for_each(|target| target.assign(frame, value.clone())).map(|()| Flow::Next)
    })
}

pub fn update(compiler: &Compiler, place: &Expr, op: BinaryOp, value: &Expr, point: Rc<Point>) -> Result<Node<Flow>> {
    let target = Target::new(compiler, place)?;
    let value = compiler.expression(value)?;
    if let Target::Name(..) = target {
        let current = compiler.expression(place)?;
        return node(move |frame| {
            let result = combine(frame.vm, &point, op, &[current(frame)?, value(frame)?], true)?;
            target.assign(frame, result).map(|()| Flow::Next)
        });
    }
    node(move |frame| {
        let vm = frame.vm;
        let Target::Member(member, _) = &target else { return Ok(Flow::Next) };
        member.point.count_run(vm)?;
        let place = member.place(frame)?;
        let current = point.lift(vm, super::admit(vm, member.read(vm, &place)?))?;
        let result = combine(vm, &point, op, &[current, value(frame)?], true)?;
        target.record(&result);
        member.write(vm, &place, Some(result)).map(|()| Flow::Next)
    })
}

pub fn deletion(compiler: &Compiler, target: &Expr, point: Rc<Point>) -> Result<Node<Flow>> {
    let member = Member::new(compiler, target, point)?;
    node(move |frame| member.write(frame.vm, &member.place(frame)?, None).map(|()| Flow::Next))
}
