//! The procedure against simpler players.

use super::*;
use crate::dice::Roller;

/// One turn of a simpler player: any legal action at any legal aim, or the first attack on the first enemy who stands.
fn play_simply(engine: &mut Engine, id: CombatantId, mut random: Option<&mut Seeded>) {
    let (fight, by) = (engine.fight(), Authority::default());
    let is_on_the_living = |chosen: &Move| match chosen {
        Move::Attack(attack) => fight.get(attack.targets[0]).unwrap().health.life == Life::Up,
        _ => random.is_some(),
    };
    let moves = legal_actions(fight, fight.get(id).unwrap(), by).into_iter().filter(is_on_the_living).collect_vec();
    let mut pick = |count: usize| random.as_mut().map_or(0, |dice| dice.die(count as u32) as usize - 1);
    let Some(chosen) = moves.get(pick(moves.len())) else { return };
    if let Some(cast) = engine.play(chosen.clone(), by).unwrap().cast.filter(|cast| cast.aiming().is_some()) {
        let targeting = engine.targeting();
        let aims = targeting.legal_aims(&cast, &targeting.target_choices(&cast, Viewer::Table, false), &[]).0;
        if let Some(aim) = aims.get(pick(aims.len())) {
            engine.play(Move::Aim { cast, at: Targets::Creatures(aim.clone()) }, by).unwrap();
        }
    }
}

/// The share of mirror matches that the autopilot wins. It takes each side in turn.
fn share_won(band: &[(usize, &str)], is_random: bool, runs: u64) -> f64 {
    let sheet = |name| game_of(GameId::Dnd5e).book().monsters().get(name).unwrap().1.clone();
    let sides = [Side::Party, Side::Foes].into_iter().cartesian_product(band);
    let mut test = sides.fold(TestFight::new(), |test, (side, (count, name))| {
        test.with(&format!("{side} {name}"), *count, side, sheet(name))
    });
    // As conjured creatures, both sides die alike.
    test.fight.each_mut(|_| true).for_each(|c| (c.conjured, c.player) = (true, None));
    test.fight.scene.settings.foe_stats = FoeStats::Open;
    let estimates = &mut Estimates::default();
    let wins = (0..runs).filter(|seed| {
        let (own, random) = ([Side::Party, Side::Foes][*seed as usize % 2], &mut Seeded::stream(*seed, 1));
        let mut engine = Engine::new(test.fight.clone(), Dice::new(Seeded::new(*seed)));
        engine.start_initiative().unwrap();
        let charge = engine.fight().all().filter(|c| c.side == own).map(|c| c.id).collect_vec();
        while engine.fight().outcome().is_none() && engine.fight().scene.order.round < 50 {
            for id in engine.fight().acting(Viewer::Table).iter().map(|c| c.id).collect_vec() {
                match charge.contains(&id) {
                    true => Autopilot::new(&mut engine, estimates, Charge::Only(charge.clone())).act(id),
                    false => play_simply(&mut engine, id, is_random.then_some(&mut *random)),
                }
                // Both sides strike at whoever leaves their reach.
                Autopilot::new(&mut engine, estimates, Charge::Everyone).take_opportunities();
            }
            _ = engine.play(Move::EndTurn, Authority::default());
        }
        engine.fight().outcome() == Some(Some(own))
    });
    wins.count() as f64 / runs as f64
}

#[test]
fn the_procedure_beats_simpler_players_in_mirror_matches() {
    let runs = std::env::var("MIRROR_RUNS").map_or(40, |runs| runs.parse().unwrap());
    let mixed = [(1, "Priest"), (1, "Hell Hound"), (1, "Ogre"), (3, "Goblin")];
    for is_random in [true, false] {
        let (won, of_goblins) =
            (share_won(&mixed, is_random, runs), share_won(&[(4, "Goblin"), (1, "Ogre")], is_random, runs));
        println!(
            "against {}: {won} with a mixed band, {of_goblins} with plain fighters",
            if is_random { "random play" } else { "the first enemy" }
        );
        assert!(won > 0.6, "{won}");
    }
}
