//! From a list of gear to armour and attacks.

use itertools::Itertools;

use super::tables::{Armor, Tables, Weapon, find};
use crate::{
    dice::{DamageType, Expr},
    engine::{Applied, RollContext},
    lists::Lean,
    model::{
        Action, ArmorWeight, AttackKind, Combatant, Fight, Refusal, Save, WeaponProperty, Wielded, bounded,
        effect::{Cost, Filter, Property, Quantity, Value},
        key,
    },
    refuse,
};

#[derive(Default)]
pub struct Gear<'a> {
    pub armor: Option<(&'a Armor, i32)>,
    /// What the shield adds.
    pub shield: Option<i32>,
    weapons: Vec<Carried<'a>>,
    pub unknown: Vec<String>,
}

struct Carried<'a> {
    /// As its button shows it: `Longsword +1`.
    name: String,
    kind: &'a str,
    weapon: &'a Weapon,
    bonus: i32,
    is_pair: bool,
}

/// What a hero brings to any weapon.
pub struct Wielder<'a> {
    pub hero: &'a Combatant,
    pub fight: &'a Fight,
    /// `simple`, `martial`, `martial light` and the like, or the names of weapons.
    pub training: Vec<&'a str>,
    pub masteries: usize,
}

impl Tables {
    /// Reads items such as `longsword +1`, `2 daggers` and `silvered rapier`.
    pub fn gear(&self, items: &[String]) -> Result<Gear<'_>, Refusal> {
        let mut gear = Gear::default();
        for item in items {
            let text = key(&item.replace('+', " +"));
            let is_count = |word: &&str| {
                word.trim_matches('x').parse::<u8>().is_ok() && !word.starts_with('+')
                    || ["a", "an", "two"].contains(word)
            };
            let is_metal = |word: &&str| ["silver", "silvered", "adamantine"].contains(word);
            let bonus = text.split(' ').find_map(|word| word.strip_prefix('+')?.parse().ok()).unwrap_or(0);
            bounded("A magic bonus", Some(bonus), 0, 9)?;
            let name =
                text.split(' ').filter(|word| !is_count(word) && !is_metal(word) && !word.starts_with('+')).joined(" ");
            match (find(&self.weapons, &name, |it| &it.also), find(&self.armor, &name, |it| &it.also)) {
                (Some((kind, weapon)), _) => {
                    let marks = text
                        .split(' ')
                        .filter(|word| word.starts_with('+'))
                        .map(str::to_owned)
                        .chain(text.split(' ').filter(is_metal).map(|metal| format!("({metal})")));
                    let name = [kind.to_owned()].into_iter().chain(marks).joined(" ");
                    let is_pair = text.split(' ').filter(is_count).any(|count| !["1", "a", "an"].contains(&count));
                    match gear.weapons.iter_mut().find(|carried| carried.name == name) {
                        Some(first) => first.is_pair = true,
                        None => gear.weapons.push(Carried { name, kind, weapon, bonus, is_pair }),
                    }
                }
                (_, Some((_, armor))) if armor.weight == ArmorWeight::Shield => gear.shield = Some(armor.ac + bonus),
                (_, Some(_)) if gear.armor.is_some() => {
                    refuse!("That gear has two suits of armour. Keep the one that is worn.")
                }
                (_, Some((_, armor))) => gear.armor = Some((armor, bonus)),
                (None, None) => gear.unknown.push(item.clone()),
            }
        }
        Ok(gear)
    }
}

impl Gear<'_> {
    /// Without the shield.
    pub fn armor_class(&self, dex: i32) -> i32 {
        self.armor.map_or(10 + dex, |(armor, bonus)| match armor.weight {
            ArmorWeight::Heavy => armor.ac + bonus,
            ArmorWeight::Medium => armor.ac + bonus + dex.min(2),
            ArmorWeight::Light | ArmorWeight::Shield => armor.ac + bonus + dex,
        })
    }

    /// Each weapon, then the off hand, then what can be thrown, and last the bare hands.
    pub fn attacks(&self, wielder: &Wielder) -> Result<Vec<Action>, Refusal> {
        use WeaponProperty::*;
        let is = |carried: &Carried, property| carried.weapon.properties.contains(&property);
        let mut light = self.weapons.iter().filter(|it| is(it, Light) && !is(it, Ranged) && self.shield.is_none());
        let main = light
            .next()
            .filter(|main| self.weapons.first().is_some_and(|first| first.name == main.name) || main.is_pair);
        let off_hand = main.and_then(|main| if main.is_pair { Some(main) } else { light.next() });

        let held = self.weapons.iter().map(|carried| {
            let has_free_hand =
                self.shield.is_none() && carried.weapon.versatile.is_some() && !wielder.fights_one_handed();
            let is_alone =
                !is(carried, TwoHanded) && !is(carried, Ranged) && (off_hand.is_none() || !is(carried, Light));
            (carried, if has_free_hand { Some(TwoHanded) } else { is_alone.then_some(OneHanded) })
        });
        let thrown = self.weapons.iter().filter(|it| is(it, Thrown) && !is(it, Ranged)).map(|it| (it, Some(Thrown)));
        let mastered = self.weapons.iter().map(|it| it.kind).unique().take(wielder.masteries).gather();
        let ways = held.chain(off_hand.map(|it| (it, Some(OffHand)))).chain(thrown);
        let mut attacks: Vec<Action> = ways
            .map(|(carried, grip)| wielder.attack(carried, grip, mastered.contains(&carried.kind)))
            .try_collect()?;

        let fist = Weapon {
            also: Vec::new(),
            martial: false,
            damage: Expr::from(1).or_type(DamageType::Bludgeoning),
            versatile: None,
            properties: vec![Unarmed],
            range: None,
            mastery: None,
        };
        attacks.push(wielder.attack(
            &Carried { name: "Unarmed Strike".into(), kind: "", weapon: &fist, bonus: 0, is_pair: false },
            None,
            false,
        )?);
        Ok(attacks)
    }
}

impl Wielder<'_> {
    fn attack(&self, carried: &Carried, grip: Option<WeaponProperty>, is_mastered: bool) -> Result<Action, Refusal> {
        use WeaponProperty::*;
        let (weapon, sheet) = (carried.weapon, &self.hero.sheet);
        let properties = weapon.properties.iter().copied().filter(|it| *it != Thrown).chain(grip).gather();
        let is = |property| properties.contains(&property);
        let range = weapon.range.filter(|_| is(Ranged) || is(Thrown));
        let mut action = Action {
            name: format!(
                "{}{}",
                carried.name,
                if is(OffHand) {
                    " (off hand)"
                } else if is(Thrown) {
                    " (ranged)"
                } else {
                    ""
                }
            ),
            attack: Some(if range.is_some() { AttackKind::Ranged } else { AttackKind::Melee }),
            reach: range.is_none().then_some(if is(Reach) { 10 } else { 5 }),
            range: range.map(|(usual, _)| usual.into()),
            long_range: range.map(|(_, long)| long),
            magical: carried.bonus > 0,
            cost: is(OffHand).then_some(Cost::BonusAction),
            special: weapon
                .mastery
                .filter(|_| is_mastered)
                .and_then(|id| self.hero.effect_table().feature(id))
                .cloned()
                .map(Box::new),
            wielded: Some(Wielded {
                ability: if is(Ranged) { Save::Dex } else { Save::Str },
                properties: properties.clone(),
            }),
            ..Action::default()
        };
        let context = RollContext { action: Some(&action), actor: Some(self.hero), ..RollContext::plain(self.fight) };
        let best = |quantity| {
            context.modifiers(self.hero, &[quantity]).iter().filter_map(Applied::value).max_by_key(|it| it.number())
        };
        let is_monkish = !is(Ranged)
            && !weapon.properties.contains(&TwoHanded)
            && !is(Heavy)
            && (!weapon.martial || is(Light) && self.is_trained(carried));
        let martial_die = best(Quantity::MartialDie).filter(|_| is_monkish);

        let usual =
            [(Save::Str, !is(Ranged) || is(Finesse)), (Save::Dex, is(Ranged) || is(Finesse) || martial_die.is_some())];
        let usual = usual
            .into_iter()
            .rev()
            .filter(|(_, may)| *may)
            .map(|(ability, _)| ability)
            .max_by_key(|ability| sheet.modifier(*ability))
            .unwrap_or(Save::Str);
        let other = best(Quantity::AttackAbility).map(Value::number).filter(|other| *other > sheet.modifier(usual));
        let ability = other
            .and_then(|other| Save::ABILITIES.into_iter().rfind(|it| sheet.modifier(*it) == other))
            .unwrap_or(usual);
        let modifier = other.unwrap_or(sheet.modifier(ability));

        let mut dice = weapon.versatile.clone().filter(|_| is(TwoHanded)).unwrap_or_else(|| weapon.damage.clone());
        if let Some(die) = martial_die.filter(|die| dice.odds().is_ok_and(|own| own.max() < die.number().into())) {
            dice = dice.types().into_iter().fold(die.expr()?, |die, kind| die.or_type(kind));
        }
        let added = carried.bonus + if is(OffHand) { modifier.min(0) } else { modifier };
        let added = dice.constant().map_or(added, |fixed| added.max(1 - fixed as i32));
        action.damage = Some(dice.plus(&i64::from(added).into())?);
        action.to_hit = Some(modifier + carried.bonus + if self.is_trained(carried) { sheet.proficiency() } else { 0 });
        action.wielded = Some(Wielded { ability, properties });
        Ok(action)
    }

    fn is_trained(&self, Carried { weapon, kind, .. }: &Carried) -> bool {
        let covers = |training: &&str| match training.strip_prefix("martial") {
            Some(property) => {
                property.is_empty() || weapon.properties.iter().any(|own| own.to_string() == property.trim())
            }
            None => *training == "simple" && !weapon.martial || key(training) == key(kind),
        };
        kind.is_empty() || self.hero.is(Property::MartialTraining) || self.training.iter().any(covers)
    }

    /// Whether a feature rewards keeping one hand free.
    fn fights_one_handed(&self) -> bool {
        let mut filters =
            self.hero.in_force().flat_map(|it| it.effect.rules.iter()).flat_map(|rule| rule.filters.iter());
        filters.any(|filter| *filter == Filter::WeaponIs(WeaponProperty::OneHanded))
    }
}
