//! Every spell and every monster, used once and held to its own record.

use super::*;
use crate::{
    autopilot::{Autopilot, Charge, Estimates},
    dice::{Expr, Roller, Seeded},
};

const LEVEL: u32 = 20;

/// Every d20 shows 10, and every other die its highest face.
struct Steady;

impl Roller for Steady {
    fn die(&mut self, sides: u32) -> u32 {
        if sides == 20 { 10 } else { sides }
    }
}

fn book() -> &'static Book {
    game_of(GameId::Dnd35).book()
}

fn most(dice: &Expr) -> u32 {
    dice.at_level(LEVEL).unwrap().roll(&mut Steady).unwrap().parts().iter().map(|(_, it)| (*it).max(0) as u32).sum()
}

/// A fight with a user, and a target of 1 Hit Die that the action suits, is sure to hit, and whose saves are as given.
fn staged(user: Sheet, action: &Action, saves: i32) -> TestFight {
    let hp = value_of!(action.tags, Tag::NeedsAtMost).map_or(9000, |most| *most);
    let fields =
        format!("hp = {hp}, ac = -50, size = 'tiny', saves = {{ fort = {saves}, ref = {saves}, will = {saves} }}");
    let side = if action.tagged(Tag::Harmless) || action.heal.is_some() { Side::Party } else { Side::Foes };
    let arena =
        TestFight::under(GameId::Dnd35).with("User", 1, Side::Party, user).enter("Target", side, &fields, "touch -9");
    let foe = value_of!(action.tags, Tag::Smites).map_or(String::new(), ToString::to_string);
    let kinds = ["", "animal", "undead", "plant"].map(|kind| arena.but("Target", &format!("{kind}, {foe}")));
    let suits = |it: &TestFight| action.can_affect(it.get("Target")) && action.requires.hold_of_other(it.get("Target"));
    let mut arena = kinds.into_iter().find(suits).unwrap_or_else(|| {
        let mut fallen = arena.clone();
        fallen.edit("Target").side = Side::Party;
        fallen.change("Target", &format!("-{}", hp + 1), &[]);
        fallen
    });
    if action.heal.is_some() {
        arena.change("Target", if action.tagged(Tag::Revives) { "-9999" } else { "=1" }, &[]);
    }
    arena
}

/// Uses an action, and compares what came of it with what its record says.
fn check(label: &str, user: &Sheet, action: &Action, passes: bool) {
    let arena = staged(user.clone(), action, if passes { 99 } else { -99 });
    let mut engine = Engine::new(arena.fight.clone(), Dice::new(Steady));
    let target = arena.id(if action.is_aimed() { "Target" } else { "User" });
    let intent = Intent {
        action: action.clone().into(),
        caster: Some(arena.id("User")),
        level: Some(LEVEL),
        ..Intent::default()
    };
    let targets = Vec::from_iter(action.is_aimed().then_some(target));
    let cast = engine.cast_at(intent, &targets).unwrap_or_else(|why| panic!("{label}: {why}"));
    engine.settle_fully().unwrap();
    let (before, after) = (arena.fight.get(target).unwrap(), engine.fight().get(target).unwrap());

    assert_eq!(engine.fight().scene.zones.len(), usize::from(action.lasting.is_some()), "{label}");
    assert_eq!(engine.fight().all().count() > 2, action.summons.is_some(), "{label}");
    let waits = action.lasting.as_ref().is_some_and(|it| !it.on.contains(&ZoneMoment::Cast) && !it.while_inside);
    if waits || !cast.action.has_effect() {
        return assert_eq!(before.health, after.health, "{label}");
    }
    let is_passed = passes && action.save.is_some() && action.is_harmful();
    let kills = |tag: &Tag| matches!(tag, Tag::Slays | Tag::TurnsUndead) || tag.to_string().ends_with("then dead");
    assert_eq!(after.is_dead(), action.tags.iter().any(kills) && !is_passed, "{label}");
    if after.is_dead() {
        return;
    }
    if let Some(damage) = value_of!(action.tags, Tag::SaveLeaves).filter(|_| is_passed).or(action.damage.as_ref()) {
        let darts = cast.action.darts.as_ref().map_or(1, most);
        let whole = most(damage).max(action.is_weapon().into()) * darts;
        let is_halved =
            action.on_save == OnSave::Half && action.rider.is_none() && !action.tagged(Tag::NegatesAsRaised);
        let is_certain =
            action.on_save == OnSave::Full || action.tags.iter().any(|it| matches!(it, Tag::SaveLeaves(_)));
        let taken: u32 = damages(&cast).iter().sum();
        let rider = action.rider.as_ref().map_or(0, most);
        match () {
            () if !is_passed => assert_eq!(taken, whole + rider, "{label}"),
            // Each type is halved by itself.
            () if is_halved => assert!((whole / 2).max(1).abs_diff(taken) <= 1, "{label}: {taken} of {whole}"),
            () => assert_eq!(taken, if is_certain { whole } else { 0 }, "{label}"),
        }
    }
    if let Some(heal) = &action.heal {
        assert_eq!(after.health.current(), (before.health.current() + most(heal)).min(9000), "{label}");
    }
    assert!(action.temp.as_ref().is_none_or(|temp| after.health.temp == most(temp)), "{label}");
    let is_left = |condition: &&Condition| !is_passed || value_of!(action.tags, Tag::OnSave) == Some(*condition);
    for condition in action.conditions.iter().chain(action.options.first()) {
        assert_eq!(after.has(condition), is_left(&condition), "{label}: {condition}");
    }
}

#[test]
fn every_spell_does_what_its_record_says() {
    let user: Sheet = record("hp = 100, attack = 20, traits = 'modifier 5'");
    assert!(book().spells().iter().count() > 605);
    for (name, spell) in book().spells().iter() {
        assert_eq!(game_of(GameId::Dnd35).check_spell(spell.clone()).as_ref(), Ok(spell), "{name}");
        assert!(
            spell.has_effect() || !spell.options.is_empty() || spell.gm.is_some() || spell.summons.is_some(),
            "{name}"
        );
        let listed = spell.summons.iter().flat_map(|it| &it.among).flat_map(|(_, names)| names);
        listed.for_each(|monster| assert!(book().monsters().get(monster).is_some(), "{name}: {monster}"));
        for ray in spell.one_of.iter().map(|ray| Action {
            targets: Some(1.into()),
            save: ray.save.or(spell.save),
            ..ray.clone()
        }) {
            check(&ray.name, &user, &ray, false);
        }
        if spell.one_of.is_empty() {
            [false, true].into_iter().for_each(|passes| check(name, &user, spell, passes));
        }
    }
}

#[test]
fn every_monster_does_what_its_record_says() {
    let game = game_of(GameId::Dnd35);
    assert!(book().monsters().iter().count() > 560);
    for (name, sheet) in book().monsters().iter() {
        assert_eq!(sheet.check(), Ok(()), "{name}");
        assert!(sheet.hp.is_some() && sheet.ac.is_some() && sheet.cr.is_some() && sheet.saves.len() == 3, "{name}");
        sheet.traits.iter().for_each(|it| assert_eq!(game.check_trait(it.clone()).as_ref(), Ok(it), "{name}"));
        for spell in sheet.spells.iter().chain(sheet.features.iter().flat_map(|it| &it.casts)) {
            assert_eq!(book().spells().get(spell).map(|it| it.0), Some(spell.as_str()), "{name}");
        }
        for strike in sheet.features.iter().flat_map(|it| &it.strikes) {
            assert!(strike.name().is_some_and(|it| sheet.action(it).is_some()), "{name}: {strike}");
        }
        // Its features would add to what the record says. They have tests of their own.
        let user = Sheet { hp: sheet.hp, actions: sheet.actions.clone(), ..Sheet::default() };
        for action in sheet.actions.iter().map(AsRef::<Action>::as_ref) {
            let label = format!("{name}: {}", action.name);
            assert_eq!(game.vocabulary().spell(action.clone()).as_ref(), Ok(action), "{label}");
            let action = Action { instead: None, ..action.clone() };
            check(&label, &user, &action, false);
        }
    }
}

#[test]
fn the_autopilot_can_play_every_monster() {
    for (name, sheet) in book().monsters().iter() {
        let arena = TestFight::under(GameId::Dnd35).heroes("Ann, Bob", "hp = 500, ac = 5, traits = 'good, lawful'");
        let mut arena = arena.with("It", 1, Side::Foes, sheet.clone()).ordered("It, Ann, Bob");
        arena.fight.each_mut(|c| c.player.is_some()).for_each(|c| c.player = None);
        let (mut engine, estimates) = (Engine::new(arena.fight, Dice::new(Seeded::new(1))), &mut Estimates::default());
        let mut pilot = Autopilot::new(&mut engine, estimates, Charge::Everyone);
        pilot.play_turn();
        assert_eq!(pilot.refusals, [], "{name}");
        let can_harm = sheet.actions.iter().any(|action| action.damage.is_some());
        assert!(!can_harm || pilot.steps.iter().any(|step| step.cast.is_some()), "{name}");
    }
}
