//! Damage in running text, which is in lower case.

use std::ops::Range;

use crate::dice::Expr;

const TYPE: &str = "acid|bludgeoning|cold|fire|force|lightning|necrotic|piercing|poison|psychic|radiant|slashing|thunder|electricity|sonic";
/// Dice or a range, with whatever is joined on. A slash is taken in so that two damages are not read as the last one.
const DICE: &str = r"(?:[0-9]+/)*[0-9]+(?:d| ?- ?| to |/)[0-9]+(?: ?[-+/] ?[0-9]+(?:d[0-9]+)?| plus [0-9]+d[0-9]+)*";

const ASIDE: &str = r"[ —-]+or [^.]* if [^.]*[—-] ?";

/// A damage with whatever is added to it outright.
pub struct Damage {
    pub dice: Expr,
    pub span: Range<usize>,
    /// The same, for a versatile weapon in two hands.
    pub two_handed: Option<Expr>,
}

/// One amount of one type. `dice` is none if they make no sense.
pub struct Term {
    pub dice: Option<Expr>,
    pub span: Range<usize>,
}

pub fn terms(text: &str) -> impl Iterator<Item = Term> {
    let one = pattern!(
        r"(?:(?:[0-9]+-)?[0-9]+ ?\( ?({DICE}) ?\)|\(?({DICE})\)?|\b([0-9]+))(?: points? of)?(?: (?:extra|magical|nonmagical))?(?: ?({TYPE})\b)?( damage| dmg)?"
    );
    one.captures_iter(text).filter_map(move |found| {
        let (span, kind) = (found.get(0)?.range(), found.get(4).map_or("", |kind| kind.as_str()));
        let amount = found.get(1).or(found.get(2)).or(found.get(3))?.as_str();
        let (before, after) = (&text[..span.start], &text[span.end..]);
        let is_dealt = || {
            let leads = ["hit: ", "failure: ", "take ", "takes ", "taking ", "to hit, "];
            let is_odd_type = pattern!(r"^ [a-z]+ damage").is_match(after);
            leads.iter().any(|lead| before.ends_with(lead)) && !pattern!(r"^ [a-z]+s\b").is_match(after) || is_odd_type
        };
        let is_damage = found.get(5).is_some()
            || !kind.is_empty() && (found.get(3).is_none() || before.ends_with("hit: ") || before.ends_with("plus "))
            || amount.contains('d') && is_dealt();
        let dice = || Expr::parse_weapon_damage(&format!("{} {kind}", amount.replace("plus", "+"))).ok();
        is_damage.then(|| Term { dice: dice(), span })
    })
}

/// The first damage in the text.
pub fn first(text: &str) -> Option<Damage> {
    let mut terms = terms(text);
    let Term { dice, span } = terms.next()?;
    let mut sum = Damage { dice: dice?, span, two_handed: None };
    for Term { dice, span } in terms.take(8) {
        let Some((between, dice)) = text.get(sum.span.end..span.start).zip(dice) else { break };
        let after = &text[span.end..];
        let grip = pattern!(
            r"^ (?:(?:if|when) (?:used|wielded|held) )?(?:with|in) (?:two|both) hands(?: to make a melee attack)?"
        );
        if let Some(grip) = grip.find(after).filter(|_| between.ends_with("or ")) {
            (sum.two_handed, sum.span.end) = (Some(dice), span.end + grip.end());
            continue;
        }
        // In `7 damage—or 12 damage if it is held—plus 4 acid damage`, the acid goes with both.
        if pattern!(r"^[ —-]+or $").is_match(between) && pattern!(r"^ if [^.]*[—-] ?plus ").is_match(after) {
            continue;
        }
        let is_added = pattern!(r"^(?:,? ?|{ASIDE})(?:plus|and|\+) (?:an (?:extra|additional) )?$").is_match(between);
        let is_doubtful = pattern!(r"^ (?:if|when|while|to|against|at|per|for each|for every) ").is_match(after);
        let Some(more) = sum.dice.plus(&dice).ok().filter(|_| is_added && !is_doubtful) else { break };
        sum.two_handed = sum.two_handed.and_then(|other| other.plus(&dice).ok());
        (sum.dice, sum.span.end) = (more, span.end);
    }
    Some(sum)
}

/// The first damage in the text, unless it comes later or only sometimes.
pub fn at_once(text: &str) -> Option<Damage> {
    let damage = first(text)?;
    let sentence = text[..damage.span.start].rsplit(". ").next().unwrap_or_default();
    let waits = pattern!(r"\b(?:until|while|each time|whenever|every|at the (?:start|end) of)\b").is_match(sentence);
    let recurs = pattern!(r"^ (?:at the|for every|for each|per) ").is_match(&text[damage.span.end..]);
    (!waits && !recurs).then_some(damage)
}
