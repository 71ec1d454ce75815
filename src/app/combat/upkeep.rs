//! Bookkeeping by hand: `/hp`, `/condition`, `/save` and `/spell end`.

use itertools::Itertools;

use crate::{
    app::{Answer, Request, Session},
    dice::Expr,
    engine::{HpChange, Move},
    lists::Lean,
    model::{CastId, CombatantId, Condition, Life, Refusal, RepeatedSave, Save, key, nearest},
    refuse,
    view::Card,
};

/// What a table calls the end of dying. It is no condition, though it is typed as one.
const STABLE: [&str; 3] = ["stable", "stabilised", "stabilized"];

pub struct ChangeHp {
    pub who: String,
    pub change: String,
}

pub struct AddCondition {
    pub who: String,
    pub name: String,
    pub rounds: Option<u32>,
    /// The save that ends it, at the end of each of the bearer's turns.
    pub save: Option<String>,
    pub dc: Option<i32>,
}

pub struct RemoveCondition {
    pub who: String,
    pub name: String,
}

pub struct EndSpell {
    pub spell: Option<String>,
    pub caster: Option<String>,
}

impl Request for ChangeHp {
    async fn handle(self, session: &mut Session) -> Answer {
        session.open_between_fights(Some(&self.who)).await?;
        if self.change.to_lowercase().contains("max") {
            refuse!("/hp changes the hit points that someone has now. To change their maximum, use /edit max_hp:.");
        }
        let ids = session.list(&self.who)?;
        let roll = session.play(Move::ChangeHp { who: ids, change: self.change.parse()? })?.roll;
        let title = roll.map(|roll| roll.to_string()).filter(|shown| shown.contains('(')).unwrap_or_default();
        session.record_news(title)
    }
}

impl Request for AddCondition {
    async fn handle(self, session: &mut Session) -> Answer {
        session.open_between_fights(Some(&self.who)).await?;
        let (ids, condition) = (session.list(&self.who)?, self.name.parse::<Condition>()?);
        let is_down = |id: &CombatantId| session.fight().find(*id).is_some_and(|c| c.health.life != Life::Up);
        if STABLE.contains(&&*key(&self.name)) && ids.iter().any(is_down) {
            if self.rounds.is_some() || self.save.is_some() || self.dc.is_some() {
                refuse!("Being stable has no duration and no save. Give only who: and name:.");
            }
            session.play(Move::Stabilise(ids))?;
            return session.record_news("");
        }
        let words = session.engine.game().vocabulary();
        let repeat = match self.save {
            Some(_) if !words.d20 => return Err(Refusal::NoRepeatedSaves(words.title).into()),
            Some(save) => Some(RepeatedSave {
                save: read_save(session, &save)?,
                dc: read_dc(session, self.dc)?,
                magical: false,
                damage: None,
                worsens: None,
                immunity: None,
            }),
            None if self.dc.is_some() => refuse!("A repeated save needs save: as well as dc:."),
            None => None,
        };
        session.play(Move::AddCondition { who: ids, condition: condition.clone(), rounds: self.rounds, repeat })?;
        let known = session.engine.game().vocabulary().conditions().gather();
        let near = nearest(&self.name, known.iter().map(Condition::name));
        let guess = near.map(|near| format!(" Did you mean {near}?")).unwrap_or_default();
        let is_known = known.contains(&condition);
        let hint = (!is_known).then(|| format!("“{condition}” is only a label, with no rules.{guess}"));
        session.record(|perspective, events| Card::default().lines(perspective.news(events)).lines(hint.clone()))
    }
}

impl Request for RemoveCondition {
    async fn handle(self, session: &mut Session) -> Answer {
        session.open_between_fights(Some(&self.who)).await?;
        let (ids, condition) = (session.list(&self.who)?, self.name.parse::<Condition>()?);
        session.play(Move::RemoveCondition { who: ids, condition: (key(&self.name) != "all").then_some(condition) })?;
        session.record_news("")
    }
}

impl Request for EndSpell {
    async fn handle(self, session: &mut Session) -> Answer {
        session.need_fight()?;
        let caster = self.caster.map(|caster| session.own_one(&caster)).transpose()?;
        let mut lasting = lasting_spells(session);
        lasting.retain(|(_, name, by)| {
            self.spell.as_ref().is_none_or(|typed| key(name).contains(&key(typed)))
                && (caster.is_none() || *by == caster)
        });
        let by = |by: &Option<CombatantId>| {
            by.map(|id| format!(" ({})", session.perspective(true).names_of(&[id]))).unwrap_or_default()
        };
        let (cast, name, caster) = match &lasting[..] {
            [] => refuse!("No such spell of yours is lasting. /fight status shows those that are."),
            [only] => only.clone(),
            // Two alike from one caster can't be told apart, so the older goes.
            [first, rest @ ..] if rest.iter().all(|other| (&other.1, other.2) == (&first.1, first.2)) => first.clone(),
            several => {
                let names = several.iter().map(|(_, name, caster)| format!("{name}{}", by(caster))).joined(", ");
                refuse!("That could be {names}. Say which, with spell: or caster:.")
            }
        };
        session.named.extend(caster);
        session.play(Move::EndSpell(cast))?;
        session.record_news(format!("{name} is over"))
    }
}

fn read_save(session: &Session, text: &str) -> Result<Save, Refusal> {
    session.engine.game().vocabulary().read_save(text)
}

pub(crate) fn read_dc(session: &Session, dc: Option<i32>) -> Result<i32, Refusal> {
    match dc {
        None if session.engine.game().vocabulary().dc => refuse!("That save needs a number to reach. Give dc: too."),
        dc => Ok(dc.unwrap_or(0)),
    }
}

/// The lasting spells and areas that the user may end, with their casters.
pub(crate) fn lasting_spells(session: &Session) -> Vec<(CastId, String, Option<CombatantId>)> {
    let fight = session.fight();
    let held =
        fight.all().filter_map(|c| c.concentration.as_ref().map(|held| (held.cast, held.name.to_string(), Some(c.id))));
    let kept = fight.all().flat_map(|c| c.spells_kept().map(|(cast, it)| (cast, it.condition.to_string(), Some(c.id))));
    let zones = fight.scene.zones.iter().map(|zone| (zone.cast, zone.action.name.clone(), zone.caster));
    let own = |caster: Option<CombatantId>| session.is_gm() || caster.is_some_and(|id| session.need_own(&[id]).is_ok());
    held.chain(kept).chain(zones).filter(|(_, _, caster)| own(*caster)).unique_by(|(cast, ..)| *cast).gather()
}

impl std::str::FromStr for HpChange {
    type Err = Refusal;

    fn from_str(text: &str) -> Result<HpChange, Refusal> {
        let text = text.trim().to_lowercase();
        let after = |leads: &[&str]| leads.iter().find_map(|lead| text.strip_prefix(lead));
        let change = match (after(&["="]), after(&["temp"]), after(&["+", "heal"])) {
            (Some(total), ..) => Expr::parse_total(total).map(HpChange::Set),
            (_, Some(total), _) => Expr::parse_weapon_damage(total).map(HpChange::Temp),
            (.., Some(healing)) => Expr::parse_damage(healing).map(HpChange::Heal),
            _ => Expr::parse_damage(after(&["-", "−", "–"]).unwrap_or(&text)).map(HpChange::Damage),
        };
        change.or_else(|error| refuse!("{error} A change looks like -7, -2d6 fire, +2d4+2, =10 or temp 5."))
    }
}
