//! The list of containers, from which the cycle collector starts.
//!
//! An entry outlives its container until a sweep finds it. A call sweeps only its own entries, the *young* ones, and
//! then a few old ones for each that it leaves. So a short call stays short, however much the engine holds.

use std::rc::{Rc, Weak};

use super::{Budget, Holder};

/// What a container costs in the list and, during a collection, in the graph.
const BYTES_TO_TRACK: usize = 80;
/// At least this many containers are listed between two sweeps.
const LEAST_GROWTH: usize = 16;
/// How many old entries are looked at for each that joins them. With two, at most about half of them are dead.
const LOOKS_PER_SURVIVOR: usize = 2;

type Entry = Weak<dyn Holder>;

#[derive(Default)]
pub(super) struct Containers {
    entries: Vec<Entry>,
    /// The entries from here on are young.
    young_from: usize,
    /// The length at which the young ones are next swept.
    next_sweep: usize,
    /// The old entry to look at next.
    cursor: usize,
}

fn is_dead(entry: &Entry) -> bool {
    entry.strong_count() == 0
}

impl Containers {
    pub fn all(&self) -> impl Iterator<Item = Rc<dyn Holder>> {
        self.entries.iter().filter_map(Weak::upgrade)
    }

    /// None if there are more than `most`.
    pub fn young(&self, most: usize) -> impl Iterator<Item = Rc<dyn Holder>> {
        let young = &self.entries[self.young_from..];
        young.iter().take(if young.len() <= most { most } else { 0 }).filter_map(Weak::upgrade)
    }

    fn young_count(&self) -> usize {
        self.entries.len() - self.young_from
    }

    fn sweep_young(&mut self) {
        self.entries.extract_if(self.young_from.., |entry| is_dead(entry)).for_each(drop);
        // With room to double, the next sweep is far enough off to cost a constant for each container.
        self.next_sweep = self.entries.len() + self.young_count() + LEAST_GROWTH;
    }

    fn sweep_all(&mut self) {
        self.young_from -= self.entries.extract_if(..self.young_from, |entry| is_dead(entry)).count();
        self.sweep_young();
        self.entries.shrink_to(self.next_sweep);
    }

    fn age(&mut self) {
        self.sweep_young();
        for _ in 0..LOOKS_PER_SURVIVOR * self.young_count() {
            match self.entries.get(self.cursor) {
                None => self.cursor = 0,
                Some(entry) if is_dead(entry) => drop(self.entries.swap_remove(self.cursor)),
                Some(_) => self.cursor += 1,
            }
        }
        self.young_from = self.entries.len();
        self.next_sweep = self.young_from + LEAST_GROWTH;
    }
}

impl Budget {
    /// `Rc::new`, for a container that can come to hold itself.
    #[inline]
    pub fn share<T: Holder>(&self, container: T) -> Rc<T> {
        let shared = Rc::new(container);
        self.track(&shared);
        shared
    }

    /// Lets the collector know of a container, once, before it can come to hold itself.
    #[inline]
    pub fn track<T: Holder>(&self, container: &Rc<T>) {
        self.list(Rc::downgrade(container) as _);
    }

    fn list(&self, container: Entry) {
        let mut list = self.containers.borrow_mut();
        // The last one is often a temporary, whose memory is the best to use next.
        if list.young_count() > 0
            && let Some(last) = list.entries.last_mut().filter(|last| is_dead(last))
        {
            *last = container;
            return;
        }
        list.entries.push(container);
        self.add(BYTES_TO_TRACK);
        if list.entries.len() > list.next_sweep {
            drop(list);
            self.sweep(Containers::sweep_young);
        }
    }

    /// Gives back the charge for each entry that `remove` takes out.
    #[cold]
    fn sweep(&self, remove: fn(&mut Containers)) {
        let mut list = self.containers.borrow_mut();
        let before = list.entries.len();
        remove(&mut list);
        self.charged.update(|charged| charged - (before - list.entries.len()) * BYTES_TO_TRACK);
    }

    pub(super) fn forget_dropped_containers(&self) {
        self.sweep(Containers::sweep_all);
    }

    /// Ends a call: the containers that it leaves are old from now on.
    #[inline]
    pub fn age_containers(&self) {
        if self.containers.borrow().young_count() > 0 {
            self.sweep(Containers::age);
        }
    }

    /// What the list of containers may take when it next grows, which cannot be refused.
    pub(super) fn bytes_to_list_more_containers(&self) -> usize {
        2 * size_of_val(self.containers.borrow().entries.as_slice())
    }

    /// Severs every container, which leaves no cycle. For an engine that is being dropped.
    pub fn sever_containers(&self) {
        let list = self.containers.take();
        self.charged.update(|charged| charged - list.entries.len() * BYTES_TO_TRACK);
        list.entries.into_iter().filter_map(|entry| entry.upgrade()).for_each(|container| container.sever());
    }
}

#[cfg(test)]
mod tests {
    use std::collections::VecDeque;

    use super::*;
    use crate::budget::{Limits, Tracer};

    struct Leaf;

    impl Holder for Leaf {
        fn trace(&self, _: &mut Tracer) {}
    }

    #[test]
    fn the_list_stays_near_what_lives_when_old_containers_die() {
        const LIVE: usize = 500;
        let budget = Budget::new(Limits::default());
        let mut ring = VecDeque::new();
        for _ in 0..20 * LIVE {
            ring.extend([budget.share(Leaf), budget.share(Leaf)]);
            ring.drain(..ring.len().saturating_sub(LIVE));
            budget.age_containers();
            assert!(budget.charged() < 4 * LIVE * BYTES_TO_TRACK);
        }
        assert_eq!(budget.containers.borrow().all().count(), LIVE);
    }
}
