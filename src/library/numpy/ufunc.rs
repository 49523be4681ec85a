//! Calling a ufunc, and its methods.

use super::prelude::*;
use crate::ops::array::{Options, Reduction};

from_arg! {
    &'static Ufunc: |_, value| if let Value::Ufunc(ufunc) = value { Ok(ufunc) } else { expected("a ufunc", value) };
}

/// The arguments may be pending, and so may the result.
#[inline]
pub fn call_ufunc(vm: &Vm, ufunc: &'static Ufunc, args: Args) -> Result<Value> {
    let quick = match (args.positional, args.keywords) {
        ([operands @ .., Value::Array(out)], []) if operands.len() == ufunc.arity => {
            np::quick_call_into(vm, ufunc, operands, out)
        }
        (operands, []) => np::quick_call(vm, ufunc, operands),
        (operands, [(keyword, Value::Array(out))]) if &**keyword == "out" => {
            np::quick_call_into(vm, ufunc, operands, out)
        }
        _ => None,
    };
    quick.map_or_else(|| call_primitive(vm, ufunc, args), Ok)
}

#[inline(never)]
fn call_primitive(vm: &Vm, ufunc: &'static Ufunc, args: Args) -> Result<Value> {
    if vm.may_have_unusual_arrays()
        && let Some(result) = vm.offer_to_array_subclass(&Value::Ufunc(ufunc), "numpy.ufunc.__call__", args)?
    {
        return Ok(result);
    }
    // A class of the library's, such as a sparse matrix, can take over a ufunc of one of its instances.
    if let ([x @ Value::Instance(_)], []) = (args.positional, args.keywords)
        && let Some(hook) = vm.special(x, Special::ArrayFunction)?
    {
        let name = vm.str(ufunc.paths[0].trim_start_matches("numpy."))?;
        let result = vm.call(&hook, &[x.clone(), name, x.clone()])?;
        if !matches!(result, Value::NotImplemented) {
            return Ok(result);
        }
    }
    let result = match (args.positional, args.keywords, ufunc.arity, ufunc.second) {
        ([x], [], 1, None) => np::apply(vm, ufunc, &[Operand::new(vm, x)?]),
        ([a, b], [], 2, None) => np::apply(vm, ufunc, &[Operand::new(vm, a)?, Operand::new(vm, b)?]),
        _ => return call_with_options(vm, ufunc, args),
    };
    Ok(result?.into_value())
}

/// `where=`, which is absent if it is `True`.
#[inline]
pub(super) fn mask(vm: &Vm, value: &Value) -> Result<Option<Operand>> {
    match value {
        Value::True | Value::Unbound => Ok(None),
        Value::Array(_) | Value::Pending(_) => Operand::new(vm, value.settled(vm)?).map(Some),
        _ => np::to_array(vm, value, Some(DType::Bool)).map(|mask| Some(Operand::Array(mask))),
    }
}

/// What a call of a ufunc gives beside its operands.
struct Request {
    /// An array or `None` for each of the first outputs.
    outs: Vec<Value>,
    options: Options,
    order: Order,
}

/// `outs` are the outputs that were given by position.
fn parse_request(vm: &Vm, name: &str, outs: &[Value], keywords: &[(Str, Value)]) -> Result<Request> {
    const KEYWORDS: [&str; 5] = ["out", "where", "dtype", "casting", "order"];
    let mut outs = outs.to_vec();
    let mut options = Options::default();
    let mut order = Order::Keep;
    for (keyword, value) in keywords {
        let value = value.settled(vm)?;
        match &**keyword {
            "out" if !outs.is_empty() => bail!(Type, "{name}() got out both by position and by keyword"),
            "out" => outs = if let Value::Tuple(several) = value { several.to_vec() } else { vec![value.clone()] },
            "where" => options.mask = mask(vm, value)?,
            "dtype" => options.dtype = FromArg::from_arg(vm, value)?,
            "casting" => options.casting = FromArg::from_arg(vm, value)?,
            "order" => order = Option::from_arg(vm, value)?.unwrap_or(Order::Keep),
            _ => {
                let error = Error::from(fault!(Arguments, "{name}() got an unexpected keyword argument '{keyword}'"));
                return Err(error.with_help(did_you_mean(keyword, KEYWORDS)));
            }
        }
    }
    Ok(Request { outs, options, order })
}

fn call_with_options(vm: &Vm, ufunc: &'static Ufunc, args: Args) -> Result<Value> {
    let name = ufunc.name;
    let arity = ufunc.arity;
    let parts = [Some(ufunc), ufunc.second];
    let outputs = parts.iter().flatten().count();
    let given = args.positional.len();
    ensure!(
        (arity..=arity + outputs).contains(&given),
        Arguments,
        "{name}() takes {arity} arguments and then {outputs} for output, but got {given}"
    );
    let (inputs, outs) = args.positional.split_at(arity);
    let Request { outs, mut options, order } = parse_request(vm, name, outs, args.keywords)?;
    ensure!(outs.len() <= outputs, Value, "out has {} arrays, but {name} has {outputs} outputs", outs.len());
    let mut operands = inputs.iter().map(|input| Operand::new(vm, input)).collect::<Result<Vec<_>>>()?;
    if outputs > 1 {
        // The first output may overwrite an operand that the second still needs.
        for operand in operands.iter_mut().filter(|operand| operand.ndim() > 0) {
            *operand = Operand::Array(np::copy(vm, &operand.clone().into_array(vm)?, operand.dtype(), Order::Keep)?);
        }
    }
    let mut results = Vec::new();
    for (number, part) in parts.into_iter().flatten().enumerate() {
        let out = outs.get(number).unwrap_or(&Value::None);
        options.out = Option::<Target>::from_arg(vm, out.settled(vm)?)?.map(|out| out.0);
        let mut result = np::apply_with(vm, part, &operands, &options)?;
        let needs_reordering = matches!(order, Order::C | Order::Fortran) && options.out.is_none() && result.ndim() > 1;
        if needs_reordering {
            let array = result.into_array(vm)?;
            result = Operand::Array(np::copy(vm, &array, array.dtype(), order)?);
        }
        if outputs == 1 {
            return Ok(result.into_value());
        }
        // A tuple cannot hold pending work.
        results.push(result.settle(vm)?.into_value());
    }
    vm.tuple(results)
}

fn check_binary(ufunc: &Ufunc, method: &str) -> Result<()> {
    ensure!(
        ufunc.arity == 2,
        Value,
        "{method} needs a ufunc of two operands, and {} takes {}",
        ufunc.name,
        ufunc.arity
    );
    Ok(())
}

builtins!(
    /// Combines the elements along an axis, from the first to the last.
    ///
    /// >>> subtract.reduce([10, 2, 3])
    /// np.int64(5)
    #[signature(
        "numpy.ufunc.reduce(self, array, axis=0, dtype=None, out=None, keepdims=False, initial=..., where=True)"
    )]
    fn reduce(
        vm: &Vm,
        ufunc: &'static Ufunc,
        array: Operand,
        axis: Option<Ints>,
        dtype: Option<DType>,
        out: Option<Target>,
        keepdims: bool,
        initial: Option<&Value>,
        r#where: &Value,
    ) -> Result<Operand> {
        let axes = axis.map(|axis| axis.0);
        let out = out.map(|out| out.0);
        let options = Reduction { axes, dtype, out, keepdims, initial: initial.cloned(), mask: mask(vm, r#where)? };
        np::reduce(vm, ufunc, array, &options)
    }

    /// The result of `reduce` up to each element of an axis.
    ///
    /// >>> maximum.accumulate([1, 3, 2, 5])
    /// array([1, 3, 3, 5])
    #[signature("numpy.ufunc.accumulate(self, array, axis=0, dtype=None, out=None)")]
    fn accumulate(
        vm: &Vm,
        ufunc: &'static Ufunc,
        array: Array,
        axis: Axis,
        dtype: Option<DType>,
        out: Option<Target>,
    ) -> Result<Operand> {
        ensure!(array.ndim() > 0, Type, "cannot accumulate a scalar");
        let result = np::accumulate(vm, ufunc, &array, axis.of(&array)?, dtype)?;
        store(vm, Operand::Array(result), out)
    }

    /// Reduces each stretch of an axis from one index to the next. An empty stretch gives its first element.
    ///
    /// >>> add.reduceat(arange(6), [0, 2, 5])
    /// array([1, 9, 5])
    #[signature("numpy.ufunc.reduceat(self, array, indices, axis=0, dtype=None, out=None)")]
    fn reduceat(
        vm: &Vm,
        ufunc: &'static Ufunc,
        array: Array,
        indices: Ints,
        axis: Axis,
        dtype: Option<DType>,
        out: Option<Target>,
    ) -> Result<Operand> {
        ensure!(array.ndim() > 0, Type, "cannot reduce a scalar");
        let result = np::reduce_stretches(vm, ufunc, &array, axis.of(&array)?, &indices.0, dtype)?;
        store(vm, Operand::Array(result), out)
    }

    /// Applies the ufunc to every pair of an element of `A` and one of `B`.
    ///
    /// >>> multiply.outer([1, 2], [1, 10]).tolist()
    /// [[1, 10], [2, 20]]
    #[signature("numpy.ufunc.outer(self, A, B, /, **kwargs)")]
    fn outer(vm: &Vm, ufunc: &'static Ufunc, a: Array, b: Array, kwargs: &std::rc::Rc<Dict>) -> Result<Value> {
        check_binary(ufunc, "outer")?;
        let spread = a.view_with(|layout| {
            for _ in 0..b.ndim() {
                layout.insert_axis(layout.ndim());
            }
        })?;
        let keywords = to_keywords(kwargs);
        call_ufunc(vm, ufunc, Args { positional: &[Value::Array(spread), Value::Array(b)], keywords: &keywords })
    }

    /// Updates `a[indices]` in place. An element that is named twice is updated twice.
    ///
    /// >>> a = zeros(3); add.at(a, [0, 0, 2], 1); a
    /// array([2., 0., 1.])
    #[signature("numpy.ufunc.at(self, a, indices, b=None, /)")]
    fn at(vm: &Vm, ufunc: &'static Ufunc, a: Target, indices: &Value, b: Option<Array>) -> Result<()> {
        ensure!(ufunc.second.is_none(), Value, "at needs a ufunc with one output");
        ensure!(
            b.is_some() == (ufunc.arity == 2),
            Value,
            "{}.at takes {} after the indices",
            ufunc.name,
            if b.is_some() { "nothing" } else { "an operand" }
        );
        np::update_at(vm, ufunc, &a.0, ops::subscript_keys(indices), b.map(Operand::Array))
    }

    /// What reducing no elements gives, or `None`.
    #[signature("numpy.ufunc.identity")]
    fn identity(_vm: &Vm, ufunc: &'static Ufunc) -> Result<Option<Value>> {
        Ok(ufunc.identity.map(|identity| match ufunc.typing {
            rules::Typing::Logical => (identity != 0.0).into(),
            _ if identity.is_finite() => Value::Int(identity as i64),
            _ => Value::float(identity),
        }))
    }

    /// The number of operands.
    #[signature("numpy.ufunc.nin")]
    fn nin(_vm: &Vm, ufunc: &'static Ufunc) -> Result<usize> {
        Ok(ufunc.arity)
    }

    /// The number of results.
    #[signature("numpy.ufunc.nout")]
    fn nout(_vm: &Vm, ufunc: &'static Ufunc) -> Result<usize> {
        Ok(1 + usize::from(ufunc.second.is_some()))
    }

    /// The ufunc's name.
    #[signature("numpy.ufunc.__name__")]
    fn name(_vm: &Vm, ufunc: &'static Ufunc) -> Result<&'static str> {
        Ok(ufunc.name)
    }

    /// The ufunc as text.
    ///
    /// >>> add
    /// <ufunc 'add'>
    #[signature("numpy.ufunc.__repr__(self)")]
    fn repr(_vm: &Vm, ufunc: &'static Ufunc) -> Result<String> {
        Ok(format!("<ufunc '{}'>", ufunc.name))
    }
);
