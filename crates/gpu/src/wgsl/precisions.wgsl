// What differs between the two precisions. Each series is Taylor's, cut where it no longer counts.

const FRACTION_BITS_f32 = 23u;
const BIAS_f32 = 127i;
const SIGN_f32 = 0x80000000u;
const INFINITY_f32 = 0x7f800000u;

// Beyond this, `exp` is zero or infinite.
const EXP_LIMIT_f32 = f32(110.0);

// Each as the sum of two floats.
const LN_2_f32 = vec2<f32>(0.6931471824645996, -1.9046542121259336e-09);
const LOG2_E_f32 = vec2<f32>(1.4426950216293335, 1.925963033500011e-08);
const LOG10_E_f32 = vec2<f32>(0.4342944920063019, -1.0103049952192578e-08);
const HALF_PI_f32 = vec2<f32>(1.5707963705062866, -4.371138828673793e-08);
const TWO_THIRDS_f32 = vec2<f32>(0.6666666865348816, -1.9868215517249155e-08);

// In parts so short that their products with a count of turns are exact, but for the last.
const SHORT_LN_2_f32 = vec2<f32>(0.693115234375, 3.194618329871446e-05);
const SHORT_HALF_PI_f32 =
    vec4<f32>(1.57080078125, -4.453584551811218e-06, -8.706138032721356e-10, 6.223371969669989e-14);
const FEW_TURNS_f32 = f32(6000.0);
const REDUCTION_BYTES_f32 = 14i;

// (exp(x) - 1 - x) / x^2
fn exp_series_f32(x: f32) -> f32 {
    var sum = f32(1.0 / 40320.0);
    sum = ((sum * x + 1.0 / 5040.0) * x + 1.0 / 720.0) * x + 1.0 / 120.0;
    return ((sum * x + 1.0 / 24.0) * x + 1.0 / 6.0) * x + 1.0 / 2.0;
}

// (2 atanh(s) - 2s - 2s^3 / 3) / s^5, where x = s^2
fn log_series_f32(x: f32) -> f32 {
    var sum = f32(2.0 / 13.0);
    sum = ((sum * x + 2.0 / 11.0) * x + 2.0 / 9.0) * x + 2.0 / 7.0;
    return sum * x + 2.0 / 5.0;
}

// (sin(s) - s) / s^3
fn sine_series_f32(x: f32) -> f32 {
    var sum = f32(1.0 / 362880.0);
    return ((sum * x - 1.0 / 5040.0) * x + 1.0 / 120.0) * x - 1.0 / 6.0;
}

// (cos(s) - 1 + s^2 / 2) / s^4
fn cosine_series_f32(x: f32) -> f32 {
    var sum = f32(-1.0 / 3628800.0);
    return ((sum * x + 1.0 / 40320.0) * x - 1.0 / 720.0) * x + 1.0 / 24.0;
}

// (atan(s) - s) / s^3
fn arctan_series_f32(x: f32) -> f32 {
    var sum = f32(-1.0 / 19.0);
    sum = ((sum * x + 1.0 / 17.0) * x - 1.0 / 15.0) * x + 1.0 / 13.0;
    sum = ((sum * x - 1.0 / 11.0) * x + 1.0 / 9.0) * x - 1.0 / 7.0;
    return (sum * x + 1.0 / 5.0) * x - 1.0 / 3.0;
}

const FRACTION_BITS_f64 = 52u;
const BIAS_f64 = 1023i;
const SIGN_f64 = 0x8000000000000000lu;
const INFINITY_f64 = 0x7ff0000000000000lu;

// Beyond this, `exp` is zero or infinite.
const EXP_LIMIT_f64 = f64(760.0);

// Each as the sum of two floats.
const LN_2_f64 = vec2<f64>(0.6931471805599453, 2.3190468138462996e-17);
const LOG2_E_f64 = vec2<f64>(1.4426950408889634, 2.0355273740931033e-17);
const LOG10_E_f64 = vec2<f64>(0.4342944819032518, 1.098319650216765e-17);
const HALF_PI_f64 = vec2<f64>(1.5707963267948966, 6.123233995736766e-17);
const TWO_THIRDS_f64 = vec2<f64>(0.6666666666666666, 3.700743415417188e-17);

// In parts so short that their products with a count of turns are exact, but for the last.
const SHORT_LN_2_f64 = vec2<f64>(0.6931471806019545, -4.2009150726810846e-11);
const SHORT_HALF_PI_f64 =
    vec4<f64>(1.5707963267341256, 6.077100506303966e-11, 2.0222662487111665e-21, 8.4784276603689e-32);
const FEW_TURNS_f64 = f64(1e6);
const REDUCTION_BYTES_f64 = 24i;

// (exp(x) - 1 - x) / x^2
fn exp_series_f64(x: f64) -> f64 {
    var sum = f64(1.0 / 87178291200.0);
    sum = ((sum * x + 1.0 / 6227020800.0) * x + 1.0 / 479001600.0) * x + 1.0 / 39916800.0;
    sum = ((sum * x + 1.0 / 3628800.0) * x + 1.0 / 362880.0) * x + 1.0 / 40320.0;
    sum = ((sum * x + 1.0 / 5040.0) * x + 1.0 / 720.0) * x + 1.0 / 120.0;
    return ((sum * x + 1.0 / 24.0) * x + 1.0 / 6.0) * x + 1.0 / 2.0;
}

// (2 atanh(s) - 2s - 2s^3 / 3) / s^5, where x = s^2
fn log_series_f64(x: f64) -> f64 {
    var sum = f64(2.0 / 25.0);
    sum = ((sum * x + 2.0 / 23.0) * x + 2.0 / 21.0) * x + 2.0 / 19.0;
    sum = ((sum * x + 2.0 / 17.0) * x + 2.0 / 15.0) * x + 2.0 / 13.0;
    sum = ((sum * x + 2.0 / 11.0) * x + 2.0 / 9.0) * x + 2.0 / 7.0;
    return sum * x + 2.0 / 5.0;
}

// (sin(s) - s) / s^3
fn sine_series_f64(x: f64) -> f64 {
    var sum = f64(1.0 / 355687428096000.0);
    sum = ((sum * x - 1.0 / 1307674368000.0) * x + 1.0 / 6227020800.0) * x - 1.0 / 39916800.0;
    sum = ((sum * x + 1.0 / 362880.0) * x - 1.0 / 5040.0) * x + 1.0 / 120.0;
    return sum * x - 1.0 / 6.0;
}

// (cos(s) - 1 + s^2 / 2) / s^4
fn cosine_series_f64(x: f64) -> f64 {
    var sum = f64(1.0 / 20922789888000.0);
    sum = ((sum * x - 1.0 / 87178291200.0) * x + 1.0 / 479001600.0) * x - 1.0 / 3628800.0;
    return ((sum * x + 1.0 / 40320.0) * x - 1.0 / 720.0) * x + 1.0 / 24.0;
}

// (atan(s) - s) / s^3
fn arctan_series_f64(x: f64) -> f64 {
    var sum = f64(-1.0 / 43.0);
    sum = ((sum * x + 1.0 / 41.0) * x - 1.0 / 39.0) * x + 1.0 / 37.0;
    sum = ((sum * x - 1.0 / 35.0) * x + 1.0 / 33.0) * x - 1.0 / 31.0;
    sum = ((sum * x + 1.0 / 29.0) * x - 1.0 / 27.0) * x + 1.0 / 25.0;
    sum = ((sum * x - 1.0 / 23.0) * x + 1.0 / 21.0) * x - 1.0 / 19.0;
    sum = ((sum * x + 1.0 / 17.0) * x - 1.0 / 15.0) * x + 1.0 / 13.0;
    sum = ((sum * x - 1.0 / 11.0) * x + 1.0 / 9.0) * x - 1.0 / 7.0;
    return (sum * x + 1.0 / 5.0) * x - 1.0 / 3.0;
}
