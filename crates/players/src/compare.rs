//! Every unit against every unit, and what another ruleset does to that.

use std::sync::Arc;

use rankfile_kernel::{
    Problem, Side,
    ruleset::{Difference, RuleId},
};
use rankfile_odds::{Budget, Method, Question, battlesystem};
use rankfile_rules::{AnyUnit, Army, Ruleset};
use rankfile_table::Inches;
use rankfile_warhammer::combat::Matchup;
use rayon::prelude::*;
use serde::Serialize;

/// The least change in a chance that is traced to its rule.
const LARGE: f64 = 0.1;

/// One fight, front to front and to its end.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Cell {
    pub a_wins: f64,
    pub b_wins: f64,
    /// By side: the mean victory points that it gives up.
    pub points_lost: [f64; 2],
    pub exact: bool,
}

#[derive(Clone, Debug)]
pub struct Matrix {
    pub rules: String,
    pub armies: [String; 2],
    /// Units of one army that share a name are numbered.
    pub units: [Vec<String>; 2],
    /// What each costs, with its characters.
    pub points: [Vec<f64>; 2],
    /// By a's unit, then b's, then the side that charges. `None` if that unit cannot charge.
    pub cells: Vec<Vec<[Option<Cell>; 2]>>,
    pub ignored: Vec<String>,
}

fn fight(rules: &Ruleset, units: [&AnyUnit; 2], charger: Side) -> Option<Cell> {
    // It is exact wherever the same fight is, asked by itself.
    let question = Question::new(None, Budget { work: Budget::QUICK.work, ..Budget::ONE_OF_MANY });
    let odds = match units {
        [AnyUnit::Warhammer(a), AnyUnit::Warhammer(b)] => {
            let mut matchup = Matchup::new(rules.warhammer()?, [a, b]);
            matchup.units[charger].roll_to_reach(Inches::ZERO)?;
            matchup.charger = Some(charger);
            rankfile_odds::answer(&matchup, &question, &())
        }
        [AnyUnit::Battlesystem(a), AnyUnit::Battlesystem(b)] => {
            let mut matchup = battlesystem::Matchup::new(rules.battlesystem()?, [a, b]);
            matchup.charger = Some(charger);
            matchup.check_the_charge().ok()?;
            battlesystem::answer(&matchup, &question, &())
        }
        _ => return None,
    };
    let (end, exact) = (odds.end, matches!(odds.method, Method::Exact { .. }));
    Some(Cell { a_wins: end.a_wins, b_wins: end.b_wins, points_lost: [end.a_points_lost, end.b_points_lost], exact })
}

/// Those that share a name are numbered, in the order of their list.
pub(crate) fn names_in(army: &Army) -> Vec<String> {
    let name = |(place, unit): (usize, &AnyUnit)| {
        let alike = |units: &[AnyUnit]| units.iter().filter(|other| other.name() == unit.name()).count();
        if alike(&army.units) > 1 {
            format!("{} #{}", unit.name(), alike(&army.units[..=place]))
        } else {
            unit.name().into()
        }
    };
    army.units.iter().enumerate().map(name).collect()
}

fn rules_used(rules: &Ruleset, units: [&AnyUnit; 2], charger: Side) -> Option<Vec<RuleId>> {
    match units {
        [AnyUnit::Warhammer(a), AnyUnit::Warhammer(b)] => {
            let mut matchup = Matchup::new(rules.warhammer()?, [a, b]);
            matchup.units[charger].roll_to_reach(Inches::ZERO)?;
            matchup.charger = Some(charger);
            Some(matchup.rules_used())
        }
        [AnyUnit::Battlesystem(a), AnyUnit::Battlesystem(b)] => {
            Some(battlesystem::Matchup::new(rules.battlesystem()?, [a, b]).rules_used())
        }
        _ => None,
    }
}

impl Matrix {
    /// `progress` is called for each pair of units. Once it returns false, no more fights are weighed.
    pub fn of(rules: &Ruleset, armies: &[Army; 2], progress: &(impl Fn() -> bool + Sync)) -> Self {
        let row = |a: &AnyUnit| {
            armies[1]
                .units
                .par_iter()
                .map(|b| if progress() { Side::BOTH.map(|charger| fight(rules, [a, b], charger)) } else { [None; 2] })
                .collect()
        };
        let notes =
            |unit: &AnyUnit| unit.ignored().iter().map(|note| format!("{}: {note}", unit.name())).collect::<Vec<_>>();
        Self {
            rules: rules.name().into(),
            armies: armies.each_ref().map(|army| army.name.clone()),
            units: armies.each_ref().map(names_in),
            points: armies.each_ref().map(|army| army.units.iter().map(AnyUnit::points).collect()),
            cells: armies[0].units.par_iter().map(row).collect(),
            ignored: armies.iter().flat_map(|army| &army.units).flat_map(notes).collect(),
        }
    }

    /// The recalled rules that have a part in any of the fights of two armies.
    pub fn recalled(rules: &Ruleset, armies: &[Army; 2]) -> Vec<RuleId> {
        let pairs = armies[0].units.iter().flat_map(|a| armies[1].units.iter().map(move |b| [a, b]));
        let fights = pairs.flat_map(|units| Side::BOTH.map(|charger| rules_used(rules, units, charger)));
        rules.recalled_among(fights.flatten().flatten())
    }

    /// Each fight, with its two units and the side that charges.
    pub fn fights(&self) -> impl Iterator<Item = ([usize; 2], Side, Cell)> {
        let rows = self.cells.iter().enumerate();
        rows.flat_map(|(a, row)| {
            row.iter()
                .enumerate()
                .flat_map(move |(b, cells)| Side::BOTH.map(|charger| Some(([a, b], charger, cells[charger]?))))
                .flatten()
        })
    }

    /// A unit's mean chance to win, over all its fights.
    pub fn strength(&self, army: Side, unit: usize) -> f64 {
        self.mean(army, unit, None, |cell| [cell.a_wins, cell.b_wins][army]).unwrap_or(0.0)
    }

    /// The mean of some figure over a unit's fights: those in which one side charges, or all. `None` if it has none.
    pub fn mean(&self, army: Side, unit: usize, charger: Option<Side>, figure: impl Fn(Cell) -> f64) -> Option<f64> {
        let own = self.fights().filter(|fight| fight.0[army] == unit && charger.is_none_or(|side| side == fight.1));
        let figures: Vec<f64> = own.map(|fight| figure(fight.2)).collect();
        (!figures.is_empty()).then(|| figures.iter().sum::<f64>() / figures.len() as f64)
    }
}

/// A large change in one fight.
#[derive(Clone, Debug, Serialize)]
pub struct Shift {
    pub a: String,
    pub b: String,
    pub charger: Side,
    /// The chance that a's unit wins, under each ruleset.
    pub from: f64,
    pub to: f64,
    /// The one rule that, changed alone, takes it furthest that way, and the chance that it then has.
    pub rule: Option<String>,
    pub alone: Option<f64>,
}

#[derive(Clone, Debug)]
pub struct Comparison {
    pub differences: Vec<Difference>,
    pub matrices: [Matrix; 2],
    /// The largest first.
    pub shifts: Vec<Shift>,
}

/// Reads the two armies under a ruleset.
pub type ReadArmies<'a> = &'a (dyn Fn(&Arc<Ruleset>) -> Result<[Army; 2], Problem> + Sync);

impl Comparison {
    /// `progress` is as for a [`Matrix`], and `goes_on` is asked while the shifts are traced.
    pub fn of(
        [from, to]: &[Arc<Ruleset>; 2],
        resolve: ReadArmies,
        progress: &(impl Fn() -> bool + Sync),
        goes_on: &(impl Fn() -> bool + Sync),
    ) -> Result<Self, Problem> {
        let differences = from.differences(to);
        let armies = [resolve(from)?, resolve(to)?];
        let matrices = [Matrix::of(from, &armies[0], progress), Matrix::of(to, &armies[1], progress)];
        let changes = matrices[0].fights().filter_map(|([a, b], charger, before)| {
            Some(([a, b], charger, [before.a_wins, matrices[1].cells[a][b][charger]?.a_wins]))
        });
        let mut large: Vec<_> = changes.filter(|change| (change.2[1] - change.2[0]).abs() >= LARGE).collect();
        large.sort_by(|a, b| (b.2[1] - b.2[0]).abs().total_cmp(&(a.2[1] - a.2[0]).abs()));
        let variant = |difference: &Difference| {
            let rules = from.with_one_rule_of(to, &difference.key).filter(|_| !large.is_empty())?;
            Some((difference.key.clone(), resolve(&rules).ok()?, rules))
        };
        let variants: Vec<_> = differences.par_iter().filter_map(variant).collect();
        let trace = |&([a, b], charger, [before, after]): &([usize; 2], Side, [f64; 2])| {
            let alone = |(key, armies, rules): &(String, [Army; 2], Arc<Ruleset>)| {
                Some((key.clone(), fight(rules, [&armies[0].units[a], &armies[1].units[b]], charger)?.a_wins))
            };
            let share = |chance: f64| (chance - before) / (after - before);
            let best = variants
                .iter()
                .take_while(|_| goes_on())
                .filter_map(alone)
                .max_by(|x, y| share(x.1).total_cmp(&share(y.1)));
            let (rule, alone) = best.filter(|best| share(best.1) > 0.1).unzip();
            Shift {
                a: matrices[0].units[0][a].clone(),
                b: matrices[0].units[1][b].clone(),
                charger,
                from: before,
                to: after,
                rule,
                alone,
            }
        };
        let shifts = large.par_iter().map(trace).collect();
        Ok(Self { differences, matrices, shifts })
    }
}
