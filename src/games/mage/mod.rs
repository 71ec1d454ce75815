//! Mage: The Awakening, first edition.

mod attempts;
mod blocks;
mod casting;
mod checks;
mod modifiers;
mod points;
mod pool;
mod sheets;
mod stats;
#[cfg(test)]
mod tests;
mod track;
mod weapons;

use super::{Situation, StatName, Tag, Vocabulary, value_of};
use crate::{
    data::GameId,
    dice::{Expr, Measure, Roller},
    engine::{
        Attempt, CastValues, CastingRules, DamageOdds, Dice, DyingRules, GameCheck, Happening, InitiativeStyle,
        InputRules, MapRules, Outcome, RollRules, TargetOdds, Ties, TurnRules, TypedWeapon,
    },
    games::{GameRefusal, StatBlocks},
    lists::Lean,
    model::{
        Action, AttackKind, Book, Combatant, Fight, Health, Refusal, RollDetail, Save, Sheet, TimeUnit, Trait, key,
    },
    refuse,
};

pub struct Mage;

static BOOK: Book = Book::new(GameId::Mage);

static VOCABULARY: Vocabulary = Vocabulary {
    title: "Mage: The Awakening",
    game: GameId::Mage,
    saves: &[Save::Stamina, Save::Resolve, Save::Composure],
    situations: &[
        "45 yards",
        "1 yard",
        "point-blank",
        "prone",
        "barely concealed",
        "partially concealed",
        "substantially concealed",
        "full cover",
        "durability 1",
        "willpower",
        "target willpower",
        "mana 1",
        "high speech",
        "aiming 2",
        "avoiding 2",
        "avoiding 2 grappled",
        "dodging",
        "surprised",
        "target aiming",
        "earlier attacks 2",
        "attacker barely concealed",
        "attacker partially concealed",
        "attacker substantially concealed",
        "rote 6",
        "pool 7",
        "9-again",
        "rote action",
        "extended",
        "sympathetic",
        "death",
        "fate",
        "forces",
        "life",
        "matter",
        "mind",
        "prime",
        "space",
        "spirit",
        "time",
        "no armor",
        "general armor",
        "ballistic armor",
        "against stamina",
        "against resolve",
        "against composure",
        "bonus 2",
        "penalty 2",
    ],
    stats: &[
        "gnosis 3",
        "forces 4",
        "defense 2",
        "armor 1/2",
        "death 1",
        "fate 1",
        "life 1",
        "matter 1",
        "mind 1",
        "prime 3",
        "space 1",
        "spirit 1",
        "time 1",
        "stamina 3",
        "resolve 2",
        "composure 2",
        "strength 2",
        "dexterity 3",
        "wits 2",
        "brawl 1",
        "weaponry 2",
        "firearms 2",
        "size 5",
        "intelligence 2",
        "presence 2",
        "manipulation 2",
        "academics 1",
        "animal ken 1",
        "athletics 1",
        "computer 1",
        "crafts 1",
        "drive 1",
        "empathy 1",
        "expression 1",
        "intimidation 1",
        "investigation 1",
        "larceny 1",
        "medicine 1",
        "occult 1",
        "persuasion 1",
        "politics 1",
        "science 1",
        "socialize 1",
        "stealth 1",
        "streetwise 1",
        "subterfuge 1",
        "survival 1",
    ],
    tags: &[
        "aimed",
        "contested",
        "no armor",
        "general armor",
        "ballistic armor",
        "defense applies",
        "extended",
        "pool 7",
        "mana 1",
        "9-again",
        "bare hands",
        "dots: brawl",
        "death",
        "fate",
        "forces",
        "life",
        "matter",
        "mind",
        "prime",
        "space",
        "spirit",
        "time",
    ],
    help: &[
        ("/join stats:gnosis 3, forces 4, stamina 2, resolve 3, composure 2", "Health, Mana and Willpower follow"),
        ("/add name:3 hired guns, renegade adept", "ready-made foes; /import reads your own stat blocks"),
        ("/cast thunderbolt targets:gun 1 situation:45 yards, willpower", "each modifier, the pool, then the dice"),
        ("/cast aimed spell situation:forces, no armor damage_type:lethal", "also resisted spell, contested spell"),
        ("/attack targets:gun 1 with:knife", "Attribute + Skill + the weapon's dice; also fist, pistol, shotgun"),
        ("/check name:Resolve + Composure", "or /roll 7 9-again"),
        ("/hp who:me change:-2 bashing", "also lethal and aggravated"),
    ],
    health: "Health",
    slots: false,
    advantage: false,
    d20: false,
    dc: false,
};

impl InputRules for Mage {
    fn book(&self) -> &Book {
        &BOOK
    }

    fn vocabulary(&self) -> &'static Vocabulary {
        &VOCABULARY
    }

    fn check_trait(&self, given: Trait) -> Result<Trait, Refusal> {
        stats::check_trait(given)
    }

    fn expand_trait(&self, typed: &str) -> Result<Option<Vec<String>>, Refusal> {
        sheets::expand(typed)
    }

    fn complete_sheet(&self, old: &Sheet, sheet: &mut Sheet) -> Vec<String> {
        sheets::complete(old, sheet)
    }

    fn stat_blocks<'a>(&self, text: &'a str) -> StatBlocks<'a> {
        blocks::read(text)
    }

    fn read_check(&self, text: &str) -> Result<Option<GameCheck>, Refusal> {
        checks::read(text)
    }

    fn check_examples(&self) -> &'static [&'static str] {
        checks::EXAMPLES
    }

    fn new_weapon(&self, _: &Combatant, weapon: Action, typed: &TypedWeapon) -> Result<Action, Refusal> {
        weapons::complete(weapon, typed)
    }

    fn check_spell(&self, action: Action) -> Result<Action, Refusal> {
        casting::check_spell(Action { level: action.level.or(Some(1)), ..action })
    }

    /// With nobody to cast it and no pool of its own, it is a hazard that rolls its own damage.
    fn improvise(&self, action: Action, caster: Option<&Combatant>) -> Result<Action, Refusal> {
        let action = VOCABULARY.spell(action)?;
        match caster.is_some() || value_of!(action.tags, Tag::Pool).is_some() {
            true => self.check_spell(action),
            false if action.tags.is_empty() => Ok(action),
            false => refuse!("Those tags need a pool to roll. Name a caster:, or add the tag “pool 7”."),
        }
    }

    fn range(&self, words: &str) -> Option<Measure> {
        matches!(key(words).as_str(), "sensory" | "sight").then(|| Action::ANY_RANGE.into())
    }

    fn check_weapon(&self, attacker: &Combatant, weapon: &Action) -> Result<(), Refusal> {
        if weapon.damage.as_ref().is_some_and(|damage| Expr::constant(damage).is_none()) {
            return Err(GameRefusal::RolledWeaponDamage.into());
        }
        if weapon.to_hit.is_none() && stats::fighting(&attacker.sheet, weapon).is_none() {
            return Err(GameRefusal::NoPoolGiven(attacker.name.clone(), weapon.name.clone()).into());
        }
        Ok(())
    }

    fn describe(&self, action: &Action, values: &CastValues, open: bool) -> Vec<String> {
        let short = values.level * 10;
        let bands = format!("aimed: short {short}, medium {}, long {} yards", short * 2, short * 4);
        let method = match (action.attack, action.save) {
            _ if action.tagged(Tag::Check) => {
                values.dc.map(|_| format!("{} to pass", attempts::successes(attempts::needed(values))))
            }
            (Some(_), _) if !action.is_spell() => {
                let pool = action.to_hit.map_or(weapons::skill(action).title(), |dice| format!("{dice} dice"));
                open.then_some(pool)
            }
            (Some(AttackKind::Ranged), _) if open && !values.assumed.contains(&casting::no_gnosis()) => Some(bands),
            (Some(AttackKind::Ranged), _) => Some("aimed: short range is Gnosis × 10 yards".to_owned()),
            (Some(_), _) => Some("aimed".to_owned()),
            (None, Some(save)) if !action.is_spell() => {
                Some(format!("{save}: {} to pass", attempts::successes(attempts::needed(values))))
            }
            (None, Some(save)) if action.tagged(Tag::Contested) => Some(format!("on the Pattern, contested by {save}")),
            (None, Some(save)) => Some(format!("on the Pattern, resisted by {save}")),
            (None, None) => action.is_spell().then(|| "on the Pattern".to_owned()),
        };
        let is_said = [Situation::NoArmor, Situation::GeneralArmor, Situation::BallisticArmor]
            .into_iter()
            .any(|it| values.situated(it));
        let armour = (casting::is_aimed(action) && !is_said).then(|| stats::Armour::of(action, values).to_string());
        let defense = action.tagged(Tag::DefenseApplies).then(|| "Defense applies".to_owned());
        let again = action.tagged(Tag::NineAgain).then(|| "9-again".to_owned());
        [method, armour, defense, again].into_iter().flatten().gather()
    }

    fn describe_level(&self, action: &Action) -> Option<String> {
        Some(format!("{} {}", stats::arcanum_of(action)?.title(), action.level?))
    }

    fn rounds_in(&self, unit: TimeUnit) -> Option<u32> {
        if unit == TimeUnit::Turn { Some(1) } else { unit.rounds(20) }
    }
}

impl CastingRules for Mage {
    fn is_a_caster(&self, sheet: &Sheet) -> bool {
        stats::dots(sheet, StatName::Gnosis) > 0
    }

    fn check_attempt(&self, attempt: &Attempt) -> Result<(), Refusal> {
        if attempt.action.attack.is_some() { modifiers::PoolSum::of(attempt).map(drop) } else { Ok(()) }
    }

    fn caster_level(&self, sheet: &Sheet) -> Option<u32> {
        sheet.traits.number(StatName::Gnosis).map(i32::unsigned_abs)
    }

    fn rolls_to_cast(&self) -> bool {
        true
    }

    fn gm_may_add_targets(&self, action: &Action) -> bool {
        casting::is_aimed(action)
    }

    fn caster_may_add_targets(&self, action: &Action) -> bool {
        casting::is_on_patterns(action)
    }

    fn passes_obstacles(&self, action: &Action) -> bool {
        casting::is_on_patterns(action)
    }

    fn check_targets(&self, fight: &Fight, action: &Action, targets: &[&Combatant]) -> Result<(), Refusal> {
        casting::check_chain(fight, action, targets)
    }

    fn apply_caster(
        &self,
        action: &mut Action,
        caster: Option<&Combatant>,
        values: &mut CastValues,
    ) -> Result<(), Refusal> {
        casting::apply_caster(action, caster, values)
    }
}

impl RollRules for Mage {
    fn resolve(&self, attempt: &Attempt, dice: &mut Dice) -> Result<Outcome, Refusal> {
        attempts::resolve(attempt, dice)
    }

    fn target_odds(&self, attempt: &Attempt, damage: &DamageOdds) -> Option<TargetOdds> {
        attempts::target_odds(attempt, damage)
    }
}

impl TurnRules for Mage {
    fn initiative_style(&self) -> InitiativeStyle {
        InitiativeStyle { ties: Ties::RollOff, ..InitiativeStyle::default() }
    }

    fn initiative(&self, _: &Fight, combatant: &Combatant, dice: &mut Dice) -> (i32, Vec<RollDetail>) {
        let (face, modifier) = (dice.die(10) as i32, stats::initiative(&combatant.sheet));
        (
            face + modifier,
            vec![RollDetail::target(format!("{face}{modifier:+} =")), RollDetail::open((face + modifier).to_string())],
        )
    }

    fn priority(&self, value: i32, combatant: Option<&Combatant>) -> (i32, i32) {
        (value, combatant.map_or(i32::MIN, |combatant| stats::initiative(&combatant.sheet)))
    }
}

impl DyingRules for Mage {
    fn wound(&self, _: &Fight, target: &Combatant, before: Health, through: u32, blow: &Happening) -> Option<Health> {
        track::wound(target, before, through, blow)
    }

    fn stay_conscious(&self, combatant: &Combatant, dice: &mut Dice) -> Option<(bool, Vec<RollDetail>)> {
        track::stay_conscious(combatant, dice)
    }

    fn describe_health(&self, health: Health, max: u32) -> Option<String> {
        track::describe(health, max)
    }
}

impl MapRules for Mage {}
