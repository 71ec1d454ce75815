//! Every interaction gets an answer in time, whether its work succeeds, is refused, is slow or panics.

use std::{
    collections::BTreeSet,
    panic::AssertUnwindSafe,
    sync::{Arc, Mutex, PoisonError},
    time::Duration,
};

use futures_util::{FutureExt, future::BoxFuture};
use poise::serenity_prelude::{self as serenity, Builder, CreateInteractionResponse as Response};
use tussle::{
    fight::{ChannelId, FightId, GuildId, UserId},
    store::StoreError,
    table::{Answer, Call, Failure, First, Reply, Request},
    view::Card,
};

use crate::{
    bot::{Bot, Context},
    reply::{self, Message},
};

/// Discord waits three seconds, some of which the network takes.
pub const PATIENCE: Duration = Duration::from_secs(2);
const RETRY_AFTER: Duration = Duration::from_millis(250);
const ALREADY_ANSWERED: isize = 40060;

/// The way back to whoever began an interaction.
pub struct Line<'a> {
    bot: &'a Arc<Bot>,
    http: &'a Arc<serenity::Http>,
    id: serenity::InteractionId,
    token: &'a str,
    channel: serenity::ChannelId,
}

/// The latest interactions. The database refuses to apply one twice; this also spares it a second answer.
#[derive(Default)]
pub struct Recent(Mutex<BTreeSet<serenity::InteractionId>>);

/// Answers a slash command.
pub async fn answer(ctx: Context<'_>, request: impl Request) -> anyhow::Result<()> {
    answer_when(ctx, async { Ok(request) }).await
}

/// Answers a slash command whose request takes time to make, as a download does.
pub async fn answer_when(
    ctx: Context<'_>,
    request: impl Future<Output = Answer<impl Request>> + Send,
) -> anyhow::Result<()> {
    let work = async { ctx.framework.user_data.table.handle(command_call(ctx.interaction), request.await?).await };
    Line::of(ctx).answer(Box::pin(work)).await;
    Ok(())
}

pub fn command_call(it: &serenity::CommandInteraction) -> Call {
    call(it.id, it.guild_id, it.channel_id, &it.user, it.member.as_deref())
}

pub fn call(
    id: serenity::InteractionId,
    guild: Option<serenity::GuildId>,
    channel: serenity::ChannelId,
    user: &serenity::User,
    member: Option<&serenity::Member>,
) -> Call {
    Call {
        id: id.into(),
        // A direct message is a server of its own.
        guild: GuildId(guild.map_or(channel.into(), i64::from)),
        channel: ChannelId(channel.into()),
        user: UserId(user.id.into()),
        user_name: member.map_or(user.display_name(), serenity::Member::display_name).to_owned(),
        manager: member
            .and_then(|member| member.permissions)
            .is_some_and(|may| may.manage_guild() || may.administrator()),
        on_private: None,
    }
}

impl<'a> Line<'a> {
    pub fn new(
        framework: poise::FrameworkContext<'a, Arc<Bot>, anyhow::Error>,
        id: serenity::InteractionId,
        token: &'a str,
        channel: serenity::ChannelId,
    ) -> Line<'a> {
        Line { bot: framework.user_data, http: &framework.serenity_context.http, id, token, channel }
    }

    pub fn of(ctx: Context<'a>) -> Line<'a> {
        Line::new(ctx.framework, ctx.interaction.id, &ctx.interaction.token, ctx.interaction.channel_id)
    }

    pub async fn answer(&self, work: BoxFuture<'_, Answer>) {
        let _in_hand = self.bot.work.read().await;
        if self.bot.recent.is_new(self.id) {
            self.see_through(work).await;
        }
        if let Some(sandbox) = &self.bot.sandbox {
            self.bot.web.post(format!("{sandbox}/sandbox/done/{}", self.id)).send().await.ok();
        }
    }

    async fn see_through(&self, work: BoxFuture<'_, Answer>) {
        let mut work = AssertUnwindSafe(work).catch_unwind();
        let (outcome, deferred) = match tokio::time::timeout(self.bot.patience, &mut work).await {
            Ok(outcome) => (outcome, false),
            Err(_) => {
                // Nobody knows yet whether the answer is secret, and a message's privacy is fixed.
                let wait = Response::Defer(serenity::CreateInteractionResponseMessage::new().ephemeral(true));
                (tokio::join!(work, Box::pin(self.respond(wait))).0, true)
            }
        };
        let outcome = outcome.unwrap_or_else(|_| Err(anyhow::anyhow!("a panic").into()));
        if let Some(reply) = outcome.map_or_else(apology, Some) {
            let changed = reply.changed;
            // Boxed, so that interactions that wait for the disk stay small.
            Box::pin(self.deliver(reply, deferred)).await;
            if changed {
                self.bot.trackers.touch(self.channel);
            }
        }
    }

    async fn deliver(&self, Reply { first, mut more, fight, .. }: Reply, deferred: bool) {
        let (card, replaces) = match first {
            First::Form(form) if !deferred => {
                return log(self.respond(Response::Modal(reply::form(&form, fight))).await);
            }
            First::Form(_) => (Card::refusal("That took too long to open a form. Try again."), false),
            First::Post(card) => (card, false),
            First::Replace(card) => (card, true),
        };
        let message = Message::of(&card, fight);
        let sent = match (deferred, card.private) {
            (false, _) if replaces => self.respond(Response::UpdateMessage(message.update())).await,
            (false, _) => self.respond(Response::Message(message.response())).await,
            (true, true) => self.edit(message).await,
            (true, false) => {
                more.insert(0, card.clone());
                self.edit(Message::of(&Card::default().line("Done: see below."), fight)).await
            }
        };
        match sent {
            Err(error) if code(&error) != Some(ALREADY_ANSWERED) && !deferred => {
                tracing::warn!("An answer was lost: {error}");
                // The action stands, so the table must hear of it some other way.
                for card in [card].iter().chain(&more).filter(|card| !card.private) {
                    log(self.post(card, fight).await);
                }
            }
            _ => {
                for card in &more {
                    let follow = || Message::of(card, fight).follow_up().execute(self.http, (None, self.token));
                    if twice(follow).await.is_err() && !card.private {
                        log(self.post(card, fight).await);
                    }
                }
            }
        }
    }

    async fn respond(&self, response: Response) -> serenity::Result<()> {
        twice(|| response.clone().execute(self.http, (self.id, self.token))).await
    }

    async fn edit(&self, message: Message) -> serenity::Result<()> {
        let edit = message.edit_response();
        twice(|| edit.clone().execute(self.http, self.token)).await.map(drop)
    }

    async fn post(&self, card: &Card, fight: FightId) -> serenity::Result<()> {
        self.channel.send_message(self.http, Message::of(card, fight).post()).await.map(drop)
    }
}

impl Recent {
    fn is_new(&self, id: serenity::InteractionId) -> bool {
        let mut recent = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if recent.len() >= 4096 {
            recent.pop_first();
        }
        recent.insert(id)
    }
}

/// None for an interaction that was answered the first time it came.
fn apology(failure: Failure) -> Option<Reply> {
    let why = match failure {
        Failure::Refused(refusal) => return Some(Card::refusal(refusal).into()),
        Failure::Store(StoreError::Full(quota)) => return Some(Card::refusal(quota).into()),
        Failure::Store(StoreError::Repeated) => return None,
        Failure::Store(_) => "The bot couldn't use its database, so nothing changed.",
        Failure::Fault(_) => "Something went wrong in the bot, and nothing changed.",
    };
    tracing::error!("An interaction failed: {failure:#}");
    Some(Card::refusal(format!("{why} Try again, and tell whoever hosts it if this goes on.")).into())
}

async fn twice<T, F: Future<Output = serenity::Result<T>>>(send: impl Fn() -> F) -> serenity::Result<T> {
    match send().await {
        Err(error) if is_passing(&error) => {
            tokio::time::sleep(RETRY_AFTER).await;
            send().await
        }
        sent => sent,
    }
}

/// Whether the same request may well work in a moment.
pub fn is_passing(error: &serenity::Error) -> bool {
    let serenity::Error::Http(error) = error else { return false };
    error.status_code().is_none_or(|status| status == 429 || status.is_server_error())
}

/// Discord's own number for an error.
pub fn code(error: &serenity::Error) -> Option<isize> {
    let serenity::Error::Http(serenity::HttpError::UnsuccessfulRequest(response)) = error else { return None };
    Some(response.error.code)
}

fn log(sent: serenity::Result<()>) {
    if let Err(error) = sent {
        tracing::warn!("A message was lost: {error}");
    }
}
