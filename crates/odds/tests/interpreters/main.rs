//! The ways of running a fight agree: rolled, sampled and weighed.

mod abilities;
mod agreement;
mod allies;
mod battlesystem;
mod enumerated;
