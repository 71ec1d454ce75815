//! `/attack`.

use tussle::{
    app::combat::attacks::{Attack, RollWith},
    engine::WeaponStyle,
};

use super::prelude::*;

/// Attack; in mêlée the attacker joins the group of the target
#[command(slash_command)]
pub async fn attack(
    ctx: Context<'_>,
    #[description = "Whom to attack"]
    #[autocomplete = "autocomplete::anyone"]
    targets: String,
    #[description = "A weapon or action; a new one is remembered once given to_hit and damage"]
    #[autocomplete = "autocomplete::weapon"]
    with: Option<String>,
    #[description = "Who attacks; several are paired with the targets in order"]
    #[autocomplete = "autocomplete::own"]
    attacker: Option<String>,
    #[description = "How many attacks each makes"]
    #[min = 1]
    #[max = 20]
    times: Option<u32>,
    #[description = "The attack bonus"]
    #[min = -99]
    #[max = 99]
    to_hit: Option<i32>,
    #[description = "1d8+3 slashing"] damage: Option<String>,
    #[description = "Dice added to the first hit, such as Sneak Attack"] extra: Option<String>,
    #[description = "Advantage or disadvantage that the bot can't know of"] roll: Option<Pick<RollWith>>,
    #[description = "For a weapon whose name doesn't say"] kind: Option<Pick<WeaponStyle>>,
    #[description = "Circumstances, with commas between, such as cover"]
    #[autocomplete = "autocomplete::situation"]
    situation: Option<String>,
) -> Result<()> {
    let (roll, kind) = (picked(roll), picked(kind));
    answer(
        ctx,
        Attack { targets, with, attacker, times, to_hit, damage, extra, roll, kind, situation, unordered: false },
    )
    .await
}
