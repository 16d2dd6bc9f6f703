//! The reach of the general and the battle standard, and so each unit's Leadership tests.

use crate::ruleset::{Condition, Conditions, TestKind};
use rankfile_kernel::board::Figure;
use rankfile_kernel::{
    board::{Change, Mark, Post, UnitId},
    fact::{Act, Test},
    ruleset::{Rule, RuleId},
};
use rankfile_table::Inches;

use super::{attached, units};
use crate::{
    ruleset::{Keyword, Stat},
    setup::{Referee, View},
    unit::{Backing, Context, LeadershipTest},
};

/// The base that a leader's reach is measured from, if he is fit to lead.
fn base_of(view: View, leader: UnitId) -> Option<UnitId> {
    let host = view.board.host_of(leader);
    let has_retired = view.board[leader].has(Mark::Retired)
        && !view.mechanics().combat.champions_retire
        && !units::get(view, leader).is(Keyword::LeadsFromTheRear);
    let is_carried = view.board[leader].host.is_some_and(|(_, post)| post == Post::Rider);
    let is_fit = view.board[host].is_on_table() && !view.board[host].is_fleeing() && !has_retired;
    is_fit.then_some(if is_carried || view.board[host].garrison.is_some() { host } else { leader })
}

fn is_within(view: View, base: UnitId, unit: UnitId, range: u16) -> bool {
    view.board.host_of(base) == unit || view.formation(base).is_within(view.formation(unit), Inches(range.into()))
}

/// The Leadership that a model lends to a unit, if it reaches.
fn lent_by(view: View, leader: UnitId, unit: UnitId) -> Option<(UnitId, u8)> {
    let base = base_of(view, leader).filter(|_| leader != unit)?;
    let regiment = units::get(view, leader);
    let own = Conditions::of_unit(regiment.starts_frenzied(), false)
        .and(Condition::Mounted, view.board[leader].host.is_some_and(|(_, post)| post == Post::Rider));
    let reaches = |is_on_a_hill| {
        let active = regiment.active_effects_when(own.and(Condition::OnHill, is_on_a_hill), None);
        let ranges =
            active.values(|effect| effect.lends_leadership).map(|(range, _)| u16::from(range.inches(view.options())));
        ranges.reduce(|sum, range| sum + range).is_some_and(|range| is_within(view, base, unit, range))
    };
    if !(reaches(false) || reaches(true) && view.is_on_high_ground(base)) {
        return None;
    }
    // His unit's banner raises what he lends to others. His own unit counts that for itself.
    let host = view.board.host_of(leader);
    let lends = |&other: &UnitId| {
        let regiment = units::get(view, other);
        regiment.could_have(Keyword::LeadsNobody) || regiment.has_an_effect(|effect| effect.changes(Stat::Ld))
    };
    let is_raised = host != unit && host != leader && view.board[host].guests.iter().chain([&host]).any(lends);
    let combined = is_raised.then(|| units::combined_unit(view, host));
    let member = combined.as_ref().and_then(|combined| combined.member(Figure::whole(leader)));
    let active = combined.zip(member).map_or_else(
        || regiment.active_effects(),
        |(combined, member)| combined.active_effects(member, Context::default()),
    );
    (!active.has(Keyword::LeadsNobody) && host != unit)
        .then(|| (leader, active.modified(Stat::Ld, regiment.unit().profile.number(Stat::Ld))))
}

/// The rule that lengthens the reach of either of a unit's leaders, if he is or rides a Large Target.
pub(crate) fn large_leader(view: View, unit: UnitId) -> Option<RuleId> {
    let Leaders { general, battle_standard, .. } = leaders(view, unit);
    general.map(|general| general.0).into_iter().chain(battle_standard).find_map(|leader| large_target(view, leader))
}

fn large_target(view: View, leader: UnitId) -> Option<RuleId> {
    let mount = view.board[leader].host.filter(|&(_, post)| post == Post::Rider).map(|(mount, _)| mount);
    [leader]
        .into_iter()
        .chain(mount)
        .filter(|&unit| units::get(view, unit).is(Keyword::LargeTarget))
        .find_map(|unit| units::get(view, unit).active_effects().rule_of(Keyword::LargeTarget))
}

/// The best Leadership that a unit can borrow from a friend, other than the general.
fn borrowed(view: View, unit: UnitId) -> Option<u8> {
    let regiment = units::get(view, unit);
    regiment.has_an_effect(|effect| effect.borrows_leadership.is_some()).then_some(())?;
    let lends = |lender: UnitId| {
        let host = view.board.host_of(lender);
        let active = regiment.active_effects_when(Conditions::default(), Some(units::get(view, lender).as_a_foe()));
        let reach = active.values(|effect| effect.borrows_leadership).map(|reach| reach.0).max();
        host != unit
            && view.board[lender].wounds > 0
            && base_of(view, lender).zip(reach).is_some_and(|(base, reach)| is_within(view, base, unit, reach.into()))
    };
    let lenders = view.setup.ids_of(view.setup.side(unit)).filter(|&lender| lends(lender));
    lenders.map(|lender| units::get(view, lender).active_effects().tested(Stat::Ld)).max()
}

pub(crate) fn leaders(view: View, unit: UnitId) -> Leaders {
    let parent = attached::support_of(view, unit);
    let of_the_parent = parent.map(|(parent, _)| leadership_test(view, parent, TestKind::Other).leadership());
    let (options, side) = (view.options(), view.setup.side(unit));
    let is_near = |&bearer: &UnitId| {
        let range = if large_target(view, bearer).is_some() {
            options.large_target_range
        } else {
            options.battle_standard_range
        };
        !view.board[bearer].has(Mark::StandardLost)
            && base_of(view, bearer).is_some_and(|base| is_within(view, base, unit, range.into()))
    };
    Leaders {
        parent,
        borrowed: borrowed(view, unit).max(of_the_parent),
        general: view
            .setup
            .lenders(side)
            .iter()
            .filter_map(|&leader| lent_by(view, leader, unit))
            .max_by_key(|lent| lent.1),
        battle_standard: view.setup.leader(side, Keyword::BattleStandard).filter(is_near),
    }
}

fn test_of(view: View, unit: UnitId, kind: TestKind, for_morale: bool, enemy: Option<UnitId>) -> LeadershipTest {
    units::combined_unit(view, unit).leadership_test(
        Context { enemy: enemy.map(|enemy| units::get(view, enemy).as_a_foe()), ..Context::default() }.for_test(kind),
        leaders(view, unit).backing(|_| false),
        &view.setup.rules,
        for_morale,
    )
}

pub(crate) fn leadership_test(view: View, unit: UnitId, kind: TestKind) -> LeadershipTest {
    test_of(view, unit, kind, false, None)
}

/// A test that one enemy calls for.
pub(crate) fn test_against(view: View, unit: UnitId, kind: TestKind, enemy: UnitId) -> LeadershipTest {
    test_of(view, unit, kind, false, Some(enemy))
}

/// A test for panic.
pub(crate) fn morale_test(view: View, unit: UnitId) -> LeadershipTest {
    test_of(view, unit, TestKind::Panic, view.options().battle_standard_rerolls_panic, None)
}

/// A test to march, to reform or to hold back, which a champion may let the unit take again.
pub(crate) fn discipline_test(view: View, unit: UnitId, kind: TestKind) -> LeadershipTest {
    discipline_test_against(view, unit, kind, None)
}

pub(crate) fn discipline_test_against(
    view: View,
    unit: UnitId,
    kind: TestKind,
    enemy: Option<UnitId>,
) -> LeadershipTest {
    test_of(view, unit, kind, false, enemy)
        .rerolled(Rule::Champion, view.options().champion_rerolls && units::command(view, unit).champion)
}

/// The one in a unit who carries the battle standard, if anyone does.
pub(crate) fn battle_standard_in(view: View, unit: UnitId) -> Option<UnitId> {
    let combined = units::combined_unit(view, unit);
    combined.living().map(|member| combined.body(member)).find(|body| body.has_battle_standard).map(|body| body.id)
}

pub(crate) fn drop_the_battle_standard(referee: &mut Referee, unit: UnitId) {
    if let Some(bearer) = battle_standard_in(referee.view(), unit) {
        let fact = Act::DropBattleStandard.by(bearer);
        referee.note(Rule::BattleStandard, fact, [Change::Marked { unit: bearer, mark: Mark::StandardLost }]);
    }
}

pub(crate) fn take_test(
    referee: &mut Referee,
    test: LeadershipTest,
    rule: RuleId,
    unit: UnitId,
    purpose: Test,
) -> bool {
    referee.log.roller = Some(referee.setup.side(unit));
    let setup = referee.setup;
    let passed = match test.spare().map(|_| setup.combined_unit(referee.board, referee.board.host_of(unit))) {
        Some(combined) => referee.absorb(|log| combined.take_test(log, &setup.rules, test, rule, unit, purpose)),
        None => test.roll(referee.log, &setup.rules, rule, unit, purpose),
    };
    referee.cite(referee.log.is_narrated.then(|| large_leader(referee.view(), unit)).flatten());
    passed
}

/// The army's leaders who are near enough to a unit. They are named, since they may fall in the same combat.
#[derive(Clone, Copy, Debug, Default)]
pub struct Leaders {
    /// With his Leadership.
    pub general: Option<(UnitId, u8)>,
    pub battle_standard: Option<UnitId>,
    /// The Leadership of another unit that it may use.
    pub borrowed: Option<u8>,
    /// The unit that a detachment belongs to, and whether that makes it steadfast if they fight apart.
    pub parent: Option<(UnitId, bool)>,
}

impl Leaders {
    pub(crate) fn backing(self, is_lost: impl Fn(UnitId) -> bool) -> Backing {
        Backing {
            borrowed: self.borrowed,
            general: self.general.filter(|&(general, _)| !is_lost(general)).map(|(_, leadership)| leadership),
            battle_standard: self.battle_standard.is_some_and(|bearer| !is_lost(bearer)),
        }
    }
}

/// For a player who weighs where his units should stand.
#[doc(hidden)]
impl crate::setup::Setup {
    /// The chance that a unit passes a test for panic, with some leaders near.
    pub fn chance_to_keep_calm(&self, unit: &crate::unit::CombinedUnit, backing: Backing) -> f64 {
        unit.leadership_test(Context::default().for_test(TestKind::Panic), backing, &self.rules, true).chance_to_pass()
    }

    /// The Leadership of a side's general, as he began the game.
    pub fn generals_leadership(&self, side: rankfile_kernel::Side) -> Option<u8> {
        self.leader(side, Keyword::General).map(|general| self.unit(general).active_effects().tested(Stat::Ld))
    }
}
