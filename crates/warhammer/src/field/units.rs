//! What a unit is and has, and whether it is free to act.

use rankfile_kernel::{
    Side,
    board::{Mark, Question, Status, UnitId},
    order::{Order, Way},
    ruleset::{Refusal, Rule, RuleId, mechanics::Mechanics},
};

use crate::{
    ruleset::{Keyword, SourcedEffect},
    setup::View,
    unit::{CombinedUnit, Command, Unit},
};

/// Refuses a kind of order that the edition does not have.
pub(crate) fn check_the_edition(view: View, order: Order) -> Result<(), Refusal> {
    let Mechanics { movement, shooting, .. } = view.mechanics();
    let (is_allowed, rule, what) = match order {
        Order::Move { way, .. } if way != Way::Forward => {
            (!movement.has_turns(), Rule::Move, "moving sideways or back: a unit must turn first")
        }
        Order::FastMarch { .. } => (view.setup.rules.has_option("fast_march"), Rule::March, "fast march"),
        Order::Turn { .. } => (movement.has_turns(), Rule::Reform, "turns: a unit wheels or reforms"),
        Order::Redress { .. } => (movement.has_turns(), Rule::Reform, "change of one rank: a unit reforms"),
        Order::Reform { swift: true, .. } => (!movement.has_turns(), Rule::Reform, "swift reform"),
        Order::FlyHigh { .. } | Order::Land { .. } => (movement.fly_high, Rule::Move, "flying high"),
        Order::Skirmish { .. } => (movement.skirmishers_form_up, Rule::Reform, "change to or from skirmish order"),
        Order::Enter { .. } => (movement.garrisons, Rule::Move, "garrisons"),
        Order::Shoot { guess: Some(_), .. } => (shooting.guessed_ranges, Rule::Shooting, "guessing of ranges"),
        Order::Withdraw { .. } if matches!(view.board.questions.first(), Some(Question::React { .. })) => return Ok(()),
        Order::Oblique { .. }
        | Order::Engage { .. }
        | Order::Withdraw { .. }
        | Order::Rally { .. }
        | Order::MoveFirst
        | Order::MoveSecond => (false, Rule::Turn, "such order, which belongs to Battlesystem"),
        _ => return Ok(()),
    };
    if is_allowed { Ok(()) } else { view.refuse(rule, format!("These rules have no {what}.")) }
}

pub(crate) fn get<'a>(view: View<'a>, unit: UnitId) -> &'a Unit {
    view.setup.unit_now(view.board, unit)
}

pub(crate) fn combined_unit<'a>(view: View<'a>, unit: UnitId) -> CombinedUnit<'a> {
    view.setup.combined_unit(view.board, unit)
}

pub(crate) fn command(view: View, unit: UnitId) -> Command {
    combined_unit(view, unit).command
}

/// What gives a unit, with its guests, a keyword.
fn source_of<'a>(view: View<'a>, unit: UnitId, keyword: Keyword) -> Option<&'a SourcedEffect> {
    let could = view.board[unit].guests.iter().chain([&unit]).any(|&guest| get(view, guest).could_have(keyword));
    could.then(|| combined_unit(view, unit).source_of(keyword))?
}

pub(crate) fn has(view: View, unit: UnitId, keyword: Keyword) -> bool {
    source_of(view, unit, keyword).is_some()
}

/// The rule that gives a unit a keyword, if it has it.
pub(crate) fn rule_of(view: View, unit: UnitId, keyword: Keyword) -> Option<RuleId> {
    source_of(view, unit, keyword).map(|source| source.rule.clone())
}

/// Refuses a unit that has a keyword, by the rule that gives it. `why` finishes "Orcs ...".
pub(crate) fn check_it_lacks(view: View, unit: UnitId, keyword: Keyword, why: &str) -> Result<(), Refusal> {
    let refusal =
        |source: &SourcedEffect| Refusal { rule: source.rule.clone(), why: format!("{} {why}.", view.name(unit)) };
    source_of(view, unit, keyword).map(refusal).map_or(Ok(()), Err)
}

/// Refuses a unit that is in no state to charge or move at all.
pub(crate) fn check_it_is_free(view: View, unit: UnitId, rule: Rule) -> Result<(), Refusal> {
    let name = view.name(unit);
    match view.board.status(unit) {
        Status::Waiting if is_aloft(view, unit) => view.refuse(Rule::FlyHigh, format!("{name} are flying high.")),
        Status::Waiting if view.board[unit].has(Mark::Reserve) => {
            view.refuse(Rule::Reserves, format!("{name} are in reserve."))
        }
        Status::Waiting | Status::Destroyed => view.refuse(rule, format!("{name} are not on the table.")),
        Status::Joined => {
            let host = view.name(view.board.host_of(unit));
            view.refuse(Rule::CombinedUnit, format!("{name} is part of {host}, which takes the orders."))
        }
        Status::Engaged => view.refuse(rule, format!("{name} are in close combat.")),
        Status::Fleeing => view.refuse(rule, format!("{name} are fleeing.")),
        Status::Ready if view.board[unit].has(Mark::Stumbled) => {
            view.refuse(rule, format!("{name} have lost their turn."))
        }
        Status::Ready if view.board[unit].has(Mark::Charged) => {
            view.refuse(rule, format!("{name} have declared a charge this turn."))
        }
        _ => match get(view, unit).random_movement() {
            Some((_, source)) => {
                Err(Refusal { rule: source.rule.clone(), why: format!("{name} move only at random.") })
            }
            None => check_it_lacks(view, unit, Keyword::Immobile, "will not stir from where they stand"),
        },
    }
}

pub(crate) fn is_aloft(view: View, unit: UnitId) -> bool {
    view.board[unit].has(Mark::Aloft) && view.board[unit].wounds > 0
}

/// The units of a side that are flying high.
pub(crate) fn aloft(view: View, side: Side) -> impl Iterator<Item = UnitId> {
    let all = view.mechanics().movement.fly_high.then(|| view.setup.ids_of(side));
    all.into_iter().flatten().filter(move |&unit| is_aloft(view, unit))
}

/// Each unit of the side whose turn it is that is flying high, with each enemy that is too.
pub(crate) fn pairs_aloft(view: View) -> impl Iterator<Item = (UnitId, UnitId)> {
    let side = view.board.side;
    aloft(view, side).flat_map(move |unit| aloft(view, side.other()).map(move |target| (unit, target)))
}

pub(crate) fn is_charging(view: View, unit: UnitId, target: UnitId) -> bool {
    view.board.charges.iter().any(|charge| (charge.unit, charge.target) == (unit, target))
}

pub(crate) fn check_it_is_outside(view: View, unit: UnitId) -> Result<(), Refusal> {
    match view.board[unit].garrison {
        Some(_) => {
            view.refuse(Rule::Garrison, format!("{} are in a building, and can only leave it.", view.name(unit)))
        }
        None => Ok(()),
    }
}

/// The number that was remembered of it this turn, under the rule that gives it a keyword.
pub(crate) fn memo(view: View, unit: UnitId, keyword: Keyword) -> Option<u8> {
    view.board.memo(unit, &rule_of(view, unit, keyword)?)
}
