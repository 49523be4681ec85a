//! Sums, extremes and products of short arrays, whose terms meet in the order that the kernels give them.

use std::rc::Rc;

use super::asm::{IntCC, V};
use super::state::{Number, Object, Small, Val, View};
use super::vectors::Operand;
use super::{Emitter, Task};
use crate::array::DType;
use crate::array::rules::accumulator_dtype;
use crate::jit::native::strips::{self, Fold};
use crate::jit::types::{MOST_IN_REGISTERS, Type};
use crate::kernels::elementwise::fold::LANES;
use crate::kernels::elementwise::moments::Moment;
use crate::kernels::linalg::{LONG_SUM, TINY, matmul_dtype};
use crate::kernels::ufuncs::{self, Ufunc};

impl Emitter<'_> {
    /// An array's elements as one vector, in the order in which a reduction takes them.
    fn flattened(&mut self, task: Task, place: usize) -> Option<Operand> {
        matches!(task.seen.arg(place), Type::Array(form) if form.dtype != DType::F16).then_some(())?;
        let array = self.short_operand(task, place).filter(|array| self.is_in_c_order(array))?;
        match (self.elements(&array), array) {
            (Some(small), _) => Some(Operand::Small(Small { shape: vec![small.elements.len()], ..small })),
            (None, Operand::View(view)) if view.shape.len() == 1 => Some(Operand::View(view)),
            _ => None,
        }
    }

    fn fold(&mut self, vector: &Operand, fold: Fold, dtype: DType) -> Option<Number> {
        let (asm, view) = (self.asm, self.in_memory(vector)?);
        let len = self.common_length(&[&view])?;
        let (out, fold) = (self.new_strip(dtype, len)?.first, Rc::new(fold));
        self.check_that(IntCC::SignedGreaterThan, len, 0);
        let run = self.runs(&[&view]);
        asm.perform(
            strips::fold as _,
            &[self.scratch(), asm.address(Rc::as_ptr(&fold)), run, len, asm.word(dtype.word()), out],
        );
        self.tables.kept.push(fold);
        Some(self.load_element(dtype, out, 0))
    }

    fn zero(&mut self, dtype: DType) -> Number {
        self.cast(Number::numpy(DType::I64, self.asm.int(0)), dtype)
    }

    /// `ufunc.reduce` over all axes.
    pub(super) fn reduce(&mut self, task: Task, place: usize, ufunc: &'static Ufunc) -> Option<Val> {
        let vector = self.flattened(task, place)?;
        let dtype = match ufunc.key {
            "ADD" | "MULTIPLY" => accumulator_dtype(vector.dtype()),
            "LOGICAL_AND" | "LOGICAL_OR" => DType::Bool,
            _ => vector.dtype(),
        };
        let total = match &vector {
            Operand::Small(small) if small.elements.len() < LANES => {
                let terms: Vec<Number> = small.elements.iter().map(|&element| self.cast(element, dtype)).collect();
                terms[1..].iter().try_fold(terms[0], |so_far, &term| self.ufunc(ufunc, &[so_far, term]))?
            }
            _ => self.fold(&vector, Fold::Rows(ufunc.fold?.rows(dtype)?), dtype)?,
        };
        if !(ufunc.is(&ufuncs::ADD) && dtype.is_inexact()) {
            return Some(Val::Number(total));
        }
        let zero = self.zero(dtype);
        self.ufunc(ufunc, &[zero, total]).map(Val::Number)
    }

    pub(super) fn moment(&mut self, task: Task, place: usize, moment: Moment) -> Option<Number> {
        let vector = self.flattened(task, place).filter(|vector| !vector.dtype().is_complex())?;
        let dtype = if vector.dtype() == DType::F32 { DType::F32 } else { DType::F64 };
        self.fold(&vector, Fold::Moment(moment), dtype)
    }

    /// Two arrays of one dtype in which products are computed.
    fn factors(&mut self, task: Task, places: [usize; 2]) -> Option<[Operand; 2]> {
        let [Type::Array(a), Type::Array(b)] = places.map(|place| task.seen.arg(place)) else { return None };
        let is_plain = a.dtype == b.dtype && matmul_dtype(a.dtype) == a.dtype && a.ndim <= 2 && b.ndim <= 2;
        let factors =
            is_plain.then(|| Some([self.short_operand(task, places[0])?, self.short_operand(task, places[1])?]))??;
        factors
            .iter()
            .all(|factor| factor.dtype() == a.dtype && !matches!(factor, Operand::Number(_)))
            .then_some(factors)
    }

    /// `a @ b`.
    pub(super) fn product(&mut self, task: Task, places: [usize; 2]) -> Option<Val> {
        let [a, b] = self.factors(task, places)?;
        self.multiply(&a, &b).map(|product| self.as_value(product))
    }

    fn multiply(&mut self, a: &Operand, b: &Operand) -> Option<Operand> {
        let (asm, dtype) = (self.asm, a.dtype());
        let (Some(left), Some(right)) = (self.small_shape(a), self.small_shape(b)) else {
            let [a, b] = [self.in_memory(a)?, self.in_memory(b)?];
            let len = self.common_length(&[&a, &b])?;
            let out = self.call_product(&a, &b, len)?;
            return Some(Operand::Number(self.load_element(dtype, out, 0)));
        };
        let inner = Some(right[0]).filter(|inner| left.last() == Some(inner))?;
        let shape = [&left[..left.len() - 1], &right[1..]].concat();
        let size =
            Some(shape.iter().product::<usize>()).filter(|&size| size <= MOST_IN_REGISTERS && size * inner <= TINY)?;
        let elements = if right.len() == 1 && inner < LONG_SUM {
            let (rows, column, zero) = (self.elements(a)?.elements, self.elements(b)?.elements, self.zero(dtype));
            let dot = |row: &[Number]| {
                row.iter().zip(&column).try_fold(zero, |sum, (&x, &y)| {
                    let term = self.ufunc(&ufuncs::MULTIPLY, &[x, y])?;
                    self.ufunc(&ufuncs::ADD, &[sum, term])
                })
            };
            rows.chunks(inner).map(dot).collect::<Option<Vec<_>>>()?
        } else {
            let [a, b] = [self.in_memory(a)?, self.in_memory(b)?];
            let out = self.call_product(&a, &b, asm.size_of(inner))?;
            (0..size).map(|at| self.load_element(dtype, out, at * dtype.size())).collect()
        };
        Some(if shape.is_empty() {
            Operand::Number(elements[0])
        } else {
            Operand::Small(Small { dtype, shape, elements })
        })
    }

    /// Gives the address of the result.
    fn call_product(&mut self, a: &View, b: &View, inner: V) -> Option<V> {
        let (asm, out) = (self.asm, self.new_strip(a.dtype, inner)?.first);
        let (one, still) = (asm.int(1), asm.int(0));
        let left = if let &[across, along] = &a.strides[..] {
            [a.shape[0], inner, across, along]
        } else {
            [one, inner, still, a.strides[0]]
        };
        let right = if let &[along, across] = &b.strides[..] {
            [inner, b.shape[1], along, across]
        } else {
            [inner, one, b.strides[0], still]
        };
        let matrices = self.write_words(&[&[a.first][..], &left, &[b.first], &right].concat());
        asm.perform(strips::product as _, &[asm.word(a.dtype.word()), matrices, out]);
        Some(out)
    }

    /// The length of a vector of floats that lie side by side, which is the root of a product.
    pub(super) fn norm(&mut self, task: Task, place: usize) -> Option<Val> {
        matches!(task.seen.arg(place), Type::Array(form) if form.ndim == 1 && matches!(form.dtype, DType::F32 | DType::F64)).then_some(())?;
        let [vector, _] = self.factors(task, [place; 2])?;
        if let Operand::View(view) = &vector {
            self.check_is(view.strides[0], view.dtype.size() as u64);
        }
        let Operand::Number(square) = self.multiply(&vector, &vector)? else { return None };
        self.ufunc(&ufuncs::SQRT, &[square]).map(Val::Number)
    }

    pub(super) fn cross(&mut self, task: Task, places: [usize; 2]) -> Option<Val> {
        let [a, b] =
            self.factors(task, places)?.map(|factor| self.elements(&factor).filter(|small| small.shape == [3]));
        let (Small { dtype, shape, elements: a }, b) = (a?, b?.elements);
        let component = |(i, j): (usize, usize)| {
            let terms = [self.ufunc(&ufuncs::MULTIPLY, &[a[i], b[j]])?, self.ufunc(&ufuncs::MULTIPLY, &[a[j], b[i]])?];
            self.ufunc(&ufuncs::SUBTRACT, &terms)
        };
        let elements = [(1, 2), (2, 0), (0, 1)].into_iter().map(component).collect::<Option<_>>()?;
        Some(self.new_object(Object::Small(Small { dtype, shape, elements })))
    }
}
