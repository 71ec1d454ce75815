//! The only SQL. One interaction is one atomic commit, on disk before anyone is answered.
//!
//! Busy fights stay in memory, so one process at a time may serve a database.

mod cache;
mod library;
mod log;
mod reads;
mod writer;

use std::{str::FromStr, sync::Arc};

use sqlx::{
    ConnectOptions, SqlitePool,
    migrate::MigrateError,
    sqlite::{SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions, SqliteSynchronous},
};

pub use cache::Hold;
pub use library::{Creature, Kind, Listing, Place};
pub use log::{Account, Action, Reverse};
pub use writer::{Commit, Write};

use crate::fight::{ChannelId, Fight};

pub struct Store {
    readers: SqlitePool,
    writer: writer::Writer,
    cache: cache::Cache,
}

#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error(transparent)]
    Sql(#[from] sqlx::Error),
    #[error(transparent)]
    Migration(#[from] MigrateError),
    #[error("a stored row can't be read: {0}")]
    Json(#[from] serde_json::Error),
    #[error("it was written by a newer version of Tussle, and has been left untouched; upgrade to open it")]
    Newer,
    #[error("this interaction has already been applied")]
    Repeated,
    #[error("the database has been closed")]
    Closed,
}

impl Store {
    /// Opens a database, creating and migrating it as needed.
    pub async fn open(url: &str) -> Result<Store, StoreError> {
        let options = SqliteConnectOptions::from_str(url)?
            .create_if_missing(true)
            .journal_mode(SqliteJournalMode::Wal)
            .synchronous(SqliteSynchronous::Full)
            // Discord allows three seconds for an answer, even one that says the database is locked.
            .busy_timeout(std::time::Duration::from_millis(1500))
            .disable_statement_logging();
        let mut connection = options.connect().await?;
        match sqlx::migrate!().run(&mut connection).await {
            Err(MigrateError::VersionMissing(_)) => return Err(StoreError::Newer),
            result => result?,
        }
        let readers = SqlitePoolOptions::new().max_connections(2).test_before_acquire(false).connect_lazy_with(options);
        Ok(Store { readers, writer: writer::Writer::start(connection), cache: cache::Cache::default() })
    }

    /// Waits for a channel's turn, and loads its fight.
    pub async fn hold(&self, channel: ChannelId) -> Result<Hold, StoreError> {
        let mut hold = self.cache.hold(channel).await;
        if !hold.is_loaded() {
            hold.set(self.load(channel).await?.map(Arc::new));
        }
        Ok(hold)
    }

    /// Writes an interaction's changes, after which the channel's fight is `fight`.
    pub async fn commit(&self, hold: &mut Hold, commit: Commit, fight: Option<Arc<Fight>>) -> Result<(), StoreError> {
        // Whatever goes wrong from here, the next to come reads what is really on disk.
        hold.forget();
        self.writer.commit(commit).await?;
        hold.set(fight);
        Ok(())
    }
}
