use rankfile_table::{Degrees, Hand, Inches, Pose, Rect};
use serde::{Deserialize, Serialize};

use super::{Question, Step, UnitId};
use crate::Side;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Way {
    Forward,
    Back,
    Left,
    Right,
}

impl Way {
    pub const ALL: [Self; 4] = [Self::Forward, Self::Back, Self::Left, Self::Right];

    pub fn name(self) -> &'static str {
        ["forward", "back", "left", "right"][self as usize]
    }

    /// From the unit's own facing.
    pub fn bearing(self) -> Degrees {
        Degrees([0.0, 180.0, 270.0, 90.0][self as usize])
    }
}

/// What a player tells the referee.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "do", rename_all = "snake_case")]
pub enum Order {
    Deploy {
        unit: UnitId,
        pose: Pose,
    },
    /// Also redirects a charge whose target has fled.
    Charge {
        unit: UnitId,
        target: UnitId,
    },
    /// Also keeps a unit as it stands when it could reform or turn.
    Hold {
        unit: UnitId,
    },
    Flee {
        unit: UnitId,
    },
    StandAndShoot {
        unit: UnitId,
    },
    /// Keeps after a target that has fled, rather than redirect.
    PressOn {
        unit: UnitId,
    },
    EndCharges,
    Move {
        unit: UnitId,
        way: Way,
        inches: Inches,
    },
    /// A march of no distance declares one, so that a wide wheel can follow.
    March {
        unit: UnitId,
        inches: Inches,
    },
    FastMarch {
        unit: UnitId,
        inches: Inches,
    },
    Wheel {
        unit: UnitId,
        hand: Hand,
        degrees: Degrees,
    },
    /// What is not given stays as it is.
    Reform {
        unit: UnitId,
        facing: Option<Degrees>,
        wide: Option<u16>,
        swift: bool,
    },
    EndMovement,
    Shoot {
        unit: UnitId,
        target: UnitId,
    },
    /// Fights this unit's combat next. Those not named are fought when the turn ends.
    Fight {
        unit: UnitId,
    },
    Pursue {
        unit: UnitId,
    },
    Restrain {
        unit: UnitId,
    },
    Overrun {
        unit: UnitId,
    },
    EndTurn,
}

impl Order {
    /// The unit that is given the order.
    pub fn unit(self) -> Option<UnitId> {
        match self {
            Self::EndCharges | Self::EndMovement | Self::EndTurn => None,
            Self::Deploy { unit, .. }
            | Self::Charge { unit, .. }
            | Self::Hold { unit }
            | Self::Flee { unit }
            | Self::StandAndShoot { unit }
            | Self::PressOn { unit }
            | Self::Move { unit, .. }
            | Self::March { unit, .. }
            | Self::FastMarch { unit, .. }
            | Self::Wheel { unit, .. }
            | Self::Reform { unit, .. }
            | Self::Shoot { unit, .. }
            | Self::Fight { unit }
            | Self::Pursue { unit }
            | Self::Restrain { unit }
            | Self::Overrun { unit } => Some(unit),
        }
    }

    pub(crate) fn target(self) -> Option<UnitId> {
        match self {
            Self::Charge { target, .. } | Self::Shoot { target, .. } => Some(target),
            _ => None,
        }
    }

    /// The step in which a player gives it unasked. `None` if it only ever answers a question.
    pub(crate) fn step(self) -> Option<Step> {
        match self {
            Self::Deploy { .. } => Some(Step::Deployment),
            Self::Charge { .. } | Self::EndCharges => Some(Step::Charges),
            Self::Move { .. }
            | Self::March { .. }
            | Self::FastMarch { .. }
            | Self::Wheel { .. }
            | Self::Reform { .. }
            | Self::EndMovement => Some(Step::Moves),
            Self::Shoot { .. } | Self::Fight { .. } | Self::EndTurn => Some(Step::Combat),
            _ => None,
        }
    }

    /// Whether it speaks to a question, legally or not.
    pub(crate) fn answers(self, question: Question) -> bool {
        self.unit() == Some(question.unit())
            && match question {
                Question::React { .. } => {
                    matches!(self, Self::Hold { .. } | Self::Flee { .. } | Self::StandAndShoot { .. })
                }
                Question::Redirect { .. } => matches!(self, Self::Charge { .. } | Self::PressOn { .. }),
                Question::Reform { .. } | Question::Wander { .. } => {
                    matches!(self, Self::Hold { .. } | Self::Reform { .. })
                }
                Question::Arrive { .. } => matches!(self, Self::Deploy { .. }),
                Question::Pursue { .. } => matches!(self, Self::Pursue { .. } | Self::Restrain { .. }),
                Question::Overrun { .. } => {
                    matches!(self, Self::Overrun { .. } | Self::Pursue { .. } | Self::Restrain { .. })
                }
            }
    }
}

/// Who must decide what.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pending {
    Orders { side: Side, step: Step },
    Answer { side: Side, question: Question },
    Over,
}

impl Pending {
    pub fn side(self) -> Option<Side> {
        match self {
            Self::Orders { side, .. } | Self::Answer { side, .. } => Some(side),
            Self::Over => None,
        }
    }
}

/// A legal order, or the bounds of a family of them.
#[derive(Clone, Debug, PartialEq)]
pub enum Choice {
    Order(Order),
    /// Anywhere in the zone that is clear of other units, such as `free`.
    Deploy {
        unit: UnitId,
        zone: Rect,
        free: Pose,
    },
    Move {
        unit: UnitId,
        way: Way,
        most: Inches,
    },
    March {
        unit: UnitId,
        most: Inches,
    },
    Wheel {
        unit: UnitId,
        hand: Hand,
        most: Degrees,
    },
    /// To any facing and width that there is room for.
    Reform {
        unit: UnitId,
        swift: bool,
    },
}
