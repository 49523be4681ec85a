//! What no script can bring about. It needs a driver, and fails without one.

use std::rc::Rc;

use arrlang_core::array::{Array, Context, DType};
use arrlang_core::budget::{Budget, Kind, Limits};
use arrlang_core::kernels::accelerator::{evaluate, upload};
use arrlang_core::kernels::elementwise::Expr;
use arrlang_gpu::{Gpu, Profile};

#[test]
fn a_lost_device_is_an_error_for_whatever_needs_it() {
    let context = Context::new(Rc::new(Budget::new(Limits::default())), None);
    let gpu = Gpu::open(&context, Profile::Full).unwrap();
    let on_cpu = Array::from_slice(&context, &[3], &[1i32, 2, 3]).unwrap();
    let send = || upload(&gpu, &on_cpu, on_cpu.layout().clone());
    let halve = |array: &Array| evaluate(&gpu, &context, &Expr::from(array).cast(DType::I16).unwrap());
    let was_read = send().unwrap();
    assert_eq!(*was_read.slice::<i32>().unwrap(), [1, 2, 3]);
    let queued = halve(&was_read).unwrap();

    gpu.lose();

    for outcome in [queued.get(0).map(drop), halve(&was_read).map(drop), send().map(drop), queued.get(0).map(drop)] {
        let (kind, message) = outcome.unwrap_err().into_parts();
        assert!(kind == Kind::Runtime && message.starts_with("the GPU has failed"), "{message}");
    }
    assert_eq!(*was_read.slice::<i32>().unwrap(), [1, 2, 3]);
}
