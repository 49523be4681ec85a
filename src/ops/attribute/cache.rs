//! One place in a script that uses an attribute, and what it found there before.

use std::cell::{Cell, OnceCell};
use std::rc::Rc;

use super::{delete_attribute, get_attribute, has_room_for, set_attribute};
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
    /// A function or a descriptor, at its place among the [kept methods](Class::keep_method).
    Method(usize),
    /// A method or a getter of the built-in type at the top of its bases.
    Builtin(&'static Builtin),
    /// Nothing, or data, which may be replaced under the same stamp.
    Other,
}

pub struct AttributeCache {
    name: Str,
    /// Each at the remainder of its stamp, so that a method that several subclasses share keeps them all.
    meanings: [Cell<Meaning>; Class::WAYS],
    /// The built-in type for which a method or a getter was last found, and that member.
    member: Cell<Option<(&'static Type, &'static Builtin)>>,
    /// The first module that was the owner, and its variable.
    global: OnceCell<(Rc<Module>, Rc<Variable>)>,
    in_instance: Hint,
    in_class: Hint,
}

impl AttributeCache {
    pub fn new(name: Str) -> Box<Self> {
        let none =
            Meaning { stamp: 0, field: NO_FIELD, is_property: false, stores_plainly: false, declared: Declared::Other };
        Box::new(Self {
            name,
            meanings: [none; _].map(Cell::new),
            member: Cell::new(None),
            global: OnceCell::new(),
            in_instance: Hint::new(0),
            in_class: Hint::new(0),
        })
    }

    #[inline(always)]
    fn known(&self, stamp: u64) -> Option<Meaning> {
        Some(self.meanings[stamp as usize % Class::WAYS].get()).filter(|meaning| meaning.stamp == stamp)
    }

    #[inline(always)]
    fn meaning(&self, vm: &Vm, class: &ClassRef) -> Result<Meaning> {
        self.known(class.stamp()).map_or_else(|| self.learn(vm, class), Ok)
    }

    #[cold]
    fn learn(&self, vm: &Vm, class: &ClassRef) -> Result<Meaning> {
        let name = &self.name;
        let script = class.as_script();
        let found = class.script_attribute(name);
        let declared = match (&found, script) {
            (Some(method @ (Value::Function(_) | Value::Object(_))), Some(class)) => {
                Declared::Method(class.keep_method(method))
            }
            (None, _) if let Some(Value::Builtin(member)) = vm.native_member(class.root(), name)? => {
                if member.is_static() { Declared::Other } else { Declared::Builtin(member) }
            }
            _ => Declared::Other,
        };
        let is_property = found.as_ref().is_some_and(Value::is_property);
        let field = script.and_then(|class| class.place_of(name)).filter(|_| !is_property);
        let stores_plainly = script.is_some_and(|class| !class.defines(Special::SetAttr))
            && has_room_for(class, name)
            && !(name.starts_with("__") || class.root().is_subtype(&types::BASE_EXCEPTION))
            && !matches!(found, Some(Value::Object(_)));
        let stamp = class.stamp();
        let field = field.map_or(NO_FIELD, |place| place as u32);
        let meaning = Meaning { stamp, field, is_property, stores_plainly, declared };
        self.meanings[stamp as usize % Class::WAYS].set(meaning);
        Ok(meaning)
    }

    /// An instance's field, if this place has met its class before.
    #[inline(always)]
    pub fn field(&self, owner: &Value) -> Option<Value> {
        let Value::Instance(instance) = owner else { return None };
        instance.field(self.known(instance.class.as_script()?.stamp())?.field as usize)
    }

    /// An instance's own attribute, unless a property hides it.
    #[inline(always)]
    fn own(&self, instance: &Instance, meaning: Meaning) -> Option<Value> {
        match instance.moved_attributes() {
            None => instance.field(meaning.field as usize),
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
            Declared::Method(place) => class.as_script()?.kept_method(place),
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
                    && let Some(Meaning { field, stores_plainly: true, .. }) = self.known(class.stamp()) =>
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

    pub fn delete(&self, vm: &Vm, owner: &Value) -> Result<()> {
        delete_attribute(vm, owner, &self.name)
    }

    #[inline(never)]
    pub fn get(&self, vm: &Vm, owner: &Value) -> Result<Value> {
        let from_class = |class: &ClassRef, instance| match self.declared(vm, class)? {
            Some(Value::Builtin(_)) | None => get_attribute(vm, owner, &self.name),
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
    #[inline(always)]
    pub fn known_method(&self, owner: &Value) -> Option<Value> {
        let Value::Instance(instance) = owner else {
            let (known, member) = self.member.get()?;
            let is_it = known.is(owner.native_type()) && !member.is_getter() && !is_named_tuple(owner);
            return is_it.then_some(Value::Builtin(member));
        };
        let meaning = self.known(instance.class.stamp())?;
        let may_be_hidden = meaning.field != NO_FIELD || instance.moved_attributes().is_some();
        if may_be_hidden && self.is_hidden(instance, meaning) {
            return None;
        }
        match meaning.declared {
            Declared::Method(place) => {
                instance.class.as_script()?.kept_method(place).filter(|method| matches!(method, Value::Function(_)))
            }
            Declared::Builtin(member) => (!member.is_getter()).then_some(Value::Builtin(member)),
            Declared::Other => None,
        }
    }

    #[inline(never)]
    fn is_hidden(&self, instance: &Instance, meaning: Meaning) -> bool {
        self.own(instance, meaning).is_some()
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

    /// The built-in behind the attribute, for an owner that has no attributes of its own.
    #[inline]
    fn member(&self, vm: &Vm, owner: &Value) -> Result<Option<&'static Builtin>> {
        let native = owner.native_type();
        match self.member.get() {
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
        self.member.set((!member.is_static()).then_some((owner.native_type(), member)));
        Ok(self.member.get().map(|(_, member)| member))
    }

    /// A module's variable, if it is the module that this place met first.
    #[inline(always)]
    pub fn known_global(&self, owner: &Value) -> Option<Value> {
        let (Value::Module(module), (known, variable)) = (owner, self.global.get()?) else { return None };
        Rc::ptr_eq(known, module).then(|| variable.get()).filter(|value| !value.is_unbound())
    }

    fn module_attribute(&self, vm: &Vm, owner: &Value, module: &Rc<Module>) -> Result<Value> {
        if let Some(value) = self.known_global(owner) {
            return Ok(value);
        }
        let value = get_attribute(vm, owner, &self.name)?;
        let variable = module.variable(vm, &self.name)?;
        self.global.get_or_init(|| (Rc::clone(module), variable));
        Ok(value)
    }
}

#[inline(always)]
fn is_named_tuple(value: &Value) -> bool {
    matches!(value, Value::Tuple(tuple) if tuple.class.is_some())
}
