//! The fast path, for one pool of wounds against another. It lays the same rules out as tables, and the tests hold it
//! to the general solver.

pub mod exact;
mod grid;
pub mod plan;
pub mod simulate;
mod step_losses;
mod stood;
mod unsettled;
pub mod verdict;
