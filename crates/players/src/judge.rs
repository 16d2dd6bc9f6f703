//! The odds of fights between units as they stand on the table.

use rankfile_rules::{
    Side,
    game::{Game, UnitId},
    warhammer::melee::{Arc, Duel},
};
use rustc_hash::FxHashMap;

/// Past this many states, a sample is close enough for choosing and much quicker than the exact answer.
const MOST_STATES: u32 = 2500;
const TRIALS: u64 = 1000;

/// A unit, its models and its width.
type Block = (UnitId, u16, u16);

#[derive(Default)]
pub struct Judge {
    /// By the charger, the target and the arc.
    known: FxHashMap<([Block; 2], Arc), f64>,
}

impl Judge {
    /// The chance that a unit wins the fight if it charges the target in that arc.
    pub fn chance_to_win(&mut self, game: &Game, unit: UnitId, target: UnitId, arc: Arc) -> f64 {
        let (setup, board) = (game.setup(), game.board());
        let key = [unit, target].map(|unit| (unit, board[unit].formation.models, board[unit].formation.files));
        *self.known.entry((key, arc)).or_insert_with(|| {
            let units = [unit, target]
                .map(|unit| setup.regiment(unit).as_it_stands(&board[unit].formation, setup.command(board, unit)));
            let duel = Duel { rules: setup.rules(), units: units.each_ref(), charger: Some(Side::A), arc };
            let is_small = units.iter().map(|unit| u32::from(unit.wounds())).product::<u32>() <= MOST_STATES;
            let exact = is_small.then(|| rankfile_odds::exact(&duel, None)).flatten();
            exact
                .unwrap_or_else(|| rankfile_odds::simulate(&duel, Some(2 * u32::from(setup.turns())), TRIALS, 0))
                .end
                .a_wins
        })
    }
}
