//! One combatant as a picture shows them. The shape is the side, the colour the kind, and the bar the health.

use std::f32::consts::TAU;

use super::{
    canvas::{Canvas, Frame, Outline, Pixel},
    palette::{CARD, CONDITION, Colour, INK, KINDS, NIGHT, RULE},
    text::Font,
};
use crate::{
    dice::DamageType,
    model::{Portrait, Side, Size, VisibleHealth},
    raster::jpeg::Jpeg,
};

#[derive(Debug, Clone, PartialEq)]
pub struct Token {
    pub name: String,
    pub letters: String,
    pub side: Side,
    /// Which of the kinds of foe in the fight it is.
    pub kind: usize,
    pub size: Size,
    pub portrait: Option<Portrait>,
    pub vigour: VisibleHealth,
    /// Exact health from 0 to 1, only where the viewer may know it.
    pub fraction: Option<f32>,
    pub conditions: Vec<String>,
    pub acting: bool,
    pub mark: Mark,
}

/// What an aim would do to someone.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Mark {
    #[default]
    None,
    Hit(Option<DamageType>),
    Spared,
}

impl Mark {
    pub fn is_hit(self) -> bool {
        matches!(self, Mark::Hit(_))
    }
}

/// A token without its health: all that a key needs.
#[derive(Debug, Clone, Default)]
pub(super) struct Emblem {
    pub letters: String,
    pub side: Side,
    pub kind: usize,
    pub portrait: Option<Portrait>,
    pub down: bool,
    pub acting: bool,
    pub mark: Mark,
}

impl Token {
    /// How much larger than a medium creature it is drawn where there is no map.
    pub(super) fn scale(&self) -> f32 {
        match self.size {
            Size::Tiny => 0.68,
            Size::Small => 0.84,
            Size::Medium => 1.0,
            Size::Large => 1.25,
            Size::Huge => 1.5,
            Size::Gargantuan => 1.75,
            Size::Colossal => 2.0,
        }
    }

    pub(super) fn emblem(&self) -> Emblem {
        Emblem {
            letters: self.letters.clone(),
            side: self.side,
            kind: self.kind,
            portrait: self.portrait.clone(),
            down: self.vigour == VisibleHealth::Down,
            acting: self.acting,
            mark: self.mark,
        }
    }

    /// In words, whatever sets it apart from others of its kind.
    pub(super) fn notes(&self) -> impl Iterator<Item = &str> {
        let states = [
            (self.acting, "turn"),
            (self.mark.is_hit(), "hit"),
            (self.mark == Mark::Spared, "spared"),
            (self.vigour == VisibleHealth::Down, "down"),
        ];
        let states = states.into_iter().filter_map(|(holds, word)| holds.then_some(word));
        states.chain(self.conditions.iter().map(String::as_str))
    }

    /// Three pips where only the vigour is known, so that nobody takes their length for a number.
    pub(super) fn draw_health(&self, canvas: &mut Canvas, bar: Frame) {
        let parts = match (self.vigour, self.fraction) {
            (VisibleHealth::Down, _) => return,
            (_, Some(fraction)) => vec![fraction.clamp(0.06, 1.0)],
            (VisibleHealth::Healthy, None) => vec![1.0, 1.0, 1.0],
            (VisibleHealth::Hurt, None) => vec![1.0, 1.0, 0.0],
            (VisibleHealth::Bloodied, None) => vec![1.0, 0.0, 0.0],
        };
        let gap = bar.height / 3.0;
        let backing = Frame::around(bar.centre(), bar.width + 2.0 * gap, bar.height + 2.0 * gap);
        canvas.fill(&Outline::rounded(backing, bar.height), NIGHT);
        let step = (bar.width + gap) / parts.len() as f32;
        for (index, filled) in parts.into_iter().enumerate() {
            let part = Frame { x: bar.x + index as f32 * step, width: step - gap, ..bar };
            canvas.fill(&Outline::rounded(part, bar.height), RULE);
            if filled > 0.0 {
                let full = Frame { width: part.width * filled, ..part };
                canvas.fill(&Outline::rounded(full, bar.height), self.vigour.into());
            }
        }
    }
}

impl Emblem {
    /// With its marks it reaches half as far again as the radius.
    pub fn draw(&self, canvas: &mut Canvas, font: &Font, centre: Pixel, radius: f32) {
        self.draw_mark(canvas, centre, radius);
        self.draw_face(canvas, font, centre, radius);
    }

    pub fn draw_mark(&self, canvas: &mut Canvas, centre: Pixel, radius: f32) {
        match self.mark {
            Mark::None => {}
            Mark::Hit(damage) => {
                let reach = if self.side == Side::Party { 1.5 } else { 1.56 } + f32::from(self.acting) * 0.22;
                let burst = burst(centre, radius * reach);
                canvas.stroke(&burst, NIGHT, radius * 0.1);
                canvas.fill(&burst, Colour::of_damage(damage));
            }
            Mark::Spared => {
                let ring = outline(self.side, centre, radius * if self.acting { 1.48 } else { 1.3 });
                canvas.cased(&ring.dashed(radius * 0.3), INK, radius * 0.11);
            }
        }
    }

    pub fn draw_face(&self, canvas: &mut Canvas, font: &Font, centre: Pixel, radius: f32) {
        let outline = |scale: f32| outline(self.side, centre, radius * scale);
        if self.acting {
            canvas.cased(&outline(1.17), INK, radius * 0.17);
        }
        canvas.fill(&outline(1.08), NIGHT);
        let room = radius * if self.side == Side::Neutral { 1.4 } else { 1.65 };
        let letters = font.line(&self.letters, radius * 1.08).shrunk(room, 0.3).centred(centre);
        if self.down {
            let ([x, y], reach) = (centre, radius * 0.68);
            canvas.fill(&outline(1.0), CARD);
            canvas.stroke(&outline(0.95), self.colour().faded(0.6), radius * 0.1);
            let cross = [reach, -reach].map(|slant| [[x - reach, y - slant], [x + reach, y + slant]]);
            canvas.stroke(&Outline::lines(cross), Colour::from(VisibleHealth::Down).faded(0.8), radius * 0.14);
            canvas.stroke(&letters, CARD, radius * 0.22);
            canvas.fill(&letters, INK.faded(0.85));
        } else if let Some(face) = self.portrait.as_ref().and_then(pixels) {
            canvas.paste_within(face.as_ref(), Frame::around(centre, radius * 2.2, radius * 2.2), &outline(0.95));
            canvas.stroke(&outline(0.95), self.colour(), radius * 0.14);
            let letters = font.line(&self.letters, radius * 0.62).shrunk(room, 0.3);
            let letters = letters.centred([centre[0], centre[1] + radius * 0.48]);
            canvas.stroke(&letters, NIGHT, radius * 0.2);
            canvas.fill(&letters, INK);
        } else {
            canvas.fill(&outline(1.0), self.colour());
            canvas.fill(&letters, NIGHT);
        }
    }

    fn colour(&self) -> Colour {
        if self.side == Side::Foes { KINDS[self.kind % KINDS.len()] } else { self.side.into() }
    }
}

/// None for a portrait that was damaged in an export. Its token then has letters, as if there were none.
fn pixels(portrait: &Portrait) -> Option<tiny_skia::Pixmap> {
    let face =
        Jpeg::open(portrait.jpeg(), None).ok().filter(|it| it.size().iter().all(|side| *side <= Portrait::SIDE))?;
    face.decode().ok()?.shrunk_to([Portrait::SIDE; 2])
}

/// Says that a token has conditions, where there is no room to name them.
pub(super) fn draw_condition_dot(canvas: &mut Canvas, centre: Pixel, radius: f32) {
    canvas.fill(&Outline::circle(centre, radius * 1.35), NIGHT);
    canvas.fill(&Outline::circle(centre, radius), CONDITION);
}

fn outline(side: Side, centre: Pixel, radius: f32) -> Outline {
    match side {
        Side::Party => Outline::circle(centre, radius),
        Side::Foes => Outline::rounded(Frame::around(centre, radius * 1.84, radius * 1.84), radius * 0.25),
        Side::Neutral => star(centre, [radius * 1.18; 4]),
    }
}

fn burst(centre: Pixel, radius: f32) -> Outline {
    star(centre, [radius, radius * 0.76].repeat(16))
}

/// A polygon with evenly turned corners, each at its own distance from the centre.
fn star([x, y]: Pixel, radii: impl AsRef<[f32]>) -> Outline {
    let turn = TAU / radii.as_ref().len() as f32;
    Outline::polygon(radii.as_ref().iter().enumerate().map(|(index, radius)| {
        let (sin, cos) = (index as f32 * turn).sin_cos();
        [x + radius * sin, y - radius * cos]
    }))
}
