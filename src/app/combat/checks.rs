//! `/check` and `/save`.

use crate::{
    app::{
        Answer, Request, Session,
        combat::{attacks::RollWith, upkeep::read_dc},
    },
    engine::{GameCheck, Move},
    lists::Lean,
    model::{Combatant, CombatantId, Refusal, Test, Viewer, key},
    refuse,
    view::{Card, Perspective},
};

pub struct CallCheck {
    /// A skill or an ability, or `passive` and a skill.
    pub name: String,
    pub who: Option<String>,
    pub dc: Option<i32>,
    pub roll: Option<RollWith>,
    pub private: bool,
}

pub struct CallSave {
    pub who: String,
    pub ability: String,
    pub dc: Option<i32>,
}

impl Request for CallCheck {
    async fn handle(self, session: &mut Session) -> Answer {
        session.open_between_fights(self.who.as_deref()).await?;
        if let Some(check) = session.engine.game().read_check(&self.name)? {
            return self.in_the_games_terms(check, session);
        }
        if let examples @ [_, ..] = session.engine.game().check_examples() {
            refuse!(
                "“{}” is not a roll in this game. Try one like these: {}.",
                self.name.trim(),
                examples.iter().take(3).joined("; ")
            );
        }
        let name = key(&self.name);
        let passive = name.strip_prefix("passive").map(|skill| if skill.is_empty() { "perception" } else { skill });
        let test: Test = passive.unwrap_or(&name).parse()?;
        let who = self.rollers(session)?;
        let shift = match self.roll.filter(|_| passive.is_some()) {
            Some(RollWith::Advantage) => 5,
            Some(RollWith::Disadvantage) => -5,
            None => 0,
        };
        let score = |c: &Combatant| match (10 + c.sheet.bonus(test) + shift, self.dc.filter(|_| passive.is_some())) {
            (score, Some(dc)) => format!("{} {score} ({})", c.name, if score >= dc { "passes" } else { "fails" }),
            (score, None) => format!("{} {score}", c.name),
        };
        let passives = |perspective: Perspective| {
            let known = who.iter().filter_map(|id| perspective.fight.find(*id)).filter(|c| perspective.knows(c));
            format!("Passive {test}: {}", known.map(score).joined(", "))
        };
        if passive.is_some() {
            session.need_own(&who)?;
            return Ok(Card::default().line(passives(session.perspective(true))).private(true).into());
        }
        self.authorise(&who, session)?;
        let situation = session
            .engine
            .game()
            .vocabulary()
            .situation(&self.roll.map(|roll| roll.to_string()).unwrap_or_default())?;
        let cast = session.play_cast(Move::Roll { who: who.clone(), test, dc: self.dc, situation })?;
        session.record_cast_with(cast, |perspective| {
            Vec::from_iter((perspective.viewer == Viewer::Gm).then(|| passives(perspective)))
        })
    }
}

impl CallCheck {
    fn rollers(&self, session: &mut Session) -> Result<Vec<CombatantId>, Refusal> {
        let who = match &self.who {
            Some(who) => session.list(who)?,
            None if session.is_gm() && !session.fight().all().any(|c| c.player == Some(session.call.user)) => {
                session.list("party")?
            }
            None => session.need_fight().and_then(|()| session.actors(|c| !c.conjured))?,
        };
        session.named.extend(&who);
        Ok(who)
    }

    /// A player may call on their friends, and not on the GM's creatures.
    fn authorise(&self, who: &[CombatantId], session: &mut Session) -> Result<(), Refusal> {
        session.in_private = self.private;
        let is_no_hero = |id: &CombatantId| session.fight().find(*id).is_some_and(|c| !c.is_hero());
        session.need_own(&who.iter().copied().filter(is_no_hero).gather())
    }

    fn in_the_games_terms(self, check: GameCheck, session: &mut Session) -> Answer {
        if let Some(roll) = self.roll {
            refuse!("{} has no {roll}. Leave out roll:.", session.engine.game().vocabulary().title);
        }
        let who = self.rollers(session)?;
        self.authorise(&who, session)?;
        if check.spends {
            session.need_own(&who)?;
        }
        let cast = session.play_cast(Move::Check { who, check: Box::new(check), dc: self.dc })?;
        session.record_cast(cast)
    }
}

impl Request for CallSave {
    async fn handle(self, session: &mut Session) -> Answer {
        session.open_between_fights(Some(&self.who)).await?;
        let (who, words) = (session.list(&self.who)?, session.engine.game().vocabulary());
        let test = Test::Save(words.read_save(&self.ability)?);
        let dc = if words.advantage { self.dc } else { Some(read_dc(session, self.dc)?) };
        let cast = session.play_cast(Move::Roll { who, test, dc, situation: Vec::new() })?;
        session.record_cast(cast)
    }
}
