//! What the rules say of units and of pairs of them, wherever they stand. Each answer depends only on its key.

use std::sync::{Arc, RwLock};

use rankfile_kernel::{
    board::{UnitArc, UnitId},
    order::Load,
};
use rankfile_odds::{FightEstimate, RoundEstimate, battlesystem};
use rankfile_rules::{Game, GameKind};
use rankfile_table::Inches;
use rankfile_warhammer::{ruleset::Keyword, unit::Backing};
use rustc_hash::FxHashMap;

use crate::{
    odds_cache::{self, Block, OddsCache, QUARTERS, remembered},
    traits::Traits,
};

const MELEE_ROUNDS: u32 = 4;
const MELEE_TRIALS: u64 = 96;

/// A unit with its guests.
#[derive(Debug)]
pub struct Profile {
    pub traits: Traits,
    /// The chance that it fails a test of nerve, by whether its general is near and then its battle standard.
    pub fails: [[f64; 2]; 2],
    /// How far its general's Leadership reaches, and its battle standard.
    pub leads: [Option<f64>; 2],
    pub can_flee: bool,
    pub is_skirmishing: bool,
    pub shoots_over: bool,
}

/// A unit as it fights: its block, and how many files wide it is.
pub type Stand = (Block, u16);

/// What one unit can do to another.
#[derive(Clone, Copy, Debug, Default)]
pub struct Pairing {
    pub volley: f64,
    /// The other must test its nerve to charge it or to stand against it, and must test when it is merely near.
    pub frightens: bool,
    pub terrifies: bool,
}

#[derive(Default)]
pub struct Knowledge {
    profiles: RwLock<FxHashMap<(UnitId, u64, bool), Arc<Profile>>>,
    fights: RwLock<FxHashMap<([Stand; 2], UnitArc), FightEstimate>>,
    pairings: RwLock<FxHashMap<[UnitId; 2], Pairing>>,
}

fn profile(game: &Game, (unit, _, guests, _): Block, is_loose: bool) -> Profile {
    let options = game.setup().rules().options();
    match &GameKind::of(game) {
        GameKind::Warhammer(game) => {
            let setup = game.setup();
            let combined = odds_cache::combined_unit(game, (unit, QUARTERS, guests, false));
            let general = setup.generals_leadership(setup.side(unit));
            let fails = |is_led: bool, battle_standard| {
                let backing = Backing { general: general.filter(|_| is_led), borrowed: None, battle_standard };
                let is_fearless = combined.has(Keyword::Unbreakable);
                if is_fearless { 0.0 } else { 1.0 - setup.chance_to_keep_calm(&combined, backing) }
            };
            let is_large = combined.has(Keyword::LargeTarget);
            let reach = |office, range: u8| {
                let range = f64::from(if is_large { options.large_target_range.max(range) } else { range });
                combined.bodies().any(|body| body.regiment.is(office)).then_some(range)
            };
            Profile {
                traits: Traits::in_warhammer(game, &combined),
                fails: [false, true].map(|is_led| [false, true].map(|has_a_banner| fails(is_led, has_a_banner))),
                leads: [
                    reach(Keyword::General, options.general_range),
                    reach(Keyword::BattleStandard, options.battle_standard_range),
                ],
                can_flee: !combined.has(Keyword::ImmuneToPsychology) && !combined.has(Keyword::Unbreakable),
                is_skirmishing: combined.has(Keyword::Loose) || combined.has(Keyword::FreeReforms),
                shoots_over: is_large
                    || combined.regiment().armed(Load::Usual, true).is_some_and(|armed| armed.missile.indirect),
            }
        }
        GameKind::Battlesystem(game) => {
            let own = game.setup().unit(unit);
            let traits = Traits::in_battlesystem(game, unit, own, is_loose);
            let rules = game.setup().rules();
            let check = own.check(rules, own.figures().wounds, false, own.charisma_with(rules, None));
            Profile {
                fails: [[1.0 - check.chance_to_pass(); 2]; 2],
                leads: [traits.radius, None],
                can_flee: is_loose,
                is_skirmishing: is_loose || own.is_hero(),
                shoots_over: false,
                traits,
            }
        }
    }
}

fn fight(game: &Game, stands: [Stand; 2], arc: UnitArc) -> FightEstimate {
    let blocks = stands.map(|stand| stand.0);
    let game = &match GameKind::of(game) {
        GameKind::Battlesystem(game) => game,
        GameKind::Warhammer(game) => {
            let mut matchup = odds_cache::matchup(&game, blocks, arc);
            matchup.units.iter_mut().zip(stands).for_each(|(unit, stand)| unit.wide = stand.1);
            return rankfile_odds::estimate_a_fight(&matchup);
        }
    };
    let matchup = odds_cache::battlesystem_matchup(game, blocks, arc);
    let odds = battlesystem::simulate(&matchup, Some(MELEE_ROUNDS), MELEE_TRIALS, 0);
    let (round, end) = (&odds.first_round, &odds.end);
    let of = |side: usize, losses: &[f64], loses, breaks: f64, shaken: Option<f64>| {
        let mean: f64 = losses.iter().zip(0..).map(|(chance, wounds)| chance * f64::from(wounds)).sum();
        let losses = mean / f64::from(matchup.opening[side].left.max(1));
        RoundEstimate { losses, loses, breaks: breaks + shaken.unwrap_or(0.0) }
    };
    FightEstimate {
        wins: (1.0 + end.a_wins - end.b_wins) / 2.0,
        first_round: [
            of(0, &round.a_losses, round.b_wins, round.a_breaks, round.a_shaken),
            of(1, &round.b_losses, round.a_wins, round.b_breaks, round.b_shaken),
        ],
    }
}

impl OddsCache {
    pub fn profile(&self, game: &Game, block: Block) -> Arc<Profile> {
        let is_loose = game.board()[block.0].formation.gap > Inches::ZERO;
        remembered(&self.knowledge.profiles, (block.0, block.2, is_loose), || profile(game, block, is_loose).into())
    }

    /// If the first charges the second in that arc.
    pub fn fight(&self, game: &Game, stands: [Stand; 2], arc: UnitArc) -> FightEstimate {
        remembered(&self.knowledge.fights, (stands, arc), || fight(game, stands, arc))
    }

    pub fn pairing(&self, game: &Game, unit: UnitId, target: UnitId) -> Pairing {
        remembered(&self.knowledge.pairings, [unit, target], || {
            let setup = game.setup();
            let dread = setup.warhammer().map(|own| own.dread(&setup.empty_board(), target, unit)).unwrap_or_default();
            Pairing {
                volley: self.wounds_of_a_volley(game, unit, target),
                frightens: dread.balks > 0.0,
                terrifies: dread.flees_if_near > 0.0,
            }
        })
    }
}
