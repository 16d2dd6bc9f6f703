//! Help for a human at the table: what a drag comes to, where a unit can go, and how a charge would fare.
//!
//! All of it is found by asking the referee, on a copy of the game that has none of its dice.

mod line_up;
mod reach;
mod sizing;
mod steer;
mod threat;
mod trial;

use rankfile_kernel::{order::Order, ruleset::Refusal};
use rankfile_rules::Game;

pub use self::{
    line_up::{line_up, lined_up},
    reach::{Reach, reach},
    sizing::{Sizing, measure, size_up},
    steer::{Drag, Grip, Steered, steer, steer_together},
    threat::{chargers, threats},
    trial::{Charged, Losses, SHOTS, combat_after, losses_from},
};
use crate::habits::orders;

/// The game after some orders, if every test on the way is passed and nobody interrupts.
fn rehearse(game: &Game, given: &[Order]) -> Result<Game, Refusal> {
    let mut game = game.clone();
    game.reseed(0);
    for (place, &order) in given.iter().enumerate() {
        while place > 0
            && game.board().questions.first().is_some_and(|question| Some(question.unit()) != order.unit())
            && orders(&game.legal_among(&|_| false)).next().is_some_and(|pass| game.apply_untold(pass).is_ok())
        {
        }
        game.throw(&[2; 64]);
        game.apply(order)?;
    }
    Ok(game)
}
