//! Where a unit may stand, and what stands in the way of its move.

use rankfile_table::{Area, Degrees, Formation, Hand, Inches, Motion, Obstacle, Rect};

use super::{edition::Edition, ground::walls, view::View};
use crate::{
    board::{Mark, Step, UnitId},
    ruleset::{Refusal, Rule},
};

/// How far a formation runs straight ahead before it touches another, if it ever does.
pub fn run_to(mover: &Formation, target: &Formation) -> Option<Inches> {
    let far = mover.distance_to(target) + mover.width() + mover.depth() + target.width() + target.depth();
    let stops = Obstacle::of(target, Inches::ZERO)
        .filter_map(|obstacle| Motion::forward(mover, far).stopped_by(mover, &obstacle));
    stops.reduce(f64::min).map(|share| far * share)
}

impl<'a, E: Edition + ?Sized> View<'a, E> {
    /// Those that a unit could come up against if no part of it went further than this.
    pub fn within_reach(self, unit: UnitId, place: &Formation, travel: Inches) -> impl Iterator<Item = UnitId> {
        let is_early = matches!(self.board.step, Step::Scouts | Step::Vanguard);
        self.others_near(
            unit,
            place,
            travel + self.spacing() + Inches(if is_early { self.options().scouting_range.into() } else { 0.0 }),
        )
    }

    /// The table's edges, impassable ground and these units, as far as they lie within a distance of a place.
    pub fn obstacles(self, units: impl Iterator<Item = UnitId>, place: &Formation, distance: Inches) -> Vec<Obstacle> {
        let cliffs = self.terrain(|rules| rules.impassable).map(|ground| (ground.1, Inches::ZERO));
        let mut obstacles = self.bounds(place, distance, cliffs);
        let near = units.map(|unit| self.formation(unit)).filter(|other| place.could_be_within(other, distance));
        near.for_each(|other| obstacles.extend(Obstacle::of(other, Inches::ZERO)));
        obstacles
    }

    /// All that an ordinary move keeps clear of, if no part of the unit goes further than `travel`.
    pub fn in_the_way(self, unit: UnitId, travel: Inches) -> Vec<Obstacle> {
        let place = self.formation(unit);
        let barriers = self.barriers(unit, false).map(|ground| (ground.1, self.clearance_from(ground.2)));
        let mut obstacles = self.bounds(place, travel, barriers);
        for other in self.within_reach(unit, place, travel) {
            obstacles.extend(Obstacle::of(self.formation(other), self.clearance(unit, other)));
        }
        obstacles
    }

    /// Each area comes with how far to keep from it.
    fn bounds(
        self,
        place: &Formation,
        distance: Inches,
        areas: impl Iterator<Item = (&'a Area, Inches)>,
    ) -> Vec<Obstacle> {
        let reach = distance + Inches(place.span()) + self.spacing();
        let walls = areas
            .filter(|(area, _)| area.could_be_within(place.pose.at, reach.0))
            .flat_map(|(area, clearance)| walls(area).map(move |wall| Obstacle { clearance, ..wall }))
            .chain(Obstacle::around(&self.setup.table()));
        let mut obstacles = Vec::with_capacity(16);
        obstacles.extend(walls.filter(|wall| wall.rect.distance_to_point(place.pose.at).is_within(reach)));
        obstacles
    }

    pub fn check_it_is_clear(self, unit: UnitId, place: &Formation) -> Result<(), Refusal> {
        self.check_the_ground(unit, place, false)?;
        let Some(other) = self.crowding(unit, place) else { return Ok(()) };
        self.refuse(
            Rule::Spacing,
            format!("{} would be within {} of {}.", self.name(unit), self.clearance(unit, other), self.name(other)),
        )
    }

    pub fn is_clear(self, unit: UnitId, place: &Formation) -> bool {
        self.barrier_under(unit, place, false).is_none() && self.crowding(unit, place).is_none()
    }

    /// The unit that stands too near a place, if any does.
    pub fn crowding(self, unit: UnitId, place: &Formation) -> Option<UnitId> {
        self.within_reach(unit, place, Inches::ZERO)
            .find(|&other| !place.keeps_from(self.formation(other), self.clearance(unit, other)))
    }

    /// A unit may stay as near to another as it already is.
    pub fn is_too_near(self, unit: UnitId, shape: &Formation, other: UnitId) -> bool {
        let clearance = self.clearance(unit, other);
        let theirs = self.formation(other);
        !shape.keeps_from(theirs, clearance) && !shape.keeps_from(theirs, clearance.min(self.distance(unit, other)))
    }

    pub fn check_room(self, unit: UnitId, shape: &Formation) -> Result<(), Refusal> {
        let name = self.name(unit);
        if !shape.is_inside(&self.setup.table()) {
            return self.refuse(Rule::TableEdge, format!("{name} would not be wholly on the table."));
        }
        self.check_the_ground(unit, shape, false)?;
        match self.within_reach(unit, shape, Inches::ZERO).find(|&other| self.is_too_near(unit, shape, other)) {
            Some(other) => self.refuse(
                Rule::Spacing,
                format!("{name} would be within {} of {}.", self.clearance(unit, other), self.name(other)),
            ),
            None => Ok(()),
        }
    }

    /// Names whatever would stop a motion first. `how_far` tells a share of the motion in the player's terms.
    pub fn check_path(
        self,
        unit: UnitId,
        mover: &Formation,
        motion: Motion,
        marching: bool,
        how_far: impl Fn(f64) -> String,
    ) -> Result<(), Refusal> {
        let marching = marching || self.board[unit].has(Mark::Marching);
        let name = self.name(unit);
        let blocks = mover.blocks();
        // A flyer passes over other units, so only those that it would land too near stop it.
        let lands = self.flies(unit).then(|| motion.carry(mover, 1.0));
        let clears_terrain =
            lands.or_else(|| self.setup.passes_terrain(self.board, unit).then(|| motion.carry(mover, 1.0)));
        let reach = motion.travel(mover).0 + mover.span() + self.spacing().0;
        for (kind, area, rules) in self
            .barriers(unit, marching)
            .filter(|ground| ground.1.could_be_within(mover.pose.at, reach))
            .filter(|(_, area, _)| clears_terrain.is_none_or(|end| area.holds_any_of(&end)))
            .filter(|(_, area, rules)| {
                !(rules.shelters && self.setup.climbs(self.board, unit)) || area.holds_any_of(&motion.carry(mover, 1.0))
            })
        {
            let clearance = self.clearance_from(rules);
            if let Some(share) =
                walls(area).filter_map(|wall| motion.stops(&blocks, &Obstacle { clearance, ..wall })).reduce(f64::min)
            {
                let verb = match () {
                    () if rules.keeps_apart => format!("come within {clearance} of"),
                    () if self.setup.outline(unit).is_barred_by(rules) => "enter".into(),
                    () => "march into".into(),
                };
                return Err(Refusal {
                    rule: rules.id.clone(),
                    why: format!("{name} would {verb} the {kind} after {}.", how_far(share)),
                });
            }
        }
        let in_the_way = self.within_reach(unit, mover, motion.travel(mover)).filter(|&other| {
            let through = || self.setup.passes_through(self.board, unit, other).then(|| motion.carry(mover, 1.0));
            lands.or_else(through).is_none_or(|end| self.is_too_near(unit, &end, other))
        });
        let units = in_the_way.flat_map(|other| {
            Obstacle::of(self.formation(other), self.clearance(unit, other))
                .map(move |obstacle| (Some(other), obstacle))
        });
        let edges = Obstacle::around(&self.setup.table()).map(|obstacle| (None, obstacle));
        let stops = units.chain(edges).filter_map(|(other, obstacle)| Some((other, motion.stops(&blocks, &obstacle)?)));
        match stops.min_by(|a, b| a.1.total_cmp(&b.1)) {
            Some((Some(other), share)) => self.refuse(
                Rule::Spacing,
                format!(
                    "{name} would come within {} of {} after {}.",
                    self.clearance(unit, other),
                    self.name(other),
                    how_far(share)
                ),
            ),
            Some((None, share)) => {
                self.refuse(Rule::TableEdge, format!("{name} would leave the table after {}.", how_far(share)))
            }
            None => Ok(()),
        }
    }

    /// Where a move towards a target ends, and how far it goes. The unit wheels first, unless the target already lies
    /// ahead, and the wheel comes out of the distance.
    pub fn advance_on(self, unit: UnitId, target: UnitId, distance: Inches) -> (Formation, Inches) {
        let start = self.formation(unit);
        let goal = self.formation(target);
        let obstacles = self.in_the_way(unit, distance * (1.0 + 2.0 * start.span() / start.width().0));
        let wanted = match run_to(start, goal) {
            Some(_) => Degrees(0.0),
            None => start.pose.facing.turn_to(Degrees::along(goal.centre() - start.pose.at)),
        };
        let share = |mover: &Formation, motion: Motion, length, budget| {
            motion.free_share(mover, &obstacles).min(self.share_afforded(unit, mover, motion, length, budget))
        };
        let turn = wanted.abs().min(start.wheel_for(distance)) * Hand::of(wanted).sign();
        let turn = turn * share(start, Motion::wheel(start, turn), start.wheel_distance(turn), distance);
        let wheeled = start.wheeled(turn);
        let wheel = start.wheel_distance(turn);
        let left = (distance - self.cost_of(unit, start, Motion::wheel(start, turn), wheel)).max(Inches::ZERO);
        let run = left * share(&wheeled, Motion::forward(&wheeled, left), left, left);
        (wheeled.advanced(run), wheel + run)
    }

    /// Whether there is room for one of a unit's bases, away from the rest.
    pub fn is_open_to(self, unit: UnitId, base: &Rect) -> bool {
        self.setup.table().contains(base)
            && self.barriers(unit, false).all(|ground| !ground.1.overlaps(base))
            && self.others_across(unit, base).all(|other| !self.formation(other).overlaps_rect(base))
    }
}
