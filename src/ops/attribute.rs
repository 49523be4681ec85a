//! Reads, assigns and deletes `owner.name`.

use std::cell::{Cell, OnceCell};
use std::rc::Rc;

use crate::budget::{bail, ensure, fault};
use crate::runtime::{
    Builtin, Class, ClassRef, Dict, Error, Hint, Instance, Module, PropertyNames, Result, Str, Type, Value, Variable,
    Vm, did_you_mean, types,
};

pub fn get_attribute(vm: &Vm, owner: &Value, name: &Str) -> Result<Value> {
    try_attribute(vm, owner, name)?.ok_or_else(|| no_attribute(vm, owner, name))
}

/// `None` if there is no such attribute.
pub fn try_attribute(vm: &Vm, owner: &Value, name: &Str) -> Result<Option<Value>> {
    let own = match owner {
        Value::Instance(instance) => {
            let declared = instance.class.script_attribute(name);
            // As in Python, a property comes first, then the instance's own attribute, then the class's.
            let is_property = declared.as_ref().is_some_and(Value::is_property);
            match (instance.attributes.get_name(name), declared) {
                (Some(own), _) if !is_property => Some(own),
                (_, Some(declared)) => Some(vm.bind(declared, &instance.class, Some(owner))?),
                (_, None) => None,
            }
        }
        Value::Class(class) => match class_attribute(vm, &ClassRef::Script(Rc::clone(class)), name)? {
            None => attribute_from_class(vm, owner, name)?,
            found => found,
        },
        Value::Type(native) => class_attribute(vm, &ClassRef::Native(native), name)?,
        Value::Module(module) => module.get(vm, name)?,
        Value::Function(function) => function.attributes.get().and_then(|attributes| attributes.get_name(name)),
        Value::Tuple(tuple) if tuple.class.is_some() => attribute_from_class(vm, owner, name)?,
        Value::Tuple(tuple) => {
            tuple.native_type.fields.iter().position(|field| **field == **name).and_then(|at| tuple.get(at).cloned())
        }
        Value::Object(object) => object.data.attribute(vm, name)?,
        Value::Method(method) if is_forwarded_by_method(name) => try_attribute(vm, &method.function, name)?,
        _ => None,
    };
    if own.is_some() {
        return Ok(own);
    }
    let Some(member) = vm.native_member(owner.native_type(), name)? else { return Ok(None) };
    vm.bind_member(member, owner).map(Some)
}

/// A bound method has its function's special attributes, such as `__name__`, apart from those that describe it.
fn is_forwarded_by_method(name: &str) -> bool {
    name.starts_with("__") && !matches!(name, "__class__" | "__self__" | "__func__")
}

/// What a named tuple gets from its class, or a class from its metaclass.
fn attribute_from_class(vm: &Vm, owner: &Value, name: &str) -> Result<Option<Value>> {
    let Some(found) = owner.script_class().and_then(|class| class.inherited(name)) else { return Ok(None) };
    vm.bind(found, &owner.class(), Some(owner)).map(Some)
}

/// A getter is left to `type`, so that `int.__class__` is not the getter for an `int`'s class.
fn class_attribute(vm: &Vm, class: &ClassRef, name: &str) -> Result<Option<Value>> {
    let is_getter = |found: &Value| matches!(found, Value::Builtin(builtin) if builtin.is_getter());
    match class.attribute(vm, name)? {
        Some(found) if !is_getter(&found) => vm.bind(found, class, None).map(Some),
        _ => class.implicit_method(vm, name),
    }
}

#[cold]
fn no_attribute(vm: &Vm, owner: &Value, name: &str) -> Error {
    let what = match (owner, ClassRef::from_value(owner)) {
        (Value::Module(module), _) => format!("module '{}'", module.name),
        (_, Some(class)) => format!("type object '{}'", class.name()),
        _ => format!("'{}' object", owner.type_name()),
    };
    let advice = match owner {
        Value::Module(module) => super::omitted::advice(&module.name, name),
        _ => super::omitted::advice(owner.native_type().path, name),
    };
    Error::from(fault!(Attribute, "{what} has no attribute '{name}'"))
        .with_help(advice.or_else(|| did_you_mean(name, attribute_names(vm, owner))))
}

/// Python's `dir`.
pub fn attribute_names(vm: &Vm, owner: &Value) -> Vec<String> {
    let class = ClassRef::from_value(owner).unwrap_or_else(|| owner.class());
    let mut names = match owner {
        Value::Module(module) => module.names(vm),
        Value::Instance(instance) => instance.attributes.names().collect(),
        _ => Vec::new(),
    };
    names.extend(class.script_classes().flat_map(|class| class.attributes.names()));
    names.extend(class.root().lineage().flat_map(|native| (vm.hooks.member_names)(native.path)));
    names.extend(class.root().fields.iter().map(|field| field.to_string()));
    names.sort();
    names.dedup();
    names
}

pub fn set_attribute(vm: &Vm, owner: &Value, name: &Str, value: Value) -> Result<()> {
    match owner.script_class().and_then(|class| class.guard("__setattr__")) {
        Some(guard) => vm.call(&guard, &[owner.clone(), Value::Str(name.clone()), value]).map(drop),
        None => set_unguarded(vm, owner, name, value),
    }
}

/// `object.__setattr__`.
#[inline]
pub fn set_unguarded(vm: &Vm, owner: &Value, name: &Str, value: Value) -> Result<()> {
    if taken_by_descriptor(vm, owner, name, Some(&value))? {
        return Ok(());
    }
    let key = Value::Str(name.clone());
    match owner {
        Value::Instance(instance) if !may_have_setter(instance, name) || setter(vm, owner, name)?.is_none() => {
            ensure!(!matches!(&**name, "__class__" | "__dict__"), Type, "assigning to {name} is not supported");
            if !has_room_for(instance, name) {
                return Err(no_attribute(vm, owner, name));
            }
            instance.attributes.insert(vm, key, value)
        }
        Value::Class(class) => {
            Class::check_attribute(class.base.root(), name, &value)?;
            vm.property_names.note(&key, &value);
            class.attributes.insert(vm, key, value)
        }
        Value::Module(module) => module.set(vm, name, value),
        Value::Function(function) => {
            let fresh = Dict::new(vm)?.share();
            function.attributes.get_or_init(|| fresh).insert(vm, key, value)
        }
        _ => match setter(vm, owner, name)? {
            Some(setter) => vm.call(&setter, &[owner.clone(), value]).map(drop),
            None if try_attribute(vm, owner, name)?.is_none() => Err(no_attribute(vm, owner, name)),
            None => bail!(Attribute, "the attribute '{name}' of a '{}' object cannot be set", owner.type_name()),
        },
    }
}

/// Spares ordinary assignments the search for a [`setter`].
#[inline]
fn may_have_setter(instance: &Instance, name: &str) -> bool {
    instance.exception.is_some() || name.starts_with("__")
}

/// As in Python, `__slots__` limits the names, and a plain `object` takes none.
#[inline]
fn has_room_for(instance: &Instance, name: &Str) -> bool {
    match &instance.class {
        ClassRef::Script(class) => class.slots.as_ref().is_none_or(|slots| slots.contains(name)),
        ClassRef::Native(native) => !native.is(&types::OBJECT),
    }
}

/// The library declares the setter of `a.x` under the name `x=`.
fn setter(vm: &Vm, owner: &Value, name: &str) -> Result<Option<Value>> {
    vm.native_member(owner.native_type(), &format!("{name}="))
}

/// Lets a property, or the like, take over an assignment or (with no value) a `del`, and tells whether one did.
fn taken_by_descriptor(vm: &Vm, owner: &Value, name: &Str, value: Option<&Value>) -> Result<bool> {
    let declared = match owner {
        Value::Instance(instance) => instance.class.script_attribute(name),
        other => vm.native_member(other.native_type(), name)?,
    };
    match declared {
        Some(Value::Object(descriptor)) => descriptor.data.assign(vm, owner, name, value),
        _ => Ok(false),
    }
}

pub fn delete_attribute(vm: &Vm, owner: &Value, name: &Str) -> Result<()> {
    match owner.script_class().and_then(|class| class.guard("__delattr__")) {
        Some(guard) => vm.call(&guard, &[owner.clone(), Value::Str(name.clone())]).map(drop),
        None => delete_unguarded(vm, owner, name),
    }
}

/// `object.__delattr__`.
pub fn delete_unguarded(vm: &Vm, owner: &Value, name: &Str) -> Result<()> {
    let remove = |attributes: &Dict| attributes.remove(vm, &Value::Str(name.clone())).map(|removed| removed.is_some());
    if taken_by_descriptor(vm, owner, name, None)? {
        return Ok(());
    }
    let was_there = match owner {
        Value::Instance(instance) => remove(&instance.attributes)?,
        Value::Class(class) => remove(&class.attributes)?,
        Value::Function(function) if let Some(attributes) = function.attributes.get() => remove(attributes)?,
        Value::Module(module) if module.get(vm, name)?.is_some() => {
            module.set(vm, name, Value::Unbound)?;
            true
        }
        _ => false,
    };
    if was_there { Ok(()) } else { Err(no_attribute(vm, owner, name)) }
}

/// One place in a script that uses an attribute, and what it found there before.
pub struct AttributeCache {
    name: Str,
    /// The built-in type for which a method or a getter was last found, and that member.
    member: Cell<Option<(&'static Type, &'static Builtin)>>,
    /// The first module that was the owner, and its variable.
    global: OnceCell<(Rc<Module>, Rc<Variable>)>,
    in_instance: Hint,
    in_class: Hint,
    /// Whether assigning to the name may mean more than that, as `__dict__` does.
    is_special: bool,
    /// The name's place in [`PropertyNames`].
    property_key: u8,
}

impl AttributeCache {
    pub fn new(name: Str) -> Self {
        let in_instance = Hint::new(0);
        let in_class = Hint::new(0);
        let is_special = name.starts_with("__");
        let property_key = PropertyNames::key(&name);
        Self { name, member: Cell::new(None), global: OnceCell::new(), in_instance, in_class, is_special, property_key }
    }

    /// An instance's own attribute, unless a property hides it.
    #[inline(always)]
    pub fn own(&self, vm: &Vm, owner: &Value) -> Option<Value> {
        let Value::Instance(instance) = owner else { return None };
        if vm.property_names.may_have(self.property_key) && self.is_property_of(&instance.class) {
            return None;
        }
        instance.attributes.get_hinted(&self.name, &self.in_instance)
    }

    #[inline(never)]
    fn is_property_of(&self, class: &ClassRef) -> bool {
        self.declared(class).is_some_and(|declared| declared.is_property())
    }

    /// What a script's class or one of its bases declares.
    #[inline(always)]
    pub fn declared(&self, class: &ClassRef) -> Option<Value> {
        class.hinted_attribute(&self.name, &self.in_class)
    }

    #[inline]
    pub fn set(&self, vm: &Vm, owner: &Value, value: Value) -> Result<()> {
        // A plain store will do if no guard, `__slots__`, built-in setter or descriptor has a say.
        if let Value::Instance(instance) = owner
            && matches!(&instance.class, ClassRef::Script(class) if class.is_open())
            && !(self.is_special || instance.exception.is_some())
            && !matches!(self.declared(&instance.class), Some(Value::Object(_)))
        {
            return instance.attributes.set_hinted(&self.name, &self.in_instance, value);
        }
        set_attribute(vm, owner, &self.name, value)
    }

    pub fn delete(&self, vm: &Vm, owner: &Value) -> Result<()> {
        delete_attribute(vm, owner, &self.name)
    }

    #[inline]
    pub fn get(&self, vm: &Vm, owner: &Value) -> Result<Value> {
        match self.own(vm, owner) {
            Some(value) => Ok(value),
            None => self.get_inherited(vm, owner),
        }
    }

    /// For an owner that [`Self::own`] has no answer for.
    #[inline]
    pub fn get_inherited(&self, vm: &Vm, owner: &Value) -> Result<Value> {
        match owner {
            Value::Instance(instance) => {
                if let Some(found) = self.declared(&instance.class) {
                    return vm.bind(found, &instance.class, Some(owner));
                }
            }
            Value::Module(module) => return self.module_attribute(vm, owner, module),
            _ => {
                if let Some(getter) = self.member(vm, owner)?.filter(|member| member.is_getter()) {
                    return getter.get(vm, Some(owner));
                }
            }
        }
        get_attribute(vm, owner, &self.name)
    }

    /// What `owner.name(...)` calls, and whether `owner` must be passed first. This spares a bound method.
    /// The owner may be pending.
    #[inline]
    pub fn callee(&self, vm: &Vm, owner: &Value) -> Result<(Value, bool)> {
        match owner {
            Value::Module(_) => {}
            Value::Tuple(tuple) if tuple.class.is_some() => {}
            Value::Instance(instance) => {
                if let Some(function @ Value::Function(_)) = self.declared(&instance.class)
                    && self.own(vm, owner).is_none()
                {
                    return Ok((function, true));
                }
            }
            _ => {
                if let Some(method) = self.member(vm, owner)?.filter(|member| !member.is_getter()) {
                    return Ok((Value::Builtin(method), true));
                }
            }
        }
        Ok((self.get(vm, owner.settled(vm)?)?, false))
    }

    /// The built-in behind the attribute, for an owner that has no attributes of its own.
    #[inline]
    fn member(&self, vm: &Vm, owner: &Value) -> Result<Option<&'static Builtin>> {
        let native = owner.native_type();
        match self.member.get() {
            Some((known, member)) if known.is(native) => Ok(Some(member)),
            _ => self.find_member(vm, owner),
        }
    }

    fn find_member(&self, vm: &Vm, owner: &Value) -> Result<Option<&'static Builtin>> {
        let may_be_shadowed = matches!(owner, Value::Class(_) | Value::Type(_) | Value::Function(_) | Value::Method(_))
            || (matches!(owner, Value::Object(_)) && self.name.starts_with("__"));
        if may_be_shadowed {
            return Ok(None);
        }
        let Some(Value::Builtin(member)) = vm.native_member(owner.native_type(), &self.name)? else { return Ok(None) };
        self.member.set((!member.is_static()).then_some((owner.native_type(), member)));
        Ok(self.member.get().map(|(_, member)| member))
    }

    #[inline]
    fn module_attribute(&self, vm: &Vm, owner: &Value, module: &Rc<Module>) -> Result<Value> {
        if let Some((known, variable)) = self.global.get()
            && Rc::ptr_eq(known, module)
            && let value = variable.get()
            && !value.is_unbound()
        {
            return Ok(value);
        }
        let value = get_attribute(vm, owner, &self.name)?;
        let variable = module.variable(vm, &self.name)?;
        self.global.get_or_init(|| (Rc::clone(module), variable));
        Ok(value)
    }
}
