//! Plays the scenes in `tests/rules`, whose README has their wording.

use std::{
    fs,
    sync::{Arc, Mutex},
};

use super::*;
use crate::{
    app::roster::stats::{HeroOptions, Stats},
    dice::Roller,
    model::effect::FeatureUse,
    view::{Perspective, cards::casts::result, plain},
};

type Outcome<T = ()> = Result<T, String>;

/// Dice that show what the scene has said.
#[derive(Clone, Default)]
struct Loaded(Arc<Mutex<(Vec<u32>, Option<u32>)>>);

impl Roller for Loaded {
    fn die(&mut self, sides: u32) -> u32 {
        let (d20s, others) = &mut *self.0.lock().unwrap();
        match d20s.len() {
            _ if sides != 20 => others.unwrap_or(sides).min(sides),
            0 => 10,
            1 => d20s[0],
            _ => d20s.remove(0),
        }
    }
}

struct Stage {
    arena: TestFight,
    dice: Loaded,
    /// The latest cast, and the GM's card for the latest line.
    cast: Option<Cast>,
    card: String,
}

fn ensure(holds: bool, got: impl std::fmt::Debug) -> Outcome {
    if holds { Ok(()) } else { Err(format!("got {got:?}")) }
}

fn parsed<T: std::str::FromStr>(text: &str) -> Outcome<T> {
    text.trim().parse().map_err(|_| format!("can't read “{text}”"))
}

/// Cuts what follows a word off the end of a text.
fn tail<'t>(text: &mut &'t str, word: &str) -> Option<&'t str> {
    let (rest, tail) = text.rsplit_once(&format!(" {word} "))?;
    *text = rest;
    Some(tail)
}

impl Stage {
    fn new(game: GameId) -> Stage {
        let mut arena = TestFight::under(game);
        arena.fight.scene.settings.foe_stats = FoeStats::Open;
        Stage { arena, dice: Loaded::default(), cast: None, card: String::new() }
    }

    fn line(&mut self, line: &str) -> Outcome {
        let (word, rest) = line.split_once(' ').unwrap_or((line, ""));
        let (name, details) = rest.split_once(": ").unwrap_or((rest.trim_end_matches(':'), ""));
        let (first, after) = rest.split_once(' ').unwrap_or((rest, ""));
        match word {
            "?" if first == "card" => {
                let (verb, text) = after.split_once(' ').ok_or("has what?")?;
                ensure(self.card.to_lowercase().contains(&text.to_lowercase()) == (verb == "has"), &self.card)
            }
            "?" => self.check(first, after),
            "!" => match self.line(rest) {
                Err(why) if why.starts_with("refused") => Ok(()),
                other => Err(format!("not refused: {other:?}")),
            },
            "hero" => self.hero(name, details),
            "level" => {
                *self = Stage::new(self.arena.fight.scene.rules);
                self.hero("Hero", &format!("class {name}; abilities 14 14 14 14 14 14"))?;
                let faults =
                    details.split("; ").filter_map(|item| Some(format!("{item}: {}", self.check("Hero", item).err()?)));
                Some(faults.collect_vec().join("; ")).filter(|faults| !faults.is_empty()).map_or(Ok(()), Err)
            }
            "ally" | "foe" => {
                let table: std::collections::BTreeMap<String, Sheet> =
                    toml::from_str(&format!("it = {{ {details} }}")).map_err(|why| why.to_string())?;
                self.enter(name, if word == "ally" { Side::Party } else { Side::Foes }, table["it"].clone())
            }
            "monster" => self.enter(
                name,
                Side::Foes,
                self.arena.game().book().monsters().get(details).ok_or("no such monster")?.1.clone(),
            ),
            "d20" => rest.split(' ').map(parsed).try_collect().map(|faces| self.dice.0.lock().unwrap().0 = faces),
            "dice" => {
                self.dice.0.lock().unwrap().1 = rest.parse().ok();
                Ok(())
            }
            "order" => {
                for (id, value) in self.ids(rest)?.into_iter().zip(self.arena.initiatives(30)) {
                    self.play(Move::Initiative(InitiativeMove::Place {
                        who: vec![id],
                        value: Some(value),
                        fixed: false,
                    }))?;
                }
                self.play(Move::Initiative(InitiativeMove::Start))
            }
            "group" => self.play(Move::Regroup(
                NameResolver::new(&self.arena.fight, GM).layout(rest).map_err(|why| why.to_string())?,
            )),
            "next" => self.play(Move::EndTurn),
            "rest" => self.play(Move::Rest {
                who: self.arena.fight.ids(),
                long: first == "long",
                hit_dice: after.parse().ok().or(Some(0)),
            }),
            "hp" => self.play(Move::ChangeHp { who: self.ids(first)?, change: parsed(after)? }),
            "give" => self.play(Move::AddCondition {
                who: self.ids(first)?,
                condition: parsed(after)?,
                rounds: None,
                repeat: None,
            }),
            "take" => self.play(Move::RemoveCondition { who: self.ids(first)?, condition: Some(parsed(after)?) }),
            _ => self.act(self.ids(word)?[0], first, after),
        }
    }

    fn ids(&self, names: &str) -> Outcome<Vec<CombatantId>> {
        NameResolver::new(&self.arena.fight, GM).with_dead().sequence(names).map_err(|why| why.to_string())
    }

    fn enter(&mut self, name: &str, side: Side, sheet: Sheet) -> Outcome {
        self.arena = self.arena.clone().with(name, 1, side, sheet);
        Ok(())
    }

    fn hero(&mut self, name: &str, details: &str) -> Outcome {
        let option = |name: &str| {
            details.split(';').find_map(|item| Some(item.trim().strip_prefix(name)?.strip_prefix(' ')?.to_owned()))
        };
        let number = |name| option(name).and_then(|number| number.parse::<i32>().ok());
        let hero = HeroOptions {
            class: option("class"),
            species: option("species"),
            abilities: option("abilities"),
            skills: option("skills"),
            gear: option("gear"),
        };
        let stats = Stats {
            hero,
            traits: option("traits"),
            saves: option("saves"),
            hp: number("hp").map(i32::unsigned_abs),
            ac: number("ac"),
            dc: number("dc"),
            ..Stats::default()
        };
        let mut sheet = Sheet::default();
        let remarks = stats.apply(&mut sheet, self.arena.game()).map_err(|why| format!("refused: {why}"))?;
        ensure(!remarks.lines.iter().any(|line| line.contains("no effect")), &remarks.lines)?;
        self.enter(name, Side::Party, sheet)
    }

    fn act(&mut self, id: CombatantId, verb: &str, text: &str) -> Outcome {
        let padded = format!(" {text}");
        let mut text = padded.as_str();
        let (choice, points) = (tail(&mut text, "as"), tail(&mut text, "amount").map(parsed).transpose()?);
        let slot = tail(&mut text, "slot").map(parsed).transpose()?;
        let latest = || self.cast.clone().map(Box::new).ok_or("nothing has been rolled");
        let chosen = match verb {
            "uses" => {
                // A feature's own name may have “on” in it.
                let mut name = text;
                let targets = tail(&mut name, "on").and_then(|names| self.ids(names).ok());
                let name = if targets.is_some() { name } else { text };
                return self.use_thing(id, name.trim(), targets.unwrap_or_default(), (slot, points), choice);
            }
            "attacks" => {
                let in_passing = text.strip_suffix(" in passing");
                let once = text.strip_suffix(" once").or(in_passing);
                let (targets, weapon) = once.unwrap_or(text).split_once(" with ").ok_or("with what?")?;
                let targets = self.ids(targets)?;
                self.arena.fight.scene.provoked.extend(in_passing.map(|_| (id, targets[0])));
                let with = if weapon == "Multiattack" {
                    WeaponChoice::Multiattack
                } else {
                    WeaponChoice::Named(parsed(weapon)?)
                };
                Move::Attack(Box::new(AttackMove {
                    attackers: vec![id],
                    targets,
                    with,
                    times: once.map(|_| 1),
                    ..AttackMove::default()
                }))
            }
            "answers" => {
                let (cast, with) =
                    (latest()?, FeatureUse { id: FeatureId::of(text.trim_start_matches(" with ")), slot, points });
                let amendment = Amendment::React { by: Some(id), with };
                let fits = |at: &usize| cast.check_amendment(&self.arena.fight, *at, &amendment).is_ok();
                let results = vec![(0..cast.resolution().map_or(0, |done| done.results.len())).find(fits).unwrap_or(0)];
                Move::Amend { cast, results, amendment, later: Vec::new() }
            }
            "counters" => {
                let cast = latest()?;
                let spell = cast.counterables().last().map_or(cast.id, |spell| spell.id);
                Move::Counter { cast, spell, by: Some(Counterer { who: id, slot, dc: None }), later: Vec::new() }
            }
            "saves" | "checks" => {
                let (name, dc) = text
                    .rsplit_once(' ')
                    .and_then(|(name, dc)| Some((name, Some(dc.parse().ok()?))))
                    .unwrap_or((text, None));
                let test = if verb == "saves" { Test::Save(parsed(name)?) } else { parsed(name)? };
                Move::Roll { who: vec![id], test, dc, situation: Vec::new() }
            }
            "rolls" => Move::Initiative(InitiativeMove::Place { who: vec![id], value: None, fixed: false }),
            "escapes" => Move::Escape(id),
            _ => return Err("no such line".into()),
        };
        self.play(chosen)
    }

    fn use_thing(
        &mut self,
        id: CombatantId,
        name: &str,
        targets: Vec<CombatantId>,
        (slot, points): (Option<u8>, Option<u8>),
        choice: Option<&str>,
    ) -> Outcome {
        let (targeting, usage) =
            (Targeting { fight: &self.arena.fight }, FeatureUse { id: FeatureId::of(name), slot, points });
        let user = self.arena.fight.get(id).map_err(|why| why.to_string())?;
        let action = match user.feature(usage.id).filter(|it| {
            it.effect.is_button()
                || it.effect.casts.is_empty()
                    && targeting.spell_named(name).is_none()
                    && user.sheet.action(name).is_none()
        }) {
            Some(feature) if !feature.effect.strikes.is_empty() => {
                return self.play(Move::Attack(Box::new(AttackMove {
                    attackers: vec![id],
                    targets,
                    with: WeaponChoice::Feature(usage.id),
                    ..AttackMove::default()
                })));
            }
            Some(feature) => match targeting.action_of(feature, usage, choice).map_err(|why| why.to_string())? {
                Some(action) => action,
                None => return self.play(Move::Activate { who: vec![id], feature: usage }),
            },
            None => user
                .sheet
                .action(name)
                .map(AsRef::as_ref)
                .or_else(|| targeting.spell_named(name))
                .ok_or("refused: no such feature, action or spell")?
                .clone(),
        };
        let damage_type =
            choice.and_then(crate::dice::DamageType::named).filter(|_| !action.damage_choices().is_empty());
        let choice = choice.filter(|_| action.takes_a_choice()).map(str::to_owned);
        let intent = Intent {
            slot: slot.filter(|_| action.is_spell()),
            action: action.into(),
            caster: Some(id),
            choice,
            damage_type,
            ..Intent::default()
        };
        self.play(Move::Use(Box::new(Aiming { intent, named: targets.clone(), ..Aiming::default() })))?;
        match self.cast.clone().filter(|cast| cast.aiming().is_some()) {
            Some(cast) => self.play(Move::Aim {
                cast: Box::new(cast),
                at: Targets::Creatures(crate::aim::Aim(Vec::from_iter((!targets.is_empty()).then_some(targets)))),
            }),
            None => Ok(()),
        }
    }

    fn play(&mut self, chosen: Move) -> Outcome {
        let mut engine = Engine::new(self.arena.fight.clone(), Dice::new(self.dice.clone()));
        let played = engine
            .play(chosen, Authority { user: PLAYER, overrules: false })
            .map_err(|why| format!("refused: {why}"))?;
        let perspective = Perspective { fight: &engine.fight, viewer: Viewer::Gm };
        let cards = played
            .cast
            .as_deref()
            .into_iter()
            .chain(&engine.triggered)
            .flat_map(|cast| result::card(perspective, cast).text().collect_vec());
        self.card = cards.chain(perspective.news(engine.events.iter())).map(|line| plain(&line)).join(" | ");
        // Through the stored form, as a button pressed after a restart is.
        let stored = played.cast.map(|cast| serde_json::from_str(&serde_json::to_string(&cast).unwrap()).unwrap());
        (self.cast, self.arena.fight) = (stored.or(self.cast.take()), engine.fight);
        Ok(())
    }

    fn check(&self, name: &str, claim: &str) -> Outcome {
        let (what, wanted) = claim.split_once(' ').ok_or("claims nothing")?;
        let (fight, is) =
            (&self.arena.fight, |got: &dyn ToString| ensure(got.to_string() == wanted, (got.to_string(), &self.card)));
        let Ok(ids) = self.ids(name) else { return ensure(claim == "is gone", "nobody of that name") };
        let it = fight.get(ids[0]).map_err(|why| why.to_string())?;
        match what {
            "hp" => is(&it.health.current()),
            "max" => is(&it.sheet.hp.unwrap_or(0)),
            "temp" => is(&it.health.temp),
            "prof" => is(&it.sheet.proficiency()),
            "slots" => is(&it.slots().unwrap_or_default().iter().join("/")),
            "initiative" => is(&fight.scene.order.turn_of(it.id).map_or(0, |turn| turn.value)),
            "ac" => {
                let mut roll = D20Roll { against: it.sheet.ac.unwrap_or(10), ..D20Roll::default() };
                roll.apply(&RollContext::plain(fight).modifiers(it, &[effect::Quantity::Ac]));
                is(&roll.against)
            }
            "uses" => {
                let (feature, left) = wanted.rsplit_once(' ').ok_or("how many?")?;
                let counter = it
                    .counter(FeatureId::of(feature))
                    .or_else(|| it.counters().find(|own| key(own.name).starts_with(&key(feature))));
                ensure(
                    counter.is_some_and(|counter| counter.left.to_string() == left),
                    counter.map(|counter| counter.left),
                )
            }
            "has" | "lacks" => {
                let features = it
                    .own_features()
                    .flat_map(|own| [own.title(), own.label()])
                    .chain(it.sheet.actions.iter().map(|own| &*own.name));
                let held =
                    it.concentration.iter().map(|held| &*held.name).chain(it.sheet.beneath.iter().map(|it| &*it.form));
                let is_in_a_name = wanted.starts_with(char::is_uppercase)
                    && features.chain(held).any(|own| key(own).starts_with(&key(wanted)));
                ensure(
                    (is_in_a_name || it.has(&parsed(wanted)?)) == (what == "has"),
                    (self.arena.conditions(&it.name), &self.card),
                )
            }
            "is" => {
                let life = match it.health.life {
                    Life::Up => "up",
                    Life::Dead if wanted == "gone" => "gone",
                    Life::Dead => "dead",
                    Life::Stable | Life::Dying { .. } => "down",
                };
                is(&life)
            }
            _ => Err("no such claim".into()),
        }
    }
}

/// What went wrong in one scene, in each of its games.
fn faults_in(scene: &str) -> Vec<String> {
    let mut lines = scene
        .lines()
        .map(|line| line.split(" # ").next().unwrap_or(line).trim())
        .filter(|line| !line.is_empty() && !line.starts_with('#'));
    let heading = lines.next().unwrap_or_default();
    assert!(
        lines.clone().any(|line| line.starts_with(['?', '!']) || line.starts_with("level ")),
        "{heading} asserts nothing"
    );
    let games = heading
        .rsplit_once('[')
        .unwrap_or_else(|| panic!("{heading} names no game"))
        .1
        .trim_end_matches(']')
        .split(", ");
    let mut faults = Vec::new();
    for game in games {
        let mut stage = Stage::new(game.parse().unwrap());
        for line in lines.clone() {
            let fault = stage.line(line).err().map(|why| format!("{heading}, in {game}: {line}\n    {why}"));
            let ends_scene = fault.is_some() && !line.starts_with("level ");
            faults.extend(fault);
            if ends_scene {
                break;
            }
        }
    }
    faults
}

#[test]
fn every_scene_plays_as_it_says() {
    let wanted = std::env::var("SCENES").unwrap_or_default();
    let files = fs::read_dir("tests/rules").unwrap().map(|entry| entry.unwrap().path()).sorted();
    let files =
        files.filter(|path| path.extension().is_some_and(|it| it == "txt") && path.to_string_lossy().contains(&wanted));
    let texts = files.map(|path| format!("\n{}", fs::read_to_string(path).unwrap())).collect_vec();
    let scenes = texts.iter().flat_map(|text| text.split("\n== ").skip(1)).collect_vec();
    let faults = scenes.iter().flat_map(|scene| faults_in(scene)).collect_vec();
    assert!(!scenes.is_empty(), "no file's name has “{wanted}”");
    assert!(faults.is_empty(), "{} faults in {} scenes:\n{}", faults.len(), scenes.len(), faults.join("\n"));
}

#[test]
fn a_wrong_claim_fails_its_scene() {
    for claim in ["? Orc hp 4", "? Orc has prone", "? card has fireball", "! hp Orc -1"] {
        assert_eq!(faults_in(&format!("Wrong [5e]\nfoe Orc: hp = 9\nhp Orc -4\n{claim}")).len(), 1, "{claim}");
    }
}

#[test]
fn no_srd_names_are_dropped() {
    for (game, file) in EDITIONS.into_iter().zip(["srd-5.1-names.tsv", "srd-5.2-names.tsv"]) {
        let (monsters, listed) =
            (game_of(game).book().monsters(), fs::read_to_string(format!("tests/rules/{file}")).unwrap_or_default());
        let mut dropped = Vec::new();
        for (monster, names) in listed.lines().map(|line| line.split_once('\t').unwrap_or((line, ""))) {
            let arena = TestFight::under(game).monsters(1, monster);
            let (it, sheet) = (arena.get(monster), &arena.get(monster).sheet);
            let features = it.own_features().flat_map(|own| {
                [own.title(), own.label()].into_iter().chain(own.effect.also.iter().map(String::as_str))
            });
            let specials =
                sheet.actions.iter().filter_map(|action| action.special.as_deref()).map(|special| special.label());
            let written = sheet
                .actions
                .iter()
                .map(|action| &action.name)
                .chain(sheet.manual.keys())
                .chain(&sheet.notes)
                .map(String::as_str);
            let own = features.chain(specials).chain(written).map(key).collect_vec();
            let is_covered = |name: &str| {
                name == "Multiattack" && !sheet.multiattack.is_empty()
                    || name.ends_with("Spellcasting") && !sheet.spells.is_empty()
                    || own.iter().any(|own| own.starts_with(&key(name)))
            };
            dropped.extend(
                names.split_terminator('\t').filter(|name| !is_covered(name)).map(|name| format!("{monster}: {name}")),
            );
        }
        assert_eq!((dropped, listed.lines().count()), (Vec::new(), monsters.names().count()), "{game}");
    }
}
