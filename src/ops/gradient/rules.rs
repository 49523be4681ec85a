//! Finds a primitive's rules in `stdlib/_derivatives/`.
//!
//! Under the primitive's name is a function for each input, or `None` where the derivative is zero.
//! A function takes the result's gradient, and then names what else it needs. The tape saves only that.

use std::borrow::Cow;
use std::cell::RefCell;
use std::rc::Rc;

use smallvec::SmallVec;

use crate::budget::fault;
use crate::runtime::{Result, Value, Vm};

const NAMESPACE: &str = "_derivatives";

/// A function, or `None`, for each input.
type Functions = Rc<[Value]>;

#[derive(Default)]
struct Found(RefCell<foldhash::HashMap<Box<str>, Option<Functions>>>);

/// The name of a primitive's rule, and the settings that its functions may ask for.
pub struct Rule {
    pub(super) name: Cow<'static, str>,
    settings: SmallVec<[(&'static str, Value); 3]>,
}

impl Rule {
    pub fn named(name: impl Into<Cow<'static, str>>) -> Self {
        Self { name: name.into(), settings: SmallVec::new() }
    }

    pub fn with(mut self, setting: &'static str, value: impl Into<Value>) -> Self {
        self.settings.push((setting, value.into()));
        self
    }

    pub fn with_index(self, setting: &'static str, index: usize) -> Self {
        self.with(setting, Value::Int(index as i64))
    }

    pub(super) fn setting(&self, name: &str) -> Option<&Value> {
        self.settings.iter().find(|setting| setting.0 == name).map(|setting| &setting.1)
    }

    pub fn exists(&self, vm: &Vm) -> Result<bool> {
        Ok(self.functions(vm)?.is_some())
    }

    /// The function for one input.
    pub(super) fn function(&self, vm: &Vm, input: usize) -> Result<Value> {
        let function = self.functions(vm)?.and_then(|functions| functions.get(input).cloned());
        Ok(function.ok_or_else(|| fault!(NoDerivative, "{} has no derivative", self.name.to_lowercase()))?)
    }

    fn functions(&self, vm: &Vm) -> Result<Option<Functions>> {
        let found = &vm.state::<Found>().0;
        if let Some(known) = found.borrow().get(&*self.name) {
            return Ok(known.clone());
        }
        let functions = (vm.hooks.member)(vm, NAMESPACE, &self.name)?.map(|declared| match declared {
            Value::Tuple(several) => several.iter().cloned().collect(),
            only => Functions::from([only]),
        });
        found.borrow_mut().insert(self.name.as_ref().into(), functions.clone());
        Ok(functions)
    }
}
