//! What a hit or a failed save does. The text is in lower case.

use super::first_number;
use crate::{
    catalog::{Condition, Spell, Until},
    dice::Expr,
};

const CONDITION: &str = "blinded|charmed|deafened|frightened|grappled|incapacitated|paralyzed|petrified|poisoned|prone|restrained|stunned|unconscious";
const DICE: &str = r"[0-9]+d[0-9]+(?: ?[+-] ?[0-9]+(?:d[0-9]+)?)*";

/// Reads the part of an attack that comes before any save, and says whether that was all of it.
pub fn on_hit(text: &str, with_conditions: bool, action: &mut Spell) -> bool {
    let found = damage(text).filter(|(_, start, _)| !is_delayed(text.split_at(*start).0));
    let rest = text.split_at(found.as_ref().map_or(0, |(_, _, end)| *end)).1;
    action.damage = found.map(|(dice, ..)| dice);
    if !with_conditions {
        return conditions(rest).is_empty() && !pattern!(r"[0-9]d[0-9]").is_match(rest);
    }
    note_effects(rest, action);
    pattern!(r"^[,. ]*(and )?((the target|it) (is|has the) (knocked )?({CONDITION})( condition)?[. ]*)?$")
        .is_match(rest)
}

/// Gives an action the conditions that its text puts on a target outright.
pub fn note_effects(text: &str, action: &mut Spell) {
    let certain = |sentence: &&str| !is_conditional(sentence);
    if let Some(sentence) = text.split(". ").filter(certain).find(|sentence| !conditions(sentence).is_empty()) {
        afflict(sentence, action);
    }
}

/// Reads from a save onwards. Returns the damage, and whether nothing else was said.
pub fn on_failure(text: &str, action: &mut Spell) -> (Option<Expr>, bool) {
    let failure = text.split_once("failure:").map_or(text, |(_, failure)| failure);
    let (mut dice, mut whole, mut settled) = (None, true, false);
    for (index, sentence) in failure.split(". ").map(str::trim).enumerate() {
        let on_failure = pattern!(r"on a fail|that fails|if (it|the save|the saving throw) fails,").is_match(sentence);
        let found = damage(sentence).filter(|(_, start, _)| !is_delayed(sentence.split_at(*start).0));
        let acts = found.is_some() || !conditions(sentence).is_empty();
        if acts && !settled && (index == 0 || on_failure || index == 1 && !is_conditional(sentence)) {
            settled = true;
            dice = found.map(|(dice, ..)| dice);
            afflict(sentence, action);
            whole &= !pattern!(r"\b(if|unless|push|pushed|pulled|speed|can't|curse|cursed|disease|diseased|while)\b")
                .is_match(sentence);
        } else {
            let routine =
                pattern!(r"^(success: half damage\.?$|dc [0-9]+ [a-z]+ saving throw\.?$|$)|can repeat the sav");
            whole &= routine.is_match(sentence);
        }
    }
    action.repeat_save = !action.conditions.is_empty()
        && pattern!(r"repeats? the sav[a-z ]* at the end of each|end of each of its turns, [a-z ]*repeat")
            .is_match(text);
    (dice, whole && settled)
}

fn afflict(sentence: &str, action: &mut Spell) {
    action.conditions = conditions(sentence);
    if action.conditions.is_empty() {
        return;
    }
    let lasts = [
        (pattern!(r"for ([0-9]+) round"), 1),
        (pattern!(r"for ([0-9]+) minute"), 10),
        (pattern!(r"for ([0-9]+) hour"), 600),
    ];
    action.rounds = lasts.iter().find_map(|(time, each)| Some(u32::from(first_number::<u16>(time, sentence)?) * each));
    action.until = pattern!(r"until the (start|end) of (.{{1,40}}?) next turn").captures(sentence).map(|found| {
        let (_, [moment, whose]) = found.extract();
        match (moment, matches!(whose, "its" | "the target's" | "their")) {
            ("start", true) => Until::TargetStart,
            ("start", false) => Until::CasterStart,
            (_, true) => Until::TargetEnd,
            (_, false) => Until::CasterEnd,
        }
    });
}

fn conditions(sentence: &str) -> Vec<Condition> {
    let given = pattern!(
        r"\b(?:be|becomes?|is|are|falls?|knocked|(?:has|have) the)(?: also| magically)? ((?:(?:{CONDITION})(?:,? and |, )?)+)"
    );
    let mut found = Vec::new();
    // What follows `until` or `if` tells when, not what.
    let outright = pattern!(r" (until|unless|if) (it|the target) (is|has|becomes) ").split(sentence).next();
    for list in given.captures_iter(outright.unwrap_or(sentence)).filter_map(|list| list.get(1)) {
        for condition in list.as_str().split([' ', ',']).filter_map(|word| word.parse::<Condition>().ok()) {
            if !condition.is_label() && !found.contains(&condition) {
                found.push(condition);
            }
        }
    }
    found
}

/// A test of size is the usual lead-in, and is left for the GM to overrule.
fn is_conditional(sentence: &str) -> bool {
    let by_size = pattern!(r"^\W*if the target is (a )?([a-z]+ or smaller( creature)?|creature),").is_match(sentence);
    !by_size && pattern!(r"^\W*(if|while|when|until|second failure|failure by|success)\b").is_match(sentence)
}

fn is_delayed(lead: &str) -> bool {
    pattern!(r"\b(until|while|each time|whenever|at the (start|end) of)\b").is_match(lead)
}

pub fn damage_end(text: &str) -> Option<usize> {
    damage(text).map(|(_, _, end)| end)
}

/// The first damage in the text with whatever is added to it outright, and where it starts and ends.
fn damage(text: &str) -> Option<(Expr, usize, usize)> {
    let one = pattern!(r"(?:[0-9]+ ?\(({DICE})\)|\(?({DICE})\)?|\b([0-9]+))(?: ([a-z]+))? damage");
    let joint = pattern!(r"^,? ?(plus|and|\+) $");
    let mut sum: Option<(Expr, usize, usize)> = None;
    let mut passed = 0;
    for found in one.captures_iter(text).take(6) {
        let all = found.get(0)?;
        let dice = found.get(1).or(found.get(2)).or(found.get(3))?.as_str();
        let dice = format!("{dice} {}", found.get(4).map_or("", |kind| kind.as_str())).parse::<Expr>();
        let Some((earlier, start, _)) = &sum else {
            (sum, passed) = (Some((dice.ok()?, all.start(), all.end())), all.end());
            continue;
        };
        let (between, after) = (text.get(passed..all.start())?, text.split_at(all.end()).1);
        // A versatile weapon's other die may stand between its damage and an extra.
        let other_grip = pattern!(r"^ (if|when) (used|wielded) with two hands[a-z ]*?(,| plus|\.|$)").captures(after);
        match (dice.and_then(|dice| earlier.plus(&dice)), other_grip) {
            (_, Some(grip)) if between.ends_with("or ") => passed = all.end() + grip.get(3)?.start(),
            (Ok(more), _) if joint.is_match(between) && !pattern!(r"^ (if|when|to|against|at) ").is_match(after) => {
                (sum, passed) = (Some((more, *start, all.end())), all.end());
            }
            _ => break,
        }
    }
    sum
}
