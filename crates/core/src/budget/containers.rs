//! The list of containers, from which the cycle collector starts.
//!
//! An entry outlives its container until a sweep finds it. A call sweeps only its own entries, the *young* ones, and
//! then a few old ones for each that it leaves. So a short call stays short, however much the engine holds.

use std::collections::VecDeque;
use std::rc::{Rc, Weak};

use super::{Budget, Holder};

/// What a container costs in the list and, during a collection, in the graph.
const BYTES_TO_TRACK: usize = 80;
/// At least this many containers are listed between two sweeps.
const LEAST_GROWTH: usize = 16;
/// How many old entries are looked at for each that joins them. With two, at most about half of them are dead.
const LOOKS_PER_SURVIVOR: usize = 2;
/// Old entries are kept in pages of this many, so that no call has to move them all to make room.
const PAGE: usize = 60;

type Entry = Weak<dyn Holder>;

#[derive(Default)]
pub(super) struct Containers {
    young: Vec<Entry>,
    /// The count of young entries past which they are next swept.
    next_sweep: usize,
    /// The page that survivors go to.
    open: Vec<Entry>,
    /// The one that has waited longest for a sweep comes first.
    full: VecDeque<Vec<Entry>>,
    /// How many old entries are due to be looked at.
    looks_due: usize,
}

fn is_alive(entry: &Entry) -> bool {
    entry.strong_count() > 0
}

impl Containers {
    pub fn all(&self) -> impl Iterator<Item = Rc<dyn Holder>> {
        self.full.iter().flatten().chain(&self.open).chain(&self.young).filter_map(Weak::upgrade)
    }

    /// None if there are more than `most`.
    pub fn young(&self, most: usize) -> impl Iterator<Item = Rc<dyn Holder>> {
        self.young.iter().take(if self.young.len() <= most { most } else { 0 }).filter_map(Weak::upgrade)
    }

    fn len(&self) -> usize {
        self.full.len() * PAGE + self.open.len() + self.young.len()
    }

    fn sweep_young(&mut self) {
        self.young.retain(is_alive);
        // With room to double, the next sweep is far enough off to cost a constant for each container.
        self.next_sweep = 2 * self.young.len() + LEAST_GROWTH;
        self.young.shrink_to(2 * self.next_sweep);
    }

    fn keep(&mut self, entries: impl Iterator<Item = Entry>) {
        for entry in entries.filter(is_alive) {
            if self.open.len() == PAGE {
                self.full.push_back(std::mem::replace(&mut self.open, Vec::with_capacity(PAGE)));
            }
            self.open.push(entry);
        }
    }

    fn sweep_pages(&mut self, count: usize) {
        for _ in 0..count.min(self.full.len()) {
            let page = self.full.pop_front();
            self.keep(page.into_iter().flatten());
        }
    }

    fn sweep_all(&mut self) {
        self.open.retain(is_alive);
        self.sweep_pages(usize::MAX);
        self.full.shrink_to_fit();
        self.sweep_young();
    }

    fn age(&mut self) {
        let mut young = std::mem::take(&mut self.young);
        young.retain(is_alive);
        self.looks_due += LOOKS_PER_SURVIVOR * young.len();
        if self.open.capacity() == 0 && young.capacity() <= PAGE {
            self.open = young;
        } else {
            self.keep(young.drain(..));
            young.shrink_to(PAGE);
            self.young = young;
        }
        self.sweep_pages(self.looks_due / PAGE);
        self.looks_due %= PAGE;
        self.next_sweep = LEAST_GROWTH;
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
        if let Some(last) = list.young.last_mut().filter(|last| !is_alive(last)) {
            *last = container;
            return;
        }
        list.young.push(container);
        self.add(BYTES_TO_TRACK);
        if list.young.len() > list.next_sweep {
            drop(list);
            self.sweep(Containers::sweep_young);
        }
    }

    /// Gives back the charge for each entry that `remove` takes out.
    #[cold]
    fn sweep(&self, remove: fn(&mut Containers)) {
        let mut list = self.containers.borrow_mut();
        let before = list.len();
        remove(&mut list);
        self.charged.update(|charged| charged - (before - list.len()) * BYTES_TO_TRACK);
    }

    pub(super) fn forget_dropped_containers(&self) {
        self.sweep(Containers::sweep_all);
    }

    /// Ends a call: the containers that it leaves are old from now on.
    #[inline]
    pub fn age_containers(&self) {
        if !self.containers.borrow().young.is_empty() {
            self.sweep(Containers::age);
        }
    }

    /// What the list of containers may take when it next grows, which cannot be refused.
    pub(super) fn bytes_to_list_more_containers(&self) -> usize {
        2 * size_of_val(self.containers.borrow().young.as_slice())
    }

    /// Severs every container, which leaves no cycle. For an engine that is being dropped.
    pub fn sever_containers(&self) {
        let list = self.containers.take();
        self.charged.update(|charged| charged - list.len() * BYTES_TO_TRACK);
        list.all().for_each(|container| container.sever());
    }
}

#[cfg(test)]
mod tests {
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
