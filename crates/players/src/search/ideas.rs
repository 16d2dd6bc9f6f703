//! The sensible moves of one unit, and what the position is worth after each.

use rankfile_kernel::{
    board::{Mark, Status, UnitId},
    order::Order,
};
use rankfile_rules::{Game, GameKind};
use rankfile_table::{Degrees, Formation, Hand, Inches};
use smallvec::{SmallVec, smallvec};

use super::{
    company,
    posture::{Sketch, pencil_in},
    thinker::{Horizon, Line, Thinker},
};
use crate::{
    evaluation::{Phase, Scene},
    habits::{nearest_enemies, orders},
    manoeuvres::{Opening, SHORTEST, carry_out, facings, headings, side_steps, try_out, turns_after_moving},
};

const NEAREST_ENEMIES: usize = 3;
/// Taken off for each order, so that it does nothing for no reason.
const FUSS: f64 = 0.0001;
/// An enemy this near makes it worth changing width.
const FIGHT_IS_NEAR: f64 = 26.0;
/// Moves that end nearer than this, in inches and in degrees, are the same idea.
const ALIKE: (f64, f64) = (2.0, 20.0);

/// One unit's whole move.
#[derive(Clone, Debug)]
pub struct Idea {
    pub orders: SmallVec<[Order; 3]>,
    pub end: Formation,
    pub fire: f64,
    pub value: f64,
    /// It changes more than where the unit stands.
    pub is_special: bool,
    opening: Option<usize>,
}

impl Idea {
    fn is_like(&self, other: &Self) -> bool {
        (self.is_special, self.end.files) == (other.is_special, other.end.files)
            && self.end.pose.at.distance(other.end.pose.at) < ALIKE.0
            && self.end.pose.facing.turn_to(other.end.pose.facing).abs() < Degrees(ALIKE.1)
    }
}

/// One unit's search. The scene has the others where they are expected to end their moves.
pub struct Mover<'a, 'e> {
    pub thinker: &'a Thinker<'e>,
    pub game: &'a Game,
    pub scene: &'a mut Scene<'e>,
    pub index: usize,
    /// Those who have yet to move.
    pub sketch: &'a Sketch,
    /// Where the posture wants it, and what each inch from there costs.
    pub pull: (Formation, f64),
    pub ideas: Vec<Idea>,
}

impl Mover<'_, '_> {
    fn unit(&self) -> UnitId {
        self.scene.pieces[self.index].unit
    }

    fn consider(&mut self, (orders, end): (SmallVec<[Order; 3]>, Formation), opening: Option<usize>) {
        let own = &self.scene.pieces[self.index];
        let has_no_shot = self.game.board()[own.unit].has(Mark::Shot) || self.game.board().turn == 0;
        let fire = if has_no_shot { 0.0 } else { own.profile.traits.fire_after(&orders) };
        self.scene.place(self.index, end, fire);
        let cost = FUSS * orders.len() as f64 + self.pull.1 * end.pose.at.distance(self.pull.0.pose.at);
        let value = self.scene.value(self.thinker.side) - cost;
        self.ideas.push(Idea { orders, end, fire, value, is_special: false, opening });
    }

    fn go(&mut self, openings: &[Opening], opening: usize, inches: Inches, turns_to: &[UnitId]) {
        self.consider(openings[opening].going_and_facing(self.game, inches, turns_to), Some(opening));
    }

    /// A wider front for more attacks, or a deeper one for more ranks.
    fn widths(&self, near: &[(UnitId, f64)]) -> Vec<Opening> {
        let own = &self.scene.pieces[self.index];
        let Formation { files, models, .. } = self.game.board()[own.unit].formation;
        let is_near = near.first().is_some_and(|enemy| enemy.1 < FIGHT_IS_NEAR);
        let is_a_block = own.profile.traits.range == 0.0 && models >= 15 && self.game.setup().warhammer().is_some();
        let widths = [5u16, 7, 10]
            .into_iter()
            .filter(|&wide| is_near && is_a_block && wide.abs_diff(files) > 1 && 3 * wide <= models + 5);
        let reform = |wide, swift| smallvec![Order::Reform { unit: own.unit, facing: None, wide: Some(wide), swift }];
        let by = |wide| {
            [true, false]
                .into_iter()
                .find_map(|swift| Opening::by(self.game, own.unit, reform(wide, swift), self.thinker.seed))
        };
        widths.filter_map(by).collect()
    }

    /// How far it can go and still be out of the reach of an enemy whose charge is of a fixed length.
    fn room_before(&self, shape: &Formation, enemy: UnitId) -> Option<Inches> {
        let enemy = &self.scene.pieces[self.scene.find(enemy)?];
        let traits = Some(&enemy.profile.traits).filter(|traits| !traits.rolls_to_charge())?;
        let room = |inches| shape.advanced(inches).distance_to(&enemy.shape) - Inches(traits.longest_charge) - SHORTEST;
        // One who comes at a slant has room left after the first step.
        let first = room(Inches::ZERO);
        Some(first + room(first))
    }

    fn best_first(&mut self) {
        self.ideas.sort_by(|a, b| b.value.total_cmp(&a.value));
    }

    /// A few lengths on each heading, then more on the best headings, and then a turn at the end of the best moves.
    fn manoeuvres(&mut self) {
        let (game, unit, seed) = (self.game, self.unit(), self.thinker.seed);
        let nearest = nearest_enemies(game, unit, NEAREST_ENEMIES);
        let near: Vec<UnitId> = nearest.iter().map(|enemy| enemy.0).collect();
        let mut openings = Opening::all(game, unit, &headings(game, unit, &near), seed);
        let turns_to = if turns_after_moving(game, &openings, seed) { &near[..] } else { &[] };
        openings.extend(self.widths(&nearest));
        for (number, opening) in openings.iter().enumerate() {
            let lengths = [Inches::ZERO, opening.most * 0.5, opening.most];
            for (place, inches) in lengths.into_iter().enumerate() {
                let is_long_enough = inches >= if place == 1 { Inches(1.5) } else { SHORTEST };
                if is_long_enough || place == 0 && !opening.orders.is_empty() {
                    self.go(&openings, number, inches, turns_to);
                }
            }
        }
        side_steps(game, unit).into_iter().for_each(|(order, end)| self.consider((smallvec![order], end), None));

        self.best_first();
        let mut best: Vec<usize> = vec![];
        self.ideas
            .iter()
            .filter_map(|idea| idea.opening)
            .for_each(|own| best.extend((best.len() < 2 && !best.contains(&own)).then_some(own)));
        for number in best {
            let Opening { most, walk, shape, .. } = openings[number];
            let lengths = [0.15, 0.32, 0.66, 0.83]
                .map(|share| most * share)
                .into_iter()
                .chain((walk < most * 0.45).then_some(walk));
            let edges: Vec<Inches> = near.iter().filter_map(|&enemy| self.room_before(&shape, enemy)).collect();
            lengths
                .chain(edges)
                .filter(|&inches| inches >= SHORTEST && inches < most)
                .for_each(|inches| self.go(&openings, number, inches, turns_to));
        }

        self.best_first();
        let has_advanced = |idea: &&Idea| matches!(idea.orders.last(), Some(Order::Move { .. } | Order::March { .. }));
        for idea in self.ideas.iter().take(4).filter(has_advanced).take(2).cloned().collect::<Vec<_>>() {
            let mut moved = game.clone();
            carry_out(&mut moved, &idea.orders, seed);
            for facing in facings(game, &idea.end, &near).into_iter().take(2) {
                let turn = idea.end.pose.facing.turn_to(facing);
                let wheel = |share: f64| Order::Wheel { unit, hand: Hand::of(turn), degrees: turn.abs() * share };
                let turned = |order: Order| {
                    let mut turned = moved.clone();
                    try_out(&mut turned, order, seed)
                        .then(|| (idea.orders.iter().copied().chain([order]).collect(), turned.board()[unit].formation))
                };
                if let Some(whole) = [1.0, 0.5]
                    .into_iter()
                    .filter(|&share| turn.abs() * share > Degrees(8.0))
                    .map(wheel)
                    .find_map(turned)
                {
                    self.consider(whole, None);
                }
            }
        }
    }

    /// Into contact, a building or a unit, and out again.
    fn specials(&mut self) {
        let (game, unit) = (self.game, self.unit());
        let hosts = GameKind::of(game).warhammer().map(|game| company::hosts(&game, unit)).unwrap_or_default();
        let is_special = |order: Order| match order {
            Order::Join { target, file: None, .. } => order.unit() == Some(unit) && hosts.contains(&target),
            Order::Engage { .. } | Order::Withdraw { .. } | Order::Enter { .. } | Order::Leave { .. } => {
                order.unit() == Some(unit)
            }
            _ => false,
        };
        for order in orders(&game.legal_for(unit, &is_special)).filter(|&order| is_special(order)) {
            let after = self.thinker.play(Line::new(game, &[order]), Horizon::Now, 0);
            let mut scene = self.thinker.evaluator.scene(&after, self.scene.clock.judged_as);
            let is_still_free = |own: &&(UnitId, Formation, f64)| {
                Some(own.0) != order.target() && after.board().status(own.0) == Status::Ready
            };
            pencil_in(&mut scene, &self.sketch.iter().filter(is_still_free).copied().collect());
            let (end, value) = (after.board()[unit].formation, scene.value(self.thinker.side));
            self.ideas.push(Idea { orders: smallvec![order], end, fire: 0.0, value, is_special: true, opening: None });
        }
    }

    /// Up to so many that are legal and unlike each other, from the best to the worst.
    pub fn search(mut self, most: usize) -> Vec<Idea> {
        let (game, unit) = (self.game, self.unit());
        self.consider((smallvec![], game.board()[unit].formation), None);
        if game.board()[unit].garrison.is_none() {
            self.manoeuvres();
        }
        self.specials();
        self.best_first();
        let mut dice = self.thinker.dice(unit.0.into());
        if dice.fraction() < self.thinker.effort.whim {
            // Those that nearly were the best teach most.
            let whim = (self.ideas.len() as f64 * dice.fraction().powi(2)) as usize;
            self.ideas.swap(0, whim);
        }
        let is_legal = |idea: &Idea| {
            let mut moved = game.clone();
            idea.orders
                .iter()
                .all(|&order| try_out(&mut moved, order, self.thinker.seed) || !moved.board().questions.is_empty())
        };
        let mut kept: Vec<Idea> = vec![];
        for idea in &self.ideas {
            if kept.len() < most && kept.iter().all(|old| !old.is_like(idea)) && is_legal(idea) {
                kept.push(idea.clone());
            }
        }
        kept
    }
}

pub fn phase_after_moves(game: &Game) -> Phase {
    if game.board().turn == 0 { Phase::of(game) } else { Phase::AfterMoves }
}
