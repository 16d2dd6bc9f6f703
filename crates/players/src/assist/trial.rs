//! What a charge or a shot would come to, found by having the referee carry it out on other dice.

use rankfile_kernel::{
    Side,
    board::UnitId,
    order::{Order, Pending},
};
use rankfile_odds::{Budget, Method, Question, general};
use rankfile_rules::Game;

/// The throws that are tried for one on which the charge arrives. One in 36 is the least chance that 2D6 can have.
const THROWS: u64 = 250;
/// Somebody is waiting, with a finger on the table.
const BUDGET: Budget = Budget { work: 3e7, trials: 2500, ..Budget::ONE_OF_MANY };
pub const SHOTS: u64 = 500;

#[derive(Debug)]
pub struct Charged {
    /// Of the combat, to its end.
    pub wins: f64,
    pub loses: f64,
    pub is_exact: bool,
    /// The others that would be in it.
    pub others: Vec<UnitId>,
}

/// The combat that a charge would start, with those that are already declared on its target arriving too if they can.
/// `None` if it cannot arrive, or in a game that settles contact later.
pub fn combat_after(game: &Game, unit: UnitId, target: UnitId) -> Option<Charged> {
    let setup = game.setup().warhammer()?;
    let friends = game.board().charges.iter().filter(|charge| charge.target == target && charge.unit != unit).count();
    let wanted = 1 + friends + game.board().foes_of(target).count();
    let mut best: Option<Game> = None;
    let in_contact = |game: &Game| game.board().foes_of(target).count();
    for seed in 0..THROWS {
        let mut after = game.clone();
        after.reseed(seed);
        after.follow_what_can_be(&[Order::Charge { unit, target }]).is_empty().then_some(())?;
        if after.pending() == game.pending() {
            after.follow_what_can_be(&[Order::EndCharges]);
        }
        let arrives = after.board().foes_of(target).any(|foe| foe == unit);
        if arrives && best.as_ref().is_none_or(|best| in_contact(best) < in_contact(&after)) {
            best = Some(after);
        }
        if best.as_ref().is_some_and(|best| in_contact(best) >= wanted) {
            break;
        }
    }
    let after = best?;
    let combat = setup.combat(after.board(), unit);
    let question = Question::new(None, BUDGET);
    let odds = general::answer(&combat, &general::Opening::of(&combat), &question, &());
    let ends = [odds.end.a_wins, odds.end.b_wins];
    let side: Side = game.setup().side(unit);
    Some(Charged {
        wins: ends[side],
        loses: ends[side.other()],
        is_exact: matches!(odds.method, Method::Exact { .. }),
        others: after.board().combat_of(unit).into_iter().filter(|other| ![unit, target].contains(other)).collect(),
    })
}

/// Means over [`SHOTS`] trials.
#[derive(Debug, Default)]
pub struct Losses {
    pub wounds: f64,
    pub models: f64,
    /// The chance that it loses no wound.
    pub none: f64,
}

/// What the target of a shot, and anyone in it, would lose.
pub fn losses_from(game: &Game, shot: Order) -> Option<Losses> {
    let target = shot.target()?;
    let members: Vec<UnitId> = game.board()[target].guests.iter().copied().chain([target]).collect();
    let mut losses = Losses::default();
    for seed in 0..SHOTS {
        let mut after = game.clone();
        after.reseed(seed);
        after.apply_untold(shot).ok()?;
        if matches!(after.pending(), Pending::Answer { .. }) {
            after.follow_what_can_be(&[]);
        }
        let lost = |left: &dyn Fn(&Game, UnitId) -> u16| {
            let lost = members.iter().map(|&unit| left(game, unit).saturating_sub(left(&after, unit)));
            f64::from(lost.sum::<u16>()) / SHOTS as f64
        };
        let wounds = lost(&|game, unit| game.board()[unit].wounds);
        losses.wounds += wounds;
        losses.models += lost(&|game, unit| game.board()[unit].models());
        losses.none += f64::from(u8::from(wounds == 0.0)) / SHOTS as f64;
    }
    Some(losses)
}
