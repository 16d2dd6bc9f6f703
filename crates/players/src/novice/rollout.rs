//! Playing a position on with imagined dice and the scripted player's habits, to see how it turns out.

use std::sync::Arc;

use rankfile_dice::Generator;
use rankfile_kernel::{
    Side,
    board::Step,
    order::{Order, Pending},
};
use rankfile_rules::Game;
use rayon::prelude::*;

use super::{appraisal::Appraiser, weights};
use crate::{Player, habits::orders, manoeuvres::try_out, odds_cache::OddsCache, sampling::lead, scripted::Scripted};

pub struct Foresight<'a> {
    pub appraiser: &'a Appraiser<'a>,
    pub odds_cache: &'a Arc<OddsCache>,
    pub side: Side,
    pub seed: u64,
    /// How many turns are played to their end, counting this one.
    pub turns: u8,
}

/// A lead is worth less and less as it grows, and so is a deficit.
fn softened(value: f64) -> f64 {
    weights::GREAT_LEAD * libm::tanh(value / weights::GREAT_LEAD)
}

impl Foresight<'_> {
    /// Gives those of the orders that are legal when their time comes, and plays on.
    fn play(&self, game: &Game, given: &[Order], sample: u64) -> f64 {
        let mut game = game.clone();
        let mut given = given.iter().copied().peekable();
        let mut player = Scripted::new(self.odds_cache.clone());
        let turn = |game: &Game| {
            (game.board().turn, game.board().side == game.board().first || game.setup().rules().game().shares_turns)
        };
        let mut now = turn(&game);
        let mut left = self.turns;
        let mut is_first = true;
        while left > 0 && game.pending() != Pending::Over {
            let is_for_us = std::mem::take(&mut is_first)
                || matches!(game.pending(), Pending::Orders { side, .. } if side == self.side);
            match given.next_if(|_| is_for_us) {
                Some(order) => _ = try_out(&mut game, order, sample),
                None => {
                    let fight = (game.board().step == Step::Combat && game.board().questions.is_empty())
                        .then(|| orders(&game.legal()).last());
                    let order = fight.flatten().unwrap_or_else(|| player.choose(&game));
                    if !try_out(&mut game, order, sample) {
                        break;
                    }
                }
            }
            left -= u8::from(std::mem::replace(&mut now, turn(&game)) != now);
        }
        softened(self.appraiser.value_of(&game, self.side))
    }

    /// The best of some lines of play, each a position and orders to give in it. The first is kept unless another is
    /// clearly better. Lines that fall behind are dropped as the samples come in.
    pub fn best(&self, lines: &[(&Game, &[Order])], samples: u32) -> usize {
        let mut live: Vec<(usize, Vec<f64>)> = (0..lines.len()).map(|line| (line, vec![])).collect();
        let mut wanted = samples.div_ceil(3).max(4);
        loop {
            if live.len() == 1 {
                return live[0].0;
            }
            let done = live[0].1.len() as u32;
            let more = wanted.min(samples) - live[0].1.len() as u32;
            let jobs: Vec<_> =
                live.iter().flat_map(|pair| (done..done + more).map(|sample| (lines[pair.0], sample))).collect();
            let values: Vec<f64> = jobs
                .into_par_iter()
                .map(|((game, given), sample)| {
                    self.play(game, given, Generator::seed_of_part(self.seed, sample.into()))
                })
                .collect();
            live.iter_mut().zip(values.chunks(more as usize)).for_each(|((_, chunk), values)| chunk.extend(values));
            let leads: Vec<(f64, f64)> = live.iter().map(|pair| lead(&pair.1, &live[0].1)).collect();
            if wanted >= samples {
                let margin = |index: usize| leads[index].0 - weights::DOUBT * leads[index].1;
                return live[(0..live.len()).rev().max_by(|&a, &b| margin(a).total_cmp(&margin(b))).unwrap_or(0)].0;
            }
            let best = leads.iter().map(|lead| lead.0 - lead.1).fold(0.0, f64::max);
            let mut index = 0..;
            live.retain(|_| index.next().is_some_and(|index| index == 0 || leads[index].0 + leads[index].1 > best));
            wanted += samples.div_ceil(3);
        }
    }
}
