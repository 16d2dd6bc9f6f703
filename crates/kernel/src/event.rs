//! Events, and the log that gathers them with their dice.

use rankfile_dice::Cup;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    board::{Change, Step},
    fact::Fact,
    ruleset::RuleId,
    side::Side,
};

/// One thing that happened, the rule that made it so, the dice that were thrown, and what it did to the board.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Event {
    pub rule: RuleId,
    /// The narrator's words for it. A saved game keeps them as they were.
    pub text: String,
    /// `None` in a game that was saved before events had facts.
    #[serde(flatten)]
    pub fact: Option<Fact>,
    /// The other rules that had a part in it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub see: Vec<RuleId>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub dice: Vec<u8>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub changes: Vec<Change>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub luck: Option<Luck>,
    /// How a player gave its dice, if the game did not roll them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub real_dice: Option<Entered>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Entered {
    Faces,
    /// Only the number of successes, or a direction. The event's faces are stand-ins that give the same.
    Count,
}

/// The successes that a side rolled, beside the exact mean and variance of that roll.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Luck {
    pub side: Side,
    pub got: u32,
    pub mean: f32,
    pub variance: f32,
}

impl Event {
    /// One with no fact, as the first release made them.
    #[doc(hidden)]
    pub fn in_words(rule: RuleId, text: String) -> Self {
        Self { rule, text, fact: None, see: vec![], dice: vec![], changes: vec![], luck: None, real_dice: None }
    }

    pub fn cite(&mut self, rules: impl IntoIterator<Item = RuleId>) -> &mut Self {
        for rule in rules {
            if rule != self.rule && !self.see.contains(&rule) {
                self.see.push(rule);
            }
        }
        self
    }

    /// The number of the turn that it begins, if it begins one.
    pub fn starts_turn(&self) -> Option<u8> {
        self.changes.iter().find_map(|change| match *change {
            Change::Stepped { turn, step: Step::Charges, .. } => Some(turn),
            _ => None,
        })
    }
}

/// The dice, and the record of what they did.
pub struct Log {
    pub cup: Cup,
    pub events: Vec<Event>,
    /// If not, the same dice are thrown and the same changes made, but the events are not fit to read or to keep.
    pub is_narrated: bool,
    /// Changes that were made before the first event, which will hold them.
    pub early: Vec<Change>,
    /// The side that is attacking or testing.
    pub roller: Option<Side>,
    /// How many triggers are running, each set off by the one before.
    pub depth: u8,
    /// A change has been made since the auras were last brought up to date that could alter who is in reach of them.
    pub auras_are_stale: bool,
    /// What the dice of the last Leadership test came to.
    pub last_test: u32,
}

impl Log {
    pub fn new(cup: Cup) -> Self {
        Self {
            cup,
            events: vec![],
            is_narrated: true,
            early: vec![],
            roller: None,
            depth: 0,
            auras_are_stale: false,
            last_test: 0,
        }
    }

    /// The side with the higher die, and every pair that was thrown, side a's first. `bonus` adds 1.
    pub fn roll_off(&mut self, bonus: Option<Side>) -> (Side, Vec<u8>) {
        let mut dice = vec![];
        loop {
            let pair = self.cup.d6s(2);
            let [a, b] = Side::BOTH.map(|side| pair[side as usize] + u8::from(bonus == Some(side)));
            dice.extend(pair);
            if a != b {
                return (if a > b { Side::A } else { Side::B }, dice);
            }
        }
    }

    /// One of so many, all as likely, by a D6 or by two for more than six. A roll that is left over is thrown again.
    pub fn draw_one_of(&mut self, lots: usize) -> (usize, Vec<u8>) {
        let (number, ways) = if lots <= 6 { (1, 6) } else { (2, 36) };
        let mut dice = vec![];
        loop {
            let faces = self.cup.d6s(number);
            let lot = faces.iter().fold(0, |way, &face| 6 * way + usize::from(face - 1)) / (ways / lots).max(1);
            dice.extend(faces);
            if lot < lots {
                return (lot, dice);
            }
        }
    }

    pub fn note(&mut self, rule: RuleId, fact: impl Into<Fact>) -> &mut Event {
        self.rolled(rule, fact.into(), vec![])
    }

    pub fn rolled(&mut self, rule: RuleId, fact: Fact, dice: Vec<u8>) -> &mut Event {
        self.events.push_mut(Event {
            rule,
            text: String::new(),
            fact: Some(fact),
            see: vec![],
            dice,
            changes: std::mem::take(&mut self.early),
            luck: None,
            real_dice: None,
        })
    }

    /// Notes how the last event's dice fell for the roller or, if they are saves, for its enemy. `odds` gives the mean
    /// and the variance.
    pub fn fell(&mut self, are_saves: bool, got: usize, odds: impl FnOnce() -> [f64; 2]) {
        if let Some((event, side)) = self.events.last_mut().zip(self.roller).filter(|_| self.is_narrated) {
            let [mean, variance] = odds().map(|odd| odd as f32);
            event.luck =
                Some(Luck { side: if are_saves { side.other() } else { side }, got: got as u32, mean, variance });
        }
    }

    /// The same, for so many tries with one chance.
    pub fn passed(&mut self, are_saves: bool, got: usize, tries: usize, chance: impl FnOnce() -> f64) {
        self.fell(are_saves, got, || {
            let chance = chance();
            [tries as f64 * chance, tries as f64 * chance * (1.0 - chance)]
        });
    }
}
