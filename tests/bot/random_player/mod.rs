//! A GM, two players and a stranger play every game at random, and every answer is checked.
//!
//! `PLAYER_SEED` picks another run, and `PLAYER_FIGHTS` (2 for each game) a longer one.

mod found;
mod moves;
mod phrases;
mod player;
mod referee;
mod secrets;
mod state;

use futures_util::future::join_all;
use itertools::Itertools;
use strum::IntoEnumIterator;
use tussle::{data::GameId, sandbox::Command};

use self::player::Player;

const GM: &str = "gm";
const PLAYERS: [&str; 2] = ["ann", "bob"];
/// Never has a character, so nothing may ping them.
const STRANGER: &str = "sam";
const EVERYONE: [&str; 4] = [GM, PLAYERS[0], PLAYERS[1], STRANGER];

#[tokio::test]
async fn random_play_breaks_no_promise() {
    let setting = |name, usual| std::env::var(name).map_or(usual, |value| value.parse().unwrap());
    let (seed, fights) = (setting("PLAYER_SEED", 1), setting("PLAYER_FIGHTS", 2));
    let games = GameId::iter().zip(0..).map(|(rules, game)| async move {
        let mut player = Player::new(rules, seed * 100 + game).await;
        for fight in 0..fights {
            player.fight(["auto", "ask", "table"][((seed + game + fight) % 3) as usize], fight % 2 == 1).await;
        }
        player.referee
    });
    let referees = join_all(games).await;

    let total = |count: fn(&referee::Tally) -> usize| referees.iter().map(|it| count(&it.tally)).sum::<usize>();
    let (moves, accepted) = (total(|it| it.moves), total(|it| it.accepted));
    let (undone, aimed) = (total(|it| it.undone), total(|it| it.aimed));
    let sent = total(|it| it.interactions);
    println!("seed {seed}: {sent} interactions, {moves} moves, {accepted} accepted, {undone} undone, {aimed} aims");

    let reports = referees.iter().filter_map(|referee| referee.report()).collect_vec();
    assert!(reports.is_empty(), "seed {seed}:\n{}", reports.join("\n"));
    assert!(accepted * 100 >= moves * 70, "too few moves were accepted for the fights to get deep");
    assert!(undone * 4 >= moves && aimed * 40 >= moves, "too few actions were undone, or aims pressed");
    assert!(total(|it| it.trackers) > 0, "no tracker was seen");
    let unused = referees[0].unused().filter(|name| referees.iter().all(|other| other.unused().contains(name)));
    assert_eq!(unused.filter(|name| !name.starts_with("/erase")).collect_vec(), [""; 0], "never accepted");
}

/// The commands that can be run, under names such as `/fight start`.
fn leaves(commands: &[Command]) -> Vec<(String, Command)> {
    let below = |command: &Command| match &command.subcommands[..] {
        [] => vec![(format!("/{}", command.name), command.clone())],
        subs => leaves(subs).into_iter().map(|(name, it)| (format!("/{} {}", command.name, &name[1..]), it)).collect(),
    };
    commands.iter().flat_map(below).sorted_by(|a, b| a.0.cmp(&b.0)).collect()
}
