//! The gateway, its shards, and registering the commands.

use std::num::NonZeroUsize;

use tussle::sandbox::{guild_id, shard};

use crate::harness::{Bot, CHANNEL, eventually, is_refusal, sandbox, serve};

#[tokio::test]
async fn every_shard_is_served_and_resumes() {
    let sandbox = sandbox().await;
    sandbox.set_shards(NonZeroUsize::new(2).unwrap());
    let bot = Bot::spawn_on(sandbox, &[]);
    bot.sandbox.ready().await.unwrap();
    for index in 0..2 {
        let channel = (0..).map(|n| format!("club{n}/table")).find(|it| shard(it, 2) == index).unwrap();
        bot.play_in(&channel, "/fight start").await;
        bot.sandbox.drop_gateway();
        bot.play_in(&channel, "/add name:Ogre").await;
        eventually("a tracker", async || bot.sandbox.pins(&channel).len() == 1).await;
    }
    assert_eq!((bot.sandbox.identifies(), bot.log().matches("are registered").count()), (2, 1));
}

#[tokio::test]
async fn a_gateway_that_stays_down_is_logged() {
    let sandbox = sandbox().await;
    sandbox.refuse_sockets(true);
    let bot = Bot::spawn_on(sandbox, &[]);
    eventually("the report", async || bot.log().contains("has not sent READY: 0 of 1")).await;
    bot.sandbox.refuse_sockets(false);
    eventually("the recovery", async || bot.log().contains("Connected to")).await;
    bot.sandbox.ready().await.unwrap();
    bot.play("/fight start").await;
}

#[tokio::test]
async fn an_unreadable_interaction_is_answered_and_logged() {
    let bot = Bot::logging().await;
    bot.sandbox.make_next_unreadable();
    let answer = bot.say("/hp ogre -7").await;
    assert!(is_refusal(&answer) && answer.ephemeral() && answer.text().contains("couldn't read"), "{answer:?}");
    // In the sandbox, an interaction's token is its id.
    assert!(bot.log().contains("unreadable interaction") && !bot.log().contains(&answer.id.to_string()));
    bot.sandbox.make_next_unreadable();
    assert_eq!(bot.sandbox.autocomplete("gm", CHANNEL, "hp who:o").await.unwrap().choices, []);
    assert_eq!(bot.hp("Ogre").await, 1000);
}

#[tokio::test]
async fn registration_is_retried_and_holds_nothing_up() {
    let sandbox = sandbox().await;
    sandbox.fail_next("PUT", "/commands", 503, 0);
    sandbox.fail_next("PUT", "/commands", 403, 50001);
    let mut bot = Bot::spawn_on(sandbox, &[("RUST_LOG", "error")]);
    bot.sandbox.ready().await.unwrap();
    assert!(bot.log().matches("Can't register").count() == 2 && !bot.log().contains("Invite"), "{}", bot.log());

    let registration = bot.sandbox.stall_next("PUT", "/commands");
    bot.restart().await;
    eventually("the registration", async || registration.is_reached()).await;
    bot.play("/fight start").await;
}

#[tokio::test]
async fn commands_are_for_servers_and_the_bots_own_messages() {
    let commands = Bot::start().await.sandbox.commands();
    assert!(commands.iter().all(|it| it.integration_types == Some(vec![0]) && it.contexts == Some(vec![0, 1])));
}

#[tokio::test]
async fn a_change_of_scope_clears_the_last_one() {
    let mut bot = Bot::start().await;
    for guild in [Some(guild_id(CHANNEL)), Some(guild_id("club/table")), None] {
        let mut command = serve(&bot.sandbox, bot.dir.path());
        command.envs(guild.map(|guild| ("DISCORD_GUILD_ID", guild.to_string())));
        bot.restart_as(command).await;
        eventually("one scope", async || bot.sandbox.command_scopes() == [guild]).await;
    }
}
