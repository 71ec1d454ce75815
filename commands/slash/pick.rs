//! An option whose choices are an enum's words.
//!
//! poise's own choices are registered by position, so adding one would change what the others mean.

use std::fmt::Display;

use poise::{SlashArgError, SlashArgument, serenity_prelude as serenity};
use strum::IntoEnumIterator;

pub struct Pick<T>(pub T);

pub fn picked<T>(option: Option<Pick<T>>) -> Option<T> {
    option.map(|pick| pick.0)
}

#[serenity::async_trait]
impl<T: IntoEnumIterator + Display> SlashArgument for Pick<T> {
    async fn extract(
        _: &serenity::Context,
        _: &serenity::CommandInteraction,
        value: &serenity::ResolvedValue<'_>,
    ) -> Result<Self, SlashArgError> {
        let is_it = |choice: &T| matches!(value, serenity::ResolvedValue::String(word) if *word == choice.to_string());
        T::iter().find(is_it).map(Pick).ok_or(SlashArgError::new_command_structure_mismatch("expected a choice"))
    }

    fn create(option: serenity::CreateCommandOption) -> serenity::CreateCommandOption {
        let option = option.kind(serenity::CommandOptionType::String);
        T::iter().fold(option, |option, choice| option.add_string_choice(choice.to_string(), choice.to_string()))
    }
}
