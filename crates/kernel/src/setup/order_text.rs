//! The orders of one game, read from words and written in them.

use rankfile_table::{Hand, Inches};

use super::Setup;
use crate::{
    board::{Aim, Figure},
    order::{LOADS, Names, Order, Way},
    problem::Problem,
};

impl Setup {
    pub fn read_order(&self, text: &str) -> Result<Order, Problem> {
        self.names().read_order(text).or_else(|problem| self.read_magic(text).unwrap_or(Err(problem)))
    }

    pub(crate) fn names(&self) -> Names<'_> {
        Names(self.ids().map(|unit| (unit, self.name(unit))).collect())
    }

    /// The same, except that `U charge V and W` is one order for each target.
    pub fn read_orders(&self, text: &str) -> Result<Vec<Order>, Problem> {
        self.read_order(text).map(|order| vec![order]).or_else(|problem| {
            let mut parts = text.split(" and ").flat_map(|part| part.split(", "));
            let Some(Ok(first @ Order::Charge { unit, .. })) = parts.next().map(|first| self.read_order(first)) else {
                return Err(problem);
            };
            let others = parts.map(|target| self.read_order(&format!("{} charge {target}", self.name(unit))));
            std::iter::once(Ok(first)).chain(others).collect()
        })
    }

    pub fn name_of(&self, figure: Figure) -> String {
        figure.named(self.name(figure.unit))
    }

    /// The order in words that [`Self::read_order`] reads back.
    pub fn write_order(&self, order: Order) -> String {
        let after = |word: &str, value: Option<f64>| value.map_or(String::new(), |value| format!("{word} {value}"));
        let words = match order {
            Order::Challenge(figure) => return format!("{} challenge", self.name_of(figure)),
            Order::Accept(figure) => return format!("{} accept", self.name_of(figure)),
            Order::Attack(Aim { by, at, attacks }) => {
                return format!(
                    "{} attack {}{}",
                    self.name_of(by),
                    self.name_of(at),
                    after(" with", attacks.map(f64::from))
                );
            }
            Order::Join { file, .. } if order.makes_way() => format!("make way{}", after(" file", file.map(f64::from))),
            Order::Join { target, file, .. } => {
                format!("join {}{}", self.name(target), after(" file", file.map(f64::from)))
            }
            Order::Leave { facing, inches, .. } => {
                format!(
                    "leave{}{}",
                    after("", inches.map(|inches| inches.0)),
                    after(" facing", facing.map(|facing| facing.0))
                )
            }
            Order::Nominate { target, .. } => format!("nominate {}", self.name(target)),
            Order::Cast { .. }
            | Order::Dispel { .. }
            | Order::Scroll { .. }
            | Order::Drain { .. }
            | Order::EndMagic => self.write_magic(order),
            Order::Enter { .. } => "enter".into(),
            Order::Refuse { .. } => "refuse".into(),
            Order::Pass { .. } => "pass".into(),
            Order::EndCharges => "end charges".into(),
            Order::EndMovement => "end movement".into(),
            Order::EndTurn => "end turn".into(),
            Order::Deploy { pose, .. } => format!("deploy at {}, {} facing {}", pose.at.x, pose.at.y, pose.facing.0),
            Order::Land { pose, .. } => format!("land at {}, {} facing {}", pose.at.x, pose.at.y, pose.facing.0),
            Order::Turn { way, .. } => format!("turn {}", if way == Way::Back { "about" } else { way.name() }),
            Order::Redress { deeper, .. } => format!("{} a rank", if deeper { "add" } else { "drop" }),
            Order::FlyHigh { .. } => "fly high".into(),
            Order::Lap { .. } => self.rules.game().lap_order.into(),
            Order::Oblique { inches, degrees, .. } => {
                format!("move {} {} {}", inches.0, Hand::of(degrees), degrees.abs().0)
            }
            Order::Engage { target, .. } => format!("engage {}", self.name(target)),
            Order::Skirmish { gap: Some(Inches::ZERO), .. } => "form up".into(),
            Order::Skirmish { gap, .. } => format!("skirmish{}", after("", gap.map(|gap| gap.0))),
            Order::Withdraw { .. } => self.rules.game().withdraw_order.into(),
            Order::Rally { .. } => "rally".into(),
            Order::MoveFirst => "move first".into(),
            Order::MoveSecond => "move second".into(),
            Order::Charge { target, .. } => format!("charge {}", self.name(target)),
            Order::EndShooting => "end shooting".into(),
            Order::Shoot { target, load, aim, guess, .. } => {
                let load =
                    LOADS.iter().find(|pair| pair.0 == load).map_or(String::new(), |(_, name)| format!(" with {name}"));
                format!(
                    "shoot {}{load}{}{}",
                    self.name_of(target),
                    aim.map_or(String::new(), |aim| format!(" at {}, {}", aim.x, aim.y)),
                    after(" guess", guess.map(|guess| guess.0))
                )
            }
            Order::Hold { .. } => "hold".into(),
            Order::Flee { .. } => "flee".into(),
            Order::StandAndShoot { .. } => "stand and shoot".into(),
            Order::PressOn { .. } => "press on".into(),
            Order::Move { way, inches, .. } => format!("move {} {}", way.name(), inches.0),
            Order::March { inches, .. } => format!("march {}", inches.0),
            Order::FastMarch { inches, .. } => format!("fast march {}", inches.0),
            Order::Wheel { hand, degrees, .. } => format!("wheel {hand} {}", degrees.0),
            Order::Reform { facing, wide, swift, .. } => {
                let facing = after(" facing", facing.map(|facing| facing.0));
                let wide = wide.map_or(String::new(), |wide| format!(" {wide} wide"));
                format!("{}reform{facing}{wide}", if swift { "swift " } else { "" })
            }
            Order::Fight { .. } => "fight".into(),
            Order::Pursue { .. } => "pursue".into(),
            Order::Restrain { .. } => "restrain".into(),
            Order::Overrun { .. } => "overrun".into(),
        };
        order.unit().map_or(words.clone(), |unit| format!("{} {words}", self.name(unit)))
    }
}
