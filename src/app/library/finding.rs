//! Finding a spell by name: the server's own first, then the game's.

use itertools::Itertools;

use crate::{
    app::{Answer, Session, combat::features::feature_named},
    lists::Lean,
    model::{Action, Combatant, NameIndex, Refusal, Sheet, UserId, key, nearest},
    refuse,
    store::{EntryKind, Listing, Place},
};

/// A shelf of this server's library, for the game that the channel plays.
pub(crate) fn library_place(session: &Session, kind: EntryKind, owner: Option<UserId>) -> Place {
    Place { guild: session.call.guild, rules: session.fight().scene.rules, kind, owner }
}

/// The whole name of a spell, or of one of a user's own actions or features, from that or an unambiguous part of it.
pub(crate) async fn find_name(session: &mut Session, typed: &str, user: Option<&Combatant>) -> Answer<String> {
    if let Some(feature) = user.and_then(|user| feature_named(user, typed)) {
        return Ok(feature.title().to_owned());
    }
    let sheet = user.map(|user| &*user.sheet);
    if let Some(spell) = spell_named(session, typed, sheet).await? {
        return Ok(spell.name);
    }
    let features = user
        .into_iter()
        .flat_map(Combatant::features)
        .filter(|it| it.effect.is_button() || it.effect.offered || it.effect.uses.is_some());
    let own: NameIndex<()> = features.map(|it| it.title().to_owned()).map(|name| (name, ())).collect();
    let spells = spell_names(session, sheet).await?;
    let known = typed.parse().ok().and_then(|feature| session.engine.effect_table().feature(feature));
    let matching = own.matching(typed).chain(spells.matching(typed)).unique().gather();
    match (&matching[..], known, user) {
        (_, Some(feature), Some(user)) if own.matching(typed).next().is_none() => {
            Err(Refusal::NoSuchFeature(user.name.clone(), feature.name.to_string()).into())
        }
        ([], Some(feature), None) => {
            refuse!("{} is a feature, and needs someone to use it. /join first, or name them.", feature.name)
        }
        ([], ..) => match nearest(typed, own.names().chain(spells.names())) {
            Some(near) => refuse!("There is no spell or feature called “{typed}”. Did you mean {near}?"),
            None => refuse!(
                "There is no spell or feature called “{typed}”. Improvise with /area, or add it with /spell define or /feature define."
            ),
        },
        ([only], ..) => Ok((*only).to_owned()),
        (several, ..) => {
            let more = if several.len() > 6 { " and more" } else { "" };
            refuse!("“{typed}” could be {}{more}. Which one?", several.iter().take(6).joined(", "))
        }
    }
}

/// A spell or one of the caster's own actions, by its name or an unambiguous part of it.
pub(crate) async fn find_spell(session: &mut Session, typed: &str, caster: Option<&Sheet>) -> Answer<Action> {
    if let Some(spell) = spell_named(session, typed, caster).await? {
        return Ok(spell);
    }
    let name = find_name(session, typed, None).await?;
    Ok(spell_named(session, &name, caster).await?.ok_or(Refusal::Gone)?)
}

async fn spell_named(session: &mut Session, name: &str, caster: Option<&Sheet>) -> Answer<Option<Action>> {
    if let Some(action) = caster.and_then(|sheet| sheet.action(name)) {
        return Ok(Some(Action::clone(action)));
    }
    let own: Option<Listing<Action>> =
        session.store.entry(library_place(session, EntryKind::Spell, None), Some(&key(name))).await?;
    let built_in = || session.engine.game().book().spells().get(name).map(|(_, spell)| spell.clone());
    Ok(own.map(|listing| listing.record).or_else(built_in))
}

async fn spell_names(session: &mut Session, caster: Option<&Sheet>) -> Answer<NameIndex<()>> {
    let own = session.store.names(library_place(session, EntryKind::Spell, None)).await?;
    let actions = caster.iter().flat_map(|sheet| &sheet.actions).map(|action| action.name.clone());
    let built_in = session.engine.game().book().spells().names().map(str::to_owned);
    Ok(built_in.chain(own).chain(actions).map(|name| (name, ())).collect())
}
