//! Every spell and monster action of both editions, used and checked against its own record.

use super::*;
use crate::{
    dice::{Expr, Roller},
    model::{OnSave, ZoneMoment},
};

/// Every die shows its highest face or its lowest, but a d20 shows what the test says.
struct Loaded {
    d20: u32,
    high: bool,
}

impl Roller for Loaded {
    fn die(&mut self, sides: u32) -> u32 {
        match sides {
            20 => self.d20,
            _ if self.high => sides,
            _ => 1,
        }
    }
}

const FULL: u32 = 9000;
const WOUNDED: u32 = 5000;

/// Each record, with a name for messages and the sheet of whoever uses it.
fn records(rules: GameId) -> Vec<(String, Sheet, Action)> {
    let book = game_of(rules).book();
    let wizard: Sheet = record("hp = 50, dc = 15, attack = 7, level = 11, traits = 'slots 1/1/1/1/1/1/1/1/1'");
    let spells = book.spells().iter().map(|(name, action)| (format!("{rules} {name}"), wizard.clone(), action.clone()));
    let actions = book.monsters().iter().flat_map(|(name, sheet)| {
        sheet
            .actions
            .iter()
            .map(move |action| (format!("{rules} {name}: {}", action.name), sheet.clone(), Action::clone(action)))
    });
    spells.chain(actions).collect()
}

/// Whether the fields that [`check`] reads say all that it does. The others have scenes in `tests/rules`.
fn is_plain(rules: GameId, action: &Action) -> bool {
    let changes_hit_points = ["aided", "feasted"].map(|name| name.parse().unwrap());
    let plain = crate::import::SpellForm::from(action).build(game_of(rules));
    plain.is_ok_and(|plain| Action { cost: action.cost, ..plain } == *action)
        && !action.tagged(Tag::NoFirstSave)
        && !action.tagged(Tag::ImmuneAfterPass)
        && !action.conditions.iter().any(|condition| changes_hit_points.contains(condition))
}

#[test]
fn every_record_does_what_it_says() {
    for rules in EDITIONS {
        let records = records(rules).into_iter().filter(|(_, _, action)| is_plain(rules, action)).collect_vec();
        assert!(records.len() > 650, "{}", records.len());
        for (label, sheet, action) in records {
            // A creature's features have scenes of their own.
            let sheet = Sheet { features: Vec::new(), ..sheet };
            for (hits, fails, high) in [(true, true, true), (true, false, false), (false, false, true)] {
                check(&label, rules, &sheet, &action, hits, fails, high);
            }
        }
    }
}

/// Uses a record on a target whose AC and saves decide the rolls beforehand.
fn check(label: &str, rules: GameId, sheet: &Sheet, listed: &Action, hits: bool, fails: bool, high: bool) {
    let saves =
        ["str", "dex", "con", "int", "wis", "cha"].map(|save| format!("{save} = {}", if fails { -99 } else { 99 }));
    let target = format!("hp = {FULL}, ac = {}, saves = {{ {} }}", if hits { -99 } else { 99 }, saves.join(", "));
    let mut arena = TestFight::under(rules).with("User", 1, Side::Foes, sheet.clone()).heroes("Target", &target);
    let weak =
        listed.pool.is_some() || listed.tags.iter().any(|tag| matches!(tag, Tag::KillsAt(_) | Tag::NeedsAtMost(_)));
    let before = if weak { 3 } else { WOUNDED };
    arena.edit("Target").health.hp = before as i32;
    let (user, target) = (arena.id("User"), arena.id("Target"));

    let mut engine = Engine::new(arena.fight, Dice::new(Loaded { d20: 10, high }));
    let cast = if listed.attack.is_some() && !listed.is_spell() {
        let blow = SingleAttack::new(user, target, listed.clone().into());
        engine.attack(GM, vec![blow], Vec::new()).map(|cast| *cast)
    } else {
        let intent = Intent { action: listed.clone().into(), caster: Some(user), ..Intent::default() };
        let mut cast = engine.aimed(intent).expect(label);
        let crowd = engine.targeting().target_choices(&cast, Viewer::Gm, fails).crowd;
        assert!(crowd.holds(target) && crowd.best().iter().all(|aim| crowd.accepts(aim)), "{label}");
        check_count(label, &cast);
        engine.complete_cast(&mut cast, &Vec::from_iter(listed.is_aimed().then_some(target))).map(|()| cast)
    };
    let cast = cast.expect(label);
    if fails {
        let stored: Cast = serde_json::from_str(&serde_json::to_string(&cast).unwrap()).expect(label);
        assert!(stored == cast, "{label} changes when it is stored");
    }

    let action = if cast.occasion == Occasion::Attack { listed } else { &cast.action };
    let (user, target) = (engine.fight().get(user).unwrap(), engine.fight().get(target).unwrap());
    assert_eq!(user.concentration.is_some(), action.concentration && user.is_able(), "{label}");
    assert_eq!(
        user.spent.slots.iter().position(|n| *n == 1).map_or(0, |at| at + 1),
        usize::from(action.level.unwrap_or(0))
    );
    assert_eq!(user.spent.actions.contains(&action.name), action.recharge.is_some(), "{label}");
    assert_eq!(engine.fight().scene.zones.len(), usize::from(action.lasting.is_some()), "{label}");
    if action.lasting.as_ref().is_some_and(|lasting| !lasting.on.contains(&ZoneMoment::Cast)) {
        return assert!(outcomes(&cast).is_empty() && target.conditions.is_empty(), "{label} acts too soon");
    }
    if value_of!(action.tags, Tag::KillsAt).is_some() {
        return assert!(target.is_dead(), "{label}");
    }

    let missed = action.attack.is_some() && !hits;
    let passed = action.save.is_some() && !fails;
    let verdict = match (action.attack, action.save) {
        _ if missed => Verdict::Missed,
        (_, Some(_)) => Verdict::of_save(passed),
        (Some(_), None) => Verdict::Hit,
        (None, None) => Verdict::Touched,
    };
    let darts = action.darts.as_ref().map_or(1, |darts| darts.constant().unwrap() as u32);
    let results = if action.is_aimed() || action.has_effect() { darts } else { 0 };
    assert_eq!(verdicts(&cast), vec![verdict; results as usize], "{label}");

    // Each type of damage rounds by itself.
    let amount = |dice: &Option<Expr>, halves: u32| -> u32 {
        let parts = dice.iter().flat_map(|dice| dice.odds_by_type().expect(label));
        parts.map(|(_, odds)| if high { odds.max() } else { odds.min() }.max(0) as u32 * halves / 2).sum()
    };
    let saved = match action.on_save {
        OnSave::Half if passed => 1,
        OnSave::None if passed => 0,
        _ => 2,
    };
    let damage = match action.attack {
        Some(_) if missed => amount(&action.damage, action.half_on_miss.into()),
        Some(_) => amount(&action.damage, 2) + amount(&action.rider, saved),
        None => amount(&action.damage, saved),
    };
    let takes_hold = u32::from(!missed && !passed);
    let bearer = if action.is_aimed() { target } else { user };
    if action.is_aimed() {
        assert_eq!(target.health.current(), before - damage * darts + amount(&action.heal, 2) * takes_hold, "{label}");
    }
    assert_eq!(bearer.health.temp, amount(&action.temp, 2) * takes_hold, "{label}");
    let conditions = bearer.conditions.iter().map(|active| active.condition.clone()).collect_vec();
    assert_eq!(conditions, action.conditions[..action.conditions.len() * takes_hold as usize], "{label}");
    for active in bearer.conditions.iter().filter(|active| active.condition.name() != "prone") {
        assert_eq!(
            active.repeat.as_ref().map(|repeat| repeat.save),
            action.save.filter(|_| action.repeat_save),
            "{label}"
        );
        assert!(active.repeat.iter().all(|repeat| repeat.dc == listed.dc.or(sheet.dc).unwrap()), "{label}");
        assert_eq!(matches!(active.cause, Cause::Concentration(_)), action.concentration, "{label}");
        let timed = action.until.is_some() || action.rounds.is_some() && !action.concentration;
        assert_eq!((active.timer.is_some(), active.ends_on_damage), (timed, action.ends_on_damage), "{label}");
    }
}

fn check_count(label: &str, cast: &Cast) {
    let number = |dice: &Expr| dice.constant().unwrap() as u32;
    let held = cast.action.area.as_ref().map(|area| {
        let divisor = match area.shape.to_string().as_str() {
            "cone" => 10,
            "line" | "wall" => 30,
            _ => 5,
        };
        number(&area.size.amount).div_ceil(divisor) * area.pieces.as_ref().filter(|_| !area.apart).map_or(1, number)
    });
    let picked = cast.action.targets.as_ref().or(cast.action.darts.as_ref()).map(number);
    assert_eq!(cast.most_targets(), held.into_iter().chain(picked).min().unwrap_or(1), "{label}");
}

#[test]
fn every_upcast_adds_something() {
    for rules in EDITIONS {
        for (name, action) in game_of(rules).book().spells().iter().filter(|(_, action)| action.upcast.is_some()) {
            assert_ne!(action.at(Some(9), 1).expect(name), action.at(action.level, 1).expect(name), "{rules} {name}");
        }
    }
}

#[test]
fn every_sheet_is_sound_and_its_names_resolve() {
    for rules in EDITIONS {
        let (game, book) = (game_of(rules), game_of(rules).book());
        for (name, sheet) in book.monsters().iter() {
            assert_eq!(sheet.check(), Ok(()), "{name}");
            for given in sheet.traits.iter() {
                assert_eq!(game.check_trait(given.clone()).as_ref(), Ok(given), "{name}");
            }
            for attack in &sheet.multiattack {
                assert!(sheet.action(attack).is_some_and(|it| it.is_a_strike()), "{name}: {attack}");
            }
            for action in &sheet.spells {
                assert!(book.spells().get(action).is_some() && sheet.dc.is_some(), "{name}: {action}");
            }
        }
    }
}

#[test]
fn every_built_in_monster_has_hit_dice_whose_average_is_its_hit_points() {
    for rules in [GameId::Dnd5e, GameId::Dnd2024] {
        for (name, sheet) in game_of(rules).book().monsters().iter() {
            let written = sheet.hit_dice.as_ref().unwrap().to_string();
            let (count, rest) = written.split_once('d').unwrap();
            let (sides, plus) = rest.split_at(rest.find(['+', '-']).unwrap_or(rest.len()));
            let [count, sides, plus] = [count, sides, plus].map(|number| number.parse().unwrap_or(0));
            assert_eq!(Some(count * (sides + 1) / 2 + plus), sheet.hp.map(i64::from), "{name}");
        }
    }
}
