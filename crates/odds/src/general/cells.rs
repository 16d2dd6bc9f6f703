//! Chance that is part of the way through a round.
//!
//! Rounds that began from different states come to the same pair of states at the same step, and then differ only in
//! the lead that one side has. So they are kept together in one cell, by that lead, and take the next step at once.

use std::ops::RangeInclusive;

use rankfile_kernel::Side;

use super::{
    leads::{List, Lists},
    numbered::{Numbered, slot},
};

/// Until there are so many, a line that is empty keeps its places, since it will soon be used again.
const KEPT_PLACES: usize = 1 << 20;

/// The cells at one node that differ only in the state of one side.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Line {
    pub node: u32,
    /// Where both sides strike at once: the volley that has yet to fall on side a, now that b has taken its own.
    pub pending: Option<u32>,
    /// The side whose state is the same all along it, and that state.
    pub fixed: (Side, u32),
}

/// The cells of one line, by the state of its other side.
#[derive(Default)]
struct Row {
    first: u32,
    lists: Vec<List>,
    /// How many of them hold anything.
    held: u32,
}

/// The number of a line, and a state along it.
pub type Place = (u32, u32);

pub struct Cell {
    pub node: u32,
    pub pending: Option<u32>,
    pub sides: [u32; 2],
    /// The lead of its first chance.
    pub first: i32,
    /// What was too unlikely to follow.
    pub dropped: f64,
}

#[derive(Default)]
pub struct Cells {
    lines: Numbered<Line>,
    rows: Vec<Row>,
    lists: Lists,
    /// By level and then by turn.
    queue: Vec<Vec<Vec<Place>>>,
    /// No level from this one up has a cell.
    ceiling: usize,
    /// The places that the rows have.
    places: usize,
}

impl Cells {
    /// Roughly how many bytes they take.
    pub fn size(&self) -> usize {
        self.lists.size() + 18 * self.places + 130 * self.rows.len() + 24 * self.queue.len()
    }

    /// The number of a line, with room along it for some states.
    #[inline]
    pub fn line(&mut self, line: Line, states: RangeInclusive<u32>) -> u32 {
        let number = self.lines.number(line);
        let row = slot(&mut self.rows, number);
        let before = row.lists.len();
        if before == 0 {
            row.first = *states.start();
        } else if *states.start() < row.first {
            row.lists.splice(0..0, std::iter::repeat_n(List::default(), (row.first - states.start()) as usize));
            row.first = *states.start();
        }
        slot(&mut row.lists, states.end() - row.first);
        self.places += row.lists.len() - before;
        number
    }

    /// Adds to one cell. If that is new, `when` gives its level and its turn in that.
    #[inline]
    pub fn add(
        &mut self,
        (line, state): Place,
        (first, chances): (i32, &[f64]),
        weight: f64,
        when: impl FnOnce() -> [u32; 2],
    ) {
        let row = &mut self.rows[line as usize];
        let list = &mut row.lists[(state - row.first) as usize];
        if list.is_empty() {
            let [level, turn] = when();
            slot(slot(&mut self.queue, level), turn).push((line, state));
            self.ceiling = self.ceiling.max(level as usize + 1);
            row.held += 1;
        }
        self.lists.add(list, first, chances, weight);
    }

    /// The highest level that has any.
    pub fn top(&mut self) -> Option<u32> {
        while self.ceiling > 0 && self.queue[self.ceiling - 1].iter().all(Vec::is_empty) {
            self.ceiling -= 1;
            self.queue[self.ceiling] = vec![];
        }
        self.ceiling.checked_sub(1).map(|level| level as u32)
    }

    /// Moves into an empty list those of a level whose turn is next. Returns false if the level has none.
    #[inline]
    pub fn next_turn(&mut self, level: u32, into: &mut Vec<Place>) -> bool {
        let turn = self.queue.get_mut(level as usize).and_then(|turns| turns.iter_mut().find(|turn| !turn.is_empty()));
        turn.map(|turn| into.append(turn)).is_some()
    }

    /// Moves a cell's chances into a list.
    #[inline]
    pub fn take(&mut self, (line, state): Place, floor: f64, into: &mut Vec<f64>) -> Cell {
        let Line { node, pending, fixed } = self.lines[line];
        let row = &mut self.rows[line as usize];
        let (first, dropped) =
            self.lists.take(std::mem::take(&mut row.lists[(state - row.first) as usize]), floor, into);
        row.held -= 1;
        if row.held == 0 && self.places > KEPT_PLACES {
            self.places -= std::mem::take(&mut row.lists).len();
        }
        let sides = if fixed.0 == Side::A { [fixed.1, state] } else { [state, fixed.1] };
        Cell { node, pending, sides, first, dropped }
    }
}
