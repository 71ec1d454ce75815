//! Fog on a map: twin fights that differ only behind it must look the same to the players.

use tussle::sandbox::Answer;

use crate::harness::Bot;

/// Both have the same first room and the same hall. What lies past the second door differs.
const PLANS: [(&str, &str); 2] = [
    ("plain", "#############\n#....#..#...#\n#....+..+...#\n#....#..#...#\n#############"),
    ("haunted", "#############\n#....#..#.#+#\n#....+..+.#.#\n#....#..#...#\n#############"),
];

/// All that is public of an answer, or that Ann sees of it.
fn received(answer: &Answer) -> Vec<(String, Vec<String>, Vec<Vec<u8>>)> {
    let messages = answer.messages.iter().filter(|message| message.visible_to("ann"));
    let parts = |message: &tussle::sandbox::Message| {
        let options = message.menus().flat_map(|menu| &menu.options).map(|option| option.label.clone());
        let labels = message.buttons().map(|button| button.label.clone()).chain(options).collect();
        (message.text(), labels, message.files.iter().map(|file| file.bytes.to_vec()).collect())
    };
    messages.map(parts).collect()
}

async fn rooms(bot: &Bot, channel: &str, plan: &str) {
    std::fs::write(bot.dir.path().join("rooms.txt"), plan).unwrap();
    bot.play_in(channel, "/fight start\nann: /join name:Ann hp:30\n/map attach file:rooms.txt\n/move who:Ann to:B3")
        .await;
    bot.play_in(channel, "/add name:goblin hidden:true\n/move who:goblin to:H2\n/map fog on:true").await;
    bot.play_in(channel, "/edit who:goblin hidden:false").await;
}

#[tokio::test]
async fn nothing_behind_the_fog_changes_what_a_player_receives() {
    let bot = Bot::start().await;
    for (channel, plan) in PLANS {
        rooms(&bot, channel, plan).await;
    }
    let behind = "/add name:2 goblins, ghoul hidden:true\n/move who:Goblin 2-3, ghoul to:J2, J3, J4\n\
                  /edit who:Goblin 2-3, ghoul hidden:false\n/map door at:L2\n/map wall at:K4";
    for line in behind.lines() {
        assert_eq!(received(&bot.say_in("haunted", line).await), [], "{line}");
    }
    for line in [
        "ann: /fight status",
        "ann: /map show whole:true",
        "ann: /move who:me to:K3",
        "ann: /cast fireball at:K3",
        "ann: /map door at:L2",
        "ann: /hp who:ghoul change:-1",
        "ann: /move who:me to:15 ft east",
        "ann: /map door",
        "ann: /move who:me to:G3",
        "ann: /cast fireball",
        "/add name:goblin",
        "ann: /map show private:true",
    ] {
        let (plain, haunted) =
            (received(&bot.say_in("plain", line).await), received(&bot.say_in("haunted", line).await));
        assert!(!plain.is_empty() && plain == haunted, "{line}: {:?} and {:?}", plain[0].0, haunted[0].0);
    }
    let mut seen = Vec::new();
    for (channel, _) in PLANS {
        seen.push(received(&bot.say_in(channel, "/map door at:I3").await));
    }
    assert!(seen[0] != seen[1] && seen[1][0].0.contains("Goblin 3"), "{}", seen[1][0].0);
}

#[tokio::test]
async fn a_foe_is_known_only_while_it_is_in_sight() {
    let bot = Bot::start().await;
    rooms(&bot, "table", PLANS[0].1).await;
    let is_known = async || bot.say("ann: /fight status").await.text().contains("Goblin");
    bot.refuses("ann: /map door at:F3", "can reach").await;
    let moved = bot.say("ann: /move who:me to:E4").await;
    assert!(!is_known().await);
    assert!(bot.press("ann", &moved.messages[0], "Open the door at F3").await.text().contains("in sight"));
    assert!(is_known().await);

    let lost = bot.say("/move who:goblin to:K3").await;
    assert_eq!(received(&lost)[0].0.replace('*', ""), "Goblin: out of sight");
    std::fs::write(bot.dir.path().join("fight.json"), bot.export().await.to_string()).unwrap();
    bot.play("/fight import file:fight.json").await;
    assert!(!is_known().await);
    bot.play("/map fog on:false").await;
    assert!(is_known().await);
    bot.play("/undo\n/edit who:goblin hidden:true\n/map detach").await;
    assert!(!is_known().await);
}

#[tokio::test]
async fn a_party_moves_to_one_square_and_a_token_is_named_by_its_letters() {
    let bot = Bot::start().await;
    bot.play("/fight start\nann: /join name:Sir Aldric hp:30\nbob: /join name:Mialee hp:30").await;
    bot.play("/add name:adult red dragon\n/map attach size:20x20\n/move who:party to:A1\n/hp who:SA, AR change:-1")
        .await;
    assert_eq!([bot.hp("Sir Aldric").await, bot.hp("Adult Red Dragon").await], [29, 255]);
    assert_eq!(bot.combatant("Mialee").await["at"], "B1");
    bot.refuses("ann: /move who:me to:10 ft north", "off the map").await;
    bot.play("ann: /move who:me to:10 ft south").await;
    assert_eq!(bot.combatant("Sir Aldric").await["at"], "A3");
}

#[tokio::test]
async fn a_door_is_not_shut_on_anyone_who_is_seen_in_the_doorway() {
    let bot = Bot::start().await;
    rooms(&bot, "table", PLANS[0].1).await;
    bot.play("ann: /move who:me to:E3\nann: /map door\n/move who:goblin to:F3").await;
    for line in ["ann: /map door", "/map door at:F3"] {
        bot.refuses(line, "Goblin stands in the doorway at F3").await;
    }
    bot.play("/edit who:goblin hidden:true").await;
    assert!(bot.say("ann: /map door").await.text().contains("The door at F3 closes"));
}
