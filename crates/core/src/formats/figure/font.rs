//! The embedded font, DejaVu Sans. No system font is ever read.

use ttf_parser::{Face, GlyphId};

use crate::budget::{Result, fault};

pub const FAMILY: &str = "DejaVu Sans";

/// Text in one style. Control characters have been replaced, so it is only ever text.
pub struct Run {
    text: String,
    pub size: f64,
    /// How far above the baseline it stands.
    pub rise: f64,
    pub is_bold: bool,
    pub is_italic: bool,
}

impl Run {
    pub fn new(text: &str, size: f64, rise: f64, is_bold: bool, is_italic: bool) -> Self {
        let printable = |c: char| match c {
            '\t' => ' ',
            // XML allows neither of these two.
            _ if c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}') => char::REPLACEMENT_CHARACTER,
            _ => c,
        };
        Self { text: text.chars().map(printable).collect(), size, rise, is_bold, is_italic }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// The font, and the size of one of its units. Italics are the upright letters, slanted.
    pub(super) fn face(&self) -> Result<(Face<'static>, f64)> {
        let data = if self.is_bold { dejavu::sans::bold() } else { dejavu::sans::regular() };
        let face = Face::parse(data, 0).map_err(|error| fault!(Runtime, "the embedded font is damaged: {error}"))?;
        let unit = self.size / f64::from(face.units_per_em());
        Ok((face, unit))
    }

    /// Each letter's glyph, and its advance in the font's units. A letter that the font lacks is a box.
    pub(super) fn glyphs(&self, face: &Face) -> impl Iterator<Item = (GlyphId, f64)> {
        let glyphs = self.text.chars().map(|c| face.glyph_index(c).unwrap_or_default());
        glyphs.map(|glyph| (glyph, f64::from(face.glyph_hor_advance(glyph).unwrap_or_default())))
    }

    pub fn width(&self) -> Result<f64> {
        let (face, unit) = self.face()?;
        Ok(self.glyphs(&face).map(|(_, advance)| advance * unit).sum())
    }
}
