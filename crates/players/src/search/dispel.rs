//! Sharing dispel dice between the spell that has been cast and the one that is likely to follow.

use rankfile_kernel::{
    board::{Casting, Question},
    order::{Choice, Order, Pending},
};
use rankfile_rules::Game;

use super::thinker::Thinker;
use crate::{habits::orders, manoeuvres::try_out, wizard, worth::Worths};

/// The enemy's best spell once this one has worked: its worth, and about the total that would cast it.
fn next_spell(thinker: &Thinker, game: &Game, worths: &Worths) -> Option<(f64, u8)> {
    let mut after = game.clone();
    let is_casting = |game: &Game| matches!(game.pending(), Pending::Answer { side, question: Question::Magic { .. } } if side != thinker.side);
    try_out(&mut after, Order::Pass { unit: game.board().questions.first()?.unit() }, thinker.seed).then_some(())?;
    while !is_casting(&after) {
        after.board().questions.first()?;
        let plainest = orders(&after.legal_among(&|_| false)).next()?;
        try_out(&mut after, plainest, thinker.seed).then_some(())?;
    }
    let best = wizard::rated_spells(&after, thinker.odds_cache, worths)
        .into_iter()
        .max_by(|a, b| a.worth.total_cmp(&b.worth))?;
    Some((best.worth, best.dice * 7 / 2 + 1 + after.level(best.order.unit()?).unwrap_or(0)))
}

/// Where `habit` would throw dice, it throws as many as do most over both spells, which may be none.
pub fn choose(thinker: &Thinker, game: &Game, worths: &Worths, habit: Order) -> Order {
    let best = || {
        let Order::Dispel { unit, .. } = habit else { return None };
        game.setup().rules().mechanics().magic.dice()?;
        let Casting { caster, spell, target, strength, .. } = game.board().winds.casting?;
        let bounds = |choice| match choice {
            Choice::Magic { order, least, most } if order.unit() == Some(unit) => Some(least..=most),
            _ => None,
        };
        let bounds = game.legal().into_iter().find_map(bounds)?;
        let threat = worths.of(game, thinker.odds_cache, caster, spell, target).max(1.0);
        let (later, later_strength) = next_spell(thinker, game, worths).unwrap_or_default();
        let bonus = game.level(unit).unwrap_or(0) as i8;
        let stops = |dice: u8, needs| {
            if dice == 0 { 0.0 } else { thinker.odds_cache.chance_to_cast(game, dice.min(8), bonus, needs) }
        };
        let pool = game.board().winds.hands[thinker.side].dispels.max(*bounds.end());
        let worth = |&dice: &u8| threat * stops(dice, strength) + later * stops(pool - dice, later_strength);
        let dice = [0].into_iter().chain(bounds).rev().max_by(|a, b| worth(a).total_cmp(&worth(b)))?;
        Some(if dice == 0 {
            Order::Pass { unit: game.board().questions.first()?.unit() }
        } else {
            habit.with_dice(dice)
        })
    };
    best().unwrap_or(habit)
}
