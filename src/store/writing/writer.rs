//! The one connection that writes. Commits that queue up while it waits for the disk go to disk together.

use std::sync::Arc;

use sqlx::SqliteConnection;
use tokio::sync::{Mutex, mpsc, oneshot};

use super::{quota::Growth, write::Script};
use crate::{
    lists::Lean,
    store::{Commit, StoreError, column::Json},
};

const BATCH: usize = 64;
/// Each different script is prepared and kept, so a long commit goes in short ones that repeat.
const WRITES_IN_SCRIPT: usize = 8;

struct Job {
    commits: Vec<Commit>,
    done: oneshot::Sender<Result<(), StoreError>>,
}

pub struct Writer {
    queue: mpsc::UnboundedSender<Job>,
    /// Between transactions, housekeeping may borrow it.
    pub connection: Arc<Mutex<SqliteConnection>>,
}

impl Writer {
    pub fn start(connection: SqliteConnection) -> Writer {
        let (queue, mut waiting) = mpsc::unbounded_channel();
        let writer = Writer { queue, connection: Arc::new(Mutex::new(connection)) };
        let connection = writer.connection.clone();
        tokio::spawn(async move {
            let mut jobs = Vec::new();
            while waiting.recv_many(&mut jobs, BATCH).await > 0 {
                settle(&mut *connection.lock().await, std::mem::take(&mut jobs)).await;
            }
        });
        writer
    }

    pub async fn commit(&self, commits: Vec<Commit>) -> Result<(), StoreError> {
        let (done, result) = oneshot::channel();
        self.queue.send(Job { commits, done }).map_err(|_| StoreError::Closed)?;
        result.await.map_err(|_| StoreError::Closed)?
    }
}

async fn settle(connection: &mut SqliteConnection, jobs: Vec<Job>) {
    let together = if jobs.len() > 1 { Some(transact(connection, &jobs).await) } else { None };
    for job in jobs {
        let result = match together {
            Some(Ok(())) => Ok(()),
            // Each would only wait for the same lock again.
            Some(Err(StoreError::Locked)) => Err(StoreError::Locked),
            // One by one, so that a commit that fails takes no other with it.
            _ => transact(connection, std::slice::from_ref(&job)).await,
        };
        job.done.send(result).ok();
    }
}

async fn transact(connection: &mut SqliteConnection, jobs: &[Job]) -> Result<(), StoreError> {
    let result = write(connection, jobs).await;
    if result.is_err() {
        // It fails where the transaction never began, or SQLite has ended it already.
        sqlx::query("ROLLBACK").execute(&mut *connection).await.ok();
    }
    match result {
        Err(StoreError::Sql(sqlx::Error::Database(error)))
            if error.is_unique_violation() && any_applied(connection, jobs).await? =>
        {
            Err(StoreError::Repeated)
        }
        result => result,
    }
}

/// An error's code says that a key was taken, but not in which table.
async fn any_applied(connection: &mut SqliteConnection, jobs: &[Job]) -> sqlx::Result<bool> {
    let ids: Vec<i64> = jobs.iter().flat_map(|job| &job.commits).filter_map(|commit| commit.interaction).gather();
    let query = "SELECT EXISTS (SELECT 1 FROM interactions WHERE id IN (SELECT value FROM json_each(?)))";
    sqlx::query_scalar(query).bind(Json(ids)).fetch_one(connection).await
}

async fn write(connection: &mut SqliteConnection, jobs: &[Job]) -> Result<(), StoreError> {
    let mut script = Script::default();
    script.then("BEGIN IMMEDIATE");
    for (at, commit) in jobs.iter().flat_map(|job| &job.commits).enumerate() {
        let growths = Growth::of(commit);
        if at > 0 || !growths.is_empty() {
            script.run(connection).await?;
        }
        let mut sizes = Vec::new();
        for growth in &growths {
            sizes.push(growth.measure(connection).await?);
        }
        if let Some(id) = commit.interaction {
            script.then("INSERT INTO interactions (id) VALUES (?)").bind(id)?;
        }
        for (count, write) in (1..).zip(&commit.writes) {
            write.make(&mut script, commit, connection).await?;
            if count % WRITES_IN_SCRIPT == 0 {
                script.run(connection).await?;
            }
        }
        for (growth, before) in growths.iter().zip(sizes) {
            script.run(connection).await?;
            growth.check(before, connection).await?;
        }
    }
    Ok(script.then("COMMIT").run(connection).await?)
}
