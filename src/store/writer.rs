//! The one connection that writes. Commits that queue up while it waits for the disk go to disk together.

use std::sync::Arc;

use serde::Serialize;
use sqlx::{Connection, SqliteConnection, types::Json};
use tokio::sync::{mpsc, oneshot};

use super::{Account, Place, Reverse, Store, StoreError};
use crate::{
    catalog::key,
    fight::{ActionId, Change, ChannelId, Fight, FightId, GuildId, Ledger},
};

const BATCH: usize = 64;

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
    Action(ActionId, Account, Box<Reverse>),
    /// Undoes or redoes an action.
    Flip(ActionId, Box<Reverse>),
    /// None deletes.
    Card(u32, Option<String>),
    /// `used` makes it the entry that a bare `/join` takes.
    Entry {
        place: Place,
        name: String,
        record: String,
        used: bool,
    },
    Forget(Place, String),
    /// Its id, its walls as JSON, and its picture.
    Map(u32, String, Option<Vec<u8>>),
    Tracker(Option<i64>),
}

type Job = (Commit, oneshot::Sender<Result<(), StoreError>>);

pub(super) struct Writer(mpsc::UnboundedSender<Job>);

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
}

impl Store {
    pub async fn set_tracker(&self, fight: FightId, message: Option<i64>) -> Result<(), StoreError> {
        self.writer.commit(Commit { interaction: None, fight, writes: vec![Write::Tracker(message)] }).await
    }
}

impl Writer {
    pub(super) fn start(mut connection: SqliteConnection) -> Writer {
        let (sender, mut queue) = mpsc::unbounded_channel::<Job>();
        tokio::spawn(async move {
            let mut jobs = Vec::new();
            while queue.recv_many(&mut jobs, BATCH).await > 0 {
                let together = jobs.len() > 1 && write(&mut connection, &jobs).await.is_ok();
                for job in jobs.drain(..) {
                    // One by one, so that a commit that fails takes no other with it.
                    let result =
                        if together { Ok(()) } else { write(&mut connection, std::slice::from_ref(&job)).await };
                    job.1.send(result).ok();
                }
            }
        });
        Writer(sender)
    }

    pub(super) async fn commit(&self, commit: Commit) -> Result<(), StoreError> {
        let (done, result) = oneshot::channel();
        self.0.send((commit, done)).map_err(|_| StoreError::Closed)?;
        result.await.map_err(|_| StoreError::Closed)?
    }
}

async fn write(connection: &mut SqliteConnection, jobs: &[Job]) -> Result<(), StoreError> {
    let mut transaction = connection.begin_with("BEGIN IMMEDIATE").await?;
    for (commit, _) in jobs {
        if let Some(id) = commit.interaction {
            let noted = sqlx::query("INSERT OR IGNORE INTO interactions (id) VALUES (?)")
                .bind(id)
                .execute(&mut *transaction)
                .await?;
            if noted.rows_affected() == 0 {
                return Err(StoreError::Repeated);
            }
        }
        for write in &commit.writes {
            statement(commit, write).execute(&mut *transaction).await?;
        }
    }
    Ok(transaction.commit().await?)
}

/// `$1` is the fight throughout.
fn statement<'q>(
    commit: &Commit,
    write: &'q Write,
) -> sqlx::query::Query<'q, sqlx::Sqlite, sqlx::sqlite::SqliteArguments> {
    let query = |sql: &'static str| sqlx::query(sql).bind(commit.fight.0);
    match write {
        Write::Start(guild, channel) => query(
            "INSERT OR REPLACE INTO fights (id, guild, channel, scene, ledger, tracker)
             VALUES ($1, $2, $3, '{}', '{}', (SELECT tracker FROM fights WHERE channel = $3))",
        )
        .bind(guild.0)
        .bind(channel.0),
        Write::Fight(ledger, change) => query(
            "UPDATE fights SET ledger = $2, scene = coalesce($3, scene), touched = unixepoch() WHERE id = $1;
             INSERT INTO combatants (fight, id, state) SELECT $1, value ->> 'id', value FROM json_each($4) WHERE true
                 ON CONFLICT DO UPDATE SET state = excluded.state;
             INSERT OR REPLACE INTO sheets SELECT $1, value ->> 0, value -> 1 FROM json_each($5);
             DELETE FROM combatants WHERE fight = $1 AND id IN (SELECT value FROM json_each($6))",
        )
        .bind(Json(ledger))
        .bind(change.scene.as_ref().map(Json))
        .bind(Json(&change.combatants))
        .bind(Json(&change.sheets))
        .bind(Json(&change.removed)),
        Write::Action(id, account, reverse) => {
            query("INSERT INTO actions (fight, id, account, reverse) VALUES ($1, $2, $3, $4)")
                .bind(id.0)
                .bind(Json(account))
                .bind(Json(reverse))
        }
        Write::Flip(id, reverse) => {
            query("UPDATE actions SET undone = NOT undone, reverse = $3 WHERE fight = $1 AND id = $2")
                .bind(id.0)
                .bind(Json(reverse))
        }
        Write::Card(id, Some(body)) => {
            query("INSERT INTO cards VALUES ($1, $2, $3) ON CONFLICT DO UPDATE SET body = excluded.body")
                .bind(id)
                .bind(body)
        }
        Write::Card(id, None) => query("DELETE FROM cards WHERE fight = $1 AND id = $2").bind(id),
        Write::Entry { place, name, record, used } => on_shelf(
            "INSERT INTO library VALUES ($1, $2, $3, $4, $5, $6, $7, $8) ON CONFLICT
             DO UPDATE SET name = excluded.name, used = max(used, excluded.used), record = excluded.record",
            *place,
            name,
        )
        .bind(name)
        .bind(commit.interaction.filter(|_| *used).unwrap_or(0))
        .bind(record),
        Write::Forget(place, name) => {
            on_shelf("DELETE FROM library WHERE (guild, game, kind, owner, key) = ($1, $2, $3, $4, $5)", *place, name)
        }
        Write::Map(id, layout, picture) => {
            query("INSERT INTO maps VALUES ($1, $2, $3, $4)").bind(id).bind(layout).bind(picture)
        }
        Write::Tracker(message) => query("UPDATE fights SET tracker = $2 WHERE id = $1").bind(message),
    }
}

fn on_shelf<'q>(
    sql: &'static str,
    place: Place,
    name: &str,
) -> sqlx::query::Query<'q, sqlx::Sqlite, sqlx::sqlite::SqliteArguments> {
    sqlx::query(sql)
        .bind(place.guild.0)
        .bind(place.game())
        .bind(place.kind.to_string())
        .bind(place.owner())
        .bind(key(name))
}
