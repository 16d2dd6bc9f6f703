//! Tables, odds and reports as SVG, HTML, CSV and JSON.
//!
//! Every piece of text is escaped as it is written, so a name is only ever a name.

pub mod account;
pub mod actions;
pub mod board;
mod chart;
mod diagram;
mod heat;
mod lines;
pub mod magic;
mod pieces;
pub mod report;
pub mod review;
pub mod scene;
pub mod sheet;
pub mod state;
pub mod story;
mod table;

pub use self::{
    chart::{losses_chart, losses_figure, odds_chart, winners_figure},
    diagram::{Diagram, diagrams},
    heat::{heat_figure, heat_map},
    lines::{Lines, lines_chart},
    table::table,
};

/// Side a's and side b's. They differ in lightness as well as hue, for eyes and printers that lose colour.
const COLOURS: [&str; 2] = ["#1f5fa8", "#d9822b"];
const FONT: &str = "Helvetica, Arial, sans-serif";

/// A chance as people read it. One that is merely near 0 or 1 is never shown as certain.
pub fn percent(chance: f64) -> String {
    match chance {
        ..=0.0 => "0%".into(),
        ..0.0005 => "<0.1%".into(),
        ..0.9995 => format!("{:.1}%", 100.0 * chance),
        // Sums of doubles can miss 1 by this much when the outcome is certain.
        ..0.999_999_999_999 => ">99.9%".into(),
        _ => "100%".into(),
    }
}

/// Two decimals are finer than a pixel, and keep the file small.
fn round(value: f64) -> f64 {
    (value * 100.0).round() / 100.0 + 0.0
}
