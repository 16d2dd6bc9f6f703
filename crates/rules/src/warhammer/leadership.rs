use rankfile_dice::Pool;

use super::Stat;
use crate::{game::Log, ruleset::RuleId};

const MOST_SPARE_DICE: u32 = 3;

/// A test of Leadership, described so that it can be rolled or weighed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct LeadershipTest {
    leadership: i32,
    dice: Pool,
    reroll: bool,
}

impl LeadershipTest {
    /// Each spare die lets the highest be dropped. If there are fewer than none, it is the lowest that are.
    pub fn on(leadership: u8, spare_dice: i32) -> Self {
        let thrown = 2 + spare_dice.unsigned_abs().min(MOST_SPARE_DICE) as u8;
        let dice = if spare_dice > 0 { Pool::lowest(2, thrown) } else { Pool::highest(2, thrown) };
        Self { leadership: leadership.into(), dice, reroll: false }
    }

    /// Passed only by a double 1.
    pub fn desperate(self) -> Self {
        Self { leadership: 0, ..self }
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
        let once = self.dice.weigh().at_most(self.needs() as usize);
        if self.reroll { once * (2.0 - once) } else { once }
    }

    /// Rolls and records it. `who` opens the sentence, as in "Orcs test for panic".
    pub(crate) fn roll(self, log: &mut Log, rule: RuleId, who: &str) -> bool {
        let needs = if self.needs() == 2 { "a double 1".into() } else { format!("{} or less", self.needs()) };
        let needs = if self.dice == Pool::TWO_DICE { needs } else { format!("{needs} on {}", self.dice) };
        let attempt = |log: &mut Log, opening: &str| {
            let throw = self.dice.roll(&mut log.cup);
            let passed = throw.total <= self.needs();
            let text =
                format!("{opening}, needing {needs}: {}, {}.", throw.total, if passed { "passed" } else { "failed" });
            log.rolled(rule.clone(), text, throw.faces);
            passed
        };
        attempt(log, who) || self.reroll && attempt(log, "They re-roll the test")
    }
}
