//! A forecast of a build's score from one fight. The search weighs the other fights only if the build looks good.

use super::trial::{Figures, Score};

/// A change in a chance below this is taken to be none.
const SLIGHT: f64 = 1e-3;
/// A first look leaves out more of a larger fight. One that leaves out this much takes about twice as long as the least.
const LEFT_OUT: f64 = 6e-4;

/// What one option did against each enemy, when it was last weighed against them all.
pub struct Effect(Vec<[f64; 4]>);

fn change(from: &Figures, to: &Figures) -> [f64; 4] {
    [
        to.wins - from.wins,
        to.survives - from.survives,
        to.points_won - from.points_won,
        to.points_lost - from.points_lost,
    ]
}

/// One number for how much better a change makes the chances.
fn gain([wins, survives, ..]: [f64; 4]) -> f64 {
    wins + survives
}

impl Effect {
    pub fn between(without: &Score, with: &Score) -> Self {
        Self(without.each.iter().zip(&with.each).map(|(from, to)| change(from, to)).collect())
    }

    pub fn is_none(&self) -> bool {
        self.0.iter().all(|&change| gain(change).abs() < SLIGHT)
    }

    /// The enemy against which the option should show most for the work, in a build that scores `without` before it.
    pub fn telling_enemy(&self, without: &Score) -> usize {
        let key = |enemy: usize| {
            let figures @ Figures { wins, error, .. } = without.each[enemy];
            let doubt = wins * (1.0 - wins);
            // Sampling hides small changes.
            if figures.is_sampled { -1.0 } else { doubt * (SLIGHT + gain(self.0[enemy]).abs()) / (LEFT_OUT + error) }
        };
        (0..self.0.len()).max_by(|&one, &other| key(one).total_cmp(&key(other))).unwrap_or(0)
    }

    /// The effect is scaled to fit what was `found` against one enemy. If none was expected there, every enemy is
    /// given what was found.
    pub fn forecast(&self, without: &Score, enemy: usize, found: Figures) -> Score {
        let (seen, expected) = (change(&without.each[enemy], &found), gain(self.0[enemy]));
        let (scale, shared) =
            if expected.abs() > SLIGHT { ((gain(seen) / expected).clamp(0.0, 1.2), 0.0) } else { (1.0, 1.0) };
        let against = |(from, effect): (&Figures, &[f64; 4])| {
            let [wins, survives, won, lost] = std::array::from_fn(|place| scale * effect[place] + shared * seen[place]);
            Figures {
                wins: (from.wins + wins).clamp(0.0, 1.0),
                survives: (from.survives + survives).clamp(0.0, 1.0),
                points_won: from.points_won + won,
                points_lost: from.points_lost + lost,
                ..*from
            }
        };
        let mut each: Vec<Figures> = without.each.iter().zip(&self.0).map(against).collect();
        each[enemy] = found;
        Score { only_fought: Some(enemy), ..Score::of(each) }
    }
}
