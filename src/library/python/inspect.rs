//! What a script can ask about any value: its type, attributes, identity, name and doc.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::rc::Rc;

use super::alias;
use crate::library::prelude::*;

from_arg! {
    ClassRef: |_, value| ClassRef::from_value(value).map_or_else(|| expected("a class", value), Ok);
    &'a Function: |_, value| match value {
        Value::Function(function) => Ok(function),
        _ => expected("a function", value),
    };
    &'a Method: |_, value| if let Value::Method(method) = value { Ok(method) } else { expected("a method", value) };
}

/// `None` if the attribute is missing, also where a property says so.
pub(super) fn find_attribute(vm: &Vm, owner: &Value, name: &Str) -> Result<Option<Value>> {
    match ops::try_attribute(vm, owner, name) {
        Err(error) if error.is(&types::ATTRIBUTE_ERROR) => Ok(None),
        found => found,
    }
}

/// The attributes of its own that a value has. For a class or a module they are a copy.
fn namespace(vm: &Vm, owner: &Value) -> Result<Option<Value>> {
    Ok(Some(match owner {
        Value::Instance(instance) => match &instance.class {
            ClassRef::Script(class) if class.slots.is_some() => return Ok(None),
            ClassRef::Native(native) if native.is(&types::OBJECT) => return Ok(None),
            _ => Value::Dict(Rc::clone(instance.attributes(vm)?)),
        },
        Value::Class(class) => class.attributes.copy()?.into(),
        Value::Function(function) => {
            let fresh = Dict::new(vm)?.share();
            Value::Dict(Rc::clone(function.attributes.get_or_init(|| fresh)))
        }
        Value::Module(module) => {
            let variables = Dict::new(vm)?;
            for name in module.names(vm) {
                variables.insert_text(vm, &name, module.get(vm, &name)?.unwrap_or_default())?;
            }
            variables.into()
        }
        _ => return Ok(None),
    }))
}

/// The argument of `vars` or `dir`, or else the main module. A call with no argument gets here only under another
/// name: the evaluator, which alone can see into other scopes, handles `vars()` and `dir()` itself.
fn given_or_main(vm: &Vm, owner: Given<&Value>) -> Result<Value> {
    if let Some(owner) = owner.0 {
        return Ok(owner.clone());
    }
    ensure!(vm.is_at_top_level(), NotImplemented, "to list the variables here, write vars() or dir() by that name");
    Ok(Value::Module(Rc::clone(vm.main_module()?)))
}

builtins!(
    /// The value's class.
    ///
    /// >>> type(1.5)
    /// <class 'float'>
    #[signature("type.__new__(value, /)")]
    #[effects(Looks, AsksType)]
    fn type_of(_vm: &Vm, value: &Value) -> Result<Value> {
        Ok(value.class().into())
    }

    /// Whether the value is of the class, of one in a tuple of classes, or of a subclass.
    ///
    /// >>> isinstance(True, (int, float))
    /// True
    #[signature("isinstance(value, classes, /)")]
    #[effects(Looks, AsksType)]
    fn isinstance(vm: &Vm, value: &Value, classes: &Value) -> Result<bool> {
        match classes {
            Value::Type(native) => Ok(value.native_type().is_subtype(native)),
            Value::Class(class) if class.metaclass.is_none() => {
                Ok(value.script_class().is_some_and(|own| own.derives_from(class)))
            }
            _ => issubclass(vm, value.class(), classes),
        }
    }

    /// Whether a class is, or derives from, the other class or one in a tuple of classes.
    #[signature("issubclass(cls, classes, /)")]
    fn issubclass(vm: &Vm, cls: ClassRef, classes: &Value) -> Result<bool> {
        cls.is_among(vm, alias::members(classes))
    }

    /// Whether the value can be called.
    #[signature("callable(value, /)")]
    #[effects(Looks)]
    fn callable(vm: &Vm, value: &Value) -> Result<bool> {
        vm.is_callable(value)
    }

    /// The attribute with this name. A missing one gives `default`, or else an `AttributeError`.
    ///
    /// >>> getattr(2j, 'imag')
    /// 2.0
    #[signature("getattr(owner, name, default=..., /)")]
    #[effects(AsksType, GetsAttribute, GivesBack)]
    fn getattr(vm: &Vm, owner: &Value, name: &Str, default: Given<&Value>) -> Result<Value> {
        let Some(default) = default.0 else { return ops::get_attribute(vm, owner, name) };
        Ok(find_attribute(vm, owner, name)?.unwrap_or_else(|| default.clone()))
    }

    /// Whether reading the attribute with this name succeeds.
    #[signature("hasattr(owner, name, /)")]
    #[effects(Looks, AsksType)]
    fn hasattr(vm: &Vm, owner: &Value, name: &Str) -> Result<bool> {
        Ok(find_attribute(vm, owner, name)?.is_some())
    }

    /// Assigns to the attribute with this name.
    #[signature("setattr(owner, name, value, /)")]
    #[effects(Changes, PassesOn, SetsAttribute)]
    fn setattr(vm: &Vm, owner: &Value, name: &Str, value: &Value) -> Result<()> {
        ops::set_attribute(vm, owner, name, value.clone())
    }

    /// Deletes the attribute with this name.
    #[signature("delattr(owner, name, /)")]
    #[effects(Changes)]
    fn delattr(vm: &Vm, owner: &Value, name: &Str) -> Result<()> {
        ops::delete_attribute(vm, owner, name)
    }

    /// The sorted names of a value's attributes, or with no argument of the current scope's variables.
    #[signature("dir(owner=..., /)")]
    fn dir(vm: &Vm, owner: Given<&Value>) -> Result<Vec<String>> {
        Ok(ops::attribute_names(vm, &given_or_main(vm, owner)?))
    }

    /// The dict of a value's own attributes, or with no argument a copy of the current scope's variables.
    #[signature("vars(owner=..., /)")]
    fn vars(vm: &Vm, owner: Given<&Value>) -> Result<Value> {
        let owner = given_or_main(vm, owner)?;
        match namespace(vm, &owner)? {
            Some(attributes) => Ok(attributes),
            None => expected("a value with a __dict__", &owner),
        }
    }

    /// A number that no other living value has. Equal numbers or strings of one type share theirs.
    #[signature("id(value, /)")]
    #[effects(Looks)]
    fn id(vm: &Vm, value: &Value) -> Result<usize> {
        if let Some(address) = value.address() {
            return Ok(address);
        }
        let mut hasher = DefaultHasher::new();
        (value.type_name(), vm.hash(value)?).hash(&mut hasher);
        // Odd, as no address is.
        Ok((hasher.finish() as usize >> 1) | 1)
    }

    /// An integer that equal values share. Lists, dicts, sets and arrays have none.
    ///
    /// >>> hash(2) == hash(2.0)
    /// True
    #[signature("hash(value, /)")]
    fn hash(vm: &Vm, value: &Value) -> Result<i64> {
        Ok(vm.hash(value)? as i64)
    }

    /// For `copy`: a shallow copy of an instance and the dict of its attributes, or `None` for any other value.
    #[signature("_classes.copy_instance(value, /)")]
    fn copy_instance(vm: &Vm, value: &Value) -> Result<Option<(Value, Value)>> {
        let Value::Instance(original) = value else { return Ok(None) };
        ensure!(original.host_data().is_none(), Type, "a '{}' object cannot be copied", value.type_name());
        let copy = Instance::new(vm, original.class.clone(), &original.args())?;
        let attributes = Rc::clone(copy.attributes(vm)?);
        for (name, value) in original.own_attributes() {
            attributes.insert(vm, name, value)?;
        }
        Ok(Some((Value::Instance(copy), Value::Dict(attributes))))
    }

    /// What a special method returns for an operand that it does not handle.
    #[signature("NotImplemented")]
    fn not_implemented(_vm: &Vm) -> Result<Value> {
        Ok(Value::NotImplemented)
    }

    /// The value of `...`.
    #[signature("Ellipsis")]
    fn ellipsis(_vm: &Vm) -> Result<Value> {
        Ok(Value::Ellipsis)
    }

    /// Does nothing.
    #[signature("object.__init__(self, /)")]
    fn init(_vm: &Vm, _instance: &Value) -> Result<()> {
        Ok(())
    }

    /// The value's class.
    #[signature("object.__class__")]
    fn class(vm: &Vm, value: &Value) -> Result<Value> {
        type_of(vm, value)
    }

    /// The value's own attributes.
    #[signature("object.__dict__")]
    fn attributes(vm: &Vm, owner: &Value) -> Result<Value> {
        match namespace(vm, owner)? {
            Some(attributes) => Ok(attributes),
            None => bail!(Attribute, "'{}' object has no attribute '__dict__'", owner.type_name()),
        }
    }

    /// The name that it was defined with.
    #[signature("type.__name__")]
    #[also("function.__name__", "builtin_function_or_method.__name__")]
    fn name(vm: &Vm, value: &Value) -> Result<Value> {
        match value {
            Value::Function(function) => Ok(Value::Str(function.code.name.clone())),
            Value::Builtin(builtin) => vm.str(builtin.name()),
            _ => vm.str(ClassRef::from_arg(vm, value)?.name()),
        }
    }

    /// The name, after those of the classes and functions around its definition.
    #[signature("type.__qualname__")]
    #[also("function.__qualname__", "builtin_function_or_method.__qualname__")]
    fn qualified_name(vm: &Vm, value: &Value) -> Result<Value> {
        match value {
            Value::Function(function) => Ok(Value::Str(function.code.qualified_name.clone())),
            Value::Class(class) => Ok(Value::Str(class.qualified_name.clone())),
            _ => name(vm, value),
        }
    }

    /// The name of the module that defined it.
    #[signature("type.__module__")]
    #[also("function.__module__", "builtin_function_or_method.__module__")]
    fn module(vm: &Vm, value: &Value) -> Result<Value> {
        match value {
            Value::Function(function) => Ok(Value::Str(function.code.module.clone())),
            Value::Builtin(builtin) => vm.str(builtin.path().rsplit_once('.').map_or("builtins", |(module, _)| module)),
            _ => vm.str(ClassRef::from_arg(vm, value)?.root().module()),
        }
    }

    /// The defaults of the positional parameters, or `None`.
    #[signature("function.__defaults__")]
    fn defaults(_vm: &Vm, function: &Function) -> Result<Option<AsTuple<Value>>> {
        let positional = function.defaults.iter().take(function.code.parameters.positional);
        let given: Vec<Value> = positional.filter(|default| !default.is_unbound()).cloned().collect();
        Ok((!given.is_empty()).then_some(AsTuple(given)))
    }

    /// Calls the function.
    #[signature("function.__call__(self, /, *args, **kwargs)")]
    #[also("builtin_function_or_method.__call__")]
    fn call(vm: &Vm, function: &Value, args: Rest, kwargs: &Rc<Dict>) -> Result<Value> {
        vm.call_with(function, Args { positional: args.0, keywords: &to_keywords(kwargs) })
    }

    /// The value that the method is bound to.
    #[signature("method.__self__")]
    fn receiver(_vm: &Vm, method: &Method) -> Result<Value> {
        Ok(method.receiver.clone())
    }

    /// The function behind the method.
    #[signature("method.__func__")]
    fn function(_vm: &Vm, method: &Method) -> Result<Value> {
        Ok(method.function.clone())
    }

    /// The classes that this one derives from directly.
    #[signature("type.__bases__")]
    fn bases(_vm: &Vm, class: ClassRef) -> Result<AsTuple<Value>> {
        Ok(AsTuple(match class {
            ClassRef::Native(native) => native.parents.iter().map(|parent| Value::Type(parent)).collect(),
            ClassRef::Script(class) => class.bases.iter().cloned().map(Value::from).collect(),
        }))
    }

    /// The class and its ancestors, in the order in which attributes are looked up.
    ///
    /// >>> bool.__mro__
    /// (<class 'bool'>, <class 'int'>, <class 'object'>)
    #[signature("type.__mro__")]
    fn lineage(vm: &Vm, class: ClassRef) -> Result<AsTuple<Value>> {
        Ok(AsTuple(order(vm, class)?))
    }

    /// `__mro__` as a list.
    ///
    /// >>> bool.mro()
    /// [<class 'bool'>, <class 'int'>, <class 'object'>]
    #[signature("type.mro(self, /)")]
    fn order(_vm: &Vm, class: ClassRef) -> Result<Vec<Value>> {
        Ok(class.lineage().into_iter().map(Value::from).collect())
    }

    /// The classes that derive directly from one that a script defined, oldest first.
    #[signature("type.__subclasses__(self, /)")]
    #[effects(Outside)]
    fn subclasses(_vm: &Vm, class: ClassRef) -> Result<Vec<Value>> {
        let Some(script) = class.as_script() else {
            bail!(NotImplemented, "a built-in type does not list its subclasses")
        };
        let direct = script.descendants().into_iter().filter(|below| below.bases.iter().any(|base| base.is(&class)));
        Ok(direct.map(Value::Class).collect())
    }
);
