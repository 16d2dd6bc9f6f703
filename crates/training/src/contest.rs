//! Matches between two players, each with the same army, on random tables.

use std::{
    path::Path,
    sync::Arc,
    time::{Duration, Instant},
};

use rankfile_armies::{Files, read_scenario};
use rankfile_dice::{Cup, Generator};
use rankfile_kernel::{Side, game::Entry, order::Order};
use rankfile_odds::{Z_95, wilson};
use rankfile_players::{OddsCache, Player, evaluation::Phase};
use rankfile_rules::{Army, Game, Record, Ruleset, Setup};
use rayon::prelude::*;

use crate::{
    Outcome,
    contender::Contender,
    lists::{self, Set},
    watch::Watcher,
};

#[derive(Clone, clap::Args)]
pub struct Conditions {
    #[arg(long, default_value = "8th")]
    pub rules: String,
    #[arg(long, value_enum, default_value = "held-out")]
    pub armies: Set,
    #[arg(long, default_value = "random")]
    pub scenario: String,
    #[arg(long, default_value_t = 1)]
    pub seed: u64,
}

/// Games come in pairs, which share an army, a table and a seed. The first player is side a and then side b.
pub struct Contest {
    pub rules: Arc<Ruleset>,
    armies: Vec<(Army, Arc<OddsCache>)>,
    conditions: Conditions,
}

/// For the first player.
#[derive(Clone, Debug, Default)]
pub struct Played {
    pub army: usize,
    /// 1, a half or 0.
    pub score: f64,
    /// Its lead in victory points, as a share of an army, with as much luck taken out as was counted.
    pub lead: f64,
    pub thinking: [Duration; 2],
    pub turns: u8,
    /// The chance that the model gave it as each turn started, with a draw as a half.
    pub chances: Vec<f64>,
    pub orders: Vec<Order>,
}

impl Contest {
    pub fn new(conditions: &Conditions, catalogues: &Path) -> Outcome<Self> {
        let rules = Ruleset::built_in(&conditions.rules)?;
        let armies = lists::read(&rules, conditions.armies, catalogues)?
            .into_iter()
            .map(|army| (army, Arc::default()))
            .collect();
        Ok(Self { rules, armies, conditions: conditions.clone() })
    }

    fn seed(&self, number: u64) -> u64 {
        Generator::seed_of_part(self.conditions.seed, number / 2)
    }

    fn army(&self, number: u64) -> usize {
        (number / 2) as usize % self.armies.len()
    }

    pub fn start(&self, number: u64) -> Outcome<Game> {
        let (army, seed) = (&self.armies[self.army(number)].0, self.seed(number));
        let scenario = read_scenario(self.conditions.scenario.as_ref(), &Files::on_disk(), seed)?;
        Ok(Game::start_untold(
            Setup::pitched(self.rules.clone(), [army.clone(), army.clone()], scenario)?,
            Cup::new(seed),
        ))
    }

    pub fn side_of_the_first(number: u64) -> Side {
        Side::BOTH[number as usize % 2]
    }

    pub fn seat(&self, contender: &Contender, number: u64, side: Side) -> Box<dyn Player> {
        contender.seat(Generator::seed_of_part(!self.seed(number), side as u64), &self.armies[self.army(number)].1)
    }

    pub fn result(&self, number: u64, end: &Game) -> Played {
        let (score, first) = (end.score(), Self::side_of_the_first(number));
        let score = score.winner.map_or(0.5, |side| f64::from(u8::from(side == first)));
        Played { army: self.army(number), score, turns: end.board().turn, ..Played::default() }
    }

    pub fn play(&self, contenders: &[Contender; 2], number: u64, counts_luck: bool) -> Outcome<Played> {
        let (mut game, first) = (self.start(number)?, Self::side_of_the_first(number));
        let mut players = Side::BOTH.map(|side| self.seat(&contenders[usize::from(side != first)], number, side));
        let (mut thinking, mut orders) = ([Duration::ZERO; 2], vec![]);
        let mut watcher = Watcher::new(self.armies[self.army(number)].1.clone(), contenders[0].model(), number);
        watcher.counts_luck = counts_luck;
        while let Some(side) = game.pending().side() {
            let start = Instant::now();
            let order = players[side].choose(&game);
            thinking[usize::from(side != first)] += start.elapsed();
            watcher.watch(&game, order);
            orders.push(order);
            let applied = game.apply_untold(order);
            applied.map_err(|refusal| {
                format!("game {number}: `{}` was refused: {refusal}", game.setup().write_order(order))
            })?;
        }
        let starts = watcher.moments.iter().filter(|moment| moment.phase == Phase::BeforeCharges);
        let chances = starts.map(|moment| [moment.chance, 1.0 - moment.chance][first]).collect();
        let end = watcher.end(&game);
        let lead = watcher.targets(end, 1.0).first().map_or(0.0, |end| [end.lead, -end.lead][first]);
        let army = game.setup().army(first).points() / f64::from(self.rules.options().points_per_victory_point.max(1));
        Ok(Played { thinking, chances, orders, lead: lead / army, ..self.result(number, &game) })
    }

    fn save(&self, number: u64, played: &Played, folder: &Path) -> Outcome<()> {
        let (mut game, mut record) = Record::start(self.start(number)?.setup().clone(), self.seed(number), &[])?;
        for &order in &played.orders {
            record.log.push(Entry::new(order, game.apply(order)?));
        }
        std::fs::create_dir_all(folder)?;
        Ok(std::fs::write(
            folder.join(format!("{number}-as-{}.json", Self::side_of_the_first(number))),
            record.write(),
        )?)
    }
}

/// Wins, draws and losses, and the share of the decided games that were won, with its 95% interval.
pub fn summary<'a>(games: impl Iterator<Item = &'a Played> + Clone) -> String {
    let [wins, draws, losses] =
        [1.0, 0.5, 0.0].map(|score| games.clone().filter(|game| game.score == score).count() as u64);
    let [low, high] = wilson(wins, (wins + losses).max(1)).map(|share| 100.0 * share);
    let share = 100.0 * wins as f64 / (wins + losses).max(1) as f64;
    format!("{wins}-{draws}-{losses}, {share:.1}% ({low:.0} to {high:.0})")
}

fn lead(games: &[Played]) -> String {
    // The two games of a pair share a table, whose better edge then counts for neither.
    let pairs: Vec<f64> = games.chunks_exact(2).map(|pair| (pair[0].lead + pair[1].lead) / 2.0).collect();
    let count = pairs.len().max(1) as f64;
    let mean = pairs.iter().sum::<f64>() / count;
    let error = pairs.iter().map(|lead| (lead - mean).powi(2)).sum::<f64>().sqrt() / count;
    format!("ahead by {:.1}% ± {:.1} of an army", 100.0 * mean, 100.0 * Z_95 * error)
}

/// Of the positions that the model gave each chance, how many were won. Each is counted for both sides.
fn calibration(games: &[Played]) {
    let positions = games.iter().flat_map(|game| {
        game.chances.iter().flat_map(|&chance| [(chance, game.score), (1.0 - chance, 1.0 - game.score)])
    });
    for called in [0.6, 0.7, 0.8, 0.9] {
        let alike: Vec<(f64, f64)> = positions.clone().filter(|own| (own.0 - called).abs() < 0.05).collect();
        let won = alike.iter().map(|own| own.1).sum::<f64>() / alike.len().max(1) as f64;
        println!(
            "  called {:.0}%: {:.1}% of {} positions won, with a draw as a half",
            100.0 * called,
            100.0 * won,
            alike.len()
        );
    }
}

#[derive(clap::Args)]
pub struct Args {
    /// Each is a player's name, and then any changes, like search:1,model=FILE,charge_samples=40
    players: Vec<String>,
    #[arg(long, default_value_t = 400)]
    games: u64,
    /// Also give the result with each army, and how well the model's chances were borne out
    #[arg(long)]
    details: bool,
    /// Take the luck of the dice out of the lead in points, which then needs far fewer games
    #[arg(long)]
    luck: bool,
    /// Save the games that the first player loses, for `rankfile replay`
    #[arg(long, value_name = "FOLDER")]
    losses: Option<std::path::PathBuf>,
    #[command(flatten)]
    conditions: Conditions,
}

pub fn run(args: &Args, catalogues: &Path) -> Outcome<()> {
    let contest = Contest::new(&args.conditions, catalogues)?;
    let Some((second, firsts)) = args.players.split_last() else { return Err("name two players".into()) };
    for first in firsts {
        let (contenders, start) = ([Contender::read(first)?, Contender::read(second)?], Instant::now());
        let games = (0..args.games as usize)
            .into_par_iter()
            .with_max_len(1)
            .map(|number| contest.play(&contenders, number as u64, args.luck));
        let games: Vec<Played> = games.collect::<Outcome<_>>()?;
        let turns: f64 = games.iter().map(|game| f64::from(game.turns)).sum();
        let [one, other] =
            [0, 1].map(|player| games.iter().map(|game| game.thinking[player].as_secs_f64()).sum::<f64>() / turns);
        println!("{first} against {second} in {}: {}, {}", args.conditions.rules, summary(games.iter()), lead(&games));
        println!("  {one:.3} and {other:.3} s of one core a turn, {:.0} s in all", start.elapsed().as_secs_f64());
        for (number, played) in (0..).zip(&games).filter(|own| own.1.score == 0.0) {
            args.losses.iter().try_for_each(|folder| contest.save(number, played, folder))?;
        }
        if args.details {
            for (number, (army, _)) in contest.armies.iter().enumerate() {
                println!("  {}: {}", army.name, summary(games.iter().filter(|game| game.army == number)));
            }
            calibration(&games);
        }
    }
    Ok(())
}
