//! What a server keeps from one fight to the next.

use std::sync::Arc;

use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_with::skip_serializing_none;
use strum::{Display, EnumIter, EnumString};

use super::{Store, StoreError, memory::indexes::Index};
use crate::{
    data::GameId,
    lists::Lean,
    model::{
        ActiveCondition, Cause, CharacterId, Combatant, CombatantId, GuildId, Health, Sheet, Spent, Timer, UserId,
        is_default,
    },
};

/// One shelf of one server's library.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Place {
    pub guild: GuildId,
    pub rules: GameId,
    pub kind: EntryKind,
    /// None for what is shared.
    pub owner: Option<UserId>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, Display, EnumString, EnumIter)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum EntryKind {
    Creature,
    Spell,
    Encounter,
    Feature,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Listing<T> {
    pub name: String,
    pub record: T,
}

#[skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Creature {
    /// Only a player's own character has one.
    pub id: Option<CharacterId>,
    pub sheet: Arc<Sheet>,
    /// As a hero's last fight left them. None if unhurt, whatever their maximum comes to be.
    pub health: Option<Health>,
    #[serde(skip_serializing_if = "is_default")]
    pub spent: Spent,
    /// Those that last into their next fight, where their own turns will time them.
    #[serde(skip_serializing_if = "is_default")]
    pub conditions: Vec<ActiveCondition>,
    /// Its numbers are for GMs alone.
    #[serde(skip_serializing_if = "is_default")]
    pub monster: bool,
}

impl Creature {
    pub fn of(hero: &Combatant) -> Creature {
        let (sheet, form) = (hero.sheet_out_of_form(), hero.sheet.beneath.as_ref().map(|beneath| &beneath.condition));
        let health = Some(hero.true_health()).filter(|health| *health != Health::full(sheet.hp));
        let lasts = |it: &&ActiveCondition| {
            it.outlasts_fight(hero.effect_table().condition(&it.condition))
                && Some(&it.condition) != form
                && it.slot.is_none()
        };
        let apart = |it: &ActiveCondition| ActiveCondition {
            timer: it.timer.map(|timer| Timer { of: CombatantId::default(), ..timer }),
            amount: it.amount,
            dc: it.dc,
            level: it.level,
            ..ActiveCondition::new(it.condition.clone(), Cause::Direct)
        };
        Creature {
            id: hero.saved.clone(),
            sheet,
            conditions: hero.conditions.iter().filter(lasts).map(apart).gather(),
            health,
            spent: hero.spent.clone(),
            monster: false,
        }
    }

    /// Its maximum hit points, and what has raised and drained them.
    pub fn maximum(&self) -> (Option<u32>, i32, i32) {
        (self.sheet.hp, self.spent.raised, self.spent.drained)
    }

    /// Its sheet without whatever has raised or drained its maximum.
    pub fn plain_sheet(&self) -> Arc<Sheet> {
        Sheet::with_maximum(self.sheet.clone(), self.spent.unshifted(self.sheet.hp))
    }

    /// Gives wounds and spent uses to one that has none, and moves its maximum as they say.
    pub fn set_wounds(&mut self, health: Option<Health>, spent: Spent) {
        self.sheet = Sheet::with_maximum(self.sheet.clone(), spent.shifted(self.sheet.hp));
        (self.health, self.spent) = (health, spent);
    }

    /// Makes the changes that turned `old` into `new`.
    pub(super) fn merge(&mut self, old: &Creature, new: &Creature) {
        Sheet::edit(&mut self.sheet).merge(&old.sheet, &new.sheet);
        if old.health != new.health || old.sheet.hp != new.sheet.hp {
            self.health = new.health;
        }
        if old.conditions != new.conditions {
            self.conditions.clone_from(&new.conditions);
        }
        // What has moved a maximum must come from the same fight as the maximum.
        let maximum = if old.maximum() == new.maximum() { self.maximum() } else { new.maximum() };
        if old.spent != new.spent {
            self.spent.clone_from(&new.spent);
        }
        (Sheet::edit(&mut self.sheet).hp, self.spent.raised, self.spent.drained) = maximum;
    }
}

impl From<Sheet> for Creature {
    fn from(sheet: Sheet) -> Creature {
        Creature { sheet: Arc::new(sheet), ..Creature::default() }
    }
}

type Query<'q, T> = sqlx::query::QueryAs<'q, sqlx::Sqlite, T, sqlx::sqlite::SqliteArguments>;

impl Place {
    /// The stored key of its game. The editions of 5e share a library.
    pub(super) fn game(self) -> &'static str {
        match self.rules {
            GameId::Dnd5e | GameId::Dnd2024 => "5e",
            GameId::Dnd35 => "3.5",
            GameId::Adnd => "adnd",
            GameId::Mage => "mage",
            GameId::Marvel => "marvel",
        }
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

    /// An entry's JSON, as it is stored.
    pub async fn record(&self, place: Place, key: &str) -> Result<Option<String>, StoreError> {
        let query =
            sqlx::query_as("SELECT record FROM library WHERE (guild, game, kind, owner, key) = (?, ?, ?, ?, ?)");
        Ok(place.bind(query).bind(key).fetch_optional(&self.readers).await?.map(|(record,)| record))
    }

    /// The entries whose keys come next after one, each with its JSON.
    pub async fn page(
        &self,
        place: Place,
        after: &str,
        most: u32,
    ) -> Result<Vec<(String, Listing<String>)>, StoreError> {
        let query = sqlx::query_as(
            "SELECT key, name, record FROM library WHERE (guild, game, kind, owner) = (?, ?, ?, ?) AND key > ?
             ORDER BY key LIMIT ?",
        );
        let rows = place.bind(query).bind(after).bind(most).fetch_all(&self.readers).await?;
        Ok(rows.into_iter().map(|(key, name, record)| (key, Listing { name, record })).collect())
    }

    /// The names on a user's shelf and on the shared one or, with `everyones`, on all of that kind, with their owners.
    pub async fn owned_names(&self, own: Place, everyones: bool) -> Result<Vec<(Option<UserId>, String)>, StoreError> {
        let query = sqlx::query_as(
            "SELECT nullif(owner, 0), name FROM library WHERE (guild, game, kind) = (?, ?, ?) AND (owner IN (?, 0) OR ?)
             ORDER BY owner, key",
        );
        let rows: Vec<(Option<i64>, String)> = own.bind(query).bind(everyones).fetch_all(&self.readers).await?;
        Ok(rows.into_iter().map(|(owner, name)| (owner.map(UserId), name)).collect())
    }

    pub async fn library_bytes(&self, guild: GuildId) -> Result<usize, StoreError> {
        let query = sqlx::query_scalar("SELECT coalesce(sum(octet_length(record)), 0) FROM library WHERE guild = ?");
        let bytes: u32 = query.bind(guild.0).fetch_one(&self.readers).await?;
        Ok(bytes as usize)
    }

    /// How many entries are on the same shelf in the other games' libraries.
    pub async fn in_other_games(&self, place: Place) -> Result<u32, StoreError> {
        let query =
            sqlx::query_scalar("SELECT count(*) FROM library WHERE (guild, kind, owner) = (?, ?, ?) AND game != ?");
        let query = query.bind(place.guild.0).bind(place.kind.to_string()).bind(place.owner()).bind(place.game());
        Ok(query.fetch_one(&self.readers).await?)
    }

    pub async fn names(&self, place: Place) -> Result<Vec<String>, StoreError> {
        Ok(self.index(place).await?.names())
    }

    pub async fn index(&self, place: Place) -> Result<Index, StoreError> {
        let read = async {
            let query = sqlx::query_as(
                "SELECT key, name FROM library WHERE (guild, game, kind, owner) = (?, ?, ?, ?) ORDER BY key",
            );
            Ok(Index::new(place.bind(query).fetch_all(&self.readers).await?))
        };
        if place.is_indexed() { self.indexes.get_or(place, read).await } else { read.await }
    }
}
