use serde::Serialize;

/// The chance of each whole number from 0 up.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[serde(transparent)]
pub struct Distribution(Vec<f64>);

/// `into[i] += weight * from[i]`: the inner loop of every exact calculation, kept plain so that it vectorises.
#[inline]
pub fn add_scaled(into: &mut [f64], from: &[f64], weight: f64) {
    for (sum, chance) in into.iter_mut().zip(from) {
        *sum += weight * chance;
    }
}

impl Distribution {
    /// Trailing impossible values are dropped, so the last index is the largest possible value.
    pub fn from_chances(mut chances: Vec<f64>) -> Self {
        while chances.last() == Some(&0.0) {
            chances.pop();
        }
        Self(chances)
    }

    pub fn certain(value: usize) -> Self {
        Self::from_iter([(value, 1.0)])
    }

    pub fn chances(&self) -> &[f64] {
        &self.0
    }

    /// The possible values with their chances.
    pub fn iter(&self) -> impl Iterator<Item = (usize, f64)> + '_ {
        self.0.iter().copied().enumerate().filter(|&(_, chance)| chance > 0.0)
    }

    pub fn largest(&self) -> usize {
        self.0.len().saturating_sub(1)
    }

    pub fn mean(&self) -> f64 {
        self.iter().map(|(value, chance)| value as f64 * chance).sum()
    }

    pub fn at_least(&self, value: usize) -> f64 {
        // Summing every chance can miss 1 by a rounding error, and a certainty should read as one.
        if self.0.iter().take(value).all(|&chance| chance == 0.0) {
            return 1.0;
        }
        self.0.iter().skip(value).fold(0.0, |sum, chance| sum + chance)
    }

    pub fn at_most(&self, value: usize) -> f64 {
        1.0 - self.at_least(value + 1)
    }

    /// The sum of two independent values.
    pub fn plus(&self, other: &Self) -> Self {
        let mut sums = vec![0.0; self.largest() + other.largest() + 1];
        for (value, chance) in self.iter() {
            add_scaled(&mut sums[value..], &other.0, chance);
        }
        Self::from_chances(sums)
    }

    /// The sum of so many independent values.
    pub fn times(&self, count: usize) -> Self {
        (0..count).fold(Self::certain(0), |sum, _| self.plus(&sum))
    }

    pub fn map(&self, change: impl Fn(usize) -> usize) -> Self {
        self.iter().map(|(value, chance)| (change(value), chance)).collect()
    }
}

impl FromIterator<(usize, f64)> for Distribution {
    /// Chances of the same value add up.
    fn from_iter<I: IntoIterator<Item = (usize, f64)>>(pairs: I) -> Self {
        let mut chances = Vec::new();
        for (value, chance) in pairs {
            if chances.len() <= value {
                chances.resize(value + 1, 0.0);
            }
            chances[value] += chance;
        }
        Self::from_chances(chances)
    }
}
