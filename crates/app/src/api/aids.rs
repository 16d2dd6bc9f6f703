//! What a player may ask before giving an order. None of it changes the game, or sees its dice.

use std::sync::Arc;

use rankfile_armies::UnitForm;
use rankfile_kernel::{
    board::{Step, UnitId},
    order::{Order, Pending},
};
use rankfile_players::{
    advise,
    assist::{self, Drag, Grip, Steered},
};
use rankfile_rules::Game;
use rankfile_table::{Formation, Hand, Point};
use rankfile_view::{
    board, percent,
    scene::{self, Piece},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::games::Which;
use super::{odds::Answer, play::read_orders};
use crate::{
    fault::Fault,
    reports::{self, page::Page},
    reports::{
        Progress,
        outlook::{self, COMBAT_TRIALS, CombatFigures},
    },
    session::{App, Caller},
};

pub(super) fn copy(app: &App, caller: &Caller, id: &str) -> Result<Game, Fault> {
    let mut game = app.table(caller, id)?.0.live().game.clone();
    game.reseed(0);
    Ok(game)
}

pub(super) fn named(game: &Game, name: &str) -> Result<UnitId, Fault> {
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
    /// While its side moves: an SVG group of the enemy's charge arcs.
    threats: Option<String>,
}

fn is_moving(game: &Game, unit: UnitId) -> bool {
    game.board().step.like() == Step::Moves && game.pending().side() == Some(game.setup().side(unit))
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
        threats: is_moving(&game, unit).then(|| board::charge_arcs(&game, &assist::chargers(&game, unit))),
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
    /// Others that move the same way.
    #[serde(default)]
    with: Vec<String>,
    /// In deployment: orders that are planned for other units, and not yet given.
    #[serde(default)]
    planned: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Steering {
    /// As much of the drag as is legal, and why no more is.
    orders: Vec<String>,
    refusal: Option<Fault>,
    /// What it would do, with the distance spent and the distance left.
    words: String,
    svg: String,
    /// The same for each of the others.
    others: Vec<String>,
    /// Who could charge it there, if it is moving.
    danger: Option<String>,
}

fn danger(game: &Game, unit: UnitId, place: &Formation) -> String {
    let threats = assist::threats(game, unit, place);
    let each = threats.iter().map(|&(enemy, chance)| format!("{} {}", game.setup().name(enemy), percent(chance)));
    match each.collect::<Vec<_>>().join(", ") {
        list if list.is_empty() => "No enemy could charge it there, as the table stands.".into(),
        list => format!("The chance of a charge reaching it there: {list}."),
    }
}

pub fn steer(app: &Arc<App>, caller: &Caller, asked: Steer) -> Result<Steering, Fault> {
    let game = copy(app, caller, &asked.id)?;
    let game = assist::lined_up(&game, &read_orders(&game, &asked.planned)?).0;
    let unit = named(&game, &asked.unit)?;
    let grip = asked.grip.map_or(Grip::Body, |corner| Grip::Corner(Hand::BOTH[corner as usize]));
    let [from, to] =
        [asked.from, asked.to].map(|place| Point::from(place).clamp(Point::splat(-2000.0), Point::splat(2000.0)));
    let group: Vec<UnitId> = game
        .setup()
        .ids()
        .filter(|&own| {
            own == unit
                || game.board()[own].is_on_table() && asked.with.iter().any(|name| name == game.setup().name(own))
        })
        .collect();
    let all = match group.len() > 1 && grip == Grip::Body && is_moving(&game, unit) {
        true => assist::steer_together(&game, &group, to - from),
        false => vec![(unit, assist::steer(&game, Drag { unit, grip, from, to }))],
    };
    let orders: Vec<String> =
        all.iter().flat_map(|own| &own.1.orders).map(|&order| game.setup().write_order(order)).collect();
    let ghost = |(unit, steered): &(UnitId, Steered)| {
        board::ghost(&game, *unit, steered.orders.first().and_then(|order| order.target()), steered.wanted, steered.end)
    };
    let held @ (_, steered) = all.iter().find(|own| own.0 == unit).unwrap_or(&all[0]);
    let verb = match steered.orders[..] {
        [Order::March { .. }, ..] => "March",
        [Order::Wheel { .. }] => "Wheel",
        _ => "Move",
    };
    let words =
        steered.movement.map_or_else(|| orders.concat(), |[spent, left]| format!("{verb}: {spent} spent, {left} left"));
    Ok(Steering {
        svg: ghost(held),
        others: all.iter().filter(|own| own.0 != unit).map(ghost).collect(),
        danger: steered.end.filter(|_| is_moving(&game, unit)).map(|end| danger(&game, unit, &end)),
        refusal: all.iter().find_map(|own| own.1.refusal.clone()).map(Fault::from),
        orders,
        words,
    })
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Plan {
    id: String,
    /// Orders to deploy that are already planned. Any that is illegal is replaced.
    planned: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Planned {
    unit: Option<UnitId>,
    order: String,
}

#[derive(Serialize, JsonSchema)]
pub struct LineUp {
    /// They are to be given in this order, as the side's turns to deploy come.
    orders: Vec<Planned>,
    /// Those of the side, as they would then stand.
    pieces: Vec<Piece>,
}

pub fn line_up(app: &Arc<App>, caller: &Caller, Plan { id, planned }: Plan) -> Result<LineUp, Fault> {
    let game = copy(app, caller, &id)?;
    let Pending::Orders { side, step: Step::Deployment | Step::Scouts } = game.pending() else {
        return Err(Fault::bad("nobody is to deploy now"));
    };
    let (after, orders) = assist::line_up(&game, &read_orders(&game, &planned)?);
    Ok(LineUp {
        orders: orders
            .into_iter()
            .map(|order| Planned { unit: order.unit(), order: game.setup().write_order(order) })
            .collect(),
        pieces: game.setup().ids_of(side).map(|unit| scene::piece(&after, unit)).collect(),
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
