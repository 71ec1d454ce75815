//! A block's size and type, and its lists of special attacks, qualities and feats.

use itertools::Itertools;

use super::{Field, Reading, split_outside, titled};
use crate::{
    games::dnd35::{Bypass, Material, Quality},
    lists::Lean,
    model::{Name, Size},
};

pub const TYPES: &str = "aberration|animal|construct|dragon|elemental|fey|giant|humanoid|magical beast|\
                         monstrous humanoid|ooze|outsider|plant|undead|vermin";

/// What follows “immunity to”, where that is not the trait's own word.
const IMMUNITIES: [(&str, &str); 11] = [
    ("magic", "immune to magic"),
    ("sleep", "immune to sleep"),
    ("weapon damage", "immune to weapons"),
    ("fear", "fearless"),
    ("critical hits", "amorphous"),
    ("petrification", "immune petrified"),
    ("paralysis", "immune paralyzed"),
    ("disease", "immune diseased"),
    ("charm", "immune charmed"),
    ("compulsion", "immune dominated"),
    ("energy drain", "immune energy drained"),
];

/// As many as a sheet may hold.
const MOST_NOTES: usize = 50;

impl Reading<'_> {
    pub(super) fn kind(&mut self) {
        let text = self.fields.get(Field::Kind).to_lowercase();
        let (main, subtypes) = text.split_once('(').unwrap_or((&text, ""));
        let is_minute = main.contains("fine") || main.contains("diminutive");
        self.block.sheet.size = main.split(' ').find_map(|word| word.parse().ok()).or(is_minute.then_some(Size::Tiny));
        let kind = pattern!("{TYPES}").find(main).map(|it| it.as_str());
        if !text.is_empty() && !kind.is_some_and(|kind| self.add(kind)) {
            self.block.unread.push(main.to_owned());
        }
        if subtypes.contains("incorporeal") {
            self.add("incorporeal");
        }
        if subtypes.contains("swarm") {
            self.add("swarm");
            self.add(if is_minute { "immune to weapons" } else { "tiny swarm" });
        }
        if subtypes.contains("water") && kind == Some("elemental") {
            self.add("water elemental");
        }
        let given = self.fields.get(Field::Alignment);
        let letters =
            pattern!(r"^[LNC][GNE]\b").find(given).or(pattern!(r"^[LNC][GNE] ").find(self.fields.get(Field::Kind)));
        for (letter, word) in [('L', "lawful"), ('C', "chaotic"), ('G', "good"), ('E', "evil")] {
            let first = given.split([',', '(']).next().unwrap_or_default().to_lowercase();
            if first.contains(word) || subtypes.contains(word) || letters.is_some_and(|it| it.as_str().contains(letter))
            {
                self.add(word);
            }
        }
    }

    pub(super) fn qualities(&mut self) {
        for field in [Field::SpecialAttacks, Field::Qualities] {
            let text = self.fields.get(field).to_lowercase();
            let mut lead = "";
            for item in split_outside(&text, pattern!("[,;]")) {
                let item = item.trim_start_matches("and ").trim_end_matches('.');
                let listed = pattern!("^(resistance|immunity|immune|vulnerability) to ").find(item);
                lead = listed.map_or(lead, |it| it.as_str());
                let rest = &item[listed.map_or(0, |it| it.end())..];
                let left = rest.split(" and ").filter(|one| !self.defence(lead, one)).gather();
                if listed.is_some() {
                    left.into_iter().for_each(|one| self.leave(field, &format!("{lead}{one}")));
                } else if left.len() == rest.split(" and ").count() {
                    lead = "";
                    self.quality(field, item);
                }
            }
        }
        for feat in ["precise shot", "diehard", "spell penetration"] {
            if self.fields.get(Field::Feats).to_lowercase().contains(feat) {
                self.add(feat);
            }
        }
        self.blows();
    }

    fn defence(&mut self, lead: &str, what: &str) -> bool {
        let what = what.trim_end_matches(" effects");
        match IMMUNITIES.iter().find(|(word, _)| *word == what && lead.starts_with("imm")) {
            Some((_, words)) => self.add(words),
            None => !lead.is_empty() && self.add(&format!("{lead}{what}")),
        }
    }

    fn quality(&mut self, field: Field, item: &str) {
        let plain = pattern!(r" \d+ ?ft\.?$| ?\(.*\)$| \d/day$").replace(item, "");
        let plain = super::super::words::usual_spelling(&plain).unwrap_or_else(|| plain.into_owned());
        if plain.starts_with("regeneration ") {
            self.wounds();
        }
        let is_restated =
            pattern!(r"^({TYPES}|incorporeal|swarm) traits$|^half damage from slashing and piercing$|^none$")
                .is_match(&plain);
        if !is_restated && !self.applied.contains(&plain) && !self.add(&plain) {
            self.leave(field, item);
        }
    }

    /// Keeps the name of what has no rule here. The turn card shows a special attack.
    fn leave(&mut self, field: Field, item: &str) {
        let (name, sheet) =
            (titled(item).replace(" Ft", " ft").chars().take(Name::MAX).collect::<String>(), &mut self.block.sheet);
        let is_a_sense = pattern!(r"^(darkvision|low-?light|scent|telepathy|tongues|listen|spot)").is_match(item);
        self.block.unread.extend((!is_a_sense).then(|| item.to_owned()));
        match field {
            _ if sheet.manual.len() + sheet.notes.len() >= MOST_NOTES => {}
            Field::SpecialAttacks => _ = sheet.manual.insert(name, "as its stat block says".to_owned()),
            _ => sheet.notes.push(name),
        }
    }

    /// What its regeneration can't undo, if a paragraph says.
    fn wounds(&mut self) {
        let text = self.fields.paragraph("regeneration").unwrap_or_default().to_lowercase();
        let Some(sentence) =
            text.split(". ").find(|it| pattern!("normal damage|lethal damage|takes? damage from").is_match(it))
        else {
            return self.block.unread.push("what stops its regeneration (taken as fire and acid)".to_owned());
        };
        let weapons = sentence.split(" and from spells").next().unwrap_or_default();
        let mut named =
            weapons.split(|c: char| !c.is_alphabetic()).filter(|word| word.parse::<Quality>().is_ok()).unique();
        let joint = if pattern!(r"aligned silvered|epic \w+-aligned").is_match(weapons) { " and " } else { " or " };
        let named = named.join(joint);
        self.add(&format!("wounded by {}", if named.is_empty() { "-" } else { &named }));
    }

    /// An aligned subtype aligns a creature's blows, and they are as magical as its damage reduction asks others' to
    /// be.
    fn blows(&mut self) {
        let kind = self.fields.get(Field::Kind).to_lowercase();
        let subtypes = kind.split_once('(').map_or("", |(_, subtypes)| subtypes);
        let aligned = ["chaotic", "evil", "good", "lawful"].into_iter().filter(|it| subtypes.contains(it));
        let needed = self.block.sheet.traits.stats().find_map(|stat| match stat {
            crate::games::Stat::Bypass(Bypass::Reduction(_, unless)) => Some(unless.iter().collect_vec()),
            _ => None,
        });
        let needs = |material| needed.iter().flatten().any(|it| *it == Quality::Material(material));
        let enchanted = [("magic", needs(Material::Magic) || needs(Material::Epic)), ("epic", needs(Material::Epic))];
        let all =
            aligned.chain(enchanted.into_iter().filter(|(_, holds)| *holds).map(|(word, _)| word)).joined(" and ");
        if !all.is_empty() {
            self.add(&format!("strikes as {all}"));
        }
    }
}
