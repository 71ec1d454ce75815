//! Every spell, foe and weapon in the data is used, and does what its entry says.

use super::*;
use crate::{
    dice::Expr,
    forecast::Simulation,
    games::mage::{stats, weapons::ARMOURY},
};

/// Uses an action on a post that resists with one die, with every die an 8 but the post's own.
#[track_caller]
fn use_on_post(sheet: &Sheet, action: &Action, pool: i32) {
    let mut arena = TestFight::under(GameId::Mage).with("User", 1, Side::Foes, sheet.clone());
    arena = arena.enter("Post", Side::Party, "hp = 50", "stamina 1, resolve 1, composure 1");
    let is_contested = action.tagged(Tag::Contested);
    let successes = pool - i32::from(action.save.is_some() && !is_contested);
    let faces = [vec![8; successes as usize], vec![1; is_contested.into()]].concat();
    match action.is_spell() {
        true => arena.cast("User", &action.name, "Post", &faces),
        false => arena.strike("User", &action.name, "Post", "", &faces).unwrap(),
    };
    let told = arena.game().describe_health(arena.get("Post").health, 50);
    let wounds = action.damage.as_ref().map(|it| format!("{}/50 ({successes} {})", 50 - successes, it.types()[0]));
    assert_eq!((told, arena.conditions("Post")), (wounds, action.conditions.iter().join(", ")), "{}", action.name);
    if let Some(mana) = arena.get("User").counter(FeatureId::of("Mana")) {
        assert_eq!(mana.most - mana.left, value_of!(action.tags, Tag::Mana).map_or(0, |cost| (*cost).into()));
    }
}

fn pool_of(sheet: &Sheet, action: &Action) -> i32 {
    match value_of!(action.tags, Tag::Pool) {
        Some(pool) => *pool,
        None if action.is_spell() => stats::dots(sheet, StatName::Gnosis) + stats::arcanum(sheet, action).unwrap().1,
        None => {
            let [(_, attribute), (_, skill @ 1..)] = stats::fighting(sheet, action).unwrap() else {
                panic!("unskilled")
            };
            attribute + skill + action.damage.as_ref().and_then(Expr::constant).unwrap() as i32
        }
    }
}

#[test]
fn every_spell_foe_and_weapon_does_what_its_data_says() {
    let (arena, book) = (street(), street().game().book());
    let master = "gnosis 2, forces 5, prime 5, mind 5, str 2, dex 3, brawl 1, weaponry 2, firearms 3";
    let (master, _) = arena.typed(Sheet::default(), master).unwrap();
    for action in book.spells().iter().map(|(_, spell)| spell).chain(ARMOURY.all().values()) {
        use_on_post(&master, action, pool_of(&master, action));
    }
    assert!(book.monsters().iter().count() >= 6);
    for (name, sheet) in book.monsters().iter() {
        let (retyped, _) = arena.typed(Sheet::default(), &sheet.traits.to_string()).unwrap();
        assert_eq!((retyped.hp, &retyped.traits), (sheet.hp, &sheet.traits), "{name}");
        for action in sheet
            .actions
            .iter()
            .map(AsRef::as_ref)
            .chain(sheet.spells.iter().map(|spell| book.spells().get(spell).unwrap().1))
        {
            assert_eq!(arena.game().vocabulary().spell(action.clone()).as_ref(), Ok(action), "{name}");
            use_on_post(sheet, action, pool_of(sheet, action));
        }
    }
}

#[test]
fn the_bot_can_win_with_every_foe() {
    for name in street().game().book().monsters().names() {
        let arena = TestFight::under(GameId::Mage).heroes("Post", "hp = 4").monsters(1, name);
        let forecast = Simulation::new(arena.fight, 1).unwrap().forecast(4, 1, || true);
        assert_eq!(forecast.heroes[0].drops, 1.0, "{name}");
    }
}
