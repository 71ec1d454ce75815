//! `/cast` and `/area`.

use tussle::{
    app::combat::casting::{CastOptions, CastSpell, Improvise},
    model::{OnSave, Shape, Spacing},
};

use super::prelude::*;

/// Cast a spell, or use a breath or another area action
#[command(slash_command)]
pub async fn cast(
    ctx: Context<'_>,
    #[description = "Its name, or the start of it"]
    #[autocomplete = "autocomplete::spell"]
    spell: String,
    #[description = "Who to hit; leave it out to be offered the best aims"]
    #[autocomplete = "autocomplete::anyone"]
    targets: Option<String>,
    #[description = "Who casts it, if not the usual one"]
    #[autocomplete = "autocomplete::own"]
    caster: Option<String>,
    #[description = "The level to cast it at; 0 spends no slot"]
    #[min = 0]
    #[max = 9]
    slot: Option<u8>,
    #[description = "The caster's level, for spells that grow with it"]
    #[min = 1]
    #[max = 99]
    caster_level: Option<u32>,
    #[description = "The save's DC, in place of the caster's"]
    #[min = -99]
    #[max = 99]
    dc: Option<i32>,
    #[description = "How the targets stand, for this cast (GM)"] spacing: Option<Pick<Spacing>>,
    #[description = "The number of targets, in place of the usual one (GM)"]
    #[min = 1]
    #[max = 200]
    count: Option<u32>,
    #[description = "Friends to protect with Sculpt or Careful Spell, or: nobody"]
    #[autocomplete = "autocomplete::anyone"]
    protect: Option<String>,
    #[description = "Circumstances, with commas between, such as cover"]
    #[autocomplete = "autocomplete::situation"]
    situation: Option<String>,
    #[description = "For a spell that lets you choose"]
    #[autocomplete = "autocomplete::damage_type"]
    damage_type: Option<String>,
    #[description = "On a map: its origin. A square's top-left corner (C4), a name, or 30 ft north"] at: Option<String>,
    #[description = "On a map: a compass point, a square or a name"] toward: Option<String>,
    #[description = "On a map: the origin's feet above the floor"]
    #[min = 0]
    #[max = 1000]
    height: Option<u32>,
    #[description = "For a spell that offers a choice: a form, 4 wolves, a condition"]
    #[autocomplete = "autocomplete::creature"]
    #[rename = "as"]
    choice: Option<String>,
) -> Result<()> {
    let spacing = picked(spacing);
    let options = CastOptions {
        targets,
        caster,
        slot,
        caster_level,
        dc,
        spacing,
        count,
        protect,
        situation,
        damage_type,
        at,
        toward,
        height,
        choice,
        amount: None,
    };
    answer(ctx, CastSpell { spell, options }).await
}

/// Improvise an area, such as a trap
#[command(slash_command)]
pub async fn area(
    ctx: Context<'_>,
    #[description = "Its shape"] shape: Pick<Shape>,
    #[description = "Its radius, side or length, in feet"]
    #[min = 1]
    #[max = 10000]
    size: u32,
    #[description = "A line's or wall's width, or a cone's at its end, in feet"]
    #[min = 1]
    #[max = 10000]
    width: Option<u32>,
    #[description = "8d6 fire, or 7 piercing + 5 fire"] damage: Option<String>,
    #[description = "The save, such as dex; without one everyone takes it all"]
    #[autocomplete = "autocomplete::save"]
    save: Option<String>,
    #[description = "The save's DC, in place of the caster's"]
    #[min = -99]
    #[max = 99]
    dc: Option<i32>,
    #[description = "The damage on a passed save; half unless you say"] on_save: Option<Pick<OnSave>>,
    #[description = "Given on a failed save"]
    #[autocomplete = "autocomplete::condition"]
    condition: Option<String>,
    #[description = "Who to hit; leave it out to be offered the best aims"]
    #[autocomplete = "autocomplete::anyone"]
    targets: Option<String>,
    #[description = "Who causes it; the GM's has no caster unless named"]
    #[autocomplete = "autocomplete::own"]
    caster: Option<String>,
    #[description = "How the targets stand, for this cast (GM)"] spacing: Option<Pick<Spacing>>,
    #[description = "The caster's level, for spells that grow with it"]
    #[min = 1]
    #[max = 99]
    caster_level: Option<u32>,
    #[description = "Circumstances, with commas between, such as cover"]
    #[autocomplete = "autocomplete::situation"]
    situation: Option<String>,
    #[description = "What else your game needs to know of it"]
    #[autocomplete = "autocomplete::tag"]
    tags: Option<String>,
    #[description = "On a map: its origin. A square's top-left corner (C4), a name, or 30 ft north"] at: Option<String>,
    #[description = "On a map: a compass point, a square or a name"] toward: Option<String>,
    #[description = "On a map: the origin's feet above the floor"]
    #[min = 0]
    #[max = 1000]
    height: Option<u32>,
) -> Result<()> {
    let options = CastOptions {
        targets,
        caster,
        caster_level,
        dc,
        spacing: picked(spacing),
        situation,
        at,
        toward,
        height,
        ..CastOptions::default()
    };
    let (shape, on_save) = (shape.0, picked(on_save));
    answer(ctx, Improvise { shape, size, width, damage, save, on_save, condition, tags, options }).await
}
