//! Which thread applies the rules.
//!
//! Handing an ordinary command to another thread and back costs about as much as its rules do, so it runs on the async
//! worker. Work that is known to be slow gets a thread of its own. So does all the work of a server whose command has
//! lately held up a worker, which catches whatever was not foreseen.

use std::{
    collections::HashMap,
    future::poll_fn,
    sync::{Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

use futures_util::future::BoxFuture;
use tokio::runtime::Handle;

use super::{lines::Lines, off_thread};
use crate::model::GuildId;

const THREADS_PER_SERVER: usize = 4;
/// The longest that a command may keep an async worker to itself.
const TOO_LONG: Duration = Duration::from_millis(25);
/// A server's commands stay off the workers for so many times as long as one kept a worker. A fixed time would long
/// outlast a hiccup of the machine's, or the first reading of a game's books.
const KEPT_OFF: u32 = 50;

pub struct Threads {
    lines: Lines,
    /// When each server that has held up a worker may use one again.
    slow_servers: Mutex<HashMap<GuildId, Instant>>,
}

impl Threads {
    /// Runs `work`, which must not wait for a channel's lock: its holder may be waiting for a thread.
    pub async fn run<T: Send + 'static>(&self, server: GuildId, slow: bool, mut work: BoxFuture<'static, T>) -> T {
        if slow || self.slow_servers().get(&server).is_some_and(|until| Instant::now() < *until) {
            let (turn, runtime) = (self.lines.turn(server).await, Handle::current());
            return off_thread(turn, move || runtime.block_on(work)).await;
        }
        poll_fn(|context| {
            let start = Instant::now();
            let progress = work.as_mut().poll(context);
            let end = Instant::now();
            if end - start > TOO_LONG {
                let mut servers = self.slow_servers();
                servers.retain(|_, until| end < *until);
                servers.insert(server, end + (end - start) * KEPT_OFF);
            }
            progress
        })
        .await
    }

    fn slow_servers(&self) -> MutexGuard<'_, HashMap<GuildId, Instant>> {
        self.slow_servers.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Default for Threads {
    fn default() -> Threads {
        Threads { lines: Lines::new(THREADS_PER_SERVER), slow_servers: Mutex::default() }
    }
}

#[cfg(test)]
mod tests {
    use std::{sync::mpsc, thread};

    use futures_util::{FutureExt, future::join_all};

    use super::*;

    async fn runs_here(threads: &Threads, server: i64, slow: bool) -> bool {
        threads.run(GuildId(server), slow, async { thread::current().id() }.boxed()).await == thread::current().id()
    }

    #[tokio::test]
    async fn only_slow_work_leaves_the_worker() {
        let threads = Threads::default();
        assert!(!runs_here(&threads, 1, true).await);
        assert!(runs_here(&threads, 1, false).await);
    }

    #[tokio::test]
    async fn a_server_that_held_up_a_worker_is_kept_off_it_for_a_while() {
        let threads = Threads::default();
        threads.run(GuildId(1), false, async { thread::sleep(2 * TOO_LONG) }.boxed()).await;
        assert!(!runs_here(&threads, 1, false).await);
        assert!(runs_here(&threads, 2, false).await);
        threads.slow_servers().insert(GuildId(1), Instant::now());
        assert!(runs_here(&threads, 1, false).await);
    }

    #[tokio::test]
    async fn a_server_that_has_used_its_threads_holds_up_no_other() {
        let threads = Threads::default();
        let (releases, stuck): (Vec<_>, Vec<_>) = (0..2 * THREADS_PER_SERVER).map(|_| mpsc::channel::<()>()).unzip();
        let stuck = stuck.into_iter().map(|gate| threads.run(GuildId(1), true, async move { gate.recv() }.boxed()));
        let other = threads.run(GuildId(2), true, async move { releases.len() }.boxed());
        let (stuck, released) = tokio::join!(join_all(stuck), other);
        assert_eq!(stuck.len(), released);
    }
}
