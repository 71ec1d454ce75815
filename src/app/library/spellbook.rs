//! `/spell define` and `/spell list`: a server's own spells.

use super::access::{Access, Shelf};
use crate::{
    app::{Answer, Request, Session, lookup::spell_entry_card, roster::features::whose},
    engine::{Intent, SheetMove},
    import::SpellForm,
    lists::Lean,
    store::Write,
    view::{Card, bold},
};

/// A longer book is left to autocomplete.
const MOST_LISTED: usize = 80;

pub struct DefineSpell(pub Box<SpellForm>);

pub struct ListSpells;

impl Request for DefineSpell {
    async fn handle(self, session: &mut Session) -> Answer {
        let spell = self.0.build(session.engine.game())?;
        let own = spell.level.filter(|_| session.engine.game().vocabulary().slots && spell.upcast.is_some());
        // Shown twice, so that a misreading of how it grows is seen at once.
        let readings = match own {
            Some(own) => vec![(Some(own), 5), (Some((own + 2).min(9)), 11)],
            None if spell.scales() => vec![(None, 5), (None, 11)],
            None => vec![(None, 1)],
        };
        let mut card = Card::new(format!("{} is defined", spell.name));
        for (slot, level) in readings.iter().copied() {
            let mut entry = spell_entry_card(
                session,
                &Intent { action: spell.clone().into(), slot, level: Some(level), ..Intent::default() },
            )?;
            let at = [slot.map(|slot| format!("slot {slot}")), spell.scales().then(|| format!("caster level {level}"))];
            entry.lines.retain(|line| !line.starts_with("At caster level"));
            card = card.lines((readings.len() > 1).then(|| bold(format!("At {}", at.iter().flatten().joined(", ")))));
            card = card.lines(entry.lines);
        }
        if !Access::of(session).edits_shared {
            let id = whose(session, None, |c| !c.conjured).await?[0];
            session.change_sheet(id, SheetMove::Learn(spell.into()))?;
            let card = card.line(format!(
                "It is on the sheet of {}. Define it again to change it.",
                session.fight().get(id)?.name
            ));
            return session.record(|_, _| card.clone());
        }
        session.writes.push(Write::entry(Access::of(session).place(Shelf::Spell), &spell.name, &spell, false)?);
        Ok(card.line("Define it again to change it.").into())
    }
}

impl Request for ListSpells {
    async fn handle(self, session: &mut Session) -> Answer {
        let own = session.store.names(Access::of(session).place(Shelf::Spell)).await?;
        let game = session.engine.game();
        let built_in = game.book().spells().names().gather();
        let mut card = Card::new(format!("Spells · {}", game.vocabulary().title)).line(bold("This server's own"));
        card = card.lines(own.is_empty().then(|| "None yet. /spell define adds one.".to_owned()));
        card =
            card.lines(own.chunks(10).map(|some| some.join(", "))).line(bold(format!("Built in ({})", built_in.len())));
        let listed = if built_in.len() <= MOST_LISTED { built_in.join(", ") } else { "/spell show finds them.".into() };
        Ok(card.line(listed).private(true).into())
    }
}
