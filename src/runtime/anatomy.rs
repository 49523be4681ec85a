//! Where the parts of values lie in memory, for native code that reads them in place.
//!
//! Rust promises no layout for `Rc`, `Vec`, `Box` or `RefCell`. So each offset is measured on a sample, and where one
//! is not found there is no native code.
#![allow(unsafe_code)]

use std::mem::{ManuallyDrop, offset_of};
use std::rc::Rc;

pub use super::value::tag;
use super::{Class, Function, Instance, Method, Object, Set, Tuple, Value, Variable, Vm};
use crate::array::{Array, Pin, Scalar};
use crate::budget::Boxed;

/// An `Rc` points to its two counts, which its contents follow.
pub const COUNTS: usize = 2 * size_of::<usize>();

/// The word by which an `Rc` points to these contents.
pub fn handle<T>(contents: *const T) -> u64 {
    (contents.expose_provenance() - COUNTS) as u64
}

impl Value {
    #[inline(always)]
    pub fn tag(&self) -> u64 {
        // SAFETY: an enum that is `repr(u64)` starts with its discriminant.
        unsafe { *std::ptr::from_ref(self).cast() }
    }

    /// Whether it is on the heap.
    #[inline(always)]
    pub fn is_counted(&self) -> bool {
        self.tag() >= tag::FIRST_COUNTED
    }

    /// The second word, or 0 where there is none.
    pub fn payload(&self) -> u64 {
        // SAFETY: from `Int` on, each variant has one whole word after the discriminant.
        if self.tag() >= tag::INT { unsafe { *std::ptr::from_ref(self).cast::<u64>().add(1) } } else { 0 }
    }

    /// The value that has these words, without a count of its own.
    ///
    /// # Safety
    /// They must be those of a value that outlives the result.
    #[inline(always)]
    pub unsafe fn lent(tag: u64, payload: u64) -> ManuallyDrop<Self> {
        // SAFETY: the caller's promise.
        ManuallyDrop::new(unsafe { std::mem::transmute::<[u64; 2], Self>([tag, payload]) })
    }
}

/// Offsets in bytes from a value's second word, unless one says otherwise.
pub struct Anatomy {
    pub list_items: usize,
    pub list_len: usize,
    /// It holds the length of a tuple whose items are in it, and else a larger capacity.
    pub tuple_capacity: usize,
    pub tuple_own_items: usize,
    pub tuple_items: usize,
    pub tuple_len: usize,
    /// From the start of a boxed slice.
    pub slice_items: usize,
    pub slice_len: usize,
}

impl Anatomy {
    pub const PIN: usize = COUNTS + Array::PIN_OFFSET;
    pub const PIN_STAMP: usize = Self::PIN + offset_of!(Pin, stamp);
    pub const PIN_FIRST: usize = Self::PIN + offset_of!(Pin, first);
    pub const PIN_IS_WRITABLE: usize = Self::PIN + offset_of!(Pin, is_writable);
    pub const PIN_SHAPE: usize = Self::PIN + offset_of!(Pin, shape);
    pub const PIN_STRIDES: usize = Self::PIN + offset_of!(Pin, strides);
    pub const COMPLEX: usize = COUNTS + Boxed::<num_complex::Complex64>::NUMBER_OFFSET;
    pub const WIDE_DTYPE: usize = COUNTS + Boxed::<Scalar>::NUMBER_OFFSET + Scalar::DTYPE_OFFSET;
    pub const WIDE_ELEMENT: usize = COUNTS + Boxed::<Scalar>::NUMBER_OFFSET + Scalar::ELEMENT_OFFSET;
    pub const CELL_VALUE: usize = COUNTS + offset_of!(Variable, value);
    pub const TUPLE_CLASS: usize = COUNTS + offset_of!(Tuple, class);
    pub const SET_IS_FROZEN: usize = COUNTS + offset_of!(Set, frozen);
    pub const OBJECT_TYPE: usize = COUNTS + offset_of!(Object, native_type);
    pub const METHOD_FUNCTION: usize = COUNTS + offset_of!(Method, function);
    pub const METHOD_RECEIVER: usize = COUNTS + offset_of!(Method, receiver);
    pub const FUNCTION_CODE: usize = COUNTS + offset_of!(Function, code);
    pub const FUNCTION_DEFAULTS: usize = COUNTS + offset_of!(Function, defaults);
    pub const FUNCTION_CAPTURES: usize = COUNTS + offset_of!(Function, captures);
    /// From the start of one capture.
    pub const CAPTURED_CELL: usize = offset_of!((usize, Rc<Variable>), 1);
    pub const CAPTURE_SIZE: usize = size_of::<(usize, Rc<Variable>)>();
    pub const CLASS_STAMP: usize = COUNTS + offset_of!(Class, stamp);
    /// A word that is 1 for a script's class, and then that class.
    pub const INSTANCE_CLASS: usize = COUNTS + offset_of!(Instance, class);
    pub const INSTANCE_FIRST_FIELDS: usize = COUNTS + offset_of!(Instance, first_fields);
    pub const INSTANCE_NEXT_PLACE: usize = COUNTS + offset_of!(Instance, next_place);
    pub const FIRST_FIELDS: usize = super::instance::FEW_FIELDS;
    pub const FEW_ITEMS: usize = super::sequence::FEW_ITEMS;
    /// From the `Vm`.
    pub const DEPTH: usize = offset_of!(Vm, depth);
    pub const RECURSION_LIMIT: usize = offset_of!(Vm, recursion_limit);

    /// The boxed slice of an instance's later fields.
    pub fn instance_later_fields() -> usize {
        let sample = std::cell::RefCell::new(Box::<[Value]>::default());
        COUNTS + offset_of!(Instance, later_fields) + sample.as_ptr().addr() - std::ptr::from_ref(&sample).addr()
    }

    pub fn measure(vm: &Vm) -> Option<Self> {
        const LEN: usize = 5;
        const CAPACITY: usize = 7;
        let counted = Rc::new(0_usize);
        let _second_owner = Rc::clone(&counted);
        // SAFETY: an `Rc` is one pointer. It leads to the start of an allocation that holds two counts.
        let (start, owners) = unsafe {
            let start: *const usize = std::mem::transmute_copy(&counted);
            (start.addr() as u64, *start)
        };
        let mut roomy = Vec::with_capacity(CAPACITY);
        roomy.resize(LEN, Value::None);
        let list = vm.new_list(roomy).ok()?;
        let in_list = std::ptr::from_ref(&*list).addr();
        let list_at =
            |word| Some(COUNTS + list.items.as_ptr().addr() - in_list + place_of(&*list.items.borrow(), word)?);
        let boxed: Box<[Value]> = vec![Value::None; LEN].into();

        let Value::Tuple(short) = vm.tuple([Value::None]).ok()? else { return None };
        let mut roomy = smallvec::SmallVec::<[Value; Self::FEW_ITEMS]>::with_capacity(CAPACITY);
        roomy.resize(LEN, Value::None);
        let items = COUNTS + offset_of!(Tuple, items);
        let tuple_own_items = short.as_ptr().addr() - handle(Rc::as_ptr(&short)) as usize;
        // The address and the length of items on the heap lie where a short tuple's own do, and the rest of that is unused.
        // SAFETY: the two words are within `roomy`, which has written them if its layout is as expected.
        let heap = unsafe { &*std::ptr::from_ref(&roomy).byte_add(tuple_own_items - items).cast::<[usize; 2]>() };
        let follows_items = tuple_own_items == items;

        (start == handle(Rc::as_ptr(&counted)) && owners == 2).then_some(())?;
        Some(Self {
            list_items: list_at(list.read(|items| items.as_ptr().addr()))?,
            list_len: list_at(LEN)?,
            tuple_capacity: items + if follows_items { Self::FEW_ITEMS * size_of::<Value>() } else { 0 },
            tuple_own_items,
            tuple_items: tuple_own_items + place_of(heap, roomy.as_ptr().addr())?,
            tuple_len: tuple_own_items + place_of(heap, LEN)?,
            slice_items: place_of(&boxed, boxed.as_ptr().addr())?,
            slice_len: place_of(&boxed, LEN)?,
        })
    }
}

const _: () = assert!(size_of::<smallvec::SmallVec<[Value; Anatomy::FEW_ITEMS]>>() == Anatomy::FEW_ITEMS * 16 + 8);

/// A type that is whole words, with no padding.
trait Words {}
impl Words for Vec<Value> {}
impl Words for Box<[Value]> {}
impl Words for [usize; 2] {}

fn place_of<T: Words>(sample: &T, word: usize) -> Option<usize> {
    const WORD: usize = size_of::<usize>();
    // SAFETY: all the bytes of `Words` are initialised, and aligned for words.
    let words =
        unsafe { std::slice::from_raw_parts(std::ptr::from_ref(sample).cast::<usize>(), size_of::<T>() / WORD) };
    words.iter().position(|&found| found == word).map(|at| at * WORD)
}
