//! Plain fights sampled as fast as possible: one random word for each strike, and no allocation in a trial.

use std::ops::Range;

use rankfile_dice::{Alias, Dice, Generator};
use rankfile_kernel::Side;

use super::{
    grid::phase,
    plan::{Case, Lost, Plan, Planned, Round},
    step_losses::Ladder,
    stood::{ENDINGS, Stood, UNFINISHED},
    verdict::Verdicts,
};
use crate::{
    MAX_ROUNDS, Odds, Question, Watcher,
    totals::{Moments, Sum, Totals, When},
    trials::{self, gather},
};

/// So many trials are fought in step. Each loop then does one thing to all of them, with no branch to guess wrong and
/// no trial waiting on another, and they all fit in the nearest cache.
const TROOP: usize = 512;
const COUNT_BITS: u32 = 16;
/// More attacks than this are sampled a handful at a time, which keeps the tables small in a fight of any size.
const HANDFUL: u32 = 64;
/// How often a long fight is checked for deadlock.
const PATIENCE: u32 = 32;

struct Sampler<'a> {
    plan: &'a Plan<'a>,
    /// By blow: its phases, and its tables by phase and then by the number of attacks.
    tables: Vec<(usize, Vec<Alias>)>,
    /// For random attacks.
    dice: Vec<(Dice, Alias)>,
}

#[derive(Clone, Copy, Default)]
struct Trial {
    lost: [u16; 2],
    /// These two are as the round began.
    before: [u16; 2],
    contact: [u16; 2],
    b_lost_before_step: u16,
    next: u8,
    loser: u8,
    goes_on: bool,
}

impl Trial {
    fn lost(&self) -> Lost {
        self.lost.map(usize::from)
    }
}

/// What one thread has counted.
struct Counts {
    totals: Totals<Moments>,
    /// By side and number: the wounds lost in the first round.
    losses: [Vec<u64>; 2],
    /// By [`When`].
    stood: [Stood<u64>; 2],
    /// The rounds that have been fought, in all trials together.
    work: u64,
}

impl Counts {
    fn leave_unfinished(&mut self, trials: impl Iterator<Item = Trial>, max_rounds: u32) {
        for trial in trials {
            (0..2).for_each(|side| {
                self.stood[When::End as usize].0[UNFINISHED][side][usize::from(trial.lost[side])] += 1
            });
            self.totals.unfinished.count(1);
            self.totals.rounds.add(max_rounds.into(), 1);
        }
    }
}

/// One thread's trials.
struct Field<'a> {
    sampler: &'a Sampler<'a>,
    max_rounds: u32,
    /// Those that are still going, by the round that they are to fight.
    waiting: Vec<Vec<Trial>>,
    fighting: Vec<Vec<Trial>>,
    counts: Counts,
}

impl<'a> Field<'a> {
    fn new(sampler: &'a Sampler<'a>, max_rounds: u32) -> Self {
        let plan = sampler.plan;
        let [waiting, fighting] = [0; 2].map(|_| plan.rounds.iter().map(|_| Vec::with_capacity(TROOP)).collect());
        let losses = plan.reach.map(|reach| vec![0; reach + 1]);
        let counts =
            Counts { totals: Totals::new(plan.matchup), losses, stood: [0; 2].map(|_| Stood::new(plan)), work: 0 };
        Self { sampler, max_rounds, waiting, fighting, counts }
    }
}

impl trials::Sampler for Field<'_> {
    const BATCH: u64 = TROOP as u64;

    fn fight(&mut self, trials: Range<u64>, generator: &mut Generator) {
        self.sampler.fight((trials.end - trials.start) as usize, self.max_rounds, generator, self);
    }

    fn totals(self) -> Totals<Moments> {
        let Counts { mut totals, losses, stood: [first, last], .. } = self.counts;
        for side in Side::BOTH {
            losses[side].iter().enumerate().for_each(|(wounds, &count)| totals.add_losses(side, wounds, count));
        }
        Stood::judge([(When::FirstRound, &first), (When::End, &last)], self.sampler.plan, &mut totals);
        totals
    }
}

/// One seed gives one answer on any number of threads.
pub fn sample(plan: &Plan, question: &Question, watcher: &dyn Watcher) -> Odds {
    let sampler = Sampler::new(plan);
    let field = || Field::new(&sampler, question.rounds.unwrap_or(MAX_ROUNDS));
    let trials =
        question.simulate.unwrap_or_else(|| question.budget.trials_at(question.budget.work, cost(field()))).max(1);
    watcher.expect(trials);
    let totals = gather(field(), field, 0..trials, question.seed, watcher);
    totals.report(trials, question.seed, question.most_listed(), question.rounds.is_some())
}

/// Roughly the work of one trial, judged from a few.
fn cost(mut field: Field) -> f64 {
    const PILOT: u64 = 32;
    trials::Sampler::fight_a_batch(&mut field, 0, PILOT, 0);
    let words = |strike: &Planned| {
        1 + strike.max / HANDFUL as usize
            + strike.tallies.last().map_or(0, |tally| usize::from(tally.rolling + tally.capped))
    };
    let of_a_round: usize = field.sampler.plan.rounds[1].cases[0].steps.iter().flatten().flatten().map(words).sum();
    field.counts.work as f64 / PILOT as f64 * (15 + 7 * of_a_round) as f64
}

impl<'a> Sampler<'a> {
    fn new(plan: &'a Plan<'a>) -> Self {
        let tables = plan.blows.iter().map(|(blow, target)| {
            let mut ladder = Ladder::new(blow, &plan.sides[*target]);
            let rungs =
                (0..ladder.phases()).flat_map(|phase| (0..=HANDFUL as usize).map(move |attacks| (phase, attacks)));
            (ladder.phases(), rungs.map(|(phase, attacks)| Alias::new(ladder.rung(phase, attacks))).collect())
        });

        let dice = plan
            .strikes()
            .filter_map(|strike| strike.tallies.last())
            .map(|tally| (tally.dice, Alias::new(&tally.dice.weigh())));
        Self { plan, tables: tables.collect(), dice: dice.collect() }
    }

    /// Fights a troop of trials in step, round by round, until all have ended.
    fn fight(&self, trials: usize, max_rounds: u32, generator: &mut Generator, field: &mut Field) {
        let counts = &mut field.counts;
        field.waiting[0].resize(trials, Trial::default());
        for fought in 1..=max_rounds {
            std::mem::swap(&mut field.waiting, &mut field.fighting);
            for (round, Round { cases, verdicts }) in self.plan.rounds.iter().enumerate() {
                let trials = &mut field.fighting[round];
                let mut rest = trials.as_mut_slice();
                let mut unclaimed = 1.0;
                for case in &cases[..cases.len() - 1] {
                    let (these, others) = pick(rest, case.chance / unclaimed, generator);
                    self.exchange_blows(these, case, generator);
                    (rest, unclaimed) = (others, unclaimed - case.chance);
                }
                self.exchange_blows(rest, &cases[cases.len() - 1], generator);
                self.settle(trials, verdicts, fought, generator, counts);
                trials.drain(..).for_each(|trial| field.waiting[usize::from(trial.next)].push(trial));
            }
            if fought % PATIENCE == 0 {
                for (round, trials) in field.waiting.iter_mut().enumerate() {
                    let stuck = trials.extract_if(.., |trial| self.plan.is_deadlock(round, trial.lost()));
                    counts.leave_unfinished(stuck, max_rounds);
                }
            }
            if field.waiting.iter().all(Vec::is_empty) {
                return;
            }
        }
        field.waiting.iter_mut().for_each(|trials| counts.leave_unfinished(trials.drain(..), max_rounds));
    }

    fn exchange_blows(&self, trials: &mut [Trial], case: &Case, generator: &mut Generator) {
        for trial in trials.iter_mut() {
            (trial.before, trial.contact) = (trial.lost, self.plan.contact(trial.lost()));
        }
        for step in &case.steps {
            // Side b strikes with what it had when the step began.
            trials.iter_mut().for_each(|trial| trial.b_lost_before_step = trial.lost[1]);
            step[0].iter().for_each(|strike| self.strike::<0, 1>(trials, strike, generator));
            step[1].iter().for_each(|strike| self.strike::<1, 0>(trials, strike, generator));
        }
    }

    fn strike<const BY: usize, const AT: usize>(&self, trials: &mut [Trial], strike: &Planned, shared: &mut Generator) {
        // A copy of its own stays in registers.
        let mut generator = shared.clone();
        let (phases, tables) = &self.tables[strike.blow];
        let wounds = self.plan.sides[AT].wounds;
        for trial in trials {
            let own = if BY == 0 { trial.lost[0] } else { trial.b_lost_before_step };
            let tally = &strike.tallies[self.plan.slot(Side::BOTH[BY], trial.contact[BY], own.into())];
            let mut attacks = tally.fixed;
            let mut lost = usize::from(trial.lost[AT]);
            if !tally.is_fixed() {
                let dice = self.dice.iter().find(|(dice, _)| *dice == tally.dice);
                attacks = tally.total(|| dice.map_or(0, |(_, alias)| alias.sample(generator.bits())));
            }
            loop {
                let handful = attacks.min(HANDFUL);
                lost += tables[phase(lost, *phases) * (HANDFUL as usize + 1) + handful as usize]
                    .sample(generator.bits()) as usize;
                attacks -= handful;
                if attacks == 0 {
                    break;
                }
            }
            trial.lost[AT] = lost.min(wounds) as u16;
        }
        *shared = generator;
    }

    /// Takes the break tests, counts the fights that end, and keeps the others.
    fn settle(
        &self,
        trials: &mut Vec<Trial>,
        verdicts: &Verdicts,
        fought: u32,
        shared: &mut Generator,
        counts: &mut Counts,
    ) {
        if fought == 1 {
            for trial in trials.iter() {
                counts.losses[0][usize::from(trial.lost[0])] += 1;
                counts.losses[1][usize::from(trial.lost[1])] += 1;
            }
        }
        // Each of these holds three counts, by who lost, so that counting needs no branch and no memory.
        let mut generator = shared.clone();
        let mut loses = 0u64;
        let mut breaks = 0u64;
        let mut ended = 0u64;
        for trial in trials.iter_mut() {
            let verdict = verdicts.get(trial.before.map(usize::from), trial.lost());
            let lost = verdict.crumble(trial.lost());
            let one = 1 << (COUNT_BITS * u32::from(verdict.loser));
            let is_left = self.plan.are_both_left(lost);
            let holds = generator.fraction() < verdict.holds;
            trial.lost = [0, 1].map(|side| lost[side].min(self.plan.sides[side].wounds) as u16);
            (trial.next, trial.loser, trial.goes_on) = (verdict.next, verdict.loser, is_left & holds);
            loses += one;
            breaks += one * u64::from(is_left & !holds);
            ended += one * u64::from(!trial.goes_on);
        }
        *shared = generator;
        let unpack = |packed: u64| [0, 1, 2].map(|loser| packed >> (COUNT_BITS * loser) & ((1 << COUNT_BITS) - 1));
        let Counts { totals, stood: [first, last], work, .. } = counts;
        if fought == 1 {
            totals.loses_first.iter_mut().zip(unpack(loses)).for_each(|(sum, count)| sum.count(count));
            totals.breaks_first.iter_mut().zip(unpack(breaks)).for_each(|(sum, count)| sum.count(count));
            for trial in trials.iter() {
                let [of_a, of_b] = &mut first.0[if trial.goes_on { UNFINISHED } else { trial.loser.into() }];
                of_a[usize::from(trial.lost[0])] += 1;
                of_b[usize::from(trial.lost[1])] += 1;
            }
        }
        *work += trials.len() as u64;
        if ended == 0 {
            return;
        }
        ENDINGS.into_iter().zip(unpack(ended)).for_each(|(ending, count)| totals.add_an_ending(ending, fought, count));
        let mut kept = 0;
        for index in 0..trials.len() {
            let trial = trials[index];
            let [of_a, of_b] = &mut last.0[usize::from(trial.loser)];
            of_a[usize::from(trial.lost[0])] += u64::from(!trial.goes_on);
            of_b[usize::from(trial.lost[1])] += u64::from(!trial.goes_on);
            trials[kept] = trial;
            kept += usize::from(trial.goes_on);
        }
        totals.rounds.add(fought.into(), (trials.len() - kept) as u64);
        trials.truncate(kept);
    }
}

/// Picks each trial with this chance, and returns those picked and the others.
fn pick<'a>(trials: &'a mut [Trial], chance: f64, generator: &mut Generator) -> (&'a mut [Trial], &'a mut [Trial]) {
    let mut picked = 0;
    for index in 0..trials.len() {
        trials.swap(picked, index);
        picked += usize::from(generator.fraction() < chance);
    }
    trials.split_at_mut(picked)
}
