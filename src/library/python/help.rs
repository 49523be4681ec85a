//! `help`, and the docs behind it. `docs/reference.md` is made from the same text.

use std::rc::Rc;

use super::inspect::find_attribute;
use crate::array::show_shape;
use crate::library::prelude::*;
use crate::library::registry::{TOP, member};

/// The built-in that a value is, or that constructs it.
fn declaration(vm: &Vm, value: &Value) -> Result<Option<&'static Builtin>> {
    let found = match value {
        Value::Type(native) => (vm.hooks.member)(vm, native.path, "__new__")?,
        Value::Method(method) => Some(method.function.clone()),
        _ => Some(value.clone()),
    };
    Ok(if let Some(Value::Builtin(builtin)) = found { Some(builtin) } else { None })
}

/// The name that a wrapper goes by, and the function inside it.
fn wrapped(wrapper: &Function) -> Option<(Str, Rc<Function>)> {
    let attributes = wrapper.attributes.get()?;
    let Value::Str(name) = attributes.get_text("__name__")? else { return None };
    let Value::Function(inner) = attributes.get_text("__wrapped__")? else { return None };
    Some((name, inner))
}

/// The method that takes the arguments of a call of the class.
fn constructor(class: &Class) -> &'static str {
    if class.is_sealed.get() { "__new__" } else { "__init__" }
}

/// How a value is called, if that is known.
pub fn signature(vm: &Vm, value: &Value) -> Result<Option<String>> {
    if let Some(builtin) = declaration(vm, value)? {
        let parameters = builtin.signature.find('(').map_or("", |start| &builtin.signature[start..]);
        return Ok(Some(format!("{}{parameters}", builtin.name())));
    }
    let call = |name: &str, function: &Function, is_bound| {
        Ok(Some(format!("{name}({})", parameters(vm, function, is_bound)?)))
    };
    match value {
        Value::Ufunc(ufunc) => {
            let operands = ["x", "x1, x2", "x1, x2, x3"][ufunc.arity - 1];
            let options = "out=None, *, where=True, dtype=None, casting='same_kind', order='K'";
            Ok(Some(format!("{}({operands}, /, {options})", ufunc.name)))
        }
        // A wrapper takes what the function inside it takes. The library's wrappers of methods pass `self`.
        Value::Function(outer) if let Some((name, inner)) = wrapped(outer) => {
            let takes_self = inner.code.parameters.names.first().is_some_and(|first| **first == *"self");
            call(&name, &inner, takes_self)
        }
        Value::Function(function) => call(&function.code.qualified_name, function, false),
        Value::Method(method) if let Value::Function(function) = &method.function => {
            call(&function.code.qualified_name, function, true)
        }
        Value::Class(class) if let Some(Value::Function(function)) = class.inherited(constructor(class)) => {
            call(&class.qualified_name, &function, true)
        }
        _ => Ok(None),
    }
}

/// The first line of `help`: how the value is called, or else what it is.
fn heading(vm: &Vm, value: &Value) -> Result<String> {
    match (signature(vm, value)?, value) {
        (Some(signature), _) => Ok(signature),
        (None, Value::Type(_) | Value::Class(_) | Value::Module(_)) => ops::repr(vm, value),
        (None, Value::Instance(_) | Value::Object(_)) => Ok(format!("an instance of {}", value.class().name())),
        (None, Value::Array(array)) => {
            Ok(format!("an ndarray of shape {} and dtype {}", show_shape(array.shape()), array.dtype()))
        }
        (None, _) => heading(vm, &value.class().into()),
    }
}

/// With `is_bound`, without the first, which the call supplies.
fn parameters(vm: &Vm, function: &Function, is_bound: bool) -> Result<String> {
    let parameters = &function.code.parameters;
    let mut entries = Vec::new();
    for (number, name) in parameters.names.iter().enumerate() {
        entries.push(match function.default(number) {
            Some(default) if default.native_type().is(&types::OBJECT) => format!("{name}=..."),
            Some(default) => format!("{name}={}", ops::repr(vm, default)?),
            None => name.to_string(),
        });
    }
    if parameters.has_rest || parameters.positional < entries.len() {
        entries.insert(parameters.positional, if parameters.has_rest { "*args" } else { "*" }.to_owned());
    }
    if parameters.has_keywords {
        entries.push("**kwargs".to_owned());
    }
    let hides_first = is_bound && parameters.positional > 0;
    Ok(entries[usize::from(hides_first)..].join(", "))
}

/// What a path such as `np.ndarray.shape` names. An attribute is described, not read.
fn declared(vm: &Vm, path: &str) -> Result<Value> {
    vm.budget.check_stack()?;
    let path = path.strip_prefix("np.").map_or(path.to_owned(), |rest| format!("numpy.{rest}"));
    let (namespace, name) = path.rsplit_once('.').unwrap_or((TOP, &path));
    if let Some(found) = member(vm, namespace, name)? {
        return Ok(found);
    }
    let in_numpy = format!("numpy.{namespace}");
    if let Some(found) = member(vm, in_numpy.trim_end_matches(".builtins"), name)? {
        return Ok(found);
    }
    if namespace != TOP
        && let Ok(Value::Type(owner)) = declared(vm, namespace)
        && let Some(inherited) = vm.native_member(owner, name)?
    {
        return Ok(inherited);
    }
    bail!(Value, "there is no help for '{path}'")
}

/// A doc without the indentation that its lines after the first share.
fn dedented(doc: &str) -> String {
    let mut lines = doc.trim().lines();
    let first = lines.next();
    let filled = lines.clone().filter(|line| !line.trim().is_empty());
    let indent = filled.map(|line| line.len() - line.trim_start().len()).min().unwrap_or(0);
    let later = lines.map(|line| line.get(indent..).unwrap_or_default());
    first.into_iter().chain(later).collect::<Vec<_>>().join("\n")
}

/// A few to a line. `None` if there are none.
fn public_names(vm: &Vm, owner: &Value) -> Option<String> {
    const NAMES_PER_LINE: usize = 6;
    let names: Vec<_> = ops::attribute_names(vm, owner).into_iter().filter(|name| !name.starts_with('_')).collect();
    let lines: Vec<_> = names.chunks(NAMES_PER_LINE).map(|line| line.join("  ")).collect();
    (!lines.is_empty()).then(|| lines.join("\n"))
}

builtins!(
    /// Prints how a function is called and what it does, or the names in a module or a class. A string
    /// is taken as a path, which also reaches attributes.
    ///
    /// >>> help('ndarray.ndim')
    /// ndim
    ///
    /// The number of axes.
    #[signature("help(subject=..., /)")]
    #[effects(Outside)]
    fn help(vm: &Vm, subject: Given<&Value>) -> Result<()> {
        const HINT: &str = "help(x) describes a function, a class or a module; dir(x) lists its names.\n";
        let subject = match subject.0 {
            None => return vm.write(Stream::Output, HINT),
            Some(Value::Str(path)) => &declared(vm, path)?,
            Some(subject) => subject,
        };
        let mut parts = vec![heading(vm, subject)?];
        if let Value::Type(_) | Value::Class(_) | Value::Module(_) = subject {
            parts.extend(public_names(vm, subject));
        }
        if let Some(Value::Str(doc)) = find_attribute(vm, subject, &vm.intern("__doc__")?)? {
            parts.push(dedented(&doc));
        }
        vm.write(Stream::Output, &(parts.join("\n\n") + "\n"))
    }

    /// Its description, or `None`.
    #[signature("type.__doc__")]
    #[also("function.__doc__", "builtin_function_or_method.__doc__", "numpy.ufunc.__doc__")]
    fn doc(vm: &Vm, value: &Value) -> Result<Value> {
        match value {
            Value::Function(function) => function.code.doc.as_deref().map_or(Ok(Value::None), |doc| vm.str(doc)),
            Value::Ufunc(ufunc) => vm.str(dedented(ufunc.doc)),
            _ => declaration(vm, value)?.map(|builtin| dedented(builtin.doc)).into_value(vm),
        }
    }
);
