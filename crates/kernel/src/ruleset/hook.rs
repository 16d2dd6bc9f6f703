//! The moments at which an ability can act.

use enumset::EnumSetType;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A moment at which a trigger fires. "His" is the bearer's side's.
#[derive(Debug, Hash, EnumSetType, Serialize, Deserialize, JsonSchema, strum::IntoStaticStr)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Hook {
    StartOfBattle,
    /// Of his own turn, or of either player's.
    StartOfTurn,
    StartOfAnyTurn,
    /// In his compulsory moves, if his unit is free to move.
    CompulsoryMoves,
    /// Before his unit charges, begins a move, flees, pursues, shoots or casts.
    BeforeActing,
    /// His unit has moved, in any way.
    Moved,
    /// Once the winds have been rolled, in his own magic phase or in either player's.
    StartOfMagic,
    StartOfAnyMagic,
    /// Whenever his side could cast a spell. It must be optional.
    Magic,
    /// He has rolled to cast, to dispel or on the chart of miscasts, and the roll has yet to count.
    CastingRoll,
    DispelRoll,
    MiscastRoll,
    /// A spell of his has worked.
    Cast,
    /// A wizard has dispelled a spell that he was casting.
    Dispelled,
    /// An enemy has cast a spell that could be dispelled. An optional trigger takes the place of the dispel.
    EnemySpell,
    /// The same, but it acts once the spell has worked.
    AfterEnemySpell,
    /// Of either player's magic phase.
    EndOfMagic,
    StartOfRound,
    /// These four fire once for each of his close combat attacks that rolls a 6 to hit, hits, wounds unsaved, or slays.
    SixToHit,
    Hit,
    Wound,
    Kill,
    /// After all the blows, and before the result.
    EndOfRound,
    EndOfTurn,
    /// He has been slain.
    Death,
    /// A monster has lost its rider or its last handler.
    Masterless,
    /// His unit's charge has reached the enemy. The second fires too if its dice came to 10 or more.
    Charge,
    LongCharge,
    /// His unit flees, or he refuses a challenge.
    Flees,
    Refuses,
    /// He has come out of the unit that he lurked in.
    Released,
    /// He has miscast, and has yet to roll on the chart.
    Miscast,
    /// A spell that was cast through him has been miscast.
    MiscastThrough,
    /// These three fire once for each close combat attack that hits him, wounds him unsaved, or slays him.
    Struck,
    Hurt,
    Felled,
    /// His side has declared its charges, and his unit has declared none.
    EndOfCharges,
    /// Of his own shooting phase.
    StartOfShooting,
    /// His unit has declared a charge, and its target has yet to react.
    DeclaresCharge,
}

impl Hook {
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// Whether the game can stop here to ask a player.
    pub fn allows_a_choice(self) -> bool {
        use Hook::*;
        matches!(self, StartOfTurn | StartOfAnyTurn | StartOfMagic | Cast | StartOfRound | StartOfShooting | Moved)
            || self.answers_magic()
    }

    /// Whether it is a part of casting or stopping a spell, other than a spell's working.
    pub fn answers_magic(self) -> bool {
        use Hook::*;
        matches!(self, Magic | CastingRoll | DispelRoll | MiscastRoll | EnemySpell | AfterEnemySpell)
    }

    /// Whether a close combat attack sets it off, be that his own or his enemy's.
    pub fn is_of_a_blow(self) -> bool {
        self.is_of_an_attack() || matches!(self, Self::Struck | Self::Hurt | Self::Felled)
    }

    /// Whether it fires in a round of combat, once blows have been struck.
    pub fn is_late_in_a_round(self) -> bool {
        self.is_of_a_blow() || matches!(self, Self::EndOfRound | Self::Death | Self::Masterless)
    }

    pub fn is_of_an_attack(self) -> bool {
        matches!(self, Self::SixToHit | Self::Hit | Self::Wound | Self::Kill)
    }
}
