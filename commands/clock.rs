//! Discord's time, by which an interaction's age is read.

use std::{
    sync::{Mutex, PoisonError},
    time::{Duration, Instant, SystemTime},
};

/// The start of 2015, from which Discord's ids count.
const DISCORD_EPOCH: Duration = Duration::from_secs(1_420_070_400);
/// How long one id is gone by. After that, this machine's stopwatch may have drifted from Discord's.
const TRUSTED_FOR: Duration = Duration::from_secs(3600);

/// This machine's clock, unless an id has shown that Discord's is ahead of it.
#[derive(Default)]
pub struct Clock {
    /// When the promptest id of late was made, and when it was read here.
    promptest: Mutex<Option<(SystemTime, Instant)>>,
}

impl Clock {
    /// How long ago Discord made an id, at the least.
    pub fn age(&self, id: u64) -> Duration {
        self.age_at(id, SystemTime::now(), Instant::now())
    }

    fn age_at(&self, id: u64, own_time: SystemTime, now: Instant) -> Duration {
        let made = SystemTime::UNIX_EPOCH + DISCORD_EPOCH + Duration::from_millis(id >> 22);
        let mut promptest = self.promptest.lock().unwrap_or_else(PoisonError::into_inner);
        let trusted = promptest.filter(|(_, read)| now - *read < TRUSTED_FOR);
        let time = trusted.map_or(own_time, |(made, read)| own_time.max(made + (now - read)));
        time.duration_since(made).unwrap_or_else(|_| {
            *promptest = Some((made, now));
            Duration::ZERO
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The ages of ids, each with the seconds by Discord's clock at which it was made and read.
    fn ages(slow_by: u64, ids: &[(u64, u64)]) -> Vec<u64> {
        let (clock, start) = (Clock::default(), Instant::now());
        let age = |&(made, read): &(u64, u64)| {
            let read = Duration::from_secs(read);
            let own_time = SystemTime::UNIX_EPOCH + DISCORD_EPOCH + read - Duration::from_secs(slow_by);
            clock.age_at((made * 1000) << 22, own_time, start + read).as_secs()
        };
        ids.iter().map(age).collect()
    }

    #[test]
    fn a_slow_clock_is_put_right_by_a_prompt_id() {
        for slow_by in [0, 4, 90] {
            assert_eq!(ages(slow_by, &[(100, 100), (105, 110), (120, 120), (121, 124)]), [0, 5, 0, 3], "{slow_by}");
        }
    }

    #[test]
    fn an_id_is_gone_by_for_an_hour() {
        assert_eq!(ages(90, &[(100, 100), (3600, 3605), (3700, 3705)]), [0, 5, 0]);
    }
}
