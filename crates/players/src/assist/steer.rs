//! The orders that a drag on the table stands for.

use rankfile_kernel::{
    board::{Status, Step, UnitId},
    order::{Choice, Order, Way},
    ruleset::Refusal,
};
use rankfile_rules::Game;
use rankfile_table::{Degrees, Formation, Hand, Inches, Point, Pose};

use super::rehearse;

/// A hand is not steady: a drag that strays less than this to the side goes straight.
const WOBBLE: f64 = 0.45;
const HALVINGS: usize = 11;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Grip {
    Body,
    /// A front corner, which wheels it about the other.
    Corner(Hand),
}

#[derive(Clone, Copy, Debug)]
pub struct Drag {
    pub unit: UnitId,
    pub grip: Grip,
    pub from: Point,
    pub to: Point,
}

#[derive(Debug, Default)]
pub struct Steered {
    /// As much of the drag as the rules allow, and why they allow no more.
    pub orders: Vec<Order>,
    pub refusal: Option<Refusal>,
    /// Where it would stand, and where the drag would have had it.
    pub end: Option<Formation>,
    pub wanted: Option<Formation>,
    /// The movement that it would have spent this turn, and have left.
    pub movement: Option<[Inches; 2]>,
}

/// Down to a hundredth, so that an order reads as a player would have given it.
fn tidy(value: f64) -> f64 {
    (value * 100.0).trunc() / 100.0
}

pub fn steer(game: &Game, drag: Drag) -> Steered {
    let Drag { unit, grip, from, to } = drag;
    let board = game.board();
    let setup = game.setup();
    let start = game.board()[unit].formation;
    let is_under = |&other: &UnitId| {
        other != board.host_of(unit)
            && board[other].is_on_table()
            && board[other].formation.outline().distance_to_point(to) == Inches::ZERO
    };
    let under = setup.ids().find(is_under).filter(|_| grip == Grip::Body);
    let meeting = under.and_then(|target| match (setup.side(target) == setup.side(unit), board.step.like()) {
        (true, _) => Some(Order::Join { unit, target, file: None }).filter(|&order| game.allows(order)),
        (false, Step::Charges) => Some(Order::Charge { unit, target }),
        (false, Step::Shooting) => Some(Order::shot(unit, target)),
        (false, _) => Some(Order::Engage { unit, target }).filter(|&order| game.allows(order)),
    });
    if let Some(order) = meeting {
        return whole(game, order, None);
    }
    if board.status(unit) == Status::Waiting {
        return set_down(game, unit, to);
    }
    let Grip::Corner(hand) = grip else { return slide(game, unit, start.pose.at + to - from) };
    let pivot = start.front_corner(Hand::of(Degrees(-hand.sign())));
    let turn = Degrees::along(start.front_corner(hand) - pivot).turn_to(Degrees::along(to - pivot));
    // A corner that is pulled back swings the unit the same way, about itself.
    go(game, unit, turn, Way::Forward, Inches::ZERO)
}

/// Moves several units by one drag, as far as the slowest goes. One that cannot move at all is left behind.
pub fn steer_together(game: &Game, units: &[UnitId], by: Point) -> Vec<(UnitId, Steered)> {
    let all = slide_each(game, units, by);
    let gone = |(unit, steered): &(UnitId, Steered)| {
        let end = steered.refusal.as_ref().and(steered.end)?;
        Some((end.pose.at.distance(game.board()[*unit].formation.pose.at), steered.refusal.clone()))
    };
    let Some((inches, refusal)) = all.iter().filter_map(gone).min_by(|a, b| a.0.total_cmp(&b.0)) else { return all };
    let mut all = slide_each(game, units, by.clamp_length_max(inches));
    all[0].1.refusal = refusal;
    all
}

/// The foremost goes first, to make room for those behind it.
fn slide_each(game: &Game, units: &[UnitId], by: Point) -> Vec<(UnitId, Steered)> {
    let place = |unit: UnitId| game.board()[unit].formation.pose.at;
    let mut units = units.to_vec();
    units.sort_by(|&a, &b| place(b).dot(by).total_cmp(&place(a).dot(by)));
    let mut now = game.clone();
    let step = |unit| {
        let steered = slide(&now, unit, place(unit) + by);
        now = rehearse(&now, &steered.orders).unwrap_or_else(|_| now.clone());
        (unit, steered)
    };
    units.into_iter().map(step).collect()
}

/// An order that is given as it is or not at all.
fn whole(game: &Game, order: Order, shape: Option<Formation>) -> Steered {
    match rehearse(game, &[order]) {
        Ok(_) => Steered { orders: vec![order], end: shape, ..Steered::default() },
        Err(refusal) => Steered { refusal: Some(refusal), wanted: shape, ..Steered::default() },
    }
}

/// With its middle at a place. One that would stick out of its zone is nudged in.
fn set_down(game: &Game, unit: UnitId, middle: Point) -> Steered {
    let offer = game
        .legal_for(
            unit,
            &|order| matches!(order, Order::Deploy { unit: own, .. } | Order::Land { unit: own, .. } if own == unit),
        )
        .into_iter()
        .find_map(|choice| match choice {
            Choice::Deploy { unit: own, zone, free } if own == unit => Some((Some(zone), free.facing)),
            Choice::Land { unit: own, free } if own == unit => Some((None, free.facing)),
            _ => None,
        });
    let side = game.setup().side(unit);
    let (zone, facing) = offer.unwrap_or((Some(game.zone(side)), game.facing(side)));
    let shape = game.board()[unit].formation.at(Pose { at: Point::ZERO, facing });
    let middle = zone.filter(|zone| zone.distance_to_point(middle).0 < 1.0).map_or(middle, |zone| {
        let room = (zone.half - shape.outline().half - 0.011).max(Point::ZERO);
        let frame = Pose { at: zone.centre, facing: Degrees::along(zone.ahead) };
        frame.place(frame.locate(middle).clamp(-room, room))
    });
    let pose = Pose { at: (middle - shape.outline().centre).map(tidy), facing };
    whole(
        game,
        if zone.is_some() { Order::Deploy { unit, pose } } else { Order::Land { unit, pose } },
        Some(shape.at(pose)),
    )
}

/// So that the middle of its front comes to a place.
fn slide(game: &Game, unit: UnitId, place: Point) -> Steered {
    let start = game.board()[unit].formation;
    let local = start.pose.locate(place);
    let bearing = |shape: &Formation| Degrees(0.0).turn_to(Degrees::along(shape.pose.locate(place)));
    if local.x.abs() < WOBBLE.max(0.06 * local.y) || local.y < -local.x.abs() {
        return go(
            game,
            unit,
            Degrees(0.0),
            if local.y < 0.0 { Way::Back } else { Way::Forward },
            Inches(local.y.abs()),
        );
    }
    let oblique =
        Order::Oblique { unit, inches: Inches(tidy(local.length())), degrees: Degrees(tidy(bearing(&start).0)) };
    if let Ok(after) = rehearse(game, &[oblique]) {
        return arrived(&after, unit, vec![oblique]);
    }
    if local.y < 0.3 * local.x.abs() {
        return go(game, unit, Degrees(0.0), if local.x < 0.0 { Way::Left } else { Way::Right }, Inches(local.x.abs()));
    }
    // The wheel moves its front, and so changes the bearing that it must end on.
    let turn = (0..6).fold(Degrees(0.0), |turn, _| {
        let wheeled = start.wheeled(turn);
        if wheeled.pose.locate(place).y > 0.5 { turn + bearing(&wheeled) * 0.8 } else { turn }
    });
    go(game, unit, turn, Way::Forward, Inches(start.wheeled(turn).pose.locate(place).y.max(0.0)))
}

fn arrived(after: &Game, unit: UnitId, orders: Vec<Order>) -> Steered {
    let piece = &after.board()[unit];
    Steered {
        orders,
        end: Some(piece.formation),
        movement: Some([piece.spent, after.movement_left(unit)]),
        ..Steered::default()
    }
}

/// A wheel and then a move: at a walk if that will do, else at a march, and else as far as either goes.
fn go(game: &Game, unit: UnitId, turn: Degrees, way: Way, inches: Inches) -> Steered {
    let start = game.board()[unit].formation;
    let swing = start.wheel_distance(turn).0.abs();
    let wheeled = start.wheeled(turn);
    let path = |marches: bool, share: f64| {
        let gone = share * (swing + inches.0);
        let degrees = Degrees(tidy(turn.abs().0 * (gone / swing.max(1e-9)).min(1.0)));
        let inches = Inches(tidy(gone - swing));
        let wheel = (degrees > Degrees(0.0)).then_some(Order::Wheel { unit, hand: Hand::of(turn), degrees });
        let step = if marches { Order::March { unit, inches } } else { Order::Move { unit, way, inches } };
        let declared = (marches && wheel.is_some()).then_some(Order::March { unit, inches: Inches::ZERO });
        [declared, wheel, (inches > Inches::ZERO).then_some(step)].into_iter().flatten().collect::<Vec<_>>()
    };
    let mut best: Option<(f64, bool, Refusal)> = None;
    for marches in [false, true].into_iter().filter(|&marches| !marches || way == Way::Forward) {
        let refusal = match rehearse(game, &path(marches, 1.0)) {
            Ok(after) => return arrived(&after, unit, path(marches, 1.0)),
            Err(refusal) => refusal,
        };
        let [share, _] = (0..HALVINGS).fold([0.0, 1.0], |[low, high], _| {
            let middle = f64::midpoint(low, high);
            if rehearse(game, &path(marches, middle)).is_ok() { [middle, high] } else { [low, middle] }
        });
        if best.as_ref().is_none_or(|best| share > best.0 + 0.01) {
            best = Some((share, marches, refusal));
        }
    }
    let Some((share, marches, refusal)) = best else { return Steered::default() };
    let orders = path(marches, share);
    let step = (wheeled.pose.facing + way.bearing()).direction() * inches.0;
    let part = rehearse(game, &orders).ok().filter(|_| !orders.is_empty()).map(|after| arrived(&after, unit, orders));
    Steered { refusal: Some(refusal), wanted: Some(wheeled.at(wheeled.pose.shifted(step))), ..part.unwrap_or_default() }
}
