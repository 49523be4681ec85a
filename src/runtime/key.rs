//! Equality and hashing as containers see them.

use std::cmp::Ordering;

use num_traits::ToPrimitive;

use super::{Result, Special, Value, Vm};
use crate::array::{Kind, Moment, Scalar, Unit, Wide};
use crate::budget::bail;

/// 2^64 divided by the golden ratio, whose multiples are spread evenly.
const GOLDEN_RATIO: u128 = 0x9e37_79b9_7f4a_7c15;
/// What is hashed for a value that is no number and has no address, such as `None`.
const NO_ADDRESS: usize = 1 << 40;

/// Tuples are compared with no poll for up to this many items, and [`PLAIN_DEPTH`] deep.
const PLAIN_ITEMS: usize = 8;
const PLAIN_DEPTH: u32 = 2;

/// Whether two values are equal, where that takes no script code and no recursion into a list.
#[inline(always)]
pub(super) fn plainly_equal(a: &Value, b: &Value) -> Option<bool> {
    match (a, b) {
        (Value::Int(a) | Value::NpInt(a), Value::Int(b) | Value::NpInt(b)) => Some(a == b),
        (Value::Str(a), Value::Str(b)) => Some(a == b),
        _ => others_plainly_equal(a, b),
    }
}

/// Whether `item` equals one of `items`, where that takes no script code and no time worth a poll.
#[inline]
pub fn plainly_among(item: &Value, items: &[Value]) -> Option<bool> {
    const MOST_ITEMS: usize = 1024;
    const LONGEST_TEXT: usize = 256;
    if matches!(item, Value::Tuple(_)) || item.as_str().is_some_and(|text| text.len() > LONGEST_TEXT) {
        return None;
    }
    for candidate in items.iter().take(MOST_ITEMS) {
        if plainly_equal(candidate, item)? {
            return Some(true);
        }
    }
    (items.len() <= MOST_ITEMS).then_some(false)
}

fn others_plainly_equal(a: &Value, b: &Value) -> Option<bool> {
    plain_order(a, b).map(Ordering::is_eq).or_else(|| a.is(b).then_some(true))
}

/// The order of two 64-bit numbers of one kind, two strings, or two tuples that short runs of those tell apart.
#[inline(always)]
pub fn plain_order(a: &Value, b: &Value) -> Option<Ordering> {
    order_within(a, b, PLAIN_DEPTH)
}

#[inline(always)]
fn order_within(a: &Value, b: &Value, depth: u32) -> Option<Ordering> {
    match (a, b) {
        (Value::Int(a) | Value::NpInt(a), Value::Int(b) | Value::NpInt(b)) => Some(a.cmp(b)),
        (Value::Float(a) | Value::NpFloat(a), Value::Float(b) | Value::NpFloat(b)) => a.get().partial_cmp(&b.get()),
        (Value::Str(a), Value::Str(b)) => Some(a.cmp(b)),
        (Value::Tuple(a), Value::Tuple(b)) => order_of_items(a, b, depth.checked_sub(1)?),
        _ => None,
    }
}

fn order_of_items(a: &[Value], b: &[Value], depth: u32) -> Option<Ordering> {
    for (a, b) in a.iter().zip(b).take(PLAIN_ITEMS) {
        if let order @ (Ordering::Less | Ordering::Greater) = order_within(a, b, depth)? {
            return Some(order);
        }
    }
    (a.len().min(b.len()) <= PLAIN_ITEMS).then(|| a.len().cmp(&b.len()))
}

#[inline]
fn mix(word: u64) -> u64 {
    let product = u128::from(word) * GOLDEN_RATIO;
    // Folding the halves together lets the word's high bits reach the hash's low ones.
    product as u64 ^ (product >> 64) as u64
}

/// Equal numbers hash alike, whatever their types.
fn hash_float(x: f64) -> u64 {
    // 2^63 survives the round trip only because the cast saturates.
    let is_small_integer = x == (x as i64) as f64 && x < i64::MAX as f64;
    if is_small_integer { mix(x as i64 as u64) } else { mix(x.to_bits()) }
}

pub(super) fn hash_number(number: Wide) -> u64 {
    match number {
        Wide::Bool(x) => mix(x.into()),
        Wide::Int(x) => mix(x as u64),
        Wide::UInt(x) if i64::try_from(x).is_ok() => mix(x),
        Wide::UInt(x) => hash_float(x as f64),
        Wide::Float(x) => hash_float(x),
        // The hash of zero is zero, so with no imaginary part this is the real part's.
        Wide::Complex(z) => hash_float(z.re) ^ hash_float(z.im).rotate_left(17),
    }
}

/// Equal dates and spans hash alike, whatever their units, and as `datetime` and `timedelta` do: by their microseconds.
fn hash_time(time: Scalar) -> u64 {
    /// A `datetime` counts from the day before the year 1.
    const AT_EPOCH: i64 = 719_163 * 86_400_000_000;
    let (count, unit) = (time.assume::<i64>(), time.dtype().unit());
    let microseconds = match time.dtype().kind() {
        Kind::Span => (i128::from(count) * i128::from(unit.nanoseconds()) / 1000) as i64,
        _ => Moment::at(count, unit).count(Unit::Microsecond).unwrap_or(count).wrapping_add(AT_EPOCH),
    };
    mix(microseconds as u64)
}

/// The hash of a 64-bit integer or a string.
#[inline(always)]
pub(super) fn plain_hash(value: &Value) -> Option<u64> {
    match value {
        Value::Int(x) | Value::NpInt(x) => Some(mix(*x as u64)),
        Value::Str(text) => Some(text.hash()),
        _ => None,
    }
}

impl Vm {
    /// `a is b or a == b`, as `in`, `index` and dict keys use it.
    #[inline]
    pub fn equal(&self, a: &Value, b: &Value) -> Result<bool> {
        plainly_equal(a, b).map_or_else(|| (self.hooks.equal)(self, a, b), Ok)
    }

    #[inline(always)]
    pub fn hash(&self, value: &Value) -> Result<u64> {
        match plain_hash(value) {
            Some(hash) => Ok(hash),
            None => self.hash_other(value),
        }
    }

    fn hash_other(&self, value: &Value) -> Result<u64> {
        self.budget.check_stack()?;
        self.budget.step()?;
        if let Value::Tuple(items) = value {
            return self.hash_in_order(items);
        }
        Ok(match value {
            Value::False | Value::True => mix(matches!(value, Value::True).into()),
            Value::Float(x) => hash_float(x.get()),
            Value::BigInt(x) => hash_float(x.to_f64().unwrap_or_default()),
            Value::Complex(z) => hash_number(Wide::Complex(z.get())),
            Value::Range(range) => return self.hash_in_order(&range.identity(self)?),
            Value::Set(set) if set.is_frozen() => set.hash(),
            Value::Method(method) => self.hash(&method.function)?,
            Value::Array(boxed) if boxed.is_scalar() => hash_number(boxed.item(0)?.to_wide()),
            Value::List(_) | Value::Dict(_) | Value::Set(_) | Value::Slice(_) | Value::Array(_) => {
                return unhashable(value);
            }
            Value::Instance(member) if let Some(text) = member.text() => text.hash(),
            Value::Instance(_) | Value::Object(_) => match self.special(value, Special::Hash)? {
                Some(Value::None) => return unhashable(value),
                Some(method) => match self.call_method(&method, value, &[])? {
                    hash if matches!(hash, Value::Int(_) | Value::NpInt(_)) || hash.as_bigint().is_some() => {
                        self.hash(&hash)?
                    }
                    _ => bail!(Type, "__hash__ must return an integer"),
                },
                None => mix(value.address().unwrap_or_default() as u64),
            },
            _ => match value.as_scalar() {
                Some(time) if time.dtype().is_time() => hash_time(time),
                Some(scalar) => hash_number(scalar.to_wide()),
                None => mix(value.address().unwrap_or(NO_ADDRESS) as u64),
            },
        })
    }

    fn hash_in_order(&self, items: &[Value]) -> Result<u64> {
        let mut hash: u64 = 7;
        for item in items {
            hash = mix(hash.rotate_left(23) ^ self.hash(item)?);
        }
        Ok(hash)
    }
}

fn unhashable(value: &Value) -> Result<u64> {
    bail!(Type, "unhashable type: '{}'", value.type_name())
}
