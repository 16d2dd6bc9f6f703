//! The easy opponent, and the yardstick for the others. It appraises positions with guessed weights, and plays its ideas
//! out with dice of its own. It is frozen: make it no stronger and no weaker.

mod appraisal;
mod moves;
mod plan;
mod rollout;
mod weights;

use std::{collections::VecDeque, sync::Arc};

use rankfile_dice::Generator;
use rankfile_kernel::{
    board::{Question, Step},
    order::{Order, Pending},
};
use rankfile_rules::{Game, GameKind};

use self::{appraisal::Appraiser, rollout::Foresight};
use crate::{
    Player, gunner,
    habits::{self, orders},
    manoeuvres::{self, try_out},
    odds_cache::OddsCache,
    scripted::Scripted,
    wizard,
};

/// The answers that are played out beside its habit.
const MAX_OTHERS: usize = 3;

/// Work is counted and never timed, so that a seed repeats on any machine.
#[derive(Clone, Copy)]
pub struct Budget {
    /// The moves of each unit that are played out, and how many times each is.
    ideas: usize,
    move_samples: u32,
    charge_samples: u32,
    answer_samples: u32,
    /// For the target of a shot or a spell.
    shot_samples: u32,
}

impl Budget {
    fn of(game: &Game) -> Self {
        // Where charges are fixed the appraisal judges moves well, and the budget is better spent on the rest.
        let is_fixed = |unit| {
            game.setup()
                .troops(unit)
                .regiment()
                .is_some_and(|regiment| regiment.combined_unit(unit).fixed_charge().is_some())
        };
        let [ideas, move_samples, charge_samples, answer_samples, shot_samples] =
            if game.setup().ids().take(1).any(is_fixed) { [6, 0, 60, 30, 12] } else { [6, 9, 15, 9, 0] };
        Self { ideas: ideas as usize, move_samples, charge_samples, answer_samples, shot_samples }
    }
}

pub struct Novice {
    odds_cache: Arc<OddsCache>,
    dice: Generator,
    habits: Scripted,
    /// The step that it has a plan for, and what is left of that.
    planned: Option<(u8, Step)>,
    plan: VecDeque<Order>,
}

impl Novice {
    pub fn new(seed: u64, odds_cache: Arc<OddsCache>) -> Self {
        let habits = Scripted::new(odds_cache.clone()).shuffled(seed);
        let dice = Generator::new(seed);
        Self { odds_cache, dice, habits, planned: None, plan: VecDeque::new() }
    }

    fn think<T>(&mut self, game: &Game, turns: u8, think: impl FnOnce(&Foresight) -> T) -> T {
        let appraiser = Appraiser::new(game, &self.odds_cache);
        let side = game.pending().side().unwrap_or(game.board().side);
        let seed = self.dice.bits();
        think(&Foresight { appraiser: &appraiser, odds_cache: &self.odds_cache, side, seed, turns })
    }

    fn follow_the_plan(&mut self, game: &Game, step: Step) -> Order {
        let budget = Budget::of(game);
        let is_charging = step.like() == Step::Charges;
        if self.planned.replace((game.board().turn, step)) != self.planned {
            // A turn that both sides share holds the enemy's reply.
            let turns = if is_charging || game.setup().rules().game().shares_turns { 1 } else { 2 };
            self.plan = self
                .think(game, turns, |sight| {
                    if is_charging { plan::charges(game, sight, budget) } else { plan::moves(game, sight, budget) }
                })
                .into();
        }
        let next = std::iter::from_fn(|| self.plan.pop_front()).find_map(|order| manoeuvres::fitted(game, order));
        let shot = || match GameKind::of(game) {
            GameKind::Battlesystem(game) if !is_charging => crate::scripted::battlesystem::first_volley(&game),
            _ => None,
        };
        next.or_else(shot).unwrap_or(if is_charging { Order::EndCharges } else { Order::EndMovement })
    }

    /// Its habit, unless one of the others plays out better over so many turns.
    fn weigh(
        &mut self,
        game: &Game,
        habit: Order,
        others: impl Iterator<Item = Order>,
        turns: u8,
        samples: u32,
    ) -> Order {
        let others = others.filter(|&order| order != habit).take(if samples > 0 { MAX_OTHERS } else { 0 });
        let options: Vec<[Order; 1]> = [habit].into_iter().chain(others).map(|order| [order]).collect();
        if options.len() == 1 {
            return habit;
        }
        options[self.think(game, turns, |sight| {
            sight.best(&options.iter().map(|given| (game, &given[..])).collect::<Vec<_>>(), samples)
        })][0]
    }

    fn answer(&mut self, game: &Game, question: Question) -> Order {
        let habit = self.habits.choose(game);
        let Budget { answer_samples, shot_samples, .. } = Budget::of(game);
        let is_open = |order: Order| match question {
            Question::Opportunity { .. } => matches!(
                (order, habit),
                (Order::Charge { .. }, Order::Pass { .. }) | (Order::Pass { .. }, Order::Charge { .. })
            ),
            Question::Allocate { .. }
            | Question::MakeWay { .. }
            | Question::Lap { .. }
            | Question::Charging { .. }
            | Question::Wander { .. }
            | Question::Reform { .. } => false,
            _ => true,
        };
        match question {
            Question::Magic { .. } => self.weigh(
                game,
                habit,
                wizard::spells(game, &self.odds_cache, &Default::default()).into_iter(),
                2,
                shot_samples,
            ),
            Question::Dispel { .. } => self.weigh(game, habit, orders(&game.legal()), 2, shot_samples),
            _ => self.weigh(
                game,
                habit,
                orders(&game.legal_among(&is_open)).filter(|&order| is_open(order)),
                1,
                answer_samples,
            ),
        }
    }

    fn shoot(&mut self, game: &Game) -> Order {
        let habit = self.habits.choose(game);
        let odds_cache = self.odds_cache.clone();
        let Some((unit, game)) = habit.unit().zip(GameKind::of(game).warhammer()) else { return habit };
        let game = &game;
        self.weigh(game, habit, gunner::other_shots(game, &odds_cache, unit, habit), 2, Budget::of(game).shot_samples)
    }

    /// At whichever end of the line has the better enemies before it.
    fn deploy(&mut self, game: &Game) -> Order {
        let habit = self.habits.choose(game);
        if let Order::Join { unit, .. } = habit {
            return GameKind::of(game).warhammer().and_then(|game| plan::joining(&game, unit)).unwrap_or(habit);
        }
        let Order::Deploy { unit, .. } = habit else { return habit };
        let mut places: Vec<Order> = habits::places(game, unit).into_iter().flatten().collect();
        if places.first() != Some(&habit) || places.len() < 3 {
            return habit;
        }
        places.pop();
        self.think(game, 0, |sight| {
            let worth = |&order: &Order| {
                let mut after = game.clone();
                try_out(&mut after, order, sight.seed);
                let aside = (after.board()[unit].formation.pose.at.x - game.zone(sight.side).centre.x).abs();
                sight.appraiser.value_of(&after, sight.side)
                    - aside
                        * if sight.appraiser.of(unit).rolls_to_charge() {
                            weights::STRAYING
                        } else {
                            weights::STRAYING_IF_FIXED
                        }
            };
            places.into_iter().max_by(|a, b| worth(a).total_cmp(&worth(b))).unwrap_or(habit)
        })
    }
}

impl Player for Novice {
    fn choose(&mut self, game: &Game) -> Order {
        // All its thinking is done on this copy, which has none of the real dice.
        let mut game = game.clone();
        game.reseed(self.dice.bits());
        match game.pending() {
            Pending::Orders { step, .. } => match step.like() {
                Step::Charges | Step::Moves => self.follow_the_plan(&game, step),
                Step::Shooting => self.shoot(&game),
                Step::Deployment => self.deploy(&game),
                _ => self.habits.choose(&game),
            },
            Pending::Answer { question, .. } => self.answer(&game, question),
            Pending::Over => Order::EndTurn,
        }
    }
}
