//! What an ability would do to one target, in hit points: damage that is felt, and turns that are taken away or gained.

use std::borrow::Cow;

use crate::{
    dice::Expr,
    engine::{Adjustments, Attempt, CastValues, Sightline, TargetOdds, Targeting},
    games::Tag,
    model::{
        Action, ActiveCondition, AttackKind, Cause, Combatant, Condition, Fight, Guard, Life, Sheet, VisibleHealth,
        ZoneMoment,
        effect::{
            Consequence, Cost, Damage, Effect, Filter, Modifier, Occurrence, Property, Quantity, Rule, RuleKind,
            TriggerEffect, Whom,
        },
    },
};

/// How long a fight is expected to go on, in rounds.
pub const HORIZON: f64 = 3.0;
/// Anything that is worth less is not worth doing.
pub const LEAST_WORTH: f64 = 0.01;
/// The share of attacks that land, where no target is known.
const USUAL_CHANCE: f64 = 0.6;
/// In hit points. It is enough for a weapon to be used where there is nothing better.
const UNKNOWN_HARM: f64 = 0.5;
/// Too little for anyone to be healed for it, but enough to be taken in by a spell that has room.
const WORTH_A_SPARE_TARGET: f64 = 0.001;

#[derive(Debug, Clone, Copy, Default)]
pub struct Worth {
    /// What the target loses. Help is negative.
    pub harm: f64,
    pub drops: f64,
}

/// The damage that a combatant's usual turn deals.
pub fn threat(fight: &Fight, it: &Combatant) -> f64 {
    let can_cast = !it.sheet.spells.is_empty() && it.sheet.beneath.is_none();
    let spells = if can_cast { 4.0 + 2.5 * f64::from(it.sheet.level.unwrap_or(1)) } else { 0.0 };
    threat_with_weapons(fight, it).max(USUAL_CHANCE * spells)
}

fn threat_with_weapons(fight: &Fight, it: &Combatant) -> f64 {
    threat_of_blows(&it.sheet, &|weapon| Targeting { fight }.usual_attacks(it, weapon))
}

/// The same by a sheet's weapons alone. One that needs a hold or the like counts only as part of a Multiattack.
pub fn threat_of_blows(sheet: &Sheet, attacks: &dyn Fn(&Action) -> u32) -> f64 {
    let damage = |action: &Action| mean(&action.damage) + mean(&action.rider) / 2.0;
    let ready = sheet.weapons().filter(|weapon| weapon.requires.is_empty());
    let each = ready.map(|weapon| damage(weapon) * f64::from(attacks(weapon)));
    (USUAL_CHANCE * each.fold(sheet.multiattack_weapons().map(|weapon| damage(weapon)).sum(), f64::max)).max(1.0)
}

/// The share of a turn's worth that an effect gains its bearer each round, or if negative loses it.
pub fn sway(effect: &Effect) -> f64 {
    // A rule that asks about the roll holds only now and then, unless it asks only for its bearer's usual blow.
    let is_usual = |it: &Filter| matches!(it, Filter::Melee | Filter::Strength | Filter::ItsTurn);
    let holds = |rule: &Rule| {
        rule.filters.is_empty()
            || rule.modifier().is_some_and(|it| it.is_to(&[Quantity::Attacks])) && rule.filters.iter().all(is_usual)
    };
    let weighed = |rule: &Rule| sway_of(rule) * if holds(rule) { 1.0 } else { 0.7 };
    effect.rules.iter().map(weighed).sum::<f64>().clamp(-1.0, 1.0)
}

pub fn sway_of(rule: &Rule) -> f64 {
    let helps = |quantity: &Quantity| match quantity {
        Quantity::Attacks | Quantity::Ac | Quantity::Damage => 1.0,
        Quantity::AttacksAgainst | Quantity::DamageAgainst | Quantity::DamageTaken => -0.8,
        Quantity::Saves => 0.3,
        Quantity::AttackCount => 4.0,
        _ => 0.0,
    };
    match &rule.kind {
        RuleKind::Property(Property::CantAct | Property::LosesTurn | Property::Flees | Property::Obeys) => -1.0,
        RuleKind::Property(Property::SparesSource) => -0.3,
        RuleKind::Property(Property::CantAttack) => -0.8,
        RuleKind::Property(Property::CantMove) => -0.05,
        RuleKind::Modifier(Modifier::Advantage(quantity)) => 0.3 * helps(quantity),
        RuleKind::Modifier(Modifier::Disadvantage(quantity) | Modifier::Halve(quantity)) => -0.3 * helps(quantity),
        RuleKind::Modifier(Modifier::Add { amount, to, .. }) => {
            let size = f64::from(amount.value(|_| Some(3.into())).number());
            (0.06 * size).clamp(-0.3, 0.3) * helps(to)
        }
        RuleKind::Modifier(Modifier::DecoysByD20 | Modifier::DecoysByD6) => 0.3,
        RuleKind::Defence(defence) if matches!(defence.guard, Guard::Resist | Guard::Immune) => 0.08,
        RuleKind::Trigger(..)
            if rule.trigger_effects().iter().any(|it| it.is_on_owner() && matches!(it.what, Consequence::Take(_))) =>
        {
            -0.3
        }
        _ => 0.0,
    }
}

/// The mean damage that an effect's triggers deal to someone, at the moments that `counts`.
pub fn damage_to(effect: &Effect, whom: Whom, counts: fn(Occurrence) -> bool) -> f64 {
    let rules = effect.rules.iter().filter(|rule| matches!(rule.kind, RuleKind::Trigger(on, _) if counts(on)));
    let mean_of = |effect: &TriggerEffect| match &effect.what {
        Consequence::Take(Damage(amount, _)) if effect.on == whom => {
            mean(&amount.value(|_| Some(3.into())).expr().ok())
        }
        _ => 0.0,
    };
    rules.flat_map(Rule::trigger_effects).map(mean_of).sum()
}

/// One use of an action, with all that the odds need.
#[derive(Clone, Copy)]
pub struct Use<'a> {
    pub fight: &'a Fight,
    pub actor: &'a Combatant,
    /// As the actor knows it.
    pub target: &'a Combatant,
    /// The target's.
    pub threat: f64,
    pub values: &'a CastValues,
    pub sightline: Option<Sightline>,
}

impl Use<'_> {
    /// What is left of a routine goes to the next enemy, so only each blow is capped by the target's hit points.
    pub fn routine<'w>(self, weapons: impl Iterator<Item = &'w Action>) -> Worth {
        let (mut sum, mut hold) = (Worth::default(), None);
        for weapon in weapons {
            let (blow, chance) = match hold.filter(|_| !weapon.requires.is_empty() && self.first_part(weapon).is_none())
            {
                Some(hold) => self.once_held(hold, weapon),
                None => (self.harm(weapon), 1.0),
            };
            sum.harm += chance * blow.harm;
            sum.drops = 1.0 - (1.0 - sum.drops) * (1.0 - chance * blow.drops);
            hold = weapon.escape.as_ref().map(|_| weapon).or(hold);
        }
        sum
    }

    /// The harm of a blow on a target that an earlier one has seized, and the chance that it has.
    fn once_held(self, hold: &Action, weapon: &Action) -> (Worth, f64) {
        let (mut target, holder) = (self.target.clone(), Some(self.actor.id));
        let seized = |it: &Condition| ActiveCondition {
            source: holder,
            grip: holder,
            ..ActiveCondition::new(it.clone(), Cause::Direct)
        };
        target.conditions.extend(hold.conditions.iter().filter(|it| !self.target.is_immune_to(it)).map(seized));
        let blow = Use { target: &target, ..self }.harm(weapon);
        // A blow that only seizes is struck for the next turn's sake too.
        let turns = if hold.damage.is_none() { 2.0 } else { 1.0 };
        (Worth { harm: blow.harm * turns, ..blow }, self.first_part(hold).map_or(0.0, |odds| odds.fails))
    }
    pub fn harm(self, action: &Action) -> Worth {
        let Some(first) = self.first_part(action) else { return Worth::default() };
        let darts = action.darts.as_ref().and_then(Expr::constant).unwrap_or(1).clamp(1, 100) as f64;
        let (mut damage, mut takes_hold) = (first.damage_felt * darts, first.fails);
        if action.attack.is_some() && action.save.is_some() {
            let save = Action { attack: None, damage: action.rider.clone(), ..action.clone() };
            let second = self.first_part(&save).unwrap_or_default();
            (damage, takes_hold) = (damage + first.fails * second.damage_felt, first.fails * second.fails);
        }
        let acts_again = |moment: &ZoneMoment| matches!(moment, ZoneMoment::Start | ZoneMoment::End);
        if action.lasting.as_ref().is_some_and(|it| it.on.iter().any(acts_again)) || action.tagged(Tag::Again) {
            damage *= match action.cost {
                _ if self.values.repeats.is_some() => 1.0,
                // Its later blows take nothing from the caster's actions.
                Some(Cost::BonusAction) => HORIZON,
                _ => 1.5,
            };
        }
        if feeds_its_user(action) {
            damage *= 1.5;
        }
        let left = self
            .target
            .sheet
            .hp
            .map_or(f64::MAX, |_| f64::from(self.target.health.current() + self.target.health.temp));
        let lost = -self.sway_of_conditions(action).min(0.0) * turns(action, first.fails) * self.threat * takes_hold;
        let lost = if self.takes_out_for_good(action) { lost.max(takes_hold * (left - damage)) } else { lost };
        let lost = if lost == 0.0 && damage == 0.0 && self.does_untold_harm(action) {
            UNKNOWN_HARM * takes_hold
        } else {
            lost
        };

        // Whoever is down has no hit points to lose, and is still harmed.
        let harm = if self.target.health.life == Life::Up { (damage + lost).min(left.max(1.0)) } else { first.damage };
        // Nobody heals the slain.
        let harm = if self.is_slain_by(action) { 1.5 * harm } else { harm };
        // It never counts for more than half, or two such creatures would stand and look at each other.
        let backlash = (first.fails * self.backlash(action)).min(harm / 2.0);
        // The odds are of one dart, and some actions have none.
        let is_rough = (darts > 1.0 || first.drops.is_none()) && damage >= left;
        Worth { harm: harm - backlash, drops: first.drops.unwrap_or(0.0).max(if is_rough { 0.5 } else { 0.0 }) }
    }

    fn is_slain_by(self, action: &Action) -> bool {
        action.tags.iter().any(|tag| matches!(tag, Tag::KillsAt(most) if self.target.health.current() <= *most))
    }

    /// Whether it turns a target to stone or the like, which is worth all of its hit points.
    fn takes_out_for_good(self, action: &Action) -> bool {
        let lasts = action.rounds.is_none() && action.until.is_none() && !action.repeat_save;
        let mut given = action.conditions.iter().filter_map(|it| self.target.effect_table().condition(it));
        lasts
            && given.any(|it| it.has(Property::OutOfTheFight))
            && self.target.sheet.hp.is_some()
            && self.gives_something_new(action)
    }

    /// Whether a weapon does something whose worth can't be told, such as ageing its victim.
    fn does_untold_harm(self, weapon: &Action) -> bool {
        let is_only_a_label = |given| {
            !self.target.is_immune_to(given)
                && self.target.effect_table().condition(given).is_none_or(|it| sway(it) == 0.0)
        };
        let has_a_note = weapon.gm.is_some() && weapon.conditions.iter().all(is_only_a_label);
        weapon.is_weapon() && weapon.damage.is_none() && (has_a_note || self.gives_something_new(weapon))
    }

    /// The other conditions hang on the first.
    fn gives_something_new(self, action: &Action) -> bool {
        let stacks = |given| self.target.effect_table().condition(given).is_some_and(|it| it.stacks);
        action
            .conditions
            .first()
            .is_some_and(|it| (!self.target.has(it) || stacks(it)) && !self.target.is_immune_to(it))
    }

    /// What the target does to whoever hits it in mêlée.
    fn backlash(self, action: &Action) -> f64 {
        let effects = self.target.in_force_about(Occurrence::IsHit.into());
        let each = effects.map(|it| damage_to(it.effect, Whom::Other, |on| on == Occurrence::IsHit));
        if action.attack == Some(AttackKind::Melee) { each.sum() } else { 0.0 }
    }

    pub fn help(self, action: &Action) -> Worth {
        let (target, is_down) = (self.target, self.target.health.life != Life::Up);
        let fullest = target.sheet.hp.unwrap_or(0) >> u32::from(action.tagged(Tag::HealsToHalf));
        let lacks = f64::from(fullest.saturating_sub(target.health.current()));
        let by_the_point = action.feature.and_then(|usage| self.actor.feature(usage.id)).filter(|it| it.effect.points);
        let healing = by_the_point.and_then(|it| it.counter()).map_or(mean(&action.heal), |pool| f64::from(pool.left));
        let healed = match target.health.vigour(target.sheet.hp) {
            _ if action.heal.is_none() || target.is(Property::CantHeal) => 0.0,
            VisibleHealth::Down => healing.min(lacks) + 2.0 * HORIZON * self.threat.max(5.0),
            VisibleHealth::Bloodied => healing.min(lacks) / 2.0,
            VisibleHealth::Hurt => WORTH_A_SPARE_TARGET,
            VisibleHealth::Healthy => 0.0,
        };
        let shielded = (mean(&action.temp) - f64::from(target.health.temp)).max(0.0) / 3.0;
        let given = || action.conditions.iter().filter_map(|it| target.effect_table().condition(it));
        let lasts = if given().any(ends_with_an_attack) { 1.0 } else { turns(action, 1.0) };
        let threat =
            if given().any(helps_only_weapons) { threat_with_weapons(self.fight, target) } else { self.threat };
        let gained = self.sway_of_conditions(action).max(0.0) * lasts * threat * USUAL_CHANCE;
        let earned =
            action.on_pass.iter().filter(|it| !target.has(it)).filter_map(|it| target.effect_table().condition(it));
        let gained = gained + USUAL_CHANCE * earned.map(sway).sum::<f64>().max(0.0) * self.threat;
        let is_fit = action.can_affect(target) && action.form.is_none();
        let help = if is_down { healed } else { healed + shielded + gained };
        Worth { harm: if is_fit { -help } else { 0.0 }, drops: 0.0 }
    }

    /// The odds of one dart, and of an attack without the save that follows it.
    fn first_part(self, action: &Action) -> Option<TargetOdds> {
        let targeting = Targeting { fight: self.fight };
        let needs_fewer = |tag: &Tag| match tag {
            Tag::NeedsAtMost(most) | Tag::KillsAt(most) => {
                self.target.health.current() > *most && action.damage.is_none()
            }
            _ => false,
        };
        let plain = match action.attack.is_some() && action.save.is_some() || action.darts.is_some() {
            true => Cow::Owned(Action {
                darts: None,
                save: action.save.filter(|_| action.attack.is_none()),
                ..action.clone()
            }),
            false => Cow::Borrowed(action),
        };
        let sightline = self.sightline.filter(|_| action.area.is_none());
        let attempt = Attempt {
            fight: self.fight,
            action: &plain,
            values: self.values,
            actor: Some(self.actor),
            target: self.target,
            shared: None,
            adjustments: &Adjustments { sightline, ..Adjustments::default() },
        };
        if !action.can_affect(self.target)
            || action.form.is_some()
            || !attempt.context().action_allows(&action.requires)
            || attempt.has_passed_before()
            || !attempt.context().modifiers_where(self.target, |it| *it == Modifier::Unaffected).is_empty()
            || action.lasting.as_ref().is_some_and(|it| it.on == [ZoneMoment::Enter] && !it.while_inside)
            || action.tags.iter().any(needs_fewer)
        {
            return None;
        }
        if action.pool.is_some() {
            let cost = targeting.game().pool_cost(action, self.target);
            let fails = f64::from(u8::from(cost.is_some_and(|cost| f64::from(cost) <= mean(&action.pool))));
            return Some(TargetOdds { fails, ..TargetOdds::default() });
        }
        let damage = action.damage.as_ref().map_or(Ok(Vec::new()), Expr::odds_by_type).ok()?;
        let roughly = || {
            let dice = action.one_of.first().unwrap_or(action);
            let kills = self.is_slain_by(action);
            let damage =
                if kills { f64::from(self.target.health.current()) } else { USUAL_CHANCE * mean(&dice.damage) };
            TargetOdds { fails: USUAL_CHANCE, drops: kills.then_some(1.0), damage, damage_felt: damage }
        };
        Some(targeting.game().target_odds(&attempt, &damage).unwrap_or_else(roughly))
    }

    fn sway_of_conditions(self, action: &Action) -> f64 {
        let (target, table) = (self.target, self.target.effect_table());
        let is_new = self.gives_something_new(action);
        let given = action.conditions.iter().filter(|it| is_new && !target.is_immune_to(it));
        let sway: f64 = given.filter_map(|it| table.condition(it)).map(sway).sum();
        if target.can_take_turn() { sway.clamp(-1.0, 1.0) } else { 0.0 }
    }
}

/// Whether its user heals by the harm that it does.
fn feeds_its_user(action: &Action) -> bool {
    let mut effects = action.special.iter().flat_map(|it| it.rules.iter()).flat_map(Rule::trigger_effects);
    action.tagged(Tag::DrainsHalf) || effects.any(|it| it.is_on_owner() && matches!(it.what, Consequence::Heal(_)))
}

fn helps_only_weapons(effect: &Effect) -> bool {
    effect.rules.iter().all(|rule| sway_of(rule) <= 0.0 || rule.filters.iter().any(|it| *it == Filter::Weapon))
}

pub fn ends_with_an_attack(effect: &Effect) -> bool {
    effect
        .effects_at(Occurrence::Attacks)
        .any(|it| matches!(it.what, Consequence::End | Consequence::LoseConcentration))
}

/// How many of the target's turns an action's conditions last.
fn turns(action: &Action, fails: f64) -> f64 {
    let most = action.rounds.map_or(HORIZON, |rounds| f64::from(rounds).min(HORIZON));
    match action {
        Action { until: Some(_), .. } => 1.0,
        Action { repeat_save: true, .. } => (1.0 + fails + fails * fails).min(most),
        Action { ends_on_damage: true, .. } | Action { escape: Some(_), .. } => most.min(1.5),
        Action { rounds: None, concentration: false, .. } => 0.7,
        _ => most,
    }
}

pub fn mean(dice: &Option<Expr>) -> f64 {
    dice.as_ref().and_then(|dice| dice.mean().ok()).map_or(0.0, |mean| mean.max(0.0))
}
