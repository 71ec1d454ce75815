//! Every name that one entry in `data/` gives for another is found. In play, a slip would only make a rule do nothing.

use itertools::Itertools;
use strum::IntoEnumIterator;

use super::game_of;
use crate::{
    data::GameId,
    model::{
        Action, FeatureId, Sheet,
        effect::{Condition, Effect, EffectTable, Filter, Strike},
        key,
    },
};

/// What is wrong with the names in one game's entries.
struct Checker {
    game: GameId,
    faults: Vec<String>,
}

impl Checker {
    fn expect(&mut self, is_found: bool, owner: &str, name: &str) {
        self.faults.extend((!is_found).then(|| format!("{}, {owner}: {name}", self.game)));
    }

    fn is_a_spell(&self, name: &str) -> bool {
        game_of(self.game).book().spells().listed_name(name).is_some()
    }

    fn monster(&mut self, name: &str, sheet: &Sheet) {
        sheet.multiattack.iter().for_each(|attack| self.expect(sheet.action(attack).is_some(), name, attack));
        sheet.spells.iter().for_each(|spell| self.expect(self.is_a_spell(spell), name, spell));
        sheet.actions.iter().for_each(|action| self.action(name, action, Some(sheet)));
        sheet.features.iter().for_each(|feature| self.effect(name, feature, Some(sheet)));
    }

    fn action(&mut self, owner: &str, action: &Action, sheet: Option<&Sheet>) {
        let (table, monsters) = (EffectTable::of(self.game), game_of(self.game).book().monsters());
        let lists = [&action.conditions, &action.cures, &action.options, &action.on_pass, &action.on_fail_by_5];
        for condition in lists.into_iter().chain(action.worsens.as_ref().map(|it| &it.to)).flatten() {
            // One without an entry is a mere label, as Fly's is, unless it looks like a slip.
            let is_near = |(known, _): (Condition, _)| strsim::osa_distance(known.name(), condition.name()) == 1;
            let is_sound = table.condition(condition).is_some() || !table.conditions().any(is_near);
            self.expect(is_sound, owner, condition.name());
        }
        let summoned = action.summons.iter().flat_map(|it| it.among.iter().flat_map(|it| &it.1).chain([&it.usual]));
        for monster in summoned.chain(action.form.as_ref().map(|it| &it.usual)).filter(|it| !it.is_empty()) {
            self.expect(monsters.listed_name(monster).is_some(), owner, monster);
        }
        action.one_of.iter().for_each(|part| self.action(owner, part, sheet));
        action.special.iter().for_each(|special| self.effect(owner, special, sheet));
    }

    /// Without a sheet, it is one of the game's own, which anyone may have.
    fn effect(&mut self, owner: &str, effect: &Effect, sheet: Option<&Sheet>) {
        let (table, game) = (EffectTable::of(self.game), game_of(self.game));
        let has = |sheet: &Sheet, name: &str| sheet.actions.iter().any(|action| action.is_called(FeatureId::of(name)));
        let is_an_action = |name: &str| match sheet {
            Some(sheet) => has(sheet, name),
            None => {
                name == "Unarmed Strike"
                    || table.features().any(|(_, it)| key(&it.name) == key(name))
                    || game.book().monsters().iter().any(|(_, sheet)| has(sheet, name))
            }
        };
        let is_gear = |name: &str| game.hero_words().gear.iter().any(|item| key(item) == key(name));
        let filters = effect.rules.iter().flat_map(|rule| rule.filters.iter()).chain(effect.requires.iter());
        let used_with = filters.filter_map(|filter| if let Filter::With(name) = filter { Some(&**name) } else { None });
        for name in used_with {
            self.expect(is_an_action(name) || self.is_a_spell(name) || is_gear(name), owner, name);
        }
        // Play finds these by their whole names.
        let is_own = |name: &str| sheet.is_some_and(|sheet| sheet.action(name).is_some());
        effect.casts.iter().for_each(|name| self.expect(self.is_a_spell(name) || is_own(name), owner, name));
        for name in effect.strikes.iter().filter_map(Strike::name) {
            self.expect(is_own(name) || sheet.is_none() && is_an_action(name), owner, name);
        }
        effect.builds_on.iter().for_each(|it| self.expect(table.feature(it.id).is_some(), owner, it));
        effect.action.iter().for_each(|action| self.action(owner, action, sheet));
    }
}

#[test]
fn every_name_in_the_data_is_found() {
    let faults = GameId::iter().flat_map(|game| {
        let (mut checker, book) = (Checker { game, faults: Vec::new() }, game_of(game).book());
        let table = EffectTable::of(game);
        book.spells().iter().for_each(|(name, spell)| checker.action(name, spell, None));
        book.monsters().iter().for_each(|(name, sheet)| checker.monster(name, sheet));
        let effects = table.conditions().map(|it| it.1).chain(table.features().map(|it| it.1));
        effects.for_each(|effect| checker.effect(&effect.name, effect, None));
        checker.faults
    });
    assert_eq!(faults.unique().join("\n"), "");
}

#[test]
fn a_misspelt_name_is_reported() {
    let sheet = "multiattack = ['Gore', 'Goer']
        actions = [{ name = 'Gore', attack = 'melee', conditions = ['prone', 'porne'] }]
        features = [{ name = 'Charge', rules = '+2 damage if with gore or with grore', strikes = ['weapon', 'Gor'] }]";
    let mut checker = Checker { game: GameId::Dnd5e, faults: Vec::new() };
    checker.monster("Elk", &crate::json::from_toml(sheet).unwrap());
    assert_eq!(checker.faults, ["Goer", "porne", "grore", "Gor"].map(|name| format!("5e, Elk: {name}")));
}

#[test]
fn gear_is_no_spell_and_a_strike_needs_a_whole_name() {
    let sheet = "actions = [{ name = 'Spear (ranged)', attack = 'ranged' }]
        features = [{ name = 'Volley', casts = ['Bless', 'Club'], strikes = ['Spear (ranged)', 'Spear'] }]";
    let mut checker = Checker { game: GameId::Dnd5e, faults: Vec::new() };
    checker.monster("Guard", &crate::json::from_toml(sheet).unwrap());
    assert_eq!(checker.faults, ["5e, Guard: Club", "5e, Guard: Spear"]);
}
