//! The kernels that run [Arr](https://docs.rs/arrlang)'s arrays on a GPU, through wgpu.
//!
//! This crate promises no stable interface: depend on `arrlang`, with its feature `gpu`.

// Each module uses only those above it, except that a formula too wide for one shader stores its parts.
mod wgsl;

mod element;

mod device;

mod view;

mod shader;

mod formula;

mod kernels;

use std::rc::Rc;

use arrlang_core::array::rules::{
    Decomposition, Factors, Gathered, OnFailure, Product, Selection, System, reduced_layout,
};
use arrlang_core::array::{Array, Context, DType, Initial, Layout, Order};
use arrlang_core::budget::Result;
use arrlang_core::kernels::accelerator::{Accelerator, Attempt, Report};
use arrlang_core::kernels::elementwise::Expr;
use arrlang_core::kernels::linalg::Outputs;
use arrlang_core::kernels::ufuncs::{ADD, SUBTRACT, Ufunc};

use self::device::Device;
pub use self::device::Profile;
use self::formula::{Formula, function_of};
use self::kernels::scatter::Update;
use self::kernels::{gather, linalg, map, matmul, reduce, scan, scatter};
use self::view::require;

/// One engine's GPU.
pub struct Gpu(Rc<Device>);

impl Gpu {
    /// Connects to the best adapter, which takes a few tenths of a second.
    pub fn open(context: &Rc<Context>, profile: Profile) -> Result<Self> {
        Device::open(context, profile).map(Self)
    }

    /// Ends the device, as a reset of its driver would. It is for tests.
    pub fn lose(&self) {
        self.0.lose();
    }
}

/// The function for a ufunc whose operands may be grouped in any way.
fn associative(ufunc: &Ufunc, dtype: DType) -> Attempt<String> {
    require(ufunc.is_reorderable)?;
    function_of(ufunc, dtype)
}

/// Part of such a product may overflow where the whole does not, as after a zero.
fn is_float_product(function: &str, dtype: DType) -> bool {
    function == "multiply" && dtype.is_inexact()
}

impl Accelerator for Gpu {
    fn report(&self) -> Report {
        let Device { name, launches, uploaded, downloaded, .. } = &*self.0;
        Report { name: name.clone(), launches: launches.get(), uploaded: uploaded.get(), downloaded: downloaded.get() }
    }

    fn upload(&self, bytes: &[u8], target: &Array) -> Attempt<()> {
        require(self.0.reaches(target))?;
        Ok(target.remote(|_| Ok(self.0.filled(bytes.len(), Initial::Bytes(bytes))?)).map(drop)?)
    }

    fn store(&self, work: &Expr, target: &Array) -> Attempt<()> {
        if target.size() == 0 {
            return Ok(());
        }
        require(self.0.reaches(target))?;
        map::store(&self.0, &Formula::of(&self.0, work)?, &self.0.write(target)?)
    }

    fn reduce(&self, ufunc: &Ufunc, work: &Expr, axes: &[usize]) -> Attempt<Array> {
        let (function, model) = (associative(ufunc, work.dtype())?, work.layout());
        let formula = Formula::of(&self.0, work)?;
        let (result, target) = self.0.result(reduced_layout(work.dtype(), &model, axes)?)?;
        match is_float_product(&function, work.dtype()) {
            true => reduce::product(&self.0, &formula, (&model, axes), &target),
            false => reduce::reduce(&self.0, &function, &formula, (&model, axes), &target),
        }?;
        Ok(result)
    }

    fn extreme_positions(&self, rows: &Array, of_max: bool) -> Attempt<Array> {
        let last = rows.ndim() - 1;
        require(self.0.reaches(rows))?;
        let (result, target) = self.0.result(Layout::contiguous(DType::I64, &rows.shape()[..last])?)?;
        let mut positions = reduce::extreme_positions(&self.0, &self.0.read(rows)?, of_max)?;
        positions.layout.select(last, 0);
        map::store(&self.0, &(&positions).into(), &target).map(|()| result)
    }

    fn scan(&self, ufunc: &Ufunc, work: &Expr, axis: usize) -> Attempt<Array> {
        let function = function_of(ufunc, work.dtype())?;
        let is_in_order = !ufunc.is_reorderable || is_float_product(&function, work.dtype());
        let run = if is_in_order { scan::scan_in_order } else { scan::scan };
        let formula = Formula::of(&self.0, work)?;
        let (result, target) = self.0.result(work.layout().dense_like(work.dtype(), Order::Keep)?)?;
        run(&self.0, &function, &formula, axis, &target).map(|()| result)
    }

    fn gather(&self, array: &Array, selection: &Selection, order: Gathered) -> Attempt<Array> {
        gather::gather(&self.0, array, selection, order)
    }

    fn scatter(&self, target: &Array, selection: &Selection, values: &Array, update: Option<&Ufunc>) -> Attempt<()> {
        let functions = |ufunc: &Ufunc| -> Attempt<Update> {
            let among_values = if ufunc.is(&SUBTRACT) { &ADD } else { ufunc };
            let dtype = target.dtype();
            Ok(Update { among_values: associative(among_values, dtype)?, with_element: function_of(ufunc, dtype)? })
        };
        scatter::scatter(&self.0, target, selection, values, update.map(functions).transpose()?)
    }

    fn matmul(&self, a: &Array, b: &Array, product: &Product) -> Attempt<Array> {
        matmul::matmul(&self.0, a, b, product)
    }

    fn decompose(&self, kind: Decomposition, a: &Array, factors: &Factors, on_failure: OnFailure) -> Attempt<Outputs> {
        linalg::decompose(&self.0, kind, a, factors, on_failure)
    }

    fn solve(&self, system: System, sides: [&Array; 2], factors: &Factors, on_failure: OnFailure) -> Attempt<Array> {
        linalg::solve(&self.0, system, sides, factors, on_failure)
    }
}
