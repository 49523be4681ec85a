//! What a `for` goes through, in a statement or a comprehension.

use super::operator::Operand;
use super::{Compiler, Locate};
use crate::runtime::{Eval, Frame, Iter, Result, Site, Value, Vm, on_stack, types};
use crate::syntax::ast::{Argument, ArgumentKind, Expr, ExprKind};

const MOST_ARGUMENTS: usize = 3;

pub(super) struct Iterable {
    source: Operand,
    /// Present where `source` is the name in `range(...)`, `zip(...)` or `enumerate(...)`. No script can get hold of
    /// what such a call gives, so the loop does without it.
    arguments: Option<Box<[Operand]>>,
    pub site: Site,
}

impl Iterable {
    #[inline(never)]
    pub fn start(&self, frame: &mut Frame) -> Eval<Iter> {
        let vm = frame.vm;
        let source = self.source.eval(frame)?;
        if let Some(arguments) = &self.arguments {
            let iter = on_stack::<MOST_ARGUMENTS, _>(|values| {
                for (value, argument) in values.iter_mut().zip(arguments) {
                    value.init(argument.eval(frame)?);
                }
                let values = &values[..arguments.len()];
                match without_call(vm, &source, values).at(vm, &self.site)? {
                    None => vm.call(&source, values).and_then(|made| vm.iterate(&made)).at(vm, &self.site),
                    Some(iter) => Ok(iter),
                }
            });
            source.release();
            return iter;
        }
        let iter = vm.iterate(&source).at(vm, &self.site);
        source.release();
        iter
    }
}

/// The items of `callee(*arguments)`, if that is one of the common calls.
#[inline(always)]
fn without_call(vm: &Vm, callee: &Value, arguments: &[Value]) -> Result<Option<Iter>> {
    let Value::Type(native) = callee else { return Ok(None) };
    // No loop lasts long enough for a count from such a start to reach its stop.
    let count_from = |start: i32| Iter::count(start.into(), i64::MAX, 1);
    let sources = match arguments {
        _ if native.is(&types::RANGE) => return Ok(count(arguments)),
        [first, second] if native.is(&types::ZIP) => [vm.iterate(first)?, vm.iterate(second)?],
        [items] if native.is(&types::ENUMERATE) => [count_from(0), vm.iterate(items)?],
        &[ref items, Value::Int(start)]
            if native.is(&types::ENUMERATE)
                && let Ok(start) = start.try_into() =>
        {
            [count_from(start), vm.iterate(items)?]
        }
        _ => return Ok(None),
    };
    Ok(Some(Iter::Pairs(Box::new(sources))))
}

/// The items of `range(*bounds)`, if those are valid 64-bit integers.
#[inline(always)]
fn count(bounds: &[Value]) -> Option<Iter> {
    let integer = |bound: &Value| if let Value::Int(x) | Value::NpInt(x) = *bound { Some(x) } else { None };
    Some(match bounds {
        [stop] => Iter::count(0, integer(stop)?, 1),
        [start, stop] => Iter::count(integer(start)?, integer(stop)?, 1),
        [start, stop, step] => Iter::count(integer(start)?, integer(stop)?, integer(step).filter(|&step| step != 0)?),
        _ => return None,
    })
}

impl Compiler<'_> {
    pub(super) fn iterable(&self, iterable: &Expr) -> Result<Iterable> {
        let site = self.site(iterable.span);
        let is_positional = |argument: &Argument| matches!(argument.kind, ArgumentKind::Positional);
        if let ExprKind::Call(callee, arguments) = &iterable.kind
            && matches!(&callee.kind, ExprKind::Name(name) if matches!(&*name.text, "range" | "zip" | "enumerate"))
            && arguments.len() <= MOST_ARGUMENTS
            && arguments.iter().all(is_positional)
            && self.instrument.is_none()
        {
            let arguments = arguments.iter().map(|argument| self.operand(&argument.value)).collect::<Result<_>>()?;
            return Ok(Iterable { source: self.operand(callee)?, arguments: Some(arguments), site });
        }
        Ok(Iterable { source: self.operand(iterable)?, arguments: None, site })
    }
}
