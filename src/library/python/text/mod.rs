//! The methods of `str`.

pub mod case;
pub mod edit;
pub mod encoding;
pub mod search;

/// Python also counts the four separator controls as white space.
#[inline]
pub fn is_space(c: char) -> bool {
    c.is_whitespace() || ('\x1c'..='\x1f').contains(&c)
}
