//! SciPy's special functions. Those with a private path serve functions in `stdlib/scipy/`.

use super::declare::prelude::*;
use crate::kernels::special::*;

/// A real function, computed in double precision. As in SciPy, there is no `float16` loop.
macro_rules! special {
    ($mode:ident |$($x:ident),+| $result:expr) => {
        loops!(|$($x),+| $mode [f32 f64] => {
            $(let $x: f64 = $x.cast();)+
            $result.cast::<T>()
        };).typing(Typing::Division)
    };
}

ufuncs! {
    /// The logistic function `1 / (1 + exp(-x))`.
    ///
    /// >>> from scipy.special import expit; expit([-1000, 0])
    /// array([0. , 0.5])
    EXPIT = expit "scipy.special.expit":
        loops!(|x| (simd fma) [f32 f64] => 1.0 / (1.0 + vector::exp(fma, -x));).typing(Typing::Division);

    /// The inverse of `expit`: `log(x / (1 - x))`.
    ///
    /// >>> from scipy.special import logit; logit([0.5, 0.75])
    /// array([0.        , 1.09861229])
    LOGIT = logit "scipy.special.logit": special!(plain |x| math::logit(x));

    /// The error function.
    ///
    /// >>> from scipy.special import erf; erf([0, 1])
    /// array([0.        , 0.84270079])
    ERF = erf "scipy.special.erf": special!(plain |x| libm::erf(x));

    /// `1 - erf(x)`, accurate for large `x` too.
    ///
    /// >>> from scipy.special import erfc; erfc([0, 1])
    /// array([1.        , 0.15729921])
    ERFC = erfc "scipy.special.erfc": special!(plain |x| libm::erfc(x));

    /// The gamma function, which is `(x - 1)!` for whole `x`.
    ///
    /// >>> from scipy.special import gamma; gamma([5, 0.5])
    /// array([24.        ,  1.77245385])
    GAMMA = gamma "scipy.special.gamma": special!(plain |x| libm::tgamma(x));

    /// The logarithm of the size of `gamma(x)`.
    ///
    /// >>> from scipy.special import gammaln; gammaln([1, 100])
    /// array([  0.        , 359.13420537])
    GAMMALN = gammaln "scipy.special.gammaln": special!(plain |x| log_gamma(x));

    /// The derivative of `gammaln`.
    ///
    /// >>> from scipy.special import digamma; digamma([1, 2])
    /// array([-0.57721566,  0.42278434])
    DIGAMMA = digamma "scipy.special.digamma" "scipy.special.psi": special!(plain |x| digamma(x));

    /// The beta function, `gamma(x1) * gamma(x2) / gamma(x1 + x2)`.
    ///
    /// >>> from scipy.special import beta; beta(2, [1, 3])
    /// array([0.5       , 0.08333333])
    BETA = beta "scipy.special.beta": special!(costly |a, b| beta(a, b));

    /// The logarithm of the size of `beta(x1, x2)`.
    ///
    /// >>> from scipy.special import betaln; betaln(2, [1, 3])
    /// array([-0.69314718, -2.48490665])
    BETALN = betaln "scipy.special.betaln": special!(costly |a, b| log_beta(a, b));

    /// The binomial coefficient `x1` over `x2`, for real numbers.
    ///
    /// >>> from scipy.special import binom; binom([5, 0.5], 2)
    /// array([10.   , -0.125])
    BINOM = binom "scipy.special.binom": special!(costly |n, k| binomial(n, k));

    /// The share of the integral for `gamma(x1)` that lies below `x2`.
    ///
    /// >>> from scipy.special import gammainc; gammainc(2, [1, 3])
    /// array([0.26424112, 0.80085173])
    GAMMAINC = gammainc "scipy.special.gammainc": special!(costly |a, x| gamma_tails(a, x).lower);

    /// `1 - gammainc(x1, x2)`, accurate where that is tiny.
    ///
    /// >>> from scipy.special import gammaincc; gammaincc(2, [1, 3])
    /// array([0.73575888, 0.19914827])
    GAMMAINCC = gammaincc "scipy.special.gammaincc": special!(costly |a, x| gamma_tails(a, x).upper);

    /// The `x` at which `gammainc(x1, x)` is `x2`.
    ///
    /// >>> from scipy.special import gammaincinv; gammaincinv(2, [0.1, 0.5])
    /// array([0.53181161, 1.67834699])
    GAMMAINCINV = gammaincinv "scipy.special.gammaincinv": special!(costly |a, p| gamma_quantile(a, p, true));

    /// The `x` at which `gammaincc(x1, x)` is `x2`.
    ///
    /// >>> from scipy.special import gammainccinv; gammainccinv(2, [0.1, 0.5])
    /// array([3.88972017, 1.67834699])
    GAMMAINCCINV = gammainccinv "scipy.special.gammainccinv": special!(costly |a, p| gamma_quantile(a, p, false));

    /// The share of the integral for `beta(x1, x2)` that lies below `x3`.
    ///
    /// >>> from scipy.special import betainc; betainc(2, 3, [0.1, 0.5])
    /// array([0.0523, 0.6875])
    BETAINC = betainc "scipy.special.betainc": special!(costly |a, b, x| Beta::at(a, b, x).tails().lower);

    /// `1 - betainc(x1, x2, x3)`, accurate where that is tiny.
    ///
    /// >>> from scipy.special import betaincc; betaincc(2, 3, [0.1, 0.5])
    /// array([0.9477, 0.3125])
    BETAINCC = betaincc "scipy.special.betaincc": special!(costly |a, b, x| Beta::at(a, b, x).tails().upper);

    /// The `x` at which `betainc(x1, x2, x)` is `x3`.
    ///
    /// >>> from scipy.special import betaincinv; betaincinv(2, 3, [0.1, 0.5])
    /// array([0.14255932, 0.38572757])
    BETAINCINV = betaincinv "scipy.special.betaincinv": special!(costly |a, b, p| share_of(odds_quantile(a, b, p)));

    /// The probability below `x2` in Student's distribution with `x1` degrees of freedom.
    ///
    /// >>> from scipy.special import stdtr; stdtr(3, [0, 2])
    /// array([0.5       , 0.93033702])
    STDTR = stdtr "scipy.special.stdtr": special!(costly |freedom, t| student_cdf(freedom, t));

    /// The `t` at which `stdtr(x1, t)` is `x2`.
    ///
    /// >>> from scipy.special import stdtrit; stdtrit(3, [0.9, 0.975])
    /// array([1.63774435, 3.18244631])
    STDTRIT = stdtrit "scipy.special.stdtrit": special!(costly |freedom, p| student_quantile(freedom, p));

    /// `exp(x**2) * erfc(x)`, which does not underflow.
    ///
    /// >>> from scipy.special import erfcx; erfcx([0, 100])
    /// array([1.        , 0.00564161])
    ERFCX = erfcx "scipy.special.erfcx": special!(plain |x| erfcx(x));

    /// The inverse of `erf`.
    ///
    /// >>> from scipy.special import erfinv; erfinv([0, 0.5])
    /// array([0.        , 0.47693628])
    ERFINV = erfinv "scipy.special.erfinv": special!(plain |x| inverse_erf(x));

    /// The inverse of `erfc`.
    ///
    /// >>> from scipy.special import erfcinv; erfcinv([1e-30, 0.5])
    /// array([8.14861622, 0.47693628])
    ERFCINV = erfcinv "scipy.special.erfcinv": special!(plain |x| inverse_erfc(x));

    /// The probability below `x` in the standard normal distribution.
    ///
    /// >>> from scipy.special import ndtr; ndtr([0, 1.96])
    /// array([0.5      , 0.9750021])
    NDTR = ndtr "scipy.special.ndtr": special!(plain |x| normal_cdf(x));

    /// The logarithm of `ndtr`, which does not underflow.
    ///
    /// >>> from scipy.special import log_ndtr; log_ndtr([-40, -1])
    /// array([-804.60844201,   -1.84102165])
    LOG_NDTR = log_ndtr "scipy.special.log_ndtr": special!(plain |x| normal_log_cdf(x));

    /// The inverse of `ndtr`.
    ///
    /// >>> from scipy.special import ndtri; ndtri([0.5, 0.975])
    /// array([0.        , 1.95996398])
    NDTRI = ndtri "scipy.special.ndtri": special!(plain |p| normal_quantile(p));

    /// The inverse of `log_ndtr`.
    ///
    /// >>> from scipy.special import ndtri_exp; ndtri_exp([-800, -1])
    /// array([-39.88469484,  -0.33747496])
    NDTRI_EXP = ndtri_exp "scipy.special.ndtri_exp": special!(plain |log| normal_quantile_of_log(log));

    /// `x1 * log(x2)`, which is 0 where `x1` is.
    ///
    /// >>> from scipy.special import xlogy; xlogy([0, 2], [0, 3])
    /// array([0.        , 2.19722458])
    XLOGY = xlogy "scipy.special.xlogy": special!(plain |x, y| xlogy(x, y));

    /// `x1 * log1p(x2)`, which is 0 where `x1` is.
    ///
    /// >>> from scipy.special import xlog1py; xlog1py([0, 2], [-1, 2])
    /// array([0.        , 2.19722458])
    XLOG1PY = xlog1py "scipy.special.xlog1py": special!(plain |x, y| xlog1py(x, y));

    /// The complete elliptic integral of the first kind, of the squared modulus.
    ///
    /// >>> from scipy.special import ellipk; ellipk([0, 0.5])
    /// array([1.57079633, 1.85407468])
    ELLIPK = ellipk "scipy.special.ellipk": special!(plain |m| elliptic(m).0);

    /// The complete elliptic integral of the second kind, of the squared modulus.
    ///
    /// >>> from scipy.special import ellipe; ellipe([0, 0.5])
    /// array([1.57079633, 1.35064388])
    ELLIPE = ellipe "scipy.special.ellipe": special!(plain |m| elliptic(m).1);

    /// The integral of `exp(-t) / t` from `x` to infinity.
    ///
    /// >>> from scipy.special import exp1; exp1([0.5, 2])
    /// array([0.55977359, 0.04890051])
    EXP1 = exp1 "scipy.special.exp1": special!(costly |x| exponential_integral(x));

    /// The Bessel function of the first kind, of the order `x1` at `x2`.
    ///
    /// >>> from scipy.special import jv; jv([0, 2.5], 1)
    /// array([0.76519769, 0.04949681])
    JV = jv "scipy.special.jv" "scipy.special.jn": special!(costly |order, x| bessel_j(order, x));

    /// The Bessel function of the second kind, of the order `x1` at `x2`.
    ///
    /// >>> from scipy.special import yv; yv([0, 2.5], 1)
    /// array([ 0.08825696, -2.87638786])
    YV = yv "scipy.special.yv": special!(costly |order, x| bessel_y(order, x));

    /// The modified Bessel function of the first kind, of the order `x1` at `x2`.
    ///
    /// >>> from scipy.special import iv; iv([0, 2.5], 1)
    /// array([1.26606588, 0.05709891])
    IV = iv "scipy.special.iv": special!(costly |order, x| bessel_i(order, x, false));

    /// The modified Bessel function of the second kind, of the order `x1` at `x2`.
    ///
    /// >>> from scipy.special import kv; kv([0, 2.5], 1)
    /// array([0.42102444, 3.22747953])
    KV = kv "scipy.special.kv": special!(costly |order, x| bessel_k(order, x, false));

    /// `iv(x1, x2) * exp(-abs(x2))`, which does not overflow.
    ///
    /// >>> from scipy.special import ive; ive(2, [1, 1000])
    /// array([0.04993878, 0.01259202])
    IVE = ive "scipy.special.ive": special!(costly |order, x| bessel_i(order, x, true));

    /// `kv(x1, x2) * exp(x2)`, which does not underflow.
    ///
    /// >>> from scipy.special import kve; kve(2, [1, 1000])
    /// array([4.41677005, 0.03970762])
    KVE = kve "scipy.special.kve": special!(costly |order, x| bessel_k(order, x, true));

    /// `jv(0, x)`, more quickly.
    ///
    /// >>> from scipy.special import j0; j0([1, 2])
    /// array([0.76519769, 0.22389078])
    J0 = j0 "scipy.special.j0": special!(plain |x| if x.is_finite() { libm::j0(x) } else { f64::NAN });

    /// `jv(1, x)`, more quickly.
    ///
    /// >>> from scipy.special import j1; j1([1, 2])
    /// array([0.44005059, 0.57672481])
    J1 = j1 "scipy.special.j1": special!(plain |x| if x.is_finite() { libm::j1(x) } else { f64::NAN });

    /// `yv(0, x)`, more quickly.
    ///
    /// >>> from scipy.special import y0; y0([1, 2])
    /// array([0.08825696, 0.51037567])
    Y0 = y0 "scipy.special.y0": special!(plain |x| if x.is_finite() { libm::y0(x) } else { f64::NAN });

    /// `yv(1, x)`, more quickly.
    ///
    /// >>> from scipy.special import y1; y1([1, 2])
    /// array([-0.78121282, -0.10703243])
    Y1 = y1 "scipy.special.y1": special!(plain |x| if x.is_finite() { libm::y1(x) } else { f64::NAN });

    /// `iv(0, x)`.
    ///
    /// >>> from scipy.special import i0; i0([1, 2])
    /// array([1.26606588, 2.2795853 ])
    I0 = i0 "scipy.special.i0": special!(plain |x| bessel_i(0.0, x, false));

    /// `iv(1, x)`.
    ///
    /// >>> from scipy.special import i1; i1([1, 2])
    /// array([0.5651591 , 1.59063685])
    I1 = i1 "scipy.special.i1": special!(plain |x| bessel_i(1.0, x, false));

    /// `ive(0, x)`.
    ///
    /// >>> from scipy.special import i0e; i0e([1, 1000])
    /// array([0.46575961, 0.01261724])
    I0E = i0e "scipy.special.i0e": special!(plain |x| bessel_i(0.0, x, true));

    /// `ive(1, x)`.
    ///
    /// >>> from scipy.special import i1e; i1e([1, 1000])
    /// array([0.20791042, 0.01261093])
    I1E = i1e "scipy.special.i1e": special!(plain |x| bessel_i(1.0, x, true));

    /// `kv(0, x)`.
    ///
    /// >>> from scipy.special import k0; k0([1, 2])
    /// array([0.42102444, 0.11389387])
    K0 = k0 "scipy.special.k0": special!(costly |x| bessel_k(0.0, x, false));

    /// `kv(1, x)`.
    ///
    /// >>> from scipy.special import k1; k1([1, 2])
    /// array([0.60190723, 0.13986588])
    K1 = k1 "scipy.special.k1": special!(costly |x| bessel_k(1.0, x, false));

    /// Faddeeva's function `exp(-x**2) * erfc(-1j * x)`, whose real part is the Voigt profile.
    ///
    /// >>> from scipy.special import wofz; wofz([1 + 1j])
    /// array([0.30474421+0.20821894j])
    WOFZ = wofz "scipy.special.wofz":
        loops!(|z| costly complexes => faddeeva(z.cast()).cast::<T>();).typing(Typing::Division);

    /// `lambertw(x1, x2)`, for a whole `x2`.
    LAMBERT_W = lambertw "scipy.special._native.lambert_w":
        loops!(|z, branch| costly [Complex64] => lambert_w(z, branch.re););

    /// `zeta(x)`.
    RIEMANN_ZETA = riemann_zeta "scipy.special._native.riemann_zeta": special!(costly |s| riemann_zeta(s));

    /// `zeta(x1, x2)`.
    HURWITZ_ZETA = hurwitz_zeta "scipy.special._native.hurwitz_zeta": special!(costly |s, q| hurwitz_zeta(s, q));

    /// `spherical_jn(x1, x2)`, for a whole `x1`.
    SPHERICAL_J = spherical_j "scipy.special._native.spherical_j": special!(costly |n, x| spherical_bessel(n, x, true));

    /// `spherical_yn(x1, x2)`, for a whole `x1`.
    SPHERICAL_Y = spherical_y "scipy.special._native.spherical_y":
        special!(costly |n, x| spherical_bessel(n, x, false));

    /// The logarithm of the derivative of `gammainc` by its last operand.
    LOG_GAMMA_DENSITY = log_gamma_density "scipy.special._native.log_gamma_density":
        special!(costly |a, x| log_gamma_density(a, x));

    /// The logarithm of the derivative of `betainc` by its last operand.
    LOG_BETA_DENSITY = log_beta_density "scipy.special._native.log_beta_density":
        special!(costly |a, b, x| Beta::at(a, b, x).log_density());

    /// `betainc(x1, x2, x3 / (1 + x3))`, without rounding that share.
    ODDS_CDF = odds_cdf "scipy.special._native.odds_cdf":
        special!(costly |a, b, odds| Beta::at_odds(a, b, odds).tails().lower);

    /// The inverse of `odds_cdf`.
    ODDS_QUANTILE = odds_quantile "scipy.special._native.odds_quantile":
        special!(costly |a, b, p| odds_quantile(a, b, p));
}
