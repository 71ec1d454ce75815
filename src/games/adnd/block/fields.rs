//! What each labelled value of a stat block means.

use super::{Entry, Field, Written, attacks};
use crate::{
    games::{Stat, StatBlock, adnd::stats, classic::HitDice},
    lists::Lean,
    model::{Size, Tactics, Trait, Traits},
};

const LONGEST_NOTE: usize = 100;

pub fn read(written: &Written, block: &mut StatBlock) {
    for entry in &written.entries {
        let value = entry.value.trim().trim_end_matches('.').to_lowercase();
        let is_nothing = matches!(value.as_str(), "nil" | "none" | "standard" | "n/a" | "-" | "no" | "0%");
        let understood = match entry.field {
            Field::Other => {
                block.unread.push(entry.label.clone());
                Some(())
            }
            Field::Attacks | Field::Damage => Some(()),
            Field::Morale if value.starts_with("n/a") || value.starts_with("special") => add(block, "fearless"),
            Field::ArmorClass | Field::HitDice => read_value(entry, &value, block),
            _ if is_nothing || value.is_empty() => Some(()),
            _ => read_value(entry, &value, block),
        };
        if understood.is_none() {
            let field = if entry.field == Field::ArmorClass { "AC" } else { &entry.label };
            block
                .faults
                .push((field.to_owned(), format!("“{:.40}” could not be read, so please give it.", entry.value)));
        }
    }
    attacks::read(written.value(Field::Attacks), written.value(Field::Damage), block);
    block.sheet.hp = block.sheet.hp.or_else(|| stats::average(&stats::dice_of(&block.sheet)?));
    let each =
        written.value(Field::Experience).and_then(|it| pattern!(r"(?i)\+ ?([0-9]{{1,3}}) ?(?:/|per) ?hp").captures(it));
    if let Some((xp, each)) = block.sheet.xp.as_mut().zip(each.and_then(|found| found[1].parse::<u32>().ok())) {
        *xp += each * block.sheet.hp.unwrap_or(0);
    }
}

/// None if the value makes no sense.
fn read_value(entry: &Entry, value: &str, block: &mut StatBlock) -> Option<()> {
    match entry.field {
        Field::ArmorClass => {
            // The ascending figure in square brackets says the same again.
            let value = pattern!(r"\s*\[[0-9]+\]").replace_all(value, "");
            block.sheet.ac = Some(first_number(entry, &value, block).filter(|ac| (-20..=10).contains(ac))?);
        }
        Field::HitDice => hit_dice(entry, value, block)?,
        Field::HitPoints => {
            let value = value.trim_end_matches(" each");
            block.sheet.hp = Some(first_number(entry, value, block).filter(|hp| *hp > 0)?.unsigned_abs());
        }
        Field::Thac0 => {
            let number = first_number(entry, value, block)?;
            add(block, &format!("thac0 {number}"))?;
        }
        Field::MagicResistance => match first_number(entry, &value.replace('%', ""), block) {
            Some(percent) => add(block, &format!("mr {percent}"))?,
            None => note(block, "Magic Resistance", &entry.value),
        },
        Field::Morale => add(block, &format!("morale {}", &pattern!("[0-9]+").find(value)?.as_str()))?,
        Field::Size => block.sheet.size = Some(size(value)?),
        Field::Movement => block.sheet.speed = Some(speed(value)?),
        Field::Intelligence => intelligence(value, block)?,
        Field::Experience => {
            // A level comes first in `IV / 90 + 5/hp`.
            let value = pattern!(r"^(?:[ivx]+|[0-9]{{1,2}}) ?/ ?([0-9])").replace(value, "$1").replace(',', "");
            match pattern!("[0-9]{{1,7}}").find(&value) {
                Some(found) => block.sheet.xp = found.as_str().parse().ok(),
                None => block.unread.push(entry.label.clone()),
            }
        }
        Field::SpecialAttacks => note(block, "Special Attacks", &entry.value),
        Field::SpecialDefenses => defences(value, block),
        Field::Attacks | Field::Damage | Field::Other => {}
    }
    Some(())
}

/// The number that a value starts with. Whatever follows it is reported.
fn first_number(entry: &Entry, value: &str, block: &mut StatBlock) -> Option<i32> {
    let (_, [number, rest]) = pattern!(r"^(-? ?[0-9]{{1,5}})\b(.*)$").captures(value)?.extract();
    report_rest(entry, rest, block);
    number.replace(' ', "").parse().ok()
}

fn report_rest(entry: &Entry, rest: &str, block: &mut StatBlock) {
    let rest = rest.trim_matches([' ', ',', ';']);
    block.unread.extend((!rest.is_empty()).then(|| format!("{} {rest}", entry.label)));
}

fn hit_dice(entry: &Entry, value: &str, block: &mut StatBlock) -> Option<()> {
    if let Some(found) = pattern!(r"^([0-9][0-9d +-]*?) ?(?:hp|hit +points?)$").captures(value) {
        let dice = stats::hit_point_dice(&found[1]).ok()?;
        // As many Hit Dice as would give those hit points.
        let hit_dice = match stats::average(&dice)? {
            ..=2 => "1/2".to_owned(),
            3 => "1-1".to_owned(),
            hp => ((2 * hp + 4) / 9).min(99).to_string(),
        };
        block.sheet.hit_dice = Some(dice);
        return add(block, &format!("hd {hit_dice}"));
    }
    let with_hp = pattern!(r"^(.*?) ?\((?:([0-9]{{1,5}}) ?(?:hp|hit points)|hp ([0-9]{{1,5}}))\)$").captures(value);
    if let Some(found) = &with_hp {
        block.sheet.hp = found.get(2).or(found.get(3))?.as_str().parse().ok();
    }
    let value = with_hp.as_ref().map_or(value, |found| &found[1]);
    let one = pattern!(r"^(1/[24]|[½¼]|1 ?- ?1\b|[0-9]{{1,2}}(?: ?\+ ?[0-9]{{1,2}}(?:$|\b[^-]))?)").find(value)?;
    let written = one.as_str().trim_end_matches(|c: char| !c.is_numeric());
    report_rest(entry, &value[written.len()..], block);
    block.sheet.traits.insert(Trait::Stat(Stat::HitDice(written.replace(' ', "").parse::<HitDice>().ok()?)));
    Some(())
}

fn size(value: &str) -> Option<Size> {
    Some(match value.split(|c: char| !c.is_alphabetic()).next()? {
        "t" => Size::Tiny,
        "s" => Size::Small,
        "m" | "man" => Size::Medium,
        "l" => Size::Large,
        "h" => Size::Huge,
        "g" | "gigantic" => Size::Gargantuan,
        word => word.parse().ok()?,
    })
}

/// `12, Fl 24 (C)` and `12"/24"` are in tens of feet, and `120ft; 240ft flying` in feet.
fn speed(value: &str) -> Option<String> {
    let scale = if value.contains("ft") || value.contains('\'') { 1 } else { 10 };
    let unbracketed = pattern!(r"\([^)]*\)").replace_all(value, "").replace("//", "/sw ");
    let rates = unbracketed.split([',', ';', '/']).enumerate().filter_map(|(at, part)| {
        let feet = pattern!("[0-9]{{1,4}}").find(part)?.as_str().parse::<u32>().ok()? * scale;
        let ways = [("fl", "fly "), ("sw", "swim "), ("br", "burrow "), ("burrow", "burrow "), ("cl", "climb ")];
        match ways.into_iter().find(|(word, _)| part.contains(word)) {
            Some((_, way)) => Some(format!("{way}{feet}")),
            None if at == 0 => Some(feet.to_string()),
            None => (!part.contains(char::is_alphabetic)).then(|| format!("fly {feet}")),
        }
    });
    Some(rates.take(6).joined(", ")).filter(|speed| !speed.is_empty())
}

fn intelligence(value: &str, block: &mut StatBlock) -> Option<()> {
    let words = [("non", 0), ("animal", 1), ("semi", 3), ("low", 6), ("av", 9), ("very", 11), ("high", 13)];
    let more = [("exc", 15), ("genius", 17), ("supra", 19), ("godlike", 21)];
    let by_word = words.into_iter().chain(more).find(|(word, _)| value.starts_with(word)).map(|(_, score)| score);
    let score = by_word.or_else(|| pattern!("[0-9]{{1,2}}").find(value)?.as_str().parse().ok())?;
    block.sheet.tactics = match score {
        ..=7 => Some(Tactics::Brute),
        14.. => Some(Tactics::Cunning),
        _ => None,
    };
    if score == 0 { add(block, "mindless") } else { Some(()) }
}

/// What is a trait here becomes one, and the rest is shown on its turn.
fn defences(value: &str, block: &mut StatBlock) {
    let mut left = Vec::new();
    for item in Traits::split(value) {
        let typed = stats::weapon_needed(&item).unwrap_or_else(|| vec![item.clone()]);
        match typed.iter().map(|it| stats::check(it.parse().ok()?).ok()).collect::<Option<Vec<Trait>>>() {
            Some(traits) => traits.into_iter().for_each(|it| block.sheet.traits.insert(it)),
            None => left.push(item),
        }
    }
    if !left.is_empty() {
        note(block, "Special Defenses", &left.join(", "));
    }
}

fn note(block: &mut StatBlock, name: &str, words: &str) {
    block.sheet.manual.insert(name.to_owned(), words.chars().take(LONGEST_NOTE).collect());
    block.unread.push(format!("{} ({words})", name.to_lowercase()));
}

fn add(block: &mut StatBlock, typed: &str) -> Option<()> {
    block.sheet.traits.insert(stats::check(typed.parse().ok()?).ok()?);
    Some(())
}
