//! One unit's state in a game.

use enumset::{EnumSet, EnumSetType};
use rankfile_table::{Formation, Inches, Pose};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::figure::{Post, UnitId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Status {
    /// Not yet deployed, or flying high.
    Waiting,
    Ready,
    Engaged,
    /// Only ever shown: see [`super::Board::shown_status`].
    Shaken,
    Fleeing,
    Destroyed,
    /// Part of another unit, whose status it shares.
    Joined,
}

/// Something to remember about a unit. Most marks are wiped when a turn starts.
#[derive(Debug, EnumSetType, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Mark {
    FrenzyLost,
    StandardLost,
    BreathUsed,
    /// A misfire has halved its range.
    Damaged,
    /// It scouted or made a vanguard move.
    StoleAMarch,
    /// Until it next tries to rally.
    FeigningFlight,
    TerrorTested,
    /// It won the last round that it fought.
    Won,
    /// It is flying high, or has dived from there and has not been out of combat since.
    Aloft,
    Dived,
    /// A general whose loss the army has tested for.
    Mourned,
    Shaken,
    /// Those of its figures that touch no enemy have turned that way.
    FacesLeft,
    FacesRight,
    FacesRear,
    /// Wiped when the shooting and combat phases start, too.
    PanicTested,
    FrenzyTested,
    /// It has lost the rest of its turn, as the stupid do.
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
    FastMarching,
    /// Its march has brought it too near the enemy to go on.
    Halted,
    /// It has turned, or changed its ranks.
    Drilled,
    /// It failed its test for fear of a charger, and stayed.
    Afraid,
    /// Its abilities have had their compulsory moves.
    Tempted,
    FailedToMarch,
    Sidestepped,
    PickedItsWay,
    Reformed,
    SwiftlyReformed,
    /// It has rolled to come out of ambush.
    Awaited,
    /// It has joined a unit or been joined, or gone into a building or come out.
    Regrouped,
    /// Its combat is the one being fought, and so far its side has had the chance to challenge, and to aim attacks.
    Called,
    Offered,
    Allocated,
    /// He refused a challenge.
    Retired,
    Shot,
    Fought,
    Pursued,
    OutOfCommand,
    /// It has had its check to start a charge, or to rally.
    Checked,
    /// It has moved into contact this turn.
    Closed,
    FailedToReform,
    Withdrew,
    ShotTwice,
    /// Wiped when any step starts.
    ShotThisStep,
    /// A flaming wound has stopped its regeneration, for this phase or for good.
    Burned,
    BurnedForGood,
    /// Its standard is lost, but is not in the enemy's hands.
    Uncaptured,
    /// It broke in this turn, and left its standard for any pursuer to take.
    DroppedStandard,
    /// Its champion has slain a character in a challenge.
    Underdog,
    /// It has pursued off the table.
    Away,
    /// It is kept off the table until its player brings it on.
    Reserve,
    /// It lost a combat and flew off, and misses its next turn.
    DrivenOff,
    /// Skirmishers who stand in ranks.
    Formed,
    /// Its frenzy is not roused.
    Calm,

    /// Skirmishers who have spent this move on forming ranks, or on spreading out.
    ChangedOrder,
    /// It has turned in this move.
    Turned,
    /// He has been asked whether he will make way, and has declined.
    StaysPut,
    ChampionRetired,
    /// Its side has been asked what it will use in the round that is called.
    Readied,
    /// An ability has taken him off the table, unhurt.
    Vanished,
    /// Those who stand beside it are on its left.
    WingLeft,
    /// A detachment has answered a charge on its parent, and will charge once the enemy has moved.
    Supported,
    CounterCharging,
    /// It rallied from a feigned flight, and shoots as if it had moved.
    Feinted,
    /// Its feigned flight panics nobody, and it may test twice to rally.
    OrderlyFeint,
}

impl Mark {
    /// What a character who outlives his unit has done this turn, because it did.
    pub const PASSED_ON: [Self; 11] = [
        Self::TerrorTested,
        Self::Won,
        Self::Charged,
        Self::Fled,
        Self::Rallied,
        Self::Moved,
        Self::Marching,
        Self::Regrouped,
        Self::Stumbled,
        Self::Fought,
        Self::Pursued,
    ];

    pub(crate) const FOR_THE_GAME: EnumSet<Self> = enumset::enum_set!(
        Mark::FrenzyLost
            | Mark::StandardLost
            | Mark::BreathUsed
            | Mark::Damaged
            | Mark::StoleAMarch
            | Mark::FeigningFlight
            | Mark::OrderlyFeint
            | Mark::TerrorTested
            | Mark::Won
            | Mark::Aloft
            | Mark::Dived
            | Mark::Mourned
            | Mark::Shaken
            | Mark::FacesLeft
            | Mark::FacesRight
            | Mark::FacesRear
            | Mark::BurnedForGood
            | Mark::Uncaptured
            | Mark::Underdog
            | Mark::Away
            | Mark::Reserve
            | Mark::DrivenOff
            | Mark::Formed
            | Mark::Calm
            | Mark::WingLeft
            | Mark::Vanished
    );
}

/// A unit in a building, whose formation is then the building itself.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Garrison {
    /// Its place in the scenario's terrain.
    pub building: u16,
    /// How it stood outside.
    pub ranks: Formation,
}

/// One unit on the table.
#[derive(Clone, Debug, PartialEq)]
pub struct UnitState {
    /// With the places of the characters who have joined it. A guest's own follows from his host's.
    pub formation: Formation,
    pub wounds: u16,
    pub champion_hurt: u8,
    pub temper: Temper,
    pub strain: Strain,
    pub guests: SmallVec<[UnitId; 2]>,
    /// The unit that it is a guest of.
    pub host: Option<(UnitId, Post)>,
    pub garrison: Option<Garrison>,
    /// The last turn in which it cannot shoot, for each cause. Reloading counts as a jam.
    pub jammed_until: u8,
    pub ducking_until: u8,
    /// The movement that it has used this turn.
    pub spent: Inches,
    /// The wounds that a chariot's crew and beasts have lost, or a war machine itself.
    pub parts_hurt: [u8; 2],
    /// Where its crew have left their machine.
    pub machine_at: Option<Pose>,
    /// The part of its zone that it must deploy in, by its place in the mission's list.
    pub sector: Option<u8>,
    /// A bit for each kind of mysterious terrain that affects it, and the last half turn in which any lingers.
    pub mysteries: u16,
    pub mysteries_until: u16,
    /// Never `Engaged`, which follows from the engagements: see [`super::Board::status`].
    pub(crate) status: Status,
    pub(crate) marks: EnumSet<Mark>,
    /// How many engagements it is in.
    pub(crate) foes: u16,
    pub(crate) models: u16,
    pub(crate) lost_this_phase: u16,
    pub wounds_lost_this_phase: u16,
}

impl UnitState {
    pub(crate) fn waiting(formation: Formation, wounds: u16) -> Self {
        let (champion_hurt, temper, guests, host, garrison, spent, marks, lost_this_phase) = Default::default();
        let status = Status::Waiting;
        let models = formation.models;
        Self {
            formation,
            wounds,
            champion_hurt,
            temper,
            guests,
            host,
            garrison,
            strain: Strain::default(),
            foes: 0,
            wounds_lost_this_phase: 0,
            parts_hurt: [0; 2],
            machine_at: None,
            sector: None,
            mysteries: 0,
            mysteries_until: 0,
            jammed_until: 0,
            ducking_until: 0,
            spent,
            status,
            marks,
            models,
            lost_this_phase,
        }
    }

    pub fn has(&self, mark: Mark) -> bool {
        self.marks.contains(mark)
    }

    /// Its own, without any guest.
    pub fn models(&self) -> u16 {
        self.models
    }

    /// Counting the characters in it.
    pub fn lost_this_phase(&self) -> u16 {
        self.lost_this_phase
    }

    /// As a unit of its own.
    pub fn is_on_table(&self) -> bool {
        matches!(self.status, Status::Ready | Status::Fleeing)
    }

    pub fn is_fleeing(&self) -> bool {
        self.status == Status::Fleeing
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Temper {
    /// It has not had to react. Every other unit is always so.
    #[default]
    Led,
    Calm,
    Dazed,
    Guarding,
    Enraged,
    /// It makes for the nearest edge of the table.
    Departing,
    /// It goes for the nearest troops of either side.
    Wild,
    /// It goes in a random direction.
    Roaming,
    /// It stays where it is, and charges any enemy in reach.
    Waiting,
}

/// What has befallen a unit in this step, for its one check at the end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
pub struct Strain {
    pub hits: u16,
    pub magic: bool,
    /// The friends that have routed near it.
    pub routs: u8,
    pub is_taken_in_the_rear: bool,
}
