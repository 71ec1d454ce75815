//! The figures that follow from a sheet: modifiers, proficiency and bonuses.

use super::{
    save::Save,
    sheet::{Sheet, Size},
    skill::{Skill, Test},
};
use crate::games::StatName;

impl Sheet {
    pub const USUAL_DC: i32 = 13;

    pub fn size(&self) -> Size {
        self.size.unwrap_or(Size::Medium)
    }

    /// Whether it was worked out from a class.
    pub fn has_class(&self) -> bool {
        self.build.as_ref().is_some_and(|build| !build.classes.is_empty())
    }

    /// Its level in a class or, if it has none in that one, its whole level.
    pub fn level_in(&self, class: Option<&str>) -> u32 {
        let classes = self.build.iter().flat_map(|build| &build.classes);
        let own = classes.into_iter().find(|own| Some(&*own.name) == class);
        own.map_or(self.level.unwrap_or(1), |own| own.level.into())
    }

    /// A monster's goes by its challenge rating, whatever level it casts at.
    pub fn proficiency(&self) -> i32 {
        let rating = self.cr.filter(|_| !self.has_class()).map(|cr| cr as u32);
        2 + (rating.or(self.level).unwrap_or(1).clamp(1, 30) as i32 - 1) / 4
    }

    /// 0 for a score that was never given.
    pub fn modifier(&self, ability: Save) -> i32 {
        self.abilities.get(&ability).map_or(0, |score| i32::from(*score) / 2 - 5)
    }

    /// Changes a score that it has, and with it the listed saves, skills and initiative that count its modifier.
    pub fn change_score(&mut self, ability: Save, score: u8) {
        let before = self.modifier(ability);
        let Some(own) = self.abilities.get_mut(&ability) else { return };
        *own = score;
        let gain = self.modifier(ability) - before;
        let skills = self.skills.iter_mut().filter(|(skill, _)| skill.ability() == ability).map(|(_, bonus)| bonus);
        let initiative = self.init.as_mut().filter(|_| ability == Save::Dex);
        skills.chain(self.saves.get_mut(&ability)).chain(initiative).for_each(|bonus| *bonus += gain);
    }

    /// A spell attack bonus and a DC are eight apart, so either gives the other.
    pub fn spell_dc(&self) -> Option<i32> {
        self.dc.or(self.attack.map(|attack| attack + 8))
    }

    /// As given, or else what is left of the DC without proficiency.
    pub fn casting_modifier(&self) -> i32 {
        let from_dc = || self.spell_dc().unwrap_or(Sheet::USUAL_DC) - 8 - self.proficiency();
        self.traits.number(StatName::Modifier).unwrap_or_else(from_dc)
    }

    pub fn bonus(&self, test: Test) -> i32 {
        match test {
            Test::Save(save) => self.save(save),
            Test::Skill(skill) if let Some(bonus) = self.skills.get(&skill) => *bonus,
            _ => self.modifier(test.ability()),
        }
    }

    pub fn is_proficient(&self, test: Test) -> bool {
        self.bonus(test) > self.modifier(test.ability())
    }

    pub fn passive(&self, skill: Skill) -> i32 {
        10 + self.bonus(Test::Skill(skill))
    }
}
