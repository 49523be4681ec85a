//! Working memory for one decomposition, handed out from a block that was charged beforehand.
#![allow(unsafe_code)]

use std::mem::MaybeUninit;

use faer::dyn_stack::{MemStack, StackReq};

use super::batch::{Failure, Outcome};
use super::dense::Dense;
use super::field::Field;

/// The floats in a cache line, and in the widest register.
pub const LINE: usize = 8;

/// An odd number of lines, so that the entries of a row do not compete for one set of the cache.
pub fn padded_height(rows: usize) -> usize {
    let odd_lines = rows.div_ceil(LINE) | 1;
    odd_lines * LINE
}

/// The elements that [`Scratch::padded`] takes, with the line that it may skip to align them.
pub fn padded_room(rows: usize, columns: usize) -> usize {
    padded_height(rows) * columns + LINE
}

pub struct Scratch<'a> {
    free: &'a mut MemStack,
}

impl<'a> Scratch<'a> {
    pub fn new(bytes: &'a mut [MaybeUninit<u8>]) -> Self {
        Self { free: MemStack::new(bytes) }
    }

    /// The memory that is left. What is taken from it comes back when it is dropped.
    #[inline]
    pub fn lend(&mut self) -> Scratch<'_> {
        Scratch { free: self.free }
    }

    pub fn for_faer(&mut self) -> &mut MemStack {
        self.free
    }

    /// `len` zeros.
    #[inline]
    pub fn vector<T: Copy + Default>(&mut self, len: usize) -> Outcome<&'a mut [T]> {
        self.aligned_to(len, align_of::<T>())
    }

    /// `len` zeros from the start of a cache line, which may skip up to [`LINE`] floats.
    #[inline]
    pub fn lines<T: Field>(&mut self, len: usize) -> Outcome<&'a mut [T]> {
        self.aligned_to(len, LINE * size_of::<f64>())
    }

    #[inline]
    fn aligned_to<T: Copy + Default>(&mut self, len: usize, alignment: usize) -> Outcome<&'a mut [T]> {
        if !self.free.can_hold(StackReq::new_aligned::<T>(len, alignment)) {
            return Err(Failure::NoScratch(len.saturating_mul(size_of::<T>())));
        }
        // Moving the free memory out lets the part that is taken live for `'a`, and not just for this borrow.
        let free = std::mem::replace(&mut self.free, MemStack::new(&mut []));
        let (taken, rest) = free.make_aligned_uninit::<T>(len, alignment);
        self.free = rest;
        taken.fill(MaybeUninit::new(T::default()));
        // SAFETY: `fill` has just written a valid `T` to every element.
        Ok(unsafe { taken.assume_init_mut() })
    }

    #[inline]
    pub fn zeros<T: Field>(&mut self, rows: usize, columns: usize) -> Outcome<Dense<'a, T>> {
        Ok(Dense::new(self.vector(rows * columns)?, rows, columns))
    }

    /// Zeros in columns that are whole cache lines. It takes [`padded_room`] elements.
    #[inline]
    pub fn padded<T: Field>(&mut self, rows: usize, columns: usize) -> Outcome<Dense<'a, T>> {
        Ok(Dense::padded(self.lines(padded_height(rows) * columns)?, rows, columns, padded_height(rows)))
    }

    #[inline]
    pub fn identity<T: Field>(&mut self, rows: usize, columns: usize) -> Outcome<Dense<'a, T>> {
        let mut matrix = self.zeros(rows, columns)?;
        (0..rows.min(columns)).for_each(|at| matrix[(at, at)] = T::of(1.0));
        Ok(matrix)
    }

    /// An identity to gather transformations in. One that is not wanted has no rows, so they cost nothing.
    #[inline]
    pub fn basis<T: Field>(&mut self, side: usize, is_wanted: bool) -> Outcome<Dense<'a, T>> {
        self.identity(if is_wanted { side } else { 0 }, side)
    }

    /// The numbers below `len`.
    pub fn indices(&mut self, len: usize) -> Outcome<&'a mut [usize]> {
        let indices = self.vector(len)?;
        indices.iter_mut().enumerate().for_each(|(at, index)| *index = at);
        Ok(indices)
    }
}
