//! `/condition`.

use tussle::app::combat::upkeep::{AddCondition, RemoveCondition};

use super::prelude::*;

/// Conditions, such as prone
#[command(slash_command, subcommands("add", "remove"))]
pub async fn condition(_: Context<'_>) -> Result<()> {
    Ok(())
}

/// Give a condition
#[command(slash_command)]
async fn add(
    ctx: Context<'_>,
    #[description = "Names, with commas between: skel, g2, goblins, group A, party"]
    #[autocomplete = "autocomplete::anyone"]
    who: String,
    #[description = "A condition, or any label"]
    #[autocomplete = "autocomplete::condition"]
    name: String,
    #[description = "How long it lasts"]
    #[min = 1]
    #[max = 10000]
    rounds: Option<u32>,
    #[description = "A save that ends it, at the end of each of their turns"]
    #[autocomplete = "autocomplete::save"]
    save: Option<String>,
    #[description = "That save's DC"]
    #[min = -99]
    #[max = 99]
    dc: Option<i32>,
) -> Result<()> {
    answer(ctx, AddCondition { who, name, rounds, save, dc }).await
}

/// End a condition
#[command(slash_command)]
async fn remove(
    ctx: Context<'_>,
    #[description = "Names, with commas between: skel, g2, goblins, group A, party"]
    #[autocomplete = "autocomplete::anyone"]
    who: String,
    #[description = "The condition, or: all"]
    #[autocomplete = "autocomplete::held_condition"]
    name: String,
) -> Result<()> {
    answer(ctx, RemoveCondition { who, name }).await
}
