//! Equality and hashing as containers see them.

use num_traits::ToPrimitive;

use super::{Result, Value, Vm};
use crate::array::Wide;
use crate::budget::bail;

/// Whether two values are equal, where that takes no script code and no recursion into a list.
#[inline]
pub(super) fn plainly_equal(a: &Value, b: &Value) -> Option<bool> {
    match (a, b) {
        (Value::Int(a) | Value::NpInt(a), Value::Int(b) | Value::NpInt(b)) => Some(a == b),
        (Value::Str(a), Value::Str(b)) => Some(a == b),
        _ => a.is(b).then_some(true),
    }
}

#[inline]
fn mix(word: u64) -> u64 {
    let product = u128::from(word) * 0x9e37_79b9_7f4a_7c15;
    product as u64 ^ (product >> 64) as u64
}

/// Equal numbers hash alike, whatever their types.
fn hash_float(x: f64) -> u64 {
    if x == (x as i64) as f64 && x < i64::MAX as f64 { mix(x as i64 as u64) } else { mix(x.to_bits()) }
}

fn hash_number(number: Wide) -> u64 {
    match number {
        Wide::Bool(x) => mix(x.into()),
        Wide::Int(x) => mix(x as u64),
        Wide::UInt(x) => i64::try_from(x).map_or_else(|_| hash_float(x as f64), |_| mix(x)),
        Wide::Float(x) => hash_float(x),
        Wide::Complex(z) => hash_float(z.re) ^ hash_float(z.im).rotate_left(17),
    }
}

impl Vm {
    /// `a is b or a == b`, as `in`, `index` and dict keys use it.
    #[inline]
    pub fn equal(&self, a: &Value, b: &Value) -> Result<bool> {
        plainly_equal(a, b).map_or_else(|| (self.hooks.equal)(self, a, b), Ok)
    }

    #[inline]
    pub fn hash(&self, value: &Value) -> Result<u64> {
        match value {
            Value::Int(x) | Value::NpInt(x) => Ok(mix(*x as u64)),
            Value::Str(text) => Ok(text.hash()),
            _ => self.hash_other(value),
        }
    }

    fn hash_other(&self, value: &Value) -> Result<u64> {
        self.budget.check_stack()?;
        self.budget.step()?;
        let in_order = |items: &[Value]| {
            items.iter().try_fold(7, |hash: u64, item| Ok(mix(hash.rotate_left(23) ^ self.hash(item)?)))
        };
        Ok(match value {
            Value::False | Value::True => mix(matches!(value, Value::True).into()),
            Value::Float(x) => hash_float(x.get()),
            Value::BigInt(x) => hash_float(x.to_f64().unwrap_or_default()),
            Value::Complex(z) => hash_number(Wide::Complex(z.get())),
            Value::Tuple(items) => return in_order(items),
            Value::Range(range) => return in_order(&range.identity(self)?),
            Value::Set(set) if set.is_frozen() => set.hash(),
            Value::Method(method) => self.hash(&method.function)?,
            Value::Array(boxed) if boxed.is_scalar() => hash_number(boxed.item(0)?.widen()),
            Value::List(_) | Value::Dict(_) | Value::Set(_) | Value::Slice(_) | Value::Array(_) => {
                return unhashable(value);
            }
            Value::Instance(_) | Value::Object(_) => match self.special(value, "__hash__")? {
                Some(Value::None) => return unhashable(value),
                Some(method) => match self.call_method(&method, value, &[])? {
                    hash if hash.as_bigint().is_some() || matches!(hash, Value::NpInt(_)) => self.hash(&hash)?,
                    _ => bail!(Type, "__hash__ must return an integer"),
                },
                None => mix(value.address().unwrap_or_default() as u64),
            },
            _ => value
                .as_scalar()
                .map_or(mix(value.address().unwrap_or(1 << 40) as u64), |scalar| hash_number(scalar.widen())),
        })
    }
}

fn unhashable(value: &Value) -> Result<u64> {
    bail!(Type, "unhashable type: '{}'", value.type_name())
}
