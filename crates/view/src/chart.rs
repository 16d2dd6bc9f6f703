//! The odds of a fight, drawn.

use maud::{Markup, html};
use rankfile_dice::Distribution;
use rankfile_kernel::Side;
use rankfile_odds::{Method, Odds};

use crate::{COLOURS, FONT, percent, round};

const WIDTH: f64 = 860.0;
const MARGIN: f64 = 30.0;
pub(crate) const PANEL: f64 = (WIDTH - 3.0 * MARGIN) / 2.0;
const BARS: f64 = 170.0;
const LINE: f64 = 16.0;
const MAX_NOTES: usize = 20;

/// Who wins, and what each side loses in round one. `rolled` marks the losses of one fight, and `notes` go beneath.
pub fn odds_chart(odds: &Odds, names: [&str; 2], title: &str, rolled: Option<[u16; 2]>, notes: &[String]) -> String {
    let method = match odds.method {
        Method::Exact { .. } => "Exact odds".into(),
        Method::Simulated { trials, .. } => format!("Estimated from {trials} simulated fights"),
    };
    let (notes, height) = footnotes(notes, 436.0);
    let losses = [&odds.first_round.a_losses, &odds.first_round.b_losses];
    let tallest = losses.iter().copied().flatten().fold(0.0, |max: f64, &chance| max.max(chance));
    let body = html! {
        text x=(MARGIN) y="52" fill="#555" { (method) }
        (winners(odds, names))
        @for side in (0..2).filter(|&side| !losses[side].is_empty()) {
            g transform={ "translate(" (MARGIN + side as f64 * (PANEL + MARGIN)) " 160)" } {
                (histogram(losses[side], tallest, [names[side], "Wounds lost in round one"], COLOURS[side], rolled.map(|rolled| rolled[side].into())))
            }
        }
        (notes)
    };
    sheet(title, height, &body)
}

/// The hits that one volley leaves.
pub fn losses_chart(losses: &[f64], name: &str, title: &str, notes: &[String]) -> String {
    let (notes, height) = footnotes(notes, 350.0);
    let tallest = losses.iter().copied().fold(0.0, f64::max);
    let body = html! {
        g transform={ "translate(" ((WIDTH - PANEL) / 2.0) " 70)" } { (histogram(losses, tallest, [name, "Hits taken"], COLOURS[1], None)) }
        (notes)
    };
    sheet(title, height, &body)
}

/// A drawing for a page to set among its own text. It is narrow enough for a phone.
pub(crate) fn figure(title: &str, size: [f64; 2], body: &Markup) -> String {
    let svg = html! {
        svg xmlns="http://www.w3.org/2000/svg" viewBox={ "0 0 " (size[0]) " " (size[1]) } font-size="13" role="img" aria-label=(title) { (body) }
    };
    svg.into_string()
}

pub fn losses_figure(losses: &[f64], title: &str, side: Side) -> String {
    let tallest = losses.iter().copied().fold(0.0, f64::max);
    let bars = histogram(losses, tallest, [title, "Losses"], COLOURS[side], None);
    figure(title, [PANEL, BARS + 84.0], &html! { g transform="translate(0 16)" { (bars) } })
}

pub fn winners_figure(odds: &Odds, names: [&str; 2]) -> String {
    let (a, b) = (odds.end.a_wins, odds.end.b_wins);
    let body = html! {
        rect y="20" width=(PANEL) height="22" fill="#ccc" {}
        rect y="20" width=(round(PANEL * a)) height="22" fill=(COLOURS[0]) {}
        rect x=(round(PANEL * (1.0 - b))) y="20" width=(round(PANEL * b)) height="22" fill=(COLOURS[1]) {}
        text y="14" { (names[0]) " " (percent(a)) }
        text x=(PANEL) y="58" text-anchor="end" { (names[1]) " " (percent(b)) }
    };
    figure("Who wins", [PANEL, 64.0], &body)
}

/// A white page of the usual width, under its title.
pub(crate) fn sheet(title: &str, height: f64, body: &Markup) -> String {
    let svg = html! {
        svg xmlns="http://www.w3.org/2000/svg" viewBox={ "0 0 " (WIDTH) " " (height) } width=(WIDTH) height=(height) font-family=(FONT) font-size="13" role="img" {
            title { (title) }
            rect width="100%" height="100%" fill="#fff" {}
            text x=(MARGIN) y="32" font-size="18" font-weight="bold" { (title) }
            (body)
        }
    };
    svg.into_string()
}

/// What was ignored, from a height downwards, and the height that the picture then needs.
pub(crate) fn footnotes(ignored: &[String], top: f64) -> (Markup, f64) {
    let mut notes: Vec<String> = ignored.iter().map(|note| format!("Ignored: {note}")).collect();
    if notes.len() > MAX_NOTES {
        let more = notes.split_off(MAX_NOTES).len();
        notes.push(format!("and {more} more"));
    }
    let lines = html! {
        @for (line, note) in notes.iter().enumerate() {
            text x=(MARGIN) y=(top + LINE * line as f64) fill="#555" font-size="12" { (note) }
        }
    };
    (lines, top + 4.0 + LINE * notes.len() as f64)
}

fn winners(odds: &Odds, names: [&str; 2]) -> Markup {
    let span = WIDTH - 2.0 * MARGIN;
    let end = &odds.end;
    let neither = end.both_destroyed + end.undecided;
    html! {
        text x=(MARGIN) y="86" font-size="15" font-weight="bold" { (names[0]) " win " (percent(end.a_wins)) }
        text x=(WIDTH - MARGIN) y="86" font-size="15" font-weight="bold" text-anchor="end" { (names[1]) " win " (percent(end.b_wins)) }
        rect x=(MARGIN) y="94" width=(span) height="22" fill="#ccc" {}
        rect x=(MARGIN) y="94" width=(round(span * end.a_wins)) height="22" fill=(COLOURS[0]) {}
        rect x=(round(MARGIN + span * (1.0 - end.b_wins))) y="94" width=(round(span * end.b_wins)) height="22" fill=(COLOURS[1]) {}
        @if neither >= 0.0005 {
            text x=(WIDTH / 2.0) y="132" text-anchor="middle" fill="#555" { "Neither " (percent(neither)) }
        }
    }
}

pub(crate) fn histogram(
    losses: &[f64],
    tallest: f64,
    [name, what]: [&str; 2],
    colour: &str,
    rolled: Option<usize>,
) -> Markup {
    let is_shown =
        |&wounds: &usize| losses.get(wounds).is_some_and(|&chance| chance >= 0.0005) || rolled == Some(wounds);
    let mut shown = (0..losses.len().max(rolled.map_or(0, |wounds| wounds + 1))).filter(is_shown);
    let first = shown.next().unwrap_or(0);
    let last = shown.next_back().unwrap_or(first);
    let count = last - first + 1;
    let pitch = (PANEL / count as f64).min(50.0);
    let floor = 44.0 + BARS;
    let every = count.div_ceil(18);
    html! {
        text y="0" font-weight="bold" font-size="14" { (name) }
        text y="18" fill="#555" { (what) ": " (format!("{:.1}", Distribution::from_chances(losses.to_vec()).mean())) " on average" }
        line x1="0" x2=(PANEL) y1=(floor) y2=(floor) stroke="#999" {}
        @for wounds in first..=last {
            @let chance = losses.get(wounds).copied().unwrap_or(0.0);
            @let (x, height) = (pitch * (wounds - first) as f64, BARS * chance / tallest);
            @let middle = round(x + pitch / 2.0);
            rect x=(round(x + pitch * 0.08)) y=(round(floor - height)) width=(round(pitch * 0.84)) height=(round(height)) fill=(colour) {
                title { (wounds) ": " (percent(chance)) }
            }
            @if wounds % every == 0 {
                text x=(middle) y=(floor + 15.0) text-anchor="middle" font-size="12" { (wounds) }
                @if chance >= 0.005 {
                    text x=(middle) y=(round(floor - height - 4.0)) text-anchor="middle" font-size="10" fill="#555" { (format!("{:.0}%", 100.0 * chance)) }
                }
            }
            @if rolled == Some(wounds) {
                text x=(middle) y=(floor + 32.0) text-anchor="middle" font-weight="bold" font-size="12" { "▲ rolled" }
            }
        }
    }
}
