//! `/fight forecast` and `tussle simulate`.

use std::time::{Duration, Instant};

use itertools::Itertools;

use super::export::Exported;
use crate::{
    app::{Answer, App, Call, Reply, Request, Session, Upload, combat::amending::latest_casts, roster::adding::Add},
    dice::Seeded,
    engine::{Dice, Engine},
    forecast::Simulation,
    lists::Lean,
    model::{Fight, Refusal},
    refuse,
    view::{cards::forecast, drawing::Drawing},
    workload::MIB,
};

/// With the picture, the answer comes in about a second.
const TIME: Duration = Duration::from_millis(800);
/// More would not move the figures by a point.
const MOST_RUNS: u32 = 10_000;
const MEMORY: usize = 16 * MIB;
/// The same fight gets the same forecast, as far as there is time for the same runs.
const SEED: u64 = 1;

/// Takes a copy of the fight, so that the channel is not kept waiting while it is played.
struct Prepare {
    add: Option<String>,
    /// With the names of this turn's actions whose rolls the table has not entered.
    ready: tokio::sync::oneshot::Sender<(Simulation, Vec<String>)>,
}

impl Request for Prepare {
    async fn handle(self, session: &mut Session) -> Answer {
        session.need_fight()?;
        session.need_gm("ask for a forecast, since it tells of the foes' numbers")?;
        let (fight, dice) = (session.fight().clone(), Dice::new(Seeded::new(SEED)));
        let real = std::mem::replace(&mut session.engine, Engine::new(fight, dice));
        if let Some(name) = self.add {
            Add { name, ..Add::default() }.handle(session).await?;
        }
        let what_if = std::mem::replace(&mut session.engine, real).into_fight();
        session.writes.clear();
        if let Some(blank) = what_if.all().find(|c| session.fight().find(c.id).is_none() && c.sheet.hp.is_none()) {
            refuse!(
                "No monster or library entry is called “{}”. Name one in full with add:.",
                blank.name.split_number().0
            );
        }
        let mut waiting = Vec::new();
        for id in what_if.scene.waiting_saves.iter().map(|save| save.cast).unique().collect_vec() {
            waiting.push(session.cast(id).await?);
        }
        let casts = latest_casts(session).await?;
        let unentered = casts.iter().flat_map(|cast| cast.unentered(0).map(|(_, it)| it.action(cast).name.clone()));
        _ = self.ready.send((Simulation::new(what_if, SEED)?.with_waiting(waiting), unentered.unique().gather()));
        Ok(crate::view::Card::default().private(true).into())
    }
}

impl App {
    pub async fn forecast(&self, call: Call, add: Option<String>) -> Answer {
        let (server, (ready, prepared)) = (call.guild, tokio::sync::oneshot::channel());
        let fight = self.handle(call, Prepare { add: add.clone(), ready }).await?.fight;
        let (simulation, unentered) = prepared.await.map_err(anyhow::Error::from)?;
        let play = move || {
            let start = Instant::now();
            simulation.forecast(MOST_RUNS, 1, || start.elapsed() < TIME)
        };
        let forecast = self.workload.reserve(server, MEMORY).await?.run(play).await;
        let mut card = forecast::card(&forecast).private(true);
        let left_out = (!unentered.is_empty())
            .then(|| format!("Left out, as the rolls have not been entered: {}.", unentered.join(", ")));
        card.lines.splice(..0, left_out);
        card.lines.splice(..0, add.map(|added| format!("With {added} as well. Nobody has been added.")));
        Ok(self.add_picture(Reply { fight, ..card.into() }, server, Drawing::Forecast(Box::new(forecast))).await)
    }
}

/// The fight in an export, with its map.
pub fn read_fight(name: String, bytes: Vec<u8>) -> Result<Fight, Refusal> {
    let mut exported = Exported::read(&Upload { name, bytes, memory: Default::default() })?;
    let map = exported.take_map()?;
    let (fight, last_id) = exported.into_fight()?;
    let mut engine = Engine::without_log(Fight::default(), Dice::new(Seeded::new(SEED)));
    engine.without_rules().replace_with(fight, last_id);
    engine.settle_import(map.map(|(map, _)| (0, map.into())))?;
    Ok(engine.into_fight())
}
