//! Views in other shapes, and joining. What is built from these is in `stdlib/`.

use super::ndarray::like;
use super::prelude::*;
use super::reductions::along;
use crate::array::result_type;

fn reshaped(vm: &Vm, a: &Array, shape: &Ints, order: Option<Order>, copy: Option<bool>) -> Result<Array> {
    let mut shape = rules::infer_shape(&shape.0, a.size())?;
    let in_fortran_order = match order.unwrap_or(Order::C) {
        Order::Keep => bail!(Value, "reshape() has no order 'K'"),
        Order::C => false,
        Order::Fortran => true,
        Order::Any => a.layout().is_f_contiguous() && !a.layout().is_c_contiguous(),
    };
    let mut source = a.clone();
    // Fortran's order is C's order of the transpose.
    if in_fortran_order {
        shape.reverse();
        source = a.transpose()?;
    }
    if copy == Some(true) {
        source = np::copy(vm, &source, a.dtype(), Order::C)?;
    }
    if copy == Some(false) {
        let can_be_view = source.layout().reshaped(&shape).is_some();
        ensure!(can_be_view, Value, "copy=False cannot be met: this shape needs a copy");
    }
    let result = np::reshape(vm, &source, &shape)?;
    Ok(if in_fortran_order { result.transpose()? } else { result })
}

pub(super) fn joined(
    vm: &Vm,
    parts: &[Array],
    axis: Axis,
    out: Option<Target>,
    dtype: Option<DType>,
    casting: Casting,
) -> Result<Operand> {
    ensure!(!parts.is_empty(), Value, "there must be at least one array to join");
    ensure!(parts[0].ndim() > 0, Value, "arrays with no axes cannot be concatenated; use stack");
    ensure!(out.is_none() || dtype.is_none(), Type, "give out or dtype, not both");
    let dtype = match (dtype, &out) {
        (Some(dtype), _) => dtype,
        (None, Some(Target(out))) => out.dtype(),
        (None, None) => result_type(parts.iter().map(|part| part.dtype().into())).native(),
    };
    for part in parts {
        casting.check(part.dtype(), dtype, "an array to join")?;
    }
    let result = np::concatenate(vm, parts, axis.of(&parts[0])?, dtype)?;
    store(vm, Operand::Array(result), out)
}

builtins!(
    /// One axis or several as a tuple of distinct axes from 0 up. It is for `stdlib/`.
    #[signature("numpy._native.axes(axis, ndim)")]
    fn axes(_vm: &Vm, axis: Ints, ndim: usize) -> Result<AsTuple<usize>> {
        Ok(AsTuple(axis.axes(ndim)?.to_vec()))
    }

    /// The same elements in another shape, in which one size may be -1. It is a view where strides allow.
    ///
    /// >>> reshape(arange(4), (2, -1)).tolist()
    /// [[0, 1], [2, 3]]
    #[signature("numpy.reshape(a, /, shape, order='C', *, copy=None)")]
    fn reshape(vm: &Vm, a: Array, shape: Ints, order: Option<Order>, copy: Option<bool>) -> Result<Array> {
        reshaped(vm, &a, &shape, order, copy)
    }

    /// `np.reshape`, where the sizes may also be separate arguments.
    ///
    /// >>> arange(6).reshape(3, 2).shape
    /// (3, 2)
    #[signature("numpy.ndarray.reshape(self, *shape, order=None, copy=None)")]
    fn reshape_method(vm: &Vm, a: Operand, order: Option<Order>, copy: Option<bool>, shape: Rest) -> Result<Operand> {
        ensure!(!shape.0.is_empty(), Type, "reshape() needs a shape");
        let shape = Ints::spread(vm, shape)?;
        like(vm, a, |a| reshaped(vm, &a, &shape, order, copy))
    }

    /// The elements along one axis. It is a view if they already lie in that order.
    ///
    /// >>> ravel([[1, 2], [3, 4]], order='F')
    /// array([1, 3, 2, 4])
    #[signature("numpy.ravel(a, order=None)")]
    #[also("numpy.ndarray.ravel")]
    fn ravel(vm: &Vm, a: Array, order: Option<Order>) -> Result<Array> {
        np::ravel(vm, &a, order.unwrap_or(Order::C))
    }

    /// The elements along one axis, always as a copy.
    ///
    /// >>> eye(2).flatten()
    /// array([1., 0., 0., 1.])
    #[signature("numpy.ndarray.flatten(self, order=None)")]
    fn flatten(vm: &Vm, a: Array, order: Option<Order>) -> Result<Array> {
        let flat = ravel(vm, a, order)?;
        if flat.base().is_some() { np::copy(vm, &flat, flat.dtype(), Order::C) } else { Ok(flat) }
    }

    /// A view with the axes reversed, or in the order given.
    ///
    /// >>> transpose(ones((2, 3, 4)), (1, 0, 2)).shape
    /// (3, 2, 4)
    #[signature("numpy.transpose(a, axes=None)")]
    #[also("numpy.permute_dims")]
    fn transpose(vm: &Vm, a: Operand, axes: Option<Ints>) -> Result<Operand> {
        let Some(axes) = axes else { return reversed_axes(vm, a) };
        ensure!(
            axes.0.len() == a.ndim(),
            Value,
            "{} axes were given for an array of shape {}",
            axes.0.len(),
            show_shape(&a.layout().shape)
        );
        like(vm, a, |a| Ok(a.permute(&axes.axes(a.ndim())?)?))
    }

    /// `np.transpose`, where the axes may also be separate arguments.
    ///
    /// >>> ones((2, 3, 4)).transpose(2, 0, 1).shape
    /// (4, 2, 3)
    #[signature("numpy.ndarray.transpose(self, *axes)")]
    fn transpose_method(vm: &Vm, a: Operand, axes: Rest) -> Result<Operand> {
        let axes = match axes.0 {
            [] | [Value::None] => None,
            _ => Some(Ints::spread(vm, axes)?),
        };
        transpose(vm, a, axes)
    }

    /// A view with the axes reversed.
    #[signature("numpy.ndarray.T")]
    fn reversed_axes(vm: &Vm, a: Operand) -> Result<Operand> {
        like(vm, a, |a| Ok(a.transpose()?))
    }

    /// A view with the last two axes swapped.
    #[signature("numpy.ndarray.mT")]
    fn each_matrix_transposed(_vm: &Vm, a: Array) -> Result<Array> {
        ensure!(a.ndim() >= 2, Value, "a matrix needs two axes, and this array has shape {}", show_shape(a.shape()));
        Ok(a.swap_axes(a.ndim() - 2, a.ndim() - 1)?)
    }

    /// A view with two axes swapped.
    ///
    /// >>> swapaxes(ones((2, 3)), 0, 1).shape
    /// (3, 2)
    #[signature("numpy.swapaxes(a, axis1, axis2)")]
    #[also("numpy.ndarray.swapaxes")]
    fn swapaxes(_vm: &Vm, a: Array, first: Axis, second: Axis) -> Result<Array> {
        Ok(a.swap_axes(first.of(&a)?, second.of(&a)?)?)
    }

    /// A view in which some axes have new places, and the others keep their order.
    ///
    /// >>> moveaxis(ones((2, 3, 4)), 0, -1).shape
    /// (3, 4, 2)
    #[signature("numpy.moveaxis(a, source, destination)")]
    fn moveaxis(_vm: &Vm, a: Array, source: Ints, destination: Ints) -> Result<Array> {
        let source = source.axes(a.ndim())?;
        let destination = destination.axes(a.ndim())?;
        ensure!(source.len() == destination.len(), Value, "source and destination must name as many axes");
        let mut others = (0..a.ndim()).filter(|axis| !source.contains(axis));
        let axis_at = |place: usize| match destination.iter().position(|&to| to == place) {
            Some(number) => Some(source[number]),
            None => others.next(),
        };
        let order: Dims = (0..a.ndim()).filter_map(axis_at).collect();
        Ok(a.permute(&order)?)
    }

    /// A view without the given axes, which must have size 1, or without all such axes.
    ///
    /// >>> squeeze(ones((1, 3, 1))).shape
    /// (3,)
    #[signature("numpy.squeeze(a, axis=None)")]
    #[also("numpy.ndarray.squeeze")]
    fn squeeze(vm: &Vm, a: Operand, axis: Option<Ints>) -> Result<Operand> {
        like(vm, a, |a| {
            let axes = match axis {
                Some(axes) => np::Reduction { axes: Some(axes.0), ..Default::default() }.resolve_axes(a.ndim())?,
                None => (0..a.ndim()).filter(|&axis| a.shape()[axis] == 1).collect(),
            };
            ensure!(
                axes.iter().all(|&axis| a.shape()[axis] == 1),
                Value,
                "only axes of size 1 can be squeezed from shape {}",
                show_shape(a.shape())
            );
            Ok(a.view_with(|layout| {
                // From the last, so that dropping one axis does not renumber those still to come.
                for axis in (0..layout.ndim()).rev() {
                    if axes.contains(&axis) {
                        layout.select(axis, 0);
                    }
                }
            })?)
        })
    }

    /// A view with new axes of size 1 at the given places.
    ///
    /// >>> expand_dims([1, 2], 1).shape
    /// (2, 1)
    #[signature("numpy.expand_dims(a, axis)")]
    fn expand_dims(_vm: &Vm, a: Array, axis: Ints) -> Result<Array> {
        let mut axes = axis.axes(a.ndim() + axis.0.len())?;
        // The places are those in the result, so the earlier ones must be there first.
        axes.sort_unstable();
        Ok(a.view_with(|layout| {
            for &axis in &axes {
                layout.insert_axis(axis);
            }
        })?)
    }

    /// Reverses the given axes, or all of them. The result is a view.
    ///
    /// >>> flip(arange(3))
    /// array([2, 1, 0])
    #[signature("numpy.flip(m, axis=None)")]
    fn flip(_vm: &Vm, m: Array, axis: Option<Ints>) -> Result<OrScalar> {
        let axes = match axis {
            Some(axes) => axes.axes(m.ndim())?,
            None => (0..m.ndim()).collect(),
        };
        let flipped = m.view_with(|layout| axes.iter().for_each(|&axis| layout.reverse_axis(axis)))?;
        Ok(OrScalar(flipped))
    }

    /// A read-only view that repeats the array to fill a shape.
    ///
    /// >>> broadcast_to([1, 2], (2, 2)).tolist()
    /// [[1, 2], [1, 2]]
    #[signature("numpy.broadcast_to(array, shape)")]
    fn broadcast_to(_vm: &Vm, array: Array, shape: Shape) -> Result<Array> {
        Ok(array.broadcast_to(&shape.0)?)
    }

    /// The shape that all the given shapes broadcast to.
    ///
    /// >>> broadcast_shapes((3, 1), (4,))
    /// (3, 4)
    #[signature("numpy.broadcast_shapes(*shapes)")]
    fn broadcast_shapes(vm: &Vm, shapes: Rest) -> Result<AsTuple<usize>> {
        let mut common = Vec::new();
        for shape in shapes.0 {
            vm.budget.poll()?;
            let Shape(shape) = Shape::from_arg(vm, shape)?;
            common = rules::broadcast_shapes([&common[..], &shape].into_iter())?.to_vec();
        }
        Ok(AsTuple(common))
    }

    /// A read-only view of the diagonal of two axes, as a last axis. A positive offset is above the main one.
    ///
    /// >>> diagonal([[1, 2], [3, 4]])
    /// array([1, 4])
    #[signature("numpy.diagonal(a, offset=0, axis1=0, axis2=1)")]
    #[also("numpy.ndarray.diagonal")]
    fn diagonal(_vm: &Vm, a: Array, offset: isize, first: isize, second: isize) -> Result<Array> {
        ensure!(a.ndim() >= 2, Value, "a diagonal needs two axes, and this array has shape {}", show_shape(a.shape()));
        let axes = rules::resolve_axes(&[first, second], a.ndim())?;
        let view = a.view(a.layout().diagonal(offset, axes[0], axes[1]))?;
        view.set_writable(false)?;
        Ok(view)
    }

    /// Joins arrays along an axis that they have. With no axis they are flattened first.
    ///
    /// >>> concatenate([[1, 2], [3]])
    /// array([1, 2, 3])
    #[signature("numpy.concatenate(arrays, /, axis=0, out=None, *, dtype=None, casting='same_kind')")]
    #[also("numpy.concat")]
    fn concatenate(
        vm: &Vm,
        arrays: Arrays,
        axis: Option<Axis>,
        out: Option<Target>,
        dtype: Option<DType>,
        casting: Casting,
    ) -> Result<Operand> {
        let flattened = |part: Array| if axis.is_none() { np::reshape(vm, &part, &[part.size()]) } else { Ok(part) };
        let parts = arrays.0.into_iter().map(flattened).collect::<Result<Vec<_>>>()?;
        joined(vm, &parts, axis.unwrap_or(Axis(0)), out, dtype, casting)
    }

    /// Joins arrays of one shape along a new axis.
    ///
    /// >>> stack([[1, 2], [3, 4]], axis=1).tolist()
    /// [[1, 3], [2, 4]]
    #[signature("numpy.stack(arrays, axis=0, out=None, *, dtype=None, casting='same_kind')")]
    fn stack(
        vm: &Vm,
        arrays: Arrays,
        axis: Axis,
        out: Option<Target>,
        dtype: Option<DType>,
        casting: Casting,
    ) -> Result<Operand> {
        let expanded = |part: &Array| {
            let first = arrays.0[0].shape();
            ensure!(
                part.shape() == first,
                Value,
                "cannot stack shape {} with shape {}",
                show_shape(first),
                show_shape(part.shape())
            );
            Ok(part.insert_axis(rules::resolve_axis(axis.0, first.len() + 1)?)?)
        };
        let parts = arrays.0.iter().map(expanded).collect::<Result<Vec<_>>>()?;
        joined(vm, &parts, axis, out, dtype, casting)
    }

    /// Repeats each entry of an axis, or each element: all equally often, or each by its own count.
    ///
    /// >>> repeat([1, 2], [2, 1])
    /// array([1, 1, 2])
    #[signature("numpy.repeat(a, repeats, axis=None)")]
    #[also("numpy.ndarray.repeat")]
    fn repeat(vm: &Vm, a: Array, repeats: &Value, axis: Option<Axis>) -> Result<Array> {
        if let Value::Array(counts) = repeats {
            Casting::Safe.check(counts.dtype(), DType::I64, "the counts")?;
        }
        let (a, axis) = along(vm, a, axis)?;
        np::repeat(vm, &a, axis, &np::to_array(vm, repeats, Some(DType::I64))?)
    }
);
