//! Every spell and every monster, used on a target and checked against its entry.

use super::*;
use crate::{
    dice::{Expr, Roller},
    games::{adnd::stats, classic::HitDice, dnd35::Fate},
};

const LEVEL: u32 = 12;
const STURDY: u32 = 5000;

/// Every attack hits with a natural 20, and every other die shows its highest face.
struct Highest;

impl Roller for Highest {
    fn die(&mut self, sides: u32) -> u32 {
        sides
    }
}

fn most(dice: &Option<Expr>) -> u32 {
    dice.as_ref().map_or(0, |dice| dice.odds().unwrap().max() as u32)
}

/// A target that the action can affect, and that fails every save.
fn victim(action: &Action) -> String {
    let needs_few =
        action.tagged(Tag::PoolOfHitPoints) || action.tags.iter().any(|it| matches!(it, Tag::NeedsAtMost(_)));
    let kind = action.only.first().map_or(String::new(), |kind| format!(", {kind}"));
    let hp = if needs_few { 10 } else { STURDY };
    format!("hp = {hp}, ac = 10, traits = 'hd 1, animal{kind}', features = [{{ name = 'Doom', rules = 'fail saves' }}]")
}

/// Uses the action, and checks that its target has come off as its entry says.
fn check_use(arena: &TestFight, user: &str, listed: &Action) {
    let name = format!("{user}: {}", listed.name);
    let mut arena = arena.clone().heroes("Victim", &victim(listed));
    let wound = if listed.heal.is_some() { STURDY / 2 } else { 0 };
    let victim = arena.edit("Victim");
    victim.health.hp -= wound as i32;
    victim.conditions.extend(listed.cures.iter().map(|it| ActiveCondition::new(it.clone(), Cause::Direct)));
    let (id, before) = (victim.id, victim.health.current());

    let mut engine = Engine::new(arena.fight.clone(), Dice::new(Highest));
    let intent =
        Intent { action: listed.clone().into(), caster: Some(arena.id(user)), level: Some(LEVEL), ..Intent::default() };
    let cast = engine.cast_at(intent, &[id]).unwrap_or_else(|why| panic!("{name}: {why}"));
    let struck = cast.resolution().unwrap().results.first().map_or(&*cast.action, |result| result.action(&cast));
    let (action, fight) =
        (if listed.one_of.is_empty() { &listed.at(None, LEVEL).unwrap() } else { struck }, engine.fight());
    let target = fight.get(if listed.is_aimed() { id } else { arena.id(user) }).unwrap();

    assert_eq!(fight.scene.zones.is_empty(), action.lasting.is_none(), "{name}");
    let waits = action.lasting.as_ref().is_some_and(|it| !it.on.contains(&ZoneMoment::Cast));
    if waits {
        return assert_eq!(target.health.current(), before, "{name}");
    }
    let tier = action
        .tags
        .iter()
        .find_map(|tag| if let Tag::Tier(it) | Tag::HpTier(it) = tag { Some(&it.fate) } else { None });
    let kills = [Tag::Slays, Tag::KillsByHitDice, Tag::TurnsUndead].into_iter().any(|tag| action.tagged(tag));
    assert_eq!(target.is_dead(), kills || tier == Some(&Fate::Dies), "{name}");
    if target.is_dead() {
        return;
    }
    let darts = most(&action.darts).max(1);
    let left = value_of!(action.tags, Tag::LeavesHp).map(|left| most(&Some(left.clone())));
    let expected = before + most(&action.heal) - darts * most(&action.damage) - most(&action.rider);
    assert_eq!(fight.get(id).unwrap().health.current(), left.unwrap_or(expected), "{name}");
    assert_eq!(target.health.temp, most(&action.temp), "{name}");
    let by_tier = if let Some(Fate::Becomes(condition, _)) = tier { Some(condition) } else { None };
    for condition in action.conditions.iter().chain(action.options.first()).chain(by_tier) {
        let given = target.conditions.iter().find(|it| it.condition == *condition);
        let given = given.unwrap_or_else(|| panic!("{name} gives no {condition}"));
        let is_timed = action.rounds.is_some() || value_of!(action.tags, Tag::Lasts).is_some();
        assert!(!is_timed || given.timer.is_some() || *condition == "prone".parse().unwrap(), "{name} has no end");
    }
    assert!(action.cures.iter().all(|it| !target.has(it)), "{name}");
}

#[test]
fn every_spell_and_monster_does_what_its_entry_says() {
    let (arena, game) = (TestFight::under(GameId::Adnd), game_of(GameId::Adnd));
    let (spells, monsters) = (game.book().spells(), game.book().monsters());
    assert!(spells.iter().count() >= 400 && monsters.iter().count() >= 400);

    let caster = arena.clone().foes("Caster", "hp = 50");
    spells.iter().for_each(|(_, spell)| check_use(&caster, "Caster", spell));

    for (name, sheet) in monsters.iter() {
        sheet.check().unwrap();
        assert!(HitDice::given(sheet).is_some() && sheet.ac.is_some_and(|ac| (-10..=10).contains(&ac)), "{name}");
        assert_eq!(sheet.hp, stats::dice_of(sheet).as_ref().and_then(stats::average), "{name}");
        assert!(sheet.traits.iter().all(|own| game.check_trait(own.clone()).as_ref() == Ok(own)), "{name}");
        assert_eq!(sheet.multiattack_weapons().count(), sheet.multiattack.len(), "{name}");
        assert!(sheet.spells.iter().all(|spell| spells.get(spell).is_some_and(|it| it.0 == spell)), "{name}");

        let arena = arena.clone().monsters(1, name);
        let has_morale = sheet.traits.number(StatName::Morale).is_some();
        assert_ne!(has_morale, arena.get(name).is(effect::Property::Fearless), "{name}");
        let auras = sheet.features.iter().filter_map(|it| {
            Some(Action { name: it.name.to_string(), targets: Some(1.into()), ..*it.action.clone()? })
        });
        for action in sheet.actions.iter().map(|it| Action::clone(it)).chain(auras) {
            assert_eq!(game.check_spell(action.clone()).as_ref(), Ok(&action), "{name}");
            check_use(&arena, name, &action);
        }
    }
}
