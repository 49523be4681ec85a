//! What the modules that build classes (`abc`, `collections`, `dataclasses`, `enum`) need from the runtime.

use std::rc::Rc;

use crate::library::import::run_source;
use crate::library::prelude::*;
use crate::syntax::Source;

from_arg! {
    &'a Rc<Class>: |_, value| match value {
        Value::Class(class) => Ok(class),
        _ => expected("a class written in Arr", value),
    };
}

builtins!(
    /// A class with these attributes, which may include hooks.
    #[signature("_classes.new_class(name, qualified_name, base, attributes, /)")]
    fn new_class(vm: &Vm, name: &Str, qualified_name: &Str, base: ClassRef, attributes: &Rc<Dict>) -> Result<Value> {
        let name = name.clone();
        let qualified_name = qualified_name.clone();
        let header = ClassHeader { name, qualified_name, base, metaclass: None, is_library: true };
        let class = Class::new(vm, header, Dict::copy(attributes)?)?;
        class.announce(vm)?;
        Ok(Value::Class(class))
    }

    /// Sets a class's attribute, which may be a hook.
    #[signature("_classes.define(cls, name, value, /)")]
    #[effects(Changes)]
    fn define(vm: &Vm, cls: &Rc<Class>, name: &str, value: &Value) -> Result<()> {
        cls.define(vm, name, value.clone())
    }

    /// An instance on which `__init__` has not run.
    #[signature("_classes.new_instance(cls, /)")]
    fn new_instance(vm: &Vm, cls: &Rc<Class>) -> Result<Value> {
        Instance::new(vm, ClassRef::Script(Rc::clone(cls)), &[]).map(Value::Instance)
    }

    /// A tuple whose class is a named tuple's.
    #[signature("_classes.new_tuple(cls, items, /)")]
    #[effects(PassesOn)]
    fn new_tuple(vm: &Vm, cls: &Rc<Class>, items: &Value) -> Result<Value> {
        ensure!(cls.base.root().is(&types::TUPLE), Type, "'{}' is not a named tuple", cls.name);
        vm.tuple_of_class(Rc::clone(cls), vm.collect(items)?)
    }

    /// Runs code that the library has written, and gives the value of the final expression.
    #[signature("_classes.generated(code, /)")]
    fn generated(vm: &Vm, code: &str) -> Result<Value> {
        run_source(vm, &Module::new(vm, "dataclasses", false)?, Source::new("<generated>", code), true)
    }

    /// Assigns to an attribute, even one of a frozen dataclass.
    #[signature("object.__setattr__(self, name, value, /)")]
    #[effects(Changes, PassesOn)]
    fn set_attribute(vm: &Vm, owner: &Value, name: &Str, value: &Value) -> Result<()> {
        ops::set_unguarded(vm, owner, name, value.clone())
    }

    /// Deletes an attribute, even one of a frozen dataclass.
    #[signature("object.__delattr__(self, name, /)")]
    #[effects(Changes)]
    fn delete_attribute(vm: &Vm, owner: &Value, name: &Str) -> Result<()> {
        ops::delete_unguarded(vm, owner, name)
    }
);
