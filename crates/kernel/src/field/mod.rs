//! What every edition's turn is made from. A [`View`] measures and judges; a [`Referee`] rolls and changes things.

mod deployment;
mod difficult_ground;
mod edition;
mod flight;
mod ground;
mod laps;
mod queue;
mod referee;
mod result;
mod room;
mod view;

pub use self::{
    deployment::{check_there_is_room, zone, zone_facing},
    edition::{CastingAid, CastingTerms, Edition, Forecast, Score, SpellHits, Wants},
    ground::{Ground, walls},
    queue::Agenda,
    referee::{Referee, dice_for_a_bearing},
    room::run_to,
    view::View,
};
