//! Forward mode: sweeps a call's steps from the first.
//!
//! A rule with no function for this direction is transposed: its backward function is linear in the gradient, so
//! reverse mode on that function gives the tangent.

use super::by_id::ById;
use super::gradients::Gradients;
use super::recording::{Recording, delivered, trace};
use super::step::{Custom, Input, Region, Step, Steps, Term, TracedRegion, Write};
use super::tape::Tape;
use crate::array::{Array, Role};
use crate::budget::{Charge, fault};
use crate::ops::array::{Operand, eager_binary, traps};
use crate::runtime::{Result, Value, Vm};
use crate::syntax::operator::BinaryOp;

/// The tape of a [`Stream`] grows by at least this many bytes between two sweeps.
const LEAST_GROWTH: usize = 256 << 10;
/// And by this many for each buffer that stays alive, so that listing those takes little of the time.
const GROWTH_PER_BUFFER: usize = 1 << 10;

enum Action {
    /// By its place among the entries.
    Follow(u32),
    /// By the id of its buffer.
    DropTangent(u32),
}

/// The steps that some buffers depend on, and when each tangent has had its last use. The last comes first.
pub(super) struct Schedule {
    actions: Vec<Action>,
    _charge: Charge,
}

impl Schedule {
    fn new(vm: &Vm, call: u32, steps: &Steps, results: &[u32]) -> Result<Self> {
        let mut wanted = ById::new(steps.ids.clone());
        results.iter().for_each(|&id| *wanted.slot(id) = Some(()));
        let mut actions = Vec::new();
        for (number, entry) in steps.entries.iter().enumerate().rev() {
            vm.budget.step()?;
            let mut want = |wanted: &mut ById<()>, place: &TracedRegion| {
                if place.depends_on(call)
                    && wanted.slot(place.version.id).replace(()).is_none()
                    && place.version.len > 1
                {
                    actions.push(Action::DropTangent(place.version.id));
                }
            };
            let mut is_made_for = |place: &TracedRegion, is_new: bool| match is_new {
                true => wanted.slot(place.version.id).take().is_some(),
                false => wanted.get(place.version.id).is_some(),
            };
            match &entry.step {
                Step::Move { from, to, write } if is_made_for(to, *write == Write::First) => {
                    from.iter().for_each(|from| want(&mut wanted, from));
                }
                Step::Linear { terms, to } if is_made_for(to, true) => {
                    terms.iter().flatten().for_each(|term| want(&mut wanted, &term.place));
                }
                Step::Primitive(applied)
                    if applied.outputs.iter().flatten().filter(|to| is_made_for(to, true)).count() > 0 =>
                {
                    applied.inputs.iter().for_each(|input| want(&mut wanted, &input.place));
                }
                Step::Custom(custom)
                    if custom.call == call && custom.outputs.iter().flatten().any(|to| is_made_for(to, false)) =>
                {
                    custom.inputs.iter().flatten().for_each(|input| want(&mut wanted, input));
                }
                _ => continue,
            }
            actions.push(Action::Follow(number as u32));
        }
        Ok(Self { _charge: vm.budget.charge(actions.capacity() * size_of::<Action>())?, actions })
    }
}

/// The tangents of a call's buffers, as far as its steps have been swept.
pub(super) struct Stream {
    call: u32,
    tangents: Gradients,
    /// The ids of the buffers that the next steps may read.
    alive: Vec<u32>,
    /// The bytes in use at which [`keep_up`] next sweeps.
    due: usize,
}

impl Stream {
    fn new<'a>(vm: &Vm, call: u32, inputs: impl Iterator<Item = &'a TracedRegion>, given: &[Value]) -> Result<Self> {
        let (mut tangents, mut alive) = (Gradients::new(0..0), Vec::new());
        for (input, tangent) in inputs.zip(given) {
            tangents.add(vm, input, tangent.copy())?;
            alive.push(input.version.id);
        }
        Ok(Self { call, tangents, alive, due: vm.context.bytes_in_use() + LEAST_GROWTH })
    }

    fn sweep(mut self, vm: &Vm, steps: &Steps, schedule: &Schedule) -> Result<Self> {
        self.tangents = self.tangents.keeping(&self.alive, steps.ids.clone());
        let _traps = traps::suspend(vm);
        for action in schedule.actions.iter().rev() {
            match *action {
                Action::DropTangent(id) => self.tangents.forget(id),
                Action::Follow(number) => {
                    vm.budget.step()?;
                    let step = &steps.entries[number as usize].step;
                    match self.as_word(step) {
                        Some((to, Some(word))) => self.tangents.add_word(vm, to, word)?,
                        Some((_, None)) => {}
                        None => self.follow(vm, step)?,
                    }
                }
            }
        }
        Ok(self)
    }

    /// What a step adds to a place, if all that it reads are plain numbers.
    #[inline(always)]
    fn as_word<'a>(&self, step: &'a Step) -> Option<(&'a TracedRegion, Option<f64>)> {
        let word =
            |place: &TracedRegion| if place.depends_on(self.call) { self.tangents.word(place) } else { Some(None) };
        match step {
            Step::Move { from: Some(from), to, write: Write::First | Write::Add } if to.one_float().is_some() => {
                Some((to, word(from)?))
            }
            Step::Linear { terms, to } => {
                let mut total = None;
                for term in terms.iter().flatten() {
                    if let Some(share) = word(&term.place)?.map(|word| term.scale_word(word)) {
                        total = Some(total.map_or(share, |total| total + share));
                    }
                }
                Some((to, total))
            }
            _ => None,
        }
    }

    #[inline]
    fn tangent(&mut self, vm: &Vm, place: &TracedRegion) -> Result<Value> {
        if place.depends_on(self.call) { self.tangents.get(vm, place) } else { Ok(Value::None) }
    }

    #[inline(never)]
    fn follow(&mut self, vm: &Vm, step: &Step) -> Result<()> {
        match step {
            Step::Move { from, to, write } => {
                let tangent = match from {
                    Some(from) => self.tangent(vm, from).and_then(|own| self.tangents.detached(vm, own, from))?,
                    None => Value::None,
                };
                match (write, &to.region) {
                    (Write::Add, _) | (Write::First, Region::Strided(_)) => self.tangents.add(vm, to, tangent),
                    _ => self.tangents.set(vm, to, tangent),
                }
            }
            Step::Linear { terms: [first, second], to } => {
                let total = match (self.share(vm, first.as_ref())?, self.share(vm, second.as_ref())?) {
                    (Value::None, only) | (only, Value::None) => only,
                    (first, second) => eager_binary(vm, BinaryOp::Add, &first, &second)?,
                };
                self.tangents.add(vm, to, total)
            }
            Step::Primitive(applied) => {
                applied.inputs.iter().try_for_each(|input| self.apply_rule(vm, input, &applied.outputs))
            }
            Step::Custom(custom) => self.apply_custom_rule(vm, custom),
        }
    }

    #[inline(always)]
    fn share(&mut self, vm: &Vm, term: Option<&Term>) -> Result<Value> {
        let Some(term) = term else { return Ok(Value::None) };
        let share = term.scale(vm, self.tangent(vm, &term.place)?)?;
        self.tangents.detached(vm, share, &term.place)
    }

    #[inline(never)]
    fn apply_rule(&mut self, vm: &Vm, input: &Input, outputs: &[Option<TracedRegion>]) -> Result<()> {
        let tangent = self.tangent(vm, &input.place)?;
        if tangent.is_none() {
            return Ok(());
        }
        let Some(forward) = input.rule.forward(vm)? else {
            return self.add_shares(vm, outputs, transposed(vm, input, outputs, tangent)?);
        };
        match (input.apply(vm, forward, tangent)?, outputs) {
            (share, [Some(only)]) => self.tangents.add(vm, only, self.tangents.detached(vm, share, &input.place)?),
            (shares, _) => self.add_shares(vm, outputs, vm.collect(&shares)?),
        }
    }

    #[inline(never)]
    fn apply_custom_rule(&mut self, vm: &Vm, custom: &Custom) -> Result<()> {
        let tangent =
            |input: &Option<TracedRegion>| input.as_ref().map_or(Ok(Value::None), |input| self.tangent(vm, input));
        let tangents = custom.inputs.iter().map(tangent).collect::<Result<Vec<_>>>()?;
        if tangents.iter().all(Value::is_none) {
            return Ok(());
        }
        self.add_shares(vm, &custom.outputs, custom.apply(vm, &custom.transposed, tangents)?)
    }

    fn add_shares(&mut self, vm: &Vm, outputs: &[Option<TracedRegion>], shares: Vec<Value>) -> Result<()> {
        for (output, share) in outputs.iter().zip(shares) {
            if let Some(output) = output {
                self.tangents.add(vm, output, share)?;
            }
        }
        Ok(())
    }
}

/// The tangents of `outputs`, given that of an input. No rule of the library branches on its gradient, so one that is
/// traced at zero shows all its steps.
fn transposed(vm: &Vm, input: &Input, outputs: &[Option<TracedRegion>], tangent: Value) -> Result<Vec<Value>> {
    let zero = |place: &TracedRegion| {
        let layout = place.layout();
        Operand::result(vm, Array::zeros(&vm.context, layout.dtype, &layout.shape)?).map(Operand::into_value)
    };
    let for_each_output = |values: Vec<Value>| -> Vec<Value> {
        let mut values = values.into_iter();
        outputs.iter().map(|output| output.as_ref().and_then(|_| values.next()).unwrap_or(Value::None)).collect()
    };
    let zeros = outputs.iter().flatten().map(zero).collect::<Result<Vec<_>>>()?;
    let (_, recording) = trace(vm, &zeros, |gradients| {
        let gradients = for_each_output(gradients);
        let gradient = if let [only] = &gradients[..] { only.copy() } else { vm.tuple(gradients)? };
        Ok(vec![input.apply(vm, &input.rule.backward, gradient)?])
    })?;
    recording.pull(vm, &[tangent], true).map(for_each_output)
}

impl Recording {
    /// The tangent of each output, given that of each input. `None` is zero, and is what a constant gets.
    pub fn push(&self, vm: &Vm, tangents: &[Value]) -> Result<Vec<Value>> {
        self.finish(vm, Stream::new(vm, self.call, self.inputs.iter().map(|input| &input.0), tangents)?)
    }

    fn finish(&self, vm: &Vm, stream: Stream) -> Result<Vec<Value>> {
        let steps = self.steps(false)?;
        let schedule = match self.schedule.get() {
            Some(schedule) => schedule,
            None => {
                let results: Vec<_> = self.outputs.iter().flatten().map(|(output, _)| output.version.id).collect();
                let schedule = Schedule::new(vm, self.call, &steps, &results)?;
                self.schedule.get_or_init(|| schedule)
            }
        };
        let mut stream = stream.sweep(vm, &steps, schedule)?;
        let tangent = |output: &Option<(TracedRegion, Role)>| {
            output.as_ref().map_or(Ok(Value::None), |own| stream.tangent(vm, &own.0))
        };
        let tangents = self.outputs.iter().map(tangent).collect::<Result<Vec<_>>>()?;
        // What the sweep no longer holds needs no copy.
        drop(stream);
        let deliver = |(output, tangent): (&Option<(TracedRegion, Role)>, _)| match output {
            Some((place, role)) => delivered(vm, tangent, place, *role),
            None => Ok(Value::None),
        };
        self.outputs.iter().zip(tangents).map(deliver).collect()
    }
}

/// As [`trace`] and then [`Recording::push`]. As the outermost call, it sweeps while the function runs, so that its
/// memory does not grow with the number of steps.
pub fn push_along(
    vm: &Vm,
    inputs: &[Value],
    tangents: &[Value],
    function: impl FnOnce(Vec<Value>) -> Result<Vec<Value>>,
) -> Result<(Vec<Value>, Vec<Value>)> {
    let tape = Tape::of(&vm.context);
    let mut stream = None;
    let (results, recording) = trace(vm, inputs, |variables| {
        let places = variables.iter().map(|variable| tape.place_of(variable)).collect::<Result<Vec<_>>>()?;
        let call = places.iter().flatten().map(|place| place.version.calls.newest).max().unwrap_or(u32::MAX);
        stream = Some(Stream::new(vm, call, places.iter().flatten(), tangents)?);
        if !tape.has_one_call() {
            return function(variables);
        }
        tape.stream.replace(stream.take());
        let results = function(variables);
        stream = tape.stream.take();
        results
    })?;
    let stream = stream.ok_or_else(|| fault!(Runtime, "the function caught an error of its own derivative"))?;
    Ok((results, recording.finish(vm, stream)?))
}

/// Sweeps and frees the steps of an outermost `jvp`, once there are enough. It runs between primitives.
#[inline]
pub fn keep_up(vm: &Vm) -> Result<()> {
    let tape = Tape::of(&vm.context);
    let is_due = tape.stream.borrow().as_ref().is_some_and(|stream| vm.context.bytes_in_use() > stream.due);
    if is_due && tape.has_one_call() && vm.context.following.maps.get() == 0 { catch_up(vm, tape) } else { Ok(()) }
}

#[cold]
fn catch_up(vm: &Vm, tape: &Tape) -> Result<()> {
    let Some(stream) = tape.stream.take() else { return Ok(()) };
    let mut stream = tape.drain(&vm.context, |steps, alive| -> Result<Stream> {
        let schedule = Schedule::new(vm, stream.call, steps, &alive)?;
        let swept = stream.sweep(vm, steps, &schedule)?;
        Ok(Stream { tangents: swept.tangents.keeping(&alive, 0..0), alive, ..swept })
    })?;
    stream.due = vm.context.bytes_in_use() + LEAST_GROWTH.max(stream.alive.len() * GROWTH_PER_BUFFER);
    tape.stream.replace(Some(stream));
    Ok(())
}
