//! From `wolves` to `wolf`.

use std::sync::Once;

use itertools::Itertools;
use regex::Regex;

use crate::lists::Lean;

/// Plurals of monsters, which an everyday dictionary lacks.
const MONSTER_RULES: [(&str, &str); 3] = [
    ("(?i)(octop|pegas|succub|incub|homuncul|hippopotam|coloss|saur|^mag)i$", "$1us"),
    ("(?i)(cyclop)e?s$", "$1s"),
    ("(?i)(kelpie|valkyrie|kenku|glabrezu|larva)[se]$", "$1"),
];

/// A name in the singular. In `swarms of rats` and `giant rats (diseased)`, the noun is not the last word.
pub fn singular(name: &str) -> String {
    static TAUGHT: Once = Once::new();
    TAUGHT.call_once(|| {
        for (plural, singular) in MONSTER_RULES {
            pluralizer::add_singular_rule(Regex::new(plural).expect("the pattern is valid"), singular.to_owned());
        }
    });
    let (before, noun, after) = split_at_noun(name);
    format!("{before}{}{after}", pluralizer::pluralize(noun, 1, false))
}

/// The keys that `plural`, itself a key, could be the plural of, likeliest first.
///
/// An invented name takes a plain ending whatever it looks like, so those are offered too.
pub fn singulars(plural: &str) -> Vec<String> {
    let (before, noun, after) = split_at_noun(plural);
    let plain = ["s", "es"].map(|ending| noun.strip_suffix(ending).map(|noun| format!("{before}{noun}{after}")));
    [singular(plural)].into_iter().chain(plain.into_iter().flatten()).filter(|one| one != plural).unique().gather()
}

fn split_at_noun(name: &str) -> (&str, &str, &str) {
    let end = [" of ", " Of ", " ("].iter().filter_map(|word| name.find(word)).min().unwrap_or(name.len());
    let start = name[..end].rfind(' ').map_or(0, |space| space + 1);
    (&name[..start], &name[start..end], &name[end..])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn plurals_become_singular() {
        for (many, one) in [
            ("wolves", "wolf"),
            ("Dire Wolves", "Dire Wolf"),
            ("harpies", "harpy"),
            ("zombies", "zombie"),
            ("giant geese", "giant goose"),
            ("thieves", "thief"),
            ("lizardmen", "lizardman"),
            ("pegasi", "pegasus"),
            ("cyclopes", "cyclops"),
            ("kenkus", "kenku"),
            ("swarms of rats", "swarm of rats"),
            ("giant rats (diseased)", "giant rat (diseased)"),
            ("boss", "boss"),
            ("yeti", "yeti"),
        ] {
            assert_eq!(singular(many), one);
        }
    }

    #[test]
    fn invented_names_take_plain_endings() {
        assert!(singulars("remorhazes").contains(&"remorhaz".to_owned()));
        assert!(singulars("zorblies").contains(&"zorblie".to_owned()));
        assert_eq!(singulars("goblin"), [""; 0]);
    }
}
