//! What is asked of a fight, and the choice of a method for it.

use crate::limits::{Budget, MAX_LISTED};

#[derive(Clone, Copy, Debug)]
pub struct Question {
    /// `None` is to the end.
    pub rounds: Option<u32>,
    /// In a fight to the end, the chance of holding is listed for at least the first of these numbers of rounds, and
    /// for up to the second if that costs little. Each round that is listed costs about as much as all the others.
    pub listed: [u32; 2],
    /// So many fights are to be simulated, whatever its size.
    pub simulate: Option<u64>,
    pub seed: u64,
    pub budget: Budget,
}

impl Question {
    /// The rounds of a game of six turns.
    pub const WHOLE_GAME: u32 = 12;

    pub fn new(rounds: Option<u32>, budget: Budget) -> Self {
        Self { rounds, listed: [1; 2], simulate: None, seed: 0, budget }
    }

    /// The rounds that a sampler lists.
    pub(crate) fn most_listed(&self) -> u32 {
        self.rounds.unwrap_or(self.listed[1]).min(MAX_LISTED)
    }

    /// Whether a solver that has fought so many rounds one at a time, for so much work, is to fight the next so too.
    /// `to_the_end` is what it expects the rest of the fight to take.
    pub(crate) fn wants_another_round(&self, fought: u32, work: u64, to_the_end: f64) -> bool {
        let is_cheap = work as f64 <= self.budget.listing && work as f64 + to_the_end <= self.budget.work;
        self.rounds.map_or(fought < self.listed[0] || fought < self.listed[1] && is_cheap, |rounds| fought < rounds)
    }
}
