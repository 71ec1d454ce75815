//! What happened, and the one filter on who may learn of it.

use serde::{Deserialize, Serialize};

use super::{
    BackRankReason, Combatant, CombatantId, Condition, Fight, FoeStats, GroupLabel, Health, Name, PendingRoll, Rank,
    RankFault, RollDetail, Side, Spot, UserId, is_default,
};
use crate::{
    engine::Verdict,
    model::{Nerve, Save, Shock, Test},
};

/// Whom something is shown to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Viewer {
    /// Everyone in the channel.
    Table,
    Player(UserId),
    Gm,
}

impl Viewer {
    /// Whether the viewer may know that someone exists.
    pub fn sees(self, who: &Participant) -> bool {
        self.pierces(who.hidden, who.player)
    }

    pub fn sees_combatant(self, combatant: &Combatant) -> bool {
        self.pierces(combatant.hidden, combatant.player)
    }

    /// Whether the viewer may know someone's numbers.
    pub fn knows(self, who: &Participant) -> bool {
        self.pierces(who.hidden || who.secret, who.player)
    }

    fn pierces(self, veiled: bool, owner: Option<UserId>) -> bool {
        match self {
            Viewer::Table => !veiled,
            Viewer::Player(user) => !veiled || owner == Some(user),
            Viewer::Gm => true,
        }
    }
}

/// A combatant as it stood when something happened, which outlasts its removal.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Participant {
    pub id: CombatantId,
    pub name: Name,
    #[serde(default, skip_serializing_if = "is_default")]
    pub player: Option<UserId>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub hidden: bool,
    /// Its numbers are the GM's alone.
    #[serde(default, skip_serializing_if = "is_default")]
    pub secret: bool,
}

/// What a roll without a card of its own was for.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RollPurpose {
    Escape(Test),
    /// To end the named effect.
    SaveToEnd(Save, String),
    /// Against the named spell.
    SaveAgainst(Save, String),
    Dispelling(Condition),
    /// With braces, so that it is not stored as a bare word, which an effect could have for its name.
    StayingConscious {},
    /// The effect or action of this name calls for it.
    #[serde(untagged)]
    Effect(String),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Event {
    pub who: Participant,
    pub what: EventKind,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum EventKind {
    Removed,
    Revealed,
    /// Into the party's sight on a map with fog, or out of it.
    Sighted,
    LostFromSight,
    Edited {
        field: String,
        old: String,
        new: String,
        numeric: bool,
    },
    Engaged {
        group: GroupLabel,
        with: Vec<Participant>,
    },
    Disengaged,
    Moved {
        to: Spot,
        feet: u32,
    },
    Provokes(Vec<Participant>),
    Ranked {
        rank: Rank,
        because: Option<BackRankReason>,
    },
    FellForward(RankFault),
    /// Its hit points are now these, by `change`.
    Health {
        change: i64,
        health: Health,
        max: Option<u32>,
    },
    /// A feature or a condition healed it by a fixed amount.
    Regained {
        by: String,
        healed: u32,
        health: Health,
        max: Option<u32>,
    },
    UsesLeft {
        feature: String,
        left: u32,
    },
    /// It used a feature that leaves no other trace.
    Used {
        feature: String,
        manual: Option<String>,
    },

    /// A roll that an effect called for, without a card of its own.
    FollowUp {
        #[serde(rename = "name")]
        purpose: RollPurpose,
        by: Option<Participant>,
        verdict: Verdict,
        working: Vec<RollDetail>,
    },

    Maximum {
        change: i32,
        health: Health,
        max: Option<u32>,
    },
    /// It took a form or, without one, is itself again.
    Form(Option<String>),
    /// The effect that stops it.
    CantHeal(String),
    Summoned,
    /// It has a new portrait, or none any more.
    Portrait(bool),
    /// It checked its morale.
    Morale {
        shock: Shock,
        working: Vec<RollDetail>,
        nerve: Nerve,
    },
    Vanished,
    NothingToDispel,
    Slots(Vec<u8>),
    Gained(Condition),
    Lost(Condition),
    Unaffected(Condition),
    Concentrates(String),
    Ended(String),
    /// The spell that it cast in answer to a roll.
    Countered(String),
    Entered(String),
    Left(String),
    Rolled {
        owed: PendingRoll,
        working: Vec<RollDetail>,
        passed: bool,
    },
    Owes(PendingRoll),
    /// The table rolls this with its own dice.
    Due(PendingRoll),
    Initiative {
        /// Of the combatant or the band that rolled.
        name: String,
        /// The side that rolled as one.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        side: Option<Side>,
        working: Vec<RollDetail>,
    },
    Recharge {
        action: String,
        face: u32,
        ready: bool,
    },
    SlotsLeft {
        level: u8,
        left: u8,
    },
    Rested,
    /// It was among the attackers, and made no attack.
    HeldBack,
    /// Its turn came, unseen by the players.
    Passed,
}

impl Fight {
    pub fn who(&self, combatant: &Combatant) -> Participant {
        let Combatant { id, player, hidden, .. } = *combatant;
        Participant { id, name: combatant.name.clone(), player, hidden, secret: self.is_secret(combatant) }
    }

    /// Whether its numbers are the GM's alone.
    pub fn is_secret(&self, combatant: &Combatant) -> bool {
        combatant.side != Side::Party && combatant.player.is_none() && self.scene.settings.foe_stats == FoeStats::Hidden
    }

    /// An event about `id`, unless it has left the fight.
    pub fn event(&self, id: CombatantId, what: EventKind) -> Option<Event> {
        Some(Event { who: self.who(self.find(id)?), what })
    }

    #[inline]
    pub fn seen_by(&self, viewer: Viewer) -> impl Iterator<Item = &Combatant> + Clone {
        let is_everyone_there = !self.between_fights;
        self.those(move |it| viewer.sees_combatant(it) && (is_everyone_there || it.saved.is_some()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_effect_keeps_its_name_whatever_it_is_called() {
        let named = ["escape", "staying_conscious"].map(|name| RollPurpose::Effect(name.into()));
        for purpose in
            named.into_iter().chain([RollPurpose::StayingConscious {}, RollPurpose::Escape(Test::Check(Save::Str))])
        {
            assert_eq!(
                serde_json::from_str::<RollPurpose>(&serde_json::to_string(&purpose).unwrap()).unwrap(),
                purpose
            );
        }
    }
}
