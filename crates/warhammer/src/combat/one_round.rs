//! A combat on the table as a fight of one round, so that the odds can weigh just what the referee would roll.

use rankfile_kernel::{
    board::{Board, UnitId},
    combat::{Entrant, Fight, Judge, Places, RoundEnd},
};

use super::{Melee, hit::SideState, on_table, round::MeleeRound};
use crate::{
    setup::{Setup, View},
    unit::Member,
};

/// Who stays in contact after a round depends on the table, so the odds are to be asked for one round only.
pub struct TableCombat<'a>(Melee<'a>);

impl Setup {
    /// The combat that a unit is in, with the challenges and aims that stand.
    pub fn combat<'a>(&'a self, board: &Board, unit: UnitId) -> TableCombat<'a> {
        TableCombat(on_table::melee(View { setup: self, board }, self, unit))
    }
}

impl<'a> TableCombat<'a> {
    pub fn melee(&self) -> &Melee<'a> {
        &self.0
    }

    /// The guests who are characters, each with his unit's place among the fighters.
    fn characters(&self) -> Vec<(usize, Member)> {
        let guests = self
            .0
            .fighters
            .iter()
            .enumerate()
            .flat_map(|(index, fighter)| (0..fighter.guests.len()).map(move |guest| (index, Member::Guest(guest))));
        guests.filter(|&(index, member)| self.0.fighters[index].is_character(member)).collect()
    }
}

impl<'a> Fight for TableCombat<'a> {
    type Round = MeleeRound<'a>;
    type Carried = ();
    type Setting = ();

    const CAN_SHAKE: bool = false;

    fn start(&self) -> ((), [SideState; 2]) {
        ((), self.0.sides())
    }

    fn round(&self, (): &(), _: [&SideState; 2]) -> MeleeRound<'a> {
        MeleeRound::new(self.0.clone())
    }

    fn setting(&self, (): &(), _: [&SideState; 2]) {}

    fn carry_on(&self, (): &(), _: RoundEnd) {}

    fn rested(units: &SideState) -> SideState {
        units.rested()
    }

    fn keeping(units: &SideState, kept: Places) -> SideState {
        units.keeping(kept)
    }

    fn entrants(&self) -> [Vec<Entrant>; 2] {
        self.0.entrants()
    }

    fn notable_names(&self) -> Vec<String> {
        self.characters().into_iter().map(|(index, member)| self.0.fighters[index].name_of(member)).collect()
    }

    fn judge(&self) -> Judge<'_, SideState> {
        self.0.clone().judge(self.characters())
    }
}
