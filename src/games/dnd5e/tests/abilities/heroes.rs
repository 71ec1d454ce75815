//! Heroes from a class. `tests/rules` has each feature's own outcome, and the class tables.

use super::*;
use crate::{
    app::{HeroOptions, Stats},
    dice::Seeded,
    model::{Skill, effect::EffectTable},
};

fn class(text: &str) -> Stats {
    Stats { hero: HeroOptions { class: Some(text.into()), ..HeroOptions::default() }, ..Stats::default() }
}

fn built(game: GameId, changes: &[Stats]) -> Result<Sheet, Refusal> {
    let mut sheet = Sheet::default();
    changes.iter().try_for_each(|stats| stats.apply(&mut sheet, game_of(game)).map(drop)).map(|()| sheet)
}

#[test]
fn a_monsters_listed_figures_follow_a_new_score_unless_they_are_typed_with_it() {
    let edited = |saves: Option<&str>| {
        let game = game_of(GameId::Dnd5e);
        let mut sheet = game.book().monsters().get("Goblin").unwrap().1.clone();
        let hero = HeroOptions { abilities: Some("dex 20, con 14".into()), ..HeroOptions::default() };
        Stats { hero, saves: saves.map(Into::into), ..Stats::default() }.apply(&mut sheet, game).unwrap();
        (sheet.save(Save::Dex), sheet.save(Save::Con), sheet.init, sheet.skills[&Skill::Stealth], sheet.ac)
    };
    assert_eq!(edited(None), (5, 2, Some(5), 9, Some(15)));
    assert_eq!(edited(Some("dex +1")), (1, 2, Some(5), 9, Some(15)));
}

#[test]
fn a_class_is_read_as_people_type_it() {
    let plain = built(GameId::Dnd5e, &[class("fighter 5")]).unwrap();
    for typed in ["Fighter5", "level 5 fighter", "5th-level Fighter", "champion 5", "Fighter (Champion) 5", "figh 5"] {
        assert_eq!(built(GameId::Dnd5e, &[class(typed)]).as_ref(), Ok(&plain), "{typed}");
    }
    for (typed, cause) in [
        ("fihgter 5", "Did you mean Fighter"),
        ("artificer", "Use one of"),
        ("fighter 21", "1 to 20"),
        ("monk 11, bard 10", "sum of the levels"),
        ("monk 2, monk 3", "twice"),
        ("monk, bard", "each class its level"),
    ] {
        typed::refused(built(GameId::Dnd5e, &[class(typed)]), cause);
    }
}

#[test]
fn several_classes_pool_their_slots_and_keep_the_first_ones_saves() {
    let slots = |game, text| built(game, &[class(text)]).unwrap().traits.slots().unwrap().to_vec();
    assert_eq!(slots(GameId::Dnd5e, "paladin 6, sorcerer 3"), [4, 3, 3]);
    assert_eq!(slots(GameId::Dnd5e, "paladin 3, ranger 3"), [3]);
    assert_eq!(slots(GameId::Dnd2024, "paladin 3, ranger 3"), [4, 3]);
    assert_eq!(slots(GameId::Dnd5e, "fighter 2, paladin 5"), [4, 2]);
    assert_eq!(slots(GameId::Dnd5e, "wizard 1/warlock 3"), [2, 2]);
    let sheet = built(GameId::Dnd5e, &[class("rogue 1, fighter 4")]).unwrap();
    assert_eq!([Save::Dex, Save::Str].map(|it| sheet.save(it) - sheet.modifier(it)), [3, 0]);
}

#[test]
fn typed_numbers_win_through_a_level_and_the_rest_follows_it() {
    let (typed, level) = (Stats { ac: Some(21), ..class("fighter 4") }, Stats { level: Some(5), ..Stats::default() });
    let (raised, fresh) = (
        built(GameId::Dnd5e, &[typed.clone(), level.clone()]).unwrap(),
        built(GameId::Dnd5e, &[class("fighter 5")]).unwrap(),
    );
    assert_eq!(
        (raised.ac, raised.hp, &raised.traits, &raised.actions),
        (Some(21), fresh.hp, &fresh.traits, &fresh.actions)
    );
    let auto = Stats { stats: Some("auto".into()), ..Stats::default() };
    assert_eq!(built(GameId::Dnd5e, &[typed, level, auto]).unwrap().ac, fresh.ac);
}

/// Each is given to a hero of its class at level 20, who then makes every move and gives every answer that is offered.
#[test]
fn every_feature_can_be_used_and_every_ready_made_spell_exists() {
    for game in EDITIONS {
        for name in game_of(game).hero_words().classes {
            let mut sheet = built(game, &[class(&format!("{name} 20"))]).unwrap();
            assert!(
                sheet.spells.iter().all(|spell| game_of(game).book().spells().get(spell).is_some()),
                "{game} {name}"
            );
            assert_eq!(serde_json::from_str::<Sheet>(&serde_json::to_string(&sheet).unwrap()).unwrap(), sheet);
            let options = EffectTable::of(game).features().filter(|(_, effect)| effect.class.as_ref() == Some(&name));
            let own = sheet.traits.features().map(|it| it.id).collect_vec();
            options.filter(|(it, _)| !own.contains(&it.id)).for_each(|(it, _)| sheet.traits.insert(Trait::Feature(it)));
            let mut arena = TestFight::under(game)
                .with("Hero", 1, Side::Party, sheet)
                .heroes("Pal", "hp = 40")
                .foes("Orc, Imp", "hp = 900")
                .grouped("all");
            // A feature that only gives uses back is refused while none are spent.
            let pools = arena.get("Hero").counters().filter(|it| it.left > 1).map(|it| it.id).collect_vec();
            pools.into_iter().for_each(|pool| arena.edit("Hero").spent.add_uses(pool, 1));
            arena.edit("Hero").spent.slots[0] = 1;
            let hero = arena.get("Hero");
            for feature in hero.own_features().filter(|it| it.effect.is_button() && it.effect.requires.is_empty()) {
                let moves = feature_moves(Targeting { fight: &arena.fight }, feature, Authority::default());
                if moves.is_empty() && (Targeting { fight: &arena.fight }).is_wasted(feature, feature.id().into()) {
                    continue;
                }
                let mut engine = Engine::new(arena.fight.clone(), Dice::new(Seeded::new(1)));
                let what = format!("{game} {name}: {}", feature.title());
                let played = engine.play(moves.into_iter().next().expect(&what), Authority::default()).expect(&what);
                if let Some(cast) = played.cast.filter(|cast| cast.aiming().is_some()) {
                    let at = Targets::Creatures(crate::aim::Aim(vec![arena.ids(if cast.action.is_harmful() {
                        "Orc"
                    } else {
                        "Pal"
                    })]));
                    engine.play(Move::Aim { cast, at }, Authority::default()).expect(&what);
                }
                assert!(*engine.fight() != arena.fight || !engine.events().is_empty(), "{what} did nothing");
            }
        }
    }
}
