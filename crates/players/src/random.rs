use rankfile_dice::Generator;
use rankfile_kernel::{
    board::UnitId,
    order::{Choice, Order},
};
use rankfile_rules::Game;
use rankfile_table::{Degrees, Point, Pose};

use crate::Player;

/// How many guesses are made at a deployment or a reform, whose bounds do not say exactly where there is room.
const GUESSES: usize = 6;

/// To list the orders of a larger army takes long, so it looks at those of a few units at a time.
const SMALL_ARMY: usize = 20;
const FEW: usize = 3;

pub struct Random(Generator);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(Generator::new(seed))
    }

    /// Half the time all of it, since the limit of a move is where things meet.
    fn share(&mut self) -> f64 {
        (2.0 * self.0.fraction()).min(1.0)
    }

    /// In a large army, those of a few units. An order that ends the step is left out often enough to stay rare.
    fn choices(&mut self, game: &Game) -> Vec<Choice> {
        let own: Vec<UnitId> = game.setup().ids_of(game.board().side).collect();
        if own.len() <= SMALL_ARMY || !game.board().questions.is_empty() {
            return game.legal();
        }
        loop {
            let few: [UnitId; FEW] = std::array::from_fn(|_| own[self.0.below(own.len())]);
            let mut choices = game.legal_among(&|order| order.unit().is_none_or(|unit| few.contains(&unit)));
            if self.0.below(own.len()) < FEW {
                return if choices.is_empty() { game.legal() } else { choices };
            }
            choices.retain(|choice| choice.order().is_none_or(|order| order.unit().is_some()));
            if !choices.is_empty() {
                return choices;
            }
        }
    }

    fn guess(&mut self, game: &Game, mut order: impl FnMut(&mut Generator) -> Order) -> Option<Order> {
        (0..GUESSES).map(|_| order(&mut self.0)).find(|&order| game.allows(order))
    }
}

impl Player for Random {
    fn choose(&mut self, game: &Game) -> Order {
        let mut choices = self.choices(game);
        while !choices.is_empty() {
            let order = match choices.swap_remove(self.0.below(choices.len())) {
                Choice::Order(order) => Some(order),
                Choice::Move { unit, way, most } => Some(Order::Move { unit, way, inches: most * self.share() }),
                Choice::Oblique { unit, most, widest } => self.guess(game, |dice| Order::Oblique {
                    unit,
                    inches: most * dice.fraction(),
                    degrees: widest * (2.0 * dice.fraction() - 1.0),
                }),
                Choice::Magic { order, least, most } => {
                    Some(order.with_dice(least + self.0.below(usize::from(most - least) + 1) as u8))
                }
                Choice::March { unit, most } => Some(Order::March { unit, inches: most * self.share() }),
                Choice::FastMarch { unit, most } => Some(Order::FastMarch { unit, inches: most * self.share() }),
                Choice::Land { unit, free } => {
                    let anywhere = |dice: &mut Generator| {
                        let at = 2.0 * game.setup().table().half * Point::new(dice.fraction(), dice.fraction());
                        Order::Land { unit, pose: Pose { at, facing: Degrees(360.0 * dice.fraction()) } }
                    };
                    self.guess(game, anywhere).or(Some(Order::Land { unit, pose: free }))
                }
                Choice::Wheel { unit, hand, most } => Some(Order::Wheel { unit, hand, degrees: most * self.share() }),
                Choice::Deploy { unit, zone, free } => {
                    let anywhere = |dice: &mut Generator| {
                        let across = zone.half * (2.0 * Point::new(dice.fraction(), dice.fraction()) - 1.0);
                        let at = zone.centre + Degrees::along(zone.ahead).turn(across);
                        Order::Deploy {
                            unit,
                            pose: Pose { at, facing: free.facing + Degrees(60.0 * dice.fraction() - 30.0) },
                        }
                    };
                    self.guess(game, anywhere).or(Some(Order::Deploy { unit, pose: free }))
                }
                Choice::Reform { unit, swift } => self.guess(game, |dice| {
                    let formation = game.board()[unit].formation;
                    // A unit in combat can only turn square.
                    let turn =
                        if dice.below(2) == 0 { 90.0 * dice.below(4) as f64 } else { 180.0 * dice.fraction() - 90.0 };
                    let wide = (formation.files + dice.below(5) as u16).saturating_sub(2);
                    Order::Reform {
                        unit,
                        facing: Some(formation.pose.facing + Degrees(turn)),
                        wide: Some(wide).filter(|_| dice.below(2) == 0),
                        swift,
                    }
                }),
            };
            if let Some(order) = order {
                return order;
            }
        }
        // None of the guesses had room.
        game.legal().iter().find_map(Choice::order).unwrap_or(Order::EndTurn)
    }
}
