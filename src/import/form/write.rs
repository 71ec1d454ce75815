//! A spell, written back as the form that builds it.

use std::fmt::Display;

use super::{SpellForm, needs_a_target, reach, tags, timing};
use crate::{
    dice::Expr,
    lists::Lean,
    model::{Action, Lasting, OnSave, Upcast},
};

impl From<&Action> for SpellForm {
    fn from(spell: &Action) -> Self {
        let area = spell.area.as_ref();
        SpellForm {
            name: Some(spell.name.clone()),
            level: text(&spell.level).or_else(|| Some("none".into())),
            school: text(&spell.school),
            range: if reach::is_touch(spell) { Some("touch".into()) } else { text(&spell.range) },
            shape: area.map(|area| area.shape.to_string()),
            size: area.map(|area| area.size.to_string()),
            width: area.and_then(|area| text(&area.width)),
            targets: text(&spell.targets).or_else(|| needs_a_target(spell).then(|| "self".into())),
            darts: text(&spell.darts),
            attack: text(&spell.attack),
            to_hit: text(&spell.to_hit),
            save: text(&spell.save),
            dc: text(&spell.dc),
            on_save: (spell.save.is_some() || spell.on_save != OnSave::None).then(|| spell.on_save.to_string()),
            damage: spell.damage.as_ref().map(Expr::to_damage_text),
            rider: spell.rider.as_ref().map(Expr::to_damage_text),
            heal: spell.heal.as_ref().map(Expr::to_damage_text),
            temp: spell.temp.as_ref().map(Expr::to_damage_text),
            conditions: list(&spell.conditions),
            duration: spell.rounds.map(|rounds| format!("{rounds} round{}", if rounds == 1 { "" } else { "s" })),
            lasting: spell.lasting.as_deref().and_then(lasting),
            upcast: spell.upcast.as_deref().cloned().and_then(upcast),
            tags: list(tags::of(spell)),
            notes: spell.gm.clone(),
        }
    }
}

fn text(value: &Option<impl Display>) -> Option<String> {
    value.as_ref().map(ToString::to_string)
}

fn list(items: impl IntoIterator<Item: Display>) -> Option<String> {
    Some(items.into_iter().joined(", ")).filter(|list| !list.is_empty())
}

fn lasting(lasting: &Lasting) -> Option<String> {
    let words = lasting.on.iter().filter_map(|on| timing::TRIGGERS.iter().find(|(_, known)| known == on));
    list(words.map(|(word, _)| word)).or_else(|| Some("never".into()))
}

fn upcast(mut upcast: Upcast) -> Option<String> {
    let every = upcast.every.map(|every| format!("every {every}"));
    let amounts =
        timing::amounts(&mut upcast).map(|(name, dice)| Some(format!("{name} {}", dice.as_ref()?.to_damage_text())));
    list(amounts.into_iter().chain([every]).flatten())
}
