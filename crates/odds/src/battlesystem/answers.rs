//! What the rules say of a melee of two units, asked once and kept.

use rankfile_battlesystem::{Matchup, SideState};
use rankfile_dice::Distribution;
use rankfile_kernel::{
    Side,
    combat::{Ending, Fight, RoundEnd},
};
use rustc_hash::FxHashMap;

use crate::totals::{NEITHER, Sum, Totals, When};

pub struct Answers<'a> {
    pub matchup: &'a Matchup<'a>,
    /// The side that strikes first, if either does.
    leader: Option<Side>,
    attacks: FxHashMap<(Side, u16, u16, bool), u32>,
    failures: FxHashMap<(Side, SideState, u16), f64>,
    /// By side, and then by the number of its attacks: the hits that they leave.
    hits: [Vec<Distribution>; 2],
}

impl<'a> Answers<'a> {
    pub fn new(matchup: &'a Matchup<'a>) -> Self {
        let one = |side| matchup.volley(side, 1, 1, false).weigh(matchup.rules, u16::MAX);
        Self {
            matchup,
            leader: matchup.first().map(|first| first.0),
            attacks: Default::default(),
            failures: Default::default(),
            hits: Side::BOTH.map(|side| vec![Distribution::certain(0), one(side)]),
        }
    }

    /// The side whose blows are worked out first, and then the other.
    pub fn order(&self) -> [Side; 2] {
        let first = self.leader.unwrap_or(Side::A);
        [first, first.other()]
    }

    /// Those of a side that began the round able to take `left` hits, and has since taken some.
    #[inline]
    pub fn attacks(&mut self, side: Side, contact: u16, left: u16, taken: u16, is_first_round: bool) -> u32 {
        let matchup = self.matchup;
        let figures = matchup.units[side].figures_with(if self.leader.is_some() { left - taken } else { left });
        let ask = || matchup.volley(side, contact, figures, is_first_round).attacks;
        *self.attacks.entry((side, contact, figures, is_first_round)).or_insert_with(ask)
    }

    pub fn hits(&mut self, side: Side, attacks: u32) -> &Distribution {
        let ladder = &mut self.hits[side];
        let whole = self.matchup.opening[side.other()].left.into();
        while ladder.len() <= attacks as usize {
            ladder.push(ladder[1].plus(&ladder[ladder.len() - 1]).map(|hits| hits.min(whole)));
        }
        &ladder[attacks as usize]
    }

    #[inline]
    pub fn chance_to_fail(&mut self, side: Side, after: SideState, hits: u16) -> f64 {
        *self.failures.entry((side, after, hits)).or_insert_with(|| self.matchup.chance_to_fail(side, after, hits))
    }
}

/// The side that alone is destroyed, or else the one that took more hits.
fn loser_of_the_round(after: [SideState; 2], hits: [u16; 2]) -> usize {
    match after.map(|state| state.left) {
        [0, 0] => NEITHER,
        [0, _] => 0,
        [_, 0] => 1,
        _ if hits[0] == hits[1] => NEITHER,
        _ => usize::from(hits[1] > hits[0]),
    }
}

/// `None` if the melee goes on.
pub fn ending(now: [SideState; 2]) -> Option<Ending> {
    match now.map(SideState::is_out) {
        [false, false] => None,
        [true, true] => Some(Ending::BothDestroyed),
        [_, is_b] => Some(if is_b { Ending::AWins } else { Ending::BWins }),
    }
}

/// By side, then by the hits that it can still take, and then by whether it has routed.
pub struct Stood<Weight>([Vec<[Weight; 2]>; 2]);

impl<Weight: Copy + Default + PartialEq + std::ops::AddAssign> Stood<Weight> {
    pub fn new(matchup: &Matchup) -> Self {
        Self(matchup.opening.map(|state| vec![Default::default(); usize::from(state.left) + 1]))
    }

    #[inline]
    pub fn add(&mut self, now: [SideState; 2], weight: Weight) {
        for (stood, state) in self.0.iter_mut().zip(now) {
            stood[usize::from(state.left)][usize::from(state.is_routed)] += weight;
        }
    }

    /// Adds up how each unit has come out of it.
    pub fn judge<S: Sum<Weight = Weight>>(&self, when: When, matchup: &Matchup, totals: &mut Totals<S>) {
        let (mut judge, mut sides) = (matchup.judge(), matchup.start().1);
        for side in Side::BOTH {
            let weights = self.0[side].as_flattened().iter().enumerate();
            for (place, &weight) in weights.filter(|entry| *entry.1 != Weight::default()) {
                sides[side][0].state =
                    SideState { left: (place / 2) as u16, is_shaken: false, is_routed: place % 2 == 1 };
                totals.add_an_outcome(when, side, 0, &judge(side, 0, &sides[side], &RoundEnd::default()), weight);
            }
        }
    }
}

/// Counts a first round that has left the sides so.
#[inline]
pub fn add_a_first_round<S: Sum>(totals: &mut Totals<S>, after: [SideState; 2], hits: [u16; 2], weight: S::Weight) {
    totals.loses_first[loser_of_the_round(after, hits)].count(weight);
    for side in Side::BOTH {
        totals.add_losses(side, hits[side].into(), weight);
        if after[side].is_routed {
            totals.breaks_first[side].count(weight);
        } else if after[side].is_shaken && !after[side].is_out() {
            totals.shaken_first[side].count(weight);
        }
    }
}
