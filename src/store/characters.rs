//! Players' saved characters, which follow their heroes' play. They are found by id, so no name can overwrite one.

use serde::{Deserialize, Serialize};
use sqlx::{FromRow, Sqlite, SqliteConnection, sqlite::SqliteArguments};

use super::{Creature, Listing, Place, Store, StoreError, column::Json};
use crate::model::{CharacterId, FightId, StepId, key};

/// A change to a character. Only what differs is written, as it may have changed in another channel too.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Revision {
    pub place: Place,
    pub id: CharacterId,
    pub old: Listing<Creature>,
    pub new: Listing<Creature>,
}

impl Store {
    pub async fn character(&self, place: Place, id: &CharacterId) -> Result<Option<Listing<Creature>>, StoreError> {
        read(place, id, &mut *self.readers.acquire().await?).await
    }
}

impl Revision {
    /// A character that has been deleted stays so, and one whose new name is another's keeps its old one.
    pub(super) async fn apply(&self, connection: &mut SqliteConnection) -> Result<(), StoreError> {
        let Revision { place, id, old, new } = self;
        let Some(Listing { mut record, .. }) = read(*place, id, connection).await? else { return Ok(()) };
        record.merge(&old.record, &new.record);
        let query = sqlx::query(
            "UPDATE library SET record = ?
             WHERE (guild, game, owner, id) = (?, ?, ?, ?) AND kind = 'creature' AND owner != 0",
        );
        identify(query.bind(Json(record)), *place, id).execute(&mut *connection).await?;
        if old.name != new.name {
            let query = sqlx::query(
                "UPDATE OR IGNORE library SET key = ?, name = ?
                 WHERE (guild, game, owner, id) = (?, ?, ?, ?) AND kind = 'creature' AND owner != 0",
            );
            identify(query.bind(key(&new.name)).bind(&new.name), *place, id).execute(connection).await?;
        }
        Ok(())
    }

    /// Undoes or redoes the revision that was kept with an action, if one was.
    pub(super) async fn flip(
        fight: FightId,
        action: StepId,
        connection: &mut SqliteConnection,
    ) -> Result<(), StoreError> {
        let query = sqlx::query_scalar(
            "UPDATE revisions SET revision = json_set(revision, '$.old', revision -> 'new', '$.new', revision -> 'old')
             WHERE fight = ? AND action = ? RETURNING revision",
        );
        let reversed: Vec<Json<Revision>> = query.bind(fight.0).bind(action.0).fetch_all(&mut *connection).await?;
        for Json(revision) in reversed {
            revision.apply(connection).await?;
        }
        Ok(())
    }
}

async fn read(
    place: Place,
    id: &CharacterId,
    connection: &mut SqliteConnection,
) -> Result<Option<Listing<Creature>>, StoreError> {
    let query = sqlx::query(
        "SELECT name, record FROM library
         WHERE (guild, game, owner, id) = (?, ?, ?, ?) AND kind = 'creature' AND owner != 0",
    );
    let Some(row) = identify(query, place, id).fetch_optional(connection).await? else { return Ok(None) };
    let (name, Json(record)) = FromRow::from_row(&row)?;
    Ok(Some(Listing { name, record }))
}

type Query<'q> = sqlx::query::Query<'q, Sqlite, SqliteArguments>;

/// Each query repeats the condition of the index `characters`, or SQLite would not use it.
fn identify<'q>(query: Query<'q>, place: Place, id: &CharacterId) -> Query<'q> {
    query.bind(place.guild.0).bind(place.game()).bind(place.owner()).bind(id.as_str())
}
