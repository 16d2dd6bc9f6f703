//! The log of a game: opening it as it was played, and judging it again.

use crate::board::Casting;
use crate::order::Pending;

use std::sync::Arc;

use rankfile_dice::Cup;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{AnySetup, Game};
use crate::{
    board::{Change, Question, Shift, Status},
    event::Event,
    field::check_there_is_room,
    order::Order,
    problem::Problem,
    ruleset::RuleId,
    setup::{MAX_FILES, MAX_MODELS, Setup},
    side::Side,
    words::printable,
};

/// An order and all that followed from it. The first entry of a game has no order, nor has a concession.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Entry {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub order: Option<Order>,
    pub events: Vec<Event>,
    /// Whether the dice of its events came from somewhere other than the seed.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub by_hand: bool,
    /// It was given together with the entry before, and is undone with it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub follows: bool,
}

impl Entry {
    pub fn new(order: Order, events: Vec<Event>) -> Self {
        Self { order: Some(order), events, ..Self::default() }
    }

    /// As if a player had thrown its dice.
    pub fn without_its_seed(&self) -> Self {
        Self { by_hand: self.has_dice(), ..self.clone() }
    }

    /// The first of a game.
    pub fn opening(events: Vec<Event>) -> Self {
        Self { events, ..Self::default() }
    }

    fn concession(&self) -> Option<Side> {
        let mut changes = self.events.iter().flat_map(|event| &event.changes);
        changes.find_map(|change| if let Change::Conceded { side } = *change { Some(side) } else { None })
    }

    pub fn has_dice(&self) -> bool {
        self.dice().next().is_some()
    }

    pub fn dice(&self) -> impl Iterator<Item = u8> {
        self.events.iter().flat_map(|event| event.dice.iter().copied())
    }
}

impl<S: AnySetup> Game<S> {
    /// The game as a log leaves it. `watch` is shown each event beside the game as it stood just before it.
    pub fn replay(
        setup: Arc<S>,
        cup: Cup,
        log: &[Entry],
        mut watch: impl FnMut(&Self, &Event),
    ) -> Result<Self, Problem> {
        let mut game = Self { board: setup.edition().empty_board(), setup, cup };
        for (number, entry) in log.iter().enumerate() {
            for event in &entry.events {
                if !event.changes.iter().all(|change| is_sound(change, game.edition())) {
                    return Err(Problem::new(format!(
                        "entry {number} of the log is damaged: it does not fit the armies"
                    )));
                }
                watch(&game, event);
                event.changes.iter().for_each(|change| game.board.apply(change));
                game.cup.pass_over(event.dice.len());
            }
        }
        Ok(game)
    }

    /// Judges a log's orders again under today's rules. Returns the first difference, if there is one.
    pub fn verify(setup: Arc<S>, mut cup: Cup, log: &[Entry]) -> Result<Option<String>, Problem> {
        check_there_is_room(setup.edition()).map_err(|misplaced| misplaced.problem)?;
        let thrown = |entry: &Entry| entry.dice().filter(|_| entry.by_hand).collect::<Vec<u8>>();
        cup.throw(&log.first().map(thrown).unwrap_or_default());
        let (mut game, opening) = Self::start(setup, cup);
        let mut opening = Some(opening);
        for (number, entry @ Entry { order, events, .. }) in log.iter().enumerate() {
            let judged = match (opening.take(), order) {
                (Some(opening), None) => Ok(opening),
                (None, Some(order)) => {
                    game.throw(&thrown(entry));
                    game.apply(*order)
                }
                (None, None) if let Some(side) = entry.concession() => game.concede(side).map(|entry| entry.events),
                _ => {
                    return Err(Problem::new(format!(
                        "entry {number} of the log is damaged: only the first has no order"
                    )));
                }
            };
            let mut judged = match judged {
                Ok(judged) => judged,
                Err(refusal) => {
                    return Ok(Some(format!("Order {number} is refused: {refusal}. {}", since(&refusal.rule))));
                }
            };
            // Wording may improve between versions. The dice and their effects may not differ.
            let matters = |event: &&Event| !event.dice.is_empty() || effects(event).next().is_some();
            // A program that was written before a question existed never sees it, and saves its answer with the order.
            let next = log.get(number + 1).and_then(|entry| entry.order);
            while let Pending::Answer { question, .. } = game.pending()
                && !question.was_in_the_first_release()
                && (events.iter().filter(matters).count() > judged.iter().filter(matters).count()
                    || next.is_some_and(|order| !order.suits(question)))
                && let Ok(more) = game.apply(game.plainest())
            {
                judged.extend(more);
            }
            let mut saved = events.iter().filter(matters);
            let mut judged = judged.iter().filter(matters);
            loop {
                match (saved.next(), judged.next()) {
                    (None, None) => break,
                    (Some(old), Some(new)) if old.dice == new.dice && effects(old).eq(effects(new)) => {}
                    (old, new) => return Ok(Some(difference(number, old, new))),
                }
            }
        }
        Ok(None)
    }
}

fn since(rule: &RuleId) -> String {
    format!("The rule {rule} has been corrected since the game was saved, or the file has been changed.")
}

/// Says how a saved event differs from the one that today's rules give, and names the rule.
fn difference(order: usize, old: Option<&Event>, new: Option<&Event>) -> String {
    let words = |event: Option<&Event>| match event {
        None => "nothing".into(),
        Some(event) if event.dice.is_empty() => format!("\"{}\"", printable(&event.text)),
        Some(event) => format!("\"{}\" with the dice {:?}", printable(&event.text), event.dice),
    };
    // A rule that only the new event cites is the likelier cause.
    let both = old.zip(new).filter(|(old, new)| old.rule == new.rule);
    let fresh = both.and_then(|(old, new)| new.see.iter().find(|rule| !old.see.contains(rule)));
    let rule = fresh.or(new.or(old).map(|event| &event.rule)).cloned().unwrap_or_default();
    let [old, new] = [old, new].map(words);
    let today = if old == new { "the same, with another effect on the table".into() } else { new };
    format!("After order {order} the file has {old}, and the rules give {today}. {}", printable(&since(&rule)))
}

/// More than one model of any game has.
const MAX_WOUNDS_EACH: u16 = 50;

/// Whether a change read from a file can be applied without breaking the board.
fn is_sound(change: &Change, setup: &Setup) -> bool {
    change.units().into_iter().all(|unit| setup.has(unit))
        && match *change {
            Change::Placed { pose, files, gap, .. } => {
                (0.0..=12.0).contains(&gap.0)
                    && (1..=MAX_FILES).contains(&files)
                    && pose.at.abs().max_element() < 1e4
                    && pose.facing.0.abs() <= 360.0
            }
            Change::Wounded { unit, wounds, models, .. } => {
                let figures = setup.figures(unit);
                // Only a unit of several models can be raised beyond its first size.
                let most = if figures.models > 1 { MAX_MODELS } else { 1 };
                let each = figures.wounds.div_ceil(figures.models.max(1));
                models <= most
                    && wounds <= MAX_WOUNDS_EACH * models
                    && wounds <= figures.wounds.max(each.saturating_mul(models))
            }
            Change::Became { status, .. } => !matches!(status, Status::Engaged | Status::Shaken | Status::Joined),
            Change::Joined { unit, host, .. } => {
                setup.outline(unit).troop.is_some()
                    && setup.outline(unit).is_a_character
                    && unit != host
                    && setup.side(unit) == setup.side(host)
            }
            Change::Garrisoned { building, pose, base, .. } => {
                usize::from(building) < setup.scenario.terrain.len()
                    && pose.is_finite()
                    && base.width.min(base.depth) > 0
            }
            Change::Engaged(engagement) => {
                engagement.units.map(|unit| setup.side(unit)) == Side::BOTH
                    && engagement.laps.as_flattened().iter().all(|&models| models <= MAX_MODELS)
            }
            Change::Magic(Shift::Whirled(vortex)) if !vortex.at.is_finite() => false,
            Change::Magic(Shift::Marked(marker)) if !marker.at.is_finite() => false,
            Change::Magic(Shift::Cast(Casting { answer: Some((unit, used)), .. }))
                if !setup.has(unit) || !setup.has_spell(used) =>
            {
                false
            }
            Change::Asked(Question::Use { spell: Some(spell), .. }) => setup.has_spell(spell),
            Change::Applied(ref lasting) => lasting.spell.is_none_or(|spell| setup.has_spell(spell)),
            Change::Magic(shift) => shift.names().1.is_none_or(|spell| setup.has_spell(spell)),
            Change::Broke { facing, .. } => facing.is_none_or(|facing| facing.0.abs() <= 360.0),
            Change::Revealed { face, .. } => (1..=6).contains(&face),
            Change::LeftMachine { at, .. } => at.is_none_or(|at| at.is_finite()),
            Change::Deferred(question) => {
                matches!(
                    question,
                    Question::Reform { .. } | Question::Occupy { .. } | Question::Lap { .. } | Question::TakeOff { .. }
                )
            }
            _ => true,
        }
}

fn effects(event: &Event) -> impl Iterator<Item = &Change> {
    event.changes.iter().filter(|change| !change.is_bookkeeping())
}
