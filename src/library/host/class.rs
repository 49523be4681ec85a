//! The classes of the host's objects. Each is an ordinary class, whose instances only the host can give their data.

use std::any::TypeId;
use std::cell::RefCell;
use std::rc::Rc;

use crate::library::prelude::*;
use crate::library::python::Property;

/// By the Rust type of the data.
#[derive(Default)]
struct Classes(RefCell<foldhash::HashMap<TypeId, Rc<Class>>>);

/// A class with no members. `module` may be empty.
pub fn new_class(vm: &Vm, module: &str, name: &str) -> Result<Rc<Class>> {
    let attributes = Dict::new(vm)?;
    attributes.insert_text(vm, "__module__", vm.str(if module.is_empty() { "builtins" } else { module })?)?;
    attributes.insert_text(vm, "__doc__", Value::None)?;
    // An assignment to a misspelt property is then an error.
    attributes.insert_text(vm, "__slots__", vm.list(Vec::new())?)?;
    attributes.insert_text(vm, "__new__", Value::Builtin(&BUILTINS[0]))?;
    let name = vm.intern(name)?;
    let bases = vec![ClassRef::Native(&types::OBJECT)];
    let header = ClassHeader { qualified_name: name.clone(), name, bases, metaclass: None, is_library: true };
    Class::new(vm, header, attributes).inspect(|class| class.is_sealed.set(true))
}

fn known_class(vm: &Vm, data: TypeId) -> Option<Rc<Class>> {
    vm.state::<Classes>().0.borrow().get(&data).cloned()
}

fn add_class(vm: &Vm, data: TypeId, module: &str, name: &str) -> Result<Rc<Class>> {
    let class = new_class(vm, module, name)?;
    vm.state::<Classes>().0.borrow_mut().insert(data, Rc::clone(&class));
    Ok(class)
}

/// The class for a Rust type. One that was never declared has no members, and gets the name that `name` gives.
pub fn class_for(vm: &Vm, data: TypeId, name: fn() -> &'static str) -> Result<Rc<Class>> {
    known_class(vm, data).map_or_else(|| add_class(vm, data, "", name()), Ok)
}

/// Gives a Rust type's class a dotted name. One that is in use stays the class that it is.
pub fn declare_class(vm: &Vm, data: TypeId, path: &str) -> Result<()> {
    let (module, name) = super::split(path);
    let class = match known_class(vm, data) {
        // The table and this line hold it once each.
        Some(class) if Rc::strong_count(&class) > 2 || &*class.name == name => class,
        _ => add_class(vm, data, module, name)?,
    };
    // A function of that name is the host's constructor.
    let is_taken = super::published(vm, path).is_some_and(|other| !matches!(other, Value::Class(_)));
    if is_taken { Ok(()) } else { super::publish(vm, module, name, Value::Class(class)) }
}

/// A function of a property.
pub enum Accessor {
    Getter(Value),
    Setter(Value),
}

/// Adds a property, or gives one its other function.
pub fn set_accessor(vm: &Vm, class: &Class, name: &str, accessor: Accessor) -> Result<()> {
    let earlier = class.attributes.get_text(name).unwrap_or_default();
    let mut property = earlier.downcast::<Property>().cloned().unwrap_or_default();
    match accessor {
        Accessor::Getter(function) => property.get = function,
        Accessor::Setter(function) => property.set = function,
    }
    class.set(vm, &vm.intern(name)?, property.into_object(vm)?)
}

pub fn set_method(vm: &Vm, class: &Class, name: &str, function: Value) -> Result<()> {
    ensure!(name != "__init__", Type, "a host's class has no __init__; give it a __new__ that returns the object");
    if name == "__new__" {
        let doc = vm.intern("__doc__")?;
        class.set(vm, &doc, ops::get_attribute(vm, &function, &doc)?)?;
    } else {
        Class::check_attribute(&types::OBJECT, name, &function)?;
    }
    class.set(vm, &vm.intern(name)?, function)
}

builtins!(
    /// The `__new__` of a class to which the host gave none.
    #[signature("_host.refuse(cls, /, *args, **kwargs)")]
    fn refuse(_vm: &Vm, cls: ClassRef, _args: Rest, _kwargs: &Value) -> Result<()> {
        bail!(Type, "only the host can make a '{}' object", cls.name())
    }
);
