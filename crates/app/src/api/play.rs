//! Seeing a game, and giving its orders.

use std::sync::Arc;

use rankfile_kernel::{Side, game::Entry, order::Order};
use rankfile_rules::Game;
use rankfile_view::{
    actions::{self, Action},
    board,
    state::{EventView, State},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    fault::Fault,
    session::{App, Caller, Live, Roll, Table, Thrown, give, listed, real_dice},
    store::Seat,
};

const MAX_ORDERS: usize = 1000;
/// The entries of the log that a view holds. A review has them all.
const LAST_ENTRIES: usize = 80;

#[derive(Serialize, JsonSchema)]
pub struct Seated {
    army: String,
    /// `host`, `friend`, or the computer player's name.
    player: String,
    is_yours: bool,
}

/// One entry of the log.
#[derive(Serialize, JsonSchema)]
pub struct Logged {
    number: usize,
    starts_turn: bool,
    events: Vec<EventView>,
}

impl Logged {
    pub fn of((number, entry): (usize, &Entry)) -> Self {
        let starts_turn = entry.events.iter().any(|event| event.starts_turn().is_some());
        Self { number, starts_turn, events: entry.events.iter().map(EventView::from).collect() }
    }
}

#[derive(Serialize, JsonSchema)]
pub struct View {
    /// Give this with the next order.
    version: u32,
    title: String,
    standing: String,
    seats: [Seated; 2],
    state: State,
    /// An SVG group, in which `data-unit` marks each unit.
    svg: String,
    /// Empty unless the decision is the caller's.
    actions: Vec<Action>,
    log: Vec<Logged>,
    can_undo: bool,
    real_dice: bool,
    /// For the host: the link to send to the friend.
    invitation: Option<String>,
    /// Why the computer could not give its order. It tries again at each view.
    trouble: Option<Fault>,
}

pub(super) fn seats(table: &Table, game: &Game, sides: &[Side]) -> [Seated; 2] {
    Side::BOTH.map(|side| {
        let player = match &table.terms.seats[side] {
            Seat::Host => "host",
            Seat::Friend { .. } => "friend",
            Seat::Computer { player } => player,
        };
        Seated { army: game.setup().army(side).name.clone(), player: player.into(), is_yours: sides.contains(&side) }
    })
}

pub(super) fn invitation(app: &App, table: &Table, sides: &[Side]) -> Option<String> {
    Side::BOTH.into_iter().find_map(|side| match &table.terms.seats[side] {
        Seat::Friend { key } if !sides.contains(&side) => {
            Some(format!("{}/#/game?id={}&seat={key}", app.settings.origin, table.id))
        }
        _ => None,
    })
}

pub(super) fn can_undo(live: &Live, sides: &[Side]) -> bool {
    let is_due = live.game.pending().side().is_some_and(|side| sides.contains(&side));
    let last = live.record.log.last().filter(|last| !last.has_dice()).and_then(|last| last.order);
    match &live.throw {
        Some((throw, _)) => !throw.has_dice() && throw.sides == sides,
        None => {
            last.is_some_and(|order| order.unit().map_or(is_due, |unit| sides.contains(&live.game.setup().side(unit))))
        }
    }
}

/// Orders as a player would type them.
pub(super) fn read_orders(game: &Game, orders: &[String]) -> Result<Vec<Order>, Fault> {
    if orders.len() > MAX_ORDERS {
        return Err(Fault::bad(format!("give from 1 to {MAX_ORDERS} orders")));
    }
    Ok(orders.iter().map(|text| game.setup().read_orders(text)).collect::<Result<Vec<_>, _>>()?.concat())
}

/// The same, when they are to be given now.
pub(super) fn orders_due(live: &Live, sides: &[Side], orders: &[String]) -> Result<Vec<Order>, Fault> {
    live.check_it_is_for(sides)?;
    if orders.is_empty() {
        return Err(Fault::bad(format!("give from 1 to {MAX_ORDERS} orders")));
    }
    read_orders(&live.game, orders)
}

fn show(app: &Arc<App>, table: &Arc<Table>, live: &mut Live, sides: &[Side]) -> View {
    table.prompt(app, live);
    let game = &live.game;
    let log = &live.record.log;
    let is_due = game.pending().side().is_some_and(|side| sides.contains(&side));
    let listed = listed(&table.id, game);
    View {
        version: live.version,
        title: listed.title,
        standing: listed.standing,
        seats: seats(table, game, sides),
        state: State::of(game),
        svg: board::table(game),
        actions: if is_due { actions::all(game) } else { vec![] },
        log: log.iter().enumerate().skip(log.len().saturating_sub(LAST_ENTRIES)).map(Logged::of).collect(),
        can_undo: can_undo(live, sides),
        real_dice: table.terms.real_dice,
        invitation: invitation(app, table, sides),
        trouble: live.trouble.clone(),
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Watch {
    pub(super) id: String,
    /// The answer waits up to 20 seconds for a version other than this.
    pub(super) after: Option<u32>,
}

pub fn view(app: &Arc<App>, caller: &Caller, Watch { id, after }: Watch) -> Result<View, Fault> {
    let (table, sides) = app.table(caller, &id)?;
    let mut live = after.map_or_else(|| table.live(), |version| table.after(app, version));
    Ok(show(app, &table, &mut live, &sides))
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Orders {
    id: String,
    /// If the game is past it, the answer is 409. So an order that is sent twice is applied once.
    version: u32,
    /// In the words that a player would type. They stop early if a roll or a question leaves the rest illegal.
    orders: Vec<String>,
    /// In a game of real dice: all those thrown for these orders so far.
    dice: Option<Vec<u8>>,
}

#[derive(Serialize, JsonSchema)]
pub struct Obeyed {
    view: View,
    /// If there is one, nothing has been done yet. Send the orders again with its dice added.
    roll: Option<Roll>,
}

pub fn order(app: &Arc<App>, caller: &Caller, Orders { id, version, orders, dice }: Orders) -> Result<Obeyed, Fault> {
    let (table, sides) = app.table(caller, &id)?;
    let mut live = table.at(version)?;
    let orders = orders_due(&live, &sides, &orders)?;
    let (game, entries) = match dice {
        Some(_) if !table.terms.real_dice => return Err(Fault::forbidden("this game was started without real dice")),
        Some(faces) => match real_dice::throw(&live.game, &orders, &sides, &faces)? {
            Thrown::Done(game, entries) => (*game, entries),
            Thrown::Needs(roll) => return Ok(Obeyed { view: show(app, &table, &mut live, &sides), roll: Some(roll) }),
        },
        None => {
            let mut game = live.game.clone();
            give(&mut game, &orders, &sides).map(|entries| (game, entries))?
        }
    };
    let kept = live.record.log.len();
    table.amend(app, &mut live, game, kept, entries)?;
    Ok(Obeyed { view: show(app, &table, &mut live, &sides), roll: None })
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Undo {
    id: String,
    version: u32,
    /// Also takes back the orders that `games/give` was sent together with the last.
    #[serde(default)]
    all: bool,
}

pub fn undo(app: &Arc<App>, caller: &Caller, Undo { id, version, all }: Undo) -> Result<View, Fault> {
    let (table, sides) = app.table(caller, &id)?;
    let mut live = table.at(version)?;
    let (game, record) = match live.throw {
        Some(_) if can_undo(&live, &sides) => (live.game.clone(), live.record.clone()),
        Some(_) => return Err(Fault::bad("a roll, or an order of the other side, cannot be taken back")),
        None if all => live.record.take_back_all(&sides)?,
        None => live.record.take_back(&sides)?,
    };
    table.amend(app, &mut live, game, record.log.len(), vec![])?;
    Ok(show(app, &table, &mut live, &sides))
}
