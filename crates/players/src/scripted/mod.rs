//! A player with a few plain habits: form a line, shoot what is worth most, close with what it can beat, and charge
//! when the odds are good.

pub(crate) mod battlesystem;
mod temper;

use crate::worth::Worths;
use std::sync::Arc;

use rankfile_kernel::{
    board::{Mark, Question, Status, Step, UnitArc, UnitId},
    order::{Choice, Order, Pending, Way},
};
use rankfile_rules::{Game, GameKind, WarhammerGame};
use rankfile_table::{Degrees, Face, Hand, Inches, in_front_arc};
use rankfile_warhammer::{ruleset::Keyword, unit::CombinedUnit};

use self::battlesystem::Battlesystem;
pub use self::temper::Temper;
use crate::{
    Player,
    gunner::{self, USUAL_POINTS},
    habits::{
        RollCall, arc_hit, deploy, distance, enemies, enemies_near, has_a_clear_run, is_legal, nearest_enemies, orders,
    },
    heroes,
    odds_cache::OddsCache,
};

/// Beyond its Movement, the distance from which a unit will probably reach, and that from which it probably will not.
const EASY_CHARGE: Inches = Inches(4.0);
const HARD_CHARGE: Inches = Inches(10.0);
/// How far off a charge can change what another unit would do, and an enemy can threaten a move.
const RIPPLE: Inches = Inches(26.0);
const SHORTEST_MOVE: Inches = Inches(0.25);

pub struct Scripted {
    odds_cache: Arc<OddsCache>,
    temper: Temper,
    roll_call: RollCall,
    /// It plays Battlesystem.
    battlesystem: Battlesystem,
    worths: Worths,
    /// The step that it was last asked in, and what it has done in it: how many units have come up, and the one that
    /// has turned and has yet to advance, with its goal.
    when: Option<(u8, Step)>,
    finished: usize,
    turned: Option<(UnitId, UnitId)>,
    /// The charges that it has yet to try, with the best last.
    charges: Option<Vec<(Order, f64)>>,
    /// Those that it has found to be illegal, which are not measured again.
    refused: Vec<Order>,
    /// The units that shot in its last shooting phase.
    shooters: Vec<UnitId>,
}

impl Player for Scripted {
    fn choose(&mut self, game: &Game) -> Order {
        if let Pending::Answer { question, .. } = game.pending()
            && let Some(order) = crate::wizard::answer(game, &self.odds_cache, &self.worths, question)
        {
            return order;
        }
        let game = &match GameKind::of(game) {
            GameKind::Warhammer(game) => game,
            GameKind::Battlesystem(game) => return self.battlesystem.choose(&game, self.roll_call.of(&game)),
        };
        let question = match game.pending() {
            Pending::Answer { question, .. } => question,
            Pending::Orders { step, .. } => return self.give_an_order(game, step),
            Pending::Over => return Order::EndTurn,
        };
        if let Question::Allocate { unit } = question
            && !heroes::could_meet(game, unit)
        {
            return Order::Pass { unit };
        }
        if let Question::Redirect { unit } = question {
            let charges = self.good_charges(game, enemies(game, unit).map(|target| Order::Charge { unit, target }));
            return charges
                .into_iter()
                .rev()
                .map(|rated| rated.0)
                .find(|&order| is_legal(game, order))
                .unwrap_or(Order::PressOn { unit });
        }
        let legal = game.legal_among(&|order| heroes::might_aim(game, order));
        let offered = |order| Some(order).filter(|&order| legal.contains(&Choice::Order(order)));
        let chosen = match question {
            Question::Support { unit, charger } => {
                offered(Order::StandAndShoot { unit }).or(offered(Order::Charge { unit, target: charger }))
            }
            Question::Lap { unit } => Some(Order::Lap { unit }),
            Question::Arrive { unit } => deploy(game, unit),
            Question::Occupy { unit, .. } if game.board().turn == 0 => offered(Order::Enter { unit }),
            Question::Reform { unit, .. } | Question::Wander { unit } => self.face_the_enemy(game, unit),

            Question::React { unit, charger, .. } => offered(Order::Flee { unit })
                .filter(|_| self.should_flee(game, unit, charger))
                .or(offered(Order::StandAndShoot { unit })),
            _ => heroes::answer(game, question, orders(&legal)),
        };
        chosen.or_else(|| orders(&legal).next()).unwrap_or(Order::EndTurn)
    }
}

fn combined_unit<'a>(game: &WarhammerGame<'a>, unit: UnitId) -> CombinedUnit<'a> {
    game.setup().combined_unit(game.board(), unit)
}

/// A fixed charge must leave something for its wheel.
fn easy_charge(combined: &CombinedUnit) -> Inches {
    combined.fixed_charge().map_or_else(|| combined.movement() + EASY_CHARGE, |reach| reach * 0.7)
}

fn hard_charge(combined: &CombinedUnit) -> Inches {
    combined.fixed_charge().map_or_else(|| combined.movement() + HARD_CHARGE, |reach| reach + SHORTEST_MOVE)
}

/// The slowest go first and take the middle of the line, which leaves the wings to the fastest. Characters come last,
/// and join a unit if they can.
fn deploy_the_next(game: &WarhammerGame, own: &[UnitId]) -> Option<Order> {
    let setup = game.setup();
    let rank = |unit| {
        combined_unit(game, setup.parent_of(unit).unwrap_or(unit)).movement().0
            + if setup.unit(unit).is(Keyword::Character) { 100.0 } else { 0.0 }
    };
    let waiting = own.iter().copied().filter(|&unit| game.board().status(unit) == Status::Waiting);
    let mut waiting: Vec<(f64, UnitId)> = waiting.map(|unit| (rank(unit), unit)).collect();
    waiting.sort_by(|a, b| a.0.total_cmp(&b.0));
    waiting.into_iter().find_map(|(_, unit)| heroes::best_joining(game, unit).or_else(|| deploy(game, unit)))
}

fn is_free(game: &WarhammerGame, unit: UnitId) -> bool {
    game.board().status(unit) == Status::Ready && !game.board()[unit].has(Mark::Charged)
}

impl Scripted {
    /// It takes its units in the order of their list.
    pub fn new(odds_cache: Arc<OddsCache>) -> Self {
        Self::of_temper(Temper::USUAL, odds_cache)
    }

    /// It takes its units in an order that the seed gives.
    pub fn shuffled(self, seed: u64) -> Self {
        Self { roll_call: RollCall::shuffled(seed), ..self }
    }

    pub fn of_temper(temper: Temper, odds_cache: Arc<OddsCache>) -> Self {
        Self {
            temper,
            roll_call: RollCall::default(),
            worths: Worths::default(),
            battlesystem: Battlesystem::new(temper, odds_cache.clone()),
            odds_cache,
            when: None,
            finished: 0,
            turned: None,
            charges: None,
            refused: vec![],
            shooters: vec![],
        }
    }

    fn give_an_order(&mut self, game: &WarhammerGame, step: Step) -> Order {
        if self.when.replace((game.board().turn, step)) != self.when {
            (self.finished, self.turned, self.charges, self.refused) = Default::default();
            if step == Step::Shooting {
                self.shooters.clear();
            }
        }
        match step {
            Step::Deployment | Step::Scouts => deploy_the_next(game, self.roll_call.of(game)).unwrap_or(Order::EndTurn),
            Step::Charges => self.next_charge(game).unwrap_or(Order::EndCharges),
            Step::Moves | Step::Vanguard => self.next_move(game).unwrap_or(Order::EndMovement),
            Step::Shooting => {
                let odds_cache = self.odds_cache.clone();
                let shot = std::iter::from_fn(|| self.next_unit(game))
                    .find_map(|unit| gunner::shots(game, &odds_cache, unit).find(|&order| game.can_fire(order)));
                self.shooters.extend(shot.and_then(Order::unit));
                shot.unwrap_or(Order::EndShooting)
            }
            _ => Order::EndTurn,
        }
    }

    /// Each unit that is free to act comes up once in a step.
    fn next_unit(&mut self, game: &WarhammerGame) -> Option<UnitId> {
        let mut rest = self.roll_call.of(game).iter().copied().skip(self.finished).inspect(|_| self.finished += 1);
        rest.find(|&unit| is_free(game, unit))
    }

    /// The chance that a charge would win, and the least that would be worth trying.
    fn prospects(&self, game: &WarhammerGame, unit: UnitId, target: UnitId, arc: UnitArc) -> (f64, f64) {
        let board = game.board();
        if board[target].is_fleeing() {
            return (1.0, 0.0);
        }
        let has_help = board.status(target) == Status::Engaged
            || board.charges.iter().any(|charge| charge.target == target && charge.unit != unit);
        (
            self.odds_cache.chance_to_win(game, unit, target, arc),
            if has_help { self.temper.min_win_with_help } else { self.temper.min_win },
        )
    }

    /// Those that are worth making, with the best last. Its characters stay in their units.
    fn good_charges(&self, game: &WarhammerGame, orders: impl Iterator<Item = Order>) -> Vec<(Order, f64)> {
        let is_last_turn = game.board().turn >= game.setup().last_turn(game.board());
        let worth = |order| {
            let Order::Charge { unit, target } = order else { return None };
            in_front_arc(&game.board()[unit].formation, &game.board()[target].formation).then_some(())?;
            let reaches = combined_unit(game, unit).chance_to_reach(distance(game, unit, target));
            let is_near = reaches >= self.temper.min_reach || is_last_turn && reaches > 0.0;
            let (wins, least) = (is_near && game.board()[unit].host.is_none() && has_a_clear_run(game, unit, target))
                .then(|| self.prospects(game, unit, target, arc_hit(game, unit, target)))?;
            let prize = game.setup().unit(target).unit().points.unwrap_or(USUAL_POINTS);
            (wins >= least).then_some((order, reaches * wins * prize))
        };
        let mut charges: Vec<_> = orders.filter_map(worth).collect();
        charges.sort_by(|a, b| a.1.total_cmp(&b.1));
        charges
    }

    /// Those of some units that look good.
    fn charges_of(&self, game: &WarhammerGame, units: impl Iterator<Item = UnitId>) -> Vec<(Order, f64)> {
        let is_last_turn = game.board().turn >= game.setup().last_turn(game.board());
        let pairs = units.filter(|&unit| is_free(game, unit)).flat_map(|unit| {
            let combined = combined_unit(game, unit);
            let longest = if is_last_turn { combined.longest_charge() } else { hard_charge(&combined) };
            enemies_near(game, unit, longest).map(move |target| Order::Charge { unit, target })
        });
        self.good_charges(game, pairs)
    }

    fn next_charge(&mut self, game: &WarhammerGame) -> Option<Order> {
        let board = game.board();
        let side = game.board().side;
        let mut charges = self.charges.take().unwrap_or_else(|| self.charges_of(game, game.setup().ids_of(side)));
        // The last charge has changed things only for the units near it.
        if let Some(last) = board.charges.last() {
            let near: Vec<UnitId> = board
                .near(&board[last.unit].formation, RIPPLE)
                .filter(|&unit| game.setup().side(unit) == side)
                .collect();
            charges.retain(|rated| rated.0.unit().is_some_and(|unit| !near.contains(&unit)));
            charges.extend(
                self.charges_of(game, near.into_iter()).into_iter().filter(|rated| !self.refused.contains(&rated.0)),
            );
            charges.sort_by(|a, b| a.1.total_cmp(&b.1));
        }
        let mut tries = std::iter::from_fn(|| charges.pop()).map(|rated| rated.0);
        let best = tries.find(|&order| {
            game.could_charge(order) || {
                self.refused.push(order);
                false
            }
        });
        self.charges = Some(charges);
        best
    }

    /// It runs from a hopeless fight if it will probably get away and stay on the table.
    fn should_flee(&self, game: &WarhammerGame, unit: UnitId, charger: UnitId) -> bool {
        let setup = game.setup();
        let formation = game.board()[unit].formation;
        let gap = distance(game, unit, charger);
        let run = Inches(combined_unit(game, unit).pace().weigh().mean());
        let reaches = |distance| combined_unit(game, charger).chance_to_reach(distance);
        let away = Degrees::along(formation.centre() - game.board()[charger].formation.centre());
        let has_room = formation.reformed(away, formation.files).advanced(run * 2.0).is_inside(&setup.table());
        has_room
            && reaches(gap) > 0.5
            && reaches(gap + run) < 0.2
            && self.odds_cache.chance_to_win(game, charger, unit, arc_hit(game, charger, unit)) > self.temper.hopeless
    }

    /// Towards the enemy that it is fighting, or else the one that it would go for.
    fn face_the_enemy(&self, game: &WarhammerGame, unit: UnitId) -> Option<Order> {
        let board = game.board();
        let formation = game.board()[unit].formation;
        let facing = match board.engagements_of(unit).next() {
            Some(engagement) => formation.edge(engagement.faces[game.setup().side(unit)]).outward,
            None => Degrees::along(board[self.goal(game, unit)?].formation.centre() - formation.centre()),
        };
        let order = Order::Reform { unit, facing: Some(facing), wide: None, swift: false };
        (formation.pose.facing.turn_to(facing).abs() > Degrees(1.0) && game.allows(order)).then_some(order)
    }

    fn next_move(&mut self, game: &WarhammerGame) -> Option<Order> {
        let advance = |scripted: &Self, (unit, goal)| {
            Some(())
                .filter(|()| scripted.temper.advances && game.board().status(unit) == Status::Ready)
                .and_then(|()| scripted.advance(game, unit, goal))
        };
        if let Some(order) = self.turned.take().and_then(|turned| advance(self, turned)) {
            return Some(order);
        }
        while let Some(unit) = self.next_unit(game) {
            if let Some(order) = heroes::best_joining(game, unit) {
                return Some(order);
            }
            if self.would_rather_shoot(game, unit) {
                continue;
            }
            let goal = self.goal(game, unit)?;
            if let Some(order) = turn_towards(game, unit, goal) {
                self.turned = Some((unit, goal));
                return Some(order);
            }
            if let Some(order) = advance(self, (unit, goal)) {
                return Some(order);
            }
        }
        None
    }

    /// Missile troops and machines stand still while they have a shot. Those that shot last turn trust that they
    /// still can, if an enemy is in range. Mounted archers keep moving.
    fn would_rather_shoot(&self, game: &WarhammerGame, unit: UnitId) -> bool {
        gunner::range_of(game, unit).is_some()
            && (self.temper.stops_to_shoot || game.setup().unit(unit).troop().crewed)
            && !game.setup().unit(unit).troop().mounted
            && gunner::shots(game, &self.odds_cache, unit)
                .any(|order| self.shooters.contains(&unit) || game.can_fire(order))
    }

    /// Of the few nearest enemies, the one that it would most like to fight, counting the way there.
    fn goal(&self, game: &WarhammerGame, unit: UnitId) -> Option<UnitId> {
        let place = |unit| game.board()[unit].formation.pose.at;
        let near = nearest_enemies(game, unit, 3);
        let appeal = |&(enemy, distance): &(UnitId, f64)| {
            // It will probably have turned by the time that they meet.
            let (wins, least) = self.prospects(game, unit, enemy, UnitArc::Front);
            let is_ahead = game.board()[unit].formation.arc_of(place(enemy)) == Face::Front;
            (enemy, distance - 8.0 * (wins - least).min(0.5) + if is_ahead { 0.0 } else { 6.0 })
        };
        near.iter().map(appeal).min_by(|a, b| a.1.total_cmp(&b.1)).map(|(enemy, _)| enemy)
    }

    /// Up to an easy charge from its goal, but not into the reach of an enemy that would beat it.
    fn advance(&self, game: &WarhammerGame, unit: UnitId, goal: UnitId) -> Option<Order> {
        let board = game.board();
        let movement = combined_unit(game, unit).movement();
        let gap = distance(game, unit, goal);
        let mut wanted = gap - easy_charge(&combined_unit(game, unit));
        if let Some(range) = gunner::range_of(game, unit).filter(|_| self.temper.stops_to_shoot) {
            wanted = wanted.min(gap - range * 0.7);
        }
        for enemy in enemies_near(game, unit, RIPPLE + wanted.min(movement * 2.0))
            .filter(|&enemy| board.status(enemy) == Status::Ready)
        {
            if wanted < SHORTEST_MOVE {
                break;
            }
            let threat = hard_charge(&combined_unit(game, enemy));
            if !board[unit].formation.could_be_within(&board[enemy].formation, threat + wanted.min(movement * 2.0)) {
                continue;
            }
            let room = distance(game, unit, enemy) - threat;
            let is_facing = || in_front_arc(&board[enemy].formation, &board[unit].formation);
            if room < wanted.min(movement * 2.0)
                && is_facing()
                && self.odds_cache.chance_to_win(game, enemy, unit, UnitArc::Front) > self.temper.danger
            {
                let (wins, least) = self.prospects(game, unit, goal, arc_hit(game, unit, goal));
                // A fight that it would win is worth some risk from the side, though not from the enemy that it is
                // after.
                if wins < least || enemy == goal && wins < self.temper.danger {
                    wanted = room;
                }
            }
        }
        if wanted < SHORTEST_MOVE {
            return None;
        }
        let may_march = wanted > movement;
        let legal = game.legal_for(unit, &|order| match order {
            Order::Move { unit: own, way: Way::Forward, .. } => own == unit,
            Order::March { unit: own, .. } => own == unit && may_march,
            _ => false,
        });
        let walk = legal.iter().find_map(|choice| match *choice {
            Choice::Move { unit: own, way: Way::Forward, most } if own == unit => Some(most),
            _ => None,
        });
        let march = legal.iter().find_map(|choice| match *choice {
            Choice::March { unit: own, most } if own == unit && most.min(wanted) > walk.unwrap_or_default() => {
                Some(most)
            }
            _ => None,
        });
        match (march, walk) {
            (Some(most), _) => Some(Order::March { unit, inches: wanted.min(most) }),
            (None, walk) => walk.map(|most| Order::Move { unit, way: Way::Forward, inches: wanted.min(most) }),
        }
    }
}

/// A wheel if that is enough, and otherwise a reform. From afar it keeps the line unless the goal is well off to one
/// side.
fn turn_towards(game: &WarhammerGame, unit: UnitId, goal: UnitId) -> Option<Order> {
    let piece = &game.board()[unit];
    let target = game.board()[goal].formation;
    let facing = Degrees::along(target.centre() - piece.formation.centre());
    let turn = piece.formation.pose.facing.turn_to(facing);
    let is_far = || distance(game, unit, goal) > combined_unit(game, unit).longest_charge();
    if turn.abs() < Degrees(15.0) || turn.abs() < Degrees(30.0) && is_far() {
        return None;
    }
    let hand = Hand::of(turn);
    let legal = game.legal_for(unit, &|order| order == Order::Wheel { unit, hand, degrees: Degrees(0.0) });
    let widest = legal.iter().find_map(|choice| match *choice {
        Choice::Wheel { unit: own, hand: way, most } if (own, way) == (unit, hand) => Some(most),
        _ => None,
    });
    let is_wheel_enough = turn.abs() < widest.unwrap_or_default() + Degrees(35.0) && !piece.has(Mark::Rallied);
    let reform = |swift| Order::Reform { unit, facing: Some(facing), wide: None, swift };
    let reform = [reform(true), reform(false)].into_iter().find(|&order| !is_wheel_enough && game.allows(order));
    reform.or(widest.map(|most| Order::Wheel { unit, hand, degrees: turn.abs().min(most) }))
}
