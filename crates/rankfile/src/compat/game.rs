use std::{
    ops::{Deref, DerefMut},
    sync::Arc,
};

use rankfile_dice::Cup;
use rankfile_kernel::{
    board::UnitId,
    field::Score,
    order::{Choice, Order, Pending},
    ruleset::Refusal,
};
use rankfile_rules::Setup;
use rankfile_warhammer::psychology::FearSource;

use super::{Event, record::Entry};
use crate::game as engine;

/// A game whose events are in words alone. It has the other methods of [`crate::game::Game`], and gives the plainest
/// answer itself to any kind of question that the first release did not ask.
#[derive(Clone, Debug)]
pub struct Game(pub(super) engine::Game);

#[derive(Debug)]
pub struct Played {
    /// Every order that was carried out, the implied ones included.
    pub entries: Vec<Entry>,
    /// The place in the list of the order that stopped play, and why it did.
    pub refused: Option<(usize, Refusal)>,
}

impl Game {
    /// The game at its first decision, and what happened on the way there.
    pub fn start(setup: Arc<Setup>, cup: Cup) -> (Self, Vec<Event>) {
        let (game, events) = engine::Game::start(setup, cup);
        (Self(game), Event::all(events))
    }

    pub fn pending(&self) -> Pending {
        self.0.pending()
    }

    /// The discrete choices, and the bounds of the continuous ones. The plainest comes first.
    pub fn legal(&self) -> Vec<Choice> {
        self.0.legal()
    }

    pub fn score(&self) -> Score {
        self.0.score()
    }

    /// Carries out an order. A refusal leaves the game as it was.
    pub fn apply(&mut self, order: Order) -> Result<Vec<Event>, Refusal> {
        let mut events = self.0.apply(order)?;
        while let Some(answer) = self.answer_to_a_new_question() {
            events.extend(self.0.apply(answer)?);
        }
        Ok(Event::all(events))
    }

    /// As [`Self::apply`], and quicker, for when nobody will read what happened.
    pub fn apply_untold(&mut self, order: Order) -> Result<(), Refusal> {
        self.0.apply_untold(order)?;
        while let Some(answer) = self.answer_to_a_new_question() {
            self.0.apply_untold(answer)?;
        }
        Ok(())
    }

    /// Plays a list of orders, with the plainest answer to whatever they leave open.
    pub fn follow(&mut self, orders: &[Order]) -> Played {
        let played = self.0.follow(orders);
        Played { entries: played.entries.into_iter().map(Entry::from).collect(), refused: played.refused }
    }

    /// Whether an order to shoot could be carried out in this side's shooting phase of Warhammer.
    pub fn can_fire(&self, order: Order) -> bool {
        self.setup().warhammer().is_some_and(|setup| setup.can_fire(self.board(), order))
    }

    /// Whether a charge in Warhammer could succeed, if nothing moved before it.
    pub fn could_charge(&self, order: Order) -> bool {
        self.setup().warhammer().is_some_and(|setup| setup.could_charge(self.board(), order))
    }

    pub fn dread(&self, unit: UnitId, enemy: UnitId) -> FearSource {
        self.setup().warhammer().map(|setup| setup.dread(self.board(), unit, enemy)).unwrap_or_default()
    }

    fn answer_to_a_new_question(&self) -> Option<Order> {
        match self.0.pending() {
            Pending::Answer { question, .. } if !question.was_in_the_first_release() => {
                self.0.legal().into_iter().find_map(|choice| choice.order())
            }
            _ => None,
        }
    }
}

impl Deref for Game {
    type Target = engine::Game;

    fn deref(&self) -> &engine::Game {
        &self.0
    }
}

impl DerefMut for Game {
    fn deref_mut(&mut self) -> &mut engine::Game {
        &mut self.0
    }
}
