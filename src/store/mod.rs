//! The only SQL. One interaction is one atomic commit, on disk before anyone is answered.
//!
//! Busy fights stay in memory, so one process at a time may serve a database.

mod characters;
mod column;
mod command_scopes;
mod file;
mod library;
mod log;
mod memory;
mod reads;
mod sweep;
mod trackers;
mod writing;

use std::{fs::File, hash::Hash, sync::Arc};

use quick_cache::{OptionsBuilder, Weighter, sync::Cache};
use sqlx::{SqlitePool, migrate::MigrateError, sqlite::SqlitePoolOptions};

pub use characters::Revision;
pub use command_scopes::CommandScope;
pub use file::{backup, settings};
pub use library::{Creature, EntryKind, Listing, Place};
pub use log::{Reverse, Step, StepSummary};
pub use memory::cache::Hold;
pub use memory::indexes::Index;
pub use writing::quota::Quota;
pub use writing::write::{Commit, Write};

use memory::{cache, indexes, sheets};
use writing::writer;

use crate::model::{ChannelId, Fight};

/// The database, with the busy fights and library names that are kept in memory.
pub struct Store {
    readers: SqlitePool,
    writer: writer::Writer,
    cache: Arc<cache::Cache>,
    indexes: indexes::Indexes,
    sheets: sheets::Sheets,
    _claim: Option<File>,
}

#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error("{0}")]
    Sql(sqlx::Error),
    #[error("{0}")]
    Migration(MigrateError),
    #[error(transparent)]
    File(#[from] std::io::Error),
    #[error("a stored row can't be read: {0}")]
    Json(#[from] serde_json::Error),
    #[error("it was written by a newer version of Tussle, and has been left untouched; upgrade to open it")]
    Newer,
    #[error("another Tussle is using it; stop that one, or give this one a database of its own")]
    InUse,
    #[error("another program has locked it")]
    Locked,
    #[error(transparent)]
    Full(#[from] Quota),
    #[error("this interaction has already been applied")]
    Repeated,
    #[error("the database has been closed")]
    Closed,
}

impl Store {
    /// Opens a database, creating and migrating it as needed.
    pub async fn open(url: &str) -> Result<Store, StoreError> {
        let (connection, claim) = file::open(url).await?;
        let pool = SqlitePoolOptions::new().max_connections(2).test_before_acquire(false);
        // Every commit empties a reader's page cache, so a large one only takes memory.
        let reading = file::address(url)?.pragma("cache_size", "-256");
        Ok(Store {
            readers: pool.connect_lazy_with(reading),
            writer: writer::Writer::start(connection),
            cache: Default::default(),
            indexes: Default::default(),
            sheets: Default::default(),
            _claim: claim,
        })
    }

    /// Waits for a channel's turn, and loads its fight. Whoever holds several takes them in order of id.
    pub async fn hold(&self, channel: ChannelId) -> Result<Hold, StoreError> {
        let mut hold = self.cache.hold(channel).await;
        if !hold.is_loaded() {
            hold.set(self.load(channel).await?.map(Arc::new));
        }
        Ok(hold)
    }

    /// Writes an interaction's changes, after which the channel's fight is `fight`.
    pub async fn commit(&self, hold: &mut Hold, commit: Commit, fight: Option<Arc<Fight>>) -> Result<(), StoreError> {
        self.commit_all(std::slice::from_mut(hold), vec![commit]).await?;
        hold.set(fight);
        Ok(())
    }

    /// Writes to any number of channels, all or nothing.
    pub async fn commit_all(&self, holds: &mut [Hold], commits: Vec<Commit>) -> Result<(), StoreError> {
        // Whatever goes wrong from here, the next to come reads what is really on disk.
        holds.iter_mut().for_each(Hold::forget);
        let restocked = commits.iter().flat_map(|commit| &commit.writes).find_map(Write::restocks);
        let result = self.writer.commit(commits).await;
        restocked.inspect(|guild| self.indexes.forget(*guild));
        result
    }
}

/// A cache that holds `capacity` bytes, as `weighter` estimates them.
fn weighted_cache<K: Eq + Hash, V: Clone, W: Weighter<K, V> + Clone>(capacity: usize, weighter: W) -> Cache<K, V, W> {
    // One shard, so that one large entry can take much of the room. A large cold part lets new entries settle in.
    let options = OptionsBuilder::new().shards(1).weight_capacity(capacity as u64).hot_allocation(0.7).build();
    Cache::with_options(options.expect("the options are valid"), weighter, Default::default(), Default::default())
}

impl From<sqlx::Error> for StoreError {
    fn from(error: sqlx::Error) -> StoreError {
        const SQLITE_BUSY: u32 = 5;
        let code = error.as_database_error().and_then(|error| error.code()?.parse::<u32>().ok());
        // An extended code has its primary code in its lowest byte.
        if code.is_some_and(|code| code & 0xff == SQLITE_BUSY) { StoreError::Locked } else { StoreError::Sql(error) }
    }
}
