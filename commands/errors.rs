//! Telling Discord's errors apart.

use std::time::Duration;

use poise::serenity_prelude as serenity;

pub const UNKNOWN_MESSAGE: isize = 10008;
pub const UNKNOWN_INTERACTION: isize = 10062;
pub const ALREADY_ANSWERED: isize = 40060;
pub const MISSING_PERMISSIONS: isize = 50013;
/// Messages over an hour old have been edited too quickly.
const EDITS_SLOWED: isize = 30046;

pub const RETRY_AFTER: Duration = Duration::from_millis(250);

/// Discord's own number for an error.
pub fn code(error: &serenity::Error) -> Option<isize> {
    let serenity::Error::Http(serenity::HttpError::UnsuccessfulRequest(response)) = error else { return None };
    Some(response.error.code)
}

/// Whether the same request may well work in a moment.
pub fn is_temporary(error: &serenity::Error) -> bool {
    let serenity::Error::Http(http) = error else { return false };
    code(error) == Some(EDITS_SLOWED)
        || http.status_code().is_none_or(|status| status == 429 || status.is_server_error())
}

/// Sends a request, and after a temporary error sends it again.
pub async fn retry_once<T, F: Future<Output = serenity::Result<T>>>(send: impl Fn() -> F) -> serenity::Result<T> {
    match send().await {
        Err(error) if is_temporary(&error) => {
            tokio::time::sleep(RETRY_AFTER).await;
            send().await
        }
        sent => sent,
    }
}
