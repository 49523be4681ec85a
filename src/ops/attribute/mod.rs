//! Reads, assigns and deletes `owner.name`.

mod cache;

use std::rc::Rc;

pub use self::cache::AttributeCache;
use crate::budget::{bail, ensure, fault};
use crate::runtime::{Class, ClassRef, Dict, Error, Instance, Result, Special, Str, Value, Vm, did_you_mean, types};

pub fn get_attribute(vm: &Vm, owner: &Value, name: &Str) -> Result<Value> {
    let found = stored_attribute(vm, owner, name);
    match getattr_hook(owner, &found) {
        Some(hook) => vm.call_method(&hook, owner, &[Value::Str(name.clone())]),
        None => found?.ok_or_else(|| no_attribute(vm, owner, name)),
    }
}

/// `None` if there is no such attribute.
pub fn try_attribute(vm: &Vm, owner: &Value, name: &Str) -> Result<Option<Value>> {
    let found = stored_attribute(vm, owner, name);
    let Some(hook) = getattr_hook(owner, &found) else { return found };
    match vm.call_method(&hook, owner, &[Value::Str(name.clone())]) {
        Err(error) if error.is(&types::ATTRIBUTE_ERROR) => Ok(None),
        computed => computed.map(Some),
    }
}

/// The owner's `__getattr__`, if it has one and a lookup with this outcome goes on to it.
fn getattr_hook(owner: &Value, found: &Result<Option<Value>>) -> Option<Value> {
    let is_missing = found.as_ref().map_or_else(|error| error.is(&types::ATTRIBUTE_ERROR), Option::is_none);
    owner.script_class().filter(|_| is_missing)?.own_special(Special::GetAttr)
}

/// What an attribute is without `__getattr__`.
fn stored_attribute(vm: &Vm, owner: &Value, name: &Str) -> Result<Option<Value>> {
    let own = match owner {
        Value::Instance(instance) => {
            let declared = instance.class.script_attribute(name);
            // As in Python, a property comes first, then the instance's own attribute, then the class's.
            let is_property = declared.as_ref().is_some_and(Value::is_property);
            match (instance.get(name), declared) {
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
    // A built-in type's constructor takes no class, so a subclass does not inherit it.
    let found = match class.as_script() {
        Some(script) if name == "__new__" => script.inherited(name),
        _ => class.attribute(vm, name)?,
    };
    match found {
        Some(found) if !is_getter(&found) => vm.bind(found, class, None).map(Some),
        _ => class.implicit_method(vm, name)?.map(|method| vm.bind(method, class, None)).transpose(),
    }
}

#[cold]
fn no_attribute(vm: &Vm, owner: &Value, name: &str) -> Error {
    let what = match (owner, ClassRef::from_value(owner)) {
        (Value::Module(module), _) => format!("module '{}'", module.name),
        (_, Some(class)) => format!("type object '{}'", class.name()),
        _ => format!("'{}' object", owner.type_name()),
    };
    let path = match owner {
        Value::Module(module) => &*module.name,
        _ => owner.native_type().path,
    };
    Error::from(fault!(Attribute, "{what} has no attribute '{name}'")).with_help(super::omitted::advice(
        path,
        name,
        || did_you_mean(name, attribute_names(vm, owner)),
    ))
}

/// Python's `dir`.
pub fn attribute_names(vm: &Vm, owner: &Value) -> Vec<String> {
    let class = ClassRef::from_value(owner).unwrap_or_else(|| owner.class());
    let mut names = match owner {
        Value::Module(module) => module.names(vm),
        Value::Instance(instance) => {
            instance.own_attributes().iter().filter_map(|(name, _)| name.as_str().map(str::to_owned)).collect()
        }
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
    match owner.script_class().and_then(|class| class.own_special(Special::SetAttr)) {
        Some(guard) => vm.call_method(&guard, owner, &[Value::Str(name.clone()), value]).map(drop),
        None => set_unguarded(vm, owner, name, value),
    }
}

/// `object.__setattr__`.
#[inline]
pub fn set_unguarded(vm: &Vm, owner: &Value, name: &Str, value: Value) -> Result<()> {
    if taken_by_descriptor(vm, owner, name, Some(&value))? {
        return Ok(());
    }
    match owner {
        Value::Instance(instance) if !may_have_setter(instance, name) || setter(vm, owner, name)?.is_none() => {
            ensure!(!matches!(&**name, "__class__" | "__dict__"), Type, "assigning to {name} is not supported");
            let is_fixed = instance.deque().is_some() && is_native_getter(vm, &instance.class, name)?;
            ensure!(!is_fixed, Attribute, "the attribute '{name}' of a '{}' object cannot be set", owner.type_name());
            if !has_room_for(&instance.class, name) {
                return Err(no_attribute(vm, owner, name));
            }
            instance.set(vm, name, value)
        }
        Value::Class(class) => {
            class.check_open()?;
            Class::check_attribute(class.base.root(), name, &value)?;
            class.set(vm, name, value)
        }
        Value::Module(module) => module.set(vm, name, value),
        Value::Function(function) => {
            let fresh = Dict::new(vm)?.share();
            function.attributes.get_or_init(|| fresh).insert(vm, Value::Str(name.clone()), value)
        }
        _ => match setter(vm, owner, name)? {
            Some(setter) => vm.call(&setter, &[owner.clone(), value]).map(drop),
            None if try_attribute(vm, owner, name)?.is_none() => Err(no_attribute(vm, owner, name)),
            None => bail!(Attribute, "the attribute '{name}' of a '{}' object cannot be set", owner.type_name()),
        },
    }
}

/// Whether the name means a getter of the built-in type at the top of the class's bases.
fn is_native_getter(vm: &Vm, class: &ClassRef, name: &str) -> Result<bool> {
    Ok(matches!(class.attribute(vm, name)?, Some(Value::Builtin(member)) if member.is_getter()))
}

/// Spares ordinary assignments the search for a [`setter`].
#[inline]
fn may_have_setter(instance: &Instance, name: &str) -> bool {
    instance.exception().is_some() || name.starts_with("__")
}

/// As in Python, `__slots__` limits the names, and a plain `object` takes none.
#[inline]
fn has_room_for(class: &ClassRef, name: &Str) -> bool {
    match class {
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
        Value::Class(_) => None,
        other => vm.native_member(other.native_type(), name)?,
    };
    match declared {
        Some(Value::Object(descriptor)) => descriptor.data.assign(vm, owner, name, value),
        _ => Ok(false),
    }
}

pub fn delete_attribute(vm: &Vm, owner: &Value, name: &Str) -> Result<()> {
    match owner.script_class().and_then(|class| class.own_special(Special::DelAttr)) {
        Some(guard) => vm.call_method(&guard, owner, &[Value::Str(name.clone())]).map(drop),
        None => delete_unguarded(vm, owner, name),
    }
}

/// `object.__delattr__`.
pub fn delete_unguarded(vm: &Vm, owner: &Value, name: &Str) -> Result<()> {
    if taken_by_descriptor(vm, owner, name, None)? {
        return Ok(());
    }
    let was_there = match owner {
        Value::Instance(instance) => instance.remove(vm, name)?,
        Value::Class(class) => class.check_open().and_then(|()| class.remove(vm, name))?,
        Value::Function(function) if let Some(attributes) = function.attributes.get() => {
            attributes.remove(vm, &Value::Str(name.clone()))?.is_some()
        }
        Value::Module(module) if module.get(vm, name)?.is_some() => {
            module.set(vm, name, Value::Unbound)?;
            true
        }
        _ => false,
    };
    if was_there { Ok(()) } else { Err(no_attribute(vm, owner, name)) }
}
