//! Lists and tuples.

use std::cell::RefCell;
use std::mem::ManuallyDrop;
use std::rc::Rc;

use smallvec::SmallVec;

use super::{Class, Result, Type, Value, Vm, copy_at, on_heap, on_stack, types};
use crate::budget::{Charge, Holder, Tracer};

const SLOT: usize = size_of::<Value>();

/// This many items need no memory outside their tuple.
pub(super) const FEW_ITEMS: usize = 3;

/// A list of up to this many items is too small for the system to be asked first.
const SHORT_LIST: usize = 64;

/// What a tuple can be made of.
pub struct TupleItems(SmallVec<[Value; FEW_ITEMS]>);

impl<const N: usize> From<[Value; N]> for TupleItems {
    #[inline(always)]
    fn from(items: [Value; N]) -> Self {
        if N > FEW_ITEMS {
            return Vec::from(items).into();
        }
        let mut items = items.into_iter();
        Self(SmallVec::from_buf_and_len(std::array::from_fn(|_| items.next().unwrap_or_default()), N))
    }
}

impl From<&[Value]> for TupleItems {
    #[inline(always)]
    fn from(items: &[Value]) -> Self {
        if items.len() > FEW_ITEMS {
            return items.iter().map(Value::copy).collect::<Vec<_>>().into();
        }
        let few = std::array::from_fn(|at| items.get(at).map_or(Value::None, Value::copy));
        Self(SmallVec::from_buf_and_len(few, items.len()))
    }
}

impl From<Box<[Value]>> for TupleItems {
    fn from(items: Box<[Value]>) -> Self {
        items.into_vec().into()
    }
}

impl From<Vec<Value>> for TupleItems {
    #[inline]
    fn from(items: Vec<Value>) -> Self {
        let mut items = SmallVec::from_vec(items);
        items.shrink_to_fit();
        Self(items)
    }
}

pub struct Tuple {
    pub(super) items: ManuallyDrop<SmallVec<[Value; FEW_ITEMS]>>,
    /// `tuple`, or a named tuple's type.
    pub native_type: &'static Type,
    /// The class of a named tuple that a script declared.
    pub class: Option<Rc<Class>>,
    charge: Charge,
}

impl std::ops::Deref for Tuple {
    type Target = [Value];

    #[inline]
    fn deref(&self) -> &[Value] {
        &self.items
    }
}

impl Drop for Tuple {
    #[inline]
    fn drop(&mut self) {
        let budget = self.charge.budget();
        if self.items.spilled() {
            return budget.drop_items(&mut std::mem::take(&mut *self.items).into_vec(), Value::release);
        }
        // This stands in for the vector's drop, which would make a call for each item.
        self.items.iter_mut().for_each(|item| item.release_from(budget));
    }
}

pub struct List {
    pub(super) items: RefCell<Vec<Value>>,
    /// Whether it also gives and takes masks, as the text columns of `read_csv` do.
    pub is_text_column: bool,
    charge: Charge,
}

impl List {
    #[inline]
    pub fn len(&self) -> usize {
        self.items.borrow().len()
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> Option<Value> {
        copy_at(&self.items, index).bound()
    }

    /// Does nothing if there is no such item.
    #[inline(always)]
    pub fn set(self: &Rc<Self>, index: usize, value: Value) {
        self.track_if(value.may_hold_values());
        if let Some(item) = self.items.borrow_mut().get_mut(index) {
            item.set(value);
        }
    }

    #[inline(always)]
    pub fn push(self: &Rc<Self>, value: Value) -> Result<()> {
        self.track_if(value.may_hold_values());
        let mut items = self.items.borrow_mut();
        if items.len() < items.capacity() {
            items.push(value);
            return Ok(());
        }
        drop(items);
        self.push_with_growth(value)
    }

    #[inline(never)]
    fn push_with_growth(&self, value: Value) -> Result<()> {
        self.rearrange(1, |items| items.push(value))
    }

    /// Lends the items to `look`, which must not run script code.
    #[inline(always)]
    pub fn read<R>(&self, look: impl FnOnce(&[Value]) -> R) -> R {
        look(&self.items.borrow())
    }

    /// Lends the items to `change`, which may add up to `more` and must not run script code.
    #[inline]
    pub fn edit<R>(self: &Rc<Self>, more: usize, change: impl FnOnce(&mut Vec<Value>) -> R) -> Result<R> {
        self.track_if(true);
        self.rearrange(more, change)
    }

    /// It takes a change to close a cycle, so the collector need not know of a list before one that could.
    #[inline(always)]
    fn track_if(self: &Rc<Self>, may_close_cycle: bool) {
        if may_close_cycle && Rc::weak_count(self) == 0 {
            self.charge.budget().track(self);
        }
    }

    /// Both are in range.
    #[inline]
    pub fn swap(&self, a: usize, b: usize) {
        self.items.borrow_mut().swap(a, b);
    }

    #[inline]
    pub fn pop(&self) -> Option<Value> {
        self.items.borrow_mut().pop()
    }

    /// Replaces the items at `places`, which are in range, by copies of `values`, which are not its own.
    #[inline]
    pub fn set_each(self: &Rc<Self>, places: impl Iterator<Item = usize>, values: &[Value]) {
        self.track_if(values.iter().any(Value::may_hold_values));
        let mut items = self.items.borrow_mut();
        values.iter().zip(places).for_each(|(value, at)| items[at].set(value.copy()));
    }

    #[inline]
    fn rearrange<R>(&self, more: usize, change: impl FnOnce(&mut Vec<Value>) -> R) -> Result<R> {
        let mut items = self.items.borrow_mut();
        let capacity = items.capacity();
        self.charge.budget().reserve(&mut items, more)?;
        let result = change(&mut items);
        if items.capacity() != capacity {
            self.charge.resize(size_of::<Self>() + items.capacity() * SLOT)?;
        }
        Ok(result)
    }

    pub fn to_vec(&self) -> Result<Vec<Value>> {
        let mut copy = self.charge.budget().try_vec(self.len())?;
        copy.extend(self.items.borrow().iter().map(Value::copy));
        Ok(copy)
    }
}

impl Drop for List {
    fn drop(&mut self) {
        self.charge.budget().drop_items(self.items.get_mut(), Value::release);
    }
}

impl Vm {
    #[inline(always)]
    pub fn tuple(&self, items: impl Into<TupleItems>) -> Result<Value> {
        self.named_tuple(&types::TUPLE, items)
    }

    /// `native_type` comes from [`Type::named_tuple`].
    #[inline(always)]
    pub fn named_tuple(&self, native_type: &'static Type, items: impl Into<TupleItems>) -> Result<Value> {
        self.new_tuple(native_type, None, items.into())
    }

    /// `class` derives from `tuple`.
    pub fn tuple_of_class(&self, class: Rc<Class>, items: impl Into<TupleItems>) -> Result<Value> {
        self.new_tuple(&types::TUPLE, Some(class), items.into())
    }

    #[inline(always)]
    fn new_tuple(&self, native_type: &'static Type, class: Option<Rc<Class>>, items: TupleItems) -> Result<Value> {
        let TupleItems(items) = items;
        let charge = self.budget.charge(size_of::<Tuple>() + if items.spilled() { items.len() * SLOT } else { 0 })?;
        Ok(Value::Tuple(on_heap(|| Tuple { items: ManuallyDrop::new(items), native_type, class, charge })))
    }

    #[inline]
    pub fn new_list(&self, items: Vec<Value>) -> Result<Rc<List>> {
        let charge = self.budget.charge(size_of::<List>() + items.capacity() * SLOT)?;
        Ok(on_heap(|| List { items: RefCell::new(items), is_text_column: false, charge }))
    }

    pub fn text_column(&self, cells: Vec<Value>) -> Result<Rc<List>> {
        let charge = self.budget.charge(size_of::<List>() + cells.capacity() * SLOT)?;
        Ok(Rc::new(List { items: RefCell::new(cells), is_text_column: true, charge }))
    }

    /// As [`Self::list`], for items that take no work to get.
    #[inline(always)]
    pub fn list_of(&self, items: impl ExactSizeIterator<Item = Value>) -> Result<Value> {
        if items.len() > SHORT_LIST {
            let mut all = self.budget.try_vec(items.len())?;
            all.extend(items);
            return self.list(all);
        }
        let charge = self.budget.charge(size_of::<List>() + items.len() * SLOT)?;
        let mut all = Vec::with_capacity(items.len());
        Ok(Value::List(on_heap(
            #[inline(always)]
            || {
                all.extend(items);
                List { items: RefCell::new(all), is_text_column: false, charge }
            },
        )))
    }

    /// As [`Self::tuple`], for items that take no work to get.
    #[inline(always)]
    pub fn tuple_of(&self, mut items: impl ExactSizeIterator<Item = Value>) -> Result<Value> {
        let len = items.len();
        if len > FEW_ITEMS {
            let mut all = self.budget.try_vec(len)?;
            all.extend(items);
            return self.tuple(all);
        }
        let mut tuple = match self.spare_tuple.take() {
            Some(spare) => spare,
            None => self.blank_tuple()?,
        };
        if let Some(tuple) = Rc::get_mut(&mut tuple) {
            // A spare tuple's items own nothing.
            tuple.items = ManuallyDrop::new(SmallVec::from_buf_and_len([const { Value::Unbound }; _], len));
            for slot in &mut tuple.items[..len] {
                slot.init(items.next().unwrap_or_default());
            }
        }
        Ok(Value::Tuple(tuple))
    }

    #[inline(never)]
    fn blank_tuple(&self) -> Result<Rc<Tuple>> {
        let charge = self.budget.charge(size_of::<Tuple>())?;
        Ok(on_heap(|| Tuple { items: ManuallyDrop::default(), native_type: &types::TUPLE, class: None, charge }))
    }

    /// Releases a value that is likely to be a short tuple which was made only to be taken apart. The next one reuses it.
    #[inline(always)]
    pub fn recycle(&self, value: Value) {
        let Value::Tuple(tuple) = &value else { return value.release() };
        let mut tuple = Rc::clone(tuple);
        value.release();
        if let Some(Tuple { items, native_type, class: None, .. }) = Rc::get_mut(&mut tuple)
            && native_type.is(&types::TUPLE)
            && !items.spilled()
        {
            items.iter_mut().for_each(|item| item.set(Value::None));
            self.spare_tuple.set(Some(tuple));
        }
    }

    /// A tuple of two.
    pub fn pair(&self, first: Value, second: Value) -> Result<Value> {
        on_stack(
            #[inline(always)]
            |items: &mut [Value; 2]| {
                items[0].init(first);
                items[1].init(second);
                self.tuple_of(items.iter_mut().map(std::mem::take))
            },
        )
    }

    pub fn list(&self, items: Vec<Value>) -> Result<Value> {
        self.new_list(items).map(Value::List)
    }
}

impl Holder for Tuple {
    fn trace(&self, tracer: &mut Tracer) {
        self.items.as_slice().trace(tracer);
        self.class.trace(tracer);
    }
}

impl Holder for List {
    fn trace(&self, tracer: &mut Tracer) {
        self.items.trace(tracer);
    }

    fn sever(&self) {
        drop(self.items.take());
    }
}
