//! Marvel Super Heroes: the Advanced Set, with Realms of Magic.

mod attempt;
mod blocks;
mod casting;
mod checks;
mod rank;
mod sheets;
mod stats;
#[cfg(test)]
mod tests;
mod weapons;

use super::{Situation, Tag, Vocabulary, value_of};
use crate::{
    data::GameId,
    dice::{DamageType, Roller},
    engine::{
        Attempt, CastValues, CastingRules, DamageOdds, DamageSource, DamageSteps, Dice, DyingRules, GameCheck,
        InitiativeStyle, InputRules, MapRules, Outcome, RollRules, TargetOdds, Ties, TurnRules, TypedWeapon,
    },
    games::{GameRefusal, StatBlocks},
    lists::Lean,
    model::{Action, AttackKind, Book, Combatant, Fight, Health, Life, Refusal, RollDetail, Save, Sheet, Trait},
    refuse,
};
pub use attempt::blows::AttackForm;
use attempt::{armour::Armour, feats};
pub use casting::{Energy, OwnFeat};
pub use rank::{Colour, PowerRank};

pub struct Marvel;

static BOOK: Book = Book::new(GameId::Marvel);

static VOCABULARY: Vocabulary = Vocabulary {
    title: "Marvel Super Heroes",
    game: GameId::Marvel,
    saves: &[Save::Psyche, Save::Agility, Save::Fighting, Save::Str, Save::Endurance, Save::Reason, Save::Intuition],
    situations: &[
        "karma",
        "karma: red",
        "karma 20",
        "pulled",
        "blunt",
        "edged",
        "shooting",
        "energy",
        "force",
        "needs: yellow",
        "ceremony",
        "astral",
        "ancient book",
        "willing",
        "mind controlled",
        "favorable place",
        "weak to school",
        "other dimension",
        "tall",
        "wide",
        "failed two spells",
        "breaking: incredible",
        "rank: amazing",
        "at most: good",
        "intensity: excellent",
        "bonus 1",
        "penalty 1",
    ],
    stats: &[
        "psyche good",
        "eldritch bolt remarkable",
        "fighting excellent",
        "agility good",
        "strength typical",
        "endurance good",
        "reason good",
        "intuition excellent",
        "body armor good",
        "force field remarkable",
        "karma 50",
        "energy blast remarkable",
        "magic good",
        "school order",
        "weak to order",
        "height 40",
        "resist all 10",
    ],
    tags: &[
        "personal",
        "universal",
        "dimensional",
        "entreaty",
        "rank: remarkable",
        "damage by rank",
        "no feat",
        "ceremony only",
        "one group",
        "blunt attack",
        "edged attack",
        "shooting attack",
        "energy attack",
        "force attack",
        "bare hands",
        "breaks",
        "feat: agility red",
        "on failure: stunned",
    ],
    help: &[
        ("/join stats:F Rm, A Ex, S In, E Rm, R Gd, I Gd, P Ty, body armor Gd", "Health and Karma follow"),
        ("/add name:3 street thugs, wrecking brute", "ready-made foes; /import reads your own stat blocks"),
        ("/attack targets:brute situation:+1CS, karma", "a Fighting FEAT for Strength damage, with slams and stuns"),
        ("/edit who:me stats:energy blast Am, eldritch bolt Rm", "a power or a spell, with its rank"),
        ("/cast eldritch bolt targets:brute situation:ceremony", "also universal spell, group spell, entreaty"),
        ("/check name:Strength vs Remarkable", "or /roll Amazing -1CS"),
    ],
    health: "Health",
    slots: false,
    advantage: false,
    d20: false,
    dc: false,
};

impl InputRules for Marvel {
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

    fn new_weapon(&self, attacker: &Combatant, weapon: Action, typed: &TypedWeapon) -> Result<Action, Refusal> {
        weapons::complete(&attacker.sheet, weapon, typed)
    }

    fn check_spell(&self, action: Action) -> Result<Action, Refusal> {
        casting::check_spell(action)
    }

    /// With nobody to cast it and no rank of its own, it is a hazard whose `dc` is its intensity.
    fn improvise(&self, action: Action, caster: Option<&Combatant>) -> Result<Action, Refusal> {
        let action = VOCABULARY.spell(action)?;
        match caster.is_some() || value_of!(action.tags, Tag::Rank).is_some() {
            true => self.check_spell(action),
            false if action.tags.is_empty() => Ok(action),
            false => refuse!("Those tags need a rank to roll on. Name a caster:, or add the tag “rank: remarkable”."),
        }
    }

    fn check_weapon(&self, attacker: &Combatant, weapon: &Action) -> Result<(), Refusal> {
        if weapon.attack == Some(AttackKind::Ranged) && weapon.damage.is_none() {
            return Err(GameRefusal::NoDamageGiven(attacker.name.clone(), weapon.name.clone()).into());
        }
        Ok(())
    }

    fn describe(&self, action: &Action, values: &CastValues, _open: bool) -> Vec<String> {
        let energy = Energy::of(action);
        let own = match (casting::own_feat(action), action.attack) {
            (Some(OwnFeat(ability, colour)), _) => Some(format!("{colour} {} FEAT", stats::ability_name(ability))),
            _ if action.is_spell() && energy.is_dimensional() => {
                Some(format!("{energy}: needs yellow, and takes effect at the end of the round"))
            }
            _ if action.is_spell() && action.tagged(Tag::NoFeat) => Some(energy.to_string()),
            _ if action.is_spell() => Some(format!("{energy}: needs green")),
            (None, Some(attack)) => {
                let ability = if attack == AttackKind::Melee { "Fighting" } else { "Agility" };
                Some(format!("{ability} FEAT"))
            }
            (None, None) => None,
        };
        let intensity =
            values.dc.filter(|dc| *dc > 0).map(|dc| format!(" against {}", PowerRank::of_number(dc.unsigned_abs())));
        let resisted = action.save.map(|save| {
            format!(
                "{} FEAT{}{}",
                stats::ability_name(save),
                intensity.unwrap_or_default(),
                super::vocabulary::stake(action)
            )
        });
        let form = AttackForm::of(action, values).filter(|form| !values.situated(Situation::Form(*form)));
        let group = action.tagged(Tag::OneGroup).then(|| "all in one group".to_owned());
        own.into_iter().chain(resisted).chain(form.map(|form| form.to_string())).chain(group).gather()
    }

    fn describe_level(&self, _: &Action) -> Option<String> {
        None
    }
}

impl CastingRules for Marvel {
    fn is_a_caster(&self, sheet: &Sheet) -> bool {
        stats::has_magic(sheet)
    }

    fn heeds_caster_level(&self, _action: &Action) -> bool {
        false
    }

    fn rolls_to_cast(&self) -> bool {
        true
    }

    fn check_targets(&self, fight: &Fight, action: &Action, targets: &[&Combatant]) -> Result<(), Refusal> {
        casting::check_group(fight, action, targets)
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

impl RollRules for Marvel {
    fn resolve(&self, attempt: &Attempt, dice: &mut Dice) -> Result<Outcome, Refusal> {
        feats::resolve(attempt, dice)
    }

    fn target_odds(&self, attempt: &Attempt, damage: &DamageOdds) -> Option<TargetOdds> {
        feats::target_odds(attempt, damage)
    }

    fn defend(&self, target: &Combatant, kind: Option<DamageType>, amount: u32, source: DamageSource) -> u32 {
        let armour = Armour::against_type(&target.sheet, kind, source.from_spell);
        DamageSteps::on(target, source).taken(kind, amount).saturating_sub(armour.map_or(0, |armour| armour.points))
    }

    fn defend_against(&self, attempt: &Attempt, kind: Option<DamageType>, amount: u32) -> u32 {
        let armour = Armour::against(attempt);
        DamageSteps::of(attempt).taken(kind, amount).saturating_sub(armour.map_or(0, |armour| armour.points))
    }
}

impl TurnRules for Marvel {
    fn initiative_style(&self) -> InitiativeStyle {
        InitiativeStyle { by_side: true, each_round: true, ties: Ties::Reroll }
    }

    fn initiative(&self, _: &Fight, combatant: &Combatant, dice: &mut Dice) -> (i32, Vec<RollDetail>) {
        match (dice.die(10) as i32, stats::initiative_modifier(&combatant.sheet)) {
            (1, _) => (1, vec![RollDetail::open("1"), RollDetail::target("(a natural 1 stays 1)")]),
            (face, modifier) => {
                let sum = RollDetail::target(format!("{face}{modifier:+} ="));
                (face + modifier, vec![sum, RollDetail::open((face + modifier).to_string())])
            }
        }
    }

    fn priority(&self, value: i32, combatant: Option<&Combatant>) -> (i32, i32) {
        (value, combatant.map_or(i32::MIN, |combatant| stats::initiative_modifier(&combatant.sheet)))
    }
}

impl DyingRules for Marvel {
    /// Running out of Health kills nobody by itself.
    fn describe_health(&self, health: Health, _: u32) -> Option<String> {
        (health.life != Life::Up).then(|| "out of the fight".to_owned())
    }
}

impl MapRules for Marvel {}
