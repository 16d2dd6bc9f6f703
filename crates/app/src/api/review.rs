//! Looking back on a game.

use std::sync::Arc;

use rankfile_dice::Cup;
use rankfile_kernel::{Side, order::Pending};
use rankfile_players::{Hindsight, hindsight, manoeuvring};
use rankfile_rules::Game;
use rankfile_view::{board, review, state::EventView};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::games::Which;
use crate::{
    fault::Fault,
    reports::page::Page,
    session::{App, Caller},
};

const JUDGED_PLAYOUTS: u64 = 90;
const MAX_POINTS: usize = 40;

pub fn review(app: &Arc<App>, caller: &Caller, Which { id }: Which) -> Result<Page, Fault> {
    let record = app.table(caller, &id)?.0.live().record.clone();
    let starts_turn = |&number: &usize| record.log[number].events.iter().any(|event| event.starts_turn().is_some());
    let mut moments: Vec<usize> = (0..record.log.len()).filter(starts_turn).collect();
    moments =
        moments.iter().copied().step_by(moments.len().div_ceil(MAX_POINTS).max(1)).chain([record.log.len()]).collect();
    let games = moments.iter().map(|number| record.up_to(number + 1).open()).collect::<Result<Vec<_>, _>>()?;
    let names = games
        .iter()
        .map(|game| if game.pending() == Pending::Over { "End".into() } else { game.board().turn.to_string() });
    let points: Vec<(String, f64)> = names.zip(rankfile_players::chances(&games)).collect();
    let setup = games[0].setup();
    let mut page = Page::default();
    page.heading("Who was winning");
    page.figure(review::graph(setup, &points));
    page.aside("As each turn starts: the estimate of a model that has learned from the computer's own games.");
    page.section(&review::luck(setup, &record));
    Ok(page)
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Moment {
    id: String,
    /// The last, if it is left out.
    entry: Option<usize>,
}

#[derive(Serialize, JsonSchema)]
pub struct Milestone {
    entry: usize,
    text: String,
}

#[derive(Serialize, JsonSchema)]
pub struct Frame {
    entry: usize,
    entries: usize,
    /// Where each turn starts.
    turns: Vec<Milestone>,
    svg: String,
    events: Vec<EventView>,
}

pub fn frame(app: &Arc<App>, caller: &Caller, Moment { id, entry }: Moment) -> Result<Frame, Fault> {
    let record = app.table(caller, &id)?.0.live().record.clone();
    let entries = record.log.len();
    let entry = entry.unwrap_or(record.log.len().saturating_sub(1));
    let events =
        &record.log.get(entry).ok_or_else(|| Fault::bad(format!("the log has {entries} entries, from 0")))?.events;
    let turns = record.log.iter().enumerate().flat_map(|(entry, other)| {
        other
            .events
            .iter()
            .filter(|event| event.starts_turn().is_some())
            .map(move |event| Milestone { entry, text: event.text.clone() })
    });
    let svg = board::table(&record.up_to(entry + 1).open()?);
    let events = events.iter().map(EventView::from).collect();
    Ok(Frame { entry, entries, turns: turns.collect(), svg, events })
}

/// The luck of each side's dice, without the rest of a review.
pub fn luck(app: &Arc<App>, caller: &Caller, Which { id }: Which) -> Result<Page, Fault> {
    let table = app.table(caller, &id)?.0;
    let live = table.live();
    let mut page = Page::default();
    page.section(&review::luck(live.game.setup(), &live.record));
    Ok(page)
}

#[derive(Serialize, JsonSchema)]
pub struct Advised {
    order: String,
    reason: String,
}

/// One side's charges and moves in one turn. Each chance is the learned model's for side a, with a draw as a half.
#[derive(Serialize, JsonSchema)]
pub struct Judgement {
    /// The first entry of those orders, and the one after their last.
    entries: [usize; 2],
    turn: u8,
    side: Side,
    playouts: u64,
    before: f64,
    /// With the orders that were given and with the computer's, both played on fresh dice through the enemy's reply.
    as_given: f64,
    as_advised: f64,
    /// Half the 95% interval of the difference between those two.
    margin: f64,
    given: Vec<String>,
    advice: Vec<Advised>,
}

#[derive(Serialize, JsonSchema)]
pub struct Judged {
    /// Null if no side charged or moved from that entry on.
    judgement: Option<Judgement>,
}

pub fn judge(app: &Arc<App>, caller: &Caller, Moment { id, entry }: Moment) -> Result<Judged, Fault> {
    let table = app.table(caller, &id)?.0;
    let setup = table.live().game.setup().clone();
    let log = table.live().record.log.clone();
    let from = entry.unwrap_or(0).clamp(1, log.len());
    let mut game = Game::replay(setup.clone(), Cup::new(0), &log[..from], |_, _| {})?;
    let (mut start, mut given, mut end) = (None::<(usize, Game)>, vec![], from);
    for (number, entry) in log.iter().enumerate().skip(from) {
        let turn = manoeuvring(&game).filter(|turn| turn.0 > 0);
        if turn.is_some() {
            if turn != manoeuvring(&start.get_or_insert_with(|| (number, game.clone())).1) {
                break;
            }
            given.extend(entry.order);
            end = number + 1;
        }
        game = game.changed(entry.events.iter().flat_map(|event| event.changes.iter().cloned()));
    }
    let judgement = start.and_then(|(first, game)| {
        let (turn, side) = manoeuvring(&game)?;
        let Hindsight { before, as_given, as_advised, margin, advice } = hindsight(&game, &given, JUDGED_PLAYOUTS);
        let advice = advice.into_iter().filter(|own| own.0.unit().is_some());
        Some(Judgement {
            entries: [first, end],
            turn,
            side,
            playouts: JUDGED_PLAYOUTS,
            before,
            as_given,
            as_advised,
            margin,
            given: given.iter().filter(|order| order.unit().is_some()).map(|&order| setup.write_order(order)).collect(),
            advice: advice.map(|(order, reason)| Advised { order: setup.write_order(order), reason }).collect(),
        })
    });
    Ok(Judged { judgement })
}
