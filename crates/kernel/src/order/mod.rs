mod text;

use rankfile_table::{Degrees, Hand, Inches, Point, Pose, Rect};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub(crate) use self::text::LOADS;
pub use self::text::Names;
use crate::{
    board::{Aim, Figure, Question, Step, UnitId},
    ruleset::SpellId,
    side::Side,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Way {
    Forward,
    Back,
    Left,
    Right,
}

impl Way {
    pub const ALL: [Self; 4] = [Self::Forward, Self::Back, Self::Left, Self::Right];

    pub fn name(self) -> &'static str {
        ["forward", "back", "left", "right"][self as usize]
    }

    /// From the unit's own facing.
    pub fn bearing(self) -> Degrees {
        Degrees([0.0, 180.0, 270.0, 90.0][self as usize])
    }
}

/// What a player tells the referee.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "do", rename_all = "snake_case")]
pub enum Order {
    Deploy {
        unit: UnitId,
        pose: Pose,
    },
    /// Also redirects a charge whose target has fled, adds another target to one, and dives from on high.
    Charge {
        unit: UnitId,
        target: UnitId,
    },
    /// Also keeps a unit as it stands when it could reform or turn.
    Hold {
        unit: UnitId,
    },
    Flee {
        unit: UnitId,
    },
    StandAndShoot {
        unit: UnitId,
    },
    /// Keeps after a target that has fled, rather than redirect.
    PressOn {
        unit: UnitId,
    },
    EndCharges,
    Move {
        unit: UnitId,
        way: Way,
        inches: Inches,
    },
    /// Forward, at an angle to the right of straight ahead.
    Oblique {
        unit: UnitId,
        inches: Inches,
        degrees: Degrees,
    },
    /// An ordinary move into contact, by the best way that the referee finds. Also makes way to a flank or the rear.
    Engage {
        unit: UnitId,
        target: UnitId,
    },
    /// Into skirmish order, with so much room between the figures. With none, Warhammer's skirmishers form up.
    Skirmish {
        unit: UnitId,
        gap: Option<Inches>,
    },
    /// In Warhammer it is the reaction to fire and flee.
    Withdraw {
        unit: UnitId,
    },
    Rally {
        unit: UnitId,
    },
    MoveFirst,
    MoveSecond,
    /// A march of no distance declares one, so that a wide wheel can follow.
    March {
        unit: UnitId,
        inches: Inches,
    },
    FastMarch {
        unit: UnitId,
        inches: Inches,
    },
    Wheel {
        unit: UnitId,
        hand: Hand,
        degrees: Degrees,
    },
    /// Every model turns where it stands, to face that way.
    Turn {
        unit: UnitId,
        way: Way,
    },
    /// Adds one rank, or drops one.
    Redress {
        unit: UnitId,
        deeper: bool,
    },
    FlyHigh {
        unit: UnitId,
    },
    Land {
        unit: UnitId,
        pose: Pose,
    },
    /// What is not given stays as it is.
    Reform {
        unit: UnitId,
        facing: Option<Degrees>,
        wide: Option<u16>,
        swift: bool,
    },
    /// A character joins a unit, at a file counted from 1 at its left or else in the middle. If his base does not fit,
    /// file 1 puts him on its left. With himself as the `target`, he makes way along his own front rank.
    Join {
        unit: UnitId,
        target: UnitId,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        file: Option<u16>,
    },
    /// A character leaves his unit, or a garrison its building: straight ahead and just clear, unless told otherwise.
    Leave {
        unit: UnitId,
        facing: Option<Degrees>,
        inches: Option<Inches>,
    },
    /// Into the nearest building.
    Enter {
        unit: UnitId,
    },
    EndMovement,
    /// With so many dice or cards of power, or as many as seem right. No cards is Total Power.
    /// It also uses an ability, which is numbered with the spells, and chooses a spell before the battle.
    Cast {
        unit: UnitId,
        spell: SpellId,
        target: UnitId,
        dice: Option<u8>,
    },
    /// The spell that is being cast, or one that remains in play. A unit that is no wizard stands for its army.
    /// It also ends a wizard's own spell, and swaps one for his signature spell before the battle.
    Dispel {
        unit: UnitId,
        spell: Option<SpellId>,
        dice: Option<u8>,
    },
    Scroll {
        unit: UnitId,
    },
    /// Plays the Drain Magic card.
    Drain {
        unit: UnitId,
    },
    EndMagic,
    /// A machine or a breath that is given no `aim` takes a plain one at the middle of its target, or goes as far
    /// towards that as the `guess`.
    Shoot {
        unit: UnitId,
        target: Figure,
        #[serde(default)]
        load: Load,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[schemars(with = "Option<[f64; 2]>")]
        aim: Option<Point>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        guess: Option<Inches>,
    },
    EndShooting,
    /// Fights this unit's combat next. Those not named are fought when the turn ends.
    Fight {
        unit: UnitId,
    },
    Challenge(Figure),
    Accept(Figure),
    Refuse {
        unit: UnitId,
    },
    /// Sends an enemy character to the back for refusing a challenge.
    Nominate {
        unit: UnitId,
        target: UnitId,
    },
    Attack(Aim),
    /// Issues no challenge, or aims no more attacks.
    Pass {
        unit: UnitId,
    },
    Pursue {
        unit: UnitId,
    },
    Restrain {
        unit: UnitId,
    },
    Overrun {
        unit: UnitId,
    },
    Lap {
        unit: UnitId,
    },
    EndTurn,
}

impl Order {
    /// At a whole unit, with the usual load and the plain aim.
    pub fn shot(unit: UnitId, target: UnitId) -> Self {
        Self::Shoot { unit, target: Figure::whole(target), load: Load::Usual, aim: None, guess: None }
    }

    /// Uses an ability, on a `target` if it needs one and otherwise on its bearer.
    pub fn using(unit: UnitId, ability: SpellId, target: UnitId) -> Self {
        Self::Cast { unit, spell: ability, target, dice: None }
    }

    pub(crate) fn choosing(unit: UnitId, spell: SpellId) -> Self {
        Self::Cast { unit, spell, target: unit, dice: Some(0) }
    }

    pub(crate) fn swapping(unit: UnitId, spell: SpellId) -> Self {
        Self::Dispel { unit, spell: Some(spell), dice: Some(0) }
    }

    /// The unit that is given the order.
    pub fn unit(self) -> Option<UnitId> {
        match self {
            Self::EndCharges
            | Self::EndMovement
            | Self::EndShooting
            | Self::EndMagic
            | Self::EndTurn
            | Self::MoveFirst
            | Self::MoveSecond => None,
            Self::Challenge(figure) | Self::Accept(figure) | Self::Attack(Aim { by: figure, .. }) => Some(figure.unit),
            Self::Deploy { unit, .. }
            | Self::Join { unit, .. }
            | Self::Leave { unit, .. }
            | Self::Enter { unit }
            | Self::Cast { unit, .. }
            | Self::Dispel { unit, .. }
            | Self::Scroll { unit }
            | Self::Drain { unit }
            | Self::Refuse { unit }
            | Self::Nominate { unit, .. }
            | Self::Pass { unit }
            | Self::Charge { unit, .. }
            | Self::Hold { unit }
            | Self::Flee { unit }
            | Self::StandAndShoot { unit }
            | Self::PressOn { unit }
            | Self::Move { unit, .. }
            | Self::March { unit, .. }
            | Self::Oblique { unit, .. }
            | Self::Engage { unit, .. }
            | Self::Skirmish { unit, .. }
            | Self::Withdraw { unit }
            | Self::Rally { unit }
            | Self::FastMarch { unit, .. }
            | Self::Wheel { unit, .. }
            | Self::Turn { unit, .. }
            | Self::Redress { unit, .. }
            | Self::FlyHigh { unit }
            | Self::Land { unit, .. }
            | Self::Lap { unit }
            | Self::Reform { unit, .. }
            | Self::Shoot { unit, .. }
            | Self::Fight { unit }
            | Self::Pursue { unit }
            | Self::Restrain { unit }
            | Self::Overrun { unit } => Some(unit),
        }
    }

    pub fn target(self) -> Option<UnitId> {
        match self {
            Self::Charge { target, .. }
            | Self::Engage { target, .. }
            | Self::Join { target, .. }
            | Self::Cast { target, .. }
            | Self::Nominate { target, .. } => Some(target),
            Self::Attack(Aim { at: target, .. }) | Self::Shoot { target, .. } => Some(target.unit),
            _ => None,
        }
    }

    /// The step in which a player gives it unasked. `None` if it only ever answers a question.
    pub fn step(self) -> Option<Step> {
        match self {
            Self::Deploy { .. } => Some(Step::Deployment),
            Self::Charge { .. } | Self::EndCharges => Some(Step::Charges),
            Self::Move { .. }
            | Self::March { .. }
            | Self::Oblique { .. }
            | Self::Engage { .. }
            | Self::Skirmish { .. }
            | Self::Withdraw { .. }
            | Self::Rally { .. }
            | Self::FastMarch { .. }
            | Self::Wheel { .. }
            | Self::Turn { .. }
            | Self::Redress { .. }
            | Self::FlyHigh { .. }
            | Self::Land { .. }
            | Self::Reform { .. }
            | Self::Join { .. }
            | Self::Leave { .. }
            | Self::Enter { .. }
            | Self::EndMovement => Some(Step::Moves),
            Self::Cast { .. } | Self::Dispel { spell: Some(_), .. } | Self::EndMagic => Some(Step::Magic),
            Self::Shoot { .. } | Self::EndShooting => Some(Step::Shooting),
            Self::Fight { .. } | Self::EndTurn => Some(Step::Combat),
            _ => None,
        }
    }

    pub fn spell(self) -> Option<SpellId> {
        match self {
            Self::Cast { spell, .. } => Some(spell),
            Self::Dispel { spell, .. } => spell,
            _ => None,
        }
    }

    /// An order to cast or to dispel, with so many dice or cards.
    pub fn with_dice(mut self, count: u8) -> Self {
        if let Self::Cast { dice, .. } | Self::Dispel { dice, .. } = &mut self {
            *dice = Some(count);
        }
        self
    }

    pub fn is_magic(self) -> bool {
        matches!(
            self,
            Self::Cast { .. } | Self::Dispel { .. } | Self::Scroll { .. } | Self::Drain { .. } | Self::EndMagic
        )
    }

    /// Whether it is one of the choices that are made as a round of combat begins.
    pub fn is_for_a_fight(self) -> bool {
        matches!(
            self,
            Self::Challenge(_)
                | Self::Accept(_)
                | Self::Refuse { .. }
                | Self::Nominate { .. }
                | Self::Attack(_)
                | Self::Pass { .. }
        )
    }

    /// Whether it tells a character to make way.
    pub fn makes_way(self) -> bool {
        matches!(self, Self::Join { unit, target, .. } if unit == target)
    }

    /// Whether it is the kind of order that speaks to a question.
    pub(crate) fn suits(self, question: Question) -> bool {
        match question {
            Question::React { .. } => {
                matches!(
                    self,
                    Self::Hold { .. } | Self::Flee { .. } | Self::StandAndShoot { .. } | Self::Withdraw { .. }
                )
            }
            Question::Support { charger, .. } => {
                matches!(self, Self::Hold { .. } | Self::StandAndShoot { .. })
                    || matches!(self, Self::Charge { target, .. } if target == charger)
            }
            Question::Redirect { .. } => matches!(self, Self::Charge { .. } | Self::PressOn { .. }),
            Question::Reform { .. } | Question::Wander { .. } => {
                matches!(self, Self::Hold { .. } | Self::Reform { .. })
            }
            Question::Initiative { .. } => matches!(self, Self::MoveFirst | Self::MoveSecond),
            Question::Charging { .. } => {
                matches!(self, Self::PressOn { .. } | Self::Wheel { .. } | Self::Turn { .. } | Self::Reform { .. })
            }
            Question::Opportunity { mover, .. } => match self {
                Self::Shoot { .. } | Self::Charge { .. } => self.target() == Some(mover),
                _ => matches!(
                    self,
                    Self::Pass { .. } | Self::Hold { .. } | Self::StandAndShoot { .. } | Self::Withdraw { .. }
                ),
            },
            Question::Magic { .. } => self.step() == Some(Step::Magic),
            Question::Use { .. } => matches!(self, Self::Cast { .. } | Self::Pass { .. }),
            Question::ChooseSpell { .. } => matches!(self, Self::Cast { dice: Some(0), .. }),
            Question::SwapSpell { .. } => {
                matches!(self, Self::Dispel { spell: Some(_), dice: Some(0), .. } | Self::Pass { .. })
            }
            Question::Fly { .. } => matches!(self, Self::Land { .. } | Self::Hold { .. }),
            Question::Dispel { .. } => matches!(
                self,
                Self::Cast { .. }
                    | Self::Dispel { spell: None, .. }
                    | Self::Scroll { .. }
                    | Self::Drain { .. }
                    | Self::Pass { .. }
            ),
            Question::Lap { .. } => matches!(self, Self::Hold { .. } | Self::Lap { .. }),
            Question::Arrive { .. } => matches!(self, Self::Deploy { .. } | Self::Hold { .. }),
            Question::MakeWay { .. } => matches!(self, Self::Join { .. } | Self::Engage { .. } | Self::Hold { .. }),
            Question::TakeOff { .. } => matches!(self, Self::Hold { .. } | Self::FlyHigh { .. }),
            Question::Pursue { .. } => matches!(self, Self::Pursue { .. } | Self::Restrain { .. }),
            Question::Overrun { .. } => {
                matches!(self, Self::Overrun { .. } | Self::Pursue { .. } | Self::Restrain { .. })
            }
            Question::Occupy { .. } => matches!(self, Self::Enter { .. } | Self::Hold { .. }),
            Question::Challenge { .. } => matches!(self, Self::Challenge(_) | Self::Pass { .. }),
            Question::Accept { .. } => matches!(self, Self::Accept(_) | Self::Refuse { .. }),
            Question::Nominate { .. } => matches!(self, Self::Nominate { .. }),
            Question::Allocate { .. } => matches!(self, Self::Attack(_) | Self::Pass { .. }),
        }
    }
}

/// Who must decide what.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pending {
    Orders { side: Side, step: Step },
    Answer { side: Side, question: Question },
    Over,
}

impl Pending {
    pub fn side(self) -> Option<Side> {
        match self {
            Self::Orders { side, .. } | Self::Answer { side, .. } => Some(side),
            Self::Over => None,
        }
    }
}

/// A legal order, or the bounds of a family of them.
#[derive(Clone, Debug, PartialEq)]
pub enum Choice {
    Order(Order),
    /// Anywhere in the zone that is clear of other units, such as `free`.
    Deploy {
        unit: UnitId,
        zone: Rect,
        free: Pose,
    },
    Move {
        unit: UnitId,
        way: Way,
        most: Inches,
    },
    March {
        unit: UnitId,
        most: Inches,
    },
    /// At up to so many degrees to either side, as far as there is room.
    Oblique {
        unit: UnitId,
        most: Inches,
        widest: Degrees,
    },
    FastMarch {
        unit: UnitId,
        most: Inches,
    },
    /// Anywhere on the table that is clear of other units, such as `free`.
    Land {
        unit: UnitId,
        free: Pose,
    },
    Wheel {
        unit: UnitId,
        hand: Hand,
        most: Degrees,
    },
    /// An order to cast or to dispel, with any number of dice or cards between these.
    Magic {
        order: Order,
        least: u8,
        most: u8,
    },
    /// To any facing and width that there is room for.
    Reform {
        unit: UnitId,
        swift: bool,
    },
}

impl Choice {
    /// The order that it is, if it leaves no distance or place to choose.
    pub fn order(&self) -> Option<Order> {
        match *self {
            Self::Order(order) | Self::Magic { order, .. } => Some(order),
            _ => None,
        }
    }
}

/// What a unit fires.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Load {
    /// Its missile weapon, with all its shots, or its breath if it has no such weapon.
    #[default]
    Usual,
    /// One shot each, from a weapon of Multiple Shots.
    SingleShots,
    Grapeshot,
    Breath,
}
