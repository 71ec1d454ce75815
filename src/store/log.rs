//! The log of steps, which serves undo, `/fight log` and the GM button.

use serde::{Deserialize, Serialize};

use super::{Store, StoreError, column::Json};
use crate::{
    engine::Cast,
    lists::Lean,
    model::{CastId, Change, CombatantId, FightId, StepId, UserId, Viewer, is_default},
    view::{plain, shorten},
};

#[derive(Debug, Clone, PartialEq)]
pub struct Step {
    pub id: StepId,
    pub undone: bool,
    pub summary: StepSummary,
}

/// Who did what, as it was told at the time.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct StepSummary {
    pub by: UserId,
    pub rolled: bool,
    /// It passed the turn, or the bot played in it.
    pub next: bool,
    /// The bot played the turn that was current, where End turn would only have passed it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub played: bool,
    /// Its card's text, or nothing if that was private.
    pub public: Vec<String>,
    /// The same with nothing withheld, where that differs.
    pub secret: Option<Vec<String>>,
    /// The hidden combatants whose turns came, a list for each turn.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub hidden_turns: Vec<Vec<CombatantId>>,
}

impl StepSummary {
    pub fn lines(&self, for_gm: bool) -> &[String] {
        self.secret.as_ref().filter(|_| for_gm).unwrap_or(&self.public)
    }

    /// Enough to know it by.
    pub fn summary(&self, for_gm: bool) -> String {
        let line = self.lines(for_gm).iter().filter(|line| !crate::view::is_small(line)).take(2).joined(" · ");
        // A cut could fall inside a mention or an emphasis.
        if line.chars().count() <= 150 { line } else { shorten(&plain(&line), 150) }
    }
}

/// What to write to reverse a step.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Reverse {
    V1 { change: Change, casts: Vec<(CastId, Option<Cast>)> },
}

type Row = (u32, bool, Json<StepSummary>);

impl Store {
    pub async fn action(&self, fight: FightId, id: StepId) -> Result<Option<Step>, StoreError> {
        let query = sqlx::query_as("SELECT id, undone, account FROM actions WHERE fight = ? AND id = ?");
        Ok(query.bind(fight.0).bind(id.0).fetch_optional(&self.readers).await?.map(action))
    }

    /// Up to `most` of the steps in force, from the latest back to `from`, as far as a viewer knows of them.
    pub async fn latest(&self, fight: FightId, from: StepId, most: u32, by: Viewer) -> Result<Vec<Step>, StoreError> {
        let query = sqlx::query_as(
            "SELECT id, undone, account FROM actions
             WHERE fight = ? AND id >= ? AND NOT undone
                 AND (? OR json_array_length(account, '$.public') > 0 OR account ->> 'by' = ?)
             ORDER BY id DESC LIMIT ?",
        );
        let player = if let Viewer::Player(user) = by { Some(user.0) } else { None };
        let query = query.bind(fight.0).bind(from.0).bind(by == Viewer::Gm).bind(player).bind(most);
        Ok(query.fetch_all(&self.readers).await?.into_iter().map(action).collect())
    }

    /// The action that a redo would bring back.
    pub async fn first_undone(&self, fight: FightId) -> Result<Option<Step>, StoreError> {
        let query =
            sqlx::query_as("SELECT id, undone, account FROM actions WHERE fight = ? AND undone ORDER BY id LIMIT 1");
        Ok(query.bind(fight.0).fetch_optional(&self.readers).await?.map(action))
    }

    pub async fn reverse(&self, fight: FightId, id: StepId) -> Result<Reverse, StoreError> {
        let query =
            sqlx::query_scalar("SELECT reverse FROM actions WHERE fight = ? AND id = ?").bind(fight.0).bind(id.0);
        let Json(reverse) = query.fetch_one(&self.readers).await?;
        Ok(reverse)
    }
}

fn action((id, undone, Json(summary)): Row) -> Step {
    Step { id: StepId(id), undone, summary }
}
