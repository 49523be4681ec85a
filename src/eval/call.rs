//! The nodes of calls: how each finds what it calls.

use super::arguments::Arguments;
use super::operator::{Laziness, Operand};
use super::{Compiler, Locate, node};
use crate::ops::AttributeCache;
use crate::runtime::{Eval, Frame, Node, Result, Site, Value, types};
use crate::syntax::Span;
use crate::syntax::ast::{self, ArgumentKind, Expr, ExprKind};

/// The three names in `super(Class, self)`, which is what the resolver makes of `super()`.
struct Parent([Operand; 3]);

impl Parent {
    /// A base's method and its receiver, with no `super` object made for them.
    #[inline(never)]
    fn method(&self, frame: &mut Frame, name: &AttributeCache, site: &Site) -> Eval<Option<(Value, Value)>> {
        let [callee, class, receiver] = &self.0;
        let callee = callee.eval(frame)?;
        let class = class.eval(frame)?;
        let receiver = receiver.eval(frame)?;
        if let (Value::Type(native), Value::Class(class), Value::Instance(instance)) = (&callee, &class, &receiver)
            && native.is(&types::SUPER)
            && instance.class.as_script().is_some_and(|own| own.derives_linearly_from(class))
            && let Some(method @ Value::Function(_)) = name.declared(frame.vm, &class.base).at(frame.vm, site)?
        {
            return Ok(Some((method, receiver)));
        }
        Ok(None)
    }
}

/// Whether this has the form of a call such as `logger.info(…)`, whose record tells where it was made.
pub fn may_log(callee: &Expr, argument_count: usize) -> bool {
    const METHODS: [&str; 8] = ["debug", "info", "warning", "warn", "error", "exception", "critical", "fatal"];
    let ExprKind::Attribute(owner, name, _) = &callee.kind else { return false };
    let is_of_numbers = matches!(&owner.kind, ExprKind::Name(owner) if ["math", "np", "numpy"].contains(&&*owner.text));
    METHODS.contains(&&**name) || (&**name == "log" && argument_count > 1 && !is_of_numbers)
}

impl Compiler<'_> {
    /// Recognizes an `owner` of the form `super(Class, self)`.
    fn parent(&self, owner: &Expr) -> Result<Option<Box<Parent>>> {
        let is_name = |argument: &ast::Argument| {
            matches!((&argument.kind, &argument.value.kind), (ArgumentKind::Positional, ExprKind::Name(_)))
        };
        if let ExprKind::Call(callee, arguments) = &owner.kind
            && matches!(&callee.kind, ExprKind::Name(name) if &*name.text == "super")
            && let [class, receiver] = &arguments[..]
            && arguments.iter().all(is_name)
        {
            let names = [self.operand(callee)?, self.operand(&class.value)?, self.operand(&receiver.value)?];
            return Ok(Some(Box::new(Parent(names))));
        }
        Ok(None)
    }

    pub(super) fn call(
        &self,
        callee: &Expr,
        arguments: &[ast::Argument],
        laziness: Laziness,
        span: Span,
    ) -> Result<Node<Value>> {
        let is_noted = may_log(callee, arguments.len()) && !self.unit.is_library;
        let arguments = self.arguments(arguments, laziness, span)?;
        match &callee.kind {
            ExprKind::Attribute(owner, name, name_span) if is_noted => {
                let call = self.method_call(owner, name, *name_span, arguments)?;
                let site = self.site(span);
                node(move |frame| frame.vm.noting_call(&site, || call(frame)))
            }
            ExprKind::Attribute(owner, name, name_span) => self.method_call(owner, name, *name_span, arguments),
            ExprKind::Name(name) if let Some(global) = self.global(name)? => node(move |frame| {
                let callee = global.load(frame.vm)?;
                arguments.call(frame, callee, Value::Unbound)
            }),
            _ => {
                let callee = self.operand(callee)?;
                node(move |frame| {
                    let callee = callee.eval(frame)?;
                    arguments.call(frame, callee, Value::Unbound)
                })
            }
        }
    }

    /// `owner.name(arguments)`, which makes no bound method where it can pass the owner itself.
    fn method_call(&self, owner: &Expr, name: &str, name_span: Span, arguments: Arguments) -> Result<Node<Value>> {
        let parent = self.parent(owner)?;
        let owner = self.lazy_operand(owner)?;
        let cache = AttributeCache::new(self.vm.intern(name)?);
        let name_site = self.site(name_span);
        node(move |frame| {
            if let Some(parent) = &parent
                && let Some((method, receiver)) = parent.method(frame, &cache, &name_site)?
            {
                return arguments.call_apart(frame, method, receiver);
            }
            let receiver = owner.eval(frame)?;
            if let Value::Module(module) = &receiver
                && let Some(function) = cache.known_variable(module).bound()
            {
                receiver.release();
                return arguments.call_apart(frame, function, Value::Unbound);
            }
            match cache.known_method(&receiver).bound() {
                Some(method) => arguments.call(frame, method, receiver),
                None => arguments.call_by_name(frame, &cache, receiver, &name_site),
            }
        })
    }
}
