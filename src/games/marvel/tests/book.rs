//! Every spell, foe and weapon in the data is used, and does what its entry says.

use super::*;
use crate::{
    dice::Expr,
    forecast::Simulation,
    games::marvel::{Colour, Energy, OwnFeat, stats, weapons::ARMOURY},
};

/// Uses an action with the lowest roll that succeeds and with the one below it, on a post that fails its own FEAT.
#[track_caller]
fn use_on_post(sheet: &Sheet, action: &Action) {
    let arena = TestFight::under(GameId::Marvel).with("User", 1, Side::Foes, sheet.clone()).heroes("Post", "hp = 500");
    let (rank, colour) = match (value_of!(action.tags, Tag::Feat), action.attack) {
        (Some(OwnFeat(ability, colour)), _) => (stats::ability(sheet, *ability), *colour),
        _ if action.is_spell() => {
            (stats::spell_rank(Some(sheet), action, &CastValues::default()).unwrap(), Energy::of(action).colour())
        }
        (_, Some(AttackKind::Melee)) => (stats::ability(sheet, Save::Fighting), Colour::Green),
        _ => (stats::ability(sheet, Save::Agility), Colour::Green),
    };
    let listed = action.damage.as_ref().and_then(Expr::constant).map(|number| number as u32);
    let damage = match () {
        () if action.tagged(Tag::DamageByRank) => rank.number(),
        () if action.is_weapon() => listed.unwrap_or(stats::number(sheet, Save::Str)),
        () => 0,
    };
    let (bearer, targets) = if action.is_aimed() { ("Post", "Post") } else { ("User", "") };
    let situation = if action.tagged(Tag::Breaks) { format!("breaking {rank}") } else { String::new() };
    for succeeds in [false, true] {
        let resists = succeeds && action.save.is_some();
        let faces = [vec![rank.lowest(colour) - u32::from(!succeeds)], vec![1; resists.into()]].concat();
        let mut arena = arena.clone();
        let cast = match action.is_weapon() {
            true => arena.strike("User", &action.name, "Post", "", &faces),
            false => arena.try_cast("User", &action.name, targets, &situation, &faces),
        };
        let conditions = match succeeds {
            true => action.conditions.iter().join(", "),
            false => value_of!(action.tags, Tag::OnFailure).iter().join(""),
        };
        assert_eq!(
            (outcomes(&cast.unwrap())[0].takes_hold, 500 - arena.hp("Post"), arena.conditions(bearer)),
            (succeeds, damage * u32::from(succeeds), conditions),
            "{}",
            action.name
        );
    }
}

#[test]
fn every_spell_foe_and_weapon_does_what_its_data_says() {
    let (arena, book) = (brawl(), brawl().game().book());
    let (master, _) = arena.typed(Sheet::default(), "Gd Ex Rm In Am Mn Un, magic In").unwrap();
    book.spells().iter().for_each(|(_, spell)| use_on_post(&master, spell));
    for weapon in ARMOURY.all().values() {
        let is_a_power = weapon.attack == Some(AttackKind::Ranged) && weapon.damage.is_none();
        let (armed, _) = arena
            .typed(master.clone(), &if is_a_power { format!("{} Am", weapon.name) } else { String::new() })
            .unwrap();
        let damage = weapon.damage.clone().or(is_a_power.then(|| 50.into()));
        use_on_post(&armed, &Action { damage, ..weapon.clone() });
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
            use_on_post(sheet, action);
        }
    }
}

#[test]
fn the_bot_can_win_with_every_foe() {
    for name in brawl().game().book().monsters().names() {
        let arena = TestFight::under(GameId::Marvel).heroes("Post", "hp = 12").monsters(1, name);
        let forecast = Simulation::new(arena.fight, 1).unwrap().forecast(4, 1, || true);
        assert_eq!(forecast.heroes[0].drops, 1.0, "{name}");
    }
}
