//! Calls any value, and finds and calls special methods.

use std::panic::{AssertUnwindSafe, catch_unwind};

use super::{Args, ClassRef, Instance, Result, Type, Value, Vm, types, with_slots};
use crate::budget::{Fault, Kind, Stop, bail, ensure};

impl Vm {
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
            _ => match self.special(callee, "__call__")? {
                Some(method) => self.call_on(&method, callee, args),
                None => bail!(Type, "'{}' object is not callable", callee.type_name()),
            },
        }
    }

    /// Runs the host's code. A panic there stops the script, since the host's own state may be broken.
    pub fn call_host<T>(&self, what: &str, code: impl FnOnce() -> T) -> Result<T> {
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
        Ok(always || self.special(value, "__call__")?.is_some())
    }

    /// Calls `function` with `receiver` before the other arguments.
    pub fn call_on(&self, function: &Value, receiver: &Value, args: Args) -> Result<Value> {
        if let Value::Function(function) = function
            && let Some(result) = function.call_exactly(self, Some(receiver), args)
        {
            return result;
        }
        with_slots(1 + args.positional.len(), |slots| {
            slots[0].init(receiver.clone());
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

    /// A special method. The commonest operations of built-in types are in `ops` instead.
    pub fn special(&self, value: &Value, name: &str) -> Result<Option<Value>> {
        match value {
            Value::Instance(instance) => instance.class.attribute(self, name),
            other if let Some(method) = other.script_class().and_then(|class| class.inherited(name)) => {
                Ok(Some(method))
            }
            other => self.native_member(other.native_type(), name),
        }
    }

    /// Calls a special method, if `receiver` has it.
    pub fn call_special(&self, receiver: &Value, name: &str, args: &[Value]) -> Result<Option<Value>> {
        let Some(method) = self.special(receiver, name)? else { return Ok(None) };
        self.call_method(&method, receiver, args).map(Some)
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

    /// The function that a call of a built-in type comes down to, if that takes just the call's arguments.
    pub fn constructor(&self, native: &'static Type) -> Result<Option<Value>> {
        let needs_its_type =
            native.has_plain_instances() || native.is(&types::GENERIC) || native.scalar_dtype().is_some();
        if needs_its_type { Ok(None) } else { (self.hooks.member)(self, native.path, "__new__") }
    }

    fn construct(&self, native: &'static Type, args: Args) -> Result<Value> {
        if native.has_plain_instances() {
            return self.instantiate(ClassRef::Native(native), args);
        }
        // NumPy's scalar types share one constructor, which takes the type first.
        if native.scalar_dtype().is_some()
            && let Some(constructor) = (self.hooks.member)(self, types::GENERIC.path, "__new__")?
        {
            return self.call_on(&constructor, &Value::Type(native), args);
        }
        match self.constructor(native)? {
            Some(constructor) => self.call_with(&constructor, args),
            None => bail!(Type, "cannot create '{}' instances", native.path),
        }
    }

    fn instantiate(&self, class: ClassRef, args: Args) -> Result<Value> {
        // Only the library defines `__new__`, and it is looked for only where a metaclass or a tuple may have one.
        if let ClassRef::Script(script) = &class
            && (script.metaclass.is_some() || class.root().is(&types::TUPLE))
            && let Some(new) = script.inherited("__new__").filter(|new| !new.is_none())
        {
            return self.call_on(&new, &class.into(), args);
        }
        let init = class.script_classes().find_map(|class| class.attributes.get_text("__init__"));
        let instance = Instance::new(self, class, args.positional)?;
        // With no `__init__`, only an exception takes arguments, and only by position.
        let accepts_args = args.keywords.is_empty() && (args.positional.is_empty() || instance.exception.is_some());
        let instance = Value::Instance(instance);
        match init {
            Some(init) => ensure!(self.call_on(&init, &instance, args)?.is_none(), Type, "__init__() must return None"),
            None => ensure!(accepts_args, Arguments, "{}() does not take these arguments", instance.type_name()),
        }
        Ok(instance)
    }
}
