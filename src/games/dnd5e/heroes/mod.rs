//! A whole hero from a class: abilities, features, hit points, AC, saves, skills, attacks and slots.

mod gear;
mod slots;
mod tables;

pub use tables::Tables;

use std::sync::Arc;

use gear::Wielder;
use itertools::Itertools;
use tables::{ByLevel, Choice, Class, Species};

use crate::{
    data::GameId,
    engine::{Applied, RollContext},
    games::Stat,
    lists::{Lean, ListMap, Sorting},
    model::{
        Build, ClassLevel, Combatant, CombatantId, CreatureType, Feature, Fight, InForce, Refusal, RollValues, Save,
        Sheet, Side, Skill, Training, Trait, Traits, bounded,
        effect::{EffectTable, Modifier, Property, Quantity, Variable},
        key, nearest,
    },
    refuse,
};

const STANDARD_ARRAY: [u8; 6] = [15, 14, 13, 12, 10, 8];
const USUAL_SPECIES: &str = "Human";

/// A hero while it is being worked out.
struct Draft<'a> {
    tables: &'a Tables,
    build: &'a Build,
    classes: Vec<(&'a Class, &'a ClassLevel)>,
    species: Option<&'a Species>,
    sheet: Sheet,
    assumed: Vec<String>,
    /// What was typed and has no effect, or overrides a figure.
    remarks: Vec<String>,
}

impl Tables {
    /// The sheet, and the lines that say what was assumed. The build's names are given their usual spelling.
    pub fn build(&self, build: &mut Build) -> Result<(Sheet, Vec<String>), Refusal> {
        let class = |typed: &mut ClassLevel| match self.class(typed) {
            Err(_) if build.imported && typed.hit_die > 0 => Ok(&self.other_class),
            Ok(class) if build.imported => {
                typed.other_subclass.take_if(|name| class.subclass.is_called(&key(name)));
                Ok(class)
            }
            found => found,
        };
        let classes: Vec<&Class> = build.classes.iter_mut().map(class).try_collect()?;
        if let Some(twice) = build.classes.iter().duplicates_by(|class| &class.name).next() {
            refuse!("{} is listed twice. Give each class once, with its level.", twice.name);
        }
        build.classes.iter().try_for_each(|class| bounded("A class's level", Some(class.level), 1, 20))?;
        let level: u32 = build.classes.iter().map(|class| u32::from(class.level)).sum();
        bounded("The sum of the levels", Some(level), 0, 20)?;
        let usual = (level > 0 && !build.imported).then_some(USUAL_SPECIES);
        let species = match build.species.as_deref().or(usual).map(|typed| (typed, self.species(typed))) {
            // An imported Dragonborn of no known colour must not be taken for the red one.
            Some((typed, found)) if build.imported => found.ok().filter(|(name, _)| key(name) == key(typed)),
            typed => typed.map(|(_, found)| found).transpose()?,
        };
        build.species = build.species.take().map(|typed| species.map_or(typed, |(name, _)| name.to_owned()));

        let sheet = Sheet {
            level: Some(level).filter(|level| *level > 0).or(build.typed.level),
            cr: build.typed.cr,
            build: Some(Box::new(build.clone())),
            ..Sheet::default()
        };
        let assumed = Vec::from_iter(usual.filter(|_| build.species.is_none()).map(str::to_lowercase));
        let classes = classes.into_iter().zip(&build.classes).collect();
        let mut draft = Draft {
            tables: self,
            build,
            classes,
            species: species.map(|(_, it)| it),
            sheet,
            assumed,
            remarks: Vec::new(),
        };
        draft.features();
        draft.abilities();
        draft.skills();
        draft.casting();
        draft.body_and_gear()?;
        Ok(draft.finish())
    }
}

fn reached<T>(by_level: &ByLevel<T>, level: u8) -> impl Iterator<Item = &T> {
    by_level.iter().take_while(move |(from, _)| **from <= level).map(|(_, gained)| gained)
}

impl Draft<'_> {
    fn level(&self) -> u8 {
        self.sheet.level.unwrap_or(1).min(20) as u8
    }

    /// The sheet so far, on a combatant, so that its features' rules can be asked.
    fn hero(&self) -> Combatant {
        let name = "Hero".parse().expect("it is a name");
        Combatant {
            game: self.tables.edition,
            ..Combatant::new(CombatantId::default(), name, Side::Party, Arc::new(self.sheet.clone()))
        }
    }

    fn features(&mut self) {
        let mut choices: Vec<&Choice> = Vec::new();
        if let Some(species) = self.species {
            reached(&species.features, self.level())
                .flat_map(Traits::iter)
                .for_each(|it| self.sheet.traits.insert(it.clone()));
            choices.extend(species.choices.iter().filter(|choice| choice.level <= self.level()));
            self.sheet.spells.extend(reached(&species.spells, self.level()).flatten().cloned());
            (self.sheet.size, self.sheet.speed) = (species.size, Some(species.speed.to_string()));
        }
        let has_own_kind = self.build.imported && self.build.typed.traits.kinds().next().is_some();
        if (self.species.is_some() || self.build.imported) && !has_own_kind {
            self.sheet.traits.insert(Trait::Kind(CreatureType::Humanoid));
        }
        for (class, own) in self.classes.clone() {
            let of_subclass =
                reached(&class.subclass.features, own.level).filter(|_| own.other_subclass.is_none()).gather();
            self.assumed.extend((!of_subclass.is_empty()).then(|| class.subclass.name.clone()));
            self.remarks.extend(own.other_subclass.iter().map(|name| {
                format!("“{name}” is no subclass of the SRD, so it brings no features. /feature define adds them.")
            }));
            reached(&class.features, own.level).chain(of_subclass).flat_map(Traits::iter).for_each(|it| self.gain(it));
            choices.extend(class.choices.iter().filter(|choice| choice.level <= own.level));
            if !self.build.imported {
                self.sheet.spells.extend(reached(&class.spells, own.level).flatten().cloned());
            }
        }
        let mut taken: Vec<&Trait> = Vec::new();
        for choice in choices.into_iter().filter(|_| !self.build.imported) {
            let is_typed = |option: &&Trait| self.build.typed.traits.iter().contains(option);
            let is_refused = |option: &&Trait| self.build.without.contains(&option.to_string());
            let open = choice.from.iter().filter(|option| !taken.contains(option) && !is_refused(option));
            let picks = open.in_order_of(|option| !is_typed(option)).take(choice.pick).collect_vec();
            self.assumed.extend(picks.iter().filter(|pick| !is_typed(pick)).map(ToString::to_string));
            taken.extend(picks);
        }
        taken.into_iter().for_each(|it| self.gain(it));
        self.give_feature_that(Property::SpentOnShortRests, Some(self.level()).filter(|_| !self.classes.is_empty()));
        for lost in &self.build.without {
            self.sheet.traits.remove(lost);
        }
        self.build.typed.traits.iter().for_each(|it| self.sheet.traits.insert(it.clone()));
        self.sheet.spells = self.sheet.spells.drain(..).unique().gather();
    }

    /// Of one feature from two classes, the higher number counts.
    fn gain(&mut self, gained: &Trait) {
        let is_better =
            |own: Feature| matches!(gained, Trait::Feature(new) if new.id == own.id && new.number < own.number);
        if !self.sheet.traits.features().any(is_better) {
            self.sheet.traits.insert(gained.clone());
        }
    }

    fn give_feature_that(&mut self, property: Property, number: Option<u8>) {
        let feature = EffectTable::of(self.tables.edition).features().find(|(_, effect)| effect.has(property));
        if let Some(((feature, _), number)) = feature.zip(number) {
            self.sheet.traits.insert(Trait::Feature(Feature { number: feature.number.and(Some(number)), ..feature }));
        }
    }

    /// A score that is typed is final. The rest come from the standard array, the species and the levels.
    fn abilities(&mut self) {
        let typed = &self.build.typed.abilities;
        let firsts = self.classes.iter().filter_map(|(class, _)| class.abilities.first());
        let order = firsts
            .chain(self.classes.iter().take(1).flat_map(|(class, _)| &class.abilities))
            .copied()
            .unique()
            .gather();
        let mut scores: ListMap<Save, u8> = order.iter().copied().zip(STANDARD_ARRAY).collect();
        let of_background = order.iter().zip(&[2, 1]).filter(|_| self.tables.edition == GameId::Dnd2024);
        for (ability, bonus) in self.species.iter().flat_map(|species| &species.bonus).chain(of_background) {
            scores.get_mut(ability).into_iter().for_each(|score| *score += bonus);
        }
        let improvements =
            self.classes.iter().flat_map(|(class, own)| class.improvements.iter().filter(|level| **level <= own.level));
        for _ in 0..2 * improvements.count() {
            let next = order.iter().find(|ability| scores[ability] < 20);
            if let Some(score) = next.and_then(|ability| scores.get_mut(ability)) {
                *score += 1;
            }
        }
        let (hero, fight) = (self.hero(), Fight::default());
        for (ability, score) in scores.iter_mut() {
            let raised: i32 = RollContext::plain(&fight)
                .modifiers(&hero, &[Quantity::Score(*ability)])
                .iter()
                .map(Applied::number)
                .sum();
            *score = (i32::from(*score) + raised).clamp(1, 30) as u8;
        }
        scores.retain(|ability, _| !typed.contains_key(ability));
        self.assumed.extend(
            (!scores.is_empty())
                .then(|| scores.iter().map(|(ability, score)| format!("{ability} {score}")).joined(" ")),
        );
        self.sheet.abilities = scores.into_iter().chain(typed.clone()).collect();
    }

    fn skills(&mut self) {
        let usual = || {
            let experts = self
                .classes
                .iter()
                .filter_map(|(class, own)| reached(&class.expertise, own.level).last())
                .sum::<usize>();
            let skills = self.classes.iter().take(1).flat_map(|(class, _)| &class.skills).enumerate();
            skills
                .map(|(at, skill)| (*skill, if at < experts { Training::Expert } else { Training::Proficient }))
                .collect()
        };
        let trained: ListMap<Skill, Training> = self.build.skills.clone().unwrap_or_else(usual);
        if self.build.skills.is_none() && !trained.is_empty() {
            self.assumed.push(format!("the skills {}", trained.keys().joined(", ")));
        }
        let of_species =
            self.species.iter().flat_map(|species| &species.skills).map(|skill| (*skill, Training::Proficient));
        for (skill, training) in of_species.chain(trained) {
            let times = if training == Training::Expert { 2 } else { 1 };
            self.sheet.skills.insert(skill, self.sheet.modifier(skill.ability()) + times * self.sheet.proficiency());
        }
    }

    fn casting(&mut self) {
        let casters = || self.classes.iter().filter_map(|(class, own)| Some((class.casting?, own.level)));
        let (slots, pact) = slots::of(&casters().map(|(casting, level)| (casting.slots, level)).gather());
        let of_species = || {
            [Save::Int, Save::Wis, Save::Cha]
                .into_iter()
                .filter(|_| !self.sheet.spells.is_empty())
                .map(|it| self.sheet.modifier(it))
                .max()
        };
        let modifier = casters().map(|(casting, _)| self.sheet.modifier(casting.ability)).max().or_else(of_species);
        self.sheet.attack = modifier.map(|modifier| modifier + self.sheet.proficiency());
        self.sheet.dc = self.sheet.attack.map(|attack| attack + 8);
        if !slots.is_empty() && self.sheet.traits.slots().is_none() {
            self.sheet.traits.insert(Trait::Stat(Stat::Slots(slots)));
            self.sheet.short_rest_slots = pact;
        }
    }

    fn body_and_gear(&mut self) -> Result<(), Refusal> {
        let mut items = self.build.gear.clone().unwrap_or_default();
        // A rope or a misspelt sword is no reason to go naked.
        let has_nothing_known =
            !self.build.imported && !items.is_empty() && self.tables.gear(&items)?.unknown.len() == items.len();
        let usual = self.classes.first().map(|(class, _)| &class.gear);
        let usual = usual.filter(|_| self.build.gear.is_none() || has_nothing_known);
        self.assumed.extend(usual.cloned());
        items.extend(usual.into_iter().flat_map(|gear| gear.split(", ").map(str::to_owned)));
        let gear = self.tables.gear(&items)?;
        for item in gear.unknown.iter().filter(|_| !self.build.imported) {
            let near = nearest(item, self.tables.weapons.keys().chain(self.tables.armor.keys()).map(String::as_str));
            let hint =
                near.map_or("/feature define gives it rules.".to_owned(), |near| format!("Did you mean {near}?"));
            self.remarks.push(format!(
                "“{item}” is no weapon or armour of the SRD, so it is carried and has no effect. {hint}"
            ));
        }
        (self.sheet.armor, self.sheet.shield) = (gear.armor.map(|(armor, _)| armor.weight), gear.shield.is_some());
        self.give_feature_that(Property::NoisyArmor, gear.armor.filter(|(armor, _)| armor.noisy).map(|_| 0));

        let (hero, fight) = (self.hero(), Fight::default());
        let figure = |usual: i32, quantities: &[Quantity]| {
            let modifiers = RollContext::plain(&fight).modifiers(&hero, quantities);
            let (floors, added): (Vec<_>, Vec<_>) =
                modifiers.into_iter().partition(|it| matches!(it.modifier, Modifier::AtLeast(..)));
            floors.iter().map(Applied::number).fold(usual, i32::max) + added.iter().map(Applied::number).sum::<i32>()
        };
        let (con, dex, has_class) =
            (hero.sheet.modifier(Save::Con), hero.sheet.modifier(Save::Dex), !self.classes.is_empty());
        let dice =
            self.classes.iter().flat_map(|(_, own)| std::iter::repeat_n(i32::from(own.hit_die), own.level.into()));
        let hp = dice.enumerate().map(|(at, die)| (con + if at == 0 { die } else { die / 2 + 1 }).max(1)).sum();
        self.sheet.hp = has_class.then(|| figure(hp, &[Quantity::BaseHp]).max(1) as u32);
        self.sheet.ac = (has_class || self.build.gear.is_some())
            .then(|| figure(gear.armor_class(dex), &[Quantity::BaseAc]) + gear.shield.unwrap_or(0));
        self.sheet.init = hero.sheet.abilities.contains_key(&Save::Dex).then_some(dex);
        for ability in hero.sheet.abilities.keys().copied() {
            let is_trained = self.classes.first().is_some_and(|(class, _)| class.saves.contains(&ability));
            let usual = hero.sheet.modifier(ability) + if is_trained { hero.sheet.proficiency() } else { 0 };
            self.sheet.saves.insert(ability, figure(usual, &[Quantity::BaseSaves, Quantity::BaseSave(ability)]));
        }

        if has_class || self.build.gear.is_some() {
            let training = self
                .classes
                .iter()
                .flat_map(|(class, _)| &class.weapons)
                .chain(self.species.iter().flat_map(|it| &it.weapons));
            let training = training.map(String::as_str).chain((!has_class).then_some("martial")).gather();
            let masters = |it: &InForce| it.effect.has(Property::MastersWeapons);
            let masteries =
                hero.own_features().find(masters).and_then(|it| it.figure(Variable::Given, RollValues::default()));
            let masteries = masteries.map_or(0, |it| it.most() as usize);
            let attacks = gear.attacks(&Wielder { hero: &hero, fight: &fight, training, masteries })?;
            self.sheet.actions = attacks.into_iter().map(Into::into).collect();
        }
        Ok(())
    }

    /// Lays the typed numbers over those that were worked out.
    fn finish(self) -> (Sheet, Vec<String>) {
        let Draft { build: Build { typed, .. }, sheet, assumed, mut remarks, .. } = self;
        let numbers = |it: &Sheet| {
            [
                ("HP", it.hp.map(|hp| hp as i32)),
                ("AC", it.ac),
                ("initiative", it.init),
                ("DC", it.dc),
                ("spell attack", it.attack),
            ]
        };
        let differing =
            numbers(typed).into_iter().zip(numbers(&sheet)).filter_map(|((name, typed), (_, worked_out))| {
                let (typed, worked_out) = typed.zip(worked_out).filter(|(typed, worked_out)| typed != worked_out)?;
                Some(format!("{name} {typed} in place of {worked_out}"))
            });
        let differing = differing.joined(", ");
        remarks.extend(
            (!differing.is_empty()).then(|| format!("As typed: {differing}. /edit stats:auto works them out again.")),
        );
        let assumed =
            (!assumed.is_empty()).then(|| format!("Assumed: {}. /edit changes any of it.", assumed.join("; ")));

        let mut sheet = Sheet {
            hp: typed.hp.or(sheet.hp),
            ac: typed.ac.or(sheet.ac),
            init: typed.init.or(sheet.init),
            dc: typed.dc.or(typed.attack.map(|attack| attack + 8).filter(|_| sheet.dc.is_some())).or(sheet.dc),
            attack: typed.attack.or(typed.dc.map(|dc| dc - 8).filter(|_| sheet.attack.is_some())).or(sheet.attack),
            size: typed.size.or(sheet.size),
            speed: typed.speed.clone().or(sheet.speed),
            hit_dice: typed.hit_dice.clone(),
            xp: typed.xp,
            short_rest_slots: typed.short_rest_slots.or(sheet.short_rest_slots),
            ..sheet
        };
        sheet.saves.extend(&typed.saves);
        sheet.skills.extend(&typed.skills);
        typed.actions.iter().for_each(|action| sheet.learn(action.clone()));
        (sheet, assumed.into_iter().chain(remarks).gather())
    }
}
