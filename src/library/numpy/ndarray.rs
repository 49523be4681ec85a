//! An array's attributes, and the methods that convert it or change it in place.

use super::prelude::*;

/// The strides in bytes. Those of an array with no elements are 0, as NumPy's are for a new one.
fn byte_strides(array: &Array) -> Vec<isize> {
    let scale = if array.size() == 0 { 0 } else { array.dtype().item_size() as isize };
    array.layout().strides.iter().map(|stride| stride.saturating_mul(scale)).collect()
}

builtins!(
    /// The size of each axis. Assigning to it reshapes the array itself.
    #[signature("numpy.ndarray.shape")]
    fn shape(vm: &Vm, a: Operand) -> Result<Value> {
        vm.tuple(a.shape().iter().map(|&size| Value::Int(size as i64)).collect::<Box<[_]>>())
    }

    /// Reshapes the array itself, where that needs no copy.
    #[signature("numpy.ndarray.shape=(self, shape)")]
    fn set_shape(vm: &Vm, a: Target, shape: Ints) -> Result<()> {
        let shape = rules::infer_shape(&shape.0, a.0.size())?;
        let Some(layout) = a.0.layout().reshaped(&shape) else {
            bail!(Attribute, "this shape needs a copy; use reshape()")
        };
        np::replace_layout(vm, &a.0, layout)
    }

    /// The number of axes.
    #[signature("numpy.ndarray.ndim")]
    fn ndim(_vm: &Vm, a: Operand) -> Result<usize> {
        Ok(a.ndim())
    }

    /// The number of elements.
    #[signature("numpy.ndarray.size")]
    fn size(_vm: &Vm, a: Operand) -> Result<usize> {
        Ok(a.layout().size())
    }

    /// The type of the elements.
    #[signature("numpy.ndarray.dtype")]
    fn dtype(_vm: &Vm, a: Operand) -> Result<DType> {
        Ok(a.dtype())
    }

    /// The bytes in one element.
    #[signature("numpy.ndarray.itemsize")]
    fn itemsize(_vm: &Vm, a: Operand) -> Result<usize> {
        Ok(a.dtype().item_size())
    }

    /// The bytes in all the elements.
    #[signature("numpy.ndarray.nbytes")]
    fn nbytes(_vm: &Vm, a: Operand) -> Result<i128> {
        Ok(a.layout().size() as i128 * a.dtype().item_size() as i128)
    }

    /// For each axis, the bytes from one element to the next.
    #[signature("numpy.ndarray.strides")]
    fn strides(_vm: &Vm, a: Array) -> Result<AsTuple<isize>> {
        Ok(AsTuple(byte_strides(&a)))
    }

    /// The array that owns a view's elements, or `None`.
    #[signature("numpy.ndarray.base")]
    fn base(_vm: &Vm, a: Array) -> Result<Option<Array>> {
        Ok(a.base().cloned())
    }

    /// Whether the array is C-contiguous, Fortran-contiguous and writeable. `flags` shows them.
    #[signature("numpy._native.layout_flags(a)")]
    fn layout_flags(_vm: &Vm, a: Array) -> Result<(bool, bool, bool)> {
        Ok((a.layout().is_c_contiguous(), a.layout().is_f_contiguous(), a.is_writable()))
    }

    /// Makes the array read-only, or writeable again.
    ///
    /// >>> a = ones(2); a.setflags(write=False); a.flags.writeable
    /// False
    #[signature("numpy.ndarray.setflags(self, write=None)")]
    fn setflags(_vm: &Vm, a: Target, write: Option<bool>) -> Result<()> {
        if let Some(write) = write {
            a.0.set_writable(write)?;
        }
        Ok(())
    }

    /// The elements as nested lists of Python's numbers.
    ///
    /// >>> eye(2).tolist()
    /// [[1.0, 0.0], [0.0, 1.0]]
    #[signature("numpy.ndarray.tolist(self)")]
    fn tolist(vm: &Vm, a: Array) -> Result<Value> {
        np::to_list(vm, &a)
    }

    /// One element as a Python number: the only one, or the one at a flat index or an index for each axis.
    ///
    /// >>> arange(6).reshape(2, 3).item(4)
    /// 4
    #[signature("numpy.ndarray.item(self, *index)")]
    #[also("numpy.asscalar")]
    #[effects(GivesElement)]
    fn item(vm: &Vm, a: Array, index: Rest) -> Result<Value> {
        let element = match &Ints::spread(vm, index)?.0[..] {
            [] if a.size() == 1 => a.item(0)?,
            [] => bail!(Value, "an array of size {} has no single item", a.size()),
            [flat] => a.item(rules::resolve_index(*flat, 0, a.size())?)?,
            indices => {
                ensure!(
                    indices.len() == a.ndim(),
                    Value,
                    "item() takes one index, or one for each of the {} axes",
                    a.ndim()
                );
                let indices: Vec<_> = indices.iter().map(|&index| rules::Index::Int(index)).collect();
                a.get(rules::select(a.layout(), &indices)?.rest.offset)?
            }
        };
        np::python_value(vm, element)
    }

    /// A new array with the same elements.
    ///
    /// >>> eye(2).T.copy().strides
    /// (16, 8)
    #[signature("numpy.ndarray.copy(self, order='C')")]
    fn copy(vm: &Vm, a: Operand, order: Option<Order>) -> Result<Operand> {
        if a.role() == Role::Scalar {
            return Ok(a);
        }
        let a = a.into_array(vm)?;
        np::copy(vm, &a, a.dtype(), order.unwrap_or(Order::C)).map(Operand::Array)
    }

    /// The elements as another dtype. Floats become integers by dropping their fractions.
    ///
    /// >>> array([1.9, -1.9]).astype(int)
    /// array([ 1, -1])
    #[signature("numpy.ndarray.astype(self, dtype, order='K', casting='unsafe', *, copy=True)")]
    fn astype(vm: &Vm, a: Operand, dtype: &Value, order: Order, casting: Casting, copy: bool) -> Result<Operand> {
        // A class of Python's stands for objects, and a scalar cast to those is its item.
        let is_for_objects = matches!(dtype, Value::Class(_))
            || dtype.is(&Value::Type(&types::OBJECT))
            || matches!(dtype.as_str(), Some("O" | "object"));
        if is_for_objects && a.dtype().is_time() {
            let Operand::Scalar(time) = a else {
                bail!(Type, "object arrays are not supported; tolist() gives Python's dates and spans")
            };
            return np::python_value(vm, time).map(Operand::Weak);
        }
        let dtype = np::to_dtype(dtype)?;
        casting.check(a.dtype(), dtype, "this array")?;
        if !(a.dtype().is_plain() && dtype.is_plain()) {
            let converted =
                |a| super::creation::converted(vm, &Value::Array(a), Some(dtype), Some(order), copy.then_some(true));
            return like(vm, a, converted);
        }
        if np::traps::are_set(vm) && a.dtype().is_inexact() {
            let a = [a.settle(vm)?];
            return np::traps::guard_totals(vm, "cast", &a, &Ok, || {
                astype(vm, a[0].clone(), &dtype.into(), order, casting, copy)
            });
        }
        // A fused cast to the same dtype gives its operand back, which is a new array only if that is pending.
        let cast_is_new = a.dtype() != dtype || matches!(a, Operand::Pending(_));
        let is_fused = order == Order::Keep && a.ndim() > 0 && cast_is_new;
        if is_fused || a.role() == Role::Scalar {
            return a.cast(vm, dtype);
        }
        let a = Value::Array(a.into_array(vm)?);
        super::creation::converted(vm, &a, Some(dtype), Some(order), copy.then_some(true)).map(Operand::Array)
    }

    /// The elements of `x` as another dtype, and on `device` if one is given.
    ///
    /// >>> astype(array([1.9, -1.9]), int)
    /// array([ 1, -1])
    #[signature("numpy.astype(x, dtype, order='K', casting='unsafe', *, copy=True, device=None)")]
    fn astype_on(
        vm: &Vm,
        x: Operand,
        dtype: &Value,
        order: Order,
        casting: Casting,
        copy: bool,
        device: Option<Device>,
    ) -> Result<Operand> {
        let result = astype(vm, x, dtype, order, casting, copy)?;
        if let Some(device) = device { super::device::moved(vm, result, device) } else { Ok(result) }
    }

    /// Another array on the same bytes, which may read them as another dtype.
    ///
    /// >>> array([1], dtype=uint16).view(uint8).size
    /// 2
    #[signature("numpy.ndarray.view(self, dtype=None)")]
    fn view(vm: &Vm, a: Operand, dtype: Option<&Value>) -> Result<Operand> {
        // NumPy also takes the class of the view here.
        let dtype = match dtype {
            Some(dtype) if !dtype.is(&Value::Type(&types::NDARRAY)) => np::to_dtype(dtype)?,
            _ => a.dtype(),
        };
        let is_traced = matches!(&a, Operand::Array(array) if ops::gradient::is_traced(array));
        ensure!(
            !is_traced || dtype.real() == a.dtype().real(),
            NoDerivative,
            "a view of traced {} elements as {dtype} has no derivative",
            a.dtype()
        );
        let involves_text = dtype.is_text() || a.dtype().is_text();
        ensure!(
            !involves_text || dtype == a.dtype(),
            Type,
            "text cannot be viewed as another dtype; use astype or tobytes"
        );
        like(vm, a, |a| Ok(a.view(a.layout().reinterpreted(dtype)?)?))
    }

    /// Sets every element to one value.
    ///
    /// >>> a = empty(2); a.fill(3); a
    /// array([3., 3.])
    #[signature("numpy.ndarray.fill(self, value)")]
    fn fill(vm: &Vm, a: Target, value: &Value) -> Result<()> {
        np::copy_into(vm, &a.0, np::to_element(vm, value, a.0.dtype())?)
    }

    /// Changes the shape and the size of the array itself. New elements are zero.
    ///
    /// >>> a = arange(2); a.resize(3); a
    /// array([0, 1, 0])
    #[signature("numpy.ndarray.resize(self, *shape, refcheck=True)")]
    #[effects(Reshapes)]
    fn resize(vm: &Vm, a: Target, _refcheck: bool, shape: Rest) -> Result<()> {
        // A view stays valid when its base is resized, so `refcheck` has nothing to guard against.
        np::resize(vm, &a.0, &Ints::spread(vm, shape)?.sizes()?)
    }

    /// The real parts: a view of a complex array, and any other array itself.
    #[signature("numpy.ndarray.real")]
    fn real(vm: &Vm, a: Operand) -> Result<Operand> {
        if a.dtype().is_complex() { like(vm, a, |a| Ok(a.complex_part(false)?)) } else { Ok(a) }
    }

    /// The imaginary parts: a view of a complex array, and read-only zeros for any other.
    #[signature("numpy.ndarray.imag")]
    fn imag(vm: &Vm, a: Operand) -> Result<Operand> {
        like(vm, a, |a| {
            if a.dtype().is_complex() {
                return Ok(a.complex_part(true)?);
            }
            let zeros = Array::zeros(&vm.context, a.dtype(), a.shape())?;
            zeros.set_writable(false)?;
            Ok(zeros)
        })
    }

    /// Assigns to the real parts.
    #[signature("numpy.ndarray.real=(self, value)")]
    fn set_real(vm: &Vm, a: Target, value: &Value) -> Result<()> {
        np::assign(vm, &real(vm, Operand::Array(a.0))?.into_array(vm)?, value.clone())
    }

    /// Assigns to the imaginary parts.
    #[signature("numpy.ndarray.imag=(self, value)")]
    fn set_imag(vm: &Vm, a: Target, value: &Value) -> Result<()> {
        ensure!(a.0.dtype().is_complex(), Type, "an array of {} has no imaginary parts to set", a.0.dtype());
        np::assign(vm, &a.0.complex_part(true)?, value.clone())
    }

    /// Whether the stretches of memory that two arrays span overlap.
    ///
    /// >>> a = arange(4); may_share_memory(a[:2], a[2:]), may_share_memory(a[::2], a[1::2])
    /// (False, True)
    #[signature("numpy.may_share_memory(a, b, /)")]
    fn may_share_memory(_vm: &Vm, a: Array, b: Array) -> Result<bool> {
        Ok(a.may_overlap(&b))
    }

    /// The offset in bytes of an array's first element in its buffer. `shares_memory` uses it.
    #[signature("numpy._native.byte_offset(a)")]
    fn byte_offset(_vm: &Vm, a: Array) -> Result<usize> {
        Ok(a.layout().offset.wrapping_mul(a.dtype().item_size()))
    }

    /// A view with any shape and strides in bytes that stay inside the array's buffer.
    ///
    /// >>> lib.stride_tricks.as_strided(arange(3), (2, 2), (8, 8)).tolist()
    /// [[0, 1], [1, 2]]
    #[signature("numpy.lib.stride_tricks.as_strided(x, shape=None, strides=None, *, writeable=True)")]
    fn as_strided(_vm: &Vm, x: Array, shape: Option<Shape>, strides: Option<Ints>, writeable: bool) -> Result<Array> {
        let shape = shape.map_or_else(|| Dims::from_slice(x.shape()), |shape| shape.0);
        let size = x.dtype().item_size().max(1) as isize;
        let strides = strides.map_or_else(|| byte_strides(&x).into(), |strides| strides.0);
        ensure!(strides.len() == shape.len(), Value, "the shape and the strides must have the same length");
        ensure!(strides.iter().all(|stride| stride % size == 0), Value, "a misaligned view is not supported");
        let strides = strides.iter().map(|stride| stride / size).collect();
        let view = x.view(Layout { shape, strides, ..*x.layout() })?;
        view.set_writable(writeable && x.is_writable())?;
        Ok(view)
    }
);

/// Applies `change` to an array, or to a NumPy scalar, which then stays one.
pub(super) fn like(vm: &Vm, a: Operand, change: impl FnOnce(Array) -> Result<Array>) -> Result<Operand> {
    let is_scalar = a.role() == Role::Scalar;
    let changed = change(a.into_array(vm)?)?;
    if is_scalar { Operand::result(vm, changed) } else { Ok(Operand::Array(changed)) }
}
