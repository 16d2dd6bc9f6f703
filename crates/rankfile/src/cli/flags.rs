//! The terms of a fight, a shot, a sweep and a best buy, as flags.

use clap::{Args, ValueEnum, value_parser};
use rankfile_app::reports::{
    args::{self, FightArgs, ShootArgs, Spells},
    best_buy::{self, BestBuyArgs},
    sweep::SweepArgs,
};
use rankfile_kernel::{Side, ruleset::TerrainKind};
use rankfile_odds::{MAX_ROUNDS, MAX_TRIALS};

#[derive(Clone, Copy, ValueEnum)]
enum Charger {
    A,
    B,
    None,
}

impl From<Charger> for args::Charger {
    fn from(flag: Charger) -> Self {
        match flag {
            Charger::A => Self::A,
            Charger::B => Self::B,
            Charger::None => Self::None,
        }
    }
}

#[derive(Clone, Copy, ValueEnum)]
enum ArcHit {
    Front,
    Flank,
    Rear,
}

impl From<ArcHit> for args::ArcHit {
    fn from(flag: ArcHit) -> Self {
        match flag {
            ArcHit::Front => Self::Front,
            ArcHit::Flank => Self::Flank,
            ArcHit::Rear => Self::Rear,
        }
    }
}

#[derive(Clone, Copy, ValueEnum)]
enum CoverGiven {
    Soft,
    Hard,
}

impl From<CoverGiven> for args::CoverGiven {
    fn from(flag: CoverGiven) -> Self {
        match flag {
            CoverGiven::Soft => Self::Soft,
            CoverGiven::Hard => Self::Hard,
        }
    }
}

#[derive(Args)]
pub struct FightFlags {
    /// The first unit
    a: String,
    /// The second unit
    b: String,
    /// One more unit of A's side, after the side of B that it fights, as in "flank: UNIT". May be repeated
    #[arg(long, value_name = "ARC: UNIT")]
    a_ally: Vec<String>,
    /// One more unit of B's side
    #[arg(long, value_name = "ARC: UNIT")]
    b_ally: Vec<String>,
    /// Who charged
    #[arg(long, value_enum, ignore_case = true, default_value = "none")]
    charger: Charger,
    /// The side of the charged unit that is hit
    #[arg(long, value_enum, ignore_case = true, default_value = "front")]
    arc: ArcHit,
    /// A choice in the fight, such as "Captain challenge", "Orcs refuse" or "Orcs attack Captain with 4". May be repeated
    #[arg(long = "order", value_name = "TEXT")]
    orders: Vec<String>,
    /// A general of this Leadership is near A
    #[arg(long, value_name = "LD", value_parser = value_parser!(u8).range(1..=10))]
    a_general: Option<u8>,
    /// A general of this Leadership is near B
    #[arg(long, value_name = "LD", value_parser = value_parser!(u8).range(1..=10))]
    b_general: Option<u8>,
    /// A battle standard is near A
    #[arg(long)]
    a_battle_standard: bool,
    /// A battle standard is near B
    #[arg(long)]
    b_battle_standard: bool,
    /// The terrain that A stands in or behind: hill, wood, water, building, wall, fence or hedge [default: open ground]
    #[arg(long, value_name = "TERRAIN", value_parser = terrain)]
    a_in: Option<TerrainKind>,
    /// The terrain that B stands in
    #[arg(long, value_name = "TERRAIN", value_parser = terrain)]
    b_in: Option<TerrainKind>,
    /// In 4th edition, so many of A's models start lapping round
    #[arg(long, value_name = "MODELS", default_value = "0", hide_default_value = true)]
    a_lapping: u16,
    /// So many of B's do
    #[arg(long, value_name = "MODELS", default_value = "0", hide_default_value = true)]
    b_lapping: u16,
    /// In Battlesystem, a commander of this Charisma is near A
    #[arg(long, value_name = "CHA")]
    a_charisma: Option<u8>,
    /// One is near B
    #[arg(long, value_name = "CHA")]
    b_charisma: Option<u8>,
    /// In Battlesystem, A is already shaken
    #[arg(long)]
    a_shaken: bool,
    /// B is
    #[arg(long)]
    b_shaken: bool,
    #[command(flatten)]
    spells: SpellFlags,
    /// Stop after so many rounds [default: fight to the end]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=i64::from(MAX_ROUNDS)))]
    rounds: Option<u32>,
    /// Estimate the odds from so many fights, with 95% intervals
    #[arg(long, value_name = "TRIALS", value_parser = value_parser!(u64).range(1..=MAX_TRIALS))]
    simulate: Option<u64>,
    /// Work for up to a few minutes to keep the odds exact
    #[arg(long, conflicts_with = "simulate")]
    exact: bool,
}

/// A fight, and what comes before it.
#[derive(Args)]
pub struct EngagementFlags {
    #[command(flatten)]
    fight: FightFlags,
    /// A shot or a spell on the way in: "b shoots from 24, 16", "b shoots from 30: UNIT" or "a casts Fireball with 3 dice against 2". May be repeated
    #[arg(long, value_name = "TEXT")]
    before: Vec<String>,
    /// The charge must cover this [default: it reaches]
    #[arg(long, value_name = "INCHES", allow_negative_numbers = true)]
    distance: Option<String>,
    /// The charged unit stands and shoots. It needs --distance
    #[arg(long)]
    stand_and_shoot: bool,
}

impl From<EngagementFlags> for FightArgs {
    fn from(EngagementFlags { fight, before, distance, stand_and_shoot }: EngagementFlags) -> Self {
        Self { before, distance, stand_and_shoot, ..fight.into() }
    }
}

#[derive(Clone, Copy, ValueEnum)]
enum Varied {
    A,
    B,
}

#[derive(Args)]
pub struct SweepFlags {
    /// The unit's widths, such as 5-10 or 5,7,10
    #[arg(long, value_name = "RANGE")]
    wide: Option<String>,
    /// Its numbers of models, such as 20-50:5, which goes in fives
    #[arg(long, value_name = "RANGE")]
    models: Option<String>,
    /// A weapon to try, or any other clauses, such as "spear, shield". May be repeated
    #[arg(long = "weapon", value_name = "CLAUSES")]
    weapons: Vec<String>,
    /// The unit that is varied
    #[arg(long, value_enum, ignore_case = true, default_value = "a")]
    of: Varied,
    /// The rounds that it is to hold for [default: 3]
    #[arg(long, value_name = "ROUNDS")]
    hold: Option<u32>,
}

impl From<SweepFlags> for SweepArgs {
    fn from(SweepFlags { wide, models, weapons, of, hold }: SweepFlags) -> Self {
        Self { of: Some(Side::BOTH[of as usize]), wide, models, weapons, hold }
    }
}

#[derive(Clone, Copy, ValueEnum)]
enum Ranking {
    Wins,
    Survival,
    Points,
}

#[derive(Args)]
pub struct BestBuyFlags {
    /// A catalogue's unit or character, with whatever it must have, such as "FILE#Noble, heavy armour"
    unit: String,
    /// The most that it may cost in all
    #[arg(long, alias = "budget", value_name = "N")]
    points: f64,
    /// An enemy: a unit, or an army file for each of its units. May be repeated
    #[arg(long, value_name = "UNIT_OR_ARMY", required = true)]
    against: Vec<String>,
    /// The unit that the character joins [default: he fights alone]
    #[arg(long = "in", value_name = "UNIT")]
    joins: Option<String>,
    /// Who charges. A is the build
    #[arg(long, value_enum, ignore_case = true, default_value = "none")]
    charger: Charger,
    /// It issues a challenge wherever it can
    #[arg(long)]
    challenge: bool,
    /// Try only the options with these words in their name or their list's, such as "magic weapons". May be repeated
    #[arg(long, value_name = "WORDS")]
    only: Vec<String>,
    /// What the search favours, and what the best at each price is best by
    #[arg(long, value_enum, ignore_case = true, default_value = "wins")]
    by: Ranking,
    /// How many of the best to show [default: 5]
    #[arg(long, value_name = "N")]
    top: Option<usize>,
    /// The most builds to try [default: 5000]
    #[arg(long, value_name = "N")]
    builds: Option<usize>,
}

impl From<BestBuyFlags> for BestBuyArgs {
    fn from(flags: BestBuyFlags) -> Self {
        let BestBuyFlags { unit, points, against, joins, charger, challenge, only, by, top, builds } = flags;
        let by = match by {
            Ranking::Wins => best_buy::Ranking::Wins,
            Ranking::Survival => best_buy::Ranking::Survival,
            Ranking::Points => best_buy::Ranking::Points,
        };
        Self { unit, points, against, joins, charger: charger.into(), challenge, only, by, top, builds }
    }
}

impl From<FightFlags> for FightArgs {
    fn from(flags: FightFlags) -> Self {
        Self {
            a: flags.a,
            b: flags.b,
            charger: flags.charger.into(),
            arc: flags.arc.into(),
            orders: flags.orders,
            a_general: flags.a_general,
            b_general: flags.b_general,
            a_battle_standard: flags.a_battle_standard,
            b_battle_standard: flags.b_battle_standard,
            a_in: flags.a_in,
            b_in: flags.b_in,
            a_lapping: flags.a_lapping,
            b_lapping: flags.b_lapping,
            a_charisma: flags.a_charisma,
            b_charisma: flags.b_charisma,
            a_shaken: flags.a_shaken,
            b_shaken: flags.b_shaken,
            spells: flags.spells.into(),
            rounds: flags.rounds,
            simulate: flags.simulate,
            exact: flags.exact,
            a_ally: flags.a_ally,
            b_ally: flags.b_ally,
            ..Self::default()
        }
    }
}

#[derive(Args)]
pub struct ShootFlags {
    /// The unit that shoots
    a: String,
    /// Its target
    b: String,
    /// From the shooters, or the muzzle, to the target's front
    #[arg(long, value_name = "INCHES", allow_negative_numbers = true)]
    range: String,
    /// The shooters have moved
    #[arg(long)]
    moved: bool,
    /// The target's cover
    #[arg(long, value_enum, ignore_case = true)]
    cover: Option<CoverGiven>,
    /// The target is charging them
    #[arg(long)]
    stand_and_shoot: bool,
    /// Inches to the right of the middle of the target's front edge, and beyond it [default: where it does most harm]
    #[arg(long, value_name = "X,Y", allow_hyphen_values = true)]
    aim: Option<String>,
    /// In 4th edition, the range that is guessed, from the muzzle
    #[arg(long, value_name = "INCHES", conflicts_with = "aim", allow_negative_numbers = true)]
    guess: Option<String>,
    /// The shooters stand on a hill, from which a second rank shoots in 4th edition
    #[arg(long)]
    from_hill: bool,
    /// A stone thrower fires at what it cannot see
    #[arg(long)]
    indirect: bool,
    /// A cannon fires grapeshot
    #[arg(long, group = "load")]
    grapeshot: bool,
    /// A model with a missile weapon uses its breath instead
    #[arg(long, group = "load")]
    breath: bool,
    /// A weapon of Multiple Shots fires one each
    #[arg(long, group = "load")]
    single_shots: bool,
    /// A sniper picks out this character, or "B champion"
    #[arg(long, value_name = "NAME")]
    snipe: Option<String>,
    /// A unit is near enough to look out for the target, if that is a lone character
    #[arg(long)]
    near_friends: bool,
    /// A general of this Leadership is near the target
    #[arg(long, value_name = "LD", value_parser = value_parser!(u8).range(1..=10))]
    b_general: Option<u8>,
    /// A battle standard is near the target
    #[arg(long)]
    b_battle_standard: bool,
    /// In Battlesystem, a commander of this Charisma is near the target
    #[arg(long, value_name = "CHA")]
    b_charisma: Option<u8>,
    /// In Battlesystem, the target is already shaken
    #[arg(long)]
    b_shaken: bool,
    #[command(flatten)]
    spells: SpellFlags,
}

impl From<ShootFlags> for ShootArgs {
    fn from(flags: ShootFlags) -> Self {
        Self {
            a: flags.a,
            b: flags.b,
            range: flags.range,
            moved: flags.moved,
            cover: flags.cover.map(Into::into),
            stand_and_shoot: flags.stand_and_shoot,
            aim: flags.aim,
            guess: flags.guess,
            from_hill: flags.from_hill,
            indirect: flags.indirect,
            grapeshot: flags.grapeshot,
            breath: flags.breath,
            single_shots: flags.single_shots,
            snipe: flags.snipe,
            near_friends: flags.near_friends,
            b_general: flags.b_general,
            b_battle_standard: flags.b_battle_standard,
            b_charisma: flags.b_charisma,
            b_shaken: flags.b_shaken,
            spells: flags.spells.into(),
        }
    }
}

#[derive(Args)]
pub struct SpellFlags {
    /// A is under this augment or hex. May be repeated
    #[arg(long, value_name = "SPELL")]
    a_spell: Vec<String>,
    /// B is under this one
    #[arg(long, value_name = "SPELL")]
    b_spell: Vec<String>,
}

impl From<SpellFlags> for Spells {
    fn from(flags: SpellFlags) -> Self {
        Self { a_spell: flags.a_spell, b_spell: flags.b_spell }
    }
}

fn terrain(name: &str) -> Result<TerrainKind, String> {
    name.to_owned().try_into()
}
