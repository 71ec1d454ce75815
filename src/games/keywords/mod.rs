//! The closed lists of words that games put on actions, sheets, casts and maps. Each is read once, into an enum.
//!
//! A game's `Vocabulary` says which of them it has. They are stored as they are typed.

mod grid_option;
mod in_names;
mod situation;
mod stat;
mod tag;

pub use grid_option::GridOption;
pub use in_names::NameKeywords;
pub use situation::Situation;
pub use stat::{Stat, StatName};
pub use tag::{DamageChoice, Tag};

/// An enum with a spelling for each variant. A value stands between the two parts of its variant's spelling.
macro_rules! keywords {
    ($(#[$doc:meta])* $name:ident {
        $($(#[$flag_doc:meta])* $flag:ident = $word:literal,)*
        ;
        $($(#[$valued_doc:meta])* $valued:ident($value:ty) = $lead:literal $tail:literal,)*
    }) => {
        $(#[$doc])*
        #[derive(Debug, Clone, PartialEq, serde_with::SerializeDisplay, serde_with::DeserializeFromStr)]
        pub enum $name {
            $($(#[$flag_doc])* $flag,)*
            $($(#[$valued_doc])* $valued($value),)*
            /// No game accepts one, but a file that was edited by hand may have stored it.
            Unknown(String),
        }

        impl $name {
            /// The error is that of a value which can't be read.
            pub fn read(text: &str) -> Result<$name, String> {
                let mut fault = None;
                match text {
                    $($word => return Ok($name::$flag),)*
                    _ => {}
                }
                $(match text.strip_prefix($lead).and_then(|rest| rest.strip_suffix($tail)).map(str::parse::<$value>) {
                    Some(Ok(value)) => return Ok($name::$valued(value)),
                    Some(Err(why)) if !$lead.is_empty() => fault = Some(why.to_string()),
                    _ => {}
                })*
                fault.map_or_else(|| Ok($name::Unknown(text.to_owned())), Err)
            }
        }

        impl std::str::FromStr for $name {
            type Err = std::convert::Infallible;

            fn from_str(text: &str) -> Result<$name, Self::Err> {
                Ok($name::from(text))
            }
        }

        impl From<&str> for $name {
            fn from(text: &str) -> $name {
                $name::read(text).unwrap_or_else(|_| $name::Unknown(text.to_owned()))
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                match self {
                    $($name::$flag => f.write_str($word),)*
                    $($name::$valued(value) => write!(f, "{}{}{}", $lead, value.to_string().to_lowercase(), $tail),)*
                    $name::Unknown(text) => f.write_str(text),
                }
            }
        }
    };
}
use keywords;

/// The value in the first item of a list that is this variant: `value_of!(action.tags, Tag::KillsAt)`.
macro_rules! value_of {
    ($list:expr, $variant:path) => {
        $list.iter().find_map(|item| if let $variant(value) = item { Some(value) } else { None })
    };
}
pub(crate) use value_of;
