//! Runs a script on many examples at once.

use smallvec::SmallVec;

use super::rule::{Batch, Rule};
use super::script::{Place, Script, Source, Step};
use crate::array::{Array, Layout, Order, same_shape};
use crate::budget::{ensure, fault};
use crate::ops::array::{self as np, Operand, Reduction, traps, ufuncs};
use crate::ops::truth;
use crate::runtime::{Result, Vm, types};

pub enum Replayed {
    /// A new array for each output, or `None` where all examples have the rehearsal's.
    Done(Vec<Option<Array>>),
    /// Only the examples that are marked here get past a guard.
    Parted(Array),
    /// A step fails for some example, as a loop will show.
    Failed,
}

/// A buffer's elements in every example.
enum Held<'a> {
    /// A primitive's output or an input, whose layout is the only part of the buffer that has been named.
    Value { layout: &'a Layout, value: Operand, is_own: bool },
    /// A row for each example, which is laid out as the buffer is.
    Rows { rows: Array, is_own: bool },
}

struct Replay<'a> {
    vm: &'a Vm,
    script: &'a Script,
    count: usize,
    held: Vec<Option<Held<'a>>>,
}

impl Script {
    /// Each of `stacks` has one input of every example along its first axis.
    pub fn replay(&self, vm: &Vm, stacks: &[Array]) -> Result<Replayed> {
        let count = stacks.first().and_then(|stack| stack.shape().first().copied()).unwrap_or(0);
        let mut held = vm.budget.try_vec(self.buffers.len())?;
        held.resize_with(self.buffers.len(), || None);
        // A rehearsal under a trap is abandoned, so these steps ran with none.
        let _traps = traps::suspend(vm);
        match (Replay { vm, script: self, count, held }).run(stacks) {
            Err(error) if error.is(&types::EXCEPTION) => Ok(Replayed::Failed),
            outcome => outcome,
        }
    }
}

impl<'a> Replay<'a> {
    fn run(mut self, stacks: &[Array]) -> Result<Replayed> {
        let (vm, script) = (self.vm, self.script);
        for (input, stack) in script.inputs.iter().zip(stacks) {
            self.hold(input, stack.into(), false)?;
        }
        for (number, step) in script.steps.iter().enumerate() {
            vm.budget.step()?;
            match step {
                Step::Primitive { rule, inputs, outputs } => self.run_primitive(number, rule, inputs, outputs)?,
                Step::Spread { buffer, elements } => {
                    let rows = elements.broadcast_to(&[self.count, elements.size()])?;
                    self.held[*buffer] = Some(Held::Rows { rows, is_own: false });
                }
                Step::Guard { buffer, elements } if let Some(agrees) = self.parting(*buffer, elements)? => {
                    return Ok(Replayed::Parted(agrees));
                }
                Step::Guard { buffer, .. } => self.held[*buffer] = None,
            }
        }
        let output = |place: &Option<Place>| place.as_ref().map(|place| self.read(place)?.into_array(vm)).transpose();
        let outputs = script.outputs.iter().map(output).collect::<Result<Vec<_>>>()?;
        drop(self);
        let own = |output: Array| match output.is_sole_handle() && output.base().is_none() && output.packed_size() > 0 {
            true => Ok(output),
            false => np::copy(vm, &output, output.dtype(), Order::C),
        };
        outputs.into_iter().map(|output| output.map(own).transpose()).collect::<Result<_>>().map(Replayed::Done)
    }

    fn run_primitive(&mut self, number: usize, rule: &Rule, inputs: &[Source], outputs: &'a [Place]) -> Result<()> {
        let vm = self.vm;
        if let ([Source::Mapped(target), ..], []) = (inputs, outputs) {
            self.make_writable(target.buffer)?;
        }
        let mut batch = Batch { count: self.count, inputs: SmallVec::new() };
        for input in inputs {
            batch.inputs.push(match input {
                Source::Mapped(place) => (self.read(place)?, true),
                Source::Shared(kept) => (Operand::new(vm, &kept.value(vm)?)?, false),
            });
        }
        for input in inputs {
            if let Source::Mapped(Place { buffer, .. }) = input
                && self.script.buffers[*buffer].last_step == number
            {
                self.held[*buffer] = None;
            }
        }
        let results = rule(vm, &batch)?;
        drop(batch);
        outputs.iter().zip(results).try_for_each(|(output, result)| self.hold(output, result, true))
    }

    fn hold(&mut self, place: &'a Place, value: Operand, is_own: bool) -> Result<()> {
        let layout = &place.layout;
        let fits = value
            .shape()
            .split_first()
            .is_some_and(|(&count, own)| count == self.count && same_shape(own, &layout.shape));
        ensure!(fits && value.dtype() == layout.dtype, Value, "the examples differ in shape or dtype");
        // Work that only one step uses is fused with that.
        self.held[place.buffer] = match self.script.buffers[place.buffer].uses {
            0 => None,
            1 => Some(Held::Value { layout, value, is_own }),
            _ => Some(Held::Value { layout, value: value.settle(self.vm)?, is_own }),
        };
        Ok(())
    }

    fn read(&mut self, Place { buffer, layout }: &Place) -> Result<Operand> {
        match &self.held[*buffer] {
            Some(Held::Value { layout: own, value, .. }) if *own == layout => Ok(value.clone()),
            _ => in_each_row(&self.rows(*buffer)?, layout).map(Operand::Array),
        }
    }

    fn rows(&mut self, buffer: usize) -> Result<Array> {
        let (rows, is_own) =
            match self.held[buffer].take().ok_or_else(|| fault!(Runtime, "a buffer was freed early"))? {
                Held::Rows { rows, is_own } => (rows, is_own),
                Held::Value { layout, value, is_own } => self.as_rows(buffer, layout, value, is_own)?,
            };
        self.held[buffer] = Some(Held::Rows { rows: rows.clone(), is_own });
        Ok(rows)
    }

    /// The rows of a buffer that has `value` at `layout`, and whether they may be written to.
    fn as_rows(&self, buffer: usize, layout: &Layout, value: Operand, is_own: bool) -> Result<(Array, bool)> {
        let (vm, len) = (self.vm, self.script.buffers[buffer].len);
        let value = value.into_array(vm)?;
        let mut first = value.layout().clone();
        let step = first.strides[0];
        first.select(0, 0);
        let is_whole = layout.size() == len && layout.offset == 0;
        if is_whole && len > 0 && first.steps_as(layout) {
            let (shape, strides) = ([self.count, len][..].into(), [step, 1][..].into());
            return Ok((value.view(Layout { shape, strides, ..first })?, is_own && value.is_writable()));
        }
        let rows = Array::allocate(&vm.context, Layout::contiguous(layout.dtype, &[self.count, len])?, !is_whole)?;
        np::copy_into(vm, &in_each_row(&rows, layout)?, Operand::Array(value))?;
        Ok((rows, true))
    }

    fn make_writable(&mut self, buffer: usize) -> Result<()> {
        let rows = self.rows(buffer)?;
        if let Some(Held::Rows { is_own: false, .. }) = self.held[buffer] {
            let rows = np::copy(self.vm, &rows, rows.dtype(), Order::C)?;
            self.held[buffer] = Some(Held::Rows { rows, is_own: true });
        }
        Ok(())
    }

    /// Which examples have these elements in a buffer, unless all do.
    fn parting(&mut self, buffer: usize, elements: &Array) -> Result<Option<Array>> {
        let vm = self.vm;
        let equal = np::apply(vm, &ufuncs::EQUAL, &[Operand::Array(self.rows(buffer)?), elements.into()])?;
        let along_rows = Reduction { axes: Some([1][..].into()), ..Reduction::default() };
        let agrees = np::reduce(vm, &ufuncs::LOGICAL_AND, equal, &along_rows)?;
        let all = np::reduce(vm, &ufuncs::LOGICAL_AND, agrees.clone(), &Reduction::default())?;
        if truth(vm, &all.into_value())? { Ok(None) } else { agrees.into_array(vm).map(Some) }
    }
}

/// The view that has the elements at `layout` of each row.
fn in_each_row(rows: &Array, layout: &Layout) -> Result<Array> {
    let (own, size) = (rows.layout(), layout.dtype.size() as isize);
    // A view as another dtype counts in its own elements.
    let [start, step] = [own.offset as isize, own.strides[0]].map(|count| count * own.dtype.size() as isize);
    ensure!(start % size == 0 && step % size == 0, Value, "the rows cannot be viewed as {}", layout.dtype);
    let mut all = Layout { offset: (start / size) as usize + layout.offset, ..layout.clone() };
    all.shape.insert(0, own.shape[0]);
    all.strides.insert(0, step / size);
    Ok(rows.view(all)?)
}
