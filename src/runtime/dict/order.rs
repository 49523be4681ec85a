//! Changes the order of a dict's entries.

use super::{Dict, Entry, Table, UNINDEXED};
use crate::runtime::{Result, Value, Vm};

const VACANT: Entry = Entry { hash: 0, key: Value::Unbound, value: Value::None };

impl Table {
    /// The entry at `to` is vacant.
    fn relocate(&mut self, from: usize, to: usize) {
        if let Some(indexed) = self.index.find_mut(self.entries[from].hash, |&at| at as usize == from) {
            *indexed = to as u32;
        }
        self.entries.swap(from, to);
        self.first = self.first.min(to);
        self.trim();
    }

    /// Drops the removed entries, and puts `gap` vacant ones before the rest. Tells where the one at `at` went.
    fn open_front(&mut self, gap: usize, at: usize) -> usize {
        let earlier = self.entries[..at].iter().filter(|entry| !entry.is_removed()).count();
        self.compact();
        self.entries.splice(..0, (0..gap).map(|_| VACANT));
        self.index.iter_mut().for_each(|at| *at += gap as u32);
        self.first = gap;
        gap + earlier
    }
}

impl Dict {
    /// Whether the key was there.
    pub fn move_to_back(&self, vm: &Vm, key: &Value) -> Result<bool> {
        let Some(at) = self.find(vm, vm.hash(key)?, key)? else { return Ok(false) };
        if self.table.borrow().is_full() {
            self.reserve(1)?;
        }
        let mut table = self.table.borrow_mut();
        let end = table.entries.len();
        if at + 1 < end {
            table.entries.push(VACANT);
            table.relocate(at, end);
        }
        if table.entries.len() > UNINDEXED.max(2 * table.live) {
            table.compact();
        }
        Ok(true)
    }

    /// Whether the key was there.
    pub fn move_to_front(&self, vm: &Vm, key: &Value) -> Result<bool> {
        let Some(mut at) = self.find(vm, vm.hash(key)?, key)? else { return Ok(false) };
        if at == self.table.borrow().first {
            return Ok(true);
        }
        if self.table.borrow().first == 0 {
            // The moves that fill the gap pay for opening it.
            let gap = self.len().div_ceil(2);
            self.reserve(gap)?;
            at = self.table.borrow_mut().open_front(gap, at);
        }
        let mut table = self.table.borrow_mut();
        let front = table.first - 1;
        table.relocate(at, front);
        Ok(true)
    }

    pub(in crate::runtime) fn sort_by_rank(&self, rank: impl Fn(&Value) -> u64) {
        let mut table = self.table.borrow_mut();
        if !table.entries.iter().filter(|entry| !entry.is_removed()).is_sorted_by_key(|entry| rank(&entry.key)) {
            table.entries.sort_by_key(|entry| rank(&entry.key));
            table.compact();
        }
    }
}
