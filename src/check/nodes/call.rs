//! Calls.

use std::rc::Rc;

use super::display::{Parts, Spread};
use super::native;
use crate::check::Checker;
use crate::check::forget::{forget, forget_callbacks, release};
use crate::check::unknown::{Unknown, is_unknown, is_unknown_number};
use crate::check::verdict::Point;
use crate::eval::{Compiler, Keywords, Positional, add_keyword, ensure_distinct, node};
use crate::runtime::{Args, Eval, Function, Node, Result, Value, Vm, types};
use crate::syntax::ast::{Argument, Expr};

/// One call, with a method's receiver as its first argument.
pub struct Call<'a> {
    pub vm: &'a Vm,
    pub point: &'a Rc<Point>,
    pub callee: Value,
    pub positional: Positional,
    pub keywords: Keywords,
}

pub fn call(compiler: &Compiler, callee: &Expr, arguments: &[Argument], point: Rc<Point>) -> Result<Node<Value>> {
    let callee = compiler.expression(callee)?;
    let arguments = Parts::of_call(compiler, arguments)?;
    node(move |frame| {
        let vm = frame.vm;
        let callee = callee(frame)?;
        let mut call = Call { vm, point: &point, callee, positional: Positional::new(), keywords: Keywords::new() };
        if let Value::Method(method) = call.callee.clone() {
            call.callee = method.function.clone();
            call.positional.push(method.receiver.clone());
        }
        let Some(Spread { items, entries }) = arguments.spread(frame, &point)? else { return call.lose() };
        call.positional.extend(items);
        let name_all = || {
            for [name, value] in &entries {
                add_keyword(&mut call.keywords, name.clone(), value.clone())?;
            }
            ensure_distinct(vm, &call.keywords)
        };
        match point.apply(vm, &[], name_all)? {
            Some(()) => call.run(),
            None => point.lift(vm, forget(vm, entries.as_flattened())).and_then(|()| call.lose()),
        }
    })
}

impl Call<'_> {
    pub fn args(&self) -> Args<'_> {
        Args { positional: &self.positional, keywords: &self.keywords }
    }

    pub fn operands(&self) -> Vec<Value> {
        self.positional.iter().chain(self.keywords.iter().map(|(_, value)| value)).cloned().collect()
    }

    fn run(self) -> Eval<Value> {
        let vm = self.vm;
        let point = self.point;
        let checker = Checker::of(self.vm);
        let effects = match &self.callee {
            Value::Builtin(builtin) => builtin.effects(),
            Value::Function(function) if self.is_numpys(function) => native::effects_of(function),
            _ => return self.follow(),
        };
        let operands = self.operands();
        let is_known = |value: &Value| !is_unknown(value) && !is_unknown_number(value);
        checker.settings.note_call(effects, checker.paths.depth() == 0 && operands.iter().all(is_known));
        let is_hidden = checker.settings.hide_result_of(effects);
        let result = self.follow()?;
        if is_hidden { point.unknown(vm) } else { Ok(result) }
    }

    fn follow(self) -> Eval<Value> {
        match &self.callee {
            callee if is_unknown(callee) => self.lose(),
            Value::Function(function) if self.is_numpys(function) && self.operands().iter().any(is_unknown) => {
                native::skip(&self)
            }
            Value::Function(function) => self.enter(!Checker::of(self.vm).is_users(function)),
            Value::Class(_) | Value::Instance(_) => self.enter(false),
            _ => native::call(self),
        }
    }

    /// What NumPy makes of an unknown value is unknown, so its code need not be followed.
    fn is_numpys(&self, function: &Function) -> bool {
        ["numpy", "scipy"].iter().any(|package| function.code.module.starts_with(package))
            && !Checker::of(self.vm).is_users(function)
    }

    /// Follows a call of code that is written in Arr.
    fn enter(&self, is_library: bool) -> Eval<Value> {
        let vm = self.vm;
        let point = self.point;
        let checker = Checker::of(self.vm);
        let doubts = checker.paths.doubts();
        let result = {
            let _site = checker.calls.enter_from(&point.site);
            vm.call_with(&self.callee, self.args())
        };
        match result {
            Ok(result) if is_library => point.made(vm, Some(result)),
            Ok(result) => Ok(result),
            // As when `__init__` returns what is not known.
            Err(error)
                if error.trace().is_empty() && error.is(&types::TYPE_ERROR) && checker.paths.doubts() != doubts =>
            {
                self.lose()
            }
            Err(error) => {
                let is_unfinished = error.stop().is_some() || error.is(&types::NOT_KNOWN);
                point.judge(vm, error.at(&point.site), &self.operands())?;
                if is_unfinished {
                    self.lose()
                } else {
                    point.lift(vm, release(vm, &self.operands())).and_then(|()| point.unknown(vm))
                }
            }
        }
    }

    /// For a call that the checker cannot follow, and that may change whatever it can reach.
    fn lose(&self) -> Eval<Value> {
        let vm = self.vm;
        let callee = std::slice::from_ref(&self.callee);
        let checker = Checker::of(vm);
        // Even a logger's method may call a filter that it was given earlier.
        self.point.lift(vm, checker.unseen.may_be_called_again(vm))?;
        if Unknown::of(&self.callee) == Some(Unknown::Inert) {
            let (instances, others): (Vec<_>, Vec<_>) =
                self.operands().into_iter().partition(|operand| matches!(operand, Value::Instance(_)));
            others.iter().for_each(|operand| checker.unseen.escape(checker, operand));
            self.point.lift(vm, forget_callbacks(vm, &others).and_then(|()| forget(vm, &instances)))?;
        } else {
            self.point.lift(vm, forget(vm, &self.operands()).and_then(|()| forget(vm, callee)))?;
        }
        self.point.lift(vm, Unknown::part_of(vm, &self.callee))
    }
}
