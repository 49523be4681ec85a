//! Makes values of what native code has kept in the processor's registers.

use std::mem::ManuallyDrop;
use std::rc::Rc;

use num_complex::Complex64;

use crate::array::{Array, DType, Layout, Raw, Scalar};
use crate::budget::{Stop, bail};
use crate::jit::types::Maker;
use crate::runtime::{ClassRef, Instance, Result, Value, Vm};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Home {
    /// Counted from the first register of the code's own frame.
    Register(usize),
    /// The address of a module's variable.
    Global(u64),
}

/// One value, and the words that it takes.
pub enum Part {
    /// One that owns nothing, by its two words. It takes none.
    Constant(u64, u64),
    /// Its element in one word, or two for `complex128`. If it may be of either maker, then a word that is 1 for NumPy.
    Number(DType, Maker),
    /// The second word of a value with this tag, which is copied.
    Pointer(u64),
    Tuple(Vec<Self>),
    List(Vec<Self>),
    /// The second word of its class, then its fields.
    Instance(Vec<Self>),
    /// Its elements in C order, each as a number is.
    Small(DType, Vec<usize>),
    /// The address of the first element, and the length.
    Strip(DType),
    /// The second word of a pinned array, the address of the first element, and each axis's length and stride.
    View {
        ndim: usize,
    },
    /// A part that comes [again](Self::Again).
    Shared(Box<Self>),
    /// The shared part that was finished after this many others.
    Again(usize),
}

#[derive(Default)]
pub struct Recipe(pub Vec<(Home, Part)>);

struct Builder<'a> {
    vm: &'a Vm,
    words: std::slice::Iter<'a, u64>,
    shared: Vec<Value>,
}

impl Recipe {
    /// Puts each value in its home.
    ///
    /// # Safety
    /// `words` must be as the parts describe them, and each home must be valid and otherwise unused meanwhile.
    #[inline]
    pub(super) unsafe fn follow(&self, vm: &Vm, registers: *mut Value, words: &[u64]) {
        let mut builder = Builder { vm, words: words.iter(), shared: Vec::new() };
        // What a home held may be what a later part borrows from.
        let mut replaced = Vec::new();
        for (number, (home, part)) in self.0.iter().enumerate() {
            // SAFETY: the caller's promise.
            let home = unsafe {
                match *home {
                    Home::Register(register) => &mut *registers.add(register),
                    Home::Global(address) => &mut *std::ptr::with_exposed_provenance_mut(address as usize),
                }
            };
            let value = match part {
                Part::Number(dtype, maker) => builder.number(*dtype, *maker),
                Part::Small(dtype, shape) if builder.refill(home, *dtype, shape) => continue,
                // The tree would have had these already, so no limit can refuse them here.
                // SAFETY: the caller's promise.
                _ => vm.budget.on_trust(|| unsafe { builder.value(part) }),
            };
            let old = std::mem::replace(home, value);
            if old.is_counted() && number + 1 < self.0.len() { replaced.push(old) } else { old.release() }
        }
    }
}

impl Builder<'_> {
    /// The system has no memory even for these few bytes. The script stops at its next step.
    #[cold]
    fn give_up(&mut self) -> Value {
        self.vm.budget.stop(Stop::Memory);
        self.words = [].iter();
        Value::None
    }

    #[inline]
    fn word(&mut self) -> u64 {
        self.words.next().copied().unwrap_or_default()
    }

    #[inline]
    fn element(&mut self, dtype: DType) -> Scalar {
        let low = self.word() & u64::MAX >> (64 - 8 * dtype.size().min(8));
        Scalar::from_raw(dtype, Raw::of([low, if dtype == DType::C128 { self.word() } else { 0 }]))
    }

    #[inline]
    fn number(&mut self, dtype: DType, maker: Maker) -> Value {
        let element = self.element(dtype);
        match dtype {
            _ if maker == Maker::NumPy || (maker == Maker::Either && self.word() == 1) => element.into(),
            DType::Bool => element.is_true().into(),
            DType::I64 => Value::Int(element.assume()),
            DType::F64 => Value::float(element.assume()),
            _ => element.assume::<Complex64>().into(),
        }
    }

    fn fill(&mut self, array: &Array) -> Result<()> {
        let dtype = array.dtype();
        for place in array.packed_bytes_mut()?.chunks_exact_mut(dtype.size()) {
            match place.as_mut_array() {
                Some(word) => *word = self.word().to_ne_bytes(),
                None => place.copy_from_slice(self.element(dtype).bytes()),
            }
        }
        Ok(())
    }

    /// Gives the elements to the array that a home holds, if nothing could tell that from a new one.
    fn refill(&mut self, home: &Value, dtype: DType, shape: &[usize]) -> bool {
        matches!(home, Value::Array(old) if old.can_pass_for_new(dtype, shape) && self.fill(old).is_ok())
    }

    /// # Safety
    /// The next word must be the second of a live value with this tag.
    unsafe fn lent(&mut self, tag: u64) -> Result<ManuallyDrop<Value>> {
        let Some(&payload) = self.words.next() else { bail!(Runtime, "a value was lost") };
        // SAFETY: the caller's promise.
        Ok(unsafe { Value::lent(tag, payload) })
    }

    /// # Safety
    /// The next words must be as the part describes them.
    #[inline(always)]
    unsafe fn value(&mut self, part: &Part) -> Value {
        match *part {
            Part::Number(DType::F64, Maker::Python) => Value::float(f64::from_bits(self.word())),
            Part::Number(DType::I64, Maker::Python) => Value::Int(self.word() as i64),
            // SAFETY: the caller's promise.
            _ => unsafe { self.make(part) }.unwrap_or_else(|_| self.give_up()),
        }
    }

    /// # Safety
    /// The next words must be as the part describes them.
    unsafe fn make(&mut self, part: &Part) -> Result<Value> {
        use crate::runtime::anatomy::tag;
        let vm = self.vm;
        // SAFETY: each arm takes the words that its part describes, which the caller promises are those.
        Ok(unsafe {
            match part {
                &Part::Constant(tag, payload) => Value::lent(tag, payload).copy(),
                &Part::Number(dtype, maker) => self.number(dtype, maker),
                &Part::Pointer(tag) => self.lent(tag)?.copy(),
                Part::Tuple(items) => vm.tuple_of(items.iter().map(|item| self.value(item)))?,
                Part::List(items) => vm.list_of(items.iter().map(|item| self.value(item)))?,
                Part::Instance(fields) => {
                    let Value::Class(class) = &*self.lent(tag::CLASS)? else { bail!(Runtime, "a class was lost") };
                    let instance = Instance::new(vm, ClassRef::Script(Rc::clone(class)), &[])?;
                    for (place, field) in fields.iter().enumerate() {
                        if let Some(no_room) = instance.set_field(place, self.value(field)) {
                            instance.add_field(place, no_room)?;
                        }
                    }
                    Value::Instance(instance)
                }
                Part::Small(dtype, shape) => {
                    Value::Array(Array::dirty(&vm.context, *dtype, shape)?.filled(|array| self.fill(array))?)
                }
                &Part::Strip(dtype) => {
                    let (first, len) = (self.word() as usize, self.word() as usize);
                    let array = Array::dirty(&vm.context, dtype, &[len])?;
                    if len > 0 {
                        let elements =
                            std::slice::from_raw_parts(std::ptr::with_exposed_provenance(first), len * dtype.size());
                        array.packed_bytes_mut()?.copy_from_slice(elements);
                    }
                    Value::Array(array)
                }
                &Part::View { ndim } => {
                    let Value::Array(base) = &*self.lent(tag::ARRAY)? else { bail!(Runtime, "an array was lost") };
                    Value::Array(self.view(base, ndim)?)
                }
                Part::Shared(part) => {
                    let value = self.value(part);
                    self.shared.push(value.copy());
                    value
                }
                &Part::Again(number) => self.shared.get(number).cloned().unwrap_or_default(),
            }
        })
    }

    fn view(&mut self, base: &Array, ndim: usize) -> Result<Array> {
        let (dtype, size) = (base.dtype(), base.dtype().size() as isize);
        let distance = (self.word() as usize).wrapping_sub(base.pin().first.get()) as isize;
        let mut layout =
            Layout { offset: base.layout().offset.wrapping_add_signed(distance / size), ..Layout::scalar(dtype) };
        for _ in 0..ndim {
            layout.shape.push(self.word() as usize);
            layout.strides.push(self.word() as isize / size);
        }
        Ok(base.view(layout)?)
    }
}
