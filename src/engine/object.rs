//! The host's own objects, in a script's hands.

use std::any::{TypeId, type_name};
use std::cell::RefCell;
use std::fmt;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

use super::exchange::{FromValue, IntoValue, expected};
use super::function::{HostFn, Param, Return, body_of, optional_params};
use super::{Engine, Result};
use crate::budget::{Budget, Stop, ensure, fault};
use crate::library::host::{self, Accessor, Declaration};
use crate::runtime::{self, Class, ClassRef, Instance, Value, Vm};
use crate::syntax::normalized;

/// Gives Rust data to a script, which can hold it and pass it on, but neither look inside nor forge it.
///
/// A host function borrows it back as `&Object<T>` or `&mut Object<T>`. Borrows that Rust would not allow, as in
/// `a.pour(a)`, are a `RuntimeError`. The data is dropped when the script lets go of it, or with the engine.
/// [`Engine::register_type`] gives it a name, properties and methods.
///
/// Only its own size counts against the memory limit, and not what it owns. If it holds a [`Handle`](crate::Handle) that
/// leads back to it, both last until the host drops that handle, or the engine.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Object<T>(pub T);

impl<T> Deref for Object<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T> DerefMut for Object<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0
    }
}

/// What an instance holds.
struct Stored<T> {
    /// It is there until this is dropped.
    object: Option<RefCell<Object<T>>>,
    budget: Rc<Budget>,
}

impl<T> Drop for Stored<T> {
    /// A value can be dropped anywhere, also under native code, through which no panic may pass.
    fn drop(&mut self) {
        if catch_unwind(AssertUnwindSafe(|| drop(self.object.take()))).is_err() {
            self.budget.stop(Stop::HostPanic);
        }
    }
}

/// Rust's name for a type, without its path and its parameters.
fn short_name<T>() -> &'static str {
    let path = type_name::<T>().split('<').next().unwrap_or_default();
    path.rsplit("::").next().unwrap_or_default()
}

fn class_of<T: 'static>(vm: &Vm) -> runtime::Result<Rc<Class>> {
    host::class_for(vm, TypeId::of::<T>(), short_name::<T>)
}

fn cell_of<'a, T: 'static>(vm: &Vm, value: &'a Value) -> runtime::Result<&'a RefCell<Object<T>>> {
    if let Value::Instance(instance) = value
        && let Some(Stored { object: Some(cell), .. }) = instance.host_data().and_then(|data| data.downcast_ref())
    {
        return Ok(cell);
    }
    expected(&format!("the host's '{}'", class_of::<T>(vm)?.name), value)
}

#[cold]
fn in_use(value: &Value) -> runtime::Error {
    fault!(Runtime, "this '{}' is already in use", value.type_name()).into()
}

impl<T: Send + 'static> IntoValue for Object<T> {
    fn into_value(self, vm: &Vm) -> runtime::Result<Value> {
        let stored = Box::new(Stored { object: Some(RefCell::new(self)), budget: Rc::clone(&vm.budget) });
        Instance::of_host(vm, ClassRef::Script(class_of::<T>(vm)?), stored).map(Value::Instance)
    }
}

/// Takes a clone of the data.
impl<T: Clone + Send + 'static> FromValue for Object<T> {
    fn from_value(vm: &Vm, value: &Value) -> runtime::Result<Self> {
        vm.budget.export(size_of::<T>())?;
        <&Self>::with(vm, value, |object| vm.call_host("a Clone implementation", || object.clone()))?
    }
}

impl<T: Send + 'static> Param for &Object<T> {
    type Item<'a> = &'a Object<T>;

    fn with<R>(vm: &Vm, value: &Value, next: impl FnOnce(&Object<T>) -> R) -> runtime::Result<R> {
        Ok(next(&*cell_of(vm, value)?.try_borrow().map_err(|_| in_use(value))?))
    }
}

impl<T: Send + 'static> Param for &mut Object<T> {
    type Item<'a> = &'a mut Object<T>;

    fn with<R>(vm: &Vm, value: &Value, next: impl FnOnce(&mut Object<T>) -> R) -> runtime::Result<R> {
        Ok(next(&mut *cell_of(vm, value)?.try_borrow_mut().map_err(|_| in_use(value))?))
    }
}

optional_params! {
    [T: Send + 'static] &'b Object<T>;
    [T: Send + 'static] &'b mut Object<T>;
}

impl Engine {
    /// Names the class of [`Object<T>`], so that it can be given properties and methods. Scripts know the class by that
    /// name, as they do a function's in [`define`](Self::define). They can neither change it nor derive from it.
    ///
    /// A type has one class. If that is in use already, this adds to it, and gives it a second name.
    ///
    /// ```
    /// use arrlang::{Engine, Object};
    ///
    /// struct Tank {
    ///     level: f64,
    /// }
    ///
    /// let mut engine = Engine::new();
    /// engine
    ///     .register_type::<Tank>("Tank")
    ///     .getter("level", |tank| tank.level)
    ///     .method("fill(self, by=1)", "Adds water.", |tank: &mut Object<Tank>, by: f64| tank.level += by)?;
    /// engine.set("tank", Object(Tank { level: 2.0 }))?;
    /// assert_eq!(engine.eval::<f64>("tank.fill(by=3); tank.level")?, 5.0);
    /// # Ok::<(), arrlang::Error>(())
    /// ```
    pub fn register_type<T: Send + 'static>(&mut self, name: &str) -> TypeBuilder<'_, T> {
        self.maintain(|vm| host::declare_class(vm, TypeId::of::<T>(), &normalized(name)));
        TypeBuilder { engine: self, data: PhantomData }
    }
}

/// Adds members to the class of [`Object<T>`]. Each holds at once. See [`Engine::register_type`].
pub struct TypeBuilder<'a, T> {
    engine: &'a mut Engine,
    data: PhantomData<fn(T)>,
}

impl<T: Send + 'static> TypeBuilder<'_, T> {
    /// Lets scripts read `object.name`.
    pub fn getter<R: Return>(self, name: &str, get: impl Fn(&T) -> R + Send + 'static) -> Self {
        self.accessor(
            name,
            Accessor::Getter,
            body_of::<fn(&'static Object<T>) -> R>(move |object: &Object<T>| get(object)),
        )
    }

    /// Lets scripts assign to `object.name`.
    pub fn setter<V: FromValue, R: Return>(self, name: &str, set: impl Fn(&mut T, V) -> R + Send + 'static) -> Self {
        let assign = move |object: &mut Object<T>, value: V| set(object, value);
        self.accessor(name, Accessor::Setter, body_of::<fn(&'static mut Object<T>, V) -> R>(assign))
    }

    fn accessor(self, name: &str, role: fn(Value) -> Accessor, body: host::Body) -> Self {
        let name = normalized(name);
        self.engine.maintain(|vm| {
            let class = class_of::<T>(vm)?;
            host::set_accessor(vm, &class, &name, role(host::accessor(vm, &format!("{}.{name}", class.name), body)?))
        });
        self
    }

    /// Adds a method, whose signature is as in [`Engine::define`] and starts with `self`.
    ///
    /// It may be a special method, such as `__len__` or `__add__`. An operator whose other operand does not convert
    /// gives `NotImplemented`. With `__new__(cls, …)`, whose closure takes `()` for `cls` and returns the object,
    /// scripts can call the class.
    pub fn method<S>(self, signature: &str, doc: &str, function: impl HostFn<S>) -> Result<Self> {
        self.engine.enter(|vm, _| {
            let declaration = Declaration::parse(signature, doc, function.arity())?;
            ensure!(declaration.module.is_empty(), Type, "the name of a method has no dot: {signature}");
            ensure!(function.arity() > 0, Type, "the first parameter of a method is self: {signature}");
            let method = declaration.implemented_by(vm, body_of(function))?;
            host::set_method(vm, &*class_of::<T>(vm)?, &declaration.name, method)
        })?;
        Ok(self)
    }
}

impl<T> fmt::Debug for TypeBuilder<'_, T> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_tuple("TypeBuilder").field(&type_name::<T>()).finish()
    }
}
