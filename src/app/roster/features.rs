//! `/sheet` and `/feature`: reading a character, and giving it features of its own.

use std::sync::Arc;

use itertools::Itertools;

use crate::{
    app::{Answer, Request, Session, library::finding::library_place},
    engine::{Game, Move, SheetMove},
    lists::Lean,
    model::{
        Combatant, CombatantId, FeatureId, Refusal, TimeUnit, Traits,
        effect::{Consequence, Cost, Effect, Variable},
        key,
    },
    refuse,
    store::{EntryKind, Listing, Write},
    view::{Card, cards::sheet, code},
};

const MOST_RULES: usize = 12;

pub struct ShowSheet(pub Option<String>);

#[derive(Default)]
pub struct DefineFeature {
    pub name: String,
    pub rules: Option<String>,
    pub uses: Option<String>,
    pub duration: Option<String>,
    pub concentration: bool,
    pub cost: Option<Cost>,
    pub spends: Option<String>,
    pub offered: bool,
    pub who: Option<String>,
}

pub struct SetUses {
    pub name: String,
    pub left: u32,
    pub who: Option<String>,
}

pub struct DeleteFeature {
    pub name: String,
    pub who: Option<String>,
}

impl Request for ShowSheet {
    async fn handle(self, session: &mut Session) -> Answer {
        let ids = whose(session, self.0.as_deref(), |_| true).await?;
        Ok(sheets(session, &ids).into())
    }
}

/// Like monsters are shown once.
pub(crate) fn sheets(session: &Session, ids: &[CombatantId]) -> Card {
    let shown = ids
        .iter()
        .filter_map(|id| session.fight().find(*id))
        .dedup_by(|a, b| Arc::ptr_eq(&a.sheet, &b.sheet) && a.spent == b.spent);
    let card =
        Card::default().lines(shown.flat_map(|it| sheet::card_lines(session.perspective(true), it))).private(true);
    let pictured = ids
        .iter()
        .exactly_one()
        .ok()
        .and_then(|id| session.fight().find(*id))
        .filter(|_| !session.fight().between_fights);
    let pictured = pictured.filter(|it| it.true_sheet().portrait.is_some());
    pictured
        .into_iter()
        .fold(card, |card, it| card.button("Remove the portrait", crate::view::Press::RemovePortrait(it.id)))
}

/// Those that are named, or else the user's likeliest. All are the user's to play.
pub(crate) async fn whose(
    session: &mut Session,
    named: Option<&str>,
    have: impl Fn(&Combatant) -> bool,
) -> Answer<Vec<CombatantId>> {
    session.open_between_fights(named).await?;
    if !session.in_fight() && !session.fight().between_fights {
        refuse!("You have no character on this server yet. /join a fight to make one.");
    }
    let ids = match named {
        Some(named) => session.own_list(named)?,
        None => session.actors(have)?,
    };
    if ids.is_empty() {
        refuse!("You have nobody here. Name someone with who:.");
    }
    Ok(session.naming(ids))
}

async fn whose_one(
    session: &mut Session,
    named: Option<&str>,
    have: impl Fn(&Combatant) -> bool,
) -> Answer<CombatantId> {
    match whose(session, named, have).await?[..] {
        [only] => Ok(only),
        ref several => {
            Err(Refusal::Ambiguous { typed: named.unwrap_or("who").to_owned(), names: session.fight().names(several) }
                .into())
        }
    }
}

impl Request for DefineFeature {
    async fn handle(self, session: &mut Session) -> Answer {
        let feature = self.read(session.engine.game()).map_err(Refusal::Because)?;
        if self.who.is_none() && session.is_gm() {
            let place = library_place(session, EntryKind::Feature, None);
            session.writes.push(Write::entry(place, &feature.name, &feature, false)?);
            let rules = sheet::rules_of(&feature);
            let next = format!(
                "Give it to anyone with {}. Define it again to change it.",
                code(format!("traits:{}", feature.name))
            );
            return Ok(Card::new(format!("{} is in the library", feature.name))
                .line(rules)
                .lines(sheet::warnings(&feature))
                .line(next)
                .private(true)
                .into());
        }
        let id = whose_one(session, self.who.as_deref(), |c| !c.conjured).await?;
        let name = feature.name.clone();
        session.change_sheet(id, SheetMove::Define(Box::new(feature)))?;
        session.record(|perspective, _| {
            let owner = perspective.fight.find(id);
            let feature = owner.filter(|owner| perspective.knows(owner)).and_then(|owner| owner.feature(name.id));
            let how = feature.map(|it| match it.effect {
                effect if effect.offered => "It is a button on any roll that it could change.".to_owned(),
                effect if effect.is_button() || effect.rules.is_empty() => {
                    format!("Use it with {}.", code(format!("/use {}", name.to_lowercase())))
                }
                _ => "It applies by itself.".to_owned(),
            });
            let title = format!(
                "{} has {}",
                perspective.names_of(&[id]),
                if feature.is_some() { &name } else { "a new feature" }
            );
            let card = Card::new(title).lines(feature.and_then(|it| sheet::explain(perspective.game(), it))).lines(how);
            card.lines(feature.into_iter().flat_map(|it| sheet::warnings(it.effect)))
        })
    }
}

impl DefineFeature {
    fn read(&self, game: &dyn Game) -> Result<Effect, String> {
        fn read<T: std::str::FromStr<Err: ToString>>(text: &Option<String>) -> Result<Option<T>, String> {
            text.as_deref().map(str::parse).transpose().map_err(|why: T::Err| why.to_string())
        }
        if Traits::split(&self.name).len() != 1 {
            return Err("A feature's name can't have a comma or “and” in it. Choose a plainer one.".to_owned());
        }
        let feature = Effect {
            name: read(&Some(self.name.clone()))?.unwrap_or_default(),
            rules: read(&self.rules)?.unwrap_or_default(),
            uses: read(&self.uses)?,
            spends: read(&self.spends)?,
            rounds: self.duration.as_deref().map(|text| read_duration(text, game)).transpose()?,
            concentration: self.concentration,
            cost: self.cost,
            offered: self.offered,
            ..Effect::default()
        };
        let ranges =
            pattern!(r"(?:^|[^0-9a-zA-Z])([0-9]+)-([0-9]+)\b").captures_iter(self.rules.as_deref().unwrap_or_default());
        if let Some((_, [low, high])) =
            ranges.map(|it| it.extract()).find(|(_, [low, high])| (low.len(), low) < (high.len(), high))
        {
            return Err(format!(
                "“{low}-{high}” would be taken for a subtraction. Write a range as dice, such as 1d6."
            ));
        }
        let fault = match &feature {
            it if it.rules.is_empty() && it.uses.is_none() && it.spends.is_none() && !it.is_switched() => {
                "Give it rules:, uses: or a duration:. For example, rules:+1 ac; resist fire."
            }
            it if it.rules.len() > MOST_RULES => "A feature has twelve rules at most. Split it in two.",
            it if it.offered && (it.rounds.is_some() || it.rules.is_empty()) => {
                "An offered feature is for one roll. Give it rules:, and no duration:."
            }
            it if [Consequence::SufferAction, Consequence::Strike, Consequence::StrikeAnother]
                .iter()
                .any(|what| it.does(what)) =>
            {
                "Your own feature has no action or attacks for a trigger to use. Write what it does, such as: other takes 1d6 fire damage."
            }
            it if it.depends_on(Variable::Given) || it.depends_on(Variable::Points) => {
                "Your own feature has no N or points. Write the number itself."
            }
            _ => return Ok(feature),
        };
        Err(fault.to_owned())
    }
}

/// `1 minute`, `10 rounds`, `8 hours`.
fn read_duration(text: &str, game: &dyn Game) -> Result<u32, String> {
    let typed = key(text);
    let (count, unit) = typed.split_at(typed.find(|c: char| !c.is_ascii_digit()).unwrap_or(typed.len()));
    let rounds = count.parse::<u16>().ok().zip(TimeUnit::named(unit).and_then(|unit| game.rounds_in(unit)));
    let rounds = rounds.map(|(count, each)| u32::from(count) * each).filter(|rounds| *rounds > 0);
    rounds.ok_or_else(|| format!("“{text}” is not a duration. Write one such as 1 round, 1 minute or 8 hours."))
}

impl Request for SetUses {
    async fn handle(self, session: &mut Session) -> Answer {
        let wanted = key(&self.name);
        let named = |c: &Combatant| {
            let alike = || c.counters().filter(|it| key(it.name).starts_with(&wanted)).exactly_one().ok();
            c.counter(FeatureId::of(&wanted)).or_else(alike).map(|counter| counter.id)
        };
        let who = whose_one(session, self.who.as_deref(), |c| named(c).is_some()).await?;
        let owner = session.fight().get(who)?;
        let level = wanted
            .strip_prefix("level ")
            .and_then(|rest| rest.trim_end_matches('s').strip_suffix(" slot")?.parse().ok());
        let chosen = match (named(owner), level) {
            (Some(counter), _) => Move::SetUses { who, counter, left: self.left },
            (None, Some(level)) => Move::SetSlots { who, level, left: self.left },
            (None, None) => {
                let names = owner
                    .counters()
                    .map(|it| it.name)
                    .chain(owner.slots().map(|_| "level 1 slots"))
                    .take(12)
                    .joined(", ");
                refuse!(
                    "{} has no count of “{}”. {}",
                    owner.name,
                    self.name,
                    if names.is_empty() {
                        "/feature define makes one.".to_owned()
                    } else {
                        format!("Use one of: {names}.")
                    }
                )
            }
        };
        session.play(chosen)?;
        session.record_news("")
    }
}

impl Request for DeleteFeature {
    async fn handle(self, session: &mut Session) -> Answer {
        let (place, id) = (library_place(session, EntryKind::Feature, None), FeatureId::of(&self.name));
        let shared: Option<Listing<Effect>> = session.store.entry(place, Some(&key(&self.name))).await?;
        if let Some(Listing { name, record }) = shared.filter(|_| self.who.is_none() && session.is_gm()) {
            let card =
                Card::new(format!("{name} is out of the library")).line("Those who have it keep it.").private(true);
            session.writes.push(Write::Forget(place, name));
            return Ok(card.line(format!("It was: {}", sheet::rules_of(&record))).into());
        }
        let has_it = |c: &Combatant| c.sheet.features.iter().any(|own| own.name.id == id);
        let who = whose_one(session, self.who.as_deref(), has_it).await?;
        let owner = session.fight().get(who)?;
        let own = owner.true_sheet().features.iter().chain(&owner.sheet.features).find(|own| own.name.id == id);
        let Some(gone) = own.cloned() else {
            refuse!(
                "{} has no feature of their own called “{}”. /edit traits:no {} takes away one of the game's.",
                owner.name,
                self.name,
                self.name
            )
        };
        session.change_sheet(who, SheetMove::Forget(id))?;
        session.record(|perspective, events| {
            let is_open = perspective.fight.find(who).is_some_and(|owner| perspective.knows(owner));
            Card::new(format!(
                "{} no longer has {}",
                perspective.names_of(&[who]),
                if is_open { &gone.name } else { "a feature" }
            ))
            .lines(perspective.news(events))
        })
    }
}
