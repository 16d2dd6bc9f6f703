//! Rounds of self-play, each followed by learning from the latest games.

use std::{collections::VecDeque, path::PathBuf, sync::Arc, time::Instant};

use rankfile_dice::Generator;
use rankfile_players::evaluation::{Family, Model};
use rankfile_rules::Ruleset;
use rayon::prelude::*;

use crate::{
    Outcome, draw,
    learn::{BATCH, Learner, fit_the_spread, mean_loss, random_network},
    lists::{self, Set},
    practice::{self, Lesson, Practice},
};

/// Two armies play so many games in a row, which share the odds of their fights.
const GAMES_OF_A_PAIR: usize = 4;

#[derive(clap::Args)]
pub struct Args {
    /// rolled-charges, fixed-charges or shared-turns. Without it, all three are trained
    #[arg(long)]
    family: Option<String>,
    #[arg(long, default_value_t = 50)]
    rounds: u32,
    /// In each round
    #[arg(long, default_value_t = 240)]
    games: usize,
    /// The rounds whose games are learned from
    #[arg(long, default_value_t = 30)]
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
    #[arg(long, default_value = concat!(env!("CARGO_MANIFEST_DIR"), "/../players/models"))]
    out: PathBuf,
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

pub fn read_model(path: &std::path::Path) -> Outcome<Model> {
    let bytes = std::fs::read(path).map_err(|error| format!("{}: {error}", path.display()))?;
    Ok(Model::read(bytes[..].try_into().map_err(|_| format!("{} is no model of this version", path.display()))?))
}

fn train(family: Family, args: &Args, catalogues: &std::path::Path) -> Outcome<()> {
    let mut games = vec![];
    for name in ["8th", "bonepile", "4th", "battlesystem"] {
        let rules = Ruleset::built_in(name)?;
        if Family::of(&rules) == family {
            games.push((lists::read(&rules, Set::Training, catalogues)?, rules));
        }
    }
    let dice = &mut Generator::new(args.seed);
    let mut model = match &args.from {
        Some(path) => read_model(path)?,
        None => Model { spread: 0.8, network: random_network(dice) },
    };
    let mut learner = Learner::new(model.network.clone());
    let mut window: VecDeque<Vec<Practice>> = VecDeque::new();
    let start = Instant::now();
    for round in 0..args.rounds {
        let is_by_habit = round == 0 && args.from.is_none();
        let (memory, count) = if is_by_habit { (None, 3 * args.games) } else { (Some(args.memory), args.games) };
        let (player, seed) = (Arc::new(model.clone()), dice.bits());
        let play_a_pair = |number: usize| {
            let dice = &mut Generator::new(Generator::seed_of_part(seed, number as u64));
            let (lists, rules) = &games[number % games.len()];
            let (armies, odds_cache) = (draw::armies(dice, lists), Arc::default());
            let play =
                |_| Some(practice::play(draw::battle(dice, rules, &armies)?, &odds_cache, &player, memory, dice));
            (0..3 * GAMES_OF_A_PAIR).filter_map(play).take(GAMES_OF_A_PAIR).collect::<Vec<_>>()
        };
        let played: Vec<Practice> =
            (0..count / GAMES_OF_A_PAIR).into_par_iter().with_max_len(1).flat_map_iter(play_a_pair).collect();
        let (new, playing) = (played.iter().map(|game| game.lessons.len()).sum::<usize>(), start.elapsed());
        let unseen =
            mean_loss(&model.network, &played.iter().flat_map(|game| &game.lessons).step_by(3).collect::<Vec<_>>());
        window.push_back(played);
        if window.len() > args.window || round == 3 && args.from.is_none() {
            window.pop_front();
        }
        let lessons: Vec<&Lesson> = window.iter().flatten().flat_map(|game| &game.lessons).collect();
        let steps = args.passes * new / BATCH;
        let rate = args.rate * (1.0 - 0.8 * round as f32 / args.rounds as f32);
        let loss = (0..steps).map(|_| learner.step(&lessons, rate, dice)).sum::<f64>() / steps.max(1) as f64;
        let latest = window.iter().rev().take(4.min(round as usize + usize::from(args.from.is_some())));
        let forecasts: Vec<_> = latest.flatten().flat_map(|game| &game.forecasts).step_by(3).collect();
        let (spread, surprise) = if is_by_habit { (model.spread, 0.0) } else { fit_the_spread(&forecasts) };
        model = Model { spread, network: learner.averaged.clone() };
        std::fs::write(args.out.join(format!("{}.bin", family.name())), model.write())?;
        println!(
            "{}, round {round}: loss {loss:.4} of units ({unseen:.4} in new games) and {surprise:.4} of results, spread {spread:.2}, {:.0} s, {:.0} s of it learning in this round",
            family.name(),
            start.elapsed().as_secs_f64(),
            (start.elapsed() - playing).as_secs_f64()
        );
    }
    Ok(())
}

pub fn run(args: &Args, catalogues: &std::path::Path) -> Outcome<()> {
    let families: Vec<Family> =
        Family::ALL.into_iter().filter(|own| args.family.as_deref().is_none_or(|name| name == own.name())).collect();
    if families.is_empty() {
        return Err("the families are rolled-charges, fixed-charges and shared-turns".into());
    }
    std::fs::create_dir_all(&args.out)?;
    families.into_iter().try_for_each(|family| train(family, args, catalogues))
}
