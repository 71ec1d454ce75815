//! A stat block's attacks: a count with a list of damage, or `2 claws (1d4) and 1 bite (2d6)`.

use itertools::Itertools;

use crate::{
    dice::Expr,
    games::{
        StatBlock,
        adnd::{Routine, routines},
        vocabulary::title_case,
    },
    model::{Action, singular},
};

const DAMAGE: &str = r"(?:[0-9]*d[0-9]+(?: ?[+-] ?[0-9]+\b)?|[0-9]+(?: ?- ?[0-9]+)?(?: ?\+ ?[0-9]+\b)?)";

pub fn read(attacks: Option<&str>, damage: Option<&str>, block: &mut StatBlock) {
    let attacks = attacks.unwrap_or_default().to_lowercase();
    if damage.is_none() && named(&attacks, block) {
        return;
    }
    // With no line for damage, it follows the count in brackets, or stands in its place.
    let counted = pattern!(r"^([0-9]{{1,2}}) ?\((.*)\)$").captures(&attacks).filter(|_| damage.is_none());
    let (count, damage) = match (&counted, damage) {
        (Some(found), _) => (&found[1], found[2].to_owned()),
        (None, Some(damage)) => (attacks.as_str(), damage.to_lowercase()),
        (None, None) if attacks.parse::<u8>().is_ok() => (attacks.as_str(), "not given".to_owned()),
        (None, None) => ("", attacks.clone()),
    };
    if matches!(damage.trim(), "" | "nil" | "none" | "0" | "-") {
        return;
    }
    let Some(Routine(mut damages)) = listed(&damage, block) else { return };
    let number = pattern!("^[0-9]{{1,2}}$").find(count.trim()).and_then(|it| it.as_str().parse::<usize>().ok());
    match (number, &damages[..]) {
        (Some(number @ 2..=Routine::MOST), [only]) => damages = vec![only.clone(); number],
        (Some(number), _) if number == damages.len() => {}
        _ if count.is_empty() => {}
        _ => block.unread.push(format!("attacks {count}")),
    }
    routines::arm(&mut block.sheet, &Routine(damages));
}

/// `1-6/1-6/2-8 + poison or by weapon`. What is not a damage is reported.
fn listed(text: &str, block: &mut StatBlock) -> Option<Routine> {
    let (first, others) = text.split_once(" or ").map_or((text, None), |(first, rest)| (first, Some(rest)));
    block.unread.extend(others.map(|others| format!("damage {others}")));
    let mut damages = Vec::new();
    for part in first.split('/').map(str::trim) {
        let found = pattern!(r"^({DAMAGE})(?: ?\(? ?[x×] ?([0-9]+) ?\)?)?(.*)$").captures(part);
        let rest = found.as_ref().map_or(part, |found| &found[3]).trim_matches([' ', '+', '.', '(', ')']);
        block.unread.extend((!rest.is_empty() && rest != "each").then(|| format!("damage {rest}")));
        damages.extend(found.map(|it| format!("{} (x{})", &it[1], it.get(2).map_or("1", |times| times.as_str()))));
    }
    let routine = (!damages.is_empty()).then(|| damages.join("/").parse::<Routine>())?;
    routine.map_err(|why| block.faults.push(("damage".to_owned(), why.to_string()))).ok()
}

/// Whether the text names its attacks. Those after an “or” are not part of the routine.
fn named(text: &str, block: &mut StatBlock) -> bool {
    let attack = pattern!(r"(?:\b([0-9]{{1,2}}) )?([a-z][a-z -]{{0,30}}?) ?\(({DAMAGE})([^)]*)\)");
    let (mut routine, mut others, mut read_to) = (Vec::<(usize, Action)>::new(), Vec::new(), 0);
    for found in attack.captures_iter(text).take(Routine::MOST) {
        let (whole, words) = (found.get_match(), pattern!(r"^(?:and|or|plus) ").replace(found[2].trim(), ""));
        let is_other =
            !others.is_empty() || format!("{}{}", &text[read_to..whole.start()], &found[2]).split(' ').contains(&"or");
        read_to = whole.end();
        let (times, name) =
            (found.get(1).and_then(|it| it.as_str().parse().ok()).unwrap_or(1), title_case(&singular(&words)));
        let typed = Expr::parse_damage(&format!("{}{}", &found[3], found[4].replace("blunt", "bludgeoning")));
        let rest = found[4].trim_matches([' ', '+', '&']);
        let is_read = typed.is_ok() && !found[4].trim_start().starts_with('+');
        block.unread.extend((!is_read && !rest.is_empty()).then(|| format!("{name}: {rest}")));
        match typed.ok().filter(|_| is_read).map_or_else(|| Expr::parse_damage(&found[3]), Ok) {
            Ok(damage) if is_other => others.push(routines::melee(&name, Some(damage))),
            Ok(damage) => routine.push((times, routines::melee(&name, Some(damage)))),
            Err(why) => block.faults.push((name, why.to_string())),
        }
    }
    let rest = text[read_to..].trim_matches([' ', ',', '.']);
    block.unread.extend((read_to > 0 && !rest.is_empty()).then(|| format!("attacks {rest}")));
    routines::arm_with(&mut block.sheet, routine);
    block.sheet.actions.extend(others.into_iter().map(Into::into));
    read_to > 0
}
