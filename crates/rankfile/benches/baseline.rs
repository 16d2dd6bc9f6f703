//! Times rankfile beside the Python baseline, on the same fight and in the same run, and prints the ratios.
//!
//! `cargo bench --bench baseline` needs `../shared/baselines/fight.py`, and a `python3` (or `$PYTHON`) with numpy and
//! icepool. `-- --icepool` also times the exact Python answer, which takes over a minute.

use std::{error::Error, hint::black_box, path::Path, process::Command, time::Instant};

use rankfile::{Matchup, Reader, Ruleset, Side, exact, simulate};
use rankfile_odds::{Budget, Method, Question};

const A: &str = "A, 40 models, 10 wide, M4 WS3 BS3 S3 T3 W1 I3 A1 Ld7, halberd, light armour, standard";
const B: &str = "B, 40 models, 10 wide, M4 WS3 BS3 S3 T4 W1 I2 A1 Ld7, halberd, light armour, standard";
const TRIALS: u64 = 4_000_000;
const PYTHON_TRIALS: u64 = 1_000_000;

/// Fights of 100 against 100, from the plainest to the most work.
const LARGE: [(&str, &str); 3] = [
    ("infantry", "100 models, 10 wide, M4 WS3 S3 T3 W1 I3 A1 Ld7, spear, shield, full command"),
    (
        "cavalry",
        "cavalry, 100 models, 10 wide, M4 WS4 S3 T3 W1 I4 A1 Ld8, mount (M8 WS3 S3 T3 W1 I3 A1), frenzy, stubborn",
    ),
    ("monstrous infantry", "monstrous infantry, 100 models, 10 wide, M6 WS3 S4 T4 W3 I2 A3 Ld7, unbreakable"),
];

/// The rules, the two units, the rounds and the orders of a fight, and its target in the script's simulated fights.
struct Case {
    name: &'static str,
    rules: &'static str,
    units: [String; 2],
    rounds: Option<u32>,
    orders: &'static [&'static str],
    /// The least and the most rounds for which the chance of holding is listed.
    listed: [u32; 2],
    target: f64,
}

fn cases() -> [Case; 6] {
    let hero = |name: &str, initiative: usize, wounds: u8, more: &str| {
        format!(", with ({name}, M4 WS5 BS4 S4 T4 W{wounds} I{initiative} A3 Ld8, heavy armour{more})")
    };
    let led = [
        format!("{A}, champion, musician{}{}", hero("Lord", 6, 3, ""), hero("Captain", 5, 2, "")),
        format!("{B}, champion, musician{}{}", hero("Boss", 4, 3, ""), hero("Chief", 3, 2, "")),
    ];
    let host = |line: &str, names: [&str; 6]| {
        let heroes: String =
            names.iter().enumerate().map(|(place, name)| hero(name, 3 + place % 4, 3, ", unbreakable")).collect();
        format!("{}, unbreakable{heroes}", line.replace("40 models, 10 wide", "480 models, 20 wide"))
    };
    let hosts =
        [host(A, ["Ann", "Bel", "Cob", "Dan", "Eve", "Fay"]), host(B, ["Gil", "Hob", "Ida", "Jon", "Kit", "Lew"])];
    let case = |name, units: &[String; 2], orders, target| Case {
        name,
        rules: "8th",
        units: units.clone(),
        rounds: None,
        orders,
        listed: [2, Question::WHOLE_GAME],
        target,
    };
    let (plain, long) = ([A, B].map(String::from), Some(10_000));
    let aims = &["Ann challenge", "A attack Hob", "B attack Bel", "Cob attack Ida", "Jon attack Dan"];
    [
        Case { listed: [1; 2], ..case("40 against 40", &plain, &[], 2500.0) },
        case("  with the chance of holding, by round", &plain, &[], 2500.0),
        case("  with characters and a challenge", &led, &["Lord challenge"], 1e6),
        case("  with aimed attacks too", &led, &["Lord challenge", "A attack Chief", "B attack Captain"], 2e6),
        Case { rules: "4th", rounds: long, ..case("480 against 480, six characters a side", &hosts, &[], 4e6) },
        Case { rules: "4th", rounds: long, ..case("  with a challenge and aimed attacks", &hosts, aims, 4e6) },
    ]
}

type Outcome<T> = Result<T, Box<dyn Error>>;

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

fn seconds<T>(work: impl FnOnce() -> T) -> f64 {
    let start = Instant::now();
    black_box(work());
    start.elapsed().as_secs_f64()
}

/// The script's own figure, which leaves out starting Python.
fn python(runs: usize, args: &[&str]) -> Outcome<f64> {
    let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/baselines/fight.py");
    let run = |_| {
        let output =
            Command::new(std::env::var("PYTHON").unwrap_or("python3".into())).arg(&script).args(args).output()?;
        let answer: serde_json::Value =
            serde_json::from_slice(&output.stdout).map_err(|_| String::from_utf8_lossy(&output.stderr).into_owned())?;
        Ok(answer["seconds"].as_f64().ok_or("the script gave no time")?)
    };
    Ok(median((0..runs).map(run).collect::<Outcome<_>>()?))
}

/// The process's peak so far, where the system tells it.
fn peak_memory() -> String {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let kib =
        status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next()?.parse::<u64>().ok());
    kib.map_or("unknown".into(), |kib| format!("{} MiB", kib.div_ceil(1024)))
}

/// Each case is timed between two runs of the script, since the machine's speed drifts.
fn time_the_cases(one_thread: &rayon::ThreadPool) -> Outcome<()> {
    let unit = || python(3, &["simulate", &PYTHON_TRIALS.to_string()]).map(|seconds| seconds / PYTHON_TRIALS as f64);
    for case in cases() {
        let rules = Ruleset::built_in(case.rules)?;
        let mut reader = Reader::new(rules.clone());
        let (a, b) = (reader.unit("A", &case.units[0])?, reader.unit("B", &case.units[1])?);
        let mut matchup = Matchup::new(rules.warhammer().unwrap(), [&a, &b]);
        matchup.charger = Some(Side::A);
        let orders = case.orders.iter().map(|order| matchup.read_order(order)).collect::<Result<Vec<_>, _>>()?;
        matchup.choose(&orders)?;
        let question = Question { listed: case.listed, ..Question::new(case.rounds, Budget::QUICK) };
        let (before, mut odds) = (unit()?, None);
        let mut run = || seconds(|| odds = Some(rankfile_odds::answer(&matchup, &question, &())));
        let time = one_thread.install(|| median((0..if case.target < 1e6 { 201 } else { 3 }).map(|_| run()).collect()));
        let method = match odds.map(|odds| odds.method) {
            Some(Method::Simulated { intervals, trials, .. }) => {
                format!("{trials} trials, ±{:.2}", 50.0 * (intervals.end.a_wins[1] - intervals.end.a_wins[0]))
            }
            _ => "exact".into(),
        };
        let fights = 2.0 * time / (before + unit()?);
        println!(
            "{:<40} {:8.1} ms {fights:9.0} fights (target {}), {method}; peak memory {}",
            case.name,
            1e3 * time,
            case.target,
            peak_memory()
        );
    }
    Ok(())
}

/// A hero's best buy among 5,000 builds, against ten units of another catalogue. It runs the binary.
fn time_a_best_buy() -> Outcome<()> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let catalogue = |army: &str| root.join(format!("../../../shared/data/battlescribe/{army} - 8thBRB_8thAB.cat"));
    let list = std::fs::read_to_string(root.join("benches/armies/field.txt"))?;
    let mut command = Command::new(env!("CARGO_BIN_EXE_rankfile"));
    command.arg("best-buy").arg(format!("{}#Prince", catalogue("High Elves").display()));
    command
        .args(["--points", "300", "--rules", "8th", "--threads", "2", "--json", "--catalogue"])
        .arg(catalogue("Empire"));
    command.args(list.lines().filter(|line| !line.starts_with('#')).flat_map(|line| ["--against", line]));
    let mut output = None;
    let time = seconds(|| output = Some(command.output()));
    let output = output.ok_or("it did not run")??;
    let found: serde_json::Value =
        serde_json::from_slice(&output.stdout).map_err(|_| String::from_utf8_lossy(&output.stderr).into_owned())?;
    println!("best buy among {} builds, against ten, on two threads {time:6.1} s (target 10)", found["tried"]);
    Ok(())
}

fn main() -> Outcome<()> {
    let rules = Ruleset::built_in("8th")?;
    let mut reader = Reader::new(rules.clone());
    let (a, b) = (reader.unit("A", A)?, reader.unit("B", B)?);
    let mut matchup = Matchup::new(rules.warhammer().unwrap(), [&a, &b]);
    matchup.charger = Some(Side::A);

    let ours = median((0..201).map(|_| seconds(|| exact(&matchup, None))).collect());
    let pools = [
        rayon::ThreadPoolBuilder::new().num_threads(1).build()?,
        rayon::ThreadPoolBuilder::new().num_threads(2).build()?,
    ];
    // Many short pairs of runs, each pair compared with itself, so that a machine whose speed drifts does not skew it.
    let runs: Vec<[f64; 2]> = (0..61)
        .map(|seed| pools.each_ref().map(|pool| seconds(|| pool.install(|| simulate(&matchup, None, TRIALS, seed)))))
        .collect();
    let one = TRIALS as f64 / median(runs.iter().map(|[one, _]| *one).collect());
    let mut gains: Vec<f64> = runs.iter().map(|[one, two]| one / two).collect();
    gains.sort_by(f64::total_cmp);
    let [low, gain, high] = [1, 2, 3].map(|quarter| gains[quarter * gains.len() / 4]);
    println!("rankfile  exact odds               {:9.3} ms", 1e3 * ours);
    println!("rankfile  simulated, one thread    {:9.2} million fights a second", one / 1e6);
    println!("ratio     two threads to one       {gain:9.2}  (target 1.8; quartiles {low:.2} and {high:.2})");

    match python(7, &["simulate", "10000"]) {
        Err(error) => println!("skipped the Python baseline: {}", error.to_string().trim_end()),
        Ok(small) => {
            let rate = PYTHON_TRIALS as f64 / python(5, &["simulate", &PYTHON_TRIALS.to_string()])?;
            println!("fight.py  10,000 fights            {:9.3} ms", 1e3 * small);
            println!("fight.py  simulated                {:9.2} million fights a second", rate / 1e6);
            println!("ratio     its 10,000 to our exact  {:9.1}  (target 1)", small / ours);
            println!("ratio     our fights to its        {:9.1}  (target 5)", one / rate);
            if std::env::args().any(|arg| arg == "--icepool") {
                let icepool = python(1, &["exact"])?;
                println!("fight.py  exact odds               {icepool:9.1} s");
                println!("ratio     its exact to ours        {:9.0}", icepool / ours);
            }
        }
    }

    time_the_cases(&pools[0]).unwrap_or_else(|error| println!("skipped the cases: {}", error.to_string().trim_end()));
    time_a_best_buy().unwrap_or_else(|error| println!("skipped the best buy: {}", error.to_string().trim_end()));

    for (name, clauses) in LARGE {
        let unit = reader.unit(name, &format!("Host, {clauses}"))?;
        let mut odds = None;
        let mut matchup = Matchup::new(rules.warhammer().unwrap(), [&unit, &unit]);
        matchup.charger = Some(Side::A);
        let time = seconds(|| odds = exact(&matchup, None));
        odds.ok_or(format!("100 {name} were too large to weigh"))?;
        println!("100 against 100 {name:<18} {:9.1} ms, exact", 1e3 * time,);
    }
    Ok(())
}
