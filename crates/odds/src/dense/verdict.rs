//! What follows from every way that a round's blows can fall.

use rankfile_kernel::Side;
use rankfile_warhammer::{
    combat::{BreakTest, Defeat, Matchup, RoundState, StaticResult},
    unit::LeadershipTest,
};
use rustc_hash::FxHashMap;

use super::plan::{Lost, position_or_push};
use crate::totals::NEITHER;

#[derive(Clone, Copy, Debug)]
pub struct Verdict {
    /// The chance that the fight goes on, unless the loser crumbles away.
    pub holds: f64,
    /// A side, or [`NEITHER`].
    pub loser: u8,
    /// The round that follows.
    pub next: u8,
    pub crumbles: u16,
    /// How many verdicts from this one on differ from it only in `holds`.
    alike: u16,
}

/// A unit's losses matter to the result only through its standing, which few losses change. So verdicts are kept by the
/// two standings and the lead in wounds, and pairs of standings that come to the same thing share a table.
pub struct Verdicts {
    /// By the wounds lost.
    standing: [Vec<u32>; 2],
    /// By a's losses: for how many wounds from there its standing stays the same.
    steady: Vec<u16>,
    standings_of_a: usize,
    /// By b's standing and then a's: where the verdict on a round of even losses is.
    even: Vec<u32>,
    /// Each table runs from a's best round to its worst.
    verdicts: Vec<Verdict>,
}

impl Verdicts {
    pub fn new(matchup: &Matchup, round_state: RoundState, round_states: &[RoundState], reach: [usize; 2]) -> Self {
        let mut melee = matchup.melee(round_state, matchup.wounds_left());
        let mut examples = [vec![], vec![]];
        let standing: [Vec<u32>; 2] = [0, 1].map(|side| {
            let class_of = |wounds| {
                melee.fighters[side].wounds_left.wounds = wounds;
                let standing = melee.standing(side);
                position_or_push(&mut examples[side], |&(known, _)| known == standing, || (standing, wounds)) as u32
            };
            let losses = if round_state.first_round { reach[side] } else { usize::MAX - 1 };
            (0..=matchup.units[side].wounds_left.wounds).rev().take(losses + 1).map(class_of).collect()
        });
        let mut even = vec![];
        let mut verdicts = vec![];
        let mut tables = FxHashMap::default();
        let mut passes = FxHashMap::default();
        for (&(_, b), &(_, a)) in examples[1].iter().flat_map(|b| examples[0].iter().map(move |a| (b, a))) {
            (melee.fighters[0].wounds_left.wounds, melee.fighters[1].wounds_left.wounds) = (a, b);
            let table = tables
                .entry((melee.static_result(), [0, 1].map(|side| melee.break_test(side))))
                .or_insert_with_key(|(static_result, morale)| {
                    let verdict = |wound_lead| {
                        let defeat = static_result.defeat(wound_lead);
                        let next = round_state.after(defeat.map(|defeat| defeat.loser));
                        let next = round_states.iter().position(|&round_state| round_state == next).unwrap_or(0) as u8;
                        Verdict { next, ..Verdict::on(defeat, static_result, morale, &mut passes) }
                    };
                    let start = verdicts.len();
                    verdicts.extend((-(reach[0] as i32)..=reach[1] as i32).rev().map(verdict));
                    for run in verdicts[start..]
                        .chunk_by_mut(|a, b| (a.loser, a.next, a.crumbles) == (b.loser, b.next, b.crumbles))
                    {
                        run.iter_mut().rev().zip(1..).for_each(|(verdict, alike)| verdict.alike = alike);
                    }
                    (start + reach[1]) as u32
                });
            even.push(*table);
        }
        let steady = standing[0].chunk_by(|a, b| a == b).flat_map(|run| (1..=run.len() as u16).rev()).collect();
        Self { standing, steady, standings_of_a: examples[0].len(), even, verdicts }
    }

    /// The sides have lost alike in the round if a ends it with `even` losses.
    #[inline]
    fn index(&self, after: Lost, even: usize) -> usize {
        let pair = self.standing[1][after[1]] as usize * self.standings_of_a + self.standing[0][after[0]] as usize;
        self.even[pair] as usize + after[0] - even
    }

    #[inline]
    pub fn get(&self, before: Lost, after: Lost) -> &Verdict {
        &self.verdicts[self.index(after, before[0] + after[1] - before[1])]
    }

    /// The verdicts on this outcome and on up to `max` in all, in which a loses one more wound each. They differ only
    /// in `holds`, so that they can be settled in one tight loop.
    #[inline]
    pub fn run(&self, after: Lost, even: usize, max: usize) -> &[Verdict] {
        let verdicts = &self.verdicts[self.index(after, even)..];
        &verdicts[..max.min(verdicts[0].alike.min(self.steady[after[0]]).into())]
    }
}

impl Verdict {
    /// `passes` remembers the chance of each test.
    pub fn on(
        defeat: Option<Defeat>,
        static_result: &StaticResult,
        morale: &[BreakTest; 2],
        passes: &mut FxHashMap<LeadershipTest, f64>,
    ) -> Self {
        let draw = Self {
            holds: f64::from(static_result.is_left(Side::A)),
            loser: NEITHER as u8,
            next: 0,
            crumbles: 0,
            alike: 1,
        };
        let Some(Defeat { loser, margin, wiped_out, .. }) = defeat else { return draw };
        let holds = match morale[loser].at_margin(margin) {
            _ if wiped_out => 0.0,
            Some(test) => *passes.entry(test).or_insert_with(|| test.chance_to_pass()),
            None => 1.0,
        };
        Self { holds, loser: loser as u8, crumbles: morale[loser].crumbles(margin), ..draw }
    }

    /// The losses once an unstable loser has crumbled, which may be more than it had.
    #[inline]
    pub fn crumble(&self, lost: Lost) -> Lost {
        [0, 1].map(|side| lost[side] + if usize::from(self.loser) == side { self.crumbles.into() } else { 0 })
    }
}
