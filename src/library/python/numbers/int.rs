//! `int` and `bool`.

use num_bigint::BigInt;

use super::parse;
use crate::library::prelude::*;

/// The number of digits of `i64::MAX`.
const MOST_SMALL_DIGITS: usize = 19;

builtins!(
    /// A number's integer part, or the integer that a string spells in `base`.
    ///
    /// >>> int(-2.9), int('ff', 16)
    /// (-2, 255)
    #[signature("int.__new__(x=0, /, base=...)")]
    #[effects(Looks, GivesInt)]
    fn new(vm: &Vm, x: &Value, base: Given<isize>) -> Result<Value> {
        let Value::Str(text) = x else {
            if let Some(bytes) = x.downcast() {
                return new(vm, &parse::spelling(vm, bytes)?, base);
            }
            ensure!(base.0.is_none(), Type, "int() takes a base only with a string");
            return ops::to_int(vm, x);
        };
        let base = base.0.unwrap_or(10);
        ensure!(base == 0 || (2..=36).contains(&base), Value, "the base must be 0, or from 2 to 36");
        if base == 10
            && text.len() <= MOST_SMALL_DIGITS
            && let Ok(small) = text.parse()
        {
            return Ok(Value::Int(small));
        }
        let invalid = || parse::invalid(&format!("invalid literal for int() with base {base}"), text);
        vm.int(parse::integer(vm, text, base as u32)?.ok_or_else(invalid)?)
    }

    /// Whether `if` would take the value as true.
    #[signature("bool.__new__(x=False, /)")]
    #[effects(Looks)]
    fn new_bool(_vm: &Vm, x: bool) -> Result<bool> {
        Ok(x)
    }

    /// The number of binary digits, without the sign.
    ///
    /// >>> (255).bit_length()
    /// 8
    #[signature("int.bit_length(self, /)")]
    #[effects(Looks)]
    fn bit_length(_vm: &Vm, number: BigInt) -> Result<i64> {
        Ok(number.bits() as i64)
    }

    /// The number of ones among the binary digits, without the sign.
    #[signature("int.bit_count(self, /)")]
    #[also("numpy.integer.bit_count")]
    #[effects(Looks)]
    fn bit_count(_vm: &Vm, number: BigInt) -> Result<i64> {
        Ok(number.magnitude().count_ones() as i64)
    }

    /// The integer, and 1.
    #[signature("int.as_integer_ratio(self, /)")]
    #[effects(Looks)]
    fn as_integer_ratio(_vm: &Vm, number: BigInt) -> Result<(BigInt, i64)> {
        Ok((number, 1))
    }

    /// The integer itself.
    #[signature("int.conjugate(self, /)")]
    #[also("int.__int__", "int.__index__")]
    #[effects(Looks)]
    fn conjugate(_vm: &Vm, number: BigInt) -> Result<BigInt> {
        Ok(number)
    }

    /// The integer itself.
    #[signature("int.real")]
    #[also("int.numerator")]
    fn real(_vm: &Vm, number: BigInt) -> Result<BigInt> {
        Ok(number)
    }

    /// Always 0.
    #[signature("int.imag")]
    fn imag(_vm: &Vm, _number: &Value) -> Result<i64> {
        Ok(0)
    }

    /// Always 1.
    #[signature("int.denominator")]
    fn denominator(_vm: &Vm, _number: &Value) -> Result<i64> {
        Ok(1)
    }

    /// An integer as a binary literal.
    ///
    /// >>> bin(-5)
    /// '-0b101'
    #[signature("bin(number, /)")]
    fn bin(_vm: &Vm, number: BigInt) -> Result<String> {
        Ok(format!("{number:#b}"))
    }

    /// An integer as an octal literal.
    #[signature("oct(number, /)")]
    fn oct(_vm: &Vm, number: BigInt) -> Result<String> {
        Ok(format!("{number:#o}"))
    }

    /// An integer as a hexadecimal literal.
    #[signature("hex(number, /)")]
    fn hex(_vm: &Vm, number: BigInt) -> Result<String> {
        Ok(format!("{number:#x}"))
    }
);
