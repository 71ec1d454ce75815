//! An attack, a forced save or a healing, in the wording of 2014 or of 2024.

pub mod area;
pub mod damage;
pub mod effect;

use super::{Passage, Section, first_number, limit};
use crate::{
    dice::{Expr, Measure},
    games::Tag,
    import::{abilities, clipped, draft::Draft},
    lists::Lean,
    model::{Action, AttackKind, OnSave, Save, Test},
};

const ABILITY: &str = "(str|dex|con|int|wis|cha)[a-z]*";

#[derive(Default)]
pub struct Read {
    /// None, one, or two for a weapon that may be thrown.
    pub actions: Vec<Action>,
    /// A versatile weapon's other damage, which its note gives.
    pub other_grip: Option<Expr>,
}

struct Attack<'a> {
    how: &'a str,
    bonus: Option<i32>,
    is_spell: bool,
    end: usize,
}

struct ForcedSave {
    dc: i32,
    /// The target rolls its best of these.
    abilities: Vec<Save>,
    start: usize,
}

pub fn is_an_attack(passage: &Passage) -> bool {
    attack(&passage.lower()).is_some()
}

pub fn read(passage: &Passage, name: &str, draft: &mut Draft) -> Read {
    let whole = passage.lower();
    // The save to keep down what was swallowed is the swallower's own.
    let text = whole.split_inclusive(". ").take_while(|sentence| !sentence.contains("regurgitate")).collect::<String>();
    let (attack, save) = (attack(&text), forced_save(&text));
    let mut action = Action { name: name.to_owned(), ..Action::default() };
    let (before_save, from_save) = text.split_at(save.as_ref().map_or(text.len(), |save| save.start));
    let (mut other_grip, mut notes) = (None, Vec::new());
    if let Some(attack) = &attack {
        action.magical = attack.is_spell;
        let hit = before_save.get(attack.end..).unwrap_or_default();
        let hit = hit.split_once("hit:").map_or(hit, |(aim, _)| &hit[aim.len()..]);
        let damage = damage::at_once(hit);
        let rest = &hit[damage.as_ref().map_or(0, |damage| damage.span.end)..];
        if let Some(damage::Damage { dice, two_handed, .. }) = damage {
            // As in the built-in tables, a versatile weapon is in both hands unless one holds a shield.
            let (used, other, hands) = match two_handed {
                Some(both) if !draft.sheet.shield => (both, Some(dice), "one hand"),
                both => (dice, both, "two hands"),
            };
            notes.extend(other.as_ref().map(|other| format!("In {hands}: {other}.")));
            (action.damage, other_grip) = (Some(used), other);
            effect::other_damage(rest, &mut action);
        }
        if save.is_none() {
            effect::on_hit(rest, &mut action);
        }
    }
    if let Some(save) = &save {
        saved_against(save, (before_save, from_save), attack.is_some(), &mut action);
    }
    if abilities::are_used_by(draft.game) {
        effect::drain(&text, &mut action);
        if save.is_some() && pattern!(r"succe[^.]*immune to [^.]* 24 hours").is_match(&text) {
            action.tags.push(Tag::ImmuneAfterPass);
        }
    }
    if attack.is_none() && save.is_none() && passage.stated.is_empty() && !unopposed(passage, &text, &mut action) {
        return Read::default();
    }
    notes.extend(limit_in_words(passage).into_iter().chain(remainder(passage, &action)));
    action.gm = Some(clipped(&notes.join(" "), 100)).filter(|note| !note.is_empty());

    let actions = match &attack {
        _ if !passage.stated.is_empty() => {
            passage.stated.iter().map(|own| with_numbers_of(own, &action, other_grip.as_ref())).collect()
        }
        Some(attack) => {
            action.to_hit = draft.worked_out(&format!("{name} to hit"), attack.bonus);
            ways(attack.how, &text, action)
        }
        None => {
            if save.is_some() {
                let aim = text.len() - from_save.len() + from_save.find(". ").unwrap_or(from_save.len());
                area::aim(&text[..aim], &mut action);
            }
            vec![action]
        }
    };
    if attack.is_some()
        && actions
            .iter()
            .any(|action| action.damage.is_none() && damage::terms(before_save).any(|it| it.dice.is_none()))
    {
        draft.fault(name, "Its damage was not understood, so it is left to the GM.");
    }
    if let Some(odd) = pattern!(r"[0-9]d[0-9][0-9 +-]*\)? ([a-z]+) damage").captures_iter(&text).find(|it| {
        crate::dice::DamageType::named(&it[1]).is_none() && !matches!(&it[1], "extra" | "additional" | "more")
    }) {
        draft.fault(name, format!("“{}” is not a damage type, so that damage has none.", clipped(&odd[1], 30)));
    }
    Read { actions, other_grip }
}

fn attack(text: &str) -> Option<Attack<'_>> {
    let labelled = pattern!(
        r"\b(melee or ranged|melee|ranged)( weapon| spell)? attack(?: roll)? ?(?:[:.,] ?([+-] ?[0-9]+|[0-9]+ to hit)?| ([+-][0-9]+))"
    );
    let bonus = |found: regex::Match| found.as_str().trim_end_matches(" to hit").replace(' ', "").parse().ok();
    let found = labelled.captures_iter(text).find_map(|found| {
        let (all, bonus) = (found.get(0)?, found.get(3).or(found.get(4)).and_then(bonus));
        let is_spell = found.get(2).is_some_and(|sort| sort.as_str() == " spell");
        (bonus.is_some() || all.start() == 0).then_some(Attack {
            how: found.get(1)?.as_str(),
            bonus,
            is_spell,
            end: all.end(),
        })
    });
    found.or_else(|| {
        let bare = pattern!(r"^(?:[a-z ]*attack(?: roll)?:? )?([+-] ?[0-9]+) to hit").captures(text)?.get(1)?;
        let how = match (text.contains("reach "), pattern!(r"\branged? ").is_match(text)) {
            (true, true) => "melee or ranged",
            (false, true) => "ranged",
            _ => "melee",
        };
        Some(Attack { how, bonus: bonus(bare), is_spell: false, end: bare.end() })
    })
}

fn forced_save(text: &str) -> Option<ForcedSave> {
    let wordings = pattern!(
        r"\bdc:? ?([0-9]+) \(?{ABILITY}\)?(?: or {ABILITY})? (?:sav(?:e|ing)|st\b)|\b{ABILITY} sav(?:e|ing throw)(?: of| against| with an?)?[:, (]+dc:? ?([0-9]+)"
    );
    let found = wordings.captures(text)?;
    let abilities = [2, 3, 4].into_iter().filter_map(|group| found.get(group)?.as_str().parse().ok()).gather();
    Some(ForcedSave {
        dc: found.get(1).or(found.get(5))?.as_str().parse().ok()?,
        abilities,
        start: found.get(0)?.start(),
    })
}

fn saved_against(save: &ForcedSave, (before, after): (&str, &str), follows_a_hit: bool, action: &mut Action) {
    (action.dc, action.save) = (Some(save.dc), save.abilities.first().copied());
    if save.abilities.len() > 1 {
        action.best_of = save.abilities.iter().copied().map(Test::Save).collect();
    }
    let halves = |text: &str| {
        pattern!(r"half (?:as much|damage|(?:of )?(?:the|that|this) [a-z ]*damage|on a|with a)|for half|save halves")
            .is_match(text)
    };
    let sentence = before.rsplit(". ").next().unwrap_or_default();
    let mut damage = effect::on_failure(after, action);
    if damage.is_some() && halves(after) {
        action.on_save = OnSave::Half;
    } else if damage.is_none()
        && !follows_a_hit
        && let Some(earlier) = damage::at_once(sentence)
    {
        let is_halved = halves(after) || halves(sentence);
        let on_save = if is_halved {
            OnSave::Half
        } else if sentence.contains("unless") {
            OnSave::None
        } else {
            OnSave::Full
        };
        (damage, action.on_save) = (Some(earlier.dice), on_save);
    }
    if follows_a_hit && action.holds_if == Default::default() {
        let size = pattern!(r"if the target is (?:a )?([a-z]+) or smaller").captures(sentence);
        action.holds_if = size.and_then(|it| format!("other is at most {}", &it[1]).parse().ok()).unwrap_or_default();
    }
    *(if follows_a_hit { &mut action.rider } else { &mut action.damage }) = damage;
}

/// Reads healing by touch, or damage to all nearby, and says whether there was either.
fn unopposed(passage: &Passage, text: &str, action: &mut Action) -> bool {
    if passage.section == Section::Trait || pattern!(r"\bdc\b|\bdc[0-9]|\bsav(?:e|ing)\b|to hit|attack").is_match(text)
    {
        return false;
    }
    let heals =
        pattern!(r"touches [^.]*\.[^.]*target[a-z ]* regains [0-9]+ \(([0-9d +-]+)\) hit points").captures(text);
    if let Some(dice) = heals.and_then(|found| Expr::parse_damage(&found[1]).ok()) {
        (action.heal, action.targets) = (Some(dice), Some(1.into()));
        (action.range, action.reach) = (Some(5.into()), Some(5));
        return true;
    }
    let burst = pattern!(r"each creature (?:within|in a) [^.]* takes [0-9]").find(text);
    let Some(burst) = burst.filter(|burst| !pattern!(r"\b(?:if|when)").is_match(&text[..burst.end()])) else {
        return false;
    };
    action.damage = damage::at_once(&text[burst.start()..]).map(|damage| damage.dice);
    area::aim(&text[..burst.end()], action);
    action.damage.is_some() && action.area.is_some()
}

/// An action with the file's own numbers, and whatever else its text says.
fn with_numbers_of(stated: &Action, read: &Action, other_grip: Option<&Expr>) -> Action {
    let suffix = stated.name.strip_suffix(" (ranged)").map_or("", |_| " (ranged)");
    let mut action = Action { name: format!("{}{suffix}", read.name), ..read.clone() };
    let Action { attack, to_hit, reach, range, long_range, area, targets, magical, damage, .. } = stated.clone();
    action =
        Action { attack, to_hit, reach, range, long_range, area, targets, magical: magical || read.magical, ..action };
    if !suffix.is_empty() || other_grip.is_none() || damage.as_ref() != other_grip {
        action.damage = damage.or(action.damage);
    }
    if stated.save.is_some() {
        // Old files give no type to the damage that a save is against.
        let rider = stated.rider.clone().filter(|dice| !dice.types().is_empty() || read.rider.is_none());
        (action.save, action.dc, action.rider) = (stated.save, stated.dc, rider.or(action.rider));
        action.on_save = if read.save.is_some() { read.on_save } else { stated.on_save };
    }
    action
}

fn ways(how: &str, text: &str, action: Action) -> Vec<Action> {
    let reach = first_number::<u16>(pattern!(r"reach:? ?([0-9]+)"), text).map_or(5, |feet| u32::from(feet).max(5));
    let melee = Action { attack: Some(AttackKind::Melee), reach: Some(reach), ..action.clone() };
    let thrown = || match text.split_once(" in melee") {
        Some((_, far)) => damage::at_once(far).map(|damage| damage.dice),
        None => damage::at_once(text).filter(|damage| damage.two_handed.is_some()).map(|damage| damage.dice),
    };
    let ranged = Action {
        attack: Some(AttackKind::Ranged),
        range: first_number::<u16>(pattern!(r"ranged?:? ?\(?([0-9]+)"), text)
            .map(|feet| Measure::from(u32::from(feet))),
        long_range: first_number(pattern!(r"ranged?:? ?\(?[0-9]+(?: ft)? ?/ ?([0-9]+)"), text),
        damage: thrown().or(action.damage.clone()),
        gm: action.gm.clone().filter(|note| !pattern!(r"^In (?:one|two) hands?: [^.]*\.$").is_match(note)),
        ..action
    };
    match how {
        "melee" => vec![melee],
        "ranged" => vec![ranged],
        _ => vec![melee, Action { name: format!("{} (ranged)", ranged.name), ..ranged }],
    }
}

/// What stands in brackets after the name, unless it is a limit that is counted.
fn limit_in_words(passage: &Passage) -> Option<String> {
    let words = passage.name[passage.title().len()..].trim();
    let is_counted = limit::is_limit(words) && limit::Limit::of(passage).is_counted() && !words.contains([';', ',']);
    (!words.is_empty() && !is_counted).then(|| words.to_owned())
}

/// The sentences after the figures that say more than the action's fields can.
fn remainder(passage: &Passage, action: &Action) -> Vec<String> {
    let (written, text) = (passage.text.replace('\n', " "), passage.lower());
    let marks = ["hit:", "failure:", "saving throw"];
    let mark = || marks.iter().find_map(|mark| Some(text.find(mark)? + mark.len()));
    let end = damage::first(&text).filter(|_| action.damage.is_some()).map(|damage| damage.span.end);
    let rest = written[end.or_else(mark).unwrap_or(0)..].trim_start_matches(['.', ',', ' ']);
    let is_read = |(index, sentence): &(usize, &str)| {
        let mut sentence = sentence.to_ascii_lowercase();
        if let Some(rider) = damage::first(&sentence).filter(|it| Some(&it.dice) == action.rider.as_ref()) {
            sentence.replace_range(rider.span, "");
        }
        let is_other_damage = action.instead.is_some() || action.special.is_some() && sentence.starts_with("plus");
        effect::is_routine(&sentence) || *index == 0 && is_other_damage && !sentence.contains(" and ")
    };
    rest.split_inclusive(". ").enumerate().filter(|it| !is_read(it)).map(|(_, it)| it.trim().to_owned()).gather()
}
