//! Elementwise work on short arrays, with no allocation.
//!
//! An array that has always had one small shape is worked on element by element, in the processor's registers. A vector
//! of any other short length goes through the ufunc's own kernel, into a strip. Anything else is left to the executor.

use super::asm::{IntCC, V};
use super::elements::Typed;
use super::state::{Number, Object, Small, Val, View};
use super::{Emitter, Task};
use crate::array::DType;
use crate::jit::native::strips;
use crate::jit::types::{ArrayType, MOST_IN_REGISTERS, MOST_IN_STRIP, Type};
use crate::kernels::ufuncs::Ufunc;

const _: () = assert!(MOST_IN_REGISTERS <= MOST_IN_STRIP);
const MOST_STRIPS: usize = 32;

#[derive(Clone)]
pub enum Operand {
    Number(Number),
    Small(Small),
    /// With a constant shape if it has always been small.
    View(View),
}

impl Operand {
    pub fn dtype(&self) -> DType {
        match self {
            Self::Number(Number { dtype, .. }) | Self::Small(Small { dtype, .. }) | Self::View(View { dtype, .. }) => {
                *dtype
            }
        }
    }

    fn typed(&self) -> Typed {
        if let Self::Number(number) = self { Typed::Number(*number) } else { Typed::Array(self.dtype()) }
    }
}

impl Emitter<'_> {
    /// Makes a view's shape a constant, and the stride along a matrix's rows too, if they have always been those of one small array.
    pub(super) fn fix_shape(&mut self, task: Task, place: usize, view: &mut View) {
        let Type::Array(ArrayType { small: Some(shape), dtype, ndim, .. }) = task.seen.arg(place) else { return };
        let [rows, columns] = shape.map(usize::from);
        if ndim == 2 {
            self.check_that(IntCC::SignedGreaterThan, view.strides[0], (columns * dtype.size()) as i64 - 1);
        }
        let strides = view.strides.iter_mut().skip(1).zip([dtype.size()]);
        for (word, known) in view.shape.iter_mut().zip([rows, columns]).chain(strides) {
            self.check_is(*word, known as u64);
            *word = self.asm.size_of(known);
        }
    }

    /// An operand that is a number, or an array that has always been short.
    pub(super) fn short_operand(&mut self, task: Task, place: usize) -> Option<Operand> {
        let val = self.operand(task, place)?;
        match (val, self.state.object(val), task.seen.arg(place)) {
            (Val::Number(number), ..) => Some(Operand::Number(number)),
            (_, Some(Object::Small(small)), _) => Some(Operand::Small(small.clone())),
            (.., Type::Array(form)) if form.is_short => {
                let mut view = self.view(task, place, false)?;
                self.fix_shape(task, place, &mut view);
                Some(Operand::View(view))
            }
            _ => None,
        }
    }

    /// The shape of an array, if that is a constant and small.
    pub(super) fn small_shape(&self, operand: &Operand) -> Option<Vec<usize>> {
        let shape: Vec<usize> = match operand {
            Operand::Number(_) => return None,
            Operand::Small(small) => small.shape.clone(),
            Operand::View(view) => {
                view.shape.iter().map(|&len| self.asm.known_int(len).map(|len| len as usize)).collect::<Option<_>>()?
            }
        };
        (shape.len() <= 2 && (1..=MOST_IN_REGISTERS).contains(&shape.iter().product())).then_some(shape)
    }

    /// The address of each element of a view that has this shape, in C order.
    fn addresses(&self, view: &View, shape: &[usize]) -> Vec<V> {
        let asm = self.asm;
        shape.iter().zip(&view.strides).fold(vec![view.first], |starts, (&len, &stride)| {
            let along = |start: V| {
                std::iter::successors(Some(start), move |&address| Some(asm.iadd(address, stride))).take(len)
            };
            starts.into_iter().flat_map(along).collect()
        })
    }

    /// Those of an array whose [shape is small](Self::small_shape), in C order.
    pub(super) fn elements(&self, operand: &Operand) -> Option<Small> {
        let shape = self.small_shape(operand)?;
        match operand {
            Operand::View(view) => {
                let elements = self
                    .addresses(view, &shape)
                    .into_iter()
                    .map(|address| self.load_element(view.dtype, address, 0))
                    .collect();
                Some(Small { dtype: view.dtype, shape, elements })
            }
            Operand::Small(small) => Some(small.clone()),
            Operand::Number(_) => None,
        }
    }

    /// Whether what is made of it is in C order. A transposed matrix passes its order on.
    pub(super) fn is_in_c_order(&self, operand: &Operand) -> bool {
        let Operand::View(view @ View { shape, strides, .. }) = operand else { return true };
        shape.len() == 1 || self.asm.known_int(strides[1]) == Some(view.dtype.size() as i64)
    }

    /// A vector in a strip of its own. Each place in the code has another, which outlasts no node and no turn of a loop.
    pub(super) fn new_strip(&mut self, dtype: DType, len: V) -> Option<View> {
        let address = (self.strips < MOST_STRIPS)
            .then(|| self.trial.jit.scratch.strip_address(self.trial.vm, self.strips).ok())??;
        self.strips += 1;
        let asm = self.asm;
        Some(View {
            dtype,
            first: asm.size_of(address),
            shape: vec![len],
            strides: vec![asm.size_of(dtype.size())],
            is_writable: asm.int(1),
            base: None,
        })
    }

    /// An operand in memory. A number is a vector that does not move.
    pub(super) fn in_memory(&mut self, operand: &Operand) -> Option<View> {
        let (asm, dtype) = (self.asm, operand.dtype());
        let (elements, shape, strides) = match operand {
            Operand::View(view) => return Some(view.clone()),
            Operand::Number(number) => (std::slice::from_ref(number), &[1][..], vec![0]),
            Operand::Small(Small { shape, elements, .. }) => {
                (&elements[..], &shape[..], shape.iter().skip(1).chain(&[1]).map(|len| len * dtype.size()).collect())
            }
        };
        let strip = self.new_strip(dtype, asm.int(0))?;
        elements
            .iter()
            .enumerate()
            .for_each(|(at, &element)| self.store_element(element, strip.first, at * dtype.size()));
        let words = |sizes: &[usize]| sizes.iter().map(|&size| asm.size_of(size)).collect();
        Some(View { shape: words(shape), strides: words(&strides), ..strip })
    }

    /// The one length of vectors, after a check that they share it and that a strip has room for it.
    pub(super) fn common_length(&mut self, vectors: &[&View]) -> Option<V> {
        let len = *vectors.first().filter(|_| vectors.iter().all(|view| view.shape.len() == 1))?.shape.first()?;
        vectors.iter().for_each(|view| self.check_same(view.shape[0], len));
        self.check_that(IntCC::UnsignedLessThan, len, MOST_IN_STRIP as i64 + 1);
        Some(len)
    }

    /// The address of a [`strips::Strided`] for each vector.
    pub(super) fn runs(&mut self, vectors: &[&View]) -> V {
        let words: Vec<V> =
            vectors.iter().flat_map(|view| [view.first, view.strides[0], self.asm.word(view.dtype.word())]).collect();
        self.write_words(&words)
    }

    pub(super) fn scratch(&self) -> V {
        self.asm.address(&raw const self.trial.jit.scratch)
    }

    pub(super) fn as_value(&mut self, array: Operand) -> Val {
        match array {
            Operand::Number(number) => Val::Number(number),
            Operand::Small(small) => self.new_object(Object::Small(small)),
            Operand::View(view) => self.new_object(Object::View(view)),
        }
    }

    /// A ufunc of operands among which is an array.
    fn map(&mut self, ufunc: &'static Ufunc, operands: &[Operand]) -> Option<Operand> {
        let choice = self.choose(ufunc, &operands.iter().map(Operand::typed).collect::<Vec<_>>())?;
        let (dtype, operands) = (choice.chosen.signature.output, &operands[..choice.ufunc.arity]);
        let converted = |(operand, input): (&Operand, DType)| match operand {
            Operand::Number(number) => Operand::Number(self.as_operand(*number, input)),
            array => array.clone(),
        };
        let operands: Vec<Operand> = operands.iter().zip(choice.chosen.signature.inputs).map(converted).collect();
        let arrays: Vec<&Operand> = operands.iter().filter(|operand| !matches!(operand, Operand::Number(_))).collect();

        let shapes: Option<Vec<_>> =
            arrays.iter().map(|array| self.small_shape(array).filter(|_| self.is_in_c_order(array))).collect();
        if let Some(shapes) = shapes {
            let shape = shapes.iter().max_by_key(|shape| shape.len())?.clone();
            // A vector is repeated for each row of a matrix.
            shapes.iter().all(|own| shape.ends_with(own)).then_some(())?;
            let columns: Vec<Vec<Number>> = operands
                .iter()
                .map(|operand| {
                    if let Operand::Number(number) = operand {
                        Some(vec![*number])
                    } else {
                        self.elements(operand).map(|small| small.elements)
                    }
                })
                .collect::<Option<_>>()?;
            let one = |at: usize| {
                self.apply(choice, &columns.iter().map(|column| column[at % column.len()]).collect::<Vec<_>>())
            };
            let elements = (0..shape.iter().product()).map(one).collect();
            return Some(Operand::Small(Small { dtype, shape, elements }));
        }

        let inputs: Vec<View> = operands.iter().map(|operand| self.in_memory(operand)).collect::<Option<_>>()?;
        let vectors = inputs.iter().zip(&operands).filter(|(_, operand)| !matches!(operand, Operand::Number(_)));
        let len = self.common_length(&vectors.map(|(view, _)| view).collect::<Vec<_>>())?;
        let (asm, out) = (self.asm, self.new_strip(dtype, len)?);
        let runs = self.runs(&inputs.iter().collect::<Vec<_>>());
        asm.perform(
            strips::map as _,
            &[self.scratch(), asm.address(choice.chosen), runs, asm.size_of(inputs.len()), len, out.first],
        );
        Some(Operand::View(out))
    }

    fn short_operands(&mut self, task: Task, places: &[usize]) -> Option<Vec<Operand>> {
        let is_short = |&place: &usize| match task.seen.arg(place) {
            Type::Array(form) => form.needs_no_heap(),
            other => other.is_number(),
        };
        places.iter().all(is_short).then(|| places.iter().map(|&place| self.short_operand(task, place)).collect())?
    }

    pub(super) fn on_arrays(&mut self, task: Task, ufunc: &'static Ufunc, places: &[usize]) -> Option<Val> {
        let operands = self.short_operands(task, places)?;
        self.map(ufunc, &operands).map(|result| self.as_value(result))
    }

    pub(super) fn in_place(&mut self, task: Task, ufunc: &'static Ufunc) -> Option<Val> {
        let operands = self.short_operands(task, &[0, 1])?;
        let result = self.map(ufunc, &operands).filter(|result| result.dtype() == operands[0].dtype())?;
        let target = self.operand(task, 0)?;
        match (&operands[0], target, result) {
            (Operand::Small(old), Val::Object(id), Operand::Small(new)) if old.shape == new.shape => {
                self.state.objects.insert(id, Object::Small(new));
            }
            (Operand::View(view), _, result) => self.write(view, &result)?,
            _ => return None,
        }
        Some(target)
    }

    /// Stores the first operand in all of a view.
    pub(super) fn assign_view(&mut self, task: Task, target: &View) -> Option<()> {
        let source = match self.short_operands(task, &[0])?.pop()? {
            Operand::Number(_) => Operand::Number(self.element_for(task, target.dtype)?),
            array => Some(array).filter(|array| target.dtype.is_complex() || !array.dtype().is_complex())?,
        };
        self.write(target, &source)
    }

    fn write(&mut self, target: &View, source: &Operand) -> Option<()> {
        if let Some(Small { shape, elements, .. }) = self.elements(source) {
            (shape.len() == target.shape.len()).then_some(())?;
            shape.iter().zip(&target.shape).for_each(|(&len, &own)| self.check_is(own, len as u64));
            self.check(target.is_writable);
            let elements: Vec<Number> = elements.into_iter().map(|element| self.cast(element, target.dtype)).collect();
            self.addresses(target, &shape)
                .into_iter()
                .zip(elements)
                .for_each(|(address, element)| self.store_element(element, address, 0));
        } else {
            let from = self.in_memory(source)?;
            let vectors = [target, &from];
            let len = self.common_length(&vectors[..if matches!(source, Operand::Number(_)) { 1 } else { 2 }])?;
            self.new_strip(target.dtype, len)?;
            self.check(target.is_writable);
            let runs = self.runs(&[&from, target]);
            self.asm.perform(strips::copy as _, &[self.scratch(), runs, len]);
        }
        self.state.checkpoint = None;
        Some(())
    }

    /// A new array with an operand's elements.
    pub(super) fn copy_array(&mut self, task: Task, place: usize) -> Option<Val> {
        let source = self.short_operands(task, &[place])?.pop().filter(|source| self.is_in_c_order(source))?;
        let copy = match (self.elements(&source), &source) {
            (Some(small), _) => Operand::Small(small),
            (None, Operand::View(view)) => {
                let len = self.common_length(&[view])?;
                let strip = self.new_strip(view.dtype, len)?;
                self.write(&strip, &source).map(|()| Operand::View(strip))?
            }
            _ => return None,
        };
        Some(self.as_value(copy))
    }

    /// `np.array` of a display of numbers, or of a display of such displays.
    pub(super) fn array_of_display(&mut self, val: Val) -> Option<Val> {
        let items = |val| match self.state.object(val)? {
            Object::Tuple(items) | Object::List(items) => Some(items.clone()),
            _ => None,
        };
        let outer = items(val)?;
        let (shape, flat) = match outer.iter().map(|&row| items(row)).collect::<Option<Vec<_>>>() {
            Some(rows) => (
                vec![rows.len(), rows.first().map(Vec::len).filter(|&len| rows.iter().all(|row| row.len() == len))?],
                rows.concat(),
            ),
            None => (vec![outer.len()], outer),
        };
        let numbers: Vec<Number> = flat
            .into_iter()
            .map(|item| if let Val::Number(number) = item { Some(number) } else { None })
            .collect::<Option<_>>()?;
        let dtype = numbers
            .iter()
            .map(|number| number.dtype)
            .reduce(DType::promote)
            .filter(|_| numbers.len() <= MOST_IN_REGISTERS)?;
        numbers
            .iter()
            .all(|number| number.dtype == dtype || matches!(number.dtype, DType::Bool | DType::I64 | DType::F64))
            .then_some(())?;
        // The tree walks the rows once for their dtype, and once to store them.
        (0..if shape.len() == 2 { 2 * shape[0] } else { 0 }).for_each(|_| self.count_step());
        let elements = numbers.into_iter().map(|number| self.cast(number, dtype)).collect();
        Some(self.new_object(Object::Small(Small { dtype, shape, elements })))
    }

    /// A small array whose elements depend only on their places.
    pub(super) fn filled(&mut self, dtype: DType, shape: Vec<usize>, is_one: impl Fn(usize) -> bool) -> Option<Val> {
        let size = shape.iter().try_fold(1_usize, |size, &len| size.checked_mul(len))?;
        ((1..=2).contains(&shape.len()) && (1..=MOST_IN_REGISTERS).contains(&size)).then_some(())?;
        let [zero, one] = [0, 1].map(|whole| self.cast(Number::numpy(DType::I64, self.asm.int(whole)), dtype));
        let elements = (0..size).map(|at| if is_one(at) { one } else { zero }).collect();
        Some(self.new_object(Object::Small(Small { dtype, shape, elements })))
    }
}
