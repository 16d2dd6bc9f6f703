//! The terms of a fight and of a shot. The command line has a flag for each field.

use rankfile_kernel::{
    Problem, Side,
    board::UnitArc,
    ruleset::{Cover, TerrainKind},
};
use rankfile_odds::MAX_ROUNDS;
use rankfile_rules::Ruleset;
use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Clone, Copy, Deserialize, JsonSchema, Default)]
#[serde(rename_all = "lowercase")]
pub enum Charger {
    A,
    B,
    #[default]
    None,
}

#[derive(Clone, Copy, Deserialize, JsonSchema, Default)]
#[serde(rename_all = "lowercase")]
pub enum ArcHit {
    #[default]
    Front,
    Flank,
    Rear,
}

#[derive(Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "DuelArgs")]
pub struct FightArgs {
    /// The first unit
    pub a: String,
    /// The second unit
    pub b: String,
    /// More units of A's side, each with the side of B that it fights, as in "flank: UNIT"
    pub a_ally: Vec<String>,
    /// More units of B's side
    pub b_ally: Vec<String>,
    /// Shots and spells on the way in, in order, such as "b shoots from 24, 16" or "a casts Fireball with 3 dice"
    pub before: Vec<String>,
    /// The inches that the charge must cover. Without it: the charge reaches
    pub distance: Option<String>,
    /// The charged unit stands and shoots
    pub stand_and_shoot: bool,
    /// Who charged
    pub charger: Charger,
    /// The side of the charged unit that is hit
    pub arc: ArcHit,
    /// A choice in the fight, such as "Captain challenge", "Orcs refuse" or "Orcs attack Captain with 4"
    pub orders: Vec<String>,
    /// A general of this Leadership is near A
    pub a_general: Option<u8>,
    /// A general of this Leadership is near B
    pub b_general: Option<u8>,
    /// A battle standard is near A
    pub a_battle_standard: bool,
    /// A battle standard is near B
    pub b_battle_standard: bool,
    /// The terrain that A stands in or behind: hill, wood, water, building, wall, fence or hedge. Without it: open ground
    #[schemars(with = "Option<String>")]
    pub a_in: Option<TerrainKind>,
    /// The terrain that B stands in
    #[schemars(with = "Option<String>")]
    pub b_in: Option<TerrainKind>,
    /// In 4th edition, so many of A's models start lapping round
    pub a_lapping: u16,
    /// So many of B's do
    pub b_lapping: u16,
    /// In Battlesystem, a commander of this Charisma is near A
    pub a_charisma: Option<u8>,
    /// One is near B
    pub b_charisma: Option<u8>,
    /// In Battlesystem, A is already shaken
    pub a_shaken: bool,
    /// B is
    pub b_shaken: bool,
    pub spells: Spells,
    /// Stop after so many rounds. Without it: fight to the end
    pub rounds: Option<u32>,
    /// Estimate the odds from so many fights, with 95% intervals
    #[serde(skip)]
    pub simulate: Option<u64>,
    /// Work for up to a few minutes to keep the odds exact
    #[serde(skip)]
    pub exact: bool,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum CoverGiven {
    Soft,
    Hard,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ShootArgs {
    /// The unit that shoots
    pub a: String,
    /// Its target
    pub b: String,
    /// From the shooters, or the muzzle, to the target's front
    pub range: String,
    /// The shooters have moved
    pub moved: bool,
    /// The target's cover
    pub cover: Option<CoverGiven>,
    /// The target is charging them
    pub stand_and_shoot: bool,
    /// Inches to the right of the middle of the target's front edge, and beyond it. Without it: where it does most harm
    pub aim: Option<String>,
    /// In 4th edition, the range that is guessed, from the muzzle
    pub guess: Option<String>,
    /// The shooters stand on a hill, from which a second rank shoots in 4th edition
    pub from_hill: bool,
    /// A stone thrower fires at what it cannot see
    pub indirect: bool,
    /// A cannon fires grapeshot
    pub grapeshot: bool,
    /// A model with a missile weapon uses its breath instead
    pub breath: bool,
    /// A weapon of Multiple Shots fires one each
    pub single_shots: bool,
    /// A sniper picks out this character, or "B champion"
    pub snipe: Option<String>,
    /// A unit is near enough to look out for the target, if that is a lone character
    pub near_friends: bool,
    /// A general of this Leadership is near the target
    pub b_general: Option<u8>,
    /// A battle standard is near the target
    pub b_battle_standard: bool,
    /// In Battlesystem, a commander of this Charisma is near the target
    pub b_charisma: Option<u8>,
    /// In Battlesystem, the target is already shaken
    pub b_shaken: bool,
    pub spells: Spells,
}

#[derive(Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Spells {
    /// A is under this augment or hex
    pub a_spell: Vec<String>,
    /// B is under this one
    pub b_spell: Vec<String>,
}

impl Spells {
    /// The lines of the two units, with a clause for each spell.
    pub fn on(&self, a: &str, b: &str) -> [String; 2] {
        [(a, &self.a_spell), (b, &self.b_spell)]
            .map(|(line, spells)| spells.iter().fold(line.to_owned(), |line, spell| format!("{line}, under ({spell})")))
    }
}

impl Charger {
    pub fn side(self) -> Option<Side> {
        [Some(Side::A), Some(Side::B), None][self as usize]
    }
}

impl FightArgs {
    pub fn charger(&self) -> Option<Side> {
        self.charger.side()
    }

    pub fn arc(&self) -> UnitArc {
        [UnitArc::Front, UnitArc::Flank, UnitArc::Rear][self.arc as usize]
    }

    pub fn check_the_game(&self, rules: &Ruleset) -> Result<(), Problem> {
        check_the_generals([self.a_general, self.b_general])?;
        if self.rounds.is_some_and(|rounds| !(1..=MAX_ROUNDS).contains(&rounds)) {
            return Err(Problem::new(format!("a fight has from 1 to {MAX_ROUNDS} rounds")));
        }
        let of_warhammer = [
            ("--order", !self.orders.is_empty()),
            ("--a-general", self.a_general.is_some()),
            ("--b-general", self.b_general.is_some()),
            ("--a-battle-standard", self.a_battle_standard),
            ("--b-battle-standard", self.b_battle_standard),
            ("--a-lapping", self.a_lapping > 0),
            ("--b-lapping", self.b_lapping > 0),
        ];
        let of_battlesystem = [
            ("--a-charisma", self.a_charisma.is_some()),
            ("--b-charisma", self.b_charisma.is_some()),
            ("--a-shaken", self.a_shaken),
            ("--b-shaken", self.b_shaken),
        ];
        check_the_game(rules, &of_warhammer, &of_battlesystem)
    }
}

impl ShootArgs {
    pub fn cover(&self) -> Option<Cover> {
        self.cover.map(|cover| [Cover::Soft, Cover::Hard][cover as usize])
    }

    pub fn check_the_game(&self, rules: &Ruleset) -> Result<(), Problem> {
        check_the_generals([self.b_general])?;
        let of_warhammer = [
            ("--aim", self.aim.is_some()),
            ("--guess", self.guess.is_some()),
            ("--from-hill", self.from_hill),
            ("--indirect", self.indirect),
            ("--grapeshot", self.grapeshot),
            ("--single-shots", self.single_shots),
            ("--snipe", self.snipe.is_some()),
            ("--near-friends", self.near_friends),
            ("--b-general", self.b_general.is_some()),
            ("--b-battle-standard", self.b_battle_standard),
        ];
        check_the_game(
            rules,
            &of_warhammer,
            &[("--b-charisma", self.b_charisma.is_some()), ("--b-shaken", self.b_shaken)],
        )
    }
}

fn check_the_generals(leaderships: impl IntoIterator<Item = Option<u8>>) -> Result<(), Problem> {
    let is_sound = leaderships.into_iter().flatten().all(|leadership| (1..=10).contains(&leadership));
    is_sound.then_some(()).ok_or_else(|| Problem::new("a general's Leadership is from 1 to 10"))
}

/// Refuses a flag of the other game. Each comes with whether it was given.
fn check_the_game(
    rules: &Ruleset,
    of_warhammer: &[(&str, bool)],
    of_battlesystem: &[(&str, bool)],
) -> Result<(), Problem> {
    let (flags, game) =
        if rules.is_battlesystem() { (of_warhammer, "Warhammer") } else { (of_battlesystem, "Battlesystem") };
    match flags.iter().find(|flag| flag.1) {
        Some((flag, _)) => Err(Problem::new(format!("{flag} belongs to {game}, and the rules are {}", rules.name()))
            .with_help("leave it out")),
        None => Ok(()),
    }
}
