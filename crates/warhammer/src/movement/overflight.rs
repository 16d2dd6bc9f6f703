//! The enemies that a unit has passed over or through in this turn's remaining moves.

use rankfile_kernel::{
    board::{Change, Lasting, Status, Step, UnitId},
    ruleset::{Hook, Rule},
};
use rankfile_table::{Formation, Rect};

use crate::setup::{Referee, View};

/// Remembers those between where it was and where it is, if any of its triggers could ask.
pub(super) fn record(referee: &mut Referee, unit: UnitId, start: &Formation) {
    let view = referee.view();
    if view.board.step != Step::Moves || !view.setup.has_triggers_at(view.board, unit, Hook::Moved) {
        return;
    }
    let track = Rect::along(start.centre(), view.formation(unit).centre(), start.width().0);
    let is_new = |&enemy: &UnitId| view.formation(enemy).overlaps_rect(&track) && !has_passed(view, unit, enemy);
    let memo = |enemy| Change::Applied(Lasting::memo(&referee.id(Rule::Move), enemy, unit, 0));
    let memos: Vec<Change> = view.enemies(unit).filter(is_new).map(memo).collect();
    referee.also(memos);
}

/// An enemy that is in combat does not count.
pub(crate) fn has_passed(view: View, unit: UnitId, enemy: UnitId) -> bool {
    view.board.status(enemy) != Status::Engaged
        && view.board.memos(unit).any(|memo| memo.source == enemy && memo.rule == view.setup.rules.id(Rule::Move))
}
