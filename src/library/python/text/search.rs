//! The methods of `str` that look for a part, or split at one.

use super::is_space;
use crate::library::prelude::*;

/// Room for the words or fields of most lines.
const USUAL_PARTS: usize = 8;

/// `text[start:end]` and the index where it starts, or `None` if it would start after its end.
fn window<'a>(vm: &Vm, text: &'a Str, start: &Value, end: &Value) -> Result<Option<(usize, &'a str)>> {
    let count = text.char_count();
    let resolve = |bound: isize| if bound < 0 { count.saturating_add_signed(bound) } else { bound as usize };
    if start.is_none() && end.is_none() {
        return Ok(Some((0, text)));
    }
    let [start, end, _] = ops::slice_bounds(vm, &[start.copy(), end.copy(), Value::None])?;
    let start = start.map_or(0, resolve);
    let end = end.map_or(count, resolve).min(count);
    Ok((start <= end).then(|| (start, &text[text.byte_offset(start)..text.byte_offset(end)])))
}

/// The index, in characters of the whole string, of the byte that `find` gives. It is -1 if there is none.
fn locate(whole: &Str, window: Option<(usize, &str)>, find: impl Fn(&str) -> Option<usize>) -> isize {
    let Some((start, text)) = window else { return -1 };
    let Some(byte) = find(text) else { return -1 };
    (start + if whole.is_ascii() { byte } else { text[..byte].chars().count() }) as isize
}

fn require_found(index: isize) -> Result<isize> {
    ensure!(index >= 0, Value, "substring not found");
    Ok(index)
}

/// Whether `test` holds for the string, or for one in the tuple, that `affixes` is.
fn has_affix(vm: &Vm, window: Option<(usize, &str)>, affixes: &Value, test: fn(&str, &str) -> bool) -> Result<bool> {
    let affixes = if let Value::Tuple(affixes) = affixes { affixes } else { std::slice::from_ref(affixes) };
    for affix in affixes {
        let affix = <&str>::from_arg(vm, affix)?;
        if window.is_some_and(|(_, text)| test(text, affix)) {
            return Ok(true);
        }
        if affixes.len() > 1 {
            vm.budget.poll()?;
        }
    }
    Ok(false)
}

fn strings<'a>(vm: &Vm, whole: &Str, parts: impl Iterator<Item = &'a str>) -> Result<Value> {
    let items = vm.new_list(Vec::with_capacity(USUAL_PARTS))?;
    for part in parts {
        vm.budget.step()?;
        items.push(whole.part(vm, part)?)?;
    }
    Ok(Value::List(items))
}

fn separator(text: &str) -> Result<&str> {
    ensure!(!text.is_empty(), Value, "empty separator");
    Ok(text)
}

/// A negative `maxsplit` is no limit.
fn most_parts(maxsplit: isize) -> usize {
    usize::try_from(maxsplit).map_or(usize::MAX, |splits| splits + 1)
}

/// Up to `most` words from one end. The last holds all that is left.
fn words(mut rest: &str, most: usize, from_right: bool) -> impl Iterator<Item = &str> {
    (1..=most).map_while(move |number| {
        rest = if from_right { rest.trim_end_matches(is_space) } else { rest.trim_start_matches(is_space) };
        let split = if from_right {
            rest.rsplit_once(is_space).map(|(left, word)| (word, left))
        } else {
            // No space is among the marks and letters of ASCII, so a run of those needs no decoding.
            let plain = rest.bytes().take_while(u8::is_ascii_graphic).count();
            rest[plain..].find(is_space).map(|at| rest.split_at(plain + at))
        };
        let (word, later) = match split {
            Some(split) if number < most => split,
            _ => (rest, ""),
        };
        rest = later;
        (!word.is_empty()).then_some(word)
    })
}

fn lines(mut rest: &str, keeps_ends: bool) -> impl Iterator<Item = &str> {
    let is_break = |c| matches!(c, '\n'..='\r' | '\x1c'..='\x1e' | '\u{85}' | '\u{2028}' | '\u{2029}');
    std::iter::from_fn(move || {
        let (end, mark) = rest.match_indices(is_break).next().unwrap_or((rest.len(), ""));
        let line_end = if rest[end..].starts_with("\r\n") { "\r\n" } else { mark };
        let (line, later) = rest.split_at(end + line_end.len());
        rest = later;
        (!line.is_empty()).then(|| if keeps_ends { line } else { &line[..end] })
    })
}

builtins!(
    /// The index of the first `sub` in `self[start:end]`, or -1.
    ///
    /// >>> 'banana'.find('an', 2)
    /// 3
    #[signature("str.find(self, sub, start=None, end=None, /)")]
    #[effects(HandlesText)]
    fn find(vm: &Vm, text: &Str, sub: &str, start: &Value, end: &Value) -> Result<isize> {
        Ok(locate(text, window(vm, text, start, end)?, |text| {
            sub.parse().map_or_else(|_| text.find(sub), |c: char| text.find(c))
        }))
    }

    /// The index of the last `sub` in `self[start:end]`, or -1.
    #[signature("str.rfind(self, sub, start=None, end=None, /)")]
    #[effects(HandlesText)]
    fn rfind(vm: &Vm, text: &Str, sub: &str, start: &Value, end: &Value) -> Result<isize> {
        Ok(locate(text, window(vm, text, start, end)?, |text| text.rfind(sub)))
    }

    /// As `find`, with a `ValueError` in place of -1.
    #[signature("str.index(self, sub, start=None, end=None, /)")]
    #[effects(HandlesText)]
    fn index(vm: &Vm, text: &Str, sub: &str, start: &Value, end: &Value) -> Result<isize> {
        require_found(find(vm, text, sub, start, end)?)
    }

    /// As `rfind`, with a `ValueError` in place of -1.
    #[signature("str.rindex(self, sub, start=None, end=None, /)")]
    #[effects(HandlesText)]
    fn rindex(vm: &Vm, text: &Str, sub: &str, start: &Value, end: &Value) -> Result<isize> {
        require_found(rfind(vm, text, sub, start, end)?)
    }

    /// How often `sub` occurs in `self[start:end]` without overlapping.
    ///
    /// >>> 'aaaa'.count('aa')
    /// 2
    #[signature("str.count(self, sub, start=None, end=None, /)")]
    #[effects(HandlesText)]
    fn count(vm: &Vm, text: &Str, sub: &str, start: &Value, end: &Value) -> Result<usize> {
        Ok(window(vm, text, start, end)?.map_or(0, |(_, text)| text.matches(sub).count()))
    }

    /// Whether `self[start:end]` begins with the prefix, or with one of a tuple of them.
    #[signature("str.startswith(self, prefix, start=None, end=None, /)")]
    #[effects(HandlesText)]
    fn startswith(vm: &Vm, text: &Str, prefix: &Value, start: &Value, end: &Value) -> Result<bool> {
        has_affix(vm, window(vm, text, start, end)?, prefix, |text, prefix| text.starts_with(prefix))
    }

    /// Whether `self[start:end]` finishes with the suffix, or with one of a tuple of them.
    ///
    /// >>> 'a.npy'.endswith(('.npy', '.npz'))
    /// True
    #[signature("str.endswith(self, suffix, start=None, end=None, /)")]
    #[effects(HandlesText)]
    fn endswith(vm: &Vm, text: &Str, suffix: &Value, start: &Value, end: &Value) -> Result<bool> {
        has_affix(vm, window(vm, text, start, end)?, suffix, |text, suffix| text.ends_with(suffix))
    }

    /// The parts between each `sep`, or between runs of white space.
    ///
    /// >>> ' a  b c'.split(maxsplit=1)
    /// ['a', 'b c']
    #[signature("str.split(self, /, sep=None, maxsplit=-1)")]
    #[effects(HandlesText)]
    fn split(vm: &Vm, text: &Str, sep: Option<&str>, maxsplit: isize) -> Result<Value> {
        match sep {
            // A search for one character needs no table.
            Some(sep) if let Ok(c) = sep.parse::<char>() => strings(vm, text, text.splitn(most_parts(maxsplit), c)),
            Some(sep) => strings(vm, text, text.splitn(most_parts(maxsplit), separator(sep)?)),
            None => strings(vm, text, words(text, most_parts(maxsplit), false)),
        }
    }

    /// As `split`, but `maxsplit` counts from the right.
    #[signature("str.rsplit(self, /, sep=None, maxsplit=-1)")]
    #[effects(HandlesText)]
    fn rsplit(vm: &Vm, text: &Str, sep: Option<&str>, maxsplit: isize) -> Result<Value> {
        let parts = match sep {
            Some(sep) => strings(vm, text, text.rsplitn(most_parts(maxsplit), separator(sep)?)),
            None => strings(vm, text, words(text, most_parts(maxsplit), true)),
        }?;
        <&std::rc::Rc<List>>::from_arg(vm, &parts)?.edit(0, |parts| parts.reverse())?;
        Ok(parts)
    }

    /// The lines, with their line ends if `keepends` is true.
    #[signature("str.splitlines(self, /, keepends=False)")]
    #[effects(HandlesText)]
    fn splitlines(vm: &Vm, text: &Str, keepends: bool) -> Result<Value> {
        strings(vm, text, lines(text, keepends))
    }

    /// What comes before the first `sep`, the `sep` itself, and what comes after.
    ///
    /// >>> 'k=v=w'.partition('=')
    /// ('k', '=', 'v=w')
    #[signature("str.partition(self, sep, /)")]
    #[effects(HandlesText)]
    fn partition(vm: &Vm, text: &str, sep: &str) -> Result<Value> {
        let parts = match text.split_once(separator(sep)?) {
            Some((left, right)) => (left, sep, right),
            None => (text, "", ""),
        };
        parts.into_value(vm)
    }

    /// As `partition`, at the last `sep`.
    #[signature("str.rpartition(self, sep, /)")]
    #[effects(HandlesText)]
    fn rpartition(vm: &Vm, text: &str, sep: &str) -> Result<Value> {
        let parts = match text.rsplit_once(separator(sep)?) {
            Some((left, right)) => (left, sep, right),
            None => ("", "", text),
        };
        parts.into_value(vm)
    }
);
