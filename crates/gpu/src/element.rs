//! Elements in WGSL: their types, their bits in memory, and casts.
//!
//! WGSL has no narrow integers, so those are held in 32 bits and cut to their width after each step.

use arrlang_core::array::{DType, Kind};

/// The type in which a shader holds an element. The dtype is one that the device has.
pub fn scalar(dtype: DType) -> &'static str {
    match (dtype.kind(), dtype.size()) {
        (Kind::Bool, _) => "bool",
        (Kind::Float, 8) => "f64",
        (Kind::Float, _) => "f32",
        (Kind::Signed, 8) => "i64",
        (Kind::Signed, _) => "i32",
        (_, 8) => "u64",
        _ => "u32",
    }
}

/// The dtype that has all the values of [`scalar`].
pub fn widened(dtype: DType) -> DType {
    match dtype {
        DType::I8 | DType::I16 => DType::I32,
        DType::U8 | DType::U16 => DType::U32,
        other => other,
    }
}

/// `value`, cut to the width of a narrow integer.
pub fn wrapped(value: &str, dtype: DType) -> String {
    match 32usize.saturating_sub(8 * dtype.size()) {
        unused @ 1.. if dtype.is_integer() => format!("(({value} << {unused}u) >> {unused}u)"),
        _ => value.to_owned(),
    }
}

/// The element whose bits start `bits`, which is a `u32` or, for eight bytes, a `u64`.
pub fn decoded(bits: &str, dtype: DType) -> String {
    match dtype {
        DType::Bool => format!("(({bits} & 255u) != 0u)"),
        _ => wrapped(&format!("bitcast<{}>({bits})", scalar(dtype)), dtype),
    }
}

/// Undoes [`decoded`]. The bits beyond a narrow element are zero.
pub fn encoded(value: &str, dtype: DType) -> String {
    match dtype.size() {
        _ if dtype == DType::Bool => format!("u32({value})"),
        8 => format!("bitcast<u64>({value})"),
        4 => format!("bitcast<u32>({value})"),
        size => format!("(bitcast<u32>({value}) & {}u)", (1 << (8 * size)) - 1),
    }
}

pub fn cast(value: &str, from: DType, to: DType) -> String {
    let (source, target) = (scalar(from), scalar(to));
    match (from.kind(), to.kind()) {
        _ if from == to => value.to_owned(),
        (Kind::Float, Kind::Bool) => format!("!is_zero_{source}({value})"),
        (_, Kind::Bool) => format!("({value} != {source}(0))"),
        (Kind::Bool, Kind::Float) => format!("keep_{target}(select({target}(0), {target}(1), {value}))"),
        (_, Kind::Float) => format!("keep_{target}({target}({value}))"),
        // As on the CPU, a narrow integer is cut from an `int32`.
        (Kind::Float, _) if to.size() < 4 => cast(&cast(value, from, DType::I32), DType::I32, to),
        (Kind::Float, _) => format!("to_{}_{source}({value})", to.name()),
        // An integer widens by its own sign, and not by that of the target. Mesa's compiler, if it sees that an `i64`
        // was narrow, divides by it wrongly.
        (Kind::Signed | Kind::Unsigned, _) if to.size() == 8 => {
            format!("keep_{target}({target}({}64({value})))", &source[..1])
        }
        _ => wrapped(&format!("{target}({value})"), to),
    }
}
