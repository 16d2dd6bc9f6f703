//! A melee sampled. All of a side's hits in a round are one draw.

use std::ops::Range;

use rankfile_battlesystem::{Matchup, SideState};
use rankfile_dice::{Alias, Generator};
use rankfile_kernel::{Side, combat::RolledFight};

use super::answers::{Answers, Stood, add_a_first_round, ending};
use crate::{
    MAX_ROUNDS, Odds, Question, Watcher,
    totals::{Moments, Sum, Totals, When},
    trials::{self, gather},
};

/// The work of one round.
const ROUND: f64 = 90.0;

struct Sampler<'a> {
    answers: Answers<'a>,
    /// By side, and then by the number of its attacks.
    hits: [Vec<Option<Alias>>; 2],
    max_rounds: u32,
    is_endless: bool,
    totals: Totals<Moments>,
    /// By [`When`].
    stood: [Stood<u64>; 2],
    rounds_fought: u64,
}

pub fn sample(matchup: &Matchup, question: &Question, watcher: &dyn Watcher) -> Odds {
    const PILOT: u64 = 32;
    let sampler = || Sampler {
        answers: Answers::new(matchup),
        hits: Default::default(),
        max_rounds: question.rounds.unwrap_or(MAX_ROUNDS),
        is_endless: matchup.is_endless(),
        totals: Totals::new(matchup),
        stood: [0; 2].map(|_| Stood::new(matchup)),
        rounds_fought: 0,
    };
    let affordable = || {
        let mut pilot = sampler();
        trials::Sampler::fight_a_batch(&mut pilot, 0, PILOT, 0);
        question.budget.trials_at(question.budget.work, ROUND * (1.0 + pilot.rounds_fought as f64 / PILOT as f64))
    };
    let trials = question.simulate.unwrap_or_else(affordable).max(1);
    watcher.expect(trials);
    let totals = gather(sampler(), sampler, 0..trials, question.seed, watcher);
    totals.report(trials, question.seed, question.most_listed(), question.rounds.is_some())
}

impl trials::Sampler for Sampler<'_> {
    const BATCH: u64 = 512;

    fn fight(&mut self, trials: Range<u64>, generator: &mut Generator) {
        trials.for_each(|_| self.fight_once(generator));
    }

    fn totals(mut self) -> Totals<Moments> {
        for (when, stood) in [When::FirstRound, When::End].into_iter().zip(&self.stood) {
            stood.judge(when, self.answers.matchup, &mut self.totals);
        }
        self.totals
    }
}

impl Sampler<'_> {
    fn fight_once(&mut self, generator: &mut Generator) {
        let mut now = self.answers.matchup.opening;
        let ended = (1..=if self.is_endless { 1 } else { self.max_rounds }).find_map(|round| {
            let hits = self.round(&mut now, round == 1, generator);
            self.rounds_fought += 1;
            if round == 1 {
                add_a_first_round(&mut self.totals, now, hits, 1);
                self.stood[When::FirstRound as usize].add(now, 1);
            }
            Some((ending(now)?, round))
        });
        match ended {
            Some((ending, round)) => self.totals.add_an_ending(ending, round, 1),
            None => self.totals.unfinished.count(1),
        }
        self.totals.rounds.add(ended.map_or(self.max_rounds, |ended| ended.1).into(), 1);
        self.stood[When::End as usize].add(now, 1);
    }

    /// Returns the hits that each side took.
    fn round(&mut self, now: &mut [SideState; 2], is_first: bool, generator: &mut Generator) -> [u16; 2] {
        let left = now.map(|state| state.left);
        let contact = self.answers.matchup.contact(left);
        let mut taken = [0; 2];
        for side in self.answers.order() {
            let attacks = self.answers.attacks(side, contact[side], left[side], taken[side], is_first);
            let known = &mut self.hits[side];
            known.resize_with(known.len().max(attacks as usize + 1), || None);
            let alias = known[attacks as usize].get_or_insert_with(|| Alias::new(self.answers.hits(side, attacks)));
            taken[side.other()] = alias.sample(generator.bits()).min(left[side.other()].into()) as u16;
        }
        for side in Side::BOTH.into_iter().filter(|&side| taken[side] > 0) {
            now[side].left -= taken[side];
            let fails = self.answers.chance_to_fail(side, now[side], taken[side]);
            if fails > 0.0 && generator.fraction() < fails {
                now[side] = now[side].after_failing();
            }
        }
        taken
    }
}
