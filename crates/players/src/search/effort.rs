//! How much a level thinks. Work is counted and never timed, so that a seed repeats on any machine.

use rankfile_rules::Ruleset;

#[derive(Clone, Copy, Debug, serde::Serialize, serde::Deserialize)]
pub struct Effort {
    /// The postures that it makes a plan for, and the times that it goes over the best plan again.
    pub postures: usize,
    pub revisions: usize,
    /// How often each plan is played out through the enemy's reply.
    pub plan_samples: u32,
    /// The moves of each unit that are played out too, and how often.
    pub ideas: usize,
    pub idea_samples: u32,
    /// How often each charge is rolled, and how often the best plans of charges are then played through the enemy's reply.
    pub charge_samples: u32,
    pub reply_samples: u32,
    pub answer_samples: u32,
    pub shot_samples: u32,
    /// The share of its choices that it makes at random, to learn from them.
    pub whim: f64,
}

impl Effort {
    /// For self-play, where many quick games teach more than a few good ones.
    pub const PRACTICE: Self = Self {
        postures: 1,
        revisions: 0,
        plan_samples: 0,
        ideas: 1,
        idea_samples: 0,
        charge_samples: 8,
        reply_samples: 0,
        answer_samples: 4,
        shot_samples: 0,
        whim: 0.04,
    };

    /// A turn that both sides share takes about twice as long to play out, so it gets half the samples.
    pub fn for_rules(self, rules: &Ruleset) -> Self {
        let share = |samples: u32| if rules.game().shares_turns { samples.div_ceil(2) } else { samples };
        Self {
            plan_samples: share(self.plan_samples),
            idea_samples: share(self.idea_samples),
            reply_samples: share(self.reply_samples),
            answer_samples: share(self.answer_samples),
            ..self
        }
    }

    pub fn of_level(level: u8) -> Self {
        let [ideas, idea_samples, plan_samples, charge_samples, reply_samples, answer_samples, shot_samples] =
            match level {
                ..=1 => [3, 6, 6, 24, 12, 18, 16],
                2 => [9, 48, 96, 72, 180, 144, 64],
                3.. => [14, 156, 480, 216, 900, 600, 256],
            };
        Self {
            postures: 3,
            revisions: 1,
            plan_samples,
            ideas: ideas as usize,
            idea_samples,
            charge_samples,
            reply_samples,
            answer_samples,
            shot_samples,
            whim: 0.0,
        }
    }
}
