//! The gateway: a websocket session for each shard, with heartbeats, and a backlog to replay on RESUME.

use std::collections::VecDeque;

use axum::{
    extract::{
        State, WebSocketUpgrade,
        ws::{CloseFrame, Message as Frame, Utf8Bytes, WebSocket},
    },
    http::StatusCode,
    response::{IntoResponse, Response},
};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};

use super::{Discord, wire};
use crate::sandbox::{Sandbox, TOKEN, ids};

const BACKLOG: usize = 4096;

const HEARTBEAT: u8 = 1;
const IDENTIFY: u8 = 2;
const RESUME: u8 = 6;
const INVALID_SESSION: u8 = 9;
const HELLO: u8 = 10;
const HEARTBEAT_ACK: u8 = 11;

pub struct Gateway {
    pub identifies: u64,
    /// Never empty.
    pub shards: Vec<Shard>,
    pub refuses_sockets: bool,
}

#[derive(Default)]
pub struct Shard {
    /// The number of the IDENTIFY that opened it, or 0 before any.
    pub session: u64,
    sequence: u64,
    backlog: VecDeque<(u64, Utf8Bytes)>,
    socket: Option<UnboundedSender<Utf8Bytes>>,
}

impl Default for Gateway {
    fn default() -> Self {
        Self { identifies: 0, shards: vec![Shard::default()], refuses_sockets: false }
    }
}

impl Gateway {
    pub fn shard_of(&mut self, channel: &str) -> &mut Shard {
        let index = ids::shard(channel, self.shards.len());
        &mut self.shards[index]
    }

    pub fn is_connected(&self) -> bool {
        self.shards.iter().flat_map(|shard| &shard.socket).any(|socket| !socket.is_closed())
    }

    pub fn disconnect(&mut self) {
        self.shards.iter_mut().for_each(|shard| shard.socket = None);
    }
}

impl Shard {
    /// Sends an event, already in JSON. Without a socket it waits in the backlog.
    pub fn dispatch(&mut self, name: &str, event: &str) {
        self.sequence += 1;
        let frame = Utf8Bytes::from(format!(r#"{{"op":0,"t":"{name}","s":{},"d":{event}}}"#, self.sequence));
        if let Some(socket) = &self.socket {
            socket.send(frame.clone()).ok();
        }
        if self.backlog.len() == BACKLOG {
            self.backlog.pop_front();
        }
        self.backlog.push_back((self.sequence, frame));
    }

    /// Takes over from any earlier socket, starting with the events after `seen`.
    fn connect(&mut self, seen: u64) -> UnboundedReceiver<Utf8Bytes> {
        let (socket, events) = unbounded_channel();
        for (_, frame) in self.backlog.iter().filter(|(sequence, _)| *sequence > seen) {
            socket.send(frame.clone()).ok();
        }
        self.socket = Some(socket);
        events
    }
}

#[derive(Deserialize)]
struct Request {
    op: u8,
    #[serde(default, rename = "d")]
    data: Value,
}

pub async fn upgrade(State(sandbox): State<Sandbox>, upgrade: WebSocketUpgrade) -> Response {
    if sandbox.discord().gateway.refuses_sockets {
        return StatusCode::SERVICE_UNAVAILABLE.into_response();
    }
    // A broken socket is the bot's to mend.
    upgrade.on_upgrade(async move |socket| converse(&sandbox, socket).await.unwrap_or(()))
}

async fn converse(sandbox: &Sandbox, mut socket: WebSocket) -> Result<(), axum::Error> {
    // Until the bot opens a session, its events come from a channel that stays silent.
    let (_silence, mut events) = unbounded_channel();
    socket.send(frame(HELLO, json!({ "heartbeat_interval": 41_250 }))).await?;
    loop {
        let text = tokio::select! {
            event = events.recv() => {
                let Some(event) = event else { return Ok(()) };
                socket.send(Frame::Text(event)).await?;
                continue;
            }
            received = socket.recv() => match received.transpose()? {
                Some(Frame::Text(text)) => text,
                Some(_) => continue,
                None => return Ok(()),
            },
        };
        let Ok(Request { op, data }) = serde_json::from_str(&text) else {
            return socket.send(close(4002, "Error while decoding payload.")).await;
        };
        let token = data["token"].as_str().map(|token| token.trim_start_matches("Bot "));
        match op {
            HEARTBEAT => socket.send(frame(HEARTBEAT_ACK, Value::Null)).await?,
            IDENTIFY | RESUME if token != Some(TOKEN) => {
                return socket.send(close(4004, "Authentication failed.")).await;
            }
            IDENTIFY => {
                let opened = sandbox.discord().identify(&data);
                let Some(opened) = opened else { return socket.send(close(4010, "Invalid shard.")).await };
                events = opened;
            }
            RESUME => {
                let resumed = sandbox.discord().resume(&data);
                match resumed {
                    Some(missed) => events = missed,
                    None => socket.send(frame(INVALID_SESSION, false.into())).await?,
                }
            }
            _ => {}
        }
    }
}

impl Discord {
    fn identify(&mut self, request: &Value) -> Option<UnboundedReceiver<Utf8Bytes>> {
        let (index, shards) = <(usize, usize)>::deserialize(&request["shard"]).unwrap_or((0, 1));
        if shards != self.gateway.shards.len() || index >= shards {
            return None;
        }
        self.gateway.identifies += 1;
        let ready = json!({
            "v": 10,
            "session_id": self.gateway.identifies.to_string(),
            "resume_gateway_url": self.socket_url(),
            "shard": [index, shards],
            "user": wire::bot(),
            "application": wire::application(),
            "guilds": [{ "id": ids::guild_id("").to_string(), "unavailable": true }],
        });
        let shard = &mut self.gateway.shards[index];
        *shard = Shard { session: self.gateway.identifies, ..Shard::default() };
        shard.dispatch("READY", &ready.to_string());
        self.changes.send_replace(());
        Some(shard.connect(0))
    }

    fn resume(&mut self, request: &Value) -> Option<UnboundedReceiver<Utf8Bytes>> {
        let session: u64 = request["session_id"].as_str()?.parse().ok()?;
        let shard = self.gateway.shards.iter_mut().find(|shard| shard.session == session)?;
        let events = shard.connect(request["seq"].as_u64()?);
        shard.dispatch("RESUMED", "{}");
        Some(events)
    }
}

fn frame(op: u8, data: Value) -> Frame {
    Frame::text(json!({ "op": op, "d": data }).to_string())
}

fn close(code: u16, reason: &'static str) -> Frame {
    Frame::Close(Some(CloseFrame { code, reason: Utf8Bytes::from_static(reason) }))
}
