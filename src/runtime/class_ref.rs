//! What can be asked of any class, whether it is built in or a script's.

use std::rc::Rc;

use super::dict::NOWHERE;
use super::{Class, Hint, Result, Special, Str, Type, Value, Vm};
use crate::budget::{Holder, Tracer, bail};

/// Any class: built in, or defined by a script.
#[derive(Clone)]
#[repr(u64)]
pub enum ClassRef {
    Native(&'static Type),
    Script(Rc<Class>),
}

impl ClassRef {
    pub fn from_value(value: &Value) -> Option<Self> {
        match value {
            Value::Type(native) => Some(Self::Native(native)),
            Value::Class(class) => Some(Self::Script(Rc::clone(class))),
            _ => None,
        }
    }

    #[inline(always)]
    pub fn as_script(&self) -> Option<&Rc<Class>> {
        if let Self::Script(class) = self { Some(class) } else { None }
    }

    /// As [`Class::stamp`]. A built-in type never changes.
    #[inline(always)]
    pub fn stamp(&self) -> u64 {
        match self {
            Self::Native(native) => native.address() as u64,
            Self::Script(class) => class.stamp(),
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

    pub fn is(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Native(one), Self::Native(other)) => one.is(other),
            (Self::Script(one), Self::Script(other)) => Rc::ptr_eq(one, other),
            _ => false,
        }
    }

    /// This class and all its ancestors, in the order in which attributes are looked up.
    pub fn lineage(&self) -> Vec<Self> {
        match self {
            Self::Script(class) => [self].into_iter().chain(&class.ancestors).cloned().collect(),
            Self::Native(native) => {
                // An ancestor that two parents share comes after both.
                let all: Vec<_> = native.lineage().collect();
                let is_last = |at: &usize| !all[at + 1..].iter().any(|later| later.is(all[*at]));
                (0..all.len()).filter(is_last).map(|at| Self::Native(all[at])).collect()
            }
        }
    }

    /// Those of its [lineage](Self::lineage) that are written in Arr.
    #[inline]
    pub fn script_classes(&self) -> impl Iterator<Item = &Rc<Class>> {
        self.as_script().into_iter().flat_map(|class| [class].into_iter().chain(class.script_ancestors()))
    }

    pub fn is_subclass(&self, other: &Self) -> bool {
        match other {
            Self::Native(native) => self.root().is_subtype(native),
            Self::Script(wanted) => self.as_script().is_some_and(|class| class.derives_from(wanted)),
        }
    }

    /// `issubclass`, where `classes` is a class or a tuple of them, nested to any depth.
    pub fn is_among(&self, vm: &Vm, classes: &Value) -> Result<bool> {
        vm.budget.check_stack()?;
        vm.budget.step()?;
        let ask_hook = || vm.call_special(classes, Special::SubclassCheck, &[self.clone().into()]);
        match (Self::from_value(classes), classes) {
            (Some(class), _) if self.is_subclass(&class) => Ok(true),
            (_, Value::Class(class)) if class.metaclass.is_some() => Ok(matches!(ask_hook()?, Some(Value::True))),
            (Some(_), _) => Ok(false),
            (None, Value::Tuple(choices)) => {
                for choice in choices.iter() {
                    let is_it = match choice {
                        Value::Type(native) => self.root().is_subtype(native),
                        _ => self.is_among(vm, choice)?,
                    };
                    if is_it {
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
        let class = self.as_script()?;
        let from_bases = || class.script_ancestors().find_map(|class| class.attributes.get_hinted(name, hint));
        class.attributes.get_hinted(name, hint).or_else(from_bases)
    }

    /// One of the special methods of `object` that the runtime applies without looking them up.
    pub fn implicit_method(&self, vm: &Vm, name: &str) -> Result<Option<Value>> {
        let is_about_classes = self.as_script().is_some() && matches!(name, "__new__" | "__init_subclass__");
        let applies = is_about_classes || self.root().has_plain_instances();
        if applies { (vm.hooks.member)(vm, "_object", name) } else { Ok(None) }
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

impl Holder for ClassRef {
    fn trace(&self, tracer: &mut Tracer) {
        if let Self::Script(class) = self {
            class.trace(tracer);
        }
    }
}
