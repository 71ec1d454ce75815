//! Lettering: any text made drawable, measured, shortened and turned into outlines.

use tiny_skia::{PathBuilder, Transform};
use ttf_parser::{Face, GlyphId, OutlineBuilder};

use super::{
    DrawError,
    canvas::{Outline, Pixel},
};
use crate::lists::Lean;

/// More characters than fit on any line.
const LONGEST: usize = 160;
/// The height of a capital letter, as a share of the type size.
const CAPITAL: f32 = 0.73;

pub struct Fonts {
    pub plain: Font,
    pub bold: Font,
}

impl Fonts {
    pub fn load() -> Result<Fonts, DrawError> {
        use dejavu::sans_condensed::{bold, regular};
        Ok(Fonts { plain: Font(Face::parse(regular(), 0)?), bold: Font(Face::parse(bold(), 0)?) })
    }

    /// One line, with whatever the fonts lack spelled out in Latin letters.
    pub fn readable(&self, text: &str) -> String {
        let mut spelled = String::new();
        for letter in text.chars().take(LONGEST) {
            if letter.is_control() {
                spelled.push(' ');
            } else if self.plain.draws(letter) && self.bold.draws(letter) {
                spelled.push(letter);
            } else {
                spelled.push_str(deunicode::deunicode_char(letter).unwrap_or("?"));
            }
        }
        spelled.split_whitespace().joined(" ")
    }
}

pub struct Font(Face<'static>);

impl Font {
    pub fn line(&self, text: impl Into<String>, size: f32) -> Line<'_> {
        Line { font: self, text: text.into(), size }
    }

    /// Letters are set one by one from the left, which would garble Hebrew and Arabic, and leave invisible marks as
    /// the whole of a name.
    fn draws(&self, letter: char) -> bool {
        let right_to_left = matches!(letter, '\u{590}'..='\u{8ff}' | '\u{fb1d}'..='\u{fdff}' | '\u{fe70}'..='\u{feff}');
        !right_to_left && self.0.glyph_index(letter).is_some_and(|glyph| self.0.glyph_bounding_box(glyph).is_some())
    }

    fn glyph(&self, letter: char) -> (GlyphId, f32) {
        let glyph = self.0.glyph_index(letter).unwrap_or_default();
        (glyph, self.0.glyph_hor_advance(glyph).unwrap_or(0).into())
    }
}

pub struct Line<'a> {
    font: &'a Font,
    text: String,
    size: f32,
}

impl Line<'_> {
    pub fn width(&self) -> f32 {
        self.text.chars().map(|letter| self.font.glyph(letter).1).sum::<f32>() * self.scale()
    }

    /// In smaller type if need be, down to a share of its size.
    pub fn shrunk(self, width: f32, least: f32) -> Self {
        Line { size: self.size * (width / self.width()).clamp(least, 1.0), ..self }
    }

    /// Cut short if need be. A number at the end stays, since it is what tells one goblin from the next.
    pub fn cut(mut self, width: f32) -> Self {
        let whole = self.text.clone();
        let stem = without_number(&whole);
        let number = whole[stem.len()..].trim_start();
        for (end, _) in stem.char_indices().rev() {
            if self.width() <= width + 0.01 {
                break;
            }
            self.text = format!("{}…{number}", stem[..end].trim_end());
        }
        self
    }

    /// `y` is halfway up a capital letter.
    pub fn starting(&self, [x, y]: Pixel) -> Outline {
        let mut pen = Pen { path: PathBuilder::new(), x: 0.0 };
        for (glyph, advance) in self.text.chars().map(|letter| self.font.glyph(letter)) {
            self.font.0.outline_glyph(glyph, &mut pen);
            pen.x += advance;
        }
        let place = Transform::from_row(self.scale(), 0.0, 0.0, -self.scale(), x, y + self.size * CAPITAL / 2.0);
        Outline(pen.path.finish().and_then(|path| path.transform(place)))
    }

    pub fn centred(&self, [x, y]: Pixel) -> Outline {
        self.starting([x - self.width() / 2.0, y])
    }

    fn scale(&self) -> f32 {
        self.size / f32::from(self.font.0.units_per_em())
    }
}

/// `Goblin` for `Goblin 12`. More than three digits are part of the name.
pub fn without_number(name: &str) -> &str {
    let stem = name.trim_end_matches(|letter: char| letter.is_ascii_digit());
    if stem.is_empty() || name.len() - stem.len() > 3 { name } else { stem.trim_end() }
}

/// Gathers glyphs into one path, in the font's own units.
struct Pen {
    path: PathBuilder,
    x: f32,
}

impl OutlineBuilder for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        self.path.move_to(self.x + x, y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.path.line_to(self.x + x, y);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.path.quad_to(self.x + x1, y1, self.x + x, y);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.path.cubic_to(self.x + x1, y1, self.x + x2, y2, self.x + x, y);
    }

    fn close(&mut self) {
        self.path.close();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_the_font_lacks_is_spelled_out() {
        let fonts = Fonts::load().unwrap();
        for (typed, drawn) in [
            ("Éowyn Мороз", "Éowyn Мороз"),
            ("孫悟空", "Sun Wu Kong"),
            ("🐉 2", "dragon 2"),
            ("גולם", "gvlm"),
            ("two\nlines\u{202e}", "two lines"),
            ("<b>&amp; *Bob*", "<b>&amp; *Bob*"),
        ] {
            assert_eq!(fonts.readable(typed), drawn);
        }
    }

    #[test]
    fn a_name_cut_short_keeps_its_number() {
        let fonts = Fonts::load().unwrap();
        let line = fonts.plain.line("Hobgoblin Captain 12", 10.0).cut(50.0);
        assert!(line.width() <= 50.0 && line.text.starts_with("Hob") && line.text.ends_with("…12"), "{}", line.text);
        assert_eq!(fonts.plain.line("Bob", 10.0).cut(50.0).text, "Bob");
    }
}
