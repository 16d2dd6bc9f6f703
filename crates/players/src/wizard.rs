//! Casting and dispelling: the spell that is worth most for its dice, and no more dice than it needs.

use rankfile_kernel::{
    board::{Attempt, Casting, Question, Status, UnitId},
    field::CastingTerms,
    order::{Choice, Order},
    ruleset::{Hook, MagicSystem, Outcome},
};
use rankfile_rules::Game;

use crate::{
    odds_cache::OddsCache,
    worth::{NEAR_A_FIGHT, Worths, points, promise, worth},
};

/// The chance that it spends dice to reach, and the least that it will try for.
const LIKELY: f64 = 0.8;
const WORTH_A_TRY: f64 = 0.3;
/// In points: the least worth of a spell that it casts, and of one that it spends a scroll or a rare card on.
const MIN_WORTH: f64 = 4.0;
const DREADFUL: f64 = 35.0;
/// It looks at a boosted spell only if about four for each of so many dice, and this bonus, would cast it.
const MOST_DICE: u8 = 6;
const MOST_BONUS: u16 = 4;
/// The most that a failed roll may fall short by, for one more die to be spent on it.
const WITHIN_A_DIE: i16 = 4;

/// The fewest dice that are likely to do, or else all that it may spend, and their chance. `terms` are the bonus, the
/// total to reach and the free dice.
fn dice_for(game: &Game, odds_cache: &OddsCache, terms: (i8, u8, u8), [least, most]: [u8; 2]) -> (u8, f64) {
    if game.setup().rules().mechanics().magic.dice().is_none() {
        return (least, 1.0);
    }
    let (bonus, needs, free) = terms;
    let with = |dice| (dice, odds_cache.chance_to_cast(game, dice + free, bonus, needs));
    let first = (needs.saturating_add_signed(-bonus) / 4).saturating_sub(free).clamp(least, most);
    (first..most).map(with).find(|pair| pair.1 >= LIKELY).unwrap_or_else(|| with(most))
}

/// From the best to the worst.
pub fn spells(game: &Game, odds_cache: &OddsCache, worths: &Worths) -> Vec<Order> {
    rated_spells(game, odds_cache, worths).into_iter().map(|rated| rated.order).collect()
}

/// A spell to cast, with its dice.
#[derive(Clone, Copy)]
pub struct Rated {
    pub order: Order,
    pub dice: u8,
    /// In points, counting the chance that it fails.
    pub worth: f64,
}

pub fn rated_spells(game: &Game, odds_cache: &OddsCache, worths: &Worths) -> Vec<Rated> {
    let setup = game.setup();
    let board = game.board();
    let magic_system = game.setup().rules().mechanics().magic;
    let mut dice_known = None;
    let weigh = |choice: Choice| {
        let Choice::Magic { order, least, most } = choice else { return None };
        let (unit, id) = order.unit().zip(order.spell())?;
        let bound = setup.known(unit, id).and_then(|known| known.bound);
        let terms = || match order {
            Order::Cast { target, .. } => {
                let CastingTerms { needs, bonus, rolled_bonus, free_dice } = game.casting_terms(unit, id, target);
                (bonus.saturating_add(rolled_bonus.map_or(0, |dice| dice.mean() as i8)), needs, free_dice)
            }
            _ => (game.level(unit).unwrap_or(0) as i8, setup.spell(setup.plain_spell(id)).value, 0),
        };
        // The dice for a spell's first target serve for its others.
        let key = (unit, id, order.target().is_some(), [least, most]);
        let (dice, chance) = dice_known
            .filter(|(entry, _)| *entry == key)
            .map_or_else(|| dice_for(game, odds_cache, terms(), [least, most]), |entry| entry.1);
        dice_known = Some((key, (dice, chance)));
        (chance >= WORTH_A_TRY).then_some(())?;
        let worth = match order {
            Order::Cast { target, .. } => worths.of(game, odds_cache, unit, id, target),
            _ => board
                .winds
                .active_spells
                .iter()
                .find(|active| active.spell == id)
                .map_or(DREADFUL / 2.0, |active| points(game, active.on) * NEAR_A_FIGHT),
        };
        // A spell that can be cast only once is kept for a good moment.
        let is_dear =
            magic_system == MagicSystem::Memory && bound.is_none() && board.turn + 2 < setup.last_turn(game.board())
                || magic_system.cards().is_some() && most == 0 && bound.is_none();
        (worth >= if is_dear { DREADFUL / 2.0 } else { MIN_WORTH }).then(|| Rated {
            order: order.with_dice(dice),
            dice,
            worth: worth * chance,
        })
    };
    let is_worth_a_look = |order: Order| {
        let Order::Cast { unit, spell, target, .. } = order else { return true };
        let spell = setup.spell(spell);
        let dice = u16::from(board.winds.hands[setup.side(unit)].power.min(MOST_DICE));
        let is_in_reach = !spell.is_boosted || u16::from(spell.value) <= 4 * dice + MOST_BONUS;
        is_in_reach && (spell.kind.lasts() || board.status(target) != Status::Engaged)
    };
    let mut all: Vec<_> = game.legal_among(&is_worth_a_look).into_iter().filter_map(weigh).collect();
    let for_its_dice = |rated: &Rated| rated.worth / f64::from(rated.dice + 2);
    all.sort_by(|a, b| for_its_dice(b).total_cmp(&for_its_dice(a)));
    all
}

fn best_dispel(game: &Game, odds_cache: &OddsCache, worths: &Worths) -> Option<Order> {
    let Casting { caster, spell, target, strength, .. } = game.board().winds.casting?;
    let legal = game.legal();
    let threat = worths.of(game, odds_cache, caster, spell, target);
    let by_dice = legal.iter().find_map(|choice| {
        let &Choice::Magic { order, least, most } = choice else { return None };
        let (dice, chance) =
            dice_for(game, odds_cache, (game.level(order.unit()?).unwrap_or(0) as i8, strength, 0), [least, most]);
        Some((order.with_dice(dice), chance))
    });
    let uses = || legal.iter().filter_map(Choice::order).filter_map(|order| use_of(game, order));
    let stops = |order: &Order| {
        matches!(order, Order::Scroll { .. } | Order::Drain { .. })
            || use_of(game, *order).is_some_and(|(_, unit, id, on)| game.forecast(unit, id, on).dispels > 0.5)
    };
    let outright = legal.iter().filter_map(Choice::order).find(stops);
    let is_last_turn = game.board().turn >= game.setup().last_turn(game.board());
    let is_due = (threat >= DREADFUL || is_last_turn) && by_dice.is_none_or(|rated| rated.1 < LIKELY);
    // Any other answer is for a spell that would get through in any case. One that protects is worth a part of the threat.
    let other = || {
        best(
            uses().filter(|own| !stops(&own.0)).map(|(order, unit, id, on)| {
                let protects = !game.forecast(unit, id, on).affected.is_empty();
                (order, worth(game, odds_cache, unit, id, on) + if protects { threat / 2.0 } else { 0.0 })
            }),
            DREADFUL / 2.0,
        )
    };
    outright
        .filter(|_| is_due)
        .or(by_dice.filter(|rated| rated.1 >= WORTH_A_TRY / 2.0).map(|rated| rated.0))
        .or_else(other)
}

/// The parts of an order to use an ability: itself, the user, the ability and its target.
fn use_of(game: &Game, order: Order) -> Option<(Order, UnitId, rankfile_kernel::ruleset::SpellId, UnitId)> {
    let Order::Cast { unit, spell, target, .. } = order else { return None };
    game.setup().spell(spell).is_a_use().then_some((order, unit, spell, target))
}

fn best(rated: impl Iterator<Item = (Order, f64)>, least: f64) -> Option<Order> {
    rated.filter(|rated| rated.1 >= least).max_by(|a, b| a.1.total_cmp(&b.1)).map(|rated| rated.0)
}

/// The best ability that can be used now, by anyone or by one wizard.
fn best_use(game: &Game, odds_cache: &OddsCache, by: Option<UnitId>) -> Option<Order> {
    let uses = game
        .uses()
        .into_iter()
        .filter_map(|order| use_of(game, order))
        .filter(|own| by.is_none_or(|unit| unit == own.1));
    // What is still unused as the battle ends is worth nothing, so it asks for less as the turns go by.
    let turns = f64::from(game.setup().last_turn(game.board()).max(1));
    let least = MIN_WORTH * ((turns - f64::from(game.board().turn)) / turns).max(0.05);
    best(uses.map(|(order, unit, id, target)| (order, worth(game, odds_cache, unit, id, target))), least)
}

/// Whether a roll has failed, and one more die would likely make it.
fn is_a_near_miss(game: &Game, attempt: Attempt) -> bool {
    let fails =
        game.setup().rules().mechanics().magic.dice().is_some_and(|system| system.outcome(attempt) == Outcome::Fails);
    fails && i16::from(attempt.needs) - i16::from(attempt.sum) - i16::from(attempt.bonus) <= WITHIN_A_DIE
}

fn choose_a_spell(game: &Game, odds_cache: &OddsCache, question: Question) -> Option<Order> {
    let (setup, unit) = (game.setup(), question.unit());
    let rate = |order: Order| {
        let spell = order.spell()?;
        let own = promise(game, odds_cache, unit, spell);
        let is_the_signature =
            |&other: &_| setup.spell(other).number == Some(0) && setup.spell(other).lore == setup.spell(spell).lore;
        let gain = || {
            Some(promise(game, odds_cache, unit, setup.spells_of(unit).find(is_the_signature)?) - own)
                .filter(|&gain| gain > 0.0)
        };
        Some((order, if let Question::SwapSpell { .. } = question { gain()? } else { own }))
    };
    best(game.legal().iter().filter_map(Choice::order).filter_map(rate), f64::MIN)
}

/// `None` if it is no question of magic or of abilities.
pub fn answer(game: &Game, odds_cache: &OddsCache, worths: &Worths, question: Question) -> Option<Order> {
    let order = match question {
        Question::Dispel { .. } => best_dispel(game, odds_cache, worths),
        Question::Magic { .. } => {
            let spell = spells(game, odds_cache, worths).first().copied();
            // What aids a roll is used just before the best spell.
            let has_uses = |unit: &UnitId| !game.setup().uses_of(*unit).is_empty();
            let aid = || best_use(game, odds_cache, Some(spell?.unit().filter(has_uses)?));
            let other = || {
                let is_no_aid = |order: &Order| {
                    use_of(game, *order).is_some_and(|(_, unit, id, on)| game.forecast(unit, id, on).dice == 0.0)
                };
                best_use(game, odds_cache, None).filter(is_no_aid)
            };
            aid().or(spell).or_else(other).or(Some(Order::EndMagic))
        }
        Question::Use { at: Hook::CastingRoll | Hook::DispelRoll, .. }
            if !game.board().winds.attempt.is_some_and(|attempt| is_a_near_miss(game, attempt)) =>
        {
            None
        }
        Question::Use { .. } => best_use(game, odds_cache, None),
        Question::ChooseSpell { .. } | Question::SwapSpell { .. } => choose_a_spell(game, odds_cache, question),
        Question::Fly { .. } => game.legal().first().and_then(|choice| {
            if let &Choice::Land { unit, free } = choice {
                Some(Order::Land { unit, pose: free })
            } else {
                choice.order()
            }
        }),
        _ => return None,
    };
    order.or(Some(Order::Pass { unit: question.unit() }))
}
