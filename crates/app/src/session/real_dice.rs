//! Dice that the players throw. An order is tried with those given so far, and asks for the next roll until it has all.

use rankfile_kernel::{
    Event, Side,
    fact::{Fact, Purpose},
    game::Entry,
    order::{Load, Order},
};
use rankfile_rules::Game;
use rankfile_view::state::EventView;
use schemars::JsonSchema;
use serde::Serialize;

use super::table::give;
use crate::fault::Fault;

/// The times that the next roll is tried with other dice, since some rolls take more dice or fewer by how the first
/// fall.
const TRIALS: u64 = 8;
const MAX_DICE: usize = 5000;

#[derive(Clone, Serialize, JsonSchema)]
pub struct Roll {
    pub dice: usize,
    pub sides: u8,
    /// What they are for, and its rule.
    pub purpose: String,
    pub rule: String,
    /// What the dice so far have come to.
    pub so_far: Vec<EventView>,
    /// Whose roll it is.
    pub side: Side,
    /// The least on a die or, for a test of Leadership or morale, the most in all.
    pub needs: Option<i32>,
    /// The kind of each die. A direction is one arrow, and stands for them all.
    pub kinds: Vec<DieKind>,
    /// Whether the number of successes is all that matters.
    pub can_be_counted: bool,
}

#[derive(Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum DieKind {
    Plain,
    /// Give 6 for a hit, and 1 for an arrow.
    Scatter,
    /// Give half the number, or 6 for a misfire.
    Artillery,
    Direction,
}

/// Of each die of an event.
fn kinds(game: &Game, event: &Event) -> Vec<DieKind> {
    use DieKind::{Artillery, Direction, Plain, Scatter};
    let (setup, dice) = (game.setup(), event.dice.len());
    let all_but_the_last = |most, last| [vec![most; dice.saturating_sub(1)], vec![last]].concat();
    let Some(Fact::Rolled { by: Some(unit), purpose, .. }) = &event.fact else { return vec![Plain; dice] };
    let spells = || setup.spell_ids().map(|spell| setup.spell(spell)).filter(|spell| spell.artillery);
    let grapeshot = || {
        setup.troops(*unit).regiment().and_then(|own| own.armed(Load::Grapeshot, true).or(own.armed(Load::Usual, true)))
    };
    match purpose {
        Purpose::Fire { scatters: true, .. } => all_but_the_last(Scatter, Artillery),
        Purpose::Fire { .. } if dice > 1 && grapeshot().is_some_and(|armed| armed.missile.adds_a_d6) => {
            all_but_the_last(Artillery, Plain)
        }
        Purpose::Fire { .. } | Purpose::Bounce { .. } => vec![Artillery; dice],
        Purpose::Vortex { spell: name, .. } if spells().any(|spell| spell.name == *name) => vec![Artillery; dice],
        Purpose::Table { .. } if dice == 1 && spells().any(|spell| spell.id == event.rule) => vec![Artillery],
        Purpose::Landing { .. } | Purpose::Bearing { .. } => vec![Direction; dice],
        _ => vec![Plain; dice],
    }
}

/// Whether each side throws one of its dice in turn, side a first.
fn is_a_roll_off(event: &Event) -> bool {
    use Purpose::{DeployFirst, FirstTurn, Initiative, MakeWayFirst, StrikeFirst};
    matches!(
        event.fact,
        Some(Fact::Rolled {
            purpose: DeployFirst { .. }
                | FirstTurn { .. }
                | MakeWayFirst { .. }
                | Initiative { .. }
                | StrikeFirst { .. },
            ..
        })
    )
}

fn owner(game: &Game, event: &Event) -> Side {
    match event.fact {
        Some(Fact::Rolled { side: Some(side), .. }) => side,
        Some(Fact::Struck { by, .. } | Fact::Shot { by, .. }) => game.setup().side(by.unit),
        Some(Fact::Moved { unit, .. } | Fact::Acted { unit, .. }) => game.setup().side(unit),
        _ => game.board().side,
    }
}

pub enum Thrown {
    Done(Box<Game>, Vec<Entry>),
    Needs(Roll),
}

fn attempt(
    game: &Game,
    orders: &[Order],
    sides: &[Side],
    faces: &[u8],
    seed: Option<u64>,
) -> Result<(Game, Vec<Entry>), Fault> {
    let mut game = game.clone();
    seed.inspect(|&seed| game.reseed(seed));
    game.throw(faces);
    let entries = give(&mut game, orders, sides)?;
    game.throw(&[]);
    Ok((game, entries))
}

/// The events that so many dice pay for, and the first that they do not, with how many it lacks.
fn split(entries: Vec<Entry>, mut dice: usize) -> (Vec<Event>, Option<(Event, usize)>) {
    let mut paid = vec![];
    for event in entries.into_iter().flat_map(|entry| entry.events) {
        let count = event.dice.len();
        if count > dice {
            return (paid, Some((event, count - dice)));
        }
        dice -= count;
        paid.push(event);
    }
    (paid, None)
}

pub fn throw(game: &Game, orders: &[Order], sides: &[Side], faces: &[u8]) -> Result<Thrown, Fault> {
    if faces.len() > MAX_DICE {
        return Err(Fault::bad(format!("an order takes at most {MAX_DICE} dice")));
    }
    // No die has this face, so the cup names the size of the first that is missing.
    let (probed, _) = attempt(game, orders, sides, &[faces, &[0]].concat(), Some(0))?;
    let Err(missing) = probed.check_the_dice() else {
        let (after, mut entries) = attempt(game, orders, sides, faces, None)?;
        entries.iter_mut().for_each(|entry| entry.by_hand = entry.has_dice());
        let used = entries.iter().flat_map(Entry::dice).count();
        return match used == faces.len() {
            true => Ok(Thrown::Done(after.into(), entries)),
            false => Err(Fault::bad(format!("that is {} dice, and it takes {used}", faces.len()))),
        };
    };
    if missing.index < faces.len() {
        return Err(Fault::bad(missing.to_string()));
    }
    let (mut so_far, mut next): (_, Vec<(Event, usize)>) = (vec![], vec![]);
    for seed in 0..TRIALS {
        let (paid, unpaid) = split(attempt(game, orders, sides, faces, Some(seed))?.1, faces.len());
        next.extend(unpaid);
        so_far = paid;
    }
    let (first, lacking) = next.first().ok_or_else(|| Fault::failed("a die was thrown for no event"))?;
    let paid = first.dice.len() - lacking;
    let (side, dice) = match is_a_roll_off(first) {
        true => (Side::BOTH[paid % 2], 1),
        false => (owner(game, first), next.iter().map(|pair| pair.1).min().unwrap_or(1)),
    };
    let needs = if let Some(Fact::Rolled { needs, .. }) = first.fact { needs } else { None };
    // Poison, killing blows and re-rolls of a 1 tell one success or failure from another.
    let facts = |face: i32| {
        let tried = attempt(game, orders, sides, &[faces, &vec![face as u8; dice]].concat(), Some(0)).ok()?;
        Some(tried.1.into_iter().flat_map(|entry| entry.events).map(|event| event.fact).collect::<Vec<_>>())
    };
    let is_of_successes = matches!(first.fact, Some(Fact::Rolled { purpose: Purpose::Blow { .. }, .. }));
    let can_be_counted = is_of_successes
        && needs
            .is_some_and(|needs| (2..=6).contains(&needs) && facts(needs) == facts(6) && facts(1) == facts(needs - 1));
    let purpose = first.fact.as_ref().map(|fact| game.setup().purpose_of(fact)).unwrap_or_default();
    Ok(Thrown::Needs(Roll {
        dice,
        side,
        needs,
        kinds: kinds(game, first).into_iter().skip(paid).take(dice).collect(),
        can_be_counted,
        sides: missing.sides,
        purpose,
        rule: first.rule.to_string(),
        so_far: so_far.iter().map(EventView::from).collect(),
    }))
}
