//! Rounds of self-play, each followed by learning from the latest games.

use std::{
    collections::VecDeque,
    path::{Path, PathBuf},
    sync::Arc,
    time::Instant,
};

use rankfile_dice::Generator;
use rankfile_players::evaluation::{Family, Model};
use rankfile_rules::{Army, Ruleset};
use rayon::prelude::*;

use crate::{
    Outcome, draw,
    learn::{BATCH, FIRST_SPREAD, Learner, fit_the_spread, mean_loss, random_network},
    lists::{self, Set},
    practice::{self, Lesson, Practice},
};

/// Two armies play so many games in a row, which share the odds of their fights.
const GAMES_OF_A_PAIR: usize = 4;
/// The spreads are fitted to the results of so many of the latest rounds, once in so many rounds.
const ROUNDS_OF_A_SPREAD: usize = 24;
const ROUNDS_BETWEEN_SPREADS: usize = 8;

#[derive(clap::Args)]
pub struct Args {
    /// The rulesets, which take the games in turn
    #[arg(long, num_args = 1.., default_values = ["8th", "bonepile", "4th", "battlesystem"])]
    rules: Vec<String>,
    #[arg(long, default_value_t = 130)]
    rounds: usize,
    /// In each round
    #[arg(long, default_value_t = 240)]
    games: usize,
    /// The rounds whose games are learned from
    #[arg(long, default_value_t = 70)]
    window: usize,
    /// How often a position is learned from, on average
    #[arg(long, default_value_t = 16)]
    passes: usize,
    #[arg(long, default_value_t = 0.002)]
    rate: f32,
    /// How much of a target comes from later targets, and not from what the model expected at the next moment
    #[arg(long, default_value_t = 0.78)]
    memory: f64,
    /// A model to go on from. Without it, the first round is played by habit
    #[arg(long)]
    from: Option<PathBuf>,
    #[arg(long, default_value = concat!(env!("CARGO_MANIFEST_DIR"), "/../players/model.bin"))]
    out: PathBuf,
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

pub fn read_model(path: &Path) -> Outcome<Model> {
    let bytes = std::fs::read(path).map_err(|error| format!("{}: {error}", path.display()))?;
    Ok(Model::read(bytes[..].try_into().map_err(|_| format!("{} is no model of this version", path.display()))?))
}

/// With no `memory`, they are played by habit.
fn play_a_round(
    rulesets: &[(Arc<Ruleset>, Vec<Army>)],
    model: &Arc<Model>,
    (games, memory, seed): (usize, Option<f64>, u64),
) -> Vec<(Family, Practice)> {
    let play_a_pair = |number: usize| {
        let dice = &mut Generator::new(Generator::seed_of_part(seed, number as u64));
        let (rules, lists) = &rulesets[number % rulesets.len()];
        let (armies, odds_cache) = (draw::armies(dice, lists), Arc::default());
        let play = |_| Some(practice::play(draw::battle(dice, rules, &armies)?, &odds_cache, model, memory, dice));
        let played = (0..3 * GAMES_OF_A_PAIR).filter_map(play).take(GAMES_OF_A_PAIR);
        played.map(|game| (Family::of(rules), game)).collect::<Vec<_>>()
    };
    (0..games / GAMES_OF_A_PAIR).into_par_iter().with_max_len(1).flat_map_iter(play_a_pair).collect()
}

fn fit_the_spreads(model: &mut Model, window: &VecDeque<Vec<(Family, Practice)>>) {
    for family in Family::ALL {
        let games = window.iter().rev().take(ROUNDS_OF_A_SPREAD).flatten().filter(|game| game.0 == family);
        let forecasts: Vec<_> = games.flat_map(|game| &game.1.forecasts).step_by(4).collect();
        if !forecasts.is_empty() {
            let (spread, loss) = fit_the_spread(&forecasts);
            println!("  {family:?}: loss {loss:.4} of results, with a spread of {:.2?}", spread.0);
            model.spreads[family as usize] = spread;
        }
    }
}

pub fn run(args: &Args, catalogues: &Path) -> Outcome<()> {
    let mut rulesets = vec![];
    for name in &args.rules {
        let rules = Ruleset::built_in(name)?;
        rulesets.push((rules.clone(), lists::read(&rules, Set::Training, catalogues)?));
    }
    let dice = &mut Generator::new(args.seed);
    let mut model = match &args.from {
        Some(path) => read_model(path)?,
        None => Model { spreads: [FIRST_SPREAD; 3], network: random_network(dice) },
    };
    let mut learner = Learner::new(model.network.clone());
    let mut window = VecDeque::new();
    let start = Instant::now();
    for round in 1..=args.rounds {
        let is_by_habit = round == 1 && args.from.is_none();
        let (games, memory) = if is_by_habit { (3 * args.games, None) } else { (args.games, Some(args.memory)) };
        let played = play_a_round(&rulesets, &Arc::new(model.clone()), (games, memory, dice.bits()));
        let new: Vec<&Lesson> = played.iter().flat_map(|game| &game.1.lessons).collect();
        let unseen = mean_loss(&model.network, &new.iter().copied().step_by(8).collect::<Vec<_>>());
        let (steps, playing) = (args.passes * new.len() / BATCH, start.elapsed());
        window.push_back(played);
        // The first games are the worst, so at first the window keeps only the later ones of all so far.
        while window.len() > args.window.min(2 + 3 * round / 4) {
            window.pop_front();
        }
        let lessons: Vec<&Lesson> = window.iter().flatten().flat_map(|game| &game.1.lessons).collect();
        let rate = args.rate * (1.0 - 0.9 * round as f32 / args.rounds as f32);
        let loss = (0..steps).map(|_| learner.step(&lessons, rate, dice)).sum::<f64>() / steps.max(1) as f64;
        model.network = learner.averaged.clone();
        println!(
            "round {round}: loss {loss:.4} ({unseen:.4} in new games), {:.0} s, {:.0} s of it learning in this round",
            start.elapsed().as_secs_f64(),
            (start.elapsed() - playing).as_secs_f64()
        );
        if round.is_multiple_of(ROUNDS_BETWEEN_SPREADS) || round == args.rounds {
            fit_the_spreads(&mut model, &window);
        }
        std::fs::write(&args.out, model.write()).map_err(|error| format!("{}: {error}", args.out.display()))?;
    }
    Ok(())
}
