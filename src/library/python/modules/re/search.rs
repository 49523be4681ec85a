//! Compiles a pattern for each way in which it is used, and runs it under the budget.

use std::cell::RefCell;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::rc::Rc;

use fancy_regex::{CompileError, Input, Regex, RegexBuilder, RegexInput};
use smallvec::SmallVec;

use super::translate::{Group, Haystack, translate};
use super::{ERROR, Text};
use crate::budget::{Budget, Charge, Fault};
use crate::library::prelude::*;

/// A search that goes back more often than this, which takes many seconds, is an error.
const MOST_BACKTRACKS: usize = 500_000_000;
const MOST_STATES: usize = 1 << 19;
/// About what a matcher takes, with the tables that it fills as it runs.
const BYTES_PER_STATE: usize = 128;
const BYTES_PER_MATCHER: usize = 16 << 10;
/// How much the translation of a pattern may take, for each of its bytes.
const BYTES_TO_TRANSLATE: usize = 64;

/// Where each group matched, in bytes. Group 0 is the whole match.
pub type Spans = SmallVec<[Option<Range<usize>>; 4]>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Goal {
    Anywhere,
    AtStart,
    Whole,
    /// At the start, and of at least one character.
    NotEmpty,
}

struct Matcher {
    goal: Goal,
    haystack: Haystack,
    /// There is none if nothing can match.
    regex: Option<Regex>,
    _charge: Charge,
}

pub struct Compiled {
    pub source: Text,
    pub flags: u32,
    pub groups: Vec<Group>,
    /// The flags that it was given, without those that it sets itself.
    given_flags: u32,
    matchers: RefCell<Vec<Rc<Matcher>>>,
}

impl Compiled {
    pub fn new(vm: &Vm, source: Text, given_flags: u32) -> Result<Self> {
        let haystack = Haystack { is_ascii: true, ends_in_newline: false };
        vm.budget.admit(source.chars.len().saturating_mul(BYTES_TO_TRANSLATE))?;
        let outline =
            translate(&source.chars, given_flags, haystack).map_err(|mistake| mistake.in_text(vm, &source))?;
        let compiled =
            Self { source, flags: outline.flags, groups: outline.groups, given_flags, matchers: RefCell::default() };
        // Some mistakes show only now, and they must not wait for a search.
        compiled.matcher(vm, Goal::Anywhere, haystack)?;
        Ok(compiled)
    }

    fn matcher(&self, vm: &Vm, goal: Goal, haystack: Haystack) -> Result<Rc<Matcher>> {
        // Any matcher can be held to the start.
        let goal = if goal == Goal::AtStart { Goal::Anywhere } else { goal };
        let fits = |matcher: &&Rc<Matcher>| matcher.goal == goal && matcher.haystack == haystack;
        if let Some(known) = self.matchers.borrow().iter().find(fits) {
            return Ok(Rc::clone(known));
        }
        let matcher = Rc::new(self.build(vm, goal, haystack)?);
        self.matchers.borrow_mut().push(Rc::clone(&matcher));
        Ok(matcher)
    }

    fn build(&self, vm: &Vm, goal: Goal, haystack: Haystack) -> Result<Matcher> {
        vm.budget.poll()?;
        let translation = translate(&self.source.chars, self.given_flags, haystack)
            .map_err(|mistake| mistake.in_text(vm, &self.source))?;
        if translation.states > MOST_STATES {
            return Err(Error::new(&ERROR, "this pattern is too large, or its counts are"));
        }
        let charge = vm.budget.charge(BYTES_PER_MATCHER + BYTES_PER_STATE * translation.states)?;
        let spelling = if goal == Goal::Whole { format!("(?:{})\\z", translation.regex) } else { translation.regex };
        let built = RegexBuilder::new(&spelling)
            .backtrack_limit(MOST_BACKTRACKS)
            .delegate_size_limit(BYTES_PER_STATE * MOST_STATES)
            .find_not_empty(goal == Goal::NotEmpty)
            .build();
        let regex = match built {
            Ok(regex) => Some(regex),
            Err(fancy_regex::Error::CompileError(error)) => match *error {
                CompileError::PatternCanNeverMatch => None,
                CompileError::LookBehindNotConst | CompileError::VariableLookBehindRequiresFeature => {
                    return Err(Error::new(&ERROR, "look-behind requires fixed-width pattern"));
                }
                other => return Err(unsupported(other)),
            },
            Err(fancy_regex::Error::ParseError(_, error)) => return Err(unsupported(error)),
            Err(error) => return Err(unsupported(error)),
        };
        Ok(Matcher { goal, haystack, regex, _charge: charge })
    }

    /// The first match in `text[window]`. What comes before the window can be looked behind at.
    pub fn find(&self, vm: &Vm, text: &Str, window: Range<usize>, goal: Goal) -> Result<Option<Spans>> {
        if window.start > window.end {
            return Ok(None);
        }
        let watched = Watched { text: &text[..window.end], is_ascii: text.is_ascii(), budget: &vm.budget };
        let ends_in_newline = watched.text.ends_with('\n') && self.source.chars.contains('$');
        let matcher = self.matcher(vm, goal, Haystack { is_ascii: text.is_ascii(), ends_in_newline })?;
        let Some(regex) = &matcher.regex else { return Ok(None) };
        let input = RegexInput::new(&watched).from_pos(window.start).anchored(goal != Goal::Anywhere);
        let search = || -> fancy_regex::Result<Option<Spans>> {
            if self.groups.is_empty() {
                return Ok(regex.find_input(input)?.map(|whole| Spans::from_elem(Some(whole), 1)));
            }
            let captures = regex.captures_input(input)?;
            Ok(captures.map(|captures| (0..=self.groups.len()).map(|group| captures.get(group)).collect()))
        };
        match catch_unwind(AssertUnwindSafe(search)).map_err(|payload| payload.downcast::<Fault>()) {
            Ok(Ok(spans)) => Ok(spans),
            Ok(Err(_)) => bail!(Runtime, "this pattern has too many ways to try on this text"),
            Err(Ok(stop)) => Err((*stop).into()),
            Err(Err(panic)) => resume_unwind(panic),
        }
    }
}

fn unsupported(reason: impl std::fmt::Display) -> Error {
    Error::new(&ERROR, format!("this pattern is not supported: {reason}"))
}

/// Text that counts a step for each look at it. The matcher has no way to be stopped, so a limit unwinds out of it.
/// Where unwinding would abort, only [`MOST_BACKTRACKS`] ends a search.
struct Watched<'a> {
    text: &'a str,
    is_ascii: bool,
    budget: &'a Budget,
}

impl Input for Watched<'_> {
    type Match<'t>
        = Range<usize>
    where
        Self: 't;

    fn as_bytes(&self) -> &[u8] {
        if cfg!(panic = "unwind")
            && let Err(stop) = self.budget.step()
        {
            resume_unwind(Box::new(stop));
        }
        self.text.as_bytes()
    }

    fn len(&self) -> usize {
        self.text.len()
    }

    fn is_char_boundary(&self, at: usize) -> bool {
        self.text.is_char_boundary(at)
    }

    fn is_ascii(&self) -> bool {
        self.is_ascii
    }

    fn prev_codepoint_ix(&self, at: usize) -> usize {
        self.text.prev_codepoint_ix(at)
    }

    fn advance_position(&self, at: usize) -> usize {
        self.text.advance_position(at)
    }

    fn make_match(&self, start: usize, end: usize) -> Range<usize> {
        start..end
    }
}

/// The matches in a window, from left to right and without overlap.
pub struct Scan {
    window: Range<usize>,
    follows_empty: bool,
}

impl Scan {
    pub fn new(window: Range<usize>) -> Self {
        Self { window, follows_empty: false }
    }

    pub fn next(&mut self, vm: &Vm, compiled: &Compiled, text: &Str) -> Result<Option<Spans>> {
        let mut found = None;
        // As in Python, a longer match may start where an empty one did.
        if self.follows_empty {
            found = compiled.find(vm, text, self.window.clone(), Goal::NotEmpty)?;
            self.window.start += text[self.window.start..].chars().next().map_or(1, char::len_utf8);
        }
        if found.is_none() {
            found = compiled.find(vm, text, self.window.clone(), Goal::Anywhere)?;
        }
        let whole = found.as_ref().map(whole_of);
        self.follows_empty = whole.as_ref().is_some_and(Range::is_empty);
        self.window.start = whole.map_or(usize::MAX, |whole| whole.end);
        Ok(found)
    }
}

pub fn whole_of(spans: &Spans) -> Range<usize> {
    spans[0].clone().unwrap_or_default()
}
