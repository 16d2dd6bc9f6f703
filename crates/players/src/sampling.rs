//! Telling two lines of play apart by their samples.

/// The mean by which one line's samples beat another's, and its standard error.
pub fn lead(one: &[f64], other: &[f64]) -> (f64, f64) {
    let gaps = || one.iter().zip(other).map(|(one, other)| one - other);
    let count = one.len() as f64;
    let mean = gaps().sum::<f64>() / count;
    (mean, (gaps().map(|gap| (gap - mean).powi(2)).sum::<f64>() / count / (count - 1.0).max(1.0)).sqrt())
}
