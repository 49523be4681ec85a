//! The rule of a ufunc: which of its loops runs, and the shape and axis order of the result.

use smallvec::SmallVec;

use crate::array::{Casting, DType, Dims, Kind, Layout, OperandType, per_axis, result_type, same_shape, show_shape};
use crate::budget::{Result, bail};

pub const MAX_OPERANDS: usize = 3;

/// The dtypes of one loop. Inputs past the ufunc's arity repeat the last one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Signature {
    pub inputs: [DType; MAX_OPERANDS],
    pub output: DType,
}

/// How a ufunc's operands find a loop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Typing {
    /// The first loop that every operand can be safely cast to.
    Safe,
    /// As `Safe`, but operands that are all `bool` are an error with this hint.
    NotBool(&'static str),
    /// As `Safe`, but integers are computed as `float64`.
    Division,
    /// Any operand counts by its truth.
    Logical,
    /// The first operand counts by its truth, and the others meet in their common type.
    Select,
    /// A float and an integer, which do not affect each other's type.
    Scaling,
}

/// The one of `loops` to run. `output` is the ufunc's `dtype=` argument.
pub fn choose_signature<L>(
    name: &str,
    typing: Typing,
    loops: impl Iterator<Item = L> + Clone,
    signature_of: impl Fn(&L) -> Signature,
    operands: &[OperandType],
    output: Option<DType>,
    casting: Casting,
) -> Result<L> {
    // The condition of `where` takes no part in promotion.
    let promoted = &operands[usize::from(typing == Typing::Select)..];
    let common = result_type(promoted.iter().copied());
    let effective = |(number, operand): (usize, &OperandType)| match typing {
        Typing::Logical => DType::Bool,
        Typing::Select if number == 0 => DType::Bool,
        Typing::Select => common,
        Typing::Division if !common.is_inexact() && output.is_none() => DType::F64,
        Typing::Scaling => operand.dtype,
        _ if operand.weak => common,
        _ => operand.dtype,
    };
    let dtypes: SmallVec<[DType; MAX_OPERANDS]> = operands.iter().enumerate().map(effective).collect();
    if let Typing::NotBool(hint) = typing
        && common == DType::Bool
        && output.is_none_or(|dtype| dtype == DType::Bool)
    {
        bail!(Type, "{name} is not defined for bool; {hint}");
    }
    let find = |rule: Casting| {
        loops.clone().find(|candidate| {
            let signature = signature_of(candidate);
            let accepts = |((operand, &from), &to): ((&OperandType, &DType), &DType)| {
                // Under `dtype=`, a Python number takes any dtype of its own kind or a higher one, unsigned ones too.
                let is_no_lower_kind = from.kind() <= to.kind().max(Kind::Signed) && to != DType::Bool;
                rule.allows(from, to) || (operand.weak && output.is_some() && is_no_lower_kind)
            };
            output.is_none_or(|dtype| dtype == signature.output)
                && dtypes.iter().all(|dtype| dtype.is_number())
                && operands.iter().zip(&dtypes).zip(&signature.inputs).all(accepts)
        })
    };
    match find(Casting::Safe).or_else(|| output.and_then(|_| find(casting))) {
        Some(found) => Ok(found),
        None => {
            let names: Vec<String> = operands.iter().map(|operand| operand.dtype.to_string()).collect();
            let wanted = output.map(|dtype| format!(" with dtype={dtype}")).unwrap_or_default();
            bail!(Type, "{name} is not defined for {}{wanted}", names.join(" and "))
        }
    }
}

/// The shape that all of `shapes` broadcast to.
#[inline]
pub fn broadcast_shapes<'a>(shapes: impl Iterator<Item = &'a [usize]> + Clone) -> Result<Dims> {
    const MOST_LISTED: usize = 32;
    let mut common = per_axis(shapes.clone().max_by_key(|shape| shape.len()).unwrap_or_default());
    for shape in shapes.clone() {
        for (so_far, &size) in common.iter_mut().rev().zip(shape.iter().rev()) {
            if *so_far == 1 {
                *so_far = size;
            } else if size != 1 && size != *so_far {
                let all: Vec<String> = shapes.take(MOST_LISTED).map(show_shape).collect();
                bail!(Value, "operands could not be broadcast together with shapes {}", all.join(" "));
            }
        }
    }
    Ok(common)
}

/// The layout of a result: the broadcast shape, with the axis order of the operands where they
/// agree and C order where they do not.
#[inline]
pub fn elementwise_layout(dtype: DType, operands: &[&Layout]) -> Result<Layout> {
    let broadcast;
    let shape = match operands {
        [first, others @ ..] if others.iter().all(|other| same_shape(&first.shape, &other.shape)) => &first.shape[..],
        _ => {
            broadcast = broadcast_shapes(operands.iter().map(|layout| &layout.shape[..]))?;
            &broadcast
        }
    };
    if shape.len() < 2 || operands.iter().all(|layout| slows_to_the_front(layout) || layout.size() == 0) {
        return Layout::contiguous(dtype, shape);
    }
    in_order_of(dtype, shape, operands)
}

#[inline(always)]
pub fn broadcasts_to(own: &[usize], shape: &[usize]) -> bool {
    let stretches = |(&own, &size): (&usize, &usize)| own == size || own == 1;
    own.len() <= shape.len() && own.iter().rev().zip(shape.iter().rev()).all(stretches)
}

/// Whether an operand broadcasts to `shape`, and asks for no other order than C's.
#[inline(always)]
pub fn spreads_in_c_order(layout: &Layout, shape: &[usize]) -> bool {
    broadcasts_to(&layout.shape, shape) && (layout.ndim() < 2 || slows_to_the_front(layout))
}

/// Whether the axes along which a layout moves are in C order.
#[inline(always)]
fn slows_to_the_front(layout: &Layout) -> bool {
    let moving = layout.axes().rev().filter(|&(size, stride)| size != 1 && stride != 0);
    moving.map(|(_, stride)| stride.unsigned_abs()).is_sorted()
}

#[inline(never)]
fn in_order_of(dtype: DType, shape: &[usize], operands: &[&Layout]) -> Result<Layout> {
    // How far an operand moves along one of the result's axes, unless it is broadcast there.
    let step = |layout: &Layout, axis: usize| {
        let own = (axis + layout.ndim()).checked_sub(shape.len())?;
        Some(layout.strides[own].unsigned_abs()).filter(|&stride| stride != 0 && layout.shape[own] != 1)
    };
    // `None` where no operand moves along both axes.
    let is_faster = |axis: usize, than: usize| {
        operands.iter().filter_map(|layout| Some(step(layout, axis)? < step(layout, than)?)).reduce(|a, b| a && b)
    };
    // An insertion sort, which steps over the axes that it cannot compare.
    let mut fastest_first = Dims::new();
    for axis in (0..shape.len()).rev() {
        let mut place = fastest_first.len();
        for (number, &other) in fastest_first.iter().enumerate().rev() {
            match is_faster(axis, other) {
                Some(true) => place = number,
                Some(false) => break,
                None => {}
            }
        }
        fastest_first.insert(place, axis);
    }
    Layout::dense(dtype, shape, fastest_first.into_iter().rev())
}
