//! What 3.5 rolls against one target: resistance, the attack, the chance to miss, the save.

use super::{
    attack,
    damage::Damage,
    immunity::{self, Immunity},
};
use crate::{
    engine::{Attempt, D20Roll, RollContext, Share},
    games::{
        Situation, StatName, Tag,
        classic::{Harm, Plan, PlannedRoll, Resistance},
        value_of,
    },
    grid::Cover,
    model::{
        Action, Combatant, CreatureType, OnSave, Reason, Refusal, RollDetail, Save, Shape,
        effect::{Modifier, Property, Quantity},
    },
};

/// All that one attempt may roll. Rolling and forecasting both read it, so they can't disagree.
pub struct Rolls<'a> {
    pub plan: Plan<'a>,
    /// Percentages of what would land that comes to nothing, each rolled by itself, and their causes.
    pub miss_chances: Vec<(u32, String)>,
    /// How many false images an attack may strike in the target's place.
    pub decoys: u32,
    /// Why the target takes the damage alone.
    pub spared: Option<RollDetail>,
    pub damage: Damage<'a>,
}

impl<'a> Rolls<'a> {
    pub fn of(attempt: &'a Attempt) -> Result<Rolls<'a>, Refusal> {
        let (action, plan) = (attempt.action, Plan::new(attempt)?);
        let damage = Damage::of(attempt, &plan.riders)?;
        let mut rolls = Rolls { plan, miss_chances: Vec::new(), decoys: 0, spared: None, damage };
        match immunity::of(attempt) {
            Some(Immunity::Whole(why)) => rolls.plan.barred = Some(why),
            Some(Immunity::Partial(why)) => rolls.spared = Some(why),
            None if action.tagged(Tag::WillingOnly) && !is_willing(attempt) => {
                rolls.plan.barred = Some(RollDetail::open("not willing"));
            }
            None => {}
        }
        // Healing asks for no consent: only the undead have cause to resist it.
        let is_welcome = rolls.plan.is_welcome() && (is_willing(attempt) || action.heal.is_some());
        if rolls.plan.barred.is_some() || is_welcome || mends(attempt) {
            return Ok(rolls);
        }
        let rating = immunity::is_resistible(attempt).then(|| spell_resistance(attempt)).flatten();
        rolls.plan.resistance = rating.map(|rating| Resistance::Spell { level: penetration(attempt), rating });
        rolls.plan.attack = action.attack.map(|_| attack::roll(attempt));
        let save = action.save.filter(|_| rolls.spared.is_none());
        rolls.plan.save = save.map(|kind| PlannedRoll { test: save_against(attempt, kind), against: Vec::new() });
        rolls.miss_chances.extend(attack::miss_chance(attempt));
        rolls.miss_chances.extend(immunity::may_pass_through(attempt).then(|| (50, "incorporeal".to_owned())));
        rolls.decoys = decoys(attempt);
        Ok(rolls)
    }

    /// Whether a spell that heals the living hurts this target.
    pub fn turns_healing(&self) -> bool {
        matches!(self.plan.harm, Harm::Healing)
    }
}

/// Whether a spell that hurts the living heals this target.
pub fn mends(attempt: &Attempt) -> bool {
    attempt.action.tagged(Tag::HealsUndead) && attempt.target.sheet.traits.is(CreatureType::Undead)
}

/// Whether a spell that smites one alignment meets a creature of another.
pub fn is_neutral_to(attempt: &Attempt) -> bool {
    let is_aligned = |id| attempt.target.feature(id).is_some();
    value_of!(attempt.action.tags, Tag::Smites).is_some_and(|alignment| !alignment.feature().is_some_and(is_aligned))
}

fn spell_resistance(attempt: &Attempt) -> Option<i32> {
    let given = attempt.context().modifiers(attempt.target, &[Quantity::SpellResistance]);
    given.iter().map(|it| it.number()).chain(attempt.target.sheet.traits.number(StatName::SpellResistance)).max()
}

fn penetration(attempt: &Attempt) -> i32 {
    let added = attempt.actor.into_iter().flat_map(|it| attempt.context().modifiers(it, &[Quantity::Penetration]));
    attempt.values.level as i32 + added.map(|it| it.number()).sum::<i32>()
}

fn decoys(attempt: &Attempt) -> u32 {
    let can_be_fooled = |actor: &Combatant| !actor.is(Property::CantSee) && !actor.is(Property::Blindsight);
    if attempt.action.attack.is_none() || !attempt.actor.is_none_or(can_be_fooled) {
        return 0;
    }
    let images = attempt.context().modifiers_where(attempt.target, |it| *it == Modifier::DecoysByD20);
    images.iter().find_map(|it| it.from.condition()).map_or(0, |it| it.level_of_stack().clamp(1, 19) as u32)
}

pub fn save<'a>(context: &RollContext<'a>, target: &'a Combatant, save: Save, dc: i32) -> D20Roll {
    let mut test = D20Roll {
        bonus: target.sheet.save(save),
        against: dc,
        one_fails: true,
        twenty_passes: true,
        ..D20Roll::default()
    };
    test.apply(&context.modifiers(target, &[Quantity::Saves, Quantity::Save(save)]));
    test
}

fn save_against(attempt: &Attempt, kind: Save) -> D20Roll {
    let action = attempt.action;
    let mut test = save(
        &attempt.context(),
        attempt.target,
        kind,
        action.dc.or(attempt.values.dc).unwrap_or(crate::games::dnd35::USUAL_DC),
    );
    if attempt.situated(Situation::ForgoesSave) {
        return D20Roll { certain: Some(false), reasons: vec![Reason::Words("forgoes its save".into())], ..test };
    }
    test.adjust(kind == Save::Ref && !gets_round_cover(action), cover_bonus(attempt) / 2, "cover");
    test.adjust(action.attack.is_none(), attempt.values.adjustment(), "circumstance");
    test
}

/// What a failed and a passed save leave of the damage.
pub fn shares(attempt: &Attempt) -> [(Share, &'static str); 2] {
    let (action, target) = (attempt.action, attempt.target);
    if action.tagged(Tag::NegatesAsRaised) && attempt.values.repeats.is_none() {
        return [(Share::All, ""), (Share::Nothing, "saved")];
    }
    let cramped =
        target.is(Property::Helpless) || target.is(Property::CantEvade) || attempt.situated(Situation::NoEvasion);
    let evades = action.save == Some(Save::Ref) && action.on_save == OnSave::Half && !cramped;
    let sheltered = cover_bonus(attempt) > 4 && !gets_round_cover(action);
    let evasion = attempt.half_damage_rules();
    let from = |wanted: fn(&Modifier) -> bool| {
        let found = evasion.iter().find(|applied| wanted(applied.modifier)).map(|applied| applied.from.id().name());
        found.or(sheltered.then_some("improved cover")).filter(|_| evades)
    };
    [
        from(|it| matches!(it, Modifier::HalfDamageOnFail(_))).map_or((Share::All, ""), |why| (Share::Half, why)),
        from(|it| matches!(it, Modifier::NoDamageOnPass(_)))
            .map_or((action.on_save.into(), "saved"), |why| (Share::Nothing, why)),
    ]
}

/// The caster's own side is taken to consent unless somebody says otherwise.
fn is_willing(attempt: &Attempt) -> bool {
    let target = attempt.target;
    let friendly = attempt.actor.is_some_and(|actor| actor.side == target.side);
    let consents = friendly || attempt.situated(Situation::Willing) || target.is(Property::Consents);
    target.is(Property::Senseless) || consents && !attempt.situated(Situation::Unwilling)
}

/// To AC. Reflex saves get half as much.
pub fn cover_bonus(attempt: &Attempt) -> i32 {
    match attempt.cover() {
        cover if cover >= Cover::ThreeQuarters || attempt.situated(Situation::ImprovedCover) => 8,
        cover if cover == Cover::Half || attempt.situated(Situation::Cover) => 4,
        _ => 0,
    }
}

fn gets_round_cover(action: &Action) -> bool {
    action.area.as_ref().is_some_and(|area| area.corners || matches!(area.shape, Shape::Spread | Shape::Cylinder))
}
