//! Lists and tuples.

use std::cell::RefCell;
use std::rc::Rc;

use super::{Class, Result, Type, Value, Vm, types};
use crate::budget::{Charge, Holder, Tracer};

const SLOT: usize = size_of::<Value>();

pub struct Tuple {
    items: Box<[Value]>,
    /// `tuple`, or a named tuple's type.
    pub native_type: &'static Type,
    /// The class of a named tuple that a script declared.
    pub class: Option<Rc<Class>>,
    charge: Charge,
}

impl std::ops::Deref for Tuple {
    type Target = [Value];

    #[inline]
    fn deref(&self) -> &[Value] {
        &self.items
    }
}

impl Drop for Tuple {
    fn drop(&mut self) {
        self.charge.budget().drop_nested(std::mem::take(&mut self.items));
    }
}

pub struct List {
    items: RefCell<Vec<Value>>,
    charge: Charge,
}

impl List {
    #[inline]
    pub fn len(&self) -> usize {
        self.items.borrow().len()
    }

    #[inline]
    pub fn get(&self, index: usize) -> Option<Value> {
        self.items.borrow().get(index).map(Value::copy)
    }

    /// Does nothing if there is no such item.
    #[inline]
    pub fn set(&self, index: usize, value: Value) {
        if let Some(item) = self.items.borrow_mut().get_mut(index) {
            item.set(value);
        }
    }

    #[inline]
    pub fn push(&self, value: Value) -> Result<()> {
        self.edit(1, |items| items.push(value))
    }

    /// Lends the items to `look`, which must not run script code.
    #[inline]
    pub fn read<R>(&self, look: impl FnOnce(&[Value]) -> R) -> R {
        look(&self.items.borrow())
    }

    /// Lends the items to `change`, which may add up to `more` and must not run script code.
    #[inline]
    pub fn edit<R>(&self, more: usize, change: impl FnOnce(&mut Vec<Value>) -> R) -> Result<R> {
        let mut items = self.items.borrow_mut();
        self.charge.budget().reserve(&mut items, more)?;
        let result = change(&mut items);
        self.charge.resize(size_of::<Self>() + items.capacity() * SLOT)?;
        Ok(result)
    }

    pub fn to_vec(&self) -> Result<Vec<Value>> {
        let mut copy = self.charge.budget().try_vec(self.len())?;
        copy.extend_from_slice(&self.items.borrow());
        Ok(copy)
    }
}

impl Drop for List {
    fn drop(&mut self) {
        self.charge.budget().drop_nested(self.items.take());
    }
}

impl Vm {
    #[inline]
    pub fn tuple(&self, items: impl Into<Box<[Value]>>) -> Result<Value> {
        self.named_tuple(&types::TUPLE, items)
    }

    /// `native_type` comes from [`Type::named_tuple`].
    #[inline]
    pub fn named_tuple(&self, native_type: &'static Type, items: impl Into<Box<[Value]>>) -> Result<Value> {
        self.new_tuple(native_type, None, items.into())
    }

    /// `class` derives from `tuple`.
    pub fn tuple_of_class(&self, class: Rc<Class>, items: Vec<Value>) -> Result<Value> {
        self.new_tuple(&types::TUPLE, Some(class), items.into())
    }

    #[inline]
    fn new_tuple(&self, native_type: &'static Type, class: Option<Rc<Class>>, items: Box<[Value]>) -> Result<Value> {
        let charge = self.budget.charge(size_of::<Tuple>() + items.len() * SLOT)?;
        Ok(Value::Tuple(Rc::new(Tuple { items, native_type, class, charge })))
    }

    pub fn new_list(&self, items: Vec<Value>) -> Result<Rc<List>> {
        let charge = self.budget.charge(size_of::<List>() + items.capacity() * SLOT)?;
        Ok(self.budget.share(List { items: RefCell::new(items), charge }))
    }

    pub fn list(&self, items: Vec<Value>) -> Result<Value> {
        self.new_list(items).map(Value::List)
    }
}

impl Holder for Tuple {
    fn trace(&self, tracer: &mut Tracer) {
        self.items.trace(tracer);
        self.class.trace(tracer);
    }
}

impl Holder for List {
    fn trace(&self, tracer: &mut Tracer) {
        self.items.trace(tracer);
    }

    fn sever(&self) {
        drop(self.items.take());
    }
}
