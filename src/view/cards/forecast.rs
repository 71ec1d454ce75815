//! A forecast, in words.

use itertools::Itertools;

use crate::{
    forecast::{Forecast, HeroForecast, MOST_ROUNDS, Rating},
    lists::Lean,
    view::{Card, count, shorten, wording::spell::dotted},
};

const MOST_HEROES: usize = 12;

pub fn card(forecast: &Forecast) -> Card {
    let [fewest, most] = forecast.usual_rounds;
    let draws = (forecast.draws >= 0.005)
        .then(|| format!("{} are draws, after {MOST_ROUNDS} rounds or with nobody standing.", percent(forecast.draws)));
    let with = |names| forecast.not_played.iter().filter(move |it| it.1 == names).map(|it| &it.0).joined(", ");
    let lists = forecast.not_played.iter().map(|(_, names)| names.as_slice()).unique();
    let not_played = lists.map(|names| format!("{}: {}", with(names), names.join(", "))).joined("; ");
    let spread = if fewest < most { format!(", mostly {fewest} to {most}") } else { String::new() };
    Card::new(headline(forecast))
        .line(format!("{} · about {:.1} rounds{spread}", certainty(forecast), forecast.rounds))
        .lines(draws)
        .lines(forecast.heroes.iter().take(MOST_HEROES).map(hero))
        .lines(forecast.heroes.len().checked_sub(MOST_HEROES + 1).map(|more| format!("… and {} more", more + 1)))
        .lines(
            forecast
                .most_dangerous
                .iter()
                .map(|(foe, damage)| format!("Most dangerous: {foe}, with {damage:.0} damage a fight")),
        )
        .lines(forecast.ratings.iter().map(rating))
        .lines((!not_played.is_empty()).then(|| format!("Not played: {}", shorten(&not_played, 700))))
        .lines(
            forecast
                .dying_is_left_to_the_gm
                .then(|| "Only outright deaths count, as the GM decides the fate of the fallen.".to_owned()),
        )
        .lines(forecast.doors_stood_open.then(|| "The map's closed doors stood open.".to_owned()))
        .line("The bot played both sides, and spent all that they have. Real players will do better or worse.")
}

pub fn headline(forecast: &Forecast) -> String {
    format!("The party wins {}", percent(forecast.party_wins))
}

pub fn certainty(forecast: &Forecast) -> String {
    format!("± {:.1} points in {}", (100.0 * forecast.margin).max(0.1), count(forecast.runs as usize, "run"))
}

/// Only what happened in no run is 0%, and only what happened in all is 100%.
pub fn percent(chance: f64) -> String {
    match chance {
        _ if chance > 0.0 && chance < 0.005 => "under 1%".to_owned(),
        0.995..1.0 => "over 99%".to_owned(),
        _ => format!("{:.0}%", 100.0 * chance),
    }
}

pub fn fate(hero: &HeroForecast) -> [String; 2] {
    let drops = if hero.is_down { "down now".to_owned() } else { format!("drops {}", percent(hero.drops)) };
    [drops, format!("dies {}", percent(hero.dies))]
}

fn hero(hero: &HeroForecast) -> String {
    let slots = if hero.slots_spent >= 0.05 { format!("spends {:.1} slots", hero.slots_spent) } else { String::new() };
    let fate = fate(hero).join(", ");
    format!(
        "{}: {}",
        crate::view::bold(&hero.name),
        dotted([fate, format!("loses {:.0} of {} HP", hero.hp_lost, hero.hp), slots])
    )
}

pub fn grade(rating: &Rating) -> String {
    rating.grade.map_or(format!("below {}", rating.threshold.0), str::to_owned)
}

fn rating(rating: &Rating) -> String {
    format!("By the {}: {} ({} XP against {})", rating.method, grade(rating), rating.xp, rating.threshold.1)
}
