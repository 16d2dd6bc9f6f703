//! Standards that are lost, captured and taken back, and the other deeds of a combat that earn victory points.

use rankfile_kernel::{
    Side,
    board::{Change, Mark, UnitId},
    fact::Act,
    ruleset::{Options, Rule},
};

use super::{Fighter, Melee};
use crate::{
    setup::Referee,
    unit::{CombinedUnit, Member},
};

/// Who die where they stand when their unit breaks.
pub(super) struct LastStand {
    pub standard: bool,
    pub battle_standard: Option<UnitId>,
}

impl LastStand {
    pub fn of(unit: &CombinedUnit, options: &Options) -> Self {
        let bearer = unit.living().map(|member| unit.body(member)).find(|body| body.has_battle_standard);
        Self {
            standard: options.last_stand && unit.command_left().standard,
            battle_standard: bearer.filter(|_| options.battle_standard_last_stand).map(|body| body.id),
        }
    }
}

fn lost(unit: UnitId) -> Change {
    Change::Marked { unit, mark: Mark::StandardLost }
}

/// `winner` is the enemy that has beaten it in this round, if one has.
pub(super) fn lose_standards(referee: &mut Referee, fighter: &Fighter, has_broken: bool, winner: Option<UnitId>) {
    let unit = fighter.troops.id;
    let options = &referee.setup.rules.options;
    let has_trophies = referee.setup.rules.mechanics().combat.trophies;
    let uncaptured = has_trophies.then_some(Change::Marked { unit, mark: Mark::Uncaptured });
    let mut combined = referee.setup.combined_unit(referee.board, unit);
    let last_stand = has_broken.then(|| LastStand::of(&combined, options));
    if fighter.command.standard && !combined.command.standard {
        match winner {
            _ if !has_trophies => referee.note(Rule::Standard, Act::LoseStandard.by(unit), [lost(unit)]),
            Some(by) => referee.note(
                Rule::LastStand,
                Act::CaptureStandard { from: unit }.by(by),
                [lost(unit), Change::Captured { standard: unit, by }],
            ),
            None => {
                referee.note(Rule::LastStand, Act::DropStandard.by(unit), [lost(unit)].into_iter().chain(uncaptured))
            }
        }
    } else if last_stand.as_ref().is_some_and(|last_stand| last_stand.standard) {
        combined.wounds_left = combined.less_one_model();
        let act = if has_trophies { Act::DropStandard } else { Act::LoseBearer };
        referee.note(Rule::LastStand, act.by(unit), [combined.wounds_change(Member::Troops), lost(unit)]);
        referee.also(
            uncaptured.into_iter().chain(has_trophies.then_some(Change::Marked { unit, mark: Mark::DroppedStandard })),
        );
    }
    if let Some(unit) = last_stand.and_then(|last_stand| last_stand.battle_standard) {
        let slain = Change::Wounded { unit, wounds: 0, models: 0, champion_hurt: 0 };
        referee.note(Rule::LastStand, Act::MakeLastStand.by(unit), [slain, lost(unit)]);
    }
    let fallen =
        fighter.members().find(|&member| fighter.body(member).has_battle_standard && !fighter.is_alive(member));
    if let Some(bearer) = fallen.filter(|_| options.battle_standard_needs_combat).map(|member| fighter.body(member).id)
    {
        referee.note(Rule::BattleStandard, Act::DropBattleStandard.by(bearer), [lost(bearer)]);
    }
}

/// A pursuer takes the standard that its quarry has just dropped, and takes back any that the quarry had captured.
pub(super) fn take_trophies(referee: &mut Referee, by: UnitId, quarry: UnitId) {
    if referee.board[quarry].has(Mark::DroppedStandard) {
        referee.note(
            Rule::LastStand,
            Act::CaptureStandard { from: quarry }.by(by),
            [Change::Captured { standard: quarry, by }],
        );
        referee.also([Mark::DroppedStandard, Mark::Uncaptured].map(|mark| Change::Unmarked { unit: quarry, mark }));
    }
    let is_ours = |&&[standard, holder]: &&[UnitId; 2]| holder == quarry && !referee.view().are_enemies(by, standard);
    let held: Vec<UnitId> = referee.board.trophies.iter().filter(is_ours).map(|trophy| trophy[0]).collect();
    for standard in held {
        let changes = [Change::Captured { standard, by }, Change::Marked { unit: standard, mark: Mark::Uncaptured }];
        referee.note(Rule::LastStand, Act::RetakeStandard { of: standard }.by(by), changes);
    }
}

impl Melee<'_> {
    /// The clash and the side of each champion who has slain a character in a challenge.
    pub(super) fn underdogs(&self) -> impl Iterator<Item = (usize, Side)> {
        let ends = self.challenges.iter().flat_map(|challenge| Side::BOTH.map(|side| (challenge, side)));
        let upsets = ends.filter(|&(challenge, side)| {
            let (enemy, loser) = (self.fighter(challenge.clash, side.other()), challenge.members[side.other()]);
            challenge.members[side] == Member::Champion
                && loser != Member::Champion
                && enemy.is_character(loser)
                && !enemy.is_alive(loser)
        });
        upsets.map(|(challenge, side)| (challenge.clash, side))
    }
}

pub(super) fn honour_underdogs(referee: &mut Referee, melee: &Melee) {
    for (clash, side) in melee.underdogs().filter(|_| melee.rules.options.underdog_points > 0) {
        let unit = melee.fighter(clash, side).troops.id;
        referee.note(Rule::Victory, Act::WinAsUnderdog.by(unit), [Change::Marked { unit, mark: Mark::Underdog }]);
    }
}
