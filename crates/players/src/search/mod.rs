//! The searching player. It plans whole turns, and judges them by the learned evaluation.

pub mod advice;
mod answers;
mod charges;
mod company;
mod deploy;
mod dispel;
mod effort;
pub mod hindsight;
mod ideas;
mod moves;
mod posture;
mod reasons;
mod thinker;

use std::{collections::VecDeque, sync::Arc};

use rankfile_dice::Generator;
use rankfile_kernel::{
    board::{Question, Step},
    order::{Order, Pending},
};
use rankfile_rules::{Game, GameKind};

pub use self::effort::Effort;
use self::thinker::Thinker;
use crate::{
    Player,
    evaluation::{Evaluator, Model},
    manoeuvres::fitted,
    odds_cache::OddsCache,
    scripted::{Scripted, battlesystem::first_volley},
    worth::Worths,
};

pub struct Search {
    effort: Effort,
    /// `None` is the built-in one.
    model: Option<Arc<Model>>,
    odds_cache: Arc<OddsCache>,
    dice: Generator,
    habits: Scripted,
    worths: Worths,
    /// That of the turn that it was last asked in.
    evaluator: Option<(u8, Arc<Evaluator>)>,
    /// The step that it has a plan for, and what is left of that.
    planned: Option<(u8, Step)>,
    plan: VecDeque<Order>,
}

impl Search {
    pub fn new(effort: Effort, model: Option<Arc<Model>>, seed: u64, odds_cache: Arc<OddsCache>) -> Self {
        let habits = Scripted::new(odds_cache.clone()).shuffled(seed);
        let (worths, evaluator, planned, plan) = Default::default();
        Self { effort, model, odds_cache, dice: Generator::new(seed), habits, worths, evaluator, planned, plan }
    }

    fn evaluator(&mut self, game: &Game) -> Arc<Evaluator> {
        let turn = game.board().turn;
        self.evaluator.take_if(|known| known.0 != turn || !known.1.is_for(game));
        let new = || (turn, Evaluator::new(game, self.odds_cache.clone(), self.model.clone()).into());
        self.evaluator.get_or_insert_with(new).1.clone()
    }

    fn follow_the_plan(&mut self, thinker: &Thinker, game: &Game, step: Step) -> Order {
        let is_charging = step.like() == Step::Charges;
        if self.planned.replace((game.board().turn, step)) != self.planned {
            self.plan = if is_charging { charges::plan(thinker, game) } else { moves::plan(thinker, game) }.into();
        }
        let next = std::iter::from_fn(|| self.plan.pop_front()).find_map(|order| fitted(game, order));
        let shot = || match GameKind::of(game) {
            GameKind::Battlesystem(game) if !is_charging => {
                first_volley(&game).map(|shot| answers::shoot(thinker, &game, shot))
            }
            _ => None,
        };
        next.or_else(shot).unwrap_or(if is_charging { Order::EndCharges } else { Order::EndMovement })
    }
}

impl Player for Search {
    fn choose(&mut self, game: &Game) -> Order {
        let Some(side) = game.pending().side() else { return Order::EndTurn };
        // All its thinking is done on this copy, which has none of the real dice.
        let mut game = game.clone();
        game.reseed(self.dice.bits());
        let (game, evaluator, odds_cache) = (&game, self.evaluator(&game), self.odds_cache.clone());
        let thinker = &Thinker {
            evaluator: &evaluator,
            odds_cache: &odds_cache,
            effort: self.effort.for_rules(game.setup().rules()),
            side,
            seed: self.dice.bits(),
        };
        if let Pending::Orders { step, .. } = game.pending()
            && matches!(step.like(), Step::Charges | Step::Moves)
        {
            return self.follow_the_plan(thinker, game, step);
        }
        let habit = self.habits.choose(game);
        match game.pending() {
            Pending::Orders { step, .. } if step.like() == Step::Deployment => deploy::choose(thinker, game, habit),
            Pending::Orders { step, .. } if step.like() == Step::Shooting => answers::shoot(thinker, game, habit),
            Pending::Answer { question: Question::Dispel { .. }, .. } => {
                dispel::choose(thinker, game, &self.worths, habit)
            }
            Pending::Answer { question, .. } => answers::answer(thinker, game, question, habit),
            _ => habit,
        }
    }
}
