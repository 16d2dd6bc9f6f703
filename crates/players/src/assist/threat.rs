//! Who could charge a unit in their next turn.

use rankfile_kernel::{
    board::{Change, Status, Step, UnitId},
    order::Order,
};
use rankfile_rules::{Game, GameKind};
use rankfile_table::{Formation, Inches};

use crate::{
    habits::{distance, enemies},
    traits::Traits,
};

/// The enemies of a unit that are free to charge, each with its longest charge.
pub fn chargers(game: &Game, unit: UnitId) -> Vec<(UnitId, Inches)> {
    let free = enemies(game, unit).filter(|&enemy| game.board().status(enemy) == Status::Ready);
    free.map(|enemy| (enemy, Inches(Traits::of(game, enemy).longest_charge))).filter(|pair| pair.1.0 > 0.0).collect()
}

/// The chance that a charge arrives if its target holds, in a game where it could be declared now.
pub(super) fn chance_to_reach(game: &Game, unit: UnitId, target: UnitId) -> f64 {
    let charge = Order::Charge { unit, target };
    match GameKind::of(game) {
        _ if !game.allows(charge) => 0.0,
        GameKind::Battlesystem(_) => 1.0,
        GameKind::Warhammer(own) if !own.could_charge(charge) => 0.0,
        GameKind::Warhammer(own) => {
            own.setup().combined_unit(game.board(), unit).chance_to_reach(distance(game, unit, target))
        }
    }
}

/// Those who could charge a unit if it stopped at a place and nothing else moved, each with its chance to arrive. The
/// likeliest comes first.
pub fn threats(game: &Game, unit: UnitId, place: &Formation) -> Vec<(UnitId, f64)> {
    let board = game.board();
    let their_turn =
        Change::Stepped { turn: board.turn + 1, side: game.setup().side(unit).other(), step: Step::Charges };
    let unasked = board.questions.iter().map(|&question| Change::Answered(question));
    let next = game.changed(unasked.chain([Change::placed(unit, place), their_turn]));
    let near =
        chargers(&next, unit).into_iter().filter(|&(enemy, longest)| distance(&next, enemy, unit).is_within(longest));
    let mut all: Vec<_> = near.map(|(enemy, _)| (enemy, chance_to_reach(&next, enemy, unit))).collect();
    all.retain(|threat| threat.1 > 0.0);
    all.sort_by(|a, b| b.1.total_cmp(&a.1));
    all
}
