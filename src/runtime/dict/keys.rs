//! What sets do with the keys of whole tables, by their stored hashes.

use std::cell::RefCell;

use smallvec::SmallVec;

use super::{Dict, Entry, Search, Table, UNINDEXED};
use crate::runtime::key::plainly_equal;
use crate::runtime::{Result, Value};

impl Dict {
    /// Whether `key in other` is `wanted` for every key, where there are few and that takes no script code.
    #[inline]
    pub(in crate::runtime) fn all_plainly_in(&self, other: &Self, wanted: bool) -> Option<bool> {
        const MOST_KEYS: usize = 64;
        let table = self.table.borrow();
        let searched = other.table.borrow();
        for entry in table.entries.iter().take(MOST_KEYS).filter(|entry| !entry.is_removed()) {
            match searched.find_plain(entry.hash, &entry.key) {
                Search::Undecided => return None,
                found if matches!(found, Search::Found(_)) != wanted => return Some(false),
                _ => {}
            }
        }
        (table.entries.len() <= MOST_KEYS).then_some(true)
    }

    /// The keys for which `key in other` is `wanted`, with no values, where there are few and that takes no script code.
    pub(in crate::runtime) fn plainly_filtered(&self, other: &Self, wanted: bool) -> Result<Option<Self>> {
        const MOST_KEYS: usize = 1024;
        let table = self.table.borrow();
        let searched = other.table.borrow();
        if table.entries.len() > MOST_KEYS {
            return Ok(None);
        }
        let mut kept = SmallVec::<[&Entry; 64]>::new();
        for entry in table.entries.iter().filter(|entry| !entry.is_removed()) {
            self.budget().step()?;
            let is_there = match searched.find(entry.hash, |_, _| true) {
                Some(at) if plainly_equal(&searched.entries[at].key, &entry.key) == Some(true) => true,
                Some(_) => return Ok(None),
                None => false,
            };
            if is_there == wanted {
                kept.push(entry);
            }
        }
        let charge = self.budget().charge(Table::bytes(kept.len()))?;
        let copy = |entry: &&Entry| Entry { hash: entry.hash, key: entry.key.copy(), value: Value::None };
        let mut table = Table { entries: kept.iter().map(copy).collect(), live: kept.len(), ..Table::default() };
        if table.live > UNINDEXED {
            table.grow_index()?;
            table.compact();
        }
        Ok(Some(Self { table: RefCell::new(table), charge }))
    }

    /// A key with this hash that passes `test`.
    pub(in crate::runtime) fn key_with(&self, hash: u64, test: impl Fn(&Value) -> bool) -> Option<Value> {
        let table = self.table.borrow();
        table.find(hash, |_, key| test(key)).map(|at| table.entries[at].key.copy())
    }

    /// A hash of the keys that does not depend on their order.
    pub(in crate::runtime) fn hash_keys(&self) -> u64 {
        let table = self.table.borrow();
        table.entries.iter().filter(|entry| !entry.is_removed()).fold(3, |sum, entry| sum.wrapping_add(entry.hash))
    }
}
