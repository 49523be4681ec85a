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
use std::rc::Rc;

use foldhash::HashMap;

use super::{Budget, Charge, Result, expecting_refusal};

/// Up to this depth, what has one owner is traced as a part of that owner and needs no node.
const DEEPEST_PART: u32 = 8;
const NODES_BETWEEN_POLLS: usize = 1 << 12;

/// Something that may hold references on a cycle.
pub trait Holder: 'static {
    /// Reports the references that it owns, each at most once.
    fn trace(&self, tracer: &mut Tracer);

    /// Drops the references that it may have got since it was made. Only garbage is severed.
    fn sever(&self) {}

    /// Whether a weak reference to it means that it is [listed](Budget::track).
    fn is_container(&self) -> bool {
        true
    }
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
    /// Whether the containers that are not yet nodes count as outside, and are not looked into.
    is_local: bool,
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
        let is_listed = || Rc::weak_count(&holder) > 0 && holder.is_container();
        if self.is_local && is_listed() && !self.numbers.contains_key(&Rc::as_ptr(&holder).addr()) {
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
    /// Fails, having freed nothing, if the script should stop meanwhile. Frees nothing either if the system has no
    /// memory for the search.
    pub fn collect_cycles(&self) -> Result<()> {
        let mut tracer = Tracer::default();
        for container in self.containers.borrow().all() {
            tracer.number(container);
        }
        self.sever_garbage(tracer)?;
        self.forget_dropped_containers();
        Ok(())
    }

    /// As [`Self::collect_cycles`], for the cycles that the running call has made, if it has listed at most this many
    /// containers. Its time does not depend on how many older ones there are.
    pub fn collect_young_cycles(&self, most_containers: usize) -> Result<()> {
        let mut tracer = Tracer { is_local: true, ..Tracer::default() };
        for container in self.containers.borrow().young(most_containers) {
            tracer.number(container);
        }
        self.sever_garbage(tracer)
    }

    /// `tracer` has the nodes to start from.
    fn sever_garbage(&self, mut tracer: Tracer) -> Result<()> {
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
        Ok(())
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
