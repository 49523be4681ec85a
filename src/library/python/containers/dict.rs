//! `dict` and its live views.

use std::cell::Cell;
use std::rc::Rc;

use crate::library::prelude::*;

static KEYS: Type = Type::new("dict_keys");
static VALUES: Type = Type::new("dict_values");
static ITEMS: Type = Type::new("dict_items");

pub struct View {
    pub dict: Rc<Dict>,
    pub part: DictPart,
    /// Ends the `repr` of a view that is among its own dict's values.
    is_being_shown: Cell<bool>,
}

impl Native for View {
    fn trace(&self, tracer: &mut Tracer) {
        self.dict.trace(tracer);
    }

    fn iterate(&self) -> Option<Iter> {
        Some(self.iter())
    }
}

impl View {
    fn iter(&self) -> Iter {
        Iter::dict(Rc::clone(&self.dict), self.part)
    }
}

fn view(vm: &Vm, native: &'static Type, dict: &Rc<Dict>, part: DictPart) -> Result<Value> {
    vm.object(native, View { dict: Rc::clone(dict), part, is_being_shown: Cell::new(false) })
}

/// Adds the entries of a mapping, or of an iterable of pairs.
fn merge(vm: &Vm, dict: &Dict, source: &Value) -> Result<()> {
    let plain = if let Value::Dict(other) = source { Some(other) } else { source.entries_for(Special::Iter) };
    if let Some(other) = plain {
        for (key, value) in other.entries() {
            vm.budget.step()?;
            dict.insert(vm, key, value)?;
        }
        return Ok(());
    }
    // As in Python, whatever has `keys` is a mapping.
    if let Some(method) = ops::try_attribute(vm, source, &vm.intern("keys")?)? {
        let keys = vm.call(&method, &[])?;
        return vm.for_each(&keys, |key| {
            let value = ops::get_item(vm, source, &key)?;
            dict.insert(vm, key, value)
        });
    }
    vm.for_each(source, |pair| match <[Value; 2]>::try_from(vm.collect(&pair)?) {
        Ok([key, value]) => dict.insert(vm, key, value),
        Err(items) => bail!(Value, "a dict is made of pairs, but this item has length {}", items.len()),
    })
}

pub fn key_error(vm: &Vm, key: &Value) -> Error {
    Error::with_args(vm, &types::KEY_ERROR, std::slice::from_ref(key))
}

builtins!(
    /// A dict of the entries of a mapping or of pairs, and of the keyword arguments.
    ///
    /// >>> dict([('a', 1)], b=2)
    /// {'a': 1, 'b': 2}
    #[signature("dict.__new__(source=..., /, **entries)")]
    #[effects(PassesOn, GivesBack)]
    fn new(vm: &Vm, source: Given<&Value>, entries: &Value) -> Result<Value> {
        let dict = Dict::new(vm)?.share();
        update(vm, &dict, source, entries)?;
        Ok(Value::Dict(dict))
    }

    /// The number of entries.
    #[signature("dict.__len__(self, /)")]
    #[effects(Looks, GivesInt)]
    fn len(_vm: &Vm, dict: &Rc<Dict>) -> Result<usize> {
        Ok(dict.len())
    }

    /// An iterator over the keys.
    #[signature("dict.__iter__(self, /)")]
    fn iter(vm: &Vm, dict: &Rc<Dict>) -> Result<Value> {
        Iter::dict(Rc::clone(dict), DictPart::Keys).into_value(vm)
    }

    /// `key in self`.
    #[signature("dict.__contains__(self, key, /)")]
    #[effects(ComparesItems)]
    fn contains(vm: &Vm, dict: &Rc<Dict>, key: &Value) -> Result<bool> {
        dict.contains(vm, key)
    }

    /// `self[key]`.
    #[signature("dict.__getitem__(self, key, /)")]
    #[effects(GivesBackAny)]
    fn get_item(vm: &Vm, owner: &Value, key: &Value) -> Result<Value> {
        ops::get_entry(vm, owner, <&Rc<Dict>>::from_arg(vm, owner)?, key)
    }

    /// `self[key] = value`.
    #[signature("dict.__setitem__(self, key, value, /)")]
    #[effects(Changes)]
    fn set_item(vm: &Vm, dict: &Rc<Dict>, key: &Value, value: &Value) -> Result<()> {
        dict.insert(vm, key.copy(), value.copy())
    }

    /// `del self[key]`.
    #[signature("dict.__delitem__(self, key, /)")]
    #[effects(Changes)]
    fn delete_item(vm: &Vm, dict: &Rc<Dict>, key: &Value) -> Result<()> {
        pop(vm, dict, key, Given(None)).map(drop)
    }

    /// A dict in which each of the keys has the same value.
    #[signature("static dict.fromkeys(keys, value=None, /)")]
    #[effects(GivesBack)]
    fn fromkeys(vm: &Vm, keys: &Value, value: &Value) -> Result<Dict> {
        let dict = Dict::new(vm)?;
        vm.for_each(keys, |key| dict.insert(vm, key, value.clone()))?;
        Ok(dict)
    }

    /// Adds or replaces entries, given as they are to `dict`.
    #[signature("dict.update(self, source=..., /, **entries)")]
    #[also("dict.__init__")]
    #[effects(Changes, PassesOn)]
    fn update(vm: &Vm, dict: &Rc<Dict>, source: Given<&Value>, entries: &Value) -> Result<()> {
        if let Some(source) = source.0 {
            merge(vm, dict, source)?;
        }
        merge(vm, dict, entries)
    }

    /// The key's value, or `default` if it has none.
    ///
    /// >>> {'a': 1}.get('b', 0)
    /// 0
    #[signature("dict.get(self, key, default=None, /)")]
    #[effects(PassesOn, GivesBack)]
    fn get(vm: &Vm, dict: &Rc<Dict>, key: &Value, default: &Value) -> Result<Value> {
        Ok(dict.get(vm, key)?.unwrap_or_else(|| default.copy()))
    }

    /// The key's value, which is first set to `default` if it has none.
    #[signature("dict.setdefault(self, key, default=None, /)")]
    #[effects(Changes, PassesOn)]
    fn setdefault(vm: &Vm, dict: &Rc<Dict>, key: &Value, default: &Value) -> Result<Value> {
        if let Some(value) = dict.get(vm, key)? {
            return Ok(value);
        }
        dict.insert(vm, key.copy(), default.copy())?;
        Ok(default.copy())
    }

    /// Removes a key and returns its value. A missing key gives `default`, or else a `KeyError`.
    #[signature("dict.pop(self, key, default=..., /)")]
    #[effects(Changes, PassesOn)]
    fn pop(vm: &Vm, dict: &Rc<Dict>, key: &Value, default: Given<&Value>) -> Result<Value> {
        dict.remove(vm, key)?.or_else(|| default.0.cloned()).ok_or_else(|| key_error(vm, key))
    }

    /// Removes the newest entry, and returns its key and value.
    #[signature("dict.popitem(self, /)")]
    #[effects(Changes)]
    fn popitem(_vm: &Vm, dict: &Rc<Dict>) -> Result<(Value, Value)> {
        dict.pop_last().ok_or_else(|| Error::new(&types::KEY_ERROR, "popitem(): dictionary is empty"))
    }

    /// Removes every entry.
    #[signature("dict.clear(self, /)")]
    #[effects(Changes)]
    fn clear(_vm: &Vm, dict: &Rc<Dict>) -> Result<()> {
        dict.clear()
    }

    /// A new dict of the same entries.
    #[signature("dict.copy(self, /)")]
    fn copy(_vm: &Vm, dict: &Rc<Dict>) -> Result<Dict> {
        Dict::copy(dict)
    }

    /// `self | other`: the entries of both, where those of `other` win.
    #[signature("dict.__or__(self, other, /)")]
    #[effects(ComparesItems)]
    fn or(vm: &Vm, dict: &Rc<Dict>, other: &Value) -> Result<Value> {
        if matches!(other, Value::Dict(_)) {
            or_in_place(vm, &Dict::copy(dict)?.share(), other)
        } else {
            Ok(Value::NotImplemented)
        }
    }

    /// `self |= other`.
    #[signature("dict.__ior__(self, other, /)")]
    #[effects(Changes)]
    fn or_in_place(vm: &Vm, dict: &Rc<Dict>, other: &Value) -> Result<Value> {
        merge(vm, dict, other)?;
        Ok(Value::Dict(Rc::clone(dict)))
    }

    /// A view of the keys, which follows later changes.
    #[signature("dict.keys(self, /)")]
    fn keys(vm: &Vm, dict: &Rc<Dict>) -> Result<Value> {
        view(vm, &KEYS, dict, DictPart::Keys)
    }

    /// A view of the values, which follows later changes.
    #[signature("dict.values(self, /)")]
    fn values(vm: &Vm, dict: &Rc<Dict>) -> Result<Value> {
        view(vm, &VALUES, dict, DictPart::Values)
    }

    /// A view of the pairs of key and value, which follows later changes.
    ///
    /// >>> {'a': 1}.items()
    /// dict_items([('a', 1)])
    #[signature("dict.items(self, /)")]
    fn items(vm: &Vm, dict: &Rc<Dict>) -> Result<Value> {
        view(vm, &ITEMS, dict, DictPart::Items)
    }

    /// An iterator over the view.
    #[signature("dict_keys.__iter__(self, /)")]
    #[also("dict_values.__iter__", "dict_items.__iter__")]
    fn view_iter(vm: &Vm, view: This<View>) -> Result<Value> {
        view.0.iter().into_value(vm)
    }

    /// The number of entries.
    #[signature("dict_keys.__len__(self, /)")]
    #[also("dict_values.__len__", "dict_items.__len__")]
    fn view_len(_vm: &Vm, view: This<View>) -> Result<usize> {
        Ok(view.0.dict.len())
    }

    /// `item in self`.
    #[signature("dict_keys.__contains__(self, item, /)")]
    #[also("dict_items.__contains__")]
    fn view_contains(vm: &Vm, view: This<View>, item: &Value) -> Result<bool> {
        match (view.0.part, item) {
            (DictPart::Keys, key) => view.0.dict.contains(vm, key),
            (_, Value::Tuple(pair)) if pair.len() == 2 => {
                let Some(value) = view.0.dict.get(vm, &pair[0])? else { return Ok(false) };
                vm.equal(&value, &pair[1])
            }
            _ => Ok(false),
        }
    }

    /// The view's type, and a list of its items.
    #[signature("dict_keys.__repr__(self, /)")]
    #[also("dict_values.__repr__", "dict_items.__repr__")]
    fn view_repr(vm: &Vm, value: &Value) -> Result<String> {
        let This(view) = This::<View>::from_arg(vm, value)?;
        let items = vm.list(vm.collect(value)?)?;
        if view.is_being_shown.replace(true) {
            return Ok("...".to_owned());
        }
        let shown = ops::repr(vm, &items);
        view.is_being_shown.set(false);
        Ok(format!("{}({})", value.type_name(), shown?))
    }

    /// Fails: a view that compares as a set cannot be a key.
    #[signature("dict_keys.__hash__(self, /)")]
    #[also("dict_items.__hash__")]
    fn view_hash(_vm: &Vm, view: &Value) -> Result<()> {
        bail!(Type, "unhashable type: '{}'", view.type_name())
    }
);
