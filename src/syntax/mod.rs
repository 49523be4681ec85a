//! From source text to a tree whose names are resolved to slots. Nothing here knows a value.
//!
//! Invariant: no tree is higher than [`builder::MAX_HEIGHT`] expressions inside
//! [`lexer::MAX_INDENTS`] blocks, so Arr's own stack has room to walk or drop any.

pub mod ast;
mod builder;
mod fstring;
mod lexer;
pub mod operator;
mod parser;
mod pattern;
mod resolver;
mod scope;
mod soft_keywords;
mod source;
mod strings;
mod token;
#[cfg(feature = "jit")]
pub mod walk;
#[cfg(feature = "cli")]
pub mod words;

use std::borrow::Cow;
use std::sync::Arc;

use unicode_normalization::UnicodeNormalization;

pub use pattern::PATTERN_FUNCTION;
pub use source::{Source, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Problem {
    Syntax,
    Indentation,
    /// The text ends inside a bracket, a string or a block: more lines could complete it.
    Unfinished,
}

#[derive(Clone, Debug)]
pub struct SyntaxError {
    pub problem: Problem,
    pub message: String,
    pub span: Span,
}

impl SyntaxError {
    fn new(span: Span, message: impl Into<String>) -> Self {
        Self { problem: Problem::Syntax, message: message.into(), span }
    }

    fn of(self, problem: Problem) -> Self {
        Self { problem, ..self }
    }
}

type Result<T> = std::result::Result<T, SyntaxError>;

/// A name as code knows it. Python compares names in the normal form NFKC.
#[inline]
pub fn normalized(name: &str) -> Cow<'_, str> {
    if name.is_ascii() { name.into() } else { name.nfkc().collect::<String>().into() }
}

/// Whether a variable is one that the parser adds. No script can spell its name.
pub fn is_hidden(name: &str) -> bool {
    name.starts_with('.')
}

pub fn is_identifier(text: &str) -> bool {
    let mut chars = text.chars();
    chars.next().is_some_and(|first| first == '_' || unicode_ident::is_xid_start(first))
        && chars.all(unicode_ident::is_xid_continue)
}

/// Parses a file and resolves its names.
pub fn compile(source: Arc<Source>) -> Result<Arc<ast::Program>> {
    if let Some(error) = source.defect() {
        return Err(error);
    }
    let body = parser::parse(source.text())?;
    resolver::resolve(source, body).map(Arc::new)
}
