//! Tuples, lists, dicts, sets and cells.

use super::asm::{I8, I64, IntCC, V};
use super::boxes::{VALUE, Words};
use super::state::{Lender, Object, Pointer, Slot, Val};
use super::{Emitter, Task};
use crate::array::DType;
use crate::jit::native::helpers;
use crate::jit::plan::{Op, Subscript};
use crate::jit::types::Type;
use crate::runtime::anatomy::{Anatomy, tag};

/// A longer display is made at once.
const MOST_PARTS: usize = 16;

/// The items of a list or a tuple, until anything changes it.
#[derive(Clone, Copy)]
pub struct Items {
    pub first: V,
    pub len: V,
}

fn is_plain_key(key: Type) -> bool {
    matches!(key, Type::Str | Type::Number(DType::I64, _))
}

/// Whether it may be a dict, or derive from one.
fn may_have_entries(owner: Type) -> bool {
    matches!(owner, Type::Dict) || matches!(owner, Type::Instance(class) if class.has_entries)
}

impl Emitter<'_> {
    pub(super) fn display(&mut self, task: Task) -> Option<Val> {
        let count = Some(task.instruction.args.len()).filter(|&count| count <= MOST_PARTS)?;
        let parts: Vec<Val> = (0..count)
            .map(|place| self.operand(task, place).filter(|&val| val != Val::Unknown))
            .collect::<Option<_>>()?;
        // Walks over the parts take a time that grows with their depth.
        let is_flat = |part| {
            self.state
                .object(part)
                .is_none_or(|object| object.parts().iter().all(|inner| !matches!(inner, Val::Object(_))))
        };
        parts.iter().all(|&part| is_flat(part)).then_some(())?;
        Some(self.new_object(if matches!(task.instruction.op, Op::Tuple) {
            Object::Tuple(parts)
        } else {
            Object::List(parts)
        }))
    }

    /// The parts of an operand that is a display which has not been made.
    pub(super) fn parts(&mut self, task: Task, place: usize) -> Option<Vec<Val>> {
        let val = self.operand(task, place)?;
        if let Object::Tuple(parts) | Object::List(parts) = self.state.object(val)? {
            Some(parts.clone())
        } else {
            None
        }
    }

    pub(super) fn items(&mut self, task: Task, place: usize) -> Option<(Pointer, Items)> {
        let tag = task.seen.arg(place).tag().filter(|&tag| matches!(tag, tag::LIST | tag::TUPLE))?;
        let sequence = self.pointer(task, place, tag).filter(|sequence| sequence.kind == task.seen.arg(place))?;
        let (asm, anatomy) = (self.asm, self.anatomy);
        let word = |offset| asm.load_word(sequence.address, offset);
        if tag == tag::LIST {
            return Some((sequence, Items { first: word(anatomy.list_items), len: word(anatomy.list_len) }));
        }
        let capacity = word(anatomy.tuple_capacity);
        let is_short = asm.test(IntCC::UnsignedLessThanOrEqual, capacity, Anatomy::FEW_ITEMS as i64);
        let first =
            asm.select(is_short, asm.plus(sequence.address, anatomy.tuple_own_items as i64), word(anatomy.tuple_items));
        Some((sequence, Items { first, len: asm.select(is_short, capacity, word(anatomy.tuple_len)) }))
    }

    pub(super) fn item_address(&self, items: Items, entry: V) -> (V, usize) {
        (self.asm.iadd(items.first, self.asm.imul(entry, self.asm.size_of(VALUE))), 0)
    }

    pub(super) fn length(&mut self, task: Task, place: usize) -> Option<V> {
        match task.seen.arg(place) {
            _ if let Some(parts) = self.parts(task, place) => Some(self.asm.size_of(parts.len())),
            Type::Array(_) => self.shape(task, place).map(|shape| shape[0]),
            kind @ (Type::Str | Type::Dict | Type::Set) => {
                let Pointer { tag, address, .. } = self.pointer(task, place, kind.tag()?)?;
                Some(self.asm.call(I64, helpers::len as _, &[self.asm.word(tag), address]))
            }
            _ => self.items(task, place).map(|(_, items)| items.len),
        }
    }

    /// The words of an owner and of a key, for a helper that searches a table.
    fn search(&mut self, task: Task, owner: usize, key: usize) -> Option<[V; 4]> {
        let [owner, key] = is_plain_key(task.seen.arg(key))
            .then(|| Some([self.lent_words(task, owner)?, self.lent_words(task, key)?]))??;
        Some([owner.tag, owner.payload, key.tag, key.payload])
    }

    pub(super) fn contains(&mut self, task: Task) -> Option<V> {
        let search = (task.seen.arg(1) == Type::Set || may_have_entries(task.seen.arg(1)))
            .then(|| self.search(task, 1, 0))??;
        let answer = self.asm.call(I64, helpers::contains as _, &search);
        self.check_that(IntCC::UnsignedLessThan, answer, 2);
        Some(self.asm.ireduce(I8, answer))
    }

    /// `dict.get`, whose arguments start at this place.
    pub(super) fn get_entry(&mut self, task: Task, owner: usize) -> Option<()> {
        let asm = self.asm;
        let default = match task.instruction.args.len() - owner {
            2 => self.words_of(Val::Only(Type::None))?,
            3 => self.lent_words(task, owner + 2)?,
            _ => return None,
        };
        let search = (task.seen.arg(owner) == Type::Dict)
            .then(|| self.pointer(task, owner, tag::DICT).and_then(|_| self.search(task, owner, owner + 1)))??;
        let found = asm.call(I64, helpers::find_entry as _, &search);
        self.check_that(IntCC::NotEqual, found, helpers::UNDECIDED as i64);
        let otherwise = self.write_words(&[default.tag, default.payload]);
        self.fetch(self.out(task), (asm.select(found, found, otherwise), 0), task.seen.result(0));
        self.flush_if_borrowed(task);
        Some(())
    }

    /// Gives the operation's value an owner, where it is not known who lends it.
    fn flush_if_borrowed(&mut self, task: Task) {
        if let Val::Pointer(_) = self.state.slot(self.out(task)).val {
            self.flush(&[self.out(task)]);
        }
    }

    pub(super) fn item(&mut self, task: Task, subscript: &Subscript) -> Option<()> {
        let (out, seen) = (self.out(task), task.seen.result(0));
        match task.seen.arg(0) {
            Type::Array(form) => self.array_item(task, form, subscript).map(|item| self.put(out, item))?,
            _ if !subscript.is_one_index() => return None,
            owner if may_have_entries(owner) => {
                let found =
                    self.search(task, 0, 1).map(|search| self.asm.call(I64, helpers::find_entry as _, &search))?;
                self.check_that(IntCC::UnsignedGreaterThan, found, helpers::UNDECIDED as i64);
                self.fetch(out, (found, 0), seen);
            }
            Type::Str => {
                let (text, index) = (self.pointer(task, 0, tag::STR)?.address, self.integer(task, 1)?);
                let address = self.asm.call(I64, helpers::character as _, &[self.vm, text, index]);
                self.check(address);
                self.put(
                    out,
                    Val::Pointer(Pointer { tag: tag::STR, address, kind: Type::Str, lender: Lender::Container }),
                );
            }
            Type::List | Type::Tuple => {
                let index = self.integer(task, 1)?;
                let known = self.parts(task, 0).zip(self.asm.known_int(index));
                match known.and_then(|(parts, index)| {
                    Some(parts[crate::array::rules::from_either_end(index as isize, parts.len())?])
                }) {
                    Some(part) => self.put(out, part),
                    None => {
                        let (_, items) = self.items(task, 0)?;
                        let entry = self.entry(task, index, items.len);
                        self.fetch(out, self.item_address(items, entry), seen);
                    }
                }
            }
            _ => return None,
        }
        self.spend(task);
        Some(())
    }

    /// Stores the first operand in a container. A value that owns nothing goes straight over another such, whose tag is at
    /// least `least_tag`. Any other is left to `store`, and nothing borrows from containers by then.
    pub(super) fn replace(
        &mut self,
        task: Task,
        least_tag: u64,
        place: impl FnOnce(&mut Self) -> (V, usize),
        store: impl FnOnce(&mut Self, Words),
    ) -> Option<()> {
        let val = self.operand(task, 0)?;
        let is_plain = match val {
            Val::Unknown => task.seen.arg(0).is_plain(),
            _ => !matches!(val, Val::Pointer(_)) && self.words_of(val).is_some(),
        };
        let words = self.lent_words(task, 0)?;
        if is_plain && !task.seen.replaces_owner {
            if val == Val::Unknown {
                self.check(self.asm.not(self.is_counted(words.tag)));
            }
            let place = place(self);
            self.tag_among(self.load_words(place).tag, least_tag, (tag::FIRST_COUNTED - least_tag) as i64);
            self.store_words(words, place);
        } else {
            self.flush_borrowers(|lender| lender == Lender::Container);
            store(self, words);
            self.state.checkpoint = None;
        }
        Some(())
    }

    /// Calls a helper that gives 0 if it has changed nothing.
    pub(super) fn change(&mut self, helper: *const (), arguments: &[V]) {
        self.check(self.asm.call(I64, helper, arguments));
        self.state.checkpoint = None;
    }

    pub(super) fn set_item(&mut self, task: Task, subscript: &Subscript, follows_update: bool) -> Option<()> {
        match task.seen.arg(1) {
            Type::Array(form) => self.set_array_item(task, form, subscript, follows_update)?,
            _ if !subscript.is_one_index() => return None,
            owner if may_have_entries(owner) => {
                let (search, value) = (self.search(task, 1, 2)?, self.lent_words(task, 0)?);
                self.flush_borrowers(|lender| lender == Lender::Container);
                self.change(helpers::set_entry as _, &[&search[..], &[value.tag, value.payload]].concat());
            }
            Type::List => {
                let (index, (list, items)) = (self.integer(task, 2)?, self.items(task, 1)?);
                let entry = self.entry(task, index, items.len);
                let store = |this: &mut Self, item: Words| {
                    this.asm.perform(helpers::set_item as _, &[list.address, entry, item.tag, item.payload])
                };
                self.replace(task, tag::UNBOUND, |this| this.item_address(items, entry), store)?;
            }
            _ => return None,
        }
        self.spend(task);
        Some(())
    }

    pub(super) fn push(&mut self, task: Task, list: usize, item: usize) -> Option<()> {
        let list = (task.seen.arg(list) == Type::List).then(|| self.pointer(task, list, tag::LIST))??;
        let item = self.lent_words(task, item)?;
        self.change(helpers::push as _, &[list.address, item.tag, item.payload]);
        Some(())
    }

    pub(super) fn pop(&mut self, task: Task, list: usize) -> Option<()> {
        self.flush_borrowers(|lender| lender == Lender::Container);
        let list = (task.seen.arg(list) == Type::List).then(|| self.pointer(task, list, tag::LIST))??;
        let (address, offset) = self.address_of(self.out(task));
        self.change(helpers::pop as _, &[list.address, self.asm.plus(address, offset as i64)]);
        self.state.set(self.out(task), Slot::unknown(true));
        Some(())
    }

    /// A plain key holds no values, so dropping one frees no lender.
    pub(super) fn change_set(&mut self, task: Task, helper: *const (), set: usize, item: usize) -> Option<()> {
        self.pointer(task, set, tag::SET).filter(|set| set.kind == Type::Set)?;
        let [_, set, tag, item] = self.search(task, set, item)?;
        self.change(helper, &[set, tag, item]);
        Some(())
    }

    pub(super) fn load_cell(&mut self, task: Task) -> Option<()> {
        let cell = self.pointer(task, 0, tag::CELL)?;
        self.fetch(self.out(task), (cell.address, Anatomy::CELL_VALUE), task.seen.result(0));
        Some(())
    }

    pub(super) fn store_cell(&mut self, task: Task) -> Option<()> {
        let cell = self.pointer(task, 1, tag::CELL)?.address;
        let store =
            |this: &mut Self, value: Words| this.asm.perform(helpers::set_cell as _, &[cell, value.tag, value.payload]);
        self.replace(task, tag::UNBOUND, |_| (cell, Anatomy::CELL_VALUE), store)?;
        self.spend(task);
        Some(())
    }
}
