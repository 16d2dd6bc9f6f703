//! The moves that a player measures.

pub(crate) mod building;
pub(crate) mod difficult_ground;
pub(crate) mod drill;
pub(crate) mod fly_high;
pub(crate) mod join;
pub(crate) mod lapping;
pub(crate) mod moves;
pub(crate) mod overflight;
pub(crate) mod pivot;
pub(crate) mod reform;
pub(crate) mod skirmish;
