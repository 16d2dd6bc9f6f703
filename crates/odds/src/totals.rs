//! What is added up over the ways that a fight can go, whether they are weighed or sampled, and the odds that it gives.

use rankfile_kernel::{
    Side,
    combat::{Ending, Entrant, Fight, Outcome, RoundEnd},
};

use crate::{
    End, FirstRound, Intervals, Method, Odds, UnitOdds,
    general::slot,
    report::{Z_95, interval_of_a_mean},
};

/// Indexes what is counted by who lost: side a, side b, or this.
pub const NEITHER: usize = 2;

/// Values added up, each with a weight: its chance, or the number of trials that gave it.
pub trait Sum: Copy + Default {
    type Weight: Copy + Default + PartialEq;

    fn add(&mut self, value: f64, weight: Self::Weight);

    #[inline]
    fn count(&mut self, weight: Self::Weight) {
        self.add(1.0, weight);
    }
}

impl Sum for f64 {
    type Weight = f64;

    #[inline]
    fn add(&mut self, value: f64, chance: f64) {
        *self += value * chance;
    }
}

/// They are kept as whole numbers of a small unit, so that the order in which threads add them up cannot matter.
#[derive(Clone, Copy, Default)]
pub struct Moments {
    sum: u128,
    squares: u128,
}

impl Moments {
    const UNIT: f64 = (1 << 20) as f64;

    fn sum(self) -> f64 {
        self.sum as f64 / Self::UNIT
    }

    fn squares(self) -> f64 {
        self.squares as f64 / (Self::UNIT * Self::UNIT)
    }

    fn merge(&mut self, more: Self) {
        *self = Self { sum: self.sum + more.sum, squares: self.squares.saturating_add(more.squares) };
    }
}

impl Sum for Moments {
    type Weight = u64;

    #[inline]
    fn add(&mut self, value: f64, trials: u64) {
        let value = u128::from((value * Self::UNIT + 0.5) as u64);
        let sum = value * u128::from(trials);
        self.merge(Self { sum, squares: sum.saturating_mul(value) });
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum When {
    FirstRound,
    End,
}

/// What has become of the units at one time.
#[derive(Clone)]
struct Fates<S> {
    /// By side and place: whether it has broken, is destroyed and is caught, and its models.
    units: [Vec<[S; 4]>; 2],
    /// By notable: whether he is slain, and whether he is slain or run down.
    slain: Vec<[S; 2]>,
}

#[derive(Clone)]
pub struct Totals<S> {
    entrants: [Vec<Entrant>; 2],
    notables: Vec<String>,
    can_shake: bool,
    /// By side and number: the wounds lost in the first round.
    losses: [Vec<S>; 2],
    /// The first round, by who lost it.
    pub loses_first: [S; 3],
    /// These two are by side.
    pub breaks_first: [S; 2],
    pub shaken_first: [S; 2],
    /// By [`When`].
    fates: [Fates<S>; 2],
    pub points_lost: [S; 2],
    pub survivors: [S; 2],
    /// By [`Ending`].
    endings: [S; 4],
    /// By the rounds that had been fought, from none, and then by side.
    beaten: Vec<[S; 2]>,
    pub rounds: S,
    /// Those that were still going when they were left.
    pub unfinished: S,
}

impl<S: Sum> Totals<S> {
    pub fn new<F: Fight>(fight: &F) -> Self {
        let (entrants, notables, zero) = (fight.entrants(), fight.notable_names(), S::default());
        let fates = Fates {
            units: entrants.each_ref().map(|units| vec![[zero; 4]; units.len()]),
            slain: vec![[zero; 2]; notables.len()],
        };
        Self {
            entrants,
            notables,
            can_shake: F::CAN_SHAKE,
            losses: Default::default(),
            loses_first: [zero; 3],
            breaks_first: [zero; 2],
            shaken_first: [zero; 2],
            fates: [fates.clone(), fates],
            points_lost: [zero; 2],
            survivors: [zero; 2],
            endings: [zero; 4],
            beaten: vec![],
            rounds: zero,
            unfinished: zero,
        }
    }

    pub fn units_of(&self, side: Side) -> usize {
        self.entrants[side].len()
    }

    /// The wounds that a side lost in the first round.
    #[inline]
    pub fn add_losses(&mut self, side: Side, wounds: usize, weight: S::Weight) {
        if weight != S::Weight::default() {
            slot(&mut self.losses[side], wounds as u32).count(weight);
        }
    }

    pub fn add_a_first_round(&mut self, end: &RoundEnd, weight: S::Weight) {
        self.loses_first[end.loser.map_or(NEITHER, |loser| loser as usize)].count(weight);
        for side in Side::BOTH {
            self.breaks_first[side].add(f64::from(!end.broken[side].is_empty()), weight);
            self.shaken_first[side].add(f64::from(end.shaken[side]), weight);
        }
    }

    /// Of a fight that ended in some round, or in round 0 if there was none.
    #[inline]
    pub fn add_an_ending(&mut self, ending: Ending, round: u32, weight: S::Weight) {
        self.endings[ending as usize].count(weight);
        if round <= crate::limits::MAX_LISTED {
            let beaten = slot(&mut self.beaten, round);
            beaten[Side::A].add(f64::from(matches!(ending, Ending::BWins | Ending::BothDestroyed)), weight);
            beaten[Side::B].add(f64::from(matches!(ending, Ending::AWins | Ending::BothDestroyed)), weight);
        }
    }

    /// What it means for its side's points and survivors is left to the caller.
    pub fn add_a_unit(&mut self, when: When, side: Side, place: usize, outcome: &Outcome, weight: S::Weight) {
        let Fates { units, slain } = &mut self.fates[when as usize];
        let values = [outcome.has_broken.into(), outcome.is_destroyed.into(), outcome.caught, outcome.models];
        units[side][place].iter_mut().zip(values).for_each(|(sum, value)| sum.add(value, weight));
        outcome.slain.iter().for_each(|&notable| slain[notable].iter_mut().for_each(|sum| sum.count(weight)));
        outcome.living.iter().for_each(|&notable| slain[notable][1].add(outcome.caught, weight));
    }

    /// The same, with its share of those. A sampler may use this only for a side of one unit.
    pub fn add_an_outcome(&mut self, when: When, side: Side, place: usize, outcome: &Outcome, weight: S::Weight) {
        self.add_a_unit(when, side, place, outcome, weight);
        if when == When::End {
            self.points_lost[side].add(outcome.points, weight);
            self.survivors[side].add(outcome.models, weight);
        }
    }

    /// `figure` is given a sum, the time that it is of, and the most that one value in it can be. `holds` is given
    /// the sums of those who have been beaten so far.
    fn figures<T>(
        &self,
        listed: u32,
        figure: impl Fn(&[S], When, f64) -> T,
        holds: impl Fn(&[S]) -> T,
        mean_rounds: Option<T>,
    ) -> (FirstRound<T>, End<T>) {
        let [first, last] = [When::FirstRound, When::End];
        let chance = |sum: S, when| figure(&[sum], when, 1.0);
        let slain = |when: When, or_caught: bool| {
            let sums = &self.fates[when as usize].slain;
            self.notables
                .iter()
                .zip(sums)
                .map(|(name, sums)| (name.clone(), chance(sums[usize::from(or_caught)], when)))
                .collect()
        };
        let units = |when: When| {
            let of = |side: Side| {
                self.entrants[side]
                    .iter()
                    .zip(&self.fates[when as usize].units[side])
                    .map(move |(entrant, sums)| (side, entrant, sums))
            };
            let unit = |(side, entrant, &[breaks, destroyed, caught, models]): (Side, &Entrant, &[S; 4])| UnitOdds {
                name: entrant.name.clone(),
                side,
                breaks: chance(breaks, when),
                destroyed: chance(destroyed, when),
                caught: chance(caught, when),
                mean_models: figure(&[models], when, entrant.models.into()),
            };
            Side::BOTH.into_iter().flat_map(of).map(unit).collect()
        };
        let [a_losses, b_losses] =
            self.losses.each_ref().map(|losses| losses.iter().map(|&sum| chance(sum, first)).collect());
        let [b_wins, a_wins, draw] = self.loses_first.map(|sum| chance(sum, first));
        let [a_breaks, b_breaks] = self.breaks_first.map(|sum| chance(sum, first));
        let [a_shaken, b_shaken] = self.shaken_first.map(|sum| self.can_shake.then(|| chance(sum, first)));
        let first_round = FirstRound {
            a_losses,
            b_losses,
            a_wins,
            draw,
            b_wins,
            a_breaks,
            b_breaks,
            a_shaken,
            b_shaken,
            slain: slain(first, false),
            units: units(first),
        };

        let of_sides = |sums: [S; 2], most: fn(&Entrant) -> f64| {
            Side::BOTH.map(|side| figure(&[sums[side]], last, self.entrants[side].iter().map(most).sum()))
        };
        let [a_survivors, b_survivors] = of_sides(self.survivors, |entrant| entrant.models.into());
        let [a_points_lost, b_points_lost] = of_sides(self.points_lost, |entrant| entrant.worth);
        let [a_holds, b_holds] = Side::BOTH.map(|side| {
            let beaten: Vec<S> = self.beaten.iter().map(|beaten| beaten[side]).collect();
            (1..=listed as usize).map(|rounds| holds(&beaten[..beaten.len().min(rounds + 1)])).collect()
        });
        let end = End {
            a_wins: chance(self.endings[Ending::AWins as usize], last),
            b_wins: chance(self.endings[Ending::BWins as usize], last),
            both_destroyed: chance(self.endings[Ending::BothDestroyed as usize], last),
            undecided: figure(&[self.endings[Ending::Undecided as usize], self.unfinished], last, 1.0),
            mean_rounds,
            slain: slain(last, false),
            slain_or_caught: slain(last, true),
            a_survivors,
            b_survivors,
            a_points_lost,
            b_points_lost,
            a_holds,
            b_holds,
            units: units(last),
        };
        (first_round, end)
    }
}

impl Totals<f64> {
    /// The chance of holding is `listed` for so many rounds.
    pub fn report(&self, dropped: f64, listed: u32, has_limit: bool) -> Odds {
        let fought: f64 = self.loses_first.iter().sum();
        // A sum that is all but 1 stands for 1, and dividing by it would only add noise.
        let fought = if fought > 1.0 - 1e-11 || fought == 0.0 { 1.0 } else { fought };
        let total = |sums: &[f64]| sums.iter().fold(0.0, |total, sum| total + sum);
        let figure = |sums: &[f64], when, max: f64| {
            let mean = total(sums) / if when == When::FirstRound { fought } else { 1.0 };
            if max == 1.0 { mean.min(1.0) } else { mean }
        };
        let mean_rounds = (has_limit || self.unfinished == 0.0).then_some(self.rounds);
        let (first_round, end) = self.figures(listed, figure, |beaten| (1.0 - total(beaten)).max(0.0), mean_rounds);
        Odds { method: Method::Exact { dropped }, first_round, end }
    }
}

impl Totals<Moments> {
    pub fn merge(&mut self, other: &Self) {
        fn add<'a>(sums: impl IntoIterator<Item = &'a mut Moments>, more: impl IntoIterator<Item = &'a Moments>) {
            sums.into_iter().zip(more).for_each(|(sum, &more)| sum.merge(more));
        }
        for (losses, more) in self.losses.iter_mut().zip(&other.losses) {
            losses.resize(losses.len().max(more.len()), Moments::default());
            add(losses, more);
        }
        self.beaten.resize(self.beaten.len().max(other.beaten.len()), Default::default());
        add(self.beaten.as_flattened_mut(), other.beaten.as_flattened());
        for (fates, more) in self.fates.iter_mut().zip(&other.fates) {
            add(fates.units.iter_mut().flatten().flatten(), more.units.iter().flatten().flatten());
            add(fates.slain.as_flattened_mut(), more.slain.as_flattened());
        }
        add(&mut self.loses_first, &other.loses_first);
        add(&mut self.breaks_first, &other.breaks_first);
        add(&mut self.shaken_first, &other.shaken_first);
        add(&mut self.points_lost, &other.points_lost);
        add(&mut self.survivors, &other.survivors);
        add(&mut self.endings, &other.endings);
        add([&mut self.rounds, &mut self.unfinished], [&other.rounds, &other.unfinished]);
    }

    pub fn report(&self, trials: u64, seed: u64, listed: u32, has_limit: bool) -> Odds {
        let total = |sums: &[Moments]| {
            let mut total = Moments::default();
            sums.iter().for_each(|&sum| total.merge(sum));
            total
        };
        let all = trials as f64;
        let count = |when| if when == When::FirstRound { total(&self.loses_first).sum() } else { all };
        let held = |beaten: &[Moments]| all - total(beaten).sum();
        let mean = (has_limit || self.unfinished.sum == 0).then(|| self.rounds.sum() / all);
        let spread =
            |mean: f64| Z_95 * ((self.rounds.squares() / all - mean * mean).max(0.0) / (all - 1.0).max(1.0)).sqrt();
        let (first_round, end) = self.figures(
            listed,
            |sums, when, max| {
                let total = total(sums);
                interval_of_a_mean(
                    total.sum(),
                    total.squares(),
                    count(when),
                    max.max(total.sum() / count(when).max(1.0)),
                )
            },
            |beaten| interval_of_a_mean(held(beaten), held(beaten), all, 1.0),
            mean.map(|mean| [(mean - spread(mean)).max(0.0), mean + spread(mean)]),
        );
        let method = Method::Simulated { trials, seed, intervals: Box::new(Intervals { first_round, end }) };
        let (first_round, end) = self.figures(
            listed,
            |sums, when, _| total(sums).sum() / count(when).max(1.0),
            |beaten| held(beaten) / all,
            mean,
        );
        Odds { method, first_round, end }
    }
}
