//! The only way that a board is altered.

use super::Lasting;
use crate::ruleset::RuleId;
use rankfile_table::{Base, Degrees, Formation, Inches, Pose};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    Charge, Engagement, Step,
    figure::{Aim, Figure, Post, UnitId},
    question::Question,
    task::Task,
    unit_state::{Mark, Status, Strain, Temper},
    winds::Shift,
};
use crate::{board::Terrain, side::Side};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Change {
    Magic(Shift),
    GoesFirst {
        side: Side,
    },
    WonInitiative {
        side: Side,
    },
    Conceded {
        side: Side,
    },
    Strained {
        unit: UnitId,
        strain: Strain,
    },
    Stepped {
        turn: u8,
        side: Side,
        step: Step,
    },
    Placed {
        unit: UnitId,
        pose: Pose,
        files: u16,
        #[serde(default)]
        gap: Inches,
    },
    Spent {
        unit: UnitId,
        inches: Inches,
    },
    /// What is left.
    Wounded {
        unit: UnitId,
        wounds: u16,
        models: u16,
        #[serde(default)]
        champion_hurt: u8,
    },
    Reacted {
        unit: UnitId,
        temper: Temper,
    },
    Jammed {
        unit: UnitId,
        until: u8,
    },
    Ducked {
        unit: UnitId,
        until: u8,
    },
    Wrecked {
        unit: UnitId,
    },
    /// Also moves a guest within his host.
    Joined {
        unit: UnitId,
        host: UnitId,
        post: Post,
    },
    /// With the ground that the building covers.
    Garrisoned {
        unit: UnitId,
        building: u16,
        pose: Pose,
        base: Base,
    },
    Vacated {
        unit: UnitId,
    },
    Accepted {
        figures: [Figure; 2],
    },
    ChallengeEnded {
        figures: [Figure; 2],
    },
    Aimed(Aim),
    /// The choices that come before a round of combat are over.
    RoundBegun,
    /// A guest who is given a status of his own has left his host.
    Became {
        unit: UnitId,
        status: Status,
    },
    Marked {
        unit: UnitId,
        mark: Mark,
    },
    Unmarked {
        unit: UnitId,
        mark: Mark,
    },
    Declared(Charge),
    ChargeEnded {
        unit: UnitId,
    },
    /// Replaces any engagement of the same two units.
    Engaged(Engagement),
    Parted {
        units: [UnitId; 2],
    },
    Asked(Question),
    Deferred(Question),
    Answered(Question),
    Broke {
        unit: UnitId,
        from: UnitId,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        facing: Option<Degrees>,
    },
    Pursues {
        unit: UnitId,
        quarry: UnitId,
    },
    RoutEnded {
        unit: UnitId,
    },
    /// The wounds that its parts have lost in all.
    PartsHurt {
        unit: UnitId,
        lost: [u8; 2],
    },
    /// A crew leaves its machine, or with `None` mans it again.
    LeftMachine {
        unit: UnitId,
        at: Option<Pose>,
    },
    /// The standard of one unit goes with another.
    Captured {
        standard: UnitId,
        by: UnitId,
    },
    Sent {
        unit: UnitId,
        sector: u8,
    },
    /// The length of the battle, where that is rolled for.
    Lasts {
        turns: u8,
    },
    /// A piece of terrain is moved or, with `None`, destroyed. Wrecks are numbered after the scenario's pieces.
    Altered {
        piece: u16,
        to: Option<Terrain>,
    },
    /// The face of the die that was rolled for a piece of mysterious terrain.
    Revealed {
        piece: u16,
        face: u8,
    },
    Touched {
        unit: UnitId,
        mysteries: u16,
        until: u16,
    },
    Applied(Lasting),
    Lapsed(Lasting),
    /// One use of an ability is spent.
    Used {
        unit: UnitId,
        rule: RuleId,
    },
    /// Adds work to the end of the queue. A new step empties it.
    Queued(Vec<Task>),
    Done(Task),
}

impl Change {
    pub fn placed(unit: UnitId, formation: &Formation) -> Self {
        Self::Placed { unit, pose: formation.pose, files: formation.files, gap: formation.gap }
    }

    /// Whether it only keeps the referee's place, so that a game can be the same without it.
    pub fn is_bookkeeping(&self) -> bool {
        matches!(self, Self::Queued(_) | Self::Done(_) | Self::Marked { mark: Mark::PickedItsWay, .. })
    }

    /// Whether it could alter where anyone stands, who is alive, or what they have.
    pub(crate) fn could_alter_auras(&self) -> bool {
        match self {
            Self::Magic(shift) => matches!(shift, Shift::Charmed(_) | Shift::Ended { .. }),
            Self::Marked { mark, .. } => *mark == Mark::StandardLost,
            Self::Asked(_) | Self::Answered(_) | Self::Queued(_) | Self::Done(_) | Self::Declared(_) => false,
            Self::Stepped { turn, .. } => *turn <= 1,
            _ => true,
        }
    }

    /// Every unit that it names.
    pub(crate) fn units(&self) -> Vec<UnitId> {
        match *self {
            Self::Magic(shift) => shift.names().0,
            Self::GoesFirst { .. }
            | Self::WonInitiative { .. }
            | Self::Conceded { .. }
            | Self::Stepped { .. }
            | Self::RoundBegun
            | Self::Queued(_)
            | Self::Lasts { .. }
            | Self::Altered { .. }
            | Self::Revealed { .. }
            | Self::Done(_) => vec![],
            Self::Accepted { figures } | Self::ChallengeEnded { figures } => figures.map(|figure| figure.unit).into(),
            Self::Applied(ref lasting) | Self::Lapsed(ref lasting) => vec![lasting.source, lasting.on.unit],
            Self::Aimed(Aim { by, at, .. }) => vec![by.unit, at.unit],
            Self::Engaged(Engagement { units, .. }) | Self::Parted { units } => units.into(),
            Self::Declared(Charge { unit, target: other, .. })
            | Self::Joined { unit, host: other, .. }
            | Self::Broke { unit, from: other, .. }
            | Self::Captured { standard: unit, by: other }
            | Self::Pursues { unit, quarry: other } => vec![unit, other],
            Self::Asked(question) | Self::Deferred(question) | Self::Answered(question) => {
                [question.unit()].into_iter().chain(question.other()).collect()
            }
            Self::Placed { unit, .. }
            | Self::Spent { unit, .. }
            | Self::Strained { unit, .. }
            | Self::Wounded { unit, .. }
            | Self::Reacted { unit, .. }
            | Self::Garrisoned { unit, .. }
            | Self::Vacated { unit }
            | Self::Jammed { unit, .. }
            | Self::Ducked { unit, .. }
            | Self::Wrecked { unit }
            | Self::Became { unit, .. }
            | Self::Marked { unit, .. }
            | Self::Unmarked { unit, .. }
            | Self::ChargeEnded { unit }
            | Self::PartsHurt { unit, .. }
            | Self::LeftMachine { unit, .. }
            | Self::Sent { unit, .. }
            | Self::Used { unit, .. }
            | Self::Touched { unit, .. }
            | Self::RoutEnded { unit } => vec![unit],
        }
    }
}
