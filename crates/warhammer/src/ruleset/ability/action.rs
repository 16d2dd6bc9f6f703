//! What a trigger or a spell can do.

use rankfile_kernel::setup::MAX_MODELS;
use rankfile_kernel::{board::UnitId, fact::Purpose};

use rankfile_dice::Dice;
use rankfile_kernel::board::{Temper, Until};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Apply, Count, Hits, Move, Row, Selector, Summon, Tested};
use crate::ruleset::{Condition, Conditions, TestKind, Trait};

pub(super) fn one() -> Dice {
    Dice::fixed(1)
}

fn a_d6() -> Dice {
    Dice::d6(1)
}

/// One thing that an ability does. With no `on`, it is for the target if there is one, and otherwise for the bearer.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(tag = "do", rename_all = "kebab-case", deny_unknown_fields)]
pub enum Action {
    /// Whoever takes it is the target of what follows.
    Test {
        on: Option<Selector>,
        #[serde(default)]
        of: Tested,
        #[serde(default)]
        modifier: i8,
        /// Of a Leadership test: its kind, for the effects that name it.
        name: Option<TestKind>,
        /// It is on the Leadership of his own profile, with no help or hindrance.
        #[serde(default)]
        own: bool,
        #[serde(default)]
        pass: Vec<Action>,
        #[serde(default)]
        fail: Vec<Action>,
    },
    Table {
        #[serde(default = "a_d6")]
        dice: Dice,
        rows: Vec<Row>,
        /// The `to_table` of whom it is for is added, as far as the dice could go.
        #[serde(default)]
        modified: bool,
    },
    /// What also follows if the Leadership test before it was passed with a double 1.
    DoubleOne {
        run: Vec<Action>,
    },
    /// A D6 that must reach a score.
    Chance {
        needs: u8,
        run: Vec<Action>,
    },
    If {
        on: Option<Selector>,
        #[serde(default)]
        is: Vec<Trait>,
        #[serde(default)]
        when: Conditions,
        #[serde(default)]
        unless: Vec<Condition>,
        /// The fewest models, and files, that its unit may have.
        #[serde(default)]
        models: u16,
        #[serde(default)]
        wide: u16,
        /// Whom it asks about is the target of what follows.
        #[serde(default)]
        as_target: bool,
        #[serde(default)]
        then: Vec<Action>,
        #[serde(default, rename = "else")]
        otherwise: Vec<Action>,
    },
    Repeat {
        per: Count,
        run: Vec<Action>,
    },
    /// On a D6 of `needs`, the nearest enemy within so many inches of the target that has not had it is the new
    /// target, and so on from there.
    Chain {
        needs: u8,
        inches: u8,
        run: Vec<Action>,
    },
    Hits(Box<Hits>),
    /// With no save of any kind.
    Wounds {
        on: Option<Selector>,
        #[serde(default = "one")]
        number: Dice,
    },
    Slay {
        on: Option<Selector>,
    },
    /// Wounds come back to models that live.
    Heal {
        on: Option<Selector>,
        #[serde(default = "one")]
        wounds: Dice,
    },
    /// Wounds come back to the troops, and the slain with them, up to the number that they began with.
    Raise {
        on: Option<Selector>,
        wounds: Dice,
        /// It may grow past that number.
        #[serde(default)]
        beyond: bool,
    },
    /// A Leadership test, and a wound with no save for each point that it fails by.
    Crumble {
        on: Option<Selector>,
        /// Neither a general nor a battle standard is of help.
        #[serde(default)]
        unaided: bool,
    },
    Apply(Box<Apply>),
    /// More attacks like the one that set it off. They set off nothing.
    Attacks {
        #[serde(default = "one")]
        number: Dice,
    },
    /// How a monster takes the loss of its master, for the conditions of the same names.
    Temper {
        to: Temper,
    },
    Move(Box<Move>),
    /// The bearer can neither charge, move nor shoot in this turn.
    LoseTurn {},
    /// What the bearer's unit was about to do is lost.
    Stop {},
    Rally {
        on: Option<Selector>,
    },
    /// A test for panic.
    Panic {
        on: Option<Selector>,
    },
    /// Ends the spells that are on a unit. With `anywhere_on`, it is each spell that remains in play, on a D6 of that.
    EndSpells {
        on: Option<Selector>,
        anywhere_on: Option<u8>,
    },
    Summon(Box<Summon>),
    /// The bearer and the target, two characters of one troop type, change places.
    Swap {},
    /// The bearer leaves the table with all his wounds. His triggers still fire, and a flight brings him back.
    Vanish {},
    /// Ends the spell, the marker or the lasting effect that this belongs to.
    End {},
    /// Adds counters to the spell's marker.
    Count {
        by: u8,
    },
    /// Changes the dice, or the cards of power, that the bearer's side has left.
    Power {
        gain: Option<Dice>,
        lose: Option<Dice>,
    },
    /// Adds dice to the roll to cast or to dispel that has just been made.
    AddDice {
        number: u8,
    },
    /// Rolls again on the chart of miscasts.
    Reroll {},
    /// Stops the spell that is being cast.
    Dispel {},
    /// Turns that spell on the first enemy within so many inches, on the way back to its caster.
    Rebound {
        inches: Dice,
    },
    /// A wizard loses one of his spells at random or, with `cast`, the one that he is casting.
    Forget {
        on: Option<Selector>,
        #[serde(default)]
        cast: bool,
    },
    /// And a spell for each, the first being the one that he has just cast. He casts no more in this phase.
    LoseLevels {
        levels: Dice,
    },
    /// These three are for misfires. It cannot shoot in its next turn.
    Jam {},
    /// Its range is halved for good.
    Damage {},
    /// The dice of the shot are thrown again.
    Again {},
}

impl Action {
    /// The lists of actions within it. Those of an applied trigger run at another time, and are not among them.
    pub(crate) fn branches(&self) -> Vec<&[Self]> {
        match self {
            Self::Test { pass: one, fail: other, .. } | Self::If { then: one, otherwise: other, .. } => {
                vec![one, other]
            }
            Self::Move(step) => vec![&step.stopped, &step.met],
            Self::Table { rows, .. } => rows.iter().map(|row| &row.run[..]).collect(),
            Self::Chance { run, .. } | Self::DoubleOne { run } | Self::Repeat { run, .. } | Self::Chain { run, .. } => {
                vec![run]
            }
            _ => vec![],
        }
    }

    pub(super) fn branches_mut(&mut self) -> Vec<&mut Vec<Self>> {
        match self {
            Self::Test { pass: one, fail: other, .. } | Self::If { then: one, otherwise: other, .. } => {
                vec![one, other]
            }
            Self::Move(step) => vec![&mut step.stopped, &mut step.met],
            Self::Table { rows, .. } => rows.iter_mut().map(|row| &mut row.run).collect(),
            Self::Chance { run, .. } | Self::DoubleOne { run } | Self::Repeat { run, .. } | Self::Chain { run, .. } => {
                vec![run]
            }
            _ => vec![],
        }
    }

    /// Whether it, or any action within it, is of some kind.
    pub(crate) fn has(&self, is_such: &impl Fn(&Self) -> bool) -> bool {
        is_such(self) || self.branches().into_iter().flatten().any(|action| action.has(is_such))
    }

    /// The same, counting those of the triggers that it applies.
    pub(crate) fn has_within(&self, is_such: &dyn Fn(&Self) -> bool) -> bool {
        let applied = |apply: &Apply| {
            apply.triggers.iter().flat_map(|trigger| &trigger.run).any(|action| action.has_within(is_such))
        };
        self.has(&|action| is_such(action) || matches!(action, Self::Apply(apply) if applied(apply)))
    }

    /// The dice that it rolls for how much it does, with what they are for.
    pub(crate) fn amount(&self) -> (Dice, &'static str) {
        match self {
            Self::Wounds { number, .. } => (*number, "wounds"),
            Self::Heal { wounds, .. } | Self::Raise { wounds, .. } => (*wounds, "wounds regained"),
            Self::Attacks { number } => (*number, "attacks"),
            Self::Apply(apply) => (apply.times, "strength"),
            Self::LoseLevels { levels } => (*levels, "levels lost"),
            Self::Rebound { inches } => (*inches, "distance"),
            Self::Hits(hits) => (hits.number, "hits"),
            _ => (one(), ""),
        }
    }

    /// What an event says of that roll.
    pub(crate) fn purpose(&self, name: &str, at: UnitId, total: u32) -> Purpose {
        if let Self::Hits(_) = self {
            Purpose::Hits { at, hits: total }
        } else {
            Purpose::Amount { of: format!("the {} ({name})", self.amount().1), total }
        }
    }

    /// Whether whom it is for is the target of its branches.
    pub(crate) fn gives_a_target(&self) -> bool {
        matches!(self, Self::Test { .. } | Self::If { as_target: true, .. })
    }

    /// Whom it names, if it can name anyone.
    pub(crate) fn on(&self) -> Option<Selector> {
        match self {
            Self::Test { on, .. }
            | Self::If { on, .. }
            | Self::Wounds { on, .. }
            | Self::Slay { on }
            | Self::Heal { on, .. }
            | Self::Raise { on, .. }
            | Self::Crumble { on, .. }
            | Self::Rally { on }
            | Self::Panic { on }
            | Self::EndSpells { on, .. }
            | Self::Forget { on, .. } => *on,
            Self::Hits(hits) => hits.on,
            Self::Apply(apply) => apply.on,
            Self::Move(step) => step.on,
            _ => None,
        }
    }

    /// Whether it comes to nothing if those whom it is for are slain.
    pub(crate) fn is_for_the_living(&self) -> bool {
        matches!(
            self,
            Self::Test { .. }
                | Self::Wounds { .. }
                | Self::Slay { .. }
                | Self::Heal { .. }
                | Self::Raise { .. }
                | Self::Crumble { .. }
                | Self::Apply(_)
                | Self::Temper { .. }
                | Self::Move(_)
                | Self::Rally { .. }
                | Self::Panic { .. }
                | Self::Swap {}
        ) || matches!(self, Self::Hits(hits) if !matches!(hits.on, Some(Selector::Touching | Selector::Template(_))))
    }

    /// The most models that it can bring a unit up to, if it raises any.
    pub(crate) fn raises_to(&self, at_first: u16) -> Option<u16> {
        match self {
            Self::Raise { beyond: true, .. } if at_first > 1 => Some(MAX_MODELS),
            Self::Raise { .. } => Some(at_first),
            _ => None,
        }
    }

    pub(crate) fn outlasts_a_turn(&self) -> bool {
        matches!(self, Self::Apply(apply) if matches!(apply.until, Some(Until::NextTurn | Until::NextMagic)))
    }

    /// Whether a round of combat can carry it out. Any other needs the table, and waits until the round is over.
    pub(crate) fn fits_a_round(&self) -> bool {
        let is_counted = |count: Option<Count>| count.is_none_or(Count::fits_a_round);
        let is_at_hand = !matches!(
            self.on(),
            Some(
                Selector::Touching
                    | Selector::Template(_)
                    | Selector::Everyone(_)
                    | Selector::Wizards
                    | Selector::Army
                    | Selector::Attached
            )
        );
        is_at_hand
            && match self {
                Self::Hits(hits) => {
                    !hits.pierces
                        && !hits.again
                        && is_counted(hits.per)
                        && is_counted(hits.more_hits)
                        && is_counted(hits.more_strength)
                }
                Self::Apply(apply) => is_counted(apply.per),
                Self::Test { .. }
                | Self::Table { .. }
                | Self::Chance { .. }
                | Self::DoubleOne { .. }
                | Self::If { .. }
                | Self::Wounds { .. }
                | Self::Slay { .. }
                | Self::Heal { .. }
                | Self::Raise { beyond: false, .. }
                | Self::Attacks { .. }
                | Self::Temper { .. } => true,
                _ => false,
            }
    }
}
