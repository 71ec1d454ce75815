//! Whole numbers as sheets write them.

/// Room for a number and the note in brackets after it.
const MAX_LENGTH: usize = 300;

/// Text with typesetters' and East Asian forms of digits, signs and spaces made plain.
pub fn plain(text: &str) -> String {
    let plain = |c: char| match c {
        '\u{ff01}'..='\u{ff5e}' => char::from_u32(u32::from(c) - 0xfee0),
        '\u{2010}'..='\u{2015}' | '−' => Some('-'),
        '‘' | '’' => Some('\''),
        '\u{ad}' | '\u{200b}' | '\u{feff}' => None,
        '\n' => Some(c),
        _ if c.is_whitespace() || c.is_control() => Some(' '),
        _ => Some(c),
    };
    text.chars().filter_map(plain).collect()
}

/// Whether the text is one of the ways to leave a cell empty.
pub fn is_blank(text: &str) -> bool {
    matches!(text.trim().to_lowercase().as_str(), "" | "-" | "--" | "–" | "—" | "n/a" | "none")
}

/// Reads `3`, `+3`, `12.0`, `1,200` or `45 (6d10+12)`.
pub fn whole(text: &str) -> Option<i32> {
    let text = plain(Some(text).filter(|text| text.len() <= MAX_LENGTH)?).to_lowercase();
    let found = pattern!(r"^\s*([+-]?) ?([0-9][0-9.,e+ ]*?) *(?:hp|hit points)? *(?:\(.*\))?\s*$").captures(&text)?;
    let (_, [sign, digits]) = found.extract();
    let digits = if pattern!(r"^[1-9][0-9]{{0,2}}([, ][0-9]{{3}})+([.,]0{{1,2}})?$").is_match(digits) {
        pattern!(r"[.,]0{{1,2}}$|[, ]").replace_all(digits, "").into_owned()
    } else if pattern!(r"^[1-9][0-9]{{0,2}}\.[0-9]{{3}}$").is_match(digits) {
        // This is one in some countries and a thousand in others.
        return None;
    } else {
        digits.replace(',', ".")
    };
    let number: f64 = format!("{sign}{digits}").parse().ok()?;
    (number.fract() == 0.0 && number.abs() <= 1e6).then_some(number as i32)
}

/// A number, or the average of hit dice that stand alone.
pub fn hit_points(text: &str) -> Option<i32> {
    let dice = plain(text).to_lowercase().replace(' ', "");
    let shape = pattern!(r"^([0-9]{{1,3}})d([0-9]{{1,3}})([+-][0-9]{{1,5}})?(?:\(([0-9]+)(?:hp)?\))?$");
    let Some(found) = shape.captures(&dice) else { return whole(text) };
    let part = |index| found.get(index).and_then(|part| part.as_str().parse::<i32>().ok());
    part(4).or(Some(part(1)? * (part(2)? + 1) / 2 + part(3).unwrap_or(0)))
}

/// Twice the average of a sum such as `2d6 + 1d4 - 1`, which is always whole.
pub fn doubled_average(sum: &str) -> Option<i64> {
    let sum = sum.replace(' ', "").replace('-', "+-");
    let twice = |term: &str| match term.split_once('d') {
        Some((count, sides)) => {
            Some(i64::from(count.parse::<i16>().ok()?) * (i64::from(sides.parse::<u16>().ok()?) + 1))
        }
        None => Some(2 * i64::from(term.parse::<i32>().ok()?)),
    };
    sum.split('+').filter(|term| !term.is_empty()).map(twice).sum()
}

/// Whether a printed number is half a [`doubled_average`], rounded either way. The books print no average below 1.
pub fn is_rounded(printed: i64, doubled: i64) -> bool {
    (2 * printed - doubled).abs() <= 1 || printed == 1 && doubled < 2
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_as_people_write_them() {
        for text in ["12", " +12 ", "12.0", "12,0", "1.2E+01", "１２", "12(2d8 + 3)", "12 hp", "12 (natural armor)"] {
            assert_eq!(whole(text), Some(12), "{text}");
        }
        assert_eq!(["−1", "- 1", "1,200", "1\u{a0}200"].map(whole), [-1, -1, 1200, 1200].map(Some));
        assert_eq!(["6d10+12", "4d8+11 (30 hp)"].map(hit_points), [Some(45), Some(30)]);
    }

    #[test]
    fn doubtful_numbers_are_not_guessed() {
        for text in ["1.000", "1.5", "22/30", "about 12", "12 or 15", "12 15", "12+2", "NaN", "inf", "1e99", "#REF!"] {
            assert_eq!(hit_points(text), None, "{text}");
        }
    }
}
