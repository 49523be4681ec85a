//! The functions of `math` on integers.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Signed, ToPrimitive, Zero};

use crate::library::prelude::*;

/// `top * (top - 1) * ...`, with `count` factors. Halving keeps the operands alike in size.
fn falling_product(vm: &Vm, top: &BigInt, count: u64) -> Result<BigInt> {
    const FEW_FACTORS: u64 = 16;
    vm.budget.step()?;
    if count <= FEW_FACTORS {
        return Ok((0..count).map(|below| top - below).product());
    }
    let half = count / 2;
    Ok(falling_product(vm, top, half)? * falling_product(vm, &(top - half), count - half)?)
}

fn check_not_negative(n: &BigInt, k: &BigInt) -> Result<()> {
    ensure!(!n.is_negative() && !k.is_negative(), Value, "this function is not defined for negative integers");
    Ok(())
}

/// Euclid's steps can be interrupted; the library's routine takes over once the numbers are small.
fn common_divisor(vm: &Vm, mut a: BigInt, mut b: BigInt) -> Result<BigInt> {
    while !b.is_zero() {
        vm.budget.step()?;
        if let (Some(a), Some(b)) = (a.magnitude().to_u64(), b.magnitude().to_u64()) {
            return Ok(a.gcd(&b).into());
        }
        a %= &b;
        std::mem::swap(&mut a, &mut b);
    }
    Ok(a.abs())
}

builtins!(
    /// The product of the integers from 1 to `n`.
    ///
    /// >>> import math; math.factorial(5)
    /// 120
    #[signature("math.factorial(n, /)")]
    #[effects(Looks, GivesInt)]
    fn factorial(vm: &Vm, n: BigInt) -> Result<BigInt> {
        perm(vm, n, None)
    }

    /// The number of ways to pick `k` of `n` things in order, or to order them all.
    #[signature("math.perm(n, k=None, /)")]
    #[effects(Looks, GivesInt)]
    fn perm(vm: &Vm, n: BigInt, k: Option<BigInt>) -> Result<BigInt> {
        let k = k.as_ref().unwrap_or(&n);
        check_not_negative(&n, k)?;
        if *k > n {
            return Ok(BigInt::ZERO);
        }
        let count = k.to_u64().unwrap_or(u64::MAX);
        // The factors average at least `n / e`, whose logarithm is above `n.bits() - 3`.
        vm.admit_int(count.saturating_mul(n.bits().saturating_sub(3)))?;
        falling_product(vm, &n, count)
    }

    /// The number of ways to pick `k` of `n` things in any order.
    ///
    /// >>> import math; math.comb(5, 2)
    /// 10
    #[signature("math.comb(n, k, /)")]
    #[effects(Looks, GivesInt)]
    fn comb(vm: &Vm, n: BigInt, k: BigInt) -> Result<BigInt> {
        check_not_negative(&n, &k)?;
        if k > n {
            return Ok(BigInt::ZERO);
        }
        let fewer = (&n - &k).min(k);
        Ok(perm(vm, n, Some(fewer.clone()))? / factorial(vm, fewer)?)
    }

    /// The greatest integer whose square is at most `n`.
    #[signature("math.isqrt(n, /)")]
    #[effects(Looks, GivesInt)]
    fn isqrt(_vm: &Vm, n: BigInt) -> Result<BigInt> {
        check_not_negative(&n, &n)?;
        Ok(n.sqrt())
    }

    /// The greatest integer that divides them all.
    ///
    /// >>> import math; math.gcd(12, -18)
    /// 6
    #[signature("math.gcd(*integers)")]
    #[effects(Looks, GivesInt)]
    fn gcd(vm: &Vm, integers: Rest) -> Result<Value> {
        if let [Value::Int(a) | Value::NpInt(a), Value::Int(b) | Value::NpInt(b)] = integers.0
            && let Ok(divisor) = i64::try_from(a.unsigned_abs().gcd(&b.unsigned_abs()))
        {
            return Ok(Value::Int(divisor));
        }
        let mut divisor = BigInt::ZERO;
        for integer in integers.0 {
            divisor = common_divisor(vm, divisor, ops::to_bigint(vm, integer)?)?;
        }
        vm.int(divisor)
    }

    /// The least positive integer that they all divide, or 0 if one of them is 0.
    #[signature("math.lcm(*integers)")]
    #[effects(Looks, GivesInt)]
    fn lcm(vm: &Vm, integers: Rest) -> Result<BigInt> {
        let mut multiple = BigInt::one();
        for integer in integers.0 {
            let next = ops::to_bigint(vm, integer)?.abs();
            if next.is_zero() {
                // The later arguments must still be integers.
                multiple = next;
                continue;
            }
            let factor = &next / common_divisor(vm, multiple.clone(), next.clone())?;
            vm.admit_int(multiple.bits() + factor.bits() - 1)?;
            multiple *= factor;
        }
        Ok(multiple)
    }
);
