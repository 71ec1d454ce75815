//! `/roll` and `/odds`, which need no fight.

use super::{Answer, Request, Session};
use crate::{
    app::combat::checks::CallCheck,
    dice::RollCommand,
    engine::{Adjustments, Attempt, CastValues, GameCheck},
    model::{Combatant, CombatantId, Side},
    refuse,
    view::cards::{odds, rolls},
};

pub struct RollDice {
    pub dice: String,
    pub private: bool,
}

pub struct Odds {
    pub dice: String,
    pub at_least: Option<i64>,
}

impl Request for RollDice {
    async fn handle(self, session: &mut Session) -> Answer {
        if let Some(check) = session.engine.game().read_check(&self.dice)? {
            return self.in_the_games_terms(check, session).await;
        }
        let command: RollCommand = self.dice.parse()?;
        let rolled = command.roll(session.engine.dice())?;
        Ok(rolls::card(&command, &rolled).private(self.private || command.private).into())
    }
}

impl RollDice {
    /// One that needs a sheet is the check of whoever the user plays.
    async fn in_the_games_terms(self, check: GameCheck, session: &mut Session) -> Answer {
        if check.reads_sheet || check.spends {
            session.open_between_fights(None).await?;
            session.need_fight()?;
            let [roller] = session.actors(|c| !c.conjured)?[..] else {
                refuse!("That roll needs someone's sheet. Say whose, with /check who:.")
            };
            let who = Some(session.names_as_text(&[roller])?);
            return CallCheck { name: self.dice, who, dc: None, roll: None, private: self.private }
                .handle(session)
                .await;
        }
        let (game, (fight, dice)) = (session.engine.game(), session.engine.fight_and_dice());
        let nobody = Combatant::new(CombatantId::default(), "Nobody".parse()?, Side::Neutral, Default::default());
        let attempt = Attempt {
            fight,
            action: &check.action,
            values: &CastValues { situation: check.situation, ..CastValues::default() },
            actor: None,
            target: &nobody,
            shared: None,
            adjustments: &Adjustments::default(),
        };
        let outcome = game.resolve(&attempt, dice)?;
        Ok(rolls::of_game(attempt.action, attempt.values, &outcome).private(self.private).into())
    }
}

impl Request for Odds {
    fn is_slow(&self) -> bool {
        true
    }

    async fn handle(self, _: &mut Session) -> Answer {
        let command: RollCommand = self.dice.parse()?;
        Ok(odds::card(&command, &command.dice.odds()?, self.at_least).private(command.private).into())
    }
}
