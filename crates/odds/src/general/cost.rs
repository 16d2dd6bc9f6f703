//! How large a fight is, estimated from the hits of its first round.

use rankfile_kernel::{Side, combat::Fight};
use rustc_hash::FxHashSet;

use super::graph::{Graph, Kind, State, Target};
use crate::{Question, limits::MAX_LIKELY_ROUNDS};

/// The least work that a state of a fight takes.
const LEAST_WORK: f64 = 1000.0;
/// What each way that a round can leave a side adds to that.
const LEAST_PER_OUTCOME: f64 = 20.0;

/// The hits of a first round.
#[derive(Default)]
struct FirstHits {
    /// By the side that it falls on: each hit, with the most times that it can come.
    hits: [Vec<(u32, u32)>; 2],
    /// The ways that the rolls before the first attack can fall.
    cases: usize,
}

fn first_hits<F: Fight>(graph: &mut Graph<F>, opening: State) -> FirstHits {
    let mut branches = graph.begin(opening);
    let mut found = FirstHits { cases: branches.places().len(), ..FirstHits::default() };
    while let (_, Target::Node(node)) = graph.branches[branches.places().start] {
        branches = match graph.kind(node) {
            Kind::Attack { then } => {
                for (side, volley) in Side::BOTH.into_iter().zip(graph.volleys(node, opening.sides)) {
                    let hits = graph.sides[side].volleys[volley].hits.iter();
                    found.hits[side]
                        .extend(hits.map(|&(hit, attacks)| (hit, attacks.map_or(1, |tally| tally.largest()))));
                }
                then
            }
            Kind::Suffer { then } => then,
            Kind::Branch => {
                let then = graph.compare(node, opening.sides);
                found.cases = found.cases.saturating_mul(then.places().len()).saturating_add(1);
                then
            }
            _ => break,
        };
    }
    found
}

/// How many states some hits can leave a side in for the next round, up to about `max`. Each hit comes at most its
/// number of times, or if they are `unlimited` any number.
fn states<F: Fight>(
    graph: &mut Graph<F>,
    side: Side,
    start: u32,
    hits: &[(u32, u32)],
    unlimited: bool,
    max: usize,
) -> f64 {
    let mut seen = FxHashSet::from_iter([start]);
    let mut all = vec![start];
    for &(hit, times) in hits {
        let mut done = 0;
        for _ in 0..if unlimited { u32::MAX } else { times } {
            let known = all.len();
            if done == known || known > max {
                break;
            }
            for place in done..known {
                for after in graph.sides[side].after_one(hit, all[place]).to_vec() {
                    let after = graph.rested(side, after);
                    all.extend(seen.insert(after).then_some(after));
                }
            }
            done = known;
        }
    }
    all.len() as f64
}

/// Of the states that so many rounds could lead to, the strongest are by then too unlikely to follow.
fn share_still_likely(rounds: u32) -> f64 {
    (4.0 / f64::from(rounds)).min(1.0)
}

/// The states that each side can be left in.
pub struct Extent {
    in_a_round: [f64; 2],
    in_all: [f64; 2],
    cases: f64,
}

impl Extent {
    fn measure<F: Fight>(graph: &mut Graph<F>, max: usize) -> Self {
        let opening = graph.opening(&graph.fight.start().1);
        let FirstHits { hits, cases } = first_hits(graph, opening);
        let [in_a_round, in_all] = [false, true].map(|unlimited| {
            Side::BOTH.map(|side| states(graph, side, opening.sides[side], &hits[side], unlimited, max))
        });
        Self { in_a_round, in_all, cases: cases as f64 }
    }

    /// `None` if the fight has so many states that it cannot fit the question's budget.
    pub fn of<F: Fight>(graph: &mut Graph<F>, question: &Question) -> Option<Self> {
        let extent = Self::measure(graph, (question.budget.work.sqrt() / 8.0) as usize);
        let first_round = extent.in_a_round[0] * extent.in_a_round[1] * LEAST_WORK / 10.0;
        (first_round + extent.work(0.0, question) <= question.budget.work).then_some(extent)
    }

    fn pairs_after(&self, rounds: u32) -> f64 {
        Side::BOTH
            .map(|side| (1.0 + f64::from(rounds) * (self.in_a_round[side] - 1.0)).min(self.in_all[side]))
            .iter()
            .product()
    }

    /// The states that the rounds after the second start from. One that comes in several rounds counts for each, unless
    /// the fight is weighed in one sweep.
    fn starts(&self, rounds: Option<u32>) -> f64 {
        match rounds {
            None => self.in_all[0] * self.in_all[1],
            Some(rounds) => (2..rounds.min(MAX_LIKELY_ROUNDS))
                .map(|fought| self.pairs_after(fought) * share_still_likely(fought))
                .sum(),
        }
    }

    /// Of the rounds after the second, if each state of the second took so much.
    pub fn work(&self, each: f64, question: &Question) -> f64 {
        let least = LEAST_WORK + LEAST_PER_OUTCOME * (self.in_a_round[0] + self.in_a_round[1]);
        match question.rounds {
            // A sweep also meets the states in which only characters are left.
            None => each.max(2.0 * least) * (self.starts(None) + self.starts(Some(question.listed[0]))),
            rounds => each.max(least) * self.starts(rounds),
        }
    }
}

/// Roughly how many multiplications a fight takes if each state is weighed by itself.
pub fn rough_multiplications<F: Fight>(fight: &F, rounds: Option<u32>) -> f64 {
    let extent = Extent::measure(&mut Graph::new(fight), 20_000);
    let first = if rounds.is_some() { 1.0 + extent.pairs_after(1) * f64::from(rounds > Some(1)) } else { 0.0 };
    (first + extent.starts(rounds)) * extent.in_a_round[0] * extent.in_a_round[1] * extent.cases * 8.0
}
