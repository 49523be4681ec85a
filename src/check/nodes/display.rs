//! Displays, f-strings and the arguments of a call. One part that is not known does not keep the others from running.

use std::rc::Rc;

use crate::check::forget::{forget, forget_callable, release};
use crate::check::unknown::is_unknown;
use crate::check::verdict::Point;
use crate::eval::{Compiler, field_text, for_each_entry, node};
use crate::ops::format::append;
use crate::runtime::{Dict, Eval, Frame, Node, Result, Set, Value, Vm};
use crate::syntax::ast::{Argument, ArgumentKind, Expr, ExprKind, Piece};

enum Part {
    Item(Node<Value>),
    /// `*items`.
    Items(Node<Value>),
    Entry(Node<Value>, Node<Value>),
    /// `**entries`.
    Entries(Node<Value>),
}

pub struct Parts(Vec<Part>);

#[derive(Default)]
pub struct Spread {
    pub items: Vec<Value>,
    pub entries: Vec<[Value; 2]>,
}

impl Parts {
    pub fn of_call(compiler: &Compiler, arguments: &[Argument]) -> Result<Self> {
        let part = |Argument { kind, value }: &Argument| {
            let value = compiler.expression(value)?;
            Ok(match kind {
                ArgumentKind::Positional => Part::Item(value),
                ArgumentKind::Star => Part::Items(value),
                ArgumentKind::Keyword(name) => {
                    let name = Value::Str(compiler.vm.intern(name)?);
                    Part::Entry(node(move |_| Ok(name.clone()))?, value)
                }
                ArgumentKind::DoubleStar => Part::Entries(value),
            })
        };
        let mut parts = arguments.iter().map(part).collect::<Result<Vec<_>>>()?;
        // Python evaluates a starred argument before any keyword.
        parts.sort_by_key(|part| matches!(part, Part::Entry(..) | Part::Entries(_)));
        Ok(Self(parts))
    }

    pub fn of_items(compiler: &Compiler, items: &[Expr]) -> Result<Self> {
        let part = |item: &Expr| match &item.kind {
            ExprKind::Starred(inner) => compiler.expression(inner).map(Part::Items),
            _ => compiler.expression(item).map(Part::Item),
        };
        items.iter().map(part).collect::<Result<_>>().map(Self)
    }

    pub fn of_entries(compiler: &Compiler, entries: &[(Option<Expr>, Expr)]) -> Result<Self> {
        let part = |(key, value): &(Option<Expr>, Expr)| match key {
            Some(key) => Ok(Part::Entry(compiler.expression(key)?, compiler.expression(value)?)),
            None => compiler.expression(value).map(Part::Entries),
        };
        entries.iter().map(part).collect::<Result<_>>().map(Self)
    }

    /// `None` if it is not known what a star stands for. All the other parts are then forgotten.
    pub fn spread(&self, frame: &mut Frame, point: &Rc<Point>) -> Eval<Option<Spread>> {
        let vm = frame.vm;
        let mut spread = Spread::default();
        let mut is_complete = true;
        for part in &self.0 {
            match part {
                Part::Item(item) => spread.items.push(item(frame)?),
                Part::Entry(key, value) => spread.entries.push([key(frame)?, value(frame)?]),
                Part::Items(many) => {
                    let add = |many: &Value| vm.collect(many).map(|items| spread.items.extend(items));
                    is_complete &= open(vm, point, many(frame)?, add)?;
                }
                Part::Entries(many) => {
                    let add_one = |key, value| {
                        vm.budget.reserve(&mut spread.entries, 1)?;
                        spread.entries.push([key, value]);
                        Ok(())
                    };
                    is_complete &= open(vm, point, many(frame)?, |many| for_each_entry(vm, many, add_one))?;
                }
            }
        }
        if is_complete { Ok(Some(spread)) } else { point.lift(vm, spread.forget(vm)).map(|()| None) }
    }
}

/// Tells whether `add` got all the way through what follows a star.
fn open(vm: &Vm, point: &Rc<Point>, many: Value, add: impl FnOnce(&Value) -> Result<()>) -> Eval<bool> {
    let operands = [many];
    let is_done = !is_unknown(&operands[0]) && point.apply(vm, &operands, || add(&operands[0]))?.is_some();
    if is_done { Ok(true) } else { point.lift(vm, release(vm, &operands)).map(|()| false) }
}

impl Spread {
    fn forget(&self, vm: &Vm) -> Result<()> {
        forget(vm, &self.items).and_then(|()| forget(vm, self.entries.as_flattened()))
    }

    pub fn tuple(&self, vm: &Vm) -> Result<Value> {
        vm.tuple(&self.items[..])
    }

    pub fn list(&self, vm: &Vm) -> Result<Value> {
        vm.list(self.items.clone())
    }

    pub fn set(&self, vm: &Vm) -> Result<Value> {
        let set = Set::new(vm, false)?;
        self.items.iter().try_for_each(|item| set.add(vm, item.clone())).map(|()| set.into())
    }

    pub fn dict(&self, vm: &Vm) -> Result<Value> {
        let dict = Dict::new(vm)?;
        self.entries
            .iter()
            .try_for_each(|[key, value]| dict.insert(vm, key.clone(), value.clone()))
            .map(|()| dict.into())
    }
}

pub type Build = fn(&Spread, &Vm) -> Result<Value>;

/// The container, or if that cannot be made, an unknown value that may hold any of the parts.
pub fn built(vm: &Vm, point: &Rc<Point>, spread: &Spread, build: Build, is_complete: bool) -> Eval<Value> {
    let built = if is_complete { point.apply(vm, &[], || build(spread, vm))? } else { None };
    built.map_or_else(|| point.lift(vm, spread.forget(vm)).and_then(|()| point.unknown(vm)), Ok)
}

pub fn display(parts: Parts, build: Build, point: Rc<Point>) -> Result<Node<Value>> {
    node(move |frame| match parts.spread(frame, &point)? {
        Some(spread) => built(frame.vm, &point, &spread, build, true),
        None => point.unknown(frame.vm),
    })
}

pub fn f_string(compiler: &Compiler, pieces: &[Piece], point: Rc<Point>) -> Result<Node<Value>> {
    let piece = |piece: &Piece| match piece {
        Piece::Text(text) => {
            let text = compiler.vm.str(text.as_str())?;
            node(move |_| Ok(text.clone()))
        }
        Piece::Field { value, conversion, spec } => field(compiler, value, *conversion, spec),
    };
    let pieces = pieces.iter().map(piece).collect::<Result<Vec<_>>>()?;
    node(move |frame| {
        let vm = frame.vm;
        let pieces = pieces.iter().map(|piece| piece(frame)).collect::<Eval<Vec<_>>>()?;
        let Some(pieces) = pieces.iter().map(Value::as_str).collect::<Option<Vec<_>>>() else {
            return point.unknown(vm);
        };
        let join = || {
            let mut text = String::new();
            pieces.iter().try_for_each(|piece| append(vm, &mut text, piece)).and_then(|()| vm.str(text))
        };
        point.made(vm, point.apply(vm, &[], join)?)
    })
}

fn field(compiler: &Compiler, value: &Expr, conversion: Option<char>, spec: &[Piece]) -> Result<Node<Value>> {
    let point = Point::new(compiler.site(value.span));
    let value = compiler.expression(value)?;
    let spec = f_string(compiler, spec, Rc::clone(&point))?;
    node(move |frame| {
        let vm = frame.vm;
        let operands = [value(frame)?];
        let spec = spec(frame)?;
        point.count_run(vm)?;
        let text = match spec.as_str().filter(|_| !is_unknown(&operands[0])) {
            Some(spec) => point.apply(vm, &operands, || vm.str(field_text(vm, &operands[0], conversion, spec)?))?,
            None => point.lift(vm, forget_callable(vm, &operands)).map(|()| None)?,
        };
        point.made_from(vm, &operands, text)
    })
}
