//! The refusals that only some games have, in words.

use std::fmt;

use crate::{games::GameRefusal, lists::Lean};

impl fmt::Display for GameRefusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        macro_rules! say {
            ($($message:tt)*) => { write!(f, $($message)*) };
        }
        use GameRefusal::*;
        match self {
            NoDamageGiven(attacker, weapon) => {
                say!("{attacker} has no damage for {weapon}. Give damage: once, and it is remembered.")
            }

            OnlyFor(situation, what) => say!("“{situation}” is only for {what}. Leave it out of situation:."),
            WrongTarget(spell, target) => {
                say!("{target} is not the kind of creature that {spell} is for. /spell show says which are.")
            }
            NeitherSeenNorTouched { caster, target } => {
                say!(
                    "{caster} can't see {target}, and is too far away to touch them. Get next to them, or use an area or a ray."
                )
            }

            DcAgainstOwnNumber => say!(
                "AD&D has no DC: each target saves against its own number. Use situation:penalty 2 to make it harder."
            ),

            DcOnPool => say!(
                "A spell in Mage: The Awakening has no DC. To change the pool, use situation:bonus 2, penalty 2 or pool 7."
            ),
            AimedAndExtended => say!("Only an instant spell can be aimed. Cast an extended spell on the Pattern."),
            AimedAndSympathetic => {
                say!("An aimed spell can't follow a sympathetic link, whoever opened it. Aim at someone in range.")
            }
            PoolTooLarge(most) => say!("A pool has {most} dice at most. Give a smaller number."),
            NoSuchAgain(face) => say!("There is no {face}-again. Use 9-again or 8-again."),
            RolledWeaponDamage => {
                say!("A weapon adds dice to the pool, and each success is one damage. Write damage:2 lethal.")
            }
            NoPoolGiven(attacker, weapon) => {
                say!(
                    "{attacker} has no pool for {weapon}. Give Attribute + Skill as to_hit: once, and it is remembered."
                )
            }
            TooFarToChain { first, unreached, on_map } => say!(
                "Each extra target must be within 3 yards of another{}. Too far from {first}: {}. Leave them out.",
                if *on_map { "" } else { ", which means in one mêlée group" },
                unreached.iter().take(5).joined(", ")
            ),
            BeyondLongRange(target, yards) => {
                say!("{target} is out of range: twice long range is {yards} yards. Get closer.")
            }
            NoDurabilityGiven(target) => {
                say!("{target} has full cover. To shoot through it, add its Durability: situation:durability 1.")
            }

            DcOnRank => say!(
                "A spell in Marvel Super Heroes has no DC. To shift it, use situation:bonus 1, penalty 1 or rank: amazing."
            ),
            DimensionalAfterTwo(caster) => say!(
                "A dimensional spell is the only spell of its round, and {caster} tried for two. Cast it next round."
            ),
            OnlyAsCeremony(spell) => say!("{spell} can be cast only as a ceremony. Add situation:ceremony."),
            NoRankToBreak => say!("Give the rank of the spell to be broken: situation:breaking incredible."),
        }
    }
}
