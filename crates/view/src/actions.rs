//! The legal choices as buttons and small forms, so that a page needs to know none of them.

use rankfile_kernel::{
    board::{Mark, Step, UnitId},
    order::{Choice, Order, Pending},
};
use rankfile_rules::Game;
use rankfile_table::{Hand, Pose};
use schemars::JsonSchema;
use serde::Serialize;

/// A number that completes an order.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Blank {
    /// `x` and `y` are a place on the table.
    pub name: &'static str,
    /// The words that go round its value. They are left out with it, if it is empty.
    pub before: String,
    pub after: &'static str,
    pub value: Option<f64>,
    pub least: Option<f64>,
    pub most: Option<f64>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Action {
    pub label: String,
    /// The unit on the table that it concerns, which for a character is the one that he is in.
    pub unit: Option<String>,
    pub target: Option<String>,
    /// The order, up to its first blank.
    pub order: String,
    pub blanks: Vec<Blank>,
    /// What the item or the spell that it names does.
    pub about: Option<String>,
}

fn blank(name: &'static str, before: &str) -> Blank {
    Blank { name, before: before.into(), after: "", value: None, least: None, most: None }
}

/// It starts at its most.
fn up_to(name: &'static str, most: f64) -> Blank {
    let most = Some((most * 100.0).floor() / 100.0);
    Blank { value: most, least: Some(0.0), most, ..blank(name, " ") }
}

fn place(Pose { at, facing }: Pose) -> Vec<Blank> {
    let parts = [("x", " at ", at.x), ("y", ", ", at.y), ("facing", " facing ", facing.0)];
    parts.map(|(name, before, value)| Blank { value: Some((value * 1e3).round() / 1e3), ..blank(name, before) }).into()
}

/// What may be added to an order that can be given as it stands.
fn extras(game: &Game, order: Order) -> Vec<Blank> {
    match order {
        Order::Shoot { unit, load, .. } => {
            let armed = game.setup().troops(unit).regiment().and_then(|regiment| regiment.armed(load, true));
            match armed.map(|armed| &armed.missile).filter(|missile| missile.is_a_gun()) {
                Some(missile) if missile.is_guessed() && game.setup().rules().mechanics().shooting.guessed_ranges => {
                    vec![blank("guess", " guess ")]
                }
                Some(_) => vec![blank("x", " at "), blank("y", ", ")],
                None => vec![],
            }
        }
        Order::Attack(aim) if aim.attacks.is_none() => vec![blank("attacks", " with ")],
        Order::Join { file: None, .. } => vec![blank("file", " file ")],
        Order::Leave { facing: None, inches: None, .. } => vec![blank("inches", " "), blank("facing", " facing ")],
        Order::Skirmish { gap: None, .. } => vec![blank("gap", " ")],
        _ => vec![],
    }
}

pub fn of(game: &Game, choice: &Choice) -> Vec<Action> {
    let setup = game.setup();
    let board = game.board();
    let shown = |unit| setup.name(board.host_of(unit)).to_owned();
    let action = |unit: Option<_>, target: Option<_>, order: String, blanks| {
        // A character keeps his name, since the button stands under his unit's.
        let own = unit.filter(|&unit| board.host_of(unit) == unit && board.questions.is_empty());
        let words = own.and_then(|unit| order.strip_prefix(setup.name(unit))?.strip_prefix(' ')).unwrap_or(&order);
        let label = words.chars().take(1).flat_map(char::to_uppercase).chain(words.chars().skip(1)).collect();
        Action { label, unit: unit.map(shown), target: target.map(shown), order, blanks, about: None }
    };
    let plain = |order: Order, blanks| Action {
        about: order.spell().map(|spell| setup.spell(spell).summary.clone()),
        ..action(order.unit(), order.target(), setup.write_order(order), blanks)
    };
    let family = |unit, words: &str, blanks| action(Some(unit), None, format!("{} {words}", setup.name(unit)), blanks);
    vec![match *choice {
        Choice::Order(Order::EndTurn) if board.step == Step::Combat && !board.engagements.is_empty() => {
            Action { label: "Fight the combats and end the turn".into(), ..plain(Order::EndTurn, vec![]) }
        }
        Choice::Order(order) => plain(order, extras(game, order)),
        Choice::Deploy { unit, free, .. } => family(unit, "deploy", place(free)),
        Choice::Land { unit, free } => family(unit, "land", place(free)),
        Choice::Move { unit, way, most } => {
            family(unit, &format!("move {}", way.name()), vec![up_to("inches", most.0)])
        }
        Choice::March { unit, most } => family(unit, "march", vec![up_to("inches", most.0)]),
        Choice::FastMarch { unit, most } => family(unit, "fast march", vec![up_to("inches", most.0)]),
        Choice::Wheel { unit, hand, most } => family(unit, &format!("wheel {hand}"), vec![up_to("degrees", most.0)]),
        Choice::Oblique { unit, most, widest } => {
            let slant = |hand: Hand| {
                let blanks =
                    vec![up_to("inches", most.0), Blank { before: format!(" {hand} "), ..up_to("degrees", widest.0) }];
                Action { label: format!("Move slantwise {hand}"), ..family(unit, "move", blanks) }
            };
            return Hand::BOTH.map(slant).into();
        }
        Choice::Reform { unit, swift } => {
            let facing =
                Blank { value: Some(board[unit].formation.pose.facing.0.round()), ..blank("facing", " facing ") };
            family(
                unit,
                if swift { "swift reform" } else { "reform" },
                vec![facing, Blank { after: " wide", ..blank("files", " ") }],
            )
        }
        Choice::Magic { order, least, most } if least == most => plain(order.with_dice(least), vec![]),
        Choice::Magic { order, least, most } => {
            let name = if setup.rules().mechanics().magic.cards().is_some() { "cards" } else { "dice" };
            plain(order, vec![Blank { least: Some(least.into()), most: Some(most.into()), ..blank(name, " with ") }])
        }
    }]
}

/// The plainest comes first.
pub fn all(game: &Game) -> Vec<Action> {
    game.legal().iter().flat_map(|choice| of(game, choice)).collect()
}

/// Those who could still charge, move, shoot or cast in this step, and have not. `legal` are the side's choices.
pub fn yet_to_act(game: &Game, legal: &[Choice]) -> Vec<UnitId> {
    let is_a_step = matches!(game.pending(), Pending::Orders { .. });
    let mut units: Vec<UnitId> = legal
        .iter()
        .filter_map(|choice| match *choice {
            Choice::Order(Order::Charge { unit, .. } | Order::Shoot { unit, .. }) if is_a_step => Some(unit),
            Choice::Move { unit, .. } | Choice::Oblique { unit, .. } if is_a_step => {
                Some(unit).filter(|&unit| !game.board()[unit].has(Mark::Moved) && game.board()[unit].spent.0 == 0.0)
            }
            Choice::Magic { order: Order::Cast { unit, .. }, .. } => Some(unit),
            _ => None,
        })
        .filter(|&unit| game.board().charges.iter().all(|charge| charge.unit != unit))
        .collect();
    units.sort();
    units.dedup();
    units
}
