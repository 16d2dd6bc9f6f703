//! The chance of winning from a position. The rules give the features, and self-play has taught the weights.

mod assessment;
mod clock;
pub mod features;
mod ground;
mod intent;
mod knowledge;
mod model;
pub mod network;
mod piece;
mod scene;
mod threat;

use std::sync::{Arc, RwLock};

use rankfile_kernel::{
    Side,
    board::{Board, Status, Step, UnitId},
};
use rankfile_rules::Game;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use self::ground::Ground;
pub use self::{
    assessment::{Assessment, Outcome},
    clock::Phase,
    model::{Family, Model, Spread},
    piece::Piece,
    scene::Scene,
};
pub(crate) use self::{
    knowledge::Knowledge,
    threat::{Threat, adjusted},
};
use crate::{
    gunner::USUAL_POINTS,
    odds_cache::{OddsCache, remembered},
    worth,
};

/// The share of an army's victory points that its whole store of Fortitude is taken to be worth.
const FORTITUDE: f64 = 0.6;

/// The reach of each harmful spell, and the wounds that it causes.
type Harms = SmallVec<[(f64, f64); 3]>;

/// It judges positions that follow from one. The terrain, and the spells that each wizard has, are those of that one.
pub struct Evaluator {
    root: Game,
    odds_cache: Arc<OddsCache>,
    model: Arc<Model>,
    family: Family,
    /// By side, how much better its player is than the other's: from -1 to 1.
    skill: [f64; 2],
    ground: Ground,
    /// In victory points: by unit, all that the enemy can gain from it; and the same of an average unit, and of an army.
    stakes: Vec<f64>,
    pub(crate) usual_stake: f64,
    army_stake: f64,
    /// By side, the victory points that one of its Fortitude is taken to be worth.
    fortitude: [f64; 2],
    /// By side, the Fortitude that it starts with.
    first_fortitude: [f64; 2],
    margin: f64,
    harms: RwLock<FxHashMap<[UnitId; 2], Harms>>,
}

/// 0 where the battle is not for Fortitude.
fn fortitude(game: &Game, board: &Board, side: Side) -> f64 {
    game.setup().warhammer().and_then(|own| own.fortitude(board, side)).map_or(0.0, |[all, _]| all.into())
}

impl Evaluator {
    /// With no `model`, it has the built-in one.
    pub fn new(root: &Game, odds_cache: Arc<OddsCache>, model: Option<Arc<Model>>) -> Self {
        let setup = root.setup();
        let stake = |unit| match setup.warhammer() {
            Some(own) => own.points_at_stake(unit),
            None => setup.figures(unit).points.unwrap_or(0.0),
        };
        // Units with no points score nothing, but a battle is still won by destroying them all.
        let is_priced = setup.ids().any(|unit| setup.figures(unit).points.is_some());
        let stakes: Vec<f64> = setup.ids().map(|unit| if is_priced { stake(unit) } else { USUAL_POINTS }).collect();
        let total = stakes.iter().sum::<f64>().max(1.0);
        let start = setup.empty_board();
        let store = |side| {
            Some(setup.warhammer()?.fortitude(&start, side)?).map(|[all, least]| all.saturating_sub(least).max(1))
        };
        Self {
            root: root.clone(),
            odds_cache,
            model: model.unwrap_or_else(Model::built_in),
            family: Family::of(setup.rules()),
            skill: [0.0; 2],
            ground: Ground::of(root),
            usual_stake: total / setup.listed().count().max(1) as f64,
            army_stake: total / 2.0,
            stakes,
            fortitude: Side::BOTH
                .map(|side| store(side).map_or(0.0, |store| FORTITUDE * total / 2.0 / f64::from(store))),
            first_fortitude: Side::BOTH.map(|side| fortitude(root, &start, side)),
            margin: (f64::from(setup.rules().options().victory_margin) - 0.5).max(0.5),
            harms: RwLock::default(),
        }
    }

    /// One for a game in which a side has the better player. A `skill` of 1 is the searching player's over the scripted.
    pub fn favouring(self, side: Side, skill: f64) -> Self {
        Self { skill: Side::BOTH.map(|own| if own == side { skill } else { -skill }), ..self }
    }

    pub fn is_for(&self, game: &Game) -> bool {
        Arc::ptr_eq(self.root.setup(), game.setup())
    }

    pub fn scene(&self, game: &Game, phase: Phase) -> Scene<'_> {
        Scene::new(self, game, phase)
    }

    pub fn assess(&self, game: &Game) -> Assessment {
        match game.board().step {
            Step::Over => Assessment::at_the_end(self, game),
            _ => self.scene(game, Phase::of(game)).assess(),
        }
    }

    /// The share of all that it could give the enemy which a unit or a character has given.
    pub fn share_lost(&self, game: &Game, unit: UnitId) -> f64 {
        (game.points_lost(unit) / self.stakes[usize::from(unit.0)].max(1e-9)).min(1.0)
    }

    /// What the enemy could still gain from one unit or character.
    fn stake(&self, game: &Game, unit: UnitId) -> f64 {
        let price = self.fortitude[game.setup().side(unit)];
        let own =
            game.setup().warhammer().filter(|_| price > 0.0).map_or(0, |own| own.fortitude_of(game.board(), unit));
        self.stakes[usize::from(unit.0)] - game.points_lost(unit) + price * f64::from(own)
    }

    /// Side a's, with what its Fortitude is worth. A loss that has yet to score, such as a rider whose mount lives, counts
    /// for half.
    fn lead(&self, game: &Game) -> f64 {
        let (setup, points) = (game.setup(), game.score().points);
        let gained = |side: Side| {
            let lost = self.first_fortitude[side.other()] - fortitude(game, game.board(), side.other());
            let is_unscored = |&unit: &UnitId| {
                game.board().step != Step::Over
                    && game.board().status(unit) == Status::Destroyed
                    && game.points_lost(unit) == 0.0
            };
            let unscored: f64 =
                setup.ids_of(side.other()).filter(is_unscored).map(|unit| self.stakes[usize::from(unit.0)]).sum();
            points[side] + unscored / 2.0 + lost * self.fortitude[side.other()]
        };
        gained(Side::A) - gained(Side::B)
    }

    /// The wounds that a wizard's spells would cause from so far away, if all were cast.
    fn harm(&self, caster: UnitId, target: UnitId, distance: f64) -> f64 {
        let harms = remembered(&self.harms, [caster, target], || {
            let setup = self.root.setup();
            let is_bound = |&spell: &_| setup.known(caster, spell).is_some_and(|known| known.bound.is_some());
            let spells = self.root.spells_left(caster).into_iter().chain(setup.spells_of(caster).filter(is_bound));
            let harm = |spell| (setup.spell(spell).reach().0, worth::wounds(&self.root, caster, spell, target));
            spells.filter(|&spell| setup.spell(spell).kind.harms()).map(harm).collect()
        });
        harms.iter().filter(|harm| distance <= harm.0).map(|harm| harm.1).sum()
    }
}
