//! A whole character: its classes give it the game's features, and the file's numbers win over those worked out.

use std::sync::Arc;

use itertools::Itertools;

use super::{Draft, Talent};
use crate::{
    games::{Stat, StatName},
    import::{Wounds, clipped},
    lists::Lean,
    model::{
        Action, Build, ClassLevel, Combatant, CombatantId, CreatureType, Feature, FeatureId, Health, Life, MAX_HP,
        Name, Refusal, Sheet, Side, Training, Trait, Traits, effect::Property, key,
    },
};

const MAX_GEAR: usize = 60;

/// What a character sheet says beyond its numbers.
#[derive(Default)]
pub struct Hero {
    /// The first is the one that it began in. `other_subclass` holds any subclass.
    pub classes: Vec<ClassLevel>,
    pub species: Option<String>,
    /// Weapons and what is worn come first.
    pub gear: Vec<String>,
    pub talents: Vec<Talent>,
    pub hp_left: Option<i32>,
    pub temp_hp: Option<i32>,
    /// By spell level, from 1.
    pub slots_used: [i32; 9],
    pub hit_dice_used: i32,
}

/// What a hero's classes and species bring by themselves.
#[derive(Default)]
pub struct Origin {
    build: Option<Build>,
    pub features: Vec<Feature>,
    /// Those of an SRD subclass that is not the hero's own, whose namesakes may work differently.
    pub foreign: Vec<Feature>,
}

impl Hero {
    pub fn class(&mut self, name: &str, level: Option<i32>, hit_die: Option<i32>, subclass: &str) {
        let small = |number: Option<i32>| number.and_then(|number| number.try_into().ok()).unwrap_or(0);
        self.classes.push(ClassLevel {
            name: clipped(name, Name::MAX),
            level: small(level),
            hit_die: small(hit_die.filter(|sides| (2..=20).contains(sides))),
            other_subclass: Some(clipped(subclass, Name::MAX)).filter(|name| !name.is_empty()),
        });
    }
}

impl Draft {
    pub(super) fn origin(&mut self) -> Origin {
        if self.hero.classes.is_empty() {
            return Origin::default();
        }
        let gear = self.hero.gear.iter().filter(|item| !item.trim().is_empty()).map(|item| clipped(item, Name::MAX));
        let mut gear = gear.unique().take(MAX_GEAR + 1).gather();
        if gear.len() > MAX_GEAR {
            gear.pop();
            self.fault("gear", format!("Only the first {MAX_GEAR} items are listed on the sheet."));
        }
        let trained = self.sheet.skills.iter().filter_map(|(skill, bonus)| {
            let times = (bonus - self.sheet.modifier(skill.ability())) / self.sheet.proficiency();
            (times > 0).then_some((*skill, if times > 1 { Training::Expert } else { Training::Proficient }))
        });
        let mut build = Build {
            classes: self.hero.classes.clone(),
            species: self.species(),
            skills: Some(trained.collect()),
            gear: Some(gear),
            typed: Sheet { abilities: self.sheet.abilities.clone(), ..Sheet::default() },
            imported: true,
            ..Build::default()
        };
        let features = |build: &mut Build| self.game.build_hero(build).map(|it| it.0.traits.features().gather());
        let mut all = || -> Result<_, Refusal> {
            let own = features(&mut build)?;
            let (mut usual, mut bare) = (build.clone(), build.clone());
            usual.classes.iter_mut().for_each(|class| class.other_subclass = None);
            for (class, given) in bare.classes.iter_mut().zip(&self.hero.classes) {
                class.other_subclass =
                    class.other_subclass.take().or(given.other_subclass.is_none().then(|| "-".into()));
            }
            Ok((own, features(&mut usual)?, features(&mut bare)?))
        };
        match all() {
            Ok((own, usual, features)) => {
                // A hero with no subclass is not given the usual one.
                build.without = own.iter().filter(|it| !features.contains(it)).map(ToString::to_string).gather();
                let foreign = usual.into_iter().filter(|it| !own.contains(it)).gather();
                Origin { build: Some(build), features, foreign }
            }
            Err(why) => {
                self.fault("class", format!("It has only the features that the file names. {why}"));
                Origin::default()
            }
        }
    }

    /// As the SRD names it, if the file says enough: `Tiefling, Infernal`, or a Dragonborn with a white dragon's
    /// breath.
    fn species(&self) -> Option<String> {
        let given = clipped(self.hero.species.as_deref().filter(|name| !name.trim().is_empty())?, Name::MAX);
        let words = |name: &str| key(name).split([' ', ',', '(', ')', ':']).map(str::to_owned).gather();
        let own = words(&given).into_iter().filter(|word| !word.is_empty()).gather();
        let lineage = self.hero.talents.iter().map(|talent| words(&talent.name));
        let lineage =
            lineage.filter(|name| name.iter().any(|word| ["breath", "dragon", "ancestry"].contains(&&**word)));
        let lineage = lineage.flatten().gather();
        let fits = |name: &String| {
            let name = words(name);
            own.iter().all(|word| name.contains(word)) && name.iter().all(|it| own.contains(it) || lineage.contains(it))
        };
        Some(self.game.hero_words().species.into_iter().filter(fits).exactly_one().unwrap_or(given))
    }

    /// Works the sheet out from its classes. Only what differs from that is kept as typed, so `/edit` can follow a
    /// level.
    pub(super) fn build(&mut self, origin: Origin) {
        let Some(mut build) = origin.build else { return };
        let file = self.sheet.clone();
        let is_general = |it: &&Trait| !matches!(it, Trait::Stat(_) | Trait::Kind(CreatureType::Humanoid));
        file.traits.iter().filter(is_general).for_each(|it| build.typed.traits.insert(it.clone()));
        let built = self.game.build_hero(&mut build).and_then(|(usual, _)| {
            build.typed = differences(&file, &usual, std::mem::take(&mut build.typed.traits));
            self.game.build_hero(&mut build)
        });
        match built {
            Ok((built, _)) => {
                let Sheet { hp, ac, features, notes, manual, spells, .. } = file;
                let spells = spells.into_iter().chain(built.spells.clone()).unique().gather();
                self.sheet = Sheet { hp, ac, features, notes, manual, spells, ..built };
            }
            Err(why) => self.fault("class", why),
        }
    }

    /// What the file says has been lost and spent, if anything.
    pub(super) fn wounds(&mut self, used: Vec<(FeatureId, &Talent)>) -> Option<Wounds> {
        let Hero { hp_left, temp_hp, slots_used, hit_dice_used, .. } = self.hero;
        let mut wounds = Wounds::default();
        let (full, temp) = (Health::full(self.sheet.hp), temp_hp.unwrap_or(0).clamp(0, MAX_HP as i32).unsigned_abs());
        let hp = hp_left.map_or(full.hp, |left| left.clamp(0, full.hp));
        let health = Health { hp, temp, life: if hp > 0 { Life::Up } else { Life::Stable }, ..full };
        wounds.health = Some(health).filter(|health| self.sheet.hp.is_some() && *health != full);
        let slots = self.sheet.traits.slots().unwrap_or_default().iter().zip(slots_used);
        for (spent, (most, used)) in wounds.spent.slots.iter_mut().zip(slots) {
            *spent = used.clamp(0, (*most).into()) as u8;
        }
        if !used.is_empty() || hit_dice_used > 0 {
            let sheet = Arc::new(self.sheet.clone());
            let mut hero = Combatant::new(CombatantId::default(), self.name.parse().ok()?, Side::Party, sheet);
            hero.game = self.game.vocabulary().game;
            for (id, talent) in used.into_iter().unique_by(|(id, _)| *id) {
                let Some((counter, (most, _))) = hero.counter(id).zip(talent.uses) else { continue };
                wounds.spent.add_uses(id, talent.used.clamp(0, counter.most as i32));
                if counter.most as i32 != most && counter.most < 99 {
                    let here = counter.most;
                    self.fault(counter.name, format!("The file gives it {most} uses, and the rules here give {here}."));
                }
            }
            if let Some(dice) = hero.counter_that(Property::SpentOnShortRests) {
                wounds.spent.add_uses(dice.id, hit_dice_used.clamp(0, dice.most as i32));
            }
        }
        Some(wounds).filter(|wounds| *wounds != Wounds::default())
    }
}

/// What must be laid over the `usual` sheet to give the file's.
fn differences(file: &Sheet, usual: &Sheet, mut traits: Traits) -> Sheet {
    fn differing<T: PartialEq + Clone>(file: &Option<T>, usual: &Option<T>) -> Option<T> {
        file.clone().filter(|_| file != usual)
    }
    let has_other_slots = file.traits.slots().is_some_and(|slots| Some(slots) != usual.traits.slots());
    let is_needed = |it: &&Trait| match it {
        Trait::Stat(Stat::Slots(_)) => has_other_slots,
        Trait::Stat(Stat::Number(StatName::Modifier, number)) => {
            file.dc.is_some_and(|dc| dc - 8 - usual.proficiency() != *number)
        }
        _ => !usual.traits.iter().contains(it),
    };
    file.traits.iter().filter(is_needed).for_each(|it| traits.insert(it.clone()));
    let casts_otherwise = file.dc.is_some() && (file.dc, file.attack) != (usual.dc, usual.attack);
    let action = |own: &Action| match usual.action(&own.name) {
        Some(same) if is_as_good(same, own) => None,
        same => Some(Action { special: same.and_then(|it| it.special.clone()).or(own.special.clone()), ..own.clone() }),
    };
    Sheet {
        hp: differing(&file.hp, &usual.hp),
        ac: differing(&file.ac, &usual.ac),
        init: differing(&file.init, &usual.init),
        size: differing(&file.size, &usual.size),
        speed: differing(&file.speed, &usual.speed),
        dc: file.dc.filter(|_| casts_otherwise),
        attack: file.attack.filter(|_| casts_otherwise),
        short_rest_slots: file.short_rest_slots.filter(|_| has_other_slots),
        saves: file.saves.clone().into_iter().filter(|(save, bonus)| usual.saves.get(save) != Some(bonus)).collect(),
        skills: file.skills.clone().into_iter().filter(|(it, bonus)| usual.skills.get(it) != Some(bonus)).collect(),
        actions: file.actions.iter().filter_map(|it| action(it)).map(Into::into).gather(),
        abilities: file.abilities.clone(),
        traits,
        ..Sheet::default()
    }
}

/// Whether a weapon as worked out is the file's, apart from the larger die of two hands or of a monk.
fn is_as_good(usual: &Action, file: &Action) -> bool {
    let ends = |action: &Action| {
        let (dice, odds) = action.damage.as_ref().and_then(|dice| Some((dice, dice.odds().ok()?)))?;
        Some(((dice.types(), odds.min()), odds.max()))
    };
    let deals_as_much = ends(usual).zip(ends(file)).is_some_and(|(usual, file)| usual.0 == file.0 && usual.1 >= file.1);
    deals_as_much
        && (usual.to_hit, usual.save, usual.attack) == (file.to_hit, file.save, file.attack)
        && usual.magical >= file.magical
}
