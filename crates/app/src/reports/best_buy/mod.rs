//! `rankfile best-buy`: which of a catalogue's options do most for a unit, against a field of enemies.

mod forecast;
mod search;
mod trial;

use std::{collections::BTreeSet, sync::Arc};

use rankfile_armies::Shop;
use rankfile_kernel::{Problem, words::count};
use rankfile_odds::Budget;
use rankfile_rules::AnyUnit;
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::{
    search::{Search, Tried, best_at_each_price, ranked},
    trial::{Field, Figures},
};
use super::{
    Report,
    args::Charger,
    context::QueryContext,
    figures::Notes,
    matchup::SmallPrint,
    odds::{chance_in_a_table, method_of_a_table},
    page::Page,
};

const MAX_ENEMIES: usize = 50;
pub const USUAL_BUILDS: usize = 5000;
pub const MAX_BUILDS: usize = 100_000;
const MAX_TOP: usize = 100;
/// In a search of no more fights than this, each is weighed exactly before any build is ranked.
const FEW_FIGHTS: usize = 1000;
/// In one of no more than this, no build is left with only a forecast.
const SOME_FIGHTS: usize = 5000;
/// An error below this is only that of an exact answer.
const EXACT: f64 = 1e-12;

#[derive(Clone, Copy, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Ranking {
    #[default]
    Wins,
    Survival,
    /// The victory points won, less those lost.
    Points,
}

impl Ranking {
    const ALL: [Self; 3] = [Self::Wins, Self::Survival, Self::Points];

    fn name(self) -> &'static str {
        ["wins", "survival", "points traded"][self as usize]
    }
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct BestBuyArgs {
    /// A catalogue's unit or character, with whatever it must have, such as "FILE#Noble, heavy armour"
    pub unit: String,
    /// The most that it may cost in all
    pub points: f64,
    /// Each is a unit, or an army file whose every unit is an enemy
    pub against: Vec<String>,
    /// The unit that the character joins
    pub joins: Option<String>,
    /// Who charges. A is the build
    pub charger: Charger,
    /// It issues a challenge wherever it can
    pub challenge: bool,
    /// Try only the options that have one of these in their name, or in that of their list
    pub only: Vec<String>,
    /// What the search favours, and what the best at each price is best by
    pub by: Ranking,
    /// How many of the best to give. Without it: 5
    pub top: Option<usize>,
    /// The most builds to try. Without it: 5,000
    pub builds: Option<usize>,
}

#[derive(Clone, Serialize, JsonSchema)]
pub struct Buy {
    /// Its line, which `odds` takes.
    pub unit: String,
    pub options: Vec<String>,
    pub points: f64,
    /// The means over the enemies.
    #[serde(flatten)]
    pub figures: Figures,
    /// In the order of `enemies`.
    pub against: Vec<Figures>,
}

impl Buy {
    fn options_in_words(&self) -> String {
        if self.options.is_empty() { "nothing more".into() } else { self.options.join(", ") }
    }
}

#[derive(Serialize, JsonSchema)]
pub struct BestBuyFigures {
    pub enemies: Vec<String>,
    /// The legal builds that were tried, and whether those are all that there are.
    pub tried: usize,
    pub is_complete: bool,
    /// Those of them that were dropped after a fight with one enemy.
    pub dropped_early: usize,
    /// The most by which a chance was out, in the first look that chose these builds. 0 if that too was exact.
    pub screening_error: f64,
    pub as_given: Buy,
    pub by_wins: Vec<Buy>,
    pub by_survival: Vec<Buy>,
    pub by_points: Vec<Buy>,
    /// From the cheapest: each does better than any that costs as much or less.
    pub at_each_price: Vec<Buy>,
    pub seed: u64,
    #[serde(flatten)]
    pub notes: Notes,
}

fn check(args: &BestBuyArgs) -> Result<(usize, usize), Problem> {
    let (top, builds) = (args.top.unwrap_or(5), args.builds.unwrap_or(USUAL_BUILDS));
    let why = match () {
        () if !(args.points.is_finite() && args.points > 0.0) => "the budget is a number of points, above 0".into(),
        () if args.against.is_empty() => "name at least one enemy, with --against".into(),
        () if !(1..=MAX_TOP).contains(&top) => format!("--top is from 1 to {MAX_TOP}"),
        () if !(1..=MAX_BUILDS).contains(&builds) => format!("--builds is from 1 to {MAX_BUILDS}"),
        () => return Ok((top, builds)),
    };
    Err(Problem::new(why))
}

/// The best few by each measure, and the best at each price. Of builds that fight alike, only the cheapest is listed.
fn lists(tried: &[Tried], by: Ranking, top: usize) -> [Vec<usize>; 4] {
    let [wins, survival, points] = Ranking::ALL.map(|ranking| {
        let mut best: Vec<usize> = vec![];
        for place in ranked(tried, ranking) {
            let is_alike = |&other: &usize| {
                tried[place]
                    .score
                    .as_ref()
                    .zip(tried[other].score.as_ref())
                    .is_some_and(|(one, other)| one.fights_as(other))
            };
            if best.len() == top {
                break;
            }
            best.extend((!best.iter().any(is_alike)).then_some(place));
        }
        best
    });
    [wins, survival, points, best_at_each_price(tried, by)]
}

/// Weighs some builds again, exactly where that can be done. Only those are then left with a score.
fn look_closely(tried: &mut [Tried], places: &BTreeSet<usize>, shop: &Shop, field: &Field) {
    tried.par_iter_mut().enumerate().with_max_len(1).for_each(|(place, tried)| {
        let unit = (places.contains(&place) && tried.score.is_some()).then(|| shop.field(&tried.build).ok()).flatten();
        tried.score = unit.map(|unit| field.score(&unit, Budget::ONE_OF_MANY, None, None));
    });
}

fn table(page: &mut Page, heading: &str, buys: &[Buy]) {
    let row = |buy: &Buy| {
        let Figures { wins, survives, points_won, points_lost, error, .. } = buy.figures;
        let chance = |chance| chance_in_a_table(chance, error <= EXACT);
        vec![
            format!("{:.0}", buy.points),
            chance(wins),
            chance(survives),
            format!("{:+.0}", (points_won - points_lost).round() + 0.0),
            buy.options_in_words(),
        ]
    };
    page.heading(heading);
    page.table(
        [["Cost", "Wins", "Survives", "Points traded", "With"].map(String::from).to_vec()]
            .into_iter()
            .chain(buys.iter().map(row)),
    );
}

pub fn run(args: &BestBuyArgs, context: &QueryContext) -> Result<Report<BestBuyFigures>, Problem> {
    let (top, max_builds) = check(args)?;
    let mut reader = context.reader();
    let shop = reader.shop(&args.unit, args.joins.as_deref())?;
    let mut enemies = vec![];
    for given in args.against.iter().take(MAX_ENEMIES + 1) {
        enemies.extend(reader.army_or_unit(given.as_ref())?.units.iter().filter_map(AnyUnit::regiment).map(Arc::clone));
    }
    let rules = context.rules.warhammer().filter(|_| (1..=MAX_ENEMIES).contains(&enemies.len()));
    let rules = rules.ok_or_else(|| {
        Problem::new(format!("a field has from 1 to {MAX_ENEMIES} enemies, and this has {}", enemies.len()))
    })?;
    let (charger, is_a_guest) = (args.charger.side(), args.joins.is_some());
    let field = Field { rules, enemies, charger, is_a_guest, challenges: args.challenge, seed: context.seed };
    let start = shop.start()?;
    if start.points > args.points {
        return Err(Problem::new(format!(
            "it costs {} points already, and the budget is {}",
            start.points, args.points
        ))
        .with_help("the budget is for the whole unit, and not only for its options"));
    }
    let offers = shop.offers(&start, f64::MAX)?;
    if let Some(words) = args.only.iter().find(|words| !offers.iter().any(|offered| offered.is_among(words))) {
        return Err(Problem::new(format!("none of its options is among `{words}`"))
            .with_help("`rankfile units` lists a unit's options"));
    }
    let (points, only, progress) = (args.points, &args.only, &*context.progress);
    let shortlist = |tried: &[Tried]| lists(tried, args.by, top + 3).concat();
    let shown = |tried: &[Tried]| match tried.len() * field.enemies.len() <= SOME_FIGHTS {
        true => (0..tried.len()).collect(),
        false => shortlist(tried),
    };
    let (mut tried, is_complete) =
        Search { shop: &shop, field: &field, ranking: args.by, points, max_builds, only, progress }.run(shown)?;
    let dropped_early = tried.iter().filter(|tried| tried.is_forecast()).count();

    let legal = tried.iter().filter(|tried| tried.score.is_some()).count();
    let is_small = legal * field.enemies.len() <= FEW_FIGHTS;
    let errors = tried.iter().filter(|_| !is_small).filter_map(|tried| Some(tried.score.as_ref()?.mean.error));
    let screening_error = errors.fold(0.0, f64::max);
    let finalists =
        if is_small { (0..tried.len()).collect() } else { shortlist(&tried).into_iter().chain([0]).collect() };
    look_closely(&mut tried, &finalists, &shop, &field);
    let lists = lists(&tried, args.by, top);
    let buy = |&place: &usize| {
        let (build, options) = (&tried[place].build, tried[place].build.clauses());
        let (figures, against) = tried[place].score.clone().map(|score| (score.mean, score.each)).unwrap_or_default();
        Buy {
            unit: [args.unit.clone()].into_iter().chain(options.clone()).collect::<Vec<_>>().join(", "),
            options,
            points: build.points,
            figures,
            against,
        }
    };
    let buys = lists.each_ref().map(|list| list.iter().map(buy).collect::<Vec<Buy>>());

    let mut small_print = SmallPrint::default();
    let mut told = BTreeSet::new();
    for &place in lists.iter().flatten().chain(&[0]).filter(|&&place| told.insert(place)) {
        let unit = shop.field(&tried[place].build)?;
        for matchup in field.enemies.iter().map(|enemy| field.matchup(&unit, enemy)) {
            let assumed = if place == 0 { matchup.assumed() } else { vec![] };
            small_print.add(SmallPrint { assumed, ignored: matchup.ignored(), used: matchup.rules_used() });
        }
    }
    let who = match charger {
        None => "Nobody charges".into(),
        Some(side) => format!("{} charges, if it can", ["The build", "The enemy"][side]),
    };
    small_print.assumed.insert(
        0,
        format!("{who}. Each fight is front to front, and to the end. Shooting and magic count for nothing."),
    );
    small_print.assumed.insert(
        1,
        "An item that is used by choice is used at the first chance. The rest of the army takes none of them.".into(),
    );

    let mut page = Page::default();
    let best = &buys[args.by as usize][0];
    let with = best.options_in_words();
    page.strong(format!("The best by {}, at {:.0} points: {with}.", args.by.name(), best.points));
    let search = match is_complete {
        true => format!("Every legal build was tried: {legal}"),
        false => format!(
            "{} were tried, the most promising first, so a better one may exist. --builds tries more",
            count(legal as u32, "legal build")
        ),
    };
    page.paragraph(
        "",
        &format!(
            "{search}. The figures are means against {}, under {} rules.",
            field.enemies.iter().map(|enemy| enemy.name()).collect::<Vec<_>>().join(", "),
            rules.name()
        ),
    );
    if dropped_early > 0 {
        page.aside(format!("{dropped_early} of them were dropped after one fight, as unlikely to be among the best."));
    }
    let screening = (!is_small).then(|| {
        format!(
            " The builds were chosen by a first look, whose chances are within {:.2} points.",
            100.0 * screening_error + 0.005
        )
    });
    let is_exact = buys.iter().flatten().all(|buy| buy.figures.error <= EXACT);
    page.aside(method_of_a_table(is_exact, context.seed) + &screening.unwrap_or_default());
    for (ranking, buys) in Ranking::ALL.into_iter().zip(&buys) {
        table(&mut page, &format!("By {}", ranking.name()), buys);
    }
    table(&mut page, &format!("The best by {} at each price", args.by.name()), &buys[3]);
    let notes = small_print.tell(&mut page, &context.rules);
    let [by_wins, by_survival, by_points, at_each_price] = buys;
    let enemies = field.enemies.iter().map(|enemy| enemy.name().into()).collect();
    let (as_given, seed) = (buy(&0), context.seed);
    let figures = BestBuyFigures {
        enemies,
        tried: legal,
        is_complete,
        dropped_early,
        screening_error,
        as_given,
        by_wins,
        by_survival,
        by_points,
        at_each_price,
        seed,
        notes,
    };
    Ok(Report::new(page, figures))
}
