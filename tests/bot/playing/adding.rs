//! `/add` and `/summon` bring what was meant, and their names give nothing away.

use itertools::Itertools;

use crate::harness::Bot;

async fn roster(bot: &Bot) -> Vec<(String, i64)> {
    let row = |row: &serde_json::Value| (row["name"].as_str().unwrap().to_owned(), row["max_hp"].as_i64().unwrap_or(0));
    bot.export().await["combatants"].as_array().unwrap().iter().map(row).collect()
}

async fn listed(bot: &Bot) -> String {
    roster(bot).await.iter().map(|(name, hp)| format!("{name}:{hp}")).join(", ")
}

#[tokio::test]
async fn a_list_brings_each_of_its_items() {
    let bot = Bot::start().await;
    bot.play("/fight start\n/add 2 goblins and a wolf\n/add Jekyll and Hyde").await;
    assert_eq!(listed(&bot).await, "Goblin 1:7, Goblin 2:7, Wolf:11, Jekyll and Hyde:0");
    bot.refuses("/add name:3 goblins count:2", "Leave one out").await;

    let card = bot.say("/add 1d4+1 kobolds").await.text();
    let kobolds = roster(&bot).await.iter().filter(|(name, hp)| name.starts_with("Kobold") && *hp == 5).count();
    assert!((2..=5).contains(&kobolds) && card.contains(&format!("= {kobolds}")), "{card}");

    bot.play("/fight end\n/fight start rules:adnd\n/add name:2 wolves hp:13").await;
    assert_eq!(listed(&bot).await, "Wolf 1:13, Wolf 2:13");
}

#[tokio::test]
async fn a_button_swaps_blanks_for_the_monster_and_can_be_undone() {
    let bot = Bot::start().await;
    bot.play("/fight start\nann: /join name:Ann hp:9").await;
    let card = bot.say("/add 2 gobilns").await.messages.remove(0);
    bot.play("/hp who:gobiln 2 change:-3").await;
    assert!(bot.press("ann", &card, "Goblin").await.text().contains("not your character"));
    for _ in 0..2 {
        bot.press("gm", &card, "Goblin").await;
        assert_eq!((listed(&bot).await.as_str(), bot.hp("Goblin 2").await), ("Ann:9, Goblin 1:7, Goblin 2:7", 4));
        assert!(bot.press("gm", &card, "Goblin").await.text().contains("nothing changed"));
        bot.play("/undo").await;
        assert_eq!(listed(&bot).await, "Ann:9, Gobiln 1:0, Gobiln 2:0");
    }
}

#[tokio::test]
async fn only_the_gm_is_offered_the_servers_own_monsters() {
    let bot = Bot::with_ogre().await;
    std::fs::write(bot.dir.path().join("boss.csv"), "Name,Kind,HP\nZarquon,monster,90\n").unwrap();
    bot.play("/import boss.csv\nann: /join name:Ann hp:9").await;
    assert!(!bot.say("ann: /summon zarqon").await.text().contains("Zarquon"));
    let [public, private] = &bot.say("/add zarquo").await.messages[..] else { panic!("two cards") };
    assert!(!public.text().contains("Zarquon"));
    bot.press("gm", private, "Zarquon").await;
    assert_eq!(bot.hp("Zarquon").await, 90);
}

#[tokio::test]
async fn each_monster_rolls_its_own_hit_dice() {
    let bot = Bot::start().await;
    bot.play("/fight start").await;
    assert!(!bot.say("/add name:20 goblins rolled:true").await.text().contains("2d6"));
    let rolls = roster(&bot).await.into_iter().map(|(_, hp)| hp).collect_vec();
    assert!(rolls.iter().all(|hp| (2..=12).contains(hp)) && rolls.iter().unique().count() > 3, "{rolls:?}");
    assert!(bot.say("/add name:Stranger rolled:true").await.text().contains("no hit dice"));
    bot.refuses("/add name:ogre hp:5 rolled:true", "Leave one out").await;

    bot.play("/fight end\n/fight start rules:adnd\n/add name:Ogre stats:hd 4+1 rolled:true").await;
    assert!((5..=33).contains(&bot.hp("Ogre").await));
}

/// The lines that begin with `?` are played in only one of two fights, whose public cards must be alike.
#[tokio::test]
async fn twin_fights_show_the_same_names() {
    let script = "/fight start
        ?/add name:Ann hidden:true
        ann: /join name:Ann hp:30
        /add 2 goblins
        ?/add name:2 goblins and 2 wolves hidden:true
        /add goblin
        ann: /summon wolf
        ?/add name:2 orcs hidden:true
        /add name:orc hidden:true
        /add 2 orcs
        /edit who:orc 5 hidden:false
        /library save name:Den
        /library start name:Den
        /fight status
        /fight end
        /library start name:Den";
    let bot = Bot::start().await;
    for line in script.lines().map(str::trim) {
        if let Some(secret) = line.strip_prefix('?') {
            bot.play_in("club/a", secret).await;
            continue;
        }
        let mut seen = Vec::new();
        for (channel, line) in [("club/a", line), ("b", &line.replace("orc 5", "orc"))] {
            let answer = bot.say_in(channel, line).await;
            seen.push(answer.messages.iter().filter(|it| !it.ephemeral()).map(|it| it.text()).collect_vec());
        }
        assert_eq!(seen[0], seen[1], "{line}");
    }
    let status = bot.say_in("club/a", "ann: /fight status").await.text();
    assert!(status.contains("Goblin 3") || status.contains("Goblin 1-3"), "{status}");
}

#[tokio::test]
async fn a_band_keeps_the_rank_that_it_is_added_in() {
    let bot = Bot::start().await;
    bot.play("/fight start").await;
    let added = bot.say("/add name:3 goblins and an ogre rank:back").await.text();
    assert_eq!(bot.number("SELECT count(*) FROM combatants WHERE rank = 'back'").await, 4, "{added}");
}
