//! The same fights sampled, one attack at a time.

use std::ops::Range;

use rankfile_dice::Generator;
use rankfile_kernel::{
    Side,
    combat::{Fight, Judge, Outcome, Places, UnitsOf},
};
use rustc_hash::FxHashMap;

use super::{
    Opening,
    flow::towards,
    graph::{Graph, Kind, State, Target},
    side::NOTHING,
};
use crate::{
    MAX_ROUNDS, Odds, Question, Watcher,
    totals::{Moments, Sum, Totals, When},
    trials::{self, gather},
};

/// The work of one step of a round, and of one attack.
const STEP: u64 = 45;
const ATTACK: u64 = 6;
/// The share of the budget that may go on learning what a trial costs. Those trials count like any others.
const PILOT_SHARE: f64 = 0.3;

/// One seed gives one answer on any number of threads.
pub fn sample<F: Fight>(fight: &F, opening: &Opening<F>, question: &Question, watcher: &dyn Watcher) -> Odds {
    let memory = question.budget.memory / rayon::current_num_threads().min(4);
    let sampler = |memory| Sampler::new(fight, opening, question.rounds.unwrap_or(MAX_ROUNDS), memory);
    let mut own = sampler(question.budget.memory / 2);
    let (done, trials) = question.simulate.map_or_else(|| own.pilot(question), |trials| (0, trials.max(1)));
    let trials = if opening.drawn.is_empty() { trials } else { trials.min(opening.drawn.len() as u64) };
    own.memory = memory;
    watcher.expect(trials - done);
    let totals = gather(own, || sampler(memory), done..trials, question.seed, watcher);
    totals.report(trials, question.seed, question.most_listed(), question.rounds.is_some())
}

struct Sampler<'a, F: Fight> {
    graph: Graph<'a, F>,
    opening: &'a Opening<F>,
    /// The chances of the opening's starts, as running totals.
    running: Vec<f64>,
    max_rounds: u32,
    /// The bytes at which it forgets all that it has learned, and starts again.
    memory: usize,
    judge: Judge<'a, UnitsOf<F>>,
    /// By side, end, state and place.
    outcomes: FxHashMap<(Side, u32, u32, usize), Outcome>,
    totals: Totals<Moments>,
    /// Whether the dice of this round could have left the sides otherwise.
    could_differ: bool,
    /// Without that of the present graph.
    work: u64,
}

/// The place of one of some chances that add up to 1.
pub fn pick(chances: impl ExactSizeIterator<Item = f64>, generator: &mut Generator) -> usize {
    let last = chances.len() - 1;
    let mut height = generator.fraction();
    let mut chances = chances;
    chances
        .position(|chance| {
            height -= chance;
            height < 0.0
        })
        .unwrap_or(last)
}

/// One round as it fell.
struct Sampled {
    end: u32,
    /// They are rested.
    sides: [u32; 2],
    /// The wounds that each side lost to attacks.
    losses: [i32; 2],
}

/// By side: the points that it has lost in one fight, and the models that have come out of it.
type Score = [[f64; 2]; 2];

impl<F: Fight> trials::Sampler for Sampler<'_, F> {
    const BATCH: u64 = 10;

    fn fight(&mut self, trials: Range<u64>, generator: &mut Generator) {
        for trial in trials {
            if self.graph.size() + 200 * self.outcomes.len() > self.memory {
                self.work += self.graph.work();
                (self.graph, self.outcomes) = (Graph::new(self.graph.fight), FxHashMap::default());
            }
            let start = match self.opening.drawn.get(trial as usize) {
                Some(&start) => start as usize,
                None if self.running.len() == 1 => 0,
                None => {
                    let height = generator.fraction();
                    self.running.partition_point(|&total| total <= height).min(self.running.len() - 1)
                }
            };
            let score = self.fight_from(start, generator);
            for side in Side::BOTH {
                self.totals.points_lost[side].add(score[side][0], 1);
                self.totals.survivors[side].add(score[side][1], 1);
            }
        }
    }

    fn totals(self) -> Totals<Moments> {
        self.totals
    }
}

impl<'a, F: Fight> Sampler<'a, F> {
    fn new(fight: &'a F, opening: &'a Opening<F>, max_rounds: u32, memory: usize) -> Self {
        let running = opening.starts.iter().scan(0.0, |total, start| {
            *total += start.0;
            Some(*total)
        });
        Self {
            graph: Graph::new(fight),
            opening,
            running: running.collect(),
            max_rounds,
            memory,
            judge: fight.judge(),
            outcomes: FxHashMap::default(),
            totals: Totals::new(fight),
            could_differ: false,
            work: 0,
        }
    }

    /// Fights the first trials, until it knows how many the budget affords. Returns both numbers.
    fn pilot(&mut self, Question { budget, seed, .. }: &Question) -> (u64, u64) {
        let most = if self.opening.drawn.is_empty() {
            budget.trials
        } else {
            budget.trials.min(self.opening.drawn.len() as u64)
        };
        let whole = budget.work.min(crate::Budget::QUICK.work);
        // After each batch. The rules are asked less and less, so only the later half tells what is to come.
        let mut spent = vec![0.0];
        loop {
            let batches = spent.len() as u64 - 1;
            let size = <Self as trials::Sampler>::BATCH;
            let done = batches * size + trials::Sampler::fight_a_batch(self, batches * size, most, *seed);
            let work = (self.work + self.graph.work()) as f64;
            let half = (spent.len() - 1) / 2;
            let each = (work - spent[half]) / (done - half as u64 * size) as f64;
            spent.push(work);
            let affords = budget.trials_at(whole - work + each * done as f64, each).min(most);
            if affords == most || work >= PILOT_SHARE * whole || done >= most {
                return (done, affords.max(done));
            }
        }
    }

    fn fight_from(&mut self, start: usize, generator: &mut Generator) -> Score {
        let start = &self.opening.starts[start].1;
        let mut state = self.graph.opening(&start.sides);
        let mut score = Score::default();
        self.work += 10 * STEP;
        if let Some(end) = start.end {
            let all = Side::BOTH.map(|side| (0..self.totals.units_of(side)).collect());
            end.ending().into_iter().for_each(|ending| self.totals.add_an_ending(ending, 0, 1));
            let end = self.graph.ends.number(end);
            self.judge(When::End, end, state.sides, all, &mut score);
            return score;
        }
        for fought in 1..=self.max_rounds {
            let Sampled { end: number, sides, losses } = self.round(state, generator);
            let end = self.graph.ends[number];
            if fought == 1 {
                self.totals.add_a_first_round(&end, 1);
                Side::BOTH.into_iter().for_each(|side| self.totals.add_losses(side, losses[side].max(0) as usize, 1));
                self.judge(When::FirstRound, number, sides, end.fought, &mut Score::default());
            }
            Side::BOTH.into_iter().for_each(|side| score[side][0] += f64::from(end.earned[side.other()]));
            self.judge(When::End, number, sides, Side::BOTH.map(|side| end.leaving(side)), &mut score);
            if let Some(ending) = end.ending() {
                self.totals.add_an_ending(ending, fought, 1);
                self.totals.rounds.add(fought.into(), 1);
                return score;
            }
            let next = self.graph.next_round(state.carried, number, sides);
            if std::mem::replace(&mut state, next) == next && !self.could_differ {
                break;
            }
        }
        let end = self.graph.stopped(state.carried);
        self.judge(When::End, end, state.sides, self.graph.ends[end].fought, &mut score);
        self.totals.unfinished.count(1);
        self.totals.rounds.add(self.max_rounds.into(), 1);
        score
    }

    /// Counts how some units come out of a round that has ended so.
    #[inline]
    fn judge(&mut self, when: When, end: u32, sides: [u32; 2], places: [Places; 2], score: &mut Score) {
        for side in Side::BOTH {
            for place in places[side].iter() {
                let outcome = self.outcomes.entry((side, end, sides[side], place)).or_insert_with(|| {
                    self.work += 1500;
                    (self.judge)(side, place, &self.graph.sides[side].states[sides[side]], &self.graph.ends[end])
                });
                self.totals.add_a_unit(when, side, place, outcome, 1);
                score[side] = [score[side][0] + outcome.points, score[side][1] + outcome.models];
                self.work += STEP;
            }
        }
    }

    fn round(&mut self, state: State, generator: &mut Generator) -> Sampled {
        let mut branches = self.graph.begin(state);
        let mut sides = state.sides;
        let (mut losses, mut lead) = ([0; 2], 0);
        self.could_differ = false;
        let mut has_branched = false;
        loop {
            self.work += STEP;
            let choices = &self.graph.branches[branches.places()];
            let (_, target) =
                choices[if choices.len() > 1 { pick(choices.iter().map(|choice| choice.0), generator) } else { 0 }];
            self.could_differ |= choices.len() > 1 && (has_branched || matches!(target, Target::End(_)));
            let node = match target {
                Target::Node(node) => node,
                Target::End(end) => {
                    return Sampled { end, sides: Side::BOTH.map(|side| self.graph.rested(side, sides[side])), losses };
                }
            };
            branches = match self.graph.kind(node) {
                kind @ (Kind::Compare | Kind::Branch) => {
                    has_branched |= matches!(kind, Kind::Branch);
                    self.graph.compare(node, sides)
                }
                Kind::Score => {
                    losses = Side::BOTH
                        .map(|side| self.graph.wounds(side, state.sides[side]) - self.graph.wounds(side, sides[side]));
                    self.graph.score(node, lead + losses[Side::B] - losses[Side::A])
                }
                Kind::Attack { then } | Kind::Suffer { then } => {
                    let volleys = self.graph.volleys(node, sides);
                    for side in Side::BOTH.into_iter().filter(|&side| volleys[side] != NOTHING) {
                        let (after, forgotten) = self.land(side, volleys[side], sides[side], generator);
                        (sides[side], lead) = (after, lead + towards(side) * forgotten);
                    }
                    then
                }
            };
        }
    }

    /// Returns the state that a volley leaves, and the score that it has forgotten.
    #[inline]
    fn land(&mut self, target: Side, volley: u32, mut state: u32, generator: &mut Generator) -> (u32, i32) {
        let side = &mut self.graph.sides[target];
        for index in 0..side.volleys[volley].hits.len() {
            let (hit, attacks) = side.volleys[volley].hits[index];
            if !self.could_differ {
                self.could_differ = side.after_one(hit, state).iter().any(|&after| after != state);
            }
            let Some(tally) = attacks else {
                let way = pick(side.hits[hit as usize].chances.chances().iter().copied(), generator);
                state = side.after_one(hit, state)[way];
                continue;
            };
            let attacks = tally.total(|| tally.dice.sample(generator));
            for _ in 0..attacks {
                let way = side.hits[hit as usize].alias.sample(generator.bits());
                state = side.after_one(hit, state)[way as usize];
            }
            self.work += ATTACK * (3 + u64::from(attacks));
        }
        side.forget(side.volleys[volley].then_forgets, state)
    }
}
