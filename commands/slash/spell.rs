//! `/spell`.

use tussle::table::{lookup::ShowSpell, upkeep::EndSpell};

use super::prelude::*;

/// Look up, define and end spells
#[command(slash_command, subcommands("show", "end"))]
pub async fn spell(_: Context<'_>) -> Result<()> {
    Ok(())
}

/// Show a spell's shape, targets, save and dice
#[command(slash_command)]
async fn show(
    ctx: Context<'_>,
    #[description = "Its name, or the start of it"]
    #[autocomplete = "autocomplete::spell"]
    spell: String,
    #[description = "The level to cast it at; 0 spends no slot"]
    #[min = 0]
    #[max = 9]
    slot: Option<u8>,
    #[description = "The caster's level, for spells that grow with it"]
    #[min = 1]
    #[max = 99]
    caster_level: Option<u32>,
) -> Result<()> {
    answer(ctx, ShowSpell { spell, slot, caster_level }).await
}

/// Drop concentration, or end a lasting area
#[command(slash_command)]
async fn end(
    ctx: Context<'_>,
    #[description = "Which, if there are several"]
    #[autocomplete = "autocomplete::lasting"]
    spell: Option<String>,
    #[description = "Whose, if there are several"]
    #[autocomplete = "autocomplete::own"]
    caster: Option<String>,
) -> Result<()> {
    answer(ctx, EndSpell { spell, caster }).await
}
