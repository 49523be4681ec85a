//! Frees reference cycles, by trial deletion.
//!
//! Every cycle passes through something that can be changed after it is made, and the budget keeps a weak
//! reference to each such container. A collection counts the references that those containers, and all that
//! they lead to, hold to one another. What has more references than that is held from outside. What cannot be
//! reached from there is garbage, and severing it lets the reference counts do the rest.
//!
//! No roots need to be known, so a collection can run inside any charge. A reference that goes unreported, as
//! those of a borrowed container do, can only keep something alive.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use foldhash::HashMap;

use super::{Budget, Charge, Result, expecting_refusal};

/// What a container costs in the list of containers and, during a collection, in the graph.
const BYTES_TO_TRACK: usize = 80;
/// Up to this depth, what has one owner is traced as a part of that owner and needs no node.
const DEEPEST_PART: u32 = 8;
const NODES_BETWEEN_POLLS: usize = 1 << 12;
/// The list of containers has room for at least this many more after it is swept.
const LEAST_GROWTH: usize = 16;

/// Something that may hold references on a cycle.
pub trait Holder: 'static {
    /// Reports the references that it owns, each at most once.
    fn trace(&self, tracer: &mut Tracer);

    /// Drops the references that it may have got since it was made. Only garbage is severed.
    fn sever(&self) {}
}

struct Candidate {
    holder: Rc<dyn Holder>,
    /// References to it that no other node has been found to hold.
    from_outside: usize,
}

#[derive(Default)]
pub struct Tracer {
    nodes: Vec<Candidate>,
    numbers: HashMap<usize, u32>,
    /// Live nodes that have yet to be traced. `None` while references are being counted.
    reached: Option<Vec<u32>>,
    depth: u32,
    /// Whether the system refused memory for the graph, which is then of no use.
    is_starved: bool,
}

impl Tracer {
    /// The holder's place among the nodes, to which it is added if it is new. `None` if there is no memory.
    fn number(&mut self, holder: Rc<dyn Holder>) -> Option<usize> {
        let is_full = self.nodes.len() == self.nodes.capacity().min(self.numbers.capacity());
        if is_full && !self.is_starved {
            self.is_starved =
                expecting_refusal(|| self.nodes.try_reserve(1).and_then(|()| self.numbers.try_reserve(1))).is_err();
        }
        if self.is_starved {
            return None;
        }
        let number = self.numbers.entry(Rc::as_ptr(&holder).addr()).or_insert_with(|| {
            // The count includes the node's own reference.
            self.nodes.push(Candidate { from_outside: Rc::strong_count(&holder) - 1, holder });
            self.nodes.len() as u32 - 1
        });
        Some(*number as usize)
    }

    fn follow(&mut self, holder: Rc<dyn Holder>) {
        // The count includes the clone that was passed here.
        let has_one_owner = Rc::strong_count(&holder) == 2 && Rc::weak_count(&holder) == 0;
        if has_one_owner && self.depth < DEEPEST_PART {
            self.depth += 1;
            holder.trace(self);
            self.depth -= 1;
            return;
        }
        let Some(number) = self.number(holder) else { return };
        let from_outside = &mut self.nodes[number].from_outside;
        match &mut self.reached {
            None => *from_outside -= 1,
            Some(reached) if *from_outside == 0 => {
                // What a live node holds is as good as held from outside.
                *from_outside = 1;
                reached.push(number as u32);
            }
            Some(_) => {}
        }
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

    fn list(&self, container: Weak<dyn Holder>) {
        let mut containers = self.containers.borrow_mut();
        // The last one is often a temporary, whose memory is the best to use next.
        let freed = containers.pop_if(|last| last.strong_count() == 0).is_some();
        if containers.len() == containers.capacity() {
            drop(containers);
            self.forget_dropped_containers();
            containers = self.containers.borrow_mut();
        }
        containers.push(container);
        self.charged.update(|charged| charged + usize::from(!freed) * BYTES_TO_TRACK);
    }

    #[cold]
    fn forget_dropped_containers(&self) {
        let mut containers = self.containers.borrow_mut();
        let before = containers.len();
        containers.retain(|container| container.strong_count() > 0);
        let live = containers.len();
        self.charged.update(|charged| charged - (before - live) * BYTES_TO_TRACK);
        // With room to double, the next sweep is far enough off to cost a constant for each container.
        containers.shrink_to(2 * live + LEAST_GROWTH);
        containers.reserve_exact(live + LEAST_GROWTH);
    }

    /// What the list of containers may take when it next grows, which cannot be refused.
    pub(super) fn bytes_to_list_more_containers(&self) -> usize {
        2 * size_of_val(self.containers.borrow().as_slice())
    }

    /// Fails, having freed nothing, if the script should stop meanwhile. Frees nothing either if the system has no
    /// memory for the search.
    pub fn collect_cycles(&self) -> Result<()> {
        let mut tracer = Tracer::default();
        for container in self.containers.borrow().iter().filter_map(Weak::upgrade) {
            tracer.number(container);
        }
        let trace = |tracer: &mut Tracer, number: usize| {
            Rc::clone(&tracer.nodes[number].holder).trace(tracer);
            if (number + 1).is_multiple_of(NODES_BETWEEN_POLLS) { self.poll() } else { Ok(()) }
        };
        let mut counted = 0;
        while counted < tracer.nodes.len() && !tracer.is_starved {
            trace(&mut tracer, counted)?;
            counted += 1;
        }
        let mut reached = Vec::new();
        if tracer.is_starved || expecting_refusal(|| reached.try_reserve_exact(counted)).is_err() {
            return Ok(());
        }
        reached.extend((0..counted as u32).filter(|&at| tracer.nodes[at as usize].from_outside > 0));
        tracer.reached = Some(reached);
        while let Some(number) = tracer.reached.as_mut().and_then(Vec::pop) {
            trace(&mut tracer, number as usize)?;
        }
        if tracer.is_starved {
            return Ok(());
        }
        tracer.nodes.iter().filter(|node| node.from_outside == 0).for_each(|node| node.holder.sever());
        drop(tracer);
        self.forget_dropped_containers();
        Ok(())
    }

    /// Severs every container, which leaves no cycle. For an engine that is being dropped.
    pub fn sever_containers(&self) {
        let containers = self.containers.take();
        self.charged.update(|charged| charged - containers.len() * BYTES_TO_TRACK);
        containers.into_iter().filter_map(|container| container.upgrade()).for_each(|container| container.sever());
    }
}

impl<T: Holder> Holder for Rc<T> {
    fn trace(&self, tracer: &mut Tracer) {
        tracer.follow(Self::clone(self));
    }
}

impl<T: Holder> Holder for [T] {
    fn trace(&self, tracer: &mut Tracer) {
        self.iter().for_each(|item| item.trace(tracer));
    }
}

impl<T: Holder> Holder for Vec<T> {
    fn trace(&self, tracer: &mut Tracer) {
        self.as_slice().trace(tracer);
    }
}

impl<T: Holder> Holder for Option<T> {
    fn trace(&self, tracer: &mut Tracer) {
        self.as_slice().trace(tracer);
    }
}

impl<A: Holder, B: Holder> Holder for (A, B) {
    fn trace(&self, tracer: &mut Tracer) {
        self.0.trace(tracer);
        self.1.trace(tracer);
    }
}

impl<T: Holder> Holder for RefCell<T> {
    fn trace(&self, tracer: &mut Tracer) {
        self.try_borrow().iter().for_each(|contents| contents.trace(tracer));
    }
}

impl Holder for Charge {
    fn trace(&self, _: &mut Tracer) {}
}
