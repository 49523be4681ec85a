//! What a `for` goes through, in a statement or a comprehension.

use super::operator::Operand;
use super::{Compiler, Locate};
use crate::runtime::{Eval, Frame, Iter, Result, Site, Value, types};
use crate::syntax::ast::{Argument, ArgumentKind, Expr, ExprKind};

pub(super) struct Iterable {
    source: Operand,
    /// Present where `source` is the name in `range(...)`. A loop over that needs no range to be made.
    bounds: Option<Box<[Operand]>>,
    pub site: Site,
}

impl Iterable {
    #[inline(never)]
    pub fn start(&self, frame: &mut Frame) -> Eval<Iter> {
        let vm = frame.vm;
        let mut source = self.source.eval(frame)?;
        if let Some(bounds) = &self.bounds {
            let mut values = <[Value; 3]>::default();
            for (value, bound) in values.iter_mut().zip(bounds) {
                value.set(bound.eval(frame)?);
            }
            if matches!(source, Value::Type(native) if native.is(&types::RANGE))
                && let Some(iter) = count(&values[..bounds.len()])
            {
                // They are integers, which own nothing.
                std::mem::forget(values);
                return Ok(iter);
            }
            source = vm.call(&source, &values[..bounds.len()]).at(vm, &self.site)?;
        }
        let iter = vm.iterate(&source).at(vm, &self.site);
        source.release();
        iter
    }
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
            && matches!(&callee.kind, ExprKind::Name(name) if &*name.text == "range")
            && arguments.len() <= 3
            && arguments.iter().all(is_positional)
            && self.instrument.is_none()
        {
            let bounds = arguments.iter().map(|argument| self.operand(&argument.value)).collect::<Result<_>>()?;
            return Ok(Iterable { source: self.operand(callee)?, bounds: Some(bounds), site });
        }
        Ok(Iterable { source: self.operand(iterable)?, bounds: None, site })
    }
}
