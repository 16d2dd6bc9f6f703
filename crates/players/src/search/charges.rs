//! A turn's charges, chosen together, against the reactions that suit the enemy best.

use rankfile_kernel::{
    board::{Status, UnitId},
    order::Order,
};
use rankfile_rules::{Game, GameKind};
use rayon::prelude::*;

use super::thinker::{Horizon, Line, Thinker};
use crate::{
    evaluation::{Phase, adjusted},
    habits::{arc_hit, distance, orders},
};

/// A charge is looked at if it reaches so often, or in the last turn at all.
const MIN_REACH: f64 = 0.12;
/// It is never made with less chance than this to win, unless a friend is in the fight too.
const HOPELESS: f64 = 0.04;
const MAX_CHARGES: usize = 10;
/// Of the charges that are not in the plan, so many get second thoughts.
const MAX_OTHERS: usize = 4;
/// What a charge must add to the value of the position.
const MIN_GAIN: f64 = 0.001;
/// The chance that an enemy holds, though he would do better to flee.
const MAY_HOLD: f64 = 0.5;

#[derive(Clone, Copy)]
struct Charge {
    unit: UnitId,
    target: UnitId,
    reach: f64,
    wins: f64,
}

impl Charge {
    fn order(self) -> Order {
        Order::Charge { unit: self.unit, target: self.target }
    }
}

/// The legal charges that could pay, with the likeliest first.
fn options(thinker: &Thinker, game: &Game) -> Vec<Charge> {
    let board = game.board();
    let scene = thinker.evaluator.scene(game, Phase::BeforeCharges);
    let least = if scene.clock.charges[thinker.side] > 1.0 { MIN_REACH } else { 0.02 };
    let pieces = |order: Order| {
        Some([order.unit()?, order.target()?].map(|unit| scene.find(unit).map(|place| &scene.pieces[place])))
    };
    let reach = |order: Order| match pieces(order) {
        Some([Some(own), Some(target)]) if own.is_on_table => {
            own.profile.traits.reaches(distance(game, own.unit, target.unit).0, 0.0)
        }
        _ => 0.0,
    };
    let rate = |order: Order| {
        let [Some(own), Some(target)] = pieces(order)? else { return None };
        let could_charge = GameKind::of(game).warhammer().is_none_or(|game| game.could_charge(order));
        let fight = thinker.odds_cache.fight(game, [own.stand, target.stand], arc_hit(game, own.unit, target.unit));
        let wins = if board[target.unit].is_fleeing() { 1.0 } else { adjusted(fight, own, target).wins };
        could_charge.then(|| Charge { unit: own.unit, target: target.unit, reach: reach(order), wins })
    };
    let mut all: Vec<Charge> = orders(&game.legal_among(&|order| reach(order) >= least)).filter_map(rate).collect();
    all.sort_by(|a, b| ((b.wins + 0.2) * b.reach).total_cmp(&((a.wins + 0.2) * a.reach)));
    all.truncate(MAX_CHARGES);
    all
}

fn has_a_chance(game: &Game, plan: &[Charge]) -> bool {
    let has_help = |own: &Charge| {
        game.board().status(own.target) == Status::Engaged
            || plan.iter().any(|other| other.target == own.target && other.unit != own.unit)
    };
    plan.iter().all(|own| own.wins >= HOPELESS || has_help(own))
}

fn declared(plan: &[Charge]) -> Vec<Order> {
    plan.iter().map(|own| own.order()).chain([Order::EndCharges]).collect()
}

/// The plan and those that differ from it by one charge or one pair are played through the fights and the enemy's reply.
/// `groups` has the best first.
fn second_thoughts(
    thinker: &Thinker,
    game: &Game,
    plan: Vec<Charge>,
    groups: &[&Vec<Charge>],
    expect: impl Fn(&[Charge]) -> f64 + Sync,
) -> Vec<Charge> {
    let without = |units: &[Charge]| -> Vec<Charge> {
        plan.iter().filter(|old| units.iter().all(|own| own.unit != old.unit)).copied().collect()
    };
    let fewer = plan.iter().map(|&own| without(&[own]));
    let is_new = |group: &&&Vec<Charge>| group.iter().any(|own| plan.iter().all(|old| old.order() != own.order()));
    let more = groups.iter().filter(is_new).take(MAX_OTHERS).map(|group| [without(group), group.to_vec()].concat());
    let mut plans: Vec<Vec<Charge>> = [plan.clone()].into_iter().chain(fewer).chain(more).collect();
    plans.retain(|plan| has_a_chance(game, plan));
    let given: Vec<(Vec<Order>, f64)> = plans.par_iter().map(|plan| (declared(plan), expect(plan))).collect();
    let lines: Vec<Line> =
        given.iter().map(|(given, value)| Line { value: *value, ..Line::new(game, given) }).collect();
    plans.swap_remove(thinker.best(&lines, Horizon::Round, thinker.effort.reply_samples))
}

/// Each charge is tried alone and with a second on the same target. They are then taken, the best first, for as long as
/// each adds something to those before it.
pub fn plan(thinker: &Thinker, game: &Game) -> Vec<Order> {
    let options = options(thinker, game);
    if options.is_empty() {
        return vec![];
    }
    let samples = thinker.effort.charge_samples;
    let expect = |plan: &[Charge], fleeing: &[UnitId]| {
        let samples =
            if plan.is_empty() && !game.setup().rules().game().shares_turns { samples.div_ceil(4) } else { samples };
        thinker.expect(Line { fleeing, ..Line::new(game, &declared(plan)) }, Horizon::Next, samples)
    };
    let mut groups: Vec<Vec<Charge>> = options.iter().map(|&own| vec![own]).collect();
    for (place, &own) in options.iter().enumerate().filter(|own| own.1.wins < 0.85) {
        let ally = options[place + 1..].iter().find(|other| other.target == own.target);
        groups.extend(ally.map(|&ally| vec![own, ally]));
    }
    groups.retain(|group| has_a_chance(game, group));
    groups.push(vec![]);
    let may_flee = |group: &[Charge]| {
        let target = group.first().filter(|own| own.wins > 0.5 || group.len() > 1)?.target;
        let can_flee = thinker.odds_cache.profile(game, crate::odds_cache::block(game, target)).can_flee;
        (can_flee && game.board().status(target) == Status::Ready && game.setup().warhammer().is_some())
            .then_some(target)
    };
    // A group's value, and its target if that does better to flee. An enemy may miss that, so holding still counts.
    let rate = |group: &Vec<Charge>| {
        let held = expect(group, &[]);
        let fled = may_flee(group).map(|target| (expect(group, &[target]), Some(target)));
        fled.filter(|fled| fled.0 < held)
            .map_or((held, None), |(fled, target)| (fled + MAY_HOLD * (held - fled), target))
    };
    let mut rated: Vec<_> = groups.par_iter().map(|group| (group, rate(group))).collect();
    let none = rated.pop().map_or(0.0, |own| own.1.0);
    rated.sort_by(|a, b| b.1.0.total_cmp(&a.1.0));

    let (mut plan, mut fleeing, mut best): (Vec<Charge>, Vec<UnitId>, _) = (vec![], vec![], none);
    for &(group, (alone, flees)) in &rated {
        let is_helping = group.iter().any(|own| plan.iter().any(|old| old.target == own.target));
        let is_taken = group.iter().any(|own| plan.iter().any(|old| old.unit == own.unit));
        if is_taken || alone < none + MIN_GAIN && !is_helping {
            continue;
        }
        let more = [&plan[..], group].concat();
        let more_fleeing: Vec<UnitId> = fleeing.iter().copied().chain(flees).collect();
        let value = if plan.is_empty() && flees.is_none() { alone } else { expect(&more, &more_fleeing) };
        // What it would gain from an enemy who held is not in `value`.
        let hope = if flees.is_some() && !is_helping && plan.is_empty() { alone - value } else { 0.0 };
        if value + hope > best + MIN_GAIN {
            (plan, fleeing, best) = (more, more_fleeing, value);
        }
    }
    if thinker.effort.reply_samples > 0 {
        let groups: Vec<_> = rated.iter().map(|own| own.0).collect();
        plan = second_thoughts(thinker, game, plan, &groups, |plan| expect(plan, &[]));
    }
    plan.into_iter().map(Charge::order).collect()
}
