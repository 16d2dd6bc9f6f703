use crate::Distribution;

/// A distribution laid out so that one random word samples it, with no search and no division (Vose's method).
#[derive(Clone, Debug)]
pub struct Alias {
    /// Each column holds its own value up to a threshold, and another value above it.
    columns: Box<[(u32, u32)]>,
}

impl Alias {
    pub fn new(distribution: &Distribution) -> Self {
        let count = distribution.chances().len();
        let mut heights: Vec<f64> = distribution.chances().iter().map(|chance| chance * count as f64).collect();
        let mut columns: Box<[(u32, u32)]> = (0..count).map(|value| (0, value as u32)).collect();
        let (mut short, mut tall): (Vec<usize>, Vec<usize>) = (0..count).partition(|&value| heights[value] < 1.0);
        while let (Some(filled), Some(&donor)) = (short.pop(), tall.last()) {
            columns[filled] = ((heights[filled] * (1u64 << 32) as f64) as u32, donor as u32);
            heights[donor] -= 1.0 - heights[filled];
            if heights[donor] < 1.0 {
                short.extend(tall.pop());
            }
        }
        Self { columns }
    }

    /// The high half of `bits` picks the column and the low half the height, so a chance is true to 2^-32.
    #[inline]
    pub fn sample(&self, bits: u64) -> u32 {
        let column = ((bits >> 32) * self.columns.len() as u64) >> 32;
        let (threshold, other) = self.columns[column as usize];
        std::hint::select_unpredictable((bits as u32) < threshold, column as u32, other)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_even_sweep_of_the_bits_gives_back_the_distribution() {
        let chances = [0.0, 0.5, 0.0, 0.125, 0.375];
        let alias = Alias::new(&Distribution::from_chances(chances.to_vec()));
        let mut seen = [0.0; 5];
        let spread = |step: u64| ((2 * step + 1) << 32) / 2000;
        for high in 0..1000 {
            for low in 0..1000 {
                seen[alias.sample(spread(high) << 32 | spread(low)) as usize] += 1e-6;
            }
        }
        assert!(seen.iter().zip(chances).all(|(seen, chance)| (seen - chance).abs() < 1e-9), "{seen:?}");
    }
}
