//! Snowflakes: derived from a name for users, channels and servers, and from the clock for everything else.

use std::{
    sync::atomic::{AtomicU64, Ordering},
    time::{Duration, SystemTime, UNIX_EPOCH},
};

/// The id of both the application and its bot user.
pub const BOT: u64 = 1_000_000_000_000_000_001;

/// A snowflake holds its time above this many bits.
const TIME_SHIFT: u32 = 22;

pub fn user_id(name: &str) -> u64 {
    derived('@', name)
}

pub fn channel_id(name: &str) -> u64 {
    derived('#', name)
}

/// The server that holds a channel: `club` for `club/table`, and the home server for a name without a slash.
pub fn guild_id(channel: &str) -> u64 {
    derived('/', channel.split_once('/').map_or("", |(guild, _)| guild))
}

/// An id above all earlier ones, from this run or any before it: the bot remembers the interactions it has applied.
pub fn fresh() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_max(now() << TIME_SHIFT, Ordering::Relaxed);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

/// An id that was made some time ago.
pub fn aged(age: Duration) -> u64 {
    fresh() - ((age.as_millis() as u64) << TIME_SHIFT)
}

pub fn age(id: u64) -> Duration {
    Duration::from_millis(now().saturating_sub(id >> TIME_SHIFT))
}

/// The shard that carries a channel's events, by Discord's formula.
pub fn shard(channel: &str, shards: usize) -> usize {
    ((guild_id(channel) >> TIME_SHIFT) % shards as u64) as usize
}

/// Milliseconds since the start of 2015.
fn now() -> u64 {
    const DISCORD_EPOCH_MS: u64 = 1_420_070_400_000;
    let unix = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_millis() as u64;
    unix.saturating_sub(DISCORD_EPOCH_MS)
}

/// FNV-1a, because the standard hasher may change between releases and these ids end up in databases.
fn derived(sigil: char, name: &str) -> u64 {
    let hash = format!("{sigil}{name}")
        .bytes()
        .fold(0xcbf2_9ce4_8422_2325, |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3));
    // As long as a real snowflake, and within an i64.
    (1 << 60) | (hash & ((1 << 60) - 1))
}
