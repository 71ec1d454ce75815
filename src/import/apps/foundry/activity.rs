//! An item's attacks and saves, as actions.

use serde_json::Value;

use super::{Actor, Json, data, effects::lacks_attunement, legacy::old_activities};
use crate::{
    dice::{Expr, Measure},
    import::{
        abilities::short_name,
        apps::weapon::{Weapon, item_name},
        draft::Draft,
        form::plain_area,
    },
    lists::{Lean, Sorting},
    model::{Action, Area, OnSave, Save, Shape, WeaponProperty},
};

const MAX_PARTS: usize = 8;
const MAX_ACTIVITIES: usize = 30;

pub struct Activities<'a> {
    actor: &'a Actor<'a>,
    document: &'a Value,
    item: &'a Value,
    /// Those without a name of their own, which are the plain uses, come first.
    pub all: Vec<Value>,
}

impl<'a> Activities<'a> {
    pub fn of(actor: &'a Actor, document: &'a Value) -> Self {
        let item = data(document);
        let listed = item.members("activities").take(MAX_ACTIVITIES).cloned();
        let listed = listed.in_order_of(|activity| (!activity.text("name").is_empty(), activity.int("sort")));
        let all = if item["activities"].is_null() { old_activities(item) } else { listed.collect() };
        Activities { actor, document, item, all }
    }

    pub fn of_sort(&self, sort: &str) -> impl Iterator<Item = &Value> {
        self.all.iter().filter(move |activity| activity.text("type") == sort)
    }

    /// The one with this id, or else the first of the first of these sorts.
    pub fn find(&self, id: Option<&str>, sorts: &[&str]) -> Option<&Value> {
        let by_id = self.all.iter().find(|activity| Some(activity.text("_id")) == id);
        by_id.or_else(|| sorts.iter().find_map(|sort| self.all.iter().find(|it| it.text("type") == *sort)))
    }

    /// The attack, with a save that follows each hit; or the save alone.
    pub fn actions(&self, attack: Option<&Value>, save: Option<&Value>, draft: &mut Draft) -> Vec<Action> {
        let name = item_name(self.document.text("name"));
        let mut action = Action { name: name.clone(), magical: self.has("mgc"), ..Action::default() };
        let mut damage = |activity: &Value| {
            let has_any = !activity.list("damage.parts").is_empty() && !self.parts(activity).is_empty();
            let dice = self.damage(activity);
            if has_any || activity.is("damage.includeBase") && !self.parts(activity).is_empty() {
                draft.worked_out(&format!("{name} damage"), dice.as_ref());
            }
            let Some(Err(error)) = dice.as_ref().map(|dice| dice.check_as_damage(&dice.to_string())) else {
                return dice;
            };
            draft.fault(&format!("{name} damage"), error.to_string());
            None
        };
        let (of_attack, of_save) = (attack.and_then(&mut damage), save.and_then(&mut damage));
        if let Some(save) = save {
            action.save = Self::ability(save);
            action.dc = draft.worked_out(&format!("{name} DC"), self.dc(save));
            if of_save.is_some() && save.text("damage.onSave") == "half" {
                action.on_save = OnSave::Half;
            }
        }
        match (attack, save) {
            (Some(attack), _) => {
                Weapon { damage: of_attack, ..self.weapon(attack) }.attacks(Action { rider: of_save, ..action }, draft)
            }
            (None, Some(save)) if action.save.is_some() => {
                let area = area(save);
                let from_self =
                    area.as_ref().is_some_and(|it| matches!(it.shape, Shape::Cone | Shape::Line | Shape::Emanation));
                vec![Action {
                    targets: area.is_none().then(|| save.feet("target.affects.count").map_or(1, i64::from).into()),
                    range: save.feet("range.value").filter(|_| !from_self).map(Measure::from),
                    area,
                    damage: of_save,
                    ..action
                }]
            }
            _ => Vec::new(),
        }
    }

    pub fn attack_in_words(&self, attack: &Value) -> Option<String> {
        let Weapon { to_hit, reach, range, .. } = self.weapon(attack);
        let how = reach.map(|_| "Melee").into_iter().chain(range.map(|_| "Ranged")).joined(" or ");
        let range = range.and_then(|(near, far)| Some(format!("range {}/{} ft", near?, far.or(near)?)));
        let how_far = reach.map(|feet| format!("reach {feet} ft")).into_iter().chain(range).joined(" or ");
        Some(format!("{how} Attack Roll: {:+}, {how_far}", to_hit?))
    }

    pub fn ability(save: &Value) -> Option<Save> {
        Save::read(save.first(&["save.ability.0", "save.ability"]).text("")).ok()
    }

    pub fn dc(&self, activity: &Value) -> Option<i32> {
        let dc = activity.first(&["save.dc", "check.dc"]);
        let ability = match dc.text("calculation") {
            "" | "flat" => return self.actor.constant(&dc.written("formula"), &[]).filter(|dc| *dc > 0),
            "spell" | "spellcasting" => return super::spell_dc(self.actor),
            ability => ability,
        };
        Some(
            8 + self.actor.proficiency?
                + self.actor.modifier(ability)?
                + self.actor.constant(&dc.written("bonus"), &[])?,
        )
    }

    pub fn damage(&self, activity: &Value) -> Option<Expr> {
        let is_attack = activity.text("type") == "attack";
        let modifier = if is_attack { self.modifier(activity).1 } else { self.other_modifier(activity) };
        let local = modifier.map(|modifier| ("mod", modifier));
        let typed = |(formula, part): (String, &Value)| {
            let dice = self.actor.dice(&formula, local.as_slice())?;
            let kind = part.words("types").next().unwrap_or(part.text("1"));
            Some(kind.parse().map_or(dice.clone(), |kind| dice.or_type(kind)))
        };
        let sum = self.parts(activity).into_iter().map(typed).reduce(|sum, part| sum?.plus(&part?).ok())??;
        if !is_attack {
            return Some(sum);
        }
        let bonuses = [format!("bonuses.{}.damage", self.way(activity)), "rolls.damage.bonus".into()];
        let bonuses = bonuses.map(|path| plus(&self.actor.terms(&path))).concat();
        sum.plus(&self.actor.dice(&format!("{}{bonuses}", self.magic()), &[])?).ok()
    }

    /// Each formula of a damage roll, with the record that has its type.
    fn parts<'b>(&'b self, activity: &'b Value) -> Vec<(String, &'b Value)> {
        let base = self.item.at("damage.base");
        let base = activity.is("damage.includeBase").then(|| {
            let formula = formula(base);
            let is_rolled = pattern!(r"d[0-9]|@scale").is_match(&formula) && !formula.contains("@mod");
            (if is_rolled { format!("{formula} + @mod") } else { formula }, base)
        });
        let own = activity.list("damage.parts").iter().chain(activity.get("healing")).map(|part| (formula(part), part));
        base.into_iter().chain(own).filter(|(formula, _)| !formula.is_empty()).take(MAX_PARTS).gather()
    }

    fn has(&self, property: &str) -> bool {
        self.item.words("properties").any(|own| own == property) || self.item["properties"].is(property)
    }

    fn sort(&self) -> &str {
        self.item.first(&["type.value", "weaponType"]).text("")
    }

    fn magic(&self) -> i32 {
        self.item.small("magicalBonus").filter(|_| !lacks_attunement(self.item)).unwrap_or(0)
    }

    fn shoots(&self, attack: &Value) -> bool {
        let is_only_ranged = self.item.is("range.value") && !self.item.is("range.reach");
        match attack.text("attack.type.value") {
            "" => self.sort().ends_with('R') || self.sort() == "natural" && is_only_ranged,
            way => way == "ranged",
        }
    }

    /// Which of the actor's bonuses apply, such as `mwak` for a mêlée weapon attack.
    fn way(&self, attack: &Value) -> String {
        let is_spell = attack.text("attack.type.classification") == "spell";
        format!("{}{}ak", if self.shoots(attack) { 'r' } else { 'm' }, if is_spell { 's' } else { 'w' })
    }

    /// The best of the abilities that an attack may use, and its modifier.
    fn modifier(&self, attack: &Value) -> (Option<Save>, Option<i32>) {
        let named = attack.words("attack.abilities").chain([attack.text("attack.ability")]);
        let mut abilities = named.filter(|name| !name.is_empty()).take(MAX_PARTS).gather();
        let is_natural = self.sort() == "natural" && !self.item["activities"].is_null();
        match abilities[..] {
            ["none"] => return (None, Some(0)),
            [] if self.way(attack).ends_with("sak") => abilities.push("spellcasting"),
            [] if self.has("fin") || is_natural => abilities.extend(["dex", "str"]),
            [] => abilities.push(short_name(if self.shoots(attack) { Save::Dex } else { Save::Str })),
            _ => {}
        }
        let best = abilities.into_iter().max_by_key(|ability| self.actor.modifier(ability)).unwrap_or_default();
        (best.parse().ok(), self.actor.modifier(best))
    }

    /// What `@mod` is in an activity that is no attack.
    fn other_modifier(&self, activity: &Value) -> Option<i32> {
        let named = [activity.text("ability"), activity.text("save.dc.calculation")];
        named.into_iter().find_map(|it| self.actor.modifier(it)).or_else(|| self.modifier(&Value::Null).1)
    }

    fn weapon(&self, attack: &Value) -> Weapon {
        let (actor, item, shoots) = (self.actor, self.item, self.shoots(attack));
        let (ability, modifier) = self.modifier(attack);
        let to_hit = || {
            let own = actor.constant(&attack.written("attack.bonus"), &[("mod", modifier?)])?;
            if attack.is("attack.flat") {
                return Some(own);
            }
            let training = if self.is_proficient() { actor.proficiency? } else { 0 };
            let general =
                actor.number(&format!("bonuses.{}.attack", self.way(attack)))? + actor.number("rolls.attack.bonus")?;
            Some(own + modifier? + training + self.magic() + general)
        };
        let (near, far) = (item.feet("range.value").or(attack.feet("range.value")), item.feet("range.long"));
        let flies = near.is_some_and(|feet| feet > 5)
            && (self.has("thr")
                || self.sort() == "natural" && item.is("range.reach") && near > item.feet("range.reach"));
        let reach =
            item.feet("range.reach").or(near.filter(|_| !flies)).unwrap_or(if self.has("rch") { 10 } else { 5 });
        let properties = {
            use WeaponProperty::*;
            [
                ("fin", Finesse),
                ("lgt", Light),
                ("hvy", Heavy),
                ("two", TwoHanded),
                ("rch", Reach),
                ("sil", Silver),
                ("ada", Adamantine),
            ]
        };
        let name = item_name(self.document.text("name"));
        let is_unarmed = attack.text("attack.type.classification") == "unarmed" || name.starts_with("Unarmed");
        let properties = properties.into_iter().filter(|(code, _)| self.has(code)).map(|(_, property)| property);
        Weapon {
            name,
            to_hit: to_hit(),
            damage: None,
            reach: (!shoots).then_some(reach.max(5)),
            range: (shoots || flies).then_some((near, far)),
            ability,
            properties: properties.chain(is_unarmed.then_some(WeaponProperty::Unarmed)).gather(),
        }
    }

    fn is_proficient(&self) -> bool {
        let (sort, base) = (self.sort(), self.item.first(&["type.baseItem", "baseItem"]).text(""));
        match &self.item["proficient"] {
            Value::Null if self.actor.record.text("type") == "npc" => true,
            Value::Null if sort.starts_with("simple") || sort.starts_with("martial") => {
                let known = self.actor.words("traits.weaponProf.value");
                known.iter().any(|known| sort.starts_with(known.as_str()) || known == base)
            }
            Value::Null => sort != "improv",
            stated => stated.is(""),
        }
    }
}

fn plus(term: &str) -> String {
    if term.is_empty() { String::new() } else { format!(" + {term}") }
}

/// One part of a damage roll, in the layout of any version.
fn formula(part: &Value) -> String {
    match part.int("number").zip(part.int("denomination")).filter(|&(count, faces)| count > 0 && faces > 0) {
        _ if part.is_array() => part.written("0"),
        _ if part.is("custom.enabled") => part.written("custom.formula"),
        Some((count, faces)) => format!("{count}d{faces}{}", plus(&part.written("bonus"))),
        None => part.written("bonus"),
    }
}

fn area(save: &Value) -> Option<Area> {
    let template = save.at("target.template");
    let shape = match template.text("type") {
        "radius" => Shape::Emanation,
        word => word.parse().ok()?,
    };
    Some(Area {
        width: template.feet("width").filter(|feet| *feet != 5).map(Measure::from),
        height: template.feet("height"),
        chosen: save.is("target.affects.choice") || save.text("target.affects.type") == "enemy",
        ..plain_area(shape, template.feet("size")?.into())
    })
}
