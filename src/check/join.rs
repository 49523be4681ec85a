//! Where two ways meet, keeps what is true of both.

use super::Checker;
use super::forget::forget;
use super::snapshot::{Saved, Snapshot, contents, refill};
use super::unknown::{Unknown, blurred, form, holders, is_unknown};
use crate::runtime::{Dict, Frame, Result, Value, Vm};

/// Makes the present state also stand for `other`. Tells whether the result knows less than `other` did.
pub fn join_into(frame: &mut Frame, other: &Snapshot) -> Result<bool> {
    let present = Snapshot::take(frame, None)?;
    let mut join = Join { vm: frame.vm, states: Some((other, &present)), dropped: Vec::new(), has_widened: false };
    for (slot, old) in frame.slots.iter_mut().chain([&mut frame.result]).zip(&other.slots) {
        *slot = join.values(old, slot)?;
    }
    for saved in &other.saved {
        let before = join.has_widened;
        join.holder(saved, &saved.holder)?;
        // What nothing leads to any more cannot change a later turn of a loop.
        join.has_widened = before || (join.has_widened && present.references(&saved.holder) > 0);
    }
    other.refresh_classes(frame.vm);
    forget(frame.vm, &join.dropped)?;
    Ok(join.has_widened || other.arrays.iter().any(|array| !array.is_known()))
}

/// One value that stands for each of `values`.
pub fn join_all(vm: &Vm, first: &Value, others: &[Value]) -> Result<Value> {
    let mut join = Join { vm, states: None, dropped: Vec::new(), has_widened: false };
    let joined = others.iter().try_fold(first.clone(), |joined, next| join.values(next, &joined))?;
    forget(vm, &join.dropped).map(|()| joined)
}

struct Join<'a> {
    vm: &'a Vm,
    /// The old state and the present one.
    states: Option<(&'a Snapshot, &'a Snapshot)>,
    /// Values that the result may be, without being them. A change to it would not reach them.
    dropped: Vec<Value>,
    has_widened: bool,
}

impl Join<'_> {
    fn values(&mut self, old: &Value, new: &Value) -> Result<Value> {
        let vm = self.vm;
        match (old, new) {
            (_, Value::Cell(_)) => return Ok(new.clone()),
            _ if old.is(new) => return Ok(new.clone()),
            // Reading a variable that has no value would end that way.
            (_, Value::Unbound) => return Ok(old.clone()),
            (Value::Unbound, _) => {
                self.has_widened = true;
                return Ok(new.clone());
            }
            (Value::Range(_), Value::Range(_)) | (Value::Method(_), Value::Method(_)) if vm.equal(old, new)? => {
                return Ok(new.clone());
            }
            _ => {}
        }
        vm.budget.check_stack()?;
        Checker::of(vm).effort.spend(1)?;
        if let (Value::Tuple(olds), Value::Tuple(news)) = (old, new)
            && olds.len() == news.len()
            && Value::from(old.class()).is(&new.class().into())
        {
            let items =
                olds.iter().zip(news.iter()).map(|(old, new)| self.values(old, new)).collect::<Result<Vec<_>>>()?;
            return match &news.class {
                Some(class) => vm.tuple_of_class(class.clone(), items),
                None => vm.named_tuple(news.native_type, items),
            };
        }
        if self.merges_replacement(old, new)? {
            return Ok(new.clone());
        }
        self.dropped.extend([old.clone(), new.clone()]);
        if form(old).is_some() && form(old) == form(new) {
            let is_blurred = |value: &Value| matches!(value, Value::Array(array) if !array.is_known());
            self.has_widened |= !is_blurred(old);
            return if is_blurred(new) { Ok(new.clone()) } else { blurred(vm, new) };
        }
        let are_inert = [old, new].iter().all(|value| value.is_none() || Unknown::of(value) == Some(Unknown::Inert));
        self.has_widened |= Unknown::of(old).is_none();
        if are_inert { Unknown::Inert } else { Unknown::Any }.value(vm)
    }

    /// Where each way has its own container in this one place and nowhere else, the new one can stand for both.
    fn merges_replacement(&mut self, old: &Value, new: &Value) -> Result<bool> {
        let Some((before, present)) = self.states else { return Ok(false) };
        let is_old_only_here = before.references(old) == 1 && present.references(old) == 0;
        let is_new_only_here = before.references(new) == 0 && present.references(new) == 1;
        if !is_old_only_here || !is_new_only_here {
            return Ok(false);
        }
        let (olds, news) = match (old, new) {
            (Value::List(_), Value::List(_)) | (Value::Dict(_), Value::Dict(_)) => {
                (vec![old.clone()], vec![new.clone()])
            }
            (Value::Instance(a), Value::Instance(b)) if Value::from(old.class()).is(&new.class().into()) => {
                (holders(self.vm, a)?, holders(self.vm, b)?)
            }
            _ => return Ok(false),
        };
        let Some(saved) = olds.iter().map(|old| before.find(old)).collect::<Option<Vec<_>>>() else { return Ok(false) };
        saved.into_iter().zip(&news).try_for_each(|(saved, holder)| self.holder(saved, holder)).map(|()| true)
    }

    fn holder(&mut self, saved: &Saved, holder: &Value) -> Result<()> {
        let olds = &saved.items;
        let news = contents(holder);
        let is_key = |at: &usize| match holder {
            Value::Set(_) => true,
            // A dict's contents are its keys and its values in turn.
            Value::Dict(_) => at.is_multiple_of(2),
            _ => false,
        };
        let is_alike = olds.len() == news.len() && (0..olds.len()).filter(is_key).all(|at| olds[at].is(&news[at]));
        if let Value::Dict(attributes) = holder
            && !is_alike
            && self.states.is_some_and(|(before, _)| before.is_namespace(holder))
        {
            return self.attributes(olds, attributes);
        }
        if saved.is_forgotten || is_unknown(holder) || !is_alike {
            self.has_widened |= !saved.is_forgotten;
            self.dropped.extend(olds.iter().chain([holder]).cloned());
            return Ok(());
        }
        let joined = olds.iter().zip(&news).map(|(old, new)| self.values(old, new)).collect::<Result<Vec<_>>>()?;
        refill(self.vm, holder, &joined)
    }

    /// A class or a function is never forgotten as a whole. An attribute that only one way gave it is unknown.
    fn attributes(&mut self, olds: &[Value], attributes: &Dict) -> Result<()> {
        let vm = self.vm;
        let unknown = Unknown::Any.value(vm)?;
        let olds: &[[Value; 2]] = olds.as_chunks().0;
        let added: Vec<_> =
            attributes.entries().filter(|(name, _)| !olds.iter().any(|[old, _]| old.is(name))).collect();
        for (name, value) in added {
            self.has_widened = true;
            self.dropped.push(value);
            attributes.insert(vm, name, unknown.clone())?;
        }
        for [name, old] in olds {
            let new = attributes.get(vm, name)?.unwrap_or_else(|| unknown.clone());
            attributes.insert(vm, name.clone(), self.values(old, &new)?)?;
        }
        Ok(())
    }
}
