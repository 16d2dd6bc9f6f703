//! The one way that the turn's rules change the board: by an event that says why.

use super::View;
use crate::{
    game::{Board, Change, Event, Log, Setup, Status, UnitId},
    ruleset::{Rule, RuleId},
    warhammer::LeadershipTest,
};

pub(super) struct Referee<'a> {
    pub setup: &'a Setup,
    pub board: &'a mut Board,
    pub log: &'a mut Log,
}

impl<'a> Referee<'a> {
    pub fn view(&self) -> View<'_> {
        View { setup: self.setup, board: self.board }
    }

    pub fn name(&self, unit: UnitId) -> &'a str {
        self.setup.name(unit)
    }

    pub fn id(&self, rule: Rule) -> RuleId {
        self.setup.rules.id(rule)
    }

    pub fn note(&mut self, rule: Rule, text: String, changes: impl IntoIterator<Item = Change>) {
        self.record(self.id(rule), text, vec![], changes);
    }

    pub fn record(&mut self, rule: RuleId, text: String, dice: Vec<u8>, changes: impl IntoIterator<Item = Change>) {
        self.log.rolled(rule, text, dice);
        self.also(changes);
    }

    /// Adds changes to the latest event.
    pub fn also(&mut self, more: impl IntoIterator<Item = Change>) {
        if let Some(Event { changes, .. }) = self.log.events.last_mut() {
            for change in more {
                self.board.apply(&change);
                changes.push(change);
            }
        }
    }

    /// `purpose` finishes "Orcs test ...".
    pub fn test(&mut self, test: LeadershipTest, rule: RuleId, unit: UnitId, purpose: &str) -> bool {
        test.roll(self.log, rule, &format!("{} test {purpose}", self.setup.name(unit)))
    }

    pub fn wounded(&self, unit: UnitId, lost: u16) -> Change {
        let wounds = self.board[unit].wounds.saturating_sub(lost);
        Change::Wounded { unit, wounds, models: self.setup.regiment(unit).models_with(wounds) }
    }

    /// Takes a unit off the table, and returns the friends that stood near enough to panic at it.
    pub fn remove(&mut self, unit: UnitId, rule: Rule, text: String) -> Vec<UnitId> {
        let witnesses = self.view().witnesses(unit);
        self.note(rule, text, [self.wounded(unit, u16::MAX), Change::Became { unit, status: Status::Destroyed }]);
        witnesses
    }
}
