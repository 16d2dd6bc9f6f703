//! The one way that a turn's rules change the board: by an event that says why.

use crate::board::Lasting;
use rankfile_table::{Degrees, Formation};

use super::{edition::Edition, view::View};
use crate::{
    board::{Board, Change, Step, UnitId},
    event::Log,
    fact::{Fact, How},
    ruleset::{Refusal, Rule, RuleId},
    side::Side,
};

/// A direction is read off so many D6, as the digits of a number in base 6.
const BEARING_DICE: usize = 4;

/// The dice that give the nearest direction to one that a player has read off a scatter die.
pub fn dice_for_a_bearing(bearing: Degrees) -> Vec<u8> {
    let ways = 6_u32.pow(BEARING_DICE as u32);
    let way = (bearing.0.rem_euclid(360.0) / 360.0 * f64::from(ways)).round() as u32 % ways;
    (0..BEARING_DICE as u32).rev().map(|place| (way / 6_u32.pow(place) % 6) as u8 + 1).collect()
}

pub struct Referee<'a, E: ?Sized> {
    pub setup: &'a E,
    pub board: &'a mut Board,
    pub log: &'a mut Log,
}

impl<'a, E: Edition + ?Sized> Referee<'a, E> {
    pub fn view(&self) -> View<'_, E> {
        View { setup: self.setup, board: self.board }
    }

    pub fn name(&self, unit: UnitId) -> &'a str {
        self.setup.name(unit)
    }

    pub fn id(&self, rule: Rule) -> RuleId {
        self.setup.rules.id(rule)
    }

    pub fn note(&mut self, rule: Rule, fact: impl Into<Fact>, changes: impl IntoIterator<Item = Change>) {
        if self.log.is_narrated {
            self.log.note(self.id(rule), fact);
        }
        self.also(changes);
    }

    pub fn record(&mut self, rule: RuleId, fact: Fact, dice: Vec<u8>, changes: impl IntoIterator<Item = Change>) {
        self.log.rolled(rule, fact, dice);
        self.also(changes);
    }

    /// Adds changes to the latest event.
    pub fn also(&mut self, more: impl IntoIterator<Item = Change>) {
        for change in more {
            self.board.apply(&change);
            self.log.auras_are_stale |= change.could_alter_auras();
            if self.log.is_narrated {
                self.log.events.last_mut().map_or(&mut self.log.early, |event| &mut event.changes).push(change);
            }
        }
    }

    /// Names more rules that had a part in the latest event.
    pub fn cite(&mut self, rules: impl IntoIterator<Item = RuleId>) {
        self.log.events.last_mut().filter(|_| self.log.is_narrated).map(|event| event.cite(rules));
    }

    /// Lets rules that know no board write to the log, and then makes the changes that they wrote.
    pub fn absorb<T>(&mut self, write: impl FnOnce(&mut Log) -> T) -> T {
        let start = self.log.events.len();
        let made_already = self.log.early.len();
        let result = write(self.log);
        self.log.auras_are_stale = true;
        self.log.events[start..]
            .iter()
            .flat_map(|event| &event.changes)
            .skip(made_already)
            .for_each(|change| self.board.apply(change));
        result
    }

    /// Does several things as one order: if any is refused, none has happened.
    pub fn all_or_none(&mut self, act: impl FnOnce(&mut Self) -> Result<(), Refusal>) -> Result<(), Refusal> {
        let board = self.board.clone();
        let cup = self.log.cup.clone();
        let events = self.log.events.len();
        act(self).inspect_err(|_| {
            (*self.board, self.log.cup) = (board, cup);
            self.log.events.truncate(events);
        })
    }

    /// A random direction, and the dice that gave it.
    pub fn throw_a_bearing(&mut self) -> (Degrees, Vec<u8>) {
        let digits = self.log.cup.d6s(BEARING_DICE);
        let share = digits.iter().rev().fold(0.0, |share, &face| (share + f64::from(face - 1)) / 6.0);
        (Degrees(360.0 * share), digits)
    }

    /// The fact of a move from where a unit stands.
    pub fn moved(&self, unit: UnitId, how: How, end: &Formation) -> Fact {
        how.between(unit, &self.board[unit].formation, end)
    }

    /// Ends the effects that last until now.
    pub fn lapse(&mut self, has_ended: impl Fn(View<E>, &Lasting) -> bool) {
        let ended = self.board.lasting.iter().filter(|lasting| has_ended(self.view(), lasting));
        self.also(ended.cloned().map(Change::Lapsed).collect::<Vec<_>>());
    }

    pub fn step_to(&mut self, step: Step) {
        self.begin(Rule::Turn, self.board.turn, self.board.side, step);
    }

    pub fn begin(&mut self, rule: Rule, turn: u8, side: Side, step: Step) {
        self.note(rule, Fact::Began { step, turn, side }, [Change::Stepped { turn, side, step }]);
    }
}
