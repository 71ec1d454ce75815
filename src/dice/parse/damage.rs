//! Damage and healing as people write them, where a dash may mark a range and a slash may part two attacks.

use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;

use super::range::{ranges_as_dice, regex};
use crate::{
    dice::{
        DamageType, Expr,
        error::{DiceError, excerpt},
        tree::sum::{Operator, Sum, Value},
    },
    lists::Lean,
};

/// The average or the range that a stat block puts before the dice: `7 (2d6)`, `2-12 (2d6)`.
static SUMMARY: LazyLock<Regex> =
    LazyLock::new(|| regex(r"(^|\+)\s*[0-9]+(?:[-−–—‐‑][0-9]+)?\s*\(([0-9]*[dD][0-9][^()]*)\)"));
static POINTS: LazyLock<Regex> =
    LazyLock::new(|| regex(r"(?i-u)([0-9) ])(?:hit points?|hps?|points?|pts)\b(?: of\b)?"));

impl Expr {
    /// Reads damage or healing that a user typed or imported. Stored text is read with `parse`.
    ///
    /// `3-18` is 3d6. Two damages, such as `1d8/1d12`, are refused, and so is an amount that is never above 0.
    pub fn parse_damage(text: &str) -> Result<Self, DiceError> {
        let damage = Self::parse_weapon_damage(text)?;
        // In Mage, a weapon's rating is added to the successes, and a fist's is `0 bashing`.
        let is_rating = damage.types().into_iter().any(DamageType::is_wound);
        if damage.constant() == Some(0) && !is_rating {
            return Err(DiceError::NeverPositive(excerpt(text)));
        }
        Ok(damage)
    }

    /// As [`Expr::parse_damage`], but takes the plain `0` that a stat block gives for a net or a grab.
    pub fn parse_weapon_damage(text: &str) -> Result<Self, DiceError> {
        let plain = ranges_as_dice(&POINTS.replace_all(&SUMMARY.replace_all(text, "$1($2)"), "$1 "))?;
        let has_slash = text.contains('/');
        let two_damages = || DiceError::TwoDamages(text.split('/').map(excerpt).unique().take(4).gather());
        let damage = match plain.parse::<Self>() {
            Err(DiceError::MixedLabels) if has_slash => return Err(two_damages()),
            damage => damage?,
        };
        if has_slash && damage.parts().iter().any(|part| lists_damages(&part.sum)) {
            return Err(two_damages());
        }
        damage.check_as_damage(text)?;
        if plain == text { Ok(damage) } else { damage.simplified() }
    }

    /// Reads a total that may be 0 or less, where `2-12` is still a range.
    pub fn parse_total(text: &str) -> Result<Self, DiceError> {
        ranges_as_dice(text)?.parse()
    }

    /// Refuses an amount that is never above 0, unless it is a plain 0. `text` is how it was written.
    pub fn check_as_damage(&self, text: &str) -> Result<(), DiceError> {
        let is_plain_zero =
            self.parts().iter().flat_map(|part| &part.sum.terms).all(|term| term.value == Value::Number(0));
        if is_plain_zero || self.can_be_positive()? { Ok(()) } else { Err(DiceError::NeverPositive(excerpt(text))) }
    }

    /// Text that [`Expr::parse_damage`] takes for arithmetic, even where it would ask about the usual spelling.
    pub fn to_damage_text(&self) -> String {
        let text = self.to_string();
        match Self::parse_damage(&text) {
            Ok(read) if read == *self => text,
            _ => text.replace('/', "÷").split('-').map(str::trim).joined(" - ").trim().to_owned(),
        }
    }
}

/// Whether a slash parts two damages. Nobody divides damage by dice, by 1 or twice, and a number is only ever halved.
fn lists_damages(sum: &Sum) -> bool {
    fn in_value(value: &Value) -> bool {
        match value {
            Value::Number(_) | Value::Pool(_) => false,
            Value::Bracket(sum) => lists_damages(sum),
            Value::Product(first, rest) => {
                let divisors = rest.iter().filter(|(operator, _)| *operator == Operator::Divide);
                let divides = match (&**first, &divisors.map(|(_, by)| by.constant()).gather()[..]) {
                    (_, []) | (Value::Number(3..), [Some(2)]) => true,
                    (Value::Number(_), _) => rest.len() > 1 && rest[0].0 == Operator::Times,
                    (_, [Some(by)]) => *by != 1,
                    _ => false,
                };
                !divides || in_value(first) || rest.iter().any(|(_, factor)| in_value(factor))
            }
        }
    }
    sum.terms.iter().any(|term| in_value(&term.value))
}

#[cfg(test)]
mod tests {
    use super::{DiceError::*, *};

    #[track_caller]
    fn check(pairs: &[(&str, &str)]) {
        for (text, dice) in pairs {
            assert_eq!(Expr::parse_damage(text), Ok(dice.parse().unwrap()), "{text}");
        }
    }

    #[test]
    fn a_range_is_the_dice_that_the_books_mean() {
        check(&[("1-10", "1d10"), ("3-18", "3d6"), ("2-8", "2d4"), ("2-7", "1d6+1"), ("3-12", "3d4"), ("1-2", "1d2")]);
        check(&[("4-10", "2d4+2"), ("2-4", "1d3+1"), ("2-6", "2d3"), ("0-3", "1d4-1"), ("10-60", "10d6")]);
    }

    #[test]
    fn every_range_that_is_read_keeps_its_ends() {
        let ranges = (0..30).tuple_combinations::<(i64, i64)>();
        for (low, high) in ranges {
            let dice = match Expr::parse_damage(&format!("{low}-{high}")) {
                Err(OddRange { dice, .. }) => Expr::parse_damage(&dice),
                read => read,
            };
            let odds = dice.unwrap().odds().unwrap();
            assert_eq!((odds.min(), odds.max()), (low, high));
        }
    }

    #[test]
    fn ranges_among_other_words() {
        check(&[("3–18 fire", "3d6 fire"), ("1 - 10", "1d10"), ("2 to 8", "2d4"), ("1-8+2", "1d8+2")]);
        check(&[("2-7 slashing+1-4 fire", "1d6+1 slashing + 1d4 fire"), ("1d8 + 1-6 cold", "1d8+1d6 cold")]);
        check(&[("2-5 per level", "(1d4+1) per level"), ("1-6 hp/level (max 10-60)", "1d6/level (max 10d6)")]);
        check(&[("1-4/2 levels", "1d4 per 2 levels"), ("2-12 points of fire damage", "2d6 fire")]);
        check(&[("3-12 (1d10+2)", "1d10+2"), ("7 (2d6) fire", "2d6 fire"), ("1-4x10", "1d4*10")]);
    }

    #[test]
    fn arithmetic_is_still_arithmetic() {
        let sums = ["1d4-1", "10-3", "1d8+3-1", "1d8 + 1 - 2", "2d6-1-2", "1d8+2-3d4", "2d6ro1-3", "1d8*2-3"];
        for text in sums.into_iter().chain(["8d6/2", "8d6 fire / 2", "(2d6+3)/4", "28/2", "1d6/level", "6÷1d2"]) {
            check(&[(text, text)]);
        }
    }

    #[test]
    fn doubtful_ranges_are_asked_about() {
        assert_eq!(Expr::parse_damage("2-15"), Err(OddRange { typed: "2-15".into(), dice: "1d14+1".into() }));
        assert!(matches!(Expr::parse_damage("1d8+1-4"), Err(RangeOrSubtraction { .. })));
    }

    #[test]
    fn two_damages_are_asked_about() {
        assert_eq!(Expr::parse_damage("1-6/1-6/2-8"), Err(TwoDamages(vec!["1-6".into(), "2-8".into()])));
        for text in ["1d8/1d12", "1d6+1 / 1d8+1", "1-2/1", "1/1", "2/2/5", "1d4/2-8", "1d8 slashing/1d6 fire"] {
            assert!(matches!(Expr::parse_damage(text), Err(TwoDamages(_))), "{text}");
        }
    }

    #[test]
    fn damage_must_be_able_to_hurt() {
        for text in ["0", "-5", "5-5", "1d4-4", "-1d6 fire", "1d4/5", "1d6*0", "1 - 1 per level", "1d4-1d4-3"] {
            assert_eq!(Expr::parse_damage(text), Err(NeverPositive(text.into())));
        }
        for text in ["1d4-3", "1d6 per level after 10th", "1d4 per level - 10", "5 - 1 per level", "0 bashing"] {
            check(&[(text, text)]);
        }
        assert_eq!(Expr::parse_weapon_damage("0"), Ok(0.into()));
        assert_eq!(Expr::parse_damage("8d6/0"), Err(DivisionByZero));
    }

    #[test]
    fn stored_arithmetic_keeps_its_meaning() {
        assert_eq!("1-10".parse::<Expr>().unwrap().constant(), Some(-9));
        for stored in ["1d8+1-4", "1d8/1d12", "2d6-1 fire"].map(|text| text.parse::<Expr>().unwrap()) {
            assert_eq!(Expr::parse_damage(&stored.to_damage_text()), Ok(stored));
        }
    }
}
