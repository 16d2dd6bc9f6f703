use rankfile_dice::Cup;
use rankfile_table::{Formation, Inches, Pose};
use serde::{Deserialize, Serialize};

use super::{Charge, Engagement, Mark, Question, Status, Step, UnitId};
use crate::{Side, ruleset::RuleId};

/// One thing that happened, the rule that made it so, the dice that were thrown, and what it did to the board.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Event {
    pub rule: RuleId,
    pub text: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub dice: Vec<u8>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub changes: Vec<Change>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Change {
    GoesFirst {
        side: Side,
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
    },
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
    },
    Pursues {
        unit: UnitId,
        quarry: UnitId,
    },
    RoutEnded {
        unit: UnitId,
    },
}

impl Event {
    /// The number of the turn that it begins, if it begins one.
    pub fn starts_turn(&self) -> Option<u8> {
        self.changes.iter().find_map(|change| match *change {
            Change::Stepped { turn, step: Step::Charges, .. } => Some(turn),
            _ => None,
        })
    }
}

impl Change {
    pub(crate) fn placed(unit: UnitId, formation: &Formation) -> Self {
        Self::Placed { unit, pose: formation.pose, files: formation.files, gap: formation.gap }
    }

    /// Every unit that it names.
    pub(super) fn units(&self) -> Vec<UnitId> {
        match *self {
            Self::GoesFirst { .. } | Self::Stepped { .. } => vec![],
            Self::Engaged(Engagement { units, .. }) | Self::Parted { units } => units.into(),
            Self::Declared(Charge { unit, target: other, .. })
            | Self::Asked(Question::React { unit, charger: other, .. } | Question::Pursue { unit, quarry: other })
            | Self::Broke { unit, from: other }
            | Self::Pursues { unit, quarry: other } => vec![unit, other],
            Self::Asked(question) | Self::Deferred(question) | Self::Answered(question) => vec![question.unit()],
            Self::Placed { unit, .. }
            | Self::Spent { unit, .. }
            | Self::Wounded { unit, .. }
            | Self::Became { unit, .. }
            | Self::Marked { unit, .. }
            | Self::Unmarked { unit, .. }
            | Self::ChargeEnded { unit }
            | Self::RoutEnded { unit } => vec![unit],
        }
    }
}

/// An order that the rules forbid.
#[derive(Clone, Debug, PartialEq, Serialize, thiserror::Error)]
#[error("{why} [{rule}]")]
pub struct Refusal {
    pub rule: RuleId,
    pub why: String,
}

/// The dice, and the record of what they did.
pub(crate) struct Log {
    pub cup: Cup,
    pub events: Vec<Event>,
}

impl Log {
    pub fn new(cup: Cup) -> Self {
        Self { cup, events: vec![] }
    }

    pub fn note(&mut self, rule: RuleId, text: String) -> &mut Event {
        self.rolled(rule, text, vec![])
    }

    pub fn rolled(&mut self, rule: RuleId, text: String, dice: Vec<u8>) -> &mut Event {
        self.events.push_mut(Event { rule, text, dice, changes: vec![] })
    }
}
