//! The methods of `str` that classify characters or change their case.

use compact_str::CompactString;
use unicode_normalization::UnicodeNormalization;
use unicode_properties::{GeneralCategory, GeneralCategoryGroup, UnicodeGeneralCategory};

use super::is_space;
use crate::library::prelude::*;

/// A change of case can make a character this many times as long.
const MOST_GROWTH: usize = 3;

fn is_letter(c: char) -> bool {
    if c.is_ascii() { c.is_ascii_alphabetic() } else { c.general_category_group() == GeneralCategoryGroup::Letter }
}

pub fn is_decimal(c: char) -> bool {
    if c.is_ascii() { c.is_ascii_digit() } else { c.general_category() == GeneralCategory::DecimalNumber }
}

/// Also raised, lowered and circled digits.
fn is_digit(c: char) -> bool {
    // The fraction slash is kept, so that a numerator such as `⅟` does not pass for its digit.
    let spells_one_digit =
        || std::iter::once(c).nfkc().filter(|part| part.is_alphanumeric() || *part == '⁄').map(is_decimal).eq([true]);
    is_decimal(c) || (c.is_numeric() && spells_one_digit())
}

fn is_capital(c: char) -> bool {
    c.is_uppercase() || (!c.is_ascii() && c.general_category() == GeneralCategory::TitlecaseLetter)
}

fn is_cased(c: char) -> bool {
    c.is_lowercase() || is_capital(c)
}

fn has_only(text: &str, test: fn(char) -> bool) -> bool {
    !text.is_empty() && text.chars().all(test)
}

fn has_only_case(text: &str, test: fn(char) -> bool) -> bool {
    text.chars().any(test) && text.chars().filter(|&c| is_cased(c)).all(test)
}

/// The text with `change` applied to it if it is ASCII, and else `change_any`. ASCII text with no `is_other` stays.
#[inline(always)]
fn in_case(
    vm: &Vm,
    text: &Str,
    is_other: fn(&u8) -> bool,
    change: fn(&mut str),
    change_any: fn(&str) -> String,
) -> Result<Value> {
    if !text.is_ascii() {
        return vm.str(change_any(text));
    }
    if !text.as_bytes().iter().any(is_other) {
        return text.part(vm, text);
    }
    let mut changed = CompactString::new(&**text);
    change(changed.as_mut_str());
    vm.str(changed)
}

fn capitalized(text: &str) -> String {
    let Some(first) = text.chars().next() else { return String::new() };
    if text.is_ascii() {
        let mut result = text.to_ascii_lowercase();
        result[..1].make_ascii_uppercase();
        return result;
    }
    let mut result = String::new();
    // These digraphs have a title case of their own.
    match first {
        'Ǆ'..='ǆ' => result.push('ǅ'),
        'Ǉ'..='ǉ' => result.push('ǈ'),
        'Ǌ'..='ǌ' => result.push('ǋ'),
        'Ǳ'..='ǳ' => result.push('ǲ'),
        _ => {
            let mut upper = first.to_uppercase();
            result.extend(upper.next());
            result.extend(upper.flat_map(char::to_lowercase));
        }
    }
    result.extend(text.to_lowercase().chars().skip(first.to_lowercase().count()));
    result
}

fn swapped(text: &str) -> String {
    // Lowering the whole text gives a final sigma its own form.
    let lower = text.to_lowercase();
    let mut result = String::new();
    let mut lower = lower.chars();
    for c in text.chars() {
        let lowered: String = lower.by_ref().take(c.to_lowercase().count()).collect();
        match c {
            _ if c.is_uppercase() => result.push_str(&lowered),
            _ if c.is_lowercase() => result.extend(c.to_uppercase()),
            _ => result.push(c),
        }
    }
    result
}

macro_rules! methods {
    ($($(#[doc = $doc:literal])+ $signature:literal $name:ident -> $result:ty = |$text:ident $(, $vm:ident)?| $body:expr;)+) => {
        builtins! {$(
            $(#[doc = $doc])+
            #[signature($signature)]
            #[effects(HandlesText)]
            fn $name(vm: &Vm, $text: &Str) -> Result<$result> {
                $(let $vm = vm;)?
                vm.budget.admit($text.len() * MOST_GROWTH)?;
                Ok($body)
            }
        )+}
    };
}

methods! {
    /// The text in small letters.
    "str.lower(self, /)" lower -> Value = |text, vm|
        in_case(vm, text, u8::is_ascii_uppercase, str::make_ascii_lowercase, str::to_lowercase)?;
    /// The text in capitals.
    ///
    /// >>> 'straße'.upper()
    /// 'STRASSE'
    "str.upper(self, /)" upper -> Value = |text, vm|
        in_case(vm, text, u8::is_ascii_lowercase, str::make_ascii_uppercase, str::to_uppercase)?;
    /// A form of the text in which case makes no difference.
    "str.casefold(self, /)" casefold -> String = |text| caseless::default_case_fold_str(text);
    /// The text with a capital first, and small letters after it.
    "str.capitalize(self, /)" capitalize -> String = |text| capitalized(text);
    /// The text with each run of letters capitalized.
    ///
    /// >>> 'one TWO'.title()
    /// 'One Two'
    "str.title(self, /)" title -> String = |text| text.split_inclusive(|c| !is_cased(c)).map(capitalized).collect();
    /// The text with capitals and small letters exchanged.
    "str.swapcase(self, /)" swapcase -> String = |text| swapped(text);
    /// Whether there are letters and nothing else.
    "str.isalpha(self, /)" isalpha -> bool = |text| has_only(text, is_letter);
    /// Whether there are letters or numerals and nothing else.
    "str.isalnum(self, /)" isalnum -> bool = |text| has_only(text, |c| is_letter(c) || c.is_numeric());
    /// Whether there are digits that `int` reads, and nothing else.
    "str.isdecimal(self, /)" isdecimal -> bool = |text| has_only(text, is_decimal);
    /// Whether there are digits and nothing else. Superscripts count.
    ///
    /// >>> '12'.isdigit(), '-12'.isdigit()
    /// (True, False)
    "str.isdigit(self, /)" isdigit -> bool = |text| has_only(text, is_digit);
    /// Whether there are numerals and nothing else. Fractions count.
    "str.isnumeric(self, /)" isnumeric -> bool = |text| has_only(text, char::is_numeric);
    /// Whether there is white space and nothing else.
    "str.isspace(self, /)" isspace -> bool = |text| has_only(text, is_space);
    /// Whether every code point is below 128.
    "str.isascii(self, /)" isascii -> bool = |text| text.is_ascii();
    /// Whether no character is a control, or a separator other than the space.
    "str.isprintable(self, /)" isprintable -> bool = |text| text.chars().all(ops::is_printable);
    /// Whether there are small letters and no capitals.
    "str.islower(self, /)" islower -> bool = |text| has_only_case(text, char::is_lowercase);
    /// Whether there are capitals and no small letters.
    "str.isupper(self, /)" isupper -> bool = |text| has_only_case(text, char::is_uppercase);
    /// Whether there are letters, and each run of them has one capital, at its start.
    "str.istitle(self, /)" istitle -> bool = |text| text.chars().any(is_cased)
        && text.split(|c| !is_cased(c)).all(|word| word.char_indices().all(|(at, c)| is_capital(c) == (at == 0)));
    /// Whether the text has the form of a name.
    "str.isidentifier(self, /)" isidentifier -> bool = |text| crate::syntax::is_identifier(text);
}
