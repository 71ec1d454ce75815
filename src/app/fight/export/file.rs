//! The export file. Its fixed keys are the truth, so that a person can edit them; the rest may be left out.

use std::sync::Arc;

use base64::prelude::*;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::edited;
use crate::{
    app::Upload,
    data::GameId,
    games::game_of,
    grid::{Map, Square},
    import::Outline,
    lists::{Lean, ListMap},
    mapfile,
    model::{
        ActiveCondition, BackRankReason, Cause, CharacterId, Combatant, CombatantId, Concentration, DamageTally,
        FeatureId, Fight, GroupLabel, Health, Life, MAX_COMBATANTS, MAX_HP, Name, PendingRoll, Rank, Refusal, Save,
        Scene, SevereWounds, Sheet, Side, Spent, Spot, Standing, TurnSoFar, UserId, bounded, is_default,
    },
    refuse,
};

const FORMAT: &str = "tussle-fight";
const VERSION: u32 = 1;
/// It leaves room for the ids that play goes on to use.
const HIGHEST_ID: u32 = 1_000_000_000;

#[derive(Serialize, Deserialize)]
pub struct Exported {
    format: String,
    version: u32,
    rules: GameId,
    #[serde(default)]
    round: u32,
    turn: Option<Name>,
    combatants: Vec<Row>,
    #[serde(default)]
    scene: Scene,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    map: Option<StoredMap>,
}

#[derive(Serialize, Deserialize)]
struct StoredMap {
    layout: Map,
    /// A JPEG in base 64.
    picture: Option<String>,
}

/// A map's walls, and its picture if it has one.
type MapParts = (Map, Option<Vec<u8>>);

#[derive(Serialize, Deserialize)]
struct Row {
    name: Name,
    #[serde(default)]
    side: Side,
    hp: Option<u32>,
    max_hp: Option<u32>,
    #[serde(default)]
    temp_hp: u32,
    ac: Option<i32>,
    #[serde(default)]
    saves: ListMap<Save, i32>,
    #[serde(default)]
    rank: Rank,
    group: Option<GroupLabel>,
    at: Option<Square>,
    #[serde(default)]
    conditions: Vec<ActiveCondition>,
    /// Those left, by level. Empty if they aren't counted.
    #[serde(default)]
    slots: Vec<u8>,
    #[serde(default)]
    uses: ListMap<String, UsesLeft>,
    #[serde(default)]
    more: More,
}

#[derive(Serialize, Deserialize)]
pub(super) struct UsesLeft {
    left: u32,
    #[serde(default)]
    max: u32,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct More {
    id: Option<CombatantId>,
    player: Option<UserId>,
    main: bool,
    conjured: bool,
    hidden: bool,
    #[serde(skip_serializing_if = "is_default")]
    fogged: bool,
    #[serde(skip_serializing_if = "is_default")]
    history: crate::model::History,
    #[serde(skip_serializing_if = "is_default")]
    reveals_as: Option<Name>,
    #[serde(skip_serializing_if = "is_default")]
    saved: Option<CharacterId>,
    life: Life,
    /// For someone with no maximum.
    #[serde(skip_serializing_if = "is_default")]
    damage_taken: u32,
    #[serde(skip_serializing_if = "is_default")]
    severe_wounds: Option<SevereWounds>,
    #[serde(skip_serializing_if = "crate::model::is_default")]
    nonlethal: u32,
    standing: Standing,
    #[serde(skip_serializing_if = "is_default")]
    height: u16,
    concentration: Option<Concentration>,
    owed: Vec<PendingRoll>,
    spent: Spent,
    #[serde(skip_serializing_if = "is_default")]
    turn: TurnSoFar,
    #[serde(skip_serializing_if = "is_default")]
    tally: DamageTally,
    sheet: Sheet,
}

impl Exported {
    pub fn of(fight: &Fight, picture: Option<Vec<u8>>) -> Exported {
        let order = &fight.scene.order;
        let first =
            |members: &[CombatantId]| members.iter().filter_map(|id| fight.find(*id)).find_or_first(|c| !c.is_dead());
        Exported {
            map: fight.map().map(|map| StoredMap {
                layout: (**map).clone(),
                picture: picture.map(|it| BASE64_STANDARD.encode(it)),
            }),
            format: FORMAT.into(),
            version: VERSION,
            rules: fight.scene.rules,
            round: order.round,
            turn: order.now().and_then(|turn| turn.entry.clone().or(first(&turn.members).map(|c| c.name.clone()))),
            combatants: fight.all().map(|c| Row::of(c, game_of(fight.scene.rules).vocabulary().saves)).collect(),
            scene: Scene {
                gms: Vec::new(),
                ended: false,
                clumps_spent: ListMap::new(),
                epoch: 0,
                ..fight.scene.clone()
            },
        }
    }

    /// The same, with its creatures numbered as if they had just been added.
    pub fn renumbered(mut self) -> Result<Exported, Refusal> {
        let map = self.map.take();
        let (mut fight, _) = self.into_fight()?;
        fight.renumber()?;
        Ok(Exported { map, ..Exported::of(&fight, None) })
    }

    pub fn bytes(&self) -> anyhow::Result<Vec<u8>> {
        Ok(crate::json::indented(self)?)
    }

    pub fn names(&self) -> String {
        self.combatants.iter().map(|row| &*row.name).chain(self.map.as_ref().map(|_| "a map")).joined(", ")
    }

    pub fn take_map(&mut self) -> Result<Option<MapParts>, Refusal> {
        let Some(StoredMap { layout, picture }) = self.map.take() else { return Ok(None) };
        match picture.map(|text| BASE64_STANDARD.decode(text)).transpose() {
            Ok(picture) if picture.as_deref().is_none_or(|it| mapfile::is_background(it, layout.size())) => {
                Ok(Some((layout, picture)))
            }
            _ => refuse!("The map's picture in that file is damaged. Export the fight again."),
        }
    }

    pub fn read(Upload { name, bytes, .. }: &Upload) -> Result<Exported, Refusal> {
        let (text, _, garbled) = encoding_rs::UTF_8.decode(bytes);
        if garbled {
            refuse!("{name} is not UTF-8 text. Save it as UTF-8, and try again.");
        }
        let file = Outline::of(&text).map_err(|why| Refusal::Because(format!("{name} can't be read. {why}")))?;
        match edited::value_of(&file, "version").as_u64() {
            _ if edited::value_of(&file, "format") != FORMAT => {
                refuse!("{name} is no fight. Use a file from /fight export.")
            }
            Some(version) if version > VERSION.into() => {
                refuse!("{name} is from a newer Tussle (format {version}). Ask whoever hosts this bot to upgrade it.")
            }
            Some(_) => {}
            None => refuse!(r#"{name} doesn't say its version. Add "version": {VERSION}."#),
        }
        serde_json::from_str(&edited::tidied(&file)?).or_else(|_| {
refuse!("{name} can't be read: something under more, scene or map is damaged. Take that key out, or export it again.")
})
    }

    /// An encounter from a library export.
    pub fn from_json(text: &str) -> Result<Exported, Refusal> {
        match serde_json::from_str::<Exported>(text) {
            Ok(exported) if exported.format == FORMAT && exported.version <= VERSION => Ok(exported),
            Ok(_) => refuse!("It is in a format that this bot can't read. Ask whoever hosts it to upgrade it."),
            Err(error) => refuse!("It can't be read: {error}. Export it again."),
        }
    }

    /// The fight, and the highest id in it.
    pub fn into_fight(self) -> Result<(Fight, u32), Refusal> {
        if self.combatants.len() > MAX_COMBATANTS {
            return Err(Refusal::Full);
        }
        if let Some(twice) = self.combatants.iter().duplicates_by(|row| row.name.key()).next() {
            refuse!("The file has two combatants called {}. Rename one.", twice.name);
        }
        let mut last_id = self.last_id();
        bounded("An id", Some(last_id), 0, HIGHEST_ID.into())?;
        let mut combatants: Vec<Combatant> = Vec::new();
        for row in self.combatants {
            // A row that was copied by hand has its original's id.
            let id = row.more.id.filter(|id| id.0 > 0 && combatants.iter().all(|c| c.id != *id)).unwrap_or_else(|| {
                last_id += 1;
                CombatantId(last_id)
            });
            let name = row.name.clone();
            combatants.push(
                row.into_combatant(id, self.rules)
                    .map_err(|why| Refusal::Because(format!("{name} can't be imported. {why}")))?,
            );
        }

        let mut scene = Scene { rules: self.rules, ended: false, ..self.scene };
        bounded("The number of turns", Some(scene.order.turns.len() as i64), 0, 2 * MAX_COMBATANTS as i64)?;
        bounded("The number of lasting areas", Some(scene.zones.len() as i64), 0, 25)?;
        scene.zones.iter().try_for_each(|zone| zone.action.check())?;
        let order = &mut scene.order;
        let listed = order.turns.iter().flat_map(|turn| &turn.members).chain(order.bands.iter().flatten());
        for gone in listed.filter(|id| combatants.iter().all(|c| c.id != **id)).copied().unique().gather() {
            order.remove(gone);
        }
        let acting = combatants.iter().find(|c| Some(c.name.key()) == self.turn.as_ref().map(Name::key));
        if let (Some(acting), true) = (acting, order.turns.is_empty()) {
            // A file with only the fixed keys takes its turns in the order listed.
            order.turns =
                combatants.iter().map(|c| crate::model::Turn { members: vec![c.id], ..Default::default() }).collect();
            order.current = combatants.iter().position(|c| c.id == acting.id).unwrap_or(0);
        }
        let named = order.turns.iter().position(|turn| acting.is_some_and(|acting| turn.members.contains(&acting.id)));
        order.current = named.unwrap_or(order.current).min(order.turns.len().saturating_sub(1));
        order.round = if order.turns.is_empty() { 0 } else { self.round };
        Ok((Fight::new(Default::default(), scene, Default::default(), combatants), last_id))
    }

    /// Combatants and casts share one run of ids.
    fn last_id(&self) -> u32 {
        let causes = self.combatants.iter().flat_map(|row| &row.conditions).filter_map(|active| match active.cause {
            Cause::Cast(cast) | Cause::Concentration(cast) | Cause::Zone(cast) => Some(cast.0),
            Cause::Direct | Cause::Wounds => None,
        });
        let own = |row: &Row| [row.more.id.map(|id| id.0), row.more.concentration.as_ref().map(|held| held.cast.0)];
        let zones = self.scene.zones.iter().map(|zone| zone.cast.0);
        self.combatants.iter().flat_map(own).flatten().chain(causes).chain(zones).max().unwrap_or(0)
    }
}

impl Row {
    fn of(combatant: &Combatant, saves: &[Save]) -> Row {
        let Combatant { id, name, side, player, main, conjured, hidden, sheet, health, standing, group, .. } =
            combatant.clone();
        let counts_below_zero =
            !combatant.is_dead() && crate::games::game_of(combatant.game).healing() == crate::model::Healing::FromBelow;
        Row {
            name,
            side,
            hp: sheet.hp.map(|_| health.current()),
            max_hp: sheet.hp,
            temp_hp: health.temp,
            ac: sheet.ac,
            saves: saves.iter().map(|save| (*save, sheet.save(*save))).collect(),
            rank: standing.rank,
            group,
            at: combatant.at.map(|at| at.square),
            conditions: combatant.conditions.clone(),
            slots: combatant.slots().unwrap_or_default(),
            uses: combatant
                .counters()
                .map(|it| (it.name.to_owned(), UsesLeft { left: it.left, max: it.most }))
                .collect(),
            more: More {
                id: Some(id),
                turn: combatant.turn,
                tally: combatant.tally,
                fogged: combatant.fogged,
                history: combatant.history.clone(),
                player,
                main,
                conjured,
                hidden,
                reveals_as: combatant.reveals_as.clone(),
                saved: combatant.saved.clone(),
                life: health.life,
                severe_wounds: health.severe,
                nonlethal: health.nonlethal,
                damage_taken: if sheet.hp.is_none() || counts_below_zero { health.hp.min(0).unsigned_abs() } else { 0 },
                standing,
                height: combatant.at.map_or(0, |at| at.height as u16),
                concentration: combatant.concentration.clone(),
                owed: combatant.owed.clone(),
                spent: combatant.spent.clone(),
                sheet: Sheet { hp: None, ac: None, saves: ListMap::new(), ..(*sheet).clone() },
            },
        }
    }

    fn into_combatant(mut self, id: CombatantId, game: GameId) -> Result<Combatant, Refusal> {
        let More { player, main, conjured, hidden, life, damage_taken, concentration, owed, spent, .. } = self.more;
        self.saves.retain(|_, bonus| *bonus != 0);
        let sheet = Sheet { hp: self.max_hp.or(self.hp), ac: self.ac, saves: self.saves, ..self.more.sheet };
        sheet.check()?;
        bounded("Hit points", self.hp, 0, sheet.hp.unwrap_or(MAX_HP).into())?;
        bounded("Temporary hit points", Some(self.temp_hp), 0, MAX_HP.into())?;
        bounded("The number of conditions", Some(self.conditions.len().max(owed.len()) as i64), 0, 100)?;
        let mut combatant = Combatant::new(id, self.name, self.side, Arc::new(sheet));
        (combatant.player, combatant.main, combatant.conjured, combatant.hidden) = (player, main, conjured, hidden);
        (combatant.reveals_as, combatant.saved) = (self.more.reveals_as.filter(|_| hidden), self.more.saved);
        (combatant.concentration, combatant.owed, combatant.spent) = (concentration, owed, spent);
        (combatant.fogged, combatant.history) = (self.more.fogged && hidden, self.more.history);
        let emptied = Health { severe: self.more.severe_wounds, ..Health::fallen(life) };
        let health = match self.hp.or(combatant.sheet.hp) {
            None => Health { hp: 0i32.saturating_sub_unsigned(damage_taken), ..emptied },
            Some(0) if damage_taken > 0 => Health { hp: 0i32.saturating_sub_unsigned(damage_taken), ..emptied },
            Some(0) if life != Life::Up || emptied.can_stand(combatant.sheet.hp) => emptied,
            Some(0) => Health { life: if combatant.is_hero() { Life::Stable } else { Life::Dead }, ..emptied },
            hp => Health { severe: emptied.severe, ..Health::full(hp) },
        };
        combatant.health = health.tidied(combatant.sheet.hp);
        combatant.at = self.at.map(|square| Spot { square, height: self.more.height.into() });
        (combatant.health.temp, combatant.health.nonlethal) = (self.temp_hp, self.more.nonlethal.min(2 * MAX_HP));
        combatant.standing = match self.more.standing {
            standing if standing.rank == self.rank => standing,
            _ => {
                let because = (self.rank == Rank::Back).then_some(BackRankReason::Guarded);
                Standing { rank: self.rank, because, since: 0, decreed: self.rank != Rank::Front }
            }
        };
        (combatant.group, combatant.conditions) = (self.group.filter(|_| self.rank != Rank::Back), self.conditions);
        (combatant.game, combatant.turn, combatant.tally) = (game, self.more.turn, self.more.tally);
        set_left(&mut combatant, &self.slots, &self.uses)?;
        Ok(combatant)
    }
}

/// Makes what a combatant has spent agree with what the file says is left.
fn set_left(combatant: &mut Combatant, slots: &[u8], uses: &ListMap<String, UsesLeft>) -> Result<(), Refusal> {
    let given = combatant.sheet.traits.slots().unwrap_or_default().to_vec();
    for (at, left) in slots.iter().enumerate() {
        let most = given.get(at).copied().unwrap_or(0);
        bounded("The slots left at a level", Some(*left), 0, most.into())?;
        combatant.spent.slots.get_mut(at).into_iter().for_each(|spent| *spent = most - left);
    }
    for (name, UsesLeft { left, .. }) in uses {
        let counter = combatant
            .counter(FeatureId::of(name))
            .ok_or_else(|| Refusal::NoSuchFeature(combatant.name.clone(), name.clone()))?;
        bounded("The uses left", Some(*left), 0, counter.most.into())?;
        let (id, more_spent) = (counter.id, counter.left as i32 - *left as i32);
        combatant.spent.add_uses(id, more_spent);
    }
    Ok(())
}
