//! Random legal play, in every game, with and without a map.

use std::{collections::BTreeSet, sync::Arc};

use rand::{SeedableRng, rngs::ChaCha8Rng, seq::IteratorRandom};

use super::{Authority, Move};
use crate::{
    data::GameId,
    dice::Seeded,
    engine::{
        Arrivals, Assignment, BoardMove, Cast, Dice, Engine, InitiativeMove, NewMaximum, RosterMove, SheetMove,
        StartingHp, TableMove, Targeting, Targets, legal_amendments, legal_moves, legal_redirections,
        test_fight::typed::*,
    },
    games::game_of,
    grid::{Barrier, Map, Square},
    model::{Change, Combatant, CombatantId, Fight, Recruit, Refusal, Rolls, Settings, Sheet, Side, Spacing, UserId},
};

const MOVES: usize = 150;

/// Three a side, with a weapon of each kind and a share of the game's spells and features.
fn skirmish(rules: GameId, with_map: bool, rng: &mut ChaCha8Rng) -> Fight {
    let (game, mut arena) = (game_of(rules), TestFight::under(rules));
    let damage = if rules == GameId::Mage { "2 lethal" } else { "1d6 slashing" };
    let sheet = format!(
        "hp = 60, ac = 12, level = 5, multiattack = ['Dagger', 'Dagger'], actions = [\
         {{ name = 'Dagger', attack = 'melee', reach = 5, to_hit = 4, damage = '{damage}' }}, \
         {{ name = 'Bow', attack = 'ranged', range = 30, to_hit = 4, damage = '{damage}', recharge = 5 }}]"
    );
    for (name, side) in ["Ann", "Bob", "Cat", "Dog", "Elk", "Fox"].into_iter().zip([Side::Party, Side::Foes].repeat(3))
    {
        let stats = game.vocabulary().stats.iter().take(3).map(ToString::to_string);
        let traits =
            stats.chain(game.vocabulary().features().sample(rng, 5).iter().map(ToString::to_string)).join(", ");
        arena = arena.enter(name, side, &sheet, &traits);
        arena.edit(name).sheet_mut().spells = game.book().spells().names().map(str::to_owned).sample(rng, 8);
    }
    if let Some(counter) = (Targeting { fight: &arena.fight }).countering_spell() {
        ["Ann", "Bob"].into_iter().for_each(|name| arena.edit(name).sheet_mut().spells.push(counter.name.clone()));
    }
    arena = arena.grouped("Ann + Bob; Cat + Dog");
    arena.edit("Fox").hidden = true;
    arena.edit("Dog").health.hp = 1;
    arena.fight.scene.settings.rolls = [Rolls::Auto, Rolls::Ask].into_iter().choose(rng).unwrap();
    arena.fight.scene.settings.spacing = Spacing::Spread;
    let mut engine = Engine::new(arena.fight, Dice::new(Seeded::new(1)));
    if with_map {
        engine
            .attach(1, Arc::new(Map::from_text(&["........", "..+..+..", "........"].repeat(2).join("\n")).unwrap()))
            .unwrap();
    }
    engine.play(Move::Initiative(InitiativeMove::Start), AS_GM).unwrap();
    engine.fight
}

/// What may follow a cast: its aims, the changes to its results, a spell that counters it, or its leftover attacks.
fn follow_ups(fight: &Fight, cast: &Cast) -> Vec<Move> {
    let (targeting, boxed) = (Targeting { fight }, || Box::new(cast.clone()));
    let viewer = targeting.viewer_of(cast);
    let target_choices = || targeting.target_choices(cast, viewer, true);
    let aims = match (cast.aiming(), targeting.placer(cast)) {
        (None, _) => Vec::new(),
        (Some(_), None) => {
            targeting.legal_aims(cast, &target_choices(), &[]).0.into_iter().map(Targets::Creatures).collect()
        }
        (Some(_), Some(placer)) => {
            let landings = placer
                .best(&target_choices().crowd, viewer, &[])
                .into_iter()
                .flat_map(|at| placer.land(at, viewer, &[]));
            landings.map(|landing| Targets::Placed(landing.placement, landing.hits.into_keys().collect())).collect()
        }
    };
    let amend = |at| {
        legal_amendments(fight, cast, at).map(move |amendment| Move::Amend {
            cast: boxed(),
            results: vec![at],
            amendment,
            later: Vec::new(),
        })
    };
    let amendments = (0..cast.resolution().map_or(0, |done| done.results.len())).flat_map(amend);
    let counters = cast.counterables().into_iter().flat_map(|spell| {
        let counter = move |by: CombatantId| Move::Counter {
            cast: boxed(),
            spell: spell.id,
            by: Some(by.into()),
            later: Vec::new(),
        };
        targeting.counterers(spell).into_iter().map(counter)
    });
    let redirections = legal_redirections(fight, cast).into_iter().map(|it| Move::Redirect(boxed(), it));
    let aims = aims.into_iter().map(|at| Move::Aim { cast: boxed(), at });
    aims.chain(amendments).chain(counters).chain(redirections).collect()
}

/// Changes to the scene, about one combatant. They take no part of a turn, so `legal_moves` does not list them.
fn setup_moves(fight: &Fight, it: &Combatant, step: usize) -> Vec<Move> {
    let (who, name) = (vec![it.id], format!("Extra {}", step + 1).parse().unwrap());
    let recruit = Recruit { name: "Imp".parse().unwrap(), count: 2, side: it.side, sheet: it.true_sheet().clone() };
    let arrivals = Arrivals { recruit, hp: StartingHp::Given(9), player: None, hidden: it.hidden, conjured: false };
    let to = Assignment { name: Some(name), hidden: Some(false), player: Some(Some(UserId(7))), side: None };
    let weaker = Arc::new(Sheet { hp: Some(25), ..Sheet::clone(&it.sheet) });
    let rolls = if fight.scene.settings.rolls == Rolls::Ask { Rolls::Auto } else { Rolls::Ask };
    let mut moves = vec![
        Move::Roster(RosterMove::Assign { who: who.clone(), to }),
        Move::Roster(RosterMove::MakeMain(it.id)),
        Move::Roster(RosterMove::Welcome),
        Move::Sheets(vec![(it.id, SheetMove::Edit(weaker, NewMaximum::Given))]),
        Move::Table(TableMove::Settings(Settings { rolls, ..fight.scene.settings })),
    ];
    let has_room = fight.living().count() < 10 && fight.living().all(|c| !c.conjured);
    moves.extend(has_room.then_some(Move::Roster(RosterMove::Recruit(arrivals))));
    moves.extend((fight.living().count() > 4).then_some(Move::Roster(RosterMove::Remove(who))));
    let wall = Square::new(step as u16 % 8, step as u16 % 6);
    if fight.has_map() && fight.living().filter_map(Combatant::space).all(|space| !space.overlaps(wall.into())) {
        moves.extend(
            [BoardMove::BuildWall, BoardMove::BreakWall].map(|change| Move::Board(change(Barrier::Square(wall)))),
        );
    }
    moves
}

fn kind(fight: &Fight, chosen: &Move) -> &'static str {
    match chosen {
        Move::Attack(it) if (Targeting { fight }).is_opportunity(it.attackers[0], it.targets[0]) => "Opportunity",
        _ => chosen.into(),
    }
}

fn play_at_random(rules: GameId, with_map: bool, seed: u64, kinds: &mut BTreeSet<&str>) {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let (mut fight, mut offered) = (skirmish(rules, with_map, &mut rng), Vec::new());
    let by = if seed % 3 == 2 { AS_GM } else { Authority::default() };
    for step in 0..MOVES {
        if offered.is_empty() {
            let Some(who) = fight.living().choose(&mut rng) else { return };
            offered = if step % 5 == 4 { setup_moves(&fight, who, step) } else { legal_moves(&fight, who.id, by) };
            offered.extend(
                fight
                    .scene
                    .provoked
                    .iter()
                    .flat_map(|(threat, _)| legal_moves(&fight, *threat, by))
                    .filter(|it| kind(&fight, it) == "Opportunity"),
            );
        }
        // By kind first, or the many ways to travel would crowd out the rest.
        let Some(wanted) = offered.iter().map(|it| kind(&fight, it)).unique().choose(&mut rng) else { continue };
        let chosen = offered.drain(..).filter(|it| kind(&fight, it) == wanted).choose(&mut rng).unwrap();
        let what = format!("{rules}, map {with_map}, seed {seed}, step {step}: {wanted}");
        let dice = || Dice::new(Seeded::new(seed + step as u64));

        let mut engine = Engine::new(fight.clone(), dice());
        let played = engine.play(chosen.clone(), by).unwrap_or_else(|why| panic!("{why}\n{what}\n{chosen:?}"));

        let stored = serde_json::to_string(&Change::between(&engine.fight, &fight)).unwrap();
        let mut undone = engine.fight.clone();
        serde_json::from_str::<Change>(&stored).unwrap().apply(&mut undone);
        undone.ledger = fight.ledger.clone();
        undone.lay(None);
        assert_eq!(undone, fight, "{what}");

        if !matches!(chosen, Move::Amend { .. } | Move::Counter { .. } | Move::RollPending { .. }) {
            let mut silent = Engine::without_log(fight.clone(), dice());
            silent.play(chosen, by).unwrap();
            assert!(silent.events.is_empty() && silent.triggered.is_empty() && silent.fight == engine.fight, "{what}");
        }
        offered = played
            .cast
            .filter(|cast| cast.aiming().is_some() || step % 2 == 0)
            .map_or(Vec::new(), |cast| follow_ups(&engine.fight, &cast));
        kinds.insert(wanted);
        fight = engine.fight;
    }
}

#[test]
fn every_legal_move_is_accepted_undone_exactly_and_the_same_without_a_log() {
    let seeds = std::env::var("MOVE_SEEDS").map_or(4, |seeds| seeds.parse().unwrap());
    let mut has_redirected = false;
    for (rules, with_map) in EDITIONS.into_iter().chain(OTHER_GAMES).cartesian_product([false, true]) {
        let mut kinds = BTreeSet::new();
        (0..seeds).for_each(|seed| play_at_random(rules, with_map, seed, &mut kinds));
        let common = ["Use", "Aim", "Attack", "Amend", "Travel", "EndTurn", "Roster", "Sheets", "Table"];
        let reactions = ["Counter", "Opportunity"].into_iter().filter(|_| EDITIONS.contains(&rules));
        for kind in common.into_iter().chain(reactions).chain(with_map.then_some("Door")) {
            assert!(kinds.contains(kind), "{rules}, map {with_map}: no {kind} among {kinds:?}");
        }
        has_redirected |= kinds.contains("Redirect");
    }
    assert!(has_redirected);
}

#[test]
fn a_refused_move_changes_nothing() {
    let arena = TestFight::new().heroes("Ann", "hp = 9").foes("Orc, Wisp", "");
    let mut engine = Engine::new(arena.fight.clone(), Dice::new(Seeded::new(1)));
    let chosen = Move::ChangeHp { who: arena.ids("Ann, Orc"), change: "=1".parse().unwrap() };
    assert!(matches!(engine.play(chosen, AS_GM), Err(Refusal::NoMaximum(_))));
    assert!(engine.fight == arena.fight && engine.events.is_empty());
}
