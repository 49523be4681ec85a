//! Calls any value, and finds and calls special methods.

use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

use super::{Args, ClassRef, Instance, Result, Site, Special, Type, Value, Vm, types, with_slots};
use crate::budget::{Fault, Kind, Stop, bail, ensure};

/// There is no stack of frames to ask, so a call that may be one of `logging` notes its place while it runs.
#[derive(Default)]
struct NotedCall(RefCell<Option<Site>>);

impl Vm {
    pub fn noting_call<T>(&self, site: &Site, call: impl FnOnce() -> T) -> T {
        let noted = &self.state::<NotedCall>().0;
        let outer = noted.replace(Some(site.clone()));
        let result = call();
        noted.replace(outer);
        result
    }

    /// The innermost call that is running under [`Self::noting_call`].
    pub fn noted_call(&self) -> Option<Site> {
        self.state::<NotedCall>().0.borrow().clone()
    }

    #[inline]
    pub fn call(&self, callee: &Value, args: &[Value]) -> Result<Value> {
        self.call_with(callee, args.into())
    }

    pub fn call_with(&self, callee: &Value, args: Args) -> Result<Value> {
        self.budget.check_stack()?;
        match callee {
            Value::Function(function) => function.call(self, args),
            Value::Builtin(builtin) => builtin.call(self, args)?.settle(self),
            Value::Ufunc(ufunc) => (self.hooks.call_ufunc)(self, ufunc, args)?.settle(self),
            Value::Method(method) => self.call_on(&method.function, &method.receiver, args),
            Value::Class(class) => self.instantiate(ClassRef::Script(class.clone()), args),
            Value::Type(native) => self.construct(native, args),
            Value::Object(object)
                if args.keywords.is_empty()
                    && let Some(result) = object.data.call(self, args.positional) =>
            {
                result
            }
            _ => match self.special(callee, Special::Call)? {
                Some(method @ (Value::Function(_) | Value::Builtin(_))) => self.call_on(&method, callee, args),
                Some(other) => self.deeper(|| self.call_on(&other, callee, args)),
                None => bail!(Type, "'{}' object is not callable", callee.type_name()),
            },
        }
    }

    /// Runs the host's code. A panic there stops the script, since the host's own state may be broken.
    pub fn call_host<T>(&self, what: &str, code: impl FnOnce() -> T) -> Result<T> {
        self.before_effect()?;
        catch_unwind(AssertUnwindSafe(code)).map_err(|payload| {
            let text = payload.downcast_ref::<String>().map(String::as_str).or_else(|| payload.downcast_ref().copied());
            self.budget.stop(Stop::HostPanic);
            Fault::new(Kind::Stop(Stop::HostPanic), format!("{what} panicked: {}", text.unwrap_or("no message"))).into()
        })
    }

    pub fn is_callable(&self, value: &Value) -> Result<bool> {
        let always = matches!(
            value,
            Value::Function(_)
                | Value::Builtin(_)
                | Value::Ufunc(_)
                | Value::Method(_)
                | Value::Class(_)
                | Value::Type(_)
        );
        Ok(always || self.special(value, Special::Call)?.is_some())
    }

    /// Calls `function` with `receiver` before the other arguments.
    pub fn call_on(&self, function: &Value, receiver: &Value, args: Args) -> Result<Value> {
        if let Value::Function(function) = function
            && args.keywords.is_empty()
            && function.takes_exactly(1 + args.positional.len())
        {
            return function.call_exactly(self, Some(receiver), args.positional);
        }
        with_slots(1 + args.positional.len(), |slots| {
            slots[0].init(receiver.copy());
            slots[1..].iter_mut().zip(args.positional).for_each(|(slot, value)| slot.init(value.copy()));
            self.call_with(function, Args { positional: slots, keywords: args.keywords })
        })
    }

    /// Calls what [`Self::special`] found.
    pub fn call_method(&self, method: &Value, receiver: &Value, args: &[Value]) -> Result<Value> {
        match method {
            Value::Function(_) | Value::Builtin(_) => self.call_on(method, receiver, args.into()),
            other => self.call(&self.bind(other.clone(), &receiver.class(), Some(receiver))?, args),
        }
    }

    /// What the library declares under a built-in type or one of its ancestors.
    pub fn native_member(&self, native: &'static Type, name: &str) -> Result<Option<Value>> {
        for owner in native.lineage() {
            if let Some(member) = (self.hooks.member)(self, owner.path, name)? {
                return Ok(Some(member));
            }
        }
        Ok(None)
    }

    /// What a class's attribute becomes when it is read from the class, or from its `instance`.
    pub fn bind(&self, attribute: Value, class: &ClassRef, instance: Option<&Value>) -> Result<Value> {
        match (&attribute, instance) {
            (Value::Function(_), Some(instance)) => self.method(attribute, instance.clone()),
            (Value::Object(object), _) => Ok(object.data.bind(self, class, instance)?.unwrap_or(attribute)),
            _ => Ok(attribute),
        }
    }

    /// What a member of a built-in type becomes when it is read from `owner`.
    pub fn bind_member(&self, member: Value, owner: &Value) -> Result<Value> {
        match member {
            Value::Builtin(getter) if getter.is_getter() => getter.get(self, Some(owner)),
            Value::Builtin(function) if function.is_static() => Ok(member),
            Value::Object(_) => self.bind(member, &owner.class(), Some(owner)),
            _ => self.method(member, owner.clone()),
        }
    }

    /// The function that a call of a built-in type comes down to. NumPy's scalar types share one, which takes the type
    /// first.
    pub fn constructor(&self, native: &'static Type) -> Result<Option<Value>> {
        if native.is(&types::GENERIC) {
            return Ok(None);
        }
        self.native_special(if native.is_scalar() { &types::GENERIC } else { native }, Special::New)
    }

    fn construct(&self, native: &'static Type, args: Args) -> Result<Value> {
        match self.constructor(native)? {
            Some(constructor) if native.is_scalar() => self.call_on(&constructor, &Value::Type(native), args),
            Some(constructor) => self.call_with(&constructor, args),
            None if native.has_plain_instances() => self.instantiate(ClassRef::Native(native), args),
            None => bail!(Type, "cannot create '{}' instances", native.path),
        }
    }

    fn instantiate(&self, class: ClassRef, args: Args) -> Result<Value> {
        let Some(script) = class.as_script() else {
            return self.initialize(self.allocate(class, args.positional)?, args);
        };
        if let Some(call) = script.metaclass.as_ref().and_then(|metaclass| metaclass.own_special(Special::Call)) {
            return self.call_on(&call, &class.into(), args);
        }
        let Some(new) = script.own_special(Special::New) else {
            return self.initialize(self.allocate(class, args.positional)?, args);
        };
        let new = self.bind(new, &class, None)?;
        let needs_init =
            |own: &ClassRef| own.is_subclass(&class) && own.as_script().is_some_and(|own| own.defines(Special::Init));
        let run = || self.call_on(&new, &class.clone().into(), args);
        match if matches!(new, Value::Function(_)) { run() } else { self.deeper(run) }? {
            Value::Instance(made) if needs_init(&made.class) => self.initialize(made, args),
            made => Ok(made),
        }
    }

    /// `object.__new__`. `args` matters only to an exception.
    pub fn allocate(&self, class: ClassRef, args: &[Value]) -> Result<Rc<Instance>> {
        let root = class.root();
        let is_sealed = class.as_script().is_some_and(|class| class.is_sealed.get());
        let is_instance = root.has_plain_instances() || (class.as_script().is_some() && root.is(&types::DICT));
        ensure!(is_instance && !is_sealed, Type, "object.__new__ cannot make a '{}'", class.name());
        if let Some(names) =
            class.as_script().filter(|_| root.is(&types::OBJECT)).and_then(|class| class.abstract_methods())
        {
            let names = self.collect(&names)?;
            let mut names: Vec<&str> = names.iter().filter_map(Value::as_str).collect();
            names.sort_unstable();
            let methods = if names.len() > 1 { "methods" } else { "method" };
            bail!(
                Type,
                "Can't instantiate abstract class {} with abstract {methods} {}",
                class.name(),
                names.join(", ")
            );
        }
        Instance::new(self, class, args)
    }

    fn initialize(&self, instance: Rc<Instance>, args: Args) -> Result<Value> {
        let init = instance.class.as_script().and_then(|class| class.own_special(Special::Init));
        let is_container = instance.entries().is_some() || instance.deque().is_some();
        let init = if init.is_none() && is_container {
            self.native_special(instance.class.root(), Special::Init)?
        } else {
            init
        };
        let receiver = Value::Instance(Rc::clone(&instance));
        let Some(init) = init else {
            // With no `__init__`, only an exception takes arguments, and only by position.
            let accepts_args =
                args.keywords.is_empty() && (args.positional.is_empty() || instance.exception().is_some());
            ensure!(accepts_args, Arguments, "{}() does not take these arguments", receiver.type_name());
            return Ok(receiver);
        };
        let run = || self.call_on(&init, &receiver, args);
        Instance::initialized(instance, if matches!(init, Value::Function(_)) { run() } else { self.deeper(run) }?)
    }
}
