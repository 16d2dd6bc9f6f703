//! What abilities have left on the board: effects that last for a time, and uses that are spent.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Board, Figure, UnitId};
use crate::ruleset::{RuleId, SpellId};

/// When an effect ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Until {
    /// The next spell, or the one that is being cast, has failed or worked.
    Cast,
    EndOfMagic,
    EndOfRound,
    EndOfTurn,
    /// The next turn, or magic phase, of the side that caused it.
    NextTurn,
    NextMagic,
    EndOfBattle,
    /// The spell that caused it ends.
    SpellEnds,
    /// An aura no longer reaches it. Only the referee uses this.
    OutOfReach,
}

/// Some effects of a rule, on one model or unit.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Lasting {
    pub rule: RuleId,
    /// Which of the rule's sets of effects it is, in the order of its file.
    pub part: u16,
    pub source: UnitId,
    pub on: Figure,
    /// Whoever is with him shares it.
    pub is_shared: bool,
    /// How many times over it counts.
    pub times: u8,
    pub until: Until,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub spell: Option<SpellId>,
}

impl Lasting {
    /// A number that the referee must remember of a unit for the rest of a turn. No grant has its part.
    pub fn memo(rule: &RuleId, source: UnitId, on: UnitId, number: u8) -> Self {
        Self {
            rule: rule.clone(),
            part: 0,
            source,
            on: Figure::whole(on),
            is_shared: false,
            times: number,
            until: Until::EndOfTurn,
            spell: None,
        }
    }
}

impl Board {
    /// Each effect that lasts on a unit or a character. One that several in a unit hold comes once for each of them.
    pub fn lasting_on(&self, unit: UnitId) -> impl Iterator<Item = &Lasting> {
        let host = self.host_of(unit);
        self.lasting.iter().filter(move |lasting| {
            let holder = lasting.on.unit;
            holder == unit
                || lasting.is_shared && self.host_of(holder) == host && (holder == host || self[holder].wounds > 0)
        })
    }

    /// The last number that was remembered of a unit under a rule.
    pub fn memo(&self, unit: UnitId, rule: &RuleId) -> Option<u8> {
        self.memos(unit).rfind(|own| own.rule == *rule).map(|own| own.times)
    }

    /// All that is remembered of a unit.
    pub fn memos(&self, unit: UnitId) -> impl DoubleEndedIterator<Item = &Lasting> {
        self.lasting.iter().filter(move |own| own.part == 0 && own.on.unit == unit)
    }

    /// How often a unit has used a rule whose uses are counted.
    pub fn times_used(&self, unit: UnitId, rule: &RuleId) -> usize {
        self.used.iter().filter(|used| used.0 == unit && used.1 == *rule).count()
    }
}
