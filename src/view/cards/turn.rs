//! The card that starts a turn, with a button for each thing that can be done in it.

use itertools::Itertools;

use super::status;
use crate::{
    engine::Targeting,
    lists::Lean,
    model::{Combatant, CombatantId, Event, Fight, Turn, Viewer, effect::Property, name_mark},
    view::{
        Button, ButtonStyle, Card, Perspective, Press, RollMode, Tone, WaitingRoll,
        cards::{actions, autopilot, sheet},
        small, tappable,
    },
};

const MOST_ROLLS: usize = 4;
const MOST_LEGENDS: usize = 2;
const MOST_OPPORTUNITIES: usize = 5;

pub fn card(perspective: Perspective, events: &[Event]) -> Card {
    let (fight, order) = (perspective.fight, &perspective.fight.scene.order);
    let Some(turn) = order.now() else { return Card::new("Initiative").lines(perspective.news(events)) };
    // Someone who died as their turn began is still whose turn it was.
    let everyone = turn.members.iter().filter_map(|id| fight.find(*id));
    let whose = Some(status::whose(perspective, turn))
        .filter(|names| !names.is_empty())
        .unwrap_or_else(|| perspective.list(everyone));
    let mut card =
        Card::new(format!("Round {}: {whose}", order.round)).tone(Tone::Turn).lines(perspective.news(events));

    let acting = fight.acting(Viewer::Table);
    if !acting.is_empty() {
        let groups = fight.groups(perspective.viewer);
        let own = groups.iter().filter(|(label, _)| acting.iter().any(|c| c.group == Some(**label)));
        let groups = own.map(|(label, members)| status::group(perspective, *label, members)).gather();
        card = card.lines(status::states(perspective, acting.clone())).lines(groups);
    }
    let debtors = perspective.living().filter(|c| acting.iter().all(|acting| acting.id != c.id) && c.player.is_some());
    card = card.lines(
        debtors.filter_map(|c| Some(format!("{} {}", crate::view::bold(&c.name), status::owes(perspective, c)?))),
    );
    let masters = acting.iter().flat_map(|c| c.masters()).unique().filter_map(|id| fight.find(id));
    let masters = masters.filter(|c| c.player.is_some() && !c.hidden).gather();
    card = card.lines(
        masters.iter().map(|c| format!("{} gives the orders, and may end this turn.", crate::view::bold(&c.name))),
    );
    card.pings = acting.iter().chain(&masters).filter_map(|c| c.player).unique().gather();
    let others = [roll_buttons(Card::default(), perspective).buttons, legendary_buttons(perspective, turn)].concat();
    card = card.lines(acting.first().into_iter().flat_map(|leader| reminders(perspective, leader)));
    // In a turn that both sides share, the bot may have played its part already.
    let has_waiting = acting.iter().any(|c| !c.turn.played);
    let to_play = acting.iter().copied().filter(|c| !(has_waiting && c.turn.played)).gather();
    let is_a_monsters =
        to_play.iter().any(|c| (c.runs_itself() || c.conjured) && c.can_take_turn()) && fight.outcome().is_none();
    let card =
        actions::add(card, perspective, &to_play, actions::MOST_BUTTONS - others.len() - usize::from(is_a_monsters));
    let mut card = if is_a_monsters { play_button(card, perspective, "Play turn") } else { card };
    if fight.has_someone_to_act() {
        card = card.main("End turn", Press::Next(order.round, mark(turn)));
    }
    card.buttons.extend(others);
    card
}

pub fn play_button(card: Card, perspective: Perspective, label: &str) -> Card {
    let order = &perspective.fight.scene.order;
    order.now().into_iter().fold(card, |card, turn| card.main(label, Press::Play(order.round, mark(turn))))
}

/// The private card from which a GM plays the turn of combatants whom the players can't see.
pub fn hidden(perspective: Perspective, members: Vec<&Combatant>) -> Card {
    let card = Card::new(format!("A hidden turn: {}", perspective.list(members.iter().copied())));
    let card = card.tone(Tone::Turn).private(true).lines(status::states(perspective, members.clone()));
    let card =
        card.line("The table has moved on, and was told nothing. Play it now, or let it pass. An attack reveals.");
    let card = card.lines(members.first().into_iter().flat_map(|leader| reminders(perspective, leader)));
    actions::add(card, perspective, &members, actions::MOST_BUTTONS)
}

pub fn more_hidden(perspective: Perspective, members: Vec<&Combatant>) -> Card {
    let card = Card::new(format!("More hidden turns: {}", perspective.list(members))).tone(Tone::Turn).private(true);
    card.line(tappable("Play them with /attack or /cast, or let them pass."))
}

/// What it has left, and its rules that the bot leaves to the table.
fn reminders(perspective: Perspective, it: &Combatant) -> Vec<String> {
    let manual = it.sheet.manual.iter().map(|(name, rule)| (&**name, rule));
    let of_features =
        it.own_features().filter(|own| !it.sheet.has_class() && !own.effect.is_button() && !own.effect.offered);
    let manual = manual.chain(of_features.filter_map(|own| Some((own.title(), own.effect.manual.as_ref()?))));
    let manual = manual
        .chain(it.conditions().filter_map(|own| Some((own.title(), own.effect.manual.as_ref()?))))
        .unique()
        .gather();
    if !perspective.knows(it) {
        return Vec::from_iter(
            (!manual.is_empty()).then(|| "Some of its rules are left to the GM. The GM button has them.".to_owned()),
        );
    }
    sheet::left(it)
        .into_iter()
        .chain(manual.into_iter().map(|(name, rule)| small(format!("Left to the GM ({name}): {rule}"))))
        .gather()
}

/// For each foe in sight that acts after others' turns. Whether it has any left is the GM's secret.
fn legendary_buttons(perspective: Perspective, turn: &Turn) -> Vec<Button> {
    let legends = perspective
        .living()
        .filter(|c| c.can_take_turn() && !turn.members.contains(&c.id) && c.is(Property::SpentAfterOthersTurns));
    let button = |c: &Combatant| Button {
        label: format!("Legendary: {}", c.name),
        press: Press::Legendary(c.id),
        style: ButtonStyle::Quiet,
    };
    legends.take(MOST_LEGENDS).map(button).gather()
}

/// `old` are those that an earlier card has offered.
pub fn opportunity_buttons(card: Card, fight: &Fight, old: &[(CombatantId, CombatantId)]) -> Card {
    let new =
        Targeting { fight }.open_opportunities().filter(|(attacker, leaver)| !old.contains(&(attacker.id, leaver.id)));
    new.take(MOST_OPPORTUNITIES).fold(card, |card, (attacker, leaver)| {
        card.button(format!("{} strikes {}", attacker.name, leaver.name), Press::Opportunity(attacker.id, leaver.id))
    })
}

/// Adds to the card of a step what that step has opened up: opportunity attacks, the rest of a hero's turn, or
/// initiative.
pub fn follow(mut card: Card, before: &Fight, perspective: Perspective, has_moved: bool) -> Card {
    let fight = perspective.fight;
    card = opportunity_buttons(card, fight, &before.scene.provoked);
    let decision = autopilot::decision(perspective, before).filter(|line| !card.lines.contains(line));
    card = card.lines(decision);
    let as_seen =
        |fight: &Fight, it: &Combatant| Combatant { group: fight.group_seen(it, Viewer::Table), ..it.clone() };
    let acted = |hero: &&Combatant| {
        hero.sheet.has_class()
            && fight.is_turn_of(hero.id)
            && before.is_turn_of(hero.id)
            && before.find(hero.id).map(|then| as_seen(before, then)) != Some(as_seen(fight, hero))
    };
    let hero = fight.acting(Viewer::Table).into_iter().exactly_one().ok().filter(acted).filter(|_| !fight.scene.ended);
    let has_grown = perspective.living().any(|c| before.find(c.id).is_none());
    let add = |card: &mut Card, buttons: Vec<Button>| {
        let room = (actions::MOST_BUTTONS + 5).saturating_sub(card.buttons.len());
        card.buttons.extend(buttons.into_iter().take(room));
    };
    let opened_up = |buttons: fn(Perspective) -> Vec<Button>| {
        let old = buttons(Perspective { fight: before, ..perspective });
        buttons(perspective).into_iter().filter(|new| old.iter().all(|it| it.press != new.press)).gather()
    };
    match (hero, fight.scene.order.now()) {
        (Some(hero), Some(turn)) => {
            if hero.turn.has_action_left() {
                add(&mut card, actions::attack_buttons(perspective));
            } else {
                add(&mut card, actions::extra_attack_buttons(perspective));
            }
            if before.find(hero.id).is_some_and(|then| then.conditions.len() < hero.conditions.len()) {
                add(&mut card, opened_up(actions::switch_buttons));
            }
            card.lines(status::used(hero).map(|used| small(format!("{} has {used}.", hero.name))))
                .button("End turn", Press::Next(fight.scene.order.round, mark(turn)))
        }
        _ if !fight.has_turns() && !fight.between_fights && fight.outcome().is_none() && has_grown => {
            card.main("Roll initiative", Press::Begin)
        }
        _ if has_moved && fight.each_acting(Viewer::Table).all(|c| !c.turn.walked) => {
            add(&mut card, opened_up(actions::attack_buttons));
            card
        }
        _ => card,
    }
}

pub fn hidden_notice(perspective: Perspective, members: &[CombatantId]) -> Card {
    let card = Card::new(format!("A hidden turn: {}", perspective.names_of(members))).tone(Tone::Turn);
    card.line("The table has moved on, and was told nothing. To play it, press GM on the card that the player's End turn brought.")
}

/// The card that asked for a roll may have scrolled away, so each turn's card offers the oldest again.
fn roll_buttons(card: Card, perspective: Perspective) -> Card {
    let saves = perspective.fight.scene.waiting_saves.iter();
    let saves = saves
        .filter_map(|save| Some((perspective.fight.find(save.target)?, WaitingRoll::SaveOf(save.cast, save.target))));
    let owed = perspective.living().filter(|c| !c.owed.is_empty()).map(|c| (c, WaitingRoll::Owed(c.id)));
    let rolls = saves.chain(owed).filter(|(c, _)| perspective.viewer.sees_combatant(c)).unique_by(|(c, _)| c.id);
    rolls
        .take(MOST_ROLLS)
        .fold(card, |card, (c, due)| card.button(format!("Roll for {}", c.name), Press::Roll(due, RollMode::Plain)))
}

/// Tells a turn from the others of its round, however the order changes around it.
pub fn mark(turn: &Turn) -> CombatantId {
    turn.members.first().copied().unwrap_or_else(|| CombatantId(name_mark(turn.entry.as_deref().unwrap_or_default())))
}
