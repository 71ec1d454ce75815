//! From “these attack those, with that” to a list of single attacks.

use std::sync::Arc;

use itertools::Itertools;
use smallvec::SmallVec;

use super::Authority;
use crate::{
    dice::Expr,
    engine::{Cast, Engine, Move, SingleAttack, Targeting, TypedWeapon, WeaponStyle, Weapons},
    games::Situation,
    lists::Lean,
    model::{
        Action, ActiveCondition, AttackKind, Cause, Combatant, CombatantId, EventKind, FeatureId, Name, Obstacle,
        Refusal, Timer, WeaponProperty, effect::Cost, key,
    },
};

pub const MOST_ATTACKS: usize = 400;

#[derive(Debug, Clone, Default)]
pub struct AttackMove {
    pub attackers: Vec<CombatantId>,
    pub targets: Vec<CombatantId>,
    /// The first attacker takes the first target, and so on. Otherwise each keeps to an opponent that it has, and
    /// any who can reach none of the targets holds back.
    pub in_order: bool,
    pub with: WeaponChoice,
    pub typed: TypedWeapon,
    /// How many attacks each makes or, if a routine is named, how many of those. Without it, a weapon makes what is
    /// left of the Attack action.
    pub times: Option<u32>,
    /// Added to each attacker's first hit.
    pub extra: Option<Expr>,
    pub situation: Vec<Situation>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub enum WeaponChoice {
    /// Its Multiattack if that reaches, or else its first weapon that does.
    #[default]
    Usual,
    Multiattack,
    Named(Name),
    /// The attacks that a feature makes.
    Feature(FeatureId),
}

impl Engine {
    pub(super) fn make_attacks(&mut self, attack: AttackMove, by: Authority) -> Result<Box<Cast>, Refusal> {
        let singles = attack.singles(self.targeting(), by)?;
        let TypedWeapon { to_hit, damage, .. } = &attack.typed;
        let own = || singles.chunk_by(|a, b| a.attacker == b.attacker);
        for single in own().map(|own| &own[0]) {
            let is_new = self.fight.get(single.attacker)?.sheet.action(&single.weapon.name).is_none();
            let is_described = to_hit.is_some() || damage.is_some() || matches!(attack.with, WeaponChoice::Named(_));
            // One number alone changes a known weapon for this attack only.
            if attack.typed.is_whole() || is_new && is_described {
                self.fight
                    .get_mut(single.attacker)?
                    .sheet_mut()
                    .learn(Action { wielded: None, ..Action::clone(&single.weapon) });
            }
        }
        for idle in attack.attackers.iter().filter(|id| singles.iter().all(|single| single.attacker != **id)) {
            self.tell(*idle, EventKind::HeldBack);
        }
        // Whoever walks into the fog is struck while still in sight. It closes again as the move concludes.
        for single in own().map(|own| &own[0]) {
            let is_in_passing = self.targeting().is_opportunity(single.attacker, single.target);
            if let Some(unseen) = self.fight.get_mut_if(single.attacker, |c| c.fogged && is_in_passing) {
                (unseen.hidden, unseen.fogged) = (false, false);
            }
        }
        own().try_for_each(|own| self.pay_for_attacks(&own[0], &attack.with, by))?;
        let (game, has_turns) = (self.game(), self.fight.has_turns());
        for stance in attack.situation.iter().filter(|_| has_turns).filter_map(|it| game.stance(it)) {
            for id in own().map(|own| own[0].attacker) {
                let timer = Some(Timer::rounds(id, 1));
                self.give_condition(
                    id,
                    ActiveCondition { timer, ..ActiveCondition::new(stance.clone(), Cause::Direct) },
                )?;
            }
        }
        let mut cast = self.attack(by.user, singles, attack.situation)?;
        if !matches!(attack.with, WeaponChoice::Feature(_)) {
            self.count_blows(&mut cast)?;
        }
        Ok(cast)
    }

    /// Pays for the feature that the attacks come from, or shows the part of the turn that they take.
    fn pay_for_attacks(&mut self, first: &SingleAttack, with: &WeaponChoice, by: Authority) -> Result<(), Refusal> {
        let (id, target, first) = (first.attacker, first.target, &first.weapon);
        let is_in_passing = first.attack == Some(AttackKind::Melee) && self.targeting().is_opportunity(id, target);
        let (attacker, is_its_turn) = (self.fight.get(id)?, self.fight.is_turn_of(id) && !is_in_passing);
        match (with, first.cost) {
            (WeaponChoice::Feature(feature), _) => {
                attacker.check_use((*feature).into(), by)?;
                let is_routine = attacker.feature(*feature).is_some_and(|it| it.effect.is_an_attack_action());
                if let Some(noted) = attacker.feature(*feature).filter(|it| it.effect.manual.is_some()) {
                    self.tell(
                        id,
                        EventKind::Used { feature: noted.title().to_owned(), manual: noted.effect.manual.clone() },
                    );
                }
                self.note_cost(id, (is_routine && is_its_turn).then_some(Cost::Action))?;
                self.use_feature(id, (*feature).into())
            }
            _ if attacker.is_out_of_turn(first.spends.as_deref()) => Ok(()),
            // The rest of an unfinished action is paid for already, even if a second action has been gained since.
            (_, None) if is_its_turn && attacker.turn.attacks > 0 => Ok(()),
            (_, None) if is_its_turn => self.note_cost(id, Some(Cost::Action)),
            (_, cost) => self.note_cost(id, if is_its_turn { cost } else { Some(Cost::Reaction) }),
        }
    }
}

impl AttackMove {
    pub fn of_opportunity(attacker: CombatantId, leaver: CombatantId) -> AttackMove {
        AttackMove { attackers: vec![attacker], targets: vec![leaver], times: Some(1), ..AttackMove::default() }
    }

    /// A lone attacker shares its attacks among the targets.
    pub fn singles(&self, targeting: Targeting, by: Authority) -> Result<Vec<SingleAttack>, Refusal> {
        let (fight, attackers, targets) = (targeting.fight, &self.attackers, &self.targets);
        fight.check_living(attackers)?;
        if attackers.is_empty() || targets.is_empty() {
            return Err(Refusal::NobodyNamed);
        } else if attackers.len() > 1 && targets.len() > attackers.len() {
            return Err(Refusal::MoreTargetsThanAttackers { targets: targets.len(), attackers: attackers.len() });
        }
        let reaches = |attacker: &Combatant, target: &Combatant| {
            self.routine(targeting, attacker, target)
                .is_ok_and(|weapons| targeting.can_strike(attacker, target, &weapons))
        };
        let opponents: SmallVec<[_; 2]> = match attackers.len() {
            count if count == 1 || self.in_order && count == targets.len() => {
                targets.iter().copied().map(Some).collect()
            }
            _ => fight.pair_off(attackers, targets, reaches).into(),
        };
        let (mut singles, mut obstacle) = (Vec::new(), None);
        for (id, opponent) in attackers.iter().zip(&opponents) {
            let attacker = fight.get(*id)?;
            // If nobody can reach anyone, the first attempt says why.
            let opponent =
                opponent.or(Some(targets[0]).filter(|_| self.in_order || opponents.iter().all(Option::is_none)));
            let own = if attackers.len() == 1 { targets } else { opponent.as_slice() };
            let Some(first) = own.first() else { continue };
            if own.contains(id) {
                return Err(Refusal::AttacksSelf(attacker.name.clone()));
            }
            let mut routine = if attacker.is_able() {
                self.routine(targeting, attacker, fight.get(*first)?)?
            } else {
                Weapons::new()
            };
            let mut stopped = routine.iter().find_map(|weapon| attacker.obstacle_to(weapon, None));
            // A part of a routine that waits for its recharge is left out.
            if stopped.is_some() && routine.iter().any(|weapon| attacker.obstacle_to(weapon, None).is_none()) {
                routine.retain(|weapon| attacker.obstacle_to(weapon, None).is_none());
                stopped = None;
            }
            let stopped = stopped.filter(|_| !by.overrules);
            if routine.is_empty() || stopped.is_some() {
                obstacle = obstacle.or(stopped).or(Some(Obstacle::Unable(attacker.name.clone())));
                continue;
            }
            let counted = targeting.game().attacks(fight, self, attacker, fight.get(*first)?, &routine)?;
            let times = self.times.filter(|_| counted.is_none()).unwrap_or(1);
            let is_counted_singly = self.times.is_some() && counted.is_none() && self.with == WeaponChoice::Usual;
            let routine = match &routine[..] {
                _ if let Some(counted) = counted => counted,
                [weapon] if self.times.is_none() && !matches!(self.with, WeaponChoice::Feature(_)) => {
                    targeting.attack_action(attacker, weapon)
                }
                _ => {
                    routine.truncate(targeting.most_attacks(attacker));
                    routine
                }
            };
            let each = if is_counted_singly { 1 } else { routine.len() };
            let total = (each * times as usize).max(own.len());
            if singles.len() + total > MOST_ATTACKS {
                return Err(Refusal::TooManyAttacks(MOST_ATTACKS));
            }
            // All the attacks on one target come together, so that the attacker changes group as seldom as can be.
            for (at, weapon) in routine.iter().cycle().take(total).enumerate() {
                singles.push(SingleAttack {
                    attacker: *id,
                    target: own[at * own.len() / total],
                    weapon: weapon.clone(),
                    extra: self.extra.clone(),
                    is_paid_for: false,
                });
            }
        }
        match obstacle {
            Some(obstacle) if singles.is_empty() => Err(Refusal::Obstacle(obstacle)),
            _ => Ok(singles),
        }
    }

    /// The weapons of one attack action, ready to roll.
    fn routine(&self, targeting: Targeting, attacker: &Combatant, target: &Combatant) -> Result<Weapons, Refusal> {
        let (sheet, typed) = (&attacker.sheet, &self.typed);
        let reaches = |weapon: &&Arc<Action>| targeting.check_reach(attacker, target, weapon).is_ok();
        let suits = |weapon: &&Arc<Action>| {
            typed
                .style
                .is_none_or(|style| (style == WeaponStyle::Ranged) == (weapon.attack == Some(AttackKind::Ranged)))
        };
        let multiattack = || sheet.multiattack_weapons().collect::<SmallVec<[_; 2]>>();
        let listed = match &self.with {
            WeaponChoice::Multiattack if multiattack().is_empty() => {
                return Err(Refusal::NoMultiattack(attacker.name.clone()));
            }
            WeaponChoice::Multiattack => multiattack(),
            WeaponChoice::Feature(id) => {
                let strikes = attacker
                    .feature(*id)
                    .map_or(Vec::new(), |it| targeting.strikes_of(attacker, target, &it.effect.strikes, None));
                Some(SmallVec::from(strikes))
                    .filter(|it| !it.is_empty())
                    .ok_or_else(|| Refusal::NoSuchFeature(attacker.name.clone(), id.name().to_owned()))?
            }
            WeaponChoice::Usual if targeting.is_opportunity(attacker.id, target.id) && !typed.is_whole() => {
                SmallVec::from_iter(attacker.melee_weapon())
            }
            WeaponChoice::Named(name) => SmallVec::from_iter(self.find_weapon(targeting, attacker, name)?),
            WeaponChoice::Usual if typed.is_whole() => SmallVec::new(),
            WeaponChoice::Usual => Some(multiattack())
                .filter(|all| !all.is_empty() && all.iter().all(|weapon| reaches(weapon) && suits(weapon)))
                .unwrap_or_else(|| SmallVec::from_iter(sheet.weapons().filter(suits).find_or_first(reaches))),
        };
        let mut weapons: Weapons = listed.into_iter().cloned().collect();
        if weapons.is_empty() {
            weapons.push(Arc::new(targeting.game().new_weapon(attacker, self.new_weapon(), typed)?));
        }
        for weapon in &mut weapons {
            if !typed.is_empty() {
                let style = typed.style.filter(|style| *style == WeaponStyle::Reach || !suits(&&*weapon));
                typed.change(Arc::make_mut(weapon), style);
            }
            targeting.game().check_weapon(attacker, weapon)?;
        }
        Ok(weapons)
    }

    fn new_weapon(&self) -> Action {
        let name = if let WeaponChoice::Named(name) = &self.with { name } else { Action::UNNAMED_WEAPON };
        let is = |property| WeaponProperty::of(name).contains(&property);
        let mut weapon = Action { name: name.to_owned(), magical: is(WeaponProperty::Magic), ..Action::default() };
        let styles = [(WeaponProperty::Ranged, WeaponStyle::Ranged), (WeaponProperty::Reach, WeaponStyle::Reach)];
        styles
            .into_iter()
            .find(|(property, _)| is(*property))
            .map_or(WeaponStyle::Melee, |(_, style)| style)
            .fit(&mut weapon);
        weapon
    }

    /// The attacker's own weapon of this name, or with this in its name. None for a new one.
    fn find_weapon<'a>(
        &self,
        targeting: Targeting,
        attacker: &'a Combatant,
        name: &str,
    ) -> Result<Option<&'a Arc<Action>>, Refusal> {
        let alike = || attacker.sheet.weapons().filter(|weapon| key(&weapon.name).contains(&key(name)));
        match attacker.sheet.action(name) {
            Some(weapon) if weapon.attack.is_some() => Ok(Some(weapon)),
            Some(action) => Err(Refusal::NotAWeapon(action.name.clone())),
            None if self.typed.is_whole() => Ok(None),
            None => match (alike().at_most_one(), targeting.game().book().spells().get(name)) {
                (Ok(None), Some((action, _))) => Err(Refusal::IsASpell(action.to_owned())),
                (Ok(found), _) => Ok(found),
                (Err(several), _) => Err(Refusal::Ambiguous {
                    typed: name.to_owned(),
                    names: several.flat_map(|it| it.name.parse()).gather(),
                }),
            },
        }
    }
}

pub fn opportunity_attack(attacker: CombatantId, leaver: CombatantId) -> Move {
    Move::Attack(Box::new(AttackMove::of_opportunity(attacker, leaver)))
}
