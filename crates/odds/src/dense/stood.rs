//! Where each side of a plain fight stood when it ended, or was left.

use rankfile_kernel::{
    Side,
    combat::{Ending, Fight, Places, RoundEnd},
};

use super::plan::Plan;
use crate::totals::{NEITHER, Sum, Totals, When};

/// Comes after those who can have lost: side a, side b and [`NEITHER`].
pub const UNFINISHED: usize = 3;

/// How a fight has ended, by who lost it.
pub const ENDINGS: [Ending; 3] = [Ending::BWins, Ending::AWins, Ending::BothDestroyed];

/// By who lost the fight, then by side, and then by the wounds that this side has lost.
pub struct Stood<Weight>(pub [[Vec<Weight>; 2]; 4]);

impl<Weight: Copy + Default + PartialEq> Stood<Weight> {
    pub fn new(plan: &Plan) -> Self {
        Self([(); 4].map(|()| plan.sides.each_ref().map(|side| vec![Weight::default(); side.wounds + 1])))
    }

    /// Adds up how each unit has come out of it.
    pub fn judge<S: Sum<Weight = Weight>>(lists: [(When, &Self); 2], plan: &Plan, totals: &mut Totals<S>) {
        let (mut judge, mut sides) = (plan.matchup.judge(), plan.matchup.start().1);
        for (loser, side) in (0..=UNFINISHED).flat_map(|loser| Side::BOTH.map(|side| (loser, side))) {
            let wounds = plan.sides[side].wounds;
            for lost in
                (0..=wounds).filter(|&lost| lists.iter().any(|list| list.1.0[loser][side][lost] != Weight::default()))
            {
                let first_if = |is_so: bool| if is_so { Places::FIRST } else { Places::NONE };
                let end = RoundEnd {
                    broken: Side::BOTH.map(|own| first_if(own == side && own as usize == loser && lost < wounds)),
                    standing: Side::BOTH.map(|own| first_if(own as usize != loser && loser != NEITHER)),
                    ..RoundEnd::default()
                };
                sides[side].fighters[0].wounds_left.wounds = (wounds - lost) as u16;
                let outcome = judge(side, 0, &sides[side], &end.between([[0; 2]]));
                lists.iter().for_each(|&(when, list)| {
                    totals.add_an_outcome(when, side, 0, &outcome, list.0[loser][side][lost])
                });
            }
        }
    }
}
