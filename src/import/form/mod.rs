//! A spell as people type it, in a command's options or a spreadsheet's columns.

mod reach;
mod tags;
#[cfg(test)]
mod tests;
mod timing;
mod write;

use std::{fmt::Display, str::FromStr};

pub(super) use reach::plain_area;
use strum::{Display, EnumIter, IntoEnumIterator};

use crate::{
    dice::Expr,
    engine::Game,
    lists::Lean,
    model::{Action, AttackKind, Name, OnSave, Refusal, bounded, key},
    refuse,
};

/// Declares the struct and the list of its fields together, so that they can't drift apart.
macro_rules! fields {
    ($($field:ident $variant:ident $hint:literal,)*) => {
        /// Everything that a [`Action`] can hold, as text. Only `name` is required.
        #[derive(Debug, Clone, Default, PartialEq)]
        pub struct SpellForm {
            $(#[doc = $hint] pub $field: Option<String>,)*
        }

        /// Displays as the name of the field.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Display, EnumIter)]
        #[strum(serialize_all = "snake_case")]
        pub enum SpellField {
            $($variant,)*
        }

        impl SpellField {
            /// What to type there, short enough to describe a command's option.
            pub fn hint(self) -> &'static str {
                match self {
                    $(Self::$variant => $hint,)*
                }
            }
        }

        impl SpellForm {
            /// The field's text, unless it is blank.
            pub fn get(&self, field: SpellField) -> Option<&str> {
                let text = match field {
                    $(SpellField::$variant => &self.$field,)*
                };
                text.as_deref().map(str::trim).filter(|text| !text.is_empty())
            }

            pub fn set(&mut self, field: SpellField, text: String) {
                match field {
                    $(SpellField::$variant => self.$field = Some(text),)*
                }
            }
        }
    };
}

fields! {
    name Name "What it is called",
    level Level "0 to 9, or none for what is no spell",
    school School "Such as evocation",
    range Range "self, touch, 150 ft, or 100 ft + 10 ft per level",
    shape Shape "Such as sphere, cone, line, cube or wall",
    size Size "Radius, side or length: 20 ft, or 10 ft per level",
    width Width "Of a line, a wall or a cone's far end: 10 ft",
    targets Targets "How many are picked one by one: 3, 1 per level, any, or self",
    darts Darts "Missiles or rays, each rolled by itself: 3",
    attack Attack "melee or ranged, if it needs an attack roll",
    to_hit ToHit "Its own attack bonus, in place of the caster's",
    save Save "The saving throw that it allows",
    dc Dc "Its own DC, in place of the caster's",
    on_save OnSave "The damage after a passed save: half (the default), none or full",
    damage Damage "8d6 fire, or 1d6 fire per level (max 10d6)",
    rider Rider "After a hit, the further damage that the save is against: 2d8 poison",
    heal Heal "Hit points restored: 2d8",
    temp Temp "Temporary hit points: 1d4+4",
    conditions Conditions "What it leaves on a target: restrained, prone",
    duration Duration "3 rounds, 1 minute or 8 hours",
    lasting Lasting "When an area that stays acts: cast, enter, sweep, start, end, or never",
    upcast Upcast "What each higher slot adds: 1d6, or targets 1, or damage 1d8, every 2",
    tags Tags "The rest, with commas: concentration, repeat save, only undead, height 20",
    notes Notes "What is left to the GM, in up to 100 characters",
}

const MAX_FIELD: usize = 500;
const MAX_LIST: usize = 30;

impl SpellForm {
    pub const MAX_NOTES: usize = 100;

    pub fn build(&self, game: &dyn Game) -> Result<Action, Refusal> {
        use SpellField as F;
        let most = |field| if field == F::Notes { Self::MAX_NOTES } else { MAX_FIELD };
        if let Some(field) = F::iter().find(|&f| self.get(f).is_some_and(|text| text.chars().count() > most(f))) {
            refuse!("{field}: That is too long. Shorten it to {} characters.", most(field));
        }
        let amount = |field| self.read(field, |text| Ok(Expr::parse_damage(text)?));
        let level = self.read(F::Level, level)?;
        let attack = self.read(F::Attack, attack)?.flatten();
        let is_weapon = attack.is_some() && level == Some(None);
        let parse_damage = if is_weapon { Expr::parse_weapon_damage } else { Expr::parse_damage };
        let mut spell = Action {
            name: self.get(F::Name).unwrap_or_default().parse::<Name>()?.to_string(),
            level: level.flatten(),
            // Whoever leaves the level out still means magic.
            magical: level.is_none(),
            school: self.read(F::School, choice)?,
            area: self.area()?,
            darts: self.read(F::Darts, count)?,
            attack,
            to_hit: self.read(F::ToHit, whole)?,
            dc: self.read(F::Dc, whole)?,
            damage: self.read(F::Damage, |text| Ok(parse_damage(text)?))?,
            rider: amount(F::Rider)?,
            heal: amount(F::Heal)?,
            temp: amount(F::Temp)?,
            conditions: self
                .read(F::Conditions, |text| list(text)?.map(|c| Ok(c.parse()?)).collect())?
                .unwrap_or_default(),
            lasting: self.read(F::Lasting, timing::lasting)?.map(Box::new),
            gm: self.get(F::Notes).map(|notes| notes.split_whitespace().joined(" ")),
            ..Action::default()
        };
        self.read(F::Range, |text| reach::range(text, &mut spell, game))?;
        self.read(F::Duration, |text| timing::duration(text, &mut spell, game))?;
        self.saving(&mut spell, game)?;
        self.read(F::Tags, |text| list(text)?.try_for_each(|tag| tags::apply(tag, &mut spell, game.vocabulary())))?;
        spell.targets = self.read(F::Targets, targets)?.unwrap_or_else(|| needs_a_target(&spell).then(|| 1.into()));
        spell.upcast = self.read(F::Upcast, |text| timing::upcast(text, &spell))?.map(Into::into);
        if spell.lasting.as_ref().is_some_and(|lasting| !lasting.on.is_empty()) && spell.area.is_none() {
            refuse!("lasting: Only an area can act again. Give it a shape and a size.");
        }
        vetted(spell, game)
    }

    /// Reads one field, and names it in any refusal.
    fn read<'a, T>(
        &'a self,
        field: SpellField,
        read: impl FnOnce(&'a str) -> Result<T, Refusal>,
    ) -> Result<Option<T>, Refusal> {
        self.get(field).map(read).transpose().map_err(|why| Refusal::Because(format!("{field}: {why}")))
    }

    /// Books put the outcome beside the save, as in `Dex half`.
    fn saving(&self, spell: &mut Action, game: &dyn Game) -> Result<(), Refusal> {
        let beside = self.read(SpellField::Save, |text| {
            let words = key(&text.replace(['(', ')', ',', ';'], " ")).replace("saving throw", "save");
            if is_no(&words) {
                return Ok(None);
            }
            let outcome = words.rsplit_once(' ').and_then(|(save, last)| Some((save, on_save(last).ok()?)));
            let save = outcome.map_or(words.as_str(), |(save, _)| save.trim_end_matches(" for"));
            spell.save = Some(game.vocabulary().read_save(save)?);
            Ok(outcome.map(|(_, outcome)| outcome))
        })?;
        let hurts = if spell.attack.is_some() { &spell.rider } else { &spell.damage };
        let usual = if spell.save.is_some() && hurts.is_some() { OnSave::Half } else { OnSave::None };
        spell.on_save = self.read(SpellField::OnSave, on_save)?.or(beside.flatten()).unwrap_or(usual);
        Ok(())
    }
}

/// Checks a spell from outside, however it was written.
pub(super) fn vetted(spell: Action, game: &dyn Game) -> Result<Action, Refusal> {
    spell.check()?;
    bounded("A recharge", spell.recharge, 1, 6)?;
    let notes = spell.gm.as_ref().map(|notes| notes.chars().count() as i64);
    bounded("The length of a note", notes, 0, SpellForm::MAX_NOTES as i64)?;
    let triggers = spell.lasting.as_ref().map_or(0, |lasting| lasting.on.len());
    let lists = [spell.conditions.len(), spell.cures.len(), spell.only.len(), spell.except.len(), triggers];
    bounded("The length of a list", lists.into_iter().max().map(|length| length as i64), 0, MAX_LIST as i64)?;
    // A game may complete a spell with a level or a rank, which a weapon must not get.
    if spell.attack.is_some() && !spell.is_magical() { game.vocabulary().spell(spell) } else { game.check_spell(spell) }
}

/// Without a target, such a spell would land on its own caster.
fn needs_a_target(spell: &Action) -> bool {
    !spell.is_aimed() && spell.has_effect() && (spell.range.is_some() || spell.is_harmful())
}

fn is_no(text: &str) -> bool {
    matches!(key(text).as_str(), "none" | "no" | "n/a" | "false" | "")
}

fn list(text: &str) -> Result<impl Iterator<Item = &str>, Refusal> {
    let items = text.split([',', ';', '\n']).map(str::trim).filter(|item| !item.is_empty());
    if items.clone().count() > MAX_LIST {
        refuse!("That list is too long. Keep {MAX_LIST} items at most.");
    }
    Ok(items)
}

fn choice<T: FromStr + IntoEnumIterator + Display>(text: &str) -> Result<T, Refusal> {
    key(text).parse().or_else(|_| refuse!("“{text}” is not one of: {}.", T::iter().joined(", ")))
}

fn whole<T: FromStr>(text: &str) -> Result<T, Refusal> {
    text.replace('−', "-").trim().parse().or_else(|_| refuse!("“{text}” is not a whole number that fits here."))
}

fn level(text: &str) -> Result<Option<u8>, Refusal> {
    let words = key(text).replace("level", "");
    match words.trim() {
        "none" => Ok(None),
        "cantrip" => Ok(Some(0)),
        number => match number.trim_end_matches(['s', 't', 'n', 'd', 'r', 'h']).parse() {
            Ok(level) => Ok(Some(level)),
            Err(_) => refuse!("“{text}” is no spell level. Use 0 to 9."),
        },
    }
}

fn attack(text: &str) -> Result<Option<AttackKind>, Refusal> {
    match key(text).trim_end_matches(" attack").trim_end_matches(" spell") {
        word if is_no(word) => Ok(None),
        "touch" => Ok(Some(AttackKind::Melee)),
        word => choice(word.trim_end_matches(" touch")).map(Some),
    }
}

fn on_save(text: &str) -> Result<OnSave, Refusal> {
    match key(text).trim_end_matches(" damage") {
        "negates" | "neg" | "neg." | "no" => Ok(OnSave::None),
        "1/2" | "halves" => Ok(OnSave::Half),
        "partial" => Ok(OnSave::Full),
        word => choice(word),
    }
}

fn targets(text: &str) -> Result<Option<Expr>, Refusal> {
    match key(text).as_str() {
        "self" | "none" => Ok(None),
        "any" | "all" => Ok(Some(99.into())),
        _ => count(text).map(Some),
    }
}

/// A number of darts or targets. As with damage, the old books give it as a range, and it must be able to reach 1.
fn count(text: &str) -> Result<Expr, Refusal> {
    Ok(Expr::parse_damage(text)?)
}
