//! Functions that scripts define.

use std::any::Any;
use std::cell::OnceCell;
use std::rc::Rc;
use std::sync::Arc;

use super::{
    Args, Dict, Eval, Frame, Module, Node, Parameters, Placement, Result, Str, Value, ValueCell, Vm, with_slots,
};
use crate::budget::{Charge, Holder, Tracer};

/// A variable that outlives a frame: a global, or a local that an inner function shares.
pub struct Variable {
    pub(super) value: ValueCell,
    charge: Charge,
}

impl Variable {
    pub fn new(vm: &Vm, value: Value) -> Result<Rc<Self>> {
        Ok(vm.budget.share(Self { value: ValueCell::new(value), charge: vm.budget.charge(size_of::<Self>())? }))
    }

    /// The cycle collector knows it only as a part of its [`Module`].
    pub(super) fn global(vm: &Vm) -> Result<Rc<Self>> {
        Ok(Rc::new(Self { value: ValueCell::new(Value::Unbound), charge: vm.budget.charge(size_of::<Self>())? }))
    }

    /// [`Value::Unbound`] if it has no value.
    #[inline(always)]
    pub fn get(&self) -> Value {
        self.value.get()
    }

    #[inline(always)]
    pub fn set(&self, value: Value) {
        self.value.replace(value).release();
    }
}

impl Drop for Variable {
    fn drop(&mut self) {
        self.value.get_mut().release_from(self.charge.budget());
    }
}

/// The tree of a function, which only later layers can read.
pub trait Definition: Any {
    /// The node that a call runs, on a frame whose parameters and captures are in their slots.
    fn compile(self: Rc<Self>, vm: &Vm) -> Result<Node<Value>>;
}

/// What all the functions made by one `def` or `lambda` share.
pub struct Code {
    pub name: Str,
    pub qualified_name: Str,
    pub module: Str,
    pub doc: Option<Arc<str>>,
    pub parameters: Parameters,
    /// The count of positional arguments that are the parameters just as they stand, if there is one.
    pub exact_arity: Option<usize>,
    pub slot_count: usize,

    pub definition: Rc<dyn Definition>,
    /// It is compiled on the first call, so that unused functions cost little.
    pub body: OnceCell<Node<Value>>,
    /// The body as native code takes it into its callers.
    #[cfg(feature = "jit")]
    pub plan: OnceCell<Box<dyn Any>>,
}

impl Code {
    #[cold]
    fn compile_body(&self, vm: &Vm) -> Eval<&Node<Value>> {
        let body = Rc::clone(&self.definition).compile(vm).map_err(|error| vm.raise(error))?;
        Ok(self.body.get_or_init(|| body))
    }
}

/// What one run of a `def` or a `lambda` makes.
pub struct Function {
    pub code: Rc<Code>,
    /// Where its globals are.
    pub module: Rc<Module>,
    /// One for each named parameter; unbound where there is none.
    pub defaults: Box<[Value]>,
    /// The variables of enclosing functions, each with the slot that receives it.
    pub captures: Box<[(usize, Rc<Variable>)]>,
    pub attributes: OnceCell<Rc<Dict>>,
    charge: Charge,
}

impl Function {
    pub fn new(
        vm: &Vm,
        code: Rc<Code>,
        module: Rc<Module>,
        defaults: Box<[Value]>,
        captures: Box<[(usize, Rc<Variable>)]>,
    ) -> Result<Rc<Self>> {
        let charge = vm.budget.charge(size_of::<Self>() + size_of_val(&*defaults) + size_of_val(&*captures))?;
        Ok(Rc::new(Self { code, module, defaults, captures, attributes: OnceCell::new(), charge }))
    }

    /// Whether this many positional arguments are its parameters just as they stand.
    #[inline(always)]
    pub fn takes_exactly(&self, count: usize) -> bool {
        self.code.exact_arity == Some(count)
    }

    /// For a `receiver` and `args` that it [takes exactly](Self::takes_exactly).
    #[inline(always)]
    pub fn call_exactly(&self, vm: &Vm, receiver: Option<&Value>, args: &[Value]) -> Result<Value> {
        with_slots(
            self.code.slot_count,
            #[inline(always)]
            |slots| {
                if let Some(receiver) = receiver {
                    slots[0].init(receiver.copy());
                }
                for (slot, value) in slots[usize::from(receiver.is_some())..].iter_mut().zip(args) {
                    slot.init(value.copy());
                }
                self.run(vm, slots).map_err(|raised| vm.catch(raised))
            },
        )
    }

    /// It holds for every function with the same code. `None` if a call needs more than to fill slots.
    pub fn place(&self, vm: &Vm, positional: usize, keywords: &[Str]) -> Option<Placement> {
        let parameters = Some(&self.code.parameters).filter(|parameters| !parameters.has_rest)?;
        parameters.place(vm, positional, keywords, |number| self.default(number).is_some())
    }

    pub fn default(&self, number: usize) -> Option<&Value> {
        self.defaults.get(number).filter(|value| !value.is_unbound())
    }

    pub fn call(&self, vm: &Vm, args: Args) -> Result<Value> {
        if args.keywords.is_empty() && self.takes_exactly(args.positional.len()) {
            return self.call_exactly(vm, None, args.positional);
        }
        self.bind_and_run(vm, args)
    }

    #[inline(never)]
    fn bind_and_run(&self, vm: &Vm, args: Args) -> Result<Value> {
        let code = &self.code;
        let parameters = &self.code.parameters;
        let default = |number| Ok(self.default(number).map(Value::copy));
        with_slots(code.slot_count, |slots| {
            let rest = parameters.bind(vm, &code.qualified_name, args, slots, default)?;
            let rest_slot = parameters.names.len();
            if parameters.has_rest {
                slots[rest_slot].init(vm.tuple_of(rest.iter().map(Value::copy))?);
            }
            let result = self.run(vm, slots).map_err(|raised| vm.catch(raised));
            if parameters.has_rest {
                vm.recycle(std::mem::take(&mut slots[rest_slot]));
            }
            if parameters.has_keywords {
                vm.recycle_dict(std::mem::take(&mut slots[parameters.slot_count() - 1]));
            }
            result
        })
    }

    /// Runs the body on `slots`, in which the parameters are bound and the rest unbound.
    #[inline(always)]
    pub fn run(&self, vm: &Vm, slots: &mut [Value]) -> Eval<Value> {
        let body = match self.code.body.get() {
            Some(body) => body,
            None => self.code.compile_body(vm)?,
        };
        for (slot, cell) in &self.captures {
            slots[*slot].init(Value::Cell(Rc::clone(cell)));
        }
        let mut frame = Frame::new(vm, slots);
        let result = vm.nested(
            #[inline(always)]
            || body(&mut frame),
        );
        frame.result.release();
        result
    }
}

impl Drop for Function {
    fn drop(&mut self) {
        self.defaults.iter_mut().for_each(|default| default.release_from(self.charge.budget()));
    }
}

/// A function with its first argument filled in.
pub struct Method {
    pub function: Value,
    pub receiver: Value,
    charge: Charge,
}

impl Drop for Method {
    fn drop(&mut self) {
        self.function.release_from(self.charge.budget());
        self.receiver.release_from(self.charge.budget());
    }
}

impl Vm {
    pub fn method(&self, function: Value, receiver: Value) -> Result<Value> {
        Ok(Value::Method(Rc::new(Method { function, receiver, charge: self.budget.charge(size_of::<Method>())? })))
    }
}

impl Holder for Variable {
    fn trace(&self, tracer: &mut Tracer) {
        self.value.trace(tracer);
    }

    fn sever(&self) {
        self.set(Value::Unbound);
    }
}

/// Its code holds only constants and the variables of modules, which those report.
impl Holder for Function {
    fn trace(&self, tracer: &mut Tracer) {
        self.module.trace(tracer);
        self.defaults.trace(tracer);
        for (_, variable) in &self.captures {
            variable.trace(tracer);
        }
        if let Some(attributes) = self.attributes.get() {
            attributes.trace(tracer);
        }
    }

    /// Its weak references are native code's.
    fn is_container(&self) -> bool {
        false
    }
}

impl Holder for Method {
    fn trace(&self, tracer: &mut Tracer) {
        self.function.trace(tracer);
        self.receiver.trace(tracer);
    }
}
