//! A result: where each victory point came from, and what each unit did.

use rankfile_kernel::{
    Problem, Side,
    board::{Mark, Status, UnitId},
    game::{AnySetup, Entry},
};
use rankfile_rules::Game;
use schemars::JsonSchema;
use serde::Serialize;

use crate::{round, story::Teller};

#[derive(Debug, Serialize, JsonSchema)]
pub struct Award {
    /// The side that has the points.
    pub side: Side,
    pub cause: String,
    pub points: f64,
}

#[derive(Debug, Default, Serialize, JsonSchema)]
pub struct Service {
    /// The enemy's wounds that it took, and their share of the cost of the units that lost them.
    pub wounds_caused: u32,
    pub points_caused: f64,
    /// The enemies whose last wound it took.
    pub finished: Vec<UnitId>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Account {
    /// They add up to the score.
    pub awards: Vec<Award>,
    /// By the number of the unit.
    pub units: Vec<Service>,
}

fn awards(game: &Game, unit: UnitId) -> impl Iterator<Item = Award> {
    let (setup, board) = (game.setup(), game.board());
    let (name, side) = (setup.name(unit), setup.side(unit));
    let fate = match board.status(board.host_of(unit)) {
        Status::Fleeing => "fleeing at the end",
        Status::Waiting => "never on the table",
        _ => "destroyed",
    };
    let causes = [format!("{name}: {fate}"), format!("{name}: standard lost"), format!("{name}: the general")];
    let lost = causes.into_iter().zip(setup.edition().points_lost_by_cause(board, unit));
    let underdog = board[unit].has(Mark::Underdog).then(|| Award {
        side,
        cause: format!("{name}: its champion slew a character in a challenge"),
        points: setup.rules().options().underdog_points.into(),
    });
    let all = lost.map(move |(cause, points)| Award { side: side.other(), cause, points }).chain(underdog);
    all.filter(|award| award.points > 0.0)
}

/// # Errors
///
/// If the log is not that game's.
pub fn account(game: &Game, log: &[Entry]) -> Result<Account, Problem> {
    let setup = game.setup();
    let mut units: Vec<Service> = setup.ids().map(|_| Service::default()).collect();
    let mut teller = Teller::after(game, &[])?;
    for event in log.iter().flat_map(|entry| &entry.events) {
        for loss in teller.step(event).2 {
            let Some(by) = loss.by else { continue };
            let (service, figures) = (&mut units[usize::from(by.0)], setup.figures(loss.unit));
            service.wounds_caused += u32::from(loss.wounds);
            service.points_caused += figures.points.unwrap_or(0.0) * f64::from(loss.wounds) / f64::from(figures.wounds);
            service.finished.extend((teller.game.board()[loss.unit].wounds == 0).then_some(loss.unit));
        }
    }
    units.iter_mut().for_each(|service| service.points_caused = round(service.points_caused));
    Ok(Account { awards: setup.ids().flat_map(|unit| awards(game, unit)).collect(), units })
}
