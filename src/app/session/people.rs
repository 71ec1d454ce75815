//! Members' display names. A mention in an embed shows as a raw id to anyone whose Discord has not met that member.

use quick_cache::sync::Cache;

use crate::{
    app::{Call, Failure, First, Reply},
    model::{GuildId, Refusal, UserId},
    view::with_names,
};

const REMEMBERED: usize = 10_000;

/// Those who have lately used the bot or been named in a command. They are not stored.
pub struct People(Cache<(GuildId, UserId), String>);

impl People {
    pub fn meet(&self, call: &Call) {
        for (user, name) in
            call.mentioned.iter().map(|(user, name)| (*user, name)).chain([(call.user, &call.user_name)])
        {
            if self.0.get(&(call.guild, user)).as_ref() != Some(name) {
                self.0.insert((call.guild, user), name.clone());
            }
        }
    }

    pub fn name_in_refusal(&self, guild: GuildId, mut failure: Failure) -> Failure {
        if let Failure::Refused(Refusal::Because(why)) = &mut failure {
            with_names(why, |user| self.0.get(&(guild, user)));
        }
        failure
    }

    /// Puts a name in the place of each mention.
    pub fn name_in(&self, guild: GuildId, reply: &mut Reply) {
        let first = if let First::Post(card) | First::Replace(card) = &mut reply.first { Some(card) } else { None };
        for card in first.into_iter().chain(&mut reply.more) {
            for line in card.lines.iter_mut().chain([&mut card.title]) {
                with_names(line, |user| self.0.get(&(guild, user)));
            }
        }
    }
}

impl Default for People {
    fn default() -> People {
        People(Cache::new(REMEMBERED))
    }
}
