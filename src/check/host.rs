//! Gives the checker's `Vm` the variables, the modules, the functions and the classes of the host's.

use std::cell::RefCell;
use std::rc::Rc;

use super::Checker;
use super::unknown::{Unknown, blurred};
use crate::library::host::{self, Declaration};
use crate::library::{self, Property};
use crate::runtime::{Class, ClassRef, Dict, Importer, Instance, Module, Result, Value, Vm};

/// A container that is longer or deeper than this is unknown.
const MOST_ITEMS: usize = 256;
const DEEPEST: usize = 3;

pub fn imitate(vm: &Vm, host: &Vm) -> Result<()> {
    library::copy_import_settings(vm, host)?;
    let imitator = Imitator { vm, host, made: RefCell::default() };
    for (module, name, value) in host::all_published(host) {
        host::publish(vm, &module, &name, imitator.value(&value, DEEPEST)?)?;
    }
    imitator.variables(host.main_module()?, vm.main_module()?, DEEPEST)
}

/// Makes values in `vm` that share nothing with the host's.
struct Imitator<'a> {
    vm: &'a Vm,
    host: &'a Vm,
    /// By the address of the original, for values whose identity counts.
    made: RefCell<foldhash::HashMap<usize, Value>>,
}

impl Imitator<'_> {
    fn variables(&self, from: &Module, to: &Module, depth: usize) -> Result<()> {
        from.cells().try_for_each(|(name, variable)| to.set(self.vm, &name, self.value(&variable.get(), depth)?))
    }

    fn remember(&self, original: &Value, imitation: Value) -> Value {
        self.made.borrow_mut().extend(original.address().map(|address| (address, imitation.clone())));
        imitation
    }

    fn value(&self, value: &Value, depth: usize) -> Result<Value> {
        let vm = self.vm;
        Checker::of(vm).effort.spend(1)?;
        if let Some(made) = value.address().and_then(|address| self.made.borrow().get(&address).cloned()) {
            return Ok(made);
        }
        let copies = |items: &[Value]| items.iter().map(|item| self.value(item, depth - 1)).collect::<Result<Vec<_>>>();
        let is_small = |len: usize| len <= MOST_ITEMS && depth > 0;
        match value {
            Value::Unbound | Value::None | Value::True | Value::False => Ok(value.copy()),
            Value::Int(_) | Value::Float(_) | Value::NpInt(_) | Value::NpFloat(_) => Ok(value.copy()),
            Value::NpNarrow(_) | Value::DType(_) => Ok(value.copy()),
            Value::Str(text) => vm.str(&**text),
            Value::Module(module) if module.is_native => {
                library::import(vm, &module.name, Importer::Script).map(Value::Module)
            }
            // Any other module has functions that could change it out of sight.
            Value::Module(module) if library::has_no_code(self.host, module) && depth > 0 => {
                let copy = library::import(vm, &module.name, Importer::Script)?;
                self.variables(module, &copy, depth - 1)?;
                Ok(self.remember(value, Value::Module(copy)))
            }
            Value::Function(function) if let Some(declaration) = Declaration::of(self.host, function) => {
                Ok(self.remember(value, declaration.calling(vm, Unknown::Any.value(vm)?)?))
            }
            Value::Class(class) if class.is_sealed.get() => self.class(class),
            Value::Instance(instance)
                if instance.host_data().is_some()
                    && let Value::Class(class) = self.value(&instance.class.clone().into(), depth)? =>
            {
                Ok(self.remember(value, Value::Instance(Instance::of_host(vm, ClassRef::Script(class), Box::new(()))?)))
            }
            Value::Tuple(tuple) if is_small(tuple.len()) && tuple.class.is_none() => {
                vm.named_tuple(tuple.native_type, copies(tuple)?)
            }
            Value::List(list) if is_small(list.len()) => vm.list(list.read(copies)?),
            Value::Dict(dict) if is_small(dict.len()) && dict.names().count() == dict.len() => {
                let copy = Dict::new(vm)?;
                for (name, (_, item)) in dict.names().zip(dict.entries()) {
                    copy.insert_text(vm, &name, self.value(&item, depth - 1)?)?;
                }
                Ok(copy.into())
            }
            other => blurred(vm, other),
        }
    }

    /// It has the same members, whose results are unknown.
    fn class(&self, class: &Rc<Class>) -> Result<Value> {
        let vm = self.vm;
        let copy = host::new_class(vm, "", &class.name)?;
        let imitation = self.remember(&Value::Class(Rc::clone(class)), Value::Class(Rc::clone(&copy)));
        for (name, (_, member)) in class.attributes.names().zip(class.attributes.entries()) {
            let member = match &member {
                Value::Builtin(_) => member,
                _ if let Some(original) = member.downcast::<Property>() => {
                    let mut property = Property::default();
                    property.get = self.value(&original.get, 0)?;
                    property.set = self.value(&original.set, 0)?;
                    property.into_object(vm)?
                }
                _ => self.value(&member, 0)?,
            };
            copy.set(vm, &vm.intern(&name)?, member)?;
        }
        Ok(imitation)
    }
}
