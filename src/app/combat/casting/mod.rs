//! `/cast` and `/area`: from what was typed to a caster's intent.

pub mod aiming;
pub mod unused;

use aiming::{learn_spell, take_aim};
use serde::{Deserialize, Serialize};
use unused::CastOption::{Dc, Slot, Targets};

use crate::{
    app::{
        Answer, Request, Session,
        combat::{
            action_buttons::escape,
            attacks::ask_target,
            features::{feature_named, latest_answered, latest_spell, use_feature},
            reactions::{answer, counter},
        },
        library::finding::{find_name, find_spell},
        maps::placing::{read_aim, read_place},
        questions::{Question, ask},
        roster::characters,
    },
    dice::{DamageType, Expr, Measure},
    engine::{Aiming, Counterer, Dice, Engine, Intent, Move},
    games::Tag,
    lists::Lean,
    model::{
        Action, Area, Arrival, Combatant, CombatantId, Fight, OnSave, Refusal, Scene, Shape, Side, Spacing,
        effect::FeatureUse, key,
    },
    refuse,
    store::Listing,
    view::cards::casts::result,
};

/// What `/use` calls the action that ends a grapple.
pub(crate) const ESCAPE: &str = "escape";

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct CastSpell {
    pub spell: String,
    pub options: CastOptions,
}

pub struct Improvise {
    pub shape: Shape,
    pub size: u32,
    pub width: Option<u32>,
    pub damage: Option<String>,
    pub save: Option<String>,
    pub on_save: Option<OnSave>,
    pub condition: Option<String>,
    pub tags: Option<String>,
    pub options: CastOptions,
}

/// What a cast and an improvised area have in common.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct CastOptions {
    pub targets: Option<String>,
    pub caster: Option<String>,
    pub slot: Option<u8>,
    pub caster_level: Option<u32>,
    pub dc: Option<i32>,
    pub spacing: Option<Spacing>,
    pub count: Option<u32>,
    pub protect: Option<String>,
    pub situation: Option<String>,
    pub damage_type: Option<String>,
    pub at: Option<String>,
    pub toward: Option<String>,
    pub height: Option<u32>,
    /// The points of a feature to spend.
    pub amount: Option<u8>,
    /// A form, a creature or a condition.
    pub choice: Option<String>,
}

impl Request for CastSpell {
    async fn handle(self, session: &mut Session) -> Answer {
        if key(&self.spell) == ESCAPE && session.in_fight() {
            let is_held = |c: &Combatant| c.conditions.iter().any(|active| active.escape.is_some());
            let who = self.options.caster.as_ref().map_or_else(
                || session.actors(is_held)?.first().copied().ok_or(Refusal::NobodyNamed),
                |named| session.names().one(named),
            )?;
            return escape(session, who);
        }
        if !session.in_fight() {
            let character = own_character(session).await?;
            let name = find_name(session, &self.spell, character.as_ref()).await?;
            let is_feature =
                character.as_ref().is_some_and(|c| feature_named(c, &name).is_some_and(|it| !it.effect.spell));
            if !is_feature {
                let spell = find_spell(session, &name, character.as_ref().map(|c| &*c.sheet)).await?;
                // With no foes to hit, the table applies the roll itself.
                if character.is_none() || spell.is_harmful() {
                    return cast_alone(session, spell, &self.options, character).await;
                }
            }
            session.open_between_fights(self.options.caster.as_deref()).await?;
        }
        let casters = match &self.options.caster {
            Some(named) => vec![session.own_one(named)?],
            None => {
                session.actors(|c| c.sheet.action(&self.spell).is_some() || feature_named(c, &self.spell).is_some())?
            }
        };
        self.by_one_of(casters, session).await
    }
}

impl CastSpell {
    pub(crate) async fn by_one_of(mut self, casters: Vec<CombatantId>, session: &mut Session) -> Answer {
        if let [] | [_] = casters[..] {
            return self.by(casters.first().copied(), session).await;
        }
        // A slip in the spell's name is told now, not after the question.
        let first = session.fight().get(casters[0])?.clone();
        self.spell = find_name(session, &self.spell, Some(&first)).await?;
        let knows = |id: &CombatantId| session.fight().find(*id).is_some_and(|c| c.sheet.spells.contains(&self.spell));
        match casters.iter().copied().filter(knows).gather()[..] {
            [only] => self.by(Some(only), session).await,
            _ => ask(session, Question::Caster(Box::new(self)), casters),
        }
    }

    pub(crate) async fn by(self, caster: Option<CombatantId>, session: &mut Session) -> Answer {
        let user = caster.map(|id| session.fight().get(id).cloned()).transpose()?;
        let (name, options) = (find_name(session, &self.spell, user.as_ref()).await?, &self.options);
        let Some(user) = user else {
            return find_spell(session, &name, None).await.and_then(|spell| begin_cast(session, spell, None, options));
        };
        if let Some(feature) = feature_named(&user, &name).filter(|it| !it.effect.spell) {
            return use_feature(session, user.id, feature.id(), options).await;
        }
        session.need_own(&[user.id])?;
        let spell = find_spell(session, &name, Some(&user.sheet)).await?;
        if let Some((cast, latest)) =
            if spell.tagged(Tag::Counters) { latest_spell(session, user.id, options).await? } else { None }
        {
            learn_spell(session, user.id, &spell.name)?;
            let by = Counterer { who: user.id, slot: options.slot, dc: options.dc };
            let used: &[_] = if spell.save.is_some() { &[Targets, Slot, Dc] } else { &[Targets, Slot] };
            return Ok(counter(session, cast, latest, Some(by))
                .await?
                .followed_by(options.note_all_but(used, &spell.name)));
        }
        let reaction = session.engine.effect_table().answering_spell(&spell.name);
        if let Some(with) =
            reaction.map(|it| FeatureUse { slot: options.slot.filter(|slot| *slot > 0), ..it.name.id.into() })
        {
            let unlearnt = session.fight().clone();
            learn_spell(session, user.id, &spell.name)?;
            if let Some((cast, at)) = latest_answered(session, user.id, with, options).await? {
                let note = options.note_all_but(&[Targets, Slot], &spell.name);
                return Ok(answer(session, cast, at, user.id, with).await?.followed_by(note));
            }
            // An aim card may follow, which is no step that could be undone.
            *session.engine.without_rules() = unlearnt;
        }
        if spell.is_weapon() && options.targets.is_none() {
            return ask_target(session, &[user.id], &spell.name);
        }
        begin_cast(session, spell, Some(user.id), options)
    }
}

impl Request for Improvise {
    async fn handle(self, session: &mut Session) -> Answer {
        let caster = match &self.options.caster {
            _ if !session.in_fight() => None,
            Some(named) => Some(session.own_one(named)?),
            None if session.is_gm() => None,
            None => session.actors(|_| true)?.first().copied(),
        };
        let game = session.engine.game();
        let from_caster = matches!(self.shape, Shape::Cone | Shape::Line | Shape::Ray | Shape::Emanation);
        let area = Area {
            shape: self.shape,
            size: self.size.into(),
            width: self.width.filter(|_| self.shape.has_width()).map(Measure::from),
            height: None,
            pieces: None,
            apart: false,
            chosen: false,
            corners: self.shape == Shape::Spread,
        };
        let save = self.save.map(|save| game.vocabulary().read_save(&save)).transpose()?;
        if save.is_none() && (self.options.dc.is_some() || self.on_save.is_some()) {
            refuse!("dc: and on_save: need a save to go with. Add one, such as save:dex.");
        }
        let spell = Action {
            name: improvised_name(self.shape),
            range: if from_caster && caster.is_some() { None } else { Some(Action::ANY_RANGE.into()) },
            area: Some(area),
            save,
            on_save: self.on_save.unwrap_or(OnSave::Half),
            damage: self.damage.as_deref().map(Expr::parse_damage).transpose()?,
            conditions: items(&self.condition).map(str::parse).collect::<Result<_, _>>()?,
            tags: items(&self.tags).map(|tag| tag.to_lowercase().as_str().into()).gather(),
            ..Action::default()
        };
        let spell = game.improvise(spell, caster.and_then(|id| session.fight().find(id)))?;
        let note = (self.width.is_some() && !self.shape.has_width()).then(|| unused::note(&spell.name, "width:"));
        let reply = match session.in_fight() {
            true => begin_cast(session, spell, caster, &self.options)?,
            false => cast_alone(session, spell, &self.options, None).await?,
        };
        Ok(reply.followed_by(note))
    }
}

/// What an area is called that is made up on the spot.
fn improvised_name(shape: Shape) -> String {
    format!("Improvised {shape}")
}

fn items(list: &Option<String>) -> impl Iterator<Item = &str> {
    list.iter().flat_map(|list| list.split(',')).map(str::trim).filter(|item| !item.is_empty())
}

pub(crate) fn begin_cast(
    session: &mut Session,
    spell: Action,
    caster: Option<CombatantId>,
    options: &CastOptions,
) -> Answer {
    if options.amount.is_some() {
        refuse!("{} takes no amount. Leave out amount:, or for a higher level use /cast slot:.", spell.name);
    }

    if options.spacing.is_some() || options.count.is_some() {
        session.need_gm("set a cast's spacing or count")?;
    }
    match caster {
        Some(caster) => session.need_own(&[caster])?,
        None => session.need_gm("cast with no caster")?,
    }
    session.named.extend(caster);
    let mut intent = Intent { caster, ..read_intent(session, spell, options)? };
    intent.protect = match options.protect.as_deref().map(str::trim) {
        Some("none" | "nobody") => Some(Vec::new()),
        protect => protect.map(|protect| session.list(protect)).transpose()?,
    };
    let named = match options.targets.as_deref().filter(|_| intent.action.is_aimed()) {
        Some(targets) => session.naming(session.names().sequence(targets)?),
        None => Vec::new(),
    };
    let at = options.at.as_deref();
    if let Some(at) = at.filter(|_| intent.action.summons.is_some() && session.fight().has_map()) {
        intent.arrival = Some(read_place(session, at)?.map_or_else(Arrival::On, |(id, _)| Arrival::Beside(id)));
    }
    let typed = read_aim(session, at.filter(|_| intent.arrival.is_none()), options.toward.as_deref(), options.height)?;
    if typed.is_some() && intent.action.area.is_none() {
        let advice = match intent.action.is_aimed() {
            true => "Name whom it is for with targets:.",
            false => "Cast it without at: or toward:, and use /move if it moves someone.",
        };
        refuse!("{} has no area to place. {advice}", intent.action.name);
    }
    if session.fight().has_map()
        && (options.spacing.is_some() || options.count.is_some() && intent.action.area.is_some())
    {
        refuse!("On a map the squares decide who is hit. Leave out spacing: and count:.");
    }
    let note = options.note_on_cast(session, &intent);
    let aiming = Aiming { intent, named, private: session.is_private(), ..Aiming::default() };
    Ok(take_aim(session, aiming, typed)?.followed_by(note))
}

fn read_intent(session: &Session, spell: Action, options: &CastOptions) -> Result<Intent, Refusal> {
    let read_type = |word: &str| {
        let unknown = || Refusal::Because(format!("“{word}” is not a damage type. Use one such as fire or cold."));
        word.trim().parse().map_err(|_| unknown())
    };
    let chosen_type =
        options.choice.as_deref().and_then(DamageType::named).filter(|_| !spell.damage_choices().is_empty());
    Ok(Intent {
        action: spell.into(),
        slot: options.slot,
        level: options.caster_level,
        dc: options.dc,
        situation: session.engine.game().vocabulary().situation(options.situation.as_deref().unwrap_or_default())?,
        spacing: options.spacing,
        count: options.count,
        damage_type: options.damage_type.as_deref().map(read_type).transpose()?.or(chosen_type),
        choice: options.choice.clone().filter(|_| chosen_type.is_none()),
        ..Intent::default()
    })
}

/// The character that the user last played, outside any fight.
async fn own_character(session: &mut Session) -> Answer<Option<Combatant>> {
    let Some(Listing { name, record }) = characters::saved(session, session.call.user, None).await? else {
        return Ok(None);
    };
    let character = Combatant::new(CombatantId::default(), name.parse()?, Side::Party, record.sheet);
    Ok(Some(Combatant { game: session.fight().scene.rules, spent: record.spent, saved: record.id, ..character }))
}

/// With no fight, the table is given the count, the save and the roll, and tracks the rest itself.
async fn cast_alone(session: &mut Session, spell: Action, options: &CastOptions, caster: Option<Combatant>) -> Answer {
    let intent = Intent { caster: caster.as_ref().map(|c| c.id), ..read_intent(session, spell, options)? };
    let pays = caster.as_ref().filter(|c| c.sheet.has_class()).and_then(|c| c.saved.clone());
    let scene = Scene { rules: session.fight().scene.rules, ..Scene::default() };
    let fight = Fight::new(Default::default(), scene, Default::default(), Vec::from_iter(caster));
    let mut engine = Engine::new(fight, Dice::new(session.dice.clone()));
    let cast = engine.preview(session.authority(), Aiming { intent, ..Aiming::default() })?;
    let rolls = engine.roll_for_the_table(&cast.action)?;
    let card = result::alone(engine.game(), &cast, &rolls);
    let (Some(character), true) = (pays, cast.cost().is_some() || cast.action.feature.is_some()) else {
        return Ok(card.into());
    };
    session.open_between_fights(None).await?;
    let who = session.fight().all().find(|c| c.saved.as_ref() == Some(&character)).ok_or(Refusal::Gone)?.id;
    session.play(Move::Pay { who, cast: Box::new(cast) })?;
    session.record(|perspective, events| card.clone().lines(perspective.news(events)))
}
