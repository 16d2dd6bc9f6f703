//! What a player may ask before giving an order. None of it changes the game, or sees its dice.

use std::sync::Arc;

use rankfile_armies::UnitForm;
use rankfile_kernel::{board::UnitId, order::Order};
use rankfile_players::{
    advise,
    assist::{self, Drag, Grip},
};
use rankfile_rules::Game;
use rankfile_table::{Hand, Point};
use rankfile_view::{board, percent};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::games::Which;
use super::odds::Answer;
use crate::{
    fault::Fault,
    reports::{self, page::Page},
    reports::{
        Progress,
        outlook::{self, COMBAT_TRIALS, CombatFigures},
    },
    session::{App, Caller},
};

fn copy(app: &App, caller: &Caller, id: &str) -> Result<Game, Fault> {
    let mut game = app.table(caller, id)?.0.live().game.clone();
    game.reseed(0);
    Ok(game)
}

fn named(game: &Game, name: &str) -> Result<UnitId, Fault> {
    let found = game.setup().ids().find(|&unit| game.setup().name(unit) == name);
    found.ok_or_else(|| Fault::bad(format!("there is no unit called `{name}`")))
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Select {
    id: String,
    unit: String,
}

#[derive(Serialize, JsonSchema)]
pub struct Selection {
    /// Its own as it began, and then those of the characters in it.
    cards: Vec<UnitForm>,
    /// An SVG group, in which `data-grip` marks the corners that wheel it. There is none if it is off the table.
    svg: Option<String>,
}

pub fn select(app: &Arc<App>, caller: &Caller, Select { id, unit }: Select) -> Result<Selection, Fault> {
    let game = copy(app, caller, &id)?;
    let unit = game.board().host_of(named(&game, &unit)?);
    let card = |&unit: &UnitId| UnitForm {
        name: game.setup().name(unit).into(),
        ..UnitForm::alone(game.setup().troops(unit))
    };
    Ok(Selection {
        cards: [unit].iter().chain(&game.board()[unit].guests).map(card).collect(),
        svg: game.board()[unit].is_on_table().then(|| {
            let reach = assist::reach(&game, unit);
            board::selection(&game, unit, &reach.sweeps, &reach.ranges)
        }),
    })
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Corner {
    Left,
    Right,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Steer {
    id: String,
    unit: String,
    /// The front corner that is held, if it is not the whole unit.
    grip: Option<Corner>,
    /// In inches from the bottom left corner of the table.
    from: [f64; 2],
    to: [f64; 2],
}

#[derive(Serialize, JsonSchema)]
pub struct Steering {
    /// As much of the drag as is legal, and why no more is.
    orders: Vec<String>,
    refusal: Option<Fault>,
    /// What it would do, with the distance spent and the distance left.
    words: String,
    svg: String,
}

pub fn steer(app: &Arc<App>, caller: &Caller, Steer { id, unit, grip, from, to }: Steer) -> Result<Steering, Fault> {
    let game = copy(app, caller, &id)?;
    let unit = named(&game, &unit)?;
    let grip = grip.map_or(Grip::Body, |corner| Grip::Corner(Hand::BOTH[corner as usize]));
    let [from, to] = [from, to].map(|place| Point::from(place).clamp(Point::splat(-2000.0), Point::splat(2000.0)));
    let steered = assist::steer(&game, Drag { unit, grip, from, to });
    let orders: Vec<String> = steered.orders.iter().map(|&order| game.setup().write_order(order)).collect();
    let verb = match steered.orders[..] {
        [Order::March { .. }, ..] => "March",
        [Order::Wheel { .. }] => "Wheel",
        _ => "Move",
    };
    let words =
        steered.movement.map_or_else(|| orders.concat(), |[spent, left]| format!("{verb}: {spent} spent, {left} left"));
    Ok(Steering {
        svg: board::ghost(
            &game,
            unit,
            steered.orders.first().and_then(|order| order.target()),
            steered.wanted,
            steered.end,
        ),
        refusal: steered.refusal.map(Fault::from),
        orders,
        words,
    })
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Pointing {
    id: String,
    unit: String,
    target: String,
}

#[derive(Serialize, JsonSchema)]
pub struct Prospect {
    reaches: f64,
    wins: f64,
    /// If not, the chance to win is an estimate, within 2 points.
    is_exact: bool,
    words: String,
    assumed: String,
    /// Why the charge or the shot that this step calls for is forbidden.
    refusal: Option<Fault>,
}

pub fn point(app: &Arc<App>, caller: &Caller, Pointing { id, unit, target }: Pointing) -> Result<Prospect, Fault> {
    let game = copy(app, caller, &id)?;
    let setup = game.setup();
    let [unit, target] = [named(&game, &unit)?, named(&game, &target)?];
    if setup.side(unit) == setup.side(target) || [unit, target].iter().any(|&unit| !game.board()[unit].is_on_table()) {
        return Err(Fault::bad("name two enemies that are on the table"));
    }
    let own = assist::size_up(&game, unit, target);
    let [wins, loses] = [own.wins, own.loses].map(|chance| match own.is_exact {
        true => percent(chance),
        false => format!("about {:.0}%", (100.0 * chance).clamp(1.0, 99.0)),
    });
    let name = setup.name(target);
    let reaches = percent(own.reaches);
    let words = format!("The {} of {name}, {} away. Reach {reaches}. Win {wins}, lose {loses}.", own.arc, own.distance);
    let way = if own.is_measured { "" } else { " The reach is by distance alone." };
    let assumed =
        format!("If they hold and these two fight alone to the end, on open ground and with no leader near.{way}");
    Ok(Prospect {
        reaches: own.reaches,
        wins: own.wins,
        is_exact: own.is_exact,
        words,
        assumed,
        refusal: own.refusal.map(Fault::from),
    })
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CombatQuestion {
    id: String,
    /// A unit in the combat. Without it: every combat.
    unit: Option<String>,
}

pub fn combat(
    app: &Arc<App>,
    caller: &Caller,
    CombatQuestion { id, unit }: CombatQuestion,
) -> Result<Answer<CombatFigures>, Fault> {
    let game = copy(app, caller, &id)?;
    let unit = unit.map(|name| named(&game, &name)).transpose()?;
    Ok(outlook::combats(&game, unit, (COMBAT_TRIALS, 1), vec![], &Progress::default())?.into())
}

#[derive(Serialize, JsonSchema)]
pub struct Hint {
    orders: Vec<String>,
    /// The same with their reasons, and the chance of winning.
    page: Page,
}

pub fn hint(app: &Arc<App>, caller: &Caller, Which { id }: Which) -> Result<Hint, Fault> {
    let game = copy(app, caller, &id)?;
    let sides = app.table(caller, &id)?.1;
    let mut page = Page::default();
    let advice = game.pending().side().filter(|side| sides.contains(side)).and_then(|_| advise(&game, 1, 0));
    let advice = advice.ok_or_else(|| Fault::bad("there is nothing for you to decide"))?;
    reports::advice::tell(&mut page, &game, &advice);
    Ok(Hint { orders: advice.orders.iter().map(|order| game.setup().write_order(order.0)).collect(), page })
}
