//! Mêlée groups: who is tussling with whom.

use std::{fmt, str::FromStr};

use itertools::Itertools;
use serde_with::{DeserializeFromStr, SerializeDisplay};
use smallvec::SmallVec;

use super::Fight;
use crate::{
    lists::{Distinct, Lean, ListMap, Sorting},
    model::{Combatant, CombatantId, EventKind, Log, Name, Rank, Refusal, Standing, Viewer, effect::Property},
};

/// A, B … Z, AA, AB …
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, SerializeDisplay, DeserializeFromStr)]
pub struct GroupLabel(u16);

/// Every group, with its name if it has one.
pub type Layout = Vec<(Option<Name>, Vec<CombatantId>)>;

impl Fight {
    /// The groups that a viewer knows of. One in which they see a single member is no group to them.
    pub fn groups(&self, viewer: Viewer) -> ListMap<GroupLabel, Vec<&Combatant>> {
        let mut groups: ListMap<GroupLabel, Vec<&Combatant>> = ListMap::new();
        for (label, member) in self.seen_by(viewer).filter_map(|member| Some((member.group?, member))) {
            groups.get_or_default(label).push(member);
        }
        groups.retain(|_, members| members.len() > 1);
        groups
    }

    /// The others in someone's group.
    pub fn mates(&self, combatant: &Combatant) -> impl Iterator<Item = &Combatant> + use<'_> {
        let Combatant { id, group, .. } = *combatant;
        self.those(move |other| group.is_some() && other.group == group && other.id != id)
    }

    /// The enemies in someone's group who are able to act.
    pub fn threats(&self, combatant: &Combatant) -> impl Iterator<Item = &Combatant> + use<'_> {
        let Combatant { side, group, .. } = *combatant;
        self.those(move |other| group.is_some() && other.group == group && other.side.opposes(side) && other.is_able())
    }

    /// Whether one of its [threats](Fight::threats) is not hidden.
    pub fn is_openly_threatened(&self, combatant: &Combatant) -> bool {
        self.threats(combatant).any(|threat| !threat.hidden)
    }

    /// Its enemies who are in the table's sight and still stand.
    pub fn standing_enemies(&self, combatant: &Combatant) -> impl Iterator<Item = &Combatant> + use<'_> {
        let side = combatant.side;
        self.seen_by(Viewer::Table).filter(move |c| c.side.opposes(side) && c.stands())
    }

    /// A target for each attacker. Each keeps to an opponent in its own group, and the rest go where the fewest are.
    ///
    /// None for one that `reaches` no target.
    pub fn pair_off(
        &self,
        attackers: &[CombatantId],
        targets: &[CombatantId],
        reaches: impl Fn(&Combatant, &Combatant) -> bool,
    ) -> Vec<Option<CombatantId>> {
        let targets = targets.iter().filter_map(|id| self.find(*id)).gather();
        let is_beside = |attacker: &Combatant, at: usize| attacker.shares_a_group_with(targets[at]);
        let is_free = |attacker: &Combatant| !(0..targets.len()).any(|at| is_beside(attacker, at));
        let (mut paired, mut attacks_on) = (vec![None; attackers.len()], vec![0; targets.len()]);
        let present = attackers.iter().enumerate().filter_map(|(place, id)| Some((place, self.find(*id)?)));
        for (place, attacker) in present.in_order_of(|(_, attacker)| is_free(attacker)) {
            let mut choices = (0..targets.len()).in_order_of(|at| (!is_beside(attacker, *at), attacks_on[*at]));
            if let Some(at) = choices.find(|at| reaches(attacker, targets[*at])) {
                attacks_on[at] += 1;
                paired[place] = Some(targets[at].id);
            }
        }
        paired
    }

    /// Moves `movers` into the group of `host`, and returns those who were not there yet.
    pub fn engage(
        &mut self,
        movers: &[CombatantId],
        host: CombatantId,
        news: &mut Log,
    ) -> Result<Vec<CombatantId>, Refusal> {
        self.check_living(movers.iter().chain([&host]))?;
        let current = self.get(host)?.group;
        let is_outside =
            |id: &CombatantId| *id != host && (current.is_none() || self.find(*id).is_some_and(|c| c.group != current));
        let movers: Vec<CombatantId> = movers.iter().copied().filter(is_outside).distinct().gather();
        if movers.is_empty() {
            return Ok(movers);
        }
        self.part(&movers, news)?;
        let group = self.get(host)?.group.unwrap_or_else(|| self.free_label(GroupLabel::FIRST));
        for id in movers.iter().chain([&host]) {
            self.enlist(*id, group, news)?;
        }
        self.relabel();
        let group = self.get(host)?.group.unwrap_or(group);
        if news.keeps() {
            let hosts = self.all().filter(|c| c.group == Some(group) && !movers.contains(&c.id));
            let with = hosts.map(|c| self.who(c)).gather();
            movers.iter().for_each(|id| news.tell(self, *id, EventKind::Engaged { group, with: with.clone() }));
        }
        Ok(movers)
    }

    /// Takes `leavers` out of their groups, and returns those who were in one.
    pub fn disengage(&mut self, leavers: &[CombatantId], news: &mut Log) -> Result<Vec<CombatantId>, Refusal> {
        let grouped = |id: &CombatantId| self.find(*id).is_some_and(|c| c.group.is_some());
        let leavers: Vec<CombatantId> = leavers.iter().copied().filter(grouped).distinct().gather();
        // Someone whose only company is hidden must not learn that they were in a group.
        let seen =
            |id: &&CombatantId| self.find(**id).is_some_and(|c| c.hidden || self.mates(c).any(|mate| !mate.hidden));
        leavers.iter().filter(seen).for_each(|id| news.tell(self, *id, EventKind::Disengaged));
        self.part(&leavers, news)?;
        Ok(leavers)
    }

    /// Whether these are its groups already, under labels that the players may see.
    pub fn is_arranged_as(&self, layout: &Layout) -> bool {
        let (mut labels, mut grouped) = (GroupSizes::default(), 0);
        for (name, members) in layout.iter().filter(|(_, members)| members.len() > 1) {
            let shared = members.iter().map(|id| self.find(*id)?.group).all_equal_value();
            match shared {
                Ok(Some(label)) if name.is_none() && !label.is_secret() && !labels.has_any(label) => labels.add(label),
                _ => return false,
            }
            grouped += members.len();
        }
        grouped == self.those(|c| c.group.is_some()).count()
    }

    /// Replaces every group, and returns those who moved. A group keeps the label that most of its members had.
    pub fn arrange(&mut self, layout: Layout, news: &mut Log) -> Result<Vec<CombatantId>, Refusal> {
        let named = || layout.iter().flat_map(|(_, members)| members);
        self.check_living(named())?;
        if let Some(twice) = named().duplicates().next() {
            return Err(Refusal::TwoGroups(self.get(*twice)?.name.clone()));
        }
        let old: ListMap<CombatantId, GroupLabel> = self.all().filter_map(|c| Some((c.id, c.group?))).collect();
        let layout: Layout = layout.into_iter().filter(|(_, members)| members.len() > 1).gather();

        let mut claims = Vec::new();
        for (index, (_, members)) in layout.iter().enumerate() {
            let is_secret = self.first_label_for(members).is_secret();
            let counts = |id: &&CombatantId| is_secret || self.find(**id).is_some_and(|c| !c.hidden);
            let labels = members.iter().filter(counts).filter_map(|id| old.get(id));
            let shared = labels.filter(|label| label.is_secret() == is_secret).counts();
            claims.extend(shared.into_iter().map(|(label, count)| (std::cmp::Reverse(count), index, *label)));
        }
        let mut labels: Vec<Option<GroupLabel>> = vec![None; layout.len()];
        for (_, index, label) in claims.into_iter().in_order() {
            if labels[index].is_none() && !labels.contains(&Some(label)) {
                labels[index] = Some(label);
            }
        }

        self.each_mut(|c| c.group.is_some()).for_each(|c| c.group = None);
        self.scene.group_names.retain(|label, _| labels.contains(&Some(*label)));
        // Groups that keep a label go first, so that no new group takes it.
        for ((name, members), label) in layout.into_iter().zip(labels).in_order_of(|(_, label)| label.is_none()) {
            let label = label.unwrap_or_else(|| self.free_label(self.first_label_for(&members)));
            self.scene.group_names.extend(name.map(|name| (label, name)));
            members.iter().try_for_each(|id| self.enlist(*id, label, news))?;
        }
        Ok(self.all().filter(|c| c.group != old.get(&c.id).copied()).map(|c| c.id).gather())
    }

    /// The dead leave their groups, and a group of one dissolves.
    pub fn tidy_groups(&mut self) {
        let (mut sizes, mut has_dead_members) = (GroupSizes::default(), false);
        for combatant in self.all() {
            match combatant.group {
                Some(_) if combatant.is_dead() => has_dead_members = true,
                Some(label) => sizes.add(label),
                None => {}
            }
        }
        if has_dead_members || sizes.loners > 0 {
            self.each_mut(|c| c.group.is_some_and(|label| c.is_dead() || !sizes.has_several(label)))
                .for_each(|c| c.group = None);
        }
        self.scene.group_names.retain(|label, _| sizes.has_several(*label));
        self.relabel();
    }

    /// Moves a group between the open and the secret labels as the players come to see it, or cease to.
    fn relabel(&mut self) {
        if self.all().all(|c| !c.hidden && c.group.is_none_or(|label| !label.is_secret())) {
            return;
        }
        let seen = GroupSizes::of(self.seen_by(Viewer::Table));
        let wrong = self.all().filter_map(|c| c.group).filter(|label| label.is_secret() == seen.has_several(*label));
        for old in wrong.distinct().gather() {
            let new = self.free_label(if old.is_secret() { GroupLabel::FIRST } else { GroupLabel::FIRST_SECRET });
            self.each_mut(|c| c.group == Some(old)).for_each(|c| c.group = Some(new));
            let name = self.scene.group_names.remove(&old);
            self.scene.group_names.extend(name.map(|name| (new, name)));
        }
    }

    fn first_label_for(&self, members: &[CombatantId]) -> GroupLabel {
        let seen = members.iter().filter(|id| self.find(**id).is_some_and(|c| !c.hidden));
        if seen.count() > 1 { GroupLabel::FIRST } else { GroupLabel::FIRST_SECRET }
    }

    pub(crate) fn free_label(&self, first: GroupLabel) -> GroupLabel {
        let taken = GroupSizes::of(self.all());
        (first.0..).map(GroupLabel).find(|label| !taken.has_any(*label)).unwrap_or(first)
    }

    /// Someone's group, if the viewer sees anyone else in it.
    pub fn group_seen(&self, combatant: &Combatant, viewer: Viewer) -> Option<GroupLabel> {
        let has_company = || self.mates(combatant).any(|mate| viewer.sees_combatant(mate));
        combatant.group.filter(|_| has_company())
    }

    fn part(&mut self, leavers: &[CombatantId], news: &mut Log) -> Result<(), Refusal> {
        if leavers.iter().all(|id| self.find(*id).is_some_and(|c| c.group.is_none())) {
            return Ok(());
        }
        for id in leavers {
            if self.is_dragged_by(*id, leavers) {
                continue;
            }
            let staying =
                self.threats(self.get(*id)?).map(|threat| threat.id).filter(|threat| !leavers.contains(threat));
            self.provoke(*id, &staying.gather(), news);
        }
        self.each_mut(|c| leavers.contains(&c.id)).for_each(|c| c.group = None);
        self.tidy_groups();
        Ok(())
    }

    /// Each holder, with its captive.
    pub fn grapples(&self) -> impl Iterator<Item = (CombatantId, CombatantId)> {
        self.those(|c| !c.is_dead() && c.is_gripped())
            .flat_map(|captive| captive.grapplers().map(|holder| (holder, captive.id)))
            .stepwise()
    }

    /// Someone, and those whom they would drag along.
    pub fn with_captives(&self, holder: &Combatant) -> SmallVec<[CombatantId; 4]> {
        let captives = self.mates(holder).filter(|c| c.is_gripped() && c.grapplers().contains(&holder.id));
        [holder.id].into_iter().chain(captives.map(|c| c.id)).collect()
    }

    /// Whether someone is the captive of one of these.
    pub fn is_dragged_by(&self, id: CombatantId, movers: &[CombatantId]) -> bool {
        self.find(id).is_some_and(|captive| captive.grapplers().any(|holder| movers.contains(&holder)))
    }

    /// Lets the enemies whose reach someone leaves take an opportunity attack.
    pub fn provoke(&mut self, leaver: CombatantId, enemies: &[CombatantId], news: &mut Log) {
        let is_open = |it: &&Combatant| {
            !it.is(Property::ProvokesNothing) && !it.effect_table().no_opportunity_attacks && it.carrier().is_none()
        };
        let Some(exposed) = self.find(leaver).filter(is_open) else { return };
        let able = enemies.iter().filter_map(|id| self.find(*id)).filter(|enemy| {
            !exposed.clingers().contains(&enemy.id)
                && enemy.carrier().is_none()
                && !enemy.is(Property::CantReact)
                && !enemy.is(Property::NoOpportunityAttacks)
                && !enemy.is(Property::CantAttack)
        });
        let threats = able.map(|enemy| self.who(enemy)).gather();
        if !threats.is_empty() {
            let has_turns = self.has_turns();
            let provoked = &mut self.scene.provoked;
            provoked.retain(|(_, earlier)| *earlier != leaver);
            provoked.extend(threats.iter().filter(|_| has_turns).map(|threat| (threat.id, leaver)));
            provoked.drain(..provoked.len().saturating_sub(super::MAX_COMBATANTS));
            news.tell(self, leaver, EventKind::Provokes(threats));
        }
    }

    fn enlist(&mut self, id: CombatantId, group: GroupLabel, news: &mut Log) -> Result<(), Refusal> {
        let member = self.get_mut(id)?;
        member.group = Some(group);
        if member.standing.rank == Rank::Back {
            member.standing = Standing::default();
            news.tell(self, id, EventKind::Ranked { rank: Rank::Front, because: None });
        }
        Ok(())
    }

    pub fn check_living<'a>(&self, ids: impl IntoIterator<Item = &'a CombatantId>) -> Result<(), Refusal> {
        ids.into_iter().try_for_each(|id| match self.get(*id)? {
            combatant if combatant.is_dead() => Err(Refusal::Dead(combatant.name.clone())),
            _ => Ok(()),
        })
    }
}

/// Which labels have one member, and which more, as sets of bits. There is a bit for each label up to ZZ.
#[derive(Default)]
pub struct GroupSizes {
    any: [u64; 11],
    several: [u64; 11],
    loners: u32,
}

impl GroupSizes {
    fn of<'a>(members: impl Iterator<Item = &'a Combatant>) -> GroupSizes {
        let mut sizes = GroupSizes::default();
        members.filter_map(|c| c.group).for_each(|label| sizes.add(label));
        sizes
    }

    #[inline]
    pub fn add(&mut self, label: GroupLabel) {
        let (word, bit) = GroupSizes::place(label);
        if self.any[word] & bit == 0 {
            self.loners += 1;
        } else if self.several[word] & bit == 0 {
            self.loners -= 1;
        }
        self.several[word] |= self.any[word] & bit;
        self.any[word] |= bit;
    }

    pub fn has_any(&self, label: GroupLabel) -> bool {
        let (word, bit) = GroupSizes::place(label);
        self.any[word] & bit != 0
    }

    fn has_several(&self, label: GroupLabel) -> bool {
        let (word, bit) = GroupSizes::place(label);
        self.several[word] & bit != 0
    }

    fn place(label: GroupLabel) -> (usize, u64) {
        (usize::from(label.0 / 64), 1 << (label.0 % 64))
    }
}

impl GroupLabel {
    pub const FIRST: GroupLabel = GroupLabel(0);
    /// HA. Groups that the players don't know of are lettered from here, so that they leave no gap in A, B, C.
    const FIRST_SECRET: GroupLabel = GroupLabel(8 * 26);

    fn is_secret(self) -> bool {
        self >= GroupLabel::FIRST_SECRET
    }
}

impl fmt::Display for GroupLabel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0 >= 26 {
            GroupLabel(self.0 / 26 - 1).fmt(f)?;
        }
        write!(f, "{}", char::from(b'A' + (self.0 % 26) as u8))
    }
}

impl FromStr for GroupLabel {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match *text.to_ascii_uppercase().as_bytes() {
            [only @ b'A'..=b'Z'] => Ok(GroupLabel(u16::from(only - b'A'))),
            [first @ b'A'..=b'Z', last @ b'A'..=b'Z'] => {
                Ok(GroupLabel(u16::from(first - b'A' + 1) * 26 + u16::from(last - b'A')))
            }
            _ => Err("a group's label is one or two letters"),
        }
    }
}
