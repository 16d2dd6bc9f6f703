//! What happens on the way into a fight: shots, spells and the charge. It gives the ways that the fight can begin.

pub mod battlesystem;
pub mod warhammer;

use rankfile_dice::Generator;
use rankfile_kernel::{
    Side,
    combat::{Fight, Places, Round, RoundEnd, UnitsOf},
};
use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::general::{Numbered, Opening, Start, pick};

/// How one step can go.
#[derive(Clone)]
pub struct Way<Units> {
    pub chance: f64,
    pub sides: [Units; 2],
    /// Why there is no fight after it, if there is none.
    pub stop: Option<Stop>,
}

/// Each of these is of a side's first unit. The others do not go on without it.
#[derive(Clone, Copy)]
pub enum Stop {
    Destroyed(Side),
    Fled(Side),
    /// Its charge is not made, or does not reach.
    FellShort,
}

type Weigh<'a, Units> = dyn FnMut(&[Units; 2], &mut Generator) -> Vec<Way<Units>> + 'a;

pub struct Step<'a, Units> {
    pub text: String,
    /// Whether it throws dice of its own, so that its ways are only a sample.
    pub is_sampled: bool,
    pub ways: Box<Weigh<'a, Units>>,
}

#[derive(Clone, Debug, Serialize, schemars::JsonSchema)]
pub struct StepOdds {
    pub text: String,
    /// The chance that it comes to this step.
    pub happens: f64,
    /// These two are if it does: the mean wounds that are lost, and the chance that there is then no fight.
    pub mean_losses: f64,
    pub stops: f64,
}

/// Takes some steps in turn. If any is sampled, so are they all, with so many trials.
pub fn follow<F: Fight>(
    fight: &F,
    steps: Vec<Step<UnitsOf<F>>>,
    trials: u64,
    seed: u64,
) -> (Opening<F>, Vec<StepOdds>) {
    let is_sampled = steps.iter().any(|step| step.is_sampled);
    let all = fight.entrants().map(|units| (0..units.len()).collect::<Places>());
    let mut generator = Generator::new(Generator::seed_of_part(seed, u64::MAX));
    let mut starts = Numbered::default();
    let first = starts.number(Start { sides: fight.start().1, end: None });
    // Each start by its number, with its chance. A sampled one is here once for each trial.
    let mut now = if is_sampled { vec![(first, 1.0 / trials as f64); trials as usize] } else { vec![(first, 1.0)] };
    let mut report = vec![];
    for Step { text, is_sampled: throws_dice, mut ways } in steps {
        let mut odds = StepOdds { text, happens: 0.0, mean_losses: 0.0, stops: 0.0 };
        let mut known: FxHashMap<u32, Vec<(f64, u32)>> = FxHashMap::default();
        let mut next = vec![];
        for (start, chance) in now {
            if starts[start].end.is_some() {
                next.push((start, chance));
                continue;
            }
            if throws_dice || !known.contains_key(&start) {
                let ways = ways(&starts[start].sides, &mut generator).into_iter().filter(|way| way.chance > 0.0);
                let number = |Way { chance, sides, stop }| {
                    (chance, starts.number(Start { sides, end: stop.map(|stop| end_of(stop, all)) }))
                };
                known.insert(start, ways.map(number).collect());
            }
            let ways = &known[&start];
            let wounds =
                |start: u32| starts[start].sides.iter().map(|units| f64::from(F::Round::wounds(units))).sum::<f64>();
            odds.happens += chance;
            for &(share, after) in ways {
                odds.mean_losses += chance * share * (wounds(start) - wounds(after));
                odds.stops += chance * share * f64::from(starts[after].end.is_some());
            }
            match is_sampled {
                true => next.push((ways[pick(ways.iter().map(|way| way.0), &mut generator)].1, chance)),
                false => next.extend(ways.iter().map(|&(share, after)| (after, chance * share))),
            }
        }
        now = if is_sampled {
            next
        } else {
            totals(&next, starts.values.len())
                .into_iter()
                .zip(0..)
                .map(|(sum, start)| (start, sum))
                .filter(|start| start.1 > 0.0)
                .collect()
        };
        let happens = odds.happens.max(f64::MIN_POSITIVE);
        report.push(StepOdds {
            happens: odds.happens.min(1.0),
            mean_losses: odds.mean_losses / happens,
            stops: (odds.stops / happens).min(1.0),
            ..odds
        });
    }
    let drawn = now.iter().filter(|_| is_sampled).map(|start| start.0).collect();
    let mut starts: Vec<_> = totals(&now, starts.values.len()).into_iter().zip(starts.values).collect();
    starts.retain(|start| is_sampled || start.0 > 0.0);
    (Opening { starts, drawn }, report)
}

/// The chance of each start, by its number.
fn totals(chances: &[(u32, f64)], starts: usize) -> Vec<f64> {
    let mut sums = vec![0.0; starts];
    chances.iter().for_each(|&(start, chance)| sums[start as usize] += chance);
    sums
}

fn end_of(stop: Stop, all: [Places; 2]) -> RoundEnd {
    let mut end = RoundEnd { standing: all, ..RoundEnd::default() };
    if let Stop::Destroyed(side) | Stop::Fled(side) = stop {
        end.standing[side] = all[side].without(0);
    }
    if let Stop::Fled(side) = stop {
        end.broken[side] = Places::FIRST;
    }
    end
}

/// A charge that goes in with some chance.
fn charge<'a, Units: Clone>(text: String, reaches: impl Fn(&[Units; 2]) -> f64 + 'a) -> Step<'a, Units> {
    let ways = move |sides: &[Units; 2], _: &mut Generator| {
        let chance = reaches(sides);
        let way = |(chance, stop)| Way { chance, sides: sides.clone(), stop };
        [(chance, None), (1.0 - chance, Some(Stop::FellShort))].map(way).into()
    };
    Step { text, is_sampled: false, ways: Box::new(ways) }
}
