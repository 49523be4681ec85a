//! The names that a script can use without defining or importing them.

use super::import::import;
use super::registry::{TOP, attribute, effects, member, member_names};
use crate::budget::fault;
use crate::runtime::{Dialect, Effect, Error, Importer, Result, Value, Vm, did_you_mean};
use crate::syntax::PATTERN_FUNCTION;

/// The forms of `sum`, `min` and so on that take arrays as NumPy's do.
const WIDENED: &str = "widened";

/// Python's built-ins that Arr leaves out, and what to do instead.
const REFUSED: &[(&str, &str)] = &[
    ("eval", "call a function instead"),
    ("exec", "put the code in a function or a module"),
    ("compile", "put the code in a function or a module"),
    ("memoryview", "use a view of an array"),
    ("locals", "keep the values in a dict"),
    ("breakpoint", "print the values instead"),
    ("__import__", "use an import statement"),
];

fn namespaces(dialect: Dialect) -> &'static [&'static str] {
    match dialect {
        Dialect::Python => &[TOP],
        Dialect::BareNames => &[TOP, "numpy"],
        Dialect::Widened => &[WIDENED, TOP, "numpy"],
    }
}

pub fn predefined(vm: &Vm, name: &str, dialect: Dialect) -> Result<Option<Value>> {
    if name == "np" && dialect != Dialect::Python {
        return import(vm, "numpy", Importer::Script).map(|numpy| Some(Value::Module(numpy)));
    }
    if let Some(function) = name.strip_prefix(PATTERN_FUNCTION) {
        return member(vm, "_patterns", function);
    }
    for namespace in namespaces(dialect) {
        if let Some(value) = attribute(vm, namespace, name, Importer::Script)? {
            return Ok(Some(value));
        }
    }
    Ok(None)
}

/// Whether what a script gets for `name`, if it does not define it, has this effect.
pub fn predefined_has(effect: Effect, name: &str, dialect: Dialect) -> bool {
    namespaces(dialect).iter().any(|namespace| effects(namespace, name).has(effect))
}

pub fn undefined(name: &str, dialect: Dialect, mut defined: Vec<String>) -> Error {
    if let Some((_, advice)) = REFUSED.iter().find(|(refused, _)| *refused == name) {
        return Error::from(fault!(Name, "{name} is not supported")).with_help(Some((*advice).to_owned()));
    }
    defined.extend(namespaces(dialect).iter().flat_map(|namespace| member_names(namespace)));
    let is_numpy = member_names("numpy").iter().any(|known| known == name);
    let help = if is_numpy { Some(format!("did you mean 'np.{name}'?")) } else { did_you_mean(name, defined) };
    Error::from(fault!(Name, "name '{name}' is not defined")).with_help(help)
}
