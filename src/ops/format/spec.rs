//! A parsed format: `[[fill]align][sign][z][#][0][width][grouping][.precision][kind]`.

use super::{append, append_copies};
use crate::budget::{bail, ensure, fault};
use crate::runtime::{Result, Vm};

#[derive(Clone, Copy, Default)]
pub struct Spec {
    pub fill: Option<char>,
    pub align: Option<char>,
    pub sign: Option<char>,
    pub no_negative_zero: bool,
    pub alternate: bool,
    /// Whether the width starts with `0`.
    pub zero_padded: bool,
    pub width: usize,
    pub grouping: Option<char>,
    pub precision: Option<usize>,
    pub kind: Option<char>,
}

/// Takes the first character of `rest`, if it is one of `choices`.
pub fn take(rest: &mut &str, choices: &str) -> Option<char> {
    let first = rest.chars().next().filter(|&first| choices.contains(first))?;
    *rest = &rest[first.len_utf8()..];
    Some(first)
}

/// Takes the number at the start of `rest`, if there is one.
pub fn take_count(rest: &mut &str) -> Result<Option<usize>> {
    let digits;
    (digits, *rest) = rest.split_at(rest.bytes().take_while(u8::is_ascii_digit).count());
    if digits.is_empty() {
        return Ok(None);
    }
    Ok(Some(digits.parse::<isize>().map_err(|_| fault!(Value, "too many digits in a format"))? as usize))
}

impl Spec {
    pub fn parse(text: &str) -> Result<Self> {
        const ALIGNMENTS: &str = "<>^=";
        let mut chars = text.chars();
        let fill = chars.next().filter(|_| chars.as_str().starts_with(|c| ALIGNMENTS.contains(c)));
        let rest = &mut if fill.is_some() { chars.as_str() } else { text };
        let mut spec = Self {
            fill,
            align: take(rest, ALIGNMENTS),
            sign: take(rest, "+- "),
            no_negative_zero: take(rest, "z").is_some(),
            alternate: take(rest, "#").is_some(),
            zero_padded: fill.is_none() && take(rest, "0").is_some(),
            width: take_count(rest)?.unwrap_or(0),
            grouping: take(rest, ",_"),
            ..Self::default()
        };
        if take(rest, ".").is_some() {
            spec.precision = take_count(rest)?;
            ensure!(spec.precision.is_some(), Value, "the format '{text}' has no precision after its point");
        }
        ensure!(rest.chars().nth(1).is_none(), Value, "invalid format '{text}'");
        spec.kind = rest.chars().next();
        if let (Some(separator), Some(kind)) = (spec.grouping, spec.kind) {
            let can_group = "deEfFgG%".contains(kind) || (separator == '_' && "boxX".contains(kind));
            ensure!(can_group, Value, "cannot use '{separator}' with the format code '{kind}'");
        }
        Ok(spec)
    }

    pub fn check_kind(&self, allowed: &str, type_name: &str) -> Result<()> {
        match self.kind {
            Some(kind) if !allowed.contains(kind) => bail!(Value, "unknown format code '{kind}' for a '{type_name}'"),
            _ => Ok(()),
        }
    }

    pub fn fill(&self) -> char {
        self.fill.unwrap_or(if self.zero_padded { '0' } else { ' ' })
    }

    pub fn number_alignment(&self) -> char {
        self.align.unwrap_or(if self.zero_padded { '=' } else { '>' })
    }

    pub fn sign_text(&self, is_negative: bool) -> &'static str {
        match self.sign {
            _ if is_negative => "-",
            Some('+') => "+",
            Some(' ') => " ",
            _ => "",
        }
    }

    /// `prefix` and `body`, filled to the width. The alignment `=` fills between them.
    pub fn pad(&self, vm: &Vm, prefix: &str, body: &str, default_alignment: char) -> Result<String> {
        let missing = self.width.saturating_sub(prefix.len() + body.chars().count());
        let (before, between) = match self.align.unwrap_or(default_alignment) {
            '<' => (0, 0),
            '^' => (missing / 2, 0),
            '=' => (0, missing),
            _ => (missing, 0),
        };
        let mut text = String::new();
        vm.budget.reserve_text(&mut text, missing.saturating_add(prefix.len() + body.len()))?;
        append_copies(vm, &mut text, self.fill(), before)?;
        append(vm, &mut text, prefix)?;
        append_copies(vm, &mut text, self.fill(), between)?;
        append(vm, &mut text, body)?;
        append_copies(vm, &mut text, self.fill(), missing - before - between)?;
        Ok(text)
    }
}
