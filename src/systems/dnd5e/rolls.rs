//! What conditions, traits, ranks and cover do to 5e's saves and attack rolls.

use crate::{
    catalog::{Attack, Condition, Condition::*, Feature, Save},
    fight::{Combatant, Fight, Life, Rank, Ranks},
    systems::{Blow, Cover, Edge, Source, Test},
};

/// Without a `save` it is a death save.
pub fn save(fight: &Fight, target: &Combatant, save: Option<Save>, dc: i32, source: Source) -> Test {
    let conscious = |c: &&Combatant| c.health.life == Life::Up && !c.has(&Unconscious);
    let allies = fight.mates(target).filter(|mate| mate.side == target.side).chain([target]).filter(conscious);
    let aura = allies.filter_map(|ally| ally.sheet.traits.number("aura of protection")).max();
    let bonus = save.map_or(0, |save| target.sheet.save(save)) + aura.unwrap_or(0);
    let mut test = Test { bonus, against: dc, dice: luck(target), ..Test::default() };

    let helpless = [Paralyzed, Stunned, Petrified, Unconscious].into_iter().find(|condition| target.has(condition));
    if let (Some(condition), Some(Save::Str | Save::Dex)) = (helpless, save) {
        return Test { certain: Some(false), reasons: vec![condition.to_string()], ..test };
    }
    let resistant = source.magical && target.sheet.traits.has(Feature::MagicResistance);
    test.sway(resistant, Edge::ADVANTAGE, Feature::MagicResistance);
    if save == Some(Save::Dex) {
        sway_by(&mut test, target, &[Hasted], Edge::ADVANTAGE);
        test.sway(is_dodging(target), Edge::ADVANTAGE, Dodging);
        sway_by(&mut test, target, &[Restrained], Edge::DISADVANTAGE);
        test.bonus -= if target.has(&Slowed) { 2 } else { 0 };
    }
    test.sway(save == Some(Save::Str) && target.has(&Raging), Edge::ADVANTAGE, Raging);
    test
}

/// The save against a blow. `situation` sways it only where there is no attack roll for it to sway.
pub fn save_against(blow: &Blow, ability: Save) -> Test {
    let dc = blow.spell.dc.or(blow.terms.dc).unwrap_or(super::USUAL_DC);
    let source = Source { magical: blow.spell.is_magical(), ..blow.source() };
    let mut test = save(blow.fight, blow.target, Some(ability), dc, source);
    if blow.spell.attack.is_none() && test.certain.is_none() {
        situate(&mut test, blow);
        test.adjust(ability == Save::Dex, cover(blow), "cover");
    }
    test
}

pub fn attack(blow: &Blow) -> Test {
    let (fight, target) = (blow.fight, blow.target);
    let wards = [(Shielded, 5), (Warded, 2), (Hasted, 2), (Slowed, -2)];
    let warded: i32 = wards.iter().filter(|(condition, _)| target.has(condition)).map(|(_, bonus)| bonus).sum();
    let mut test = Test {
        bonus: blow.spell.to_hit.unwrap_or(0),
        against: target.sheet.ac.unwrap_or(10) + warded + cover(blow),
        one_fails: true,
        twenty_passes: true,
        ..Test::default()
    };
    situate(&mut test, blow);
    for condition in [Blinded, Paralyzed, Petrified, Restrained, Stunned, Unconscious, Outlined, Guided] {
        test.sway(target.has(&condition), Edge::ADVANTAGE, format_args!("target {condition}"));
    }
    test.sway(target.has(&Invisible) && !target.has(&Outlined), Edge::DISADVANTAGE, "target invisible");
    test.sway(target.has(&Blurred), Edge::DISADVANTAGE, "target blurred");
    test.sway(is_dodging(target), Edge::DISADVANTAGE, "target dodging");

    let Some(actor) = blow.actor else { return test };
    test.dice = luck(actor);
    sway_by(&mut test, actor, &[Blinded, Frightened, Poisoned, Prone, Restrained, Mocked], Edge::DISADVANTAGE);
    test.sway(actor.hidden && !blow.tweaks.given_away || actor.has(&Invisible), Edge::ADVANTAGE, "unseen");
    let flanked = fight
        .mates(target)
        .any(|mate| mate.id != actor.id && mate.side == actor.side && mate.is_able() && !mate.hidden);
    test.sway(flanked && actor.sheet.traits.has(Feature::PackTactics), Edge::ADVANTAGE, Feature::PackTactics);

    let ranged = blow.spell.attack == Some(Attack::Ranged);
    let pressed = fight.scene.settings.ranks == Ranks::Strict || fight.threats(actor).any(|threat| !threat.hidden);
    match blow.tweaks.bearing.filter(|_| ranged) {
        Some(bearing) => {
            test.sway(bearing.pressed, Edge::DISADVANTAGE, "shooting in mêlée");
            let usual = blow.spell.range.as_ref().and_then(|range| range.amount.constant());
            test.sway(usual.is_some_and(|usual| i64::from(bearing.feet) > usual), Edge::DISADVANTAGE, "long range");
        }
        None => test.sway(
            ranged && pressed && actor.standing.rank == Rank::Front,
            Edge::DISADVANTAGE,
            "shooting from the front",
        ),
    }

    let in_front = [actor, target].iter().all(|c| c.standing.rank == Rank::Front);
    // The odds are asked for before a mêlée attack has closed in.
    let closes = !ranged && blow.spell.reach.is_some();
    let adjacent = in_front && (closes || actor.group.is_some() && actor.group == target.group);
    let adjacent = blow.tweaks.bearing.map_or(adjacent, |bearing| bearing.adjacent);
    test.sway(target.has(&Prone), if adjacent { Edge::ADVANTAGE } else { Edge::DISADVANTAGE }, "target prone");
    test.crushing = adjacent && (target.has(&Paralyzed) || target.has(&Unconscious));
    test
}

fn sway_by(test: &mut Test, roller: &Combatant, conditions: &[Condition], edge: Edge) {
    conditions.iter().for_each(|condition| test.sway(roller.has(condition), edge, condition));
}

fn situate(test: &mut Test, blow: &Blow) {
    test.sway(blow.situated("advantage"), Edge::ADVANTAGE, "called");
    test.sway(blow.situated("disadvantage"), Edge::DISADVANTAGE, "called");
}

/// Dodging takes being able to move.
fn is_dodging(combatant: &Combatant) -> bool {
    combatant.has(&Dodging) && combatant.is_able() && !combatant.has(&Grappled) && !combatant.has(&Restrained)
}

/// Bless and Bane.
fn luck(roller: &Combatant) -> Vec<i32> {
    [(Blessed, 4), (Baned, -4)].iter().filter(|(condition, _)| roller.has(condition)).map(|(_, sides)| *sides).collect()
}

fn cover(blow: &Blow) -> i32 {
    match () {
        () if blow.spell.tagged("ignores cover") => 0,
        () if blow.situated("three quarters cover") || blow.cover() >= Cover::ThreeQuarters => 5,
        () if blow.situated("half cover") || blow.cover() == Cover::Half => 2,
        () => 0,
    }
}
