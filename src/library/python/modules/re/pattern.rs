//! `re.compile` and `re.Pattern`.

use std::cell::RefCell;
use std::rc::Rc;

use super::Text;
use super::found::Search;
use super::search::{Compiled, Goal, Scan, whole_of};
use super::template::Template;
use super::translate::{ASCII, DOTALL, IGNORECASE, MULTILINE, UNICODE, VERBOSE};
use crate::library::prelude::*;
use crate::library::python::iterator::lazy;
use crate::ops::format::append;

pub static PATTERN: Type = Type::new("re.Pattern");

const FLAG_NAMES: [(u32, &str); 5] =
    [(IGNORECASE, "IGNORECASE"), (MULTILINE, "MULTILINE"), (DOTALL, "DOTALL"), (VERBOSE, "VERBOSE"), (ASCII, "ASCII")];
const MOST_CACHED: usize = 256;
/// The cache is emptied once less than this is free.
const ROOM_TO_CACHE: usize = 4 << 20;
/// The most characters of its source's `repr` that a pattern shows.
const LONGEST_QUOTE: usize = 200;

impl Native for Rc<Compiled> {}

/// A compiled pattern, with the value that it is to a script.
#[derive(Clone)]
pub struct Pattern(Value, Rc<Compiled>);

from_arg! {
    Pattern: |_, value| match value.downcast() {
        Some(compiled) => Ok(Pattern(value.clone(), Rc::clone(compiled))),
        None => expected("a compiled pattern", value),
    };
}

impl std::ops::Deref for Pattern {
    type Target = Compiled;

    fn deref(&self) -> &Compiled {
        &self.1
    }
}

/// The patterns that were compiled lately, by the hash of their source and their flags.
#[derive(Default)]
struct Cache(RefCell<foldhash::HashMap<(u64, u32), Pattern>>);

impl Pattern {
    pub fn value(&self) -> &Value {
        &self.0
    }

    fn compile(vm: &Vm, source: Text, flags: u32) -> Result<Self> {
        let cache = &vm.state::<Cache>().0;
        let key = (source.chars.hash(), flags);
        let is_same =
            |known: &&Self| known.source.chars == source.chars && known.source.is_bytes() == source.is_bytes();
        if let Some(known) = cache.borrow().get(&key).filter(is_same) {
            return Ok(known.clone());
        }
        if cache.borrow().len() >= MOST_CACHED || !vm.budget.has_room(ROOM_TO_CACHE) {
            cache.take();
        }
        let known_flags = FLAG_NAMES.iter().fold(UNICODE, |all, (flag, _)| all | flag);
        ensure!(flags & !known_flags == 0, NotImplemented, "the flags LOCALE, DEBUG and TEMPLATE are not supported");
        let flags = if source.is_bytes() { flags | ASCII } else { flags };
        ensure!(flags & ASCII == 0 || flags & UNICODE == 0, Value, "re.UNICODE cannot go with re.ASCII or with bytes");
        let compiled = Rc::new(Compiled::new(vm, source, flags)?);
        let pattern = Self(vm.object(&PATTERN, Rc::clone(&compiled))?, compiled);
        cache.borrow_mut().insert(key, pattern.clone());
        Ok(pattern)
    }

    /// Python reports `ASCII` as absent where it is implied, and `UNICODE` as present.
    fn reported_flags(&self) -> u32 {
        match self.flags & ASCII {
            _ if self.source.is_bytes() => self.flags & !ASCII,
            0 => self.flags | UNICODE,
            _ => self.flags,
        }
    }
}

fn first_match(vm: &Vm, mut search: Search, goal: Goal) -> Result<Option<Value>> {
    let spans = search.pattern.find(vm, &search.subject.chars, search.window(), goal)?;
    spans.map(|spans| search.found(vm, spans)).transpose()
}

/// A count of 0 is no limit, and a negative one allows nothing.
fn at_most(count: isize) -> usize {
    if count == 0 { usize::MAX } else { count.max(0) as usize }
}

builtins!(
    /// A pattern, made ready for many searches.
    ///
    /// >>> import re; re.compile('[a-z]+', re.I).findall('To be')
    /// ['To', 'be']
    #[signature("re.compile(pattern, flags=0)")]
    #[effects(HandlesText)]
    fn compile(vm: &Vm, pattern: &Value, flags: usize) -> Result<Value> {
        if pattern.downcast::<Rc<Compiled>>().is_some() {
            ensure!(flags == 0, Value, "a compiled pattern takes no flags");
            return Ok(pattern.clone());
        }
        Ok(Pattern::compile(vm, Text::from_arg(vm, pattern)?, flags.try_into().unwrap_or(u32::MAX))?.0)
    }

    /// The first match anywhere in the text, or `None`.
    #[signature("re.Pattern.search(self, /, string, pos=0, endpos=None)")]
    #[effects(HandlesText)]
    fn search(vm: &Vm, pattern: Pattern, string: Text, pos: isize, endpos: Option<isize>) -> Result<Option<Value>> {
        first_match(vm, Search::new(&pattern, string, pos, endpos)?, Goal::Anywhere)
    }

    /// The match at the start of the text, or `None`.
    #[signature("re.Pattern.match(self, /, string, pos=0, endpos=None)")]
    #[effects(HandlesText)]
    fn at_start(vm: &Vm, pattern: Pattern, string: Text, pos: isize, endpos: Option<isize>) -> Result<Option<Value>> {
        first_match(vm, Search::new(&pattern, string, pos, endpos)?, Goal::AtStart)
    }

    /// The match of the whole text, or `None`.
    #[signature("re.Pattern.fullmatch(self, /, string, pos=0, endpos=None)")]
    #[effects(HandlesText)]
    fn fullmatch(vm: &Vm, pattern: Pattern, string: Text, pos: isize, endpos: Option<isize>) -> Result<Option<Value>> {
        first_match(vm, Search::new(&pattern, string, pos, endpos)?, Goal::Whole)
    }

    /// An iterator over the matches, which do not overlap.
    #[signature("re.Pattern.finditer(self, /, string, pos=0, endpos=None)")]
    #[effects(HandlesText)]
    fn finditer(vm: &Vm, pattern: Pattern, string: Text, pos: isize, endpos: Option<isize>) -> Result<Value> {
        let search = Search::new(&pattern, string, pos, endpos)?;
        let mut scan = Scan::new(search.window());
        lazy(vm, &types::ITERATOR, search, move |vm, search| {
            let spans = scan.next(vm, &search.pattern, &search.subject.chars)?;
            spans.map(|spans| search.found(vm, spans)).transpose()
        })
    }

    /// For each match its text, that of the pattern's only group, or a tuple of those of its groups.
    #[signature("re.Pattern.findall(self, /, string, pos=0, endpos=None)")]
    #[effects(HandlesText)]
    fn findall(vm: &Vm, pattern: Pattern, string: Text, pos: isize, endpos: Option<isize>) -> Result<Value> {
        let search = Search::new(&pattern, string, pos, endpos)?;
        let empty = search.subject.like(vm, "")?;
        let text_of = |span| search.text_of(vm, &span, &empty);
        let mut scan = Scan::new(search.window());
        let items = vm.new_list(Vec::new())?;
        while let Some(spans) = scan.next(vm, &pattern, &search.subject.chars)? {
            items.push(match &spans[..] {
                [only] | [_, only] => text_of(only.clone())?,
                _ => vm.tuple(spans.into_iter().skip(1).map(text_of).collect::<Result<Vec<_>>>()?)?,
            })?;
        }
        Ok(Value::List(items))
    }

    /// The parts between the matches, and after each part the texts of the pattern's groups.
    #[signature("re.Pattern.split(self, /, string, maxsplit=0)")]
    #[effects(HandlesText)]
    fn split(vm: &Vm, pattern: Pattern, string: Text, maxsplit: isize) -> Result<Value> {
        let search = Search::new(&pattern, string, 0, None)?;
        let parts = vm.new_list(Vec::new())?;
        let push = |span| parts.push(search.text_of(vm, &span, &Value::None)?);
        let mut scan = Scan::new(search.window());
        let mut part_start = 0;
        for _ in 0..at_most(maxsplit) {
            let Some(spans) = scan.next(vm, &pattern, &search.subject.chars)? else { break };
            let whole = whole_of(&spans);
            push(Some(part_start..whole.start))?;
            spans.into_iter().skip(1).try_for_each(push)?;
            part_start = whole.end;
        }
        push(Some(part_start..search.subject.chars.len()))?;
        Ok(Value::List(parts))
    }

    /// The text with each match, or the first `count`, replaced: by a template, in which `\1` and `\g<name>` stand for
    /// groups, or by what a function makes of the match.
    #[signature("re.Pattern.sub(self, /, repl, string, count=0)")]
    fn sub(vm: &Vm, pattern: Pattern, repl: &Value, string: Text, count: isize) -> Result<Value> {
        Ok(subn(vm, pattern, repl, string, count)?.0)
    }

    /// What `sub` gives, and the number of replacements.
    #[signature("re.Pattern.subn(self, /, repl, string, count=0)")]
    fn subn(vm: &Vm, pattern: Pattern, repl: &Value, string: Text, count: isize) -> Result<(Value, usize)> {
        let template =
            if vm.is_callable(repl)? { None } else { Some(Template::new(vm, &pattern, &Text::from_arg(vm, repl)?)?) };
        let mut search = Search::new(&pattern, string.clone(), 0, None)?;
        let mut scan = Scan::new(search.window());
        let mut result = String::new();
        let mut copied = 0;
        let mut replaced = 0;
        while replaced < at_most(count)
            && let Some(spans) = scan.next(vm, &pattern, &string.chars)?
        {
            let whole = whole_of(&spans);
            append(vm, &mut result, &string.chars[copied..whole.start])?;
            if let Some(template) = &template {
                template.expand(vm, &mut result, &string.chars, &spans)?;
            } else if let Some(made) = Option::<Text>::from_arg(vm, &vm.call(repl, &[search.found(vm, spans)?])?)? {
                string.check_same_kind(&made)?;
                append(vm, &mut result, &made.chars)?;
            }
            copied = whole.end;
            replaced += 1;
        }
        append(vm, &mut result, &string.chars[copied..])?;
        Ok((string.like(vm, &result)?, replaced))
    }

    /// The source.
    #[signature("re.Pattern.pattern")]
    fn source(_vm: &Vm, pattern: Pattern) -> Result<Value> {
        Ok(pattern.source.value.clone())
    }

    /// The flags, with those that the source sets.
    #[signature("re.Pattern.flags")]
    fn flags(_vm: &Vm, pattern: Pattern) -> Result<i64> {
        Ok(pattern.reported_flags().into())
    }

    /// The number of groups.
    #[signature("re.Pattern.groups")]
    fn groups(_vm: &Vm, pattern: Pattern) -> Result<usize> {
        Ok(pattern.groups.len())
    }

    /// The numbers of the named groups, by name.
    #[signature("re.Pattern.groupindex")]
    fn groupindex(vm: &Vm, pattern: Pattern) -> Result<Dict> {
        let numbers = Dict::new(vm)?;
        for (group, number) in pattern.groups.iter().zip(1..) {
            if let Some(name) = &group.name {
                numbers.insert_text(vm, name, Value::Int(number))?;
            }
        }
        Ok(numbers)
    }

    /// Whether two patterns have one source and the same flags.
    #[signature("re.Pattern.__eq__(self, other, /)")]
    #[effects(Looks)]
    fn equal(vm: &Vm, pattern: Pattern, other: &Value) -> Result<Value> {
        let Some(other) = other.downcast::<Rc<Compiled>>() else { return Ok(Value::NotImplemented) };
        Ok((pattern.flags == other.flags && vm.equal(&pattern.source.value, &other.source.value)?).into())
    }

    /// A hash of the source.
    #[signature("re.Pattern.__hash__(self, /)")]
    #[effects(Looks)]
    fn hash(_vm: &Vm, pattern: Pattern) -> Result<i64> {
        Ok(pattern.source.chars.hash() as i64)
    }

    /// The call that would make it.
    #[signature("re.Pattern.__repr__(self, /)")]
    fn repr(vm: &Vm, pattern: Pattern) -> Result<String> {
        let source = ops::repr(vm, &pattern.source.value)?;
        let set = FLAG_NAMES.iter().filter(|(flag, _)| pattern.reported_flags() & flag != 0);
        let flags = set.map(|(_, name)| format!("re.{name}")).collect::<Vec<_>>().join("|");
        let comma = if flags.is_empty() { "" } else { ", " };
        Ok(format!("re.compile({source:.LONGEST_QUOTE$}{comma}{flags})"))
    }
);
