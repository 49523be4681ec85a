//! Respells a pattern for `fancy-regex`, whose syntax is close to Python's but whose escapes, classes, anchors and
//! flags differ. The result has only numbered groups, and no flag but `i` outlasts the item that it is for.

use std::fmt::Write;

use super::Mistake;
use crate::syntax::is_identifier;

pub const IGNORECASE: u32 = 2;
pub const MULTILINE: u32 = 8;
pub const DOTALL: u32 = 16;
pub const UNICODE: u32 = 32;
pub const VERBOSE: u32 = 64;
pub const ASCII: u32 = 256;

/// About how many states a class that spans Unicode takes. Any other item takes one.
const WIDE_CLASS_STATES: usize = 1000;

type Result<T> = std::result::Result<T, Mistake>;

/// What is known of the text to be searched. Either fact allows a spelling that is much quicker.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Haystack {
    pub is_ascii: bool,
    pub ends_in_newline: bool,
}

pub struct Group {
    pub name: Option<String>,
    /// Where it ends in the pattern, once it has.
    pub end: Option<usize>,
}

pub struct Translation {
    pub regex: String,
    /// With those that the pattern itself sets.
    pub flags: u32,
    /// From group 1 on.
    pub groups: Vec<Group>,
    /// About how many states its automaton has.
    pub states: usize,
}

/// What a quantifier would apply to.
#[derive(Clone, Copy)]
enum Last {
    Nothing,
    /// With the count of states before it.
    Item(usize),
    Repeat,
}

struct OpenGroup {
    at: usize,
    number: Option<usize>,
    outer_flags: u32,
    states_before: usize,
}

enum Escape {
    Char(char),
    /// The letter of `\d`, `\s`, `\w` or one of their opposites.
    Class(char),
}

struct Translator<'a> {
    pattern: &'a str,
    rest: &'a str,
    haystack: Haystack,
    open: Vec<OpenGroup>,
    last: Last,
    done: Translation,
}

pub fn translate(pattern: &str, flags: u32, haystack: Haystack) -> Result<Translation> {
    let done = Translation { regex: String::new(), flags, groups: Vec::new(), states: 0 };
    let mut translator = Translator { pattern, rest: pattern, haystack, open: Vec::new(), last: Last::Nothing, done };
    while let Some(c) = translator.next() {
        translator.item(c)?;
    }
    if let Some(group) = translator.open.last() {
        return Err(Mistake::new("missing ), unterminated subpattern", group.at));
    }
    if translator.folds_unicode() {
        translator.done.regex.insert_str(0, "(?i)");
    }
    Ok(translator.done)
}

/// The character for an escape such as `\n`.
pub fn control(letter: char) -> Option<char> {
    "abfnrtv".find(letter).map(|number| b"\x07\x08\x0c\n\r\t\x0b"[number].into())
}

/// If `rest`, which follows a backslash, starts with an octal escape, takes it. Other digits are a group's number.
pub fn take_octal(rest: &mut &str, allows_short: bool) -> Option<u32> {
    let digits = rest.bytes().take(3).take_while(|digit| (b'0'..=b'7').contains(digit)).count();
    let is_octal = digits == 3 || rest.starts_with('0') || allows_short;
    let code = u32::from_str_radix(&rest[..digits], 8).ok().filter(|_| is_octal)?;
    *rest = &rest[digits..];
    Some(code)
}

/// Takes the one or two digits that `rest` starts with, if any.
pub fn take_group_number(rest: &mut &str) -> Option<usize> {
    let digits;
    (digits, *rest) = rest.split_at(rest.bytes().take(2).take_while(u8::is_ascii_digit).count());
    digits.parse().ok()
}

/// The number of the group with this name.
pub fn group_named(groups: &[Group], name: &str) -> Option<usize> {
    groups.iter().position(|group| group.name.as_deref() == Some(name)).map(|index| index + 1)
}

fn push_char(regex: &mut String, c: char) {
    if c.is_ascii_alphanumeric() {
        regex.push(c);
    } else {
        let _ = write!(regex, "\\x{{{:x}}}", u32::from(c));
    }
}

impl<'a> Translator<'a> {
    fn at(&self) -> usize {
        self.pattern.len() - self.rest.len()
    }

    fn next(&mut self) -> Option<char> {
        let c = self.rest.chars().next()?;
        self.rest = &self.rest[c.len_utf8()..];
        Some(c)
    }

    fn take(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    fn take_until(&mut self, end: char) -> Result<&'a str> {
        let taken;
        (taken, self.rest) =
            self.rest.split_once(end).ok_or_else(|| Mistake::new(format!("missing {end}"), self.at()))?;
        Ok(taken)
    }

    fn has(&self, flag: u32) -> bool {
        self.done.flags & flag != 0
    }

    /// The matcher's own folding is Unicode's, so for ASCII both cases are spelt out.
    fn folds_unicode(&self) -> bool {
        self.has(IGNORECASE) && !self.has(ASCII)
    }

    fn push_item(&mut self, regex: &str) {
        self.last = Last::Item(self.done.states);
        self.done.regex.push_str(regex);
        self.done.states = self.done.states.saturating_add(1 + WIDE_CLASS_STATES * regex.matches("\\p{L}").count());
    }

    fn push_unrepeatable(&mut self, regex: &str) {
        self.push_item(regex);
        self.last = Last::Nothing;
    }

    fn item(&mut self, c: char) -> Result<()> {
        let start = self.at() - c.len_utf8();
        match c {
            ' ' | '\t'..='\r' if self.has(VERBOSE) => {}
            '#' if self.has(VERBOSE) => self.rest = self.rest.split_once('\n').unwrap_or_default().1,
            '.' => self.push_item(if self.has(DOTALL) { "(?s:.)" } else { "." }),
            '^' => self.push_unrepeatable(if self.has(MULTILINE) { "(?m:^)" } else { "\\A" }),
            '$' if self.has(MULTILINE) => self.push_unrepeatable("(?m:$)"),
            '$' => self.push_unrepeatable(if self.haystack.ends_in_newline { "(?=\\n?\\z)" } else { "\\z" }),
            '|' => self.push_unrepeatable("|"),
            '*' => self.repeat(0, None, start)?,
            '+' => self.repeat(1, None, start)?,
            '?' => self.repeat(0, Some(1), start)?,
            '{' if let Some((least, most)) = self.take_counts() => self.repeat(least, most, start)?,
            '(' => self.open_group(start)?,
            ')' => self.close_group(start)?,
            '[' => self.class(start)?,
            '\\' => self.escaped_item(start)?,
            _ => self.literal(c),
        }
        Ok(())
    }

    fn literal(&mut self, c: char) {
        let mut regex = String::new();
        if self.has(IGNORECASE) && self.has(ASCII) && c.is_ascii_alphabetic() {
            regex.extend(['[', c.to_ascii_lowercase(), c.to_ascii_uppercase(), ']']);
        } else {
            push_char(&mut regex, c);
        }
        self.push_item(&regex);
    }

    /// After a `{`, which stands for itself unless counts and a `}` follow.
    fn take_counts(&mut self) -> Option<(usize, Option<usize>)> {
        let (inside, after) = self.rest.split_at(self.rest.find(|c: char| !c.is_ascii_digit() && c != ',')?);
        let (least, most) = inside.split_once(',').unwrap_or((inside, inside));
        self.rest = after.strip_prefix('}').filter(|_| !inside.is_empty() && !most.contains(','))?;
        let count = |digits: &str| (!digits.is_empty()).then(|| digits.parse().unwrap_or(usize::MAX));
        Some((count(least).unwrap_or(0), count(most)))
    }

    fn repeat(&mut self, least: usize, most: Option<usize>, start: usize) -> Result<()> {
        let states_before = match self.last {
            Last::Item(states) => states,
            Last::Nothing => return Err(Mistake::new("nothing to repeat", start)),
            Last::Repeat => return Err(Mistake::new("multiple repeat", start)),
        };
        let copies = most.unwrap_or(least);
        if copies < least {
            return Err(Mistake::new("min repeat greater than max repeat", start + 1));
        }
        if copies >= u32::MAX as usize {
            return Err(Mistake::new("the repetition number is too large", start + 1));
        }
        let manner = ["?", "+"].into_iter().find(|manner| self.take(manner)).unwrap_or_default();
        let most = most.map(|most| most.to_string()).unwrap_or_default();
        let _ = write!(self.done.regex, "{{{least},{most}}}{manner}");
        let repeated = (self.done.states - states_before).saturating_mul(copies.max(1));
        self.done.states = states_before.saturating_add(repeated);
        self.last = Last::Repeat;
        Ok(())
    }

    fn open_group(&mut self, start: usize) -> Result<()> {
        let mut group =
            OpenGroup { at: start, number: None, outer_flags: self.done.flags, states_before: self.done.states };
        let opening = if !self.rest.starts_with('?') || self.rest.starts_with("?P<") {
            let name = self.take("?P<").then(|| self.new_name()).transpose()?;
            self.done.groups.push(Group { name, end: None });
            group.number = Some(self.done.groups.len());
            "(".to_owned()
        } else if let Some(kind) = ["?:", "?=", "?!", "?<=", "?<!", "?>"].into_iter().find(|kind| self.take(kind)) {
            format!("({kind}")
        } else if self.take("?#") {
            return self.take_until(')').map(drop);
        } else if self.take("?P=") {
            let number = self.take_reference()?;
            return self.back_reference(number, start);
        } else if self.take("?(") {
            format!("(?({})", self.take_reference()?)
        } else if self.take_flags(start)? {
            if self.folds_unicode() { "(?i:" } else { "(?-i:" }.to_owned()
        } else {
            return Ok(());
        };
        self.open.push(group);
        self.push_unrepeatable(&opening);
        Ok(())
    }

    fn new_name(&mut self) -> Result<String> {
        let start = self.at();
        match self.take_until('>')? {
            name if !is_identifier(name) => Err(Mistake::new(format!("bad character in group name '{name}'"), start)),
            name if group_named(&self.done.groups, name).is_some() => {
                Err(Mistake::new(format!("redefinition of group name '{name}'"), start))
            }
            name => Ok(name.to_owned()),
        }
    }

    /// A group's name or number, up to a `)`.
    fn take_reference(&mut self) -> Result<usize> {
        let start = self.at();
        let name = self.take_until(')')?;
        let number = group_named(&self.done.groups, name).or_else(|| name.parse().ok().filter(|&number| number > 0));
        number.ok_or_else(|| Mistake::new(format!("unknown group name '{name}'"), start))
    }

    fn back_reference(&mut self, number: usize, start: usize) -> Result<()> {
        match self.done.groups.get(number - 1) {
            None => return Err(Mistake::new(format!("invalid group reference {number}"), start + 1)),
            Some(Group { end: None, .. }) => return Err(Mistake::new("cannot refer to an open group", start)),
            Some(_) => {}
        }
        let folding = if self.has(IGNORECASE) { "i" } else { "" };
        self.push_item(&format!("(?{folding}:\\{number})"));
        Ok(())
    }

    /// Applies the flags after a `(`, and says whether they open a group. If not, they are for the whole pattern.
    fn take_flags(&mut self, start: usize) -> Result<bool> {
        self.next();
        let mut turns_on = true;
        loop {
            let flag = match self.next() {
                Some(':') => return Ok(true),
                Some(')') if self.done.regex.is_empty() && turns_on => return Ok(false),
                Some(')') => return Err(Mistake::new("global flags not at the start of the expression", start)),
                Some('-') if turns_on => {
                    turns_on = false;
                    continue;
                }
                Some('i') => IGNORECASE,
                Some('m') => MULTILINE,
                Some('s') => DOTALL,
                Some('x') => VERBOSE,
                Some('a') if turns_on => ASCII,
                Some('u') if turns_on => UNICODE,
                _ => return Err(Mistake::new("unknown extension or flag", start + 1)),
            };
            if flag == ASCII || flag == UNICODE {
                self.done.flags &= !(ASCII | UNICODE);
            }
            self.done.flags = if turns_on { self.done.flags | flag } else { self.done.flags & !flag };
        }
    }

    fn close_group(&mut self, start: usize) -> Result<()> {
        let group = self.open.pop().ok_or_else(|| Mistake::new("unbalanced parenthesis", start))?;
        if let Some(number) = group.number {
            self.done.groups[number - 1].end = Some(start);
        }
        self.done.flags = group.outer_flags;
        self.done.regex.push(')');
        self.last = Last::Item(group.states_before);
        Ok(())
    }

    fn escaped_item(&mut self, start: usize) -> Result<()> {
        if self.take("A") {
            self.push_unrepeatable("\\A");
        } else if self.take("Z") {
            self.push_unrepeatable("\\z");
        } else if self.take("b") {
            self.push_unrepeatable(&self.boundary());
        } else if self.take("B") {
            // Python finds no such place in an empty text.
            self.push_unrepeatable(&format!("(?!{}|\\A\\z)", self.boundary()));
        } else if take_octal(&mut { self.rest }, false).is_none()
            && let Some(number) = take_group_number(&mut self.rest)
        {
            self.back_reference(number, start)?;
        } else {
            match self.escape(start)? {
                Escape::Char(c) => self.literal(c),
                Escape::Class(letter) => self.push_item(&self.named_class(letter)),
            }
        }
        Ok(())
    }

    /// Outside ASCII, the matcher has another idea of a word than Python.
    fn boundary(&self) -> String {
        if self.haystack.is_ascii {
            return "\\b".to_owned();
        }
        let word = self.named_class('w');
        format!("(?:(?<={word})(?!{word})|(?<!{word})(?={word}))")
    }

    fn named_class(&self, letter: char) -> String {
        let is_narrow = self.has(ASCII) || self.haystack.is_ascii;
        let members = match letter.to_ascii_lowercase() {
            'd' if is_narrow => "0-9",
            'd' => "\\p{Nd}",
            'w' if is_narrow => "0-9A-Za-z_",
            'w' => "\\p{L}\\p{N}_",
            _ if self.has(ASCII) => "\\x09-\\x0d\\x20",
            _ if is_narrow => "\\x09-\\x0d\\x1c-\\x20",
            _ => "\\s\\x1c-\\x1f",
        };
        format!("[{}{members}]", if letter.is_ascii_uppercase() { "^" } else { "" })
    }

    /// What follows a backslash, of the kinds that a class can hold too.
    fn escape(&mut self, start: usize) -> Result<Escape> {
        if let Some(code) = take_octal(&mut self.rest, true) {
            let byte =
                u8::try_from(code).map_err(|_| Mistake::new("octal escape value outside of range 0-0o377", start));
            return byte.map(|byte| Escape::Char(byte.into()));
        }
        let letter = self.next().ok_or_else(|| Mistake::new("bad escape (end of pattern)", start))?;
        let digits = match letter {
            'd' | 'D' | 's' | 'S' | 'w' | 'W' => return Ok(Escape::Class(letter)),
            'x' => 2,
            'u' => 4,
            'U' => 8,
            'N' => return Err(Mistake::new("\\N{...} is not supported; write the character or \\uXXXX", start)),
            _ if !letter.is_ascii_alphanumeric() => return Ok(Escape::Char(letter)),
            _ => return control(letter).map(Escape::Char).ok_or(Mistake::new(format!("bad escape \\{letter}"), start)),
        };
        let spelling =
            self.rest.get(..digits).filter(|spelling| spelling.bytes().all(|digit| digit.is_ascii_hexdigit()));
        let c = spelling.and_then(|spelling| char::from_u32(u32::from_str_radix(spelling, 16).ok()?));
        let c = c.ok_or_else(|| Mistake::new(format!("incomplete or surrogate escape \\{letter}"), start))?;
        self.rest = &self.rest[digits..];
        Ok(Escape::Char(c))
    }

    fn class(&mut self, start: usize) -> Result<()> {
        let mut regex = if self.take("^") { "[^" } else { "[" }.to_owned();
        // The first member may be a `]`.
        loop {
            let member_start = self.at();
            let first = self.member(start)?;
            let is_range = !self.rest.starts_with("-]") && self.take("-");
            let last = is_range.then(|| self.member(start)).transpose()?;
            match (first, last) {
                (Escape::Class(letter), None) => regex.push_str(&self.named_class(letter)),
                (Escape::Char(only), None) => self.push_range(&mut regex, only, only),
                (Escape::Char(low), Some(Escape::Char(high))) if low <= high => self.push_range(&mut regex, low, high),
                _ => {
                    let message = format!("bad character range {}", &self.pattern[member_start..self.at()]);
                    return Err(Mistake::new(message, member_start));
                }
            }
            if self.take("]") {
                self.push_item(&(regex + "]"));
                return Ok(());
            }
        }
    }

    fn member(&mut self, class_start: usize) -> Result<Escape> {
        match self.next() {
            None => Err(Mistake::new("unterminated character set", class_start)),
            Some('\\') => self.escape(self.at() - 1),
            Some(c) => Ok(Escape::Char(c)),
        }
    }

    fn push_range(&self, regex: &mut String, low: char, high: char) {
        push_char(regex, low);
        if low < high {
            regex.push('-');
            push_char(regex, high);
        }
        if self.has(IGNORECASE) && self.has(ASCII) {
            for letter in (low..=high.min('z')).filter(char::is_ascii_alphabetic) {
                regex.extend([letter.to_ascii_lowercase(), letter.to_ascii_uppercase()]);
            }
        }
    }
}
