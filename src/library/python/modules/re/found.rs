//! `re.Match`.

use std::ops::Range;

use super::Text;
use super::pattern::Pattern;
use super::search::{Spans, whole_of};
use super::template::Template;
use super::translate::group_named;
use crate::budget::Charge;
use crate::library::prelude::*;

pub static MATCH: Type = Type::new("re.Match");

/// The most characters of the matched text's `repr` that a match shows.
const LONGEST_QUOTE: usize = 50;

/// What all the matches of one search share.
#[derive(Clone)]
pub struct Search {
    pub pattern: Pattern,
    pub subject: Text,
    /// `pos` and `endpos`.
    pub bounds: Range<usize>,
    /// An offset in bytes and its index in characters, from which those of a match are counted.
    pub landmark: (usize, usize),
}

pub struct Match {
    search: Search,
    spans: Spans,
    _charge: Charge,
}

impl Native for Match {}

/// It holds only text, so no cycle can pass through it.
impl Holder for Search {
    fn trace(&self, _: &mut Tracer) {}
}

impl Search {
    pub fn new(pattern: &Pattern, subject: Text, pos: isize, endpos: Option<isize>) -> Result<Self> {
        pattern.source.check_same_kind(&subject)?;
        let count = subject.chars.char_count();
        let clamp = |index: isize| count.min(index.max(0) as usize);
        let bounds = clamp(pos)..endpos.map_or(count, clamp);
        let landmark = (subject.chars.byte_offset(bounds.start), bounds.start);
        Ok(Self { pattern: pattern.clone(), subject, bounds, landmark })
    }

    /// The bounds in bytes.
    pub fn window(&self) -> Range<usize> {
        self.subject.chars.byte_offset(self.bounds.start)..self.subject.chars.byte_offset(self.bounds.end)
    }

    fn index_of(&self, offset: usize) -> usize {
        let text = &self.subject.chars;
        let (known_offset, known_index) = self.landmark;
        match offset {
            _ if text.is_ascii() => offset,
            _ if offset >= known_offset => known_index + text[known_offset..offset].chars().count(),
            _ => known_index - text[offset..known_offset].chars().count(),
        }
    }

    /// The text of a span, or `default` for a group that took no part.
    pub fn text_of(&self, vm: &Vm, span: &Option<Range<usize>>, default: &Value) -> Result<Value> {
        match span {
            Some(span) => self.subject.like(vm, &self.subject.chars[span.clone()]),
            None => Ok(default.clone()),
        }
    }

    /// Makes the next match. The landmark moves along, so that no character is counted again for each later one.
    pub fn found(&mut self, vm: &Vm, spans: Spans) -> Result<Value> {
        let start = whole_of(&spans).start;
        self.landmark = (start, self.index_of(start));
        let charge = vm.budget.charge(size_of_val(&*spans))?;
        vm.object(&MATCH, Match { search: self.clone(), spans, _charge: charge })
    }
}

impl Match {
    fn span_of(&self, vm: &Vm, group: &Value) -> Result<&Option<Range<usize>>> {
        let number = match group {
            Value::Str(name) => group_named(&self.search.pattern.groups, name),
            _ => ops::try_index(vm, group)?.and_then(|number| usize::try_from(number).ok()),
        };
        Ok(number.and_then(|number| self.spans.get(number)).ok_or_else(|| fault!(Index, "no such group"))?)
    }

    /// Of the groups that end furthest on, the one that closes last in the pattern.
    fn last_group(&self) -> Option<usize> {
        let groups = self.search.pattern.groups.iter().zip(&self.spans[1..]).zip(1..);
        let ends = groups.filter_map(|((group, span), number)| Some((span.as_ref()?.end, group.end, number)));
        ends.max().map(|(.., number)| number)
    }
}

builtins!(
    /// The text of a group, by number or name, or a tuple of several. Group 0 is the whole match.
    ///
    /// >>> import re; re.search(r'(\d+)-(?P<to>\d+)', 'p. 3-14').group(1, 'to')
    /// ('3', '14')
    #[signature("re.Match.group(self, /, *groups)")]
    #[effects(HandlesText)]
    fn group(vm: &Vm, found: This<Match>, groups: Rest) -> Result<Value> {
        let text_of = |group| get_item(vm, This(found.0), group);
        match groups.0 {
            [] => text_of(&Value::Int(0)),
            [only] => text_of(only),
            several => vm.tuple(several.iter().map(text_of).collect::<Result<Vec<_>>>()?),
        }
    }

    /// The text of one group, or `None` if it took no part.
    #[signature("re.Match.__getitem__(self, group, /)")]
    #[effects(HandlesText)]
    fn get_item(vm: &Vm, found: This<Match>, group: &Value) -> Result<Value> {
        found.0.search.text_of(vm, found.0.span_of(vm, group)?, &Value::None)
    }

    /// The texts of all the groups, with `default` for one that took no part.
    #[signature("re.Match.groups(self, /, default=None)")]
    #[effects(GivesBack)]
    fn groups(vm: &Vm, found: This<Match>, default: &Value) -> Result<AsTuple<Value>> {
        let Match { search, spans, .. } = found.0;
        spans[1..].iter().map(|span| search.text_of(vm, span, default)).collect::<Result<_>>().map(AsTuple)
    }

    /// The texts of the named groups, by name.
    #[signature("re.Match.groupdict(self, /, default=None)")]
    #[effects(GivesBack)]
    fn groupdict(vm: &Vm, found: This<Match>, default: &Value) -> Result<Dict> {
        let Match { search, spans, .. } = found.0;
        let texts = Dict::new(vm)?;
        for (group, span) in search.pattern.groups.iter().zip(&spans[1..]) {
            if let Some(name) = &group.name {
                texts.insert_text(vm, name, search.text_of(vm, span, default)?)?;
            }
        }
        Ok(texts)
    }

    /// The indices where a group starts and ends, or `(-1, -1)`.
    #[signature("re.Match.span(self, group=0, /)")]
    #[effects(Looks)]
    fn span(vm: &Vm, found: This<Match>, group: &Value) -> Result<(isize, isize)> {
        let index_of = |offset| found.0.search.index_of(offset) as isize;
        Ok(found.0.span_of(vm, group)?.as_ref().map_or((-1, -1), |span| (index_of(span.start), index_of(span.end))))
    }

    /// The index where a group starts, or -1.
    #[signature("re.Match.start(self, group=0, /)")]
    #[effects(Looks, GivesInt)]
    fn start(vm: &Vm, found: This<Match>, group: &Value) -> Result<isize> {
        Ok(span(vm, found, group)?.0)
    }

    /// The index where a group ends, or -1.
    #[signature("re.Match.end(self, group=0, /)")]
    #[effects(Looks, GivesInt)]
    fn end(vm: &Vm, found: This<Match>, group: &Value) -> Result<isize> {
        Ok(span(vm, found, group)?.1)
    }

    /// What `sub` would put in place of this match.
    #[signature("re.Match.expand(self, /, template)")]
    #[effects(HandlesText)]
    fn expand(vm: &Vm, found: This<Match>, template: Text) -> Result<Value> {
        let Search { pattern, subject, .. } = &found.0.search;
        let mut text = String::new();
        Template::new(vm, pattern, &template)?.expand(vm, &mut text, &subject.chars, &found.0.spans)?;
        subject.like(vm, &text)
    }

    /// The number of the last group that matched, or `None`.
    #[signature("re.Match.lastindex")]
    fn lastindex(_vm: &Vm, found: This<Match>) -> Result<Option<usize>> {
        Ok(found.0.last_group())
    }

    /// The name of the last group that matched, or `None`.
    #[signature("re.Match.lastgroup")]
    fn lastgroup(_vm: &Vm, found: This<Match>) -> Result<Option<String>> {
        Ok(found.0.last_group().and_then(|number| found.0.search.pattern.groups[number - 1].name.clone()))
    }

    /// The text that was searched.
    #[signature("re.Match.string")]
    fn string(_vm: &Vm, found: This<Match>) -> Result<Value> {
        Ok(found.0.search.subject.value.clone())
    }

    /// The pattern that was searched for.
    #[signature("re.Match.re")]
    fn pattern(_vm: &Vm, found: This<Match>) -> Result<Value> {
        Ok(found.0.search.pattern.value().clone())
    }

    /// The index where the search began.
    #[signature("re.Match.pos")]
    fn pos(_vm: &Vm, found: This<Match>) -> Result<usize> {
        Ok(found.0.search.bounds.start)
    }

    /// The index that the search could not pass.
    #[signature("re.Match.endpos")]
    fn endpos(_vm: &Vm, found: This<Match>) -> Result<usize> {
        Ok(found.0.search.bounds.end)
    }

    /// The span and the start of the text.
    #[signature("re.Match.__repr__(self, /)")]
    fn repr(vm: &Vm, found: This<Match>) -> Result<String> {
        let text = ops::repr(vm, &get_item(vm, This(found.0), &Value::Int(0))?)?;
        Ok(format!("<re.Match object; span={:?}, match={text:.LONGEST_QUOTE$}>", span(vm, found, &Value::Int(0))?))
    }
);
