//! Classes that scripts define.

mod ancestry;

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use self::ancestry::Ancestry;
use super::{Args, ClassRef, Dict, Function, NativeSpecials, Result, Special, Str, Type, Value, Vm, copy_at, types};
use crate::budget::{Charge, Holder, Tracer, bail, ensure};

/// Special methods that Python would call and Arr would not, so a class may not define them.
const REFUSED: [&str; 17] = [
    "__del__",
    "__getattribute__",
    "__dir__",
    "__get__",
    "__set__",
    "__delete__",
    "__set_name__",
    "__class_getitem__",
    "__instancecheck__",
    "__subclasscheck__",
    "__array_subclass__",
    "__array_ufunc__",
    "__array_function__",
    "__array_priority__",
    "__array_wrap__",
    "__array_finalize__",
    "__array_interface__",
];
/// Special methods that a tuple answers by itself, whatever its class.
const FIXED_FOR_TUPLES: [&str; 13] = [
    "__init__",
    "__eq__",
    "__ne__",
    "__lt__",
    "__le__",
    "__gt__",
    "__ge__",
    "__hash__",
    "__bool__",
    "__len__",
    "__iter__",
    "__getitem__",
    "__contains__",
];
const _: () = assert!(Special::COUNT <= u128::BITS as usize);

const INIT_SUBCLASS: &str = "__init_subclass__";

/// An instance with more attributes keeps them in a dict.
const MOST_FIELDS: usize = 64;

pub struct Class {
    pub name: Str,
    pub qualified_name: Str,
    /// As they were written.
    pub bases: Box<[ClassRef]>,
    /// The first of those that has its built-in type.
    pub base: ClassRef,
    /// In the order in which attributes are looked up. The built-in types are among them.
    pub(super) ancestors: Box<[ClassRef]>,
    /// Whether it and each of its ancestors has just one base.
    is_linear: bool,
    /// A change to it other than by [`Self::set`] or [`Self::remove`] must be followed by [`Self::refresh`].
    pub attributes: Rc<Dict>,
    /// The only names that an instance may have, if this class and all its bases list `__slots__`.
    pub slots: Option<Vec<Str>>,
    /// One of the library's subclasses of `type`. It supplies the special methods of the class itself.
    pub metaclass: Option<Rc<Class>>,
    /// Whether it is the host's, which scripts can neither change nor derive from.
    pub is_sealed: Cell<bool>,
    /// The built-in type at the top of its bases.
    pub(super) root: &'static Type,
    /// The special methods that scripts gave it or a base, by number. The others are unbound.
    specials: RefCell<[Value; Special::COUNT]>,
    /// A bit for each of those that is bound.
    defined: Cell<u128>,
    specials_of_root: Rc<NativeSpecials>,
    /// The names of its instances' attributes, in the order in which they were first set.
    fields: RefCell<Vec<Str>>,
    /// The methods that have been looked up since the last refresh, which keep their places until the next.
    methods: RefCell<Vec<Value>>,
    /// Whether an instance is a plain object that needs no more than `__init__`.
    is_made_plainly: Cell<bool>,
    pub(super) stamp: Cell<u64>,
    /// All the classes below it.
    descendants: RefCell<Vec<Weak<Class>>>,
    charge: Charge,
}

impl Value {
    pub fn is_property(&self) -> bool {
        matches!(self, Self::Object(object) if object.data.is_property())
    }

    /// Whether, as an attribute of a class, it is read just as it is.
    fn is_plain_data(&self) -> bool {
        !matches!(self, Self::Function(_) | Self::Builtin(_) | Self::Object(_))
    }
}

/// What a class statement says, apart from its body.
pub struct ClassHeader {
    pub name: Str,
    pub qualified_name: Str,
    /// There is at least one.
    pub bases: Vec<ClassRef>,
    pub metaclass: Option<Rc<Class>>,
    /// The library's classes may derive from built-in types, and define hooks that scripts may not.
    pub is_library: bool,
}

impl Class {
    /// Makes a class whose body left `attributes`. The caller must then [`announce`](Self::announce) it.
    pub fn new(vm: &Vm, header: ClassHeader, attributes: Dict) -> Result<Rc<Self>> {
        let Ancestry { ancestors, root, metaclass } = Ancestry::of(vm, &header)?;
        let ClassHeader { name, qualified_name, bases, is_library, .. } = header;
        let base = bases.iter().find(|base| base.root().is(root)).unwrap_or(&ancestors[0]).clone();
        let defines = |name| attributes.get_text(name).is_some();
        if !is_library {
            for (key, value) in attributes.entries() {
                Self::check_attribute(root, key.as_str().unwrap_or_default(), &value)?;
            }
        }
        // As in Python: an inherited hash would not agree with the new equality.
        if defines("__eq__") && !defines("__hash__") {
            attributes.insert_text(vm, "__hash__", Value::None)?;
        }
        // As in Python: it is a class method without saying so.
        if let Some(hook @ Value::Function(_)) = attributes.get_text(INIT_SUBCLASS)
            && let Some(class_method) = (vm.hooks.member)(vm, "builtins", "classmethod")?
        {
            attributes.insert_text(vm, INIT_SUBCLASS, vm.call(&class_method, &[hook])?)?;
        }
        let slots = allowed_names(vm, &bases, &attributes)?;
        // Each ancestor also lists it as a descendant.
        let charge =
            vm.budget.charge(size_of::<Self>() + (bases.len() + 2 * ancestors.len()) * size_of::<ClassRef>())?;
        let class = vm.budget.share(Self {
            name,
            qualified_name,
            is_linear: bases.len() == 1 && base.as_script().is_none_or(|parent| parent.is_linear),
            bases: bases.into(),
            base,
            ancestors: ancestors.into(),
            attributes: attributes.share(),
            slots,
            metaclass,
            is_sealed: Cell::new(false),
            root,
            specials: RefCell::new([const { Value::Unbound }; _]),
            defined: Cell::new(0),
            specials_of_root: vm.specials_of(root),
            fields: RefCell::default(),
            methods: RefCell::default(),
            is_made_plainly: Cell::new(false),
            stamp: Cell::new(vm.stamps.get() % Self::WAYS as u64),
            descendants: RefCell::default(),
            charge,
        });
        class.script_ancestors().for_each(|ancestor| ancestor.add_descendant(&class));
        class.gather_specials(vm);
        Ok(class)
    }

    fn add_descendant(&self, class: &Rc<Self>) {
        let mut descendants = self.descendants.borrow_mut();
        if descendants.len() == descendants.capacity() {
            descendants.retain(|descendant| descendant.strong_count() > 0);
            let live = descendants.len();
            descendants.reserve(live);
        }
        descendants.push(Rc::downgrade(class));
    }

    /// The ancestors that are written in Arr, in the order in which attributes are looked up.
    #[inline]
    pub fn script_ancestors(&self) -> impl DoubleEndedIterator<Item = &Rc<Self>> {
        self.ancestors.iter().filter_map(ClassRef::as_script)
    }

    /// All the classes below it, oldest first.
    pub fn descendants(&self) -> Vec<Rc<Self>> {
        self.descendants.borrow().iter().filter_map(Weak::upgrade).collect()
    }

    /// Whether it is the metaclass of enumerations.
    pub fn makes_enums(&self) -> bool {
        self.inherited("_makes_enums").is_some()
    }

    /// A cache of lookups can keep this many classes apart, by the remainders of their stamps.
    pub const WAYS: usize = 4;

    /// A number that no other class or built-in type has. It changes whenever a name may have come to mean something
    /// else on an instance, so a lookup that was made under it holds as long as it does.
    #[inline(always)]
    pub fn stamp(&self) -> u64 {
        self.stamp.get()
    }

    fn restamp(&self, vm: &Vm) {
        const WAYS: u64 = Class::WAYS as u64;
        vm.stamps.update(|count| count + 1);
        // A built-in type's stamp is its address, which is a multiple of `2 * WAYS`. A class keeps its remainder.
        self.stamp.update(|stamp| (2 * vm.stamps.get() + 1) * WAYS + stamp % WAYS);
    }

    /// Brings what this class and those below it have derived from their attributes up to date.
    pub fn refresh(&self, vm: &Vm) {
        self.gather_specials(vm);
        self.descendants().iter().for_each(|descendant| descendant.gather_specials(vm));
    }

    fn gather_specials(&self, vm: &Vm) {
        let mut specials = [const { Value::Unbound }; Special::COUNT];
        let farthest_first = self.script_ancestors().rev().map(Rc::as_ref).chain([self]);
        for (name, value) in farthest_first.flat_map(|class| class.attributes.entries()) {
            if let Some(special) = name.as_str().and_then(Special::named) {
                specials[special as usize] = value;
            }
        }
        self.defined.set(specials.iter().rev().fold(0, |bits, method| bits << 1 | u128::from(!method.is_unbound())));
        drop(self.specials.replace(specials));
        let has_own_call = self.metaclass.as_ref().is_some_and(|metaclass| metaclass.defines(Special::Call));
        self.is_made_plainly.set(self.lacks([Special::New]) && !has_own_call && self.abstract_methods().is_none());
        self.forget_lookups(vm);
    }

    /// As [`Self::refresh`], after a change to one attribute.
    fn note_change(&self, vm: &Vm, name: &str) {
        if Special::named(name).is_some() {
            return self.refresh(vm);
        }
        self.forget_lookups(vm);
        self.descendants().iter().for_each(|descendant| descendant.forget_lookups(vm));
    }

    fn forget_lookups(&self, vm: &Vm) {
        drop(self.methods.take());
        self.restamp(vm);
    }

    /// A special method of its instances.
    #[inline]
    pub fn special(&self, vm: &Vm, special: Special) -> Result<Option<Value>> {
        match self.own_special(special) {
            None => self.specials_of_root.get(vm, special),
            found => Ok(found),
        }
    }

    /// A special method that a script gave this class or a base.
    #[inline(always)]
    pub fn own_special(&self, special: Special) -> Option<Value> {
        Some(&self.specials.borrow()[special as usize]).filter(|method| !method.is_unbound()).map(Value::copy)
    }

    /// Whether there is an [`own_special`](Self::own_special).
    #[inline(always)]
    pub fn defines(&self, special: Special) -> bool {
        self.defined.get() >> special as u32 & 1 == 1
    }

    /// Whether its instances are plain objects with none of these methods.
    #[inline(always)]
    pub fn lacks<const N: usize>(&self, specials: [Special; N]) -> bool {
        self.root.is(&types::OBJECT)
            && self.defined.get() & specials.iter().fold(0, |bits, &special| bits | 1 << special as u32) == 0
    }

    /// Whether it is `other`, or below it.
    #[inline]
    pub fn derives_from(&self, other: &Self) -> bool {
        std::ptr::eq(self, other) || self.script_ancestors().any(|ancestor| std::ptr::eq(&**ancestor, other))
    }

    /// Whether it derives from `other`, and `super()` there means just the [`base`](Self::base) of `other`.
    #[inline]
    pub fn derives_linearly_from(&self, other: &Self) -> bool {
        self.is_linear && self.derives_from(other)
    }

    /// Its `__init__`, if calling that on a new instance is all there is to making one.
    #[inline(always)]
    pub fn plain_init(&self) -> Option<Rc<Function>> {
        match &self.specials.borrow()[Special::Init as usize] {
            Value::Function(init) if self.is_made_plainly.get() => Some(Rc::clone(init)),
            _ => None,
        }
    }

    /// The names of the methods that it must define to have instances, if there are any.
    pub(super) fn abstract_methods(&self) -> Option<Value> {
        self.own_special(Special::AbstractMethods).filter(|names| matches!(names, Value::Set(names) if names.len() > 0))
    }

    /// Gives one of its methods a place, at which [`Self::kept_method`] finds it until the stamp changes.
    pub fn keep_method(&self, method: &Value) -> usize {
        let mut methods = self.methods.borrow_mut();
        methods.iter().position(|kept| kept.is(method)).unwrap_or_else(|| {
            methods.push(method.clone());
            methods.len() - 1
        })
    }

    #[inline(always)]
    pub fn kept_method(&self, place: usize) -> Value {
        copy_at(&self.methods, place)
    }

    pub(super) fn fields(&self) -> Vec<Str> {
        self.fields.borrow().clone()
    }

    pub(super) fn field_count(&self) -> usize {
        self.fields.borrow().len()
    }

    /// The place of a name among the fields.
    pub fn place_of(&self, name: &Str) -> Option<usize> {
        self.fields.borrow().iter().position(|field| field.hash() == name.hash() && field == name)
    }

    /// As [`Self::place_of`], after adding the name if it is new and there is room.
    pub(super) fn place_for(&self, vm: &Vm, name: &Str) -> Result<Option<usize>> {
        if self.place_of(name).is_none() && self.field_count() < MOST_FIELDS {
            self.charge.resize(self.charge.bytes() + 2 * size_of::<Str>())?;
            self.fields.borrow_mut().push(name.clone());
            self.restamp(vm);
        }
        Ok(self.place_of(name))
    }

    /// Lets the metaclass's `__init__` complete a class that was just made, and then calls the `__init_subclass__`
    /// of its nearest ancestor with the keywords of the class statement.
    pub fn announce(self: &Rc<Self>, vm: &Vm, keywords: &[(Str, Value)]) -> Result<()> {
        if let Some(metaclass) = &self.metaclass
            && let Some(init) = metaclass.own_special(Special::Init)
        {
            vm.call(&init, &[Value::Class(Rc::clone(self))])?;
        }
        let hook = self.script_ancestors().find_map(|ancestor| ancestor.attributes.get_text(INIT_SUBCLASS));
        match (hook, keywords) {
            (Some(hook), _) => {
                let hook = vm.bind(hook, &ClassRef::Script(Rc::clone(self)), None)?;
                vm.call_with(&hook, Args { positional: &[], keywords }).map(drop)
            }
            (None, [(keyword, _), ..]) => bail!(Type, "no base has an __init_subclass__ that takes '{keyword}'"),
            (None, []) => Ok(()),
        }
    }

    /// An attribute that a script gave this class or a base.
    pub fn inherited(&self, name: &str) -> Option<Value> {
        let from_bases = || self.script_ancestors().find_map(|class| class.attributes.get_text(name));
        self.attributes.get_text(name).or_else(from_bases)
    }

    /// Sets an attribute. A script's must first pass [`Self::check_attribute`].
    pub fn set(&self, vm: &Vm, name: &Str, value: Value) -> Result<()> {
        // A counter that is kept on the class changes no lookup.
        let is_routine = value.is_plain_data()
            && !name.starts_with("__")
            && self.attributes.get_name(name).is_some_and(|old| old.is_plain_data());
        self.attributes.insert(vm, Value::Str(name.clone()), value)?;
        if !is_routine {
            self.note_change(vm, name);
        }
        Ok(())
    }

    /// Whether the attribute was there.
    pub fn remove(&self, vm: &Vm, name: &Str) -> Result<bool> {
        let removed = self.attributes.remove(vm, &Value::Str(name.clone()))?;
        self.note_change(vm, name);
        Ok(removed.is_some())
    }

    /// Fails unless a script may set and delete its attributes.
    pub fn check_open(&self) -> Result<()> {
        ensure!(!self.is_sealed.get(), Type, "the host's class '{}' cannot be changed", self.name);
        Ok(())
    }

    /// Fails if a script may not give this attribute to a class that derives from `root`.
    pub fn check_attribute(root: &Type, name: &str, value: &Value) -> Result<()> {
        if !name.starts_with("__") {
            return Ok(());
        }
        let is_fixed = root.is(&types::TUPLE) && FIXED_FOR_TUPLES.contains(&name);
        ensure!(!is_fixed, Type, "the special method {name} is not supported in a named tuple");
        ensure!(name != "__bases__", Type, "the bases of a class cannot be changed");
        let opts_out_of_ufuncs = name == "__array_ufunc__" && value.is_none();
        ensure!(opts_out_of_ufuncs || !REFUSED.contains(&name), Type, "the special method {name} is not supported");
        Ok(())
    }
}

/// The [`Class::slots`] of a new class.
fn allowed_names(vm: &Vm, bases: &[ClassRef], attributes: &Dict) -> Result<Option<Vec<Str>>> {
    let mut names = Vec::new();
    for base in bases {
        match base {
            ClassRef::Native(native) if native.is(&types::OBJECT) => {}
            ClassRef::Script(class) if let Some(slots) = &class.slots => {
                names.extend(slots.iter().filter(|name| !names.contains(*name)).cloned().collect::<Vec<_>>());
            }
            _ => return Ok(None),
        }
    }
    let Some(listed) = attributes.get_text("__slots__") else { return Ok(None) };
    names.extend(slot_names(vm, listed)?);
    let allows_any_name = names.iter().any(|name| &**name == "__dict__");
    Ok(if allows_any_name { None } else { Some(names) })
}

/// `__slots__` may be one name, or any iterable of them.
fn slot_names(vm: &Vm, listed: Value) -> Result<Vec<Str>> {
    let names = if listed.as_str().is_some() { vec![listed] } else { vm.collect(&listed)? };
    let name = |value| match value {
        Value::Str(name) => Ok(name),
        other => bail!(Type, "__slots__ must list strings, not '{}'", other.type_name()),
    };
    names.into_iter().map(name).collect()
}

impl Holder for Class {
    fn trace(&self, tracer: &mut Tracer) {
        self.bases.iter().chain([&self.base]).chain(&self.ancestors).for_each(|ancestor| ancestor.trace(tracer));
        self.attributes.trace(tracer);
        self.metaclass.trace(tracer);
        self.specials.try_borrow().iter().for_each(|specials| specials.as_slice().trace(tracer));
        self.methods.trace(tracer);
    }

    fn sever(&self) {
        drop((self.specials.replace([const { Value::Unbound }; _]), self.methods.take()));
    }
}
