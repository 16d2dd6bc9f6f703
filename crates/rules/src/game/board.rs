//! The state of a game. Nothing alters it but a [`Change`].

use rankfile_table::{Face, Formation, Inches};
use serde::{Deserialize, Serialize};

use super::Change;
use crate::Side;

/// A unit's place in the game's list: side a's units, then side b's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct UnitId(pub u16);

/// The steps of a turn, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Step {
    Deployment,
    Scouts,
    Vanguard,
    Charges,
    /// Charges are closed, and the referee is moving chargers and fleeing units.
    Chargers,
    /// Units that move at random do so, and ambushers arrive.
    Compulsory,
    Moves,
    Combat,
    /// The referee is fighting the combats that are left.
    EndOfTurn,
    Over,
}

impl Step {
    /// The step whose orders it takes.
    pub fn like(self) -> Self {
        match self {
            Self::Scouts => Self::Deployment,
            Self::Vanguard => Self::Moves,
            step => step,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Deployment | Self::Scouts => "deployment",
            Self::Vanguard => "vanguard moves",
            Self::Charges => "declaring charges",
            Self::Chargers | Self::Compulsory => "compulsory moves",
            Self::Moves => "remaining moves",
            Self::Combat | Self::EndOfTurn => "combat",
            Self::Over => "its end",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    /// Not yet deployed.
    Waiting,
    Ready,
    Engaged,
    Fleeing,
    Destroyed,
}

/// Something to remember about a unit. Most marks are wiped when a turn starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Mark {
    FrenzyLost,
    StandardLost,
    BreathUsed,
    /// It scouted or made a vanguard move.
    StoleAMarch,
    /// Until it next tries to rally.
    FeigningFlight,
    /// Wiped when the combat phase starts, too.
    PanicTested,
    FrenzyTested,
    Stumbled,
    Charged,
    Redirected,
    Downhill,
    Fled,
    Rallied,
    /// It has begun its move, and it began near an enemy.
    Moved,
    NearEnemy,
    Marching,
    FailedToMarch,
    Sidestepped,
    PickedItsWay,
    Reformed,
    SwiftlyReformed,
    /// It has rolled to come out of ambush.
    Awaited,
    Fought,
    Pursued,
}

impl Mark {
    const FOR_THE_GAME: u64 = Self::FrenzyLost.bit()
        | Self::StandardLost.bit()
        | Self::BreathUsed.bit()
        | Self::StoleAMarch.bit()
        | Self::FeigningFlight.bit();

    const fn bit(self) -> u64 {
        1 << self as u64
    }
}

/// One unit on the table.
#[derive(Clone, Debug, PartialEq)]
pub struct Piece {
    pub formation: Formation,
    pub wounds: u16,
    /// Never `Engaged`, which follows from the engagements: see [`Board::status`].
    status: Status,
    /// The movement that it has used this turn.
    pub spent: Inches,
    marks: u64,
    models_before_phase: u16,
}

impl Piece {
    pub(super) fn waiting(formation: Formation, wounds: u16) -> Self {
        Self {
            formation,
            wounds,
            status: Status::Waiting,
            spent: Inches::ZERO,
            marks: 0,
            models_before_phase: formation.models,
        }
    }

    pub fn has(&self, mark: Mark) -> bool {
        self.marks & mark.bit() != 0
    }

    pub fn models(&self) -> u16 {
        if self.wounds == 0 { 0 } else { self.formation.models }
    }

    pub fn lost_this_phase(&self) -> u16 {
        self.models_before_phase.saturating_sub(self.models())
    }

    pub fn is_on_table(&self) -> bool {
        matches!(self.status, Status::Ready | Status::Fleeing)
    }

    pub fn is_fleeing(&self) -> bool {
        self.status == Status::Fleeing
    }
}

/// Two enemies in contact. Each array holds side a's end and then side b's.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Engagement {
    pub units: [UnitId; 2],
    pub faces: [Face; 2],
    /// Both of these hold until its first round has been fought.
    pub charger: Option<Side>,
    pub fresh: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Charge {
    pub unit: UnitId,
    pub target: UnitId,
    pub face: Face,
}

/// A decision that interrupts the turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "question", rename_all = "snake_case")]
pub enum Question {
    React {
        unit: UnitId,
        charger: UnitId,
        terrified: bool,
    },
    Redirect {
        unit: UnitId,
    },
    Pursue {
        unit: UnitId,
        quarry: UnitId,
    },
    Overrun {
        unit: UnitId,
    },
    /// After a round of combat. A loser must first pass a test, with this taken off its Leadership.
    Reform {
        unit: UnitId,
        penalty: Option<u16>,
    },
    /// Which way a unit that moves at random is to go.
    Wander {
        unit: UnitId,
    },
    /// Where ambushers come on.
    Arrive {
        unit: UnitId,
    },
}

impl Question {
    /// The unit whose player must answer.
    pub fn unit(self) -> UnitId {
        let (Self::React { unit, .. }
        | Self::Redirect { unit }
        | Self::Pursue { unit, .. }
        | Self::Overrun { unit }
        | Self::Reform { unit, .. }
        | Self::Wander { unit }
        | Self::Arrive { unit }) = self;
        unit
    }
}

/// A unit that has broken and has yet to run.
#[derive(Clone, Debug, PartialEq)]
pub struct Rout {
    pub unit: UnitId,
    pub from: UnitId,
    pub pursuers: Vec<UnitId>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Board {
    /// From 1, or 0 in deployment. Both sides' turns share a number.
    pub turn: u8,
    pub side: Side,
    pub step: Step,
    /// The side that began deploying or, once that is over, the one that has the first turn.
    pub first: Side,
    pub pieces: Vec<Piece>,
    pub engagements: Vec<Engagement>,
    pub charges: Vec<Charge>,
    pub questions: Vec<Question>,
    /// To be asked once every rout is over.
    pub deferred: Vec<Question>,
    pub routs: Vec<Rout>,
}

impl std::ops::Index<UnitId> for Board {
    type Output = Piece;

    fn index(&self, unit: UnitId) -> &Piece {
        &self.pieces[usize::from(unit.0)]
    }
}

impl Board {
    pub(super) fn new(pieces: Vec<Piece>) -> Self {
        let (engagements, charges, questions, deferred, routs) = Default::default();
        Self {
            turn: 0,
            side: Side::A,
            step: Step::Deployment,
            first: Side::A,
            pieces,
            engagements,
            charges,
            questions,
            deferred,
            routs,
        }
    }

    pub fn status(&self, unit: UnitId) -> Status {
        if self.engagements_of(unit).next().is_some() { Status::Engaged } else { self[unit].status }
    }

    pub fn engagements_of(&self, unit: UnitId) -> impl Iterator<Item = &Engagement> {
        self.engagements.iter().filter(move |engagement| engagement.units.contains(&unit))
    }

    /// The enemies that a unit is in contact with.
    pub fn foes_of(&self, unit: UnitId) -> impl Iterator<Item = UnitId> {
        self.engagements_of(unit).flat_map(|engagement| engagement.units).filter(move |&other| other != unit)
    }

    fn piece(&mut self, unit: UnitId) -> &mut Piece {
        &mut self.pieces[usize::from(unit.0)]
    }

    /// Saved games are opened through this, so what a change does is part of their format.
    pub(crate) fn apply(&mut self, change: &Change) {
        match *change {
            Change::GoesFirst { side } => self.first = side,
            Change::Stepped { turn, side, step } => {
                (self.turn, self.side, self.step) = (turn, side, step);
                for piece in &mut self.pieces {
                    if matches!(step, Step::Charges | Step::Combat) {
                        piece.models_before_phase = piece.models();
                    }
                    match step {
                        Step::Charges => (piece.spent, piece.marks) = (Inches::ZERO, piece.marks & Mark::FOR_THE_GAME),
                        Step::Combat => piece.marks &= !Mark::PanicTested.bit(),
                        _ => {}
                    }
                }
            }
            Change::Placed { unit, pose, files, gap } => {
                let formation = &mut self.piece(unit).formation;
                (formation.pose, formation.files, formation.gap) = (pose, files, gap);
            }
            Change::Spent { unit, inches } => self.piece(unit).spent = inches,
            Change::Wounded { unit, wounds, models } => {
                let piece = self.piece(unit);
                // The last bases stay until the unit is removed, since panic is measured from them.
                (piece.wounds, piece.formation.models) =
                    (wounds, if models == 0 { piece.formation.models } else { models });
            }
            Change::Became { unit, status } => {
                self.piece(unit).status = status;
                if status != Status::Ready {
                    self.engagements.retain(|engagement| !engagement.units.contains(&unit));
                    self.charges.retain(|charge| charge.unit != unit);
                    self.questions.retain(|question| question.unit() != unit);
                    self.deferred.retain(|question| question.unit() != unit);
                    self.routs.iter_mut().for_each(|rout| rout.pursuers.retain(|&pursuer| pursuer != unit));
                }
            }
            Change::Marked { unit, mark } => self.piece(unit).marks |= mark.bit(),
            Change::Unmarked { unit, mark } => self.piece(unit).marks &= !mark.bit(),
            Change::Declared(charge) => self.charges.push(charge),
            Change::ChargeEnded { unit } => self.charges.retain(|charge| charge.unit != unit),
            Change::Engaged(engagement) => {
                match self.engagements.iter_mut().find(|old| old.units == engagement.units) {
                    Some(old) => *old = engagement,
                    None => self.engagements.push(engagement),
                }
            }
            Change::Parted { units } => self.engagements.retain(|engagement| engagement.units != units),
            Change::Asked(question) => self.questions.push(question),
            Change::Deferred(question) => self.deferred.push(question),
            Change::Answered(question) => [&mut self.questions, &mut self.deferred]
                .into_iter()
                .for_each(|list| list.retain(|&other| other != question)),
            Change::Broke { unit, from } => self.routs.push(Rout { unit, from, pursuers: vec![] }),
            Change::Pursues { unit, quarry } => {
                self.routs.iter_mut().filter(|rout| rout.unit == quarry).for_each(|rout| rout.pursuers.push(unit));
            }
            Change::RoutEnded { unit } => self.routs.retain(|rout| rout.unit != unit),
        }
    }
}
