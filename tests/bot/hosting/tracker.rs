//! The live tracker: one pinned message that follows the fight.

use std::time::Duration;

use tussle::sandbox::Message;

use crate::harness::{Bot, CHANNEL, eventually};

/// The cards of actions have an Undo button too.
fn trackers(bot: &Bot) -> Vec<Message> {
    let has = |message: &Message, label| message.buttons().any(|button| button.label == label);
    let is_tracker = |it: &Message| has(it, "GM") && !has(it, "Undo");
    bot.sandbox.messages(CHANNEL).into_iter().filter(is_tracker).collect()
}

/// Waits until the one tracker is pinned and shows Ann at these hit points.
async fn showing(bot: &Bot, hp: u32) -> u64 {
    let is_current = |it: &Message| it.pinned && it.text().contains(&format!("{hp}/90"));
    eventually("a current tracker", async || matches!(&trackers(bot)[..], [only] if is_current(only))).await;
    trackers(bot)[0].id
}

async fn tracked() -> (Bot, u64) {
    let bot = Bot::start().await;
    bot.play("/fight start\nann: /join name:Ann hp:90").await;
    let tracker = showing(&bot, 90).await;
    (bot, tracker)
}

#[tokio::test]
async fn it_is_pinned_edited_and_unpinned_at_the_end() {
    let (bot, tracker) = tracked().await;
    bot.play("/hp ann -1").await;
    assert_eq!(showing(&bot, 89).await, tracker);
    bot.sandbox.fail_next("DELETE", "/pins/", 500, 0);
    bot.play("/fight end").await;
    eventually("unpinning", async || bot.sandbox.pins(CHANNEL).is_empty()).await;
    assert!(bot.sandbox.message(tracker).unwrap().text().contains("over"));
    bot.sandbox.delete_message(tracker);
    bot.play("/undo").await;
    assert_ne!(showing(&bot, 89).await, tracker);
}

#[tokio::test]
async fn without_the_right_to_pin_it_is_still_kept_up() {
    let bot = Bot::start().await;
    bot.sandbox.fail_next("PUT", "/pins/", 403, 50013);
    bot.play("/fight start\nann: /join name:Ann hp:90").await;
    eventually("the attempt to pin", async || bot.sandbox.faults_left() == 0).await;
    bot.play("/hp ann -1").await;
    eventually("an edit", async || trackers(&bot)[0].text().contains("89/90")).await;
    assert_eq!((trackers(&bot).len(), bot.sandbox.pins(CHANNEL).len()), (1, 0));
}

#[tokio::test]
async fn edits_are_coalesced_and_delay_no_reply() {
    let (bot, _) = tracked().await;
    let (calls, edit) = (bot.sandbox.channel_calls(), bot.sandbox.stall_next("PATCH", "/channels/"));
    bot.play("/hp ann -1").await;
    eventually("an edit", async || edit.is_reached()).await;
    bot.play(&"/hp ann -1\n".repeat(9)).await;
    drop(edit);
    showing(&bot, 80).await;
    bot.sandbox.settle(Duration::from_millis(500)).await;
    assert_eq!(bot.sandbox.channel_calls() - calls, 2);
}

#[tokio::test]
async fn it_is_posted_again_when_deleted() {
    let (bot, first) = tracked().await;
    bot.sandbox.delete_message(first);
    bot.play("/hp ann -1").await;
    assert_ne!(showing(&bot, 89).await, first);
}

#[tokio::test]
async fn edits_to_an_old_one_are_spaced_and_it_is_never_replaced() {
    let bot = Bot::start().await;
    bot.sandbox.backdate_posts(Duration::from_secs(7200));
    bot.play("/fight start\nann: /join name:Ann hp:90").await;
    let tracker = showing(&bot, 90).await;
    bot.sandbox.fail_next("PATCH", "/channels/", 429, 30046);
    for hp in [89, 88, 87, 86] {
        bot.play("/hp ann -1").await;
        assert_eq!(showing(&bot, hp).await, tracker);
    }
    assert_eq!(bot.sandbox.violations(), [""; 0]);
}

#[tokio::test]
async fn a_temporary_error_or_a_kill_only_delays_an_edit() {
    let (mut bot, tracker) = tracked().await;
    for (status, hp) in [(429, 89), (500, 88)] {
        bot.sandbox.fail_next("PATCH", "/channels/", status, 0);
        bot.play("/hp ann -1").await;
        assert_eq!(showing(&bot, hp).await, tracker);
    }
    // After a refusal it waits a minute, so this edit is still owed at the kill.
    bot.sandbox.fail_next("PATCH", "/channels/", 403, 50001);
    bot.play("/hp ann -1").await;
    eventually("the refusal", async || bot.sandbox.faults_left() == 0).await;
    bot.restart().await;
    assert_eq!(showing(&bot, 87).await, tracker);
}
