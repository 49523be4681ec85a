//! Types as values in annotations: `list[int]` and `int | None`.

use crate::library::prelude::*;

static GENERIC_ALIAS: Type = Type::new("types.GenericAlias");
static UNION: Type = Type::new("types.UnionType");

static GENERIC_TYPES: [&Type; 8] = [
    &types::LIST,
    &types::TUPLE,
    &types::DICT,
    &types::SET,
    &types::FROZENSET,
    &types::TYPE,
    &types::NDARRAY,
    &types::DTYPE,
];

pub struct Alias {
    /// `None` for a union.
    origin: Option<Value>,
    /// A tuple.
    arguments: Value,
}

impl Native for Alias {
    fn trace(&self, tracer: &mut Tracer) {
        self.origin.trace(tracer);
        self.arguments.trace(tracer);
    }

    fn attribute(&self, _: &Vm, name: &Str) -> Result<Option<Value>> {
        Ok(match &**name {
            "__origin__" => self.origin.clone(),
            "__args__" => Some(self.arguments.clone()),
            _ => None,
        })
    }
}

/// The tuple of a union's members. Any other value stays as it is.
pub fn members(value: &Value) -> &Value {
    match value.downcast::<Alias>() {
        Some(Alias { origin: None, arguments }) => arguments,
        _ => value,
    }
}

fn name_of(vm: &Vm, value: &Value) -> Result<String> {
    Ok(match value {
        Value::Ellipsis => "...".to_owned(),
        Value::Type(native) if native.is(&types::NONE) => "None".to_owned(),
        // The name is between the quotes of `<class 'name'>`.
        Value::Type(_) | Value::Class(_) => ops::repr(vm, value)?.split('\'').nth(1).unwrap_or_default().to_owned(),
        _ => ops::repr(vm, value)?,
    })
}

builtins!(
    /// `list[int]` and the like, for annotations.
    ///
    /// >>> dict[str, list[int]]
    /// dict[str, list[int]]
    #[signature("type.__class_getitem__(self, arguments, /)")]
    #[effects(Looks)]
    fn subscript(vm: &Vm, class: &Value, arguments: &Value) -> Result<Value> {
        let is_generic = matches!(class, Value::Type(native) if GENERIC_TYPES.iter().any(|generic| generic.is(native)));
        ensure!(is_generic, Type, "the type {} is not subscriptable", name_of(vm, class)?);
        let arguments =
            if let Value::Tuple(_) = arguments { arguments.clone() } else { vm.tuple([arguments.clone()])? };
        vm.object(&GENERIC_ALIAS, Alias { origin: Some(class.clone()), arguments })
    }

    /// `self | other`: either type, for annotations and `isinstance`.
    ///
    /// >>> isinstance(None, int | None)
    /// True
    #[signature("type.__or__(self, other, /)")]
    #[also("types.GenericAlias.__or__", "types.UnionType.__or__")]
    #[effects(Looks)]
    fn union(vm: &Vm, own: &Value, other: &Value) -> Result<Value> {
        let mut all: Vec<Value> = Vec::new();
        for side in [own, other] {
            let more = match side {
                Value::None => vec![Value::Type(&types::NONE)],
                Value::Type(_) | Value::Class(_) => vec![side.clone()],
                _ if side.downcast::<Alias>().is_none() => return Ok(Value::NotImplemented),
                _ if let Value::Tuple(several) = members(side) => several.to_vec(),
                _ => vec![side.clone()],
            };
            'members: for member in more {
                for known in &all {
                    if vm.equal(known, &member)? {
                        continue 'members;
                    }
                }
                all.push(member);
            }
        }
        match &all[..] {
            [only] => Ok(only.clone()),
            _ => vm.object(&UNION, Alias { origin: None, arguments: vm.tuple(all)? }),
        }
    }

    /// `other | self`.
    #[signature("type.__ror__(self, other, /)")]
    #[also("types.GenericAlias.__ror__", "types.UnionType.__ror__")]
    #[effects(Looks)]
    fn reflected_union(vm: &Vm, own: &Value, other: &Value) -> Result<Value> {
        union(vm, other, own)
    }

    /// Calls the plain type.
    #[signature("types.GenericAlias.__call__(self, /, *args)")]
    fn call(vm: &Vm, alias: This<Alias>, args: Rest) -> Result<Value> {
        vm.call(&alias.0.origin.clone().unwrap_or_default(), args.0)
    }

    /// Whether both are made of the same types.
    #[signature("types.GenericAlias.__eq__(self, other, /)")]
    #[also("types.UnionType.__eq__")]
    fn equals(vm: &Vm, alias: This<Alias>, other: &Value) -> Result<bool> {
        let alias = alias.0;
        let Some(other) = other.downcast::<Alias>() else { return Ok(false) };
        let as_set = |union: &Alias| vm.call(&Value::Type(&types::SET), std::slice::from_ref(&union.arguments));
        match (&alias.origin, &other.origin) {
            (Some(a), Some(b)) => Ok(a.is(b) && vm.equal(&alias.arguments, &other.arguments)?),
            (None, None) => vm.equal(&as_set(alias)?, &as_set(other)?),
            _ => Ok(false),
        }
    }

    /// The same for equal aliases.
    #[signature("types.GenericAlias.__hash__(self, /)")]
    #[also("types.UnionType.__hash__")]
    fn hash(vm: &Vm, alias: This<Alias>) -> Result<usize> {
        ops::len(vm, &alias.0.arguments)
    }

    /// The alias as it is written.
    #[signature("types.GenericAlias.__repr__(self, /)")]
    #[also("types.UnionType.__repr__")]
    fn repr(vm: &Vm, alias: This<Alias>) -> Result<String> {
        let mut names = String::new();
        let separator = if alias.0.origin.is_some() { ", " } else { " | " };
        vm.for_each(&alias.0.arguments, |argument| {
            names.push_str(if names.is_empty() { "" } else { separator });
            ops::format::append(vm, &mut names, &name_of(vm, &argument)?)
        })?;
        match &alias.0.origin {
            Some(origin) => Ok(format!("{}[{names}]", name_of(vm, origin)?)),
            None => Ok(names),
        }
    }
);
