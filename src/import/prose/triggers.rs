//! Traits that act by themselves, told by their wording and not by their names.

use super::{Passage, Section, action::damage, first_number, limit::Limit, multiattack};
use crate::{
    import::{
        abilities,
        draft::{Draft, note},
    },
    lists::Lean,
    model::{Action, effect::Effect, key},
};

/// Nearer than this, a creature is taken to share the owner's group.
const NEAR: u32 = 10;

/// Makes a feature of a passage with a wording that is known, and says whether it did. `save` is the one that it
/// forces.
pub fn read(passage: &Passage, name: &str, limit: &Limit, save: Option<&Action>, draft: &mut Draft) -> bool {
    let is_passive = matches!(passage.section, Section::Trait | Section::Reaction);
    if !is_passive || save.is_some_and(|action| action.attack.is_some()) || !abilities::are_used_by(draft.game) {
        return false;
    }
    let (text, save) = (passage.lower(), save.filter(|action| action.save.is_some()));
    let Some(mut feature) = limit.feature(name) else { return false };
    let rules = match passage.section {
        Section::Reaction => {
            feature.offered = true;
            let bonus: Option<u8> =
                first_number(pattern!(r"adds \+?([0-9]+) to (?:its|his|her|their) ac against"), &text);
            bonus.map(|bonus| format!("+{bonus} ac{}", if text.contains("melee") { " if melee" } else { "" }))
        }
        _ if regeneration(passage, &text, draft) => return true,
        _ => charge(&text, save.is_some(), draft).or_else(|| match save {
            Some(_) => forced(&text),
            None => unforced(&text, &mut feature),
        }),
    };
    let Some(rules) = rules.and_then(|rules| rules.parse().ok()) else { return false };
    let reach = first_number::<u32>(pattern!(r"within ([0-9]+) f|([0-9]+)-foot"), &text).filter(|feet| *feet > NEAR);
    let beyond = reach.map(|feet| format!("It reaches {feet} ft, and the bot covers only its own group."));
    let action =
        save.map(|save| Action { name: String::new(), area: None, targets: None, range: None, ..save.clone() });
    draft.define(Effect { rules, action: action.map(Box::new), manual: beyond, ..feature });
    true
}

/// Whether a trait's save is forced by an event that the bot can't tell, so that it must not be offered as an action.
pub fn waits_for_something(passage: &Passage) -> bool {
    let text = passage.lower();
    let lead = text.split("saving throw").next().unwrap_or_default();
    passage.section == Section::Trait
        && !super::action::is_an_attack(passage)
        && pattern!(r"\b(?:when|whenever|while|if|that (?:touches|hits|enters|starts|ends))\b").is_match(lead)
}

fn regeneration(passage: &Passage, text: &str, draft: &mut Draft) -> bool {
    let regains = pattern!(
        r"^[a-z ',-]* regains ([0-9]+) hit points at the start of (?:each of )?(?:its|his|her|their) turns?([^.]*)"
    );
    let Some(found) = regains.captures(text) else { return false };
    let Ok(points) = found[1].parse::<u8>() else { return false };
    let is_trollish = text.contains("takes acid or fire damage") && text.contains("dies only");
    draft.stat(if is_trollish { "troll regeneration" } else { "regeneration" }, points);
    let is_plain = pattern!(r"^(?: if [a-z]+ ha[a-z]+ at least 1 hit point)?\.?$")
        .is_match(&text[found.get(2).map_or(0, |it| it.start())..]);
    if !is_trollish && !is_plain {
        let rest =
            passage.text.split_once(". ").filter(|_| found[2].is_empty()).map_or(&*passage.text, |(_, rest)| rest);
        draft.leave(&format!("The limits of {}", passage.title()), Some(&note(rest)));
    }
    true
}

fn charge(text: &str, has_save: bool, draft: &Draft) -> Option<String> {
    let wording = pattern!(
        r"moves at least [0-9]+ f[a-z]+ straight towards? [a-z ]+ and then hits it with ([a-z ]+?) on the same turn"
    );
    let weapon = multiattack::named(&key(&wording.captures(text)?[1]), &draft.sheet)?;
    let when = format!("if charging, with {}", weapon.name.to_lowercase());
    let extra = text.split_once("an extra ").and_then(|(_, extra)| damage::first(extra));
    let rules = extra.map(|extra| format!("+{} damage {when}", extra.dice)).into_iter();
    let rules = rules.chain(has_save.then(|| format!("on a hit: other suffers its action {when}"))).joined("; ");
    Some(rules).filter(|rules| !rules.is_empty())
}

fn forced(text: &str) -> Option<String> {
    let dies = pattern!(
        r"^when [a-z ',-]+ (?:dies|is reduced to 0 hit points|drops to 0 hit points), |^[a-z ',-]+ explodes when it dies"
    );
    let starts = pattern!(
        r"^(?:any|a|each) creature (?:\([^()]*\) )?that starts its turn within|^[a-z]+ saving throw: dc [0-9]+, any creature (?:\([^()]*\) )?that starts its turn in"
    );
    let rules = match () {
        () if dies.is_match(text) => "when it drops: others near suffer its action",
        () if starts.is_match(text) && !text.contains("can see") => {
            "when another starts a turn near it: other suffers its action"
        }
        () => return None,
    };
    Some(rules.to_owned())
}

fn unforced(text: &str, feature: &mut Effect) -> Option<String> {
    if let Some(most) = first_number::<u8>(pattern!(r"takes ([0-9]+) damage or less that would reduce it to 0"), text) {
        return Some(format!("stay at 1 hp if damage at most {most}"));
    }
    if text.contains("within 5 feet of an ally")
        && let Some((_, extra)) = text.split_once("an extra ")
    {
        feature.uses = feature.uses.take().or("1 per turn".parse().ok());
        let when = if text.contains("has advantage") {
            "advantage or ally beside target, not disadvantage"
        } else {
            "ally beside target"
        };
        return Some(format!("+{} damage if weapon, {when}", damage::first(extra)?.dice));
    }
    let rule = |sentence: &str| {
        let dice = damage::first(sentence)?.dice;
        let aura =
            pattern!(r"^at the (start|end) of each of [a-z ',-]+ turns, each creature (?:within|in a) (?:5|10)[ -]f");
        let thorns = pattern!(
            r"^a creature that (?:touches [a-z ',-]+ or )?hits [a-z ',-]+ with a melee attack while within (?:5|10) f"
        );
        match aura.captures(sentence) {
            Some(found) => Some(format!("at the {} of its turn: others near take {dice} damage", &found[1])),
            None => {
                thorns.is_match(sentence).then(|| format!("when hit: other takes {dice} damage if melee, adjacent"))
            }
        }
    };
    Some(text.split(". ").filter_map(rule).joined("; ")).filter(|rules| !rules.is_empty())
}
