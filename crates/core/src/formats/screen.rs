//! What a terminal can show.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Graphics {
    /// Inline images by kitty's protocol.
    Kitty,
    /// Inline images by iTerm2's protocol.
    Iterm,
    TrueColor,
    /// 256 colours.
    Palette,
    Plain,
}

#[derive(Clone, Copy)]
pub struct Screen {
    pub graphics: Graphics,
    pub columns: usize,
    pub rows: usize,
}
