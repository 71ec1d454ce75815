//! Seeded property tests that hold the parser, the printer, the roller and the odds to each other.

use std::collections::BTreeMap;

use proptest::{
    prelude::*,
    sample::select,
    test_runner::{Config, RngSeed},
};

use super::*;
use crate::lists::Lean;

fn config(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(20), failure_persistence: None, ..Config::default() }
}

proptest! {
    #![proptest_config(config(500))]

    #[test]
    fn expressions_print_and_parse_back(a in damage(), b in damage(), n in 0..25u32) {
        let derived = [a.at_level(n), a.times(n), a.critical(), a.plus(&b), Ok(a.or_type(DamageType::Fire)), Ok(a)];
        for expr in derived.into_iter().flatten() {
            prop_assert_eq!(expr.to_string().parse(), Ok(expr));
        }
    }

    #[test]
    fn measures_print_and_parse_back(text in sum(&["", " ft", " yards", " cu ft", " 10-ft cubes"])) {
        if let Ok(measure) = text.parse::<Measure>() {
            prop_assert_eq!(measure.to_string().parse(), Ok(measure));
        }
    }

    #[test]
    fn repeating_and_adding_keep_the_mean(a in plain(), b in plain(), n in 0..4u32) {
        let mean = |expr: &Expr| expr.odds().map(|odds| odds.mean());
        if let (Ok(of_a), Ok(of_b), Ok(of_all)) = (mean(&a), mean(&b), mean(&a.times(n)?.plus(&b)?)) {
            prop_assert!((of_all - (of_a * f64::from(n) + of_b)).abs() < 1e-6);
        }
    }
}

proptest! {
    #![proptest_config(config(3000))]

    #[test]
    fn nothing_typed_panics(text in prop_oneof![1 => ".{0,12}", 5 => jumble()], n in select(&[0, 7, u32::MAX])) {
        if let Ok(measure) = text.parse::<Measure>() {
            let _ = (measure.to_string(), measure.at_level(n));
        }
        let _ = Expr::parse_damage(&text);
        if let Ok(RollCommand { dice: expr, .. }) = text.parse() {
            prop_assert_eq!(&expr.to_string().parse::<Expr>()?, &expr);
            for derived in [expr.at_level(n), expr.times(n), expr.critical(), expr.plus(&expr)].iter().flatten() {
                let _ = (derived.constant(), derived.roll(&mut Seeded::new(0)));
            }
        }
    }
}

proptest! {
    #![proptest_config(config(150))]

    #[test]
    fn odds_equal_brute_force(expr in plain()) {
        check_against_brute_force(&expr, 1_000);
    }
}

#[test]
fn odds_of_larger_pools_equal_brute_force() {
    let borrowed =
        ["3d6rr3kh2", "2d6 e5", "2d4rr4!", "4d6mi2ma5dl1", "2d4 ie4 t3 f1", "4d6kl2<2f>6", "3d4>1", "5dF dl2"];
    for text in ["5d6kh3", "5d4dh2", "3d4ro<3kl2", "1d6!", "2d3!", "2d3ro3!kh1", "3d2!kl2", "3d2!dl1"]
        .into_iter()
        .chain(borrowed)
    {
        assert!(check_against_brute_force(&text.parse().unwrap(), 20_000), "{text} has too many outcomes");
    }
}

/// A Kolmogorov–Smirnov test, which fair dice would fail for fewer than one seed in ten thousand.
#[test]
fn rolls_follow_the_odds() {
    const ROLLS: usize = 5_000;
    let mut dice = Seeded::new(6);
    for text in [
        "1d20",
        "8d6",
        "20d6kh10",
        "4d6ro<3dl1",
        "3d6!",
        "3d6!>5",
        "4d6r<2",
        "9d10 t8 ie9",
        "(1d8+2)*2 fire - 1d6/2 cold",
    ] {
        let expr: Expr = text.parse().unwrap();
        let odds = expr.odds().unwrap();
        let mut totals: Vec<i64> = (0..ROLLS).map(|_| expr.roll(&mut dice).unwrap().total()).collect();
        totals.sort_unstable();
        for mark in odds.min()..=odds.max() + 1 {
            let seen = 1.0 - totals.partition_point(|&total| total < mark) as f64 / ROLLS as f64;
            assert!((seen - odds.at_least(mark)).abs() < 2.5 / (ROLLS as f64).sqrt(), "{text} at {mark}");
        }
    }
}

/// Rolls `expr` every way that its dice can fall. Returns false, with nothing checked, past `most` ways.
#[track_caller]
fn check_against_brute_force(expr: &Expr, most: usize) -> bool {
    let mut dice = Odometer::default();
    let mut expected = BTreeMap::new();
    for _ in 0..most {
        let Ok(roll) = expr.roll(&mut dice) else {
            assert_eq!(expr.odds(), Err(DiceError::DivisionByZero));
            return true;
        };
        *expected.entry(roll.total()).or_insert(0.0) += dice.chance();
        if !dice.advance() {
            let odds = expr.odds().unwrap();
            itertools::assert_equal(odds.iter().map(|(total, _)| total), expected.keys().copied());
            assert!(expected.contains_key(&odds.min()) && expected.contains_key(&odds.max()), "{expr}");
            assert!(odds.iter().all(|(total, chance)| (chance / expected[&total] - 1.0).abs() < 1e-9), "{expr}");
            return true;
        }
    }
    false
}

/// Dice that count through every sequence of faces.
#[derive(Default)]
struct Odometer {
    /// The face and the sides of each throw.
    wheels: Vec<(u32, u32)>,
    thrown: usize,
}

impl Odometer {
    fn chance(&self) -> f64 {
        self.wheels.iter().map(|&(_, sides)| 1.0 / f64::from(sides)).product()
    }

    fn advance(&mut self) -> bool {
        self.thrown = 0;
        while self.wheels.pop_if(|(face, sides)| face == sides).is_some() {}
        self.wheels.last_mut().map(|(face, _)| *face += 1).is_some()
    }
}

impl Roller for Odometer {
    fn die(&mut self, sides: u32) -> u32 {
        if self.thrown == self.wheels.len() {
            self.wheels.push((1, sides));
        }
        self.thrown += 1;
        self.wheels[self.thrown - 1].0
    }
}

/// Arithmetic on small dice, with no types and no scaling.
fn arithmetic() -> impl Strategy<Value = String> {
    let modifiers = [
        "", "", "", "kh1", "kl1", "dl1", "dh1", "ro1", "ro<3", "ro>1kh2", "!", "rr1", "rr2kl1", " r1", " e2", "!o1kh1",
        "mi2", "ma1dl1", ">2", "<1kh1", " t2 f1", "!=1cs>=2",
    ];
    let pool = (2..=3, 2..=4, select(modifiers.to_vec())).prop_map(|(n, sides, rule)| format!("{n}d{sides}{rule}"));
    prop_oneof![pool, "[0-9]", "d[1-6]|2dF|3dF kh2"].prop_recursive(3, 5, 2, |inner| {
        let operation = (inner.clone(), select(&["+", "-", "*", "/", "*-"]), inner.clone());
        prop_oneof![3 => operation.prop_map(|(a, sign, b)| a + sign + &b), 1 => inner.prop_map(|a| format!("({a})"))]
    })
}

fn plain() -> impl Strategy<Value = Expr> {
    arithmetic().prop_map(|text| text.parse().unwrap())
}

fn sum(labels: &'static [&'static str]) -> impl Strategy<Value = String> {
    let scaling = select(&["", "", "/level", " per 3 levels after 2nd", "/level (max level 6)", "/level (max 12)"]);
    let term = (arithmetic(), select(labels), scaling).prop_map(|(value, label, scaling)| value + label + scaling);
    prop::collection::vec(term, 1..4).prop_map(|terms| terms.join(" + "))
}

fn damage() -> impl Strategy<Value = Expr> {
    sum(&["", " fire", " [cold]"]).prop_filter_map("an unreachable maximum", |text| text.parse().ok())
}

/// Pieces of the language and awkward numbers, in an order that is nearly right.
fn jumble() -> impl Strategy<Value = String> {
    const VALUES: &str = "0|1|2|d6|1000d6|d1000000!|999999999|4294967296|(1|(2d%|seven|2d2kh|";
    const JOINTS: &str = "+|+|−|*|/|)|)*|d|ro<|!| fire+|/level|/level+|/level (max |/level after | miles+|' cube| |é|x| adv | crit |rr|>|cs>=| t|f| e|!o|mi|-|–|[[|]]|#| k";
    let pick = |pieces: &'static str| select(pieces.split('|').gather());
    (pick(VALUES), prop::collection::vec((pick(JOINTS), pick(VALUES)), 0..4))
        .prop_map(|(first, rest)| rest.into_iter().fold(first.to_owned(), |text, (joint, value)| text + joint + value))
}
