//! A table of something for each traced buffer.

use std::ops::Range;

use foldhash::HashMap;

/// Nearly all the buffers of a sweep were made during its call, and so have ids in one run, which index a list.
pub(super) struct ById<T> {
    first: u32,
    newer: Vec<Option<T>>,
    older: HashMap<u32, Option<T>>,
}

impl<T> ById<T> {
    pub fn new(ids: Range<u32>) -> Self {
        Self { first: ids.start, newer: ids.map(|_| None).collect(), older: HashMap::default() }
    }

    #[inline(always)]
    pub fn get(&self, id: u32) -> Option<&T> {
        match self.newer.get(id.wrapping_sub(self.first) as usize) {
            Some(slot) => slot.as_ref(),
            None => self.older.get(&id)?.as_ref(),
        }
    }

    #[inline(always)]
    pub fn slot(&mut self, id: u32) -> &mut Option<T> {
        match self.newer.get_mut(id.wrapping_sub(self.first) as usize) {
            Some(slot) => slot,
            None => older_slot(&mut self.older, id),
        }
    }

    /// A table for `ids`, with only the entries of `kept`.
    pub fn keeping(mut self, kept: &[u32], ids: Range<u32>) -> Self {
        let mut table = Self::new(ids);
        kept.iter().for_each(|&id| *table.slot(id) = self.slot(id).take());
        table
    }
}

#[inline(never)]
fn older_slot<T>(older: &mut HashMap<u32, Option<T>>, id: u32) -> &mut Option<T> {
    older.entry(id).or_default()
}
