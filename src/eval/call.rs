//! Calls.

use std::cell::OnceCell;
use std::mem::ManuallyDrop;
use std::rc::Rc;

use smallvec::SmallVec;

use super::expression::for_each_entry;
use super::operator::{Laziness, Operand};
use super::{Compiler, Locate, node, raise_at};
use crate::budget::{bail, ensure};
use crate::ops::AttributeCache;
use crate::runtime::{Args, Eval, Frame, Function, Node, Result, Site, Str, Type, Value, Vm, with_slots};
use crate::syntax::Span;
use crate::syntax::ast::{self, ArgumentKind, Expr, ExprKind};

pub type Positional = SmallVec<[Value; 4]>;
pub type Keywords = SmallVec<[(Str, Value); 2]>;

/// The compiled arguments of one call in the source.
pub struct Arguments {
    /// Each with whether it is starred. Python evaluates these before any keyword.
    positional: Box<[(Operand, bool)]>,
    /// With no name, `**mapping`.
    keywords: Box<[(Option<Str>, Operand)]>,
    /// Whether there are only plain positional arguments.
    is_plain: bool,
    laziness: Laziness,
    site: Site,
    /// The built-in type that was first called here, and its constructor.
    constructor: OnceCell<(&'static Type, Option<Value>)>,
}

impl Arguments {
    /// Calls `callee`, with `receiver` first if there is one.
    #[inline(always)]
    fn call(&self, frame: &mut Frame, callee: Value, receiver: Option<Value>) -> Eval<Value> {
        let count = usize::from(receiver.is_some()) + self.positional.len();
        match callee {
            Value::Function(function) if self.is_plain && function.code.exact_arity == Some(count) => {
                // Every slot is set up and released, used or not, so a small function gets a small frame.
                match function.code.slot_count {
                    0..=2 => self.enter::<2>(frame, function, receiver),
                    3..=6 => self.enter::<6>(frame, function, receiver),
                    7..=16 => self.enter::<16>(frame, function, receiver),
                    _ => self.call_plainly(frame, Value::Function(function), receiver, count),
                }
            }
            Value::Type(native) if self.is_plain => {
                let constructor = self.constructor_of(frame.vm, native).at(frame.vm, &self.site)?;
                self.call_plainly(frame, constructor, receiver, count)
            }
            _ if self.is_plain => self.call_plainly(frame, callee, receiver, count),
            _ => self.call_any(frame, callee, receiver),
        }
    }

    /// Spares `int(x)` and `range(n)` a search by name.
    #[inline(never)]
    fn constructor_of(&self, vm: &Vm, native: &'static Type) -> Result<Value> {
        if self.constructor.get().is_none() {
            let found = vm.constructor(native)?;
            self.constructor.get_or_init(|| (native, found));
        }
        Ok(match self.constructor.get() {
            Some((known, Some(Value::Builtin(constructor)))) if known.is(native) => Value::Builtin(constructor),
            _ => Value::Type(native),
        })
    }

    /// Evaluates the arguments straight into the callee's slots, which are on the stack.
    #[inline(never)]
    fn enter<const SLOTS: usize>(
        &self,
        frame: &mut Frame,
        function: Rc<Function>,
        receiver: Option<Value>,
    ) -> Eval<Value> {
        let vm = frame.vm;
        let mut slots = ManuallyDrop::new([const { Value::Unbound }; SLOTS]);
        let result = match self.fill(frame, false, receiver, &mut *slots) {
            Ok(()) => function.run(vm, &mut *slots).map_err(|raised| raise_at(vm, vm.catch(raised), &self.site)),
            Err(raised) => Err(raised),
        };
        // This stands in for the array's drop, which would make a call for each slot.
        slots.iter_mut().for_each(|slot| std::mem::take(slot).release());
        result
    }

    /// Puts `receiver` and the values of plain arguments into `slots`. Pending ones are run, unless they `may_pend`.
    #[inline(always)]
    fn fill(&self, frame: &mut Frame, may_pend: bool, receiver: Option<Value>, slots: &mut [Value]) -> Eval<()> {
        let first = usize::from(receiver.is_some());
        if let Some(receiver) = receiver {
            slots[0].init(receiver);
        }
        for (number, (argument, _)) in self.positional.iter().enumerate() {
            let value = if may_pend { argument.eval(frame) } else { self.settled(frame, argument) }?;
            slots[first + number].init(value);
        }
        Ok(())
    }

    /// Calls any value with `count` arguments, all of them plain and positional.
    #[inline(never)]
    fn call_plainly(&self, frame: &mut Frame, callee: Value, receiver: Option<Value>, count: usize) -> Eval<Value> {
        let result = with_slots(
            count,
            #[inline(always)]
            |slots| {
                self.fill(frame, takes_pending(&callee), receiver, slots)?;
                Ok(dispatch(frame.vm, &callee, Args::from(&*slots)))
            },
        );
        callee.release();
        self.laziness.finish(frame.vm, result?, &self.site)
    }

    #[inline(always)]
    fn settled(&self, frame: &mut Frame, argument: &Operand) -> Eval<Value> {
        match argument.eval(frame)? {
            pending @ Value::Pending(_) => pending.settle(frame.vm).at(frame.vm, &self.site),
            value => Ok(value),
        }
    }

    /// Calls any value with any arguments.
    #[inline(never)]
    fn call_any(&self, frame: &mut Frame, callee: Value, receiver: Option<Value>) -> Eval<Value> {
        let mut positional = Positional::new();
        let mut keywords = Keywords::new();
        if let Some(receiver) = receiver {
            positional.push(receiver);
        }
        self.eval(frame, takes_pending(&callee), &mut positional, &mut keywords)?;
        let vm = frame.vm;
        let result = dispatch(frame.vm, &callee, Args { positional: &positional, keywords: &keywords });
        drop(positional);
        self.laziness.finish(vm, result, &self.site)
    }

    /// Adds the arguments' values, with `*` and `**` unpacked. Only plain positional ones `may_pend`.
    #[inline]
    pub fn eval(
        &self,
        frame: &mut Frame,
        may_pend: bool,
        positional: &mut Positional,
        keywords: &mut Keywords,
    ) -> Eval<()> {
        let vm = frame.vm;
        for (argument, is_starred) in &self.positional {
            let value = if may_pend && !is_starred { argument.eval(frame)? } else { self.settled(frame, argument)? };
            if *is_starred {
                positional.extend(vm.collect(&value).at(vm, &self.site)?);
            } else {
                positional.push(value);
            }
        }
        for (name, argument) in &self.keywords {
            let value = self.settled(frame, argument)?;
            let added = match name {
                Some(name) => add_keyword(keywords, Value::Str(name.clone()), value),
                None => for_each_entry(vm, &value, |name, value| {
                    vm.budget.step()?;
                    add_keyword(keywords, name, value)
                }),
            };
            added.at(vm, &self.site)?;
        }
        Ok(())
    }
}

#[inline(always)]
fn takes_pending(callee: &Value) -> bool {
    matches!(callee, Value::Builtin(_) | Value::Ufunc(_))
}

/// As [`Vm::call_with`], but the result of native code may stay pending.
#[inline(always)]
fn dispatch(vm: &Vm, callee: &Value, args: Args) -> Result<Value> {
    match callee {
        Value::Builtin(builtin) => builtin.call(vm, args),
        Value::Ufunc(ufunc) => (vm.hooks.call_ufunc)(vm, ufunc, args),
        _ => vm.call_with(callee, args),
    }
}

pub fn add_keyword(keywords: &mut Keywords, name: Value, value: Value) -> Result<()> {
    let Value::Str(name) = name else { bail!(Type, "keywords must be strings, not '{}'", name.type_name()) };
    let is_new = keywords.iter().all(|(known, _)| *known != name);
    ensure!(is_new, Arguments, "got multiple values for the keyword argument '{name}'");
    keywords.push((name, value));
    Ok(())
}

/// The three names in `super(Class, self)`, which is what the resolver makes of `super()`.
struct Parent([Operand; 3]);

impl Parent {
    /// A base's method and its receiver, with no `super` object made for them.
    #[inline(never)]
    fn method(&self, frame: &mut Frame, name: &AttributeCache) -> Eval<Option<(Value, Value)>> {
        let [callee, class, receiver] = &self.0;
        let callee = callee.eval(frame)?;
        let class = class.eval(frame)?;
        let receiver = receiver.eval(frame)?;
        if let (Value::Type(Type { path: "super", .. }), Value::Class(class), Value::Instance(instance)) =
            (&callee, &class, &receiver)
            && instance.class.script_classes().any(|own| Rc::ptr_eq(own, class))
            && let Some(method @ Value::Function(_)) = name.declared(&class.base)
        {
            return Ok(Some((method, receiver)));
        }
        Ok(None)
    }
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

    pub fn arguments(&self, arguments: &[ast::Argument], laziness: Laziness, span: Span) -> Result<Arguments> {
        let mut positional = Vec::new();
        let mut keywords = Vec::new();
        for argument in arguments {
            let value = self.lazy_operand(&argument.value)?;
            match &argument.kind {
                ArgumentKind::Positional => positional.push((value, false)),
                ArgumentKind::Star => positional.push((value, true)),
                ArgumentKind::Keyword(name) => keywords.push((Some(self.vm.intern(name)?), value)),
                ArgumentKind::DoubleStar => keywords.push((None, value)),
            }
        }
        let is_plain = arguments.iter().all(|argument| matches!(argument.kind, ArgumentKind::Positional));
        Ok(Arguments {
            positional: positional.into(),
            keywords: keywords.into(),
            is_plain,
            laziness,
            site: self.site(span),
            constructor: OnceCell::new(),
        })
    }

    pub(super) fn call(
        &self,
        callee: &Expr,
        arguments: &[ast::Argument],
        laziness: Laziness,
        span: Span,
    ) -> Result<Node<Value>> {
        let arguments = self.arguments(arguments, laziness, span)?;
        match &callee.kind {
            ExprKind::Attribute(owner, name, name_span) => self.method_call(owner, name, *name_span, arguments),
            _ => self.function_call(callee, arguments),
        }
    }

    fn function_call(&self, callee: &Expr, arguments: Arguments) -> Result<Node<Value>> {
        let storage = if let ExprKind::Name(name) = &callee.kind { Some(self.storage(name)?) } else { None };
        let callee = self.operand(callee)?;
        node(move |frame| {
            // A script's function is taken straight from its variable, with no call of the name's node.
            let callee = match storage.as_ref().and_then(|storage| storage.function(frame)) {
                Some(function) => Value::Function(function),
                None => callee.eval(frame)?,
            };
            arguments.call(frame, callee, None)
        })
    }

    /// `owner.name(arguments)`, which makes no bound method where it can pass the owner itself.
    fn method_call(&self, owner: &Expr, name: &str, name_span: Span, arguments: Arguments) -> Result<Node<Value>> {
        let parent = self.parent(owner)?;
        let owner = self.lazy_operand(owner)?;
        let cache = AttributeCache::new(self.vm.intern(name)?);
        let name_site = self.site(name_span);
        node(move |frame| {
            if let Some(parent) = &parent
                && let Some((method, receiver)) = parent.method(frame, &cache)?
            {
                return arguments.call(frame, method, Some(receiver));
            }
            let owner = owner.eval(frame)?;
            let (callee, takes_owner) = cache.callee(frame.vm, &owner).at(frame.vm, &name_site)?;
            arguments.call(frame, callee, takes_owner.then_some(owner))
        })
    }
}
