//! What stands above and below every picture: its title, and the key to its symbols.

use super::{
    MARGIN, Mark,
    canvas::{Canvas, Frame, Outline},
    map::terrain::{draw_aim, draw_door, draw_lasting, draw_origin},
    palette::{Colour, FAINT, INK},
    text::{Fonts, Line},
    token::Emblem,
};
use crate::lists::Lean;

pub const TITLE_HEIGHT: f32 = 30.0;
const ROW: f32 = 18.0;
const SYMBOL: f32 = 19.0;
const GAP: f32 = 8.0;

pub fn draw_title(canvas: &mut Canvas, fonts: &Fonts, title: &str, width: f32) {
    let room = width - 2.0 * MARGIN - 4.0;
    let title = fonts.bold.line(fonts.readable(title), 15.0).shrunk(room, 0.75).cut(room);
    canvas.fill(&title.starting([MARGIN + 2.0, 16.0]), INK);
}

pub enum Symbol {
    Emblem(Emblem),
    Lasting(Colour),
    Aim(Colour),
    Origin,
    Door { open: bool },
    Ellipsis,
}

/// Symbols and their meanings, which flow like words.
pub struct Key<'a> {
    fonts: &'a Fonts,
    entries: Vec<(Symbol, Line<'a>, Frame)>,
}

impl<'a> Key<'a> {
    pub fn new(fonts: &'a Fonts, width: f32, entries: impl IntoIterator<Item = (Symbol, String)>) -> Key<'a> {
        let (mut x, mut y) = (MARGIN, 5.0);
        let entries = entries.into_iter().map(|(symbol, meaning)| {
            let meaning = fonts.plain.line(fonts.readable(&meaning), 10.0).cut(width - 2.0 * MARGIN - SYMBOL);
            let length = SYMBOL + meaning.width();
            if x > MARGIN && x + length > width - MARGIN {
                (x, y) = (MARGIN, y + ROW);
            }
            let frame = Frame::new([x, y], length, ROW);
            x += length + GAP;
            (symbol, meaning, frame)
        });
        Key { fonts, entries: entries.gather() }
    }

    pub fn height(&self) -> f32 {
        self.entries.last().map_or(MARGIN, |(.., frame)| frame.y + ROW + 5.0)
    }

    pub fn draw(&self, canvas: &mut Canvas, top: f32) {
        for (symbol, meaning, frame) in &self.entries {
            let [x, y] = [frame.x + 8.0, top + frame.centre()[1]];
            match symbol {
                Symbol::Emblem(emblem) => {
                    let radius = if emblem.letters.is_empty() || emblem.mark != Mark::None { 5.3 } else { 6.5 };
                    emblem.draw(canvas, &self.fonts.bold, [x, y], radius);
                }
                Symbol::Lasting(colour) => {
                    draw_lasting(canvas, &[(Frame::around([x, y], 12.0, 12.0), [true; 4])], *colour)
                }
                Symbol::Aim(colour) => draw_aim(canvas, &[(Frame::around([x, y], 12.0, 12.0), [true; 4])], *colour),
                Symbol::Origin => draw_origin(canvas, [x, y], 20.0),
                Symbol::Door { open } => draw_door(canvas, [[x - 6.0, y], [x + 6.0, y]], *open, 20.0),
                Symbol::Ellipsis => {
                    for offset in [-4.0, 0.0, 4.0] {
                        canvas.fill(&Outline::circle([x + offset, y], 1.1), FAINT);
                    }
                }
            }
            canvas.fill(&meaning.starting([frame.x + SYMBOL, y]), INK.faded(0.85));
        }
    }
}
