//! D&D 3.5.

mod attempt;
mod block;
mod casting;
mod dying;
mod full_attack;
mod keywords;
mod qualities;
#[cfg(test)]
mod tests;
mod turning;
mod words;

use std::sync::Arc;

use attempt::{
    attack, damage,
    rolls::{self, Rolls},
};
pub use keywords::{Bonuses, Class, ClassLevel, Critical, Descriptor, Fate, Tier};
pub use qualities::{Bypass, Material, Qualities, Quality};
use words::VOCABULARY;

use super::{
    Situation, StatBlocks, StatName, Tag, Vocabulary,
    classic::{self, Riders},
    value_of,
};
use crate::{
    data::GameId,
    dice::{DamageType, Measure},
    engine::{
        AttackMove, Attempt, CastValues, CastingRules, D20Roll, DamageOdds, DamageSource, Dice, Geometry,
        InitiativeStyle, InputRules, MapRules, Outcome, RollContext, RollRules, TargetOdds, Ties, TurnRules,
        TypedWeapon, Weapons, d20_initiative,
    },
    games::GridOption,
    grid::{Cones, Conventions, Lines},
    lists::Lean,
    model::{Action, Book, Combatant, Condition, Fight, Refusal, RollDetail, Save, Sheet, Trait, key},
};

pub struct Dnd35;

static BOOK: Book = Book::new(GameId::Dnd35);

const USUAL_DC: i32 = 13;

impl InputRules for Dnd35 {
    fn book(&self) -> &Book {
        &BOOK
    }

    fn vocabulary(&self) -> &'static Vocabulary {
        &VOCABULARY
    }

    fn check_trait(&self, given: Trait) -> Result<Trait, Refusal> {
        words::check_trait(given)
    }

    fn expand_trait(&self, typed: &str) -> Result<Option<Vec<String>>, Refusal> {
        Ok(words::usual_spelling(typed).map(|usual| vec![usual]))
    }

    fn complete_sheet(&self, old: &Sheet, sheet: &mut Sheet) -> Vec<String> {
        words::follow_ac(old, sheet);
        Vec::new()
    }

    fn read_weapon(
        &self,
        name: Option<&str>,
        damage: Option<&str>,
        typed: &mut TypedWeapon,
    ) -> Result<Option<String>, Refusal> {
        words::read_weapon(name, damage, typed)
    }

    fn stat_blocks<'a>(&self, text: &'a str) -> StatBlocks<'a> {
        block::read(text)
    }

    fn check_spell(&self, action: Action) -> Result<Action, Refusal> {
        let action = VOCABULARY.spell(action)?;
        Riders::of(&action, 1)?;
        Ok(action)
    }

    fn improvise(&self, action: Action, caster: Option<&Combatant>) -> Result<Action, Refusal> {
        Ok(classic::improvised(self.check_spell(action)?, caster))
    }

    fn range(&self, words: &str) -> Option<Measure> {
        let formula = match key(words).trim_end_matches(" range") {
            "close" => "25 ft + 5 ft per 2 levels",
            "medium" => "100 ft + 10 ft per level",
            "long" => "400 ft + 40 ft per level",
            _ => return None,
        };
        formula.parse().ok()
    }

    fn describe(&self, action: &Action, values: &CastValues, open: bool) -> Vec<String> {
        let bonuses = |first: i32| match value_of!(action.tags, Tag::FullAttack) {
            Some(bonuses) => format!(" {}", bonuses.starting_at(first)),
            None => format!(" {first:+}"),
        };
        let bonus = action.to_hit.filter(|_| open).map(bonuses).unwrap_or_default();
        let sort = if attack::is_touch(action) { "touch" } else { "attack" };
        let attack = action.attack.map(|attack| format!("{attack} {sort}{bonus}"));
        let critical = value_of!(action.tags, Tag::Critical).filter(|_| open).map(|it| format!("critical {it}"));
        let basis = values.basis.as_ref().filter(|_| open).map(|basis| format!(" ({basis})")).unwrap_or_default();
        let save = super::vocabulary::describe_save(action, values).map(|save| match () {
            () if action.tagged(Tag::HarmsUndead) => format!("{save} for half, if undead{basis}"),
            () if action.tagged(Tag::Harmless) => format!("{save}, if unwilling{basis}"),
            () if action.tagged(Tag::Slays) => format!("{save} or die{basis}"),
            () => format!("{save}{basis}"),
        });
        let turning = values.basis.clone().filter(|_| action.tagged(Tag::TurnsUndead));
        let level = (open && action.is_spell()).then(|| format!("caster level {}", values.level));
        let unresisted = (action.is_spell() && action.tagged(Tag::NoSpellResistance)).then(|| "no SR".to_owned());
        let chain = action.is_chain().then(|| "half to all but the first named".to_owned());
        let limits = action.tags.iter().filter(|tag| tag.is_limit()).map(Tag::to_string);
        [attack, critical, save, turning, chain, level, unresisted].into_iter().flatten().chain(limits).gather()
    }
}

impl CastingRules for Dnd35 {
    fn check_aim(&self, fight: &Fight, action: &Action, caster: &Combatant, target: &Combatant) -> Result<(), Refusal> {
        Ok(casting::check_aim(fight, action, caster, target)?)
    }

    fn caster_level(&self, sheet: &Sheet) -> Option<u32> {
        sheet.traits.number(StatName::CasterLevel).map(i32::unsigned_abs).or(sheet.level)
    }

    fn pool_cost(&self, action: &Action, target: &Combatant) -> Option<u32> {
        match action.tagged(Tag::TurnsUndead) {
            _ if !action.requires.hold_of_other(target) => None,
            true => turning::cost(action, target),
            false => classic::pool_cost(action, target),
        }
    }

    fn apply_caster(
        &self,
        action: &mut Action,
        caster: Option<&Combatant>,
        values: &mut CastValues,
    ) -> Result<(), Refusal> {
        casting::apply_caster(action, caster, values)
    }

    fn roll_for_all(&self, action: &mut Action, caster: Option<&Combatant>, values: &mut CastValues, dice: &mut Dice) {
        if action.tagged(Tag::TurnsUndead) {
            turning::roll_check(action, caster, values, dice);
        }
    }

    fn attacks(
        &self,
        fight: &Fight,
        attack: &AttackMove,
        attacker: &Combatant,
        target: &Combatant,
        weapons: &[Arc<Action>],
    ) -> Result<Option<Weapons>, Refusal> {
        full_attack::attacks(fight, attack, attacker, target, weapons).map(Some)
    }

    fn may_turn_to(&self, context: &RollContext, values: &CastValues) -> bool {
        full_attack::may_turn_to(context, &values.situation)
    }

    fn stance(&self, situation: &Situation) -> Option<Condition> {
        full_attack::stance(situation)
    }
}

impl RollRules for Dnd35 {
    fn resolve(&self, attempt: &Attempt, dice: &mut Dice) -> Result<Outcome, Refusal> {
        Rolls::of(attempt)?.roll(dice)
    }

    fn target_odds(&self, attempt: &Attempt, damage: &DamageOdds) -> Option<TargetOdds> {
        Rolls::of(attempt).ok()?.target_odds(damage)
    }

    fn save(&self, fight: &Fight, target: &Combatant, save: Save, dc: i32, _: DamageSource) -> D20Roll {
        rolls::save(&RollContext::plain(fight), target, save, dc)
    }

    fn defend(&self, target: &Combatant, kind: Option<DamageType>, amount: u32, source: DamageSource) -> u32 {
        damage::defences(target, source).taken(kind, amount)
    }

    fn defend_against(&self, attempt: &Attempt, kind: Option<DamageType>, amount: u32) -> u32 {
        damage::steps(attempt).taken(kind, amount)
    }
}

impl TurnRules for Dnd35 {
    fn initiative_style(&self) -> InitiativeStyle {
        InitiativeStyle { ties: Ties::RollOff, ..InitiativeStyle::default() }
    }

    fn initiative(&self, fight: &Fight, combatant: &Combatant, dice: &mut Dice) -> (i32, Vec<RollDetail>) {
        d20_initiative(fight, combatant, dice)
    }
}

impl MapRules for Dnd35 {
    fn grid_options(&self) -> &'static [&'static str] {
        &["narrow lines", "seven square cones"]
    }

    fn geometry(&self, options: &[GridOption], _: &Action) -> Geometry {
        let usual = Conventions::DND_35;
        let lines = if options.contains(&GridOption::NarrowLines) { Lines::Crossed } else { usual.lines };
        let cones = if options.contains(&GridOption::SevenSquareCones) { Cones::QuarterOrSeven } else { usual.cones };
        Geometry { conventions: Conventions { lines, cones, ..usual }, wall: 0, bodies_cover: true }
    }
}
