//! What rough ground adds to the cost of a move.

use std::f64::consts::PI;

use rankfile_table::{Area, Degrees, Face, Formation, Inches, Motion, Rect};

use super::{edition::Edition, ground::Ground, view::View};
use crate::{
    board::UnitId,
    ruleset::{Rule, RuleId},
};

/// The ground is looked at this often along a move, and each change in it is then found by halving.
const STEP: f64 = 0.1;
/// So often, it measures how many steps it can pass over.
const STEPS_A_LOOK: usize = 8;
const HALVINGS: u8 = 30;
/// A model this many inches from an obstacle counts as touching it.
const LINING: f64 = 0.5;

/// A part of a motion over which a unit stands in the same pieces of terrain.
struct Leg {
    /// As a share of the motion.
    end: f64,
    rate: f64,
    /// Paid as it starts.
    toll: Inches,
}

impl<'a, E: Edition + ?Sized> View<'a, E> {
    /// The terrain that would slow a unit, as far as it lies within a distance of a place.
    pub fn rough_ground(self, unit: UnitId, place: &Formation, travel: Inches) -> Vec<Ground<'a>> {
        let is_near =
            |area: &Area| area.overlaps(&Rect::along(place.pose.at, place.pose.at, 0.0).grown(travel.0 + place.span()));
        let rough = self.terrain(|rules| rules.slows > 1 || rules.toll > 0);
        // A charger need reach only the near side of an obstacle that its target lines.
        let is_lined = |area: &Area| {
            let mut own = self.board.charges.iter().filter(|charge| charge.unit == unit);
            own.any(|charge| self.lines(charge.target, charge.face, area))
        };
        rough
            .filter(|&(kind, area, rules)| {
                let is_spared = || {
                    self.setup.is_spared(self.board, unit, kind)
                        || self.flies(unit)
                        || rules.defended.is_some() && is_lined(area)
                };
                is_near(area) && !is_spared()
            })
            .collect()
    }

    /// Whether most of the models on one face of a unit stand against an area.
    pub fn lines(self, unit: UnitId, face: Face, area: &Area) -> bool {
        let edge = self.formation(unit).edge(face);
        let touches = |&model: &u16| {
            let middle = edge.point((f64::from(model) + 0.5) * edge.pitch);
            area.overlaps(&Rect::along(middle, middle + edge.outward.direction() * LINING, STEP))
        };
        2 * (0..edge.models).filter(touches).count() > edge.models.into()
    }

    /// How far rough ground lets a unit go one way, with so much to spend.
    pub fn distance_afforded(self, unit: UnitId, facing: Degrees, budget: Inches) -> Inches {
        let motion = Motion::Slide(facing.direction() * budget.0);
        budget * self.share_afforded(unit, self.formation(unit), motion, budget, budget)
    }

    /// A unit goes at the pace of the worst ground that any of its models is in. Also returns the rules of that ground.
    fn legs(self, unit: UnitId, mover: &Formation, motion: Motion) -> (Vec<Leg>, Vec<RuleId>) {
        let rough = if self.mechanics().movement.ground_slows {
            self.rough_ground(unit, mover, motion.travel(mover))
        } else {
            vec![]
        };
        if rough.is_empty() {
            return Default::default();
        }
        let holding = |share: f64| {
            let place = motion.carry(mover, share);
            rough.iter().map(|ground| ground.1.holds_any_of(&place)).collect::<Vec<bool>>()
        };
        // The ground under a unit cannot change until it has gone as far as the nearest edge of any.
        let clearance = |share: f64| {
            let outline = motion.carry(mover, share).outline();
            let edges = rough.iter().flat_map(|ground| ground.1.walls());
            edges.map(|edge| edge.distance_to(&outline).0).fold(f64::MAX, f64::min)
        };
        // A whole circle is longer than the furthest that it takes a corner from its start.
        let longest_path = motion.travel(mover).0 * if matches!(motion, Motion::Slide(_)) { 1.0 } else { PI };
        let allowance = self.setup.allowance(self.board, unit);
        // At fixed distances, so that a shorter motion meets the same ground as the start of a longer one.
        let steps = (motion.travel(mover).0 / STEP).clamp(1.0, 1e4);
        let mut legs = vec![];
        let mut rules = vec![];
        let mut before = holding(0.0);
        let mut held = holding(0.0);
        let mut done = 0.0;
        loop {
            let ahead =
                (1..=steps.ceil() as u32).map(|step| (f64::from(step) / steps).min(1.0)).filter(|&share| share > done);
            let mut same = done;
            let mut other = None;
            let mut unchanged_until = done;
            for (number, share) in ahead.enumerate() {
                if share >= unchanged_until && number % STEPS_A_LOOK == 0 {
                    unchanged_until = same + (clearance(same) - STEP) / longest_path;
                }
                if share >= unchanged_until && holding(share) != held {
                    other = Some(share);
                    break;
                }
                same = share;
            }
            let halve = |other: f64| {
                (0..HALVINGS).fold((same, other), |(same, other), _| {
                    let middle = f64::midpoint(same, other);
                    if holding(middle) == held { (middle, other) } else { (same, middle) }
                })
            };
            done = other.map_or(1.0, |other| halve(other).1);
            let pieces = || rough.iter().zip(held.iter().zip(&before)).filter(|(_, (is_in, _))| **is_in);
            let toll: f64 =
                pieces().filter(|(_, (_, was_in))| !**was_in).map(|(ground, _)| f64::from(ground.2.toll)).sum();
            let rate = pieces().map(|(ground, _)| ground.2.slows).fold(1, u8::max).into();
            legs.push(Leg { end: done, rate, toll: allowance * (toll / 100.0) });
            rules.extend(pieces().map(|(ground, _)| ground.2.id.clone()));
            if other.is_none() {
                return (legs, rules);
            }
            before = std::mem::replace(&mut held, holding(done));
        }
    }

    /// What a motion takes from a unit's move, if it would take `length` in the open.
    pub fn cost_of(self, unit: UnitId, mover: &Formation, motion: Motion, length: Inches) -> Inches {
        cost(&self.legs(unit, mover, motion).0, length)
    }

    /// The same, with the rules that make it more than its length.
    pub fn cost_and_why(self, unit: UnitId, motion: Motion, length: Inches) -> (Inches, Vec<RuleId>) {
        let (legs, mut rules) = self.legs(unit, self.formation(unit), motion);
        let cost = cost(&legs, length);
        if cost.is_about(length) {
            return (length, vec![]);
        }
        rules.push(self.setup.rules.id(Rule::Going));
        (cost, rules)
    }

    /// The share of a motion that a budget pays for. In the open the budget is enough for all of it.
    pub fn share_afforded(
        self,
        unit: UnitId,
        mover: &Formation,
        motion: Motion,
        length: Inches,
        budget: Inches,
    ) -> f64 {
        let mut done = 0.0;
        let mut left = budget.0;
        for Leg { end, rate, toll } in self.legs(unit, mover, motion).0 {
            left -= toll.0;
            let price = (end - done) * length.0 * rate;
            if left < 0.0 {
                // Just short of the obstacle.
                return (done - 1e-6).max(0.0);
            } else if price > left {
                return done + (end - done) * left / price;
            }
            (done, left) = (end, left - price);
        }
        1.0
    }
}

fn cost(legs: &[Leg], length: Inches) -> Inches {
    let starts = std::iter::once(0.0).chain(legs.iter().map(|leg| leg.end));
    legs.iter()
        .zip(starts)
        .fold(length, |sum, (leg, start)| sum + leg.toll + length * ((leg.end - start) * (leg.rate - 1.0)))
}
