//! What the modules that build classes and wrappers (`abc`, `collections`, `dataclasses`, `enum`, `functools`) need
//! from the runtime.

use std::rc::Rc;

use crate::eval::{self, Unit};
use crate::library::prelude::*;
use crate::syntax::Source;
use crate::syntax::operator::BinaryOp;

from_arg! {
    &'a Rc<Class>: |_, value| match value {
        Value::Class(class) => Ok(class),
        _ => expected("a class written in Arr", value),
    };
}

static FIELD: Type = Type::new("collections._tuplegetter");

/// The attribute of a named tuple that is its item at this position.
struct Field(usize);

impl Native for Field {
    fn bind(&self, _: &Vm, _: &ClassRef, instance: Option<&Value>) -> Result<Option<Value>> {
        Ok(if let Some(Value::Tuple(items)) = instance { items.get(self.0).map(Value::copy) } else { None })
    }
}

builtins!(
    /// The descriptor for a named tuple's item.
    #[signature("_classes.field(position, /)")]
    fn field(vm: &Vm, position: usize) -> Result<Value> {
        vm.object(&FIELD, Field(position))
    }

    /// A class with these attributes, which may include hooks.
    #[signature("_classes.new_class(name, qualified_name, bases, attributes, /)")]
    fn new_class(vm: &Vm, name: &Str, qualified_name: &Str, bases: &Rc<Tuple>, attributes: &Rc<Dict>) -> Result<Value> {
        let name = name.clone();
        let qualified_name = qualified_name.clone();
        let bases = bases.iter().map(|base| ClassRef::from_arg(vm, base)).collect::<Result<_>>()?;
        let header = ClassHeader { name, qualified_name, bases, metaclass: None, is_library: true };
        let class = Class::new(vm, header, Dict::copy(attributes)?)?;
        class.announce(vm, &[])?;
        Ok(Value::Class(class))
    }

    /// Sets a class's attribute, which may be a hook.
    #[signature("_classes.define(cls, name, value, /)")]
    #[effects(Changes)]
    fn define(vm: &Vm, cls: &Rc<Class>, name: &Str, value: &Value) -> Result<()> {
        cls.set(vm, name, value.clone())
    }

    /// An instance on which `__init__` has not run.
    #[signature("_classes.new_instance(cls, /)")]
    fn new_instance(vm: &Vm, cls: &Rc<Class>) -> Result<Value> {
        Instance::new(vm, ClassRef::Script(Rc::clone(cls)), &[]).map(Value::Instance)
    }

    /// As `new_instance`, for `object.__new__`: it refuses a class that is abstract or the host's.
    #[signature("_classes.allocate(cls, args, /)")]
    #[effects(PassesOn)]
    fn allocate(vm: &Vm, cls: ClassRef, args: &Rc<Tuple>) -> Result<Value> {
        vm.allocate(cls, args).map(Value::Instance)
    }

    /// An instance of a class that derives from `str`.
    #[signature("_classes.new_text(cls, text, /)")]
    fn new_text(vm: &Vm, cls: ClassRef, text: &Str) -> Result<Value> {
        Instance::of_text(vm, cls, text.clone()).map(Value::Instance)
    }

    /// A tuple whose class is a named tuple's.
    #[signature("_classes.new_tuple(cls, items, /)")]
    #[effects(PassesOn)]
    fn new_tuple(vm: &Vm, cls: &Rc<Class>, items: &Value) -> Result<Value> {
        ensure!(cls.base.root().is(&types::TUPLE), Type, "'{}' is not a named tuple", cls.name);
        match items {
            Value::Tuple(items) => vm.tuple_of_class(Rc::clone(cls), &items[..]),
            _ => vm.tuple_of_class(Rc::clone(cls), vm.collect(items)?),
        }
    }

    /// The plain dict in which a dict of any class keeps its entries. Any other value stays as it is.
    #[signature("_classes.entries(value, /)")]
    #[effects(GivesBackAny)]
    fn entries(vm: &Vm, value: &Value) -> Result<Value> {
        Ok(if value.native_type().is(&types::DICT) {
            Value::Dict(Rc::clone(FromArg::from_arg(vm, value)?))
        } else {
            value.copy()
        })
    }

    /// Makes a key of the dict its last one, or its first, and tells whether it was there.
    #[signature("_classes.move_to_end(mapping, key, last, /)")]
    #[effects(Changes)]
    fn move_to_end(vm: &Vm, mapping: &Rc<Dict>, key: &Value, last: bool) -> Result<bool> {
        if last { mapping.move_to_back(vm, key) } else { mapping.move_to_front(vm, key) }
    }

    /// The key for a call with these arguments. As in CPython, a lone int shares no result with an equal float.
    #[signature("_classes.cache_key(args, /)")]
    #[effects(GivesBackAny)]
    fn cache_key(_vm: &Vm, args: &Value) -> Result<Value> {
        Ok(match args {
            Value::Tuple(items) if let [only @ (Value::Int(_) | Value::BigInt(_))] = &items[..] => only.copy(),
            _ => args.copy(),
        })
    }

    /// Adds 1 to the count of each item.
    #[signature("_classes.count_items(counts, iterable, /)")]
    #[effects(Changes)]
    fn count_items(vm: &Vm, counts: &Rc<Dict>, iterable: &Value) -> Result<()> {
        vm.for_each(iterable, |item| {
            let count = counts.get(vm, &item)?.unwrap_or(Value::Int(0));
            counts.insert(vm, item, ops::binary(vm, BinaryOp::Add, &count, &Value::Int(1))?)
        })
    }

    /// Runs code that the library has written, and gives the value of the final expression.
    #[signature("_classes.generated(code, /)")]
    fn generated(vm: &Vm, code: &str) -> Result<Value> {
        let module = Module::new(vm, "dataclasses", false)?;
        let source = Source::new("<generated>", code);
        let charge = vm.budget.charge(eval::compiled_bytes(&source))?;
        eval::run(vm, &eval::compile(source)?, Unit::new(&module, Dialect::Python).of_library().charged(charge))
    }

    /// Reads an attribute without calling `__getattr__`.
    #[signature("object.__getattribute__(self, name, /)")]
    #[effects(AsksType, GetsAttribute, GivesBack)]
    fn get_attribute(vm: &Vm, owner: &Value, name: &Str) -> Result<Value> {
        ops::AttributeCache::new(name.clone()).get_unguarded(vm, owner)
    }

    /// Assigns to an attribute without calling the class's own `__setattr__`.
    #[signature("object.__setattr__(self, name, value, /)")]
    #[effects(Changes, PassesOn)]
    fn set_attribute(vm: &Vm, owner: &Value, name: &Str, value: &Value) -> Result<()> {
        ops::set_unguarded(vm, owner, name, value.clone())
    }

    /// Deletes an attribute without calling the class's own `__delattr__`.
    #[signature("object.__delattr__(self, name, /)")]
    #[effects(Changes)]
    fn delete_attribute(vm: &Vm, owner: &Value, name: &Str) -> Result<()> {
        ops::delete_unguarded(vm, owner, name)
    }
);
