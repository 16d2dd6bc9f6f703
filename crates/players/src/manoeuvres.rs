//! The ways that a unit can turn and advance, and trying them on a copy of the game.

use rankfile_dice::Generator;
use rankfile_kernel::{
    board::{Status, UnitId},
    order::{Choice, Order, Way},
};
use rankfile_rules::{Game, GameKind};
use rankfile_table::{Degrees, Formation, Hand, Inches, Point};
use smallvec::{SmallVec, smallvec};

use crate::habits::orders;

pub const SHORTEST: Inches = Inches(0.25);
/// Headings nearer than this are the same one.
const FINEST_TURN: Degrees = Degrees(7.0);

/// Gives each unit's order its own dice. Two lines of play then differ only where their orders do, and far fewer
/// samples tell them apart.
pub fn try_out(game: &mut Game, order: Order, sample: u64) -> bool {
    try_with(game, order, sample, &[])
}

/// The same, with some faces for its first dice.
pub fn try_with(game: &mut Game, order: Order, sample: u64, faces: &[u8]) -> bool {
    let board = game.board();
    let parts = [
        board.turn.into(),
        board.side as u64,
        board.step as u64,
        order.unit().map_or(0, |unit| unit.0 + 1).into(),
        order.spell().map_or(0, |spell| spell.0 + 1).into(),
    ];
    game.reseed(Generator::seed_of_part(sample, parts.into_iter().fold(0, |all, part| all * 509 + part)));
    game.throw(faces);
    game.apply_untold(order).is_ok()
}

/// Gives the plainest answer to each, so that nobody interrupts a move.
pub fn pass_every_question(game: &mut Game, seed: u64) {
    while !game.board().questions.is_empty()
        && orders(&game.legal_among(&|_| false)).next().is_some_and(|pass| try_out(game, pass, seed))
    {}
}

/// Carries a move out as far as it can be, with nobody interrupting.
pub fn carry_out(game: &mut Game, given: &[Order], seed: u64) {
    for &order in given {
        fitted(game, order).map(|order| try_out(game, order, seed));
        pass_every_question(game, seed);
    }
}

/// The order as it is, or cut down to what the game now allows.
pub fn fitted(game: &Game, order: Order) -> Option<Order> {
    if game.allows(order) {
        return Some(order);
    }
    let (unit, wanted) = match order {
        Order::Move { unit, way: Way::Forward, inches } | Order::March { unit, inches } => (unit, inches),
        _ => return None,
    };
    let [walk, march] = paces(game, unit);
    let order = if march > walk && wanted > walk {
        Order::March { unit, inches: march.min(wanted) }
    } else {
        Order::Move { unit, way: Way::Forward, inches: walk.min(wanted) }
    };
    Some(order).filter(|&order| walk.max(march) >= SHORTEST && game.allows(order))
}

/// How far it could walk and march straight ahead.
pub fn paces(game: &Game, unit: UnitId) -> [Inches; 2] {
    let is_ahead = |order: Order| matches!(order, Order::Move { unit: own, way: Way::Forward, .. } | Order::March { unit: own, .. } if own == unit);
    game.legal_for(unit, &is_ahead).into_iter().fold([Inches::ZERO; 2], |[walk, march], choice| match choice {
        Choice::Move { most, way: Way::Forward, unit: own } if own == unit => [most, march],
        Choice::March { most, unit: own } if own == unit => [walk, most],
        _ => [walk, march],
    })
}

/// The turns towards some enemies and round their flanks, and a few more to each side.
pub fn headings(game: &Game, unit: UnitId, near: &[UnitId]) -> Vec<Degrees> {
    let own = game.board()[unit].formation;
    let marks = near.iter().enumerate().flat_map(|(rank, &enemy)| {
        let theirs = game.board()[enemy].formation.outline();
        let aside = theirs.right() * (theirs.half.x + own.width().0 / 2.0 + 3.0);
        [theirs.centre, theirs.centre + aside, theirs.centre - aside].into_iter().take(if rank < 2 { 3 } else { 1 })
    });
    let turns = marks.map(|mark: Point| own.pose.facing.turn_to(Degrees::along(mark - own.centre())));
    let mut kept = vec![Degrees(0.0)];
    for turn in turns.chain([-30.0, 30.0, -90.0, 90.0, 180.0].map(Degrees)) {
        if kept.iter().all(|&old| old.turn_to(turn).abs() > FINEST_TURN) {
            kept.push(turn);
        }
    }
    kept
}

/// The ways to come round by so much, each as the orders that do it.
pub fn ways_round(game: &Game, unit: UnitId, turn: Degrees) -> Vec<SmallVec<[Order; 3]>> {
    if turn == Degrees(0.0) {
        return vec![smallvec![]];
    }
    let wheel = Order::Wheel { unit, hand: Hand::of(turn), degrees: turn.abs() };
    let facing = game.board()[unit].formation.pose.facing + turn;
    let reform = |swift| smallvec![Order::Reform { unit, facing: Some(facing), wide: None, swift }];
    let quarter =
        [(90.0, Way::Right), (-90.0, Way::Left), (180.0, Way::Back)].into_iter().find(|pair| pair.0 == turn.0);
    let quarter = quarter.map(|(_, way)| smallvec![Order::Turn { unit, way }]);
    let marching = smallvec![Order::March { unit, inches: Inches::ZERO }, wheel];
    match GameKind::of(game) {
        GameKind::Battlesystem(_) => quarter
            .into_iter()
            .chain([
                smallvec![wheel],
                reform(false),
                smallvec![Order::Oblique { unit, inches: Inches::ZERO, degrees: turn }],
            ])
            .collect(),
        GameKind::Warhammer(_) => {
            [smallvec![wheel], marching, reform(true), reform(false)].into_iter().chain(quarter).collect()
        }
    }
}

/// The start of a move: the orders that turn a unit, how it then stands, and how far it can then go.
#[derive(Clone, Debug)]
pub struct Opening {
    unit: UnitId,
    pub orders: SmallVec<[Order; 3]>,
    pub shape: Formation,
    pub walk: Inches,
    pub most: Inches,
    /// The angle that it slides at, where it does not go straight ahead.
    slant: Option<Degrees>,
}

impl Opening {
    /// `None` if the orders are refused, or bring it into contact.
    pub fn by(game: &Game, unit: UnitId, given: SmallVec<[Order; 3]>, seed: u64) -> Option<Self> {
        let mut turned = game.clone();
        given.iter().all(|&order| try_out(&mut turned, order, seed)).then_some(())?;
        pass_every_question(&mut turned, seed);
        let [walk, march] = paces(&turned, unit);
        let shape = turned.board()[unit].formation;
        (turned.board().status(unit) == Status::Ready).then_some(Self {
            unit,
            orders: given,
            shape,
            walk,
            most: walk.max(march),
            slant: None,
        })
    }

    /// One for each of some turns that it can make, by a wheel if that will do. A long wheel has a reform beside it.
    pub fn all(game: &Game, unit: UnitId, turns: &[Degrees], seed: u64) -> Vec<Self> {
        let mut openings = vec![];
        for &turn in turns {
            let mut found = 0;
            for way in ways_round(game, unit, turn) {
                let is_a_wheel = way.iter().any(|order| matches!(order, Order::Wheel { .. }));
                if let [Order::Oblique { degrees, .. }] = way[..] {
                    openings.extend(Self::sliding(game, unit, degrees));
                } else if found == 0 || found == 1 && !is_a_wheel && turn.abs() > Degrees(40.0) {
                    let opening = Self::by(game, unit, way, seed);
                    found += usize::from(opening.is_some());
                    openings.extend(opening);
                }
            }
        }
        openings
    }

    fn sliding(game: &Game, unit: UnitId, degrees: Degrees) -> Option<Self> {
        let most = [1.0, 0.6, 0.3].map(|share| game.movement_left(unit) * share);
        let most = most.into_iter().find(|&inches| game.allows(Order::Oblique { unit, inches, degrees }))?;
        let shape = game.board()[unit].formation;
        Some(Self { unit, orders: smallvec![], shape, walk: most, most, slant: Some(degrees) })
    }

    /// The whole move if it then goes so far, and where that ends.
    pub fn going(&self, inches: Inches) -> (SmallVec<[Order; 3]>, Formation) {
        let Self { unit, shape, .. } = *self;
        let step = match self.slant {
            Some(degrees) => Order::Oblique { unit, inches, degrees },
            None if inches > self.walk => Order::March { unit, inches },
            None => Order::Move { unit, way: Way::Forward, inches },
        };
        let way = (shape.pose.facing + self.slant.unwrap_or_default()).direction();
        let orders = self.orders.iter().copied().chain((inches >= SHORTEST).then_some(step));
        (orders.collect(), shape.at(shape.pose.shifted(way * inches.0)))
    }

    /// The same, and it then turns to face the nearest of some enemies, if any are given.
    pub fn going_and_facing(
        &self,
        game: &Game,
        inches: Inches,
        enemies: &[UnitId],
    ) -> (SmallVec<[Order; 3]>, Formation) {
        let (mut orders, end) = self.going(inches);
        let is_a_turn = |&facing: &Degrees| inches >= SHORTEST && end.pose.facing.turn_to(facing).abs() > Degrees(30.0);
        let facing = facings(game, &end, enemies).first().copied().filter(is_a_turn);
        orders.extend(facing.map(|facing| Order::Reform {
            unit: self.unit,
            facing: Some(facing),
            wide: None,
            swift: false,
        }));
        (orders, facing.map_or(end, |facing| end.reformed(facing, end.files)))
    }
}

/// Whether a unit can still turn once it has moved. The first of its `openings` is straight ahead.
pub fn turns_after_moving(game: &Game, openings: &[Opening], seed: u64) -> bool {
    let Some(opening) = openings.first().filter(|opening| opening.most >= SHORTEST) else { return false };
    let (unit, mut moved) = (opening.unit, game.clone());
    carry_out(&mut moved, &opening.going(SHORTEST).0, seed);
    let wanted = Order::Reform { unit, facing: None, wide: None, swift: false };
    game.setup().warhammer().is_some()
        && moved.legal_for(unit, &|order| order == wanted).contains(&Choice::Reform { unit, swift: false })
}

/// Towards each of some enemies from where a move ends, with the nearest first.
pub fn facings(game: &Game, end: &Formation, enemies: &[UnitId]) -> SmallVec<[Degrees; 3]> {
    let mut ways: SmallVec<[_; 3]> =
        enemies.iter().map(|&enemy| game.board()[enemy].formation.centre() - end.centre()).collect();
    ways.sort_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
    ways.into_iter().map(Degrees::along).collect()
}

/// Its full steps back and to each side, and where they end.
pub fn side_steps(game: &Game, unit: UnitId) -> Vec<(Order, Formation)> {
    let start = game.board()[unit].formation;
    let is_a_step =
        |order: Order| matches!(order, Order::Move { unit: own, way, .. } if own == unit && way != Way::Forward);
    let step = |choice| match choice {
        Choice::Move { unit: own, way, most } if own == unit && way != Way::Forward => Some((
            Order::Move { unit, way, inches: most },
            start.at(start.pose.shifted((start.pose.facing + way.bearing()).direction() * most.0)),
        )),
        _ => None,
    };
    game.legal_for(unit, &is_a_step).into_iter().filter_map(step).collect()
}
