//! Fights sampled as fast as possible: one random word for each strike, and no allocation in a trial.

use rankfile_dice::{Alias, Dice, Generator};
use rankfile_rules::Side;
use rayon::prelude::*;

use crate::{
    End, FirstRound, Intervals, MOST_ROUNDS, Method, Odds,
    grid::phase,
    plan::{Case, Lost, Plan, Planned},
    report::{Z_95, wilson},
    verdict::{NEITHER, Verdict},
    volley::Ladder,
};

/// Trials are dealt to threads in batches of this many, each with its own seed.
const BATCH: u64 = 1 << 14;
/// More attacks than this are sampled a handful at a time, which keeps the tables small in a fight of any size.
const HANDFUL: u32 = 64;
/// How often a long fight is checked for deadlock.
const PATIENCE: u32 = 32;

struct Sampler<'a> {
    plan: &'a Plan,
    /// By blow: its phases, and its tables by phase and then by the number of attacks.
    tables: Vec<(usize, Vec<Alias>)>,
    /// For random attacks.
    dice: Vec<(Dice, Alias)>,
}

#[derive(Clone, Default)]
struct Counts {
    losses: [Vec<u64>; 2],
    /// These three are by who lost.
    loses_first: [u64; 3],
    breaks_first: [u64; 3],
    ended: [u64; 3],
    rounds: u64,
    rounds_squared: u64,
}

pub fn sample(plan: &Plan, rounds: Option<u32>, trials: u64, seed: u64, progress: impl Fn(u64) + Sync) -> Odds {
    let sampler = Sampler::new(plan);
    let empty = || Counts { losses: plan.reach.map(|reach| vec![0; reach + 1]), ..Counts::default() };
    let batch = |batch: u64| {
        let (mut counts, mut generator) = (empty(), Generator::new(Generator::seed_of_piece(seed, batch)));
        let size = BATCH.min(trials - batch * BATCH);
        (0..size).for_each(|_| sampler.fight(&mut generator, rounds.unwrap_or(MOST_ROUNDS), &mut counts));
        progress(size);
        counts
    };
    (0..trials.div_ceil(BATCH)).into_par_iter().map(batch).reduce(empty, Counts::merge).report(
        trials,
        seed,
        rounds.is_some(),
    )
}

impl<'a> Sampler<'a> {
    fn new(plan: &'a Plan) -> Self {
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

    #[inline]
    fn fight(&self, generator: &mut Generator, most_rounds: u32, counts: &mut Counts) {
        let wounds = self.plan.sides.each_ref().map(|side| side.wounds);
        let (mut round, mut lost, mut fought) = (0, [0, 0], 0);
        loop {
            let (after, verdict) = self.round(generator, round, lost);
            let (left, holds) = (verdict.crumble(after, wounds), generator.fraction() < verdict.holds);
            let loser = usize::from(verdict.loser);
            if fought == 0 {
                counts.losses[0][after[0]] += 1;
                counts.losses[1][after[1]] += 1;
                counts.loses_first[loser] += 1;
                counts.breaks_first[loser] += u64::from(!holds & !verdict.wiped_out & left.is_some());
            }
            fought += 1;
            let Some(left) = left.filter(|_| holds) else {
                counts.ended[loser] += 1;
                break;
            };
            (round, lost) = (verdict.next.into(), left);
            if fought == most_rounds || fought % PATIENCE == 0 && self.plan.is_deadlock(round, lost) {
                fought = most_rounds;
                break;
            }
        }
        counts.rounds += u64::from(fought);
        counts.rounds_squared += u64::from(fought * fought);
    }

    #[inline]
    fn round(&self, generator: &mut Generator, round: usize, before: Lost) -> (Lost, &Verdict) {
        let (contact, round) = (self.plan.contact(before), &self.plan.rounds[round]);
        let mut lost = before;
        for step in &pick(&round.cases, generator).steps {
            let at_start = lost;
            for side in Side::BOTH {
                for strike in &step[side] {
                    let slot = self.plan.slot(side, contact[side], at_start[side]);
                    let target = side.other();
                    lost[target] =
                        self.strike(generator, strike, slot, lost[target]).min(self.plan.sides[target].wounds);
                }
            }
        }
        (lost, round.verdicts.get(before, lost))
    }

    /// The target's losses afterwards, which may run past its wounds.
    #[inline]
    fn strike(&self, generator: &mut Generator, strike: &Planned, slot: usize, mut lost: usize) -> usize {
        let tally = &strike.tallies[slot];
        let mut attacks = tally.fixed;
        if !tally.is_fixed() {
            let dice = self.dice.iter().find(|(dice, _)| *dice == tally.dice);
            attacks = tally.total(|| dice.map_or(0, |(_, alias)| alias.sample(generator.bits())));
        }
        let (phases, tables) = &self.tables[strike.blow];
        loop {
            let handful = attacks.min(HANDFUL);
            lost += tables[phase(lost, *phases) * (HANDFUL as usize + 1) + handful as usize].sample(generator.bits())
                as usize;
            attacks -= handful;
            if attacks == 0 {
                return lost;
            }
        }
    }
}

#[inline]
fn pick<'a>(cases: &'a [Case], generator: &mut Generator) -> &'a Case {
    let (mut index, mut fraction) = (0, if cases.len() > 1 { generator.fraction() } else { 0.0 });
    for case in &cases[..cases.len() - 1] {
        fraction -= case.chance;
        index += usize::from(fraction >= 0.0);
    }
    &cases[index]
}

impl Counts {
    fn merge(mut self, other: Self) -> Self {
        let add = |sums: &mut [u64], more: &[u64]| sums.iter_mut().zip(more).for_each(|(sum, more)| *sum += more);
        add(&mut self.losses[0], &other.losses[0]);
        add(&mut self.losses[1], &other.losses[1]);
        add(&mut self.loses_first, &other.loses_first);
        add(&mut self.breaks_first, &other.breaks_first);
        add(&mut self.ended, &other.ended);
        Self { rounds: self.rounds + other.rounds, rounds_squared: self.rounds_squared + other.rounds_squared, ..self }
    }

    fn figures<T>(&self, trials: u64, share: impl Fn(u64) -> T, mean_rounds: Option<T>) -> (FirstRound<T>, End<T>) {
        let [a_losses, b_losses] = self.losses.each_ref().map(|losses| {
            let seen = losses.iter().rposition(|&count| count > 0).map_or(0, |largest| largest + 1);
            losses[..seen].iter().map(|&count| share(count)).collect()
        });
        let [b_wins, a_wins, draw] = self.loses_first.map(&share);
        let [a_breaks, b_breaks, _] = self.breaks_first.map(&share);
        let end = End {
            a_wins: share(self.ended[1]),
            b_wins: share(self.ended[0]),
            both_destroyed: share(self.ended[NEITHER]),
            undecided: share(trials - self.ended.iter().sum::<u64>()),
            mean_rounds,
        };
        (FirstRound { a_losses, b_losses, a_wins, draw, b_wins, a_breaks, b_breaks }, end)
    }

    fn report(&self, trials: u64, seed: u64, has_limit: bool) -> Odds {
        let count = trials as f64;
        let mean = (has_limit || self.ended.iter().sum::<u64>() == trials).then_some(self.rounds as f64 / count);
        let spread = |mean: f64| {
            Z_95 * ((self.rounds_squared as f64 / count - mean * mean).max(0.0) / (count - 1.0).max(1.0)).sqrt()
        };
        let (first_round, end) = self.figures(
            trials,
            |hits| wilson(hits, trials),
            mean.map(|mean| [mean - spread(mean), mean + spread(mean)]),
        );
        let method = Method::Simulated { trials, seed, intervals: Box::new(Intervals { first_round, end }) };
        let (first_round, end) = self.figures(trials, |hits| hits as f64 / count, mean);
        Odds { method, first_round, end }
    }
}
