//! Which parts of a server's library one user may see and change, from one channel.

use strum::{Display, EnumIter, EnumString};

use crate::{
    app::{Answer, App, Call, Session},
    data::GameId,
    engine::Game,
    games::game_of,
    lists::Lean,
    model::{GuildId, Refusal, UserId},
    refuse,
    store::{EntryKind, Place},
};

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Access {
    pub guild: GuildId,
    pub user: UserId,
    /// The game that the channel plays.
    pub rules: GameId,
    /// The channel's GM or a manager. Anyone can start a fight somewhere, so this opens only what is shared.
    pub edits_shared: bool,
    /// They have Manage Server.
    pub manager: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Display, EnumString, EnumIter)]
#[strum(serialize_all = "lowercase")]
pub enum Shelf {
    /// The user's own.
    Character,
    /// Shared, whether monster or not.
    Creature,
    Spell,
    Encounter,
    Feature,
}

impl Access {
    pub fn of(session: &Session) -> Access {
        let Call { guild, user, manager, .. } = session.call;
        Access { guild, user, rules: session.fight().scene.rules, edits_shared: session.is_gm() || manager, manager }
    }

    /// For long work, which must not keep the channel locked.
    pub async fn look_up(app: &App, call: Call) -> Answer<Access> {
        let fight = app.store.hold(call.channel).await?.fight();
        Ok(Access::of(&Session::new(app, call, fight)))
    }

    pub fn game(self) -> &'static dyn Game {
        game_of(self.rules)
    }

    pub fn need_to_edit_shared(self, to: &str) -> Result<(), Refusal> {
        if !self.edits_shared {
            refuse!("Only the GM of this channel's fight, or a member with Manage Server, can {to}. Ask one of them.");
        }
        Ok(())
    }

    /// For encounters, the shared ones.
    pub fn place(self, shelf: Shelf) -> Place {
        let place = |kind, owner| Place { guild: self.guild, rules: self.rules, kind, owner };
        match shelf {
            Shelf::Character => place(EntryKind::Creature, Some(self.user)),
            Shelf::Creature => place(EntryKind::Creature, None),
            Shelf::Spell => place(EntryKind::Spell, None),
            Shelf::Feature => place(EntryKind::Feature, None),
            Shelf::Encounter => self.encounters_of(None),
        }
    }

    /// An encounter brings its own rules, so all games share a shelf.
    pub fn encounters_of(self, owner: Option<UserId>) -> Place {
        Place { guild: self.guild, rules: GameId::default(), kind: EntryKind::Encounter, owner }
    }

    /// The shelves of creatures and spells that they may read. Monsters are not for players' eyes.
    pub fn shelves(self) -> Vec<Shelf> {
        [Shelf::Character, Shelf::Spell, Shelf::Feature]
            .into_iter()
            .chain(self.edits_shared.then_some(Shelf::Creature))
            .gather()
    }
}
