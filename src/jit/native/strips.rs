//! Short vectors with no array around them. They go through the same kernels as arrays do, and so get the same bits.
//!
//! # Safety
//! Each [`Strided`] names `len` elements that are valid and aligned, where `len` is at most [`MOST_IN_STRIP`]. An `out` is
//! aligned, has room for the result, and overlaps no input.

use std::cell::{OnceCell, RefCell, UnsafeCell};
use std::slice;

use crate::array::{DType, with_element};
use crate::budget::Luxury;
use crate::jit::types::MOST_IN_STRIP;
use crate::jit::{Refusal, charge_if_ample};
use crate::kernels::elementwise::moments::{self, Moment};
use crate::kernels::elementwise::{cast_kernel, fold::RowKernel};
use crate::kernels::linalg::{Factor, short_product};
use crate::kernels::ufuncs::Loop;
use crate::runtime::Vm;

/// A strip has room for the widest dtype.
pub const WORDS: usize = 2 * MOST_IN_STRIP;
/// The first few strips are the helpers' own: one for each input, and one for what is yet to be cast.
const OWN: usize = 3;

#[repr(align(64))]
struct Strip(UnsafeCell<[u64; WORDS]>);

/// Memory that all of an engine's native code shares. Nothing in it outlasts a call of a node, which may run other code.
#[derive(Default)]
pub struct Scratch {
    /// For what goes to a recipe or to a helper.
    words: OnceCell<(Box<Strip>, Luxury)>,
    strips: RefCell<Vec<(Box<Strip>, Luxury)>>,
}

fn new_strip(vm: &Vm) -> Result<(Box<Strip>, Luxury), Refusal> {
    charge_if_ample(vm, size_of::<Strip>()).map(|charge| (Box::new(Strip(UnsafeCell::new([0; WORDS]))), charge))
}

impl Scratch {
    pub fn words_address(&self, vm: &Vm) -> Result<usize, Refusal> {
        let words = match self.words.get() {
            Some(words) => words,
            None => new_strip(vm).map(|new| self.words.get_or_init(|| new))?,
        };
        Ok(words.0.0.get().expose_provenance())
    }

    /// # Safety
    /// No native code may run while they are borrowed.
    #[inline]
    pub(super) unsafe fn words(&self) -> &[u64] {
        // SAFETY: the caller's promise.
        self.words.get().map_or(&[], |words| unsafe { &*words.0.0.get() })
    }

    pub fn strip_address(&self, vm: &Vm, number: usize) -> Result<usize, Refusal> {
        let mut strips = self.strips.borrow_mut();
        while strips.len() <= OWN + number {
            strips.push(new_strip(vm)?);
        }
        Ok(strips[OWN + number].0.0.get().expose_provenance())
    }

    /// Code that calls a helper has asked for a strip, so these are there.
    fn own(&self, number: usize) -> *mut u8 {
        self.strips.borrow()[number].0.0.get().cast()
    }
}

/// Evenly spaced elements.
#[repr(C)]
pub struct Strided {
    first: *mut u8,
    /// In bytes.
    stride: isize,
    dtype: DType,
}

/// Copies `len` elements of `size` bytes.
#[inline]
unsafe fn transfer(
    (from, from_stride): (*const u8, isize),
    (to, to_stride): (*mut u8, isize),
    len: usize,
    size: usize,
) {
    let each = |copy: unsafe fn(*const u8, *mut u8)| {
        // SAFETY: both name `len` valid elements.
        (0..len as isize).for_each(|at| unsafe { copy(from.offset(at * from_stride), to.offset(at * to_stride)) });
    };
    unsafe fn one<const SIZE: usize>(from: *const u8, to: *mut u8) {
        // SAFETY: both name an element of this size.
        unsafe { to.cast::<[u8; SIZE]>().write(from.cast::<[u8; SIZE]>().read()) }
    }
    match size {
        // SAFETY: both name `len` packed elements.
        _ if from_stride == size as isize && to_stride == from_stride => unsafe {
            std::ptr::copy(from, to, len * size)
        },
        1 => each(one::<1>),
        2 => each(one::<2>),
        4 => each(one::<4>),
        8 => each(one::<8>),
        _ => each(one::<16>),
    }
}

impl Strided {
    /// The elements side by side as `dtype`: where they lie if they are so, and else in this one of the helpers' strips.
    #[inline]
    unsafe fn packed<'a>(&self, len: usize, dtype: DType, scratch: &Scratch, strip: usize) -> &'a [u8] {
        let size = self.dtype.size();
        // SAFETY: the run has `len` elements, and a strip has room for as many of any dtype.
        unsafe {
            let mut first = self.first;
            if self.stride != size as isize && len > 1 {
                first = scratch.own(if self.dtype == dtype { strip } else { OWN - 1 });
                transfer((self.first, self.stride), (first, size as isize), len, size);
            }
            let own = slice::from_raw_parts(first, len * size);
            if self.dtype == dtype {
                return own;
            }
            let cast = slice::from_raw_parts_mut(scratch.own(strip), len * dtype.size());
            cast_kernel(self.dtype, dtype)(&[own, &[], &[]], cast);
            cast
        }
    }
}

/// A ufunc of one run, or two. A number is a run whose stride is 0.
pub unsafe extern "C" fn map(
    scratch: &Scratch,
    chosen: &Loop,
    inputs: *const Strided,
    arity: usize,
    len: usize,
    out: *mut u8,
) {
    if len == 0 {
        return;
    }
    let mut blocks: [&[u8]; 3] = [&[]; 3];
    let mut may_be_single = chosen.is_versatile && arity == 2;
    // SAFETY: the promise that the module's documentation asks of callers.
    unsafe {
        for (number, run) in slice::from_raw_parts(inputs, arity).iter().enumerate() {
            let is_single = run.stride == 0 && std::mem::take(&mut may_be_single);
            blocks[number] =
                run.packed(if is_single { 1 } else { len }, chosen.signature.inputs[number], scratch, number);
        }
        (chosen.kernel)(&blocks, slice::from_raw_parts_mut(out, len * chosen.signature.output.size()));
    }
}

/// Copies the first run to the second, which it may overlap, as if all were read first.
pub unsafe extern "C" fn copy(scratch: &Scratch, [from, to]: &[Strided; 2], len: usize) {
    if len == 0 {
        return;
    }
    let size = to.dtype.size();
    // SAFETY: the promise that the module's documentation asks of callers.
    unsafe {
        let mut first = from.packed(len, to.dtype, scratch, 0).as_ptr();
        if first == from.first && to.stride != size as isize {
            transfer((first, size as isize), (scratch.own(0), size as isize), len, size);
            first = scratch.own(0);
        }
        transfer((first, size as isize), (to.first, to.stride), len, size);
    }
}

pub enum Fold {
    Rows(RowKernel),
    Moment(Moment),
}

/// Reduces a run that is not empty, in `dtype`.
pub unsafe extern "C" fn fold(scratch: &Scratch, fold: &Fold, run: &Strided, len: usize, dtype: DType, out: *mut u8) {
    // SAFETY: the promise that the module's documentation asks of callers.
    let (elements, out) = unsafe { (run.packed(len, dtype, scratch, 0), slice::from_raw_parts_mut(out, dtype.size())) };
    match *fold {
        Fold::Rows(rows) => rows(elements, len, out),
        Fold::Moment(moment) => with_element!(dtype, T in [F32, F64] => {
            out.copy_from_slice(&moments::compute::<T>(bytemuck::cast_slice(elements), moment).to_ne_bytes());
        }, else ()),
    }
}

#[repr(C)]
pub struct Matrix {
    first: *const u8,
    shape: [usize; 2],
    /// In bytes.
    strides: [isize; 2],
}

/// A [`short_product`], of which only the summed axes may be empty.
pub unsafe extern "C" fn product(dtype: DType, [a, b]: &[Matrix; 2], out: *mut u8) {
    let size = dtype.size();
    // SAFETY: the promise that the module's documentation asks of callers.
    let out = unsafe { slice::from_raw_parts_mut(out, a.shape[0] * b.shape[1] * size) };
    if a.shape[1] == 0 {
        return out.fill(0);
    }
    let factor = |&Matrix { first, shape, strides }: &Matrix| {
        let reaches = [0, 1].map(|axis| (shape[axis] as isize - 1) * strides[axis]);
        let (below, above) = (-reaches[0].min(0) - reaches[1].min(0), reaches[0].max(0) + reaches[1].max(0));
        // SAFETY: all that lies between a pinned array's elements is in its buffer.
        let bytes = unsafe { slice::from_raw_parts(first.offset(-below), (below + above) as usize + size) };
        let shift = size.trailing_zeros();
        Factor { bytes, offset: below as usize >> shift, shape, strides: strides.map(|stride| stride >> shift) }
    };
    short_product(dtype, &factor(a), &factor(b), out);
}
