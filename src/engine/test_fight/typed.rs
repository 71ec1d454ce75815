//! What the tests of every game share beyond a [`TestFight`]: typed traits and situations, arithmetic, and odds.

pub use super::*;
use crate::{aim::Tally, app::roster::stats::Stats, dice::Seeded};

pub const OTHER_GAMES: [GameId; 4] = [GameId::Dnd35, GameId::Adnd, GameId::Mage, GameId::Marvel];

impl TestFight {
    pub fn game(&self) -> &'static dyn Game {
        game_of(self.fight.scene.rules)
    }

    /// Adds someone, with traits as a user would type them.
    pub fn enter(mut self, name: &str, side: Side, fields: &str, traits: &str) -> TestFight {
        self = self.with(name, 1, side, record(fields));
        self.give(name, traits).unwrap();
        self
    }

    pub fn give(&mut self, name: &str, traits: &str) -> Result<(), Refusal> {
        for item in Traits::split(traits) {
            let checked = self.game().check_trait(item.parse()?)?;
            self.edit(name).sheet_mut().traits.insert(checked);
        }
        // What is stored is the text.
        let traits = &self.get(name).sheet.traits;
        assert_eq!(traits.to_string().parse().as_ref(), Ok(traits));
        Ok(())
    }

    /// Adds someone as `/add` would, with all that the game works out from `stats:`.
    pub fn add(self, name: &str, side: Side, stats: &str) -> TestFight {
        let (sheet, _) = self.typed(Sheet::default(), stats).unwrap();
        self.with(name, 1, side, sheet)
    }

    /// A sheet once `stats:` is laid over it, and what the card would say of that.
    pub fn typed(&self, mut sheet: Sheet, stats: &str) -> Result<(Sheet, String), Refusal> {
        let remarks = Stats { stats: Some(stats.into()), ..Stats::default() }.apply(&mut sheet, self.game())?;
        Ok((sheet, remarks.lines.join(" ")))
    }

    /// As `/attack with:`, where `with` may go on: `Glock; 2 lethal`.
    pub fn strike(
        &mut self,
        by: &str,
        with: &str,
        target: &str,
        situation: &str,
        faces: &[u32],
    ) -> Result<Cast, Refusal> {
        let (with, damage) = with.split_once("; ").map_or((with, None), |(with, damage)| (with, Some(damage)));
        let mut typed = TypedWeapon::default();
        let name = self.game().read_weapon(Some(with).filter(|it| !it.is_empty()), damage, &mut typed)?;
        let attack = AttackMove {
            attackers: self.ids(by),
            targets: self.ids(target),
            with: name.map_or(WeaponChoice::Usual, |name| WeaponChoice::Named(name.parse().unwrap())),
            typed,
            situation: self.game().vocabulary().situation(situation)?,
            ..AttackMove::default()
        };
        self.attempt(faces, |engine| Ok(*engine.play(Move::Attack(Box::new(attack)), AS_GM)?.cast.unwrap()))
    }

    /// As `/check`, in a game that has its own way to ask for one.
    pub fn check(&mut self, who: &str, text: &str, faces: &[u32]) -> Result<Cast, Refusal> {
        let check =
            Move::Check { who: self.ids(who), check: Box::new(self.game().read_check(text)?.unwrap()), dc: None };
        self.attempt(faces, |engine| Ok(*engine.play(check, AS_GM)?.cast.unwrap()))
    }

    /// A copy in which someone has more traits.
    pub fn but(&self, name: &str, traits: &str) -> TestFight {
        let mut arena = self.clone();
        arena.give(name, traits).unwrap();
        arena
    }

    fn situated(&self, caster: &str, action: &str, situation: &str) -> Result<Intent, Refusal> {
        let mut intent = self.intent(caster, action);
        intent.action = self.game().check_spell(Action::clone(&intent.action))?.into();
        Ok(Intent { situation: self.game().vocabulary().situation(situation)?, ..intent })
    }

    pub fn try_cast(
        &mut self,
        caster: &str,
        action: &str,
        targets: &str,
        situation: &str,
        faces: &[u32],
    ) -> Result<Cast, Refusal> {
        let (intent, named) = (self.situated(caster, action, situation)?, self.ids(targets));
        self.attempt(faces, |engine| {
            let mut cast = engine.prepare(AS_GM, Aiming { intent, named: named.clone(), ..Aiming::default() })?;
            engine.complete_cast(&mut cast, &named.into_iter().sorted().collect_vec()).map(|()| cast)
        })
    }

    /// Resolves one result on a map, with dice to spare.
    pub fn on_map(&self, caster: &str, action: &str, target: &str, sightline: Sightline) -> Result<String, Refusal> {
        let (actor, mut dice) = (self.fight.named(caster), Dice::new(Seeded::new(1)));
        let (action, values) = self.intent(caster, action).work_out(self.game(), actor, &mut dice)?;
        let adjustments = &Adjustments { sightline: Some(sightline), ..Adjustments::default() };
        let attempt = Attempt {
            fight: &self.fight,
            action: &action,
            values: &values,
            actor,
            target: self.get(target),
            shared: None,
            adjustments,
        };
        Ok(text(&self.game().resolve(&attempt, &mut dice)?))
    }

    /// A spell's card in one line, at a caster level: range, area, count, what is rolled, and what it does.
    pub fn listing(&self, name: &str, level: u32) -> String {
        let intent = Intent { level: Some(level), ..self.intent("", name) };
        let (action, values) = intent.work_out(self.game(), None, &mut Dice::new(Seeded::new(1))).unwrap();
        let area = action.area.as_ref().map(|area| format!("{} {}", area.size, area.shape));
        let parts = [
            self.game().describe_level(&action),
            action.range.as_ref().map(|range| format!("at {range}")),
            area,
            action.is_aimed().then(|| format!("×{}", action.most_targets(action.area.as_ref().map(Tally::of)))),
            action.darts.as_ref().map(|darts| format!("{darts} darts")),
            action.rounds.map(|rounds| format!("{rounds} rounds")),
        ];
        let rolls = self.game().describe(&action, &values, false);
        parts.into_iter().flatten().chain(rolls).chain(crate::view::wording::spell::effects(&action)).join("; ")
    }

    /// The forecast, once it has been checked against many casts with fair dice.
    #[track_caller]
    pub fn odds(&self, caster: &str, action: &str, target: &str, situation: &str) -> TargetOdds {
        const CASTS: u32 = 3000;
        let (mut engine, id) = (Engine::new(self.fight.clone(), Dice::new(Seeded::new(7))), self.id(target));
        let aimed = engine.aimed(self.situated(caster, action, situation).unwrap()).unwrap();
        let target_odds = engine.targeting().target_choices(&aimed, Viewer::Gm, true).odds_by_target[&id];
        let cast = |_| {
            let mut cast = aimed.clone();
            engine.fight = self.fight.clone();
            engine.complete_cast(&mut cast, &[id]).unwrap();
            let outcome = outcomes(&cast).remove(0);
            let fails = matches!(outcome.verdict, Verdict::Failed | Verdict::Hit | Verdict::Touched);
            let damage = if outcome.kills { self.hp(target) } else { outcome.damage.unwrap_or(0) };
            [fails.into(), (engine.fight.get(id).unwrap().health.life != Life::Up).into(), damage.into()]
        };
        let samples: Vec<[f64; 3]> = (0..CASTS).map(cast).collect();
        for (at, foretold) in
            [target_odds.fails, target_odds.drops.unwrap(), target_odds.damage].into_iter().enumerate()
        {
            let mean = samples.iter().map(|sample| sample[at]).sum::<f64>() / f64::from(CASTS);
            let variance = samples.iter().map(|sample| (sample[at] - mean).powi(2)).sum::<f64>() / f64::from(CASTS);
            let slack = 4.0 * (variance / f64::from(CASTS)).sqrt() + 0.002;
            assert!((mean - foretold).abs() <= slack, "{action}: {target_odds:?}, but figure {at} averages {mean}");
        }
        target_odds
    }
}

fn text(outcome: &Outcome) -> String {
    outcome.working.iter().map(|figure| &figure.0).join(" ")
}

/// Each target's arithmetic, as the GM sees it.
pub fn workings(cast: &Cast) -> Vec<String> {
    outcomes(cast).iter().map(text).collect()
}

/// The first target's arithmetic, without the target's secrets.
pub fn public(cast: &Cast) -> String {
    outcomes(cast)[0].working.iter().filter(|figure| figure.1 != Secret::Target).map(|figure| &figure.0).join(" ")
}

#[track_caller]
pub fn near(got: f64, wanted: f64) {
    assert!((got - wanted).abs() < 1e-9, "{got} is not {wanted}");
}

#[track_caller]
pub fn refused<T: std::fmt::Debug>(result: Result<T, Refusal>, cause: &str) {
    let told = result.unwrap_err().to_string();
    assert!(told.contains(cause), "{told}");
}

#[test]
fn every_listed_spell_is_one_that_a_user_could_define() {
    for rules in OTHER_GAMES {
        let arena = TestFight::under(rules);
        for (name, action) in game_of(rules).book().spells().iter() {
            assert_eq!(game_of(rules).check_spell(action.clone()).as_ref(), Ok(action), "{name}");
            assert!([1, 20, 99].iter().all(|level| !arena.listing(name, *level).is_empty()), "{name}");
        }
    }
    for (name, action) in EDITIONS.into_iter().flat_map(|rules| game_of(rules).book().spells().iter()) {
        assert_eq!(game_of(GameId::Dnd5e).check_spell(action.clone()).as_ref(), Ok(action), "{name}");
    }
}

#[test]
fn every_monsters_traits_and_tags_are_its_games() {
    for game in EDITIONS.map(game_of) {
        for (name, sheet) in game.book().monsters().iter() {
            assert!(sheet.traits.iter().all(|own| game.check_trait(own.clone()).as_ref() == Ok(own)), "{name}");
            assert!(
                sheet.actions.iter().all(|action| game.check_spell(Action::clone(action)).as_ref() == Ok(action)),
                "{name}"
            );
        }
    }
}

#[test]
fn every_suggestion_is_accepted() {
    for rules in OTHER_GAMES.into_iter().chain(EDITIONS) {
        let (words, mut arena) = (game_of(rules).vocabulary(), TestFight::under(rules).foes("Orc", ""));
        for typed in
            words.stats.iter().map(ToString::to_string).chain(words.features().map(|feature| feature.to_string()))
        {
            assert_eq!(arena.give("Orc", &typed), Ok(()), "{rules}: {typed}");
        }
        let situations = words.situation(&words.situations.join(",")).unwrap();
        assert_eq!(situations.iter().filter(|it| !matches!(it, Situation::Unknown(_))).count(), words.situations.len());
        for tag in words.all_tags() {
            let action = Action { name: "Hex".into(), tags: vec![tag.into()], ..Action::default() };
            let read = words.spell(action).unwrap().tags.remove(0);
            assert!(!matches!(read, Tag::Unknown(_)), "{rules}: {tag}");
            assert_eq!(Tag::from(&*read.to_string()), read);
        }
    }
}

#[test]
fn one_games_words_are_refused_in_another() {
    let mut arena = TestFight::new().foes("Orc", "");
    for typed in ["gnosis 3", "sr 18", "improved evasion", "other dimension", "thac0 14", "resist fire 10"] {
        refused(arena.give("Orc", typed), "D&D 5e");
    }
    for rules in OTHER_GAMES {
        let (words, mut arena) = (game_of(rules).vocabulary(), TestFight::under(rules).foes("Orc", ""));
        refused(arena.give("Orc", "slots 4/3"), words.title);
        // In AD&D, a resistance with no number halves.
        if rules != GameId::Adnd {
            refused(arena.give("Orc", "resist fire"), "resist fire 10");
        }
        refused(words.situation("advantage"), words.title);
        refused(words.situation("bonus 99999999999"), "too large");
        refused(words.read_save("dex"), words.title);
        refused(words.read_saves("luck +1"), words.title);
        let action = game_of(rules).book().spells().iter().next().unwrap().1.clone();
        refused(
            arena.attempt(&[], |engine| {
                engine.aimed(Intent { action: action.into(), slot: Some(9), ..Intent::default() })
            }),
            "slot",
        );
    }
}
