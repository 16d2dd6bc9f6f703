//! One unit with its guests, as an evaluation sees it.

use std::sync::Arc;

use rankfile_kernel::{
    Side,
    board::{Mark, Status, UnitId},
};
use rankfile_odds::RoundEstimate;
use rankfile_rules::Game;
use rankfile_table::{Formation, Rect};

use super::{
    Evaluator,
    clock::{Clock, Phase},
    ground::{Footing, Ground},
    knowledge::{Profile, Stand},
};
use crate::odds_cache::{QUARTERS, block};

#[derive(Clone, Debug)]
pub struct Piece {
    pub unit: UnitId,
    pub side: Side,
    pub(crate) profile: Arc<Profile>,
    pub(crate) stand: Stand,
    pub shape: Formation,
    pub outline: Rect,
    pub(super) footing: Footing,
    pub is_on_table: bool,
    pub status: Status,
    pub(super) is_shaken: bool,
    pub(crate) is_indoors: bool,
    pub(super) is_a_character: bool,
    pub(super) has_charged: bool,
    pub(super) has_faced_terror: bool,
    /// In victory points, what the enemy could still gain from its troops, and from its guests.
    pub stakes: [f64; 2],
    pub wounds: f64,
    /// The share of their wounds that its guests have left.
    pub(super) health_of_guests: f64,
    /// The share of its fire that it has yet to use in this turn.
    pub fire: f64,
    /// Its best wizard, with his level.
    pub(super) caster: Option<(UnitId, u8)>,
    /// The spells on it that help, and those that hinder.
    pub(super) spells: [u8; 2],
    /// How near it is to its general, and to its battle standard: 1 within reach, and a half or less beyond it.
    pub(super) leaders: [f64; 2],
    /// The next round of its combat, and the chance that its enemies there break.
    pub(super) round: Option<(RoundEstimate, f64)>,
}

impl Piece {
    pub(super) fn of(evaluator: &Evaluator, game: &Game, clock: &Clock, unit: UnitId) -> Self {
        let (setup, board) = (game.setup(), game.board());
        let (own, side) = (&board[unit], setup.side(unit));
        let block = block(game, unit);
        let profile = evaluator.odds_cache.profile(game, block);
        let stake = |member: &UnitId| evaluator.stake(game, *member);
        let guests =
            |wounds: &dyn Fn(UnitId) -> u16| own.guests.iter().map(|&guest| f64::from(wounds(guest))).sum::<f64>();
        let is_busy = own.has(Mark::Marching) && !profile.traits.fires_on_the_march
            || own.has(Mark::Charged)
            || own.has(Mark::Shot);
        let fire = match () {
            () if !clock.is_to_shoot[side] || is_busy && clock.phase != Phase::BeforeCharges => 0.0,
            () if own.has(Mark::Moved) && clock.phase != Phase::BeforeCharges => profile.traits.fire_on_the_move,
            () => 1.0,
        };
        let casters = own.guests.iter().chain([&unit]).filter(|&&member| !setup.caster(member).spells.is_empty());
        let helps =
            |is| setup.spells_on(board, unit).filter(|&spell| setup.spell(spell).kind.is_for_friends() == is).count();
        let outline = own.formation.outline();
        Self {
            unit,
            side,
            stand: (block, own.garrison.map_or(own.formation.files, |garrison| garrison.ranks.files)),
            profile,
            shape: own.formation,
            outline,
            footing: evaluator.ground.at(outline.centre),
            is_on_table: own.is_on_table(),
            status: board.status(unit),
            is_shaken: own.has(Mark::Shaken),
            is_indoors: own.garrison.is_some(),
            is_a_character: setup.outline(unit).is_a_character,
            has_charged: own.has(Mark::Charged),
            has_faced_terror: own.has(Mark::TerrorTested),
            stakes: [stake(&unit), own.guests.iter().map(stake).sum()],
            wounds: own.wounds.max(1).into(),
            health_of_guests: guests(&|guest| board[guest].wounds)
                / guests(&|guest| setup.figures(guest).wounds).max(1.0),
            fire,
            caster: casters.map(|&member| (member, setup.caster(member).level.unwrap_or(1))).max_by_key(|own| own.1),
            spells: [true, false].map(|is| helps(is) as u8),
            leaders: [0.0; 2],
            round: None,
        }
    }

    pub(super) fn place(&mut self, shape: Formation, ground: &Ground) {
        (self.shape, self.outline, self.is_on_table) = (shape, shape.outline(), true);
        self.footing = ground.at(self.outline.centre);
        if !self.is_indoors {
            self.stand.1 = shape.files;
        }
        if self.status == Status::Waiting {
            self.status = Status::Ready;
        }
    }

    /// By its general, and by its battle standard.
    pub fn is_led(&self) -> [bool; 2] {
        self.leaders.map(|nearness| nearness == 1.0)
    }

    /// The chance that it fails a test of nerve where it stands.
    pub(super) fn fails(&self) -> f64 {
        let [general, banner] = self.is_led().map(usize::from);
        self.profile.fails[general][banner]
    }

    pub fn stake(&self) -> f64 {
        self.stakes[0] + self.stakes[1]
    }

    pub fn health(&self) -> f64 {
        self.wounds / self.profile.traits.wounds
    }

    /// Its strength, beside that of the rounded block whose fights are known.
    pub(super) fn fitness(&self) -> f64 {
        self.health() * f64::from(QUARTERS) / f64::from(self.stand.0.1.max(1))
    }
}
