//! The outcomes of rounds, added up before their verdicts are looked at.
//!
//! A verdict depends only on where a round ends and on its lead in wounds. Rounds from many states share both, so each
//! verdict is applied once to their sum.

use std::ops::Range;

use super::{grid::Run, plan::Lost};

/// The outcomes in which side b ends with one number of losses, and the sides had lost alike if side a ends with `even`.
pub struct Row {
    pub even: usize,
    /// By a's losses from `even` less b's reach, which is the fewest that it can end with.
    chances: Vec<f64>,
    /// Every chance outside this is zero.
    used: Range<usize>,
}

pub struct Unsettled {
    reach: Lost,
    /// By b's losses, as a ring: its rows, and their places in that list by `even`, counted from 1.
    rows: Vec<(Vec<Row>, Vec<u32>)>,
    spare: Vec<Vec<f64>>,
    /// The rows in use.
    count: usize,
}

impl Unsettled {
    pub fn new(reach: Lost, wounds_of_a: usize) -> Self {
        let rows =
            (0..(reach[1] + 1).next_power_of_two()).map(|_| (vec![], vec![0; wounds_of_a + reach[1] + 1])).collect();
        Self { reach, rows, spare: vec![], count: 0 }
    }

    /// In bytes.
    pub fn size(&self) -> usize {
        8 * self.count * (self.reach[0] + self.reach[1] + 8)
    }

    /// Adds outcomes of a round that began at `before`. Side b has lost so many more, and side a one more for each chance.
    #[inline(always)]
    pub fn add(&mut self, before: Lost, more: Lost, run: Run, weight: f64) {
        let start = self.reach[1] - more[1] + more[0];
        let ring = self.rows.len() - 1;
        let (rows, places) = &mut self.rows[(before[1] + more[1]) & ring];
        let even = before[0] + more[1];
        if places[even] == 0 {
            let chances = self.spare.pop().unwrap_or_else(|| vec![0.0; self.reach[0] + self.reach[1] + 1]);
            rows.push(Row { even, chances, used: start..start });
            places[even] = rows.len() as u32;
            self.count += 1;
        }
        let row = &mut rows[places[even] as usize - 1];
        run.add_to(&mut row.chances[start..], weight);
        row.used = row.used.start.min(start)..row.used.end.max(start + run.len());
    }

    /// Hands over each row in which b has lost so much: `even`, a's losses at its start, and its chances.
    #[inline]
    pub fn settle(&mut self, lost_by_b: usize, mut settle: impl FnMut(usize, usize, &[f64])) {
        let ring = self.rows.len() - 1;
        let (rows, places) = &mut self.rows[lost_by_b & ring];
        for Row { even, mut chances, used } in rows.drain(..) {
            settle(even, even + used.start - self.reach[1], &chances[used.clone()]);
            chances[used].fill(0.0);
            self.spare.push(chances);
            places[even] = 0;
            self.count -= 1;
        }
    }
}
