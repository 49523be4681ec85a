//! Gives the checker's `Vm` the variables, the modules and the function names of the host's.

use super::Checker;
use super::unknown::{Unknown, blurred};
use crate::library;
use crate::runtime::{Dict, Importer, Result, Value, Vm};

/// A container that is longer or deeper than this is unknown.
const MOST_ITEMS: usize = 256;
const DEEPEST: usize = 3;

pub fn imitate(vm: &Vm, host: &Vm) -> Result<()> {
    library::copy_import_settings(vm, host)?;
    library::host::register_stand_ins(vm, host, &Unknown::Any.value(vm)?)?;
    for (name, variable) in host.main_module()?.cells() {
        vm.main_module()?.set(vm, &name, imitation(vm, &variable.get(), DEEPEST)?)?;
    }
    Ok(())
}

/// A value in `vm` that shares nothing with the host's.
fn imitation(vm: &Vm, value: &Value, depth: usize) -> Result<Value> {
    Checker::of(vm).effort.spend(1)?;
    let copies = |items: &[Value]| items.iter().map(|item| imitation(vm, item, depth - 1)).collect::<Result<Vec<_>>>();
    let is_small = |len: usize| len <= MOST_ITEMS && depth > 0;
    match value {
        Value::Unbound | Value::None | Value::True | Value::False | Value::Int(_) | Value::Float(_) => Ok(value.copy()),
        Value::NpInt(_) | Value::NpFloat(_) | Value::NpNarrow(_) | Value::DType(_) => Ok(value.copy()),
        Value::Str(text) => vm.str(&**text),
        Value::Module(module) if module.is_native => {
            library::import(vm, &module.name, Importer::Script).map(Value::Module)
        }
        Value::Tuple(tuple) if is_small(tuple.len()) && tuple.class.is_none() => {
            vm.named_tuple(tuple.native_type, copies(tuple)?)
        }
        Value::List(list) if is_small(list.len()) => vm.list(list.read(copies)?),
        Value::Dict(dict) if is_small(dict.len()) && dict.names().count() == dict.len() => {
            let copy = Dict::new(vm)?;
            for (name, (_, item)) in dict.names().zip(dict.entries()) {
                copy.insert_text(vm, &name, imitation(vm, &item, depth - 1)?)?;
            }
            Ok(copy.into())
        }
        other => blurred(vm, other),
    }
}
