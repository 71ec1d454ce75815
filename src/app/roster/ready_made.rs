//! A party and its foes for a table that has prepared nothing: the buttons on the card that starts a fight.

use std::sync::Arc;

use itertools::Itertools;
use serde::Deserialize;

use super::{adding::Add, characters};
use crate::{
    app::{Answer, First, HeroOptions, Request, Session, Stats},
    data::{self, GameId},
    engine::{Arrivals, Assignment, RosterMove, StartingHp},
    lists::Lean,
    model::{CombatantId, Name, Recruit, Refusal, Sheet, Side},
    refuse,
    view::{Card, Press, bold, cards::sheet, mention, small},
};

#[derive(Deserialize)]
struct File {
    games: Vec<ReadyMade>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ReadyMade {
    rules: Vec<GameId>,
    party: Vec<Hero>,
    /// From the weakest up.
    foes: Vec<Encounter>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Hero {
    name: Name,
    class: Option<String>,
    /// As `stats:` takes them.
    stats: Option<String>,
    #[serde(default)]
    sheet: Sheet,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Encounter {
    /// The least that the heroes' levels add up to.
    #[serde(default)]
    levels: u32,
    /// As `/add` takes them.
    add: String,
}

fn ready_made(session: &Session) -> Result<ReadyMade, Refusal> {
    let File { games } = data::READY_MADE.parse();
    match games.into_iter().find(|it| it.rules.contains(&session.fight().scene.rules)) {
        Some(found) => Ok(found),
        None => refuse!("This game has nothing ready-made. Bring everyone with /join and /add."),
    }
}

pub(crate) fn add_party(session: &mut Session) -> Answer {
    session.need_gm("add the ready-made party")?;
    let mut ids = Vec::new();
    for Hero { name, class, stats, mut sheet } in ready_made(session)?.party {
        if session.fight().named(&name).is_some_and(|c| !c.hidden) {
            refuse!("{name} is in the fight already, so nothing changed. /add brings anyone else.");
        }
        let stats = Stats { stats, hero: HeroOptions { class, ..HeroOptions::default() }, ..Stats::default() };
        stats.apply(&mut sheet, session.engine.game())?;
        let recruit = Recruit { name, count: 1, side: Side::Party, sheet: Arc::new(sheet) };
        let hero = Arrivals { recruit, hp: StartingHp::Full, player: None, hidden: false, conjured: false };
        ids.extend(session.change_roster(RosterMove::Recruit(hero))?);
    }
    session.change_roster(RosterMove::Welcome)?;
    session.record(|perspective, events| {
        let heroes = ids.iter().filter_map(|id| perspective.fight.find(*id)).gather();
        let lines = heroes.iter().flat_map(|hero| [bold(&hero.name), small(sheet::summary(&hero.sheet))]);
        let card = Card::new("A ready-made party").lines(lines).lines(perspective.news(events));
        let card = card.line("Players, take one each. The GM plays any that nobody takes.");
        let card =
            heroes.iter().fold(card, |card, hero| card.button(format!("Play {}", hero.name), Press::Adopt(hero.id)));
        match perspective.living().any(|c| c.side == Side::Foes) {
            true => card,
            false => card.main("Ready-made foes", Press::ReadyFoes),
        }
    })
}

/// The strongest that the party is fit for or, with no party yet, those that suit the ready-made one.
pub(crate) async fn add_foes(session: &mut Session) -> Answer {
    const READY_MADE_LEVELS: u32 = 12;
    let heroes = session.fight().living().filter(|c| c.is_hero());
    let levels = heroes.map(|c| c.true_sheet().level.unwrap_or(1)).sum1();
    let suits = |it: &Encounter| it.levels <= levels.unwrap_or(READY_MADE_LEVELS);
    let encounter = ready_made(session)?.foes.into_iter().rfind(suits).ok_or(Refusal::Gone)?;
    let mut reply = Add { name: encounter.add, ..Add::default() }.handle(session).await?;
    if let (First::Post(card), None) = (&mut reply.first, levels) {
        card.buttons.splice(
            ..0,
            Card::default().main("Ready-made party", Press::ReadyParty).button("Join", Press::Join).buttons,
        );
    }
    Ok(reply)
}

pub(crate) async fn adopt(session: &mut Session, id: CombatantId) -> Answer {
    let (user, old) = (session.call.user, session.fight().get(id)?.clone());
    if old.hidden || !old.is_hero() {
        return Err(Refusal::Gone.into());
    }
    if old.player.is_some() {
        refuse!("{} has a player already. Take another hero, or /join with your own.", old.name);
    }
    let to = Assignment { player: Some(Some(user)), ..Assignment::default() };
    session.change_roster(RosterMove::Assign { who: vec![id], to })?;
    characters::relink(session, &old).await?;
    session.change_roster(RosterMove::Welcome)?;
    session.record(|_, _| Card::default().line(format!("{} plays {}.", mention(user), bold(&old.name))))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::Tag;

    #[test]
    fn every_tag_of_a_ready_made_hero_is_known() {
        let File { games } = data::READY_MADE.parse();
        let actions = games.iter().flat_map(|game| &game.party).flat_map(|hero| &hero.sheet.actions);
        let tags = actions.flat_map(|action| &action.tags).collect_vec();
        assert!(!tags.is_empty() && !tags.iter().any(|tag| matches!(tag, Tag::Unknown(_))), "{tags:?}");
    }
}
