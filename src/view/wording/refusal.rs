//! Refusals, in words. Each names the cause and the next step.

use std::fmt;

use crate::{
    lists::Lean,
    model::{
        AmendFault, FormFault, MAX_COMBATANTS, Name, Obstacle, RankFault, Refusal, WeaponProperty, effect::Refill,
    },
    view::count,
};

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        macro_rules! say {
            ($($message:tt)*) => { write!(f, $($message)*) };
        }
        use Refusal::*;
        match self {
            Dice(error) => error.fmt(f),
            Unreadable(error) => error.fmt(f),
            Game(refusal) => refusal.fmt(f),
            Because(message) => f.write_str(message),

            Unknown { typed, near: Some(near) } => say!("Nobody here is called “{typed}”. Did you mean {near}?"),
            Unknown { typed, near: None } => say!("Nobody here is called “{typed}”. /fight status lists everyone."),
            Ambiguous { typed, names } => say!("“{typed}” could be {}. Which one?", some_of(names)),
            NobodyNamed => say!("That names nobody. Type a name, or several with commas between."),
            NobodyIn(typed) => say!("Nobody in “{typed}” is left in the fight. /fight status lists everyone."),
            TooManyNames => say!("That list is too long. Name each combatant once."),
            Gone => say!("That combatant is no longer in the fight. /fight status lists who is."),
            Dead(name) => say!(
                "{name} is dead or out of the fight. If that is a mistake, use /undo or give them hit points with /hp."
            ),
            Full => say!("A fight holds {MAX_COMBATANTS} combatants at most. /remove some first."),
            InAnotherForm(name, form) => {
                say!("{name} is a {form} just now. End that form first, with /condition remove.")
            }
            TooManyAlterations(most) => say!("A map takes {most} changes at most. Attach a new file instead."),
            NameTaken(name) => say!("{name} is already in this fight. Choose another name."),

            TwoGroups(name) => say!("{name} is named in two groups. Keep them in one."),
            AlreadyWith(name) => say!("They are with {name} already, so nothing changed."),
            JoinsBackRank(name) => say!("{name} is in the back rank, where nobody can close with them. Ask the GM."),
            Unearned(name, rank, fault) => say!(
                "{name} can't take the {rank} rank: {fault}. The back rank can also be earned with because:hidden or \
                 because:out of reach, or given by the GM."
            ),
            NoGroupsOnMap => {
                say!("On a map, groups follow from where everyone stands, and there are no ranks. Use /move.")
            }

            MeleeFromBack(name) => {
                say!("{name} is in the back rank, which makes no mêlée attacks. Shoot, or step forward with /rank.")
            }
            MeleeIntoBack(name) => {
                say!("{name} is in the back rank, beyond any mêlée attack. Shoot, or pick another target.")
            }
            NeedsReach(name) => {
                say!("{name} is in the middle rank, so this attack needs reach. Use a reach weapon, or shoot.")
            }
            Pinned { attacker, by, target } => {
                say!("{attacker} is {by}, and can't close with {target}. Shoot, break free, or use /group join.")
            }
            Carried(name) => say!("{name} is inside a creature, and moves with it. /condition remove lets them out."),
            TooManyDarts { action, named, most } => {
                say!("That is {named} shots, and {action} has {most}. Name fewer, or give a higher slot:.")
            }
            TypeWithoutDamage => say!("Only damage has a type. Write -5 fire to deal it, or +5 to heal."),
            ShutOff(actor, target) => {
                say!("{actor} can't reach {target}, as one is inside a creature. The GM's /hp and /condition can.")
            }
            OnlyOnAnother(action) => say!("{action} is for someone else. Name another target."),
            WouldBeWasted { feature, manual } => {
                let step = manual.as_deref().unwrap_or("/sheet shows what it does.");
                say!("{feature} would do nothing just now, so it was not spent. {step}")
            }
            AttacksSelf(name) => say!("{name} can't attack themselves. Name another target, or use /hp."),
            MoreTargetsThanAttackers { targets, attackers } => {
                say!("That is {targets} targets for {attackers} attackers. Name one each, or fewer.")
            }
            TooManyAttacks(most) => say!("One command makes {most} attacks at most. Split it in two."),
            NoMultiattack(name) => {
                say!("{name} has no Multiattack. Name a weapon, and give times: for several attacks.")
            }
            NotAWeapon(action) => say!("{action} makes no attack roll. Use /cast for it."),
            IsASpell(action) => say!("{action} is a spell. Use /cast for it."),
            NoWeaponNumbers(name, weapon) => {
                say!("{name} has no numbers for {weapon}. Give to_hit: and damage: once, and it is remembered.")
            }

            Obstacle(crate::model::Obstacle::Feature(refusal)) => refusal.fmt(f),
            Obstacle(obstacle) => say!("{obstacle}. {}", way_round(obstacle)),
            NeedsOverrule => say!("Only the GM can allow an aim that the rule forbids. Ask them."),
            StaleAim => say!("The fight has moved on, and that aim no longer works. Choose again."),
            SlotTooLow { action, level, slot } => {
                say!("{action} is a level {level} spell, too high for a level {slot} slot. Use slot:{level} or more.")
            }
            NoUpcasting(game) => say!("{game} has no casting from a higher slot. Leave out slot:."),
            WrongDamageType { action, choices, .. } if choices.is_empty() => {
                say!("{action} has no choice of damage type. Leave that option out.")
            }
            WrongDamageType { action, chosen, choices } => {
                say!("{action} can't deal {chosen} damage. Choose from: {}.", choices.iter().joined(", "))
            }
            CantProtect(action) => say!(
                "Nobody can be protected from this {action}: that takes the trait sculpt spells, for an evocation, or \
                 careful spell. /edit gives traits."
            ),
            ProtectsTooMany(most) => say!("This cast protects {} at most. Name fewer.", count(*most, "creature")),
            TooManyZones(most) => say!("A fight holds {most} lasting areas at most. End one with /spell end first."),
            NoSuchFeature(name, feature) => {
                say!("{name} has no {feature}. /sheet shows what they have, and /edit traits: gives more.")
            }
            FeatureNeeds(name, feature, state) => say!("{name} can use {feature} only if: {state}. Nothing changed."),
            TooFewUses(name, feature, left) => {
                say!("{name} has only {left} of {feature} left. Use less, or correct the count with /feature set.")
            }
            NoSlotsOfLevel(name, level) => {
                say!("{name} has no level {level} slots. /sheet shows what they have, and /edit traits: gives more.")
            }
            NoRepeatedSaves(game) => say!("{game} has no repeated saves. Leave out save:."),
            NoSlotFor(name, feature) => say!("{name} has no such slot left for {feature}. Nothing changed."),
            NoSuchChoice { action, choices, .. } if choices.is_empty() => {
                say!("{action} has nothing to choose here. Leave out as:.")
            }
            NoSuchChoice { action, typed, choices } => {
                say!("{action} can't give “{typed}”. Use as: with one such as {}.", choices.join(", "))
            }
            NotDying(name) => say!("{name} is not dying, so nothing changed. Name only those who are."),
            FormNotAllowed { form, fault, usual } => {
                let why = match fault {
                    FormFault::WrongKind => "is not a kind of creature that this can give".to_owned(),
                    FormFault::TooStrong { cr, most } => {
                        format!("has a challenge rating of {cr}, and the limit is {most}")
                    }
                    FormFault::Swims { from } => format!("swims, which takes level {from}"),
                    FormFault::Flies { from } => format!("flies, which takes level {from}"),
                };
                say!("{form} {why}. Use as: with one such as {}.", usual.join(", "))
            }
            TooManySummoned { creature, most } => {
                say!("This spell brings from 1 to {most} of {creature}. Ask for a number within that.")
            }
            NothingToEscape(name) => {
                say!("{name} is held by nothing that an action can end. /condition remove ends any condition.")
            }
            NoHitDice(name) => {
                say!("{name} has no class, and so no hit dice. Give one with /edit class:, or heal with /hp.")
            }
            NoClasses(game) => say!("{game} has no classes here. Give the numbers with hp:, ac:, saves: and stats:."),
            NoChecks(game) => say!("{game} has no skill checks here. Use /roll."),
            AlreadyHas(name, condition) if condition.is_label() => {
                say!("{name} has {condition} switched on already, so nothing changed.")
            }
            AlreadyHas(name, condition) => say!("{name} is {condition} already, so nothing changed."),

            NothingToAmend => say!("Nothing was rolled or applied for that, so there is nothing to amend."),
            NoAttacksLeftOver => say!(
                "Those attacks have been made, or their turn is over, or that target is down or out of reach. /attack makes any other."
            ),
            Countered => say!("That spell was countered, so there is nothing to amend. The GM's /undo brings it back."),
            CantCounter(action) => {
                say!("{action} is not a spell being cast, so it can't be countered. The GM can undo it.")
            }
            CantAmend(name, fault) => say!("{name} {fault}. Nothing changed."),
            NothingOwed(name) => say!("{name} has no roll waiting: it has been made, or is no longer needed."),

            NoMaximum(name) => say!("{name} has no hit points to set. Give them a maximum with /edit hp: first."),
            TooManyConditions(most) => {
                say!("A combatant holds {most} conditions at most. Use /condition remove first.")
            }
            NoSuchCondition(names) => say!(
                "{}: no such condition, so nothing changed. /fight status shows them.",
                crate::view::perspective::compress(names.iter())
            ),
            ComesFromWounds(names, condition) => say!(
                "{}: being {condition} comes from their wounds. Heal them with /hp.",
                crate::view::perspective::compress(names.iter())
            ),

            NoInitiative => say!("Initiative hasn't been rolled. Start with /initiative."),
            AllHaveInitiative => say!("Everyone has initiative already. Use /next, or again:True to roll it anew."),
            TooManyEntries(most) => say!("The order holds {most} fixed entries at most. /remove one first."),
            NothingToForecast => say!(
                "A forecast needs someone on each side who is not down, charmed or out of the fight. /join and /add bring them."
            ),
            CantForecast(name) => {
                say!("{name} has no hit points, so no fight with them could end. Give some with /edit hp:.")
            }
            NobodyToAct => say!("Nobody is left to act. /add someone, or /fight end."),

            NoMap => say!(
                "No map is attached. The GM can /map attach one; without it, use /group, /rank and /fight picture."
            ),
            MapTooSmall => {
                say!("The map has too little open floor for everyone. Use a larger one, or /remove some combatants.")
            }
            OffMap { mover, square, last } => {
                say!("At {square}, {mover} would be off the map, which runs from A1 to {last}. Pick another square.")
            }
            NotOpenFloor(mover, square) => say!("{square} is not open floor for {mover}. Pick another square."),
            Unexplored(square) => say!("The party hasn't seen {square}. /map show shows what it has."),
            InDoorway(name, square) => say!("{name} stands in the doorway at {square}, so the door won't shut."),
            DoorOutOfReach(name, square) => {
                say!("{name} can't reach the door at {square}. /move beside it, or ask the GM.")
            }
            NoWayThrough(square) => {
                say!("There is no way through to {square}. Open a door with /map door, or ask the GM to move you.")
            }
            Occupied(name, square) => say!("{name} stands at {square} already. Pick another square."),
            NoRoomBeside { mover, target } => {
                say!("There is no room for {mover} beside {target}. Give a square instead.")
            }
            NoLineOfEffect { actor, target } => {
                say!("There is no line of effect from {actor} to {target}. /move first, or pick another target.")
            }
            OutOfReach { target, distance, weapon, reach } => {
                let is_thrown = WeaponProperty::of(weapon).contains(&WeaponProperty::Thrown);
                let or = if is_thrown { ", or throw it with kind:ranged" } else { "" };
                say!(
                    "{target} is {distance} ft away, out of reach of {weapon} ({reach} ft). Close in with /move to:{target}{or}."
                )
            }
            OutOfRange { target, distance, action, range } => {
                say!("{target} is {distance} ft away, out of range of {action} ({range} ft). /move nearer first.")
            }
            TooFarFromFirst(action, limit) => {
                say!(
                    "Each target of {action} must be within {limit} ft of the first one named. Leave out the furthest."
                )
            }
            TooFarApart(action, limit) => {
                say!("No two targets of {action} may be more than {limit} ft apart. Leave out the furthest.")
            }
        }
    }
}

impl fmt::Display for Obstacle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Obstacle::Unable(name) => write!(f, "{name} can't act"),
            Obstacle::NoSlot(name, level) => write!(f, "{name} has no level {level} slot left"),
            Obstacle::NoUsesLeft(name, feature, Refill::Story) => {
                write!(f, "{name} has no {feature} left")
            }
            Obstacle::NoUsesLeft(name, feature, refill) => {
                write!(f, "{name} has no {feature} left until the next {refill}")
            }
            Obstacle::Stopped { who, action, by } => write!(f, "{who} can't use {action} ({by})"),
            Obstacle::Feature(refusal) => f.write_str(refusal.to_string().split(". ").next().unwrap_or_default()),
            Obstacle::NotRecharged(name, action) => write!(f, "{name}'s {action} has not recharged"),
        }
    }
}

fn way_round(obstacle: &Obstacle) -> &'static str {
    match obstacle {
        Obstacle::Unable(_) => "End the condition or heal them first.",
        Obstacle::NoSlot(..) => "Choose another with slot:, or slot:0 to spend none.",
        Obstacle::NoUsesLeft(..) => "If that count is wrong, /feature set corrects it.",
        Obstacle::Stopped { .. } | Obstacle::Feature(_) => "/sheet shows what holds now.",
        Obstacle::NotRecharged(..) => "Wait for it, or ask the GM.",
    }
}

/// The warning on an aim card. Unless the caster's numbers are `open`, the slot's level is left out.
pub fn overruled(obstacle: &Obstacle, open: bool) -> String {
    match obstacle {
        Obstacle::NoSlot(name, _) if !open => format!("{name} has no slot for it. The GM may cast it all the same."),
        _ => format!("{obstacle}. The GM may go on all the same."),
    }
}

impl fmt::Display for AmendFault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            AmendFault::AlreadyRolled => "has already rolled that save",
            AmendFault::AlreadyDone => "has had that already",
            AmendFault::NothingToReactTo => "has nothing in that roll to use it on",
            AmendFault::Unable => "could not act just then",
            AmendFault::NoDamage => "took no damage to halve",
            AmendFault::NoSave => "rolled no save to add to",
            AmendFault::NoAttack => "faced no attack roll",
            AmendFault::NoRoll => "faced no roll to rule on",
            AmendFault::NotHit => "was not hit",
            AmendFault::TooMuchExtra => "has had extra damage five times from this hit",
        })
    }
}

impl fmt::Display for RankFault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            RankFault::EmptyFront => write!(f, "no ally who can act holds the front"),
            RankFault::Outnumbered { monsters, heroes } => {
                write!(f, "guarding takes fewer than two monsters per hero, and it is {monsters} against {heroes}")
            }
            RankFault::FewGuards { guards, guarded } => {
                let needed = guarded * 2;
                write!(
                    f,
                    "guarding {guarded} takes {needed} heroes in front, or three per monster, and the front has {guards}"
                )
            }
        }
    }
}

fn some_of(names: &[Name]) -> String {
    match names {
        [shown @ .., last] if names.len() <= 6 => format!("{} or {last}", shown.iter().joined(", ")),
        _ => format!("{} or {} more", names.iter().take(5).joined(", "), names.len().saturating_sub(5)),
    }
}
