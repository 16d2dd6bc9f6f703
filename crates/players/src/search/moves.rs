//! A whole turn's moves: a plan for each posture, and the best of those against the enemy's replies.

use rankfile_kernel::{
    board::{Mark, Status, UnitId},
    order::Order,
};
use rankfile_rules::Game;
use rayon::prelude::*;

use super::{
    ideas::{Idea, Mover, phase_after_moves},
    posture::{Posture, Sketch, pencil_in},
    thinker::{Horizon, Line, Thinker},
};
use crate::{evaluation::Scene, habits::lap_or_rally, manoeuvres::carry_out};

/// What it costs a unit of the usual worth to end a whole move from where the posture wants it. It keeps the army to one
/// purpose where the evaluation hardly cares.
const PULL: f64 = 0.01;

struct Plan {
    /// Each unit that moves, in turn, with its move and then its other ideas.
    moves: Vec<(UnitId, Vec<Idea>)>,
    /// Those given with no search: to lap round and to rally.
    routine: Vec<Order>,
    end: Game,
    value: f64,
}

impl Plan {
    fn orders(&self) -> Vec<Order> {
        let moves = self.moves.iter().filter_map(|own| own.1.first()).flat_map(|idea| idea.orders.iter());
        self.routine.iter().chain(moves).copied().collect()
    }

    fn sketch(&self) -> Sketch {
        let moves = self.moves.iter().filter_map(|(unit, ideas)| Some((unit, ideas.first()?)));
        moves.filter(|own| !own.1.is_special).map(|(&unit, idea)| (unit, idea.end, idea.fire)).collect()
    }
}

/// The foremost go first, to make room. A lone character goes last, so that he can join a unit where it ends.
fn movers(game: &Game, scene: &Scene, thinker: &Thinker) -> Vec<UnitId> {
    let side = thinker.side;
    let own = scene.pieces.iter().enumerate().filter(|own| own.1.side == side && own.1.is_on_table);
    let is_free = |unit| game.board().status(unit) == Status::Ready && !game.board()[unit].has(Mark::Charged);
    let rank = |index: usize, unit| {
        let nearest = scene.nearest_enemy(index).map_or(1e3, |enemy| enemy.1.min(1e3));
        nearest + if game.setup().outline(unit).is_a_character { 1e4 } else { 0.0 }
    };
    let mut units: Vec<(f64, UnitId)> =
        own.filter(|own| is_free(own.1.unit)).map(|(index, own)| (rank(index, own.unit), own.unit)).collect();
    units.sort_by(|a, b| a.0.total_cmp(&b.0));
    units.into_iter().map(|own| own.1).collect()
}

/// Each unit in turn takes its best move, with those after it standing where the sketch has them. `pull` draws it to
/// its own place in the sketch.
fn draw_up<'e>(thinker: &Thinker<'e>, (game, start): (&Game, &Scene<'e>), mut sketch: Sketch, pull: f64) -> Plan {
    let mut now = game.clone();
    let routine = |unit| lap_or_rally(game, unit);
    let shares_turns = game.setup().rules().game().shares_turns;
    let routine: Vec<Order> = game.setup().ids_of(thinker.side).filter(|_| shares_turns).filter_map(routine).collect();
    carry_out(&mut now, &routine, thinker.seed);
    let mut scene = start.clone();
    pencil_in(&mut scene, &sketch);
    let mut moves = vec![];
    for unit in movers(game, start, thinker) {
        let wanted = sketch.extract_if(.., |own| own.0 == unit).next().map_or(now.board()[unit].formation, |own| own.1);
        let is_free = now.board().status(unit) == Status::Ready && !routine.contains(&Order::Rally { unit });
        let Some(index) = scene.find(unit).filter(|_| is_free) else { continue };
        let own = &scene.pieces[index];
        let pull = (wanted, pull * own.stake() / thinker.evaluator.usual_stake / own.profile.traits.stride.max(4.0));
        let mover = Mover { thinker, game: &now, scene: &mut scene, index, sketch: &sketch, pull, ideas: vec![] };
        let ideas = mover.search(thinker.effort.ideas);
        let Some(best) = ideas.first() else { continue };
        carry_out(&mut now, &best.orders, thinker.seed);
        if best.is_special {
            sketch.retain(|own| best.orders[0].target() != Some(own.0));
            scene = thinker.evaluator.scene(&now, start.clock.judged_as);
            pencil_in(&mut scene, &sketch);
        } else {
            scene.place(index, best.end, best.fire);
        }
        moves.push((unit, ideas));
    }
    Plan { moves, routine, end: now, value: scene.value(thinker.side) }
}

/// Each unit's other ideas are played out, with the rest of the plan as it stands. `known` has the plan's own samples.
fn second_thoughts(thinker: &Thinker, game: &Game, plan: &mut Plan, known: &mut Vec<f64>) {
    let mut now = game.clone();
    carry_out(&mut now, &plan.routine, thinker.seed);
    for place in 0..plan.moves.len() {
        let finish = |idea: &Idea| {
            let mut end = now.clone();
            let later = plan.moves[place + 1..].iter().filter_map(|own| own.1.first());
            [idea].into_iter().chain(later).for_each(|idea| carry_out(&mut end, &idea.orders, thinker.seed));
            (end, idea.value)
        };
        let ends: Vec<(Game, f64)> = plan.moves[place].1.iter().map(finish).collect();
        let lines: Vec<Line> =
            ends.iter().map(|(end, value)| Line { value: *value, ..Line::new(end, &[Order::EndMovement]) }).collect();
        let best = thinker.best_knowing(&lines, (Horizon::Round, thinker.effort.idea_samples), known);
        plan.moves[place].1.swap(0, best);
        carry_out(&mut now, &plan.moves[place].1[0].orders, thinker.seed);
    }
}

pub fn plan(thinker: &Thinker, game: &Game) -> Vec<Order> {
    let effort = thinker.effort;
    let start = thinker.evaluator.scene(game, phase_after_moves(game));
    let rate = |posture: Posture| {
        let (sketch, mut scene) = (posture.sketch(game, &start, thinker.side), start.clone());
        pencil_in(&mut scene, &sketch);
        let whim = thinker.dice(u64::MAX - posture as u64).fraction() < 3.0 * effort.whim;
        (scene.value(thinker.side) + f64::from(u8::from(whim)), sketch)
    };
    let mut postures = Posture::ALL.map(rate).to_vec();
    postures.sort_by(|a, b| b.0.total_cmp(&a.0));
    postures.truncate(effort.postures);
    let first = |(_, sketch)| draw_up(thinker, (game, &start), sketch, PULL);
    let mut plans: Vec<Plan> = postures.into_par_iter().map(first).collect();
    for _ in 0..effort.revisions {
        plans.sort_by(|a, b| b.value.total_cmp(&a.value));
        plans.push(draw_up(thinker, (game, &start), plans[0].sketch(), 0.0));
    }
    plans.sort_by(|a, b| b.value.total_cmp(&a.value));
    let is_a_battle = game.board().turn > 0;
    let lines: Vec<Line> =
        plans.iter().map(|plan| Line { value: plan.value, ..Line::new(&plan.end, &[Order::EndMovement]) }).collect();
    let (samples, known) = (if is_a_battle { effort.plan_samples } else { 0 }, &mut vec![]);
    let best = thinker.best_knowing(&lines, (Horizon::Round, samples), known);
    let mut plan = plans.swap_remove(best);
    if is_a_battle && effort.idea_samples > 0 {
        second_thoughts(thinker, game, &mut plan, known);
    }
    plan.orders()
}
