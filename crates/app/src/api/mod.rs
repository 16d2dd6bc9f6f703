//! The routes.

mod aids;
mod armies;
mod catalogues;
mod description;
mod editor;
mod follow;
mod games;
mod gestures;
mod given;
mod house_rules;
mod odds;
mod play;
mod position;
mod prospects;
mod review;
mod route;
mod rules;
mod studies;
mod terms;

use std::sync::{Arc, LazyLock};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::route::{
    Lane::{self, Long, Quick, Waiting},
    Who::{Anyone, Host, Player},
};
pub use self::{description::openapi, given::Given, route::Route};
use crate::{
    fault::{Fault, FaultKind},
    session::{App, Caller},
};

/// Answers one request, whose body is JSON, with JSON.
///
/// # Errors
///
/// If the request is not carried out. Nothing has then changed.
pub fn dispatch(app: &Arc<App>, caller: &Caller, path: &str, body: &[u8]) -> Result<String, Fault> {
    let route = routes().iter().find(|route| route.path == path);
    let route = route.ok_or_else(|| Fault::new(FaultKind::NotFound, "there is no such route"))?;
    route.admit(caller)?;
    if body.len() > route.max_bytes() {
        return Err(route.too_large());
    }
    (route.answer)(app, caller, body)
}

pub fn routes() -> &'static [Route] {
    static ROUTES: LazyLock<Vec<Route>> = LazyLock::new(all_routes);
    &ROUTES
}

fn all_routes() -> Vec<Route> {
    vec![
        Route::new(
            "library",
            (Anyone, Quick),
            armies::library,
            "The built-in rulesets, armies and scenarios, and the host's own",
        ),
        Route::new("odds/fight", (Anyone, Long), odds::fight, "The odds of a close combat"),
        Route::new("odds/shoot", (Anyone, Long), odds::shoot, "The odds of a shot"),
        Route::new(
            "odds/sweep",
            (Anyone, Long),
            odds::sweep,
            "The odds of a close combat, as a unit's width, size or weapon varies",
        ),
        Route::new(
            "odds/best-buy",
            (Host, Lane::Files),
            odds::best_buy,
            "The best builds of a catalogue's unit against some enemies",
        ),
        Route::new(
            "odds/matrix",
            (Host, Lane::Files),
            odds::matrix,
            "The odds of every unit of one army against every unit of another",
        ),
        Route::new(
            "odds/position",
            (Host, Lane::Files),
            odds::position,
            "How a position's orders turn out, over many throws of the dice",
        ),
        Route::new("odds/charge", (Anyone, Quick), odds::charge, "The chance that a charge reaches"),
        Route::new(
            "armies/read",
            (Anyone, Lane::Files),
            armies::read,
            "The units of an army file, a roster, a spreadsheet or a catalogue, as cards",
        ),
        Route::new(
            "armies/check",
            (Anyone, Quick),
            armies::check,
            "An army's points, faults and ignored rules, and its file",
        ),
        Route::new("armies/keep", (Host, Quick), armies::keep, "Keep an army under its name"),
        Route::new("armies/open", (Anyone, Lane::Files), editor::open, "Any army's file, as a draft for the builder"),
        Route::new(
            "armies/build",
            (Anyone, Long),
            editor::build,
            "A draft army's points, shares, broken limits and file",
        ),
        Route::new("armies/save", (Host, Long), editor::save, "Keep a draft army under its name"),
        Route::new(
            "units/edit",
            (Anyone, Quick),
            editor::edit,
            "A draft unit after a change: its line, figures and options",
        ),
        Route::new(
            "catalogues/add",
            (Host, Lane::Files),
            catalogues::add,
            "Keep a catalogue, a game system or a zip of them",
        ),
        Route::new("catalogues/units", (Host, Quick), catalogues::units, "The units that a kept catalogue offers"),
        Route::new("rules/edit", (Anyone, Quick), house_rules::edit, "House rules after a change, which is checked"),
        Route::new(
            "rules/stated",
            (Anyone, Quick),
            house_rules::stated,
            "How a ruleset defines a weapon, a rule or a chart",
        ),
        Route::new("discard", (Host, Quick), armies::discard, "Discard a kept army, set of house rules or catalogue"),
        Route::new(
            "rules/find",
            (Anyone, Quick),
            rules::find,
            "The rules that match an id or some words, and their rulings",
        ),
        Route::new("rules/draw", (Anyone, Quick), rules::draw, "The diagram of a ruling"),
        Route::new(
            "rules/terms",
            (Anyone, Quick),
            terms::terms,
            "A ruleset's switches and numbers, and what its units may have",
        ),
        Route::new(
            "rules/keep",
            (Host, Quick),
            house_rules::keep,
            "Keep a ruleset, with some options changed, as house rules",
        ),
        Route::new("comparison/start", (Host, Quick), studies::start, "Start to compare two rulesets"),
        Route::new(
            "comparison/status",
            (Host, Quick),
            studies::status,
            "How far the last comparison has come, and its report",
        ),
        Route::new("comparison/cancel", (Host, Quick), studies::cancel, "Stop the comparison"),
        Route::new("games/list", (Host, Quick), games::list, "The saved games, the latest first"),
        Route::new("games/new", (Host, Long), games::new, "Start a battle"),
        Route::new("games/import", (Host, Lane::Files), games::import, "Add a saved game from its file"),
        Route::new(
            "games/export",
            (Player, Long),
            games::export,
            "A game's file. One that is not over gets another seed",
        ),
        Route::new("games/delete", (Host, Quick), games::delete, "Delete a game"),
        Route::new(
            "games/view",
            (Player, Waiting),
            play::view,
            "The game as it stands, at once or when it next changes",
        ),
        Route::new("games/order", (Player, Quick), play::order, "Give orders. They are saved before the answer"),
        Route::new("games/undo", (Player, Quick), play::undo, "Take back the last order, if it rolled no die"),
        Route::new(
            "games/follow",
            (Player, Waiting),
            follow::follow,
            "What has happened since a version, as beats to draw, and what is to be decided",
        ),
        Route::new(
            "games/give",
            (Player, Quick),
            gestures::give,
            "Give orders that are undone together, and ask each real die of its owner",
        ),
        Route::new(
            "games/roll",
            (Player, Quick),
            gestures::roll,
            "Answer the roll of real dice that the game waits for",
        ),
        Route::new("games/concede", (Player, Quick), gestures::concede, "End the game as a loss"),
        Route::new(
            "games/line-up",
            (Player, Quick),
            aids::line_up,
            "A place for every unit that is still to deploy. It gives no order",
        ),
        Route::new(
            "games/size-up",
            (Player, Long),
            prospects::size_up,
            "What this step's charge or shot at an enemy would come to",
        ),
        Route::new(
            "games/judge",
            (Player, Long),
            review::judge,
            "The next turn's charges and moves, beside the computer's",
        ),
        Route::new("games/luck", (Player, Quick), review::luck, "How each side's dice fell"),
        Route::new("positions/show", (Host, Quick), position::show, "The units of a position, to be drawn"),
        Route::new("positions/start", (Host, Long), position::start, "Start a game from a position"),
        Route::new("games/select", (Player, Quick), aids::select, "A unit's profile, reach, arcs and ranges"),
        Route::new(
            "games/steer",
            (Player, Quick),
            aids::steer,
            "The orders that a drag stands for. It gives none of them",
        ),
        Route::new("games/point", (Player, Long), prospects::point, "The chances that a charge reaches and wins"),
        Route::new("games/combat", (Player, Long), aids::combat, "The odds of a combat as it stands on the table"),
        Route::new("games/hint", (Player, Long), aids::hint, "The computer's orders for this step"),
        Route::new("games/review", (Player, Long), review::review, "Who was winning, and how the dice fell"),
        Route::new("games/frame", (Player, Quick), review::frame, "The table after one entry of the log"),
    ]
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Nothing {}
