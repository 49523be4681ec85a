//! The special methods that the built-in containers share. `ops` does not need them; scripts that
//! ask `hasattr(x, '__len__')` or pass `table.__getitem__` as a key do.

use crate::library::prelude::*;

builtins!(
    /// The number of items in a container, or the size of an array's first axis.
    ///
    /// >>> len('abc')
    /// 3
    #[signature("len(container, /)")]
    #[also(
        "str.__len__",
        "tuple.__len__",
        "list.__len__",
        "set.__len__",
        "frozenset.__len__",
        "range.__len__",
        "numpy.ndarray.__len__"
    )]
    #[effects(Looks, GivesInt)]
    fn len(vm: &Vm, container: &Value) -> Result<usize> {
        ops::len(vm, container)
    }

    /// An iterator over the items.
    #[signature("list.__iter__(self, /)")]
    #[also(
        "str.__iter__",
        "tuple.__iter__",
        "set.__iter__",
        "frozenset.__iter__",
        "range.__iter__",
        "numpy.ndarray.__iter__"
    )]
    fn iter(vm: &Vm, container: &Value) -> Result<Value> {
        vm.iterate(container)?.into_value(vm)
    }

    /// `item in self`.
    #[signature("list.__contains__(self, item, /)")]
    #[also(
        "str.__contains__",
        "tuple.__contains__",
        "set.__contains__",
        "frozenset.__contains__",
        "numpy.ndarray.__contains__"
    )]
    #[effects(ComparesItems)]
    fn contains(vm: &Vm, container: &Value, item: &Value) -> Result<bool> {
        ops::contains(vm, container, item)
    }

    /// `self[key]`.
    #[signature("list.__getitem__(self, key, /)")]
    #[also("str.__getitem__", "tuple.__getitem__", "range.__getitem__", "numpy.ndarray.__getitem__")]
    #[effects(GivesBackAny)]
    fn get_item(vm: &Vm, container: &Value, key: &Value) -> Result<Value> {
        ops::get_item(vm, container, key)
    }

    /// `self[key] = value`.
    #[signature("list.__setitem__(self, key, value, /)")]
    #[also("numpy.ndarray.__setitem__")]
    #[effects(Changes)]
    fn set_item(vm: &Vm, container: &Value, key: &Value, value: &Value) -> Result<()> {
        ops::set_item(vm, container, key, value.clone())
    }

    /// `del self[key]`.
    #[signature("list.__delitem__(self, key, /)")]
    #[effects(Changes)]
    fn delete_item(vm: &Vm, container: &Value, key: &Value) -> Result<()> {
        ops::delete_item(vm, container, key)
    }
);
