//! The picture with a map: the terrain, the tokens on it, the names of rows and columns, and who is who.

pub mod fog;
pub mod terrain;
pub mod viewport;

use std::cmp::Reverse;

use itertools::{Itertools, chain};
use terrain::{doors_in_view, draw_aim, draw_barriers, draw_floor, draw_lasting, draw_origin, tiles};
use viewport::{Crop, Viewport};

use super::{
    DrawError, Fog, MARGIN, Mark, PHONE_WIDTH, Token,
    canvas::{Canvas, Frame, Outline},
    key::{Key, Symbol, TITLE_HEIGHT, draw_title},
    palette::{Colour, FAINT, INK, LASTING, NIGHT},
    text::{Fonts, without_number},
    token::{Emblem, draw_condition_dot},
};
use crate::{
    dice::DamageType,
    grid::{Field, Point, Segment, Space, Square},
    lists::{Lean, Sorting},
};

/// The most entries for combatants in the key, which must not outgrow the map.
const MOST_NAMED: usize = 24;

#[derive(Debug, Clone)]
pub struct MapScene<'a> {
    pub title: String,
    pub field: &'a Field,
    /// A picture file that covers the field exactly.
    pub background: Option<&'a [u8]>,
    pub tokens: Vec<(Token, Space)>,
    /// The squares of the area that is being aimed.
    pub aimed: Vec<Square>,
    /// Where that area spreads from, and what it deals.
    pub origins: Vec<Point>,
    pub damage: Option<DamageType>,
    pub fog: Option<Fog<'a>>,
    pub lasting: Vec<LastingArea>,
    /// Walls of no thickness that a spell raises, aimed or lasting.
    pub planes: Vec<Segment>,
    /// Shows the whole map however large it is, instead of cropping to the action.
    pub whole: bool,
}

/// An area that stays, such as a web.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct LastingArea {
    pub name: String,
    pub damage: Option<DamageType>,
    pub squares: Vec<Square>,
}

impl MapScene<'_> {
    /// The kind of file that [`map`] makes of it.
    pub fn extension(&self) -> &'static str {
        if self.background.is_some() { "jpg" } else { "png" }
    }

    /// An area that deals no damage takes the next of a few colours.
    fn coloured_areas(&self) -> impl Iterator<Item = (&LastingArea, Colour)> {
        let areas = self.lasting.iter().zip(LASTING.into_iter().cycle());
        areas.map(|(area, spare)| (area, area.damage.map_or(spare, |damage| Colour::of_damage(Some(damage)))))
    }
}

/// Draws a map: as a JPEG over a background, and otherwise as a PNG.
pub fn map(scene: &MapScene) -> Result<Vec<u8>, DrawError> {
    let fonts = &Fonts::load()?;
    let room = Frame::new([20.0, TITLE_HEIGHT + 11.0], PHONE_WIDTH - 20.0 - MARGIN, 420.0);
    let view = &Viewport::new(Crop::of(scene), room);
    let bottom = view.frame.y + view.frame.height;
    let key = Key::new(fonts, PHONE_WIDTH, chain(who_is_who(scene, view), features(scene, view)));
    // Small squares get a finer file, to zoom in on.
    let mut canvas = Canvas::new(PHONE_WIDTH, bottom + key.height(), if view.cell < 12.0 { 1440 } else { 1080 })?;

    draw_floor(&mut canvas, view, scene)?;
    scene.fog.inspect(|fog| fog.draw(&mut canvas, view, scene.field));
    for (area, colour) in scene.coloured_areas() {
        draw_lasting(&mut canvas, &tiles(view, &area.squares.iter().copied().collect()), colour);
    }
    draw_aim(&mut canvas, &tiles(view, &scene.aimed.iter().copied().collect()), Colour::of_damage(scene.damage));
    draw_barriers(&mut canvas, view, scene);
    trim(&mut canvas, view.frame, bottom + key.height());
    draw_tokens(&mut canvas, view, fonts, &scene.tokens);
    origins_in_view(scene, view).for_each(|origin| draw_origin(&mut canvas, origin, view.cell));
    draw_rulers(&mut canvas, view, fonts);
    draw_title(&mut canvas, fonts, &scene.title, PHONE_WIDTH);
    key.draw(&mut canvas, bottom);
    if scene.background.is_some() { canvas.jpeg() } else { canvas.png() }
}

/// Paints over whatever ran past the crop.
fn trim(canvas: &mut Canvas, frame: Frame, height: f32) {
    let [[left, top], _, [right, bottom], _] =
        Frame::around(frame.centre(), frame.width + 2.0, frame.height + 2.0).corners();
    let borders = [
        Frame::new([0.0, 0.0], PHONE_WIDTH, top),
        Frame::new([0.0, bottom], PHONE_WIDTH, height),
        Frame::new([0.0, 0.0], left, height),
        Frame::new([right, 0.0], PHONE_WIDTH, height),
    ];
    canvas.fill(&Outline::frames(borders), NIGHT);
}

/// Names every row and column, or every so many where they are narrow.
fn draw_rulers(canvas: &mut Canvas, view: &Viewport, fonts: &Fonts) {
    let Viewport { crop, frame, cell } = view;
    let every = |room: f32| (room / cell).ceil() as usize;
    for column in crop.columns.clone().step_by(every(if crop.columns.end > 26 { 16.5 } else { 10.0 })) {
        let square = Square::new(column, 0);
        let [x, _] = view.place(square).centre();
        canvas.fill(&fonts.bold.line(square.letters(), 9.0).centred([x, frame.y - 7.0]), FAINT);
    }
    for row in crop.rows.clone().step_by(every(10.0)) {
        let [_, y] = view.place(Square::new(0, row)).centre();
        let number = fonts.bold.line((row + 1).to_string(), 9.0).shrunk(15.0, 0.8);
        canvas.fill(&number.starting([frame.x - 3.5 - number.width(), y]), FAINT);
    }
}

fn draw_tokens(canvas: &mut Canvas, view: &Viewport, fonts: &Fonts, tokens: &[(Token, Space)]) {
    // The large go first, so that they hide nobody.
    let order = |space: &Space| (Reverse(space.side()), space.square());
    let shown = tokens.iter().filter(|(_, space)| view.crop.shows(*space));
    let shown = shown.in_order_of(|(_, space)| (order(space), Reverse(space.height()))).collect_vec();
    let stacks = shown.chunk_by(|a, b| order(&a.1) == order(&b.1));
    let seats = stacks.flat_map(|stack| {
        stack.iter().enumerate().map(|(index, (token, space))| {
            let seat = share(view.place(*space), index, stack.len());
            // Marks reach past the token, and round a large one they would stray far into other squares.
            let part = if space.side() > 1 && token.mark != Mark::None { 0.35 } else { 0.41 };
            (token, space, token.emblem(), seat.centre(), (seat.width * part).max(2.0))
        })
    });
    let seats = seats.gather();
    // All marks lie beneath all tokens, so that none seems to belong to a neighbour it covers.
    for (.., emblem, centre, radius) in &seats {
        emblem.draw_mark(canvas, *centre, *radius);
    }
    let mut heights = Vec::new();
    for (token, space, emblem, [x, y], radius) in seats {
        emblem.draw_face(canvas, &fonts.bold, [x, y], radius);
        token.draw_health(canvas, Frame::around([x, y + radius * 0.92], radius * 1.7, (radius * 0.26).min(3.5)));
        if !token.conditions.is_empty() {
            draw_condition_dot(canvas, [x - radius * 0.8, y - radius * 0.8], (radius * 0.28).min(4.0));
        }
        heights.extend((space.height() > 0).then_some((space.height(), [x, y - radius * 0.85], radius)));
    }
    // A badge keeps within its token's width, so that it touches no other.
    for (feet, spot, radius) in heights {
        let size = (radius * 0.8).min(9.0);
        let badge = fonts.bold.line(format!("↑{feet}"), size).shrunk(radius * 1.8, 0.3);
        canvas.fill(&Outline::rounded(Frame::around(spot, badge.width() + size * 0.4, size * 1.1), size / 2.0), INK);
        canvas.fill(&badge.centred(spot), NIGHT);
    }
}

/// One token's part of a space that several stand in. Two sit on the diagonal, where they can be larger.
fn share(space: Frame, index: usize, among: usize) -> Frame {
    let across = (among as f32).sqrt().ceil() as usize;
    let (side, step, index) = match among {
        2 => (space.width * 0.62, space.width * 0.42, index * 3),
        _ => (space.width / across as f32, space.width / across as f32, index),
    };
    Frame::new([space.x + (index % across) as f32 * step, space.y + (index / across) as f32 * step], side, side)
}

/// Whoever has something to tell is named in full. For the rest, one entry does for a whole kind.
fn who_is_who(scene: &MapScene, view: &Viewport) -> Vec<(Symbol, String)> {
    let (shown, unseen): (Vec<_>, Vec<_>) = scene.tokens.iter().partition(|(_, space)| view.crop.shows(*space));
    let shown = shown.into_iter().in_order_of(|(token, _)| (!token.acting, !token.mark.is_hit(), token.side));
    let entries = shown.map(|(token, space)| {
        let name = &token.name;
        let height = (space.height() > 0).then(|| format!("{} ft up", space.height()));
        let notes = token.notes().map(str::to_owned).chain(height);
        match notes.joined(", ") {
            notes if notes.is_empty() => {
                let letters = without_number(&token.letters).to_owned();
                (Emblem { letters, ..token.emblem() }, without_number(name).to_owned())
            }
            notes => (token.emblem(), format!("{name} ({notes})")),
        }
    });
    let entries = entries.unique_by(|(emblem, meaning)| (emblem.side as u8, meaning.clone())).gather();
    let remarks = [(entries.len().saturating_sub(MOST_NAMED), "more"), (unseen.len(), "out of view")];
    let remarks = remarks.into_iter().filter(|(count, _)| *count > 0);
    let named = entries.into_iter().take(MOST_NAMED).map(|(emblem, meaning)| (Symbol::Emblem(emblem), meaning));
    named.chain(remarks.map(|(count, what)| (Symbol::Ellipsis, format!("{count} {what}")))).gather()
}

fn features(scene: &MapScene, view: &Viewport) -> Vec<(Symbol, String)> {
    let shows = |squares: &[Square]| squares.iter().any(|square| view.crop.shows((*square).into()));
    let aim = shows(&scene.aimed).then(|| {
        let meaning = scene.damage.map_or("the area".to_owned(), |damage| format!("{damage} damage"));
        (Symbol::Aim(Colour::of_damage(scene.damage)), meaning)
    });
    let origin = origins_in_view(scene, view).next().map(|_| (Symbol::Origin, "origin".to_owned()));
    let areas = scene.coloured_areas().filter(|(area, _)| shows(&area.squares));
    let areas = areas.map(|(area, colour)| (Symbol::Lasting(colour), area.name.clone()));
    let doors = doors_in_view(view, scene).map(|door| door.open).unique().in_order();
    let doors = doors.map(|open| (Symbol::Door { open }, if open { "open door" } else { "closed door" }.to_owned()));
    chain!(aim, origin, areas, doors).collect()
}

fn origins_in_view(scene: &MapScene, view: &Viewport) -> impl Iterator<Item = [f32; 2]> {
    let is_shown = |origin: &&Point| origin.squares_touched().any(|square| view.crop.shows(square.into()));
    scene.origins.iter().filter(is_shown).map(|origin| view.spot(origin.in_squares()))
}
