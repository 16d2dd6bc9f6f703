//! Dealing trials to threads. Each batch has a seed of its own, so one seed gives one answer on any number of them.

use std::{
    ops::Range,
    sync::{
        Mutex, PoisonError,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
};

use rankfile_dice::Generator;

use crate::totals::{Moments, Totals};

/// Is told how far long work has come.
pub trait Watcher: Sync {
    /// So many more steps are to be taken.
    fn expect(&self, _steps: u64) {}
    fn advance(&self, _steps: u64) {}
}

impl Watcher for () {}

/// What one thread fights its trials with.
pub trait Sampler {
    /// The trials in a batch.
    const BATCH: u64;

    fn fight(&mut self, trials: Range<u64>, generator: &mut Generator);
    fn totals(self) -> Totals<Moments>;

    /// The batch that starts at one trial, and stops short of another.
    fn fight_a_batch(&mut self, start: u64, end: u64, seed: u64) -> u64 {
        let end = end.min(start + Self::BATCH);
        self.fight(start..end, &mut Generator::new(Generator::seed_of_part(seed, start / Self::BATCH)));
        end - start
    }
}

/// Fights some trials, which start with a whole batch. This thread goes on with its `own` sampler.
pub fn gather<S: Sampler>(
    mut own: S,
    another: impl Fn() -> S + Sync,
    trials: Range<u64>,
    seed: u64,
    watcher: &dyn Watcher,
) -> Totals<Moments> {
    let next = AtomicU64::new(trials.start);
    let take = || Some(next.fetch_add(S::BATCH, Relaxed)).filter(|&start| start < trials.end);
    let work = |sampler: &mut S| {
        std::iter::from_fn(take).for_each(|start| watcher.advance(sampler.fight_a_batch(start, trials.end, seed)));
    };
    let others = Mutex::new(vec![]);
    let batches = trials.end.saturating_sub(trials.start).div_ceil(S::BATCH);
    if batches > 1 {
        rayon::in_place_scope(|scope| {
            for _ in 1..batches.min(rayon::current_num_threads() as u64) {
                scope.spawn(|_| {
                    if next.load(Relaxed) < trials.end {
                        let mut sampler = another();
                        work(&mut sampler);
                        others.lock().unwrap_or_else(PoisonError::into_inner).push(sampler.totals());
                    }
                });
            }
            work(&mut own);
        });
    }
    work(&mut own);
    let mut totals = own.totals();
    others.into_inner().unwrap_or_else(PoisonError::into_inner).iter().for_each(|more| totals.merge(more));
    totals
}
