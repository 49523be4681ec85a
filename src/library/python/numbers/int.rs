//! `int` and `bool`.

use num_bigint::BigInt;

use super::parse;
use crate::library::prelude::*;

builtins! {
    /// A number's integer part, or the integer that a string spells in `base`.
    ///
    /// >>> int(-2.9), int('ff', 16)
    /// (-2, 255)
    "int.__new__(x=0, /, base=...)"
    fn new(vm, x: &Value, base: Given<isize>) -> Result<Value> {
        let Value::Str(text) = x else {
            ensure!(base.0.is_none(), Type, "int() takes a base only with a string");
            return ops::to_int(vm, x);
        };
        let base = base.0.unwrap_or(10);
        ensure!(base == 0 || (2..=36).contains(&base), Value, "the base must be 0, or from 2 to 36");
        if base == 10 && text.len() < 20 && let Ok(small) = text.parse() {
            return Ok(Value::Int(small));
        }
        let invalid = || parse::invalid(&format!("invalid literal for int() with base {base}"), text);
        vm.int(parse::integer(vm, text, base as u32)?.ok_or_else(invalid)?)
    }

    /// Whether `if` would take the value as true.
    "bool.__new__(x=False, /)"
    fn new_bool(_vm, x: bool) -> Result<bool> {
        Ok(x)
    }

    /// The number of binary digits, without the sign.
    ///
    /// >>> (255).bit_length()
    /// 8
    "int.bit_length(self, /)"
    fn bit_length(_vm, number: BigInt) -> Result<i64> {
        Ok(number.bits() as i64)
    }

    /// The number of ones among the binary digits, without the sign.
    "int.bit_count(self, /)" also "numpy.integer.bit_count"
    fn bit_count(_vm, number: BigInt) -> Result<i64> {
        Ok(number.magnitude().count_ones() as i64)
    }

    /// The integer, and 1.
    "int.as_integer_ratio(self, /)"
    fn as_integer_ratio(_vm, number: BigInt) -> Result<(BigInt, i64)> {
        Ok((number, 1))
    }

    /// The integer itself.
    "int.conjugate(self, /)" also "int.__int__", "int.__index__"
    fn conjugate(_vm, number: BigInt) -> Result<BigInt> {
        Ok(number)
    }

    /// The integer itself.
    "int.real" also "int.numerator"
    fn real(_vm, number: BigInt) -> Result<BigInt> {
        Ok(number)
    }

    /// Always 0.
    "int.imag"
    fn imag(_vm, _number: &Value) -> Result<i64> {
        Ok(0)
    }

    /// Always 1.
    "int.denominator"
    fn denominator(_vm, _number: &Value) -> Result<i64> {
        Ok(1)
    }

    /// An integer as a binary literal.
    ///
    /// >>> bin(-5)
    /// '-0b101'
    "bin(number, /)"
    fn bin(_vm, number: BigInt) -> Result<String> {
        Ok(format!("{number:#b}"))
    }

    /// An integer as an octal literal.
    "oct(number, /)"
    fn oct(_vm, number: BigInt) -> Result<String> {
        Ok(format!("{number:#o}"))
    }

    /// An integer as a hexadecimal literal.
    "hex(number, /)"
    fn hex(_vm, number: BigInt) -> Result<String> {
        Ok(format!("{number:#x}"))
    }
}
