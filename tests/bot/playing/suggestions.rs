//! Enter takes the top suggestion, so that one keeps the meaning of whatever is already valid.

use crate::harness::{Bot, CHANNEL};

#[tokio::test]
async fn the_top_suggestion_means_what_was_typed() {
    let bot = Bot::start().await;
    bot.play(
        "/fight start
         /add name:Medusa hp:9
         /add name:Allosaurus hp:9
         /add name:Foesmiter hp:9
         /add name:Orc Chief hp:9
         /add name:Orc hp:9
         /add name:goblin count:12
         /spell define name:Fireball Storm damage:1d6 fire
         /condition add who:orc name:alluring
         ann: /join name:Mirabel hp:9",
    )
    .await;
    for (user, option, typed, top, also) in [
        ("ann", "hp who:", "me", "me", "Medusa"),
        ("gm", "hp who:", "me", "me", "Medusa"),
        ("gm", "hp who:", "all", "all", "Allosaurus"),
        ("gm", "edit who:", "all", "all", "Allosaurus"),
        ("gm", "hp who:", "foes", "foes", "Foesmiter"),
        ("gm", "hp who:", "orc", "Orc", "Orc Chief"),
        ("gm", "hp who:", "Goblin 1-3", "Goblin 1-3", ""),
        ("gm", "hp who:", "goblins", "goblins", ""),
        ("ann", "hp who:", "orc, me", "orc, me", "orc, Medusa"),
        ("gm", "hp who:", "orc,", "orc", "orc, Medusa"),
        ("gm", "attack targets:", "Goblin 1, goblin 1", "Goblin 1, Goblin 1", "Goblin 1, Goblin 10"),
        ("gm", "add name:", "Bo", "Bo", "Boar"),
        ("gm", "add name:", "ogre, 2 Bo", "ogre, 2 Bo", "ogre, 2 Boar"),
        ("gm", "add name:", "1d4 wolf", "1d4 Wolf", "1d4 Dire Wolf"),
        ("ann", "join name:", "Mira", "Mira", "Mirabel"),
        ("gm", "cast spell:", "fireball", "Fireball", "Fireball Storm"),
        ("gm", "attack attacker:g1 with:", "Short", "Short", "Shortbow"),
        ("gm", "condition add name:", "Pet", "Pet", "petrified"),
        ("gm", "condition remove who:orc name:", "all", "all", "alluring"),
        ("gm", "edit traits:", "evasion,", "evasion", ""),
        // What is not valid yet, or is only short for one name, is completed.
        ("gm", "hp who:", "med", "Medusa", ""),
        ("gm", "hp who:", "gob", "Goblin 1", "Goblin 2"),
        ("gm", "cast spell:", "cone of", "Cone of Cold", ""),
    ] {
        let line = format!("{option}{typed}");
        let answer = bot.checked(&line, bot.sandbox.autocomplete(user, CHANNEL, &line).await);
        let values: Vec<String> = answer.choices.iter().map(|choice| choice.text()).collect();
        assert_eq!(values.first().map(String::as_str), Some(top), "{line}: {values:?}");
        assert!(also.is_empty() || values.iter().any(|value| value == also), "{line}: {values:?}");
    }
}
