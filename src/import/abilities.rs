//! The 5e arithmetic that sheets leave to their readers.

use super::draft::Draft;
use crate::{engine::Game, lists::Lean, model::Save};

pub const ABILITIES: [Save; 6] = [Save::Str, Save::Dex, Save::Con, Save::Int, Save::Wis, Save::Cha];

/// Whether a game's saves and initiative follow from the six abilities.
pub fn are_used_by(game: &dyn Game) -> bool {
    ABILITIES.iter().all(|ability| game.vocabulary().saves.contains(ability))
}

pub fn full_name(ability: Save) -> &'static str {
    let names = ["strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma"];
    names.get(ability as usize).copied().unwrap_or_default()
}

pub fn short_name(ability: Save) -> &'static str {
    full_name(ability).get(..3).unwrap_or_default()
}

pub fn modifier(score: i32) -> Option<i32> {
    (0..=50).contains(&score).then(|| score / 2 - 5)
}

/// At a level or a challenge rating.
pub fn proficiency(level: i32) -> i32 {
    2 + (level.clamp(1, 30) - 1) / 4
}

/// Reads `3`, `1/4` or `0.5 (100 XP)`.
pub fn challenge(text: &str) -> Option<f32> {
    let first = text.split([' ', '(', ';']).next()?.trim_end_matches([',', '.']);
    let rating = match first {
        "1/8" | "⅛" => 0.125,
        "1/4" | "¼" => 0.25,
        "1/2" | "½" => 0.5,
        _ => first.replace(',', ".").parse().ok()?,
    };
    (0.0..=50.0).contains(&rating).then_some(rating)
}

/// The experience for a challenge rating.
pub fn experience(rating: f32) -> u32 {
    const HUNDREDS: [u32; 30] = [
        2, 4, 7, 11, 18, 23, 29, 39, 50, 59, 72, 84, 100, 115, 130, 150, 180, 200, 220, 250, 330, 410, 500, 620, 750,
        900, 1050, 1200, 1350, 1550,
    ];
    match rating as usize {
        0 => ((200.0 * rating) as u32).max(10),
        2 => 450,
        whole => 100 * HUNDREDS[whole.min(30) - 1],
    }
}

/// How one class gains spell slots.
#[derive(Clone, Copy, PartialEq)]
pub enum Casting {
    /// One caster level for every `divisor` class levels.
    Slots {
        divisor: i32,
        rounds_up: bool,
    },
    Pact,
}

/// The slots of a full caster of each level, a digit to a spell level.
const SLOTS: [&str; 21] = [
    "",
    "2",
    "3",
    "42",
    "43",
    "432",
    "433",
    "4331",
    "4332",
    "43331",
    "43332",
    "433321",
    "433321",
    "4333211",
    "4333211",
    "43332111",
    "43332111",
    "433321111",
    "433331111",
    "433332111",
    "433332211",
];

/// The slots that these classes, each with its level, give together. The draft learns which come from a pact.
pub fn class_slots(classes: &[(Casting, i32)], draft: &mut Draft) -> [i32; 9] {
    let alone = classes.iter().filter(|(casting, _)| *casting != Casting::Pact).count() == 1;
    let (mut caster, mut pact) = (0, 0);
    for (casting, level) in classes.iter().map(|(casting, level)| (*casting, (*level).clamp(0, 20))) {
        match casting {
            Casting::Pact => pact = level,
            Casting::Slots { divisor, rounds_up } => {
                let divisor = divisor.clamp(1, 3);
                let up = rounds_up || alone && level >= divisor;
                caster += (level + if up { divisor - 1 } else { 0 }) / divisor;
            }
        }
    }
    let mut slots = [0; 9];
    for (slot, digit) in slots.iter_mut().zip(SLOTS[caster.min(20) as usize].bytes()) {
        *slot = i32::from(digit - b'0');
    }
    if pact > 0 {
        let (level, count) = ((pact.min(9) + 1) / 2, 1 + [2, 11, 17].iter().filter(|&&step| pact >= step).count());
        slots[level as usize - 1] += count as i32;
        draft.sheet.short_rest_slots = Some((level as u8, count as u8));
    }
    slots
}

impl Draft {
    /// Works out the saves and the initiative that were not given outright.
    pub(super) fn fill_from_abilities(&mut self) {
        for (ability, modifier) in self.modifiers.clone() {
            if !self.doubts(&save_field(ability)) && !self.doubts("saves") {
                self.sheet.saves.get_or(ability, modifier);
            }
        }
        if !self.doubts("initiative") {
            self.sheet.init = self.sheet.init.or(self.modifiers.get(&Save::Dex).copied());
        }
        if self.expects_saves {
            self.expect_saves();
        }
    }

    /// Asks for the saves that a whole sheet should have had.
    fn expect_saves(&mut self) {
        let lacks = |save: &&Save| !self.sheet.saves.contains_key(save) && !self.doubts(&save_field(**save));
        let missing = ABILITIES.iter().filter(lacks).joined(", ");
        if !missing.is_empty() && !self.doubts("saves") {
            self.fault("saves", format!("{missing} can't be worked out and will count as +0, so please give them."));
        }
    }

    pub fn slots(&mut self, slots: [i32; 9]) {
        if let Some(highest) = slots.iter().rposition(|count| *count > 0) {
            self.stat("slots", slots.iter().take(highest + 1).joined("/"));
        }
    }
}

pub fn save_field(save: Save) -> String {
    format!("{save} save")
}
