//! Working memory for one decomposition, handed out from a block that was charged beforehand.
#![allow(unsafe_code)]

use std::mem::MaybeUninit;

use faer::dyn_stack::{MemStack, StackReq};

use super::batch::{Failure, Outcome};
use super::dense::Dense;
use super::field::Field;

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
        if !self.free.can_hold(StackReq::new::<T>(len)) {
            return Err(Failure::NoScratch(len.saturating_mul(size_of::<T>())));
        }
        let free = std::mem::replace(&mut self.free, MemStack::new(&mut []));
        let (taken, rest) = free.make_uninit::<T>(len);
        self.free = rest;
        taken.fill(MaybeUninit::new(T::default()));
        // SAFETY: the line above wrote every element.
        Ok(unsafe { taken.assume_init_mut() })
    }

    #[inline]
    pub fn zeros<T: Field>(&mut self, rows: usize, columns: usize) -> Outcome<Dense<'a, T>> {
        Ok(Dense::new(self.vector(rows * columns)?, rows, columns))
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
