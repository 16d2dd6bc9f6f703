//! `rankfile fight`.

use rankfile_dice::Cup;
use rankfile_kernel::{Problem, Side, Source, combat::Ending, words::count};
use rankfile_odds::Method;
use rankfile_view::percent;
use serde_json::{Value, json};

use super::{
    Report,
    args::FightArgs,
    context::QueryContext,
    matchup::FightQuery,
    merged,
    odds::beaten,
    page::{Page, event_json},
};

/// Faces with commas or spaces between them.
fn faces(text: &str) -> impl Iterator<Item = &str> {
    text.split([',', ' ', '\n', '\t']).filter(|word| !word.is_empty())
}

fn not_a_face(text: &str, index: usize, sides: u8) -> Problem {
    let word = faces(text).nth(index).unwrap_or(text);
    let start = word.as_ptr() as usize - text.as_ptr() as usize;
    let problem = Problem::new(format!("`{word}` is not a face of a D{sides}"))
        .with_help(format!("give this die as 1 to {sides}, in a list like --dice 4,3,1"));
    problem.at(&Source::new("--dice", text), start..start + word.len())
}

pub fn run(args: &FightArgs, dice: Option<&str>, context: &QueryContext) -> Result<Report, Problem> {
    let matchup = FightQuery::read(args, context)?;
    let seed = context.seed;
    let text = dice.unwrap_or_default();
    let dice: Vec<u8> = faces(text).map(|word| word.parse().unwrap_or(0)).collect();
    let fought = Cup::with_dice_up_to(matchup.rules().largest_die(), seed, &dice).and_then(|cup| matchup.roll(cup));
    let names = matchup.names();
    let fought = fought.map_err(|misfit| not_a_face(text, misfit.index, misfit.sides))?;

    let mut page = Page::default();
    page.strong(matchup.title());
    for (number, events) in fought.rounds.iter().enumerate() {
        page.heading(format!("Round {}", number + 1));
        events.iter().for_each(|event| page.event(event));
    }
    let rounds = count(fought.rounds.len() as u32, "round");
    let won_by =
        |side: Side| format!("{} win in {rounds}, with {} left.", names[side], count(fought.models[side], "model"));
    page.heading(match fought.ending {
        Ending::AWins => won_by(Side::A),
        Ending::BWins => won_by(Side::B),
        Ending::BothDestroyed => format!("Both are {}, in {rounds}.", beaten(matchup.rules())),
        Ending::Undecided => format!("It is undecided after {rounds}."),
    });

    // The odds are worked out only when asked for, since a large fight rolls much faster than it weighs.
    let is_wanted = args.simulate.is_some() || args.exact || context.draws;
    let answer = is_wanted.then(|| matchup.answer(&matchup.question(), &*context.progress)).transpose()?;
    let odds = answer.as_ref().map(|answer| &answer.odds);
    if let Some(odds) = odds {
        let chance =
            [odds.end.a_wins, odds.end.b_wins, odds.end.both_destroyed, odds.end.undecided][fought.ending as usize];
        let basis = if let Method::Simulated { trials, .. } = odds.method {
            count(trials, "simulated fight")
        } else {
            "fights".into()
        };
        page.line(format!("{} of {basis} end that way.", percent(chance)));
    }
    let used = dice.len().min(fought.dice_thrown);
    let unused = dice.len().saturating_sub(fought.dice_thrown);
    page.aside(match (used, fought.dice_thrown - used) {
        (0, _) => format!("Seed {seed}."),
        (_, 0) => format!("Every die was yours: {used} used, {unused} left over."),
        (_, rest) => format!("Your dice ran out after {used}, and seed {seed} gave the other {rest}."),
    });
    let events = fought.rounds.iter().zip(1..).flat_map(|(events, round)| {
        events.iter().map(move |event| merged(event_json(event), json!({ "round": round })))
    });
    let json = json!({
        "result": fought.ending,
        "rounds": fought.rounds.len(),
        "a_models": fought.models[0],
        "b_models": fought.models[1],
        "events": events.collect::<Value>(),
        "seed": seed,
        "dice": { "thrown": fought.dice_thrown, "supplied": used, "left_over": unused },
        "odds": odds,
    });
    let json = merged(json, json!(matchup.small_print().tell(&mut page, matchup.rules())));
    Ok(Report {
        svg: answer.and_then(|answer| matchup.draw(&answer, Some(fought.first_losses))),
        ..Report::new(page, json)
    })
}
