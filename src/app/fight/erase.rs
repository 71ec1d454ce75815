//! `/erase`: deleting all that is stored for a server, or for one player in it. It reaches across channels.

use crate::{
    app::{Answer, App, Call, Reply, Session},
    lists::Lean,
    model::{ChannelId, CombatantId},
    refuse,
    store::{Commit, Write},
    view::{Card, count},
};

impl App {
    pub async fn erase_server(&self, call: Call, confirmed: bool) -> Answer {
        if !call.manager {
            refuse!(
                "Only a member with Manage Server can erase the server. Ask one, or erase your own with /erase me."
            );
        } else if !confirmed {
            refuse!(
                "Nothing was erased. With confirm:True, every fight, map and library entry of this server goes for \
                 good. /fight export saves one channel's fight. /library export saves one game's shared entries, and \
                 each player must export their own characters."
            );
        }
        let fights = self.store.erase_server(call.id, call.guild).await?;
        let line = format!("Erased this server's library and {}. That can't be undone.", count(fights, "fight"));
        Ok(self.erased(Card::default().line(line)).await)
    }

    /// Returns the channels whose fights changed, too.
    pub async fn erase_player(&self, call: Call, confirmed: bool) -> Answer<(Reply, Vec<ChannelId>)> {
        if !confirmed {
            refuse!(
                "Nothing was erased. With confirm:True, your characters and unshared encounters on this server go for \
                 good, you leave its fights, and those fights lose their undo history. /library export saves the \
                 characters of one game at a time."
            );
        }
        let channels = self.store.channels_naming(call.guild, call.user).await?;
        let writes = vec![Write::EraseLibrary(call.guild, Some(call.user))];
        let mut commits = vec![Commit { interaction: Some(call.id), writes, ..Commit::default() }];
        let mut holds = Vec::new();
        for channel in channels.iter().copied() {
            let hold = self.store.hold(channel).await?;
            if let Some(fight) = hold.fight() {
                commits.push(Session::new(self, call.clone(), Some(fight)).withdraw().await?);
            }
            holds.push(hold);
        }
        self.store.commit_all(&mut holds, commits).await?;
        drop(holds);
        let fights = count(channels.len(), "fight");
        let line =
            format!("Erased your library entries on this server, and your part in {fights}. That can't be undone.");
        Ok((self.erased(Card::default().line(line).private(true)).await, channels))
    }

    async fn erased(&self, card: Card) -> Reply {
        if let Err(error) = self.store.shrink().await {
            tracing::warn!("Erased rows stay in the file's free pages until the next sweep: {error}");
        }
        card.into()
    }
}

impl Session {
    /// Takes the user out of the fight. Its history goes too, as an undo would bring them back.
    async fn withdraw(mut self) -> Answer<Commit> {
        crate::app::maps::board::load_map(&mut self).await?;
        let user = self.call.user;
        let own: Vec<CombatantId> = self.fight().all().filter(|c| c.player == Some(user)).map(|c| c.id).gather();
        own.into_iter().for_each(|id| self.engine.without_rules().dismiss(id));
        self.engine.without_rules().scene.gms.retain(|gm| *gm != user);
        self.engine.conclude()?;
        let writes = Write::fight(self.before.as_ref(), self.fight()).into_iter().chain([Write::EraseHistory]);
        Ok(Commit { interaction: None, fight: self.fight().id, writes: writes.gather() })
    }
}
