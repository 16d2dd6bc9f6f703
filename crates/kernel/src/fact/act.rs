//! Facts that need no dice and move nobody.

use rankfile_table::{Face, Inches};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Reason, moved::Shortfall, roll::Panic, strike::Timing};
use crate::{
    board::{Aim, Figure, Temper, UnitId},
    ruleset::TerrainKind,
    side::Side,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "act", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Act {
    Hold,
    /// `distance` is left out for a dive from on high, and `face` in a game where it is settled later.
    DeclareCharge {
        target: UnitId,
        face: Option<Face>,
        distance: Option<Inches>,
    },
    FleeFromCharge,
    PressOn,
    MustCharge,
    /// A fixed charge that catches a fleeing unit.
    ReachFugitive {
        target: UnitId,
        reach: Inches,
        distance: Inches,
    },
    /// A fixed charge that arrives: what its wheel costs, how far it runs, and what that costs.
    MeasureCharge {
        reach: Inches,
        wheel: f64,
        wheel_cost: Inches,
        run: Inches,
        run_cost: Inches,
        flies: bool,
    },
    FallShort {
        target: UnitId,
        reach: Inches,
        distance: Inches,
        why: Shortfall,
    },
    FindNoWayIn {
        target: UnitId,
    },
    /// Its charge meets a second enemy, on purpose or not.
    HitAnother {
        target: UnitId,
        face: Face,
        declared: bool,
    },
    StayInUnit,
    ChargeOut {
        host: UnitId,
    },
    DareNotCharge,
    StayAfraid,
    LoseCharge,
    AlreadyInContact,
    StayLanded,
    CannotPursue,
    StartInCombat {
        enemy: UnitId,
    },
    MakeContact {
        enemy: UnitId,
        face: Face,
    },
    LoseContact {
        enemy: UnitId,
    },
    FormColumn,
    StopMarching {
        range: Inches,
    },
    KeepFormation,
    TurnFreeFigures {
        face: Face,
    },
    FlyHigh,
    SkipGroundTest,
    EnterBuilding {
        inches: Inches,
    },
    TakeBuilding,
    StayOutside,
    Join {
        host: UnitId,
        beside: bool,
    },
    Leave {
        host: UnitId,
    },
    Outlive {
        host: UnitId,
    },
    Scatter,
    TakeAim {
        target: Figure,
    },
    Duck,
    BecomeWreck,
    CallCombat,
    MakeWay,
    MeetChallenger,
    Challenge {
        champion: bool,
    },
    Accept {
        champion: bool,
    },
    Refuse,
    Retire,
    IssueNoChallenge,
    AimAttacks {
        aim: Aim,
    },
    AimNoMore,
    StrikeTogether {
        enemy: UnitId,
    },
    StrikeFirst {
        advantages: Vec<String>,
    },
    CannotHit {
        reasons: Vec<Reason>,
    },
    CannotWound {
        reasons: Vec<Reason>,
    },
    React {
        temper: Temper,
    },
    SkipBreakTest,
    BreakAtOnce,
    IgnoreMargin {
        steadfast: bool,
    },
    LoseFrenzy,
    Break {
        from: UnitId,
    },
    LoseStandard,
    /// Its standard bearer makes a last stand.
    LoseBearer,
    /// It carries the battle standard, and makes one.
    MakeLastStand,
    DropBattleStandard,
    Pursue {
        quarry: UnitId,
    },
    StandGround,
    GetAway,
    /// Its flight is cut short, by an enemy or by impassable ground.
    RunOnly {
        inches: Inches,
        enemy: Option<UnitId>,
    },
    DoNotPanic {
        cause: UnitId,
        why: Panic,
    },
    EndFeint,
    FallAsGeneral,
    StopLapping,
    BeOutOfCommand,
    BeShaken,
    Rout,
    TurnAndFlee,
    StopRunning,
    RecoverOrder,
    FinishMove,
    /// A spell that needs no dice. `cards` is 0 for Total Power, and left out if it takes none.
    Cast {
        spell: String,
        target: UnitId,
        cards: Option<u8>,
    },
    ReadScroll,
    ComeUnderSpell {
        spell: String,
        remains_in_play: bool,
    },
    LoseSpell {
        spell: String,
        with_caster: bool,
    },
    BurnOutSpell,
    /// It touches no enemy, and does not make way.
    StayPut,
    /// Those of its models that touch two enemies fight this one.
    Face {
        enemy: UnitId,
    },
    DefendObstacle {
        terrain: TerrainKind,
    },
    LoseObstacle,
    LosePart {
        section: Section,
        lost: u8,
        left: u8,
    },
    /// Its standard, or one that it had captured, goes to another unit.
    CaptureStandard {
        from: UnitId,
    },
    RetakeStandard {
        of: UnitId,
    },
    /// Its standard is lost, and the enemy does not have it.
    DropStandard,
    WinAsUnderdog,
    RetireChampion,
    PursueOffTable,
    StayInReserve,
    BeDrivenOff,
    FightOnHigh {
        enemy: UnitId,
    },

    FireIndirectly,
    AbandonMachine,
    ManMachine,
    Rouse,
    CalmDown,
    /// An ability of its own fires, or is used by an order.
    Use {
        ability: String,
    },
    UseUp {
        ability: String,
    },
    ComeUnder {
        ability: String,
        times: u8,
    },
    Regain {
        wounds: u16,
        models: u16,
    },
    /// With no `spell`, he keeps those that he rolled.
    Learn {
        spell: Option<String>,
        in_place_of: Option<String>,
    },
    Forget {
        spell: String,
    },
    PlaceMarker {
        spell: String,
        target: UnitId,
    },
    LoseTurn,
    BeStopped,
    YieldFirstTurn,
    ReadyACounterCharge,
    RallyAtOnce,
    SwapPlaces {
        with: UnitId,
    },
    Vanish,
    /// Mysterious terrain now gives it these, and nothing else.
    FeelTerrain {
        names: Vec<String>,
    },
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum WonBy {
    #[default]
    Points,
    /// The enemy has no units left.
    Field,
    Building,
    Fortitude,
    Concession,
}

/// A part of a chariot or a war machine that has wounds of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Section {
    Body,
    Crew,
    Beasts,
}

impl Section {
    pub const ALL: [Self; 3] = [Self::Body, Self::Crew, Self::Beasts];

    pub fn name(self) -> &'static str {
        ["body", "crew", "beasts"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Destruction {
    Casualties,
    Broken,
    Caught,
    CaughtRunning,
    RunDown { by: UnitId },
    CutOff,
    FledOffTable,
    RanOffTable,
    WhirledAway,
    NoRoomToDeploy,
    NoRoomToStand,
    FellFromOnHigh,
    Departed,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "note", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Note {
    Simultaneous {
        timing: Timing,
    },
    /// They won the last round, and so strike first at equal Initiative.
    Precedence {
        units: Vec<UnitId>,
    },
    ChallengeOver {
        figures: [Figure; 2],
    },
    ShotStops,
    PassMagic {
        side: Side,
    },
    LetSpellThrough,
    UseNothing {
        side: Side,
    },
    /// An ability changes the power that a side has.
    Power {
        side: Side,
        before: u8,
        after: u8,
    },
    SpellStopped,
    /// Triggers have set each other off as often as they may.
    TooDeep,
    Counters {
        spell: String,
        counters: u8,
    },
    DrainMagic,
    VortexLeaves,
    ObstacleDestroyed {
        terrain: TerrainKind,
    },
    ArmyBreaks {
        side: Side,
        fortitude: u16,
        breaking_point: u16,
    },
    HoldsBuilding {
        side: Side,
    },
}
