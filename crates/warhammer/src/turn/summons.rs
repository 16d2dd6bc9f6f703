//! Units that a spell or an ability brings to the table.

use rankfile_kernel::{
    board::{Change, Lasting, Mark, Question, Status, UnitId},
    fact::How,
    order::{Choice, Order},
    ruleset::{Refusal, RuleId},
};
use rankfile_table::{Degrees, Formation, Inches, Pose};

use crate::{
    ruleset::{Keyword, Summon},
    setup::{Referee, View},
};

pub(crate) fn is_uncalled(view: View, unit: UnitId) -> bool {
    view.setup.unit(unit).is(Keyword::Summoned)
        && view.board.status(unit) == Status::Waiting
        && !view.board[unit].has(Mark::Away)
}

/// The first of its side that could come.
pub(crate) fn next(view: View, by: UnitId, summon: &Summon) -> Option<UnitId> {
    let is_free = |&unit: &UnitId| is_uncalled(view, unit) && call_for(view, unit).is_none();
    let mut own = view.setup.listed().filter(|&unit| view.setup.side(unit) == view.setup.side(by)).filter(is_free);
    own.find(|&unit| view.setup.unit(unit).as_a_foe().is_any(&summon.is))
}

/// The record of who has summoned a unit, whose `times` are his reach in inches.
fn call_for<'a>(view: View<'a>, unit: UnitId) -> Option<&'a Lasting> {
    view.board.memos(unit).find(|memo| memo.source != unit && !view.are_enemies(unit, memo.source))
}

fn is_in_reach(view: View, call: &Lasting, place: &Formation) -> bool {
    place.is_inside(&view.setup.table()) && view.formation(call.source).is_within(place, Inches(call.times.into()))
}

/// As far as it can stand on the way to the nearest enemy, or to either side of that.
fn free_place(view: View, call: &Lasting) -> Option<Pose> {
    let (unit, host) = (call.on.unit, view.board.host_of(call.source));
    let from = view.formation(call.source);
    let enemy = view.nearest(host, view.enemies(host)).map(|enemy| view.formation(enemy).centre());
    let facing = enemy.map_or(from.pose.facing, |enemy| Degrees::along(enemy - from.centre()).as_facing());
    let furthest = enemy.map_or(f64::MAX, |enemy| enemy.distance(from.centre())).min(f64::from(call.times) + 1.0);
    let steps = (1..=furthest as u8).rev().chain(furthest as u8..=call.times.saturating_add(1));
    let turns = [0.0, 30.0, -30.0, 60.0, -60.0, 90.0, -90.0, 135.0, -135.0, 180.0];
    let mut poses = turns.into_iter().flat_map(|turn| {
        let way = (facing + Degrees(turn)).direction();
        steps.clone().map(move |inches| Pose { at: from.centre() + way * f64::from(inches), facing })
    });
    poses.find(|&pose| {
        let place = view.formation(unit).at(pose);
        is_in_reach(view, call, &place) && view.is_clear(unit, &place)
    })
}

/// Asks its player where it is to stand, if there is room anywhere.
pub(crate) fn call(referee: &mut Referee, rule: &RuleId, by: UnitId, unit: UnitId, inches: u8, models: Option<u32>) {
    let regiment = referee.setup.unit(unit);
    let models = models.unwrap_or(u32::MAX).min(regiment.unit().models.into()) as u16;
    let call = Lasting::memo(rule, by, unit, inches);
    let size = Change::Wounded { unit, wounds: models * regiment.wounds_each(), models, champion_hurt: 0 };
    let board = referee.board.with([size.clone()]);
    if models > 0 && free_place(View { setup: referee.setup, board: &board }, &call).is_some() {
        referee.also([size, Change::Applied(call), Change::Asked(Question::Arrive { unit })]);
    }
}

/// `None` if nobody has summoned it.
pub(super) fn places(view: View, unit: UnitId) -> Option<Vec<Choice>> {
    let free = free_place(view, call_for(view, unit)?);
    let hold = Choice::Order(Order::Hold { unit });
    Some(free.map(|free| Choice::Deploy { unit, zone: view.setup.table(), free }).into_iter().chain([hold]).collect())
}

/// The same.
pub(super) fn arrive(
    referee: &mut Referee,
    question: Question,
    unit: UnitId,
    order: Order,
) -> Option<Result<(), Refusal>> {
    let view = referee.view();
    let call = call_for(view, unit)?.clone();
    if let Order::Deploy { pose, .. } = order {
        let place = view.formation(unit).at(Pose { facing: pose.facing.as_facing(), ..pose });
        if !pose.is_finite() || !is_in_reach(view, &call, &place) {
            let (name, reach, by) = (view.name(unit), Inches(call.times.into()), view.name(call.source));
            let why = format!("{name} must stand on the table, within {reach} of {by}.");
            return Some(Err(Refusal { rule: call.rule, why }));
        }
        if let Err(refusal) = view.check_it_is_clear(unit, &place) {
            return Some(Err(refusal));
        }
        let changes = [Change::placed(unit, &place), Change::Became { unit, status: Status::Ready }];
        referee.record(call.rule.clone(), How::Arrive.along(unit, vec![place.pose]), vec![], changes);
    }
    referee.also([Change::Lapsed(call), Change::Answered(question)]);
    Some(Ok(()))
}
