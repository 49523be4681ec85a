//! The nests that `grad` and `vmap` take apart: tuples, lists, dicts and dataclasses. `None` is one with no leaves.

use std::rc::Rc;

use crate::library::prelude::*;
use crate::library::python::CACHED_PROPERTY;
use crate::runtime::Instance;

fn class_attribute(vm: &Vm, value: &Value, name: &Str) -> Result<Option<Value>> {
    let Value::Instance(instance) = value else { return Ok(None) };
    ops::try_attribute(vm, &instance.class.clone().into(), name)
}

fn declared_fields(vm: &Vm, value: &Value) -> Result<Option<Rc<Dict>>> {
    let declared = class_attribute(vm, value, &vm.intern("__dataclass_fields__")?)?;
    Ok(if let Some(Value::Dict(declared)) = declared { Some(declared) } else { None })
}

/// Whether a copy of a dataclass's instance should have this attribute. One that is no field may have been computed
/// from the fields, and would then be stale.
fn is_copied(vm: &Vm, value: &Value, name: &Str) -> Result<bool> {
    if declared_fields(vm, value)?.is_some_and(|declared| declared.get_text(name).is_some()) {
        return Ok(true);
    }
    ensure!(
        class_attribute(vm, value, name)?.is_some_and(|own| own.native_type().is(&CACHED_PROPERTY)),
        Type,
        "'{}' has an attribute '{name}' that is no field, and that would not follow the fields; make it a property, \
         or a field with metadata={{'static': True}} if it is a constant",
        value.type_name()
    );
    Ok(false)
}

/// The fields of a dataclass's instance that hold data, with their values.
fn fields(vm: &Vm, value: &Value) -> Result<Option<Vec<(Str, Value)>>> {
    let Some(declared) = declared_fields(vm, value)? else { return Ok(None) };
    let mut fields = Vec::new();
    for (name, field) in declared.entries() {
        let Value::Str(name) = name else { continue };
        let Value::Dict(metadata) = ops::get_attribute(vm, &field, &vm.intern("metadata")?)? else { continue };
        if !ops::truth(vm, &metadata.get_text("static").unwrap_or(Value::False))? {
            fields.extend(ops::try_attribute(vm, value, &name)?.map(|own| (name, own)));
        }
    }
    Ok(Some(fields))
}

/// Which attributes of a dataclass's instance are parts of a nest.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Opened {
    Nothing,
    Fields,
    All,
}

impl Opened {
    fn with(all_attributes: bool) -> Self {
        if all_attributes { Self::All } else { Self::Fields }
    }
}

/// Copies a nest, with what `leaf` gives for each of its leaves.
struct Walk<'a, F> {
    vm: &'a Vm,
    opened: Opened,
    leaf: F,
}

impl<F: FnMut(&Value) -> Result<Value>> Walk<'_, F> {
    fn copy(&mut self, nest: &Value) -> Result<Value> {
        match nest {
            Value::None => Ok(Value::None),
            Value::Tuple(_) | Value::List(_) | Value::Dict(_) | Value::Instance(_) => {
                self.vm.deeper(|| self.open(nest))
            }
            leaf => (self.leaf)(leaf),
        }
    }

    fn copy_each(&mut self, mut items: Vec<Value>) -> Result<Vec<Value>> {
        for item in &mut items {
            *item = self.copy(item)?;
        }
        Ok(items)
    }

    fn open(&mut self, nest: &Value) -> Result<Value> {
        let vm = self.vm;
        match nest {
            Value::List(list) => vm.list(self.copy_each(list.to_vec()?)?),
            Value::Tuple(tuple) => match (&tuple.class, self.copy_each(tuple.to_vec())?) {
                (Some(class), items) => vm.tuple_of_class(Rc::clone(class), items),
                (None, items) => vm.named_tuple(tuple.native_type, items),
            },
            _ if let Some(entries) = entries(nest) => {
                let copy = vm.call(&ops::get_attribute(vm, nest, &vm.intern("copy")?)?, &[])?;
                for (key, item) in entries.entries() {
                    ops::set_item(vm, &copy, &key, self.copy(&item)?)?;
                }
                Ok(copy)
            }
            // As in a copy, neither `__init__` nor `__post_init__` runs, which might refuse a gradient.
            Value::Instance(instance)
                if self.opened != Opened::Nothing
                    && let Some(fields) = fields(vm, nest)? =>
            {
                let copy = Instance::new(vm, instance.class.clone(), &[])?;
                for (name, value) in instance.own_attributes() {
                    let Value::Str(name) = name else { continue };
                    if self.opened == Opened::All && fields.iter().all(|(field, _)| *field != name) {
                        copy.set(vm, &name, self.copy(&value)?)?;
                    } else if is_copied(vm, nest, &name)? {
                        copy.set(vm, &name, value)?;
                    }
                }
                fields.iter().try_for_each(|(name, value)| copy.set(vm, name, self.copy(value)?))?;
                Ok(Value::Instance(copy))
            }
            leaf => (self.leaf)(leaf),
        }
    }
}

fn entries(value: &Value) -> Option<&Rc<Dict>> {
    match value {
        Value::Dict(dict) => Some(dict),
        Value::Instance(instance) => instance.entries(),
        _ => None,
    }
}

builtins!(
    /// The leaves of a nest, and its form: a copy that has the number of each in its place.
    #[signature("_nests.flattened(nest, all_attributes=False)")]
    #[effects(AsksAllTypes)]
    fn flattened(vm: &Vm, nest: &Value, all_attributes: bool) -> Result<(Vec<Value>, Value)> {
        let mut leaves = Vec::new();
        let leaf = |leaf: &Value| {
            vm.budget.reserve(&mut leaves, 1)?;
            leaves.push(leaf.copy());
            Ok(Value::Int(leaves.len() as i64 - 1))
        };
        let form = Walk { vm, opened: Opened::with(all_attributes), leaf }.copy(nest)?;
        Ok((leaves, form))
    }

    /// The nest that has this form and these leaves.
    #[signature("_nests.rebuilt(form, leaves, all_attributes=False)")]
    #[effects(OpensItems, GivesBack)]
    fn rebuilt(vm: &Vm, form: &Value, leaves: &Value, all_attributes: bool) -> Result<Value> {
        Walk { vm, opened: Opened::with(all_attributes), leaf: |number: &Value| ops::get_item(vm, leaves, number) }
            .copy(form)
    }

    /// A copy of tuples, lists and dicts, in which each scalar that is no longer followed is a plain one. Any
    /// instance stays itself, so that an `aux` keeps its identity.
    #[signature("_nests.unboxed(nest)")]
    #[effects(AsksAllTypes)]
    fn unboxed(vm: &Vm, nest: &Value) -> Result<Value> {
        Walk { vm, opened: Opened::Nothing, leaf: |leaf: &Value| ops::array::unboxed(vm, leaf) }.copy(nest)
    }

    /// For each of a list of leaves, the letter of its kind of dtype. `role` says in an error what they are.
    #[signature("_nests.kinds_of(leaves, role)")]
    #[effects(OpensItems, Looks)]
    fn kinds_of(vm: &Vm, leaves: &Value, role: &str) -> Result<String> {
        let kind = |leaf: &Value| {
            let is_number = ops::array::is_numeric(leaf) || ops::arithmetic::is_number(leaf) || leaf.is_int_instance();
            ensure!(
                is_number || leaf.native_type().is_subtype(&types::NDARRAY),
                Type,
                "{role} must be numbers, arrays, or tuples, lists, dicts and dataclasses of them, not '{}'",
                leaf.type_name()
            );
            let dtype = if let Value::Array(array) = leaf {
                array.dtype()
            } else {
                ops::array::Operand::new(vm, leaf)?.dtype()
            };
            Ok(dtype.kind().letter())
        };
        vm.collect(leaves)?.iter().map(kind).collect()
    }

    /// A dict of what is directly in a nest, by place, key or name. `None` for a leaf.
    #[signature("_nests.parts(nest)")]
    #[effects(AsksAllTypes)]
    fn parts(vm: &Vm, nest: &Value) -> Result<Value> {
        let parts: Vec<(Value, Value)> = match nest {
            Value::None => Vec::new(),
            Value::Tuple(_) | Value::List(_) => (0..).map(Value::Int).zip(vm.collect(nest)?).collect(),
            _ if let Some(entries) = entries(nest) => entries.entries().collect(),
            _ if let Some(fields) = fields(vm, nest)? => {
                fields.into_iter().map(|(name, value)| (Value::Str(name), value)).collect()
            }
            _ => return Ok(Value::None),
        };
        let dict = Dict::new(vm)?;
        parts.into_iter().try_for_each(|(key, part)| dict.insert(vm, key, part))?;
        Ok(Value::Dict(dict.share()))
    }
);
