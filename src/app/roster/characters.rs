//! The link between a hero in a fight and the character in its player's library.

use crate::{
    app::{Answer, Session, library::finding::library_place},
    engine::RosterMove,
    lists::Lean,
    model::{CharacterId, Combatant, CombatantId, Fight, GuildId, Health, Life, Refusal, Sheet, UserId, is_default},
    refuse,
    store::{Creature, EntryKind, Listing, Place, Revision, StoreError, Write},
    view::mention,
};

/// Carries every change to a hero over to their saved character, undo included.
pub(crate) fn remember_heroes(session: &mut Session) -> Result<(), StoreError> {
    let changes = session
        .baseline
        .iter()
        .chain(&session.before)
        .take(1)
        .flat_map(|before| changes(before, session.engine.fight(), session.call.guild));
    session.writes.extend(changes);
    Ok(())
}

/// Arriving changes nothing in a character, so neither an import nor a redo can put a past state in its place.
fn changes(before: &Fight, after: &Fight, guild: GuildId) -> Vec<Write> {
    let write = |hero: &Combatant| {
        let (id, player) = (hero.saved.clone()?, hero.player.filter(|_| hero.is_hero())?);
        let then = before.find(hero.id).filter(|then| then.saved == hero.saved)?;
        let place = Place { guild, rules: after.scene.rules, kind: EntryKind::Creature, owner: Some(player) };
        let (mut old, new) = (listing(then), listing(hero));
        if then.reveals_as.is_some() || hero.reveals_as.is_some() {
            // A provisional name is the bot's choice.
            old.name.clone_from(&new.name);
        }
        let is_handed_back = then.player != hero.player || !then.is_hero();
        if !is_handed_back
            && (old.name != new.name
                || old.record.sheet != new.record.sheet
                || old.record.maximum() != new.record.maximum())
        {
            Some(Write::Revise(Box::new(Revision { place, id, old, new })))
        } else {
            let Creature { health, spent, conditions, .. } = new.record;
            let differs = is_handed_back
                || (health, &spent, &conditions) != (old.record.health, &old.record.spent, &old.record.conditions);
            differs.then_some(Write::Wounds { place, id, health, spent, conditions })
        }
    };
    // The two sides of an import may use one id for different combatants.
    let same_fight = before.scene.epoch == after.scene.epoch;
    before.differences(after).filter(|_| same_fight).filter_map(|(_, now)| write(now?)).gather()
}

pub(crate) fn listing(hero: &Combatant) -> Listing<Creature> {
    Listing { name: hero.name.to_string(), record: Creature::of(hero) }
}

/// A player's character of this name or, without one, the one they last played.
pub(crate) async fn saved(
    session: &mut Session,
    player: UserId,
    name: Option<&str>,
) -> Answer<Option<Listing<Creature>>> {
    let key = name.map(crate::model::key);
    Ok(session.store.entry(library_place(session, EntryKind::Creature, Some(player)), key.as_deref()).await?)
}

/// The character that a hero is linked to, unless its player has none such, or has deleted it.
pub(crate) async fn linked(session: &mut Session, hero: &Combatant) -> Answer<Option<Listing<Creature>>> {
    let Some((id, player)) = hero.saved.as_ref().zip(hero.player) else { return Ok(None) };
    Ok(session.store.character(library_place(session, EntryKind::Creature, Some(player)), id).await?)
}

/// The hero that is playing a player's character in this fight.
pub(crate) fn playing<'a>(fight: &'a Fight, player: UserId, character: &Creature) -> Option<&'a Combatant> {
    fight.all().find(|c| c.player == Some(player) && c.saved.is_some() && c.saved == character.id)
}

/// Makes a combatant a saved character, as their last fight left them.
pub(crate) fn embody(hero: &mut Combatant, character: Creature) -> Result<(), Refusal> {
    refresh(hero, character);
    if hero.is_dead() {
        refuse!("{} died in their last fight. If they have been brought back, /join with hp:.", hero.name);
    }
    Ok(())
}

/// The same, dead or alive.
pub(crate) fn refresh(hero: &mut Combatant, character: Creature) {
    let full = Health::full(character.sheet.hp);
    hero.health = match character.health.filter(|_| character.sheet.hp.is_some()) {
        Some(Health { life: Life::Dying { .. }, severe, .. }) => Health { severe, ..Health::fallen(Life::Stable) },
        Some(health) => Health { hp: health.hp.min(full.hp), ..health },
        None => full,
    };
    (hero.sheet, hero.spent, hero.saved, hero.conditions) =
        (character.sheet, character.spent, character.id, character.conditions);
    hero.conditions.iter_mut().flat_map(|active| &mut active.timer).for_each(|timer| timer.of = hero.id);
}

/// A character as imported anew, with the features that its player has given rules here.
pub(crate) fn with_own_rules(old: &Sheet, mut new: Sheet) -> Sheet {
    let is_from_a_program = new.build.as_ref().is_some_and(|build| build.imported);
    for feature in old.features.iter().filter(|own| is_from_a_program && !own.rules.is_empty()) {
        let has_rules = new.features.iter().any(|it| it.name.id == feature.name.id && !it.rules.is_empty());
        if !has_rules && new.features.len() < Sheet::MAX_FEATURES {
            new.define(feature.clone());
        }
    }
    new
}

/// Saves a hero as a new character, unless its player has one of that name or has no room.
pub(crate) fn save_new(session: &mut Session, id: CombatantId) -> Answer<()> {
    let fresh = CharacterId::new(session.call.id, id.0 as usize);
    let hero = session.engine.without_rules().get_mut(id)?;
    if let Some(player) = hero.player.filter(|_| hero.is_hero()) {
        // A hero who is lent to another player keeps their id, so that the first finds them again.
        hero.saved.get_or_insert(fresh);
        let character = listing(hero);
        session
            .writes
            .push(Write::NewCharacter(library_place(session, EntryKind::Creature, Some(player)), Box::new(character)));
    }
    Ok(())
}

/// After an edit that gave a hero its player or its name, which may be that of a saved character.
pub(crate) async fn relink(session: &mut Session, old: &Combatant) -> Answer<()> {
    let hero = session.fight().get(old.id)?.clone();
    let Some(player) = hero.player.filter(|_| hero.is_hero()) else { return Ok(()) };
    let (is_handed_over, is_renamed) = (old.player != hero.player || !old.is_hero(), old.name.key() != hero.name.key());
    if !is_handed_over && !is_renamed {
        return Ok(());
    }
    let is_saved = linked(session, &hero).await?.is_some();
    let namesake = saved(session, player, Some(&hero.name))
        .await?
        .filter(|it| it.record.id.is_none() || it.record.id != hero.saved);
    match namesake {
        _ if is_saved && !is_renamed => Ok(()),
        None if !is_saved && (is_handed_over || hero.saved.is_none()) => save_new(session, hero.id),
        None => Ok(()),
        Some(Listing { record, .. })
            if !is_saved && is_default(&*hero.sheet) && playing(session.fight(), player, &record).is_none() =>
        {
            let mut saved = Box::new(hero);
            embody(&mut saved, record)?;
            Ok(session.change_roster(RosterMove::Replace(saved)).map(drop)?)
        }
        Some(Listing { name, .. }) if player == session.call.user => refuse!(
            "You have another saved character called {name}, so nothing changed. /join name:{name} brings them. To use \
             the name for this one, /library delete them first."
        ),
        Some(Listing { name, .. }) => Err(name_is_saved(player, &name)),
    }
}

/// Refuses to hand a player somebody else under the name of their character.
pub(crate) fn name_is_saved(player: UserId, name: &str) -> crate::app::Failure {
    Refusal::Because(format!(
        "{} has a saved character called {name}, so nothing changed. Give this one another name with called:, or bring \
         the saved one with /add name:{name} and player:.",
        mention(player)
    ))
    .into()
}
