//! The replacement text of `sub`, with its references to groups.

use std::ops::Range;

use super::search::{Compiled, Spans};
use super::translate::{control, group_named, take_group_number, take_octal};
use super::{Mistake, Text};
use crate::library::prelude::*;
use crate::ops::format::append;

pub struct Template {
    /// All of its own text.
    literal: String,
    /// Each group's number, after the part of the literal that comes before it.
    references: Vec<(Range<usize>, usize)>,
}

impl Template {
    pub fn new(vm: &Vm, compiled: &Compiled, text: &Text) -> Result<Self> {
        compiled.source.check_same_kind(text)?;
        let mut template = Self { literal: String::new(), references: Vec::new() };
        vm.budget.reserve_text(&mut template.literal, text.chars.len())?;
        let mut rest = &*text.chars;
        while let Some((plain, escape)) = rest.split_once('\\') {
            template.literal.push_str(plain);
            rest = escape;
            let at = text.chars.len() - escape.len() - 1;
            let mistake = |message: String| Mistake::new(message, at).in_text(vm, text);
            let group = match rest.strip_prefix("g<").and_then(|named| named.split_once('>')) {
                Some((name, after)) => {
                    rest = after;
                    let number = name.parse().ok().or_else(|| group_named(&compiled.groups, name));
                    Some(number.ok_or_else(|| fault!(Index, "unknown group name '{name:.60}'"))?)
                }
                None => template.take_escape(&mut rest).map_err(mistake)?,
            };
            if let Some(group) = group {
                if group > compiled.groups.len() {
                    return Err(mistake(format!("invalid group reference {group}")));
                }
                vm.budget.reserve(&mut template.references, 1)?;
                template.references.push((template.last_part(), group));
            }
        }
        template.literal.push_str(rest);
        Ok(template)
    }

    /// The part of the literal that follows the last reference.
    fn last_part(&self) -> Range<usize> {
        self.references.last().map_or(0, |(before, _)| before.end)..self.literal.len()
    }

    /// Takes what follows a backslash: a group's number, which it gives, or a character, which it keeps.
    fn take_escape(&mut self, rest: &mut &str) -> std::result::Result<Option<usize>, String> {
        if let Some(code) = take_octal(rest, false) {
            let byte = u8::try_from(code).map_err(|_| "octal escape value outside of range 0-0o377")?;
            self.literal.push(byte.into());
            return Ok(None);
        }
        if let Some(group) = take_group_number(rest) {
            return Ok(Some(group));
        }
        let c = rest.chars().next().ok_or("bad escape (end of pattern)")?;
        *rest = &rest[c.len_utf8()..];
        match control(c) {
            Some(control) => self.literal.push(control),
            None if c == '\\' => self.literal.push(c),
            None if c.is_ascii_alphabetic() => return Err(format!("bad escape \\{c}")),
            None => self.literal.extend(['\\', c]),
        }
        Ok(None)
    }

    /// Appends the replacement for one match in `subject`.
    pub fn expand(&self, vm: &Vm, result: &mut String, subject: &str, spans: &Spans) -> Result<()> {
        for (before, group) in &self.references {
            vm.budget.step()?;
            append(vm, result, &self.literal[before.clone()])?;
            append(vm, result, &subject[spans[*group].clone().unwrap_or_default()])?;
        }
        append(vm, result, &self.literal[self.last_part()])
    }
}
