//! D&D 5e, under the 2014 and the 2024 rules.

mod attempts;
mod damage;
mod heroes;
mod rolls;
#[cfg(test)]
mod tests;

use std::sync::OnceLock;

use super::{Stat, StatName, Vocabulary};
use crate::{
    data::GameId,
    dice::DamageType,
    engine::{
        Adjustments, Attempt, CastValues, CastingRules, D20Roll, DamageOdds, DamageSource, Dice, DyingRules, Geometry,
        HeroWords, InputRules, MapRules, RollContext, RollRules, TargetOdds, TurnRules, d20_initiative,
    },
    games::{GridOption, Situation, Tag},
    grid::Conventions,
    lists::Lean,
    model::{
        Action, Assumption, Book, Build, Combatant, Fight, Health, Life, Refusal, RollDetail, Save, Sheet, Test, Trait,
        effect::{Quantity, Topics},
    },
};

pub struct Dnd5e {
    edition: GameId,
    book: Book,
    hero_tables: OnceLock<heroes::Tables>,
}

pub static SRD_2014: Dnd5e = Dnd5e::new(GameId::Dnd5e);
pub static SRD_2024: Dnd5e = Dnd5e::new(GameId::Dnd2024);

const USUAL_DC: i32 = Sheet::USUAL_DC;

impl Dnd5e {
    const fn new(edition: GameId) -> Dnd5e {
        Dnd5e { edition, book: Book::new(edition), hero_tables: OnceLock::new() }
    }

    fn hero_tables(&self) -> &heroes::Tables {
        self.hero_tables.get_or_init(|| heroes::Tables::read(self.edition))
    }
}

static VOCABULARY_2024: Vocabulary = Vocabulary { game: GameId::Dnd2024, ..VOCABULARY };
const VOCABULARY: Vocabulary = Vocabulary {
    title: "D&D 5e",
    game: GameId::Dnd5e,
    saves: &Save::ABILITIES,
    situations: &["half cover", "three-quarters cover", "advantage", "disadvantage"],
    stats: &["slots 4/3/2", "legendary resistance 3", "aura of protection 3", "modifier 4"],
    tags: &[
        "again",
        "charm",
        "counters",
        "dispels",
        "follows its target",
        "heals to half",
        "immune after a pass",
        "includes caster",
        "leaves 1 hp",
        "no first save",
        "opens multiattack",
        "repeats as a bonus action",
        "takes minutes",
        "drifts",
        "ignores cover",
        "kills at 100",
        "needs 150 or fewer",
        "stopped by shield",
        "within 5 ft",
    ],
    help: &[
        ("/join class:rogue 5", "makes a whole character; /sheet shows it"),
        ("/use rage, /check stealth", "features and skills, also between fights"),
        ("/cast fireball", "offers the best aims as buttons; slot: upcasts"),
        ("/attack targets:g2", "a weapon is remembered once given"),
        ("/feature define", "anything that the SRD lacks"),
        ("/add name:6 goblins, ogre", "SRD monsters bring their own numbers"),
        ("/save, /summon, /rest", ""),
    ],
    health: "hit points",
    slots: true,
    advantage: true,
    d20: true,
    dc: true,
};

impl InputRules for Dnd5e {
    fn book(&self) -> &Book {
        &self.book
    }

    fn vocabulary(&self) -> &'static Vocabulary {
        if self.edition == GameId::Dnd2024 { &VOCABULARY_2024 } else { &VOCABULARY }
    }

    fn build_hero(&self, build: &mut Build) -> Result<(Sheet, Vec<String>), Refusal> {
        self.hero_tables().build(build)
    }

    fn hero_words(&self) -> HeroWords {
        self.hero_tables().words()
    }

    fn check_trait(&self, given: Trait) -> Result<Trait, Refusal> {
        let known = match &given {
            Trait::Defence(defence) => defence.points.is_none(),
            Trait::Proof(_) | Trait::Kind(_) => true,
            Trait::Feature(feature) => self.vocabulary().has_feature(*feature),
            Trait::Stat(Stat::Slots(slots)) => slots.len() <= 9 && slots.iter().all(|count| *count < 100),
            Trait::Stat(stat) => matches!(stat, Stat::Number(StatName::Modifier, 0..100)),
        };
        if known { Ok(given) } else { Err(self.vocabulary().unknown(&given)) }
    }

    fn describe(&self, action: &Action, values: &CastValues, open: bool) -> Vec<String> {
        let attack = action.to_hit.filter(|_| open).map(|bonus| format!("{bonus:+} to hit"));
        let rolled = action.best_of.iter().joined(" or ");
        let save = match (action.contest, action.dc.or(values.dc)) {
            _ if action.tagged(Tag::NoFirstSave) => None,
            _ if action.tagged(Tag::AgainstPassive) => {
                Some(format!("{rolled} against the enemies' passive Perception"))
            }
            (Some(contest), _) => Some(format!("{contest} against {rolled}")),
            (None, None)
                if action.name.starts_with(&rolled) && action.name.ends_with(" save") || action.name == rolled =>
            {
                None
            }
            (None, Some(dc)) if !rolled.is_empty() => Some(format!("{rolled} DC {dc}")),
            (None, _) => super::vocabulary::describe_save(action, values),
        };
        attack.into_iter().chain(save).gather()
    }
}

impl CastingRules for Dnd5e {
    fn apply_caster(
        &self,
        action: &mut Action,
        caster: Option<&Combatant>,
        values: &mut CastValues,
    ) -> Result<(), Refusal> {
        let sheet = caster.map(|caster| &caster.sheet);

        let dc = values.dc.or(sheet.and_then(|sheet| sheet.spell_dc()));
        let mut assume = |what: Assumption| values.assumed.extend(dc.is_none().then_some(what));
        if action.save.is_some() && action.contest.is_none() && !action.tagged(Tag::AgainstPassive) {
            assume(Assumption::Dc(USUAL_DC));
        }
        let dc = dc.unwrap_or(USUAL_DC);
        if action.attack.is_some() && action.to_hit.is_none() {
            action.to_hit = Some(sheet.and_then(|sheet| sheet.attack).unwrap_or(dc - 8));
            assume(Assumption::ToHit(dc - 8));
        }
        if let Some(dice) = action.heal.as_mut().or(action.damage.as_mut()).filter(|_| action.plus_modifier) {
            let modifier = modifier(caster, dc, values.level);
            *dice = dice.plus(&i64::from(modifier).into())?;
            assume(Assumption::Modifier(modifier));
        }
        (values.dc, action.dc) = (Some(dc), None);
        Ok(())
    }

    fn heeds_caster_level(&self, action: &Action) -> bool {
        action.scales() || action.plus_modifier || action.form.is_some() || action.summons.is_some()
    }

    fn heeds(&self, situation: &Situation, action: &Action) -> bool {
        let is_cover = matches!(situation, Situation::HalfCover | Situation::ThreeQuartersCover);
        let is_heeded = |action: &Action| match is_cover {
            true => (action.attack.is_some() || action.save == Some(Save::Dex)) && !action.tagged(Tag::IgnoresCover),
            false => action.attack.is_some() || action.save.is_some(),
        };
        is_heeded(action) || action.one_of.iter().any(is_heeded)
    }

    fn countered_slot_returns(&self) -> bool {
        self.edition == GameId::Dnd2024
    }

    fn casting_modifier(&self, caster: &Combatant, values: &CastValues) -> i32 {
        modifier(Some(caster), values.dc.unwrap_or(USUAL_DC), values.level)
    }
}

impl RollRules for Dnd5e {
    fn resolve(&self, attempt: &Attempt, dice: &mut Dice) -> Result<crate::engine::Outcome, Refusal> {
        attempts::resolve(attempt, dice)
    }

    fn target_odds(&self, attempt: &Attempt, damage: &DamageOdds) -> Option<TargetOdds> {
        attempts::target_odds(attempt, damage)
    }

    fn attack_roll(&self, attempt: &Attempt) -> Option<D20Roll> {
        Some(rolls::attack(attempt))
    }

    fn circumstances(&self) -> Topics {
        Topics::default()
    }

    fn save(&self, fight: &Fight, target: &Combatant, save: Save, dc: i32, source: DamageSource) -> D20Roll {
        self.test(&RollContext { magical: source.magical, ..RollContext::plain(fight) }, target, Test::Save(save), dc)
    }

    fn test<'a>(&self, context: &RollContext<'a>, creature: &'a Combatant, test: Test, dc: i32) -> D20Roll {
        rolls::test(context, creature, test, dc)
    }

    fn defend(&self, target: &Combatant, kind: Option<DamageType>, amount: u32, source: DamageSource) -> u32 {
        damage::Defences::of(target, kind, source).apply(amount)
    }

    fn concentration_dc(&self, damage: u32) -> Option<i32> {
        Some(((damage / 2) as i32).clamp(10, if self.edition == GameId::Dnd2024 { 30 } else { i32::MAX }))
    }

    fn concentration_save(&self, fight: &Fight, holder: &Combatant, dc: i32) -> D20Roll {
        let context = RollContext::plain(fight);
        let mut test = rolls::test(&context, holder, Test::Save(Save::Con), dc);
        test.apply(&context.modifiers(holder, &[Quantity::Concentration]));
        test
    }
}

impl TurnRules for Dnd5e {
    fn initiative(&self, fight: &Fight, combatant: &Combatant, dice: &mut Dice) -> (i32, Vec<RollDetail>) {
        d20_initiative(fight, combatant, dice)
    }
}

impl DyingRules for Dnd5e {
    fn fall(&self, target: &Combatant, before: Health, through: u32, critical: bool) -> Life {
        let massive = target.sheet.hp.is_some_and(|max| through - before.current() >= max);
        let failures = 1 + u8::from(critical);
        match before.life {
            _ if massive || !target.is_hero() => Life::Dead,
            Life::Up => dying(0, 0),
            Life::Dying { passed, failed } => dying(passed, failed.saturating_add(failures)),
            Life::Stable | Life::Dead => dying(0, failures),
        }
    }

    fn tracks_dying(&self) -> bool {
        true
    }

    fn death_save(
        &self,
        fight: &Fight,
        dying_one: &Combatant,
        adjustments: &Adjustments,
        dice: &mut Dice,
    ) -> Option<(Health, Vec<RollDetail>, bool)> {
        let mut health = dying_one.health;
        let Life::Dying { passed, failed } = health.life else { return None };
        let mut test = D20Roll { one_fails: true, against: 10, ..D20Roll::default() };
        test.apply(&RollContext::plain(fight).modifiers(dying_one, &[Quantity::Saves, Quantity::DeathSaves]));
        let tested = test.roll_with(adjustments, dice);
        // A result from home is the face of the die. A bonus typed beside it helps only to reach 10.
        match tested.natural.map_or(adjustments.total.unwrap_or(tested.total), |natural| natural as i32) {
            20 => health.regain(1, dying_one.sheet.hp, self.healing()),
            1 => health.life = dying(passed, failed.saturating_add(2)),
            _ => {
                health.life =
                    dying(passed.saturating_add(tested.passed.into()), failed.saturating_add((!tested.passed).into()))
            }
        }
        Some((health, test.working(Some(&tested)), tested.passed))
    }
}

impl MapRules for Dnd5e {
    fn grid_options(&self) -> &'static [&'static str] {
        &["half square", "any part", "token", "centre"]
    }

    fn odds_go_by_sightline_alone(&self) -> bool {
        true
    }

    fn geometry(&self, options: &[GridOption], _: &Action) -> Geometry {
        let method = if let [.., GridOption::Method(method)] = options { *method } else { Default::default() };
        Geometry { conventions: Conventions::dnd_5e(method), wall: 5, bodies_cover: true }
    }
}

/// The casting modifier: as given, or else what is left of the DC without proficiency.
fn modifier(caster: Option<&Combatant>, dc: i32, level: u32) -> i32 {
    let proficiency = caster
        .filter(|it| it.sheet.cr.is_some())
        .map_or(2 + (level.clamp(1, 30) as i32 - 1) / 4, |it| it.sheet.proficiency());
    caster.and_then(|caster| caster.sheet.traits.number(StatName::Modifier)).unwrap_or(dc - 8 - proficiency)
}

fn dying(passed: u8, failed: u8) -> Life {
    match (passed, failed) {
        (_, 3..) => Life::Dead,
        (3.., _) => Life::Stable,
        _ => Life::Dying { passed, failed },
    }
}
