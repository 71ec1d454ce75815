//! Finding combatants from what someone typed: `skel, g2, Goblin 1-3, wolves, group A, party`.

use std::cell::OnceCell;

use itertools::Itertools;

use crate::{
    lists::Lean,
    model::{
        Combatant, CombatantId, GroupLabel, Layout, Name, Refusal, Side, UserId, Viewer, fight::Fight, key, nearest,
        singulars,
    },
};

/// The combatants that one user may name. Whoever they can't see is in no match and no error.
pub struct NameResolver<'a> {
    fight: &'a Fight,
    user: UserId,
    entries: Vec<Entry<'a>>,
    with_dead: bool,
    with_hidden: bool,
    /// The key of each entry's monogram, once one is needed.
    monograms: OnceCell<Vec<String>>,
}

struct Entry<'a> {
    combatant: &'a Combatant,
    key: String,
    /// The key without its number.
    stem: String,
    number: Option<u32>,
}

impl<'a> NameResolver<'a> {
    pub fn new(fight: &'a Fight, user: UserId) -> Self {
        let entries = fight.seen_by(fight.viewer(user)).map(|combatant| {
            let (stem, number) = combatant.name.split_number();
            Entry { combatant, key: combatant.name.key(), stem: key(stem), number }
        });
        NameResolver {
            fight,
            user,
            entries: entries.gather(),
            with_dead: false,
            with_hidden: false,
            monograms: OnceCell::new(),
        }
    }

    /// Lets `goblins` and `all` take in the dead, and the hidden too.
    pub fn with_dead(self) -> Self {
        NameResolver { with_dead: true, ..self.with_hidden() }
    }

    /// Lets them take in the GM's hidden creatures beside those in sight.
    pub fn with_hidden(self) -> Self {
        NameResolver { with_hidden: true, ..self }
    }

    /// Everyone in a list, once each.
    pub fn list(&self, text: &str) -> Result<Vec<CombatantId>, Refusal> {
        Ok(self.sequence(text)?.into_iter().unique().gather())
    }

    /// Everyone in a list, as often as they are named.
    pub fn sequence(&self, text: &str) -> Result<Vec<CombatantId>, Refusal> {
        let ids = self.find_all(self.items(text, &[',', '\n']).into_iter().map(|(item, _)| item))?;
        if ids.is_empty() { Err(Refusal::NobodyNamed) } else { Ok(ids) }
    }

    pub fn one(&self, text: &str) -> Result<CombatantId, Refusal> {
        match self.list(text)?[..] {
            [id] => Ok(id),
            ref ids => Err(self.ambiguous(text, ids)),
        }
    }

    /// Reads `Alice + Skeletor; Bridge: Bob + goblins`.
    pub fn layout(&self, text: &str) -> Result<Layout, Refusal> {
        let items = self.items(text, &[',', '+', '⚔', ':', ';', '\n']);
        let groups = items.split_inclusive(|(_, after)| matches!(after, Some(';' | '\n')));
        groups
            .map(|group| {
                let (name, members) = match group {
                    // `A:` only repeats the label that the status card shows.
                    [(label, Some(':')), members @ ..] if label.len() == 1 => (None, members),
                    [(name, Some(':')), members @ ..] => (Some(name.parse::<Name>()?), members),
                    members => (None, members),
                };
                Ok((name, self.find_all(members.iter().map(|(item, _)| *item))?.into_iter().unique().gather()))
            })
            .collect()
    }

    /// Cuts at separators, except those within somebody's name. Each item comes with the separator after it.
    fn items<'t>(&self, text: &'t str, separators: &[char]) -> Vec<(&'t str, Option<char>)> {
        let awkward: Vec<&str> =
            self.entries.iter().map(|e| e.key.as_str()).filter(|key| key.contains(separators)).gather();
        let mut items = Vec::new();
        let mut rest = text;
        loop {
            let mut ends = rest.match_indices(separators).map(|(at, _)| at).chain([rest.len()]).peekable();
            let first = ends.peek().copied().unwrap_or(0);
            let mut near = ends.take_while(|end| !awkward.is_empty() && *end <= 4 * Name::MAX + 8).gather().into_iter();
            let end = near.rfind(|end| awkward.contains(&key(&rest[..*end]).as_str())).unwrap_or(first);
            let after = rest[end..].chars().next();
            items.push((rest[..end].trim(), after));
            match after {
                Some(separator) => rest = &rest[end + separator.len_utf8()..],
                None => return items,
            }
        }
    }

    fn find_all<'t>(&self, items: impl Iterator<Item = &'t str>) -> Result<Vec<CombatantId>, Refusal> {
        let mut ids: Vec<CombatantId> = Vec::new();
        for item in items.filter(|item| !item.is_empty()) {
            // `goblin 1, 3, 5-6` goes on with the same kind.
            let is_numbers = item.chars().all(|c| c.is_ascii_digit() || c == '-') && self.exact(item).is_none();
            let last = ids.last().and_then(|id| self.fight.find(*id)).map(|c| c.name.split_number());
            match last {
                Some((stem, Some(_))) if is_numbers => ids.extend(self.find(&format!("{stem} {item}"))?),
                _ => ids.extend(self.find(item)?),
            }
            if ids.len() > 2 * crate::model::fight::MAX_COMBATANTS {
                return Err(Refusal::TooManyNames);
            }
        }
        Ok(ids)
    }

    fn exact(&self, item: &str) -> Option<CombatantId> {
        let typed = key(item);
        self.entries.iter().find(|entry| entry.key == typed).map(|entry| entry.combatant.id)
    }

    fn find(&self, item: &str) -> Result<Vec<CombatantId>, Refusal> {
        if let Some(id) = self.exact(item) {
            return Ok(vec![id]);
        }
        let typed = key(item);
        if let Some(mut many) = self.collective(&typed).or(self.range(item)?) {
            many.retain(|c| self.with_dead || !c.is_dead());
            // A word such as `foes` never brings the GM's hidden creatures into a public answer.
            if many.iter().any(|c| !c.hidden) && !self.with_hidden {
                many.retain(|c| !c.hidden);
            }
            let ids: Vec<CombatantId> = many.iter().map(|c| c.id).collect();
            return if ids.is_empty() { Err(Refusal::NobodyIn(item.to_owned())) } else { Ok(ids) };
        }
        match self.shortened(&typed).into_iter().chain(self.labelled(&typed)).unique().gather()[..] {
            [id] => Ok(vec![id]),
            [] => Err(self.unknown(item)),
            ref ids => Err(self.ambiguous(item, ids)),
        }
    }

    fn those(&self, test: impl Fn(&Entry) -> bool) -> Vec<&'a Combatant> {
        self.entries.iter().filter(|entry| test(entry)).map(|entry| entry.combatant).gather()
    }

    fn collective(&self, typed: &str) -> Option<Vec<&'a Combatant>> {
        let side = |side| Some(self.those(|entry| entry.combatant.side == side));
        match typed {
            "all" | "everyone" => Some(self.those(|_| true)),
            "party" | "heroes" => side(Side::Party),
            "foes" | "enemies" => side(Side::Foes),
            "neutral" | "neutrals" => side(Side::Neutral),
            "me" => Some(self.those(|entry| entry.combatant.main && entry.combatant.player == Some(self.user))),
            // No plural ends in a digit, and looking one up is slow.
            _ if typed.ends_with(|c: char| c.is_ascii_digit()) => self.group(typed),
            _ => self.group(typed).or_else(|| self.kind(typed)),
        }
    }

    fn group(&self, typed: &str) -> Option<Vec<&'a Combatant>> {
        let words = typed.strip_prefix("group ");
        let named = self.fight.scene.group_names.iter().find(|(_, name)| name.key() == words.unwrap_or(typed));
        let label = named.map(|(label, _)| *label).or_else(|| words?.parse::<GroupLabel>().ok())?;
        let viewer = self.fight.viewer(self.user);
        self.fight.groups(if viewer == Viewer::Gm { viewer } else { Viewer::Table }).remove(&label)
    }

    /// `goblins`; or, when there are no others, `wolves` for dire wolves and `goblins` for goblin warriors.
    fn kind(&self, typed: &str) -> Option<Vec<&'a Combatant>> {
        let ones = singulars(typed);
        let whole = self.those(|entry| ones.contains(&entry.stem));
        if !whole.is_empty() {
            return Some(whole);
        }
        let only = |fits: &dyn Fn(&str, &str) -> bool| {
            let stems = self.entries.iter().map(|entry| &entry.stem);
            stems.filter(|stem| ones.iter().any(|one| fits(stem, one))).all_equal_value()
        };
        let stem = match only(&|stem, one| stem.ends_with(&format!(" {one}"))) {
            Err(None) => only(&|stem, one| stem.starts_with(&format!("{one} "))),
            found => found,
        };
        let stem = stem.ok()?;
        Some(self.those(|entry| entry.stem == *stem))
    }

    fn range(&self, item: &str) -> Result<Option<Vec<&'a Combatant>>, Refusal> {
        let Some((head, last)) = item.rsplit_once(['-', '–', '—']) else { return Ok(None) };
        let (head, last) = (key(head), key(last));
        let (Some((stem, from)), Some((_, to))) = (split_digits(&head), split_digits(&last)) else { return Ok(None) };
        let kin = self.numbered(stem);
        match kin.iter().map(|entry| &entry.stem).all_equal_value() {
            Err(None) => return Ok(None),
            Err(Some(_)) => return Err(self.ambiguous(item, &kin.iter().map(|entry| entry.combatant.id).collect_vec())),
            Ok(_) => {}
        }
        if let Some(missing) = [from, to].into_iter().find(|end| kin.iter().all(|entry| entry.number != Some(*end))) {
            return Err(self.unknown(&format!("{} {missing}", kin[0].combatant.name.split_number().0)));
        }
        let within = |entry: &&Entry| entry.number.is_some_and(|n| (from.min(to)..=from.max(to)).contains(&n));
        Ok(Some(kin.into_iter().filter(within).map(|entry| entry.combatant).gather()))
    }

    /// The numbered combatants whose kind is `stem`, in full or else cut short.
    fn numbered(&self, stem: &str) -> Vec<&Entry<'a>> {
        let numbered = || self.entries.iter().filter(|entry| entry.number.is_some());
        let mut whole = numbered().filter(|entry| entry.stem == stem).gather();
        if whole.is_empty() {
            let ones = singulars(stem);
            whole = numbered().filter(|entry| ones.contains(&entry.stem)).gather();
        }
        if whole.is_empty() { numbered().filter(|entry| abbreviates(stem, &entry.stem)).gather() } else { whole }
    }

    /// `g2`, `skel`, or `dragon` for the Young Red Dragon.
    fn shortened(&self, typed: &str) -> Vec<CombatantId> {
        if let Some((stem, number)) = split_digits(typed) {
            let kin = self.numbered(stem);
            if !kin.is_empty() {
                return kin.iter().filter(|e| e.number == Some(number)).map(|e| e.combatant.id).gather();
            }
        }
        let starts = self.those(|entry| !typed.is_empty() && entry.key.starts_with(typed));
        let found = if starts.is_empty() { self.those(|entry| abbreviates(typed, &entry.key)) } else { starts };
        found.iter().map(|c| c.id).collect()
    }

    /// Whoever has this on their token in a picture.
    fn labelled(&self, typed: &str) -> Vec<CombatantId> {
        if typed.chars().filter(|c| !c.is_ascii_digit()).count() > 2 {
            return Vec::new();
        }
        let keys = self.monograms.get_or_init(|| {
            let monograms = self.fight.monograms(self.fight.viewer(self.user));
            self.entries.iter().map(|entry| key(&monograms.of(&entry.combatant.name))).collect()
        });
        self.entries.iter().zip(keys).filter(|(_, key)| *key == typed).map(|(entry, _)| entry.combatant.id).gather()
    }

    fn unknown(&self, item: &str) -> Refusal {
        let names = self.entries.iter().map(|entry| &*entry.combatant.name);
        let near = nearest(item, names).filter(|_| !item.ends_with(|c: char| c.is_ascii_digit()));
        Refusal::Unknown { typed: item.to_owned(), near: near.map(str::to_owned) }
    }

    fn ambiguous(&self, item: &str, ids: &[CombatantId]) -> Refusal {
        let names = ids.iter().filter_map(|id| self.fight.find(*id)).map(|c| c.name.clone());
        Refusal::Ambiguous { typed: item.to_owned(), names: names.gather() }
    }
}

/// `gob 12` as `gob` and 12.
fn split_digits(text: &str) -> Option<(&str, u32)> {
    let stem = text.trim_end_matches(|c: char| c.is_ascii_digit());
    Some((stem.trim_end_matches([' ', '#']), text[stem.len()..].parse().ok()?))
}

/// Whether `short` starts a word of `name`, or gives its initials.
pub fn abbreviates(short: &str, name: &str) -> bool {
    let initials = name.split(' ').filter_map(|word| word.chars().next());
    !short.is_empty() && (name.starts_with(short) || name.contains(&format!(" {short}")) || initials.eq(short.chars()))
}
