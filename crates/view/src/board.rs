//! The table as the browser plays on it, and what is laid over it. The page styles these by their classes.

use maud::{Markup, html};
use rankfile_kernel::{
    Side,
    board::{Status, Step, UnitId},
};
use rankfile_rules::Game;
use rankfile_table::{Degrees, Formation, Hand, Inches, Point};

use crate::{
    pieces::{Scale, contents},
    round,
    state::word,
};

const PIXELS_PER_INCH: f64 = 16.0;
const ARC_LINES: f64 = 14.0;

fn scale(game: &Game) -> Scale {
    Scale { pixels_per_inch: PIXELS_PER_INCH, window: game.setup().table(), corner: Point::ZERO }
}

fn layer(body: &Markup) -> String {
    html! { g xmlns="http://www.w3.org/2000/svg" data-pixels-per-inch=(PIXELS_PER_INCH) font-size="12" { (body) } }
        .into_string()
}

/// A group, whose origin is the table's top left corner. Each unit has a shape to point at, with its name.
pub fn table(game: &Game) -> String {
    let setup = game.setup();
    let board = game.board();
    let scale = scale(game);
    let size = game.setup().scenario().table;
    let feet = |length: f64| (1..(length / 12.0).ceil() as u32).map(|foot| f64::from(12 * foot));
    let members = setup.ids().filter(|&unit| board[unit].is_on_table());
    layer(&html! {
        polygon.felt points=(scale.points(setup.table().corners())) {}
        @for x in feet(size.x) { polyline.foot points=(scale.points([Point::new(x, 0.0), Point::new(x, size.y)])) {} }
        @for y in feet(size.y) { polyline.foot points=(scale.points([Point::new(0.0, y), Point::new(size.x, y)])) {} }
        @for side in Side::BOTH.into_iter().filter(|_| board.step.like() == Step::Deployment) {
            @let corners = game.zone(side).clipped_to(&setup.table());
            @let at = scale.place(corners.iter().sum::<Point>() / corners.len().max(1) as f64);
            polygon.zone points=(scale.points(corners)) {}
            text.zone-name x=(at.x) y=(at.y) { (setup.army(side).name) " deploy here" }
        }
        (contents(game, scale))
        @for charge in &board.charges {
            @let (from, to) = (board[charge.unit].formation.pose.at, board[charge.target].formation.edge(charge.face).middle());
            @let barb = |turn| to + Degrees(turn).turn((from - to).normalize_or_zero());
            polyline.charge points=(scale.points([from, to, barb(25.0), to, barb(-25.0)])) {}
        }
        @for unit in members {
            @let label = format!("{}, {} models, {}", setup.name(unit), board[unit].models(), word(board.shown_status(unit)));
            polygon.unit data-unit=(setup.name(unit)) points=(scale.points(board[unit].formation.outline().grown(0.15).corners())) { title { (label) } }
        }
    })
}

/// Where a selected unit can go, its arcs, its ranges, and the corners that wheel it.
pub fn selection(game: &Game, unit: UnitId, sweeps: &[Vec<[Formation; 2]>; 2], ranges: &[(String, Inches)]) -> String {
    let scale = scale(game);
    let shape = game.board()[unit].formation;
    let outline = shape.outline();
    let middle = scale.place(shape.outline().centre);
    let swept = |[start, end]: &[Formation; 2]| {
        let [own, start, end] =
            [&shape, start, end].map(|formation| Hand::BOTH.map(|hand| formation.front_corner(hand)));
        scale.points([own[0], start[0], end[0], end[1], start[1], own[1]])
    };
    let can_wheel = sweeps.iter().any(|sweeps| sweeps.len() > 1);
    layer(&html! {
        @for (sweeps, pace) in sweeps.iter().zip(["walk", "march"]).rev() {
            g class=(pace) { @for sweep in sweeps { polygon points=(swept(sweep)) {} } }
        }
        @for corner in outline.corners() {
            @let local = shape.pose.locate(corner) - shape.pose.locate(outline.centre);
            polyline.arc points=(scale.points([corner, corner + shape.pose.facing.turn(local.signum().normalize()) * ARC_LINES])) {}
        }
        @for (place, (name, inches)) in ranges.iter().enumerate() {
            @let half = ((outline.half + inches.0) * PIXELS_PER_INCH).map(round);
            rect.range x=(middle.x - half.x) y=(middle.y - half.y) width=(2.0 * half.x) height=(2.0 * half.y) rx=(round(inches.0 * PIXELS_PER_INCH))
                transform={ "rotate(" (round(shape.pose.facing.0)) " " (middle.x) " " (middle.y) ")" } {}
            @let at = scale.place(shape.pose.at + (shape.pose.facing + Degrees(14.0 * place as f64)).direction() * inches.0);
            text.note x=(at.x) y=(at.y - 4.0) { (name) " " (inches) }
        }
        polygon.selected points=(scale.points(outline.grown(0.15).corners())) {}
        @for hand in Hand::BOTH.into_iter().filter(|_| can_wheel && game.board().status(unit) == Status::Ready) {
            @let at = scale.place(shape.front_corner(hand) + shape.pose.right() * 0.35 * hand.sign());
            circle.grip data-grip=(hand) cx=(at.x) cy=(at.y) r="6" { title { "Drag to wheel" } }
        }
    })
}

/// The ground that each of some units could charge: its front arc, out to its longest charge.
pub fn charge_arcs(game: &Game, chargers: &[(UnitId, Inches)]) -> String {
    let wedge = |&(unit, longest): &(UnitId, Inches)| {
        let shape = game.board()[unit].formation;
        let rim = |hand: Hand, steps: std::ops::RangeInclusive<i32>| {
            let way = move |step| (shape.pose.facing + Degrees(9.0 * f64::from(step))).direction();
            steps.map(move |step| shape.front_corner(hand) + way(step) * longest.0)
        };
        let [left, right] = Hand::BOTH.map(|hand| [shape.front_corner(hand)]);
        scale(game).points(left.into_iter().chain(rim(Hand::Left, -5..=0)).chain(rim(Hand::Right, 0..=5)).chain(right))
    };
    layer(&html! { @for charger in chargers { polygon.threat points=(wedge(charger)) {} } })
}

/// Where a drag would leave a unit, and where it cannot go.
pub fn ghost(
    game: &Game,
    unit: UnitId,
    target: Option<UnitId>,
    wanted: Option<Formation>,
    end: Option<Formation>,
) -> String {
    let scale = scale(game);
    let board = game.board();
    layer(&html! {
        @for (shape, class) in [(wanted, "forbidden"), (end, "ghost")] {
            @if let Some(shape) = shape {
                polygon class=(class) points=(scale.points(shape.outline().corners())) {}
                polyline.front points=(scale.points(Hand::BOTH.map(|hand| shape.front_corner(hand)))) {}
            }
        }
        @if let Some(target) = target {
            polygon.ghost points=(scale.points(board[target].formation.outline().corners())) {}
            @if board[unit].is_on_table() { polyline.charge points=(scale.points([board[unit].formation.pose.at, board[target].formation.centre()])) {} }
        }
    })
}
