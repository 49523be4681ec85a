//! NumPy's constants.

use super::prelude::*;

builtins!(
    /// The ratio of a circle's circumference to its diameter.
    #[signature("numpy.pi")]
    fn pi(_vm: &Vm) -> Result<f64> {
        Ok(std::f64::consts::PI)
    }

    /// The base of the natural logarithm.
    #[signature("numpy.e")]
    fn e(_vm: &Vm) -> Result<f64> {
        Ok(std::f64::consts::E)
    }

    /// The limit of the harmonic sum less the logarithm.
    #[signature("numpy.euler_gamma")]
    fn euler_gamma(_vm: &Vm) -> Result<f64> {
        Ok(std::f64::consts::EULER_GAMMA)
    }

    /// Positive infinity.
    #[signature("numpy.inf")]
    fn inf(_vm: &Vm) -> Result<f64> {
        Ok(f64::INFINITY)
    }

    /// Not a number.
    #[signature("numpy.nan")]
    fn nan(_vm: &Vm) -> Result<f64> {
        Ok(f64::NAN)
    }

    /// `None`, which in a subscript adds an axis.
    #[signature("numpy.newaxis")]
    fn newaxis(_vm: &Vm) -> Result<()> {
        Ok(())
    }

    /// The release of NumPy whose answers Arr gives.
    #[signature("numpy.__version__")]
    fn version(_vm: &Vm) -> Result<&'static str> {
        Ok("2.4.0")
    }
);
