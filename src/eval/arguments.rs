//! The arguments of a call, and the quickest way to hand them to each kind of callee.

use std::cell::{Cell, OnceCell};
use std::collections::HashSet;
use std::rc::{Rc, Weak};

use smallvec::SmallVec;

use super::expression::for_each_entry;
use super::operator::{Laziness, Operand};
use super::{Compiler, Locate, raise_at};
use crate::budget::{bail, ensure};
use crate::ops::AttributeCache;
use crate::runtime::{
    Args, Builtin, Class, ClassRef, Code, Eval, Frame, Function, Instance, Placement, PreparedCall, Result, Site,
    Special, Str, Type, Value, Vm, on_stack, with_slots,
};
use crate::syntax::Span;
use crate::syntax::ast::{self, ArgumentKind};

pub type Positional = SmallVec<[Value; 4]>;
pub type Keywords = SmallVec<[(Str, Value); 2]>;

/// A placement, and the code whose parameters it fits.
type PlacedFor = (Weak<Code>, Placement);

/// The compiled arguments of one call in the source.
pub struct Arguments {
    /// In the order in which Python evaluates them: keywords last. Only positional ones may be pending.
    values: Box<[Operand]>,
    /// Whether each positional one is starred.
    stars: Box<[bool]>,
    /// With no name, `**mapping`.
    keywords: Box<[Option<Str>]>,
    /// Whether there are only plain positional arguments.
    is_plain: bool,
    laziness: Laziness,
    site: Site,
    /// The built-in type that was first called here, and its constructor.
    constructor: OnceCell<(&'static Type, Option<&'static Builtin>)>,
    /// The last built-in whose parameters they are just as they stand, without a receiver and with one.
    exact: [Cell<Option<&'static Builtin>>; 2],
    /// How the arguments fit the first built-in that was called here, if that is the same each time.
    for_builtin: OnceCell<Option<Box<PreparedCall>>>,
    /// The same for the first function whose parameters they are not just as they stand.
    for_function: OnceCell<Option<Box<PlacedFor>>>,
}

/// Evaluates `$body` with `$size` a constant that is at least `$count`, or else `$otherwise`. Every slot is set up and
/// released, used or not, so a small call gets a small frame.
macro_rules! sized {
    ($count:expr, $size:ident in [$($sizes:literal),+] => $body:expr, else $otherwise:expr) => {
        match $count {
            $(count if count <= $sizes => {
                const $size: usize = $sizes;
                $body
            })+
            _ => $otherwise,
        }
    };
}

impl Arguments {
    /// Calls `callee`, with `receiver` first unless that is unbound.
    #[inline(always)]
    pub(super) fn call(&self, frame: &mut Frame, callee: Value, receiver: Value) -> Eval<Value> {
        if let Value::Builtin(builtin) = callee {
            // It owns nothing, which the compiler does not see.
            std::mem::forget(callee);
            return self.call_builtin(frame, builtin, receiver);
        }
        match callee.into_function() {
            Ok(function) => self.call_function(frame, function, receiver),
            Err(other) => self.call_other(frame, other, receiver),
        }
    }

    #[inline(always)]
    fn count(&self, receiver: &Value) -> usize {
        usize::from(!receiver.is_unbound()) + self.values.len()
    }

    #[inline(always)]
    fn call_function(&self, frame: &mut Frame, function: Rc<Function>, receiver: Value) -> Eval<Value> {
        if !self.is_plain || !function.takes_exactly(self.count(&receiver)) {
            return self.call_with_placement(frame, function, receiver);
        }
        sized!(
            function.code.slot_count, SLOTS in [2, 4, 8, 12, 16, 24, 40] => self.enter::<SLOTS>(frame, function, receiver),
            else self.call_with_placement(frame, function, receiver)
        )
    }

    /// Evaluates the arguments straight into the callee's slots, which are on the stack.
    #[inline(never)]
    fn enter<const SLOTS: usize>(&self, frame: &mut Frame, function: Rc<Function>, receiver: Value) -> Eval<Value> {
        on_stack::<SLOTS, _>(
            #[inline(always)]
            |slots| {
                self.fill(frame, false, receiver, slots)?;
                self.run(frame.vm, &function, slots)
            },
        )
    }

    #[inline(always)]
    fn run(&self, vm: &Vm, function: &Function, slots: &mut [Value]) -> Eval<Value> {
        function.run(vm, slots).map_err(|raised| raise_at(vm, vm.catch(raised), &self.site))
    }

    /// Puts `receiver` and the values of plain arguments into `slots`. Pending ones are run, unless they `may_pend`.
    #[inline(always)]
    fn fill(&self, frame: &mut Frame, may_pend: bool, receiver: Value, slots: &mut [Value]) -> Eval<()> {
        let first = usize::from(!receiver.is_unbound());
        slots[0].init(receiver);
        for (slot, argument) in slots[first..].iter_mut().zip(&self.values) {
            slot.init(if may_pend { argument.eval(frame) } else { self.settled(frame, argument) }?);
        }
        Ok(())
    }

    /// As [`Self::fill`], with each argument at its own place.
    #[inline(always)]
    fn place(
        &self,
        frame: &mut Frame,
        may_pend: bool,
        receiver: Value,
        places: &[usize],
        slots: &mut [Value],
    ) -> Eval<()> {
        let first = usize::from(!receiver.is_unbound());
        if first == 1 {
            slots[places[0]].init(receiver);
        } else {
            // It is unbound, and so owns nothing.
            std::mem::forget(receiver);
        }
        for (&place, argument) in places[first..].iter().zip(&self.values) {
            slots[place].init(if may_pend { argument.eval(frame) } else { self.settled(frame, argument) }?);
        }
        Ok(())
    }

    /// The count of positional arguments and the keywords, unless a star keeps them from being known.
    fn form(&self, receiver: &Value) -> Option<(usize, Vec<Str>)> {
        let keywords = self.keywords.iter().cloned().collect::<Option<Vec<_>>>()?;
        (!self.stars.contains(&true)).then(|| (self.count(receiver) - keywords.len(), keywords))
    }

    #[inline(never)]
    fn call_with_placement(&self, frame: &mut Frame, function: Rc<Function>, receiver: Value) -> Eval<Value> {
        let vm = frame.vm;
        let prepare = || {
            let (positional, keywords) = self.form(&receiver)?;
            Some(Box::new((Rc::downgrade(&function.code), function.place(vm, positional, &keywords)?)))
        };
        match self.for_function.get_or_init(prepare).as_deref() {
            Some((code, Placement { places, omitted }))
                if code.as_ptr() == Rc::as_ptr(&function.code) && places.len() == self.count(&receiver) =>
            {
                with_slots(
                    function.code.slot_count,
                    #[inline(always)]
                    |slots| {
                        self.place(frame, false, receiver, places, slots)?;
                        omitted.iter().for_each(|&slot| slots[slot].init(function.defaults[slot].copy()));
                        self.run(vm, &function, slots)
                    },
                )
            }
            _ => self.call_any(frame, Value::Function(function), receiver),
        }
    }

    #[inline(always)]
    fn call_builtin(&self, frame: &mut Frame, builtin: &'static Builtin, receiver: Value) -> Eval<Value> {
        let is_exact = |first: usize| self.exact[first].get().is_some_and(|exact| std::ptr::eq(exact, builtin));
        match (receiver.bound(), &self.values[..]) {
            (None, [only]) if is_exact(0) => self.run_on_one(frame, builtin, only),
            (None, [first, second]) if is_exact(0) => {
                let first = first.eval(frame)?;
                self.run_on_two(frame, builtin, first, second)
            }
            (Some(receiver), [second]) if is_exact(1) => self.run_on_two(frame, builtin, receiver, second),
            (receiver, _) => self.call_prepared(frame, builtin, receiver.unwrap_or(Value::Unbound)),
        }
    }

    /// As in `len(x)`.
    #[inline(never)]
    fn run_on_one(&self, frame: &mut Frame, builtin: &'static Builtin, only: &Operand) -> Eval<Value> {
        let vm = frame.vm;
        let value = only.eval(frame)?;
        let result = builtin.call_exactly(vm, std::slice::from_ref(&value)).at(vm, &self.site);
        value.release();
        self.laziness.finish(vm, Ok(result?), &self.site)
    }

    /// As in `items.append(x)`.
    #[inline(never)]
    fn run_on_two(&self, frame: &mut Frame, builtin: &'static Builtin, first: Value, second: &Operand) -> Eval<Value> {
        let vm = frame.vm;
        let result = on_stack::<2, _>(
            #[inline(always)]
            |slots| {
                slots[0].init(first);
                slots[1].init(second.eval(frame)?);
                builtin.call_exactly(vm, slots).at(vm, &self.site)
            },
        );
        self.laziness.finish(vm, Ok(result?), &self.site)
    }

    #[inline(always)]
    fn call_prepared(&self, frame: &mut Frame, builtin: &'static Builtin, receiver: Value) -> Eval<Value> {
        match self.for_builtin.get() {
            Some(Some(call)) if call.is_for(builtin, self.count(&receiver)) => sized!(
                call.room(), SLOTS in [1, 2, 4, 8, 16] => self.run_prepared::<SLOTS>(frame, call, receiver),
                else self.call_any(frame, Value::Builtin(builtin), receiver)
            ),
            _ => self.prepare_builtin(frame, builtin, receiver),
        }
    }

    #[inline(never)]
    fn run_prepared<const SLOTS: usize>(&self, frame: &mut Frame, call: &PreparedCall, receiver: Value) -> Eval<Value> {
        let result = on_stack::<SLOTS, _>(
            #[inline(always)]
            |slots| {
                self.place(frame, true, receiver, call.places(), slots)?;
                call.run(frame.vm, slots).at(frame.vm, &self.site)
            },
        );
        self.laziness.finish(frame.vm, Ok(result?), &self.site)
    }

    #[inline(never)]
    fn prepare_builtin(&self, frame: &mut Frame, builtin: &'static Builtin, receiver: Value) -> Eval<Value> {
        if self.is_plain && builtin.takes_exactly(self.count(&receiver)) {
            self.exact[usize::from(!receiver.is_unbound())].set(Some(builtin));
        }
        if self.for_builtin.get().is_none() {
            let prepare = |(positional, keywords)| builtin.prepare(frame.vm, positional, keywords);
            let call = self.form(&receiver).map_or(Ok(None), prepare).at(frame.vm, &self.site)?;
            self.for_builtin.get_or_init(|| call.map(Box::new));
        }
        self.call_any(frame, Value::Builtin(builtin), receiver)
    }

    #[inline(never)]
    fn call_other(&self, frame: &mut Frame, callee: Value, receiver: Value) -> Eval<Value> {
        let vm = frame.vm;
        match callee {
            Value::Ufunc(_) => self.call_any(frame, callee, receiver),
            _ if !receiver.is_unbound() => self.call_any(frame, callee, receiver),
            Value::Class(class) if let Some(init) = class.plain_init() => self.instantiate(frame, class, init),
            Value::Type(native) if let Some(new) = self.constructor_of(vm, native).at(vm, &self.site)? => {
                let first = if native.is_scalar() { Value::Type(native) } else { Value::Unbound };
                self.call_builtin(frame, new, first)
            }
            Value::Method(method) if matches!(method.function, Value::Function(_) | Value::Builtin(_)) => {
                self.call_apart(frame, method.function.copy(), method.receiver.copy())
            }
            Value::Instance(_) if let Ok(Some(method @ Value::Function(_))) = vm.special(&callee, Special::Call) => {
                self.call_apart(frame, method, callee)
            }
            _ => self.call_any(frame, callee, receiver),
        }
    }

    #[inline(never)]
    pub(super) fn call_apart(&self, frame: &mut Frame, callee: Value, receiver: Value) -> Eval<Value> {
        self.call(frame, callee, receiver)
    }

    #[inline(never)]
    pub(super) fn call_by_name(
        &self,
        frame: &mut Frame,
        name: &AttributeCache,
        mut owner: Value,
        site: &Site,
    ) -> Eval<Value> {
        let (callee, takes_owner) = name.callee(frame.vm, &owner).at(frame.vm, site)?;
        if !takes_owner {
            owner.set(Value::Unbound);
        }
        self.call_apart(frame, callee, owner)
    }

    #[inline(always)]
    fn instantiate(&self, frame: &mut Frame, class: Rc<Class>, init: Rc<Function>) -> Eval<Value> {
        let vm = frame.vm;
        let instance = Instance::new(vm, ClassRef::Script(class), &[]).at(vm, &self.site)?;
        let returned = self.call_function(frame, init, Value::Instance(Rc::clone(&instance)))?;
        Instance::initialized(instance, returned).at(vm, &self.site)
    }

    /// Spares `int(x)` and `range(n)` a search for their type's table.
    #[inline(always)]
    fn constructor_of(&self, vm: &Vm, native: &'static Type) -> Result<Option<&'static Builtin>> {
        match self.constructor.get() {
            Some((known, constructor)) if known.is(native) => Ok(*constructor),
            Some(_) => Ok(None),
            None => {
                let found = if let Some(Value::Builtin(new)) = vm.constructor(native)? { Some(new) } else { None };
                Ok(self.constructor.get_or_init(|| (native, found)).1)
            }
        }
    }

    #[inline(always)]
    fn settled(&self, frame: &mut Frame, argument: &Operand) -> Eval<Value> {
        Laziness::Settled.finish(frame.vm, Ok(argument.eval(frame)?), &self.site)
    }

    /// Calls any value with any arguments.
    #[inline(never)]
    fn call_any(&self, frame: &mut Frame, callee: Value, receiver: Value) -> Eval<Value> {
        let vm = frame.vm;
        let count = self.count(&receiver);
        let may_pend = matches!(callee, Value::Builtin(_) | Value::Ufunc(_));
        let result = if self.is_plain {
            with_slots(
                count.max(1),
                #[inline(always)]
                |slots| {
                    self.fill(frame, may_pend, receiver, slots)?;
                    dispatch(vm, &callee, Args::from(&slots[..count])).at(vm, &self.site)
                },
            )
        } else {
            let mut positional = Positional::new();
            let mut keywords = Keywords::new();
            if !receiver.is_unbound() {
                positional.push(receiver);
            }
            self.eval(frame, may_pend, &mut positional, &mut keywords)?;
            dispatch(vm, &callee, Args { positional: &positional, keywords: &keywords }).at(vm, &self.site)
        };
        callee.release();
        self.laziness.finish(vm, Ok(result?), &self.site)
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
        let (by_position, by_name) = self.values.split_at(self.stars.len());
        for (argument, &is_starred) in by_position.iter().zip(&self.stars) {
            let value = if may_pend && !is_starred { argument.eval(frame)? } else { self.settled(frame, argument)? };
            match &value {
                _ if !is_starred => positional.push(value),
                Value::Tuple(items) if items.len() <= positional.inline_size() => {
                    items.iter().for_each(|item| positional.push(item.copy()));
                }
                _ => positional.extend(vm.collect(&value).at(vm, &self.site)?),
            }
        }
        for (argument, name) in by_name.iter().zip(&self.keywords) {
            let value = argument.eval(frame)?;
            let added = match name {
                Some(name) => add_keyword(keywords, Value::Str(name.clone()), value),
                None => for_each_entry(vm, &value, |name, value| {
                    vm.budget.step()?;
                    add_keyword(keywords, name, value)
                }),
            };
            added.at(vm, &self.site)?;
        }
        ensure_distinct(vm, keywords).at(vm, &self.site)
    }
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

#[inline]
pub fn add_keyword(keywords: &mut Keywords, name: Value, value: Value) -> Result<()> {
    let Value::Str(name) = name else { bail!(Type, "keywords must be strings, not '{}'", name.type_name()) };
    keywords.push((name, value));
    Ok(())
}

/// Comparing each pair is quickest for a few names, but `**mapping` may bring any number.
pub fn ensure_distinct(vm: &Vm, keywords: &Keywords) -> Result<()> {
    const FEW: usize = 16;
    let mut seen = None;
    for (at, (name, _)) in keywords.iter().enumerate() {
        let is_new = if keywords.len() <= FEW {
            keywords[..at].iter().all(|(known, _)| known != name)
        } else {
            vm.budget.step()?;
            seen.get_or_insert_with(HashSet::<&str>::new).insert(name)
        };
        ensure!(is_new, Arguments, "got multiple values for the keyword argument '{name}'");
    }
    Ok(())
}

impl Compiler<'_> {
    pub fn arguments(&self, arguments: &[ast::Argument], laziness: Laziness, span: Span) -> Result<Arguments> {
        let mut positional = Vec::new();
        let mut keywords = Vec::new();
        for ast::Argument { kind, value, .. } in arguments {
            match kind {
                ArgumentKind::Positional => positional.push((self.lazy_operand(value)?, false)),
                ArgumentKind::Star => positional.push((self.operand(value)?, true)),
                ArgumentKind::Keyword(name) => keywords.push((self.operand(value)?, Some(self.vm.intern(name)?))),
                ArgumentKind::DoubleStar => keywords.push((self.operand(value)?, None)),
            }
        }
        let (mut values, stars): (Vec<_>, Vec<_>) = positional.into_iter().unzip();
        let (named_values, keywords): (Vec<_>, Vec<_>) = keywords.into_iter().unzip();
        values.extend(named_values);
        Ok(Arguments {
            values: values.into(),
            is_plain: keywords.is_empty() && !stars.contains(&true),
            stars: stars.into(),
            keywords: keywords.into(),
            laziness,
            site: self.site(span),
            constructor: OnceCell::new(),
            exact: Default::default(),
            for_builtin: OnceCell::new(),
            for_function: OnceCell::new(),
        })
    }
}
