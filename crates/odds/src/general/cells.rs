//! Chance that is part of the way through a round.
//!
//! Rounds that began from different states come to the same pair of states at the same step, and then differ only in
//! the lead that one side has. So they are kept together in one cell, by that lead, and take the next step at once.

use std::hash::{Hash, Hasher};

use rankfile_kernel::Side;
use rustc_hash::FxHashMap;

use super::{
    leads::{List, Lists},
    numbered::slot,
};

/// The cells in a page. The states that one volley leaves are mostly numbered together, so they share a page or two.
const PAGE: u32 = 32;

/// The cells at one node that differ only in the state of one side.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Line {
    pub node: u32,
    /// Where both sides strike at once: the volley that has yet to fall on side a, now that b has taken its own.
    pub pending: Option<u32>,
    /// The side whose state is the same all along it, and that state.
    pub fixed: (Side, u32),
}

/// One word is quicker than five fields.
impl Hash for Line {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        let rare = self.pending.map_or(0, |volley| volley << 20) ^ (self.fixed.0 as u32) << 31;
        state.write_u64(u64::from(self.node) << 32 | u64::from(self.fixed.1 ^ rare));
    }
}

/// The cells of one line, for a run of the states of its other side.
struct Page {
    /// The line, and the number of the run.
    key: (Line, u32),
    lists: [List; PAGE as usize],
    /// How many of them hold anything.
    held: u32,
}

/// The number of a page, and a state in it.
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
    pages: Vec<Page>,
    numbers: FxHashMap<(Line, u32), u32>,
    /// The pages that are not in use.
    free: Vec<u32>,
    lists: Lists,
    /// By level and then by turn.
    queue: Vec<Vec<Vec<Place>>>,
    /// No level from this one up has a cell.
    ceiling: usize,
}

impl Cells {
    /// Roughly how many bytes they take.
    pub fn size(&self) -> usize {
        self.lists.size() + 2 * size_of::<Page>() * self.pages.len() + 24 * self.queue.len()
    }

    #[inline]
    fn page(&mut self, key: (Line, u32)) -> u32 {
        *self.numbers.entry(key).or_insert_with(|| {
            let page = self.free.pop().unwrap_or_else(|| {
                self.pages.push(Page { key, lists: Default::default(), held: 0 });
                self.pages.len() as u32 - 1
            });
            self.pages[page as usize].key = key;
            page
        })
    }

    /// Adds some chances to cells of one line: for each, its state, the lead of the first chance, and a weight. `level`
    /// is asked about the state of each cell that is new.
    #[inline]
    pub fn add(
        &mut self,
        (line, turn): (Line, u32),
        chances: &[f64],
        cells: impl Iterator<Item = (u32, i32, f64)>,
        level: impl Fn(u32) -> u32,
    ) {
        let (mut run, mut number) = (u32::MAX, 0);
        for (state, first, weight) in cells {
            if run != state / PAGE {
                run = state / PAGE;
                number = self.page((line, run));
            }
            let page = &mut self.pages[number as usize];
            let list = &mut page.lists[(state % PAGE) as usize];
            if list.is_empty() {
                let level = level(state);
                slot(slot(&mut self.queue, level), turn).push((number, state));
                self.ceiling = self.ceiling.max(level as usize + 1);
                page.held += 1;
            }
            self.lists.add(list, first, chances, weight);
        }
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
    pub fn take(&mut self, (number, state): Place, floor: f64, into: &mut Vec<f64>) -> Cell {
        let page = &mut self.pages[number as usize];
        let Line { node, pending, fixed } = page.key.0;
        let (first, dropped) = self.lists.take(std::mem::take(&mut page.lists[(state % PAGE) as usize]), floor, into);
        page.held -= 1;
        if page.held == 0 {
            self.numbers.remove(&page.key);
            self.free.push(number);
        }
        let sides = if fixed.0 == Side::A { [fixed.1, state] } else { [state, fixed.1] };
        Cell { node, pending, sides, first, dropped }
    }
}
