//! What every game shares: sides, rulesets, the board, orders and events, and the [`field::Edition`] trait that a game
//! implements. Each module uses only those before it in this list: `ruleset`, `board`, `order`, `fact`, `event`,
//! `narrator`, `setup`, `combat`, `field`, `magic`, `game`.

pub mod board;
pub mod combat;
mod event;
pub mod fact;
pub mod field;
mod format;
pub mod game;
mod magic;
mod memo;
pub mod narrator;
pub mod order;
mod problem;
pub mod ruleset;
pub mod setup;
mod side;
pub mod words;

pub use self::{
    event::{Entered, Event, Log, Luck},
    format::{FORMAT, check_format},
    problem::{Problem, Source},
    side::Side,
};

pub use self::memo::Memo;
