//! Why a piece of text could not be read.

/// Text that is not what it was meant to be.
#[derive(Debug, Clone, PartialEq)]
pub enum Unreadable {
    BlankName,
    Tactics(String),
    LongName(usize),
    Save(String),
    SaveBonus(String),
    Defence(String),
    Trait(String),
    Skill(String, String),
    OutOfBounds { what: &'static str, min: i64, max: i64, got: i64 },
}

impl std::error::Error for Unreadable {}

/// For `skip_serializing_if`, which keeps stored rows short.
pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Bounding every number on the way in keeps the rules' arithmetic far from overflow.
pub fn bounded(what: &'static str, value: Option<impl Into<i64>>, min: i64, max: i64) -> Result<(), Unreadable> {
    match value.map(Into::into) {
        Some(got) if !(min..=max).contains(&got) => Err(Unreadable::OutOfBounds { what, min, max, got }),
        _ => Ok(()),
    }
}
