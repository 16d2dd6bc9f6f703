//! What follows from every way that a round's blows can fall.

use rankfile_rules::{
    Side,
    warhammer::melee::{Defeat, Duel, Stance},
};
use rustc_hash::FxHashMap;

use crate::plan::{Lost, position_or_push};

/// Indexes what is counted by who lost: side a, side b, or this.
pub const NEITHER: usize = 2;

#[derive(Clone, Copy, Debug)]
pub struct Verdict {
    /// The chance that the fight goes on, unless the loser crumbles away.
    pub holds: f64,
    /// A side, or [`NEITHER`].
    pub loser: u8,
    /// The loser is already dead, so what it does is not breaking.
    pub wiped_out: bool,
    /// The round that follows.
    pub next: u8,
    pub crumbles: u16,
}

/// A unit's losses matter to the result only through its standing, which few losses change. So verdicts are kept by the
/// two standings and the lead in wounds, and pairs of standings that come to the same thing share a table.
pub struct Verdicts {
    /// By the wounds lost.
    standing: [Vec<u32>; 2],
    standings_of_a: usize,
    /// By b's standing and then a's: where the verdict on a round of even losses is.
    even: Vec<u32>,
    verdicts: Vec<Verdict>,
}

impl Verdicts {
    pub fn new(duel: &Duel, stance: Stance, stances: &[Stance], reach: [usize; 2]) -> Self {
        let mut melee = duel.melee(stance, duel.units.map(|unit| unit.wounds()));
        let mut examples = [vec![], vec![]];
        let standing = [0, 1].map(|side| {
            let class_of = |wounds| {
                melee.fighters[side].wounds = wounds;
                let standing = melee.standing(side);
                position_or_push(&mut examples[side], |&(known, _)| known == standing, || (standing, wounds)) as u32
            };
            (0..=duel.units[side].wounds()).rev().map(class_of).collect()
        });
        let (mut even, mut verdicts, mut tables, mut passes) =
            (vec![], vec![], FxHashMap::default(), FxHashMap::default());
        for (&(_, b), &(_, a)) in examples[1].iter().flat_map(|b| examples[0].iter().map(move |a| (b, a))) {
            (melee.fighters[0].wounds, melee.fighters[1].wounds) = (a, b);
            let table = tables.entry((melee.reckoning(), [0, 1].map(|side| melee.nerve(side)))).or_insert_with_key(
                |(reckoning, nerves)| {
                    let verdict = |wound_lead| {
                        let defeat = reckoning.defeat(wound_lead);
                        let next = stance.after(defeat.map(|defeat| defeat.loser));
                        let next = stances.iter().position(|&stance| stance == next).unwrap_or(0) as u8;
                        let Some(Defeat { loser, margin, wiped_out, .. }) = defeat else {
                            let wiped_out = !reckoning.is_left(Side::A);
                            return Verdict {
                                holds: f64::from(!wiped_out),
                                loser: NEITHER as u8,
                                wiped_out,
                                next,
                                crumbles: 0,
                            };
                        };
                        let holds = match nerves[loser].break_test(margin) {
                            _ if wiped_out => 0.0,
                            Some(test) => *passes.entry(test).or_insert_with(|| test.chance_to_pass()),
                            None => 1.0,
                        };
                        Verdict { holds, loser: loser as u8, wiped_out, next, crumbles: nerves[loser].crumbles(margin) }
                    };
                    let start = verdicts.len();
                    verdicts.extend((-(reach[0] as i32)..=reach[1] as i32).map(verdict));
                    (start + reach[0]) as u32
                },
            );
            even.push(*table);
        }
        Self { standing, standings_of_a: examples[0].len(), even, verdicts }
    }

    #[inline]
    pub fn get(&self, before: Lost, after: Lost) -> &Verdict {
        let pair = self.standing[1][after[1]] as usize * self.standings_of_a + self.standing[0][after[0]] as usize;
        &self.verdicts[self.even[pair] as usize + (after[1] - before[1]) - (after[0] - before[0])]
    }
}

impl Verdict {
    /// The losses once an unstable loser has crumbled, or `None` if that is the end of it.
    #[inline]
    pub fn crumble(&self, mut lost: Lost, wounds: Lost) -> Option<Lost> {
        if self.crumbles == 0 {
            return Some(lost);
        }
        let loser = usize::from(self.loser);
        lost[loser] += usize::from(self.crumbles);
        (lost[loser] < wounds[loser]).then_some(lost)
    }
}
