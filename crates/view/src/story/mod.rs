//! A game's log as beats: each event, with what there is to see of it and how it leaves the table.

mod show;

use rankfile_dice::Cup;
use rankfile_kernel::{
    Entered, Event, Problem, Side,
    board::{Step, UnitId},
    fact::{Act, Destruction, Fact, Note, Purpose},
    game::Entry,
};
use rankfile_rules::Game;
use rankfile_table::Point;
use schemars::JsonSchema;
use serde::Serialize;

pub use self::show::{Manner, Show};
use crate::{
    scene::{Ground, Piece, ground, piece},
    state::word,
};

#[derive(Clone, Copy, Debug, Serialize, JsonSchema)]
pub struct Casualty {
    pub unit: UnitId,
    pub models: u16,
    pub wounds: u16,
    /// The enemy who did it, if one did.
    pub by: Option<UnitId>,
}

/// All but `entry` and the event itself are as the event leaves the game.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Beat {
    /// Its entry in the log.
    pub entry: usize,
    pub rule: String,
    pub text: String,
    pub dice: Vec<u8>,
    pub real_dice: Option<Entered>,
    /// A folded log shows it. The others are the details of the last such.
    pub is_an_outcome: bool,
    pub show: Option<Show>,
    /// Those that it concerns.
    pub units: Vec<UnitId>,
    pub losses: Vec<Casualty>,
    pub turn: u8,
    pub step: String,
    pub side: Side,
    pub points: [f64; 2],
    /// Only those that it changes, and the ground only if it does. The first beat of a game has everything.
    pub pieces: Vec<Piece>,
    pub ground: Option<Ground>,
}

/// The steps that a player tells apart.
pub fn step_name(step: Step) -> String {
    match step.like() {
        Step::Chargers | Step::Compulsory => word(Step::Charges),
        Step::EndOfTurn => word(Step::Combat),
        step => word(step),
    }
}

fn is_an_outcome(fact: &Fact, show: Option<&Show>, step: Step) -> bool {
    match (fact, show) {
        (_, Some(Show::Move { manner, .. })) => *manner != Manner::Shuffle,
        (_, Some(Show::Step | Show::Strike { .. } | Show::Blows { .. } | Show::Score { .. })) => false,
        (_, Some(Show::Landing { .. } | Show::Bounce { .. } | Show::Flame { .. })) => false,
        (_, Some(_)) | (Fact::Ended { .. }, _) => true,
        (Fact::Fell { .. }, _) => !matches!(step, Step::Combat | Step::EndOfTurn),
        (Fact::Rolled { purpose, .. }, _) => matches!(
            purpose,
            Purpose::DeployFirst { .. }
                | Purpose::FirstTurn { .. }
                | Purpose::Initiative { .. }
                | Purpose::Charge { .. }
                | Purpose::Fire { .. }
                | Purpose::Ground { failed: 1.., .. }
                | Purpose::Winds { .. }
                | Purpose::Deal { .. }
                | Purpose::Table { result: Some(_), .. }
        ),
        (Fact::Acted { act, .. }, _) => matches!(
            act,
            Act::Hold
                | Act::FleeFromCharge
                | Act::Join { .. }
                | Act::Leave { .. }
                | Act::EnterBuilding { .. }
                | Act::FlyHigh
                | Act::Challenge { .. }
                | Act::Accept { .. }
                | Act::Refuse
                | Act::Break { .. }
                | Act::BeShaken
                | Act::Rout
                | Act::Pursue { .. }
                | Act::Use { .. }
                | Act::Regain { .. }
                | Act::LoseTurn
        ),
        (Fact::Noted { note }, _) => matches!(note, Note::ArmyBreaks { .. } | Note::HoldsBuilding { .. }),
        _ => false,
    }
}

/// Whether its D6s stand for the scatter and artillery dice, whose result its words give.
fn has_stand_in_dice(event: &Event) -> bool {
    use Purpose::{Bearing, Bounce, Fire, Landing};
    matches!(
        event.fact,
        Some(Fact::Rolled { purpose: Fire { .. } | Bounce { .. } | Landing { .. } | Bearing { .. }, .. })
    )
}

fn concerned(fact: &Fact, show: Option<&Show>) -> Vec<UnitId> {
    match (fact, show) {
        (
            _,
            Some(
                &(Show::Declaration { unit, target }
                | Show::Shot { unit, target }
                | Show::Spell { unit, target, .. }
                | Show::Strike { unit, target, .. }),
            ),
        ) => vec![unit, target],
        (_, Some(Show::Combat { units } | Show::Verdict { winners: units })) | (Fact::Scored { units, .. }, _) => {
            units.clone()
        }
        (
            &(Fact::Acted { unit, .. }
            | Fact::Moved { unit, .. }
            | Fact::Rolled { by: Some(unit), .. }
            | Fact::Hit { at: unit, .. }
            | Fact::Destroyed { unit, .. }),
            _,
        ) => vec![unit],
        (Fact::Fell { at, .. } | Fact::Shared { at, .. }, _) => vec![at.unit],
        _ => vec![],
    }
}

/// A game as it is stepped through, and what its next events may need to know of the last.
pub(crate) struct Teller {
    pub game: Game,
    attacker: Option<UnitId>,
    landed: Point,
}

impl Teller {
    /// After some entries of the log of `game`.
    pub fn after(game: &Game, entries: &[Entry]) -> Result<Self, Problem> {
        let game = Game::replay(game.setup().clone(), Cup::new(0), entries, |_, _| {})?;
        Ok(Self { attacker: game.board().winds.casting.map(|casting| casting.caster), game, landed: Point::ZERO })
    }

    /// Returns the game as it was, what there is to see, and who is hurt.
    pub fn step(&mut self, event: &Event) -> (Game, Option<Show>, Vec<Casualty>) {
        let show = event.fact.as_ref().and_then(|fact| show::of(&self.game, fact, self.landed));
        if let Some(Fact::Rolled { purpose: Purpose::Landing { spot, .. }, .. }) = event.fact {
            self.landed = spot;
        }
        self.attacker = match (&show, &event.fact) {
            (_, &Some(Fact::Destroyed { cause: Destruction::RunDown { by: unit }, .. }))
            | (_, &Some(Fact::Acted { unit, act: Act::Pursue { .. } | Act::Use { .. } }))
            | (_, &Some(Fact::Rolled { by: Some(unit), purpose: Purpose::Landing { .. }, .. }))
            | (&Some(Show::Shot { unit, .. } | Show::Spell { unit, .. } | Show::Strike { unit, .. }), _) => Some(unit),
            (Some(Show::Step | Show::Verdict { .. } | Show::Test { of: "panic", .. }), _) => None,
            (Some(Show::Move { manner: Manner::Move, .. }), _) => None,
            _ => self.attacker,
        };
        let after = self.game.changed(event.changes.iter().cloned());
        let before = std::mem::replace(&mut self.game, after);
        let setup = before.setup();
        let hurt = setup.ids().filter(|&unit| self.game.board()[unit].wounds < before.board()[unit].wounds);
        let losses = hurt.map(|unit| {
            let [then, now] = [&before, &self.game].map(|game| &game.board()[unit]);
            let by = self.attacker.filter(|&by| setup.side(by) != setup.side(unit));
            Casualty { unit, models: then.models().saturating_sub(now.models()), wounds: then.wounds - now.wounds, by }
        });
        let losses = losses.collect();
        (before, show, losses)
    }
}

/// Those that look different after an event.
fn changed_pieces(before: &Game, after: &Game) -> Vec<Piece> {
    let [then, now] = [before, after].map(Game::board);
    let could_be_any = then.lasting != now.lasting
        || then.winds.active_spells != now.winds.active_spells
        || then.engagements != now.engagements;
    let members = |unit: UnitId| now[unit].guests.iter().copied().chain([unit, now.host_of(unit)]);
    let touched = after.setup().ids().filter(|&unit| could_be_any || members(unit).any(|own| then[own] != now[own]));
    touched.map(|unit| piece(after, unit)).filter(|now| *now != piece(before, now.unit)).collect()
}

/// The beats of the log of `game`, from one of its entries on.
///
/// # Errors
///
/// If the log is not that game's.
pub fn beats(game: &Game, log: &[Entry], from: usize) -> Result<Vec<Beat>, Problem> {
    let mut teller = Teller::after(game, &log[..from])?;
    let mut beats: Vec<Beat> = vec![];
    for (entry, event) in
        (from..).zip(&log[from..]).flat_map(|(number, entry)| entry.events.iter().map(move |event| (number, event)))
    {
        let (before, show, losses) = teller.step(event);
        let (after, is_first) = (&teller.game, from == 0 && beats.is_empty());
        let board = after.board();
        let is_still = event.changes.is_empty() && !is_first;
        beats.push(Beat {
            entry,
            rule: event.rule.to_string(),
            text: event.text.clone(),
            dice: if has_stand_in_dice(event) { vec![] } else { event.dice.clone() },
            real_dice: event.real_dice,
            // A game from the first release has no facts to fold by.
            is_an_outcome: event.fact.as_ref().is_none_or(|fact| is_an_outcome(fact, show.as_ref(), board.step)),
            units: event.fact.as_ref().map_or(vec![], |fact| concerned(fact, show.as_ref())),
            show,
            losses,
            turn: board.turn,
            step: step_name(board.step),
            side: board.side,
            points: beats.last().filter(|_| is_still).map_or_else(|| after.score().points, |last| last.points),
            pieces: match (is_first, is_still) {
                (true, _) => after.setup().ids().map(|unit| piece(after, unit)).collect(),
                (_, true) => vec![],
                _ => changed_pieces(&before, after),
            },
            ground: (!is_still).then(|| ground(after)).filter(|now| is_first || *now != ground(&before)),
        });
    }
    Ok(beats)
}
