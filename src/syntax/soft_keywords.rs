//! Finds where `match` and `case` are keywords. Everywhere else they are names.

use super::lexer::Spanned;
use super::token::Token;

pub fn mark(text: &str, tokens: &mut [Spanned]) {
    // For each open block, whether it holds the cases of a `match`.
    let mut blocks = Vec::new();
    let mut follows_match = false;
    for line in tokens.split_inclusive_mut(|(_, token, _)| *token == Token::Newline) {
        // Only the head of a compound statement can end in a colon.
        let opens_block = matches!(line, [.., (_, Token::Colon, _), (_, Token::Newline, _)]);
        for (start, token, end) in line {
            match token {
                Token::Indent => blocks.push(follows_match),
                Token::Dedent => drop(blocks.pop()),
                _ => {
                    match &text[*start..*end] {
                        "match" if opens_block => *token = Token::Match,
                        "case" if blocks.last() == Some(&true) => *token = Token::Case,
                        _ => {}
                    }
                    follows_match = *token == Token::Match;
                    break;
                }
            }
        }
    }
}
