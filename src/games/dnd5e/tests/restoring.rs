//! Random play: the invariants hold after every move, and a stored change takes each move back exactly.

use proptest::prelude::*;

use super::*;
use crate::{aim::properties::seeded, dice::Seeded};

const SPELLS: [&str; 9] =
    ["Fireball", "Bless", "Web", "Spirit Guardians", "Hold Person", "Magic Missile", "Cure Wounds", "Grease", "Sleep"];

/// Makes the move that the numbers pick.
fn act(
    arena: &TestFight,
    engine: &mut Engine,
    casts: &mut Vec<Cast>,
    (kind, a, b): (u8, usize, usize),
) -> Result<(), Refusal> {
    let ids = engine.fight().ids();
    let (one, other) = (ids[a % ids.len()], ids[b % ids.len()]);
    match kind {
        0..3 => {
            let mut cast = engine.aimed(Intent { caster: Some(one), ..arena.intent("", SPELLS[b % SPELLS.len()]) })?;
            let best = engine.targeting().target_choices(&cast, Viewer::Gm, false).crowd.best();
            engine.complete_cast(&mut cast, &best.first().map(|aim| aim.targets()).unwrap_or_default())?;
            casts.push(cast);
        }
        3..5 => {
            let weapon = arena.intent("Wolf 1", "Bite").action;
            engine.fight().check_living([&one])?;
            let singles = [(); 2].map(|()| SingleAttack::new(one, other, weapon.clone()));
            casts.push(*engine.attack(GM, singles.into(), Vec::new())?);
        }
        5 | 6 => engine.next_turn()?,
        7 => engine.without_rules().set_rank(
            &[one],
            [Rank::Middle, Rank::Back][b % 2],
            None,
            false,
            &mut Log::default(),
        )?,
        8 if ids.len() > 2 => engine.without_rules().dismiss(one),
        9 => engine.without_rules().get_mut(one)?.sheet_mut().ac = Some(b as i32),
        10 => engine.roll_next_pending(one, &Adjustments::default())?,
        _ => {
            let roll = Amendment::Roll { advantage: Advantage::default(), bonus: 0, total: None };
            let rule = Amendment::Rule([Ruling::Pass, Ruling::Fail][b % 2]);
            let amendment = [roll, rule, reaction("shield"), Amendment::Halve].into_iter().nth(a % 5);
            match (casts.iter_mut().rev().nth(b % 3), amendment) {
                (Some(cast), Some(amendment)) => engine.amend(cast, b % 2, amendment)?,
                (Some(cast), None) => engine.take_back_cast(cast)?,
                (None, _) => {}
            }
        }
    }
    Ok(())
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn every_move_keeps_the_invariants_and_can_be_undone(
        seed: u64,
        asks: bool,
        moves in prop::collection::vec((0..15u8, 0..90usize, 0..90usize), 30),
    ) {
        let start = TestFight::new().heroes("Alice, Bob, Ted", "hp = 25").monsters(3, "Wolf").ordered("all");
        let mut engine = Engine::new(start.fight.clone(), Dice::new(Seeded::new(seed)));
        engine.without_rules().scene.settings.rolls = if asks { Rolls::Ask } else { Rolls::Auto };
        let mut casts = Vec::new();
        for chosen in moves {
            let before = engine.fight().clone();
            if act(&start, &mut engine, &mut casts, chosen).is_err() {
                *engine.without_rules() = before;
                continue;
            }
            engine.settle();
            for c in engine.fight().all() {
                prop_assert_eq!(c.health.hp > 0, c.health.life == Life::Up, "{:?}", c);
                prop_assert!(c.health.current() <= c.sheet.hp.unwrap() && (c.concentration.is_none() || c.is_able()));
                let may_be_grouped = !c.is_dead() && c.standing.rank != Rank::Back && engine.fight().mates(c).count() > 0;
                prop_assert!(c.group.is_none() || may_be_grouped, "{:?}", c);
            }
            for (from, to) in [(engine.fight(), &before), (&before, engine.fight())] {
                let stored = serde_json::to_string(&Change::between(from, to)).unwrap();
                let mut changed = from.clone();
                serde_json::from_str::<Change>(&stored).unwrap().apply(&mut changed);
                changed.ledger = to.ledger.clone();
                prop_assert_eq!(&changed, to);
            }
        }
    }
}
