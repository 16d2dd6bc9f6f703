//! The searching player's advice, in words.

use rankfile_players::Advice;
use rankfile_rules::Game;
use serde_json::{Value, json};

use super::page::Page;

/// The error that the model is meant to keep within, on average over many positions.
const CALIBRATION: f64 = 0.05;

/// Returns the same for programs.
pub fn tell(page: &mut Page, game: &Game, advice: &Advice) -> Value {
    let setup = game.setup();
    let Advice { side, plan, wins, draws, playouts, .. } = advice;
    plan.iter().for_each(|plan| page.line(plan));
    for (order, reason) in &advice.orders {
        page.line(format!("  {}", setup.write_order(*order)));
        if !reason.is_empty() {
            page.aside(format!("    {reason}"));
        }
    }
    let [won, drawn] = [wins, draws].map(|chance| (100.0 * chance).round());
    page.heading(format!("{} then win about {won}% of the time, and draw about {drawn}%.", setup.army(*side).name));
    page.aside("That is a rough estimate, between equal players, by a model that has learned from its own games.");
    let interval = [wins - CALIBRATION, wins + CALIBRATION].map(|end| end.clamp(0.0, 1.0));
    let orders: Value = advice
        .orders
        .iter()
        .map(|(order, reason)| json!({ "order": setup.write_order(*order), "reason": reason }))
        .collect();
    json!({ "side": side, "plan": plan, "orders": orders, "wins": wins, "draws": draws, "interval": interval, "playouts": playouts })
}
