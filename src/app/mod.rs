//! The front door. Each interaction is one [`Request`]: authorised, applied, described, committed, and only then sent.

pub mod combat;
pub mod fight;
pub mod library;
pub mod lookup;
pub mod maps;
pub mod presses;
pub mod questions;
pub mod rolls;
pub mod roster;
mod session;
pub mod suggest;

pub use roster::stats::{HeroOptions, Stats};
pub use session::{
    Session,
    recipient::Recipient,
    reply::{First, Reply},
};
pub use suggest::{Suggest, Topic};

use std::sync::{Arc, Mutex, PoisonError};

use crate::{
    dice::{DiceError, Roller, Seeded},
    model::{ChannelId, Fight, FightId, GuildId, Refusal, Unreadable, UserId, Viewer},
    store::{Store, StoreError},
    view::{Card, Perspective, cards::status},
    workload::{Busy, Reservation, Threads, Workload},
};
use maps::board::load_map;
use session::recipient::only_copy;

/// In a larger fight, or on a map, any rule may take long enough to hold up other servers.
const SMALL_FIGHT: usize = 40;

/// What all interactions share: the store, the dice and the budget for heavy work.
pub struct App {
    store: Arc<Store>,
    dice: SharedDice,
    workload: Workload,
    threads: Threads,
    people: session::people::People,
}

/// Who is asking, and where.
#[derive(Debug, Clone)]
pub struct Call {
    pub id: i64,
    pub guild: GuildId,
    pub channel: ChannelId,
    pub user: UserId,
    pub user_name: String,
    /// The members that the command's options name.
    pub mentioned: Vec<(UserId, String)>,
    /// They have Manage Server.
    pub manager: bool,
    /// For a press: whether the card that it was on is private.
    pub on_private: Option<bool>,
}

/// A file that a user attached.
pub struct Upload {
    pub name: String,
    pub bytes: Vec<u8>,
    /// What is set aside for the bytes.
    pub memory: Reservation,
}

/// Something that a user asks for.
pub trait Request: Send + 'static {
    /// The most bytes that it may need, if that is many. They are reserved before the channel is locked.
    fn memory(&self) -> usize {
        0
    }

    /// Whether it may take more than a few milliseconds even in a small fight, and so needs a thread of its own.
    fn is_slow(&self) -> bool {
        self.memory() > 0
    }

    /// After a failure the session is thrown away, so nothing that it changed is kept.
    fn handle(self, session: &mut Session) -> impl Future<Output = Answer> + Send;
}

pub type Answer<T = Reply> = Result<T, Failure>;

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error(transparent)]
    Store(#[from] StoreError),
    /// No user can mend it.
    #[error(transparent)]
    Fault(#[from] anyhow::Error),
}

/// A channel's live tracker as it should now be.
pub struct Tracker {
    pub fight: FightId,
    pub card: Card,
    pub ended: bool,
    /// It has nobody to show, so it is not worth a new message.
    pub empty: bool,
}

#[derive(Clone)]
pub(crate) struct SharedDice(Arc<Mutex<Seeded>>);

impl App {
    pub fn new(store: Store, dice: Seeded) -> App {
        App {
            store: Arc::new(store),
            dice: SharedDice(Arc::new(Mutex::new(dice))),
            workload: Workload::default(),
            threads: Threads::default(),
            people: Default::default(),
        }
    }

    /// Sets how many bytes all heavy work together may take.
    pub fn with_memory(self, budget: usize) -> App {
        App { workload: Workload::new(budget), ..self }
    }

    pub fn workload(&self) -> &Workload {
        &self.workload
    }

    pub fn store(&self) -> &Store {
        &self.store
    }

    pub async fn handle(&self, call: Call, request: impl Request) -> Answer {
        self.handle_for(&session::recipient::Caller, call, request).await
    }

    /// Handles a request for someone who may have stopped waiting by the time that it is ready to be stored.
    pub async fn handle_for(&self, recipient: &impl Recipient, call: Call, request: impl Request) -> Answer {
        let (server, user, on_private) = (call.guild, call.user, call.on_private);
        self.people.meet(&call);
        let memory = self.workload.reserve(server, request.memory()).await?;
        let mut hold = self.store.hold(call.channel).await?;
        let mut session = Session { memory, ..Session::new(self, call, hold.fight()) };
        if session.fight().missing_map().is_some() {
            session = self.threads.run(server, true, Box::pin(session.with_map())).await?;
            hold.set(Some(Arc::new(session.fight().clone())));
        }
        let slow = request.is_slow() || session.fight().has_map() || session.fight().all().count() > SMALL_FIGHT;
        let work = async move {
            load_map(&mut session).await?;
            session.load_homebrew().await?;
            request.handle(&mut session).await.map(|reply| (session, reply))
        };
        let done = self.threads.run(server, slow, Box::pin(work)).await;
        let explain = |failure: Failure| {
            self.people.name_in_refusal(server, failure.with_names_quoted(hold.fight().as_deref(), user))
        };
        let (mut session, reply) = done.map_err(explain)?;
        if let Some(card) = only_copy(&session, &reply) {
            recipient.send_copy(card).await?;
        }
        recipient.confirm(&reply).await?;
        let drawing = session.drawing.take();
        let mut reply = session.commit(&mut hold, reply).await?;
        drop(hold);
        if let Some(drawing) = drawing {
            reply = Box::pin(self.add_picture(reply, server, drawing)).await;
        }
        self.people.name_in(server, &mut reply);
        Ok(reply.suited_to(on_private))
    }

    pub async fn suggest(&self, call: Call, suggest: Suggest<'_>) -> Answer<Vec<String>> {
        let fight = self.store.hold(call.channel).await?.fight();
        suggest::suggest(&mut Session::new(self, call, fight), suggest).await
    }

    pub async fn tracker(&self, channel: ChannelId) -> Result<Option<Tracker>, StoreError> {
        let Some(fight) = self.store.hold(channel).await?.fight() else { return Ok(None) };
        let card = status::tracker(Perspective { fight: &fight, viewer: Viewer::Table });
        let empty = fight.seen_by(Viewer::Table).next().is_none();
        Ok(Some(Tracker { fight: fight.id, card, ended: fight.scene.ended, empty }))
    }
}

impl Roller for SharedDice {
    fn die(&mut self, sides: u32) -> u32 {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).die(sides)
    }
}

impl Upload {
    /// Hands its name and bytes to `reader`, and then frees them and their reservation together.
    pub fn read<T>(self, reader: impl FnOnce(&str, &[u8]) -> T) -> T {
        reader(&self.name, &self.bytes)
    }
}

impl Failure {
    /// A refusal's commands can be tapped, so a name that looks like one goes between quotes.
    fn with_names_quoted(self, fight: Option<&Fight>, user: UserId) -> Failure {
        let names = fight.into_iter().flat_map(|fight| fight.seen_by(fight.viewer(user))).map(|c| &*c.name);
        names.filter(|name| name.contains('/')).fold(self, |failure, name| match failure {
            Failure::Refused(why) => Refusal::Because(why.to_string().replace(name, &format!("“{name}”"))).into(),
            other => other,
        })
    }
}

impl From<Busy> for Failure {
    fn from(busy: Busy) -> Self {
        Failure::Refused(Refusal::Because(busy.to_string()))
    }
}

impl From<DiceError> for Failure {
    fn from(error: DiceError) -> Self {
        Failure::Refused(error.into())
    }
}

impl From<Unreadable> for Failure {
    fn from(error: Unreadable) -> Self {
        Failure::Refused(error.into())
    }
}
