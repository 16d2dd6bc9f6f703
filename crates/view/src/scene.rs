//! What stands on the table, as data for a page to draw. Lengths are in inches.

use rankfile_kernel::{
    Side,
    board::{Mark, Step, UnitId, Until},
    ruleset::{TerrainKind, TroopType},
};
use rankfile_rules::{AnyUnit, Game};
use rankfile_table::{Point, Pose, Rect};
use schemars::JsonSchema;
use serde::Serialize;

pub use crate::pieces::Office;
use crate::{
    pieces::{command_group, lapping, office},
    round,
    state::word,
};

/// The marks that a player would put a token on the table for.
const TOKENS: [(Mark, &str); 5] = [
    (Mark::Marching, "marched"),
    (Mark::Stumbled, "has lost its turn"),
    (Mark::FrenzyLost, "frenzy lost"),
    (Mark::StandardLost, "standard lost"),
    (Mark::OutOfCommand, "out of command"),
];

pub fn place(at: Point) -> [f64; 2] {
    at.to_array().map(round)
}

/// What never changes about a unit.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Enrolled {
    pub name: String,
    pub side: Side,
    /// Its troop type, or `missile troops` for infantry that shoot.
    pub troop: &'static str,
    pub models: u16,
    pub wounds: u16,
}

fn troop(game: &Game, unit: UnitId) -> &'static str {
    let (troop, shoots) = match game.setup().troops(unit) {
        AnyUnit::Warhammer(own) => (game.setup().outline(unit).troop.unwrap_or_default(), own.can_shoot(false)),
        // The game has no troop types, so the base must tell.
        AnyUnit::Battlesystem(own) => {
            let base = game.board()[unit].formation.base;
            let by_base = if base.depth > base.width { TroopType::Cavalry } else { TroopType::Infantry };
            (if own.fires_as_one() { TroopType::WarMachine } else { by_base }, own.ranges().is_some())
        }
    };
    if troop == TroopType::Infantry && shoots { "missile troops" } else { troop.into() }
}

/// By their numbers.
pub fn roster(game: &Game) -> Vec<Enrolled> {
    let setup = game.setup();
    let enrolled = |unit| Enrolled {
        name: setup.name(unit).into(),
        side: setup.side(unit),
        troop: troop(game, unit),
        models: setup.figures(unit).models,
        wounds: setup.figures(unit).wounds,
    };
    setup.ids().map(enrolled).collect()
}

/// A box as its own unit sees it: its left, its front, its width and its depth. The middle of the unit's front is 0, 0,
/// and ahead is up.
type Local = [f64; 4];

#[derive(Debug, PartialEq, Serialize, JsonSchema)]
pub struct Badge {
    pub office: Office,
    pub base: Local,
    /// A character's own number.
    pub unit: Option<UnitId>,
}

/// One unit as it stands.
#[derive(Debug, PartialEq, Serialize, JsonSchema)]
pub struct Piece {
    pub unit: UnitId,
    pub status: String,
    pub models: u16,
    pub wounds: u16,
    /// The unit that a character is in.
    pub with: Option<UnitId>,
    /// Null unless it stands on the table by itself. Its box is empty then.
    pub pose: Option<Pose>,
    pub outline: Local,
    pub bases: Vec<Local>,
    pub badges: Vec<Badge>,
    /// Spells and other effects that will pass, and then those of auras or for the whole battle.
    pub spells: Vec<String>,
    pub standing_effects: Vec<String>,
    pub states: Vec<&'static str>,
    /// The corners of a machine that its crew have left.
    pub machine: Option<Vec<[f64; 2]>>,
}

fn effects(game: &Game, unit: UnitId) -> (Vec<String>, Vec<String>) {
    let all = game.setup().effects_on(game.board(), unit);
    if all.is_empty() {
        return (vec![], vec![]);
    }
    let mut board = game.board().clone();
    board.lasting.retain(|lasting| !matches!(lasting.until, Until::OutOfReach | Until::EndOfBattle));
    let passing = game.setup().effects_on(&board, unit);
    all.into_iter().partition(|name| passing.contains(name))
}

pub fn piece(game: &Game, unit: UnitId) -> Piece {
    let (setup, board) = (game.setup(), game.board());
    let own = &board[unit];
    let formation = own.formation;
    let local = |rect: Rect| {
        let corners = rect.corners().map(|corner| formation.pose.locate(corner));
        let [low, high] = [Point::min, Point::max].map(|pick| corners.into_iter().reduce(pick).unwrap_or_default());
        [low.x, high.y, high.x - low.x, high.y - low.y].map(round)
    };
    let (mut bases, mut badges) = (vec![], vec![]);
    if own.is_on_table() && own.garrison.is_none() {
        let lapping = lapping(game, unit);
        let in_ranks = usize::from(formation.models).saturating_sub(lapping.len());
        bases.extend(formation.bases().take(in_ranks).chain(lapping).map(local));
        let command = command_group(game, unit).into_iter();
        badges.extend(command.map(|(office, base)| Badge { office, base: local(base), unit: None }));
        badges.extend([unit].iter().chain(&own.guests).filter_map(|&hero| {
            let base = local(board[hero].formation.outline());
            Some(Badge { office: office(setup.troops(hero))?, base, unit: Some(hero) })
        }));
    }
    let (spells, standing_effects) = effects(game, unit);
    let tokens = TOKENS.into_iter().filter(|token| own.has(token.0)).map(|token| token.1);
    let away = [(own.garrison.is_some(), "in a building"), (own.has(Mark::Aloft), "flying high")];
    Piece {
        unit,
        status: word(board.shown_status(unit)),
        models: own.models(),
        wounds: own.wounds,
        with: own.host.map(|host| host.0),
        pose: own.is_on_table().then_some(formation.pose),
        outline: if own.is_on_table() { local(formation.outline()) } else { Local::default() },
        bases,
        badges,
        spells,
        standing_effects,
        states: tokens.chain(away.into_iter().filter(|state| state.0).map(|state| state.1)).collect(),
        machine: own.machine_at.map(|at| formation.at(at).outline().corners().map(place).into()),
    }
}

#[derive(Debug, PartialEq, Serialize, JsonSchema)]
pub struct Feature {
    #[schemars(with = "String")]
    pub kind: TerrainKind,
    pub corners: Vec<[f64; 2]>,
}

/// A vortex, or the marker of a spell.
#[derive(Debug, PartialEq, Serialize, JsonSchema)]
pub struct Swirl {
    pub name: String,
    pub at: [f64; 2],
    pub radius: f64,
}

/// All that is on the table and is no unit.
#[derive(Debug, PartialEq, Serialize, JsonSchema)]
pub struct Ground {
    pub terrain: Vec<Feature>,
    /// Side a's and side b's, while they deploy.
    pub zones: Vec<Vec<[f64; 2]>>,
    pub spells: Vec<Swirl>,
    /// Each declared charger, and its target.
    pub charges: Vec<[UnitId; 2]>,
}

pub fn ground(game: &Game) -> Ground {
    let (setup, board) = (game.setup(), game.board());
    let places = |corners: &[Point]| corners.iter().copied().map(place).collect();
    let vortexes = board.winds.vortexes.iter().map(|vortex| {
        let spell = setup.spell(vortex.spell);
        Swirl { name: spell.name.clone(), at: place(vortex.at), radius: f64::from(spell.template) / 2.0 }
    });
    let markers = board.winds.markers.iter().map(|marker| Swirl {
        name: format!("{} ({})", setup.spell(marker.spell).name, marker.counters),
        at: place(marker.at),
        radius: 0.4,
    });
    let terrain = board.terrain(setup.scenario());
    let deploying = Side::BOTH.into_iter().filter(|_| board.step.like() == Step::Deployment);
    Ground {
        terrain: terrain
            .map(|(_, piece)| Feature { kind: piece.kind, corners: places(piece.corners.corners()) })
            .collect(),
        zones: deploying.map(|side| places(&game.zone(side).clipped_to(&setup.table()))).collect(),
        spells: vortexes.chain(markers).collect(),
        charges: board.charges.iter().map(|charge| [charge.unit, charge.target]).collect(),
    }
}
