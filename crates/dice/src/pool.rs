use std::{fmt, sync::OnceLock};

use crate::{Cup, Distribution};

const MAX_DICE: usize = 6;

/// Up to six D6 of which only the highest or the lowest few count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Pool {
    dice: u8,
    keep: u8,
    highest: bool,
    /// Each 1 is thrown again, once.
    rerolls_ones: bool,
}

/// Dice as they fell, and what they come to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Throw {
    pub faces: Vec<u8>,
    pub total: u32,
}

impl Pool {
    pub const TWO_DICE: Self = Self::highest(2, 2);

    pub const fn highest(keep: u8, dice: u8) -> Self {
        Self { dice, keep, highest: true, rerolls_ones: false }
    }

    pub const fn lowest(keep: u8, dice: u8) -> Self {
        Self { dice, keep, highest: false, rerolls_ones: false }
    }

    pub fn rerolling_ones(self, rerolls_ones: bool) -> Self {
        Self { rerolls_ones, ..self }
    }

    /// With one die fewer thrown, and no more kept than that.
    pub fn less_one_die(self) -> Self {
        let dice = self.dice.saturating_sub(1).max(1);
        Self { dice, keep: self.keep.min(dice), ..self }
    }

    pub fn largest(self) -> u32 {
        6 * u32::from(self.keep)
    }

    fn total(self, faces: &mut [u8]) -> u32 {
        faces.sort_unstable();
        let skipped = if self.highest { self.dice - self.keep } else { 0 };
        faces.iter().skip(skipped.into()).take(self.keep.into()).map(|&face| u32::from(face)).sum()
    }

    pub fn roll(self, cup: &mut Cup) -> Throw {
        let mut faces = cup.d6s(self.dice.into());
        let mut last = faces.clone();
        for face in last.iter_mut().filter(|face| self.rerolls_ones && **face == 1) {
            *face = cup.d6();
            faces.push(*face);
        }
        Throw { total: self.total(&mut last), faces }
    }

    /// There are few pools, so each is counted once.
    pub fn weigh(self) -> &'static Distribution {
        static KNOWN: [[[OnceLock<Distribution>; 4]; MAX_DICE + 1]; MAX_DICE + 1] =
            [const { [const { [const { OnceLock::new() }; 4] }; MAX_DICE + 1] }; MAX_DICE + 1];
        KNOWN[usize::from(self.dice)][usize::from(self.keep)]
            [usize::from(self.highest) + 2 * usize::from(self.rerolls_ones)]
        .get_or_init(|| self.count())
    }

    fn count(self) -> Distribution {
        let throws = 6u32.pow(self.dice.into());
        // With a second throw, 1 comes up one way in 36, and any other face seven.
        let weight = |face: &u8| if self.rerolls_ones && *face > 1 { 7.0 } else { 1.0 };
        let mut ways = vec![0.0; self.largest() as usize + 1];
        let mut faces = vec![0; self.dice.into()];
        for mut throw in 0..throws {
            for face in &mut faces {
                *face = (throw % 6) as u8 + 1;
                throw /= 6;
            }
            ways[self.total(&mut faces) as usize] += faces.iter().map(weight).product::<f64>();
        }
        let all: f64 = ways.iter().sum();
        Distribution::from_chances(ways.into_iter().map(|ways| ways / all).collect())
    }
}

impl fmt::Display for Pool {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (self.dice == self.keep, self.highest) {
            (true, _) => write!(f, "{}D6", self.dice),
            (false, true) => write!(f, "the highest {} of {}D6", self.keep, self.dice),
            (false, false) => write!(f, "the lowest {} of {}D6", self.keep, self.dice),
        }?;
        f.write_str(if self.rerolls_ones { ", with 1s thrown again" } else { "" })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ones_can_be_thrown_again() {
        let pool = Pool::TWO_DICE.rerolling_ones(true).weigh();
        assert_eq!((pool.chances()[2], pool.chances()[12]), (1.0 / 1296.0, 49.0 / 1296.0));
    }

    #[test]
    fn the_best_two_of_three() {
        // Twelve needs two or three sixes: 3 * 5 + 1 ways. Two needs three ones.
        let pool = Pool::highest(2, 3).weigh();
        assert_eq!((pool.chances()[12], pool.chances()[2]), (16.0 / 216.0, 1.0 / 216.0));
        assert_eq!(Pool::lowest(2, 3).weigh().chances()[2], 16.0 / 216.0);
    }
}
