//! What is known of each register and global at one point of the code.
//!
//! Each has a *home* in memory, which owns what it holds. The code keeps a value out of its home for as long as it can:
//! a number in the processor's registers, a pointer without a count of its own, a tuple or a short array as its parts.

use std::collections::BTreeMap;

use super::asm::{Block, V};
use crate::array::DType;
pub use crate::jit::native::Home;
use crate::jit::types::{Maker, Type};

/// A `bool` is a byte that is 0 or 1. An integer fills a word with its sign. `float16` and `complex64` are their bits in
/// a word.
#[derive(Clone, Copy, PartialEq)]
pub struct Number {
    pub dtype: DType,
    pub maker: Maker,
    pub re: V,
    /// For `complex128`.
    pub im: Option<V>,
    /// If it may be of either maker, a word that is 1 for NumPy.
    pub is_numpy: Option<V>,
}

impl Number {
    pub fn python(dtype: DType, re: V) -> Self {
        Self { dtype, maker: Maker::Python, re, im: None, is_numpy: None }
    }

    pub fn numpy(dtype: DType, re: V) -> Self {
        Self { maker: Maker::NumPy, ..Self::python(dtype, re) }
    }

    pub fn words(self) -> impl Iterator<Item = V> {
        [Some(self.re), self.im, self.is_numpy].into_iter().flatten()
    }

    pub fn kind(self) -> Type {
        Type::Number(self.dtype, self.maker)
    }
}

/// What keeps a borrowed value alive.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lender {
    Home(Home),
    /// Some container, class or plan, which any release may free.
    Container,
    /// The function that is running, for as long as it does.
    Function,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Pointer {
    pub tag: u64,
    pub address: V,
    /// An array's form and a class's stamp can change, so they are only what to expect.
    pub kind: Type,
    pub lender: Lender,
}

pub type Id = usize;

#[derive(Clone, Copy, PartialEq)]
pub enum Val {
    /// Only its home has it.
    Unknown,
    /// The one value of its type, which owns nothing.
    Only(Type),
    Number(Number),
    Pointer(Pointer),
    /// One that has not been made yet.
    Object(Id),
}

/// Elements in memory.
#[derive(Clone, PartialEq)]
pub struct View {
    pub dtype: DType,
    pub first: V,
    pub shape: Vec<V>,
    /// In bytes.
    pub strides: Vec<V>,
    pub is_writable: V,
    /// The array whose elements they are. With none, they are in a strip.
    pub base: Option<Pointer>,
}

/// An array in C order whose elements are in the processor's registers.
#[derive(Clone, PartialEq)]
pub struct Small {
    pub dtype: DType,
    pub shape: Vec<usize>,
    pub elements: Vec<Number>,
}

/// No part is [`Val::Unknown`].
#[derive(Clone, PartialEq)]
pub enum Object {
    Tuple(Vec<Val>),
    List(Vec<Val>),
    Instance { class: Pointer, fields: Vec<Val> },
    View(View),
    Small(Small),
}

impl Object {
    pub fn parts(&self) -> Vec<Val> {
        match self {
            Self::Tuple(items) | Self::List(items) => items.clone(),
            Self::Instance { class, fields } => {
                [Val::Pointer(*class)].into_iter().chain(fields.iter().copied()).collect()
            }
            Self::View(view) => view.base.map(Val::Pointer).into_iter().collect(),
            Self::Small(_) => Vec::new(),
        }
    }

    fn for_each_pointer(&mut self, mut visit: impl FnMut(&mut Pointer)) {
        let (own, parts) = match self {
            Self::Tuple(items) | Self::List(items) => (None, &mut items[..]),
            Self::Instance { class, fields } => (Some(class), &mut fields[..]),
            Self::View(view) => (view.base.as_mut(), &mut [][..]),
            Self::Small(_) => return,
        };
        let parts =
            parts.iter_mut().filter_map(|part| if let Val::Pointer(pointer) = part { Some(pointer) } else { None });
        own.into_iter().chain(parts).for_each(&mut visit);
    }
}

#[derive(Clone, Copy, PartialEq)]
pub struct Slot {
    pub val: Val,
    /// Whether the home holds this value, and not an earlier one.
    pub is_stored: bool,
    /// Whether what the home holds may be on the heap. If that is an earlier value, nothing borrows from it.
    pub may_own: bool,
}

impl Slot {
    pub fn unknown(may_own: bool) -> Self {
        Self { val: Val::Unknown, is_stored: true, may_own }
    }

    fn usual(home: Home) -> Self {
        Self::unknown(matches!(home, Home::Global(_)))
    }
}

/// A way out to an earlier state, from which the trial can do again all that has been done since.
#[derive(Clone, Copy)]
pub struct Checkpoint {
    pub block: Block,
    pub exit: usize,
    /// The steps that have been counted since.
    pub steps: u32,
}

#[derive(Clone, Default)]
pub struct State {
    slots: BTreeMap<Home, Slot>,
    pub objects: BTreeMap<Id, Object>,
    /// The arrays whose pins have been read since a node last ran.
    pub pins: Vec<(V, View)>,
    /// The same for the stamps of instances' classes.
    pub stamps: Vec<(V, u64)>,
    /// Any change to memory ends it.
    pub checkpoint: Option<Checkpoint>,
}

impl State {
    pub fn slot(&self, home: Home) -> Slot {
        self.slots.get(&home).copied().unwrap_or(Slot::usual(home))
    }

    pub fn set(&mut self, home: Home, slot: Slot) {
        if slot == Slot::usual(home) {
            self.slots.remove(&home)
        } else {
            self.slots.insert(home, slot)
        };
    }

    /// Drops a value that is in its home, or that nothing will read.
    pub fn forget(&mut self, home: Home) {
        self.set(home, Slot::unknown(self.slot(home).may_own));
    }

    /// The homes of which anything is known, and that pass the test.
    pub fn homes(&self, test: impl Fn(Home, Slot) -> bool) -> Vec<Home> {
        self.slots.iter().filter(|&(&home, &slot)| test(home, slot)).map(|(&home, _)| home).collect()
    }

    /// Whether a value, or any part of it to any depth, passes the test.
    pub fn any_part(&self, val: Val, test: &impl Fn(Val) -> bool) -> bool {
        test(val)
            || matches!(val, Val::Object(id) if self.objects[&id].parts().into_iter().any(|part| self.any_part(part, test)))
    }

    /// The homes that lack a value of which some part passes the test.
    pub fn unstored_with(&self, test: impl Fn(Val) -> bool) -> Vec<Home> {
        self.homes(|_, slot| !slot.is_stored && self.any_part(slot.val, &test))
    }

    /// Adds each object in a value, as often as it is there. The parts of one are added only once.
    pub fn add_objects(&self, val: Val, found: &mut Vec<Id>) {
        if let Val::Object(id) = val {
            let is_new = !found.contains(&id);
            found.push(id);
            self.objects[&id].parts().into_iter().filter(|_| is_new).for_each(|part| self.add_objects(part, found));
        }
    }

    pub fn object(&self, val: Val) -> Option<&Object> {
        if let Val::Object(id) = val { self.objects.get(&id) } else { None }
    }

    /// Follows a value from one home to another.
    pub fn change_lender(&mut self, from: Home, to: Home) {
        let change = |pointer: &mut Pointer| {
            if pointer.lender == Lender::Home(from) {
                pointer.lender = Lender::Home(to);
            }
        };
        self.objects.values_mut().for_each(|object| object.for_each_pointer(change));
        for slot in self.slots.values_mut() {
            if let Val::Pointer(pointer) = &mut slot.val {
                change(pointer);
            }
        }
    }
}
