//! The state of the fight: the status card and the live tracker.

use itertools::Itertools;

use crate::{
    lists::{Lean, Sorting},
    model::{Combatant, GroupLabel, Nerve, Rank, Settings, Side, Spot, Turn, Viewer, effect::Property},
    view::{
        Card, Choice, MENU_OPTIONS, Menu, Perspective, Press, bold, cards::marks, following, shorten, tappable,
        wording::spell::dotted,
    },
};

/// The tracker's room for the order, the groups and the rest. The sum leaves room for Markdown's escapes.
const ROOM: [usize; 3] = [2400, 1300, 700];

pub fn words(perspective: Perspective) -> Card {
    Card::new(title(perspective)).lines(roster(perspective)).lines(groups(perspective)).lines(rest(perspective))
}

pub fn card(perspective: Perspective, page: u8) -> Card {
    let card = words(perspective);
    if perspective.fight.scene.ended {
        return card;
    }
    let may_move = |c: &Combatant| !matches!(perspective.viewer, Viewer::Player(user) if c.player != Some(user));
    let choices = perspective
        .living()
        .filter(|c| !perspective.fight.has_map() && may_move(c))
        .map(|c| Choice::new(c.id.0, label(perspective, c)))
        .gather();
    let menu = Menu {
        prompt: "Regroup or change rank: pick who moves".into(),
        press: Press::Move,
        choices,
        most: MENU_OPTIONS,
    };
    card.paged(menu, page, Press::Status).button("Picture", Press::Picture).button_if(
        perspective.viewer != Viewer::Gm,
        "GM",
        Press::GmStatus,
    )
}

pub fn tracker(perspective: Perspective) -> Card {
    let mut order = roster(perspective);
    if order.iter().map(String::len).sum::<usize>() > ROOM[0] {
        let current = order.iter().position(|line| line.starts_with('▶'));
        order.rotate_left(current.unwrap_or(0));
    }
    let sections = [order, groups(perspective), rest(perspective)]
        .into_iter()
        .zip(ROOM)
        .flat_map(|(lines, room)| fit(lines, room));
    let card = Card::new(title(perspective)).lines(sections);
    card.button("Picture", Press::Picture).button("GM", Press::GmStatus)
}

pub fn title(perspective: Perspective) -> String {
    let scene = &perspective.fight.scene;
    let name = scene.name.as_deref().unwrap_or("The fight").to_owned();
    let state = match scene.order.now() {
        _ if scene.ended => vec!["over".to_owned()],
        Some(turn) => vec![format!("round {}", scene.order.round), shorten(&whose(perspective, turn), 130)],
        None => Vec::new(),
    };
    dotted([name].into_iter().chain(state))
}

/// The names on a turn.
pub fn whose(perspective: Perspective, turn: &Turn) -> String {
    turn.entry
        .as_ref()
        .map_or_else(|| perspective.list(perspective.fight.members(turn, perspective.viewer)), ToString::to_string)
}

/// Everyone, in the order of turns if there is one.
fn roster(perspective: Perspective) -> Vec<String> {
    let (fight, order) = (perspective.fight, &perspective.fight.scene.order);
    let mut lines = Vec::new();
    for (at, turn) in order.turns.iter().enumerate() {
        let members = fight.members(turn, perspective.viewer);
        if !members.is_empty() || turn.entry.is_some() {
            let mark = if order.is_running() && !fight.scene.ended && at == order.current { "▶ " } else { "" };
            let mut who = turn.entry.as_ref().map_or_else(|| states(perspective, members), |entry| vec![bold(entry)]);
            lines.push(format!("{mark}{} · {}", turn.value, who.remove(0)));
            lines.extend(who.iter().map(|line| following(line)));
        }
    }
    let placed = order.placed();
    let waiting = perspective.living().filter(|c| !placed.contains(&c.id)).in_order_of(|c| c.side);
    let kinds = waiting.chunk_by(|c| (c.side, c.name.split_number().0));
    let mut side = None;
    for ((own, _), members) in &kinds {
        if side.replace(own) != Some(own) {
            lines.push(bold(match own {
                Side::Party => "Party",
                Side::Foes => "Foes",
                Side::Neutral => "Neutral",
            }));
        }
        lines.extend(states(perspective, members.gather()));
    }
    if fight.seen_by(perspective.viewer).next().is_none() {
        lines.push(tappable("Nobody is here yet. Players /join, and the GM can /add monsters."));
    }
    lines
}

/// A line for those who are alike: `▰▰▱ Goblin 5-6 hurt · ▼ prone`.
pub fn states(perspective: Perspective, members: Vec<&Combatant>) -> Vec<String> {
    let alike = members.into_iter().into_group_map_by(|c| (marks::health_bar(perspective, c), state(perspective, c)));
    let alike = alike.into_iter().in_order_of(|(_, members)| members[0].id);
    alike.map(|((bar, state), members)| format!("{bar}{} {state}", bold(perspective.list(members)))).collect()
}

fn state(perspective: Perspective, combatant: &Combatant) -> String {
    let place = combatant.at.map(|at| format!(" at {}", spot(at))).unwrap_or_default();
    let hidden = combatant.hidden.then(|| if combatant.fogged { "out of sight" } else { "hidden" }.to_owned());
    let parts = [perspective.health_of(combatant) + &place, marks::conditions(perspective, combatant)]
        .into_iter()
        .chain(combatant.sheet.beneath.as_ref().map(|beneath| format!("as {}", beneath.form)))
        .chain(used(combatant).filter(|_| combatant.sheet.has_class() && !perspective.fight.scene.ended))
        .chain(owes(perspective, combatant))
        .chain(hidden);
    dotted(parts)
}

/// `used action and bonus action`.
pub fn used(combatant: &Combatant) -> Option<String> {
    let used = combatant.turn.used.iter().joined(" and ");
    (!used.is_empty()).then(|| format!("used their {used}"))
}

/// `owes a save against Fireball, and 2 more`.
pub fn owes(perspective: Perspective, combatant: &Combatant) -> Option<String> {
    let saves = perspective.fight.scene.waiting_saves.iter().filter(|save| save.target == combatant.id);
    let saves = saves.map(|save| format!("a save against {}", save.against));
    let mut rolls = saves.chain(combatant.owed.iter().map(|owed| perspective.owed(owed)));
    let first = rolls.next()?;
    Some(match rolls.count() {
        0 => format!("owes {first}"),
        more => format!("owes {first} and {more} more"),
    })
}

/// `C4`, or `C4 (20 ft up)`.
pub fn spot(Spot { square, height }: Spot) -> String {
    if height == 0 { square.to_string() } else { format!("{square} ({height} ft up)") }
}

/// `A: Alice ⚔ Skeletor`, and who stands alone.
pub fn groups(perspective: Perspective) -> Vec<String> {
    let groups = perspective.fight.groups(perspective.viewer);
    let mut lines = groups.iter().map(|(label, members)| group(perspective, *label, members)).gather();
    let alone =
        perspective.list(perspective.living().filter(|c| c.group.is_none_or(|label| !groups.contains_key(&label))));
    if !groups.is_empty() && !alone.is_empty() {
        lines.push(format!("Alone: {alone}"));
    }
    lines
}

pub fn group(perspective: Perspective, label: GroupLabel, members: &[&Combatant]) -> String {
    let sides = members.iter().copied().in_order_of(|c| c.side).chunk_by(|c| c.side);
    let name = perspective.fight.scene.group_names.get(&label).map(|name| format!(" ({name})")).unwrap_or_default();
    let sides = sides.into_iter().map(|(_, members)| perspective.list(members)).joined(" ⚔ ");
    format!("{}{name}: {sides}", bold(label))
}

/// Ranks behind the front, lasting areas, the fallen, and settings that are not the usual ones.
fn rest(perspective: Perspective) -> Vec<String> {
    let fight = perspective.fight;
    let behind = perspective.living().filter(|c| c.standing.rank != Rank::Front);
    let ranks = behind.into_group_map_by(|c| match c.standing.because {
        Some(because) => format!("Back rank ({because})"),
        None => "Middle rank".to_owned(),
    });
    let mut lines = ranks
        .into_iter()
        .map(|(rank, members)| format!("{rank}: {}", perspective.list(members)))
        .in_order()
        .collect_vec();
    for zone in fight.scene.zones.iter().filter(|zone| fight.shows_zone(zone, perspective.viewer)) {
        let inside = perspective.list(perspective.living().filter(|c| zone.inside.contains(&c.id)));
        let place = zone.placement.as_ref().map(|place| format!(" ({place})")).unwrap_or_default();
        let covers = if inside.is_empty() { " lasts".to_owned() } else { format!(" covers {inside}") };
        lines.push(format!("{}{place}{covers}", bold(&zone.action.name)));
    }
    let fate = |c: &Combatant| match c.history.nerve {
        Nerve::Holds if c.is_hero() => "Dead",
        Nerve::Holds => "Down",
        Nerve::Fled => "Fled",
        Nerve::Surrendered => "Surrendered",
    };
    for heading in ["Dead", "Down", "Fled", "Surrendered"] {
        let fallen = perspective.list(fight.all().filter(|c| c.is_dead() && !c.conjured && fate(c) == heading));
        lines.extend((!fallen.is_empty()).then(|| format!("{heading}: {fallen}")));
    }
    let unusual = settings(fight.scene.settings).into_iter().filter(|own| !settings(Settings::default()).contains(own));
    lines.extend(Some(dotted(unusual.map(|(name, value)| format!("{name}: {value}")))).filter(|line| !line.is_empty()));
    lines
}

pub fn settings(settings: Settings) -> [(&'static str, String); 6] {
    let Settings { spacing, rolls, foe_stats, ranks, monsters, morale } = settings;
    [
        ("spacing", spacing.to_string()),
        ("rolls", rolls.to_string()),
        ("foe_stats", foe_stats.to_string()),
        ("ranks", ranks.to_string()),
        ("monsters", monsters.to_string()),
        ("morale", morale.to_string()),
    ]
}

/// A combatant in a menu: `Skeletor · asleep · group A · hurt`.
pub fn label(perspective: Perspective, combatant: &Combatant) -> String {
    let group = perspective
        .fight
        .group_seen(combatant, perspective.viewer)
        .map(|label| format!("group {label}"))
        .unwrap_or_default();
    let health = Some(perspective.health_of(combatant)).filter(|health| health != "down").unwrap_or_default();
    dotted([combatant.name.to_string(), helplessness(combatant).unwrap_or_default(), group, health])
}

/// What keeps someone from acting, if anything does.
pub fn helplessness(combatant: &Combatant) -> Option<String> {
    if combatant.health.life != crate::model::Life::Up {
        return Some("down".to_owned());
    }
    let stops = |it: &crate::model::InForce| it.effect.has(Property::CantAct) || it.effect.has(Property::LosesTurn);
    let active = combatant.conditions().filter(stops).find_map(|it| it.condition())?;
    let is_asleep = active.ends_on_damage && combatant.effect_table().while_down.as_ref() == Some(&active.condition);
    Some(if is_asleep { "asleep".to_owned() } else { active.condition.to_string() })
}

fn fit(lines: Vec<String>, mut room: usize) -> Vec<String> {
    let total = lines.len();
    let lines =
        lines.into_iter().map(|line| if line.len() > 600 { shorten(&crate::view::plain(&line), 500) } else { line });
    let mut kept =
        lines.take_while(|line| room.checked_sub(line.chars().count()).map(|left| room = left).is_some()).gather();
    if kept.len() < total {
        kept.push(format!("… and {} more in /fight status", total - kept.len()));
    }
    kept
}
