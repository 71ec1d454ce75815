//! A block's spells, and its spell-like abilities: `At will—darkness; 1/day—cone of cold (DC 18). Caster level 9th.`

use itertools::Itertools;

use super::{Field, Reading, split_outside};
use crate::{
    games::{StatName, dnd35::BOOK},
    lists::Lean,
    model::{
        Action, Save, Sheet,
        effect::{Effect, Value},
    },
};

/// A spell as a list gives it.
struct Listed {
    spell: &'static Action,
    /// Of the part of the list that it is in: `at will`, `3/day`, `2nd`.
    heading: String,
    dc: Option<i32>,
}

impl Listed {
    fn modifier(&self) -> Option<i32> {
        Some(self.dc? - 10 - i32::from(self.spell.level?))
    }
}

impl Reading<'_> {
    pub(super) fn magic(&mut self) {
        let fields = self.fields;
        let innate =
            ["spell-like abilities", "psionics"].into_iter().find_map(|name| Some((name, fields.paragraph(name)?)));
        let (innate_name, innate) = innate.unwrap_or_default();
        let known = fields.paragraph("spells known").unwrap_or_default();
        let (powers, spells) = (self.list(innate), self.list(known.split_once("):").map_or(known, |(_, list)| list)));
        if powers.is_empty() && spells.is_empty() {
            return;
        }
        let number = |found: Option<regex::Captures>| found?[1].parse::<i32>().ok();
        let as_class =
            number(pattern!(r"(\d\d?)\w\w-? ?level").captures(fields.paragraph("spells").unwrap_or_default()));
        let level = as_class.or_else(|| number(pattern!(r"(?i)caster level (\d\d?)").captures(innate)));
        level.filter(|level| *level > 0).into_iter().for_each(|level| self.stat(StatName::CasterLevel, level));

        let usual =
            powers.iter().filter_map(Listed::modifier).counts().into_iter().max_by_key(|(it, count)| (*count, *it));
        let stated = number(pattern!(r"DC (\d\d) ?\+").captures(known)).map(|base| base - 10);
        let modifier = stated.or(usual.map(|(it, _)| it)).unwrap_or(self.block.sheet.modifier(Save::Cha));
        self.stat(StatName::Modifier, modifier);

        let sheet = &mut self.block.sheet;
        let base =
            pattern!(r"^[+-]?\d\d?").find(fields.get(Field::BaseAttack)).and_then(|it| it.as_str().parse::<i32>().ok());
        sheet.attack = base.map(|base| base + sheet.modifier(Save::Dex) + size_bonus(sheet));
        sheet.spells = spells.iter().map(|it| it.spell.name.clone()).unique().gather();
        self.applied.extend((!spells.is_empty()).then(|| "spells".to_owned()));
        self.applied.extend((!powers.is_empty()).then(|| innate_name.to_owned()));
        powers.iter().for_each(|power| self.grant(power, modifier));
    }

    /// One feature holds all that it casts at will for the usual DC. Each other spell is a feature of its own.
    fn grant(&mut self, power: &Listed, modifier: i32) {
        let daily = pattern!(r"^([1-9])/").captures(&power.heading).map(|it| format!("{} per long rest", &it[1]));
        let dc = power.dc.filter(|_| power.modifier() != Some(modifier)).map(|dc| Value::from(dc).into());
        let name = if daily.is_none() && dc.is_none() { "At Will" } else { &power.spell.name };
        let features = &mut self.block.sheet.features;
        match (features.iter().position(|it| *it.name == *name), name.parse()) {
            (Some(at), _) if features[at].casts.contains(&power.spell.name) => {}
            (Some(at), _) => features[at].casts.push(power.spell.name.clone()),
            (None, Ok(name)) if features.len() < Sheet::MAX_FEATURES => {
                let (uses, casts) = (daily.and_then(|it| it.parse().ok()), vec![power.spell.name.clone()]);
                features.push(Effect { name, uses, dc, casts, ..Effect::default() });
            }
            (None, _) => self.block.unread.push(power.spell.name.clone()),
        }
    }

    fn list(&mut self, text: &str) -> Vec<Listed> {
        let headed = pattern!(r"(?i)(at will|\d/\w+|\b\d(?:st|nd|rd|th)?) ?(?:—|--|- |:) ?([^;.]*)");
        let text = text.replace("ft.", "ft");
        let mut listed = Vec::new();
        for part in headed.captures_iter(&text) {
            for item in split_outside(&part[2], pattern!(",")) {
                let name =
                    item.split('(').next().unwrap_or_default().trim().trim_start_matches("and ").replace("/ ", "/");
                let dc = pattern!(r"DC (\d\d)").captures(item).and_then(|it| it[1].parse().ok());
                match BOOK.spells().get(&name) {
                    Some((_, spell)) => listed.push(Listed { spell, heading: part[1].to_lowercase(), dc }),
                    None => self.block.unread.push(name),
                }
            }
        }
        listed
    }
}

fn size_bonus(sheet: &Sheet) -> i32 {
    [2, 1, 0, -1, -2, -4, -8][sheet.size() as usize]
}
