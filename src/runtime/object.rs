//! Values of the types that the library defines in Rust: iterators, files, properties and so on.

use std::any::Any;
use std::rc::Rc;

use super::{ClassRef, Iter, Result, Str, Type, Value, Vm};
use crate::budget::{Charge, Holder, Tracer, bail};

/// The data of a native object. Its methods and operators are built-ins under its type's path;
/// this trait has only what is too hot or too dynamic for that.
pub trait Native: Any {
    /// As [`Holder::trace`]. A cycle through a value that is left out lasts as long as the engine.
    fn trace(&self, _tracer: &mut Tracer) {}

    /// As [`Holder::sever`], for an iterator that can come to hold itself.
    fn sever(&self) {}

    fn is_iterator(&self) -> bool {
        false
    }

    /// What its `__iter__` comes down to, for a container that is often iterated.
    fn iterate(&self) -> Option<Iter> {
        None
    }

    /// An iterator's next item. It may be called again while it runs.
    fn next(&self, _vm: &Vm) -> Result<Option<Value>> {
        bail!(Type, "this object is not an iterator")
    }

    /// What its `__call__` comes down to for arguments by position, for an object that is often called.
    fn call(&self, _vm: &Vm, _args: &[Value]) -> Option<Result<Value>> {
        None
    }

    /// Tells the object that a message is about to name its type.
    fn note_mention(&self) {}

    /// An attribute that the type does not declare.
    fn attribute(&self, _vm: &Vm, _name: &Str) -> Result<Option<Value>> {
        Ok(None)
    }

    /// What reading this object from a class, or from its `instance`, gives if not the object itself.
    fn bind(&self, _vm: &Vm, _class: &ClassRef, _instance: Option<&Value>) -> Result<Option<Value>> {
        Ok(None)
    }

    /// Whether this object, as a class attribute, comes before an instance's own attribute.
    fn is_property(&self) -> bool {
        false
    }

    /// For a property, the function that reading it calls on the instance.
    #[cfg(feature = "jit")]
    fn getter(&self) -> Option<&Value> {
        None
    }

    /// Whether this object, as a class attribute, took over an assignment or (with no value) a `del`.
    fn assign(&self, _vm: &Vm, _instance: &Value, _name: &Str, _value: Option<&Value>) -> Result<bool> {
        Ok(false)
    }
}

pub struct Object {
    pub native_type: &'static Type,
    pub data: Box<dyn Native>,
    charge: Charge,
}

impl Object {
    #[inline]
    pub fn downcast<T: Native>(&self) -> Option<&T> {
        (&*self.data as &dyn Any).downcast_ref()
    }
}

impl Native for () {}

impl Drop for Object {
    fn drop(&mut self) {
        self.charge.budget().drop_nested(std::mem::replace(&mut self.data, Box::new(())));
    }
}

impl Vm {
    /// Data that a script can grow must hold a charge of its own, or a list or a dict.
    pub fn object(&self, native_type: &'static Type, data: impl Native) -> Result<Value> {
        let charge = self.budget.charge(size_of::<Object>() + size_of_val(&data))?;
        let object = Object { native_type, data: Box::new(data), charge };
        // The collector must know of an iterator, which can come to hold itself.
        Ok(Value::Object(if object.data.is_iterator() { self.budget.share(object) } else { Rc::new(object) }))
    }
}

impl Holder for Object {
    fn trace(&self, tracer: &mut Tracer) {
        self.data.trace(tracer);
    }

    fn sever(&self) {
        self.data.sever();
    }
}
