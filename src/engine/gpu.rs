//! Where the feature `gpu` joins the engine.

use std::rc::Rc;

use super::{Engine, Result};
use crate::array::Context;
use crate::budget;
use crate::kernels::accelerator::Accelerator;

/// `MODEST` makes the adapter act as a small one.
#[cfg(feature = "gpu")]
pub(super) fn open<const MODEST: bool>(context: &Rc<Context>) -> budget::Result<Box<dyn Accelerator>> {
    use arrlang_gpu::{Gpu, Profile};
    Ok(Box::new(Gpu::open(context, if MODEST { Profile::Modest } else { Profile::Full })?))
}

#[cfg(not(feature = "gpu"))]
pub(super) fn open<const MODEST: bool>(_context: &Rc<Context>) -> budget::Result<Box<dyn Accelerator>> {
    budget::bail!(Runtime, "this build of Arr cannot use a GPU; build it with --features gpu")
}

impl Engine {
    /// Opens the GPU, unless a script has, and gives its name. It fails as a script's first use of the GPU would: if
    /// the engine is not [allowed](crate::EngineBuilder::allow_gpu) one, the feature `gpu` is off, or there is none.
    ///
    /// ```
    /// let mut engine = arrlang::Engine::builder().allow_gpu().build();
    /// let device = if engine.open_gpu().is_ok() { "gpu" } else { "cpu" };
    /// engine.set("device", device)?;
    /// assert_eq!(engine.eval::<f64>("ones(1000, device=device).sum()")?, 1000.0);
    /// # Ok::<(), arrlang::Error>(())
    /// ```
    pub fn open_gpu(&mut self) -> Result<String> {
        self.enter(|vm, _| Ok(vm.accelerator()?.report().name))
    }
}
