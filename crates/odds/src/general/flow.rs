//! Carrying chance through the steps of a round, to its end.

use rankfile_kernel::{Side, combat::Fight};
use smallvec::{SmallVec, smallvec};

use super::{
    cells::{Cell, Cells, Line, Place},
    graph::{Branches, Graph, Kind, State, Target},
    numbered::slot,
    side::{KnownSide, Landing, NOTHING},
};
use crate::limits::Ledger;

/// The work of taking up one cell, of sending it on to one other, and of settling one lead.
const CELL: u64 = 200;
const LINK: u64 = 10;
const SETTLING: u64 = 8;

/// Chances by the lead, after the first of those leads.
type Leads<'a> = (i32, &'a [f64]);

/// Is told where the rounds come to.
pub trait Finish<F: Fight> {
    /// All the attacks have fallen, and left the sides so.
    fn score(&mut self, _graph: &Graph<F>, _sides: [u32; 2], _chance: f64) {}
    /// `end` goes by its number.
    fn end(&mut self, graph: &mut Graph<F>, carried: u32, end: u32, sides: [u32; 2], chance: f64);
}

pub struct Flow<'a, F: Fight> {
    pub graph: Graph<'a, F>,
    pub ledger: Ledger,
    pub cells: Cells,
    /// Whether a cell's level is that of its states. Otherwise all are of one level.
    pub has_levels: bool,
    /// The chance of each end for the cell that is being settled, by its number, and the ends that have any.
    ends: Vec<f64>,
    reached: Vec<u32>,
    /// Kept only so that no turn and no cell allocates.
    buffers: (Vec<Place>, Vec<f64>),
}

impl<'a, F: Fight> Flow<'a, F> {
    pub fn new(graph: Graph<'a, F>, ledger: Ledger) -> Self {
        Self {
            graph,
            ledger,
            cells: Cells::default(),
            has_levels: false,
            ends: vec![],
            reached: vec![],
            buffers: Default::default(),
        }
    }

    pub fn work(&self) -> u64 {
        self.ledger.work + self.graph.work()
    }

    pub fn size(&self) -> usize {
        self.cells.size() + self.graph.size()
    }

    pub fn level_of(&self, [a, b]: [u32; 2]) -> u32 {
        u32::from(self.has_levels) * (self.graph.sides[0].levels[a as usize] + self.graph.sides[1].levels[b as usize])
    }

    /// Starts a round.
    pub fn begin(&mut self, state: State, chance: f64, finish: &mut impl Finish<F>) {
        let first = self.graph.begin(state);
        self.send(state.carried, first, state.sides, (0, &[chance]), finish);
    }

    /// Takes a round from one state only along the ways that cost no wound. It leaves nothing in any cell.
    pub fn probe(&mut self, state: State, finish: &mut impl Finish<F>) {
        let first = self.graph.begin(state);
        self.follow_all(state.carried, first, (state.sides, 0), 1.0, true, finish);
    }

    /// Takes every cell of a level on, until it has ended its round or gone to a lower level. Returns `None` if that
    /// passes a limit on work or on bytes.
    pub fn drain(&mut self, level: u32, (work, size): (u64, usize), finish: &mut impl Finish<F>) -> Option<()> {
        let (mut turn, mut chances) = std::mem::take(&mut self.buffers);
        while self.cells.next_turn(level, &mut turn) {
            for some in turn.chunks(64) {
                for &place in some {
                    let cell = self.cells.take(place, self.ledger.floor, &mut chances);
                    self.step(cell, &chances, finish);
                }
                if self.ledger.floor > 0.0 {
                    self.ledger.set_the_floor();
                }
                (self.work() <= work && self.size() <= size).then_some(())?;
            }
            turn.clear();
        }
        self.buffers = (turn, chances);
        Some(())
    }

    fn step(
        &mut self,
        Cell { node, pending, mut sides, mut first, dropped }: Cell,
        chances: &[f64],
        finish: &mut impl Finish<F>,
    ) {
        self.ledger.dropped += dropped;
        self.ledger.work += CELL;
        if chances.is_empty() {
            return;
        }
        let carried = self.graph.carried_at(node);
        let then = match self.graph.kind(node) {
            Kind::Attack { then } | Kind::Suffer { then } => then,
            Kind::Score => return self.settle(node, sides, (first, chances), finish),
            Kind::Compare | Kind::Branch => {
                let then = self.graph.compare(node, sides);
                return self.send(carried, then, sides, (first, chances), finish);
            }
        };
        let mut volleys = pending.map_or_else(|| self.graph.volleys(node, sides), |volley| [volley, NOTHING]);
        for side in Side::BOTH {
            let known = &mut self.graph.sides[side];
            if volleys[side] != NOTHING && known.volleys[volleys[side]].hits.is_empty() {
                let (state, score) = known.forget(known.volleys[volleys[side]].then_forgets, sides[side]);
                (sides[side], volleys[side], first) = (state, NOTHING, first + towards(side) * score);
            }
        }
        let side = match volleys {
            [NOTHING, NOTHING] => return self.send(carried, then, sides, (first, chances), finish),
            [_, NOTHING] => Side::A,
            [NOTHING, _] => Side::B,
            // Pairing every outcome of one with the other's would cost far more than landing them in turn.
            [of_a, of_b] => return self.land(Side::B, of_b, sides, (first, chances), 1.0, (node, Some(of_a))),
        };
        for place in then.places() {
            match self.graph.branches[place] {
                (chance, Target::Node(next)) => {
                    self.land(side, volleys[side], sides, (first, chances), chance, (next, None))
                }
                (chance, Target::End(end)) => {
                    let weight = chance * chances.iter().sum::<f64>();
                    for place in self.graph.sides[side].after_volley(volleys[side], sides[side]) {
                        let Landing { state, chance, .. } = self.graph.sides[side].landings[place];
                        let mut after = sides;
                        after[side] = state;
                        finish.end(&mut self.graph, carried, end, after, weight * chance);
                    }
                }
            }
        }
    }

    /// Lands a volley on one side, and sends each outcome to a node.
    #[inline]
    fn land(
        &mut self,
        side: Side,
        volley: u32,
        sides: [u32; 2],
        leads: Leads,
        weight: f64,
        (node, pending): (u32, Option<u32>),
    ) {
        let other = side.other();
        let run = self.graph.sides[side].after_volley(volley, sides[side]);
        let line = Line { node, pending, fixed: (other, sides[other]) };
        let turn = 2 * self.graph.depth(node) + u32::from(pending.is_some());
        let others = self.graph.sides[other].levels[sides[other] as usize];
        let total = weight * leads.1.iter().sum::<f64>();
        let known = &self.graph.sides[side];
        let (floor, mut dropped, mut links) = (self.ledger.floor / total, 0.0, 0);
        let cells = known.landings[run.clone()].iter().filter_map(|&Landing { state, score, chance }| {
            if chance <= floor {
                dropped += chance;
                return None;
            }
            links += 1;
            Some((state, leads.0 + towards(side) * score, weight * chance))
        });
        let level = |state: u32| u32::from(self.has_levels) * (others + known.levels[state as usize]);
        self.cells.add((line, turn), leads.1, cells, level);
        self.ledger.dropped += total * dropped;
        self.ledger.work += run.len() as u64 + links * (LINK + leads.1.len() as u64);
    }

    /// Sends chance down some branches, with the sides as they are.
    #[inline]
    fn send(&mut self, carried: u32, branches: Branches, sides: [u32; 2], leads: Leads, finish: &mut impl Finish<F>) {
        for place in branches.places() {
            match self.graph.branches[place] {
                (chance, Target::End(end)) => {
                    finish.end(&mut self.graph, carried, end, sides, chance * leads.1.iter().sum::<f64>())
                }
                (1.0, Target::Node(node)) if matches!(self.graph.kind(node), Kind::Score) => {
                    self.settle(node, sides, leads, finish)
                }
                (chance, Target::Node(node)) => {
                    let line = Line { node, pending: None, fixed: (Side::A, sides[Side::A]) };
                    let (level, turn) = (self.level_of(sides), 2 * self.graph.depth(node));
                    self.cells.add((line, turn), leads.1, [(sides[Side::B], leads.0, chance)].into_iter(), |_| level);
                }
            }
        }
    }

    /// Scores the round at each lead, and takes each to the ends that it can come to.
    fn settle(&mut self, node: u32, sides: [u32; 2], (first, chances): Leads, finish: &mut impl Finish<F>) {
        let carried = self.graph.carried_at(node);
        finish.score(&self.graph, sides, chances.iter().sum());
        self.ledger.work += SETTLING * chances.len() as u64;
        for (lead, &weight) in (first..).zip(chances).filter(|lead| *lead.1 > 0.0) {
            for place in self.graph.score(node, lead).places() {
                match self.graph.branches[place] {
                    (chance, Target::End(end)) => {
                        let sum = slot(&mut self.ends, end);
                        if *sum == 0.0 {
                            self.reached.push(end);
                        }
                        *sum += weight * chance;
                    }
                    (chance, Target::Node(next)) => self.follow(next, (sides, lead), weight * chance, false, finish),
                }
            }
        }
        self.ledger.work += 4 * SETTLING * self.reached.len() as u64;
        for end in self.reached.drain(..) {
            finish.end(&mut self.graph, carried, end, sides, std::mem::take(&mut self.ends[end as usize]));
        }
    }

    /// Takes one pair of states, with its lead, to the end of the round. That suits what comes after the score, which
    /// few rounds share. A probe follows only what costs no wound.
    fn follow(
        &mut self,
        node: u32,
        (sides, lead): ([u32; 2], i32),
        weight: f64,
        is_a_probe: bool,
        finish: &mut impl Finish<F>,
    ) {
        self.ledger.work += 6 * SETTLING;
        if weight <= self.ledger.floor && !is_a_probe {
            self.ledger.dropped += weight;
            return;
        }
        let (then, [of_a, of_b]) = match self.graph.kind(node) {
            Kind::Attack { then } | Kind::Suffer { then } => (then, self.graph.volleys(node, sides)),
            Kind::Compare | Kind::Branch => (self.graph.compare(node, sides), [NOTHING; 2]),
            Kind::Score => (self.graph.score(node, lead), [NOTHING; 2]),
        };
        let mut landings = |side: Side, volley| -> SmallVec<[Landing; 2]> {
            if volley == NOTHING {
                return smallvec![Landing { state: sides[side], score: 0, chance: 1.0 }];
            }
            let run = self.graph.sides[side].after_volley(volley, sides[side]);
            let KnownSide { landings, levels, .. } = &self.graph.sides[side];
            let is_followed =
                |landing: &Landing| !is_a_probe || levels[landing.state as usize] == levels[sides[side] as usize];
            landings[run].iter().copied().filter(is_followed).collect()
        };
        let [on_a, on_b] = [landings(Side::A, of_a), landings(Side::B, of_b)];
        let carried = self.graph.carried_at(node);
        for (a, b) in on_a.iter().flat_map(|a| on_b.iter().map(move |b| (a, b))) {
            self.follow_all(
                carried,
                then,
                ([a.state, b.state], lead + b.score - a.score),
                weight * a.chance * b.chance,
                is_a_probe,
                finish,
            );
        }
    }

    #[inline]
    fn follow_all(
        &mut self,
        carried: u32,
        branches: Branches,
        at: ([u32; 2], i32),
        weight: f64,
        is_a_probe: bool,
        finish: &mut impl Finish<F>,
    ) {
        for place in branches.places() {
            match self.graph.branches[place] {
                (chance, Target::End(end)) => finish.end(&mut self.graph, carried, end, at.0, weight * chance),
                (chance, Target::Node(next)) => self.follow(next, at, weight * chance, is_a_probe, finish),
            }
        }
    }
}

/// The way that the lead moves when something is scored against a side.
#[inline]
pub fn towards(side: Side) -> i32 {
    if side == Side::B { 1 } else { -1 }
}
