//! One thing that a combatant can do: what it does, the part of a turn that it takes, and how sparingly it is used.

use std::sync::Arc;

use super::switches::{gain, heals_itself, helps_its_blows, while_on};
use crate::{
    aim::Tally,
    autopilot::{
        estimates::worth::{HORIZON, ends_with_an_attack},
        shapes::Shape,
    },
    dice::Seeded,
    engine::{Aiming, AttackMove, CastValues, Dice, Move, Targeting, WeaponChoice},
    games::Tag,
    model::{
        Action, Combatant, Fight, Skill, Test, VisibleHealth, WeaponProperty, ZoneMoment,
        effect::{Consequence, Cost, Effect, FeatureUse, Modifier, Refill, Spends},
    },
};

/// The share of a turn's worth that healing itself gains someone who is bloodied.
const WORTH_OF_A_BREATHER: f64 = 0.3;

pub struct Ability {
    /// Tells it from the other abilities of its owner's sheet, and from the same spell at another level.
    pub number: usize,
    /// It is aimed at one enemy, who is chosen first.
    pub is_for_one_enemy: bool,
    pub part: Part,
    /// What its worth is multiplied by, so that a limited use has to beat the routine.
    pub thrift: f64,
    /// It makes its owner's next blows better, is too urgent to wait for them, or needs the turn's slot before they do.
    pub comes_first: bool,
    pub hand: Hand,
    pub kind: Kind,
}

/// What a weapon has to do with fighting with two.
#[derive(Clone, Copy, PartialEq)]
pub enum Hand {
    /// It is a light weapon, or no weapon.
    Free,
    Full,
    Off,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Part {
    Free,
    BonusAction,
    Action,
    AfterAnothersTurn,
}

pub enum Kind {
    Attacks(AttackMove),
    Aimed(Box<Aimed>),
    /// A feature that is aimed at nobody, and how much of a turn's worth it gains its owner.
    Switch(FeatureUse, f64),
    AnotherAction(FeatureUse),
}

pub struct Aimed {
    pub aiming: Aiming,
    /// As it would be cast.
    pub action: Arc<Action>,
    pub values: CastValues,
    pub is_hostile: bool,
    /// It puts an enemy beyond harm for a while.
    pub shelters: bool,
    /// The one that it gives its user.
    pub shape: Option<Shape>,
    /// The most that it can hit, before any clumping.
    pub count: u32,
    /// How many friends in its area come to no harm.
    pub wards: usize,
}

impl Ability {
    pub fn aimed(&self) -> Option<&Aimed> {
        if let Kind::Aimed(aimed) = &self.kind { Some(aimed) } else { None }
    }

    pub fn is_multiattack(&self) -> bool {
        matches!(&self.kind, Kind::Attacks(attack) if attack.with == WeaponChoice::Multiattack)
    }

    pub fn is_one_weapon(&self) -> bool {
        matches!(&self.kind, Kind::Attacks(attack) if matches!(attack.with, WeaponChoice::Named(_)))
    }

    /// Whether it uses a weapon, or another action, by itself.
    pub fn is_named(&self, name: &str) -> bool {
        match &self.kind {
            Kind::Attacks(attack) => matches!(&attack.with, WeaponChoice::Named(own) if **own == *name),
            Kind::Aimed(aimed) => aimed.action.name == name,
            Kind::Switch(..) | Kind::AnotherAction(_) => false,
        }
    }

    pub fn opens_multiattack(&self) -> bool {
        matches!(&self.kind, Kind::Aimed(aimed) if aimed.action.tagged(Tag::OpensMultiattack))
    }

    /// It only makes its side stronger for the turns to come.
    pub fn is_a_boon(&self) -> bool {
        matches!(&self.kind, Kind::Aimed(aimed) if !aimed.is_hostile && aimed.action.heal.is_none())
    }

    pub fn is_a_mark(&self) -> bool {
        matches!(&self.kind, Kind::Aimed(aimed) if aimed.is_a_mark())
    }

    pub fn rolls_to_hit(&self) -> bool {
        matches!(&self.kind, Kind::Attacks(_))
            || matches!(&self.kind, Kind::Aimed(aimed) if aimed.action.attack.is_some())
    }

    pub fn deals_damage(&self) -> bool {
        matches!(&self.kind, Kind::Attacks(_))
            || matches!(&self.kind, Kind::Aimed(aimed) if aimed.action.damage.is_some())
    }

    pub fn heals_others(&self) -> bool {
        matches!(&self.kind, Kind::Aimed(aimed) if aimed.heals_a_target() && !aimed.is_hostile)
    }

    pub fn takes_a_slot(&self) -> bool {
        matches!(&self.kind, Kind::Aimed(aimed) if aimed.slot().is_some())
    }

    pub(super) fn of(fight: &Fight, owner: &Combatant, ready: Move, names: &mut Vec<String>) -> Option<Ability> {
        let feature = |usage: Option<FeatureUse>| Some(owner.feature(usage?.id)?.effect);
        let (name, effect, action, kind) = match ready {
            Move::Attack(attack) => {
                let (name, effect, weapon) = match &attack.with {
                    WeaponChoice::Named(name) => (name.to_string(), None, owner.sheet.action(name).cloned()),
                    WeaponChoice::Feature(id) => (id.to_string(), feature(Some((*id).into())), None),
                    WeaponChoice::Multiattack | WeaponChoice::Usual => Default::default(),
                };
                (name, effect, weapon, Kind::Attacks(*attack))
            }
            // A smite is cast on a hit, as an answer to it.
            Move::Use(aiming) if is_an_answer(owner, &aiming.intent.action) => return None,
            Move::Use(aiming) => {
                let (targeting, dice) = (Targeting { fight }, &mut Dice::new(Seeded::new(0)));
                let (mut action, mut values) = aiming.intent.work_out(targeting.game(), Some(owner), dice).ok()?;
                targeting.boost(owner, &mut action, &mut values).ok()?;
                if fight.has_map() && action.is_chain() {
                    action.area = None;
                }
                let (name, effect) = (
                    format!("{} {:?} {}", action.name, values.slot, values.repeats.is_some()),
                    feature(action.feature),
                );
                let is_hostile = action.is_harmful() && !is_a_try_to_hide(&action) || action.tagged(Tag::Hostile);
                let (mut aiming, shape) = (*aiming, Shape::best(fight, owner, &action));
                if let Some(shape) = &shape {
                    aiming.intent.choice = Some(shape.name.to_owned());
                }
                let (count, action) = (action.most_targets(action.area.as_ref().map(Tally::of)), Arc::new(action));
                let given = action.conditions.iter().filter_map(|it| owner.effect_table().condition(it));
                let shelters = is_hostile && given.flat_map(Effect::modifiers).any(|it| *it == Modifier::Unaffected);
                let protection = targeting.protection_by(owner, &action, &values).filter(|it| it.free && it.whole);
                let wards = protection.map_or(0, |it| it.most);
                let aimed = Aimed { aiming, action: action.clone(), values, is_hostile, shelters, shape, count, wards };
                (name, effect, Some(action), Kind::Aimed(Box::new(aimed)))
            }
            Move::Activate { feature: usage, .. } => {
                let effect =
                    feature(Some(usage)).filter(|it| it.active_condition().is_none_or(|given| !owner.has(given)))?;
                let kind = match gain(owner, effect) {
                    _ if effect.does(&Consequence::RegainAction) => Kind::AnotherAction(usage),
                    gain if gain > 0.0 && effect.cost == Some(Cost::Action) && ends_with_an_attack(effect) => {
                        Kind::Switch(usage, gain / HORIZON)
                    }
                    gain if gain > 0.0 => Kind::Switch(
                        usage,
                        gain * effect.rounds.map_or(1.0, |rounds| (f64::from(rounds) / HORIZON).min(1.0)),
                    ),
                    _ if heals_itself(effect) && is_bloodied(owner) => Kind::Switch(usage, WORTH_OF_A_BREATHER),
                    _ => return None,
                };
                (effect.name.to_string(), Some(effect), None, kind)
            }
            _ => return None,
        };
        let spends = effect.and_then(|it| it.spends.as_ref()).or(action.as_ref().and_then(|it| it.spends.as_deref()));
        let part = match (effect.and_then(|it| it.cost).or(action.as_ref().and_then(|it| it.cost)), &kind) {
            _ if effect.is_some_and(|it| it.everyone || it.by_hand) => return None,
            _ if action.as_ref().is_some_and(|it| it.tagged(Tag::TakesMinutes) || it.tagged(Tag::ByHand)) => {
                return None;
            }
            (_, Kind::Aimed(aimed)) if aimed.values.repeats.is_some() && aimed.action.tagged(Tag::Drifts) => {
                return None;
            }
            // The Attack action makes that attack itself.
            _ if action.as_ref().is_some_and(|it| it.joins_attack_action()) => return None,
            _ if effect.is_some_and(Effect::is_an_extra_attack) => Part::Free,
            _ if owner.is_out_of_turn(spends) => Part::AfterAnothersTurn,
            (Some(Cost::Reaction), _) => return None,
            (Some(Cost::BonusAction), _) => Part::BonusAction,
            (None, Kind::Switch(..) | Kind::AnotherAction(_)) => Part::Free,
            (None, Kind::Aimed(aimed)) if aimed.is_the_rest_of_an_action(owner) => Part::Free,
            (Some(Cost::Action) | None, _) => Part::Action,
        };
        let uses = effect.and_then(|it| it.uses.as_ref()).or(action.as_ref().and_then(|it| it.uses.as_deref()));
        let slot = if let Kind::Aimed(aimed) = &kind { aimed.slot() } else { None };
        let thrift = match (slot, spends) {
            (_, Some(Spends { count, .. })) if part == Part::AfterAnothersTurn => 1.0 / f64::from(*count).max(1.0),
            // A small heal is wanted again and again, so the low slots go first.
            (Some(level), _) if action.as_ref().is_some_and(|it| it.heal.is_some()) => {
                0.9 / (0.85 + 0.15 * f64::from(level))
            }
            (Some(level), _) => 0.9 - 0.01 * f64::from(level),
            _ if spends.is_some() || uses.is_some_and(|it| it.refill > Refill::Round) => 0.9,
            _ => 1.0,
        };
        let number = names.iter().position(|known| *known == name).unwrap_or_else(|| {
            names.push(name);
            names.len() - 1
        });
        let comes_first = match &kind {
            Kind::Switch(..) => effect.and_then(|it| while_on(owner, it)).is_some_and(helps_its_blows),
            Kind::Aimed(aimed) => aimed.heals_a_target() || aimed.is_a_mark() || aimed.strikes_each_turn(),
            Kind::AnotherAction(_) => effect.is_some_and(Effect::is_switched),
            Kind::Attacks(_) => false,
        };
        let hand = match action.filter(|it| it.wielded.is_some()) {
            Some(weapon) if weapon.weapon_is(WeaponProperty::OffHand) => Hand::Off,
            Some(weapon) if !weapon.weapon_is(WeaponProperty::Light) => Hand::Full,
            _ => Hand::Free,
        };
        Some(Ability { number, hand, is_for_one_enemy: kind.is_for_one_enemy(), part, thrift, comes_first, kind })
    }
}

impl Kind {
    fn is_for_one_enemy(&self) -> bool {
        match self {
            Kind::Attacks(_) => true,
            Kind::Aimed(aimed) => {
                let action = &aimed.action;
                let has_one_target = action.area.is_none() && (action.darts.is_some() || aimed.count == 1);
                aimed.is_hostile && action.is_aimed() && has_one_target && action.summons.is_none()
            }
            Kind::Switch(..) | Kind::AnotherAction(_) => false,
        }
    }
}

impl Aimed {
    /// Whether its targets are chosen: it is no summons, and no aura that goes with its caster.
    pub fn is_spread(&self) -> bool {
        let action = &self.action;
        let waits = || action.lasting.as_ref().is_some_and(|lasting| !lasting.on.contains(&ZoneMoment::Cast));
        action.summons.is_none() && action.is_aimed() && !(waits() && action.follows_caster())
    }

    /// Without a map the engine leaves such a range to the table, but the bot keeps to it.
    pub fn is_a_touch(&self) -> bool {
        self.action.reach.is_some() && self.action.area.is_none() && self.action.is_aimed()
    }

    pub fn hides(&self) -> bool {
        is_a_try_to_hide(&self.action)
    }

    /// Whether it is healing that a condition lends it for this turn alone.
    fn is_the_rest_of_an_action(&self, owner: &Combatant) -> bool {
        let lender = self.action.feature.and_then(|usage| owner.feature(usage.id)?.condition());
        self.heals_a_target() && lender.and_then(|it| it.timer).is_some_and(|timer| timer.turns == 0)
    }

    /// It adds to its owner's attacks on one enemy.
    fn is_a_mark(&self) -> bool {
        self.action.tagged(Tag::FollowsTarget)
    }

    /// Once it is cast, each later turn has a use of it for no slot.
    fn strikes_each_turn(&self) -> bool {
        self.action.tagged(Tag::Again) && self.slot().is_some()
    }

    fn heals_a_target(&self) -> bool {
        self.action.heal.is_some() && self.action.is_aimed()
    }

    /// The slot that it takes.
    pub fn slot(&self) -> Option<u8> {
        self.values.slot.filter(|_| !self.values.free && self.values.repeats.is_none())
    }
}

fn is_an_answer(owner: &Combatant, action: &Action) -> bool {
    action.is_spell() && owner.effect_table().answering_spell(&action.name).is_some()
}

pub fn is_a_try_to_hide(action: &Action) -> bool {
    action.best_of == [Test::Skill(Skill::Stealth)] && !action.is_aimed()
}

fn is_bloodied(it: &Combatant) -> bool {
    it.health.vigour(it.sheet.hp) == VisibleHealth::Bloodied
}
