//! Arrays in memory: their pins, their elements and their views.

use super::asm::{IntCC, V};
use super::state::{Number, Object, Pointer, Val, View};
use super::{Emitter, Task};
use crate::array::{DType, Kind, Pin};
use crate::jit::native::helpers;
use crate::jit::plan::{Key, Subscript};
use crate::jit::types::{ArrayType, Type};
use crate::runtime::anatomy::{Anatomy, tag};

const WORD: usize = size_of::<usize>();

impl Emitter<'_> {
    /// All of an array's elements, after a check that it has this dtype and rank.
    pub(super) fn pin(&mut self, array: Pointer, ArrayType { dtype, ndim, .. }: ArrayType) -> Option<View> {
        let (asm, address) = (self.asm, Some(array.address).filter(|_| array.tag == tag::ARRAY)?);
        if let Some((_, view)) = self.state.pins.iter().find(|pin| pin.0 == address) {
            return ((view.dtype, view.shape.len()) == (dtype, ndim))
                .then(|| View { base: Some(array), ..view.clone() });
        }
        let epoch = asm.load_word(asm.address(self.trial.vm.context.pin_epoch.as_ptr()), 0);
        let stamp = asm.plus(epoch, Pin::form(dtype, ndim) as i64);
        let is_stale = asm.icmp(IntCC::NotEqual, asm.load_word(address, Anatomy::PIN_STAMP), stamp);
        asm.when(is_stale, asm.cold_block(), || {
            self.call_preserving(helpers::pin as _, address);
            self.check_same(asm.load_word(address, Anatomy::PIN_STAMP), stamp);
        });
        let per_axis = |first: usize| (0..ndim).map(|axis| asm.load_word(address, first + axis * WORD)).collect();
        let view = View {
            dtype,
            first: asm.load_word(address, Anatomy::PIN_FIRST),
            shape: per_axis(Anatomy::PIN_SHAPE),
            strides: per_axis(Anatomy::PIN_STRIDES),
            is_writable: asm.load_word(address, Anatomy::PIN_IS_WRITABLE),
            base: None,
        };
        self.state.pins.push((address, view.clone()));
        Some(View { base: Some(array), ..view })
    }

    /// An operand's elements where they lie. One that is only in the processor's registers is made first, and so is one
    /// in a strip if it `needs_base`.
    pub(super) fn view(&mut self, task: Task, place: usize, needs_base: bool) -> Option<View> {
        let Type::Array(form) = task.seen.arg(place) else { return None };
        let val = self.operand(task, place)?;
        match self.state.object(val) {
            Some(Object::View(view)) if view.base.is_some() || !needs_base => {
                Some(view.clone()).filter(|view| (view.dtype, view.shape.len()) == (form.dtype, form.ndim))
            }
            _ => self.pointer(task, place, tag::ARRAY).and_then(|array| self.pin(array, form)),
        }
    }

    /// An integer operand as a word. A large unsigned one is negative there, so that needs a check.
    pub(super) fn integer(&mut self, task: Task, place: usize) -> Option<V> {
        let number = self.number(task, place).filter(|number| number.dtype.is_integer())?;
        if number.dtype == DType::U64 {
            self.check_that(IntCC::SignedGreaterThan, number.re, -1);
        }
        Some(number.re)
    }

    /// The entry that an index names among `len`, after a check that there is one.
    pub(super) fn entry(&mut self, task: Task, index: V, len: V) -> V {
        let asm = self.asm;
        let entry = match asm.known_int(index) {
            Some(..0) => asm.iadd(index, len),
            None if task.seen.has_negative_index => asm.iadd(index, asm.band(asm.sshr(index, asm.int(63)), len)),
            _ => index,
        };
        match asm.known_int(len) {
            Some(len) => self.check_that(IntCC::UnsignedLessThan, entry, len),
            None => self.check(asm.icmp(IntCC::UnsignedLessThan, entry, len)),
        }
        entry
    }

    /// The first entry, the count and the step of a slice whose parts start at this place. The step must be a constant.
    fn slice(&mut self, task: Task, place: usize, len: V) -> Option<(V, V, i64)> {
        let asm = self.asm;
        let mut part = |at: usize| match self.operand(task, place + at)? {
            Val::Only(Type::None) => Some(None),
            _ => self.integer(task, place + at).map(Some),
        };
        let (start, stop, step) = (part(0)?, part(1)?, part(2)?);
        let step = step
            .map_or(Some(1), |step| asm.known_int(step))
            .filter(|&step| step != 0 && i32::try_from(step).is_ok())?;
        if (start, stop, step) == (None, None, 1) {
            return Some((asm.int(0), len, 1));
        }
        let (lowest, highest) = if step > 0 { (asm.int(0), len) } else { (asm.int(-1), asm.plus(len, -1)) };
        let mut clamp = |bound: V| match asm.known_int(bound) {
            Some(..0) => asm.smax(asm.iadd(bound, len), lowest),
            None if task.seen.has_negative_index => asm.select(
                asm.test(IntCC::SignedLessThan, bound, 0),
                asm.smax(asm.iadd(bound, len), lowest),
                asm.smin(bound, highest),
            ),
            _ => {
                self.check_that(IntCC::SignedGreaterThan, bound, -1);
                asm.smin(bound, highest)
            }
        };
        let (first, last) = if step > 0 { (lowest, highest) } else { (highest, lowest) };
        let (start, stop) = (start.map_or(first, &mut clamp), stop.map_or(last, &mut clamp));
        let distance = asm.smax(if step > 0 { asm.isub(stop, start) } else { asm.isub(start, stop) }, asm.int(0));
        let count =
            if step.abs() == 1 { distance } else { asm.udiv(asm.plus(distance, step.abs() - 1), asm.int(step.abs())) };
        Some((asm.select(count, start, asm.int(0)), count, step))
    }

    /// What the keys that start at this place leave of a view. With no axes it is one element.
    pub(super) fn narrowed(
        &mut self,
        task: Task,
        view: &View,
        subscript: &Subscript,
        mut place: usize,
    ) -> Option<View> {
        let (asm, taken) = (self.asm, subscript.keys.len());
        let (sizes, strides) = (view.shape.get(..taken).filter(|_| taken > 0)?, &view.strides);
        let mut narrow = View { shape: Vec::new(), strides: Vec::new(), ..view.clone() };
        for ((&key, &len), &stride) in subscript.keys.iter().zip(sizes).zip(strides) {
            let first = if key == Key::Index {
                let index = self.integer(task, place)?;
                place += 1;
                self.entry(task, index, len)
            } else {
                let (first, count, step) = self.slice(task, place, len)?;
                place += 3;
                narrow.shape.push(count);
                narrow.strides.push(if step == 1 { stride } else { asm.imul(stride, asm.int(step)) });
                first
            };
            narrow.first = asm.iadd(narrow.first, asm.imul(first, stride));
        }
        narrow.shape.extend(&view.shape[taken..]);
        narrow.strides.extend(&view.strides[taken..]);
        Some(narrow)
    }

    /// The element or the array that a view stands for.
    pub(super) fn read_view(&mut self, view: View) -> Val {
        if view.shape.is_empty() {
            Val::Number(self.load_element(view.dtype, view.first, 0))
        } else {
            self.new_object(Object::View(view))
        }
    }

    /// Row number `entry`, which is in range.
    pub(super) fn row(&mut self, view: &View, entry: V) -> Val {
        let first = self.asm.iadd(view.first, self.asm.imul(entry, view.strides[0]));
        self.read_view(View {
            first,
            shape: view.shape[1..].to_vec(),
            strides: view.strides[1..].to_vec(),
            ..view.clone()
        })
    }

    /// Where the element is among those of an operand that is in registers, if constant keys name one.
    fn place_in_small(&mut self, task: Task, owner: usize, subscript: &Subscript) -> Option<(usize, usize)> {
        let val @ Val::Object(id) = self.operand(task, owner)? else { return None };
        let Some(Object::Small(small)) = self.state.object(val) else { return None };
        let shape = Some(small.shape.clone()).filter(|shape| subscript.keys == vec![Key::Index; shape.len()])?;
        let mut flat = 0;
        for (axis, len) in shape.into_iter().enumerate() {
            let index = self.integer(task, owner + 1 + axis).and_then(|index| self.asm.known_int(index))?;
            flat = flat * len + crate::array::rules::from_either_end(index as isize, len)?;
        }
        Some((id, flat))
    }

    fn gives_view(form: ArrayType, subscript: &Subscript) -> bool {
        subscript.keys != vec![Key::Index; form.ndim]
    }

    fn has_plain_keys(task: Task, first: usize) -> bool {
        task.seen.args[first..].iter().all(|key| *key == Type::None || key.is_number())
    }

    pub(super) fn array_item(&mut self, task: Task, form: ArrayType, subscript: &Subscript) -> Option<Val> {
        if let Some((id, flat)) = self.place_in_small(task, 0, subscript)
            && let Object::Small(small) = &self.state.objects[&id]
        {
            return Some(Val::Number(small.elements[flat]));
        }
        let view = Self::has_plain_keys(task, 1).then(|| self.view(task, 0, Self::gives_view(form, subscript)))??;
        self.narrowed(task, &view, subscript, 1).map(|narrow| self.read_view(narrow))
    }

    pub(super) fn set_array_item(
        &mut self,
        task: Task,
        form: ArrayType,
        subscript: &Subscript,
        follows_update: bool,
    ) -> Option<()> {
        if let Some((id, flat)) = self.place_in_small(task, 1, subscript) {
            let element = self.element_for(task, form.dtype)?;
            let Some(Object::Small(small)) = self
                .state
                .objects
                .get_mut(&id)
                .filter(|object| matches!(object, Object::Small(small) if small.dtype == form.dtype))
            else {
                return None;
            };
            small.elements[flat] = element;
            return Some(());
        }
        // The operator has changed the very elements that the keys name, and no node has run since they were read.
        let value = self.operand(task, 0)?;
        if follows_update && matches!(self.state.object(value), Some(Object::View(View { base: Some(_), .. }))) {
            return self.view(task, 1, true).map(drop);
        }
        let view = Self::has_plain_keys(task, 2).then(|| self.view(task, 1, false))??;
        let target = self.narrowed(task, &view, subscript, 2)?;
        if !target.shape.is_empty() {
            return self.assign_view(task, &target);
        }
        let element = self.element_for(task, target.dtype)?;
        self.check(target.is_writable);
        self.store_element(element, target.first, 0);
        self.state.checkpoint = None;
        Some(())
    }

    /// The first operand, as an array of this dtype stores it.
    pub(super) fn element_for(&mut self, task: Task, dtype: DType) -> Option<Number> {
        let number = if dtype.kind() == Kind::Float { self.mixed_as_float(task, 0) } else { self.number(task, 0) }?;
        self.as_element(number, dtype)
    }

    pub(super) fn array_attribute(&mut self, task: Task, name: &str) -> Option<Val> {
        let asm = self.asm;
        if name == "T" {
            let mut view = self.view(task, 0, true)?;
            self.fix_shape(task, 0, &mut view);
            view.shape.reverse();
            view.strides.reverse();
            return Some(self.new_object(Object::View(view)));
        }
        let shape = matches!(name, "shape" | "size" | "ndim").then(|| self.shape(task, 0))??;
        let integer = |word| Val::Number(Number::python(DType::I64, word));
        Some(match name {
            "shape" => self.new_object(Object::Tuple(shape.into_iter().map(integer).collect())),
            "size" => integer(shape.into_iter().reduce(|a, b| asm.imul(a, b))?),
            _ => integer(asm.size_of(shape.len())),
        })
    }

    pub(super) fn shape(&mut self, task: Task, place: usize) -> Option<Vec<V>> {
        let val = self.operand(task, place)?;
        match self.state.object(val) {
            Some(Object::Small(small)) => Some(small.shape.iter().map(|&len| self.asm.size_of(len)).collect()),
            _ => self.view(task, place, false).map(|view| view.shape),
        }
    }
}
