//! The result card: what was rolled, and what came of it for each target.

use itertools::Itertools;

use super::entering;
use crate::{
    dice::Roll,
    engine::{
        Amendment, Cast, Counterable, Game, LeftOver, Occasion, Redirection, Resolution, TargetResult, Targeting,
        Verdict, legal_amendments, legal_redirections,
    },
    lists::Lean,
    model::{Combatant, Event, EventKind, InForce, Life, effect::Property},
    view::{
        Button, Card, Choice, MENU_OPTIONS, Perspective, Press, Reaction, RollMode, Tone, WaitingRoll, bold, count,
        following, small,
        wording::spell::{self, dotted},
    },
};

/// Any more are under Amend….
const MOST_OFFERS: usize = 7;
const MOST_OFFERING: usize = 25;
const MOST_COUNTERERS: usize = 2;
const MOST_REDIRECTIONS: usize = 3;

pub fn card(perspective: Perspective, cast: &Cast) -> Card {
    let Some(resolution) = cast.resolution() else {
        return Card::new(title(perspective, cast, &[])).line("Cancelled.");
    };
    let results = resolution.results.iter().enumerate().filter(|(_, result)| perspective.sees(&result.target)).gather();
    let shown = results.iter().map(|(_, result)| *result).collect_vec();
    let mut card = Card::new(title(perspective, cast, &shown)).tone(Tone::Result);
    if resolution.countered {
        let cost = if perspective.game().countered_slot_returns() {
            "its slot is not spent"
        } else {
            "what it cost stays spent"
        };
        return card.line(format!("Countered. It has no effect, and {cost}."));
    }
    // What is rolled leads until there is an outcome to lead with.
    let is_undecided = |result: &&TargetResult| result.outcome.is_none() || result.is_waiting();
    let leads = shown.iter().all(is_undecided) || shown.iter().any(|result| result.is_waiting());
    let (head, foot): (Vec<_>, Vec<_>) = rolls(perspective, cast, resolution).into_iter().partition(|_| leads);
    card = card.lines(head);
    if shown.iter().all(|result| result.outcome.is_none() && result.weapon.is_none()) {
        let targets = perspective.names(shown.iter().map(|result| &result.target));
        card = card.lines((!targets.is_empty()).then(|| format!("Targets: {}", bold(targets))));
    } else {
        card = card.lines(shown.iter().flat_map(|result| lines(perspective, cast, resolution, result)));
    }
    card = card.lines(spared(perspective, resolution)).lines(foot.into_iter().map(small));
    card = card.lines(perspective.news_beside_a_result(&resolution.events));
    card = card.lines(weapon_notes(shown.iter().copied())).lines(spell::notes(&cast.action, &cast.values));

    card = ask_saves(perspective, card, cast, shown.iter().copied());
    card = offers(perspective, entering::controls(perspective, card, cast), cast);
    card = redirections(perspective, card, cast);
    // The bot knows the riders of a hero with a class. Any other's follow a hit so often that they are worth a button.
    let players_hit = |(_, result): &&(usize, &TargetResult)| {
        result.verdict() == Some(Verdict::Hit)
            && result.actor.as_ref().is_some_and(|actor| {
                actor.player.is_some() && perspective.fight.find(actor.id).is_none_or(|c| !c.sheet.has_class())
            })
    };
    if let Ok((at, _)) = results.iter().filter(players_hit).exactly_one()
        && legal_amendments(perspective.fight, cast, *at).any(|amendment| matches!(amendment, Amendment::Extra(_)))
    {
        card = card.button("Add damage…", Press::React(cast.id, *at, Reaction::Extra));
    }
    amend_button(perspective, card, cast)
}

/// A button for each feature that could answer the card's results, and for each who could counter it.
pub fn offers(perspective: Perspective, mut card: Card, cast: &Cast) -> Card {
    let (fight, Ok(resolution)) = (perspective.fight, cast.amendable()) else { return card };
    let mut buttons = Vec::new();
    for (at, result) in
        resolution.results.iter().enumerate().filter(|(_, result)| perspective.sees(&result.target)).take(MOST_OFFERING)
    {
        // A foe's spells are its secret, and what anyone might know is no reason to crowd the card.
        let is_public = |it: &InForce| {
            perspective.viewer.sees_combatant(it.owner)
                && (!it.effect.spell
                    || perspective.knows(it.owner) && it.owner.sheet.spells.contains(&it.effect.name.to_string()))
        };
        // A second reaction or bonus action is still there under Amend…, as nothing is ever blocked.
        let fits = |it: &InForce| {
            let has_paid = |cost| cast.answers().any(|own| own.by == it.owner.id && own.effect.cost == Some(cost));
            it.effect.cost.is_none_or(|cost| !it.owner.turn.used.has(cost) && !has_paid(cost))
                && cast
                    .check_amendment(fight, at, &Amendment::React { by: Some(it.owner.id), with: it.id().into() })
                    .is_ok()
                && !cast.is_too_weak(fight, at, *it)
        };
        buttons.extend(cast.offered_features(fight, result).filter(is_public).filter(fits).map(|it| (at, result, it)));
    }
    let several_act = buttons.iter().map(|(.., it)| it.owner.id).unique().count() > 1;
    for (at, result, it) in buttons.iter().take(MOST_OFFERS) {
        let alike =
            buttons.iter().filter(|(.., other)| (other.owner.id, other.id()) == (it.owner.id, it.id())).gather();
        let is_bystander =
            it.owner.id != result.target.id && result.actor.as_ref().is_none_or(|actor| actor.id != it.owner.id);
        let whose = (several_act || is_bystander).then(|| it.owner.name.to_string());
        let which = match alike.iter().map(|(_, result, _)| result.target.id).all_unique() {
            _ if alike.len() == 1 => None,
            true => Some(result.target.name.to_string()),
            false => Some(nth_attack(*at)),
        };
        let aside = Some(whose.into_iter().chain(which).joined(", ")).filter(|aside| !aside.is_empty());
        let label = format!("{}{}", it.title(), aside.map(|aside| format!(" ({aside})")).unwrap_or_default());
        card = card.button(label, Press::Answer(cast.id, *at, it.owner.id, it.id(), 0));
    }
    card.buttons.extend(counters(perspective, cast, |it| perspective.knows(it)).into_iter().take(MOST_COUNTERERS));
    card
}

/// Whom the attacks that are left over can go to: as buttons if those are few, or else in a menu.
pub fn redirections(perspective: Perspective, card: Card, cast: &Cast) -> Card {
    let all = legal_redirections(perspective.fight, cast);
    let label =
        |it: &Redirection| format!("{} → {}", count(it.results.len(), "attack"), perspective.names_of(&[it.to]));
    if all.len() <= MOST_REDIRECTIONS {
        return all.iter().fold(card, |card, it| card.button(label(it), Press::Redirect(cast.id, Some(it.to))));
    }
    let choices = all.iter().take(MENU_OPTIONS).map(|it| Choice::new(it.to.0, label(it))).gather();
    card.menu("Attack someone else with the rest", Press::Redirect(cast.id, None), choices, false)
}

/// What the weapons that have not missed leave to the GM.
pub fn weapon_notes<'a>(results: impl Iterator<Item = &'a TargetResult>) -> Vec<String> {
    let weapons = results.filter(|it| it.verdict() != Some(Verdict::Missed)).filter_map(|it| it.weapon.as_ref());
    weapons.filter_map(|it| Some(format!("Left to the GM ({}): {}", it.name, it.gm.as_ref()?))).unique().gather()
}

pub fn nth_attack(at: usize) -> String {
    format!("attack {}", at + 1)
}

/// A button for each who could counter one of a cast's spells, and is wanted.
pub fn counters(perspective: Perspective, cast: &Cast, is_wanted: impl Fn(&Combatant) -> bool) -> Vec<Button> {
    let (targeting, mut buttons) = (Targeting { fight: perspective.fight }, Vec::new());
    for spell in seen_spells(perspective, cast) {
        for by in targeting.counterers(spell).into_iter().filter_map(|id| perspective.fight.find(id)) {
            let counter = targeting.countering_spell().map_or("", |it| &it.name);
            let (label, press) = match spell.id == cast.id {
                true => (format!("{counter} ({})", by.name), Press::Counterspell(cast.id, by.id)),
                false => (
                    format!("{counter} on {} ({})", spell.name, by.name),
                    Press::CounterAnswer(cast.id, spell.id, Some(by.id)),
                ),
            };
            buttons.extend(is_wanted(by).then(|| Button::quiet(label, press)));
        }
    }
    buttons
}

/// The cast's own spell, and those that answered it in the viewer's sight.
pub fn seen_spells<'a>(perspective: Perspective<'a>, cast: &'a Cast) -> impl Iterator<Item = Counterable<'a>> {
    let is_seen = move |caster| perspective.fight.find(caster).is_some_and(|it| perspective.viewer.sees_combatant(it));
    cast.counterables().into_iter().filter(move |spell| spell.id == cast.id || spell.caster.is_some_and(is_seen))
}

/// Offered only if there is something to amend.
pub fn amend_button(perspective: Perspective, card: Card, cast: &Cast) -> Card {
    let has_any = |(at, result): (usize, &TargetResult)| {
        perspective.sees(&result.target) && legal_amendments(perspective.fight, cast, at).next().is_some()
    };
    let amendable =
        cast.amendable().is_ok_and(|done| cast.can_be_countered() || done.results.iter().enumerate().any(has_any));
    // A player who casts at monsters has no roll of their own to change.
    let is_theirs = |it: &TargetResult| it.target.player.is_some() || it.action(cast).attack.is_some();
    let is_for_gm = cast.caster.as_ref().is_some_and(|caster| caster.player.is_some())
        && cast.resolution().is_some_and(|done| !done.results.iter().any(is_theirs));
    card.button_if(amendable, if is_for_gm { "Amend… (GM)" } else { "Amend…" }, Press::Amend(cast.id, 0))
}

/// A cast outside any fight: all that a table needs to apply it by hand.
pub fn alone(game: &dyn Game, cast: &Cast, rolls: &[Roll]) -> Card {
    let Cast { action, values, .. } = cast;
    let name = spell::name(action, values);
    let title = cast.caster.as_ref().map_or(name.clone(), |caster| format!("{} casts {name}", caster.name));
    let dice = if rolls.is_empty() { spell::effects(action) } else { rolls.iter().map(ToString::to_string).collect() };
    let facts = Some(dotted(dice.into_iter().chain(spell::challenge(game, action, values, true))));
    let card = Card::new(title).tone(Tone::Result).lines(spell::reach(action, cast.tally, cast.most_targets()));
    card.lines(facts.filter(|facts| !facts.is_empty())).lines(spell::notes(action, values))
}

/// Pings the players of any results that wait for a save, and gives them buttons.
pub fn ask_saves<'a>(
    perspective: Perspective,
    card: Card,
    cast: &Cast,
    results: impl Iterator<Item = &'a TargetResult>,
) -> Card {
    let pings = results.filter(|result| result.is_waiting()).filter_map(|s| s.target.player).unique().gather();
    if pings.is_empty() {
        card
    } else {
        roll_buttons(perspective, Card { pings, ..card.tone(Tone::Asking) }, WaitingRoll::Saves(cast.id))
    }
}

pub fn roll_buttons(perspective: Perspective, card: Card, due: WaitingRoll) -> Card {
    let advantage = perspective.game().vocabulary().advantage;
    card.main("Roll save", Press::Roll(due, RollMode::Plain))
        .button_if(advantage, "With advantage", Press::Roll(due, RollMode::Advantage))
        .button_if(advantage, "With disadvantage", Press::Roll(due, RollMode::Disadvantage))
        .button("Bonus or own result…", Press::Roll(due, RollMode::Form))
}

/// Whether the viewer would learn anything from the card but that something is hidden from them.
pub fn concerns(perspective: Perspective, cast: &Cast) -> bool {
    cast.resolution().is_some_and(|resolution| resolution.results.iter().any(|result| perspective.sees(&result.target)))
}

fn title(perspective: Perspective, cast: &Cast, results: &[&TargetResult]) -> String {
    let name = spell::name(&cast.action, &cast.values);
    match (cast.occasion, &cast.caster) {
        (Occasion::Attack, _) => {
            let attackers =
                results.iter().filter_map(|result| result.actor.as_ref()).unique_by(|actor| actor.id).gather();
            let targets = perspective.names(results.iter().map(|result| &result.target));
            match attackers[..] {
                [alone] => format!("{} attacks {targets}", perspective.name(alone)),
                _ => format!("{} attack {targets}", perspective.names(attackers)),
            }
        }
        (Occasion::Cast, Some(caster)) if cast.can_be_countered() => {
            format!("{} casts {name}", perspective.name(caster))
        }
        (Occasion::Cast, Some(caster)) => format!("{} uses {name}", perspective.name(caster)),
        (Occasion::Burning, _) => format!("Still burning: {name}"),
        _ => name,
    }
}

fn rolls(perspective: Perspective, cast: &Cast, resolution: &Resolution) -> Vec<String> {
    let clumped = cast.tally.filter(|tally| tally.clump.is_some() || resolution.unrolled);
    let reach = clumped.and_then(|tally| spell::reach(&cast.action, cast.tally, cast.action.most_targets(Some(tally))));
    let open = cast.caster.as_ref().is_none_or(|caster| perspective.viewer.knows(caster));
    let rolls = resolution
        .damage
        .iter()
        .chain(&resolution.amount)
        .map(ToString::to_string)
        .filter(|roll| roll.parse::<i64>().is_err())
        .gather();
    let unrolled = resolution.results.iter().all(|result| result.outcome.is_none());
    let dice = if unrolled { spell::effects(&cast.action) } else { rolls };
    let facts = dotted(dice.into_iter().chain(spell::challenge(perspective.game(), &cast.action, &cast.values, open)));
    reach.into_iter().chain([facts]).filter(|line| !line.is_empty()).gather()
}

/// A line for the result, a small one for its working, and one for anything that followed from it for somebody else.
pub fn lines(perspective: Perspective, cast: &Cast, resolution: &Resolution, result: &TargetResult) -> Vec<String> {
    let (actor, target) = (result.actor.as_ref(), &result.target);
    let several = !resolution.results.iter().map(|result| result.actor.as_ref().map(|actor| actor.id)).all_equal();
    let weapon = result.weapon.as_ref().map(|weapon| {
        let by = actor.filter(|_| several).map(|actor| format!("{}'s ", perspective.name(actor))).unwrap_or_default();
        format!("{by}{}", weapon.name)
    });
    let whom = bold(&target.name);
    let subject = weapon.as_ref().map_or(whom.clone(), |weapon| format!("{weapon} on {whom}"));
    let Some(outcome) = &result.outcome else {
        let open = actor.is_none_or(|actor| perspective.viewer.knows(actor));
        let rolls = spell::challenge(perspective.game(), result.action(cast), &cast.values, open).into_iter();
        let dice = dotted(rolls.chain(spell::effects(result.action(cast)).into_iter().filter(|_| open)));
        let pair = actor.and_then(|actor| perspective.fight.find(actor.id)).zip(perspective.fight.find(target.id));
        let is_inside = pair.is_some_and(|(actor, target)| actor.is_shut_off_from(target));
        let why = match pair {
            _ if result.adjustments.left_over == Some(LeftOver::Redirected) => "made on someone else",
            _ if is_inside => "not made, as one of the two is inside a creature",
            Some((actor, _)) if actor.is_able() && actor.is(Property::CantAttack) => {
                "not made, as the attacker can't attack now"
            }
            Some((actor, target)) if actor.is_able() && target.health.life == Life::Up => {
                "not made, as there was no need"
            }
            Some((_, target)) if target.health.life == Life::Up => "not made, as the attacker can't act",
            _ => "not made, as the target is down",
        };
        let is_to_be_rolled = resolution.unrolled && result.adjustments.left_over.is_none();
        return vec![dotted([subject, if is_to_be_rolled { dice } else { why.to_owned() }])];
    };
    let attacked = result.action(cast).attack.is_some();
    let struck = |verb: &str, noun: &str| match &weapon {
        Some(weapon) => format!("{weapon} {verb} {whom}"),
        None => format!("{whom}: {noun}"),
    };
    let hit = || if outcome.critical { struck("critically hits", "critical hit") } else { struck("hits", "hit") };
    let (mark, verdict) = match outcome.verdict {
        Verdict::Touched | Verdict::Rolled => ("•", String::new()),
        Verdict::Hit => ("✦", hit()),
        Verdict::Missed => ("○", struck("misses", "miss")),
        Verdict::Failed if attacked => ("✦", format!("{}, save failed", hit())),
        Verdict::Passed if attacked => ("✦", format!("{}, save passed", hit())),
        Verdict::Failed => ("✗", format!("{subject} fails")),
        Verdict::Passed if result.action(cast).asks_for_check() => ("✓", format!("{subject} passes")),
        Verdict::Passed => ("✓", format!("{subject} saves")),
        Verdict::Unaffected if weapon.is_some() => ("○", struck("has no effect on", "unaffected")),
        Verdict::Unaffected => ("○", format!("{subject} is unaffected")),
        Verdict::Waiting if result.action(cast).asks_for_check() => ("…", format!("{subject} has a check to roll")),
        Verdict::Waiting => ("…", format!("{subject} has a save to roll")),
    };
    // What follows from an effect is told after the effect's name, and not as part of the blow.
    let first_follow_up =
        result.events.iter().position(|event| matches!(event.what, EventKind::FollowUp { .. })).unwrap_or(usize::MAX);
    let is_blow = |event: &Event| matches!(event.what, EventKind::Health { change, .. } if outcome.damage.is_some_and(|damage| change == -i64::from(damage)));
    let blow = result.events.iter().position(|event| event.who.id == target.id && is_blow(event));
    let is_own = |(at, event): &(usize, &Event)| {
        Some(*at) == blow
            || *at < first_follow_up
                && event.who.id == target.id
                && match event.what {
                    // What sets its health after the blow, as a drained maximum may, is told in its turn.
                    EventKind::Health { change: 0, .. } => blow.is_none(),
                    EventKind::Health { .. } | EventKind::Gained(_) => true,
                    _ => false,
                }
    };
    let (own, after): (Vec<_>, Vec<_>) = result.events.iter().enumerate().partition(is_own);
    let effects = own.into_iter().filter_map(|(_, event)| match &event.what {
        EventKind::Health { change, health, max } => {
            let now = perspective.health(target, *health, *max);
            Some(match change {
                0 if outcome.damage.is_some() => "no damage".to_owned(),
                0 => now,
                ..0 => format!("{} damage → {now}", bold(change.unsigned_abs())),
                1.. => format!("heals {} → {now}", bold(change)),
            })
        }
        EventKind::Gained(condition) => Some(condition.to_string()),
        _ => None,
    });
    let (effects, working) = (dotted(effects), perspective.working(&outcome.working, actor, target));
    // A bare roll has no outcome but its number.
    let (told, working) = match outcome.verdict {
        Verdict::Rolled if effects.is_empty() => (format!("{subject}: {working}"), String::new()),
        _ if !verdict.is_empty() => (dotted([verdict, effects]), working),
        _ if effects.is_empty() => (subject, working),
        _ => (format!("{subject}: {effects}"), working),
    };
    let after = perspective.news(after.into_iter().map(|(_, event)| event));
    let working = (!working.is_empty()).then(|| small(working));
    [format!("{mark} {told}")].into_iter().chain(working).chain(after.iter().map(|line| following(line))).gather()
}

fn spared(perspective: Perspective, resolution: &Resolution) -> Vec<String> {
    let spared = resolution.spared.iter().map(|(label, spared)| (label, perspective.names(spared)));
    spared.filter(|(_, names)| !names.is_empty()).map(|(label, names)| format!("Spared in {label}: {names}")).gather()
}
