//! The column shifts that bear on one FEAT.

use crate::{
    engine::Attempt,
    games::{
        Situation, Stat, StatName,
        marvel::{
            rank::PowerRank,
            stats::{ability, ability_name, spell_rank},
        },
        value_of,
    },
    model::{
        Combatant, Save, Size,
        effect::{Property, Quantity},
    },
};

/// In feet.
const THREE_STOREYS: i32 = 30;
/// The least size that is taken to be taller than that.
pub const TOWERING: Size = Size::Gargantuan;

/// A rank with its shifts, which are added up before any limit is applied.
pub struct Shifted {
    /// What has the rank; empty for the spell itself.
    name: String,
    base: PowerRank,
    shifts: Vec<(i32, String)>,
}

impl Shifted {
    pub fn ability<'a>(attempt: &Attempt<'a>, roller: &'a Combatant, save: Save, roll: Quantity) -> Shifted {
        Shifted::of(attempt, roller, &ability_name(save), ability(&roller.sheet, save), roll)
    }

    pub fn of<'a>(
        attempt: &Attempt<'a>,
        roller: &'a Combatant,
        name: &str,
        base: PowerRank,
        roll: Quantity,
    ) -> Shifted {
        let name = if name.is_empty() { String::new() } else { format!("{name} ") };
        let mut shifted = Shifted { name, base, shifts: Vec::new() };
        shifted.apply(attempt, roller, roll);
        shifted
    }

    fn apply<'a>(&mut self, attempt: &Attempt<'a>, bearer: &'a Combatant, quantity: Quantity) {
        attempt
            .context()
            .modifiers(bearer, &[quantity])
            .iter()
            .for_each(|applied| self.shift(true, applied.number(), &applied.label()));
    }

    /// Every row of the table that fits the spell.
    pub fn action(attempt: &Attempt) -> Shifted {
        let base = spell_rank(attempt.actor.map(|actor| &*actor.sheet), attempt.action, attempt.values)
            .unwrap_or(PowerRank::TYPICAL);
        let mut action = Shifted { name: String::new(), base, shifts: Vec::new() };

        if !attempt.is_on_self() {
            action.for_target(attempt);
        }
        attempt.actor.inspect(|caster| action.apply(attempt, caster, Quantity::Spells));
        action.shift(attempt.situated(Situation::FailedTwoSpells), -1, "failed two spells");
        action.shift(attempt.situated(Situation::Astral), -1, "astral combat");
        if let Some(&other) = value_of!(attempt.values.situation, Situation::Breaking) {
            action.shift(true, base.above(other), &format!("breaking {other}"));
        }
        action.shift(attempt.situated(Situation::FavorablePlace), 1, "favorable place");
        action.shift(attempt.situated(Situation::Ceremony), 2, "ceremony");
        action.shift(attempt.situated(Situation::AncientBook), 2, "ancient book");
        action
    }

    fn for_target(&mut self, attempt: &Attempt) {
        let traits = &attempt.target.sheet.traits;

        let towers = traits.number(StatName::Height).is_some_and(|feet| feet > THREE_STOREYS)
            || attempt.target.sheet.size >= Some(TOWERING);
        self.shift(towers || attempt.situated(Situation::Tall) || attempt.situated(Situation::Wide), -2, "size");
        self.apply(attempt, attempt.target, Quantity::SpellsAgainst);
        self.shift(attempt.situated(Situation::OtherDimension), -1, "other dimension");
        let own = attempt.actor.into_iter().flat_map(|actor| actor.sheet.traits.stats());
        let mut schools = own.filter_map(|stat| if let Stat::School(school) = stat { Some(school) } else { None });
        let weak = schools.any(|school| traits.stats().any(|stat| matches!(stat, Stat::WeakTo(to) if to == school)));
        self.shift(weak || attempt.situated(Situation::WeakToSchool), 1, "weak to the school");
        self.shift(is_willing(attempt), 3, "willing");
    }

    /// The target's roll against a spell. Only Psyche is weighed against the attacker's.
    pub fn resistance(attempt: &Attempt, save: Save) -> Shifted {
        let mut own = Shifted::ability(attempt, attempt.target, save, Quantity::Saves);
        if let Some(attacker) = attempt.actor.filter(|_| save == Save::Psyche) {
            let lead = own.base.above(ability(&attacker.sheet, save)).signum();
            own.shift(true, lead, if lead > 0 { "stronger Psyche" } else { "weaker Psyche" });
        }
        own.shift(true, attempt.adjustments.save, "added");
        own
    }

    /// A reason counts once, whether the caster named it or a trait gives it.
    pub fn shift(&mut self, holds: bool, columns: i32, why: &str) {
        if holds && columns != 0 && self.shifts.iter().all(|(_, counted)| counted != why) {
            self.shifts.push((columns, why.to_owned()));
        }
    }

    pub fn rank(&self) -> PowerRank {
        self.base.shifted(self.shifts.iter().map(|(columns, _)| columns).sum())
    }

    /// `Remarkable +2CS ceremony -1CS other dimension = Incredible`.
    pub fn working(&self) -> String {
        let shifts: String = self.shifts.iter().map(|(columns, why)| format!(" {columns:+}CS {why}")).collect();
        let result = if shifts.is_empty() { String::new() } else { format!(" = {}", self.rank()) };
        format!("{}{}{shifts}{result}", self.name, self.base)
    }
}

/// Consent that is forced by mental control is none.
pub fn is_willing(attempt: &Attempt) -> bool {
    let consents = attempt.situated(Situation::Willing) || attempt.target.is(Property::Consents);
    consents && !attempt.situated(Situation::MindControlled) && !attempt.target.is(Property::CantConsent)
}
