use rankfile_dice::Pool;

use super::Stat;
use crate::{game::Log, ruleset::RuleId};

/// A test of Leadership, described so that it can be rolled or weighed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct LeadershipTest {
    leadership: i32,
    reroll: bool,
}

impl LeadershipTest {
    /// Passed only by a double 1.
    pub const DESPERATE: Self = Self::on(0);

    pub const fn on(leadership: u8) -> Self {
        Self { leadership: leadership as i32, reroll: false }
    }

    pub fn modified(self, by: i32) -> Self {
        Self { leadership: (self.leadership + by).clamp(0, Stat::HIGHEST.into()), ..self }
    }

    pub fn rerolled(self, reroll: bool) -> Self {
        Self { reroll: self.reroll || reroll, ..self }
    }

    /// The highest total that passes. A double 1 always does.
    pub fn needs(self) -> u32 {
        self.leadership.max(2) as u32
    }

    pub fn chance_to_pass(self) -> f64 {
        let once = Pool::TWO_DICE.weigh().at_most(self.needs() as usize);
        if self.reroll { once * (2.0 - once) } else { once }
    }

    /// Rolls and records it. `who` opens the sentence, as in "Orcs test for panic".
    pub(crate) fn roll(self, log: &mut Log, rule: RuleId, who: &str) -> bool {
        let needs = if self.needs() == 2 { "a double 1".into() } else { format!("{} or less", self.needs()) };
        let attempt = |log: &mut Log, opening: &str| {
            let throw = Pool::TWO_DICE.roll(&mut log.cup);
            let passed = throw.total <= self.needs();
            let text =
                format!("{opening}, needing {needs}: {}, {}.", throw.total, if passed { "passed" } else { "failed" });
            log.rolled(rule.clone(), text, throw.faces);
            passed
        };
        attempt(log, who) || self.reroll && attempt(log, "They re-roll the test")
    }
}
