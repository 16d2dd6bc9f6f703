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

use super::rehearse;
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

pub fn size_up(game: &Game, unit: UnitId, target: UnitId) -> Sizing {
    let setup = game.setup();
    let board = game.board();

    let distance = distance(game, unit, target);
    let arc = arc_hit(game, unit, target);
    let charge = Order::Charge { unit, target };
    let step = match game.pending() {
        Pending::Orders { side, step } if side == setup.side(unit) => step.like(),
        _ => Step::Over,
    };
    let order =
        [(Step::Charges, charge), (Step::Shooting, Order::shot(unit, target))].into_iter().find(|pair| pair.0 == step);
    let refusal = order.and_then(|(_, order)| rehearse(game, &[order]).err());
    let (reaches, odds) = match GameKind::of(game) {
        GameKind::Battlesystem(game) => {
            let rules = game.setup().rules();
            let [own, enemy] = [unit, target].map(|unit| game.setup().unit_now(board, unit));
            let mut matchup = battlesystem::Matchup::new(rules, [own, enemy]);
            (matchup.charger, matchup.arc) = (Some(Side::A), arc);
            for (side_state, own) in matchup.opening.iter_mut().zip([unit, target]) {
                (side_state.left, side_state.is_shaken) = (board[own].wounds, board[own].has(Mark::Shaken));
            }
            let odds = battlesystem::exact(&matchup, None)
                .unwrap_or_else(|| battlesystem::simulate(&matchup, None, TRIALS, 0));
            (f64::from(u8::from(distance.is_within(own.charge(rules)))), odds)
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
            let odds = exact.flatten().unwrap_or_else(|| rankfile_odds::simulate(&matchup, None, TRIALS, 0));
            let is_barred = step == Step::Charges && !game.could_charge(charge);
            (if is_barred { 0.0 } else { matchup.units[0].chance_to_reach(distance) }, odds)
        }
    };
    Sizing {
        distance,
        arc,
        reaches: if step == Step::Charges && refusal.is_some() { 0.0 } else { reaches },
        is_measured: step == Step::Charges && setup.warhammer().is_some(),
        wins: odds.end.a_wins,
        loses: odds.end.b_wins,
        is_exact: matches!(odds.method, Method::Exact { .. }),
        refusal,
    }
}
