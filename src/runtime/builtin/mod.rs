//! Functions written in Rust. The library declares them with its `builtins!` macro.

mod array_subclass;

use std::sync::{Mutex, OnceLock, PoisonError};

use super::{Effects, Error, Parameters, Placement, Result, Special, Str, Value, Vm, types, with_slots};
use crate::array::MAX_DIMS;
use crate::budget::fault;

const STATIC: &str = "static ";

#[derive(Clone, Copy)]
pub struct Args<'a> {
    pub positional: &'a [Value],
    pub keywords: &'a [(Str, Value)],
}

impl<'a> From<&'a [Value]> for Args<'a> {
    #[inline]
    fn from(positional: &'a [Value]) -> Self {
        Self { positional, keywords: &[] }
    }
}

pub struct Builtin {
    /// The path and, as Python writes them, the parameters: `numpy.flip(m, axis=None)`.
    ///
    /// A default is `None`, `True`, `False`, a number, a quoted word, or `...` for one that is just
    /// absent. A path with no parentheses is an attribute, whose getter this is. The prefix
    /// `static ` marks a type's function that takes no receiver.
    pub signature: &'static str,
    /// Other paths for the same function.
    pub aliases: &'static [&'static str],
    pub doc: &'static str,
    effects: Effects,
    body: Body,
    parsed: OnceLock<Box<Signature>>,
}

/// What [`Builtin::signature`] says, parsed on first use.
struct Signature {
    parameters: Parameters,
    /// One for each named parameter; `None` where it has no default.
    presets: Vec<Option<Preset>>,
    is_open_to_array_subclass: bool,
}

/// Takes one value for each slot of the parameters, and the items of `*args`, which need no tuple.
type Run = fn(&Vm, &[Value], &[Value]) -> Result<Value>;

enum Body {
    Run(Run),
    /// Picks the built-in that gets the call, with its arguments as they are.
    Forward(fn(Args) -> Option<&'static Builtin>),
}

/// A default. It cannot be a [`Value`], since built-ins are shared between engines.
#[derive(Clone, Copy)]
enum Preset {
    Absent,
    None,
    Bool(bool),
    Int(i64),
    Float(f64),
    /// With a number that equal words share.
    Word(&'static str, u32),
}

/// A call of a built-in whose arguments were matched to its parameters beforehand, once for a place in the source.
pub struct PreparedCall {
    builtin: &'static Builtin,
    run: Run,
    places: Box<[usize]>,
    /// The names of the last arguments.
    keywords: Vec<Str>,
    defaults: Box<[(usize, Value)]>,
    slot_count: usize,
    room: usize,
}

impl PreparedCall {
    #[inline(always)]
    pub fn is_for(&self, builtin: &Builtin, argument_count: usize) -> bool {
        std::ptr::eq(self.builtin, builtin) && self.places.len() == argument_count
    }

    /// See [`Placement::places`].
    #[inline(always)]
    pub fn places(&self) -> &[usize] {
        &self.places
    }

    /// How many slots it needs.
    #[inline(always)]
    pub fn room(&self) -> usize {
        self.room
    }

    /// As [`Builtin::call`], with the arguments at their places and the other slots unbound.
    #[inline(always)]
    pub fn run(&self, vm: &Vm, slots: &mut [Value]) -> Result<Value> {
        if self.builtin.may_be_taken_over(vm) && slots.iter().any(Value::may_be_unusual_array) {
            return self.with_args(slots, |args| self.builtin.call(vm, args));
        }
        let (named, rest) = slots[..self.room].split_at_mut(self.slot_count);
        for (slot, default) in &self.defaults {
            named[*slot].init(default.copy());
        }
        for item in rest.iter_mut().filter(|item| matches!(item, Value::Pending(_))) {
            *item = item.settled(vm)?.clone();
        }
        (self.run)(vm, named, rest).or_else(|error| self.with_args(slots, |args| self.builtin.retry(vm, args, error)))
    }

    /// Takes the arguments back out of their places.
    #[cold]
    fn with_args(&self, slots: &[Value], call: impl FnOnce(Args) -> Result<Value>) -> Result<Value> {
        let mut positional: Vec<_> = self.places.iter().map(|&place| slots[place].clone()).collect();
        let named = positional.split_off(positional.len() - self.keywords.len());
        let keywords: Vec<_> = self.keywords.iter().cloned().zip(named).collect();
        call(Args { positional: &positional, keywords: &keywords })
    }
}

impl Builtin {
    /// `None` if such a call fails, or needs more than to fill slots.
    pub fn prepare(&'static self, vm: &Vm, positional: usize, keywords: Vec<Str>) -> Result<Option<PreparedCall>> {
        let Body::Run(run) = self.body else { return Ok(None) };
        let Signature { parameters, presets, .. } = self.parsed();
        let placement = parameters.place(vm, positional, &keywords, |number| presets[number].is_some());
        let Some(Placement { places, omitted }) = placement else { return Ok(None) };
        let default = |&slot: &usize| Ok((slot, presets[slot].unwrap_or(Preset::Absent).value(vm)?));
        let mut defaults = omitted.iter().map(default).collect::<Result<Vec<_>>>()?;
        defaults.retain(|(_, default)| !default.is_unbound());
        let slot_count = parameters.slot_count();
        let room = places.iter().map(|place| place + 1).fold(slot_count, usize::max);
        Ok(Some(PreparedCall { builtin: self, run, places, keywords, defaults: defaults.into(), slot_count, room }))
    }

    pub const fn new(signature: &'static str, aliases: &'static [&'static str], doc: &'static str, run: Run) -> Self {
        Self { signature, aliases, doc, effects: Effects::NONE, body: Body::Run(run), parsed: OnceLock::new() }
    }

    pub const fn forwarding(
        signature: &'static str,
        doc: &'static str,
        pick: fn(Args) -> Option<&'static Self>,
    ) -> Self {
        Self {
            signature,
            aliases: &[],
            doc,
            effects: Effects::NONE,
            body: Body::Forward(pick),
            parsed: OnceLock::new(),
        }
    }

    pub const fn with_effects(mut self, effects: Effects) -> Self {
        self.effects = effects;
        self
    }

    /// One that forwards has those of the built-in that it picks by default.
    pub fn effects(&self) -> Effects {
        match self.body {
            Body::Run(_) => self.effects,
            Body::Forward(pick) => pick(Args::from(&[][..])).map_or(Effects::NONE, Self::effects),
        }
    }

    pub fn path(&self) -> &'static str {
        // Every built-in is asked at the start, and a searcher takes longer to set up than so short a scan.
        let signature = self.signature.strip_prefix(STATIC).unwrap_or(self.signature);
        &signature[..signature.bytes().position(|byte| byte == b'(').unwrap_or(signature.len())]
    }

    /// The last part of the path; for a constructor, the type's name.
    pub fn name(&self) -> &'static str {
        self.path().trim_end_matches(".__new__").rsplit('.').next().unwrap_or_default()
    }

    #[inline]
    pub fn is_getter(&self) -> bool {
        self.signature.as_bytes().last() != Some(&b')')
    }

    /// Whether a type's function takes no receiver, even when it is read from an instance.
    pub fn is_static(&self) -> bool {
        self.signature.starts_with(STATIC)
    }

    pub fn parameters(&self) -> &Parameters {
        &self.parsed().parameters
    }

    #[inline]
    fn parsed(&self) -> &Signature {
        self.parsed.get_or_init(|| Box::new(parse(self.signature, self.path())))
    }

    /// Runs a getter: of a type's attribute on its owner, or of a module's on nothing.
    #[inline]
    pub fn get(&'static self, vm: &Vm, owner: Option<&Value>) -> Result<Value> {
        let slots = owner.map_or(&[][..], std::slice::from_ref);
        let _placing = vm.place_beside(slots);
        let value = match self.body {
            Body::Run(run) => run(vm, slots, &[]),
            Body::Forward(_) => self.call(vm, slots.into()),
        }?;
        value.settle(vm)
    }

    /// Whether an argument such as a matrix, or an array on the GPU, may have a say in the call.
    #[inline(always)]
    fn may_be_taken_over(&self, vm: &Vm) -> bool {
        vm.may_have_unusual_arrays() && self.is_open_to_array_subclass()
    }

    #[cold]
    fn is_open_to_array_subclass(&self) -> bool {
        self.parsed().is_open_to_array_subclass
    }

    /// The arguments may be pending, and so may the result.
    #[inline]
    pub fn call(&'static self, vm: &Vm, args: Args) -> Result<Value> {
        if self.may_be_taken_over(vm) {
            return self.call_with_unusual_arrays(vm, args);
        }
        self.run(vm, args).or_else(|error| self.retry(vm, args, error))
    }

    #[cold]
    fn call_with_unusual_arrays(&'static self, vm: &Vm, args: Args) -> Result<Value> {
        let _placing = vm.place_beside_arguments(args);
        match vm.offer_to_array_subclass(&Value::Builtin(self), self.path(), args)? {
            Some(result) => Ok(result),
            None => self.run(vm, args).or_else(|error| self.retry(vm, args, error)),
        }
    }

    /// Whether this many positional arguments are its parameters just as they stand.
    pub fn takes_exactly(&self, count: usize) -> bool {
        matches!(self.body, Body::Run(_)) && self.parameters().takes_exactly(count)
    }

    /// As [`Self::call`], for arguments that it [takes exactly](Self::takes_exactly).
    #[inline(always)]
    pub fn call_exactly(&'static self, vm: &Vm, args: &[Value]) -> Result<Value> {
        match self.body {
            Body::Run(run) if !self.may_be_taken_over(vm) => {
                run(vm, args, &[]).or_else(|error| self.retry(vm, args.into(), error))
            }
            _ => self.call_apart(vm, args),
        }
    }

    #[cold]
    fn call_apart(&'static self, vm: &Vm, args: &[Value]) -> Result<Value> {
        self.call(vm, args.into())
    }

    /// Fails unless the arguments match the parameters, whatever their values.
    pub fn check_arguments(&self, vm: &Vm, args: Args) -> Result<()> {
        if matches!(self.body, Body::Forward(_)) {
            return Ok(());
        }
        let Signature { parameters, presets, .. } = self.parsed();
        parameters.check(vm, &Name(self), args, |number| presets[number].is_some())
    }

    /// Rare arguments are dealt with once they have been refused, so that common ones pay for no test.
    #[cold]
    fn retry(&self, vm: &Vm, args: Args, error: Error) -> Result<Value> {
        // An error with a trace comes from code that the built-in called.
        let is_own_refusal = error.trace().is_empty() && error.is(&types::TYPE_ERROR);
        if !is_own_refusal {
            Err(error)
        } else if error.is_refusal_to_differentiate() {
            self.retry_traced(vm, args, error)
        } else if args.positional.iter().chain(args.keywords.iter().map(|(_, value)| value)).any(is_text_member) {
            self.retry_with_text(vm, args)
        } else {
            self.offer_to_argument(vm, args)?.ok_or(error)
        }
    }

    /// A member of a `str` enumeration serves wherever a string does.
    fn retry_with_text(&self, vm: &Vm, args: Args) -> Result<Value> {
        let plain = |value: &Value| match value {
            Value::Instance(member) if let Some(text) = member.text() => Value::Str(text.clone()),
            _ => value.clone(),
        };
        let positional: Vec<_> = args.positional.iter().map(plain).collect();
        let keywords: Vec<_> = args.keywords.iter().map(|(name, value)| (name.clone(), plain(value))).collect();
        self.run(vm, Args { positional: &positional, keywords: &keywords })
    }

    /// A class of the library's can take over NumPy's functions of its instances, and of lists that start with one, as
    /// a grid of axes does. Its `__array_function__` gets the function's name and arguments.
    fn offer_to_argument(&self, vm: &Vm, args: Args) -> Result<Option<Value>> {
        let first_item = |value: &Value| match value {
            Value::List(list) => list.get(0),
            Value::Tuple(tuple) => tuple.first().cloned(),
            _ => None,
        };
        let leaf = std::iter::successors(args.positional.first().cloned(), first_item).take(MAX_DIMS).last();
        let (Some(name), Some(leaf @ Value::Instance(_))) = (self.path().strip_prefix("numpy."), leaf) else {
            return Ok(None);
        };
        let Some(hook) = vm.special(&leaf, Special::ArrayFunction)? else { return Ok(None) };
        let result = call_settled(vm, &hook, &[leaf, vm.str(name)?], args)?;
        Ok(if matches!(result, Value::NotImplemented) { None } else { Some(result) })
    }

    /// A built-in that refused a traced value may have a stand-in in `stdlib/_traced.arr`. That keeps
    /// tests for traced values out of functions such as `math.sin`.
    fn retry_traced(&self, vm: &Vm, args: Args, error: Error) -> Result<Value> {
        // An iterator may have been used up.
        let can_repeat = !args.positional.iter().any(|value| matches!(value, Value::Object(_) | Value::Instance(_)));
        // The stand-in for `math.sin` is `math_sin`, and that for `float.__new__` is `float_new`.
        let name = self.path().split('.').map(|part| part.trim_matches('_')).collect::<Vec<_>>().join("_");
        let Some(stand_in) = (vm.hooks.member)(vm, "_traced", &name)?.filter(|_| can_repeat) else {
            let help = format!("{} has no gradient rule", self.path());
            return Err(if error.help().is_some() { error } else { error.with_help(Some(help)) });
        };
        call_settled(vm, &stand_in, &[], args)
    }

    #[inline(always)]
    fn run(&self, vm: &Vm, args: Args) -> Result<Value> {
        let run = match self.body {
            Body::Run(run) => run,
            Body::Forward(pick) => {
                return pick(args).ok_or_else(|| fault!(Name, "{} is missing", self.name()))?.call(vm, args);
            }
        };
        let Signature { parameters, presets, .. } = self.parsed();
        if args.keywords.is_empty() && parameters.takes_exactly(args.positional.len()) {
            return run(vm, args.positional, &[]);
        }
        let default = |number: usize| presets[number].map(|preset| preset.value(vm)).transpose();
        with_slots(parameters.slot_count(), |slots| {
            let given = args.positional.len();
            let is_plain = args.keywords.is_empty() && given <= parameters.positional && slots.len() == presets.len();
            // A call that only leaves out trailing defaults needs no matching of arguments.
            if is_plain && presets[given..].iter().all(Option::is_some) {
                for (slot, value) in slots.iter_mut().zip(args.positional) {
                    slot.init(value.copy());
                }
                for (slot, preset) in slots[given..].iter_mut().zip(&presets[given..]) {
                    slot.init(preset.unwrap_or(Preset::Absent).value(vm)?);
                }
                return run(vm, slots, &[]);
            }
            let rest = parameters.bind(vm, &Name(self), args, slots, default)?;
            if !rest.iter().any(|item| matches!(item, Value::Pending(_))) {
                return run(vm, slots, rest);
            }
            let settled = rest.iter().map(|item| item.settled(vm).cloned()).collect::<Result<Vec<_>>>()?;
            run(vm, slots, &settled)
        })
    }
}

fn is_text_member(value: &Value) -> bool {
    matches!(value, Value::Instance(instance) if instance.text().is_some())
}

/// Calls a function of the library's on `first` and then `args`, which may be pending.
fn call_settled(vm: &Vm, function: &Value, first: &[Value], args: Args) -> Result<Value> {
    let positional = first.iter().chain(args.positional).map(|value| value.settled(vm).cloned());
    let positional = positional.collect::<Result<Vec<_>>>()?;
    let keywords = args.keywords.iter().map(|(name, value)| Ok((name.clone(), value.settled(vm)?.clone())));
    let keywords = keywords.collect::<Result<Vec<_>>>()?;
    vm.call_with(function, Args { positional: &positional, keywords: &keywords })
}

/// Finds a built-in's name only if a message needs it.
struct Name<'a>(&'a Builtin);

impl std::fmt::Display for Name<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(self.0.name())
    }
}

impl Preset {
    #[inline(always)]
    fn value(self, vm: &Vm) -> Result<Value> {
        Ok(match self {
            Self::Absent => Value::Unbound,
            Self::None => Value::None,
            Self::Bool(flag) => flag.into(),
            Self::Int(x) => Value::Int(x),
            Self::Float(x) => Value::float(x),
            Self::Word(word, number) => vm.preset_word(word, number as usize)?,
        })
    }

    fn parse(text: &'static str) -> Self {
        match text {
            "..." => Self::Absent,
            "None" => Self::None,
            "True" | "False" => Self::Bool(text == "True"),
            _ if let Ok(x) = text.parse() => Self::Int(x),
            _ if let Ok(x) = text.parse() => Self::Float(x),
            _ => Self::word(text.trim_matches('\'')),
        }
    }

    fn word(word: &'static str) -> Self {
        static WORDS: Mutex<Vec<&str>> = Mutex::new(Vec::new());
        let mut words = WORDS.lock().unwrap_or_else(PoisonError::into_inner);
        let number = words.iter().position(|&known| known == word).unwrap_or_else(|| {
            words.push(word);
            words.len() - 1
        });
        Self::Word(word, number as u32)
    }
}

impl Vm {
    /// Spares each call a search among the interned strings.
    fn preset_word(&self, word: &str, number: usize) -> Result<Value> {
        if let Some(Some(known)) = self.preset_words.borrow().get(number) {
            return Ok(Value::Str(known.clone()));
        }
        let word = self.intern(word)?;
        let mut words = self.preset_words.borrow_mut();
        if words.len() <= number {
            words.resize(number + 1, None);
        }
        words[number] = Some(word.clone());
        Ok(Value::Str(word))
    }
}

fn parse(signature: &'static str, path: &str) -> Signature {
    let mut parameters = Parameters::default();
    let mut presets = Vec::new();
    let mut starred = false;
    let list = signature.split_once('(').and_then(|(_, rest)| rest.strip_suffix(')')).unwrap_or_default();
    for entry in list.split(", ").filter(|entry| !entry.is_empty()) {
        if entry == "/" {
            parameters.positional_only = parameters.positional;
        } else if entry.starts_with("**") {
            parameters.has_keywords = true;
        } else if entry.starts_with('*') {
            starred = true;
            parameters.has_rest = entry != "*";
        } else {
            let (name, preset) = match entry.split_once('=') {
                Some((name, default)) => (name, Some(Preset::parse(default))),
                None => (entry, None),
            };
            parameters.names.push(name.into());
            parameters.positional += usize::from(!starred);
            presets.push(preset);
        }
    }
    Signature { parameters, presets, is_open_to_array_subclass: Vm::is_open_to_array_subclass(path) }
}
