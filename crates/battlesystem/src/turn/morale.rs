//! Command, morale checks, routs and rallies.

use rankfile_kernel::{
    board::{Change, Mark, Status, Strain, UnitId},
    fact::{Act, Destruction, How, Test},
    ruleset::{Refusal, Rule},
};
use rankfile_table::{Degrees, Inches};

use super::{contact, fight, moves, units};
use crate::{
    morale::Check,
    setup::{Referee, View},
};

/// Those of its side, routed or not, whose radius it is within.
fn commanders_of(view: View, unit: UnitId) -> impl Iterator<Item = UnitId> {
    view.of_side(view.setup.side(unit)).filter(move |&other| {
        let radius = Inches(units::get(view, other).card().radius.unwrap_or(view.options().command_radius).into());
        units::get(view, other).is_commander()
            && (other == unit || view.formation(other).is_within(view.formation(unit), radius))
    })
}

pub(super) fn charisma_near(view: View, unit: UnitId) -> i32 {
    let each = commanders_of(view, unit).filter_map(|unit| units::get(view, unit).card().charisma);
    each.map(|charisma| view.setup.rules.charisma_modifier(charisma)).sum()
}

pub(crate) fn check_it_may_steady(view: View, unit: UnitId) -> Result<(), Refusal> {
    moves::check_it_can_move(view, unit)?;
    match () {
        () if !view.board[unit].has(Mark::Shaken) => {
            view.refuse(Rule::Rallying, format!("{} are in good order.", view.name(unit)))
        }
        () if view.board[unit].has(Mark::Moved) => {
            view.refuse(Rule::Rallying, format!("{} have moved, and cannot rally this turn.", view.name(unit)))
        }
        () => Ok(()),
    }
}

/// As a turn starts. An army that never had a commander needs none.
pub(crate) fn take_command(referee: &mut Referee) {
    for unit in referee.setup.ids() {
        let view = referee.view();
        let has_any = referee.setup.ids_of(referee.setup.side(unit)).any(|unit| units::get(view, unit).is_commander());
        let is_led = || {
            units::get(view, unit).is_hero() || commanders_of(view, unit).any(|unit| !referee.board[unit].is_fleeing())
        };
        if has_any && referee.board[unit].is_on_table() && !is_led() {
            let fact = Act::BeOutOfCommand.by(unit);
            referee.note(Rule::Command, fact, [Change::Marked { unit, mark: Mark::OutOfCommand }]);
        }
    }
}

/// With no `check` given, it is one that nothing has forced.
pub(crate) fn check(referee: &mut Referee, unit: UnitId, check: Option<Check>, rule: Rule, test: Test) -> bool {
    let view = referee.view();
    let rules = &*referee.setup.rules;
    let piece = &referee.board[unit];
    let check = check.unwrap_or_else(|| {
        units::get(view, unit).check(rules, piece.wounds, piece.has(Mark::Shaken), charisma_near(view, unit))
    });

    referee.log.roller = Some(referee.setup.side(unit));
    check.roll(referee.log, rules, rules.id(rule), unit, test)
}

/// The one check of each unit at the end of a step. A rout is one more cause for those who have yet to make theirs,
/// and for the rest it waits for the next step.
pub(crate) fn check_everyone(referee: &mut Referee) {
    let mut checked = vec![];
    loop {
        let is_due = |&unit: &UnitId| referee.board[unit].strain != Strain::default() && !checked.contains(&unit);
        let Some(unit) = referee.view().on_table().find(is_due) else { return };
        let view = referee.view();
        let piece = &referee.board[unit];
        let is_shaken = piece.has(Mark::Shaken);
        let check = units::get(view, unit).check_after(
            &referee.setup.rules,
            piece.strain,
            piece.wounds,
            is_shaken,
            charisma_near(view, unit),
        );
        let check = check.filter(|_| !piece.is_fleeing());
        checked.extend(check.as_ref().map(|_| unit));
        let passed = check.is_none() || self::check(referee, unit, check, Rule::Morale, Test::Morale);
        referee.also([Change::Strained { unit, strain: Strain::default() }]);
        if !passed && is_shaken {
            let facing = referee.view().way_out_of_combat(unit);
            put_to_rout(referee, unit, facing);
        } else if !passed {
            let fact = Act::BeShaken.by(unit);
            referee.note(Rule::Shaken, fact, [Change::Marked { unit, mark: Mark::Shaken }]);
        }
    }
}

/// With no `facing`, it runs from the nearest enemy.
pub(crate) fn put_to_rout(referee: &mut Referee, unit: UnitId, facing: Option<Degrees>) {
    let view = referee.view();
    let range = Inches(referee.setup.rules.options.rout_range.into());
    let facing = facing
        .or_else(|| view.nearest(unit, view.enemies(unit)).map(|enemy| view.away_from(unit, enemy)))
        .unwrap_or(view.way_home(unit));
    let friends = view
        .of_side(referee.setup.side(unit))
        .filter(|&friend| friend != unit && view.formation(unit).is_within(view.formation(friend), range));
    let strained = |friend: UnitId| {
        let old = referee.board[friend].strain;
        Change::Strained { unit: friend, strain: Strain { routs: old.routs.saturating_add(1), ..old } }
    };
    let (shocks, text): (Vec<_>, _) = (friends.map(strained).collect(), Act::Rout.by(unit));
    referee.note(Rule::Routed, text, [Change::Became { unit, status: Status::Fleeing }].into_iter().chain(shocks));
    units::mark(referee, unit, &[Mark::Shaken]);
    run_away(referee, unit, facing);
}

fn run_away(referee: &mut Referee, unit: UnitId, facing: Degrees) {
    let view = referee.view();
    let (end, distance, _) = view.end_of_flight(unit, facing, units::get(referee.view(), unit).movement());
    let is_cut_off = view
        .enemies(unit)
        .any(|enemy| !referee.board[enemy].is_fleeing() && end.is_within(view.formation(enemy), Inches::ZERO));
    match (view.is_at_the_brink(&end), is_cut_off) {
        (true, _) => fight::lose(referee, unit, Rule::Routed, Destruction::RanOffTable),
        (_, true) => fight::lose(referee, unit, Rule::Routed, Destruction::CutOff),
        _ => {
            let fact = referee.moved(unit, How::Flee { inches: distance, further: false, halt: None }, &end);
            referee.note(Rule::FlightDirection, fact, []);
        }
    }
    referee.also([Change::placed(unit, &end), Change::Marked { unit, mark: Mark::Fled }]);
}

/// The next routed unit of the side that is moving must try. Returns false if there is none.
pub(crate) fn rally_a_rout(referee: &mut Referee) -> bool {
    let is_due = |&unit: &UnitId| referee.board[unit].is_fleeing() && !referee.board[unit].has(Mark::Fled);
    let Some(unit) = referee.setup.ids_of(referee.board.side).find(is_due) else { return false };
    if self::check(referee, unit, None, Rule::Rallying, Test::Rally) {
        let fact = Act::StopRunning.by(unit);
        let start = referee.board[unit].formation;
        referee.note(
            Rule::Rallying,
            fact,
            [Change::Became { unit, status: Status::Ready }, Change::Marked { unit, mark: Mark::Rallied }],
        );
        contact::meet(referee, unit, &start, None);
    } else {
        let facing = referee.view().way_home(unit);
        run_away(referee, unit, facing);
    }
    true
}

pub(crate) fn steady(referee: &mut Referee, unit: UnitId) -> Result<(), Refusal> {
    check_it_may_steady(referee.view(), unit)?;
    if self::check(referee, unit, None, Rule::Rallying, Test::Rally) {
        let fact = Act::RecoverOrder.by(unit);
        referee.note(Rule::Rallying, fact, [Change::Unmarked { unit, mark: Mark::Shaken }]);
    }
    units::mark(referee, unit, &[Mark::Rallied]);
    Ok(())
}
