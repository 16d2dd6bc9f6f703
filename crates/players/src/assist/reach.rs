//! Where one unit can go, and how far it threatens.

use rankfile_kernel::{
    board::{Step, UnitId},
    order::Order,
};
use rankfile_rules::Game;
use rankfile_table::{Degrees, Formation, Hand, Inches};

use super::rehearse;
use crate::{manoeuvres::paces, traits::Traits};

const WHEEL_STEP: f64 = 7.5;

#[derive(Debug, Default)]
pub struct Reach {
    /// At a walk and at a march: for each wheel that is tried, where that leaves it and the furthest that it then goes.
    pub sweeps: [Vec<[Formation; 2]>; 2],
    /// Each with its name.
    pub ranges: Vec<(String, Inches)>,
}

pub fn reach(game: &Game, unit: UnitId) -> Reach {
    let setup = game.setup();
    let traits = Traits::of(game, unit);
    let mut reach = Reach::default();
    let is_moving = game.board().step.like() == Step::Moves || !game.board().questions.is_empty();
    for turn in (-12..=12).map(|step| Degrees(WHEEL_STEP * f64::from(step))).filter(|_| is_moving) {
        let wheel = [
            Order::March { unit, inches: Inches::ZERO },
            Order::Wheel { unit, hand: Hand::of(turn), degrees: turn.abs() },
        ];
        let ways = if turn == Degrees(0.0) { [&[][..], &[]] } else { [&wheel[1..], &wheel] };
        for (pace, given) in ways.into_iter().enumerate() {
            let Ok(turned) = rehearse(game, given) else { continue };
            let start = turned.board()[unit].formation;
            let max = paces(&turned, unit)[pace];
            reach.sweeps[pace].extend((max > Inches::ZERO || !given.is_empty()).then(|| [start, start.advanced(max)]));
        }
    }
    let members = game.board()[unit].guests.iter().copied().chain([unit]);
    let spell =
        members.clone().flat_map(|unit| setup.spells_of(unit)).map(|id| setup.spell(id).reach().0).fold(0.0, f64::max);
    let leads = members.filter_map(|member| Traits::of(game, member).radius).fold(0.0, f64::max);
    let ranges = [
        ("longest charge", traits.longest_charge),
        ("shooting", traits.range),
        ("spells", spell),
        ("leadership", leads),
    ];
    reach.ranges =
        ranges.into_iter().filter(|range| range.1 > 0.0).map(|(name, inches)| (name.into(), Inches(inches))).collect();
    reach
}
