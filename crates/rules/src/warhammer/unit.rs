use rankfile_table::Base;
use serde::{Deserialize, Serialize};

use super::{Carried, Profile, TroopType};

/// A unit as its owner wrote it down. [`super::Regiment::muster`] checks it against a ruleset.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Unit {
    pub name: String,
    #[serde(rename = "type")]
    pub troop: TroopType,
    pub models: u16,
    pub wide: u16,
    pub base: Base,
    pub points: Option<f64>,
    pub profile: Profile,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mount: Option<Mount>,
    #[serde(default)]
    pub gear: Vec<Carried>,
    #[serde(default)]
    pub command: Command,
    /// The final armour save, if it was stated outright.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub save: Option<u8>,
    /// What its file says of it that was not taken in.
    #[serde(default)]
    pub ignored: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Mount {
    pub profile: Profile,
    #[serde(default)]
    pub gear: Vec<Carried>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Command {
    pub champion: bool,
    pub standard: bool,
    pub musician: bool,
}

impl Command {
    pub fn models(self) -> u16 {
        u16::from(self.champion) + u16::from(self.standard) + u16::from(self.musician)
    }

    /// Who is left among so many models. They fall last: the musician, then the standard bearer, then the champion.
    pub fn among(self, models: u16) -> Self {
        let champion = self.champion && models > 0;
        let standard = self.standard && models > u16::from(champion);
        let musician = self.musician && models > u16::from(champion) + u16::from(standard);
        Self { champion, standard, musician }
    }
}
