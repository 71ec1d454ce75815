//! What a button, menu or form means. It names stored rows and keeps nothing in memory.
//!
//! Posted buttons must keep working, so variants may be added here but never respelt or reshaped.

use serde::{Deserialize, Serialize};

use crate::{
    grid::Square,
    model::{CastId, CombatantId, FeatureId, FightId, Rank, StepId},
};

/// A question that waits for its answer.
pub type QuestionId = u32;

/// A press, and the fight that it belongs to.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Control(pub FightId, pub Press);

/// A `u8` at the end is the page of a menu.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Press {
    Join,
    Layout,
    Status(u8),
    GmStatus,
    Move,
    /// Swaps blank combatants for one of the creatures that their name is like.
    Swap(QuestionId, u8),
    Picture,
    OpenDoor(Square),
    /// The menu of the help's topics.
    Help,
    /// Adds the ready-made party, or foes that suit the party.
    ReadyParty,
    ReadyFoes,
    /// The presser takes a ready-made hero as their own.
    Adopt(CombatantId),
    /// Rolls initiative, unless that has been done.
    Begin,
    RemovePortrait(CombatantId),
    /// The form for a stat block, and whether it is for the user's own character.
    Paste(bool),

    /// Casts one of the card's offers.
    Aim(CastId, usize),
    /// The GM casts an offer that the rule forbids.
    Allow(CastId, usize),
    /// Casts one of the card's placements on the map.
    Place(CastId, usize),
    /// A picture of a placement or, without a map, of an offer.
    See(CastId, usize),
    Pick(CastId, u8),
    Page(CastId, u8),
    Slot(CastId),
    Protect(CastId),
    Cancel(CastId),
    GmAim(CastId),
    Show(CastId),

    Amend(CastId, u8),
    #[serde(rename = "strike")]
    PickResult(CastId),
    React(CastId, usize, Reaction),
    Counter(CastId),
    /// Someone's offered feature, on one result, with a slot unless that is 0.
    Answer(CastId, usize, CombatantId, FeatureId, u8),
    /// Someone casts a spell that counters it.
    Counterspell(CastId, CombatantId),
    /// The same for a spell that answered it. Without anyone, it is the GM's word.
    CounterAnswer(CastId, CastId, Option<CombatantId>),
    /// Sends the attacks that it left over at someone, or at a menu's choice.
    Redirect(CastId, Option<CombatantId>),
    /// What the table rolled, from one result on.
    Enter(CastId, usize, TableRoll),
    Roll(WaitingRoll, RollMode),

    /// The round, and the first member of the turn that it ends.
    Next(u32, CombatantId),
    /// Has the bot play that turn.
    Play(u32, CombatantId),
    /// The menu of the casts on a card of turns that the bot played.
    AmendOne,
    /// A combatant's action, by the mark of its name.
    Act(CombatantId, u32),
    /// No longer posted: an action by its place on the sheet.
    Use(CombatantId, usize),
    /// The same, on the target that its label names.
    AttackOn(CombatantId, u32, CombatantId),
    /// The menu of the actions that have no button.
    More(CombatantId),
    /// The menu of the forms that a feature offers, by the marks of its name and theirs.
    TakeForm(CombatantId, u32),
    Escape(CombatantId),
    /// The attacker, and whoever has left its reach.
    Opportunity(CombatantId, CombatantId),
    /// The GM's card of what a creature can do after others' turns.
    Legendary(CombatantId),
    /// Gives a feature in place of the note that is most like it.
    Trait(CombatantId, FeatureId),
    Multiattack(CombatantId),
    Spells(CombatantId),
    /// No longer posted: it is now a [`Press::Activate`].
    Dodge(CombatantId),
    Activate(CombatantId, FeatureId),
    /// No longer posted: a [`Press::ShakeOff`] of the first condition that it could be.
    Stand(CombatantId),
    /// Ends a condition, by the mark of its name.
    ShakeOff(CombatantId, u32),

    Choose(QuestionId, CombatantId),
    Chosen(QuestionId),
    ChooseAll(QuestionId),
    Draft(QuestionId, u8),
    Drop(QuestionId),
    Alone(QuestionId),
    Together(QuestionId),
    ToRank(QuestionId, Rank),

    Undo(StepId),
    /// Undoes all from the first action to the second, which must still be the latest.
    UndoAll(StepId, StepId),
    Redo(StepId),
    Gm(StepId),
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reaction {
    Halve,
    AddToSave,
    AddToAttack,
    Extra,
    Pass,
    Fail,
    #[serde(untagged)]
    Feature(FeatureId),
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TableRoll {
    Hit,
    Miss,
    /// For the next 25 results, one bit for each whose target saved. A menu's choices are added to it.
    Saved(u32),
}

/// Which waiting rolls a button makes.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum WaitingRoll {
    /// The presser's own or, for the GM, anyone's.
    Saves(CastId),
    SaveOf(CastId, CombatantId),
    AllSaves(CastId),
    Owed(CombatantId),
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RollMode {
    Plain,
    Advantage,
    Disadvantage,
    /// With a bonus, or a result from home.
    Form,
}

impl Press {
    /// The cast whose card it is on.
    pub fn cast(self) -> Option<CastId> {
        use Press::*;
        match self {
            Aim(cast, _)
            | Allow(cast, _)
            | See(cast, _)
            | Pick(cast, _)
            | Page(cast, _)
            | Amend(cast, _)
            | React(cast, ..) => Some(cast),
            Slot(cast)
            | Protect(cast)
            | Cancel(cast)
            | GmAim(cast)
            | Show(cast)
            | PickResult(cast)
            | Answer(cast, ..) => Some(cast),
            Counter(cast)
            | Roll(WaitingRoll::Saves(cast) | WaitingRoll::SaveOf(cast, _) | WaitingRoll::AllSaves(cast), _) => {
                Some(cast)
            }
            _ => None,
        }
    }

    /// Whether it still works once the fight has ended.
    pub fn outlasts_fight(self) -> bool {
        matches!(self, Self::Undo(_) | Self::UndoAll(..) | Self::Redo(_) | Self::Gm(_) | Self::GmStatus | Self::Picture)
    }
}

impl Control {
    pub fn encode(self) -> String {
        serde_json::to_string(&self).expect("a press holds only numbers and names")
    }

    pub fn decode(id: &str) -> Option<Control> {
        serde_json::from_str(id).ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn posted_buttons_keep_their_meaning() {
        for (id, press) in [
            (r#"[9,"join"]"#, Press::Join),
            (r#"[9,{"aim":[4,1]}]"#, Press::Aim(CastId(4), 1)),
            (r#"[9,{"react":[4,0,"add_to_attack"]}]"#, Press::React(CastId(4), 0, Reaction::AddToAttack)),
            (r#"[9,{"roll":[{"saves":4},"plain"]}]"#, Press::Roll(WaitingRoll::Saves(CastId(4)), RollMode::Plain)),
            (r#"[9,{"undo":3}]"#, Press::Undo(StepId(3))),
        ] {
            assert_eq!(Control::decode(id), Some(Control(FightId(9), press)));
            assert_eq!(Control(FightId(9), press).encode(), id);
        }
    }

    #[test]
    fn the_longest_fits_a_custom_id() {
        let press = Press::React(CastId(u32::MAX), usize::MAX, Reaction::AddToAttack);
        assert!(Control(FightId(i64::MAX), press).encode().len() <= 100);
    }
}
