//! Between Python's values and NumPy's.

use num_traits::{FromPrimitive, ToPrimitive};
use smallvec::SmallVec;

use super::Operand;
use crate::array::{Array, DType, Dims, Kind, Layout, MAX_DIMS, Order, Scalar, Wide, show_shape};
use crate::budget::{bail, ensure, fault};
use crate::kernels::elementwise::contiguous;
use crate::ops;
use crate::runtime::{Result, Value, Vm, types};

/// Anything that NumPy takes as a `dtype` argument.
pub fn to_dtype(value: &Value) -> Result<DType> {
    let builtin = [
        (&types::BOOL, DType::Bool),
        (&types::INT, DType::I64),
        (&types::FLOAT, DType::F64),
        (&types::COMPLEX, DType::C128),
    ];
    let (dtype, name) = match value {
        Value::DType(dtype) => return Ok(**dtype),
        Value::Array(boxed) if boxed.is_scalar() => return Ok(boxed.dtype()),
        Value::None => return Ok(DType::F64),
        Value::Str(name) => (DType::parse(name), &**name),
        Value::Type(native) => (
            native.scalar_dtype().or_else(|| builtin.iter().find(|pair| pair.0.is(native)).map(|pair| pair.1)),
            native.path,
        ),
        Value::List(_) | Value::Dict(_) => bail!(Type, "structured arrays are not supported"),
        _ => (value.as_scalar().map(Scalar::dtype), value.type_name()),
    };
    let hint = match name.trim_start_matches(['<', '>', '=', '|']) {
        _ if dtype.is_some() => "",
        "object" | "O" => ": object arrays are not supported",
        code if code.starts_with(['U', 'S']) || code.starts_with("str") => ": string arrays are not supported",
        code if code.contains("time") || code.starts_with(['M', 'm']) => ": datetime arrays are not supported",
        _ if name.starts_with('>') => ": arrays are always in the machine's byte order",
        _ => "",
    };
    Ok(dtype.ok_or_else(|| fault!(Type, "'{name}' is not one of Arr's dtypes{hint}"))?)
}

/// The `bool`, `int`, `float` or `complex` that equals an element.
#[inline]
pub fn python_value(vm: &Vm, scalar: Scalar) -> Result<Value> {
    Ok(match scalar.widen() {
        Wide::Bool(x) => x.into(),
        Wide::Int(x) => Value::Int(x),
        Wide::UInt(x) => return vm.int(x),
        Wide::Float(x) => Value::float(x),
        Wide::Complex(z) => z.into(),
    })
}

/// The elements as nested lists of Python's numbers.
pub fn to_list(vm: &Vm, array: &Array) -> Result<Value> {
    fn nest(vm: &Vm, array: &Array, axis: usize, position: usize) -> Result<Value> {
        vm.budget.step()?;
        let Some((size, stride)) = array.layout().axes().nth(axis) else {
            return python_value(vm, array.get(position)?);
        };
        let mut items = vm.budget.try_vec(size)?;
        let is_last = axis + 1 == array.ndim();
        for index in 0..size as isize {
            let position = position.wrapping_add_signed(index.wrapping_mul(stride));
            items.push(match array.dtype() {
                DType::F64 if is_last && let Some(bits) = array.word(position) => Value::float(f64::from_bits(bits)),
                DType::I64 if is_last && let Some(bits) = array.word(position) => Value::Int(bits as i64),
                _ => nest(vm, array, axis + 1, position)?,
            });
        }
        vm.list(items)
    }
    vm.budget.admit(array.size().saturating_mul(size_of::<Value>()))?;
    nest(vm, array, 0, array.layout().offset)
}

/// One value as an element. A number that the dtype cannot hold is an error, except that NumPy's own
/// scalars wrap into an unsigned dtype.
#[inline]
pub fn to_scalar(vm: &Vm, value: &Value, dtype: DType) -> Result<Scalar> {
    match (value, dtype) {
        (Value::Float(x) | Value::NpFloat(x), DType::F64) => Ok(Scalar::new(x.get())),
        (Value::Int(x) | Value::NpInt(x), DType::F64) => Ok(Scalar::new(*x as f64)),
        (Value::Int(x) | Value::NpInt(x), DType::I64) => Ok(Scalar::new(*x)),
        _ => other_to_scalar(vm, value, dtype),
    }
}

/// As [`to_scalar`], for a primitive that can also take an element that is not concrete.
#[inline]
pub fn to_element(vm: &Vm, value: &Value, dtype: DType) -> Result<Operand> {
    match value {
        Value::Array(element) if element.ndim() == 0 && !element.is_concrete() => {
            Operand::result(super::cast(element, dtype)?)
        }
        _ => to_scalar(vm, value, dtype).map(Operand::Scalar),
    }
}

fn other_to_scalar(vm: &Vm, value: &Value, dtype: DType) -> Result<Scalar> {
    let parse = |class| vm.call(&Value::Type(class), std::slice::from_ref(value));
    let wide = match (value, dtype.kind()) {
        (_, Kind::Signed) if let Some(scalar) = value.as_scalar().filter(|own| !own.dtype().fits_in(dtype)) => {
            let real = if scalar.dtype().kind() == Kind::Complex { scalar.cast(DType::F64) } else { scalar };
            return other_to_scalar(vm, &python_value(vm, real)?, dtype);
        }
        _ if let Some(scalar) = value.as_scalar() => scalar.widen(),
        (Value::Array(array), _) if array.ndim() == 0 => array.item(0)?.widen(),
        (Value::List(_) | Value::Tuple(_), Kind::Signed | Kind::Unsigned) => {
            bail!(Type, "an integer element cannot be set to a sequence")
        }
        (Value::Array(_) | Value::List(_) | Value::Tuple(_), _) => {
            bail!(Value, "one element of an array cannot be set to a sequence")
        }
        (_, Kind::Bool) => Wide::Bool(ops::truth(vm, value)?),
        (Value::None, Kind::Float | Kind::Complex) => Wide::Float(f64::NAN),
        (Value::Str(_), Kind::Float) => Wide::Float(ops::to_f64(vm, &parse(&types::FLOAT)?)?),
        (Value::Str(_), Kind::Complex) => Wide::Complex(ops::to_complex(vm, &parse(&types::COMPLEX)?)?),
        (_, Kind::Float) => Wide::Float(ops::to_f64(vm, value)?),
        (_, Kind::Complex) => Wide::Complex(ops::to_complex(vm, value)?),
        (_, Kind::Signed | Kind::Unsigned) => {
            let whole = match value {
                Value::Int(x) => Some(i128::from(*x)),
                Value::Float(x) if x.get().is_nan() => bail!(Value, "NaN cannot be converted to an integer"),
                Value::Float(x) => i128::from_f64(x.get()),
                Value::Str(_) | Value::Instance(_) => ops::to_bigint(vm, &parse(&types::INT)?)?.to_i128(),
                _ => ops::to_bigint(vm, value)?.to_i128(),
            };
            let (least, most) = dtype.integer_range();
            match whole {
                Some(whole) if (least..=most).contains(&whole) => Wide::Int(whole as i64),
                Some(whole) => bail!(Overflow, "the integer {whole} is out of bounds for {dtype}"),
                None => bail!(Overflow, "this number is out of bounds for {dtype}"),
            }
        }
    };
    Ok(Scalar::from_wide(dtype, wide))
}

/// NumPy's `asarray`: an array of the right dtype is itself, and anything else is copied.
#[inline]
pub fn to_array(vm: &Vm, value: &Value, dtype: Option<DType>) -> Result<Array> {
    match value.settled(vm)? {
        Value::Array(boxed) if boxed.is_scalar() => super::copy(boxed, dtype.unwrap_or(boxed.dtype()), Order::C),
        Value::Array(array) => super::cast(array, dtype.unwrap_or(array.dtype())),
        // Outside a sequence, a NumPy scalar is cast as an array would be.
        other if let Some((scalar, dtype)) = other.as_scalar().zip(dtype) => {
            from_nested(vm, &scalar.cast(dtype).into(), Some(dtype))
        }
        other => from_nested(vm, other, dtype),
    }
}

fn from_nested(vm: &Vm, value: &Value, dtype: Option<DType>) -> Result<Array> {
    let flat = match value {
        Value::List(list) => list.read(|items| super::doubles::from_numbers(vm, items, dtype)),
        Value::Tuple(items) => super::doubles::from_numbers(vm, items, dtype),
        _ => None,
    };
    if let Some(Value::Array(array)) = flat.transpose()? {
        return Ok(array);
    }
    let mut walk = Walk { vm, shape: Dims::new(), is_complete: false, leaves: SmallVec::new() };
    walk.visit(value, 0)?;
    let Walk { shape, leaves, .. } = walk;
    let dtype = match dtype {
        Some(dtype) => dtype,
        None => leaves
            .iter()
            .try_fold(None, |common: Option<DType>, leaf| {
                natural_dtype(leaf).map(|own| Some(common.map_or(own, |common| common.promote(own))))
            })?
            .unwrap_or(DType::F64),
    };
    if leaves.iter().any(|leaf| matches!(leaf, Value::Array(part) if !part.is_concrete())) {
        return from_opaque_leaves(vm, &leaves, dtype, &shape);
    }
    let array = Array::dirty(&vm.context, dtype, &shape)?;
    let mut written = array.bytes_mut()?;
    let mut out = &mut *written;
    for leaf in &leaves {
        let mut put = |bytes: &[u8]| out.split_off_mut(..bytes.len()).unwrap_or_default().copy_from_slice(bytes);
        match leaf {
            Value::Array(part) if part.size() == 0 => {}
            Value::Array(part) => {
                put(&contiguous(part, dtype)?.packed_bytes()?);
            }
            number => put(to_scalar(vm, number, dtype)?.bytes()),
        }
    }
    drop(written);
    Ok(array)
}

/// Joins the leaves with a primitive, so that what is traced stays traced.
#[cold]
fn from_opaque_leaves(vm: &Vm, leaves: &[Value], dtype: DType, shape: &[usize]) -> Result<Array> {
    let flattened = |leaf: &Value| match leaf {
        Value::Array(part) => super::reshape(part, &[part.size()]),
        number => Ok(Array::from_scalar(&vm.context, to_scalar(vm, number, dtype)?)?.insert_axis(0)?),
    };
    let joined = super::concatenate(vm, &leaves.iter().map(flattened).collect::<Result<Vec<_>>>()?, 0, dtype)?;
    Ok(joined.with_layout(Layout::contiguous(dtype, shape)?)?)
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
        Value::Str(_) => bail!(Type, "string arrays are not supported; keep the strings in a list"),
        other => match other.as_scalar() {
            Some(scalar) => scalar.dtype(),
            None => {
                bail!(Type, "a '{}' cannot be an element, since object arrays are not supported", other.type_name())
            }
        },
    })
}

/// Whether an instance or an object gives an array an axis.
pub(super) fn acts_as_sequence(vm: &Vm, value: &Value) -> Result<bool> {
    Ok(!value.native_type().is(&types::DICT)
        && vm.special(value, "__getitem__")?.is_some()
        && vm.special(value, "__len__")?.is_some())
}

/// Flattens nested sequences. The first leaf fixes the shape, and all others must agree with it.
struct Walk<'a> {
    vm: &'a Vm,
    shape: Dims,
    is_complete: bool,
    leaves: SmallVec<[Value; 8]>,
}

impl Walk<'_> {
    fn visit(&mut self, value: &Value, depth: usize) -> Result<()> {
        let vm = self.vm;
        match value {
            Value::Tuple(items) => self.sequence(items.len(), depth, |at| items.get(at).cloned()),
            Value::List(list) => self.sequence(list.len(), depth, |at| list.get(at)),
            Value::Object(_) if let Some(array) = vm.call_special(value, "__array__", &[])? => {
                self.visit(&array, depth)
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
