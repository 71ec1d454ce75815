//! The way across a map to where a combatant can act: round walls, enemies and harmful areas, as far as its speed allows.

use crate::{
    engine::{Hazard, Targeting, threat_range},
    grid::{Conventions, Door, Feet, Field, Space, Square},
    lists::Lean,
    model::{Combatant, Fight, STEP, Speed, Spot, Viewer},
};

/// How near it has to come.
#[derive(Clone, Copy)]
pub enum Nearness {
    Reach(Feet),
    Range(Feet),
    /// Near enough to open it.
    Door(Door),
    /// At least this far off.
    Beyond(Feet),
}

/// One combatant's map, for one walk.
pub struct Router<'a> {
    fight: &'a Fight,
    field: &'a Field,
    conventions: Conventions,
    actor: &'a Combatant,
    from: Space,
    speed: Speed,
    others: Vec<(&'a Combatant, Space)>,
    hazards: Vec<Hazard<'a>>,
}

/// As much of a way as one walk covers.
pub struct Route {
    /// The end of each straight leg. There are several only round a harmful area, or past an enemy.
    pub legs: Vec<Spot>,
    /// It ends as near as it had to come.
    pub arrives: bool,
}

impl<'a> Router<'a> {
    /// None without a map, and for one who is inside another.
    pub fn new(fight: &'a Fight, actor: &'a Combatant, speed: Speed) -> Option<Router<'a>> {
        let (targeting, field) = (Targeting { fight }, fight.field()?);
        let from = actor.space().filter(|_| actor.carrier().is_none())?;
        let mut others = targeting.placed(Viewer::Table);
        others.retain(|(c, _)| c.id != actor.id && c.carrier().is_none());
        let (conventions, hazards) = (targeting.conventions(), targeting.hazards_to(actor));
        Some(Router { fight, field, conventions, actor, from, speed, others, hazards })
    }

    /// Towards the nearest of some goals. None if there is no way, or it can't take a step of it.
    pub fn towards(&self, goals: &[Space], nearness: Nearness) -> Option<Route> {
        let nearest = goals.iter().min_by_key(|goal| self.conventions.distance(self.from, **goal))?;
        let changes_height = self.speed.flies && matches!(nearness, Nearness::Reach(_));
        let start = if changes_height { self.from.at_height(nearest.height()) } else { self.from };
        let way = self.way(start, goals, nearness)?;
        let own = self.from.height();
        let height = start.height().clamp(own.saturating_sub(self.speed.feet), own.saturating_add(self.speed.feet));
        // A flier that is right above its goal has only to come down.
        let squares = if way.is_empty() && height != own { &[self.from.square()][..] } else { &way };
        let spots = squares.iter().take(self.speed.steps()).map(|&square| Spot { square, height });
        let spots = spots.collect::<Vec<_>>();
        let can_stop = |spot: &Spot| self.is_free(self.actor.space_at(*spot)) && self.is_near(*spot);
        let ends_in_harm = squares.len() <= spots.len() && !self.is_safe(self.actor.space_at(*spots.last()?));
        let safely = |spot: &Spot| !ends_in_harm && self.is_safe(self.actor.space_at(*spot)) && can_stop(spot);
        // An area that is too wide for one walk is entered only from its edge.
        let is_at_the_edge = !self.is_safe(self.from) || !self.is_safe(self.actor.space_at(*spots.first()?));
        let anywhere = || spots.iter().rposition(can_stop).filter(|_| ends_in_harm || is_at_the_edge);
        let end = spots.iter().rposition(safely).or_else(anywhere)?;
        Some(Route { legs: self.legs(&spots[..=end]), arrives: end + 1 == squares.len() && height == start.height() })
    }

    /// The first closed door on the way that it would take to one of some goals, if all stood open.
    pub fn door_towards(&self, goals: &[Space]) -> Option<Door> {
        let mut opened = self.fight.clone();
        let router = opened.open_doors().then(|| Router::new(&opened, self.actor, self.speed))??;
        let way = router.way(self.from, goals, Nearness::Reach(STEP))?;
        let mut spaces = vec![self.from];
        spaces.extend(way.into_iter().map(|square| self.actor.space_at(Spot { square, height: self.from.height() })));
        let end = *spaces.last()?;
        let goal = goals.iter().find(|goal| router.is_near_enough(end, **goal, Nearness::Reach(STEP)))?;
        spaces.push(*goal);
        let is_barred = |step: &&[Space]| !self.field.fits(step[1]) || !self.field.line_of_effect(step[0], step[1]);
        let step = spaces.windows(2).find(is_barred)?;
        Field::nearest_door(&self.field.doors_beside(step[0]).filter(|door| !door.open).gather(), step[1].square())
    }

    /// Whether it stands in an area that goes on harming it, and if so whether it could leave that behind.
    pub fn stands_in_harm(&self) -> Option<bool> {
        self.hazards.iter().filter(|hazard| hazard.holds_the_mover).map(|hazard| !hazard.is_an_aura).max()
    }

    pub fn stands_in_deadly_harm(&self) -> bool {
        self.hazards.iter().any(|hazard| hazard.holds_the_mover && hazard.would_drop_the_mover)
    }

    /// To the nearest square outside the harmful areas.
    pub fn out_of_harm(&self) -> Option<Route> {
        self.towards(&[self.from], Nearness::Beyond(0)).filter(|route| self.ends_safely(route))
    }

    /// None if it is cornered.
    pub fn away_from(&self, threats: &[Space]) -> Option<Route> {
        let nearest = threats.iter().min_by_key(|threat| self.conventions.distance(self.from, **threat))?;
        let now = self.conventions.distance(self.from, *nearest);
        let gaining = |feet| self.towards(&[*nearest], Nearness::Beyond(now + feet)).filter(|route| route.arrives);
        [self.speed.feet, self.speed.feet / 2, STEP].into_iter().find_map(gaining)
    }

    pub fn ends_safely(&self, route: &Route) -> bool {
        route.legs.last().is_some_and(|end| self.is_safe(self.actor.space_at(*end)))
    }

    /// It goes round the harmful areas, or else ends outside them, if that takes no more than one more walk. It enters
    /// none that would drop it. If there is no room at the goal, it joins the queue.
    fn way(&self, start: Space, goals: &[Space], nearness: Nearness) -> Option<Vec<Square>> {
        let is_there = |here| goals.iter().any(|there| self.is_near_enough(here, *there, nearness));
        let arrives = |here| is_there(here) && self.is_free(here);
        let shunned = self.others.iter().filter(|(c, _)| self.actor.shuns().any(|id| id == c.id)).gather();
        let deadly = self.hazards.iter().filter(|hazard| hazard.would_drop_the_mover).gather();
        let blocks = |from: Space, to: Space| {
            let distance = |from, to| self.conventions.distance(from, to);
            !self.field.squares_of(to).all(|square| self.is_known(square))
                || shunned.iter().any(|(_, at)| distance(to, *at) < distance(self.from, *at))
                || self.others.iter().any(|(c, at)| at.overlaps(to) && c.side.opposes(self.actor.side) && c.is_able())
                || deadly.iter().any(|hazard| hazard.bars_step(from, to))
        };
        let Some(direct) = self.field.way_to(start, &blocks, &arrives) else {
            return self.field.way_to(start, &blocks, &is_there);
        };
        if self.hazards.is_empty() {
            return Some(direct);
        }
        let shuns_harm = |from, to| blocks(from, to) || self.hazards.iter().any(|hazard| hazard.bars_step(from, to));
        let safely = |blocks: &dyn Fn(Space, Space) -> bool| {
            let way = self.field.way_to(start, blocks, &|here| self.is_safe(here) && arrives(here));
            way.filter(|way| way.len() <= direct.len() + self.speed.steps())
        };
        safely(&shuns_harm).or_else(|| safely(&blocks)).or(Some(direct))
    }

    /// A move is taken to be straight, and to provoke only where it starts. So a way round an area or past an enemy is
    /// made in legs, each as long as can be.
    fn legs(&self, mut ahead: &[Spot]) -> Vec<Spot> {
        let (mut legs, mut here) = (Vec::new(), self.from);
        while !ahead.is_empty() {
            let enters = |spot: &Spot| {
                let there = self.actor.space_at(*spot);
                self.is_free(there) && self.hazards.iter().any(|hazard| hazard.covers(there) && !hazard.covers(here))
            };
            // A leg ends where the way enters an area, so that the area acts.
            let last = ahead.iter().position(enters).unwrap_or(ahead.len() - 1);
            let is_clear = |end: &usize| {
                let there = self.actor.space_at(ahead[*end]);
                self.is_free(there)
                    && self.hazards.iter().all(|hazard| !hazard.lies_between(here, there))
                    && !self.slips_past_an_enemy(here, &ahead[..*end], there)
            };
            let end = (0..=last).rfind(is_clear).unwrap_or(last);
            legs.push(ahead[end]);
            (here, ahead) = (self.actor.space_at(ahead[end]), &ahead[end + 1..]);
        }
        legs
    }

    fn slips_past_an_enemy(&self, from: Space, between: &[Spot], to: Space) -> bool {
        let mut enemies = self.others.iter().filter(|(c, _)| c.side.opposes(self.actor.side) && c.is_able());
        enemies.any(|(enemy, at)| {
            let reach = Nearness::Reach(threat_range(enemy));
            let reaches = |space| self.is_near_enough(*at, space, reach);
            between.iter().any(|spot| reaches(self.actor.space_at(*spot))) && !reaches(from) && !reaches(to)
        })
    }

    fn is_near_enough(&self, here: Space, there: Space, nearness: Nearness) -> bool {
        match nearness {
            Nearness::Reach(feet) => self.field.within_reach(&self.conventions, here, there, feet),
            Nearness::Beyond(feet) => self.conventions.distance(here, there) >= feet,
            Nearness::Door(door) => self.field.doors_beside(here).any(|it| it == door),
            Nearness::Range(feet) => {
                self.conventions.distance(here, there) <= feet && self.field.line_of_effect(here, there)
            }
        }
    }

    /// Within its speed. Some games count a diagonal step as more than a straight one.
    fn is_near(&self, spot: Spot) -> bool {
        let walked = self.field.walk_within(&self.conventions, self.from.square(), spot.square, |it| self.is_known(it));
        walked.is_some_and(|feet| feet <= self.speed.feet)
    }

    fn is_safe(&self, space: Space) -> bool {
        self.hazards.iter().all(|hazard| !hazard.covers(space))
    }

    fn is_free(&self, space: Space) -> bool {
        self.others.iter().all(|(_, at)| !at.overlaps(space))
    }

    /// Under fog it keeps to the squares that the party has seen, so that its way tells nothing of the rest.
    fn is_known(&self, square: Square) -> bool {
        self.fight.shows_square(square, Viewer::Table)
    }
}
