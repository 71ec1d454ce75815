//! An actor's weapons, features, spells and gear.

use itertools::Itertools;
use serde_json::Value;

use super::{Actor, Json, activity::Activities, armour, data, text::description};
use crate::{
    import::{
        apps::weapon::item_name,
        clipped,
        draft::{Draft, Talent},
        prose::{self, Passage, Section},
    },
    lists::{Lean, Sorting},
    model::{
        Action, Name,
        effect::{Cost, Refill},
        key,
    },
};

/// A monster's items are read as the passages of a stat block, with the file's own numbers.
pub fn of_monster(actor: &Actor, draft: &mut Draft) {
    if let Some(uses @ 1..) = actor.data.small("resources.legact.max") {
        draft.passage(Section::Legendary, "", &format!("Uses: {uses}."));
    }
    let items = || actor.items.iter().filter(|item| matches!(item.text("type"), "feat" | "weapon"));
    for item in items().take(prose::MAX_PASSAGES + 1) {
        let (name, activities) = (item.text("name"), Activities::of(actor, item));
        let title = key(&clipped(name, Name::MAX));
        if title.starts_with("legendary resistance") && actor.data.is("resources.legres.max")
            || title == "legendary actions"
        {
            continue;
        }
        let (activation, text) = (activation(item, &activities), description(actor, item, &activities));
        let section = match activation.text("type") {
            "bonus" => Section::Bonus,
            "reaction" | "reactiondamage" | "reactionmanual" => Section::Reaction,
            "legendary" => Section::Legendary,
            "lair" => Section::Lair,
            "mythic" => Section::Other,
            "action" if !data(item).words("properties").any(|own| own == "trait") => Section::Action,
            _ if item.text("type") == "weapon" => Section::Action,
            _ => Section::Trait,
        };
        let price = activation.first(&["value", "cost"]).small("").filter(|_| section == Section::Legendary);
        let limits =
            limit(actor, item, &activities).into_iter().chain(price.map(|it| format!(" (Costs {it} Actions)")));
        let mut passage = Passage::new(section, &format!("{name}{}", limits.format("")), &text);
        let (attack, save) = (activities.find(None, &["attack"]), activities.find(None, &["save"]));
        // Only the text tells several saves apart, or says that an attack is another item's.
        let is_in_words = activities.of_sort("save").count() > 1 && prose::has_figures(&passage.text)
            || item.text("type") == "feat"
                && save.is_none()
                && attack.is_some_and(|it| activities.damage(it).is_none())
                && !passage.text.contains("Attack");
        if !is_in_words {
            let follows = |save: &&Value| {
                attack.is_none() || save.text("name").is_empty() || text.contains(" Saving") || text.contains(" saving")
            };
            passage.stated = activities.actions(attack, save.filter(follows), draft);
            let used = [attack, save.filter(follows)];
            let others = activities.all.iter().filter(|it| !used.contains(&Some(*it)) && !prose::has_figures(&text));
            report(name, others, draft);
        }
        draft.stated_passage(passage);
    }
    let listed =
        items().map(|item| data(item).written("description.value").to_lowercase()).filter(|it| it.contains("cast"));
    let listed = listed.take(20).joined(" ");
    for item in actor.items.iter().filter(|item| item.text("type") == "spell") {
        // Its Spellcasting has the limits of those that it lists.
        spell(actor, item, !listed.contains(&item.text("name").to_lowercase()), draft);
    }
}

pub fn of_hero(actor: &Actor, draft: &mut Draft) {
    for item in actor.items {
        let (name, activities) = (item.text("name"), Activities::of(actor, item));
        let (attack, save) = (activities.find(None, &["attack"]), activities.find(None, &["save"]));
        let is_magic = !data(item).text("rarity").is_empty() || !data(item).list("rarities").is_empty();
        match item.text("type") {
            "spell" => spell(actor, item, true, draft),
            "weapon" => {
                activities.actions(attack, None, draft).into_iter().for_each(|action| draft.action(action));
                // A hero's weapon doesn't force its save at every hit, so that is an action of its own.
                let how = save.map(|save| save.text("name")).filter(|how| !how.is_empty()).unwrap_or("save");
                for action in activities.actions(None, save, draft) {
                    draft.action(Action { name: clipped(&format!("{name} ({how})"), Name::MAX), ..action });
                }
                let others = activities.all.iter().filter(|it| ![attack, save].contains(&Some(*it)));
                report(name, others.filter(|it| it.text("name") != "Spellcasting Attack"), draft);
                if attack.is_none() || uses(actor, item, &activities).is_some() {
                    let talent = talent(actor, item, &activities);
                    draft.hero.talents.push(Talent { name: format!("{name:.45} (power)"), ..talent });
                }
            }
            "feat" if draft.knows(name).is_some_and(|(_, it)| !it.rules.is_empty() || it.is_button()) => {
                draft.hero.talents.push(talent(actor, item, &activities));
            }
            "feat" => {
                let actions = activities.actions(attack, save.filter(|_| attack.is_none()), draft);
                draft.hero.talents.push(Talent { actions, ..talent(actor, item, &activities) });
            }
            "equipment" | "consumable" if is_magic && uses(actor, item, &activities).is_some() => {
                let talent = talent(actor, item, &activities);
                draft.hero.talents.extend((!data(item).is("uses.autoDestroy")).then_some(talent));
            }
            _ => {}
        }
        let is_applied = |effect: &&Value| {
            effect.text("type") == "enchantment" && !effect.is("disabled") && !effect.text("origin").is_empty()
        };
        for effect in item
            .list("effects")
            .iter()
            .filter(|_| matches!(item.text("type"), "weapon" | "equipment"))
            .filter(is_applied)
        {
            draft.unread(&format!("{} on {name}", effect.text("name")));
        }
    }
    draft.hero.gear = gear(actor);
}

fn report<'a>(item: &str, activities: impl Iterator<Item = &'a Value>, draft: &mut Draft) {
    for activity in activities.filter(|it| matches!(it.text("type"), "attack" | "save" | "damage" | "heal")) {
        let name = Some(activity.text("name")).filter(|name| !name.is_empty()).unwrap_or(activity.text("type"));
        draft.unread(&format!("{item} ({name})"));
    }
}

fn spell(actor: &Actor, item: &Value, counts_uses: bool, draft: &mut Draft) {
    let activities = Activities::of(actor, item);
    draft.knows_spell(item.text("name"));
    if counts_uses && uses(actor, item, &activities).is_some() {
        draft.hero.talents.push(Talent { is_spell: true, ..talent(actor, item, &activities) });
    }
}

fn activation<'a>(item: &'a Value, activities: &'a Activities) -> &'a Value {
    let own = activities.find(None, &["attack"]).into_iter().chain(&activities.all).map(|it| &it["activation"]);
    own.chain([&data(item)["activation"]]).find(|it| !it.text("type").is_empty()).unwrap_or(&Value::Null)
}

fn talent(actor: &Actor, item: &Value, activities: &Activities) -> Talent {
    let (uses, used) = uses(actor, item, activities).unzip();
    let cost = match activation(item, activities).text("type") {
        "action" => Some(Cost::Action),
        "bonus" => Some(Cost::BonusAction),
        "reaction" => Some(Cost::Reaction),
        _ => None,
    };
    let text = if uses.is_some() { description(actor, item, activities) } else { String::new() };
    Talent { name: item.written("name"), text, uses, used: used.unwrap_or(0), cost, ..Talent::default() }
}

/// The record of an item's uses, which may be on one of its activities.
fn counter<'a>(item: &'a Value, activities: &'a Activities) -> Option<&'a Value> {
    let own = activities.all.iter().filter(|it| it.text("type") != "cast").map(|activity| &activity["uses"]);
    [&data(item)["uses"]].into_iter().chain(own).find(|uses| !matches!(&*uses.written("max"), "" | "0"))
}

/// How many uses it has and when they come back, and how many are spent.
fn uses(actor: &Actor, item: &Value, activities: &Activities) -> Option<((i32, Refill), i32)> {
    let uses = counter(item, activities)?;
    let most = actor.constant(&uses.written("max"), &[]).filter(|most| *most > 0)?;
    let whole = uses.list("recovery").iter().filter(|way| matches!(way.text("type"), "recoverAll" | ""));
    let refill = whole.map(|way| way.text("period")).chain([uses.text("per")]).map(|period| match period {
        "sr" => Refill::ShortRest,
        "turn" => Refill::Turn,
        "turnStart" | "turnEnd" | "round" => Refill::Round,
        _ => Refill::LongRest,
    });
    Some(((most, refill.min()?), uses.small("spent").or(uses.small("value").map(|left| most - left)).unwrap_or(0)))
}

/// As a stat block puts it after the name.
fn limit(actor: &Actor, item: &Value, activities: &Activities) -> Option<String> {
    let mut ways = counter(item, activities).into_iter().flat_map(|uses| uses.list("recovery"));
    let recharge = ways.find(|way| way.text("period") == "recharge").map(|way| way.int("formula").unwrap_or(6));
    match recharge.or(data(item).int("recharge.value")).filter(|face| *face > 0) {
        Some(face) => Some(format!(" (Recharge {face})")),
        None => uses(actor, item, activities).map(|((most, refill), _)| format!(" ({most}/{refill})")),
    }
}

/// Weapons, those with a mastery first; then what is worn; then the rest.
fn gear(actor: &Actor) -> Vec<String> {
    let mastered = actor.words("traits.weaponProf.mastery.value");
    let base = |item: &Value| data(item).first(&["type.baseItem", "baseItem"]).written("");
    let of_type = |sorts: &'static [&str]| actor.items.iter().filter(move |item| sorts.contains(&item.text("type")));
    let weapons = of_type(&["weapon"]).filter(|item| !item.text("name").starts_with("Unarmed"));
    let weapons = weapons.in_order_of(|item| (!mastered.contains(&base(item)), !data(item).is("equipped")));
    let (suit, shield) = (armour::worn(actor, &["light", "medium", "heavy"]), armour::worn(actor, &["shield"]));
    // Whatever it is called, it must count as armour of its weight.
    let kinds = suit.into_iter().chain(shield).map(|item| match (armour::sort(data(item)), &*base(item)) {
        ("shield", _) => "Shield",
        (_, "padded") => "Padded",
        (_, "studded") => "Studded Leather",
        ("light", _) => "Leather",
        (_, "hide") => "Hide",
        (_, "chainshirt") => "Chain Shirt",
        (_, "scalemail") => "Scale Mail",
        (_, "halfplate") => "Half Plate",
        ("medium", _) => "Breastplate",
        (_, "ringmail") => "Ring Mail",
        (_, "splint") => "Splint",
        (_, "plate") => "Plate",
        _ => "Chain Mail",
    });
    let rest = of_type(&["equipment", "consumable", "tool", "container", "backpack", "loot"]).filter_map(|item| {
        let (name, is_worn) = (item_name(item.text("name")), [suit, shield].contains(&Some(item)));
        match armour::sort(data(item)) {
            _ if is_worn => (!data(item).text("rarity").is_empty()).then(|| format!("{name} (worn)")),
            "light" | "medium" | "heavy" | "shield" => Some(format!("{name} (stowed)")),
            _ => Some(name),
        }
    });
    weapons.map(|item| item_name(item.text("name"))).chain(kinds.map(str::to_owned)).chain(rest).gather()
}
