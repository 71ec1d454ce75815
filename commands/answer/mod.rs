//! Every interaction gets an answer in time, whether its work succeeds, is refused, is slow or panics.

mod any_request;
mod deferral;
mod delivery;
mod origin;
mod responder;

use futures_util::future::BoxFuture;
use tussle::app::{Answer, Request};

pub use self::{
    any_request::AnyRequest,
    deferral::{Deferral, PATIENCE},
    origin::{Origin, call, command_call},
    responder::{Responder, SeenInteractions},
};
use crate::bot::Context;

/// Answers a slash command.
pub fn answer(ctx: Context<'_>, request: impl Request) -> BoxFuture<'_, anyhow::Result<()>> {
    answer_any(ctx, Box::pin(std::future::ready(Ok(AnyRequest::new(request)))))
}

/// Answers a slash command whose request takes time to make, as a download does.
pub fn answer_when<'a>(
    ctx: Context<'a>,
    request: impl Future<Output = Answer<impl Request>> + Send + 'a,
) -> BoxFuture<'a, anyhow::Result<()>> {
    answer_any(ctx, Box::pin(async { request.await.map(AnyRequest::new) }))
}

/// Boxed and not generic, so that it is compiled once and not into each command.
fn answer_any<'a>(ctx: Context<'a>, request: BoxFuture<'a, Answer<AnyRequest>>) -> BoxFuture<'a, anyhow::Result<()>> {
    Box::pin(async move {
        let (app, responder) = (&ctx.framework.user_data.app, Responder::of(ctx));
        let work = async { app.handle_for(&responder, command_call(ctx.interaction), request.await?).await };
        responder.answer(Box::pin(work)).await;
        Ok(())
    })
}

/// Answers a slash command that does most of its work without the channel's lock.
pub async fn answer_with(ctx: Context<'_>, work: impl Future<Output = Answer> + Send) -> anyhow::Result<()> {
    Responder::of(ctx).answer(Box::pin(work)).await;
    Ok(())
}
