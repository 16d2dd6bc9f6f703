//! The searching player's orders for a position, each with its reason, and the chance of winning from there.

use std::sync::Arc;

use rankfile_kernel::{
    Side,
    board::Step,
    order::{Order, Pending},
};
use rankfile_rules::Game;
use rayon::prelude::*;

use super::{
    Effort, Search, deploy, reasons,
    thinker::{Horizon, Line, Thinker},
};
use crate::{Player, evaluation::Evaluator, habits::orders, manoeuvres::try_out, odds_cache::OddsCache};

/// The times that the orders are played, each on fresh dice, before the model is asked.
const PLAYOUTS: u32 = 120;

#[derive(Clone, Debug)]
pub struct Advice {
    pub side: Side,
    /// For a step of moves, what they come to.
    pub plan: Option<String>,
    pub orders: Vec<(Order, String)>,
    /// The model's chances if these orders are given, as a mean over so many playouts.
    pub wins: f64,
    pub draws: f64,
    pub playouts: u64,
}

fn is_a_move(order: Order) -> bool {
    matches!(
        order,
        Order::Move { .. }
            | Order::March { .. }
            | Order::Wheel { .. }
            | Order::Reform { .. }
            | Order::Turn { .. }
            | Order::Oblique { .. }
            | Order::Withdraw { .. }
    )
}

/// Thinks about a game for the side that is to decide, or else for side a.
pub(super) fn thinking<T>(
    game: &Game,
    odds_cache: &Arc<OddsCache>,
    (level, seed): (u8, u64),
    think: impl FnOnce(&Thinker) -> T,
) -> T {
    let evaluator = &Evaluator::new(game, odds_cache.clone(), None);
    let side = game.pending().side().unwrap_or(Side::A);
    think(&Thinker { evaluator, odds_cache, effort: Effort::of_level(level), side, seed })
}

/// Each side's chance to win, once some orders are given. The model knows only the moments at which charges and moves
/// start, so the game is played on to the next of those.
fn wins_after(thinker: &Thinker, game: &Game, given: &[Order]) -> [f64; 2] {
    let mean =
        |all: Vec<[f64; 2]>| [0, 1].map(|side| all.iter().map(|wins| wins[side]).sum::<f64>() / all.len() as f64);
    let is_judged = matches!(game.pending(), Pending::Over | Pending::Orders { step: Step::Charges, .. });
    if game.board().turn == 0 && game.pending() != Pending::Over {
        let after = thinker.play(Line::new(game, given), Horizon::Now, 0);
        return mean(Side::BOTH.map(|first| deploy::imagined(thinker, &after, first).assess().wins).into());
    }
    if is_judged && given.is_empty() {
        return thinker.evaluator.assess(game).wins;
    }
    let wins = |sample| thinker.evaluator.assess(&thinker.play(Line::new(game, given), Horizon::Next, sample)).wins;
    mean((0..PLAYOUTS).into_par_iter().map(wins).collect())
}

/// The orders for the whole of the step, or the one answer, that is pending. `None` if the game is over.
pub fn advise(game: &Game, level: u8, seed: u64) -> Option<Advice> {
    let side = game.pending().side()?;
    thinking(game, &Arc::default(), (level, seed), |thinker| {
        let (orders, after) = orders_for_a_step(thinker, game);
        let is_moving = matches!(game.pending(), Pending::Orders { step, .. } if step.like() == Step::Moves);
        let plan = is_moving.then(|| reasons::of_a_plan(thinker, [game, &after]));
        let wins = wins_after(thinker, game, &orders.iter().map(|order| order.0).collect::<Vec<_>>());
        let draws = (1.0 - wins[0] - wins[1]).max(0.0);
        Some(Advice { side, plan, orders, wins: wins[side], draws, playouts: PLAYOUTS.into() })
    })
}

/// Each with its reason, and the game before any order that ends the step, on the dice of the thinker's seed.
pub(super) fn orders_for_a_step(thinker: &Thinker, game: &Game) -> (Vec<(Order, String)>, Game) {
    let (pending, seed) = (game.pending(), thinker.seed);
    let is_a_step = matches!(pending, Pending::Orders { .. });
    let mut search = Search::new(thinker.effort, None, seed, thinker.odds_cache.clone());
    // Each order, with the game before it. The enemy is taken to give the plainest answer to any question.
    let (mut now, mut given): (_, Vec<(Order, Game)>) = (game.clone(), vec![]);
    while given.is_empty() || is_a_step && now.pending() == pending && now.board().turn == game.board().turn {
        let order = search.choose(&now);
        given.push((order, now.clone()));
        if order.unit().is_none() || !try_out(&mut now, order, seed) {
            break;
        }
        while is_a_step
            && !now.board().questions.is_empty()
            && orders(&now.legal()).next().is_some_and(|plain| try_out(&mut now, plain, seed))
        {}
    }
    let explain = |(place, (order, before)): (usize, &(Order, Game))| match order
        .unit()
        .filter(|_| is_a_step && is_a_move(*order))
    {
        // The reason for a move of several orders stands with the last of them.
        Some(unit) if given.get(place + 1).is_some_and(|next| next.0.unit() == Some(unit) && is_a_move(next.0)) => {
            (*order, String::new())
        }
        Some(unit) => (*order, reasons::of_a_move(thinker, [game, &now], unit)),
        None => (*order, reasons::of_an_order(thinker, before, *order)),
    };
    (given.iter().enumerate().map(explain).collect(), now)
}

/// For each of some positions of one game, the model's chance that side a wins, with a draw as a half.
pub fn chances(positions: &[Game]) -> Vec<f64> {
    let odds_cache = Arc::default();
    let wins = |game| thinking(game, &odds_cache, (1, 0), |thinker| wins_after(thinker, game, &[]));
    positions.iter().map(wins).map(|[a, b]| (1.0 + a - b) / 2.0).collect()
}
