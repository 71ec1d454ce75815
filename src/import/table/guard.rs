//! Keeping text from becoming a formula, a number or a date when a spreadsheet opens it.

/// The text, behind an apostrophe if it needs one.
pub fn guarded(text: &str) -> String {
    if is_live(text) { format!("'{text}") } else { text.to_owned() }
}

/// The reverse of [`guarded`].
pub fn lifted(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|text| is_live(text)).unwrap_or(cell)
}

/// Apostrophes are looked past, so that one which the user typed survives the trip too.
fn is_live(text: &str) -> bool {
    let text = text.trim_start_matches('\'').trim_start();
    let numeric = text.starts_with(|c: char| c.is_ascii_digit())
        && !text.contains(|c: char| c.is_alphabetic() && !"eE".contains(c));
    numeric
        || text.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
        || ["true", "false"].iter().any(|word| text.eq_ignore_ascii_case(word))
}
