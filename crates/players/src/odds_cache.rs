//! What fights and shots between units are likely to come to.
//!
//! Each answer is worked out for a unit rounded to so many quarters of its strength, so it depends on nothing but its
//! key. All the games of a match can therefore share one cache, on any threads, and still repeat from their seeds.

use rankfile_kernel::board::{Change, Shift};
use rustc_hash::FxHasher;
use std::hash::Hasher;
use std::{hash::Hash, sync::RwLock};

use rankfile_kernel::{
    Side,
    board::{Mark, UnitArc, UnitId},
    order::Load,
    ruleset::TerrainKind,
};
use rankfile_odds::{Budget, battlesystem};
use rankfile_rules::{BattlesystemGame, Game, GameKind, WarhammerGame};
use rankfile_table::{Inches, Point};
use rankfile_warhammer::{
    combat::Matchup,
    shooting::{Batch, MissileAttack, ShootingMatchup, Shot},
    unit::{CombinedUnit, Member},
};
use rustc_hash::FxHashMap;

pub const QUARTERS: u16 = 4;
const FORESEEN_ROUNDS: u32 = 3;
const MAX_STATES: u32 = 2500;
/// For a fight of units with special rules, which could otherwise take seconds.
const BRIEF: Budget = Budget { work: 1e7, ..Budget::THOROUGH };
const MELEE_ROUNDS: u32 = 6;
const MELEE_TRIALS: u64 = 200;
/// The range that a gun is tried at, if it can shoot so far.
const TRIAL_RANGE: f64 = 20.0;
/// The aims that are tried, each as inches beyond the target's near edge and a share of its depth.
const AIMS: [(f64, f64); 7] =
    [(0.1, 0.0), (0.1, 0.25), (0.1, 0.45), (-2.0, 0.0), (-4.1, 0.5), (-6.1, 0.0), (-10.1, 1.0)];

/// A unit, its strength in quarters, a bit for each of its guests, and whether it is in a building or, in Battlesystem,
/// shaken.
pub type Block = (UnitId, u16, u64, bool);

/// What a unit at full strength does with one load.
#[derive(Clone, Copy, Default)]
pub struct Marksmanship {
    pub wounds: f64,
    /// For a gun, the best of [`AIMS`].
    pub aim: Option<(f64, f64)>,
}

/// How a fight goes for the unit that charges: by its end, and in its first round.
#[derive(Clone, Copy, Debug, Default)]
pub struct Prospect {
    pub wins: f64,
    pub loses: f64,
    pub wins_at_once: f64,
    pub loses_at_once: f64,
    /// The share of its wounds that each had when this was worked out.
    pub health: [f64; 2],
}

#[derive(Default)]
pub struct OddsCache {
    pub(crate) knowledge: crate::evaluation::Knowledge,
    prospects: RwLock<FxHashMap<([Block; 2], UnitArc), Prospect>>,
    /// By the charger, the target and the arc.
    fights: RwLock<FxHashMap<([Block; 2], UnitArc), f64>>,
    shots: RwLock<FxHashMap<([UnitId; 2], Load), Marksmanship>>,
    /// By the two units, and what a spell or an ability would put on them.
    gains: RwLock<FxHashMap<([Block; 2], u64), f64>>,
    /// By the dice, the bonus and the total to reach.
    casts: RwLock<FxHashMap<(u8, i8, u8), f64>>,
}

pub fn remembered<K: Eq + Hash, V: Clone>(known: &RwLock<FxHashMap<K, V>>, key: K, work_out: impl FnOnce() -> V) -> V {
    known.read().ok().and_then(|known| known.get(&key).cloned()).unwrap_or_else(|| {
        let value = work_out();
        known.write().ok().map(|mut known| known.insert(key, value.clone()));
        value
    })
}

pub fn block(game: &Game, unit: UnitId) -> Block {
    let piece = &game.board()[unit];
    let first = game.setup().ids_of(game.setup().side(unit)).next().unwrap_or(unit);
    let quarters =
        (u32::from(QUARTERS) * u32::from(piece.wounds)).div_ceil(game.setup().figures(unit).wounds.into()) as u16;
    // Guests too far down the list for a bit are not counted.
    let guests = piece.guests.iter().filter_map(|guest| 1u64.checked_shl((guest.0 - first.0).into())).sum();
    (unit, quarters, guests, piece.garrison.is_some() || piece.has(Mark::Shaken))
}

/// At full or half strength, which makes fewer answers to work out.
fn rough_block(game: &Game, unit: UnitId) -> Block {
    let (unit, quarters, guests, state) = block(game, unit);
    (unit, if quarters > 2 { QUARTERS } else { 2 }, guests, state)
}

pub fn combined_unit<'a>(game: &WarhammerGame<'a>, (unit, quarters, guests, _): Block) -> CombinedUnit<'a> {
    let setup = game.setup();
    let regiment = game.setup().unit(unit);
    let mut combined = regiment.combined_unit(unit);
    combined.wounds_left.wounds = (quarters * regiment.wounds()).div_ceil(QUARTERS);
    let present = setup.ids_of(setup.side(unit)).zip(0..64).filter(|(_, bit)| guests >> bit & 1 == 1);
    combined.with_guests(present.map(|(guest, _)| (guest, &**setup.unit(guest))))
}

pub fn battlesystem_matchup<'a>(
    game: &BattlesystemGame<'a>,
    blocks: [Block; 2],
    arc: UnitArc,
) -> battlesystem::Matchup<'a> {
    let mut matchup =
        battlesystem::Matchup::new(game.setup().rules(), blocks.map(|block| &**game.setup().unit(block.0)));
    (matchup.charger, matchup.arc) = (Some(Side::A), arc);
    for (own, (_, quarters, _, is_shaken)) in matchup.opening.iter_mut().zip(blocks) {
        (own.left, own.is_shaken) =
            ((u32::from(quarters) * u32::from(own.left)).div_ceil(QUARTERS.into()) as u16, is_shaken);
    }
    matchup
}

pub fn matchup<'a>(game: &WarhammerGame<'a>, blocks: [Block; 2], arc: UnitArc) -> Matchup<'a> {
    let mut matchup = Matchup::between(game.setup().rules(), blocks.map(|block| combined_unit(game, block)));
    (matchup.charger, matchup.arc) = (Some(Side::A), arc);
    matchup.ground[Side::B] = blocks[1].3.then_some(TerrainKind::Building);
    matchup
}

impl OddsCache {
    /// A quick estimate of the chance that a unit wins the fight if it charges the target in that arc.
    pub fn chance_to_win(&self, game: &Game, unit: UnitId, target: UnitId, arc: UnitArc) -> f64 {
        let blocks = [unit, target].map(|unit| block(game, unit));
        remembered(&self.fights, (blocks, arc), || {
            let game = &match GameKind::of(game) {
                GameKind::Warhammer(game) => return rankfile_odds::estimate(&matchup(&game, blocks, arc)),
                GameKind::Battlesystem(game) => game,
            };
            // A melee in which both rout, or that lasts, counts as half a win.
            let end =
                battlesystem::simulate(&battlesystem_matchup(game, blocks, arc), Some(MELEE_ROUNDS), MELEE_TRIALS, 0)
                    .end;
            (1.0 + end.a_wins - end.b_wins) / 2.0
        })
    }

    /// What some changes add to the chance that a unit wins its fight with an enemy. `None` in a game with no abilities.
    pub fn gain(&self, game: &Game, unit: UnitId, enemy: UnitId, changes: &[Change]) -> Option<f64> {
        let GameKind::Warhammer(own) = GameKind::of(game) else { return None };
        let blocks = [unit, enemy].map(|unit| rough_block(game, unit));
        let mut hasher = FxHasher::default();
        for change in changes {
            match change {
                Change::Applied(lasting) => {
                    (&lasting.rule, lasting.part, lasting.times, lasting.on, lasting.is_shared).hash(&mut hasher)
                }
                Change::Magic(Shift::Charmed(active)) => (active.spell, active.on).hash(&mut hasher),
                _ => {}
            }
        }
        let with = |key, changes| {
            remembered(&self.gains, (blocks, key), || {
                let mut matchup = matchup(&own, blocks, UnitArc::Front);
                matchup.units = matchup.units.map(|combined| own.setup().with_changes(combined, changes));
                rankfile_odds::estimate(&matchup)
            })
        };
        Some(with(hasher.finish(), changes) - with(FxHasher::default().finish(), &[]))
    }

    /// The chance that so many dice, with a bonus, cast or dispel a spell.
    pub fn chance_to_cast(&self, game: &Game, dice: u8, bonus: i8, needs: u8) -> f64 {
        remembered(&self.casts, (dice, bonus, needs), || {
            rankfile_odds::magic::reaches(game.setup().rules(), dice, bonus, needs)
        })
    }

    /// By the exact odds, for units at full or half strength. A fight with characters in it, or a very large one,
    /// would take too long, and has the quick estimate.
    pub fn prospect(&self, game: &Game, unit: UnitId, target: UnitId, arc: UnitArc) -> Prospect {
        let blocks = [unit, target].map(|unit| rough_block(game, unit));
        remembered(&self.prospects, (blocks, arc), || {
            let wounds = blocks.map(|block| game.setup().troops(block.0).figures().wounds);
            let health = blocks.map(|block| f64::from(block.1) / f64::from(QUARTERS));
            let is_small = u32::from(wounds[0]) * u32::from(wounds[1]) <= MAX_STATES;
            let odds = match GameKind::of(game) {
                GameKind::Battlesystem(game) => {
                    let matchup = battlesystem_matchup(&game, blocks, arc);
                    let exact = (u32::from(wounds[0]) * u32::from(wounds[1]) <= MAX_STATES / 8)
                        .then(|| battlesystem::exact(&matchup, Some(FORESEEN_ROUNDS)))
                        .flatten();
                    exact.unwrap_or_else(|| battlesystem::simulate(&matchup, Some(FORESEEN_ROUNDS), MELEE_TRIALS, 0))
                }
                GameKind::Warhammer(game) => {
                    let matchup = matchup(&game, blocks, arc);
                    let is_simple = is_small && matchup.units.iter().all(|combined| combined.guests.is_empty());
                    let budget = if matchup.is_plain() { Budget::THOROUGH } else { BRIEF };
                    let exact = || rankfile_odds::exact_within(&matchup, Some(FORESEEN_ROUNDS), budget);
                    let Some(odds) = is_simple.then(exact).flatten() else {
                        let wins = rankfile_odds::estimate(&matchup);
                        return Prospect {
                            wins: 0.9 * wins,
                            loses: 0.9 * (1.0 - wins),
                            wins_at_once: 0.4 * wins,
                            loses_at_once: 0.4 * (1.0 - wins),
                            health,
                        };
                    };
                    odds
                }
            };
            let round = &odds.first_round;
            let end = &odds.end;
            let left = |losses: &[f64], side: usize| {
                losses.iter().skip((f64::from(wounds[side]) * health[side]).ceil() as usize).sum::<f64>()
            };
            // What is still going by then leans to the side that wins the rounds.
            let [wins, loses] = [(end.a_wins, round.a_wins), (end.b_wins, round.b_wins)]
                .map(|(ends, leads)| ends + 0.4 * end.undecided * leads);
            Prospect {
                wins,
                loses,
                wins_at_once: round.b_breaks + left(&round.b_losses, 1),
                loses_at_once: round.a_breaks + left(&round.a_losses, 0),
                health,
            }
        })
    }

    /// The wounds that a unit's usual shots of one turn cause, at short range and full strength.
    pub fn wounds_of_a_volley(&self, game: &Game, unit: UnitId, target: UnitId) -> f64 {
        match GameKind::of(game) {
            GameKind::Warhammer(game) => self.marksmanship(&game, unit, target, Load::Usual).wounds,
            GameKind::Battlesystem(game) => {
                let setup = game.setup();
                let rules = setup.rules();
                let profile = setup.unit(unit);
                let shape = profile.figures().formation();
                let volley = profile.volley(
                    rules,
                    profile.shooters(rules, &shape, shape.front_rank()),
                    0,
                    setup.unit(target),
                    None,
                    false,
                );
                volley.weigh(rules, setup.unit(target).figures().wounds).mean()
                    * if profile.fires_twice() { 2.0 } else { 1.0 }
            }
        }
    }

    /// At short range in the open, with both units as they began the game.
    pub fn marksmanship(&self, game: &WarhammerGame, unit: UnitId, target: UnitId, load: Load) -> Marksmanship {
        let work_out = || {
            let units = [unit, target].map(|unit| game.setup().unit(unit).clone());
            let missile = &units[0].armed(load, true)?.missile;
            let range = (f64::from(missile.range) / 2.0).min(TRIAL_RANGE).max(missile.least_range.into()).max(3.0);
            let mut shooting_matchup = ShootingMatchup::new(game.setup().rules().clone(), units, Inches(range)).ok()?;
            shooting_matchup.firing.load = load;
            let shot_target = shooting_matchup.shot_target();
            let target_bases = shooting_matchup.target_bases();
            Some(match shooting_matchup.shot().ok()? {
                Shot::Volley(volley) => {
                    let each = |missile_attack: MissileAttack| {
                        missile_attack
                            .blow(&shot_target, Member::Troops, false)
                            .0
                            .weigh(shot_target.combined.regiment().wounds_each())
                            .mean()
                    };
                    let hits = |batch: &Batch| {
                        f64::from(batch.shots.unwrap_or(5)) * batch.to_hit.map_or(0.0, |blow| blow.hits().iter().sum())
                    };
                    Marksmanship {
                        wounds: volley.batches.iter().map(|batch| hits(batch) * each(batch.missile_attack)).sum(),
                        aim: None,
                    }
                }
                Shot::Gun(gun) => {
                    let aims =
                        AIMS.map(|(inches, share)| Point::new(0.0, inches + share * 2.0 * target_bases.outline.half.y));
                    let wounds = rankfile_odds::rough_wounds(&gun, &shot_target, &target_bases, &aims);
                    let (aim, wounds) = AIMS.into_iter().zip(wounds).rev().max_by(|a, b| a.1.total_cmp(&b.1))?;
                    Marksmanship { wounds, aim: Some(aim).filter(|_| gun.to_hit.is_none()) }
                }
            })
        };
        remembered(&self.shots, ([unit, target], load), || work_out().unwrap_or_default())
    }
}
