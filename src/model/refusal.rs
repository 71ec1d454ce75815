//! Why the rules said no. `view` puts each into words.

use super::{Condition, Name, Rank, RankFault, Unreadable, effect::Refill};
use crate::{
    dice::{DamageType, DiceError},
    games::GameRefusal,
    grid::Square,
};

#[derive(Debug, Clone, PartialEq)]
pub enum Refusal {
    Dice(DiceError),
    Unreadable(Unreadable),

    // Naming combatants.
    Unknown {
        typed: String,
        near: Option<String>,
    },
    Ambiguous {
        typed: String,
        names: Vec<Name>,
    },
    NobodyNamed,
    NobodyIn(String),
    TooManyNames,
    Gone,
    Dead(Name),
    Full,
    NameTaken(Name),
    /// The name of the form.
    InAnotherForm(Name, String),

    // Groups and ranks.
    TwoGroups(Name),
    AlreadyWith(Name),
    JoinsBackRank(Name),
    Unearned(Name, Rank, RankFault),
    NoGroupsOnMap,
    /// It is inside a creature.
    Carried(Name),

    // Attacks.
    MeleeFromBack(Name),
    OnlyOnAnother(String),
    WouldBeWasted {
        feature: String,
        manual: Option<String>,
    },
    MeleeIntoBack(Name),
    NeedsReach(Name),
    Pinned {
        attacker: Name,
        by: String,
        target: Name,
    },
    /// One of the two has been swallowed.
    ShutOff(Name, Name),
    AttacksSelf(Name),
    MoreTargetsThanAttackers {
        targets: usize,
        attackers: usize,
    },
    TooManyAttacks(usize),
    NoMultiattack(Name),
    NotAWeapon(String),
    IsASpell(String),
    NoWeaponNumbers(Name, String),

    // Spells and features.
    Obstacle(Obstacle),
    NeedsOverrule,
    StaleAim,
    SlotTooLow {
        action: String,
        level: u8,
        slot: u8,
    },
    NoUpcasting(&'static str),
    TooManyDarts {
        action: String,
        named: usize,
        most: u32,
    },
    WrongDamageType {
        action: String,
        chosen: DamageType,
        choices: Vec<DamageType>,
    },
    CantProtect(String),
    ProtectsTooMany(usize),
    TooManyZones(usize),
    NoSuchFeature(Name, String),
    /// The feature's name, and the state that it needs.
    FeatureNeeds(Name, String, String),
    /// The counter's name, and how many uses it has left.
    TooFewUses(Name, String, u32),
    NoSlotFor(Name, String),
    NoSlotsOfLevel(Name, u8),
    /// The action, what was typed, and what it could have been.
    NoSuchChoice {
        action: String,
        typed: String,
        choices: Vec<String>,
    },
    /// `usual` holds some that are allowed.
    FormNotAllowed {
        form: String,
        fault: FormFault,
        usual: Vec<String>,
    },
    TooManySummoned {
        creature: String,
        most: u32,
    },
    NothingToEscape(Name),
    NoHitDice(Name),
    NoChecks(&'static str),
    NoClasses(&'static str),
    AlreadyHas(Name, Condition),

    // Amending.
    NothingToAmend,
    NoAttacksLeftOver,
    Countered,
    CantCounter(String),
    CantAmend(Name, AmendFault),
    NothingOwed(Name),

    // Hit points and conditions.
    NoMaximum(Name),
    NotDying(Name),
    TypeWithoutDamage,
    TooManyConditions(usize),
    NoRepeatedSaves(&'static str),
    NoSuchCondition(Vec<Name>),
    ComesFromWounds(Vec<Name>, Condition),

    // Turns.
    NoInitiative,
    AllHaveInitiative,
    TooManyEntries(usize),
    NobodyToAct,
    NothingToForecast,
    /// It has no hit points to lose.
    CantForecast(Name),

    // Maps. Distances are in feet.
    NoMap,
    MapTooSmall,
    TooManyAlterations(usize),
    OffMap {
        mover: Name,
        square: Square,
        last: Square,
    },
    NotOpenFloor(Name, Square),
    NoWayThrough(Square),
    DoorOutOfReach(Name, Square),
    InDoorway(Name, Square),
    Unexplored(Square),
    Occupied(Name, Square),
    NoRoomBeside {
        mover: Name,
        target: Name,
    },
    NoLineOfEffect {
        actor: Name,
        target: Name,
    },
    OutOfReach {
        target: Name,
        distance: u32,
        weapon: String,
        reach: u32,
    },
    OutOfRange {
        target: Name,
        distance: u32,
        action: String,
        range: u32,
    },
    TooFarFromFirst(String, u32),
    TooFarApart(String, u32),

    Game(GameRefusal),
    /// What one command, or one game's reader of spells and traits, says of what was typed. The engine makes none.
    Because(String),
}

/// What stops a caster, unless a GM overrules it.
#[derive(Debug, Clone, PartialEq)]
pub enum Obstacle {
    Unable(Name),
    NoSlot(Name, u8),
    NotRecharged(Name, String),
    NoUsesLeft(Name, String, Refill),
    /// A condition stops a spell or an attack.
    Stopped {
        who: Name,
        action: String,
        by: String,
    },
    /// Why the feature that an action comes from can't be used.
    Feature(Box<Refusal>),
}

/// Why a monster's form can't be taken. `from` is a level.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum FormFault {
    WrongKind,
    TooStrong { cr: f32, most: f32 },
    Swims { from: u32 },
    Flies { from: u32 },
}

/// Why an amendment doesn't fit a result.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum AmendFault {
    AlreadyRolled,
    AlreadyDone,
    NothingToReactTo,
    Unable,
    NoDamage,
    NoSave,
    NoAttack,
    NoRoll,
    NotHit,
    TooMuchExtra,
}

/// Returns a [`Refusal::Because`] with a formatted message.
#[macro_export]
#[doc(hidden)]
macro_rules! refuse {
    ($($message:tt)*) => {
        return Err($crate::model::Refusal::Because(format!($($message)*)).into())
    };
}

impl std::error::Error for Refusal {}

impl From<DiceError> for Refusal {
    fn from(error: DiceError) -> Refusal {
        Refusal::Dice(error)
    }
}

impl From<Unreadable> for Refusal {
    fn from(error: Unreadable) -> Refusal {
        Refusal::Unreadable(error)
    }
}
