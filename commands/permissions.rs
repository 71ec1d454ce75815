//! What the bot must be allowed in a channel. Answers need nothing; the tracker is an ordinary message, and does.

use itertools::Itertools;
use poise::serenity_prelude::{ApplicationId, ChannelType, GuildId, PartialChannel, Permissions};

/// Under the names that Discord's settings use.
const NEEDED: [(Permissions, &str); 5] = [
    (Permissions::VIEW_CHANNEL, "View Channel"),
    (Permissions::SEND_MESSAGES, "Send Messages"),
    (Permissions::SEND_MESSAGES_IN_THREADS, "Send Messages in Threads"),
    (Permissions::EMBED_LINKS, "Embed Links"),
    (Permissions::ATTACH_FILES, "Attach Files"),
];
/// serenity has no flag for it and drops the bit from what Discord sends, so it can be asked for but not checked.
const PIN_MESSAGES: u64 = 1 << 51;
/// For when Discord has refused a pin.
pub const CANT_PIN: &str =
    "⚠ The bot lacks Pin Messages here. Pin the tracker above by hand, or have a server admin allow it.";

pub fn invite_link(application: ApplicationId) -> String {
    let bits = needed().bits() | PIN_MESSAGES;
    format!(
        "https://discord.com/oauth2/authorize?client_id={application}&scope=bot+applications.commands&permissions={bits}"
    )
}

/// What the bot lacks, given what an interaction says that it holds.
pub fn missing(guild: Option<GuildId>, channel: Option<&PartialChannel>, held: Option<Permissions>) -> Permissions {
    // A direct message has no permissions to lack.
    let Some(held) = held.filter(|held| guild.is_some() && !held.administrator()) else { return Permissions::empty() };
    let unneeded = match channel.map(|channel| channel.kind) {
        Some(ChannelType::PublicThread | ChannelType::PrivateThread | ChannelType::NewsThread) => {
            Permissions::SEND_MESSAGES
        }
        _ => Permissions::SEND_MESSAGES_IN_THREADS,
    };
    needed() - unneeded - held
}

/// Tells the table what is missing, what that costs, and how to mend it.
pub fn warning(missing: Permissions) -> Option<String> {
    let names = NEEDED.iter().filter(|(permission, _)| missing.contains(*permission)).map(|(_, name)| name).join(", ");
    let advice = match missing {
        _ if missing.is_empty() => return None,
        Permissions::ATTACH_FILES => {
            "so a result that it has to post again loses its picture. A server admin can allow it."
        }
        _ => {
            "so there is no live tracker; /fight status shows the same. A server admin can allow that in the channel's \
             settings or, if the bot isn't among the members, add it with its host's invite link."
        }
    };
    Some(format!("⚠ The bot lacks {names} here, {advice}"))
}

fn needed() -> Permissions {
    NEEDED.iter().map(|(permission, _)| *permission).collect()
}
