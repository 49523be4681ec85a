//! Sorts the words of text that is still being typed, for highlighting and completion. It never fails.

use std::ops::Range;

use super::lexer::Lexer;
use super::token::Token;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Word {
    Name,
    Keyword,
    Number,
    Text,
    /// A string that has no closing quote yet.
    OpenText,
    Comment,
    Punctuation,
}

pub fn words(text: &str) -> Vec<(Range<usize>, Word)> {
    let mut words = Vec::new();
    let mut at = 0;
    while at < text.len() {
        // As a field, the text may have any indentation.
        let (tokens, error) = Lexer::field(text, at);
        for (start, token, end) in tokens.into_iter().filter(|(start, _, end)| start < end) {
            add_comments(text, at..start, &mut words);
            let word = match token {
                Token::Name => Word::Name,
                Token::Int | Token::Float | Token::Imaginary => Word::Number,
                Token::Str => Word::Text,
                _ if Token::is_word(&text[start..end]) => Word::Keyword,
                _ => Word::Punctuation,
            };
            words.push((start..end, word));
            at = end;
        }
        // An error before `at` is a bracket that is still open.
        let stop = error.map(|error| error.span.range()).filter(|stop| stop.start >= at && !stop.is_empty());
        let Some(stop) = stop else {
            add_comments(text, at..text.len(), &mut words);
            break;
        };
        add_comments(text, at..stop.start, &mut words);
        if text[stop.clone()].ends_with(['"', '\'']) {
            words.push((stop.start..text.len(), Word::OpenText));
            break;
        }
        at = stop.end;
        words.push((stop, Word::Punctuation));
    }
    words
}

/// The lexer skips comments, so they are in the gaps between tokens.
fn add_comments(text: &str, mut gap: Range<usize>, words: &mut Vec<(Range<usize>, Word)>) {
    while let Some(start) = text[gap.clone()].find('#').map(|at| gap.start + at) {
        gap.start = text[start..gap.end].find('\n').map_or(gap.end, |length| start + length);
        words.push((start..gap.start, Word::Comment));
    }
}

#[cfg(test)]
mod tests {
    use super::Word::*;
    use super::*;

    #[test]
    fn broken_text_is_sorted_to_its_end() {
        let text = "  ) if é$ '#' # note\n f(1.5, 'ab";
        let found: Vec<_> = words(text).into_iter().map(|(range, word)| (&text[range], word)).collect();
        let wanted = [
            (")", Punctuation),
            ("if", Keyword),
            ("é", Name),
            ("$", Punctuation),
            ("'#'", Text),
            ("# note", Comment),
            ("f", Name),
            ("(", Punctuation),
            ("1.5", Number),
            (",", Punctuation),
            ("'ab", OpenText),
        ];
        assert_eq!(found, wanted);
    }
}
