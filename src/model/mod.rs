//! What exists: actions, effects, sheets, combatants and the fight, with the invariants that hold in every game.

mod action;
mod book;
mod combatant;
mod creature;
mod detail;
pub mod effect;
mod event;
mod fight;
mod ids;
mod input;
mod log;
mod name;
mod plural;
mod refusal;
mod time_unit;

pub use action::{
    Action, AttackKind, Cantrip, DamageBy, Lasting, OnSave, School, Until, Upcast, ZoneMoment,
    area::{Area, Shape},
    riders::{Arrival, Escape, FormHp, OtherDamage, Shapes, Summons, Worsening},
    weapon::{WeaponProperty, Wielded},
};
pub use book::{Book, NameIndex};
pub use combatant::{
    CharacterId, Combatant, Side,
    condition::{ActiveCondition, Cause, Concentration, Moment, PendingRoll, RepeatedSave, Timer, WaitingSave},
    health::{Healing, Health, Life, SevereWounds, VisibleHealth},
    history::{History, Nerve, Shock},
    in_force::{EffectOrigin, InForce, RollValues},
    spent::{Counter, DamageTally, Spent, TurnSoFar},
};
pub use creature::portrait::Portrait;
pub use creature::{
    build::{Build, ClassLevel, Training},
    digest::Digest,
    save::{Save, parse_saves},
    sheet::{ArmorWeight, Beneath, MAX_HP, MULTIATTACK, Sheet, Size},
    skill::{Skill, Test},
    speed::{STEP, Speed},
    tactics::Tactics,
    traits::{Against, CreatureType, Defence, Guard, Trait, Traits},
};
pub use detail::{Assumption, D20Sum, DamageStep, Detail, Note, Reason, RollDetail, ScaledBy, Secret, Verdict};
pub use effect::{Condition, Feature, FeatureId};
pub use event::{Event, EventKind, Participant, RollPurpose, Viewer};
pub use fight::naming::monograms::Monograms;
pub use fight::{
    Fight, Ledger, MAX_COMBATANTS, Scene,
    board::{Board, Spot},
    groups::{GroupLabel, GroupSizes, Layout},
    naming::names::NameResolver,
    ranks::{BackRankReason, Rank, RankFault, Standing},
    roster::Recruit,
    settings::{FoeStats, Monsters, Morale, Ranks, Rolls, Settings, Spacing},
    turns::{Order, Progress, Turn},
    undoing::{
        change::Change,
        receipt::{FailedConcentration, Receipt},
    },
    zone::Zone,
};
pub use ids::{CastId, ChannelId, CombatantId, FightId, GuildId, StepId, UserId};
pub use input::{Unreadable, bounded, is_default};
pub use log::Log;
pub use name::{Name, is_invisible_control, key, name_mark, nearest};
pub use plural::{singular, singulars};
pub use refusal::{AmendFault, FormFault, Obstacle, Refusal};
pub use time_unit::TimeUnit;
