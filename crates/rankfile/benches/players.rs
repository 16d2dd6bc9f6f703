//! Measures the speed of the players and their matches through the binary. Name some of `levels`, `random`, `threads`,
//! `scale` and `memory` to run only those. `scripts/measure-players` measures their strength.

use std::{
    error::Error,
    fs,
    path::Path,
    process::{Command, Stdio},
    time::{Duration, Instant},
};

use serde_json::Value;

type Outcome<T> = Result<T, Box<dyn Error>>;

const MIRRORS: [(&str, &str); 4] =
    [("bonepile", "deep-wood"), ("8th", "iron-covenant"), ("4th", "hill-clans"), ("battlesystem", "goblin-host")];

fn battle(army: &str, options: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_rankfile"));
    command.args(["battle", army, army, "--json"]).args(options.split(' '));
    command
}

/// Its report, and the seconds that it took.
fn run(command: &mut Command) -> Outcome<(Value, f64)> {
    let start = Instant::now();
    let output = command.output()?;
    if !output.status.success() {
        return Err(String::from_utf8_lossy(&output.stderr).into());
    }
    Ok((serde_json::from_slice(&output.stdout)?, start.elapsed().as_secs_f64()))
}

/// One game at a time, which has every core. A game's time, deployment and all, is shared among its turns.
fn levels() -> Outcome<()> {
    for (level, games) in [(1, 6), (2, 2), (3, 1)] {
        for (rules, army) in MIRRORS {
            let options =
                |seed| format!("--rules {rules} --players search:{level},scripted --seed {seed} --scenario random");
            let seconds: f64 =
                (1..=games).map(|seed| Ok(run(&mut battle(army, &options(seed)))?.1)).sum::<Outcome<_>>()?;
            let turns = match rules {
                "battlesystem" => 8,
                "4th" => 5,
                _ => 6,
            };
            println!("search:{level} in {rules}: {:.2} s a turn", seconds / f64::from(turns * games));
        }
    }
    Ok(())
}

/// Of several pairs of runs, each compared with itself, since a shared machine's speed drifts.
fn ratio(what: &str, pairs: usize, mut pair: impl FnMut() -> Outcome<f64>) -> Outcome<()> {
    let mut ratios = (0..pairs).map(|_| pair()).collect::<Outcome<Vec<f64>>>()?;
    ratios.sort_by(f64::total_cmp);
    println!("{what}: {:.2} ({:.2} to {:.2})", ratios[pairs / 2], ratios[0], ratios[pairs - 1]);
    Ok(())
}

fn threads() -> Outcome<()> {
    let time = |threads| {
        run(&mut battle("border-guard", &format!("--games 1000 --seed 1 --threads {threads}"))).map(|pair| pair.1)
    };
    ratio("games on two threads, to one", 9, || Ok(time(1)? / time(2)?))
}

/// The seconds of a turn, with so many copies of some units, on a table that is as many times as wide.
fn turn(folder: &Path, copies: usize) -> Outcome<f64> {
    let names = ["Halberdiers", "Spearmen", "Crossbowmen", "Lancers", "Wardens", "Old Thunder"];
    let units: Vec<String> = names.repeat(copies).iter().map(|name| format!("border-guard#{name}")).collect();
    fs::write(folder.join("army.toml"), format!("name = \"Host\"\nunits = {units:?}"))?;
    fs::write(folder.join("table.toml"), format!("table = [{}, 48]", 72 * copies))?;
    let options = "--scenario table.toml --csv games.csv --games 300 --seed 1 --threads 1";
    let (_, seconds) = run(battle("army.toml", options).current_dir(folder))?;
    let rows = fs::read_to_string(folder.join("games.csv"))?;
    Ok(seconds / rows.lines().filter_map(|row| row.split(',').nth(9)?.parse::<f64>().ok()).sum::<f64>())
}

fn scale() -> Outcome<()> {
    let folder = tempfile::tempdir()?;
    ratio("time of a turn with 120 units, to 12", 3, || Ok(turn(folder.path(), 10)? / turn(folder.path(), 1)?))
}

/// With 60 small units a side, a third of which shoot.
fn random() -> Outcome<()> {
    let folder = tempfile::tempdir()?;
    let warhammer = "5 models, M4 WS3 BS3 S3 T3 W1 I3 A1 Ld7";
    for (rules, unit) in [("8th", warhammer), ("4th", warhammer), ("battlesystem", "4 models, AD6 AR8 Hits1 ML12 MV9")]
    {
        let line =
            |number| format!("Unit {number}, {unit}, {}50 points", if number % 3 == 0 { "short bow, " } else { "" });
        let units: Vec<String> = (0..60).map(line).collect();
        fs::write(folder.path().join("army.toml"), format!("name = \"Host\"\nunits = {units:?}"))?;
        fs::write(folder.path().join("table.toml"), "table = [240, 48]")?;
        let time = |player: &str| {
            let options =
                format!("--rules {rules} --players {player},{player} --scenario table.toml --seed 1 --threads 1");
            run(battle("army.toml", &options).current_dir(folder.path())).map(|pair| pair.1)
        };
        ratio(&format!("a game of random players in {rules}, to scripted ones"), 3, || {
            Ok(time("random")? / time("scripted")?)
        })?;
    }
    Ok(())
}

/// It reads the peak from `/proc`, and so needs Linux.
fn memory() -> Outcome<()> {
    for games in [2_000, 20_000] {
        let mut child = battle("border-guard", &format!("--games {games} --seed 1")).stdout(Stdio::null()).spawn()?;
        let mut peak = String::new();
        while child.try_wait()?.is_none() {
            let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
            peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).map_or(peak, |kib| kib.trim().into());
            std::thread::sleep(Duration::from_millis(50));
        }
        println!("peak memory of {games} games: {peak}");
    }
    Ok(())
}

fn main() -> Outcome<()> {
    let named: Vec<String> = std::env::args().skip(1).filter(|arg| !arg.starts_with('-')).collect();
    let parts = [
        ("threads", threads as fn() -> _),
        ("scale", scale),
        ("memory", memory),
        ("levels", levels),
        ("random", random),
    ];
    parts
        .iter()
        .filter(|part| named.is_empty() || named.iter().any(|name| name == part.0))
        .try_for_each(|part| part.1())
}
