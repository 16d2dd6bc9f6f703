//! The odds of any [`Fight`], weighed or sampled. Nothing here knows a game.
//!
//! Nothing is laid out beforehand. The rules are asked about each state as it first arises, and the answer is kept.

mod cells;
mod cost;
mod exact;
mod flow;
mod graph;
mod leads;
mod numbered;
mod opening;
mod sample;
mod side;

use rankfile_kernel::combat::Fight;

pub(crate) use self::{
    cost::rough_multiplications,
    numbered::{Numbered, slot},
    sample::pick,
};
pub use self::{
    exact::weigh,
    opening::{Opening, Start},
    sample::sample,
};
use crate::{Odds, Question, Watcher};

/// The exact odds if they are estimated to fit the question's budget, and otherwise as many samples as do.
pub fn answer<F: Fight>(fight: &F, opening: &Opening<F>, question: &Question, watcher: &dyn Watcher) -> Odds {
    let exact = (question.simulate.is_none() && opening.drawn.is_empty()).then(|| weigh(fight, opening, question));
    exact.flatten().unwrap_or_else(|| sample(fight, opening, question, watcher))
}
