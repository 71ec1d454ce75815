//! One spell or attack on one target: the actor's FEAT, the target's, and their odds.

use super::{
    armour::Armour,
    blows,
    karma::Karma,
    shifts::{Shifted, is_willing},
};
use crate::{
    dice::Roller,
    engine::{Attempt, Branch, DamageOdds, DamageSteps, Dice, ExtraCondition, Outcome, Payment, TargetOdds, Verdict},
    games::{
        Situation, Tag,
        marvel::{
            casting::{self, Energy},
            checks,
            rank::{Colour, Need, PowerRank},
            stats,
        },
        value_of,
    },
    model::{Action, AttackKind, DamageBy, Note, Refusal, RollDetail, Save, effect::Quantity},
};

pub struct Feat {
    pub column: Shifted,
    pub need: Need,
    pub karma: Option<Karma>,
}

struct Rolled {
    made: bool,
    /// None where nothing was rolled.
    colour: Option<Colour>,
    shown: String,
    needed: Option<String>,
    paid: Option<Payment>,
}

pub fn resolve(attempt: &Attempt, dice: &mut Dice) -> Result<Outcome, Refusal> {
    if attempt.action.tagged(Tag::Check) {
        return checks::resolve(attempt, dice);
    }
    let mut outcome = Outcome { takes_hold: true, ..Outcome::default() };
    let feat = actors_feat(attempt)?;
    let colour = feat.as_ref().and_then(|feat| act(attempt, feat, dice, &mut outcome));
    if !outcome.takes_hold {
        return Ok(outcome);
    }
    if let Some(resistance) = targets_feat(attempt) {
        resist(attempt, &resistance, dice, &mut outcome);
    }
    let dealt = as_dealt(attempt, feat.as_ref());
    let attempt = &Attempt { action: &dealt, ..*attempt };
    if attempt.shared.is_none() && dealt.damage.is_some() && outcome.verdict != Verdict::Waiting {
        outcome.working.push(RollDetail::actor("→ deals"));
    }
    let mut outcome = DamageSteps::of(attempt).settle(attempt, dice, outcome)?;
    let Some(reaching) = outcome.damage.filter(|damage| *damage > 0) else { return Ok(outcome) };

    let armour = Armour::against(attempt);
    outcome.working.extend(armour.map(|it| RollDetail::target(format!("− {} {}", it.points, it.name.title()))));
    // A blow that just matches the armour does no damage, and may still slam, stun or kill.
    let through = reaching.checked_sub(armour.map_or(0, |armour| armour.points));
    outcome.damage = Some(through.unwrap_or(0));
    let (health, max) = (attempt.target.health, attempt.target.sheet.hp);
    let leaves_standing = |through: &u32| max.is_none() || *through < health.current() + health.temp;
    if let Some((colour, _)) = colour.zip(through.filter(leaves_standing)) {
        blows::follow_up(attempt, colour, dice, &mut outcome);
    }
    Ok(outcome)
}

/// Rolls the actor's FEAT, and returns its colour.
fn act(attempt: &Attempt, feat: &Feat, dice: &mut Dice, outcome: &mut Outcome) -> Option<Colour> {
    let Rolled { made, colour, shown, needed, paid } = feat.roll(None, dice.on("feat"));
    outcome.payments.extend(paid);
    outcome.working.extend([RollDetail::actor(feat.column.working() + ":"), RollDetail::open(shown)]);
    outcome.working.extend(needed.map(RollDetail::actor));
    outcome.working.extend(attempt.ruled_hit().map(|_| RollDetail::open(Note::Ruling)));
    outcome.struck(attempt.ruled_hit().unwrap_or(made));
    let on_failure = value_of!(attempt.action.tags, Tag::OnFailure).filter(|_| !outcome.takes_hold).cloned();
    outcome.marks.extend(on_failure.map(|condition| ExtraCondition { condition, rounds: None, burns: None }));
    // Nobody hits or misses themselves.
    if attempt.is_on_self() {
        outcome.verdict = Verdict::Touched;
        outcome.working.push(RollDetail::open(if outcome.takes_hold { "→ success" } else { "→ failure" }));
    }
    colour
}

pub fn target_odds(attempt: &Attempt, listed: &DamageOdds) -> Option<TargetOdds> {
    if !attempt.action.can_affect(attempt.target) {
        return Some(TargetOdds::over(attempt.target, &[]));
    }
    let (feat, resistance) = (actors_feat(attempt).ok()?, targets_feat(attempt));
    let damage = &match as_dealt(attempt, feat.as_ref()).damage {
        Some(own) if Some(&own) != attempt.action.damage.as_ref() => own.odds_by_type().ok()?,
        _ => listed.clone(),
    };
    let armour = Armour::against(attempt).map_or(0, |armour| armour.points);
    // Armour comes off the total, and these odds go type by type.
    if armour > 0 && damage.len() > 1 {
        return None;
    }
    let (lands, passes) = (feat.map_or(1.0, Feat::chance), resistance.map_or(0.0, Feat::chance));
    let [failed, saved] = [false, true].map(|passed| {
        let steps = DamageSteps::of(attempt).saved(passed, attempt.action.on_save);
        move |kind, rolled| steps.taken(kind, rolled).saturating_sub(armour)
    });
    let branches = [
        Branch { chance: lands * (1.0 - passes), fails: true, damage, taken: &failed },
        Branch { chance: lands * passes, fails: false, damage, taken: &saved },
    ];
    Some(TargetOdds::over(attempt.target, &branches))
}

impl Feat {
    fn roll(&self, given: Option<u32>, dice: &mut Dice) -> Rolled {
        let Need::Colour(needed) = self.need else {
            let made = self.need == Need::Nothing;
            let shown = if made { "automatic" } else { "impossible" }.into();
            return Rolled { made, colour: None, shown, needed: None, paid: None };
        };
        let (rank, roll) = (self.column.rank(), given.unwrap_or_else(|| dice.die(100)));
        let paid = self.karma.map(|karma| karma.spend(roll, rank, needed));
        let colour = rank.colour(roll + paid.map_or(0, |paid| paid.points.unsigned_abs()));
        let added = paid.map(|paid| format!(" + {} Karma", paid.points)).unwrap_or_default();
        Rolled {
            made: colour >= needed,
            colour: Some(colour),
            shown: format!("{roll}{added} is {colour}"),
            needed: Some(format!("(needs {needed}, {}+)", rank.lowest(needed))),
            paid,
        }
    }

    fn chance(self) -> f64 {
        let bought = self.karma.filter(|_| self.need != Need::Impossible).map_or(0, |karma| karma.most);
        (self.column.rank().chance(self.need) + f64::from(bought) / 100.0).min(1.0)
    }
}

/// None for a trap or a bare roll.
fn actors_feat(attempt: &Attempt) -> Result<Option<Feat>, Refusal> {
    let action = attempt.action;
    let (mut column, colour) = match (casting::own_feat(action), attempt.actor, action.attack) {
        (Some(casting::OwnFeat(ability, colour)), Some(actor), _) => {
            (Shifted::ability(attempt, actor, ability, Quantity::Attacks), colour)
        }
        _ if action.is_spell() => (Shifted::action(attempt), Energy::of(action).colour()),
        (_, Some(actor), Some(attack)) => {
            let ability = if attack == AttackKind::Melee { Save::Fighting } else { Save::Agility };
            (Shifted::ability(attempt, actor, ability, Quantity::Attacks), Colour::Green)
        }
        _ => return Karma::announced(attempt, None).map(|_| None),
    };
    column.shift(true, action.to_hit.unwrap_or(0), "weapon");
    column.shift(true, attempt.values.adjustment() + attempt.adjustments.attack, "circumstance");
    let need = match action.tagged(Tag::NoFeat) && !Energy::of(action).is_dimensional() {
        true => Need::Nothing,
        false => Need::of(column.rank(), intensity(attempt), least(attempt, colour)),
    };
    Ok(Some(Feat { column, need, karma: Karma::announced(attempt, attempt.actor)? }))
}

/// Against a spell it needs green, as the two Psyches are compared already. Against a hazard, intensity decides.
fn targets_feat(attempt: &Attempt) -> Option<Feat> {
    let action = attempt.action;
    let accepts =
        action.is_spell() && (is_willing(attempt) || attempt.is_on_self() || Energy::of(action).is_dimensional());
    let save = action.save.filter(|_| !accepts)?;
    let mut column = Shifted::resistance(attempt, save);
    let is_hazard = !action.is_spell() && action.attack.is_none();
    column.shift(is_hazard, attempt.values.adjustment(), "circumstance");
    let need = match is_hazard {
        true => Need::of(column.rank(), hazards_intensity(attempt), least(attempt, Colour::Green)),
        false => Need::Colour(Colour::Green),
    };
    Some(Feat { column, need, karma: None })
}

/// Rolls the target's FEAT, unless that waits for its player.
pub fn resist(attempt: &Attempt, feat: &Feat, dice: &mut Dice, outcome: &mut Outcome) {
    if let Some(passed) = attempt.ruled_save() {
        outcome.working.push(RollDetail::open(Note::Ruling));
        return outcome.saved(Some(passed));
    }
    let joint = if outcome.working.is_empty() { "" } else { "· " };
    if attempt.adjustments.waiting && matches!(feat.need, Need::Colour(_)) {
        outcome.working.push(RollDetail::target(format!("{joint}{}", feat.column.working())));
        return outcome.saved(None);
    }
    let given = attempt.adjustments.total.map(|total| total.clamp(1, 100).unsigned_abs());
    let Rolled { made, shown, needed, paid, .. } = feat.roll(given, dice.on("save"));
    outcome.payments.extend(paid);
    outcome.working.push(RollDetail::target(format!("{joint}{}: {shown}", feat.column.working())));
    outcome.working.extend(needed.map(RollDetail::target));
    outcome.saved(Some(made));
}

fn intensity(attempt: &Attempt) -> Option<PowerRank> {
    value_of!(attempt.values.situation, Situation::Intensity).copied()
}

/// It may be given as a `dc` too.
pub fn hazards_intensity(attempt: &Attempt) -> Option<PowerRank> {
    intensity(attempt).or(attempt.values.dc.filter(|dc| *dc > 0).map(|dc| PowerRank::of_number(dc.unsigned_abs())))
}

/// The colour that a FEAT needs at least: its usual one, or a higher one that the Judge has asked for.
pub fn least(attempt: &Attempt, usual: Colour) -> Colour {
    value_of!(attempt.values.situation, Situation::Needs).map_or(usual, |asked| usual.max(*asked))
}

/// The action with the damage that it has against this target: its final rank's, or for a bare blow, Strength.
fn as_dealt(attempt: &Attempt, feat: Option<&Feat>) -> Action {
    let action = attempt.action;
    let full = match (feat, attempt.actor, &action.damage) {
        (Some(feat), ..) if action.damage_by == Some(DamageBy::Rank) => Some(feat.column.rank().number()),
        (_, Some(actor), None) if action.is_weapon() && action.attack == Some(AttackKind::Melee) => {
            Some(stats::number(&actor.sheet, Save::Str))
        }
        (.., Some(damage)) if action.is_weapon() => damage.constant().and_then(|number| u32::try_from(number).ok()),
        _ => None,
    };
    let most = value_of!(attempt.values.situation, Situation::AtMost).map_or(u32::MAX, |rank| rank.number());
    let is_as_listed = |number: &u32| action.damage_by.is_none() && action.damage.is_some() && *number <= most;
    let damage = full.filter(|full| !is_as_listed(full)).map(|full| casting::rank_damage(action, full.min(most)));
    Action { damage: damage.or(action.damage.clone()), ..action.clone() }
}
