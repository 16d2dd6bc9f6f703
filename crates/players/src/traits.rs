//! What a player needs to know of a unit, in the same terms for either game.

use rankfile_battlesystem::Unit as BattlesystemUnit;
use rankfile_kernel::{
    board::UnitId,
    order::{Load, Order},
};
use rankfile_rules::{BattlesystemGame, Game, GameKind, WarhammerGame};
use rankfile_table::Inches;
use rankfile_warhammer::{ruleset::Keyword, unit::CombinedUnit};

use crate::gunner::{self, USUAL_POINTS};

/// The longest charge that is tabled.
const FURTHEST: usize = 40;
/// What one victory point is worth, where a game gives so many for each point of cost.
fn rate(game: &Game) -> f64 {
    f64::from(game.setup().rules().options().points_per_victory_point.max(1))
}

#[derive(Clone, Debug)]
pub struct Traits {
    /// Its own, and what the enemy gains by killing a leader or taking a standard.
    pub points: f64,
    pub wounds: f64,
    /// How far it goes in a turn when it does not charge.
    pub stride: f64,
    pub longest_charge: f64,
    /// By whole inches, the chance that a charge reaches. `None` if no dice are rolled, and wheels are paid for.
    reaches: Option<Box<[f64; FURTHEST]>>,
    /// The chance that it starts at all.
    dares: f64,
    pub flies: bool,
    pub range: f64,
    pub least_range: f64,
    pub is_a_machine: bool,
    /// The cosine of the furthest that it pivots to shoot.
    pub widest_aim: f64,
    /// The share of its fire that is left when it has moved.
    pub fire_on_the_move: f64,
    pub fires_on_the_march: bool,
    pub has_harmful_spells: bool,
    pub is_stupid: bool,
    /// How far its leadership reaches, if it leads.
    pub radius: Option<f64>,
}

impl Traits {
    /// As it stands, with its guests and under its spells.
    pub fn of(game: &Game, unit: UnitId) -> Self {
        let board = game.board();
        match &GameKind::of(game) {
            GameKind::Battlesystem(game) => {
                let is_loose = board[unit].formation.gap > Inches::ZERO;
                Self::in_battlesystem(game, unit, game.setup().unit_now(board, unit), is_loose)
            }
            GameKind::Warhammer(game) => Self::in_warhammer(game, &game.setup().combined_unit(board, unit)),
        }
    }

    pub fn in_battlesystem(game: &BattlesystemGame, unit: UnitId, profile: &BattlesystemUnit, is_loose: bool) -> Self {
        let setup = game.setup();
        let figures = setup.figures(unit);
        Self {
            points: figures.points.unwrap_or(USUAL_POINTS),
            wounds: figures.wounds.into(),
            stride: profile.movement().0,
            longest_charge: if is_loose { 0.0 } else { profile.charge(setup.rules()).0 },
            reaches: None,
            dares: 0.85,
            flies: false,
            range: profile.ranges().map_or(0.0, |ranges| ranges[2].0),
            least_range: 0.0,
            is_a_machine: profile.fires_as_one(),
            widest_aim: if profile.fires_as_one() { 0.6 } else { 1.0 },
            fire_on_the_move: profile.ranges().map_or(0.0, |ranges| {
                f64::from(u8::from(profile.check_the_range(setup.rules(), ranges[2], true).is_ok()))
            }),
            fires_on_the_march: true,
            has_harmful_spells: has_harmful_spells(game, unit),
            is_stupid: false,
            radius: profile
                .is_commander()
                .then(|| profile.card().radius.unwrap_or(Game::setup(game).rules().options().command_radius).into()),
        }
    }

    pub fn in_warhammer(game: &WarhammerGame, combined: &CombinedUnit) -> Self {
        let (unit, regiment) = (combined.troops.id, combined.troops.regiment);
        let options = Game::setup(game).rules().options();
        let figures = game.setup().figures(unit);
        let points = figures.points.unwrap_or(USUAL_POINTS);
        let is_general = regiment.is(Keyword::General);
        let honours = [
            (is_general, options.general_points),
            (regiment.is(Keyword::BattleStandard), options.battle_standard_points),
            (combined.command.standard, options.standard_points),
        ];
        let honours: f64 = honours.into_iter().filter(|honour| honour.0).map(|honour| f64::from(honour.1)).sum();
        let can_charge = combined.roll_to_reach(Inches::ZERO).is_some();
        let missile = regiment.armed(Load::Usual, true).map(|armed| &armed.missile);
        let flies = combined.has(Keyword::Flies);
        let is_crewed = regiment.troop().crewed;
        Self {
            points: honours * rate(game)
                + if rate(game) > 1.0 { (points / rate(game)).ceil() * rate(game) } else { points },
            wounds: figures.wounds.into(),
            stride: combined.movement().0 * if flies && combined.fixed_charge().is_some() { 1.0 } else { 1.7 },
            longest_charge: if can_charge { combined.longest_charge().0 } else { 0.0 },
            reaches: combined
                .fixed_charge()
                .is_none()
                .then(|| Box::new(std::array::from_fn(|inches| combined.chance_to_reach(Inches(inches as f64))))),
            dares: 1.0,
            flies,
            range: gunner::range_of(game, unit).map_or(missile.map_or(0.0, |_| 9.0), |range| range.0),
            least_range: missile.map_or(0.0, |missile| missile.least_range.into()),
            is_a_machine: missile.is_some_and(|missile| missile.is_a_machine()),
            widest_aim: if is_crewed {
                libm::cos((f64::from(options.machine_pivot) + 8.0).min(180.0).to_radians())
            } else {
                1.0
            },
            fire_on_the_move: if is_crewed || regiment.moves_or_fires() { 0.0 } else { 0.68 },
            fires_on_the_march: combined.has(Keyword::MarchesAndShoots),
            has_harmful_spells: has_harmful_spells(game, unit),
            is_stupid: combined.has(Keyword::Stupid),
            radius: is_general.then(|| options.general_range.into()),
        }
    }

    /// The share of its fire that a whole move leaves it.
    pub fn fire_after(&self, given: &[Order]) -> f64 {
        match given {
            [] => 1.0,
            _ if !self.fires_on_the_march && given.iter().any(|order| matches!(order, Order::March { .. })) => 0.0,
            _ => self.fire_on_the_move,
        }
    }

    pub fn rolls_to_charge(&self) -> bool {
        self.reaches.is_some()
    }

    /// The chance that a charge arrives, when it must wheel so many inches.
    pub fn reaches(&self, distance: f64, wheel: f64) -> f64 {
        match &self.reaches {
            Some(chances) => chances.get((distance - 0.001).ceil() as usize).copied().unwrap_or(0.0),
            None => {
                self.dares
                    * (0.9 + (self.longest_charge - distance - wheel) * 0.6).clamp(0.0, 1.0)
                    * f64::from(u8::from(distance <= self.longest_charge))
            }
        }
    }
}

/// A game's result in points of cost, to side a.
pub fn final_lead(game: &Game) -> f64 {
    let points = game.score().points;
    (points[0] - points[1]) * rate(game)
}

fn has_harmful_spells(game: &Game, unit: UnitId) -> bool {
    game.setup().spells_of(unit).any(|spell| game.setup().spell(spell).kind.harms())
}
