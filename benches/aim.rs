//! Times an aim card for a count of 8, odds and text included, among 20 combatants and among 200.

mod ratios;

use std::sync::Arc;

use anyhow::{Context, Result};
use divan::Bencher;
use ratios::Times;
use tussle::{
    dice::Seeded,
    engine::{Aiming, Authority, Dice, Engine, Intent},
    model::{Fight, FoeStats, Recruit, Side, UserId, Viewer},
    view::{
        Card, Perspective,
        cards::casts::aim::{self, Advice},
    },
};

fn main() -> Result<()> {
    if let Some(times) = Times::measure()? {
        times.compare("aim_card/200", "aim_card/20", "at most 15");
    }
    Ok(())
}

#[divan::bench(args = [20, 200], sample_count = 300)]
fn aim_card(bencher: Bencher, combatants: usize) {
    let mut engine = battle(combatants).expect("the battle can be set up");
    bencher.bench_local(|| card(&mut engine).expect("the spell can be aimed"));
}

/// Groups of one friend and three foes, all with open numbers and different wounds, so that each has odds of its own.
fn battle(combatants: usize) -> Result<Engine> {
    let mut engine = Engine::new(Fight::default(), Dice::new(Seeded::new(1)));
    engine.without_rules().scene.settings.foe_stats = FoeStats::Open;
    for _ in 0..combatants / 4 {
        let mut group = Vec::new();
        for (name, side) in
            [("Knight", Side::Party), ("Ogre", Side::Foes), ("Troll", Side::Foes), ("Bugbear", Side::Foes)]
        {
            let sheet = Arc::new(engine.game().book().monsters().get(name).context(name)?.1.clone());
            let id = engine.without_rules().recruit(Recruit { name: name.parse()?, count: 1, side, sheet })?[0];
            engine.without_rules().get_mut(id)?.health.lose(id.0 % 23);
            group.push(id);
        }
        engine.without_rules().engage(&group, group[0], &mut Default::default())?;
    }
    Ok(engine)
}

fn card(engine: &mut Engine) -> Result<Card> {
    let spell = engine.game().book().spells().get("Fireball").context("Fireball")?.1.clone();
    let intent = Intent {
        action: spell.into(),
        caster: engine.fight().ids().first().copied(),
        count: Some(8),
        ..Intent::default()
    };
    let aiming = Aiming { intent, ..Aiming::default() };
    let cast = engine.preview(Authority { user: UserId(1), overrules: false }, aiming.clone())?;
    let target_choices = engine.targeting().target_choices(&cast, Viewer::Table, true);
    let offers: Vec<_> = target_choices.crowd.best().into_iter().enumerate().collect();
    let aim_odds =
        offers.iter().map(|(_, aim)| engine.targeting().aim_odds(&cast, &target_choices, &aim.targets())).collect();
    let advice = Advice { offers, aim_odds, fault: None, warnings: Vec::new(), protection: None, page: 0 };
    Ok(aim::card(
        Perspective { fight: engine.fight(), viewer: Viewer::Table },
        &cast,
        &aiming,
        &target_choices,
        &advice,
    ))
}
