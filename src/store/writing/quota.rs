//! How much one server may store. Each limit is checked inside the transaction that could pass it.

use sqlx::SqliteConnection;

use crate::{
    model::{FightId, GuildId},
    store::{Commit, Place, StoreError, Write},
};

const MEGABYTE: i64 = 1 << 20;
const RUNNING_FIGHTS: i64 = 1000;
const MAP_MEGABYTES: i64 = 200;
const SHARED: LibrarySize = LibrarySize { entries: 10_000, bytes: 64 * MEGABYTE };
pub const PLAYER: LibrarySize = LibrarySize { entries: 2500, bytes: 16 * MEGABYTE };
/// Twice the shared part, so that filling that leaves room for characters.
pub const SERVER: LibrarySize = LibrarySize { entries: 20_000, bytes: 128 * MEGABYTE };

/// A limit that a commit would pass, in words for the user.
#[derive(Debug, thiserror::Error)]
pub enum Quota {
    #[error("A server can have {RUNNING_FIGHTS} fights running, and this one has. Use /fight end on one first.")]
    Fights,
    #[error(
        "A server's maps can take {MAP_MEGABYTES} MB, and this one would pass that. Use /map detach in another fight, \
         or /fight start where one with a map has ended, or attach a smaller map."
    )]
    Maps,
    #[error("{whose} can hold {limit}, and that would pass it, so nothing changed. Make room with /library delete.")]
    Library { whose: &'static str, limit: String },
}

#[derive(Clone, Copy)]
pub struct LibrarySize {
    pub entries: i64,
    bytes: i64,
}

/// Something that a commit makes larger.
#[derive(PartialEq)]
pub enum Growth {
    Fights(GuildId),
    Maps(FightId),
    /// With no owner, the whole library. Owner 0 is its shared part.
    Library {
        guild: GuildId,
        owner: Option<i64>,
    },
}

impl Growth {
    pub fn of(commit: &Commit) -> Vec<Growth> {
        let shelves = |place: &Place| {
            [Some(place.owner()), None].map(|owner| Growth::Library { guild: place.guild, owner }).into()
        };
        let mut all = Vec::new();
        for growth in commit.writes.iter().flat_map(|write| match write {
            Write::Start(guild, _) => vec![Growth::Fights(*guild)],
            Write::Map(..) => vec![Growth::Maps(commit.fight)],
            Write::Entry { place, .. } => shelves(place),
            _ => Vec::new(),
        }) {
            if !all.contains(&growth) {
                all.push(growth);
            }
        }
        all
    }

    pub async fn measure(&self, connection: &mut SqliteConnection) -> sqlx::Result<LibrarySize> {
        let query = match self {
            Growth::Fights(guild) => {
                sqlx::query_as("SELECT count(*), 0 FROM fights WHERE guild = ? AND NOT ended").bind(guild.0)
            }
            Growth::Maps(fight) => sqlx::query_as(
                "SELECT count(*), coalesce(sum(octet_length(layout) + coalesce(length(picture), 0)), 0)
                 FROM maps JOIN fights ON fights.id = fight WHERE guild = (SELECT guild FROM fights WHERE id = ?)",
            )
            .bind(fight.0),
            Growth::Library { guild, owner } => sqlx::query_as(
                "SELECT count(*), coalesce(sum(octet_length(record)), 0)
                 FROM library WHERE guild = ? AND owner = coalesce(?, owner)",
            )
            .bind(guild.0)
            .bind(owner),
        };
        let (entries, bytes) = query.fetch_one(connection).await?;
        Ok(LibrarySize { entries, bytes })
    }

    /// What is over a limit already may still be replaced or shrunk.
    pub async fn check(&self, before: LibrarySize, connection: &mut SqliteConnection) -> Result<(), StoreError> {
        let after = self.measure(connection).await?;
        match *self {
            Growth::Fights(_) if after.entries > RUNNING_FIGHTS => Err(Quota::Fights.into()),
            Growth::Maps(fight) if after.bytes > MAP_MEGABYTES * MEGABYTE => {
                drop_spare_maps(fight, connection).await?;
                let fits = self.measure(connection).await?.bytes <= MAP_MEGABYTES * MEGABYTE;
                if fits { Ok(()) } else { Err(Quota::Maps.into()) }
            }
            Growth::Library { owner, .. } => {
                let (whose, most) = match owner {
                    None => ("A server's library, with all its players' characters,", SERVER),
                    Some(0) => ("A server's shared library", SHARED),
                    Some(_) => ("A player's part of the library", PLAYER),
                };
                let limit = if after.entries > most.entries.max(before.entries) {
                    format!("{} entries", most.entries)
                } else if after.bytes > most.bytes.max(before.bytes) {
                    format!("{} MB", most.bytes / MEGABYTE)
                } else {
                    return Ok(());
                };
                Err(Quota::Library { whose, limit }.into())
            }
            _ => Ok(()),
        }
    }
}

/// Those that only an undo would bring back.
async fn drop_spare_maps(fight: FightId, connection: &mut SqliteConnection) -> sqlx::Result<()> {
    let query = sqlx::query(
        "DELETE FROM maps WHERE rowid IN (
             SELECT map.rowid FROM maps AS map JOIN fights ON fights.id = map.fight
             WHERE guild = (SELECT guild FROM fights WHERE id = ?) AND map.id IS NOT scene ->> '$.board.map')",
    );
    query.bind(fight.0).execute(connection).await.map(drop)
}
