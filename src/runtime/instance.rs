//! The objects that classes make.
//!
//! An instance keeps only the values of its attributes, and its class keeps their names: the *fields*. An instance
//! whose attributes do not come in the order of the fields, or whose `__dict__` is asked for, moves them to a dict.

use std::any::Any;
use std::cell::{Cell, OnceCell, RefCell};
use std::mem::ManuallyDrop;
use std::rc::Rc;

use super::{ClassRef, Deque, Dict, Result, Str, Value, ValueCell, Vm, copy_at, on_heap, types};
use crate::budget::{Charge, Holder, Tracer, ensure};

/// This many attributes need no memory outside the instance.
pub(super) const FEW_FIELDS: usize = 3;
/// The [`Instance::next_place`] of one that has a dict.
const MOVED: usize = usize::MAX;

/// An object of a script's or the host's class, a plain `object`, an exception or a deque.
pub struct Instance {
    pub class: ClassRef,
    /// Its first fields, and then the rest. Each is unbound where it lacks that field, as all are once it has a dict.
    pub(super) first_fields: ManuallyDrop<[ValueCell; FEW_FIELDS]>,
    pub(super) later_fields: RefCell<Box<[Value]>>,
    /// No field from here on has been set.
    pub(super) next_place: Cell<usize>,
    dict: OnceCell<Rc<Dict>>,
    inherited: Option<Box<Inherited>>,
    charge: Charge,
}

/// What an instance holds because its class derives from a built-in type, or is the host's.
enum Inherited {
    Exception(RefCell<ExceptionState>),
    Entries(Rc<Dict>),
    Deque(Deque),
    /// The string that a member of an enumeration also is.
    Text(Str),
    /// Rust data of the host's, which holds no value.
    Host(Box<dyn Any>),
}

#[derive(Default)]
pub struct ExceptionState {
    /// A tuple.
    pub args: Value,
    pub cause: Value,
    pub context: Value,
}

impl Inherited {
    fn of(vm: &Vm, class: &ClassRef, args: &[Value]) -> Result<Option<Box<Self>>> {
        let root = class.root();
        if root.is(&types::NDARRAY) {
            vm.has_unusual_arrays.set(true);
        }
        Ok(Some(Box::new(if root.is(&types::DICT) {
            Self::Entries(Dict::new(vm)?.share())
        } else if root.is(&types::DEQUE) {
            Self::Deque(Deque::new(vm)?)
        } else if root.is_subtype(&types::BASE_EXCEPTION) {
            Self::Exception(RefCell::new(ExceptionState { args: vm.tuple(args)?, ..ExceptionState::default() }))
        } else {
            return Ok(None);
        })))
    }
}

impl Instance {
    /// An instance on which `__init__` has not run. `args` matters only to an exception.
    #[inline(always)]
    pub fn new(vm: &Vm, class: ClassRef, args: &[Value]) -> Result<Rc<Self>> {
        let inherited = if class.root().is(&types::OBJECT) { None } else { Inherited::of(vm, &class, args)? };
        Self::holding(vm, class, inherited)
    }

    /// An instance of one of the host's classes.
    pub fn of_host(vm: &Vm, class: ClassRef, data: Box<dyn Any>) -> Result<Rc<Self>> {
        let bytes = size_of_val(&*data);
        let instance = Self::holding(vm, class, Some(Box::new(Inherited::Host(data))))?;
        instance.charge.resize(instance.charge.bytes() + bytes)?;
        Ok(instance)
    }

    /// An instance of a class that derives from `str`.
    pub fn of_text(vm: &Vm, class: ClassRef, text: Str) -> Result<Rc<Self>> {
        Self::holding(vm, class, Some(Box::new(Inherited::Text(text))))
    }

    #[inline(always)]
    fn holding(vm: &Vm, class: ClassRef, inherited: Option<Box<Inherited>>) -> Result<Rc<Self>> {
        let charge = vm.budget.charge(size_of::<Self>() + inherited.as_deref().map_or(0, size_of_val))?;
        let instance = on_heap(|| Self {
            class,
            first_fields: ManuallyDrop::new([const { ValueCell::new(Value::Unbound) }; _]),
            later_fields: RefCell::default(),
            next_place: Cell::new(0),
            dict: OnceCell::new(),
            inherited,
            charge,
        });
        if instance.inherited.is_some() {
            vm.budget.track(&instance);
        }
        Ok(instance)
    }

    /// The instance as a value, once `__init__` has returned this.
    #[inline]
    pub fn initialized(instance: Rc<Self>, returned: Value) -> Result<Value> {
        ensure!(returned.is_none(), Type, "__init__() must return None");
        returned.release();
        Ok(Value::Instance(instance))
    }

    #[inline]
    pub fn exception(&self) -> Option<&RefCell<ExceptionState>> {
        if let Inherited::Exception(state) = self.inherited.as_deref()? { Some(state) } else { None }
    }

    /// Those of an instance whose class derives from `dict`.
    #[inline]
    pub fn entries(&self) -> Option<&Rc<Dict>> {
        if let Inherited::Entries(entries) = self.inherited.as_deref()? { Some(entries) } else { None }
    }

    #[inline]
    pub fn deque(&self) -> Option<&Deque> {
        if let Inherited::Deque(deque) = self.inherited.as_deref()? { Some(deque) } else { None }
    }

    #[inline]
    pub fn text(&self) -> Option<&Str> {
        if let Inherited::Text(text) = self.inherited.as_deref()? { Some(text) } else { None }
    }

    #[inline]
    pub fn host_data(&self) -> Option<&dyn Any> {
        if let Inherited::Host(data) = self.inherited.as_deref()? { Some(&**data) } else { None }
    }

    /// An exception's `args`.
    pub fn args(&self) -> Vec<Value> {
        match self.exception().map(|state| state.borrow().args.clone()) {
            Some(Value::Tuple(args)) => args.to_vec(),
            _ => Vec::new(),
        }
    }

    /// The attribute at this place among the class's fields. It is unbound unless it is kept there.
    #[inline(always)]
    pub fn field(&self, place: usize) -> Value {
        match self.first_fields.get(place) {
            Some(field) => field.get(),
            None => copy_at(&self.later_fields, place - FEW_FIELDS),
        }
    }

    /// Stores a field that is set already, or that comes next and has room. Otherwise it gives the value back.
    #[inline(always)]
    pub fn set_field(self: &Rc<Self>, place: usize, value: Value) -> Option<Value> {
        self.prepare_to_hold(&value);
        let is_next = place == self.next_place.get();
        let old = match self.first_fields.get(place) {
            Some(field) if is_next || !field.is_unbound() => field.replace(value),
            Some(_) => return Some(value),
            None => match self.later_fields.borrow_mut().get_mut(place - FEW_FIELDS) {
                Some(field) if is_next || !field.is_unbound() => std::mem::replace(field, value),
                _ => return Some(value),
            },
        };
        self.next_place.update(|next| next + usize::from(is_next));
        old.release();
        None
    }

    fn clear_fields(&self) {
        self.first_fields.iter().for_each(|field| field.replace(Value::Unbound).release());
        drop(self.later_fields.take());
    }

    /// The cycle collector need not know of an instance that has only ever held numbers, text and arrays.
    #[inline(always)]
    fn prepare_to_hold(self: &Rc<Self>, value: &Value) {
        if value.may_hold_values() && Rc::weak_count(self) == 0 {
            self.charge.budget().track(self);
        }
    }

    /// The dict of its attributes, if they have moved to one.
    #[inline(always)]
    pub fn moved_attributes(&self) -> Option<&Rc<Dict>> {
        self.dict.get()
    }

    /// Its `__dict__`, in which its attributes are kept from now on.
    pub fn attributes(&self, vm: &Vm) -> Result<&Rc<Dict>> {
        if let Some(dict) = self.dict.get() {
            return Ok(dict);
        }
        let dict = Dict::new(vm)?;
        for (name, value) in self.own_attributes() {
            dict.insert(vm, name, value)?;
        }
        self.clear_fields();
        self.next_place.set(MOVED);
        Ok(self.dict.get_or_init(|| dict.share()))
    }

    /// The names and values of its attributes, in the order in which they were first set.
    pub fn own_attributes(&self) -> Vec<(Value, Value)> {
        match (self.dict.get(), &self.class) {
            (Some(dict), _) => dict.entries().collect(),
            (None, ClassRef::Native(_)) => Vec::new(),
            (None, ClassRef::Script(class)) => {
                let entry = |(place, name): (usize, Str)| Some((Value::Str(name), self.field(place).bound()?));
                class.fields().into_iter().enumerate().filter_map(entry).collect()
            }
        }
    }

    pub fn get(&self, name: &Str) -> Option<Value> {
        match self.dict.get() {
            Some(dict) => dict.get_name(name),
            None => self.field(self.class.as_script()?.place_of(name)?).bound(),
        }
    }

    pub fn set(self: &Rc<Self>, vm: &Vm, name: &Str, value: Value) -> Result<()> {
        if let (None, ClassRef::Script(class)) = (self.dict.get(), &self.class)
            && let Some(place) = class.place_for(vm, name)?
        {
            return self.set_at(vm, name, place, value);
        }
        self.attributes(vm)?.insert(vm, Value::Str(name.clone()), value)
    }

    /// As [`Self::set`], for a name that is at `place` among the class's fields.
    pub fn set_at(self: &Rc<Self>, vm: &Vm, name: &Str, place: usize, value: Value) -> Result<()> {
        let Some(value) = self.set_field(place, value) else { return Ok(()) };
        // Filling a gap would put the name before some that were set earlier.
        if place < self.next_place.get() {
            return self.attributes(vm)?.insert(vm, Value::Str(name.clone()), value);
        }
        self.add_field(place, value)
    }

    /// Sets a field that comes after all those that are set.
    #[inline]
    pub fn add_field(self: &Rc<Self>, place: usize, value: Value) -> Result<()> {
        if place >= FEW_FIELDS + self.later_fields.borrow().len() {
            let room = self.class.as_script().map_or(0, |class| class.field_count()).max(place + 1) - FEW_FIELDS;
            self.charge.resize(size_of::<Self>() + size_of::<Inherited>() + room * size_of::<Value>())?;
            let mut later = Vec::with_capacity(room);
            later.extend(self.later_fields.take());
            later.resize_with(room, || Value::Unbound);
            self.later_fields.replace(later.into());
        }
        self.next_place.set(place);
        self.set_field(place, value);
        Ok(())
    }

    /// Whether the attribute was there.
    pub fn remove(&self, vm: &Vm, name: &Str) -> Result<bool> {
        Ok(self.get(name).is_some() && self.attributes(vm)?.remove(vm, &Value::Str(name.clone()))?.is_some())
    }
}

impl Drop for Instance {
    #[inline]
    fn drop(&mut self) {
        let budget = self.charge.budget();
        // This stands in for the array's drop, which would make a call for each field.
        self.first_fields.iter_mut().for_each(|field| field.get_mut().release_from(budget));
        self.later_fields.get_mut().iter_mut().for_each(|field| field.release_from(budget));
        if let Some(inherited) = self.inherited.take() {
            budget.drop_nested(inherited);
        }
    }
}

impl Holder for Instance {
    fn trace(&self, tracer: &mut Tracer) {
        self.class.trace(tracer);
        self.first_fields.as_slice().trace(tracer);
        self.later_fields.try_borrow().iter().for_each(|fields| fields.trace(tracer));
        self.dict.get().into_iter().for_each(|dict| dict.trace(tracer));
        match self.inherited.as_deref() {
            Some(Inherited::Exception(state)) if let Ok(state) = state.try_borrow() => {
                [&state.args, &state.cause, &state.context].into_iter().for_each(|value| value.trace(tracer));
            }
            Some(Inherited::Entries(entries)) => entries.trace(tracer),
            Some(Inherited::Deque(deque)) => deque.trace(tracer),
            _ => {}
        }
    }

    fn sever(&self) {
        self.clear_fields();
        match self.inherited.as_deref() {
            Some(Inherited::Exception(state)) => drop(state.take()),
            Some(Inherited::Deque(deque)) => deque.sever(),
            _ => {}
        }
    }
}
