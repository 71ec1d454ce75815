//! How long a spell holds, and how it grows with its slot.

use super::{list, whole};
use crate::{
    dice::Expr,
    engine::Game,
    lists::Lean,
    model::{Action, Lasting, Refusal, TimeUnit, Upcast, ZoneMoment, key},
    refuse,
};

pub const TRIGGERS: [(&str, ZoneMoment); 5] = [
    ("cast", ZoneMoment::Cast),
    ("enter", ZoneMoment::Enter),
    ("sweep", ZoneMoment::Sweep),
    ("start", ZoneMoment::Start),
    ("end", ZoneMoment::End),
];

pub fn duration(text: &str, spell: &mut Action, game: &dyn Game) -> Result<(), Refusal> {
    let words = key(&text.replace([',', '.', '(', ')'], " "));
    spell.concentration |= words.contains("concentration");
    let words = words.replace("concentration", "").replace("up to", "");
    let words = words.trim();
    if matches!(words, "" | "instant" | "instantaneous" | "permanent" | "until dispelled" | "special" | "none") {
        return Ok(());
    }
    let scaled = ["per level", "/level"].iter().find_map(|rate| words.strip_suffix(rate));
    let words = scaled.unwrap_or(words);
    let unit = words.trim_start_matches(|c: char| c.is_ascii_digit());
    let each =
        if unit.trim().is_empty() { Some(1) } else { TimeUnit::named(unit).and_then(|unit| game.rounds_in(unit)) };
    let count = words.strip_suffix(unit).and_then(|count| count.parse::<u16>().ok());
    let Some((count, each)) = count.zip(each) else {
        refuse!("“{text}” is no length of time. Try: 3 rounds, 1 minute, 8 hours.");
    };
    let rounds = u32::from(count) * each;
    match scaled {
        None => spell.rounds = Some(rounds),
        Some(_) if game.vocabulary().tags.iter().any(|tag| tag.starts_with("lasts:")) => {
            spell.tags.push(format!("lasts {rounds} per level").as_str().into())
        }
        Some(_) => refuse!("In {}, a duration doesn't grow with level. Try: 3 rounds.", game.vocabulary().title),
    }
    Ok(())
}

pub fn lasting(text: &str) -> Result<Lasting, Refusal> {
    let trigger = |word: &str| match TRIGGERS.iter().find(|(known, _)| *known == key(word)) {
        Some((_, trigger)) => Ok(*trigger),
        None => refuse!("“{word}” is not one of: {}, never.", TRIGGERS.iter().map(|(word, _)| word).joined(", ")),
    };
    let on = list(text)?.filter(|word| key(word) != "never").map(trigger).collect::<Result<_, Refusal>>()?;
    Ok(Lasting { on, ..Lasting::default() })
}

/// Each amount that a slot can raise, by the name that users give it.
pub fn amounts(upcast: &mut Upcast) -> [(&'static str, &mut Option<Expr>); 9] {
    [
        ("damage", &mut upcast.damage),
        ("heal", &mut upcast.heal),
        ("temp", &mut upcast.temp),
        ("pool", &mut upcast.pool),
        ("repeat damage", &mut upcast.repeat_damage),
        ("lasting damage", &mut upcast.lasting_damage),
        ("darts", &mut upcast.darts),
        ("targets", &mut upcast.targets),
        ("size", &mut upcast.size),
    ]
}

pub fn upcast(text: &str, spell: &Action) -> Result<Upcast, Refusal> {
    let mut base = Upcast {
        every: None,
        damage: spell.damage.clone(),
        heal: spell.heal.clone(),
        temp: spell.temp.clone(),
        pool: spell.pool.clone(),
        repeat_damage: spell.repeat_damage.clone(),
        lasting_damage: spell.lasting.as_ref().and_then(|lasting| lasting.damage.clone()),
        darts: spell.darts.clone(),
        targets: spell.targets.clone(),
        size: spell.area.as_ref().map(|area| area.size.amount.clone()),
    };
    let present: Vec<&str> = amounts(&mut base).iter().filter(|(_, base)| base.is_some()).map(|a| a.0).gather();
    let mut upcast = Upcast::default();
    for item in list(&text.to_lowercase())? {
        if let Some(every) = item.strip_prefix("every ") {
            upcast.every = Some(whole::<std::num::NonZeroU8>(every)?.get());
            continue;
        }
        let named = amounts(&mut upcast).iter().find_map(|(name, _)| Some((*name, item.strip_prefix(name)?)));
        // Bare dice add to the spell's main amount, which `amounts` lists first.
        let (name, dice) = named.unwrap_or((present.first().copied().unwrap_or("damage"), item));
        if !present.contains(&name) {
            refuse!("The spell has no {name} to add to. Give it some first.");
        }
        let dice = Expr::parse_damage(dice.trim().trim_start_matches('+'))?;
        if dice.scales() {
            refuse!("Write only what one higher slot adds, such as 1d6, without “per level”.");
        }
        if let Some((_, amount)) = amounts(&mut upcast).into_iter().find(|(own, _)| *own == name) {
            *amount = Some(dice);
        }
    }
    Ok(upcast)
}
