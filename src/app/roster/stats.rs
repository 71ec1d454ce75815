//! The options that describe a creature, shared by `/join`, `/add`, `/summon` and `/edit`.

use std::sync::Arc;

use itertools::Itertools;

use crate::{
    app::{Answer, Session, library::finding::library_place},
    engine::{Game, NewMaximum, SheetMove},
    games::Stat,
    lists::{Lean, ListMap},
    model::{
        Build, ClassLevel, CombatantId, Feature, FeatureId, Name, Refusal, Save, Sheet, Size, Skill, Training, Trait,
        Traits, Unreadable, bounded, effect::Effect, key, nearest, parse_saves,
    },
    refuse,
    store::EntryKind,
    view::{Card, Perspective, Press},
};

/// Takes back every typed number, so that the class decides again.
const AUTO: &str = "auto";
const MOST_GEAR: usize = 12;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Stats {
    pub hp: Option<u32>,
    /// Unlike `hp`, it heals nobody.
    pub max_hp: Option<u32>,
    pub ac: Option<i32>,
    pub saves: Option<String>,
    pub init: Option<i32>,
    pub dc: Option<i32>,
    pub attack: Option<i32>,
    pub level: Option<u32>,
    pub size: Option<Size>,
    pub traits: Option<String>,
    pub stats: Option<String>,
    pub tactics: Option<String>,
    pub hero: HeroOptions,
    /// The server's own features among the traits. [`Stats::look_up`] finds them.
    pub library: Vec<Effect>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct HeroOptions {
    pub class: Option<String>,
    pub species: Option<String>,
    pub abilities: Option<String>,
    pub skills: Option<String>,
    pub gear: Option<String>,
}

/// What a card should say of a change to a sheet.
#[derive(Debug, Default)]
pub struct Remarks {
    pub lines: Vec<String>,
    /// The features that unknown traits are most like.
    pub near: Vec<FeatureId>,
}

impl Stats {
    pub fn is_empty(&self) -> bool {
        *self == Stats::default()
    }

    pub(crate) async fn look_up(&mut self, session: &mut Session) -> Answer<()> {
        let place = library_place(session, EntryKind::Feature, None);
        for item in self.traits.iter().flat_map(|text| Traits::split(text)) {
            self.library.extend(session.store.entry(place, Some(&key(&item))).await?.map(|listing| listing.record));
        }
        Ok(())
    }

    /// The move that lays them over a combatant's sheet.
    pub(crate) fn edit(&self, sheet: &Arc<Sheet>, game: &dyn Game) -> Result<(SheetMove, Remarks), Refusal> {
        let mut sheet = sheet.clone();
        let remarks = self.apply(Sheet::edit(&mut sheet), game)?;
        let maximum = match (self.hp, self.max_hp) {
            (Some(hp), _) => NewMaximum::GivenWithHp(hp),
            (None, Some(_)) => NewMaximum::Given,
            (None, None) if sheet.build.is_some() && !self.is_empty() => NewMaximum::Rebuilt,
            (None, None) => NewMaximum::Incidental,
        };
        Ok((SheetMove::Edit(sheet, maximum), remarks))
    }

    /// Lays them over a sheet. Saves and traits are added to those it has; `no evasion` and `none` take traits away.
    pub fn apply(&self, sheet: &mut Sheet, game: &dyn Game) -> Result<Remarks, Refusal> {
        if self.hp.zip(self.max_hp).is_some_and(|(hp, max)| hp > max) {
            refuse!("hp: is above max_hp:. Give one of them, or make hp: the lower.");
        }
        sheet.digests = Default::default();
        let mut remarks = Remarks::default();
        match self.tactics.as_deref() {
            Some(text) if key(text) == AUTO => sheet.tactics = None,
            text => sheet.tactics = text.map(str::parse).transpose()?.or(sheet.tactics.take()),
        }
        if self.is_empty() || sheet.build.is_none() && self.hero == HeroOptions::default() {
            let old = sheet.clone();
            self.lay_numbers(sheet, game)?;
            self.lay_traits(sheet, None, game, &mut remarks)?;
            remarks.lines.extend(game.complete_sheet(&old, sheet));
            // One that was typed and is the same as before would be taken for one to work out anew.
            sheet.hp = self.max_hp.or(self.hp).or(sheet.hp);
            return Ok(sheet.check().map(|()| remarks)?);
        }
        if let Some(beneath) = &sheet.beneath {
            refuse!("This hero is a {} just now. End that form first, with /condition remove.", beneath.form);
        }
        let mut build =
            sheet.build.take().map_or_else(|| Build { typed: numbers_of(sheet), ..Build::default() }, |build| *build);
        let old_class = build.classes.first().map(|class| class.name.clone());
        self.lay_traits(sheet, Some(&mut build), game, &mut remarks)?;
        self.hero.lay_scores(&mut build, &mut remarks)?;
        self.lay_numbers(&mut build.typed, game)?;
        self.hero.lay_over(&mut build)?;
        self.lay_level(&mut build)?;
        build.typed.check()?;

        let (mut new, lines) = game.build_hero(&mut build)?;
        remarks.lines.splice(..0, lines);
        // What play has added to the sheet stays.
        let old = std::mem::take(sheet);
        old.actions.into_iter().filter(|action| action.wielded.is_none()).for_each(|action| new.learn(action));
        let keeps_spells = old_class.is_none_or(|old| build.classes.iter().any(|class| class.name == old));
        new.spells = old.spells.into_iter().filter(|_| keeps_spells).chain(new.spells).unique().gather();
        *sheet = Sheet {
            multiattack: old.multiattack,
            features: old.features,
            manual: old.manual,
            notes: old.notes,
            tactics: old.tactics,
            portrait: old.portrait,
            ..new
        };
        Ok(sheet.check().map(|()| remarks)?)
    }

    fn lay_numbers(&self, sheet: &mut Sheet, game: &dyn Game) -> Result<(), Refusal> {
        sheet.hp = self.max_hp.or(self.hp).or(sheet.hp);
        sheet.ac = self.ac.or(sheet.ac);
        sheet.init = self.init.or(sheet.init);
        sheet.dc = self.dc.or(sheet.dc);
        sheet.attack = self.attack.or(sheet.attack);
        sheet.level = self.level.or(sheet.level);
        sheet.size = self.size.or(sheet.size);
        sheet.saves.extend(game.vocabulary().read_saves(self.saves.as_deref().unwrap_or_default())?);
        Ok(())
    }

    /// `level:` is the level of a hero's one class. A class that was typed without one takes it, or else keeps its own.
    fn lay_level(&self, build: &mut Build) -> Result<(), Refusal> {
        let total: u32 = build.classes.iter().map(|class| u32::from(class.level)).sum();
        match &mut build.classes[..] {
            [] => return Ok(()),
            [only] if only.level == 0 || self.hero.class.is_none() && self.level.is_some() => {
                let level = build.typed.level.unwrap_or(1);
                bounded("A hero's level", Some(level), 1, 20)?;
                only.level = level as u8;
            }
            several
                if several.iter().any(|class| class.level == 0) || self.level.is_some_and(|level| level != total) =>
            {
                refuse!("Give each class its level, and leave out level:. For example, class:paladin 6, sorcerer 3.")
            }
            _ => {}
        }
        build.typed.level = Some(build.classes.iter().map(|class| u32::from(class.level)).sum());
        Ok(())
    }

    /// With a build, the game's traits go into that, and the sheet is only asked what it has.
    fn lay_traits(
        &self,
        sheet: &mut Sheet,
        mut build: Option<&mut Build>,
        game: &dyn Game,
        remarks: &mut Remarks,
    ) -> Result<(), Refusal> {
        let items = |text: &Option<String>| {
            let expand = |item: String| Ok(game.expand_trait(&item)?.unwrap_or(vec![item]));
            let typed = Traits::split(text.as_deref().unwrap_or_default());
            typed.into_iter().map(expand).flatten_ok().collect::<Result<Vec<String>, Refusal>>()
        };
        // A slip in a stat would leave a number wrong, so only a trait may stay as a note.
        let keeps_notes = game.vocabulary().slots;
        for (item, may_be_note) in items(&self.traits)?
            .into_iter()
            .map(|it| (it, keeps_notes))
            .chain(items(&self.stats)?.into_iter().map(|it| (it, false)))
        {
            match (item.strip_prefix("no "), build.as_deref_mut()) {
                (_, Some(build)) if item == AUTO => {
                    build.typed = Sheet {
                        traits: without_stats(&build.typed.traits),
                        abilities: build.typed.abilities.clone(),
                        level: build.typed.level,
                        ..Sheet::default()
                    }
                }
                (_, Some(build)) if item == "none" => {
                    (build.typed.traits, build.without, sheet.notes) = Default::default()
                }
                (_, None) if item == "none" => (sheet.traits, sheet.notes) = Default::default(),
                (Some(lost), _) if sheet.notes.extract_if(.., |note| key(note) == key(lost)).count() > 0 => {}
                (Some(lost), _) if sheet.features.extract_if(.., |own| key(&own.name) == key(lost)).count() > 0 => {}
                (Some(lost), Some(build)) if sheet.traits.remove(lost) => {
                    if !build.typed.traits.remove(lost) {
                        build.without.push(lost.parse::<Trait>().map_or(lost.to_owned(), |it| it.to_string()));
                    }
                }
                (Some(lost), None) if sheet.traits.remove(lost) => {}
                (Some(lost), _) => refuse!("There is no trait “{lost}” to take away. /sheet shows the sheet."),
                (None, _) if let Some(feature) = self.library.iter().find(|it| key(&it.name) == key(&item)) => {
                    sheet.define(feature.clone())
                }
                (None, build) => match (read_trait(&item, game), build) {
                    (Ok(given), Some(build)) => {
                        build.without.retain(|lost| *lost != given.to_string());
                        build.typed.traits.insert(given);
                    }
                    (Ok(given), None) => sheet.traits.insert(given),
                    (Err(Refusal::Because(_)), _) if may_be_note && !has_value(&item) => {
                        remarks.note(sheet, item.parse()?, game)
                    }
                    (Err(refusal), _) => return Err(refusal),
                },
            }
        }
        Ok(())
    }
}

impl Remarks {
    /// Only whoever may know a sheet is told of it.
    pub(crate) fn add_to(&self, card: Card, perspective: Perspective, whose: &[CombatantId]) -> Card {
        let Some(owner) = whose.first().and_then(|id| perspective.fight.find(*id)) else { return card };
        if !perspective.knows(owner) {
            return card.lines((!self.lines.is_empty()).then(|| "The GM button has notes on this sheet.".to_owned()));
        }
        let near = self.near.iter().filter(|_| whose.len() == 1).take(3);
        near.fold(card.lines(self.lines.clone()), |card, id| {
            card.button(format!("I meant {}", id.name()), Press::Trait(owner.id, *id))
        })
    }
    fn note(&mut self, sheet: &mut Sheet, name: Name, game: &dyn Game) {
        let near = nearest_feature(&name, game);
        let hint =
            near.map_or("/feature define gives it rules.".to_owned(), |near| format!("Did you mean {}?", near.name()));
        self.lines.push(format!("“{name}” is kept as a note, and has no effect. {hint}"));
        self.near.extend(near);
        sheet.notes.retain(|note| key(note) != name.key());
        sheet.notes.push(name.to_string());
    }
}

/// Of those that take no number.
pub(crate) fn nearest_feature(typed: &str, game: &dyn Game) -> Option<FeatureId> {
    let features = game.vocabulary().features().filter(|feature| feature.id.name().parse::<Feature>().is_ok());
    nearest(typed, features.map(|feature| feature.id.name()))?.parse().ok()
}

fn read_trait(item: &str, game: &dyn Game) -> Result<Trait, Refusal> {
    match item.parse() {
        Err(Unreadable::Trait(name)) => {
            Err(game.vocabulary().unknown(&Trait::Stat(Stat::Unknown(name, String::new()))))
        }
        given => game.check_trait(given?),
    }
}

/// A trait with a number in it, or a feature without the one that it needs, was meant to count for something.
fn has_value(item: &str) -> bool {
    item.contains(|c: char| c.is_ascii_digit()) || item.parse::<FeatureId>().is_ok() && item.parse::<Feature>().is_err()
}

fn without_stats(traits: &Traits) -> Traits {
    let mut kept = Traits::default();
    traits.iter().filter(|it| !matches!(it, Trait::Stat(_))).for_each(|it| kept.insert(it.clone()));
    kept
}

/// The part of a sheet that counts as typed, once it has a build.
fn numbers_of(sheet: &Sheet) -> Sheet {
    let (actions, multiattack, spells, features, manual, notes) = Default::default();
    Sheet { actions, multiattack, spells, features, manual, notes, tactics: None, portrait: None, ..sheet.clone() }
}

impl HeroOptions {
    /// With no class, nothing is worked out anew, so the figures that a stat block lists have to follow a new score.
    fn lay_scores(&self, build: &mut Build, remarks: &mut Remarks) -> Result<(), Refusal> {
        let Some(scores) = self.abilities.as_deref().map(read_abilities).transpose()? else { return Ok(()) };
        if build.classes.is_empty() && self.class.is_none() && !build.typed.abilities.is_empty() {
            scores.iter().for_each(|(ability, score)| build.typed.change_score(*ability, *score));
            let remark = "Saves, skills and initiative follow the scores. AC, hit points and attacks stay as listed.";
            remarks.lines.push(remark.to_owned());
        }
        build.typed.abilities.extend(scores);
        Ok(())
    }

    fn lay_over(&self, build: &mut Build) -> Result<(), Refusal> {
        let items = |text: &str, separators: &[char]| {
            let text = text.replace(" and ", ",");
            text.split(separators)
                .map(str::trim)
                .filter(|item| !item.is_empty() && key(item) != "none")
                .map(str::to_owned)
                .gather()
        };
        if let Some(text) = &self.class {
            build.classes = items(text, &[',', '/', '+', ';']).iter().map(|item| read_class(item)).try_collect()?;
        }
        build.species = self.species.clone().or(build.species.take());
        if let Some(text) = &self.skills {
            let (mut trained, mut fixed) = (ListMap::new(), ListMap::new());
            for item in items(text, &[',', ';']) {
                let text = item.to_lowercase().replace(['(', ')'], " ");
                let (name, last) = text.trim().rsplit_once(' ').unwrap_or((&text, ""));
                match (last, last.replace('−', "-").parse::<i32>()) {
                    (_, Ok(bonus)) => drop(fixed.insert(Skill::read(name)?, bonus)),
                    ("expert" | "expertise", _) => drop(trained.insert(Skill::read(name)?, Training::Expert)),
                    _ => drop(trained.insert(Skill::read(&text)?, Training::Proficient)),
                }
            }
            (build.skills, build.typed.skills) = (Some(trained), fixed);
        }
        if let Some(text) = &self.gear {
            let gear: Vec<Name> = items(text, &[',', ';']).iter().map(|item| item.parse()).try_collect()?;
            bounded("The number of items", Some(gear.len() as i64), 0, MOST_GEAR as i64)?;
            build.gear = Some(gear.iter().map(ToString::to_string).collect());
        }
        Ok(())
    }
}

/// `fighter 5`, `fighter5`, `level 5 fighter` or `5th-level fighter`. Without a level, it is 0 for now.
fn read_class(item: &str) -> Result<ClassLevel, Refusal> {
    let text = item.parse::<Name>()?.key();
    let digits = text.split(|c: char| !c.is_ascii_digit()).filter(|digits| !digits.is_empty());
    let level = match digits.at_most_one() {
        Ok(digits) => digits.map(|digits| digits.parse().unwrap_or(i64::MAX)),
        Err(_) => refuse!("“{item}” has two levels. Put a comma between classes: paladin 6, sorcerer 3."),
    };
    bounded("A class's level", level, 1, 20)?;
    let words = text
        .split(|c: char| c == ' ' || c.is_ascii_digit())
        .filter(|word| !["", "level", "lvl", "st", "nd", "rd", "th"].contains(word));
    Ok(ClassLevel { name: words.joined(" "), level: level.unwrap_or(0) as u8, hit_die: 0, other_subclass: None })
}

/// `str 16, dex 12`, or six numbers in the usual order.
fn read_abilities(text: &str) -> Result<ListMap<Save, u8>, Refusal> {
    let numbers: Result<Vec<i32>, _> =
        text.split([' ', ',', '/']).filter(|word| !word.is_empty()).map(str::parse).collect();
    let scores = match (numbers, parse_saves(text)) {
        _ if text.contains(['+', '-']) => refuse!("abilities: takes scores, such as str 16, and not modifiers."),
        (Ok(numbers), _) if numbers.len() == 6 => Save::ABILITIES.into_iter().zip(numbers).collect(),
        (Err(_), Ok(scores)) if scores.keys().all(|ability| Save::ABILITIES.contains(ability)) => scores,
        _ => refuse!("Write abilities like this: str 16, dex 12. Or give all six scores, from Str to Cha."),
    };
    scores.values().try_for_each(|score| bounded("An ability score", Some(*score), 1, 30))?;
    Ok(scores.into_iter().map(|(ability, score)| (ability, score as u8)).collect())
}
