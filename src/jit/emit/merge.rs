//! Jumps forward, and the states in which they meet.

use super::asm::{Block, I64, V};
use super::exits::Cause;
use super::state::{Home, Number, Object, Slot, Small, State, Val};
use super::{Edge, Emitter, Task};
use crate::jit::types::{Maker, Type};

/// The parameters of the block in which edges meet, and what each edge passes.
struct Meeting {
    block: Block,
    passed: Vec<Vec<V>>,
    state: State,
}

/// Whether a value is the same in two states, with all its parts.
pub fn is_same(val: Val, a: &State, b: &State) -> bool {
    !a.any_part(val, &|part| a.object(part) != b.object(part))
}

/// The type of a number that may be any of these.
fn common_number(vals: &[Val]) -> Option<Type> {
    let kind = |val: &Val| if let Val::Number(number) = val { number.kind() } else { Type::Any };
    Some(vals.iter().map(kind).fold(Type::Never, Type::join)).filter(|joined| matches!(joined, Type::Number(..)))
}

/// Whether one value can stand for these, of which there is one for each edge.
fn can_join(vals: &[Val], edges: &[Edge]) -> bool {
    let first = &edges[0].state;
    let objects = || vals.iter().zip(edges).map(|(&val, edge)| edge.state.object(val));
    // An object that two homes share in one state, and not in another, cannot be one object afterwards.
    let has_one_holder = |(&val, Edge { state, .. }): (&Val, &Edge)| {
        let mut references = Vec::new();
        state
            .unstored_with(|_| true)
            .into_iter()
            .for_each(|home| state.add_objects(state.slot(home).val, &mut references));
        references.into_iter().filter(|&id| Val::Object(id) == val).count() == 1
    };
    let has_same_form = |other: Option<&Object>| match (first.object(vals[0]), other) {
        (Some(Object::Tuple(a)), Some(Object::Tuple(b))) => a.len() == b.len(),
        (Some(Object::Small(a)), Some(Object::Small(b))) => (a.dtype, &a.shape) == (b.dtype, &b.shape),
        _ => false,
    };
    if vals.iter().zip(edges).all(|(&val, edge)| val == vals[0] && is_same(val, first, &edge.state))
        || common_number(vals).is_some()
    {
        return true;
    }
    objects().all(has_same_form)
        && vals.iter().zip(edges).all(has_one_holder)
        && columns(&objects().flatten().map(Object::parts).collect::<Vec<_>>()).all(|parts| can_join(&parts, edges))
}

fn columns<T: Copy>(rows: &[Vec<T>]) -> impl Iterator<Item = Vec<T>> {
    (0..rows[0].len()).map(|at| rows.iter().map(|row| row[at]).collect())
}

impl Emitter<'_> {
    /// Ends the block with a jump to a place in the current plan.
    pub(super) fn jump(&mut self, to: usize) {
        let at = std::mem::replace(&mut self.frame_mut().at, to);
        if to <= at {
            self.frame_mut().at = at;
            return self.jump_back(to);
        }
        self.steps = 0;
        self.prune();
        if self.frame().code.contains(&to) || self.frame().call.is_some() {
            let edge = Edge { block: self.asm.current(), state: std::mem::take(&mut self.state) };
            self.frame_mut().edges.entry(to).or_default().push(edge);
            self.is_open = false;
        } else {
            self.leave();
        }
        self.frame_mut().at = at;
    }

    /// Jumps if the flag is set. A way that no trial has taken leaves the code.
    pub(super) fn fork(&mut self, task: Task, jumps: V, to: usize) {
        let asm = self.asm;
        // A loop that has not ended yet will.
        let ends_loop =
            || self.frame().plan.loops.iter().any(|open| open.code.contains(&self.frame().at) && to >= open.code.end);
        if !task.seen.has_jumped && self.state.checkpoint.is_some() && !ends_loop() {
            return self.leave_if(jumps, true, Cause::Elsewhere);
        }
        let (taken, not_taken) = (asm.new_block(), asm.new_block());
        asm.branch(jumps, (taken, &[]), (not_taken, &[]));
        let (going_on, steps) = (self.state.clone(), self.steps);
        asm.switch_to(taken);
        self.jump(to);
        asm.switch_to(not_taken);
        (self.state, self.steps, self.is_open) = (going_on, steps, true);
    }

    /// Has `work` add to the end of an edge.
    fn on_edge(&mut self, edge: &mut Edge, work: impl FnOnce(&mut Self)) {
        self.asm.switch_to(edge.block);
        std::mem::swap(&mut self.state, &mut edge.state);
        work(self);
        std::mem::swap(&mut self.state, &mut edge.state);
        edge.block = self.asm.current();
    }

    /// Goes on from all that lead to the current place.
    pub(super) fn merge_edges(&mut self) {
        let at = self.frame().at;
        let Some(mut edges) = self.frame_mut().edges.remove(&at) else { return };
        if self.is_open {
            self.prune();
            edges.push(Edge { block: self.asm.current(), state: std::mem::take(&mut self.state) });
        }
        self.is_open = true;
        if let [only] = &mut edges[..] {
            self.asm.switch_to(only.block);
            self.state = std::mem::take(&mut only.state);
            return;
        }
        let mut homes: Vec<Home> = edges.iter().flat_map(|edge| edge.state.homes(|_, _| true)).collect();
        homes.sort_unstable();
        homes.dedup();
        let vals = |home, edges: &[Edge]| edges.iter().map(|edge| edge.state.slot(home).val).collect::<Vec<_>>();
        let is_joined = |home, edges: &[Edge]| {
            let is_stored = |edge: &Edge| edge.state.slot(home).is_stored;
            let may_be_stored_again = matches!(edges[0].state.slot(home).val, Val::Number(_) | Val::Only(_));
            can_join(&vals(home, edges), edges)
                && (may_be_stored_again || edges.iter().all(|edge| is_stored(edge) == is_stored(&edges[0])))
        };
        // Making one home's value makes those that share a part with it, which may then differ too.
        while let apart = homes.iter().copied().filter(|&home| !is_joined(home, &edges)).collect::<Vec<_>>()
            && !apart.is_empty()
        {
            for edge in &mut edges {
                self.on_edge(edge, |this| {
                    this.flush(&apart);
                    apart.iter().for_each(|&home| this.state.forget(home));
                });
            }
        }

        let mut meeting =
            Meeting { block: self.asm.new_block(), passed: vec![Vec::new(); edges.len()], state: State::default() };
        for home in homes {
            let slots = || edges.iter().map(|edge| edge.state.slot(home));
            let val = self.join(&vals(home, &edges), &edges, &mut meeting);
            meeting.state.set(
                home,
                Slot { val, is_stored: slots().all(|slot| slot.is_stored), may_own: slots().any(|slot| slot.may_own) },
            );
        }
        let State { pins, stamps, .. } = &edges[0].state;
        meeting.state.pins =
            pins.iter().filter(|pin| edges.iter().all(|edge| edge.state.pins.contains(pin))).cloned().collect();
        meeting.state.stamps =
            stamps.iter().filter(|stamp| edges.iter().all(|edge| edge.state.stamps.contains(stamp))).copied().collect();
        // An exit that is still good on every edge is good after them.
        let exit = |edge: &Edge| edge.state.checkpoint.map(|checkpoint| (checkpoint.exit, checkpoint.steps));
        meeting.state.checkpoint =
            edges[0].state.checkpoint.filter(|_| edges.iter().all(|edge| exit(edge) == exit(&edges[0])));
        for (edge, passed) in edges.iter().zip(&meeting.passed) {
            self.asm.switch_to(edge.block);
            self.asm.jump(meeting.block, passed);
        }
        self.asm.switch_to(meeting.block);
        self.state = meeting.state;
    }

    /// The value that stands for these, which [can be joined](can_join).
    fn join(&mut self, vals: &[Val], edges: &[Edge], meeting: &mut Meeting) -> Val {
        let first = &edges[0].state;
        if vals.iter().zip(edges).all(|(&val, edge)| val == vals[0] && is_same(val, first, &edge.state)) {
            let mut objects = Vec::new();
            first.add_objects(vals[0], &mut objects);
            meeting.state.objects.extend(objects.into_iter().map(|id| (id, first.objects[&id].clone())));
            return vals[0];
        }
        let objects: Vec<&Object> = vals.iter().zip(edges).filter_map(|(&val, edge)| edge.state.object(val)).collect();
        let object = match objects.first() {
            None => {
                let numbers: Vec<_> = vals
                    .iter()
                    .filter_map(|val| if let Val::Number(number) = val { Some(*number) } else { None })
                    .collect();
                return Val::Number(self.join_numbers(&numbers, edges, meeting));
            }
            Some(Object::Small(Small { dtype, shape, .. })) => {
                let rows: Vec<_> = objects
                    .iter()
                    .filter_map(
                        |object| if let Object::Small(small) = object { Some(small.elements.clone()) } else { None },
                    )
                    .collect();
                let elements = columns(&rows).map(|numbers| self.join_numbers(&numbers, edges, meeting)).collect();
                Object::Small(Small { dtype: *dtype, shape: shape.clone(), elements })
            }
            Some(_) => {
                let rows: Vec<_> = objects.into_iter().map(Object::parts).collect();
                Object::Tuple(columns(&rows).map(|parts| self.join(&parts, edges, meeting)).collect())
            }
        };
        self.objects += 1;
        meeting.state.objects.insert(self.objects, object);
        Val::Object(self.objects)
    }

    fn join_numbers(&self, numbers: &[Number], edges: &[Edge], meeting: &mut Meeting) -> Number {
        let first = numbers[0];
        let maker = if numbers.iter().all(|number| number.maker == first.maker) { first.maker } else { Maker::Either };
        for ((number, edge), passed) in numbers.iter().zip(edges).zip(&mut meeting.passed) {
            self.asm.switch_to(edge.block);
            passed.extend(self.as_made_by(*number, maker).words());
        }
        self.number_parameters(meeting.block, Number { maker, ..first })
    }

    /// Only its own maker, or either, can have made it.
    pub(super) fn as_made_by(&self, number: Number, maker: Maker) -> Number {
        Number { maker, is_numpy: (maker == Maker::Either).then(|| self.numpy_flag(number)), ..number }
    }

    /// A number like this one, which is passed to a block.
    pub(super) fn number_parameters(&self, block: Block, like: Number) -> Number {
        let parameter = |word| self.asm.parameter(block, self.asm.width(word));
        let (re, im) = (parameter(like.re), like.im.map(parameter));
        Number { re, im, is_numpy: (like.maker == Maker::Either).then(|| self.asm.parameter(block, I64)), ..like }
    }
}
