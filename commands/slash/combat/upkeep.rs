//! `/save`, `/hp`, `/rest` and `/help`.

use tussle::app::{
    combat::{checks::CallSave, upkeep::ChangeHp},
    lookup::Help,
    roster::heroes::{Rest, RestKind},
};

use super::prelude::*;

/// Roll a saving throw
#[command(slash_command)]
pub async fn save(
    ctx: Context<'_>,
    #[description = "Names, with commas between: skel, g2, goblins, group A, party"]
    #[autocomplete = "autocomplete::anyone"]
    who: String,
    #[description = "Which save, such as dex"]
    #[autocomplete = "autocomplete::save"]
    ability: String,
    #[description = "The number to reach; without it, only the total is shown"]
    #[min = -99]
    #[max = 99]
    dc: Option<i32>,
) -> Result<()> {
    answer(ctx, CallSave { who, ability, dc }).await
}

/// Deal damage, heal, or set hit points
#[command(slash_command)]
pub async fn hp(
    ctx: Context<'_>,
    #[description = "Names, with commas between: skel, g2, goblins, group A, party"]
    #[autocomplete = "autocomplete::anyone"]
    who: String,
    #[description = "-7, -2d6 fire, +2d4+2, =10 or temp 5"] change: String,
) -> Result<()> {
    answer(ctx, ChangeHp { who, change }).await
}

/// Rest; a long rest restores hit points and slots
#[command(slash_command)]
pub async fn rest(
    ctx: Context<'_>,
    #[description = "Short or long"] kind: Pick<RestKind>,
    #[description = "Who rests; otherwise your own or, for the GM, the party"]
    #[autocomplete = "autocomplete::own"]
    who: Option<String>,
    #[description = "How many each spends on a short rest; otherwise as many as are of use"]
    #[min = 0]
    #[max = 20]
    hit_dice: Option<u8>,
) -> Result<()> {
    answer(ctx, Rest { kind: kind.0, who, hit_dice }).await
}

/// How to use Tussle
#[command(slash_command)]
pub async fn help(ctx: Context<'_>) -> Result<()> {
    answer(ctx, Help).await
}
