// Floats: their bits, arithmetic, order and rounding.
//
// A shader compiler assumes that there is no NaN or infinity, and reassociates. So classes and order go by bits, and
// each result passes through `keep`.

fn bits_T(x: T) -> U { return bitcast<U>(x); }

// The compiler cannot know that `hidden_zero` is zero, so it can neither fold the result nor see where it came from.
fn from_bits_T(bits: U) -> T { return bitcast<T>(bits ^ U(hidden_zero())); }

fn keep_T(x: T) -> T { return from_bits_T(bits_T(x)); }

fn magnitude_T(x: T) -> U { return bits_T(x) & ~SIGN_T; }

fn infinity_T() -> T { return from_bits_T(INFINITY_T); }

fn nan_T() -> T { return from_bits_T(INFINITY_T | (U(1) << (FRACTION_BITS_T - 1u))); }

fn isnan_T(x: T) -> bool { return magnitude_T(x) > INFINITY_T; }

fn isinf_T(x: T) -> bool { return magnitude_T(x) == INFINITY_T; }

fn isfinite_T(x: T) -> bool { return magnitude_T(x) < INFINITY_T; }

fn is_zero_T(x: T) -> bool { return magnitude_T(x) == U(0); }

fn signbit_T(x: T) -> bool { return (bits_T(x) & SIGN_T) != U(0); }

fn copysign_T(a: T, b: T) -> T { return from_bits_T(magnitude_T(a) | (bits_T(b) & SIGN_T)); }

fn negative_T(x: T) -> T { return from_bits_T(bits_T(x) ^ SIGN_T); }

fn negative_if_T(x: T, condition: bool) -> T { return select(x, negative_T(x), condition); }

fn absolute_T(x: T) -> T { return from_bits_T(magnitude_T(x)); }

fn fabs_T(x: T) -> T { return absolute_T(x); }

fn positive_T(x: T) -> T { return x; }

fn conjugate_T(x: T) -> T { return x; }

fn exponent_field_T(x: T) -> i32 { return i32(magnitude_T(x) >> FRACTION_BITS_T); }

// A finite `x` is its significand times two to the power of its last place.
fn significand_T(x: T) -> U {
    let one = U(1) << FRACTION_BITS_T;
    return (bits_T(x) & (one - U(1))) | select(one, U(0), exponent_field_T(x) == 0);
}

fn last_place_T(x: T) -> i32 { return max(exponent_field_T(x), 1) - BIAS_T - i32(FRACTION_BITS_T); }

fn two_to_T(exponent: i32) -> T { return from_bits_T(U(exponent + BIAS_T) << FRACTION_BITS_T); }

// The exponent may be up to twice what a float can have.
fn scaled_T(x: T, exponent: i32) -> T {
    let half = exponent / 2;
    return multiply_T(multiply_T(x, two_to_T(half)), two_to_T(exponent - half));
}

// The exponent of the power of two that is nearest to `x`, or 0 for zero, infinity and NaN.
fn binade_T(x: T) -> i32 {
    // As an integer, even a subnormal number's significand is normal.
    let shift = exponent_field_T(multiply_T(T(S(significand_T(x))), 1.4142135623730951)) - BIAS_T;
    return select(0, shift + last_place_T(x), isfinite_T(x) & !is_zero_T(x));
}

// `x` over that power, which is between 0.7 and 1.42 in size.
fn mantissa_T(x: T) -> T {
    let size = multiply_T(T(S(significand_T(x))), two_to_T(last_place_T(x) - binade_T(x)));
    return select(x, copysign_T(size, x), isfinite_T(x) & !is_zero_T(x));
}

// As `scaled`, for any whole exponent.
fn rescaled_T(x: T, exponent: T) -> T {
    let limit = T(2 * BIAS_T - 2);
    return scaled_T(mantissa_T(x), i32(clamp(exponent + T(binade_T(x)), -limit, limit)));
}

// An integer that orders as the float does, with both zeros equal.
fn rank_T(x: T) -> S {
    let size = S(magnitude_T(x));
    return select(size, -size, signbit_T(x));
}

fn are_ordered_T(a: T, b: T) -> bool { return !(isnan_T(a) | isnan_T(b)); }

fn equal_T(a: T, b: T) -> bool { return (rank_T(a) == rank_T(b)) & are_ordered_T(a, b); }

fn not_equal_T(a: T, b: T) -> bool { return !equal_T(a, b); }

fn less_T(a: T, b: T) -> bool { return (rank_T(a) < rank_T(b)) & are_ordered_T(a, b); }

fn less_equal_T(a: T, b: T) -> bool { return (rank_T(a) <= rank_T(b)) & are_ordered_T(a, b); }

fn greater_T(a: T, b: T) -> bool { return less_T(b, a); }

fn greater_equal_T(a: T, b: T) -> bool { return less_equal_T(b, a); }

fn maximum_T(a: T, b: T) -> T { return select(b, a, less_T(b, a) | isnan_T(a)); }

fn minimum_T(a: T, b: T) -> T { return select(b, a, less_T(a, b) | isnan_T(a)); }

fn fmax_T(a: T, b: T) -> T { return select(b, a, less_T(b, a) | isnan_T(b)); }

fn fmin_T(a: T, b: T) -> T { return select(b, a, less_T(a, b) | isnan_T(b)); }

fn sign_T(x: T) -> T { return select(select(copysign_T(1.0, x), x, isnan_T(x)), T(0), is_zero_T(x)); }

fn heaviside_T(x: T, at_zero: T) -> T {
    return select(select(sign_T(x), T(0), less_T(x, 0.0)), at_zero, is_zero_T(x));
}

fn add_T(a: T, b: T) -> T { return keep_T(a + b); }

// Without the inner `keep`, `x - x` would be zero even for infinity.
fn subtract_T(a: T, b: T) -> T { return keep_T(a - keep_T(b)); }

fn multiply_T(a: T, b: T) -> T { return keep_T(a * b); }

fn square_T(x: T) -> T { return multiply_T(x, x); }

fn cube_T(x: T) -> T { return multiply_T(square_T(x), x); }

fn fourth_power_T(x: T) -> T { return square_T(square_T(x)); }

fn radians_T(x: T) -> T { return multiply_T(x, 0.017453292519943295); }

fn degrees_T(x: T) -> T { return multiply_T(x, 57.29577951308232); }

// The rounded sum, and what the rounding lost (Knuth).
fn exact_sum_T(a: T, b: T) -> vec2<T> {
    let sum = add_T(a, b);
    let from_b = subtract_T(sum, a);
    return vec2(sum, add_T(subtract_T(a, subtract_T(sum, from_b)), subtract_T(b, from_b)));
}

fn halves_T(x: T) -> vec2<T> {
    let cut = FRACTION_BITS_T / 2u + 1u;
    let high = from_bits_T((bits_T(x) >> cut) << cut);
    return vec2(high, subtract_T(x, high));
}

// The rounded product, and what the rounding lost (Dekker). WGSL's `fma` need not be fused.
fn exact_product_T(a: T, b: T) -> vec2<T> {
    let product = multiply_T(a, b);
    let x = halves_T(a);
    let y = halves_T(b);
    let lost = add_T(add_T(subtract_T(x.x * y.x, product), x.x * y.y), x.y * y.x);
    return vec2(product, add_T(lost, x.y * y.y));
}

// The product of two numbers that are each the sum of two floats.
fn long_product_T(a: vec2<T>, b: vec2<T>) -> vec2<T> {
    let product = exact_product_T(a.x, b.x);
    return vec2(product.x, add_T(product.y, a.x * b.y + a.y * b.x));
}

// `total - a * b`, where those two nearly cancel.
fn residual_T(total: T, a: T, b: T) -> T {
    let product = exact_product_T(a, b);
    return subtract_T(subtract_T(total, product.x), product.y);
}

// Whether a correction to `x` neither overflows nor underflows.
fn is_moderate_T(x: T) -> bool { return abs(exponent_field_T(x) - BIAS_T) < BIAS_T - 2 * i32(FRACTION_BITS_T) - 4; }

// A GPU may multiply by an approximate reciprocal. The correction keeps quotients such as 6 / 3 exact.
fn divide_T(a: T, b: T) -> T {
    // The reciprocal of a huge divisor would underflow.
    let scale = select(T(1), T(0.0625), exponent_field_T(b) > 2 * BIAS_T - 4);
    let rough = keep_T(multiply_T(a, scale) / keep_T(multiply_T(b, scale)));
    let corrected = add_T(rough, keep_T(residual_T(a, rough, b) / b));
    return select(rough, corrected, is_moderate_T(a) & is_moderate_T(b) & is_moderate_T(rough));
}

fn reciprocal_T(x: T) -> T { return divide_T(1.0, x); }

fn sqrt_T(x: T) -> T {
    let rough = keep_T(sqrt(x));
    let root = select(rough, add_T(rough, keep_T(0.5 * residual_T(x, rough, rough) / rough)), is_moderate_T(x));
    return select(select(x, root, isfinite_T(x) & !is_zero_T(x)), nan_T(), less_T(x, 0.0));
}

fn hypot_T(a: T, b: T) -> T {
    let exponent = max(exponent_field_T(a), exponent_field_T(b)) - BIAS_T;
    let size = sqrt_T(add_T(square_T(scaled_T(a, -exponent)), square_T(scaled_T(b, -exponent))));
    return select(scaled_T(size, exponent), infinity_T(), isinf_T(a) | isinf_T(b));
}

// Some drivers round doubles wrongly, so none of these uses WGSL's own.
fn trunc_T(x: T) -> T {
    let cut = u32(max(-last_place_T(x), 0));
    return select(from_bits_T((bits_T(x) >> cut) << cut), copysign_T(0.0, x), exponent_field_T(x) < BIAS_T);
}

fn floor_T(x: T) -> T {
    let whole = trunc_T(x);
    return select(whole, subtract_T(whole, 1.0), less_T(x, whole));
}

fn ceil_T(x: T) -> T { return negative_T(floor_T(negative_T(x))); }

// A sum this large has no room for a fraction, so the addition rounds.
fn rint_T(x: T) -> T {
    let large = two_to_T(i32(FRACTION_BITS_T));
    return select(x, copysign_T(subtract_T(add_T(absolute_T(x), large), large), x), last_place_T(x) < 0);
}

// It is exact, by long division of the significands.
fn fmod_T(a: T, b: T) -> T {
    if !isfinite_T(a) | isnan_T(b) | is_zero_T(b) { return nan_T(); }
    if magnitude_T(a) < magnitude_T(b) { return a; }
    let divisor = significand_T(b);
    var rest = significand_T(a) % divisor;
    for (var gap = last_place_T(a) - last_place_T(b); gap > 0; gap -= 8) {
        rest = (rest << u32(min(gap, 8))) % divisor;
    }
    return copysign_T(scaled_T(T(S(rest)), last_place_T(b)), a);
}

// Whether the remainder that `fmod` gave must move to the side of the divisor.
fn is_across_T(rest: T, b: T) -> bool { return !is_zero_T(rest) & (less_T(b, 0.0) != less_T(rest, 0.0)); }

fn remainder_T(a: T, b: T) -> T {
    let rest = fmod_T(a, b);
    return select(select(rest, add_T(rest, b), is_across_T(rest, b)), copysign_T(0.0, b), is_zero_T(rest));
}

fn floor_divide_T(a: T, b: T) -> T {
    let rest = fmod_T(a, b);
    let quotient = subtract_T(divide_T(subtract_T(a, rest), b), select(T(0), T(1), is_across_T(rest, b)));
    // The quotient is whole but for the rounding of the division.
    let below = floor_T(quotient);
    let whole = select(below, add_T(below, 1.0), less_T(0.5, subtract_T(quotient, below)));
    let plain = divide_T(a, b);
    return select(select(whole, copysign_T(0.0, plain), is_zero_T(quotient)), plain, is_zero_T(b));
}

fn divmod_T(a: T, b: T) -> T { return floor_divide_T(a, b); }

// Casts. What does not fit gives the least integer, as on x86.
fn to_int32_T(x: T) -> i32 { return select(i32(-2147483648), i32(x), less_T(absolute_T(x), 2147483648.0)); }

fn to_uint32_T(x: T) -> u32 {
    let signed = select(0u, bitcast<u32>(i32(x)), less_T(-2147483649.0, x) & less_T(x, 0.0));
    return select(signed, u32(x), less_T(0.0, x) & less_T(x, 4294967296.0));
}

fn to_int64_T(x: T) -> i64 {
    return select(bitcast<i64>(1lu << 63u), i64(x), less_T(absolute_T(x), 9223372036854775808.0));
}

fn to_uint64_T(x: T) -> u64 {
    let signed = select(0lu, bitcast<u64>(i64(x)), less_equal_T(-9223372036854775808.0, x) & less_T(x, 0.0));
    return select(signed, u64(x), less_T(0.0, x) & less_T(x, 18446744073709551616.0));
}
