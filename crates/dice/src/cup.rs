use std::sync::Arc;

use rand_xoshiro::{
    SplitMix64, Xoshiro256PlusPlus,
    rand_core::{Rng, SeedableRng},
};

/// Random bits from xoshiro256++, whose output for a seed is fixed on every machine.
#[derive(Clone, Debug)]
pub struct Generator(Xoshiro256PlusPlus);

impl Generator {
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    /// The seed of one piece of a larger run, so that pieces can go to any thread in any order.
    pub fn seed_of_piece(seed: u64, piece: u64) -> u64 {
        let mix = |value| SplitMix64::seed_from_u64(value).next_u64();
        mix(mix(seed) ^ piece)
    }

    #[inline]
    pub fn bits(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// One draw always, so a count of dice restores the generator. The bias is under `bound` in 2^64.
    #[inline]
    pub fn below(&mut self, bound: usize) -> usize {
        ((u128::from(self.bits()) * bound as u128) >> 64) as usize
    }

    /// From 0 up to, but never, 1.
    #[inline]
    pub fn fraction(&mut self) -> f64 {
        (self.bits() >> 11) as i64 as f64 / (1u64 << 53) as f64
    }
}

/// Where the dice of a game come from: first those that a player threw, then the seed.
#[derive(Clone, Debug)]
pub struct Cup {
    supplied: Arc<[u8]>,
    thrown: usize,
    generator: Generator,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("die {} is {face}, but a D6 shows 1 to 6", index + 1)]
pub struct NotAFace {
    pub index: usize,
    pub face: u8,
}

impl Cup {
    pub fn new(seed: u64) -> Self {
        Self { supplied: Arc::default(), thrown: 0, generator: Generator::new(seed) }
    }

    pub fn with_dice(seed: u64, faces: &[u8]) -> Result<Self, NotAFace> {
        match faces.iter().position(|face| !(1..=6).contains(face)) {
            Some(index) => Err(NotAFace { index, face: faces[index] }),
            None => Ok(Self { supplied: faces.into(), ..Self::new(seed) }),
        }
    }

    pub fn d6(&mut self) -> u8 {
        self.thrown += 1;
        match self.supplied.get(self.thrown - 1) {
            Some(&face) => face,
            None => self.generator.below(6) as u8 + 1,
        }
    }

    pub fn d6s(&mut self, count: usize) -> Vec<u8> {
        (0..count).map(|_| self.d6()).collect()
    }

    pub fn thrown(&self) -> usize {
        self.thrown
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn supplied_dice_come_first_and_then_the_seed() {
        let mut cup = Cup::with_dice(9, &[6, 1]).unwrap();
        assert_eq!(cup.d6s(2), [6, 1]);
        assert_eq!(cup.d6s(20), Cup::new(9).d6s(20));
        assert_eq!(Cup::with_dice(0, &[3, 7]).unwrap_err(), NotAFace { index: 1, face: 7 });
    }

    /// Saved games depend on these. They were worked out in Python from the published algorithms.
    #[test]
    fn a_seed_always_gives_the_same_dice() {
        assert_eq!(Cup::new(1).d6s(12), [5, 5, 1, 5, 2, 4, 6, 4, 1, 1, 6, 3]);
    }
}
