//! AD&D 2nd edition, with the targeting methods of the Grand Grimoire's appendix.

mod attempt;
mod block;
mod classes;
mod keywords;
mod routines;
mod stats;
#[cfg(test)]
mod tests;
mod turning;
mod weapons;
mod words;

use std::sync::Arc;

use attempt::{
    attack, immunity,
    rolls::{self, Rolls},
};
pub use keywords::{ByTargets, Rate, Routine};
pub(super) use weapons::plus_in;
use words::VOCABULARY;

use super::{
    StatBlocks, StatName, Tag, Vocabulary,
    classic::{self, HitDice, Riders},
};
use crate::{
    data::GameId,
    dice::{DamageType, Expr, Measure, Roller},
    engine::{
        AttackMove, Attempt, CastValues, CastingRules, D20Roll, DamageOdds, DamageSource, Dice, DyingRules, Geometry,
        InitiativeStyle, InputRules, MapRules, Outcome, RollContext, RollRules, TargetOdds, Ties, TurnRules,
        TypedWeapon, Weapons,
    },
    games::{GameRefusal, GridOption},
    grid::Conventions,
    lists::Lean,
    model::{
        Action, Book, Build, Combatant, Fight, Healing, Health, Life, Refusal, RollDetail, Save, Shape, Sheet,
        TimeUnit, Trait, key,
    },
    refuse,
};

pub struct Adnd;

static BOOK: Book = Book::new(GameId::Adnd);

impl InputRules for Adnd {
    /// AD&D writes `hd 4+1`, and every monster's die is a d8.
    fn hit_dice(&self, sheet: &Sheet) -> Option<Expr> {
        sheet.hit_dice.clone().or_else(|| HitDice::given(sheet)?.in_d8s())
    }

    fn book(&self) -> &Book {
        &BOOK
    }

    fn vocabulary(&self) -> &'static Vocabulary {
        &VOCABULARY
    }

    fn check_trait(&self, given: Trait) -> Result<Trait, Refusal> {
        stats::check(given)
    }

    fn expand_trait(&self, typed: &str) -> Result<Option<Vec<String>>, Refusal> {
        Ok(stats::expand(typed))
    }

    fn complete_sheet(&self, old: &Sheet, sheet: &mut Sheet) -> Vec<String> {
        stats::complete(old, sheet)
    }

    fn new_weapon(&self, _: &Combatant, weapon: Action, _: &TypedWeapon) -> Result<Action, Refusal> {
        weapons::complete(weapon)
    }

    fn read_weapon(
        &self,
        name: Option<&str>,
        damage: Option<&str>,
        typed: &mut TypedWeapon,
    ) -> Result<Option<String>, Refusal> {
        damage.map_or(Ok(()), |damage| weapons::read_damage(name, damage, typed))?;
        Ok(name.map(str::to_owned))
    }

    fn build_hero(&self, _: &mut Build) -> Result<(Sheet, Vec<String>), Refusal> {
        refuse!(
            "In AD&D a class goes in stats:, as in /join hp:30 ac:4 stats:fighter 5. A weapon needs only its name in /attack with:."
        )
    }

    fn stat_blocks<'a>(&self, text: &'a str) -> StatBlocks<'a> {
        block::read(text)
    }

    fn check_spell(&self, action: Action) -> Result<Action, Refusal> {
        let action = VOCABULARY.spell(action)?;
        Riders::of(&action, 1)?;
        if action.dc.is_some() {
            refuse!(
                "AD&D has no DC: each target saves against its own number. Leave out dc:, or use situation:penalty 2."
            );
        }
        Ok(action)
    }

    fn improvise(&self, action: Action, caster: Option<&Combatant>) -> Result<Action, Refusal> {
        Ok(classic::improvised(self.check_spell(action)?, caster))
    }

    fn range(&self, words: &str) -> Option<Measure> {
        matches!(key(words).as_str(), "sight" | "line of sight").then(|| Action::ANY_RANGE.into())
    }

    fn check_weapon(&self, attacker: &Combatant, weapon: &Action) -> Result<(), Refusal> {
        if weapon.damage.is_none() && weapon.conditions.is_empty() && weapon.save.is_none() {
            return Err(GameRefusal::NoDamageGiven(attacker.name.clone(), weapon.name.clone()).into());
        }
        Ok(())
    }

    fn describe(&self, action: &Action, values: &CastValues, open: bool) -> Vec<String> {
        let method = match (&action.area, action.attack) {
            (_, Some(_)) if attack::is_touch(action) => Some("touch attack"),
            (_, Some(_)) => Some("physical attack"),
            _ if action.darts.is_some() => Some("missiles swerve and never miss"),
            (Some(area), _) if area.shape == Shape::Ray => Some("a ray hits everyone on its way"),
            (Some(_), _) => Some("area effect"),
            (None, None) => action.is_aimed().then_some("line of sight"),
        };
        let save = action.save.map(|save| rolls::category(save, values));
        let save =
            save.map(|save| format!("save vs. {}{}", classes::save_name(save), super::vocabulary::stake(action)));
        let level = (open && action.is_spell()).then(|| format!("caster level {}", values.level));
        [method.map(str::to_owned), save, level].into_iter().flatten().gather()
    }

    fn rounds_in(&self, unit: TimeUnit) -> Option<u32> {
        if unit == TimeUnit::Turn { Some(10) } else { unit.rounds(1) }
    }
}

impl CastingRules for Adnd {
    fn caster_level(&self, sheet: &Sheet) -> Option<u32> {
        let number = |name| sheet.traits.number(name).map(i32::unsigned_abs);
        let by_class = number(StatName::Wizard)
            .max(number(StatName::Priest))
            .or(number(StatName::Bard).map(|level| level.max(2) - 1));
        number(StatName::CasterLevel).or(sheet.level).or(by_class)
    }

    fn pool_cost(&self, action: &Action, target: &Combatant) -> Option<u32> {
        rolls::pool_cost(action, target)
    }

    fn roll_for_all(&self, action: &mut Action, _: Option<&Combatant>, values: &mut CastValues, dice: &mut Dice) {
        if action.tagged(Tag::TurnsUndead) {
            turning::roll(action, values, dice);
        }
    }

    fn attacks(
        &self,
        fight: &Fight,
        attack: &AttackMove,
        attacker: &Combatant,
        _: &Combatant,
        weapons: &[Arc<Action>],
    ) -> Result<Option<Weapons>, Refusal> {
        routines::attacks(fight, attack, attacker, weapons).map(Some)
    }

    fn apply_caster(
        &self,
        action: &mut Action,
        caster: Option<&Combatant>,
        values: &mut CastValues,
    ) -> Result<(), Refusal> {
        if values.dc.is_some() {
            return Err(GameRefusal::DcAgainstOwnNumber.into());
        }
        if let Some(own) = caster.and_then(|caster| priests_own(action, &caster.sheet, values.level)) {
            *action = Action { feature: action.feature, ..own.at(None, values.level)? };
        }
        Riders::of(action, values.level)?.work_in(action);
        Ok(())
    }
}

/// The priests' version of a listed spell, for a caster who is a priest and no wizard.
fn priests_own(action: &Action, caster: &Sheet, level: u32) -> Option<&'static Action> {
    caster.traits.number(StatName::Priest).filter(|_| caster.traits.number(StatName::Wizard).is_none())?;
    let (_, own) = BOOK.spells().get(&format!("{} (priest)", action.name))?;
    let listed = BOOK.spells().get(&action.name)?.1.at(None, level).ok()?;
    (Action { feature: action.feature, ..listed } == *action).then_some(own)
}

impl RollRules for Adnd {
    fn resolve(&self, attempt: &Attempt, dice: &mut Dice) -> Result<Outcome, Refusal> {
        Rolls::of(attempt)?.roll(dice)
    }

    fn target_odds(&self, attempt: &Attempt, damage: &DamageOdds) -> Option<TargetOdds> {
        Rolls::of(attempt).ok()?.target_odds(damage)
    }

    fn defend_against(&self, attempt: &Attempt, kind: Option<DamageType>, amount: u32) -> u32 {
        if immunity::whole(attempt).is_some() { 0 } else { self.defend(attempt.target, kind, amount, attempt.source()) }
    }

    fn save(&self, fight: &Fight, target: &Combatant, save: Save, _dc: i32, _: DamageSource) -> D20Roll {
        rolls::save(&RollContext::plain(fight), target, save).test
    }
}

impl TurnRules for Adnd {
    fn initiative_style(&self) -> InitiativeStyle {
        InitiativeStyle { each_round: true, ties: Ties::Together, by_side: false }
    }

    fn initiative(&self, _: &Fight, combatant: &Combatant, dice: &mut Dice) -> (i32, Vec<RollDetail>) {
        let (face, modifier) = (dice.die(10) as i32, combatant.sheet.init.unwrap_or(0));
        let sum = (modifier != 0).then(|| RollDetail::target(format!("{face}{modifier:+} =")));
        (face + modifier, sum.into_iter().chain([RollDetail::open((face + modifier).to_string())]).gather())
    }

    /// Without a score it is steady, as most are.
    fn morale(&self, _: &Fight, monster: &Combatant, dice: &mut Dice) -> (bool, Vec<RollDetail>) {
        let score = monster.sheet.traits.number(StatName::Morale).unwrap_or(11);
        let (name, total) = if score > stats::HIGHEST_MORALE_SCORE {
            ("d100", dice.die(100))
        } else {
            ("2d10", dice.die(10) + dice.die(10))
        };
        (total as i32 <= score, vec![RollDetail::target(format!("{name} = {total} against {score}"))])
    }

    fn priority(&self, value: i32, combatant: Option<&Combatant>) -> (i32, i32) {
        (value.saturating_neg(), combatant.map_or(i32::MIN, |_| 0))
    }
}

impl DyingRules for Adnd {
    fn fall(&self, target: &Combatant, before: Health, through: u32, _critical: bool) -> Life {
        classic::fall(target, before, through)
    }

    fn healing(&self) -> Healing {
        Healing::FromBelow
    }
}

impl MapRules for Adnd {
    fn grid_options(&self) -> &'static [&'static str] {
        &["confined fireballs"]
    }

    fn usual_speed(&self) -> crate::grid::Feet {
        120
    }

    fn geometry(&self, options: &[GridOption], action: &Action) -> Geometry {
        let keep_volume = options.contains(&GridOption::ConfinedFireballs) && action.tagged(Tag::Expands);
        Geometry {
            conventions: Conventions {
                keep_volume,
                rebound: action.tagged(Tag::Rebounds),
                ..Geometry::TRUE.conventions
            },
            ..Geometry::TRUE
        }
    }
}
