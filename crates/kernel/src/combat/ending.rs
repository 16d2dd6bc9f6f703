//! How a round ends, and how each unit comes out of a fight.

use serde::Serialize;
use smallvec::SmallVec;

use crate::side::Side;

/// Some of one side's units, by their places in it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Places(u32);

impl Places {
    pub const NONE: Self = Self(0);
    pub const FIRST: Self = Self(1);

    fn of(place: usize) -> Self {
        Self(1u32.checked_shl(place as u32).unwrap_or(0))
    }

    pub fn has(self, place: usize) -> bool {
        self.0 & Self::of(place).0 != 0
    }

    pub fn is_empty(self) -> bool {
        self == Self::NONE
    }

    pub fn with(self, place: usize) -> Self {
        Self(self.0 | Self::of(place).0)
    }

    pub fn without(self, place: usize) -> Self {
        self.less(Self::of(place))
    }

    pub fn less(self, others: Self) -> Self {
        Self(self.0 & !others.0)
    }

    pub fn iter(self) -> impl Iterator<Item = usize> {
        (0..(u32::BITS - self.0.leading_zeros()) as usize).filter(move |&place| self.has(place))
    }
}

impl FromIterator<usize> for Places {
    fn from_iter<I: IntoIterator<Item = usize>>(places: I) -> Self {
        places.into_iter().fold(Self::NONE, Self::with)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    AWins,
    BWins,
    BothDestroyed,
    Undecided,
}

/// Each array is by side.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct RoundEnd {
    pub loser: Option<Side>,
    pub shaken: [bool; 2],
    /// Those that fought in it. There are none if a fight was settled before its first round.
    pub fought: [Places; 2],
    pub broken: [Places; 2],
    /// Those that are not destroyed, broken or driven off.
    pub standing: [Places; 2],
    /// Those of them that still touch an enemy.
    pub fighting: [Places; 2],
    /// The victory points for deeds in it, as against losses.
    pub earned: [u16; 2],
}

impl RoundEnd {
    /// With who has fought and who fights on, given the places of each two units that touched.
    pub fn between(mut self, pairs: impl IntoIterator<Item = [usize; 2]>) -> Self {
        for places in pairs {
            let goes_on = Side::BOTH.into_iter().all(|side| self.standing[side].has(places[side]));
            for side in Side::BOTH {
                self.fought[side] = self.fought[side].with(places[side]);
                if goes_on {
                    self.fighting[side] = self.fighting[side].with(places[side]);
                }
            }
        }
        self
    }

    pub fn is_beaten(&self, side: Side) -> bool {
        self.standing[side].is_empty()
    }

    /// `None` if the fight goes on. It is undecided if both sides have units left, and none of those touch.
    pub fn ending(&self) -> Option<Ending> {
        match Side::BOTH.map(|side| self.is_beaten(side)) {
            [true, true] => Some(Ending::BothDestroyed),
            [true, false] => Some(Ending::BWins),
            [false, true] => Some(Ending::AWins),
            [false, false] => self.fighting[Side::A].is_empty().then_some(Ending::Undecided),
        }
    }

    /// Those for whom it was the last round.
    pub fn leaving(&self, side: Side) -> Places {
        self.fought[side].less(self.fighting[side])
    }
}

/// One unit as it goes into a fight.
#[derive(Clone, Debug)]
pub struct Entrant {
    pub name: String,
    /// With its characters.
    pub models: u16,
    /// The most victory points that it can give up.
    pub worth: f64,
}

/// How one unit comes out of a fight. The numbers are means over the dice of any pursuit.
#[derive(Clone, Debug, Default)]
pub struct Outcome {
    pub has_broken: bool,
    /// In the fighting, and not in any flight after it.
    pub is_destroyed: bool,
    /// The chance that it is lost as it flees.
    pub caught: f64,
    pub models: f64,
    /// The victory points that it has given up, if the game were to end there.
    pub points: f64,
    /// The places among the fight's notables of its own who are dead, and of those who are not.
    pub slain: SmallVec<[usize; 4]>,
    pub living: SmallVec<[usize; 4]>,
}
