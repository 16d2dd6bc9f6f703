//! The joint chances of both sides' losses in one round, built up step by step.

use std::ops::Range;

use rankfile_dice::add_scaled;
use rankfile_kernel::Side;

use super::{
    plan::{Case, Lost, Plan},
    step_losses::{StepLosses, StepTables},
};
use crate::limits::Ledger;

const UNKNOWN: u32 = u32::MAX;

/// A row for each number of wounds that b loses in the round, and a column for each that a does.
struct Grid {
    cells: Vec<f64>,
    stride: usize,
    /// Every cell outside these is zero.
    rows: Range<usize>,
    columns: usize,
}

impl Grid {
    fn new(reach: [usize; 2]) -> Self {
        Self { cells: vec![0.0; (reach[0] + 1) * (reach[1] + 1)], stride: reach[0] + 1, rows: 0..0, columns: 0 }
    }

    fn clear(&mut self, first_row: usize) {
        self.rows.clone().for_each(|row| self.cells[row * self.stride..][..self.columns].fill(0.0));
        (self.rows, self.columns) = (first_row..first_row, 0);
    }

    fn row(&self, row: usize) -> &[f64] {
        &self.cells[row * self.stride..][..self.columns]
    }

    /// Adds chances along a row, from a column.
    #[inline]
    fn add(&mut self, [column, row]: Lost, run: Run, weight: f64) {
        run.add_to(&mut self.cells[row * self.stride + column..], weight);
        self.rows.end = self.rows.end.max(row + 1);
        self.columns = self.columns.max(column + run.len());
    }
}

/// Chances, and then one more if it is above 0.
#[derive(Clone, Copy)]
pub struct Run<'a>(pub &'a [f64], pub f64);

impl Run<'_> {
    #[inline]
    pub fn len(self) -> usize {
        self.0.len() + usize::from(self.1 > 0.0)
    }

    #[inline]
    pub fn add_to(self, sums: &mut [f64], weight: f64) {
        add_scaled(sums, self.0, weight);
        if let Some(sum) = sums.get_mut(self.0.len()) {
            *sum += weight * self.1;
        }
    }
}

/// Is given a run of outcomes and a weight for them. The first has the losses that are given, and in each after it side
/// a has lost one more.
pub trait Sink: FnMut(Lost, Run, f64) {}

impl<T: FnMut(Lost, Run, f64)> Sink for T {}

/// One side's volleys in one step, found as they are first needed.
struct Found {
    phases: usize,
    /// By [`Plan::slot`].
    firsts: Vec<u32>,
}

impl Ledger {
    /// As much of a volley as matters when it has this weight and the target has `room` wounds left: the chances that
    /// stand as they are, and the chance of the rest, which all come to `room`.
    #[inline]
    fn trim<'a>(&mut self, volley: &'a StepLosses, weight: f64, room: usize) -> (&'a [f64], f64) {
        if weight <= self.floor {
            self.dropped += weight;
            return (&[], 0.0);
        }
        let mut length = volley.chances.len().min(room + 1);
        while length > 1 && weight * volley.at_least[length - 1] < self.floor {
            length -= 1;
        }
        self.work += 12 + length as u64 / 2;
        if length > room {
            return (&volley.chances[..room], volley.at_least[room]);
        }
        self.dropped += weight * volley.at_least.get(length).unwrap_or(&0.0);
        (&volley.chances[..length], 0.0)
    }
}

/// Weighs the blows of a round. It keeps its grids between rounds, so that none allocates.
pub struct Blows<'a> {
    plan: &'a Plan<'a>,
    volleys: StepTables,
    /// By round, case, step and side.
    found: Vec<Vec<Vec<[Found; 2]>>>,
    grid: Grid,
    halfway: Grid,
    next: Grid,
    /// The first volley of each of a's columns, and of each of b's rows.
    firsts: [Vec<u32>; 2],
    pub ledger: Ledger,
}

impl<'a> Blows<'a> {
    pub fn new(plan: &'a Plan<'a>, ledger: Ledger) -> Self {
        let volleys = StepTables::new(plan);
        let of_case = |case: &Case| {
            let of_side = |side: Side, strikes: &[_]| Found {
                phases: volleys.phases(strikes),
                firsts: vec![UNKNOWN; plan.slot(side, plan.contact([0, 0])[side], 0) + 1],
            };
            case.steps.iter().map(|step| Side::BOTH.map(|side| of_side(side, &step[side]))).collect()
        };
        let found = plan.rounds.iter().map(|round| round.cases.iter().map(of_case).collect()).collect();
        let [grid, halfway, next] = [0; 3].map(|_| Grid::new(plan.reach));
        Self { plan, volleys, found, grid, halfway, next, firsts: Default::default(), ledger }
    }

    /// In bytes.
    pub fn size(&self) -> usize {
        8 * self.volleys.size
    }

    #[inline]
    fn find(&mut self, [round, case, step]: [usize; 3], side: Side, contact: u16, lost: usize) -> u32 {
        let slot = self.plan.slot(side, contact, lost);
        let first = &mut self.found[round][case][step][side].firsts[slot];
        if *first == UNKNOWN {
            *first = self.volleys.find(self.plan, side, &self.plan.rounds[round].cases[case].steps[step][side], slot);
        }
        *first
    }

    /// Sets a side's `firsts` for so many numbers of losses, from `lost` on.
    #[inline]
    fn find_all(&mut self, [round, case, step]: [usize; 3], side: Side, contact: u16, lost: usize, count: usize) {
        let (plan, known) = (self.plan, &mut self.found[round][case][step][side].firsts);
        self.firsts[side].clear();
        self.firsts[side].extend(plan.slots(side, contact, lost..lost + count).map(|slot| {
            if known[slot] == UNKNOWN {
                known[slot] = self.volleys.find(plan, side, &plan.rounds[round].cases[case].steps[step][side], slot);
            }
            known[slot]
        }));
    }

    /// The chance that a round passes without a wound.
    pub fn chance_of_no_wounds(&mut self, round: usize, lost: Lost) -> f64 {
        let plan = self.plan;
        let contact = self.plan.contact(lost);
        let of_case = |(case, Case { chance, steps }): (usize, &Case)| {
            let misses = (0..steps.len()).flat_map(|step| Side::BOTH.map(|side| (step, side))).map(|(step, side)| {
                let first = self.find([round, case, step], side, contact[side], lost[side]) as usize;
                self.volleys.volleys[first + lost[side.other()] % self.found[round][case][step][side].phases].chances[0]
            });
            chance * misses.product::<f64>()
        };
        plan.rounds[round].cases.iter().enumerate().map(of_case).sum()
    }

    /// Gives the losses of one case of one round to a sink, as chances that add up to `weight`.
    pub fn weigh(&mut self, round: usize, case: usize, lost: Lost, weight: f64, sink: &mut impl Sink) {
        let plan = self.plan;
        let contact = self.plan.contact(lost);
        self.grid.clear(0);
        (self.grid.cells[0], self.grid.rows, self.grid.columns) = (weight, 0..1, 1);
        let steps = &plan.rounds[round].cases[case].steps;
        for (step, strikes) in steps.iter().enumerate() {
            let place = [round, case, step];
            let phases = [0, 1].map(|side| self.found[round][case][step][side].phases);
            let [a_strikes, b_strikes] = strikes.each_ref().map(|strikes| !strikes.is_empty());
            let goes_to_the_sink = step + 1 == steps.len() && b_strikes;
            if !a_strikes && !b_strikes {
                continue;
            }
            self.find_all(place, Side::A, contact[0], lost[0], if a_strikes { self.grid.columns } else { 0 });
            self.find_all(place, Side::B, contact[1], lost[1], if b_strikes { self.grid.rows.end } else { 0 });
            self.next.clear(0);
            let Self {
                volleys: StepTables { volleys, .. },
                grid,
                halfway,
                next,
                firsts: [of_columns, of_rows],
                ledger,
                ..
            } = self;
            let left = [0, 1].map(|side| plan.sides[side].wounds - lost[side]);
            let of_a = |first: u32, row: usize| &volleys[first as usize + phase(lost[1] + row, phases[0])];
            let of_b = |first: u32, column: usize| &volleys[first as usize + phase(lost[0] + column, phases[1])];
            let mut across =
                |from: &Grid, rows: Range<usize>, first: &[u32], ledger: &mut Ledger| match goes_to_the_sink {
                    true => strike_across(from, rows, left[0], first, of_b, ledger, sink),
                    false => strike_across(from, rows, left[0], first, of_b, ledger, &mut |at, chances, weight| {
                        next.add(at, chances, weight)
                    }),
                };
            if a_strikes && b_strikes {
                // Both strike with what they had when the step began. Rows in which b strikes alike can take a's blows
                // together, and then deal b's, which costs far less than pairing every outcome of one with the other's.
                let mut start = 0;
                for alike in of_rows.chunk_by(|one, other| one == other) {
                    halfway.clear(start);
                    strike_down(grid, start..start + alike.len(), halfway, left[1], of_columns, of_a, ledger);
                    across(halfway, halfway.rows.clone(), &alike[..1], ledger);
                    start += alike.len();
                }
            } else if b_strikes {
                across(grid, 0..of_rows.len(), of_rows, ledger);
            } else {
                strike_down(grid, 0..grid.rows.end, next, left[1], of_columns, of_a, ledger);
            }
            if goes_to_the_sink {
                return;
            }
            std::mem::swap(&mut self.grid, &mut self.next);
        }
        self.ledger.work += (self.grid.rows.len() * (20 + self.grid.columns)) as u64;
        self.grid.rows.clone().for_each(|row| sink([0, row], Run(self.grid.row(row), 0.0), 1.0));
    }
}

/// Spares a division in the usual case.
#[inline]
pub fn phase(lost: usize, phases: usize) -> usize {
    if phases == 1 { 0 } else { lost % phases }
}

/// Side a's blows, which move chance down the rows. Side b has `left` wounds at the start of the round. Columns in which
/// a strikes alike are moved together.
fn strike_down<'v>(
    from: &Grid,
    rows: Range<usize>,
    into: &mut Grid,
    left: usize,
    of_columns: &[u32],
    volley: impl Fn(u32, usize) -> &'v StepLosses,
    ledger: &mut Ledger,
) {
    into.columns = into.columns.max(from.columns);
    let mut column = 0;
    for alike in of_columns.chunk_by(|one, other| one == other) {
        for row in rows.clone() {
            let weights = &from.row(row)[column..column + alike.len()];
            let (chances, rest) = ledger.trim(volley(alike[0], row), weights.iter().sum(), left - row);
            let lines = into.cells[row * into.stride + column..].chunks_mut(into.stride).zip(chances);
            match weights {
                [weight] => lines.for_each(|(line, chance)| line[0] += weight * chance),
                _ => lines.for_each(|(line, &chance)| add_scaled(line, weights, chance)),
            }
            if rest > 0.0 {
                add_scaled(&mut into.cells[left * into.stride + column..], weights, rest);
            }
            ledger.work += (chances.len() * (1 + weights.len()) / 2) as u64;
            into.rows.end = into.rows.end.max(row + chances.len() + usize::from(rest > 0.0));
        }
        column += alike.len();
    }
}

/// Side b's blows, which move chance along the rows. `firsts` are its volleys by row, and the last stands for the rest.
#[inline]
fn strike_across<'v>(
    from: &Grid,
    rows: Range<usize>,
    left: usize,
    firsts: &[u32],
    volley: impl Fn(u32, usize) -> &'v StepLosses,
    ledger: &mut Ledger,
    sink: &mut impl Sink,
) {
    for row in rows {
        let first = firsts[row.min(firsts.len() - 1)];
        for (column, &weight) in from.row(row).iter().enumerate() {
            let (chances, rest) = ledger.trim(volley(first, column), weight, left - column);
            if !chances.is_empty() || rest > 0.0 {
                sink([column, row], Run(chances, rest), weight);
            }
        }
    }
}
