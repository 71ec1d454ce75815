//! A fight as one viewer sees it.

use itertools::Itertools;

use crate::{
    engine::Game,
    games::game_of,
    lists::{Lean, Sorting},
    model::{Combatant, CombatantId, Fight, Health, Life, Name, Participant, RollDetail, Secret, Viewer},
};

/// A fight as one viewer may know it. Every name and number on a card comes through here.
#[derive(Clone, Copy)]
pub struct Perspective<'a> {
    pub fight: &'a Fight,
    pub viewer: Viewer,
}

impl<'a> Perspective<'a> {
    pub fn game(&self) -> &'static dyn Game {
        game_of(self.fight.scene.rules)
    }

    /// Whether someone was known to the viewer then, and still is.
    pub fn sees(&self, who: &Participant) -> bool {
        self.viewer.sees(who) && self.fight.find(who.id).is_none_or(|now| self.viewer.sees_combatant(now))
    }

    pub fn knows(&self, combatant: &Combatant) -> bool {
        self.viewer.knows(&self.fight.who(combatant))
    }

    pub fn living(&self) -> impl Iterator<Item = &'a Combatant> + Clone + use<'a> {
        self.fight.seen_by(self.viewer).filter(|combatant| !combatant.is_dead()).stepwise()
    }

    pub fn name(&self, who: &Participant) -> String {
        if self.sees(who) { who.name.to_string() } else { "Someone unseen".to_owned() }
    }

    /// `Alice, Goblin 1-3, 5`, without the unseen.
    pub fn names<'w>(&self, spared: impl IntoIterator<Item = &'w Participant>) -> String {
        compress(spared.into_iter().filter(|who| self.sees(who)).map(|who| &who.name))
    }

    pub fn names_of(&self, ids: &[CombatantId]) -> String {
        self.list(ids.iter().filter_map(|id| self.fight.find(*id)))
    }

    pub fn list<'c>(&self, combatants: impl IntoIterator<Item = &'c Combatant>) -> String {
        compress(combatants.into_iter().filter(|c| self.viewer.sees_combatant(c)).map(|c| &c.name))
    }

    /// `16/30` where the numbers are open, `hurt` where they are not.
    pub fn health(&self, who: &Participant, health: Health, max: Option<u32>) -> String {
        if !self.viewer.knows(who) {
            return health.vigour(max).to_string();
        }
        let temp = if health.temp > 0 { format!(" +{} temp", health.temp) } else { String::new() };
        if let Some(words) = max.and_then(|max| self.game().describe_health(health, max)) {
            return words + &temp;
        }
        match (health.life, max) {
            (Life::Dead, _) => "dead".to_owned(),
            (Life::Stable, _) if !self.game().tracks_dying() => format!("down at {}", health.hp),
            (Life::Stable, _) => "down, stable".to_owned(),
            (Life::Dying { passed: 0, failed: 0 }, _) => "dying".to_owned(),
            (Life::Dying { passed, failed }, _) => format!("dying ({passed} passed, {failed} failed)"),
            (Life::Up, Some(max)) => format!("{}/{max}{temp}", health.current()),
            (Life::Up, None) if health.hp < 0 => format!("{} taken{temp}", health.hp.unsigned_abs()),
            (Life::Up, None) => format!("unhurt{temp}"),
        }
    }

    pub fn health_of(&self, combatant: &Combatant) -> String {
        self.health(&self.fight.who(combatant), combatant.health, combatant.sheet.hp)
    }

    /// As much of a roll's arithmetic as the viewer may know.
    pub fn working(&self, figures: &[RollDetail], actor: Option<&Participant>, target: &Participant) -> String {
        let known = |secret| match secret {
            Secret::Nobody => true,
            Secret::Actor => actor.is_none_or(|actor| self.viewer.knows(actor)),
            Secret::Target => self.viewer.knows(target),
        };
        let told = figures.iter().filter(|figure| known(figure.1)).map(|figure| &figure.0).joined(" ");
        let lacks_its_start = figures.first().is_some_and(|first| !known(first.1)) && told.starts_with(['−', '+']);
        if lacks_its_start { format!("secret {told}") } else { told.trim_start_matches(['→', ' ']).to_owned() }
    }
}

/// Each kind's numbers are put in order, and their runs become ranges, in a form that can be typed back.
pub(super) fn compress<'n>(names: impl Iterator<Item = &'n Name>) -> String {
    compress_numbered(&names.map(Name::split_number).gather())
}

fn compress_numbered(names: &[(&str, Option<u32>)]) -> String {
    let names = names.iter().copied().unique().gather();
    let kinds = names.iter().map(|(stem, _)| *stem).unique().zip(0..).collect::<std::collections::HashMap<_, u32>>();
    let mut runs: Vec<(&str, Option<(u32, u32)>)> = Vec::new();
    for (stem, number) in names.into_iter().in_order_of(|(stem, number)| (kinds[stem], *number)) {
        match (runs.last_mut(), number) {
            (Some((last, Some((_, end)))), Some(number)) if *last == stem && end.checked_add(1) == Some(number) => {
                *end = number
            }
            _ => runs.push((stem, number.map(|number| (number, number)))),
        }
    }
    let mut previous = None;
    let shown = runs.into_iter().map(|(stem, run)| {
        let again = std::mem::replace(&mut previous, run.map(|_| stem)) == Some(stem);
        let lead = if again { String::new() } else { format!("{stem} ") };
        match run {
            None => stem.to_owned(),
            Some((start, end)) if start == end => format!("{lead}{start}"),
            Some((start, end)) => format!("{lead}{start}-{end}"),
        }
    });
    shown.joined(", ")
}
