//! The command line, as `--help` tells it.

use std::{net::IpAddr, path::PathBuf};

use super::flags::{BestBuyFlags, EngagementFlags, FightFlags, ShootFlags, SweepFlags};
use clap::{Args, Parser, Subcommand, value_parser};
use rankfile_app::reports::outlook::{COMBAT_TRIALS, MAX_TRIALS};

const UNIT_HELP: &str = "A unit is one line, such as\n  \
    \"Halberdiers, 30 models, 6 wide, M4 WS3 BS3 S3 T3 W1 I3 A1 Ld7, halberd, light armour, full command\"\n\
    or FILE#NAME from an army file, roster, spreadsheet or catalogue, with any further clauses after it:\n  \
    \"border-guard#Halberdiers, 40 models, 10 wide\"\n\
    With --rules battlesystem the profile is that game's:\n  \
    \"Axemen, 12 models, 6 wide, AD8 AR7 Hits1 ML12 MV9\"";

/// Exact odds and a referee for rank-and-flank tabletop battles. An unofficial fan tool.
#[derive(Parser)]
#[command(name = "rankfile", version, max_term_width = 110)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Args)]
#[command(next_help_heading = "Everywhere")]
pub struct Common {
    /// bonepile, 8th, 4th, battlesystem, or a .toml file of house rules [default: bonepile]
    #[arg(long, global = true)]
    pub rules: Option<String>,
    /// The catalogue against which a list in plain text is read. Give it twice for lists of two armies
    #[arg(long = "catalogue", alias = "catalog", global = true, value_name = "FILE")]
    pub catalogues: Vec<PathBuf>,
    /// Print one JSON value, and nothing else, on stdout
    #[arg(long, global = true)]
    pub json: bool,
    /// Fix the dice. Without it, the seed that was drawn is printed
    #[arg(long, global = true, value_name = "N")]
    pub seed: Option<u64>,
    /// How many threads to use, which never changes a result [default: one for each core]
    #[arg(long, global = true, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Open the table in your browser: odds, battles, armies and rules
    Serve(ServeArgs),
    /// The odds of a close combat, with any allies and whatever comes before it
    #[command(after_help = UNIT_HELP)]
    Odds {
        #[command(flatten)]
        matchup: EngagementFlags,
        /// Draw the odds
        #[arg(long, value_name = "FILE")]
        svg: Option<PathBuf>,
    },
    /// The odds of a close combat, as one unit's width, size or weapon varies
    #[command(after_help = UNIT_HELP)]
    Sweep {
        #[command(flatten)]
        vary: SweepFlags,
        #[command(flatten)]
        matchup: EngagementFlags,
        /// Draw the chart
        #[arg(long, value_name = "FILE")]
        svg: Option<PathBuf>,
    },
    /// Search a catalogue's options and items for the best builds of a unit, against some enemies
    BestBuy(BestBuyFlags),
    /// The odds of the combats in a saved game or a position, as they stand on the table
    Combat(CombatArgs),
    /// One close combat, rolled and narrated
    #[command(after_help = UNIT_HELP)]
    Fight {
        #[command(flatten)]
        matchup: FightFlags,
        /// Your own dice, in the order that they are called for, such as 4,5,1. The seed takes over when they run out
        #[arg(long, value_name = "FACES")]
        dice: Option<String>,
        /// Draw the odds, and mark how this fight went
        #[arg(long, value_name = "FILE")]
        svg: Option<PathBuf>,
    },
    /// The odds of one unit's shooting, or of one shot of a war machine
    #[command(after_help = UNIT_HELP)]
    Shoot {
        #[command(flatten)]
        shot: ShootFlags,
        /// Draw the target's bases, shaded by the chance that each is hit
        #[arg(long, value_name = "FILE")]
        svg: Option<PathBuf>,
    },
    /// The chance that a charge reaches
    #[command(after_help = UNIT_HELP)]
    Charge {
        unit: String,
        /// Between the closest points of the two units
        #[arg(long, value_name = "INCHES", allow_negative_numbers = true)]
        distance: String,
    },
    /// The chances of casting a spell, of miscasting it and of its being dispelled
    Cast(CastArgs),
    /// List the units of an army file, a roster, a spreadsheet or a catalogue
    Units { file: PathBuf },
    /// Check a list: each unit's figures, what is applied and ignored, the total, and any broken limit
    Check {
        /// An army file, a roster, a list in plain text, a spreadsheet or a catalogue, or one unit
        army: String,
    },
    /// Fight a whole battle between two armies
    Battle(BattleArgs),
    /// Add up the shards of a match, each saved from `battle --shard I/N --json`
    Merge {
        #[arg(required = true)]
        files: Vec<PathBuf>,
    },
    /// The searching player's best orders for a saved game or a position, and the chance of winning
    Advise(AdviseArgs),
    /// What each unit of an army is worth, by how much less often the army wins without it
    Appraise(AppraiseArgs),
    /// List how two rulesets differ, and measure what that does to fights and to battles
    Compare(CompareArgs),
    /// The odds of every unit of one army against every unit of another, charging and charged
    Matrix {
        army_a: PathBuf,
        army_b: PathBuf,
        #[command(flatten)]
        files: ReportFiles,
    },
    /// Play games for another program, over JSON Lines on stdin and stdout
    Engine,
    /// Set up a position, give orders, and hear what the referee makes of them
    Play {
        /// A position file, such as the built-in flank-charge
        position: PathBuf,
        /// Save the game, for `replay`
        #[arg(long, value_name = "FILE")]
        save: Option<PathBuf>,
        /// Draw the table as it ends
        #[arg(long, value_name = "FILE")]
        svg: Option<PathBuf>,
        /// Play it so many times on fresh dice, and give each unit's chances
        #[arg(long, value_name = "N", conflicts_with_all = ["save", "svg"], value_parser = value_parser!(u64).range(1..=MAX_TRIALS))]
        simulate: Option<u64>,
    },
    /// Open a saved game
    Replay(ReplayArgs),
    /// Look rules and rulings up by id, name or words, or list them all
    Rules {
        words: Vec<String>,
        /// Draw the rulings that are found, before and after
        #[arg(long, value_name = "FILE")]
        svg: Option<PathBuf>,
    },
    /// List the built-in examples, or print one to start your own from
    Examples { name: Option<PathBuf> },
    /// Print the JSON Schema of a file format, or list them
    Schema { format: Option<String> },
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
pub struct CastArgs {
    /// The spell's casting value or, in 4th edition, its power
    #[arg(long, value_name = "N", required_unless_present = "spell", value_parser = value_parser!(u8).range(1..=99))]
    pub value: Option<u8>,
    /// A spell of the ruleset, in place of --value
    #[arg(long, value_name = "NAME", conflicts_with = "value")]
    pub spell: Option<String>,
    /// The army book that the spell is in, such as skaven
    #[arg(long, value_name = "NAME", requires = "spell")]
    pub book: Option<String>,
    /// The wizard's level, or 0 for a bound spell
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(0..=30))]
    pub level: u8,
    /// The power dice, or cards [default: show each number]
    #[arg(long, value_name = "N")]
    pub dice: Option<u8>,
    /// The level of the wizard who would dispel it
    #[arg(long, value_name = "N", default_value = "0", value_parser = value_parser!(u8).range(0..=30))]
    pub dispel_level: u8,
    /// The unit that the spell is cast on, to show the losses that it causes
    #[arg(long, value_name = "UNIT", requires = "spell")]
    pub target: Option<String>,
    /// The unit that the target fights, to show what an augment or a hex gains
    #[arg(long, value_name = "UNIT", requires = "target")]
    pub enemy: Option<String>,
}

#[derive(Args)]
pub struct BattleArgs {
    /// An army file, a roster, a spreadsheet, or a built-in army such as border-guard
    pub army_a: PathBuf,
    /// The same, such as ash-horde
    pub army_b: PathBuf,
    /// Two of random, scripted, castle, rush, sniper, novice, search:1 to search:3, search (level 2) and human. The first has army A
    #[arg(long, value_name = "P,P", default_value = "scripted,scripted")]
    pub players: String,
    /// Save the game, for `replay`. Of several games, the first is saved
    #[arg(long, value_name = "FILE")]
    pub save: Option<PathBuf>,
    /// A scenario file, such as the built-in dawn-attack or river-crossing, or `random` for a fair table laid out by the seed [default: a bare table]
    #[arg(long, value_name = "FILE")]
    pub scenario: Option<PathBuf>,
    /// How many games to play
    #[arg(long, value_name = "N", default_value = "1", value_parser = value_parser!(u64).range(1..=100_000_000))]
    pub games: u64,
    /// Write one row for each game
    #[arg(long, value_name = "FILE")]
    pub csv: Option<PathBuf>,
    /// Play only part I of N of the match, for `merge`. It needs --seed
    #[arg(long, value_name = "I/N", value_parser = shard, requires = "seed")]
    pub shard: Option<[u64; 2]>,
}

#[derive(Args)]
pub struct AdviseArgs {
    /// A saved game, or a position file whose orders are played first
    pub game: PathBuf,
    /// How hard it thinks
    #[arg(long, default_value = "2", value_parser = value_parser!(u8).range(1..=3))]
    pub level: u8,
    /// Go back to the start of this turn of a saved game
    #[arg(long, value_name = "N")]
    pub turn: Option<u8>,
}

#[derive(Args)]
pub struct AppraiseArgs {
    /// An army file, a roster, a spreadsheet, or a built-in army such as border-guard
    pub army: PathBuf,
    /// The armies that it plays against, in turn
    #[arg(long, value_name = "ARMY", num_args = 1.., required = true)]
    pub field: Vec<PathBuf>,
    /// The army's player, and the field's
    #[arg(long, value_name = "P,P", default_value = "scripted,scripted")]
    pub players: String,
    /// A scenario file, or `random` for a new fair table in each pair of games
    #[arg(long, value_name = "FILE", default_value = "random")]
    pub scenario: PathBuf,
    /// How many games are played in all. Four times as many halve the intervals
    #[arg(long, value_name = "N", default_value = "10000", value_parser = value_parser!(u64).range(40..=1_000_000))]
    pub games: u64,
}

#[derive(Args)]
pub struct CombatArgs {
    /// A saved game, or a position file whose orders are played first
    pub game: PathBuf,
    /// A unit in the combat [default: every combat]
    pub unit: Option<String>,
    /// Go back to this turn of a saved game, just before its first combat is fought
    #[arg(long, value_name = "N")]
    pub turn: Option<u8>,
    /// With --turn: in side a's half of it, or in side b's [default: the first that has the combat]
    #[arg(long, value_name = "SIDE", requires = "turn", ignore_case = true, value_parser = ["a", "b"])]
    pub side: Option<String>,
    /// How many times to play each to its end
    #[arg(long, value_name = "N", default_value_t = COMBAT_TRIALS, value_parser = value_parser!(u64).range(1..=MAX_TRIALS))]
    pub simulate: u64,
}

#[derive(Args)]
pub struct ReportFiles {
    /// Write one row for each fight
    #[arg(long, value_name = "FILE")]
    pub csv: Option<PathBuf>,
    /// Write a report with heat maps, as one file
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
}

#[derive(Args)]
pub struct CompareArgs {
    /// A built-in ruleset, or a file of house rules
    pub from: String,
    /// The one to set against it
    pub to: String,
    /// Two armies, or one to fight itself, or some units on a line each [default: two example armies]
    #[arg(value_name = "ARMY_OR_UNIT")]
    pub units: Vec<String>,
    /// The battles to play under each. 0 plays none
    #[arg(long, value_name = "N", default_value = "200", value_parser = value_parser!(u64).range(0..=100_000_000))]
    pub games: u64,
    /// The player of both sides in those
    #[arg(long, value_name = "P", default_value = "scripted")]
    pub player: String,
    #[command(flatten)]
    pub files: ReportFiles,
}

fn shard(text: &str) -> Result<[u64; 2], String> {
    let parts = text.split_once('/').and_then(|(part, of)| Some([part.trim().parse().ok()?, of.trim().parse().ok()?]));
    parts
        .filter(|&[part, of]| (1..=of).contains(&part) && of <= 1_000_000)
        .ok_or("write it like 3/8, counting from 1".into())
}

#[derive(Args)]
pub struct ReplayArgs {
    pub file: PathBuf,
    /// Judge the orders again under today's rules, and exit 1 if anything differs
    #[arg(long)]
    pub verify: bool,
    /// Show only this turn, and the table as it ends. Turn 0 is deployment
    #[arg(long, value_name = "N")]
    pub turn: Option<u8>,
    /// Draw the table
    #[arg(long, value_name = "FILE")]
    pub svg: Option<PathBuf>,
}

#[derive(Args)]
pub struct ServeArgs {
    /// 0 takes any that is free [default: 7414, or any if that is taken]
    #[arg(long, value_name = "N")]
    pub port: Option<u16>,
    /// Where games, armies and house rules are kept [default: your data folder]
    #[arg(long, value_name = "DIR")]
    pub data: Option<PathBuf>,
    /// Do not open the browser
    #[arg(long)]
    pub no_open: bool,
    /// The address to listen on. 0.0.0.0 opens the table to your network, and then each seat needs its link
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1")]
    pub host: IpAddr,
    /// A name that others reach this machine by, as well as its addresses. It too makes each seat need its link. May be repeated
    #[arg(long = "name", value_name = "HOSTNAME")]
    pub names: Vec<String>,
    /// Print the OpenAPI description of the routes instead
    #[arg(long)]
    pub openapi: bool,
}
