//! Classes that scripts define, and their instances.

use std::cell::RefCell;
use std::rc::Rc;

use super::{Dict, Result, Str, Type, Value, Vm, types};
use crate::budget::{Charge, bail, ensure};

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
const DEEPEST_HIERARCHY: usize = 200;

pub struct Class {
    pub name: Str,
    pub qualified_name: Str,
    pub base: ClassRef,
    pub attributes: Rc<Dict>,
    /// The only names that an instance may have, if this class and all its bases list `__slots__`.
    pub slots: Option<Vec<Str>>,
    root: &'static Type,
}

/// Any class: built in, or defined by a script.
#[derive(Clone)]
pub enum ClassRef {
    Native(&'static Type),
    Script(Rc<Class>),
}

impl Class {
    pub fn new(vm: &Vm, name: Str, qualified_name: Str, base: ClassRef, attributes: Dict) -> Result<Rc<Self>> {
        let root = base.root();
        let can_derive = root.is(&types::OBJECT) || root.is_subtype(&types::BASE_EXCEPTION);
        ensure!(
            can_derive,
            Type,
            "a subclass of the built-in type '{}' is not supported; keep one in an attribute",
            root.path
        );
        ensure!(
            base.script_classes().count() < DEEPEST_HIERARCHY,
            Recursion,
            "a class can have at most {DEEPEST_HIERARCHY} ancestors"
        );
        for (key, value) in attributes.entries() {
            Self::check_attribute(key.as_str().unwrap_or_default(), &value)?;
        }
        if attributes.get_text("__eq__").is_some() && attributes.get_text("__hash__").is_none() {
            attributes.insert_text(vm, "__hash__", Value::None)?;
        }
        let inherited = match &base {
            ClassRef::Native(native) => native.is(&types::OBJECT).then(Vec::new),
            ClassRef::Script(class) => class.slots.clone(),
        };
        let slots = match (inherited, attributes.get_text("__slots__")) {
            (Some(inherited), Some(listed)) => Some([inherited, slot_names(vm, listed)?].concat()),
            _ => None,
        };
        let slots = slots.filter(|names| !names.iter().any(|name| &**name == "__dict__"));
        Ok(Rc::new(Self { name, qualified_name, base, attributes: Rc::new(attributes), slots, root }))
    }

    pub fn check_attribute(name: &str, value: &Value) -> Result<()> {
        let opts_out_of_ufuncs = name == "__array_ufunc__" && value.is_none();
        ensure!(opts_out_of_ufuncs || !REFUSED.contains(&name), Type, "the special method {name} is not supported");
        Ok(())
    }
}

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
        match (Self::from_value(classes), classes) {
            (Some(class), _) => Ok(self.is_subclass(&class)),
            (None, Value::Tuple(choices)) => {
                choices.iter().try_fold(false, |found, choice| Ok(found || self.is_among(vm, choice)?))
            }
            _ => bail!(Type, "expected a class or a tuple of classes, not '{}'", classes.type_name()),
        }
    }

    /// An attribute that a script gave this class or a base.
    #[inline]
    pub fn script_attribute(&self, name: &Str) -> Option<Value> {
        self.script_classes().find_map(|class| class.attributes.get_name(name))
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
        let exception = match class.root().is_subtype(&types::BASE_EXCEPTION) {
            true => Some(Box::new(RefCell::new(ExceptionState { args: vm.tuple(args)?, ..ExceptionState::default() }))),
            false => None,
        };
        let charge = vm.budget.charge(size_of::<Self>())?;
        Ok(Rc::new(Self { class, attributes: Rc::new(Dict::new(vm)?), exception, charge }))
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
