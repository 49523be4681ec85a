//! The state of one engine.

use std::any::{Any, TypeId};
use std::cell::{Cell, OnceCell, RefCell};
use std::rc::{Rc, Weak};

use elsa::{FrozenMap, FrozenVec};
use hashbrown::HashTable;

use super::{
    Args, Dialect, Dict, Error, Eval, Files, Gpu, Importer, Module, NativeSpecials, Pending, Raised, Result, Str,
    Streams, Tuple, Value,
};
use crate::array::{Array, Context};
use crate::budget::{Budget, Limits, clean_up_on_large_stack, fault};
use crate::kernels::ufuncs::Ufunc;

/// As in CPython.
const DEFAULT_RECURSION_LIMIT: usize = 1000;

/// What the runtime and the evaluator need from the layers below them. The engine fills it in.
pub struct Hooks {
    /// Whether `a == b` is true.
    pub equal: fn(&Vm, &Value, &Value) -> Result<bool>,
    /// `array[index]`, for an index that is in range.
    pub array_row: fn(&Vm, &Array, usize) -> Result<Value>,
    /// Tells the gradient tape and `vmap` that an array which they watch is about to change.
    pub before_watched_write: fn(&Vm, &Array) -> Result<()>,
    /// Has each running `vmap` loop over its examples.
    pub abandon_batches: fn(&Vm) -> Result<()>,
    /// The arguments may be pending, and so may the result.
    pub call_ufunc: fn(&Vm, &'static Ufunc, Args) -> Result<Value>,
    /// What the library declares under a type's path and a name.
    pub member: fn(&Vm, &str, &str) -> Result<Option<Value>>,
    /// An attribute of a module that the library supplies.
    pub module_attribute: fn(&Vm, &Module, &str) -> Result<Option<Value>>,
    /// The names under a type's or a module's path.
    pub member_names: fn(&str) -> Vec<String>,
    /// The value of a name that a script did not define.
    pub predefined: fn(&Vm, &str, Dialect) -> Result<Option<Value>>,
    /// The error for a name that is neither defined nor predefined, given those that are defined.
    pub undefined: fn(&str, Dialect, Vec<String>) -> Error,
    /// The module with this absolute name, and its packages, loaded once.
    pub import: fn(&Vm, &str, Importer) -> Result<Rc<Module>>,
}

pub struct Vm {
    pub budget: Rc<Budget>,
    pub context: Rc<Context>,
    pub hooks: &'static Hooks,
    pub streams: Streams,
    pub files: Files,
    pub gpu: Gpu,
    pub recursion_limit: Cell<usize>,
    /// The exceptions whose handlers are running, innermost last.
    pub handling: RefCell<Vec<Error>>,
    /// How many bodies are running.
    pub depth: Cell<usize>,
    /// What the engine holds for its host. Each call looks at it, so it is not among the states.
    pub held: OnceCell<Box<dyn Any>>,
    states: FrozenVec<Box<(TypeId, Box<dyn Any>)>>,
    pub(super) main: OnceCell<Rc<Module>>,
    pub(super) pending: RefCell<Vec<Weak<Pending>>>,
    /// The error that a [`Raised`] stands for.
    pub(super) raised: Cell<Option<Error>>,
    /// The last refusal to differentiate that was raised.
    pub(super) refusal: Cell<Option<Error>>,
    /// By the address of their type.
    pub(super) native_specials: FrozenMap<usize, Rc<NativeSpecials>, foldhash::fast::FixedState>,
    /// How many stamps classes have been given.
    pub(super) stamps: Cell<u64>,
    /// The strings of one ASCII character that have been made, by its code.
    pub(super) characters: [OnceCell<Str>; 128],
    /// Whether an array may be on the GPU, or of a subclass of `ndarray`. Until then, no call looks for one.
    pub(super) has_unusual_arrays: Cell<bool>,
    pub(super) spare_tuple: Cell<Option<Rc<Tuple>>>,
    /// An empty dict that the next call with a `**` parameter takes.
    pub(super) spare_dict: Cell<Option<Rc<Dict>>>,
    pub(super) interned: RefCell<HashTable<Str>>,
    /// The strings that are defaults of built-ins, each at its word's number.
    pub(super) preset_words: RefCell<Vec<Option<Str>>>,
}

impl Vm {
    pub fn new(hooks: &'static Hooks, limits: Limits, threads: Option<usize>) -> Self {
        let budget = Rc::new(Budget::new(limits));
        Self {
            context: Context::new(Rc::clone(&budget), threads),
            budget,
            hooks,
            streams: Streams::default(),
            files: Files::default(),
            gpu: Gpu::default(),
            recursion_limit: Cell::new(DEFAULT_RECURSION_LIMIT),
            handling: RefCell::default(),
            depth: Cell::new(0),
            held: OnceCell::new(),
            states: FrozenVec::new(),
            main: OnceCell::new(),
            pending: RefCell::default(),
            raised: Cell::new(None),
            refusal: Cell::new(None),
            native_specials: FrozenMap::default(),
            stamps: Cell::new(0),
            characters: [const { OnceCell::new() }; _],
            has_unusual_arrays: Cell::new(false),
            spare_tuple: Cell::new(None),
            spare_dict: Cell::new(None),
            interned: RefCell::default(),
            preset_words: RefCell::default(),
        }
    }

    /// Readies the engine for a call from the host, however the last one ended.
    #[inline]
    pub fn begin(&self) {
        self.budget.begin();
        self.depth.set(0);
        self.handling.borrow_mut().clear();
    }

    #[inline(always)]
    pub fn may_have_unusual_arrays(&self) -> bool {
        self.has_unusual_arrays.get()
    }

    /// This engine's `T`: the place for a library's state, such as print options or a random seed.
    pub fn state<T: Any + Default>(&self) -> &T {
        loop {
            let found = self.states.iter().find(|(id, _)| *id == TypeId::of::<T>());
            match found.and_then(|(_, state)| state.downcast_ref()) {
                Some(state) => return state,
                None => self.states.push(Box::new((TypeId::of::<T>(), Box::new(T::default())))),
            }
        }
    }

    /// Must precede what `vmap` has to do once for each example, such as output or a random draw.
    #[inline(always)]
    pub fn before_effect(&self) -> Result<()> {
        if self.context.following.is_rehearsing.get() { (self.hooks.abandon_batches)(self) } else { Ok(()) }
    }

    /// Whether no function, class body or import is running.
    pub fn is_at_top_level(&self) -> bool {
        // A file's own statements run one level deep.
        self.depth.get() <= 1
    }

    /// Runs a function's body one level deeper, as one step.
    #[inline(always)]
    pub fn nested<T>(&self, body: impl FnOnce() -> Eval<T>) -> Eval<T> {
        let depth = self.depth.get();
        if depth >= self.recursion_limit.get() {
            return Err(self.too_deep());
        }
        if let Err(fault) = self.budget.check_stack().and_then(|()| self.budget.step()) {
            return Err(self.raise(fault.into()));
        }
        self.depth.set(depth + 1);
        let result = body();
        self.depth.set(depth);
        result
    }

    /// As [`Self::nested`], for work outside the evaluator that may come back to itself with no function's body between.
    pub fn deeper<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        self.nested(|| work().map_err(|error| self.raise(error))).map_err(|raised| self.catch(raised))
    }

    #[cold]
    fn too_deep(&self) -> Raised {
        self.raise(fault!(Recursion, "maximum recursion depth exceeded").into())
    }
}

impl Drop for Vm {
    fn drop(&mut self) {
        // No code runs without a main module, so there is then no tree to drop.
        let Some(main) = self.main.take() else { return self.budget.sever_containers() };
        clean_up_on_large_stack(|| {
            self.budget.sever_containers();
            drop((main, self.held.take(), std::mem::take(&mut self.states), self.raised.take(), self.refusal.take()));
        });
    }
}
