//! Dropping and reporting whatever the game would refuse, so that one bad field doesn't cost the whole creature.

use super::{Draft, MAX_LISTED, has_armour_class};
use crate::{
    import::{abilities::save_field, form},
    model::Sheet,
};

const MAX_MULTIATTACK: usize = 20;

impl Draft {
    pub(super) fn validate(&mut self) {
        self.validate_numbers();
        self.validate_lists();
        if !self.complete {
            for note in self.game.complete_sheet(&Sheet::default(), &mut self.sheet) {
                self.fault("stats", note);
            }
        }
        let lacks_ac = self.sheet.ac.is_none() && has_armour_class(self.game);
        for (field, lacks) in [("HP", self.sheet.hp.is_none()), ("AC", lacks_ac)] {
            if lacks && !self.complete && !self.doubts(field) {
                self.fault(field, "The file doesn't say, so please give it.");
            }
        }
    }

    fn validate_numbers(&mut self) {
        self.sheet.ac = self.within("AC", self.sheet.ac, -99, 99);
        self.sheet.init = self.within("initiative", self.sheet.init, -99, 99);
        self.sheet.dc = self.within("spell DC", self.sheet.dc, -99, 99);
        self.sheet.attack = self.within("spell attack", self.sheet.attack, -99, 99);
        for (save, bonus) in std::mem::take(&mut self.sheet.saves) {
            match (self.game.vocabulary().save(save), self.within(&save_field(save), Some(bonus), -99, 99)) {
                (Ok(save), bonus) => self.sheet.saves.extend(bonus.map(|bonus| (save, bonus))),
                (Err(why), _) => self.fault(&save_field(save), why),
            }
        }
        for (skill, bonus) in std::mem::take(&mut self.sheet.skills) {
            let bonus = self.within(&skill.to_string(), Some(bonus), -99, 99);
            self.sheet.skills.extend(bonus.map(|bonus| (skill, bonus)));
        }
    }

    fn validate_lists(&mut self) {
        for given in std::mem::take(&mut self.sheet.traits).iter().take(MAX_LISTED) {
            match self.game.check_trait(given.clone()) {
                Ok(known) => self.add(known),
                Err(why) => self.fault("traits", why),
            }
        }
        for action in std::mem::take(&mut self.sheet.actions) {
            let name = action.name.clone();
            match form::vetted(std::sync::Arc::unwrap_or_clone(action), self.game) {
                Ok(action) => self.action(action),
                Err(why) => self.fault(&name, why),
            }
        }
        for spell in std::mem::take(&mut self.sheet.spells).into_iter().take(MAX_LISTED) {
            self.knows_spell(&spell);
        }
        let routine = &self.sheet.multiattack;
        if routine.len() > MAX_MULTIATTACK || routine.iter().any(|name| self.sheet.action(name).is_none()) {
            self.sheet.multiattack.clear();
            self.fault("Multiattack", format!("It must list up to {MAX_MULTIATTACK} of the creature's own attacks."));
        }
    }
}
