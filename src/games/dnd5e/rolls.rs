//! 5e's saves and attack rolls: the data's modifiers, with ranks, range and cover.

use smallvec::{SmallVec, smallvec};

use crate::{
    engine::{Advantage, Applied, Attempt, D20Roll, DamageBonus, RollContext},
    games::{Situation, Tag},
    grid::Cover,
    model::{
        AttackKind, Combatant, Rank, Ranks, Save, Skill, Test,
        effect::{Modifier, Quantity, Topics},
    },
};

/// A save or a check, with the creature's own modifiers.
pub fn test<'a>(context: &RollContext<'a>, creature: &'a Combatant, test: Test, dc: i32) -> D20Roll {
    let mut roll = D20Roll { bonus: creature.sheet.bonus(test), against: dc, ..D20Roll::default() };
    roll.apply(
        &RollContext { proficient: creature.sheet.is_proficient(test), ..*context }
            .modifiers(creature, &quantities(test)),
    );
    roll
}

pub fn quantities(test: Test) -> SmallVec<[Quantity; 3]> {
    match test {
        Test::Save(save) => smallvec![Quantity::Saves, Quantity::Save(save)],
        Test::Check(ability) => smallvec![Quantity::Checks, Quantity::AbilityCheck(ability)],
        Test::Skill(skill) => {
            smallvec![Quantity::Checks, Quantity::AbilityCheck(skill.ability()), Quantity::SkillCheck(skill)]
        }
    }
}

/// The save, or the best of what may be rolled in its place.
pub fn test_against(attempt: &Attempt, ability: Save) -> Test {
    let best = attempt.action.best_of.iter().rev().max_by_key(|test| attempt.target.sheet.bonus(**test));
    best.copied().unwrap_or(Test::Save(ability))
}

/// The save against an attack or a spell. `situation` sways it only where there is no attack roll for it to sway.
pub fn save_against(attempt: &Attempt, ability: Save) -> D20Roll {
    let watchers = attempt.fight.all().filter(|c| c.side.opposes(attempt.target.side) && c.is_able() && !c.hidden);
    let passive = || watchers.map(|c| c.sheet.passive(Skill::Perception)).max().unwrap_or(10);
    let dc = attempt.action.tagged(Tag::AgainstPassive).then(passive).or(attempt.action.dc).or(attempt.values.dc);
    let (context, rolled) = (attempt.context(), test_against(attempt, ability));
    let mut test = test(&context, attempt.target, rolled, dc.unwrap_or(super::USUAL_DC));
    if let Some(actor) = attempt.actor.filter(|_| !rolled.is_a_check()) {
        test.apply(&context.modifiers(actor, &[Quantity::SavesAgainst]));
    }
    if attempt.action.attack.is_none() && test.certain.is_none() {
        situate(&mut test, attempt);
        test.adjust(rolled == Test::Save(Save::Dex), cover(attempt), "cover");
    }
    test
}

pub fn attack<'a>(attempt: &Attempt<'a>) -> D20Roll {
    let mut test = D20Roll {
        bonus: attempt.action.to_hit.unwrap_or(0),
        against: attempt.target.sheet.ac.unwrap_or(10),
        one_fails: true,
        twenty_passes: true,
        ..D20Roll::default()
    };
    let context = RollContext { adjacent: is_adjacent(attempt), ..attempt.context() };
    situate(&mut test, attempt);
    test.apply(&context.modifiers(attempt.target, &[Quantity::Ac, Quantity::AttacksAgainst]));
    test.raise_ac(true, cover(attempt), "cover");
    let Some(actor) = attempt.actor else { return test };

    test.apply(&context.modifiers(actor, &[Quantity::Attacks]));
    test.add_advantage(attempt.target.is_in_hiding(), Advantage::DISADVANTAGE, "target unseen");
    test.add_advantage(
        (actor.hidden || actor.is_in_hiding()) && !attempt.adjustments.given_away,
        Advantage::ADVANTAGE,
        "unseen",
    );
    if attempt.action.attack == Some(AttackKind::Ranged) {
        hinder_shot(&mut test, attempt, actor);
    }
    let (own, others) =
        (Topics::BOOSTS | Quantity::Damage.into() | Quantity::DamageOnMiss.into(), Quantity::DamageAgainst.into());
    if attempt.action.damage.is_some() && (context.may_find(actor, own) || context.may_find(attempt.target, others)) {
        let context = RollContext { advantage: test.advantage, ..context };
        add_damage_bonuses(&mut test, attempt, actor, context);
    }
    test
}

fn add_damage_bonuses<'a>(test: &mut D20Roll, attempt: &Attempt<'a>, actor: &'a Combatant, context: RollContext<'a>) {
    let bonuses = |context: RollContext<'a>| {
        let mut all = context.modifiers(actor, damage_quantities(attempt));
        all.append(&mut context.modifiers(attempt.target, &[Quantity::DamageAgainst]));
        all
    };
    for applied in bonuses(context) {
        test.on_hit.extend(damage_bonus(&applied, actor));
    }
    if context.may_find(actor, Topics::CRITICALS) || context.may_find(attempt.target, Topics::CRITICALS) {
        for applied in bonuses(RollContext { critical: true, ..context }).iter().filter(|it| it.is_for_criticals()) {
            test.on_critical.extend(damage_bonus(applied, actor).filter(|it| !test.on_hit.contains(it)));
        }
    }
    for applied in context.modifiers(actor, &[Quantity::DamageOnMiss]) {
        test.on_miss.extend(damage_bonus(&applied, actor));
    }
}

pub fn damage_quantities(attempt: &Attempt) -> &'static [Quantity] {
    if attempt.action.is_spell() { &[Quantity::Damage, Quantity::SpellDamage] } else { &[Quantity::Damage] }
}

pub fn damage_bonus(applied: &Applied, actor: &Combatant) -> Option<DamageBonus> {
    let Modifier::Add { damage_type, .. } = applied.modifier else { return None };
    let dice = applied.value().filter(|value| value.number() != 0)?.expr().ok()?;
    Some(DamageBonus {
        label: applied.label(),
        dice: damage_type.map(|kind| dice.or_type(kind)).unwrap_or(dice),
        spends: applied.spends(actor),
    })
}

fn hinder_shot(test: &mut D20Roll, attempt: &Attempt, actor: &Combatant) {
    match attempt.adjustments.sightline {
        Some(sightline) => {
            test.add_advantage(sightline.enemy_adjacent, Advantage::DISADVANTAGE, "shooting in mêlée");
            let usual = attempt.action.range.as_ref().and_then(|range| range.amount.constant());
            test.add_advantage(
                usual.is_some_and(|usual| i64::from(sightline.feet) > usual),
                Advantage::DISADVANTAGE,
                "long range",
            );
        }
        None => {
            let fight = attempt.fight;
            let pressed = fight.scene.settings.ranks == Ranks::Strict || fight.is_openly_threatened(actor);
            test.add_advantage(
                pressed && actor.standing.rank == Rank::Front,
                Advantage::DISADVANTAGE,
                "shooting from the front",
            );
        }
    }
}

/// Within 5 feet. Unlike [`Attempt::is_close`], a mêlée attack from the middle rank is not.
fn is_adjacent(attempt: &Attempt) -> bool {
    let by_groups = |actor: &Combatant| {
        let in_front = [actor, attempt.target].iter().all(|c| c.standing.rank == Rank::Front);
        // The odds are asked for before a mêlée attack has closed in.
        let closes = attempt.action.attack == Some(AttackKind::Melee) && attempt.action.reach.is_some();
        in_front && (closes || actor.shares_a_group_with(attempt.target))
    };
    attempt.adjustments.sightline.map_or_else(|| attempt.actor.is_some_and(by_groups), |sightline| sightline.adjacent)
}

fn situate(test: &mut D20Roll, attempt: &Attempt) {
    test.add_advantage(attempt.situated(Situation::Advantage), Advantage::ADVANTAGE, "called");
    test.add_advantage(attempt.situated(Situation::Disadvantage), Advantage::DISADVANTAGE, "called");
}

fn cover(attempt: &Attempt) -> i32 {
    match () {
        () if attempt.action.tagged(Tag::IgnoresCover) => 0,
        () if attempt.situated(Situation::ThreeQuartersCover) || attempt.cover() >= Cover::ThreeQuarters => 5,
        () if attempt.situated(Situation::HalfCover) || attempt.cover() == Cover::Half => 2,
        () => 0,
    }
}
