//! Writes one shader, and launches it.
//!
//! Sizes, strides and scalars go into parameters and not into the code, so one pipeline serves all of them.

mod storage;
mod walk;

use std::rc::Rc;

use arrlang_core::array::Scalar;
use arrlang_core::kernels::accelerator::Attempt;

use self::storage::Slot;
use crate::device::{Device, Launch};
use crate::element::decoded;
use crate::view::{MOST_ELEMENTS, require};

/// The threads in a group. Every adapter allows this many.
pub const GROUP: usize = 256;

/// Mesa's software driver ends a thread's loops early, with no error, once they have turned 65,535 times in all.
pub const MOST_TURNS: usize = 60_000;
/// No function of the library loops more often, which `fmod` does for the widest gap between exponents.
pub const MOST_TURNS_OF_A_CALL: usize = 270;

pub struct Shader<'a> {
    device: &'a Rc<Device>,
    /// The first two are a zero and the number of the first group.
    parameters: Vec<u32>,
    slots: Vec<Slot>,
    /// What stands outside `main`.
    declarations: String,
    names: usize,
}

impl<'a> Shader<'a> {
    pub fn new(device: &'a Rc<Device>) -> Self {
        Self { device, parameters: vec![0; 2], slots: Vec::new(), declarations: String::new(), names: 0 }
    }

    /// Code for a `u32`. A negative stride wraps, and so does the arithmetic on it.
    pub fn word(&mut self, value: usize) -> String {
        self.parameters.push(value as u32);
        parameter(self.parameters.len() - 1)
    }

    /// Statements that give each word its name.
    pub fn words<const N: usize>(&mut self, words: [(&str, usize); N]) -> String {
        words.map(|(name, value)| format!("let {name} = {};\n", self.word(value))).concat()
    }

    pub fn constant(&mut self, value: Scalar) -> String {
        let [low, high, ..]: [u32; 4] = value.assume();
        let bits = match value.dtype().size() {
            8 => format!("(u64({}) | (u64({}) << 32u))", self.word(low as usize), self.word(high as usize)),
            _ => self.word(low as usize),
        };
        decoded(&bits, value.dtype())
    }

    /// A name for a variable that no other has.
    pub fn name(&mut self) -> String {
        self.names += 1;
        format!("v{}", self.names)
    }

    pub fn declare(&mut self, code: &str) {
        self.declarations += code;
    }

    /// Runs `body` for each `thread` below `threads`. It takes about `work` operations.
    pub fn launch(mut self, threads: usize, work: usize, body: &str) -> Attempt<()> {
        require(threads <= MOST_ELEMENTS)?;
        let count = self.word(threads);
        let body = format!("let thread = group * {GROUP}u + lane;\nif thread >= {count} {{ return; }}\n{body}");
        self.launch_groups(threads.div_ceil(GROUP), work * threads.min(GROUP), &body)
    }

    /// Runs `body` for each `lane` of each `group` below `groups`. A group takes about `work` operations.
    pub fn launch_groups(mut self, groups: usize, work: usize, body: &str) -> Attempt<()> {
        require(groups <= MOST_ELEMENTS)?;
        let (storage, bindings) = self.bind();
        self.parameters.resize(self.parameters.len().next_multiple_of(4), 0);
        let code = format!(
            "@group(0) @binding(0) var<uniform> p: array<vec4<u32>, {rows}>;
            fn hidden_zero() -> u32 {{ return {zero}; }}
            {storage}{declarations}
            @compute @workgroup_size({GROUP})
            fn main(@builtin(workgroup_id) id: vec3<u32>, @builtin(local_invocation_index) lane: u32) {{
                let group = id.x + {first_group};
                {body}
            }}\n",
            rows = self.parameters.len() / 4,
            zero = parameter(0),
            first_group = parameter(Launch::FIRST_GROUP),
            declarations = self.declarations,
        );
        let launch =
            Launch { code, bindings, parameters: self.parameters, groups: groups as u64, work_of_a_group: work as u64 };
        require(launch.fits(self.device))?;
        Ok(self.device.launch(launch)?)
    }
}

fn parameter(number: usize) -> String {
    format!("p[{}].{}", number / 4, ["x", "y", "z", "w"][number % 4])
}
