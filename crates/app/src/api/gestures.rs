//! What a player who follows a game does to it: orders, rolls of real dice, and giving up.

use std::sync::Arc;

use rankfile_dice::Generator;
use rankfile_kernel::{Entered, Side, field::dice_for_a_bearing};
use rankfile_table::Degrees;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::play::orders_due;
use crate::{
    fault::Fault,
    session::{self, App, Caller, DieKind, Throw, as_one},
};

#[derive(Serialize, JsonSchema)]
pub struct Changed {
    /// The game's new version. `games/follow` says what happened.
    version: u32,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Gesture {
    id: String,
    /// If the game is past it, the answer is 409.
    version: u32,
    /// In the words that a player would type. They stop early if a roll or a question leaves the rest illegal.
    orders: Vec<String>,
    /// They are to be undone together with those before.
    #[serde(default)]
    follows: bool,
}

pub fn give(
    app: &Arc<App>,
    caller: &Caller,
    Gesture { id, version, orders, follows }: Gesture,
) -> Result<Changed, Fault> {
    let (table, sides) = app.table(caller, &id)?;
    let mut live = table.at(version)?;
    let orders = orders_due(&live, &sides, &orders)?;
    if table.terms.real_dice {
        table.throw(app, &mut live, Throw::new(orders, &sides, follows))?;
    } else {
        let (mut game, kept) = (live.game.clone(), live.record.log.len());
        let entries = session::give(&mut game, &orders, &sides)?;
        table.amend(app, &mut live, game, kept, as_one(entries, follows))?;
    }
    table.prompt(app, &mut live);
    Ok(Changed { version: live.version })
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Fall {
    Faces(Vec<u8>),
    /// Where the roll `can_be_counted`.
    Successes(usize),
    /// For a direction: degrees clockwise from up the table.
    Bearing(f64),
    /// The game rolls these dice, or these and all the rest of the caller's for the same orders.
    RollThese,
    RollTheRest,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Rolling {
    id: String,
    version: u32,
    fall: Fall,
}

pub fn roll(app: &Arc<App>, caller: &Caller, Rolling { id, version, fall }: Rolling) -> Result<Changed, Fault> {
    let (table, sides) = app.table(caller, &id)?;
    let mut live = table.at(version)?;
    let (mut throw, roll) = live.throw.clone().ok_or_else(|| Fault::bad("the game is waiting for no roll"))?;
    if !sides.contains(&roll.side) {
        return Err(Fault::forbidden("it is the other side's roll"));
    }
    match fall {
        Fall::Faces(faces) if faces.len() == roll.dice && faces.iter().all(|face| (1..=roll.sides).contains(face)) => {
            throw.add(faces, Entered::Faces);
        }
        Fall::Faces(_) => return Err(Fault::bad(format!("it takes {}, each from 1 to {}", roll.dice, roll.sides))),
        Fall::Successes(made) if roll.can_be_counted && made <= roll.dice => {
            throw.add((0..roll.dice).map(|die| if die < made { 6 } else { 1 }), Entered::Count);
        }
        Fall::Successes(_) if roll.can_be_counted => {
            return Err(Fault::bad(format!("there can be from 0 to {} successes", roll.dice)));
        }
        Fall::Bearing(degrees) if roll.kinds.contains(&DieKind::Direction) => {
            throw.add(dice_for_a_bearing(Degrees(degrees)), Entered::Count);
        }
        Fall::Successes(_) | Fall::Bearing(_) => return Err(Fault::bad("this roll needs its faces")),
        Fall::RollThese => throw.roll_for_them(&roll, &mut Generator::new(app.seed()?)),
        Fall::RollTheRest => throw.resting.extend(&sides),
    }
    table.throw(app, &mut live, throw)?;
    table.prompt(app, &mut live);
    Ok(Changed { version: live.version })
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Concession {
    id: String,
    side: Side,
}

pub fn concede(app: &Arc<App>, caller: &Caller, Concession { id, side }: Concession) -> Result<Changed, Fault> {
    let (table, sides) = app.table(caller, &id)?;
    if !sides.contains(&side) {
        return Err(Fault::forbidden("only its own player can concede for an army"));
    }
    let mut live = table.live();
    let (mut game, kept) = (live.game.clone(), live.record.log.len());
    let entry = game.concede(side)?;
    table.amend(app, &mut live, game, kept, vec![entry])?;
    Ok(Changed { version: live.version })
}
