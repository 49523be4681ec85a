//! The table of ufuncs. A row is a name, a doc and an element function for each group of dtypes;
//! broadcasting, promotion, `out=`, `reduce` and the rest come from shared code.

#[macro_use]
mod declare;
mod arithmetic;
mod floating;
mod logic;
mod special;
mod time;
mod transcendental;

use std::sync::atomic::{AtomicU8, Ordering};

pub use arithmetic::*;
pub use floating::*;
pub use logic::*;
pub use time::*;
#[cfg(test)]
pub use transcendental::*;

use super::elementwise::Kernel;
use super::elementwise::fold::Fold;
use crate::array::rules::{MAX_OPERANDS, Signature, Typing, choose_signature};
use crate::array::{Casting, DType, OperandType, Raw, Scalar};
use crate::budget::Result;

const TABLES: [&[&Ufunc]; 6] =
    [arithmetic::TABLE, floating::TABLE, logic::TABLE, special::TABLE, time::TABLE, transcendental::TABLE];

/// Every ufunc that scripts can name.
pub fn all() -> impl Iterator<Item = &'static Ufunc> {
    TABLES.into_iter().flatten().copied().filter(|ufunc| !ufunc.paths.is_empty())
}

/// The loops that were chosen so far, by the types of the last two operands. An entry is 0 until then.
type Choices = [[AtomicU8; OperandType::COUNT]; OperandType::COUNT];

/// A choice is the number of a loop's group, counted from 1, times this, plus its place in the group.
const MOST_IN_GROUP: usize = 16;

/// A ufunc for one signature.
#[derive(Clone, Copy)]
pub struct Loop {
    pub signature: Signature,
    pub kernel: Kernel,
    /// Whether the kernel also takes one element in place of either block, and an empty first input for what the output
    /// holds beforehand.
    pub is_versatile: bool,
    /// The same function on single elements. Those past its arity are not read. It gives the kernel's bits, but for
    /// the sign and payload of a NaN.
    pub on_elements: fn(Raw, Raw, Raw) -> Raw,
    /// Roughly its time for an element, where an addition takes 1.
    pub cost: usize,
}

impl Loop {
    /// `scalars` have the dtypes of the signature.
    #[inline(always)]
    pub fn on_scalars(&self, scalars: &[Scalar]) -> Scalar {
        let raw = |number: usize| scalars.get(number).map_or(Raw::default(), |scalar| scalar.raw());
        Scalar::from_raw(self.signature.output, (self.on_elements)(raw(0), raw(1), raw(2)))
    }
}

pub struct Ufunc {
    pub name: &'static str,
    /// The name of its row, which no other has. Its gradient rule has that name too.
    pub key: &'static str,
    /// Where the library lists it. One that only other code uses has no path.
    pub paths: &'static [&'static str],
    pub doc: &'static str,
    pub definition: Definition,
    choices: Choices,
}

pub struct Definition {
    pub arity: usize,
    /// In groups of dtypes, in the order in which they are tried.
    loops: &'static [&'static [Loop]],
    pub typing: Typing,
    /// What reducing no elements gives.
    pub identity: Option<f64>,
    /// Whether a reduction may take the elements in any order, and so along several axes.
    pub is_reorderable: bool,
    pub fold: Option<Fold>,
    /// The ufunc that computes the second output, if there is one.
    pub second: Option<&'static Ufunc>,
}

impl Definition {
    const fn new(arity: usize, loops: &'static [&'static [Loop]]) -> Self {
        Self { arity, loops, typing: Typing::Safe, identity: None, is_reorderable: false, fold: None, second: None }
    }

    const fn typing(self, typing: Typing) -> Self {
        Self { typing, ..self }
    }

    const fn reorderable(self) -> Self {
        Self { is_reorderable: true, ..self }
    }

    const fn identity(self, identity: f64) -> Self {
        Self { identity: Some(identity), ..self.reorderable() }
    }

    const fn fold(self, fold: Fold) -> Self {
        Self { fold: Some(fold), ..self.reorderable() }
    }

    const fn second(self, second: &'static Ufunc) -> Self {
        Self { second: Some(second), ..self }
    }
}

impl std::ops::Deref for Ufunc {
    type Target = Definition;

    #[inline(always)]
    fn deref(&self) -> &Definition {
        &self.definition
    }
}

impl Ufunc {
    #[inline(always)]
    pub fn is(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }

    /// The loop for operands of these types. `output` is the `dtype=` argument.
    pub fn choose(&self, operands: &[OperandType], output: Option<DType>, casting: Casting) -> Result<&'static Loop> {
        choose_signature(
            self.name,
            self.typing,
            self.loops.iter().copied().flatten(),
            |found| found.signature,
            operands,
            output,
            casting,
        )
    }

    /// What [`Self::choose`] gives without `dtype=`, for as many operands as the ufunc takes. It is remembered.
    /// The last two must be [plain](DType::is_plain).
    #[inline(always)]
    pub fn loop_for_types(&self, operands: &[OperandType]) -> Option<&'static Loop> {
        // The first of three is not remembered. It need not be for `where`, whose condition counts only by its truth.
        if operands.len() > 2 && self.typing != Typing::Select {
            return self.choose(operands, None, Casting::SameKind).ok();
        }
        let [a, b] = [operands.get(operands.len().saturating_sub(2))?, operands.last()?];
        let entry = &self.choices[a.number()][b.number()];
        match usize::from(entry.load(Ordering::Relaxed)) {
            0 => self.remember(operands, entry),
            choice => self.loops.get(choice / MOST_IN_GROUP - 1)?.get(choice % MOST_IN_GROUP),
        }
    }

    #[cold]
    fn remember(&self, operands: &[OperandType], entry: &AtomicU8) -> Option<&'static Loop> {
        // All the other dtypes share one entry, which stays empty.
        let is_plain = operands.iter().all(|operand| operand.dtype.is_plain());
        let chosen = self.choose(operands, None, Casting::SameKind).ok().filter(|_| is_plain)?;
        for (group, loops) in self.loops.iter().enumerate() {
            if let Some(place) = loops.iter().position(|other| std::ptr::eq(other, chosen)) {
                entry.store(((group + 1) * MOST_IN_GROUP + place) as u8, Ordering::Relaxed);
            }
        }
        Some(chosen)
    }

    /// The loop for operands that all have this dtype.
    #[inline]
    pub fn loop_for(&self, dtype: DType) -> Option<&'static Loop> {
        self.loop_for_types(&[dtype.into(); MAX_OPERANDS][..self.arity])
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::array::Wide;

    /// NaN stands for all NaNs, whose sign and payload may depend on the order of the operands in an instruction.
    fn described(element: Scalar) -> String {
        format!("{} {:?}", element.dtype(), element.to_wide())
    }

    #[test]
    fn each_loop_gives_the_same_on_single_elements_as_on_a_block() {
        const BLOCK: usize = 67;
        let samples = [0.0, -0.0, 1.0, -1.0, 0.3, 2.5, -7.0, 100.0, 1e30, f64::INFINITY, f64::NAN];
        let sample = |dtype: DType, number: usize| {
            let [re, im] = [number, number / 2].map(|at| samples[at % samples.len()]);
            Scalar::from_wide(dtype, Wide::Complex(num_complex::Complex::new(re, im)))
        };
        for ufunc in TABLES.into_iter().flatten() {
            for chosen in ufunc.loops.iter().copied().flatten() {
                let Signature { inputs, output } = chosen.signature;
                let elements = |at: usize| [0, 1, 2].map(|operand| sample(inputs[operand], at + at / 11 * operand));
                let blocks = [0, 1, 2].map(|operand| {
                    let bytes: Vec<u8> = (0..BLOCK).flat_map(|at| elements(at)[operand].bytes().to_vec()).collect();
                    let mut aligned = vec![0u64; 2 * BLOCK];
                    bytemuck::cast_slice_mut(&mut aligned)[..bytes.len()].copy_from_slice(&bytes);
                    aligned
                });
                let blocks = [0, 1, 2].map(|n| &bytemuck::cast_slice(&blocks[n])[..BLOCK * inputs[n].size()]);
                let mut out = vec![0u64; 2 * BLOCK];
                let out = &mut bytemuck::cast_slice_mut(&mut out)[..BLOCK * output.size()];
                (chosen.kernel)(&blocks, out);
                for (at, bytes) in out.chunks(output.size()).enumerate() {
                    let alone = chosen.on_scalars(&elements(at));
                    let in_block = Scalar::from_bytes(output, bytes);
                    assert_eq!(described(alone), described(in_block), "{} of {:?}", ufunc.name, elements(at));
                }
            }
        }
    }
}
