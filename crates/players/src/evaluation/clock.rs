//! What is left of a battle for each side.

use rankfile_kernel::{Side, board::Step};
use rankfile_rules::Game;

/// A battle of random length has about so many turns fewer than the total that ends it.
const USUAL_ROLL: f64 = 4.0;

/// The moments of a turn at which a position is judged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// The armies are being set up, and that side is taken to have the first turn.
    Deployed(Side),
    BeforeCharges,
    BeforeMoves,
    AfterMoves,
}

impl Phase {
    pub fn of(game: &Game) -> Self {
        let board = game.board();
        match board.step.like() {
            _ if board.turn == 0 => Self::Deployed(board.side.other()),
            Step::Charges => Self::BeforeCharges,
            Step::Chargers | Step::Compulsory | Step::Moves => Self::BeforeMoves,
            _ => Self::AfterMoves,
        }
    }
}

/// Each array is by side.
#[derive(Clone, Copy, Debug)]
pub struct Clock {
    /// The phase that was asked for, and the phase of a turn that it is taken as.
    pub judged_as: Phase,
    pub phase: Phase,
    pub acting: Side,
    /// The turns in which it can still charge, and the moves that it has before the last of those.
    pub charges: [f64; 2],
    pub approaches: [f64; 2],
    /// The chance that it can make contact before the enemy next moves.
    pub next: [f64; 2],
    /// It has still to move in this turn, and to shoot.
    pub is_to_move: [bool; 2],
    pub is_to_shoot: [bool; 2],
    /// The turns in which it can shoot after this one.
    pub volleys: [f64; 2],
    /// Those of close combat, with this turn's.
    pub rounds: f64,
}

impl Clock {
    pub fn of(game: &Game, phase: Phase) -> Self {
        let (setup, board) = (game.setup(), game.board());
        let judged_as = phase;
        let (turn, acting, first, phase) = match phase {
            Phase::Deployed(side) => (1, side, side, Phase::BeforeCharges),
            _ => (board.turn, board.side, board.first, phase),
        };
        let most = f64::from(setup.last_turn(board).saturating_sub(turn));
        let likely =
            |end: rankfile_kernel::board::RandomEnd| (f64::from(end.total) - USUAL_ROLL - f64::from(turn)).max(0.5);
        let later = setup.mission.random_end.map_or(most, likely).min(most);
        let one = |is: bool| f64::from(u8::from(is));
        let is_fresh = phase == Phase::BeforeCharges;
        if setup.rules().game().shares_turns {
            let is_to_move = Side::BOTH.map(|side| match side == acting {
                true => phase != Phase::AfterMoves,
                false => is_fresh || board.step == Step::Moves,
            });
            let next = |side: Side| match () {
                () if is_fresh || is_to_move == [false; 2] => 0.5,
                () => one(is_to_move[side] && (side == acting || !is_to_move[acting])),
            };
            // An ordinary move can end in contact.
            let charges = is_to_move.map(|is| later + one(is));
            return Self {
                judged_as,
                phase,
                acting,
                charges,
                approaches: charges.map(|charges| (charges - 1.0).max(0.0)),
                next: Side::BOTH.map(next),
                is_to_move,
                is_to_shoot: [true; 2],
                volleys: [later; 2],
                rounds: later + 1.0,
            };
        }
        let volleys = Side::BOTH.map(|side| later + one(side != acting && acting == first));
        let charges = Side::BOTH.map(|side| volleys[side] + one(side == acting && is_fresh));
        let is_to_move = Side::BOTH.map(|side| side == acting && phase != Phase::AfterMoves);
        Self {
            judged_as,
            phase,
            acting,
            charges,
            approaches: Side::BOTH.map(|side| (charges[side] - one(!is_to_move[side] || is_fresh)).max(0.0)),
            next: Side::BOTH.map(|side| one((side == acting) == is_fresh)),
            is_to_move,
            is_to_shoot: Side::BOTH.map(|side| side == acting),
            volleys,
            rounds: volleys[0] + volleys[1] + 1.0,
        }
    }
}
