//! The conditions and features that a game's own arithmetic speaks of. Each is looked up in the data once.

/// `named!(Condition, "staggered")` or `named!(FeatureId, "Willpower")`.
macro_rules! named {
    ($kind:ident, $name:literal) => {{
        static FOUND: std::sync::LazyLock<$crate::model::$kind> =
            std::sync::LazyLock::new(|| $name.parse().expect("a test finds each name in the data"));
        Clone::clone(&*FOUND)
    }};
}
pub(super) use named;

#[cfg(test)]
mod tests {
    use std::{fs, path::Path};

    use crate::model::{Condition, FeatureId};

    fn source_in(path: &Path) -> String {
        match fs::read_dir(path) {
            Ok(entries) => entries.map(|entry| source_in(&entry.unwrap().path())).collect(),
            Err(_) => fs::read_to_string(path).unwrap(),
        }
    }

    #[test]
    fn each_name_is_in_the_data() {
        let source = source_in(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src/games"));
        let uses: Vec<_> = pattern!(r#"named!\((\w+), "([^"]*)"\)"#).captures_iter(&source).collect();
        assert!(uses.len() > 10);
        for (_, [kind, name]) in uses.iter().map(|found| found.extract()) {
            let is_known =
                if kind == "Condition" { Condition::known(name).is_some() } else { name.parse::<FeatureId>().is_ok() };
            assert!(is_known, "{kind} {name}");
        }
    }
}
