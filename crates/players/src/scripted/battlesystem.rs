//! The scripted player's habits in Battlesystem: keep the line in command, shoot at every chance, and close with what
//! it can beat.

use std::sync::Arc;

use rankfile_kernel::{
    board::{Mark, Question, Status, Step, UnitArc, UnitId},
    order::{Choice, Order, Pending, Way},
};
use rankfile_rules::BattlesystemGame;
use rankfile_table::{Degrees, Hand, Inches, Point, Pose, in_front_arc};

use super::Temper;
use crate::{
    gunner::USUAL_POINTS,
    habits::{arc_hit, deploy, distance, enemies, has_a_clear_run, is_legal, orders},
    odds_cache::OddsCache,
};

/// The chance of winning below which a commander will not make contact.
const MIN_WIN_FOR_A_COMMANDER: f64 = 0.85;
/// How far behind the line a commander keeps.
const BEHIND: Inches = Inches(5.0);
const SHORTEST_MOVE: Inches = Inches(0.25);

/// The things that a unit tries in its move, in order.
const TRIES: u8 = 5;

pub struct Battlesystem {
    temper: Temper,
    odds_cache: Arc<OddsCache>,
    /// The step that it was last asked in, and how many tries it has been through there.
    when: Option<(u8, Step)>,
    tried: usize,
}

impl Battlesystem {
    /// `units` are those of the side whose step it is, in the order that it takes them.
    pub fn choose(&mut self, game: &BattlesystemGame, units: &[UnitId]) -> Order {
        let board = game.board();
        let now = (game.board().turn, game.board().step);
        if self.when.replace(now) != Some(now) {
            self.tried = 0;
        }
        let chosen = match game.pending() {
            Pending::Answer { question: Question::Initiative { .. }, .. } => {
                board.charges.is_empty().then_some(Order::MoveSecond)
            }
            Pending::Answer { question: Question::Opportunity { .. }, .. } => orders(
                &game.legal_among(&|order| !matches!(order, Order::Charge { .. }) || self.worth(game, order).is_some()),
            )
            .nth(1),
            Pending::Orders { step, .. } => match step.like() {
                Step::Deployment => deploy_the_next(game, units),
                Step::Charges => {
                    let free = units.iter().copied().filter(|&unit| !board[unit].has(Mark::Charged));
                    self.best_contact(
                        game,
                        free.flat_map(|unit| enemies(game, unit).map(move |target| Order::Charge { unit, target })),
                    )
                }
                Step::Moves => self.next_move(game, units),
                Step::Shooting => units
                    .iter()
                    .copied()
                    .skip(self.tried)
                    .inspect(|_| self.tried += 1)
                    .find_map(|unit| best_shot(game, unit)),
                _ => None,
            },
            _ => None,
        };
        chosen.or_else(|| orders(&game.legal_among(&|_| false)).next()).unwrap_or(Order::EndTurn)
    }
}

fn own(game: &BattlesystemGame) -> impl Iterator<Item = UnitId> {
    game.setup().ids_of(game.board().side)
}

/// The slowest take the middle of the line. Commanders come last, and share out the ground behind it.
fn deploy_the_next(game: &BattlesystemGame, units: &[UnitId]) -> Option<Order> {
    let setup = game.setup();
    let board = game.board();
    let waiting = units.iter().copied().filter(|&unit| board.status(unit) == Status::Waiting);
    let mut waiting: Vec<UnitId> = waiting.collect();
    waiting.sort_by_key(|&unit| (stays_behind(game, unit), setup.unit(unit).card().profile.movement));
    waiting.into_iter().find_map(|unit| {
        let facing = board[own(game).find(|&unit| board[unit].is_on_table()).unwrap_or(unit)].formation.pose.facing;
        let behind = post(game, unit).map(|at| Order::Deploy { unit, pose: Pose { at, facing } });
        behind.filter(|&order| game.allows(order)).or_else(|| deploy(game, unit))
    })
}

fn stays_behind(game: &BattlesystemGame, unit: UnitId) -> bool {
    game.setup().unit(unit).is_commander() && game.setup().unit(unit).is_hero()
}

/// Where a commander should be: behind the middle of his share of the line.
fn post(game: &BattlesystemGame, unit: UnitId) -> Option<Point> {
    let board = game.board();
    let commanders: Vec<UnitId> =
        own(game).filter(|&unit| stays_behind(game, unit) && board.status(unit) != Status::Destroyed).collect();
    let place = commanders.iter().position(|&commander| commander == unit)?;
    let line =
        own(game).filter(|&unit| board[unit].is_on_table() && !board[unit].is_fleeing() && !stays_behind(game, unit));
    let mut line: Vec<Point> = line.map(|unit| board[unit].formation.pose.at).collect();
    line.sort_by(|a, b| a.x.total_cmp(&b.x));
    let share = line.chunks(line.len().div_ceil(commanders.len()).max(1)).nth(place)?;
    let home = game.zone(board.side).centre - game.zone(board.side.other()).centre;
    Some(share.iter().sum::<Point>() / share.len() as f64 + home.normalize_or_zero() * BEHIND.0)
}

/// At the enemy whose loss would be worth most.
fn best_shot(game: &BattlesystemGame, unit: UnitId) -> Option<Order> {
    let setup = game.setup();
    let profile = game.setup().unit(unit);
    let board = game.board();
    let longest = profile.ranges()?[2];
    let worth = |target: UnitId| {
        let figures = setup.unit(target).figures();
        let range = profile.check_the_range(setup.rules(), distance(game, unit, target), false).ok()?;
        let each = figures.points.unwrap_or(USUAL_POINTS) / f64::from(figures.wounds);
        let prize = if board[target].is_fleeing() { 0.2 * each } else { each };
        Some((
            Order::shot(unit, target),
            prize * f64::from(setup.unit(target).profile().armour - 1) / (range + 1) as f64,
        ))
    };
    let is_open = |&target: &UnitId| {
        board.status(unit) == Status::Ready
            && board.status(target) != Status::Engaged
            && board[unit].formation.could_be_within(&board[target].formation, longest)
            && in_front_arc(&board[unit].formation, &board[target].formation)
    };
    best_allowed(game, enemies(game, unit).filter(is_open).filter_map(worth).collect())
}

/// Of some orders and their worth.
fn best_allowed(game: &BattlesystemGame, mut orders: Vec<(Order, f64)>) -> Option<Order> {
    orders.sort_by(|a, b| b.1.total_cmp(&a.1));
    orders.into_iter().map(|rated| rated.0).find(|&order| is_legal(game, order))
}

/// Of any bow that has not shot in this move, since it may shoot again later in the turn.
pub fn first_volley(game: &BattlesystemGame) -> Option<Order> {
    own(game).filter(|&unit| game.setup().unit(unit).fires_twice()).find_map(|unit| best_shot(game, unit))
}

impl Battlesystem {
    pub fn new(temper: Temper, odds_cache: Arc<OddsCache>) -> Self {
        Self { temper, odds_cache, when: None, tried: 0 }
    }

    /// How far the chance of beating an enemy is above the least that would do.
    fn margin(&self, game: &BattlesystemGame, unit: UnitId, target: UnitId, arc: UnitArc) -> f64 {
        let board = game.board();
        let has_help = board.status(target) == Status::Engaged
            || board.charges.iter().any(|charge| charge.target == target && charge.unit != unit);
        let least = match () {
            () if board[target].is_fleeing() => return 0.3,
            () if stays_behind(game, unit) => MIN_WIN_FOR_A_COMMANDER,
            () if has_help => self.temper.min_win_with_help,
            () => self.temper.min_win_of_a_melee,
        };
        self.odds_cache.chance_to_win(game, unit, target, arc) - least
    }

    /// That of a charge or a move into contact, if it is worth making.
    fn worth(&self, game: &BattlesystemGame, order: Order) -> Option<f64> {
        let (unit, target) = order.unit().zip(order.target())?;
        let board = game.board();
        let reach = game.setup().unit(unit).charge(game.setup().rules());
        (board.status(unit) == Status::Ready
            && board[unit].formation.is_within(&board[target].formation, reach)
            && has_a_clear_run(game, unit, target))
        .then_some(())?;
        let margin = self.margin(game, unit, target, arc_hit(game, unit, target));
        (margin >= 0.0).then(|| {
            (margin + self.temper.min_win_of_a_melee)
                * game.setup().unit(target).figures().points.unwrap_or(USUAL_POINTS)
        })
    }

    fn best_contact(&self, game: &BattlesystemGame, orders: impl Iterator<Item = Order>) -> Option<Order> {
        best_allowed(game, orders.filter_map(|order| Some((order, self.worth(game, order)?))).collect())
    }

    /// The line moves first, and then its commanders.
    fn next_move(&mut self, game: &BattlesystemGame, units: &[UnitId]) -> Option<Order> {
        let units = [false, true]
            .into_iter()
            .flat_map(|is_last| units.iter().copied().filter(move |&unit| stays_behind(game, unit) == is_last));
        for (unit, step) in units.flat_map(|unit| (0..TRIES).map(move |step| (unit, step))).skip(self.tried) {
            self.tried += 1;
            if let Some(order) = self.attempt(game, unit, step) {
                return Some(order);
            }
        }
        None
    }

    fn attempt(&self, game: &BattlesystemGame, unit: UnitId, step: u8) -> Option<Order> {
        let piece = &game.board()[unit];
        let legal = |order| Some(order).filter(|&order| is_legal(game, order));
        match (game.board().status(unit), step) {
            (Status::Engaged, 0) => legal(Order::Lap { unit }),
            (Status::Ready, 0) if piece.has(Mark::Shaken) => legal(Order::Rally { unit }),
            (Status::Ready, 1) => self.best_contact(
                game,
                enemies(game, unit).filter(|_| !piece.has(Mark::Charged)).map(|target| Order::Engage { unit, target }),
            ),
            (Status::Ready, 2) => best_shot(game, unit).filter(|_| game.setup().unit(unit).fires_twice()),
            (Status::Ready, 3) if stays_behind(game, unit) => follow_the_line(game, unit),
            (Status::Ready, 3 | 4) if !stays_behind(game, unit) && !self.would_rather_shoot(game, unit) => {
                let goal = self.goal(game, unit)?;
                if step == 3 {
                    turn_towards(game, unit, goal)
                } else {
                    self.advance(game, unit, goal).filter(|_| self.temper.advances)
                }
            }
            _ => None,
        }
    }

    fn would_rather_shoot(&self, game: &BattlesystemGame, unit: UnitId) -> bool {
        (self.temper.stops_to_shoot || game.setup().unit(unit).fires_as_one())
            && (game.board()[unit].has(Mark::Shot) || best_shot(game, unit).is_some())
    }

    /// Of the few nearest enemies, the one that it would most like to fight, counting the way there.
    fn goal(&self, game: &BattlesystemGame, unit: UnitId) -> Option<UnitId> {
        let mut near: Vec<(UnitId, f64)> =
            enemies(game, unit).map(|enemy| (enemy, distance(game, unit, enemy).0)).collect();
        near.sort_by(|a, b| a.1.total_cmp(&b.1));
        let appeal = |&(enemy, distance): &(UnitId, f64)| {
            (enemy, distance - 8.0 * self.margin(game, unit, enemy, UnitArc::Front))
        };
        near.iter().take(3).map(appeal).min_by(|a, b| a.1.total_cmp(&b.1)).map(|best| best.0)
    }

    /// Into range of its missiles or an easy charge, but not within the reach of a goal that would beat it.
    fn advance(&self, game: &BattlesystemGame, unit: UnitId, goal: UnitId) -> Option<Order> {
        let setup = game.setup();
        let profile = game.setup().unit(unit);
        let keeps = match profile.ranges().filter(|_| self.temper.stops_to_shoot || profile.fires_as_one()) {
            Some(ranges) => ranges[1] * 0.9,
            None if self.temper.danger < 1.0 && self.margin(game, unit, goal, UnitArc::Front) < -0.15 => {
                setup.unit(goal).charge(setup.rules()) + SHORTEST_MOVE
            }
            None => profile.movement() * 0.7,
        };
        let wanted = distance(game, unit, goal) - keeps;
        let legal = game.legal_for(unit, &|order| matches!(order, Order::Move { unit: own, .. } if own == unit));
        let most =
            legal.iter().find_map(|choice| if let Choice::Move { most, .. } = *choice { Some(most) } else { None })?;
        (wanted.min(most) >= SHORTEST_MOVE).then_some(Order::Move { unit, way: Way::Forward, inches: wanted.min(most) })
    }
}

/// As near to his post as he can get, by the straight way or one a little to either side.
fn follow_the_line(game: &BattlesystemGame, unit: UnitId) -> Option<Order> {
    let pose = game.board()[unit].formation.pose;
    let post = post(game, unit)?;
    let far = Inches(pose.at.distance(post)).min(game.setup().unit(unit).movement());
    let bearing = pose.facing.turn_to(Degrees::along(post - pose.at));
    let ways = [1.0, 0.5]
        .into_iter()
        .flat_map(|share| [0.0, 30.0, -30.0].map(|aside| (far * share, bearing + Degrees(aside))));
    let mut orders =
        ways.filter(|way| way.0 >= SHORTEST_MOVE).map(|(inches, degrees)| Order::Oblique { unit, inches, degrees });
    let is_clear = |order: Order| {
        let Order::Oblique { inches, degrees, .. } = order else { return false };
        let end = game.board()[unit].formation.at(pose.shifted((pose.facing + degrees).direction() * inches.0));
        enemies(game, unit).all(|enemy| !end.is_within(&game.board()[enemy].formation, BEHIND))
    };
    orders.find(|&order| is_clear(order) && game.allows(order))
}

/// A change of facing if the goal is to a side or behind, and otherwise a wheel.
fn turn_towards(game: &BattlesystemGame, unit: UnitId, goal: UnitId) -> Option<Order> {
    let own = game.board()[unit].formation;
    let turn = own.pose.facing.turn_to(Degrees::along(game.board()[goal].formation.centre() - own.centre()));
    let hand = Hand::of(turn);
    let is_far = distance(game, unit, goal) > game.setup().unit(unit).movement() * 2.0;
    if turn.abs() < Degrees(if is_far { 30.0 } else { 15.0 }) {
        return None;
    }
    let about = Some(Order::Turn { unit, way: Way::Back })
        .filter(|&order| turn.abs() > Degrees(125.0) && is_legal(game, order));
    let legal = game.legal_for(unit, &|order| order == Order::Wheel { unit, hand, degrees: Degrees(0.0) });
    let widest =
        legal.iter().find_map(|choice| if let Choice::Wheel { most, .. } = *choice { Some(most) } else { None });
    about.or(widest.map(|most| Order::Wheel { unit, hand, degrees: turn.abs().min(most) }))
}
