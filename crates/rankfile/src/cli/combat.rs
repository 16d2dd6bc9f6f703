//! `rankfile combat`.

use rankfile_app::reports::outlook;
use rankfile_kernel::{
    Problem,
    board::{Step, UnitId},
    words::{closest, name_key},
};
use rankfile_rules::{Game, Record, Setup};

use super::{
    Report, advise,
    args::{CombatArgs, Common},
    watched,
};

fn unit_named(setup: &Setup, name: &str) -> Result<UnitId, Problem> {
    setup.ids().find(|&unit| name_key(setup.name(unit)) == name_key(name)).ok_or_else(|| {
        let problem = Problem::new(format!("there is no unit called `{name}`"));
        let guess = closest(name, setup.ids().map(|unit| setup.name(unit)));
        problem.with_help(
            guess.map_or("leave it out, to see every combat".into(), |guess| format!("did you mean `{guess}`?")),
        )
    })
}

/// The game just before the first combat step of a turn in which a unit, or any unit, is engaged.
fn before_a_round(record: &Record, turn: u8, side: Option<&str>, unit: Option<UnitId>) -> Result<Game, Problem> {
    let (mut seen, mut found) = (0, None);
    record.replay(|game, _| {
        let board = game.board();
        let is_engaged =
            unit.map_or(!board.engagements.is_empty(), |unit| board.foes_of(board.host_of(unit)).next().is_some());
        let is_then = board.turn == turn && side.is_none_or(|side| side.eq_ignore_ascii_case(&board.side.to_string()));
        if found.is_none() && is_then && board.step == Step::Combat && is_engaged {
            found = Some(seen);
        }
        seen += 1;
    })?;
    let mut events = found.ok_or_else(|| Problem::new(format!("no such combat was fought in turn {turn}")))? + 1usize;
    let whole = record.log.iter().take_while(|entry| {
        events = events.saturating_sub(entry.events.len());
        events > 0
    });
    record.up_to(whole.count()).open()
}

pub fn run(args: &CombatArgs, common: &Common) -> Result<Report, Problem> {
    let (seed, rules) = (common.seed(), common.chosen_rules()?);
    let (game, record, is_saved) = advise::open(&args.game, rules, seed, &common.files())?;
    let ask = || {
        let unit = args.unit.as_deref().map(|name| unit_named(game.setup(), name)).transpose()?;
        let game =
            args.turn.map_or(Ok(game.clone()), |turn| before_a_round(&record, turn, args.side.as_deref(), unit))?;
        let is_over = game.pending().side().is_none();
        let over = || Problem::new("this game is over").with_help("--turn N goes back to a turn's combats");
        let once = "Any orders in the position were first played, once. `play --simulate` plays them many times.";
        let assumed = (!is_saved).then(|| once.to_owned()).into_iter().collect();
        if is_over { Err(over()) } else { outlook::combats(&game, unit, (args.simulate, seed), assumed, &watched()) }
    };
    ask().map(Report::untyped).map_err(|problem| problem.in_file(&args.game.display().to_string()))
}
