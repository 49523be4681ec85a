//! Classes that scripts define, and their instances.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use super::dict::NOWHERE;
use super::{Dict, Hint, Result, Str, Type, Value, Vm, types};
use crate::budget::{Charge, Holder, Tracer, bail, ensure};

/// Special methods that Python would call and Arr would not, so a class may not define them.
const REFUSED: [&str; 22] = [
    "__new__",
    "__del__",
    "__getattr__",
    "__getattribute__",
    "__setattr__",
    "__delattr__",
    "__dir__",
    "__get__",
    "__set__",
    "__delete__",
    "__set_name__",
    "__init_subclass__",
    "__class_getitem__",
    "__instancecheck__",
    "__subclasscheck__",
    "__array__",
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
const DEEPEST_HIERARCHY: usize = 200;

pub struct Class {
    pub name: Str,
    pub qualified_name: Str,
    pub base: ClassRef,
    pub attributes: Rc<Dict>,
    /// The only names that an instance may have, if this class and all its bases list `__slots__`.
    pub slots: Option<Vec<Str>>,
    /// One of the library's subclasses of `type`. It supplies the special methods of the class itself.
    pub metaclass: Option<Rc<Class>>,
    /// Whether the library gave the class or a base `__setattr__` and `__delattr__`.
    is_guarded: Cell<bool>,
    /// The built-in type at the top of its bases.
    root: &'static Type,
}

/// The names under which some class may have a property, by their hash. A property comes before an instance's own
/// attribute, and for any other name that order costs no look at the class.
pub struct PropertyNames([Cell<bool>; 1 << u8::BITS]);

impl Default for PropertyNames {
    fn default() -> Self {
        Self([const { Cell::new(false) }; _])
    }
}

impl PropertyNames {
    pub fn key(name: &Str) -> u8 {
        name.hash() as u8
    }

    #[inline(always)]
    pub fn may_have(&self, key: u8) -> bool {
        self.0[usize::from(key)].get()
    }

    /// Must see each attribute that a class is given.
    pub fn note(&self, name: &Value, attribute: &Value) {
        if let Value::Str(name) = name
            && attribute.is_property()
        {
            self.0[usize::from(Self::key(name))].set(true);
        }
    }
}

impl Value {
    pub fn is_property(&self) -> bool {
        matches!(self, Self::Object(object) if object.data.is_property())
    }
}

/// What a class statement says, apart from its body.
pub struct ClassHeader {
    pub name: Str,
    pub qualified_name: Str,
    pub base: ClassRef,
    pub metaclass: Option<Rc<Class>>,
    /// The library's classes may derive from built-in types, and define hooks that scripts may not.
    pub is_library: bool,
}

/// Any class: built in, or defined by a script.
#[derive(Clone)]
pub enum ClassRef {
    Native(&'static Type),
    Script(Rc<Class>),
}

impl ClassHeader {
    /// Fails unless this class may derive from its base.
    fn check_base(&self) -> Result<()> {
        let root = self.base.root();
        ensure!(self.is_library || !root.is(&types::TYPE), Type, "a metaclass of your own is not supported");
        let can_derive = self.is_library || matches!(self.base, ClassRef::Script(_)) || root.has_plain_instances();
        ensure!(
            can_derive,
            Type,
            "a subclass of the built-in type '{}' is not supported; keep one in an attribute",
            root.path
        );
        ensure!(
            self.base.script_classes().count() < DEEPEST_HIERARCHY,
            Recursion,
            "a class can have at most {DEEPEST_HIERARCHY} ancestors"
        );
        Ok(())
    }
}

impl Class {
    /// Makes a class whose body left `attributes`. The caller must then [`announce`](Self::announce) it.
    pub fn new(vm: &Vm, header: ClassHeader, attributes: Dict) -> Result<Rc<Self>> {
        header.check_base()?;
        let ClassHeader { name, qualified_name, base, metaclass, is_library } = header;
        let root = base.root();
        let parent = base.script_classes().next();
        let metaclass = metaclass.or_else(|| parent?.metaclass.clone());
        let defines = |name| attributes.get_text(name).is_some();
        let inherits_guard = parent.is_some_and(|parent| parent.is_guarded.get());
        let is_guarded = Cell::new(inherits_guard || defines("__setattr__"));
        if !is_library {
            for (key, value) in attributes.entries() {
                Self::check_attribute(root, key.as_str().unwrap_or_default(), &value)?;
            }
        }
        for (key, value) in attributes.entries() {
            vm.property_names.note(&key, &value);
        }
        // As in Python: an inherited hash would not agree with the new equality.
        if defines("__eq__") && !defines("__hash__") {
            attributes.insert_text(vm, "__hash__", Value::None)?;
        }
        let slots = allowed_names(vm, &base, &attributes)?;
        Ok(Rc::new(Self {
            name,
            qualified_name,
            base,
            attributes: attributes.share(),
            slots,
            metaclass,
            is_guarded,
            root,
        }))
    }

    /// Lets the metaclass's `__init__` complete a class that was just made.
    pub fn announce(self: &Rc<Self>, vm: &Vm) -> Result<()> {
        if let Some(metaclass) = &self.metaclass
            && let Some(init) = metaclass.inherited("__init__")
        {
            vm.call(&init, &[Value::Class(Rc::clone(self))])?;
        }
        Ok(())
    }

    /// An attribute that a script gave this class or a base.
    pub fn inherited(&self, name: &str) -> Option<Value> {
        let from_bases = || self.base.script_classes().find_map(|class| class.attributes.get_text(name));
        self.attributes.get_text(name).or_else(from_bases)
    }

    /// The class's `__setattr__` or `__delattr__`.
    #[inline]
    pub fn guard(&self, name: &str) -> Option<Value> {
        if self.is_guarded.get() { self.inherited(name) } else { None }
    }

    /// Whether an instance takes any attribute that the class does not declare, with no check.
    #[inline]
    pub fn is_open(&self) -> bool {
        !self.is_guarded.get() && self.slots.is_none()
    }

    /// Sets an attribute for the library, which may be a hook.
    pub fn define(&self, vm: &Vm, name: &str, value: Value) -> Result<()> {
        if name == "__setattr__" {
            self.is_guarded.set(true);
        }
        let name = vm.str(name)?;
        vm.property_names.note(&name, &value);
        self.attributes.insert(vm, name, value)
    }

    /// Fails if a script may not give this attribute to a class that derives from `root`.
    pub fn check_attribute(root: &Type, name: &str, value: &Value) -> Result<()> {
        let is_fixed = root.is(&types::TUPLE) && FIXED_FOR_TUPLES.contains(&name);
        ensure!(!is_fixed, Type, "the special method {name} is not supported in a named tuple");
        let opts_out_of_ufuncs = name == "__array_ufunc__" && value.is_none();
        ensure!(opts_out_of_ufuncs || !REFUSED.contains(&name), Type, "the special method {name} is not supported");
        Ok(())
    }
}

/// The [`Class::slots`] of a new class.
fn allowed_names(vm: &Vm, base: &ClassRef, attributes: &Dict) -> Result<Option<Vec<Str>>> {
    let inherited = match base {
        ClassRef::Native(native) => native.is(&types::OBJECT).then(Vec::new),
        ClassRef::Script(class) => class.slots.clone(),
    };
    let Some(mut names) = inherited else { return Ok(None) };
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

impl ClassRef {
    pub fn from_value(value: &Value) -> Option<Self> {
        match value {
            Value::Type(native) => Some(Self::Native(native)),
            Value::Class(class) => Some(Self::Script(Rc::clone(class))),
            _ => None,
        }
    }

    pub fn name(&self) -> &str {
        match self {
            Self::Native(native) => native.name(),
            Self::Script(class) => &class.name,
        }
    }

    /// The built-in type at the top of the script's classes.
    #[inline]
    pub fn root(&self) -> &'static Type {
        match self {
            Self::Native(native) => native,
            Self::Script(class) => class.root,
        }
    }

    /// This class and its bases, as far as scripts defined them.
    #[inline]
    pub fn script_classes(&self) -> impl Iterator<Item = &Rc<Class>> {
        let mut next = self;
        std::iter::from_fn(move || {
            let Self::Script(class) = next else { return None };
            next = &class.base;
            Some(class)
        })
    }

    pub fn is_subclass(&self, other: &Self) -> bool {
        match other {
            Self::Native(native) => self.root().is_subtype(native),
            Self::Script(wanted) => self.script_classes().any(|class| Rc::ptr_eq(class, wanted)),
        }
    }

    /// `issubclass`, where `classes` is a class or a tuple of them, nested to any depth.
    pub fn is_among(&self, vm: &Vm, classes: &Value) -> Result<bool> {
        vm.budget.check_stack()?;
        vm.budget.step()?;
        let ask_hook = || vm.call_special(classes, "__subclasscheck__", &[self.clone().into()]);
        match (Self::from_value(classes), classes) {
            (Some(class), _) if self.is_subclass(&class) => Ok(true),
            (_, Value::Class(class)) if class.metaclass.is_some() => Ok(matches!(ask_hook()?, Some(Value::True))),
            (Some(_), _) => Ok(false),
            (None, Value::Tuple(choices)) => {
                for choice in choices.iter() {
                    if self.is_among(vm, choice)? {
                        return Ok(true);
                    }
                }
                Ok(false)
            }
            (None, Value::Instance(_)) if let Some(answer) = ask_hook()? => Ok(matches!(answer, Value::True)),
            _ => bail!(Type, "expected a class or a tuple of classes, not '{}'", classes.type_name()),
        }
    }

    /// An attribute that a script gave this class or a base.
    #[inline]
    pub fn script_attribute(&self, name: &Str) -> Option<Value> {
        self.hinted_attribute(name, &Hint::new(NOWHERE))
    }

    /// As [`Self::script_attribute`]. One hint serves the class and all its bases.
    #[inline(always)]
    pub fn hinted_attribute(&self, name: &Str, hint: &Hint) -> Option<Value> {
        let mut next = self;
        while let Self::Script(class) = next {
            if let found @ Some(_) = class.attributes.get_hinted(name, hint) {
                return found;
            }
            next = &class.base;
        }
        None
    }

    /// One of the special methods of `object` that the runtime applies without looking them up.
    pub fn implicit_method(&self, vm: &Vm, name: &str) -> Result<Option<Value>> {
        if self.root().has_plain_instances() { (vm.hooks.member)(vm, "_object", name) } else { Ok(None) }
    }

    /// Any attribute of this class or a base, not yet bound to an instance.
    pub fn attribute(&self, vm: &Vm, name: &str) -> Result<Option<Value>> {
        match self.script_classes().find_map(|class| class.attributes.get_text(name)) {
            None => vm.native_member(self.root(), name),
            found => Ok(found),
        }
    }
}

impl From<ClassRef> for Value {
    fn from(class: ClassRef) -> Self {
        match class {
            ClassRef::Native(native) => Self::Type(native),
            ClassRef::Script(class) => Self::Class(class),
        }
    }
}

/// An object of a script's class, a plain `object`, or an exception.
pub struct Instance {
    pub class: ClassRef,
    pub attributes: Rc<Dict>,
    /// Present if the class is an exception.
    pub exception: Option<Box<RefCell<ExceptionState>>>,
    charge: Charge,
}

#[derive(Default)]
pub struct ExceptionState {
    /// A tuple.
    pub args: Value,
    pub cause: Value,
    pub context: Value,
}

impl Instance {
    /// An instance on which `__init__` has not run. `args` matters only to an exception.
    pub fn new(vm: &Vm, class: ClassRef, args: &[Value]) -> Result<Rc<Self>> {
        let exception = if class.root().is_subtype(&types::BASE_EXCEPTION) {
            let state = ExceptionState { args: vm.tuple(args)?, ..ExceptionState::default() };
            Some(Box::new(RefCell::new(state)))
        } else {
            None
        };
        let charge = vm.budget.charge(size_of::<Self>())?;
        let instance = Self { class, attributes: Dict::new(vm)?.share(), exception, charge };
        // A cycle through any other instance passes through its dict, which the collector knows already.
        Ok(if instance.exception.is_some() { vm.budget.share(instance) } else { Rc::new(instance) })
    }

    /// An exception's `args`.
    pub fn args(&self) -> Vec<Value> {
        match self.exception.as_ref().map(|state| state.borrow().args.clone()) {
            Some(Value::Tuple(args)) => args.to_vec(),
            _ => Vec::new(),
        }
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        if let Some(state) = self.exception.take() {
            self.charge.budget().drop_nested(state);
        }
    }
}

impl Holder for Class {
    fn trace(&self, tracer: &mut Tracer) {
        self.base.trace(tracer);
        self.attributes.trace(tracer);
        self.metaclass.trace(tracer);
    }
}

impl Holder for ClassRef {
    fn trace(&self, tracer: &mut Tracer) {
        if let Self::Script(class) = self {
            class.trace(tracer);
        }
    }
}

impl Holder for Instance {
    fn trace(&self, tracer: &mut Tracer) {
        self.class.trace(tracer);
        self.attributes.trace(tracer);
        if let Some(state) = &self.exception
            && let Ok(state) = state.try_borrow()
        {
            state.args.trace(tracer);
            state.cause.trace(tracer);
            state.context.trace(tracer);
        }
    }

    fn sever(&self) {
        if let Some(state) = &self.exception {
            drop(state.take());
        }
    }
}
