//! Faults that trackers are known for, where the whole bot is needed to show them.

use itertools::Itertools;
use serde_json::json;

use crate::harness::{Bot, CHANNEL, eventually, is_refusal};

const DUEL: &str = "
    /fight start
    ann: /join name:Ann hp:20 dc:15 saves:con +30
    /add name:Bob, Cat side:party hp:90
    /add name:Brute hp:90";

async fn duel(then: &str) -> Bot {
    let bot = Bot::start().await;
    bot.play(DUEL).await;
    bot.play(then).await;
    bot
}

#[tokio::test]
async fn hits_at_the_same_instant_both_count() {
    let bot = duel("").await;
    tokio::join!(bot.say("/hp who:Ann change:-3"), bot.say("/hp who:Ann change:-4"));
    assert_eq!(bot.combatant("Ann").await["hp"], 13);
}

#[tokio::test]
async fn undoing_a_blast_restores_all_that_it_took_and_a_second_press_does_nothing() {
    let bot = duel("/group set layout:Bob + Brute\n/rank who:Ann rank:back\nann: /cast bless targets:party").await;
    let before = bot.export().await;
    let blast = bot.say("/area shape:sphere size:20 damage:95 fire targets:Ann, Bob, Brute").await;
    let after = bot.export().await;
    assert_eq!((&after["combatants"][1]["group"], &after["combatants"][2]["conditions"]), (&json!(null), &json!([])));

    bot.press("gm", blast.card().unwrap(), "Undo").await;
    assert_eq!(bot.export().await, before);
    assert!(bot.press("gm", blast.card().unwrap(), "Undo").await.text().contains("already been undone"));
    assert_eq!(bot.export().await, before);
    bot.play("/redo").await;
    assert_eq!(bot.export().await, after);
}

#[tokio::test]
async fn a_weapons_button_says_that_its_stunned_owner_cannot_act() {
    let bot = Bot::start().await;
    bot.play("/fight start\n/add name:goblin init:+30\n/add name:Ann side:party hp:20").await;
    let turn = bot.say("/initiative").await;
    bot.play("/condition add who:Goblin name:stunned").await;
    let answer = bot.press("gm", turn.card().unwrap(), "Scimitar").await;
    assert!(answer.text().contains("Goblin can't act"), "{}", answer.text());
}

#[tokio::test]
async fn undo_on_an_older_card_lists_what_else_would_go() {
    let bot = duel("").await;
    let (before, first) = (bot.export().await, bot.say("/hp who:Ann change:-3").await);
    bot.play("/condition add who:Bob name:prone").await;
    let question = bot.press("gm", first.card().unwrap(), "Undo").await;
    assert!(question.ephemeral() && question.text().contains("now prone"), "{}", question.text());

    // What came after the question was not agreed to.
    bot.play("/hp who:Cat change:-1").await;
    let again = bot.press("gm", question.card().unwrap(), "Undo 2").await;
    assert_eq!(bot.combatant("Ann").await["hp"], 17);
    bot.press("gm", again.card().unwrap(), "Undo 3").await;
    assert_eq!(bot.export().await, before);
}

#[tokio::test]
async fn next_undo_next_is_one_next() {
    let order = "/initiative who:Brute value:30\n/initiative who:Ann value:29\n/initiative";
    let bot = duel(&format!("{order}\n/condition add who:Bob name:prone rounds:2\n/hp who:Ann change:20\n/next")).await;
    let once = bot.export().await;
    for _ in 0..8 {
        bot.play("/undo").await;
        assert!(bot.say("/next").await.messages.iter().any(|message| message.pings == ["ann"]));
        assert_eq!(bot.export().await, once);
    }
}

#[tokio::test]
async fn undo_never_rerolls_the_d3() {
    let bot = duel("/fight set spacing:tight").await;
    let mut counts = Vec::new();
    for _ in 0..8 {
        let card = bot.say("ann: /cast fireball").await;
        counts.push(card.text().split_once("up to ").unwrap().1.chars().next());
        bot.press("ann", card.card().unwrap(), "Brute").await;
        bot.play("/undo").await;
    }
    assert!(counts.iter().all_equal(), "{counts:?}");
}

#[tokio::test]
async fn an_old_aim_is_checked_against_the_fight_as_it_is() {
    let bot = duel("/add name:Cur hp:90").await;
    let card = bot.say("ann: /cast fireball").await;
    bot.play("/group set layout:Bob + Brute; Cat + Cur").await;
    let before = bot.export().await;
    assert!(bot.press("ann", card.card().unwrap(), "Brute, Cur").await.text().contains("no longer works"));
    assert_eq!(bot.export().await, before);
}

#[tokio::test]
async fn waiting_saves_and_numbers_survive_a_restart() {
    let mut bot = duel("/fight set rolls:ask\n/add name:3 goblins\n/remove who:g3").await;
    let card = bot.say("/area shape:sphere size:5 damage:8 fire save:con dc:10 targets:Ann").await;
    assert_eq!(
        (bot.combatant("Ann").await["hp"].clone(), &card.card().unwrap().pings),
        (json!(20), &vec!["ann".into()])
    );
    bot.restart().await;
    bot.press("ann", card.card().unwrap(), "Roll save").await;
    assert_eq!(bot.combatant("Ann").await["hp"], 16);
    assert!(bot.say("/add name:goblin").await.text().contains("Goblin 4"));
}

#[tokio::test]
async fn an_export_restores_the_fight_with_its_map() {
    let bot = duel(
        "/add name:2 goblins hidden:true\n/initiative\n/map attach size:12x12\n/map wall at:L12
         /move who:Ann, Brute to:A1, H8 height:10\nann: /cast haste targets:Ann\n/hp who:Bob change:temp 5",
    )
    .await;
    let (mut exported, file) = (bot.export().await, bot.dir.path().join("fight.json"));
    std::fs::write(&file, format!("\u{feff}{exported:#}").replace('\n', "\r\n")).unwrap();
    bot.play("/fight end\n/fight import file:fight.json").await;
    let mut restored = bot.export().await;
    for export in [&mut exported, &mut restored] {
        export["scene"]["board"]["map"].take();
    }
    assert_eq!(restored, exported);
}

#[tokio::test]
async fn a_file_with_only_the_fixed_keys_imports_and_a_bad_one_changes_nothing() {
    let bot = duel("").await;
    let row = |name, hp| json!({"name": name, "side": "party", "hp": hp, "max_hp": 30, "group": "A", "conditions": [{"name": "prone"}]});
    let file = |rows| json!({"format": "tussle-fight", "version": 1, "rules": "5e", "round": 2, "turn": "Bo", "combatants": rows});
    let before = bot.export().await;
    for (rows, cause) in
        [(json!([row("Al", 31)]), "Hit points"), (json!([row("Al", 1), row("AL", 1)]), "two combatants")]
    {
        std::fs::write(bot.dir.path().join("f.json"), file(rows).to_string()).unwrap();
        let answer = bot.say("/fight import file:f.json").await;
        assert!(is_refusal(&answer) && answer.text().contains(cause), "{}", answer.text());
    }
    assert_eq!(bot.export().await, before);

    std::fs::write(bot.dir.path().join("f.json"), file(json!([row("Al", 22), row("Bo", 30)])).to_string()).unwrap();
    bot.play("/fight import file:f.json").await;
    let (fight, al) = (bot.export().await, bot.combatant("Al").await);
    assert_eq!(json!([fight["round"], fight["turn"], al["hp"], al["group"]]), json!([2, "Bo", 22, "A"]));
    bot.play("/undo").await;
    assert_eq!(bot.export().await, before);
}

#[tokio::test]
async fn thirty_bugbears_are_one_line_and_each_can_be_targeted() {
    let bot = duel("/add name:30 bugbears\n/initiative").await;
    let status = bot.say("/fight status").await.text();
    assert_eq!(
        status.lines().filter(|line| line.contains("Bugbear")).exactly_one().ok().map(|line| line.len() < 60),
        Some(true)
    );
    bot.play("/hp who:b27 change:-1").await;
    assert_eq!(bot.combatant("Bugbear 27").await["hp"], 26);
}

#[tokio::test]
async fn two_hundred_long_names_fit_and_the_turn_stays_visible() {
    let bot = Bot::start().await;
    let name = |number: usize| format!("{number:03}{}", "*_😀".repeat(19));
    bot.play("/fight start").await;
    for numbers in &(0..200).chunks(40) {
        bot.play(&format!("/add hp:9 name:{}", numbers.map(name).join(", "))).await;
    }
    assert!(bot.say("/add name:goblin").await.text().contains("200 combatants at most"));
    bot.play(
        "/initiative\n/initiative who:199 value:-50\n/fight status\n/group set layout:all\n/cast fireball caster:000",
    )
    .await;
    bot.play("/area shape:sphere size:1000 damage:1 targets:all\n/fight log\n/fight picture").await;
    for _ in 0..120 {
        bot.play("/next").await;
    }
    let turn = bot.export().await["turn"].as_str().unwrap()[..3].to_owned();
    let is_current = || {
        bot.sandbox.pins(CHANNEL).iter().any(|pin| pin.text().lines().any(|l| l.starts_with('▶') && l.contains(&turn)))
    };
    eventually("the tracker to show the turn", async || is_current()).await;
    assert_eq!(bot.sandbox.violations(), [""; 0]);
}

#[tokio::test]
async fn a_name_is_shown_as_typed_and_pings_nobody() {
    let bot = duel("").await;
    let mention = format!("<@{}>", tussle::sandbox::user_id("ann"));
    for name in ["@everyone", "`a` **b** ||c||", "[x](https://example.com)", "# big", &mention] {
        let answer = bot.say(&format!("/add name:\"{name}\" hp:5")).await;
        let card = answer.card().unwrap();
        assert!(
            card.pings.is_empty() && card.text().contains(&tussle::view::markdown(&tussle::view::bold(name), |_| None)),
            "{}",
            card.text()
        );
        assert_eq!(bot.combatant(name).await["hp"], 5);
    }
}

#[tokio::test]
async fn a_hidden_combatant_in_an_area_on_a_map_is_hit_and_only_the_gm_hears() {
    let bot = duel("/add name:Lurker hp:90 hidden:true\n/map attach size:20x20\n/move who:party, Brute, Lurker to:A1, B1, C1, K10, K11").await;
    let preview = bot.say("ann: /cast shatter at:K10").await;
    let result = bot.press("ann", preview.card().unwrap(), "Cast").await;
    let alt_texts = preview.card().unwrap().files[0].alt.clone().unwrap();
    assert!(alt_texts.contains("Brute"), "{alt_texts}");
    assert!(![preview.text(), result.text(), alt_texts].concat().contains("Lurker"));
    assert!(bot.combatant("Lurker").await["hp"].as_u64().unwrap() < 90);
    assert!(bot.press("gm", result.card().unwrap(), "GM").await.text().contains("Lurker"));
}

#[tokio::test]
async fn a_wound_in_an_older_fight_keeps_a_newly_imported_sheet() {
    let bot = duel("").await;
    std::fs::write(bot.dir.path().join("ann.csv"), "Name,HP,AC\nAnn,20,19\n").unwrap();
    bot.play_in("lobby", "ann: /import file:ann.csv").await;
    bot.play("/hp who:Ann change:-3\n/fight end\n/fight start\nann: /join").await;
    let ann = bot.combatant("Ann").await;
    assert_eq!(json!([ann["ac"], ann["hp"]]), json!([19, 17]));
}

const WIZARD: &str = "/fight start\nann: /join name:Ann class:wizard 9 hp:200\n/add name:Ogre hp:500";
pub const ANN_FIRST: &str = "/initiative who:Ann value:30\n/initiative who:ogre value:25\n/initiative";

pub async fn wizard(then: &str) -> Bot {
    let bot = Bot::start().await;
    bot.play(WIZARD).await;
    bot.play(then).await;
    bot
}

#[tokio::test]
async fn neither_coming_back_nor_delaying_after_acting_gives_a_second_turn() {
    for then in
        ["ann: /next\nann: /remove me\nann: /join\n/initiative who:Ann value:20", "/initiative who:Ann value:20"]
    {
        let bot = wizard(&format!("{ANN_FIRST}\nann: /cast fire bolt targets:ogre\n{then}")).await;
        let next = bot.say("/next").await.text();
        assert!(next.contains("Round 2"), "{then}: {next}");
    }
}

#[tokio::test]
async fn anyone_ends_the_turn_of_someone_who_has_been_hidden() {
    let bot = wizard(&format!("{ANN_FIRST}\n/next")).await;
    assert!(is_refusal(&bot.say("ann: /next").await));
    bot.play("/edit who:ogre hidden:true").await;
    assert!(bot.say("ann: /next").await.text().contains("Round 2"));
}

#[tokio::test]
async fn the_last_card_counts_no_damage_to_the_hidden() {
    let bot = wizard("/add name:Lurker hp:90 hidden:true\n/group join who:lurker with:ogre").await;
    bot.play("ann: /cast fireball targets:ogre").await;
    assert!(bot.hp("Lurker").await < 90);
    let dealt = format!("dealt {},", 500 - bot.hp("Ogre").await);
    assert!(bot.say("/fight end").await.text().contains(&dealt), "{dealt}");
}

#[tokio::test]
async fn an_option_that_would_be_ignored_is_refused_or_told_of() {
    let bot = wizard("/add name:Troll").await;
    for (line, why) in [
        ("ann: /cast magic missile targets:ogre, troll, ogre, troll", "That is 4 shots"),
        ("/area shape:sphere size:20 damage:1d6 dc:15 targets:ogre", "need a save"),
        ("/initiative again:true value:7", "rolls for everyone"),
        ("/initiative fixed:true", "Say whose"),
        ("/hp who:ogre change:+5 fire", "Only damage has a type"),
        ("/rank Ann middle because:hidden", "back rank"),
    ] {
        let answer = bot.say(line).await;
        assert!(is_refusal(&answer) && answer.text().contains(why), "{line}: {answer:?}");
    }
    bot.play("/attack attacker:ogre targets:Ann to_hit:40 times:3").await;
    for (line, unused) in [
        ("ann: /cast shield as:wolf dc:12", Some("dc: or as:")),
        ("ann: /cast light targets:ogre", Some("targets:")),
        ("ann: /cast fire bolt targets:troll slot:3 height:9", Some("slot: or height:")),
        ("ann: /cast mirror image targets:me", None),
        (
            "ann: /cast magic missile targets:troll caster_level:9 situation:half cover",
            Some("caster_level: or situation:"),
        ),
        ("ann: /cast fire bolt targets:troll caster_level:9 situation:half cover", None),
        ("/area shape:sphere size:5 width:10 damage:1 targets:troll", Some("width:")),
        ("/area shape:line size:30 width:10 damage:1 targets:troll", None),
        ("/use dodge who:troll slot:2", Some("slot:")),
        ("/use shove who:troll targets:Ann slot:2", Some("slot:")),
    ] {
        let answer = bot.say(line).await;
        let told = answer.text().split_once("makes no use of ").map(|(_, rest)| rest.trim().replace('\\', ""));
        assert!(!is_refusal(&answer) && told.as_deref() == unused, "{line}: {answer:?}");
    }
    let passive = bot.say("ann: /check name:passive athletics roll:advantage dc:12").await.text();
    assert!(passive.contains("(passes)"), "{passive}");
    let once = bot.say("/attack attacker:troll targets:Ann times:1").await.text();
    assert!(once.contains("Bite") && !once.contains("Claw"), "{once}");
}

#[tokio::test]
async fn a_ruling_makes_a_miss_of_an_attack_whose_save_was_passed() {
    let bot = wizard("/add name:Wight\n/edit who:Ann saves:con +40").await;
    let card = bot.say("/attack attacker:wight with:life drain targets:Ann to_hit:40").await.messages.remove(0);
    assert!(bot.hp("Ann").await < 200);
    let panel = bot.press("gm", &card, "Amend…").await.messages.remove(0);
    bot.press("gm", &panel, "Rule it a pass or a miss").await;
    assert_eq!(bot.hp("Ann").await, 200);
}

#[tokio::test]
async fn a_feature_is_not_offered_to_nobody() {
    let bot = wizard("/add name:2 wolves\n/initiative who:wolves value:40\n/initiative").await;
    for (name, is_offered) in [("grapple", false), ("fireball", true)] {
        let question = bot.say(&format!("/cast {name}")).await.messages.remove(0);
        assert!(question.text().contains("Who casts"), "{question:?}");
        assert_eq!(question.buttons().any(|it| it.label == "Nobody"), is_offered, "{name}");
    }
}

#[tokio::test]
async fn a_players_undo_passes_over_a_secret_that_it_has_no_bearing_on() {
    let bot = wizard("/add name:Mage hidden:true\nann: /hp Ann -5\n/hp mage -1").await;
    bot.play("ann: /undo").await;
    assert_eq!((bot.hp("Ann").await, bot.hp("Mage").await), (200, 39));
    bot.play("ann: /redo\n/hp who:Ann, mage change:-1").await;
    assert!(is_refusal(&bot.say("ann: /undo").await));
    assert_eq!(bot.hp("Ann").await, 194);
}

#[tokio::test]
async fn a_bare_use_of_a_pool_names_what_it_pays_for() {
    let bot = wizard("bob: /join name:Bob class:cleric 3").await;
    assert!(bot.say("bob: /use channel divinity").await.text().contains("Turn Undead"));
    bot.play("bob: /use dash\nbob: /use ready\nbob: /use search").await;
}

#[tokio::test]
async fn what_the_hidden_do_shows_in_no_log_status_or_button() {
    let mut seen = Vec::new();
    let secrets =
        "/add name:Mage hidden:true\n/cast fog cloud caster:mage targets:mage\n/group set layout:Ann + Mage\n";
    for secrets in [String::new(), secrets.to_owned() + &"/hp mage -1\n".repeat(25)] {
        let bot = wizard(&format!("{ANN_FIRST}\n{secrets}")).await;
        let mut cards = Vec::new();
        for line in ["ann: /fight log", "ann: /fight status", "ann: /group leave who:Ann"] {
            let card = bot.say(line).await.messages.remove(0);
            cards.push((card.text(), card.buttons().map(|it| it.label.clone()).collect_vec()));
        }
        seen.push(cards);
    }
    assert_eq!(seen[0], seen[1]);
}

#[tokio::test]
async fn real_dice_are_told_what_the_bot_would_have_added() {
    let bot = Bot::start().await;
    bot.play("/fight start rolls:table\nann: /join name:Ann class:warlock 5\n/add ogre").await;
    bot.play("/condition add who:Ann name:blessed").await;
    let told = bot.say("ann: /cast eldritch blast targets:ogre").await.text();
    assert!(told.contains("Attack 1 of 2: +1d4 blessed, +4 on a hit (agonizing blast)"), "{told}");
}
