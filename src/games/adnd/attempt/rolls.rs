//! What AD&D rolls against one target: magic resistance, THAC0 against AC, and the target's own save number.

use super::{attack, immunity};
use crate::{
    dice::Expr,
    engine::{Attempt, CastValues, D20Roll, DamageSteps, RollContext, Share},
    games::{
        Situation, StatName, Tag,
        adnd::{classes, turning, weapons},
        classic::{Harm, HitDice, Plan, PlannedRoll, Resistance},
        value_of,
    },
    model::{
        Action, Combatant, CreatureType, Reason, Refusal, RollDetail, Save, Size,
        effect::{Modifier, Quantity},
    },
};

/// All that one attempt may roll. Rolling and forecasting both read it, so they can't disagree.
pub struct Rolls<'a> {
    pub plan: Plan<'a>,
    /// Why nothing happens to this target.
    pub barred: Option<Vec<RollDetail>>,
    /// Why the target takes a hit's damage alone.
    pub spared: Option<&'static str>,
    /// The save that the attacker must pass first, and the name of what asks for it.
    pub ward: Option<(String, PlannedRoll)>,
    /// How many false images an attack may strike in the target's place.
    pub decoys: u32,
    /// Dice for this target alone, in place of the action's.
    pub own_damage: Option<Expr>,
    /// What has changed those dice.
    pub bonuses: Vec<RollDetail>,
    /// The target dies if the action takes hold.
    pub slays: bool,
    steps: DamageSteps<'a>,
}

impl<'a> Rolls<'a> {
    pub fn of(attempt: &'a Attempt) -> Result<Rolls<'a>, Refusal> {
        let (action, target, plan) = (attempt.action, attempt.target, Plan::new(attempt)?);
        let large = value_of!(action.tags, Tag::LargeTake).filter(|_| target.sheet.size() >= Size::Large);
        let mut rolls = Rolls {
            barred: plan.barred.clone().map(|why| vec![why]).or_else(|| immunity::whole(attempt)),
            spared: immunity::partial(action, target),
            ward: None,
            decoys: 0,
            own_damage: if let Harm::Own(own) = &plan.harm { Some(own) } else { large }.cloned(),
            bonuses: Vec::new(),
            slays: action.tagged(Tag::Slays) || turning::destroys(action, attempt.values.level, target),
            steps: steps(attempt),
            plan,
        };
        if rolls.barred.is_some() || rolls.plan.is_welcome() {
            return Ok(rolls);
        }
        rolls.plan.resistance = resistance(attempt);
        rolls.plan.save = action.save.filter(|_| rolls.spared.is_none()).map(|kind| save_against(attempt, kind));
        rolls.ward = ward(attempt);
        if action.attack.is_some() {
            rolls.plan.attack = Some(attack::roll(attempt));
            rolls.decoys = decoys(attempt);
            rolls.add_bonuses()?;
        }
        if action.tagged(Tag::KillsByHitDice) {
            rolls.poison();
        }
        if let Some(damage) = action.damage.as_ref().filter(|_| action.tagged(Tag::ChainFades)) {
            rolls.own_damage = fewer_dice(damage, attempt.adjustments.place.after);
            rolls.barred = rolls.own_damage.is_none().then(|| vec![RollDetail::open("no dice left")]);
        }
        Ok(rolls)
    }

    pub fn steps_after(&self, passed: bool) -> DamageSteps<'a> {
        self.steps.clone().saved(passed, self.plan.attempt.action.on_save)
    }

    /// A hit never deals less than this.
    pub fn least(&self) -> u32 {
        self.plan.attack.is_some().into()
    }

    /// Whether the dice of its damage are dealt at all. Cloudkill's are only for those whom it can't kill.
    pub fn deals_damage(&self) -> bool {
        !(self.slays && self.plan.attempt.action.tagged(Tag::KillsByHitDice))
    }

    fn add_bonuses(&mut self) -> Result<(), Refusal> {
        let (attempt, context) = (self.plan.attempt, self.plan.attempt.context());
        let own = attempt.actor.into_iter().flat_map(|actor| context.modifiers(actor, &[Quantity::Damage]));
        for bonus in own.chain(context.modifiers(attempt.target, &[Quantity::DamageAgainst])) {
            let damage = self.own_damage.as_ref().or(attempt.action.damage.as_ref());
            let (Modifier::Add { damage_type, .. }, Some(value), Some(damage)) =
                (bonus.modifier, bonus.value(), damage)
            else {
                continue;
            };
            self.own_damage = Some(match (damage_type.or(damage.types().first().copied()), value.count) {
                (_, 0) if damage_type.is_none() => weapons::with_bonus(damage, value.flat.into())?,
                (Some(kind), _) => damage.plus(&value.expr()?.or_type(kind))?,
                (None, _) => damage.plus(&value.expr()?)?,
            });
            self.bonuses.push(RollDetail::actor(format!("({})", bonus.label())));
        }
        Ok(())
    }

    /// Cloudkill: the weakest die, the middling save or die, and the rest take its damage with no save.
    fn poison(&mut self) {
        let hit_dice = HitDice::of(&self.plan.attempt.target.sheet);
        self.slays = hit_dice <= HitDice::new(6, 0);
        self.plan.save = self.plan.save.take().filter(|_| self.slays);
        if let Some(save) = &mut self.plan.save {
            save.test.adjust(hit_dice <= HitDice::new(5, 1), -4, "for its Hit Dice");
            deny_under(&mut save.test, hit_dice, HitDice::new(4, 1));
        }
    }
}

/// The first category that fits.
pub fn category(save: Save, values: &CastValues) -> Save {
    if values.situated(Situation::Wand) { save.min(Save::Wand) } else { save }
}

pub fn save<'a>(context: &RollContext<'a>, target: &'a Combatant, save: Save) -> PlannedRoll {
    let needed = classes::save_number(target, save);
    let mut test =
        D20Roll { bonus: target.sheet.save(save), against: needed.number, one_fails: true, ..D20Roll::default() };
    test.apply(&context.modifiers(target, &[Quantity::Saves, Quantity::Save(save)]));
    PlannedRoll { test, against: vec![RollDetail::target(format!("needs {} ({})", needed.number, needed.source))] }
}

fn save_against(attempt: &Attempt, kind: Save) -> PlannedRoll {
    let (action, context) = (attempt.action, attempt.context());
    let mut planned = save(&context, attempt.target, category(kind, attempt.values));
    let test = &mut planned.test;
    attempt.actor.inspect(|actor| test.apply(&context.modifiers(actor, &[Quantity::SavesAgainst])));
    let own = action.tags.iter().map(|tag| match tag {
        Tag::SaveBonus(bonus) => i32::from(*bonus),
        Tag::SavePenalty(penalty) => -i32::from(*penalty),
        Tag::SavePenaltyByTargets(penalties) => -penalties.with_others(attempt.adjustments.place.others),
        _ => 0,
    });
    test.adjust(true, own.sum(), &action.name.to_lowercase());
    test.adjust(action.attack.is_none(), attempt.values.adjustment(), "circumstance");
    test.adjust(action.area.is_some() && action.damage.is_some(), attack::cover(attempt), "cover");
    if let Some(least) = value_of!(action.tags, Tag::SavesFrom) {
        deny_under(test, HitDice::of(&attempt.target.sheet), *least);
    }
    planned
}

fn deny_under(save: &mut D20Roll, hit_dice: HitDice, least: HitDice) {
    if hit_dice < least {
        (save.certain, save.reasons) =
            (Some(false), vec![Reason::Words(format!("under {least} Hit Dice, so no save"))]);
    }
}

/// It is no help against a magic weapon, and is lowered for a friend's good offices.
fn resistance(attempt: &Attempt) -> Option<Resistance> {
    let action = attempt.action;
    let is_welcome = !action.is_harmful()
        && !action.tagged(Tag::Hostile)
        && attempt.actor.is_some_and(|actor| actor.side == attempt.target.side);
    let applies = action.is_magical()
        && !action.is_weapon()
        && !is_welcome
        && !action.tagged(Tag::NoMagicResistance)
        && !attempt.situated(Situation::LoweredMr);
    let listed = attempt.target.sheet.traits.number(StatName::MagicResistance).filter(|_| applies)?;
    // The first edition rates it against a caster of 11th level.
    let shift = if attempt.situated(Situation::FirstEditionMr) { 5 * (11 - attempt.values.level as i32) } else { 0 };
    Some(Resistance::Magic { percent: (listed + shift).clamp(0, 100).unsigned_abs() })
}

fn ward(attempt: &Attempt) -> Option<(String, PlannedRoll)> {
    let singles_out = attempt.action.is_harmful() && attempt.action.area.is_none() && !attempt.is_on_self();
    let actor = attempt.actor.filter(|_| singles_out)?;
    let wards = attempt.context().modifiers_where(attempt.target, |it| matches!(it, Modifier::Ward(_)));
    let (ward, context) = (wards.first()?, RollContext { magical: true, ..RollContext::plain(attempt.fight) });
    let Modifier::Ward(kind) = ward.modifier else { return None };
    Some((ward.label(), save(&context, actor, *kind)))
}

fn decoys(attempt: &Attempt) -> u32 {
    let images = attempt.context().modifiers_where(attempt.target, |it| *it == Modifier::DecoysByD20);
    images.iter().find_map(|it| it.from.condition()).map_or(0, |it| it.level_of_stack().clamp(1, 19) as u32)
}

fn steps<'a>(attempt: &Attempt<'a>) -> DamageSteps<'a> {
    let is_doubled = attempt.action.tagged(Tag::UndeadDouble) && attempt.target.sheet.traits.is(CreatureType::Undead);
    let steps = DamageSteps::of(attempt).scaled(if is_doubled { Share::Double } else { Share::All }, "undead");
    let halvings =
        attempt.context().modifiers_where(attempt.target, |it| *it == Modifier::Halve(Quantity::DamageTaken));
    halvings.iter().fold(steps, |steps, _| steps.scaled(Share::Half, "resisted"))
}

/// How much of a spell's pool a target takes; none if it is beyond the spell.
pub fn pool_cost(action: &Action, target: &Combatant) -> Option<u32> {
    let hit_dice = crate::games::classic::pool_cost(action, target)?;
    let has_more_hp = value_of!(action.tags, Tag::NeedsAtMost).is_some_and(|most| target.health.current() > *most);
    Some(match hit_dice {
        _ if has_more_hp || turning::is_beyond(action, target) || immunity::partial(action, target).is_some() => {
            return None;
        }
        _ if action.tagged(Tag::TurnsUndead) => 1,
        _ if action.tagged(Tag::PoolOfHitPoints) => target.health.current().max(1),
        _ if !action.tagged(Tag::PoolInBands) => hit_dice,
        ..2 => 1,
        2..4 => 4,
        4..7 => 8,
        7.. => 10,
    })
}

/// The damage with dice taken from its first group; none once they have run out.
fn fewer_dice(damage: &Expr, fewer: u32) -> Option<Expr> {
    let text = damage.to_string();
    let Some((count, rest)) = text.split_once('d').and_then(|(count, rest)| Some((count.parse::<u32>().ok()?, rest)))
    else {
        return Some(damage.clone());
    };
    format!("{}d{rest}", count.checked_sub(fewer).filter(|left| *left > 0)?).parse().ok()
}
