//! Einstein summation, as a chain of products of two terms.

mod subscripts;

use smallvec::SmallVec;

use self::subscripts::{LABELS, LabelSet, Labels, has, set_of};
use super::prelude::*;
use super::products::as_matrices;
use crate::array::result_type;

/// Up to this many elements, one product takes less time than a multiplication and a sum, whatever the strides.
const TINY: usize = 512;

/// The size of the axes that each label names.
type Sizes = [usize; LABELS];

/// An array with a distinct label for each axis.
struct Term {
    array: Array,
    labels: Labels,
}

impl Term {
    /// An operand, with the diagonal for a label that repeats, and without the axes of size 1 that others stretch.
    fn new(array: Array, labels: Labels, sizes: &Sizes) -> Result<Self> {
        let is_whole = |(&label, &size): (&u8, &usize)| sizes[usize::from(label)] == size;
        if set_of(&labels).count_ones() as usize == labels.len() && labels.iter().zip(array.shape()).all(is_whole) {
            return Ok(Self { array, labels });
        }
        let mut layout = Layout { offset: array.layout().offset, ..Layout::scalar(array.dtype()) };
        let mut kept = Labels::new();
        for (&label, (size, stride)) in labels.iter().zip(array.layout().axes()) {
            let agree = labels.iter().zip(array.shape()).all(|(&other, &own)| other != label || own == size);
            ensure!(
                agree,
                Value,
                "axes with one subscript differ in size in an operand of shape {}",
                show_shape(array.shape())
            );
            match kept.iter().position(|&other| other == label) {
                Some(axis) => layout.strides[axis] = layout.strides[axis].saturating_add(stride),
                None if size == sizes[usize::from(label)] => {
                    kept.push(label);
                    layout.shape.push(size);
                    layout.strides.push(stride);
                }
                None => {}
            }
        }
        Ok(Self { array: array.view(layout)?, labels: kept })
    }

    fn set(&self) -> LabelSet {
        set_of(&self.labels)
    }

    /// Its labels that are in `set`.
    fn among(&self, set: LabelSet) -> Labels {
        self.labels.iter().copied().filter(|&label| has(set, label)).collect()
    }

    fn axis(&self, label: u8) -> Option<usize> {
        self.labels.iter().position(|&own| own == label)
    }

    fn axes(&self, labels: &[u8]) -> Dims {
        labels.iter().filter_map(|&label| self.axis(label)).collect()
    }

    /// The array with an axis for each of `labels`, which include its own. The new ones have size 1.
    fn arranged(&self, labels: &[u8]) -> Result<Array> {
        if self.labels[..] == *labels {
            return Ok(self.array.clone());
        }
        let mut layout = self.array.layout().permuted(&self.axes(labels));
        (0..labels.len()).filter(|&axis| self.axis(labels[axis]).is_none()).for_each(|axis| layout.insert_axis(axis));
        Ok(self.array.view(layout)?)
    }

    /// Whether these axes are one run of packed elements.
    fn is_packed_along(&self, labels: &[u8]) -> bool {
        self.array.layout().permuted(&self.axes(labels)).is_c_contiguous()
    }

    /// Whether one of these axes is long and packed, as the batch is in a stack of small matrices in Fortran's order.
    fn runs_along(&self, labels: &[u8]) -> bool {
        const LONG: usize = 64;
        let mut axes = self.labels.iter().zip(self.array.layout().axes());
        axes.any(|(label, (size, stride))| {
            stride == 1 && size >= LONG && size * LONG >= self.array.size() && labels.contains(label)
        })
    }

    /// The term, summed over the labels that are not needed.
    fn summed(self, vm: &Vm, needed: LabelSet) -> Result<Self> {
        if self.set() & !needed == 0 {
            return Ok(self);
        }
        let array = sum(vm, Operand::from(&self.array), self.axes(&self.among(!needed)).into_iter())?;
        Ok(Self { array, labels: self.among(needed) })
    }
}

fn sum(vm: &Vm, terms: Operand, axes: impl Iterator<Item = usize>) -> Result<Array> {
    let axes = Some(axes.map(|axis| axis as isize).collect());
    let options = np::Reduction { axes, dtype: Some(terms.dtype()), ..Default::default() };
    plain(vm, np::reduce(vm, &ufuncs::ADD, terms, &options)?)
}

/// A result as an array that is no boxed scalar.
fn plain(vm: &Vm, result: Operand) -> Result<Array> {
    np::to_array(vm, &result.into_value(), None)
}

/// The product of two terms, summed over the labels that are not needed.
fn contracted(vm: &Vm, a: Term, b: Term, needed: LabelSet, sizes: &Sizes) -> Result<Term> {
    let a = a.summed(vm, needed | b.set())?;
    let b = b.summed(vm, needed | a.set())?;
    let shared = a.set() & b.set();
    let batch = a.among(shared & needed);
    let rows = a.among(!shared);
    let columns = b.among(!shared);
    let mut inner = a.among(shared & !needed);
    // In the order of memory, the summed axes are likeliest to merge without a copy.
    inner.sort_by_key(|&label| {
        std::cmp::Reverse(a.axis(label).map(|axis| a.array.layout().strides[axis].unsigned_abs()))
    });
    let labels: Labels = batch.iter().chain(&rows).chain(&columns).copied().collect();
    let is_tiny = a.array.size() <= TINY;
    let are_scattered_dots =
        !is_tiny && labels.len() == batch.len() && !(a.is_packed_along(&inner) && b.is_packed_along(&inner));
    if inner.is_empty() || are_scattered_dots || (a.runs_along(&batch) && b.runs_along(&batch)) {
        // The multiplication is fused with the sum, which follows any strides.
        let all: Labels = labels.iter().chain(&inner).copied().collect();
        let terms = np::apply(vm, &ufuncs::MULTIPLY, &[a.arranged(&all)?, b.arranged(&all)?].map(Operand::Array))?;
        let array = if inner.is_empty() { plain(vm, terms)? } else { sum(vm, terms, labels.len()..all.len())? };
        return Ok(Term { array, labels });
    }
    if batch.is_empty() && inner.len() == 1 && rows.len() <= 1 && columns.len() <= 1 {
        // These are matrices or vectors already.
        let left = if a.labels.last() == inner.first() { a.array } else { a.array.transpose()? };
        let right = if b.labels.first() == inner.first() { b.array } else { b.array.transpose()? };
        return Ok(Term { array: np::matmul(vm, &left, &right)?, labels });
    }
    let left = as_matrices(vm, &a.array, [&a.axes(&batch), &a.axes(&rows), &a.axes(&inner)])?;
    let right = as_matrices(vm, &b.array, [&b.axes(&batch), &b.axes(&inner), &b.axes(&columns)])?;
    let shape: Dims = labels.iter().map(|&label| sizes[usize::from(label)]).collect();
    let array = np::matmul(vm, &left, &right)?.with_layout(Layout::contiguous(left.dtype(), &shape)?)?;
    Ok(Term { array, labels })
}

/// The two terms whose product frees the most elements, and then takes the least work, and the labels needed after it.
fn best_pair(vm: &Vm, terms: &[Term], output: LabelSet, sizes: &Sizes) -> Result<([usize; 2], LabelSet)> {
    let mut best = ([0, 1], output);
    if terms.len() == 2 {
        return Ok(best);
    }
    let count = |set: LabelSet| {
        // Each step clears the lowest bit that is set.
        let rests =
            std::iter::successors(Some(set), |rest| Some(rest & rest.wrapping_sub(1))).take_while(|&rest| rest != 0);
        rests.map(|rest| sizes[rest.trailing_zeros() as usize] as f64).product::<f64>()
    };
    // The labels that at least one, two and three terms have.
    let [_, twice, thrice] = terms
        .iter()
        .map(Term::set)
        .fold([0; 3], |[once, twice, thrice], set| [once | set, twice | once & set, thrice | twice & set]);
    let mut least = (f64::INFINITY, f64::INFINITY);
    for second in 1..terms.len() {
        vm.budget.step()?;
        for first in 0..second {
            let a = terms[first].set();
            let b = terms[second].set();
            let needed = output | thrice | twice & !(a & b);
            let cost = (count((a | b) & needed) - count(a) - count(b), count(a | b));
            if cost < least {
                least = cost;
                best = ([first, second], needed);
            }
        }
    }
    Ok(best)
}

/// The operands have one dtype.
fn evaluate(vm: &Vm, subscripts: &str, operands: &[Array]) -> Result<Array> {
    let (labels, output) = subscripts::parse(subscripts, operands)?;
    let mut sizes = [1; LABELS];
    for (&label, &size) in labels.iter().zip(operands).flat_map(|(labels, array)| labels.iter().zip(array.shape())) {
        let known = &mut sizes[usize::from(label)];
        if size != 1 && *known != 1 && size != *known {
            let shapes: Vec<_> = operands.iter().map(|array| show_shape(array.shape())).collect();
            bail!(Value, "operands of shapes {} give one subscript the sizes {known} and {size}", shapes.join(" "));
        }
        *known = if size == 1 { *known } else { size };
    }
    let mut terms = SmallVec::<[Term; 3]>::new();
    for (array, labels) in operands.iter().zip(labels) {
        terms.push(Term::new(array.clone(), labels, &sizes)?);
    }
    while terms.len() > 1 {
        let ([first, second], needed) = best_pair(vm, &terms, set_of(&output), &sizes)?;
        let b = terms.remove(second);
        let a = terms.remove(first);
        terms.insert(first, contracted(vm, a, b, needed, &sizes)?);
    }
    terms.remove(0).summed(vm, set_of(&output))?.arranged(&output)
}

builtins!(
    /// Multiplies the operands and sums over the subscripts that the result lacks, as in `"ij,jk->ik"`.
    ///
    /// The order of the products is always chosen to save work, whatever `optimize` is. One operand
    /// with nothing to sum gives a view.
    ///
    /// >>> einsum('ij,j->i', [[1, 2], [3, 4]], [10, 1])
    /// array([12, 34])
    #[signature("numpy.einsum(*operands, out=None, optimize=False, dtype=None, order='K', casting='safe')")]
    fn einsum(
        vm: &Vm,
        out: Option<Target>,
        _optimize: &Value,
        dtype: Option<DType>,
        order: Option<Order>,
        casting: Casting,
        operands: Rest,
    ) -> Result<Value> {
        let spelled;
        let (subscripts, values, step) = match operands.0 {
            [] | [_] => bail!(Value, "einsum needs subscripts and at least one operand"),
            [Value::Str(subscripts), values @ ..] => (&**subscripts, values, 1),
            interleaved => {
                spelled = subscripts::from_sublists(vm, interleaved)?;
                (&*spelled, &interleaved[..interleaved.len() - 1], 2)
            }
        };
        let mut arrays = SmallVec::<[Array; 3]>::new();
        for value in values.iter().step_by(step) {
            arrays.push(np::to_array(vm, value, None)?);
        }
        let given = arrays.iter().chain(out.as_ref().map(|out| &out.0));
        let dtype = dtype.unwrap_or_else(|| result_type(given.map(|array| array.dtype().into())));
        for array in arrays.iter_mut().filter(|array| array.dtype() != dtype) {
            casting.check(array.dtype(), dtype, "an operand of einsum")?;
            *array = np::cast(vm, array, dtype)?;
        }
        let mut result = evaluate(vm, subscripts, &arrays)?;
        if result.shares_buffer(&arrays[0]) {
            result = result.view_with(|_| ())?;
        } else if let Some(order) = order.filter(|_| out.is_none()) {
            let is_laid_out = match order {
                Order::C => result.layout().is_c_contiguous(),
                Order::Fortran => result.layout().is_f_contiguous(),
                Order::Any | Order::Keep => true,
            };
            result = if is_laid_out { result } else { np::copy(vm, &result, dtype, order)? };
        }
        super::products::deliver(vm, result, out, casting)
    }
);
