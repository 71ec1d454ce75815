//! What a server keeps from one fight to the next.

use std::sync::Arc;

use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_with::skip_serializing_none;
use strum::{Display, EnumIter, EnumString};

use super::{Store, StoreError, indexes::Index};
use crate::{
    catalog::{Sheet, is_default},
    fight::{Combatant, GuildId, Health, Rules, Spent, UserId},
};

/// One shelf of one server's library.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Place {
    pub guild: GuildId,
    pub rules: Rules,
    pub kind: Kind,
    /// None for what is shared.
    pub owner: Option<UserId>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Display, EnumString, EnumIter)]
#[strum(serialize_all = "lowercase")]
pub enum Kind {
    Creature,
    Spell,
    Encounter,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Listing<T> {
    pub name: String,
    pub record: T,
}

#[skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Creature {
    pub sheet: Arc<Sheet>,
    /// As a hero's last fight left them.
    pub health: Option<Health>,
    #[serde(skip_serializing_if = "is_default")]
    pub spent: Spent,
    /// Its numbers are for GMs alone.
    #[serde(skip_serializing_if = "is_default")]
    pub monster: bool,
}

impl Creature {
    pub fn of(hero: &Combatant) -> Creature {
        Creature { sheet: hero.sheet.clone(), health: Some(hero.health), spent: hero.spent.clone(), monster: false }
    }
}

impl From<Sheet> for Creature {
    fn from(sheet: Sheet) -> Creature {
        Creature { sheet: Arc::new(sheet), ..Creature::default() }
    }
}

type Query<'q, T> = sqlx::query::QueryAs<'q, sqlx::Sqlite, T, sqlx::sqlite::SqliteArguments>;

impl Place {
    /// The editions of a game share a library.
    pub(super) fn game(self) -> String {
        self.rules.to_string().split('-').take(1).collect()
    }

    pub(super) fn owner(self) -> i64 {
        self.owner.map_or(0, |owner| owner.0)
    }

    /// Whether its names are kept in memory. A player's shelf changes with every wound, and is seldom searched.
    pub(super) fn is_indexed(self) -> bool {
        self.owner.is_none()
    }

    fn bind<T>(self, query: Query<'_, T>) -> Query<'_, T> {
        query.bind(self.guild.0).bind(self.game()).bind(self.kind.to_string()).bind(self.owner())
    }
}

impl Store {
    /// The entry with this key or, without one, the entry last used.
    pub async fn entry<T: DeserializeOwned>(
        &self,
        place: Place,
        key: Option<&str>,
    ) -> Result<Option<Listing<T>>, StoreError> {
        if let Some(key) = key
            && place.is_indexed()
            && !self.index(place).await?.has(key)
        {
            return Ok(None);
        }
        let query = match key {
            Some(key) => place.bind(sqlx::query_as(
                "SELECT name, record FROM library WHERE (guild, game, kind, owner, key) = (?, ?, ?, ?, ?)",
            )).bind(key),
            None => place.bind(sqlx::query_as(
                "SELECT name, record FROM library WHERE (guild, game, kind, owner) = (?, ?, ?, ?) ORDER BY used DESC LIMIT 1",
            )),
        };
        let row: Option<(String, String)> = query.fetch_optional(&self.readers).await?;
        Ok(row
            .map(|(name, record)| serde_json::from_str(&record).map(|record| Listing { name, record }))
            .transpose()?)
    }

    pub async fn entries<T: DeserializeOwned>(&self, place: Place) -> Result<Vec<Listing<T>>, StoreError> {
        let query = sqlx::query_as(
            "SELECT name, record FROM library WHERE (guild, game, kind, owner) = (?, ?, ?, ?) ORDER BY key",
        );
        let rows: Vec<(String, String)> = place.bind(query).fetch_all(&self.readers).await?;
        rows.into_iter().map(|(name, record)| Ok(Listing { name, record: serde_json::from_str(&record)? })).collect()
    }

    pub async fn names(&self, place: Place) -> Result<Vec<String>, StoreError> {
        Ok(self.index(place).await?.names())
    }

    async fn index(&self, place: Place) -> Result<Index, StoreError> {
        let read = async {
            let query = sqlx::query_as(
                "SELECT key, name FROM library WHERE (guild, game, kind, owner) = (?, ?, ?, ?) ORDER BY key",
            );
            Ok(Index::new(place.bind(query).fetch_all(&self.readers).await?))
        };
        if place.is_indexed() { self.indexes.get_or(place, read).await } else { read.await }
    }
}
