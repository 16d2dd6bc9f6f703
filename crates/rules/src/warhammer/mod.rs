//! Warhammer Fantasy: its units, its close combat and its turn.

mod carried;
mod effect;
mod leadership;
pub mod melee;
mod muster;
mod profile;
mod regiment;
mod troop;
mod turn;
mod unit;

pub use self::{
    carried::Carried,
    effect::{Condition, Conditions, Effect, Parameter, Quality},
    leadership::LeadershipTest,
    muster::{Aspect, MOST_FILES, MOST_MODELS, Unfit},
    profile::{Profile, Stat},
    regiment::Regiment,
    troop::{TroopRules, TroopType},
    unit::{Command, Machine, Mount, Unit},
};
pub(crate) use self::{
    regiment::{Granted, Kit, Part},
    turn::Eighth,
};
