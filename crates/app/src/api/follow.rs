//! A game as a page follows it: what has happened since it last asked, and what there is to decide.

use std::sync::Arc;

use rankfile_kernel::{
    Side,
    board::UnitId,
    order::Pending,
    ruleset::mechanics::{Phase, Phases},
};
use rankfile_rules::Game;
use rankfile_view::{
    account::{Account, account},
    actions::{self, Action},
    magic::{self, Magic},
    scene::{Enrolled, place, roster},
    state::Due,
    story::{Beat, beats, step_name},
};
use schemars::JsonSchema;
use serde::Serialize;

use super::play::{Seated, Watch, can_undo, invitation, seats};
use crate::{
    fault::Fault,
    session::{App, Caller, Roll, listed},
};

#[derive(Serialize, JsonSchema)]
pub struct Update {
    /// Give this with the next order, and as `after`.
    version: u32,
    title: String,
    standing: String,
    seats: [Seated; 2],
    /// Its width and depth in inches.
    table: [f64; 2],
    /// The way that each side faces from its own edge, in degrees clockwise.
    facings: [f64; 2],
    turns: u8,
    /// Whether both sides act in each turn.
    shares_turns: bool,
    /// Those of a turn, in order, and the one that the game is at.
    steps: Vec<&'static str>,
    step: String,
    roster: Vec<Enrolled>,
    /// The beats are those of this entry of the log and all later ones. Drop any of those that you have.
    from: usize,
    beats: Vec<Beat>,
    /// Null when the game is over.
    pending: Option<Due>,
    /// These three are empty unless the decision is the caller's. Spells and dispels are in `magic` alone.
    actions: Vec<Action>,
    magic: Option<Magic>,
    yet_to_act: Vec<UnitId>,
    /// Nothing else can be done until its owner has answered it with `games/roll`.
    roll: Option<Roll>,
    /// Who would win if the game ended now.
    winner: Option<Side>,
    is_conceded: bool,
    /// Once the game is over.
    account: Option<Account>,
    can_undo: bool,
    real_dice: bool,
    ignored: Vec<String>,
    /// For the host: the link to send to the friend.
    invitation: Option<String>,
    /// Why the computer could not give its order. It tries again at each request.
    trouble: Option<Fault>,
}

fn steps(game: &Game) -> Vec<&'static str> {
    if game.setup().rules().game().shares_turns {
        return vec!["charges", "moves", "magic", "combat", "shooting"];
    }
    let phases: Phases = game.setup().rules().mechanics().phases;
    let name = |phase| match phase {
        Phase::Charges => Some("charges"),
        Phase::Compulsory => None,
        Phase::Moves => Some("moves"),
        Phase::Magic => Some("magic"),
        Phase::Shooting => Some("shooting"),
        Phase::Combat => Some("combat"),
    };
    Vec::from(phases).into_iter().filter_map(name).collect()
}

pub fn follow(app: &Arc<App>, caller: &Caller, Watch { id, after }: Watch) -> Result<Update, Fault> {
    let (table, sides) = app.table(caller, &id)?;
    // After a restart, nothing else would set the computer going.
    table.prompt(app, &mut table.live());
    let mut live = after.map_or_else(|| table.live(), |version| table.after(app, version));
    table.prompt(app, &mut live);
    let (mut game, log) = (live.game.clone(), &live.record.log);
    // The odds of magic are found by trying it, which must not show the dice to come.
    game.reseed(0);
    let setup = game.setup();
    let is_due = game.pending() != Pending::Over && live.check_it_is_for(&sides).is_ok();
    let legal = if is_due { game.legal() } else { vec![] };
    let buttons = legal.iter().filter(|choice| magic::spending(&game, choice).is_none());
    let from = after.map_or(0, |version| live.unchanged_since(version));
    let listed = listed(&id, &game);
    Ok(Update {
        version: live.version,
        title: listed.title,
        standing: listed.standing,
        seats: seats(&table, &game, &sides),
        table: place(setup.scenario().table),
        facings: Side::BOTH.map(|side| game.facing(side).0),
        turns: setup.last_turn(game.board()),
        shares_turns: setup.rules().game().shares_turns,
        steps: steps(&game),
        step: step_name(game.board().step),
        roster: roster(&game),
        from,
        beats: beats(&game, log, from)?,
        pending: Due::of(&game),
        actions: buttons.flat_map(|choice| actions::of(&game, choice)).collect(),
        magic: magic::magic(&game, &legal).filter(|_| is_due),
        yet_to_act: actions::yet_to_act(&game, &legal),
        roll: live.throw.as_ref().map(|throw| throw.1.clone()),
        winner: game.score().winner,
        is_conceded: game.board().conceded.is_some(),
        account: listed.is_over.then(|| account(&game, log)).transpose()?,
        can_undo: can_undo(&live, &sides),
        real_dice: table.terms.real_dice,
        ignored: setup.ignored(),
        invitation: invitation(app, &table, &sides),
        trouble: live.trouble.clone(),
    })
}
