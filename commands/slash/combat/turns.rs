//! `/initiative`, `/next` and `/auto`.

use tussle::app::combat::{
    autopilot::PlayTurn,
    turns::{Initiative, Next, NextRound},
};

use super::prelude::*;

/// Roll initiative for all who lack it and start round 1, or set a place in the order
#[command(slash_command)]
pub async fn initiative(
    ctx: Context<'_>,
    #[description = "Only these; or an entry such as: lair"]
    #[autocomplete = "autocomplete::own"]
    who: Option<String>,
    #[description = "A result, in place of a roll"]
    #[min = -99]
    #[max = 999]
    value: Option<i32>,
    #[description = "It keeps this value when initiative is rolled again (GM)"] fixed: Option<bool>,
    #[description = "Roll anew for everyone, and start a new round (GM)"] again: Option<bool>,
) -> Result<()> {
    answer(ctx, Initiative { who, value, fixed: fixed.unwrap_or(false), again: again.unwrap_or(false) }).await
}

/// End this turn
#[command(slash_command)]
pub async fn next(
    ctx: Context<'_>,
    #[description = "Skip to the top of the next round (GM)"] round: Option<bool>,
) -> Result<()> {
    match round {
        Some(true) => answer(ctx, NextRound).await,
        _ => answer(ctx, Next(None)).await,
    }
}

/// Have the bot play this turn, for a monster or an absent player's hero
#[command(slash_command)]
pub async fn auto(
    ctx: Context<'_>,
    #[description = "Only these, of those whose turn it is"]
    #[autocomplete = "autocomplete::own"]
    who: Option<String>,
) -> Result<()> {
    answer(ctx, PlayTurn { who, turn: None }).await
}
