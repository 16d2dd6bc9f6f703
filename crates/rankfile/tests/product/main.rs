//! The product as its users meet it. One binary, so that it links once.

mod agreement;
mod bad_input;
mod battles;
mod charges;
mod combats;
mod commands;
mod fights;
mod files;
mod kit;
mod manoeuvres;
mod manual;
mod moves;
mod own_rules;
mod real_data;
mod terrain;
mod troops;
