//! What a picture shows one viewer. It owns all that it needs, so that it can be drawn on another thread.

use std::sync::Arc;

use itertools::Itertools;

use super::{
    File, Perspective,
    cards::status,
    picture::{self, Cluster, DrawError, Fog, LastingArea, MapScene, Mark, Melee, Token},
};
use crate::{
    dice::DamageType,
    engine::Engine,
    forecast::Forecast,
    grid::{Field, MapSize, Point, Region, Segment, Space, Square},
    lists::{Lean, Sorting},
    model::{Cause, Combatant, CombatantId, Side, Size},
};

pub enum Drawing {
    Melee(Melee),
    Map(MapDrawing),
    Forecast(Box<Forecast>),
}

pub struct MapDrawing {
    map: u32,
    title: String,
    field: Arc<Field>,
    tokens: Vec<(Token, Space)>,
    aimed: Vec<Square>,
    origins: Vec<Point>,
    damage: Option<DamageType>,
    fog: Option<(Region, Vec<Space>)>,
    lasting: Vec<LastingArea>,
    planes: Vec<Segment>,
    whole: bool,
}

/// The aim that a picture marks, if any.
#[derive(Default)]
pub struct Focus {
    pub title: Option<String>,
    pub hit: Vec<CombatantId>,
    pub squares: Vec<Square>,
    pub plane: Option<Segment>,
    pub origins: Vec<Point>,
    pub damage: Option<DamageType>,
    /// The whole map, however little of it is in use.
    pub whole: bool,
}

impl Drawing {
    pub fn of(perspective: Perspective, engine: &Engine, focus: Focus) -> Drawing {
        let (fight, title) = (perspective.fight, focus.title.unwrap_or_else(|| status::title(perspective)));
        let acting = fight.acting(perspective.viewer).iter().map(|c| c.id).collect_vec();
        let monograms = fight.monograms(perspective.viewer);
        // The dead count, so that no kind changes colour as another falls. The hidden come last, and shift nobody's.
        let foes = fight.seen_by(perspective.viewer).filter(|c| c.side == Side::Foes).in_order_of(|c| c.hidden);
        let kinds = foes.map(|c| c.name.split_number().0).unique().gather();
        let token = |c: &Combatant| {
            let mark = match fight.mates(c).any(|mate| focus.hit.contains(&mate.id)) {
                _ if focus.hit.contains(&c.id) => Mark::Hit(focus.damage),
                true if !fight.has_map() => Mark::Spared,
                _ => Mark::None,
            };
            let effects = c.conditions.iter().filter(|active| active.cause != Cause::Wounds);
            let dying = c.is_dying().then(|| "dying".to_owned());
            Token {
                name: c.name.to_string(),
                letters: monograms.of(&c.name),
                side: c.side,
                kind: kinds.iter().position(|kind| *kind == c.name.split_number().0).unwrap_or(0),
                size: c.sheet.size.unwrap_or(Size::Medium),
                portrait: c.sheet.portrait.clone(),
                vigour: c.health.vigour(c.sheet.hp),
                fraction: c.sheet.hp.filter(|_| perspective.knows(c)).map(|max| c.health.current() as f32 / max as f32),
                conditions: dying
                    .into_iter()
                    .chain(effects.map(|active| active.condition.to_string()))
                    .unique()
                    .gather(),
                acting: acting.contains(&c.id),
                mark,
            }
        };
        if let Some((board, field)) = fight.scene.board.as_ref().zip(fight.field()) {
            let zones = fight.scene.zones.iter().filter(|zone| fight.shows_zone(zone, perspective.viewer));
            let landed = zones.filter_map(|zone| Some((&zone.action, engine.targeting().zone_landing(zone)?))).gather();
            let planes = landed.iter().filter_map(|(_, landing)| landing.plane).chain(focus.plane).gather();
            let known = |mut squares: Vec<Square>| {
                squares.retain(|square| fight.shows_square(*square, perspective.viewer));
                squares
            };
            let lasting = landed.into_iter().map(|(action, landing)| LastingArea {
                name: action.name.clone(),
                damage: action.main_damage_type(),
                squares: known(landing.squares),
            });
            return Drawing::Map(MapDrawing {
                map: board.map,
                title,
                field: field.clone(),
                tokens: perspective.living().filter_map(|c| Some((token(c), c.space()?))).gather(),
                aimed: known(focus.squares),
                origins: focus.origins.into_iter().filter(|it| fight.shows_point(*it, perspective.viewer)).gather(),
                damage: focus.damage,
                fog: fight.explored(perspective.viewer).map(|known| (known.clone(), fight.lookouts())),
                lasting: lasting.filter(|lasting| !lasting.squares.is_empty()).gather(),
                planes,
                whole: focus.whole,
            });
        }
        let groups = fight.groups(perspective.viewer);
        let alone = perspective.living().filter(|c| c.group.is_none_or(|label| !groups.contains_key(&label))).gather();
        let named = groups.into_iter().map(|(label, members)| match fight.scene.group_names.get(&label) {
            Some(name) => (Some(format!("{label} · {name}")), members),
            None => (Some(label.to_string()), members),
        });
        let clusters =
            named.chain([(None, alone)]).filter(|(_, members)| !members.is_empty()).map(|(label, members)| Cluster {
                label,
                members: members.into_iter().map(|c| (token(c), c.standing.rank)).collect(),
            });
        Drawing::Melee(Melee { title, clusters: clusters.gather() })
    }

    /// The id and size of the stored map whose picture goes beneath.
    pub fn stored_map(&self) -> Option<(u32, MapSize)> {
        match self {
            Drawing::Map(drawing) => Some((drawing.map, drawing.field.size())),
            Drawing::Melee(_) | Drawing::Forecast(_) => None,
        }
    }

    /// Slow: keep it off the async threads.
    pub fn draw(self, background: Option<&[u8]>) -> Result<File, DrawError> {
        Ok(match self {
            Drawing::Forecast(forecast) => {
                let alt = format!(
                    "{}, with each hero's chance to drop and to die",
                    crate::view::cards::forecast::headline(&forecast)
                );
                File::picture("forecast.png", picture::forecast(&forecast)?, alt)
            }
            Drawing::Melee(melee) => File::picture("melee.png", picture::melee(&melee)?, melee.alt_text()),
            Drawing::Map(MapDrawing {
                title,
                field,
                tokens,
                aimed,
                origins,
                damage,
                fog,
                lasting,
                planes,
                whole,
                ..
            }) => {
                let fog = fog.as_ref().map(|(explored, lookouts)| Fog { explored, lookouts });
                let scene = MapScene {
                    title,
                    field: &field,
                    background,
                    tokens,
                    aimed,
                    origins,
                    damage,
                    fog,
                    lasting,
                    planes,
                    whole,
                };
                File::picture(format!("map.{}", scene.extension()), picture::map(&scene)?, scene.alt_text())
            }
        })
    }
}
