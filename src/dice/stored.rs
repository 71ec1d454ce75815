//! Reading expressions and measures from data files, where a plain number needs no quotes.

use std::{fmt, marker::PhantomData, str::FromStr};

use serde::de::{Deserialize, Deserializer, Error, Visitor};

use super::{DiceError, Expr, Measure};

impl<'de> Deserialize<'de> for Expr {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(TextOrInteger(PhantomData))
    }
}

impl<'de> Deserialize<'de> for Measure {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(TextOrInteger(PhantomData))
    }
}

struct TextOrInteger<T>(PhantomData<T>);

impl<T: FromStr<Err = DiceError>> Visitor<'_> for TextOrInteger<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a whole number, or text such as \"2d6+3\" or \"20 ft\"")
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<T, E> {
        text.parse().map_err(E::custom)
    }

    fn visit_i64<E: Error>(self, number: i64) -> Result<T, E> {
        self.visit_str(&number.to_string())
    }

    fn visit_u64<E: Error>(self, number: u64) -> Result<T, E> {
        self.visit_str(&number.to_string())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_and_integers_are_both_read() {
        let read: (Expr, Expr, Measure, Measure) = serde_json::from_str(r#"["d6 Fire", -3, "1 yard", 20]"#).unwrap();
        assert_eq!(serde_json::to_string(&read).unwrap(), r#"["1d6 fire","-3","3 ft","20 ft"]"#);
        assert!(serde_json::from_str::<Expr>("1.5").is_err());
    }
}
