//! The resolver's stack of scopes: which names each has, and how a name reaches an outer one.

use std::collections::{HashMap, HashSet};

use super::ast::{Binding, FunctionKind, Role, Scope, Slot, Text};

/// The hidden variable of a class body through which `super()` finds the class.
pub const CLASS_CELL: &str = "__class__";
/// The names that may have a value when a class body starts.
pub const CLASS_PRESETS: [&str; 4] = ["__module__", "__qualname__", "__doc__", "__annotations__"];

/// A scope while it is being resolved.
#[derive(Default)]
pub struct OpenScope {
    /// `None` for the file itself.
    pub kind: Option<FunctionKind>,
    pub qualified_name: String,
    pub scope: Scope,
    pub locals: HashMap<Text, u32>,
    pub globals: HashSet<Text>,
    pub loop_depth: usize,
    /// The variables of the comprehensions that are open, innermost last.
    pub comprehension_names: Vec<(Text, u32)>,
    /// How many comprehensions are open, past their first iterable.
    pub comprehension_depth: usize,
    /// From a slot of the enclosing scope to the slot here that holds its cell.
    captured: HashMap<u32, u32>,
}

impl OpenScope {
    pub fn new(kind: FunctionKind, qualified_name: String) -> Self {
        Self { kind: Some(kind), qualified_name, ..Self::default() }
    }

    pub fn add_slot(&mut self, name: &Text, role: Role) -> u32 {
        self.scope.slots.push(Slot { name: name.clone(), role, is_walrus_target: false });
        self.scope.slots.len() as u32 - 1
    }

    /// Gives `name` a slot, unless it has one or is declared `global`.
    pub fn declare(&mut self, name: &Text, role: Role) {
        if !self.locals.contains_key(name) && !self.globals.contains(name) {
            let slot = self.add_slot(name, role);
            self.locals.insert(name.clone(), slot);
        }
    }

    fn comprehension_slot(&self, name: &str) -> Option<u32> {
        self.comprehension_names.iter().rev().find(|(known, _)| **known == *name).map(|&(_, slot)| slot)
    }

    /// The slot that holds the cell of the enclosing scope's slot `outer`.
    fn capture(&mut self, name: &Text, outer: u32) -> u32 {
        if let Some(&slot) = self.captured.get(&outer) {
            return slot;
        }
        let slot = self.add_slot(name, Role::Captured);
        self.captured.insert(outer, slot);
        self.scope.captures.push((outer, slot));
        slot
    }
}

/// Resolves `name` as the innermost of `scopes` uses it.
pub fn lookup(scopes: &mut [OpenScope], name: &Text) -> Binding {
    let innermost = scopes.len() - 1;
    for level in (0..=innermost).rev() {
        let open = &mut scopes[level];
        // A class body's names are hidden from the functions and comprehensions inside it.
        let is_nested = level != innermost || open.comprehension_depth > 0;
        let hidden = open.kind == Some(FunctionKind::ClassBody) && is_nested && &**name != CLASS_CELL;
        let local = || open.locals.get(name).copied().filter(|_| !hidden);
        let Some(mut slot) = open.comprehension_slot(name).or_else(local) else {
            if !hidden && open.globals.contains(name) {
                break;
            }
            continue;
        };
        // An outer scope's variable moves into a cell, which each scope in between hands on.
        let role = &mut open.scope.slots[slot as usize].role;
        if level != innermost && *role == Role::Plain {
            *role = Role::Shared;
        }
        for inner in &mut scopes[level + 1..] {
            slot = inner.capture(name, slot);
        }
        return Binding::Slot(slot);
    }
    Binding::Global
}
