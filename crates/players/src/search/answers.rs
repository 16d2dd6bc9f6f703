//! Reactions, pursuit, challenges, reforms and shots: its habit, unless another choice plays out better.

use rankfile_kernel::{
    board::{Question, Status, UnitId},
    order::Order,
};
use rankfile_rules::{Game, GameKind};
use rankfile_table::Degrees;
use rayon::prelude::*;

use super::thinker::{Horizon, Line, Thinker};
use crate::{
    evaluation::Phase,
    gunner,
    habits::{enemies, nearest_enemies, orders},
};

/// The choices that are tried beside its habit.
const MAX_OTHERS: usize = 3;
/// With fewer, the dice of a whole round of combat drown the difference between two choices.
const FEWEST_SAMPLES: u32 = 8;

fn with_the_habit_first(habit: Order, others: impl Iterator<Item = Order>) -> Vec<[Order; 1]> {
    [habit].into_iter().chain(others.filter(|&order| order != habit).take(MAX_OTHERS)).map(|order| [order]).collect()
}

/// For choices that differ in a few dice, where it can afford to look at each way that they fall.
fn best_expected(thinker: &Thinker, game: &Game, options: &[[Order; 1]], horizon: Horizon, samples: u32) -> Order {
    if options.len() == 1 || samples == 0 {
        return options[0][0];
    }
    let values: Vec<f64> =
        options.par_iter().map(|given| thinker.expect(Line::new(game, given), horizon, samples)).collect();
    options[(0..options.len()).rev().max_by(|&a, &b| values[a].total_cmp(&values[b])).unwrap_or(0)][0]
}

/// After a combat: which way a unit that is free faces.
fn reform(thinker: &Thinker, game: &Game, unit: UnitId, habit: Order) -> Order {
    let shape = game.board()[unit].formation;
    if game.board().status(unit) == Status::Engaged {
        return habit;
    }
    let mut scene = thinker.evaluator.scene(game, Phase::AfterMoves);
    let Some(index) = scene.find(unit) else { return habit };
    let near = nearest_enemies(game, unit, 4).into_iter();
    let facings = near.map(|enemy| Degrees::along(game.board()[enemy.0].formation.centre() - shape.centre()));
    let reforms = facings.map(|facing| {
        (Order::Reform { unit, facing: Some(facing), wide: None, swift: false }, shape.reformed(facing, shape.files))
    });
    let rate = |(order, end)| {
        scene.place(index, end, 0.0);
        (order, scene.value(thinker.side))
    };
    let options = [(Order::Hold { unit }, shape)].into_iter().chain(reforms).filter(|own| game.allows(own.0));
    options.map(rate).max_by(|a, b| a.1.total_cmp(&b.1)).map_or(habit, |best| best.0)
}

pub fn answer(thinker: &Thinker, game: &Game, question: Question, habit: Order) -> Order {
    let samples = thinker.effort.answer_samples;
    let is_open = |order: Order| match question {
        Question::Opportunity { .. } => {
            matches!(order, Order::Charge { .. } | Order::Pass { .. } | Order::Withdraw { .. })
                && !matches!(habit, Order::Shoot { .. })
        }
        _ => true,
    };
    let options = || with_the_habit_first(habit, orders(&game.legal_among(&is_open)).filter(|&order| is_open(order)));
    match question {
        Question::React { .. } | Question::Redirect { .. } | Question::Support { .. } => {
            best_expected(thinker, game, &options(), Horizon::Next, 2 * samples)
        }
        Question::Reform { unit, .. } => reform(thinker, game, unit, habit),
        Question::Pursue { .. }
        | Question::Overrun { .. }
        | Question::Initiative { .. }
        | Question::Opportunity { .. }
        | Question::Occupy { .. }
        | Question::TakeOff { .. }
        | Question::Challenge { .. }
        | Question::Accept { .. }
        | Question::Nominate { .. }
            if samples >= FEWEST_SAMPLES && game.board().turn > 0 =>
        {
            let options = options();
            let lines: Vec<Line> = options.iter().map(|given| Line::new(game, given)).collect();
            let horizon = if game.setup().rules().game().shares_turns { Horizon::Round } else { Horizon::Next };
            options[thinker.best(&lines, horizon, samples)][0]
        }
        _ => habit,
    }
}

/// At the target whose losses do most for its chance to win, which may be one that it can finish off.
pub fn shoot(thinker: &Thinker, game: &Game, habit: Order) -> Order {
    let Some(unit) = habit.unit().filter(|_| thinker.effort.shot_samples > 0) else { return habit };
    let options = match &GameKind::of(game) {
        GameKind::Warhammer(game) => {
            with_the_habit_first(habit, gunner::other_shots(game, thinker.odds_cache, unit, habit))
        }
        GameKind::Battlesystem(_) => with_the_habit_first(
            habit,
            enemies(game, unit).map(|target| Order::shot(unit, target)).filter(|&order| game.allows(order)),
        ),
    };
    best_expected(thinker, game, &options, Horizon::Now, thinker.effort.shot_samples)
}
