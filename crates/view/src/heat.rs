//! A target's bases, shaded by the chance that a shot reaches each.

use maud::{Markup, html};
use rankfile_odds::ShotOdds;
use rankfile_table::Point;
use rankfile_warhammer::{shooting::TargetBases, unit::Member};

use crate::{
    COLOURS,
    chart::{PANEL, figure, footnotes, histogram, sheet},
    percent, round,
};

const WIDTH: f64 = 860.0;
const MARGIN: f64 = 30.0;
const TOP: f64 = 84.0;
/// The most room that the bases are given, and the most pixels that an inch is.
const DEPTH: f64 = 420.0;
const LARGEST_SCALE: f64 = 80.0;
/// A base narrower than this has no room for its figure.
const LEGIBLE: f64 = 26.0;

/// The target is seen from the shooters' side, with its front rank nearest. Shots that roll to hit fall on no base in
/// particular, so for those only the losses are drawn with any meaning.
pub fn heat_map(odds: &ShotOdds, target_bases: &TargetBases, name: &str, title: &str, ignored: &[String]) -> String {
    let hottest = hottest(odds);
    let (bases, floor) = bases(odds, target_bases, WIDTH, TOP, &|chance| chance / hottest);
    let tallest = odds.losses.iter().fold(0.0, |max: f64, &chance| max.max(chance));
    let (notes, depth) = footnotes(ignored, floor + 310.0);
    let legend = match odds.heat {
        Some(_) => {
            format!("The chance that each base is hit, before any Look Out Sir. The darkest is {}.", percent(hottest))
        }
        None => "These shots fall on the unit and on no base in particular.".into(),
    };
    let body = html! {
        text x=(MARGIN) y="54" fill="#555" { (legend) }
        (bases)
        text x=(WIDTH / 2.0) y=(floor - 8.0) text-anchor="middle" fill="#555" {
            "The shot comes from below. " @if odds.aim.is_some() { "The ring is the aim. " } "A thick edge marks a champion or character."
        }
        g transform={ "translate(" ((WIDTH - PANEL) / 2.0) " " (floor + 30.0) ")" } {
            (histogram(&odds.losses, tallest, [name, "Wounds lost"], COLOURS[1], None))
        }
        (notes)
    };
    sheet(title, depth, &body)
}

/// A shade means the same chance in every such figure, so that two can stand side by side.
pub fn heat_figure(odds: &ShotOdds, target_bases: &TargetBases) -> String {
    let (bases, floor) = bases(odds, target_bases, PANEL, 36.0, &f64::sqrt);
    let body = html! {
        text y="16" font-weight="bold" font-size="14" { "The chance that each base is hit" }
        (bases)
        text x=(PANEL / 2.0) y=(floor - 8.0) text-anchor="middle" fill="#555" { "The shot comes from below. The ring is the aim." }
    };
    figure("Heat map of the chance that each base is hit", [PANEL, floor], &body)
}

fn hottest(odds: &ShotOdds) -> f64 {
    odds.heat.iter().flatten().fold(f64::MIN_POSITIVE, |max, &chance| max.max(chance))
}

/// In the middle of a width and from a height downwards, with the height that they and their caption reach.
fn bases(
    odds: &ShotOdds,
    target_bases: &TargetBases,
    width: f64,
    top: f64,
    shade_of: &dyn Fn(f64) -> f64,
) -> (Markup, f64) {
    let corners = target_bases.outline.corners().into_iter().chain(odds.aim);
    let (low, high) = corners.fold((Point::MAX, Point::MIN), |(low, high), corner| (low.min(corner), high.max(corner)));
    let scale = (Point::new(width - 2.0 * MARGIN, DEPTH) / (high - low)).min_element().min(LARGEST_SCALE);
    let place = |at: Point| {
        Point::new(width / 2.0 + (at.x - (low.x + high.x) / 2.0) * scale, top + (high.y - at.y) * scale).map(round)
    };
    let floor = round(top + (high.y - low.y) * scale + 34.0);
    let bases = html! {
        @for (index, stand) in target_bases.stands.iter().enumerate() {
            @let (chance, size) = (odds.heat.as_ref().map(|heat| heat[index]), (stand.base.half * 2.0 * scale).map(round));
            @let (middle, shade) = (place(stand.base.centre), shade_of(chance.unwrap_or(0.0)));
            rect x=(round(middle.x - size.x / 2.0)) y=(round(middle.y - size.y / 2.0)) width=(size.x) height=(size.y) fill="#a81f1f" fill-opacity=(round(0.03 + 0.92 * shade))
                stroke=(if stand.member == Member::Troops { "#999" } else { "#111" }) stroke-width=(if stand.member == Member::Troops { 0.7 } else { 2.0 }) {
                @if let Some(chance) = chance { title { (percent(chance)) } }
            }
            @if let Some(chance) = chance.filter(|_| size.x >= LEGIBLE) {
                text x=(middle.x) y=(middle.y + 4.0) text-anchor="middle" font-size="11" fill=[(shade > 0.55).then_some("#fff")] { (format!("{:.0}%", 100.0 * chance)) }
            }
        }
        @if let Some(aim) = odds.aim.map(place) {
            circle cx=(aim.x) cy=(aim.y) r="7" fill="none" stroke=(COLOURS[0]) stroke-width="3" { title { "The aim" } }
        }
    };
    (bases, floor)
}
