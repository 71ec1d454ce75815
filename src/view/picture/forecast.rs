//! A forecast: the chance to win as one wide bar, and a bar for each hero's chance to drop and to die.

use super::{
    DrawError, MARGIN, PHONE_WIDTH,
    canvas::{Canvas, Frame, Outline},
    palette::{CARD, Colour, FAINT, INK},
    text::Fonts,
};
use crate::{
    forecast::Forecast,
    lists::Lean,
    model::{Side, VisibleHealth},
    view::cards::forecast::{certainty, fate, grade, headline, percent},
};

const MOST_HEROES: usize = 10;
const HEAD: f32 = 104.0;
const ROW: f32 = 40.0;
const NOTE: f32 = 20.0;
const PIXELS: u32 = 1080;

pub fn forecast(forecast: &Forecast) -> Result<Vec<u8>, DrawError> {
    let (fonts, heroes) = (Fonts::load()?, &forecast.heroes[..forecast.heroes.len().min(MOST_HEROES)]);
    let worst = forecast.most_dangerous.iter().map(|(foe, _)| format!("Most dangerous: {}", fonts.readable(foe)));
    let ratings = forecast.ratings.iter().map(|rating| format!("By the {}: {}", rating.method, grade(rating)));
    let draws = (forecast.draws >= 0.005).then(|| format!("Draws, in grey: {}", percent(forecast.draws)));
    let notes: Vec<String> = draws.into_iter().chain(worst).chain(ratings).gather();
    let (left, width, foot) = (2.0 * MARGIN, PHONE_WIDTH - 4.0 * MARGIN, HEAD + ROW * heroes.len() as f32);
    let mut canvas = Canvas::new(PHONE_WIDTH, foot + NOTE * notes.len() as f32 + 2.0 * MARGIN, PIXELS)?;
    let bar = |canvas: &mut Canvas, top: f32, height: f32, share: f64, colour: Colour| {
        canvas.fill(&Outline::rounded(Frame::new([left, top], width * share as f32, height), 3.0), colour);
    };

    canvas.fill(&fonts.bold.line(headline(forecast), 26.0).shrunk(width, 0.5).starting([left, 28.0]), INK);
    bar(&mut canvas, 48.0, 16.0, 1.0, Side::Foes.into());
    bar(&mut canvas, 48.0, 16.0, forecast.party_wins + forecast.draws, Side::Neutral.into());
    bar(&mut canvas, 48.0, 16.0, forecast.party_wins, Side::Party.into());
    let facts = format!("{} · about {:.1} rounds", certainty(forecast), forecast.rounds);
    canvas.fill(&fonts.plain.line(facts, 13.0).shrunk(width, 0.7).starting([left, 78.0]), FAINT);

    for (row, hero) in heroes.iter().enumerate() {
        let top = HEAD + ROW * row as f32;
        let fate = fonts.plain.line(fate(hero).join(" · "), 13.0);
        let name = fonts.bold.line(fonts.readable(&hero.name), 15.0).cut(width - fate.width() - MARGIN);
        canvas.fill(&name.starting([left, top + 6.0]), INK);
        canvas.fill(&fate.starting([left + width - fate.width(), top + 6.0]), INK);
        bar(&mut canvas, top + 17.0, 10.0, 1.0, CARD);
        bar(&mut canvas, top + 17.0, 10.0, hero.drops, VisibleHealth::Hurt.into());
        bar(&mut canvas, top + 17.0, 10.0, hero.dies, VisibleHealth::Down.into());
    }
    for (row, note) in notes.into_iter().enumerate() {
        canvas.fill(&fonts.plain.line(note, 13.0).cut(width).starting([left, foot + 8.0 + NOTE * row as f32]), FAINT);
    }
    canvas.png()
}
