//! What needs no fight: `/spell show` and `/help`.

use super::{Answer, Reply, Request, Session, combat::casting::unused, library::finding::find_spell};
use crate::{
    engine::{CastValues, Intent},
    lists::Lean,
    model::{Action, Combatant},
    view::{Card, cards::help, wording::spell},
};

pub struct ShowSpell {
    pub spell: String,
    pub slot: Option<u8>,
    pub caster_level: Option<u32>,
}

pub struct Help;

impl Request for ShowSpell {
    async fn handle(self, session: &mut Session) -> Answer {
        let has_it = |c: &&Combatant| c.player == Some(session.call.user) && c.sheet.action(&self.spell).is_some();
        let sheet = session.fight().all().find(has_it).map(|c| c.sheet.clone());
        let spell = find_spell(session, &self.spell, sheet.as_deref()).await?;
        let intent = Intent { action: spell.into(), slot: self.slot, level: self.caster_level, ..Intent::default() };
        let unused = [
            (self.slot > Some(0) && intent.action.level == Some(0)).then_some("slot:"),
            (self.caster_level.is_some() && !session.engine.game().heeds_caster_level(&intent.action))
                .then_some("caster_level:"),
        ];
        let unused = unused.into_iter().flatten().joined(" or ");
        let note = (!unused.is_empty()).then(|| unused::note(&intent.action.name, &unused));
        Ok(Reply::from(spell_entry_card(session, &intent)?).followed_by(note))
    }
}

pub(crate) fn spell_entry_card(session: &mut Session, intent: &Intent) -> Answer<Card> {
    let game = session.engine.game();
    let (spell, values) = intent.work_out(game, None, session.engine.dice())?;
    // Nobody is casting it, so the caster's own numbers are left open.
    let values = CastValues { dc: intent.action.dc, assumed: Vec::new(), ..values };
    let card = spell::entry(game, &Action { to_hit: intent.action.to_hit, ..spell }, &values);
    Ok(card.lines(intent.action.scales().then(|| format!("At caster level {}.", values.level))))
}

impl Request for Help {
    async fn handle(self, session: &mut Session) -> Answer {
        Ok(help::card(session.engine.game(), 0).into())
    }
}
