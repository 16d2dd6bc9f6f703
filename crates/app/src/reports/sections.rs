//! The tables of a matrix, a comparison and a match.

use rankfile_kernel::{Side, ruleset::Difference};
use rankfile_odds::wilson;
use rankfile_players::{Comparison, Matrix, Tally};
use rankfile_rules::Setup;
use rankfile_view::{
    percent,
    report::{Entry, Section, plain, section},
};

/// Army a's units down the side, and army b's along the top.
fn grid(matrix: &Matrix, title: String, note: &str, entry: impl Fn(usize, usize) -> Entry) -> Section {
    let header = [plain("")].into_iter().chain(matrix.units[1].iter().map(plain)).collect();
    let row = |(a, name): (usize, &String)| {
        [plain(name)].into_iter().chain((0..matrix.units[1].len()).map(|b| entry(a, b))).collect()
    };
    Section {
        title,
        note: note.into(),
        rows: [header].into_iter().chain(matrix.units[0].iter().enumerate().map(row)).collect(),
    }
}

pub fn of_matrix(matrix: &Matrix) -> Vec<Section> {
    let guessed = if matrix.fights().all(|fight| fight.2.exact) {
        "All are exact."
    } else {
        "Those with ~ are estimates, within 1 point, and the rest exact."
    };
    let note = format!(
        "The percentage of fights that the unit of {} wins, front to front and to the end. {guessed} A dash is a unit that cannot charge.",
        matrix.armies[0]
    );
    let of = |charger: Side| {
        let mut section = grid(
            matrix,
            format!("When {} charge, under {} rules", matrix.armies[charger], matrix.rules),
            &note,
            |a, b| {
                let Some(cell) = matrix.cells[a][b][charger] else { return plain("-") };
                Entry {
                    text: format!("{}{:.0}", if cell.exact { "" } else { "~" }, 100.0 * cell.a_wins),
                    heat: Some(cell.a_wins - cell.b_wins),
                }
            },
        );
        let mean = |army, unit| {
            let wins = matrix.mean(army, unit, Some(charger), |cell| cell.a_wins);
            plain(wins.map_or("-".into(), |wins| format!("{:.0}", 100.0 * wins)))
        };
        section.rows[0].push(plain("Mean"));
        section.rows[1..].iter_mut().enumerate().for_each(|(a, row)| row.push(mean(Side::A, a)));
        let means = (0..matrix.units[1].len()).map(|b| mean(Side::B, b));
        section.rows.push([plain("Mean")].into_iter().chain(means).chain([plain("")]).collect());
        section
    };
    let units = Side::BOTH.into_iter().flat_map(|army| (0..matrix.units[army].len()).map(move |unit| (army, unit)));
    let rows = units.map(|(army, unit)| {
        let [won, lost] = points_traded(matrix, army, unit).map(|points| format!("{points:.0}"));
        let cost = format!("{:.0}", matrix.points[army][unit]);
        [
            matrix.units[army][unit].clone(),
            matrix.armies[army].clone(),
            cost,
            percent(matrix.strength(army, unit)),
            won,
            lost,
        ]
    });
    let note = "Means over its fights, charging and charged. The points are victory points, with pursuit.";
    let means = section("Each unit", note, ["Unit", "Army", "Cost", "Wins", "Points won", "Lost"], rows);
    Side::BOTH.map(of).into_iter().chain([means]).collect()
}

/// The victory points that a unit wins in its mean fight, and those that it gives up.
pub fn points_traded(matrix: &Matrix, army: Side, unit: usize) -> [f64; 2] {
    [army.other(), army].map(|side| matrix.mean(army, unit, None, |cell| cell.points_lost[side]).unwrap_or(0.0))
}

pub fn of_differences(names: [&str; 2], differences: &[Difference]) -> Section {
    let rows = differences.iter().map(|difference| {
        [Some(difference.key.clone()), difference.from.clone(), difference.to.clone()]
            .map(|text| text.unwrap_or("-".into()))
    });
    section("The rules that differ", "", ["Rule", names[0], names[1]], rows)
}

pub fn of_comparison(Comparison { matrices: [from, to], shifts, .. }: &Comparison) -> Vec<Section> {
    let names = [from.rules.as_str(), &to.rules];
    let units = Side::BOTH.into_iter().flat_map(|army| (0..from.units[army].len()).map(move |unit| (army, unit)));
    let mut units: Vec<_> =
        units.map(|(army, unit)| (army, unit, [from, to].map(|matrix| matrix.strength(army, unit)))).collect();
    units.sort_by(|a, b| (b.2[1] - b.2[0]).total_cmp(&(a.2[1] - a.2[0])));
    let rows = units.into_iter().map(|(army, unit, [was, is])| {
        [from.units[army][unit].clone(), from.armies[army].clone(), percent(was), percent(is), change(was, is)]
    });
    let gains = section(
        "Who gains and who loses",
        "Each unit's mean chance to win, charging and charged by each unit of the other army.",
        ["Unit", "Army", names[0], names[1], "Change"],
        rows,
    );
    let rows = shifts.iter().map(|shift| {
        let fight = format!("{} {} {}", shift.a, ["charge", "are charged by"][shift.charger], shift.b);
        [
            fight,
            percent(shift.from),
            percent(shift.to),
            shift.rule.clone().unwrap_or("no one rule".into()),
            shift.alone.map_or("-".into(), percent),
        ]
    });
    let note = "Each fight that moves by 10 points or more: the first unit's chance to win, and the rule that moves it most when changed alone.";
    let changes = Side::BOTH.map(|charger| {
        grid(
            from,
            format!("The change when {} charge", from.armies[charger]),
            &format!("In points, to the chance that the unit of {} wins.", from.armies[0]),
            |a, b| {
                let [Some(was), Some(is)] =
                    [from, to].map(|matrix| matrix.cells[a][b][charger].map(|cell| cell.a_wins))
                else {
                    return plain("-");
                };
                Entry { text: change(was, is), heat: Some((2.0 * (is - was)).clamp(-1.0, 1.0)) }
            },
        )
    });
    [gains, section("The large shifts", note, ["Fight", names[0], names[1], "Rule", "Alone"], rows)]
        .into_iter()
        .chain(changes)
        .collect()
}

/// The names and points of a match's armies and units.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
pub struct Roll {
    pub armies: [String; 2],
    pub units: [Vec<(String, f64)>; 2],
}

impl Roll {
    pub fn of(setup: &Setup) -> Self {
        let unit = |unit| (setup.name(unit).into(), setup.figures(unit).points.unwrap_or(0.0));
        Self {
            armies: Side::BOTH.map(|side| setup.army(side).name.clone()),
            units: Side::BOTH.map(|side| setup.ids_of(side).map(unit).collect()),
        }
    }
}

pub fn of_results(title: &str, roll: &Roll, tally: &Tally) -> Section {
    let row = |name: &str, games: u64, army: Option<Side>| {
        let [low, high] = wilson(games, tally.games.max(1)).map(percent);
        let points = army
            .map(|army| tally.victory_points(army))
            .map_or(String::new(), |(mean, [low, high])| format!("{mean:.1} ({low:.1} to {high:.1})"));
        [
            name.into(),
            games.to_string(),
            percent(games as f64 / tally.games.max(1) as f64),
            format!("{low} to {high}"),
            points,
        ]
    };
    let rows = [
        row(&roll.armies[0], tally.wins[0], Some(Side::A)),
        row("Draw", tally.draws(), None),
        row(&roll.armies[1], tally.wins[1], Some(Side::B)),
    ];
    let decided = tally.wins[0].saturating_add(tally.wins[1]);
    let [low, high] = wilson(tally.wins[0], decided.max(1)).map(percent);
    let note = (decided > 0).then(|| {
        format!(
            "{} won {} of the games that were decided ({low} to {high}).",
            roll.armies[0],
            percent(tally.wins[0] as f64 / decided as f64)
        )
    });
    section(
        title,
        &note.unwrap_or_default(),
        ["Winner", "Games", "Share", "95% interval", "Mean victory points"],
        rows.into_iter(),
    )
}

pub fn of_deeds(title: &str, roll: &Roll, tally: &Tally) -> Section {
    let units = Side::BOTH
        .into_iter()
        .flat_map(|army| roll.units[army].iter().zip(&tally.units[army]).map(move |entry| (army, entry)));
    let rows = units.map(|(army, ((name, points), deeds))| {
        let [killed, lost] = [deeds.killed, deeds.lost].map(|number| format!("{:.0}", tally.mean(number)));
        [
            name.clone(),
            army.to_string(),
            points.to_string(),
            killed,
            lost,
            percent(deeds.destroyed as f64 / tally.games.max(1) as f64),
        ]
    });
    section(
        title,
        "In points, in an average game. A wound is worth its share of its unit's cost.",
        ["Unit", "Army", "Cost", "Killed", "Lost", "Destroyed"],
        rows,
    )
}

/// In points of percentage.
fn change(from: f64, to: f64) -> String {
    format!("{:+.0}", (100.0 * (to - from)).round() + 0.0)
}
