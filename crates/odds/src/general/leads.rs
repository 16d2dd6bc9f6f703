//! Short lists of chances by the lead in wounds. They are kept side by side and their room is used again, since the
//! solver's speed is mostly that of memory.

use rankfile_dice::add_scaled;

/// The room of the smallest list that holds more than one chance. Each larger one has twice that of the last.
const SMALLEST: usize = 8;

/// One list. The default is empty, and has no room.
#[derive(Clone, Copy, Default)]
pub struct List {
    /// Where its room starts, and the lead that stands there.
    at: u32,
    first: i32,
    room: u32,
}

impl List {
    #[inline]
    pub fn is_empty(self) -> bool {
        self.room == 0
    }
}

#[derive(Default)]
pub struct Lists {
    /// All that is in no list is zero.
    chances: Vec<f64>,
    /// By the logarithm of their size: the rooms that are free.
    free: Vec<Vec<u32>>,
}

impl Lists {
    /// In bytes.
    pub fn size(&self) -> usize {
        10 * self.chances.len()
    }

    /// Adds chances, the first of which is at some lead.
    #[inline(always)]
    pub fn add(&mut self, list: &mut List, first: i32, chances: &[f64], weight: f64) {
        if first < list.first || (first - list.first) as usize + chances.len() > list.room as usize {
            self.make_room(list, first, chances.len());
        }
        let start = list.at as usize + (first - list.first) as usize;
        match chances {
            [chance] => self.chances[start] += weight * chance,
            _ => add_scaled(&mut self.chances[start..], chances, weight),
        }
    }

    #[inline(never)]
    fn make_room(&mut self, list: &mut List, first: i32, length: usize) {
        let old = *list;
        let held = &self.chances[old.at as usize..][..old.room as usize];
        let used = held.iter().position(|&chance| chance > 0.0).zip(held.iter().rposition(|&chance| chance > 0.0));
        let (low, high) =
            used.map_or((first, first), |(low, high)| (old.first + low as i32, old.first + high as i32 + 1));
        let wanted = low.min(first)..high.max(first + length as i32);
        let room =
            if wanted.len() == 1 { 1 } else { (wanted.len() + wanted.len() / 8).next_power_of_two().max(SMALLEST) };
        let at = super::slot(&mut self.free, room.ilog2()).pop().unwrap_or_else(|| {
            // Growing seldom spares copying, and room that is never used costs nothing.
            if self.chances.len() + room > self.chances.capacity() {
                self.chances.reserve(room + 7 * self.chances.len().min(1 << 20));
            }
            self.chances.resize(self.chances.len() + room, 0.0);
            (self.chances.len() - room) as u32
        });
        // A list that has grown one way is likely to go on so.
        let spare = (room - wanted.len()) as i32;
        let below = if used.is_none() {
            spare / 2
        } else if first < low {
            spare - spare / 8
        } else {
            spare / 8
        };
        *list = List { at, first: wanted.start - below, room: room as u32 };
        if let Some((from, to)) = used {
            self.chances
                .copy_within(old.at as usize + from..=old.at as usize + to, at as usize + (low - list.first) as usize);
        }
        self.release(old);
    }

    #[inline]
    fn release(&mut self, list: List) {
        if !list.is_empty() {
            self.chances[list.at as usize..][..list.room as usize].fill(0.0);
            self.free[list.room.ilog2() as usize].push(list.at);
        }
    }

    /// Moves a list's chances out, but for the ends that are not above a floor. Returns the first lead that is left,
    /// and the sum of those ends.
    #[inline]
    pub fn take(&mut self, list: List, floor: f64, into: &mut Vec<f64>) -> (i32, f64) {
        let held = &self.chances[list.at as usize..][..list.room as usize];
        let (mut start, mut end, mut dropped) = (0, held.len(), 0.0);
        while start < end && held[start] <= floor {
            (start, dropped) = (start + 1, dropped + held[start]);
        }
        while start < end && held[end - 1] <= floor {
            (end, dropped) = (end - 1, dropped + held[end - 1]);
        }
        into.clear();
        into.extend_from_slice(&held[start..end]);
        self.release(list);
        (list.first + start as i32, dropped)
    }
}
