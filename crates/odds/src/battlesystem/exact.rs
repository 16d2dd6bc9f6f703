//! A melee weighed exactly. A state is the hits that each side can still take, and whether each is shaken.

use rankfile_battlesystem::{Matchup, SideState};
use rankfile_kernel::{Side, combat::RolledFight};

use super::answers::{Answers, Stood, add_a_first_round, ending};
use crate::{
    Odds, Question,
    limits::MAX_LISTED,
    totals::{Totals, When},
};

/// The work of one outcome of a round, which goes through the morale checks of both sides.
const OUTCOME: u64 = 40;
/// A state less likely than this is dropped, and so is a whole melee that is less likely to be going on.
const NEGLIGIBLE: f64 = 1e-20;
const ALL_BUT_OVER: f64 = 1e-14;

/// For each pair of strengths, the chance of each way to be shaken, with a bit for each side.
type Chances = Vec<[f64; 4]>;

struct Solver<'a> {
    answers: Answers<'a>,
    totals: Totals<f64>,
    /// By [`When`].
    stood: [Stood<f64>; 2],
    /// The round that is being fought.
    round: u32,
    dropped: f64,
    work: u64,
    max_work: u64,
}

/// `cost` is the work that it is expected to take. `None` if it proves too large for the question's budget.
pub fn weigh(matchup: &Matchup, question: &Question, cost: f64) -> Option<Odds> {
    let whole = matchup.opening.map(|state| usize::from(state.left));
    let size = Some((whole[0] + 1) * (whole[1] + 1))
        .filter(|&size| 2 * size * size_of::<[f64; 4]>() <= question.budget.memory)?;
    let mut solver = Solver {
        answers: Answers::new(matchup),
        totals: Totals::new(matchup),
        stood: [0; 2].map(|_| Stood::new(matchup)),
        round: 1,
        dropped: 0.0,
        work: 0,
        max_work: question.budget.limit(),
    };
    let mut going = vec![[0.0; 4]; size];
    let mut opening = [0.0; 4];
    opening[shaken_bits(matchup.opening)] = 1.0;
    solver.fight(size - 1, opening, Pass::First, &mut going)?;
    let is_endless = question.rounds.is_none() && matchup.is_endless();
    let mut goes_on = !is_endless;
    while goes_on && question.wants_another_round(solver.round, solver.work, cost) {
        goes_on = solver.fight_a_round(&mut going)?;
    }
    let listed = if goes_on { solver.round.min(question.most_listed()) } else { question.most_listed() };
    if goes_on && question.rounds.is_none() {
        solver.round = MAX_LISTED + 1;
        // Strength only falls, so one sweep from the top meets each state after all that lead to it.
        (0..size).rev().try_for_each(|place| {
            solver.fight(place, std::mem::take(&mut going[place]), Pass::UntilAHit, &mut going)
        })?;
    }
    let Solver { mut totals, stood: [first, mut last], dropped, .. } = solver;
    for (place, chances) in going.iter().enumerate() {
        let left = [place / (whole[1] + 1), place % (whole[1] + 1)];
        last.add(
            left.map(|left| SideState { left: left as u16, is_shaken: false, is_routed: false }),
            chances.iter().sum(),
        );
    }
    totals.unfinished = total(&going);
    first.judge(When::FirstRound, matchup, &mut totals);
    last.judge(When::End, matchup, &mut totals);
    Some(totals.report(dropped, listed, question.rounds.is_some()))
}

#[derive(Clone, Copy, PartialEq)]
enum Pass {
    First,
    Later,
    /// As many later rounds as it takes for somebody to be hurt.
    UntilAHit,
}

fn shaken_bits([a, b]: [SideState; 2]) -> usize {
    usize::from(a.is_shaken) | usize::from(b.is_shaken) << 1
}

fn total(chances: &Chances) -> f64 {
    chances.iter().flatten().fold(0.0, |sum, chance| sum + chance)
}

impl Solver<'_> {
    /// Returns false if the melee was all but over.
    fn fight_a_round(&mut self, going: &mut Chances) -> Option<bool> {
        let before = std::mem::replace(going, vec![[0.0; 4]; going.len()]);
        if total(&before) < ALL_BUT_OVER {
            self.dropped += total(&before);
            return Some(false);
        }
        self.round += 1;
        self.work += 4 * before.len() as u64;
        before
            .into_iter()
            .enumerate()
            .try_for_each(|(place, chances)| self.fight(place, chances, Pass::Later, going))?;
        Some(true)
    }

    /// The hits of so many attacks on a unit that can take only `max`.
    fn hits(&mut self, side: Side, attacks: u32, max: u16) -> Vec<(u16, f64)> {
        let hits = self.answers.hits(side, attacks).map(|hits| hits.min(max.into()));
        hits.iter().map(|(hits, chance)| (hits as u16, chance)).collect()
    }

    /// The chance of each pair of losses in one round.
    fn blows(&mut self, left: [u16; 2], is_first_round: bool) -> Option<Vec<([u16; 2], f64)>> {
        let [first, second] = self.answers.order();
        let contact = self.answers.matchup.contact(left);
        let mut outcomes = vec![];
        let attacks = self.answers.attacks(first, contact[first], left[first], 0, is_first_round);
        for (taken, chance) in self.hits(first, attacks, left[second]) {
            let attacks = self.answers.attacks(second, contact[second], left[second], taken, is_first_round);
            let pair = |dealt| if first == Side::A { [dealt, taken] } else { [taken, dealt] };
            outcomes.extend(
                self.hits(second, attacks, left[first]).into_iter().map(|(dealt, also)| (pair(dealt), chance * also)),
            );
        }
        self.work = Some(self.work + OUTCOME * outcomes.len() as u64).filter(|&work| work <= self.max_work)?;
        Some(outcomes)
    }

    /// Fights a round from one pair of strengths.
    fn fight(&mut self, place: usize, mut chances: [f64; 4], pass: Pass, going: &mut Chances) -> Option<()> {
        let stride = usize::from(self.answers.matchup.opening[1].left) + 1;
        let mass: f64 = chances.iter().sum();
        if mass < NEGLIGIBLE {
            self.dropped += mass;
            return Some(());
        }
        let before = [place / stride, place % stride].map(|left| left as u16);
        let mut outcomes = self.blows(before, pass == Pass::First)?;
        if pass == Pass::UntilAHit {
            outcomes.retain(|outcome| outcome.0 != [0, 0]);
            let hurts: f64 = outcomes.iter().map(|outcome| outcome.1).sum();
            chances = chances.map(|chance| chance / hurts);
        }
        self.totals.rounds += chances.iter().sum::<f64>();
        // By side and then by the hits taken: what it is left as if it was in good order, and if it was shaken.
        let fates = Side::BOTH.map(|side| {
            let most = outcomes.iter().map(|outcome| outcome.0[side]).max().unwrap_or(0);
            let fate = |hits| {
                [false, true].map(|is_shaken| {
                    let after = SideState { left: before[side] - hits, is_shaken, is_routed: false };
                    let fails = self.answers.chance_to_fail(side, after, hits);
                    [(after, 1.0 - fails), (after.after_failing(), fails)]
                })
            };
            (0..=most).map(fate).collect::<Vec<_>>()
        });
        for (bits, from) in chances.into_iter().enumerate().filter(|state| state.1 > 0.0) {
            for &(hits, chance) in &outcomes {
                let [of_a, of_b] = [0, 1].map(|side| &fates[side][usize::from(hits[side])][bits >> side & 1]);
                for (&(a, one), &(b, other)) in of_a.iter().flat_map(|a| of_b.iter().map(move |b| (a, b))) {
                    let chance = from * chance * one * other;
                    match ending([a, b]) {
                        _ if chance == 0.0 => continue,
                        Some(ending) => {
                            self.totals.add_an_ending(ending, self.round, chance);
                            self.stood[When::End as usize].add([a, b], chance);
                        }
                        None => {
                            going[usize::from(a.left) * stride + usize::from(b.left)][shaken_bits([a, b])] += chance
                        }
                    }
                    if pass == Pass::First {
                        add_a_first_round(&mut self.totals, [a, b], hits, chance);
                        self.stood[When::FirstRound as usize].add([a, b], chance);
                    }
                }
            }
        }
        Some(())
    }
}
