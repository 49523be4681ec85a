//! Finds a primitive's rules in `stdlib/_derivatives/`.
//!
//! Under the primitive's name is a function for each input, or `None` where the derivative is zero.
//! A function takes the result's gradient, and then names what else it needs. The tape saves only that.
//! Any functions for forward mode are under the name and `_forward`, and take the input's tangent and the same others.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use smallvec::SmallVec;

use crate::budget::{bail, fault};
use crate::runtime::{Result, Value, Vm};

const NAMESPACE: &str = "_derivatives";
/// What rules call a primitive's inputs.
const INPUT_NAMES: [&str; 3] = ["x", "y", "z"];

/// The name of a primitive's rule, and the settings that its functions may ask for.
pub struct Rule {
    name: &'static str,
    suffix: &'static str,
    is_diagonal: bool,
    pub(super) settings: SmallVec<[(&'static str, Value); 3]>,
}

/// What a parameter of a rule's function stands for.
#[derive(Clone, Copy)]
pub(super) enum Need {
    Input(usize),
    Out,
    /// That of the function's own input.
    Shape,
    Setting(usize),
}

/// What a rule says of one input.
pub(super) struct Part {
    pub backward: Value,
    pub needs: Box<[Need]>,
    name: String,
    input: usize,
    is_diagonal: bool,
    forward: OnceCell<Option<Value>>,
}

/// One for each input, which is `None` where the derivative is zero.
type Parts = Rc<[Option<Rc<Part>>]>;

/// By the address of the name, and the length of the suffix.
#[derive(Default)]
struct Found(RefCell<foldhash::HashMap<(*const str, usize), Option<Parts>>>);

/// A function, or `None`, for each input.
fn declared(vm: &Vm, name: &str) -> Result<Option<Vec<Value>>> {
    Ok((vm.hooks.member)(vm, NAMESPACE, name)?.map(|declared| match declared {
        Value::Tuple(several) => several.to_vec(),
        only => vec![only],
    }))
}

impl Rule {
    #[inline]
    pub fn named(name: &'static str) -> Self {
        Self { name, suffix: "", is_diagonal: false, settings: SmallVec::new() }
    }

    /// For a primitive in which each element of an input reaches one element of the result. Its functions scale what
    /// they get element by element, so they serve forward mode as they are.
    #[inline]
    pub fn diagonal(name: &'static str) -> Self {
        Self { is_diagonal: true, ..Self::named(name) }
    }

    /// The rule of a ufunc's `reduce`.
    pub fn of_reduction(ufunc: &'static str) -> Self {
        Self { suffix: "_REDUCE", ..Self::diagonal(ufunc) }
    }

    /// The rule of a ufunc's `accumulate`.
    pub fn of_scan(ufunc: &'static str) -> Self {
        Self { suffix: "_ACCUMULATE", ..Self::named(ufunc) }
    }

    pub fn with(mut self, setting: &'static str, value: impl Into<Value>) -> Self {
        self.settings.push((setting, value.into()));
        self
    }

    pub fn with_index(self, setting: &'static str, index: usize) -> Self {
        self.with(setting, Value::Int(index as i64))
    }

    /// It must have its settings.
    pub fn exists(&self, vm: &Vm) -> Result<bool> {
        Ok(self.find(vm)?.is_some())
    }

    #[inline]
    pub(super) fn parts(&self, vm: &Vm) -> Result<Parts> {
        Ok(self.find(vm)?.ok_or_else(|| fault!(NoDerivative, "{} has no derivative", self.name.to_lowercase()))?)
    }

    #[inline]
    fn find(&self, vm: &Vm) -> Result<Option<Parts>> {
        let found = &vm.state::<Found>().0;
        let key = (std::ptr::from_ref(self.name), self.suffix.len());
        if let Some(known) = found.borrow().get(&key) {
            return Ok(known.clone());
        }
        let parts = self.read(vm)?;
        found.borrow_mut().insert(key, parts.clone());
        Ok(parts)
    }

    #[cold]
    fn read(&self, vm: &Vm) -> Result<Option<Parts>> {
        let name = [self.name, self.suffix].concat();
        let part = |(input, backward): (usize, Value)| {
            let Value::Function(function) = &backward else { return Ok(None) };
            // The first parameter is the gradient.
            let needs = function.code.parameters.names.iter().skip(1).map(|name| self.need(name));
            let needs = needs.collect::<Result<_>>()?;
            let (name, is_diagonal, forward) = (name.clone(), self.is_diagonal, OnceCell::new());
            Ok(Some(Rc::new(Part { backward, needs, name, input, is_diagonal, forward })))
        };
        declared(vm, &name)?.map(|functions| functions.into_iter().enumerate().map(part).collect()).transpose()
    }

    fn need(&self, name: &str) -> Result<Need> {
        Ok(match name {
            "out" => Need::Out,
            "shape" => Need::Shape,
            _ if let Some(input) = INPUT_NAMES.iter().position(|&own| own == name) => Need::Input(input),
            _ if let Some(setting) = self.settings.iter().position(|own| own.0 == name) => Need::Setting(setting),
            _ => bail!(Name, "the rule of {} asks for '{name}', which it does not have", self.name),
        })
    }
}

impl Part {
    /// `None` if forward mode must transpose the backward function.
    #[inline]
    pub fn forward(&self, vm: &Vm) -> Result<Option<&Value>> {
        if let Some(known) = self.forward.get() {
            return Ok(known.as_ref());
        }
        let own = declared(vm, &format!("{}_forward", self.name))?.and_then(|all| all.into_iter().nth(self.input));
        Ok(self.forward.get_or_init(|| own.or_else(|| self.is_diagonal.then(|| self.backward.clone()))).as_ref())
    }
}
