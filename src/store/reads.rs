//! Reading fights, and the rows that their buttons name.

use serde::de::DeserializeOwned;

use super::{Store, StoreError, column::Json};
use crate::model::{ChannelId, Combatant, Fight, FightId, Ledger, Scene};

impl Store {
    pub(super) async fn load(&self, channel: ChannelId) -> Result<Option<Fight>, StoreError> {
        let head: Option<(i64, Json<Scene>, Json<Ledger>)> =
            sqlx::query_as("SELECT id, scene, ledger FROM fights WHERE channel = ?")
                .bind(channel.0)
                .fetch_optional(&self.readers)
                .await?;
        let Some((id, Json(scene), Json(ledger))) = head else { return Ok(None) };
        let rows: Vec<(Json<Combatant>, String)> = sqlx::query_as(
            "SELECT state, sheet FROM combatants JOIN sheets USING (fight, id) WHERE fight = ? ORDER BY id",
        )
        .bind(id)
        .fetch_all(&self.readers)
        .await?;
        let mut combatants = Vec::with_capacity(rows.len());
        for (Json(combatant), sheet) in rows {
            combatants.push(Combatant { sheet: self.sheets.read(sheet)?, ..combatant });
        }
        Ok(Some(Fight::new(FightId(id), scene, ledger, combatants)))
    }

    /// A cast, or a question that waits for its answer.
    pub async fn card<T: DeserializeOwned>(&self, fight: FightId, id: u32) -> Result<Option<T>, StoreError> {
        let query = sqlx::query_scalar("SELECT body FROM cards WHERE fight = ? AND id = ?").bind(fight.0).bind(id);
        let body: Option<String> = query.fetch_optional(&self.readers).await?;
        Ok(body.map(|body| serde_json::from_str(&body)).transpose()?)
    }

    pub async fn map<T: DeserializeOwned>(&self, fight: FightId, id: u32) -> Result<Option<T>, StoreError> {
        let query = sqlx::query_scalar("SELECT layout FROM maps WHERE fight = ? AND id = ?").bind(fight.0).bind(id);
        let layout: Option<String> = query.fetch_optional(&self.readers).await?;
        Ok(layout.map(|layout| serde_json::from_str(&layout)).transpose()?)
    }

    pub async fn map_picture(&self, fight: FightId, id: u32) -> Result<Option<Vec<u8>>, StoreError> {
        let query = sqlx::query_scalar("SELECT picture FROM maps WHERE fight = ? AND id = ?").bind(fight.0).bind(id);
        Ok(query.fetch_optional(&self.readers).await?.flatten())
    }
}
