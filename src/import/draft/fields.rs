//! The labelled lines at the head of a stat block, in whatever format they came.

use itertools::Itertools;

use super::Draft;
use crate::{
    import::{abilities, clipped, number, prose},
    lists::{Lean, Sorting},
    model::{Guard, Save, Skill},
};

const MAX_FIELD: usize = 600;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Field {
    /// `Large monstrosity, neutral good`.
    SizeAndKind,
    Ac,
    Hp,
    HitDice,
    Initiative,
    Level,
    Speed,
    Saves,
    Skills,
    Defence(Guard),
    Senses,
    Challenge,
    /// One that changes nothing in a fight, such as Languages.
    Other,
}

impl Draft {
    /// Reads a field as a stat block prints it. A blank one changes nothing.
    pub fn field(&mut self, field: Field, text: &str) {
        let text = &*prose::unmarked(&clipped(text, MAX_FIELD));
        // Whatever follows the number in words, such as `15 natural armor`, explains it.
        let leading = pattern!(r"^([+-]? ?[0-9]+)(?:[,;]? [A-Za-z]{{3}}|[,;.]$| ?\()").captures(text);
        let leading = leading.and_then(|found| found.get(1)).map_or(text, |number| number.as_str());
        match field {
            _ if number::is_blank(text) => {}
            Field::SizeAndKind => prose::size_and_kind(text, self),
            Field::Ac => {
                self.sheet.ac = self.number("AC", leading);
                self.sheet.shield |= text.to_lowercase().contains("shield");
            }
            Field::Hp => {
                let hp = self.number("HP", text.trim_end_matches([',', ';', '.']));
                self.hit_points(hp);
                self.hit_dice(text);
            }
            Field::HitDice if self.sheet.hp.is_none() && text.contains('d') => self.field(Field::Hp, text),
            Field::HitDice => self.hit_dice(text),
            Field::Initiative => self.sheet.init = self.number("initiative", leading),
            Field::Level => {
                let level = self.number("level", leading);
                self.level(level);
            }
            Field::Speed => self.speed(text),
            Field::Saves => self.saves(text),
            Field::Skills => self.skills(text),
            Field::Defence(guard) => prose::defences(guard, text, self),
            Field::Senses => {
                let text = text.to_lowercase();
                for sense in ["blindsight", "truesight"] {
                    if text.contains(sense) && self.known(sense).is_some() {
                        self.feature(sense);
                    }
                }
            }
            Field::Challenge => match abilities::challenge(text) {
                Some(rating) => (self.sheet.cr, self.sheet.xp) = (Some(rating), Some(abilities::experience(rating))),
                None => self.fault("CR", format!("“{}” is not a challenge rating.", clipped(text, 40))),
            },
            Field::Other => prose::list_figures("its statistics", text, self),
        }
    }

    pub fn score(&mut self, ability: Save, text: &str) {
        let score = self.number(&ability.to_string(), text);
        let Some(score) = self.within(&ability.to_string(), score, 0, 50) else { return };
        // What followed from the score of a copied monster must follow from the new one.
        if self.sheet.abilities.contains_key(&ability) {
            let old = self.sheet.modifier(ability);
            self.sheet.saves.retain(|own, bonus| *own != ability || *bonus != old);
            self.sheet.init = self.sheet.init.filter(|init| ability != Save::Dex || *init != old);
        }
        self.modifiers.extend(abilities::modifier(score).map(|modifier| (ability, modifier)));
        self.sheet.abilities.insert(ability, score.clamp(1, 30) as u8);
    }

    /// Each way of moving with its feet, as files list them.
    pub fn speeds<'a>(&mut self, ways: impl IntoIterator<Item = (&'a str, Option<i32>)>) {
        let ways = ways.into_iter().filter_map(|(way, feet)| Some(format!("{way} {}", feet.filter(|it| *it > 0)?)));
        self.speed(&ways.take(10).joined(", "));
    }

    /// By the proficiency bonus of its challenge rating.
    pub fn proficiency(&self) -> Option<i32> {
        self.sheet.cr.map(|rating| abilities::proficiency(rating as i32))
    }

    fn speed(&mut self, text: &str) {
        let text = text.to_lowercase();
        let ways = pattern!(r"(?:(burrow|climb|fly|swim)[a-z]*:? |^|walk:? )([0-9]{{1,3}})\b").captures_iter(&text);
        let ways = ways.map(|it| (it.get(1).map(|way| way.as_str()), it[2].to_owned())).unique_by(|(way, _)| *way);
        let ways =
            ways.in_order().map(|(way, feet)| way.map_or(feet.clone(), |way| format!("{way} {feet}"))).joined(", ");
        self.sheet.speed = Some(ways).filter(|ways| !ways.is_empty()).or(self.sheet.speed.take());
    }

    fn skills(&mut self, text: &str) {
        let one = pattern!(r"([A-Za-z][A-Za-z ]*?):? ?([+-] ?[0-9]+|[0-9]+\b)");
        let plain = pattern!(r"\([^()]*\)").replace_all(text, "");
        for (_, [name, bonus]) in one.captures_iter(&plain).map(|found| found.extract()) {
            match (Skill::read(name), number::whole(bonus)) {
                (Ok(skill), Some(bonus)) => drop(self.sheet.skills.insert(skill, bonus)),
                _ => self.fault("skills", format!("“{}” is not a skill of the SRD.", clipped(name, 40))),
            }
        }
        if !one.is_match(&plain) {
            self.fault("skills", format!("“{}” gives no bonus, as Stealth +4 does.", clipped(text, 40)));
        }
        prose::list_figures("skills", text, self);
    }

    /// The dice are kept only if they agree with the hit points, since a monster may roll them in their place.
    fn hit_dice(&mut self, text: &str) {
        self.sheet.hit_dice = None;
        let text = text.to_lowercase();
        let sum = pattern!(r"[0-9]+d[0-9]+(?: ?[-+] ?[0-9]+(?:d[0-9]+)?)*").find(&text);
        let Some((dice, hp)) = sum.map(|sum| sum.as_str()).zip(self.sheet.hp) else { return };
        match number::doubled_average(dice) {
            Some(mean) if number::is_rounded(hp.into(), mean) => self.sheet.hit_dice = dice.parse().ok(),
            _ => self.fault("hit dice", format!("{hp} is not the average of {dice}, so it always has {hp} HP.")),
        }
    }
}
