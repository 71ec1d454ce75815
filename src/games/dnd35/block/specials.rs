//! The special attacks that a block's paragraphs put in set words: poison, paralysis, disease, energy drain, breath.

use super::{Field, Reading};
use crate::{
    dice::{DamageType, Expr},
    games::{Tag, dnd35::Descriptor},
    model::{Action, Area, Condition, OnSave, Shape, TimeUnit, effect::Effect},
};

/// A d6 of this or more comes about as soon as 1d4 rounds do.
const SOON: u8 = 5;

impl Reading<'_> {
    /// Works in what a hit does “plus poison” or the like, and says whether it could.
    pub(super) fn rider(&mut self, weapon: &mut Action, name: &str) -> bool {
        let text = self.fields.paragraph(name).unwrap_or_default();
        let mut with = weapon.clone();
        let mut give = |condition| with.conditions.extend(Condition::known(condition));
        match name {
            _ if weapon.save.is_some() || text.is_empty() => return false,
            "energy drain" => {
                give("energy drained");
                let levels = 1 + i64::from(text.contains("two negative"));
                with.tags.extend([Tag::Amount(levels.into()), Tag::Descriptor(Descriptor::NegativeEnergy)]);
                let rules = format!("on a hit: gain {} temp hp", 5 * levels).parse().unwrap_or_default();
                with.special = Some(Box::new(Effect { rules, ..Effect::default() }));
            }
            "disease" | "mummy rot" => {
                give("diseased");
                with.tags.push(Tag::Descriptor(Descriptor::Disease));
            }
            "petrification" => give("petrified"),
            "poison" => {
                let first = pattern!(r"damage (\d+(?:d\d+)? (?:Str|Dex|Con|Wis))").captures(text);
                if !first.is_some_and(|first| sap(&mut with, &first[1])) {
                    return false;
                }
                with.tags.push(Tag::Descriptor(Descriptor::Poison));
                with.gm = Some("The poison strikes again after a minute.".to_owned());
            }
            _ => {
                let lasting = pattern!(r"(paralyzed|stunned|blinded) for (\d+(?:d\d+)?(?:\+\d+)?) (round|minute|hour)");
                let Some(found) = lasting.captures(text) else { return false };
                give(&found[1]);
                let each = TimeUnit::named(&found[3]).and_then(|unit| unit.rounds(10)).unwrap_or(1);
                let rounds = if each == 1 { found[2].to_owned() } else { format!("({})*{each}", &found[2]) };
                match rounds.parse::<Expr>() {
                    Ok(rounds) if let Some(fixed) = rounds.constant() => with.rounds = fixed.try_into().ok(),
                    Ok(rounds) => with.tags.push(Tag::Lasts(rounds)),
                    Err(_) => return false,
                }
            }
        }
        if name != "energy drain" {
            give_save(&mut with, text);
            if with.save.is_none() {
                return false;
            }
        }
        *weapon = with;
        self.applied.push(name.to_owned());
        true
    }

    pub(super) fn breath(&mut self) {
        let listed = self.fields.get(Field::SpecialAttacks).to_lowercase().contains("breath weapon");
        let Some(text) = self.fields.paragraph("breath weapon").filter(|_| listed) else { return };
        let shape = pattern!(r"(\d{{1,3}})[- ]f(?:oo|ee)?t\.? (cone|line)").captures(text);
        let damage = pattern!(r"damage (\d+d\d+) ?(\w*)").captures(text);
        let Some((shape, damage)) = shape.zip(damage) else { return };
        let form = if &shape[2] == "cone" { Shape::Cone } else { Shape::Line };
        let area = Area::new(form, shape[1].parse::<u32>().unwrap_or(5).into());
        let typed = |dice: Expr| DamageType::named(&damage[2]).map_or(dice.clone(), |kind| dice.or_type(kind));
        let mut breath = Action {
            name: "Breath Weapon".to_owned(),
            magical: true,
            area: Some(area),
            damage: damage[1].parse().ok().map(typed),
            tags: vec![Tag::NoSpellResistance],
            ..Action::default()
        };
        give_save(&mut breath, text);
        breath.on_save = OnSave::Half;
        match text {
            _ if pattern!("day|hour").is_match(text) => breath.uses = "1 per short rest".parse().ok().map(Box::new),
            _ if pattern!("every (2d4|10) rounds").is_match(text) => breath.recharge = Some(SOON + 1),
            _ => breath.recharge = Some(SOON),
        }
        if breath.save.is_some() && breath.damage.is_some() {
            self.block.sheet.actions.push(breath.into());
            self.applied.push("breath weapon".to_owned());
        }
    }
}

/// Works in `1d6 Str` or `1d4 Wisdom drain`, and says whether the text was such.
pub fn sap(weapon: &mut Action, text: &str) -> bool {
    let Some(found) = pattern!(r"(?i)^(\d+(?:d\d+)?) (str|dex|con|wis)\w*( drain| damage)?$").captures(text) else {
        return false;
    };
    let abilities = ["strength", "dexterity", "constitution", "wisdom"];
    let ability = abilities.into_iter().find(|it| it.starts_with(&found[2].to_lowercase())).unwrap_or_default();
    let Some((condition, dice)) = Condition::known(&format!("{ability} loss")).zip(found[1].parse().ok()) else {
        return false;
    };
    weapon.conditions.push(condition);
    weapon.tags.push(Tag::Amount(dice));
    true
}

/// Gives an action the first save that a paragraph calls for.
pub fn give_save(action: &mut Action, text: &str) {
    let saves = pattern!(r"(Fort|Ref|Will)\w* (?:half |save )?\(?DC (\d{{1,2}})|DC (\d{{1,2}}) (Fort|Ref|Will)");
    if let Some(found) = saves.captures(text) {
        let either = |one, other| found.get(one).or(found.get(other)).map_or("", |it| it.as_str());
        (action.save, action.dc) = (either(1, 4).parse().ok(), either(2, 3).parse().ok());
    }
}
