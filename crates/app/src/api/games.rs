//! Starting, listing, importing, exporting and deleting games.

use std::sync::Arc;

use rankfile_armies::read_scenario;
use rankfile_kernel::order::Pending;
use rankfile_players::PlayerKind;
use rankfile_rules::{Army, Game, Record, Setup};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Given, Nothing};
use crate::{
    fault::Fault,
    session::{App, Caller, listed, locked, new_key},
    store::{Listed, Seat, Shelf, Terms},
};

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Which {
    pub id: String,
}

/// The host has side a.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Seating {
    /// `screen` for someone at the same screen, `friend` for one by link, or a computer player such as `search:1`.
    opponent: String,
    /// Whether an order may bring the dice that its player threw.
    #[serde(default)]
    real_dice: bool,
    /// With `real_dice`: the computer's orders also wait for `games/roll`, where a roll is a player's.
    #[serde(default)]
    owners_roll: bool,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Battle {
    rules: Given,
    armies: [Given; 2],
    /// `random` lays one out. Without it the table is bare.
    scenario: Option<Given>,
    seating: Seating,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Import {
    file: Given,
    seating: Seating,
}

#[derive(Serialize, JsonSchema)]
pub struct Export {
    text: String,
}

pub(super) fn add(app: &App, game: &Game, record: &Record, seating: Seating) -> Result<Which, Fault> {
    let Seating { opponent, real_dice, owners_roll } = seating;
    let seat = match opponent.as_str() {
        "screen" => Seat::Host,
        "friend" => Seat::Friend { key: new_key(&*app.host)? },
        player => Seat::Computer { player: player.parse::<PlayerKind>()?.to_string() },
    };
    let id = format!("{:016x}", app.host.random()?);
    app.store
        .add_game(
            &listed(&id, game),
            record,
            &Terms { seats: [Seat::Host, seat], real_dice, owners_roll: owners_roll && real_dice },
        )
        .map(|()| Which { id })
}

pub fn new(
    app: &Arc<App>,
    caller: &Caller,
    Battle { rules, armies: [a, b], scenario, seating }: Battle,
) -> Result<Which, Fault> {
    let (given, rules) = (&rules, rules.rules()?);
    let army = |own: Given| -> Result<Army, Fault> {
        Ok(given.context(app, caller, std::slice::from_ref(&own))?.reader().army(own.name.as_ref())?)
    };
    let (armies, scenario) = match scenario {
        // The terrain has a seed of its own, or it would give that of the dice away.
        Some(own) => ([army(a)?, army(b)?], read_scenario(own.name.as_ref(), &Given::files([&own])?, app.seed()?)?),
        None => ([army(a)?, army(b)?], Default::default()),
    };
    let (game, record) = Record::start(Setup::pitched(rules, armies, scenario)?, app.seed()?, &[])?;
    add(app, &game, &record, seating)
}

/// Whoever wrote the file could work out the dice that its seed has yet to give.
fn with_dice_unknown(record: &Record, game: &Game, seed: u64) -> Record {
    if game.pending() == Pending::Over { record.clone() } else { record.with_seed(seed) }
}

pub fn import(app: &Arc<App>, _: &Caller, Import { file, seating }: Import) -> Result<Which, Fault> {
    let record = Record::read(&file.source()?.ok_or_else(|| Fault::bad("send the file's text"))?)?;
    let game = record.open().map_err(|problem| problem.in_file(&file.name))?;
    add(app, &game, &with_dice_unknown(&record, &game, app.seed()?), seating)
}

pub fn export(app: &Arc<App>, caller: &Caller, Which { id }: Which) -> Result<Export, Fault> {
    let table = app.table(caller, &id)?.0;
    let seed = app.host.random()?;
    let live = table.live();
    Ok(Export { text: with_dice_unknown(&live.record, &live.game, seed).write() })
}

pub fn list(app: &Arc<App>, _: &Caller, _: Nothing) -> Result<Vec<Listed>, Fault> {
    app.store.games()
}

pub fn delete(app: &Arc<App>, _: &Caller, Which { id }: Which) -> Result<Nothing, Fault> {
    app.store.delete_game(&id)?;
    app.store.discard(Shelf::Throw, &id)?;
    locked(&app.tables).remove(&id);
    Ok(Nothing {})
}
