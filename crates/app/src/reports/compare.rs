//! `rankfile compare` and `rankfile matrix`.

use std::{path::Path, sync::Arc};

use rankfile_armies::{Files, Reader};
use rankfile_kernel::{Problem, Side, board::Scenario};
use rankfile_odds::wilson;
use rankfile_players::{Comparison, Match, Matrix, PlayerKind, Tally};
use rankfile_rules::{Army, Ruleset, Setup};
use rankfile_view::report::Section;
use serde_json::{Value, json};

use super::{
    Report,
    context::QueryContext,
    page::Page,
    sections::{self, Roll},
};

/// A report, and the longer one that a page of its own has room for.
pub struct Study {
    pub report: Report,
    pub title: String,
    pub sections: Vec<Section>,
    pub matrices: Vec<Matrix>,
    pub ignored: Vec<String>,
}

/// The most shifts that the terminal lists.
const MAX_SHOWN: usize = 25;

fn fights_json(matrix: &Matrix) -> Value {
    let fight = |([a, b], charger, cell): ([usize; 2], _, rankfile_players::Cell)| json!({ "a": matrix.units[0][a], "b": matrix.units[1][b], "charger": charger, "a_wins": cell.a_wins, "b_wins": cell.b_wins, "a_points_lost": cell.points_lost[0], "b_points_lost": cell.points_lost[1], "exact": cell.exact });
    matrix.fights().map(fight).collect()
}

/// The figures of a match, for programs.
pub fn results_json(roll: &Roll, tally: &Tally) -> Value {
    let share = |games| wilson(games, tally.games.max(1));
    let [a, b] = Side::BOTH.map(|army| tally.victory_points(army));
    let units = Side::BOTH.into_iter().flat_map(|army| {
        roll.units[army].iter().zip(&tally.units[army]).map(move |((name, points), deeds)| {
            let destroyed = deeds.destroyed as f64 / tally.games.max(1) as f64;
            json!({ "name": name, "side": army, "points": points, "killed": tally.mean(deeds.killed), "lost": tally.mean(deeds.lost), "destroyed": destroyed })
        })
    });
    json!({
        "games": tally.games, "a_wins": tally.wins[0], "draws": tally.draws(), "b_wins": tally.wins[1],
        "intervals": { "a_wins": share(tally.wins[0]), "draws": share(tally.draws()), "b_wins": share(tally.wins[1]), "a_points": a.1, "b_points": b.1 },
        "mean_victory_points": { "a": a.0, "b": b.0 },
        "unit_results": units.collect::<Value>(),
    })
}

fn step(context: &QueryContext) -> bool {
    context.progress.advance(1);
    context.progress.goes_on()
}

pub fn matrix([a, b]: [&Path; 2], context: &QueryContext) -> Result<Study, Problem> {
    let mut reader = context.reader();
    let armies = [reader.army(a)?, reader.army(b)?];
    context.progress.expect((armies[0].units.len() * armies[1].units.len()) as u64);
    let matrix = Matrix::of(&context.rules, &armies, &|| step(context));
    let mut page = Page::default();
    let title = format!("{} against {}", matrix.armies[0], matrix.armies[1]);
    let sections = sections::of_matrix(&matrix);
    page.strong(&title);
    sections.iter().for_each(|section| page.section(section));
    page.list("Ignored", &matrix.ignored);
    let recalled = page.recalled(&Matrix::recalled(&context.rules, &armies));
    let unit = |(army, unit): (Side, usize)| {
        let [won, lost] = sections::points_traded(&matrix, army, unit);
        let (name, points, wins) = (&matrix.units[army][unit], matrix.points[army][unit], matrix.strength(army, unit));
        json!({ "name": name, "side": army, "points": points, "mean_wins": wins, "mean_points_won": won, "mean_points_lost": lost })
    };
    let units: Value = Side::BOTH
        .into_iter()
        .flat_map(|army| (0..matrix.units[army].len()).map(move |unit| (army, unit)))
        .map(unit)
        .collect();
    let json = json!({ "rules": matrix.rules, "armies": matrix.armies, "units": units, "fights": fights_json(&matrix), "ignored": matrix.ignored, "recalled": recalled });
    Ok(Study {
        report: Report::new(page, json),
        title,
        sections,
        ignored: matrix.ignored.clone(),
        matrices: vec![matrix],
    })
}

/// Units on lines make one army, which fights itself.
fn resolve(given: &[String], rules: &Arc<Ruleset>, files: &Files) -> Result<[Army; 2], Problem> {
    let mut reader = Reader::among(rules.clone(), files.clone());
    match given {
        [a, ..] if (!a.contains([',', '#']) || files.has(a.as_ref())) && given.len() <= 2 => {
            Ok([reader.army(a.as_ref())?, reader.army(given[given.len() - 1].as_ref())?])
        }
        lines => {
            let unit = |(line, number): (&String, u32)| reader.any_unit(&format!("unit {number}"), line, "");
            let units = lines.iter().zip(1..).map(unit).collect::<Result<Vec<_>, _>>()?;
            Ok(["the rows", "the columns"].map(|name| Army::new(name, units.clone())))
        }
    }
}

/// The example armies that both rulesets can read.
fn examples(rules: &[Arc<Ruleset>; 2]) -> Vec<String> {
    let lines = |file: &str, names: &str| names.split(',').map(|name| format!("{file}#{name}")).collect::<Vec<_>>();
    match rules.each_ref().map(|rules| (rules.is_battlesystem(), rules.mechanics().combat.lapping)) {
        [(true, _), _] => vec!["free-companies".into(), "goblin-host".into()],
        [(_, true), (_, true)] => vec!["river-league".into(), "fen-tribes".into()],
        [(_, false), (_, false)] => vec!["border-guard".into(), "ash-horde".into()],
        _ => [
            lines("border-guard", "Halberdiers,Spearmen,Crossbowmen,Lancers"),
            lines("ash-horde", "Raiders,Ironhides,Bog Trolls,Tuskers"),
        ]
        .concat(),
    }
}

/// From the ruleset in use to another. `units` are two armies, or one, or some units' lines, or none for the examples.
pub fn run(
    to: Arc<Ruleset>,
    units: &[String],
    (player, games): (PlayerKind, u64),
    context: &QueryContext,
) -> Result<Study, Problem> {
    let rules = [context.rules.clone(), to];
    let QueryContext { files, progress, .. } = context;
    let names = rules.each_ref().map(|rules| rules.name());
    let seed = context.seed;
    if rules[0].game() != rules[1].game() {
        return Err(Problem::new(format!(
            "{} and {} are different games, and no unit fights in both",
            names[0], names[1]
        ))
        .with_help("compare two rulesets of Warhammer, or two of Battlesystem"));
    }
    let given = if units.is_empty() { examples(&rules) } else { units.to_vec() };
    let armies = resolve(&given, &rules[0], files)?;
    progress.expect(2 * (armies[0].units.len() * armies[1].units.len()) as u64 + 2 * games);
    let comparison =
        Comparison::of(&rules, &|rules| resolve(&given, rules, files), &|| step(context), &|| progress.goes_on())?;
    let mut sections = sections::of_comparison(&comparison);
    let mut battles = vec![];
    for rules in rules.iter().filter(|_| games > 0) {
        let setup = Setup::battle(rules.clone(), resolve(&given, rules, files)?, Scenario::default())?;
        let roll = Roll::of(&setup);
        let tally =
            Match::new(setup, [player; 2], seed, games).play(&progress.stop, || progress.advance(1), |_| Ok(()))?;
        sections.push(sections::of_results(
            &format!("{} battles under {} rules, by the {player} player with seed {seed}", games, rules.name()),
            &roll,
            &tally,
        ));
        battles.push((roll, tally));
    }

    let title = format!("From {} to {}", names[0], names[1]);
    let mut page = Page::default();
    page.strong(&title);
    page.heading(format!("The rules that differ: {}", comparison.differences.len()));
    for own in &comparison.differences {
        match [&own.from, &own.to].map(|text| text.as_deref().unwrap_or("none")) {
            [from, to] if own.key.starts_with("option.") => page.line(format!("  {}: {from} to {to}", own.key)),
            [from, to] => page.line(format!(
                "  {}: {}",
                own.key,
                match (&own.from, &own.to) {
                    (None, _) => "new",
                    (_, None) => "gone",
                    _ if from == to => "stated again",
                    _ => "changed",
                }
            )),
        }
    }
    for section in &sections {
        let is_long = section.title == "The large shifts" && section.rows.len() > MAX_SHOWN + 1;
        page.section(&Section {
            rows: section.rows[..if is_long { MAX_SHOWN + 1 } else { section.rows.len() }].to_vec(),
            ..section.clone()
        });
        if is_long {
            page.aside(format!("  And {} more, which --html and --json list.", section.rows.len() - MAX_SHOWN - 1));
        }
    }
    let mut ignored: Vec<String> = comparison
        .matrices
        .iter()
        .flat_map(|matrix| matrix.ignored.iter().map(|note| format!("{note} ({})", matrix.rules)))
        .collect();
    ignored.dedup();
    page.list("Ignored", &ignored);
    let mut recalled = Matrix::recalled(&rules[0], &armies);
    let more = Matrix::recalled(&rules[1], &resolve(&given, &rules[1], files)?);
    recalled.extend(more.into_iter().filter(|rule| !recalled.contains(rule)).collect::<Vec<_>>());
    let recalled = page.recalled(&recalled);
    sections.extend(battles.iter().zip(names).map(|((roll, tally), name)| {
        sections::of_deeds(&format!("What each unit did under {name} rules"), roll, tally)
    }));
    sections.extend(
        comparison
            .matrices
            .iter()
            .flat_map(sections::of_matrix)
            .chain([sections::of_differences(names, &comparison.differences)]),
    );

    let [from, to] = &comparison.matrices;
    let units = Side::BOTH.into_iter().flat_map(|army| {
        from.units[army].iter().enumerate().map(move |(unit, name)| json!({ "name": name, "side": army, "from": from.strength(army, unit), "to": to.strength(army, unit) }))
    });
    let json = json!({
        "rules": names, "differences": comparison.differences, "units": units.collect::<Value>(), "shifts": comparison.shifts,
        "fights": comparison.matrices.each_ref().map(fights_json),
        "battles": battles.iter().map(|(roll, tally)| results_json(roll, tally)).collect::<Value>(), "seed": seed, "ignored": ignored,
        "recalled": recalled,
    });
    Ok(Study { report: Report::new(page, json), title, sections, matrices: comparison.matrices.into(), ignored })
}
