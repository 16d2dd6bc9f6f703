//! What an answer may cost, and may leave out. A budget is work and not time, so the method is the same on every machine.

/// Work is counted in steps of about a nanosecond each, on the machine that the costs were measured on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Budget {
    /// What an answer may be estimated to take.
    pub work: f64,
    /// What it may spend on listing the chance of holding for more rounds than it must.
    pub listing: f64,
    /// The bytes that it may hold.
    pub memory: usize,
    /// The most fights to simulate, if it is too large to weigh.
    pub trials: u64,
    /// An outcome that is less likely than this need not be followed. Above 0, the odds are no longer exact.
    pub floor: f64,
}

impl Budget {
    /// For one question, with somebody waiting.
    pub const QUICK: Self = Self { work: 1.5e9, listing: 6e7, memory: 100 << 20, trials: 200_000, floor: 0.0 };
    /// For an answer that is to be exact if it can be.
    pub const THOROUGH: Self = Self { work: 1e11, listing: 1e10, memory: 1500 << 20, ..Self::QUICK };
    /// For one of many fights in a table. Its estimates are within 1 point.
    pub const ONE_OF_MANY: Self = Self { work: 4e8, listing: 0.0, memory: 100 << 20, trials: 20_000, floor: 0.0 };
    /// For a first look at one of thousands.
    pub const ROUGH: Self = Self { work: 4e6, trials: 1000, floor: 8e-6, ..Self::ONE_OF_MANY };

    /// The work at which a solver gives up after all. It leaves room for an estimate that was too low.
    pub(crate) fn limit(&self) -> u64 {
        (2.0 * self.work) as u64
    }

    /// The trials that it affords at so much work for each, as a round number.
    pub(crate) fn trials_at(&self, work: f64, each: f64) -> u64 {
        let trials = ((work.min(Self::QUICK.work) / each) as u64).clamp(MIN_TRIALS, self.trials);
        trials - trials % 10u64.pow(trials.ilog10().saturating_sub(1))
    }
}

const MIN_TRIALS: u64 = 50;

/// The most rounds for which the chance of holding is listed.
pub const MAX_LISTED: u32 = 100;

/// Few fights are still likely enough to follow after so many rounds.
pub const MAX_LIKELY_ROUNDS: u32 = 30;

/// What is spent and what is let go while weighing.
pub struct Ledger {
    /// A chance below this is not followed.
    pub floor: f64,
    pub dropped: f64,
    pub work: u64,
    lowest_floor: f64,
}

impl Ledger {
    /// All that may be let go. An exact answer promises under 1e-12.
    const ALLOWANCE: f64 = 2e-13;

    pub fn new(budget: &Budget) -> Self {
        Self { floor: budget.floor, dropped: 0.0, work: 0, lowest_floor: budget.floor }
    }

    /// The floor falls as the allowance is used up, so that no fight has to be weighed again with a lower one.
    #[inline]
    pub fn set_the_floor(&mut self) {
        self.floor = self.lowest_floor.max((Self::ALLOWANCE - self.dropped) / (2e4 + self.work as f64 / 200.0));
    }
}
