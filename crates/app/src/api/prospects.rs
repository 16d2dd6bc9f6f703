//! What a charge or a shot at one enemy would come to.

use std::sync::Arc;

use rankfile_kernel::{
    board::{Step, UnitId},
    order::{Load, Order, Pending},
    ruleset::Refusal,
};
use rankfile_players::assist::{self, Charged, SHOTS, Sizing};
use rankfile_rules::Game;
use rankfile_view::percent;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::aids::{copy, named};
use crate::{
    fault::Fault,
    session::{App, Caller},
};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Pointing {
    id: String,
    unit: String,
    target: String,
}

#[derive(Serialize, JsonSchema)]
pub struct Prospect {
    reaches: f64,
    wins: f64,
    /// If not, the chance to win is an estimate, within 2 points.
    is_exact: bool,
    words: String,
    assumed: String,
    /// Why the charge or the shot that this step calls for is forbidden.
    refusal: Option<Fault>,
}

impl Pointing {
    fn read(&self, app: &App, caller: &Caller) -> Result<(Game, [UnitId; 2]), Fault> {
        let game = copy(app, caller, &self.id)?;
        let units @ [unit, target] = [named(&game, &self.unit)?, named(&game, &self.target)?];
        if game.setup().side(unit) == game.setup().side(target)
            || units.iter().any(|&unit| !game.board()[unit].is_on_table())
        {
            return Err(Fault::bad("name two enemies that are on the table"));
        }
        Ok((game, units))
    }
}

fn chance(chance: f64, is_exact: bool) -> String {
    if is_exact { percent(chance) } else { format!("about {:.0}%", (100.0 * chance).clamp(1.0, 99.0)) }
}

/// With the odds of the combat as it would be, or else of those two alone.
fn of_a_charge(game: &Game, target: UnitId, own: Sizing, real: Option<Charged>) -> Prospect {
    let setup = game.setup();
    let (wins, loses, is_exact) =
        real.as_ref().map_or((own.wins, own.loses, own.is_exact), |real| (real.wins, real.loses, real.is_exact));
    let [won, lost] = [wins, loses].map(|own| chance(own, is_exact));
    let (name, reaches) = (setup.name(target), percent(own.reaches));
    let words = format!("The {} of {name}, {} away. Reach {reaches}. Win {won}, lose {lost}.", own.arc, own.distance);
    let assumed = match real {
        Some(Charged { others, .. }) => {
            let others: Vec<&str> = others.into_iter().map(|unit| setup.name(unit)).collect();
            let with =
                if others.is_empty() { String::new() } else { format!(" With {} in it too.", others.join(", ")) };
            format!("If they hold and it is fought to the end, with leaders, ground and spells as they are.{with}")
        }
        None => format!(
            "If they hold and these two fight alone to the end, on open ground and with no leader near.{}",
            if own.is_measured { "" } else { " The reach is by distance alone." }
        ),
    };
    Prospect { reaches: own.reaches, wins, is_exact, words, assumed, refusal: own.refusal.map(Fault::from) }
}

pub fn point(app: &Arc<App>, caller: &Caller, pointing: Pointing) -> Result<Prospect, Fault> {
    let (game, [unit, target]) = pointing.read(app, caller)?;
    Ok(of_a_charge(&game, target, assist::size_up(&game, unit, target), None))
}

#[derive(Serialize, JsonSchema)]
pub struct Outlook {
    words: String,
    assumed: String,
    /// Why the charge or the shot that this step calls for is forbidden.
    refusal: Option<Fault>,
}

fn of_a_shot(game: &Game, unit: UnitId, target: UnitId) -> Result<Outlook, Refusal> {
    let setup = game.setup();
    let shot = Order::shot(unit, target);
    game.clone().apply(shot)?;
    let armed = setup.troops(unit).regiment().and_then(|own| own.armed(Load::Usual, true));
    let is_guessed =
        setup.rules().mechanics().shooting.guessed_ranges && armed.is_some_and(|armed| armed.missile.is_guessed());
    let distance = game.board()[unit].formation.distance_to(&game.board()[target].formation);
    let (range, aim) =
        if is_guessed { (String::new(), "a perfect guess") } else { (format!(", {distance} away"), "the plain aim") };
    let losses = assist::losses_from(game, shot).unwrap_or_default();
    let words = format!(
        "{}{range}. Expect {:.1} models lost ({:.1} wounds). No harm: {}.",
        setup.name(target),
        losses.models,
        losses.wounds,
        chance(losses.none, false)
    );
    Ok(Outlook { words, assumed: format!("An estimate from {SHOTS} trials on this table, with {aim}."), refusal: None })
}

pub fn size_up(app: &Arc<App>, caller: &Caller, pointing: Pointing) -> Result<Outlook, Fault> {
    let (game, [unit, target]) = pointing.read(app, caller)?;
    let step = match game.pending() {
        Pending::Orders { side, step } if side == game.setup().side(unit) => step.like(),
        _ => Step::Over,
    };
    if step == Step::Shooting {
        let refused =
            |refusal: Refusal| Outlook { words: String::new(), assumed: String::new(), refusal: Some(refusal.into()) };
        return Ok(of_a_shot(&game, unit, target).unwrap_or_else(refused));
    }
    let mut sizing = assist::measure(&game, unit, target);
    let real =
        (step == Step::Charges && sizing.reaches > 0.0).then(|| assist::combat_after(&game, unit, target)).flatten();
    if real.is_none() {
        sizing = assist::size_up(&game, unit, target);
    }
    let Prospect { words, assumed, refusal, .. } = of_a_charge(&game, target, sizing, real);
    Ok(Outlook { words, assumed, refusal })
}
