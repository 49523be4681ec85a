//! A hash table that keeps insertion order. It also holds sets, attributes and globals.

mod keys;
mod order;

use std::cell::{Cell, RefCell, RefMut};
use std::rc::Rc;

use hashbrown::HashTable;
use smallvec::SmallVec;

use super::key::{plain_hash, plainly_equal};
use super::string::hash_text;
use super::{Result, Str, Value, Vm, on_heap};
use crate::budget::{Budget, Charge, Holder, Tracer, ensure, expecting_refusal, out_of_memory};

/// Up to this many entries are searched in order, with no index.
const UNINDEXED: usize = 8;
/// The index holds places as `u32`, and a full table may double.
const MOST_ENTRIES: usize = u32::MAX as usize / 2;
/// A [`Hint`] that names no entry.
pub(super) const NOWHERE: usize = usize::MAX;

pub struct Dict {
    table: RefCell<Table>,
    charge: Charge,
}

#[derive(Default)]
struct Table {
    /// A removed entry stays, with an unbound key, until the next compaction. The last is never one.
    entries: Vec<Entry>,
    /// The place in `entries` of each live entry. It is empty while they are searched in order.
    index: HashTable<u32>,
    live: usize,
    /// No entry before this one is live, which keeps taking the first item cheap.
    first: usize,
}

/// Where a name was last found.
pub type Hint = Cell<usize>;

struct Entry {
    hash: u64,
    key: Value,
    value: Value,
}

enum Search {
    Found(usize),
    Missing,
    Undecided,
}

impl Entry {
    #[inline(always)]
    fn is_removed(&self) -> bool {
        self.key.is_unbound()
    }
}

impl Table {
    #[inline(always)]
    fn find(&self, hash: u64, mut is_match: impl FnMut(usize, &Value) -> bool) -> Option<usize> {
        if self.index.is_empty() {
            for (at, entry) in self.entries.iter().enumerate() {
                if entry.hash == hash && !entry.is_removed() && is_match(at, &entry.key) {
                    return Some(at);
                }
            }
            return None;
        }
        let is_wanted = |&at: &u32| {
            let entry = &self.entries[at as usize];
            entry.hash == hash && is_match(at as usize, &entry.key)
        };
        self.index.find(hash, is_wanted).map(|&at| at as usize)
    }

    /// The search for an integer or a string, as far as the first key with the same hash. That is nearly always it.
    #[inline(always)]
    fn find_plain(&self, hash: u64, key: &Value) -> Search {
        let Some(at) = self.find(hash, |_, _| true) else { return Search::Missing };
        match (&self.entries[at].key, key) {
            (Value::Int(known) | Value::NpInt(known), Value::Int(key) | Value::NpInt(key)) if known == key => {
                Search::Found(at)
            }
            (Value::Str(known), Value::Str(key)) if known == key => Search::Found(at),
            _ => Search::Undecided,
        }
    }

    #[inline(always)]
    fn find_name(&self, name: &Str, hint: &Hint) -> Option<usize> {
        match self.entries.get(hint.get()) {
            Some(Entry { key: Value::Str(known), .. }) if known.is(name) => Some(hint.get()),
            _ => self.search_name(name).inspect(|&at| hint.set(at)),
        }
    }

    #[inline(never)]
    fn search_name(&self, name: &Str) -> Option<usize> {
        self.find(name.hash(), |_, known| matches!(known, Value::Str(known) if known == name))
    }

    fn is_full(&self) -> bool {
        self.entries.len() == self.entries.capacity()
    }

    #[inline]
    fn index_entry(&mut self, at: usize) {
        self.index.insert_unique(self.entries[at].hash, at as u32, |&other| self.entries[other as usize].hash);
    }

    /// The index is charged with the entries, but grows at other times, when the system may have no room.
    #[cold]
    fn grow_index(&mut self) -> Result<()> {
        let Self { entries, index, .. } = self;
        let more = entries.capacity() - index.len();
        let grown = expecting_refusal(|| index.try_reserve(more, |&at| entries[at as usize].hash));
        Ok(grown.map_err(|_| out_of_memory(2 * more * size_of::<u32>()))?)
    }

    /// Drops removed entries and builds the index afresh.
    fn compact(&mut self) {
        if self.live < self.entries.len() {
            self.entries.retain(|entry| !entry.is_removed());
        }
        self.first = 0;
        self.index.clear();
        if self.entries.len() > UNINDEXED {
            for at in 0..self.entries.len() {
                self.index_entry(at);
            }
        }
    }

    #[inline(always)]
    fn next_live(&self, cursor: &mut usize) -> Option<&Entry> {
        let mut at = self.first.max(*cursor);
        while self.entries.get(at)?.is_removed() {
            at += 1;
        }
        *cursor = at + 1;
        self.entries.get(at)
    }

    fn remove(&mut self, at: usize) -> (Value, Value) {
        if !self.index.is_empty()
            && let Ok(indexed) = self.index.find_entry(self.entries[at].hash, |&other| other as usize == at)
        {
            indexed.remove();
        }
        let Entry { key, value, .. } = &mut self.entries[at];
        let removed = (std::mem::replace(key, Value::Unbound), std::mem::take(value));
        self.live -= 1;
        self.trim();
        removed
    }

    /// Restores what `entries` and `first` promise.
    #[inline]
    fn trim(&mut self) {
        while let Some(empty) = self.entries.pop_if(|last| last.is_removed()) {
            // It owns nothing.
            std::mem::forget(empty);
        }
        self.first = self.first.min(self.entries.len());
        self.first += self.entries[self.first..].iter().take_while(|entry| entry.is_removed()).count();
    }

    fn bytes(capacity: usize) -> usize {
        const INDEX_BYTES_PER_ENTRY: usize = 2 * size_of::<u32>();
        size_of::<Dict>() + capacity * (size_of::<Entry>() + INDEX_BYTES_PER_ENTRY)
    }
}

impl Dict {
    pub fn new(vm: &Vm) -> Result<Self> {
        Ok(Self { table: RefCell::default(), charge: vm.budget.charge(size_of::<Self>())? })
    }

    /// Use this and not `Rc::new`, so that a cycle through the dict can be freed.
    pub fn share(self) -> Rc<Self> {
        let shared = on_heap(|| self);
        shared.budget().track(&shared);
        shared
    }

    pub(super) fn budget(&self) -> &Rc<Budget> {
        self.charge.budget()
    }

    pub fn copy(&self) -> Result<Self> {
        let table = self.table.borrow();
        let charge = self.budget().charge(Table::bytes(table.entries.len()))?;
        let copy = |entry: &Entry| Entry { hash: entry.hash, key: entry.key.copy(), value: entry.value.copy() };
        let entries = table.entries.iter().map(copy).collect();
        let mut table = Table { entries, index: HashTable::new(), ..*table };
        // The copy of a table that has shrunk need not keep its room.
        if table.live <= table.entries.len() / 2 {
            table.compact();
        } else {
            table.index = self.table.borrow().index.clone();
        }
        Ok(Self { table: RefCell::new(table), charge })
    }

    /// Makes room for `more` entries.
    pub fn reserve(&self, more: usize) -> Result<()> {
        let mut table = self.table.borrow_mut();
        ensure!(table.entries.len().saturating_add(more) <= MOST_ENTRIES, Memory, "too many entries");
        match table.entries.capacity() {
            // Where the size is known, a small table gets no more than it needs.
            0 if more > 1 => table.entries = self.budget().try_vec(more)?,
            _ => self.budget().reserve(&mut table.entries, more)?,
        }
        Ok(self.charge.resize(Table::bytes(table.entries.capacity()))?)
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.table.borrow().live
    }

    #[inline(always)]
    pub(super) fn find(&self, vm: &Vm, hash: u64, key: &Value) -> Result<Option<usize>> {
        match self.table.borrow().find_plain(hash, key) {
            Search::Found(at) => return Ok(Some(at)),
            Search::Missing => return Ok(None),
            Search::Undecided => {}
        }
        self.find_any(vm, hash, key)
    }

    #[inline(never)]
    fn find_any(&self, vm: &Vm, hash: u64, key: &Value) -> Result<Option<usize>> {
        let mut undecided = false;
        let found = self.table.borrow().find(hash, |_, known| {
            plainly_equal(known, key).unwrap_or_else(|| {
                undecided = true;
                false
            })
        });
        if found.is_none() && undecided { self.find_by_script(vm, hash, key) } else { Ok(found) }
    }

    /// Comparing keys can run script code that changes the table, so each match is confirmed.
    #[cold]
    fn find_by_script(&self, vm: &Vm, hash: u64, key: &Value) -> Result<Option<usize>> {
        let mut candidates = SmallVec::<[(usize, Value); 2]>::new();
        self.table.borrow().find(hash, |at, known| {
            candidates.push((at, known.clone()));
            false
        });
        for (at, known) in candidates {
            if vm.equal(&known, key)? {
                let is_still_there = self.table.borrow().entries.get(at).is_some_and(|entry| entry.key.is(&known));
                ensure!(is_still_there, Runtime, "the container changed while its keys were compared");
                return Ok(Some(at));
            }
        }
        Ok(None)
    }

    pub fn get(&self, vm: &Vm, key: &Value) -> Result<Option<Value>> {
        let found = self.find(vm, vm.hash(key)?, key)?;
        Ok(found.map(|at| self.table.borrow().entries[at].value.copy()))
    }

    /// Where the value under a key is, if it is there. `None` if that takes a step or a script's code to tell.
    #[cfg(feature = "jit")]
    #[inline]
    pub fn plain_place(&self, key: &Value) -> Option<Option<*const Value>> {
        let table = self.table.borrow();
        match table.find_plain(plain_hash(key)?, key) {
            Search::Found(at) => Some(Some(&raw const table.entries[at].value)),
            Search::Missing => Some(None),
            Search::Undecided => None,
        }
    }

    /// Does what [`Self::insert`] does, and says so, if that takes no step or script's code and does not fail.
    #[cfg(feature = "jit")]
    #[inline]
    pub fn insert_plain(&self, key: &Value, value: &Value) -> bool {
        let Some(hash) = plain_hash(key) else { return false };
        let found = self.table.borrow().find_plain(hash, key);
        match found {
            Search::Found(at) => self.table.borrow_mut().entries[at].value.set(value.copy()),
            Search::Missing => return self.append(hash, key.copy(), value.copy()).is_ok(),
            Search::Undecided => return false,
        }
        true
    }

    /// Removes a key, and says so, if it is there and that takes no step or script's code to tell.
    #[cfg(feature = "jit")]
    #[inline]
    pub fn remove_plain(&self, key: &Value) -> bool {
        let mut table = self.table.borrow_mut();
        let Some(Search::Found(at)) = plain_hash(key).map(|hash| table.find_plain(hash, key)) else { return false };
        let (key, value) = table.remove(at);
        drop(table);
        [key, value].into_iter().for_each(Value::release);
        true
    }

    pub fn contains(&self, vm: &Vm, key: &Value) -> Result<bool> {
        Ok(self.find(vm, vm.hash(key)?, key)?.is_some())
    }

    /// The value of a string key. No script code runs.
    #[inline]
    pub fn get_name(&self, name: &Str) -> Option<Value> {
        self.get_hinted(name, &Hint::new(NOWHERE))
    }

    #[inline(always)]
    pub fn get_hinted(&self, name: &Str, hint: &Hint) -> Option<Value> {
        let table = self.table.borrow();
        Some(table.entries[table.find_name(name, hint)?].value.copy())
    }

    #[inline]
    pub fn set_hinted(&self, name: &Str, hint: &Hint, value: Value) -> Result<()> {
        let found = self.table.borrow().find_name(name, hint);
        let Some(at) = found else {
            return self.append(name.hash(), Value::Str(name.clone()), value);
        };
        self.table.borrow_mut().entries[at].value.set(value);
        Ok(())
    }

    /// As [`Self::get_name`], for a name that is not a value.
    pub fn get_text(&self, name: &str) -> Option<Value> {
        let table = self.table.borrow();
        let hash = hash_text(name);
        let at = table.find(hash, |_, known| known.as_str() == Some(name))?;
        Some(table.entries[at].value.copy())
    }

    pub fn insert(&self, vm: &Vm, key: Value, value: Value) -> Result<()> {
        let hash = vm.hash(&key)?;
        match self.find(vm, hash, &key)? {
            Some(at) => {
                self.table.borrow_mut().entries[at].value.set(value);
                key.release();
                Ok(())
            }
            None => self.append(hash, key, value),
        }
    }

    /// Whether an integer or a string was found, and `change`, which must not run script code, gave it a new value.
    #[inline(always)]
    pub fn change_plain(&self, key: &Value, change: impl FnOnce(&Value) -> Option<Value>) -> bool {
        let Some(at) = self.place_of_plain(key) else { return false };
        let value = &mut self.table.borrow_mut().entries[at].value;
        change(value).map(|new| value.set(new)).is_some()
    }

    #[inline(never)]
    fn place_of_plain(&self, key: &Value) -> Option<usize> {
        if let Search::Found(at) = self.table.borrow().find_plain(plain_hash(key)?, key) { Some(at) } else { None }
    }

    pub fn insert_text(&self, vm: &Vm, name: &str, value: Value) -> Result<()> {
        self.insert(vm, Value::Str(vm.intern(name)?), value)
    }

    /// Adds an entry whose key is not there yet.
    #[inline(always)]
    pub(super) fn append(&self, hash: u64, key: Value, value: Value) -> Result<()> {
        // Filling in the entry here spares the values a trip through the stack.
        let mut entry = self.new_entry(hash)?;
        entry.key.set(key);
        entry.value.init(value);
        Ok(())
    }

    /// A last entry, whose key and value are yet to be set.
    #[inline(never)]
    fn new_entry(&self, hash: u64) -> Result<RefMut<'_, Entry>> {
        if self.table.borrow().is_full() {
            self.make_room()?;
        }
        let mut table = self.table.borrow_mut();
        let at = table.entries.len();
        let needs_index = !table.index.is_empty() || at >= UNINDEXED;
        if needs_index && table.index.capacity() <= table.live.max(table.index.len()) {
            table.grow_index()?;
        }
        table.entries.push(Entry { hash, key: Value::None, value: Value::Unbound });
        table.live += 1;
        if !table.index.is_empty() {
            table.index_entry(at);
        } else if needs_index {
            table.compact();
        }
        let last = table.entries.len() - 1;
        Ok(RefMut::map(table, |table| &mut table.entries[last]))
    }

    #[cold]
    fn make_room(&self) -> Result<()> {
        let mut table = self.table.borrow_mut();
        let is_half_removed = table.live <= table.entries.len() / 2;
        if is_half_removed {
            table.compact();
        }
        drop(table);
        self.reserve(1)
    }

    #[inline]
    pub fn remove(&self, vm: &Vm, key: &Value) -> Result<Option<Value>> {
        self.remove_hashed(vm, vm.hash(key)?, key)
    }

    pub(super) fn remove_hashed(&self, vm: &Vm, hash: u64, key: &Value) -> Result<Option<Value>> {
        let Some(at) = self.find(vm, hash, key)? else { return Ok(None) };
        let (key, value) = self.table.borrow_mut().remove(at);
        key.release();
        Ok(Some(value))
    }

    pub fn pop_last(&self) -> Option<(Value, Value)> {
        let mut table = self.table.borrow_mut();
        table.entries.len().checked_sub(1).map(|last| table.remove(last))
    }

    /// Keeps the entries whose values pass `test`, which must not reach this dict, and no room for the others.
    pub fn retain(&self, test: impl Fn(&Value) -> bool) {
        let mut table = self.table.borrow_mut();
        let is_unwanted = |entry: &mut Entry| entry.is_removed() || !test(&entry.value);
        let removed: Vec<Entry> = table.entries.extract_if(.., is_unwanted).collect();
        if !removed.is_empty() || table.entries.capacity() > 2 * table.entries.len() {
            table.live = table.entries.len();
            table.entries.shrink_to_fit();
            table.index = HashTable::new();
            table.compact();
            // A charge that shrinks is not refused.
            let _ = self.charge.resize(Table::bytes(table.entries.capacity()));
        }
        // What was removed is dropped after this, since that may lead back here.
        drop(table);
    }

    /// Lends each value to `look`, which must not change this dict. Does nothing in the middle of a change.
    pub(super) fn for_each_value(&self, mut look: impl FnMut(&Value)) {
        let Ok(table) = self.table.try_borrow() else { return };
        table.entries.iter().for_each(|entry| look(&entry.value));
    }

    pub fn clear(&self) -> Result<()> {
        drop(self.table.take());
        Ok(self.charge.resize(size_of::<Self>())?)
    }

    /// The first entry at or after `cursor`, which starts at 0 and is moved past it.
    #[inline]
    pub fn next_entry(&self, cursor: &mut usize) -> Option<(Value, Value)> {
        self.table.borrow().next_live(cursor).map(|entry| (entry.key.copy(), entry.value.copy()))
    }

    /// As [`Self::next_entry`], for the hash and the key.
    #[inline(always)]
    pub(super) fn next_key(&self, cursor: &mut usize) -> Option<(u64, Value)> {
        self.table.borrow().next_live(cursor).map(|entry| (entry.hash, entry.key.copy()))
    }

    /// The entries in order. The dict may change between two of them.
    pub fn entries(&self) -> impl Iterator<Item = (Value, Value)> {
        let mut cursor = 0;
        std::iter::from_fn(move || self.next_entry(&mut cursor))
    }

    /// The keys that are strings.
    pub fn names(&self) -> impl Iterator<Item = String> {
        self.entries().filter_map(|(key, _)| key.as_str().map(str::to_owned))
    }
}

impl Vm {
    #[inline]
    pub(super) fn empty_dict(&self) -> Result<Rc<Dict>> {
        self.spare_dict.take().map_or_else(|| Ok(Dict::new(self)?.share()), Ok)
    }

    /// Releases a value that is likely to be a dict which stayed empty. [`Self::empty_dict`] reuses it.
    #[inline]
    pub(super) fn recycle_dict(&self, value: Value) {
        if let Value::Dict(dict) = value
            && Rc::strong_count(&dict) == 1
            && dict.table.borrow().entries.capacity() == 0
        {
            self.spare_dict.set(Some(dict));
        }
    }
}

impl Drop for Dict {
    fn drop(&mut self) {
        let budget = self.charge.budget();
        budget.drop_items(&mut self.table.get_mut().entries, |entry| {
            entry.key.release();
            entry.value.release();
        });
    }
}

impl From<Dict> for Value {
    fn from(dict: Dict) -> Self {
        Self::Dict(dict.share())
    }
}

impl Holder for Dict {
    fn trace(&self, tracer: &mut Tracer) {
        let Ok(table) = self.table.try_borrow() else { return };
        for entry in &table.entries {
            entry.key.trace(tracer);
            entry.value.trace(tracer);
        }
    }

    fn sever(&self) {
        drop(self.table.take());
    }
}
