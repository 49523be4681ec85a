//! Evenly spaced elements, which a loop can read without checking each position.
//!
//! Invariant: `Stepped::new` refuses elements whose first or last position is outside the data.
#![allow(unsafe_code)]

#[derive(Clone, Copy)]
pub struct Stepped<'a, T> {
    data: &'a [T],
    first: usize,
    step: isize,
    len: usize,
}

impl<'a, T: Copy> Stepped<'a, T> {
    /// There is at least one element.
    #[inline(always)]
    pub fn new(data: &'a [T], first: usize, step: isize, len: usize) -> Self {
        let reach = isize::try_from(len.wrapping_sub(1)).ok().and_then(|steps| steps.checked_mul(step));
        let last = reach.and_then(|reach| first.checked_add_signed(reach));
        assert!(last.is_some_and(|last| last.max(first) < data.len()));
        Self { data, first, step, len }
    }

    /// In a loop up to the length, the compiler drops the check.
    #[inline(always)]
    pub fn get(&self, number: usize) -> T {
        assert!(number < self.len);
        // SAFETY: the number is below `len`, so its position lies between the two ends that `new` checked.
        unsafe { *self.data.get_unchecked(self.first.wrapping_add_signed(number as isize * self.step)) }
    }

    /// Each whole group of four elements, in order.
    #[inline(always)]
    pub fn fours(self) -> impl Iterator<Item = [T; 4]> {
        // SAFETY: each number is below `len`, so its position lies between the two ends that `new` checked.
        let get = move |number: usize| unsafe {
            *self.data.get_unchecked(self.first.wrapping_add_signed(number as isize * self.step))
        };
        (0..self.len / 4).map(move |group| [get(4 * group), get(4 * group + 1), get(4 * group + 2), get(4 * group + 3)])
    }
}
