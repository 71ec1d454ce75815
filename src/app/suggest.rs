//! Autocomplete. It offers only what the user may see, in the words of the channel's game.

use itertools::Itertools;
use strum::IntoEnumIterator;

use super::{
    Answer, Session,
    combat::upkeep::lasting_spells,
    library::{encounters, entries, finding::library_place},
};
use crate::{
    app::combat::casting::ESCAPE,
    dice::DamageType,
    import::SpellForm,
    lists::{Lean, Sorting},
    model::{Combatant, Guard, MULTIATTACK, Refusal, Shape, Sheet, Skill, Tactics, key},
    store::EntryKind,
};

const MOST: usize = 25;
/// The longest value that a suggestion can carry.
const LONGEST: usize = 100;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Topic {
    Anyone,
    Own,
    Spell,
    OwnSpell,
    Lasting,
    Weapon,
    Monster,
    Character,
    Condition,
    HeldCondition,
    Save,
    Trait,
    Situation,
    Tag,
    SpellTag,
    Shape,
    DamageType,
    GridOption,
    Entry,
    Encounter,
    Class,
    Species,
    Tactics,
    Gear,
    Skill,
    Skills,
    Feature,
    Counter,
    OwnFeature,
    Creature,
}

pub struct Suggest<'a> {
    pub topic: Topic,
    pub typed: &'a str,
    /// The caster, attacker or `who` that the command already names.
    pub subject: Option<&'a str>,
}

impl Topic {
    /// The text that stays as it is, and the part to complete: the last item of a list, less a monster's count.
    fn split_last_item(self, typed: &str) -> (&str, &str) {
        let item = typed.rsplit(|c| c == ',' && self.is_list()).next().unwrap_or(typed).trim_start();
        let item = match item.split_once(' ') {
            Some((count, name)) if self == Self::Monster && count.starts_with(|c: char| c.is_ascii_digit()) => {
                name.trim_start()
            }
            _ => item,
        };
        typed.split_at(typed.len() - item.len())
    }

    fn is_list(self) -> bool {
        matches!(
            self,
            Self::Class
                | Self::Gear
                | Self::Skills
                | Self::Anyone
                | Self::Own
                | Self::Monster
                | Self::Trait
                | Self::Situation
                | Self::Tag
                | Self::SpellTag
                | Self::GridOption
        )
    }
}

pub(crate) async fn suggest(
    session: &mut Session,
    Suggest { topic, typed, subject }: Suggest<'_>,
) -> Answer<Vec<String>> {
    let (kept, item) = topic.split_last_item(typed);
    let (wanted, earlier) = (key(item), kept.split(',').map(key).gather());
    let word = format!(" {wanted}");
    let own = candidate_names(session, topic, subject).await?.into_iter().map(|name| (key(&name), name));
    let own = own.filter(|(key, _)| key.starts_with(&wanted) || key.contains(&word));
    let own = own.filter(|(key, _)| *key == wanted || !earlier.contains(key));
    let own = own.in_order_of(|(key, _)| !key.starts_with(&wanted)).map(|(_, name)| name);
    let book = session.engine.game().book();
    let built_in = match topic {
        Topic::Spell => book.spells().matching(item).take(MOST).gather(),
        Topic::Monster | Topic::Creature => book.monsters().matching(item).take(MOST).gather(),
        _ => Vec::new(),
    };
    let names = own.chain(built_in.into_iter().map(str::to_owned)).gather();
    let space = if kept.ends_with(',') { " " } else { "" };
    let complete = |name: &String| format!("{kept}{space}{name}");

    // Enter takes the top suggestion, so it must not change the meaning of what is already valid.
    let top = match names.iter().find(|name| key(name) == wanted) {
        Some(exact) => Some(complete(exact)),
        None if item.is_empty() => kept.trim_end().strip_suffix(',').map(str::to_owned),
        None => {
            let best = names.first().map(complete);
            stands_as_typed(session, topic, typed, item, best.as_deref()).then(|| typed.trim().to_owned())
        }
    };
    let values = top.into_iter().chain(names.iter().map(complete));
    let fits = |value: &String| (1..=LONGEST).contains(&value.encode_utf16().count());
    Ok(values.filter(fits).unique().take(MOST).gather())
}

/// Whether text that is no candidate's name is valid all the same, and means something other than `best`.
fn stands_as_typed(session: &Session, topic: Topic, typed: &str, item: &str, best: Option<&str>) -> bool {
    let game = session.engine.game();
    match topic {
        Topic::Anyone | Topic::Own => {
            let names = session.names();
            match names.sequence(typed) {
                Ok(ids) => best.and_then(|best| names.sequence(best).ok()) != Some(ids),
                // `me` is no start of a name, even for someone who has no character.
                Err(refusal) => matches!(refusal, Refusal::NobodyIn(_)),
            }
        }
        // Any name makes a new one of these.
        Topic::Monster | Topic::Character | Topic::Weapon | Topic::Condition => true,
        // A level, a bonus or a count has been added to the name.
        Topic::Class | Topic::Gear | Topic::Skills | Topic::Creature => best.is_none(),
        Topic::Skill => matches!(game.read_check(item), Ok(Some(_))),
        Topic::Tactics | Topic::Species | Topic::Feature | Topic::Counter | Topic::OwnFeature => false,
        Topic::HeldCondition => key(item) == "all",
        Topic::Save => game.vocabulary().read_save(item).is_ok(),
        Topic::Trait if matches!(game.expand_trait(&item.to_lowercase()), Ok(Some(_))) => true,
        Topic::Trait => item.parse().is_ok_and(|it| game.check_trait(it).is_ok()),
        Topic::Situation => game.vocabulary().situation(item).is_ok(),
        // These take only their candidates' names.
        Topic::Spell
        | Topic::OwnSpell
        | Topic::Lasting
        | Topic::Tag
        | Topic::SpellTag
        | Topic::Shape
        | Topic::DamageType
        | Topic::GridOption
        | Topic::Entry
        | Topic::Encounter => false,
    }
}

async fn candidate_names(session: &mut Session, topic: Topic, subject: Option<&str>) -> Answer<Vec<String>> {
    let stored = match topic {
        Topic::Spell | Topic::OwnSpell => vec![library_place(session, EntryKind::Spell, None)],
        Topic::Monster if session.is_gm() => vec![library_place(session, EntryKind::Creature, None)],
        Topic::Character => vec![library_place(session, EntryKind::Creature, Some(session.call.user))],
        Topic::Trait | Topic::OwnFeature => vec![library_place(session, EntryKind::Feature, None)],
        Topic::Entry => return entries::names(session).await,
        Topic::Encounter => return encounters::startable_names(session).await,
        _ => Vec::new(),
    };
    if matches!(topic, Topic::Anyone | Topic::Own | Topic::Feature | Topic::Counter | Topic::OwnFeature | Topic::Spell)
    {
        session.open_between_fights(None).await?;
    }
    let mut names = known_names(session, topic, subject);
    for place in stored {
        names.extend(session.store.names(place).await?);
    }
    Ok(names)
}

fn known_names(session: &Session, topic: Topic, subject: Option<&str>) -> Vec<String> {
    let (words, perspective) = (session.engine.game().vocabulary(), session.perspective(true));
    let owned = |words: &[&str]| words.iter().map(|word| (*word).to_owned()).collect_vec();
    let seen = || {
        session
            .fight()
            .seen_by(perspective.viewer)
            .filter(|_| session.in_fight() || session.fight().between_fights)
            .in_order_of(|c| c.is_dead())
    };
    let subjects = || {
        let ids = subject.map_or_else(|| session.actors(|_| true), |named| session.names().list(named));
        seen().filter(move |c| ids.as_ref().is_ok_and(|ids| ids.contains(&c.id))).stepwise()
    };
    let own = || subjects().filter(|c| session.may_play(c));
    let sheets = || own().map(|c| &*c.sheet).stepwise();
    let name = |c: &Combatant| c.name.to_string();
    match topic {
        Topic::Class => session.engine.game().hero_words().classes,
        Topic::Tactics => {
            Tactics::PLAIN.iter().map(|(word, _)| word.to_string()).chain(["hates NAME".to_owned()]).gather()
        }
        Topic::Species => session.engine.game().hero_words().species,
        Topic::Gear => session.engine.game().hero_words().gear,
        Topic::Skills => Skill::iter().map(|skill| skill.to_string()).collect(),
        Topic::Skill if let examples @ [_, ..] = session.engine.game().check_examples() => owned(examples),
        Topic::Skill => Skill::iter()
            .map(|skill| skill.to_string())
            .chain(owned(&[
                "Strength",
                "Dexterity",
                "Constitution",
                "Intelligence",
                "Wisdom",
                "Charisma",
                "Passive Perception",
            ]))
            .gather(),
        Topic::Feature => {
            let usable = own().flat_map(Combatant::features).filter(|it| {
                it.effect.is_button() || it.effect.offered || it.effect.uses.is_some() && it.effect.rules.is_empty()
            });
            let actions = sheets()
                .flat_map(|sheet| &sheet.actions)
                .filter(|action| !action.is_weapon() || action.spends.is_some());
            usable
                .map(|it| it.title().to_owned())
                .chain(actions.map(|action| action.name.clone()))
                .chain([ESCAPE.to_owned()])
                .gather()
        }
        Topic::Counter => {
            let slots = |c: &Combatant| {
                (1..=c.slots().map_or(0, |slots| slots.len())).map(|level| format!("level {level} slots"))
            };
            own().flat_map(|c| c.counters().map(|it| it.name.to_owned()).chain(slots(c))).gather()
        }
        Topic::OwnFeature => sheets().flat_map(|sheet| &sheet.features).map(|it| it.name.to_string()).gather(),
        Topic::Anyone if session.in_fight() || session.fight().between_fights => {
            let groups = session.fight().groups(perspective.viewer).into_keys().map(|label| format!("group {label}"));
            seen().map(name).chain(owned(&["foes", "party", "all"])).chain(groups).gather()
        }
        Topic::Own => seen().filter(|c| session.may_play(c)).map(name).gather(),
        Topic::Spell => {
            let known = |sheet: &Sheet| {
                let actions = sheet.actions.iter().filter(|action| action.attack.is_none() || action.is_spell());
                actions.map(|action| action.name.clone()).chain(sheet.spells.clone()).gather()
            };
            sheets().flat_map(known).gather()
        }
        Topic::Weapon => {
            let routine = sheets().any(|sheet| !sheet.multiattack.is_empty()).then(|| MULTIATTACK.to_owned());
            routine.into_iter().chain(sheets().flat_map(Sheet::weapons).map(|w| w.name.clone())).gather()
        }
        Topic::Lasting => lasting_spells(session).into_iter().map(|(_, name, _)| name).collect(),
        Topic::Condition => words.conditions().map(|condition| condition.to_string()).gather(),
        Topic::HeldCondition => subjects().flat_map(|c| &c.conditions).map(|e| e.condition.to_string()).gather(),
        Topic::Save => words.saves.iter().map(|save| save.to_string().to_lowercase()).collect(),
        Topic::Trait => {
            let defences = Guard::iter().cartesian_product(DamageType::iter()).map(|(g, kind)| format!("{g} {kind}"));
            words
                .features()
                .map(|feature| feature.to_string())
                .chain(owned(words.stats))
                .chain(defences)
                .unique()
                .gather()
        }
        Topic::Situation => owned(words.situations),
        Topic::Tag => owned(&words.all_tags().gather()),
        Topic::SpellTag => owned(&SpellForm::TAGS.iter().copied().chain(words.all_tags()).gather()),
        Topic::DamageType => {
            let choices = session.engine.game().book().spells().iter().flat_map(|(_, spell)| spell.damage_choices());
            choices.map(|kind| kind.to_string()).in_order().collect()
        }
        Topic::Shape => Shape::iter().map(|shape| shape.to_string()).collect(),
        Topic::GridOption => owned(&[session.engine.game().grid_options(), &["usual"]].concat()),
        Topic::Creature
        | Topic::Anyone
        | Topic::OwnSpell
        | Topic::Monster
        | Topic::Character
        | Topic::Entry
        | Topic::Encounter => Vec::new(),
    }
}
