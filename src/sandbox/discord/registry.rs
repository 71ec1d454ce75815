//! The commands that the bot has registered, globally and by server.

use std::{collections::BTreeMap, sync::Arc};

use serde::Deserialize;
use serde_json::{Value, json};

use super::{Discord, Refusal, limits, wire};
use crate::sandbox::{Command, ids};

#[derive(Default)]
pub struct Registry {
    /// By server; `None` is global.
    scopes: BTreeMap<Option<u64>, Vec<Arc<Command>>>,
    /// Why the latest registration failed, if it did.
    pub refusal: Option<String>,
}

impl Registry {
    pub fn all(&self) -> impl Iterator<Item = &Command> {
        self.scopes.values().flatten().map(Arc::as_ref)
    }

    pub fn scopes_in_use(&self) -> impl Iterator<Item = Option<u64>> {
        self.scopes.iter().filter(|(_, commands)| !commands.is_empty()).map(|(scope, _)| *scope)
    }

    /// The commands that Discord's client lists for this user in this channel.
    pub fn offered(&self, user: &str, channel: &str) -> Vec<Arc<Command>> {
        let held = wire::permissions(user);
        // No bits at all means administrators only.
        let allowed = |command: &&Arc<Command>| command.permissions.is_none_or(|bits| bits != 0 && bits & held == bits);
        let scopes = [Some(ids::guild_id(channel)), None];
        scopes.iter().filter_map(|scope| self.scopes.get(scope)).flatten().filter(allowed).cloned().collect()
    }
}

impl Discord {
    /// Replaces the commands of one scope, and echoes them with the fields that Discord adds.
    pub(super) fn register(&mut self, guild: Option<u64>, mut json: Value) -> Result<Value, Refusal> {
        let checked = Vec::<Command>::deserialize(&json)
            .map_err(Refusal::invalid)
            .and_then(|commands| limits::commands(&commands).map(|()| commands));
        self.registry.refusal = checked.as_ref().err().map(|refusal| refusal.reason.clone());
        self.changes.send_replace(());
        self.registry.scopes.insert(guild, checked?.into_iter().map(Arc::new).collect());
        for command in json.as_array_mut().into_iter().flatten().filter_map(Value::as_object_mut) {
            command.insert("id".into(), json!(ids::fresh().to_string()));
            command.insert("application_id".into(), json!(ids::BOT.to_string()));
            command.insert("version".into(), json!("1"));
            command.insert("type".into(), json!(1));
        }
        Ok(json)
    }
}
