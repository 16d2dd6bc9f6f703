//! The search among a unit's builds. It grows each by one option at a time, the most promising first, so it has tried
//! every legal build unless it stops at its limit.
//!
//! Once an option's effect is known, a build that adds it gets one fight and a forecast. It gets the rest of its fights
//! only if it is about to be grown or shown.

use std::{
    collections::{BTreeSet, HashMap, HashSet},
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

pub struct Tried {
    pub build: Build,
    /// `None` if it is not legal as it stands.
    pub score: Option<Score>,
    /// The ids of its options, in the order that they were bought.
    options: Vec<Arc<str>>,
    /// The build that it was grown from, by its last option.
    parent: Option<usize>,
    /// Its last option changed nothing in any fight.
    is_idle: bool,
    is_grown: bool,
}

impl Tried {
    fn new(build: Build, score: Option<Score>, options: Vec<Arc<str>>, parent: Option<usize>) -> Self {
        Self { build, score, options, parent, is_idle: false, is_grown: false }
    }

    pub fn is_forecast(&self) -> bool {
        self.score.as_ref().is_some_and(|score| score.only_fought.is_some())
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
        Some((-tried.score.as_ref()?.merit(ranking), (100.0 * tried.build.points) as i64, tried.options.len(), place))
    };
    let mut keys: Vec<_> = tried.iter().enumerate().filter_map(key).collect();
    keys.sort_unstable();
    keys.into_iter().map(|key| key.3).collect()
}

impl Search<'_> {
    /// It is only a forecast if the `effect` of the build's last option is known.
    fn score(&self, build: &Build, parent: Option<&Score>, effect: Option<&Effect>) -> Option<Score> {
        let unit = self.shop.field(build).ok().filter(|_| !build.is_unfinished)?;
        let Some((effect, parent)) = effect.zip(parent).filter(|_| self.field.enemies.len() > 1) else {
            return Some(self.field.score(&unit, Budget::ROUGH, parent, None));
        };
        let enemy = effect.telling_enemy(parent);
        let found = self.field.fight(&unit, &self.field.enemies[enemy], Budget::ROUGH, None);
        Some(effect.forecast(parent, enemy, found))
    }

    /// Fights the enemies that were only forecast.
    fn complete(&self, tried: &Tried) -> Option<Score> {
        let (unit, forecast) = (self.shop.field(&tried.build).ok()?, tried.score.as_ref()?);
        let fought = forecast.only_fought.map(|enemy| (enemy, forecast.each[enemy]));
        Some(self.field.score(&unit, Budget::ROUGH, Some(forecast), fought))
    }

    /// Notes what a build's score says of the option that it added.
    fn learn(tried: &mut [Tried], place: usize, effects: &mut Effects) {
        let Some((parent, option)) = tried[place].parent.zip(tried[place].options.last().cloned()) else { return };
        let Some((with, without)) = tried[place].score.as_ref().zip(tried[parent].score.as_ref()) else { return };
        if !tried[place].is_forecast() {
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
            let due: BTreeSet<usize> = chosen.iter().copied().filter(|&place| tried[place].is_forecast()).collect();
            if due.is_empty() || !self.progress.goes_on() {
                return chosen;
            }
            let due: Vec<usize> = due.into_iter().collect();
            let scores: Vec<_> = due.par_iter().with_max_len(1).map(|&place| self.complete(&tried[place])).collect();
            for (place, score) in due.into_iter().zip(scores) {
                tried[place].score = score;
                Self::learn(tried, place, effects);
            }
        }
    }

    /// The `best` builds in a new order, in which each point that is spent counts against one. It counts for a `share` of
    /// what the best build gets for a point. This finds the cheap builds that have room to grow.
    fn by_value(&self, tried: &[Tried], best: &[usize], share: f64) -> Vec<usize> {
        let merit = |place: usize| tried[place].score.as_ref().map_or(0, |score| score.merit(self.ranking)) as f64;
        let mut order = best.to_vec();
        let rate = (merit(order[0]) - merit(0)) / (self.points - tried[0].build.points).max(1.0);
        order.sort_by_cached_key(|&place| (share * rate * tried[place].build.points - merit(place)) as i64);
        order
    }

    /// Those to grow in one pass: so many `each` from a few lists. Few lists make a deeper search, so most take turns.
    fn promising(&self, tried: &[Tried], each: usize, pass: usize) -> Vec<usize> {
        let is_open = |&place: &usize| !tried[place].is_grown && !tried[place].is_idle;
        let best = ranked(tried, self.ranking);
        let in_turn = match pass % 6 {
            0 | 3 => self.by_value(tried, &best, 1.2),
            1 => (0..tried.len()).filter(|&place| tried[place].build.is_unfinished).collect(),
            2 => best_at_each_price(tried, self.ranking),
            4 => ranked(tried, Ranking::Survival),
            _ => ranked(tried, Ranking::Points),
        };
        let by_value = self.by_value(tried, &best, 0.6);
        let lists = [best, by_value, in_turn];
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

    /// The build that has some options, bought in their order. `None` if one needs another that is not among them.
    fn rebuild(&self, options: &[Arc<str>]) -> Option<Build> {
        options.iter().try_fold(self.shop.start().ok()?, |build, option| {
            let offers = self.shop.offers(&build, self.points).ok()?;
            self.shop.buy(&build, offers.iter().find(|offered| *offered.id == **option)?, self.points)
        })
    }

    /// Takes options out of a build, so that another can be tried in their place: each by itself, and then the two and
    /// the three that are missed least. Returns the places of the builds that are left, which are added if they are new.
    fn trim(&self, tried: &mut Vec<Tried>, place: usize, keys: &mut HashMap<Vec<String>, usize>) -> Vec<usize> {
        let options = tried[place].options.clone();
        let mut without = |tried: &mut Vec<Tried>, sets: Vec<&[Arc<str>]>| -> Vec<Option<usize>> {
            let trim = |left_out: &[Arc<str>]| {
                let rest: Vec<_> = options.iter().filter(|option| !left_out.contains(option)).cloned().collect();
                let build = self.rebuild(&rest)?;
                let is_new = !keys.contains_key(&build.key);
                let score = is_new.then(|| self.score(&build, tried[place].score.as_ref(), None));
                Some(Tried::new(build, score.flatten(), rest, None))
            };
            let trimmed: Vec<Option<Tried>> = sets.into_par_iter().with_max_len(1).map(trim).collect();
            let mut add = |trimmed: Tried| {
                *keys.entry(trimmed.build.key.clone()).or_insert_with(|| {
                    tried.push(trimmed);
                    tried.len() - 1
                })
            };
            trimmed.into_iter().map(|trimmed| trimmed.map(&mut add)).collect()
        };
        let singles = without(tried, options.chunks(1).collect());
        let merit = |place: Option<usize>| Some(tried[place?].score.as_ref()?.merit(self.ranking));
        let mut least_missed: Vec<_> = singles.iter().map(|&single| merit(single)).zip(options.clone()).collect();
        least_missed.sort_by(|one, other| other.cmp(one));
        let least_missed: Vec<Arc<str>> = least_missed.into_iter().map(|(_, option)| option).collect();
        let several = without(tried, [2, 3].into_iter().filter_map(|count| least_missed.get(..count)).collect());
        singles.into_iter().chain(several).flatten().collect()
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
        let score = self.field.score(&*self.shop.field(&build)?, Budget::ROUGH, None, None);
        let mut keys = HashMap::from([(build.key.clone(), 0)]);
        let mut tried = vec![Tried::new(build, Some(score), vec![], None)];
        let (mut seen, mut trimmed) = (HashSet::<BTreeSet<Arc<str>>>::new(), HashSet::new());
        // So many are grown from each list, and so many had been tried when they were last chosen.
        let (mut each, mut before) = (1, 0);
        self.progress.expect(self.max_builds as u64);
        for pass in 0.. {
            let new = tried.len() - std::mem::replace(&mut before, tried.len());
            if new < PASS / 3 && before > 1 {
                each = (2 * each).min(PASS);
            } else if new > PASS {
                each = each.div_ceil(2);
            }
            let mut parents = self.settle(&mut tried, effects, |tried| self.promising(tried, each, pass));
            if parents.is_empty() {
                break;
            }
            let grown = parents.len();
            // The best build that has been grown may still gain by a swap.
            let best = ranked(&tried, self.ranking).into_iter().take(5);
            let best = best.filter(|&place| tried[place].is_grown).find(|&place| trimmed.insert(place));
            if let Some(best) = best.filter(|&best| tried.len() + tried[best].options.len() + 2 <= self.max_builds) {
                let left = self.trim(&mut tried, best, &mut keys);
                parents.extend(self.settle(&mut tried, effects, |_| left.clone()));
            }
            let offers: Vec<_> =
                parents.par_iter().map(|&parent| self.shop.offers(&tried[parent].build, self.points)).collect();
            let mut waiting = vec![];
            for (number, (parent, offers)) in parents.into_iter().zip(offers).enumerate() {
                let is_a_swap = number >= grown;
                tried[parent].is_grown |= !is_a_swap;
                for offered in offers? {
                    let is_wanted = self.only.is_empty() || self.only.iter().any(|words| offered.is_among(words));
                    let is_useless = is_a_swap && effects.get(&*offered.id).is_some_and(Effect::is_none);
                    let options = tried[parent].options.iter().cloned().chain([offered.id.as_str().into()]);
                    if is_wanted && !is_useless && seen.insert(options.collect()) {
                        waiting.push((parent, offered));
                    }
                }
            }
            while !waiting.is_empty() {
                if tried.len() >= self.max_builds || !self.progress.goes_on() {
                    return Ok((tried, false));
                }
                let batch: Vec<_> = waiting.drain(..waiting.len().min(self.max_builds - tried.len())).collect();
                self.try_all(batch, &mut tried, &mut keys, effects);
            }
        }
        Ok((tried, true))
    }

    /// Adds one option to each of some builds, and scores those that are new.
    fn try_all(
        &self,
        batch: Vec<(usize, Offered)>,
        tried: &mut Vec<Tried>,
        keys: &mut HashMap<Vec<String>, usize>,
        effects: &mut Effects,
    ) {
        let buy = |(parent, offered): (usize, Offered)| {
            Some((parent, self.shop.buy(&tried[parent].build, &offered, self.points)?, Arc::<str>::from(offered.id)))
        };
        let mut new: Vec<_> = batch.into_par_iter().filter_map(buy).collect();
        new.retain(|(_, build, _)| {
            let place = keys.len();
            *keys.entry(build.key.clone()).or_insert(place) == place
        });
        let judge = |(parent, build, option): (usize, Build, Arc<str>)| {
            let score = self.score(&build, tried[parent].score.as_ref(), effects.get(&option));
            self.progress.advance(1);
            Tried::new(build, score, [&tried[parent].options[..], &[option]].concat(), Some(parent))
        };
        let judged: Vec<Tried> = new.into_par_iter().with_max_len(4).map(judge).collect();
        let first = tried.len();
        tried.extend(judged);
        (first..tried.len()).for_each(|place| Self::learn(tried, place, effects));
    }
}
