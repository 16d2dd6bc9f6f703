//! A position that is set up by hand.

use std::sync::Arc;

use rankfile_dice::Cup;
use rankfile_kernel::{
    Side,
    board::{Scenario, Terrain, UnitId},
    words::printable,
};
use rankfile_rules::{Army, Game, Record, Setup};
use rankfile_table::{Degrees, Point, Pose};
use rankfile_view::scene::{self, Enrolled, Piece};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    Given,
    games::{Seating, Which, add},
};
use crate::{
    fault::Fault,
    session::{App, Caller},
};

const MAX_UNITS: usize = 120;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PlacedUnit {
    side: Side,
    /// In the one-line notation, with the TOML of any rules of its own.
    line: String,
    #[serde(default)]
    own_rules: String,
    /// The middle of its front edge, and degrees clockwise from up the table.
    at: [f64; 2],
    facing: f64,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Arrangement {
    rules: Given,
    /// Those of the armies. Side a has the turn.
    names: [String; 2],
    units: Vec<PlacedUnit>,
    terrain: Vec<Terrain>,
}

impl Arrangement {
    fn setup(mut self, app: &App, caller: &Caller) -> Result<Arc<Setup>, Fault> {
        if !(1..=MAX_UNITS).contains(&self.units.len()) {
            return Err(Fault::bad(format!("a position has from 1 to {MAX_UNITS} units")));
        }
        let context = self.rules.context(app, caller, &[])?;
        let mut reader = context.reader();
        let mut armies = self.names.map(|name| Army::new(printable(&name), vec![]));
        self.units.sort_by_key(|unit| unit.side == Side::B);
        for unit in &self.units {
            armies[unit.side].units.push(reader.any_unit("a unit", &unit.line, &unit.own_rules)?);
        }
        let poses = self.units.iter().map(|unit| Pose { at: Point::from(unit.at), facing: Degrees(unit.facing) });
        let scenario = Scenario { terrain: self.terrain, ..Scenario::default() };
        Ok(Setup::position(context.rules, armies, scenario, poses.collect()).map_err(|misplaced| misplaced.problem)?)
    }
}

#[derive(Serialize, JsonSchema)]
pub struct Sketch {
    roster: Vec<Enrolled>,
    pieces: Vec<Piece>,
}

pub fn show(app: &Arc<App>, caller: &Caller, position: Arrangement) -> Result<Sketch, Fault> {
    let game = Game::start_untold(position.setup(app, caller)?, Cup::new(0));
    let pieces = game.setup().ids().map(|unit: UnitId| scene::piece(&game, unit)).collect();
    Ok(Sketch { roster: scene::roster(&game), pieces })
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Arranged {
    position: Arrangement,
    seating: Seating,
}

pub fn start(app: &Arc<App>, caller: &Caller, Arranged { position, seating }: Arranged) -> Result<Which, Fault> {
    let (game, record) = Record::start(position.setup(app, caller)?, app.seed()?, &[])?;
    add(app, &game, &record, seating)
}
