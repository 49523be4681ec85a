//! Runs a function on one example, and notes what it does with it.
//!
//! Invariant: a buffer has a rehearsal's bit only while that has a script, in which the buffer is listed.

use std::cell::{RefCell, RefMut};

use foldhash::HashMap;
use smallvec::SmallVec;

use super::is_mapped;
use super::rule::{Batching, Rule};
use super::script::{Buffer, Place, Script, Source, Step};
use crate::array::{Array, Layout, Look, Order, Role, Watch, WeakArray};
use crate::ops::array::{self as np, Operand};
use crate::ops::gradient::{keep, running_calls};
use crate::runtime::{Error, Result, Value, Vm, types};

/// Calls inside this many others loop. Each rehearsal may run its function twice, so this also bounds that.
const MOST_NESTED: usize = 6;
/// A step, its rule, and the entries of a new buffer, in lists that may be half empty.
const BYTES_PER_STEP: usize = 2 * (size_of::<Step>() + size_of::<Buffer>()) + WeakArray::HELD_BYTES + 128;
/// A rehearsal that has come to hold more is abandoned.
const MOST_HELD_BYTES: usize = 256 << 20;
/// Fewer steps on scalars cost too little to matter.
const LONG_SCALAR_LOOP: usize = 1000;
/// As many as a call of a function may make, for [`Rehearsal::has_leaked`].
const MOST_CONTAINERS_SEARCHED: usize = 1 << 12;

struct Rehearsal {
    bit: u32,
    /// `None` once it is abandoned.
    script: Option<Script>,
    /// By the address of each buffer that has been mapped: its number, and its owner.
    listed: HashMap<usize, (usize, WeakArray)>,
    /// By address, the buffers that [`lend_part`] was given.
    lent: HashMap<usize, Watch>,
    /// Whether the function must run again, since it did what [`lend_part`] forbids.
    is_spoiled: bool,
    has_had_effect: bool,
    /// How many steps were on scalars alone. `None` once one was taped, since a loop would then be slow too.
    scalar_steps: Option<usize>,
    follows_scalar_loops: bool,
    /// How many calls of `grad` run outside it.
    outer_calls: usize,
    bytes_before: usize,
}

/// The running ones, outermost first.
#[derive(Default)]
struct Rehearsals(RefCell<Vec<Rehearsal>>);

fn running(vm: &Vm) -> RefMut<'_, Vec<Rehearsal>> {
    vm.state::<Rehearsals>().0.borrow_mut()
}

impl Rehearsal {
    fn owners(&self) -> impl Iterator<Item = Array> {
        self.listed.values().filter_map(|(_, owner)| owner.upgrade())
    }

    /// Stops following the example, and gives the script so far.
    fn stop(&mut self, vm: &Vm) -> Option<Script> {
        let script = self.script.take()?;
        self.owners().for_each(|owner| owner.change_followers(|followers| followers.maps &= !self.bit));
        vm.context.following.maps.update(|maps| maps & !self.bit);
        Some(script)
    }

    fn abandon(&mut self, vm: &Vm) {
        self.stop(vm);
        self.listed = HashMap::default();
    }

    /// Maps the array's buffer, which the next step makes.
    fn add(&mut self, array: &Array) -> Option<Place> {
        let script = self.script.as_mut()?;
        let (buffer, dtype, step) = (script.buffers.len(), array.dtype(), script.steps.len());
        if !dtype.is_plain() || !array.buffer_len().is_multiple_of(dtype.size()) {
            return None;
        }
        let len = array.buffer_len() / dtype.size();
        script.buffers.push(Buffer { dtype, len, first_step: step, last_step: step, uses: 0 });
        self.listed.insert(array.buffer_address(), (buffer, array.weak_owner()));
        array.change_followers(|followers| followers.maps |= self.bit);
        Some(Place { buffer, layout: array.layout().clone() })
    }

    /// The number of a mapped buffer, which the next step uses.
    fn use_buffer(&mut self, address: usize) -> Option<usize> {
        let (script, &(number, _)) = self.script.as_mut().zip(self.listed.get(&address))?;
        script.buffers[number].last_step = script.steps.len();
        script.buffers[number].uses += 1;
        Some(number)
    }

    /// `None` for a value that all examples share.
    fn place(&mut self, value: &Value) -> Option<Place> {
        let Value::Array(array) = value else { return None };
        let buffer = (array.followers().maps & self.bit != 0).then(|| self.use_buffer(array.buffer_address()))??;
        Some(Place { buffer, layout: array.layout().clone() })
    }

    fn is_scalar_loop(&self) -> bool {
        let buffers = self.script.as_ref().map_or(0, |script| script.buffers.len());
        self.scalar_steps.is_some_and(|count| count >= LONG_SCALAR_LOOP && 4 * count >= 3 * buffers)
    }

    /// `None` stands for a step that cannot be repeated.
    fn push(&mut self, vm: &Vm, step: Option<Step>) -> Result<()> {
        let held = vm.context.bytes_in_use().saturating_sub(self.bytes_before);
        let has_room = held < MOST_HELD_BYTES && vm.budget.has_room(4 * held);
        let pays = self.follows_scalar_loops || !self.is_scalar_loop();
        let (Some(script), Some(step), true) = (&mut self.script, step, has_room && pays) else {
            self.abandon(vm);
            return Ok(());
        };
        script.charge.resize(script.charge.bytes() + BYTES_PER_STEP)?;
        vm.budget.reserve(&mut script.steps, 1)?;
        script.steps.push(step);
        Ok(())
    }

    /// Floats seldom agree between examples, so they get no guard.
    fn guard(&mut self, vm: &Vm, look: &Look) -> Option<Step> {
        let buffer = self.use_buffer(look.buffer_address)?;
        let &Buffer { dtype, len, .. } = &self.script.as_ref()?.buffers[buffer];
        let bytes = look.bytes.as_ref().filter(|bytes| !dtype.is_inexact() && bytes.len() == len * dtype.size())?;
        let elements = Array::dirty(&vm.context, dtype, &[len]).ok()?;
        elements.bytes_mut().ok()?.copy_from_slice(bytes);
        Some(Step::Guard { buffer, elements })
    }

    /// Whether the function has left a value of the example anywhere but in its result, which must be gone by now.
    /// Inside another transformation this can miss one, since that holds what it watches, and its own indices.
    fn has_leaked(&self, vm: &Vm, is_outermost: bool) -> Result<bool> {
        let is_leaked = |owner: Array| is_outermost || (!owner.is_watched() && owner.dtype().is_inexact());
        if !self.owners().any(is_leaked) {
            return Ok(false);
        }
        vm.budget.collect_young_cycles(MOST_CONTAINERS_SEARCHED)?;
        Ok(self.owners().any(is_leaked))
    }
}

/// Gives each rehearsal its guards for what has been looked at since its last step.
fn add_guards(vm: &Vm) -> Result<()> {
    for look in vm.context.following.looks.take() {
        for rehearsal in running(vm).iter_mut().filter(|rehearsal| rehearsal.bit & look.maps != 0) {
            let guard = rehearsal.guard(vm, &look);
            rehearsal.push(vm, guard)?;
        }
    }
    Ok(())
}

/// Abandons the rehearsals whose bits are among `maps`.
pub fn abandon(vm: &Vm, maps: u32) {
    if maps & vm.context.following.maps.get() != 0 {
        running(vm).iter_mut().filter(|rehearsal| rehearsal.bit & maps != 0).for_each(|own| own.abandon(vm));
    }
}

/// Abandons those that began inside at least this many calls of `grad`.
pub fn abandon_within(vm: &Vm, calls: usize) {
    running(vm).iter_mut().filter(|rehearsal| rehearsal.outer_calls >= calls).for_each(|own| own.abandon(vm));
}

/// Notes that `copy` stands in for a view of `source` at an index that is mapped in `maps`. No view can have its own
/// place in each example. A copy does as well until either is written to, and then the function must start again.
pub fn lend_part(vm: &Vm, maps: u32, source: &Array, copy: &Array) {
    for rehearsal in running(vm).iter_mut().filter(|rehearsal| rehearsal.bit & maps != 0) {
        for array in [source, copy] {
            rehearsal.lent.entry(array.buffer_address()).or_insert_with(|| Watch::new(array.clone()));
        }
    }
}

/// Fails if a rehearsal must start again for this.
fn spoil(vm: &Vm, forbids: impl Fn(&Rehearsal) -> bool) -> Result<()> {
    let mut all = running(vm);
    let spoiled = all.iter_mut().filter(|rehearsal| forbids(rehearsal)).map(|own| own.is_spoiled = true).count();
    if spoiled == 0 { Ok(()) } else { Err(Error::new(&types::RESTART, "vmap must run this example again")) }
}

/// Must precede a write to a watched array.
pub fn before_write(vm: &Vm, target: &Array) -> Result<()> {
    spoil(vm, |rehearsal| rehearsal.lent.contains_key(&target.buffer_address()))
}

/// Must precede what has to happen once for each example, and can be neither repeated nor taken back.
pub fn before_effect(vm: &Vm) -> Result<()> {
    spoil(vm, |rehearsal| !rehearsal.lent.is_empty())?;
    for rehearsal in running(vm).iter_mut() {
        rehearsal.abandon(vm);
        rehearsal.has_had_effect = true;
    }
    Ok(())
}

/// A primitive whose kernel is about to run.
pub struct StartedStep {
    rule: Rule,
    inputs: SmallVec<[Value; 3]>,
    maps: u32,
}

fn arrays(values: &[Value]) -> impl Iterator<Item = &Array> {
    values.iter().filter_map(|value| if let Value::Array(array) = value { Some(array) } else { None })
}

/// `None` if no rehearsal has a use for the step. `target` is the first input, if the primitive writes to that.
pub fn start_step(
    vm: &Vm,
    batching: Option<Batching>,
    mut inputs: SmallVec<[Value; 3]>,
    target: Option<&Array>,
) -> Result<Option<StartedStep>> {
    let maps_of = |inputs: &[Value]| arrays(inputs).fold(0, |maps, array| maps | array.followers().maps);
    let Some(Batching { rule, first_input }) = batching else {
        // The examples must then agree on the inputs. A look leaves a buffer mapped only if it is traced too.
        arrays(&inputs).filter(|array| is_mapped(array)).for_each(|array| drop(array.bytes()));
        abandon(vm, maps_of(&inputs));
        return add_guards(vm).map(|()| None);
    };
    add_guards(vm)?;
    if arrays(&inputs).any(|array| !array.dtype().is_plain()) {
        abandon(vm, maps_of(&inputs));
    }
    if let Some(target) = target {
        spread(vm, target, maps_of(&inputs) & !target.followers().maps)?;
    }
    let maps = maps_of(&inputs);
    first_input.into_iter().for_each(|view| inputs[0] = Value::Array(view));
    Ok((maps != 0).then_some(StartedStep { rule, inputs, maps }))
}

/// Maps a shared buffer that mapped elements are about to be written to.
fn spread(vm: &Vm, target: &Array, maps: u32) -> Result<()> {
    if maps == 0 {
        return Ok(());
    }
    let dtype = target.dtype();
    // This fails where the host lent only some of the buffer.
    let Ok(whole) = target.view(Layout::contiguous(dtype, &[target.buffer_len() / dtype.size()])?) else {
        abandon(vm, maps);
        return Ok(());
    };
    let elements = np::copy(vm, &whole, dtype, Order::C)?;
    for rehearsal in running(vm).iter_mut().filter(|rehearsal| rehearsal.bit & maps != 0) {
        let step = rehearsal.add(target).map(|place| Step::Spread { buffer: place.buffer, elements: elements.clone() });
        rehearsal.push(vm, step)?;
    }
    Ok(())
}

impl StartedStep {
    /// `outputs` are in new buffers. `None` says that the kernel failed, which another example's might not.
    pub fn finish(self, vm: &Vm, outputs: Option<&[Array]>) -> Result<()> {
        let is_new = |output: &Array| !arrays(&self.inputs).any(|input| input.shares_buffer(output));
        let Some(outputs) = outputs.filter(|outputs| outputs.iter().all(is_new)) else {
            abandon(vm, self.maps);
            return Ok(());
        };
        let is_scalar = arrays(&self.inputs).chain(outputs).all(|array| array.ndim() == 0);
        let is_taped = running_calls(&vm.context) > 0;
        for rehearsal in running(vm).iter_mut().filter(|rehearsal| rehearsal.bit & self.maps != 0) {
            rehearsal.scalar_steps =
                rehearsal.scalar_steps.filter(|_| !is_taped).map(|count| count + usize::from(is_scalar));
            let source = |input| {
                rehearsal
                    .place(input)
                    .map_or_else(|| keep(vm, input).map(Source::Shared), |place| Ok(Source::Mapped(place)))
            };
            let inputs = self.inputs.iter().map(source).collect::<Result<_>>()?;
            let outputs = outputs.iter().map(|output| rehearsal.add(output)).collect::<Option<_>>();
            rehearsal.push(vm, outputs.map(|outputs| Step::Primitive { rule: self.rule.clone(), inputs, outputs }))?;
        }
        Ok(())
    }
}

/// Ends the innermost rehearsal when it is dropped, however the function ended.
struct Running<'a> {
    vm: &'a Vm,
    /// Whether nothing else follows the buffers, and may hold them.
    is_outermost: bool,
}

impl<'a> Running<'a> {
    fn start(vm: &'a Vm, follows_scalar_loops: bool) -> Result<Self> {
        let charge = vm.budget.charge(size_of::<Rehearsal>())?;
        let (mut all, outer_calls) = (running(vm), running_calls(&vm.context));
        let (bit, is_outermost) = (1 << all.len(), outer_calls == 0 && vm.context.following.maps.get() == 0);
        all.push(Rehearsal {
            bit,
            script: Some(Script { buffers: vec![], steps: vec![], inputs: vec![], outputs: vec![], charge }),
            listed: HashMap::default(),
            lent: HashMap::default(),
            is_spoiled: false,
            has_had_effect: false,
            scalar_steps: Some(0),
            follows_scalar_loops,
            outer_calls,
            bytes_before: vm.context.bytes_in_use(),
        });
        vm.context.following.maps.update(|maps| maps | bit);
        vm.context.following.is_rehearsing.set(true);
        Ok(Self { vm, is_outermost })
    }

    fn own(&self) -> RefMut<'a, Rehearsal> {
        RefMut::map(running(self.vm), |all| all.last_mut().expect("it is listed until this is dropped"))
    }

    fn map_inputs(&self, copies: &[Value]) {
        let mut own = self.own();
        let places = arrays(copies).map(|copy| own.add(copy)).collect::<Option<Vec<_>>>();
        match (&mut own.script, places) {
            (Some(script), Some(places)) if places.len() == copies.len() => script.inputs = places,
            _ => own.abandon(self.vm),
        }
    }

    /// Gives the results as plain values.
    fn finish(&self, results: Vec<Value>) -> Result<Rehearsed> {
        let vm = self.vm;
        add_guards(vm)?;
        let mut own = self.own();
        let outputs: Vec<_> = results.iter().map(|result| own.place(result)).collect();
        let is_scalar_loop = own.is_scalar_loop();
        let script = own.stop(vm);
        own.lent.clear();
        drop(own);
        let plain = |(result, place): (Value, &Option<Place>)| match place {
            Some(_) => copy_of(vm, &result).and_then(|copy| np::unboxed(vm, &copy)),
            _ => np::unboxed(vm, &result),
        };
        let results = results.into_iter().zip(&outputs).map(plain).collect::<Result<_>>()?;
        let is_sound = script.is_some() && !self.own().has_leaked(vm, self.is_outermost)?;
        let script = script.filter(|_| is_sound).map(|script| Script { outputs, ..script });
        Ok(Rehearsed { results, script, is_scalar_loop })
    }
}

impl Drop for Running<'_> {
    fn drop(&mut self) {
        let mut all = running(self.vm);
        let Some(mut own) = all.pop() else { return };
        own.abandon(self.vm);
        let following = &self.vm.context.following;
        following.looks.borrow_mut().iter_mut().for_each(|look| look.maps &= !own.bit);
        following.is_rehearsing.set(!all.is_empty());
    }
}

/// A number or an array in a buffer of its own. Anything else stays as it is.
fn copy_of(vm: &Vm, value: &Value) -> Result<Value> {
    let (copy, role) = match value {
        Value::Array(array) => (np::copy(vm, array, array.dtype(), Order::Keep)?, array.role()),
        _ if let Some(scalar) = value.as_scalar() => (Operand::Scalar(scalar).into_array(vm)?, Role::Scalar),
        _ => return Ok(value.clone()),
    };
    copy.set_role(role);
    Ok(Value::Array(copy))
}

pub struct Rehearsed {
    pub results: Vec<Value>,
    /// `None` if it cannot be replayed.
    pub script: Option<Script>,
    /// Whether the function was mostly a long run of steps on scalars, which native code takes far more quickly.
    pub is_scalar_loop: bool,
}

/// Calls `function` on copies of one example's `inputs`.
pub fn rehearse(
    vm: &Vm,
    inputs: &[Value],
    follows_scalar_loops: bool,
    function: impl Fn(Vec<Value>) -> Result<Vec<Value>>,
) -> Result<Rehearsed> {
    let copies = || inputs.iter().map(|input| copy_of(vm, input)).collect::<Result<Vec<_>>>();
    let run_plainly = || {
        let plain = copies()?.iter().map(|copy| np::unboxed(vm, copy)).collect::<Result<_>>()?;
        Ok(Rehearsed { results: function(plain)?, script: None, is_scalar_loop: false })
    };
    let is_plain =
        |input: &Value| np::is_numeric(input) && Operand::new(vm, input).is_ok_and(|own| own.dtype().is_plain());
    if running(vm).len() >= MOST_NESTED || !inputs.iter().all(is_plain) {
        return run_plainly();
    }
    let mapped = copies()?;
    let rehearsal = Running::start(vm, follows_scalar_loops)?;
    rehearsal.map_inputs(&mapped);
    let outcome = function(mapped);
    let (is_spoiled, has_had_effect) = {
        let own = rehearsal.own();
        (own.is_spoiled, own.has_had_effect)
    };
    match outcome {
        Ok(results) if !is_spoiled => rehearsal.finish(results),
        // An outer rehearsal's restart passes through.
        Err(error)
            if !(is_spoiled && error.is(&types::RESTART)) && (has_had_effect || !error.is(&types::EXCEPTION)) =>
        {
            Err(error)
        }
        // An error should be the one that plain values give.
        _ => {
            rehearsal.own().abandon(vm);
            rehearsal.own().lent.clear();
            run_plainly()
        }
    }
}
