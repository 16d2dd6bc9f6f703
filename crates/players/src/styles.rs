//! Sparring partners. Each is the scripted player with another temper, and one habit of its own.

use std::sync::Arc;

use rankfile_dice::Generator;
use rankfile_kernel::{
    board::{Mark, Status, Step, UnitId},
    order::{Choice, Order, Pending},
};
use rankfile_rules::{Game, GameKind};
use rankfile_table::{Degrees, Formation, Inches, Point, Pose, in_front_arc};
use smallvec::smallvec;

use crate::{
    Player, gunner,
    habits::{RollCall, enemies, lap_or_rally, nearest_enemies},
    heroes,
    manoeuvres::{Opening, fitted, headings, side_steps, turns_after_moving},
    odds_cache::OddsCache,
    scripted::{Scripted, Temper, battlesystem::first_volley},
    traits::Traits,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Style {
    /// Deploys in a corner round its guns, and stays there.
    Castle,
    /// Goes straight at the enemy, and charges at long odds.
    Rush,
    /// Keeps out of reach and shoots, and flees when it is charged.
    Sniper,
}

impl Style {
    pub const ALL: [Self; 3] = [Self::Castle, Self::Rush, Self::Sniper];

    pub fn name(self) -> &'static str {
        ["castle", "rush", "sniper"][self as usize]
    }
}

/// How far a castle's guns stand from their own edge of the table, if the zone is so deep.
const CASTLE_DEPTH: f64 = 8.0;

pub struct Sparring {
    style: Style,
    habits: Scripted,
    roll_call: RollCall,
    odds_cache: Arc<OddsCache>,
    /// 1 for the corner on its right, and -1 for that on its left.
    corner: f64,
    /// The step that a sniper is moving in, the units that have yet to move, and what is left of the last one's orders.
    moving: Option<(u8, Step)>,
    waiting: Vec<UnitId>,
    due: Vec<Order>,
}

impl Sparring {
    pub fn new(style: Style, seed: u64, odds_cache: Arc<OddsCache>) -> Self {
        let temper = [Temper::STILL, Temper::BOLD, Temper::WARY][style as usize];
        let habits = Scripted::of_temper(temper, odds_cache.clone()).shuffled(seed);
        let corner = [1.0, -1.0][Generator::new(seed).below(2)];
        let roll_call = RollCall::shuffled(seed);
        Self { style, habits, roll_call, odds_cache, corner, moving: None, waiting: vec![], due: vec![] }
    }

    /// Those who shoot go down first, from the corner outwards, and the others then guard the open end.
    fn castle(&mut self, game: &Game) -> Option<Order> {
        let is_a_unit = |order: Order| order.unit().is_some_and(|unit| !game.setup().outline(unit).is_a_character);
        let due = |choice| if let Choice::Deploy { unit, zone, .. } = choice { Some((unit, zone)) } else { None };
        let range = |unit| Traits::of(game, unit).range;
        let legal: Vec<_> = game.legal_among(&is_a_unit).into_iter().filter_map(due).collect();
        let all = self.roll_call.of(game).iter().filter_map(|&unit| legal.iter().find(|own| own.0 == unit)).copied();
        let (unit, zone) = all.max_by(|a, b| range(a.0).total_cmp(&range(b.0)))?;
        let (shape, side) = (game.board()[unit].formation, game.board().side);
        let back = Pose { at: zone.centre, facing: game.facing(side) }.advanced(Inches(-zone.half.y));
        let depth = if range(unit) > 0.0 { CASTLE_DEPTH } else { CASTLE_DEPTH + 2.0 }
            .max(shape.depth().0 + 2.0)
            .min(2.0 * zone.half.y - 1.0);
        let pose = |inches: u32| Pose {
            at: back.place(Point::new(self.corner * (zone.half.x - f64::from(inches)), depth)),
            facing: back.facing + Degrees(-10.0 * self.corner),
        };
        (1..2 * zone.half.x as u32)
            .map(|inches| Order::Deploy { unit, pose: pose(inches) })
            .find(|&order| game.allows(order))
    }

    /// To where it can shoot and is least likely to be charged by what would beat it.
    fn snipe(&self, game: &Game, unit: UnitId) -> Vec<Order> {
        let (board, own) = (game.board(), Traits::of(game, unit));
        let foes: Vec<(Formation, Traits, f64)> = enemies(game, unit)
            .filter(|&enemy| board.status(enemy) == Status::Ready)
            .map(|enemy| {
                (
                    board[enemy].formation,
                    Traits::of(game, enemy),
                    self.odds_cache.chance_to_win(game, enemy, unit, Default::default()),
                )
            })
            .collect();
        let wanted = if own.range > 0.0 { 0.8 * own.range } else { 0.7 * own.longest_charge };
        let rate = |given: &[Order], end: &Formation| {
            let fire = own.fire_after(given);
            let (mut danger, mut shot, mut astray) = (0.0f64, 0.0f64, f64::MAX);
            for (shape, traits, wins) in &foes {
                let distance = end.distance_to(shape).0;
                if distance <= traits.longest_charge + 3.0 {
                    let now = if in_front_arc(shape, end) { traits.reaches(distance, 0.0) } else { 0.0 };
                    danger = danger.max(wins * (now + 0.25 * traits.reaches((distance - 3.0).max(0.0), 0.0)));
                }
                let is_ahead = distance <= own.range.max(own.longest_charge) && in_front_arc(end, shape);
                shot = shot.max(if is_ahead && distance <= own.range {
                    0.3 + fire
                } else {
                    0.15 * f64::from(u8::from(is_ahead))
                });
                if own.range > 0.0 || *wins < 0.25 {
                    astray = astray.min((distance - wanted).max(0.0));
                }
            }
            shot - 4.0 * danger - 0.03 * astray.min(60.0) - 0.01 * given.len() as f64
        };
        let near: Vec<UnitId> = nearest_enemies(game, unit, 2).into_iter().map(|enemy| enemy.0).collect();
        let openings = Opening::all(game, unit, &headings(game, unit, &near), 0);
        let turns_to = if turns_after_moving(game, &openings, 0) { &near[..] } else { &[] };
        let moves = openings.iter().flat_map(|own| {
            [Inches::ZERO, own.walk * 0.5, own.walk, own.most]
                .map(|inches| own.going_and_facing(game, inches, turns_to))
        });
        let moves = moves.chain(side_steps(game, unit).into_iter().map(|(order, end)| (smallvec![order], end)));
        let best = moves.map(|(given, end)| (rate(&given, &end), given)).max_by(|a, b| a.0.total_cmp(&b.0));
        best.map(|best| best.1.to_vec()).unwrap_or_default()
    }

    fn next_move(&mut self, game: &Game, step: Step) -> Order {
        let board = game.board();
        if self.moving.replace((board.turn, step)) != self.moving {
            (self.waiting, self.due) = (self.roll_call.of(game).to_vec(), vec![]);
        }
        loop {
            if let Some(order) = std::iter::from_fn(|| self.due.pop()).find_map(|order| fitted(game, order)) {
                return order;
            }
            let Some(unit) = self.waiting.pop() else { break };
            let (routine, is_a_gun) = match GameKind::of(game) {
                GameKind::Warhammer(game) => (
                    heroes::best_joining(&game, unit),
                    game.setup().unit(unit).troop().crewed && gunner::range_of(&game, unit).is_some(),
                ),
                GameKind::Battlesystem(_) => (lap_or_rally(game, unit), false),
            };
            let is_free = board.status(unit) == Status::Ready && !board[unit].has(Mark::Charged) && !is_a_gun;
            self.due = routine
                .map(|order| vec![order])
                .or_else(|| is_free.then(|| self.snipe(game, unit)))
                .unwrap_or_default();
            self.due.reverse();
        }
        match GameKind::of(game) {
            GameKind::Battlesystem(game) => first_volley(&game).unwrap_or(Order::EndMovement),
            GameKind::Warhammer(_) => Order::EndMovement,
        }
    }
}

impl Player for Sparring {
    fn choose(&mut self, game: &Game) -> Order {
        match (self.style, game.pending()) {
            (Style::Castle, Pending::Orders { step: Step::Deployment, .. }) if let Some(order) = self.castle(game) => {
                order
            }
            (Style::Sniper, Pending::Orders { step, .. }) if step.like() == Step::Moves => self.next_move(game, step),
            _ => self.habits.choose(game),
        }
    }
}
