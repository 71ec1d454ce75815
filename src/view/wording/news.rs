//! Events, in words.

use crate::{
    engine::Verdict,
    lists::{Lean, Sorting},
    model::{Condition, Event, EventKind, Nerve, PendingRoll, RollPurpose, Shock, effect::EffectTable},
    view::{
        Perspective, bold, is_small,
        perspective::compress,
        small, tappable,
        wording::spell::{dotted, slots_left, slots_left_at},
    },
};

impl Perspective<'_> {
    /// A line for each event that the viewer may know of. The same thing happening to several is one line.
    pub fn news<'e>(&self, events: impl IntoIterator<Item = &'e Event>) -> Vec<String> {
        self.tell(&events.into_iter().gather(), |_| false)
    }

    /// The same under a blow, which says enough of who has closed with whom.
    pub fn news_beside_a_result<'e>(&self, events: impl IntoIterator<Item = &'e Event>) -> Vec<String> {
        self.tell(&events.into_iter().gather(), |what| matches!(what, EventKind::Engaged { .. }))
    }

    /// Counts of uses and slots come last and small, as does whatever `is_minor`.
    fn tell(&self, events: &[&Event], is_minor: fn(&EventKind) -> bool) -> Vec<String> {
        let is_known = |event: &&&Event| match event.what {
            EventKind::LostFromSight => self.viewer.sees(&event.who),
            _ => self.sees(&event.who),
        };
        let events = without_what_was_countered(events);
        let told = events.iter().filter(is_known).filter_map(|event| Some((*event, self.happening(event)?))).gather();
        // Each roll for initiative may speak for a whole band, so none is merged with another.
        let runs = told.chunk_by(|a, b| a.1 == b.1 && !matches!(a.0.what, EventKind::Initiative { .. }));
        let line = |run: &[(&Event, String)]| match &run[0] {
            (Event { what: EventKind::Initiative { name, side, .. }, .. }, text) => {
                format!("{}: {text}", bold(side.map_or(name.clone(), |side| format!("The {side}"))))
            }
            (Event { what, .. }, text) => {
                let names = compress(run.iter().map(|(event, _)| &event.who.name));
                let is_a_count =
                    matches!(what, EventKind::UsesLeft { .. } | EventKind::SlotsLeft { .. } | EventKind::Slots(_));
                if is_a_count || is_minor(what) {
                    small(format!("{names}: {text}"))
                } else {
                    format!("{}: {text}", bold(names))
                }
            }
        };
        runs.map(line).in_order_of(|line| is_small(line)).collect()
    }

    fn happening(&self, Event { who, what }: &Event) -> Option<String> {
        let knows = self.viewer.knows(who);
        let some_of = |spared| Some(self.names(spared)).filter(|names| !names.is_empty());
        Some(match what {
            EventKind::NothingToDispel => tappable("under no spell that the bot knows of. /spell end ends an area"),
            EventKind::Removed => "out of the fight".to_owned(),
            EventKind::Revealed => "revealed".to_owned(),
            EventKind::Sighted => "in sight".to_owned(),
            EventKind::LostFromSight => "out of sight".to_owned(),
            EventKind::Portrait(true) => "has a new portrait".to_owned(),
            EventKind::Portrait(false) => "has no portrait any more".to_owned(),
            EventKind::Edited { field, new, .. } if field == "hidden" => match new.as_str() {
                "no" => "revealed",
                "yes" => "hidden from the players",
                _ => "hidden until the party sees it",
            }
            .to_owned(),
            EventKind::Edited { field, numeric: true, .. } if !knows => format!("{field} changed"),
            EventKind::Edited { field, old, new, .. } => format!("{field} {old} → {new}"),
            EventKind::Engaged { group, with } => format!("into group {group}, with {}", some_of(with)?),
            EventKind::Disengaged => "out of the mêlée".to_owned(),
            EventKind::Moved { to, feet } => format!("moves {feet} ft to {}", crate::view::cards::status::spot(*to)),
            EventKind::Provokes(threats) => format!("open to an opportunity attack from {}", some_of(threats)?),
            EventKind::Ranked { rank, because: Some(because) } => format!("{rank} rank ({because})"),
            EventKind::Ranked { rank, because: None } => format!("{rank} rank"),
            EventKind::FellForward(fault) => format!("now in the front rank, as {fault}"),
            EventKind::Health { change, health, max } => {
                let now = self.health(who, *health, *max);
                match change {
                    ..0 => format!("{} damage → {now}", change.unsigned_abs()),
                    0 => now,
                    1.. => format!("heals {change} → {now}"),
                }
            }
            EventKind::Regained { by, healed, health, max } => {
                format!("{} heals {healed} → {}", by.to_lowercase(), self.health(who, *health, *max))
            }
            EventKind::UsesLeft { feature, left } if knows => format!("{feature} has {left} left"),
            EventKind::Used { feature, manual: None } => format!("uses {feature}"),
            EventKind::Used { feature, manual: Some(manual) } => format!("uses {feature}. Left to the table: {manual}"),
            EventKind::FollowUp { purpose, by, verdict, working } => {
                let verdict = match verdict {
                    Verdict::Passed => "passes",
                    Verdict::Failed => "fails",
                    Verdict::Hit => "hit",
                    Verdict::Missed => "miss",
                    Verdict::Touched | Verdict::Rolled | Verdict::Unaffected | Verdict::Waiting => "",
                };
                let name =
                    if by.as_ref().is_none_or(|by| self.sees(by)) { &purpose.to_string() } else { "something unseen" };
                dotted([name.to_owned(), verdict.to_owned(), self.working(working, by.as_ref(), who)])
            }
            EventKind::Maximum { change, health, max } => {
                format!("maximum {change:+} → {}", self.health(who, *health, *max))
            }
            EventKind::CantHeal(cause) => format!("regains nothing ({cause})"),
            EventKind::Form(Some(form)) => format!("now in the form of the {form}"),
            EventKind::Form(None) => "back in their own form".to_owned(),
            EventKind::Summoned => "summoned".to_owned(),
            EventKind::Vanished => "gone".to_owned(),
            EventKind::Morale { shock, working, nerve } => {
                let does = match nerve {
                    Nerve::Holds => "keeps its nerve",
                    Nerve::Fled => "flees",
                    Nerve::Surrendered => "surrenders",
                };
                let cause = match shock {
                    Shock::Bloodied => "it is bloodied",
                    Shock::HalfTheSideDown => "half its side is down",
                    Shock::StrongestDown => "the strongest of its side is down",
                };
                dotted([does.to_owned(), format!("morale, as {cause}"), self.working(working, None, who)])
            }
            EventKind::Slots(left) if knows => slots_left(left),
            EventKind::Gained(condition) if let Some(word) = self.adjective_of(condition) => format!("now {word}"),
            EventKind::Gained(condition) if let Some(spell) = self.spell_of(condition) => format!("now has {spell}"),
            EventKind::Lost(condition) if let Some(spell) = self.spell_of(condition) => {
                format!("no longer has {spell}")
            }
            EventKind::Lost(condition) if let Some(word) = self.adjective_of(condition) => format!("less {word}"),
            EventKind::Gained(condition) => format!("now {condition}"),
            EventKind::Lost(condition) => format!("no longer {condition}"),
            EventKind::Unaffected(condition) => format!("can't be {condition}"),
            EventKind::Concentrates(action) => format!("concentrating on {action}"),
            EventKind::Countered(spell) => format!("{spell} is countered"),
            EventKind::Ended(action) => format!("{action} ends"),
            EventKind::Entered(zone) => format!("now inside {zone}"),
            EventKind::Left(zone) => format!("now outside {zone}"),
            EventKind::Rolled { owed, working, passed } => {
                let verdict = if *passed { "passes" } else { "fails" };
                dotted([format!("{verdict} {}", self.owed(owed)), self.working(working, None, who)])
            }
            EventKind::Owes(owed) => format!("has {} to roll", self.owed(owed)),
            EventKind::Due(owed) => format!("roll {}", self.owed(owed)),
            EventKind::Initiative { working, .. } => format!("initiative {}", self.working(working, None, who)),
            EventKind::Recharge { action, face, ready } if knows => {
                format!("{action} {} (d6: {face})", if *ready { "recharges" } else { "does not recharge" })
            }
            EventKind::SlotsLeft { level, left } if knows => slots_left_at(*level, *left),
            EventKind::Slots(_)
            | EventKind::Recharge { .. }
            | EventKind::SlotsLeft { .. }
            | EventKind::UsesLeft { .. } => return None,
            EventKind::HeldBack => "can't make that attack".to_owned(),
            EventKind::Rested => "rested".to_owned(),
            EventKind::Passed => "a hidden turn".to_owned(),
        })
    }

    /// The spell that a condition is named for, which makes its name a noun.
    pub fn spell_of(&self, condition: &Condition) -> Option<&'static str> {
        self.game().book().spells().listed_name(condition.name())
    }

    fn adjective_of(&self, condition: &Condition) -> Option<&'static str> {
        EffectTable::of(self.fight.scene.rules).condition(condition)?.adjective.as_deref()
    }

    pub fn owed(&self, owed: &PendingRoll) -> String {
        match owed {
            PendingRoll::Concentration { dc, .. } => format!("a concentration save (DC {dc})"),
            PendingRoll::Repeat { condition, .. } => format!("a save against being {condition}"),
            PendingRoll::Death => "a death save".to_owned(),
        }
    }
}

impl std::fmt::Display for RollPurpose {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            RollPurpose::Escape(test) => write!(f, "{test} to escape"),
            RollPurpose::SaveToEnd(save, effect) => write!(f, "{save} save to end {effect}"),
            RollPurpose::SaveAgainst(save, spell) => write!(f, "{save} save against {spell}"),
            RollPurpose::Dispelling(condition) => write!(f, "Dispelling {condition}"),
            RollPurpose::StayingConscious {} => f.write_str("staying conscious"),
            RollPurpose::Effect(name) => f.write_str(name),
        }
    }
}

/// A condition that a spell gave, and lost again by being countered, is no news.
fn without_what_was_countered<'e>(events: &[&'e Event]) -> Vec<&'e Event> {
    let mut told: Vec<&Event> = Vec::new();
    for event in events {
        let given = match (&event.what, told.last().map(|last| &last.what)) {
            (EventKind::Lost(lost), Some(EventKind::Countered(_))) => {
                told.iter().rposition(|it| it.who.id == event.who.id && it.what == EventKind::Gained(lost.clone()))
            }
            _ => None,
        };
        match given {
            Some(at) => _ = told.remove(at),
            None => told.push(event),
        }
    }
    told
}
