//! What the engine asks of a game: one small trait for each subject in which games differ.

use std::sync::Arc;

use crate::{
    dice::{DamageType, Measure},
    engine::{
        Adjustments, AttackMove, Attempt, CastValues, D20Roll, DamageOdds, DamageSource, Dice, GameCheck, Geometry,
        Happening, InitiativeStyle, Outcome, RollContext, TargetOdds, TypedWeapon, Weapons,
    },
    games::{GridOption, Situation, StatBlocks, Vocabulary},
    grid::Feet,
    model::{
        Action, Book, Build, Combatant, Condition, Fight, Healing, Health, Life, Refusal, RollDetail, Save, Sheet,
        Test, TimeUnit, Trait, effect::Topics,
    },
};

#[derive(Debug, Default)]
pub struct HeroWords {
    pub classes: Vec<String>,
    pub species: Vec<String>,
    pub gear: Vec<String>,
}

/// All in which one game differs from another.
pub trait Game: InputRules + CastingRules + RollRules + TurnRules + DyingRules + MapRules + Sync {}

impl<T: InputRules + CastingRules + RollRules + TurnRules + DyingRules + MapRules + Sync> Game for T {}

/// Its books, and how it reads and describes what users type.
pub trait InputRules {
    fn book(&self) -> &Book;

    fn vocabulary(&self) -> &'static Vocabulary;

    /// Accepts a trait that this game knows, in its usual spelling.
    fn check_trait(&self, given: Trait) -> Result<Trait, Refusal>;

    /// The usual spelling of a typed trait, or the several that it stands for, if this game has a shorthand like it.
    fn expand_trait(&self, _typed: &str) -> Result<Option<Vec<String>>, Refusal> {
        Ok(None)
    }

    /// Works out what follows from the changes to a sheet, and returns what the card should say of them.
    fn complete_sheet(&self, _old: &Sheet, _sheet: &mut Sheet) -> Vec<String> {
        Vec::new()
    }

    /// A roll in this game's own words. None leaves the text to be read as dice, or as a skill.
    fn read_check(&self, _text: &str) -> Result<Option<GameCheck>, Refusal> {
        Ok(None)
    }

    /// Examples of such rolls, for autocomplete.
    fn check_examples(&self) -> &'static [&'static str] {
        &[]
    }

    /// Fills in what the game knows of a weapon that is not yet on the attacker's sheet.
    fn new_weapon(&self, _attacker: &Combatant, weapon: Action, _typed: &TypedWeapon) -> Result<Action, Refusal> {
        Ok(weapon)
    }

    /// Puts what was typed of a weapon into `typed`, and returns its name.
    fn read_weapon(
        &self,
        name: Option<&str>,
        damage: Option<&str>,
        typed: &mut TypedWeapon,
    ) -> Result<Option<String>, Refusal> {
        typed.damage = damage.map(crate::dice::Expr::parse_damage).transpose()?;
        Ok(name.map(str::to_owned))
    }

    /// Works out a hero's sheet, in games that have classes. It also returns what was assumed, in words for the card.
    fn build_hero(&self, _build: &mut Build) -> Result<(Sheet, Vec<String>), Refusal> {
        Err(Refusal::NoClasses(self.vocabulary().title))
    }

    /// What a monster rolls for its hit points, in place of the average.
    fn hit_dice(&self, sheet: &Sheet) -> Option<crate::dice::Expr> {
        sheet.hit_dice.clone()
    }

    /// The names that a hero can be made of.
    fn hero_words(&self) -> HeroWords {
        HeroWords::default()
    }

    /// The creatures in a text, if it is laid out as this game's books are. Its lines end in `\n` alone.
    fn stat_blocks<'a>(&self, _text: &'a str) -> StatBlocks<'a> {
        Box::new(std::iter::empty())
    }

    /// Accepts a user's own spell, if this game can resolve it.
    fn check_spell(&self, action: Action) -> Result<Action, Refusal> {
        self.vocabulary().spell(action)
    }

    /// Completes an area that was made up on the spot.
    fn improvise(&self, action: Action, _caster: Option<&Combatant>) -> Result<Action, Refusal> {
        self.check_spell(action)
    }

    /// A range that this game has a name for.
    fn range(&self, _words: &str) -> Option<Measure> {
        None
    }

    /// Why a weapon can't be rolled as it stands, if it can't.
    fn check_weapon(&self, attacker: &Combatant, weapon: &Action) -> Result<(), Refusal> {
        let entangles = !weapon.conditions.is_empty() || weapon.save.is_some() || weapon.gm.is_some();
        if weapon.attack.is_some()
            && (weapon.to_hit.is_none() || weapon.damage.is_none() && !entangles && weapon.special.is_none())
        {
            return Err(Refusal::NoWeaponNumbers(attacker.name.clone(), weapon.name.clone()));
        }
        Ok(())
    }

    /// What is rolled against a spell, in this game's words. Unless `open`, the caster's numbers are left out.
    fn describe(&self, action: &Action, values: &CastValues, open: bool) -> Vec<String>;

    /// How advanced a spell is: `level 3`.
    fn describe_level(&self, action: &Action) -> Option<String> {
        action.level.map(|level| format!("level {level}"))
    }

    /// How many rounds there are in a unit of time, if the game has that unit.
    fn rounds_in(&self, unit: TimeUnit) -> Option<u32> {
        unit.rounds(10)
    }
}

/// What must hold before anything is rolled.
pub trait CastingRules {
    /// Whether a sheet can cast spells that it does not list.
    fn is_a_caster(&self, _: &Sheet) -> bool {
        false
    }

    /// Why this game can't roll for one target, if it can't.
    fn check_attempt(&self, _attempt: &Attempt) -> Result<(), Refusal> {
        Ok(())
    }

    /// Why a caster can't pick one target, though it is in range.
    fn check_aim(&self, _: &Fight, _: &Action, _caster: &Combatant, _target: &Combatant) -> Result<(), Refusal> {
        Ok(())
    }

    /// Makes any roll of the caster's that holds for every target, once they are chosen.
    fn roll_for_all(&self, _: &mut Action, _caster: Option<&Combatant>, _: &mut CastValues, _: &mut Dice) {}

    /// Every attack that one command makes with the weapons of a routine, in a game that counts them its own way.
    fn attacks(
        &self,
        _: &Fight,
        _: &AttackMove,
        _attacker: &Combatant,
        _target: &Combatant,
        _weapons: &[Arc<Action>],
    ) -> Result<Option<Weapons>, Refusal> {
        Ok(None)
    }

    /// Whether an attack whose target has fallen may be turned on the one in this context.
    fn may_turn_to(&self, _: &RollContext, _: &CastValues) -> bool {
        true
    }

    /// What attacking in some circumstance leaves the attacker with, until its next turn.
    fn stance(&self, _situation: &Situation) -> Option<Condition> {
        None
    }

    /// The number that a caster's spells scale by.
    fn caster_level(&self, sheet: &Sheet) -> Option<u32> {
        sheet.level
    }

    /// Whether the caster's level changes anything about a spell.
    fn heeds_caster_level(&self, _action: &Action) -> bool {
        true
    }

    /// Whether a circumstance could change any roll that an action makes.
    fn heeds(&self, _situation: &Situation, _action: &Action) -> bool {
        true
    }

    /// Whether every spell takes a roll to cast, even one whose effect is left to the GM.
    fn rolls_to_cast(&self) -> bool {
        false
    }

    /// Whether the GM may name more targets than the spell lists.
    fn gm_may_add_targets(&self, _action: &Action) -> bool {
        false
    }

    /// Whether anyone may.
    fn caster_may_add_targets(&self, _action: &Action) -> bool {
        false
    }

    /// Whether it reaches a target to whom there is no line of effect.
    fn passes_obstacles(&self, _action: &Action) -> bool {
        false
    }

    /// Why one casting can't take in all of these, if it can't.
    fn check_targets(&self, _fight: &Fight, _action: &Action, _targets: &[&Combatant]) -> Result<(), Refusal> {
        Ok(())
    }

    /// How much of a spell's pool a target uses up; none if it is beyond the spell.
    fn pool_cost(&self, _action: &Action, target: &Combatant) -> Option<u32> {
        Some(target.health.current())
    }

    /// Works the caster's own numbers into a spell that already has its level and slot.
    fn apply_caster(
        &self,
        action: &mut Action,
        caster: Option<&Combatant>,
        values: &mut CastValues,
    ) -> Result<(), Refusal>;

    /// Whether a spell that is countered leaves its caster the slot.
    fn countered_slot_returns(&self) -> bool {
        false
    }

    /// The modifier of the ability that a caster casts with.
    fn casting_modifier(&self, _caster: &Combatant, _values: &CastValues) -> i32 {
        0
    }
}

/// The rolls that decide what happens to a target, and their odds.
pub trait RollRules {
    /// Rolls whatever decides one target's fate. It changes nothing.
    fn resolve(&self, attempt: &Attempt, dice: &mut Dice) -> Result<Outcome, Refusal>;

    /// The exact odds of [`RollRules::resolve`], given the odds of the damage roll.
    fn target_odds(&self, attempt: &Attempt, damage: &DamageOdds) -> Option<TargetOdds>;

    /// An attack roll with all that bears on it, for a table that makes it by hand.
    fn attack_roll(&self, _: &Attempt) -> Option<D20Roll> {
        None
    }

    /// The circumstances that its odds go by, whatever the creatures' own rules do.
    fn circumstances(&self) -> Topics {
        Topics::CIRCUMSTANCES
    }

    /// A saving throw that follows from an earlier spell, as things stand. Games without a d20 allow no such spell.
    fn save(&self, _fight: &Fight, target: &Combatant, save: Save, dc: i32, _source: DamageSource) -> D20Roll {
        D20Roll { bonus: target.sheet.save(save), against: dc, ..D20Roll::default() }
    }

    /// A save or a check, with all that bears on it.
    fn test<'a>(&self, context: &RollContext<'a>, creature: &'a Combatant, test: Test, dc: i32) -> D20Roll {
        self.save(
            context.fight,
            creature,
            test.ability(),
            dc,
            DamageSource { magical: context.magical, from_spell: context.magical },
        )
    }

    /// What is left of one type of damage after the target's defences.
    fn defend(&self, target: &Combatant, kind: Option<DamageType>, amount: u32, source: DamageSource) -> u32 {
        super::DamageSteps::on(target, source).taken(kind, amount)
    }

    /// The same for one attempt, whose weapon may matter.
    fn defend_against(&self, attempt: &Attempt, kind: Option<DamageType>, amount: u32) -> u32 {
        self.defend(attempt.target, kind, amount, attempt.source())
    }

    /// The DC of the save to keep concentrating, in games that have one.
    fn concentration_dc(&self, _damage: u32) -> Option<i32> {
        None
    }

    fn concentration_save(&self, _fight: &Fight, _holder: &Combatant, dc: i32) -> D20Roll {
        D20Roll { against: dc, ..D20Roll::default() }
    }
}

/// The order of turns.
pub trait TurnRules {
    fn initiative_style(&self) -> InitiativeStyle {
        InitiativeStyle::default()
    }

    /// Rolls initiative, and shows the arithmetic.
    fn initiative(&self, fight: &Fight, combatant: &Combatant, dice: &mut Dice) -> (i32, Vec<RollDetail>);

    /// Whether a creature of this sort can lose its nerve at all.
    fn feels_fear(&self, sheet: &Sheet) -> bool {
        crate::games::feels_fear(sheet)
    }

    /// Whether a monster keeps its nerve, and the arithmetic.
    fn morale(&self, _fight: &Fight, monster: &Combatant, dice: &mut Dice) -> (bool, Vec<RollDetail>) {
        let bonus = [Save::Wis, Save::Will].iter().find_map(|save| monster.sheet.saves.get(save));
        D20Roll { bonus: bonus.copied().unwrap_or(0), against: 10, ..D20Roll::default() }
            .save(&Adjustments::default(), dice)
    }

    /// Where an initiative value goes in the order. Higher is earlier.
    fn priority(&self, value: i32, combatant: Option<&Combatant>) -> (i32, i32) {
        (value, combatant.map_or(i32::MIN, |combatant| combatant.sheet.init.unwrap_or(0)))
    }
}

/// What happens at 0 hit points.
pub trait DyingRules {
    /// How a target is left once `through` damage has taken it from `before` to no hit points.
    fn fall(&self, target: &Combatant, _before: Health, _through: u32, _critical: bool) -> Life {
        if target.is_hero() { Life::Stable } else { Life::Dead }
    }

    /// In a game whose wounds differ in severity: how `through` damage leaves a target. It replaces [`Self::fall`].
    fn wound(
        &self,
        _: &Fight,
        _target: &Combatant,
        _before: Health,
        _through: u32,
        _blow: &Happening,
    ) -> Option<Health> {
        None
    }

    /// The roll to stay conscious as a turn starts, if one is due: whether it went well, and the arithmetic.
    fn stay_conscious(&self, _combatant: &Combatant, _dice: &mut Dice) -> Option<(bool, Vec<RollDetail>)> {
        None
    }

    /// Health in this game's words, where those are not the usual ones.
    fn describe_health(&self, _health: Health, _max: u32) -> Option<String> {
        None
    }

    /// How someone stands, in a game where that follows from their health alone.
    fn life(&self, creature: &Combatant) -> Life {
        creature.health.life
    }

    /// The condition that wounds give someone who is still up.
    fn hampered(&self, _creature: &Combatant) -> Option<Condition> {
        None
    }

    /// Whether hit points fall as far as their maximum does. Otherwise they fall only to it.
    fn loses_hp_with_maximum(&self) -> bool {
        false
    }

    fn healing(&self) -> Healing {
        Healing::FromZero
    }

    /// Whether the bot follows a fallen hero's fate. Where it doesn't, that is left to the GM.
    fn tracks_dying(&self) -> bool {
        false
    }

    /// A dying combatant's roll at the start of its turn: its new health, the arithmetic, and whether it went well.
    fn death_save(
        &self,
        _: &Fight,
        _: &Combatant,
        _: &Adjustments,
        _: &mut Dice,
    ) -> Option<(Health, Vec<RollDetail>, bool)> {
        None
    }
}

/// How shapes lie on squares.
pub trait MapRules {
    /// What a table may choose about shapes on a map.
    fn grid_options(&self) -> &'static [&'static str] {
        &[]
    }

    /// How far someone walks in a turn, whose sheet does not say.
    fn usual_speed(&self) -> Feet {
        30
    }

    /// Whether an attempt's odds depend on the squares only through its [`crate::engine::Sightline`] and the groups.
    fn odds_go_by_sightline_alone(&self) -> bool {
        false
    }

    /// How a spell lies on a map's squares. A game with no grid of its own measures true distances.
    fn geometry(&self, _options: &[GridOption], _action: &Action) -> Geometry {
        Geometry::TRUE
    }
}
