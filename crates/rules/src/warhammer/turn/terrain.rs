//! What the ground does to sight, to movement and to a fight.

use rankfile_table::{Area, Formation, Inches, Obstacle, Rect};

use super::{Referee, View};
use crate::{
    game::{Refusal, UnitId},
    ruleset::{Rule, RuleId, TerrainKind, TerrainRules},
    warhammer::{Quality, melee::Footing},
    words::count,
};

/// The share of its models, as one in so many, whose loss in a phase makes a unit test for panic.
const HEAVY_LOSSES: u16 = 4;

pub(super) type Ground<'a> = (TerrainKind, &'a Area, &'a TerrainRules);

pub(super) fn walls(area: &Area) -> impl Iterator<Item = Obstacle> {
    area.walls().iter().map(|&rect| Obstacle { rect, clearance: Inches::ZERO })
}

impl<'a> View<'a> {
    pub fn terrain(self, is_wanted: impl Fn(&TerrainRules) -> bool) -> impl Iterator<Item = Ground<'a>> {
        let pieces = self.setup.scenario.terrain.iter();
        pieces
            .filter_map(move |piece| Some((piece.kind, &piece.corners, self.setup.rules.terrain(piece.kind)?)))
            .filter(move |ground| is_wanted(ground.2))
    }

    /// The terrain that a move may not enter.
    pub fn barriers(self, marching: bool) -> impl Iterator<Item = Ground<'a>> {
        self.terrain(move |rules| rules.impassable || marching && rules.no_marching)
    }

    pub fn barrier_under(self, place: &Formation, marching: bool) -> Option<Ground<'a>> {
        self.barriers(marching).find(|(_, area, _)| area.holds_any_of(place))
    }

    pub fn check_the_ground(self, unit: UnitId, place: &Formation, marching: bool) -> Result<(), Refusal> {
        let Some((kind, _, rules)) = self.barrier_under(place, marching) else { return Ok(()) };
        let verb = if rules.impassable { "stand" } else { "march" };
        Err(Refusal { rule: rules.id.clone(), why: format!("{} cannot {verb} in the {kind}.", self.name(unit)) })
    }

    pub fn is_on_high_ground(self, unit: UnitId) -> bool {
        self.terrain(|rules| rules.high_ground).any(|(_, area, _)| area.holds_most_of(self.formation(unit)))
    }

    /// What blocks the line between two units. High ground sees over other units, and hides nobody who is on it.
    pub fn screens(self, unit: UnitId, target: UnitId) -> Vec<Rect> {
        let is_above = self.is_on_high_ground(unit) || self.is_on_high_ground(target);
        let units = self
            .others(unit)
            .filter(|&other| other != target && !is_above)
            .flat_map(|other| self.formation(other).blocks());
        let is_between =
            |(_, area, _): &Ground| ![unit, target].iter().any(|&unit| area.holds_any_of(self.formation(unit)));
        units
            .chain(
                self.terrain(|rules| rules.blocks_sight)
                    .filter(is_between)
                    .flat_map(|(_, area, _)| area.walls().iter().copied()),
            )
            .collect()
    }

    pub fn stride(self, unit: UnitId) -> Stride {
        if self.kit(unit).has(Quality::Flies) { Stride::Flying } else { Stride::Running }
    }

    pub fn footing(self, unit: UnitId, downhill: bool) -> Footing {
        let formation = self.formation(unit);
        Footing {
            no_ranks: self.terrain(|rules| rules.no_ranks).any(|(_, area, _)| area.holds_any_of(formation)),
            no_steadfast: self.terrain(|rules| rules.no_steadfast).any(|(_, area, _)| area.holds_most_of(formation)),
            downhill,
        }
    }
}

/// How a move met the ground.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stride {
    Running,
    /// A later part of a march, in which those already in the terrain have had their test.
    RunningOn,
    /// Only where it took off and landed.
    Flying,
}

impl View<'_> {
    /// The highest roll that fails a unit's test in some terrain: 0 if it takes none.
    fn fails_on(self, unit: UnitId, rules: &TerrainRules) -> u8 {
        let is_spared = rules.spares.iter().chain([&Quality::Strider]).any(|&quality| self.kit(unit).has(quality));
        if is_spared { 0 } else { rules.fails_on(self.regiment(unit).unit().troop) }
    }

    /// The models that met an area on their straight lines from `start` to where they now stand.
    fn crossing(self, unit: UnitId, start: &Formation, area: &Area, stride: Stride) -> u16 {
        let end = self.formation(unit);
        let crosses = |(from, to): &(Rect, Rect)| {
            let is_on_the_way = || area.overlaps(&Rect::along(from.centre, to.centre, from.half.min_element() * 2.0));
            match stride {
                Stride::Running => area.overlaps(from) || area.overlaps(to) || is_on_the_way(),
                Stride::RunningOn => !area.overlaps(from) && (area.overlaps(to) || is_on_the_way()),
                Stride::Flying => area.overlaps(from) || area.overlaps(to),
            }
        };
        if start.pose == end.pose { 0 } else { start.bases().zip(end.bases()).filter(crosses).count() as u16 }
    }

    /// Whether a unit has just walked where a march would have been barred, or would have taken a test.
    pub fn has_picked_its_way(self, unit: UnitId, start: &Formation) -> bool {
        let mut hindrances = self.terrain(|rules| rules.no_marching || self.fails_on(unit, rules) > 0);
        hindrances.any(|(_, area, rules)| !rules.impassable && self.crossing(unit, start, area, self.stride(unit)) > 0)
    }
}

impl Referee<'_> {
    /// Tests each model that crossed dangerous terrain on its way from `start`.
    pub fn cross_terrain(&mut self, unit: UnitId, start: &Formation, stride: Stride) {
        let view = self.view();
        // Only a fleeing unit goes through impassable ground. Any other has at most brushed a corner of it.
        let is_a_risk = |rules: &TerrainRules| {
            view.fails_on(unit, rules) > 0 && (!rules.impassable || self.board[unit].is_fleeing())
        };
        let test = |(kind, area, rules): Ground| {
            (view.crossing(unit, start, area, stride), view.fails_on(unit, rules), rules.id.clone(), kind)
        };
        let tests: Vec<_> = view.terrain(is_a_risk).map(test).filter(|test| test.0 > 0).collect();
        for (models, fails_on, rule, kind) in tests {
            self.test_the_ground(unit, models, fails_on, rule, &format!("cross the {kind}"));
        }
    }

    /// A dangerous terrain test, and all that follows from its losses. `what` finishes "Orcs ...".
    pub fn test_the_ground(&mut self, unit: UnitId, models: u16, fails_on: u8, rule: RuleId, what: &str) {
        if !self.board[unit].is_on_table() {
            return;
        }
        let (name, dice) = (self.name(unit), self.log.cup.d6s(models.min(self.board[unit].models()).into()));
        let mut wounds = dice.iter().filter(|&&face| face <= fails_on).count();
        self.record(
            rule,
            format!("{name} {what}: {wounds} of {} fail the test.", count(dice.len() as u64, "model")),
            dice,
            [],
        );
        let saves = self.view().kit(unit).effects().flat_map(|source| {
            [source.effect.ward, source.effect.regeneration].map(|save| Some((save?.0, source.rule.clone())))
        });
        if let Some((needs, rule)) = saves.flatten().min().filter(|_| wounds > 0) {
            let dice = self.log.cup.d6s(wounds);
            wounds = dice.iter().filter(|&&face| face < needs).count();
            self.record(rule, format!("They save on {needs}+, and {wounds} fail."), dice, []);
        }
        if wounds == 0 {
            return;
        }
        let change = self.wounded(unit, wounds as u16);
        self.note(Rule::DangerousTerrain, format!("{name} lose {}.", count(wounds as u64, "wound")), [change]);
        let piece = &self.board[unit];
        if piece.wounds == 0 {
            let witnesses = self.remove(unit, Rule::DangerousTerrain, format!("{name} are destroyed."));
            self.panic(witnesses, unit, "are destroyed");
        } else if HEAVY_LOSSES * piece.lost_this_phase() >= piece.lost_this_phase() + piece.models() {
            self.panic(vec![unit], unit, "lose a quarter of their number");
        }
        self.close_gaps();
    }
}
