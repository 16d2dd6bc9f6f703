//! The sensible moves of one unit, from the geometry: at each enemy, round its flanks, away, and to the very edge of
//! its reach.

use rankfile_kernel::{
    board::{Mark, Status, UnitId},
    order::{Order, Way},
};
use rankfile_rules::Game;
use rankfile_table::{Degrees, Formation, Inches};
use smallvec::{SmallVec, smallvec};

use super::appraisal::Appraiser;
use crate::{
    habits::{enemies, orders},
    manoeuvres::{SHORTEST, headings, paces, pass_every_question, side_steps, try_out, ways_round},
};

const NEAREST_ENEMIES: usize = 3;
const SHARES: [f64; 5] = [1.0, 0.8, 0.6, 0.4, 0.2];

/// One unit's whole move, and what the position is then worth.
#[derive(Clone, Debug)]
pub struct Move {
    pub orders: SmallVec<[Order; 3]>,
    pub end: Formation,
    pub value: f64,
}

/// All that a unit might do, from the best to the worst.
pub fn moves_of(appraiser: &Appraiser, game: &Game, unit: UnitId, seed: u64) -> Vec<Move> {
    let board = game.board();
    let side = game.setup().side(unit);
    let traits = appraiser.of(unit);
    let start = board[unit].formation;
    let mut scene = appraiser.scene(game);
    let Some(index) = scene.sheets.iter().position(|sheet| sheet.unit == unit) else { return vec![] };
    let fire = scene.sheets[index].fire;
    let mut moves = vec![];
    let mut consider = |orders: SmallVec<[Order; 3]>, end: Formation| {
        let is_busy =
            orders.iter().any(|order| matches!(order, Order::March { .. } | Order::Reform { swift: false, .. }))
                && game.setup().warhammer().is_some();
        scene.sheets[index].place(end);
        scene.sheets[index].fire = if orders.is_empty() {
            fire
        } else if is_busy {
            0.0
        } else {
            fire * traits.fire_on_the_move
        };
        // A hair is taken off for each order, so that it does nothing for no reason.
        moves.push(Move { value: appraiser.value(&scene, side) - 0.3 * orders.len() as f64, orders, end });
    };
    let mut near: Vec<UnitId> = enemies(game, unit).collect();
    near.sort_by(|&a, &b| {
        board[a]
            .formation
            .centre()
            .distance(start.centre())
            .total_cmp(&board[b].formation.centre().distance(start.centre()))
    });
    near.truncate(NEAREST_ENEMIES);
    for turn in headings(game, unit, &near) {
        let mut is_done = false;
        for way in ways_round(game, unit, turn) {
            if let [Order::Oblique { degrees, .. }] = way[..] {
                let slides = SHARES
                    .map(|share| Inches(traits.stride * share))
                    .map(|inches| (inches, Order::Oblique { unit, inches, degrees }));
                for (inches, order) in slides.into_iter().filter(|slide| game.allows(slide.1)) {
                    consider(
                        smallvec![order],
                        start.at(start.pose.shifted((start.pose.facing + degrees).direction() * inches.0)),
                    );
                }
                continue;
            }
            // A reform is tried beside a wheel only when that is a long one.
            let is_a_wheel = way.iter().any(|order| matches!(order, Order::Wheel { .. }));
            if is_done && (is_a_wheel || turn.abs() < Degrees(25.0)) {
                continue;
            }
            let mut turned = game.clone();
            if !way.iter().all(|&order| try_out(&mut turned, order, seed))
                || turned.board().status(unit) != Status::Ready
            {
                continue;
            }
            pass_every_question(&mut turned, seed);
            let shape = turned.board()[unit].formation;
            let [walk, march] = paces(&turned, unit);
            let most = walk.max(march);
            consider(way.clone(), shape);
            let edges = near.iter().map(|&enemy| {
                shape.distance_to(&board[enemy].formation) - Inches(appraiser.of(enemy).longest_charge) - SHORTEST
            });
            for inches in SHARES
                .map(|share| most * share)
                .into_iter()
                .chain(edges)
                .chain((walk < march).then_some(walk))
                .filter(|&inches| inches >= SHORTEST && inches <= most)
            {
                let step = if inches > walk {
                    Order::March { unit, inches }
                } else {
                    Order::Move { unit, way: Way::Forward, inches }
                };
                consider(way.iter().copied().chain([step]).collect(), shape.advanced(inches));
            }
            is_done = true;
        }
    }
    side_steps(game, unit).into_iter().for_each(|(order, end)| consider(smallvec![order], end));
    let is_special =
        |order: Order| matches!(order, Order::Engage { unit: own, .. } | Order::Withdraw { unit: own } if own == unit);
    for order in
        orders(&game.legal_for(unit, &is_special)).filter(|&order| is_special(order) && !board[unit].has(Mark::Shaken))
    {
        let mut after = game.clone();
        if try_out(&mut after, order, seed) {
            moves.push(Move {
                orders: smallvec![order],
                end: after.board()[unit].formation,
                value: appraiser.value_of(&after, side),
            });
        }
    }
    moves.sort_by(|a, b| b.value.total_cmp(&a.value));
    moves
}
