//! Fleeing, rallying and panic.

use crate::ruleset::TestKind;
use rankfile_kernel::ruleset::Hook;
use rankfile_kernel::{
    board::{Board, Change, Lasting, Mark, Status, Step, UnitId},
    fact::{Act, Destruction, How, Panic, Test},
    ruleset::Rule,
};
use rankfile_table::{Degrees, Formation, Inches, Motion, Obstacle, Rect};

use super::{casualties, chase, dangerous_terrain, halted_flight};
use crate::{
    field::{Stride, contact, crews, leaders, room, terrain, units},
    ruleset::Keyword,
    setup::{Referee, View},
    unit::{Context, LeadershipTest},
};

/// The friends near enough to panic at a unit's fate.
pub(crate) fn witnesses(view: View, unit: UnitId) -> Vec<UnitId> {
    let range = Inches(view.options().panic_range.into());
    let friends = view
        .board
        .near(view.formation(unit), range)
        .filter(|&friend| friend != unit && !view.are_enemies(unit, friend));
    friends
        .filter(|&friend| {
            view.board[unit].is_on_table() && view.formation(unit).is_within(view.formation(friend), range)
        })
        .collect()
}

pub(crate) fn can_panic(view: View, unit: UnitId) -> bool {
    let status = view.board.status(unit);
    status == Status::Ready || status == Status::Engaged && view.options().panic_in_combat
}

fn rally_test(view: View, unit: UnitId) -> LeadershipTest {
    let options = view.options();
    let has_musician = units::command(view, unit).musician;
    let [left, at_first] = [view.board[unit].models(), units::get(view, unit).unit().models].map(u32::from);
    let test = match 100 * left
        < u32::from(options.rally_percent) * at_first + u32::from(options.rally_percent_is_inclusive)
    {
        true => leaders::leadership_test(view, unit, TestKind::Rally).desperate(),
        false => leaders::leadership_test(view, unit, TestKind::Rally).modified(if has_musician {
            options.musician_rally_bonus.into()
        } else {
            0
        }),
    };
    test.rerolled(Rule::Musician, has_musician && options.musician_rerolls_rally)
        .rerolled(Rule::Rally, view.board[unit].has(Mark::OrderlyFeint))
}

pub(crate) fn roll_to_flee(referee: &mut Referee, unit: UnitId) -> u32 {
    roll_to_flee_after(referee, unit, false)
}

fn roll_to_flee_after(referee: &mut Referee, unit: UnitId, has_fired: bool) -> u32 {
    let is_held = !referee.setup.may_act(referee.board, referee.log, unit);
    if !referee.board[unit].is_on_table() {
        return 0;
    }
    let is_put_to_flight_again = referee.board[unit].is_fleeing() && referee.board[unit].has(Mark::OrderlyFeint);
    referee.also(is_put_to_flight_again.then_some(Change::Unmarked { unit, mark: Mark::OrderlyFeint }));
    let throw = if has_fired { chase::roll_to_flee_after_firing } else { chase::roll_to_flee };
    let roll = throw(referee.log, &referee.setup.rules, &referee.setup.combined_unit(referee.board, unit));
    referee.also([Change::Became { unit, status: Status::Fleeing }, Change::Marked { unit, mark: Mark::Fled }]);
    crews::abandon(referee, unit);
    referee.setup.fire_all(referee.board, referee.log, Hook::Flees, Some(unit), None);
    if referee.setup.rules.options.battle_standard_lost_in_flight {
        leaders::drop_the_battle_standard(referee, unit);
    }
    if is_held { 0 } else { roll }
}

pub(crate) fn flee_from(referee: &mut Referee, unit: UnitId, threat: UnitId) {
    flee_from_after(referee, unit, threat, false);
}

pub(crate) fn flee_from_after(referee: &mut Referee, unit: UnitId, threat: UnitId, has_fired: bool) {
    let out_of_combat = referee.view().way_out_of_combat(unit);
    let facing = out_of_combat.unwrap_or(referee.view().away_from(unit, threat));
    let roll = roll_to_flee_after(referee, unit, has_fired);
    run(referee, unit, facing, roll, Some(threat));
    if out_of_combat.is_some() {
        contact::end_challenges(referee);
    }
}

/// Turns a fleeing unit about its centre and moves it, with all that follows for it and for those in its way.
pub(crate) fn run(referee: &mut Referee, unit: UnitId, facing: Degrees, roll: u32, threat: Option<UnitId>) {
    if !referee.board[unit].is_on_table() {
        return;
    }
    spill_out(referee, unit, facing);
    if referee.view().mechanics().flight.halts {
        return halted_flight::run_until_halted(referee, unit, facing, roll);
    }
    let view = referee.view();
    let start = view.formation(unit).reformed(facing, view.formation(unit).files);
    let end = room::run_clear(view, unit, start.advanced(Inches(roll.into())));
    let distance = Inches(end.pose.at.distance(start.pose.at));
    let track = Rect::along(start.pose.at, end.pose.at, start.width().0);
    let crossed = view
        .others_across(unit, &track)
        .filter(|&other| Some(other) != threat && view.formation(other).overlaps_rect(&track));
    let (enemies, friends): (Vec<_>, Vec<_>) = crossed.partition(|&other| view.are_enemies(unit, other));

    if !view.is_at_the_brink(&end) {
        let further = !distance.is_about(Inches(roll.into()));
        referee.note(
            Rule::Flee,
            How::Flee { inches: distance, further, halt: None }
                .along(unit, vec![view.formation(unit).pose, start.pose, end.pose]),
            [Change::placed(unit, &end)],
        );
        dangerous_terrain::cross_terrain(referee, unit, &start, Stride::Headlong);
        for enemy in enemies {
            let view = referee.view();
            let through = |own: UnitId| {
                let path = |base: Rect| {
                    Rect::along(base.centre - end.pose.ahead() * distance.0, base.centre, 2.0 * base.half.x)
                };
                let models = view
                    .formation(own)
                    .bases()
                    .filter(|&base| view.formation(enemy).overlaps_rect(&path(base)))
                    .count();
                (own, models as u16, view.options().ground_roll_in_flight.max(1))
            };
            let tests: Vec<_> = terrain::on_foot(view, unit).map(through).collect();
            dangerous_terrain::test_the_ground(
                referee,
                unit,
                &tests,
                &referee.id(Rule::FleeThrough),
                None,
                Some(enemy),
            );
        }
    } else {
        flee_off_the_table(referee, unit, &start, &end);
    }
    if !referee.board[unit].has(Mark::OrderlyFeint) {
        panic(referee, friends, unit, Panic::FledThrough);
    }
}

/// Friends near where it leaves test for panic, as for any unit that is destroyed.
pub(crate) fn flee_off_the_table(referee: &mut Referee, unit: UnitId, start: &Formation, end: &Formation) {
    let edges = Obstacle::around(&referee.setup.table());
    let brink = Motion::Slide(end.pose.at - start.pose.at).as_far_as_free(start, &edges);
    let there = referee.board.with([Change::placed(unit, &brink)]);
    let witnesses = witnesses(referee.view().on(&there), unit);
    casualties::remove(referee, unit, Rule::OffTable, Destruction::FledOffTable);
    referee.also([Change::placed(unit, end)]);
    panic(referee, witnesses, unit, Panic::Destroyed);
}

pub(crate) fn panic(referee: &mut Referee, witnesses: Vec<UnitId>, cause: UnitId, why: Panic) {
    witnesses.into_iter().for_each(|unit| test_for_panic(referee, unit, cause, None, why));
}

/// Records what some hits add to the panic test that they may cause, until their losses have been counted.
pub(crate) fn shock(referee: &mut Referee, unit: UnitId, modifier: i32) {
    if modifier != 0 && shock_of(referee.view(), unit).is_none() {
        referee.also([Change::Applied(Lasting::memo(&referee.id(Rule::Panic), unit, unit, modifier as u8))]);
    }
}

pub(super) fn shock_of<'a>(view: View<'a>, unit: UnitId) -> Option<&'a Lasting> {
    view.board.memos(unit).find(|memo| memo.rule == view.setup.rules.id(Rule::Panic))
}

/// With no `threat`, it flees from the nearest enemy.
pub(crate) fn test_for_panic(referee: &mut Referee, unit: UnitId, cause: UnitId, threat: Option<UnitId>, why: Panic) {
    test_for_panic_by(referee, Rule::Panic, unit, cause, threat, why);
}

pub(crate) fn test_for_panic_by(
    referee: &mut Referee,
    rule: Rule,
    unit: UnitId,
    cause: UnitId,
    threat: Option<UnitId>,
    why: Panic,
) {
    let view = referee.view();
    if referee.board[unit].has(Mark::PanicTested) || !can_panic(view, unit) {
        return;
    }
    let expendable =
        || units::rule_of(view, cause, Keyword::Expendable).filter(|_| !units::has(view, unit, Keyword::Expendable));
    let hardened = || units::rule_of(view, unit, Keyword::IgnoresLosses).filter(|_| why == Panic::HeavyLosses);
    let ignores_it = || {
        let enemy = (cause != unit).then(|| units::get(view, cause).as_a_foe());
        let combined = units::get(view, unit).is(Keyword::IgnoresPanic).then(|| units::combined_unit(view, unit))?;
        let source = combined.source_at(Keyword::IgnoresPanic, Context { enemy, ..Context::default() })?;
        Some(source.rule.clone())
    };
    if let Some(rule) = units::rule_of(view, unit, Keyword::ImmuneToPsychology)
        .or_else(expendable)
        .or_else(ignores_it)
        .or_else(hardened)
    {
        return referee.record(rule, Act::DoNotPanic { cause, why }.by(unit), vec![], []);
    }
    let threat = threat.or_else(|| view.nearest(unit, view.enemies(unit))).unwrap_or(cause);
    let purpose = Test::Panic { cause, why };
    let test =
        leaders::morale_test(view, unit).modified(shock_of(view, unit).map_or(0, |shock| (shock.times as i8).into()));
    let passed = leaders::take_test(referee, test, referee.id(rule), unit, purpose);
    referee.also([Change::Marked { unit, mark: Mark::PanicTested }]);
    let troop = referee.setup.unit(unit).troop();
    if !passed && troop.dies_with_its_machine() {
        let Board { turn, side, first, step, .. } = &*referee.board;
        let own = referee.setup.side(unit);
        let is_past = if own == *side { *step >= Step::Shooting } else { own == *first };
        let change = Change::Ducked { unit, until: turn.saturating_add(is_past.into()) };
        referee.note(Rule::Ducking, Act::Duck.by(unit), [change]);
    } else if !passed {
        referee.cite(troop.crewed.then(|| referee.id(Rule::Ducking)));
        flee_from(referee, unit, threat);
    }
}

/// Every unit tries to rally before any runs.
pub(crate) fn rally_or_run(referee: &mut Referee) {
    let is_due = |&unit: &UnitId| referee.board[unit].is_fleeing() && !referee.board[unit].has(Mark::Fled);
    let mut fleeing: Vec<UnitId> = referee.setup.ids_of(referee.board.side).filter(is_due).collect();
    fleeing.retain(|&unit| {
        let rallies =
            leaders::take_test(referee, rally_test(referee.view(), unit), referee.id(Rule::Rally), unit, Test::Rally);
        let feint = units::rule_of(referee.view(), unit, Keyword::FeignsFlight)
            .filter(|_| referee.board[unit].has(Mark::FeigningFlight));
        referee.also(feint.is_some().then_some(Change::Unmarked { unit, mark: Mark::FeigningFlight }));
        let was_orderly = referee.board[unit].has(Mark::OrderlyFeint);
        referee.also(was_orderly.then_some(Change::Unmarked { unit, mark: Mark::OrderlyFeint }));
        let ready = Change::Became { unit, status: Status::Ready };
        match (rallies, feint) {
            (true, Some(rule)) => referee.record(
                rule,
                Act::EndFeint.by(unit),
                vec![],
                [ready, Change::Marked { unit, mark: Mark::Feinted }],
            ),
            (true, None) => referee.also([ready, Change::Marked { unit, mark: Mark::Rallied }]),
            (false, _) => {}
        }
        !rallies
    });
    for unit in fleeing {
        let facing = referee.view().way_home(unit);
        let roll = roll_to_flee(referee, unit);
        run(referee, unit, facing, roll, None);
    }
}

/// A garrison that flees starts from outside, whatever stands there.
pub(crate) fn spill_out(referee: &mut Referee, unit: UnitId, facing: Degrees) {
    if referee.board[unit].garrison.is_some() {
        let view = referee.view();
        let start = room::outside(view, unit, facing);
        // Where flight cannot pass through others, it must start clear of them.
        let start = if view.mechanics().flight.halts { room::run_clear(view, unit, start) } else { start };
        let fact = referee.moved(unit, How::AbandonBuilding, &start);
        referee.note(Rule::Garrison, fact, [Change::Vacated { unit }, Change::placed(unit, &start)]);
    }
}
