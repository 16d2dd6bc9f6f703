//! The terminal: one file for each command, each giving a [`Report`].

mod advise;
mod appraise;
mod args;
mod battle;
mod cast;
mod combat;
mod compare;
mod engine;
mod flags;
mod human;
mod matches;
mod play;
mod replay;
mod schema;
mod serve;
mod terminal;

use std::{
    hash::{BuildHasher, RandomState},
    io::{ErrorKind, Write},
    path::{Path, PathBuf},
    process::ExitCode,
    sync::{Arc, OnceLock},
};

use clap::{CommandFactory, Parser};
use miette::{GraphicalReportHandler, GraphicalTheme};
use rankfile_app::reports::{
    Progress, QueryContext, Report, best_buy, charge, check, fight, odds,
    page::{self, Page},
    rules, shoot, sweep, units,
};
use rankfile_armies::Files;
use rankfile_kernel::Problem;
use rankfile_rules::Ruleset;
use serde_json::json;

use self::args::{Cli, Command, Common};

const BAD_INPUT: u8 = 2;
/// As a shell reports Ctrl-C.
const INTERRUPTED: u8 = 130;

const WELCOME: &str = "\
rankfile: exact odds and a referee for Warhammer Fantasy 8th edition, stock or with the Bonepile house rules,
4th edition, and AD&D Battlesystem. An unofficial fan tool. These work from any folder:

  Open the table in your browser, for odds and whole battles
    rankfile serve

  Who wins this fight?
    rankfile odds border-guard#Lancers ash-horde#Raiders --charger a

  And with units of your own?
    rankfile odds \"Spears, 20 models, M4 WS3 BS3 S3 T3 W1 I3 A1 Ld7, spear, shield\" ash-horde#Brutes --rules 8th

  Two against one?
    rankfile odds border-guard#Halberdiers ash-horde#Ironhides --a-ally \"flank: border-guard#Lancers\" --charger a

  Horde or bus?
    rankfile sweep border-guard#Halberdiers ash-horde#Raiders --wide 5-10

  Roll it once, and see why each die is needed
    rankfile fight border-guard#Lancers ash-horde#Raiders --charger a

  What does this cannon do, and where should it aim?
    rankfile shoot \"border-guard#Old Thunder\" ash-horde#Raiders --range 24

  Watch a whole battle, and draw the table after turn 3
    rankfile battle border-guard ash-horde --save game.json
    rankfile replay game.json --turn 3 --svg table.svg

  What does it make of your own list, from BattleScribe, New Recruit or a spreadsheet?
    rankfile check border-guard

  Look up a rule
    rankfile rules steadfast

  See how a question of 4th edition is settled
    rankfile rules catching-a-unit-that-flees --svg ruling.svg

  Fight a battle of Battlesystem
    rankfile battle free-companies goblin-host --rules battlesystem

`rankfile --help` lists every command.";

impl Common {
    fn rules(&self) -> Result<Arc<Ruleset>, Problem> {
        rankfile_armies::read_rules(self.rules.as_deref().unwrap_or(Ruleset::DEFAULT), Path::new(""))
    }

    fn files(&self) -> Files {
        Files::on_disk().with_catalogues(self.catalogues.clone())
    }

    fn context(&self) -> Result<QueryContext, Problem> {
        self.rules().map(|rules| self.context_under(rules))
    }

    /// `None` if no `--rules` was given, so that a file's own hold.
    fn chosen_rules(&self) -> Result<Option<Arc<Ruleset>>, Problem> {
        self.rules.is_some().then(|| self.rules()).transpose()
    }

    fn context_under(&self, rules: Arc<Ruleset>) -> QueryContext {
        QueryContext {
            rules,
            files: self.files(),
            opened: Default::default(),
            own_rules: Default::default(),
            seed: self.seed(),
            draws: false,
            progress: watched().into(),
        }
    }

    /// Asks a question, and writes its drawing if there is a file for one.
    fn drawn(
        &self,
        svg: Option<PathBuf>,
        ask: impl FnOnce(&QueryContext) -> Result<Report, Problem>,
    ) -> Result<Report, Problem> {
        let report = ask(&QueryContext { draws: svg.is_some(), ..self.context()? })?;
        svg.zip(report.svg.as_ref()).map_or(Ok(()), |(path, svg)| write_file(&path, svg)).map(|()| report)
    }

    /// A drawn seed is short enough to type, and to survive a JSON reader that has only doubles.
    fn seed(&self) -> u64 {
        self.seed.unwrap_or_else(|| RandomState::new().hash_one(()) % 1_000_000_000)
    }
}

pub fn run() -> ExitCode {
    let Cli { command, common } = Cli::parse();
    if let Some(threads) = common.threads {
        // Threads never change a result, so the default number will do if these cannot be had.
        let _ = rayon::ThreadPoolBuilder::new().num_threads(threads.into()).build_global();
    }
    let report = command.map_or(Ok(Report::plain(WELCOME)), |command| obey(command, &common));
    match report.and_then(|report| print(&report, common.json).map(|()| report.status)) {
        Ok(status) => ExitCode::from(status),
        Err(problem) => {
            let mut text = String::new();
            let handler = GraphicalReportHandler::new_themed(GraphicalTheme::unicode())
                .with_wrap_lines(false)
                .with_context_lines(0);
            let _ = handler.render_report(&mut text, &problem);
            let _ = write!(anstream::stderr(), "{text}");
            ExitCode::from(BAD_INPUT)
        }
    }
}

fn obey(command: Command, common: &Common) -> Result<Report, Problem> {
    match command {
        Command::Serve(args) => serve::run(args, common),
        Command::Odds { matchup, svg } => {
            common.drawn(svg, |context| odds::run(&matchup.into(), context).map(Report::untyped))
        }
        Command::Sweep { vary, matchup, svg } => {
            common.drawn(svg, |context| sweep::run(&matchup.into(), &vary.into(), context).map(Report::untyped))
        }
        Command::BestBuy(flags) => best_buy::run(&flags.into(), &common.context()?).map(Report::untyped),
        Command::Combat(args) => combat::run(&args, common),
        Command::Fight { matchup, dice, svg } => {
            common.drawn(svg, |context| fight::run(&matchup.into(), dice.as_deref(), context))
        }
        Command::Shoot { shot, svg } => {
            common.drawn(svg, |context| shoot::run(&shot.into(), context).map(Report::untyped))
        }
        Command::Charge { unit, distance } => charge::run(&unit, &distance, &common.context()?).map(Report::untyped),
        Command::Cast(args) => cast::run(&args, common),
        Command::Units { file } => units::run(&file, &common.context()?),
        Command::Check { army } => check::run(&army, &common.context()?),
        Command::Battle(args) => battle::run(&args, common),
        Command::Merge { files } => matches::merge(&files),
        Command::Advise(args) => advise::run(&args, common),
        Command::Appraise(args) => appraise::run(&args, common),
        Command::Compare(args) => compare::run(&args, common),
        Command::Matrix { army_a, army_b, files } => compare::matrix([&army_a, &army_b], &files, common),
        Command::Engine => engine::run(common),
        Command::Schema { format } => schema::run(format.as_deref()),
        Command::Play { position, simulate: Some(trials), .. } => play::simulate(&position, trials, common),
        Command::Play { position, save, svg, .. } => play::run(&position, save.as_deref(), svg.as_deref(), common),
        Command::Replay(args) => replay::run(&args, common),
        Command::Rules { words, svg } => common.drawn(svg, |context| rules::run(&words.join(" "), context)),
        Command::Examples { name: Some(name) } => Ok(Report::plain(rankfile_armies::example(&name)?.trim_end())),
        Command::Examples { name: None } => {
            let paths: Vec<String> =
                rankfile_armies::EXAMPLE_FILES.iter().map(|(path, _)| format!("examples/{path}")).collect();
            let text = format!("{}\n\nEach works from any folder, by this path or by its bare name.", paths.join("\n"));
            Ok(Report::new(Page::from(text.as_str()), json!({ "examples": paths })))
        }
        Command::Completions { shell } => {
            let mut script = vec![];
            clap_complete::generate(shell, &mut Cli::command(), "rankfile", &mut script);
            Ok(Report::plain(&String::from_utf8_lossy(&script)))
        }
    }
}

/// A reader that has gone away is not an error.
fn print(report: &Report, as_json: bool) -> Result<(), Problem> {
    let text =
        if as_json && !report.json.is_null() { format!("{}\n", report.json) } else { terminal::text_of(&report.page) };
    let mut out = anstream::stdout().lock();
    match out.write_all(text.as_bytes()).and_then(|()| out.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Problem::new(format!("cannot write the output: {error}")))
        }
        _ => Ok(()),
    }
}

/// Writes a whole file or leaves the old one as it was.
fn write_file(path: &Path, text: &str) -> Result<(), Problem> {
    write_with(path, |out| out.write_all(text.as_bytes()).map_err(|error| cannot_write(path, &error)))
}

fn cannot_write(path: &Path, error: &std::io::Error) -> Problem {
    Problem::new(format!("cannot write it: {}", error.kind()))
        .with_help("check that its folder exists and can be written to")
        .in_file(&path.display().to_string())
}

/// The same, for a file that is written a little at a time.
fn write_with<T>(path: &Path, write: impl FnOnce(&mut dyn Write) -> Result<T, Problem>) -> Result<T, Problem> {
    let fails = |error: std::io::Error| cannot_write(path, &error);
    let real = path.canonicalize().unwrap_or(path.to_owned());
    // A device or a pipe cannot be replaced, and a link should be written through.
    if real.exists() && !real.is_file() {
        return write(&mut std::fs::File::create(real).map_err(fails)?);
    }
    let mut file = tempfile::Builder::new()
        .make_in(rankfile_armies::folder_of(&real), |path| std::fs::File::create_new(path))
        .map_err(fails)?;
    let result = write(&mut file)?;
    file.as_file().sync_all().map_err(fails)?;
    file.persist(real).map(|_| result).map_err(|error| fails(error.error))
}

/// Progress that shows as a bar, once there is any.
fn watched() -> Progress {
    let bar = OnceLock::new();
    Progress::watched_by(move |[done, total]| {
        let bar = bar.get_or_init(|| progress(total));
        if bar.length() != Some(total) {
            bar.set_length(total);
        }
        bar.set_position(done);
    })
}

/// A bar on stderr for a long run. It shows only in a terminal.
fn progress(steps: u64) -> indicatif::ProgressBar {
    let style = indicatif::ProgressStyle::with_template("{wide_bar} {pos}/{len}, {eta} to go");
    indicatif::ProgressBar::new(steps)
        .with_style(style.unwrap_or_else(|_| indicatif::ProgressStyle::default_bar()))
        .with_finish(indicatif::ProgressFinish::AndClear)
}
