//! What is learned: a network's weights, and how widely results spread about what it expects.

use std::sync::{Arc, LazyLock};

use rankfile_rules::Ruleset;

use super::network::{Network, ROWS, WIDTH};

const OF_THE_SPREADS: usize = 2 * Family::ALL.len();
const BYTES: usize = 4 * (OF_THE_SPREADS + ROWS * WIDTH);

/// The kinds of game that the model tells apart. House rules are of the one that their mechanics are nearest to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    RolledCharges,
    FixedCharges,
    SharedTurns,
}

impl Family {
    pub const ALL: [Self; 3] = [Self::RolledCharges, Self::FixedCharges, Self::SharedTurns];

    pub fn of(rules: &Ruleset) -> Self {
        match () {
            () if rules.game().shares_turns => Self::SharedTurns,
            () if rules.mechanics().charge.fixed_multiple().is_some() => Self::FixedCharges,
            () => Self::RolledCharges,
        }
    }
}

/// The scale of the final lead's logistic curve, for each standard deviation that the lead would have if the units' fates
/// were apart, and if they all went together. The truth lies between.
#[derive(Clone, Copy, Debug)]
pub struct Spread(pub [f32; 2]);

#[derive(Clone, Debug)]
pub struct Model {
    /// By family.
    pub spreads: [Spread; 3],
    pub network: Network,
}

impl Model {
    pub fn built_in() -> Arc<Self> {
        static MODEL: LazyLock<Arc<Model>> = LazyLock::new(|| Model::read(include_bytes!("../../model.bin")).into());
        MODEL.clone()
    }

    /// A file is little-endian `f32`: the spreads, and then the network's rows.
    pub fn read(bytes: &[u8; BYTES]) -> Self {
        let numbers: Vec<f32> = bytes.as_chunks().0.iter().map(|&number| f32::from_le_bytes(number)).collect();
        Self {
            spreads: std::array::from_fn(|family| Spread(numbers.as_chunks().0[family])),
            network: Network { rows: numbers[OF_THE_SPREADS..].as_chunks().0.to_vec() },
        }
    }

    pub fn write(&self) -> Vec<u8> {
        let spreads = self.spreads.iter().flat_map(|spread| &spread.0);
        spreads.chain(self.network.rows.iter().flatten()).flat_map(|own| own.to_le_bytes()).collect()
    }
}
