//! Playing a position on with imagined dice, to see how it turns out.

use std::{
    hash::{Hash, Hasher},
    sync::{Arc, LazyLock},
};

use rankfile_dice::Generator;
use rankfile_kernel::{
    Side,
    board::{Question, Step, UnitId},
    order::{Order, Pending},
};
use rankfile_rules::Game;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHasher};

use super::Effort;
use crate::{
    Player,
    evaluation::{Evaluator, Family},
    habits::orders,
    manoeuvres::{try_out, try_with},
    odds_cache::OddsCache,
    sampling::lead,
    scripted::{Scripted, Temper},
};

/// The standard errors by which a line must beat the first.
const DOUBT: f64 = 0.7;
/// What the evaluation of a choice counts for beside how it plays out: a share, since habits are not best play, and so many
/// samples more.
const TRUST: f64 = 0.5;
const TRUSTED_SAMPLES: f64 = 3.0;
/// No line is dropped on fewer samples.
const FIRST_BATCH: u32 = 6;
/// The enemy's replies that are tried.
const REPLIES: [Temper; 3] = [Temper::USUAL, Temper::BOLD, Temper::STILL];

/// How far a line is played before it is judged.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Horizon {
    /// Until no question is open.
    Now,
    /// Until either side next starts its charges or its moves.
    Next,
    /// Until the thinker's next turn.
    Round,
}

/// A position and what is done in it.
#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub game: &'a Game,
    /// The first is given at once, and each other when the thinker next has orders to give.
    pub given: &'a [Order],
    /// The enemy's units that flee if they are charged.
    pub fleeing: &'a [UnitId],
    /// What the evaluation made of it, before it was played out.
    pub value: f64,
}

impl<'a> Line<'a> {
    pub fn new(game: &'a Game, given: &'a [Order]) -> Self {
        Self { game, given, fleeing: &[], value: 0.0 }
    }
}

pub struct Thinker<'a> {
    pub evaluator: &'a Evaluator,
    pub odds_cache: &'a Arc<OddsCache>,
    pub effort: Effort,
    pub side: Side,
    pub seed: u64,
}

/// Four throws of two dice. Over all the samples, each of the four covers the totals evenly, and so a few samples give
/// the chance of a charge far better than random dice would.
fn even_throws(sample: u32, samples: u32) -> Vec<u8> {
    static THROWS: LazyLock<Vec<[u8; 2]>> = LazyLock::new(|| {
        let of_a_total = |total: u8| {
            (1..=6).filter(move |one| (1..=6).contains(&total.saturating_sub(*one))).map(move |one| [one, total - one])
        };
        (2..=12).flat_map(of_a_total).collect()
    });
    let throw =
        |(step, start): (u32, u32)| THROWS[((2 * ((sample * step + start) % samples) + 1) * 18 / samples) as usize];
    [(1, 0), (5, 2), (11, 5), (19, 1)].into_iter().flat_map(throw).collect()
}

impl Thinker<'_> {
    pub fn dice(&self, part: u64) -> Generator {
        Generator::new(Generator::seed_of_part(!self.seed, part))
    }

    pub fn value(&self, game: &Game) -> f64 {
        self.evaluator.assess(game).value(self.side)
    }

    /// Both sides play on by habit. The enemy's temper goes by the sample's number.
    pub fn play(&self, line: Line, horizon: Horizon, sample: u32) -> Game {
        self.play_with(line, horizon, sample, &[])
    }

    /// `charge_dice` are the first that are thrown when its own charges end.
    fn play_with(&self, line: Line, horizon: Horizon, sample: u32, charge_dice: &[u8]) -> Game {
        let mut game = line.game.clone();
        let seed = Generator::seed_of_part(self.seed, sample.into());
        let moment = |game: &Game| (game.board().turn, game.board().side, game.board().step);
        let start = moment(&game);
        let shares_turns = game.setup().rules().game().shares_turns;
        let is_there = |game: &Game| match game.pending() {
            Pending::Orders { .. } if horizon == Horizon::Now => true,
            Pending::Orders { side, step }
                if moment(game) != start && (step == Step::Charges || step.like() == Step::Moves) =>
            {
                horizon == Horizon::Next || game.board().turn > start.0 && (shares_turns || side == self.side)
            }
            pending => pending == Pending::Over,
        };
        let reply = if horizon == Horizon::Now { Temper::USUAL } else { REPLIES[sample as usize % REPLIES.len()] };
        let mut players = Side::BOTH.map(|side| {
            Scripted::of_temper(if side == self.side { Temper::USUAL } else { reply }, self.odds_cache.clone())
        });
        let mut given = line.given.iter().copied().peekable();
        given.next().map(|order| try_out(&mut game, order, seed));
        while let Some(side) =
            game.pending().side().filter(|_| given.peek().is_some() && game.board().turn == start.0 || !is_there(&game))
        {
            let order = match game.pending() {
                Pending::Orders { step, .. }
                    if side == self.side
                        && let Some(order) = given.next_if(|order| {
                            order.step().is_none_or(|due| {
                                due <= step.like() || game.setup().rules().game().shares_turns && order.unit().is_some()
                            })
                        }) =>
                {
                    try_with(&mut game, order, seed, if order == Order::EndCharges { charge_dice } else { &[] });
                    continue;
                }
                Pending::Answer { question: Question::React { unit, .. }, .. } if line.fleeing.contains(&unit) => {
                    Some(Order::Flee { unit }).filter(|&order| game.allows(order))
                }
                // Each combat has its own dice only if it has its own order.
                Pending::Orders { step: Step::Combat, .. } => orders(&game.legal()).last(),
                _ => None,
            };
            let order = order.unwrap_or_else(|| players[side].choose(&game));
            if !try_out(&mut game, order, seed) {
                break;
            }
        }
        game
    }

    /// The mean value of a short line. Samples that leave every unit in the same state are judged only once.
    pub fn expect(&self, line: Line, horizon: Horizon, samples: u32) -> f64 {
        let mut known = FxHashMap::default();
        let value = |sample| {
            let rolls_to_charge = Family::of(line.game.setup().rules()) == Family::RolledCharges;
            let dice = if rolls_to_charge { even_throws(sample, samples) } else { vec![] };
            let end = self.play_with(line, horizon, sample, &dice);
            let mut hasher = FxHasher::default();
            let state =
                |unit| (end.board().status(unit) as u8, end.board()[unit].wounds, end.board().foes_of(unit).next());
            end.setup().ids().for_each(|unit| state(unit).hash(&mut hasher));
            end.board().side.hash(&mut hasher);
            *known.entry(hasher.finish()).or_insert_with(|| self.value(&end))
        };
        (0..samples).map(value).sum::<f64>() / f64::from(samples.max(1))
    }

    /// The best of some lines. The first is kept unless another is clearly better.
    pub fn best(&self, lines: &[Line], horizon: Horizon, samples: u32) -> usize {
        self.best_knowing(lines, (horizon, samples), &mut vec![])
    }

    /// The same, where `known` has the values of some of the first line's samples. It is left with the best line's. Lines
    /// that fall behind are dropped as the samples come in.
    pub fn best_knowing(&self, lines: &[Line], (horizon, samples): (Horizon, u32), known: &mut Vec<f64>) -> usize {
        let mut live: Vec<(usize, Vec<f64>)> = (0..lines.len()).map(|line| (line, vec![])).collect();
        live[0].1 = std::mem::take(known);
        let batch = samples.div_ceil(4).next_multiple_of(REPLIES.len() as u32).max(FIRST_BATCH);
        let (mut done, mut best) = (0, 0);
        while live.len() > 1 && done < samples {
            done = samples.min(done + batch);
            live.par_iter_mut().for_each(|(line, values)| {
                let more = (values.len() as u32..done).into_par_iter();
                values.par_extend(more.map(|sample| self.value(&self.play(lines[*line], horizon, sample))));
            });
            let trust = TRUST + TRUSTED_SAMPLES / f64::from(done);
            let of = |(line, values): &(usize, Vec<f64>)| {
                let (mean, error) = lead(&values[..done as usize], &live[0].1);
                (mean + trust * (lines[*line].value - lines[0].value), error)
            };
            let leads: Vec<(f64, f64)> = live.iter().map(of).collect();
            if done == samples {
                let margin = |index: usize| leads[index].0 - DOUBT * leads[index].1;
                best = (0..live.len()).rev().max_by(|&a, &b| margin(a).total_cmp(&margin(b))).unwrap_or(0);
            } else {
                let least = leads.iter().map(|lead| lead.0 - lead.1).fold(0.0, f64::max);
                let mut index = 0..;
                live.retain(|_| {
                    index.next().is_some_and(|index| index == 0 || leads[index].0 + leads[index].1 > least)
                });
            }
        }
        (best, *known) = live.swap_remove(best);
        best
    }
}
