//! What a hit or a failed save does besides its damage. The text is in lower case.

use itertools::Itertools;

use super::damage;
use crate::{
    dice::Expr,
    import::prose::first_number,
    lists::Lean,
    model::{Action, Condition, Escape, OtherDamage, Until, effect::Effect},
};

const CONDITION: &str = "blinded|charmed|deafened|frightened|grappled|incapacitated|paralyzed|petrified|poisoned|prone|restrained|stunned|unconscious";
const SIZE: &str = "tiny|small|medium|large|huge";

/// Gives an action the conditions that its text puts on a target outright.
pub fn on_hit(text: &str, action: &mut Action) {
    // A sentence with a save that was not understood must not afflict anyone without one.
    let is_certain = |sentence: &&str| {
        let plain = pattern!(r"escape dc ?[0-9]+").replace_all(sentence, "");
        !is_conditional(sentence) && !pattern!(r"\bdc\b|\bdc[0-9]|\bsav(?:e|ing)\b|fail|succeed").is_match(&plain)
    };
    if let Some(sentence) = text.split(". ").filter(is_certain).find(|sentence| !conditions(sentence).is_empty()) {
        afflict(sentence, text, action);
    }
}

/// Reads from a save onwards, and returns the damage.
pub fn on_failure(text: &str, action: &mut Action) -> Option<Expr> {
    let failure = text.split_once("failure:").map_or(text, |(_, failure)| failure);
    let follows = |(index, sentence): &(usize, &str)| {
        let fails =
            pattern!(r"on a fail|that fails? |if (?:it|the [a-z ]+) fails(?: the sav[a-z ]*)?,").is_match(sentence);
        *index == 0 || fails && !sentence.contains("by 5") || *index == 1 && !is_conditional(sentence)
    };
    let sentences = failure.split(". ").enumerate().filter(follows).map(|(_, sentence)| sentence);
    // What a success brings is not a failure's.
    let failing = |sentence| pattern!(r"[,;]? (?:and )?on a success(?:ful save)?, ").split(sentence).next();
    let sentences = sentences.filter_map(failing).take(3).gather();
    if let Some(sentence) = sentences.iter().find(|sentence| !conditions(sentence).is_empty()) {
        afflict(sentence, text, action);
        let repeats = pattern!(
            r"repeats? (?:the|this|that) sav[a-z ]*,?[a-z ,']* end of (?:each|its|their)|end of each of (?:its|their) turns,[a-z ]* (?:repeat|another)|save ends"
        );
        action.repeat_save = repeats.is_match(text) && !text.contains("second failure");
        let badly = text.split(". ").find(|sentence| pattern!(r"fail[a-z ]* by 5").is_match(sentence));
        action.on_fail_by_5 = badly.map(conditions).unwrap_or_default();
        action.on_fail_by_5.retain(|worse| !action.conditions.contains(worse));
    }
    sentences.into_iter().find_map(damage::at_once).map(|damage| damage.dice)
}

/// Reads what follows an attack's damage for another that replaces it, or adds to it, at times that the bot can tell.
pub fn other_damage(text: &str, action: &mut Action) {
    let Some((dice, span)) = damage::terms(text).next().and_then(|term| Some((term.dice?, term.span))) else { return };
    let (before, after) = (&text[..span.start], text[span.end..].split(['.', ',']).next().unwrap_or_default());
    let when = match after {
        _ if before.ends_with("an extra ") && is_a_charge(before) => Some(size_and_charge(before)),
        _ if !after.starts_with(" if ") => None,
        _ if after.ends_with("had advantage") => Some("advantage".into()),
        _ if after.ends_with("the target is bloodied") => Some("other is bloodied".into()),
        _ if pattern!(r"is bloodied$|half of its hit points or fewer$").is_match(after) => Some("bloodied".into()),
        _ => None,
    };
    let Some(when) = when else { return };
    if before.trim_start_matches([',', ' ', '-']) == "or " {
        action.instead = when.parse().ok().map(|filters| Box::new(OtherDamage { filters, damage: dice }));
    } else if before.ends_with("plus ") || before.ends_with("an extra ") {
        give_rules(&format!("+{dice} damage if {when}"), action);
    }
}

/// Reads the loss of maximum hit points that follows the damage.
pub fn drain(text: &str, action: &mut Action) {
    let drains = pattern!(r"hit point maximum (?:is reduced|decreases) by an amount equal to the ([a-z]+ )?damage");
    if let Some(found) = drains.captures(text) {
        let moment = if action.save.is_some() { "on a failed save" } else { "on a hit" };
        let kind = found.get(1).map_or("", |kind| kind.as_str());
        give_rules(&format!("{moment}: other loses {kind}damage maximum hp"), action);
    }
}

fn give_rules(rules: &str, action: &mut Action) {
    if action.special.is_none() {
        action.special = rules.parse().ok().map(|rules| Box::new(Effect { rules, ..Effect::default() }));
    }
}

/// Whether a sentence, or the end of one, holds nothing but what is read into fields.
pub fn is_routine(sentence: &str) -> bool {
    let usual = pattern!(
        r"(?x)
        on\ a\ (failed\ save|failure) | (or\ )?half\ as\ much(\ damage)?\ on\ a\ success(ful\ (one|save))?
        | success:\ half\ damage(\ only)? | for\ [0-9]+\ (round|minute|hour)s?
        | until\ the\ (start|end)\ of\ [a-z'\ -]+\ next\ turn | escape\ dc\ [0-9]+
        | dc\ [0-9]+\ [a-z]+\ saving\ throw | if\ the\ target\ is\ a\ (({SIZE})\ or\ smaller\ )?creature
        | can\ repeat\ the\ saving\ throw\ at\ the\ end\ of\ each\ of\ its\ turns,\ ending\ the\ effect[a-z\ ]*
        | \b({CONDITION}|conditions?|and|or|an?|the|target|creature|it|is|has|be|become|knocked|must|make|succeed|on|take|taking)\b"
    );
    !usual.replace_all(sentence, "").contains(char::is_alphanumeric)
}

fn afflict(sentence: &str, whole: &str, action: &mut Action) {
    action.conditions = conditions(sentence);
    let lasts = [
        (pattern!(r"for ([0-9]+) round"), 1),
        (pattern!(r"for ([0-9]+) minute"), 10),
        (pattern!(r"for ([0-9]+) hour"), 600),
    ];
    let timed = sentence.replace("for one ", "for 1 ");
    action.rounds = lasts.iter().find_map(|(time, each)| Some(u32::from(first_number::<u16>(time, &timed)?) * each));
    action.until = pattern!(r"until the (start|end) of ([a-z' -]+?) next turn").captures(sentence).map(|found| {
        let (_, [moment, whose]) = found.extract();
        match (moment, matches!(whose, "its" | "the target's" | "their" | "the creature's")) {
            ("start", true) => Until::TargetStart,
            ("start", false) => Until::CasterStart,
            (_, true) => Until::TargetEnd,
            (_, false) => Until::CasterEnd,
        }
    });
    action.ends_on_damage = pattern!(r"(?:until|if) (?:it|the target) takes (?:any )?damage").is_match(sentence);
    action.holds_if = size_and_charge(sentence).parse().unwrap_or_default();

    // One condition may bring others for as long as it lasts.
    let meanwhile = pattern!(
        r"^(?:until (?:this|the) grapple ends|while (?:{CONDITION})(?: in this way)?), | while poisoned in this way"
    );
    let later = whole.split_once(sentence).map_or("", |(_, later)| later);
    let next = later.split(". ").nth(1).filter(|next| meanwhile.is_match(next));
    let more = next.map(conditions).unwrap_or_default();
    action.conditions = action.conditions.drain(..).chain(more).unique().gather();
    let escape = first_number(pattern!(r"escape dc ?([0-9]+)"), whole);
    action.escape = escape.map(|dc| Box::new(Escape { dc: Some(dc), ..Escape::default() }));
}

fn is_a_charge(sentence: &str) -> bool {
    pattern!(r"moved (?:at least )?[0-9]+\+? feet straight").is_match(sentence)
}

/// The filters for whom a sentence applies to.
fn size_and_charge(sentence: &str) -> String {
    let size = pattern!(r"target is (?:a )?({SIZE}) or smaller").captures(sentence);
    let size = size.map(|found| format!("other is at most {}", &found[1]));
    is_a_charge(sentence).then(|| "charging".to_owned()).into_iter().chain(size).joined(", ")
}

fn conditions(sentence: &str) -> Vec<Condition> {
    let given = pattern!(
        r"(?:\b(?:be|becomes?|is|are|falls?|knocked|(?:has|have|gains?) the)(?: also| magically)?|^) ?((?:(?:{CONDITION})(?:,? and |, )?)+)"
    );
    // What follows `until` or `if` tells when, not what.
    let outright = pattern!(r" (?:until|unless|if) (?:it|the [a-z]+) (?:is|has|becomes) ").split(sentence).next();
    let outright = pattern!(r"(?:can't|cannot|no longer) be [a-z]+").replace_all(outright.unwrap_or(sentence), "");
    let lists = given.captures_iter(&outright).filter_map(|list| list.get(1));
    lists.flat_map(|list| list.as_str().split([' ', ','])).filter_map(Condition::known).unique().gather()
}

/// A test of size or of a charge doesn't count, since it becomes a filter.
fn is_conditional(sentence: &str) -> bool {
    let filtered = pattern!(
        r"^\W*if the target is (?:a )?(?:[a-z]+ or smaller(?: creature)?|creature)(?: and the [a-z -]+ moved [^,]*)?,"
    );
    !filtered.is_match(sentence)
        && pattern!(r"^\W*(?:if|while|when|until|second failure|failure by|failure or|success|on a succ)")
            .is_match(sentence)
}
