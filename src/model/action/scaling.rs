//! A spell as it is cast: from a given slot, at a given caster level.

use super::{Action, Cantrip};
use crate::{
    dice::{DamageType, DiceError, Expr, Measure},
    games::{Tag, value_of},
};

impl Action {
    /// The same spell with upcasting and every "per level" worked in.
    pub fn at(&self, slot: Option<u8>, level: u32) -> Result<Action, DiceError> {
        let mut spell = self.clone();
        for amount in spell.amounts().filter(|amount| !amount.is_plain()) {
            *amount = amount.at_level(level)?;
        }
        if let Some(upcast) = spell.upcast.take() {
            let above = slot.unwrap_or(0).saturating_sub(spell.level.unwrap_or(0));
            let steps = u32::from(above / upcast.every.unwrap_or(1).max(1));
            for (base, more) in [
                (spell.damage.as_mut(), &upcast.damage),
                (spell.lasting.as_mut().and_then(|lasting| lasting.damage.as_mut()), &upcast.lasting_damage),
                (spell.repeat_damage.as_mut(), &upcast.repeat_damage),
                (spell.heal.as_mut(), &upcast.heal),
                (spell.temp.as_mut(), &upcast.temp),
                (spell.pool.as_mut(), &upcast.pool),
                (spell.targets.as_mut(), &upcast.targets),
                (spell.darts.as_mut(), &upcast.darts),
                (spell.area.as_mut().map(|area| &mut area.size.amount), &upcast.size),
            ] {
                if let (Some(base), Some(more), 1..) = (base, more, steps) {
                    *base = base.plus(&more.times(steps)?)?;
                }
            }
        }
        let grows = match spell.cantrip.take() {
            Some(Cantrip::Dice) => spell.damage.as_mut(),
            Some(Cantrip::Darts) => spell.darts.as_mut(),
            None => None,
        };
        if let Some(amount) = grows {
            *amount = amount.times([5, 11, 17].iter().filter(|tier| level >= **tier).count() as u32 + 1)?;
        }
        Ok(spell)
    }

    /// The damage types that its caster may choose from.
    pub fn damage_choices(&self) -> Vec<DamageType> {
        value_of!(self.tags, Tag::Choose).map_or(Vec::new(), |choice| choice.0.clone())
    }

    /// Changes the types of all its damage.
    pub fn retype(&mut self, change: impl Fn(DamageType) -> DamageType) {
        self.sorted_amounts().1.into_iter().flatten().for_each(|amount| *amount = amount.retyped(&change));
    }

    /// Whether the caster's level changes anything.
    pub fn scales(&self) -> bool {
        self.cantrip.is_some() || self.clone().amounts().any(|amount| amount.scales())
    }

    /// The amounts that decide who can be hit. Any dice in them are rolled before aiming.
    pub fn extents(&mut self) -> impl Iterator<Item = &mut Expr> {
        self.sorted_amounts().0.into_iter().flatten()
    }

    fn amounts(&mut self) -> impl Iterator<Item = &mut Expr> {
        let (extents, effects) = self.sorted_amounts();
        extents.into_iter().chain(effects).flatten()
    }

    fn sorted_amounts(&mut self) -> ([Option<&mut Expr>; 6], [Option<&mut Expr>; 7]) {
        fn amount(measure: &mut Option<Measure>) -> Option<&mut Expr> {
            measure.as_mut().map(|measure| &mut measure.amount)
        }
        let [size, width, pieces] = match &mut self.area {
            Some(area) => [Some(&mut area.size.amount), amount(&mut area.width), area.pieces.as_mut()],
            None => [None, None, None],
        };
        let effects = [
            self.damage.as_mut(),
            self.rider.as_mut(),
            self.heal.as_mut(),
            self.temp.as_mut(),
            self.pool.as_mut(),
            self.repeat_damage.as_mut(),
            self.lasting.as_mut().and_then(|lasting| lasting.damage.as_mut()),
        ];
        ([amount(&mut self.range), self.targets.as_mut(), self.darts.as_mut(), size, width, pieces], effects)
    }
}
