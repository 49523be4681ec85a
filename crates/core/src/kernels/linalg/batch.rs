//! The driver of every decomposition: outputs, scratch, threads, and what a failed matrix does.

use std::mem::MaybeUninit;
use std::ops::Range;
use std::rc::Rc;
use std::sync::{Mutex, PoisonError};

use bytemuck::Pod;
use faer::dyn_stack::StackReq;
use smallvec::SmallVec;

use super::gemm::{Crew, WORTH_THREADS};
use super::scratch::Scratch;
use crate::array::rules::{Factors, MOST_FACTORS, OnFailure};
use crate::array::{Array, Context, DType, Layout};
use crate::budget::{Fault, Result, Stop, fault, out_of_memory};
use crate::kernels::parallel::{TASK, for_each};

/// Scratch of up to this many bytes is on the thread's stack.
const INLINE_SCRATCH: usize = 4096;
/// A decomposition has steps that one thread takes alone, so it needs more work than a product to repay the others.
const WORTH_SHARING: usize = 4 * WORTH_THREADS;
/// Starting on a matrix costs about as much as this many multiplications.
const COST_OF_A_MATRIX: usize = 32;

pub type Outputs = SmallVec<[Array; MOST_FACTORS]>;

/// One matrix's part of each output, in C order. Those past the last output are empty.
pub type Parts<'a> = [&'a mut [u8]; MOST_FACTORS];

pub type Outcome<T = ()> = std::result::Result<T, Failure>;

/// Writes the outputs of the matrix with the given number.
type Kernel<'a> = &'a (dyn Fn(usize, Parts, Scratch, Crew) -> Outcome + Sync);

#[derive(Clone, Copy)]
pub enum Failure {
    Singular,
    NotPositiveDefinite,
    NotFinite,
    NoConvergence,
    NoScratch(usize),
    Stopped(Stop),
}

impl From<Stop> for Failure {
    fn from(stop: Stop) -> Self {
        Self::Stopped(stop)
    }
}

#[inline(always)]
pub fn typed<T: Pod>(part: &mut [u8]) -> &mut [T] {
    // An empty part need not be aligned.
    if part.is_empty() { &mut [] } else { bytemuck::cast_slice_mut(part) }
}

/// Room for vectors of these lengths.
pub fn room_for<T>(lengths: &[usize]) -> StackReq {
    lengths.iter().fold(StackReq::EMPTY, |room, &len| room.and(StackReq::new::<T>(len)))
}

pub struct Batch<'a> {
    pub context: &'a Rc<Context>,
    pub factors: &'a Factors,
    pub on_failure: OnFailure,
}

impl Batch<'_> {
    /// The multiplications in an elimination of one matrix, roughly.
    pub fn elimination_work(&self) -> usize {
        let Factors { rows, columns, .. } = *self.factors;
        (rows * columns).saturating_mul(rows.min(columns))
    }

    /// Runs `kernel`, which takes about `work` multiplications, on each matrix. `scratch` tells what it needs with a
    /// given number of threads. Neither is called if the outputs are empty.
    pub fn run(&self, work: usize, scratch: &dyn Fn(usize) -> StackReq, kernel: Kernel) -> Result<Outputs> {
        let mut outputs = Outputs::new();
        for layout in &self.factors.outputs {
            outputs.push(self.allocate(layout)?);
        }
        if outputs.iter().all(|output| output.size() == 0) {
            return Ok(outputs);
        }
        // Sizes beyond any memory are refused before faer computes with them.
        self.context.budget.admit(self.factors.rows * self.factors.columns * self.factors.working.size())?;
        let count: usize = self.factors.batch.iter().product();
        let mut borrows = outputs.iter().map(Array::bytes_mut).collect::<Result<SmallVec<[_; MOST_FACTORS]>>>()?;
        let mut parts = Parts::default();
        let mut sizes = [0; MOST_FACTORS];
        for (at, (bytes, output)) in borrows.iter_mut().zip(&outputs).enumerate() {
            sizes[at] = output.size() / count * output.dtype().size();
            parts[at] = &mut bytes[..sizes[at] * count];
        }
        // Threads go across a batch that has enough matrices for them, and else into each matrix.
        let is_shared = work >= WORTH_SHARING && count < self.context.threads();
        let crew = if is_shared { Crew::shared(self.context) } else { Crew::alone(self.context) };
        let job = Job { kernel, crew, sizes, scratch: scratch(crew.threads), on_failure: self.on_failure };
        let in_task = if is_shared { count } else { (2 * TASK).div_ceil(work.saturating_add(COST_OF_A_MATRIX)) };
        let threads = self.context.threads().min(count.div_ceil(in_task));
        let _scratch = self.context.budget.charge(job.scratch_bytes().saturating_mul(threads))?;
        let failure = match count <= in_task {
            true => job.run(0..count, parts).err(),
            false => self.spread(&job, count, in_task, parts)?,
        };
        drop(borrows);
        failure.map_or(Ok(outputs), |(number, failure)| Err(self.report(number, failure)))
    }

    fn allocate(&self, layout: &Layout) -> Result<Array> {
        let dtype = if layout.dtype.is_inexact() { layout.dtype.promote(DType::F64) } else { layout.dtype };
        Array::dirty(self.context, dtype, &layout.shape)
    }

    /// Runs tasks of `in_task` matrices on the threads, and gives the first matrix that failed.
    fn spread(&self, job: &Job, count: usize, in_task: usize, mut parts: Parts) -> Result<Option<(usize, Failure)>> {
        let tasks = (0..count).step_by(in_task).map(|first| {
            let numbers = first..count.min(first + in_task);
            (job.take(&mut parts, numbers.len()), numbers)
        });
        let earliest = Mutex::new(None::<(usize, Failure)>);
        for_each(
            self.context,
            tasks.collect::<Vec<_>>().into_iter(),
            || (),
            |(), (parts, numbers)| {
                if let Err(failed) = job.run(numbers, parts) {
                    let mut earliest = earliest.lock().unwrap_or_else(PoisonError::into_inner);
                    if earliest.is_none_or(|(earlier, _)| failed.0 < earlier) {
                        *earliest = Some(failed);
                    }
                }
                Ok(())
            },
        )?;
        Ok(earliest.into_inner().unwrap_or_else(PoisonError::into_inner))
    }

    fn report(&self, number: usize, failure: Failure) -> Fault {
        let problem = match failure {
            Failure::Singular => "is singular",
            Failure::NotPositiveDefinite => "is not positive definite",
            Failure::NotFinite => "holds NaN or infinity",
            Failure::NoConvergence => "made the iteration fail to converge",
            Failure::NoScratch(bytes) => return out_of_memory(bytes),
            Failure::Stopped(stop) => return self.context.budget.stop(stop),
        };
        match self.factors.batch.is_empty() {
            true => fault!(LinAlg, "the matrix {problem}"),
            false => fault!(LinAlg, "matrix {number} of the stack {problem}"),
        }
    }
}

/// What a worker needs.
struct Job<'a> {
    kernel: Kernel<'a>,
    crew: Crew<'a>,
    /// The bytes of each output for one matrix.
    sizes: [usize; MOST_FACTORS],
    scratch: StackReq,
    on_failure: OnFailure,
}

impl Job<'_> {
    fn scratch_bytes(&self) -> usize {
        self.scratch.layout().map_or(usize::MAX, |layout| layout.size() + layout.align())
    }

    /// Splits off the parts of the next `count` matrices.
    #[inline(always)]
    fn take<'p>(&self, parts: &mut Parts<'p>, count: usize) -> Parts<'p> {
        std::array::from_fn(|at| parts[at].split_off_mut(..self.sizes[at] * count).unwrap_or_default())
    }

    fn run(&self, numbers: Range<usize>, mut parts: Parts) -> std::result::Result<(), (usize, Failure)> {
        // Scratch aligns its own parts. With glibc, a freed aligned block is too small for the next one like it.
        let mut inline = [MaybeUninit::uninit(); INLINE_SCRATCH];
        let mut heap = Vec::<u8>::new();
        let mut scratch = Scratch::new(match self.scratch_bytes() {
            ..=INLINE_SCRATCH => &mut inline[..],
            bytes => {
                heap.try_reserve_exact(bytes).map_err(|_| (0, Failure::NoScratch(bytes)))?;
                heap.spare_capacity_mut()
            }
        });
        // The scratch comes from the caller's thread, since each thread's allocator would keep a copy.
        for number in numbers {
            let mut own = self.take(&mut parts, 1);
            let lent = own.each_mut().map(|part| &mut **part);
            match self.crew.run(|| (self.kernel)(number, lent, scratch.lend(), self.crew)) {
                Ok(()) => {}
                Err(failure @ (Failure::Stopped(_) | Failure::NoScratch(_))) => return Err((number, failure)),
                Err(failure) if self.on_failure == OnFailure::Raise => return Err((number, failure)),
                Err(_) => own.into_iter().for_each(|part| typed(part).fill(f64::NAN)),
            }
        }
        Ok(())
    }
}
