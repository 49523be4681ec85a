//! Help while typing: colours, completion, and the signature of the call that the cursor is in.

use std::borrow::Cow;
use std::cell::RefCell;
use std::ops::Range;

use rustyline::completion::{Completer, FilenameCompleter, Pair};
use rustyline::highlight::{CmdKind, Highlighter};
use rustyline::hint::{Hint, Hinter};
use rustyline::validate::Validator;
use rustyline::{Context, Helper};

use super::command::COMMANDS;
use super::entry::INDENT;
use crate::Engine;
use crate::cli::terminal;
use crate::engine::tooling::{Word, words};

const KEYWORDS: &str = "False None True and assert break class continue def del elif else except finally for from \
                        global import lambda nonlocal not pass raise return try while with yield";

const BOLD: &str = "\x1b[1m";
const DIM: &str = "\x1b[2m";
const GREEN: &str = "\x1b[32m";
const BLUE: &str = "\x1b[34m";
const MAGENTA: &str = "\x1b[35m";
const CYAN: &str = "\x1b[36m";
const RESET: &str = "\x1b[0m";

pub struct Assistant<'a, 'e> {
    engine: &'a RefCell<&'e mut Engine>,
    /// The lines of this entry that are already in.
    pub earlier_lines: String,
}

/// The code before the cursor.
struct Typed {
    text: String,
    words: Vec<(Range<usize>, Word)>,
}

impl Typed {
    fn spelling(&self, number: usize) -> &str {
        self.words.get(number).map_or("", |(place, _)| &self.text[place.clone()])
    }

    /// The dotted name that ends just before the word `end`, unless it follows some other expression.
    fn path_before(&self, end: usize) -> Option<&str> {
        let is_name = |number: &usize| self.words[*number].1 == Word::Name;
        let mut first = end.checked_sub(1).filter(is_name)?;
        while first > 0 && self.spelling(first - 1) == "." {
            first = first.checked_sub(2).filter(is_name)?;
        }
        Some(&self.text[self.words[first].0.start..self.words[end - 1].0.end])
    }

    /// The brackets that are still open, by the numbers of their words, innermost last.
    fn open_brackets(&self) -> Vec<usize> {
        let mut open = Vec::new();
        for number in 0..self.words.len() {
            match self.spelling(number) {
                "(" | "[" | "{" => open.push(number),
                ")" | "]" | "}" => _ = open.pop(),
                _ => {}
            }
        }
        open
    }

    /// The dotted name that the word `bracket` calls, if it opens a call.
    fn callee(&self, bracket: usize) -> Option<&str> {
        let is_defined_here = bracket >= 2 && self.spelling(bracket - 2) == "def";
        let opens_call = self.spelling(bracket) == "(" && !is_defined_here;
        if opens_call { self.path_before(bracket) } else { None }
    }

    /// The dotted name that the word `key` is a subscript of, if it is one.
    fn subscripted(&self, key: usize) -> Option<&str> {
        let bracket = key.checked_sub(1)?;
        if self.spelling(bracket) == "[" { self.path_before(bracket) } else { None }
    }
}

/// The parameters that a signature lets a call name, each with its `=`.
fn keyword_parameters(signature: String) -> Vec<String> {
    let typed = Typed { words: words(&signature), text: signature };
    let mut names = Vec::new();
    let mut depth = 0;
    for number in 1..typed.words.len() {
        match (typed.spelling(number - 1), typed.spelling(number)) {
            (_, "(" | "[" | "{") => depth += 1,
            (_, ")" | "]" | "}") => depth -= 1,
            // Those before the slash can be given only by position.
            (",", "/") => names.clear(),
            ("(" | ",", name) if depth == 1 && typed.words[number].1 == Word::Name => names.push(format!("{name}=")),
            _ => {}
        }
    }
    names.retain(|name| name != "self=");
    names
}

impl<'a, 'e> Assistant<'a, 'e> {
    pub fn new(engine: &'a RefCell<&'e mut Engine>) -> Self {
        Self { engine, earlier_lines: String::new() }
    }

    fn typed(&self, line: &str) -> Typed {
        let text = format!("{}\n{line}", self.earlier_lines);
        Typed { words: words(&text), text }
    }

    /// What may stand as the word `number`.
    fn names(&self, typed: &Typed, number: usize) -> Vec<String> {
        let engine = self.engine.borrow();
        let before = number.checked_sub(1).map_or("", |before| typed.spelling(before));
        match before {
            "." => typed.path_before(number - 1).map(|path| engine.names(path)).unwrap_or_default(),
            "%" if number == 1 => COMMANDS.iter().map(|command| command[1..].to_owned()).collect(),
            _ => {
                let starts_argument = matches!(before, "(" | ",");
                let call = if starts_argument { typed.open_brackets().pop() } else { None };
                let signature = call.and_then(|bracket| engine.signature(typed.callee(bracket)?));
                let mut names = signature.map(keyword_parameters).unwrap_or_default();
                // With nothing typed in a call, its keywords are the only useful offer.
                if number < typed.words.len() || names.is_empty() {
                    names.extend(engine.names(""));
                    names.extend(KEYWORDS.split_whitespace().map(str::to_owned));
                }
                names
            }
        }
    }
}

impl Completer for Assistant<'_, '_> {
    type Candidate = Pair;

    fn complete(&self, line: &str, cursor: usize, _: &Context) -> rustyline::Result<(usize, Vec<Pair>)> {
        let typed = self.typed(&line[..cursor]);
        let pair = |name: String| Pair { display: name.clone(), replacement: name };
        let is_in_margin = line[..cursor].rsplit('\n').next().is_some_and(|start| start.trim().is_empty());
        if is_in_margin {
            return Ok((cursor, vec![pair(INDENT.to_owned())]));
        }
        let count = typed.words.len();
        let last = typed.words.last().filter(|(place, _)| place.end == typed.text.len());
        let (start, mut names) = match last.map(|(_, word)| word) {
            Some(Word::Name | Word::Keyword) => (typed.spelling(count - 1), self.names(&typed, count - 1)),
            Some(Word::OpenText) => {
                let Some(dict) = typed.subscripted(count - 1) else {
                    return FilenameCompleter::new().complete_path(line, cursor);
                };
                (&typed.spelling(count - 1)[1..], self.engine.borrow().key_names(dict))
            }
            Some(Word::Comment | Word::Number | Word::Text) => ("", Vec::new()),
            Some(Word::Punctuation) | None => ("", self.names(&typed, count)),
        };
        let is_offered =
            |name: &String| !name.contains(char::is_control) && (!name.starts_with('_') || !start.is_empty());
        names.retain(|name| name.starts_with(start) && start.len() <= cursor && is_offered(name));
        names.sort();
        names.dedup();
        Ok((cursor.saturating_sub(start.len()), names.into_iter().map(pair).collect()))
    }
}

/// Shown under the line, and never taken into it.
pub struct Signature(String);

impl Hint for Signature {
    fn display(&self) -> &str {
        &self.0
    }

    fn completion(&self) -> Option<&str> {
        None
    }
}

impl Hinter for Assistant<'_, '_> {
    type Hint = Signature;

    fn hint(&self, line: &str, cursor: usize, _: &Context) -> Option<Signature> {
        let typed = self.typed(&line[..cursor]);
        let callee = typed.open_brackets().into_iter().rev().find_map(|bracket| typed.callee(bracket))?;
        let signature = self.engine.borrow().signature(callee)?;
        // Two rows, less the indentation and a little to spare.
        let room = (2 * terminal::size()[0]).saturating_sub(8);
        let cut = signature.chars().nth(room).map(|_| '…');
        let shown: String = signature.chars().take(room).chain(cut).collect();
        Some(Signature(format!("\n{INDENT}{shown}")))
    }
}

/// Only the terminal's own palette is used, so that the colours suit its theme.
impl Highlighter for Assistant<'_, '_> {
    fn highlight<'l>(&self, line: &'l str, _: usize) -> Cow<'l, str> {
        let typed = self.typed(line);
        let mut coloured = String::new();
        let mut done = typed.text.len() - line.len();
        for (number, (place, word)) in typed.words.iter().enumerate() {
            let colour = match word {
                _ if place.end <= done => continue,
                Word::Keyword => MAGENTA,
                Word::Number => CYAN,
                Word::Text | Word::OpenText => GREEN,
                Word::Comment => DIM,
                Word::Name if typed.spelling(number + 1) == "(" => BLUE,
                Word::Name | Word::Punctuation => continue,
            };
            let start = place.start.max(done);
            coloured.extend([&typed.text[done..start], colour, &typed.text[start..place.end], RESET]);
            done = place.end;
        }
        (coloured + &typed.text[done..]).into()
    }

    fn highlight_prompt<'b, 's: 'b, 'p: 'b>(&'s self, prompt: &'p str, _: bool) -> Cow<'b, str> {
        format!("{BOLD}{prompt}{RESET}").into()
    }

    fn highlight_hint<'h>(&self, hint: &'h str) -> Cow<'h, str> {
        format!("{DIM}{hint}{RESET}").into()
    }

    fn highlight_char(&self, _: &str, _: usize, kind: CmdKind) -> bool {
        kind != CmdKind::MoveCursor
    }
}

impl Validator for Assistant<'_, '_> {}

impl Helper for Assistant<'_, '_> {}
