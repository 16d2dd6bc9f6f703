//! Following a list of orders that leaves the obvious unsaid.

use super::{AnySetup, Game, replay::Entry};
use crate::{
    board::{Question, Step},
    order::{Choice, Order, Pending},
    ruleset::{Refusal, Rule},
};

#[derive(Debug)]
pub struct Played {
    /// Every order that was carried out, the implied ones included.
    pub entries: Vec<Entry>,
    /// The place in the list of the order that stopped play, and why it did.
    pub refused: Option<(usize, Refusal)>,
}

impl<S: AnySetup> Game<S> {
    /// Plays orders until one is refused. An order for a later step closes the steps before it, and a question that
    /// the orders leave open takes its plainest answer. A refused order closes no step.
    pub fn follow(&mut self, orders: &[Order]) -> Played {
        self.follow_from(&mut orders.iter().copied().enumerate().rev().collect(), true)
    }

    /// The same, but it passes over each order that is refused, and tells nothing. Returns the places of those orders.
    #[doc(hidden)]
    pub fn follow_what_can_be(&mut self, orders: &[Order]) -> Vec<usize> {
        let mut waiting: Vec<(usize, Order)> = orders.iter().copied().enumerate().rev().collect();
        let mut passed_over = vec![];
        while let Some((refused, _)) = self.follow_from(&mut waiting, false).refused {
            let Some(place) = waiting.iter().position(|order| order.0 == refused) else { break };
            passed_over.push(waiting.remove(place).0);
        }
        passed_over
    }

    /// `waiting` has the next order last, and each with its place in the list. Those that are carried out leave it.
    fn follow_from(&mut self, waiting: &mut Vec<(usize, Order)>, is_narrated: bool) -> Played {
        let mut entries = vec![];
        let mut before_closing: Option<(Self, usize)> = None;
        loop {
            let next = waiting.last().map(|&(_, order)| order);
            let (place, order) = match (self.pending(), next) {
                (Pending::Answer { question, .. }, _) => match self.find_answer(waiting, question) {
                    Some(index) => (Some(index), waiting[index].1),
                    None => (None, self.plainest()),
                },
                (_, None) => return Played { entries, refused: None },
                (_, Some(next)) if let Some(closer) = self.edition().closer(&self.board, next) => {
                    before_closing.get_or_insert_with(|| (self.clone(), entries.len()));
                    (None, closer)
                }
                (_, Some(next))
                    if let Some(opener) = self.edition().opener(next).filter(|_| self.is_only_early(next)) =>
                {
                    before_closing.get_or_insert_with(|| (self.clone(), entries.len()));
                    (None, opener)
                }
                (_, Some(next)) => (Some(waiting.len() - 1), next),
            };
            match self.carry_out(order, is_narrated) {
                Ok(events) => entries.extend(is_narrated.then(|| Entry::new(order, events))),
                Err(refusal) => {
                    if let Some((game, length)) = before_closing {
                        *self = game;
                        entries.truncate(length);
                    }
                    let stopped_at = place.or(waiting.len().checked_sub(1)).map_or(0, |index| waiting[index].0);
                    return Played { entries, refused: Some((stopped_at, refusal)) };
                }
            }
            if let Some(index) = place {
                waiting.remove(index);
                before_closing = None;
            }
        }
    }

    /// Whether all that is wrong with a choice for a fight is that the fight has not begun.
    fn is_only_early(&self, order: Order) -> bool {
        self.clone().apply(order).is_err_and(|refusal| refusal.rule == self.edition().rules.id(Rule::Turn))
    }

    pub(super) fn plainest(&self) -> Order {
        // A question may offer a place to go before the order to stay.
        let looked_at = if self.board.questions.is_empty() { 1 } else { usize::MAX };
        self.legal().iter().take(looked_at).find_map(Choice::order).unwrap_or(Order::EndTurn)
    }

    /// Players often declare every charge before any reaction, or list pursuits in their own order, so an answer may
    /// stand behind other declarations and answers. `waiting` has the next order last.
    fn find_answer(&self, waiting: &[(usize, Order)], question: Question) -> Option<usize> {
        let is_charge_question =
            matches!(question, Question::React { .. } | Question::Support { .. } | Question::Redirect { .. });
        for (index, &(_, order)) in waiting.iter().enumerate().rev() {
            if self.answers(order, question) {
                return Some(index);
            }
            // An answer after a second charge on the same unit is the answer to that one.
            let is_another_charge =
                is_charge_question && order.target().is_some_and(|target| target != question.unit());
            if order.step().is_some() && !(is_another_charge && order.step() == Some(Step::Charges)) {
                return None;
            }
        }
        None
    }
}
