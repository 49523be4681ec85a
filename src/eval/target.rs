//! What can be assigned to, updated and deleted.

use smallvec::SmallVec;

use super::expression::{Items, get_attribute};
use super::item::Item;
use super::name::Storage;
use super::operator::{Operand, for_each_operator, specialized};
use super::{Compiler, Locate, node};
use crate::budget::{bail, ensure};
use crate::ops::{self, AttributeCache, arithmetic};
use crate::runtime::{Eval, Flow, Frame, Iter, Node, Result, Site, Value, Vm};
use crate::syntax::Span;
use crate::syntax::ast::{Expr, ExprKind};
use crate::syntax::operator::BinaryOp;

pub(super) enum Target {
    Name(Storage),
    Attribute(Member),
    Item(Item),
    Unpack(Unpack),
}

/// `owner.name`.
pub(super) struct Member {
    owner: Operand,
    attribute: Box<AttributeCache>,
    site: Site,
}

/// A tuple or a list of targets.
pub(super) struct Unpack {
    targets: Box<[Target]>,
    /// Which of them takes the rest, as a list.
    starred: Option<usize>,
    /// Those of the targets, if all are plain locals.
    slots: Option<Box<[usize]>>,
    site: Site,
}

impl Target {
    #[inline(always)]
    pub fn assign(&self, frame: &mut Frame, value: Value) -> Eval<()> {
        match self {
            Self::Name(Storage::Slot(slot)) => {
                frame.slots[*slot].set(value);
                Ok(())
            }
            Self::Unpack(unpack) => unpack.assign(frame, value),
            Self::Attribute(member) => member.assign_apart(frame, value),
            _ => self.assign_other(frame, value),
        }
    }

    /// Assigns the next item, and tells whether there was one. Errors of `iter` are at `site`.
    #[inline(always)]
    pub fn assign_next(&self, frame: &mut Frame, iter: &mut Iter, site: &Site) -> Eval<bool> {
        let vm = frame.vm;
        if let Self::Unpack(Unpack { slots: Some(slots), .. }) = self
            && let [first, second] = **slots
            && iter.gives_pairs()
        {
            return assign_pair(frame, [first, second], iter, site);
        }
        let Some(item) = iter.next(vm).at(vm, site)? else { return Ok(false) };
        self.assign(frame, item).map(|()| true)
    }

    #[inline(never)]
    fn assign_other(&self, frame: &mut Frame, value: Value) -> Eval<()> {
        match self {
            Self::Name(storage) => {
                storage.store(frame, value);
                Ok(())
            }
            Self::Item(item) => item.set(frame, value),
            Self::Attribute(_) | Self::Unpack(_) => self.assign(frame, value),
        }
    }
}

/// `for key, value in pairs`, with no tuple.
#[inline(never)]
fn assign_pair(frame: &mut Frame, slots: [usize; 2], pairs: &mut Iter, site: &Site) -> Eval<bool> {
    let vm = frame.vm;
    let stored = pairs.next_pair(
        vm,
        #[inline(always)]
        |first, second| {
            frame.slots[slots[0]].set(first);
            frame.slots[slots[1]].set(second);
        },
    );
    stored.at(vm, site)
}

impl Member {
    #[inline(always)]
    fn assign(&self, frame: &mut Frame, value: Value) -> Eval<()> {
        self.owner.lend(
            frame,
            #[inline(always)]
            |vm, owner| self.set(vm, owner, value),
        )
    }

    #[inline(never)]
    fn assign_apart(&self, frame: &mut Frame, value: Value) -> Eval<()> {
        self.assign(frame, value)
    }

    #[inline(always)]
    fn set(&self, vm: &Vm, owner: &Value, value: Value) -> Eval<()> {
        match self.attribute.set_field(owner, value) {
            None => Ok(()),
            Some(value) => self.attribute.set(vm, owner, value).at(vm, &self.site),
        }
    }
}

impl Unpack {
    fn takes_exactly(&self, count: usize) -> bool {
        self.starred.is_none() && count == self.targets.len()
    }

    #[inline(never)]
    fn assign(&self, frame: &mut Frame, value: Value) -> Eval<()> {
        let is_stored = match &value {
            Value::Tuple(items) => self.store_in_slots(frame, items),
            Value::List(list) => list.read(|items| self.store_in_slots(frame, items)),
            _ => false,
        };
        let result = if is_stored { Ok(()) } else { self.assign_any(frame, &value) };
        frame.vm.recycle(value);
        result
    }

    /// Whether the targets are locals, one for each item. Storing to those runs no code that could change a list.
    #[inline(always)]
    fn store_in_slots(&self, frame: &mut Frame, items: &[Value]) -> bool {
        let Some(slots) = self.slots.as_deref().filter(|slots| slots.len() == items.len()) else { return false };
        slots.iter().zip(items).for_each(|(&slot, item)| frame.slots[slot].set(item.copy()));
        true
    }

    #[inline(never)]
    fn assign_any(&self, frame: &mut Frame, value: &Value) -> Eval<()> {
        if let Value::Tuple(items) = value
            && self.takes_exactly(items.len())
        {
            return assign_each(&self.targets, frame, items.iter().map(Value::copy));
        }
        let items = unpack(frame.vm, value, self.targets.len(), self.starred).at(frame.vm, &self.site)?;
        assign_each(&self.targets, frame, items)
    }
}

/// `a, b = b, a + b`, which needs no tuple.
fn assign_in_parallel<const N: usize>(unpack: &mut Unpack, items: Items) -> Result<Node<Flow>> {
    if let Some(Ok(slots)) = unpack.slots.as_deref().map(<[usize; N]>::try_from) {
        return node(move |frame| {
            items.with_exactly::<N, _>(
                frame,
                #[inline(always)]
                |frame, values| {
                    for (slot, value) in slots.into_iter().zip(values) {
                        frame.slots[slot].set(std::mem::take(value));
                    }
                    Ok(Flow::Next)
                },
            )
        });
    }
    let targets = std::mem::take(&mut unpack.targets);
    node(move |frame| {
        items.with_exactly::<N, _>(
            frame,
            #[inline(always)]
            |frame, values| assign_each(&targets[..N], frame, values.iter_mut().map(std::mem::take)),
        )?;
        Ok(Flow::Next)
    })
}

/// Gives each target its own value, from left to right.
#[inline(always)]
fn assign_each(targets: &[Target], frame: &mut Frame, values: impl IntoIterator<Item = Value>) -> Eval<()> {
    for (target, value) in targets.iter().zip(values) {
        target.assign(frame, value)?;
    }
    Ok(())
}

/// One value for each of `wanted` targets, of which number `starred` takes a list.
pub fn unpack(vm: &Vm, value: &Value, wanted: usize, starred: Option<usize>) -> Result<SmallVec<[Value; 4]>> {
    let Some(mut iter) = vm.try_iterate(value)? else {
        bail!(Type, "cannot unpack a non-iterable '{}' object", value.type_name())
    };
    let Some(starred) = starred else {
        let mut items = SmallVec::new();
        while let Some(item) = iter.next(vm)? {
            ensure!(items.len() < wanted, Value, "too many values to unpack (expected {wanted})");
            items.push(item);
        }
        ensure!(items.len() == wanted, Value, "not enough values to unpack (expected {wanted}, got {})", items.len());
        return Ok(items);
    };
    let mut items = vm.collect_rest(iter)?;
    let least = wanted - 1;
    let Some(spare) = items.len().checked_sub(least) else {
        bail!(Value, "not enough values to unpack (expected at least {least}, got {})", items.len())
    };
    let rest = items.drain(starred..starred + spare).collect();
    items.insert(starred, vm.list(rest)?);
    Ok(items.into())
}

impl Compiler<'_> {
    pub(super) fn target(&self, target: &Expr) -> Result<Target> {
        Ok(match &target.kind {
            ExprKind::Name(name) => Target::Name(self.storage(name)?),
            ExprKind::Attribute(owner, name, span) => {
                let attribute = AttributeCache::new(self.vm.intern(name)?);
                Target::Attribute(Member { owner: self.operand(owner)?, attribute, site: self.site(*span) })
            }
            ExprKind::Subscript(owner, key) => Target::Item(self.item(owner, key, target.span)?),
            ExprKind::Starred(inner) => self.target(inner)?,
            ExprKind::Tuple(items) | ExprKind::List(items) => {
                let targets = items.iter().map(|item| self.target(item)).collect::<Result<Box<[_]>>>()?;
                let starred = items.iter().position(|item| matches!(item.kind, ExprKind::Starred(_)));
                let slot =
                    |target: &Target| if let Target::Name(Storage::Slot(slot)) = target { Some(*slot) } else { None };
                let slots = targets.iter().map(slot).collect::<Option<_>>().filter(|_| starred.is_none());
                Target::Unpack(Unpack { targets, starred, slots, site: self.site(target.span) })
            }
            _ => bail!(Runtime, "the parser let a wrong target through"),
        })
    }

    pub(super) fn assignment(&self, targets: &[Expr], value: &Expr) -> Result<Node<Flow>> {
        let mut targets = targets.iter().map(|target| self.target(target)).collect::<Result<Vec<_>>>()?;
        let is_alone = targets.len() == 1;
        // Only an item can take over pending work, and only if no other target needs the value.
        if let Some(Target::Item(item)) = targets.pop_if(|target| is_alone && matches!(target, Target::Item(_))) {
            let value = self.lazy_operand(value)?;
            return node(move |frame| {
                let value = value.eval(frame)?;
                item.set(frame, value)?;
                Ok(Flow::Next)
            });
        }
        if let Some(Target::Attribute(member)) =
            targets.pop_if(|target| is_alone && matches!(target, Target::Attribute(_)))
        {
            let value = self.operand(value)?;
            return node(move |frame| {
                let value = value.eval(frame)?;
                member.assign(frame, value)?;
                Ok(Flow::Next)
            });
        }
        let is_plain = |items: &[Expr]| !items.iter().any(|item| matches!(item.kind, ExprKind::Starred(_)));
        match (&mut targets[..], &value.kind) {
            ([Target::Name(Storage::Slot(slot))], _) => {
                let slot = *slot;
                let value = self.expression(value)?;
                node(move |frame| {
                    let value = value(frame)?;
                    frame.slots[slot].set(value);
                    Ok(Flow::Next)
                })
            }
            ([Target::Unpack(unpack)], ExprKind::Tuple(items))
                if unpack.takes_exactly(items.len()) && is_plain(items) && (2..=4).contains(&items.len()) =>
            {
                let values = self.items(items, unpack.site.clone())?;
                match items.len() {
                    2 => assign_in_parallel::<2>(unpack, values),
                    3 => assign_in_parallel::<3>(unpack, values),
                    _ => assign_in_parallel::<4>(unpack, values),
                }
            }
            _ => {
                let value = self.operand(value)?;
                node(move |frame| {
                    let value = value.eval(frame)?;
                    assign_all(&targets, frame, value)
                })
            }
        }
    }

    /// `target op= value`. The owner and the key are evaluated once.
    pub(super) fn update(&self, target: &Expr, op: BinaryOp, value: &Expr, span: Span) -> Result<Node<Flow>> {
        let value = self.lazy_operand(value)?;
        let site = self.site(span);
        match self.target(target)? {
            Target::Name(storage) => {
                let current = self.operand(target)?;
                if let Operand::Local(slot, _) = current {
                    return for_each_operator!(op => node(move |frame| {
                        if frame.slots[slot].is_unbound() {
                            // This raises the error, before the right side can run.
                            current.eval(frame)?;
                        }
                        let value = value.eval(frame)?;
                        match arithmetic::quick_binary(OP, &frame.slots[slot], &value) {
                            Some(result) => {
                                let old = std::mem::replace(&mut frame.slots[slot], result);
                                // Both are numbers, which own nothing.
                                std::mem::forget((old, value));
                            }
                            None => {
                                let old = frame.slots[slot].copy();
                                let new = slow_update(frame.vm, OP, old, value, &site)?;
                                frame.slots[slot].set(new);
                            }
                        }
                        Ok(Flow::Next)
                    }));
                }
                for_each_operator!(op => node(move |frame| {
                    let current = current.eval(frame)?;
                    let value = value.eval(frame)?;
                    let result = updated(frame.vm, OP, current, value, &site)?;
                    storage.store(frame, result);
                    Ok(Flow::Next)
                }))
            }
            Target::Attribute(member) => node(move |frame| {
                let vm = frame.vm;
                let owner = member.owner.eval(frame)?;
                let current = get_attribute(vm, &member.attribute, &owner, &member.site)?;
                let result = updated(vm, op, current, value.eval(frame)?, &site)?;
                member.set(vm, &owner, result)?;
                owner.release();
                Ok(Flow::Next)
            }),
            Target::Item(item) => node(move |frame| {
                item.update(
                    frame,
                    // A local or a constant can be looked at before the item is.
                    #[inline(always)]
                    |frame, current| arithmetic::quick_binary(op, current, value.peek(frame)),
                    #[inline(always)]
                    |frame, current| updated(frame.vm, op, current, value.eval(frame)?, &site),
                    value.is_in_place(),
                )?;
                Ok(Flow::Next)
            }),
            Target::Unpack(_) => bail!(Runtime, "the parser let a wrong target through"),
        }
    }

    pub(super) fn deletion(&self, target: &Expr) -> Result<Node<Flow>> {
        match (&target.kind, self.target(target)?) {
            (ExprKind::Tuple(items) | ExprKind::List(items), _) => {
                let deletions = items.iter().map(|item| self.deletion(item)).collect::<Result<Box<[_]>>>()?;
                node(move |frame| {
                    for deletion in &deletions {
                        deletion(frame)?;
                    }
                    Ok(Flow::Next)
                })
            }
            (ExprKind::Name(name), Target::Name(storage)) => {
                let unbound = self.unbound(name);
                node(move |frame| {
                    if storage.load(frame).is_unbound() {
                        return Err(unbound.raise(frame.vm));
                    }
                    storage.store(frame, Value::Unbound);
                    Ok(Flow::Next)
                })
            }
            (_, Target::Attribute(Member { owner, attribute, site })) => node(move |frame| {
                attribute.delete(frame.vm, &owner.eval(frame)?).at(frame.vm, &site)?;
                Ok(Flow::Next)
            }),
            (_, Target::Item(item)) => node(move |frame| {
                item.delete(frame)?;
                Ok(Flow::Next)
            }),
            _ => bail!(Type, "a starred target cannot be deleted"),
        }
    }
}

/// Gives every target the one value, from left to right, as `a = b = value` does.
#[inline]
pub(super) fn assign_all(targets: &[Target], frame: &mut Frame, value: Value) -> Eval<Flow> {
    if let Some((last, others)) = targets.split_last() {
        for target in others {
            target.assign(frame, value.copy())?;
        }
        last.assign(frame, value)?;
    }
    Ok(Flow::Next)
}

/// What `current op= value` stores.
#[inline(always)]
pub(super) fn updated(vm: &Vm, op: BinaryOp, current: Value, value: Value, site: &Site) -> Eval<Value> {
    match arithmetic::quick_binary(op, &current, &value) {
        Some(result) => {
            // Both are numbers, which own nothing.
            std::mem::forget((current, value));
            Ok(result)
        }
        None => slow_update(vm, op, current, value, site),
    }
}

#[inline(never)]
fn slow_update(vm: &Vm, op: BinaryOp, current: Value, value: Value, site: &Site) -> Eval<Value> {
    let result = ops::in_place(vm, op, &current, value).at(vm, site);
    current.release();
    result
}
