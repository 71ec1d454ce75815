//! A sheet's numbers, in words.

use itertools::Itertools;

use crate::{
    aim::Tally,
    engine::{CastValues, Game},
    lists::Lean,
    model::{
        Action, ClassLevel, Combatant, InForce, RollValues, Sheet, Skill, Trait,
        effect::{Effect, Pitfall, Property, Refill},
    },
    view::{
        Perspective, bold,
        cards::status,
        count,
        wording::spell::{self, dotted},
    },
};

/// Each field that can be edited, and its value if it has one.
pub fn fields(sheet: &Sheet) -> [(&'static str, Option<String>); 16] {
    let build = sheet.build.as_deref();
    let class =
        |it: &ClassLevel| it.other_subclass.iter().cloned().chain([format!("{} {}", it.name, it.level)]).joined(" ");
    // A class's own features are too many for one line.
    let traits = build.filter(|_| sheet.has_class()).map_or(&sheet.traits, |build| &build.typed.traits);
    let saves = sheet
        .saves
        .iter()
        .filter(|(_, bonus)| **bonus != 0)
        .map(|(save, bonus)| format!("{save} {bonus:+}"))
        .joined(", ");
    let some = |text: String| (!text.is_empty()).then_some(text);
    [
        ("class", some(build.iter().flat_map(|build| &build.classes).map(class).joined(", "))),
        ("species", build.and_then(|build| build.species.clone())),
        ("HP", sheet.hp.map(|hp| hp.to_string())),
        ("AC", sheet.ac.map(|ac| ac.to_string())),
        ("saves", some(saves)),
        ("init", sheet.init.map(|bonus| format!("{bonus:+}"))),
        ("DC", sheet.dc.map(|dc| dc.to_string())),
        ("spell attack", sheet.attack.map(|bonus| format!("{bonus:+}"))),
        ("level", sheet.level.filter(|_| !sheet.has_class()).map(|level| level.to_string())),
        ("size", sheet.size.map(|size| size.to_string())),
        (
            "traits",
            some(
                traits
                    .iter()
                    .map(ToString::to_string)
                    .chain(sheet.features.iter().filter(|_| sheet.cr.is_none()).map(|own| own.name.to_lowercase()))
                    .joined(", "),
            ),
        ),
        ("abilities", some(sheet.abilities.iter().map(|(ability, score)| format!("{ability} {score}")).joined(", "))),
        ("skills", some(sheet.skills.iter().map(|(skill, bonus)| format!("{skill} {bonus:+}")).joined(", "))),
        ("gear", build.and_then(|build| Some(build.gear.as_ref()?.join(", ")))),
        ("notes", some(sheet.notes.join(", "))),
        ("tactics", sheet.tactics.as_ref().map(ToString::to_string)),
    ]
}

pub fn summary(sheet: &Sheet) -> String {
    let fields = fields(sheet).into_iter().filter_map(|(field, value)| match field {
        "class" | "species" | "size" | "traits" => value,
        "abilities" | "skills" | "gear" | "notes" => None,
        _ => Some(format!("{field} {}", value?)),
    });
    dotted(fields.chain([sheet.actions.iter().map(|action| &action.name).joined(", ")]))
}

/// A combatant's sheet, with its wounds and the slots that it has left.
pub fn numbers(combatant: &Combatant) -> String {
    let current = combatant.health.current();
    let wounds = combatant.sheet.hp.filter(|max| current < *max).map(|_| format!("now at {current} HP"));
    let slots = combatant.slots().filter(|_| combatant.spent.slots.iter().any(|spent| *spent > 0));
    let slots = slots.map(|left| spell::slots_left(&left));
    let line = dotted([summary(&combatant.sheet)].into_iter().chain(wounds).chain(slots));
    if line.is_empty() { "No stats.".to_owned() } else { line }
}

/// `Rage 2/3 · slots 4/2 · Fire Breath recharging`.
pub fn left(combatant: &Combatant) -> Option<String> {
    let is_for_rests = |id| combatant.feature(id).is_some_and(|it| it.effect.has(Property::SpentOnShortRests));
    let counters = combatant.counters().filter(|it| it.refill > Refill::Round && it.most > 0 && !is_for_rests(it.id));
    let counters = counters.map(|it| format!("{} {}/{}", it.name, it.left, it.most));
    let slots = combatant.slots().map(|left| spell::slots_left(&left));
    let actions =
        combatant.sheet.actions.iter().filter(|it| it.recharge.is_some()).map(|it| it.recharge_name().as_str());
    let features = combatant.own_features().filter(|it| it.effect.recharge.is_some()).map(|it| &*it.effect.name);
    let recharging = actions
        .chain(features)
        .unique()
        .map(|name| format!("{name} {}", if combatant.spent.actions.contains(name) { "spent" } else { "ready" }));
    Some(dotted(counters.chain(slots).chain(recharging))).filter(|line| !line.is_empty())
}

/// All that there is to know of a combatant, for whoever plays it.
pub fn card_lines(perspective: Perspective, it: &Combatant) -> Vec<String> {
    let sheet = &it.sheet;
    let rating =
        |cr: f32| if cr > 0.0 && cr < 1.0 { format!("CR 1/{}", (1.0 / cr).round()) } else { format!("CR {cr}") };
    let facts = [
        sheet.speed.as_ref().map(|speed| format!("speed {speed}")),
        sheet.cr.map(rating),
        sheet.xp.map(|xp| format!("{xp} XP")),
        (!sheet.abilities.is_empty()).then(|| format!("proficiency {:+}", sheet.proficiency())),
        (!sheet.abilities.is_empty()).then(|| format!("passive Perception {}", sheet.passive(Skill::Perception))),
    ];
    let details =
        fields(sheet).into_iter().filter(|(field, _)| ["abilities", "skills", "gear", "notes"].contains(field));
    let details = details.filter_map(|(field, value)| Some(format!("{}: {}", bold(capital(field)), value?)));
    let defences = sheet
        .traits
        .iter()
        .filter(|own| sheet.has_class() && matches!(own, Trait::Defence(_) | Trait::Proof(_)))
        .joined(", ");
    let head = [
        status::states(perspective, vec![it]).concat(),
        summary(&Sheet { actions: Vec::new(), ..Sheet::clone(sheet) }),
        dotted(facts.into_iter().flatten().chain([defences])),
    ];
    let effects = it.own_features().chain(it.conditions()).filter_map(|own| explain(perspective.game(), own)).unique();
    let manual = sheet.manual.iter().map(|(name, rule)| format!("• {}: left to the GM: {rule}", bold(name)));
    let lines = head.into_iter().chain(details).chain(left(it).map(|left| format!("{}: {left}", bold("Left"))));
    lines
        .chain(whole(perspective.game(), sheet).into_iter().skip(1))
        .chain(effects)
        .chain(manual)
        .filter(|line| !line.is_empty())
        .gather()
}

fn capital(word: &str) -> String {
    word[..1].to_uppercase() + &word[1..]
}

/// What a feature or a condition does, with its owner's numbers.
pub fn explain(game: &dyn Game, it: InForce) -> Option<String> {
    let effect = it.filled_in(RollValues::default());
    let action = it
        .action(RollValues { points: Some(1), slot: effect.slot.or(Some(1)), ..RollValues::default() })
        .ok()
        .flatten();
    let list = |lead: &str, names: &[String]| (!names.is_empty()).then(|| format!("{lead} {}", names.join(", ")));
    let parts = [
        it.counter().map(|own| format!("{} of {} left per {}", own.left, own.most, own.refill)),
        effect.spends.as_ref().map(|spends| format!("costs {spends}")),
        effect.costs_slot.then(|| "costs a slot".to_owned()),
        effect.cost.map(|cost| cost.to_string()),
        effect.offered.then(|| "offered on a roll".to_owned()),
        effect.gives.as_ref().map(|condition| format!("become {condition}")),
        effect.rounds.filter(|rounds| *rounds <= 100).map(|rounds| format!("for {}", count(rounds as usize, "round"))),
        Some(effect.rules.to_string()),
        action.map(|action| action_facts(game, &Action { gm: None, cost: None, ..action })),
        list("attacks with", &effect.strikes.iter().map(ToString::to_string).collect::<Vec<_>>()),
        list("casts", &effect.casts),
        effect.manual.as_ref().map(|manual| format!("left to the table: {manual}")),
    ];
    Some(dotted(parts.into_iter().flatten()))
        .filter(|does| !does.is_empty())
        .map(|does| format!("• {}: {does}", bold(it.title())))
}

fn action_facts(game: &dyn Game, action: &Action) -> String {
    let area = action.area.as_ref().map(|area| spell::shape(area, Tally::of(area)));
    let rolls = spell::challenge(game, action, &CastValues::default(), true).into_iter().chain(spell::effects(action));
    let special =
        action.special.as_ref().map(|it| if it.name.is_empty() { it.rules.to_string() } else { it.name.to_string() });
    let more = [
        action.cost.map(|cost| cost.to_string()),
        action.recharge.map(|face| format!("recharge {face}")),
        action.uses.as_ref().map(ToString::to_string),
        action.spends.as_ref().map(|spends| format!("costs {spends}")),
        action.escape.as_ref().and_then(|escape| escape.dc).map(|dc| format!("escape DC {dc}")),
        special,
        action.gm.as_ref().map(|gm| format!("left to the GM: {gm}")),
    ];
    dotted(area.into_iter().chain(rolls).chain(more.into_iter().flatten()))
}

/// The summary, then a line for each action.
pub fn whole(game: &dyn Game, sheet: &Sheet) -> Vec<String> {
    let action = |action: &Action| format!("{}: {}", bold(&action.name), action_facts(game, action));
    let lists = [("Multiattack", &sheet.multiattack), ("Spells", &sheet.spells)];
    let lists = lists.into_iter().filter(|(_, names)| !names.is_empty());
    let lists = lists.map(|(heading, names)| format!("{}: {}", bold(heading), names.join(", ")));
    let numbers = summary(&Sheet { actions: Vec::new(), ..sheet.clone() });
    [numbers].into_iter().chain(sheet.actions.iter().map(|it| action(it))).chain(lists).gather()
}

/// The names of what a class has given, for the card on which a hero joins.
pub fn abilities(sheet: &Sheet) -> Option<String> {
    let features = sheet.traits.features().map(|feature| feature.id.name()).joined(", ");
    let spells = (!sheet.spells.is_empty()).then(|| format!("\n{}: {}", bold("Spells"), sheet.spells.join(", ")));
    sheet.has_class().then(|| format!("{}: {features}{}", bold("Features"), spells.unwrap_or_default()))
}

/// What a user's own feature will not do, and how to have that done.
pub fn warnings(feature: &Effect) -> Vec<String> {
    let words = |pitfall| match pitfall {
        Pitfall::AlwaysOn => {
            "Its rules hold all the time, used or not. Give it a duration:, or offered:true for one roll."
        }
        Pitfall::UsesNeverSpent => {
            "A d20 rule or a defence spends no uses by itself. Add offered:true, or a duration:."
        }
        Pitfall::OfferedDefence => {
            "A defence or a property is never offered. Write one such as: halve damage taken if fire damage."
        }
        Pitfall::NotReadInPlay => "Scores and base numbers are not changed by it. Use /edit, or a rule such as +2 ac.",
        Pitfall::UsedOnNobody => {
            "Using it has no target, so “other” is nobody. Use on a hit:, or give the condition by hand."
        }
        Pitfall::NothingToEnd => "“Ends” does nothing, as it has no duration:.",
        Pitfall::NoSaveOfItsOwn => {
            "It calls for no save that decides anything. Roll that with /save, and give the condition by hand."
        }
    };
    feature.pitfalls().map(|pitfall| format!("{} {}", bold("Careful:"), words(pitfall))).gather()
}

/// A feature that is nobody's yet.
pub fn rules_of(feature: &Effect) -> String {
    let lasts = feature.rounds.map(|rounds| format!("for {}", count(rounds as usize, "round")));
    dotted([feature.rules.to_string()].into_iter().chain(feature.uses.iter().map(ToString::to_string)).chain(lasts))
}
