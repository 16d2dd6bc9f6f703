//! A sequential test of this version's player against that of another program.
//!
//! Both programs play each game with the same seed. They pass each other the number of a game, and then their orders,
//! a line each. So the two must have the same rules, and the test stops with an error where they do not.

use std::{
    io::{BufRead, BufReader, Write},
    path::{Path, PathBuf},
    process::{Command, Stdio},
    sync::Mutex,
};

use clap::ValueEnum;
use rankfile_kernel::Side;
use rayon::prelude::*;

use crate::{
    Outcome,
    contender::Contender,
    contest::{Conditions, Contest, Played, summary},
};

/// The chance of each wrong answer.
const RISK: f64 = 0.05;
/// Fewer pairs of games say too little of how much results vary.
const LEAST_PAIRS: usize = 10;
const PAIRS_AT_ONCE: u64 = 4;

#[derive(clap::Args)]
pub struct Args {
    /// This program, as built from the version before
    against: PathBuf,
    #[arg(long, default_value = "search:1")]
    player: String,
    /// That of the version before, if it is another
    #[arg(long)]
    opponent: Option<String>,
    /// The two scores to tell apart. 0.45 0.5 shows that a change is no weaker
    #[arg(long, num_args = 2, default_values_t = [0.5, 0.55])]
    between: Vec<f64>,
    /// It gives up after so many
    #[arg(long, default_value_t = 4000)]
    games: u64,
    #[command(flatten)]
    conditions: Conditions,
}

#[derive(clap::Args)]
pub struct SeatArgs {
    player: String,
    #[command(flatten)]
    conditions: Conditions,
}

/// The log of how much likelier some mean scores of pairs are if the true score is `high` than if it is `low`.
fn evidence(scores: &[f64], [low, high]: [f64; 2]) -> f64 {
    let count = scores.len() as f64;
    let mean = scores.iter().sum::<f64>() / count;
    let variance = scores.iter().map(|score| (score - mean).powi(2)).sum::<f64>() / count;
    // Two players that are the same give every pair a half.
    count * (high - low) * (2.0 * mean - low - high) / (2.0 * variance.max(0.02))
}

/// One game, of which this program plays one side.
fn play(
    contest: &Contest,
    own: &Contender,
    (number, side): (u64, Side),
    hear: &mut impl BufRead,
    say: &mut impl Write,
) -> Outcome<Played> {
    let (mut game, mut player) = (contest.start(number)?, contest.seat(own, number, side));
    while let Some(due) = game.pending().side() {
        let order = if due == side {
            let order = player.choose(&game);
            writeln!(say, "{}", serde_json::to_string(&order)?).and_then(|()| say.flush())?;
            order
        } else {
            serde_json::from_str(&hear.lines().next().ok_or("the other program has stopped")??)?
        };
        game.apply_untold(order)
            .map_err(|refusal| format!("the two programs' rules differ in game {number}: {refusal}"))?;
    }
    Ok(contest.result(number, &game))
}

/// The other end of a test.
pub fn seat(args: &SeatArgs, catalogues: &Path) -> Outcome<()> {
    let contest = Contest::new(&args.conditions, catalogues)?;
    let (own, hear, say) = (Contender::read(&args.player)?, &mut std::io::stdin().lock(), &mut std::io::stdout());
    while let Some(line) = hear.lines().next() {
        let number = line?.parse()?;
        play(&contest, &own, (number, Contest::side_of_the_first(number).other()), hear, say)?;
    }
    Ok(())
}

pub fn run(args: &Args, catalogues: &Path) -> Outcome<()> {
    let contest = Contest::new(&args.conditions, catalogues)?;
    let own = Contender::read(&args.player)?;
    let Conditions { rules, armies, scenario, seed } = &args.conditions;
    let armies = armies.to_possible_value().ok_or("those armies have no name")?;
    let start = || -> Outcome<_> {
        let mut command = Command::new(&args.against);
        command.arg("seat").arg(args.opponent.as_ref().unwrap_or(&args.player)).arg("--catalogues").arg(catalogues);
        command.args([
            "--rules",
            rules,
            "--armies",
            armies.get_name(),
            "--scenario",
            scenario,
            "--seed",
            &seed.to_string(),
        ]);
        let spawned = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let mut other = spawned.map_err(|error| format!("{}: {error}", args.against.display()))?;
        Ok(other.stdout.take().map(BufReader::new).zip(other.stdin.take()).ok_or("the other program has no pipes")?)
    };
    let idle = Mutex::new(vec![]);
    let play_one = |number: u64| -> Outcome<Played> {
        let known = idle.lock().ok().and_then(|mut idle| idle.pop());
        let (mut hear, mut say) = known.map_or_else(start, Ok)?;
        writeln!(say, "{number}")?;
        let played = play(&contest, &own, (number, Contest::side_of_the_first(number)), &mut hear, &mut say)?;
        idle.lock().map_err(|_| "another game has failed")?.push((hear, say));
        Ok(played)
    };
    let (bound, mut games) = (libm::log((1.0 - RISK) / RISK), Vec::<Played>::new());
    while (games.len() as u64) < args.games {
        let next = games.len() as u64..games.len() as u64 + 2 * PAIRS_AT_ONCE;
        games.extend(next.into_par_iter().map(play_one).collect::<Outcome<Vec<_>>>()?);
        let pairs: Vec<f64> = games.chunks(2).map(|pair| f64::midpoint(pair[0].score, pair[1].score)).collect();
        let evidence = evidence(&pairs, [args.between[0], args.between[1]]);
        eprint!("\r{}; evidence {evidence:.2} of ±{bound:.2}  ", summary(games.iter()));
        if pairs.len() >= LEAST_PAIRS && evidence.abs() >= bound {
            eprintln!();
            let result =
                format!("{} in {rules}: {}", if evidence > 0.0 { "Passed" } else { "Failed" }, summary(games.iter()));
            if evidence < 0.0 {
                return Err(result.into());
            }
            println!("{result}");
            return Ok(());
        }
    }
    Err(format!("\nUndecided after {} games in {rules}", games.len()).into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_evidence_is_that_of_two_normal_curves() {
        // The mean is 0.625 and the variance 0.078125, so it is 4 × 0.05 × (1.25 − 1.05) / 0.15625.
        assert!((evidence(&[1.0, 0.75, 0.5, 0.25], [0.5, 0.55]) - 0.256).abs() < 1e-12);
        assert!(evidence(&[0.5; 100], [0.5, 0.55]) < -3.0);
        assert!(evidence(&[0.5; 100], [0.45, 0.5]) > 3.0);
    }
}
