//! What a primitive's batching rule is, and what it gets.

use std::rc::Rc;

use smallvec::SmallVec;

use crate::array::{Array, DType, Dims, per_axis};
use crate::budget::ensure;
use crate::ops::array::{Operand, concatenate};
use crate::runtime::{Result, Vm};

/// Each has a first axis of examples.
pub type Outputs = SmallVec<[Operand; 1]>;
pub(super) type Rule = Rc<dyn Fn(&Vm, &Batch) -> Result<Outputs>>;

/// How a primitive, with its settings, runs on many examples.
pub struct Batching {
    pub(super) rule: Rule,
    pub(super) first_input: Option<Array>,
}

impl Batching {
    /// For a primitive with one output.
    pub fn new<T: Into<Operand>>(rule: impl Fn(&Vm, &Batch) -> Result<T> + 'static) -> Option<Self> {
        Self::of_several(move |vm, batch| rule(vm, batch).map(|output| [output]))
    }

    /// For one that writes to its first input, which is then always mapped.
    pub fn of_write(rule: impl Fn(&Vm, &Batch) -> Result<()> + 'static) -> Option<Self> {
        Self::of_several(move |vm, batch| rule(vm, batch).map(|()| None::<Operand>))
    }

    pub fn of_several<T: IntoIterator<Item: Into<Operand>>>(
        rule: impl Fn(&Vm, &Batch) -> Result<T> + 'static,
    ) -> Option<Self> {
        let rule = move |vm: &Vm, batch: &Batch| Ok(rule(vm, batch)?.into_iter().map(Into::into).collect());
        Some(Self { rule: Rc::new(rule), first_input: None })
    }

    /// Has the rule get this view of the first input's buffer in its place.
    pub fn seeing(self, view: Array) -> Self {
        Self { first_input: Some(view), ..self }
    }
}

/// A primitive's inputs for several examples. Each is mapped, and has a first axis of examples, or is shared by all.
pub struct Batch {
    pub count: usize,
    pub(super) inputs: SmallVec<[(Operand, bool); 3]>,
}

impl Batch {
    pub fn input_count(&self) -> usize {
        self.inputs.len()
    }

    pub fn is_mapped(&self, input: usize) -> bool {
        self.inputs[input].1
    }

    pub fn operand(&self, input: usize) -> &Operand {
        &self.inputs[input].0
    }

    pub fn array(&self, vm: &Vm, input: usize) -> Result<Array> {
        self.operand(input).clone().into_array(vm)
    }

    /// The shape that an input has in one example.
    pub fn own_shape(&self, input: usize) -> &[usize] {
        &self.operand(input).shape()[usize::from(self.is_mapped(input))..]
    }

    /// The shape of all the examples of something that has `shape` in each.
    pub fn shape_for(&self, shape: &[usize]) -> Dims {
        let mut all = per_axis(shape);
        all.insert(0, self.count);
        all
    }

    /// An input with a first axis of examples, along which a shared one repeats.
    pub fn stacked(&self, vm: &Vm, input: usize) -> Result<Array> {
        let array = self.array(vm, input)?;
        Ok(if self.is_mapped(input) { array } else { array.broadcast_to(&self.shape_for(array.shape()))? })
    }

    pub fn all_stacked(&self, vm: &Vm) -> Result<Vec<Array>> {
        (0..self.input_count()).map(|input| self.stacked(vm, input)).collect()
    }

    /// An input that broadcasts against others whose examples have `ndim` axes. Any more of its own have size 1.
    pub fn aligned(&self, vm: &Vm, input: usize, ndim: usize) -> Result<Operand> {
        let own = self.own_shape(input).len();
        if own == ndim || (own < ndim && !self.is_mapped(input)) {
            return Ok(self.operand(input).clone());
        }
        let first = usize::from(self.is_mapped(input));
        let view = self.array(vm, input)?.view_with(|layout| {
            (own..ndim).for_each(|_| layout.insert_axis(first));
            (ndim..own).for_each(|_| layout.select(first, 0));
        });
        Ok(Operand::Array(view?))
    }

    /// Stacks what `run` gives for the inputs of each example.
    pub fn one_by_one(&self, vm: &Vm, run: impl Fn(&[Array]) -> Result<Array>) -> Result<Array> {
        let stacks = self.all_stacked(vm)?;
        let mut results: Vec<Array> = vm.budget.try_vec(self.count)?;
        for example in 0..self.count {
            vm.budget.step()?;
            let inputs = stacks.iter().map(|stack| Ok(stack.select(0, example)?));
            let result = run(&inputs.collect::<Result<SmallVec<[_; 3]>>>()?)?.insert_axis(0)?;
            ensure!(results.iter().take(1).all(|first| first.dtype() == result.dtype()), Value, "the dtypes differ");
            results.push(result);
        }
        concatenate(vm, &results, 0, results.first().map_or(DType::F64, Array::dtype))
    }
}
