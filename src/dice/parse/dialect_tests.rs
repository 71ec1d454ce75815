//! What users of Avrae, Roll20 and Dice Maiden type into `/roll`.

use crate::dice::{DiceError, DiceError::*, Expr, RollCommand};

#[track_caller]
fn read(text: &str) -> RollCommand {
    text.parse().unwrap_or_else(|why| panic!("{text}: {why}"))
}

/// Each text must give one roll of these dice, with nothing left over as a comment.
#[track_caller]
fn check(dice: &str, texts: &[&str]) {
    for text in texts {
        let command = read(text);
        assert_eq!((command.dice.to_string(), command.times, command.comment), (dice.into(), 1, None), "{text}");
        assert_eq!(dice.parse(), Ok(command.dice));
    }
}

#[track_caller]
fn refused(error: DiceError, texts: &[&str]) {
    for text in texts {
        assert_eq!(text.parse::<RollCommand>(), Err(error.clone()), "{text}");
    }
}

#[test]
fn advantage() {
    check("2d20kh1+5", &["1d20+5 adv", "ADV d20+5", "1d20 adv + 5", "d20+5 with advantage", "1d20+5 (adv)", "adv +5"]);
    check("2d20kh1+5", &["+d20+5", "1d20adv+5", "1d20+5 -adv", "1d20+5 # adv", "1d20+5 ! adv", "1d20+5 [adv]"]);
    check("2d20kl1", &["1d20 dis", "disadvantage 1d20", "d20, at disadvantage", "dis", "-d20"]);
    check("2d20kh1", &["1d20 (with advantage)", "1d20 adv!"]);
    check("3d20kh1", &["1d20 ea", "1d20 adv ea"]);
    check("1d4+2d20ro1kh1", &["1d4+1d20ro1 adv"]);
    check("2d8kh1", &["1d8 adv"]);
    check("1d20", &["1d20 adv dis", "!r"]);
    refused(BadAdvantage, &["2d6 adv", "2d20 adv", "2d20kh1 dis", "1d20+1d20 adv", "7 adv"]);
    refused(SignedDie { sign: "-".into(), sides: 4 }, &["-d4"]);
}

#[test]
fn critical_hits() {
    check("4d6+3", &["2d6+3 crit", "critical 2d6+3", "2d6 crit +3", "2d6+3 CRIT crit", "2d6+3 critical hit!"]);
    check("2d8 slashing + 4d6 fire", &["1d8 slashing + 2d6 fire crit"]);
    refused(BadCritical, &["1d20+5 crit", "7 crit", "1d8 crit adv"]);
    refused(TooManyDice, &["501d6 crit"]);
}

#[test]
fn a_mode_in_a_comment_is_acted_on_or_refused() {
    for text in ["1d20 stealth adv", "1d20 adv stealth", "1d20 stealth with advantage", "1d20 adv # stealth"] {
        let command = read(text);
        assert_eq!((command.dice.to_string(), command.comment), ("2d20kh1".into(), Some("stealth".into())), "{text}");
    }
    refused(ModeInComment("adv".into()), &["1d20 no adv", "1d20 w/o adv", "1d20 stealth adv maybe", "d20 # adv next"]);
    refused(ModeInComment("crit".into()), &["2d6 more if crit"]);
    assert_eq!(read("1d20 disarm the adversary").dice.to_string(), "1d20");
    assert_eq!(Expr::with_comment("1d20 adv"), Err(ModeInComment("adv".into())));
    assert_eq!(Expr::parse_damage("2d6+3 crit"), Err(ModeOutsideRoll("crit".into())));
}

#[test]
fn repeats() {
    for text in ["6x 4d6kh3", "6x4d6kh3", "6 × 4d6kh3", "x6 4d6k3", "6#4d6k3", "6 4d6 k3", "rr 6 4d6kh3", "!rr 6 4d6k3"]
    {
        let command = read(text);
        assert_eq!((command.times, command.dice.to_string()), (6, "4d6kh3".into()), "{text}");
    }
    let command = read("!rrr 3 1d20+5 15 adv");
    assert_eq!((command.times, command.dice.to_string(), command.dc), (3, "2d20kh1+5".into(), Some(15)));
    assert_eq!(read("3x 5+1d20").times, 3);
    check("2d6*10", &["2d6x10", "2d6 x 10"]);
    refused(RepeatOrMultiply("6".into()), &["4d6kh3 x6", "1d20+5 x6 arrows"]);
    refused(BadRepeats, &["0x 1d6", "101x 1d6", "99999999999x 1d6", "rr 2d6"]);
    refused(TooManyDice, &["11x 100d6", "100x 6d6 crit"]);
    assert_eq!(read("100x 10d6").times, 100);
}

#[test]
fn keeping_and_dropping() {
    check("4d6kh3", &["4d6k3", "4d6 k3", "4d6 kh3", "4d6 keep highest 3", "4d6 keep the three best"]);
    check("4d6dl1", &["4d6d1", "4d6 d1", "4d6pl1", "4d6 drop lowest"]);
    check("4d6dh1", &["4d6ph1"]);
    check("10d6!o=6kh8+4", &["10d6 e6 k8 +4"]);
    refused(DropOrAdd { pool: "8d6".into(), number: 4 }, &["8d6 d4"]);
}

#[test]
fn rerolls_follow_the_tool_that_spells_them_so() {
    check("4d6ro<3", &["4d6ro<3", "4d6 r2", "4d6ro1ro2"]);
    check("4d6rr<3", &["4d6rr<3", "4d6r<2", "4d6 ir2", "4d6r1r2"]);
    check("4d6rr2", &["4d6r2", "4d6rr2"]);
    assert_eq!(read("4d6r2").notes, ["Each d6 is rerolled on 2, until it shows something else."]);
    assert_eq!(read("4d6 r2").notes, ["Each d6 is rerolled on 1 or 2, once."]);
    refused(BadReroll, &["1d6rr<7", "1d1r1", "1d6 ir6", "1d6r9"]);
}

#[test]
fn explosions_and_limits_on_a_face() {
    check("3d6!", &["3d6!", "3d6!!", "3d6e6", "3d6 ie6", "3d6 ie", "3d6!6", "3d6e>5"]);
    check("3d6!>=5", &["3d6!>5", "3d6e>4", "3d6 ie5"]);
    check("8d6mi2 fire", &["8d6mi2[fire]", "8d6min2 fire"]);
    refused(EndlessExplosion, &["1d6!>1", "1d6 ie1"]);
    refused(BadMinMax, &["1d6mi7", "1d6mi4ma3", "1d6ma0"]);
    check("1d6!o=6", &["1d6ra6", "d6ra>5"]);
    refused(AddsOneToPool, &["10d6ra6"]);
    check("5d6!p=6", &["5d6!p", "5d6!p6"]);
    check("5d6!p>=5kh2", &["5d6!p>5k2"]);
    check("2d6!p=6mi2", &["2d6mi2!p"]);
    check("4d6!p=6kh3", &["4d6kh3!p"]);
    assert_eq!(read("1d6!p").notes, ["Each d6 explodes on 6; it counts 1 less for each added throw."]);
    refused(BadSuccesses, &["5d6!p6cs>=4"]);
    refused(FumbleRange, &["1d20cf<3+5"]);
}

#[test]
fn successes() {
    check("10d10cs>=7", &["10d10>7", "10d10>=7", "10d10 t7", "10d10cs>=7", "10d10cs>6"]);
    check("6d10cs>=7f<=2", &["6d10 t7 f2", "6d10>7f<2", "6d10 f2 t7"]);
    assert_eq!(read("6d10>7f1").notes, ["Each d10 is a success on 7 to 10; it takes a success away on 1."]);
    refused(BadSuccesses, &["2d6>7", "6d10 f1"]);
    refused(Comparison, &["1d20+5>15", "1d20 >= 15"]);
    refused(CriticalRange, &["1d20cs>19+5"]);
    refused(CountsWholeExplosions, &["5d6!!6>8", "5d6!kh2>5"]);
    refused(BadFate, &["4dF!", "4dF>1"]);
}

#[test]
fn what_is_pasted_along_with_the_dice() {
    check("1d20+5", &["!r 1d20+5", "/r 1d20+5", "/roll dice:1d20+5", "[[1d20+5]]", "/roll [[ 1d20 ]] + 5"]);
    check("(1d6+1)*2", &["[[1d6+1]]*2"]);
    check("1d6 fire", &["[[1d6[fire]]]"]);
    check("1d100", &["1-100"]);
    assert!(read("/gmroll 1d20").private && !read("/roll 1d20").private);
}

#[test]
fn comments() {
    let comment = |text| read(text).comment.unwrap();
    assert_eq!(["4d6 ! Hello World!", "4d6 # Hello World!"].map(comment), ["Hello World!"; 2]);
    assert_eq!(comment("1d20+3[dex]+2[prof] to hide from <@1>"), "dex, prof, to hide from <@1>");
    assert_eq!(read("1d20 # then 2d6").notes, ["“2d6” is in the comment, so it was not applied."]);
    for (text, notation) in [
        ("1d20 to hit and 2d6 damage", "2d6"),
        ("1d20 sleight of hand +5", "+5"),
        ("4d6 for stats kh3", "kh3"),
        ("1d20 advantge", "advantge"),
        ("4d6 6x", "6x"),
        ("4d6 km2", "km2"),
        ("6d10 8again", "8again"),
        ("6d10 rote", "rote"),
        ("4d6 best 3", "best 3"),
        ("2d6 double", "double"),
        ("2d6+3 max", "max"),
        ("2d6 reroll 1s", "reroll 1s"),
        ("8d6 fire halved", "halved"),
        ("1d20 [1d4]", "1d4"),
    ] {
        refused(DiceInComment(notation.into()), &[text]);
    }
}
