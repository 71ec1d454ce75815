//! The short lines at the head of a stat block.

use crate::{
    dice::DamageType,
    import::{clipped, draft::Draft, number},
    lists::Lean,
    model::{Against, Condition, Defence, Guard, Size, Trait, key},
};

/// Reads `cold; bludgeoning, piercing, and slashing from nonmagical attacks`, or a list of conditions.
pub fn defences(guard: Guard, text: &str, draft: &mut Draft) {
    let field = match guard {
        Guard::Resist => "resistances",
        Guard::Immune | Guard::Absorb => "immunities",
        Guard::Vulnerable => "vulnerabilities",
    };
    let text = clipped(text, 600).to_lowercase().replace("non-magical", "nonmagical");
    for clause in text.split(';').map(str::trim).filter(|clause| !number::is_blank(clause)) {
        let qualifier = pattern!(r"\b(from|that|while|when|made|except|if|in|against)\b|\(").find(clause);
        let (list, qualifier) = clause.split_at(qualifier.map_or(clause.len(), |found| found.start()));
        let magical = match () {
            () if clause.contains("nonmagical") => Some(false),
            () if pattern!(r"^from magic(al)? (weapons|attacks)$").is_match(qualifier) => Some(true),
            () => None,
        };
        let spells = qualifier.starts_with("from spells");
        if spells {
            draft.add(Trait::Defence(Defence { guard, against: Against::Spells, magical: None, points: None }));
        } else if !qualifier.is_empty() && magical.is_none() {
            draft.fault(field, format!("“{}” holds only sometimes, so it is left to the GM.", clipped(clause, 120)));
            continue;
        }
        let items = pattern!(r"[,/&]|\b(and|or|damage|nonmagical)\b").split(list);
        for item in items.map(|item| item.trim_matches([' ', '.'])).filter(|item| !item.is_empty()) {
            match defence(guard, item, magical) {
                Some(found) => draft.add(found),
                None => draft.fault(field, format!("“{}” is not a damage type or a condition.", clipped(item, 40))),
            }
        }
        for metal in ["silver", "adamantine"].into_iter().filter(|metal| qualifier.to_lowercase().contains(metal)) {
            draft.feature(&format!("weak to {metal}"));
        }
        if spells && let Some(rest) = qualifier.strip_prefix("from spells,") {
            defences(guard, rest, draft);
        }
    }
}

fn defence(guard: Guard, item: &str, magical: Option<bool>) -> Option<Trait> {
    let numbered = item.rsplit_once(' ').and_then(|(word, points)| Some((word, Some(points.parse().ok()?))));
    let (word, points) = numbered.unwrap_or((item, None));
    let (against, magical) = match (word, word.parse::<DamageType>()) {
        ("all", _) => (Against::All, magical),
        ("spells", _) => (Against::Spells, None),
        // In `fire, piercing and slashing from nonmagical attacks`, the fire is resisted from any source.
        (_, Ok(kind)) => (Against::Type(kind), magical.filter(|_| kind.is_physical())),
        _ => {
            let condition = word.parse::<Condition>().ok().filter(|known| guard == Guard::Immune && !known.is_label());
            return condition.map(Trait::Proof);
        }
    };
    Some(Trait::Defence(Defence { guard, against, magical, points }))
}

/// Reads `Large monstrosity, neutral good`.
pub fn size_and_kind(text: &str, draft: &mut Draft) {
    let line = key(&clipped(text, 200));
    let words = || line.split([',', '(']).next().unwrap_or_default().split([' ', '.']);
    draft.sheet.size = words().find_map(|word| word.parse::<Size>().ok()).or(draft.sheet.size);
    let kind = |word: &str| word.parse().or(word.trim_end_matches('s').parse()).ok();
    if let Some(kind) = words().filter_map(kind).next_back() {
        let old = draft.sheet.traits.kinds().gather();
        old.iter().for_each(|old| _ = draft.sheet.traits.remove(&old.to_string()));
        draft.add(Trait::Kind(kind));
    }
    if words().any(|word| word == "swarm") {
        draft.feature("swarm");
    }
}
