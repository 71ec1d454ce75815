//! Telling a caster of the options that changed nothing. The cast stands, since the table may have a use for them.

use strum::{Display, EnumIter, IntoEnumIterator};

use super::CastOptions;
use crate::{app::Session, engine::Intent, lists::Lean, model::Shape, view::Card};

#[derive(Debug, Clone, Copy, PartialEq, Display, EnumIter)]
#[strum(serialize_all = "snake_case")]
pub enum CastOption {
    Targets,
    Slot,
    CasterLevel,
    Dc,
    Spacing,
    Count,
    Protect,
    Situation,
    DamageType,
    At,
    Toward,
    Height,
    As,
}

pub(crate) fn note(name: &str, options: &str) -> Card {
    Card::default().line(format!("⚠ For {name}, the bot makes no use of {options}")).private(true)
}

impl CastOptions {
    /// For what is not aimed and resolved, such as a reaction.
    pub fn note_all_but(&self, used: &[CastOption], name: &str) -> Option<Card> {
        self.note(name, |option| !used.contains(&option))
    }

    pub fn note_on_cast(&self, session: &Session, intent: &Intent) -> Option<Card> {
        let (action, caster, game) = (&intent.action, intent.caster, session.engine.game());
        let shape = action.area.as_ref().map(|area| area.shape);
        let is_for_caster = |named: &String| session.names().one(named).ok() == caster;
        let may_ask_a_save = action.save.is_some()
            || action.special.is_some()
            || !action.conditions.is_empty()
            || !action.one_of.is_empty();
        self.note(&action.name, |option| match option {
            CastOption::Targets => !action.is_aimed() && !self.targets.iter().all(is_for_caster),
            CastOption::Slot => action.level == Some(0),
            CastOption::CasterLevel => !game.heeds_caster_level(action),
            CastOption::Situation => !intent.situation.iter().all(|it| game.heeds(it, action)),
            CastOption::Toward => shape.is_some_and(Shape::is_round),
            CastOption::Dc => !may_ask_a_save,
            CastOption::Spacing => action.area.is_none(),
            CastOption::Height => action.area.is_none() || !session.fight().has_map(),
            _ => false,
        })
    }

    fn note(&self, name: &str, is_unused: impl Fn(CastOption) -> bool) -> Option<Card> {
        let unused =
            CastOption::iter().filter(|it| self.has(*it) && is_unused(*it)).map(|it| format!("{it}:")).joined(" or ");
        (!unused.is_empty()).then(|| note(name, &unused))
    }

    fn has(&self, option: CastOption) -> bool {
        match option {
            CastOption::Targets => self.targets.is_some(),
            CastOption::Slot => self.slot > Some(0),
            CastOption::CasterLevel => self.caster_level.is_some(),
            CastOption::Dc => self.dc.is_some(),
            CastOption::Spacing => self.spacing.is_some(),
            CastOption::Count => self.count.is_some(),
            CastOption::Protect => self.protect.is_some(),
            CastOption::Situation => self.situation.is_some(),
            CastOption::DamageType => self.damage_type.is_some(),
            CastOption::At => self.at.is_some(),
            CastOption::Toward => self.toward.is_some(),
            CastOption::Height => self.height.is_some(),
            CastOption::As => self.choice.is_some(),
        }
    }
}
