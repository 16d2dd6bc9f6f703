//! From each unit's chance to be lost, to each side's chance to win.

use rankfile_kernel::Side;
use rankfile_rules::Game;

use super::{Evaluator, Spread, network::OUTPUTS, scene::Scene};

/// What a lead of a whole army adds to a position's value, so that it still plays for points when the result is plain.
const LEAD: f64 = 0.15;
/// The least doubt about the final lead, in units of the usual size.
const LEAST_DOUBT: f64 = 0.08;

/// The final lead of side a in victory points, as it is expected.
#[derive(Clone, Copy, Debug)]
pub struct Outcome {
    pub lead: f64,
    /// Its standard deviation if the units' fates were apart, and if they all went together.
    pub doubts: [f64; 2],
    /// The lead that wins.
    pub margin: f64,
    /// By side, the chance to hold the building that the battle is for.
    pub holds: Option<[f64; 2]>,
}

impl Outcome {
    /// By side. The rest is the chance of a draw.
    pub fn wins(&self, Spread(spread): Spread) -> [f64; 2] {
        let scale = f64::from(spread[0]) * self.doubts[0] + f64::from(spread[1]) * self.doubts[1];
        let by_points = |lead: f64| 1.0 / (1.0 + libm::exp((self.margin - lead) / scale));
        self.holds.unwrap_or([self.lead, -self.lead].map(by_points))
    }
}

#[derive(Clone, Debug)]
pub struct Assessment {
    /// By the scene's pieces: the network's outputs.
    pub fates: Vec<[f64; OUTPUTS]>,
    pub outcome: Outcome,
    /// By side.
    pub wins: [f64; 2],
    lead_in_armies: f64,
}

impl Assessment {
    pub(super) fn of(scene: &Scene, fates: Vec<[f64; OUTPUTS]>) -> Self {
        let evaluator = scene.evaluator;
        let least = LEAST_DOUBT * evaluator.usual_stake;
        let (mut lead, mut variance, mut deviations, mut holds) = (scene.lead, least * least, least, [1e-3; 2]);
        for (piece, fate) in scene.pieces.iter().zip(&fates) {
            lead -= [1.0, -1.0][piece.side] * (piece.stakes[0] * fate[0] + piece.stakes[1] * fate[1]);
            // Troops and their guests mostly share a fate.
            let deviation: f64 = (0..2).map(|part| piece.stakes[part] * (fate[part] * (1.0 - fate[part])).sqrt()).sum();
            variance += deviation * deviation;
            deviations += deviation;
            holds[piece.side] += fate[2];
        }
        let holds = evaluator.ground.objective.map(|_| holds.map(|own| own / (holds[0] + holds[1])));
        let outcome = Outcome { lead, doubts: [variance.sqrt(), deviations], margin: evaluator.margin, holds };
        let wins = outcome.wins(evaluator.model.spreads[evaluator.family as usize]);
        Self { fates, outcome, wins, lead_in_armies: lead / evaluator.army_stake }
    }

    pub(super) fn at_the_end(evaluator: &Evaluator, game: &Game) -> Self {
        let score = game.score();
        let lead = evaluator.lead(game);
        let wins = Side::BOTH.map(|side| f64::from(u8::from(score.winner == Some(side))));
        let outcome = Outcome { lead, doubts: [0.0; 2], margin: evaluator.margin, holds: Some(wins) };
        Self { fates: vec![], outcome, wins, lead_in_armies: lead / evaluator.army_stake }
    }

    /// The chance that a side wins, with a draw as a half.
    pub fn chance(&self, side: Side) -> f64 {
        (1.0 + self.wins[side] - self.wins[side.other()]) / 2.0
    }

    /// What a player tries to raise: that chance, and a little for the lead.
    pub fn value(&self, side: Side) -> f64 {
        self.chance(side) + LEAD * [self.lead_in_armies, -self.lead_in_armies][side]
    }
}
