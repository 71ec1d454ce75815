//! Reading what `/add` is asked for: `3 goblins, an ogre and 1d4 wolves`.

use std::sync::LazyLock;

use regex::Regex;

use crate::{
    dice::{Expr, NUMBER_WORDS},
    lists::Lean,
    model::{MAX_COMBATANTS, Name, Refusal, singular},
    refuse,
};

const TENS: [&str; 8] = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"];
/// Each with its number, if it has one.
const PHRASES: [(&str, Option<u32>); 14] = [
    ("half a dozen", Some(6)),
    ("two dozen", Some(24)),
    ("a dozen", Some(12)),
    ("dozen", Some(12)),
    ("a hundred", Some(100)),
    ("one hundred", Some(100)),
    ("a pair of", Some(2)),
    ("pair of", Some(2)),
    ("a couple of", Some(2)),
    ("a couple", Some(2)),
    ("a few", None),
    ("some", None),
    ("several", None),
    ("many", None),
];
const AMOUNT: &str = r"\d+(?:\s*[-–]\s*|\s+to\s+)\d+|-?\d+|\d*d\d+(?:\s*[+-]\s*(?:\d*d)?\d+)*";
/// Room for the longest name in any script, and its count.
const LONGEST_ITEM: usize = 4 * Name::MAX + 40;

static SEPARATOR: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\s*[,;]\s*(?:and\s|&)?\s*|\s+(?:and|plus|with)\s+|\s*[&+]\s*|\s+/\s+|\b/\b"));
static LEADING: LazyLock<Regex> = LazyLock::new(|| pattern(&format!(r"^({AMOUNT})(?:\s*[x×]\s+|\s*×|\s+)([^+\s].*)$")));
static TRAILING: LazyLock<Regex> = LazyLock::new(|| pattern(&format!(r"^(.+?)\s+[x×]\s*({AMOUNT})$")));
static BRACKETED: LazyLock<Regex> = LazyLock::new(|| pattern(&format!(r"^(.+?)\s*\([x×]?\s*({AMOUNT})\)$")));
static NEXT_COUNT: LazyLock<Regex> = LazyLock::new(|| pattern(r"\s(?:\d+x?|\d*d\d+(?:[+-]\d+)?)\s+[a-z]"));
static BARE: LazyLock<Regex> = LazyLock::new(|| pattern(&format!("^(?:{AMOUNT})$")));

/// One kind of creature in the list.
#[derive(Debug, PartialEq)]
pub struct Item<'a> {
    pub count: Count,
    pub name: &'a str,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Count {
    Unsaid,
    /// `a`, `an` or `the`.
    Article,
    Exactly(u32),
    Rolled(Expr),
}

/// Cuts a list into items. `is_known` tells the names that bring stats, which are never cut.
pub fn read<'a>(text: &'a str, is_known: &dyn Fn(&str) -> bool) -> Result<Vec<Item<'a>>, Refusal> {
    let (reader, text) = (Reader { is_known }, text.trim());
    let cuts = SEPARATOR.find_iter(text).map(|cut| cut.range()).chain(std::iter::once(text.len()..text.len())).gather();
    if cuts.len() > 2 * MAX_COMBATANTS {
        return Err(Refusal::Full);
    }
    // Where the known name that starts here ends, if one does: the index of the cut after it.
    let known_from = |start: usize, first: usize| {
        let within = (first..cuts.len()).take_while(|at| cuts[*at].start - start <= LONGEST_ITEM).take(6);
        within.filter(|at| reader.item(&text[start..cuts[*at].start]).is_ok_and(|item| is_known(item.name))).last()
    };
    let (mut items, mut start, mut at) = (Vec::new(), 0, 0);
    while at < cuts.len() {
        at = known_from(start, at).unwrap_or(at);
        let (cut, left) = (&cuts[at], text[start..cuts[at].start].trim());
        at += 1;
        let ends_item = at == cuts.len() || left.is_empty() || text[cut.clone()].contains([',', ';']) || {
            let end = known_from(cut.end, at).unwrap_or(at);
            let (joint, right) = (text[cut.clone()].trim(), text[cut.end..cuts[end].start].trim());
            match joint == "/" || joint.eq_ignore_ascii_case("with") {
                true => reader.go_together(left, right),
                false => reader.are_apart(left, right),
            }
        };
        if ends_item {
            for piece in reader.run_together(left).into_iter().filter(|piece| !piece.is_empty()) {
                items.push(reader.item(piece)?);
            }
            start = cut.end;
        }
    }
    if items.is_empty() { Err(Refusal::NobodyNamed) } else { Ok(items) }
}

/// Whether a name might have been meant as a list.
pub fn has_separator(name: &str) -> bool {
    SEPARATOR.find_iter(name).any(|cut| name[cut.end()..].starts_with(char::is_alphabetic))
}

struct Reader<'a> {
    is_known: &'a dyn Fn(&str) -> bool,
}

impl Reader<'_> {
    /// Whether the words round an `and`, `&` or `+` are two items, as against one name like `Jekyll and Hyde`.
    fn are_apart(&self, left: &str, right: &str) -> bool {
        if right.is_empty() {
            return true;
        }
        // The plus of `1d4+1 kobolds` or of `Sword +1`.
        if BARE.is_match(left) || BARE.is_match(right) {
            return false;
        }
        let (Ok(first), Ok(second)) = (self.item(left), self.item(right)) else { return true };
        let [first_is_known, second_is_known] = [first.name, second.name].map(self.is_known);
        let is_title =
            [left, right].iter().all(|words| words.trim_start_matches("the ").starts_with(char::is_uppercase));
        second.count != Count::Unsaid
            || first.count != Count::Unsaid
                && (first_is_known || first.count == Count::Article || is_plural(first.name))
            || first_is_known && second_is_known
            || (first_is_known || second_is_known) && !is_title
    }

    /// Whether the words round a `with` or a `/` are two items. `an ogre with a club` and `Girl with a Cat` are not.
    fn go_together(&self, left: &str, right: &str) -> bool {
        let (Ok(first), Ok(second)) = (self.item(left), self.item(right)) else { return true };
        let is_a_creature = !BARE.is_match(left) && (first.count != Count::Unsaid || (self.is_known)(first.name));
        is_a_creature && ((self.is_known)(second.name) || matches!(second.count, Count::Exactly(_) | Count::Rolled(_)))
    }

    /// The items of `3 goblins 2 wolves`. Unless each is plainly a kind of creature, the text is one item.
    fn run_together<'t>(&self, text: &'t str) -> Vec<&'t str> {
        let starts = NEXT_COUNT.find_iter(text).map(|found| found.start());
        let cuts = std::iter::once(0).chain(starts).chain([text.len()]).gather();
        let pieces = cuts.windows(2).map(|cut| text[cut[0]..cut[1]].trim()).gather();
        let is_kind = |piece: &&str| self.item(piece).is_ok_and(|it| (self.is_known)(it.name) || is_plural(it.name));
        let is_one = || self.item(text).is_ok_and(|whole| (self.is_known)(whole.name));
        if pieces.len() > 1 && !is_one() && pieces.iter().all(is_kind) { pieces } else { vec![text] }
    }

    fn item<'t>(&self, text: &'t str) -> Result<Item<'t>, Refusal> {
        let (leading, name) = self.counted(text, |text| self.leading(text))?;
        let has_another = |word| after(name, word).is_some_and(|rest| !matches!(self.leading(rest), Ok(None)));
        if leading != Count::Unsaid && ["to", "or"].into_iter().any(has_another) {
            refuse!("How many is “{text}”? Give a number, dice or a range in digits: 3 goblins, 2-4 goblins.");
        }
        let (trailing, name) = self.counted(name, |text| self.trailing(text))?;
        match (leading, trailing) {
            (count, Count::Unsaid) | (Count::Unsaid | Count::Article, count) => Ok(Item { count, name }),
            _ => refuse!("“{text}” says how many twice. Give one number, as in 3 goblins."),
        }
    }

    fn counted<'t>(&self, text: &'t str, split: impl Fn(&'t str) -> Split<'t>) -> Result<(Count, &'t str), Refusal> {
        let split = if (self.is_known)(text) { None } else { split(text)? };
        Ok(split.unwrap_or((Count::Unsaid, text)))
    }

    /// `goblin x6`, or `goblin (6)`.
    fn trailing<'t>(&self, text: &'t str) -> Split<'t> {
        let bracketed = || BRACKETED.captures(text).filter(|found| (self.is_known)(&found[1]));
        let found = TRAILING.captures(text).or_else(bracketed).map(|found| found.extract());
        found.map(|(_, [name, count])| Ok((amount(count)?, name))).transpose()
    }

    fn leading<'t>(&self, text: &'t str) -> Split<'t> {
        if let Some((_, [amount, name])) = LEADING.captures(text).map(|found| found.extract()) {
            return Ok(Some((self::amount(amount)?, name)));
        }
        // `One Eye` and `Seven of Nine` are names, so a word counts only what is plainly a kind of creature.
        let is_kind = |name: &str, count| match count {
            _ if (self.is_known)(name) => true,
            Some(1) => name.starts_with(char::is_lowercase),
            _ => is_plural(name) || name.starts_with(char::is_lowercase) && !name.starts_with("of "),
        };
        let spelled = PHRASES.iter().find_map(|(phrase, count)| Some((*count, after(text, phrase)?)));
        match spelled.or_else(|| number_word(text).map(|(count, name)| (Some(count), name))) {
            Some((Some(count), name)) if is_kind(name, Some(count)) => Ok(Some((Count::Exactly(count), name))),
            Some((None, name)) if is_plural(name) => {
                refuse!("How many is “{text}”? Give a number or dice: 3 {name}, 1d4 {name}.")
            }
            _ => {
                let one = after(text, "a").or(after(text, "an")).filter(|name| is_kind(name, Some(1)));
                let the = after(text, "the").filter(|name| (self.is_known)(name) && text.starts_with('t'));
                Ok(one.or(the).map(|name| (Count::Article, name)))
            }
        }
    }
}

/// A count and the name beside it, if there is a count.
type Split<'t> = Result<Option<(Count, &'t str)>, Refusal>;

fn amount(text: &str) -> Result<Count, Refusal> {
    match text.parse() {
        _ if text.contains(['d', 'D']) => Ok(Count::Rolled(text.parse()?)),
        _ if text.starts_with(|c: char| c.is_ascii_digit()) && text.contains(['-', '–', ' ']) => {
            let range = Expr::parse_damage(text).ok().filter(|dice| dice.constant().is_none());
            range.map_or_else(
                || refuse!("“{text}” is no range that dice give. Write dice, such as 1d4+1."),
                |it| Ok(Count::Rolled(it)),
            )
        }
        Ok(count @ 1..) => Ok(Count::Exactly(count)),
        Err(_) if !text.starts_with('-') => Err(Refusal::Full),
        _ => refuse!("{text} is not a number of creatures. Give 1 or more."),
    }
}

/// `three` or `twenty-five`, and the words after it.
fn number_word(text: &str) -> Option<(u32, &str)> {
    let unit = |text, words: &[&str]| (1..).zip(words).find_map(|(value, word)| Some((value, after(text, word)?)));
    let tens = (20..).step_by(10).zip(TENS).find_map(|(value, word)| {
        let rest = text.split_at_checked(word.len()).filter(|(head, _)| head.eq_ignore_ascii_case(word))?.1;
        Some((value, rest.strip_prefix([' ', '-'])?.trim_start()))
    });
    match tens {
        Some((tens, rest)) => {
            Some(unit(rest, &NUMBER_WORDS[1..=9]).map_or((tens, rest), |(units, rest)| (tens + units, rest)))
        }
        None => unit(text, &NUMBER_WORDS[1..=19]),
    }
}

/// What follows some opening words.
fn after<'t>(text: &'t str, words: &str) -> Option<&'t str> {
    let (_, rest) = text.split_at_checked(words.len()).filter(|(head, _)| head.eq_ignore_ascii_case(words))?;
    Some(rest.strip_prefix(' ')?.trim_start())
}

fn is_plural(name: &str) -> bool {
    singular(name) != name
}

fn pattern(text: &str) -> Regex {
    Regex::new(&format!("(?i){}", text.replace(r"\d", "[0-9]"))).expect("the pattern is valid")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::NameIndex;

    fn items(text: &str) -> Result<String, Refusal> {
        let names =
            ["Goblin", "Wolf", "Ogre", "Cat", "Salt and Pepper", "Bob, the Bold", "40 Thieves", "Swarm of Rats"];
        let known: NameIndex<()> = names.into_iter().map(|name| (name.to_owned(), ())).collect();
        let show = |Item { count, name }| match count {
            Count::Unsaid => name.to_owned(),
            Count::Article => format!("a:{name}"),
            Count::Exactly(count) => format!("{count}:{name}"),
            Count::Rolled(dice) => format!("{dice}:{name}"),
        };
        Ok(read(text, &|name| known.get(name).is_some())?.into_iter().map(show).joined(" | "))
    }

    #[test]
    fn lists_are_read_as_people_write_them() {
        for (text, meant) in [
            ("3 goblins and a wolf", "3:goblins | a:wolf"),
            ("goblin & wolf+ogre", "goblin | wolf | ogre"),
            ("Goblin And Wolf", "Goblin | Wolf"),
            ("two wolves, an ogre, and the goblin,", "2:wolves | a:ogre | a:goblin"),
            ("1d4+1 kobolds + 2d6 + 3 swarms of rats", "1d4+1:kobolds | 2d6+3:swarms of rats"),
            ("6x goblin; wolf x2 and ogre × d4", "6:goblin | 2:wolf | 1d4:ogre"),
            ("twenty-five goblins and a dozen orcs and a pair of wolves", "25:goblins | 12:orcs | 2:wolves"),
            ("3 thugs and Boss", "3:thugs | Boss"),
            ("goblin and bugbeer", "goblin | bugbeer"),
            ("ogre and salt and pepper and 2 Bob, the Bold", "ogre | salt and pepper | 2:Bob, the Bold"),
            ("3 goblins 2 wolves 1d4 rats", "3:goblins | 2:wolves | 1d4:rats"),
            ("ogre 1 cat, 2 level 3 fighters", "ogre | 1:cat | 2:level 3 fighters"),
            ("3 xorn", "3:xorn"),
            ("2 knights with 4 squires", "2:knights | 4:squires"),
            ("1-4 goblins and 2 to 8 wolves; ogre (3)", "1d4:goblins | 2d4:wolves | 3:ogre"),
            ("three goblins with an ogre / 2 wolves", "3:goblins | a:ogre | 2:wolves"),
        ] {
            assert_eq!(items(text).as_deref(), Ok(meant));
        }
    }

    #[test]
    fn names_stay_whole() {
        for name in [
            "Jekyll and Hyde",
            "Cat and Mouse",
            "Beauty and the Beast",
            "Sword +1",
            "One Eye",
            "Seven of Nine",
            "A Stranger",
            "The Ogre",
            "40 Thieves",
            "Agent 47",
            "Goblin 2 Archer",
            "Sandy",
            "ogre with a club",
            "Agent (3)",
            "AC/DC",
            "Dances with Wolves",
            "Girl with a Cat",
            "/fight end",
        ] {
            assert_eq!(items(name).as_deref(), Ok(name));
        }
    }

    #[test]
    fn a_doubtful_count_is_asked_about() {
        for (text, why) in [
            ("3 goblins x2", "twice"),
            ("ogre and some goblins", "How many"),
            ("two to four wolves", "How many"),
            ("1 or 2 ogres", "How many"),
            ("4-1 goblins", "no range"),
            ("0 goblins", "1 or more"),
            ("-2 goblins", "1 or more"),
            ("99999999999 goblins", "200 combatants"),
            (" , ", "names nobody"),
        ] {
            assert!(items(text).is_err_and(|refusal| refusal.to_string().contains(why)), "{text}");
        }
    }
}
