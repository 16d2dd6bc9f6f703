//! Behaviour that a model has or lacks.

use enumset::EnumSetType;
use schemars::JsonSchema;
use serde::Deserialize;

/// Behaviour that a model has or lacks, with no number to it.
#[derive(Debug, PartialOrd, Ord, EnumSetType, Deserialize, JsonSchema, strum::EnumString, strum::IntoStaticStr)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
#[schemars(rename = "Quality")]
pub enum Keyword {
    StrikesFirst,
    StrikesLast,
    Poison,
    /// A 6 to wound slays. The effect's `against` limits whom.
    Slays,
    Flaming,
    Flammable,
    Magical,
    Ethereal,
    Fear,
    Terror,
    ImmuneToPsychology,
    Frenzy,
    Stupid,
    Stubborn,
    Unbreakable,
    Unstable,
    NoRanks,
    Swiftstride,
    CannotMarch,
    CannotSidestep,
    Expendable,
    Flies,
    Strider,
    /// A kind of terrain may spare those who have one of these four.
    ForestStrider,
    MarshStrider,
    RiverStrider,
    ObstacleStrider,
    Loose,
    FreeReforms,
    FeignsFlight,
    Vanguard,
    Scouts,
    Ambushers,
    RerollsLeadership,
    Character,
    General,
    BattleStandard,
    LargeTarget,
    /// A character who may join a unit of greater Unit Strength.
    JoinsAny,
    /// It charges the nearest enemy whenever it can.
    MustCharge,
    /// It never charges, pursues or chooses to flee.
    HoldsGround,
    Immobile,
    MarchesAndShoots,
    MoveOrFire,
    QuickToFire,
    SlowToFire,
    VolleyFire,
    Sniper,
    NoLongRange,
    IgnoresCover,
    /// It cannot shoot in the turn after one in which it shot.
    Reloads,
    /// It cannot hold back from pursuit.
    MustPursue,
    Centaur,
    /// It charges as if moved by magic, so its target can only hold.
    Sudden,
    /// A character who may leave a fleeing unit.
    SlipsAway,
    /// It may stand and shoot with a weapon that is too slow for others to.
    StandsAndShoots,
    /// Short for `cannot-shoot` when `enemy-diving`.
    AimsLow,
    CannotShoot,
    /// No character can leave it.
    CannotLeave,
    /// It causes Fear, but is not immune to it. The effect's `against` limits in whom.
    Frightens,
    ImmuneToPoison,
    /// It marches and keeps its ranks in water.
    Aquatic,
    /// It marches only in water.
    SeaCreature,
    /// It sees and is seen over other units.
    Towers,
    /// It takes no orders to move, though it may have to charge.
    Uncontrolled,
    /// Its wounds allow no armour save, or only that of magic armour, or no save of any kind.
    IgnoresArmour,
    IgnoresPlainArmour,
    NoSaves,
    /// Any unsaved wound slays.
    Kills,
    /// A unit that loses a model to its shots or its spell tests for panic.
    CausesPanic,
    /// It makes no close combat attacks.
    NoAttacks,
    /// It is hit automatically in close combat.
    Helpless,
    /// Only half of its models fight, rounded down unless the odd one does.
    HalfFight,
    OddOneFights,
    /// It neither casts nor channels.
    NoMagic,
    /// Its weapons, armour and magic items do nothing.
    NoEquipment,
    HalvesCastingValue,
    PassesLeadership,
    /// It cannot use the general's Leadership.
    IgnoresGeneral,
    /// No other model can use its Leadership.
    LeadsNobody,
    JoinsNone,
    /// It rolls again for a charge that would fail.
    RerollsCharge,
    /// He issues a challenge whenever he can, and never refuses one.
    MustChallenge,
    KeepsFrenzy,
    /// He never refuses a challenge.
    AcceptsChallenges,
    /// His Leadership still counts when he has refused a challenge.
    LeadsFromTheRear,
    /// It takes no test for panic. The effect's `against` limits that to the panic that such friends cause.
    IgnoresPanic,
    /// The enemies of the effect's `against` cause Fear in it.
    Dreads,
    /// In place of a break test it takes one of Leadership, and loses a wound for each point that it fails by.
    CrumblesByTest,
    /// Three wide, it counts ranks of three. When it charges, the models down its flanks fight too.
    Wedge,
    /// Its standard is worth no victory points.
    CheapStandard,
    /// Its army leaves the first turn to an enemy that does not do the same.
    YieldsFirstTurn,
    /// These three belong to the unit before them in their list.
    Attached,
    /// It also uses that unit's Leadership and ranks, and shoots or charges when that unit is charged.
    Detachment,
    /// It hides in that unit, until an enemy comes near.
    Lurks,
    /// It waits off the table, and is worth nothing, until an action summons it.
    Summoned,
    /// A 6 to wound allows no armour save.
    SixPierces,
    IgnoresWards,
    IgnoresRegeneration,
    /// What would slay it outright only wounds it.
    ImmuneToSlaying,
    ImmuneToMultipleWounds,
    /// It has no penalty to stand and shoot.
    SteadyAim,
    /// Its shots have no penalty to hit, or no modifier at all.
    NoShootingPenalties,
    NoShootingModifiers,
    /// It always has this cover, unless it has better.
    SoftCover,
    HardCover,
    /// Once for each shot, it throws again for a misfire.
    RerollsMisfire,
    /// It throws the scatter die again if that is no hit.
    RerollsScatter,
    /// Its ball bounces by the better of two artillery dice.
    BetterBounce,
    /// It rolls a 1 to channel again.
    RerollsChannel,
    IgnoresBattleStandard,
    /// A Leadership test that it passes must be taken again. That and any re-roll cancel out.
    RetakesPassedTests,
    NeverPursues,
    /// These do nothing for it.
    NoMagicItems,
    NoMagicWeapon,
    NoMagicArmour,
    /// A 6 to wound, or its `slays_on`, allows no save but a ward.
    SixCleaves,
    /// Its shots have a further -1 if it has moved, or stands and shoots.
    Ponderous,
    /// It has no penalty for multiple shots.
    RapidFire,
    /// Its test to hold back from pursuit is at minus what it won by.
    RestrainsByMargin,
    /// An enemy in whom it causes Terror must pass a test to charge it.
    Daunts,
    /// It may charge only the nearest enemy that it can.
    ChargesNearest,
    /// A character may join it though it is Unstable or Unbreakable and he is not.
    AdmitsAny,
    /// It shoots or counter-charges for a friend within 3" who is `supported`.
    Supports,
    Supported,
    /// It may stand and shoot when the unit that it is attached to is charged.
    CoversParent,
    /// While it is near the unit that it is attached to, it counts that unit's ranks as its own.
    SharesRanks,
    /// A character needs only three of the rank and file to look out for him.
    WellWatched,
    /// Alone, he is looked out for by a war machine that is near him.
    SheltersByMachines,
    /// It cannot choose to flee from a charge.
    NeverFlees,
    NeverDisrupted,
    /// It parries blows from any side.
    ParriesAllRound,
    /// It takes no test for panic at its own losses.
    IgnoresLosses,
    /// A character who never leaves the unit that he has joined.
    StaysInUnit,
    /// It moves through terrain as the Ethereal do.
    PassesTerrain,
    /// It may move over a building, though not stop on one.
    Climbs,
    /// It throws each 1 again when it charges, or when it flees or pursues.
    RerollsChargeOnes,
    RerollsChaseOnes,
    /// Strength does not worsen its armour save.
    FirmArmour,
    /// With `flies`: it flies only as far as its Movement, and never high.
    FliesLow,
    /// It may stand and shoot as if it had moved, and then flee on one die fewer.
    FiresAndFlees,
    /// With `feigns-flight`: that flight panics nobody, and it re-rolls the test to rally from it.
    OrderlyFeint,
    /// It may reform twice in a move, and each takes a share of its Movement.
    SwiftManoeuvres,
    /// While it has two or more models, shots at it are at -1.
    Scattered,
    /// Its handlers keep its pace. They can be struck only in base contact, and shot only once the beasts are few.
    Driven,
    /// With `strikes-first`: Initiative decides among those who do, and only a higher one gives the re-roll.
    FirstByInitiative,
    /// It may move through units that are not in combat.
    PassesUnits,
}

/// Whether one who `has` such keywords flies with no limit of its own on distance or height.
pub(crate) fn flies_freely(has: impl Fn(Keyword) -> bool) -> bool {
    has(Keyword::Flies) && !has(Keyword::FliesLow)
}

/// The width of a wedge.
pub const WEDGE: u16 = 3;

/// Who in a unit with characters must have a keyword for the whole unit to have it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Spread {
    Anyone,
    Everyone,
    TheTroops,
}

impl Keyword {
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// Whether a unit has it for the whole game or not at all.
    pub(crate) fn is_for_life(self) -> bool {
        use Keyword::*;
        matches!(
            self,
            Character
                | General
                | BattleStandard
                | Loose
                | Scouts
                | Vanguard
                | Ambushers
                | LargeTarget
                | JoinsAny
                | Centaur
                | Flies
                | FliesLow
                | Wedge
                | Attached
                | Detachment
                | Lurks
                | Summoned
        )
    }

    /// `reacts_alone` is true where a character's psychology is his own.
    pub(crate) fn spread(self, reacts_alone: bool) -> Spread {
        use Keyword::*;
        match self {
            Frenzy | Stupid | MustPursue if reacts_alone => Spread::TheTroops,
            Fear | Frightens | Terror | Stubborn | Frenzy | Stupid | CannotMarch | CannotSidestep
            | RerollsLeadership | MustPursue | RerollsCharge | YieldsFirstTurn | NeverPursues | RestrainsByMargin
            | Daunts | NeverFlees | FliesLow => Spread::Anyone,
            Swiftstride | Flies | Strider | Vanguard | Scouts | Ambushers | FeignsFlight | ForestStrider
            | MarshStrider | RiverStrider | ObstacleStrider | Aquatic | PassesTerrain | Climbs | FiresAndFlees
            | OrderlyFeint | PassesUnits => Spread::Everyone,
            _ => Spread::TheTroops,
        }
    }
}
