// Integers. They wrap, and dividing by zero gives 0. Narrow ones come extended to 32 bits, and are cut afterwards.

// Hides where `x` came from.
fn keep_T(x: T) -> T { return x ^ T(hidden_zero()); }

fn add_T(a: T, b: T) -> T { return a + b; }

fn subtract_T(a: T, b: T) -> T { return a - b; }

fn multiply_T(a: T, b: T) -> T { return a * b; }

fn square_T(x: T) -> T { return x * x; }

fn negative_T(x: T) -> T { return T(0) - x; }

fn absolute_T(x: T) -> T { return select(x, negative_T(x), x < T(0)); }

fn sign_T(x: T) -> T { return T(x > T(0)) - T(x < T(0)); }

fn positive_T(x: T) -> T { return x; }

fn conjugate_T(x: T) -> T { return x; }

fn floor_T(x: T) -> T { return x; }

fn ceil_T(x: T) -> T { return x; }

fn trunc_T(x: T) -> T { return x; }

fn isnan_T(x: T) -> bool { return false; }

fn isinf_T(x: T) -> bool { return false; }

fn isfinite_T(x: T) -> bool { return true; }

// Rounded toward zero. It divides magnitudes, since drivers differ on negative operands.
fn quotient_T(a: T, b: T) -> T {
    let size = bitcast<T>(bitcast<U>(absolute_T(a)) / max(bitcast<U>(absolute_T(b)), U(1)));
    return select(select(size, negative_T(size), (a < T(0)) != (b < T(0))), T(0), b == T(0));
}

fn fmod_T(a: T, b: T) -> T { return select(a - quotient_T(a, b) * b, T(0), b == T(0)); }

// Whether the remainder that `fmod` gave must move to the side of the divisor.
fn is_across_T(rest: T, b: T) -> bool { return (rest != T(0)) & ((rest < T(0)) != (b < T(0))); }

fn floor_divide_T(a: T, b: T) -> T { return quotient_T(a, b) - T(is_across_T(fmod_T(a, b), b)); }

fn divmod_T(a: T, b: T) -> T { return floor_divide_T(a, b); }

fn remainder_T(a: T, b: T) -> T {
    let rest = fmod_T(a, b);
    return select(rest, rest + b, is_across_T(rest, b));
}

fn power_T(a: T, b: T) -> T {
    var result = T(1);
    var base = a;
    for (var exponent = b; exponent > T(0); exponent >>= 1u) {
        result *= select(T(1), base, (exponent & T(1)) != T(0));
        base *= base;
    }
    return result;
}

fn equal_T(a: T, b: T) -> bool { return a == b; }

fn not_equal_T(a: T, b: T) -> bool { return a != b; }

fn less_T(a: T, b: T) -> bool { return a < b; }

fn less_equal_T(a: T, b: T) -> bool { return a <= b; }

fn greater_T(a: T, b: T) -> bool { return a > b; }

fn greater_equal_T(a: T, b: T) -> bool { return a >= b; }

fn maximum_T(a: T, b: T) -> T { return max(a, b); }

fn minimum_T(a: T, b: T) -> T { return min(a, b); }

fn fmax_T(a: T, b: T) -> T { return max(a, b); }

fn fmin_T(a: T, b: T) -> T { return min(a, b); }

fn bitwise_and_T(a: T, b: T) -> T { return a & b; }

fn bitwise_or_T(a: T, b: T) -> T { return a | b; }

fn bitwise_xor_T(a: T, b: T) -> T { return a ^ b; }

fn invert_T(x: T) -> T { return ~x; }

fn is_shift_count_T(count: T) -> bool { return bitcast<U>(count) < U(BITS); }

fn left_shift_T(x: T, count: T) -> T { return select(T(0), x << u32(count), is_shift_count_T(count)); }

fn right_shift_T(x: T, count: T) -> T { return select(T(0) - T(x < T(0)), x >> u32(count), is_shift_count_T(count)); }

// An index as counted from the start of an axis. One that is out of bounds gives the size.
fn entry_T(index: T, size: T) -> u32 {
    let entry = select(index, index + size, index < T(0));
    return u32(min(bitcast<U>(entry), bitcast<U>(size)));
}
