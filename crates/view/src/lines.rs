//! Chances drawn as lines over a range, such as a unit's width.

use maud::{Markup, html};

use crate::{
    chart::{PANEL, figure, footnotes, sheet},
    percent, round,
};

const LEFT: f64 = 42.0;
const HEIGHT: f64 = 180.0;
const TOP: f64 = 26.0;
const KEY: f64 = 17.0;
/// They differ in lightness as well as hue, and those after them are dashed.
const COLOURS: [&str; 6] = ["#1f5fa8", "#d9822b", "#222222", "#5aa469", "#a23b72", "#7fb7e0"];
const MAX_LABELS: usize = 8;

pub struct Lines {
    pub title: String,
    /// What varies from left to right, and its values.
    pub across: (String, Vec<String>),
    /// Each line's name, and its chance at each of those values where it has one.
    pub lines: Vec<(String, Vec<Option<f64>>)>,
}

impl Lines {
    fn height(&self) -> f64 {
        TOP + HEIGHT + 44.0 + KEY * self.lines.len() as f64
    }

    fn body(&self) -> Markup {
        let (what, values) = &self.across;
        let x = |place: usize| round(LEFT + (PANEL - LEFT) * (place as f64 + 0.5) / values.len() as f64);
        let y = |chance: f64| round(TOP + HEIGHT * (1.0 - chance));
        html! {
            text y="14" font-weight="bold" font-size="14" { (self.title) }
            @for quarter in 0..=4 {
                @let chance = f64::from(quarter) / 4.0;
                line x1=(LEFT) x2=(PANEL) y1=(y(chance)) y2=(y(chance)) stroke="#ddd" {}
                text x=(LEFT - 5.0) y=(y(chance) + 4.0) text-anchor="end" font-size="12" fill="#555" { (25 * quarter) "%" }
            }
            @for (place, value) in values.iter().enumerate().step_by(values.len().div_ceil(MAX_LABELS).max(1)) {
                text x=(x(place)) y=(TOP + HEIGHT + 15.0) text-anchor="middle" font-size="12" { (value) }
            }
            text x=((LEFT + PANEL) / 2.0) y=(TOP + HEIGHT + 32.0) text-anchor="middle" fill="#555" { (what) }
            @for (number, (name, chances)) in self.lines.iter().enumerate() {
                @let colour = COLOURS[number % COLOURS.len()];
                @let dashes = (number >= COLOURS.len()).then_some("5 3");
                @let points = || chances.iter().enumerate().filter_map(|(place, chance)| Some((place, (*chance)?)));
                @let path: Vec<String> = points().map(|(place, chance)| format!("{},{}", x(place), y(chance))).collect();
                polyline points=(path.join(" ")) fill="none" stroke=(colour) stroke-width="2" stroke-dasharray=[dashes] {}
                @for (place, chance) in points() {
                    circle cx=(x(place)) cy=(y(chance)) r="3" fill=(colour) { title { (name) ", " (values[place]) ": " (percent(chance)) } }
                }
                @let key = TOP + HEIGHT + 48.0 + KEY * number as f64;
                line x1=(LEFT) x2=(LEFT + 22.0) y1=(key) y2=(key) stroke=(colour) stroke-width="2" stroke-dasharray=[dashes] {}
                text x=(LEFT + 28.0) y=(key + 4.0) font-size="12" { (name) }
            }
        }
    }

    pub fn figure(&self) -> String {
        figure(&self.title, [PANEL, self.height()], &self.body())
    }
}

/// Two side by side, on one scale. `notes` go beneath.
pub fn lines_chart(panels: &[Lines; 2], title: &str, notes: &[String]) -> String {
    let (notes, height) = footnotes(notes, 80.0 + panels[0].height().max(panels[1].height()));
    let body = html! {
        @for (place, panel) in panels.iter().enumerate() {
            g transform={ "translate(" (30.0 + place as f64 * (PANEL + 30.0)) " 56)" } { (panel.body()) }
        }
        (notes)
    };
    sheet(title, height, &body)
}
