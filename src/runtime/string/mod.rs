//! Immutable text.

mod growing;

use std::cell::{Cell, OnceCell, RefCell};
use std::hash::BuildHasher;
use std::rc::Rc;

use compact_str::CompactString;

use self::growing::Prefix;
use super::{Result, Value, Vm, on_heap};
use crate::budget::Charge;

/// A pass over text of this many bytes is no longer a quick step.
const SLOW_FROM: usize = 1 << 20;
/// Text of up to this many bytes needs no memory outside its value.
const INLINE_BYTES: usize = size_of::<CompactString>();
/// Shorter text is as quick to copy as to share.
const GROWS_FROM: usize = 256;
/// How many characters there are from one of the [`Milestones`] to the next.
const STRIDE: usize = 32;

#[derive(Clone)]
pub struct Str(Rc<Data>);

struct Data {
    text: Text,
    char_count: usize,
    /// 0 until it is needed.
    hash: Cell<u64>,
    extras: OnceCell<Box<Extras>>,
    charge: Charge,
}

/// What few strings need.
#[derive(Default)]
struct Extras {
    milestones: Milestones,
    is_numpy: bool,
}

enum Text {
    Whole(CompactString),
    Growing(Prefix),
}

/// Where every [`STRIDE`]th character starts, in text that is not ASCII, as far as it has been indexed.
#[derive(Default)]
struct Milestones(RefCell<Vec<usize>>);

impl Milestones {
    /// Where character `number * STRIDE` of the text starts.
    fn offset(&self, text: &str, number: usize) -> usize {
        let mut offsets = self.0.borrow_mut();
        if let Some(missing @ 1..) = (number + 1).checked_sub(offsets.len()) {
            let last = offsets.pop();
            let start = last.unwrap_or(0);
            let later = text[start..].char_indices().step_by(STRIDE).map(|(offset, _)| start + offset);
            offsets.extend(later.take(missing + usize::from(last.is_some())));
        }
        offsets[number]
    }
}

impl std::ops::Deref for Text {
    type Target = str;

    #[inline(always)]
    fn deref(&self) -> &str {
        match self {
            Self::Whole(text) => text,
            Self::Growing(prefix) => prefix.as_str(),
        }
    }
}

impl Drop for Data {
    #[inline]
    fn drop(&mut self) {
        if self.text.len() >= SLOW_FROM {
            self.charge.budget().remove_slow_value();
        }
    }
}

/// Never 0, which marks a string that has not been hashed.
pub fn hash_text(text: &str) -> u64 {
    foldhash::fast::FixedState::default().hash_one(text).max(1)
}

#[inline(always)]
fn count_chars(text: &str) -> usize {
    if text.is_ascii() { text.len() } else { text.chars().count() }
}

impl Str {
    #[inline]
    pub fn new(vm: &Vm, text: impl AsRef<str> + Into<CompactString>) -> Result<Self> {
        if text.as_ref().len() <= INLINE_BYTES { Self::short(vm, text.as_ref()) } else { Self::long(vm, text.into()) }
    }

    /// A `np.str_`, which is a `str` but for its type and its `repr`.
    pub fn of_numpy(vm: &Vm, text: &str) -> Result<Self> {
        vm.budget.admit(text.len())?;
        let text = Self::of(vm, Text::Whole(text.into()), count_chars(text), text.len() + size_of::<Extras>())?;
        text.0.extras.get_or_init(|| Box::new(Extras { is_numpy: true, ..Extras::default() }));
        Ok(text)
    }

    #[inline]
    pub fn is_numpy(&self) -> bool {
        self.0.extras.get().is_some_and(|extras| extras.is_numpy)
    }

    fn short(vm: &Vm, text: &str) -> Result<Self> {
        Self::counted(vm, text, count_chars(text))
    }

    /// For text that is short.
    #[inline(always)]
    fn counted(vm: &Vm, text: &str, char_count: usize) -> Result<Self> {
        match *text.as_bytes() {
            [code] => vm.character(code.into()),
            _ => Self::of(vm, Text::Whole(CompactString::new(text)), char_count, 0),
        }
    }

    /// A string of `part`, which is a slice of this one.
    pub fn part(&self, vm: &Vm, part: &str) -> Result<Value> {
        match part.len() {
            len if len == self.len() && !self.is_numpy() => Ok(self.clone()),
            len if len <= INLINE_BYTES && self.is_ascii() => Self::counted(vm, part, len),
            _ => Self::new(vm, part),
        }
        .map(Value::Str)
    }

    fn long(vm: &Vm, mut text: CompactString) -> Result<Self> {
        text.shrink_to_fit();
        let char_count = count_chars(&text);
        let own_bytes = text.len();
        Self::of(vm, Text::Whole(text), char_count, own_bytes)
    }

    #[inline(always)]
    fn of(vm: &Vm, text: Text, char_count: usize, own_bytes: usize) -> Result<Self> {
        // Indexing cannot fail, so its milestones are charged beforehand.
        let milestones = if char_count == text.len() { 0 } else { char_count / STRIDE };
        let charge = vm.budget.charge(size_of::<Data>() + own_bytes + milestones * size_of::<usize>())?;
        if text.len() >= SLOW_FROM {
            vm.budget.add_slow_value();
        }
        Ok(Self(on_heap(|| Data { text, char_count, hash: Cell::new(0), extras: OnceCell::new(), charge })))
    }

    /// `self + other`.
    pub fn followed_by(&self, vm: &Vm, other: &Self) -> Result<Self> {
        let len = self.len() + other.len();
        let char_count = self.char_count() + other.char_count();
        let prefix = match &self.0.text {
            _ if len < GROWS_FROM => {
                let mut text = CompactString::with_capacity(len);
                text.push_str(self);
                text.push_str(other);
                return Self::of(vm, Text::Whole(text), char_count, len);
            }
            Text::Growing(prefix) if let Some(longer) = prefix.extended(other) => longer,
            Text::Growing(prefix) if prefix.is_longest() => prefix.moved(&vm.budget, other)?,
            _ => Prefix::new(&vm.budget, self, other)?,
        };
        Self::of(vm, Text::Growing(prefix), char_count, 0)
    }

    #[inline(always)]
    pub(super) fn owners(&self) -> usize {
        Rc::strong_count(&self.0)
    }

    #[inline(always)]
    pub fn is(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }

    /// Python's `len`: the number of code points.
    #[inline]
    pub fn char_count(&self) -> usize {
        self.0.char_count
    }

    /// As `str::is_ascii`, with no pass over the text.
    #[inline]
    pub fn is_ascii(&self) -> bool {
        self.char_count() == self.len()
    }

    /// Where code point number `index` starts, or the end of the text.
    #[inline]
    pub fn byte_offset(&self, index: usize) -> usize {
        if self.is_ascii() { index.min(self.len()) } else { self.search_offset(index) }
    }

    fn search_offset(&self, index: usize) -> usize {
        let offset_from = |start: usize, skipped: usize| {
            self[start..].char_indices().nth(skipped).map_or(self.len(), |(offset, _)| start + offset)
        };
        match self.char_count().saturating_sub(index) {
            0 => self.len(),
            _ if index < STRIDE => offset_from(0, index),
            from_end @ ..STRIDE => self.char_indices().nth_back(from_end - 1).map_or(0, |(offset, _)| offset),
            _ => {
                let milestones = match &self.0.text {
                    Text::Whole(_) => &self.0.extras.get_or_init(Box::default).milestones,
                    Text::Growing(prefix) => prefix.milestones(),
                };
                offset_from(milestones.offset(self, index / STRIDE), index % STRIDE)
            }
        }
    }

    #[inline(always)]
    pub fn hash(&self) -> u64 {
        match self.0.hash.get() {
            0 => self.first_hash(),
            known => known,
        }
    }

    #[inline(never)]
    fn first_hash(&self) -> u64 {
        self.0.hash.set(hash_text(self));
        self.0.hash.get()
    }
}

impl std::ops::Deref for Str {
    type Target = str;

    #[inline(always)]
    fn deref(&self) -> &str {
        &self.0.text
    }
}

impl PartialEq for Str {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.is(other) || (self.char_count() == other.char_count() && **self == **other)
    }
}

impl std::fmt::Display for Str {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        (**self).fmt(formatter)
    }
}

impl Vm {
    /// Text that may be large should first be built with [`crate::budget::Budget::reserve_text`].
    #[inline]
    pub fn str(&self, text: impl AsRef<str> + Into<CompactString>) -> Result<Value> {
        Str::new(self, text).map(Value::Str)
    }

    /// A string of one character. An engine makes that of each ASCII character only once.
    #[inline]
    pub fn character(&self, c: char) -> Result<Str> {
        match self.characters.get(c as usize).and_then(OnceCell::get) {
            Some(known) => Ok(known.clone()),
            None => self.new_character(c),
        }
    }

    fn new_character(&self, c: char) -> Result<Str> {
        let text = Str::of(self, Text::Whole(CompactString::new(c.encode_utf8(&mut [0; 4]))), 1, 0)?;
        Ok(self.characters.get(c as usize).map_or(&text, |kept| kept.get_or_init(|| text.clone())).clone())
    }

    /// The engine's one copy of a name, so that names usually compare by address.
    pub fn intern(&self, name: &str) -> Result<Str> {
        let hash = hash_text(name);
        let interned = self.interned.borrow();
        if let Some(known) = interned.find(hash, |known| **known == *name) {
            return Ok(known.clone());
        }
        let is_full = interned.len() == interned.capacity();
        drop(interned);
        if is_full {
            self.forget_unused_names();
        }
        let name = Str::new(self, name)?;
        Ok(self.interned.borrow_mut().insert_unique(hash, name, Str::hash).get().clone())
    }

    /// Drops the [interned](Self::intern) names that nothing else holds.
    pub fn forget_unused_names(&self) {
        /// At least this many names are made between two sweeps.
        const LEAST_GROWTH: usize = 24;
        let mut interned = self.interned.borrow_mut();
        interned.retain(|name| name.owners() > 1);
        let live = interned.len();
        interned.shrink_to(2 * live + LEAST_GROWTH, Str::hash);
        interned.reserve(live + LEAST_GROWTH, Str::hash);
    }
}
