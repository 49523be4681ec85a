//! Starts and advances [cursors](crate::jit::cursor), and unpacks.

use super::asm::{IntCC, V};
use super::boxes::VALUE;
use super::containers::Items;
use super::state::{Home, Lender, Number, Object, Val, View};
use super::{Emitter, Task};
use crate::array::DType;
use crate::jit::cursor::SIZE;
use crate::jit::types::{MOST_IN_REGISTERS, Type};
use crate::runtime::types;

/// What one cursor goes through.
enum Source {
    Range { step: V, left: V },
    Items(Items),
    Rows(View),
}

fn integer(word: V) -> Val {
    Val::Number(Number::python(DType::I64, word))
}

fn is_sequence(kind: Type) -> bool {
    matches!(kind, Type::List | Type::Tuple | Type::Array(_))
}

impl Emitter<'_> {
    /// The step, the start and the count of a range, whose bounds follow its callee.
    fn range(&mut self, task: Task) -> Option<[V; SIZE]> {
        let asm = self.asm;
        let bound = |place| self.number(task, place).filter(|bound| bound.dtype == DType::I64).map(|bound| bound.re);
        let (start, stop, step) = match (1..task.instruction.args.len()).map(bound).collect::<Option<Vec<_>>>()?[..] {
            [stop] => (asm.int(0), stop, asm.int(1)),
            [start, stop] => (start, stop, asm.int(1)),
            [start, stop, step] => (start, stop, step),
            _ => return None,
        };
        self.check_that(IntCC::NotEqual, step, 0);
        let ascends = || asm.test(IntCC::SignedGreaterThan, step, 0);
        let (low, high) = match asm.known_int(step) {
            Some(1..) => (start, stop),
            Some(_) => (stop, start),
            None => (asm.select(ascends(), start, stop), asm.select(ascends(), stop, start)),
        };
        let distance = asm.isub(high, low);
        let count = if matches!(asm.known_int(step), Some(1 | -1)) {
            distance
        } else {
            asm.plus(asm.udiv(asm.plus(distance, -1), asm.iabs(step)), 1)
        };
        Some([step, start, asm.select(asm.icmp(IntCC::SignedLessThan, low, high), count, asm.int(0))])
    }

    pub(super) fn start(&mut self, task: Task, is_call: bool) -> Option<()> {
        let (asm, count) = (self.asm, task.instruction.args.len());
        // Each cursor is either a range, or the operand at a place.
        let cursors: Vec<Result<[V; SIZE], usize>> = match is_call.then(|| self.operand(task, 0)) {
            None => vec![Err(0)],
            Some(Some(Val::Only(Type::Native(callee)))) => match count {
                _ if callee.0.is(&types::RANGE) => vec![Ok(self.range(task)?)],
                3 if callee.0.is(&types::ZIP) => vec![Err(1), Err(2)],
                2 | 3 if callee.0.is(&types::ENUMERATE) => {
                    let first = if count == 2 {
                        Some(0)
                    } else {
                        self.number(task, 2)
                            .filter(|first| first.kind() == Type::INT)
                            .and_then(|first| asm.known_int(first.re))
                    };
                    let first = first.filter(|first| (0..=i32::MAX.into()).contains(first))?;
                    vec![Ok([1, first, i64::MAX - first].map(|word| asm.int(word))), Err(1)]
                }
                _ => return None,
            },
            Some(_) => return None,
        };
        let registers: Vec<Home> = task.instruction.writes.clone().map(|register| self.home(register)).collect();
        (cursors.len() * SIZE <= registers.len()).then_some(())?;
        for &place in cursors.iter().filter_map(|cursor| cursor.as_ref().err()) {
            match task.seen.arg(place) {
                Type::Array(_) => self.view(task, place, true).map(drop)?,
                _ => self.items(task, place).map(drop)?,
            }
        }
        registers.iter().for_each(|&home| self.put(home, Val::Only(Type::Unbound)));
        for (cursor, homes) in cursors.into_iter().zip(registers.chunks(SIZE)) {
            let words = cursor.unwrap_or([asm.int(0); SIZE]);
            homes.iter().zip(words).for_each(|(&home, word)| self.put(home, integer(word)));
            if let Err(place) = cursor {
                self.operand(task, place).map(|source| self.put(homes[0], source))?;
            }
        }
        self.spend(task);
        Some(())
    }

    /// The source and the position of the cursor that starts at this place.
    fn source(&mut self, task: Task, place: usize) -> Option<(Source, V)> {
        let source = match task.seen.arg(place) {
            Type::INT => Source::Range { step: self.integer(task, place)?, left: self.integer(task, place + 2)? },
            Type::Array(_) => Source::Rows(self.view(task, place, true)?),
            _ => Source::Items(self.items(task, place)?.1),
        };
        Some((source, self.integer(task, place + 1)?))
    }

    pub(super) fn next(&mut self, task: Task, done: usize, spares_tuple: bool) -> Option<()> {
        let asm = self.asm;
        let is_pair = task.instruction.args.len() > SIZE && self.known_kind(task, SIZE) != Type::Unbound;
        let places = if is_pair { &[0, SIZE][..] } else { &[0] };
        // Each half of a pair must be told by a check, since nothing can be stored until both are there.
        let is_known = |half: usize| {
            let source = task.seen.arg(places[half]);
            source == Type::INT || (is_sequence(source) && (!is_pair || task.seen.result(1 + half).is_definite()))
        };
        (0..places.len()).all(is_known).then_some(())?;
        let sources: Vec<_> = places.iter().map(|&place| self.source(task, place)).collect::<Option<_>>()?;
        if is_pair && !spares_tuple {
            self.count_step();
        }
        let mut halves = Vec::new();
        for (half, (source, position)) in sources.iter().enumerate() {
            self.count_step();
            let has_ended = match source {
                Source::Range { left, .. } => asm.is(*left, 0),
                Source::Items(Items { len, .. }) => asm.icmp(IntCC::UnsignedGreaterThanOrEqual, *position, *len),
                Source::Rows(view) => asm.icmp(IntCC::UnsignedGreaterThanOrEqual, *position, view.shape[0]),
            };
            self.fork(task, has_ended, done);
            halves.extend(match source {
                Source::Range { .. } => Some(integer(*position)),
                Source::Rows(view) => Some(self.row(view, *position)),
                Source::Items(items) if is_pair => {
                    self.unbox_at(self.item_address(*items, *position), task.seen.result(1 + half), Lender::Container)
                }
                Source::Items(items) => {
                    self.fetch(self.out(task), self.item_address(*items, *position), task.seen.result(0));
                    None
                }
            });
        }
        for (&place, (source, position)) in places.iter().zip(sources) {
            let (position, left) = match source {
                Source::Range { step, left } => (asm.iadd(position, step), Some(asm.plus(left, -1))),
                _ => (asm.plus(position, 1), None),
            };
            for (at, word) in [(place + 1, Some(position)), (place + 2, left)] {
                self.arg_home(task, at).zip(word).into_iter().for_each(|(home, word)| self.put(home, integer(word)));
            }
        }
        let item = if is_pair { Some(self.new_object(Object::Tuple(halves))) } else { halves.pop() };
        item.into_iter().for_each(|item| self.put(self.out(task), item));
        Some(())
    }

    pub(super) fn unpack(&mut self, task: Task, is_free: bool) -> Option<()> {
        let homes: Vec<Home> = task.instruction.writes.clone().map(|register| self.home(register)).collect();
        let (count, source) = (Some(homes.len()).filter(|&count| count <= MOST_IN_REGISTERS)?, self.operand(task, 0)?);
        let takes_steps = |is_tuple: bool, is_list: bool| !(is_tuple || (is_list && is_free));
        let (known, takes_steps) = match (self.state.object(source).cloned(), task.seen.arg(0)) {
            (Some(Object::Tuple(parts)), _) => (Ok(parts), false),
            (Some(Object::List(parts)), _) => (Ok(parts), takes_steps(false, true)),
            (Some(Object::Small(small)), _) if small.shape.len() == 1 => {
                (Ok(small.elements.into_iter().map(Val::Number).collect()), true)
            }
            (_, Type::Array(form)) => {
                let view = self.view(task, 0, form.ndim > 1)?;
                self.check_is(view.shape[0], count as u64);
                (Ok((0..count).map(|entry| self.row(&view, self.asm.size_of(entry))).collect()), true)
            }
            (_, kind) => {
                let (_, items) = self.items(task, 0)?;
                self.check_is(items.len, count as u64);
                (Err(items), takes_steps(kind == Type::Tuple, true))
            }
        };
        known.as_ref().map_or(true, |parts| parts.len() == count).then_some(())?;
        // The last step finds that there is no more.
        (0..if takes_steps { count + 1 } else { 0 }).for_each(|_| self.count_step());
        for (at, &home) in homes.iter().enumerate() {
            match &known {
                Ok(parts) => self.put(home, parts[at]),
                Err(items) => self.fetch(home, (items.first, at * VALUE), task.seen.result(1 + at)),
            }
        }
        self.spend(task);
        Some(())
    }
}
