//! The figures of a fight, a shot and a charge, for programs.

use rankfile_battlesystem::AttackRoll;
use rankfile_kernel::{
    Side,
    ruleset::{Refusal, RuleId},
};
use rankfile_odds::{Odds, RoundBreakdown, ShotOdds, approach::StepOdds};
use rankfile_rules::Ruleset;
use rankfile_table::Inches;
use rankfile_warhammer::attack::Reason;
use schemars::JsonSchema;
use serde::Serialize;

use super::page::Page;

#[derive(Serialize, JsonSchema)]
pub struct Notes {
    /// The name of the ruleset.
    pub rules: String,
    pub assumed: Vec<String>,
    pub ignored: Vec<String>,
    /// The ids of the rules that had a part in the answer, and that are recalled and not checked.
    pub recalled: Vec<String>,
}

impl Notes {
    /// Ends a report with these. `used` are the rules that had a part in it.
    pub fn tell(
        page: &mut Page,
        rules: &Ruleset,
        assumed: Vec<String>,
        ignored: Vec<String>,
        used: Vec<RuleId>,
    ) -> Self {
        page.list("Assumed", &assumed);
        page.list("Ignored", &ignored);
        let recalled = page.recalled(&rules.recalled_among(used));
        Self { rules: rules.name().into(), assumed, ignored, recalled }
    }
}

#[derive(Serialize, JsonSchema)]
pub struct FightFigures {
    #[serde(flatten)]
    pub odds: Odds,
    /// Each shot, spell and charge before the fight. If there are any, `first_round` is as it goes if it comes to one.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub approach: Vec<StepOdds>,
    #[serde(flatten)]
    pub details: FightDetails,
    #[serde(flatten)]
    pub notes: Notes,
}

#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
pub enum FightDetails {
    Warhammer { pursuit: Pursuit, rolls: Breakdowns },
    Battlesystem { rolls: Box<AttackRolls> },
}

/// The chance that each side catches the other, if that breaks.
#[derive(Serialize, JsonSchema)]
pub struct Pursuit {
    pub a_catches: f64,
    pub b_catches: f64,
}

#[derive(Serialize, JsonSchema)]
pub struct Breakdowns {
    pub first_round: RoundBreakdown,
    pub later_rounds: RoundBreakdown,
}

#[derive(Serialize, JsonSchema)]
pub struct AttackRolls {
    pub first_round: [AttackRoll; 2],
    pub later_rounds: [AttackRoll; 2],
    pub strikes_first: Option<Side>,
}

#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
pub enum ShotFigures {
    Fired(Box<Fired>),
    Refused { refused: Refusal, ignored: Vec<String> },
}

#[derive(Serialize, JsonSchema)]
pub struct Fired {
    #[serde(flatten)]
    pub odds: ShotOdds,
    #[serde(flatten)]
    pub details: ShotDetails,
    /// Always null.
    pub refused: (),
    #[serde(flatten)]
    pub notes: Notes,
}

#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
pub enum ShotDetails {
    Warhammer { bases: Option<Vec<BaseHit>>, rolls: Vec<ShotRolls> },
    Battlesystem { rolls: [AttackRoll; 1] },
}

/// The middle of one base of the target, and the chance that it is hit.
#[derive(Serialize, JsonSchema)]
pub struct BaseHit {
    pub at: [f64; 2],
    pub hit: f64,
}

/// The rolls that one kind of shot needs against the target's rank and file.
#[derive(Serialize, JsonSchema)]
pub struct ShotRolls {
    pub who: String,
    pub shots: String,
    pub hit: String,
    pub wound: Option<u8>,
    pub saves: String,
    pub damage: String,
    pub reasons: Vec<Reason>,
}

#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
pub enum ChargeFigures {
    Warhammer {
        reaches: f64,
        movement: Inches,
        /// The least roll that reaches.
        needs: Option<u32>,
        longest: Inches,
        #[serde(flatten)]
        notes: Notes,
    },
    Battlesystem {
        reaches: f64,
        starts: f64,
        movement: Inches,
        longest: Inches,
        rules: String,
        ignored: Vec<String>,
        recalled: Vec<String>,
    },
}
