//! The questions that stop a step until a player answers.

use crate::ruleset::{Hook, SpellId};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::figure::{Figure, UnitId};

/// A decision that interrupts the turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "question", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Question {
    React {
        unit: UnitId,
        charger: UnitId,
        terrified: bool,
    },
    /// The unit that a detachment belongs to has been charged.
    Support {
        unit: UnitId,
        charger: UnitId,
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
    /// Whether the side of this unit, having won the initiative, moves first or second.
    Initiative {
        unit: UnitId,
    },
    /// A charger may adjust its facing and frontage, one order at a time, until it presses on.
    Charging {
        unit: UnitId,
    },
    /// Any unit of this one's side may shoot at an enemy that has just moved, charge it or withdraw from it, until the
    /// side passes.
    Opportunity {
        unit: UnitId,
        mover: UnitId,
    },
    /// Whether any wizard of this unit's side will cast a spell, or end one that is in play.
    Magic {
        unit: UnitId,
    },
    /// Whether that side will try to stop the spell that has just been cast.
    Dispel {
        unit: UnitId,
    },
    /// Whether anyone of this unit's side uses an ability. With a `spell` that has just worked, only its caster can.
    Use {
        unit: UnitId,
        at: Hook,
        spell: Option<SpellId>,
    },
    /// Which spell a wizard takes in place of one that was rolled twice.
    ChooseSpell {
        unit: UnitId,
    },
    /// Whether he gives up one of his spells for the signature spell of his lore.
    SwapSpell {
        unit: UnitId,
    },
    /// Where a model that magic carries lands. With no `inches` it is anywhere.
    Fly {
        unit: UnitId,
        inches: Option<u8>,
    },
    /// Whether a winner whose enemy holds is to lap round it.
    Lap {
        unit: UnitId,
    },
    /// Which way a unit that moves at random is to go.
    Wander {
        unit: UnitId,
    },
    /// Where ambushers come on.
    Arrive {
        unit: UnitId,
    },
    /// Whether to go into a building that it has stormed, by the building's place in the terrain.
    Occupy {
        unit: UnitId,
        building: u16,
    },
    /// Where a character who touches no enemy goes, before a round of combat.
    MakeWay {
        unit: UnitId,
    },
    /// Whether a flyer that has not lost its combat leaves it.
    TakeOff {
        unit: UnitId,
    },
    /// These four are asked of a side before a round is fought, and any of its units in that combat may answer.
    Challenge {
        unit: UnitId,
    },
    Accept {
        unit: UnitId,
        challenger: Figure,
    },
    /// Which enemy character retires, since the challenge was refused.
    Nominate {
        unit: UnitId,
        challenger: Figure,
    },
    /// Attacks are aimed one order at a time, until the side passes.
    Allocate {
        unit: UnitId,
    },
}

impl Question {
    /// The unit whose player must answer.
    pub fn unit(self) -> UnitId {
        let (Self::React { unit, .. }
        | Self::Support { unit, .. }
        | Self::Redirect { unit }
        | Self::Pursue { unit, .. }
        | Self::Overrun { unit }
        | Self::Reform { unit, .. }
        | Self::Initiative { unit }
        | Self::Charging { unit }
        | Self::Opportunity { unit, .. }
        | Self::Magic { unit }
        | Self::Dispel { unit }
        | Self::Lap { unit }
        | Self::Use { unit, .. }
        | Self::ChooseSpell { unit }
        | Self::SwapSpell { unit }
        | Self::Fly { unit, .. }
        | Self::Wander { unit }
        | Self::Arrive { unit }
        | Self::Occupy { unit, .. }
        | Self::Challenge { unit }
        | Self::Accept { unit, .. }
        | Self::Nominate { unit, .. }
        | Self::MakeWay { unit }
        | Self::TakeOff { unit }
        | Self::Allocate { unit }) = self;
        unit
    }

    /// A program that was written against that release is never shown any other.
    #[doc(hidden)]
    pub fn was_in_the_first_release(self) -> bool {
        use Question::*;
        matches!(
            self,
            React { .. }
                | Redirect { .. }
                | Pursue { .. }
                | Overrun { .. }
                | Reform { .. }
                | Initiative { .. }
                | Charging { .. }
                | Opportunity { .. }
                | Magic { .. }
                | Dispel { .. }
                | Lap { .. }
                | Wander { .. }
                | Arrive { .. }
                | Occupy { .. }
                | Challenge { .. }
                | Accept { .. }
                | Nominate { .. }
                | Allocate { .. }
        )
    }

    /// Any other unit that it names.
    pub(crate) fn other(self) -> Option<UnitId> {
        match self {
            Self::React { charger: other, .. }
            | Self::Support { charger: other, .. }
            | Self::Opportunity { mover: other, .. }
            | Self::Pursue { quarry: other, .. } => Some(other),
            Self::Accept { challenger, .. } | Self::Nominate { challenger, .. } => Some(challenger.unit),
            _ => None,
        }
    }
}
