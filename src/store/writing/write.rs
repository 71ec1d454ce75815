//! What can be written, and the SQL for each.

use std::sync::Arc;

use serde::Serialize;
use sqlx::{Arguments, AssertSqlSafe, Encode, Sqlite, SqliteConnection, Type, sqlite::SqliteArguments};

use super::quota;
use crate::{
    model::{
        ActiveCondition, Change, ChannelId, CharacterId, Fight, FightId, GuildId, Health, Ledger, Spent, StepId,
        UserId, key,
    },
    store::{Creature, Listing, Place, Reverse, Revision, StepSummary, StoreError, column::Json},
};

/// All that one interaction writes.
#[derive(Debug, Default)]
pub struct Commit {
    /// None for housekeeping that no user asked for.
    pub interaction: Option<i64>,
    pub fight: FightId,
    pub writes: Vec<Write>,
}

#[derive(Debug)]
pub enum Write {
    /// Replaces the channel's fight with a new one, which a [`Write::Fight`] then fills.
    Start(GuildId, ChannelId),
    Fight(Ledger, Box<Change>),
    Step(StepId, StepSummary, Box<Reverse>),
    /// Undoes or redoes an action.
    Flip(StepId, Box<Reverse>),
    /// None deletes.
    Card(u32, Option<String>),
    /// `used` makes it the entry that a bare `/join` takes.
    Entry {
        place: Place,
        name: String,
        record: String,
        used: bool,
    },
    /// A hero that the GM hands out. They play on unsaved if their name is taken, or the library is full.
    NewCharacter(Place, Box<Listing<Creature>>),
    /// Makes a character the one that a bare `/join` takes.
    Played(Place, CharacterId),
    /// All that most actions change in a character, which needs no [`Write::Revise`] to read it first. Its maximum
    /// stays, with what has raised or drained that.
    Wounds {
        place: Place,
        id: CharacterId,
        health: Option<Health>,
        spent: Spent,
        conditions: Vec<ActiveCondition>,
    },
    Revise(Box<Revision>),
    /// A revision that is undone and redone with an action, since that action's own rows don't show it.
    ReviseWith(StepId, Box<Revision>),
    Forget(Place, String),
    /// Its id, its walls as JSON, and its picture.
    Map(u32, String, Option<Vec<u8>>),
    /// Deletes the fight's maps that were stored after this one.
    EraseMapsAfter(u32),
    Tracker(ChannelId, Option<i64>),
    /// Deletes the channel's fight, with all that belongs to it.
    EraseFight(ChannelId),
    /// Deletes the fight's undo log, and what its buttons name.
    EraseHistory,
    /// Deletes a server's library, or one player's part of it.
    EraseLibrary(GuildId, Option<UserId>),
}

/// Statements that go to SQLite's thread together, since the trip there costs more than most of them do.
#[derive(Default)]
pub struct Script {
    sql: String,
    arguments: SqliteArguments,
}

impl Write {
    pub fn fight(before: Option<&Arc<Fight>>, after: &Fight) -> Option<Write> {
        let mut change = Change::between(before.map_or(&Fight::default(), Arc::as_ref), after);
        if before.is_none() {
            change.scene = Some(after.scene.clone());
        }
        let same = change.is_empty() && before.is_some_and(|before| before.ledger == after.ledger);
        (!same).then(|| Write::Fight(after.ledger.clone(), Box::new(change)))
    }

    pub fn card(id: u32, body: Option<&impl Serialize>) -> Result<Write, StoreError> {
        Ok(Write::Card(id, body.map(serde_json::to_string).transpose()?))
    }

    pub fn map(id: u32, layout: &impl Serialize, picture: Option<Vec<u8>>) -> Result<Write, StoreError> {
        Ok(Write::Map(id, serde_json::to_string(layout)?, picture))
    }

    pub fn entry(place: Place, name: &str, record: &impl Serialize, used: bool) -> Result<Write, StoreError> {
        Ok(Write::Entry { place, name: name.to_owned(), record: serde_json::to_string(record)?, used })
    }

    /// The server whose shared shelves it changes.
    pub fn restocks(&self) -> Option<GuildId> {
        match self {
            Write::Entry { place, .. } | Write::Forget(place, _) => place.is_indexed().then_some(place.guild),
            Write::EraseLibrary(guild, _) => Some(*guild),
            _ => None,
        }
    }

    /// Adds it to the script or, if it has to read first, runs the script and then itself.
    pub async fn make(
        &self,
        script: &mut Script,
        commit: &Commit,
        connection: &mut SqliteConnection,
    ) -> Result<(), StoreError> {
        self.add_to(script, commit)?;
        match self {
            Write::Revise(revision) | Write::ReviseWith(_, revision) => {
                script.run(connection).await?;
                revision.apply(connection).await
            }
            Write::Flip(action, _) => {
                script.run(connection).await?;
                Revision::flip(commit.fight, *action, connection).await
            }
            _ => Ok(()),
        }
    }

    fn add_to(&self, script: &mut Script, commit: &Commit) -> sqlx::Result<()> {
        let fight = commit.fight.0;
        let stamp = |used: bool| commit.interaction.filter(|_| used).unwrap_or(0);
        match self {
            Write::Start(guild, channel) => script
                .then("INSERT OR REPLACE INTO fights (id, guild, channel, scene, ledger) VALUES (?, ?, ?, '{}', '{}')")
                .bind(fight)?
                .bind(guild.0)?
                .bind(channel.0)?,
            Write::Fight(ledger, change) => script.fight(fight, ledger, change)?,
            Write::Step(id, summary, reverse) => script
                .then("INSERT INTO actions (fight, id, account, reverse) VALUES (?, ?, ?, ?)")
                .bind(fight)?
                .bind(id.0)?
                .bind(Json(summary))?
                .bind(Json(reverse))?,
            // Only a player's undo, passing over a secret step, leaves an undone step before another.
            Write::Flip(id, reverse) => script
                .then("DELETE FROM actions WHERE fight = ? AND undone AND id < ?")
                .bind(fight)?
                .bind(id.0)?
                .then("UPDATE actions SET undone = NOT undone, reverse = ? WHERE fight = ? AND id = ?")
                .bind(Json(reverse))?
                .bind(fight)?
                .bind(id.0)?,
            Write::Card(id, Some(body)) => script
                .then("INSERT INTO cards VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET body = excluded.body")
                .bind(fight)?
                .bind(id)?
                .bind(body)?,
            Write::Card(id, None) => {
                script.then("DELETE FROM cards WHERE fight = ? AND id = ?").bind(fight)?.bind(id)?
            }
            Write::Entry { place, name, record, used } => script
                .then(
                    "INSERT INTO library VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT
                     DO UPDATE SET name = excluded.name, used = max(used, excluded.used), record = excluded.record",
                )
                .shelve(*place, name)?
                .bind(name)?
                .bind(stamp(*used))?
                .bind(record)?,
            Write::NewCharacter(place, character) => script
                .then(
                    "INSERT OR IGNORE INTO library SELECT ?, ?, ?, ?, ?, ?, 0, ?
                     WHERE (SELECT count(*) < ? AND total(owner = ?) < ? FROM library WHERE guild = ?)",
                )
                .shelve(*place, &character.name)?
                .bind(&character.name)?
                .bind(Json(&character.record))?
                .bind(quota::SERVER.entries)?
                .bind(place.owner())?
                .bind(quota::PLAYER.entries)?
                .bind(place.guild.0)?,
            Write::Played(place, id) => script
                .then(
                    "UPDATE library SET used = max(used, ?)
                     WHERE (guild, game, owner, id) = (?, ?, ?, ?) AND kind = 'creature' AND owner != 0",
                )
                .bind(stamp(true))?
                .character(*place, id)?,
            Write::Wounds { place, id, health, spent, conditions } => script
                .then(
                    "UPDATE library SET record = json_set(record, '$.health', json(?), '$.spent',
                         json_patch(?, json_object('raised', record ->> '$.spent.raised', 'drained', record ->> '$.spent.drained')),
                         '$.conditions', json(?))
                     WHERE (guild, game, owner, id) = (?, ?, ?, ?) AND kind = 'creature' AND owner != 0",
                )
                .bind(Json(health))?
                .bind(Json(spent))?
                .bind(Json(conditions))?
                .character(*place, id)?,
            Write::Revise(_) => script,
            Write::ReviseWith(action, revision) => script
                .then("INSERT INTO revisions VALUES (?, ?, ?)")
                .bind(fight)?
                .bind(action.0)?
                .bind(Json(revision))?,
            Write::Forget(place, name) => script
                .then("DELETE FROM library WHERE (guild, game, kind, owner, key) = (?, ?, ?, ?, ?)")
                .shelve(*place, name)?,
            Write::Map(id, layout, picture) => script
                .then("INSERT INTO maps VALUES (?, ?, ?, ?)")
                .bind(fight)?
                .bind(id)?
                .bind(layout)?
                .bind(picture)?,
            Write::EraseMapsAfter(id) => script.then("DELETE FROM maps WHERE fight = ? AND id > ?").bind(fight)?.bind(id)?,
            Write::Tracker(channel, Some(message)) => {
                script.then("INSERT OR REPLACE INTO trackers VALUES (?, ?)").bind(channel.0)?.bind(message)?
            }
            Write::Tracker(channel, None) => script.then("DELETE FROM trackers WHERE channel = ?").bind(channel.0)?,
            Write::EraseFight(channel) => script.then("DELETE FROM fights WHERE channel = ?").bind(channel.0)?,
            Write::EraseHistory => script
                .then("DELETE FROM actions WHERE fight = ?; DELETE FROM cards WHERE fight = ?")
                .bind(fight)?
                .bind(fight)?,
            Write::EraseLibrary(guild, player) => script
                .then("DELETE FROM library WHERE guild = ? AND owner = coalesce(?, owner)")
                .bind(guild.0)?
                .bind(player.map(|player| player.0))?,
        };
        Ok(())
    }
}

impl Script {
    pub fn then(&mut self, statement: &'static str) -> &mut Script {
        self.sql.extend([statement, ";"]);
        self
    }

    pub fn bind<'t>(&mut self, value: impl Encode<'t, Sqlite> + Type<Sqlite>) -> sqlx::Result<&mut Script> {
        self.arguments.add(value).map_err(sqlx::Error::Encode)?;
        Ok(self)
    }

    /// Runs what has gathered, up to the first statement that fails.
    pub async fn run(&mut self, connection: &mut SqliteConnection) -> sqlx::Result<()> {
        let Script { sql, arguments } = std::mem::take(self);
        if !sql.is_empty() {
            // Only constants make up the text.
            sqlx::query_with(AssertSqlSafe(sql), arguments).execute(connection).await?;
        }
        Ok(())
    }

    fn fight(&mut self, fight: i64, ledger: &Ledger, change: &Change) -> sqlx::Result<&mut Script> {
        self.then("UPDATE fights SET ledger = ?, scene = coalesce(?, scene), touched = unixepoch() WHERE id = ?")
            .bind(Json(ledger))?
            .bind(change.scene.as_ref().map(Json))?
            .bind(fight)?;
        if !change.combatants.is_empty() {
            self.then(
                "INSERT INTO combatants (fight, id, state) SELECT ?, value ->> 'id', value FROM json_each(?) WHERE true
                 ON CONFLICT DO UPDATE SET state = excluded.state",
            )
            .bind(fight)?
            .bind(Json(&change.combatants))?;
        }
        if !change.sheets.is_empty() {
            self.then("INSERT OR REPLACE INTO sheets SELECT ?, value ->> 0, value -> 1 FROM json_each(?)")
                .bind(fight)?
                .bind(Json(&change.sheets))?;
        }
        if !change.removed.is_empty() {
            self.then("DELETE FROM combatants WHERE fight = ? AND id IN (SELECT value FROM json_each(?))")
                .bind(fight)?
                .bind(Json(&change.removed))?;
        }
        Ok(self)
    }

    fn character(&mut self, place: Place, id: &CharacterId) -> sqlx::Result<&mut Script> {
        self.bind(place.guild.0)?.bind(place.game())?.bind(place.owner())?.bind(id.as_str())
    }

    fn shelve(&mut self, place: Place, name: &str) -> sqlx::Result<&mut Script> {
        self.bind(place.guild.0)?.bind(place.game())?.bind(place.kind.to_string())?.bind(place.owner())?.bind(key(name))
    }
}
