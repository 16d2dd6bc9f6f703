//! Trains rankfile's opponent, and measures it. `docs/training.md` says how to use it.

mod contender;
mod contest;
mod draw;
mod learn;
mod lists;
mod practice;
mod sequential;
mod train;
mod watch;

use std::{error::Error, path::PathBuf, process::ExitCode};

use clap::Parser;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

type Outcome<T> = Result<T, Box<dyn Error + Send + Sync>>;

#[derive(Parser)]
struct Cli {
    /// The folder of BattleScribe catalogues that the real lists are read against
    #[arg(long, global = true, default_value = "../shared/data/battlescribe")]
    catalogues: PathBuf,
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Learn the model from self-play
    Train(train::Args),
    /// Play each of some players against the last of them
    Match(contest::Args),
    /// Play against the version before until it is clear which is the stronger
    Test(sequential::Args),
    #[command(hide = true)]
    Seat(sequential::SeatArgs),
}

fn main() -> ExitCode {
    let Cli { catalogues, command } = Cli::parse();
    let outcome = match command {
        Command::Train(args) => train::run(&args, &catalogues),
        Command::Test(args) => sequential::run(&args, &catalogues),
        Command::Seat(args) => sequential::seat(&args, &catalogues),
        Command::Match(args) => contest::run(&args, &catalogues),
    };
    outcome.map_err(|error| eprintln!("{error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
