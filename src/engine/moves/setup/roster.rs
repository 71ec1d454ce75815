//! Bringing combatants in, saying whose they are, and taking them out.

use std::sync::Arc;

use itertools::Itertools;

use crate::{
    engine::Engine,
    lists::{Lean, ListMap},
    model::{
        Combatant, CombatantId, EventKind, Fight, Health, Life, MAX_HP, Name, Recruit, Refusal, Sheet, Side, UserId,
        Viewer,
    },
};

#[derive(Debug, Clone)]
pub enum RosterMove {
    Recruit(Arrivals),
    /// Brings in a saved character, who is never numbered, even among monsters of that name.
    Enter(Box<Combatant>),
    /// Puts a saved character in the place of the combatant whose id it has.
    Replace(Box<Combatant>),
    /// Adds a saved encounter's creatures, with their groups and bands. Its map, if laid, takes the place of any other.
    Stage(Box<Fight>),
    /// Gives blanks a sheet and perhaps a name. They keep their wounds.
    Identify {
        who: Vec<CombatantId>,
        sheet: Arc<Sheet>,
        name: Option<Name>,
        rolls_hp: bool,
    },
    /// Makes creatures those of the summoning spell that a caster holds.
    Bind {
        who: Vec<CombatantId>,
        caster: CombatantId,
    },
    Assign {
        who: Vec<CombatantId>,
        to: Assignment,
    },
    /// Makes someone their player's main character.
    MakeMain(CombatantId),
    /// Gives latecomers their place in the order, and every player a main character.
    Welcome,
    Remove(Vec<CombatantId>),
    /// Takes something that is no combatant out of the order.
    RemoveEntry(Name),
}

/// Like creatures who come together, and share a turn.
#[derive(Debug, Clone)]
pub struct Arrivals {
    pub recruit: Recruit,
    pub hp: StartingHp,
    pub player: Option<UserId>,
    pub hidden: bool,
    pub conjured: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum StartingHp {
    Full,
    Given(u32),
    /// Each rolls its hit dice for its maximum, if it has any.
    Rolled,
}

/// What a combatant is to the table. Whatever is left out stays as it is.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Assignment {
    pub side: Option<Side>,
    pub name: Option<Name>,
    pub hidden: Option<bool>,
    /// `Some(None)` hands it to the GM.
    pub player: Option<Option<UserId>>,
}

impl Engine {
    /// Returns those who have come in.
    pub(in crate::engine) fn change_roster(&mut self, chosen: RosterMove) -> Result<Vec<CombatantId>, Refusal> {
        match chosen {
            RosterMove::Recruit(arrivals) => return self.recruit(arrivals),
            RosterMove::Enter(hero) => {
                let (name, id) = (hero.name.clone(), self.fight.admit(*hero)?);
                self.fit_maximum(id);
                return self.fight.rename(id, name).map(|()| vec![id]);
            }
            RosterMove::Stage(encounter) => return self.stage(&encounter),
            RosterMove::Replace(hero) => self.fight.get_mut(hero.id)?.clone_from(&hero),
            RosterMove::Identify { who, sheet, name, rolls_hp } => {
                self.identify(&who, &sheet, rolls_hp)?;
                name.map_or(Ok(()), |name| self.fight.number(&who, &name))?;
            }
            RosterMove::Bind { who, caster } => self.adopt_summoned(caster, &who)?,
            RosterMove::Assign { who, to } => self.assign(&who, &to)?,
            RosterMove::MakeMain(id) => {
                self.fight.get(id)?.player.into_iter().for_each(|player| self.fight.make_main(player, id));
            }
            RosterMove::Welcome => self.welcome()?,
            RosterMove::Remove(who) => {
                who.iter().for_each(|id| self.tell(*id, EventKind::Removed));
                who.iter().for_each(|id| self.fight.dismiss(*id));
                self.pass_empty_turn()?;
            }
            RosterMove::RemoveEntry(name) => {
                self.remove_entry(&name).then_some(()).ok_or(Refusal::Gone)?;
                self.pass_empty_turn()?;
            }
        }
        Ok(Vec::new())
    }

    fn recruit(&mut self, arrivals: Arrivals) -> Result<Vec<CombatantId>, Refusal> {
        let Arrivals { recruit, hp, player, hidden, conjured } = arrivals;
        // Under fog it gets its number once it is seen, which may be at once.
        let fogged = !hidden && self.fight.has_fog() && recruit.side != Side::Party && player.is_none();
        let ids = self.fight.recruit_as(recruit, hidden || fogged)?;
        for combatant in self.fight.each_mut(|c| ids.contains(&c.id)) {
            (combatant.player, combatant.conjured, combatant.fogged) = (player, conjured, fogged);
        }
        match hp {
            StartingHp::Full => {}
            StartingHp::Given(hp) => {
                self.fight.each_mut(|c| ids.contains(&c.id)).for_each(|c| c.health = Health::full(Some(hp)))
            }
            StartingHp::Rolled => ids.iter().try_for_each(|id| self.roll_hit_points(*id))?,
        }
        if ids.len() > 1 {
            self.fight.scene.order.bands.push(ids.clone());
        }
        Ok(ids)
    }

    fn roll_hit_points(&mut self, id: CombatantId) -> Result<(), Refusal> {
        let Some(dice) = self.game().hit_dice(&self.fight.get(id)?.sheet) else { return Ok(()) };
        let hp = dice.roll(&mut self.dice)?.total().clamp(1, MAX_HP.into()) as u32;
        let creature = self.fight.get_mut(id)?;
        (creature.sheet_mut().hp, creature.health) = (Some(hp), Health::full(Some(hp)));
        Ok(())
    }

    fn identify(&mut self, blanks: &[CombatantId], sheet: &Arc<Sheet>, rolls_hp: bool) -> Result<(), Refusal> {
        for &id in blanks {
            let blank = self.fight.get_mut(id)?;
            let taken = blank.health;
            blank.sheet = sheet.clone();
            if rolls_hp {
                self.roll_hit_points(id)?;
            }
            let creature = self.fight.get_mut(id)?;
            // Without a maximum, hit points count down from zero.
            let hp = Health::full(creature.sheet.hp).hp.saturating_add(taken.hp);
            let fallen = if creature.is_hero() { Life::Stable } else { Life::Dead };
            let life = if hp <= 0 && creature.sheet.hp.is_some() { fallen } else { taken.life };
            creature.health = Health { hp, life, ..taken };
        }
        Ok(())
    }

    fn stage(&mut self, encounter: &Fight) -> Result<Vec<CombatantId>, Refusal> {
        if let Some(map) = encounter.map() {
            self.detach();
            self.fight.scene.board.clone_from(&encounter.scene.board);
            self.fight.lay(Some(map.clone()));
        }
        let taken = self.targeting().placed(Viewer::Table).into_iter().map(|(_, space)| space).collect_vec();
        let mut ids = ListMap::new();
        for (kind, batch) in encounter.batches() {
            for monster in &batch {
                let Combatant { name, side, sheet, hidden, fogged, standing, at, .. } = (*monster).clone();
                let fogged = fogged || !hidden && self.fight.has_fog() && side != Side::Party;
                let at = at.filter(|at| taken.iter().all(|space| !space.overlaps(monster.space_at(*at))));
                let fresh = Combatant::new(CombatantId::default(), name, side, sheet);
                let id = self.fight.admit(Combatant { hidden: hidden || fogged, fogged, standing, at, ..fresh })?;
                ids.insert(monster.id, id);
            }
            self.fight.number(&batch.iter().map(|monster| ids[&monster.id]).collect_vec(), &kind)?;
        }
        let renamed = |members: &[CombatantId]| members.iter().filter_map(|id| ids.get(id).copied()).gather();
        for (label, members) in encounter.groups(Viewer::Gm) {
            let members = renamed(&members.iter().map(|c| c.id).collect_vec());
            self.fight.engage(&members, members[0], &mut Default::default())?;
            let named = self.fight.get(members[0])?.group.zip(encounter.scene.group_names.get(&label).cloned());
            self.fight.scene.group_names.extend(named);
        }
        self.fight.scene.order.bands.extend(encounter.scene.order.bands.iter().map(|band| renamed(band)));
        for turn in &encounter.scene.order.turns {
            turn.entry.iter().for_each(|entry| self.place_entry(entry.clone(), turn.value));
        }
        Ok(ids.values().copied().collect())
    }

    fn assign(&mut self, ids: &[CombatantId], to: &Assignment) -> Result<(), Refusal> {
        let fight = &mut self.fight;
        let has_fog = fight.has_fog();
        for combatant in fight.each_mut(|c| ids.contains(&c.id)) {
            let player = to.player.unwrap_or(combatant.player);
            combatant.main &= player == combatant.player;
            (combatant.player, combatant.side) = (player, to.side.unwrap_or(combatant.side));
            combatant.hidden |= to.hidden == Some(true);
            // Under fog, the GM lets it be seen, and it is the party that must see it.
            combatant.fogged = to.hidden.map_or(combatant.fogged, |hidden| !hidden && has_fog && combatant.hidden);
        }
        if let Some(name) = &to.name {
            ids.iter().try_for_each(|id| fight.rename(*id, name.clone()))?;
        }
        if to.hidden == Some(false) && !has_fog { fight.reveal(ids) } else { Ok(()) }
    }

    fn welcome(&mut self) -> Result<(), Refusal> {
        for player in self.fight.all().filter_map(|c| c.player).unique().gather() {
            if !self.fight.all().any(|c| c.main && c.player == Some(player)) {
                let first = self.fight.each_mut(|c| c.player == Some(player) && !c.conjured).next();
                first.into_iter().for_each(|first| first.main = true);
            }
        }
        if self.fight.scene.order.is_running() { self.roll_for_latecomers() } else { Ok(()) }
    }
}
