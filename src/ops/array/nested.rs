//! Makes an array of nested sequences.

use num_traits::ToPrimitive;
use smallvec::SmallVec;

use super::convert::scalar_to_check;
use super::numbers::{from_numbers, from_strings};
use super::primitive::{Accelerator, Batching, Derivative, Primitive, bind};
use super::{Operand, beyond, concatenate, copy_into, reshape, to_array, to_scalar};
use crate::array::{Array, DType, Dims, Layout, MAX_DIMS, Scalar, TextWriter, show_shape};
use crate::budget::{bail, ensure, fault};
use crate::kernels::elementwise::contiguous;
use crate::ops;
use crate::runtime::{Bytes, Result, Special, Value, Vm, types};

type Leaves = SmallVec<[Value; 8]>;

pub(super) fn from_nested(vm: &Vm, value: &Value, dtype: Option<DType>) -> Result<Array> {
    if let Some(array) = from_numbers(vm, value, dtype)? {
        return Ok(array);
    }
    if let Some(array) = from_strings(vm, value, dtype)? {
        return Ok(array);
    }
    let (shape, mut leaves) = flatten(vm, value)?;
    let dtype = dtype.map_or_else(|| common_dtype(&leaves), Ok)?;
    let dtype = if dtype.is_open() { closed_by(vm, dtype, &mut leaves)? } else { dtype };
    for leaf in &mut leaves {
        if let Some(scalar) = scalar_to_check(vm, leaf, dtype)? {
            *leaf = scalar;
        } else if matches!(leaf, Value::Array(part) if !part.dtype().casts_plainly_to(dtype)) {
            *leaf = Value::Array(to_array(vm, leaf, Some(dtype))?);
        } else if matches!(leaf, Value::Instance(_) | Value::Object(_)) && dtype.is_number() {
            // This may run a script's `__float__`, which the kernel must not.
            *leaf = to_scalar(vm, leaf, dtype)?.into();
        }
    }
    bind(vm, &JoinLeaves { dtype, shape: &shape }, &leaves)
}

/// An open dtype with the width or the unit that the leaves need. For text, each is replaced by its `str`.
fn closed_by(vm: &Vm, open: DType, leaves: &mut [Value]) -> Result<DType> {
    let mut common = if open.is_text() { DType::text(1) } else { open };
    for leaf in leaves {
        vm.budget.step()?;
        let own = match &*leaf {
            Value::Array(part) => beyond::filled_in(vm, open, part)?,
            _ if open.is_text() => {
                *leaf = Value::Str(beyond::text_of(vm, leaf)?);
                natural_dtype(leaf)?
            }
            // It takes the unit of the others.
            Value::Int(_) | Value::NpInt(_) => open,

            _ => beyond::natural_time(vm, leaf, open)?.dtype(),
        };
        common = common.common_with(own)?;
    }
    Ok(common)
}

/// The shape of nested sequences, and the arrays and other values in them, in order.
pub fn flatten(vm: &Vm, value: &Value) -> Result<(Dims, Leaves)> {
    let mut walk = Walk { vm, shape: Dims::new(), is_complete: false, leaves: SmallVec::new() };
    walk.visit(value, 0)?;
    Ok((walk.shape, walk.leaves))
}

/// Lays numbers and arrays end to end. Their elements fill `shape`.
struct JoinLeaves<'s> {
    dtype: DType,
    shape: &'s [usize],
}

impl JoinLeaves<'_> {
    /// Where each of the arrays goes.
    fn places(&self, leaves: &[Value]) -> Result<Vec<Layout>> {
        let mut places = Vec::with_capacity(leaves.len());
        let mut offset = 0;
        for leaf in leaves {
            let Value::Array(part) = leaf else {
                offset += 1;
                continue;
            };
            places.push(Layout { offset, ..Layout::contiguous(self.dtype, part.shape())? });
            offset += part.size();
        }
        Ok(places)
    }
}

impl Primitive for JoinLeaves<'_> {
    type Inputs<'a> = &'a [Value];
    type Output = Array;

    fn rule(&self, vm: &Vm, leaves: &[Value]) -> Result<Layout> {
        for number in leaves.iter().filter(|leaf| !matches!(leaf, Value::Array(_))) {
            to_scalar(vm, number, self.dtype)?;
        }
        Ok(Layout::contiguous(self.dtype, self.shape)?)
    }

    fn kernel(&self, vm: &Vm, leaves: &[Value]) -> Result<Array> {
        if self.dtype.is_text() {
            return Array::of_texts(&vm.context, self.dtype, self.shape, |out| {
                leaves.iter().try_for_each(|leaf| write_texts(vm, leaf, out))
            });
        }
        let array = Array::dirty(&vm.context, self.dtype, self.shape)?;
        let mut written = array.bytes_mut()?;
        let mut out = &mut *written;
        let mut put = |bytes: &[u8]| out.split_off_mut(..bytes.len()).unwrap_or_default().copy_from_slice(bytes);
        for leaf in leaves {
            match leaf {
                Value::Array(part) if part.size() == 0 => {}
                Value::Array(part) => put(&contiguous(part, self.dtype)?.packed_bytes()?),
                number => put(to_scalar(vm, number, self.dtype)?.bytes()),
            }
        }
        drop(written);
        Ok(array)
    }

    fn on_gpu(&self, vm: &Vm, _gpu: &dyn Accelerator, leaves: &[Value]) -> Result<Option<Array>> {
        if !(self.dtype.is_plain() && leaves.iter().all(Value::is_on_gpu)) {
            return Ok(None);
        }
        let array = Array::dirty(&vm.context, self.dtype, self.shape)?;
        for (leaf, place) in leaves.iter().zip(self.places(leaves)?) {
            copy_into(vm, &array.view(place)?, Operand::new(vm, leaf)?)?;
        }
        Ok(Some(array))
    }

    fn derivative(&self, _vm: &Vm, leaves: &[Value]) -> Result<Derivative<Array>> {
        self.places(leaves).map(Derivative::Join)
    }

    fn batching(&self, vm: &Vm, leaves: &[Value]) -> Result<Option<Batching>> {
        if !self.dtype.is_plain() {
            return Ok(None);
        }
        let (dtype, shape) = (self.dtype, Dims::from_slice(self.shape));
        let number = |leaf: &Value| (!matches!(leaf, Value::Array(_))).then(|| to_scalar(vm, leaf, dtype)).transpose();
        let numbers = leaves.iter().map(number).collect::<Result<Vec<_>>>()?;
        Ok(Batching::new(move |vm, batch| {
            let mut arrays = 0..batch.input_count();
            let columns = |number: &Option<Scalar>| match (number, number.is_none().then(|| arrays.next()).flatten()) {
                (_, Some(input)) => {
                    reshape(vm, &batch.stacked(vm, input)?, &[batch.count, batch.own_shape(input).iter().product()])
                }
                (number, None) => {
                    let element = Array::from_scalar(&vm.context, number.unwrap_or(Scalar::zero(dtype)))?;
                    Ok(element.broadcast_to(&[batch.count, 1])?)
                }
            };
            let joined = concatenate(vm, &numbers.iter().map(columns).collect::<Result<Vec<_>>>()?, 1, dtype)?;
            reshape(vm, &joined, &batch.shape_for(&shape))
        }))
    }
}

fn write_texts(vm: &Vm, leaf: &Value, out: &mut TextWriter) -> Result<()> {
    match leaf {
        Value::Str(text) => out.push(text)?,
        Value::Array(part) => out.extend(&contiguous(part, part.dtype())?.slice()?),
        other => out.push(&beyond::text_of(vm, other)?)?,
    }
    Ok(())
}

/// With no leaves, it is `float64`.
fn common_dtype(leaves: &[Value]) -> Result<DType> {
    let Some((first, others)) = leaves.split_first() else { return Ok(DType::F64) };
    others.iter().try_fold(natural_dtype(first)?, |common, leaf| match natural_dtype(leaf)? {
        own if own == common => Ok(common),
        own => Ok(common.common_with(own)?),
    })
}

/// The dtype that a value has as an element.
#[inline]
fn natural_dtype(leaf: &Value) -> Result<DType> {
    Ok(match leaf {
        Value::Float(_) | Value::NpFloat(_) => DType::F64,
        Value::Int(_) | Value::NpInt(_) => DType::I64,
        Value::True | Value::False => DType::Bool,
        Value::Complex(_) => DType::C128,
        Value::Array(array) => array.dtype(),
        Value::BigInt(x) if x.to_u64().is_some() => DType::U64,
        Value::BigInt(_) => {
            bail!(Overflow, "an integer beyond 64 bits needs an object array, which is not supported; pass dtype=float")
        }
        Value::Str(text) => DType::text(text.char_count().max(1)),
        other => match other.as_scalar() {
            Some(scalar) => scalar.dtype(),
            None => {
                let name = other.type_name();
                let hint = if matches!(name, "date" | "datetime") { "; pass dtype='datetime64'" } else { "" };
                bail!(Type, "a '{name}' cannot be an element, since object arrays are not supported{hint}")
            }
        },
    })
}

/// What the `__array__` of an instance or an object gives.
#[inline]
pub fn offered_array(vm: &Vm, value: &Value) -> Result<Option<Array>> {
    if !matches!(value, Value::Instance(_) | Value::Object(_)) {
        return Ok(None);
    }
    match vm.call_special(value, Special::Array, &[])? {
        Some(Value::Array(array)) if !array.is_scalar() => Ok(Some(array)),
        Some(other) => bail!(Value, "__array__ must return an array, not '{}'", other.type_name()),
        None => Ok(None),
    }
}

/// Whether an instance or an object gives an array an axis.
pub(super) fn acts_as_sequence(vm: &Vm, value: &Value) -> Result<bool> {
    Ok(!value.native_type().is(&types::DICT)
        && vm.special(value, Special::GetItem)?.is_some()
        && vm.special(value, Special::Len)?.is_some())
}

/// Flattens nested sequences. The first leaf fixes the shape, and all others must agree with it.
struct Walk<'a> {
    vm: &'a Vm,
    shape: Dims,
    is_complete: bool,
    leaves: Leaves,
}

impl Walk<'_> {
    fn visit(&mut self, value: &Value, depth: usize) -> Result<()> {
        let vm = self.vm;
        match value {
            Value::Tuple(items) => self.sequence(items.len(), depth, |at| items.get(at).cloned()),
            Value::List(list) => self.sequence(list.len(), depth, |at| list.get(at)),
            _ if let Some(array) = offered_array(vm, value)? => self.visit(&Value::Array(array), depth),
            Value::Object(_) if let Some(bytes) = value.downcast::<Bytes>() => {
                ensure!(
                    bytes.is_mutable(),
                    Type,
                    "arrays of bytes (dtype S) are not supported; decode() gives text, and np.frombuffer numbers"
                );
                self.visit(&Value::Array(bytes.view()?), depth)
            }
            _ if value.is_int_instance() => self.visit(&vm.int(ops::to_bigint(vm, value)?)?, depth),
            Value::Range(_) | Value::Instance(_) | Value::Object(_)
                if matches!(value, Value::Range(_)) || acts_as_sequence(vm, value)? =>
            {
                let items = vm.collect(value)?;
                self.sequence(items.len(), depth, |at| items.get(at).cloned())
            }
            leaf => {
                self.ends_with(if let Value::Array(array) = leaf { array.shape() } else { &[] }, depth)?;
                if self.leaves.len() == self.leaves.capacity() {
                    vm.budget.admit(2 * size_of_val(&*self.leaves))?;
                    self.leaves.try_reserve(1).map_err(|_| fault!(Memory, "this sequence is too long for an array"))?;
                }
                self.leaves.push(leaf.copy());
                Ok(())
            }
        }
    }

    fn sequence(&mut self, len: usize, depth: usize, item: impl Fn(usize) -> Option<Value>) -> Result<()> {
        if len == 0 {
            return self.ends_with(&[0], depth);
        }
        ensure!(
            depth < MAX_DIMS,
            Value,
            "these sequences are nested deeper than the {MAX_DIMS} dimensions that an array can have"
        );
        if !self.is_complete {
            self.shape.push(len);
        }
        self.check(self.shape.get(depth) == Some(&len), depth)?;
        (0..len).try_for_each(|at| {
            self.vm.budget.step()?;
            self.visit(
                &item(at).ok_or_else(|| fault!(Runtime, "a list changed while it was made into an array"))?,
                depth + 1,
            )
        })
    }

    #[inline]
    fn ends_with(&mut self, rest: &[usize], depth: usize) -> Result<()> {
        if !std::mem::replace(&mut self.is_complete, true) {
            self.shape.extend_from_slice(rest);
            self.vm.budget.admit(Layout::contiguous(DType::U8, &self.shape)?.size())?;
        }
        self.check(self.shape.get(depth..).is_some_and(|own| own.iter().eq(rest)), depth)
    }

    #[inline]
    fn check(&self, agrees: bool, depth: usize) -> Result<()> {
        let so_far = || show_shape(&self.shape[..depth.min(self.shape.len())]);
        ensure!(agrees, Value, "the sequences are inhomogeneous: their lengths differ after the shape {}", so_far());
        Ok(())
    }
}
