//! `/fight`: starting, showing, setting up and ending one.

use strum::{Display, EnumIter, EnumString};

use crate::{
    app::{Answer, Request, Session},
    data::GameId,
    engine::{Move, TableMove},
    lists::Lean,
    model::{Fight, FightId, FoeStats, Monsters, Morale, Ranks, Refusal, Rolls, Scene, Settings, Spacing, UserId},
    refuse,
    view::{
        Card, Press,
        cards::{status, summary},
        mention, tappable,
        wording::spell::dotted,
    },
};

const MOST_GMS: usize = 10;

pub struct StartFight {
    pub name: Option<String>,
    pub rules: Option<GameId>,
    pub rolls: Option<Rolls>,
    pub monsters: Option<Monsters>,
}

pub struct Status {
    pub private: bool,
    pub page: u8,
}

pub struct ChangeSettings {
    pub spacing: Option<Spacing>,
    pub rolls: Option<Rolls>,
    pub foe_stats: Option<FoeStats>,
    pub ranks: Option<Ranks>,
    pub monsters: Option<Monsters>,
    pub morale: Option<Morale>,
}

pub struct NameGm {
    pub user: UserId,
    pub action: GmAction,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Display, EnumString, EnumIter)]
#[strum(serialize_all = "lowercase")]
pub enum GmAction {
    #[default]
    Add,
    Remove,
    Transfer,
}

pub struct EndFight;

impl Request for StartFight {
    async fn handle(self, session: &mut Session) -> Answer {
        open_fight(session, self.rules.unwrap_or_default())?;
        let scene = &mut session.engine.without_rules().scene;
        scene.name = self.name.map(|name| name.parse()).transpose()?;
        scene.settings.rolls = self.rolls.unwrap_or_default();
        scene.settings.monsters = self.monsters.unwrap_or_default();
        let title = format!("{} begins", scene.name.as_deref().unwrap_or("A fight"));
        let rolls = self.rolls.map(|rolls| format!("rolls: {rolls}")).unwrap_or_default();
        let edition = self.rules.filter(|rules| rules.to_string().contains('-')).map(|rules| rules.to_string());
        let facts = [
            session.engine.game().vocabulary().title.to_owned(),
            edition.unwrap_or_default(),
            format!("GM: {}", mention(session.call.user)),
            rolls,
            self.monsters.map(|monsters| format!("monsters: {monsters}")).unwrap_or_default(),
        ];
        let card = Card::new(title).line(dotted(facts)).line("Players, press Join.");
        let card = card.line(tappable("GM, bring the foes with /add, or try the ready-made ones. /help has more."));
        let card = card.main("Join", Press::Join).button("Ready-made party", Press::ReadyParty);
        Ok(card.button("Ready-made foes", Press::ReadyFoes).into())
    }
}

impl Request for Status {
    async fn handle(self, session: &mut Session) -> Answer {
        session.need_any_fight()?;
        Ok(status::card(session.perspective(self.private), self.page).private(self.private).into())
    }
}

impl Request for ChangeSettings {
    async fn handle(self, session: &mut Session) -> Answer {
        session.need_fight()?;
        let old = session.fight().scene.settings;
        let new = Settings {
            spacing: self.spacing.unwrap_or(old.spacing),
            rolls: self.rolls.unwrap_or(old.rolls),
            foe_stats: self.foe_stats.unwrap_or(old.foe_stats),
            ranks: self.ranks.unwrap_or(old.ranks),
            monsters: self.monsters.unwrap_or(old.monsters),
            morale: self.morale.unwrap_or(old.morale),
        };
        if new == old {
            let lines = status::settings(old).map(|(name, value)| format!("{name}: {value}"));
            return Ok(Card::new("The settings, unchanged").lines(lines).private(true).into());
        }
        session.need_gm("change the settings")?;
        session.play(Move::Table(TableMove::Settings(new)))?;
        let changed = status::settings(old).into_iter().zip(status::settings(new)).filter(|(old, new)| old != new);
        let title = dotted(changed.map(|((name, old), (_, new))| format!("{name}: {old} → {new}")));
        session.record_news(title)
    }
}

impl Request for NameGm {
    async fn handle(self, session: &mut Session) -> Answer {
        session.need_fight()?;
        if !session.call.manager {
            session.need_gm("name a GM, as can a member with Manage Server")?;
        }
        let mut gms = session.fight().scene.gms.clone();
        match (self.action, gms.contains(&self.user)) {
            (GmAction::Add, true) => refuse!("They are a GM already, so nothing changed."),
            (GmAction::Add, false) if gms.len() >= MOST_GMS => {
                refuse!("A fight has {MOST_GMS} GMs at most. Remove one.")
            }
            (GmAction::Add, false) => gms.push(self.user),
            (GmAction::Remove, false) => refuse!("They are not a GM, so nothing changed."),
            (GmAction::Remove, true) if gms.len() == 1 => refuse!("A fight needs a GM. Use action:transfer instead."),
            (GmAction::Remove, true) => gms.retain(|gm| *gm != self.user),
            (GmAction::Transfer, _) => gms = vec![self.user],
        }
        let line = format!("GM: {}", gms.iter().copied().map(mention).joined(", "));
        session.play(Move::Table(TableMove::Gms(gms)))?;
        session.record(|_, _| Card::default().line(&line))
    }
}

impl Request for EndFight {
    async fn handle(self, session: &mut Session) -> Answer {
        session.need_fight()?;
        if !session.call.manager {
            session.need_gm("end the fight")?;
        }
        session.play(Move::Table(TableMove::EndFight))?;
        session.record(|perspective, _| summary::card(perspective))
    }
}

/// Begins an empty fight, with the user as its GM.
pub(crate) fn open_fight(session: &mut Session, rules: GameId) -> Result<(), Refusal> {
    if session.in_fight() {
        refuse!("This channel has a fight already. Its GM can /fight end it, or you can start one in a thread.");
    }
    let scene = Scene { rules, gms: vec![session.call.user], ..Scene::default() };
    *session.engine.without_rules() = Fight::new(FightId(session.call.id), scene, Default::default(), Vec::new());
    Ok(())
}
