//! A creature as the SRD prints it, or as an adventure does with semicolons between the same labels.

mod attacks;
mod fields;
mod magic;
mod qualities;
mod specials;

use fields::{Field, Fields};
use itertools::Itertools;

use crate::{
    games::{Stat, StatBlock, StatBlocks, StatName},
    lists::Lean,
    model::{Save, Tactics, Trait},
};

pub fn read(text: &str) -> StatBlocks<'_> {
    Box::new(fields::blocks(text).map(|fields| Reading::of(&fields)))
}

struct Reading<'a> {
    fields: &'a Fields,
    block: StatBlock,
    /// The special attacks and qualities that have become rules.
    applied: Vec<String>,
}

impl Reading<'_> {
    fn of(fields: &Fields) -> StatBlock {
        let block = StatBlock { line: fields.line, name: fields.name.clone(), ..StatBlock::default() };
        let mut reading = Reading { fields, block, applied: Vec::new() };
        reading.kind();
        reading.hit_points();
        reading.armor_class();
        reading.figures();
        reading.attacks();
        reading.breath();
        reading.magic();
        reading.qualities();
        reading.block.unread.extend(fields.strays.iter().cloned());
        reading.block
    }

    fn hit_points(&mut self) {
        let both = [Field::HitDice, Field::HitPoints].map(|field| self.fields.get(field)).join(" ");
        let stated = pattern!(r"^\d+").find(self.fields.get(Field::HitPoints)).map(|it| it.as_str());
        let stated = stated.or_else(|| Some(pattern!(r"(\d+) ?hp").captures(&both)?.get(1)?.as_str()));
        self.block.sheet.hp = stated.and_then(|hp| hp.parse().ok()).filter(|hp| *hp > 0);

        let dice = self.fields.get(Field::HitDice).split('(').next().unwrap_or_default().replace(" plus ", "+");
        let is_fraction = dice.contains('/');
        let counts = pattern!(r"(\d{{1,2}}) ?(d\d|HD)").captures_iter(&both).flat_map(|it| it[1].parse::<u32>());
        let count = if is_fraction { 1 } else { counts.sum() };
        self.block.sheet.level = Some(count.min(99)).filter(|count| *count > 0);
        self.block.sheet.hit_dice = dice.parse().ok().filter(|_| !is_fraction && dice.contains('d'));
    }

    fn armor_class(&mut self) {
        let text = self.fields.get(Field::ArmorClass).to_lowercase();
        self.block.sheet.ac = self.number(Field::ArmorClass);
        for (name, found) in [
            (StatName::TouchAc, pattern!(r"touch (\d{{1,2}})").captures(&text)),
            (StatName::FlatFootedAc, pattern!(r"flat.?footed (\d{{1,2}})").captures(&text)),
        ] {
            found.and_then(|it| it[1].parse().ok()).into_iter().for_each(|number| self.stat(name, number));
        }
        let parts = text.split(['(', ')']).nth(1).unwrap_or_default().split(',');
        for part in parts.filter_map(|part| pattern!(r"^\s*\+(\d{{1,2}}) (.*)").captures(part)) {
            let name = match &part[2] {
                worn if pattern!("shield|buckler").is_match(worn) => StatName::ShieldBonus,
                worn if pattern!("deflection|protection").is_match(worn) => StatName::DeflectionBonus,
                worn if pattern!("natural|dex|size|dodge|insight|profane|sacred").is_match(worn) => continue,
                _ => StatName::ArmorBonus,
            };
            self.stat(name, part[1].parse().unwrap_or(0));
        }
    }

    fn figures(&mut self) {
        self.block.sheet.init = self.number(Field::Initiative);
        let (fields, sheet) = (self.fields, &mut self.block.sheet);
        let numbered = |field, names: &'static regex::Regex| {
            let found = names.captures_iter(fields.get(field));
            let read =
                found.filter_map(|it| Some((it[1].parse::<Save>().ok()?, it[2].replace(' ', "").parse::<i32>().ok()?)));
            read.unique_by(|(name, _)| *name)
        };
        sheet.saves.extend(numbered(Field::Saves, pattern!(r"(?i)\b(fort|ref|will)\w*:? ?([+-]? ?\d{{1,2}})")));
        let scores = numbered(Field::Abilities, pattern!(r"(?i)\b(str|dex|con|int|wis|cha):? ?(\d{{1,2}})"));
        sheet.abilities.extend(scores.filter(|(_, score)| *score > 0).map(|(it, score)| (it, score as u8)));

        let speeds = pattern!(r"(?i)(burrow|climb|fly|swim)? ?(\d+) ?f").captures_iter(fields.get(Field::Speed));
        let speeds = speeds
            .map(|it| (it.get(1).map_or(String::new(), |way| way.as_str().to_lowercase() + " "), it[2].to_owned()));
        let speeds = speeds.unique_by(|(way, _)| way.clone()).map(|(way, feet)| way + &feet);
        sheet.speed = Some(speeds.joined(", ")).filter(|speed| !speed.is_empty());

        let rating = pattern!(r"^(\d{{1,2}})(?:/([1-9]\d?))?").captures(fields.get(Field::Challenge));
        let part = |it: Option<regex::Match>| it.and_then(|it| it.as_str().parse().ok()).unwrap_or(1.0_f32);
        sheet.cr = rating.map(|it| part(it.get(1)) / part(it.get(2)));
        if pattern!(r"(?i)\bint:? ?[-—]").is_match(fields.get(Field::Abilities)) {
            sheet.tactics = Some(Tactics::Brute);
            self.add("mindless");
        }
    }

    /// The number that a field begins with.
    fn number(&mut self, field: Field) -> Option<i32> {
        let text = self.fields.get(field);
        let number = pattern!(r"^[+-]?\d+").find(text).and_then(|it| it.as_str().parse().ok());
        if number.is_none() && !text.is_empty() {
            self.block.faults.push((field.to_string(), format!("“{text:.40}” does not begin with a number.")));
        }
        number
    }

    fn stat(&mut self, name: StatName, number: i32) {
        self.block.sheet.traits.insert(Trait::Stat(Stat::Number(name, number)));
    }

    /// Adds a trait as a user would type it, and says whether the game has it.
    fn add(&mut self, words: &str) -> bool {
        let known = words.parse().ok().and_then(|given| super::words::check_trait(given).ok());
        known.map(|known| self.block.sheet.traits.insert(known)).is_some()
    }
}

/// `Mummy Rot`.
fn titled(words: &str) -> String {
    let capital = |word: &str| match word {
        "and" | "of" | "to" | "the" | "with" => word.to_owned(),
        _ => crate::games::vocabulary::capitalised(word),
    };
    words.to_lowercase().split_whitespace().map(capital).joined(" ")
}

/// The pieces between separators that stand outside any brackets.
fn split_outside<'t>(text: &'t str, separator: &regex::Regex) -> Vec<&'t str> {
    let (mut pieces, mut start, mut scanned, mut depth) = (Vec::new(), 0, 0, 0);
    for found in separator.find_iter(text) {
        let before = &text[scanned..found.start()];
        depth += before.matches('(').count() as i64 - before.matches(')').count() as i64;
        scanned = found.start();
        if depth <= 0 {
            pieces.push(&text[start..found.start()]);
            start = found.end();
        }
    }
    pieces.push(&text[start..]);
    pieces.into_iter().map(str::trim).filter(|piece| !matches!(*piece, "" | "-" | "—")).gather()
}
