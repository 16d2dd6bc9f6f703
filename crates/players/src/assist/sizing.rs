//! How a charge would go, with both units as they stand.

use rankfile_kernel::{
    Side,
    board::{Mark, Step, UnitArc, UnitId},
    order::{Order, Pending},
    ruleset::{Refusal, TerrainKind},
};
use rankfile_odds::{Method, battlesystem};
use rankfile_rules::{Game, GameKind};
use rankfile_table::Inches;
use rankfile_warhammer::combat::Matchup;

use super::{rehearse, threat::chance_to_reach};
use crate::habits::{arc_hit, distance};

/// For a fight that would take too long to weigh.
const TRIALS: u64 = 2500;

#[derive(Debug)]
pub struct Sizing {
    pub distance: Inches,
    pub arc: UnitArc,
    pub reaches: f64,
    /// Whether the way there has been measured, wheel and all, as it can be while charges are declared.
    pub is_measured: bool,
    /// Of the fight between those two alone, to its end.
    pub wins: f64,
    pub loses: f64,
    pub is_exact: bool,
    /// Why the charge or the shot that this step calls for is forbidden.
    pub refusal: Option<Refusal>,
}

/// All but the odds of the fight, which are left at 0.
pub fn measure(game: &Game, unit: UnitId, target: UnitId) -> Sizing {
    let (setup, board) = (game.setup(), game.board());
    let distance = distance(game, unit, target);
    let charge = Order::Charge { unit, target };
    let step = match game.pending() {
        Pending::Orders { side, step } if side == setup.side(unit) => step.like(),
        _ => Step::Over,
    };
    let order =
        [(Step::Charges, charge), (Step::Shooting, Order::shot(unit, target))].into_iter().find(|pair| pair.0 == step);
    let reaches = match GameKind::of(game) {
        _ if step == Step::Charges => chance_to_reach(game, unit, target),
        GameKind::Battlesystem(game) => {
            let longest = game.setup().unit_now(board, unit).charge(game.setup().rules());
            f64::from(u8::from(distance.is_within(longest)))
        }
        GameKind::Warhammer(game) => game.setup().combined_unit(board, unit).chance_to_reach(distance),
    };
    Sizing {
        distance,
        arc: arc_hit(game, unit, target),
        reaches,
        is_measured: step == Step::Charges && setup.warhammer().is_some(),
        wins: 0.0,
        loses: 0.0,
        is_exact: false,
        refusal: order.and_then(|(_, order)| rehearse(game, &[order]).err()),
    }
}

pub fn size_up(game: &Game, unit: UnitId, target: UnitId) -> Sizing {
    let board = game.board();
    let measured @ Sizing { arc, .. } = measure(game, unit, target);
    let odds = match GameKind::of(game) {
        GameKind::Battlesystem(game) => {
            let units = [unit, target].map(|unit| game.setup().unit_now(board, unit));
            let mut matchup = battlesystem::Matchup::new(game.setup().rules(), units.map(|unit| &**unit));
            (matchup.charger, matchup.arc) = (Some(Side::A), arc);
            for (side_state, own) in matchup.opening.iter_mut().zip([unit, target]) {
                (side_state.left, side_state.is_shaken) = (board[own].wounds, board[own].has(Mark::Shaken));
            }
            battlesystem::exact(&matchup, None).unwrap_or_else(|| battlesystem::simulate(&matchup, None, TRIALS, 0))
        }
        GameKind::Warhammer(game) => {
            let setup = game.setup();
            let mut matchup =
                Matchup::between(setup.rules(), [unit, target].map(|unit| setup.combined_unit(board, unit)));
            (matchup.charger, matchup.arc) = (Some(Side::A), arc);
            matchup.ground[Side::B] = board[target].garrison.map(|_| TerrainKind::Building);
            let exact = matchup
                .units
                .iter()
                .all(|combined| combined.guests.is_empty())
                .then(|| rankfile_odds::exact(&matchup, None));
            exact.flatten().unwrap_or_else(|| rankfile_odds::simulate(&matchup, None, TRIALS, 0))
        }
    };
    Sizing {
        wins: odds.end.a_wins,
        loses: odds.end.b_wins,
        is_exact: matches!(odds.method, Method::Exact { .. }),
        ..measured
    }
}
