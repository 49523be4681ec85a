//! The loops that copy strided elements: two axes at once, so that short rows cost no call each.
#![allow(unsafe_code)]

use crate::kernels::simd::vectorized;

/// A shorter row does not repay the choice of an instruction set.
const VECTORS_FROM: usize = 16;
/// A transposed plane is copied in strips of this many columns, whose cache lines stay for the rows that share them.
const STRIP: usize = 128;
const CACHE_LINE: usize = 64;
/// `memcpy` takes a longer run by `rep movsb`, which some processors do a byte at a time unless the ends are aligned
/// alike.
const LONGEST_SKEWED_COPY: usize = 2048;

/// Its steps are in bytes.
#[derive(Clone, Copy)]
pub(super) struct Axis {
    pub size: usize,
    pub from: isize,
    pub to: isize,
}

#[derive(Clone, Copy)]
struct Plane<T> {
    from: *const T,
    to: *mut T,
    rows: Axis,
}

/// Copies `rows` of `columns` elements.
///
/// # Safety
/// The elements that the axes reach from `from` must be free to read, and those from `to` free to write. None may be
/// among both.
#[inline(always)]
pub(super) unsafe fn copy_plane(from: *const u8, to: *mut u8, element_size: usize, columns: Axis, rows: Axis) {
    // SAFETY: the caller's promise, and each type has the size of an element.
    unsafe {
        match element_size {
            1 => Plane::<u8> { from, to, rows }.copy(columns),
            2 => Plane::<u16> { from: from.cast(), to: to.cast(), rows }.copy(columns),
            4 => Plane::<u32> { from: from.cast(), to: to.cast(), rows }.copy(columns),
            8 => Plane::<u64> { from: from.cast(), to: to.cast(), rows }.copy(columns),
            _ => Plane::<[u64; 2]> { from: from.cast(), to: to.cast(), rows }.copy(columns),
        }
    }
}

impl<T: Copy> Plane<T> {
    const SIZE: isize = size_of::<T>() as isize;

    /// # Safety
    /// As for [`copy_plane`].
    #[inline(never)]
    unsafe fn copy(&self, columns: Axis) {
        // SAFETY: the caller's promise. Each arm keeps `columns` as they are.
        unsafe {
            // A constant length unrolls the short rows of points and pixels.
            match columns.size {
                2 => self.each(Axis { size: 2, ..columns }),
                3 => self.each(Axis { size: 3, ..columns }),
                4 => self.each(Axis { size: 4, ..columns }),
                8 => self.each(Axis { size: 8, ..columns }),
                ..VECTORS_FROM => self.each(columns),
                _ => self.copy_long_rows(columns),
            }
        }
    }

    /// # Safety
    /// As for [`copy_plane`].
    #[inline(never)]
    unsafe fn copy_long_rows(self, columns: Axis) {
        // Constant steps let the compiler use vectors.
        let stepping = |step: isize| Axis { size: columns.size, from: step * Self::SIZE, to: Self::SIZE };
        let step = (columns.to == Self::SIZE).then_some(columns.from / Self::SIZE);
        let is_transposed = columns.from.unsigned_abs() >= CACHE_LINE && self.rows.from.unsigned_abs() < CACHE_LINE;
        // SAFETY: the caller's promise. Each arm covers the same elements as `columns`.
        unsafe {
            match step {
                Some(0) => vectorized!(for (from, to) in self.starts() {
                    let element = from.read_unaligned();
                    for column in 0..columns.size {
                        to.add(column).write_unaligned(element);
                    }
                }),
                Some(1) => {
                    self.starts().for_each(|(from, to)| copy_run(from.cast(), to.cast(), columns.size * size_of::<T>()))
                }
                Some(-1) => vectorized!(self.each(stepping(-1))),
                Some(2) => vectorized!(self.each(stepping(2))),
                Some(3) => vectorized!(self.each(stepping(3))),
                _ => {
                    let strip = if is_transposed && self.rows.size > 1 { STRIP } else { columns.size };
                    for first in (0..columns.size).step_by(strip) {
                        let from = self.from.wrapping_byte_offset(first as isize * columns.from);
                        let to = self.to.wrapping_byte_offset(first as isize * columns.to);
                        Self { from, to, ..self }.each(Axis { size: strip.min(columns.size - first), ..columns });
                    }
                }
            }
        }
    }

    /// Where each row starts, at both ends.
    #[inline(always)]
    fn starts(self) -> impl Iterator<Item = (*const T, *mut T)> {
        let Self { from, to, rows } = self;
        (0..rows.size as isize)
            .map(move |row| (from.wrapping_byte_offset(row * rows.from), to.wrapping_byte_offset(row * rows.to)))
    }

    /// # Safety
    /// As for [`copy_plane`].
    #[inline(always)]
    unsafe fn each(self, columns: Axis) {
        for (from, to) in self.starts() {
            for column in 0..columns.size as isize {
                // SAFETY: the caller's promise.
                unsafe {
                    let element = from.byte_offset(column * columns.from).read_unaligned();
                    to.byte_offset(column * columns.to).write_unaligned(element);
                }
            }
        }
    }
}

/// # Safety
/// As for [`std::ptr::copy_nonoverlapping`].
#[inline(always)]
unsafe fn copy_run(from: *const u8, to: *mut u8, bytes: usize) {
    let is_skewed = !to.addr().wrapping_sub(from.addr()).is_multiple_of(CACHE_LINE);
    let piece = if is_skewed { LONGEST_SKEWED_COPY } else { bytes };
    let mut done = 0;
    while done < bytes {
        // SAFETY: the caller's promise, and the piece ends no later than the run.
        unsafe { from.add(done).copy_to_nonoverlapping(to.add(done), piece.min(bytes - done)) };
        done += piece;
    }
}
