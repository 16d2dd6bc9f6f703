//! A whole step's orders: its charges, or its moves.

use rankfile_kernel::{
    board::{Mark, Status, UnitId},
    order::Order,
};
use rankfile_rules::{Game, GameKind, WarhammerGame};
use rankfile_table::Degrees;

use super::{
    Budget,
    moves::{Move, moves_of},
    rollout::Foresight,
    weights,
};
use crate::{
    habits::{arc_hit, distance, lap_or_rally, orders},
    heroes,
    manoeuvres::carry_out,
};

/// Moves that end nearer than this, in inches and in degrees, are the same idea.
const ALIKE: (f64, f64) = (2.0, 20.0);
const MAX_CHARGES: usize = 10;

/// Starts from the charges that pay on their own, and then tries adding, dropping or switching each.
pub fn charges(game: &Game, sight: &Foresight, budget: Budget) -> Vec<Order> {
    let appraiser = sight.appraiser;
    let board = game.board();
    let scene = appraiser.scene(game);
    let sheet = |unit| scene.sheets.iter().find(|sheet| sheet.unit == unit);
    let chance = |unit, target| appraiser.of(unit).reaches(distance(game, unit, target).0, 0.0);
    let is_worth_a_look = |order: Order| {
        order
            .unit()
            .zip(order.target())
            .is_some_and(|(unit, target)| board[unit].is_on_table() && chance(unit, target) >= weights::MIN_REACH)
    };
    let rate = |order: Order| {
        let (unit, target) = order.unit().zip(order.target())?;
        let [wins, loses] = appraiser.odds(sheet(unit)?, sheet(target)?, arc_hit(game, unit, target), 4.0);
        let edge = if board[target].is_fleeing() {
            0.5
        } else {
            wins - loses + if board.status(target) == Status::Engaged { 0.5 } else { 0.0 }
        };
        GameKind::of(game).warhammer().is_none_or(|game| game.could_charge(order)).then_some((
            order,
            edge,
            chance(unit, target),
        ))
    };
    let mut options: Vec<(Order, f64, f64)> = orders(&game.legal_among(&is_worth_a_look)).filter_map(rate).collect();
    options.sort_by(|a, b| ((b.1 + 1.0) * b.2).total_cmp(&((a.1 + 1.0) * a.2)));
    let all = options.clone();
    let has_an_ally = |order: Order| all.iter().any(|rated| rated.0.target() == order.target() && rated.0 != order);
    options.retain(|rated| rated.1 > weights::HOPELESS || has_an_ally(rated.0));
    options.truncate(MAX_CHARGES);
    let mut plan: Vec<Order> = vec![];
    for &(order, ..) in options.iter().filter(|rated| rated.1 > weights::SURE_EDGE && rated.2 > weights::SURE_REACH) {
        plan.extend(plan.iter().all(|old| old.unit() != order.unit()).then_some(order));
    }
    let with = |plan: &[Order], added: &[Order]| -> Vec<Order> {
        plan.iter().filter(|old| added.iter().all(|new| new.unit() != old.unit())).chain(added).copied().collect()
    };
    let mut units: Vec<Option<UnitId>> = vec![];
    options.iter().for_each(|rated| units.extend((!units.contains(&rated.0.unit())).then(|| rated.0.unit())));
    for unit in units.into_iter().filter(|_| budget.charge_samples > 0) {
        let mut plans = vec![plan.clone(), plan.iter().copied().filter(|old| old.unit() != unit).collect()];
        for &(order, ..) in options.iter().filter(|rated| rated.0.unit() == unit && !plan.contains(&rated.0)) {
            plans.push(with(&plan, &[order]));
            // Two may win together where neither would alone.
            let is_an_ally = |rated: &&(Order, f64, f64)| {
                rated.0.target() == order.target() && rated.0.unit() != unit && !plan.contains(&rated.0)
            };
            plans.extend(options.iter().find(is_an_ally).map(|ally| with(&plan, &[order, ally.0])));
        }
        plans.dedup();
        let ended: Vec<Vec<Order>> =
            plans.iter().map(|plan| plan.iter().copied().chain([Order::EndCharges]).collect()).collect();
        plan = plans.swap_remove(
            sight.best(&ended.iter().map(|given| (game, &given[..])).collect::<Vec<_>>(), budget.charge_samples),
        );
    }
    plan
}

/// A character keeps out of a unit that he would slow.
pub fn joining(game: &WarhammerGame, hero: UnitId) -> Option<Order> {
    let pace = |unit| game.setup().combined_unit(game.board(), unit).movement().0;
    heroes::joining(game, hero, |host| libm::pow((pace(hero) / pace(host).max(1.0)).min(1.0), weights::SLOWING))
}

/// What a unit does without thinking.
fn habit(game: &Game, unit: UnitId) -> Option<Order> {
    if let GameKind::Warhammer(game) = GameKind::of(game) {
        return joining(&game, unit);
    }
    lap_or_rally(game, unit)
}

/// The best of a unit's moves that are unlike each other.
fn distinct(moves: Vec<Move>, max: usize) -> Vec<Move> {
    let mut kept: Vec<Move> = vec![];
    let is_like = |a: &Move, b: &Move| {
        a.end.pose.at.distance(b.end.pose.at) < ALIKE.0
            && a.end.pose.facing.turn_to(b.end.pose.facing).abs() < Degrees(ALIKE.1)
    };
    for own in moves {
        if kept.len() < max && kept.iter().all(|old| !is_like(old, &own)) {
            kept.push(own);
        }
    }
    kept
}

/// Each unit in turn takes the move that the appraisal likes best, the foremost first. With the work to spare, each
/// then has its other ideas played out through the enemy's reply.
pub fn moves(game: &Game, sight: &Foresight, budget: Budget) -> Vec<Order> {
    let board = game.board();
    let seed = sight.seed;
    let mut units: Vec<(f64, UnitId)> = (game.setup().ids_of(sight.side))
        .filter(|&unit| board[unit].is_on_table() && !board[unit].is_fleeing() && !board[unit].has(Mark::Charged))
        .map(|unit| {
            (
                crate::habits::enemies(game, unit).map(|enemy| distance(game, unit, enemy).0).fold(f64::MAX, f64::min),
                unit,
            )
        })
        .collect();
    units.sort_by(|a, b| a.0.total_cmp(&b.0));
    let ideas = |now: &Game, unit: UnitId| match habit(now, unit) {
        Some(order) => vec![vec![order]],
        None if now.board().status(unit) != Status::Ready => vec![vec![]],
        None => distinct(moves_of(sight.appraiser, now, unit, seed), budget.ideas)
            .into_iter()
            .map(|idea| idea.orders.to_vec())
            .collect(),
    };
    let (mut now, mut plan): (_, Vec<Vec<Vec<Order>>>) = (game.clone(), vec![]);
    for &(_, unit) in &units {
        let own = ideas(&now, unit);
        own.first().inspect(|best| carry_out(&mut now, best, seed));
        plan.push(own);
    }
    let mut now = game.clone();
    for place in (0..plan.len()).filter(|_| budget.move_samples > 0) {
        let finish = |idea: &Vec<Order>| {
            let mut after = now.clone();
            [idea]
                .into_iter()
                .chain(plan[place + 1..].iter().filter_map(|ideas| ideas.first()))
                .for_each(|given| carry_out(&mut after, given, seed));
            after
        };
        let ends: Vec<Game> = plan[place].iter().map(finish).collect();
        if ends.len() > 1 {
            let best = sight.best(
                &ends.iter().map(|end| (end, &[Order::EndMovement][..])).collect::<Vec<_>>(),
                budget.move_samples,
            );
            plan[place].swap(0, best);
        }
        plan[place].first().inspect(|best| carry_out(&mut now, best, seed));
    }
    plan.into_iter().filter_map(|ideas| ideas.into_iter().next()).flatten().collect()
}
