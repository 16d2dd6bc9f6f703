//! `rankfile advise`.

use std::{path::Path, sync::Arc};

use rankfile_app::reports::{advice::tell, merged};
use rankfile_armies::{Files, read_position, read_text};
use rankfile_kernel::Problem;
use rankfile_players::advise;
use rankfile_rules::{Record, Ruleset};
use rankfile_view::state::Due;
use serde_json::json;

use super::{
    Page, Report,
    args::{AdviseArgs, Common},
};
use rankfile_rules::Game;

/// A saved game, or a position once its orders are played, and whether it was saved.
pub fn open(
    file: &Path,
    rules: Option<Arc<Ruleset>>,
    seed: u64,
    files: &Files,
) -> Result<(Game, Record, bool), Problem> {
    let source = read_text(file)?;
    if source.text.trim_start().starts_with('{') {
        let record = Record::read(&source)?;
        return Ok((record.open().map_err(|problem| problem.in_file(&source.name))?, record, true));
    }
    let position = read_position(file, rules, files)?;
    let outcome = position.play(position.seed.unwrap_or(seed))?;
    outcome.refused.map_or(Ok((outcome.after, outcome.record, false)), |(order, refusal)| {
        Err(Problem::new(format!("its order `{order}` is refused: {refusal}")).in_file(&source.name))
    })
}

fn position(args: &AdviseArgs, common: &Common, seed: u64) -> Result<Game, Problem> {
    let (game, record, is_saved) = open(&args.game, common.chosen_rules()?, seed, &common.files())?;
    let fault = |why: &str| Problem::new(why).in_file(&args.game.display().to_string());
    let Some(turn) = args.turn else { return Ok(game) };
    if !is_saved {
        return Err(fault("--turn goes back in a saved game, and this is a position"));
    }
    let start = record
        .log
        .iter()
        .position(|entry| turn == 0 || entry.events.iter().any(|event| event.starts_turn() == Some(turn)));
    record.up_to(1 + start.ok_or_else(|| fault(&format!("the game has no turn {turn}")))?).open()
}

pub fn run(args: &AdviseArgs, common: &Common) -> Result<Report, Problem> {
    let seed = common.seed();
    let game = position(args, common, seed)?;
    let over = || {
        Problem::new("this game is over")
            .with_help("--turn N goes back to the start of a turn")
            .in_file(&args.game.display().to_string())
    };
    let advice = advise(&game, args.level, seed).ok_or_else(over)?;
    let setup = game.setup();
    let mut page = Page::default();
    page.strong(format!(
        "Turn {}, {}. {}",
        game.board().turn,
        setup.army(advice.side).name,
        Due::of(&game).map(|due| due.prompt).unwrap_or_default()
    ));
    page.aside(format!("Under {} rules, at level {}, with seed {seed}.", setup.rules().name(), args.level));
    let json = tell(&mut page, &game, &advice);
    page.list("Ignored", &setup.ignored());
    Ok(Report::new(
        page,
        merged(
            json,
            json!({ "turn": game.board().turn, "seed": seed, "rules": setup.rules().name(), "ignored": setup.ignored() }),
        ),
    ))
}
