//! A fight, in terms that know no game. A game describes its [`Round`] once, as steps from one [`CombatState`] to the
//! next. [`roll_round`] rolls those steps with dice, and the odds weigh and sample the same ones.

mod ending;
mod fight;
pub mod meeting;
mod round;
mod tally;

pub use self::{
    ending::{Ending, Entrant, Outcome, Places, RoundEnd},
    fight::{Fight, Fought, Judge, RolledFight, UnitsOf, roll_fight},
    round::{Action, Actions, CombatState, Forget, Hit, RolledRound, Round, StateOf, Step, roll_round},
    tally::Tally,
};
