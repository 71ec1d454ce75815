//! The interaction routes: the one first response, then edits and follow-ups through the interaction's webhook.

use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};

use super::{
    Discord, Refusal,
    exchange::{Exchange, Modal, Response},
    history::Sender,
    limits,
    rest::Body,
};
use crate::sandbox::{Choice, Message, TextInput, message::Row};

#[derive(Deserialize)]
struct Suggestions {
    #[serde(default)]
    choices: Vec<Choice>,
}

#[derive(Deserialize)]
struct Form {
    custom_id: String,
    title: String,
    components: Vec<Row<TextInput>>,
}

impl Discord {
    /// Takes an interaction's first response.
    pub(super) fn respond(&mut self, id: u64, mut body: Body) -> Result<(), Refusal> {
        let deadline = self.options.deadline;
        let upload_time = if body.files.is_empty() { Duration::ZERO } else { self.upload_time };
        let exchange = self.exchanges.get_mut(&id).ok_or_else(unknown_interaction)?;
        let elapsed = exchange.sent.elapsed();
        if exchange.acknowledged() {
            let refusal = Refusal::new(400, 40060, "Interaction has already been acknowledged.");
            return Err(Refusal { violation: exchange.deliveries == 1, ..refusal });
        } else if exchange.delay + elapsed + upload_time > deadline {
            // The client that waited records the violation.
            return Err(unknown_interaction());
        }
        let number = &body.json["type"];
        let response = (number.as_u64().and_then(|number| Response::from_repr(number as usize)))
            .filter(|response| exchange.accepts(*response))
            .ok_or_else(|| Refusal::invalid(format!("response type {number} does not fit this interaction")))?;
        body.json = body.json.get_mut("data").map(Value::take).filter(Value::is_object).unwrap_or_else(|| json!({}));

        let target = match (response, &exchange.origin.message) {
            (Response::Update | Response::DeferredUpdate, Some(source)) => {
                self.history.get(source.id).unwrap_or(source).clone()
            }
            _ => exchange.blank(body.is_ephemeral()),
        };
        let original = target.id;
        match response {
            Response::Message => drop(self.write_answer(id, target, body)?),
            Response::Update => drop(self.write_answer(id, Message { edited: true, ..target }, body)?),
            Response::DeferredMessage => self.history.put(Message { loading: true, ..target }, Sender::Interaction),
            // A forgotten message comes back, so that the edit can find it.
            Response::DeferredUpdate => self.history.put(target, Sender::Interaction),
            Response::Choices => {
                let Suggestions { choices } = body.parse()?;
                limits::choices(&choices)?;
                exchange.record(|answer| answer.choices = choices);
            }
            Response::Modal => {
                let Form { custom_id, title, components } = body.parse()?;
                limits::modal(&custom_id, &title, &components)?;
                let fields = components.into_iter().flat_map(|row| row.components).collect();
                let modal = Modal { custom_id, title, fields, origin: exchange.origin.clone() };
                exchange.record(|answer| answer.modal = Some(modal));
            }
        }
        let exchange = self.exchange(id)?;
        exchange.answer.first_response = Some(response);
        exchange.original = Some(original);
        exchange.answer.acknowledged = elapsed;
        if exchange.answered {
            // Checking the message is the sandbox's time, not the bot's.
            exchange.answer.latency = elapsed;
        }
        Ok(())
    }

    pub(super) fn follow_up(&mut self, id: u64, body: Body) -> Result<Value, Refusal> {
        let blank = self.webhook(id)?.blank(body.is_ephemeral());
        // The first follow-up after a deferral fills the placeholder, and takes on its privacy.
        let placeholder = self.webhook_message(id, None).ok().filter(|original| original.loading);
        self.edit_answer(id, placeholder.unwrap_or(blank), body)
    }

    /// A message that this interaction's token can reach: the one with that id, or else the original response.
    pub(super) fn webhook_message(&self, id: u64, message: Option<u64>) -> Result<Message, Refusal> {
        let message = message.or(self.webhook(id)?.original).and_then(|message| self.history.get(message));
        message.cloned().ok_or_else(Refusal::unknown_message)
    }

    pub(super) fn edit_answer(&mut self, id: u64, mut message: Message, body: Body) -> Result<Value, Refusal> {
        if body.is_ephemeral() && !message.ephemeral() {
            return Err(Refusal::invalid("this ephemeral answer would be public, as the response began in public"));
        }
        message.edited = self.history.get(message.id).is_some_and(|old| !old.loading);
        let message = self.write_answer(id, message, body)?;
        Ok(self.describe(&message))
    }

    pub(super) fn retract(&mut self, id: u64, message: u64) -> Result<(), Refusal> {
        self.history.remove(message);
        self.exchange(id)?.record(|answer| answer.messages.retain(|sent| sent.id != message));
        Ok(())
    }

    /// Takes the bot's word that it has sent everything.
    pub(super) fn finish(&mut self, id: u64) -> Result<(), Refusal> {
        let exchange = self.exchange(id)?;
        exchange.finished += 1;
        exchange.progress.notify_one();
        Ok(())
    }

    fn write_answer(&mut self, id: u64, message: Message, body: Body) -> Result<Message, Refusal> {
        let message = self.write(message, body, Sender::Interaction)?;
        self.exchange(id)?.record(|answer| match answer.messages.iter_mut().find(|sent| sent.id == message.id) {
            // Whoever the first version pinged stays pinged.
            Some(sent) => *sent = Message { pings: std::mem::take(&mut sent.pings), ..message.clone() },
            None => answer.messages.push(message.clone()),
        });
        Ok(message)
    }

    fn exchange(&mut self, id: u64) -> Result<&mut Exchange, Refusal> {
        self.exchanges.get_mut(&id).ok_or_else(unknown_interaction)
    }

    /// An interaction's webhook exists only once it has had its first response.
    fn webhook(&self, id: u64) -> Result<&Exchange, Refusal> {
        match self.exchanges.get(&id) {
            Some(exchange) if exchange.acknowledged() => Ok(exchange),
            Some(exchange) if !exchange.sabotaged => {
                Err(Refusal::violation(404, 10015, "a follow-up or edit came before the first response"))
            }
            _ => Err(Refusal::new(404, 10015, "Unknown Webhook")),
        }
    }
}

fn unknown_interaction() -> Refusal {
    Refusal::new(404, 10062, "Unknown interaction")
}
