//! A copy of all that the running code can change, so that the checker can go back and take another way.

use std::rc::Rc;

use foldhash::{HashMap, HashSet};

use super::Checker;
use super::forget::{can_change, forget};
use super::unknown::{holders, is_known_iterator, is_unknown, items};
use crate::array::{Array, Watch};
use crate::runtime::{Class, Dict, Frame, Result, Value, Vm};

/// A container with more items is forgotten, since copying it at each branch would take too long.
const MOST_ITEMS: usize = 4096;

/// A list, a dict, a set, a deque or a variable, as it was.
pub struct Saved {
    pub holder: Value,
    pub items: Vec<Value>,
    pub is_forgotten: bool,
}

struct Visited {
    /// How many lead to the value.
    references: usize,
    /// Where it is in [`Snapshot::saved`], if it is a holder.
    place: Option<usize>,
}

#[derive(Default)]
pub struct Snapshot {
    /// The frame's slots, and last its result.
    pub slots: Vec<Value>,
    pub saved: Vec<Saved>,
    /// By address.
    index: HashMap<usize, Visited>,
    /// The addresses of the dicts that hold the attributes of classes and functions.
    namespaces: HashSet<usize>,
    classes: Vec<Rc<Class>>,
    /// Those whose elements were known.
    pub arrays: Vec<Array>,
    iterators: Vec<Value>,
    watches: Vec<Watch>,
    leads_to_users_code: bool,
}

/// What a holder has now.
pub fn contents(holder: &Value) -> Vec<Value> {
    if let Value::Cell(variable) = holder { vec![variable.get()] } else { items(holder) }
}

/// Replaces what a holder has by `items`, which are in the form of [`contents`].
pub fn refill(vm: &Vm, holder: &Value, items: &[Value]) -> Result<()> {
    let now = contents(holder);
    if now.len() == items.len() && now.iter().zip(items).all(|(now, item)| now.is(item)) {
        return Ok(());
    }
    match holder {
        Value::Cell(variable) => variable.set(items[0].clone()),
        Value::List(list) => list.edit(items.len(), |own| *own = items.to_vec())?,
        Value::Dict(dict) => {
            dict.clear()?;
            items.chunks(2).try_for_each(|entry| dict.insert(vm, entry[0].clone(), entry[1].clone()))?;
        }
        Value::Instance(instance) if let Some(deque) = instance.deque() => {
            deque.clear().and_then(|()| deque.edit(items.len(), |own| own.extend(items.iter().cloned())))?;
        }
        Value::Set(set) => set.clear().and_then(|()| items.iter().try_for_each(|item| set.add(vm, item.clone())))?,
        _ => {}
    }
    Ok(())
}

fn address(value: &Value) -> Option<usize> {
    if let Value::Cell(variable) = value { Some(Rc::as_ptr(variable).addr()) } else { value.address() }
}

impl Snapshot {
    /// Saves what the frame leads to, and the user's modules if it can run their code. It also saves what `earlier`
    /// did, since a caller may hold what this frame has let go of.
    pub fn take(frame: &Frame, earlier: Option<&Self>) -> Result<Self> {
        let vm = frame.vm;
        let checker = Checker::of(frame.vm);
        let slots: Vec<Value> = frame.slots.iter().chain([&frame.result]).cloned().collect();
        let mut snapshot = Self { slots: slots.clone(), ..Self::default() };
        snapshot.visit(vm, slots, 1)?;
        if snapshot.leads_to_users_code || !checker.calls.is_in_library() {
            let modules = checker.modules.borrow().clone();
            let globals = modules.iter().flat_map(|module| module.cells()).map(|(_, variable)| Value::Cell(variable));
            snapshot.visit(vm, globals.collect(), 1)?;
        }
        let holders = earlier.iter().flat_map(|earlier| &earlier.saved).map(|saved| saved.holder.clone());
        snapshot.visit(vm, holders.collect(), 0)?;
        Ok(snapshot)
    }

    /// Each reference that it meets counts as `weight`.
    fn visit(&mut self, vm: &Vm, mut waiting: Vec<Value>, weight: usize) -> Result<()> {
        let checker = Checker::of(vm);
        let mut count = 0;
        while let Some(value) = waiting.pop() {
            count += 1;
            let Some(address) = address(&value) else { continue };
            if let Some(visited) = self.index.get_mut(&address) {
                visited.references += weight;
                continue;
            }
            let is_deque = matches!(&value, Value::Instance(instance) if instance.deque().is_some());
            let is_holder =
                is_deque || matches!(value, Value::List(_) | Value::Dict(_) | Value::Set(_) | Value::Cell(_));
            let place = is_holder.then_some(self.saved.len());
            if is_holder {
                let mut items = contents(&value);
                if items.len() > MOST_ITEMS {
                    forget(vm, std::slice::from_ref(&value))?;
                    items = contents(&value);
                }
                waiting.extend_from_slice(&items);
                self.saved.push(Saved { is_forgotten: is_unknown(&value), holder: value.clone(), items });
            }
            match &value {
                Value::Tuple(tuple) => waiting.extend_from_slice(tuple),
                Value::Instance(instance) if can_change(instance) => {
                    waiting.extend(holders(vm, instance)?.into_iter().filter(|holder| !holder.is(&value)));
                    waiting.push(instance.class.clone().into());
                }
                Value::Class(class) => {
                    self.classes.push(Rc::clone(class));
                    waiting.push(self.namespace(&class.attributes));
                    waiting.extend(class.bases.iter().cloned().map(Value::from));
                }
                Value::Method(method) => waiting.extend([method.function.clone(), method.receiver.clone()]),
                Value::Function(function) => {
                    self.leads_to_users_code |= checker.is_users(function);
                    waiting.extend_from_slice(&function.defaults);
                    waiting.extend(function.captures.iter().map(|(_, cell)| Value::Cell(cell.clone())));
                    waiting.extend(function.attributes.get().map(|attributes| self.namespace(attributes)));
                }
                Value::Array(array) if array.is_known() => self.arrays.push(array.clone()),
                Value::Object(_) if is_known_iterator(&value) => {
                    self.leads_to_users_code = true;
                    self.iterators.push(value);
                }
                _ => {}
            }
            self.index.insert(address, Visited { references: weight, place });
        }
        checker.effort.spend(count / 2)
    }

    fn namespace(&mut self, attributes: &Rc<Dict>) -> Value {
        let holder = Value::Dict(Rc::clone(attributes));
        self.namespaces.extend(holder.address());
        holder
    }

    pub fn is_namespace(&self, holder: &Value) -> bool {
        holder.address().is_some_and(|address| self.namespaces.contains(&address))
    }

    /// Elements and iterators are not copied. So while there is a way back, an array that is written to loses
    /// its elements, and an iterator is given up.
    pub fn guard(&mut self, vm: &Vm) {
        self.watches = self.arrays.iter().cloned().map(Watch::new).collect();
        self.iterators.iter().for_each(|iterator| Checker::of(vm).lost.add(iterator));
    }

    pub fn guarded(frame: &Frame, earlier: Option<&Self>) -> Result<Self> {
        let mut snapshot = Self::take(frame, earlier)?;
        snapshot.guard(frame.vm);
        Ok(snapshot)
    }

    pub fn restore(&self, frame: &mut Frame) -> Result<()> {
        let slots = frame.slots.iter_mut().chain([&mut frame.result]);
        for (slot, saved) in slots.zip(&self.slots) {
            *slot = saved.clone();
        }
        self.saved.iter().try_for_each(|saved| refill(frame.vm, &saved.holder, &saved.items))?;
        self.refresh_classes(frame.vm);
        Ok(())
    }

    /// Must follow any change to what it has saved, among which are the attributes of classes.
    pub fn refresh_classes(&self, vm: &Vm) {
        self.classes.iter().for_each(|class| class.refresh(vm));
    }

    pub fn references(&self, value: &Value) -> usize {
        address(value).and_then(|address| self.index.get(&address)).map_or(0, |visited| visited.references)
    }

    pub fn find(&self, holder: &Value) -> Option<&Saved> {
        let visited = self.index.get(&address(holder)?)?;
        Some(&self.saved[visited.place?])
    }
}
