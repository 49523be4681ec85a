//! What a new class inherits: the order of its ancestors, its built-in type and its metaclass.

use std::rc::Rc;
use std::sync::{Mutex, PoisonError};

use super::{Class, ClassHeader};
use crate::budget::{bail, ensure};
use crate::runtime::{ClassRef, Dict, Result, Special, Type, Vm, types};

const MOST_ANCESTORS: usize = 200;

pub(super) struct Ancestry {
    /// In the order in which attributes are looked up.
    pub ancestors: Vec<ClassRef>,
    pub root: &'static Type,
    pub metaclass: Option<Rc<Class>>,
}

impl Ancestry {
    /// Fails unless such a class may be made.
    pub fn of(vm: &Vm, header: &ClassHeader) -> Result<Self> {
        let bases = &header.bases;
        ensure!(bases.len() <= MOST_ANCESTORS, Recursion, "a class can have at most {MOST_ANCESTORS} ancestors");
        let inherited = bases.iter().filter_map(|base| base.as_script()?.metaclass.clone());
        let mut metaclass = header.metaclass.clone();
        for other in inherited {
            metaclass = Some(metaclass.map_or(Ok(Rc::clone(&other)), |own| joint_metaclass(vm, own, other))?);
        }
        let is_enum = metaclass.as_ref().is_some_and(|metaclass| metaclass.makes_enums());
        bases.iter().try_for_each(|base| check_base(base, header.is_library, is_enum))?;
        let ancestors = linearized(bases)?;
        let scripted = ancestors.iter().filter_map(ClassRef::as_script).count();
        ensure!(scripted < MOST_ANCESTORS, Recursion, "a class can have at most {MOST_ANCESTORS} ancestors");
        let ancestry = Self { ancestors, root: joint_root(bases)?, metaclass };
        if !is_enum {
            ancestry.check_mixins(vm)?;
        }
        Ok(ancestry)
    }

    /// Lookups try every script's class before any built-in type, so the true order must not matter.
    fn check_mixins(&self, vm: &Vm) -> Result<()> {
        let later = self.ancestors.iter().skip_while(|ancestor| ancestor.as_script().is_some());
        for mixin in later.filter_map(ClassRef::as_script) {
            for name in mixin.attributes.names() {
                let is_of_object = vm.native_member(&types::OBJECT, &name)?.is_some();
                let is_hidden = ["__new__", "__init__", "__repr__"].contains(&&*name)
                    || (!is_of_object && vm.native_member(self.root, &name)?.is_some());
                let (mixin, root) = (&mixin.name, self.root.name());
                ensure!(!is_hidden, Type, "'{root}' would hide {mixin}.{name}; put {mixin} before it among the bases");
            }
        }
        Ok(())
    }
}

fn check_base(base: &ClassRef, is_library: bool, is_enum: bool) -> Result<()> {
    let root = base.root();
    let is_sealed = base.as_script().is_some_and(|base| base.is_sealed.get());
    ensure!(!is_sealed, Type, "the host's class '{}' cannot be a base; keep its object in an attribute", base.name());
    if is_library {
        return Ok(());
    }
    ensure!(!root.is(&types::TYPE), Type, "a metaclass of your own is not supported");
    let is_type_of_members = is_enum && (root.is(&types::STR) || root.is(&types::INT));
    let can_derive = base.as_script().is_some() || root.has_plain_instances() || is_type_of_members;
    ensure!(
        can_derive && !root.is(&types::NDARRAY),
        Type,
        "a subclass of the built-in type '{}' is not supported; keep one in an attribute",
        root.path
    );
    Ok(())
}

/// The C3 order: each class comes before its bases, and those stay as they were written.
fn linearized(bases: &[ClassRef]) -> Result<Vec<ClassRef>> {
    let mut orders: Vec<Vec<ClassRef>> = bases.iter().map(ClassRef::lineage).collect();
    if bases.len() == 1 {
        return Ok(orders.remove(0));
    }
    orders.push(bases.to_vec());
    let mut waiting: Vec<&[ClassRef]> = orders.iter().map(Vec::as_slice).collect();
    let mut merged = Vec::new();
    while !waiting.is_empty() {
        ensure!(merged.len() < 2 * MOST_ANCESTORS, Recursion, "a class can have at most {MOST_ANCESTORS} ancestors");
        let is_due = |class: &&ClassRef| !waiting.iter().flat_map(|order| &order[1..]).any(|later| later.is(class));
        let Some(next) = waiting.iter().map(|order| &order[0]).find(is_due) else {
            let names: Vec<&str> = bases.iter().map(ClassRef::name).collect();
            bail!(Type, "the bases {} have no consistent method resolution order", names.join(", "))
        };
        waiting.iter_mut().filter(|order| order[0].is(next)).for_each(|order| *order = &order[1..]);
        waiting.retain(|order| !order.is_empty());
        merged.push(next.clone());
    }
    Ok(merged)
}

/// The one built-in type that is all those of the bases.
fn joint_root(bases: &[ClassRef]) -> Result<&'static Type> {
    let mut roots: Vec<&'static Type> = Vec::new();
    for root in bases.iter().map(ClassRef::root) {
        if !roots.iter().any(|known| known.is_subtype(root)) {
            roots.retain(|known| !root.is_subtype(known));
            roots.push(root);
        }
    }
    match roots[..] {
        [] => Ok(&types::OBJECT),
        [only] => Ok(only),
        _ if roots.iter().all(|root| root.is_subtype(&types::BASE_EXCEPTION)) => joint_exception(roots),
        [first, second, ..] => bail!(Type, "a class cannot derive from both '{}' and '{}'", first.path, second.path),
    }
}

/// An exception type with these parents. Types last as long as the process, so they are shared and capped.
fn joint_exception(parents: Vec<&'static Type>) -> Result<&'static Type> {
    const MOST: usize = 4096;
    static MADE: Mutex<Vec<&'static Type>> = Mutex::new(Vec::new());
    let mut made = MADE.lock().unwrap_or_else(PoisonError::into_inner);
    let addresses = |types: &[&Type]| types.iter().map(|native| native.address()).collect::<Vec<_>>();
    if let Some(known) = made.iter().find(|known| addresses(known.parents) == addresses(&parents)) {
        return Ok(known);
    }
    ensure!(made.len() < MOST, Memory, "there are too many combinations of built-in exceptions");
    let joint = Box::leak(Box::new(Type { path: parents[0].path, parents: parents.leak(), fields: &[] }));
    made.push(joint);
    Ok(joint)
}

/// The library has metaclasses where Python has none, as for `Generic`. Two are joined unless both build the class.
fn joint_metaclass(vm: &Vm, first: Rc<Class>, second: Rc<Class>) -> Result<Rc<Class>> {
    if first.derives_from(&second) {
        return Ok(first);
    }
    if second.derives_from(&first) {
        return Ok(second);
    }
    if let (Some(one), Some(other)) = (first.own_special(Special::Init), second.own_special(Special::Init)) {
        ensure!(one.is(&other), Type, "metaclass conflict between '{}' and '{}'", first.name, second.name);
    }
    let name = first.name.clone();
    let bases = vec![ClassRef::Script(first), ClassRef::Script(second)];
    let header = ClassHeader { qualified_name: name.clone(), name, bases, metaclass: None, is_library: true };
    Class::new(vm, header, Dict::new(vm)?)
}
