//! What is learned: a network's weights, and how widely results spread about what it expects.

use std::sync::{Arc, LazyLock};

use rankfile_rules::Ruleset;

use super::network::{Network, ROWS, WIDTH};

const BYTES: usize = 4 * (1 + ROWS * WIDTH);

/// The kinds of game that each have a model. House rules take the one that their mechanics are nearest to.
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

    /// That of its file, without `.bin`.
    pub fn name(self) -> &'static str {
        ["rolled-charges", "fixed-charges", "shared-turns"][self as usize]
    }
}

#[derive(Clone, Debug)]
pub struct Model {
    /// The scale of the final lead's logistic curve, for each standard deviation that it would have if every unit's fate
    /// were independent.
    pub spread: f32,
    pub network: Network,
}

impl Model {
    pub fn built_in(family: Family) -> Arc<Self> {
        const FILES: [&[u8; BYTES]; 3] = [
            include_bytes!("../../models/rolled-charges.bin"),
            include_bytes!("../../models/fixed-charges.bin"),
            include_bytes!("../../models/shared-turns.bin"),
        ];
        static MODELS: LazyLock<[Arc<Model>; 3]> = LazyLock::new(|| FILES.map(|bytes| Model::read(bytes).into()));
        MODELS[family as usize].clone()
    }

    /// A file is little-endian `f32`: the spread, and then the network's rows.
    pub fn read(bytes: &[u8; BYTES]) -> Self {
        let numbers: Vec<f32> = bytes.as_chunks().0.iter().map(|&number| f32::from_le_bytes(number)).collect();
        Self { spread: numbers[0], network: Network { rows: numbers[1..].as_chunks().0.to_vec() } }
    }

    pub fn write(&self) -> Vec<u8> {
        [&self.spread].into_iter().chain(self.network.rows.iter().flatten()).flat_map(|own| own.to_le_bytes()).collect()
    }
}
