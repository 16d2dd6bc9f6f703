//! The search among a unit's builds. It grows each by one option at a time, the most promising first, so it has tried
//! every legal build unless it stops at its limit.
//!
//! Once an option's effect is known, a build that adds it gets one fight and a forecast. It gets the rest of its fights
//! only if it is about to be grown or shown.

use std::{
    collections::{BTreeSet, HashMap, HashSet, VecDeque},
    sync::Arc,
};

use rankfile_armies::{Build, Offered, Shop};
use rankfile_kernel::Problem;
use rankfile_odds::Budget;
use rayon::prelude::*;

use super::{
    Ranking,
    forecast::Effect,
    trial::{Field, Score},
};
use crate::reports::Progress;

/// About so many builds are tried before the next are chosen. Fewer would search deeper, and choose more often.
const PASS: usize = 300;

/// The ids of the options that a build has taken.
type Taken = BTreeSet<Arc<str>>;

pub struct Tried {
    pub build: Build,
    /// `None` if it is not legal as it stands.
    pub score: Option<Score>,
    /// Its score is a forecast from one fight.
    pub is_forecast: bool,
    taken: Taken,
    /// The build that it was grown from, and the option that it added.
    origin: Option<(usize, Arc<str>)>,
    /// Its last option changed nothing in any fight.
    is_idle: bool,
    is_grown: bool,
}

impl Tried {
    fn new(build: Build, score: Option<(Score, bool)>, taken: Taken, origin: Option<(usize, Arc<str>)>) -> Self {
        let is_forecast = score.as_ref().is_some_and(|score| score.1);
        Self { build, score: score.map(|score| score.0), is_forecast, taken, origin, is_idle: false, is_grown: false }
    }
}

/// By the id of an option.
type Effects = HashMap<Arc<str>, Effect>;

pub struct Search<'a> {
    pub shop: &'a Shop,
    pub field: &'a Field<'a>,
    pub ranking: Ranking,
    pub points: f64,
    pub max_builds: usize,
    /// An option is tried only if it is among one of these, where there are any.
    pub only: &'a [String],
    pub progress: &'a Progress,
}

/// The places of the builds that score more than any that cost as much or less, from the cheapest.
pub fn best_at_each_price(tried: &[Tried], ranking: Ranking) -> Vec<usize> {
    let mut order = ranked(tried, ranking);
    order.sort_by(|&one, &other| tried[one].build.points.total_cmp(&tried[other].build.points));
    let mut best = i64::MIN;
    order.retain(|&place| {
        let merit = tried[place].score.as_ref().map_or(i64::MIN, |score| score.merit(ranking));
        let is_better = merit > best;
        best = best.max(merit);
        is_better
    });
    order
}

/// The places of the legal builds, from the best. Of two that do as well, the cheaper comes first.
pub fn ranked(tried: &[Tried], ranking: Ranking) -> Vec<usize> {
    let key = |(place, tried): (usize, &Tried)| {
        Some((-tried.score.as_ref()?.merit(ranking), (100.0 * tried.build.points) as i64, tried.taken.len(), place))
    };
    let mut keys: Vec<_> = tried.iter().enumerate().filter_map(key).collect();
    keys.sort_unstable();
    keys.into_iter().map(|key| key.3).collect()
}

impl Search<'_> {
    /// Returns whether the score is only a forecast.
    fn score(&self, build: &Build, known: Option<(&Effect, &Score)>) -> Option<(Score, bool)> {
        let unit = self.shop.field(build).ok().filter(|_| !build.is_unfinished)?;
        let Some((effect, without)) = known.filter(|_| self.field.enemies.len() > 1) else {
            return Some((self.field.score(&unit, Budget::ROUGH), false));
        };
        let enemy = effect.telling_enemy(without);
        Some((
            effect.forecast(without, enemy, self.field.fight(&unit, &self.field.enemies[enemy], Budget::ROUGH)),
            true,
        ))
    }

    /// Notes what a build's score says of the option that it added.
    fn learn(tried: &mut [Tried], place: usize, effects: &mut Effects) {
        let Some((parent, option)) = tried[place].origin.clone() else { return };
        let Some((with, without)) = tried[place].score.as_ref().zip(tried[parent].score.as_ref()) else { return };
        if !tried[place].is_forecast {
            effects.insert(option, Effect::between(without, with));
        }
        tried[place].is_idle = with.fights_as(without);
    }

    /// Weighs in full the builds that `choose` picks, until it picks none that has only a forecast. Returns those.
    fn settle(
        &self,
        tried: &mut [Tried],
        effects: &mut Effects,
        choose: impl Fn(&[Tried]) -> Vec<usize>,
    ) -> Vec<usize> {
        loop {
            let chosen = choose(tried);
            let due: BTreeSet<usize> = chosen.iter().copied().filter(|&place| tried[place].is_forecast).collect();
            if due.is_empty() || !self.progress.goes_on() {
                return chosen;
            }
            let due: Vec<usize> = due.into_iter().collect();
            let scores: Vec<_> =
                due.par_iter().with_max_len(1).map(|&place| self.score(&tried[place].build, None)).collect();
            for (place, score) in due.into_iter().zip(scores) {
                (tried[place].score, tried[place].is_forecast) = (score.map(|score| score.0), false);
                Self::learn(tried, place, effects);
            }
        }
    }

    /// Those to grow next: so many `each` of the simplest, of the best at each price, and of the best by each measure.
    fn promising(&self, tried: &[Tried], each: usize) -> Vec<usize> {
        let is_open = |&place: &usize| !tried[place].is_grown && !tried[place].is_idle;
        let is_early = |&place: &usize| tried[place].taken.len() <= 1 || tried[place].build.is_unfinished;
        let mut lists = vec![(0..tried.len()).filter(is_early).collect(), best_at_each_price(tried, self.ranking)];
        lists
            .extend([self.ranking, self.ranking].into_iter().chain(Ranking::ALL).map(|ranking| ranked(tried, ranking)));
        let mut chosen: Vec<usize> = vec![];
        for list in lists {
            let new: Vec<usize> =
                list.into_iter().filter(|place| is_open(place) && !chosen.contains(place)).take(each).collect();
            chosen.extend(new);
        }
        if chosen.is_empty() {
            chosen.extend((0..tried.len()).filter(|&place| !tried[place].is_grown).take(8 * each));
        }
        chosen
    }

    /// Returns the builds that it has tried, and whether those are all that there are. None of those that `shown`
    /// picks has only a forecast.
    pub fn run(&self, shown: impl Fn(&[Tried]) -> Vec<usize>) -> Result<(Vec<Tried>, bool), Problem> {
        let mut effects = Effects::new();
        let (mut tried, is_complete) = self.grow(&mut effects)?;
        self.settle(&mut tried, &mut effects, shown);
        Ok((tried, is_complete))
    }

    fn grow(&self, effects: &mut Effects) -> Result<(Vec<Tried>, bool), Problem> {
        let build = self.shop.start()?;
        let score = self.field.score(&*self.shop.field(&build)?, Budget::ROUGH);
        let mut keys = HashSet::from([build.key.clone()]);
        let mut tried = vec![Tried::new(build, Some((score, false)), Taken::new(), None)];
        let mut seen = HashSet::<Taken>::new();
        let mut waiting: VecDeque<(usize, Offered, Taken)> = VecDeque::new();
        // So many are grown from each list, and so many had been tried when they were last chosen.
        let (mut each, mut before) = (1, 0);
        self.progress.expect(self.max_builds as u64);
        loop {
            if waiting.is_empty() {
                let new = tried.len() - std::mem::replace(&mut before, tried.len());
                each = if new < PASS / 3 && before > 1 {
                    (2 * each).min(PASS)
                } else if new > PASS {
                    each.div_ceil(2)
                } else {
                    each
                };
                let parents = self.settle(&mut tried, effects, |tried| self.promising(tried, each));
                if parents.is_empty() {
                    return Ok((tried, true));
                }
                let offers: Vec<_> =
                    parents.par_iter().map(|&parent| self.shop.offers(&tried[parent].build, self.points)).collect();
                for (parent, offers) in parents.into_iter().zip(offers) {
                    tried[parent].is_grown = true;
                    for offered in offers?
                        .into_iter()
                        .filter(|offered| self.only.is_empty() || self.only.iter().any(|words| offered.is_among(words)))
                    {
                        let mut taken = tried[parent].taken.clone();
                        taken.insert(offered.id.as_str().into());
                        if seen.insert(taken.clone()) {
                            waiting.push_back((parent, offered, taken));
                        }
                    }
                }
                continue;
            }
            if tried.len() >= self.max_builds || !self.progress.goes_on() {
                return Ok((tried, false));
            }
            let batch: Vec<_> = waiting.drain(..waiting.len().min(self.max_builds - tried.len())).collect();
            let buy = |(parent, offered, _): &(usize, Offered, Taken)| {
                self.shop.buy(&tried[*parent].build, offered, self.points)
            };
            let bought: Vec<Option<Build>> = batch.par_iter().map(buy).collect();
            let mut new = vec![];
            for ((parent, offered, taken), build) in batch.into_iter().zip(bought) {
                let origin = (parent, Arc::<str>::from(offered.id));
                new.extend(build.filter(|build| keys.insert(build.key.clone())).map(|build| (origin, taken, build)));
            }
            let judge = |(origin, taken, build): ((usize, Arc<str>), Taken, Build)| {
                let score = self.score(&build, effects.get(&origin.1).zip(tried[origin.0].score.as_ref()));
                self.progress.advance(1);
                Tried::new(build, score, taken, Some(origin))
            };
            let judged: Vec<Tried> = new.into_par_iter().with_max_len(4).map(judge).collect();
            let first = tried.len();
            tried.extend(judged);
            (first..tried.len()).for_each(|place| Self::learn(&mut tried, place, effects));
        }
    }
}
