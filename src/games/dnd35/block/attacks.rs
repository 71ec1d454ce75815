//! `2 claws +7 melee (1d6+5) and bite +2 melee (1d8+2/19-20 plus poison); or javelin +3 ranged (1d8+5)`.

use itertools::Itertools;

use super::{Field, Reading, specials, split_outside, titled};
use crate::{
    dice::{DamageType, Expr},
    games::{
        Tag,
        dnd35::{Bonuses, Quality, words},
    },
    lists::Lean,
    model::{
        Action, AttackKind, Name, Sheet,
        effect::{Effect, Strike},
        singular,
    },
};

const MOST_IN_A_ROUTINE: usize = 20;

impl Reading<'_> {
    pub(super) fn attacks(&mut self) {
        let full = self.routines(Field::FullAttack);
        let single = self.routines(Field::Attack);
        for (at, routine) in full.iter().chain(&single).enumerate() {
            let is_single = at >= full.len() && !full.is_empty();
            let mut names = Vec::new();
            for (count, weapon) in routine {
                if !is_single || self.block.sheet.action(&weapon.name).is_none() {
                    names.extend(std::iter::repeat_n(self.learn(weapon), *count));
                }
            }
            match names.len() {
                0 | 1 => {}
                _ if at == 0 => self.block.sheet.multiattack = names,
                _ => self.alternative(names),
            }
        }
    }

    /// Returns the name that it is known by, which has a number if another weapon had the same.
    fn learn(&mut self, weapon: &Action) -> String {
        let actions = &mut self.block.sheet.actions;
        let named = |number| match number {
            1 => weapon.clone(),
            _ => Action { name: format!("{} {number}", weapon.name), ..weapon.clone() },
        };
        let is_free = |it: &Action| actions.iter().all(|known| known.name != it.name || **known == *it);
        let weapon = (1..=Sheet::MAX_ACTIONS).map(named).find(is_free).unwrap_or_else(|| weapon.clone());
        let (name, weapon) = (weapon.name.clone(), weapon.into());
        actions.extend((!actions.contains(&weapon) && actions.len() <= Sheet::MAX_ACTIONS).then_some(weapon));
        name
    }

    fn alternative(&mut self, strikes: Vec<String>) {
        let counted =
            |(count, name): (usize, &String)| if count > 1 { format!("{name} ×{count}") } else { name.clone() };
        let name: String =
            strikes.iter().dedup_with_count().map(counted).joined(", ").chars().take(Name::MAX).collect();
        match name.parse() {
            Ok(name) if self.block.sheet.features.len() < Sheet::MAX_FEATURES => {
                let strikes = strikes.into_iter().map(Strike::Named).collect();
                self.block.sheet.define(Effect { name, strikes, ..Effect::default() });
            }
            _ => self.block.unread.push(name),
        }
    }

    fn routines(&mut self, field: Field) -> Vec<Vec<(usize, Action)>> {
        let text = pattern!(r"(?i) ?\(\+\d+ str bonus\)").replace_all(self.fields.get(field), "");
        let routines = split_outside(&text, pattern!(r"[;,]? or |;")).into_iter().map(|routine| {
            let ranged = routine.strip_prefix("ranged: ");
            let parts = split_outside(ranged.unwrap_or(routine), pattern!(r",? and |, \b"));
            let read = parts.into_iter().filter_map(|part| {
                let weapon = self.weapon(part, ranged.is_some());
                let fault = || {
                    (
                        field.to_string(),
                        format!("“{part:.60}” is not like “2 claws +7 melee (1d6+5)”, and was left out."),
                    )
                };
                self.block.faults.extend(weapon.is_none().then(fault));
                weapon
            });
            read.gather()
        });
        routines.filter(|routine| !routine.is_empty()).gather()
    }

    fn weapon(&mut self, text: &str, is_ranged: bool) -> Option<(usize, Action)> {
        let text = pattern!(r"(?i)^swarm \(").replace(text, "swarm +0 (");
        // An adventure may put the bonus first, and the name with the damage.
        let text =
            pattern!(r"^([+-][\d/+-]+ (?:melee|ranged)[a-z ]*?) ?\((.*), ([^,]*)\)$").replace(&text, "$3 $1 ($2)");
        let found = pattern!(
            r"(?i)^(?:(\d+)(d\d)? )?(.+?) ?([+-] ?\d+(?:/[+-]\d+)*) ?(melee|ranged)?( touch)?,? ?(?:\((.*)\))?(/x\d)?\.?$"
        )
        .captures(&text)?;
        let part = |at| found.get(at).map_or("", |it| it.as_str());
        let count: usize = if part(1).is_empty() {
            1
        } else {
            part(1).parse().ok().filter(|it| (1..=MOST_IN_A_ROUTINE).contains(it))?
        };
        let name = part(3).to_lowercase().replace("masterwork ", "").replace("mwk ", "");
        let name = titled(&if part(1).is_empty() { name } else { singular(&name) });
        let bonuses: Bonuses = part(4).parse().ok()?;
        let mut weapon =
            Action { to_hit: Some(bonuses.first()), name: name.parse::<Name>().ok()?.to_string(), ..Action::default() };
        if is_ranged || part(5).eq_ignore_ascii_case("ranged") {
            (weapon.attack, weapon.range) = (Some(AttackKind::Ranged), Some(Action::ANY_RANGE.into()));
        } else {
            (weapon.attack, weapon.reach) = (Some(AttackKind::Melee), Some(self.reach(&name)));
        }
        weapon.tags.extend((!part(6).is_empty() || name.ends_with("Touch")).then_some(Tag::Touch));
        weapon.tags.extend(bonuses.are_several().then_some(Tag::FullAttack(bonuses)));
        if name == "Swarm" {
            weapon.special = Some(Box::new(Effect { rules: "succeed on attacks".parse().ok()?, ..Effect::default() }));
        }
        let mut left =
            Vec::from_iter((!part(2).is_empty()).then(|| format!("it makes {}{} of these", part(1), part(2))));
        for (at, term) in
            split_outside(&format!("{}{}", part(7), part(8)), pattern!(" plus | and ")).into_iter().enumerate()
        {
            let (term, other) =
                term.split_once(", ").or(term.split_once(" or ")).map_or((term, None), |(a, b)| (a, Some(b)));
            left.extend(other.map(|other| format!("or {other}")));
            if !self.term(&mut weapon, term, at == 0) {
                left.push(term.to_owned());
            }
        }
        if !left.is_empty() || weapon.damage.is_none() && weapon.conditions.is_empty() {
            let what = if left.is_empty() { "what a hit does".to_owned() } else { left.join(", ") };
            self.block.unread.push(format!("{name}: {what}"));
            weapon.gm = Some(format!("Left to the GM: {what:.80}."));
        }
        Some((count, weapon))
    }

    /// Works in one part of what a hit does, and says whether it could.
    fn term(&mut self, weapon: &mut Action, term: &str, is_first: bool) -> bool {
        if specials::sap(weapon, term) {
            let name = term.split_once(' ').map_or(term, |(_, name)| name).to_lowercase();
            self.fields.paragraph(&name).into_iter().for_each(|text| specials::give_save(weapon, text));
            self.applied.extend([name, "strength damage".to_owned()]);
            return true;
        }
        let Ok((dice, critical)) = words::damage_and_critical(term) else { return false };
        // A rat's 1d3-4 is never above 0, and still deals the least that any hit does.
        let is_feeble = pattern!(r"^\dd\d-\d$").is_match(&dice);
        let Ok(dice) = (if is_feeble { dice.parse() } else { Expr::parse_weapon_damage(&dice) }) else {
            return self.rider(weapon, &term.to_lowercase());
        };
        let edge = Quality::of_name(&weapon.name)
            .into_iter()
            .find_map(|it| if let Quality::Damage(kind) = it { Some(kind) } else { None });
        let dice = edge.filter(|_| is_first).map_or(dice.clone(), |kind: DamageType| dice.or_type(kind));
        weapon.tags.extend(critical.map(Tag::Critical));
        weapon.damage = weapon.damage.as_ref().map_or(Some(dice.clone()), |so_far| so_far.beside(&dice).ok());
        weapon.damage.is_some()
    }

    /// `10 ft./5 ft. (10 ft. with bite)`.
    fn reach(&self, weapon: &str) -> u32 {
        let text = self.fields.get(Field::Reach).to_lowercase();
        let own = pattern!(r"(\d{{1,3}}) ft\.? with (\w+)").captures_iter(&text);
        let own = own.filter(|it| weapon.to_lowercase().contains(&singular(&it[2]))).last();
        let found = own.or_else(|| pattern!(r"(?:^|ft\.?) ?/ ?(\d{{1,3}})").captures(&text));
        found.and_then(|it| it[1].parse().ok()).unwrap_or(5).max(5)
    }
}
