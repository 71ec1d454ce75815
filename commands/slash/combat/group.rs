//! `/group` and `/rank`.

use tussle::{
    app::combat::groups::{JoinGroup, LeaveGroup, SetLayout, SetRank},
    model::{BackRankReason, Rank},
};

use super::prelude::*;

/// Who is in mêlée with whom
#[command(slash_command, subcommands("set", "join", "leave"))]
pub async fn group(_: Context<'_>) -> Result<()> {
    Ok(())
}

/// Set all the groups at once (GM); bare, it opens a form
#[command(slash_command)]
async fn set(
    ctx: Context<'_>,
    #[description = "Alice + Ogre; Bob + Carol + goblins"] layout: Option<String>,
) -> Result<()> {
    answer(ctx, SetLayout(layout)).await
}

/// Move into someone's group
#[command(slash_command)]
async fn join(
    ctx: Context<'_>,
    #[description = "Your own characters, or for the GM anyone: g2, goblins, group A"]
    #[autocomplete = "autocomplete::own"]
    who: String,
    #[description = "Someone in that group"]
    #[autocomplete = "autocomplete::anyone"]
    with: String,
) -> Result<()> {
    answer(ctx, JoinGroup { who, with }).await
}

/// Leave the mêlée
#[command(slash_command)]
async fn leave(
    ctx: Context<'_>,
    #[description = "Your own characters, or for the GM anyone: g2, goblins, group A"]
    #[autocomplete = "autocomplete::own"]
    who: String,
) -> Result<()> {
    answer(ctx, LeaveGroup(who)).await
}

/// Move to the front, middle or back rank
#[command(slash_command)]
pub async fn rank(
    ctx: Context<'_>,
    #[description = "Your own characters, or for the GM anyone: g2, goblins, group A"]
    #[autocomplete = "autocomplete::own"]
    who: String,
    #[description = "The new rank"] rank: Pick<Rank>,
    #[description = "What earns the back rank; guarded unless you say"] because: Option<Pick<BackRankReason>>,
) -> Result<()> {
    answer(ctx, SetRank { who, rank: rank.0, because: picked(because) }).await
}
