//! Odds take far longer to work out than a blow takes to roll, so each is kept for as long as its case looks the same.

pub(super) mod fingerprints;
pub(super) mod knowledge;
pub(super) mod worth;

use std::{borrow::Cow, sync::Arc};

use foldhash::HashMap;

use self::worth::{LEAST_WORTH, Use, Worth};
use super::{
    repertoire::{Ability, Answers, Kind, Repertoire},
    surroundings::{Seen, Surroundings},
};
use crate::{
    engine::{AttackMove, Authority, CastValues, Sightline, Targeting},
    games::game_of,
    model::{AttackKind, Combatant, Fight, Sheet, Speed, effect::Property},
};

/// On a map the cases could grow for as long as the runs go on.
const MOST_CASES: usize = 16_000;

/// One set serves any number of runs of one fight.
#[derive(Default)]
pub struct Estimates {
    /// By the address of a sheet.
    sheets: HashMap<usize, OfSheet>,
    repertoires: HashMap<u64, Arc<Repertoire>>,
    answers: HashMap<u64, Answers>,
    known_sheets: HashMap<u64, Arc<Sheet>>,
    cases: HashMap<u64, Case>,
    /// For each case.
    known: Vec<OfCase>,
    has_bystanders: Option<bool>,
}

struct OfSheet {
    /// Kept so that no other sheet can come to have its address.
    _sheet: Arc<Sheet>,
    threat: f64,
    knows_a_counter: bool,
    speed: Speed,
    /// The names of the abilities that have been met, in the order of their numbers.
    abilities: Vec<String>,
}

struct OfCase {
    /// By the number of the ability.
    prospects: Vec<Option<Option<Prospect>>>,
    sightline: Option<Sightline>,
}

/// An actor and a target, as far as any odds depend on them.
#[derive(Clone, Copy)]
pub struct Case(usize);

/// What comes of using an ability on one target.
#[derive(Debug, Clone, Copy)]
pub struct Prospect {
    pub worth: Worth,
    pub is_melee: bool,
    /// The target's, as far as the actor knows.
    pub hp: i32,
}

impl Estimates {
    pub(super) fn threat(&mut self, fight: &Fight, it: &Combatant) -> f64 {
        self.of_sheet(fight, it).threat
    }

    pub(super) fn knows_a_counter(&mut self, fight: &Fight, it: &Combatant) -> bool {
        self.of_sheet(fight, it).knows_a_counter
    }

    pub(super) fn speed(&mut self, fight: &Fight, it: &Combatant) -> Speed {
        self.of_sheet(fight, it).speed
    }

    pub(super) fn repertoire(&mut self, fight: &Fight, it: &Combatant) -> Arc<Repertoire> {
        let fingerprint = fingerprints::of_owner(it);
        if let Some(known) = self.repertoires.get(&fingerprint) {
            return known.clone();
        }
        let repertoire = Arc::new(Repertoire::of(fight, it, &mut self.of_sheet(fight, it).abilities));
        self.repertoires.insert(fingerprint, repertoire.clone());
        repertoire
    }

    pub(super) fn answers(&mut self, fight: &Fight, it: &Combatant) -> Answers {
        if !it.may_offer() {
            return Answers::default();
        }
        let fingerprint = fingerprints::of_owner(it);
        if let Some(known) = self.answers.get(&fingerprint) {
            return *known;
        }
        // The fingerprint holds the sheet's address, so the sheet must be kept.
        self.of_sheet(fight, it);
        *self.answers.entry(fingerprint).or_insert(Answers::of(it))
    }

    /// A target as an actor takes it to be. Allies know all about each other.
    pub(super) fn as_known<'a>(
        &mut self,
        fight: &Fight,
        actor: &Combatant,
        target: &'a Combatant,
    ) -> Cow<'a, Combatant> {
        if actor.side == target.side {
            return Cow::Borrowed(target);
        }
        // The fingerprint holds the sheets' addresses, so the sheets must be kept.
        for it in [actor, target] {
            self.of_sheet(fight, it);
        }
        let known = self.known_sheets.entry(fingerprints::of_known_sheet(fight, actor, target));
        let sheet = known.or_insert_with(|| Arc::new(knowledge::sheet(fight, actor, target))).clone();
        let is_guessed = knowledge::must_guess(fight, actor, target);
        let health = if is_guessed { knowledge::guessed_health(target, &sheet) } else { target.health };
        Cow::Owned(Combatant { sheet, health, ..target.clone() })
    }

    /// Whether any of an actor's weapons would harm a target, were it in reach.
    pub(super) fn could_harm(&mut self, fight: &Fight, actor: &Combatant, target: &Combatant) -> bool {
        let (target, values) = (&*self.as_known(fight, actor, target), &CastValues::default());
        let blow = Use { fight, actor, target, threat: 0.0, values, sightline: None };
        actor.sheet.weapons().any(|weapon| blow.harm(weapon).harm > LEAST_WORTH)
    }

    /// Whether anyone could ever answer a move that they have no part in.
    pub(super) fn has_bystanders(&mut self, fight: &Fight) -> bool {
        *self.has_bystanders.get_or_insert_with(|| {
            let rested = |c: &Combatant| Combatant::new(c.id, c.name.clone(), c.side, c.true_sheet().clone());
            let mut all = fight.all().map(|c| Combatant { game: c.game, ..rested(c) });
            all.any(|c| Answers::of(&c).of_others || Targeting { fight }.knows_a_counter(&c))
        })
    }

    /// Called before a turn or a move. In most games no prospect on a map outlasts one, as any square may bear on it.
    pub(super) fn forget_squares(&mut self, fight: &Fight) {
        let can_keep = || game_of(fight.scene.rules).odds_go_by_sightline_alone() && self.known.len() < MOST_CASES;
        if fight.has_map() && !can_keep() {
            self.cases.clear();
            self.known.clear();
        }
    }

    pub(super) fn case(&mut self, surroundings: &Surroundings, seen: &Seen) -> Case {
        let Surroundings { fight, actor, .. } = *surroundings;
        let sightline = if fight.has_map() { Targeting { fight }.sightline(actor, seen.it) } else { None };
        *self.cases.entry(fingerprints::of_case(surroundings, seen, sightline)).or_insert_with(|| {
            self.known.push(OfCase { prospects: Vec::new(), sightline });
            Case(self.known.len() - 1)
        })
    }

    /// None if the ability can't be used on that target.
    #[inline]
    pub(super) fn prospect(
        &mut self,
        surroundings: &Surroundings,
        ability: &Ability,
        seen: &Seen,
        case: Case,
    ) -> Option<Prospect> {
        match self.known[case.0].prospects.get(ability.number) {
            Some(Some(known)) => *known,
            _ => self.learn(surroundings, ability, seen.it, case),
        }
    }

    #[cold]
    fn learn(
        &mut self,
        surroundings: &Surroundings,
        ability: &Ability,
        target: &Combatant,
        case: Case,
    ) -> Option<Prospect> {
        let Surroundings { fight, actor, .. } = *surroundings;
        let as_known = self.as_known(fight, actor, target);
        let threat = self.threat(fight, &as_known);
        let OfCase { prospects: ref mut known, sightline } = self.known[case.0];
        let on_target = Use { fight, actor, target: &as_known, threat, values: &CastValues::default(), sightline };
        let prospect = work_out(on_target, ability, target);
        known.resize(known.len().max(ability.number + 1), None);
        known[ability.number] = Some(prospect);
        prospect
    }

    fn of_sheet(&mut self, fight: &Fight, it: &Combatant) -> &mut OfSheet {
        let new = || OfSheet {
            _sheet: it.sheet.clone(),
            threat: worth::threat(fight, it),
            knows_a_counter: Targeting { fight }.knows_a_counter(it),
            speed: Speed::of(&it.sheet, game_of(fight.scene.rules).usual_speed()),
            abilities: Vec::new(),
        };
        self.sheets.entry(Arc::as_ptr(&it.sheet).addr()).or_insert_with(new)
    }
}

/// What is legal goes by the real target, and what it is worth by the one that the actor knows.
fn work_out(on_target: Use, ability: &Ability, target: &Combatant) -> Option<Prospect> {
    let (targeting, actor, hp) = (Targeting { fight: on_target.fight }, on_target.actor, on_target.target.health.hp);
    match &ability.kind {
        Kind::Attacks(attack) => {
            let attack = AttackMove { targets: vec![target.id], ..attack.clone() };
            let blows = attack.singles(targeting, Authority::default()).ok()?;
            let weapons = || blows.iter().map(|blow| &blow.weapon);
            if !targeting.can_strike(actor, target, weapons()) {
                return None;
            }
            let worth = on_target.routine(weapons().map(Arc::as_ref));
            let is_melee = weapons().any(|weapon| weapon.attack == Some(AttackKind::Melee));
            Some(Prospect { worth, is_melee, hp })
        }
        Kind::Aimed(aimed) => {
            let action = &aimed.action;
            // Nearly all that picks its target without an attack roll must see it.
            let needs_sight = aimed.is_hostile && action.attack.is_none() && action.area.is_none();
            if needs_sight && !actor.sees(target) || !targeting.can_target(action, Some(actor), target) {
                return None;
            }
            targeting.check_attempt(action, &aimed.values, actor, target).ok()?;
            let is_apart = !on_target.fight.has_map() && actor.id != target.id && !actor.shares_a_group_with(target);
            if aimed.is_a_touch() && is_apart && actor.is(Property::CantMove) {
                return None;
            }
            let on_target = Use { values: &aimed.values, ..on_target };
            let worth = if aimed.is_hostile { on_target.harm(action) } else { on_target.help(action) };
            // A spiritual weapon strikes in mêlée, but its caster stays where it is.
            Some(Prospect { worth, is_melee: action.attack == Some(AttackKind::Melee) && action.reach.is_some(), hp })
        }
        Kind::Switch(..) | Kind::AnotherAction(_) => None,
    }
}
