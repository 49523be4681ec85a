//! What changes how a class's attribute is read: `property`, `staticmethod`, `classmethod`,
//! `functools.cached_property` and `super`.

use std::rc::Rc;

use crate::library::prelude::*;

static PROPERTY: Type = Type::new("property");
static STATIC_METHOD: Type = Type::new("staticmethod");
static CLASS_METHOD: Type = Type::new("classmethod");
pub static CACHED_PROPERTY: Type = Type::new("functools.cached_property");

pub static TYPES: &[&Type] = &[&PROPERTY, &STATIC_METHOD, &CLASS_METHOD, &CACHED_PROPERTY, &types::SUPER];

/// A function that is absent is `None`.
#[derive(Clone, Default)]
pub struct Property {
    pub get: Value,
    pub set: Value,
    delete: Value,
    doc: Value,
}

impl Property {
    pub fn into_object(self, vm: &Vm) -> Result<Value> {
        vm.object(&PROPERTY, self)
    }
}

impl Native for Property {
    fn trace(&self, tracer: &mut Tracer) {
        for value in [&self.get, &self.set, &self.delete, &self.doc] {
            value.trace(tracer);
        }
    }

    fn attribute(&self, vm: &Vm, name: &Str) -> Result<Option<Value>> {
        Ok(match &**name {
            "fget" => Some(self.get.clone()),
            "fset" => Some(self.set.clone()),
            "fdel" => Some(self.delete.clone()),
            "__doc__" if self.doc.is_none() => Some(ops::try_attribute(vm, &self.get, name)?.unwrap_or_default()),
            "__doc__" => Some(self.doc.clone()),
            _ => None,
        })
    }

    fn bind(&self, vm: &Vm, _: &ClassRef, instance: Option<&Value>) -> Result<Option<Value>> {
        let Some(instance) = instance else { return Ok(None) };
        ensure!(!self.get.is_none(), Attribute, "this property of a '{}' object has no getter", instance.type_name());
        vm.call(&self.get, std::slice::from_ref(instance)).map(Some)
    }

    fn is_property(&self) -> bool {
        true
    }

    #[cfg(feature = "jit")]
    fn getter(&self) -> Option<&Value> {
        Some(&self.get)
    }

    fn assign(&self, vm: &Vm, instance: &Value, name: &Str, value: Option<&Value>) -> Result<bool> {
        let function = if value.is_some() { &self.set } else { &self.delete };
        let role = if value.is_some() { "setter" } else { "deleter" };
        ensure!(!function.is_none(), Attribute, "property '{name}' of '{}' object has no {role}", instance.type_name());
        vm.call_on(function, instance, value.cloned().as_slice().into())?;
        Ok(true)
    }
}

pub struct Wrapped {
    function: Value,
    takes_class: bool,
}

impl Native for Wrapped {
    fn trace(&self, tracer: &mut Tracer) {
        self.function.trace(tracer);
    }

    fn attribute(&self, vm: &Vm, name: &Str) -> Result<Option<Value>> {
        match &**name {
            "__func__" | "__wrapped__" => Ok(Some(self.function.clone())),
            "__name__" | "__qualname__" | "__doc__" | "__module__" => ops::try_attribute(vm, &self.function, name),
            _ => Ok(None),
        }
    }

    fn bind(&self, vm: &Vm, class: &ClassRef, _: Option<&Value>) -> Result<Option<Value>> {
        let function = self.function.clone();
        Ok(Some(if self.takes_class { vm.method(function, class.clone().into())? } else { function }))
    }
}

struct Cached(Value);

impl Native for Cached {
    fn trace(&self, tracer: &mut Tracer) {
        self.0.trace(tracer);
    }

    fn bind(&self, vm: &Vm, class: &ClassRef, instance: Option<&Value>) -> Result<Option<Value>> {
        let Some(owner @ Value::Instance(instance)) = instance else { return Ok(None) };
        // It is not told its name, so it looks for itself among the attributes of the class.
        let is_this = |value: &Value| value.downcast::<Self>().is_some_and(|other| std::ptr::eq(self, other));
        let entry =
            class.script_classes().flat_map(|class| class.attributes.entries()).find(|(_, value)| is_this(value));
        let Some((Value::Str(name), _)) = entry else {
            bail!(Type, "a cached_property must be an attribute of a class")
        };
        let value = vm.call(&self.0, std::slice::from_ref(owner))?;
        instance.set(vm, &name, value.clone())?;
        Ok(Some(value))
    }
}

struct Super {
    /// The search starts after this class.
    start: Rc<Class>,
    /// An instance, or in a class method a class.
    receiver: Value,
}

fn class_of(receiver: &Value) -> ClassRef {
    ClassRef::from_value(receiver).unwrap_or_else(|| receiver.class())
}

impl Native for Super {
    fn trace(&self, tracer: &mut Tracer) {
        self.start.trace(tracer);
        self.receiver.trace(tracer);
    }

    fn attribute(&self, vm: &Vm, name: &Str) -> Result<Option<Value>> {
        let own = class_of(&self.receiver);
        let instance = Some(&self.receiver).filter(|receiver| ClassRef::from_value(receiver).is_none());
        let mut later = own.script_classes().skip_while(|class| !Rc::ptr_eq(class, &self.start)).skip(1);
        let found = match later.find_map(|class| class.attributes.get_name(name)) {
            Some(declared) => Some(declared),
            // A built-in type's constructor takes no class.
            None => match vm.native_member(own.root(), name)?.filter(|_| &**name != "__new__") {
                Some(member @ Value::Builtin(_)) if instance.is_some() => {
                    return vm.bind_member(member, &self.receiver).map(Some);
                }
                None => own.implicit_method(vm, name)?,
                member => member,
            },
        };
        found.map(|found| vm.bind(found, &own, instance)).transpose()
    }
}

builtins!(
    /// An attribute that is read, assigned and deleted by calling functions on the instance.
    #[signature("property.__new__(fget=None, fset=None, fdel=None, doc=None)")]
    fn property(vm: &Vm, fget: &Value, fset: &Value, fdel: &Value, doc: &Value) -> Result<Value> {
        Property { get: fget.clone(), set: fset.clone(), delete: fdel.clone(), doc: doc.clone() }.into_object(vm)
    }

    /// A copy of the property that is read through this function.
    #[signature("property.getter(self, function, /)")]
    fn getter(vm: &Vm, property: This<Property>, function: &Value) -> Result<Value> {
        Property { get: function.clone(), ..property.0.clone() }.into_object(vm)
    }

    /// A copy of the property that is assigned through this function.
    #[signature("property.setter(self, function, /)")]
    fn setter(vm: &Vm, property: This<Property>, function: &Value) -> Result<Value> {
        Property { set: function.clone(), ..property.0.clone() }.into_object(vm)
    }

    /// A copy of the property that is deleted through this function.
    #[signature("property.deleter(self, function, /)")]
    fn deleter(vm: &Vm, property: This<Property>, function: &Value) -> Result<Value> {
        Property { delete: function.clone(), ..property.0.clone() }.into_object(vm)
    }

    /// Marks a function in a class as one that gets no `self`.
    #[signature("staticmethod.__new__(function, /)")]
    fn static_method(vm: &Vm, function: &Value) -> Result<Value> {
        vm.object(&STATIC_METHOD, Wrapped { function: function.clone(), takes_class: false })
    }

    /// Marks a function in a class as one that gets the class in place of `self`.
    #[signature("classmethod.__new__(function, /)")]
    fn class_method(vm: &Vm, function: &Value) -> Result<Value> {
        vm.object(&CLASS_METHOD, Wrapped { function: function.clone(), takes_class: true })
    }

    /// An attribute that is computed when it is first read, and then kept in the instance.
    #[signature("functools.cached_property.__new__(func)")]
    fn cached_property(vm: &Vm, func: &Value) -> Result<Value> {
        vm.object(&CACHED_PROPERTY, Cached(func.clone()))
    }

    /// The receiver, with the attributes that come after the class's own. In a method, both arguments can be left out.
    #[signature("super.__new__(cls=..., receiver=..., /)")]
    fn new_super(vm: &Vm, cls: Given<&Value>, receiver: Given<&Value>) -> Result<Value> {
        let Some(cls) = cls.0 else { bail!(Runtime, "super() has no arguments, and is not in a method") };
        let (Value::Class(class), Some(receiver)) = (cls, receiver.0) else {
            bail!(Type, "super() needs a class that a script defined, and a receiver")
        };
        let is_derived = class_of(receiver).as_script().is_some_and(|own| own.derives_from(class));
        ensure!(is_derived, Type, "super() needs an instance or a subclass of '{}'", class.name);
        vm.object(&types::SUPER, Super { start: Rc::clone(class), receiver: receiver.clone() })
    }
);
