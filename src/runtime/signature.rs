//! Matches a call's arguments to parameters, for script functions and built-ins alike.

use std::fmt::Display;
use std::sync::Arc;

use super::{Args, Error, Result, Str, Value, Vm, did_you_mean};
use crate::budget::{bail, ensure, fault};

/// The slots of a call are `names`, then the `*` tuple, then the `**` dict.
#[derive(Default)]
pub struct Parameters {
    pub names: Vec<Arc<str>>,
    pub positional_only: usize,
    /// How many of `names` can be passed by position.
    pub positional: usize,
    pub has_rest: bool,
    pub has_keywords: bool,
}

/// Where the arguments go in every call that has one count of positional arguments and one list of keywords.
pub struct Placement {
    /// The slot of each argument, with keywords last. The items of `*args` follow the last slot.
    pub places: Box<[usize]>,
    /// The slots that get their defaults.
    pub omitted: Box<[usize]>,
}

impl Parameters {
    /// `None` if such a call fails, or makes a dict of keywords.
    pub fn place(
        &self,
        vm: &Vm,
        positional: usize,
        keywords: &[Str],
        has_default: impl Fn(usize) -> bool,
    ) -> Option<Placement> {
        if self.has_keywords {
            return None;
        }
        // Each argument is its own number, so that the slots show where it went.
        let number = |number: usize| Value::Int(number as i64);
        let numbers: Vec<_> = (0..positional).map(number).collect();
        let named: Vec<_> = keywords.iter().cloned().zip((positional..).map(number)).collect();
        let mut slots = vec![Value::Unbound; self.slot_count()];
        let args = Args { positional: &numbers, keywords: &named };
        let rest = self.bind(vm, &"", args, &mut slots, |slot| Ok(has_default(slot).then_some(Value::None))).ok()?;
        let mut places = vec![0; positional + keywords.len()];
        for (place, value) in slots.iter().chain(rest).enumerate() {
            if let Value::Int(number) = *value {
                places[number as usize] = place;
            }
        }
        let omitted = (0..slots.len()).filter(|&slot| slots[slot].is_none()).collect();
        Some(Placement { places: places.into(), omitted })
    }

    pub fn slot_count(&self) -> usize {
        self.names.len() + usize::from(self.has_rest) + usize::from(self.has_keywords)
    }

    /// Whether `count` positional arguments are the slots just as they stand.
    #[inline]
    pub fn takes_exactly(&self, count: usize) -> bool {
        count == self.positional && count == self.slot_count()
    }

    /// Fills `slots`, which start unbound, but for that of `*args`, whose items it returns. `default`
    /// gives a parameter's default, if it has one.
    #[inline]
    pub fn bind<'a>(
        &self,
        vm: &Vm,
        function: &dyn Display,
        args: Args<'a>,
        slots: &mut [Value],
        default: impl Fn(usize) -> Result<Option<Value>>,
    ) -> Result<&'a [Value]> {
        let (named, extra) = args.positional.split_at(args.positional.len().min(self.positional));
        if !self.has_rest && !extra.is_empty() {
            return Err(self.too_many(function, args.positional.len()));
        }
        slots.iter_mut().zip(named).for_each(|(slot, value)| slot.set(value.copy()));
        if self.has_keywords || !args.keywords.is_empty() {
            self.bind_keywords(vm, function, args, slots)?;
        }
        for (number, slot) in slots.iter_mut().enumerate().take(self.names.len()).skip(named.len()) {
            if slot.is_unbound() {
                let Some(value) = default(number)? else {
                    bail!(Arguments, "{function}() is missing the argument '{}'", self.names[number])
                };
                slot.set(value);
            }
        }
        Ok(extra)
    }

    /// Fails as [`Self::bind`] would.
    pub fn check(
        &self,
        vm: &Vm,
        function: &dyn Display,
        args: Args,
        has_default: impl Fn(usize) -> bool,
    ) -> Result<()> {
        let mut slots = vec![Value::Unbound; self.slot_count()];
        self.bind(vm, function, args, &mut slots, |number| Ok(has_default(number).then_some(Value::None))).map(drop)
    }

    #[cold]
    fn too_many(&self, function: &dyn Display, given: usize) -> Error {
        let most = self.positional;
        let plural = if self.positional == 1 { "" } else { "s" };
        fault!(Arguments, "{function}() takes at most {most} positional argument{plural}, but got {given}").into()
    }

    #[cold]
    fn unexpected_keyword(&self, function: &dyn Display, name: &str) -> Error {
        let (by_position, by_name) = self.names.split_at(self.positional_only);
        let help = if by_position.iter().any(|known| **known == *name) {
            Some("pass it by position".to_owned())
        } else {
            did_you_mean(name, by_name)
        };
        Error::from(fault!(Arguments, "{function}() got an unexpected keyword argument '{name}'")).with_help(help)
    }

    fn bind_keywords(&self, vm: &Vm, function: &dyn Display, args: Args, slots: &mut [Value]) -> Result<()> {
        let extra = if self.has_keywords { Some(vm.empty_dict()?) } else { None };
        let by_name = &self.names[self.positional_only..];
        for (name, value) in args.keywords {
            match (by_name.iter().position(|known| **known == **name), &extra) {
                (Some(number), _) => {
                    let slot = &mut slots[self.positional_only + number];
                    ensure!(slot.is_unbound(), Arguments, "{function}() got multiple values for the argument '{name}'");
                    slot.set(value.copy());
                }
                (None, Some(extra)) => extra.insert(vm, Value::Str(name.clone()), value.settled(vm)?.copy())?,
                (None, None) => return Err(self.unexpected_keyword(function, name)),
            }
        }
        if let Some(extra) = extra {
            slots[self.slot_count() - 1].init(Value::Dict(extra));
        }
        Ok(())
    }
}
