//! `rankfile sweep`: one fight, with a unit's width, size or weapon varied.

use rankfile_armies::Reader;
use rankfile_kernel::{Problem, Side, Source, words::count};
use rankfile_odds::{Budget, Interval, Method, Question};
use rankfile_view::{Lines, percent};
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    Report,
    args::FightArgs,
    context::QueryContext,
    figures::Notes,
    matchup::{Answer, FightQuery, SmallPrint},
    odds::{chance_in_a_table, chance_of_a_fight, method_of_a_table},
    page::Page,
};

const MAX_BUILDS: usize = 400;
/// The chances of holding for which the fewest models are given.
const SURE_ENOUGH: [f64; 4] = [0.5, 0.75, 0.9, 0.95];
/// The characters in the terminal's bar for a certainty.
const BAR: f64 = 20.0;

#[derive(Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct SweepArgs {
    /// The unit that is varied. Without it: A
    pub of: Option<Side>,
    /// Its widths, such as "5-10" or "5,7,10"
    pub wide: Option<String>,
    /// Its numbers of models, such as "20-50:5", which goes in fives
    pub models: Option<String>,
    /// Each weapon to try, or any other clauses, such as "spear, shield"
    pub weapons: Vec<String>,
    /// The rounds that it is to hold for. Without it: 3
    pub hold: Option<u32>,
}

#[derive(Serialize, JsonSchema)]
pub struct Swept {
    /// Its line, which `odds` takes.
    pub unit: String,
    pub models: u16,
    pub wide: u16,
    pub weapon: Option<String>,
    /// Its cost, with its characters.
    pub points: f64,
    pub wins: f64,
    pub loses: f64,
    /// The chance that its side is not yet beaten after the rounds that were asked for.
    pub holds: f64,
    pub survivors: f64,
    pub points_won: f64,
    pub points_lost: f64,
    /// The 95% intervals of `wins` and `holds`, if it was too large to weigh exactly.
    pub intervals: Option<[Interval; 2]>,
}

/// The smallest of the builds that hold with some chance.
#[derive(Serialize, JsonSchema)]
pub struct Fewest {
    pub chance: f64,
    /// Its place in `builds`. Null if none does.
    pub build: Option<usize>,
}

#[derive(Serialize, JsonSchema)]
pub struct SweepFigures {
    pub of: Side,
    pub hold: u32,
    pub builds: Vec<Swept>,
    /// Empty unless the models are varied.
    pub fewest_to_hold: Vec<Fewest>,
    pub seed: u64,
    #[serde(flatten)]
    pub notes: Notes,
}

/// Numbers with commas between them. Each may be a range such as `20-50`, with a step after a colon.
fn read_a_range(flag: &str, text: &str) -> Result<Vec<u16>, Problem> {
    let read = |part: &str| {
        let part = part.replace("..", "-").replace(" to ", "-").replace('–', "-");
        let (range, step) = part.split_once(':').unwrap_or((&part, "1"));
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        let [first, last, step] =
            [first, last, step].map(|number| number.trim().parse::<u16>().ok().filter(|&number| number > 0));
        (first? <= last?).then_some((first?..=last?).step_by(step?.into()).take(MAX_BUILDS + 1))
    };
    let parts: Option<Vec<_>> = text.split(',').take(MAX_BUILDS + 1).map(read).collect();
    let mut numbers: Vec<u16> = parts.into_iter().flatten().flatten().collect();
    numbers.sort_unstable();
    numbers.dedup();
    let problem = Problem::new("this is no range of whole numbers")
        .with_help(format!("write it like {flag} 5-10, 5,7,10 or 20-50:5"));
    if numbers.is_empty() { Err(problem.at(&Source::new(flag, text), 0..text.len())) } else { Ok(numbers) }
}

/// One way to vary the unit: its weapon, its width and its models, where each is varied.
#[derive(Clone, Copy)]
struct Change<'a> {
    weapon: Option<&'a str>,
    wide: Option<u16>,
    models: Option<u16>,
}

impl Change<'_> {
    /// In the order that they are varied in, from the slowest.
    fn clauses(self) -> Vec<String> {
        let (wide, models) =
            (self.wide.map(|wide| format!("{wide} wide")), self.models.map(|models| count(models, "model")));
        [self.weapon.map(String::from), wide, models].into_iter().flatten().collect()
    }
}

fn changes(sweep: &SweepArgs) -> Result<Vec<Change<'_>>, Problem> {
    let range = |flag, text: &Option<String>| match text {
        Some(text) => read_a_range(flag, text).map(|numbers| numbers.into_iter().map(Some).collect()),
        None => Ok(vec![None]),
    };
    let (widths, sizes) = (range("--wide", &sweep.wide)?, range("--models", &sweep.models)?);
    let weapons = if sweep.weapons.is_empty() {
        vec![None]
    } else {
        sweep.weapons.iter().map(|weapon| Some(weapon.trim())).collect()
    };
    if weapons.len().saturating_mul(widths.len() * sizes.len()) > MAX_BUILDS {
        return Err(Problem::new(format!("a sweep has at most {MAX_BUILDS} builds"))
            .with_help("take larger steps, as in --models 20-100:10"));
    }
    let mut changes = vec![];
    for (&weapon, &wide) in weapons.iter().flat_map(|weapon| widths.iter().map(move |wide| (weapon, wide))) {
        changes.extend(
            sizes
                .iter()
                .map(|&models| Change { weapon, wide, models })
                .filter(|change| change.models.is_none() || wide <= change.models),
        );
    }
    match changes.first() {
        None => Err(Problem::new("every width is more than the models")),
        Some(first) if first.clauses().is_empty() => {
            Err(Problem::new("nothing is varied").with_help("give --wide, --models or --weapon"))
        }
        Some(_) => Ok(changes),
    }
}

fn swept(
    query: &FightQuery,
    Answer { odds, .. }: &Answer,
    line: String,
    change: Change,
    (side, hold): (Side, u32),
) -> Swept {
    let (unit, end) = (query.first_unit(side), &odds.end);
    let round = |listed: usize| (hold as usize).min(listed) - 1;
    let intervals = match &odds.method {
        Method::Exact { .. } => None,
        Method::Simulated { intervals, .. } => {
            let holds = [&intervals.end.a_holds, &intervals.end.b_holds][side];
            Some([[intervals.end.a_wins, intervals.end.b_wins][side], holds[round(holds.len())]])
        }
    };
    let (wins, points, holds) =
        ([end.a_wins, end.b_wins], [end.a_points_lost, end.b_points_lost], [&end.a_holds, &end.b_holds][side]);
    Swept {
        unit: line,
        models: unit.figures().models,
        wide: unit.figures().wide,
        weapon: change.weapon.map(String::from),
        points: unit.points(),
        wins: wins[side],
        loses: wins[side.other()],
        holds: holds[round(holds.len())],
        survivors: [end.a_survivors, end.b_survivors][side],
        points_won: points[side.other()],
        points_lost: points[side],
        intervals,
    }
}

/// What is varied fastest goes from left to right, and the rest make the lines.
fn lines(title: String, changes: &[Change], builds: &[Swept], chance: fn(&Swept) -> f64, name: &str) -> Lines {
    let first = changes[0];
    let what = if first.models.is_some() {
        "Models"
    } else if first.wide.is_some() {
        "Width"
    } else {
        "Weapon"
    };
    let value = |change: &Change| {
        change.models.or(change.wide).map_or(change.weapon.unwrap_or_default().into(), |number| number.to_string())
    };
    let mut values: Vec<String> = vec![];
    changes.iter().map(value).for_each(|value| values.extend((!values.contains(&value)).then_some(value)));
    values.sort_by_key(|value| value.parse::<u16>().ok());
    let mut lines: Vec<(String, Vec<Option<f64>>)> = vec![];
    for (change, build) in changes.iter().zip(builds) {
        let clauses = change.clauses();
        let label = if clauses.len() > 1 { clauses[..clauses.len() - 1].join(", ") } else { name.into() };
        if lines.last().is_none_or(|line| line.0 != label) {
            lines.push((label, vec![None; values.len()]));
        }
        let place = values.iter().position(|own| *own == value(change));
        lines.last_mut().zip(place).into_iter().for_each(|(line, place)| line.1[place] = Some(chance(build)));
    }
    Lines { title, across: (what.into(), values), lines }
}

pub fn run(args: &FightArgs, sweep: &SweepArgs, context: &QueryContext) -> Result<Report<SweepFigures>, Problem> {
    let (side, hold) =
        (sweep.of.unwrap_or(Side::A), sweep.hold.unwrap_or(args.rounds.map_or(3, |rounds| rounds.min(3))));
    let most = args.rounds.unwrap_or(u32::MAX).min(Question::WHOLE_GAME);
    if !(1..=most).contains(&hold) {
        return Err(Problem::new(format!("--hold is from 1 to {most} rounds here")));
    }
    let changes = changes(sweep)?;
    let read = |change: &Change, reader: &mut Reader| {
        let mut args = args.clone();
        let line = if side == Side::A { &mut args.a } else { &mut args.b };
        *line = reader.varied(["unit A", "unit B"][side], line, &change.clauses().join(", "))?;
        Ok((line.clone(), FightQuery::read_with(args, context, reader)?))
    };
    // The first build opens the files and reads the other units, and the rest share those.
    let mut reader = context.reader();
    let first: Result<_, Problem> = read(&changes[0], &mut reader);
    let rest: Vec<_> = changes[1..].par_iter().map_with(reader, |reader, change| read(change, reader)).collect();
    let queries: Vec<_> = [first].into_iter().chain(rest).collect::<Result<_, _>>()?;
    context.progress.expect(queries.len() as u64);
    let answer = |(_, query): &(String, FightQuery)| {
        let budget = if args.exact { Budget::THOROUGH } else { Budget::ONE_OF_MANY };
        query
            .answer(&Question { listed: [hold; 2], budget, ..query.question() }, &())
            .inspect(|_| context.progress.advance(1))
    };
    let answers: Vec<Answer> =
        queries.par_iter().with_max_len(1).map(answer).collect::<Vec<_>>().into_iter().collect::<Result<_, _>>()?;
    let least_fought = answers.iter().map(|answer| chance_of_a_fight(&answer.steps)).fold(1.0, f64::min);
    let (mut builds, mut small_print) = (vec![], SmallPrint::default());
    for (((line, query), answer), &change) in queries.iter().zip(answers).zip(&changes) {
        builds.push(swept(query, &answer, line.clone(), change, (side, hold)));
        small_print.add(answer.small_print);
    }

    let (name, rounds) = (queries[0].1.first_unit(side).name().to_owned(), count(hold, "round"));
    let label = |build: usize| changes[build].clauses().join(", ");
    let mut page = Page::default();
    let best =
        (0..builds.len()).rev().max_by(|&one, &other| builds[one].wins.total_cmp(&builds[other].wins)).unwrap_or(0);
    page.strong(format!("{name} win most often with {}: {}.", label(best), percent(builds[best].wins)));
    let method = method_of_a_table(builds.iter().all(|build| build.intervals.is_none()), context.seed);
    page.aside(format!("{}. {method}", queries[0].1.title()));
    let panels = [
        lines("Chance to win".into(), &changes, &builds, |build| build.wins, &name),
        lines(format!("Chance to hold for {rounds}"), &changes, &builds, |build| build.holds, &name),
    ];
    panels.iter().for_each(|panel| page.figure(panel.figure()));
    let row = |(place, build): (usize, &Swept)| {
        let chance = |chance| chance_in_a_table(chance, build.intervals.is_none());
        let [won, lost] = [build.points_won, build.points_lost].map(|points| format!("{points:.0}"));
        let bar = "█".repeat((BAR * build.wins).round() as usize);
        let [wins, loses, holds] = [build.wins, build.loses, build.holds].map(chance);
        vec![
            label(place),
            format!("{:.0}", build.points),
            wins,
            loses,
            holds,
            format!("{:.1}", build.survivors),
            won,
            lost,
            bar,
        ]
    };
    let header =
        [&name, "Cost", "Win", "Lose", &format!("Hold {hold}"), "Left", "Points won", "Lost", ""].map(String::from);
    page.gap();
    page.table([header.to_vec()].into_iter().chain(builds.iter().enumerate().map(row)));

    if least_fought < 1.0 {
        let chance = percent(least_fought);
        page.line(format!(
            "The chance that it comes to a fight is as low as {chance}. A unit that never fights has held."
        ));
    }
    if sweep.wide.is_some() && sweep.models.is_some() {
        page.aside("No unit is tried wider than its number of models.");
    }

    let fewest = |&chance: &f64| {
        let holding = (0..builds.len()).filter(|&build| builds[build].holds >= chance);
        let order = |&one: &usize, &other: &usize| {
            builds[one].models.cmp(&builds[other].models).then(builds[other].holds.total_cmp(&builds[one].holds))
        };
        Fewest { chance, build: holding.min_by(order) }
    };
    let fewest_to_hold: Vec<Fewest> = SURE_ENOUGH.iter().filter(|_| sweep.models.is_some()).map(fewest).collect();
    if !fewest_to_hold.is_empty() {
        page.heading(format!("The fewest of these that hold for {rounds}"));
    }
    for Fewest { chance, build } in &fewest_to_hold {
        page.line(format!("  {:.0}% of the time: {}", 100.0 * chance, build.map_or("none of them".into(), label)));
    }
    let svg = context.draws.then(|| rankfile_view::lines_chart(&panels, &queries[0].1.title(), &small_print.ignored));
    let notes = small_print.tell(&mut page, &context.rules);
    Ok(Report {
        svg,
        ..Report::new(page, SweepFigures { of: side, hold, builds, fewest_to_hold, seed: context.seed, notes })
    })
}
