//! A player's charges and moves in one turn, beside those that the search would have given.

use std::sync::Arc;

use rankfile_kernel::{
    Side,
    board::Step,
    order::{Order, Pending},
};
use rankfile_odds::Z_95;
use rankfile_rules::Game;
use rayon::prelude::*;

use super::{
    advice::{orders_for_a_step, thinking},
    thinker::{Horizon, Line},
};
use crate::sampling::lead;

/// Each chance is the model's for side a, with a draw as a half.
#[derive(Debug)]
pub struct Hindsight {
    pub before: f64,
    /// With the player's orders and with the search's, both played on fresh dice through the enemy's reply.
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
    thinking(game, &Arc::default(), (1, 0), |thinker| {
        let turn = manoeuvring(game);
        let (mut now, mut advice) = (game.clone(), vec![]);
        // Charges, and then moves.
        for _ in 0..2 {
            if manoeuvring(&now) == turn {
                let orders = orders_for_a_step(thinker, &now).0;
                now = thinker.play(
                    Line::new(&now, &orders.iter().map(|own| own.0).collect::<Vec<_>>()),
                    Horizon::Next,
                    0,
                );
                advice.extend(orders);
            }
        }
        let advised: Vec<Order> = advice.iter().map(|order| order.0).collect();
        // The search has picked what the model likes, so both are played on before the model judges them.
        let [as_given, as_advised] = [given, &advised].map(|orders| {
            let chance = |sample| {
                thinker.evaluator.assess(&thinker.play(Line::new(game, orders), Horizon::Round, sample)).chance(Side::A)
            };
            (0..playouts as u32).into_par_iter().map(chance).collect::<Vec<f64>>()
        });
        let mean = |chances: &[f64]| chances.iter().sum::<f64>() / chances.len().max(1) as f64;
        Hindsight {
            before: thinker.evaluator.assess(game).chance(Side::A),
            as_given: mean(&as_given),
            as_advised: mean(&as_advised),
            margin: Z_95 * lead(&as_given, &as_advised).1,
            advice,
        }
    })
}
