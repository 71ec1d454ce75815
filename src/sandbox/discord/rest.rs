//! The REST API: reads a request, checks its token, applies any injected fault, and routes it.

use axum::{
    Json,
    body::Bytes,
    extract::{FromRequest, Multipart, Request, State},
    http::{StatusCode, header},
    response::{IntoResponse, Response},
};
use itertools::Itertools;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tokio::sync::watch;

use super::{Discord, Refusal, limits, wire};
use crate::sandbox::{File, Sandbox, TOKEN, ids};

/// A failure that waits for the first call to match it.
pub struct Fault {
    pub method: String,
    pub fragment: String,
    pub effect: Effect,
}

pub enum Effect {
    Fail {
        status: u16,
        code: u32,
    },
    /// Says that the call has come, and then waits until nobody listens any more.
    Stall(watch::Sender<bool>),
}

/// A request's JSON, and the files that came with it.
#[derive(Default)]
pub(super) struct Body {
    pub json: Value,
    pub files: Vec<File>,
}

pub async fn handle(State(sandbox): State<Sandbox>, request: Request) -> Response {
    let (method, uri) = (request.method().clone(), request.uri().clone());
    let (method, path) = (method.as_str(), uri.path().trim_start_matches("/api/v10"));
    let route: Vec<&str> = path.split('/').skip(1).collect();
    let authorized = match request.headers().get(header::AUTHORIZATION) {
        // This route needs no token and must never fail: a library that gets no address here dials the real Discord.
        _ if route == ["gateway"] => return Json(json!({ "url": sandbox.discord().socket_url() })).into_response(),
        Some(value) => value.as_bytes().strip_prefix(b"Bot ") == Some(TOKEN.as_bytes()),
        None => matches!(route[..], ["interactions" | "webhooks" | "attachments" | "sandbox", ..]),
    };
    if !authorized {
        return Refusal::new(401, 0, "401: Unauthorized").into_response();
    }
    let body = Body::read(request).await;
    let fault = sandbox.discord().take_fault(method, path, &route);
    let outcome = match fault {
        Some(Effect::Fail { status, code }) => Err(Refusal::new(status, code, "Injected fault")),
        Some(Effect::Stall(gate)) => {
            gate.send_replace(true);
            gate.closed().await;
            body
        }
        None => body,
    };
    let mut discord = sandbox.discord();
    outcome.and_then(|body| discord.route(method, &route, body)).unwrap_or_else(|refusal| {
        if refusal.violation {
            // Without its ids, so that a transcript reads the same every time.
            let path = route.iter().map(|part| if part.parse::<u64>().is_ok() { "…" } else { part }).join("/");
            discord.violations.push(format!("{method} /{path}: {}", refusal.reason));
        }
        refusal.into_response()
    })
}

impl Discord {
    fn route(&mut self, method: &str, route: &[&str], body: Body) -> Result<Response, Refusal> {
        if self.uploads_fail && !body.files.is_empty() {
            return Err(Refusal::new(500, 0, "Injected fault"));
        }
        let found = match (method, route) {
            ("POST", ["interactions", _, token, "callback"]) => self.respond(id(token), body).map(|()| None)?,
            ("POST", ["sandbox", "done", interaction]) => self.finish(id(interaction)).map(|()| None)?,
            ("POST", ["webhooks", _, token]) => Some(self.follow_up(id(token), body)?),
            (_, ["webhooks", _, token, "messages", message]) => {
                let message = self.webhook_message(id(token), message.parse().ok())?;
                match method {
                    "GET" => Some(self.describe(&message)),
                    "PATCH" => Some(self.edit_answer(id(token), message, body)?),
                    "DELETE" => self.retract(id(token), message.id).map(|()| None)?,
                    _ => return Err(unknown_route()),
                }
            }
            (_, ["channels", channel, rest @ ..]) => {
                self.changes.send_replace(());
                self.route_channel(method, id(channel), rest, body)?
            }
            ("PUT", ["applications", _, "commands"]) => Some(self.register(None, body.json)?),
            ("PUT", ["applications", _, "guilds", guild, "commands"]) => {
                Some(self.register(Some(id(guild)), body.json)?)
            }
            ("GET", ["attachments", file]) => {
                let bytes = self.files.get(&id(file)).ok_or_else(|| Refusal::new(404, 0, "Not Found"))?;
                return Ok(self.next_download.take().unwrap_or_else(|| bytes.clone()).into_response());
            }
            ("POST", ["users", "@me", "channels"]) => Some(self.open_direct_messages(&body)?),
            ("GET", ["users", "@me"]) => Some(wire::bot()),
            ("GET", ["applications", "@me"] | ["oauth2", "applications", "@me"]) => Some(wire::application()),
            ("GET", ["gateway", "bot"]) => Some(json!({
                "url": self.socket_url(),
                "shards": self.gateway.shards.len(),
                "session_start_limit": { "total": 1000, "remaining": 1000, "reset_after": 0, "max_concurrency": 1 },
            })),
            _ => return Err(unknown_route()),
        };
        Ok(found.map_or_else(|| StatusCode::NO_CONTENT.into_response(), |json| Json(json).into_response()))
    }

    /// A user's direct messages are the channel `@name`.
    fn open_direct_messages(&mut self, body: &Body) -> Result<Value, Refusal> {
        let user = self.names.get(&id(body.json["recipient_id"].as_str().unwrap_or_default()));
        let user = user.cloned().ok_or_else(|| Refusal::new(404, 10013, "Unknown User"))?;
        let channel = format!("@{user}");
        let json = json!({ "id": ids::channel_id(&channel).to_string(), "type": 1, "recipients": [wire::user(&user)] });
        self.names.insert(ids::channel_id(&channel), channel);
        Ok(json)
    }

    fn take_fault(&mut self, method: &str, path: &str, route: &[&str]) -> Option<Effect> {
        self.channel_calls += u64::from(route.first() == Some(&"channels"));
        let matches = |fault: &Fault| fault.method.eq_ignore_ascii_case(method) && path.contains(&fault.fragment);
        let index = self.faults.iter().position(matches)?;
        if let ["interactions" | "webhooks", _, token, ..] = route
            && let Some(exchange) = self.exchanges.get_mut(&id(token))
        {
            exchange.sabotaged = true;
        }
        Some(self.faults.remove(index).effect)
    }
}

impl Body {
    async fn read(request: Request) -> Result<Self, Refusal> {
        // A bot that is killed in the middle of a request has broken no rule.
        fn cut_off(error: impl ToString) -> Refusal {
            Refusal::new(400, 0, error.to_string())
        }
        let content_type = request.headers().get(header::CONTENT_TYPE);
        let mut files = Vec::new();
        let mut json = Bytes::new();
        if content_type.is_some_and(|value| value.as_bytes().starts_with(b"multipart/")) {
            let mut form = Multipart::from_request(request, &()).await.map_err(cut_off)?;
            while let Some(part) = form.next_field().await.map_err(cut_off)? {
                let name = part.file_name().map(str::to_owned);
                let bytes = part.bytes().await.map_err(cut_off)?;
                match name {
                    Some(name) => files.push(File { id: ids::fresh(), name, bytes, alt: None }),
                    None => json = bytes,
                }
            }
        } else {
            json = Bytes::from_request(request, &()).await.map_err(cut_off)?;
        }
        if json.len() + files.iter().map(|file| file.bytes.len()).sum::<usize>() > limits::REQUEST_BYTES {
            return Err(Refusal::violation(413, 40005, "the request is over 25 MiB"));
        }
        let json = if json.is_empty() { json!({}) } else { serde_json::from_slice(&json).map_err(Refusal::invalid)? };
        Ok(Self { json, files })
    }

    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, Refusal> {
        T::deserialize(&self.json).map_err(Refusal::invalid)
    }

    pub fn is_ephemeral(&self) -> bool {
        self.json["flags"].as_u64().is_some_and(|flags| flags & wire::EPHEMERAL != 0)
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let status = StatusCode::from_u16(self.status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
        let retry = (status == StatusCode::TOO_MANY_REQUESTS).then_some([(header::RETRY_AFTER, "1")]);
        (status, retry, Json(json!({ "code": self.code, "message": self.reason }))).into_response()
    }
}

/// Nothing has the id 0, so a malformed id is simply not found.
pub(super) fn id(segment: &str) -> u64 {
    segment.parse().unwrap_or(0)
}

pub(super) fn unknown_route() -> Refusal {
    Refusal::violation(404, 0, "the sandbox has no such route")
}
