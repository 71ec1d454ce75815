//! The aim card: the count and why, the groups, and the best legal aims as buttons.

use itertools::Itertools;

use crate::{
    aim::{Aim, Fault},
    engine::{AimOdds, Aiming, Cast, Protection, TargetChoices, legal_slots},
    lists::{Lean, Sorting},
    model::{Combatant, CombatantId, Side, Viewer},
    view::{
        Card, Choice, LABEL, Menu, Perspective, Press, Tone, bold,
        cards::status,
        count, small,
        wording::spell::{self, dotted},
    },
};

/// What the card has to say about the caster's own choice of targets.
pub struct Advice {
    /// Each aim, with its place among the cast's offers.
    pub offers: Vec<(usize, Aim)>,
    /// One for each offer.
    pub aim_odds: Vec<AimOdds>,
    /// Why the named targets won't do, and the offer by which the GM allows them.
    pub fault: Option<(Fault, usize)>,
    pub warnings: Vec<String>,
    pub protection: Option<Protection>,
    pub page: u8,
}

pub fn card(
    perspective: Perspective,
    cast: &Cast,
    aiming: &Aiming,
    target_choices: &TargetChoices,
    advice: &Advice,
) -> Card {
    let mut card = explain(perspective, cast, aiming, target_choices, advice).tone(Tone::Asking);
    for (number, (offer, aim)) in advice.offers.iter().enumerate() {
        let (label, press) = (label(perspective, cast, &aiming.named, aim, number + 1), Press::Aim(cast.id, *offer));
        card = if number == 0 { card.main(label, press) } else { card.button(label, press) };
    }
    if let Some((_, offer)) = advice.fault {
        card = card.button("Allow anyway (GM)", Press::Allow(cast.id, offer));
    }
    card = card.button("Cancel", Press::Cancel(cast.id));
    if let Some((first, _)) = advice.offers.first().filter(|_| cast.action.area.is_some()) {
        card = card.button("Picture", Press::See(cast.id, *first));
    }
    card = card.button_if(perspective.viewer != Viewer::Gm, "GM", Press::GmAim(cast.id));

    let candidates = || target_choices.crowd.candidates().filter_map(|candidate| perspective.fight.find(candidate.id));
    let choice = |c: &Combatant, chosen: &[CombatantId]| Choice {
        chosen: chosen.contains(&c.id),
        ..Choice::new(c.id.0, status::label(perspective, c))
    };
    if cast.action.is_aimed() {
        let choices = candidates().map(|c| choice(c, &aiming.named)).gather();
        let menu = Menu {
            prompt: "Pick targets by hand".into(),
            press: Press::Pick(cast.id, advice.page),
            choices,
            most: crate::view::MENU_OPTIONS,
        };
        card = card.paged(menu, advice.page, |page| Press::Page(cast.id, page));
    }
    if let Some(protection) = advice.protection {
        let chosen = aiming.intent.protect.as_deref().unwrap_or_default();
        let friends = candidates().filter(|c| c.side == side(perspective, cast) && Some(c.id) != cast.caster_id());
        let choices = friends.map(|c| choice(c, chosen)).take(crate::view::MENU_OPTIONS).gather();
        let (prompt, most) = (format!("Protect (up to {})", protection.most), protection.most);
        card = card.with_menu(Menu { prompt, press: Press::Protect(cast.id), choices, most });
    }
    card.menu("Cast at another level", Press::Slot(cast.id), slots(perspective, cast), false)
}

/// The card's text alone.
pub fn explain(
    perspective: Perspective,
    cast: &Cast,
    aiming: &Aiming,
    target_choices: &TargetChoices,
    advice: &Advice,
) -> Card {
    let named = perspective.names_of(&aiming.named);
    let head =
        spell::reach(&cast.action, cast.tally, cast.most_targets()).into_iter().chain([rolls(perspective, cast)]);
    let mut card = Card::new(title(perspective, cast))
        .lines(head.filter(|line| !line.is_empty()))
        .lines(
            perspective
                .game()
                .caster_may_add_targets(&cast.action)
                .then(|| "Pick by hand for more targets, at a penalty.".to_owned()),
        )
        .lines(advice.warnings.iter().map(bold));
    match &advice.fault {
        Some((Fault::TooMany { named: many }, _)) => {
            let step = match perspective.game().gm_may_add_targets(&cast.action) {
                true => "The GM may allow extra targets, at a penalty for each.",
                false => "Choose again.",
            };
            card = card.line(format!("{named}: that is {many}, too many. {step}"))
        }
        Some((Fault::Split(groups), _)) => {
            let groups = groups.iter().joined(" and ");
            card =
                card.line(format!("{named}: that spares people in groups {groups}. Only one group may be partly hit."));
        }
        None => {}
    }
    if cast.action.area.as_ref().is_some_and(|area| !area.chosen) {
        card = card.lines(status::groups(perspective));
    }
    if let Some(Protection { most, free: true, by: Some(by), .. }) =
        advice.protection.filter(|_| aiming.intent.protect.is_none())
    {
        card = card.line(format!("{} will protect as many as {most} of the friends hit.", by.name()));
    }

    let (mut exposed, aims) = (Vec::new(), advice.offers.iter().map(|(_, aim)| aim.targets()).zip(&advice.aim_odds));
    let aims = (1..).zip(aims).filter(|(_, (targets, _))| !targets.is_empty()).gather();
    for (number, (targets, aim_odds)) in &aims {
        card = card.line(format!(
            "{} {}",
            bold(format!("{number}.")),
            describe(perspective, cast, target_choices, targets, aim_odds)
        ));
        exposed.extend(targets.iter().filter(|id| !aim_odds.sheltered.contains(id)));
    }
    if aims.is_empty() && cast.action.is_aimed() {
        card = card.line("No aim stands out. Pick targets from the menu.");
    }
    card.lines(odds(perspective, cast, target_choices, exposed)).lines(spell::notes(&cast.action, &cast.values))
}

pub fn title(perspective: Perspective, cast: &Cast) -> String {
    let name = spell::name(&cast.action, &cast.values);
    cast.caster.as_ref().map_or(format!("Aiming {name}"), |caster| format!("{} aims {name}", perspective.name(caster)))
}

/// `Dex DC 15 for half · 8d6 fire`.
pub fn rolls(perspective: Perspective, cast: &Cast) -> String {
    let open = cast.caster.as_ref().is_none_or(|caster| perspective.viewer.knows(caster));
    let caster = cast.caster_id().and_then(|id| perspective.fight.find(id));
    let feature =
        cast.action.feature.filter(|usage| usage.points.is_none()).and_then(|usage| caster?.feature(usage.id));
    let effects = match feature.is_some_and(|it| it.effect.points && it.effect.heal.is_some()) {
        true => vec!["heals what its target lacks, as far as the points go".to_owned()],
        false => spell::effects(&cast.action),
    };
    dotted(spell::challenge(perspective.game(), &cast.action, &cast.values, open).into_iter().chain(effects))
}

/// The targets' names if they fit in `room`, and else `5 foes, 1 friend`.
pub fn briefly(perspective: Perspective, cast: &Cast, targets: &[CombatantId], room: usize) -> String {
    let counted =
        || sorts(perspective, cast, targets).into_iter().map(|(sort, members)| count(members.len(), sort)).joined(", ");
    Some(perspective.names_of(targets)).filter(|names| names.encode_utf16().count() <= room).unwrap_or_else(counted)
}

fn percent(chance: f64) -> String {
    format!("{:.0}%", chance * 100.0)
}

fn side(perspective: Perspective, cast: &Cast) -> Side {
    cast.caster_id().and_then(|id| perspective.fight.find(id)).map_or(Side::Party, |caster| caster.side)
}

/// The targets as foes, friends and neutrals, leaving out any sort of which there are none.
fn sorts<'a>(
    perspective: Perspective<'a>,
    cast: &Cast,
    targets: &[CombatantId],
) -> Vec<(&'static str, Vec<&'a Combatant>)> {
    let own = side(perspective, cast);
    let sort = |c: &&Combatant| match c.side {
        side if side == own => "friend",
        Side::Neutral => "neutral",
        _ => "foe",
    };
    targets
        .iter()
        .filter_map(|id| perspective.fight.find(*id))
        .into_group_map_by(sort)
        .into_iter()
        .in_order_of(|(sort, _)| *sort)
        .collect()
}

/// `Jace, Dracula (2 foes, about 41 damage); Alice (1 friend, about 18 damage)`.
pub fn describe(
    perspective: Perspective,
    cast: &Cast,
    target_choices: &TargetChoices,
    targets: &[CombatantId],
    aim_odds: &AimOdds,
) -> String {
    let sheltered = &aim_odds.sheltered;
    let exposed = targets.iter().copied().filter(|id| !sheltered.contains(id)).gather();
    let described = sorts(perspective, cast, &exposed).into_iter().map(|(sort, members)| {
        let damage: Option<f64> = members
            .iter()
            .map(|c| target_choices.odds_by_target.get(&c.id).map(|target_odds| target_odds.damage))
            .sum();
        let damage =
            damage.filter(|_| cast.action.damage.is_some()).map(|damage| format!(", about {damage:.0} damage"));
        // What would show as 0% is not worth the room.
        let all = aim_odds.all_drop.filter(|chance| sort == "foe" && *chance > 0.005);
        let all = all.map(|chance| format!(", all drop {}", percent(chance)));
        let figures: String = damage.into_iter().chain(all).collect();
        format!("{} ({}{figures})", perspective.list(members.iter().copied()), count(members.len(), sort))
    });
    described
        .chain((!sheltered.is_empty()).then(|| format!("{} (protected)", perspective.names_of(sheltered))))
        .joined("; ")
}

/// Each target's chances, where the viewer may know them.
pub fn odds(
    perspective: Perspective,
    cast: &Cast,
    target_choices: &TargetChoices,
    targets: Vec<CombatantId>,
) -> Vec<String> {
    let chances = |id: &CombatantId| {
        let target_odds = target_choices.odds_by_target.get(id)?;
        let fails = match (cast.action.attack, cast.action.save) {
            (None, Some(_)) => Some(format!("fails {}", percent(target_odds.fails))),
            (None, None) if target_odds.fails == 1.0 => None,
            _ => Some(format!("is hit {}", percent(target_odds.fails))),
        };
        let drops =
            target_odds.drops.filter(|_| target_odds.damage > 0.0).map(|drops| format!("drops {}", percent(drops)));
        Some((fails.into_iter().chain(drops).joined(", "), *id)).filter(|(text, _)| !text.is_empty())
    };
    let alike = targets.iter().in_order().dedup().filter_map(chances).into_group_map();
    alike
        .into_iter()
        .in_order_of(|(_, ids)| ids[0])
        .map(|(text, ids)| small(format!("{}: {text}", perspective.names_of(&ids))))
        .collect()
}

/// Says who is hit or, for a repair, who else is hit or who is spared.
fn label(perspective: Perspective, cast: &Cast, named: &[CombatantId], aim: &Aim, number: usize) -> String {
    let targets = aim.targets();
    let added = targets.iter().copied().filter(|id| !named.contains(id)).gather();
    let dropped = named.iter().copied().filter(|id| !targets.contains(id)).gather();
    let (lead, whom) = match (&added[..], &dropped[..]) {
        _ if !cast.action.is_aimed() => return "Cast anyway".to_owned(),
        _ if targets.is_empty() => return "Cast on nobody yet".to_owned(),
        ([], []) => ("Cast at ", &targets[..]),
        _ if named.is_empty() && cast.action.darts.is_some() && cast.most_targets() > 1 && targets.len() == 1 => {
            ("All at ", &targets[..])
        }
        _ if named.is_empty() => ("", &targets[..]),
        (added, []) => ("Also hit ", added),
        (_, dropped) => ("Leave out ", dropped),
    };
    let lead = format!("{number}. {lead}");
    format!("{lead}{}", briefly(perspective, cast, whom, LABEL - lead.len()))
}

pub fn slots(perspective: Perspective, cast: &Cast) -> Vec<Choice> {
    let caster = cast.caster_id().and_then(|id| perspective.fight.find(id)).filter(|caster| perspective.knows(caster));
    let usable =
        legal_slots(perspective.fight, cast, caster).into_iter().filter(|level| Some(*level) != cast.values.slot);
    usable.map(|level| Choice::new(level.into(), format!("Level {level}"))).gather()
}
