//! What follows from a sheet in one game, worked out once, since every roll asks about it.

use std::sync::OnceLock;

use strum::EnumCount;

use crate::{
    data::GameId,
    lists::Lean,
    model::{
        FeatureId, Sheet,
        effect::{Effect, EffectTable, Refill, Topics},
    },
};

#[derive(Debug)]
pub struct Digest {
    /// Those of its features that hold without being offered, and the circumstances that its actions go by.
    pub topics: Topics,
    /// The game's features that its type or its traits give it, each with its number.
    pub named: Vec<(&'static Effect, Option<u8>)>,
    /// Those that come with its spells, or to everyone.
    pub unlisted: Vec<&'static Effect>,
    /// Whether any of all those, or any of its actions' own, is offered on a result.
    pub has_offers: bool,
    refills: Vec<(FeatureId, Refill)>,
}

/// A digest for each game. A copy starts empty, since it is made in order to be changed.
#[derive(Debug, Default)]
pub struct Digests([OnceLock<Box<Digest>>; GameId::COUNT]);

impl Sheet {
    #[inline]
    pub fn digest(&self, game: GameId) -> &Digest {
        self.digests.0[game as usize].get().map_or_else(|| self.first_digest(game), |digest| &**digest)
    }

    #[cold]
    fn first_digest(&self, game: GameId) -> &Digest {
        self.digests.0[game as usize].get_or_init(|| Box::new(Digest::of(self, EffectTable::of(game))))
    }
}

impl Digest {
    fn of(sheet: &Sheet, table: &'static EffectTable) -> Digest {
        let is_written_out = |id| sheet.features.iter().any(|own| own.name.id == id);
        let typed = table.types.iter().filter(|(kind, _)| sheet.traits.is(*kind)).map(|(_, id)| (*id, None));
        let traits = sheet.traits.features().filter(|it| !is_written_out(it.id)).map(|it| (it.id, it.number));
        let named = typed.chain(traits).filter_map(|(id, number)| Some((table.feature(id)?, number))).gather();
        let own: Vec<&Effect> = sheet.features.iter().chain(named.iter().map(|(effect, _)| *effect)).gather();

        // A hero's class and a monster's stat block say which spells they have.
        let knows_any_spell = !sheet.has_class() && sheet.cr.is_none();
        let has = |effect: &&Effect| match effect.spell {
            true => effect.everyone && knows_any_spell || sheet.spells.iter().any(|spell| **spell == *effect.name),
            false => true,
        };
        let is_new = |effect: &&Effect| own.iter().all(|own| own.name.id != effect.name.id);
        let unlisted = table.unlisted().filter(has).filter(is_new).gather();

        let specials = || sheet.actions.iter().filter_map(|action| action.special.as_deref());
        let refill = |effect: &Effect| Some((effect.name.id, effect.uses.as_ref()?.refill));
        let of_actions =
            sheet.actions.iter().filter_map(|it| Some((it.uses.as_ref()?.refill, FeatureId::of(&it.name))));
        let mut refills = sheet.features.iter().chain(specials()).filter_map(refill).gather();
        refills.extend(of_actions.map(|(refill, id)| (id, refill)));
        refills.extend(named.iter().filter(|_| sheet.beneath.is_none()).filter_map(|(effect, _)| refill(effect)));
        Digest {
            topics: own
                .iter()
                .filter(|it| !it.offered)
                .map(|it| it.topics())
                .chain(sheet.actions.iter().map(|it| it.circumstances()))
                .collect(),
            has_offers: own.iter().chain(&unlisted).copied().chain(specials()).any(|it| it.offered),
            named,
            unlisted,
            refills,
        }
    }

    /// When the uses of something that is on the sheet come back.
    pub fn refill_of(&self, id: FeatureId) -> Option<Refill> {
        self.refills.iter().find(|(own, _)| *own == id).map(|(_, refill)| *refill)
    }
}

impl Clone for Digests {
    fn clone(&self) -> Digests {
        Digests::default()
    }
}

impl PartialEq for Digests {
    fn eq(&self, _: &Digests) -> bool {
        true
    }
}
