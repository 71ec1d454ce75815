//! The few letters that stand for a name on its token, and can be typed for it: `Al` for Alice, `G12` for Goblin 12.

use itertools::{Itertools, chain};

use super::names::abbreviates;
use crate::{
    lists::{Lean, ListMap},
    model::{Name, Viewer, fight::Fight, key},
};

/// The letters of each kind of creature that one viewer knows of.
pub struct Monograms(ListMap<String, String>);

/// A name without its number.
struct Kind<'a> {
    stem: &'a str,
    key: String,
    is_numbered: bool,
}

impl Fight {
    /// Those in sight have the same letters for every viewer, and the hidden take what is left.
    pub fn monograms(&self, viewer: Viewer) -> Monograms {
        let mut monograms = Monograms::new(self.seen_by(Viewer::Table).map(|c| &c.name));
        monograms.add(self.seen_by(viewer).map(|c| &c.name));
        monograms
    }
}

impl Monograms {
    pub fn new<'a>(names: impl IntoIterator<Item = &'a Name>) -> Monograms {
        let mut monograms = Monograms(ListMap::new());
        monograms.add(names);
        monograms
    }

    pub fn of(&self, name: &Name) -> String {
        let (stem, number) = name.split_number();
        format!("{}{}", self.0.get(stem).map_or("?", String::as_str), number.iter().format(""))
    }

    /// Where the names allow it, no letters could be short for another name.
    fn add<'a>(&mut self, names: impl IntoIterator<Item = &'a Name>) {
        // Sorted, so that nobody's letters change when the same people regroup.
        let mut stems = ListMap::<&str, bool>::new();
        for (stem, number) in names.into_iter().map(Name::split_number) {
            *stems.get_or_default(stem) |= number.is_some();
        }
        let kinds =
            stems.into_iter().map(|(stem, is_numbered)| Kind { stem, key: key(stem), is_numbered }).collect_vec();
        let mut taken = self.0.values().map(|letters| key(letters)).chain(["me".to_owned()]).gather();
        for kind in kinds.iter().filter(|kind| !self.0.contains_key(kind.stem)).gather() {
            let rivals = || kinds.iter().filter(|it| it.stem != kind.stem && (it.is_numbered || !kind.is_numbered));
            let choices = kind.choices();
            let free = || choices.iter().filter(|letters| !taken.contains(&key(letters)));
            let is_clear = |letters: &&String| {
                let typed = key(letters);
                rivals().all(|rival| !abbreviates(&typed, &rival.key))
            };
            let letters = free().find_or_first(is_clear).unwrap_or(&choices[0]).clone();
            taken.push(key(&letters));
            self.0.insert(kind.stem.to_owned(), letters);
        }
    }
}

impl Kind<'_> {
    /// Best first, and at least one. A number needs room, so it goes with a single letter if it can.
    fn choices(&self) -> Vec<String> {
        // Past Latin, Greek and Cyrillic, the font may lack a letter.
        let in_font = self.stem.chars().all(|c| c < '\u{530}');
        let spelled = if in_font { self.stem.to_owned() } else { deunicode::deunicode(self.stem) };
        let mut letters = spelled.chars().filter(|letter| letter.is_alphanumeric());
        let first = letters.next().unwrap_or('?').to_uppercase().to_string();
        let initials = spelled.split([' ', '-']).filter_map(|word| word.chars().find(|it| it.is_alphanumeric()));
        let pairs = initials.skip(1).chain(letters).map(|second| format!("{first}{second}"));
        chain!(self.is_numbered.then(|| first.clone()), pairs, [first.clone()]).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn letters(names: &str) -> String {
        let names: Vec<Name> = names.split(", ").map(|name| name.parse().unwrap()).collect();
        let monograms = Monograms::new(&names);
        names.iter().map(|name| monograms.of(name)).join(" ")
    }

    #[test]
    fn letters_are_short_for_no_other_name() {
        assert_eq!(letters("Alice, Goblin 12, Sir Aldric, Adult Red Dragon"), "Ai G12 SA AR");
        assert_eq!(letters("Goblin 1, Guard 1, Grog, Dan, Daniel, Merlin"), "Go1 Gu1 Gr Dn Di Mr");
        assert_eq!(letters("孫悟空, Борис"), "SW Бо");
    }
}
