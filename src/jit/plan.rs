//! A region of a tree, taken apart into single operations on registers.
//!
//! The registers are the frame's slots, and then temporaries. Each operation carries the tree's own node for it, so a
//! plan has no semantics of its own, and can be entered and left between any two operations.

use std::cell::OnceCell;
use std::ops::Range;
use std::rc::Rc;

use smallvec::SmallVec;

use super::liveness::Liveness;
use super::types::Type;
use crate::budget::Luxury;
use crate::eval::Ending;
use crate::runtime::{Fold, Node, Site, Str, Value, Variable};
use crate::syntax::operator::{BinaryOp, Relation, UnaryOp};

pub type Register = usize;

#[derive(Clone)]
pub enum Arg {
    /// It stays in its register. A local may be unbound.
    Held(Register),
    /// The operation empties its register.
    Spent(Register),
    Constant(Value),
}

impl Arg {
    pub fn register(&self) -> Option<Register> {
        match *self {
            Self::Held(register) | Self::Spent(register) => Some(register),
            Self::Constant(_) => None,
        }
    }

    #[inline]
    pub fn peek<'a>(&'a self, registers: &'a [Value]) -> &'a Value {
        match self {
            Self::Held(register) | Self::Spent(register) => &registers[*register],
            Self::Constant(value) => value,
        }
    }
}

/// One entry of a subscript.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Key {
    Index,
    /// It takes three arguments, of which those that were left out are `None`.
    Slice,
}

#[derive(Clone)]
pub struct Subscript {
    pub keys: Vec<Key>,
    pub is_tuple: bool,
}

impl Subscript {
    pub fn is_one_index(&self) -> bool {
        !self.is_tuple && self.keys == [Key::Index]
    }
}

pub enum Op {
    /// The start of each turn of the loop with this number.
    Head(usize),
    Jump(usize),
    /// Jumps if the truth of its argument is `when`.
    Branch {
        when: bool,
        to: usize,
    },
    /// Counts a step of the budget. A stop gets the instruction's site if it `is_located`.
    Step {
        is_located: bool,
    },
    /// Adds an item to the total of `sum`.
    Accumulate,
    /// Ends a region that is a loop.
    Leave(Ending),
    Return,
    /// Empties its arguments.
    Clear,
    Copy,
    LoadGlobal(Rc<Variable>),
    StoreGlobal(Rc<Variable>),
    LoadCell,
    /// The value, then the cell.
    StoreCell,
    Binary(BinaryOp),
    /// What `op=` stores.
    Update(BinaryOp),
    Unary(UnaryOp),
    Relate {
        relation: Relation,
        as_truth: bool,
    },
    Attribute(Str),
    /// The value, then the owner.
    SetAttribute(Str),
    /// The owner, then the keys.
    Item(Subscript),
    /// The value, the owner, then the keys. After `op=`, it may only write back what was changed in place.
    SetItem {
        subscript: Subscript,
        follows_update: bool,
    },
    Tuple,
    List,
    /// Its items go to the registers that it writes. Taking them from a list counts steps, unless it is `free`.
    Unpack {
        is_free: bool,
    },
    /// Gives the callee of a method call, and writes the receiver, which is unbound if none is passed.
    Lookup(Str),
    /// The callee, the receiver if it follows a lookup, the positional arguments, and then those with these names.
    Call {
        has_receiver: bool,
        keywords: Vec<Str>,
    },
    /// Writes a [cursor](super::cursor), for an iterable, or for a callee and its arguments if it `is_call`.
    Start {
        is_call: bool,
    },
    /// Gives a cursor's next item, or jumps. A pair takes no step of its own if the tree `spares_tuple`.
    Next {
        done: usize,
        spares_tuple: bool,
    },
    /// Adds to what a comprehension fills: that, then the key if there is one, and the item.
    Collect,
    /// A statement or an expression that stays whole. It may read and write any of its arguments.
    Tree,
}

pub struct Instruction {
    pub op: Op,
    pub args: SmallVec<[Arg; 2]>,
    /// Where the node's value goes.
    pub out: Option<Register>,
    /// What the node itself writes, besides the arguments of a [`Op::Tree`].
    pub writes: Range<Register>,
    pub node: Node<Value>,
    pub site: Site,
}

impl Instruction {
    /// Every register that it may give a value.
    pub fn assigned(&self) -> impl Iterator<Item = Register> {
        let may_change_args = matches!(self.op, Op::Tree | Op::Clear);
        let args = self.args.iter().filter_map(Arg::register).filter(move |_| may_change_args);
        let advanced = self.args.iter().enumerate().filter(|(at, _)| super::cursor::advances(&self.op, *at));
        self.out
            .into_iter()
            .chain(self.writes.clone())
            .chain(args)
            .chain(advanced.filter_map(|(_, arg)| arg.register()))
    }
}

/// A variable that a loop uses.
#[derive(Clone)]
pub enum Name {
    Register(Register),
    Global(Rc<Variable>),
}

impl Name {
    pub fn type_in(&self, registers: &[Value]) -> Type {
        match self {
            Self::Register(register) => Type::of(&registers[*register]),
            Self::Global(variable) => Type::of(&variable.get()),
        }
    }
}

pub struct Loop {
    /// From its head to just past the jump back. Nothing enters it but at its head.
    pub code: Range<usize>,
    pub outer: Option<usize>,
    /// Each with whether the loop may assign it.
    pub names: Vec<(Name, bool)>,
}

/// A `try`. Native code leaves at any error, so only a trial comes to the handler.
pub struct Catch {
    pub body: Range<usize>,
    pub handler: usize,
}

// The registers that follow the frame's slots.
/// No instruction names it. It is for a value on its way elsewhere.
pub const SPARE: usize = 0;
/// What a comprehension fills, or the total of a fold.
pub const GATHERED: usize = 1;
pub const FIRST_TEMPORARY: usize = 2;

pub struct Plan {
    pub code: Vec<Instruction>,
    /// The first is the whole region. In a function it has no jump back.
    pub loops: Vec<Loop>,
    pub is_function: bool,
    /// For a loop that yields, what is done with the items.
    pub fold: Option<Fold>,
    /// Innermost first.
    pub catches: Vec<Catch>,
    /// How many of the registers are the frame's slots.
    pub slots: usize,
    pub registers: usize,
    /// The cursor of a region that is a `for`.
    pub cursor: Range<Register>,
    /// The slots that code outside the plan may read.
    pub escaping: Vec<Register>,
    /// The slots that have no value when a function starts.
    pub unbound: Vec<Register>,
    pub captured: Vec<Register>,
    pub makes_cells: bool,
    pub liveness: OnceCell<Liveness>,
    pub _charge: Luxury,
}

impl Plan {
    pub fn spare(&self) -> Register {
        self.slots + SPARE
    }

    pub fn gathered(&self) -> Register {
        self.slots + GATHERED
    }

    /// Where to go on after an error at this place.
    pub fn handler(&self, at: usize) -> Option<usize> {
        self.catches.iter().find(|catch| catch.body.contains(&at)).map(|catch| catch.handler)
    }

    pub fn liveness(&self) -> &Liveness {
        self.liveness.get_or_init(|| Liveness::of(self))
    }
}

impl Op {
    /// Where it may jump.
    pub fn target(&self) -> Option<usize> {
        match *self {
            Self::Jump(to) | Self::Branch { to, .. } | Self::Next { done: to, .. } => Some(to),
            _ => None,
        }
    }

    pub fn may_go_on(&self) -> bool {
        !matches!(self, Self::Jump(_) | Self::Leave(_) | Self::Return)
    }

    pub fn name(&self) -> &'static str {
        match self {
            Self::Head(_) => "head",
            Self::Jump(_) => "jump",
            Self::Branch { .. } => "branch",
            Self::Step { .. } => "step",
            Self::Accumulate => "sum",
            Self::Leave(_) => "leave",
            Self::Return => "return",
            Self::Clear => "clear",
            Self::Copy => "copy",
            Self::LoadGlobal(_) | Self::LoadCell => "load",
            Self::StoreGlobal(_) | Self::StoreCell => "store",
            Self::Binary(op) | Self::Update(op) => op.symbol(),
            Self::Unary(op) => op.symbol(),
            Self::Relate { .. } => "compare",
            Self::Attribute(_) => "attribute",
            Self::SetAttribute(_) => "set attribute",
            Self::Item(_) => "item",
            Self::SetItem { .. } => "set item",
            Self::Tuple => "tuple",
            Self::List => "list",
            Self::Unpack { .. } => "unpack",
            Self::Lookup(_) => "method",
            Self::Call { .. } => "call",
            Self::Start { .. } => "iterate",
            Self::Next { .. } => "next",
            Self::Collect => "collect",
            Self::Tree => "tree",
        }
    }
}
