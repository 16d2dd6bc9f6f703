//! The state of a game. Nothing alters it but a [`Change`].

mod arc;
mod change;
mod figure;
mod laps;
mod lasting;
mod mission;
mod nearby;
mod question;
mod ranks;
mod scenario;
mod task;
mod unit_state;
mod winds;

use crate::ruleset::RuleId;
use std::sync::Arc;

use rankfile_table::{Degrees, Face, Formation, Inches};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

pub use self::{
    arc::UnitArc,
    change::Change,
    figure::{Aim, Figure, Post, UnitId},
    lasting::{Lasting, Until},
    mission::{Deployment, FirstTurn, Mission, RandomEnd, TableEdge, Victory},
    question::Question,
    scenario::{STANDARD_TABLE, Scenario, Terrain},
    task::Task,
    unit_state::{Mark, Status, Strain, Temper, UnitState},
    winds::{ActiveSpell, Attempt, Casting, Hand, MagicRoll, Marker, Shift, Vortex},
};
use self::{nearby::Extents, unit_state::Garrison, winds::Winds};
use crate::{ruleset::TerrainKind, side::Side};

/// The steps of a turn, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Step {
    Deployment,
    Scouts,
    Vanguard,
    Charges,
    /// Where both sides act in one turn, each of these three steps comes twice.
    SecondCharges,
    /// Charges are closed, and the referee is moving fleeing units, and chargers if they come first.
    Chargers,
    /// Units that move at random do so, and ambushers arrive.
    Compulsory,
    Moves,
    SecondMoves,
    Magic,
    Shooting,
    SecondShooting,
    Combat,
    /// The referee is fighting the combats that are left.
    EndOfTurn,
    /// Where the magic phase comes last.
    LateMagic,
    Over,
}

impl Step {
    /// The step whose orders it takes.
    pub fn like(self) -> Self {
        match self {
            Self::Scouts => Self::Deployment,
            Self::SecondCharges => Self::Charges,
            Self::Vanguard | Self::SecondMoves => Self::Moves,
            Self::SecondShooting => Self::Shooting,
            Self::LateMagic => Self::Magic,
            step => step,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Deployment | Self::Scouts => "deployment",
            Self::Vanguard => "vanguard moves",
            Self::Charges | Self::SecondCharges => "declaring charges",
            Self::Chargers | Self::Compulsory => "compulsory moves",
            Self::Moves => "remaining moves",
            Self::SecondMoves => "the second move",
            Self::Shooting | Self::SecondShooting => "shooting",
            Self::Combat | Self::EndOfTurn => "combat",
            Self::Magic | Self::LateMagic => "magic",
            Self::Over => "its end",
        }
    }
}

/// Two enemies in contact. Each array holds side a's end and then side b's.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Engagement {
    pub units: [UnitId; 2],
    pub faces: [Face; 2],
    /// Both of these hold until its first round has been fought.
    pub charger: Option<Side>,
    pub fresh: bool,
    /// The models that each has lapping round the other: on the faces to the right of the one that it fights, to the
    /// left, and behind.
    #[serde(default, skip_serializing_if = "is_nobody")]
    pub laps: [[u16; 3]; 2],
    /// The side that holds an obstacle or a building against the other, and what that is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub defended: Option<(Side, TerrainKind)>,
}

fn is_nobody(laps: &[[u16; 3]; 2]) -> bool {
    *laps == [[0; 3]; 2]
}

impl Engagement {
    pub fn new(units: [UnitId; 2], faces: [Face; 2], charger: Option<Side>) -> Self {
        Self { units, faces, charger, fresh: true, laps: Default::default(), defended: None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Charge {
    pub unit: UnitId,
    pub target: UnitId,
    pub face: Face,
}

/// A unit that has broken and has yet to run.
#[derive(Clone, Debug, PartialEq)]
pub struct Rout {
    pub unit: UnitId,
    pub from: UnitId,
    /// The way that it will run, if that was settled by where its enemies stood.
    pub facing: Option<Degrees>,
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
    /// The side that last won the initiative, in a game that rolls for it.
    pub initiative: Side,
    pub conceded: Option<Side>,
    pub pieces: Vec<UnitState>,
    pub engagements: Vec<Engagement>,
    pub charges: Vec<Charge>,
    pub questions: Vec<Question>,
    /// The work that is due, once every question has been answered.
    pub queue: SmallVec<[Task; 8]>,
    /// To be asked once every rout is over.
    pub deferred: Vec<Question>,
    pub routs: Vec<Rout>,
    /// Those that have been accepted and are not over.
    pub challenges: Vec<[Figure; 2]>,
    /// For the round that is about to be fought.
    pub aims: Vec<Aim>,
    /// The obstacles that destroyed war machines have become.
    pub wrecks: Vec<Arc<Terrain>>,
    /// These two are by a piece's place in the terrain.
    pub altered: Vec<(u16, Option<Arc<Terrain>>)>,
    pub revealed: Vec<(u16, u8)>,
    /// Each captured standard, and the unit that has it.
    pub trophies: Vec<[UnitId; 2]>,
    /// The length of the battle, if that was rolled for.
    pub turns: Option<u8>,
    pub winds: Winds,
    pub lasting: Vec<Lasting>,
    /// A unit and a rule, once for each time that it has used it.
    pub used: Vec<(UnitId, RuleId)>,
    pub(crate) extents: Extents,
}

impl std::ops::Index<UnitId> for Board {
    type Output = UnitState;

    fn index(&self, unit: UnitId) -> &UnitState {
        &self.pieces[usize::from(unit.0)]
    }
}

impl Board {
    pub(crate) fn new(pieces: Vec<UnitState>) -> Self {
        let (engagements, charges, questions, deferred, routs, challenges, aims, wrecks) = Default::default();
        Self {
            turn: 0,
            side: Side::A,
            step: Step::Deployment,
            first: Side::A,
            initiative: Side::B,
            conceded: None,
            extents: Extents::new(pieces.len()),
            pieces,
            engagements,
            charges,
            questions,
            queue: SmallVec::new(),
            deferred,
            routs,
            challenges,
            aims,
            wrecks,
            altered: vec![],
            revealed: vec![],
            trophies: vec![],
            turns: None,
            winds: Winds::default(),
            lasting: vec![],
            used: vec![],
        }
    }

    pub fn status(&self, unit: UnitId) -> Status {
        if self[unit].foes > 0 { Status::Engaged } else { self[unit].status }
    }

    /// As a player would put it. A guest shares his host's, and a unit that flies high is ready.
    pub fn shown_status(&self, unit: UnitId) -> Status {
        let host = self.host_of(unit);
        match self.status(host) {
            Status::Waiting if self[host].has(Mark::Aloft) || self[host].has(Mark::Away) => Status::Ready,
            Status::Ready | Status::Engaged if self[host].has(Mark::Shaken) => Status::Shaken,
            status => status,
        }
    }

    pub(crate) fn forget_this_phases_losses(&mut self) {
        self.pieces.iter_mut().for_each(|piece| (piece.lost_this_phase, piece.wounds_lost_this_phase) = (0, 0));
    }

    pub fn engagements_of(&self, unit: UnitId) -> impl Iterator<Item = &Engagement> {
        self.engagements.iter().filter(move |engagement| engagement.units.contains(&unit)).take(self[unit].foes.into())
    }

    /// The enemies that a unit is in contact with.
    pub fn foes_of(&self, unit: UnitId) -> impl Iterator<Item = UnitId> {
        self.engagements_of(unit).flat_map(|engagement| engagement.units).filter(move |&other| other != unit)
    }

    /// The unit that one is with, or else itself.
    pub fn host_of(&self, unit: UnitId) -> UnitId {
        self[unit].host.map_or(unit, |(host, _)| host)
    }

    /// Every unit that a chain of contacts links to this one, in order.
    pub fn combat_of(&self, unit: UnitId) -> Vec<UnitId> {
        let mut units = vec![self.host_of(unit)];
        let mut next = 0;
        while let Some(&unit) = units.get(next) {
            let new: Vec<UnitId> = self.foes_of(unit).filter(|foe| !units.contains(foe)).collect();
            units.extend(new);
            next += 1;
        }
        units.sort();
        units
    }

    /// The terrain as it now is, with any wrecks. Each piece has its number.
    pub fn terrain<'a>(&'a self, scenario: &'a Scenario) -> impl Iterator<Item = (u16, &'a Terrain)> {
        let pieces = scenario.terrain.iter().chain(self.wrecks.iter().map(|wreck| &**wreck));
        (0..).zip(pieces).filter_map(|(number, piece)| match self.altered.iter().find(|altered| altered.0 == number) {
            Some((_, now)) => Some((number, now.as_deref()?)),
            None => Some((number, piece)),
        })
    }

    /// The board as it would be after some changes.
    pub fn with(&self, changes: impl IntoIterator<Item = Change>) -> Self {
        let mut board = self.clone();
        changes.into_iter().for_each(|change| board.apply(&change));
        board
    }

    pub(crate) fn piece(&mut self, unit: UnitId) -> &mut UnitState {
        &mut self.pieces[usize::from(unit.0)]
    }

    fn part(&mut self, is_over: impl Fn([UnitId; 2]) -> bool) {
        for engagement in self.engagements.extract_if(.., |engagement| is_over(engagement.units)) {
            engagement.units.into_iter().for_each(|unit| self.pieces[usize::from(unit.0)].foes -= 1);
        }
    }

    /// Saved games are opened through this, so what a change does is part of their format.
    pub fn apply(&mut self, change: &Change) {
        match *change {
            Change::Magic(shift) => {
                if let Shift::Ended { unit, spell } = shift {
                    self.lasting
                        .retain(|old| (old.source, old.spell, old.until) != (unit, Some(spell), Until::SpellEnds));
                }
                self.winds.apply(shift);
            }
            Change::Applied(ref lasting) => self.lasting.push(lasting.clone()),
            Change::Lapsed(ref lasting) => self.lasting.retain(|old| old != lasting),
            Change::Used { unit, ref rule } => self.used.push((unit, rule.clone())),
            Change::GoesFirst { side } => self.first = side,
            Change::WonInitiative { side } => self.initiative = side,
            Change::Conceded { side } => self.conceded = Some(side),
            Change::Strained { unit, strain } => self.piece(unit).strain = strain,
            Change::Stepped { turn, side, step } => {
                (self.turn, self.side, self.step) = (turn, side, step);
                self.queue.clear();
                for piece in &mut self.pieces {
                    if matches!(step, Step::Charges | Step::Magic | Step::Shooting | Step::Combat | Step::LateMagic) {
                        (piece.lost_this_phase, piece.wounds_lost_this_phase) = (0, 0);
                        piece.marks -= Mark::Burned;
                    }
                    piece.marks -= Mark::ShotThisStep;
                    match step {
                        Step::Charges => (piece.spent, piece.marks) = (Inches::ZERO, piece.marks & Mark::FOR_THE_GAME),
                        Step::Magic | Step::Shooting | Step::Combat | Step::LateMagic => {
                            piece.marks -= Mark::PanicTested
                        }
                        _ => {}
                    }
                }
                // Those who retired from a challenge come forward again.
                (0..self.pieces.len() as u16)
                    .filter(|_| step == Step::Charges)
                    .for_each(|unit| self.arrange(UnitId(unit)));
            }
            Change::Placed { unit, pose, files, gap } => {
                let formation = &mut self.piece(unit).formation;
                (formation.pose, formation.files, formation.gap) = (pose, files, gap);
                self.arrange(unit);
            }
            Change::Spent { unit, inches } => self.piece(unit).spent = inches,
            Change::Wounded { unit, wounds, models, champion_hurt } => {
                let host = self.host_of(unit);
                let lost = self[unit].models.saturating_sub(models);
                let is_counted = self[unit].host.is_none_or(|(_, post)| !post.is_carried());
                let piece = self.piece(unit);
                piece.wounds_lost_this_phase =
                    piece.wounds_lost_this_phase.saturating_add(piece.wounds.saturating_sub(wounds));
                (piece.wounds, piece.models, piece.champion_hurt) = (wounds, models, champion_hurt);
                self.piece(host).lost_this_phase =
                    self[host].lost_this_phase.saturating_add(lost * u16::from(is_counted));
                self.arrange(host);
            }
            Change::Jammed { unit, until } => self.piece(unit).jammed_until = until,
            Change::Ducked { unit, until } => self.piece(unit).ducking_until = until,
            Change::Wrecked { unit } => {
                // A hair smaller than the base, so that those who were in contact with it are not in it.
                let corners = self[unit].formation.outline().grown(-0.01).corners().to_vec().try_into();
                self.wrecks.extend(corners.map(|corners| Arc::new(Terrain::new(TerrainKind::Obstacle, corners))));
            }
            Change::Reacted { unit, temper } => self.piece(unit).temper = temper,
            Change::Joined { unit, host, post } => self.join(unit, host, post),
            Change::Garrisoned { unit, building, pose, base } => {
                let piece = self.piece(unit);
                let ranks = piece.garrison.map_or(piece.formation, |garrison| garrison.ranks);
                (piece.garrison, piece.formation) =
                    (Some(Garrison { building, ranks }), Formation::new(base, 1, 1).at(pose));
                self.arrange(unit);
            }
            Change::Vacated { unit } => {
                let piece = self.piece(unit);
                piece.formation = piece.garrison.take().map_or(piece.formation, |garrison| garrison.ranks);
                self.arrange(unit);
            }
            Change::Accepted { figures } => self.challenges.push(figures),
            Change::ChallengeEnded { figures } => self.challenges.retain(|&old| old != figures),
            Change::Aimed(aim) => self.aims.push(aim),
            Change::RoundBegun => {
                self.aims.clear();
                let marks = Mark::Called | Mark::Offered | Mark::Allocated | Mark::Readied;
                self.pieces.iter_mut().for_each(|piece| piece.marks -= marks);
            }
            Change::Became { unit, status } => {
                self.part_from_host(unit);
                self.piece(unit).status = status;
                self.arrange(unit);
                if status != Status::Ready {
                    self.part(|units| units.contains(&unit));
                    self.charges.retain(|charge| charge.unit != unit);
                    self.questions.retain(|question| question.unit() != unit);
                    self.deferred.retain(|question| question.unit() != unit);
                    self.routs.iter_mut().for_each(|rout| rout.pursuers.retain(|&pursuer| pursuer != unit));
                }
            }
            Change::Marked { unit, mark } => {
                self.piece(unit).marks |= mark;
                match mark {
                    Mark::Retired => self.arrange(self.host_of(unit)),
                    Mark::Called => self.queue.insert(0, Task::Fight),
                    _ => {}
                }
            }
            Change::Unmarked { unit, mark } => self.piece(unit).marks -= mark,
            Change::Declared(charge) => self.charges.push(charge),
            Change::ChargeEnded { unit } => self.charges.retain(|charge| charge.unit != unit),
            Change::Engaged(engagement) => {
                match self.engagements.iter_mut().find(|old| old.units == engagement.units) {
                    Some(old) => *old = engagement,
                    None => {
                        engagement.units.into_iter().for_each(|unit| self.piece(unit).foes += 1);
                        self.engagements.push(engagement);
                    }
                }
            }
            Change::Parted { units } => self.part(|pair| pair == units),
            Change::Asked(question) => self.questions.push(question),
            Change::Deferred(question) => self.deferred.push(question),
            Change::Answered(question) => [&mut self.questions, &mut self.deferred]
                .into_iter()
                .for_each(|list| list.retain(|&other| other != question)),
            Change::Broke { unit, from, facing } => self.routs.push(Rout { unit, from, facing, pursuers: vec![] }),
            Change::Pursues { unit, quarry } => {
                self.routs.iter_mut().filter(|rout| rout.unit == quarry).for_each(|rout| rout.pursuers.push(unit));
            }
            Change::PartsHurt { unit, lost } => self.piece(unit).parts_hurt = lost,
            Change::LeftMachine { unit, at } => self.piece(unit).machine_at = at,
            Change::Captured { standard, by } => {
                self.trophies.retain(|trophy| trophy[0] != standard);
                self.trophies.push([standard, by]);
            }
            Change::Sent { unit, sector } => self.piece(unit).sector = Some(sector),
            Change::Lasts { turns } => self.turns = Some(turns),
            Change::Altered { piece, ref to } => {
                self.altered.retain(|old| old.0 != piece);
                self.altered.push((piece, to.clone().map(Arc::new)));
            }
            Change::Revealed { piece, face } => self.revealed.push((piece, face)),
            Change::Touched { unit, mysteries, until } => {
                let piece = self.piece(unit);
                (piece.mysteries, piece.mysteries_until) = (mysteries, until);
            }
            Change::Queued(ref tasks) => self.queue.extend_from_slice(tasks),
            Change::Done(task) => {
                _ = self.queue.iter().position(|&other| other == task).map(|place| self.queue.remove(place))
            }
            Change::RoutEnded { unit } => self.routs.retain(|rout| rout.unit != unit),
        }
    }
}
