//! Games of self-play, and the lessons that they give.

use std::sync::Arc;

use rankfile_dice::{Cup, Generator};
use rankfile_kernel::Side;
use rankfile_players::{
    Effort, OddsCache, Player, PlayerKind, Search, Style,
    evaluation::{Model, Outcome, features::Inputs, network::OUTPUTS},
};
use rankfile_rules::{Game, Setup};

use crate::watch::{Forecast, Shown, Watcher};

/// The share of a game's positions that are kept. Those in between are much alike.
const KEPT: f64 = 0.5;
/// The chance that a side is played by the model, and not by habit.
const LEARNERS: f64 = 0.88;
const HABITS: [PlayerKind; 4] = [
    PlayerKind::Scripted,
    PlayerKind::Sparring(Style::Castle),
    PlayerKind::Sparring(Style::Rush),
    PlayerKind::Sparring(Style::Sniper),
];

/// A position, and for each output of each unit its target and its weight.
pub struct Lesson {
    pub inputs: Inputs,
    pub targets: Vec<[(f32, f32); OUTPUTS]>,
}

#[derive(Default)]
pub struct Practice {
    pub lessons: Vec<Lesson>,
    /// Of games between equals: what was expected at each moment, and who then won.
    pub forecasts: Vec<(Outcome, Option<Side>)>,
}

fn lesson((inputs, shown): (Inputs, Vec<Shown>), end: &Forecast, is_for_a_building: bool) -> Lesson {
    let usual = shown.iter().flat_map(|own| own.stakes).sum::<f64>().max(1e-9) / shown.len() as f64;
    let targets = |Shown { members, stakes }: &Shown| {
        let of_guests =
            members[1..].iter().map(|&guest| end.lost[guest]).sum::<f64>() / (members.len() - 1).max(1) as f64;
        let [troops, guests] = stakes.map(|stake| (stake.max(0.0) / usual).sqrt());
        let all = [
            (end.lost[members[0]], troops),
            (of_guests, guests),
            (end.holds[members[0]], f64::from(u8::from(is_for_a_building))),
        ];
        // With the luck taken out, a target can lie a little beyond what is possible.
        all.map(|(target, weight)| (target.clamp(-0.1, 1.1) as f32, weight as f32))
    };
    Lesson { inputs, targets: shown.iter().map(targets).collect() }
}

/// One game. With no `memory` there is no model yet, so both sides play by habit and only the result is learned.
pub fn play(
    setup: Arc<Setup>,
    odds_cache: &Arc<OddsCache>,
    model: &Arc<Model>,
    memory: Option<f64>,
    dice: &mut Generator,
) -> Practice {
    let learns = Side::BOTH.map(|_| memory.is_some() && dice.fraction() < LEARNERS);
    let mut players = learns.map(|learns| match learns {
        true => Box::new(Search::new(Effort::PRACTICE, Some(model.clone()), dice.bits(), odds_cache.clone()))
            as Box<dyn Player>,
        false => HABITS[dice.below(HABITS.len())].seat_with(dice.bits(), odds_cache),
    });
    let mut game = Game::start_untold(setup, Cup::new(dice.bits()));
    let mut watcher = Watcher::new(odds_cache.clone(), Some(model.clone()), dice.bits());
    (watcher.skill, watcher.kept, watcher.counts_luck) =
        (f64::from(learns[0]) - f64::from(learns[1]), KEPT, memory.is_some());
    while let Some(side) = game.pending().side() {
        let order = players[side].choose(&game);
        watcher.watch(&game, order);
        if let Err(refusal) = game.apply_untold(order) {
            eprintln!("a game is dropped, since `{}` was refused: {refusal}", game.setup().write_order(order));
            return Practice::default();
        }
    }
    let (end, winner) = (watcher.end(&game), game.score().winner);
    let targets = watcher.targets(end, memory.unwrap_or(1.0));
    let forecasts =
        watcher.moments.iter().filter(|_| learns == [true; 2]).map(|moment| (moment.outcome, winner)).collect();
    let is_for_a_building = game.setup().mission.needs_a_building();
    let lessons = watcher
        .moments
        .into_iter()
        .zip(targets)
        .filter_map(|(moment, end)| Some(lesson(moment.lesson?, &end, is_for_a_building)));
    Practice { lessons: lessons.collect(), forecasts }
}
