//! A fight that tests set up and play by name. Each move is given its dice, and must use every one.

mod coverage;
mod scenes;
pub mod typed;

use std::sync::{Arc, Mutex};

pub use itertools::Itertools;

pub use super::*;
use crate::dice::{Roller, Scripted};
pub use crate::{
    data::GameId,
    games::*,
    grid::Cover,
    model::{Action, Sheet, *},
};

pub const GM: UserId = UserId(1);
pub const AS_GM: Authority = Authority { user: GM, overrules: true };
pub const PLAYER: UserId = UserId(2);
pub const EDITIONS: [GameId; 2] = [GameId::Dnd5e, GameId::Dnd2024];

#[derive(Clone)]
pub struct TestFight {
    pub fight: Fight,
    /// From the latest move.
    pub events: Vec<Event>,
    pub triggered: Vec<Cast>,
}

struct Shared(Arc<Mutex<Scripted>>);

impl Roller for Shared {
    fn die(&mut self, sides: u32) -> u32 {
        self.0.lock().unwrap().die(sides)
    }
}

/// Reads a sheet or a spell from the inside of a TOML inline table.
pub fn record<T: serde::de::DeserializeOwned>(fields: &str) -> T {
    let table: std::collections::BTreeMap<String, T> = toml::from_str(&format!("it = {{ {fields} }}")).unwrap();
    table.into_values().next().unwrap()
}

impl TestFight {
    pub fn new() -> TestFight {
        TestFight::under(GameId::Dnd5e)
    }

    pub fn under(rules: GameId) -> TestFight {
        let scene = Scene { rules, gms: vec![GM], ..Scene::default() };
        let fight = Fight::new(FightId(1), scene, Ledger::default(), Vec::new());
        TestFight { fight, events: Vec::new(), triggered: Vec::new() }
    }

    pub fn heroes(self, names: &str, sheet: &str) -> TestFight {
        names.split(", ").fold(self, |arena, name| arena.with(name, 1, Side::Party, record(sheet)))
    }

    pub fn foes(self, names: &str, sheet: &str) -> TestFight {
        names.split(", ").fold(self, |arena, name| arena.with(name, 1, Side::Foes, record(sheet)))
    }

    /// Foes from the edition's own tables.
    pub fn monsters(self, count: usize, name: &str) -> TestFight {
        let sheet = game_of(self.fight.scene.rules).book().monsters().get(name).unwrap().1.clone();
        self.with(name, count, Side::Foes, sheet)
    }

    pub fn with(mut self, name: &str, count: usize, side: Side, sheet: Sheet) -> TestFight {
        let recruit = Recruit { name: name.parse().unwrap(), count, side, sheet: Arc::new(sheet) };
        for id in self.fight.recruit(recruit).unwrap() {
            self.fight.get_mut(id).unwrap().player = (side == Side::Party).then_some(PLAYER);
        }
        self
    }

    pub fn grouped(mut self, layout: &str) -> TestFight {
        let layout = NameResolver::new(&self.fight, GM).layout(layout).unwrap();
        self.fight.arrange(layout, &mut Log::default()).unwrap();
        self
    }

    /// Starts round 1, with turns in the order named.
    pub fn ordered(mut self, names: &str) -> TestFight {
        for (id, value) in self.ids(names).into_iter().zip(self.initiatives(20)) {
            self.play(&[], |engine| engine.place(&[id], Some(value), false));
        }
        self.play(&[], Engine::start_initiative);
        self
    }

    /// The best first, which in some games is the lowest.
    fn initiatives(&self, below: i32) -> impl Iterator<Item = i32> + use<> {
        (1..below).sorted_by_key(|value| std::cmp::Reverse(self.game().priority(*value, None)))
    }

    pub fn ids(&self, names: &str) -> Vec<CombatantId> {
        if names.is_empty() { Vec::new() } else { NameResolver::new(&self.fight, GM).sequence(names).unwrap() }
    }

    pub fn id(&self, name: &str) -> CombatantId {
        self.fight.named(name).unwrap().id
    }

    pub fn names(&self, ids: &[CombatantId]) -> String {
        ids.iter().map(|id| &self.fight.get(*id).unwrap().name).join(", ")
    }

    pub fn get(&self, name: &str) -> &Combatant {
        self.fight.named(name).unwrap()
    }

    pub fn edit(&mut self, name: &str) -> &mut Combatant {
        self.fight.get_mut(self.id(name)).unwrap()
    }

    pub fn hp(&self, name: &str) -> u32 {
        self.get(name).health.current()
    }

    pub fn life(&self, name: &str) -> Life {
        self.get(name).health.life
    }

    pub fn conditions(&self, name: &str) -> String {
        self.get(name).conditions.iter().map(|active| &active.condition).join(", ")
    }

    pub fn uses_left(&self, name: &str, feature: &str) -> u32 {
        self.get(name).counter(FeatureId::of(feature)).unwrap().left
    }

    pub fn concentrates(&self, name: &str) -> bool {
        self.get(name).concentration.is_some()
    }

    /// `A: Alice, Orc; B: …`
    pub fn groups(&self) -> String {
        let groups = self.fight.groups(Viewer::Gm);
        groups.iter().map(|(label, all)| format!("{label}: {}", all.iter().map(|c| &c.name).join(", "))).join("; ")
    }

    /// The round, and whose turn it is.
    pub fn turn(&self) -> (u32, String) {
        (self.fight.scene.order.round, self.fight.acting(Viewer::Gm).iter().map(|c| &c.name).join(", "))
    }

    pub fn told(&self, test: impl Fn(&EventKind) -> bool) -> bool {
        self.events.iter().any(|event| test(&event.what))
    }

    /// Makes a move as the front door does: a refusal changes nothing.
    pub fn attempt<T>(
        &mut self,
        faces: &[u32],
        act: impl FnOnce(&mut Engine) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        let script = Arc::new(Mutex::new(Scripted::new(faces.iter().copied())));
        let mut engine = Engine::new(self.fight.clone(), Dice::new(Shared(script.clone())));
        let result = act(&mut engine)?;
        engine.settle_fully()?;
        assert_eq!(script.lock().unwrap().left(), 0, "dice were left over");
        *self = TestFight { fight: engine.fight, events: engine.events.to_vec(), triggered: engine.triggered };
        Ok(result)
    }

    pub fn play<T>(&mut self, faces: &[u32], act: impl FnOnce(&mut Engine) -> Result<T, Refusal>) -> T {
        self.attempt(faces, act).unwrap()
    }

    /// `spell` is the caster's own action, a spell of the edition, or a record written out. A trap has no caster.
    pub fn intent(&self, caster: &str, action: &str) -> Intent {
        let caster = self.fight.named(caster);
        let own = caster.and_then(|caster| caster.sheet.action(action)).map(AsRef::as_ref);
        let listed = own.or_else(|| Some(game_of(self.fight.scene.rules).book().spells().get(action)?.1));
        let action = listed.cloned().unwrap_or_else(|| record(action));
        Intent { action: action.into(), caster: caster.map(|caster| caster.id), ..Intent::default() }
    }

    pub fn aim(&mut self, intent: Intent, faces: &[u32]) -> Cast {
        self.play(faces, |engine| engine.aimed(intent))
    }

    pub fn target_choices(&mut self, cast: &Cast, viewer: Viewer) -> TargetChoices {
        self.play(&[], |engine| Ok(engine.targeting().target_choices(cast, viewer, true)))
    }

    pub fn release(&mut self, intent: Intent, targets: &str, faces: &[u32]) -> Cast {
        let targets = self.ids(targets);
        self.play(faces, |engine| engine.cast_at(intent, &targets))
    }

    /// Shared damage is rolled first, then each target's save.
    pub fn cast(&mut self, caster: &str, action: &str, targets: &str, faces: &[u32]) -> Cast {
        self.release(self.intent(caster, action), targets, faces)
    }

    /// One swing at each target named.
    pub fn try_attack(&mut self, by: &str, weapon: &str, targets: &str, faces: &[u32]) -> Result<Cast, Refusal> {
        let (attacker, weapon) = (self.id(by), self.intent(by, weapon).action);
        let singles = self.ids(targets).into_iter().map(|target| SingleAttack::new(attacker, target, weapon.clone()));
        self.attempt(faces, |engine| engine.attack(GM, singles.collect(), Vec::new()).map(|cast| *cast))
    }

    pub fn attack(&mut self, by: &str, weapon: &str, targets: &str, faces: &[u32]) -> Cast {
        self.try_attack(by, weapon, targets, faces).unwrap()
    }

    pub fn change(&mut self, who: &str, change: &str, faces: &[u32]) {
        let ids = self.ids(who);
        self.play(faces, |engine| engine.change_hp(&ids, &change.parse()?));
    }

    pub fn give_condition(&mut self, who: &str, condition: &str) {
        let id = self.id(who);
        self.play(&[], |engine| engine.give_condition(id, ActiveCondition::new(condition.parse()?, Cause::Direct)));
    }

    pub fn join(&mut self, who: &str, with: &str, faces: &[u32]) {
        let (movers, host) = (self.ids(who), self.id(with));
        self.play(faces, |engine| {
            let movers = engine.fight.engage(&movers, host, &mut engine.events)?;
            engine.moved(&movers)
        });
    }

    pub fn rank(&mut self, who: &str, rank: Rank, because: Option<BackRankReason>) -> Result<(), Refusal> {
        let id = self.id(who);
        self.attempt(&[], |engine| engine.fight.set_rank(&[id], rank, because, false, &mut engine.events))
    }

    pub fn remove(&mut self, who: &str) {
        let id = self.id(who);
        self.play(&[], |engine| {
            engine.fight.dismiss(id);
            engine.pass_empty_turn()
        });
    }

    pub fn next(&mut self, faces: &[u32]) {
        self.play(faces, Engine::next_turn);
    }

    /// Goes through the stored form, as a button pressed after a restart does.
    pub fn amend(&mut self, cast: &mut Cast, at: usize, amendment: Amendment, faces: &[u32]) {
        *cast = serde_json::from_str(&serde_json::to_string(cast).unwrap()).unwrap();
        self.play(faces, |engine| engine.amend(cast, at, amendment));
    }
}

impl Engine {
    pub(crate) fn aimed(&mut self, intent: Intent) -> Result<Cast, Refusal> {
        self.preview(AS_GM, Aiming { intent, ..Aiming::default() })
    }

    pub(crate) fn cast_at(&mut self, intent: Intent, targets: &[CombatantId]) -> Result<Cast, Refusal> {
        let mut cast = self.aimed(intent)?;
        self.complete_cast(&mut cast, targets)?;
        Ok(cast)
    }
}

pub fn reaction(feature: &str) -> Amendment {
    Amendment::React { by: None, with: FeatureId::of(feature).into() }
}

pub fn outcomes(cast: &Cast) -> Vec<Outcome> {
    cast.resolution().unwrap().results.iter().filter_map(|result| result.outcome.clone()).collect()
}

pub fn verdicts(cast: &Cast) -> Vec<Verdict> {
    outcomes(cast).iter().map(|outcome| outcome.verdict).collect()
}

pub fn damages(cast: &Cast) -> Vec<u32> {
    outcomes(cast).iter().map(|outcome| outcome.damage.unwrap_or(0)).collect()
}

pub fn dying(passed: u8, failed: u8) -> Life {
    Life::Dying { passed, failed }
}
