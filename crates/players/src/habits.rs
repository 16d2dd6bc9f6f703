//! What the scripted players of both games ask of the table, and how they form a line.

use rankfile_dice::Generator;
use rankfile_kernel::{
    board::{Step, UnitArc, UnitId},
    order::{Choice, Order},
};
use rankfile_rules::Game;
use rankfile_table::{Inches, Point, Pose, Track};
use rankfile_warhammer::ruleset::Keyword;

/// The gap left between units in the line, so that each has room to wheel.
pub const ELBOW_ROOM: f64 = 2.0;

/// How far it looks for the nearest enemies before it looks everywhere.
const NEIGHBOURHOOD: f64 = 40.0;

/// The order in which a player takes its units. Ties in it decide who stands where in the line, and that can decide a
/// battle. So a seated player shuffles it, and a match says nothing of how a list was typed.
#[derive(Default)]
pub struct RollCall {
    seed: Option<u64>,
    units: [Vec<UnitId>; 2],
}

impl RollCall {
    pub fn shuffled(seed: u64) -> Self {
        Self { seed: Some(seed), ..Self::default() }
    }

    /// Of the side whose step it is.
    pub fn of(&mut self, game: &Game) -> &[UnitId] {
        let side = game.board().side;
        let units = &mut self.units[side];
        // A player may be seated at another game.
        let own = || game.setup().ids_of(side);
        if (units.iter().min().copied(), units.len()) != (own().next(), own().count()) {
            *units = own().collect();
            self.seed.inspect(|&seed| units.sort_by_key(|unit| Generator::seed_of_part(seed, unit.0.into())));
        }
        units
    }
}

pub fn orders(legal: &[Choice]) -> impl Iterator<Item = Order> {
    legal.iter().filter_map(|choice| if let Choice::Order(order) = choice { Some(*order) } else { None })
}

pub fn is_legal(game: &Game, order: Order) -> bool {
    order.unit().is_some_and(|unit| game.legal_for(unit, &|other| other == order).contains(&Choice::Order(order)))
}

/// What a unit in Battlesystem does in its move without thinking, if it can.
pub fn lap_or_rally(game: &Game, unit: UnitId) -> Option<Order> {
    [Order::Lap { unit }, Order::Rally { unit }].into_iter().find(|&order| is_legal(game, order))
}

pub fn enemies(game: &Game, unit: UnitId) -> impl Iterator<Item = UnitId> {
    game.setup().ids_of(game.setup().side(unit).other()).filter(|&enemy| game.board()[enemy].is_on_table())
}

/// Those that could be within a distance.
pub fn enemies_near(game: &Game, unit: UnitId, distance: Inches) -> impl Iterator<Item = UnitId> {
    let board = game.board();
    let side = game.setup().side(unit);
    board.near(&board[unit].formation, distance).filter(move |&other| game.setup().side(other) != side)
}

/// The nearest few, by the middles of their fronts, with how far each is.
pub fn nearest_enemies(game: &Game, unit: UnitId, max: usize) -> Vec<(UnitId, f64)> {
    let place = |unit| game.board()[unit].formation.pose.at;
    let within = |reach: f64| {
        let all = enemies_near(game, unit, Inches(reach)).map(|enemy| (enemy, place(unit).distance(place(enemy))));
        all.filter(|pair| pair.1 <= reach).collect::<Vec<_>>()
    };
    let mut near = Some(within(NEIGHBOURHOOD)).filter(|near| near.len() >= max).unwrap_or_else(|| within(f64::MAX));
    near.sort_unstable_by(|a, b| a.1.total_cmp(&b.1));
    near.truncate(max);
    near
}

pub fn distance(game: &Game, one: UnitId, other: UnitId) -> Inches {
    game.board()[one].formation.distance_to(&game.board()[other].formation)
}

pub fn arc_hit(game: &Game, unit: UnitId, target: UnitId) -> UnitArc {
    game.board()[target].formation.arc_holding(&game.board()[unit].formation).into()
}

/// At either end of the line, the nearer to the middle first, and then wherever there is room.
pub fn places(game: &Game, unit: UnitId) -> Option<impl Iterator<Item = Order>> {
    let setup = game.setup();
    let board = game.board();
    let (zone, free) = game
        .legal_among(&|order| matches!(order, Order::Deploy { unit: own, .. } if own == unit))
        .into_iter()
        .find_map(|choice| if let Choice::Deploy { zone, free, .. } = choice { Some((zone, free)) } else { None })?;
    let own = || setup.ids_of(setup.side(unit)).filter(|&unit| board[unit].host.is_none());
    let frontage: f64 = own().map(|unit| board[unit].formation.width().0 + ELBOW_ROOM).sum();
    let zone = if board.step == Step::Scouts { game.zone(setup.side(unit)) } else { zone };
    let line = Pose { at: zone.centre, ..free }.advanced(Inches(zone.half.y));
    let corners = own()
        .filter(|&friend| board[friend].is_on_table())
        .flat_map(|friend| board[friend].formation.outline().corners());
    let ends = corners
        .map(|corner| line.locate(corner).x)
        .fold(None, |ends: Option<[f64; 2]>, x| Some(ends.map_or([x, x], |[left, right]| [left.min(x), right.max(x)])));
    let gap = ELBOW_ROOM + board[unit].formation.width().0 / 2.0;
    let mut places = ends.map_or(vec![0.0], |[left, right]| vec![left - gap, right + gap]);
    places.sort_by(|a, b| a.abs().total_cmp(&b.abs()));
    let in_line = places
        .into_iter()
        .map(move |x| Order::Deploy { unit, pose: Pose { at: line.place(Point::new(x, 0.0)), ..line } });
    // A detachment or a team has nothing from its parent unless it is near.
    let parent = setup
        .warhammer()
        .and_then(|setup| setup.parent_of(unit))
        .filter(|&parent| board[parent].is_on_table() && board.turn == 0);
    let beside = parent.into_iter().flat_map(move |parent| {
        let shape = &board[parent].formation;
        let aside = (shape.width().0 + board[unit].formation.width().0) / 2.0 + ELBOW_ROOM;
        let spots = [[aside, 0.0], [-aside, 0.0], [0.0, -shape.depth().0 - ELBOW_ROOM]];
        spots.map(|spot| Order::Deploy { unit, pose: Pose { at: shape.pose.place(spot.into()), ..shape.pose } })
    });
    // An army too wide for one loose line is packed instead.
    Some(
        beside
            .filter(move |&order| game.allows(order))
            .chain(in_line.filter(move |&order| board.turn == 0 && frontage <= 2.0 * zone.half.x && game.allows(order)))
            .chain([Order::Deploy { unit, pose: free }]),
    )
}

pub fn deploy(game: &Game, unit: UnitId) -> Option<Order> {
    places(game, unit)?.next()
}

/// Whether no unit will stay on the line to the middle of the face that would be hit.
/// It does not look for charges that wind round one: few are legal, and they take long to measure.
pub fn has_a_clear_run(game: &Game, unit: UnitId, target: UnitId) -> bool {
    let board = game.board();
    let from = &game.board()[unit].formation;
    let to = &game.board()[target].formation;
    let end = to.edge(to.arc_holding(from)).middle();
    let track = Track::through(from.pose.at, end);
    let length = from.pose.at.distance(end);
    let stays = |&other: &UnitId| {
        ![unit, target].contains(&other)
            && board[other].is_on_table()
            && !board.charges.iter().any(|charge| charge.unit == other)
    };
    let is_across = |other: UnitId| {
        let other = &board[other].formation;
        other.could_be_within(from, Inches(length))
            && track.meets(&other.outline()).is_some_and(|inches| inches < length - ELBOW_ROOM)
    };
    game.setup().troops(unit).regiment().is_some_and(|regiment| regiment.is(Keyword::Flies))
        || !board.near(from, Inches(length)).filter(|&other| is_across(other)).any(|other| stays(&other))
}
