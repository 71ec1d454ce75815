//! What each filter means.

use crate::{
    dice::Expr,
    engine::{Advantage, RollContext},
    games::Tag,
    model::{
        Action, AttackKind, Combatant, CombatantId, InForce, Life, Progress, Save, Test,
        effect::{Effect, Filter, Filters, Property, Variable},
    },
};

impl RollContext<'_> {
    /// `bearer` is whoever the rule is judged for: its owner, or an ally in its aura.
    pub(crate) fn allows(&self, bearer: &Combatant, from: InForce, filters: &Filters) -> bool {
        filters.hold(|filter| self.holds(bearer, from, filter))
    }

    /// Whether an action's own filters hold, from its user's side.
    #[inline]
    pub fn action_allows(&self, filters: &Filters) -> bool {
        self.target.is_none_or(|target| filters.is_empty() || self.action_allows_on(target, filters))
    }

    fn action_allows_on(&self, target: &Combatant, filters: &Filters) -> bool {
        let (nothing, nobody) =
            (Effect::default(), Combatant { id: CombatantId::default(), sheet: Default::default(), ..target.clone() });
        let user = self.actor.unwrap_or(&nobody);
        RollContext { actor: Some(user), ..*self }.allows(user, user.with_feature(&nothing), filters)
    }

    /// The other creature in the roll.
    pub(super) fn other_than(&self, bearer: &Combatant) -> Option<&Combatant> {
        if self.actor.is_some_and(|actor| actor.id == bearer.id) { self.target } else { self.actor }
    }

    fn holds(&self, bearer: &Combatant, from: InForce, filter: &Filter) -> bool {
        let action = |test: &dyn Fn(&Action) -> bool| self.action.is_some_and(test);
        let other = |test: &dyn Fn(&Combatant) -> bool| self.other_than(bearer).is_some_and(test);
        let order = &self.fight.scene.order;
        match filter {
            Filter::Attack => action(&|action| action.attack.is_some()),
            Filter::Melee => action(&|action| action.attack == Some(AttackKind::Melee)),
            Filter::Ranged => action(&|action| action.attack == Some(AttackKind::Ranged)),
            Filter::Weapon => action(&Action::is_weapon),
            Filter::Strength => action(&|action| action.weapon_ability() == Some(Save::Str)),
            Filter::WeaponIs(property) => action(&|action| action.weapon_is(*property)),
            Filter::Spell => action(&Action::is_spell),
            Filter::Cantrip => action(&|action| action.level == Some(0)),
            Filter::SpellLevelAtMost(most) => action(&|action| action.level.is_some_and(|level| level <= *most)),
            Filter::SlotAtMost(most) => {
                action(&|action| action.level.is_some_and(|level| self.slot.unwrap_or(level) <= *most))
            }
            Filter::Magical => self.magical,
            Filter::Area => action(&|action| action.area.is_some()),
            Filter::Descriptor(descriptor) => action(&|action| action.tagged(Tag::Descriptor(*descriptor))),
            Filter::Fear => action(&|action| action.tagged(Tag::Fear)),
            Filter::Healing => action(&Action::heals),
            Filter::School(school) => action(&|action| action.school == Some(*school)),
            Filter::Skill => action(&|action| matches!(action.best_of[..], [Test::Skill(_), ..])),
            Filter::With(name) if self.action.is_none() => {
                bearer.concentration.as_ref().is_some_and(|held| held.name.id == name.id)
            }
            Filter::With(name) => action(&|action| action.is_called(name.id)),
            Filter::Against(condition) => {
                self.against == Some(condition) || action(&|action| action.conditions.contains(condition))
            }
            Filter::Damage(kind) if self.damage.is_some() => self.damage_types.iter().any(|dealt| dealt.is(*kind)),
            Filter::Damage(kind) => action(&|action| {
                action
                    .damage
                    .iter()
                    .chain(&action.rider)
                    .flat_map(Expr::part_types)
                    .flatten()
                    .any(|dealt| dealt.is(*kind))
            }),

            Filter::Advantage => self.advantage == Advantage::ADVANTAGE,
            Filter::Disadvantage => self.advantage == Advantage::DISADVANTAGE,
            Filter::Critical => self.critical,
            Filter::Proficient => self.proficient,
            Filter::Opportunity => self.opportunity,
            Filter::DamageAtMost(most) => self.damage.is_some_and(|damage| damage <= *most),

            Filter::Own(state) => state.holds(from.owner),
            Filter::ItsTurn => !self.fight.has_turns() || self.fight.is_turn_of(from.owner.id),
            Filter::FirstRound => order.round <= 1,
            Filter::GivenAtLeast(least) => {
                from.figure(Variable::Given, self.figures()).is_some_and(|given| given.number() >= *least)
            }

            Filter::LevelAtLeast(least) => {
                from.figure(Variable::Level, self.figures()).is_some_and(|level| level.most() >= *least)
            }
            Filter::Grappling => self.fight.living().any(|held| held.is_held_by(from.owner.id)),
            Filter::GrapplingAnother => other(&|other| {
                let is_in_its_grip = |c: &Combatant| c.is_held_by(from.owner.id) && c.carrier().is_none();
                !is_in_its_grip(other) && self.fight.living().any(|c| is_in_its_grip(c) && c.health.life == Life::Up)
            }),
            Filter::Full => self.fight.living().any(|held| held.carrier() == Some(from.owner.id)),
            Filter::WithAnAlly => self.fight.all().any(|c| c.id != bearer.id && c.side == bearer.side && c.is_able()),
            Filter::ForAnother => bearer.id != from.owner.id,

            Filter::OnAnother => other(&|other| other.id != bearer.id),
            Filter::Other(state) => other(&|other| state.holds(other)),
            Filter::OtherHasFromIt(condition) => other(&|other| {
                // One that the table gave with no source is anyone's, but a hold needs its holder.
                let is_a_hold = || other.effect_table().condition(condition).is_some_and(|it| it.has(Property::Held));
                let mut own = other.conditions.iter().filter(|it| it.condition == *condition);
                own.any(|it| it.source.map_or_else(|| !is_a_hold(), |source| source == from.owner.id))
            }),
            Filter::Enemy => other(&|other| other.side.opposes(bearer.side)),
            Filter::Ally => other(&|other| other.side == bearer.side && other.id != bearer.id),
            Filter::YetToAct => other(&|other| {
                order.round <= 1 && order.turn_of(other.id).is_none_or(|turn| turn.progress == Progress::Waiting)
            }),
            Filter::NotMuchLarger => other(&|other| other.sheet.size() as u8 <= bearer.sheet.size() as u8 + 1),
            Filter::Adjacent => self.adjacent,
            Filter::FromSource => {
                other(&|other| from.condition().is_some_and(|active| active.source == Some(other.id)))
            }
            Filter::AllyBesideTarget => self.target.is_some_and(|target| {
                let helps = |c: &Combatant| c.id != bearer.id && c.side == bearer.side && c.is_able() && !c.hidden;
                self.beside(target).any(helps)
            }),
        }
    }
}

impl<'a> RollContext<'a> {
    /// The others in a target's group or, for an opportunity attack, in the group that it is just leaving.
    pub fn beside(&self, target: &'a Combatant) -> impl Iterator<Item = &'a Combatant> + use<'a> {
        self.fight.mates(self.actor.filter(|_| self.opportunity).unwrap_or(target))
    }
}
