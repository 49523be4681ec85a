//! NumPy's constants.

use super::prelude::*;

builtins! {
    /// The ratio of a circle's circumference to its diameter.
    "numpy.pi"
    fn pi(_vm) -> Result<f64> {
        Ok(std::f64::consts::PI)
    }

    /// The base of the natural logarithm.
    "numpy.e"
    fn e(_vm) -> Result<f64> {
        Ok(std::f64::consts::E)
    }

    /// The limit of the harmonic sum less the logarithm.
    "numpy.euler_gamma"
    fn euler_gamma(_vm) -> Result<f64> {
        Ok(std::f64::consts::EULER_GAMMA)
    }

    /// Positive infinity.
    "numpy.inf"
    fn inf(_vm) -> Result<f64> {
        Ok(f64::INFINITY)
    }

    /// Not a number.
    "numpy.nan"
    fn nan(_vm) -> Result<f64> {
        Ok(f64::NAN)
    }

    /// `None`, which in a subscript adds an axis.
    "numpy.newaxis"
    fn newaxis(_vm) -> Result<()> {
        Ok(())
    }

    /// The release of NumPy whose answers Arr gives.
    "numpy.__version__"
    fn version(_vm) -> Result<&'static str> {
        Ok("2.4.0")
    }
}
