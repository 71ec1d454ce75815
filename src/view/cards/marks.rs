//! Health and conditions at a glance. Each mark has a shape of its own, and a word beside it.

use std::cmp::Ordering;

use itertools::Itertools;

use crate::{
    autopilot::sway,
    lists::Lean,
    model::{ActiveCondition, Cause, Combatant, Timer, VisibleHealth},
    view::Perspective,
};

const CELLS: u32 = 6;
/// Where only the vigour is known there are three, so that nobody takes them for a number.
const PIPS: u32 = 3;

/// With a space after it. Someone without a maximum has none.
pub fn health_bar(perspective: Perspective, it: &Combatant) -> String {
    let Some(max) = it.sheet.hp.filter(|max| *max > 0) else { return String::new() };
    let (full, of) = match (it.health.vigour(it.sheet.hp), perspective.knows(it)) {
        (VisibleHealth::Down, is_open) => (0, if is_open { CELLS } else { PIPS }),
        (VisibleHealth::Healthy, true) => (CELLS, CELLS),
        // Any wound shows, and so does any life.
        (_, true) => ((CELLS * it.health.current()).div_ceil(max).clamp(1, CELLS - 1), CELLS),
        (VisibleHealth::Healthy, false) => (3, PIPS),
        (VisibleHealth::Hurt, false) => (2, PIPS),
        (VisibleHealth::Bloodied, false) => (1, PIPS),
    };
    (0..of).map(|cell| if cell < full { '▰' } else { '▱' }).chain([' ']).collect()
}

/// `▲ blessed ▼ prone ◎ Bless`: what helps, what hinders, and what it concentrates on. ◆ is anything else.
pub fn conditions(perspective: Perspective, it: &Combatant) -> String {
    let marked = |active: &ActiveCondition| {
        let effect = it.effect_table().condition(&active.condition);
        let mark = match effect.and_then(|effect| sway(effect).partial_cmp(&0.0)) {
            Some(Ordering::Greater) => '▲',
            Some(Ordering::Less) => '▼',
            _ => '◆',
        };
        let name = perspective.spell_of(&active.condition).unwrap_or(active.condition.name());
        match (effect.filter(|effect| effect.stacks).map(|_| active.level_of_stack()), active.timer) {
            (Some(level @ 2..), _) => format!("{mark} {name} {level}"),
            (_, Some(Timer { turns: turns @ 2..=10, .. })) => format!("{mark} {name} ({turns} rounds)"),
            _ => format!("{mark} {name}"),
        }
    };
    let held = it.concentration.as_ref().map(|held| format!("◎ concentrating on {}", held.name));
    it.conditions.iter().filter(|active| active.cause != Cause::Wounds).map(marked).unique().chain(held).joined(" ")
}
