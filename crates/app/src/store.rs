//! What a host keeps for the application.

use rankfile_kernel::game::Entry;
use rankfile_rules::Record;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::fault::Fault;

/// Each change is whole or not at all, and is kept for good before it returns.
pub trait Store: Send + Sync {
    /// Its version is 1.
    fn add_game(&self, listed: &Listed, record: &Record, terms: &Terms) -> Result<(), Fault>;
    /// Keeps so many of a game's entries, and adds others.
    fn amend_game(&self, listed: &Listed, version: u32, kept: usize, entries: &[Entry]) -> Result<(), Fault>;
    /// With its version.
    fn game(&self, id: &str) -> Result<Option<(Record, Terms, u32)>, Fault>;
    /// The latest first.
    fn games(&self) -> Result<Vec<Listed>, Fault>;
    fn delete_game(&self, id: &str) -> Result<(), Fault>;
    /// By name.
    fn kept(&self, shelf: Shelf) -> Result<Vec<Kept>, Fault>;
    /// In place of any of that name.
    fn keep(&self, shelf: Shelf, kept: &Kept) -> Result<(), Fault>;
    fn discard(&self, shelf: Shelf, name: &str) -> Result<(), Fault>;
}

/// A game, as the list of them shows it.
#[derive(Clone, Serialize, JsonSchema)]
pub struct Listed {
    pub id: String,
    pub title: String,
    pub rules: String,
    pub standing: String,
    pub is_over: bool,
    /// When it last changed, in seconds since 1970.
    pub played: i64,
}

#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Shelf {
    Army,
    HouseRules,
    Catalogue,
    /// Orders that wait for real dice, under the id of their game.
    #[serde(skip)]
    Throw,
}

/// An army, a set of house rules or a catalogue, as the text of its file.
#[derive(Clone, Serialize, JsonSchema)]
pub struct Kept {
    pub name: String,
    /// The ruleset that it was written for.
    pub rules: String,
    pub text: String,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Seat {
    Host,
    Friend { key: String },
    Computer { player: String },
}

/// What was agreed before the game.
#[derive(Clone, Serialize, Deserialize)]
pub struct Terms {
    pub seats: [Seat; 2],
    pub real_dice: bool,
    /// The computer's orders wait for any real dice that are a player's to throw.
    #[serde(default)]
    pub owners_roll: bool,
}
