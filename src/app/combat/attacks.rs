//! `/attack`: from what was typed to a list of attacks.

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumIter, EnumString};

use super::resuming;
use crate::{
    app::{
        Answer, Request, Session,
        combat::features::feature_named,
        questions::{Question, ask},
    },
    dice::Expr,
    engine::{AttackMove, Move, TypedWeapon, WeaponChoice, legal_actions},
    lists::{Lean, ListSet, Sorting},
    model::{Combatant, CombatantId, Life, MULTIATTACK, Obstacle, Refusal, key},
    refuse,
    view::{Card, cards::actions},
};

pub use crate::engine::WeaponStyle;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Attack {
    pub targets: String,
    pub with: Option<String>,
    pub attacker: Option<String>,
    pub times: Option<u32>,
    pub to_hit: Option<i32>,
    pub damage: Option<String>,
    pub extra: Option<String>,
    pub roll: Option<RollWith>,
    pub kind: Option<WeaponStyle>,
    pub situation: Option<String>,
    /// The targets were picked from a menu, so their order means nothing.
    pub unordered: bool,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize, Display, EnumString, EnumIter)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum RollWith {
    Advantage,
    Disadvantage,
}

impl Request for Attack {
    fn is_slow(&self) -> bool {
        self.times.is_some_and(|times| times > 3)
    }

    async fn handle(self, session: &mut Session) -> Answer {
        session.need_fight()?;
        let targets = session.naming(session.names().sequence(&self.targets)?);
        let mut typed = TypedWeapon { to_hit: self.to_hit, style: self.kind, ..TypedWeapon::default() };
        let name = session.engine.game().read_weapon(self.with.as_deref(), self.damage.as_deref(), &mut typed)?;
        let attackers = match &self.attacker {
            Some(named) => session.own_list(named)?,
            None => {
                let has_it = |c: &Combatant| {
                    name.as_ref().is_none_or(|with| c.sheet.action(with).is_some() || feature_named(c, with).is_some())
                };
                let mut actors = session.actors(|c| has_it(c) && !targets.contains(&c.id))?;
                actors.retain(|id| !targets.contains(id));
                match actors[..] {
                    [] => refuse!("You have nobody to make that attack. Name one with attacker:."),
                    [_] => session.naming(actors),
                    _ => return ask(session, Question::Attacker(Box::new(self)), actors),
                }
            }
        };
        let with = weapon_choice(session.fight().get(attackers[0])?, name)?;
        let circumstances = self.roll.map(|roll| roll.to_string()).into_iter().chain(self.situation).joined(",");

        let attack = AttackMove {
            attackers,
            targets,
            in_order: !self.unordered,
            with,
            typed,
            times: self.times,
            extra: self.extra.as_deref().map(Expr::parse_damage).transpose()?,
            situation: session.engine.game().vocabulary().situation(&circumstances)?,
        };
        play_attack(session, attack).await
    }
}

pub(crate) fn weapon_choice(attacker: &Combatant, name: Option<String>) -> Result<WeaponChoice, Refusal> {
    Ok(match name {
        None => WeaponChoice::Usual,
        Some(name) if key(&name) == key(MULTIATTACK) => WeaponChoice::Multiattack,
        Some(name) => match feature_named(attacker, &name).filter(|it| !it.effect.strikes.is_empty()) {
            Some(feature) => WeaponChoice::Feature(feature.id()),
            None => WeaponChoice::Named(name.parse()?),
        },
    })
}

/// For an attack that may be an opportunity attack.
pub(crate) async fn play_attack(session: &mut Session, attack: AttackMove) -> Answer {
    if super::autopilot::strike_first(session, &attack)? {
        return session.record(|perspective, events| {
            let title =
                format!("{} is stopped on the way, and makes no attack", perspective.names_of(&attack.attackers));
            Card::new(title).lines(perspective.news(events))
        });
    }
    let cast = session.play_cast(Move::Attack(Box::new(attack)))?;
    let (awaited, reply) = (resuming::awaited(session.fight(), &cast), session.record_cast(cast)?);
    match awaited {
        Some(_) => resuming::after_opportunity(session, reply, awaited).await,
        None => resuming::after_rolls(session, reply),
    }
}

/// Asks whom to attack, of those whom any of the band can: enemies first, and the nearest before the rest.
pub(crate) fn ask_target(session: &mut Session, band: &[CombatantId], with: &str) -> Answer {
    let (fight, leader) = (session.fight(), session.fight().get(band[0])?);
    let members = band.iter().filter_map(|id| fight.find(*id));
    if !members.clone().any(Combatant::can_take_turn) {
        return Err(Refusal::Obstacle(Obstacle::Unable(leader.name.clone())).into());
    }
    // A band's button is for those who have yet to act, if any have.
    let have_all_acted = !members.clone().any(|c| c.can_take_turn() && c.turn.has_action_left());
    let members = members.filter(|c| have_all_acted || c.turn.has_action_left());
    let moves = members.flat_map(|c| legal_actions(fight, c, session.authority()));
    let (mut attackers, mut targets) = (ListSet::new(), ListSet::new());
    for chosen in moves.filter(|chosen| actions::name_of(leader, chosen) == Some(with)) {
        if let Move::Attack(attack) = chosen {
            attackers.extend(attack.attackers);
            targets.extend(attack.targets);
        }
    }
    if targets.is_empty() {
        let step = if fight.has_map() { "/move" } else { "/rank" };
        refuse!("{} can reach no enemy with {with} now. Use another attack, or {step} first.", leader.name);
    }
    let engaged = |c: &Combatant| fight.mates(c).any(|mate| attackers.contains(&mate.id));
    let order = |c: &&Combatant| (!c.side.opposes(leader.side), c.health.life != Life::Up, !engaged(c));
    let targets = targets.iter().filter_map(|id| fight.find(*id)).in_order_of(order).map(|c| c.id).collect_vec();
    let attacker = Some(session.names_as_text(&Vec::from_iter(attackers))?);
    let attack = Attack { attacker, with: Some(with.into()), unordered: true, ..Attack::default() };
    ask(session, Question::Target(Box::new(attack)), targets)
}
