//! Sends an interaction down the gateway, and waits until the bot has answered or run out of time.

use serde_json::{Value, json};
use tokio::time::{Instant, timeout_at};

use crate::sandbox::{
    Answer, Error, Options, PATIENCE, Sandbox,
    discord::{Delivery, Discord, Exchange, Kind, Origin, wire},
    ids,
};

/// How many answered interactions still take follow-ups and can be redelivered.
const EXCHANGES_KEPT: usize = 4096;

impl Sandbox {
    /// `what` names the interaction in a violation.
    pub(super) async fn interact(&self, kind: Kind, origin: Origin, data: Value, what: &str) -> Result<Answer, Error> {
        let delivery = std::mem::take(&mut self.discord().next_delivery);
        let (id, permissions) = (ids::aged(delivery.delay), self.discord().bot_permissions(&origin.channel));
        let mut event = wire::interaction(id, kind, &origin, permissions, data);
        if delivery.unreadable {
            event["member"]["user"]["avatar_decoration_data"] = json!({ "asset": "0".repeat(32), "sku_id": null });
        }
        if let Some(message) = &origin.message {
            event["message"] = wire::message(message, self.address);
        }
        self.discord().open(Exchange::new(id, kind, origin, event.to_string()), &delivery);
        self.wait(id, Instant::now()).await;
        self.discord().close(id, what)
    }

    pub(super) async fn wait(&self, id: u64, since: Instant) {
        loop {
            let (progress, limit) = {
                let discord = self.discord();
                let options = discord.options;
                let Some(exchange) = discord.exchanges.get(&id).filter(|it| !is_over(it, options)) else { return };
                let limit = if exchange.acknowledged() { options.deadline + PATIENCE } else { options.deadline };
                (exchange.progress.clone(), since.max(exchange.sent) + limit)
            };
            if Instant::now() >= limit {
                return;
            }
            // After a timeout, look once more: a deferral buys time without waking anyone.
            timeout_at(limit, progress.notified()).await.ok();
        }
    }
}

fn is_over(exchange: &Exchange, options: Options) -> bool {
    let awaits_done = options.wait_for_done && exchange.kind != Kind::Autocomplete;
    exchange.finished >= exchange.deliveries || exchange.answered && !awaits_done
}

impl Discord {
    fn open(&mut self, mut exchange: Exchange, delivery: &Delivery) {
        exchange.delay = delivery.delay;
        exchange.sabotaged = delivery.delay > self.options.deadline;
        let (id, Origin { user, channel, .. }) = (exchange.answer.id, &exchange.origin);
        self.meet(ids::user_id(user), user);
        self.meet(ids::channel_id(channel), channel);
        self.exchanges.insert(id, exchange);
        self.deliver(id);
        if delivery.twice {
            self.deliver(id);
        }
    }

    /// Returns whether the interaction is still remembered.
    pub(super) fn deliver(&mut self, id: u64) -> bool {
        let Some(exchange) = self.exchanges.get_mut(&id) else { return false };
        exchange.deliveries += 1;
        self.gateway.shard_of(&exchange.origin.channel).dispatch("INTERACTION_CREATE", &exchange.event);
        true
    }

    fn close(&mut self, id: u64, what: &str) -> Result<Answer, Error> {
        self.closed.push_back(id);
        if self.closed.len() > EXCHANGES_KEPT
            && let Some(oldest) = self.closed.pop_front()
        {
            self.exchanges.remove(&oldest);
        }
        let exchange = self.exchanges.get(&id).ok_or(Error::Unanswered)?;
        let lapse = if !exchange.acknowledged() {
            Some(format!("no first response within {:?}", self.options.deadline))
        } else if exchange.owes_answer() {
            Some("deferred, and never answered".to_owned())
        } else if self.options.wait_for_done && !is_over(exchange, self.options) {
            Some("the bot never told the sandbox that it was done".to_owned())
        } else {
            None
        };
        self.violations.extend(lapse.filter(|_| !exchange.sabotaged).map(|lapse| format!("{what}: {lapse}")));
        if exchange.owes_answer() { Err(Error::Unanswered) } else { Ok(exchange.answer.clone()) }
    }
}
