//! Running results along an axis.
//!
//! A line is cut into parts. Their totals are scanned in the same way, and each part then starts from those before it.

use std::rc::Rc;

use arrlang_core::array::{Dims, Layout, Order};
use arrlang_core::kernels::accelerator::Attempt;

use super::reduce::order_of_parts;
use crate::device::Device;
use crate::element::scalar;
use crate::formula::{Computed, Formula, combined};
use crate::shader::{MOST_TURNS, MOST_TURNS_OF_A_CALL, Shader};
use crate::view::{View, require};

const RUN: usize = 64;

struct Scan<'a> {
    device: &'a Rc<Device>,
    function: &'a str,
    formula: &'a Formula,
    axis: usize,
    target: &'a View,
    lines: usize,
    parts: usize,
    part_len: usize,
    is_along_rows: bool,
}

enum Pass<'a> {
    /// Stores each part's total here.
    Totals(&'a View),
    /// Stores every result, given the running totals of the parts if there are several.
    Results(Option<&'a View>),
}

/// `function` is associative. The formula is at most a cast of an array, and the target is apart from that.
pub fn scan(device: &Rc<Device>, function: &str, formula: &Formula, axis: usize, target: &View) -> Attempt<()> {
    let layout = &target.layout;
    if layout.size() == 0 {
        return Ok(());
    }
    let own = Scan::new(device, function, formula, axis, target, RUN);
    let Scan { lines, parts, is_along_rows, .. } = own;
    if parts == 1 {
        return own.run(Pass::Results(None));
    }
    let table = Layout::dense(layout.dtype, &[lines, parts], order_of_parts(is_along_rows))?;
    let (totals, running) = (device.dense_scratch(table.clone())?, device.dense_scratch(table)?);
    own.run(Pass::Totals(&totals))?;
    scan(device, function, &(&totals).into(), 1, &running)?;
    own.run(Pass::Results(Some(&running)))
}

/// As [`scan`] for any function, with one thread for a whole line.
pub fn scan_in_order(
    device: &Rc<Device>,
    function: &str,
    formula: &Formula,
    axis: usize,
    target: &View,
) -> Attempt<()> {
    let len = target.layout.shape[axis];
    // These two take no turns of their own.
    let turns = if matches!(function, "multiply" | "subtract") { 1 } else { MOST_TURNS_OF_A_CALL };
    require(target.layout.size() > 0 && len <= MOST_TURNS / turns)?;
    Scan::new(device, function, formula, axis, target, len).run(Pass::Results(None))
}

impl<'a> Scan<'a> {
    fn new(
        device: &'a Rc<Device>,
        function: &'a str,
        formula: &'a Formula,
        axis: usize,
        target: &'a View,
        part_len: usize,
    ) -> Self {
        let layout = &target.layout;
        let (lines, parts) = (layout.size() / layout.shape[axis], layout.shape[axis].div_ceil(part_len));
        Self {
            device,
            function,
            formula,
            axis,
            target,
            lines,
            parts,
            part_len,
            is_along_rows: layout.strides[axis] == 1,
        }
    }

    fn run(&self, pass: Pass) -> Attempt<()> {
        let layout = &self.target.layout;
        let mut shader = Shader::new(self.device);
        let mut places = vec![layout.clone()];
        let Computed { code, value } = self.formula.compute(&mut shader, &layout.shape, &mut places)?;
        let others: Dims = layout.axis_order(Order::Keep).into_iter().filter(|&axis| axis != self.axis).collect();
        let (mut before, mut each, mut after) = Default::default();
        match pass {
            Pass::Totals(totals) => after = shader.store(totals, "thread", "total"),
            Pass::Results(running) => {
                each = shader.store(self.target, "at0", "total");
                if let Some(running) = running {
                    let carried = shader.load(running, "thread - part_step");
                    before = format!("if part > 0u {{ total = {carried}; has_total = true; }}");
                }
            }
        }
        let body = format!(
            "{split}{words}{walk}
            var total: {ty};
            var has_total = false;
            {before}
            for (var index = part * part_len; index < min((part + 1u) * part_len, len); index++) {{
                {further}{code}
                total = select({value}, {next}, has_total);
                has_total = true;
                {each}
            }}
            {after}",
            split = shader.split(self.lines, self.parts, self.is_along_rows),
            words = shader.words([("len", layout.shape[self.axis]), ("part_len", self.part_len)]),
            walk = shader.walk(&places, &others, "line"),
            ty = scalar(layout.dtype),
            further = shader.walk_further(&places, &[self.axis], "index"),
            next = combined(self.function, layout.dtype, "total", &value),
        );
        shader.launch(self.lines * self.parts, self.part_len.min(layout.shape[self.axis]) * self.formula.work(), &body)
    }
}
