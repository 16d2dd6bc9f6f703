//! Orders in a game of real dice, which wait for the owner of each roll in turn.

use rankfile_dice::Generator;
use rankfile_kernel::{Entered, Side, game::Entry, order::Order};
use rankfile_rules::Game;
use serde::{Deserialize, Serialize};

use super::{App, Live, Roll, Table, Thrown, real_dice};
use crate::{
    fault::Fault,
    store::{Kept, Seat, Shelf},
};

/// It is kept in the store, so that no die is lost with the server.
#[derive(Clone, Serialize, Deserialize)]
pub struct Throw {
    /// That of the game while it waits.
    version: u32,
    orders: Vec<Order>,
    /// Those who gave them.
    pub sides: Vec<Side>,
    follows: bool,
    /// Each face so far, and how a player gave it if one did.
    dice: Vec<(u8, Option<Entered>)>,
    /// Those who have left the rest of their rolls for these orders to the game.
    pub resting: Vec<Side>,
}

/// Marks the entries of one gesture, so that they are undone together. `follows` joins them to the gesture before.
pub fn as_one(mut entries: Vec<Entry>, follows: bool) -> Vec<Entry> {
    entries.iter_mut().skip(usize::from(!follows)).for_each(|entry| entry.follows = true);
    entries
}

impl Throw {
    pub fn new(orders: Vec<Order>, sides: &[Side], follows: bool) -> Self {
        Self { version: 0, orders, sides: sides.into(), follows, dice: vec![], resting: vec![] }
    }

    pub fn has_dice(&self) -> bool {
        !self.dice.is_empty()
    }

    pub fn add(&mut self, faces: impl IntoIterator<Item = u8>, how: Entered) {
        self.dice.extend(faces.into_iter().map(|face| (face, Some(how))));
    }

    pub fn roll_for_them(&mut self, roll: &Roll, generator: &mut Generator) {
        self.dice.extend((0..roll.dice).map(|_| (generator.below(roll.sides.into()) as u8 + 1, None)));
    }

    fn attempt(&self, game: &Game) -> Result<Thrown, Fault> {
        real_dice::throw(game, &self.orders, &self.sides, &self.dice.iter().map(|die| die.0).collect::<Vec<u8>>())
    }

    /// The one that a game was waiting on when it was closed, and the roll that it needs.
    pub(super) fn kept(app: &App, id: &str, game: &Game, version: u32) -> Result<Option<(Self, Roll)>, Fault> {
        let kept = app.store.kept(Shelf::Throw)?.into_iter().find(|kept| kept.name == id);
        let throw = kept.and_then(|kept| serde_json::from_str::<Self>(&kept.text).ok());
        Ok(throw.filter(|throw| throw.version == version).and_then(|throw| match throw.attempt(game) {
            Ok(Thrown::Needs(roll)) => Some((throw, roll)),
            _ => None,
        }))
    }
}

impl Table {
    /// Carries out a throw's orders, or stops at the next roll that is a player's. The game rolls for the computer.
    pub fn throw(&self, app: &App, live: &mut Live, mut throw: Throw) -> Result<(), Fault> {
        let mut generator = Generator::new(app.seed()?);
        let kept = live.record.log.len();
        let is_a_players = |throw: &Throw, side| {
            !matches!(self.terms.seats[side], Seat::Computer { .. }) && !throw.resting.contains(&side)
        };
        let roll = loop {
            match throw.attempt(&live.game)? {
                Thrown::Needs(roll) if is_a_players(&throw, roll.side) => break roll,
                Thrown::Needs(roll) => throw.roll_for_them(&roll, &mut generator),
                Thrown::Done(game, mut entries) => {
                    let mut dice = throw.dice.iter();
                    for event in entries.iter_mut().flat_map(|entry| &mut entry.events) {
                        event.real_dice = dice.by_ref().take(event.dice.len()).fold(None, |how, die| how.or(die.1));
                    }
                    return self.amend(app, live, *game, kept, as_one(entries, throw.follows));
                }
            }
        };
        throw.version = live.version + 1;
        let text = serde_json::to_string(&throw).map_err(|error| Fault::failed(error.to_string()))?;
        app.store.keep(Shelf::Throw, &Kept { name: self.id.clone(), rules: String::new(), text })?;
        self.amend(app, live, live.game.clone(), kept, vec![])?;
        live.throw = Some((throw, roll));
        Ok(())
    }
}
