//! One card for all that the bot has played.

use std::fmt;

use itertools::Itertools;

use crate::{
    autopilot::{Step, Stop, Why},
    engine::{Cast, Occasion, TargetResult, legal_amendments},
    lists::{Lean, Sorting},
    model::{Combatant, CombatantId, Event, EventKind, Fight, Life, Monsters, Side, Viewer},
    view::{
        Button, Card, Choice, MENU_OPTIONS, Perspective, Press, Tone, bold,
        cards::{casts::result, turn},
        message::text,
        plain, tappable,
    },
};

/// Any more are in the menu.
const MOST_OFFERS: usize = 8;

pub fn card(perspective: Perspective, steps: &[Step], events: &[Event], stop: Stop) -> Card {
    let actors = steps.iter().filter_map(|step| step.choice).map(|(who, _)| who).in_order().dedup().gather();
    let title = Some(perspective.names_of(&actors)).filter(|names| !names.is_empty());
    let title = title.map_or("The turn passes".to_owned(), |names| format!("Played by the bot: {names}"));
    let before = steps.first().map_or(events, |step| &events[..step.events.start]);
    let card = Card::new(title).tone(Tone::Result).lines(perspective.news(before));
    let card =
        card.lines(steps.iter().flat_map(|step| lines(perspective, step, events))).lines(ending(perspective, stop));
    let casts = steps.iter().filter_map(|step| step.cast.as_ref()).filter(|cast| result::concerns(perspective, cast));
    let card = reactions(perspective, card, &casts.gather());
    match stop {
        Stop::Saves | Stop::Slain | Stop::Rounds => turn::play_button(card, perspective, "Play on"),
        Stop::Opportunity => ask_for_opportunities(perspective, card),
        Stop::Turn | Stop::Fallen | Stop::Decided(_) => card,
    }
}

/// A line that says why the bot is not playing, and the button that has it go on.
pub fn waiting(perspective: Perspective, why: &str) -> Card {
    turn::play_button(Card::default().line(why), perspective, "Play on")
}

pub fn ask_for_opportunities(perspective: Perspective, card: Card) -> Card {
    turn::play_button(turn::opportunity_buttons(card, perspective.fight, &[]), perspective, "Play on")
}

fn lines(perspective: Perspective, step: &Step, events: &[Event]) -> Vec<String> {
    // The next turn's card shows the groups as they have come to be, so one is named only if joining it was the move.
    let is_news = |event: &&Event| match event.what {
        EventKind::Engaged { .. } => step.choice.is_some() && step.cast.is_none() && !perspective.fight.has_map(),
        EventKind::Provokes(_) => false,
        _ => true,
    };
    let mut told = Vec::new();
    if let Some((cast, resolution)) = step.cast.as_ref().and_then(|cast| Some((cast, cast.resolution()?))) {
        let seen = resolution.results.iter().filter(|it| perspective.sees(&it.target) && was_made(it));
        if cast.occasion != Occasion::Attack && (step.choice.is_some() || result::concerns(perspective, cast)) {
            let card = result::card(perspective, cast);
            told.extend([card.title].into_iter().chain(card.lines));
        } else {
            told.extend(seen.clone().flat_map(|it| result::lines(perspective, cast, resolution, it)));
            told.extend(result::weapon_notes(seen));
            told.extend(perspective.news(resolution.events.iter().filter(is_news)));
        }
    }
    told.extend(perspective.news(events[step.events.clone()].iter().filter(is_news)));
    match step.choice {
        Some((
            who,
            Why::NobodyInReach | Why::NoWayThrough | Why::NothingUseful | Why::CantAttack | Why::UnderOrders,
        )) if told.is_empty() => {
            told.push(format!("{} does nothing", perspective.names_of(&[who])));
        }
        Some((who, Why::Flees)) if told.is_empty() => told.push(format!("{} keeps away", perspective.names_of(&[who]))),
        Some((who, Why::DoorInTheWay(at))) => {
            told.insert(0, format!("{} opens the door at {at}", perspective.names_of(&[who])));
        }
        _ => {}
    }
    // The blows have their own marks, so the line above them says only who acts and why.
    let Some((who, why)) = step.choice.filter(|_| !told.is_empty()) else { return told };
    let name = perspective.names_of(&[who]);
    // The end of an earlier spell is not what it chose.
    let ends_a_spell =
        step.cast.is_none() && matches!(events[step.events.clone()], [Event { what: EventKind::Ended(_), .. }, _, ..]);
    match told[0].strip_prefix(&format!("{}:", bold(&name))).or(told[0].strip_prefix(&name)).filter(|_| !ends_a_spell) {
        Some(rest) => told[0] = format!("{}{rest} ({why})", bold(name)),
        None => told.insert(0, format!("{} ({why})", bold(name))),
    }
    told
}

fn was_made(blow: &TargetResult) -> bool {
    blow.outcome.as_ref().is_some_and(|it| !it.was_not_for_its_target())
}

/// For a blow of a person's that has decided a fight in which nobody runs the monsters.
pub fn decision(perspective: Perspective, before: &Fight) -> Option<String> {
    let fight = perspective.fight;
    let has_fallen = |c: &Combatant| !c.stands() && before.find(c.id).is_some_and(Combatant::stands);
    let is_news = fight.scene.settings.monsters == Monsters::Auto
        && fight.has_turns()
        && before.outcome().is_none()
        && fight.seen_by(Viewer::Table).any(has_fallen);
    ending(perspective, Stop::Decided(fight.outcome().filter(|_| is_news)?))
}

fn ending(perspective: Perspective, stop: Stop) -> Option<String> {
    let may_rise = |c: &&Combatant| c.side == Side::Foes && c.may_rise() && c.health.life != Life::Up;
    let is_up = |side| perspective.living().any(|c| c.side == side && c.health.life == Life::Up && !c.hidden);
    let undying = perspective.living().filter(may_rise).map(|c| c.id).gather();
    let words = match stop {
        Stop::Turn => return None,
        Stop::Decided(Some(Side::Party)) if !undying.is_empty() => {
            let names = perspective.names_of(&undying);
            return Some(format!(
                "No foe in sight is standing. Down, but not dead: {names}. {}",
                tappable("/next goes on.")
            ));
        }
        Stop::Decided(Some(Side::Party)) if is_up(Side::Foes) => {
            "No foe in sight can fight on. /fight end sums the fight up."
        }
        Stop::Decided(None | Some(Side::Foes)) if is_up(Side::Party) => {
            "Nobody in the party can fight on. The GM says what comes of it."
        }
        Stop::Fallen => "It waits, as a reaction could still keep the next hero on their feet.",
        Stop::Slain => "It waits, as a reaction could still save a life.",
        Stop::Saves => "It waits for the players' rolls.",
        Stop::Opportunity => "It waits for an opportunity attack.",
        Stop::Decided(Some(Side::Party)) => "No foe in sight is left standing. /fight end sums the fight up.",
        Stop::Decided(_) => "Nobody in the party is left standing. The GM says what comes of it.",
        Stop::Rounds => "It has played two rounds, and stops here.",
    };
    Some(tappable(words))
}

/// Players' features that could answer a blow, and a menu of all that can be amended.
pub fn reactions(perspective: Perspective, mut card: Card, casts: &[&Cast]) -> Card {
    let is_players = |id: CombatantId| perspective.fight.find(id).is_some_and(|c| c.player.is_some());
    let offers = casts.iter().flat_map(|cast| {
        let buttons = result::offers(perspective, Card::default(), cast).buttons.into_iter();
        let own = buttons.filter(
            |it| matches!(it.press, Press::Answer(_, _, by, ..) | Press::Counterspell(_, by) | Press::CounterAnswer(.., Some(by)) if is_players(by)),
        );
        own.map(|it| Button { label: offer_label(perspective, cast, &it), ..it })
    });
    let offers = offers.take(MOST_OFFERS).gather();
    let shown = offers.iter().map(|it| text::label(&it.label)).gather();
    for (at, offer) in offers.iter().enumerate() {
        // The same spell may have been cast twice, or a long label lose the part that differs.
        let earlier = shown[..at].iter().filter(|it| **it == shown[at]).count();
        let label = if earlier > 0 { format!("{} ({})", offer.label, earlier + 1) } else { offer.label.clone() };
        card.buttons.push(Button { label, ..offer.clone() });
    }
    let can_be_amended = |cast: &&&Cast| {
        let results = cast.amendable().map_or(0, |done| done.results.len());
        results > 0 && cast.can_be_countered()
            || (0..results).any(|at| legal_amendments(perspective.fight, cast, at).next().is_some())
    };
    let label = |cast: &Cast| {
        let (title, done) = (plain(&result::card(perspective, cast).title), cast.resolution());
        let blows = done.iter().flat_map(|done| &done.results).filter(|it| perspective.sees(&it.target));
        let weapons = blows.filter(|it| it.outcome.is_some()).filter_map(|it| it.weapon.as_ref()).map(|it| &it.name);
        [title].into_iter().chain(Some(weapons.dedup().joined(", ")).filter(|it| !it.is_empty())).joined(": ")
    };
    let choices =
        casts.iter().filter(can_be_amended).tail(MENU_OPTIONS).map(|cast| Choice::new(cast.id.0, label(cast)));
    card.menu("React to a blow, or amend it", Press::AmendOne, choices.gather(), false)
}

/// It names whom or what the button answers or, for a rider on its user's own blow, the target. A label that is too
/// long for a phone keeps what tells it from the others of its cast.
fn offer_label(perspective: Perspective, cast: &Cast, Button { label, press, .. }: &Button) -> String {
    let results = cast.resolution().map_or(&[][..], |done| &done.results);
    let attacker = results.first().and_then(|it| it.actor.as_ref()).filter(|_| cast.occasion == Occasion::Attack);
    let versus = format!("vs {}", attacker.map_or(cast.action.name.clone(), |it| perspective.name(it)));
    let (at, by) = match *press {
        Press::Answer(_, at, by, ..) => (at, by),
        Press::CounterAnswer(..) => return label.clone(),
        _ => return format!("{label} {versus}"),
    };
    let own = results.get(at).filter(|it| it.actor.as_ref().is_some_and(|actor| actor.id == by));
    let subject = own.map_or(versus, |own| format!("on {}", perspective.name(&own.target)));
    let (nth, number) = (result::nth_attack(at), at + 1);
    let short = label
        .replace(&format!("({nth})"), &format!("#{number}"))
        .replace(&format!(", {nth})"), &format!(" #{number})"));
    let fitting = [label, &short].into_iter().map(|lead| format!("{lead} {subject}")).find(|it| text::label(it) == *it);
    let has_several_targets = !results.iter().map(|it| it.target.id).all_equal();
    fitting.unwrap_or(if has_several_targets { short } else { format!("{short} {subject}") })
}

impl fmt::Display for Why {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Why::Catches(count) => return write!(f, "catches {count}"),
            Why::AlreadyFighting => "already fighting",
            Why::Nearest => "nearest",
            Why::LeastEngaged => "least engaged",
            Why::LastHurtIt => "last to hurt it",
            Why::LeavesSafely => "to leave safely",
            Why::Hatred => "hatred",
            Why::LikeliestToDrop => "likeliest to drop",
            Why::Concentrating => "to break concentration",
            Why::BackRank => "behind the front",
            Why::FinishesTheDying => "finishes the dying",
            Why::MostHarm => "most harm",
            Why::FriendIsDown => "a friend is down",
            Why::HelpsMost => "helps most",
            Why::GetsFree => "to get free",
            Why::Hampered => "to be rid of it",
            Why::NothingUseful => "no attack that would do harm",
            Why::CantAttack => "can't attack",
            Why::ClosesIn => "closes in",
            Why::Dashes => "dashes",
            Why::DoorInTheWay(_) => "in its way",
            Why::OutOfHarm => "out of harm's way",
            Why::NoWayThrough => "no way to an enemy",
            Why::Flees => "flees",
            Why::UnderOrders => "under another's orders",
            Why::HasCover => "has cover",
            Why::StrongerShape => "a stronger shape",
            Why::NobodyInReach => "nobody in reach",
            Why::Opportunity => "opportunity attack",
            Why::AfterAnothersTurn => "legendary action",
            Why::AttacksLeft => "attacks left over",
        })
    }
}
