mod abilities;
mod compelled;
mod games;
mod heroes;
mod knowledge;
mod mirror;
mod obstacles;
mod walking;
mod whom;

use super::*;
use crate::{
    app::{HeroOptions, Stats},
    dice::Seeded,
    engine::test_fight::*,
    forecast::Simulation,
};

const DUMMY: &str = "hp = 500, ac = 1";

pub fn hero(game: GameId, class: &str) -> Sheet {
    let (mut sheet, hero) = (Sheet::default(), HeroOptions { class: Some(class.into()), ..HeroOptions::default() });
    Stats { hero, ..Stats::default() }.apply(&mut sheet, game_of(game)).unwrap();
    sheet
}

pub fn party(game: GameId, level: u8) -> TestFight {
    let join = |fight: TestFight, class| fight.with(class, 1, Side::Party, hero(game, &format!("{class} {level}")));
    ["Fighter", "Rogue", "Cleric", "Wizard"].into_iter().fold(TestFight::under(game), join)
}

/// The map has pillars, which give cover and block some shots.
pub fn with_and_without_a_map(mut test: TestFight) -> [Fight; 2] {
    let without = test.fight.clone();
    let rows = ["...#......#.....", "................", ".......#........"].map(|row| format!("{row}\n")).concat();
    let map = crate::grid::Map::from_text(&(rows + &"................\n".repeat(6))).unwrap();
    test.play(&[], |engine| engine.attach(1, map.into()));
    [without, test.fight]
}

/// Plays the present turn, and tells each choice as `who: what on whom (why)`.
fn play(test: &mut TestFight, seed: u64) -> Vec<String> {
    let (mut engine, estimates) =
        (Engine::new(test.fight.clone(), Dice::new(Seeded::new(seed))), &mut Estimates::default());
    let mut pilot = Autopilot::new(&mut engine, estimates, Charge::Everyone);
    pilot.play_turn();
    assert_eq!(pilot.refusals, []);
    let told = pilot.steps.iter().filter_map(|step| {
        let ((who, why), results) =
            (step.choice?, step.cast.iter().flat_map(|cast| &cast.resolution().unwrap().results));
        let what =
            step.cast.iter().flat_map(|cast| results.clone().map(|it| &it.action(cast).name)).dedup().join(" + ");
        let whom = results.map(|it| &it.target.name).dedup().join(", ");
        Some(format!("{}: {what} on {whom} ({why})", test.names(&[who])).replace(":  on  ", ": "))
    });
    let told = told.collect();
    test.fight = engine.into_fight();
    told
}

fn with_tactics(mut test: TestFight, who: &str, tactics: &str) -> TestFight {
    test.edit(who).sheet_mut().tactics = Some(tactics.parse().unwrap());
    test
}

#[test]
fn monsters_lose_heart_only_with_morale_on() {
    for (morale, kind, flees) in
        [(Morale::On, "Goblin", true), (Morale::Off, "Goblin", false), (Morale::On, "Zombie", false)]
    {
        let mut test =
            TestFight::new().heroes("Ann", DUMMY).monsters(2, kind).ordered(&format!("Ann, {kind} 1, {kind} 2"));
        test.fight.scene.settings.morale = morale;
        test.edit(&format!("{kind} 2")).health.life = Life::Dead;
        test.next(if flees { &[10] } else { &[] });
        assert_eq!(test.get(&format!("{kind} 1")).history.nerve == Nerve::Fled, flees, "{kind}");
        assert_eq!(test.fight.outcome(), flees.then_some(Some(Side::Party)));
    }
}

#[test]
fn every_monster_fights_to_the_end_with_no_refusal_and_no_idle_turn() {
    let mut faults = Vec::new();
    for game in EDITIONS {
        let hero = "hp = 60, ac = 12, actions = [{ name = 'Rod', attack = 'melee', reach = 5, to_hit = 99, damage = '40 force', magical = true }]";
        for (seed, (name, sheet)) in (0..).zip(game_of(game).book().monsters().iter()) {
            let test = TestFight::under(game)
                .heroes("Ann, Bob", hero)
                .with("It", 1, Side::Foes, sheet.clone())
                .ordered("It, Ann, Bob");
            let is_armed = sheet.weapons().any(|it| it.damage.is_some() && it.requires.is_empty() && it.cost.is_none());
            let told = play(&mut test.clone(), seed);
            if is_armed
                && told.iter().all(|told| told.ends_with("(nobody in reach)") || told.ends_with("would do harm)"))
            {
                faults.push(format!("{game} {name} is idle"));
            }
            for fight in with_and_without_a_map(test) {
                let it = format!("{game} {name}{}", if fight.has_map() { " on a map" } else { "" });
                let run = Simulation::new(fight, seed).unwrap().run(0, &mut Estimates::default());
                faults.extend(run.refusals.iter().map(|refusal| format!("{it}: {refusal}")));
                faults.extend((run.rounds >= crate::forecast::MOST_ROUNDS).then(|| format!("{it} never ends")));
            }
        }
    }
    assert_eq!(faults, [""; 0]);
}

#[test]
fn every_class_fights_with_no_refusal() {
    for (game, level) in EDITIONS.into_iter().cartesian_product([2, 7, 17]) {
        for class in game_of(game).hero_words().classes {
            let test = TestFight::under(game).with("Hero", 2, Side::Party, hero(game, &format!("{class} {level}")));
            let test = test.monsters(3, "Wolf").monsters(level / 3 + 1, "Ogre");
            for fight in with_and_without_a_map(test) {
                // On a map, a low-level caster may fall in the round that it spent on hindering its foes.
                let tries = if fight.has_map() { 3 } else { 1 };
                let (simulation, estimates) = (Simulation::new(fight, 1).unwrap(), &mut Estimates::default());
                let runs = (0..tries).map(|number| simulation.run(number, estimates)).collect_vec();
                runs.iter().for_each(|run| assert_eq!(run.refusals, [], "{game} {class} {level}"));
                let mut heroes = runs.iter().flat_map(|run| run.fight.all()).filter(|c| c.is_hero());
                assert!(heroes.any(|c| c.tally.dealt > 0), "{game} {class} {level}");
            }
        }
    }
}
