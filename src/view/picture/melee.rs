//! The picture without a map. Each group is a card on which the foes face the party, rank behind rank.

use strum::IntoEnumIterator;

use super::{
    DrawError, MARGIN, Mark, PHONE_WIDTH, Token,
    canvas::{Canvas, Frame, Outline, Pixel},
    key::{Key, Symbol, TITLE_HEIGHT, draw_title},
    palette::{CARD, CONDITION, Colour, FAINT, INK, NIGHT, RULE},
    seating::{Band, GroupCard, HEADING, PADDING, Sizes, shelve},
    text::Fonts,
    token::Emblem,
};
use crate::{
    lists::Lean,
    model::{Rank, Side, VisibleHealth},
};

/// The least room between one token's words and the next's.
const NAME_GAP: f32 = 6.0;

#[derive(Debug, Clone, PartialEq)]
pub struct Melee {
    pub title: String,
    pub clusters: Vec<Cluster>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Cluster {
    /// None for those who stand alone. However many such clusters there are, they share one card.
    pub label: Option<String>,
    pub members: Vec<(Token, Rank)>,
}

/// Draws who fights whom, as a PNG.
pub fn melee(melee: &Melee) -> Result<Vec<u8>, DrawError> {
    let fonts = &Fonts::load()?;
    let tokens = melee.clusters.iter().flat_map(|cluster| &cluster.members).map(|(token, _)| token).gather();
    let sizes = Sizes::for_crowd(tokens.len());
    let (cards, width, bottom) = lay_out(&melee.clusters, sizes);
    let key = Key::new(fonts, width, meanings(&tokens));

    let canvas = Canvas::new(width, bottom + key.height(), (1080.0 * (width / PHONE_WIDTH).sqrt()) as u32)?;
    let mut painter = Painter { canvas, fonts, sizes };
    draw_title(&mut painter.canvas, fonts, &melee.title, width);
    for (card, frame) in &cards {
        painter.card(card, *frame);
    }
    key.draw(&mut painter.canvas, bottom);
    painter.canvas.png()
}

/// The cards, the sheet's width and the foot of the last card. A phone shrinks a ribbon to fit its screen, so a horde
/// makes the sheet wider as well as longer.
fn lay_out(clusters: &[Cluster], sizes: Sizes) -> (Vec<(GroupCard<'_>, Frame)>, f32, f32) {
    let mut width = PHONE_WIDTH;
    loop {
        let cards = shelve(clusters, sizes, [MARGIN, TITLE_HEIGHT], width - 2.0 * MARGIN);
        let bottom = cards.iter().map(|(_, frame)| frame.y + frame.height).fold(TITLE_HEIGHT, f32::max);
        if bottom <= 2.0 * width {
            return (cards, width, bottom);
        }
        width += sizes.seat / 2.0;
    }
}

/// Only the symbols that are in use.
fn meanings(tokens: &[&Token]) -> Vec<(Symbol, String)> {
    let entry = |meaning: &str, emblem| (Symbol::Emblem(emblem), meaning.to_owned());
    let sides = Side::iter().filter(|side| tokens.iter().any(|token| token.side == *side));
    let mut entries = sides.map(|side| entry(&side.to_string(), Emblem { side, ..Emblem::default() })).gather();
    let mut explain = |meaning, shows: fn(&Token) -> bool, emblem| {
        let example = tokens.iter().find(|token| shows(token));
        entries.extend(example.map(|token| entry(meaning, Emblem { side: token.side, ..emblem })));
    };
    explain("turn", |token| token.acting, Emblem { acting: true, ..Emblem::default() });
    explain("down", |token| token.vigour == VisibleHealth::Down, Emblem { down: true, ..Emblem::default() });
    let mark = tokens.iter().map(|token| token.mark).find(|mark| mark.is_hit()).unwrap_or_default();
    explain("hit", |token| token.mark.is_hit(), Emblem { mark, ..Emblem::default() });
    explain("spared", |token| token.mark == Mark::Spared, Emblem { mark: Mark::Spared, ..Emblem::default() });
    entries
}

struct Painter<'a> {
    canvas: Canvas,
    fonts: &'a Fonts,

    sizes: Sizes,
}

impl Painter<'_> {
    fn card(&mut self, card: &GroupCard, frame: Frame) {
        // Those who stand alone are no group, and a solid card would say that they were.
        match card.label {
            Some(_) => self.canvas.fill(&Outline::rounded(frame, 8.0), CARD),
            None => self.canvas.stroke(&Outline::rounded(frame, 8.0).dashed(3.0), RULE, 0.8),
        }
        let label = self.fonts.bold.line(self.fonts.readable(card.label.unwrap_or("Alone")), 11.0);
        let label = label.cut(frame.width - 12.0).starting([frame.x + 7.0, frame.y + 9.5]);
        self.canvas.fill(&label, if card.label.is_some() { INK } else { FAINT });

        let mut y = frame.y + HEADING + (frame.height - card.height(self.sizes, frame.width)) / 2.0;
        for band in &card.bands {
            let height = band.height(self.sizes, frame.width);
            self.band(band, Frame { y, height, ..frame });
            y += height;
        }
    }

    fn band(&mut self, band: &Band, frame: Frame) {
        let [middle, _] = frame.centre();
        if band.clashes {
            let (y, reach) = (frame.y + Band::CLASH / 2.0 - 1.0, frame.width / 2.0 - 7.0);
            let rules = [-1.0, 1.0].map(|way| [[middle + way * 8.0, y], [middle + way * reach, y]]);
            self.canvas.stroke(&Outline::lines(rules), RULE, 0.8);
            self.canvas.fill(&self.fonts.plain.line("⚔", 14.0).centred([middle, y]), FAINT);
        }
        if band.captioned {
            let top = frame.y + f32::from(band.clashes) * Band::CLASH;
            let strip =
                Frame::new([frame.x + PADDING, top], frame.width - 2.0 * PADDING, frame.y + frame.height - top - 1.5);
            self.canvas.fill(&Outline::rounded(strip, 5.0), INK.faded(0.055));
            let caption = self.fonts.plain.line(band.rank.to_string().to_uppercase(), 8.0);
            self.canvas.fill(&caption.starting([strip.x + 4.0, top + 6.5]), FAINT);
        }
        let mut y = frame.y + band.lead(self.sizes, frame.width);
        let sizes = band.sizes(self.sizes);
        for row in band.rows(self.sizes, frame.width) {
            let seat = sizes.pitch(row.len(), frame.width);
            for (index, token) in row.iter().enumerate() {
                self.seat(
                    token,
                    [middle + (index as f32 - (row.len() - 1) as f32 / 2.0) * seat, y],
                    seat - NAME_GAP,
                    sizes,
                );
            }
            y += sizes.row_height(row);
        }
    }

    /// A token with its name and conditions beneath, hanging from a spot.
    fn seat(&mut self, token: &Token, [x, top]: Pixel, width: f32, sizes: Sizes) {
        let Self { canvas, fonts, sizes: usual } = self;
        let (name, radius) = (fonts.readable(&token.name), usual.radius * token.scale());
        // Large and small stand on one line.
        let y = top + sizes.token_height() - radius * 1.5;
        token.emblem().draw(canvas, &fonts.bold, [x, y], radius);
        token.draw_health(canvas, Frame::around([x, y + radius * 1.1], radius * 1.9, radius * 0.12 + 1.8));

        let y = top + sizes.token_height() + sizes.name * 0.45;
        let font = if token.acting { &fonts.bold } else { &fonts.plain };
        let line = font.line(name, sizes.name).shrunk(width, 0.85).cut(width);
        if token.acting {
            canvas.fill(&Outline::rounded(Frame::around([x, y], line.width() + NAME_GAP, sizes.name * 1.2), 4.0), INK);
        }
        canvas.fill(&line.centred([x, y]), name_colour(token));

        let y = y + sizes.name * 1.1;
        let conditions = |text: &str| fonts.plain.line(fonts.readable(text), sizes.name * 0.9).shrunk(width, 0.88);
        let all = conditions(&token.conditions.join(", "));
        let line = match &token.conditions[..] {
            [first, rest @ ..] if !rest.is_empty() && all.width() > width + 0.01 => conditions(&format!("{first}, …")),
            _ => all,
        };
        canvas.fill(&line.cut(width).centred([x, y]), CONDITION);
    }
}

fn name_colour(token: &Token) -> Colour {
    match token {
        Token { acting: true, .. } => NIGHT,
        Token { mark: Mark::Hit(damage), .. } => Colour::of_damage(*damage),
        Token { vigour: VisibleHealth::Down, .. } => FAINT,
        _ => INK,
    }
}
