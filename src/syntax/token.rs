//! The tokens of a line. [`super::lexer`] adds those that come from indentation.

use logos::Logos;

use super::operator::BinaryOp;

#[derive(Logos, Clone, Copy, Debug, PartialEq)]
#[logos(skip r"[ \t\x0c]+")]
#[logos(skip(r"#[^\n]*", allow_greedy = true))]
#[logos(skip r"\\\n")]
#[logos(subpattern digits = r"[0-9](_?[0-9])*")]
#[logos(subpattern exponent = r"[eE][+-]?(?&digits)")]
#[logos(subpattern float = r"((?&digits)\.(?&digits)?|\.(?&digits))(?&exponent)?|(?&digits)(?&exponent)")]
#[rustfmt::skip]
pub enum Token {
    #[regex(r"[a-zA-Z_][a-zA-Z0-9_]*")] Name,
    #[regex(r"(?&digits)|0[xX](_?[0-9a-fA-F])+|0[oO](_?[0-7])+|0[bB](_?[01])+")] Int,
    #[regex(r"(?&float)")] Float,
    #[regex(r"((?&float)|(?&digits))[jJ]")] Imaginary,
    /// Matches the prefix and the first quote; the lexer extends it to the closing quote.
    #[regex(r#"([rRuUfFbB]|[rR][fFbB]|[fFbB][rR])?["']"#)] Str,
    #[token("\n")] Newline,
    Indent,
    Dedent,
    /// These are names until [`super::soft_keywords`] finds that they are not.
    Match, Case,

    #[token("False")] False, #[token("None")] None, #[token("True")] True,
    #[token("and")] And, #[token("as")] As, #[token("assert")] Assert, #[token("break")] Break,
    #[token("class")] Class, #[token("continue")] Continue, #[token("def")] Def, #[token("del")] Del,
    #[token("elif")] Elif, #[token("else")] Else, #[token("except")] Except, #[token("finally")] Finally,
    #[token("for")] For, #[token("from")] From, #[token("global")] Global, #[token("if")] If,
    #[token("import")] Import, #[token("in")] In, #[token("is")] Is, #[token("lambda")] Lambda,
    #[token("nonlocal")] Nonlocal, #[token("not")] Not, #[token("or")] Or, #[token("pass")] Pass,
    #[token("raise")] Raise, #[token("return")] Return, #[token("try")] Try, #[token("while")] While,
    #[token("with")] With, #[token("yield")] Yield,
    #[token("async")] #[token("await")] Async,

    #[token("(")] OpenParen, #[token(")")] CloseParen, #[token("[")] OpenBracket, #[token("]")] CloseBracket,
    #[token("{")] OpenBrace, #[token("}")] CloseBrace,
    #[token(",")] Comma, #[token(":")] Colon, #[token(";")] Semicolon, #[token(".")] Dot, #[token("...")] Ellipsis,
    #[token("=")] Assign, #[token(":=")] Walrus, #[token("->")] Arrow,
    #[token("+")] Plus, #[token("-")] Minus, #[token("*")] Star, #[token("**")] DoubleStar, #[token("/")] Slash,
    #[token("//")] DoubleSlash, #[token("%")] Percent, #[token("@")] At, #[token("&")] Ampersand, #[token("|")] Bar,
    #[token("^")] Caret, #[token("~")] Tilde, #[token("<<")] ShiftLeft, #[token(">>")] ShiftRight,
    #[token("==")] Equal, #[token("!=")] NotEqual, #[token("<")] Less, #[token("<=")] LessEqual,
    #[token(">")] Greater, #[token(">=")] GreaterEqual,

    #[token("+=", |_| BinaryOp::Add)] #[token("-=", |_| BinaryOp::Subtract)] #[token("*=", |_| BinaryOp::Multiply)]
    #[token("/=", |_| BinaryOp::Divide)] #[token("//=", |_| BinaryOp::FloorDivide)] #[token("%=", |_| BinaryOp::Modulo)]
    #[token("**=", |_| BinaryOp::Power)] #[token("@=", |_| BinaryOp::MatMul)] #[token("<<=", |_| BinaryOp::ShiftLeft)]
    #[token(">>=", |_| BinaryOp::ShiftRight)] #[token("&=", |_| BinaryOp::And)] #[token("|=", |_| BinaryOp::Or)]
    #[token("^=", |_| BinaryOp::Xor)]
    Update(BinaryOp),
}

impl Token {
    /// Whether the token is spelt like a name, so that a letter outside ASCII would continue it.
    pub fn is_word(text: &str) -> bool {
        text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_') && !text.ends_with(['"', '\''])
    }
}
