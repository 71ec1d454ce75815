//! Runs one interaction's work against Discord's deadline.
//!
//! Work is stored only while its user still waits: either there is time left to answer, or Discord has accepted a
//! deferral. A user who has seen "The application did not respond" types the command again, and it must not land twice.

use std::{
    collections::BTreeSet,
    panic::AssertUnwindSafe,
    pin::pin,
    sync::{
        Mutex, PoisonError,
        atomic::{AtomicBool, Ordering},
    },
};

use futures_util::{FutureExt, future::BoxFuture};
use poise::serenity_prelude::{self as serenity, Http};
use tokio::{
    sync::OnceCell,
    time::{Instant, timeout_at},
};
use tussle::{
    app::{Answer, Failure, First, Recipient, Reply},
    model::FightId,
    refuse,
    store::StoreError,
    view::Card,
};

use super::{Deferral, Origin, delivery::Undelivered};
use crate::{
    bot::{Bot, Context},
    permissions,
};

/// Answers one interaction.
pub struct Responder<'a> {
    bot: &'a Bot,
    pub(super) http: &'a Http,
    pub(super) origin: Origin<'a>,
    /// From this moment, too little time is left to store an action and then answer.
    late_at: Instant,
    /// Set once a deferral has been tried.
    pub(super) deferred: OnceCell<Result<Deferral, Undelivered>>,
    /// The work may have begun to write, so it must run to its end.
    confirmed: AtomicBool,
    /// The reply's file was sent before the work was stored, and need not be sent again.
    pub(super) file_sent: AtomicBool,
}

/// The latest interactions. The database refuses to apply one twice; this also spares it a second answer.
#[derive(Default)]
pub struct SeenInteractions(Mutex<BTreeSet<serenity::InteractionId>>);

impl<'a> Responder<'a> {
    pub fn new(bot: &'a Bot, http: &'a Http, origin: Origin<'a>) -> Responder<'a> {
        Responder {
            bot,
            http,
            late_at: Instant::now() + bot.patience.saturating_sub(bot.clock.age(origin.id.get())),
            origin,
            deferred: OnceCell::new(),
            confirmed: AtomicBool::new(false),
            file_sent: AtomicBool::new(false),
        }
    }

    pub fn of(ctx: Context<'a>) -> Responder<'a> {
        Responder::new(ctx.framework.user_data, &ctx.serenity_context().http, Origin::of_command(ctx.interaction))
    }

    pub async fn answer(&self, work: BoxFuture<'_, Answer>) {
        let _running = self.bot.running.read().await;
        if self.bot.seen.insert(self.origin.id)
            && let Some(mut reply) = self.run(work).await.map_or_else(error_reply, Some)
        {
            self.warn_of_permissions(&mut reply);
            // Boxed, so that interactions that wait for the disk stay small.
            Box::pin(self.deliver(&reply)).await;
            Box::pin(self.send_notices(&reply)).await;
            if reply.changed {
                self.bot.trackers.touch(self.origin.channel);
            }
        }
        if let Some(sandbox) = &self.bot.sandbox {
            self.bot.web.post(format!("{sandbox}/sandbox/done/{}", self.origin.id)).send().await.ok();
        }
    }

    /// Answers with a private refusal, and does no work.
    pub async fn refuse(&self, why: &str) {
        self.answer(Box::pin(async { Ok(Card::refusal(why).into()) })).await;
    }

    /// Succeeds if the user still waits. For a late interaction only Discord can tell, as this clock may be wrong.
    pub async fn confirm_waiting(&self, deferral: Deferral) -> Answer<()> {
        if Instant::now() >= self.late_at && Box::pin(self.defer(deferral)).await.is_err() {
            return expired();
        }
        self.confirmed.store(true, Ordering::Relaxed);
        Ok(())
    }

    /// Defers if the work is slow, and gives it up if that shows the interaction to have expired.
    async fn run(&self, work: BoxFuture<'_, Answer>) -> Answer {
        let work = AssertUnwindSafe(work).catch_unwind();
        let mut work = pin!(async { work.await.unwrap_or_else(|_| Err(anyhow::anyhow!("a panic").into())) });
        // Even a late interaction gets a moment, in which most work learns its privacy. A form can't follow a deferral.
        let defer_at = self.late_at.max(Instant::now() + self.bot.patience / 20);
        if let Ok(answer) = timeout_at(defer_at, &mut work).await {
            return answer;
        }
        let defer = async {
            match Box::pin(self.defer(self.origin.deferral)).await {
                Err(_) if !self.confirmed.load(Ordering::Relaxed) => expired(),
                _ => Ok(()),
            }
        };
        tokio::try_join!(async { Ok(work.await) }, defer)?.0
    }

    /// The card that opens a fight names the permissions that its tracker lacks.
    fn warn_of_permissions(&self, reply: &mut Reply) {
        // A fight takes the id of the interaction that opened it.
        if reply.fight == FightId(self.origin.id.into())
            && let First::Post(card) = &mut reply.first
        {
            card.lines.extend(permissions::warning(self.origin.missing));
        }
    }
}

impl Recipient for Responder<'_> {
    async fn confirm(&self, reply: &Reply) -> Answer<()> {
        match reply.card() {
            Some(card) => self.confirm_waiting(self.deferral_for(card, reply.replaces())).await,
            None => Ok(()),
        }
    }

    async fn send_copy(&self, card: &Card) -> Answer<()> {
        if Box::pin(self.upload_copy(card)).await.is_err() {
            refuse!("Discord didn't take the file that holds your copy, so nothing changed. Try again.");
        }
        Ok(())
    }
}

impl SeenInteractions {
    const KEPT: usize = 4096;

    /// Returns whether it is new.
    fn insert(&self, id: serenity::InteractionId) -> bool {
        let mut seen = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if seen.len() >= Self::KEPT {
            seen.pop_first();
        }
        seen.insert(id)
    }
}

fn expired<T>() -> Answer<T> {
    refuse!("Discord stopped waiting for the bot, so nothing changed. Try again.")
}

/// None for an interaction that was answered the first time it came.
fn error_reply(failure: Failure) -> Option<Reply> {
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
