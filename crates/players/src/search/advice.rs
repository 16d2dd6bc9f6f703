//! The searching player's orders for a position, each with its reason, and the chance of winning from there.

use std::sync::Arc;

use rankfile_dice::Generator;
use rankfile_kernel::{
    Side,
    board::{Question, UnitId},
    order::{Order, Pending},
};
use rankfile_rules::Game;
use rayon::prelude::*;

use super::{
    Search,
    appraisal::{Appraiser, Outlook, Scene},
    rollout::try_out,
};
use crate::{
    Player,
    habits::{arc_hit, distance, orders},
    odds_cache::OddsCache,
    scripted::Scripted,
};

/// The games that are played to their end for the chance of winning.
const PLAYOUTS: u64 = 400;
/// In points, the least change in a threat that is worth a word.
const NOTABLE: f64 = 6.0;

#[derive(Clone, Debug)]
pub struct Advice {
    pub side: Side,
    pub orders: Vec<(Order, String)>,
    /// If these orders are given, and both sides then play as the scripted player does.
    pub playouts: u64,
    pub wins: u64,
    pub draws: u64,
}

fn percent(chance: f64) -> String {
    format!("about {:.0}%", (100.0 * chance).clamp(1.0, 99.0))
}

struct Reading {
    scene: Scene,
    outlooks: Vec<Outlook>,
}

impl Reading {
    fn of(appraiser: &Appraiser, game: &Game) -> Self {
        let scene = appraiser.scene(game);
        Self { outlooks: (0..scene.sheets.len()).map(|index| appraiser.outlook(&scene, index)).collect(), scene }
    }

    fn outlook(&self, unit: UnitId) -> Outlook {
        self.scene
            .sheets
            .iter()
            .position(|sheet| sheet.unit == unit)
            .map(|index| self.outlooks[index])
            .unwrap_or_default()
    }

    /// The target of a unit's best charge, and what that is worth.
    fn threat(&self, unit: UnitId) -> Option<(UnitId, f64)> {
        self.outlook(unit)
            .charge
            .map(|(target, _, chance, gain)| (self.scene.sheets[target].unit, chance * gain.max(0.0)))
    }
}

/// By what a unit's whole move changes in the appraisal.
fn why_move(appraiser: &Appraiser, [before, after]: [&Game; 2], unit: UnitId) -> String {
    let [then, now] = [before, after].map(|game| Reading::of(appraiser, game));
    let setup = before.setup();
    let name = |place: usize| setup.name(now.scene.sheets[place].unit);
    let outlook = now.outlook(unit);
    let mut reasons: Vec<(f64, String)> = vec![];
    for enemy in setup.ids_of(setup.side(unit).other()) {
        let Some((target, was)) = then.threat(enemy) else { continue };
        let words = match target == unit {
            true => format!("eases the threat of a charge by {}", setup.name(enemy)),
            false => format!("screens {} from {}", setup.name(target), setup.name(enemy)),
        };
        reasons.push((was - now.threat(enemy).map_or(0.0, |threat| threat.1), words));
    }
    reasons.extend(outlook.charge.map(|(target, arc, chance, gain)| {
        (chance * gain, format!("sets up a charge on the {arc} of {}", name(target)))
    }));
    reasons.extend(outlook.shot.map(|(target, worth)| (worth, format!("has a shot at {}", name(target)))));
    reasons.extend(outlook.spell.map(|(target, worth)| (worth, format!("can cast at {}", name(target)))));
    reasons.retain(|reason| reason.0 >= NOTABLE);
    reasons.sort_by(|a, b| b.0.total_cmp(&a.0));
    let words: Vec<String> = reasons.into_iter().take(2).map(|reason| reason.1).collect();
    match (words.is_empty(), outlook.approach) {
        (false, _) => format!("It {}.", words.join(", and ")),
        (true, Some((target, _))) => format!("Its best fight is with {}.", name(target)),
        (true, None) => "It does best there when the enemy's reply is played out.".into(),
    }
}

fn why(appraiser: &Appraiser, game: &Game, order: Order) -> String {
    let scene = appraiser.scene(game);
    let sheet = |unit| scene.sheets.iter().find(|sheet| sheet.unit == unit);
    let fight = |unit, target| Some(appraiser.odds(sheet(unit)?, sheet(target)?, arc_hit(game, unit, target), 4.0)[0]);
    let words = match (order, game.pending()) {
        (Order::Charge { unit, target } | Order::Engage { unit, target }, _) => fight(unit, target).map(|wins| {
            let reaches = appraiser.of(unit).reaches(distance(game, unit, target).0, 0.0);
            let help = if game.board().foes_of(target).next().is_some()
                || game.board().charges.iter().any(|charge| charge.target == target)
            {
                " It will have help."
            } else {
                ""
            };
            match game.board()[target].is_fleeing() {
                true => "They are fleeing, and are destroyed if it arrives.".into(),
                false => format!(
                    "It arrives {} of the time, in their {}, and alone would win {}.{help}",
                    percent(reaches),
                    arc_hit(game, unit, target),
                    percent(wins)
                ),
            }
        }),
        (_, Pending::Answer { question: Question::React { unit, charger, .. }, .. }) => fight(charger, unit)
            .map(|wins| format!("If it comes to a fight, {} win {}.", game.setup().name(charger), percent(wins))),
        (Order::Shoot { .. } | Order::Cast { .. }, _) => {
            Some("Of its targets, that one should cost the enemy most.".into())
        }
        (Order::Deploy { .. }, _) => Some("It keeps the line, opposite the enemies that it would rather fight.".into()),
        (Order::Join { .. }, _) => Some("He is safer in a unit, and leads it.".into()),
        (Order::EndCharges | Order::EndMovement | Order::EndShooting | Order::EndMagic | Order::EndTurn, _) => {
            Some("Nothing more would gain anything.".into())
        }
        _ => None,
    };
    words.unwrap_or("No other choice does better when it is played out.".into())
}

fn is_a_move(order: Order) -> bool {
    matches!(
        order,
        Order::Move { .. }
            | Order::March { .. }
            | Order::Wheel { .. }
            | Order::Reform { .. }
            | Order::Turn { .. }
            | Order::Oblique { .. }
            | Order::Withdraw { .. }
    )
}

/// The orders for the whole of the step, or the one answer, that is pending. `None` if the game is over.
pub fn advise(game: &Game, level: u8, seed: u64) -> Option<Advice> {
    let side = game.pending().side()?;
    let odds_cache = Arc::default();
    let orders = orders_for_a_step(game, level, seed, &odds_cache).0;
    let given: Vec<Order> = orders.iter().map(|order| order.0).collect();
    let [a, b, draws] = play_on(game, &given, &odds_cache, PLAYOUTS, seed);
    Some(Advice { side, orders, playouts: a + b + draws, wins: [a, b][side], draws })
}

/// Each with its reason, and the game after them on the dice of the seed.
pub(super) fn orders_for_a_step(
    game: &Game,
    level: u8,
    seed: u64,
    odds_cache: &Arc<OddsCache>,
) -> (Vec<(Order, String)>, Game) {
    let pending = game.pending();
    let mut search = Search::new(level, seed, odds_cache.clone());
    let appraiser = Appraiser::new(game, odds_cache);
    // Each order, with the game before it. The enemy is taken to give the plainest answer to any question.
    let (mut now, mut given): (_, Vec<(Order, Game)>) = (game.clone(), vec![]);
    while given.is_empty()
        || matches!(pending, Pending::Orders { .. })
            && now.pending() == pending
            && now.board().turn == game.board().turn
    {
        let order = search.choose(&now);
        given.push((order, now.clone()));
        if !try_out(&mut now, order, seed) || order.unit().is_none() {
            break;
        }
        while matches!(pending, Pending::Orders { .. })
            && !now.board().questions.is_empty()
            && orders(&now.legal()).next().is_some_and(|plain| try_out(&mut now, plain, seed))
        {}
    }
    let explain = |(place, (order, before)): (usize, &(Order, Game))| match order
        .unit()
        .filter(|_| is_a_move(*order) && before.board().questions.is_empty())
    {
        // The reason for a move of several orders stands with the last of them.
        Some(unit) if given.get(place + 1).is_some_and(|next| next.0.unit() == Some(unit) && is_a_move(next.0)) => {
            (*order, String::new())
        }
        Some(unit) => {
            let first = given.iter().find(|tried| tried.0.unit() == Some(unit)).map_or(before, |tried| &tried.1);
            (*order, why_move(&appraiser, [first, given.get(place + 1).map_or(&now, |next| &next.1)], unit))
        }
        None => (*order, why(&appraiser, before, *order)),
    };
    (given.iter().enumerate().map(explain).collect(), now)
}

/// The wins of each side, and the draws, when some orders are given and the scripted player then has both sides.
fn play_on(game: &Game, given: &[Order], odds_cache: &Arc<OddsCache>, playouts: u64, seed: u64) -> [u64; 3] {
    let pending = game.pending();
    let ends = winners(game, given, |now| now.pending() == pending, odds_cache, playouts, seed);
    [Some(Side::A), Some(Side::B), None].map(|winner| ends.iter().filter(|&&end| end == winner).count() as u64)
}

/// The winner of each playout. The orders are given wherever `is_theirs` holds, for as long as they last.
pub(super) fn winners(
    game: &Game,
    given: &[Order],
    is_theirs: impl Fn(&Game) -> bool + Sync,
    odds_cache: &Arc<OddsCache>,
    playouts: u64,
    seed: u64,
) -> Vec<Option<Side>> {
    let play = |number: u64| {
        let mut game = game.clone();
        let mut player = Scripted::new(odds_cache.clone());
        let mut advised = given.iter().copied();
        game.reseed(Generator::seed_of_part(seed, number));
        while game.pending() != Pending::Over {
            let order = is_theirs(&game).then(|| advised.find(|&order| game.allows(order))).flatten();
            game.apply_untold(order.unwrap_or_else(|| player.choose(&game))).ok()?;
        }
        Some(game.score().winner)
    };
    (0..playouts).into_par_iter().filter_map(play).collect()
}

/// For each of some positions of one game, the share of so many playouts that side a wins, with a draw as a half.
pub fn chances(positions: &[Game], playouts: u64) -> Vec<f64> {
    let odds_cache = Arc::default();
    let share = |[a, b, draws]: [u64; 3]| (a as f64 + draws as f64 / 2.0) / (a + b + draws).max(1) as f64;
    positions.iter().map(|game| share(play_on(game, &[], &odds_cache, playouts, 0))).collect()
}
