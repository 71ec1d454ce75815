//! Stat blocks as the World of Darkness books print them.

use super::{BOOK, VOCABULARY, sheets, stats, weapons};
use crate::{
    dice::{DamageType, Expr},
    engine::{TypedWeapon, WeaponStyle},
    games::{
        StatBlock, StatBlocks, Tag,
        passages::{Layout, passages},
    },
    model::{Action, AttackKind, Feature, MAX_HP, Refusal, Trait, key},
};

/// The headings whose lines hold stats or weapons.
const HEADINGS: [&str; 10] =
    ["attributes", "skills", "arcana", "stats", "mental", "physical", "social", "advantages", "weapons", "attacks"];

pub fn read(text: &str) -> StatBlocks<'_> {
    let layout = Layout {
        is_anchor: |line| pattern!(r"(?i)(^|[:,;\d•●] ?)(strength|str):? ?[\d•●]").is_match(line),
        is_known: |line| is_heading(line) || is_table_head(line) || starts_with_stat(line) || read_row(line).is_some(),
    };
    Box::new(passages(text, layout).map(|(block, lines)| {
        let mut reader = Reader { block, ..Reader::default() };
        lines.iter().for_each(|line| reader.line(line));

        reader.block
    }))
}

#[derive(Default)]
struct Reader {
    block: StatBlock,
    /// The lines belong to a field that is not read, such as a description.
    is_skipping: bool,
    /// The weapons' table has a column for the whole dice pool.
    lists_pools: bool,
}

/// A weapon: `Pistol 2(L) 20/40/80 17+1 7`.
struct Row<'a> {
    name: &'a str,
    dice: i32,
    kind: DamageType,
    rest: &'a str,
}

impl Reader {
    fn line(&mut self, line: &str) {
        let (label, value) = line.split_once(':').map_or((None, line), |(label, value)| (Some(label), value.trim()));
        let body = if label.is_some_and(is_heading) { value } else { line };
        match label {
            _ if is_heading(line) || is_table_head(body) => self.lists_pools |= key(body).contains("pool"),
            _ if read_row(body).is_some() && (label.is_some() || !self.is_skipping) => {
                body.split(';').map(str::trim).for_each(|row| self.weapon(row))
            }
            _ if starts_with_stat(line) || label.map_or(!self.is_skipping, is_heading) => self.stats(body),
            Some(label) if is_stat(&key(label)) => self.stats(value),
            Some(label) if ["rotes", "spells"].contains(&&*key(label)) => {
                self.spells(value);
                return self.skip(label);
            }
            Some(label) => return self.skip(label),
            None => return,
        }
        self.is_skipping = false;
    }

    fn skip(&mut self, label: &str) {
        self.block.unread.push(label.to_owned());
        self.is_skipping = true;
    }

    fn spells(&mut self, list: &str) {
        let named = list.split([',', ';', '(', '—']).filter_map(|item| BOOK.spells().get(item.trim()));
        self.block.sheet.spells.extend(named.map(|(name, _)| name.to_owned()));
    }

    /// Names with numbers, and whatever stands in brackets or between them.
    fn stats(&mut self, text: &str) {
        let brackets = pattern!(r"\(([^)]*)\)");
        let plain = brackets.replace_all(text, "");
        pairs().captures_iter(&plain).for_each(|pair| self.stat(&pair[1], &sheets::count_dots(&pair[2])));
        let rest = pairs().replace_all(&plain, ",");
        let asides = brackets.captures_iter(text).filter_map(|aside| Some(aside.get(1)?.as_str()));
        for item in rest.split([',', ';']).chain(asides).map(|item| item.trim_matches([' ', '.', '/'])) {
            match item.parse::<Feature>().ok().filter(|feature| VOCABULARY.has_feature(*feature)) {
                Some(feature) => self.block.sheet.traits.insert(Trait::Feature(feature)),
                None if ["", "none"].contains(&&*key(item)) => {}
                None => self.block.unread.push(item.to_owned()),
            }
        }
    }

    fn stat(&mut self, label: &str, value: &str) {
        let (sheet, name) = (&mut self.block.sheet, key(label));
        let number = value.parse::<i32>().ok();
        match (&*name, number) {
            ("health" | "corpus", Some(boxes)) if (1..=MAX_HP.cast_signed()).contains(&boxes) => {
                sheet.hp = Some(boxes.unsigned_abs())
            }
            ("initiative" | "init", Some(modifier)) => sheet.init = Some(modifier),
            ("speed", Some(yards @ 0..=999)) => sheet.speed = Some((yards * 3).to_string()),
            _ if name.starts_with("mana")
                && let Some((most, _)) = value.split_once('/') =>
            {
                self.block.unread.push("Mana per turn".to_owned());
                self.stat("mana", most)
            }
            _ if is_stat(&name) => match checked(&name, value) {
                Ok(given) => sheet.traits.insert(given),
                Err(why) => self.block.faults.push((label.to_owned(), why.to_string())),
            },
            _ => self.block.unread.push(format!("{label} {value}")),
        }
    }

    fn weapon(&mut self, text: &str) {
        let Some(Row { name, dice, kind, rest }) = read_row(text) else {
            return self.block.unread.push(text.to_owned());
        };
        let (bands, again) = (pattern!(r"(\d{{1,4}})/\d+/\d+"), pattern!(r"(?i)9[ -]again"));
        let short = bands.captures(rest).and_then(|found| found[1].parse::<u32>().ok());
        let others = again.replace_all(&bands.replace_all(rest, ""), "").into_owned();
        let last = || {
            pattern!(r"(?i)piercing \d+|\d+ ?\+ ?\d+|\b(\d{{1,2}})\b")
                .captures_iter(&others)
                .filter_map(|it| it.get(1))
                .last()
        };
        let stated = pattern!(r"(?i)pool:? ?(\d{{1,2}})\b").captures(&others).and_then(|found| found.get(1));
        let pool =
            stated.or_else(|| last().filter(|_| self.lists_pools)).and_then(|it| it.as_str().parse::<i32>().ok());
        let special = pattern!(r"(?i)\b(dice|pool|range|n/a)\b|[^\p{{L}} ]").replace_all(&others, "");
        self.block.unread.extend((!special.trim().is_empty()).then(|| format!("{name}: {}", special.trim())));

        let mut weapon = Action { name: name.to_owned(), ..Action::default() };
        let is_gun =
            short.is_some() || weapons::ARMOURY.find(name).is_some_and(|it| it.attack == Some(AttackKind::Ranged));
        let style = if is_gun { WeaponStyle::Ranged } else { WeaponStyle::Melee };
        style.fit(&mut weapon);
        let Ok(mut weapon) = weapons::complete(weapon, &TypedWeapon { style: Some(style), ..TypedWeapon::default() })
        else {
            return self.block.unread.push(name.to_owned());
        };
        // The books' pools have the weapon's dice in them already.
        (weapon.to_hit, weapon.damage) =
            (pool.map(|pool| pool - dice), Some(Expr::from(i64::from(dice)).or_type(kind)));
        if let Some(yards) = short {
            (weapon.range, weapon.long_range) = (Some((yards * 3).into()), Some(yards * 3 * 8));
        }
        weapon.tags.extend((again.is_match(rest) && !weapon.tagged(Tag::NineAgain)).then_some(Tag::NineAgain));
        self.block.sheet.actions.push(weapon.into());
    }
}

fn pairs() -> &'static regex::Regex {
    pattern!(r"(\p{{L}}[\p{{L}}/' -]*?) ?:? ?([+-]?\d+(?:/\d+)?|[•●]+)")
}

fn checked(name: &str, value: &str) -> Result<Trait, Refusal> {
    let name = stats::dots_named(name).map_or(name, |known| known.into());
    stats::check_trait(format!("{name} {value}").parse()?)
}

fn is_stat(name: &str) -> bool {
    let others = ["health", "corpus", "initiative", "init", "speed", "size", "willpower", "defense", "defence"];
    stats::dots_named(name).is_some()
        || others.contains(&name)
        || ["armor", "armour", "mana"].contains(&name.split(['/', ' ']).next().unwrap_or(name))
}

fn starts_with_stat(line: &str) -> bool {
    pairs().captures(line).is_some_and(|pair| line.starts_with(&pair[0]) && is_stat(&key(&pair[1])))
}

fn is_heading(label: &str) -> bool {
    key(label).trim_end_matches(':').split([' ', '/']).all(|word| HEADINGS.contains(&word))
}

fn is_table_head(line: &str) -> bool {
    pattern!(r"(?i)^(type|weapon|attack) (damage|dmg)\b").is_match(line)
}

fn read_row(line: &str) -> Option<Row<'_>> {
    let row = pattern!(r"^(.+?)[ :,(]+(\d{{1,2}}) ?(?:\(([BLA])\)|([BLA])\b|(?i:(bashing|lethal|aggravated)))(.*)");
    let found = row.captures(line)?;
    let kind = match found.get(3).or(found.get(4)).or(found.get(5))?.as_str().chars().next()? {
        'B' | 'b' => DamageType::Bashing,
        'L' | 'l' => DamageType::Lethal,
        _ => DamageType::Aggravated,
    };
    Some(Row { name: found.get(1)?.as_str(), dice: found[2].parse().ok()?, kind, rest: found.get(6)?.as_str() })
}
