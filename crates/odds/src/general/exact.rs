//! The exact odds. The first rounds are fought one at a time. Then chance flows through the states in one sweep, from
//! those with the most left to those with the least.

use std::{cmp::Reverse, collections::BTreeMap};

use rankfile_kernel::{
    Side,
    combat::{Fight, Places, Round},
};
use rustc_hash::FxHashMap;

use super::{
    Opening,
    cost::Extent,
    flow::{Finish, Flow},
    graph::{Graph, State},
    numbered::slot,
};
use crate::{
    Budget, Odds, Question,
    limits::{Ledger, MAX_LISTED},
    totals::{Totals, When},
};

/// A round that repeats with all but this chance can never end.
const DEADLOCK: f64 = 1e-13;
/// The share of its budget that a fight may spend on its first two rounds, from which the rest is estimated.
const TRIAL_SHARE: f64 = 0.15;

/// Where nobody steps up, rounds from different states share little work. Such fights get so many times the budget, so
/// that they are exact at the sizes that others are.
const UNSHARED: f64 = 2.5;

/// `None` if the fight is estimated to be too large for the question's budget.
pub fn weigh<F: Fight>(fight: &F, opening: &Opening<F>, question: &Question) -> Option<Odds> {
    if question.rounds.is_none() && fight.can_cycle() {
        return None;
    }
    let mut graph = Graph::new(fight);
    // A rough answer follows so few states that it is cheaper than an estimate of its cost.
    let extent = if question.budget.floor > 0.0 { None } else { Some(Extent::of(&mut graph, question)?) };
    let work = question.budget.work * if graph.counts_casualties && extent.is_some() { UNSHARED } else { 1.0 };
    let question = &Question { budget: Budget { work, ..question.budget }, ..*question };
    let arrivals = Arrivals::new(Totals::new(fight));
    let limits = (question.budget.limit(), question.budget.memory);
    Solver { flow: Flow::new(graph, Ledger::new(&question.budget)), arrivals, limits }.solve(opening, question, extent)
}

/// Where the rounds that have been fought have come to.
struct Arrivals {
    totals: Totals<f64>,
    /// The chance of each state that is still to be fought, and those states in the order that they came.
    waiting: FxHashMap<State, f64>,
    new: Vec<State>,
    /// By its number: the chance of each end since they were last added up.
    ends: Vec<f64>,
    /// By side, end and state: the chance that the units which leave the fight do so from there.
    left: [FxHashMap<(u32, u32), f64>; 2],
    /// While a first round is fought: the wounds that it began with, and the same as `left` for all units.
    began_with: Option<[i32; 2]>,
    after_one_round: [FxHashMap<(u32, u32), f64>; 2],
    /// A state whose chance of coming straight back is kept apart.
    watched: Option<(State, f64)>,
}

impl Arrivals {
    fn new(totals: Totals<f64>) -> Self {
        let (waiting, new, ends, left, after_one_round) = Default::default();
        Self { totals, waiting, new, ends, left, began_with: None, after_one_round, watched: None }
    }

    /// The states that are still to be fought.
    fn take_all(&mut self) -> Vec<(State, f64)> {
        let chance = |state| (state, self.waiting.remove(&state).unwrap_or_default());
        self.new.drain(..).map(chance).collect()
    }

    /// Adds up the ends since this was last called, as those of one round.
    fn close_a_round<F: Fight>(&mut self, graph: &Graph<F>, round: u32) {
        for (end, chance) in graph.ends.values.iter().zip(self.ends.drain(..)) {
            if round == 1 {
                self.totals.add_a_first_round(end, chance);
            }
            end.ending().into_iter().for_each(|ending| self.totals.add_an_ending(ending, round, chance));
            Side::BOTH
                .into_iter()
                .for_each(|side| self.totals.points_lost[side] += chance * f64::from(end.earned[side.other()]));
        }
    }
}

impl<F: Fight> Finish<F> for Arrivals {
    #[inline]
    fn score(&mut self, graph: &Graph<F>, sides: [u32; 2], chance: f64) {
        let Some(began_with) = self.began_with else { return };
        for side in Side::BOTH {
            self.totals.add_losses(side, (began_with[side] - graph.wounds(side, sides[side])).max(0) as usize, chance);
        }
    }

    #[inline]
    fn end(&mut self, graph: &mut Graph<F>, carried: u32, end: u32, sides: [u32; 2], chance: f64) {
        *slot(&mut self.ends, end) += chance;
        let sides = Side::BOTH.map(|side| graph.rested(side, sides[side]));
        for side in Side::BOTH {
            if !graph.ends[end].leaving(side).is_empty() {
                *self.left[side].entry((end, sides[side])).or_default() += chance;
            }
            if self.began_with.is_some() {
                *self.after_one_round[side].entry((end, sides[side])).or_default() += chance;
            }
        }
        if graph.ends[end].ending().is_none() {
            let next = graph.next_round(carried, end, sides);
            match &mut self.watched {
                Some((state, returns)) if *state == next => *returns += chance,
                _ => {
                    *self.waiting.entry(next).or_insert_with(|| {
                        self.new.push(next);
                        0.0
                    }) += chance
                }
            }
        }
    }
}

/// The chance that a round leads back to the state that it began from.
struct Returns {
    state: State,
    chance: f64,
}

impl<F: Fight> Finish<F> for Returns {
    fn end(&mut self, graph: &mut Graph<F>, carried: u32, end: u32, sides: [u32; 2], chance: f64) {
        let sides = Side::BOTH.map(|side| graph.rested(side, sides[side]));
        if graph.ends[end].ending().is_none() && graph.next_round(carried, end, sides) == self.state {
            self.chance += chance;
        }
    }
}

struct Solver<'a, F: Fight> {
    flow: Flow<'a, F>,
    arrivals: Arrivals,
    /// On work and on bytes.
    limits: (u64, usize),
}

impl<F: Fight> Solver<'_, F> {
    fn solve(mut self, opening: &Opening<F>, question: &Question, extent: Option<Extent>) -> Option<Odds> {
        let whole = self.limits;
        if extent.is_some() && question.rounds.is_none_or(|rounds| rounds > 2) {
            self.limits.0 = (TRIAL_SHARE * question.budget.work) as u64;
        }
        self.first_round(opening)?;
        // Where wounds can come back, a round must be over before it is known how near the end it has come.
        self.flow.has_levels = !self.flow.graph.fight.can_regain();
        self.flow.ledger.set_the_floor();
        let (mut fought, mut rest) = (1, 0.0);
        while !self.arrivals.new.is_empty()
            && (fought < 2 && question.rounds.is_none() || question.wants_another_round(fought, self.flow.work(), rest))
        {
            let (before, states) = (self.flow.ledger.work, self.arrivals.new.len());
            fought += 1;
            self.fight_a_round(fought)?;
            if let Some(extent) = extent.as_ref().filter(|_| fought == 2) {
                rest = extent.work((self.flow.ledger.work - before) as f64 / states as f64, question);
                (rest <= question.budget.work).then_some(())?;
                self.limits = whole;
            }
        }
        let listed =
            if self.arrivals.new.is_empty() { question.most_listed() } else { fought.min(question.most_listed()) };
        let unfinished = if question.rounds.is_some() { self.arrivals.take_all() } else { self.fight_to_the_end()? };
        self.arrivals.close_a_round(&self.flow.graph, MAX_LISTED + 1);
        self.judge(&unfinished);
        Some(self.arrivals.totals.report(self.flow.ledger.dropped, listed, question.rounds.is_some()))
    }

    /// Each start is fought by itself, since its losses are counted from it.
    fn first_round(&mut self, opening: &Opening<F>) -> Option<()> {
        let mut judge = self.flow.graph.fight.judge();
        for (chance, start) in &opening.starts {
            let totals = &mut self.arrivals.totals;
            let Some(end) = &start.end else {
                let state = self.flow.graph.opening(&start.sides);
                totals.rounds += chance;
                self.arrivals.began_with = Some(Side::BOTH.map(|side| self.flow.graph.wounds(side, state.sides[side])));
                self.flow.begin(state, *chance, &mut self.arrivals);
                self.flow.drain(0, self.limits, &mut self.arrivals)?;
                continue;
            };
            end.ending().into_iter().for_each(|ending| totals.add_an_ending(ending, 0, *chance));
            for side in Side::BOTH {
                for place in 0..totals.units_of(side) {
                    totals.add_an_outcome(
                        When::End,
                        side,
                        place,
                        &judge(side, place, &start.sides[side], end),
                        *chance,
                    );
                }
            }
        }
        self.arrivals.began_with = None;
        self.arrivals.close_a_round(&self.flow.graph, 1);
        Some(())
    }

    /// Fights one round from every state that is waiting. Taking them by level keeps few cells in use at a time.
    fn fight_a_round(&mut self, round: u32) -> Option<()> {
        let mut states = self.arrivals.take_all();
        states.sort_by_cached_key(|(state, _)| Reverse(self.flow.level_of(state.sides)));
        for (state, chance) in states {
            if self.is_followed(chance) {
                self.drain_above(self.flow.has_levels.then(|| self.flow.level_of(state.sides)))?;
                self.arrivals.totals.rounds += chance;
                self.flow.begin(state, chance, &mut self.arrivals);
            }
        }
        self.drain_above(None)?;
        self.arrivals.close_a_round(&self.flow.graph, round);
        Some(())
    }

    /// Takes on every cell above a level, or all of them.
    fn drain_above(&mut self, level: Option<u32>) -> Option<()> {
        while let Some(top) = self.flow.cells.top().filter(|&top| Some(top) > level) {
            self.flow.drain(top, self.limits, &mut self.arrivals)?;
        }
        Some(())
    }

    fn is_followed(&mut self, chance: f64) -> bool {
        let is_followed = chance > self.flow.ledger.floor;
        self.flow.ledger.dropped += if is_followed { 0.0 } else { chance };
        is_followed
    }

    /// Returns the states that are deadlocked.
    fn fight_to_the_end(&mut self) -> Option<Vec<(State, f64)>> {
        let mut queue: BTreeMap<(u32, i32, i32), Vec<State>> = BTreeMap::new();
        let mut stuck = vec![];
        loop {
            for state in self.arrivals.new.drain(..) {
                let graph = &self.flow.graph;
                let of_sides =
                    |of: &dyn Fn(Side, u32) -> i32| of(Side::A, state.sides[0]) + of(Side::B, state.sides[1]);
                let reserves = of_sides(&|side, state| F::Round::reserves(&graph.sides[side].states[state]));
                let wounds = of_sides(&|side, state| graph.wounds(side, state));
                let key = (
                    self.flow.level_of(state.sides),
                    reserves + F::changes_left(&graph.carried[state.carried]),
                    wounds,
                );
                queue.entry(key).or_default().push(state);
            }
            let next = queue.last_key_value().map(|(key, _)| key.0);
            if let Some(level) = self.flow.cells.top().filter(|&level| Some(level) >= next) {
                self.flow.drain(level, self.limits, &mut self.arrivals)?;
                continue;
            }
            let Some((_, states)) = queue.pop_last() else { return Some(stuck) };
            for state in states {
                let chance = self.arrivals.waiting.remove(&state).unwrap_or_default();
                if self.is_followed(chance) && !self.fight_until_it_changes(state, chance)? {
                    stuck.push((state, chance));
                }
            }
        }
    }

    /// One round from a state, and then all those after it that change nothing, as a geometric series. Returns false
    /// for a deadlock.
    fn fight_until_it_changes(&mut self, state: State, chance: f64) -> Option<bool> {
        // Where wounds can come back, only a whole round tells how often it changes nothing.
        let (stays, unfought) = if self.flow.has_levels {
            let mut returns = Returns { state, chance: 0.0 };
            self.flow.probe(state, &mut returns);
            (returns.chance, chance)
        } else {
            let returns = self.fight_once(state, chance)?;
            (returns / chance, returns)
        };
        if stays > 1.0 - DEADLOCK {
            return Some(false);
        }
        if self.is_followed(unfought / (1.0 - stays)) {
            self.fight_once(state, unfought / (1.0 - stays))?;
        }
        Some(true)
    }

    /// Returns the chance that comes straight back, which is not sent on.
    fn fight_once(&mut self, state: State, chance: f64) -> Option<f64> {
        self.arrivals.totals.rounds += chance;
        self.arrivals.watched = Some((state, 0.0));
        self.flow.begin(state, chance, &mut self.arrivals);
        self.flow.drain(self.flow.level_of(state.sides), self.limits, &mut self.arrivals)?;
        self.arrivals.watched.take().map(|watched| watched.1)
    }

    /// Adds up how the units have come out of it.
    fn judge(&mut self, unfinished: &[(State, f64)]) {
        let Self { flow: Flow { graph, .. }, arrivals: Arrivals { totals, left, after_one_round, .. }, .. } = self;
        let mut stopped: [FxHashMap<(u32, u32), f64>; 2] = Default::default();
        for &(state, chance) in unfinished {
            let end = graph.stopped(state.carried);
            totals.unfinished += chance;
            Side::BOTH
                .into_iter()
                .for_each(|side| *stopped[side].entry((end, state.sides[side])).or_default() += chance);
        }
        let mut judge = graph.fight.judge();
        for side in Side::BOTH {
            let lists = [
                (When::FirstRound, &after_one_round[side], true),
                (When::End, &left[side], false),
                (When::End, &stopped[side], true),
            ];
            for (when, list, is_for_all) in lists {
                for (&(end, state), &chance) in list {
                    let (end, units) = (&graph.ends[end], &graph.sides[side].states[state]);
                    let places: Places = if is_for_all { end.fought[side] } else { end.leaving(side) };
                    places.iter().for_each(|place| {
                        totals.add_an_outcome(when, side, place, &judge(side, place, units, end), chance)
                    });
                }
            }
        }
    }
}
