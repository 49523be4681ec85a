//! An engine's GPU, which its host must allow, and which is opened when it is first needed.

use std::cell::OnceCell;
use std::rc::Rc;

use super::{Args, Result, Value, Vm};
use crate::array::{Array, Context, Placing};
use crate::budget::{self, bail};
use crate::kernels::accelerator::{self, Accelerator};
use crate::kernels::elementwise::{self, Expr};

/// How deep in lists and tuples an array is looked for. `np.block` takes two levels.
const DEPTH: usize = 2;

pub type OpenGpu = fn(&Rc<Context>) -> budget::Result<Box<dyn Accelerator>>;

#[derive(Clone, Copy, Default)]
pub enum GpuAccess {
    #[default]
    Denied,
    Allowed(OpenGpu),
    /// Scripts may ask for it, but all arrays stay on the CPU. It is for `arr check`.
    Pretended,
}

#[derive(Default)]
pub struct Gpu {
    pub access: GpuAccess,
    opened: OnceCell<Box<dyn Accelerator>>,
}

impl Value {
    /// Whether it is an array on the GPU, or work on one.
    #[inline]
    pub fn is_on_gpu(&self) -> bool {
        match self {
            Self::Array(array) => array.is_on_gpu(),
            Self::Pending(work) => work.is_on_gpu(),
            _ => false,
        }
    }

    fn holds_array_on_gpu(&self, depth: usize) -> bool {
        let within = |items: &[Value]| items.iter().any(|item| item.holds_array_on_gpu(depth - 1));
        match self {
            Self::List(list) if depth > 0 => list.read(within),
            Self::Tuple(items) if depth > 0 => within(items),
            _ => self.is_on_gpu(),
        }
    }
}

impl Vm {
    pub fn accelerator(&self) -> Result<&dyn Accelerator> {
        if let Some(opened) = self.gpu.opened.get() {
            return Ok(&**opened);
        }
        let open = match self.gpu.access {
            GpuAccess::Allowed(open) => open,
            GpuAccess::Pretended => bail!(Unknown, "the GPU is not known"),
            GpuAccess::Denied => bail!(
                Runtime,
                "this engine may not use the GPU; a host allows it by allow_gpu(), and arr --sandbox by --device gpu"
            ),
        };
        let opened = open(&self.context)?;
        self.has_unusual_arrays.set(true);
        Ok(&**self.gpu.opened.get_or_init(|| opened))
    }

    /// Puts new arrays of this many elements or more on the GPU.
    pub fn place_on_gpu_from(&self, elements: usize) {
        self.has_unusual_arrays.set(true);
        self.context.placement.place_from(elements);
    }

    /// If one of `values` is on the GPU, new arrays go there too until the result is dropped. So an operation gives its
    /// result there, however it builds that.
    #[inline]
    pub fn place_beside<'v>(&self, values: impl IntoIterator<Item = &'v Value>) -> Option<Placing<'_>> {
        let is_beside =
            self.may_have_unusual_arrays() && values.into_iter().any(|value| value.holds_array_on_gpu(DEPTH));
        is_beside.then(|| self.context.placement.place_all(true))
    }

    pub fn place_beside_arguments(&self, args: Args) -> Option<Placing<'_>> {
        self.place_beside(args.positional.iter().chain(args.keywords.iter().map(|(_, value)| value)))
    }

    /// Runs elementwise work where its operands are.
    #[inline]
    pub fn evaluate(&self, work: &Expr) -> Result<Array> {
        Ok(match work.is_on_gpu() {
            true => accelerator::evaluate(self.accelerator()?, &self.context, work),
            false => elementwise::evaluate(&self.context, work),
        }?)
    }
}
