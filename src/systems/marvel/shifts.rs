//! The column shifts that bear on one FEAT.

use super::{
    rank::Rank,
    stats::{ability, ability_name, spell_rank},
};
use crate::{
    catalog::{Feature, Save},
    fight::{Combatant, Refusal},
    systems::{Blow, blow::suffers},
};

/// In feet.
const THREE_STOREYS: i32 = 30;

/// A rank with its shifts, which are added up before any limit is applied.
pub struct Shifted {
    /// What has the rank; empty for the spell itself.
    name: String,
    base: Rank,
    shifts: Vec<(i32, String)>,
}

impl Shifted {
    pub fn ability(roller: &Combatant, save: Save) -> Shifted {
        let mut shifted =
            Shifted { name: ability_name(save) + " ", base: ability(&roller.sheet, save), shifts: Vec::new() };
        shifted.shift(suffers(roller, &["changed action"]), -1, "changed action");
        shifted
    }

    /// Every row of the table that fits the spell.
    pub fn spell(blow: &Blow) -> Result<Shifted, Refusal> {
        let base = spell_rank(blow.actor.map(|actor| &*actor.sheet), blow.spell, blow.terms)?.unwrap_or(Rank::TYPICAL);
        let mut spell = Shifted { name: String::new(), base, shifts: Vec::new() };
        let caster_is = |condition| blow.actor.is_some_and(|actor| suffers(actor, &[condition]));
        if !blow.is_on_self() {
            spell.for_target(blow);
        }
        spell.shift(blow.situated("failed two spells") || caster_is("overreached"), -1, "failed two spells");
        spell.shift(blow.situated("astral") || caster_is("astral"), -1, "astral combat");
        spell.shift(caster_is("changed action"), -1, "changed action");
        if let Some(other) = blow.terms.detail("breaking").map(str::parse::<Rank>).transpose()? {
            spell.shift(true, base.above(other), &format!("breaking {other}"));
        }
        spell.shift(blow.situated("favorable place"), 1, "favorable place");
        spell.shift(blow.situated("ceremony"), 2, "ceremony");
        spell.shift(blow.situated("ancient book"), 2, "ancient book");
        Ok(spell)
    }

    fn for_target(&mut self, blow: &Blow) {
        let traits = &blow.target.sheet.traits;
        let is = |feature: Feature| traits.has(feature) || blow.situated(&feature.to_string());
        let towers = traits.number("height").is_some_and(|feet| feet > THREE_STOREYS);
        self.shift(towers || is(Feature::Tall) || is(Feature::Wide), -2, "size");
        self.shift(is(Feature::OtherDimension), -1, "other dimension");
        let school = blow.actor.and_then(|actor| actor.sheet.traits.stat("school"));
        let weak = school.is_some() && school == traits.stat("weak to");
        self.shift(weak || blow.situated("weak to school"), 1, "weak to the school");
        self.shift(is_willing(blow), 3, "willing");
    }

    /// The target's roll against a spell. Only Psyche is weighed against the attacker's.
    pub fn resistance(blow: &Blow, save: Save) -> Shifted {
        let mut own = Shifted::ability(blow.target, save);
        if let Some(attacker) = blow.actor.filter(|_| save == Save::Psyche) {
            let lead = own.base.above(ability(&attacker.sheet, save)).signum();
            own.shift(true, lead, if lead > 0 { "stronger Psyche" } else { "weaker Psyche" });
        }
        own.shift(true, blow.tweaks.save, "added");
        own
    }

    pub fn shift(&mut self, holds: bool, columns: i32, why: &str) {
        if holds && columns != 0 {
            self.shifts.push((columns, why.to_owned()));
        }
    }

    pub fn rank(&self) -> Rank {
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
pub fn is_willing(blow: &Blow) -> bool {
    let consents = blow.situated("willing") || blow.target.sheet.traits.has(Feature::Willing);
    consents && !blow.situated("mind controlled") && !suffers(blow.target, &["mind controlled", "charmed"])
}
