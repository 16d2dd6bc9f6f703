//! The exact odds. Chance flows forward through the states of a fight: which round it is, and what each side has lost.
//!
//! Losses only grow, so one sweep in order settles a whole fight. A round that changes nothing is a geometric series.

use rankfile_kernel::Side;

use super::{
    grid::{Blows, Run},
    plan::{Lost, Plan},
    stood::{ENDINGS, Stood, UNFINISHED},
    unsettled::Unsettled,
    verdict::{Verdict, Verdicts},
};
use crate::{
    Odds, Question,
    limits::{Ledger, MAX_LIKELY_ROUNDS, MAX_LISTED},
    totals::{Totals, When},
};

/// The work of one outcome at one step of a round.
const OUTCOME: f64 = 0.25;

/// The losses of one round that are likely enough to follow. Of a large volley, that is some standard deviations either
/// side of the mean.
fn spread(plan: &Plan) -> [f64; 2] {
    plan.reach.map(|reach| (reach as f64 + 1.0).min(7.0 * (reach as f64 + 1.0).sqrt()))
}

/// The most pairs of losses that rounds start from. One that comes in several rounds counts for each, unless the fight
/// is weighed in one sweep.
fn starts(plan: &Plan, rounds: Option<u32>) -> f64 {
    let after = |fought: f64| -> f64 {
        (0..2).map(|side| (1.0 + fought * spread(plan)[side]).min(plan.sides[side].wounds as f64)).product()
    };
    rounds.map_or(after(f64::MAX), |rounds| (0..rounds.min(MAX_LIKELY_ROUNDS)).map(|fought| after(fought.into())).sum())
}

/// Roughly the work of the exact odds: the states that rounds start from, times the outcomes of each.
fn cost_to_weigh(plan: &Plan, rounds: Option<u32>) -> f64 {
    let steps = plan.rounds[1..].iter().flat_map(|round| &round.cases).map(|case| case.steps.len()).sum::<usize>();
    starts(plan, rounds) * spread(plan).iter().product::<f64>() * steps as f64 * OUTCOME
}

/// Estimates run high, most of all for a set number of rounds, since most fights end early.
fn is_too_much(cost: f64, question: &Question) -> bool {
    let allowance = if question.rounds.is_some() { 7.0 } else { 3.5 };
    question.budget.floor == 0.0 && cost > allowance * question.budget.work
}

/// `None` if the fight is estimated to be too large for the question's budget.
pub fn weigh(plan: &Plan, question: &Question) -> Option<Odds> {
    let states = (plan.sides[0].wounds + 1) * (plan.sides[1].wounds + 1) * (plan.rounds.len() - 1);
    let max_attacks = plan.strikes().map(|strike| strike.max).max().unwrap_or(0);
    let ladders: usize = plan
        .blows
        .iter()
        .map(|&(_, target)| max_attacks * plan.reach[target] * plan.sides[target].wounds_each / 2)
        .sum();
    let cost = cost_to_weigh(plan, question.rounds);
    if 8 * (2 * states + ladders) > question.budget.memory / 2 || is_too_much(cost, question) {
        return None;
    }
    Solver::new(plan, question).solve(question, cost)
}

/// The chance of being in each state, by round, then b's losses, then a's. The first round has only one, so no room.
struct States {
    chances: Vec<f64>,
    wounds: Lost,
    stood: Stood<f64>,
    /// By who lost: the chance that the fight has ended, since these were last taken.
    ended: [f64; 3],
}

impl States {
    fn index(&self, round: usize, lost: Lost) -> usize {
        ((round - 1) * (self.wounds[1] + 1) + lost[1]) * (self.wounds[0] + 1) + lost[0]
    }

    /// Sends on the chances of a row of outcomes that starts at `after`. The sides have lost alike where a has lost `even`.
    #[inline]
    fn settle(&mut self, verdicts: &Verdicts, even: usize, mut after: Lost, mut row: &[f64]) {
        while !row.is_empty() {
            let run = verdicts.run(after, even, row.len());
            let (chances, rest) = row.split_at(run.len());
            self.settle_a_run(after, chances, run);
            (row, after[0]) = (rest, after[0] + run.len());
        }
    }

    #[inline]
    fn settle_a_run(&mut self, after: Lost, chances: &[f64], run: &[Verdict]) {
        let lost = run[0].crumble(after);
        let alive = self.wounds[0].saturating_sub(lost[0]).min(run.len());
        let start = self.index(usize::from(run[0].next).max(1), lost);
        let Some([of_a, of_b]) = self.stood.0.get_mut(usize::from(run[0].loser)) else { return };
        let mut ends = chances[alive..].iter().fold(0.0, |sum, chance| sum + chance);
        of_a[self.wounds[0]] += ends;
        let outcomes = of_a[lost[0].min(self.wounds[0])..].iter_mut().zip(&chances[..alive]);
        if lost[1] < self.wounds[1] && alive > 0 {
            for (((stood, chance), state), verdict) in outcomes.zip(&mut self.chances[start..start + alive]).zip(run) {
                let goes_on = chance * verdict.holds;
                *state += goes_on;
                *stood += chance - goes_on;
                ends += chance - goes_on;
            }
        } else {
            for (stood, chance) in outcomes {
                *stood += chance;
                ends += chance;
            }
        }
        of_b[lost[1].min(self.wounds[1])] += ends;
        self.ended[usize::from(run[0].loser)] += ends;
    }

    /// Where the fights stand, both those that have ended and those that have not.
    fn stood(&self) -> Stood<f64> {
        let mut stood = Stood(self.stood.0.clone());
        let [of_a, of_b] = &mut stood.0[UNFINISHED];
        for (row, chances) in self.chances.chunks(self.wounds[0] + 1).enumerate() {
            rankfile_dice::add_scaled(of_a, chances, 1.0);
            of_b[row % (self.wounds[1] + 1)] += chances.iter().fold(0.0, |sum, chance| sum + chance);
        }
        stood
    }
}

struct Solver<'a> {
    plan: &'a Plan<'a>,
    blows: Blows<'a>,
    unsettled: Unsettled,
    states: States,
    totals: Totals<f64>,
    /// On work and on bytes.
    limits: (u64, usize),
}

impl<'a> Solver<'a> {
    fn new(plan: &'a Plan<'a>, question: &Question) -> Self {
        let wounds = plan.sides.each_ref().map(|side| side.wounds);
        let mut states = States { chances: vec![], wounds, stood: Stood::new(plan), ended: [0.0; 3] };
        states.chances = vec![0.0; states.index(plan.rounds.len(), [0, 0])];
        Self {
            plan,
            blows: Blows::new(plan, Ledger::new(&question.budget)),
            unsettled: Unsettled::new(plan.reach, wounds[0]),
            states,
            totals: Totals::new(plan.matchup),
            limits: (question.budget.limit(), question.budget.memory / 4),
        }
    }

    fn solve(mut self, question: &Question, mut cost: f64) -> Option<Odds> {
        self.first_round();
        let after_one_round = self.states.stood();
        let (mut fought, mut now, mut goes_on) = (1, vec![], true);
        while goes_on && question.wants_another_round(fought, self.blows.ledger.work, cost) {
            fought += 1;
            now.resize(self.states.chances.len(), 0.0);
            std::mem::swap(&mut now, &mut self.states.chances);
            let (before, states) = (self.blows.ledger.work, now.iter().filter(|&&chance| chance > 0.0).count());
            goes_on = self.sweep(Some(&mut now))?;
            if fought == 2 {
                cost = (self.blows.ledger.work - before) as f64 / states.max(1) as f64
                    * starts(self.plan, question.rounds);
                (!is_too_much(cost, question)).then_some(())?;
            }
            self.close_a_round(fought);
        }
        if question.rounds.is_none() && goes_on {
            self.sweep(None)?;
            self.close_a_round(MAX_LISTED + 1);
        }
        let stood = self.states.stood();
        self.totals.unfinished = stood.0[UNFINISHED][Side::B].iter().fold(0.0, |sum, chance| sum + chance);
        Stood::judge([(When::FirstRound, &after_one_round), (When::End, &stood)], self.plan, &mut self.totals);
        let listed = if goes_on { fought.min(question.most_listed()) } else { question.most_listed() };
        Some(self.totals.report(self.blows.ledger.dropped, listed, question.rounds.is_some()))
    }

    fn close_a_round(&mut self, round: u32) {
        for (ending, chance) in ENDINGS.into_iter().zip(std::mem::take(&mut self.states.ended)) {
            self.totals.add_an_ending(ending, round, chance);
        }
    }

    fn first_round(&mut self) {
        let Self { plan, blows, states, totals, .. } = self;
        let round = &plan.rounds[0];
        for (index, case) in round.cases.iter().enumerate() {
            blows.weigh(0, index, [0, 0], case.chance, &mut |[first, b], run, weight| {
                let mut chances = vec![0.0; run.len()];
                run.add_to(&mut chances, weight);
                for (a, &chance) in (first..).zip(&chances) {
                    let verdict = round.verdicts.get([0, 0], [a, b]);
                    totals.add_losses(Side::A, a, chance);
                    totals.add_losses(Side::B, b, chance);
                    totals.loses_first[usize::from(verdict.loser)] += chance;
                    let breaks = totals.breaks_first.get_mut(usize::from(verdict.loser));
                    if let Some(breaks) = breaks.filter(|_| plan.are_both_left(verdict.crumble([a, b]))) {
                        *breaks += chance * (1.0 - verdict.holds);
                    }
                }
                states.settle(&round.verdicts, b, [first, b], &chances);
            });
        }
        totals.rounds = 1.0;
        self.close_a_round(1);
    }

    /// Takes the later states in order, each before any that it can lead to. It fights one round from each of `now`, or
    /// with none fights on to the end, and leaves only the deadlocks. Returns whether any state was fought from.
    fn sweep(&mut self, mut now: Option<&mut Vec<f64>>) -> Option<bool> {
        let [wounds_of_a, wounds_of_b] = self.states.wounds;
        let mut has_fought = false;
        for round in 1..self.plan.rounds.len() {
            for b in 0..=wounds_of_b {
                self.settle(round, b);
                self.blows.ledger.set_the_floor();
                self.blows.ledger.work += wounds_of_a as u64;
                for a in (0..wounds_of_a).filter(|_| b < wounds_of_b) {
                    let index = self.states.index(round, [a, b]);
                    let chance = std::mem::take(&mut now.as_deref_mut().unwrap_or(&mut self.states.chances)[index]);
                    if chance <= self.blows.ledger.floor {
                        self.blows.ledger.dropped += chance;
                    } else if now.is_some() {
                        has_fought = true;
                        self.fight(round, [a, b], chance);
                    } else {
                        self.states.chances[index] = self.fight_until_it_changes(round, [a, b], chance);
                    }
                }
                // Settling early costs only time.
                let last = if self.unsettled.size() > self.limits.1 { b + self.plan.reach[1] } else { b };
                (b..=last.min(wounds_of_b)).for_each(|b| self.settle(round, b));
                (self.blows.ledger.work <= self.limits.0 && self.blows.size() <= self.limits.1).then_some(())?;
            }
        }
        Some(has_fought)
    }

    /// Returns the chance that stays, which is none unless it is a deadlock.
    fn fight_until_it_changes(&mut self, round: usize, lost: Lost, chance: f64) -> f64 {
        let verdict = self.plan.rounds[round].verdicts.get(lost, lost);
        let repeats = verdict.crumbles == 0 && usize::from(verdict.next) == round;
        let stays = if repeats { verdict.holds * self.blows.chance_of_no_wounds(round, lost) } else { 0.0 };
        if stays > 0.5 && self.plan.is_deadlock(round, lost) {
            return chance;
        }
        // What flows back into this state is not kept: the series has already counted it.
        self.fight(round, lost, chance / (1.0 - stays));
        self.settle(round, lost[1]);
        0.0
    }

    /// One round from one state, which is fought `weight` times on average.
    #[inline]
    fn fight(&mut self, round: usize, before: Lost, weight: f64) {
        self.totals.rounds += weight;
        for (index, case) in self.plan.rounds[round].cases.iter().enumerate() {
            let mut add = |more: Lost, run: Run, weight| self.unsettled.add(before, more, run, weight);
            self.blows.weigh(round, index, before, weight * case.chance, &mut add);
        }
    }

    /// Gives their verdicts to the outcomes in which b has lost so much.
    #[inline]
    fn settle(&mut self, round: usize, b: usize) {
        let verdicts = &self.plan.rounds[round].verdicts;
        self.unsettled.settle(b, |even, a, chances| {
            self.blows.ledger.work += 40 + 4 * chances.len() as u64;
            self.states.settle(verdicts, even, [a, b], chances);
        });
    }
}
