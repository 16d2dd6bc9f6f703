//! A unit as a line of text, and as the names that other programs give to what it has.

pub(crate) mod battlesystem;
pub(crate) mod book;
mod builder;
pub(crate) mod clause;
mod game_system;
mod imported;
pub(crate) mod magic;
pub(crate) mod number;
mod pick;
mod spelling;

pub(crate) use self::clause::{harmless, ignored_list};
pub use self::{
    battlesystem::BATTLESYSTEM_STATS,
    builder::{Guest, MACHINE_HAS, UnitBuilder},
    clause::{Clause, MAX_LINE_BYTES},
    game_system::{Column, System, of_another_game, other_game, system_with_the_id},
    imported::{Fate, Figures, ImportedName, Numbers, Origin, OriginKind, Outcome, Owner, Strength},
    number::BadNumber,
    pick::{MAX_PICKS, Pick},
    spelling::{bare, recognise, save_in},
};
