//! Where the elements of a selection are: a nest of axes, each of which steps evenly or follows a list of indices.
//!
//! Invariant: every index has been checked and counts from the start, so each place is an element of the layout.

use std::borrow::Cow;
use std::ops::Range;
use std::rc::Rc;

use smallvec::SmallVec;

use super::{bounds, read_into};
use crate::array::rules::{Gathered, Pick, Selection, resolve_index};
use crate::array::{Array, Context, DType, Layout, Order};
use crate::budget::Result;
use crate::kernels::elementwise::copy;
use crate::kernels::parallel::TASK;

/// A packed run of this many elements repays a call of `memcpy`.
const LONG_RUN: usize = 8;

#[derive(Clone, Copy)]
pub struct Axis<'a> {
    pub len: usize,
    pub stride: isize,
    /// With none, they are 0, 1, 2 and so on.
    pub indices: Option<&'a [i64]>,
}

impl Axis<'_> {
    const SINGLE: Self = Self { len: 1, stride: 0, indices: None };

    #[inline(always)]
    pub fn offset(self, entry: usize) -> isize {
        self.indices.map_or(entry as isize, |indices| indices[entry] as isize) * self.stride
    }

    #[inline(always)]
    pub fn is_long_run(self) -> bool {
        self.indices.is_none() && self.stride == 1 && self.len >= LONG_RUN
    }

    /// Some of the entries, and the offset that theirs count from.
    #[inline(always)]
    fn part(self, first: usize, len: usize) -> (Self, isize) {
        match self.indices {
            Some(indices) => (Self { len, indices: Some(&indices[first..][..len]), ..self }, 0),
            None => (Self { len, ..self }, first as isize * self.stride),
        }
    }
}

/// The two fastest axes, or a part of them. Loops take both at once, so that short lines cost little.
#[derive(Clone, Copy)]
pub struct Plane<'a> {
    start: isize,
    rows: Axis<'a>,
    pub line: Axis<'a>,
}

impl Plane<'_> {
    #[inline(always)]
    pub fn size(self) -> usize {
        self.rows.len * self.line.len
    }

    /// The position that each line's offsets count from.
    #[inline(always)]
    pub fn starts(self) -> impl Iterator<Item = isize> {
        (0..self.rows.len).map(move |row| self.start + self.rows.offset(row))
    }
}

pub struct Places<'a> {
    offset: isize,
    /// From the slowest to the fastest, without those of one entry.
    axes: SmallVec<[Axis<'a>; 4]>,
    pub size: usize,
}

impl<'a> Places<'a> {
    #[inline(always)]
    fn new(offset: usize) -> Self {
        Self { offset: offset as isize, axes: SmallVec::new(), size: 1 }
    }

    /// Adds a faster axis.
    #[inline(always)]
    fn push(&mut self, axis: Axis<'a>) {
        self.size = self.size.saturating_mul(axis.len);
        let continues = |last: &Axis| {
            let are_even = last.indices.is_none() && axis.indices.is_none();
            are_even && axis.stride.checked_mul(axis.len as isize) == Some(last.stride)
        };
        match self.axes.last_mut() {
            _ if axis.len == 1 => self.offset = self.offset.wrapping_add(axis.offset(0)),
            Some(last) if continues(last) => *last = Axis { len: last.len.saturating_mul(axis.len), ..axis },
            _ => self.axes.push(axis),
        }
    }

    #[inline(always)]
    fn push_even(&mut self, layout: &Layout, axes: impl Iterator<Item = usize>) {
        for axis in axes {
            self.push(Axis { len: layout.shape[axis], stride: layout.strides[axis], indices: None });
        }
    }

    /// The fastest axis.
    #[inline(always)]
    pub fn line(&self) -> Axis<'a> {
        self.axes.last().copied().unwrap_or(Axis::SINGLE)
    }

    /// The plane that begins at place number `first`, cut to at `most` so many places.
    #[inline]
    fn plane(&self, first: usize, most: usize) -> Plane<'a> {
        let (outer, rows, line) = match &self.axes[..] {
            [outer @ .., rows, line] => (outer, *rows, *line),
            _ => (&[][..], Axis::SINGLE, self.line()),
        };
        if most == self.size && outer.is_empty() {
            return Plane { start: self.offset, rows, line };
        }
        let column = first % line.len;
        let row = first / line.len % rows.len;
        let mut number = first / line.len / rows.len;
        let mut start = self.offset;
        for axis in outer.iter().rev() {
            start += axis.offset(number % axis.len);
            number /= axis.len;
        }
        let whole_lines = if column == 0 { (most / line.len).min(rows.len - row) } else { 0 };
        let (rows, row_offset) = rows.part(row, whole_lines.max(1));
        let (line, line_offset) = line.part(column, (line.len - column).min(most));
        Plane { start: start + row_offset + line_offset, rows, line }
    }

    /// The planes that make up some consecutive places, each with the number of its first.
    #[inline(always)]
    pub fn planes(&self, mut places: Range<usize>) -> impl Iterator<Item = (usize, Plane<'a>)> {
        std::iter::from_fn(move || {
            let first = places.start;
            let plane = (!places.is_empty()).then(|| self.plane(first, places.len()))?;
            places.start += plane.size();
            Some((first, plane))
        })
    }

    /// All the planes, none of more than [`TASK`] places, so that a loop over them can poll.
    #[inline(always)]
    pub fn short_planes(&self) -> impl Iterator<Item = (usize, Plane<'a>)> {
        (0..self.size).step_by(TASK).flat_map(|first| self.planes(first..self.size.min(first + TASK)))
    }

    /// Calls `visit` with the number and the position of each place.
    #[inline(always)]
    pub fn for_each(&self, context: &Context, mut visit: impl FnMut(usize, usize)) -> Result<()> {
        self.short_planes().try_for_each(|(mut number, plane)| {
            for start in plane.starts() {
                for entry in 0..plane.line.len {
                    visit(number, (start + plane.line.offset(entry)) as usize);
                    number += 1;
                }
            }
            context.budget.poll()
        })
    }
}

/// Calls `work` with the places of a selection in some order, unless it has none. `target` is about to be written to.
#[inline]
pub fn with_places(
    context: &Rc<Context>,
    selection: &Selection,
    order: Gathered,
    target: Option<&Array>,
    work: &mut dyn FnMut(&Places) -> Result<()>,
) -> Result<()> {
    let Selection { rest, picks, picked_shape, .. } = selection;
    if picked_shape.contains(&0) {
        return Ok(());
    }
    let (axes, place) = order.rest_axes(selection);
    let mut run = |lists: &[(&[i64], isize)]| {
        let mut places = Places::new(rest.offset);
        places.push_even(rest, axes[..place].iter().copied());
        for &(indices, stride) in lists {
            places.push(Axis { len: indices.len(), stride, indices: Some(indices) });
        }
        places.push_even(rest, axes[place..].iter().copied());
        if places.size == 0 { Ok(()) } else { work(&places) }
    };
    let checked = |pick| checked_indices(context, pick, target);
    match &picks[..] {
        [only] => run(&[(&checked(only)?.slice()?, only.stride)]),
        [rows, columns] if is_grid(rows, columns) => {
            run(&[(&checked(rows)?.slice()?, rows.stride), (&checked(columns)?.slice()?, columns.stride)])
        }
        several => run(&[(&picked_offsets(context, several, picked_shape)?.slice()?, 1)]),
    }
}

/// Whether each index of `rows` meets each of `columns`, as those from `ix_` do.
fn is_grid(rows: &Pick, columns: &Pick) -> bool {
    let mut varying = columns.indices.shape().iter().skip_while(|&&size| size == 1);
    rows.indices.shape().iter().rev().all(|&size| varying.next().is_none() || size == 1)
}

/// A pick's indices as packed `int64` that count from the start, apart from `target`. Fails if any is out of bounds.
#[inline]
fn checked_indices<'a>(context: &Context, pick: &'a Pick, target: Option<&Array>) -> Result<Cow<'a, Array>> {
    let Pick { indices, axis, size, .. } = pick;
    let is_apart = target.is_none_or(|target| !target.shares_buffer(indices));
    let is_ready = indices.dtype() == DType::I64 && indices.packed_size() > 0 && is_apart;
    let packed = if is_ready { Cow::Borrowed(indices) } else { Cow::Owned(copy(indices, DType::I64, Order::C)?) };
    let (least, most) = bounds(context, &packed.slice()?)?;
    if least >= 0 && most < *size as i64 {
        return Ok(packed);
    }
    let resolve = |out: &mut [i64]| {
        for (out, &index) in out.iter_mut().zip(&*packed.slice::<i64>()?) {
            *out = resolve_index(index as isize, *axis, *size)? as i64;
        }
        Ok(())
    };
    Array::build(indices.context(), indices.shape(), resolve).map(Cow::Owned)
}

/// Where each combination of indices leads.
fn picked_offsets(context: &Rc<Context>, picks: &[Pick], shape: &[usize]) -> Result<Array> {
    Array::build(context, shape, |offsets: &mut [i64]| {
        picks.iter().enumerate().try_for_each(|(number, pick)| {
            let indices = checked_indices(context, pick, None)?;
            let spread = indices.layout().broadcast(shape)?;
            let mut places = Places::new(spread.offset);
            places.push_even(&spread, 0..shape.len());
            // The first pick replaces what the new array holds.
            let kept = if number == 0 { 0 } else { !0 };
            let stride = pick.stride as i64;
            let add = move |offset: i64, index: i64| (offset & kept).wrapping_add(index.wrapping_mul(stride));
            read_into(context, &places, &indices.scattered()?, offsets, add)
        })
    })
}
