use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Basis, RuleId};
use crate::warhammer::{Quality, TroopType};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum TerrainKind {
    Hill,
    #[serde(alias = "woods", alias = "forest")]
    Wood,
    #[serde(alias = "river")]
    Water,
    Marsh,
    #[serde(alias = "wall", alias = "fence", alias = "hedge")]
    Obstacle,
    Impassable,
}

impl fmt::Display for TerrainKind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(["hill", "wood", "water", "marsh", "obstacle", "impassable ground"][*self as usize])
    }
}

/// What a ruleset says of one kind of terrain.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TerrainRules {
    #[serde(skip)]
    pub id: RuleId,
    pub summary: String,
    pub basis: Basis,
    pub impassable: bool,
    pub blocks_sight: bool,
    pub high_ground: bool,
    pub no_marching: bool,
    /// For a unit with any model in it.
    pub no_ranks: bool,
    /// For a unit with most of its models in it.
    pub no_steadfast: bool,
    /// Who fails its test on a 1, and who on a 1 or a 2.
    pub dangerous_to_all: bool,
    pub dangerous_to: Vec<TroopType>,
    pub deadly_to: Vec<TroopType>,
    /// A unit with any of these takes no test.
    pub spares: Vec<Quality>,
}

impl TerrainRules {
    /// The highest roll that fails a dangerous terrain test: 0 if there is none to take.
    pub fn fails_on(&self, troop: TroopType) -> u8 {
        if self.deadly_to.contains(&troop) {
            2
        } else {
            u8::from(self.dangerous_to_all || self.dangerous_to.contains(&troop))
        }
    }
}
