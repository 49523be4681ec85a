//! An expression as a list of kernel calls on numbered blocks.

use smallvec::SmallVec;

use super::lanes::Cuts;
use super::scratch::Scratch;
use super::{Expr, Inputs, Kernel};
use crate::array::rules::MAX_OPERANDS;
use crate::array::{Array, Scalar};
use crate::budget::Result;
use crate::kernels::parallel::TASK;
use crate::kernels::simd::vectorized;

/// A program's blocks together take about this much, so that they fit the first-level cache.
const CACHED_BYTES: usize = 28 << 10;
/// The least and the most that a block of the widest dtype takes.
const BLOCK_BYTES: [usize; 2] = [2048, 8192];
/// Work that reads and writes this many bytes repays a second thread, however cheap its steps.
pub const SHARED_FROM: usize = 448 << 10;
/// Work that reads and writes this many bytes outgrows the caches that a core has to itself.
const DISTANT_FROM: usize = 4 << 20;
/// A program of this many steps is never away from memory for long.
const FEW_STEPS: usize = 3;
/// Work that reads and writes this many bytes outgrows the last cache of most processors.
const UNCACHED_FROM: usize = 40 << 20;
/// Reductions need blocks of at least this many elements.
pub const SHORTEST_BLOCK: usize = 256;

#[derive(Clone, Copy)]
enum Slot {
    Source(usize),
    /// A block of scratch, and the size of its elements.
    Register(usize, usize),
    /// For a versatile kernel: one element.
    Element(Scalar),
    /// For a versatile kernel: what the output holds.
    Output,
}

struct Instruction {
    kernel: Kernel,
    inputs: SmallVec<[Slot; MAX_OPERANDS]>,
    register: usize,
    element_size: usize,
}

/// It holds no array, so that workers can share it.
#[derive(Default)]
pub struct Program {
    /// The last one writes the result.
    code: SmallVec<[Instruction; 4]>,
    /// Registers that are filled once with a scalar.
    constants: SmallVec<[(usize, Scalar); 2]>,
    registers: usize,
    widest: usize,
    pub result_size: usize,
    block: usize,
    task: usize,
    cost: usize,
    is_in_place: bool,
    outgrows_cache: bool,
}

struct Planner {
    program: Program,
    sources: SmallVec<[Array; 4]>,
    free: SmallVec<[usize; 8]>,
}

impl Planner {
    /// With `is_in_place`, the first operand of the last step is taken from the output.
    fn plan(&mut self, expr: &Expr, is_in_place: bool) -> Result<Slot> {
        let element_size = expr.dtype().size();
        self.program.widest = self.program.widest.max(element_size);
        Ok(match expr {
            Expr::Scalar(scalar) => self.constant(*scalar),
            Expr::Array(_) if let Some(scalar) = expr.only_element()? => self.constant(scalar),
            Expr::Array(watched) => {
                let array = watched.array();
                let known = self
                    .sources
                    .iter()
                    .position(|known| known.shares_buffer(array) && known.layout() == array.layout());
                Slot::Source(known.unwrap_or_else(|| {
                    self.sources.push(array.clone());
                    self.sources.len() - 1
                }))
            }
            Expr::Step(step) => {
                let mut inputs = SmallVec::new();
                // A kernel must have one whole block, by which to tell its form.
                let mut takes_element = step.operation.is_versatile();
                for operand in &step.operands {
                    inputs.push(match operand.only_element()? {
                        _ if is_in_place && inputs.is_empty() => Slot::Output,
                        Some(element) if std::mem::take(&mut takes_element) => Slot::Element(element),
                        _ => self.plan(operand, false)?,
                    });
                }
                self.program.cost += step.operation.cost();
                // The result takes its register before the operands free theirs, since few kernels can work in place.
                let register = self.free.pop().unwrap_or_else(|| self.new_register());
                for (operand, slot) in step.operands.iter().zip(&inputs) {
                    if let (Expr::Step(_), Slot::Register(used, _)) = (operand, slot) {
                        self.free.push(*used);
                    }
                }
                let kernel = step.operation.kernel();
                self.program.code.push(Instruction { kernel, inputs, register, element_size });
                Slot::Register(register, element_size)
            }
        })
    }

    fn new_register(&mut self) -> usize {
        self.program.registers += 1;
        self.program.registers - 1
    }

    fn constant(&mut self, scalar: Scalar) -> Slot {
        let known = self.program.constants.iter().find(|(_, known)| *known == scalar).map(|(register, _)| *register);
        let register = known.unwrap_or_else(|| {
            let register = self.new_register();
            self.program.constants.push((register, scalar));
            register
        });
        Slot::Register(register, scalar.dtype().size())
    }
}

/// The bytes in a block, so that `blocks` of them stay in the cache.
fn cached_block_bytes(blocks: usize) -> usize {
    let share = (CACHED_BYTES / blocks.max(1)).clamp(BLOCK_BYTES[0], BLOCK_BYTES[1]);
    1 << share.ilog2()
}

/// The elements in a thread's task. Mid-sized work is cut evenly, and into more parts the more it costs.
fn task_len(size: usize, cost: usize, sources: usize, widest: usize) -> usize {
    const MOST_PARTS: usize = 8;
    // `TASK` is for elements of eight bytes. Narrower ones take as many bytes.
    let longest = TASK * (8 / widest).max(1);
    let fewest_parts = if size.saturating_mul((sources + 1) * widest) >= SHARED_FROM { 2 } else { 1 };
    let parts = (size.saturating_mul(cost.max(1)) / longest * 2).clamp(fewest_parts, MOST_PARTS);
    size.div_ceil(parts).next_multiple_of(SHORTEST_BLOCK).min(longest)
}

impl Program {
    /// The program for `size` elements of `expr`, and the arrays whose blocks it takes.
    pub fn new(expr: &Expr, size: usize) -> Result<(Self, SmallVec<[Array; 4]>)> {
        Self::plan(expr, size, false)
    }

    /// As [`Self::new`], for a result that goes to `target`.
    pub fn storing(expr: &Expr, target: &Array) -> Result<(Self, SmallVec<[Array; 4]>)> {
        Self::plan(expr, target.size(), expr.updates(target))
    }

    #[inline(always)]
    fn plan(expr: &Expr, size: usize, is_in_place: bool) -> Result<(Self, SmallVec<[Array; 4]>)> {
        let mut planner = Planner { program: Self::default(), sources: SmallVec::new(), free: SmallVec::new() };
        planner.plan(expr, is_in_place)?;
        let Planner { mut program, sources, .. } = planner;
        program.is_in_place = is_in_place;
        program.result_size = expr.dtype().size();
        let read = sources.iter().map(|source| source.size() * source.dtype().size());
        let traffic = read.fold(size.saturating_mul(program.result_size), usize::saturating_add);
        program.outgrows_cache = traffic >= UNCACHED_FROM;
        // Memory is idle during the middle steps of a block, and only a short block lets the processor read ahead.
        let is_read_ahead = traffic >= DISTANT_FROM && program.code.len() > FEW_STEPS;
        let blocks = program.registers + sources.len();
        let block_bytes = if is_read_ahead { BLOCK_BYTES[0] } else { cached_block_bytes(blocks) };
        program.block = (block_bytes / program.widest).max(SHORTEST_BLOCK).min(size.max(1));
        program.task = task_len(size, program.cost, sources.len(), program.widest);
        Ok((program, sources))
    }

    pub fn cuts(&self) -> Cuts {
        Cuts {
            block: self.block,
            block_bytes: self.block * self.widest,
            task: self.task,
            is_one_step: self.code.len() <= 1 && self.constants.is_empty(),
            is_in_place: self.is_in_place,
            outgrows_cache: self.outgrows_cache,
        }
    }

    /// Whether the result is just the one source.
    pub fn is_a_load(&self) -> bool {
        self.code.is_empty() && self.constants.is_empty()
    }

    /// One thread's registers.
    pub fn registers(&self) -> Scratch {
        let mut scratch =
            Scratch::new(if self.cuts().is_one_step { 0 } else { self.registers }, self.block * self.widest);
        for (register, scalar) in &self.constants {
            scratch.blocks().nth(*register).into_iter().for_each(|block| vectorized!(scalar.fill(block)));
        }
        scratch
    }

    /// Computes as many elements as `out` has room for.
    #[inline]
    pub fn run(&self, registers: &mut Scratch, sources: &[&[u8]], out: &mut [u8]) {
        // Sizes are powers of two, and a division would cost as much as a short block.
        let count = out.len() >> self.result_size.trailing_zeros();
        let Some((last, others)) = self.code.split_last() else {
            let only = sources.first().copied().or_else(|| registers.blocks().next().map(|constant| &*constant));
            return out.copy_from_slice(&only.unwrap_or_default()[..out.len()]);
        };
        let (all, stride) = registers.all();
        for instruction in others {
            // Split around the output, so that it can be written while the registers on both sides are read.
            let (before, rest) = all.split_at_mut(instruction.register * stride);
            let (own, after) = rest.split_at_mut(stride);
            let register = |number: usize| match number.checked_sub(instruction.register + 1) {
                None => &before[number * stride..],
                Some(later) => &after[later * stride..],
            };
            instruction.run(register, sources, count, &mut own[..count * instruction.element_size]);
        }
        last.run(|number| &all[number * stride..], sources, count, out);
    }
}

impl Instruction {
    #[inline(always)]
    fn run<'a>(&'a self, register: impl Fn(usize) -> &'a [u8], sources: &[&'a [u8]], count: usize, out: &mut [u8]) {
        let mut inputs = Inputs::default();
        for (input, slot) in inputs.iter_mut().zip(&self.inputs) {
            *input = match *slot {
                Slot::Source(number) => sources[number],
                Slot::Register(number, element_size) => &register(number)[..count * element_size],
                Slot::Element(ref element) => element.bytes(),
                Slot::Output => &[],
            };
        }
        (self.kernel)(&inputs, out);
    }
}
