// Exponentials, logarithms and trigonometry. WGSL's own refuse `f64`, and in `f32` may keep only 11 bits.

// `high + low` as `turns * ln 2 + rest`, and `exp(rest) - 1` as the sum of two floats.
fn exp_parts_T(high: T, low: T) -> vec3<T> {
    let turns = rint_T(high * LOG2_E_T.x);
    let rest = exact_sum_T(subtract_T(high, turns * SHORT_LN_2_T.x), subtract_T(low, turns * SHORT_LN_2_T.y));
    return vec3(rest.x, keep_T(rest.y + rest.x * (rest.y + rest.x * exp_series_T(rest.x))), turns);
}

fn exp_of_sum_T(x: vec2<T>) -> T {
    let is_in_range = less_T(absolute_T(x.x), EXP_LIMIT_T);
    let parts = exp_parts_T(select(copysign_T(EXP_LIMIT_T, x.x), x.x, is_in_range), select(T(0), x.y, is_in_range));
    let sum = exact_sum_T(1.0, parts.x);
    return select(scaled_T(add_T(sum.x, add_T(sum.y, parts.y)), i32(parts.z)), x.x, isnan_T(x.x));
}

fn exp_T(x: T) -> T { return exp_of_sum_T(vec2(x, 0.0)); }

fn exp2_T(x: T) -> T { return exp_of_sum_T(long_product_T(vec2(x, 0.0), LN_2_T)); }

fn expm1_T(x: T) -> T {
    if !less_T(absolute_T(x), 8.0) { return subtract_T(exp_T(x), 1.0); }
    let parts = exp_parts_T(x, 0.0);
    let scale = two_to_T(i32(parts.z));
    let sum = exact_sum_T(subtract_T(scale, 1.0), multiply_T(scale, parts.x));
    return copysign_T(add_T(sum.x, add_T(sum.y, scale * parts.y)), x);
}

fn sigmoid_T(x: T) -> T { return reciprocal_T(add_T(1.0, exp_T(negative_T(x)))); }

// The logarithm of a finite positive number as the sum of two floats, from `log(m) = 2 atanh((m - 1) / (m + 1))`.
fn long_log_T(x: T) -> vec2<T> {
    let m = mantissa_T(x);
    let exponent = T(binade_T(x));
    let above = subtract_T(m, 1.0);
    let below = exact_sum_T(m, 1.0);
    let s = keep_T(above / below.x);
    let s_low = keep_T(subtract_T(residual_T(above, s, below.x), s * below.y) / below.x);
    let s2 = exact_product_T(s, s);
    let s3 = long_product_T(s2, vec2(s, 0.0));
    let second = long_product_T(s3, TWO_THIRDS_T);
    let rest = keep_T(s3.x * s2.x * log_series_T(s2.x) + 2.0 * s_low * (1.0 + s2.x * (1.0 + s2.x)));
    let first = exact_sum_T(multiply_T(exponent, SHORT_LN_2_T.x), add_T(s, s));
    let both = exact_sum_T(first.x, second.x);
    return exact_sum_T(both.x, keep_T(first.y + both.y + second.y + rest + exponent * SHORT_LN_2_T.y));
}

// `usual` where `x` is finite and positive, and otherwise what any logarithm of it is.
fn as_logarithm_T(x: T, usual: T) -> T {
    let unless_negative = select(select(x, usual, isfinite_T(x)), negative_T(infinity_T()), is_zero_T(x));
    return select(unless_negative, nan_T(), less_T(x, 0.0));
}

fn log_times_T(x: T, factor: vec2<T>) -> T {
    let product = long_product_T(long_log_T(x), factor);
    return as_logarithm_T(x, add_T(product.x, product.y));
}

fn log_T(x: T) -> T { return as_logarithm_T(x, long_log_T(x).x); }

fn log2_T(x: T) -> T { return log_times_T(x, LOG2_E_T); }

fn log10_T(x: T) -> T { return log_times_T(x, LOG10_E_T); }

fn log1p_T(x: T) -> T {
    let sum = exact_sum_T(1.0, x);
    let logarithm = long_log_T(sum.x);
    let usual = copysign_T(add_T(logarithm.x, add_T(logarithm.y, sum.y / sum.x)), x);
    return as_logarithm_T(sum.x, usual);
}

fn logaddexp_T(a: T, b: T) -> T {
    let gap = select(absolute_T(subtract_T(a, b)), T(0), equal_T(a, b));
    return add_T(maximum_T(a, b), log1p_T(exp_T(negative_T(gap))));
}

fn power_T(a: T, b: T) -> T {
    if is_zero_T(b) | equal_T(a, 1.0) { return 1.0; }
    if !are_ordered_T(a, b) { return nan_T(); }
    let size = absolute_T(a);
    let is_whole = equal_T(trunc_T(b), b);
    let is_odd = is_whole & not_equal_T(multiply_T(trunc_T(multiply_T(b, 0.5)), 2.0), b);
    var result = exp_of_sum_T(long_product_T(long_log_T(size), vec2(b, 0.0)));
    if is_zero_T(a) | isinf_T(a) | isinf_T(b) {
        result = select(select(T(0), infinity_T(), less_T(1.0, size) != signbit_T(b)), T(1), equal_T(size, 1.0));
    } else if signbit_T(a) & !is_whole {
        return nan_T();
    }
    return negative_if_T(result, signbit_T(a) & is_odd);
}

fn float_power_T(a: T, b: T) -> T { return power_T(a, b); }

fn whole_power_T(a: T, b: T) -> T { return power_T(a, b); }

fn cbrt_T(x: T) -> T {
    let root = exp_of_sum_T(long_product_T(long_log_T(absolute_T(x)), 0.5 * TWO_THIRDS_T));
    return select(x, copysign_T(root, x), isfinite_T(x) & !is_zero_T(x));
}

// `exp(size) / 2`, which is finite a little further than `exp(size)`.
fn half_exp_T(size: T) -> T {
    let exponent = exact_sum_T(size, -LN_2_T.x);
    return exp_of_sum_T(vec2(exponent.x, subtract_T(exponent.y, LN_2_T.y)));
}

fn sinh_T(x: T) -> T {
    let size = absolute_T(x);
    if !less_T(size, 20.0) { return copysign_T(half_exp_T(size), x); }
    let e = expm1_T(size);
    return copysign_T(multiply_T(0.5, add_T(e, divide_T(e, add_T(e, 1.0)))), x);
}

fn cosh_T(x: T) -> T {
    let half = half_exp_T(absolute_T(x));
    return add_T(half, divide_T(0.25, half));
}

fn tanh_T(x: T) -> T {
    let e = expm1_T(multiply_T(2.0, minimum_T(absolute_T(x), 20.0)));
    return copysign_T(divide_T(e, add_T(e, 2.0)), x);
}

fn arcsinh_T(x: T) -> T {
    let size = absolute_T(x);
    if less_T(1e9, size) { return copysign_T(add_T(log_T(size), LN_2_T.x), x); }
    let square = square_T(size);
    return copysign_T(log1p_T(add_T(size, divide_T(square, add_T(1.0, sqrt_T(add_T(1.0, square)))))), x);
}

fn arccosh_T(x: T) -> T {
    if less_T(x, 1.0) { return nan_T(); }
    if less_T(1e9, x) { return add_T(log_T(x), LN_2_T.x); }
    let above = subtract_T(x, 1.0);
    return log1p_T(add_T(above, sqrt_T(multiply_T(above, add_T(x, 1.0)))));
}

fn arctanh_T(x: T) -> T {
    let size = absolute_T(x);
    return copysign_T(multiply_T(0.5, log1p_T(divide_T(add_T(size, size), subtract_T(1.0, size)))), x);
}

// The bits of 2 / pi, after 64 zeros.
const TWO_OVER_PI = array<u32, 42>(
    0u, 0u, 0xa2f9836eu, 0x4e441529u, 0xfc2757d1u, 0xf534ddc0u, 0xdb629599u, 0x3c439041u, 0xfe5163abu, 0xdebbc561u,
    0xb7246e3au, 0x424dd2e0u, 0x06492eeau, 0x09d1921cu, 0xfe1deb1cu, 0xb129a73eu, 0xe88235f5u, 0x2ebb4484u,
    0xe99c7026u, 0xb45f7e41u, 0x3991d639u, 0x835339f4u, 0x9c845f8bu, 0xbdf9283bu, 0x1ff897ffu, 0xde05980fu,
    0xef2f118bu, 0x5a0a6d1fu, 0x6d367ecfu, 0x27cb09b7u, 0x4f463f66u, 0x9e5fea2du, 0x7527bac7u, 0xebe5f17bu,
    0x3d0739f7u, 0x8a5292eau, 0x6bfb5fb1u, 0x1f8d5d08u, 0x56033046u, 0xfc7b6babu, 0xf0cfbc20u, 0x9af4361du,
);

// The eight bits of 2 / pi that follow the first `skipped` after the point.
fn byte_of_two_over_pi(skipped: i32) -> u32 {
    let start = u32(skipped + 64);
    let shift = start % 32u;
    return ((TWO_OVER_PI[start / 32u] << shift) | ((TWO_OVER_PI[start / 32u + 1u] >> 1u) >> (31u - shift))) >> 24u;
}

// Payne and Hanek's reduction: the significand times just the bits of 2 / pi that count modulo 4, from the last byte.
fn many_quarter_turns_T(size: T) -> vec2<T> {
    var carry = U(0);
    var digit = 0u;
    // The fraction of a quarter turn, and one less that. Either may be tiny.
    var past = T(0);
    var short = T(1);
    for (var place = REDUCTION_BYTES_T - 1; place >= 0; place--) {
        carry += significand_T(size) * U(byte_of_two_over_pi(last_place_T(size) - 2 + 8 * place));
        digit = u32(carry & U(255));
        carry >>= 8u;
        let top = select(255u, 63u, place == 0);
        let unit = select(T(1.0 / 256.0), T(1.0 / 64.0), place == 0);
        past = multiply_T(add_T(past, T(digit & top)), unit);
        short = multiply_T(add_T(short, T(~digit & top)), unit);
    }
    let rest = long_product_T(vec2(select(past, -short, (digit & 32u) != 0u), 0.0), HALF_PI_T);
    return vec2(add_T(rest.x, rest.y), T((digit + 32u) / 64u));
}

// What is left of `|x|` after the nearest whole number of quarter turns, and that number or its last bits.
fn quarter_turns_T(x: T) -> vec2<T> {
    let size = absolute_T(x);
    if !isfinite_T(x) { return vec2(nan_T(), 0.0); }
    if less_T(FEW_TURNS_T, size) { return many_quarter_turns_T(size); }
    let turns = rint_T(size * 0.6366197723675814);
    let parts = turns * SHORT_HALF_PI_T;
    return vec2(subtract_T(subtract_T(subtract_T(subtract_T(size, parts.x), parts.y), parts.z), parts.w), turns);
}

// The sine of `rest` and so many quarter turns.
fn turned_sine_T(rest: T, turns: u32) -> T {
    let square = square_T(rest);
    let sine = add_T(rest, multiply_T(rest, square * sine_series_T(square)));
    let cosine = subtract_T(1.0, subtract_T(0.5 * square, square * square * cosine_series_T(square)));
    return negative_if_T(select(sine, cosine, (turns & 1u) != 0u), (turns & 2u) != 0u);
}

fn sin_T(x: T) -> T {
    let angle = quarter_turns_T(x);
    return negative_if_T(turned_sine_T(angle.x, u32(angle.y)), signbit_T(x));
}

fn cos_T(x: T) -> T {
    let angle = quarter_turns_T(x);
    return turned_sine_T(angle.x, u32(angle.y) + 1u);
}

fn tan_T(x: T) -> T {
    let angle = quarter_turns_T(x);
    let ratio = divide_T(turned_sine_T(angle.x, u32(angle.y)), turned_sine_T(angle.x, u32(angle.y) + 1u));
    return negative_if_T(ratio, signbit_T(x));
}

fn arctan2_T(y: T, x: T) -> T {
    if !are_ordered_T(y, x) { return nan_T(); }
    let is_steep = magnitude_T(y) > magnitude_T(x);
    let shorter = absolute_T(select(y, x, is_steep));
    let longer = absolute_T(select(x, y, is_steep));
    let slope = select(select(divide_T(shorter, longer), T(1), isinf_T(shorter)), T(0), is_zero_T(shorter));
    // Beyond an angle of pi / 8, the series is taken around pi / 4.
    let is_wide = less_T(0.41421356237309503, slope);
    let t = select(slope, divide_T(subtract_T(slope, 1.0), add_T(slope, 1.0)), is_wide);
    var angle = add_T(t, multiply_T(t, t * t * arctan_series_T(square_T(t))));
    var quarters = select(T(0), T(0.5), is_wide);
    quarters = select(quarters, 1.0 - quarters, is_steep);
    quarters = select(quarters, 2.0 - quarters, signbit_T(x));
    angle = negative_if_T(angle, is_steep != signbit_T(x));
    let start = long_product_T(vec2(quarters, 0.0), HALF_PI_T);
    return copysign_T(add_T(start.x, add_T(start.y, angle)), y);
}

fn arctan_T(x: T) -> T { return arctan2_T(x, 1.0); }

fn other_side_T(x: T) -> T { return sqrt_T(multiply_T(subtract_T(1.0, x), add_T(1.0, x))); }

fn arcsin_T(x: T) -> T { return arctan2_T(x, other_side_T(x)); }

fn arccos_T(x: T) -> T { return arctan2_T(other_side_T(x), x); }
