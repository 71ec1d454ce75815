//! The database as a file: opening it safely, and copying it.

use std::{
    fs::{File, TryLockError},
    io,
    path::Path,
    str::FromStr,
    time::Duration,
};

use sqlx::{
    ConnectOptions, Connection, SqlStr, SqliteConnection,
    migrate::{Migration, MigrationType, Migrator},
    sqlite::{SqliteAutoVacuum, SqliteConnectOptions, SqliteJournalMode, SqliteSynchronous},
};

use super::StoreError;

/// In order of version, from 1. `sqlx::migrate!` would find them, but builds SQLite and tokio a second time.
const MIGRATIONS: [(&str, &str); 3] = [
    ("fights", include_str!("../../migrations/0001_fights.sql")),
    ("character ids", include_str!("../../migrations/0002_character_ids.sql")),
    ("command scopes", include_str!("../../migrations/0003_command_scopes.sql")),
];

/// Discord allows three seconds for an answer, even one that says the database is locked.
const LOCK_WAIT: Duration = Duration::from_millis(1500);

/// The settings of the connection that writes.
pub fn settings(url: &str) -> Result<SqliteConnectOptions, StoreError> {
    Ok(address(url)?
        .create_if_missing(true)
        .auto_vacuum(SqliteAutoVacuum::Incremental)
        .journal_mode(SqliteJournalMode::Wal)
        .synchronous(SqliteSynchronous::Full)
        // What is erased must not linger in the pages that stay.
        .pragma("secure_delete", "fast")
        // A checkpoint holds up the commit that causes it. At the usual 1,000 pages, that is one cast in a hundred.
        .pragma("wal_autocheckpoint", "4000")
        .pragma("journal_size_limit", "33554432")
        // The system caches the file too.
        .pragma("cache_size", "-1024")
        .statement_cache_capacity(48))
}

/// Settings that change nothing in the file.
pub(super) fn address(url: &str) -> Result<SqliteConnectOptions, StoreError> {
    Ok(SqliteConnectOptions::from_str(url)?.busy_timeout(LOCK_WAIT).disable_statement_logging())
}

/// The connection that writes, and the lock that keeps a second server out.
pub(super) async fn open(url: &str) -> Result<(SqliteConnection, Option<File>), StoreError> {
    let settings = settings(url)?;
    let path = settings.get_filename();
    // sqlx's name for a database in memory.
    let claim = (!path.to_string_lossy().starts_with("file:")).then(|| claim(path)).transpose()?;
    let migrator = migrator();
    if path.is_file() && version(url).await? > migrator.iter().map(|migration| migration.version).max() {
        return Err(StoreError::Newer);
    }
    let mut connection = settings.connect().await?;
    migrator.run(&mut connection).await.map_err(StoreError::Migration)?;
    // SQLite opens a file that it can't write without a word.
    sqlx::query("DELETE FROM interactions WHERE false").execute(&mut connection).await?;
    Ok((connection, claim))
}

fn migrator() -> Migrator {
    let migrations = (1..).zip(MIGRATIONS).map(|(version, (name, sql))| {
        Migration::new(version, name.into(), MigrationType::Simple, SqlStr::from_static(sql), false)
    });
    Migrator::with_migrations(migrations.collect())
}

/// The lock is on a file beside the database, as closing any handle to the database itself would drop SQLite's locks.
fn claim(database: &Path) -> Result<File, StoreError> {
    let mut path = database.canonicalize().unwrap_or_else(|_| database.to_owned()).into_os_string();
    path.push("-lock");
    let file = File::options().create(true).append(true).read(true).open(path)?;
    match file.try_lock() {
        Ok(()) => Ok(file),
        Err(TryLockError::WouldBlock) => Err(StoreError::InUse),
        Err(TryLockError::Error(error)) => Err(error.into()),
    }
}

async fn version(url: &str) -> Result<Option<i64>, StoreError> {
    let mut connection = address(url)?.read_only(true).connect().await?;
    let migrated = sqlx::query("SELECT 1 FROM sqlite_schema WHERE name = '_sqlx_migrations'");
    let version = match migrated.fetch_optional(&mut connection).await? {
        Some(_) => sqlx::query_scalar("SELECT max(version) FROM _sqlx_migrations").fetch_one(&mut connection).await?,
        None => None,
    };
    connection.close().await?;
    Ok(version)
}

/// Copies a database as it stands at one moment, while it may be in use. The copy appears whole or not at all.
pub async fn backup(url: &str, to: &Path) -> Result<(), StoreError> {
    if to.exists() {
        return Err(io::Error::other("that file exists already; choose another name").into());
    }
    let to = std::path::absolute(to)?;
    let mut connection = address(url)?.read_only(true).connect().await?;
    let copy = tempfile::NamedTempFile::new_in(to.parent().unwrap_or(&to))?;
    sqlx::query("VACUUM INTO ?").bind(copy.path().to_string_lossy()).execute(&mut connection).await?;
    copy.as_file().sync_all()?;
    copy.persist_noclobber(&to).map_err(|error| error.error)?;
    Ok(connection.close().await?)
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    #[test]
    fn every_file_of_the_folder_is_run() {
        let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/migrations")).unwrap();
        let files = folder.map(|file| file.unwrap().path()).sorted().map(|path| std::fs::read_to_string(path).unwrap());
        assert_eq!(files.collect_vec(), super::MIGRATIONS.map(|(_, sql)| sql));
    }
}
