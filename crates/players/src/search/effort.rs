//! How much a level thinks. Work is counted and never timed, so that a seed repeats on any machine.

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
    pub charge_samples: u32,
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
        answer_samples: 4,
        shot_samples: 0,
        whim: 0.04,
    };

    pub fn of_level(level: u8) -> Self {
        let quick = Self { postures: 3, revisions: 1, whim: 0.0, ..Self::PRACTICE };
        match level {
            ..=1 => Self { charge_samples: 24, answer_samples: 18, shot_samples: 16, ..quick },
            2 => Self {
                plan_samples: 120,
                ideas: 5,
                idea_samples: 120,
                charge_samples: 96,
                answer_samples: 96,
                shot_samples: 48,
                ..quick
            },
            3.. => Self {
                plan_samples: 480,
                ideas: 8,
                idea_samples: 420,
                charge_samples: 300,
                answer_samples: 400,
                shot_samples: 200,
                ..quick
            },
        }
    }
}
