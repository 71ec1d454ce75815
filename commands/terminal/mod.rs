//! The subcommands that are used at a terminal, with no Discord.

#[cfg(feature = "sandbox")]
pub mod play;
pub mod simulate;
