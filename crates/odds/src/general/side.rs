//! The states that one side can be in, and how hits carry chance from one to another. States and hits go by number.

use std::ops::Range;

use rankfile_dice::{Alias, Distribution};
use rankfile_kernel::combat::{Actions, Forget, Hit, Round, Tally};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::numbered::{Numbered, slot};

/// All that befalls a side in one step.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Volley {
    /// Each hit, with its attacks unless it happens once.
    pub hits: SmallVec<[(u32, Option<Tally>); 3]>,
    pub then_forgets: Forget,
}

/// The number of the volley that does nothing.
pub const NOTHING: u32 = 0;
const UNKNOWN: u32 = u32::MAX;

/// One way that a volley can leave a side.
#[derive(Clone, Copy)]
pub struct Landing {
    pub state: u32,
    /// What it scores against the side, in wounds.
    pub score: i32,
    pub chance: f64,
}

pub struct KnownHit {
    pub chances: Distribution,
    pub alias: Alias,
    /// By state: where its row of `after` starts.
    rows: Vec<u32>,
    /// By the way that it falls: the state that it leaves.
    after: Vec<u32>,
}

/// Chances being added up by state.
#[derive(Default)]
struct Sums {
    sums: Vec<(u32, f64)>,
    /// By state.
    places: Vec<Option<u32>>,
}

impl Sums {
    #[inline]
    fn add(&mut self, state: u32, chance: f64) {
        let place = *slot(&mut self.places, state).get_or_insert(self.sums.len() as u32);
        match self.sums.get_mut(place as usize) {
            Some(sum) => sum.1 += chance,
            None => self.sums.push((state, chance)),
        }
    }

    fn take(&mut self) -> Box<[(u32, f64)]> {
        self.sums.iter().for_each(|&(state, _)| self.places[state as usize] = None);
        self.sums.drain(..).collect()
    }
}

/// What each number of hits of one kind leaves: states with their chances.
type Ladder = Vec<Box<[(u32, f64)]>>;

pub struct KnownSide<R: Round> {
    pub states: Numbered<R::Units>,
    /// By state.
    pub wounds: Vec<i32>,
    /// By state: a number that no loss can raise. Each of a side's other wounds counts for a `stride` in it.
    pub levels: Vec<u32>,
    stride: u32,
    hit_numbers: Numbered<R::Hit>,
    pub hits: Vec<KnownHit>,
    pub volleys: Numbered<Volley>,
    /// By hit and state.
    ladders: FxHashMap<(u32, u32), Ladder>,
    /// By volley and state: a run of `landings`.
    known: FxHashMap<(u32, u32), Range<u32>>,
    pub landings: Vec<Landing>,
    /// By what is forgotten, and then by state: the state that is left, and the score that it has forgotten.
    forgotten: [Vec<Option<(u32, i32)>>; 4],
    sums: Sums,
    /// Roughly, the bytes that it holds and the work that it has done.
    pub size: usize,
    pub work: u64,
}

impl<R: Round> KnownSide<R> {
    pub fn new(stride: u32) -> Self {
        let mut volleys = Numbered::default();
        volleys.number(Volley::default());
        Self {
            states: Numbered::default(),
            wounds: vec![],
            levels: vec![],
            stride,
            hit_numbers: Numbered::default(),
            hits: vec![],
            volleys,
            ladders: FxHashMap::default(),
            known: FxHashMap::default(),
            landings: vec![],
            forgotten: Default::default(),
            sums: Sums::default(),
            size: 0,
            work: 0,
        }
    }

    pub fn state(&mut self, units: R::Units) -> u32 {
        let state = self.states.number(units);
        if state as usize == self.wounds.len() {
            self.wounds.push(R::wounds(&self.states[state]).into());
            self.levels.push(
                self.wounds[state as usize] as u32 + self.stride * u32::from(R::other_wounds(&self.states[state])),
            );
            self.size += 4 * size_of::<R::Units>() + 4 * self.hits.len() + 200;
            self.work += 150;
        }
        state
    }

    pub fn volley(&mut self, actions: Actions<R::Hit>, then_forgets: Forget) -> u32 {
        let mut volley = Volley { then_forgets, ..Volley::default() };
        for action in actions {
            let hit = self.hit_numbers.number(action.hit);
            if hit as usize == self.hits.len() {
                let chances = self.hit_numbers[hit].weigh();
                self.hits.push(KnownHit { alias: Alias::new(&chances), chances, rows: vec![], after: vec![] });
                self.work += 3000;
            }
            volley.hits.push((hit, action.attacks));
        }
        let known = self.volleys.values.len();
        let number = self.volleys.number(volley);
        self.size += 4 * size_of::<Volley>() * (self.volleys.values.len() - known);
        number
    }

    /// The state that one hit leaves, for each way that it can fall.
    #[inline]
    pub fn after_one(&mut self, hit: u32, state: u32) -> &[u32] {
        let row = self.hits[hit as usize].rows.get(state as usize).copied().filter(|&row| row != UNKNOWN);
        let row = row.unwrap_or_else(|| self.ask_about_one(hit, state));
        let known = &self.hits[hit as usize];
        &known.after[row as usize..][..known.chances.chances().len()]
    }

    #[cold]
    fn ask_about_one(&mut self, hit: u32, state: u32) -> u32 {
        let outcomes = self.hit_numbers[hit].outcomes(&self.states[state]);
        let ways = self.hits[hit as usize].chances.chances().len();
        let row = self.hits[hit as usize].after.len() as u32;
        for (way, units) in outcomes.into_iter().take(ways).enumerate() {
            // A way that cannot happen must not bring a state into being.
            let is_new = self.hits[hit as usize].chances.chances()[way] > 0.0 && units != self.states[state];
            let after = if is_new { self.state(units) } else { state };
            self.hits[hit as usize].after.push(after);
        }
        let rows = &mut self.hits[hit as usize].rows;
        rows.resize(rows.len().max(state as usize + 1), UNKNOWN);
        rows[state as usize] = row;
        self.size += 8 * ways;
        self.work += 300 + 120 * ways as u64;
        row
    }

    /// The state without what it may forget, and the score that it has forgotten.
    #[inline]
    pub fn forget(&mut self, what: Forget, state: u32) -> (u32, i32) {
        let kind = usize::from(what.extra_score) + 2 * usize::from(what.casualties);
        if kind == 0 {
            return (state, 0);
        }
        slot(&mut self.forgotten[kind], state).unwrap_or_else(|| {
            let (units, score) = R::forget(&self.states[state], what);
            let after = (self.state(units), score);
            *self.forgotten[kind][state as usize].insert(after)
        })
    }

    /// Makes sure that the ladder of a hit from a state has a rung for so many attacks.
    fn climb(&mut self, hit: u32, state: u32, attacks: usize) {
        if self.ladders.get(&(hit, state)).is_some_and(|rungs| rungs.len() > attacks) {
            return;
        }
        let mut rungs = self.ladders.remove(&(hit, state)).unwrap_or_else(|| vec![[(state, 1.0)].into()]);
        let chances: SmallVec<[f64; 16]> = self.hits[hit as usize].chances.chances().into();
        let mut sums = std::mem::take(&mut self.sums);
        while rungs.len() <= attacks {
            for &(state, weight) in rungs[rungs.len() - 1].iter() {
                let ways = self.after_one(hit, state).iter().zip(&chances).filter(|&(_, &chance)| chance > 0.0);
                ways.for_each(|(&after, chance)| sums.add(after, weight * chance));
            }
            self.size += 48 + 16 * sums.sums.len();
            self.work += 50 + 6 * (chances.len() * sums.sums.len()) as u64;
            rungs.push(sums.take());
        }
        self.sums = sums;
        self.ladders.insert((hit, state), rungs);
    }

    /// The run of [`Self::landings`] that a volley may leave.
    #[inline]
    pub fn after_volley(&mut self, volley: u32, state: u32) -> Range<usize> {
        let run = self.known.get(&(volley, state)).cloned().unwrap_or_else(|| self.weigh_volley(volley, state));
        run.start as usize..run.end as usize
    }

    #[cold]
    fn weigh_volley(&mut self, volley: u32, start: u32) -> Range<u32> {
        let mut outcomes: Box<[(u32, f64)]> = [(start, 1.0)].into();
        let Volley { hits, then_forgets } = self.volleys[volley].clone();
        for (hit, tally) in hits {
            let attacks = match tally {
                Some(tally) if !tally.is_fixed() => tally.weigh(),
                _ => Distribution::certain(tally.map_or(1, |tally| tally.fixed as usize)),
            };
            outcomes.iter().for_each(|&(state, _)| self.climb(hit, state, attacks.largest()));
            for &(state, weight) in outcomes.iter() {
                let rungs = &self.ladders[&(hit, state)];
                for (attacks, share) in attacks.iter() {
                    rungs[attacks].iter().for_each(|&(after, chance)| self.sums.add(after, weight * share * chance));
                    self.work += 30 + 4 * rungs[attacks].len() as u64;
                }
            }
            outcomes = self.sums.take();
        }
        let first = self.landings.len() as u32;
        for &(after, chance) in outcomes.iter() {
            let (state, forgotten) = self.forget(then_forgets, after);
            let score = self.wounds[start as usize] - self.wounds[after as usize] + forgotten;
            self.landings.push(Landing { state, score, chance });
        }
        self.size += 40 + 24 * outcomes.len();
        self.work += 250;
        self.known.insert((volley, start), first..self.landings.len() as u32);
        first..self.landings.len() as u32
    }
}
