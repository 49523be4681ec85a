//! The texts that an engine's arrays hold.
//!
//! An element of text is a [`TextId`], so views, copies and gathers treat it as any other word. Each text is kept once,
//! so equal elements have equal bits. Copies are not counted: texts that no live buffer names are found by a sweep.
//!
//! Invariant: an id stays valid while it is in a buffer, or is the last that [`Context::text_id`] gave.

use std::cell::{Cell, Ref, RefCell};
use std::hash::BuildHasher;
use std::rc::Rc;

use hashbrown::HashTable;

use super::{Array, Context, DType, WeakArray};
use crate::budget::{Budget, Charge, Result, ensure, out_of_memory};

/// 0 is the empty text, so zeroed memory is an array of those.
pub type TextId = u32;

/// The table may grow by this many bytes, beyond doubling, before it is swept.
const LEAST_GROWTH: usize = 1 << 20;

/// What a text takes beside its characters: its place, its slot in the index, and its mark.
const ENTRY_BYTES: usize = size_of::<Place>() + 2 * size_of::<Entry>() + size_of::<u32>();

/// Where a text is among the characters. A free id has an empty one.
#[derive(Clone, Copy, Default)]
struct Place {
    start: usize,
    end: usize,
}

/// With its hash at hand, the index grows without a look at any text.
#[derive(Clone, Copy)]
struct Entry {
    id: TextId,
    hash: u32,
}

impl Entry {
    /// The index takes bits from both ends of a word.
    #[inline(always)]
    fn word(&self) -> u64 {
        u64::from(self.hash).wrapping_mul(0x9e37_79b9_7f4a_7c15)
    }
}

/// The table. Threads may read it.
#[derive(Default)]
pub struct Texts {
    characters: String,
    /// By id.
    places: Vec<Place>,
    index: HashTable<Entry>,
    free: Vec<TextId>,
}

/// The table, and what it takes to reclaim it.
#[derive(Default)]
pub(super) struct TextStore {
    texts: RefCell<Texts>,
    /// The owner of each buffer of text, and some that are gone.
    owners: RefCell<Vec<WeakArray>>,
    /// A number for each id, which is 0 between uses.
    marks: RefCell<Vec<u32>>,
    latest: Cell<TextId>,
    bytes_after_sweep: Cell<usize>,
    charge: std::cell::OnceCell<Charge>,
}

/// What an array of `width` keeps of a text. NumPy pads with null characters, and so loses any at the end.
#[inline]
pub fn fitted_text(text: &str, width: usize) -> &str {
    let end = if text.len() <= width { None } else { text.char_indices().nth(width) };
    text[..end.map_or(text.len(), |(end, _)| end)].trim_end_matches('\0')
}

impl Texts {
    /// A buffer that has yet to be filled may hold any id, so an unknown one is no error.
    #[inline(always)]
    pub fn get(&self, id: TextId) -> &str {
        self.places.get(id as usize).and_then(|place| self.characters.get(place.start..place.end)).unwrap_or_default()
    }

    /// As [`Self::get`], with no look at the characters.
    #[inline(always)]
    pub fn bytes(&self, id: TextId) -> &[u8] {
        let Place { start, end } = self.places.get(id as usize).copied().unwrap_or_default();
        self.characters.as_bytes().get(start..end).unwrap_or_default()
    }

    /// Every id is below this.
    pub fn id_count(&self) -> usize {
        self.places.len()
    }

    fn used_bytes(&self) -> usize {
        self.characters.len() + self.index.len() * ENTRY_BYTES
    }

    #[inline]
    fn find(&self, text: &str, hash: u32) -> Option<TextId> {
        let is_it = |own: &Entry| own.hash == hash && self.bytes(own.id) == text.as_bytes();
        self.index.find(Entry { id: 0, hash }.word(), is_it).map(|known| known.id)
    }

    /// Whether one more text of this length would make it allocate.
    fn is_full(&self, len: usize) -> bool {
        self.characters.capacity() - self.characters.len() < len
            || self.places.capacity() - self.places.len() < self.places_wanted()
    }

    /// How many new places one more text may take. The first comes with that of the empty text.
    fn places_wanted(&self) -> usize {
        if self.free.is_empty() { 2 } else { 0 }
    }

    fn add(&mut self, text: &str, hash: u32, charge: &Charge) -> Result<TextId> {
        ensure!(self.places.len() < TextId::MAX as usize, Memory, "arrays cannot hold this many different texts");
        self.make_room(text.len(), charge)?;
        let place = Place { start: self.characters.len(), end: self.characters.len() + text.len() };
        self.characters.push_str(text);
        let id = self.free.pop().unwrap_or(self.places.len().max(1) as TextId);
        self.places.resize(self.places.len().max(id as usize + 1), Place::default());
        self.places[id as usize] = place;
        let entry = Entry { id, hash };
        self.index.insert_unique(entry.word(), entry, Entry::word);
        Ok(id)
    }

    fn make_room(&mut self, len: usize, charge: &Charge) -> Result<()> {
        let budget = charge.budget();
        budget.reserve_text(&mut self.characters, len)?;
        let places = self.places_wanted();
        budget.reserve(&mut self.places, places)?;
        self.index.try_reserve(1, Entry::word).map_err(|_| out_of_memory(self.places.len() * ENTRY_BYTES))?;
        charge.resize(self.held_bytes())
    }

    fn held_bytes(&self) -> usize {
        self.characters.capacity() + self.places.capacity() * ENTRY_BYTES
    }

    /// Frees each id that is not marked. The others keep their numbers, and their characters close ranks.
    fn keep(&mut self, is_marked: &[bool]) {
        let count = self.index.len();
        self.index.retain(|entry| is_marked[entry.id as usize]);
        // To shrink with nothing freed would only make the next text double every part at once.
        if self.index.len() == count {
            return;
        }
        self.index.shrink_to_fit(Entry::word);
        self.places.truncate(is_marked.iter().rposition(|&marked| marked).map_or(0, |last| last + 1));
        self.places.shrink_to_fit();
        self.free = (1..self.places.len() as TextId).rev().filter(|&id| !is_marked[id as usize]).collect();
        self.free.iter().for_each(|&id| self.places[id as usize] = Place::default());

        let is_held = |id: &usize| self.places[*id].end > 0;
        let mut kept: Vec<TextId> = (1..self.places.len()).filter(is_held).map(|id| id as TextId).collect();
        kept.sort_unstable_by_key(|&id| self.places[id as usize].start);
        let mut bytes = std::mem::take(&mut self.characters).into_bytes();
        let mut end = 0;
        for id in kept {
            let place = &mut self.places[id as usize];
            bytes.copy_within(place.start..place.end, end);
            *place = Place { start: end, end: end + place.end - place.start };
            end = place.end;
        }
        bytes.truncate(end);
        bytes.shrink_to_fit();
        self.characters = String::from_utf8(bytes).unwrap_or_default();
    }
}

impl TextStore {
    fn charge(&self, budget: &Rc<Budget>) -> Result<&Charge> {
        let empty = budget.charge(0)?;
        Ok(self.charge.get_or_init(|| empty))
    }

    /// The id of a text, which is added if it is new. No buffer of text may be borrowed for writing.
    #[inline]
    fn id_of(&self, text: &str, charge: &Charge) -> Result<TextId> {
        let hash = foldhash::fast::FixedState::default().hash_one(text) as u32;
        let texts = self.texts.borrow();
        if let Some(id) = if text.is_empty() { Some(0) } else { texts.find(text, hash) } {
            return Ok(id);
        }
        // The budget cannot have a sweep made while the table grows, so that comes first.
        let may_be_refused =
            texts.is_full(text.len()) && !charge.budget().has_room(2 * texts.held_bytes() + text.len());
        drop(texts);
        if may_be_refused {
            self.sweep();
        }
        self.texts.borrow_mut().add(text, hash, charge)
    }

    /// Makes a new buffer of text known to the sweep.
    pub(super) fn adopt(&self, owner: &Array) {
        let mut owners = self.owners.borrow_mut();
        if owners.len() == owners.capacity() {
            owners.retain(|owner| owner.upgrade().is_some());
            let live = owners.len();
            owners.reserve(live + 1);
        }
        owners.push(owner.weak_owner());
    }

    fn sweep_if_due(&self) {
        let bytes = self.texts.try_borrow().map_or(0, |texts| texts.used_bytes());
        if bytes > 2 * self.bytes_after_sweep.get() + LEAST_GROWTH {
            self.sweep();
        }
    }

    /// Frees the texts that no buffer names. It does nothing while the table or a buffer is in use.
    pub(super) fn sweep(&self) {
        let (Ok(mut texts), Some(charge)) = (self.texts.try_borrow_mut(), self.charge.get()) else { return };
        let mut is_marked = vec![false; texts.places.len()];
        let mut mark = |id: TextId| is_marked.get_mut(id as usize).into_iter().for_each(|marked| *marked = true);
        mark(self.latest.get());
        let mut scanned_bytes = 0;
        for owner in self.owners.borrow().iter().filter_map(WeakArray::upgrade).filter(Array::is_known) {
            let Ok(ids) = owner.elements::<TextId>() else { return };
            ids.iter().for_each(|&id| mark(id));
            scanned_bytes += size_of_val(&*ids);
        }
        texts.keep(&is_marked);
        self.marks.take();
        // The next sweep waits until it is paid for, also where large buffers name few texts.
        self.bytes_after_sweep.set(texts.used_bytes() + scanned_bytes / 8);
        // Only a charge that grows can be refused.
        let _ = charge.resize(texts.held_bytes().min(charge.bytes()));
    }
}

/// Fills an array of text in C order.
pub struct TextWriter<'a> {
    store: &'a TextStore,
    charge: &'a Charge,
    /// It is not kept borrowed, so that a sweep can read it.
    array: &'a Array,
    written: usize,
    width: usize,
    longest: usize,
}

impl TextWriter<'_> {
    /// Stores the next element, cut to the array's width.
    #[inline]
    pub fn push(&mut self, text: &str) -> Result<()> {
        self.charge.budget().step()?;
        let kept = fitted_text(text, self.width);
        if text.len() > self.longest {
            self.longest = self.longest.max(text.chars().count());
        }
        let id = self.store.id_of(kept, self.charge)?;
        self.extend(&[id]);
        Ok(())
    }

    /// Stores elements of an array that has this one's dtype.
    #[inline]
    pub fn extend(&mut self, ids: &[TextId]) {
        for &id in ids {
            self.array.set_unwatched_word(self.written, id);
            self.written += 1;
        }
    }
}

impl Context {
    /// The table. No text may be added while this is held.
    pub fn texts(&self) -> Ref<'_, Texts> {
        self.text_store.texts.borrow()
    }

    /// The element for a text. It must be stored before the next is asked for.
    pub fn text_id(&self, text: &str, dtype: DType) -> Result<TextId> {
        let store = &self.text_store;
        store.sweep_if_due();
        let charge = store.charge(&self.budget)?;
        let id = store.id_of(fitted_text(text, dtype.width()), charge)?;
        store.latest.set(id);
        Ok(id)
    }
}

impl Array {
    /// A new array of text in C order, which `fill` writes. If `dtype` is open, the longest text gives the width.
    pub fn of_texts<E: From<crate::budget::Fault>>(
        context: &Rc<Context>,
        dtype: DType,
        shape: &[usize],
        fill: impl FnOnce(&mut TextWriter) -> std::result::Result<(), E>,
    ) -> std::result::Result<Self, E> {
        let store = &context.text_store;
        store.sweep_if_due();
        let array = Self::zeros(context, dtype, shape)?;
        let width = if dtype.is_open() { DType::WIDEST_TEXT } else { dtype.width() };
        // This refuses an array that has only a shape.
        array.slice_mut::<TextId>()?;
        let charge = store.charge(&context.budget)?;
        let mut writer = TextWriter { store, charge, array: &array, written: 0, width, longest: 1 };
        fill(&mut writer)?;
        let longest = writer.longest;
        Ok(if dtype.is_open() { array.relabelled(DType::text(longest))? } else { array })
    }

    /// The different elements of a packed array of text, in the order in which they first come, and in `codes` each
    /// element's place among them.
    pub fn distinct_texts(&self, codes: &mut [u32]) -> Result<Vec<TextId>> {
        let (context, ids) = (self.context(), self.slice::<TextId>()?);
        let known = context.texts().places.len().max(1);
        ensure!(ids.iter().all(|&id| (id as usize) < known), Runtime, "an array holds a text that its engine lacks");
        let mut distinct = context.budget.try_vec(ids.len().min(known))?;
        let mut marks = context.text_store.marks.borrow_mut();
        marks.resize(known, 0);
        for (code, &id) in codes.iter_mut().zip(&*ids) {
            let mark = &mut marks[id as usize];
            if *mark == 0 {
                distinct.push(id);
                *mark = distinct.len() as u32;
            }
            *code = *mark - 1;
        }
        distinct.iter().for_each(|&id| marks[id as usize] = 0);
        Ok(distinct)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::budget::{Fault, Limits};

    fn numbered(context: &Rc<Context>, numbers: std::ops::Range<usize>) -> Array {
        let fill = |out: &mut TextWriter| numbers.clone().try_for_each(|number| out.push(&format!("é{number}")));
        Array::of_texts::<Fault>(context, DType::TEXT, &[numbers.len()], fill).unwrap()
    }

    #[test]
    fn texts_that_no_array_holds_are_reclaimed_and_the_others_stay() {
        let context = Context::new(Rc::new(Budget::new(Limits::default())), None);
        drop(numbered(&context, 0..500));
        let kept = numbered(&context, 500..1000);
        for round in 1..100 {
            drop(numbered(&context, round * 10_000..(round + 1) * 10_000));
        }
        assert!(context.budget.charged() < 8 << 20, "{} bytes", context.budget.charged());
        assert_eq!(context.texts().get(kept.slice().unwrap()[499]), "é999");
        assert_eq!(*kept.slice::<TextId>().unwrap(), *numbered(&context, 500..1000).slice().unwrap());
    }

    #[test]
    fn texts_that_no_array_holds_give_way_to_new_ones_under_a_limit() {
        let context = Context::new(Rc::new(Budget::new(Limits::default())), None);
        drop(numbered(&context, 100_000..200_000));
        context.budget.set_memory_limit(Some(context.budget.peak() * 7 / 4));
        for round in 2..9 {
            let array = numbered(&context, round * 100_000..(round + 1) * 100_000);
            assert_eq!(context.texts().get(array.slice().unwrap()[0]), format!("é{round}00000"));
        }
    }
}
