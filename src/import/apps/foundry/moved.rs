//! The fields that version 6 of dnd5e moved. Readers ask by the old path, and find a value under either.

use crate::lists::Lean;

/// The path that version 6 has for one of any version.
pub fn current(path: &str) -> String {
    match path.split('.').gather()[..] {
        ["bonuses", "abilities", roll] => format!("rolls.ability.{roll}.bonus"),
        ["bonuses", way @ ("mwak" | "rwak" | "msak" | "rsak"), roll] => format!("rolls.{roll}.{way}.bonus"),
        ["abilities", ability, "bonuses", roll] => format!("abilities.{ability}.{roll}.roll.bonus"),
        ["skills", skill, "bonuses", "check"] => format!("skills.{skill}.roll.bonus"),
        ["attributes", "init", "bonus"] => "attributes.init.roll.bonus".into(),
        ["attributes", "movement", way @ ("walk" | "burrow" | "climb" | "fly" | "swim")] => {
            format!("attributes.movement.speeds.{way}")
        }
        ["attributes", "senses", sense @ ("blindsight" | "truesight")] => format!("attributes.senses.ranges.{sense}"),
        _ => path.to_owned(),
    }
}
