//! The ways that a fight can begin.

use rankfile_kernel::combat::{Fight, RoundEnd, UnitsOf};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Start<Units> {
    pub sides: [Units; 2],
    /// How it has ended, if that was before any round.
    pub end: Option<RoundEnd>,
}

pub struct Opening<F: Fight> {
    /// Their chances add up to 1.
    pub starts: Vec<(f64, Start<UnitsOf<F>>)>,
    /// If they were themselves sampled: the place among them of each trial's. The fight is then sampled too.
    pub drawn: Vec<u32>,
}

impl<F: Fight> Opening<F> {
    /// The fight's own start, for certain.
    pub fn of(fight: &F) -> Self {
        Self { starts: vec![(1.0, Start { sides: fight.start().1, end: None })], drawn: vec![] }
    }
}
