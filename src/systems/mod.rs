//! What happens to those who are hit, and how turns and death go.
//!
//! [`Play`] runs every game the same way, and asks a [`System`] wherever games differ.

mod amend;
mod attack;
mod blow;
mod cast;
mod d20;
mod dnd5e;
mod forecast;
mod initiative;
mod kept;
mod owed;
mod play;
mod resolve;
mod targeting;
mod turns;
mod wounds;
mod zones;

pub use amend::Amendment;
pub use attack::Swing;
pub use blow::{Blow, Outcome, Ruling, Source, Tweaks, Verdict};
pub use cast::{Aiming, Cast, Intent, Occasion, Resolution, Stage, Strike, Terms};
pub use d20::{Edge, Test};
pub use forecast::{Branch, Forecast, Spread};
pub use kept::Dice;
pub use play::Play;
pub use targeting::{Protection, Survey};
pub use wounds::HpChange;

use crate::{
    catalog::{Book, Feature, Save, Spell, Trait, nearest},
    dice::DamageType,
    fight::{Combatant, Fight, Figure, Health, Life, Refusal, Rules},
    refuse,
};

pub fn system(rules: Rules) -> &'static dyn System {
    match rules {
        Rules::Dnd5e => &dnd5e::SRD_2014,
        Rules::Dnd2024 => &dnd5e::SRD_2024,
    }
}

/// One game's rules.
pub trait System: Sync {
    fn book(&self) -> &Book;

    fn words(&self) -> &'static Words;

    /// Accepts a trait that this game knows, in its usual spelling.
    fn vet(&self, given: Trait) -> Result<Trait, Refusal>;

    /// Works the caster's own numbers into a spell that already has its level and slot.
    fn attune(&self, spell: &mut Spell, caster: Option<&Combatant>, terms: &mut Terms) -> Result<(), Refusal>;

    /// Rolls whatever decides one target's fate. It changes nothing.
    fn resolve(&self, blow: &Blow, dice: &mut Dice) -> Result<Outcome, Refusal>;

    /// The exact odds of [`System::resolve`], given the odds of the damage roll.
    fn forecast(&self, blow: &Blow, damage: &Spread) -> Option<Forecast>;

    /// A saving throw, as things stand.
    fn save(&self, fight: &Fight, target: &Combatant, save: Save, dc: i32, source: Source) -> Test;

    /// What is left of one type of damage after the target's defences.
    fn defend(&self, target: &Combatant, kind: Option<DamageType>, amount: u32, source: Source) -> u32;

    /// Rolls initiative, and shows the arithmetic.
    fn initiative(&self, combatant: &Combatant, dice: &mut Dice) -> (i32, Vec<Figure>);

    /// Where an initiative value goes in the order. Higher is earlier.
    fn priority(&self, value: i32, combatant: Option<&Combatant>) -> (i32, i32) {
        (value, combatant.map_or(i32::MIN, |combatant| combatant.sheet.init.unwrap_or(0)))
    }

    /// How a target is left once `through` damage has taken it from `before` to no hit points.
    fn fall(&self, target: &Combatant, _before: Health, _through: u32, _critical: bool) -> Life {
        if target.is_hero() { Life::Stable } else { Life::Dead }
    }

    /// A dying combatant's roll at the start of its turn: its new health, the arithmetic, and whether it went well.
    fn cling(&self, _: &Fight, _: &Combatant, _: &Tweaks, _: &mut Dice) -> Option<(Health, Vec<Figure>, bool)> {
        None
    }

    /// The DC of the save to keep concentrating, in games that have one.
    fn concentration_dc(&self, _damage: u32) -> Option<i32> {
        None
    }

    /// How the caster can shelter friends from this spell.
    fn protection(&self, _caster: &Combatant, _spell: &Spell, _terms: &Terms) -> Option<Protection> {
        None
    }
}

/// A game's vocabulary, for autocomplete, help and errors.
pub struct Words {
    pub title: &'static str,
    pub saves: &'static [Save],
    pub situations: &'static [&'static str],
    pub features: &'static [Feature],
    /// An example of each trait that takes a value.
    pub stats: &'static [&'static str],
    /// Whether the game has the Shield reaction.
    pub shield: bool,
}

impl Words {
    pub fn save(&self, save: Save) -> Result<Save, Refusal> {
        if !self.saves.contains(&save) {
            let known = self.saves.iter().map(|save| save.to_string().to_lowercase()).collect::<Vec<_>>().join(", ");
            refuse!("{} has no {save} save. Use one of: {known}.", self.title);
        }
        Ok(save)
    }

    /// Reads a comma-separated list of circumstances. A number in an example stands for any number.
    pub fn situation(&self, text: &str) -> Result<Vec<String>, Refusal> {
        let shape = |item: &str| crate::catalog::key(&item.replace(|c: char| c.is_ascii_digit(), ""));
        let items = text.split(',').map(crate::catalog::key).filter(|item| !item.is_empty());
        let known = |item: String| match self.situations.iter().any(|known| shape(known) == shape(&item)) {
            true => Ok(item),
            false => refuse!("“{item}” is no circumstance in {}. Use: {}.", self.title, self.situations.join(", ")),
        };
        items.map(known).collect()
    }

    /// The refusal for a trait that the game doesn't have.
    pub fn unknown(&self, given: &Trait) -> Refusal {
        let features: Vec<String> = self.features.iter().map(Feature::to_string).collect();
        let given = given.to_string();
        let hint = match nearest(&given, features.iter().map(String::as_str).chain(self.stats.iter().copied())) {
            Some(near) => format!("Did you mean “{near}”?"),
            None => format!("Try: {}. Autocomplete lists the rest.", self.stats[..self.stats.len().min(3)].join(", ")),
        };
        Refusal::Because(format!("“{given}” is not a trait in {}. {hint}", self.title))
    }
}
