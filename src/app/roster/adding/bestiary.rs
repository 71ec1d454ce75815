//! The creatures that a user can bring by name: the server's own first, then the game's.

use crate::{
    app::{Answer, Session, library::finding::library_place},
    lists::Sorting,
    model::{Name, NameIndex, Sheet, Side, UserId, Viewer, key, singular, singulars},
    store::{Creature, EntryKind, Index, Listing},
};

const MOST_NEAR: usize = 4;
/// How alike two names must be, from 0 to 1, for one to be offered for the other.
const LEAST_LIKENESS: f64 = 0.65;

pub struct Bestiary {
    shared: Index,
    /// Those of the player whom the creatures are for.
    characters: Index,
    built_in: &'static NameIndex<Sheet>,
    for_gm: bool,
}

impl Bestiary {
    pub async fn open(session: &mut Session, player: Option<UserId>) -> Answer<Bestiary> {
        let characters = match player {
            Some(_) => session.store.index(library_place(session, EntryKind::Creature, player)).await?,
            None => Index::default(),
        };
        let shared = session.store.index(library_place(session, EntryKind::Creature, None)).await?;
        Ok(Bestiary { shared, characters, built_in: session.engine.game().book().monsters(), for_gm: session.is_gm() })
    }

    pub fn knows(&self, name: &str) -> bool {
        self.characters.has(&key(name)) || self.shared_key(name).is_some() || self.built_in.get(name).is_some()
    }

    /// A creature named in full, in the singular or the plural, unless it would tell a player the GM's secrets.
    pub async fn find(&self, session: &mut Session, name: &str) -> Answer<Option<Listing<Creature>>> {
        let shared: Option<Listing<Creature>> = match self.shared_key(name) {
            Some(key) => session.store.entry(library_place(session, EntryKind::Creature, None), Some(&key)).await?,
            None => None,
        };
        // Only foes in sight count, or the answer would betray a hidden one.
        let foes = session.fight().seen_by(Viewer::Table).filter(|c| c.side != Side::Party);
        let is_foe = |name: &str| foes.clone().any(|c| key(c.name.split_number().0) == key(name));
        let built_in = || {
            self.built_in.get(name).map(|(name, sheet)| Listing { name: name.to_owned(), record: sheet.clone().into() })
        };
        Ok(shared.filter(|it| self.for_gm || !it.record.monster && !is_foe(&it.name)).or_else(built_in))
    }

    /// The game's monsters that a name could be a slip for, likeliest first.
    pub fn near_built_in(&self, name: &str) -> Vec<String> {
        near(name, self.built_in.names().map(|name| (key(name), name)))
    }

    /// The same among the server's own, which only a GM may see listed.
    pub fn near_shared(&self, name: &str) -> Vec<String> {
        near(name, self.shared.iter().filter(|_| self.for_gm))
    }

    fn shared_key(&self, name: &str) -> Option<String> {
        let wanted = key(name);
        if self.shared.has(&wanted) {
            Some(wanted)
        } else {
            singulars(&wanted).into_iter().find(|one| self.shared.has(one))
        }
    }
}

/// `names` come with their keys. One is near if it is spelled nearly so, or has all the words that were typed.
fn near<'a>(typed: &str, names: impl Iterator<Item = (impl AsRef<str>, &'a str)>) -> Vec<String> {
    let typed: String = singular(&key(typed)).chars().take(Name::MAX).collect();
    let likeness = |key: &str| {
        let starts_a_word = |word: &str| key.split([' ', '(']).any(|own| own.starts_with(word));
        let has_words = typed.len() >= 3 && typed.split(' ').all(starts_a_word);
        let shorter = typed.len().min(key.len()) as f64 / typed.len().max(key.len()) as f64;
        match has_words {
            true => LEAST_LIKENESS + 0.1 * (shorter + f64::from(key.starts_with(&typed))),
            false if shorter < LEAST_LIKENESS => 0.0,
            false => 1.0 - strsim::osa_distance(&typed, key) as f64 / typed.len().max(key.len()) as f64,
        }
    };
    let scored =
        names.map(|(key, name)| (likeness(key.as_ref()), name)).filter(|(likeness, _)| *likeness >= LEAST_LIKENESS);
    scored.in_order_of(|(score, _)| -(score * 1e9) as i64).take(MOST_NEAR).map(|(_, name)| name.to_owned()).collect()
}
