//! What one unit could do to one enemy from where the two stand.

use rankfile_kernel::board::{Status, UnitArc};
use rankfile_odds::FightEstimate;
use rankfile_rules::Game;
use rankfile_table::{Point, Rect};

use super::{Evaluator, clock::Clock, knowledge::Pairing, piece::Piece};

/// How far off a unit that is not on the table is taken to be.
pub const OFF_THE_TABLE: f64 = 36.0;
/// What is left of a volley at long range.
const LONG_RANGE: f64 = 0.62;
/// Beyond its longest charge, the distance within which it matters which arc of the enemy a unit is in.
const ARC_MATTERS: f64 = 8.0;
const LONGEST_SPELL: f64 = 36.0;

/// The line from a unit to its target, and how many things stand in the way.
#[derive(Clone, Copy, Debug)]
pub struct Lane {
    from: Point,
    ahead: Point,
    length: f64,
    half_width: f64,
    /// Units that only narrow it, and units across it.
    pub units: [i16; 2],
    /// Terrain that hides the target, and terrain that cannot be crossed.
    screens: [bool; 2],
}

impl Lane {
    /// 0 if a rectangle only narrows it, and 1 if it lies across it.
    #[inline]
    pub fn meets(&self, other: &Rect) -> Option<usize> {
        let step = other.centre - self.from;
        let (along, size) = (step.dot(self.ahead), other.half.x + other.half.y);
        if along <= 0.0 || along > self.length + size || step.perp_dot(self.ahead).abs() > size + self.half_width {
            return None;
        }
        let hits = |rect: &Rect| rect.hit_by(self.from, self.ahead).is_some_and(|inches| inches < self.length - 0.5);
        hits(&other.grown(0.7 * self.half_width)).then(|| usize::from(hits(other)))
    }

    fn between(own: &Piece, target: &Piece, evaluator: &Evaluator) -> Self {
        let from = own.shape.pose.at;
        let nearest = target.outline.nearest_to(from);
        let ahead = ((nearest + target.outline.centre) / 2.0 - from).normalize_or_zero();
        let (length, half_width) = (from.distance(nearest), own.outline.half.x);
        let mut lane = Self { from, ahead, length, half_width, units: [0; 2], screens: [false; 2] };
        for (screen, is_impassable) in &evaluator.ground.screens {
            let holds = |piece: &Piece| screen.distance_to_point(piece.outline.centre).0 < 0.5;
            if lane.meets(screen).is_some_and(|how| how == 1 || *is_impassable) && !holds(own) && !holds(target) {
                lane.screens[usize::from(*is_impassable)] = true;
            }
        }
        lane
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Threat {
    pub pairing: Pairing,
    /// A charge on the target's front, and on the arc that it is in.
    pub head_on: FightEstimate,
    pub fight: FightEstimate,
    pub arc: UnitArc,
    /// The cosine of its turn towards the target.
    pub facing: f64,
    /// If nothing were in the way: the chance that a charge from here arrives, and that a plain move makes contact.
    open_reach: f64,
    open_walk: f64,
    /// About the chance that it could charge after one more move, and before the battle ends.
    pub soon: f64,
    pub in_time: f64,
    /// The share of the target's wounds that a volley would take from here, and from a move away.
    open_shot: f64,
    pub shot_in_time: f64,
    /// The same of all its wizard's harmful spells.
    pub spells: f64,
    pub lane: Option<Lane>,
    pub is_declared: bool,
}

fn ramp(share: f64) -> f64 {
    share.clamp(0.0, 1.0)
}

/// A fight as it is known for two rounded blocks, for the strengths that the units really have.
pub fn adjusted(fight: FightEstimate, own: &Piece, target: &Piece) -> FightEstimate {
    let edge = own.fitness() / target.fitness();
    let shift = |chance: f64, by: f64| chance * by / (chance * by + (1.0 - chance)).max(1e-9);
    let mut fight = FightEstimate { wins: shift(fight.wins.clamp(0.002, 0.998), edge * edge), ..fight };
    for (round, (by, piece)) in fight.first_round.iter_mut().zip([(edge.recip(), own), (edge, target)]) {
        (round.losses, round.breaks) = (ramp(round.losses / piece.fitness()), shift(ramp(round.breaks), by));
    }
    fight
}

impl Threat {
    /// All that does not depend on where they stand.
    pub fn new(evaluator: &Evaluator, game: &Game, own: &Piece, target: &Piece) -> Self {
        let head_on = evaluator.odds_cache.fight(game, [own.stand, target.stand], UnitArc::Front);
        let is_declared =
            game.board().charges.iter().any(|charge| (charge.unit, charge.target) == (own.unit, target.unit));
        let pairing = evaluator.odds_cache.pairing(game, own.unit, target.unit);
        Self { pairing, head_on, fight: head_on, is_declared, ..Self::default() }
    }

    /// `fought` is the arc of the target that it is in contact with. Nothing is yet counted as standing in its lane.
    pub fn measure(
        &mut self,
        (evaluator, game, clock): (&Evaluator, &Game, &Clock),
        [own, target]: [&Piece; 2],
        (distance, fought): (f64, Option<UnitArc>),
    ) {
        let traits = &own.profile.traits;
        let are_placed = own.is_on_table && target.is_on_table;
        let (at, ahead) = (own.shape.pose.at, own.outline.ahead);
        let local =
            |place: Point| Point::new((place - at).perp_dot(ahead).abs() - own.outline.half.x, (place - at).dot(ahead));
        self.facing =
            if are_placed { (target.outline.centre - own.outline.centre).normalize_or_zero().dot(ahead) } else { 0.0 };
        let is_ready = own.status == Status::Ready && are_placed;
        let is_in_arc = own.is_indoors
            || self.facing > 0.8
            || self.facing > -0.3
                && target.outline.corners().into_iter().map(local).any(|at| at.y > at.x.max(0.0) + 0.1);

        let is_near =
            are_placed && distance < traits.longest_charge.max(traits.stride) + ARC_MATTERS && !target.is_indoors;
        let arc = fought.unwrap_or_else(|| if is_near { target.shape.arc_of(at).into() } else { UnitArc::Front });
        if arc != self.arc {
            self.arc = arc;
            self.fight = match arc {
                UnitArc::Front => self.head_on,
                _ => evaluator.odds_cache.fight(game, [own.stand, target.stand], arc),
            };
        }

        (self.open_reach, self.open_walk) = (0.0, 0.0);
        let may_fight = clock.charges[own.side] > 0.0 && !own.is_indoors && !own.is_shaken;
        if is_ready && is_near && is_in_arc && may_fight {
            let nearest = local(target.outline.nearest_to(at + ahead * distance));
            let wheel = 2.0 * own.outline.half.x * (nearest.x + 0.5).max(0.0) / distance.max(2.0);
            self.open_reach = traits.reaches(distance, wheel);
            if game.setup().rules().game().shares_turns {
                self.open_walk = ramp(0.9 + 0.6 * (traits.stride - distance - wheel));
            }
        }
        let turning = if own.profile.is_skirmishing || own.shape.models == 1 { 0.0 } else { 0.75 * traits.stride };
        let usual_charge =
            if traits.rolls_to_charge() { traits.longest_charge - 5.0 } else { 0.9 * traits.longest_charge };
        let short = distance + (1.0 - self.facing) * turning - usual_charge;
        let (moves, can_close) = (clock.approaches[own.side], may_fight && traits.longest_charge > 0.0);
        self.soon = if is_ready && can_close && moves >= 1.0 { ramp(0.5 + (traits.stride - short) / 8.0) } else { 0.0 };
        self.in_time = if can_close { ramp(0.5 + (traits.stride * moves - short) / 16.0) } else { 0.0 };

        let share = ramp(self.pairing.volley * own.health() / target.wounds).sqrt();
        let is_open = is_ready && target.status != Status::Engaged;
        let is_in_range = distance <= traits.range && distance + target.shape.span() >= traits.least_range;
        self.open_shot = match () {
            () if !is_open || !is_in_range || !is_in_arc && self.facing <= traits.widest_aim => 0.0,
            () if traits.is_a_machine || distance <= traits.range / 2.0 => share,
            () => share * LONG_RANGE.sqrt(),
        };
        self.shot_in_time =
            share * ramp(0.5 + (traits.range + traits.stride / 2.0 - distance) / 12.0) * ramp(clock.volleys[own.side]);
        let caster =
            own.caster.filter(|_| are_placed && is_in_arc && distance < LONGEST_SPELL && own.status != Status::Fleeing);
        let harm = caster.map_or(0.0, |caster| evaluator.harm(caster.0, target.unit, distance));
        self.spells = if target.status == Status::Engaged { 0.0 } else { ramp(harm / target.wounds).sqrt() };

        self.lane =
            (self.open_reach + self.open_walk + self.open_shot > 0.0).then(|| Lane::between(own, target, evaluator));
    }

    /// The share of a charge that gets past what is in the way.
    fn clearness(&self, own: &Piece) -> f64 {
        match self.lane {
            Some(lane) if own.profile.traits.flies && (lane.units[1] > 0 || lane.screens[0]) => 0.6,
            _ if own.profile.traits.flies => 1.0,
            Some(lane) if lane.units[1] > 0 || lane.screens[0] => 0.15,
            Some(lane) if lane.units[0] > 0 || lane.screens[1] => 0.55,
            _ => 1.0,
        }
    }

    pub fn reach(&self, own: &Piece) -> f64 {
        self.open_reach * self.clearness(own)
    }

    pub fn walk(&self, own: &Piece) -> f64 {
        self.open_walk * self.clearness(own)
    }

    /// A shot that is clear, and one that something may hide or cover. Each is the root of a share of wounds.
    pub fn shots(&self, own: &Piece) -> [f64; 2] {
        let is_above = own.footing.is_high || own.profile.shoots_over || own.is_indoors;
        let is_hidden = self.lane.is_some_and(|lane| lane.screens != [false; 2] || lane.units[1] > 0 && !is_above);
        if is_hidden { [0.0, self.open_shot] } else { [self.open_shot, 0.0] }
    }
}
