//! A player's charges and moves in one turn, beside those that the search would have given.

use std::sync::Arc;

use rankfile_kernel::{
    Side,
    board::Step,
    order::{Order, Pending},
};
use rankfile_odds::Z_95;
use rankfile_rules::Game;

use super::advice::{orders_for_a_step, winners};

/// Each chance is side a's, with a draw as a half, when the scripted player has both sides from then on.
#[derive(Debug)]
pub struct Hindsight {
    pub before: f64,
    /// With the player's orders and with the search's, both on fresh dice.
    pub as_given: f64,
    pub as_advised: f64,
    /// Half the 95% interval of the difference between those two.
    pub margin: f64,
    /// The search's orders, each with its reason.
    pub advice: Vec<(Order, String)>,
}

/// The turn, and the side that is to give its charges or its moves, if one is.
pub fn manoeuvring(game: &Game) -> Option<(u8, Side)> {
    match game.pending() {
        Pending::Orders { side, step } if matches!(step.like(), Step::Charges | Step::Moves) => {
            Some((game.board().turn, side))
        }
        _ => None,
    }
}

/// `given` are the orders that were given from this position while [`manoeuvring`] stayed the same.
pub fn hindsight(game: &Game, given: &[Order], playouts: u64) -> Hindsight {
    let odds_cache = Arc::default();
    let turn = manoeuvring(game);
    let (mut now, mut advice) = (game.clone(), vec![]);
    now.reseed(0);
    // Charges, and then moves.
    for _ in 0..2 {
        if manoeuvring(&now) == turn {
            let (orders, after) = orders_for_a_step(&now, 1, 0, &odds_cache);
            advice.extend(orders);
            now = after;
            now.follow_what_can_be(&[]);
        }
    }
    let advised: Vec<Order> = advice.iter().map(|order| order.0).collect();
    let [before, as_given, as_advised] = [&[], given, &advised].map(|orders| {
        let ends = winners(game, orders, |now| manoeuvring(now) == turn, &odds_cache, playouts, 0);
        ends.into_iter().map(|winner| winner.map_or(0.5, |side| [1.0, 0.0][side])).collect::<Vec<f64>>()
    });
    let mean = |scores: &[f64]| scores.iter().sum::<f64>() / scores.len().max(1) as f64;
    let differences: Vec<f64> = as_given.iter().zip(&as_advised).map(|(given, advised)| given - advised).collect();
    let squares: Vec<f64> = differences.iter().map(|difference| difference * difference).collect();
    let variance = (mean(&squares) - mean(&differences).powi(2)).max(0.0);
    Hindsight {
        before: mean(&before),
        as_given: mean(&as_given),
        as_advised: mean(&as_advised),
        margin: Z_95 * (variance / playouts.max(1) as f64).sqrt(),
        advice,
    }
}
