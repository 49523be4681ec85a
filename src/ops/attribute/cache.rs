//! One place in a script that uses an attribute, and what it found there before.

use std::cell::{Cell, OnceCell};
use std::rc::{Rc, Weak};

use super::{
    delete_attribute, get_attribute, has_room_for, is_native_getter, no_attribute, set_attribute, stored_attribute,
};
use crate::runtime::{
    Builtin, Class, ClassRef, Hint, Instance, Module, Result, Special, Str, Type, Value, Variable, Vm, types,
};

/// A place that no instance has.
const NO_FIELD: u32 = u32::MAX;

/// What a name means on the instances of one class, as long as the class has this stamp.
#[derive(Clone, Copy)]
struct Meaning {
    stamp: u64,
    /// Its place among the fields, unless a property hides that.
    field: u32,
    /// Whether the class's attribute comes before an instance's own.
    is_property: bool,
    /// Whether no guard, `__slots__`, built-in setter or descriptor has a say in an assignment.
    stores_plainly: bool,
    declared: Declared,
}

/// What the class has under the name.
#[derive(Clone, Copy)]
enum Declared {
    /// At its place among the [kept methods](Class::keep_method).
    Function(usize),
    /// A property or the like, kept in the same way.
    Descriptor(usize),
    /// A method of the built-in type at the top of its bases.
    Builtin(&'static Builtin),
    /// Anything else, such as data, which may be replaced under the same stamp.
    Other,
}

pub struct AttributeCache {
    name: Str,
    /// The stamp and the field of the latest meaning. Most places meet one class, and need not wait to pick its way.
    latest: Cell<(u64, u32)>,
    /// Each at the remainder of its stamp, so that a method that several subclasses share keeps them all.
    meanings: [Cell<Meaning>; Class::WAYS],
    /// The built-in type for which a method was last found, and that method.
    method: Cell<Option<(&'static Type, &'static Builtin)>>,
    /// The same for a getter.
    getter: Cell<Option<(&'static Type, &'static Builtin)>>,
    /// The first module that was the owner, and its variable.
    global: OnceCell<(Weak<Module>, Rc<Variable>)>,
    in_instance: Hint,
    in_class: Hint,
}

impl AttributeCache {
    pub fn new(name: Str) -> Box<Self> {
        let none =
            Meaning { stamp: 0, field: NO_FIELD, is_property: false, stores_plainly: false, declared: Declared::Other };
        Box::new(Self {
            name,
            latest: Cell::new((none.stamp, none.field)),
            meanings: [none; _].map(Cell::new),
            method: Cell::new(None),
            getter: Cell::new(None),
            global: OnceCell::new(),
            in_instance: Hint::new(0),
            in_class: Hint::new(0),
        })
    }

    /// What the name meant for the last class that shared this one's way. It holds only if the stamps agree.
    #[inline(always)]
    fn way(&self, stamp: u64) -> Meaning {
        self.meanings[stamp as usize % Class::WAYS].get()
    }

    #[inline(always)]
    fn meaning(&self, vm: &Vm, class: &ClassRef) -> Result<Meaning> {
        let meaning = self.way(class.stamp());
        if meaning.stamp == class.stamp() { Ok(meaning) } else { self.learn(vm, class) }
    }

    #[cold]
    fn learn(&self, vm: &Vm, class: &ClassRef) -> Result<Meaning> {
        let name = &self.name;
        let script = class.as_script();
        let found = class.script_attribute(name);
        let declared = match (&found, script) {
            (Some(method @ Value::Function(_)), Some(class)) => Declared::Function(class.keep_method(method)),
            (Some(method @ Value::Object(_)), Some(class)) => Declared::Descriptor(class.keep_method(method)),
            (None, _) if let Some(Value::Builtin(member)) = vm.native_member(class.root(), name)? => {
                if member.is_static() || member.is_getter() { Declared::Other } else { Declared::Builtin(member) }
            }
            _ => Declared::Other,
        };
        let is_property = found.as_ref().is_some_and(Value::is_property);
        let field = script.and_then(|class| class.place_of(name)).filter(|_| !is_property);
        let stores_plainly = script.is_some_and(|class| !class.defines(Special::SetAttr))
            && has_room_for(class, name)
            && !(name.starts_with("__") || class.root().is_subtype(&types::BASE_EXCEPTION))
            && !matches!(found, Some(Value::Object(_)))
            && !is_native_getter(vm, class, name)?;
        let stamp = class.stamp();
        let field = field.map_or(NO_FIELD, |place| place as u32);
        let meaning = Meaning { stamp, field, is_property, stores_plainly, declared };
        self.meanings[stamp as usize % Class::WAYS].set(meaning);
        self.latest.set((stamp, field));
        Ok(meaning)
    }

    /// An instance's field or a module's variable, if this place has met that class or module before. Else unbound.
    #[inline(always)]
    pub fn known(&self, owner: &Value) -> Value {
        match owner {
            Value::Instance(instance) if let ClassRef::Script(class) = &instance.class => {
                match (self.latest.get(), class.stamp()) {
                    ((latest, field), stamp) if latest == stamp => instance.field(field as usize),
                    (_, stamp) if self.way(stamp).stamp == stamp => instance.field(self.way(stamp).field as usize),
                    _ => Value::Unbound,
                }
            }
            Value::Module(module) => self.known_variable(module),
            _ => Value::Unbound,
        }
    }

    /// An instance's own attribute, unless a property hides it.
    #[inline(always)]
    fn own(&self, instance: &Instance, meaning: Meaning) -> Option<Value> {
        match instance.moved_attributes() {
            None => instance.field(meaning.field as usize).bound(),
            Some(_) if meaning.is_property => None,
            Some(attributes) => attributes.get_hinted(&self.name, &self.in_instance),
        }
    }

    /// What a script's class or one of its bases declares.
    #[inline]
    pub fn declared(&self, vm: &Vm, class: &ClassRef) -> Result<Option<Value>> {
        Ok(self.declared_as(class, self.meaning(vm, class)?))
    }

    #[inline(always)]
    fn declared_as(&self, class: &ClassRef, meaning: Meaning) -> Option<Value> {
        match meaning.declared {
            Declared::Function(place) | Declared::Descriptor(place) => class.as_script()?.kept_method(place).bound(),
            Declared::Builtin(_) => None,
            Declared::Other => class.hinted_attribute(&self.name, &self.in_class),
        }
    }

    /// Stores an instance's field, if this place has met its class before. Otherwise it gives the value back.
    #[inline(always)]
    pub fn set_field(&self, owner: &Value, value: Value) -> Option<Value> {
        match owner {
            Value::Instance(instance)
                if let ClassRef::Script(class) = &instance.class
                    && let Meaning { stamp, field, stores_plainly: true, .. } = self.way(class.stamp())
                    && stamp == class.stamp() =>
            {
                instance.set_field(field as usize, value)
            }
            _ => Some(value),
        }
    }

    #[inline(never)]
    pub fn set(&self, vm: &Vm, owner: &Value, value: Value) -> Result<()> {
        if let Value::Instance(instance) = owner
            && let Meaning { field, stores_plainly: true, .. } = self.meaning(vm, &instance.class)?
        {
            return match instance.moved_attributes() {
                Some(attributes) => attributes.set_hinted(&self.name, &self.in_instance, value),
                None if field == NO_FIELD => instance.set(vm, &self.name, value),
                None => instance.set_at(vm, &self.name, field as usize, value),
            };
        }
        set_attribute(vm, owner, &self.name, value)
    }

    /// `object.__getattribute__`.
    pub fn get_unguarded(&self, vm: &Vm, owner: &Value) -> Result<Value> {
        stored_attribute(vm, owner, &self.name)?.ok_or_else(|| no_attribute(vm, owner, &self.name))
    }

    pub fn delete(&self, vm: &Vm, owner: &Value) -> Result<()> {
        delete_attribute(vm, owner, &self.name)
    }

    #[inline]
    pub fn get(&self, vm: &Vm, owner: &Value) -> Result<Value> {
        let from_class = |class: &ClassRef, instance| match self.declared(vm, class)? {
            Some(Value::Builtin(_)) | None => get_attribute(vm, owner, &self.name),
            // A property that raises `AttributeError` leads on to `__getattr__`.
            Some(Value::Object(_)) if class.as_script().is_some_and(|class| class.defines(Special::GetAttr)) => {
                get_attribute(vm, owner, &self.name)
            }
            Some(found) => vm.bind(found, class, instance),
        };
        match owner {
            Value::Module(module) => self.module_attribute(vm, owner, module),
            Value::Instance(instance) => match self.own(instance, self.meaning(vm, &instance.class)?) {
                Some(own) => Ok(own),
                None => from_class(&instance.class, Some(owner)),
            },
            Value::Tuple(tuple) if let Some(class) = &tuple.class => {
                from_class(&ClassRef::Script(Rc::clone(class)), Some(owner))
            }
            Value::Class(class) => from_class(&ClassRef::Script(Rc::clone(class)), None),
            _ => match self.member(vm, owner)?.filter(|member| member.is_getter()) {
                Some(getter) => getter.get(vm, Some(owner)),
                None => get_attribute(vm, owner, &self.name),
            },
        }
    }

    /// The function that `owner.name(...)` calls with `owner` first, if this place has met its class or type before.
    /// Else unbound.
    #[inline(always)]
    pub fn known_method(&self, owner: &Value) -> Value {
        let Value::Instance(instance) = owner else {
            return match self.method.get() {
                Some((known, method)) if known.is(owner.native_type()) && !is_named_tuple(owner) => {
                    Value::Builtin(method)
                }
                _ => Value::Unbound,
            };
        };
        let stamp = instance.class.stamp();
        let meaning = self.way(stamp);
        let may_be_hidden = meaning.field != NO_FIELD || instance.moved_attributes().is_some();
        match (meaning.declared, &instance.class) {
            _ if meaning.stamp != stamp || (may_be_hidden && self.is_hidden(instance, stamp)) => Value::Unbound,
            (Declared::Function(place), ClassRef::Script(class)) => class.kept_method(place),
            (Declared::Builtin(method), _) => Value::Builtin(method),
            _ => Value::Unbound,
        }
    }

    #[inline(never)]
    fn is_hidden(&self, instance: &Instance, stamp: u64) -> bool {
        self.own(instance, self.way(stamp)).is_some()
    }

    /// What `owner.name(...)` calls, and whether `owner` must be passed first. This spares a bound method.
    /// The owner may be pending.
    #[inline(never)]
    pub fn callee(&self, vm: &Vm, owner: &Value) -> Result<(Value, bool)> {
        match owner {
            Value::Module(_) | Value::Instance(_) => {}
            _ if is_named_tuple(owner) => {}
            _ => {
                if let Some(method) = self.member(vm, owner)?.filter(|member| !member.is_getter()) {
                    return Ok((Value::Builtin(method), true));
                }
            }
        }
        Ok((self.get(vm, owner.settled(vm)?)?, false))
    }

    /// As [`Self::callee`], and a method of a script's class is not bound even the first time.
    #[cfg(feature = "jit")]
    pub fn method(&self, vm: &Vm, owner: &Value) -> Result<(Value, bool)> {
        if let Value::Instance(instance) = owner {
            self.meaning(vm, &instance.class)?;
        }
        self.known_method(owner).bound().map_or_else(|| self.callee(vm, owner), |method| Ok((method, true)))
    }

    /// The field under this name, if reading it, or storing it, is all there is to do.
    #[cfg(feature = "jit")]
    pub fn plain_field(&self, vm: &Vm, class: &ClassRef, is_stored: bool) -> Result<Option<usize>> {
        let Meaning { field, stores_plainly, .. } = self.meaning(vm, class)?;
        Ok((field != NO_FIELD && (stores_plainly || !is_stored)).then_some(field as usize))
    }

    /// The built-in behind the attribute, for an owner that has no attributes of its own.
    #[inline]
    fn member(&self, vm: &Vm, owner: &Value) -> Result<Option<&'static Builtin>> {
        let native = owner.native_type();
        match self.getter.get() {
            Some((known, member)) if known.is(native) => Ok(Some(member)),
            _ => self.find_member(vm, owner),
        }
    }

    fn find_member(&self, vm: &Vm, owner: &Value) -> Result<Option<&'static Builtin>> {
        let may_be_shadowed = matches!(owner, Value::Class(_) | Value::Type(_) | Value::Function(_) | Value::Method(_))
            || (matches!(owner, Value::Object(_)) && self.name.starts_with("__"));
        if may_be_shadowed {
            return Ok(None);
        }
        let Some(Value::Builtin(member)) = vm.native_member(owner.native_type(), &self.name)? else { return Ok(None) };
        if member.is_static() {
            return Ok(None);
        }
        if member.is_getter() { &self.getter } else { &self.method }.set(Some((owner.native_type(), member)));
        Ok(Some(member))
    }

    /// A module's variable, if it is the module that this place met first. Else unbound.
    #[inline(always)]
    pub fn known_variable(&self, module: &Rc<Module>) -> Value {
        match self.global.get() {
            Some((known, variable)) if known.as_ptr() == Rc::as_ptr(module) => variable.get(),
            _ => Value::Unbound,
        }
    }

    fn module_attribute(&self, vm: &Vm, owner: &Value, module: &Rc<Module>) -> Result<Value> {
        if let Some(value) = self.known_variable(module).bound() {
            return Ok(value);
        }
        let value = get_attribute(vm, owner, &self.name)?;
        let variable = module.variable(vm, &self.name)?;
        self.global.get_or_init(|| (Rc::downgrade(module), variable));
        Ok(value)
    }
}

#[inline(always)]
fn is_named_tuple(value: &Value) -> bool {
    matches!(value, Value::Tuple(tuple) if tuple.class.is_some())
}
