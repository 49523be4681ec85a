//! Arrays on the GPU, as scripts see them.

use super::prelude::*;
use crate::array::can_reside;
use crate::runtime::{Dict, GpuAccess};

impl FromArg<'_> for Device {
    fn from_arg(vm: &Vm, value: &Value) -> Result<Self> {
        match value.as_str() {
            Some("cpu") => Ok(Self::Cpu),
            Some("gpu") => Ok(Self::Gpu),
            _ => bail!(Value, "the device must be 'cpu' or 'gpu', not {}", ops::repr(vm, value)?),
        }
    }
}

/// A scalar stays one on the CPU, and becomes an array with no axes on the GPU.
pub(super) fn moved(vm: &Vm, a: Operand, device: Device) -> Result<Operand> {
    if a.role() != Role::Array && device == Device::Cpu {
        return Ok(a);
    }
    np::to_device(vm, a.into_array(vm)?, device).map(Operand::Array)
}

builtins!(
    /// Where the elements are: `'cpu'` or `'gpu'`.
    #[signature("numpy.ndarray.device")]
    fn device(vm: &Vm, a: Array) -> Result<&'static str> {
        ensure!(!matches!(vm.gpu.access, GpuAccess::Pretended), Unknown, "the device of this array is not known");
        Ok(if a.is_on_gpu() { "gpu" } else { "cpu" })
    }

    /// The array itself if it is on `device`, which is `'cpu'` or `'gpu'`, or else a copy there.
    ///
    /// >>> arange(3).to_device("cpu").device
    /// 'cpu'
    #[signature("numpy.ndarray.to_device(self, device, /, *, stream=None)")]
    fn to_device(vm: &Vm, a: Operand, device: Device, stream: Option<&Value>) -> Result<Operand> {
        ensure!(stream.is_none(), Value, "to_device() takes no stream: all work goes into one queue");
        moved(vm, a, device)
    }

    /// An array of results, moved to the GPU if one of the arrays that they came from is there.
    #[signature("numpy._native.beside(results, *sources)")]
    fn beside(vm: &Vm, results: Array, sources: Rest) -> Result<Array> {
        let moves = can_reside(results.dtype()) && sources.0.iter().any(Value::is_on_gpu);
        if moves { np::to_device(vm, results, Device::Gpu) } else { Ok(results) }
    }

    /// A dict with the GPU's `name`, the kernel `launches` so far, and the bytes `uploaded` and `downloaded`.
    /// With no GPU to be had, it raises `RuntimeError`.
    #[signature("gpu_info()")]
    #[effects(Outside)]
    fn gpu_info(vm: &Vm) -> Result<Value> {
        let report = np::gpu_report(vm)?;
        let info = Dict::new(vm)?;
        info.insert(vm, vm.str("name")?, vm.str(&report.name)?)?;
        let counts = [("launches", report.launches), ("uploaded", report.uploaded), ("downloaded", report.downloaded)];
        for (key, count) in counts {
            info.insert(vm, vm.str(key)?, Value::Int(count as i64))?;
        }
        Ok(info.into())
    }
);
